/* How a simulation's entities differ from those of its world as opened. Visitors, and what hangs
 * from them, are no part of it.
 *
 *     "entities": [{"id": "lift", "components": {"Tags": null, "PlatformRoute": {"version": 1, ...
 *     "destroyed": ["vase"]
 *
 * An entity of the world as opened lists the components that differ, with null for one that it has
 * lost. Any other lists all that it has. */
#ifndef ENS_PHYSICS_SIM_DIFFERENCE_H
#define ENS_PHYSICS_SIM_DIFFERENCE_H

#include "physics/sim/sim.h"
#include "world/value_json.h"

/* Both members, into an open object. Equal worlds give equal bytes, however they came to be.
 * Running out of memory fails the writer's buffer. */
void ens_write_difference(ens_json_writer *writer, ens_sim *sim);

/* Makes the entities what those members of `object` say, in one transaction. */
bool ens_apply_difference(ens_sim *sim, const ens_json_source *source, const ens_json *object);

#endif
