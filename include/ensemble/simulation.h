/* Walks a player through a live world: platforms, doors, items, zones, travel and checkpoints.
 *
 *     ens_live *live = ens_live_open(doc, &(ens_live_desc){.registry = registry}, &report);
 *     ens_sim *sim = ens_sim_make(live, NULL, &report);
 *
 *     // Sixty times a second, in place of ens_live_advance:
 *     ens_sim_tick(sim, &(ens_input){.move_z = -1, .use = is_e_down}, &report);
 *     ens_player player = ens_sim_player(sim);
 *
 *     ens_sim_free(sim);
 *     ens_live_close(live);
 *
 * To walk through a level, get its `doc` from ens_pack. Its doors, platforms, pickups and portals
 * need <ensemble/preset_interactive.h> in the registry.
 *
 * The same inputs give the same bits on every machine. The rules of <ensemble/world.h> hold here
 * too, and a NULL simulation is an empty one.
 */
#ifndef ENSEMBLE_SIMULATION_H
#define ENSEMBLE_SIMULATION_H

#include "ensemble/collision.h"
#include "ensemble/world_live.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_sim ens_sim;

typedef struct ens_sim_desc {
    const char *place; /* where the player starts; NULL: the world's start */
    bool has_position; /* false: at that place's spawn */
    ens_vec3 position; /* of the feet */
} ens_sim_desc;

/* A live world has one at a time, and must outlive it. The player's size and speed are those of the
 * document's `player`. */
ens_sim *ens_sim_make(ens_live *live, const ens_sim_desc *desc, ens_report *report);
void ens_sim_free(ens_sim *sim);

/* Its own, and up to date for the player's place after each tick. */
const ens_collision *ens_sim_collision(const ens_sim *sim);

/* ---- Ticks ---------------------------------------------------------------------------------- */

/* What is held down. `jump` and `use` act once each time that they go down. */
typedef struct ens_input {
    double move_x, move_z; /* in the place; a length of 1 or more is full speed */
    bool jump, crouch, use;
    /* Where the player faces, in radians about Y, with 0 along -Z. It chooses among things to use.
     * Without it, the player faces the way that it last walked. */
    bool has_yaw;
    double yaw;
} ens_input;

/* Lets 1/60 s pass. NULL is no input. False if memory runs out, or if a game has destroyed the
 * player's entity or given it a parent ("no-player"). */
bool ens_sim_tick(ens_sim *sim, const ens_input *input, ens_report *report);
uint64_t ens_sim_ticks(const ens_sim *sim);

/* All that it points to is valid until the simulation next changes. */
typedef struct ens_player {
    ens_entity entity;
    const char *place;
    ens_vec3 position; /* of the feet */
    ens_vec3 velocity;
    double yaw;
    double height, radius; /* as it is now: lower when crouched */
    bool grounded, crouched;
    const char *support_id; /* the entity that it stands on, or "" */
    ens_string_list items;  /* sorted; a name for each that was taken */
    ens_entity usable;      /* what `use` would act on now, or no entity */
    const char *prompt;     /* for that, such as "Open" or "Locked: needs key"; else "" */
} ens_player;

ens_player ens_sim_player(const ens_sim *sim);

/* Puts the player there at once, at rest. A NULL `position` is the place's spawn, and a NULL
 * `place` the one that it is in. Refused with "unknown-place", or "limit-exceeded" for a full one.
 */
bool ens_sim_travel(ens_sim *sim, const char *place, const ens_vec3 *position, ens_report *report);

typedef enum ens_sim_event_kind {
    ENS_SIM_ENTERED, /* `id` is a zone, or an entity whose Collider is a sensor */
    ENS_SIM_LEFT,
    ENS_SIM_USED,      /* `id` is an entity, and `detail` its Interaction's action: yours too */
    ENS_SIM_TOOK,      /* `detail` is the item */
    ENS_SIM_LOCKED,    /* a door stayed shut; `detail` is the item that it wants, or "" */
    ENS_SIM_TRAVELLED, /* `detail` is the place that the player came to */
    ENS_SIM_NO_WAY,    /* a portal's place or point, named in `detail`, is missing or full */
    ENS_SIM_FELL       /* far below everything, and is back at the spawn */
} ens_sim_event_kind;

typedef struct ens_sim_event {
    ens_sim_event_kind kind;
    const char *id, *detail; /* "" where there is none */
} ens_sim_event;

typedef struct ens_sim_event_list {
    const ens_sim_event *items;
    size_t count;
} ens_sim_event_list;

/* What happened to the player in the last tick. Valid until the simulation next changes. */
ens_sim_event_list ens_sim_events(const ens_sim *sim);

/* ---- Checkpoints ---------------------------------------------------------------------------- */

/* The whole state as JSON text, and its SHA-256 in hexadecimal. Each is valid until it is next
 * asked for, and NULL if memory runs out. */
const char *ens_sim_checkpoint(ens_sim *sim);
const char *ens_sim_digest(ens_sim *sim);

/* Goes on from a checkpoint, bit for bit. One that is cut off, altered, or of other content
 * ("content-mismatch") is refused, and the world stays as it is. Entities that it lacks are
 * destroyed, a game's own too; the others keep their handles. */
bool ens_sim_restore(ens_sim *sim, const char *text, size_t size, ens_report *report);

/* The same with a file, which is written whole or not at all. `env` may be NULL. */
bool ens_sim_save(ens_sim *sim, const ens_env *env, const char *path, ens_report *report);
bool ens_sim_load(ens_sim *sim, const ens_env *env, const char *path, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
