#include "world/store.h"

bool ens_store_init(ens_store *store, ens_allocator alloc, const ens_descriptor *descriptors,
                    size_t count) {
    *store = (ens_store){.alloc = alloc, .names.map.alloc = alloc};
    if (!ens_array_reserve(&alloc, &store->tables, count)) return false;
    size_t words = 0;
    for (size_t i = 0; i < count; i++) {
        store->tables.count++;
        if (!ens_table_init(&store->tables.items[i], &alloc, &descriptors[i])) return false;
        words += ens_table_words(&store->tables.items[i]);
    }
    store->spare_value = ens_alloc_zeroed(&alloc, words, sizeof(uint64_t));
    /* The journal starts with room to destroy an entity that has every component. */
    return store->spare_value && ens_array_reserve(&alloc, &store->steps, count + 1) &&
           ens_array_reserve(&alloc, &store->old_values, words) &&
           ens_array_push(&alloc, &store->slots, (ens_entity_slot){0});
}

void ens_store_free(ens_store *store) {
    for (size_t i = 0; i < store->tables.count; i++) {
        ens_dense_table *table = &store->tables.items[i];
        for (uint32_t row = 0; row < table->slots.count; row++) {
            ens_table_read(table, row, store->spare_value);
            ens_value_release(&store->names, &table->descriptor->value, store->spare_value);
        }
        ens_table_free(table, &store->alloc);
    }
    for (size_t i = 0; i < store->slots.count; i++) {
        if (store->slots.items[i].alive) ens_name_release(&store->names, store->slots.items[i].id);
    }
    ens_map_free(&store->names.map);
    ens_array_free(&store->alloc, &store->tables);
    ens_array_free(&store->alloc, &store->slots);
    ens_array_free(&store->alloc, &store->invariants);
    ens_array_free(&store->alloc, &store->steps);
    ens_array_free(&store->alloc, &store->old_values);
    ens_free(&store->alloc, store->spare_value);
}

bool ens_store_install(ens_store *store, ens_invariant invariant) {
    return ens_array_push(&store->alloc, &store->invariants, invariant);
}

ens_entity ens_store_at(const ens_store *store, uint32_t slot) {
    if (slot >= store->slots.count || !store->slots.items[slot].alive) return (ens_entity){0};
    return (ens_entity){slot, store->slots.items[slot].generation};
}

ens_entity ens_store_find(const ens_store *store, const char *id) {
    return ens_store_at(store, ens_map_get(&store->names.map, id));
}

bool ens_store_holds(const ens_store *store, ens_entity entity) {
    ens_entity now = ens_store_at(store, entity.slot);
    return now.slot != 0 && now.generation == entity.generation;
}

bool ens_store_get(const ens_store *store, ens_entity entity, uint32_t component, void *value) {
    if (component >= store->tables.count || !ens_store_holds(store, entity)) return false;
    const ens_dense_table *table = &store->tables.items[component];
    uint32_t row = ens_table_row(table, entity.slot);
    if (row == ENS_NONE) return false;
    if (value) ens_table_read(table, row, value);
    return true;
}

uint32_t ens_store_next_change(const ens_store *store, uint64_t cursor, uint32_t previous) {
    uint32_t slot = store->slots.items[previous].older;
    return store->slots.items[slot].revision > cursor ? slot : 0;
}

void ens_store_touch(ens_store *store, uint32_t slot) {
    ens_entity_slot *slots = store->slots.items, *touched = &slots[slot];
    if (touched->revision != 0) {
        slots[touched->older].newer = touched->newer;
        slots[touched->newer].older = touched->older;
    }
    touched->revision = ++store->revision;
    touched->older = slots[0].older;
    touched->newer = 0;
    slots[touched->older].newer = slot;
    slots[0].older = slot;
}
