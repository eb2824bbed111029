/* ens_json_get for many keys of one object, which may be a large one. */
#ifndef ENS_JSON_INDEX_H
#define ENS_JSON_INDEX_H

#include "base/map.h"
#include "json/value.h"

typedef struct ens_json_index {
    const ens_json *object;
    ens_map by_key; /* empty for a small object */
} ens_json_index;

/* It takes any value, or NULL. Without the memory that it wants, it is only slower. */
ens_json_index ens_json_index_of(const ens_allocator *alloc, const ens_json *object);
const ens_json *ens_json_index_get(const ens_json_index *index, const char *key);
void ens_json_index_free(ens_json_index *index);

#endif
