/* Turning the selection, by a ring or by a key. */
#include "editor/tools/state.h"

#define FINEST_DEGREES 0.1

typedef struct turn_drag {
    ens_movers movers;
    ens_transform transform;
    ens_vec3 start, last; /* unit spokes */
    double swept;         /* it counts whole turns, and is not snapped */
} turn_drag;

static bool find_spoke(const turn_drag *drag, ens_line ray, ens_vec3 *spoke) {
    ens_vec3 point;
    if (!ens_meet_plane(ray, drag->transform.pivot, drag->transform.turn_axis, &point))
        return false;
    *spoke = ens_vec3_normalize(ens_vec3_sub(point, drag->transform.pivot));
    return ens_vec3_length(*spoke) > 0;
}

static void move(ens_tools *tools) {
    turn_drag *drag = tools->drag;
    ens_vec3 spoke;
    if (!find_spoke(drag, tools->ray, &spoke)) return;
    double sine = ens_vec3_dot(ens_vec3_cross(drag->last, spoke), drag->transform.turn_axis);
    drag->swept += ens_atan2_degrees(sine, ens_vec3_dot(drag->last, spoke));
    drag->last = spoke;
    double degrees = ens_round_to(drag->swept, ens_is_snapping(tools) ? tools->options.angle_step
                                                                      : FINEST_DEGREES);
    ens_say_amount(tools, "Turn by %s°. ", ens_short_number(degrees).text);
    if (degrees == drag->transform.degrees) return;
    drag->transform.degrees = degrees;
    ens_draft_transform(tools, "Turn", drag->movers, &drag->transform);
}

static void sketch(ens_tools *tools, ens_pen *pen) {
    enum { SLICES = 48 };
    const turn_drag *drag = tools->drag;
    ens_vec3 pivot = drag->transform.pivot;
    double radius = ENS_RING_RADIUS * ens_lens_point_size(&pen->lens, pivot);
    ens_vec3 across = ens_vec3_cross(drag->transform.turn_axis, drag->start);
    ens_vec3 wedge[SLICES + 2] = {pivot};
    for (int i = 0; i <= SLICES; i++) {
        ens_sin_cos angle = ens_sin_cos_degrees(fmod(drag->transform.degrees, 360) * i / SLICES);
        wedge[i + 1] = ens_along(ens_along(pivot, drag->start, radius * angle.cos), across,
                                 radius * angle.sin);
    }
    ens_pen_take(pen, ENS_LAYER_GLYPHS, ENS_INK_ACTIVE, 1.25);
    ens_pen_fill(pen, wedge, SLICES + 2, ens_ink_faded(ENS_INK_ACTIVE, 0.28));
    ens_pen_line(pen, pivot, wedge[1]);
    ens_pen_line(pen, pivot, wedge[SLICES + 1]);
}

const ens_gesture *ens_begin_turn(ens_tools *tools) {
    static const ens_gesture gesture = {move, NULL, sketch,
                                        "Ctrl switches snapping, and Esc cancels."};
    const ens_manipulator *manipulator = ens_manipulator_of(tools);
    turn_drag *drag = ENS_NEW_DRAG(tools, turn_drag);
    if (!drag || !manipulator->turns) return NULL;
    drag->movers = ens_movers_of(tools, &tools->gesture_arena);
    drag->transform = (ens_transform){
        .pivot = manipulator->pivot, .turn_axis = manipulator->own_axes[tools->press.target.index]};
    if (!find_spoke(drag, tools->press.ray, &drag->start)) return NULL;
    drag->last = drag->start;
    return &gesture;
}

void ens_turn_selection(ens_tools *tools, double degrees) {
    ens_mat4 context = ens_context_matrix(tools->workspace);
    ens_transform transform = {.pivot = ens_manipulator_of(tools)->pivot,
                               .turn_axis = ens_axis_of(&context, 1),
                               .degrees = degrees};
    ens_movers movers = ens_movers_of(tools, &tools->scratch);
    if (movers.count == 0) return;
    ens_change *change = ens_change_begin(tools->workspace, "Turn");
    for (size_t i = 0; i < movers.count; i++) {
        ens_change_transform(tools, change, &movers.items[i], &transform);
    }
    ens_change_commit(change);
}
