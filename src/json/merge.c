#include "json/merge.h"

#include "base/text.h"

#include <string.h>

enum { MOST_MEMBERS_SCANNED = 16 };

bool ens_members_begin(ens_members *members, ens_arena *arena, size_t most) {
    *members = (ens_members){.items = ens_arena_alloc(arena, most, sizeof(ens_json)),
                             .by_key.alloc = arena->alloc};
    if (!members->items) return false;
    if (most <= MOST_MEMBERS_SCANNED || ens_map_reserve(&members->by_key, most)) return true;
    arena->failed = true;
    return false;
}

ens_json *ens_members_claim(ens_members *members, const char *key) {
    size_t at = 0;
    if (members->by_key.capacity > 0) {
        ens_map_entry *entry = ens_map_claim(&members->by_key, key);
        if (entry->value == ENS_NONE) entry->value = (uint32_t)members->count;
        at = entry->value;
    } else {
        while (at < members->count && strcmp(members->items[at].key, key) != 0) at++;
    }
    if (at == members->count) members->items[members->count++] = (ens_json){.key = key};
    return &members->items[at];
}

ens_json ens_members_end(ens_members *members) {
    ens_map_free(&members->by_key);
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++) {
        if (members->items[i].type != ENS_JSON_ABSENT) members->items[kept++] = members->items[i];
    }
    return ens_json_container(ENS_JSON_OBJECT, members->items, kept);
}

/* Whether nothing of a layer would show: it is empty, or has just the object's keys, in order. */
static bool covers_layer(const ens_json *object, const ens_json *layer) {
    if (!ens_json_is(layer, ENS_JSON_OBJECT) || layer->count == 0) return true;
    if (layer->count != object->count) return false;
    for (size_t i = 0; i < layer->count; i++) {
        if (!ens_same(layer->items[i].key, object->items[i].key)) return false;
    }
    return true;
}

ens_json ens_json_overlay(ens_arena *arena, const ens_json *const *layers, size_t count) {
    ens_json last = ens_json_container(ENS_JSON_OBJECT, NULL, 0);
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        if (!ens_json_is(layers[i], ENS_JSON_OBJECT) || layers[i]->count == 0) continue;
        most += layers[i]->count;
        last = *layers[i];
    }
    if (most == last.count) return last;
    size_t covered = 0;
    while (covered < count && covers_layer(&last, layers[covered])) covered++;
    if (covered == count) return ens_json_container(ENS_JSON_OBJECT, last.items, last.count);
    ens_members members;
    if (!ens_members_begin(&members, arena, most)) return last;
    for (size_t i = 0; i < count; i++) {
        if (!ens_json_is(layers[i], ENS_JSON_OBJECT)) continue;
        ENS_JSON_EACH (member, layers[i]) *ens_members_claim(&members, member->key) = *member;
    }
    return ens_members_end(&members);
}

ens_json ens_json_patch(ens_arena *arena, const ens_json *target, const ens_json *patch) {
    if (!ens_json_is(target, ENS_JSON_OBJECT)) target = NULL;
    ens_members members;
    if (patch->type != ENS_JSON_OBJECT ||
        !ens_members_begin(&members, arena, ens_json_count(target) + patch->count)) {
        return *patch;
    }
    ENS_JSON_EACH (member, target) *ens_members_claim(&members, member->key) = *member;
    ENS_JSON_EACH (change, patch) {
        ens_json *member = ens_members_claim(&members, change->key);
        *member = change->type == ENS_JSON_NULL ? (ens_json){.key = change->key}
                                                : ens_json_patch(arena, member, change);
    }
    /* It keeps a place in a text, so that a problem on it can be shown. */
    ens_json result = ens_members_end(&members);
    result.key = target ? target->key : patch->key;
    result.start = target ? target->start : patch->start;
    return result;
}
