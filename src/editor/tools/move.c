/* Dragging the selection by a shaft, a pad or its body, and dropping it on what lies below. */
#include "editor/tools/state.h"

/* The sine of the angle below which the floor is too flat to slide a body on. */
#define FLATTEST_FLOOR 0.05

typedef struct move_drag {
    ens_movers movers;
    ens_mat4 context, inverse;
    bool is_free[3]; /* the ensemble's axes that it moves along */
    ens_line guide;  /* the shaft, or a point of the plane and its normal */
    ens_vec3 grip;   /* where the press met that */
    ens_vec3 lead;   /* the place that lands on the grid, in the ensemble */
    ens_vec3 pivot, shift;
    bool has_vertex, is_on_vertex;
    ens_vec3 vertex; /* where it was at the start */
} move_drag;

static bool is_on_shaft(const ens_tools *tools) {
    return tools->press.target.kind == ENS_TARGET_SHAFT;
}

static bool is_by_body(const ens_tools *tools) {
    return tools->press.target.kind < ENS_TARGET_SHAFT;
}

static bool meet_guide(const ens_tools *tools, ens_line guide, ens_line ray, ens_vec3 *point) {
    if (!is_on_shaft(tools)) return ens_meet_plane(ray, guide.from, guide.direction, point);
    double distance;
    if (!ens_meet_line(ray, guide, &distance)) return false;
    *point = ens_along(guide.from, guide.direction, distance);
    return true;
}

/* ---- Vertices ---- */

typedef struct vertex_search {
    ens_picker *picker;
    ens_line ray;
    ens_vec3 seen;
    ens_spot best;
    size_t tries_left;
} vertex_search;

static void try_vertices(void *user, ens_piece piece) {
    vertex_search *search = user;
    if (search->tries_left == 0) return;
    search->tries_left--;
    ens_pick_vertex(search->picker, piece, search->ray, search->seen, &search->best);
}

bool ens_selection_vertex(ens_tools *tools, ens_line ray, ens_vec3 *vertex) {
    const size_t most_pieces = 64;
    vertex_search search = {&tools->picker, ray, ray.from, {.distance = INFINITY}, most_pieces};
    ens_spot spot = {.distance = INFINITY};
    if (ens_pick_piece(&tools->picker, ray, ENS_SKIP_LOCKED, &spot) &&
        ens_moves_with_selection(tools->workspace, spot.piece)) {
        search.seen = spot.point;
        try_vertices(&search, spot.piece);
    } else {
        search.seen = ens_manipulator_of(tools)->pivot;
        ens_item_list selection = ens_selection(tools->workspace);
        for (size_t i = selection.count; i > 0 && search.tries_left > 0; i--) {
            ens_item_each_piece(tools->workspace, selection.items[i - 1], try_vertices, &search);
        }
    }
    if (search.best.piece.slot) *vertex = search.best.point;
    return search.best.piece.slot != 0;
}

/* The vertex is chosen when it is first wanted, by the ray of the press, carried along. */
static bool find_vertex_step(ens_tools *tools, move_drag *drag, ens_vec3 *step) {
    if (!drag->has_vertex) {
        ens_line ray = {ens_vec3_add(tools->press.ray.from, drag->shift),
                        tools->press.ray.direction};
        ens_vec3 now = ens_vec3_add(drag->pivot, drag->shift);
        ens_selection_vertex(tools, ray, &now);
        drag->vertex = ens_vec3_sub(now, drag->shift);
        drag->has_vertex = true;
    }
    ens_vec3 onto;
    if (!ens_find_vertex(tools, ENS_SKIP_SELECTED, &onto)) return false;
    *step = ens_mat4_direction(&drag->inverse, ens_vec3_sub(onto, drag->vertex));
    return true;
}

/* ---- The drag ---- */

static void move(ens_tools *tools) {
    move_drag *drag = tools->drag;
    ens_vec3 wanted, point;
    drag->is_on_vertex = tools->pointer.snaps_to_vertex && find_vertex_step(tools, drag, &wanted);
    if (!drag->is_on_vertex) {
        if (!meet_guide(tools, drag->guide, tools->ray, &point)) return;
        wanted = ens_mat4_direction(&drag->inverse, ens_vec3_sub(point, drag->grip));
    }
    double step = drag->is_on_vertex ? 0 : ens_step_at(tools, drag->grip), by[3] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        if (!drag->is_free[axis] && !(drag->is_on_vertex && is_by_body(tools))) continue;
        double start = ens_is_snapping(tools) ? ens_part_of(drag->lead, axis) : 0;
        by[axis] = ens_round_to(start + ens_part_of(wanted, axis), step) - start;
    }
    ens_say_amount(tools, "Move by %s, %s, %s. ", ens_short_number(by[0]).text,
                   ens_short_number(by[1]).text, ens_short_number(by[2]).text);
    ens_vec3 shift = ens_mat4_direction(&drag->context, (ens_vec3){by[0], by[1], by[2]});
    if (ens_vec3_equal(shift, drag->shift)) return;
    drag->shift = shift;
    ens_draft_transform(tools, "Move", drag->movers, &(ens_transform){.shift = shift});
}

static void sketch(ens_tools *tools, ens_pen *pen) {
    const move_drag *drag = tools->drag;
    ens_vec3 now = ens_vec3_add(drag->pivot, drag->shift);
    double far = 4000 * ens_lens_point_size(&pen->lens, now);
    for (size_t axis = 0; axis < 3; axis++) {
        ens_vec3 direction = ens_axis_of(&drag->context, axis);
        ens_pen_take(pen, ENS_LAYER_WIRES, ens_ink_faded(ens_axis_ink(axis), 0.8), 1);
        pen->has_rim = false;
        if (!drag->is_free[axis]) continue;
        ens_pen_line(pen, ens_along(now, direction, -far), ens_along(now, direction, far));
    }
    ens_pen_take(pen, ENS_LAYER_GLYPHS, ens_ink_faded(ENS_INK_WHITE, 0.8), 1);
    ens_pen_line(pen, drag->pivot, now);
    ens_pen_dot(pen, drag->pivot, 2.5, 10, pen->ink);
    ens_pen_dot(pen, now, 2.5, 10, pen->ink);
    if (!tools->pointer.snaps_to_vertex || !drag->has_vertex) return;
    ens_pen_take(pen, ENS_LAYER_CORNERS, ENS_INK_ACTIVE, 1.5);
    ens_pen_dot(pen, ens_vec3_add(drag->vertex, drag->shift), 6, 4,
                ens_ink_faded(ENS_INK_ACTIVE, drag->is_on_vertex));
}

/* The floor's, unless that is seen edge-on: then the axis that points most nearly at the eye. */
static size_t normal_for_body(const ens_mat4 *context, ens_line ray) {
    double facing[3];
    for (size_t i = 0; i < 3; i++) {
        facing[i] = fabs(ens_vec3_dot(ens_axis_of(context, i), ray.direction));
    }
    if (facing[1] > FLATTEST_FLOOR) return 1;
    return facing[0] > facing[2] ? 0 : 2;
}

static ens_vec3 place_of(ens_tools *tools, ens_item item) {
    if (item.kind == ENS_ITEM_PATH) return ens_path_point(tools, item, 0);
    ens_mat4 matrix = ens_item_matrix(tools->workspace, item);
    return ens_origin(&matrix);
}

const ens_gesture *ens_begin_move(ens_tools *tools) {
    static const ens_gesture gesture = {
        move, NULL, sketch, "Ctrl switches snapping, V snaps to a vertex, and Esc cancels."};
    const ens_manipulator *manipulator = ens_manipulator_of(tools);
    const ens_target *target = &tools->press.target;
    move_drag *drag = ENS_NEW_DRAG(tools, move_drag);
    if (!drag || !manipulator->moves) return NULL;
    drag->movers = ens_movers_of(tools, &tools->gesture_arena);
    drag->context = ens_context_matrix(tools->workspace);
    drag->inverse = ens_inverse(&drag->context);
    drag->pivot = manipulator->pivot;
    bool by_body = is_by_body(tools);
    ens_item lead = by_body ? target->item : manipulator->lead;
    drag->lead = ens_mat4_point(&drag->inverse, place_of(tools, lead));

    size_t axis = by_body ? normal_for_body(&drag->context, tools->press.ray) : target->index;
    for (size_t i = 0; i < 3; i++) drag->is_free[i] = (i == axis) == is_on_shaft(tools);
    const ens_vec3 *axes = manipulator->frame_axes;
    ens_vec3 normal =
        ens_vec3_normalize(ens_vec3_cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]));
    drag->guide =
        (ens_line){by_body ? target->at : drag->pivot, is_on_shaft(tools) ? axes[axis] : normal};
    bool has_grip = meet_guide(tools, drag->guide, tools->press.ray, &drag->grip);
    return has_grip && drag->movers.count > 0 ? &gesture : NULL;
}

/* ---- Dropping ---- */

/* Rays fall from half its height, so that what has sunk in comes back up. */
static double fall_of(ens_tools *tools, ens_bounds bounds) {
    const double inset = 0.4, lift = 1e-3;
    ens_vec3 middle = ens_middle(bounds), size = ens_vec3_sub(bounds.max, bounds.min);
    double highest = -INFINITY;
    for (int i = 0; i < 5; i++) {
        double aside = i < 4 ? inset : 0;
        ens_line ray = {{middle.x + size.x * (i & 1 ? aside : -aside), middle.y + lift,
                         middle.z + size.z * (i & 2 ? aside : -aside)},
                        {0, -1, 0}};
        ens_spot spot = {.distance = INFINITY};
        bool has_surface =
            i < 4
                ? ens_pick_piece(&tools->picker, ray, ENS_SKIP_SELECTED | ENS_SKIP_BACKS, &spot)
                : ens_pick_surface(&tools->picker, ray, ENS_SKIP_SELECTED | ENS_SKIP_BACKS, &spot);
        if (has_surface) highest = fmax(highest, spot.point.y);
    }
    if (!isfinite(highest) && !ens_world_ground_height(ens_workspace_world(tools->workspace),
                                                       middle.x, middle.z, &highest)) {
        ens_mat4 context = ens_context_matrix(tools->workspace);
        highest = ens_origin(&context).y;
    }
    return highest - bounds.min.y;
}

bool ens_drop_selection(ens_tools *tools) {
    ens_movers movers = ens_movers_of(tools, &tools->scratch);
    ens_vec3 *shifts = ENS_NEW(&tools->scratch, ens_vec3, movers.count);
    if (!shifts || movers.count == 0) {
        ens_log(tools->workspace, ENS_LOG_NOTE, "Select something that can move, to drop it.");
        return false;
    }
    for (size_t i = 0; i < movers.count; i++) {
        ens_bounds bounds = ens_item_bounds(tools->workspace, movers.items[i].item);
        if (!ens_bounds_is_empty(bounds)) shifts[i].y = fall_of(tools, bounds);
    }
    ens_change *change = ens_change_begin(tools->workspace, "Drop");
    for (size_t i = 0; i < movers.count; i++) {
        ens_change_transform(tools, change, &movers.items[i], &(ens_transform){.shift = shifts[i]});
    }
    return ens_change_commit(change);
}
