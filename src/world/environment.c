#include "world/environment.h"

#include "base/math.h"
#include "base/text.h"

#include <string.h>

bool ens_scenery_add(ens_world *world, ens_entity entity, ens_scenery *scenery) {
    scenery->slot = entity.slot;
    scenery->index = world->scenery.count;
    scenery->serial = ++world->scenery_serial;
    if (!ens_world_reserve_hosted(world) ||
        !ens_array_push(&world->alloc, &world->scenery, scenery)) {
        return false;
    }
    world->hosted.items[entity.slot].scenery_count++;
    ens_store_touch(&world->store, entity.slot);
    return true;
}

void ens_scenery_remove(ens_world *world, const ens_scenery *scenery) {
    ens_scenery *last = world->scenery.items[--world->scenery.count];
    last->index = scenery->index;
    world->scenery.items[last->index] = last;
    world->hosted.items[scenery->slot].scenery_count--;
    ens_store_touch(&world->store, scenery->slot);
}

const ens_mat4 *ens_matrix_in(const ens_world *world, uint32_t slot, const char *place) {
    const ens_hierarchy_node *node = ens_hierarchy_at(&world->hierarchy, slot);
    return node && ens_same(node->place, place) ? &node->matrix : NULL;
}

/* A sun that stands at its origin points nowhere, and keeps the direction that it came with. */
static ens_vec3 toward_sun(const ens_world *world, uint32_t slot, ens_vec3 fallback) {
    ens_pose transform = {0};
    ens_store_get(&world->store, ens_store_at(&world->store, slot), ENS_TRANSFORM, &transform);
    if (ens_vec3_length(transform.at) == 0) return fallback;
    ens_hosted hosted = ens_hosted_at(world, slot);
    return ens_flip_vec3(hosted.flip ^ hosted.own_flip, transform.at);
}

static void put_scenery(const ens_world *world, const ens_scenery *scenery, ens_vec3 at,
                        ens_environment *environment) {
    switch (scenery->kind) {
    case ENS_SCENERY_SUN:
        environment->sun = scenery->sun;
        environment->sun.toward = toward_sun(world, scenery->slot, scenery->sun.toward);
        break;
    case ENS_SCENERY_FILL: environment->fill = scenery->fill; break;
    case ENS_SCENERY_SKYBOX: environment->skybox = scenery->skybox; break;
    case ENS_SCENERY_GROUND:
        environment->ground = scenery->ground;
        environment->ground.at = at;
        break;
    case ENS_SCENERY_WATER:
        environment->water = scenery->water;
        environment->water.at = at;
        break;
    case ENS_SCENERY_FOG: environment->fog = scenery->fog; break;
    case ENS_SCENERY_VIEWPOINT:
        environment->viewpoint = scenery->viewpoint;
        environment->viewpoint.eye = ens_vec3_add(at, scenery->viewpoint.eye);
        environment->viewpoint.target = ens_vec3_add(at, scenery->viewpoint.target);
        break;
    case ENS_SCENERY_CLOUDS: environment->clouds = scenery->clouds; break;
    case ENS_SCENERY_AMBIENT:
    case ENS_SCENERY_RELIEF:
    case ENS_SCENERY_KINDS: break;
    }
}

void ens_gather_scenery(const ens_world *world, const char *place, ens_environment *environment) {
    const char *winners[ENS_SCENERY_KINDS] = {0};
    for (size_t i = 0; i < world->scenery.count; i++) {
        const ens_scenery *scenery = world->scenery.items[i];
        const ens_mat4 *matrix = ens_matrix_in(world, scenery->slot, place);
        const char *id = world->store.slots.items[scenery->slot].id;
        if (!matrix || (winners[scenery->kind] && strcmp(winners[scenery->kind], id) <= 0))
            continue;
        winners[scenery->kind] = id;
        put_scenery(world, scenery, ens_mat4_column(matrix, 3), environment);
    }
}

static ens_light light_of(const ens_world *world, uint32_t slot) {
    static const ens_light_kind kinds[] = {[ENS_SOURCE_DIRECTIONAL] = ENS_LIGHT_DIRECTIONAL,
                                           [ENS_SOURCE_POINT] = ENS_LIGHT_POINT,
                                           [ENS_SOURCE_SPOT] = ENS_LIGHT_SPOT};
    ens_light_source source = {0};
    ens_store_get(&world->store, ens_store_at(&world->store, slot), ENS_LIGHT, &source);
    const ens_mat4 *matrix = &world->hierarchy.nodes.items[slot].matrix;
    ens_vec3 forward = ens_flip_vec3(ens_hosted_at(world, slot).flip, (ens_vec3){0, 0, -1});
    return (ens_light){
        .kind = kinds[source.kind],
        .at = ens_mat4_column(matrix, 3),
        .direction = ens_vec3_normalize(ens_mat4_direction(matrix, forward)),
        .color = source.color,
        .intensity = source.intensity,
        .range = source.range,
        .inner_cone = source.inner_cone,
        .outer_cone = source.outer_cone,
        .cast_shadow = source.cast_shadow,
    };
}

/* A lamp goes out with the part that it is on. */
static bool is_light_shown(const ens_world *world, uint32_t slot) {
    ens_hosted lamp = ens_hosted_at(world, slot);
    if (lamp.collapsed || lamp.on_part == 0) return !lamp.collapsed;
    ens_hosted piece = ens_hosted_at(world, world->hierarchy.nodes.items[slot].parent);
    return !piece.asset || !ens_is_part_hidden(piece.turns, piece.asset->model, lamp.on_part - 1);
}

typedef struct named_slot {
    const char *id;
    uint32_t slot;
} named_slot;

typedef struct named_ambient {
    const char *id;
    const ens_ambient *ambient;
} named_ambient;

static bool gather_ambients(const ens_world *world, const char *place, ens_arena *arena,
                            ens_environment *environment) {
    named_ambient *found = ENS_NEW(arena, named_ambient, world->scenery.count);
    if (!found) return false;
    size_t count = 0;
    for (size_t i = 0; i < world->scenery.count; i++) {
        const ens_scenery *scenery = world->scenery.items[i];
        if (scenery->kind == ENS_SCENERY_AMBIENT && ens_matrix_in(world, scenery->slot, place)) {
            const char *id = world->store.slots.items[scenery->slot].id;
            found[count++] = (named_ambient){id, &scenery->ambient};
        }
    }
    ens_sort(found, count, sizeof *found, ens_compare_strings);
    ens_ambient *ambients = ENS_NEW(arena, ens_ambient, count);
    if (!ambients) return false;
    for (size_t i = 0; i < count; i++) ambients[i] = *found[i].ambient;
    environment->ambients = ambients;
    environment->ambient_count = count;
    return true;
}

bool ens_gather_environment(const ens_world *world, const char *place, ens_arena *arena,
                            ens_environment *environment) {
    const ens_dense_table *table = &world->store.tables.items[ENS_LIGHT];
    named_slot *lit = ENS_NEW(arena, named_slot, table->slots.count);
    ens_light *lights = ENS_NEW(arena, ens_light, table->slots.count);
    if (!lit || !lights) return false;

    size_t count = 0;
    for (size_t row = 0; row < table->slots.count; row++) {
        uint32_t slot = table->slots.items[row];
        if (!ens_matrix_in(world, slot, place) || !is_light_shown(world, slot)) continue;
        lit[count++] = (named_slot){world->store.slots.items[slot].id, slot};
    }
    ens_sort(lit, count, sizeof *lit, ens_compare_strings);
    for (size_t i = 0; i < count; i++) lights[i] = light_of(world, lit[i].slot);

    *environment = (ens_environment){.lights = lights, .light_count = count};
    ens_gather_scenery(world, place, environment);
    return gather_ambients(world, place, arena, environment);
}
