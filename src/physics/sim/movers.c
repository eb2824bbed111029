/* Doors and platforms. A mover's Transform follows from its phases, and a phase moves on only where
 * everybody in the way can be carried or pushed aside. */
#include "physics/sim/sim.h"

#include "base/report.h"
#include "base/text.h"

enum { MOST_STEPS = 512 };
#define LONGEST_PHASE 1e9

/* ---- From phases to a pose ---- */

/* Seconds until it is back at its start, or has come to its end; 0 for one that stands still. */
static double period_of(const ens_route *route) {
    if (route->speed == 0) return 0;
    double seconds = route->stops[route->stop_count - 1].distance / route->speed;
    return route->mode == ENS_ROUTE_PING_PONG ? 2 * seconds : seconds;
}

double ens_sim_cycle(const ens_sim *sim, ens_entity entity) {
    const char *id = ens_entity_id(sim->world, entity);
    const ens_mechanism *mover = id ? ens_find_mechanism(&sim->live->mechanisms, id) : NULL;
    if (!mover || !mover->route || !ens_same(id, mover->self.id)) return 0;
    return mover->route->mode == ENS_ROUTE_ONE_WAY ? 0 : period_of(mover->route);
}

static double wrap_time(const ens_route *route, double time) {
    double period = period_of(route);
    if (period == 0) return 0;
    return fmin(route->mode == ENS_ROUTE_ONE_WAY ? fmin(time, period) : fmod(time, period),
                LONGEST_PHASE);
}

static ens_vec3 offset_at(const ens_route *route, double time) {
    size_t low = 0, high = route->stop_count - 1;
    double length = route->stops[high].distance, distance = wrap_time(route, time) * route->speed;
    if (route->mode == ENS_ROUTE_PING_PONG && distance > length) distance = 2 * length - distance;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(route->stops[middle].distance <= distance ? &low : &high) = middle;
    }
    const ens_route_stop *from = &route->stops[low], *to = &route->stops[high];
    if (distance >= to->distance) return to->offset;
    double part = fmax(0, distance - from->distance) / (to->distance - from->distance);
    return ens_vec3_add(from->offset, ens_vec3_scale(ens_vec3_sub(to->offset, from->offset), part));
}

static ens_vec3 rotate(ens_quat rotation, ens_vec3 v) {
    ens_mat4 matrix = ens_mat4_from_pose(&(ens_pose){.rotation = rotation, .scale = {1, 1, 1}});
    return ens_mat4_direction(&matrix, v);
}

/* The same turn, as seen in a mirror. */
static ens_quat mirrored(unsigned flip, ens_quat turn) {
    ens_vec3 signs = ens_flip_vec3(flip, (ens_vec3){1, 1, 1});
    ens_vec3 axis = ens_vec3_scale(ens_flip_vec3(flip, (ens_vec3){turn.x, turn.y, turn.z}),
                                   signs.x * signs.y * signs.z);
    return (ens_quat){axis.x, axis.y, axis.z, turn.w};
}

/* It starts and stops gently, and is never faster than this many times its mean speed. */
#define FASTEST_EASE 1.5
static double eased(double part) {
    return part * part * (3 - 2 * part);
}

/* Returns its turn, in its own space. */
static ens_quat open_door(const ens_mechanism *mover, double time, ens_pose *pose) {
    const ens_doc_hinge *hinge = &mover->door->hinge;
    double part = eased(fmin(time / hinge->seconds, 1));
    if (hinge->slides) {
        ens_vec3 slide = ens_flip_vec3(mover->flip, (ens_vec3){hinge->distance * part, 0, 0});
        pose->at = ens_vec3_add(pose->at, rotate(pose->rotation, slide));
        return ENS_QUAT_IDENTITY;
    }
    ens_quat turn = ens_quat_of_yaw(hinge->angle * part);
    ens_vec3 shift = ens_vec3_sub(hinge->pivot, rotate(turn, hinge->pivot));
    pose->at = ens_vec3_add(pose->at, rotate(pose->rotation, ens_flip_vec3(mover->flip, shift)));
    pose->rotation = ens_quat_mul(pose->rotation, mirrored(mover->flip, turn));
    return turn;
}

static double within_world(double position) {
    return ens_clamp(position, -ENS_MAX_POSITION, ENS_MAX_POSITION);
}

/* A game may hang something from a mover that cannot move. Then the mover stays, and play goes on.
 */
static bool write_pose(ens_sim *sim, const ens_mechanism *mover, const ens_pose *pose,
                       ens_report *report) {
    ens_report found = {.alloc = sim->alloc};
    if (ens_set_component(sim->world, mover->self.entity, ENS_TRANSFORM, pose, &found)) return true;
    bool has_memory = !found.out_of_memory;
    if (has_memory && !sim->has_warned_of_mover) {
        ens_report_warning(report, found.problems[0].code, NULL, "\"%s\" stays where it is: %s",
                           mover->self.id, found.problems[0].message);
        sim->has_warned_of_mover = true;
    }
    ens_report_free(&found);
    return has_memory || ens_report_out_of_memory(report);
}

/* Its spin is that of `ahead` seconds from now. `turn` gets its door's. */
static ens_pose pose_at(const ens_mechanism *mover, ens_phases phases, double ahead,
                        ens_quat *turn) {
    ens_pose pose = mover->rest;
    *turn = ENS_QUAT_IDENTITY;
    if (mover->route) pose.at = ens_vec3_add(pose.at, offset_at(mover->route, phases.route));
    if (mover->door && phases.door > 0) *turn = open_door(mover, phases.door, &pose);
    if (mover->spin) {
        ens_quat spin = ens_spin_turn(mover->spin, ahead);
        pose.rotation = ens_quat_mul(pose.rotation, mirrored(mover->parent_flip, spin));
    }
    pose.at = (ens_vec3){within_world(pose.at.x), within_world(pose.at.y), within_world(pose.at.z)};
    return pose;
}

static bool pose_mover(ens_sim *sim, size_t index, ens_phases phases, ens_report *report) {
    const ens_mechanism *mover = sim->live->mechanisms.movers.items[index];
    ens_quat turn;
    ens_pose pose = pose_at(mover, phases, 0, &turn);
    if (!write_pose(sim, mover, &pose, report)) return false;
    sim->posed[index] = phases;
    if (mover->spin) mover->spin->turn.rotation = ens_spin_turn(mover->spin, 0);
    if (mover->part) {
        ens_loose_part *part = mover->part;
        part->turn.rotation = turn;
        part->turn.offset =
            ens_mat4_direction(&part->to_node, ens_vec3_sub(pose.at, mover->rest.at));
        ens_store_touch(&sim->world->store, part->piece.slot);
    }
    return true;
}

/* False for one that a game has destroyed, or has taken a component from. */
static bool read_phases(const ens_sim *sim, const ens_mechanism *mover, ens_phases *phases) {
    ens_platform_route route = {0}, door = {0};
    bool is_whole = ens_get_component(sim->world, mover->self.entity, ENS_TRANSFORM, NULL) &&
                    (!mover->route || ens_get_component(sim->world, mover->self.entity,
                                                        ENS_PLATFORM_ROUTE, &route)) &&
                    (!mover->door || ens_get_component(sim->world, mover->door->state.entity,
                                                       ENS_PLATFORM_ROUTE, &door));
    *phases = (ens_phases){route.time, door.time};
    return is_whole;
}

ens_mat4 ens_sim_shut_matrix(const ens_sim *sim, const ens_mechanism *mover) {
    const ens_hierarchy_node *nodes = sim->world->hierarchy.nodes.items;
    uint32_t parent = nodes[mover->self.entity.slot].parent;
    ens_pose pose = mover->rest;
    ens_phases phases;
    if (mover->route && read_phases(sim, mover, &phases))
        pose.at = ens_vec3_add(pose.at, offset_at(mover->route, phases.route));
    ens_mat4 local = ens_mat4_from_pose(&pose);
    return parent ? ens_mat4_mul_affine(&nodes[parent].matrix, &local) : local;
}

static bool pose_stale(ens_sim *sim, bool has_spun, ens_report *report) {
    const ens_mechanism_list *movers = &sim->live->mechanisms.movers;
    for (size_t i = 0; i < movers->count; i++) {
        ens_phases phases, posed = sim->posed[i];
        if (!read_phases(sim, movers->items[i], &phases)) continue;
        bool is_stale = (has_spun && movers->items[i]->spin) || phases.route != posed.route ||
                        phases.door != posed.door;
        if (is_stale && !pose_mover(sim, i, phases, report)) return false;
    }
    return true;
}

bool ens_sim_pose_movers(ens_sim *sim, ens_report *report) {
    return pose_stale(sim, true, report);
}

/* ---- People in the way ---- */

/* Where somebody's feet are on what they stand on. */
static void note_foothold(const ens_sim *sim, ens_person *person) {
    if (!person->character.grounded ||
        !ens_entity_matrix(sim->world, person->character.support, &person->support_matrix)) {
        person->support_matrix = (ens_mat4){0};
    }
}

/* How far their support has taken their feet since then. */
static ens_vec3 carried_since(const ens_sim *sim, const ens_person *person) {
    ens_mat4 now, undo;
    if (!ens_entity_matrix(sim->world, person->character.support, &now) ||
        !ens_mat4_invert_affine(&person->support_matrix, &undo)) {
        return (ens_vec3){0};
    }
    ens_vec3 foothold = ens_mat4_point(&undo, person->character.feet);
    return ens_vec3_sub(ens_mat4_point(&now, foothold),
                        ens_mat4_point(&person->support_matrix, foothold));
}

static bool give_way(const ens_sim *sim, ens_person *person, ens_vec3 carried) {
    ens_character_setting setting = ens_sim_setting(sim, person);
    return ens_character_give_way(&setting, carried, &person->character);
}

void ens_sim_note_standing(ens_sim *sim) {
    ens_person *player = ens_sim_self(sim);
    note_foothold(sim, player);
    sim->stood = (struct ens_stood){player->character.feet, player->character.support,
                                    player->support_matrix};
}

bool ens_sim_is_left_behind(const ens_sim *sim) {
    ens_person player = *ens_sim_self(sim);
    const ens_character *now = &player.character;
    ens_mat4 matrix;
    if (!ens_sim_read_person(sim, &player) || !now->grounded ||
        !ens_vec3_equal(now->feet, sim->stood.feet) ||
        now->support.slot != sim->stood.support.slot ||
        !ens_entity_matrix(sim->world, sim->stood.support, &matrix)) {
        return false;
    }
    for (size_t i = 0; i < ENS_COUNT(matrix.m); i++) {
        if (matrix.m[i] != sim->stood.matrix.m[i]) return true;
    }
    return false;
}

/* No less than the most that the matrix lengthens anything by. */
static double stretch_of(const ens_mat4 *matrix) {
    double squares = 0;
    for (size_t i = 0; i < 3; i++)
        squares += ens_vec3_dot(ens_mat4_column(matrix, i), ens_mat4_column(matrix, i));
    return sqrt(squares);
}

/* A ball that holds a mover and all below it, and how far any of that can go in this tick. */
typedef struct sweep {
    ens_vec3 centre;
    double radius, travel;
} sweep;

/* A mover below this one may have left the bounds that were measured at rest. */
static ens_bounds bounds_now(const ens_sim *sim, const ens_mechanism *mover) {
    const ens_hierarchy *hierarchy = &sim->world->hierarchy;
    uint32_t top = mover->self.entity.slot;
    ens_bounds bounds = ens_bounds_transform(&hierarchy->nodes.items[top].matrix, mover->bounds);
    for (uint32_t at = top; (at = ens_hierarchy_next(hierarchy, top, at));) {
        const ens_mechanism *below =
            ens_find_mechanism(&sim->live->mechanisms, sim->world->store.slots.items[at].id);
        if (!below) continue;
        const ens_mat4 *matrix = &hierarchy->nodes.items[at].matrix;
        bounds = ens_bounds_union(bounds, ens_bounds_transform(matrix, below->bounds));
    }
    return bounds;
}

static sweep ball_of(const ens_sim *sim, const ens_mechanism *mover) {
    ens_bounds bounds = bounds_now(sim, mover);
    ens_vec3 half = ens_vec3_scale(ens_vec3_sub(bounds.max, bounds.min), 0.5);
    return (sweep){ens_vec3_add(bounds.min, half), ens_vec3_length(half), 0};
}

static int steps_of(const ens_sim *sim, const sweep *s) {
    return (int)fmin(1 + s->travel / (sim->live->doc->player.radius / 2), MOST_STEPS);
}

static sweep sweep_of(const ens_sim *sim, const ens_mechanism *mover, ens_phases from,
                      ens_phases to) {
    const ens_hierarchy_node *nodes = sim->world->hierarchy.nodes.items;
    const ens_hierarchy_node *node = &nodes[mover->self.entity.slot];
    double scale = node->parent ? stretch_of(&nodes[node->parent].matrix) : 1;
    sweep s = ball_of(sim, mover);
    if (mover->route)
        s.travel = (to.route - from.route) * mover->route->speed * mover->route->stretch * scale;
    if (mover->door) {
        const ens_doc_hinge *hinge = &mover->door->hinge;
        double arm = s.radius + scale * ens_vec3_length(hinge->pivot) +
                     ens_vec3_length(ens_vec3_sub(s.centre, ens_mat4_column(&node->matrix, 3)));
        double way = hinge->slides ? fabs(hinge->distance) * scale : fabs(hinge->angle) * arm;
        s.travel += way * FASTEST_EASE * fabs(to.door - from.door) / hinge->seconds;
    }
    return s;
}

static bool is_near(const ens_sim *sim, const ens_person *person, const sweep *s) {
    double distance = ens_vec3_length(ens_vec3_sub(person->character.feet, s->centre));
    return distance <= s->radius + s->travel + 2 * sim->live->doc->player.height;
}

/* Marks those who may be met, and says whether there are any. */
static bool find_people(ens_sim *sim, const ens_mechanism *mover, const sweep *s) {
    bool is_anybody = false;
    for (size_t i = 0; i < sim->people.count; i++) {
        ens_person *person = &sim->people.items[i];
        person->is_in_the_way = person->place == mover->place && is_near(sim, person, s);
        person->before = person->character;
        is_anybody |= person->is_in_the_way;
    }
    return is_anybody;
}

typedef enum outcome { MOVED, BLOCKED, FAILED } outcome;

static outcome try_pose(ens_sim *sim, size_t index, ens_phases phases, ens_report *report) {
    const char *place = sim->live->doc->places[sim->live->mechanisms.movers.items[index]->place].id;
    for (size_t i = 0; i < sim->people.count; i++) note_foothold(sim, &sim->people.items[i]);
    if (!pose_mover(sim, index, phases, report) ||
        !ens_collision_update(sim->collision, place, report)) {
        return FAILED;
    }
    for (size_t i = 0; i < sim->people.count; i++) {
        ens_person *person = &sim->people.items[i];
        if (person->is_in_the_way && !give_way(sim, person, carried_since(sim, person)))
            return BLOCKED;
    }
    return MOVED;
}

static double between(double from, double to, double part) {
    return part == 1 ? to : from + (to - from) * part;
}

/* In steps so short that nothing passes through anybody. All of the way, or none of it. */
static outcome move(ens_sim *sim, size_t index, ens_phases from, ens_phases to,
                    ens_report *report) {
    const ens_mechanism *mover = sim->live->mechanisms.movers.items[index];
    sweep s = {0};
    if (ens_sim_is_active(sim, mover->place)) s = sweep_of(sim, mover, from, to);
    if (!find_people(sim, mover, &s)) return pose_mover(sim, index, to, report) ? MOVED : FAILED;

    if (!ens_collision_update(sim->collision, sim->live->doc->places[mover->place].id, report))
        return FAILED;
    /* What is known of a visitor is late. One who is stuck already must not stop it for ever. */
    for (size_t i = 1; i < sim->people.count; i++) {
        ens_person *visitor = &sim->people.items[i];
        if (visitor->is_in_the_way) visitor->is_in_the_way = give_way(sim, visitor, (ens_vec3){0});
    }
    int steps = steps_of(sim, &s);
    outcome result = MOVED;
    for (int i = 1; result == MOVED && i <= steps; i++) {
        double part = (double)i / steps;
        ens_phases at = {between(from.route, to.route, part), between(from.door, to.door, part)};
        result = try_pose(sim, index, at, report);
    }
    if (result != BLOCKED) return result;
    for (size_t i = 0; i < sim->people.count; i++)
        sim->people.items[i].character = sim->people.items[i].before;
    return pose_mover(sim, index, from, report) ? BLOCKED : FAILED;
}

/* ---- A tick ---- */

static bool write_phase(ens_sim *sim, ens_entity entity, double time, ens_report *report) {
    return ens_set_component(sim->world, entity, ENS_PLATFORM_ROUTE, &(ens_platform_route){time},
                             report);
}

static bool run_door(ens_sim *sim, size_t index, ens_phases *phases, ens_report *report) {
    const ens_door *door = sim->live->mechanisms.movers.items[index]->door;
    ens_door_state state = ens_sim_door_state(sim, door);
    ens_phases to = *phases;
    to.door += state.is_open || state.is_approached ? ENS_TICK_SECONDS : -ENS_TICK_SECONDS;
    to.door = ens_clamp(to.door, 0, door->hinge.seconds);
    if (to.door == phases->door) return true;
    outcome result = move(sim, index, *phases, to, report);
    if (result != MOVED) return result == BLOCKED;
    *phases = to;
    return write_phase(sim, door->state.entity, to.door, report);
}

static bool run_platform(ens_sim *sim, size_t index, ens_phases from, ens_report *report) {
    const ens_mechanism *mover = sim->live->mechanisms.movers.items[index];
    ens_entity entity = mover->self.entity;
    ens_phases to = {from.route + ENS_TICK_SECONDS, from.door};
    double time = wrap_time(mover->route, to.route);
    outcome result = ens_sim_is_active(sim, mover->place) ? MOVED : BLOCKED;
    if (result == MOVED && time != from.route) {
        result = move(sim, index, from, to, report);
        if (result == FAILED || (result == MOVED && !write_phase(sim, entity, time, report)))
            return false;
        if (result == MOVED) sim->posed[index].route = time;
    }
    ens_kinematic_platform was = {0}, platform = {.blocked = result == BLOCKED};
    ens_vec3 target = ens_vec3_add(mover->rest.at, offset_at(mover->route, time));
    platform.target_position =
        (ens_vec3){within_world(target.x), within_world(target.y), within_world(target.z)};
    ens_get_component(sim->world, entity, ENS_KINEMATIC_PLATFORM, &was);
    return (was.blocked == platform.blocked &&
            ens_vec3_equal(was.target_position, platform.target_position)) ||
           ens_set_component(sim->world, entity, ENS_KINEMATIC_PLATFORM, &platform, report);
}

/* Takes the player along with its support, as far as that has gone since its foothold was noted. */
static bool keep_up(ens_sim *sim, bool is_pushed, ens_report *report) {
    ens_person *player = ens_sim_self(sim);
    if (!ens_sim_update_collision(sim, report)) return false;
    ens_vec3 carried = carried_since(sim, player);
    if (is_pushed || !ens_vec3_equal(carried, (ens_vec3){0})) give_way(sim, player, carried);
    note_foothold(sim, player);
    return true;
}

/* Turns what spins beside the player in short steps. The last is left to its clock. */
static bool spin_ahead(ens_sim *sim, const ens_mechanism *mover, ens_report *report) {
    const ens_person *player = ens_sim_self(sim);
    ens_phases phases;
    ens_mat4 matrix;
    if (mover->place != player->place || !read_phases(sim, mover, &phases) ||
        !ens_entity_matrix(sim->world, mover->self.entity, &matrix)) {
        return true;
    }
    sweep s = ball_of(sim, mover);
    ens_vec3 hub = ens_mat4_column(&matrix, 3);
    s = (sweep){hub, s.radius + ens_vec3_length(ens_vec3_sub(s.centre, hub)), 0};
    if (!is_near(sim, player, &s)) return true;
    s.travel = s.radius * fabs(mover->spin->degrees_per_second) * (ENS_PI / 180) * ENS_TICK_SECONDS;
    for (int i = 1, steps = steps_of(sim, &s); i < steps; i++) {
        ens_quat turn;
        ens_pose pose = pose_at(mover, phases, ENS_TICK_SECONDS * i / steps, &turn);
        if (!write_pose(sim, mover, &pose, report) || !keep_up(sim, true, report)) return false;
    }
    return true;
}

/* Nothing stops what a game has moved, a phase that a room has corrected, or a clock. */
static bool run_clocks(ens_sim *sim, ens_report *report) {
    ens_person *player = ens_sim_self(sim);
    note_foothold(sim, player);
    if (ens_sim_is_left_behind(sim)) {
        player->support_matrix = sim->stood.matrix;
        if (!keep_up(sim, false, report)) return false;
    }
    /* A correction is no speed to jump off with. */
    ens_vec3 ridden = player->character.ridden;
    if (!pose_stale(sim, false, report) || !keep_up(sim, false, report)) return false;
    player->character.ridden = ridden;

    const ens_mechanism_list *spinning = &sim->live->mechanisms.spinning;
    for (size_t i = 0; i < spinning->count; i++) {
        if (!spin_ahead(sim, spinning->items[i], report)) return false;
    }
    ens_live_advance(sim->live, ENS_TICK_SECONDS);
    return ens_sim_follow_hidden_nodes(sim, report) && pose_stale(sim, true, report) &&
           keep_up(sim, false, report);
}

bool ens_sim_move_world(ens_sim *sim, ens_report *report) {
    if (!run_clocks(sim, report)) return false;
    const ens_mechanism_list *movers = &sim->live->mechanisms.movers;
    for (size_t i = 0; i < movers->count; i++) {
        const ens_mechanism *mover = movers->items[i];
        ens_phases phases;
        if (!read_phases(sim, mover, &phases)) continue;
        if (mover->door && !run_door(sim, i, &phases, report)) return false;
        if (mover->route && !run_platform(sim, i, phases, report)) return false;
    }
    return ens_sim_update_collision(sim, report);
}
