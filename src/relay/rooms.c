/* Who is in a room, and who is its host. Each change to that first commits the room's staged
 * writes, so that nobody is told of a state that may yet be taken back. */
#define _DEFAULT_SOURCE

#include "relay/hub.h"

#include "base/report.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <sys/random.h>

ens_hub_peer *ens_hub_find_player(const ens_hub_room *room, const char *id) {
    for (size_t i = 0; i < room->players.count; i++) {
        if (strcmp(room->players.items[i]->id.text, id) == 0) return room->players.items[i];
    }
    return NULL;
}

static ens_hub_room *find_room(const ens_hub *hub, const char *name) {
    for (size_t i = 0; i < hub->rooms.count; i++) {
        if (ens_same(hub->rooms.items[i]->name, name)) return hub->rooms.items[i];
    }
    return NULL;
}

static void commit_room(ens_hub *hub, const ens_hub_room *room) {
    if (room->has_staged_writes) ens_hub_commit(hub);
}

static void write_player(ens_json_writer *writer, const ens_hub_peer *peer) {
    ens_write_string(writer, "playerId", peer->id.text);
    ens_write_string(writer, "name", peer->name);
}

static void send_state(ens_hub *hub, ens_hub_peer *peer) {
    if (peer->allowance < hub->text.size) peer->allowance = hub->text.size;
    ens_hub_send(hub, peer);
    ens_hub_limit_queues(hub);
}

/* ---- The host ---- */

static void send_private_state(ens_hub *hub, const ens_hub_room *room) {
    ens_json_writer writer = ens_hub_begin(hub, "changes");
    ens_change_writer changes = ens_begin_changes(&writer, "changes", hub->world);
    size_t written = 0;
    for (size_t i = 0; i < room->holders.count; i++) {
        written += ens_hub_write_holder(hub, &changes, room->holders.items[i], ENS_PRIVATE_PART);
    }
    ens_end_changes(&changes);
    ens_write_object_end(&writer);
    if (written > 0) send_state(hub, room->host);
}

static void hand_off(ens_hub *hub, ens_hub_room *room, ens_hub_peer *successor) {
    commit_room(hub, room);
    room->host = successor;
    if (!ens_storage_reserve_epoch(hub->storage, room->epoch + 1)) {
        for (size_t i = 0; i < room->players.count; i++) ens_hub_cut(room->players.items[i]);
        return;
    }
    room->epoch++;
    send_private_state(hub, room);
    ens_json_writer writer = ens_hub_begin(hub, "host");
    ens_write_string(&writer, "playerId", successor->id.text);
    ens_write_epoch(&writer, "epoch", room->epoch);
    ens_write_object_end(&writer);
    ens_hub_send_to_room(hub, room, NULL);
    ens_hub_repeat_requests(hub, room);
}

static bool is_silent(const ens_hub *hub, const ens_hub_peer *peer) {
    return hub->now - peer->heard >= hub->handoff_seconds;
}

/* The longest there who is not silent, or else the last heard. */
static ens_hub_peer *fittest_player(const ens_hub *hub, const ens_hub_room *room) {
    ens_hub_peer *fittest = room->players.items[0];
    for (size_t i = 0; i < room->players.count; i++) {
        ens_hub_peer *peer = room->players.items[i];
        if (peer->stage != ENS_PEER_PLAYING) continue;
        if (!is_silent(hub, peer)) return peer;
        if (fittest->stage != ENS_PEER_PLAYING || peer->heard > fittest->heard) fittest = peer;
    }
    return fittest;
}

/* While the store fails, no other host could settle them either. */
static bool neglects_requests(const ens_hub *hub, const ens_hub_room *room) {
    return room->requests.count > 0 && !hub->store_is_failing &&
           hub->now - room->requests.items[0].given >= hub->handoff_seconds;
}

/* The role goes round, or two who settle nothing would pass it between them. NULL: nobody. */
static ens_hub_peer *next_after_host(const ens_hub *hub, const ens_hub_room *room) {
    size_t host = 0;
    while (room->players.items[host] != room->host) host++;
    for (size_t i = 1; i < room->players.count; i++) {
        ens_hub_peer *peer = room->players.items[(host + i) % room->players.count];
        if (peer->stage == ENS_PEER_PLAYING && !is_silent(hub, peer)) return peer;
    }
    return NULL;
}

void ens_hub_watch_host(ens_hub *hub, ens_hub_room *room) {
    if (is_silent(hub, room->host)) {
        ens_hub_peer *fittest = fittest_player(hub, room);
        if (fittest->heard > room->host->heard) hand_off(hub, room, fittest);
    } else if (neglects_requests(hub, room)) {
        ens_hub_peer *next = next_after_host(hub, room);
        if (next) hand_off(hub, room, next);
    }
}

/* ---- Leaving ---- */

void ens_hub_leave(ens_hub *hub, ens_hub_peer *peer) {
    ens_hub_room *room = peer->room;
    if (!room) return;
    commit_room(hub, room);
    size_t kept = 0;
    for (size_t i = 0; i < room->players.count; i++) {
        if (room->players.items[i] != peer) room->players.items[kept++] = room->players.items[i];
    }
    room->players.count = kept;
    hub->player_count--;
    peer->room = NULL;
    ens_hub_empty_holder(hub, &peer->entity);
    if (kept == 0) {
        ens_hub_free_room(hub, room);
        return;
    }

    ens_json_writer writer = ens_hub_begin(hub, "left");
    write_player(&writer, peer);
    ens_write_object_end(&writer);
    ens_hub_send_to_room(hub, room, NULL);
    if (room->host == peer) hand_off(hub, room, fittest_player(hub, room));
}

/* ---- Joining ---- */

static void write_visible(const ens_hub *hub, ens_change_writer *writer, const ens_holder *holder,
                          const ens_hub_peer *viewer) {
    bool is_owner = ens_hub_owner(viewer->room, holder) == viewer;
    ens_hub_write_holder(hub, writer, holder, ENS_PUBLIC_PART | (is_owner ? ENS_PRIVATE_PART : 0));
}

static void send_welcome(ens_hub *hub, ens_hub_peer *peer, const char *secret) {
    const ens_hub_room *room = peer->room;
    ens_json_writer writer = ens_hub_begin(hub, "welcome");
    ens_write_string(&writer, "playerId", peer->id.text);
    ens_write_string(&writer, "secret", secret);
    ens_write_string(&writer, "host", room->host->id.text);
    ens_write_epoch(&writer, "epoch", room->epoch);
    double heartbeat = hub->handoff_seconds * 1000 / ENS_HEARTBEATS_TO_HANDOFF;
    ens_write_number(&writer, "heartbeatMs", (uint32_t)heartbeat);
    ens_write_number(&writer, "lastRequest", (double)peer->last_request);

    ens_write_array(&writer, "players");
    for (size_t i = 0; i < room->players.count; i++) {
        ens_write_object(&writer, NULL);
        write_player(&writer, room->players.items[i]);
        ens_write_object_end(&writer);
    }
    ens_write_array_end(&writer);

    ens_change_writer state = ens_begin_changes(&writer, "state", hub->world);
    for (size_t i = 0; i < room->holders.count; i++) {
        write_visible(hub, &state, room->holders.items[i], peer);
    }
    for (size_t i = 0; i < room->players.count; i++) {
        write_visible(hub, &state, &room->players.items[i]->entity, peer);
    }
    ens_end_changes(&state);
    ens_write_object_end(&writer);
    send_state(hub, peer);
}

static void send_joined(ens_hub *hub, const ens_hub_peer *peer) {
    ens_json_writer writer = ens_hub_begin(hub, "joined");
    write_player(&writer, peer);
    ens_change_writer changes = ens_begin_changes(&writer, "changes", hub->world);
    ens_hub_write_holder(hub, &changes, &peer->entity, ENS_PUBLIC_PART);
    ens_end_changes(&changes);
    ens_write_object_end(&writer);
    ens_hub_send_to_room(hub, peer->room, peer);
}

static bool make_entity(ens_hub *hub, ens_hub_room *room, ens_hub_peer *peer) {
    peer->entity = (ens_holder){.id = peer->id.text, .player = peer};
    ens_buffer owner = {.alloc = hub->alloc};
    ens_value_to_json(&(ens_json_writer){.out = &owner}, NULL,
                      &ens_descriptor_of(hub->world, ENS_INPUT_OWNER)->value,
                      &(ens_input_owner){peer->id.text});
    bool is_made = !owner.failed && ens_hub_claim_value(hub, &peer->entity, ENS_INPUT_OWNER);
    if (is_made) ens_hub_exchange(hub, room, &peer->entity, ENS_INPUT_OWNER, &owner.bytes);
    ens_buffer_free(&owner);
    return is_made;
}

static bool refuse_for_store(const ens_hub *hub, ens_report *report) {
    return ens_report_error(report, "store-failed", NULL, "the relay's store failed: %s",
                            ens_storage_failure(hub->storage));
}

static bool seat(ens_hub *hub, ens_hub_room *room, ens_hub_peer *peer, ens_report *report) {
    if (room->players.count >= hub->max_players) {
        return ens_report_error(report, "room-full", NULL, "the room has its %zu players",
                                room->players.count);
    }
    commit_room(hub, room);
    if (!ens_storage_read_asker(hub->storage, room->name, peer->id.text, &peer->last_request) ||
        (!room->host && !ens_storage_reserve_epoch(hub->storage, room->epoch + 1))) {
        return refuse_for_store(hub, report);
    }
    for (size_t i = 0; i < room->requests.count; i++) {
        const ens_open_request *request = &room->requests.items[i];
        if (ens_same(request->from.text, peer->id.text)) peer->last_request = request->id;
    }
    if (!make_entity(hub, room, peer) || !ens_array_push(&hub->alloc, &room->players, peer))
        return ens_report_out_of_memory(report);

    hub->player_count++;
    peer->room = room;
    peer->stage = ENS_PEER_PLAYING;
    if (!room->host) {
        room->host = peer;
        room->epoch++;
    }
    return true;
}

static ens_hub_room *open_room(ens_hub *hub, const char *name, ens_report *report) {
    ens_hub_room *room = find_room(hub, name);
    if (hub->player_count >= ENS_MAX_PLAYERS || (!room && hub->rooms.count >= hub->max_rooms)) {
        ens_report_error(report, "relay-full", NULL, "the relay has %zu players in %zu rooms",
                         hub->player_count, hub->rooms.count);
        return NULL;
    }
    if (room) return room;

    /* The cause names the operator's files, and is for the operator. */
    ens_report cause = {.alloc = hub->alloc};
    room = ens_hub_load_room(hub, name, &cause);
    if (cause.out_of_memory) {
        ens_report_out_of_memory(report);
    } else if (!room) {
        ens_report_warning(&hub->warnings, "store-failed", NULL, "%s", cause.problems[0].message);
        ens_report_error(report, "store-failed", NULL, "the room cannot be read from the store");
    }
    ens_report_free(&cause);
    return room;
}

static void join(ens_hub *hub, ens_hub_peer *peer, const char *secret, ens_report *report) {
    peer->id = ens_player_id_of(secret);
    ens_hub_room *room = find_room(hub, peer->room_name);
    ens_hub_peer *earlier = room ? ens_hub_find_player(room, peer->id.text) : NULL;
    if (earlier) ens_hub_refuse(hub, earlier, "replaced", "this player has joined again");

    room = open_room(hub, peer->room_name, report);
    if (!room) return;
    if (seat(hub, room, peer, report)) {
        send_welcome(hub, peer, secret);
        send_joined(hub, peer);
    } else if (room->players.count == 0) {
        ens_hub_free_room(hub, room);
    }
}

static bool make_secret(char secret[ENS_SECRET_LENGTH + 1]) {
    unsigned char bytes[ENS_SECRET_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes) != 0) return false;
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(secret + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

/* Digests are compared, and whole, so the time tells neither the token's length nor its start. */
static bool is_token(const ens_hub *hub, const char *given) {
    ens_digest digest = ens_sha256_of(given, strlen(given));
    volatile unsigned differences = 0;
    for (size_t i = 0; i < sizeof digest.hex; i++) {
        differences |= (unsigned char)(digest.hex[i] ^ hub->token.hex[i]);
    }
    return differences == 0;
}

static bool is_well_formed_hello(const ens_json_source *source) {
    static const char *const keys[] = {"type", "protocol", "fingerprint", "catalog",
                                       "name", "token",    "secret"};
    const ens_json *hello = &source->doc->root;
    if (!ens_source_has_keys(source, hello, "hello", (ens_string_list){keys, ENS_COUNT(keys)}, 4))
        return false;
    ENS_JSON_EACH (member, hello) {
        if (!ens_json_is(member, ENS_JSON_STRING) && !ens_same(member->key, "protocol"))
            return ens_source_refuse(source, member, "%s must be a string", member->key);
    }
    if (!ens_is_player_name(ens_get_string(hello, "name", ""))) {
        return ens_source_refuse(source, hello, "a name has at most %d bytes, and no control codes",
                                 ENS_MAX_PLAYER_NAME);
    }
    const char *secret = ens_get_string(hello, "secret", NULL);
    return !secret || ens_is_room_secret(secret) ||
           ens_source_refuse(source, hello, "a secret is %d lowercase hexadecimal digits",
                             ENS_SECRET_LENGTH);
}

static bool is_admitted(const ens_hub *hub, const ens_json_source *source) {
    const ens_json *hello = &source->doc->root;
    ens_report *report = source->report;
    if (ens_get_number(hello, "protocol", 0) != ENS_ROOM_PROTOCOL) {
        return ens_report_error(report, "protocol-mismatch", NULL, "this relay speaks protocol %d",
                                ENS_ROOM_PROTOCOL);
    }
    if (!is_well_formed_hello(source)) return false;
    if (hub->has_token && !is_token(hub, ens_get_string(hello, "token", "")))
        return ens_report_error(report, "bad-token", NULL, "the token is wrong or missing");
    if (!ens_same(ens_get_string(hello, "fingerprint", ""), hub->fingerprint.hex)) {
        return ens_report_error(report, "content-mismatch", NULL,
                                "this relay serves another world, whose fingerprint is %s",
                                hub->fingerprint.hex);
    }
    return ens_same(ens_get_string(hello, "catalog", ""), hub->catalog.hex) ||
           ens_report_error(report, "catalog-mismatch", NULL,
                            "this relay has other components, whose fingerprint is %s",
                            hub->catalog.hex);
}

void ens_hub_hello(ens_hub *hub, ens_hub_peer *peer, const ens_json_source *source) {
    if (!is_admitted(hub, source)) return;
    const ens_json *hello = &source->doc->root;
    snprintf(peer->name, sizeof peer->name, "%s", ens_get_string(hello, "name", ""));
    const char *secret = ens_get_string(hello, "secret", NULL);
    char made[ENS_SECRET_LENGTH + 1];
    if (secret || make_secret(made)) {
        join(hub, peer, secret ? secret : made, source->report);
    } else {
        ens_report_error(source->report, "relay-full", NULL, "the relay has no random numbers");
    }
}
