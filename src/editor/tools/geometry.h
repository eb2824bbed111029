/* Rays, planes and steps. */
#ifndef ENS_EDITOR_TOOLS_GEOMETRY_H
#define ENS_EDITOR_TOOLS_GEOMETRY_H

#include "base/math.h"

#define ENS_UP ((ens_vec3){0, 1, 0})

typedef struct ens_line {
    ens_vec3 from, direction; /* of unit length */
} ens_line;

static inline ens_vec3 ens_along(ens_vec3 from, ens_vec3 direction, double distance) {
    return ens_vec3_add(from, ens_vec3_scale(direction, distance));
}

static inline ens_vec3 ens_between(ens_vec3 a, ens_vec3 b, double part) {
    return ens_along(a, ens_vec3_sub(b, a), part);
}

static inline double ens_distance(ens_vec3 a, ens_vec3 b) {
    return ens_vec3_length(ens_vec3_sub(a, b));
}

/* What is left of `v` without its part along a unit axis. */
static inline ens_vec3 ens_across(ens_vec3 v, ens_vec3 axis) {
    return ens_along(v, axis, -ens_vec3_dot(v, axis));
}

static inline double ens_line_distance(ens_line line, ens_vec3 point) {
    return ens_vec3_length(ens_across(ens_vec3_sub(point, line.from), line.direction));
}

static inline ens_vec3 ens_unit(size_t axis) {
    return (ens_vec3){axis == 0, axis == 1, axis == 2};
}

static inline double ens_part_of(ens_vec3 v, size_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline ens_vec3 ens_origin(const ens_mat4 *matrix) {
    return ens_mat4_column(matrix, 3);
}

static inline void ens_set_column(ens_mat4 *matrix, size_t column, ens_vec3 v) {
    matrix->m[4 * column] = v.x;
    matrix->m[4 * column + 1] = v.y;
    matrix->m[4 * column + 2] = v.z;
}

static inline ens_vec3 ens_middle(ens_bounds bounds) {
    return ens_between(bounds.min, bounds.max, 0.5);
}

/* Of unit length; the world's own where the matrix flattens it. */
ens_vec3 ens_axis_of(const ens_mat4 *matrix, size_t axis);
ens_vec3 ens_perpendicular(ens_vec3 unit);
ens_mat4 ens_inverse(const ens_mat4 *matrix); /* the identity for a flat one */

/* Takes the centred unit cube onto the bounds, and then through a matrix. */
ens_mat4 ens_box_matrix(const ens_mat4 *matrix, ens_bounds bounds);

/* False if the ray runs along the plane or away from it. */
bool ens_meet_plane(ens_line ray, ens_vec3 on_plane, ens_vec3 normal, ens_vec3 *point);

/* How far along `line` it passes nearest to the ray. False if they are parallel. */
bool ens_meet_line(ens_line ray, ens_line line, double *distance);

double ens_round_to(double value, double step);

/* The power of ten at or below a length. */
double ens_decimal_step(double length);

#endif
