/* The strings of a store, each kept once and counted, so that equal ones are the same pointer. */
#ifndef ENS_WORLD_NAMES_H
#define ENS_WORLD_NAMES_H

#include "base/map.h"
#include "world/descriptor.h"

/* Start with {.map.alloc = allocator}. The map's values are the owner's, and ENS_NONE at first. */
typedef struct ens_names {
    ens_map map;
} ens_names;

/* The kept copy of `text`. NULL if memory runs out, which it cannot for a text that is held. */
const char *ens_name_hold(ens_names *names, const char *text);
void ens_name_release(ens_names *names, const char *name);

/* Replaces each string and list in `value` by a kept copy. False leaves nothing held. */
bool ens_value_hold(ens_names *names, const ens_record *record, void *value);
void ens_value_release(ens_names *names, const ens_record *record, const void *value);

#endif
