/* What one viewer, such as an editor, asks of its own feed. The world and other feeds see none of
 * it. An entity that is not alive has no draws, and hiding it does nothing. */
#ifndef ENS_WORLD_VIEW_H
#define ENS_WORLD_VIEW_H

#include "base/memory.h"
#include "ensemble/world.h"

/* The next update takes this entity's draws away, or brings them back, with the body of its lamp.
 * Its children and its lights stay. It is forgotten when the entity dies. False if memory runs out.
 */
bool ens_feed_hide(ens_feed *feed, ens_entity entity, bool hidden);

typedef ENS_ARRAY(uint64_t) ens_draw_ids;

/* Appends the ids of the draws that the last update left this entity with, as for the `outlined`
 * of a frame. False if memory runs out. */
bool ens_feed_draw_ids(const ens_feed *feed, ens_entity entity, const ens_allocator *alloc,
                       ens_draw_ids *ids);

#endif
