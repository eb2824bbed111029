/* What a player can reach, its prompt, and what comes of using it or of coming near. */
#include "physics/sim/sim.h"

#include "base/report.h"
#include "base/text.h"

#define APPROACH_DISTANCE 2.0
#define LEAVING_DISTANCE 2.5
#define VISITORS_SLACK 1.5 /* what is known of a visitor's position is late */
#define TURNING_COST 1.5   /* metres that a thing at the side counts as further than one ahead */
#define FLUSH 1e-3         /* a wall this near to a thing does not hide it */

static const ens_mechanism *mechanism_of(const ens_sim *sim, ens_entity entity) {
    return ens_find_mechanism(&sim->live->mechanisms, ens_entity_id(sim->world, entity));
}

/* ---- Reach ---- */

/* A thing's bounds, where it stands. */
typedef struct placed_box {
    ens_mat4 matrix;
    ens_bounds bounds;
} placed_box;

static ens_vec3 centre_of(const placed_box *box) {
    ens_vec3 sum = ens_vec3_add(box->bounds.min, box->bounds.max);
    return ens_mat4_point(&box->matrix, ens_vec3_scale(sum, 0.5));
}

static ens_vec3 nearest_point(const placed_box *box, ens_vec3 to) {
    ens_mat4 inverse;
    if (!ens_mat4_invert_affine(&box->matrix, &inverse)) return centre_of(box);
    ens_vec3 at = ens_mat4_point(&inverse, to), min = box->bounds.min, max = box->bounds.max;
    at = (ens_vec3){ens_clamp(at.x, min.x, max.x), ens_clamp(at.y, min.y, max.y),
                    ens_clamp(at.z, min.z, max.z)};
    return ens_mat4_point(&box->matrix, at);
}

/* From the axis of the body to the box. */
static ens_vec3 way_to(const ens_sim *sim, const ens_person *person, const placed_box *box) {
    ens_vec3 nearest = nearest_point(box, ens_sim_axis_at(sim, person, centre_of(box).y));
    return ens_vec3_sub(nearest, ens_sim_axis_at(sim, person, nearest.y));
}

/* False for a thing that is elsewhere. */
static bool find_box(const ens_sim *sim, const ens_person *person, ens_entity entity,
                     placed_box *box) {
    const ens_hierarchy_node *node = ens_hierarchy_at(&sim->world->hierarchy, entity.slot);
    if (!node || !ens_same(node->place, sim->live->doc->places[person->place].id)) return false;
    const ens_mechanism *mechanism = mechanism_of(sim, entity);
    *box = (placed_box){node->matrix,
                        mechanism ? mechanism->bounds : ens_entity_mesh_bounds(sim->world, entity)};
    if (ens_bounds_is_empty(box->bounds)) box->bounds = (ens_bounds){0};
    return true;
}

static bool is_part_of(const ens_sim *sim, ens_entity entity, ens_entity whole) {
    uint32_t slot = entity.slot;
    while (slot && slot != whole.slot) slot = sim->world->hierarchy.nodes.items[slot].parent;
    return slot != 0;
}

static bool sees_point(const ens_sim *sim, const ens_person *person, ens_entity thing, ens_vec3 eye,
                       ens_vec3 point) {
    ens_vec3 way = ens_vec3_sub(point, eye);
    double length = ens_vec3_length(way);
    ens_filter filter = ens_sim_setting(sim, person).filter;
    ens_ray ray = {.from = eye, .direction = way, .max_distance = length};
    ens_contact contact;
    return length <= FLUSH || !ens_collide_ray(sim->collision, &filter, &ray, &contact) ||
           contact.distance >= length - FLUSH || is_part_of(sim, contact.entity, thing);
}

static bool sees(const ens_sim *sim, const ens_person *person, ens_entity thing,
                 const placed_box *box) {
    ens_vec3 eye = ens_sim_axis_at(sim, person, INFINITY);
    eye.y -= sim->live->doc->player.radius / 2;
    return sees_point(sim, person, thing, eye, nearest_point(box, eye)) ||
           sees_point(sim, person, thing, eye, centre_of(box));
}

/* 1 ahead, and -1 behind. */
static double facing_of(const ens_person *person, const placed_box *box, ens_vec3 way) {
    ens_quat q = person->rotation;
    ens_vec3 forward = {-2 * q.w * q.y, 0, 2 * q.y * q.y - 1};
    ens_vec3 middle = ens_vec3_sub(centre_of(box), person->character.feet);
    way.y = middle.y = 0;
    return fmax(ens_vec3_dot(forward, ens_vec3_normalize(way)),
                ens_vec3_dot(forward, ens_vec3_normalize(middle)));
}

/* ---- The prompt ---- */

/* The door that using it toggles; or NULL. */
static const ens_door *door_of(const ens_mechanism *mechanism) {
    return mechanism && mechanism->toggled ? mechanism->toggled->door : NULL;
}

/* A door that opens by itself needs no hand, and has a prompt only to say that it is locked. */
static bool toggles(const ens_mechanism *mechanism) {
    const ens_door *door = door_of(mechanism);
    return door && (door->has_switch || !door->hinge.opens_on_approach);
}

static bool is_locked_for(const ens_sim *sim, const ens_mechanism *mechanism,
                          const ens_person *person) {
    const ens_door *door = door_of(mechanism);
    if (!door) return false;
    return !ens_sim_door_state(sim, door).is_open && !ens_sim_can_pass(sim, door, person);
}

static bool gives(const ens_sim *sim, const ens_mechanism *mechanism) {
    return mechanism && mechanism->source && !ens_sim_holder(sim, mechanism->source);
}

static bool has_a_use(const ens_sim *sim, const ens_mechanism *mechanism,
                      const ens_person *person) {
    if (!mechanism || (!mechanism->source && !mechanism->toggled)) return true;
    return gives(sim, mechanism) || toggles(mechanism) || mechanism->painted ||
           mechanism->destination || is_locked_for(sim, mechanism, person);
}

static bool is_usable(const ens_sim *sim, const ens_person *person, ens_entity entity,
                      ens_interaction *use, placed_box *box) {
    return ens_get_component(sim->world, entity, ENS_INTERACTION, use) && use->enabled &&
           !ens_hosted_at(sim->world, entity.slot).collapsed &&
           find_box(sim, person, entity, box) && has_a_use(sim, mechanism_of(sim, entity), person);
}

static ens_entity choose(const ens_sim *sim, const ens_person *player) {
    const ens_store *store = &sim->world->store;
    const ens_dense_table *table = &store->tables.items[ENS_INTERACTION];
    ens_entity best = {0};
    double least = INFINITY;
    for (size_t row = 0; row < table->slots.count; row++) {
        ens_entity entity = ens_store_at(store, table->slots.items[row]);
        ens_interaction use;
        placed_box box;
        if (!is_usable(sim, player, entity, &use, &box)) continue;
        ens_vec3 way = way_to(sim, player, &box);
        if (ens_vec3_length(way) > use.radius) continue;
        double cost = ens_vec3_length(way) + TURNING_COST * (1 - facing_of(player, &box, way));
        bool is_better =
            cost < least || (cost == least && ens_compare_ids(ens_entity_id(sim->world, entity),
                                                              ens_entity_id(sim->world, best)) < 0);
        if (is_better && sees(sim, player, entity, &box)) {
            best = entity;
            least = cost;
        }
    }
    return best;
}

static void write_prompt(ens_sim *sim, const char *label, const ens_mechanism *mechanism) {
    const ens_person *player = ens_sim_self(sim);
    const ens_door *door = door_of(mechanism);
    ens_buffer *prompt = &sim->prompt;
    if (door && is_locked_for(sim, mechanism, player)) {
        ens_buffer_add_string(prompt, "Locked");
        if (door->hinge.key) ens_buffer_format(prompt, ": needs %s", door->hinge.key);
    } else if (*label || !mechanism) {
        ens_buffer_add_string(prompt, *label ? label : "Use");
    } else if (gives(sim, mechanism)) {
        ens_buffer_format(prompt, "Take %s", mechanism->source->item);
    } else if (mechanism->destination) {
        const ens_destination *to = mechanism->destination;
        bool stays = ens_same(to->place, sim->live->doc->places[player->place].id);
        ens_buffer_format(prompt, "Go to %s", stays && *to->point ? to->point : to->place);
    } else if (door) {
        ens_buffer_add_string(prompt, ens_sim_door_state(sim, door).is_open ? "Close" : "Open");
    } else {
        ens_buffer_add_string(prompt, "Use");
    }
}

bool ens_sim_find_usable(ens_sim *sim, ens_report *report) {
    sim->usable = choose(sim, ens_sim_self(sim));
    ens_interaction use;
    if (!ens_get_component(sim->world, sim->usable, ENS_INTERACTION, &use)) return true;
    ens_buffer_truncate(&sim->prompt, 0);
    write_prompt(sim, use.label, mechanism_of(sim, sim->usable));
    if (!sim->prompt.failed) return true;
    ens_buffer_free(&sim->prompt);
    return ens_report_out_of_memory(report);
}

/* ---- Using ---- */

static bool change_shared(ens_sim *sim, const ens_mechanism *mechanism, const ens_person *person,
                          ens_report *report) {
    const ens_door *door = door_of(mechanism);
    if (door && toggles(mechanism)) {
        ens_door_state state = ens_sim_door_state(sim, door);
        state.is_locked &= !ens_sim_can_pass(sim, door, person);
        state.is_open = !state.is_open;
        if (!ens_sim_set_door_state(sim, door, state, report)) return false;
    }
    if (mechanism->painted && ens_entity_id(sim->world, mechanism->painted->self.entity)) {
        ens_material_slot slot = {"", mechanism->material};
        ens_material_ref materials = {{&slot, slot.material ? 1 : 0}};
        if (!ens_set_component(sim->world, mechanism->painted->self.entity, ENS_MATERIAL_REF,
                               &materials, report)) {
            return false;
        }
    }
    return !gives(sim, mechanism) || (ens_sim_give(sim, mechanism->source, person, report) &&
                                      ens_sim_follow_items(sim, true, report));
}

static bool pass_through(ens_sim *sim, const ens_mechanism *portal, ens_report *report) {
    ens_arrival arrival;
    const char *missing = ens_sim_find_arrival(sim, portal->destination, &arrival);
    if (!missing && !ens_sim_has_room(sim, arrival.place, NULL))
        missing = portal->destination->place;
    if (missing) return ens_sim_emit(sim, ENS_SIM_NO_WAY, portal->self.id, missing, report);
    return ens_sim_arrive(sim, &arrival, report) &&
           ens_sim_emit(sim, ENS_SIM_TRAVELLED, portal->self.id, portal->destination->place,
                        report);
}

bool ens_sim_use(ens_sim *sim, ens_report *report) {
    const ens_person *player = ens_sim_self(sim);
    ens_entity target = choose(sim, player);
    ens_interaction use;
    if (!ens_get_component(sim->world, target, ENS_INTERACTION, &use)) return true;
    const char *id = ens_entity_id(sim->world, target);
    const ens_mechanism *mechanism = mechanism_of(sim, target);
    if (!ens_sim_emit(sim, ENS_SIM_USED, id, use.action, report)) return false;
    if (mechanism && is_locked_for(sim, mechanism, player)) {
        const ens_mechanism *door = mechanism->toggled;
        return ens_sim_emit(sim, ENS_SIM_LOCKED, door->self.id, door->door->hinge.key, report);
    }
    bool only_travels = mechanism && mechanism->destination && !mechanism->toggled &&
                        !mechanism->source && !mechanism->painted;
    if (sim->is_guest && !only_travels) sim->request = target;
    if (!mechanism) return true;
    return (sim->is_guest || change_shared(sim, mechanism, player, report)) &&
           (!mechanism->destination || pass_through(sim, mechanism, report));
}

void ens_sim_set_guest(ens_sim *sim, bool is_guest) {
    if (sim) sim->is_guest = is_guest;
}

ens_entity ens_sim_request(const ens_sim *sim) {
    return sim ? sim->request : (ens_entity){0};
}

bool ens_sim_use_for(ens_sim *sim, ens_entity visitor, ens_entity target, ens_report *report) {
    ens_person *person = ens_sim_find_person(sim, visitor);
    ens_interaction use;
    placed_box box;
    if (!person || sim->is_guest || !ens_sim_read_person(sim, person) ||
        !ens_sim_follow_items(sim, true, report) || !is_usable(sim, person, target, &use, &box) ||
        ens_vec3_length(way_to(sim, person, &box)) > use.radius + VISITORS_SLACK) {
        return false;
    }
    const ens_mechanism *mechanism = mechanism_of(sim, target);
    return !mechanism || (!is_locked_for(sim, mechanism, person) &&
                          change_shared(sim, mechanism, person, report));
}

/* ---- Coming near ---- */

/* It is measured to where the door stands when it is shut, or else it would shut as it opened. */
static bool is_approached(const ens_sim *sim, const ens_mechanism *mover, double distance) {
    const ens_hierarchy *hierarchy = &sim->world->hierarchy;
    const ens_hierarchy_node *node = ens_hierarchy_at(hierarchy, mover->self.entity.slot);
    if (!node) return false;
    placed_box box = {ens_sim_shut_matrix(sim, mover), mover->bounds};
    for (size_t i = 0; i < sim->people.count; i++) {
        const ens_person *person = &sim->people.items[i];
        if (person->place == mover->place &&
            ens_vec3_length(way_to(sim, person, &box)) <= distance &&
            ens_sim_can_pass(sim, mover->door, person)) {
            return true;
        }
    }
    return false;
}

bool ens_sim_sense_approaches(ens_sim *sim, ens_report *report) {
    const ens_mechanism_list *movers = &sim->live->mechanisms.movers;
    for (size_t i = 0; !sim->is_guest && i < movers->count; i++) {
        const ens_door *door = movers->items[i]->door;
        if (!door || !door->hinge.opens_on_approach) continue;
        ens_door_state state = ens_sim_door_state(sim, door);
        double distance = state.is_approached ? LEAVING_DISTANCE : APPROACH_DISTANCE;
        if (is_approached(sim, movers->items[i], distance) == state.is_approached) continue;
        state.is_approached = !state.is_approached;
        if (state.is_approached) state.is_locked = false;
        if (!ens_sim_set_door_state(sim, door, state, report)) return false;
    }
    return true;
}
