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
    ENS_SCENERY_CLOUDS,
    ENS_SCENERY_AMBIENT,
    ENS_SCENERY_RELIEF,
    ENS_SCENERY_KINDS
} ens_scenery_kind;

/* A vertex of the land, as it is carved. */
typedef struct ens_land_spot {
    ens_vec3 at, normal;
    double spacing;   /* of the vertices around it */
    double sea_level; /* the height of the place's water, or -INFINITY */
} ens_land_spot;

/* Endless terrain, which world/land.h turns into geometry. `origin` is where its entity stands. */
typedef struct ens_relief {
    double (*height)(const void *user, ens_vec3 origin, double x, double z);
    ens_vec3 (*color)(const void *user, ens_vec3 origin, const ens_land_spot *spot);
    const void *user;
    double spacing;         /* vertices nearer together than this would show no more of it */
    double reach;           /* how far from the eye it is drawn */
    double lowest, highest; /* no height is farther below or above its origin */
} ens_relief;

/* One part of the environment, attached to any entity with a Transform. The entity's place in the
 * world becomes the centre of ground and water, and is added to a viewpoint's eye and target. Its
 * own position, whatever its parents do, points at the sun. Of several of one kind in a place, the
 * one on the entity with the lowest id counts; but every ambient does, and every relief. */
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
        ens_clouds clouds;
        ens_ambient ambient;
        ens_relief relief;
    };
    uint32_t slot; /* these three are set when it is added */
    size_t index;
    uint64_t serial; /* no other has had it in this world */
} ens_scenery;

/* The scenery stays the caller's, and its entity cannot be destroyed until it is removed. False if
 * memory runs out. */
bool ens_scenery_add(ens_world *world, ens_entity entity, ens_scenery *scenery);
void ens_scenery_remove(ens_world *world, const ens_scenery *scenery);

/* The matrix of a slot's entity; NULL if it has none, or is in another place. */
const ens_mat4 *ens_matrix_in(const ens_world *world, uint32_t slot, const char *place);

/* Sets those parts of the environment of which there is only one. */
void ens_gather_scenery(const ens_world *world, const char *place, ens_environment *environment);

/* All of it. The lights and the ambients lie in the arena, in the order of their entities' ids.
 * False if the arena fails. */
bool ens_gather_environment(const ens_world *world, const char *place, ens_arena *arena,
                            ens_environment *environment);

#endif
