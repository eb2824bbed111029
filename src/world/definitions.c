/* What a game gives a world beside components: meshes, materials, and turns of a model's parts. */
#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "world/state.h"

static bool check_call(const ens_world *world, const char *id, ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    return ens_store_is_idle(&world->store, report) && ens_check_id(id, report);
}

static bool check_mesh(const ens_mesh_desc *desc, ens_report *report) {
    const char *fault = NULL;
    if (!(desc->scale >= 0 && isfinite(desc->scale))) {
        fault = "a mesh's scale must be finite, and not negative";
    } else if (!desc->model && (unsigned)desc->shape > ENS_SOLID_PLANE) {
        fault = "there is no such shape";
    } else if (desc->has_node && (!desc->model || (size_t)desc->node >= desc->model->node_count)) {
        fault = "the model has no such node";
    }
    return !fault || ens_report_error(report, "invalid-value", NULL, "%s", fault);
}

bool ens_define_mesh(ens_world *world, const char *asset_id, const ens_mesh_desc *desc,
                     ens_report *report) {
    if (!check_call(world, asset_id, report) || (desc && !check_mesh(desc, report))) return false;
    const ens_mesh_asset *old = ens_asset_find(&world->assets, asset_id);
    if (old && !old->is_defined) {
        return ens_report_error(report, "scene-owned", NULL, "the mesh \"%s\" belongs to a scene",
                                asset_id);
    }
    if (!ens_asset_define(&world->assets, asset_id, desc)) return ens_report_out_of_memory(report);

    const ens_dense_table *users = &world->store.tables.items[ENS_RENDER_MESH];
    for (uint32_t row = 0; row < users->slots.count; row++) {
        ens_render_mesh mesh;
        ens_table_read(users, row, &mesh);
        if (ens_same(mesh.asset_id, asset_id))
            ens_store_touch(&world->store, users->slots.items[row]);
    }
    users = &world->store.tables.items[ENS_COLLIDER];
    for (uint32_t row = 0; row < users->slots.count; row++) {
        ens_collider collider;
        ens_table_read(users, row, &collider);
        if (ens_same(collider.proxy_asset_id, asset_id))
            ens_store_touch(&world->store, users->slots.items[row]);
    }
    return true;
}

static bool is_within(const float *values, size_t count, float most) {
    for (size_t i = 0; i < count; i++) {
        if (!(values[i] >= 0 && values[i] <= most)) return false;
    }
    return true;
}

static bool check_surface(const ens_surface *surface, ens_report *report) {
    const float most = 1e6f;
    bool is_valid = is_within(surface->tint, 3, most) && is_within(surface->emissive, 3, most) &&
                    is_within(&surface->emission, 1, most) &&
                    is_within(&surface->pattern_tiles, 1, most) &&
                    is_within(&surface->roughness, 1, 1) && is_within(&surface->metalness, 1, 1) &&
                    (unsigned)surface->pattern <= ENS_PATTERN_NOISE;
    return is_valid || ens_report_error(report, "invalid-value", NULL,
                                        "a material needs a known pattern, a roughness and a "
                                        "metalness from 0 to 1, and the rest from 0 to 1000000");
}

static bool put_material(ens_world *world, const char *id, ens_surface surface) {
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
    world->materials.items[index] = surface;
    return true;
}

bool ens_define_material(ens_world *world, const char *id, const ens_surface *surface,
                         ens_report *report) {
    if (!check_call(world, id, report) || (surface && !check_surface(surface, report)))
        return false;
    if (!put_material(world, id, surface ? *surface : (ens_surface){0})) {
        return ens_report_out_of_memory(report);
    }
    const ens_dense_table *users = &world->store.tables.items[ENS_MATERIAL_REF];
    for (uint32_t row = 0; row < users->slots.count; row++) {
        ens_material_ref ref;
        ens_table_read(users, row, &ref);
        const ens_material_slot *slots = ref.slots.items;
        for (size_t i = 0; i < ref.slots.count; i++) {
            if (ens_same(slots[i].material, id))
                ens_store_touch(&world->store, users->slots.items[row]);
        }
    }
    return true;
}

/* A node has at most one turn of each sort. A NULL `rotation` takes it away. */
static bool put_turn(ens_world *world, ens_entity entity, int32_t node, const ens_quat *rotation,
                     bool hides, ens_report *report) {
    static const ens_field unit = {"rotation", .type = ENS_FIELD_QUAT};
    if (!world) return ens_report_out_of_memory(report);
    if (!ens_store_is_idle(&world->store, report)) return false;
    if (!ens_store_holds(&world->store, entity)) {
        return ens_report_error(report, "stale-handle", NULL, "the handle's entity is gone");
    }
    if (rotation && !ens_check_field("part", &unit, rotation, report)) return false;
    if (!rotation && entity.slot >= world->hosted.count) return true;
    if (rotation && !ens_world_reserve_hosted(world)) return ens_report_out_of_memory(report);

    ens_part_turn **link = &world->hosted.items[entity.slot].turns;
    while (*link && !((*link)->is_worlds && (*link)->node == node && (*link)->is_hidden == hides))
        link = &(*link)->next;
    ens_part_turn *turn = *link;
    if (rotation) {
        if (!turn) turn = ens_alloc_zeroed(&world->alloc, 1, sizeof *turn);
        if (!turn) return ens_report_out_of_memory(report);
        *turn = (ens_part_turn){turn->next, node, ens_quat_normalize(*rotation), .is_worlds = true,
                                .is_hidden = hides};
        *link = turn;
    } else if (turn) {
        *link = turn->next;
        ens_free(&world->alloc, turn);
    }
    ens_store_touch(&world->store, entity.slot);
    return true;
}

bool ens_turn_part(ens_world *world, ens_entity entity, int32_t node, const ens_quat *rotation,
                   ens_report *report) {
    return put_turn(world, entity, node, rotation, false, report);
}

bool ens_hide_part(ens_world *world, ens_entity entity, int32_t node, bool hidden,
                   ens_report *report) {
    const ens_quat unturned = ENS_QUAT_IDENTITY;
    return put_turn(world, entity, node, hidden ? &unturned : NULL, true, report);
}
