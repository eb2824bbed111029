/* Bounding boxes: to frame, and to show. */
#include "editor/tools/state.h"

#include "format/registry.h"

enum { MOST_BOXES = 1000 };

static bool is_everywhere(ens_tools *tools, ens_item item) {
    return ens_item_traits(tools, item) & (ENS_TRAIT_WORLD_WIDE | ENS_TRAIT_DIRECTION);
}

static ens_bounds bounds_of_all(ens_tools *tools) {
    ens_workspace *workspace = tools->workspace;
    ens_scene *scene = ens_workspace_scene(workspace);
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0, count = ens_piece_count(scene); i < count; i++) {
        ens_piece_info info = ens_describe(scene, ens_piece_at(scene, i));
        ens_item item = ens_item_of_piece(workspace, info.piece);
        if (!info.mesh || !item.kind || ens_piece_flags(workspace, info.piece) & ENS_HIDDEN)
            continue;
        bounds = ens_bounds_union(bounds, ens_bounds_transform(&info.matrix, info.mesh->bounds));
    }
    ens_item_list unseen = ens_unseen_items(tools);
    for (size_t i = 0; i < unseen.count; i++) {
        if (is_everywhere(tools, unseen.items[i])) continue;
        bounds = ens_bounds_union(bounds, ens_item_bounds(workspace, unseen.items[i]));
    }
    for (ens_item_kind kind = ENS_ITEM_POINT; kind <= ENS_ITEM_PATH; kind++) {
        for (size_t i = 0; i < ens_item_count(workspace, kind); i++) {
            ens_item item = ens_item_at(workspace, kind, i);
            bounds = ens_bounds_union(bounds, ens_item_bounds(workspace, item));
        }
    }
    return bounds;
}

static void add_link(ens_tools *tools, ens_item link, ens_bounds *bounds) {
    const ens_json *json = ens_item_json(tools->workspace, link);
    ens_vec3 at;
    if (ens_link_end(tools, ens_get_string(json, "from", NULL), &at)) ens_bounds_add(bounds, at);
    if (ens_link_end(tools, ens_get_string(json, "to", NULL), &at)) ens_bounds_add(bounds, at);
}

ens_bounds ens_tools_bounds(ens_tools *tools, bool of_selection) {
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    if (!ens_workspace_scene(tools->workspace)) return bounds;
    if (!of_selection) return bounds_of_all(tools);
    ens_item_list selection = ens_selection(tools->workspace);
    for (size_t i = 0; i < selection.count; i++) {
        ens_item item = selection.items[i];
        if (item.kind == ENS_ITEM_DOCUMENT) return bounds_of_all(tools);
        if (item.kind == ENS_ITEM_LINK) {
            add_link(tools, item, &bounds);
        } else if (selection.count == 1 || !is_everywhere(tools, item)) {
            bounds = ens_bounds_union(bounds, ens_item_bounds(tools->workspace, item));
        }
    }
    return bounds;
}

/* ---- Drawing them ---- */

void ens_sketch_hover(ens_tools *tools, ens_pen *pen) {
    const ens_target *hover = &tools->hover;
    bool selects = tools->mode == ENS_TOOL_SELECT;
    if (hover->kind != ENS_TARGET_MESH) return;
    if (selects && (tools->gesture || ens_is_selected(tools->workspace, hover->item))) return;
    ens_piece_info info = ens_describe(ens_workspace_scene(tools->workspace), hover->piece);
    if (!info.mesh) return;
    ens_mat4 box = ens_box_matrix(&info.matrix, info.mesh->bounds);
    if (selects && ens_item_has_inside(tools->workspace, hover->item)) {
        box = ens_box_matrix(&ENS_MAT4_IDENTITY, ens_item_bounds(tools->workspace, hover->item));
    }
    ens_pen_take(pen, ENS_LAYER_WIRES, selects ? ens_ink_faded(ENS_INK_WHITE, 0.7) : ENS_INK_GUIDE,
                 selects ? 1 : 2);
    ens_pen_box(pen, &box, 0.15);
}

/* Shows which instance was drilled into. Finding its box visits every piece, so a drag leaves it.
 */
void ens_sketch_context(ens_tools *tools, ens_pen *pen) {
    if (ens_context_count(tools->workspace) < 2) return;
    ens_revisions revisions = ens_workspace_revisions(tools->workspace);
    uint64_t revision = revisions.scene + revisions.structure + 1;
    if (revision != tools->context_revision && !tools->gesture) {
        tools->context_bounds = bounds_of_all(tools);
        tools->context_revision = revision;
    }
    if (ens_bounds_is_empty(tools->context_bounds)) return;
    ens_mat4 box = ens_box_matrix(&ENS_MAT4_IDENTITY, tools->context_bounds);
    ens_pen_take(pen, ENS_LAYER_WIRES, ens_ink_shaded(ENS_INK_GUIDE, 0.5), 1.5);
    ens_pen_box(pen, &box, 0.5);
}

/* Tells the pieces that no game builds from the level's own. */
void ens_sketch_preview(ens_tools *tools, ens_pen *pen) {
    static const ens_ink violet = {205, 170, 255, 255};
    ens_workspace *workspace = tools->workspace;
    if (!ens_shows_preview(workspace) || ens_context_count(workspace) > 1) return;
    for (size_t i = 0; i < ens_item_count(workspace, ENS_ITEM_PREVIEW) && i < MOST_BOXES; i++) {
        ens_item item = ens_item_at(workspace, ENS_ITEM_PREVIEW, i);
        ens_bounds bounds = ens_item_bounds(workspace, item);
        if (ens_bounds_is_empty(bounds) || ens_vec3_equal(bounds.min, bounds.max) ||
            ens_shown_flags(tools, item) & ENS_HIDDEN) {
            continue;
        }
        ens_mat4 box = ens_box_matrix(&ENS_MAT4_IDENTITY, bounds);
        ens_pen_take(pen, ENS_LAYER_WIRES, violet, 1.5);
        ens_pen_box(pen, &box, 0.15);
        if (tools->options.shows_labels) ens_pen_label(pen, bounds.max, "preview", true);
    }
}

typedef struct box_walk {
    ens_workspace *workspace;
    ens_pen *pen; /* NULL: it only counts */
    size_t count;
} box_walk;

static bool visit_box(void *user, ens_piece piece) {
    box_walk *walk = user;
    if (walk->pen) {
        ens_piece_info info = ens_describe(ens_workspace_scene(walk->workspace), piece);
        if (info.mesh && !(ens_piece_flags(walk->workspace, piece) & ENS_HIDDEN)) {
            ens_mat4 box = ens_box_matrix(&info.matrix, info.mesh->bounds);
            ens_pen_box(walk->pen, &box, 0.5);
        }
    }
    return ++walk->count <= MOST_BOXES;
}

/* In a crowd, only of those nearest to the view's target. */
void ens_sketch_boxes(ens_tools *tools, ens_pen *pen) {
    ens_bounds near = ENS_BOUNDS_EMPTY;
    double reach = 8 * tools->view.distance;
    for (int attempt = 0; attempt < 24; attempt++) {
        ens_vec3 half = {reach, 8 * tools->view.distance, reach};
        near = (ens_bounds){ens_vec3_sub(tools->view.target, half),
                            ens_vec3_add(tools->view.target, half)};
        box_walk count = {.workspace = tools->workspace};
        ens_boxes_within(&tools->picker.boxes, near, visit_box, &count);
        if (count.count <= MOST_BOXES) break;
        reach *= 0.7;
    }
    ens_pen_take(pen, ENS_LAYER_GRID, ens_ink_faded((ens_ink){70, 200, 255, 255}, 0.8), 1);
    pen->has_rim = false;
    box_walk walk = {.workspace = tools->workspace, .pen = pen};
    ens_boxes_within(&tools->picker.boxes, near, visit_box, &walk);
}
