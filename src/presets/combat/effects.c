/* Fire, smoke and spray. They are only for show, but they are entities like any other. */
#include "combat.h"

typedef struct style {
    const char *mesh;
    const char *materials[3]; /* for each third of its life */
    uint32_t life;            /* ticks */
    double swell;             /* the share of its life in which it grows; it then shrinks */
    double length;            /* along its way, for a width of 1 */
    double lift, drag;
} style;

// clang-format off
static const style styles[] = {
    [EFFECT_FLASH] = {"ball", {"combat/flash", "combat/flash", "combat/flame"}, 9, 0.25, 1, 0, 0},
    [EFFECT_FIRE] = {"ball", {"combat/flash", "combat/flame", "combat/ember"}, 66, 0.2, 1, 5, 3},
    [EFFECT_SMOKE] = {"puff", {"combat/soot", "combat/soot", "combat/smoke"}, 200, 0.6, 1, 5, 1},
    [EFFECT_DEBRIS] = {"chunk", {"combat/flame", "combat/ember", "combat/soot"}, 100, 0.05, 2, -14, 0.3},
    [EFFECT_TRAIL] = {"puff", {"combat/steam", "combat/steam", "combat/steam"}, 90, 0.3, 5, 0, 1},
    [EFFECT_SPLASH] = {"puff", {"combat/steam", "combat/steam", "combat/steam"}, 40, 0.3, 4, -3, 0},
    [EFFECT_SHIMMER] = {"bubble", {"combat/shield", "combat/shield", "combat/shield"}, 45, 0, 1, 0, 0},
    [EFFECT_BLAZE] = {NULL, {NULL, NULL, NULL}, 900, 0, 1, 0, 0},
};
// clang-format on

static appearance look_of(const effect_record *effect) {
    const style *own = &styles[effect->kind];
    double spent = least(effect->age, own->life - 1) / own->life, share = 1;
    if (spent < own->swell) {
        share = 0.4 + 0.6 * sqrt(spent / own->swell);
    } else if (own->swell > 0) {
        double waned = (spent - own->swell) / (1 - own->swell);
        share = 1 - waned * waned;
    }
    double width = effect->size * share;
    return (appearance){.mesh = own->mesh,
                        .material = own->materials[(int)(3 * spent)],
                        .at = effect->at,
                        .heading = effect->velocity,
                        .size = {width, width * own->length, width}};
}

void ens_combat_show(arena *self, effect_kind kind, ens_vec3 at, ens_vec3 velocity, double size) {
    effect_record effect = {kind, 0, at, velocity, size};
    ens_combat_make(self, EFFECT_RECORD, &effect, look_of(&effect));
}

void ens_combat_sustain(arena *self, const char *id, effect_kind kind, ens_vec3 at, double size) {
    effect_record effect = {kind, 0, at, NOWHERE, size};
    ens_entity entity = ens_combat_child(self, self->entity, id, NOWHERE);
    if (entity.slot && ens_combat_write(self, entity, EFFECT_RECORD, &effect))
        ens_combat_dress(self, entity, look_of(&effect));
}

/* A point in the ball of radius 1, which follows from how many entities the arena has made. */
static ens_vec3 scatter(const arena *self) {
    arena_record counter = {0};
    ens_combat_read(self, self->entity, ARENA_RECORD, &counter);
    uint64_t bits = (counter.made + 1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9u;
    bits ^= bits >> 29;
    ens_vec3 point = {(double)(bits & 0xFFFF), (double)(bits >> 16 & 0xFFFF),
                      (double)(bits >> 32 & 0xFFFF)};
    point = minus(times(point, 1.0 / 0x8000), (ens_vec3){1, 1, 1});
    return length_of(point) > 1 ? direction_or(point, UP) : point;
}

/* So many effects, thrown outward at up to `speed`, and of many sizes up to `size`. */
static void spray(arena *self, effect_kind kind, int count, ens_vec3 at, ens_vec3 drift,
                  double speed, double size) {
    for (int i = 0; i < count; i++) {
        ens_vec3 way = scatter(self);
        double out = length_of(way);
        effect_record effect = {kind, 0, along(at, way, size / 2), along(drift, way, speed),
                                size * (1.2 - 0.6 * out)};
        /* The outer flames are the older, so a fireball is bright at its heart and red at its rim.
         */
        if (kind == EFFECT_FIRE) effect.age = (uint32_t)(0.45 * out * out * styles[kind].life);
        ens_combat_make(self, EFFECT_RECORD, &effect, look_of(&effect));
    }
}

void ens_combat_explode(arena *self, ens_vec3 at, ens_vec3 velocity, double size) {
    ens_combat_show(self, EFFECT_FLASH, at, velocity, size);
    spray(self, EFFECT_FIRE, 16, at, velocity, 2 * size, 0.7 * size);
    spray(self, EFFECT_SMOKE, 5, at, velocity, 0.7 * size, 0.7 * size);
    spray(self, EFFECT_DEBRIS, 10, at, along(velocity, UP, 8), 3.2 * size, 0.1 * size);
}

static void burn(arena *self, const effect_record *blaze) {
    double size = blaze->size * (1 - 0.6 * blaze->age / styles[EFFECT_BLAZE].life);
    ens_vec3 breeze = {1.5, 3, 0.5};
    if (blaze->age % 6 == 0) spray(self, EFFECT_FIRE, 1, blaze->at, times(UP, 5), size / 2, size);
    if (blaze->age % 14 == 0)
        spray(self, EFFECT_SMOKE, 1, along(blaze->at, UP, 1.5 * size), breeze, size / 2,
              1.3 * size);
}

void ens_combat_run_effects(arena *self) {
    ens_combat_list(self, EFFECT_RECORD);
    for (size_t i = 0; i < self->found.count; i++) {
        ens_entity entity = self->found.items[i];
        effect_record effect;
        if (!ens_combat_read(self, entity, EFFECT_RECORD, &effect)) continue;
        const style *own = &styles[effect.kind];
        effect.velocity = along(times(effect.velocity, 1 - own->drag * STEP), UP, own->lift * STEP);
        effect.at = along(effect.at, effect.velocity, STEP);
        if (++effect.age >= own->life || !is_in_world(effect.at)) {
            ens_combat_destroy(self, entity);
            continue;
        }
        if (effect.kind == EFFECT_BLAZE) burn(self, &effect);
        appearance look = look_of(&effect);
        ens_combat_write(self, entity, EFFECT_RECORD, &effect);
        ens_combat_place(self, entity, look);
        if (look.material) ens_combat_paint(self, entity, look.material);
    }
}
