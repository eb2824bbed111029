/* What a room's clients and its relay agree on. docs/protocol.md says what it all means. */
#ifndef ENS_ROOM_PROTOCOL_H
#define ENS_ROOM_PROTOCOL_H

#include "ensemble/store.h"
#include "world/value_json.h"

#define ENS_ROOM_PATH "/rooms/"

enum {
    ENS_ROOM_PROTOCOL = 1,
    ENS_MAX_ROOM_NAME = 64,
    ENS_MAX_PLAYER_NAME = 64,
    ENS_SECRET_LENGTH = 32,
    ENS_PLAYER_ID_LENGTH = 26,

    ENS_MAX_CLIENT_MESSAGE = 64 << 10,
    ENS_MAX_RELAY_MESSAGE = 8 << 20,
    ENS_MESSAGES_A_SECOND = 200,
    ENS_BYTES_A_SECOND = 256 << 10,
    ENS_BURST_SECONDS = 5,
    ENS_MAX_OPEN_REQUESTS = 32, /* of one player */

    ENS_HEARTBEATS_TO_HANDOFF = 4,
    ENS_HEARTBEATS_TO_DISCONNECT = 24
};

bool ens_is_room_name(const char *name);
bool ens_is_player_name(const char *name);
bool ens_is_room_secret(const char *secret);

typedef struct ens_player_id {
    char text[ENS_PLAYER_ID_LENGTH + 1];
} ens_player_id;

ens_player_id ens_player_id_of(const char *secret);

/* An id or a ticket, and an epoch. Each is 0 for a value that is absent or is no such thing. */
uint64_t ens_as_serial(const ens_json *value);
uint64_t ens_as_epoch(const ens_json *value);
void ens_write_epoch(ens_json_writer *writer, const char *key, uint64_t epoch);

/* ---- Changes, and the state of a room ---- */

const ens_descriptor *ens_descriptor_of(const ens_world *world, ens_component component);

typedef struct ens_room_change {
    const char *entity;
    ens_component component;
    const void *value;    /* the component's struct; NULL where it is removed */
    const ens_json *json; /* the same, as it was read */
} ens_room_change;

typedef struct ens_room_change_list {
    const ens_room_change *items;
    size_t count;
} ens_room_change_list;

/* Reads `changes` or `state` into the arena of the source's document, with those of one entity side
 * by side. It does not ask whether the entities exist. False after "bad-message",
 * "unknown-component", "invalid-value" or "out-of-memory". */
bool ens_room_read_changes(const ens_json_source *source, const ens_world *world,
                           const ens_json *json, ens_room_change_list *changes);

/* Writes them. Those of one entity must be given one after another. */
typedef struct ens_change_writer {
    ens_json_writer *json;
    const ens_world *world;
    const char *entity; /* whose object is open */
} ens_change_writer;

ens_change_writer ens_begin_changes(ens_json_writer *json, const char *key, const ens_world *world);
void ens_end_changes(ens_change_writer *writer);

/* `value` is the component's struct, or NULL to remove it; `text` is JSON. */
void ens_write_change(ens_change_writer *writer, const char *entity, ens_component component,
                      const void *value);
void ens_write_change_text(ens_change_writer *writer, const char *entity, ens_component component,
                           const char *text);

#endif
