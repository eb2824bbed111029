#include "editor/tools/geometry.h"

/* The sine of the angle below which two things are parallel. */
#define GRAZING 1e-3

ens_vec3 ens_axis_of(const ens_mat4 *matrix, size_t axis) {
    ens_vec3 column = ens_mat4_column(matrix, axis);
    return isnormal(ens_vec3_length(column)) ? ens_vec3_normalize(column) : ens_unit(axis);
}

ens_vec3 ens_perpendicular(ens_vec3 unit) {
    return ens_vec3_normalize(ens_vec3_cross(unit, ens_unit(fabs(unit.y) < 0.9 ? 1 : 2)));
}

ens_mat4 ens_inverse(const ens_mat4 *matrix) {
    ens_mat4 inverse;
    return ens_mat4_invert_affine(matrix, &inverse) ? inverse : ENS_MAT4_IDENTITY;
}

ens_mat4 ens_box_matrix(const ens_mat4 *matrix, ens_bounds bounds) {
    ens_pose pose = {ens_middle(bounds), ENS_QUAT_IDENTITY, ens_vec3_sub(bounds.max, bounds.min)};
    ens_mat4 box = ens_mat4_from_pose(&pose);
    return ens_mat4_mul_affine(matrix, &box);
}

bool ens_meet_plane(ens_line ray, ens_vec3 on_plane, ens_vec3 normal, ens_vec3 *point) {
    double slope = ens_vec3_dot(ray.direction, normal);
    if (!(fabs(slope) > GRAZING)) return false;
    double distance = ens_vec3_dot(ens_vec3_sub(on_plane, ray.from), normal) / slope;
    if (!(distance >= 0) || !isfinite(distance)) return false;
    ens_vec3 near_plane = ens_along(ray.from, ray.direction, distance);
    /* Exactly on it, so that a level plane gives just its own height. */
    *point = ens_vec3_add(on_plane, ens_across(ens_vec3_sub(near_plane, on_plane), normal));
    return true;
}

bool ens_meet_line(ens_line ray, ens_line line, double *distance) {
    ens_vec3 facing = ens_across(ray.direction, line.direction);
    double sine = ens_vec3_length(facing);
    ens_vec3 point;
    if (!(sine > GRAZING) ||
        !ens_meet_plane(ray, line.from, ens_vec3_scale(facing, 1 / sine), &point)) {
        return false;
    }
    *distance = ens_vec3_dot(ens_vec3_sub(point, line.from), line.direction);
    return true;
}

double ens_round_to(double value, double step) {
    return step > 0 ? round(value / step) * step : value;
}

double ens_decimal_step(double length) {
    return pow(10, floor(log10(ens_clamp(length, 1e-4, 1e6))));
}
