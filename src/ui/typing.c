#include "ui/typing.h"

#include "ui/typist.h"

#include <stdlib.h>

bool ens_ui_should_type(const ens_ui *ui, ens_ui_id id, const ens_ui_touch *touch) {
    return ui->typing != id && touch->focused && (touch->activated || ui->starts_typing == id);
}

void ens_ui_free_typist(ens_ui *ui) {
    ens_ui_typist_free(ui->typist);
    ui->typist = NULL;
}

bool ens_ui_start_typing(ens_ui *ui, ens_ui_id id, const char *text,
                         const ens_ui_text_options *options, bool selects_all) {
    /* What the field before gave out must last until the pass ends. */
    if (ui->typing || ui->typed_pass == ui->pass) {
        ui->starts_typing = id;
        ui->focus_pass = ui->pass;
        ens_ui_again(ui);
        return false;
    }
    ui->starts_typing = 0;
    ens_ui_free_typist(ui);
    ens_ui_typist *typist = ui->typist = ens_ui_typist_make(&ui->alloc);
    if (typist) {
        typist->is_multiline = options->lines > 1;
        typist->is_read_only = options->is_read_only;
    }
    if (!typist || !ens_ui_typist_load(typist, text)) {
        if (!typist || typist->out_of_memory) {
            ui->out_of_memory = true;
        } else {
            ui->overfull = id;
        }
        return false;
    }
    ui->overfull = 0;
    typist->caret = selects_all ? (int)typist->characters.count : 0;
    typist->follows_caret = true;
    ui->typing = id;
    ui->ending = ENS_UI_GOES_ON;
    ens_ui_again(ui);
    return true;
}

const char *ens_ui_typed_text(ens_ui *ui) {
    const char *text = ens_ui_typist_text(ui->typist);
    return text ? text : "";
}

static void select_all(ens_ui_typist *typist) {
    typist->anchor = 0;
    typist->caret = (int)typist->characters.count;
}

void ens_ui_replace_typed(ens_ui *ui, const char *text) {
    select_all(ui->typist);
    ens_ui_typist_insert(ui->typist, text, false);
    select_all(ui->typist);
}

/* ---- Keys ----------------------------------------------------------------------------------- */

static void copy_selection(ens_ui *ui) {
    const ens_ui_typist *typist = ui->typist;
    int from = typist->caret < typist->anchor ? typist->caret : typist->anchor;
    ens_buffer text = {.alloc = ui->alloc};
    ens_ui_typist_write(typist, from, from + abs(typist->caret - typist->anchor), &text);
    ui->out_of_memory |= text.failed;
    if (text.size && !text.failed && ui->services->set_clipboard) {
        ui->services->set_clipboard(ui->services->user, text.bytes);
    }
    ens_buffer_free(&text);
}

static void insert(ens_ui *ui, const char *text, bool is_typed) {
    if (!ens_ui_typist_insert(ui->typist, text, is_typed)) ui->overfull = ui->typing;
}

static void paste(ens_ui *ui) {
    const ens_services *services = ui->services;
    const char *text = services->get_clipboard ? services->get_clipboard(services->user) : NULL;
    if (text && *text) insert(ui, text, false);
}

static bool use_command(ens_ui *ui, int key, bool shift) {
    ens_ui_typist *typist = ui->typist;
    switch (key) {
    case 'a': select_all(typist); break;
    case 'c': copy_selection(ui); break;
    case 'v': paste(ui); break;
    case 'x':
        copy_selection(ui);
        ens_ui_typist_insert(typist, "", false);
        break;
    case 'y': ens_ui_typist_stroke(typist, ENS_UI_REDO, false); break;
    case 'z': ens_ui_typist_stroke(typist, shift ? ENS_UI_REDO : ENS_UI_UNDO, false); break;
    case ENS_KEY_LEFT: ens_ui_typist_stroke(typist, ENS_UI_GO_WORD_LEFT, shift); break;
    case ENS_KEY_RIGHT: ens_ui_typist_stroke(typist, ENS_UI_GO_WORD_RIGHT, shift); break;
    case ENS_KEY_HOME: ens_ui_typist_stroke(typist, ENS_UI_GO_START, shift); break;
    case ENS_KEY_END: ens_ui_typist_stroke(typist, ENS_UI_GO_END, shift); break;
    case ENS_KEY_BACKSPACE:
    case ENS_KEY_DELETE:
        if (typist->caret == typist->anchor) {
            ens_ui_typist_stroke(
                typist, key == ENS_KEY_DELETE ? ENS_UI_GO_WORD_RIGHT : ENS_UI_GO_WORD_LEFT, true);
        }
        ens_ui_typist_insert(typist, "", false);
        break;
    case ENS_KEY_ENTER: ui->ending = ENS_UI_ENTERS; break;
    default: return false;
    }
    return true;
}

static void go_rows(ens_ui_typist *typist, double rows, bool selects) {
    if (!typist->has_wanted_x) typist->wanted_x = typist->xs.items[typist->caret];
    double row = (double)ens_ui_typist_row_of(typist, typist->caret) + rows;
    if (row < 0) {
        typist->caret = 0;
    } else if (row >= (double)typist->rows.count) {
        typist->caret = (int)typist->characters.count;
    } else {
        typist->caret = ens_ui_typist_nearest(typist, (size_t)row, typist->wanted_x);
    }
    if (!selects) typist->anchor = typist->caret;
}

static double rows_for(int key, double page) {
    switch (key) {
    case ENS_KEY_UP: return -1;
    case ENS_KEY_DOWN: return 1;
    case ENS_KEY_PAGE_UP: return -page;
    case ENS_KEY_PAGE_DOWN: return page;
    default: return 0;
    }
}

static bool use_key(ens_ui *ui, const ens_event *event, double page) {
    ens_ui_typist *typist = ui->typist;
    bool shift = event->modifiers & ENS_SHIFT;
    if (event->key >= ENS_PAD_LEFT || event->key == ENS_KEY_MODIFIER) return false;
    if (typist->composition.size) return true; /* they are the input method's */
    double rows = typist->is_multiline ? rows_for(event->key, page) : 0;
    if (rows != 0) go_rows(typist, rows, shift);
    typist->has_wanted_x = rows != 0;
    if (rows != 0) return true;
    if ((event->modifiers & (ENS_CTRL | ENS_ALT)) == ENS_CTRL)
        return use_command(ui, event->key, shift);

    switch (event->key) {
    case ENS_KEY_LEFT: ens_ui_typist_stroke(typist, ENS_UI_GO_LEFT, shift); break;
    case ENS_KEY_RIGHT: ens_ui_typist_stroke(typist, ENS_UI_GO_RIGHT, shift); break;
    case ENS_KEY_HOME: ens_ui_typist_stroke(typist, ENS_UI_GO_LINE_START, shift); break;
    case ENS_KEY_END: ens_ui_typist_stroke(typist, ENS_UI_GO_LINE_END, shift); break;
    case ENS_KEY_BACKSPACE: ens_ui_typist_stroke(typist, ENS_UI_ERASE_BEFORE, false); break;
    case ENS_KEY_DELETE: ens_ui_typist_stroke(typist, ENS_UI_ERASE_AFTER, false); break;
    case ENS_KEY_ENTER:
        if (event->is_repeat && !typist->is_multiline) break;
        if (typist->is_multiline) insert(ui, "\n", false);
        if (!typist->is_multiline) ui->ending = ENS_UI_ENTERS;
        break;
    case ENS_KEY_ESCAPE:
        ui->ending = ENS_UI_CANCELS;
        /* With nothing to take back, it goes on to close the popup or the dialog. */
        return !ens_ui_is_modal(ui) || ens_ui_typist_differs(typist);
    default: return event->key < ENS_KEY_ESCAPE;
    }
    return true;
}

static void use_event(ens_ui *ui, double page) {
    ens_ui_typist *typist = ui->typist;
    const ens_event *event = ens_ui_pending(ui);
    if (!event) return;
    if (event->kind == ENS_EVENT_TEXT || event->kind == ENS_EVENT_COMPOSE) {
        ens_buffer_truncate(&typist->composition, 0);
        if (event->kind == ENS_EVENT_COMPOSE) {
            ens_buffer_add_string(&typist->composition, event->text);
            ui->out_of_memory |= typist->composition.failed;
        } else if (*event->text) {
            insert(ui, event->text, true);
        }
        typist->has_wanted_x = false;
    } else if (event->kind == ENS_EVENT_BLUR) {
        ens_buffer_truncate(&typist->composition, 0);
        return;
    } else if (event->kind != ENS_EVENT_KEY_DOWN || !use_key(ui, event, page)) {
        return;
    }
    typist->follows_caret = true;
    ens_ui_take(ui);
}

/* ---- The pointer and the picture ------------------------------------------------------------ */

static size_t row_at(const ens_ui_typist *typist, double y, float line) {
    return (size_t)fmin(fmax(y / line, 0), (double)typist->rows.count - 1);
}

static void use_pointer(ens_ui *ui, ens_ui_rect rect, float line, const ens_ui_touch *touch) {
    ens_ui_typist *typist = ui->typist;
    typist->scroll_y -= (double)touch->wheel.y * ui->theme.wheel_step;
    if (!touch->pressed && !(touch->moved && touch->clicks == 1)) return;
    size_t row = row_at(typist, touch->pointer.y - rect.y + typist->scroll_y, line);
    typist->caret =
        ens_ui_typist_nearest(typist, row, touch->pointer.x - rect.x + typist->scroll_x);
    if (touch->pressed && !(ui->modifiers & ENS_SHIFT)) typist->anchor = typist->caret;
    if (touch->clicks == 2) ens_ui_typist_select_word(typist, typist->caret);
    if (touch->clicks == 3) {
        ens_ui_typist_stroke(typist, ENS_UI_GO_LINE_START, false);
        ens_ui_typist_stroke(typist, ENS_UI_GO_LINE_END, true);
    }
    typist->has_wanted_x = false;
    typist->follows_caret = true;
}

static void scroll(ens_ui_typist *typist, ens_ui_rect rect, float line, float composed) {
    if (typist->follows_caret) {
        double x = typist->xs.items[typist->caret];
        double y = (double)ens_ui_typist_row_of(typist, typist->caret) * line;
        typist->scroll_x = fmin(fmax(typist->scroll_x, x + composed - rect.width), x);
        typist->scroll_y = fmin(fmax(typist->scroll_y, y + line - rect.height), y);
    }
    typist->follows_caret = false;
    double width = typist->is_multiline ? 0 : typist->xs.items[typist->characters.count] + composed;
    typist->scroll_x = fmax(fmin(typist->scroll_x, width - rect.width), 0);
    typist->scroll_y =
        fmax(fmin(typist->scroll_y, (double)typist->rows.count * line - rect.height), 0);
}

static float x_of(const ens_ui_typist *typist, ens_ui_rect rect, int at) {
    return rect.x + (float)fmin(fmax(typist->xs.items[at] - typist->scroll_x, -1e5), 1e5);
}

static void draw_row(ens_ui *ui, ens_ui_rect rect, size_t row, float composed,
                     const ens_ui_style *style) {
    const ens_ui_typist *typist = ui->typist;
    int start = typist->rows.items[row], end = ens_ui_typist_row_end(typist, row);
    int from = typist->caret < typist->anchor ? typist->caret : typist->anchor;
    int to = from + abs(typist->caret - typist->anchor);
    if (from < to && from <= end && to > start) {
        float left = x_of(typist, rect, from > start ? from : start);
        float right = to > end ? x_of(typist, rect, end) + style->size / 2 : x_of(typist, rect, to);
        ens_ui_fill(ui, (ens_ui_rect){left, rect.y, right - left, rect.height}, 0,
                    ui->theme.selection);
    }
    bool has_caret = typist->caret >= start && typist->caret <= end;
    ens_ui_point pen = {0, ens_ui_baseline(ui, rect, style)};
    int first = ens_ui_typist_nearest(typist, row, typist->scroll_x - 2 * style->size);
    for (int i = first; i <= end && i < (int)typist->characters.count; i++) {
        pen.x = x_of(typist, rect, i) + (has_caret && i >= typist->caret ? composed : 0);
        if (pen.x > rect.x + rect.width) break;
        ens_ui_draw_character(ui, typist->characters.items[i], pen, style);
    }
    if (!has_caret) return;
    ens_ui_rect composition = {x_of(typist, rect, typist->caret), rect.y, composed, rect.height};
    ens_ui_fill(ui, (ens_ui_rect){composition.x + composed, rect.y + 1, 1, rect.height - 2}, 0,
                ui->theme.text_on_accent);
    ens_ui_draw_text(ui, composition, ens_buffer_text(&typist->composition), style);
    ens_ui_fill(ui, ens_ui_cut_bottom(&composition, 1), 0, style->color);
}

static void show(ens_ui *ui, ens_ui_rect rect, float line, const ens_ui_style *style) {
    ens_ui_typist *typist = ui->typist;
    float composed = ens_ui_text_width(ui, ens_buffer_text(&typist->composition), style);
    scroll(typist, rect, line, composed);
    double below =
        (double)(ens_ui_typist_row_of(typist, typist->caret) + 1) * line - typist->scroll_y;
    ui->wish.is_typing = true;
    ui->wish.caret_x = x_of(typist, rect, typist->caret) * ui->scale;
    ui->wish.caret_y = (rect.y + ens_ui_clamp((float)below, 0, rect.height)) * ui->scale;
    if (!ens_ui_shows(ui, rect)) return;

    ens_ui_clip(ui, ens_ui_inset(rect, -2, -1));
    size_t last = row_at(typist, typist->scroll_y + rect.height, line);
    for (size_t row = row_at(typist, typist->scroll_y, line); row <= last; row++) {
        float y = rect.y + (float)((double)row * line - typist->scroll_y);
        draw_row(ui, (ens_ui_rect){rect.x, y, rect.width, line}, row, composed, style);
    }
    ens_ui_end(ui);
}

ens_ui_typed ens_ui_type(ens_ui *ui, ens_ui_rect rect, const ens_ui_touch *touch) {
    ens_ui_typist *typist = ui->typist;
    ens_ui_style style = ens_ui_full_style(ui, NULL);
    float line = ens_ui_line_height(ui, &style);
    if (!typist->is_multiline) rect = ens_ui_centered(rect, rect.width, line);
    if (!ui->ending && ui->focus != ui->typing) ui->ending = ENS_UI_COMMITS;
    if (!ui->ending && ens_ui_typist_lay_out(typist, ui->atlas, style.size, rect.width)) {
        use_pointer(ui, rect, line, touch);
        use_event(ui, fmax(floorf(rect.height / line) - 1, 1));
    }
    if (!ui->ending && ens_ui_typist_lay_out(typist, ui->atlas, style.size, rect.width)) {
        show(ui, rect, line, &style);
    }

    ens_ui_typed typed = {.edited = typist->revision != typist->reported_revision,
                          .ending = ui->ending,
                          .was_edited = typist->reported_revision != typist->first_revision};
    typist->reported_revision = typist->revision;
    if (typed.edited || typed.ending) ui->overfull = 0;
    if (typed.edited || typed.ending) {
        typed.text = ens_ui_typist_text(typist);
        if (!typed.text) typed.ending = ENS_UI_CANCELS;
    }
    if (typed.ending) {
        typed.differs = typed.ending != ENS_UI_CANCELS && ens_ui_typist_differs(typist);
        if (!typed.differs) typed.text = ens_buffer_text(&typist->first_text);
        if (typed.ending == ENS_UI_ENTERS && !ui->popup_count)
            ui->next_requests.defaulted = ui->dialog;
        ui->typing = 0;
        ui->ending = ENS_UI_GOES_ON;
        ui->typed_pass = ui->pass;
        ens_ui_again(ui);
    }
    ui->out_of_memory |= typist->out_of_memory;
    typist->out_of_memory = false;
    return typed;
}
