/* The two modes that ask for an id: linking one piece to another, and picking for a field. */
#include "editor/tools/state.h"

/* A nested ensemble is no piece of the flat level, so its part is what is named. */
static const char *id_of(ens_tools *tools, const ens_target *target) {
    ens_scene *scene = ens_workspace_scene(tools->workspace);
    if (target->kind == ENS_TARGET_MESH && !ens_is_held(tools, ENS_SHIFT)) {
        return ens_local_id(tools->workspace, ens_describe(scene, target->piece).id);
    }
    const ens_point *point =
        target->shape == ENS_ITEM_POINT ? ens_point_at(scene, target->index) : NULL;
    const ens_zone *zone =
        target->shape == ENS_ITEM_ZONE ? ens_zone_at(scene, target->index) : NULL;
    const ens_path *path =
        target->shape == ENS_ITEM_PATH ? ens_path_at(scene, target->index) : NULL;
    if (point || zone || path)
        return ens_local_id(tools->workspace, point ? point->id : zone ? zone->id : path->id);
    return ens_get_string(ens_item_json(tools->workspace, target->item), "id", NULL);
}

static bool remember(ens_buffer *into, const char *id) {
    ens_buffer_free(into);
    if (id) ens_buffer_add_string(into, id);
    return into->size > 0;
}

/* ---- Links ---- */

static void hover_over_pieces(ens_tools *tools) {
    if (tools->pointer.is_present) ens_find_target(tools, ENS_ITEM_PIECE);
}

static void forget_source(ens_tools *tools) {
    ens_buffer_free(&tools->link_id);
}

static void finish_link(ens_tools *tools) {
    const char *to = ens_arena_string(&tools->scratch, id_of(tools, &tools->hover));
    if (to) ens_add_link(tools->workspace, ens_buffer_text(&tools->link_id), to, NULL);
    forget_source(tools);
}

static void end_link_drag(ens_tools *tools, bool keeps) {
    if (keeps) finish_link(tools);
    forget_source(tools);
}

static const ens_gesture *begin_link(ens_tools *tools) {
    static const ens_gesture gesture = {hover_over_pieces, end_link_drag, NULL,
                                        "Release over the piece to link to. Esc cancels."};
    if (tools->link_id.size > 0) return NULL;
    return remember(&tools->link_id, id_of(tools, &tools->press.target)) ? &gesture : NULL;
}

static void click_link(ens_tools *tools, bool is_double) {
    if (is_double) return;
    if (tools->link_id.size > 0) {
        finish_link(tools);
    } else {
        remember(&tools->link_id, id_of(tools, &tools->hover));
    }
}

static void sketch_link(ens_tools *tools, ens_pen *pen) {
    ens_sketch_hover(tools, pen);
    ens_vec3 from;
    if (tools->link_id.size == 0 || !ens_link_end(tools, tools->link_id.bytes, &from)) return;
    ens_pen_take(pen, ENS_LAYER_GLYPHS, ENS_INK_GUIDE, 2);
    ens_pen_dot(pen, from, 4, 12, pen->ink);
    ens_spot to;
    if (ens_link_end(tools, id_of(tools, &tools->hover), &to.point) ||
        (tools->pointer.is_present && ens_find_surface(tools, tools->ray, 0, &to))) {
        ens_sketch_arch(pen, from, to.point);
    }
}

static const char *hint_link(ens_tools *tools) {
    const char *id = id_of(tools, &tools->hover);
    if (tools->link_id.size == 0) {
        return ens_arena_format(&tools->scratch, "Click or drag to link from %s. Esc ends.",
                                id ? id : "a piece");
    }
    return ens_arena_format(&tools->scratch, "Click to link %s to %s. Esc ends.",
                            tools->link_id.bytes, id ? id : "another piece");
}

const ens_mode ens_link_tool = {.hover = hover_over_pieces,
                                .begin = begin_link,
                                .click = click_link,
                                .sketch = sketch_link,
                                .hint = hint_link,
                                .leave = forget_source};

/* ---- Picks ---- */

static void hover_pick(ens_tools *tools) {
    if (tools->pointer.is_present) ens_find_target(tools, tools->wanted);
}

static void click_pick(ens_tools *tools, bool is_double) {
    (void)is_double;
    tools->has_picked = remember(&tools->picked, id_of(tools, &tools->hover));
    if (tools->has_picked) ens_enter_mode(tools, ENS_TOOL_SELECT);
}

static const char *hint_pick(ens_tools *tools) {
    const char *id = id_of(tools, &tools->hover);
    if (!id) {
        id = tools->wanted == ENS_ITEM_POINT  ? "a point"
             : tools->wanted == ENS_ITEM_ZONE ? "a zone"
             : tools->wanted == ENS_ITEM_PATH ? "a path"
                                              : "a piece";
    }
    bool is_part = tools->hover.kind == ENS_TARGET_MESH &&
                   ens_item_has_inside(tools->workspace, tools->hover.item);
    return ens_arena_format(&tools->scratch, "Click to pick %s. %sEsc cancels.", id,
                            is_part ? "Shift picks the whole that it is part of. " : "");
}

const ens_mode ens_pick_tool = {
    .hover = hover_pick, .click = click_pick, .sketch = ens_sketch_hover, .hint = hint_pick};
