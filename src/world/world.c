#include "base/report.h"
#include "world/state.h"

static bool check_light_cones(void *user, const ens_store *store, ens_report *report) {
    (void)user;
    for (size_t i = 0; i < store->steps.count; i++) {
        const ens_step *step = &store->steps.items[i];
        ens_light_source light;
        if (step->component == ENS_LIGHT &&
            ens_store_get(store, ens_store_at(store, step->slot), ENS_LIGHT, &light) &&
            light.inner_cone > light.outer_cone) {
            return ens_report_error(report, "invalid-value", NULL,
                                    "Light.innerCone must not be wider than Light.outerCone");
        }
    }
    return true;
}

ens_world *ens_world_make(const ens_world_desc *desc) {
    ens_allocator alloc = desc ? desc->alloc : (ens_allocator){0};
    ens_world *world = ens_alloc(&alloc, 1, sizeof *world);
    if (!world) return NULL;
    *world = (ens_world){
        .alloc = alloc,
        .hierarchy = {.alloc = alloc, .max_nodes = ENS_LARGE_NODES},
        .assets.by_id.alloc = alloc,
        .material_index.alloc = alloc,
        .material_ids.alloc = alloc,
        .refusal.alloc = alloc,
    };
    if (ens_store_init(&world->store, alloc, ens_component_descriptors(), ENS_COMPONENT_COUNT) &&
        ens_store_install(&world->store, (ens_invariant){.check = check_light_cones}) &&
        ens_store_install(&world->store, ens_spatial_invariant(&world->hierarchy))) {
        return world;
    }
    ens_world_free(world);
    return NULL;
}

void ens_world_free(ens_world *world) {
    if (!world) return;
    ens_allocator alloc = world->alloc;
    ens_store_free(&world->store);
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

bool ens_world_define_material(ens_world *world, const char *id, const ens_surface *surface) {
    uint32_t index = ens_map_get(&world->material_index, id);
    if (index == ENS_NONE) {
        index = (uint32_t)world->materials.count;
        const char *key = ens_arena_string(&world->material_ids, id);
        if (!key || !ens_array_reserve(&world->alloc, &world->materials, (size_t)index + 1) ||
            !ens_map_put(&world->material_index, key, index)) {
            return false;
        }
        world->materials.count++;
    }
    world->materials.items[index] = *surface;
    const ens_dense_table *users = &world->store.tables.items[ENS_MATERIAL_REF];
    for (size_t row = 0; row < users->slots.count; row++) {
        ens_store_touch(&world->store, users->slots.items[row]);
    }
    return true;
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
