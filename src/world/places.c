#include "world/places.h"

#include "base/report.h"

static int compare_places(const void *a, const void *b) {
    return ens_compare_ids(*(const char *const *)a, *(const char *const *)b);
}

bool ens_places_make(ens_places *places, ens_allocator alloc, const char *const *ids, size_t count,
                     ens_report *report) {
    *places = (ens_places){.arena.alloc = alloc, .index.alloc = alloc, .are_declared = ids != NULL};
    if (!ids) return true;
    const char **copies = ENS_NEW(&places->arena, const char *, count);
    if (!copies) return ens_report_out_of_memory(report);
    for (size_t i = 0; i < count; i++) {
        if (!ens_check_id(ids[i], report)) return false;
        if (ens_map_get(&places->index, ids[i]) != ENS_NONE) {
            return ens_report_error(report, "duplicate-id", NULL,
                                    "there are two places called \"%s\"", ids[i]);
        }
        copies[i] = ens_arena_string(&places->arena, ids[i]);
        if (!copies[i] || !ens_map_put(&places->index, copies[i], 0)) {
            return ens_report_out_of_memory(report);
        }
    }
    ens_sort(copies, count, sizeof *copies, compare_places);
    places->ids = (ens_string_list){copies, count};
    return true;
}

void ens_places_free(ens_places *places) {
    ens_map_free(&places->index);
    ens_arena_free(&places->arena);
}

void ens_world_swap_places(ens_world *world, ens_places *places) {
    ens_places old = world->places;
    world->places = *places;
    *places = old;
    bool are_checked = world->has_hierarchy && world->places.are_declared;
    world->hierarchy.places = are_checked ? &world->places.index : NULL;
}

bool ens_declare_places(ens_world *world, const char *const *places, size_t count,
                        ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    if (!ens_store_is_idle(&world->store, report)) return false;
    ens_places other;
    bool fits = ens_places_make(&other, world->alloc, places, count, report);
    ens_world_swap_places(world, &other);
    const ens_dense_table *members = &world->store.tables.items[ENS_PLACE_MEMBERSHIP];
    for (size_t row = 0; fits && row < members->slots.count; row++) {
        uint32_t slot = members->slots.items[row];
        fits = ens_hierarchy_check_place(&world->hierarchy, &world->store, slot, report);
    }
    if (!fits) ens_world_swap_places(world, &other);
    ens_places_free(&other);
    return fits;
}

bool ens_set_place(ens_world *world, ens_entity root, const char *place, ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    ens_store *store = &world->store;
    if (!ens_store_begin(store, report)) return false;
    ens_op op = {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .entity = root,
                 .value = &(ens_place_membership){place}};
    bool accepted = ens_store_run(store, &op, report);
    uint32_t at = accepted && ens_hierarchy_at(&world->hierarchy, root.slot) ? root.slot : 0;
    while (accepted && at && (at = ens_hierarchy_next(&world->hierarchy, root.slot, at))) {
        op.entity = ens_store_at(store, at);
        accepted = ens_store_run(store, &op, report);
    }
    accepted = accepted && ens_store_check(store, report);
    ens_store_end(store, accepted);
    return accepted;
}
