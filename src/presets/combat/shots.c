/* Shots fly straight, and missiles home. Either hits the first solid thing that is not on its side.
 */
#include "combat.h"

static const double MISSILE_TURN = 4;    /* radians a second */
static const double LONGEST_FLIGHT = 60; /* seconds */

/* A tracer trails behind the shot, and is no longer than the way that it has come. */
static appearance look_of(const arena *self, const shot_record *shot) {
    if (shot->is_missile)
        return (appearance){"cone",         "combat/missile", shot->at,
                            shot->velocity, {0.9, 3.2, 0.9},  false};
    double length = clamp(length_of(shot->velocity) * STEP * least(shot->age, 4), 0.5, 12);
    bool is_home = strcmp(shot->faction, self->faction.text) == 0;
    return (appearance){.mesh = "ball",
                        .material = is_home ? "combat/home-shot" : "combat/other-shot",
                        .at = along(shot->at, direction_or(shot->velocity, UP), -length / 2),
                        .heading = shot->velocity,
                        .size = {0.7, length, 0.7}};
}

void ens_combat_fire(arena *self, const body *shooter, const weapon *used, const body *target,
                     ens_vec3 muzzle, ens_vec3 direction) {
    bool is_missile = used->kind == LAUNCHER_RECORD;
    double seconds =
        is_missile ? 2 * used->range / used->speed + 1 : 1.5 * used->range / used->speed;
    shot_record shot = {.shooter = shooter->name.text,
                        .faction = shooter->faction.text,
                        .is_missile = is_missile,
                        .target = is_missile ? ens_entity_id(self->world, target->entity) : "",
                        .at = muzzle,
                        .velocity = times(direction, used->speed),
                        .damage = used->damage,
                        .life = ticks_in(least(seconds, LONGEST_FLIGHT)) + 1};
    ens_combat_make(self, SHOT_RECORD, &shot, look_of(self, &shot));
    ens_vec3 mouth = along(muzzle, direction, least(shooter->radius, 3));
    ens_combat_show(self, EFFECT_FLASH, mouth, shooter->velocity, 1.5);
}

static void home(arena *self, shot_record *missile) {
    ens_vec3 heading = direction_or(missile->velocity, UP);
    if (missile->age % 2 == 0) ens_combat_show(self, EFFECT_TRAIL, missile->at, heading, 1.2);
    const body *target = ens_combat_living(self, missile->target);
    if (!target) return;
    ens_vec3 offset = lead(minus(target->at, missile->at), target->velocity, MISSILE_SPEED);
    heading = swing(heading, direction_or(offset, heading), MISSILE_TURN * STEP);
    missile->velocity = times(heading, MISSILE_SPEED);
}

static void burst(arena *self, const shot_record *shot, ens_vec3 at) {
    if (shot->is_missile) {
        ens_combat_explode(self, at, NOWHERE, 4);
    } else {
        ens_combat_show(self, EFFECT_FLASH, at, NOWHERE, 2.2);
    }
}

/* False once it has ended. */
static bool fly(arena *self, shot_record *shot) {
    if (shot->is_missile) home(self, shot);
    flight flown = {shot->at, shot->velocity, .spared = ens_combat_side(shot->faction)};
    double share;
    body *hit = ens_combat_first_hit(self, &flown, &share);
    ens_vec3 end = along(shot->at, shot->velocity, STEP * share);

    bool is_water;
    double surface = ens_combat_surface(self, (ens_vec3){end.x, shot->at.y, end.z}, &is_water);
    if (shot->at.y > surface && end.y < surface) {
        end = along(shot->at, minus(end, shot->at), (shot->at.y - surface) / (shot->at.y - end.y));
        if (is_water) ens_combat_show(self, EFFECT_SPLASH, end, times(UP, 3), 1.6);
        if (!is_water || shot->is_missile) burst(self, shot, end);
        return false;
    }
    if (hit) {
        label cause = ens_combat_join(shot->is_missile ? "a missile of " : "", "", shot->shooter);
        burst(self, shot, end);
        ens_combat_hurt(self, hit, shot->damage, cause.text);
        return false;
    }
    shot->at = end;
    return ++shot->age < shot->life && is_in_world(end);
}

void ens_combat_fly_shots(arena *self) {
    ens_combat_list(self, SHOT_RECORD);
    for (size_t i = 0; i < self->found.count; i++) {
        ens_entity entity = self->found.items[i];
        shot_record shot;
        if (!ens_combat_read(self, entity, SHOT_RECORD, &shot)) continue;
        if (fly(self, &shot)) {
            ens_combat_place(self, entity, look_of(self, &shot));
            ens_combat_write(self, entity, SHOT_RECORD, &shot);
        } else {
            ens_combat_destroy(self, entity);
        }
    }
}
