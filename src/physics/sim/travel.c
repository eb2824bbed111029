/* Putting the player somewhere at once: through a portal, on request, or after a fall. */
#include "physics/sim/sim.h"

#include "base/report.h"
#include "base/text.h"

#include <inttypes.h>

/* Below all of a place's objects, and its spawn. */
#define DEEPEST_FALL 50.0

/* The one that `pack` chose, unless the place's spawn has been edited since. */
static const ens_point *find_spawn(ens_scene *scene, ens_vec3 at) {
    for (size_t i = 0, count = ens_point_count(scene); i < count; i++) {
        const ens_point *point = ens_point_at(scene, i);
        if (ens_same(point->kind, "spawn") && ens_vec3_length(ens_vec3_sub(point->at, at)) < 1e-3)
            return point;
    }
    return NULL;
}

const char *ens_sim_find_arrival(const ens_sim *sim, const ens_destination *to,
                                 ens_arrival *arrival) {
    const ens_world_doc *doc = sim->live->doc;
    uint32_t place = ens_map_get(&doc->place_by_id, to->place);
    if (place == ENS_NONE) return to->place;
    ens_scene *scene = sim->live->places[place].scene;
    *arrival = (ens_arrival){place, to->at ? *to->at : doc->places[place].spawn,
                             sim->people.count ? ens_sim_self(sim)->rotation : ENS_QUAT_IDENTITY};
    const ens_point *point = NULL;
    if (*to->point) {
        point = ens_find_point(scene, to->point);
        if (!point) return to->point;
        arrival->feet = point->at;
    } else if (!to->at) {
        point = find_spawn(scene, arrival->feet);
    }
    if (point) arrival->rotation = ens_quat_facing(point->forward.x, point->forward.z);
    return NULL;
}

bool ens_sim_refuse_place(const ens_sim *sim, const char *place, ens_report *report) {
    ens_string_list places = sim->live->doc->info.places;
    ens_suggestion nearest = {.wanted = place};
    for (size_t i = 0; i < places.count; i++) ens_suggest(&nearest, places.items[i]);
    if (!nearest.best)
        return ens_report_error(report, "unknown-place", NULL, "there is no place \"%s\"", place);
    return ens_report_error(report, "unknown-place", NULL,
                            "there is no place \"%s\"; did you mean \"%s\"?", place, nearest.best);
}

bool ens_sim_has_room(const ens_sim *sim, uint32_t place, ens_report *report) {
    const ens_world_doc *doc = sim->live->doc;
    uint64_t limit = ens_doc_limits(doc->info.limits)->draws, draws = doc->places[place].draws;
    /* A level that is walked as it was built is not held to the limit. */
    if (doc->takes_faults || ens_sim_self(sim)->place == place) return true;
    draws++;
    for (size_t i = 1; i < sim->people.count; i++) draws += sim->people.items[i].place == place;
    return draws <= limit ||
           ens_report_error(report, "limit-exceeded", doc->json->file,
                            "with its travellers, the place \"%s\" would have %" PRIu64
                            " draws, and the limit is %" PRIu64,
                            doc->places[place].id, draws, limit);
}

bool ens_sim_arrive(ens_sim *sim, const ens_arrival *arrival, ens_report *report) {
    ens_person *player = ens_sim_self(sim);
    ens_store *store = &sim->world->store;
    ens_place_membership member = {sim->live->doc->places[arrival->place].id};
    ens_pose pose = {ens_vec3_add(arrival->feet, (ens_vec3){0}), arrival->rotation, {1, 1, 1}};
    ens_character_motor motor = {.crouched = player->character.crouched};
    if (!ens_collision_update(sim->collision, member.place_id, report) ||
        !ens_store_begin(store, report)) {
        return false;
    }
    ens_op op = {ENS_OP_SET, ENS_TRANSFORM, .entity = player->entity, .value = &pose};
    bool has_come = ens_store_run(store, &op, report);
    op = (ens_op){ENS_OP_SET, ENS_CHARACTER_MOTOR, .entity = player->entity, .value = &motor};
    has_come = has_come && ens_store_run(store, &op, report);
    /* What a game has hung on the player comes along. */
    uint32_t top = player->entity.slot;
    for (uint32_t at = top; has_come && at;
         at = ens_hierarchy_next(&sim->world->hierarchy, top, at)) {
        op = (ens_op){ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .entity = ens_store_at(store, at),
                      .value = &member};
        has_come = ens_store_run(store, &op, report);
    }
    has_come = has_come && ens_store_check(store, report);
    ens_store_end(store, has_come);
    ens_sim_read_person(sim, player);
    return has_come;
}

bool ens_sim_travel(ens_sim *sim, const char *place, const ens_vec3 *position, ens_report *report) {
    if (!sim) return ens_report_out_of_memory(report);
    if (!ens_sim_read_people(sim, report)) return false;
    if (!place) place = sim->live->doc->places[ens_sim_self(sim)->place].id;
    ens_arrival arrival = {0};
    if (ens_sim_find_arrival(sim, &(ens_destination){place, "", position}, &arrival))
        return ens_sim_refuse_place(sim, place, report);
    return ens_sim_has_room(sim, arrival.place, report) && ens_sim_arrive(sim, &arrival, report) &&
           ens_sim_find_usable(sim, report);
}

static bool has_fallen(const ens_sim *sim, const ens_person *player) {
    const ens_doc_place *place = &sim->live->doc->places[player->place];
    ens_vec3 feet = player->character.feet;
    if (!(fmax(fabs(feet.x), fmax(fabs(feet.y), fabs(feet.z))) <= ENS_MAX_POSITION)) return true;
    if (player->character.grounded ||
        feet.y > fmin(place->bounds.min.y, place->spawn.y) - DEEPEST_FALL)
        return false;
    /* Land, a lift or something of a game's may lie deeper still. */
    ens_filter filter = ens_sim_setting(sim, player).filter;
    ens_ray down = {.from = ens_sim_axis_at(sim, player, INFINITY), .direction = {0, -1, 0}};
    ens_contact below;
    return !ens_collide_ray(sim->collision, &filter, &down, &below);
}

bool ens_sim_catch_fall(ens_sim *sim, ens_report *report) {
    const ens_person *player = ens_sim_self(sim);
    if (!has_fallen(sim, player)) return true;
    ens_destination spawn = {sim->live->doc->places[player->place].id, "", NULL};
    ens_arrival arrival = {0};
    return !ens_sim_find_arrival(sim, &spawn, &arrival) && ens_sim_arrive(sim, &arrival, report) &&
           ens_sim_emit(sim, ENS_SIM_FELL, "", "", report);
}
