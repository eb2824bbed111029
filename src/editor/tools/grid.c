/* The ensemble's floor: lines at every power of ten that is neither too dense nor too sparse. */
#include "editor/tools/state.h"

enum { LEVELS = 3, MOST_LINES = 60, PIECES = 6 };

/* In points between lines: they begin to show, and are at full strength. */
#define DENSEST 7.0
#define CLEAREST 90.0

#define OPACITY 0.36

/* In the ensemble's coordinates, where the two axes span the plane. */
typedef struct grid_plane {
    ens_mat4 matrix;
    size_t axes[2];
    ens_vec3 normal; /* in the world */
    double middle[2];
    double radius; /* at which it has faded away */
} grid_plane;

/* Seen edge-on with no perspective, the floor gives way to the plane that faces the eye. */
static size_t normal_axis(const ens_lens *lens, const ens_mat4 *matrix) {
    for (size_t axis = 0; lens->is_orthographic && axis < 3; axis++) {
        if (fabs(ens_vec3_dot(lens->forward, ens_axis_of(matrix, axis))) > 0.999) return axis;
    }
    return 1;
}

static double fade(double part) {
    part = ens_clamp(part, 0, 1);
    return part * part * (3 - 2 * part);
}

/* A line along axis `which`, so far along the other. With a `step`, it fades where its neighbours
 * come too close. */
static void draw_line(ens_pen *pen, const grid_plane *plane, size_t which, double place,
                      double radius, double step) {
    double aside = place - plane->middle[1 - which];
    if (!(fabs(aside) < radius)) return;
    double half = sqrt(radius * radius - aside * aside);
    ens_vec3 along = ens_mat4_column(&plane->matrix, plane->axes[which]);
    ens_vec3 across = ens_mat4_column(&plane->matrix, plane->axes[1 - which]);
    ens_vec3 middle = ens_along(ens_along(ens_origin(&plane->matrix), across, place), along,
                                plane->middle[which]);
    ens_vec3 facing = ens_vec3_normalize(ens_vec3_cross(along, ens_lens_sight(&pen->lens, middle)));
    double gap = fabs(ens_vec3_dot(across, facing)) * step;

    ens_vec3 ends[2] = {0};
    double opacities[2] = {0};
    for (int i = 0; i <= PIECES; i++) {
        double offset = half * (2.0 * i / PIECES - 1);
        ends[1] = ens_along(middle, along, offset);
        opacities[1] = fade(1.6 * (1 - sqrt(aside * aside + offset * offset) / radius));
        if (step > 0) {
            double points = gap / ens_lens_point_size(&pen->lens, ends[1]);
            opacities[1] *= ens_clamp(log(points / DENSEST) / log(CLEAREST / DENSEST), 0, 1);
        }
        if (i > 0 && opacities[0] + opacities[1] > 0.02) {
            ens_pen_flat_line(pen, ends, plane->normal, opacities);
        }
        ends[0] = ends[1];
        opacities[0] = opacities[1];
    }
}

static void draw_level(ens_pen *pen, const grid_plane *plane, double step) {
    double radius = fmin(plane->radius, MOST_LINES * step);
    for (size_t which = 0; which < 2; which++) {
        double nearest = round(plane->middle[1 - which] / step);
        for (int i = -MOST_LINES; i <= MOST_LINES; i++) {
            if (nearest + i != 0) draw_line(pen, plane, which, (nearest + i) * step, radius, step);
        }
    }
}

void ens_sketch_grid(ens_tools *tools, ens_pen *pen) {
    const ens_lens *lens = &pen->lens;
    grid_plane plane = {.matrix = ens_context_matrix(tools->workspace)};
    size_t normal = normal_axis(lens, &plane.matrix);
    plane.axes[0] = (normal + 1) % 3;
    plane.axes[1] = (normal + 2) % 3;
    plane.normal = ens_axis_of(&plane.matrix, normal);
    double unit = ens_vec3_length(ens_mat4_column(&plane.matrix, plane.axes[0]));
    if (!isnormal(unit)) return;

    /* It gathers where the eye looks at it, or else under the target. */
    ens_vec3 focus = tools->view.target, seen;
    ens_line sight = {ens_along(lens->eye, lens->forward, lens->nearest), lens->forward};
    double height = ens_vec3_dot(ens_vec3_sub(lens->eye, ens_origin(&plane.matrix)), plane.normal);
    double distance = fmax(tools->view.distance, lens->is_orthographic ? 0 : fabs(height));
    if (ens_meet_plane(sight, ens_origin(&plane.matrix), plane.normal, &seen)) {
        double most = lens->is_orthographic ? 1 : 2 * distance / ens_distance(focus, seen);
        focus = ens_between(focus, seen, fmin(most, 1));
    }
    ens_mat4 inverse = ens_inverse(&plane.matrix);
    for (size_t i = 0; i < 2; i++) {
        plane.middle[i] = ens_part_of(ens_mat4_point(&inverse, focus), plane.axes[i]);
    }
    plane.radius = 3 * distance / unit;

    double point = ens_lens_point_size(lens, ens_along(lens->eye, lens->forward, distance));
    double step = 10 * ens_decimal_step(DENSEST * point / unit);
    ens_pen_take(pen, ENS_LAYER_GRID, ens_ink_faded((ens_ink){225, 228, 235, 255}, OPACITY), 1);
    for (int level = 0; level < LEVELS; level++) draw_level(pen, &plane, step * pow(10, level));
    for (size_t which = 0; which < 2; which++) {
        ens_pen_take(pen, ENS_LAYER_GRID, ens_ink_faded(ens_axis_ink(plane.axes[which]), 0.75),
                     1.5);
        pen->has_rim = false;
        draw_line(pen, &plane, which, 0, plane.radius, 0);
    }
}
