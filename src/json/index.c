#include "json/index.h"

enum { FEWEST_MEMBERS_INDEXED = 64 };

ens_json_index ens_json_index_of(const ens_allocator *alloc, const ens_json *object) {
    ens_json_index index = {object, {.alloc = *alloc}};
    if (ens_json_is(object, ENS_JSON_OBJECT) && object->count >= FEWEST_MEMBERS_INDEXED &&
        ens_map_reserve(&index.by_key, object->count)) {
        for (uint32_t i = 0; i < object->count; i++)
            ens_map_put(&index.by_key, object->items[i].key, i);
    }
    return index;
}

const ens_json *ens_json_index_get(const ens_json_index *index, const char *key) {
    if (index->by_key.count == 0) return ens_json_get(index->object, key);
    return ens_json_at(index->object, ens_map_get(&index->by_key, key));
}

void ens_json_index_free(ens_json_index *index) {
    ens_map_free(&index->by_key);
}
