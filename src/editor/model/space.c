/* Where items stand in the world. */
#include "base/math.h"
#include "editor/model/state.h"

static const ens_vec3 at_origin = {0, 0, 0};

static ens_mat4 pose_as_written(const ens_json *json, ens_item_kind kind) {
    bool is_piece = ens_is_piece_kind(kind);
    if (!is_piece && kind != ENS_ITEM_POINT && kind != ENS_ITEM_ZONE) return ENS_MAT4_IDENTITY;
    double all = is_piece ? ens_get_number(json, "scale", 1) : 1;
    ens_vec3 scale = {all, all, all};
    return ens_mat4_from_degrees(
        ens_get_vec3(json, "at", at_origin),
        ens_get_vec3(json, kind == ENS_ITEM_POINT ? "facing" : "rot", at_origin),
        is_piece ? ens_get_vec3(json, "scale", scale) : scale);
}

/* The piece's index in what the scene was built from, or ENS_NONE. */
static uint32_t scene_index_of(ens_workspace *workspace, ens_item item) {
    if (!workspace->scene || !ens_is_piece(item)) return ENS_NONE;
    const ens_content *content = workspace->scene->layout.content;
    return ens_content_index(content, item.kind, ens_flat_id(workspace, item));
}

static void lift_frame(ens_mat4 *frame, ens_vec3 rise) {
    frame->m[12] += rise.x;
    frame->m[13] += rise.y;
    frame->m[14] += rise.z;
}

static ens_mat4 frame_of_piece(const ens_scene *scene, uint32_t index) {
    const ens_content_piece *piece = &scene->layout.content->pieces[index];
    ens_mat4 parent = ens_scene_matrix(scene, piece->parent), frame = parent;
    const ens_nest_frame *nesting = piece->instance->frame;
    bool stays_put = ens_get_string(piece->source, "parent", NULL) ||
                     (piece->traits & ENS_TRAIT_DIRECTION && !piece->vanishes);
    if (nesting && !stays_put) frame = ens_mat4_mul_affine(&parent, &nesting->matrix);
    ens_vec3 rise = ens_vec3_sub(scene->layout.landing.pieces[index].at, piece->at);
    lift_frame(&frame, ens_mat4_direction(&parent, rise));
    return frame;
}

ens_mat4 ens_context_matrix(ens_workspace *workspace) {
    const ens_context_state *context = ens_innermost(workspace);
    const ens_scene *scene = workspace->scene;
    if (!context || !scene) return ENS_MAT4_IDENTITY;
    const ens_content *content = scene->layout.content;
    uint32_t index =
        context->id ? ens_content_index(content, context->entry.kind, context->id) : ENS_NONE;
    if (index == ENS_NONE) {
        const ens_mat4 *root = &scene->layout.landing.root;
        const ens_nest_frame *encounter = content->top->frame;
        return encounter ? ens_mat4_mul_affine(root, &encounter->matrix) : *root;
    }
    ens_mat4 matrix = ens_scene_matrix(scene, index);
    if (content->pieces[index].vanishes) {
        ens_mat4 frame = frame_of_piece(scene, index);
        ens_mat4 pose = ens_piece_local(&content->pieces[index]);
        matrix = ens_mat4_mul_affine(&frame, &pose);
    }
    double scale =
        context->shown.is_generator
            ? 1
            : ens_get_number(ens_document_root(workspace, context->document), "scale", 1);
    if (!(scale > 0 && isfinite(scale))) return matrix;
    ens_mat4 size = ens_mat4_from_degrees(at_origin, at_origin, (ens_vec3){scale, scale, scale});
    return ens_mat4_mul_affine(&matrix, &size);
}

/* Provinces lift the markers that stand in them. Only the scene knows by how much. */
static void lift_marker_frame(ens_workspace *workspace, ens_item item, ens_mat4 *frame) {
    if (!workspace->scene || !workspace->scene->layout.landing.rises) return;
    ens_vec3 written = ens_get_vec3(ens_item_json(workspace, item), "at", at_origin);
    const char *id = ens_flat_id(workspace, item);
    const ens_point *point =
        item.kind == ENS_ITEM_POINT ? ens_find_point(workspace->scene, id) : NULL;
    const ens_zone *zone = item.kind == ENS_ITEM_ZONE ? ens_find_zone(workspace->scene, id) : NULL;
    if (!point && !zone) return;
    lift_frame(frame, ens_vec3_sub(point ? point->at : zone->at, ens_mat4_point(frame, written)));
}

ens_mat4 ens_item_frame(ens_workspace *workspace, ens_item item) {
    uint32_t index = scene_index_of(workspace, item);
    if (index != ENS_NONE) return frame_of_piece(workspace->scene, index);
    ens_mat4 frame = item.owner ? ens_item_matrix(workspace, ens_item_parent(workspace, item))
                                : ens_context_matrix(workspace);
    lift_marker_frame(workspace, item, &frame);
    return frame;
}

ens_mat4 ens_item_matrix(ens_workspace *workspace, ens_item item) {
    ens_mat4 frame = ens_item_frame(workspace, item);
    ens_mat4 pose = pose_as_written(ens_item_json(workspace, item), item.kind);
    return ens_mat4_mul_affine(&frame, &pose);
}

void ens_item_each_piece(ens_workspace *workspace, ens_item item,
                         void (*each)(void *user, ens_piece piece), void *user) {
    const ens_scene *scene = workspace->scene;
    if (!scene) return;
    const ens_content *content = scene->layout.content;
    size_t first = 0, end = content->preview_start;
    const ens_context_state *context = ens_innermost(workspace);
    if (item.kind != ENS_ITEM_DOCUMENT) {
        first = scene_index_of(workspace, item);
    } else if (context->id) {
        first = ens_content_index(content, context->entry.kind, context->id);
    }
    if (first == ENS_NONE) return;
    if (item.kind != ENS_ITEM_DOCUMENT || context->id) end = ens_end_of_inside(content, first);
    for (size_t i = first; i < end; i++) {
        if (content->pieces[i].is_built) each(user, ens_scene_handle(scene, (uint32_t)i));
    }
}

typedef struct bounds_gatherer {
    const ens_scene *scene;
    ens_bounds bounds;
} bounds_gatherer;

static void gather_piece_bounds(void *user, ens_piece piece) {
    bounds_gatherer *gatherer = user;
    uint32_t index = ens_scene_index(gatherer->scene, piece);
    const ens_mesh *mesh = gatherer->scene->layout.content->pieces[index].mesh;
    if (!mesh || ens_bounds_is_empty(mesh->bounds)) return;
    ens_mat4 matrix = ens_scene_matrix(gatherer->scene, index);
    gatherer->bounds =
        ens_bounds_union(gatherer->bounds, ens_bounds_transform(&matrix, mesh->bounds));
}

static ens_bounds zone_bounds(const ens_json *zone, const ens_mat4 *matrix) {
    double radius = fabs(ens_get_number(zone, "radius", 0)), largest = 0;
    ens_vec3 half = ens_vec3_scale(ens_get_vec3(zone, "size", at_origin), 0.5);
    half = (ens_vec3){fabs(half.x), fabs(half.y), fabs(half.z)};
    if (radius == 0)
        return ens_bounds_transform(matrix, (ens_bounds){ens_vec3_scale(half, -1), half});
    for (size_t i = 0; i < 3; i++)
        largest = fmax(largest, radius * ens_vec3_length(ens_mat4_column(matrix, i)));
    ens_vec3 centre = ens_mat4_column(matrix, 3), reach = {largest, largest, largest};
    return (ens_bounds){ens_vec3_sub(centre, reach), ens_vec3_add(centre, reach)};
}

static void add_link_end(ens_workspace *workspace, const char *id, ens_bounds *bounds) {
    const char *flat = ens_flat_id(workspace, (ens_item){.key = id});
    ens_piece_info piece = ens_describe(workspace->scene, ens_find_piece(workspace->scene, flat));
    if (piece.id) ens_bounds_add(bounds, ens_mat4_column(&piece.matrix, 3));
}

ens_bounds ens_item_bounds(ens_workspace *workspace, ens_item item) {
    const ens_json *json = ens_item_json(workspace, item);
    bounds_gatherer gatherer = {workspace->scene, ENS_BOUNDS_EMPTY};
    if (!json) return gatherer.bounds;
    ens_mat4 matrix = ens_item_matrix(workspace, item);
    if (item.kind == ENS_ITEM_ZONE) return zone_bounds(json, &matrix);
    if (item.kind == ENS_ITEM_LINK) {
        add_link_end(workspace, ens_get_string(json, "from", ""), &gatherer.bounds);
        add_link_end(workspace, ens_get_string(json, "to", ""), &gatherer.bounds);
    }
    const ens_json *points = item.kind == ENS_ITEM_PATH ? ens_json_get(json, "points") : NULL;
    ENS_JSON_EACH (point, points) {
        ens_bounds_add(&gatherer.bounds, ens_mat4_point(&matrix, ens_as_vec3(point, at_origin)));
    }
    ens_item_each_piece(workspace, item, gather_piece_bounds, &gatherer);
    if (ens_bounds_is_empty(gatherer.bounds))
        ens_bounds_add(&gatherer.bounds, ens_mat4_column(&matrix, 3));
    return gatherer.bounds;
}
