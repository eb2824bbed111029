/* Float64 vectors, rotations and matrices. Every result has the same bits on every machine: only
 * the four operations and sqrt are used, never the C library's trigonometry. */
#ifndef ENS_BASE_MATH_H
#define ENS_BASE_MATH_H

#include "ensemble/core.h"

#include <math.h>

#define ENS_PI 3.14159265358979323846
#define ENS_QUAT_IDENTITY ((ens_quat){0, 0, 0, 1})
#define ENS_MAT4_IDENTITY ((ens_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})
#define ENS_BOUNDS_EMPTY                                                                           \
    ((ens_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline double ens_clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static inline ens_vec3 ens_vec3_add(ens_vec3 a, ens_vec3 b) {
    return (ens_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ens_vec3 ens_vec3_sub(ens_vec3 a, ens_vec3 b) {
    return (ens_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ens_vec3 ens_vec3_scale(ens_vec3 v, double factor) {
    return (ens_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double ens_vec3_dot(ens_vec3 a, ens_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ens_vec3 ens_vec3_cross(ens_vec3 a, ens_vec3 b) {
    return (ens_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double ens_vec3_length(ens_vec3 v) {
    return sqrt(ens_vec3_dot(v, v));
}

static inline bool ens_vec3_equal(ens_vec3 a, ens_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Zero stays zero. */
ens_vec3 ens_vec3_normalize(ens_vec3 v);

typedef struct ens_sin_cos {
    double sin, cos;
} ens_sin_cos;

/* Exact at multiples of 90 degrees. */
ens_sin_cos ens_sin_cos_degrees(double degrees);
ens_sin_cos ens_sin_cos_radians(double radians);

/* From -180 to 180; 0 for two zeros. */
double ens_atan2_degrees(double y, double x);

ens_quat ens_quat_mul(ens_quat a, ens_quat b);
ens_quat ens_quat_normalize(ens_quat q);      /* zero gives the identity */
ens_quat ens_quat_from_degrees(ens_vec3 rot); /* R = Ry * Rx * Rz, as in an ensemble */
ens_quat ens_quat_about(ens_vec3 unit_axis, double degrees);
ens_quat ens_quat_from_axes(ens_vec3 x, ens_vec3 y, ens_vec3 z); /* unit, and right-handed */

ens_mat4 ens_mat4_mul_affine(const ens_mat4 *a, const ens_mat4 *b); /* last rows are 0 0 0 1 */
ens_mat4 ens_mat4_from_pose(const ens_pose *pose);                  /* of a unit rotation */
ens_mat4 ens_mat4_from_degrees(ens_vec3 at, ens_vec3 rot, ens_vec3 scale);
double ens_mat4_determinant(const ens_mat4 *affine);
bool ens_mat4_invert_affine(const ens_mat4 *affine, ens_mat4 *inverse); /* false if it is flat */
ens_vec3 ens_mat4_direction(const ens_mat4 *affine, ens_vec3 direction);
ens_vec3 ens_mat4_point(const ens_mat4 *affine, ens_vec3 point);

/* ens_mat4_from_degrees and ens_mat4_mul_affine in place, which spares a loop the copies. The
 * product may be one of its factors. */
void ens_mat4_set_pose(ens_mat4 *matrix, const ens_vec3 *at, const ens_sin_cos rot[3],
                       const ens_vec3 *scale);
void ens_mat4_set_product(ens_mat4 *product, const ens_mat4 *a, const ens_mat4 *b);

/* 0, 1 and 2 are the axes, and 3 the position. */
static inline ens_vec3 ens_mat4_column(const ens_mat4 *matrix, size_t column) {
    const double *m = &matrix->m[4 * column];
    return (ens_vec3){m[0], m[1], m[2]};
}

static inline bool ens_bounds_is_empty(ens_bounds bounds) {
    return bounds.min.x > bounds.max.x;
}

void ens_bounds_add(ens_bounds *bounds, ens_vec3 point);
ens_bounds ens_bounds_union(ens_bounds a, ens_bounds b);
ens_bounds ens_bounds_transform(const ens_mat4 *affine, ens_bounds bounds);

#endif
