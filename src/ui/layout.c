/* Rows, columns and scopes. A box shares out its room by what its children came to in the pass
 * before, and asks for another pass when they now come to something else. */
#include "ui/context.h"

static bool is_flex(float size) {
    return size < 0 && size != ENS_UI_FIT;
}

static float extent(ens_ui_rect rect, int axis) {
    return axis == ENS_UI_X ? rect.width : rect.height;
}

static bool differs(float a, float b) {
    return fabsf(a - b) > 0.01F;
}

/* ---- Nests ---------------------------------------------------------------------------------- */

/* Past the limit, the last nest stands for all that are deeper. */
static ens_ui_nest *push_nest(ens_ui *ui) {
    ens_ui_nest parent = *ui->top;
    if (ui->top < ui->nests + ENS_UI_MOST_NESTING) {
        ui->top++;
    } else {
        ui->too_deep++;
        parent = ui->top[-1];
    }
    *ui->top = (ens_ui_nest){.scope = parent.scope,
                             .layer = parent.layer,
                             .area = parent.area,
                             .depth = parent.depth,
                             .clip = parent.clip,
                             .path = parent.path,
                             .box = parent.box,
                             .popups = parent.popups,
                             .is_disabled = parent.is_disabled,
                             .in_menu = parent.in_menu,
                             .in_bar = parent.in_bar};
    return ui->top;
}

void ens_ui_join_parent(ens_ui *ui) {
    if (ui->too_deep) {
        ui->too_deep--;
    } else {
        ui->top->ends_parent = true;
    }
}

void ens_ui_name_nest(ens_ui *ui, const char *name) {
    ui->top->scope = ens_ui_id_of(ui, name);
    ui->top->path = ens_ui_extend_path(ui, ui->top->path, name);
}

void ens_ui_scope(ens_ui *ui, const char *key) {
    ens_ui_id id = ens_ui_id_of(ui, key);
    push_nest(ui)->scope = id;
}

void ens_ui_scope_number(ens_ui *ui, uint64_t key) {
    ens_ui_nest *nest = push_nest(ui);
    nest->scope = ens_ui_part_id(nest->scope, key);
}

void ens_ui_scope_named(ens_ui *ui, const char *name) {
    push_nest(ui);
    ens_ui_name_nest(ui, name);
}

void ens_ui_scope_disabled(ens_ui *ui, bool disabled) {
    push_nest(ui)->is_disabled |= disabled;
    ui->last_disabled = false;
}

void ens_ui_clip(ens_ui *ui, ens_ui_rect rect) {
    ens_ui_nest *nest = push_nest(ui);
    nest->clip = ens_ui_intersect(nest->clip, rect);
}

ens_ui_rect ens_ui_clip_rect(const ens_ui *ui) {
    return ui->top->clip;
}

/* ---- Giving room to a child ----------------------------------------------------------------- */

void ens_ui_next_size(ens_ui *ui, float width, float height) {
    ui->next.size[ENS_UI_X] = width;
    ui->next.size[ENS_UI_Y] = height;
}

void ens_ui_next_rect(ens_ui *ui, ens_ui_rect rect) {
    ui->next.is_placed = true;
    ui->next.rect = rect;
}

void ens_ui_next_disabled(ens_ui *ui, bool disabled) {
    ui->next_disabled = disabled;
}

ens_ui_claim ens_ui_take_claim(ens_ui *ui, float width, float height) {
    ens_ui_claim claim = ui->next;
    if (claim.size[ENS_UI_X] == 0) claim.size[ENS_UI_X] = width;
    if (claim.size[ENS_UI_Y] == 0) claim.size[ENS_UI_Y] = height;
    ui->next = (ens_ui_claim){0};
    ui->last_disabled = ui->next_disabled;
    ui->next_disabled = false;
    ui->last_id = 0;
    return claim;
}

static float own_size(const ens_ui *ui, const ens_ui_claim *claim, int axis) {
    if (claim->size[axis] > 0) return ens_ui_snap(ui, claim->size[axis]);
    return ceilf(claim->natural[axis] * ui->scale - 0.01F) / ui->scale;
}

static bool flexes_in(const ens_ui_nest *box, const ens_ui_claim *claim) {
    return is_flex(claim->size[box->axis]) && !box->fits[box->axis];
}

static float size_along(const ens_ui *ui, const ens_ui_nest *box, const ens_ui_claim *claim) {
    float own = own_size(ui, claim, box->axis);
    if (!flexes_in(box, claim)) return own;
    float weight = -claim->size[box->axis];
    float room = fmaxf(extent(box->inner, box->axis) - box->before->fixed, 0);
    float share = room * weight / fmaxf(box->before->weights, weight);
    return box->scroller ? fmaxf(share, own) : share;
}

static float size_across(const ens_ui *ui, const ens_ui_nest *box, const ens_ui_claim *claim) {
    int axis = !box->axis;
    float room = extent(box->inner, axis), own = own_size(ui, claim, axis);
    if (is_flex(claim->size[axis])) return room;
    return axis == ENS_UI_X ? fminf(own, room) : own;
}

static ens_ui_rect on_pixels(const ens_ui *ui, ens_ui_rect rect) {
    float x = ens_ui_snap(ui, rect.x), y = ens_ui_snap(ui, rect.y);
    return (ens_ui_rect){x, y, fmaxf(ens_ui_snap(ui, rect.x + rect.width) - x, 0),
                         fmaxf(ens_ui_snap(ui, rect.y + rect.height) - y, 0)};
}

static ens_ui_rect rect_for(const ens_ui *ui, const ens_ui_claim *claim) {
    if (claim->is_placed) return on_pixels(ui, claim->rect);
    const ens_ui_nest *box = &ui->nests[ui->top->box];
    ens_ui_rect inner = box->inner;
    float along = size_along(ui, box, claim), across = size_across(ui, box, claim);
    if (box->axis == ENS_UI_Y) {
        return on_pixels(ui, (ens_ui_rect){inner.x, inner.y + box->cursor, across, along});
    }
    return on_pixels(ui, (ens_ui_rect){inner.x + box->cursor, inner.y + (inner.height - across) / 2,
                                       along, across});
}

static void advance(ens_ui *ui, const ens_ui_claim *claim) {
    if (claim->is_placed) return;
    ens_ui_nest *box = &ui->nests[ui->top->box];
    int axis = box->axis;
    float gap = box->children++ ? box->gap : 0, own = own_size(ui, claim, axis);
    box->cursor += size_along(ui, box, claim) + box->gap;
    box->now.fixed += flexes_in(box, claim) ? gap : gap + own;
    if (flexes_in(box, claim)) box->now.weights -= claim->size[axis];
    box->now.natural[axis] += gap + own;
    box->now.natural[!axis] = fmaxf(box->now.natural[!axis], own_size(ui, claim, !axis));
}

ens_ui_rect ens_ui_place(ens_ui *ui, ens_ui_want want) {
    ens_ui_claim claim = ens_ui_take_claim(ui, want.fills_width ? ENS_UI_FILL : ENS_UI_FIT,
                                           want.fills_height ? ENS_UI_FILL : ENS_UI_FIT);
    claim.natural[ENS_UI_X] = want.width;
    claim.natural[ENS_UI_Y] = want.height != 0 ? want.height : ui->theme.control_height;
    ui->last_rect = rect_for(ui, &claim);
    advance(ui, &claim);
    return ui->last_rect;
}

float ens_ui_width_ahead(const ens_ui *ui) {
    ens_ui_claim claim = ui->next;
    if (claim.size[ENS_UI_X] == 0 || claim.size[ENS_UI_X] == ENS_UI_FIT) {
        claim.size[ENS_UI_X] = ENS_UI_FILL;
    }
    return rect_for(ui, &claim).width;
}

void ens_ui_space(ens_ui *ui, float size) {
    ens_ui_claim claim = {0};
    claim.size[ui->nests[ui->top->box].axis] = size;
    advance(ui, &claim);
}

ens_ui_rect ens_ui_last_rect(const ens_ui *ui) {
    return ui->last_rect;
}

ens_ui_id ens_ui_last_id(const ens_ui *ui) {
    return ui->last_id;
}

bool ens_ui_is_disabled(const ens_ui *ui) {
    return ui->top->is_disabled || ui->last_disabled;
}

/* ---- Boxes ---------------------------------------------------------------------------------- */

ens_ui_measure *ens_ui_measure_of(ens_ui *ui, ens_ui_id box) {
    /* Under an id of its own, as the box's may have other state of the same size. */
    return ENS_UI_STATE(ui, ens_ui_part_id(box, UINT64_MAX - 1), ens_ui_measure);
}

ens_ui_nest *ens_ui_open_box(ens_ui *ui, ens_ui_id id, int axis, ens_ui_claim claim,
                             const ens_ui_box *box) {
    ens_ui_measure *before = ens_ui_measure_of(ui, id);
    float padding = ens_ui_snap(ui, fmaxf(box->padding, 0));
    for (int i = 0; i < 2; i++) claim.natural[i] = before->natural[i] + 2 * padding;
    claim.rect = rect_for(ui, &claim);
    const ens_ui_nest *parent = &ui->nests[ui->top->box];
    bool fits[2];
    for (int i = 0; i < 2; i++) {
        bool follows_parent = is_flex(claim.size[i]) && parent->axis == i && parent->fits[i];
        fits[i] = !claim.is_placed && (claim.size[i] == ENS_UI_FIT || follows_parent);
    }

    ens_ui_nest *nest = push_nest(ui);
    nest->box = (size_t)(nest - ui->nests);
    nest->id = id;
    nest->axis = axis;
    nest->claim = claim;
    nest->before = before;
    nest->padding = padding;
    nest->gap = ens_ui_snap(ui, box->gap == 0 ? ui->theme.gap : fmaxf(box->gap, 0));
    nest->inner = ens_ui_inset(claim.rect, padding, padding);
    nest->fits[ENS_UI_X] = fits[ENS_UI_X];
    nest->fits[ENS_UI_Y] = fits[ENS_UI_Y];
    nest->is_disabled |= ui->last_disabled;
    ui->last_disabled = false;
    if (box->background) {
        ens_ui_fill(ui, claim.rect, box->radius, box->background);
        ens_ui_block(ui, claim.rect, 0);
    }
    if (box->clips) nest->clip = ens_ui_intersect(nest->clip, claim.rect);
    return nest;
}

static ens_ui_rect open_plain_box(ens_ui *ui, int axis, const ens_ui_box *given) {
    ens_ui_box box = given ? *given : (ens_ui_box){0};
    ens_ui_nest *parent = &ui->nests[ui->top->box];
    ens_ui_id id = box.name ? ens_ui_new_id(ui, box.name)
                            : ens_ui_part_id(parent->id ^ ui->top->scope << 1, parent->boxes++);
    ens_ui_claim claim = ens_ui_take_claim(ui, box.width != 0 ? box.width : ENS_UI_FILL,
                                           box.height != 0 ? box.height : ENS_UI_FIT);
    ens_ui_nest *nest = ens_ui_open_box(ui, id, axis, claim, &box);
    if (box.name) {
        ens_ui_record(ui, "group", box.name, nest->claim.rect, NULL);
        ens_ui_name_nest(ui, box.name);
    }
    return nest->claim.rect;
}

ens_ui_rect ens_ui_row(ens_ui *ui, const ens_ui_box *box) {
    return open_plain_box(ui, ENS_UI_X, box);
}

ens_ui_rect ens_ui_column(ens_ui *ui, const ens_ui_box *box) {
    return open_plain_box(ui, ENS_UI_Y, box);
}

static bool was_laid_out_wrongly(const ens_ui_nest *box) {
    const ens_ui_measure *before = box->before, *now = &box->now;
    for (int axis = 0; axis < 2; axis++) {
        bool matters = box->fits[axis] || box->is_watched;
        if (matters && differs(before->natural[axis], now->natural[axis])) return true;
    }
    return now->weights > 0 &&
           (differs(before->weights, now->weights) || differs(before->fixed, now->fixed));
}

static void close_nest(ens_ui *ui) {
    ens_ui_nest *nest = ui->top;
    if (nest->before) {
        ui->last_disabled = false;
        for (int i = 0; i < 2; i++)
            nest->claim.natural[i] = nest->now.natural[i] + 2 * nest->padding;
        if (was_laid_out_wrongly(nest)) ens_ui_again(ui);
        *nest->before = nest->now;
    }
    if (nest->finish) nest->finish(ui, nest);
    ui->top--;
    if (!nest->before) return;
    advance(ui, &nest->claim);
    if (nest->layer == ui->top->layer) ui->last_rect = nest->claim.rect;
    ui->last_id = 0;
}

void ens_ui_end(ens_ui *ui) {
    if (ui->too_deep) {
        ui->too_deep--;
        return;
    }
    /* The screen's own column outlasts an end too many. */
    if (ui->top == ui->nests + 1 && !ui->top->ends_parent) return;
    for (bool goes_on = true; goes_on && ui->top > ui->nests;) {
        goes_on = ui->top->ends_parent;
        close_nest(ui);
    }
}

void ens_ui_begin_layout(ens_ui *ui) {
    ui->top = ui->nests;
    *ui->top = (ens_ui_nest){.scope = 1, .clip = ui->screen};
    ui->next = (ens_ui_claim){0};
    ui->next_disabled = ui->next_focus = ui->last_disabled = false;
    ui->last_id = 0;
    ui->last_rect = (ens_ui_rect){0};
    ens_ui_open_box(ui, 1, ENS_UI_Y, (ens_ui_claim){.is_placed = true, .rect = ui->screen},
                    &(ens_ui_box){.gap = ENS_UI_NO_GAP});
}
