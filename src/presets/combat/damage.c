/* Hits, the shields that soak them, and death. */
#include "combat.h"

/* ---- Shields ---- */

static bool is_fed(const arena *self, const unit *shield) {
    return shield->fittings[PROTECTOR] && shield->body.is_alive &&
           !ens_combat_is_dead(self, shield->source);
}

static double protection_of(const unit *shield) {
    return shield ? ens_get_number(settings_of(shield, PROTECTOR), "protection", 12) : 0;
}

static double radius_of(const unit *shield) {
    return ens_get_number(settings_of(shield, PROTECTOR), "radius", 0);
}

typedef struct shelter {
    const arena *arena;
    const body *covered;
} shelter;

static bool shelters(const void *item, const void *user) {
    const unit *shield = item;
    const shelter *wanted = user;
    return shield->body.side == wanted->covered->side && is_fed(wanted->arena, shield) &&
           distance(shield->body.at, wanted->covered->at) <= radius_of(shield);
}

unit *ens_combat_cover(arena *self, body *covered) {
    if (covered->is_craft || !covered->is_alive) return NULL;
    unit *own = (unit *)covered;
    search wanted = {covered->at, .user = &(shelter){self, covered}};
    unit *best = ens_combat_nearest(&self->shields, wanted, self->widest_shield, shelters);
    unit *candidates[] = {own, ens_combat_unit(self, own->piece)};
    for (size_t i = 0; i < COUNT(candidates); i++) {
        unit *each = candidates[i];
        if (each && is_fed(self, each) && protection_of(each) > protection_of(best)) best = each;
    }
    return protection_of(best) > 0 ? best : NULL;
}

/* One bubble a shield, which each hit keeps up. */
static void shimmer(arena *self, const unit *shield) {
    const char *shield_id = ens_entity_id(self->world, shield->body.entity);
    label id = ens_combat_id(self, "/shimmer", ens_combat_hash(0, shield_id));
    double radius = most(radius_of(shield), 1.1 * shield->body.radius);
    ens_combat_sustain(self, id.text, EFFECT_SHIMMER, shield->body.at, 2 * radius);
}

/* ---- Hits ---- */

void ens_combat_hurt(arena *self, body *victim, double amount, const char *cause) {
    health_record health;
    if (!victim->is_alive || !ens_combat_read(self, victim->entity, HEALTH_RECORD, &health)) return;
    const unit *shield = ens_combat_cover(self, victim);
    double soaked = least(amount, protection_of(shield));
    double dealt = most(amount - soaked - victim->armor, 0);
    health.hp = most(health.hp - dealt, 0);
    health.hits++;
    ens_combat_write(self, victim->entity, HEALTH_RECORD, &health);

    label damage = ens_combat_number(dealt), left = ens_combat_number(health.hp);
    if (shield && soaked > 0) {
        label share = ens_combat_number(soaked);
        LOG(self, "% hits % for %, as % soaks %; % hp left", cause, victim->name.text, damage.text,
            shield->body.name.text, share.text, left.text);
        shimmer(self, shield);
    } else {
        LOG(self, "% hits % for %; % hp left", cause, victim->name.text, damage.text, left.text);
    }
    if (health.hp == 0) ens_combat_kill(self, victim->entity);
}

/* ---- Death ---- */

void ens_combat_doom(arena *self, ens_entity entity) {
    ens_entity *room = APPEND(&self->memory, &self->doomed);
    if (room) *room = entity;
}

static void die(arena *self, body *dead) {
    dead->is_alive = false;
    health_record health;
    if (!ens_combat_read(self, dead->entity, HEALTH_RECORD, &health)) return;
    health.hp = 0;
    ens_combat_write(self, dead->entity, HEALTH_RECORD, &health);
    LOG(self, "% is destroyed", dead->name.text);
    if (!dead->explodes) return;
    double size = clamp(2 * dead->radius, 5, 16);
    ens_combat_explode(self, dead->at, times(dead->velocity, 0.3), size);
    if (dead->is_craft) return;
    const unit *wreck = (unit *)dead;
    ens_vec3 foot = centre_of(wreck->box);
    foot.y = wreck->box.min.y;
    ens_combat_show(self, EFFECT_BLAZE, point_from(&wreck->frame, foot), NOWHERE, size / 2);
}

static void doom_parts_below(arena *self, const unit *dead) {
    for (const unit *next = dead + 1; next <= dead + dead->parts_after; next++) {
        if (next->part->node <= dead->last_node) ens_combat_doom(self, next->body.entity);
    }
}

static void wreck(arena *self, ens_entity entity) {
    ens_combat_vanish(self, entity);
    for (size_t i = 0; i < self->subtree.count; i++) {
        unit *each = ens_combat_unit(self, self->subtree.items[i]);
        if (each && each->body.is_alive) {
            die(self, &each->body);
            if (each->part) doom_parts_below(self, each);
        }
        ens_combat_cut_power(self, self->subtree.items[i]);
    }
}

void ens_combat_kill(arena *self, ens_entity entity) {
    if (entity.slot) ens_combat_doom(self, entity);
    for (size_t i = 0; i < self->doomed.count; i++) {
        body *dead = ens_combat_body(self, self->doomed.items[i]);
        if (!dead || !dead->is_alive) continue;
        if (!dead->is_craft) {
            wreck(self, dead->entity);
            continue;
        }
        die(self, dead);
        ens_actor *actor = ((craft *)dead)->actor;
        if (actor) actor->is_gone = true;
    }
    self->doomed.count = 0;
}
