/* How craft steer and shoot. */
#include "combat.h"

static const double USUAL_SPEED = 36, ACCELERATION = 25, TURN_RATE = 1.6;
static const double GUN_SPEED = 160, IN_SIGHTS = 0.966; /* the cosine of 15 degrees */
static const double MISSILE_RELOAD = 3, MISSILE_DAMAGE = 30;
static const double GUARDED_BEYOND_ZONE = 80, PULL_OUT_AT = 24, RUN_UP = 40;
static const double WARNING_SECONDS = 1, PULL_OUT_SECONDS = 0.5;
static const double SAFE_HEIGHT = 6, PATROL_RADIUS = 30, PATROL_HEIGHT = 18;

typedef struct course {
    ens_vec3 heading;
    double speed;
} course;

static double top_speed(const craft *flier) {
    return least(ens_combat_trait(flier, "speed", USUAL_SPEED), 1e4);
}

static ens_vec3 heading_of(const craft *flier, ens_vec3 at_rest) {
    return direction_or(flier->body.velocity, at_rest);
}

static void follow(const arena *self, craft *flier, course wanted) {
    body *own = &flier->body;
    bool is_water;
    ens_vec3 soon = along(own->at, own->velocity, 0.7);
    double floor = ens_combat_surface(self, (ens_vec3){soon.x, own->at.y, soon.z}, &is_water);
    if (soon.y < floor + least(SAFE_HEIGHT, own->at.y - floor) || own->at.y < floor)
        wanted.heading = direction_or(along(level_part(wanted.heading), UP, 0.4), UP);

    double speed = length_of(own->velocity);
    speed += clamp(wanted.speed - speed, -ACCELERATION * STEP, ACCELERATION * STEP);
    ens_vec3 heading = swing(heading_of(flier, wanted.heading), wanted.heading, TURN_RATE * STEP);
    own->velocity = times(heading, speed);
}

/* Round and round, in a lane that its berth picks; slowly, where the turn is tight. */
static course circle(const craft *flier, ens_vec3 centre, double radius, double half_height) {
    uint32_t berth = flier->record.berth;
    double lane = radius * (0.55 + 0.1 * (berth % 3));
    double height = centre.y + least(radius, half_height) * 0.12 * ((double)(berth * 2 % 5) - 2);
    ens_vec3 offset = level_part(minus(flier->body.at, centre));
    ens_vec3 outward = direction_or(offset, FORWARD);
    ens_vec3 astray =
        along(times(outward, lane - length_of(offset)), UP, height - flier->body.at.y);
    ens_vec3 heading = along(cross(UP, outward), astray, 3 / most(lane, 1e-3));
    double speed = least(top_speed(flier), 0.5 * TURN_RATE * most(lane, length_of(astray)));
    return (course){direction_or(heading, FORWARD), speed};
}

static course climb_away(const craft *flier, double steepness) {
    ens_vec3 onward = direction_or(level_part(flier->body.velocity), FORWARD);
    return (course){direction_or(along(onward, UP, steepness), UP), top_speed(flier)};
}

/* ---- Fighting ---- */

static bool is_living(const void *item, const void *user) {
    (void)user;
    return ((const body *)item)->is_alive;
}

static bool is_intruder(const void *item, const void *user) {
    return is_living(item, user) && ((const body *)item)->is_craft;
}

static const body *choose_target(arena *self, const craft *flier, const char *last) {
    const body *own = &flier->body, *target = ens_combat_living(self, flier->record.order);
    if (target || !ens_combat_are_foes(own->side, 0)) return target;
    target = ens_combat_living(self, last);
    if (flier->record.duty == DUTY_ATTACKING) {
        search wanted = {own->at, own->side, NULL};
        return target ? target : ens_combat_nearest(&self->blips, wanted, INFINITY, is_living);
    }
    const escort_zone *zone = ens_combat_zone(self, flier->record.zone);
    if (!zone || flier->record.duty != DUTY_ESCORTING) return NULL;
    double reach = zone->radius + GUARDED_BEYOND_ZONE;
    if (target && distance(target->at, zone->at) <= reach) return target;
    return ens_combat_nearest(&self->blips, (search){zone->at, own->side, NULL}, reach,
                              is_intruder);
}

static bool is_about_to_crash(arena *self, const body *own) {
    flight ahead = {own->at, times(own->velocity, WARNING_SECONDS / STEP), own->radius, own->side,
                    true};
    double share;
    return ens_combat_first_hit(self, &ahead, &share) != NULL;
}

/* It dives at its target, pulls out before it gets there, and comes round again from afar. */
static course attack(arena *self, craft *flier, const body *target) {
    const body *own = &flier->body;
    ens_vec3 offset = minus(target->at, own->at);
    ens_vec3 heading = heading_of(flier, direction_or(offset, FORWARD));
    double clearance = target->is_craft ? 2 * target->radius : target->radius + PULL_OUT_AT;
    bool is_in_danger = is_about_to_crash(self, own);
    bool is_running_out = flier->record.wait > 0 && !target->is_craft &&
                          length_of(level_part(offset)) < clearance + RUN_UP;
    if (is_in_danger || is_running_out || length_of(offset) < clearance)
        flier->record.wait = ticks_in(PULL_OUT_SECONDS);
    if (flier->record.wait > 0) {
        bool is_still_ahead = dot(level_part(offset), heading) > 0;
        double levelling = clamp((offset.y + target->radius + RUN_UP / 4) / RUN_UP, -0.3, 0.3);
        return climb_away(flier, is_in_danger ? 1.5 : is_still_ahead ? 0.3 : levelling);
    }
    ens_vec3 aim = direction_or(lead(offset, target->velocity, GUN_SPEED), heading);
    /* To come about, it turns on the level and does not loop. */
    if (dot(level_part(aim), heading) < 0 && length_of(level_part(aim)) > 0.5) {
        ens_vec3 aside = direction_or(cross(UP, heading), FORWARD);
        aim = times(aside, dot(aside, aim) < 0 ? -1 : 1);
    }
    return (course){aim, top_speed(flier)};
}

static void use_weapon(arena *self, const craft *flier, const weapon *used, const body *target) {
    const body *own = &flier->body;
    weapon_record state;
    if (!ens_combat_read(self, own->entity, used->kind, &state)) return;
    ens_combat_lock(self, &state, target);
    ens_vec3 direction = FORWARD;
    if (target) {
        ens_vec3 offset = minus(target->at, own->at);
        direction = direction_or(lead(offset, target->velocity, used->speed), FORWARD);
        bool is_empty = used->kind == LAUNCHER_RECORD &&
                        state.fired + 1 > ens_combat_trait(flier, "missiles", 0);
        if (is_empty || length_of(offset) > used->range ||
            dot(direction, heading_of(flier, direction)) < IN_SIGHTS) {
            target = NULL;
        }
    }
    ens_combat_trigger(self, own, used, &state, target, own->at, direction);
    ens_combat_save_weapon(self, own->entity, used->kind, &state);
}

static void shoot(arena *self, const craft *flier, const body *target) {
    double range = ens_combat_trait(flier, "range", 120);
    double rate = least(ens_combat_trait(flier, "fireRate", 4), 1000);
    weapon gun = {TURRET_RECORD, range, rate > 0 ? 1 / rate : INFINITY,
                  ens_combat_trait(flier, "damage", 2), GUN_SPEED};
    weapon rack = {LAUNCHER_RECORD, range, MISSILE_RELOAD, MISSILE_DAMAGE, MISSILE_SPEED};
    use_weapon(self, flier, &gun, target);
    use_weapon(self, flier, &rack, target);
}

/* ---- Duties ---- */

static void steer(arena *self, craft *flier) {
    craft_record *record = &flier->record;
    weapon_record gun = {.target = ""};
    ens_combat_read(self, flier->body.entity, TURRET_RECORD, &gun);
    const body *target = choose_target(self, flier, gun.target);
    const escort_zone *zone = ens_combat_zone(self, record->zone);
    const body *home = ens_combat_living(self, record->home);
    if (record->wait > 0) record->wait--;

    if (target) {
        follow(self, flier, attack(self, flier, target));
    } else if (zone) {
        follow(self, flier, circle(flier, zone->at, zone->radius, zone->half_height));
    } else if (record->duty == DUTY_LEAVING || record->duty == DUTY_ATTACKING) {
        follow(self, flier, climb_away(flier, 0.1));
    } else if (home) {
        ens_vec3 above = along(home->at, UP, home->radius + PATROL_HEIGHT);
        follow(self, flier, circle(flier, above, PATROL_RADIUS, PATROL_RADIUS));
    }
    shoot(self, flier, target);
}

void ens_combat_steer_craft(arena *self) {
    for (size_t i = 0; i < self->craft.count; i++) {
        craft *each = &self->craft.items[i];
        if (each->body.is_alive && each->record.duty != DUTY_PASSING) steer(self, each);
    }
}
