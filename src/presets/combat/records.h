/* All that lasts from one tick to the next, as components. Waits count down, and ids are those of
 * entities, so nothing here depends on the clock or on a handle. */
#ifndef ENS_COMBAT_RECORDS_H
#define ENS_COMBAT_RECORDS_H

#include <ensemble/store.h>

typedef enum record_kind {
    ARENA_RECORD,
    HEALTH_RECORD,
    WRECK_RECORD,
    TURRET_RECORD,   /* a weapon_record */
    LAUNCHER_RECORD, /* likewise */
    PAD_RECORD,
    CONDUIT_RECORD,
    CRAFT_RECORD,
    SHOT_RECORD,
    EFFECT_RECORD,
    RECORD_KINDS
} record_kind;

typedef struct arena_record {
    uint64_t made; /* entities so far; it numbers their ids */
} arena_record;

typedef struct health_record {
    double hp;
    uint32_t hits;
    ens_vec3 at; /* where a piece stood a tick ago, which gives its velocity */
} health_record;

/* On what is dead, and on all below it. It holds what was switched off. */
typedef struct wreck_record {
    bool was_visible, was_solid, was_usable;
    double intensity;
} wreck_record;

typedef struct weapon_record {
    ens_vec3 aim; /* in the frame of its mount */
    double wait;  /* seconds */
    uint32_t fired;
    const char *target;
    bool has_fired; /* at this target */
} weapon_record;

typedef struct pad_record {
    uint32_t waited; /* ticks */
    uint32_t launched;
} pad_record;

enum { CONDUIT_LIVE, CONDUIT_FAILING, CONDUIT_DARK };

typedef struct conduit_record {
    uint32_t state;
    uint32_t wait; /* ticks */
} conduit_record;

enum { DUTY_IDLE, DUTY_PASSING, DUTY_JOINING, DUTY_ESCORTING, DUTY_ATTACKING, DUTY_LEAVING };

typedef struct craft_record {
    const char *name, *faction;
    const char *home; /* its launch pad */
    ens_vec3 at, velocity;
    double radius;
    uint32_t duty;
    const char *zone;
    uint32_t berth;    /* its lane, in a zone or over its pad */
    const char *order; /* what it was told to attack */
    uint32_t wait;     /* ticks until it has pulled out, or has left */
} craft_record;

typedef struct shot_record {
    const char *shooter, *faction;
    bool is_missile;
    const char *target;
    ens_vec3 at, velocity;
    double damage;
    uint32_t age, life; /* ticks */
} shot_record;

typedef enum effect_kind {
    EFFECT_FLASH,
    EFFECT_FIRE,
    EFFECT_SMOKE,
    EFFECT_DEBRIS,
    EFFECT_TRAIL,
    EFFECT_SPLASH,
    EFFECT_SHIMMER,
    EFFECT_BLAZE
} effect_kind;

typedef struct effect_record {
    uint32_t kind;
    uint32_t age; /* ticks */
    ens_vec3 at, velocity;
    double size;
} effect_record;

#endif
