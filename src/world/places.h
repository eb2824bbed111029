/* The places that a world allows. */
#ifndef ENS_WORLD_PLACES_H
#define ENS_WORLD_PLACES_H

#include "world/state.h"

/* Copies and sorts the ids; NULL allows any place. Free the result also when this fails. */
bool ens_places_make(ens_places *places, ens_allocator alloc, const char *const *ids, size_t count,
                     ens_report *report);
void ens_places_free(ens_places *places);

/* Exchanges them with the world's own, and checks nothing. */
void ens_world_swap_places(ens_world *world, ens_places *places);

#endif
