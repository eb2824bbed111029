/* A hash table from strings to indices. */
#ifndef ENS_BASE_MAP_H
#define ENS_BASE_MAP_H

#include "base/memory.h"

#define ENS_NONE UINT32_MAX

typedef struct ens_map_entry {
    const char *key; /* NULL in a free entry */
    uint32_t hash;
    uint32_t value;
} ens_map_entry;

/* Start with {.alloc = allocator}. Keys are borrowed, and must outlive their entries. */
typedef struct ens_map {
    ens_allocator alloc;
    ens_map_entry *entries;
    size_t count, capacity;
} ens_map;

/* The same on every machine. To hash several things, pass each result on as the next seed. */
uint64_t ens_hash(const void *bytes, size_t size, uint64_t seed);

/* ENS_NONE if the key is absent. */
uint32_t ens_map_get(const ens_map *map, const char *key);

/* Says that the key will soon be wanted, so that a large map can fetch its memory meanwhile. */
void ens_map_expect(const ens_map *map, const char *key);

/* The key's entry, made with the value ENS_NONE if it was absent. It is valid until the map next
 * changes. NULL if memory runs out. */
ens_map_entry *ens_map_claim(ens_map *map, const char *key);

/* Adds or replaces. False if memory runs out, which it cannot within what was reserved. */
bool ens_map_put(ens_map *map, const char *key, uint32_t value);
bool ens_map_reserve(ens_map *map, size_t count);
void ens_map_remove(ens_map *map, const char *key);
void ens_map_free(ens_map *map);

#endif
