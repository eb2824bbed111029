/* What only a pointer in a hand does: grabbing, and feeling for surfaces.
 *
 * What is grabbed stays on the ray. While snapping is on it also stays upright and out of the
 * floor, and a twist of the wrist turns it; otherwise it is fixed to the hand. */
#include "editor/tools/state.h"

#define FINEST_DEGREES 0.1

/* In the view's distances. */
#define NEAREST_HOLD 0.02
#define FARTHEST_HOLD 100.0

typedef struct grab_drag {
    ens_movers movers;
    ens_mat4 context, inverse;
    ens_vec3 grip, lead;  /* at the start: where it was taken, and the place of that item */
    double bottom;        /* how far below the grip it rests on a surface */
    double distance;      /* of the grip, along the ray */
    double reach;         /* the same, where a floor makes that less */
    ens_quat start, last; /* the hand's */
    double twist, spin;   /* in degrees: by the wrist, and as adjusted */
    ens_transform drafted;
} grab_drag;

static ens_quat turn_between(ens_quat from, ens_quat to) {
    return ens_quat_mul(to, (ens_quat){-from.x, -from.y, -from.z, from.w});
}

static ens_vec3 axis_part(ens_quat turn) {
    return ens_vec3_scale((ens_vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -1 : 1);
}

/* Clockwise against the horizon, which a sweep of the arm leaves alone. NAN straight up or down. */
static double roll_of(ens_quat hand) {
    const double steepest = 0.97;
    ens_mat4 axes = ens_mat4_from_pose(&(ens_pose){.rotation = hand, .scale = {1, 1, 1}});
    if (fabs(ens_mat4_column(&axes, 2).y) > steepest) return NAN;
    return ens_atan2_degrees(-ens_mat4_column(&axes, 0).y, ens_mat4_column(&axes, 1).y);
}

/* The height of what lies under a place; -INFINITY over nothing. */
static double floor_under(ens_tools *tools, ens_vec3 at) {
    const double lift = 1e-3;
    ens_line down = {ens_along(at, ENS_UP, lift), {0, -1, 0}};
    ens_spot spot;
    bool is_there = ens_find_surface(tools, down, ENS_SKIP_SELECTED | ENS_SKIP_BACKS, &spot);
    return is_there ? spot.point.y : -INFINITY;
}

static ens_transform carry_upright(ens_tools *tools, grab_drag *drag) {
    double step = ens_step_at(tools, drag->grip);
    ens_vec3 held = ens_along(tools->ray.from, tools->ray.direction, drag->distance);
    double level = floor_under(tools, (ens_vec3){held.x, fmax(held.y, drag->grip.y), held.z});
    ens_vec3 resting = {held.x, level + drag->bottom, held.z};
    bool rests = held.y < resting.y + step / 2;
    if (rests && ens_meet_plane(tools->ray, resting, ENS_UP, &held) &&
        ens_distance(tools->ray.from, held) < drag->distance) {
        drag->reach = ens_distance(tools->ray.from, held);
    } else if (rests) {
        held = resting;
    }

    ens_vec3 lead = ens_mat4_point(&drag->inverse, drag->lead);
    ens_vec3 by = ens_mat4_direction(&drag->inverse, ens_vec3_sub(held, drag->grip));
    /* What is only turned, or held by a hand that shakes, is not pulled onto the grid. */
    bool has_moved = hypot(by.x, by.z) >= step / 2;
    by.x = has_moved ? ens_round_to(lead.x + by.x, step) - lead.x : 0;
    by.z = has_moved ? ens_round_to(lead.z + by.z, step) - lead.z : 0;
    by.y = ens_round_to(by.y, rests ? 1e-3 : step);
    double angle_step = fmax(tools->options.angle_step, FINEST_DEGREES);
    return (ens_transform){drag->lead, ens_mat4_direction(&drag->context, by),
                           ens_axis_of(&drag->context, 1),
                           .degrees = ens_round_to(drag->spin - drag->twist, angle_step)};
}

static ens_transform carry_freely(ens_tools *tools, const grab_drag *drag) {
    ens_quat spin = ens_quat_about(ens_axis_of(&drag->context, 1), drag->spin);
    ens_quat turn = ens_quat_mul(spin, turn_between(drag->start, drag->last));
    ens_vec3 axis = axis_part(turn);
    double degrees = 2 * ens_atan2_degrees(ens_vec3_length(axis), fabs(turn.w));
    ens_vec3 held = ens_along(tools->ray.from, tools->ray.direction, drag->distance);
    return (ens_transform){drag->grip, ens_vec3_sub(held, drag->grip), ens_vec3_normalize(axis),
                           .degrees = ens_round_to(degrees, FINEST_DEGREES)};
}

static void move(ens_tools *tools) {
    grab_drag *drag = tools->drag;
    ens_quat now = ens_quat_normalize(tools->pointer.rotation);
    double rolled = remainder(roll_of(now) - roll_of(drag->last), 360);
    if (!isnan(rolled)) drag->twist += rolled;
    drag->last = now;
    drag->reach = drag->distance;

    ens_transform wanted =
        ens_is_snapping(tools) ? carry_upright(tools, drag) : carry_freely(tools, drag);
    ens_say_amount(tools, "Turn by %s°. ", ens_short_number(wanted.degrees).text);
    if (ens_vec3_equal(wanted.shift, drag->drafted.shift) &&
        ens_vec3_equal(wanted.turn_axis, drag->drafted.turn_axis) &&
        wanted.degrees == drag->drafted.degrees) {
        return;
    }
    drag->drafted = wanted;
    ens_draft_transform(tools, "Grab", drag->movers, &wanted);
}

static const ens_gesture grabbing = {move, NULL, NULL,
                                     "Twist your wrist to turn it. The stick pushes and pulls."};

/* A handle stands for the selection, unless there is something behind it. */
static ens_target find_grabbed(ens_tools *tools) {
    ens_target handle = tools->hover;
    if (handle.kind < ENS_TARGET_SHAFT) return handle;
    ens_find_behind_handles(tools);
    if (tools->hover.item.kind) return tools->hover;
    return (ens_target){.item = ens_latest_selected(tools), .at = handle.at};
}

static grab_drag *begin(ens_tools *tools, const ens_target *target) {
    ens_workspace *workspace = tools->workspace;
    ens_arena_free(&tools->gesture_arena);
    grab_drag *drag = ENS_NEW_DRAG(tools, grab_drag);
    if (!drag) return NULL;
    ens_mat4 matrix = ens_item_matrix(workspace, target->item);
    drag->movers = ens_movers_of(tools, &tools->gesture_arena);
    drag->context = ens_context_matrix(workspace);
    drag->inverse = ens_inverse(&drag->context);
    drag->distance = ens_vec3_dot(ens_vec3_sub(target->at, tools->ray.from), tools->ray.direction);
    drag->reach = drag->distance;
    drag->grip = ens_along(tools->ray.from, tools->ray.direction, drag->distance);
    drag->lead = target->item.kind == ENS_ITEM_PATH ? ens_path_point(tools, target->item, 0)
                                                    : ens_origin(&matrix);
    drag->start = drag->last = ens_quat_normalize(tools->pointer.rotation);

    /* What has sunk into its floor stays as deep. */
    ens_bounds bounds = ens_item_bounds(workspace, target->item);
    bool has_size = ens_is_piece(target->item) && !ens_bounds_is_empty(bounds);
    double lowest = has_size ? bounds.min.y : drag->lead.y;
    drag->bottom = drag->grip.y - fmax(lowest, floor_under(tools, drag->grip));
    return drag->movers.count > 0 ? drag : NULL;
}

bool ens_tools_grab(ens_tools *tools, const ens_view *view, const ens_pointer *pointer) {
    if (tools->press.is_down || !ens_workspace_scene(tools->workspace)) return false;
    ens_pointer resting = *pointer;
    resting.buttons = 0;
    ens_tools_point(tools, view, &resting);
    if (tools->mode != ENS_TOOL_SELECT || !tools->pointer.is_present) return false;
    ens_target target = find_grabbed(tools);
    if (!target.item.kind || target.item.kind == ENS_ITEM_LINK) return false;
    if (!ens_is_selected(tools->workspace, target.item)) {
        ens_select(tools->workspace, (ens_item_list){&target.item, 1},
                   ens_is_held(tools, ENS_SHIFT) ? ENS_SELECT_ADD : ENS_SELECT_ONLY);
    }
    if (!begin(tools, &target)) return false;
    tools->hover = (ens_target){0};
    tools->press = (ens_press){.is_down = true,
                               .has_left = true,
                               .button = ENS_MIDDLE,
                               .ray = tools->ray,
                               .target = target};
    tools->gesture = &grabbing;
    tools->has_draft = ens_has_draft(tools->workspace);
    tools->drag_structure = ens_workspace_revisions(tools->workspace).structure;
    return true;
}

void ens_tools_adjust_grab(ens_tools *tools, double farther, double degrees) {
    if (tools->gesture != &grabbing) return;
    grab_drag *drag = tools->drag;
    drag->spin += degrees;
    if (farther == 1) return;
    drag->distance = ens_clamp(drag->reach * farther, NEAREST_HOLD * tools->view.distance,
                               fmax(FARTHEST_HOLD * tools->view.distance, drag->reach));
}

double ens_tools_reach(ens_tools *tools) {
    if (!tools->pointer.is_present || !ens_workspace_scene(tools->workspace)) return INFINITY;
    if (tools->gesture == &grabbing) return ((const grab_drag *)tools->drag)->reach;
    const ens_target *target = tools->gesture ? &tools->press.target : &tools->hover;
    if (target->kind) return ens_distance(tools->ray.from, target->at);
    ens_spot spot;
    return ens_find_surface(tools, tools->ray, 0, &spot) ? spot.distance : INFINITY;
}

bool ens_tools_cross(ens_tools *tools, ens_vec3 from, ens_vec3 to, ens_vec3 *point,
                     ens_vec3 *normal) {
    double length = ens_distance(from, to);
    if (!ens_workspace_scene(tools->workspace) || !isnormal(length)) return false;
    ens_line ray = {from, ens_vec3_normalize(ens_vec3_sub(to, from))};
    ens_spot spot;
    if (!ens_find_surface(tools, ray, 0, &spot) || spot.distance > length) return false;
    /* From a pit, the ensemble's own floor is no ceiling. */
    if (!spot.piece.slot && ens_vec3_dot(spot.normal, ray.direction) > 0) return false;
    *point = spot.point;
    *normal = spot.normal;
    return true;
}
