#include "base/math.h"

#include "base/affine.h"

#include "base/affine.h"

ens_vec3 ens_vec3_normalize(ens_vec3 v) {
    double length = ens_vec3_length(v);
    return length > 0 ? (ens_vec3){v.x / length, v.y / length, v.z / length} : v;
}

/* Taylor series, which within an eighth of a turn are good to the last bit or so. */
static ens_sin_cos sin_cos_near_zero(double x) {
    static const double sin_terms[] = {
        1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
        1.0 / 362880,          -1.0 / 5040,          1.0 / 120,        -1.0 / 6};
    static const double cos_terms[] = {
        1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
        1.0 / 40320,          -1.0 / 720,         1.0 / 24,        -1.0 / 2};
    double square = x * x, sin_sum = 0, cos_sum = 0;
    for (size_t i = 0; i < ENS_COUNT(sin_terms); i++) {
        sin_sum = (sin_sum + sin_terms[i]) * square;
        cos_sum = (cos_sum + cos_terms[i]) * square;
    }
    return (ens_sin_cos){x + x * sin_sum, 1 + cos_sum};
}

/* By a table, because a branch on the quadrant is wrong more often than not. */
static ens_sin_cos turn_by_quarters(ens_sin_cos angle, int quarters) {
    /* 0 - x, not -x, so that no zero is negative. */
    const double sines[] = {angle.sin, angle.cos, 0 - angle.sin, 0 - angle.cos, angle.sin};
    unsigned quadrant = (unsigned)quarters & 3;
    return (ens_sin_cos){sines[quadrant], sines[quadrant + 1]};
}

static int nearest_whole(double value) {
    return (int)(value + copysign(0.5, value));
}

ens_sin_cos ens_sin_cos_degrees(double degrees) {
    if (degrees == 0 || !isfinite(degrees)) return (ens_sin_cos){0, 1};
    if (fabs(degrees) > 720) degrees = fmod(degrees, 360);
    int quarters = nearest_whole(degrees / 90);
    double rest = (degrees - 90.0 * quarters) * (ENS_PI / 180);
    return turn_by_quarters(sin_cos_near_zero(rest), quarters);
}

ens_sin_cos ens_sin_cos_radians(double radians) {
    /* A quarter turn in two parts, the first short enough to be multiplied without rounding. */
    static const double quarter_high = 1.57079632673412561417,
                        quarter_low = 6.07710050650619225e-11;
    if (!isfinite(radians)) return (ens_sin_cos){0, 1};
    if (fabs(radians) > 1e6) radians = fmod(radians, 2 * ENS_PI);
    int quarters = nearest_whole(radians * (2 / ENS_PI));
    double rest = radians - quarters * quarter_high - quarters * quarter_low;
    return turn_by_quarters(sin_cos_near_zero(rest), quarters);
}

/* For a tangent from 0 to 1. Halving the angle three times leaves a series that ends quickly. */
static double arctangent_degrees(double tangent) {
    for (int i = 0; i < 3; i++) tangent /= 1 + sqrt(1 + tangent * tangent);
    double square = tangent * tangent, sum = 0;
    for (int power = 17; power >= 1; power -= 2) sum = 1.0 / power - square * sum;
    return 8 * tangent * sum * (180 / ENS_PI);
}

double ens_atan2_degrees(double y, double x) {
    double rise = fabs(y), run = fabs(x);
    if (!(rise > 0 || run > 0)) return 0;
    double angle =
        rise <= run ? arctangent_degrees(rise / run) : 90 - arctangent_degrees(run / rise);
    if (x < 0) angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

ens_quat ens_quat_mul(ens_quat a, ens_quat b) {
    return (ens_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

ens_quat ens_quat_normalize(ens_quat q) {
    double norm = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (!(norm > 0)) return ENS_QUAT_IDENTITY;
    return (ens_quat){q.x / norm, q.y / norm, q.z / norm, q.w / norm};
}

/* The rotation that takes X, Y and Z to three axes at right angles. */
ens_quat ens_quat_from_axes(ens_vec3 x, ens_vec3 y, ens_vec3 z) {
    /* Each row is the rotation times one of its own components, and the largest is the surest. */
    const ens_quat rows[4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                              {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                              {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                              {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    const double diagonal[4] = {rows[0].x, rows[1].y, rows[2].z, rows[3].w};
    size_t best = 0;
    for (size_t i = 1; i < 4; i++) best = diagonal[i] > diagonal[best] ? i : best;
    return ens_quat_normalize(rows[best]);
}

ens_quat ens_quat_about(ens_vec3 unit_axis, double degrees) {
    ens_sin_cos half = ens_sin_cos_degrees(degrees / 2);
    ens_vec3 v = ens_vec3_scale(unit_axis, half.sin);
    return (ens_quat){v.x, v.y, v.z, half.cos};
}

ens_quat ens_quat_from_degrees(ens_vec3 rot) {
    ens_quat pitch = ens_quat_about((ens_vec3){1, 0, 0}, rot.x);
    ens_quat yaw = ens_quat_about((ens_vec3){0, 1, 0}, rot.y);
    ens_quat roll = ens_quat_about((ens_vec3){0, 0, 1}, rot.z);
    return ens_quat_mul(ens_quat_mul(yaw, pitch), roll);
}

static inline ens_mat4 from_columns(ens_vec3 x, ens_vec3 y, ens_vec3 z, ens_vec3 at) {
    return (ens_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, at.x, at.y, at.z, 1}};
}

ens_vec3 ens_mat4_direction(const ens_mat4 *affine, ens_vec3 direction) {
    return ens_carry_direction(affine, direction);
}

ens_vec3 ens_mat4_point(const ens_mat4 *affine, ens_vec3 point) {
    return ens_carry_point(affine, point);
}

void ens_mat4_set_product(ens_mat4 *product, const ens_mat4 *a, const ens_mat4 *b) {
    ens_vec3 at =
        ens_vec3_add(ens_carry_direction(a, ens_mat4_column(b, 3)), ens_mat4_column(a, 3));
    *product = from_columns(ens_carry_direction(a, ens_mat4_column(b, 0)),
                            ens_carry_direction(a, ens_mat4_column(b, 1)),
                            ens_carry_direction(a, ens_mat4_column(b, 2)), at);
}

ens_mat4 ens_mat4_mul_affine(const ens_mat4 *a, const ens_mat4 *b) {
    ens_mat4 product;
    ens_mat4_set_product(&product, a, b);
    return product;
}

static inline ens_mat4 from_scaled_axes(ens_vec3 x, ens_vec3 y, ens_vec3 z, ens_vec3 scale,
                                        ens_vec3 at) {
    return from_columns(ens_vec3_scale(x, scale.x), ens_vec3_scale(y, scale.y),
                        ens_vec3_scale(z, scale.z), at);
}

ens_mat4 ens_mat4_from_pose(const ens_pose *pose) {
    double x = pose->rotation.x, y = pose->rotation.y, z = pose->rotation.z, w = pose->rotation.w;
    ens_vec3 x_axis = {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)};
    ens_vec3 y_axis = {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)};
    ens_vec3 z_axis = {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)};
    return from_scaled_axes(x_axis, y_axis, z_axis, pose->scale, pose->at);
}

ens_mat4 ens_mat4_from_degrees(ens_vec3 at, ens_vec3 rot, ens_vec3 scale) {
    const ens_sin_cos sines[] = {ens_sin_cos_degrees(rot.x), ens_sin_cos_degrees(rot.y),
                                 ens_sin_cos_degrees(rot.z)};
    ens_mat4 matrix;
    ens_mat4_set_pose(&matrix, &at, sines, &scale);
    return matrix;
}

void ens_mat4_set_pose(ens_mat4 *matrix, const ens_vec3 *at, const ens_sin_cos rot[3],
                       const ens_vec3 *scale) {
    ens_sin_cos x = rot[0], y = rot[1], z = rot[2];
    ens_vec3 x_axis = {y.cos * z.cos + y.sin * x.sin * z.sin, x.cos * z.sin,
                       y.cos * x.sin * z.sin - y.sin * z.cos};
    ens_vec3 y_axis = {y.sin * x.sin * z.cos - y.cos * z.sin, x.cos * z.cos,
                       y.sin * z.sin + y.cos * x.sin * z.cos};
    ens_vec3 z_axis = {y.sin * x.cos, 0 - x.sin, y.cos * x.cos};
    *matrix = from_scaled_axes(x_axis, y_axis, z_axis, *scale, *at);
}

double ens_mat4_determinant(const ens_mat4 *affine) {
    ens_vec3 across = ens_vec3_cross(ens_mat4_column(affine, 1), ens_mat4_column(affine, 2));
    return ens_vec3_dot(ens_mat4_column(affine, 0), across);
}

bool ens_mat4_invert_affine(const ens_mat4 *affine, ens_mat4 *inverse) {
    double factor = 1 / ens_mat4_determinant(affine);
    if (!isfinite(factor) || factor == 0) return false;
    ens_vec3 at = ens_mat4_column(affine, 3);
    ens_mat4 result = ENS_MAT4_IDENTITY;
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 across = ens_vec3_cross(ens_mat4_column(affine, (i + 1) % 3),
                                         ens_mat4_column(affine, (i + 2) % 3));
        ens_vec3 row = ens_vec3_scale(across, factor);
        result.m[i] = row.x;
        result.m[4 + i] = row.y;
        result.m[8 + i] = row.z;
        result.m[12 + i] = -ens_vec3_dot(row, at);
    }
    *inverse = result;
    return true;
}

static inline void widen(double *low, double *high, double value) {
    if (value < *low) *low = value;
    if (value > *high) *high = value;
}

void ens_bounds_add(ens_bounds *bounds, ens_vec3 point) {
    widen(&bounds->min.x, &bounds->max.x, point.x);
    widen(&bounds->min.y, &bounds->max.y, point.y);
    widen(&bounds->min.z, &bounds->max.z, point.z);
}

ens_bounds ens_bounds_union(ens_bounds a, ens_bounds b) {
    if (ens_bounds_is_empty(b)) return a;
    ens_bounds_add(&a, b.min);
    ens_bounds_add(&a, b.max);
    return a;
}

ens_bounds ens_bounds_transform(const ens_mat4 *affine, ens_bounds bounds) {
    ens_bounds result = ENS_BOUNDS_EMPTY;
    if (ens_bounds_is_empty(bounds)) return result;
    for (unsigned i = 0; i < 8; i++) {
        ens_vec3 corner = {i & 1 ? bounds.max.x : bounds.min.x, i & 2 ? bounds.max.y : bounds.min.y,
                           i & 4 ? bounds.max.z : bounds.min.z};
        ens_bounds_add(&result, ens_mat4_point(affine, corner));
    }
    return result;
}
