#include "editor/tools/picker.h"

#include "kit/model.h"

#include <inttypes.h>
#include <stdio.h>

/* What a metre of depth counts for against a metre across, in choosing a vertex. */
#define DEPTH_WEIGHT 0.05

ens_picker ens_picker_make(ens_workspace *workspace) {
    ens_allocator alloc = ens_workspace_env(workspace)->alloc;
    return (ens_picker){.boxes = {.workspace = workspace, .alloc = alloc},
                        .shape_by_key.alloc = alloc,
                        .keys.alloc = alloc};
}

static void forget_shapes(ens_picker *picker) {
    for (size_t i = 0; i < picker->shapes.count; i++) {
        ens_shape_free(&picker->boxes.alloc, &picker->shapes.items[i]);
    }
    ens_array_free(&picker->boxes.alloc, &picker->shapes);
    ens_map_free(&picker->shape_by_key);
    ens_arena_free(&picker->keys);
}

void ens_picker_free(ens_picker *picker) {
    forget_shapes(picker);
    ens_boxes_free(&picker->boxes);
}

/* ---- Shapes ---- */

static bool make_cube(const ens_allocator *alloc, ens_shape *shape) {
    static const float corners[2][3][2] = {{{-1, -1}, {1, -1}, {1, 1}},
                                           {{-1, -1}, {1, 1}, {-1, 1}}};
    ens_triangle triangles[12];
    for (size_t i = 0; i < ENS_COUNT(triangles); i++) {
        size_t axis = i / 4;
        float side = i & 2 ? 0.5f : -0.5f;
        for (size_t corner = 0; corner < 3; corner++) {
            float *at = triangles[i].corners[corner];
            at[axis] = side;
            at[(axis + 1) % 3] = corners[i & 1][corner][0] * side;
            at[(axis + 2) % 3] = corners[i & 1][corner][1] / 2;
        }
    }
    return ens_shape_make(alloc, triangles, ENS_COUNT(triangles), shape);
}

static const ens_shape *shape_of(ens_picker *picker, const ens_mesh *mesh) {
    uint64_t libraries = ens_workspace_revisions(picker->boxes.workspace).libraries;
    if (libraries != picker->libraries) forget_shapes(picker);
    picker->libraries = libraries;

    const ens_model *model = mesh->model;
    char key[48] = "cube";
    if (model) snprintf(key, sizeof key, "%" PRIx64 ":%" PRId32, model->hash, mesh->node);
    uint32_t index = ens_map_get(&picker->shape_by_key, key);
    if (index != ENS_NONE) return &picker->shapes.items[index];

    const ens_allocator *alloc = &picker->boxes.alloc;
    const char *kept = ens_arena_string(&picker->keys, key);
    size_t count = picker->shapes.count;
    if (!kept || !ens_array_reserve(alloc, &picker->shapes, count + 1) ||
        !ens_map_reserve(&picker->shape_by_key, count + 1)) {
        return NULL;
    }
    ens_shape *shape = &picker->shapes.items[count];
    if (!(model ? ens_shape_of_mesh(alloc, mesh, shape, NULL) : make_cube(alloc, shape)))
        return NULL;
    ens_map_put(&picker->shape_by_key, kept, (uint32_t)picker->shapes.count++);
    return shape;
}

/* From its shape to the world. */
static ens_mat4 shape_matrix(const ens_piece_info *info) {
    if (!info->mesh->model) return ens_box_matrix(&info->matrix, info->mesh->bounds);
    ens_mat4 matrix = info->matrix;
    for (size_t i = 0; i < 12; i++) matrix.m[i] *= info->mesh->scale;
    return matrix;
}

/* ---- Pieces ---- */

bool ens_moves_with_selection(ens_workspace *workspace, ens_piece piece) {
    ens_scene *scene = ens_workspace_scene(workspace);
    for (; piece.slot; piece = ens_describe(scene, piece).parent) {
        if (ens_is_selected(workspace, ens_item_of_piece(workspace, piece))) return true;
    }
    return false;
}

static bool is_skipped(ens_workspace *workspace, ens_piece piece, unsigned skips) {
    unsigned flags = ENS_HIDDEN | (skips & ENS_SKIP_LOCKED ? ENS_LOCKED : 0);
    return (ens_piece_flags(workspace, piece) & flags) ||
           ((skips & ENS_SKIP_OUTSIDE) && !ens_item_of_piece(workspace, piece).kind) ||
           ((skips & ENS_SKIP_SELECTED) && ens_moves_with_selection(workspace, piece));
}

typedef struct piece_search {
    ens_picker *picker;
    ens_line ray;
    unsigned skips;
    ens_spot *nearest;
    bool has_found;
} piece_search;

static double try_piece(void *user, ens_piece piece) {
    piece_search *search = user;
    ens_workspace *workspace = search->picker->boxes.workspace;
    ens_shape_hit hit = {.distance = search->nearest->distance};
    ens_piece_info info = ens_describe(ens_workspace_scene(workspace), piece);
    if (!info.mesh || is_skipped(workspace, piece, search->skips)) return hit.distance;

    const ens_shape *shape = shape_of(search->picker, info.mesh);
    ens_mat4 matrix = shape_matrix(&info), inverse;
    if (!shape || !ens_mat4_invert_affine(&matrix, &inverse)) return hit.distance;
    ens_vec3 offset = ens_vec3_sub(search->ray.from, ens_origin(&matrix));
    if (!ens_shape_cast(shape, ens_mat4_direction(&inverse, offset),
                        ens_mat4_direction(&inverse, search->ray.direction),
                        search->skips & ENS_SKIP_BACKS, &hit)) {
        return hit.distance;
    }
    ens_vec3 normal =
        ens_vec3_normalize((ens_vec3){ens_vec3_dot(ens_mat4_column(&inverse, 0), hit.normal),
                                      ens_vec3_dot(ens_mat4_column(&inverse, 1), hit.normal),
                                      ens_vec3_dot(ens_mat4_column(&inverse, 2), hit.normal)});
    if (ens_vec3_dot(normal, search->ray.direction) > 0) normal = ens_vec3_scale(normal, -1);
    *search->nearest = (ens_spot){hit.distance, ens_mat4_point(&matrix, hit.point), normal, piece};
    search->has_found = true;
    return hit.distance;
}

bool ens_pick_piece(ens_picker *picker, ens_line ray, unsigned skips, ens_spot *nearest) {
    piece_search search = {.picker = picker, .ray = ray, .skips = skips, .nearest = nearest};
    ens_boxes_along(&picker->boxes, ray, nearest->distance, try_piece, &search);
    return search.has_found;
}

bool ens_pick_surface(ens_picker *picker, ens_line ray, unsigned skips, ens_spot *nearest) {
    bool has_found = ens_pick_piece(picker, ray, skips, nearest);
    has_found |= ens_pick_water(picker->boxes.workspace, ray, nearest);
    has_found |= ens_pick_land(picker->boxes.workspace, ray, nearest);
    return has_found;
}

void ens_pick_vertex(ens_picker *picker, ens_piece piece, ens_line ray, ens_vec3 seen,
                     ens_spot *nearest) {
    ens_piece_info info = ens_describe(ens_workspace_scene(picker->boxes.workspace), piece);
    const ens_shape *shape = info.mesh ? shape_of(picker, info.mesh) : NULL;
    if (!shape) return;
    ens_mat4 matrix = shape_matrix(&info);
    for (size_t i = 0; i < 3 * shape->triangle_count; i++) {
        ens_vec3 at =
            ens_mat4_point(&matrix, ens_load_vec3(shape->triangles[i / 3].corners[i % 3]));
        double depth = ens_vec3_dot(ens_vec3_sub(at, seen), ray.direction);
        double distance = ens_line_distance(ray, at) + DEPTH_WEIGHT * fabs(depth);
        if (distance < nearest->distance) *nearest = (ens_spot){distance, at, ENS_UP, piece};
    }
}
