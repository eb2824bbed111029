/* The colliders of one place, under a stack of hierarchies that never change once they are built.
 *
 * A body that changes is struck out of its tier, and goes into a new one on top. That takes in each
 * tier below it that is not over twice its size, and any that is half struck out. So what stands
 * still sinks into one large tier, what moves stays in a small one, and an update costs in
 * proportion to what moved. The stack does depend on history, so no result may depend on it. */
#ifndef ENS_PHYSICS_COLLIDE_BODIES_H
#define ENS_PHYSICS_COLLIDE_BODIES_H

#include "physics/collide/hulls.h"
#include "physics/collide/passage.h"
#include "world/state.h"

typedef struct ens_body {
    uint32_t groups, mask; /* it is in no group while it is not enabled */
    bool is_sensor, mirrors, is_struck_out;
    ens_entity entity;
    const char *id; /* held, as is the hull */
    ens_hull *hull;
    ens_mat4 matrix, inverse; /* from the hull to the place, and back */
    ens_bvh_box box;
} ens_body;

typedef struct ens_tier {
    ens_body *bodies;
    ens_bvh_item *items; /* in the order of the leaves; each id is an index into `bodies` */
    size_t count, struck_count;
    ens_bvh bvh;
} ens_tier;

typedef struct ens_body_address {
    uint32_t index;
    uint8_t tier;
    bool is_taken;
} ens_body_address;

/* Set the first three fields and zero the rest. */
typedef struct ens_bodies {
    ens_world *world;
    ens_hulls *hulls;
    const char *place;

    ens_tier tiers[24]; /* each is under half of the one before, and a world has 2^21 nodes */
    size_t tier_count;
    ENS_ARRAY(ens_body_address) addresses; /* by slot; it may end early */
    uint64_t cursor;
} ens_bodies;

/* False after a problem, with the bodies as they were. */
bool ens_bodies_update(ens_bodies *bodies, ens_report *report);
void ens_bodies_free(ens_bodies *bodies);

/* The bodies whose boxes are in a passage, in no order that may be relied on. */
typedef struct ens_body_walk {
    const ens_bodies *bodies;
    const ens_passage *passage;
    size_t tier;
    ens_bvh_walk leaves;
} ens_body_walk;

void ens_bodies_begin(ens_body_walk *walk, const ens_bodies *bodies, const ens_passage *passage);
const ens_body *ens_bodies_next(ens_body_walk *walk); /* NULL after the last */

#endif
