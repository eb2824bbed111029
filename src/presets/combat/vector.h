/* The geometry of a fight. It needs only sqrt and the four operations, which give the same bits on
 * every machine. */
#ifndef ENS_COMBAT_VECTOR_H
#define ENS_COMBAT_VECTOR_H

#include <ensemble/core.h>
#include <math.h>

#define NOWHERE ((ens_vec3){0, 0, 0})
#define UP ((ens_vec3){0, 1, 0})
#define FORWARD ((ens_vec3){0, 0, -1})
#define UNTURNED ((ens_quat){0, 0, 0, 1})

static inline double least(double a, double b) {
    return a < b ? a : b;
}

static inline double most(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return least(most(value, low), high);
}

static inline ens_vec3 plus(ens_vec3 a, ens_vec3 b) {
    return (ens_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ens_vec3 minus(ens_vec3 a, ens_vec3 b) {
    return (ens_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ens_vec3 times(ens_vec3 v, double factor) {
    return (ens_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline ens_vec3 stretch(ens_vec3 v, ens_vec3 factors) {
    return (ens_vec3){v.x * factors.x, v.y * factors.y, v.z * factors.z};
}

static inline ens_vec3 along(ens_vec3 from, ens_vec3 direction, double amount) {
    return plus(from, times(direction, amount));
}

static inline double dot(ens_vec3 a, ens_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ens_vec3 cross(ens_vec3 a, ens_vec3 b) {
    return (ens_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_of(ens_vec3 v) {
    return sqrt(dot(v, v));
}

static inline double distance(ens_vec3 a, ens_vec3 b) {
    return length_of(minus(a, b));
}

static inline bool is_equal(ens_vec3 a, ens_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline double axis_of(ens_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline ens_vec3 level_part(ens_vec3 v) {
    return (ens_vec3){v.x, 0, v.z};
}

static inline ens_vec3 direction_or(ens_vec3 v, ens_vec3 fallback) {
    double length = length_of(v);
    return length > 1e-9 ? times(v, 1 / length) : fallback;
}

/* ---- Boxes ---- */

static inline ens_bounds box_about(ens_vec3 centre, double reach) {
    ens_vec3 half = {reach, reach, reach};
    return (ens_bounds){minus(centre, half), plus(centre, half)};
}

static inline ens_bounds both(ens_bounds a, ens_bounds b) {
    return (ens_bounds){{least(a.min.x, b.min.x), least(a.min.y, b.min.y), least(a.min.z, b.min.z)},
                        {most(a.max.x, b.max.x), most(a.max.y, b.max.y), most(a.max.z, b.max.z)}};
}

static inline ens_vec3 centre_of(ens_bounds box) {
    return times(plus(box.min, box.max), 0.5);
}

/* ---- Frames ---- */

/* Axes of any length, and an origin. */
typedef struct frame {
    ens_vec3 x, y, z, origin;
} frame;

#define WORLD_FRAME ((frame){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline frame frame_of(const ens_mat4 *matrix) {
    const double *m = matrix->m;
    return (frame){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

static inline ens_vec3 direction_from(const frame *f, ens_vec3 v) {
    return along(along(times(f->x, v.x), f->y, v.y), f->z, v.z);
}

static inline ens_vec3 point_from(const frame *f, ens_vec3 point) {
    return plus(f->origin, direction_from(f, point));
}

/* In a flat frame, everything is at the origin. */
static inline ens_vec3 direction_into(const frame *f, ens_vec3 v) {
    ens_vec3 x = cross(f->y, f->z), y = cross(f->z, f->x), z = cross(f->x, f->y);
    double volume = dot(f->x, x);
    return volume == 0 ? NOWHERE : times((ens_vec3){dot(x, v), dot(y, v), dot(z, v)}, 1 / volume);
}

static inline ens_vec3 point_into(const frame *f, ens_vec3 point) {
    return direction_into(f, minus(point, f->origin));
}

static inline frame frame_within(const frame *outer, frame inner) {
    return (frame){direction_from(outer, inner.x), direction_from(outer, inner.y),
                   direction_from(outer, inner.z), point_from(outer, inner.origin)};
}

static inline frame stretched(frame f, ens_vec3 factors) {
    return (frame){times(f.x, factors.x), times(f.y, factors.y), times(f.z, factors.z), f.origin};
}

/* ---- Turns ---- */

/* The turn `b`, and then `a`. */
static inline ens_quat turn_after(ens_quat a, ens_quat b) {
    ens_vec3 u = {a.x, a.y, a.z}, v = {b.x, b.y, b.z};
    ens_vec3 axis = along(along(cross(u, v), v, a.w), u, b.w);
    return (ens_quat){axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}

static inline ens_vec3 turned(ens_quat q, ens_vec3 v) {
    ens_vec3 axis = {q.x, q.y, q.z}, twice = times(cross(axis, v), 2);
    return plus(along(v, twice, q.w), cross(axis, twice));
}

static inline bool is_same_turn(ens_quat a, ens_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

/* About an axis of unit length, by the angle whose cosine and sine are in this proportion. */
static inline ens_quat turn_about(ens_vec3 axis, double cosine, double sine) {
    double whole = sqrt(cosine * cosine + sine * sine);
    if (whole < 1e-9) return UNTURNED;
    /* The half angle bisects (cosine, sine) and (1, 0). The second form keeps its digits at 180. */
    double c = cosine >= 0 ? whole + cosine : sine, s = cosine >= 0 ? sine : whole - cosine;
    double length = sqrt(c * c + s * s);
    ens_vec3 part = times(axis, s / length);
    return (ens_quat){part.x, part.y, part.z, c / length};
}

/* A yaw and then a pitch take FORWARD to a direction. */
static inline ens_quat yaw_toward(ens_vec3 v) {
    return turn_about(UP, -v.z, -v.x);
}

static inline ens_quat pitch_toward(ens_vec3 v) {
    return turn_about((ens_vec3){1, 0, 0}, length_of(level_part(v)), v.y);
}

static inline ens_quat facing(ens_vec3 v) {
    return turn_after(yaw_toward(v), pitch_toward(v));
}

/* Swings one direction toward another by at most so many radians. Both have unit length. */
static inline ens_vec3 swing(ens_vec3 from, ens_vec3 to, double radians) {
    if (radians <= 0) return from;
    if (radians >= 3.14159) return to;
    double cosine = 0, sine = 0, term = 1;
    for (int n = 0; n < 28; n += 2) { /* their power series */
        cosine += term;
        term *= radians / (n + 1);
        sine += term;
        term *= -radians / (n + 2);
    }
    double agreement = dot(from, to);
    if (agreement >= cosine) return to;
    ens_vec3 any_way = direction_or(cross(from, UP), (ens_vec3){1, 0, 0});
    ens_vec3 aside = direction_or(along(to, from, -agreement), any_way);
    return direction_or(along(times(from, cosine), aside, sine), from);
}

/* Where to aim, from the origin, to meet something at `offset` that keeps its velocity. Where it
 * cannot be caught, that is where it is. */
static inline ens_vec3 lead(ens_vec3 offset, ens_vec3 velocity, double speed) {
    double a = speed * speed - dot(velocity, velocity), b = dot(offset, velocity);
    double c = dot(offset, offset), discriminant = b * b + a * c;
    double divisor = discriminant >= 0 ? sqrt(discriminant) - b : 0;
    return divisor > 1e-9 ? along(offset, velocity, c / divisor) : offset;
}

/* ---- Meetings: how much of a motion is done before one, or INFINITY ---- */

static inline double meet_ball(ens_vec3 from, ens_vec3 motion, double radius) {
    double outside = dot(from, from) - radius * radius, closing = -dot(from, motion);
    if (outside <= 0) return 0;
    double discriminant = closing * closing - dot(motion, motion) * outside;
    return closing > 0 && discriminant >= 0 ? outside / (closing + sqrt(discriminant)) : INFINITY;
}

static inline double meet_box(ens_vec3 from, ens_vec3 motion, ens_bounds box) {
    double enters = 0, leaves = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double low = axis_of(box.min, axis) - axis_of(from, axis);
        double high = axis_of(box.max, axis) - axis_of(from, axis), pace = axis_of(motion, axis);
        if (pace == 0 && (low > 0 || high < 0)) return INFINITY;
        if (pace == 0) continue;
        enters = most(enters, least(low / pace, high / pace));
        leaves = least(leaves, most(low / pace, high / pace));
    }
    return enters <= leaves ? enters : INFINITY;
}

#endif
