/* Scroll areas and splitters. */
#include "ui/context.h"

#define SHORTEST_THUMB 24.0F
#define NATURAL_HEIGHT 200.0F /* of placed content, where something fits itself around it */
#define SPLITTER_MARGIN 48.0F

struct ens_ui_scroller {
    double offset[2], content[2];
    double shown[2]; /* the offset that this pass is laid out with */
    ens_ui_rect view;
    float max_height, grip;
    bool is_placed_by_user, was_at_end;
};

static double view_size(const ens_ui_scroller *scroller, int axis) {
    return axis == ENS_UI_X ? scroller->view.width : scroller->view.height;
}

static double range_of(const ens_ui_scroller *scroller, int axis) {
    double range = scroller->content[axis] - view_size(scroller, axis);
    return range > 0.5 ? range : 0;
}

static void set_offset(ens_ui *ui, ens_ui_scroller *scroller, int axis, double offset) {
    if (!(offset > 0)) offset = 0;
    if (offset != scroller->offset[axis]) ens_ui_again(ui);
    scroller->offset[axis] = offset;
}

static void show_span(ens_ui *ui, ens_ui_scroller *scroller, int axis, double start, double end) {
    double offset = fmax(scroller->offset[axis], end - view_size(scroller, axis));
    set_offset(ui, scroller, axis, fmin(offset, start));
}

static void scroll_bar(ens_ui *ui, const ens_ui_nest *nest, int axis) {
    ens_ui_scroller *scroller = nest->scroller;
    double range = range_of(scroller, axis);
    if (range == 0) return;
    ens_ui_rect view = scroller->view;
    float bar = ui->theme.scroll_bar, length = (float)view_size(scroller, axis);
    ens_ui_rect track = axis == ENS_UI_X ? (ens_ui_rect){view.x, view.y + view.height, length, bar}
                                         : (ens_ui_rect){view.x + view.width, view.y, bar, length};
    float size =
        fminf(fmaxf((float)(length / scroller->content[axis]) * length, SHORTEST_THUMB), length);
    float start = (float)(scroller->shown[axis] / range) * (length - size);

    ens_ui_id id = ens_ui_part_id(nest->id, 1 + (uint64_t)axis);
    ens_ui_touch touch = ens_ui_interact(ui, id, track, ENS_UI_KEEPS_FOCUS);
    float at = axis == ENS_UI_X ? touch.pointer.x - track.x : touch.pointer.y - track.y;
    bool is_on_thumb = at >= start && at < start + size;
    if (touch.pressed) scroller->grip = is_on_thumb ? at - start : size / 2;
    if ((touch.moved || (touch.pressed && !is_on_thumb)) && length > size) {
        set_offset(ui, scroller, axis,
                   range * ens_ui_clamp((at - scroller->grip) / (length - size), 0, 1));
    }

    ens_ui_rect thumb = axis == ENS_UI_X ? (ens_ui_rect){track.x + start, track.y, size, bar}
                                         : (ens_ui_rect){track.x, track.y + start, bar, size};
    ens_ui_fill(ui, ens_ui_inset(thumb, 2, 2), bar,
                touch.hovered || touch.held ? ui->theme.thumb_hover : ui->theme.thumb);
    ens_ui_record_number(ui, "scrollbar", axis == ENS_UI_X ? "Sideways scroll bar" : "Scroll bar",
                         thumb, scroller->shown[axis]);
}

static void finish_scroll(ens_ui *ui, ens_ui_nest *nest) {
    ens_ui_scroller *scroller = nest->scroller;
    float *natural = nest->claim.natural;
    if (scroller->is_placed_by_user) {
        float most = scroller->max_height > 0 ? scroller->max_height : NATURAL_HEIGHT;
        natural[ENS_UI_Y] = (float)fmin(scroller->content[ENS_UI_Y], most);
    } else {
        if (fabs(scroller->content[ENS_UI_Y] - natural[ENS_UI_Y]) > 0.01) ens_ui_again(ui);
        scroller->content[ENS_UI_Y] = natural[ENS_UI_Y];
        if (scroller->max_height > 0)
            natural[ENS_UI_Y] = fminf(natural[ENS_UI_Y], scroller->max_height);
    }
    natural[ENS_UI_X] += nest->claim.rect.width - scroller->view.width;
    nest->clip = ens_ui_intersect(nest[-1].clip, nest->claim.rect);
    scroll_bar(ui, nest, ENS_UI_X);
    scroll_bar(ui, nest, ENS_UI_Y);
}

static void find_view(ens_ui *ui, ens_ui_scroller *scroller, ens_ui_rect rect) {
    float bar = ens_ui_snap(ui, ui->theme.scroll_bar);
    scroller->view = rect;
    bool has_bar = range_of(scroller, ENS_UI_Y) > 0;
    if (has_bar) ens_ui_cut_right(&scroller->view, bar);
    if (range_of(scroller, ENS_UI_X) > 0) ens_ui_cut_bottom(&scroller->view, bar);
    if (!has_bar && range_of(scroller, ENS_UI_Y) > 0) ens_ui_cut_right(&scroller->view, bar);
}

static void follow_wheel(ens_ui *ui, ens_ui_id id, ens_ui_scroller *scroller, ens_ui_rect rect) {
    if (range_of(scroller, ENS_UI_X) == 0 && range_of(scroller, ENS_UI_Y) == 0) return;
    bool was_disabled = ui->top->is_disabled;
    ui->top->is_disabled = false;
    ens_ui_point wheel = ens_ui_interact(ui, id, rect, ENS_UI_WHEEL | ENS_UI_NO_PRESS).wheel;
    ui->top->is_disabled = was_disabled;
    if (ui->modifiers & ENS_SHIFT) wheel = (ens_ui_point){wheel.x - wheel.y, 0};
    scroller->offset[ENS_UI_X] += (double)wheel.x * ui->theme.wheel_step;
    scroller->offset[ENS_UI_Y] -= (double)wheel.y * ui->theme.wheel_step;
}

ens_ui_scrolled ens_ui_scroll(ens_ui *ui, const char *name, const ens_ui_scroll_options *options) {
    ens_ui_scroll_options chosen = options ? *options : (ens_ui_scroll_options){0};
    ens_ui_id id = ens_ui_part_id(ens_ui_new_id(ui, name), 0);
    ens_ui_scroller *scroller = ens_ui_lasting_state(ui, id, sizeof *scroller);
    scroller->is_placed_by_user = chosen.content_height > 0;
    scroller->max_height = chosen.max_height;
    scroller->content[ENS_UI_X] = chosen.content_width;
    if (scroller->is_placed_by_user) scroller->content[ENS_UI_Y] = chosen.content_height;

    float height = chosen.height != 0 ? chosen.height : ENS_UI_FILL;
    if (chosen.max_height > 0 || height == ENS_UI_FIT) {
        double most = chosen.max_height > 0 ? chosen.max_height : 1e6;
        height = (float)fmax(fmin(scroller->content[ENS_UI_Y], most), 1);
    }
    ens_ui_claim claim =
        ens_ui_take_claim(ui, chosen.width != 0 ? chosen.width : ENS_UI_FILL, height);
    ens_ui_box box = {
        .padding = chosen.padding, .gap = chosen.gap, .background = chosen.background};
    ens_ui_nest *nest = ens_ui_open_box(ui, id, ENS_UI_Y, claim, &box);
    ens_ui_rect rect = nest->claim.rect;
    nest->scroller = scroller;
    /* To the arrows, a list is one of the widgets around it, and no area of its own. */
    if (!scroller->is_placed_by_user) nest->area = id;
    nest->finish = finish_scroll;

    find_view(ui, scroller, rect);
    if (chosen.follows_end && scroller->was_at_end &&
        scroller->offset[ENS_UI_Y] >= scroller->shown[ENS_UI_Y] - 1) {
        scroller->offset[ENS_UI_Y] = range_of(scroller, ENS_UI_Y);
    }
    follow_wheel(ui, id, scroller, rect);
    for (int axis = 0; axis < 2; axis++) {
        scroller->offset[axis] = fmin(fmax(scroller->offset[axis], 0), range_of(scroller, axis));
        scroller->shown[axis] = round(scroller->offset[axis] * ui->scale) / ui->scale;
    }
    scroller->was_at_end = scroller->offset[ENS_UI_Y] >= range_of(scroller, ENS_UI_Y) - 1;

    ens_ui_rect content = scroller->view;
    content.width = fmaxf(content.width, chosen.content_width);
    content.x -= (float)scroller->shown[ENS_UI_X];
    if (!scroller->is_placed_by_user) content.y -= (float)scroller->shown[ENS_UI_Y];
    nest->inner = ens_ui_inset(content, nest->padding, nest->padding);
    if (name && *name) ens_ui_record_number(ui, "scroll", name, rect, scroller->shown[ENS_UI_Y]);
    ens_ui_name_nest(ui, name);
    nest->clip = ens_ui_intersect(nest->clip, scroller->view);
    return (ens_ui_scrolled){scroller->view, scroller->shown[ENS_UI_Y], scroller->shown[ENS_UI_X]};
}

static ens_ui_scroller *innermost(ens_ui *ui) {
    for (ens_ui_nest *nest = ui->top; nest > ui->nests; nest--) {
        if (nest->scroller) return nest->scroller;
    }
    return NULL;
}

void ens_ui_scroll_to(ens_ui *ui, double offset) {
    ens_ui_scroller *scroller = innermost(ui);
    if (!scroller) return;
    if (scroller->is_placed_by_user) offset = fmin(offset, range_of(scroller, ENS_UI_Y));
    set_offset(ui, scroller, ENS_UI_Y, offset);
}

void ens_ui_scroll_show(ens_ui *ui, double top, double bottom) {
    ens_ui_scroller *scroller = innermost(ui);
    if (scroller) show_span(ui, scroller, ENS_UI_Y, top, bottom);
}

void ens_ui_reveal(ens_ui *ui, ens_ui_rect rect) {
    for (ens_ui_nest *nest = ui->top; nest > ui->nests && nest->layer == ui->top->layer; nest--) {
        ens_ui_scroller *scroller = nest->scroller;
        if (!scroller) continue;
        /* What is as large as the view, such as a list, keeps its own place in it. */
        if (rect.height < scroller->view.height) {
            double top = scroller->shown[ENS_UI_Y] + (rect.y - scroller->view.y);
            show_span(ui, scroller, ENS_UI_Y, top - nest->padding,
                      top + rect.height + nest->padding);
            rect.y -= (float)(scroller->offset[ENS_UI_Y] - scroller->shown[ENS_UI_Y]);
        }
        if (rect.width < scroller->view.width) {
            double left = scroller->shown[ENS_UI_X] + (rect.x - scroller->view.x);
            show_span(ui, scroller, ENS_UI_X, left, left + rect.width);
        }
    }
}

bool ens_ui_splitter(ens_ui *ui, const char *label, float *size,
                     const ens_ui_splitter_options *options) {
    ens_ui_splitter_options chosen = options ? *options : (ens_ui_splitter_options){0};
    const ens_ui_nest *box = &ui->nests[ui->top->box];
    bool in_row = box->axis == ENS_UI_X;
    float thickness = ui->theme.splitter, old = *size;
    if (chosen.max == 0)
        chosen.max = (in_row ? box->inner.width : box->inner.height) - SPLITTER_MARGIN;

    ens_ui_id id = ens_ui_new_id(ui, label);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){thickness, thickness, !in_row, in_row});
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE | ENS_UI_KEEPS_FOCUS);
    float *start = ENS_UI_STATE(ui, id, float), sign = chosen.sizes_next ? -1.0F : 1.0F;
    if (touch.pressed) *start = *size;
    if (touch.cancelled) *size = *start;
    float wanted = NAN;
    if (touch.moved) {
        wanted = *start + sign * (in_row ? touch.pointer.x - touch.origin.x
                                         : touch.pointer.y - touch.origin.y);
    }
    /* With the gamepad, the four ways must be able to get past it. */
    bool has_arrows = ui->has_event && ui->event.key < ENS_PAD_LEFT;
    int back = in_row ? ENS_KEY_LEFT : ENS_KEY_UP, forth = in_row ? ENS_KEY_RIGHT : ENS_KEY_DOWN;
    float step = sign * ui->theme.control_height;
    if (ens_ui_take_key(ui, id, has_arrows ? back : ENS_PAD_PREVIOUS, 0)) wanted = *size - step;
    if (ens_ui_take_key(ui, id, has_arrows ? forth : ENS_PAD_NEXT, 0)) wanted = *size + step;
    if (!isnan(wanted)) *size = ens_ui_clamp(wanted, fmaxf(chosen.min, 1), chosen.max);

    bool is_lit = touch.hovered || touch.held;
    if (is_lit) ens_ui_set_cursor(ui, in_row ? ENS_CURSOR_RESIZE_X : ENS_CURSOR_RESIZE_Y);
    ens_ui_fill(ui, rect, 0, is_lit || touch.shows_focus ? ui->theme.accent : ui->theme.window);
    ens_ui_record_number(ui, "splitter", label, rect, *size);
    return *size != old;
}
