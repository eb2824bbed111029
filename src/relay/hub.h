/* The rules of a relay, with no sockets and no clock: messages in, bytes to send out.
 *
 * It works in rounds. Whoever drives it hands over all that has come, calls ens_hub_end_round, and
 * then sends each peer's outbox. Times are seconds on any clock that never goes back.
 */
#ifndef ENS_RELAY_HUB_H
#define ENS_RELAY_HUB_H

#include "base/map.h"
#include "base/sha256.h"
#include "ensemble/relay.h"
#include "relay/storage.h"
#include "room/protocol.h"

enum {
    ENS_MOST_PLAYERS_IN_A_ROOM = 256,
    ENS_MAX_PLAYERS = 4096,
    ENS_MAX_OUTSIDERS = 512, /* connections that are in no room */
    ENS_HELLO_SECONDS = 10,
    ENS_GOODBYE_SECONDS = 5,
    ENS_MAX_ROOM_STATE = 4 << 20,
    ENS_MAX_PLAYER_STATE = 8 << 10,
    ENS_MAX_ROOM_REQUESTS = 2048,
    ENS_MAX_QUEUE = 1 << 20,
    ENS_MAX_ALL_QUEUES = 256 << 20
};

typedef struct ens_hub_peer ens_hub_peer;
typedef struct ens_hub_room ens_hub_room;

typedef struct ens_held_value {
    ens_component component;
    char *json; /* NULL until it is first written */
} ens_held_value;

/* What was written to one entity. */
typedef struct ens_holder {
    const char *id;
    ens_hub_peer *player; /* NULL for an entity of the world */
    ENS_ARRAY(ens_held_value) values;
} ens_holder;

typedef enum ens_peer_stage {
    ENS_PEER_ARRIVING,
    ENS_PEER_PLAYING,
    ENS_PEER_REFUSED, /* its outbox ends in a close frame, and all that it sends is ignored */
    ENS_PEER_CUT      /* close it now */
} ens_peer_stage;

struct ens_hub_peer {
    void *link; /* the driver's */
    ens_peer_stage stage;
    ens_buffer outbox; /* whole WebSocket frames, so that one system call sends many messages */
    size_t in_flight;  /* bytes that the driver took and may still hold */
    size_t allowance;  /* bytes of state in its queue, which do not count against it */
    char room_name[ENS_MAX_ROOM_NAME + 1];

    ens_buffer inbox; /* the parts of a message so far */
    double deadline;
    double heard;
    double message_debt, byte_debt; /* in seconds at the allowed rate */

    ens_hub_room *room;
    ens_player_id id;
    char name[ENS_MAX_PLAYER_NAME + 1];
    ens_holder entity;
    size_t entity_size;
    bool has_staged_values;
    uint64_t last_request;
};

typedef struct ens_open_request {
    uint64_t ticket, id;
    ens_player_id from;
    const char *entity;
    double given; /* when the present host got it */
} ens_open_request;

struct ens_hub_room {
    char name[ENS_MAX_ROOM_NAME + 1];
    ENS_ARRAY(ens_hub_peer *) players; /* in the order of joining */
    ens_hub_peer *host;
    uint64_t epoch;
    ENS_ARRAY(ens_holder *) holders;
    ens_map holder_index;
    size_t state_size;
    ENS_ARRAY(ens_open_request) requests; /* in the order of their tickets */
    uint64_t last_ticket;
    uint64_t ticket_being_stored; /* 0 outside a commit */
    bool has_staged_writes;
};

/* It is in its holder already. Until it is published, `other` is what it replaced. */
typedef struct ens_staged_change {
    ens_holder *holder;
    ens_component component;
    const char *json;
    char *other;
} ens_staged_change;

typedef struct ens_staged_write {
    ens_hub_peer *writer;
    uint64_t id, settles; /* 0: none */
    size_t first_change, change_count;
} ens_staged_write;

typedef struct ens_hub {
    ens_allocator alloc;
    const ens_world *world;
    ens_digest fingerprint, catalog;
    bool has_token;
    ens_digest token;
    uint32_t max_players, max_rooms;
    double handoff_seconds;
    ens_storage *storage;
    bool store_is_failing;
    ens_report warnings;

    ENS_ARRAY(ens_hub_peer *) peers; /* the oldest first */
    ENS_ARRAY(ens_hub_room *) rooms;
    size_t player_count;
    uint64_t spent_epochs; /* no room that is not in memory has had a higher one */
    double now;

    ENS_ARRAY(ens_staged_write) writes;
    ENS_ARRAY(ens_staged_change) changes;
    ens_buffer text; /* the message that is being written */
} ens_hub;

/* ---- For the driver (hub.c) ---- */

/* Close it also when this fails. */
bool ens_hub_open(ens_hub *hub, ens_live *live, const ens_relay_desc *desc, ens_report *report);
void ens_hub_close(ens_hub *hub);

/* NULL if memory runs out. Give it a `room_name` before its first message. */
ens_hub_peer *ens_hub_connect(ens_hub *hub, double now);
void ens_hub_disconnect(ens_hub *hub, ens_hub_peer *peer);

typedef struct ens_message_part {
    const void *bytes;
    size_t size;
    bool is_last, is_binary;
} ens_message_part;

void ens_hub_receive(ens_hub *hub, ens_hub_peer *peer, ens_message_part part, double now);

/* Stores and publishes the round's writes, and acts on what time has done. */
void ens_hub_end_round(ens_hub *hub, double now);

/* The driver has taken the outbox, and holds `in_flight` bytes that the system would not take. */
void ens_hub_sent(ens_hub_peer *peer, size_t in_flight);

/* Refuses everyone with "stopping". */
void ens_hub_stop(ens_hub *hub);

/* ---- Sending (outbox.c) ---- */

/* Empties the hub's `text`. */
ens_buffer *ens_hub_scratch(ens_hub *hub);

/* Starts a message there. Once its object is ended, it can be sent any number of times. */
ens_json_writer ens_hub_begin(ens_hub *hub, const char *type);

/* A peer that cannot be given the message is cut. It leaves its room when the round ends. */
void ens_hub_send(ens_hub *hub, ens_hub_peer *peer);
void ens_hub_send_to_room(ens_hub *hub, const ens_hub_room *room, const ens_hub_peer *except);
void ens_hub_cut(ens_hub_peer *peer);

/* Cuts those with the longest queues, until all together are within their limit. */
void ens_hub_limit_queues(ens_hub *hub);

/* Refuses one message. `member` is "write" or "request", and is left out if `id` is 0. */
void ens_hub_decline(ens_hub *hub, ens_hub_peer *peer, const char *member, uint64_t id,
                     const char *code, const char *message);

/* Refuses the connection. With the second, its player also leaves at once. */
void ens_hub_say_goodbye(ens_hub *hub, ens_hub_peer *peer, const char *code, const char *message);
void ens_hub_refuse(ens_hub *hub, ens_hub_peer *peer, const char *code, const char *message);

/* ---- A room's components (state.c) ---- */

/* NULL after a problem. Free it when it has no players. */
ens_hub_room *ens_hub_load_room(ens_hub *hub, const char *name, ens_report *report);
void ens_hub_free_room(ens_hub *hub, ens_hub_room *room);

/* For ens_storage_desc, with the hub for `user`. */
bool ens_hub_check_stored(void *user, const ens_stored_value *value, ens_report *report);

/* Of an entity of the world, by the world's own string. NULL if memory runs out. */
ens_holder *ens_hub_claim_holder(ens_hub *hub, ens_hub_room *room, const char *id);
void ens_hub_empty_holder(ens_hub *hub, ens_holder *holder);

/* Makes room for a component, so that exchanging its value cannot fail. */
bool ens_hub_claim_value(ens_hub *hub, ens_holder *holder, ens_component component);
void ens_hub_exchange(const ens_hub *hub, ens_hub_room *room, ens_holder *holder,
                      ens_component component, char **json);

bool ens_hub_is_private(const ens_hub *hub, ens_component component);
const ens_hub_peer *ens_hub_owner(const ens_hub_room *room, const ens_holder *holder);

typedef enum ens_state_part { ENS_PUBLIC_PART = 1, ENS_PRIVATE_PART = 2 } ens_state_part;

/* Returns how many values it wrote. */
size_t ens_hub_write_holder(const ens_hub *hub, ens_change_writer *writer, const ens_holder *holder,
                            unsigned parts);

/* ---- Joining, leaving and the host (rooms.c) ---- */

void ens_hub_hello(ens_hub *hub, ens_hub_peer *peer, const ens_json_source *source);
void ens_hub_leave(ens_hub *hub, ens_hub_peer *peer);
void ens_hub_watch_host(ens_hub *hub, ens_hub_room *room);
ens_hub_peer *ens_hub_find_player(const ens_hub_room *room, const char *id);

/* ---- Writes (writes.c) and requests (requests.c) ---- */

/* These two, like ens_hub_hello, leave the cause of a refusal in the source's report. */
void ens_hub_write(ens_hub *hub, ens_hub_peer *peer, const ens_json_source *source);
void ens_hub_request(ens_hub *hub, ens_hub_peer *peer, const ens_json_source *source);

/* Stores every staged write with one sync, then publishes them; or takes them all back. */
void ens_hub_commit(ens_hub *hub);

void ens_hub_store_settled(ens_hub *hub, ens_hub_room *room, uint64_t ticket);
void ens_hub_publish_settled(ens_hub *hub, ens_hub_room *room, uint64_t ticket);

/* Gives the open requests to a new host. */
void ens_hub_repeat_requests(ens_hub *hub, ens_hub_room *room);

#endif
