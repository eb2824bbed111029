/* What the files of the combat preset share. Each scene has one arena. Its rosters come from the
 * level at each build, and its survey from the world at each tick: it remembers nothing itself. */
#ifndef ENS_COMBAT_H
#define ENS_COMBAT_H

#include "records.h"
#include "tree.h"
#include "vector.h"

#include <ensemble/scenario.h>

#define STEP (1.0 / 60)
#define EDGE_OF_WORLD 1e6

/* A name or a number, cut to a length that suits a log. */
typedef struct label {
    char text[128];
} label;

typedef enum feature_kind {
    DESTROYABLE,
    TURRET,
    LAUNCHER,
    RADAR,
    LAUNCHPAD,
    PROTECTOR,
    BLIP,
    FEATURE_KINDS
} feature_kind;

/* One bound feature. */
typedef struct fitting {
    struct arena *arena;
    size_t index; /* in the arena's list */
    feature_kind kind;
    ens_context *context;
    ens_entity entity; /* its unit's, once it has one */
    const ens_mesh *craft_mesh;
    ens_quat rest, shown_turn; /* of the piece of a turret */
    int32_t barrel;            /* the node that a turret on a part raises, or -1 */
    bool added_collider, disabled_collider;
} fitting;

/* What units and craft have in common. It is the first member of both. */
typedef struct body {
    ens_entity entity;
    label name, faction;
    side side;
    ens_vec3 at, velocity; /* of its centre */
    double radius, armor, profile;
    bool is_craft, is_alive, is_destroyable, is_solid, explodes;
} body;

/* A position that follows an entity. */
typedef struct anchor {
    ens_entity entity;
    ens_vec3 local;
} anchor;

/* A piece with a combat feature, or one node of a subsystem with one. */
typedef struct unit {
    body body;
    const char *id; /* of its piece */
    ens_entity piece;
    const ens_part *part;
    const char *subsystem;
    int32_t last_node;  /* at or below its part */
    size_t parts_after; /* units of the same piece */
    fitting *fittings[FEATURE_KINDS];
    ens_vec3 mirror;     /* the signs of its piece's scale, which an entity's matrix leaves out */
    ens_bounds box;      /* in its piece */
    frame mount;         /* of a part, in its piece */
    ens_entity source;   /* of its protector */
    anchor launch_point; /* and, a metre ahead of that: */
    anchor launch_aim;

    /* The survey's: */
    frame frame; /* its piece's */
    ens_vec3 shown_aim;
    enum { NOT_SHOWN, SHOWN_ALIVE, SHOWN_DEAD } shown_life;
    size_t craft_alive;
} unit;

typedef struct craft {
    body body;
    craft_record record;
    ens_actor *actor; /* NULL if it was launched */
    size_t actor_index;
} craft;

/* An actor's records go with its node, and a scenario may ask about it after that. */
typedef struct actor_tally {
    const ens_actor *actor;
    double hp, hits, fired;
} actor_tally;

typedef struct conduit {
    ens_entity entity, from, to;
    label from_name;
    uint32_t delay; /* ticks */
    double width;
} conduit;

typedef struct escort_zone {
    const char *id;
    anchor anchor;
    side side;
    double radius, half_height, capacity;

    /* The survey's: */
    ens_vec3 at;
    bool is_alive;
    size_t claims, arrivals;
} escort_zone;

/* Where to look for what an entity is. Each index is a guess until that item names the entity. */
typedef struct slot_hint {
    size_t unit, craft, first_conduit, conduit;
} slot_hint;

typedef struct craft_model {
    label id;
    const void *model;
    double scale;
} craft_model;

typedef LIST(ens_entity) entity_list;

typedef struct arena {
    heap memory;
    ens_scene *scene;
    ens_world *world;
    ens_entity root;
    ens_entity entity; /* the parent of all that it makes; none until there is need */
    label prefix;      /* of their ids */
    ens_component components[RECORD_KINDS];
    LIST(craft_model) craft_models;

    LIST(fitting *) fittings;
    bool is_stale;           /* the rosters are to be made again */
    label faction;           /* the level's */
    LIST(unit) units;        /* by piece id, and then by node */
    LIST(conduit) conduits;  /* by source */
    LIST(escort_zone) zones; /* by id */
    double widest_boost, widest_shield;

    LIST(craft) craft;         /* the scenario's, and then the launched */
    LIST(actor_tally) tallies; /* by actor, up to its capacity */
    LIST(slot_hint) hints;
    tree blips, solids, radars, shields, open_zones;
    frame root_frame;
    entity_list found, doomed, subtree;
} arena;

static inline bool is_same(ens_entity a, ens_entity b) {
    return a.slot == b.slot && a.generation == b.generation;
}

/* The settings of one of a unit's features, or NULL. */
static inline const ens_json *settings_of(const unit *self, feature_kind kind) {
    return self->fittings[kind] ? self->fittings[kind]->context->settings : NULL;
}

static inline uint32_t ticks_in(double seconds) {
    return (uint32_t)(clamp(seconds / STEP, 0, 4e9) + 0.5);
}

static inline bool is_in_world(ens_vec3 at) {
    return most(fabs(at.x), most(fabs(at.y), fabs(at.z))) < EDGE_OF_WORLD;
}

/* ---- words.c: names, factions and the log ---- */

label ens_combat_label(const char *text);
label ens_combat_join(const char *first, const char *between, const char *second);
label ens_combat_number(double value);
uint64_t ens_combat_hash(uint64_t so_far, const char *text);
side ens_combat_side(const char *faction);
bool ens_combat_are_foes(side a, side b);
void ens_combat_set_faction(body *self, const char *faction);

/* Each % in `line` stands for the next of the strings. */
void ens_combat_log(const arena *self, const char *line, const char *const *strings);
#define LOG(self, line, ...) ens_combat_log(self, line, (const char *const[]){__VA_ARGS__})

/* ---- records.c: the world. What it refuses for lack of memory is noted in the heap. ---- */

bool ens_combat_register_records(arena *self);
bool ens_combat_read(const arena *self, ens_entity entity, record_kind kind, void *record);
bool ens_combat_write(arena *self, ens_entity entity, record_kind kind, const void *record);
bool ens_combat_set(arena *self, ens_entity entity, ens_component component, const void *value);
bool ens_combat_transact(arena *self, const ens_op *ops, size_t count);
void ens_combat_destroy(arena *self, ens_entity entity);

/* A report for one call, and its end, which passes `result` on. */
ens_report ens_combat_report(const arena *self);
bool ens_combat_settle(arena *self, ens_report *report, bool result);

/* Into `self->found`, in the order of their ids: its own entities with this record. */
void ens_combat_list(arena *self, record_kind kind);
void ens_combat_query(arena *self, const ens_entity_query *query, entity_list *found);

/* The entity with this id, which is made if there is none. */
ens_entity ens_combat_child(arena *self, ens_entity parent, const char *id, ens_vec3 at);
label ens_combat_id(const arena *self, const char *kind, uint64_t number);

typedef struct appearance {
    const char *mesh, *material; /* NULL: none */
    ens_vec3 at, heading, size;  /* in the world */
    bool is_upright;             /* a mesh of a kit, and not a shape that lies along its Y */
} appearance;

/* A new entity of the arena's, with one record. */
ens_entity ens_combat_make(arena *self, record_kind kind, const void *record, appearance look);
void ens_combat_dress(arena *self, ens_entity entity, appearance look);
void ens_combat_place(arena *self, ens_entity entity, appearance look);
void ens_combat_paint(arena *self, ens_entity entity, const char *material);

frame ens_combat_frame(const arena *self, ens_entity entity);
ens_vec3 ens_combat_follow(const arena *self, anchor followed);

/* ---- looks.c ---- */

bool ens_combat_define_looks(arena *self);
void ens_combat_forget_looks(arena *self);

/* The id that a mesh has in this arena, by the name that an appearance gives it. */
label ens_combat_mesh_id(const arena *self, const char *name);

/* The name of a pad's mesh, which is defined if need be. */
label ens_combat_craft_look(arena *self, const ens_mesh *mesh);

/* ---- features.c, roster.c and survey.c ---- */

bool ens_combat_add_features(ens_registry *registry, ens_report *report);

/* Gives a unit the records that it lacks. */
void ens_combat_equip(arena *self, unit *equipped);

void ens_combat_make_rosters(arena *self);
anchor ens_combat_anchor(arena *self, ens_piece piece, ens_vec3 at);

/* Reads how things stand. False if there is no fight here. */
bool ens_combat_survey(arena *self);
void ens_combat_read_root(arena *self);
void ens_combat_track_pieces(arena *self);
slot_hint *ens_combat_hint(arena *self, ens_entity entity);
body *ens_combat_body(const arena *self, ens_entity entity);
body *ens_combat_living(const arena *self, const char *entity_id);
unit *ens_combat_unit(const arena *self, ens_entity entity);

/* Whether a sensor of this range sees it. */
bool ens_combat_sees(ens_vec3 sensor, double range, const body *seen);

/* What a ball on the move meets first, and after what share of the tick; or NULL. */
typedef struct flight {
    ens_vec3 at, velocity;
    double radius;
    side spared;
    bool spares_craft;
} flight;

body *ens_combat_first_hit(arena *self, const flight *flown, double *share);

/* The height of the ground or the water, or -INFINITY. */
double ens_combat_surface(const arena *self, ens_vec3 at, bool *is_water);

/* ---- damage.c, wrecks.c and power.c ---- */

void ens_combat_hurt(arena *self, body *victim, double amount, const char *cause);

/* It dies, with all that follows from that at once. */
void ens_combat_kill(arena *self, ens_entity entity);

/* The shield that takes the most off a hit on it, or NULL. */
unit *ens_combat_cover(arena *self, body *covered);

bool ens_combat_is_dead(const arena *self, ens_entity entity);
void ens_combat_vanish(arena *self, ens_entity entity);
void ens_combat_reappear(arena *self, ens_entity entity);

/* Keeps what is dead out of sight, which a lamp or a snapshot may have undone. */
void ens_combat_tend_wrecks(arena *self);

void ens_combat_lay_conduits(arena *self);
void ens_combat_cut_power(arena *self, ens_entity source);
void ens_combat_run_power(arena *self);

/* Adds it to those that ens_combat_kill has yet to deal with. */
void ens_combat_doom(arena *self, ens_entity entity);

/* ---- weapons.c and shots.c ---- */

typedef struct weapon {
    record_kind kind;
    double range, interval, damage, speed;
} weapon;

void ens_combat_run_weapons(arena *self);

/* Lets a tick pass for a weapon, and fires it along `direction` if it has a target and is ready. */
void ens_combat_trigger(arena *self, const body *shooter, const weapon *used, weapon_record *state,
                        const body *target, ens_vec3 muzzle, ens_vec3 direction);

/* Turns a weapon's record to a target, or to none, and writes it if it differs from `old`. */
void ens_combat_lock(const arena *self, weapon_record *state, const body *target);
void ens_combat_save_weapon(arena *self, ens_entity entity, record_kind kind,
                            const weapon_record *state);

#define MISSILE_SPEED 110.0

void ens_combat_fire(arena *self, const body *shooter, const weapon *used, const body *target,
                     ens_vec3 muzzle, ens_vec3 direction);
void ens_combat_fly_shots(arena *self);

/* ---- craft.c, pilots.c and escorts.c ---- */

/* One of its step's `values`. A launched craft has the usual ones. */
double ens_combat_trait(const craft *flier, const char *name, double usual);
double ens_combat_first_hp(const ens_actor *actor);

void ens_combat_survey_craft(arena *self);
void ens_combat_save_craft(arena *self, craft *saved);
void ens_combat_run_pads(arena *self);
void ens_combat_move_craft(arena *self);
void ens_combat_steer_craft(arena *self);

void ens_combat_list_zones(arena *self);
void ens_combat_survey_zones(arena *self);
void ens_combat_assign_escorts(arena *self);
escort_zone *ens_combat_zone(const arena *self, const char *id);

/* ---- effects.c ---- */

void ens_combat_show(arena *self, effect_kind kind, ens_vec3 at, ens_vec3 velocity, double size);
void ens_combat_explode(arena *self, ens_vec3 at, ens_vec3 velocity, double size);

/* Shows the effect with this id, or starts it over. */
void ens_combat_sustain(arena *self, const char *id, effect_kind kind, ens_vec3 at, double size);
void ens_combat_run_effects(arena *self);

/* ---- script.c and preset.c ---- */

bool ens_combat_add_script(ens_registry *registry, ens_report *report);

/* Ends a tick or an action. It takes NULL. */
void ens_combat_finish(arena *self);

#endif
