/* What our own generators can do besides what <ensemble/core.h> offers. */
#ifndef ENS_FORMAT_EXPANSION_H
#define ENS_FORMAT_EXPANSION_H

#include "ensemble/core.h"

/* False, after "nested-too-large", if the level has no room for so many more pieces. */
bool ens_expansion_has_room(ens_expansion *expansion, size_t count);

/* Where to keep what was worked out about a peer, for the next expansion that has the same one. It
 * holds NULL at first, and is itself NULL if there is no such piece. */
const void **ens_expansion_peer_note(ens_expansion *expansion, const char *id);

/* Zeroed memory for such a note; NULL if there is none, which fails the load. */
void *ens_expansion_alloc_note(ens_expansion *expansion, size_t size);

#endif
