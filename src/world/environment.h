/* The sun, sky, ground and so on of a place, and its lights. */
#ifndef ENS_WORLD_ENVIRONMENT_H
#define ENS_WORLD_ENVIRONMENT_H

#include "world/state.h"

typedef enum ens_scenery_kind {
    ENS_SCENERY_SUN,
    ENS_SCENERY_FILL,
    ENS_SCENERY_SKYBOX,
    ENS_SCENERY_GROUND,
    ENS_SCENERY_WATER,
    ENS_SCENERY_FOG,
    ENS_SCENERY_VIEWPOINT,
    ENS_SCENERY_KINDS
} ens_scenery_kind;

/* One part of the environment, attached to an entity that the host made. The entity's place in the
 * world becomes the centre of ground and water, and is added to a viewpoint's eye and target. Its
 * own position, whatever its parents do, points at the sun. Of several of one kind in a place, the
 * one on the entity with the lowest id counts. */
typedef struct ens_scenery {
    ens_scenery_kind kind;
    union {
        ens_sun sun;
        ens_sky_fill fill;
        ens_skybox skybox;
        ens_ground ground;
        ens_water water;
        ens_fog fog;
        ens_viewpoint viewpoint;
    };
    uint32_t slot; /* these two are set when it is added */
    size_t index;
} ens_scenery;

/* The scenery stays the caller's. False if memory runs out. */
bool ens_scenery_add(ens_world *world, ens_entity entity, ens_scenery *scenery);
void ens_scenery_remove(ens_world *world, const ens_scenery *scenery);

/* The lights lie in the arena, in the order of their entities' ids. False if the arena fails. */
bool ens_gather_environment(const ens_world *world, const char *place, ens_arena *arena,
                            ens_environment *environment);

#endif
