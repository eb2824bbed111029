/* The select mode: which click selects what, and which drag does what. */
#include "editor/tools/state.h"

static void hover(ens_tools *tools) {
    if (tools->pointer.is_present) ens_find_target(tools, ENS_NO_ITEM);
}

static bool is_handle(const ens_target *target) {
    return target->kind >= ENS_TARGET_SHAFT;
}

static void select_one(ens_tools *tools, ens_item item, ens_select_mode mode) {
    ens_select(tools->workspace, (ens_item_list){&item, item.kind ? 1 : 0}, mode);
}

static const ens_gesture *begin_on_body(ens_tools *tools) {
    const ens_target *target = &tools->press.target;
    if (!target->item.kind || target->item.kind == ENS_ITEM_LINK || ens_is_held(tools, ENS_SHIFT)) {
        return NULL;
    }
    if (!ens_is_selected(tools->workspace, target->item)) {
        /* A glyph is as small as a handle, so nobody starts a box on one. */
        bool is_grabbed = target->kind >= ENS_TARGET_GLYPH || tools->pointer.snaps_to_vertex;
        if (!is_grabbed) return NULL;
        select_one(tools, target->item, ENS_SELECT_ONLY);
    }
    return target->kind == ENS_TARGET_DIRECTION ? ens_begin_direction(tools)
                                                : ens_begin_move(tools);
}

static const ens_gesture *begin(ens_tools *tools) {
    bool is_primary = tools->press.button == ENS_PRIMARY;
    switch (tools->press.target.kind) {
    case ENS_TARGET_SHAFT:
    case ENS_TARGET_PAD: return ens_begin_move(tools);
    case ENS_TARGET_RING: return ens_begin_turn(tools);
    case ENS_TARGET_CUBE: return ens_begin_scale(tools);
    case ENS_TARGET_CORNER:
    case ENS_TARGET_NEW_CORNER: return is_primary ? ens_begin_corner(tools) : NULL;
    case ENS_TARGET_FACE: return ens_begin_face(tools);
    default: break;
    }
    const ens_gesture *gesture = begin_on_body(tools);
    return gesture ? gesture : ens_begin_marquee(tools);
}

/* The first click may have put the manipulator under the second, so handles do not count. */
static void double_click(ens_tools *tools) {
    ens_workspace *workspace = tools->workspace;
    ens_item item = tools->hover.item;
    if (is_handle(&tools->hover)) {
        ens_find_target(tools, ENS_ITEM_PIECE);
        item = tools->hover.item;
        if (!ens_is_selected(workspace, item)) return;
    }
    size_t depth = ens_context_count(workspace);
    if (!item.kind) {
        if (depth > 1) ens_drill_out_to(workspace, depth - 2);
    } else if (item.kind == ENS_ITEM_PATH) {
        ens_enter_mode(tools, ENS_TOOL_PATH);
    } else if (ens_tile_grid_of(workspace, item).feature) {
        ens_enter_mode(tools, ENS_TOOL_TILES);
    } else if (ens_item_has_inside(workspace, item)) {
        ens_drill_in(workspace, item);
    }
}

/* Its handles are only ever dragged, and they cover the selection's neighbours. */
static void click_through_manipulator(ens_tools *tools, bool adds) {
    ens_find_behind_handles(tools);
    ens_item item = tools->hover.item;
    if (item.kind) select_one(tools, item, adds ? ENS_SELECT_TOGGLE : ENS_SELECT_ONLY);
}

static void click(ens_tools *tools, bool is_double) {
    const ens_target *target = &tools->hover;
    bool adds = ens_is_held(tools, ENS_SHIFT) || ens_is_held(tools, ENS_CTRL);
    bool is_primary = tools->press.button == ENS_PRIMARY;
    if (tools->press.has_left) return;
    if (target->kind == ENS_TARGET_CORNER && !is_primary) {
        ens_remove_corner(tools, target);
    } else if (is_primary && is_double && !adds) {
        double_click(tools);
    } else if (is_primary && !is_handle(target)) {
        select_one(tools, target->item, adds ? ENS_SELECT_TOGGLE : ENS_SELECT_ONLY);
    } else if (is_primary && target->kind <= ENS_TARGET_CUBE) {
        click_through_manipulator(tools, adds);
    }
}

static void sketch(ens_tools *tools, ens_pen *pen) {
    ens_sketch_hover(tools, pen);
    ens_sketch_outlines(tools, pen);
    ens_sketch_faces(tools, pen);
    ens_sketch_manipulator(tools, pen);
    ens_vec3 vertex;
    if (!tools->gesture && tools->pointer.is_present && tools->pointer.snaps_to_vertex &&
        ens_selection_vertex(tools, tools->ray, &vertex)) {
        ens_pen_take(pen, ENS_LAYER_CORNERS, ENS_INK_ACTIVE, 1);
        ens_pen_dot(pen, vertex, 6, 4, ENS_INK_ACTIVE);
    }
}

static const char *hint_for_body(ens_tools *tools) {
    ens_workspace *workspace = tools->workspace;
    ens_item item = tools->hover.item;
    const char *more = item.kind == ENS_ITEM_PATH                  ? " Double-click to extend it."
                       : ens_tile_grid_of(workspace, item).feature ? " Double-click to paint it."
                       : ens_item_has_inside(workspace, item)      ? " Double-click to go inside."
                                                                   : "";
    bool slides = ens_is_selected(workspace, item) && item.kind != ENS_ITEM_LINK;
    return ens_arena_format(&tools->scratch,
                            slides ? "Drag to slide %s; Shift-click to deselect it.%s"
                                   : "Click to select %s; Shift adds.%s",
                            ens_item_label(workspace, item), more);
}

static const char *hint(ens_tools *tools) {
    static const char *const planes[] = {"Y and Z", "X and Z", "X and Y"};
    const ens_target *target = &tools->hover;
    ens_arena *arena = &tools->scratch;
    char axis = "XYZ"[target->index % 3];
    switch (target->kind) {
    case ENS_TARGET_SHAFT: return ens_arena_format(arena, "Drag to move along %c.", axis);
    case ENS_TARGET_PAD:
        return ens_arena_format(arena, "Drag to move along %s.", planes[target->index]);
    case ENS_TARGET_RING: return ens_arena_format(arena, "Drag to turn about its own %c.", axis);
    case ENS_TARGET_CUBE:
        if (target->index == 3) return "Drag right or up to enlarge, and left or down to shrink.";
        return ens_arena_format(arena, "Drag to scale its own %c; with the right button, %s.", axis,
                                planes[target->index]);
    case ENS_TARGET_CORNER: return "Drag to move this vertex; right-click to remove it.";
    case ENS_TARGET_NEW_CORNER: return "Drag to add a vertex here.";
    case ENS_TARGET_FACE: return "Drag to resize the zone.";
    case ENS_TARGET_DIRECTION:
        return ens_arena_format(arena, "Drag to aim %s.",
                                ens_item_label(tools->workspace, target->item));
    default: break;
    }
    if (tools->pointer.snaps_to_vertex) return "Drag a vertex of a piece onto a vertex of another.";
    if (target->kind) return hint_for_body(tools);
    return ens_context_count(tools->workspace) > 1
               ? "Click to select, or drag a box. Double-click outside to go back out."
               : "Click to select, or drag a box. Shift adds.";
}

const ens_mode ens_select_tool = {
    .hover = hover, .begin = begin, .click = click, .sketch = sketch, .hint = hint};
