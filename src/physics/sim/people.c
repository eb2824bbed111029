/* The player and the visitors, between their entities and their characters. */
#include "physics/sim/sim.h"

#include "base/report.h"
#include "base/text.h"

#include <string.h>

ens_quat ens_quat_of_yaw(double radians) {
    ens_sin_cos half = ens_sin_cos_radians(fmod(radians, 2 * ENS_PI) / 2);
    return (ens_quat){0, half.sin + 0.0, 0, half.cos + 0.0};
}

ens_quat ens_quat_facing(double x, double z) {
    return ens_quat_of_yaw(ens_atan2_degrees(-x, -z) * (ENS_PI / 180));
}

static double yaw_of(ens_quat rotation) {
    double sign = rotation.w < 0 ? -1 : 1;
    return ens_atan2_degrees(sign * rotation.y, sign * rotation.w) * (ENS_PI / 90);
}

ens_character_setting ens_sim_setting(const ens_sim *sim, const ens_person *person) {
    const ens_world_doc *doc = sim->live->doc;
    ens_filter filter = {doc->places[person->place].id, .groups = 1, .ignored = person->entity};
    return (ens_character_setting){sim->collision, filter, &doc->player};
}

ens_vec3 ens_sim_axis_at(const ens_sim *sim, const ens_person *person, double y) {
    ens_vec3 feet = person->character.feet;
    double height = ens_character_height(&sim->live->doc->player, person->character.crouched);
    return (ens_vec3){feet.x, ens_clamp(y, feet.y, feet.y + height), feet.z};
}

bool ens_sim_read_person(const ens_sim *sim, ens_person *person) {
    ens_pose pose;
    ens_place_membership member;
    ens_character_motor motor;
    person->place = ENS_NONE;
    if (!ens_get_component(sim->world, person->entity, ENS_TRANSFORM, &pose) ||
        !ens_get_component(sim->world, person->entity, ENS_PLACE_MEMBERSHIP, &member) ||
        !ens_get_component(sim->world, person->entity, ENS_CHARACTER_MOTOR, &motor) ||
        ens_get_component(sim->world, person->entity, ENS_PARENT, NULL)) {
        return false;
    }
    person->place = ens_map_get(&sim->live->doc->place_by_id, member.place_id);
    person->rotation = pose.rotation;
    bool flies = !motor.grounded && !ens_vec3_equal(motor.velocity, (ens_vec3){0});
    person->character = (ens_character){pose.at,
                                        motor.velocity,
                                        motor.grounded,
                                        motor.crouched,
                                        ens_find_entity(sim->world, motor.support_id),
                                        .drift = flies ? person->character.drift : (ens_vec3){0}};
    return person->place != ENS_NONE;
}

bool ens_sim_read_people(ens_sim *sim, ens_report *report) {
    for (size_t i = 1; i < sim->people.count; i++) ens_sim_read_person(sim, &sim->people.items[i]);
    return ens_sim_read_person(sim, ens_sim_self(sim)) ||
           ens_report_error(report, "no-player", NULL,
                            "the player needs a Transform, a PlaceMembership and a CharacterMotor, "
                            "and no Parent");
}

/* Some tools that rewrite JSON drop the sign of a zero, so a checkpoint had better have none. */
static ens_vec3 without_signed_zeros(ens_vec3 v) {
    return ens_vec3_add(v, (ens_vec3){0});
}

static double within_speeds(double speed) {
    return ens_clamp(speed, -1e6, 1e6);
}

bool ens_sim_write_player(ens_sim *sim, ens_report *report) {
    const ens_person *player = ens_sim_self(sim);
    const ens_character *character = &player->character;
    ens_vec3 velocity = without_signed_zeros(character->velocity);
    ens_pose pose = {without_signed_zeros(character->feet), player->rotation, {1, 1, 1}};
    ens_character_motor motor = {
        {within_speeds(velocity.x), within_speeds(velocity.y), within_speeds(velocity.z)},
        character->grounded,
        character->crouched,
        ens_entity_id(sim->world, character->support)};
    const ens_op ops[] = {
        {ENS_OP_SET, ENS_TRANSFORM, .entity = player->entity, .value = &pose},
        {ENS_OP_SET, ENS_CHARACTER_MOTOR, .entity = player->entity, .value = &motor},
    };
    return ens_transact(sim->world, ops, ENS_COUNT(ops), report);
}

bool ens_sim_is_active(const ens_sim *sim, uint32_t place) {
    for (size_t i = 0; i < sim->people.count; i++) {
        if (sim->people.items[i].place == place) return true;
    }
    return false;
}

bool ens_sim_update_collision(ens_sim *sim, ens_report *report) {
    for (size_t i = 0; i < sim->people.count; i++) {
        uint32_t place = sim->people.items[i].place;
        if (place != ENS_NONE &&
            !ens_collision_update(sim->collision, sim->live->doc->places[place].id, report)) {
            return false;
        }
    }
    return true;
}

ens_player ens_sim_player(const ens_sim *sim) {
    ens_player player = {.place = "", .support_id = "", .prompt = ""};
    if (!sim) return player;
    ens_person person = *ens_sim_self(sim);
    player.entity = person.entity;
    if (!ens_sim_read_person(sim, &person)) return player;
    const ens_world_doc *doc = sim->live->doc;
    const ens_character *character = &person.character;
    const char *support = ens_entity_id(sim->world, character->support);
    return (ens_player){.entity = person.entity,
                        .place = doc->places[person.place].id,
                        .position = character->feet,
                        .velocity = character->velocity,
                        .yaw = yaw_of(person.rotation),
                        .height = ens_character_height(&doc->player, character->crouched),
                        .radius = doc->player.radius,
                        .grounded = character->grounded,
                        .crouched = character->crouched,
                        .support_id = support ? support : "",
                        .items = {sim->items, sim->item_count},
                        .usable = sim->usable,
                        .prompt = sim->usable.slot ? ens_buffer_text(&sim->prompt) : ""};
}

/* ---- Coming and going ---- */

ens_person *ens_sim_find_person(const ens_sim *sim, ens_entity entity) {
    for (size_t i = 0; sim && i < sim->people.count; i++) {
        ens_person *person = &sim->people.items[i];
        if (person->entity.slot == entity.slot && person->entity.generation == entity.generation)
            return person;
    }
    return NULL;
}

static bool check_player_id(const char *player_id, ens_report *report) {
    enum { LONGEST = 200 }; /* it must fit in a tag */
    if (player_id && strlen(player_id) <= LONGEST)
        return !*player_id || ens_check_id(player_id, report);
    return ens_report_error(report, "invalid-value", NULL, "a player's id has at most %d bytes",
                            LONGEST);
}

static ens_entity add_entity(ens_sim *sim, const char *id, const ens_arrival *at,
                             ens_report *report) {
    ens_pose pose = {without_signed_zeros(at->feet), at->rotation, {1, 1, 1}};
    ens_place_membership member = {sim->live->doc->places[at->place].id};
    ens_character_motor motor = {0};
    const ens_op ops[] = {{ENS_OP_CREATE, .id = id},
                          {ENS_OP_SET, ENS_TRANSFORM, .value = &pose},
                          {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &member},
                          {ENS_OP_SET, ENS_CHARACTER_MOTOR, .value = &motor}};
    /* The limit on nodes is for what the document holds. */
    sim->world->hierarchy.max_nodes++;
    if (ens_transact(sim->world, ops, ENS_COUNT(ops), report))
        return ens_find_entity(sim->world, id);
    sim->world->hierarchy.max_nodes--;
    return (ens_entity){0};
}

static ens_entity add_person(ens_sim *sim, const char *role, const char *player_id,
                             const ens_arrival *at, ens_report *report) {
    ens_arena scratch = {.alloc = sim->alloc};
    const char *id = ens_derive_id(sim->world, &scratch, role, player_id);
    ens_person person = {.player_id = ens_copy_string(&sim->alloc, player_id)};
    if (id && person.player_id &&
        ens_array_reserve(&sim->alloc, &sim->people, sim->people.count + 1)) {
        person.entity = add_entity(sim, id, at, report);
    } else {
        ens_report_out_of_memory(report);
    }
    ens_arena_free(&scratch);
    if (!person.entity.slot) {
        ens_free(&sim->alloc, person.player_id);
        return person.entity;
    }
    ens_sim_read_person(sim, &person);
    size_t index = sim->people.count++;
    for (; index > 1 && strcmp(sim->people.items[index - 1].player_id, player_id) > 0; index--)
        sim->people.items[index] = sim->people.items[index - 1];
    sim->people.items[index] = person;
    return person.entity;
}

static void release_person(ens_sim *sim, const ens_person *person) {
    ens_host_remove(sim->world, person->entity);
    sim->world->hierarchy.max_nodes--;
    ens_free(&sim->alloc, person->player_id);
}

bool ens_sim_add_player(ens_sim *sim, const ens_sim_desc *desc, ens_report *report) {
    ens_destination to = {desc->place ? desc->place : sim->live->doc->info.start, "",
                          desc->has_position ? &desc->position : NULL};
    ens_arrival start;
    if (ens_sim_find_arrival(sim, &to, &start)) return ens_sim_refuse_place(sim, to.place, report);
    /* A world that opens can be walked, also where its first place is full. */
    return add_person(sim, "player", "", &start, report).slot != 0;
}

void ens_sim_remove_people(ens_sim *sim) {
    for (size_t i = 0; i < sim->people.count; i++) release_person(sim, &sim->people.items[i]);
    ens_array_free(&sim->alloc, &sim->people);
}

bool ens_sim_set_player_id(ens_sim *sim, const char *player_id, ens_report *report) {
    if (!sim) return ens_report_out_of_memory(report);
    if (!check_player_id(player_id, report)) return false;
    char *copy = ens_copy_string(&sim->alloc, player_id);
    if (!copy) return ens_report_out_of_memory(report);
    ens_free(&sim->alloc, ens_sim_self(sim)->player_id);
    ens_sim_self(sim)->player_id = copy;
    return true;
}

ens_entity ens_sim_add_visitor(ens_sim *sim, const char *player_id, ens_report *report) {
    if (!sim) ens_report_out_of_memory(report);
    if (!sim || !check_player_id(player_id, report)) return (ens_entity){0};
    for (size_t i = 0; i < sim->people.count; i++) {
        if (!ens_same(sim->people.items[i].player_id, player_id)) continue;
        ens_report_error(report, "duplicate-id", NULL, "\"%s\" is here already", player_id);
        return (ens_entity){0};
    }
    const ens_world_doc *doc = sim->live->doc;
    ens_arrival start = {doc->start, doc->places[doc->start].spawn, ENS_QUAT_IDENTITY};
    return add_person(sim, "visitor", player_id, &start, report);
}

void ens_sim_remove_visitor(ens_sim *sim, ens_entity visitor) {
    ens_person *person = ens_sim_find_person(sim, visitor);
    if (!person || person == ens_sim_self(sim)) return;
    release_person(sim, person);
    const ens_person *last = &sim->people.items[--sim->people.count];
    memmove(person, person + 1, (size_t)(last - person) * sizeof *person);
}
