/* Staying connected: greeting, the heartbeat, and trying again. */
#include "base/map.h"
#include "base/math.h"
#include "base/text.h"
#include "physics/sim/sharing.h"
#include "room/client.h"
#include "world/live/live.h"

#include <stdio.h>
#include <string.h>

#define FIRST_BACKOFF 0.25
#define LAST_BACKOFF 8.
#define STEADY_AFTER 10. /* seconds in a room, after which a loss is no longer one of a series */
#define JOIN_PATIENCE 30.
#define LEAST_PING_PATIENCE 5.
/* Below what the relay allows, since a network bunches up what was sent evenly. Small messages
 * count as larger, which keeps their number down too. */
#define SENDING_RATE (ENS_BYTES_A_SECOND * 0.5)
#define LEAST_COST (SENDING_RATE / (ENS_MESSAGES_A_SECOND * 0.75))
enum { MESSAGES_AN_UPDATE = 2048 };

static void enter(ens_room *room, ens_uplink_phase phase) {
    room->link.phase = phase;
    room->link.since = room->now;
}

/* From 0.75 to 1.25, so that the players of a relay that restarts do not all come at once. */
static double scatter(const ens_room *room) {
    uint64_t bits = ens_hash(room->id.text, strlen(room->id.text), 0);
    return 0.75 + (double)(ens_hash(&room->now, sizeof room->now, bits) % 1024) / 2048;
}

static bool is_open(const ens_uplink *link) {
    return link->phase != ENS_UPLINK_WAITING && link->phase != ENS_UPLINK_ENDED;
}

void ens_copy_printable(char *out, size_t capacity, const char *text) {
    size_t size = 0;
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        uint32_t code = 0;
        length = ens_utf8_decode(text, left, &code);
        if (length == 0) length = 1;
        bool turns_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        bool ends_line = code == 0x2028 || code == 0x2029;
        bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        char bytes[4];
        size_t count =
            ens_utf8_encode(turns_text || ends_line || is_control ? 0xFFFD : code, bytes);
        if (size + count >= capacity) break;
        memcpy(out + size, bytes, count);
        size += count;
    }
    out[size] = '\0';
}

void ens_uplink_drop(ens_room *room, bool is_final, const char *code, const char *format, ...) {
    ens_uplink *link = &room->link;
    char words[sizeof link->reason];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    ens_copy_printable(link->reason, sizeof link->reason, words);
    ens_copy_printable(link->code, sizeof link->code, code);

    if (is_open(link)) link->transport.close(link->transport.user);
    bool was_steady = link->phase == ENS_UPLINK_JOINED && room->now - link->since >= STEADY_AFTER;
    link->backoff = ens_clamp(was_steady ? 0 : 2 * link->backoff, FIRST_BACKOFF, LAST_BACKOFF);
    link->wait = link->backoff * scatter(room);
    enter(room, is_final ? ENS_UPLINK_ENDED : ENS_UPLINK_WAITING);

    /* Until it is back, what the player uses waits as a request. */
    room->is_host = false;
    ens_sim_set_guest(room->sim, !is_final);
    ens_forget_writes(room);
    ens_remove_members(room);
}

ens_json_writer ens_uplink_begin(ens_room *room, const char *type) {
    ens_buffer *message = &room->link.message;
    ens_buffer_truncate(message, 0);
    message->failed = false;
    ens_json_writer writer = {.out = message};
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "type", type);
    return writer;
}

bool ens_uplink_send(ens_room *room, ens_json_writer *writer) {
    ens_uplink *link = &room->link;
    ens_write_object_end(writer);
    if (link->message.failed) return false;
    link->transport.send(link->transport.user, link->message.bytes, link->message.size);
    link->last_sent = room->now;
    link->allowance -= fmax((double)link->message.size, LEAST_COST);
    return true;
}

static bool greet(ens_room *room) {
    const ens_uplink *link = &room->link;
    enter(room, ENS_UPLINK_GREETING);
    ens_json_writer hello = ens_uplink_begin(room, "hello");
    ens_write_number(&hello, "protocol", ENS_ROOM_PROTOCOL);
    ens_write_string(&hello, "fingerprint", ens_sim_live(room->sim)->doc->info.fingerprint);
    ens_write_string(&hello, "catalog", link->catalog);
    ens_write_string(&hello, "name", link->name);
    if (link->token) ens_write_string(&hello, "token", link->token);
    if (link->secret[0]) ens_write_string(&hello, "secret", link->secret);
    return ens_uplink_send(room, &hello);
}

static bool read_all(ens_room *room) {
    ens_uplink *link = &room->link;
    for (int i = 0; i < MESSAGES_AN_UPDATE && is_open(link); i++) {
        ens_transport_event event = link->transport.poll(link->transport.user);
        if (event.kind == ENS_TRANSPORT_IDLE) break;
        link->last_heard = room->now;
        link->pinged_at = INFINITY;
        if (event.kind == ENS_TRANSPORT_OPENED) {
            if (link->phase == ENS_UPLINK_OPENING && !greet(room)) return false;
        } else if (event.kind == ENS_TRANSPORT_MESSAGE) {
            if (!ens_room_receive(room, event.text, event.size)) return false;
        } else {
            bool is_final = event.kind == ENS_TRANSPORT_FAILED;
            ens_uplink_drop(room, is_final, is_final ? "cannot-connect" : "disconnected", "%.*s",
                            (int)fmin((double)event.size, sizeof link->reason),
                            event.text ? event.text : "");
        }
    }
    return true;
}

/* Patience counts from the ping, so a caller that hangs does not blame the relay. */
static bool keep_heartbeat(ens_room *room) {
    ens_uplink *link = &room->link;
    if (room->now - link->pinged_at > fmax(3 * link->heartbeat, LEAST_PING_PATIENCE)) {
        ens_uplink_drop(room, false, "timed-out", "the relay has stopped answering");
        return true;
    }
    bool is_in_doubt = room->now - link->last_heard >= link->heartbeat && isinf(link->pinged_at);
    if (!is_in_doubt && room->now - link->last_sent < link->heartbeat / 2) return true;
    link->pinged_at = fmin(link->pinged_at, room->now);
    ens_json_writer ping = ens_uplink_begin(room, "ping");
    return ens_uplink_send(room, &ping);
}

bool ens_uplink_update(ens_room *room) {
    ens_uplink *link = &room->link;
    link->allowance = fmin(link->allowance + SENDING_RATE * room->passed, ENS_MOST_ALLOWANCE);

    if (link->phase == ENS_UPLINK_WAITING && (link->wait -= room->passed) <= 0) {
        enter(room, ENS_UPLINK_OPENING);
        link->transport.open(link->transport.user, link->url);
    }
    if (!read_all(room)) return false;
    if (link->phase == ENS_UPLINK_JOINED) return keep_heartbeat(room);
    if (is_open(link) && room->now - link->since > JOIN_PATIENCE) {
        ens_uplink_drop(room, false, "timed-out", "the relay does not answer");
    }
    return true;
}
