/* A piece whose position is a direction, such as a sun. It sits on a dome of a fixed size on the
 * screen, about the ensemble's origin, and is dragged over that dome. */
#include "editor/tools/state.h"

#define DOME_POINTS 120.0

typedef struct direction_drag {
    double length;
    bool is_near_side;
} direction_drag;

static ens_vec3 dome_middle(ens_tools *tools) {
    ens_mat4 context = ens_context_matrix(tools->workspace);
    return ens_origin(&context);
}

static ens_vec3 written_direction(ens_tools *tools, ens_item item) {
    ens_vec3 at = ens_get_vec3(ens_item_json(tools->workspace, item), "at", ENS_UP);
    return isnormal(ens_vec3_length(at)) ? at : ENS_UP;
}

ens_vec3 ens_sketch_direction(ens_tools *tools, ens_pen *pen, ens_item item) {
    ens_vec3 middle = dome_middle(tools),
             toward = ens_vec3_normalize(written_direction(tools, item));
    ens_vec3 at = ens_pen_step(pen, middle, toward, DOME_POINTS);
    if (ens_lens_depth(&pen->lens, middle) < pen->lens.nearest) return middle;
    ens_pen_dot(pen, at, 5.5, 16, pen->ink);
    for (int degrees = 0; degrees < 360; degrees += 45) {
        ens_sin_cos ray = ens_sin_cos_degrees(degrees);
        ens_pen_line(pen, ens_pen_beside(pen, at, 9 * ray.cos, 9 * ray.sin),
                     ens_pen_beside(pen, at, 12 * ray.cos, 12 * ray.sin));
    }
    if (!pen->canvas) return at;

    ens_pen guide = *pen;
    ens_pen_take(&guide, ENS_LAYER_WIRES, pen->ink, 1);
    ens_vec3 tip = ens_between(at, middle, 0.4);
    ens_pen_line(&guide, ens_between(at, middle, 0.15), tip);
    ens_pen_arrowhead(&guide, tip, ens_vec3_sub(middle, at), 8);
    if (!ens_is_selected(tools->workspace, item)) return at;
    double radius = ens_distance(middle, at);
    ens_vec3 level = ens_vec3_scale(ens_vec3_normalize(ens_across(toward, ENS_UP)), radius);
    ens_pen_line(&guide, tip, middle);
    ens_pen_line(&guide, middle, ens_vec3_add(middle, level));
    ens_pen_arc(&guide, middle, (ens_vec3){radius, 0, 0}, (ens_vec3){0, 0, radius}, 0, 360);
    ens_pen_arc(&guide, middle, level, (ens_vec3){0, radius, 0}, 0, 90);
    return at;
}

static void move(ens_tools *tools) {
    const direction_drag *drag = tools->drag;
    ens_vec3 middle = dome_middle(tools);
    double radius = DOME_POINTS * ens_view_point_size(&tools->view, middle);
    ens_vec3 aside = ens_across(ens_vec3_sub(tools->ray.from, middle), tools->ray.direction);
    double depth = sqrt(fmax(radius * radius - ens_vec3_dot(aside, aside), 0));
    ens_vec3 toward = ens_vec3_normalize(
        ens_along(aside, tools->ray.direction, drag->is_near_side ? -depth : depth));
    double step = ens_decimal_step(drag->length / 50);
    ens_vec3 at = ens_vec3_scale(toward, drag->length);
    at = (ens_vec3){ens_round_to(at.x, step), ens_round_to(at.y, step), ens_round_to(at.z, step)};
    ens_say_amount(tools, "%s° above the horizon. ",
                   ens_short_number(round(ens_atan2_degrees(at.y, hypot(at.x, at.z)))).text);
    ens_change *change = ens_change_begin(tools->workspace, "Aim");
    ens_change_set_vec3(change, tools->press.target.item, "/at", at);
    ens_draft_step(tools, change);
}

const ens_gesture *ens_begin_direction(ens_tools *tools) {
    static const ens_gesture gesture = {.move = move, .hint = "Esc cancels."};
    direction_drag *drag = ENS_NEW_DRAG(tools, direction_drag);
    if (!drag) return NULL;
    ens_vec3 toward = written_direction(tools, tools->press.target.item);
    *drag = (direction_drag){ens_vec3_length(toward),
                             ens_vec3_dot(toward, tools->press.ray.direction) < 0};
    return &gesture;
}
