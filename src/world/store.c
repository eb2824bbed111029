#include "world/store.h"

#include "world/components.h"

ens_component ens_store_add_component(ens_store *store, const ens_descriptor *descriptor) {
    const ens_allocator *alloc = &store->alloc;
    ens_component component = (ens_component)store->tables.count;
    ens_dense_table table;
    bool has_room = ens_table_init(&table, alloc, descriptor);
    size_t words = 1 + ens_table_words(&table);
    for (size_t i = 0; i < component; i++) words += ens_table_words(&store->tables.items[i]);

    /* The journal always has room to destroy an entity that has every component. */
    has_room = has_room && ens_array_reserve(alloc, &store->steps, (size_t)component + 1) &&
               ens_array_reserve(alloc, &store->old_values, words) &&
               ens_array_reserve(alloc, &store->spare_value, 1 + ens_table_words(&table)) &&
               ens_array_reserve(alloc, &store->tables, (size_t)component + 1) &&
               ens_map_put(&store->components, descriptor->name, component);
    if (!has_room) {
        ens_table_free(&table, alloc);
        return ENS_NO_COMPONENT;
    }
    store->tables.items[store->tables.count++] = table;
    return component;
}

ens_component ens_store_find_component(const ens_store *store, const char *name) {
    uint32_t component = name ? ens_map_get(&store->components, name) : ENS_NONE;
    return component == ENS_NONE ? ENS_NO_COMPONENT : component;
}

bool ens_store_init(ens_store *store, ens_allocator alloc) {
    *store = (ens_store){.alloc = alloc, .names.map.alloc = alloc, .components.alloc = alloc};
    const ens_descriptor *descriptors = ens_component_descriptors();
    if (!ens_array_push(&alloc, &store->tables, (ens_dense_table){.descriptor = descriptors})) {
        return false;
    }
    for (size_t i = 1; i < ENS_FIRST_OWN_COMPONENT; i++) {
        if (!ens_store_add_component(store, &descriptors[i])) return false;
    }
    return ens_array_push(&alloc, &store->slots, (ens_entity_slot){0});
}

void ens_store_free(ens_store *store) {
    for (size_t i = 0; i < store->tables.count; i++) {
        ens_dense_table *table = &store->tables.items[i];
        for (uint32_t row = 0; row < table->slots.count; row++) {
            ens_table_read(table, row, store->spare_value.items);
            ens_value_release(&store->names, &table->descriptor->value, store->spare_value.items);
        }
        ens_table_free(table, &store->alloc);
    }
    for (size_t i = 0; i < store->slots.count; i++) {
        if (store->slots.items[i].alive) ens_name_release(&store->names, store->slots.items[i].id);
    }
    ens_map_free(&store->names.map);
    ens_map_free(&store->components);
    ens_array_free(&store->alloc, &store->tables);
    ens_array_free(&store->alloc, &store->slots);
    ens_array_free(&store->alloc, &store->invariants);
    ens_array_free(&store->alloc, &store->steps);
    ens_array_free(&store->alloc, &store->old_values);
    ens_array_free(&store->alloc, &store->spare_value);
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
