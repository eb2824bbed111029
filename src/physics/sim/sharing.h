/* A simulation as one of several in a room.
 *
 * All that players share lies in built-in components that the catalog gives to the host, on
 * entities whose ids are the same for everyone. What follows from those, such as the Transform of
 * a door or whether an item is drawn, each simulation works out for itself in every tick. So a room
 * copies components, and knows nothing of doors.
 */
#ifndef ENS_PHYSICS_SIM_SHARING_H
#define ENS_PHYSICS_SIM_SHARING_H

#include "ensemble/simulation.h"

ens_live *ens_sim_live(const ens_sim *sim);

/* Who the player is to the others: the owner that items name. It starts as "". */
bool ens_sim_set_player_id(ens_sim *sim, const char *player_id, ens_report *report);

/* A guest decides nothing that is shared. Its doors and platforms run on from what it last heard,
 * its player travels, and every other use waits in ens_sim_request for the host. */
void ens_sim_set_guest(ens_sim *sim, bool is_guest);

/* What a guest's player used in the last tick; or no entity. */
ens_entity ens_sim_request(const ens_sim *sim);

/* Another's player: an entity with a Transform, a PlaceMembership and a CharacterMotor, which the
 * caller writes. Its place is active, doors open at its approach, and no platform crushes it. It is
 * in no checkpoint. No entity after a problem. */
ens_entity ens_sim_add_visitor(ens_sim *sim, const char *player_id, ens_report *report);
void ens_sim_remove_visitor(ens_sim *sim, ens_entity visitor);

/* The host acts on a visitor's request. False if nothing came of it: it is too far off, the item is
 * taken, or the door is locked. */
bool ens_sim_use_for(ens_sim *sim, ens_entity visitor, ens_entity target, ens_report *report);

typedef enum ens_sharing {
    ENS_NOT_SHARED,
    ENS_SHARED_FACT, /* it changes now and then, and each change must reach everyone */
    ENS_SHARED_PHASE /* it runs on by itself, so a correction now and then is enough */
} ens_sharing;

ens_sharing ens_sim_sharing(const ens_sim *sim, ens_entity entity, ens_component component);

/* The seconds after which the entity's PlatformRoute starts again from 0; 0 if it never does. */
double ens_sim_cycle(const ens_sim *sim, ens_entity entity);

#endif
