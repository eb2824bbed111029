/* Scroll areas. */
#include "ui/context.h"

#define SHORTEST_THUMB 24.0F
#define NATURAL_HEIGHT 200.0F /* of placed content, where something fits itself around it */

struct ens_ui_scroller {
    double offset, content;
    double shown; /* the offset that this pass is laid out with */
    ens_ui_rect view;
    float max_height, grip;
    bool is_placed_by_user, was_at_end;
};

static double range_of(const ens_ui_scroller *scroller) {
    double range = scroller->content - scroller->view.height;
    return range > 0.5 ? range : 0;
}

static void set_offset(ens_ui *ui, ens_ui_scroller *scroller, double offset) {
    if (!(offset > 0)) offset = 0;
    if (offset != scroller->offset) ens_ui_again(ui);
    scroller->offset = offset;
}

static void show_span(ens_ui *ui, ens_ui_scroller *scroller, double start, double end) {
    double offset = fmax(scroller->offset, end - scroller->view.height);
    set_offset(ui, scroller, fmin(offset, start));
}

static void scroll_bar(ens_ui *ui, const ens_ui_nest *nest) {
    ens_ui_scroller *scroller = nest->scroller;
    double range = range_of(scroller);
    if (range == 0) return;
    ens_ui_rect view = scroller->view;
    float bar = ui->theme.scroll_bar, length = view.height;
    ens_ui_rect track = {view.x + view.width, view.y, bar, length};
    float size = fminf(fmaxf((float)(length / scroller->content) * length, SHORTEST_THUMB), length);
    float start = (float)(scroller->shown / range) * (length - size);

    ens_ui_id id = ens_ui_part_id(nest->id, 1);
    ens_ui_touch touch = ens_ui_interact(ui, id, track, ENS_UI_KEEPS_FOCUS);
    float at = touch.pointer.y - track.y;
    bool is_on_thumb = at >= start && at < start + size;
    if (touch.pressed) scroller->grip = is_on_thumb ? at - start : size / 2;
    if ((touch.moved || (touch.pressed && !is_on_thumb)) && length > size) {
        set_offset(ui, scroller,
                   range * ens_ui_clamp((at - scroller->grip) / (length - size), 0, 1));
    }

    ens_ui_rect thumb = {track.x, track.y + start, bar, size};
    ens_ui_fill(ui, ens_ui_inset(thumb, 2, 2), bar,
                touch.hovered || touch.held ? ui->theme.thumb_hover : ui->theme.thumb);
    ens_ui_record_number(ui, "scrollbar", "Scroll bar", thumb, scroller->shown);
}

static void finish_scroll(ens_ui *ui, ens_ui_nest *nest) {
    ens_ui_scroller *scroller = nest->scroller;
    float *natural = nest->claim.natural;
    if (scroller->is_placed_by_user) {
        float most = scroller->max_height > 0 ? scroller->max_height : NATURAL_HEIGHT;
        natural[ENS_UI_Y] = (float)fmin(scroller->content, most);
    } else {
        if (fabs(scroller->content - natural[ENS_UI_Y]) > 0.01) ens_ui_again(ui);
        scroller->content = natural[ENS_UI_Y];
        if (scroller->max_height > 0)
            natural[ENS_UI_Y] = fminf(natural[ENS_UI_Y], scroller->max_height);
    }
    natural[ENS_UI_X] += nest->claim.rect.width - scroller->view.width;
    nest->clip = ens_ui_intersect(nest[-1].clip, nest->claim.rect);
    scroll_bar(ui, nest);
}

static void find_view(ens_ui *ui, ens_ui_scroller *scroller, ens_ui_rect rect) {
    float bar = ens_ui_snap(ui, ui->theme.scroll_bar);
    scroller->view = rect;
    if (range_of(scroller) > 0) ens_ui_cut_right(&scroller->view, bar);
}

static void follow_wheel(ens_ui *ui, ens_ui_id id, ens_ui_scroller *scroller, ens_ui_rect rect) {
    if (range_of(scroller) == 0) return;
    bool was_disabled = ui->top->is_disabled;
    ui->top->is_disabled = false;
    ens_ui_point wheel = ens_ui_interact(ui, id, rect, ENS_UI_WHEEL | ENS_UI_NO_PRESS).wheel;
    ui->top->is_disabled = was_disabled;
    scroller->offset -= (double)wheel.y * ui->theme.wheel_step;
}

ens_ui_scrolled ens_ui_scroll(ens_ui *ui, const char *name, const ens_ui_scroll_options *options) {
    ens_ui_scroll_options chosen = options ? *options : (ens_ui_scroll_options){0};
    ens_ui_id id = ens_ui_part_id(ens_ui_new_id(ui, name), 0);
    ens_ui_scroller *scroller = ens_ui_lasting_state(ui, id, sizeof *scroller);
    scroller->is_placed_by_user = chosen.content_height > 0;
    scroller->max_height = chosen.max_height;
    if (scroller->is_placed_by_user) scroller->content = chosen.content_height;

    float height = chosen.height != 0 ? chosen.height : ENS_UI_FILL;
    if (chosen.max_height > 0 || height == ENS_UI_FIT) {
        double most = chosen.max_height > 0 ? chosen.max_height : 1e6;
        height = (float)fmax(fmin(scroller->content, most), 1);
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
    if (chosen.follows_end && scroller->was_at_end && scroller->offset >= scroller->shown - 1) {
        scroller->offset = range_of(scroller);
    }
    follow_wheel(ui, id, scroller, rect);
    scroller->offset = fmin(fmax(scroller->offset, 0), range_of(scroller));
    scroller->shown = round(scroller->offset * ui->scale) / ui->scale;
    scroller->was_at_end = scroller->offset >= range_of(scroller) - 1;

    ens_ui_rect content = scroller->view;
    if (!scroller->is_placed_by_user) content.y -= (float)scroller->shown;
    nest->inner = ens_ui_inset(content, nest->padding, nest->padding);
    if (name && *name) ens_ui_record_number(ui, "scroll", name, rect, scroller->shown);
    ens_ui_name_nest(ui, name);
    nest->clip = ens_ui_intersect(nest->clip, scroller->view);
    return (ens_ui_scrolled){scroller->view, scroller->shown};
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
    if (scroller->is_placed_by_user) offset = fmin(offset, range_of(scroller));
    set_offset(ui, scroller, offset);
}

void ens_ui_scroll_show(ens_ui *ui, double top, double bottom) {
    ens_ui_scroller *scroller = innermost(ui);
    if (scroller) show_span(ui, scroller, top, bottom);
}

void ens_ui_reveal(ens_ui *ui, ens_ui_rect rect) {
    for (ens_ui_nest *nest = ui->top; nest > ui->nests && nest->layer == ui->top->layer; nest--) {
        ens_ui_scroller *scroller = nest->scroller;
        if (!scroller) continue;
        /* What is as large as the view, such as a list, keeps its own place in it. */
        if (rect.height < scroller->view.height) {
            double top = scroller->shown + (rect.y - scroller->view.y);
            show_span(ui, scroller, top - nest->padding, top + rect.height + nest->padding);
            rect.y -= (float)(scroller->offset - scroller->shown);
        }
    }
}
