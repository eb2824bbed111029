/* Scaling the selection by a cube. It never goes through zero. */
#include "editor/tools/state.h"

#define FINEST_FACTOR 0.01
#define LARGEST_FACTOR 1000.0
#define POINTS_TO_DOUBLE 100.0

typedef struct scale_drag {
    ens_movers movers;
    ens_transform transform;
    bool is_scaled[3];
    double grip;  /* the distance along the axis at the press */
    double scale; /* the one that lands on a step */
    double factor;
} scale_drag;

static ens_line axis_of(const ens_tools *tools, const scale_drag *drag) {
    return (ens_line){drag->transform.pivot,
                      drag->transform.scale_axes[tools->press.target.index % 3]};
}

static double snapped(const ens_tools *tools, const scale_drag *drag, double factor) {
    double step = tools->options.scale_step;
    factor = fmin(factor, LARGEST_FACTOR);
    if (!ens_is_snapping(tools) || !(step > 0)) {
        return fmax(ens_round_to(factor, FINEST_FACTOR), FINEST_FACTOR);
    }
    double scale = drag->scale >= step ? drag->scale : 1;
    return fmax(ens_round_to(scale * factor, step), step) / scale;
}

static void move(ens_tools *tools) {
    scale_drag *drag = tools->drag;
    double factor;
    if (tools->press.target.index == 3) {
        double pixels = (double)tools->x - tools->press.x + tools->press.y - tools->y;
        factor = exp2(pixels / ens_view_lens(&tools->view).scale / POINTS_TO_DOUBLE);
    } else if (ens_meet_line(tools->ray, axis_of(tools, drag), &factor)) {
        factor /= drag->grip;
    } else {
        return;
    }
    factor = snapped(tools, drag, factor);
    if (fabs(factor - 1) < 1e-9) factor = 1;
    ens_say_amount(tools, "Scale by %s. ", ens_short_number(ens_round_to(factor, 1e-3)).text);
    if (factor == drag->factor) return;
    drag->factor = factor;
    for (size_t i = 0; i < 3; i++) drag->transform.factors[i] = drag->is_scaled[i] ? factor : 1;
    ens_draft_transform(tools, "Scale", drag->movers, &drag->transform);
}

static void sketch(ens_tools *tools, ens_pen *pen) {
    const scale_drag *drag = tools->drag;
    ens_vec3 pivot = drag->transform.pivot;
    for (size_t axis = 0; axis < 3; axis++) {
        if (!drag->is_scaled[axis]) continue;
        ens_vec3 end =
            ens_along(pivot, drag->transform.scale_axes[axis], drag->grip * drag->factor);
        ens_pen_take(pen, ENS_LAYER_GLYPHS, ens_axis_ink(axis), 1.5);
        ens_pen_line(pen, pivot, end);
        ens_pen_dot(pen, end, 4, 4, pen->ink);
    }
}

const ens_gesture *ens_begin_scale(ens_tools *tools) {
    static const ens_gesture gesture = {move, NULL, sketch,
                                        "Ctrl switches snapping, and Esc cancels."};
    const ens_manipulator *manipulator = ens_manipulator_of(tools);
    scale_drag *drag = ENS_NEW_DRAG(tools, scale_drag);
    if (!drag || !manipulator->scales) return NULL;
    drag->movers = ens_movers_of(tools, &tools->gesture_arena);
    drag->transform = (ens_transform){.pivot = manipulator->pivot, .scales = true};
    drag->factor = 1;

    size_t cube = tools->press.target.index;
    const ens_json *json = ens_item_json(tools->workspace, manipulator->lead);
    double even = fabs(ens_get_number(json, "scale", 1));
    ens_vec3 scale = ens_get_vec3(json, "scale", (ens_vec3){even, even, even});
    for (size_t axis = 3; axis-- > 0;) {
        drag->transform.scale_axes[axis] = manipulator->own_axes[axis];
        drag->is_scaled[axis] = cube == 3 || (axis == cube) == (tools->press.button == ENS_PRIMARY);
        if (drag->is_scaled[axis]) drag->scale = fabs(ens_part_of(scale, axis));
    }
    drag->grip = ENS_RING_RADIUS * ens_view_point_size(&tools->view, manipulator->pivot);
    if (cube < 3 && !ens_meet_line(tools->press.ray, axis_of(tools, drag), &drag->grip))
        return NULL;
    return drag->grip > 0 ? &gesture : NULL;
}
