/* How things stand this tick, read from the world; and the searches through that. */
#include "combat.h"

slot_hint *ens_combat_hint(arena *self, ens_entity entity) {
    bool has_room = RESERVE(&self->memory, &self->hints, (size_t)entity.slot + 1);
    return has_room ? &self->hints.items[entity.slot] : NULL;
}

unit *ens_combat_unit(const arena *self, ens_entity entity) {
    if (!entity.slot || entity.slot >= self->hints.capacity) return NULL;
    size_t index = self->hints.items[entity.slot].unit;
    bool is_it = index < self->units.count && is_same(self->units.items[index].body.entity, entity);
    return is_it ? &self->units.items[index] : NULL;
}

body *ens_combat_body(const arena *self, ens_entity entity) {
    unit *found = ens_combat_unit(self, entity);
    if (found) return &found->body;
    if (entity.slot >= self->hints.capacity) return NULL;
    size_t index = self->hints.items[entity.slot].craft;
    bool is_it = index < self->craft.count && is_same(self->craft.items[index].body.entity, entity);
    return is_it ? &self->craft.items[index].body : NULL;
}

body *ens_combat_living(const arena *self, const char *entity_id) {
    body *found =
        *entity_id ? ens_combat_body(self, ens_find_entity(self->world, entity_id)) : NULL;
    return found && found->is_alive ? found : NULL;
}

void ens_combat_read_root(arena *self) {
    self->root_frame = ens_combat_frame(self, self->root);
}

/* ---- The survey ---- */

static void survey_unit(arena *self, unit *surveyed) {
    body *own = &surveyed->body;
    own->is_alive = own->entity.slot && !ens_combat_is_dead(self, own->entity);
    surveyed->craft_alive = 0;
    surveyed->frame = stretched(ens_combat_frame(self, surveyed->piece), surveyed->mirror);
    ens_vec3 size = minus(surveyed->box.max, surveyed->box.min);
    frame edges = stretched(surveyed->frame, times(size, 0.5));
    own->at = point_from(&surveyed->frame, centre_of(surveyed->box));
    own->radius = sqrt(dot(edges.x, edges.x) + dot(edges.y, edges.y) + dot(edges.z, edges.z));

    health_record health;
    own->velocity = NOWHERE;
    if (ens_combat_read(self, own->entity, HEALTH_RECORD, &health))
        own->velocity =
            times(minus(ens_combat_frame(self, own->entity).origin, health.at), 1 / STEP);
}

static void plant(arena *self, tree *in, body *planted, double reach) {
    leaf added = {planted, planted->at, box_about(planted->at, reach), planted->side, 0};
    ens_combat_add_leaf(&self->memory, in, added);
}

static void plant_body(arena *self, body *planted) {
    if (!planted->is_alive || !planted->is_solid) return;
    /* A craft may yet change its course this tick, and a sheared box reaches past its radius. */
    double pace = length_of(planted->velocity) * STEP;
    plant(self, &self->solids, planted, 1.75 * planted->radius + 2 * pace + 1);
    if (planted->profile != 0 && ens_combat_are_foes(planted->side, 0))
        plant(self, &self->blips, planted, 0);
}

bool ens_combat_survey(arena *self) {
    if (!self || !self->world) return false;
    bool has_first_actor = !self->entity.slot && ens_actor_count(ens_scene_run(self->scene)) > 0;
    if (self->is_stale || has_first_actor) ens_combat_make_rosters(self);
    if (self->is_stale || !self->entity.slot) return false;

    ens_combat_read_root(self);
    ens_combat_empty_tree(&self->solids);
    ens_combat_empty_tree(&self->blips);
    ens_combat_empty_tree(&self->radars);
    ens_combat_empty_tree(&self->shields);
    for (size_t i = 0; i < self->units.count; i++) {
        unit *each = &self->units.items[i];
        survey_unit(self, each);
        plant_body(self, &each->body);
        if (!each->body.is_alive) continue;
        if (each->fittings[RADAR]) plant(self, &self->radars, &each->body, 0);
        if (ens_get_number(settings_of(each, PROTECTOR), "radius", 0) > 0)
            plant(self, &self->shields, &each->body, 0);
    }
    ens_combat_survey_craft(self);
    for (size_t i = 0; i < self->craft.count; i++) plant_body(self, &self->craft.items[i].body);
    ens_combat_survey_zones(self);
    return true;
}

void ens_combat_track_pieces(arena *self) {
    for (size_t i = 0; i < self->units.count; i++) {
        const body *each = &self->units.items[i].body;
        health_record health;
        if (is_equal(each->velocity, NOWHERE) ||
            !ens_combat_read(self, each->entity, HEALTH_RECORD, &health)) {
            continue;
        }
        health.at = ens_combat_frame(self, each->entity).origin;
        ens_combat_write(self, each->entity, HEALTH_RECORD, &health);
    }
}

/* ---- Searches ---- */

bool ens_combat_sees(ens_vec3 sensor, double range, const body *seen) {
    return seen->profile < 0 || distance(sensor, seen->at) <= range * seen->profile;
}

static double meet_unit(const unit *met, const flight *flown) {
    const frame *f = &met->frame;
    ens_vec3 margin = {flown->radius / length_of(f->x), flown->radius / length_of(f->y),
                       flown->radius / length_of(f->z)};
    ens_vec3 motion = times(minus(flown->velocity, met->body.velocity), STEP);
    return meet_box(point_into(f, flown->at), direction_into(f, motion),
                    (ens_bounds){minus(met->box.min, margin), plus(met->box.max, margin)});
}

static double meet(const void *item, const void *user) {
    const body *met = item;
    const flight *flown = user;
    if (!met->is_alive || (met->is_craft && flown->spares_craft)) return INFINITY;
    if (!met->is_craft) return meet_unit(item, flown);
    return meet_ball(minus(flown->at, met->at), times(minus(flown->velocity, met->velocity), STEP),
                     met->radius + flown->radius);
}

body *ens_combat_first_hit(arena *self, const flight *flown, double *share) {
    search wanted = {flown->at, flown->spared, flown};
    body *hit = ens_combat_first_met(&self->solids, wanted, times(flown->velocity, STEP),
                                     flown->radius, meet, share);
    if (!hit || hit->is_craft || ((unit *)hit)->part) return hit;

    /* A piece's box holds its parts, so the first of those on the same line takes the hit. */
    unit *piece = (unit *)hit;
    double nearest = INFINITY;
    for (unit *part = piece + 1; part <= piece + piece->parts_after; part++) {
        bool can_be_hit = part->body.is_solid && part->body.side != flown->spared;
        double reached = can_be_hit ? meet(part, flown) : INFINITY;
        if (reached >= nearest) continue;
        nearest = reached;
        hit = &part->body;
    }
    return hit;
}

double ens_combat_surface(const arena *self, ens_vec3 at, bool *is_water) {
    ens_samplers samplers = ens_scene_samplers(self->scene);
    double ground, water;
    if (!samplers.ground(samplers.user, at.x, at.z, &ground)) ground = -INFINITY;
    if (!samplers.water(samplers.user, at.x, at.z, &water)) water = -INFINITY;
    /* What is under water has the sea bed below it. */
    *is_water = water > ground && at.y >= water;
    return *is_water ? water : ground;
}
