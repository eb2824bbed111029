/* The inside of an ens_collision. */
#ifndef ENS_PHYSICS_COLLIDE_COLLISION_H
#define ENS_PHYSICS_COLLIDE_COLLISION_H

#include "physics/collide/bodies.h"
#include "physics/collide/land.h"
#include "physics/collide/stillness.h"

typedef struct ens_solid_place {
    ens_bodies bodies;
    ens_solid_land land;
    char id[];
} ens_solid_place;

struct ens_collision {
    ens_world *world;
    ens_hulls hulls;
    ens_stillness stillness;
    ens_map place_index;
    ENS_ARRAY(ens_solid_place *) places;
};

/* NULL for one that was never updated. A NULL `id` is the one that scenes are built in. */
ens_solid_place *ens_collision_place(const ens_collision *collision, const char *id);

#endif
