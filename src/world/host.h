/* What features can do to the entities that the host made. Poses are as a level has them, signs and
 * all. A function that returns a string gives NULL when it worked, and otherwise the reason. */
#ifndef ENS_WORLD_HOST_H
#define ENS_WORLD_HOST_H

#include "world/state.h"

#define ENS_NO_MEMORY "memory ran out"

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

#endif
