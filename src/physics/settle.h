/* Dropping rigid bodies until they lie still. ODE does the work, and is loaded when first needed.
 * It keeps global state, so only one thread at a time may settle. */
#ifndef ENS_PHYSICS_SETTLE_H
#define ENS_PHYSICS_SETTLE_H

#include "physics/shape.h"

enum { ENS_MOST_BODIES = 1000, ENS_MOST_BODY_BOXES = 10000, ENS_MOST_SETTLE_TRIANGLES = 2000000 };

/* `bounds` through `matrix`, which is in the world. */
typedef struct ens_body_box {
    ens_mat4 matrix;
    ens_bounds bounds;
} ens_body_box;

typedef struct ens_body {
    const ens_body_box *boxes; /* one or more, fixed to each other */
    size_t box_count;
    double floor;         /* the height that it stops at, where it meets no ground */
    bool is_under_ground; /* so the ground does not hold it up */
    ens_mat4 motion;      /* the result: from where it was in the world to where it lies */
} ens_body;

typedef struct ens_settle_desc {
    ens_body *bodies;
    size_t body_count;
    const ens_triangle *triangles; /* that stay where they are, about `origin` */
    size_t triangle_count;
    ens_vec3 origin;
    bool (*ground)(void *user, double x, double z, double *y); /* may be NULL */
    void *user;
} ens_settle_desc;

/* Whether this build has ODE, and finds it. */
bool ens_can_settle(void);

/* The same bodies always end the same way. It stops after twenty seconds of their time, and
 * `is_still` says whether they had come to rest. False after "no-physics", "limit-exceeded" or
 * "out-of-memory". */
bool ens_settle_bodies(const ens_allocator *alloc, const ens_settle_desc *desc, bool *is_still,
                       ens_report *report);

#endif
