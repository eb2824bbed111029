/* The inside of an ens_room. Each function that returns a bool gives false if memory runs out. */
#ifndef ENS_ROOM_CLIENT_H
#define ENS_ROOM_CLIENT_H

#include "ensemble/room.h"
#include "room/ledger.h"
#include "room/protocol.h"
#include "room/trail.h"

#define ENS_POSE_SECONDS 0.05
#define ENS_MOST_ALLOWANCE (256 * 1024.)
#define ENS_NO_NAME "Player"

typedef enum ens_uplink_phase {
    ENS_UPLINK_WAITING, /* to try again */
    ENS_UPLINK_OPENING,
    ENS_UPLINK_GREETING,
    ENS_UPLINK_JOINED,
    ENS_UPLINK_ENDED
} ens_uplink_phase;

/* The connection to the relay. Times are on the caller's clock. */
typedef struct ens_uplink {
    ens_transport transport;
    const char *url, *name, *token, *catalog;
    char secret[ENS_SECRET_LENGTH + 1];
    ens_uplink_phase phase;
    double since; /* in this phase */
    double wait, backoff;
    double heartbeat, last_sent, last_heard;
    double pinged_at; /* of a ping that nothing has followed; else infinite */
    double allowance; /* bytes that may still be sent without nearing the relay's limit */
    char code[32], reason[600];
    ens_buffer message;
} ens_uplink;

typedef struct ens_player_name {
    char text[ENS_MAX_PLAYER_NAME + 1];
} ens_player_name;

typedef struct ens_member {
    ens_player_id id;
    ens_player_name name;
    ens_entity visitor;
    /* As last heard. */
    const char *place;
    bool has_pose, grounded, crouched;
    ens_pose pose;
    ens_vec3 velocity;
    ens_entity frame;
    ens_trail trail;
} ens_member;

typedef struct ens_request {
    uint64_t id; /* 0 until it is first sent */
    ens_entity target;
} ens_request;

/* One value of a write that has no answer yet. */
typedef struct ens_unanswered {
    uint64_t write, settles;
    ens_cell cell;
    char *text;
} ens_unanswered;

/* A value that is on its way to what was heard. */
typedef struct ens_easing {
    ens_cell cell;
    double left; /* seconds: until it is there; or for a route, by which it is behind */
} ens_easing;

struct ens_room {
    ens_allocator alloc;
    ens_arena arena;
    ens_sim *sim;
    ens_world *world;
    ens_entity player;
    double now, passed;
    bool has_time;
    uint64_t tick, ticks_passed;
    ens_report *report; /* during an update */

    ens_uplink link;
    ens_player_id id, host;
    uint64_t epoch;
    bool is_host;

    ENS_ARRAY(ens_member *) members; /* the others, in the order of joining */
    ENS_ARRAY(ens_peer) peers;
    ENS_ARRAY(ens_room_event) events;
    ens_arena event_texts;

    ens_entity frame; /* the moving thing that the player last stood on, or no entity */
    double next_pose;
    uint64_t posed_tick;
    struct {
        ens_request items[ENS_MAX_OPEN_REQUESTS];
        size_t count;
    } requests;
    uint64_t last_request;

    ens_ledger ledger;
    uint64_t revision; /* of the store, when it was last looked through */
    ENS_ARRAY(ens_easing) easings;
    ens_cells due;
    double next_write, next_steady, next_phases;
    ENS_ARRAY(ens_unanswered) unanswered;
    uint64_t last_write;
    uint64_t ticket; /* the latest that was dealt with and is still to be settled, or 0 */
};

static inline bool ens_same_entity(ens_entity a, ens_entity b) {
    return a.slot == b.slot && a.generation == b.generation;
}

/* ---- room.c ---- */

/* Tells the caller of what the world refused, as warnings, and empties `found`. */
bool ens_room_pass_on(ens_room *room, ens_report *found);

/* Whether `*next` has come, which then moves on. */
bool ens_is_time_for(const ens_room *room, double *next, double interval);

/* ---- uplink.c ---- */

/* Connects, reads all that has come, and watches the heartbeat. */
bool ens_uplink_update(ens_room *room);

/* Ends the connection, to try again later or for good. */
void ens_uplink_drop(ens_room *room, bool is_final, const char *code, const char *format, ...)
    ENS_PRINTF(4, 5);

/* Keeps others' words as one line that shows as it reads, cut between two characters. */
void ens_copy_printable(char *out, size_t capacity, const char *text);

/* Opens a message's object, and closes and sends it. */
ens_json_writer ens_uplink_begin(ens_room *room, const char *type);
bool ens_uplink_send(ens_room *room, ens_json_writer *writer);

/* ---- messages.c ---- */

/* One that breaks the protocol drops the connection. */
bool ens_room_receive(ens_room *room, const char *text, size_t size);

/* ---- members.c ---- */

/* NULL if there is none. */
ens_member *ens_find_member(const ens_room *room, const char *id);
ens_member *ens_member_of(const ens_room *room, ens_entity visitor);

ens_member *ens_add_member(ens_room *room, const char *id, const char *name);
void ens_remove_member(ens_room *room, ens_member *member);
void ens_remove_members(ens_room *room);

/* Takes the pose out of changes to that member's entity. */
bool ens_hear_pose(ens_room *room, ens_member *member, ens_room_change_list changes);

/* Moves the visitors with what carries them, and fills `peers`. */
bool ens_show_members(ens_room *room);

/* Of a member, or of our own player where that is NULL. */
bool ens_add_room_event(ens_room *room, ens_room_event_kind kind, const ens_member *member,
                        ens_entity target);

/* ---- player.c ---- */

/* Sends the player's pose when it is time, and what the player has used. */
bool ens_share_player(ens_room *room);

/* After a welcome: the pose, and the requests that the relay does not know of. */
bool ens_resume_player(ens_room *room, uint64_t last_request);
void ens_forget_request(ens_room *room, uint64_t id);

/* ---- rules.c ---- */

typedef enum ens_pace {
    ENS_NEVER,
    ENS_AT_ONCE,
    ENS_STEADILY,    /* as often as poses, and eased in between */
    ENS_NOW_AND_THEN /* everyone runs it on */
} ens_pace;

ens_pace ens_pace_of(const ens_room *room, ens_cell cell);

/* Whether it is the player's own to write, whoever is host; and whether it is ours now. */
bool ens_is_players_own(const ens_room *room, ens_cell cell);
bool ens_may_write(const ens_room *room, ens_cell cell);

/* Between our entities and their ids in the room, where a player's is the `playerId`. */
bool ens_is_a_player(const ens_room *room, ens_entity entity);
const char *ens_id_in_room(const ens_room *room, ens_entity entity);
ens_entity ens_entity_in_room(const ens_room *room, const char *id);

/* ---- follow.c: from the relay into the world ---- */

/* Notes what is shared as it is now, which is what the room's state leaves out. */
bool ens_note_originals(ens_room *room);

/* With `is_whole`, all that they leave out goes back to its original. */
bool ens_hear_changes(ens_room *room, ens_room_change_list changes, bool is_whole);

/* Makes the world hold what the relay does, but for what runs on by itself. */
bool ens_take_back(ens_room *room, const ens_cells *cells);
bool ens_take_back_all(ens_room *room);

/* ---- ease.c ---- */

/* Begins to ease the entry's new truth in, or else clears `*eases`: it is to be set at once. Where
 * that is clear already, only what carries the player is eased. */
bool ens_begin_easing(ens_room *room, const ens_ledger_entry *entry, bool *eases);
void ens_stop_easing(ens_room *room, ens_cell cell);
bool ens_ease(ens_room *room);

/* ---- publish.c: from the world to the relay ---- */

/* Looks through what has changed here. What is ours becomes due, and the rest is appended to
 * `foreign`. */
bool ens_collect_changes(ens_room *room, ens_cells *foreign);

/* Makes all that is ours on the player due, as the relay forgets it with each connection. */
bool ens_resend_players_components(ens_room *room);

bool ens_publish(ens_room *room);
bool ens_hear_answer(ens_room *room, uint64_t write, bool is_stored);

/* Forgets the writes and tickets of an epoch or a connection that has ended. */
void ens_forget_writes(ens_room *room);

#endif
