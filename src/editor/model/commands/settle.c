/* Settling: the selection as bodies, what lies around it as triangles, and the result as poses. */
#include "physics/settle.h"

#include "base/math.h"
#include "build/scene.h"
#include "editor/model/commands/clip.h"
#include "editor/model/commands/pose.h"
#include "kit/model.h"

enum { MOST_ANCESTORS = 1024 };

typedef struct dropped_item {
    ens_item item;
    ENS_ARRAY(ens_body_box) boxes;
    ens_bounds bounds;
    double gap;    /* down to the first thing that it may meet */
    double lowest; /* the bottom of the lowest solid under it; INFINITY if there is none */
} dropped_item;

typedef struct settling {
    ens_job *job;
    ens_scene *scene;
    ENS_ARRAY(dropped_item) items;
    dropped_item *current;
    ens_map falling; /* the ids of their built pieces */
    ens_bounds reach;
    ens_vec3 origin;
    double sunk; /* how deep in the ground the deepest is */
    ENS_ARRAY(ens_triangle) triangles;
    ens_map shape_by_mesh;
    ENS_ARRAY(ens_shape) shapes;
    ens_report problems;
} settling;

/* The level's own, or else the backdrop's. */
static bool sample_ground(void *user, double x, double z, double *y) {
    ens_scene *scene = user;
    ens_samplers own = ens_scene_samplers(scene), around = scene->desc.samplers;
    if (own.ground(own.user, x, z, y)) return true;
    if (!around.ground || !around.ground(around.user, x, z, y)) return false;
    *y = ens_carve(scene->layout.landing.provinces, x, z, *y);
    return true;
}

/* ---- Bodies ---- */

static void add_box(void *user, ens_piece piece) {
    settling *settle = user;
    ens_piece_info info = ens_describe(settle->scene, piece);
    if (!info.id) return;
    ens_map_put(&settle->falling, info.id, 0);
    if (!info.mesh || ens_bounds_is_empty(info.mesh->bounds) ||
        ens_mat4_determinant(&info.matrix) == 0)
        return;
    dropped_item *dropped = settle->current;
    ens_job_push(settle->job, &dropped->boxes, (ens_body_box){info.matrix, info.mesh->bounds});
    dropped->bounds =
        ens_bounds_union(dropped->bounds, ens_bounds_transform(&info.matrix, info.mesh->bounds));
}

/* Each piece of the selection is one body, together with its descendants. */
static void find_bodies(settling *settle) {
    ens_job *job = settle->job;
    ens_item_list tops =
        ens_movable_items(job->workspace, ens_selection(job->workspace), &job->arena);
    ens_map by_key[2] = {{.alloc = job->scratch}, {.alloc = job->scratch}};
    for (size_t i = 0; i < tops.count; i++) {
        ens_item item = tops.items[i];
        uint32_t index = (uint32_t)settle->items.count;
        dropped_item dropped = {item, .bounds = ENS_BOUNDS_EMPTY, .gap = INFINITY,
                                .lowest = INFINITY};
        if (ens_is_piece(item) && ens_array_push(&job->scratch, &settle->items, dropped))
            ens_map_put(&by_key[item.kind == ENS_ITEM_PREVIEW], item.key, index);
    }
    ens_gathering gathering = ens_gather(job, false);
    for (size_t i = 0; i < gathering.items.count; i++) {
        ens_item item = gathering.items.items[i], top = item;
        uint32_t index = ENS_NONE;
        for (int step = 0; index == ENS_NONE && ens_is_piece(top) && step < MOST_ANCESTORS;
             step++) {
            index = ens_map_get(&by_key[top.kind == ENS_ITEM_PREVIEW], top.key);
            top = ens_parent_holder(job, top);
        }
        if (index >= settle->items.count) continue;
        settle->current = &settle->items.items[index];
        ens_item_each_piece(job->workspace, item, add_box, settle);
    }
    size_t kept = 0;
    for (size_t i = 0; i < settle->items.count; i++) {
        if (settle->items.items[i].boxes.count > 0)
            settle->items.items[kept++] = settle->items.items[i];
    }
    settle->items.count = kept;
}

/* As far as they may tumble, and all the way down. */
static void find_reach(settling *settle) {
    ens_bounds all = ENS_BOUNDS_EMPTY;
    double largest = 0;
    for (size_t i = 0; i < settle->items.count; i++) {
        ens_bounds bounds = settle->items.items[i].bounds;
        all = ens_bounds_union(all, bounds);
        largest = fmax(largest, ens_vec3_length(ens_vec3_sub(bounds.max, bounds.min)));
    }
    ens_vec3 margin = {12 * largest, 2 * largest, 12 * largest};
    settle->origin = ens_vec3_scale(ens_vec3_add(all.min, all.max), 0.5);
    settle->reach = (ens_bounds){ens_vec3_sub(all.min, margin), ens_vec3_add(all.max, margin)};
    settle->reach.min.y = -INFINITY;
}

/* ---- What they fall onto ---- */

static bool is_over_or_in(ens_bounds a, ens_bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z &&
           b.min.y <= a.max.y;
}

static const ens_shape *shape_of(settling *settle, const ens_mesh *mesh) {
    ens_job *job = settle->job;
    const char *key = ens_job_text(job, "%p", (const void *)mesh);
    uint32_t index = ens_map_get(&settle->shape_by_mesh, key);
    if (index != ENS_NONE) return &settle->shapes.items[index];
    ens_shape shape = {0};
    index = (uint32_t)settle->shapes.count;
    bool is_kept = ens_shape_of_mesh(&job->scratch, mesh, &shape, &settle->problems) &&
                   ens_array_push(&job->scratch, &settle->shapes, shape) &&
                   ens_map_put(&settle->shape_by_mesh, key, index);
    return is_kept ? &settle->shapes.items[index] : NULL;
}

static void add_triangles(settling *settle, const ens_piece_info *piece) {
    const ens_shape *shape = shape_of(settle, piece->mesh);
    ens_mat4 matrix = piece->matrix;
    for (size_t i = 0; i < 12; i++) matrix.m[i] *= piece->mesh->scale;
    bool mirrors = ens_mat4_determinant(&matrix) < 0;
    for (size_t i = 0; shape && i < shape->triangle_count; i++) {
        ens_triangle placed;
        ens_bounds bounds = ENS_BOUNDS_EMPTY;
        for (size_t j = 0; j < 3; j++) {
            const float *corner = shape->triangles[i].corners[mirrors ? 2 - j : j];
            ens_vec3 at = ens_mat4_point(&matrix, ens_load_vec3(corner));
            ens_bounds_add(&bounds, at);
            ens_store_vec3(placed.corners[j], ens_vec3_sub(at, settle->origin));
        }
        if (is_over_or_in(settle->reach, bounds))
            ens_job_push(settle->job, &settle->triangles, placed);
    }
}

static void find_solids(settling *settle) {
    size_t count = ens_piece_count(settle->scene);
    for (size_t i = 0; i < count && settle->triangles.count <= ENS_MOST_SETTLE_TRIANGLES; i++) {
        ens_piece_info piece = ens_describe(settle->scene, ens_piece_at(settle->scene, i));
        if (!piece.mesh || ens_bounds_is_empty(piece.mesh->bounds)) continue;
        ens_bounds bounds = ens_bounds_transform(&piece.matrix, piece.mesh->bounds);
        if (!is_over_or_in(settle->reach, bounds) ||
            ens_map_get(&settle->falling, piece.id) != ENS_NONE ||
            (ens_piece_flags(settle->job->workspace, piece.piece) & ENS_HIDDEN))
            continue;
        add_triangles(settle, &piece);
        for (size_t j = 0; j < settle->items.count; j++) {
            dropped_item *dropped = &settle->items.items[j];
            if (!is_over_or_in(dropped->bounds, bounds)) continue;
            dropped->gap = fmin(dropped->gap, dropped->bounds.min.y - bounds.max.y);
            dropped->lowest = fmin(dropped->lowest, bounds.min.y);
        }
    }
}

/* A cellar is a fine place to lie; but what is sunk in bare ground comes up out of it. */
static ens_body body_of(settling *settle, dropped_item *dropped) {
    ens_bounds bounds = dropped->bounds;
    ens_vec3 middle = ens_vec3_scale(ens_vec3_add(bounds.min, bounds.max), 0.5);
    ens_body body = {dropped->boxes.items, dropped->boxes.count,
                     .floor =
                         fmin(ens_context_matrix(settle->job->workspace).m[13], dropped->lowest)};
    double ground = 0;
    bool has_ground = sample_ground(settle->scene, middle.x, middle.z, &ground);
    body.is_under_ground = has_ground && ground > bounds.max.y && isfinite(dropped->lowest);
    if (!has_ground || body.is_under_ground) ground = body.floor;
    dropped->gap = fmin(dropped->gap, bounds.min.y - ground);
    if (ground > middle.y) settle->sunk = fmax(settle->sunk, ground - bounds.min.y);
    return body;
}

/* They fall gently, so a long drop through empty air is skipped. It is a rise if any
 * of them is buried. */
static double head_start(const settling *settle) {
    if (settle->sunk > 0) return -settle->sunk;
    double gap = INFINITY;
    for (size_t i = 0; i < settle->items.count; i++) {
        const dropped_item *dropped = &settle->items.items[i];
        double size = ens_vec3_length(ens_vec3_sub(dropped->bounds.max, dropped->bounds.min));
        gap = fmin(gap, dropped->gap - size);
    }
    return fmax(gap, 0);
}

static void lower(dropped_item *dropped, double by) {
    for (size_t i = 0; i < dropped->boxes.count; i++) dropped->boxes.items[i].matrix.m[13] -= by;
}

/* ---- The result ---- */

typedef struct resting_place {
    ens_item item;
    ens_mat4 matrix;
} resting_place;

typedef struct resting_places {
    resting_place *items;
    size_t count;
} resting_places;

static resting_places drop_selection(ens_job *job, ens_arena *arena) {
    settling settle = {job, ens_workspace_scene(job->workspace), .falling.alloc = job->scratch,
                       .shape_by_mesh.alloc = job->scratch, .problems.alloc = job->scratch};
    find_bodies(&settle);
    size_t count = settle.items.count;
    if (count == 0) ens_job_refuse(job, "Select pieces with meshes to settle.");
    if (count > ENS_MOST_BODIES) ens_job_refuse(job, "At most 1,000 things can settle at once.");
    ens_body *bodies = ENS_NEW(&job->arena, ens_body, count);
    resting_places places = {ENS_NEW(arena, resting_place, count), count};
    job->arena.failed |= arena->failed;
    if (job->is_refused || job->arena.failed) return (resting_places){0};
    find_reach(&settle);
    find_solids(&settle);
    for (size_t i = 0; i < count; i++) bodies[i] = body_of(&settle, &settle.items.items[i]);
    double start = head_start(&settle);
    for (size_t i = 0; i < count; i++) lower(&settle.items.items[i], start);

    ens_settle_desc desc = {
        bodies,        count,       settle.triangles.items, settle.triangles.count, settle.origin,
        sample_ground, settle.scene};
    bool is_still = true;
    if (job->arena.failed || settle.problems.errors > 0 ||
        !ens_settle_bodies(&job->env->alloc, &desc, &is_still, &settle.problems)) {
        const ens_report *problems = &settle.problems;
        ens_job_refuse(job, "Cannot settle: %s.",
                       problems->count ? problems->problems[0].message : "out of memory");
        return (resting_places){0};
    }
    if (!is_still)
        ens_log(job->workspace, ENS_LOG_NOTE, "Some were still moving: settle them again.");
    for (size_t i = 0; i < count; i++) {
        ens_item item = settle.items.items[i].item;
        ens_mat4 matrix = ens_item_matrix(job->workspace, item);
        matrix.m[13] -= start;
        places.items[i] = (resting_place){item, ens_mat4_mul_affine(&bodies[i].motion, &matrix)};
    }
    return places;
}

/* What has hardly moved keeps its number, so settling twice changes nothing. */
static double rounded(double value, double before, double steps) {
    return fabs(value - before) * steps < 1 ? before : round(value * steps) / steps;
}

static ens_vec3 rounded_vec3(ens_vec3 v, ens_vec3 before, double steps) {
    return (ens_vec3){rounded(v.x, before.x, steps), rounded(v.y, before.y, steps),
                      rounded(v.z, before.z, steps)};
}

/* To a millimetre and a tenth of a degree. */
static void bake(ens_job *job, const resting_place *place) {
    ens_mat4 frame = ens_item_frame(job->workspace, place->item), local;
    if (!ens_mat4_invert_affine(&frame, &local)) return;
    local = ens_mat4_mul_affine(&local, &place->matrix);
    ens_euler_pose before =
        ens_written_pose(place->item.kind, ens_item_json(job->workspace, place->item));
    ens_euler_pose pose = ens_pose_like(&local, &before);
    double steps = 1000;
    while (steps < 1e6 && ens_vec3_length(ens_mat4_column(&frame, 1)) > 0.002 * steps) steps *= 10;
    local = ens_mat4_from_degrees(rounded_vec3(pose.at, before.at, steps),
                                  rounded_vec3(pose.rot, before.rot, 10), before.scale);
    ens_job_set_local(job, place->item, &local);
}

/* A grounded piece's height counts from the ground where it ends up, which only a build knows. So
 * the poses are drafted, and then written again through the frames that they have got. */
bool ens_settle(ens_workspace *workspace) {
    ens_job job;
    ens_discard_draft(workspace);
    if (!ens_job_begin(&job, workspace, "Settle")) return false;
    ens_arena arena = {.alloc = job.env->alloc};
    resting_places places = drop_selection(&job, &arena);
    for (size_t i = 0; i < places.count; i++) bake(&job, &places.items[i]);
    ens_job_end(&job);
    bool is_done = ens_change_draft(job.change) && ens_job_begin(&job, workspace, "Settle");
    for (size_t i = 0; is_done && i < places.count; i++) bake(&job, &places.items[i]);
    is_done = is_done && ens_job_commit(&job);
    if (!is_done) ens_discard_draft(workspace);
    ens_arena_free(&arena);
    return is_done;
}
