#include "physics/collide/collision.h"

#include "base/report.h"

#include <string.h>

ens_collision *ens_collision_make(ens_world *world, ens_report *report) {
    ens_collision *collision = world ? ens_alloc(&world->alloc, 1, sizeof *collision) : NULL;
    if (!collision) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *collision = (ens_collision){
        .world = world, .hulls.by_key.alloc = world->alloc, .place_index.alloc = world->alloc};
    if (ens_stillness_install(&collision->stillness, world, report)) return collision;
    ens_free(&world->alloc, collision);
    return NULL;
}

void ens_collision_free(ens_collision *collision) {
    if (!collision) return;
    const ens_allocator *alloc = &collision->world->alloc;
    ens_stillness_remove(&collision->stillness);
    for (size_t i = 0; i < collision->places.count; i++) {
        ens_bodies_free(&collision->places.items[i]->bodies);
        ens_free(alloc, collision->places.items[i]);
    }
    ens_array_free(alloc, &collision->places);
    ens_map_free(&collision->place_index);
    ens_hulls_free(&collision->hulls);
    ens_free(alloc, collision);
}

ens_solid_place *ens_collision_place(const ens_collision *collision, const char *id) {
    if (!collision || collision->places.count == 0) return NULL;
    if (!id) id = ENS_SCENE_PLACE;
    /* Most worlds have just one, and the map would take a tenth of a ray's time. */
    if (strcmp(id, collision->places.items[0]->id) == 0) return collision->places.items[0];
    uint32_t index = ens_map_get(&collision->place_index, id);
    return index == ENS_NONE ? NULL : collision->places.items[index];
}

static bool add_place(ens_collision *collision, const char *id, ens_report *report) {
    ens_world *world = collision->world;
    size_t size = strlen(id) + 1, count = collision->places.count;
    bool has_room = ens_array_reserve(&world->alloc, &collision->places, count + 1) &&
                    ens_map_reserve(&collision->place_index, count + 1);
    ens_solid_place *place = has_room ? ens_alloc(&world->alloc, 1, sizeof *place + size) : NULL;
    if (!place) return ens_report_out_of_memory(report);
    memcpy(place->id, id, size);
    place->bodies = (ens_bodies){world, &collision->hulls, .place = place->id};
    if (!ens_bodies_update(&place->bodies, report)) {
        ens_bodies_free(&place->bodies);
        ens_free(&world->alloc, place);
        return false;
    }
    place->land = ens_solid_land_of(world, place->id);
    collision->places.items[collision->places.count++] = place;
    ens_map_put(&collision->place_index, place->id, (uint32_t)count);
    return true;
}

static bool has_scenery_changed(const ens_world *world, uint64_t cursor) {
    for (uint32_t slot = 0; (slot = ens_store_next_change(&world->store, cursor, slot));) {
        ens_hosted hosted = ens_hosted_at(world, slot);
        if (hosted.scenery_count > 0 || hosted.is_root) return true;
    }
    return false;
}

bool ens_collision_update(ens_collision *collision, const char *id, ens_report *report) {
    if (!collision) return ens_report_out_of_memory(report);
    const ens_world *world = collision->world;
    if (!ens_store_is_idle(&world->store, report)) return false;
    ens_solid_place *place = ens_collision_place(collision, id);
    if (!place) return add_place(collision, id ? id : ENS_SCENE_PLACE, report);

    uint64_t cursor = place->bodies.cursor;
    if (!ens_bodies_update(&place->bodies, report)) return false;
    if (!ens_solid_land_is_safe(&place->land) || has_scenery_changed(world, cursor)) {
        place->land = ens_solid_land_of(world, place->id);
    }
    return true;
}
