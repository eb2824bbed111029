/* What the relay says: each message is written once, and copied to whoever is to hear it. */
#include "relay/hub.h"

#include "base/text.h"

ens_buffer *ens_hub_scratch(ens_hub *hub) {
    if (hub->text.failed) ens_buffer_free(&hub->text);
    ens_buffer_truncate(&hub->text, 0);
    return &hub->text;
}

ens_json_writer ens_hub_begin(ens_hub *hub, const char *type) {
    ens_json_writer writer = {.out = ens_hub_scratch(hub)};
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "type", type);
    return writer;
}

void ens_hub_cut(ens_hub_peer *peer) {
    peer->stage = ENS_PEER_CUT;
    ens_buffer_free(&peer->outbox);
}

/* Of a whole, unmasked text message (RFC 6455, 5.2). */
static void add_frame_header(ens_buffer *out, uint64_t size) {
    size_t size_bytes = size < 126 ? 0 : size <= UINT16_MAX ? 2 : 8;
    unsigned char header[10] = {0x81, size_bytes == 8 ? 127 : size_bytes == 2 ? 126 : 0};
    if (size_bytes == 0) header[1] = (unsigned char)size;
    for (size_t i = 0; i < size_bytes; i++) {
        header[2 + i] = (unsigned char)(size >> 8 * (size_bytes - 1 - i));
    }
    ens_buffer_add(out, header, 2 + size_bytes);
}

void ens_hub_send(ens_hub *hub, ens_hub_peer *peer) {
    if (peer->stage >= ENS_PEER_REFUSED) return;
    size_t queued = peer->in_flight + peer->outbox.size + hub->text.size;
    if (hub->text.failed || queued > ENS_MAX_QUEUE + peer->allowance) {
        ens_hub_cut(peer);
        return;
    }
    add_frame_header(&peer->outbox, hub->text.size);
    ens_buffer_add(&peer->outbox, hub->text.bytes, hub->text.size);
    if (peer->outbox.failed) ens_hub_cut(peer);
}

void ens_hub_send_to_room(ens_hub *hub, const ens_hub_room *room, const ens_hub_peer *except) {
    for (size_t i = 0; i < room->players.count; i++) {
        if (room->players.items[i] != except) ens_hub_send(hub, room->players.items[i]);
    }
}

void ens_hub_sent(ens_hub_peer *peer, size_t in_flight) {
    enum { KEPT_CAPACITY = 16 << 10 };
    if (peer->outbox.capacity > KEPT_CAPACITY) ens_buffer_free(&peer->outbox);
    ens_buffer_truncate(&peer->outbox, 0);
    peer->in_flight = in_flight;
    if (peer->allowance > in_flight) peer->allowance = in_flight;
}

static size_t queue_of(const ens_hub_peer *peer) {
    return peer->stage == ENS_PEER_CUT ? 0 : peer->in_flight + peer->outbox.size;
}

void ens_hub_limit_queues(ens_hub *hub) {
    for (;;) {
        size_t total = 0;
        ens_hub_peer *longest = NULL;
        for (size_t i = 0; i < hub->peers.count; i++) {
            ens_hub_peer *peer = hub->peers.items[i];
            total += queue_of(peer);
            if (!longest || queue_of(peer) > queue_of(longest)) longest = peer;
        }
        if (total <= ENS_MAX_ALL_QUEUES) return;
        ens_hub_cut(longest);
    }
}

static ens_json_writer begin_refusal(ens_hub *hub, const char *code, const char *message,
                                     bool closes) {
    ens_json_writer writer = ens_hub_begin(hub, "refused");
    ens_write_string(&writer, "code", code);
    ens_write_string(&writer, "message", message);
    ens_write_bool(&writer, "closes", closes);
    return writer;
}

void ens_hub_decline(ens_hub *hub, ens_hub_peer *peer, const char *member, uint64_t id,
                     const char *code, const char *message) {
    ens_json_writer writer = begin_refusal(hub, code, message, false);
    if (id) ens_write_number(&writer, member, (double)id);
    ens_write_object_end(&writer);
    ens_hub_send(hub, peer);
}

void ens_hub_say_goodbye(ens_hub *hub, ens_hub_peer *peer, const char *code, const char *message) {
    ens_json_writer writer = begin_refusal(hub, code, message, true);
    ens_write_object_end(&writer);
    ens_hub_send(hub, peer);
    if (peer->stage >= ENS_PEER_REFUSED) return;

    /* The socket stays open until the client answers this close frame. Closing it while the client
     * still sends would reset the connection, and the refusal would be lost. */
    enum { GOING_AWAY = 1001, POLICY_VIOLATION = 1008 };
    unsigned status = ens_same(code, "stopping") ? GOING_AWAY : POLICY_VIOLATION;
    const unsigned char frame[] = {0x88, 2, (unsigned char)(status >> 8), (unsigned char)status};
    ens_buffer_add(&peer->outbox, frame, sizeof frame);
    peer->stage = ENS_PEER_REFUSED;
    peer->deadline = hub->now + ENS_GOODBYE_SECONDS;
}

void ens_hub_refuse(ens_hub *hub, ens_hub_peer *peer, const char *code, const char *message) {
    ens_hub_leave(hub, peer);
    ens_hub_say_goodbye(hub, peer, code, message);
}
