/* Distances from a capsule's axis by blind search: nothing of the library's own way. */
#ifndef TEST_PHYSICS_CAPSULE_JUDGE_H
#define TEST_PHYSICS_CAPSULE_JUDGE_H

#include "judge.h"

#include "ensemble/collision.h"

static inline ens_vec3 point_along(ens_vec3 from, ens_vec3 direction, double distance) {
    return ens_vec3_add(from, ens_vec3_scale(direction, distance));
}

static inline double distance_between(ens_vec3 a, ens_vec3 b) {
    return ens_vec3_length(ens_vec3_sub(a, b));
}

static inline double point_to_line(ens_vec3 point, ens_vec3 from, ens_vec3 to) {
    ens_vec3 line = ens_vec3_sub(to, from);
    double square = ens_vec3_dot(line, line);
    double share = square > 0 ? ens_vec3_dot(ens_vec3_sub(point, from), line) / square : 0;
    return distance_between(point, point_along(from, line, ens_clamp(share, 0, 1)));
}

static inline double point_to_face(ens_vec3 point, const face *f) {
    ens_vec3 normal = normal_of(f);
    double height = ens_vec3_dot(ens_vec3_sub(point, f->a), normal);
    ens_vec3 above = point_along(point, normal, 1 - height);
    if (distance_to(f, above, ens_vec3_scale(normal, -1), false) < INFINITY) return fabs(height);
    return fmin(point_to_line(point, f->a, f->b),
                fmin(point_to_line(point, f->b, f->c), point_to_line(point, f->c, f->a)));
}

/* The least value of a convex function from 0 to 1, by golden section. */
static inline double least_of(double (*function)(const void *user, double at), const void *user) {
    const double part = 0.6180339887498949;
    double low = 0, high = 1, left = function(user, 1 - part), right = function(user, part);
    for (int i = 0; i < 38; i++) {
        if (left < right) {
            high = low + (high - low) * part;
            right = left;
            left = function(user, high - (high - low) * part);
        } else {
            low = high - (high - low) * part;
            left = right;
            right = function(user, low + (high - low) * part);
        }
    }
    return fmin(left, right);
}

typedef struct approach {
    ens_capsule capsule;
    const face *f;
    ens_vec3 motion;
} approach;

static inline double distance_on_axis(const void *user, double at) {
    const approach *self = user;
    ens_vec3 axis = ens_vec3_sub(self->capsule.b, self->capsule.a);
    return point_to_face(point_along(self->capsule.a, axis, at), self->f);
}

static inline double axis_to_face(ens_capsule capsule, const face *f) {
    return least_of(distance_on_axis, &(approach){capsule, .f = f});
}

static inline ens_capsule moved_by(ens_capsule capsule, ens_vec3 direction, double distance) {
    return (ens_capsule){point_along(capsule.a, direction, distance),
                         point_along(capsule.b, direction, distance), capsule.radius};
}

static inline double distance_on_way(const void *user, double at) {
    const approach *self = user;
    return axis_to_face(moved_by(self->capsule, self->motion, at), self->f);
}

/* How near the axis comes to the face on its way. */
static inline double nearest_approach(ens_capsule capsule, ens_vec3 motion, const face *f) {
    return least_of(distance_on_way, &(approach){capsule, f, motion});
}

#define assert_vector(actual, wanted_x, wanted_y, wanted_z, tolerance)                             \
    assert_near(distance_between((actual), (ens_vec3){wanted_x, wanted_y, wanted_z}), 0, tolerance)

#endif
