#include "ui/shape.h"

#include "base/math.h"
#include "base/number.h"
#include "ui/shape_points.h"
#include "ui/widget.h"

#include <stdio.h>

enum { POINT_REACH = 8, MOST_HANDLES = 128 }; /* in points; with more, only the hot one is drawn */

/* A drag works on its own copy, so it does not depend on the caller keeping what it gives. */
typedef struct shape_drag {
    ens_shape_points before, now;
    double extent;
    bool has_changed;
} shape_drag;

typedef struct shape_state {
    size_t chosen;
    bool is_dragging, has_arrows, was_added;
} shape_state;

typedef struct shape_pass {
    ens_ui *ui;
    const ens_ui_theme *theme;
    ens_ui_shape_options options;
    ens_ui_id id;
    shape_state *state;
    ens_shape_points *shape;
    ens_ui_rect box, plot;
    double extent; /* of a footprint's plot, from its middle to its top */
    double step;
    ens_ui_change change;
} shape_pass;

static void set_extent(shape_pass *pass, double extent) {
    pass->extent = extent;
    pass->step = pass->shape->is_curve ? 0.01 : pow(10, floor(log10(extent / 5)) - 1);
}

/* Round sizes, so that the plot stays put through small changes. */
static double extent_for(const ens_shape_points *shape) {
    double wanted = ens_clamp(ens_shape_reach(shape) * 1.15, 1e-9, 1e200);
    double decade = pow(10, floor(log10(wanted)));
    static const double sizes[] = {1.5, 2, 3, 4, 6, 8};
    for (size_t i = 0; i < ENS_COUNT(sizes); i++) {
        if (wanted <= sizes[i] * decade) return sizes[i] * decade;
    }
    return 10 * decade;
}

static ens_ui_point shape_to_screen(const shape_pass *pass, ens_shape_point at) {
    ens_ui_rect plot = pass->plot;
    if (pass->shape->is_curve) {
        return (ens_ui_point){plot.x + plot.width * (float)at.x,
                              plot.y + plot.height * (float)(1 - at.y)};
    }
    float half = plot.height / 2;
    return (ens_ui_point){
        plot.x + plot.width / 2 + half * (float)ens_clamp(at.x / pass->extent, -1000, 1000),
        plot.y + half + half * (float)ens_clamp(at.y / pass->extent, -1000, 1000)};
}

static ens_shape_point screen_to_shape(const shape_pass *pass, ens_ui_point at) {
    ens_ui_rect plot = pass->plot;
    double width = fmaxf(plot.width, 1), height = fmaxf(plot.height, 1);
    double x = at.x - plot.x, y = at.y - plot.y;
    if (pass->shape->is_curve) return (ens_shape_point){x / width, 1 - y / height};
    return (ens_shape_point){(2 * x - width) / height * pass->extent,
                             (2 * y / height - 1) * pass->extent};
}

static size_t point_near(const shape_pass *pass, ens_ui_point pointer) {
    size_t nearest = SIZE_MAX;
    float least = POINT_REACH;
    for (size_t i = 0; i < pass->shape->count; i++) {
        ens_ui_point at = shape_to_screen(pass, pass->shape->items[i]);
        float distance = hypotf(at.x - pointer.x, at.y - pointer.y);
        if (distance >= least) continue;
        least = distance;
        nearest = i;
    }
    return nearest;
}

static void remove_shape_point(shape_pass *pass, size_t index) {
    if (index == SIZE_MAX || !ens_shape_remove(pass->shape, index, ens_ui_scratch(pass->ui)))
        return;
    pass->state->chosen = index ? index - 1 : 0;
    pass->change = ENS_UI_FINISHED;
}

/* ---- Input ---- */

static void press_in_plot(shape_pass *pass, const ens_ui_touch *touch) {
    shape_state *state = pass->state;
    size_t index = point_near(pass, touch->pointer);
    if (index != SIZE_MAX && touch->clicks == 2 && !state->was_added) {
        remove_shape_point(pass, index);
        return;
    }
    shape_drag *drag = ENS_UI_STATE(pass->ui, pass->id, shape_drag);
    if (!drag) return;
    drag->before = drag->now = *pass->shape;
    drag->extent = pass->extent;
    drag->has_changed = state->was_added = index == SIZE_MAX;
    if (state->was_added) {
        index = ens_shape_add(&drag->now, screen_to_shape(pass, touch->pointer), pass->step,
                              ens_ui_scratch(pass->ui));
        if (index == SIZE_MAX) return;
        pass->change = ENS_UI_CHANGING;
    }
    state->chosen = index;
    state->is_dragging = true;
}

static void drag_in_plot(shape_pass *pass, const ens_ui_touch *touch) {
    shape_state *state = pass->state;
    shape_drag *drag = ENS_UI_STATE(pass->ui, pass->id, shape_drag);
    state->is_dragging = drag && touch->held;
    if (!drag || state->chosen >= drag->now.count) return;
    pass->shape = &drag->now;
    set_extent(pass, drag->extent);
    if (touch->dragging && (touch->moved || touch->released) &&
        ens_shape_move(pass->shape, state->chosen, screen_to_shape(pass, touch->pointer),
                       pass->step, ens_ui_scratch(pass->ui))) {
        drag->has_changed = true;
        pass->change = ENS_UI_CHANGING;
    }
    if (touch->held || !drag->has_changed) return;
    pass->change = touch->released ? ENS_UI_FINISHED : ENS_UI_CANCELLED;
    if (!touch->released) pass->shape = &drag->before;
}

static void use_shape_keys(shape_pass *pass) {
    ens_ui *ui = pass->ui;
    shape_state *state = pass->state;
    if (ens_ui_take_key(ui, pass->id, ENS_KEY_DELETE, 0)) remove_shape_point(pass, state->chosen);
    if (!state->has_arrows) {
        state->chosen -= state->chosen > 0 && ens_ui_take_key(ui, pass->id, ENS_KEY_LEFT, 0);
        state->chosen += state->chosen + 1 < pass->shape->count &&
                         ens_ui_take_key(ui, pass->id, ENS_KEY_RIGHT, 0);
        return;
    }
    if (ens_ui_take_key(ui, pass->id, ENS_KEY_ESCAPE, 0)) state->has_arrows = false;
    unsigned shift = ens_ui_modifiers(ui) & ENS_SHIFT;
    int right = ens_ui_take_key(ui, pass->id, ENS_KEY_RIGHT, shift) -
                ens_ui_take_key(ui, pass->id, ENS_KEY_LEFT, shift);
    int up = ens_ui_take_key(ui, pass->id, ENS_KEY_UP, shift) -
             ens_ui_take_key(ui, pass->id, ENS_KEY_DOWN, shift);
    if (!right && !up) return;
    double stride = pass->step * (shift ? 1 : 5);
    ens_shape_point to = pass->shape->items[state->chosen];
    to.x += right * stride;
    to.y += (pass->shape->is_curve ? up : -up) * stride;
    if (ens_shape_move(pass->shape, state->chosen, to, pass->step, ens_ui_scratch(ui))) {
        pass->change = ENS_UI_FINISHED;
    }
}

/* ---- Drawing ---- */

static void draw_plot_lines(const shape_pass *pass) {
    ens_ui *ui = pass->ui;
    ens_ui_rect plot = pass->plot, box = pass->box;
    ens_ui_color faint = ens_ui_faded(pass->theme->border, 0.5F);
    float hair = 1 / ens_ui_scale(ui), down = plot.height / 4;
    float across = pass->shape->is_curve ? plot.width / 4 : down;
    for (int i = -8; i <= 8; i++) {
        ens_ui_color color = i == 0 ? pass->theme->border : faint;
        float x = ens_ui_snap(ui, plot.x + plot.width / 2 + across * (float)i);
        float y = ens_ui_snap(ui, plot.y + plot.height / 2 + down * (float)i);
        if (x > box.x + 2 && x < box.x + box.width - 2) {
            ens_ui_fill(ui, (ens_ui_rect){x, plot.y, hair, plot.height}, 0, color);
        }
        if (i >= -2 && i <= 2)
            ens_ui_fill(ui, (ens_ui_rect){plot.x, y, plot.width, hair}, 0, color);
    }
}

static void draw_shape(const shape_pass *pass) {
    ens_ui *ui = pass->ui;
    const ens_shape_points *shape = pass->shape;
    ens_ui_color line = pass->options.is_dim ? pass->theme->text_faint : pass->theme->focus;
    ens_ui_color area = ens_ui_faded(line, 0.14F);
    ens_ui_point origin = shape_to_screen(pass, (ens_shape_point){0, 0});
    draw_plot_lines(pass);
    for (size_t i = 0; i + shape->is_curve < shape->count; i++) {
        ens_ui_point from = shape_to_screen(pass, shape->items[i]);
        ens_ui_point to = shape_to_screen(pass, shape->items[(i + 1) % shape->count]);
        ens_ui_point below = shape->is_curve ? (ens_ui_point){from.x, origin.y} : origin;
        ens_ui_triangle(ui, from, to, below, area);
        if (shape->is_curve) ens_ui_triangle(ui, to, (ens_ui_point){to.x, origin.y}, below, area);
        ens_ui_line(ui, from, to, 1.5F, line);
    }
    if (!shape->is_curve) ens_ui_circle(ui, origin, 2, pass->theme->text_dim);
}

static const char *point_text(const shape_pass *pass, size_t index, const char *unit) {
    ens_shape_point at = pass->shape->items[index];
    const char *text =
        ens_arena_format(ens_ui_scratch(pass->ui), "%s, %s%s%s", ens_number(at.x).text,
                         ens_number(at.y).text, unit ? " " : "", unit ? unit : "");
    return text ? text : "";
}

static void show_handles(const shape_pass *pass, const ens_ui_touch *touch) {
    ens_ui *ui = pass->ui;
    const shape_state *state = pass->state;
    size_t hovered = touch->hovered && !touch->held ? point_near(pass, touch->pointer) : SIZE_MAX;
    if (touch->hovered)
        ens_ui_set_cursor(ui,
                          hovered != SIZE_MAX || touch->held ? ENS_CURSOR_MOVE : ENS_CURSOR_CROSS);
    for (size_t i = 0; i < pass->shape->count; i++) {
        bool is_chosen = i == state->chosen && touch->focused;
        if (pass->shape->count > MOST_HANDLES && !is_chosen && i != hovered) continue;
        ens_ui_point at = shape_to_screen(pass, pass->shape->items[i]);
        float radius = i == hovered || (is_chosen && (touch->held || state->has_arrows)) ? 5 : 3.5F;
        ens_ui_color color = pass->options.is_dim ? pass->theme->text_dim : pass->theme->text;
        ens_ui_circle(ui, at, radius + 1, pass->theme->field);
        ens_ui_circle(ui, at, radius, is_chosen ? pass->theme->warning : color);
        char label[32];
        snprintf(label, sizeof label, "Point %u", (unsigned)i + 1);
        ens_ui_record(ui, "point", label, (ens_ui_rect){at.x - 4, at.y - 4, 8, 8},
                      point_text(pass, i, NULL));
    }
}

/* ---- The whole ---- */

static void build_plot(shape_pass *pass, const char *label) {
    ens_ui *ui = pass->ui;
    shape_state *state = pass->state;
    float height = pass->shape->is_curve ? 96 : 160;
    if (pass->options.height > 0) height = pass->options.height;
    pass->box =
        ens_ui_place(ui, (ens_ui_want){.width = 160, .height = height, .fills_width = true});
    pass->plot = ens_ui_inset(pass->box, POINT_REACH, POINT_REACH);
    set_extent(pass, extent_for(pass->shape));
    if (!state->is_dragging) {
        if (state->chosen >= pass->shape->count) state->chosen = pass->shape->count - 1;
        use_shape_keys(pass);
    }
    ens_ui_touch touch = ens_ui_interact(ui, pass->id, pass->box, ENS_UI_FOCUSABLE);
    state->has_arrows = touch.focused && state->has_arrows != touch.activated;
    if (touch.pressed) press_in_plot(pass, &touch);
    if (state->is_dragging) {
        drag_in_plot(pass, &touch);
    } else if (touch.context) {
        remove_shape_point(pass,
                           touch.shows_focus ? state->chosen : point_near(pass, touch.pointer));
    }
    if (state->chosen >= pass->shape->count) state->chosen = pass->shape->count - 1;

    ens_ui_draw_field(ui, pass->box, &touch, pass->options.outline);
    ens_ui_record(ui, pass->shape->is_curve ? "curve" : "footprint", label, pass->box, NULL);
    ens_ui_clip(ui, pass->box);
    if (ens_ui_shows(ui, pass->box)) draw_shape(pass);
    show_handles(pass, &touch);
    ens_ui_end(ui);
}

/* Half way along the edge after the chosen point, or before the last point of a curve. */
static void split_edge(shape_pass *pass) {
    ens_shape_points *shape = pass->shape;
    size_t edge = pass->state->chosen;
    if (shape->count < 2) return;
    if (shape->is_curve && edge + 1 == shape->count) edge--;
    ens_shape_point from = shape->items[edge], to = shape->items[(edge + 1) % shape->count];
    size_t index = ens_shape_add(shape, (ens_shape_point){(from.x + to.x) / 2, (from.y + to.y) / 2},
                                 pass->step, ens_ui_scratch(pass->ui));
    if (index == SIZE_MAX) return;
    pass->state->chosen = index;
    pass->change = ENS_UI_FINISHED;
}

static bool shape_button(const shape_pass *pass, const char *label, ens_ui_icon icon) {
    ens_ui_next_size(pass->ui, pass->theme->row_height, pass->theme->row_height - 2);
    return ens_ui_button(
        pass->ui, label,
        &(ens_ui_button_options){.icon = icon, .icon_only = true, .color = pass->theme->text_dim});
}

static void build_shape_tools(shape_pass *pass) {
    ens_ui *ui = pass->ui;
    ens_ui_row(ui, &(ens_ui_box){.gap = ENS_UI_NO_GAP});
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.height = 16, .fills_width = true});
    ens_ui_draw_text(
        ui, ens_ui_inset(rect, 2, 0), point_text(pass, pass->state->chosen, pass->options.unit),
        &(ens_ui_style){.size = pass->theme->small_size, .color = pass->theme->text_faint});
    bool is_free = !pass->state->is_dragging;
    if (shape_button(pass, "Add point", ENS_ICON_PLUS) && is_free) split_edge(pass);
    if (shape_button(pass, "Remove point", ENS_ICON_MINUS) && is_free) {
        remove_shape_point(pass, pass->state->chosen);
    }
    bool is_curve = pass->shape->is_curve;
    if (shape_button(pass, "Presets", is_curve ? ENS_ICON_CURVE : ENS_ICON_POLYGON)) {
        ens_ui_open_popup(ui, "Presets");
    }
    if (ens_ui_popup(ui, "Presets", &(ens_ui_popup_options){.is_menu = true})) {
        for (size_t i = 0; ens_shape_preset_name(is_curve, i); i++) {
            if (!ens_ui_menu_item(ui, ens_shape_preset_name(is_curve, i), NULL) || !is_free)
                continue;
            ens_shape_use_preset(pass->shape, i);
            pass->change = ENS_UI_FINISHED;
        }
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
}

static ens_ui_shape_result build_shape_editor(ens_ui *ui, const char *label, bool is_curve,
                                              const ens_json *value,
                                              const ens_ui_shape_options *options) {
    ens_shape_points shape;
    shape_pass pass = {.ui = ui, .theme = ens_ui_theme_of(ui), .shape = &shape};
    if (options) pass.options = *options;
    if (!ens_shape_read(&shape, is_curve, value)) pass.options.is_dim = true;
    ens_ui_column(ui, &(ens_ui_box){.name = label, .gap = 1});
    pass.id = ens_ui_new_id(ui, is_curve ? "curve" : "footprint");
    pass.state = ENS_UI_STATE(ui, pass.id, shape_state);
    build_plot(&pass, label);
    build_shape_tools(&pass);
    ens_ui_end(ui);
    if (pass.change == ENS_UI_UNCHANGED) return (ens_ui_shape_result){0};

    ens_buffer json = {.alloc = *ens_ui_allocator(ui)};
    ens_shape_write(pass.shape, &json);
    const char *kept = json.failed ? NULL : ens_arena_string(ens_ui_scratch(ui), json.bytes);
    ens_buffer_free(&json);
    if (!kept) ens_ui_out_of_memory(ui);
    return (ens_ui_shape_result){kept ? pass.change : ENS_UI_UNCHANGED, kept};
}

ens_ui_shape_result ens_ui_curve(ens_ui *ui, const char *label, const ens_json *curve,
                                 const ens_ui_shape_options *options) {
    return build_shape_editor(ui, label, true, curve, options);
}

ens_ui_shape_result ens_ui_footprint(ens_ui *ui, const char *label, const ens_json *footprint,
                                     const ens_ui_shape_options *options) {
    return build_shape_editor(ui, label, false, footprint, options);
}
