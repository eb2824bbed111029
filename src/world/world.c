#include "base/report.h"
#include "json/document.h"
#include "world/invariants.h"
#include "world/places.h"

ens_world *ens_world_make(const ens_world_desc *desc) {
    ens_world_desc given = desc ? *desc : (ens_world_desc){0};
    ens_allocator alloc = given.alloc;
    size_t max_nodes = given.limits == ENS_STANDARD_LIMITS ? ENS_STANDARD_NODES : ENS_LARGE_NODES;
    ens_world *world = ens_alloc(&alloc, 1, sizeof *world);
    if (!world) return NULL;
    *world = (ens_world){
        .alloc = alloc,
        .hierarchy = {.alloc = alloc, .max_nodes = max_nodes},
        .has_hierarchy = !given.no_hierarchy,
        .text.alloc = alloc,
        .assets.by_id.alloc = alloc,
        .material_index.alloc = alloc,
        .material_ids.alloc = alloc,
        .refusal.alloc = alloc,
    };
    if (ens_store_init(&world->store, alloc) && ens_install_invariants(world)) return world;
    ens_world_free(world);
    return NULL;
}

void ens_world_free(ens_world *world) {
    if (!world) return;
    ens_allocator alloc = world->alloc;
    for (uint32_t slot = 0; slot < world->hosted.count; slot++) ens_world_clear_hosted(world, slot);
    ens_store_free(&world->store);
    for (size_t i = 0; i < world->own_descriptors.count; i++) {
        ens_json_free(world->own_descriptors.items[i]);
    }
    ens_array_free(&alloc, &world->own_descriptors);
    for (size_t i = 0; i < world->own_invariants.count; i++) {
        ens_free(&alloc, world->own_invariants.items[i].code);
    }
    ens_array_free(&alloc, &world->own_invariants);
    ens_places_free(&world->places);
    ens_buffer_free(&world->text);
    ens_hierarchy_free(&world->hierarchy);
    ens_assets_free(&world->assets);
    ens_array_free(&alloc, &world->hosted);
    ens_array_free(&alloc, &world->scenery);
    ens_array_free(&alloc, &world->carvers);
    ens_map_free(&world->material_index);
    ens_array_free(&alloc, &world->materials);
    ens_arena_free(&world->material_ids);
    ens_report_free(&world->refusal);
    ens_free(&alloc, world);
}

bool ens_world_reserve_hosted(ens_world *world) {
    size_t wanted = world->store.slots.count + 1;
    if (!ens_array_reserve(&world->alloc, &world->hosted, wanted)) return false;
    while (world->hosted.count < wanted) {
        world->hosted.items[world->hosted.count++] = (ens_hosted){0};
    }
    return true;
}

bool ens_is_part_hidden(const ens_part_turn *turns, const ens_model *model, int32_t node) {
    for (const ens_part_turn *turn = model ? turns : NULL; turn; turn = turn->next) {
        if (turn->is_hidden && (size_t)turn->node < model->node_count && node >= turn->node &&
            node < model->nodes[turn->node].end)
            return true;
    }
    return false;
}

void ens_world_clear_hosted(ens_world *world, uint32_t slot) {
    if (slot >= world->hosted.count) return;
    ens_hosted *hosted = &world->hosted.items[slot];
    for (ens_part_turn *turn = hosted->turns, *next; turn; turn = next) {
        next = turn->next;
        if (turn->is_worlds) ens_free(&world->alloc, turn);
    }
    ens_asset_release(&world->assets, hosted->asset);
    *hosted = (ens_hosted){0};
}

size_t ens_entity_count(const ens_world *world) {
    return world ? world->store.entity_count : 0;
}

ens_entity ens_find_entity(const ens_world *world, const char *id) {
    return world && id ? ens_store_find(&world->store, id) : (ens_entity){0};
}

const char *ens_entity_id(const ens_world *world, ens_entity entity) {
    if (!world || !ens_store_holds(&world->store, entity)) return NULL;
    return world->store.slots.items[entity.slot].id;
}

bool ens_entity_matrix(const ens_world *world, ens_entity entity, ens_mat4 *matrix) {
    if (!world || !ens_store_holds(&world->store, entity)) return false;
    const ens_hierarchy_node *node = ens_hierarchy_at(&world->hierarchy, entity.slot);
    if (node) *matrix = node->matrix;
    return node != NULL;
}

bool ens_get_component(const ens_world *world, ens_entity entity, ens_component component,
                       void *value) {
    return world && ens_store_get(&world->store, entity, component, value);
}

bool ens_transact(ens_world *world, const ens_op *ops, size_t count, ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    return ens_store_apply(&world->store, ops, count, report);
}

bool ens_set_component(ens_world *world, ens_entity entity, ens_component component,
                       const void *value, ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    return ens_store_set(&world->store, entity, component, value, report);
}

bool ens_remove_component(ens_world *world, ens_entity entity, ens_component component,
                          ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    return ens_store_remove(&world->store, entity, component, report);
}

bool ens_destroy_entity(ens_world *world, ens_entity entity, ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    return ens_store_destroy(&world->store, entity, report);
}
