/* Entering and leaving zones and sensors. */
#include "physics/sim/sim.h"

#include "base/report.h"
#include "build/scene.h"

int ens_compare_regions(const void *a, const void *b) {
    const ens_region *left = a, *right = b;
    if (left->place != right->place) return left->place < right->place ? -1 : 1;
    if (left->is_sensor != right->is_sensor) return left->is_sensor ? 1 : -1;
    return ens_compare_ids(left->id, right->id);
}

bool ens_regions_add(const ens_allocator *alloc, ens_regions *regions, const char *id,
                     uint32_t place, bool is_sensor) {
    if (!ens_array_reserve(alloc, regions, regions->count + 1)) return false;
    ens_region region = {ens_copy_string(alloc, id), place, is_sensor};
    if (region.id) regions->items[regions->count++] = region;
    return region.id != NULL;
}

static void clear(const ens_allocator *alloc, ens_regions *regions) {
    while (regions->count > 0) ens_free(alloc, regions->items[--regions->count].id);
}

void ens_regions_free(const ens_allocator *alloc, ens_regions *regions) {
    clear(alloc, regions);
    ens_array_free(alloc, regions);
}

/* A piece's zone moves and vanishes with its entity. */
static bool holds(const ens_sim *sim, ens_scene *scene, const ens_zone *zone) {
    const ens_person *player = ens_sim_self(sim);
    uint32_t index = ens_scene_index(scene, zone->piece);
    if (index == ENS_NONE) return ens_zone_holds(zone, ens_sim_axis_at(sim, player, zone->at.y));

    ens_entity entity = ens_node_entity(ens_scene_node(scene, index));
    ens_mat4 now, to_piece, authored = ens_scene_matrix(scene, index), from_authored;
    if (ens_sim_is_gone(sim, entity) || !ens_entity_matrix(sim->world, entity, &now) ||
        !ens_mat4_invert_affine(&now, &to_piece) ||
        !ens_mat4_invert_affine(&authored, &from_authored)) {
        return false;
    }
    unsigned flip = ens_hosted_at(sim->world, entity.slot).flip;
    ens_vec3 centre = ens_flip_vec3(flip, ens_mat4_point(&from_authored, zone->at));
    ens_vec3 body = ens_sim_axis_at(sim, player, ens_mat4_point(&now, centre).y);
    ens_vec3 local = ens_flip_vec3(flip, ens_mat4_point(&to_piece, body));
    return ens_zone_holds(zone, ens_mat4_point(&authored, local));
}

static bool find_zones(ens_sim *sim, uint32_t place) {
    ens_scene *scene = sim->live->places[place].scene;
    for (size_t i = 0, count = ens_zone_count(scene); i < count; i++) {
        const ens_zone *zone = ens_zone_at(scene, i);
        if (holds(sim, scene, zone) &&
            !ens_regions_add(&sim->alloc, &sim->found_regions, zone->id, place, false)) {
            return false;
        }
    }
    return true;
}

static bool find_sensors(ens_sim *sim, const ens_person *player) {
    ens_filter filter = ens_sim_setting(sim, player).filter;
    filter.sensors = true;
    ens_capsule body = ens_character_capsule(&sim->live->doc->player, &player->character);
    size_t count = ens_collide_overlap(sim->collision, &filter, &body, NULL, 0);
    if (count == 0) return true;
    if (!ens_array_reserve(&sim->alloc, &sim->contacts, count)) return false;
    ens_collide_overlap(sim->collision, &filter, &body, sim->contacts.items, count);
    for (size_t i = 0; i < count; i++) {
        const char *id = ens_entity_id(sim->world, sim->contacts.items[i].entity);
        if (id && !ens_regions_add(&sim->alloc, &sim->found_regions, id, player->place, true))
            return false;
    }
    return true;
}

/* An event for each of `these` that `those` lacks. */
static bool tell(ens_sim *sim, ens_sim_event_kind kind, const ens_regions *these,
                 const ens_regions *those, ens_report *report) {
    for (size_t i = 0, j = 0; i < these->count; i++) {
        const ens_region *region = &these->items[i];
        while (j < those->count && ens_compare_regions(&those->items[j], region) < 0) j++;
        if (j < those->count && ens_compare_regions(&those->items[j], region) == 0) continue;
        if (!ens_sim_emit(sim, kind, region->id, "", report)) return false;
    }
    return true;
}

bool ens_sim_follow_regions(ens_sim *sim, ens_report *report) {
    const ens_person *player = ens_sim_self(sim);
    ens_regions *found = &sim->found_regions;
    clear(&sim->alloc, found);
    if (!find_zones(sim, player->place) || !find_sensors(sim, player))
        return ens_report_out_of_memory(report);
    ens_sort(found->items, found->count, sizeof *found->items, ens_compare_regions);
    if (!tell(sim, ENS_SIM_LEFT, &sim->inside, found, report) ||
        !tell(sim, ENS_SIM_ENTERED, found, &sim->inside, report)) {
        return false;
    }
    ens_regions before = sim->inside;
    sim->inside = *found;
    *found = before;
    return true;
}
