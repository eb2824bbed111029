/* Text fields, numbers and sliders. */
#include "base/number.h"
#include "base/text.h"
#include "ui/arithmetic.h"
#include "ui/typing.h"

#include <string.h>

#define MARGIN 6.0F
#define TEXT_WIDTH 140.0F
#define NUMBER_WIDTH 64.0F
#define MIXED "\xE2\x80\x94"

enum { SHOWN_DIGITS = 7, FIELD_SENSES = ENS_UI_FOCUSABLE | ENS_UI_TYPES };

static void draw_box(ens_ui *ui, ens_ui_id id, ens_ui_rect rect, ens_ui_touch touch,
                     ens_ui_color outline) {
    if (ui->typing == id) {
        touch.shows_focus = false;
        outline = outline ? outline : ui->theme.accent_hover;
    }
    ens_ui_draw_field(ui, rect, &touch, outline);
    if (ui->overfull == id && touch.focused && ens_ui_shows(ui, rect))
        ens_ui_draw_note(ui, "tooltip", rect, "A field holds 4,194,304 characters at most.", NULL);
}

/* ---- Text ----------------------------------------------------------------------------------- */

static void draw_resting(ens_ui *ui, ens_ui_rect rect, const char *text, ens_ui_color color,
                         bool wraps) {
    ens_ui_style style = {.color = color};
    if (!wraps) {
        ens_ui_draw_text(ui, rect, text, &style);
        return;
    }
    ens_ui_clip(ui, rect);
    ens_ui_draw_wrapped(ui, rect, text, &style);
    ens_ui_end(ui);
}

static bool clear_button(ens_ui *ui, ens_ui_id id, ens_ui_rect rect) {
    ens_ui_touch touch =
        ens_ui_interact(ui, ens_ui_part_id(id, 0), rect, ui->typing == id ? ENS_UI_KEEPS_FOCUS : 0);
    ens_ui_draw_icon(ui, rect, ENS_ICON_CLOSE, ui->theme.icon_size - 2,
                     touch.hovered ? ui->theme.text : ui->theme.text_faint);
    ens_ui_record(ui, "button", "Clear", rect, NULL);
    return touch.clicked;
}

static ens_ui_text_result result_of(ens_ui_typed typed) {
    ens_ui_text_result result = {.entered = typed.ending == ENS_UI_ENTERS};
    if (!typed.ending) {
        result.change = typed.edited ? ENS_UI_CHANGING : ENS_UI_UNCHANGED;
    } else if (typed.differs) {
        result.change = ENS_UI_FINISHED;
    } else if (typed.was_edited) {
        result.change = ENS_UI_CANCELLED;
    }
    if (result.change || result.entered) result.text = typed.text;
    return result;
}

ens_ui_text_result ens_ui_text_field(ens_ui *ui, const char *label, const char *text,
                                     const ens_ui_text_options *options) {
    const ens_ui_theme *theme = &ui->theme;
    ens_ui_text_options chosen = options ? *options : (ens_ui_text_options){0};
    ens_ui_style style = ens_ui_full_style(ui, NULL);
    bool is_multiline = chosen.lines > 1;
    float height =
        is_multiline ? (float)chosen.lines * ens_ui_line_height(ui, &style) + 2 * theme->gap : 0;
    if (!text || chosen.is_mixed) text = "";

    ens_ui_id id = ens_ui_new_id(ui, label);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){TEXT_WIDTH, height, .fills_width = true});
    unsigned senses = FIELD_SENSES | (is_multiline && ui->typing == id ? ENS_UI_WHEEL : 0);
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, senses);
    if (ui->typing != id && (touch.pressed || ens_ui_should_type(ui, id, &touch))) {
        ens_ui_start_typing(ui, id, text, &chosen, !touch.pressed && !is_multiline);
    }
    bool is_typing = ui->typing == id && !touch.disabled;
    if (is_typing) text = ens_ui_typed_text(ui);
    if (touch.hovered || touch.held) ens_ui_set_cursor(ui, ENS_CURSOR_TEXT);
    draw_box(ui, id, rect, touch, chosen.outline);
    ens_ui_record(ui, "text", label, rect, text);

    ens_ui_text_result result = {0};
    ens_ui_rect inside = ens_ui_inset(rect, MARGIN, is_multiline ? theme->gap : 0);
    if (chosen.icon) {
        ens_ui_draw_icon(ui, ens_ui_cut_left(&inside, theme->icon_size), chosen.icon, 0,
                         theme->text_faint);
        ens_ui_cut_left(&inside, theme->gap);
    }
    bool is_empty = !*text;
    if (chosen.has_clear_button && !is_empty &&
        clear_button(ui, id, ens_ui_cut_right(&inside, theme->icon_size))) {
        if (is_typing) ens_ui_replace_typed(ui, "");
        result = (ens_ui_text_result){.change = ENS_UI_FINISHED, .text = ""};
    }
    if (is_empty) {
        draw_resting(ui, inside, chosen.is_mixed ? MIXED : chosen.placeholder, theme->text_faint,
                     is_multiline);
    }
    if (is_typing) {
        result = result_of(ens_ui_type(ui, inside, &touch));
    } else {
        draw_resting(ui, inside, text, chosen.is_dim || chosen.is_read_only ? theme->text_dim : 0,
                     is_multiline);
    }
    ui->last_id = id;
    ui->last_rect = rect;
    return result;
}

/* ---- Numbers -------------------------------------------------------------------------------- */

typedef struct number_field {
    ens_ui_id id;
    ens_ui_number_options options;
    ens_ui_rect rect;
    ens_ui_touch touch;
    bool is_slider;
} number_field;

typedef struct number_drag {
    double first, exact, given;
    float x;
    bool has_changed;
} number_drag;

static ens_ui_number_options full_options(const ens_ui_number_options *given, bool is_slider) {
    ens_ui_number_options options = given ? *given : (ens_ui_number_options){0};
    if (is_slider && !(options.min < options.max)) options.max = options.min + 1;
    if (is_slider || (options.min < options.max && !options.has_min && !options.has_max)) {
        options.has_min = options.has_max = true;
    }
    if (!(options.step > 0)) {
        options.step = is_slider ? pow(10, floor(log10(options.max - options.min)) - 2) : 0.01;
    }
    if (options.is_integer) options.step = fmax(round(options.step), 1);
    return options;
}

static double bounded(double value, const ens_ui_number_options *options) {
    if (options->is_integer) value = round(value);
    if (options->has_max)
        value = fmin(value, options->is_integer ? floor(options->max) : options->max);
    if (options->has_min)
        value = fmax(value, options->is_integer ? ceil(options->min) : options->min);
    return value + 0.0;
}

/* Rounds to so many significant digits, so that three steps of 0.1 are 0.3. */
static double tidy(double value, int digits) {
    double decimals = digits - 1 - floor(log10(fabs(value)));
    if (!(decimals >= 0 && decimals <= 22)) return value;
    double power = pow(10, decimals);
    return round(value * power) / power;
}

static double on_step(double value, double step, const ens_ui_number_options *options) {
    double stepped = tidy(round(value / step) * step, 14);
    return bounded(isfinite(stepped) ? stepped : value, options);
}

static double step_now(const ens_ui *ui, const ens_ui_number_options *options) {
    if (ui->modifiers & ENS_CTRL) return options->step * 10;
    return ui->modifiers & ENS_SHIFT ? options->step / 10 : options->step;
}

static double stepped(double value, double step, const ens_ui_number_options *options) {
    if (options->is_integer) step = copysign(fmax(fabs(step), 1), step);
    double sum = value + step;
    return bounded(fabs(sum) < fabs(step) * 1e-9 ? 0 : tidy(sum, 14), options);
}

/* Also a sum, and with a decimal comma or with the unit after it. */
static bool read_typed(const char *text, const char *unit, double *value) {
    char plain[128];
    size_t size = strlen(text), unit_size = unit ? strlen(unit) : 0;
    while (size && text[size - 1] == ' ') size--;
    if (unit_size && size > unit_size && memcmp(text + size - unit_size, unit, unit_size) == 0)
        size -= unit_size;
    if (size >= sizeof plain) return false;
    for (size_t i = 0; i < size; i++) plain[i] = (char)(text[i] == ',' ? '.' : text[i]);
    plain[size] = 0;
    if (ens_parse_number(plain, value)) return true;
    if (!ens_ui_calculate(plain, value)) return false;
    *value = tidy(*value, 14);
    return true;
}

static ens_ui_change type_number(ens_ui *ui, const number_field *field, ens_ui_rect inside,
                                 double *value) {
    const ens_ui_number_options *options = &field->options;
    const ens_event *event = ens_ui_pending(ui);
    double number = *value;
    if (event && event->kind == ENS_EVENT_KEY_DOWN &&
        (event->key == ENS_KEY_UP || event->key == ENS_KEY_DOWN)) {
        ens_ui_take(ui);
        if (!read_typed(ens_ui_typed_text(ui), options->unit, &number)) number = *value;
        double step = event->key == ENS_KEY_UP ? step_now(ui, options) : -step_now(ui, options);
        ens_ui_replace_typed(ui, ens_number(stepped(number, step, options)).text);
    }
    ens_ui_typed typed = ens_ui_type(ui, inside, &field->touch);
    if (!typed.differs || !read_typed(typed.text, options->unit, &number)) return ENS_UI_UNCHANGED;
    number = bounded(number, options);
    if (number == *value && !options->is_mixed) return ENS_UI_UNCHANGED;
    *value = number;
    return ENS_UI_FINISHED;
}

static double dragged_value(const ens_ui *ui, const number_field *field, number_drag *drag) {
    const ens_ui_number_options *options = &field->options;
    double step = step_now(ui, options), moved = field->touch.pointer.x - drag->x;
    double per_point = (options->max - options->min) / fmaxf(field->rect.width - 1, 1);
    drag->x = field->touch.pointer.x;
    if (!field->is_slider) {
        drag->exact += moved * step * (options->is_integer ? 0.2 : 0.5);
    } else if (ui->modifiers & ENS_SHIFT) {
        drag->exact += moved * per_point / 10;
    } else {
        drag->exact = options->min + (drag->x - field->rect.x) * per_point;
    }
    if (options->has_max && drag->exact >= options->max)
        return bounded(drag->exact = options->max, options);
    if (options->has_min && drag->exact <= options->min)
        return bounded(drag->exact = options->min, options);
    return on_step(drag->exact, step, options);
}

static ens_ui_change drag_number(ens_ui *ui, const number_field *field, double *value) {
    const ens_ui_touch *touch = &field->touch;
    if (!touch->held && !touch->released && !touch->cancelled) return ENS_UI_UNCHANGED;
    number_drag *drag = ENS_UI_STATE(ui, field->id, number_drag);
    if (touch->pressed) *drag = (number_drag){*value, *value, *value, touch->pointer.x, false};
    if (touch->released || touch->cancelled) {
        if (!drag->has_changed) return ENS_UI_UNCHANGED;
        bool is_new = touch->released && (drag->given != drag->first || field->options.is_mixed);
        *value = is_new ? drag->given : drag->first;
        return is_new ? ENS_UI_FINISHED : ENS_UI_CANCELLED;
    }
    bool follows =
        field->is_slider ? touch->pressed || touch->moved : touch->moved && touch->dragging;
    if (!follows) return ENS_UI_UNCHANGED;
    double next = dragged_value(ui, field, drag);
    if (next == drag->given) return ENS_UI_UNCHANGED;
    drag->has_changed = true;
    *value = drag->given = next;
    return ENS_UI_CHANGING;
}

static ens_ui_change step_number(ens_ui *ui, const number_field *field, double *value) {
    ens_ui_id id = field->id;
    double next = *value, step = step_now(ui, &field->options);
    int down = field->is_slider ? ENS_KEY_LEFT : ENS_PAD_PREVIOUS;
    int up = field->is_slider ? ENS_KEY_RIGHT : ENS_PAD_NEXT;
    if (ens_ui_take_key(ui, id, down, ui->modifiers))
        next = stepped(*value, -step, &field->options);
    if (ens_ui_take_key(ui, id, up, ui->modifiers)) next = stepped(*value, step, &field->options);
    if (next == *value || isnan(next)) return ENS_UI_UNCHANGED;
    *value = next;
    return ENS_UI_FINISHED;
}

static void draw_number(ens_ui *ui, const number_field *field, ens_ui_rect inside, double value) {
    const ens_ui_number_options *options = &field->options;
    const ens_ui_theme *theme = &ui->theme;
    if (!ens_ui_shows(ui, inside)) return;
    if (field->is_slider && !options->is_mixed) {
        ens_ui_rect track = ens_ui_inset(field->rect, 2, 2), done = track;
        done.width *=
            (float)fmin(fmax((value - options->min) / (options->max - options->min), 0), 1);
        done.width = fmaxf(done.width, 3); /* so that even at its least it looks like a slider */
        ens_ui_clip(ui, done);
        ens_ui_color bar = options->is_dim ? theme->header : theme->selection;
        ens_ui_fill(ui, track, theme->radius - 1,
                    ens_ui_mix(bar, theme->accent, field->touch.hovered ? 0.4F : 0));
        ens_ui_end(ui);
    }
    /* Before a number is cut short, it takes the margin, gets smaller, and loses decimals. */
    ens_ui_style style = {.color = options->is_dim || options->is_mixed ? theme->text_dim : 0};
    ens_ui_rect room = {inside.x, inside.y, inside.width + MARGIN - 2, inside.height};
    ens_number_text shown = ens_number(tidy(value, SHOWN_DIGITS));
    if (ens_ui_text_width(ui, shown.text, &style) > room.width) style.size = theme->small_size;
    for (int digits = SHOWN_DIGITS - 1; digits > 0 && strchr(shown.text, '.'); digits--) {
        if (ens_ui_text_width(ui, shown.text, &style) <= room.width) break;
        shown = ens_number(tidy(value, digits));
    }
    const char *text = options->is_mixed ? MIXED : shown.text;
    ens_ui_draw_text(ui, room, text, &style);
    ens_ui_style unit = {.color = theme->text_faint, .align = ENS_UI_RIGHT};
    float needed =
        ens_ui_text_width(ui, text, NULL) + ens_ui_text_width(ui, options->unit, NULL) + 2;
    if (options->unit && needed <= inside.width) ens_ui_draw_text(ui, inside, options->unit, &unit);
}

static ens_ui_change number(ens_ui *ui, const char *label, double *value,
                            const ens_ui_number_options *given, bool is_slider) {
    number_field field = {.id = ens_ui_new_id(ui, label),
                          .options = full_options(given, is_slider),
                          .is_slider = is_slider};
    const ens_ui_number_options *options = &field.options;
    const ens_ui_touch *touch = &field.touch;
    field.rect =
        ens_ui_place(ui, (ens_ui_want){is_slider ? TEXT_WIDTH : NUMBER_WIDTH, .fills_width = true});
    field.touch =
        ens_ui_interact(ui, field.id, field.rect, is_slider ? ENS_UI_FOCUSABLE : FIELD_SENSES);

    ens_ui_change change = ENS_UI_UNCHANGED;
    if (ui->typing != field.id && !touch->disabled) {
        bool is_click = touch->released && touch->clicked && !touch->dragging &&
                        (!is_slider || touch->clicks == 2);
        bool is_asked = is_slider ? touch->activated : ens_ui_should_type(ui, field.id, touch);
        change = drag_number(ui, &field, value);
        if (!change) change = step_number(ui, &field, value);
        if (is_click || is_asked) {
            ens_ui_start_typing(ui, field.id, options->is_mixed ? "" : ens_number(*value).text,
                                &(ens_ui_text_options){0}, true);
        }
    }
    bool is_typing = ui->typing == field.id && !touch->disabled;
    if (touch->hovered || touch->held)
        ens_ui_set_cursor(ui, is_typing ? ENS_CURSOR_TEXT : ENS_CURSOR_RESIZE_X);
    draw_box(ui, field.id, field.rect, field.touch, options->outline);

    ens_ui_rect inside = ens_ui_inset(field.rect, MARGIN, 0);
    if (options->prefix) {
        ens_ui_style style = {.font = ENS_UI_STRONG,
                              .size = ui->theme.small_size,
                              .color = options->prefix_color ? options->prefix_color
                                                             : ui->theme.text_faint};
        float width = ens_ui_text_width(ui, options->prefix, &style) + ui->theme.gap;
        ens_ui_draw_text(ui, ens_ui_cut_left(&inside, ens_ui_snap(ui, width)), options->prefix,
                         &style);
    }
    const char *kind = is_slider ? "slider" : "number";
    if (is_typing) {
        ens_ui_record(ui, kind, label, field.rect, ens_ui_typed_text(ui));
        ens_ui_change typed = type_number(ui, &field, inside, value);
        return typed ? typed : change;
    }
    draw_number(ui, &field, inside, *value);
    if (options->is_mixed) {
        ens_ui_record(ui, kind, label, field.rect, "mixed");
    } else {
        ens_ui_record_number(ui, kind, label, field.rect, *value);
    }
    return change;
}

ens_ui_change ens_ui_number(ens_ui *ui, const char *label, double *value,
                            const ens_ui_number_options *options) {
    return number(ui, label, value, options, false);
}

ens_ui_change ens_ui_slider(ens_ui *ui, const char *label, double *value,
                            const ens_ui_number_options *options) {
    return number(ui, label, value, options, true);
}
