/* A room, with a relay's rules and our own client in one process. Each label says what happens:
 *
 *   #b, #c   that player sends the text to the relay; a hello gets the right hashes
 *   #join    our client joins, with the secret of 32 a's, and keeps trying to take a coin
 *   #relay   it is given the text, as if the relay had sent it
 *   #drop    the connections of the two players break
 *   #wait    eleven seconds pass
 */
#include "fuzz.h"

#include "base/text.h"
#include "ensemble/room.h"
#include "relay/hub.h"

#include <stdio.h>
#include <string.h>

/* ---- A store that forgets, in place of relay/storage.c, which would wait for the disk ---- */

ens_storage *ens_storage_open(const ens_storage_desc *desc, ens_report *report) {
    (void)report;
    return desc->check.user;
}

void ens_storage_close(ens_storage *storage) {
    (void)storage;
}

bool ens_storage_read_room(ens_storage *storage, const char *room, ens_storage_reader reader,
                           ens_report *report) {
    (void)storage, (void)room, (void)reader, (void)report;
    return true;
}

bool ens_storage_read_asker(ens_storage *storage, const char *room, const char *player,
                            uint64_t *request) {
    (void)storage, (void)room, (void)player;
    *request = 0;
    return true;
}

/* What a relay stores, it must accept when it starts again. */
void ens_storage_put_value(ens_storage *storage, const ens_stored_value *value) {
    FUZZ_CHECK(ens_hub_check_stored(storage, value, NULL));
}

void ens_storage_put_asker(ens_storage *storage, const char *room, const char *player,
                           uint64_t request) {
    (void)storage, (void)room, (void)player, (void)request;
}

bool ens_storage_commit(ens_storage *storage) {
    return storage != NULL;
}

const char *ens_storage_failure(const ens_storage *storage) {
    (void)storage;
    return "";
}

uint64_t ens_storage_earlier_epochs(const ens_storage *storage) {
    (void)storage;
    return 0;
}

bool ens_storage_reserve_epoch(ens_storage *storage, uint64_t epoch) {
    (void)storage, (void)epoch;
    return true;
}

/* ---- The room ---- */

enum { OURS, PLAYERS = 3 };

typedef struct meeting {
    ens_hub hub;
    ens_hub_peer *peers[PLAYERS];
    double now;

    ens_live *live;
    ens_sim *sim;
    ens_room *client;
    bool is_opening, was_lied_to;
    ens_buffer inbox; /* each message follows its size */
    size_t read;
} meeting;

static void disconnect(meeting *m, int who) {
    if (m->peers[who]) ens_hub_disconnect(&m->hub, m->peers[who]);
    m->peers[who] = NULL;
}

static void say(meeting *m, int who, fuzz_input text) {
    if (m->peers[who] && m->peers[who]->stage >= ENS_PEER_REFUSED && who != OURS)
        disconnect(m, who);
    if (!m->peers[who]) {
        m->peers[who] = ens_hub_connect(&m->hub, m->now);
        strcpy(m->peers[who]->room_name, "hall");
    }
    size_t half = text.size % 2 ? text.size / 2 : 0;
    ens_message_part first = {text.bytes, half, .is_last = false};
    ens_message_part last = {text.bytes + half, text.size - half, .is_last = true};
    if (half) ens_hub_receive(&m->hub, m->peers[who], first, m->now);
    ens_hub_receive(&m->hub, m->peers[who], last, m->now);
}

static void say_with_hashes(meeting *m, int who, fuzz_input text) {
    ens_json_doc *doc = fuzz_parse(text);
    if (doc) {
        fuzz_put_digest(doc, ens_json_get(&doc->root, "fingerprint"), m->hub.fingerprint.hex);
        fuzz_put_digest(doc, ens_json_get(&doc->root, "catalog"), m->hub.catalog.hex);
    }
    say(m, who, doc ? (fuzz_input){doc->text.bytes, doc->text.size} : text);
    ens_json_free(doc);
}

static void give_client(meeting *m, fuzz_input text) {
    ens_buffer_add(&m->inbox, &text.size, sizeof text.size);
    ens_buffer_add(&m->inbox, text.bytes, text.size);
}

/* All that the relay says is a message, and it never finds fault with an honest client's. */
static void check_message(const meeting *m, int who, fuzz_input text) {
    ens_json_doc *doc = fuzz_parse(text);
    FUZZ_CHECK(doc && ens_get_string(&doc->root, "type", NULL));
    const char *code = ens_get_string(&doc->root, "code", "");
    bool is_fault = ens_same(code, "bad-message") || ens_same(code, "invalid-value");
    FUZZ_CHECK(!is_fault || who != OURS || m->was_lied_to);
    ens_json_free(doc);
}

static void deliver(meeting *m, int who) {
    enum { TEXT_FRAME = 0x81 };
    const ens_buffer *outbox = &m->peers[who]->outbox;
    const unsigned char *bytes = (const unsigned char *)outbox->bytes;
    for (size_t at = 0; at < outbox->size && bytes[at] == TEXT_FRAME;) {
        size_t size = bytes[at + 1], size_bytes = size == 127 ? 8 : size == 126 ? 2 : 0;
        if (size_bytes) size = 0;
        for (at += 2; size_bytes > 0; size_bytes--) size = size << 8 | bytes[at++];
        FUZZ_CHECK(at + size <= outbox->size);
        fuzz_input text = {outbox->bytes + at, size};
        check_message(m, who, text);
        if (who == OURS) give_client(m, text);
        at += size;
    }
    ens_hub_sent(m->peers[who], 0);
}

/* ---- Our client's transport ---- */

static void open_link(void *user, const char *url) {
    (void)url;
    meeting *m = user;
    m->is_opening = true;
}

static void send_on_link(void *user, const char *text, size_t size) {
    say(user, OURS, (fuzz_input){text, size});
}

static ens_transport_event poll_link(void *user) {
    meeting *m = user;
    if (m->is_opening) {
        m->is_opening = false;
        return (ens_transport_event){ENS_TRANSPORT_OPENED, "", 0};
    }
    if (m->read == m->inbox.size) return (ens_transport_event){ENS_TRANSPORT_IDLE, "", 0};
    size_t size;
    memcpy(&size, m->inbox.bytes + m->read, sizeof size);
    m->read += sizeof size + size;
    return (ens_transport_event){ENS_TRANSPORT_MESSAGE, m->inbox.bytes + m->read - size, size};
}

static void close_link(void *user) {
    meeting *m = user;
    disconnect(m, OURS);
    m->read = m->inbox.size;
}

static void pass_round(meeting *m, double seconds) {
    m->now += seconds;
    ens_hub_end_round(&m->hub, m->now);
    for (int who = 0; who < PLAYERS; who++) {
        if (m->peers[who]) deliver(m, who);
    }
    if (!m->client) return;
    ens_report report = {0};
    FUZZ_CHECK(fuzz_check_outcome(ens_room_update(m->client, m->now, &report), &report));
    ens_input input = {.use = ens_sim_ticks(m->sim) % 2 == 1};
    FUZZ_CHECK(ens_sim_tick(m->sim, &input, NULL));
    ens_peer_list peers = ens_room_peers(m->client);
    for (size_t i = 0; i < peers.count; i++)
        FUZZ_CHECK(peers.items[i].name && peers.items[i].place);
}

static void join(meeting *m) {
    ens_live_desc live = fuzz_live_desc();
    m->live = ens_live_open(fuzz_stored_world(), &live, NULL);
    ens_sim_desc by_the_coin = {.has_position = true, .position = {3, 0, 3}};
    m->sim = ens_sim_make(m->live, &by_the_coin, NULL);
    ens_room_desc desc = {"hall", "Ana", .secret = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
                          .transport = {open_link, send_on_link, poll_link, close_link, m}};
    m->client = ens_room_join(m->sim, &desc, NULL);
    FUZZ_CHECK(m->client);
    pass_round(m, 0);
}

static ens_live *relayed_world(void) {
    static ens_live *live;
    ens_live_desc desc = fuzz_live_desc();
    if (!live) live = ens_live_open(fuzz_stored_world(), &desc, NULL);
    return live;
}

void fuzz_room(fuzz_input input) {
    meeting m = {0};
    FUZZ_CHECK(ens_hub_open(&m.hub, relayed_world(), &(ens_relay_desc){.store = "none"}, NULL));
    for (int i = 0; i < 32 && input.bytes; i++) {
        fuzz_input text = fuzz_next_part(&input);
        fuzz_label label = fuzz_take_label(&text);
        if (ens_same(label.text, "join")) {
            if (!m.client) join(&m);
        } else if (ens_same(label.text, "relay")) {
            m.was_lied_to = true;
            give_client(&m, text);
        } else if (ens_same(label.text, "drop")) {
            for (int who = OURS + 1; who < PLAYERS; who++) disconnect(&m, who);
        } else if (ens_same(label.text, "wait")) {
            m.now += 11;
        } else {
            say_with_hashes(&m, ens_same(label.text, "c") ? 2 : 1, text);
        }
        pass_round(&m, 0.05);
    }
    pass_round(&m, 0.2);
    ens_room_leave(m.client);
    ens_sim_free(m.sim);
    ens_live_close(m.live);
    ens_hub_close(&m.hub);
    ens_buffer_free(&m.inbox);
}
