#include "base/map.h"

#include "base/word.h"

#include <string.h>

static uint64_t stir(uint64_t bits) {
    bits *= 0x9e3779b97f4a7c15u;
    return bits ^ (bits >> 32);
}

uint64_t ens_hash(const void *bytes, size_t size, uint64_t seed) {
    const unsigned char *at = bytes;
    uint64_t hash = stir(seed + size + 1);
    for (; size >= 8; size -= 8, at += 8) {
        hash = stir(hash ^ ens_word_at(at));
    }
    /* The last bytes are read in pieces that may overlap, which needs no loop. */
    if (size >= 4) {
        hash ^= ens_half_word_at(at) | ens_half_word_at(at + size - 4) << 32;
    } else if (size > 0) {
        hash ^= at[0] | (uint64_t)at[size / 2] << 8 | (uint64_t)at[size - 1] << 16;
    }
    return stir(stir(hash));
}

/* Most keys have 4 to 16 bytes, which four pieces that may overlap cover with no branch. */
static uint32_t hash_key(const char *key) {
    size_t size = strlen(key), step = size / 8 * 4;
    if (size < 4 || size > 16) return (uint32_t)ens_hash(key, size, 0);
    const char *last = key + size - 4;
    uint64_t front = ens_half_word_at(key) | ens_half_word_at(key + step) << 32;
    uint64_t back = ens_half_word_at(last) | ens_half_word_at(last - step) << 32;
    return (uint32_t)stir(stir(stir(front) + size) ^ back);
}

/* Any capacity will do, so a map that is reserved takes no more memory than it must. */
static size_t home_of(const ens_map *map, uint32_t hash) {
    return (size_t)((uint64_t)hash * map->capacity >> 32);
}

static size_t entry_after(const ens_map *map, size_t index) {
    return index + 1 < map->capacity ? index + 1 : 0;
}

/* The key's entry, or the free one where it would go. */
static ens_map_entry *probe(const ens_map *map, const char *key, uint32_t hash) {
    for (size_t i = home_of(map, hash);; i = entry_after(map, i)) {
        ens_map_entry *entry = &map->entries[i];
        if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0)) return entry;
    }
}

bool ens_map_reserve(ens_map *map, size_t count) {
    if (count <= map->capacity / 4 * 3) return true;
    if (count > UINT32_MAX / 4) return false;
    size_t least = map->capacity ? 2 * map->capacity : 16, needed = (count + 2) / 3 * 4;
    ens_map grown = {
        .alloc = map->alloc, .count = map->count, .capacity = needed > least ? needed : least};
    grown.entries = ens_alloc_zeroed(&map->alloc, grown.capacity, sizeof(ens_map_entry));
    if (!grown.entries) return false;
    for (size_t i = 0; i < map->capacity; i++) {
        ens_map_entry entry = map->entries[i];
        if (entry.key) *probe(&grown, entry.key, entry.hash) = entry;
    }
    ens_free(&map->alloc, map->entries);
    *map = grown;
    return true;
}

uint32_t ens_map_get(const ens_map *map, const char *key) {
    if (map->count == 0) return ENS_NONE;
    const ens_map_entry *entry = probe(map, key, hash_key(key));
    return entry->key ? entry->value : ENS_NONE;
}

void ens_map_expect(const ens_map *map, const char *key) {
    if (map->capacity > 0) ens_prefetch(&map->entries[home_of(map, hash_key(key))], 0, 1);
}

ens_map_entry *ens_map_claim(ens_map *map, const char *key) {
    uint32_t hash = hash_key(key);
    ens_map_entry *entry = map->capacity > 0 ? probe(map, key, hash) : NULL;
    if (entry && entry->key) return entry;
    size_t capacity = map->capacity;
    if (!ens_map_reserve(map, map->count + 1)) return NULL;
    if (!entry || map->capacity != capacity) entry = probe(map, key, hash);
    *entry = (ens_map_entry){key, hash, ENS_NONE};
    map->count++;
    return entry;
}

bool ens_map_put(ens_map *map, const char *key, uint32_t value) {
    ens_map_entry *entry = ens_map_claim(map, key);
    if (!entry) return false;
    entry->key = key;
    entry->value = value;
    return true;
}

void ens_map_remove(ens_map *map, const char *key) {
    if (map->count == 0) return;
    ens_map_entry *entry = probe(map, key, hash_key(key));
    if (!entry->key) return;
    /* Later entries that probed past the hole move back into it, so no tombstone is needed. */
    size_t hole = (size_t)(entry - map->entries);
    for (size_t i = entry_after(map, hole); map->entries[i].key; i = entry_after(map, i)) {
        /* A distance that wraps round is still larger than any that does not. */
        if (i - home_of(map, map->entries[i].hash) >= i - hole) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole].key = NULL;
    map->count--;
}

void ens_map_free(ens_map *map) {
    ens_free(&map->alloc, map->entries);
    *map = (ens_map){.alloc = map->alloc};
}
