/* Rays by brute force, with Möller and Trumbore's test: nothing of the library's own way. */
#ifndef TEST_PHYSICS_JUDGE_H
#define TEST_PHYSICS_JUDGE_H

#include "support/support.h"

#include "base/math.h"

typedef struct face {
    ens_vec3 a, b, c;
} face;

static inline ens_vec3 normal_of(const face *f) {
    return ens_vec3_normalize(ens_vec3_cross(ens_vec3_sub(f->b, f->a), ens_vec3_sub(f->c, f->a)));
}

/* INFINITY for a miss. */
static inline double distance_to(const face *f, ens_vec3 from, ens_vec3 direction,
                                 bool skip_backs) {
    ens_vec3 ab = ens_vec3_sub(f->b, f->a), ac = ens_vec3_sub(f->c, f->a);
    ens_vec3 offset = ens_vec3_sub(from, f->a);
    ens_vec3 p = ens_vec3_cross(direction, ac), q = ens_vec3_cross(offset, ab);
    double facing = ens_vec3_dot(ab, p);
    if (fabs(facing) < 1e-14 || (skip_backs && facing < 0)) return INFINITY;
    double u = ens_vec3_dot(offset, p) / facing, v = ens_vec3_dot(direction, q) / facing;
    double distance = ens_vec3_dot(ac, q) / facing;
    return u >= 0 && v >= 0 && u + v <= 1 && distance >= 0 ? distance : INFINITY;
}

static inline ens_vec3 random_point(test_random *random, double reach) {
    double x = test_between(random, -reach, reach), y = test_between(random, -reach, reach);
    return (ens_vec3){x, y, test_between(random, -reach, reach)};
}

#endif
