/* Moving several things at once: nudging, aligning, distributing and giving them a parent. */
#include "base/math.h"
#include "editor/model/commands/pose.h"

/* Parents may form a loop, which has its own problem. */
enum { MOST_ANCESTORS = 1024 };

static bool has_ancestor_in(ens_workspace *workspace, ens_item item, const ens_map sets[2]) {
    ens_item above = ens_item_parent(workspace, item);
    for (int i = 0; ens_is_piece(above) && !ens_item_equal(above, item) && i < MOST_ANCESTORS;
         i++) {
        if (ens_map_get(&sets[above.kind == ENS_ITEM_PREVIEW], above.key) != ENS_NONE) return true;
        above = ens_item_parent(workspace, above);
    }
    return false;
}

static bool can_move(ens_workspace *workspace, ens_item item) {
    return item.kind >= ENS_ITEM_PIECE && item.kind <= ENS_ITEM_PATH &&
           ens_item_json(workspace, item) && !(ens_item_flags(workspace, item) & ENS_LOCKED);
}

ens_item_list ens_movable_items(ens_workspace *workspace, ens_item_list items, ens_arena *arena) {
    ens_item *movable = ens_arena_alloc(arena, items.count, sizeof *movable);
    ens_map pieces[2] = {{.alloc = arena->alloc}, {.alloc = arena->alloc}};
    for (size_t i = 0; movable && i < items.count; i++) {
        ens_item item = items.items[i];
        if (ens_is_piece(item) && can_move(workspace, item))
            arena->failed |= !ens_map_put(&pieces[item.kind == ENS_ITEM_PREVIEW], item.key, 0);
    }
    size_t count = 0;
    for (size_t i = 0; movable && !arena->failed && i < items.count; i++) {
        ens_item item = items.items[i];
        if (can_move(workspace, item) && !has_ancestor_in(workspace, item, pieces))
            movable[count++] = item;
    }
    ens_map_free(&pieces[0]);
    ens_map_free(&pieces[1]);
    return (ens_item_list){movable, count};
}

static ens_item_list movable_selection(ens_job *job, size_t least, const char *verb) {
    ens_item_list items =
        ens_movable_items(job->workspace, ens_selection(job->workspace), &job->arena);
    if (items.count >= least) return items;
    static const char *const amounts[] = {"something", "two or more things",
                                          "three or more things"};
    ens_job_refuse(job, "Select %s to %s.", amounts[least - 1], verb);
    return (ens_item_list){0};
}

/* `by` is in the ensemble's coordinates. */
static void move_item(ens_job *job, ens_item item, ens_vec3 by) {
    ens_mat4 context = ens_context_matrix(job->workspace);
    ens_mat4 matrix = ens_item_matrix(job->workspace, item);
    by = ens_mat4_direction(&context, by);
    matrix.m[12] += by.x;
    matrix.m[13] += by.y;
    matrix.m[14] += by.z;
    ens_job_set_matrix(job, item, &matrix);
}

bool ens_nudge(ens_workspace *workspace, ens_vec3 by) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Nudge")) return false;
    ens_item_list items = movable_selection(&job, 1, "move");
    for (size_t i = 0; i < items.count; i++) move_item(&job, items.items[i], by);
    return ens_job_commit(&job);
}

/* ---- Along an axis ---- */

typedef struct item_span {
    double sides[3]; /* by ens_side */
    size_t index;
} item_span;

typedef struct measuring {
    ens_scene *scene;
    ens_mat4 from_world;
    ens_bounds bounds;
} measuring;

static void measure_piece(void *user, ens_piece piece) {
    measuring *measure = user;
    ens_piece_info info = ens_describe(measure->scene, piece);
    if (!info.mesh || ens_bounds_is_empty(info.mesh->bounds)) return;
    ens_mat4 matrix = ens_mat4_mul_affine(&measure->from_world, &info.matrix);
    measure->bounds =
        ens_bounds_union(measure->bounds, ens_bounds_transform(&matrix, info.mesh->bounds));
}

/* In the ensemble's coordinates, where the box in the world would be too wide if that is turned. */
static ens_bounds bounds_in_ensemble(ens_workspace *workspace, ens_item item) {
    ens_mat4 context = ens_context_matrix(workspace);
    measuring measure = {ens_workspace_scene(workspace), ENS_MAT4_IDENTITY, ENS_BOUNDS_EMPTY};
    ens_mat4_invert_affine(&context, &measure.from_world);
    if (ens_is_piece(item)) ens_item_each_piece(workspace, item, measure_piece, &measure);
    if (!ens_bounds_is_empty(measure.bounds)) return measure.bounds;
    return ens_bounds_transform(&measure.from_world, ens_item_bounds(workspace, item));
}

static double along(ens_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static item_span span_of(ens_job *job, ens_item item, int axis) {
    ens_bounds bounds = bounds_in_ensemble(job->workspace, item);
    double low = along(bounds.min, axis), high = along(bounds.max, axis);
    return (item_span){.sides = {low, (low + high) / 2, high}};
}

static void move_along(ens_job *job, ens_item item, int axis, double distance) {
    move_item(job, item, ens_vec3_scale((ens_vec3){axis == 0, axis == 1, axis == 2}, distance));
}

bool ens_align(ens_workspace *workspace, int axis, ens_side side) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Align")) return false;
    /* The latest stays where it is, so it may be a locked one. */
    ens_item_list selection = ens_selection(workspace);
    ens_item_list items = movable_selection(&job, selection.count < 2 ? 2 : 1, "align");
    if (items.count == 0) return ens_job_commit(&job);
    ens_item latest = selection.items[selection.count - 1];
    if (latest.kind == ENS_ITEM_LINK) latest = items.items[items.count - 1];
    double line = span_of(&job, latest, axis).sides[side];
    for (size_t i = 0; i < items.count; i++) {
        ens_item item = items.items[i];
        move_along(&job, item, axis, line - span_of(&job, item, axis).sides[side]);
    }
    return ens_job_commit(&job);
}

static int compare_spans(const void *first, const void *second) {
    const item_span *a = first, *b = second;
    double gap = a->sides[ENS_SIDE_MIDDLE] - b->sides[ENS_SIDE_MIDDLE];
    if (gap != 0) return gap < 0 ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* The outer two stay, and the middles of the others part the way between theirs evenly. */
bool ens_distribute(ens_workspace *workspace, int axis) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Distribute")) return false;
    ens_item_list items = movable_selection(&job, 3, "distribute");
    item_span *spans = ENS_NEW(&job.arena, item_span, items.count);
    if (!spans || items.count == 0) return ens_job_commit(&job);
    for (size_t i = 0; i < items.count; i++) {
        spans[i] = span_of(&job, items.items[i], axis);
        spans[i].index = i;
    }
    ens_sort(spans, items.count, sizeof *spans, compare_spans);
    double first = spans[0].sides[ENS_SIDE_MIDDLE];
    double step =
        (spans[items.count - 1].sides[ENS_SIDE_MIDDLE] - first) / (double)(items.count - 1);
    for (size_t i = 1; i + 1 < items.count; i++) {
        move_along(&job, items.items[spans[i].index], axis,
                   first + step * (double)i - spans[i].sides[ENS_SIDE_MIDDLE]);
    }
    return ens_job_commit(&job);
}

/* ---- Parents ---- */

static bool is_at_or_below(ens_workspace *workspace, ens_item item, ens_item top) {
    for (int i = 0; item.kind != ENS_NO_ITEM && i < MOST_ANCESTORS; i++) {
        if (ens_item_equal(item, top)) return true;
        item = ens_item_parent(workspace, item);
    }
    return false;
}

/* The frames leave out how far the ground lifts the piece, since it goes on being lifted. */
static ens_mat4 frame_under(ens_workspace *workspace, ens_item parent) {
    return parent.kind == ENS_NO_ITEM ? ens_context_matrix(workspace)
                                      : ens_item_matrix(workspace, parent);
}

static void reparent_piece(ens_job *job, ens_item piece, ens_item parent) {
    ens_workspace *workspace = job->workspace;
    const ens_json *json = ens_item_json(workspace, piece);
    bool had_parent = ens_json_get(json, "parent") != NULL,
         gets_parent = parent.kind != ENS_NO_ITEM;
    if (!gets_parent && !had_parent) return;
    if (is_at_or_below(workspace, parent, piece)) {
        ens_job_refuse(job, "\"%s\" cannot be its own ancestor.", ens_item_label(workspace, piece));
        return;
    }
    ens_mat4 matrix = ens_item_matrix(workspace, piece), frame = frame_under(workspace, parent);
    if (!ens_mat4_invert_affine(&frame, &frame)) {
        ens_job_refuse(job, "A parent cannot have a scale of zero.");
        return;
    }
    if (gets_parent) {
        ens_change_set_string(job->change, piece, "/parent", ens_id_of(job, parent));
    } else {
        ens_change_remove(job->change, piece, "/parent");
    }
    matrix = ens_mat4_mul_affine(&frame, &matrix);
    ens_job_set_local(job, piece, &matrix);
}

bool ens_reparent(ens_workspace *workspace, ens_item_list pieces, ens_item parent) {
    ens_job job;
    if (!ens_job_begin(&job, workspace, "Set parent")) return false;
    if (parent.kind == ENS_ITEM_DOCUMENT) parent = (ens_item){0};
    const ens_json *json = ens_item_json(workspace, parent);
    if (parent.kind != ENS_NO_ITEM && (!ens_is_piece(parent) || !ens_id_of(&job, parent)[0])) {
        ens_job_refuse(&job, "Only a piece with an id can be a parent.");
    } else if (json && ens_item_has_inside(workspace, parent) &&
               !ens_get_bool(json, "group", false)) {
        ens_change_set(job.change, parent, "/group",
                       "true"); /* or it would vanish from the build */
    }
    ens_item_list items = ens_movable_items(workspace, pieces, &job.arena);
    for (size_t i = 0; i < items.count && !job.is_refused; i++) {
        ens_item piece = items.items[i];
        if (ens_is_piece(piece) && (parent.kind == ENS_NO_ITEM || parent.kind == piece.kind))
            reparent_piece(&job, piece, parent);
    }
    return ens_job_commit(&job);
}
