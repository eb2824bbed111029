/* Questions that every tool asks of the pointer, the document and the scene. */
#include "editor/tools/state.h"

#include "base/text.h"
#include "format/registry.h"
#include "json/merge.h"

#include <string.h>

enum { MOST_PARENTS = 128 };

/* In points: how far beside a piece the pointer still finds its vertices. */
#define VERTEX_REACH 14.0

bool ens_is_held(const ens_tools *tools, ens_modifier modifier) {
    return tools->pointer.modifiers & (unsigned)modifier;
}

bool ens_is_snapping(const ens_tools *tools) {
    return tools->options.snaps != ens_is_held(tools, ENS_CTRL);
}

double ens_step_at(ens_tools *tools, ens_vec3 at) {
    if (ens_is_snapping(tools) && tools->options.grid_step > 0) return tools->options.grid_step;
    ens_mat4 context = ens_context_matrix(tools->workspace);
    double unit = ens_vec3_length(ens_mat4_column(&context, 0));
    return ens_decimal_step(ens_view_point_size(&tools->view, at) / unit);
}

ens_number_text ens_short_number(double value) {
    return ens_number(ens_tidy_number(value));
}

/* ---- Items ---- */

ens_item ens_latest_selected(ens_tools *tools) {
    ens_item_list selection = ens_selection(tools->workspace);
    return selection.count > 0 ? selection.items[selection.count - 1] : (ens_item){0};
}

bool ens_is_ball(const ens_json *zone) {
    return ens_get_number(zone, "radius", 0) > 0;
}

unsigned ens_shown_flags(ens_tools *tools, ens_item item) {
    unsigned flags = 0;
    /* A document's parents may go round in a loop. */
    for (int depth = 0; item.kind && depth < MOST_PARENTS; depth++) {
        flags |= ens_item_flags(tools->workspace, item);
        item = ens_item_parent(tools->workspace, item);
    }
    return flags;
}

const ens_json *ens_features_of(ens_tools *tools, const ens_json *piece) {
    const ens_json *layers[] = {ens_role_features(tools->workspace, piece),
                                ens_json_get(piece, "features")};
    if (!layers[0]) return ens_json_is(layers[1], ENS_JSON_OBJECT) ? layers[1] : NULL;
    ens_json both = ens_json_overlay(&tools->scratch, layers, ENS_COUNT(layers));
    return ens_arena_copy(&tools->scratch, &both, 1, sizeof both);
}

unsigned ens_item_traits(ens_tools *tools, ens_item item) {
    if (!ens_is_piece(item)) return 0;
    const ens_registry *registry = ens_workspace_registry(tools->workspace);
    const ens_json *features = ens_features_of(tools, ens_item_json(tools->workspace, item));
    unsigned traits = 0;
    ENS_JSON_EACH (feature, features) {
        const ens_entry *entry = ens_registry_find(registry, ENS_FEATURES, feature->key);
        if (entry && ens_as_bool(feature, true)) traits |= entry->traits;
    }
    return traits;
}

static const char *prefix_of(ens_tools *tools) {
    size_t count = ens_context_count(tools->workspace);
    return count > 0 ? ens_context_at(tools->workspace, count - 1).prefix : "";
}

const char *ens_id_in_level(ens_tools *tools, const char *id) {
    const char *prefix = prefix_of(tools);
    return id && prefix[0] ? ens_arena_format(&tools->scratch, "%s%s", prefix, id) : id;
}

ens_vec3 ens_path_point(ens_tools *tools, ens_item path, size_t index) {
    ens_workspace *workspace = tools->workspace;
    const ens_path *built =
        ens_find_path(ens_workspace_scene(workspace), ens_id_in_level(tools, path.key));
    if (built && index < built->point_count) return built->points[index];
    const ens_json *points = ens_json_get(ens_item_json(workspace, path), "points");
    ens_mat4 frame = ens_item_frame(workspace, path);
    return ens_mat4_point(&frame, ens_as_vec3(ens_json_at(points, index), (ens_vec3){0}));
}

ens_vec3 ens_lift_of(ens_tools *tools, ens_item item, size_t index) {
    ens_mat4 context = ens_context_matrix(tools->workspace), inverse = ens_inverse(&context);
    ens_mat4 frame = ens_item_frame(tools->workspace, item);
    if (item.kind != ENS_ITEM_PATH) return ens_mat4_point(&inverse, ens_origin(&frame));
    const ens_json *points = ens_json_get(ens_item_json(tools->workspace, item), "points");
    return ens_vec3_sub(ens_mat4_point(&inverse, ens_path_point(tools, item, index)),
                        ens_as_vec3(ens_json_at(points, index), (ens_vec3){0}));
}

/* ---- Under the pointer ---- */

bool ens_find_surface(ens_tools *tools, ens_line ray, unsigned skips, ens_spot *spot) {
    *spot = (ens_spot){.distance = INFINITY};
    if (ens_pick_surface(&tools->picker, ray, skips, spot)) return true;
    ens_mat4 context = ens_context_matrix(tools->workspace);
    spot->normal = ens_axis_of(&context, 1);
    if (!ens_meet_plane(ray, ens_origin(&context), spot->normal, &spot->point)) return false;
    spot->distance = ens_distance(ray.from, spot->point);
    return true;
}

bool ens_find_vertex(ens_tools *tools, unsigned skips, ens_vec3 *vertex) {
    ens_lens lens = ens_view_lens(&tools->view);
    ens_line ray = tools->ray;
    ens_vec3 right = ens_perpendicular(ray.direction), up = ens_vec3_cross(right, ray.direction);
    ens_spot best = {.distance = INFINITY};
    ens_piece last = {0};
    for (int i = 0; i <= 8; i++) {
        ens_sin_cos angle = ens_sin_cos_degrees(45.0 * i);
        double reach = i == 0 ? 0 : VERTEX_REACH * lens.pixel * lens.scale;
        ens_vec3 aside = ens_along(ens_vec3_scale(right, reach * angle.cos), up, reach * angle.sin);
        ens_line beside = ray;
        if (lens.is_orthographic) {
            beside.from = ens_vec3_add(ray.from, aside);
        } else {
            beside.direction = ens_vec3_normalize(ens_vec3_add(ray.direction, aside));
        }
        ens_spot spot = {.distance = INFINITY};
        if (!ens_pick_piece(&tools->picker, beside, skips, &spot) || spot.piece.slot == last.slot) {
            continue;
        }
        ens_pick_vertex(&tools->picker, spot.piece, ray, spot.point, &best);
        last = spot.piece;
    }
    if (best.piece.slot) *vertex = best.point;
    return best.piece.slot != 0;
}

static void find_target(ens_tools *tools, ens_item_kind only, bool takes_handles) {
    ens_pen pen = {.lens = ens_view_lens(&tools->view), .ray = tools->ray};
    if (takes_handles) {
        ens_sketch_outlines(tools, &pen);
        ens_sketch_faces(tools, &pen);
        ens_sketch_manipulator(tools, &pen);
    }
    if (!pen.found.kind) ens_sketch_stand_ins(tools, &pen, only);
    tools->hover = pen.found;
    if (pen.found.kind || (only && only != ENS_ITEM_PIECE)) return;

    ens_spot spot = {.distance = INFINITY};
    if (!ens_pick_piece(&tools->picker, tools->ray, ENS_SKIP_LOCKED | ENS_SKIP_OUTSIDE, &spot) ||
        ens_pick_land(tools->workspace, tools->ray, &spot)) {
        return;
    }
    ens_item item = ens_item_of_piece(tools->workspace, spot.piece);
    if (only && item.kind != only) return;
    tools->hover = (ens_target){ENS_TARGET_MESH, item, .piece = spot.piece, .at = spot.point};
}

void ens_find_target(ens_tools *tools, ens_item_kind only) {
    find_target(tools, only, !only);
}

void ens_find_behind_handles(ens_tools *tools) {
    find_target(tools, ENS_NO_ITEM, false);
}
