/* New objects out of old ones. The results share all that they did not change. */
#ifndef ENS_JSON_MERGE_H
#define ENS_JSON_MERGE_H

#include "base/map.h"
#include "json/value.h"

/* Members by key, in the order in which their keys first came. */
typedef struct ens_members {
    ens_json *items;
    size_t count;
    ens_map by_key; /* only used for many */
} ens_members;

/* Makes room for `most` keys. False, with the arena failed, if memory runs out. */
bool ens_members_begin(ens_members *members, ens_arena *arena, size_t most);

/* The member of that key, which is ENS_JSON_ABSENT when it is new. */
ens_json *ens_members_claim(ens_members *members, const char *key);

/* The object of those that are not absent. */
ens_json ens_members_end(ens_members *members);

/* The members of those layers that are objects, key by key, with the last one winning. */
ens_json ens_json_overlay(ens_arena *arena, const ens_json *const *layers, size_t count);

/* JSON Merge Patch (RFC 7396). `target` may be NULL. */
ens_json ens_json_patch(ens_arena *arena, const ens_json *target, const ens_json *patch);

#endif
