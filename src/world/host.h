/* What features can do to the entities that the host made. Poses are as a level has them, signs and
 * all. A function that returns a string gives NULL when it worked, and otherwise the reason. */
#ifndef ENS_WORLD_HOST_H
#define ENS_WORLD_HOST_H

#include "world/state.h"

#define ENS_NO_MEMORY "memory ran out"

typedef struct ens_newcomer {
    const char *id; /* NULL, or one that is taken: it gets one that is made up */
    ens_entity parent;
    const char *place; /* of one with no parent; NULL: the one that scenes are built in */
    ens_pose pose;
    const ens_mesh *mesh; /* or NULL */
    bool is_shape;        /* the mesh gives only its scale and its flags to `shape` */
    ens_solid_shape shape;
    bool is_hidden;
    bool is_free; /* no scene owns it, so a game may destroy it */
} ens_newcomer;

const char *ens_host_add(ens_world *world, const ens_newcomer *newcomer, ens_entity *entity);

/* A child with an id that is made up for it. Remove it before its parent. */
const char *ens_host_add_helper(ens_world *world, ens_entity parent, const ens_pose *pose,
                                ens_entity *helper);
/* Gives a helper the body of a lamp, which glows with its Light. */
const char *ens_host_add_lamp_body(ens_world *world, ens_entity helper, bool is_spot);
void ens_host_remove(ens_world *world, ens_entity entity);

const char *ens_host_move(ens_world *world, ens_entity entity, const ens_pose *pose);
const char *ens_host_set(ens_world *world, ens_entity entity, uint32_t component,
                         const void *value);

/* The turn stays the caller's. Call ens_store_touch after changing its rotation. */
void ens_host_add_turn(ens_world *world, ens_entity entity, ens_part_turn *turn);
void ens_host_remove_turn(ens_world *world, ens_entity entity, const ens_part_turn *turn);

/* A host for a scene in one place, some of whose pieces are entities already. It must outlive the
 * scene, which takes those entities over and cannot be moved. */
typedef struct ens_place_host {
    ens_world *world;
    const char *place;
    ens_entity (*entity_of)(const void *user, const char *piece_id); /* or no entity */
    const void *user;
} ens_place_host;

ens_host ens_host_in_place(ens_place_host *host);

#endif
