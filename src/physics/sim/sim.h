/* The inside of an ens_sim. Its state is in the world's components, but for `tick`, `held`,
 * `inside`, `stood` and the player's drift: all else here follows from those, and is worked out
 * again after a restore. */
#ifndef ENS_PHYSICS_SIM_SIM_H
#define ENS_PHYSICS_SIM_SIM_H

#include "physics/character.h"
#include "physics/sim/sharing.h"
#include "world/live/live.h"

/* The player, or a visitor. */
typedef struct ens_person {
    ens_entity entity;
    char *player_id;
    /* As they were last read from the entity. */
    uint32_t place; /* ENS_NONE for a visitor whose entity lacks a component */
    ens_character character;
    ens_quat rotation;
    ens_character before;    /* the move that is being tried */
    bool is_in_the_way;      /* of that move */
    ens_mat4 support_matrix; /* before it; all zero with no support */
} ens_person;

/* The two phases of a mover, in seconds. */
typedef struct ens_phases {
    double route, door;
} ens_phases;

typedef enum ens_holding { ENS_UNTAKEN, ENS_TAKEN_BY_PLAYER, ENS_TAKEN_BY_OTHER } ens_holding;

/* A zone, or a sensor. */
typedef struct ens_region {
    char *id;
    uint32_t place;
    bool is_sensor;
} ens_region;

typedef ENS_ARRAY(ens_region) ens_regions;

struct ens_sim {
    ens_allocator alloc;
    ens_live *live;
    ens_world *world;
    ens_collision *collision;

    uint64_t tick;
    struct ens_held_keys {
        bool jump, use;
    } held;
    ens_regions inside; /* in the order of ens_compare_regions */
    /* As the last tick ended, to tell what a game has done to the player's support since. */
    struct ens_stood {
        ens_vec3 feet;
        ens_entity support;
        ens_mat4 matrix;
    } stood;

    ENS_ARRAY(ens_person) people; /* the player, and then visitors in the order of their ids */
    bool is_guest, has_warned_of_mover;
    ens_entity request;

    ens_phases *posed;     /* by mover: what its Transform shows; NAN if that is unknown */
    ens_holding *holdings; /* by source */
    bool *is_gone;         /* by vanishing entity */
    bool vanishing_is_stale;
    const char **items; /* the player's; it has room for all */
    size_t item_count;
    ens_map taken_items; /* the names of all that anyone has taken; it has room for all */

    ens_entity usable;
    ens_buffer prompt;
    ENS_ARRAY(ens_sim_event) events;
    ens_arena event_text;
    ens_regions found_regions;
    ENS_ARRAY(ens_contact) contacts;
    ens_buffer checkpoint;
    ens_digest digest;
};

/* Each that takes a report is false after a problem. */

/* ---- sim.c ---- */

bool ens_sim_emit(ens_sim *sim, ens_sim_event_kind kind, const char *id, const char *detail,
                  ens_report *report);

/* Works out all that follows from the components, as if it knew nothing yet. */
bool ens_sim_start_over(ens_sim *sim, ens_report *report);

/* ---- people.c ---- */

static inline ens_person *ens_sim_self(const ens_sim *sim) {
    return &sim->people.items[0];
}

bool ens_sim_add_player(ens_sim *sim, const ens_sim_desc *desc, ens_report *report);
void ens_sim_remove_people(ens_sim *sim);
ens_person *ens_sim_find_person(const ens_sim *sim, ens_entity entity); /* or NULL */

/* False where its entity is none that could walk. */
bool ens_sim_read_person(const ens_sim *sim, ens_person *person);
bool ens_sim_read_people(ens_sim *sim, ens_report *report);
bool ens_sim_write_player(ens_sim *sim, ens_report *report);

/* Brings the collision up to date wherever somebody is. */
bool ens_sim_update_collision(ens_sim *sim, ens_report *report);
bool ens_sim_is_active(const ens_sim *sim, uint32_t place);
ens_character_setting ens_sim_setting(const ens_sim *sim, const ens_person *person);

/* The point of its axis, from the feet to the top of the head, that is nearest to a height. */
ens_vec3 ens_sim_axis_at(const ens_sim *sim, const ens_person *person, double y);

ens_quat ens_quat_of_yaw(double radians);
ens_quat ens_quat_facing(double x, double z);

/* ---- travel.c ---- */

typedef struct ens_arrival {
    uint32_t place;
    ens_vec3 feet;
    ens_quat rotation;
} ens_arrival;

/* NULL, or the name that leads nowhere. */
const char *ens_sim_find_arrival(const ens_sim *sim, const ens_destination *to,
                                 ens_arrival *arrival);
bool ens_sim_refuse_place(const ens_sim *sim, const char *place, ens_report *report);
bool ens_sim_has_room(const ens_sim *sim, uint32_t place, ens_report *report);
bool ens_sim_arrive(ens_sim *sim, const ens_arrival *arrival, ens_report *report);
bool ens_sim_catch_fall(ens_sim *sim, ens_report *report);

/* ---- movers.c ---- */

/* Poses each mover whose phases have been written, or that spins. Nobody is pushed or carried. */
bool ens_sim_pose_movers(ens_sim *sim, ens_report *report);

/* Where a mover that has a Transform would stand now, if its door were shut. */
ens_mat4 ens_sim_shut_matrix(const ens_sim *sim, const ens_mechanism *mover);

/* Notes where the player stands. The second is true if its support has moved since, and the player
 * has not. */
void ens_sim_note_standing(ens_sim *sim);
bool ens_sim_is_left_behind(const ens_sim *sim);

/* Lets a tick pass for clocks, doors and platforms, which carry and push the player. */
bool ens_sim_move_world(ens_sim *sim, ens_report *report);

/* ---- facts.c ---- */

typedef struct ens_door_state {
    bool is_open, is_locked, is_approached;
} ens_door_state;

ens_door_state ens_sim_door_state(const ens_sim *sim, const ens_door *door);
bool ens_sim_set_door_state(ens_sim *sim, const ens_door *door, ens_door_state state,
                            ens_report *report);
const char *ens_sim_holder(const ens_sim *sim, const ens_item_source *source); /* or NULL */
bool ens_sim_give(ens_sim *sim, const ens_item_source *source, const ens_person *person,
                  ens_report *report);
bool ens_sim_can_pass(const ens_sim *sim, const ens_door *door, const ens_person *person);

/* Follows who holds what: the player's items, and what vanishes. With `tells`, there are events. */
bool ens_sim_follow_items(ens_sim *sim, bool tells, ens_report *report);
bool ens_sim_is_gone(const ens_sim *sim, ens_entity entity);

/* A node that a feature has hidden, such as a part that was shot off, is solid no more. */
bool ens_sim_follow_hidden_nodes(ens_sim *sim, ens_report *report);

/* ---- use.c ---- */

bool ens_sim_find_usable(ens_sim *sim, ens_report *report);
bool ens_sim_use(ens_sim *sim, ens_report *report);
bool ens_sim_sense_approaches(ens_sim *sim, ens_report *report);

/* ---- regions.c ---- */

int ens_compare_regions(const void *a, const void *b);
bool ens_regions_add(const ens_allocator *alloc, ens_regions *regions, const char *id,
                     uint32_t place, bool is_sensor);
void ens_regions_free(const ens_allocator *alloc, ens_regions *regions);
bool ens_sim_follow_regions(ens_sim *sim, ens_report *report);

#endif
