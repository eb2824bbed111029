#include "ui/ids.h"

#include <string.h>

typedef struct ens_ui_id_slot {
    uint64_t id;
    uint32_t index;
    bool is_used;
} slot;

static slot *slot_for(const ens_ui_ids *ids, uint64_t id) {
    size_t mask = ids->capacity - 1;
    size_t at = (size_t)((id ^ id >> 32) * 0x9E3779B97F4A7C15U >> 32) & mask;
    while (ids->slots[at].is_used && ids->slots[at].id != id) at = (at + 1) & mask;
    return &ids->slots[at];
}

static bool grow(const ens_allocator *alloc, ens_ui_ids *ids) {
    ens_ui_ids grown = {.count = ids->count, .capacity = ids->capacity ? 2 * ids->capacity : 64};
    grown.slots = ens_alloc_zeroed(alloc, grown.capacity, sizeof(slot));
    if (!grown.slots) return false;
    for (size_t i = 0; i < ids->capacity; i++) {
        if (ids->slots[i].is_used) *slot_for(&grown, ids->slots[i].id) = ids->slots[i];
    }
    ens_free(alloc, ids->slots);
    *ids = grown;
    return true;
}

uint32_t ens_ui_ids_get(const ens_ui_ids *ids, uint64_t id) {
    if (!ids->count) return ENS_NONE;
    const slot *found = slot_for(ids, id);
    return found->is_used ? found->index : ENS_NONE;
}

bool ens_ui_ids_put(const ens_allocator *alloc, ens_ui_ids *ids, uint64_t id, uint32_t index) {
    if (2 * ids->count >= ids->capacity && !grow(alloc, ids)) return false;
    slot *found = slot_for(ids, id);
    if (!found->is_used) ids->count++;
    *found = (slot){id, index, true};
    return true;
}

void ens_ui_ids_clear(ens_ui_ids *ids) {
    if (ids->count) memset(ids->slots, 0, ids->capacity * sizeof(slot));
    ids->count = 0;
}

void ens_ui_ids_free(const ens_allocator *alloc, ens_ui_ids *ids) {
    ens_free(alloc, ids->slots);
    *ids = (ens_ui_ids){0};
}
