/* ensemble::room joins a simulation to those of other players, through `ensemble relay`.
 *
 *     ens_websocket *socket = ens_websocket_make(NULL); // from <ensemble/platform.h>
 *     ens_room *room = ens_room_join(sim, &(ens_room_desc){
 *         .url = "ws://127.0.0.1:7420/rooms/hall", .name = "Ana",
 *         .transport = ens_websocket_transport(socket)}, &report);
 *
 *     // Sixty times a second:
 *     ens_sim_tick(sim, &input, &report);
 *     ens_room_update(room, seconds_on_your_clock, &report);
 *     ens_peer_list peers = ens_room_peers(room); // draw those that are in the player's place
 *
 *     ens_room_leave(room);
 *     ens_websocket_free(socket);
 *
 * Nothing here waits, or reads a clock. A lost connection is made again, and the simulation runs on
 * meanwhile. docs/rooms.md says what is shared. The rules of <ensemble/simulation.h> hold here too,
 * and a NULL room is one that has ended.
 */
#ifndef ENSEMBLE_ROOM_H
#define ENSEMBLE_ROOM_H

#include "ensemble/simulation.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Transports ----------------------------------------------------------------------------- */

typedef enum ens_transport_event_kind {
    ENS_TRANSPORT_IDLE, /* nothing more has happened yet */
    ENS_TRANSPORT_OPENED,
    ENS_TRANSPORT_MESSAGE,
    ENS_TRANSPORT_CLOSED, /* or it never opened; `text` says why */
    ENS_TRANSPORT_FAILED  /* the same, where trying again is of no use */
} ens_transport_event_kind;

typedef struct ens_transport_event {
    ens_transport_event_kind kind;
    const char *text; /* valid until the transport is next called */
    size_t size;
} ens_transport_event;

/* One connection at a time, which carries whole text messages in order: a WebSocket. No callback
 * may wait, and `poll` tells of every failure. */
typedef struct ens_transport {
    void (*open)(void *user, const char *url);
    void (*send)(void *user, const char *text, size_t size);
    ens_transport_event (*poll)(void *user);
    void (*close)(void *user); /* follows each `open`, and drops what was not polled */
    void *user;
} ens_transport;

/* ---- Joining -------------------------------------------------------------------------------- */

typedef struct ens_room ens_room;

/* Its strings are copied. */
typedef struct ens_room_desc {
    const char *url;    /* ws://HOST:PORT/rooms/NAME, or wss:// */
    const char *name;   /* what the others see; NULL: "Player" */
    const char *token;  /* if the relay was given one */
    const char *secret; /* from an earlier status, to be that player again; NULL: a new one */
    ens_transport transport;
} ens_room_desc;

/* Starts to join, with the allocator of the simulation's world. Do so before the first tick, and
 * after you have registered and set your own components: all that the room has not changed stays as
 * it is now. The simulation must outlive the room, and may not be restored meanwhile. */
ens_room *ens_room_join(ens_sim *sim, const ens_room_desc *desc, ens_report *report);

/* The other players go, and the simulation runs on alone from the room's last state. */
void ens_room_leave(ens_room *room);

/* Call it after each tick, and now and then while you are paused. `now` is in seconds, on any clock
 * that never goes back. A change that the relay or your world refuses is a warning. False if memory
 * runs out, after which it rejoins by itself. */
bool ens_room_update(ens_room *room, double now, ens_report *report);

typedef enum ens_room_state {
    ENS_ROOM_JOINING, /* for the first time, or again */
    ENS_ROOM_JOINED,
    ENS_ROOM_ENDED /* it was refused for good */
} ens_room_state;

/* Here and below, strings and lists are valid until the next update. */
typedef struct ens_room_status {
    ens_room_state state;
    bool is_host;
    const char *player_id, *secret; /* "" until it first joins */
    /* Why it is not joined, or "": such as "bad-token" or "disconnected", and as a sentence. */
    const char *code, *reason;
} ens_room_status;

ens_room_status ens_room_describe(const ens_room *room);

/* ---- The others ----------------------------------------------------------------------------- */

/* As it should be drawn now, which is a little behind where it is. */
typedef struct ens_peer {
    const char *id;
    const char *name;  /* one line of printable UTF-8 */
    ens_entity entity; /* for your own components; its Transform is the latest, unsmoothed */
    const char *place; /* "" until it has said where it is */
    ens_vec3 position; /* of the feet */
    double yaw;
    double speed; /* at which it walks, whatever carries it */
    bool crouched, is_host;
} ens_peer;

typedef struct ens_peer_list {
    const ens_peer *items;
    size_t count;
} ens_peer_list;

ens_peer_list ens_room_peers(const ens_room *room);

typedef enum ens_room_event_kind {
    ENS_ROOM_PEER_JOINED,
    ENS_ROOM_PEER_LEFT,
    ENS_ROOM_HOST_CHANGED, /* to that player, who may be yours */
    ENS_ROOM_USED          /* at the host: that player's request to use `target` was granted */
} ens_room_event_kind;

typedef struct ens_room_event {
    ens_room_event_kind kind;
    const char *id, *name; /* of a player */
    ens_entity target;
} ens_room_event;

typedef struct ens_room_event_list {
    const ens_room_event *items;
    size_t count;
} ens_room_event_list;

/* What happened in the last update. Those who were there before you are simply peers. */
ens_room_event_list ens_room_events(const ens_room *room);

#ifdef __cplusplus
}
#endif

#endif
