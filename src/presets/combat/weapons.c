/* Turrets and launchers, and the radars that help them. */
#include "combat.h"

static const double USUAL_BOOST = 1.25;
static const double ON_TARGET = 0.99996; /* the cosine of half a degree */

/* ---- Any weapon ---- */

void ens_combat_lock(const arena *self, weapon_record *state, const body *target) {
    const char *id = target ? ens_entity_id(self->world, target->entity) : "";
    if (strcmp(id, state->target) == 0) return;
    state->target = id;
    state->has_fired = false;
}

void ens_combat_save_weapon(arena *self, ens_entity entity, record_kind kind,
                            const weapon_record *state) {
    weapon_record old;
    if (ens_combat_read(self, entity, kind, &old) && is_equal(old.aim, state->aim) &&
        old.wait == state->wait && old.fired == state->fired && old.has_fired == state->has_fired &&
        strcmp(old.target, state->target) == 0) {
        return;
    }
    ens_combat_write(self, entity, kind, state);
}

void ens_combat_trigger(arena *self, const body *shooter, const weapon *used, weapon_record *state,
                        const body *target, ens_vec3 muzzle, ens_vec3 direction) {
    /* A wait's last part of a tick carries over, so that any rate is kept. */
    while (target && state->wait < STEP - 1e-9 && used->interval < 1e12) {
        if (used->kind == LAUNCHER_RECORD) {
            LOG(self, "% launches a missile at %", shooter->name.text, target->name.text);
        } else if (!state->has_fired) {
            LOG(self, "% opens fire on %", shooter->name.text, target->name.text);
        }
        ens_combat_fire(self, shooter, used, target, muzzle, direction);
        state->wait += used->interval;
        state->fired++;
        state->has_fired = true;
    }
    state->wait = most(state->wait - STEP, 0);
}

/* ---- Finding a target ---- */

static bool is_helped_by(const void *item, const void *user) {
    const unit *radar = item;
    const body *helped = user;
    return radar->body.is_alive && radar->body.side == helped->side &&
           distance(radar->body.at, helped->at) <=
               ens_get_number(settings_of(radar, RADAR), "boostRadius", 90);
}

static const unit *radar_of(arena *self, const unit *helped) {
    search wanted = {helped->body.at, .user = &helped->body};
    return ens_combat_nearest(&self->radars, wanted, self->widest_boost, is_helped_by);
}

typedef struct lookout {
    ens_vec3 at;
    double range;
    const unit *radar;
} lookout;

static bool can_shoot(const void *item, const void *user) {
    const body *target = item;
    const lookout *from = user;
    if (!target->is_alive || distance(from->at, target->at) > from->range) return false;
    if (ens_combat_sees(from->at, from->range, target)) return true;
    double radar_range =
        from->radar ? ens_get_number(settings_of(from->radar, RADAR), "range", 700) : 0;
    return from->radar && ens_combat_sees(from->radar->body.at, radar_range, target);
}

/* It keeps its target for as long as it can shoot at that. */
static const body *choose_target(arena *self, const body *shooter, weapon_record *state,
                                 lookout from) {
    const body *target = ens_combat_living(self, state->target);
    if (!target || !ens_combat_are_foes(shooter->side, target->side) || !can_shoot(target, &from)) {
        search wanted = {from.at, shooter->side, &from};
        target = ens_combat_are_foes(shooter->side, 0)
                     ? ens_combat_nearest(&self->blips, wanted, from.range, can_shoot)
                     : NULL;
    }
    ens_combat_lock(self, state, target);
    return target;
}

/* ---- Turrets ---- */

/* The frame that it turns in, with axes of unit length. */
static frame mount_of(const arena *self, const unit *gun) {
    frame mount = frame_within(&gun->frame, gun->mount);
    if (!gun->part) {
        ens_parent parent;
        frame above = WORLD_FRAME;
        if (ens_get_component(self->world, gun->piece, ENS_PARENT, &parent))
            above = ens_combat_frame(self, ens_find_entity(self->world, parent.parent_id));
        ens_quat rest = gun->fittings[TURRET]->rest;
        frame own = {turned(rest, (ens_vec3){1, 0, 0}), turned(rest, UP),
                     turned(rest, (ens_vec3){0, 0, 1}), NOWHERE};
        mount = stretched(frame_within(&above, own), gun->mirror);
    }
    return (frame){direction_or(mount.x, (ens_vec3){1, 0, 0}), direction_or(mount.y, UP),
                   direction_or(mount.z, (ens_vec3){0, 0, 1}), gun->body.at};
}

static void turn_part(arena *self, const unit *gun, int32_t node, ens_quat turn) {
    ens_report report = ens_combat_report(self);
    ens_combat_settle(self, &report, ens_turn_part(self->world, gun->piece, node, &turn, &report));
}

static void show_aim(arena *self, unit *gun, ens_vec3 aim) {
    fitting *turret = gun->fittings[TURRET];
    if (gun->part) {
        if (is_equal(aim, gun->shown_aim)) return;
        gun->shown_aim = aim;
        turn_part(self, gun, gun->part->node, turret->barrel < 0 ? facing(aim) : yaw_toward(aim));
        if (turret->barrel >= 0) turn_part(self, gun, turret->barrel, pitch_toward(aim));
        return;
    }
    ens_pose pose;
    if (is_equal(aim, FORWARD) || !ens_get_component(self->world, gun->piece, ENS_TRANSFORM, &pose))
        return;
    aim.x *= gun->mirror.x * gun->mirror.z;
    turret->shown_turn = turn_after(turret->rest, yaw_toward(aim));
    if (is_same_turn(pose.rotation, turret->shown_turn)) return;
    pose.rotation = turret->shown_turn;
    ens_combat_set(self, gun->piece, ENS_TRANSFORM, &pose);
}

static double boost_of(const unit *radar, const char *name) {
    const ens_json *boost = radar ? ens_json_get(settings_of(radar, RADAR), "boost") : NULL;
    return ens_get_number(boost, name, radar && !boost ? USUAL_BOOST : 1);
}

static bool is_smart(const unit *gun, const unit *radar) {
    const ens_json *boost = radar ? ens_json_get(settings_of(radar, RADAR), "boost") : NULL;
    return ens_get_bool(settings_of(gun, TURRET), "smart", false) ||
           ens_get_bool(boost, "smart", radar && !boost);
}

static void run_turret(arena *self, unit *gun, const unit *radar) {
    const ens_json *settings = settings_of(gun, TURRET);
    weapon_record state;
    if (!ens_combat_read(self, gun->body.entity, TURRET_RECORD, &state)) return;
    double rate =
        least(ens_get_number(settings, "fireRate", 1.1) * boost_of(radar, "fireRate"), 1000);
    weapon used = {TURRET_RECORD, ens_get_number(settings, "range", 260) * boost_of(radar, "range"),
                   rate > 0 ? 1 / rate : INFINITY, ens_get_number(settings, "damage", 4),
                   ens_get_number(settings, "muzzleSpeed", 240)};

    ens_vec3 pivot = gun->body.at, direction = FORWARD;
    const body *target =
        choose_target(self, &gun->body, &state, (lookout){pivot, used.range, radar});
    if (target) {
        frame mount = mount_of(self, gun);
        ens_vec3 offset = minus(target->at, pivot);
        if (is_smart(gun, radar)) offset = lead(offset, target->velocity, used.speed);
        ens_vec3 wanted = direction_or(direction_into(&mount, offset), state.aim);
        state.aim = swing(state.aim, wanted, ens_get_number(settings, "traverseRate", 1.2) * STEP);
        direction = direction_or(direction_from(&mount, state.aim), FORWARD);
        if (dot(state.aim, wanted) < ON_TARGET) target = NULL;
    }
    ens_combat_trigger(self, &gun->body, &used, &state, target, pivot, direction);
    ens_combat_save_weapon(self, gun->body.entity, TURRET_RECORD, &state);
    show_aim(self, gun, state.aim);
}

/* ---- Launchers ---- */

static void run_launcher(arena *self, const unit *rack, const unit *radar) {
    const ens_json *settings = settings_of(rack, LAUNCHER);
    weapon_record state;
    if (!ens_combat_read(self, rack->body.entity, LAUNCHER_RECORD, &state)) return;
    double reload = ens_get_number(settings, "reloadRate", ens_get_number(settings, "reload", 3));
    weapon used = {LAUNCHER_RECORD, ens_get_number(settings, "range", 600), most(reload, STEP),
                   ens_get_number(settings, "damage", 30), MISSILE_SPEED};

    ens_vec3 from = rack->body.at, direction = UP;
    const body *target =
        choose_target(self, &rack->body, &state, (lookout){from, used.range, radar});
    if (target) {
        /* It is lobbed, where there is room to come round. */
        ens_vec3 offset = minus(target->at, from);
        double lob = clamp(length_of(offset) / 60 - 0.5, 0, 1);
        direction = direction_or(along(direction_or(offset, UP), UP, lob), UP);
    }
    ens_combat_trigger(self, &rack->body, &used, &state, target, from, direction);
    ens_combat_save_weapon(self, rack->body.entity, LAUNCHER_RECORD, &state);
}

void ens_combat_run_weapons(arena *self) {
    for (size_t i = 0; i < self->units.count; i++) {
        unit *each = &self->units.items[i];
        if (!each->body.is_alive || (!each->fittings[TURRET] && !each->fittings[LAUNCHER]))
            continue;
        const unit *radar = radar_of(self, each);
        if (each->fittings[TURRET]) run_turret(self, each, radar);
        if (each->fittings[LAUNCHER]) run_launcher(self, each, radar);
    }
}
