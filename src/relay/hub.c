/* Connections: what they may send, how fast, and for how long they may do nothing. */
#include "relay/hub.h"

#include "base/report.h"
#include "base/text.h"
#include "world/live/live.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* ---- Opening and closing ---- */

static bool check_desc(const ens_relay_desc *desc, ens_report *report) {
    const char *fault = NULL;
    double handoff = desc->handoff_seconds;
    if (!desc->store || !desc->store[0]) {
        fault = "a relay needs a folder for its store";
    } else if (desc->token && !desc->token[0]) {
        fault = "a token cannot be empty";
    } else if (desc->max_players > ENS_MOST_PLAYERS_IN_A_ROOM) {
        fault = "a room holds at most 256 players";
    } else if (handoff != 0 && !(handoff >= 0.1 && handoff <= 3600)) {
        fault = "the time to a handoff must be from 0.1 to 3600 seconds";
    }
    return !fault || ens_report_error(report, "invalid-value", NULL, "%s", fault);
}

bool ens_hub_open(ens_hub *hub, ens_live *live, const ens_relay_desc *desc, ens_report *report) {
    *hub = (ens_hub){.alloc = desc->alloc,
                     .world = ens_live_world(live),
                     .has_token = desc->token != NULL,
                     .max_players = desc->max_players ? desc->max_players : 64,
                     .max_rooms = desc->max_rooms ? desc->max_rooms : 256,
                     .handoff_seconds = desc->handoff_seconds != 0 ? desc->handoff_seconds : 10,
                     .warnings.alloc = desc->alloc,
                     .text.alloc = desc->alloc};
    if (!check_desc(desc, report)) return false;
    if (!live) return ens_report_error(report, "invalid-value", NULL, "a relay needs a world");
    const char *catalog = ens_catalog_fingerprint(ens_live_world(live));
    if (!catalog) return ens_report_out_of_memory(report);
    snprintf(hub->catalog.hex, sizeof hub->catalog.hex, "%s", catalog);
    snprintf(hub->fingerprint.hex, sizeof hub->fingerprint.hex, "%s",
             ens_world_doc_describe(live->doc).fingerprint);
    if (desc->token) hub->token = ens_sha256_of(desc->token, strlen(desc->token));

    ens_storage_desc storage = {.folder = desc->store,
                                .fingerprint = hub->fingerprint.hex,
                                .max_bytes = desc->max_store_bytes ? desc->max_store_bytes
                                                                   : (uint64_t)1 << 30,
                                .check = {ens_hub_check_stored, hub},
                                .alloc = desc->alloc};
    hub->storage = ens_storage_open(&storage, report);
    if (hub->storage) hub->spent_epochs = ens_storage_earlier_epochs(hub->storage);
    return hub->storage != NULL;
}

void ens_hub_stop(ens_hub *hub) {
    if (hub->writes.count > 0) ens_hub_commit(hub);
    /* All are told before any leaves, so that none hears of a handoff that is none. */
    for (size_t i = 0; i < hub->peers.count; i++) {
        ens_hub_say_goodbye(hub, hub->peers.items[i], "stopping", "the relay is shutting down");
    }
}

void ens_hub_close(ens_hub *hub) {
    ens_hub_stop(hub);
    while (hub->peers.count > 0) ens_hub_disconnect(hub, hub->peers.items[hub->peers.count - 1]);
    ens_storage_close(hub->storage);
    ens_array_free(&hub->alloc, &hub->peers);
    ens_array_free(&hub->alloc, &hub->rooms);
    ens_array_free(&hub->alloc, &hub->writes);
    ens_array_free(&hub->alloc, &hub->changes);
    ens_buffer_free(&hub->text);
    ens_report_free(&hub->warnings);
    *hub = (ens_hub){0};
}

/* ---- Connections ---- */

/* The oldest goes, since a client that means to play says hello at once. */
static void limit_outsiders(ens_hub *hub) {
    size_t count = 0;
    for (size_t i = hub->peers.count; i-- > 0;) {
        ens_hub_peer *peer = hub->peers.items[i];
        if (!peer->room && peer->stage != ENS_PEER_CUT && ++count > ENS_MAX_OUTSIDERS)
            ens_hub_cut(peer);
    }
}

ens_hub_peer *ens_hub_connect(ens_hub *hub, double now) {
    ens_hub_peer *peer = ens_alloc(&hub->alloc, 1, sizeof *peer);
    if (!peer || !ens_array_push(&hub->alloc, &hub->peers, peer)) {
        ens_free(&hub->alloc, peer);
        return NULL;
    }
    *peer = (ens_hub_peer){.outbox.alloc = hub->alloc,
                           .inbox.alloc = hub->alloc,
                           .deadline = now + ENS_HELLO_SECONDS,
                           .heard = now};
    if (hub->peers.count - hub->player_count > ENS_MAX_OUTSIDERS) limit_outsiders(hub);
    return peer;
}

void ens_hub_disconnect(ens_hub *hub, ens_hub_peer *peer) {
    ens_hub_cut(peer);
    ens_hub_leave(hub, peer);
    size_t index = hub->peers.count - 1;
    while (hub->peers.items[index] != peer) index--;
    for (hub->peers.count--; index < hub->peers.count; index++) {
        hub->peers.items[index] = hub->peers.items[index + 1];
    }
    ens_hub_empty_holder(hub, &peer->entity);
    ens_buffer_free(&peer->inbox);
    ens_free(&hub->alloc, peer);
}

/* ---- Messages ---- */

static void answer_ping(ens_hub *hub, ens_hub_peer *peer, const ens_json_source *source) {
    static const char *const keys[] = {"type"};
    if (!ens_source_has_keys(source, &source->doc->root, "ping", (ens_string_list){keys, 1}, 1))
        return;
    ens_json_writer writer = ens_hub_begin(hub, "pong");
    ens_write_object_end(&writer);
    ens_hub_send(hub, peer);
}

static void dispatch(ens_hub *hub, ens_hub_peer *peer, const ens_json_source *source) {
    const char *type = ens_get_string(&source->doc->root, "type", "");
    if (ens_same(type, "hello") != (peer->stage == ENS_PEER_ARRIVING)) {
        ens_source_refuse(source, NULL, "a \"hello\" comes first, and once");
    } else if (ens_same(type, "write")) {
        ens_hub_write(hub, peer, source);
    } else if (ens_same(type, "ping")) {
        answer_ping(hub, peer, source);
    } else if (ens_same(type, "request")) {
        ens_hub_request(hub, peer, source);
    } else if (ens_same(type, "hello")) {
        ens_hub_hello(hub, peer, source);
    } else {
        ens_source_refuse(source, NULL, "the type must be \"write\", \"request\" or \"ping\"");
    }
}

static void read_message(ens_hub *hub, ens_hub_peer *peer, const void *bytes, size_t size) {
    ens_report report = {.alloc = hub->alloc};
    ens_json_source source = {.report = &report, .code = "bad-message"};
    bool is_json = ens_source_parse(&source, &hub->alloc, bytes, size);
    if (is_json) dispatch(hub, peer, &source);

    if (report.out_of_memory) {
        ens_hub_refuse(hub, peer, "relay-full", "the relay is out of memory");
    } else if (report.errors > 0) {
        const ens_problem *problem = report.problems;
        while (problem->severity != ENS_ERROR) problem++;
        const char *code = is_json ? problem->code : source.code;
        if (!peer->room || ens_same(code, source.code)) {
            ens_hub_refuse(hub, peer, code, problem->message);
        } else {
            const ens_json *json = &source.doc->root;
            ens_hub_decline(hub, peer, ens_get_string(json, "type", ""),
                            ens_as_serial(ens_json_get(json, "id")), code, problem->message);
        }
    }
    ens_json_free(source.doc);
    ens_report_free(&report);
}

static bool keeps_to_rate(ens_hub_peer *peer, size_t size, double now) {
    double passed = now - peer->heard;
    peer->message_debt = fmax(peer->message_debt - passed, 0) + 1.0 / ENS_MESSAGES_A_SECOND;
    peer->byte_debt = fmax(peer->byte_debt - passed, 0) + (double)size / ENS_BYTES_A_SECOND;
    peer->heard = now;
    return fmax(peer->message_debt, peer->byte_debt) <= ENS_BURST_SECONDS + 1e-9;
}

void ens_hub_receive(ens_hub *hub, ens_hub_peer *peer, ens_message_part part, double now) {
    hub->now = now;
    if (peer->stage >= ENS_PEER_REFUSED) return;
    size_t size = peer->inbox.size + part.size;
    bool is_whole = part.is_last && peer->inbox.size == 0;
    if (!is_whole && size <= ENS_MAX_CLIENT_MESSAGE)
        ens_buffer_add(&peer->inbox, part.bytes, part.size);

    if (part.is_binary) {
        ens_hub_refuse(hub, peer, "bad-message", "messages are text, not binary");
    } else if (size > ENS_MAX_CLIENT_MESSAGE) {
        ens_hub_refuse(hub, peer, "message-too-large", "a message has at most 64 KiB");
    } else if (peer->inbox.failed) {
        ens_hub_refuse(hub, peer, "relay-full", "the relay is out of memory");
    } else if (!part.is_last) {
        return;
    } else if (!keeps_to_rate(peer, size, now)) {
        ens_hub_refuse(hub, peer, "rate-limited", "at most 200 messages and 256 KiB a second");
    } else {
        read_message(hub, peer, is_whole ? part.bytes : peer->inbox.bytes, size);
    }
    ens_buffer_free(&peer->inbox);
}

/* ---- The end of a round ---- */

static void watch_peer(ens_hub *hub, ens_hub_peer *peer) {
    double patience =
        hub->handoff_seconds * ENS_HEARTBEATS_TO_DISCONNECT / ENS_HEARTBEATS_TO_HANDOFF;
    switch (peer->stage) {
    case ENS_PEER_ARRIVING:
        if (hub->now >= peer->deadline) ens_hub_refuse(hub, peer, "timed-out", "no hello came");
        break;
    case ENS_PEER_PLAYING:
        if (hub->now - peer->heard >= patience)
            ens_hub_refuse(hub, peer, "timed-out", "no heartbeat came");
        break;
    case ENS_PEER_REFUSED:
        if (hub->now >= peer->deadline) ens_hub_cut(peer);
        break;
    case ENS_PEER_CUT: ens_hub_leave(hub, peer); break;
    }
}

void ens_hub_end_round(ens_hub *hub, double now) {
    enum { KEPT_CAPACITY = 256 << 10 };
    hub->now = now;
    if (hub->writes.count > 0) ens_hub_commit(hub);
    ens_hub_limit_queues(hub);
    for (size_t i = 0; i < hub->peers.count; i++) watch_peer(hub, hub->peers.items[i]);
    for (size_t i = 0; i < hub->rooms.count; i++) ens_hub_watch_host(hub, hub->rooms.items[i]);
    if (hub->text.capacity > KEPT_CAPACITY) ens_buffer_free(&hub->text);
}
