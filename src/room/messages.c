/* What the relay says, checked like any other input. */
#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "physics/sim/sharing.h"
#include "room/client.h"

#include <string.h>

enum { MOST_PLAYERS = 4096 };

/* A handler gives false after ens_source_refuse, or if memory runs out. */
typedef struct message {
    ens_room *room;
    ens_json_source source;
    const ens_json *root;
} message;

static bool lacks(const message *m, const char *member) {
    return ens_source_refuse(&m->source, m->root, "\"%s\" is missing or malformed", member);
}

static bool read_id(const message *m, const ens_json *object, const char *key, ens_player_id *id) {
    const char *text = ens_get_string(object, key, "");
    if (strlen(text) != ENS_PLAYER_ID_LENGTH || !ens_starts_with(text, "p-") ||
        strspn(text + 2, "0123456789abcdef") != ENS_PLAYER_ID_LENGTH - 2) {
        return lacks(m, key);
    }
    memcpy(id->text, text, sizeof id->text);
    return true;
}

static bool read_serial(const message *m, const char *key, uint64_t *serial) {
    *serial = ens_as_serial(ens_json_get(m->root, key));
    return *serial != 0 || lacks(m, key);
}

static bool read_changes(const message *m, const char *key, ens_room_change_list *changes) {
    const ens_json *json = ens_json_get(m->root, key);
    return json ? ens_room_read_changes(&m->source, m->room->world, json, changes) : lacks(m, key);
}

static bool is_us(const ens_room *room, ens_player_id id) {
    return ens_same(id.text, room->id.text);
}

/* ---- Who is here ---- */

static bool add_player(const message *m, const ens_json *player, bool is_news) {
    ens_room *room = m->room;
    ens_player_id id;
    const char *name = ens_get_string(player, "name", NULL);
    if (!read_id(m, player, "playerId", &id)) return false;
    if (!name) return lacks(m, "name");
    if (is_us(room, id) && !is_news) return true;
    if (is_us(room, id) || ens_find_member(room, id.text) || room->members.count == MOST_PLAYERS) {
        return ens_source_refuse(&m->source, player, "%s cannot join now", id.text);
    }
    const ens_member *member = ens_add_member(room, id.text, name);
    if (!member || !is_news) return member != NULL;
    return ens_add_room_event(room, ENS_ROOM_PEER_JOINED, member, (ens_entity){0});
}

static bool read_host(const message *m, const char *key) {
    ens_room *room = m->room;
    if (!read_id(m, m->root, key, &room->host)) return false;
    if (!is_us(room, room->host) && !ens_find_member(room, room->host.text)) {
        return ens_source_refuse(&m->source, m->root, "the host is not in the room");
    }
    uint64_t before = room->epoch;
    room->epoch = ens_as_epoch(ens_json_get(m->root, "epoch"));
    return room->epoch > before || lacks(m, "epoch");
}

static bool take_up_role(ens_room *room) {
    room->is_host = is_us(room, room->host);
    ens_sim_set_guest(room->sim, !room->is_host);
    return ens_resend_players_components(room);
}

static bool on_welcome(const message *m) {
    ens_room *room = m->room;
    ens_uplink *link = &room->link;
    const char *secret = ens_get_string(m->root, "secret", "");
    const ens_json *players = ens_json_get(m->root, "players");
    double heartbeat = ens_get_number(m->root, "heartbeatMs", 0);
    uint64_t last_request = ens_as_serial(ens_json_get(m->root, "lastRequest"));
    ens_player_id id;
    ens_room_change_list state = {0};
    if (!read_id(m, m->root, "playerId", &id) || !read_changes(m, "state", &state)) return false;
    if (!ens_is_room_secret(secret) || !ens_same(ens_player_id_of(secret).text, id.text)) {
        return lacks(m, "secret");
    }
    if (!(heartbeat > 0)) return lacks(m, "heartbeatMs");
    if (!ens_json_is(players, ENS_JSON_ARRAY)) return lacks(m, "players");

    room->id = id;
    memcpy(link->secret, secret, sizeof link->secret);
    ENS_JSON_EACH (player, players) {
        if (!add_player(m, player, false)) return false;
    }
    room->epoch = 0; /* a relay with a new store starts again */
    if (!read_host(m, "host")) return false;

    link->phase = ENS_UPLINK_JOINED;
    link->since = room->now;
    link->heartbeat = ens_clamp(heartbeat / 1000, ENS_POSE_SECONDS, 30);
    link->code[0] = link->reason[0] = '\0';
    return ens_sim_set_player_id(room->sim, id.text, m->source.report) &&
           ens_hear_changes(room, state, true) && take_up_role(room) &&
           ens_resume_player(room, last_request);
}

static bool on_joined(const message *m) {
    /* The relay's phases are as old as the last correction. */
    m->room->next_phases = m->room->now;
    return add_player(m, m->root, true);
}

static bool on_left(const message *m) {
    ens_player_id id;
    if (!read_id(m, m->root, "playerId", &id)) return false;
    ens_member *member = ens_find_member(m->room, id.text);
    if (!member) return true;
    bool is_told = ens_add_room_event(m->room, ENS_ROOM_PEER_LEFT, member, (ens_entity){0});
    ens_remove_member(m->room, member);
    return is_told;
}

static bool on_host(const message *m) {
    ens_room *room = m->room;
    if (!read_host(m, "playerId")) return false;
    room->is_host = false;
    ens_forget_writes(room);
    const ens_member *member = ens_find_member(room, room->host.text);
    return ens_take_back_all(room) && take_up_role(room) &&
           ens_add_room_event(room, ENS_ROOM_HOST_CHANGED, member, (ens_entity){0});
}

/* ---- What happens here ---- */

static bool on_changes(const message *m) {
    ens_room_change_list changes = {0};
    return read_changes(m, "changes", &changes) && ens_hear_changes(m->room, changes, false);
}

static bool on_ack(const message *m) {
    uint64_t write;
    return read_serial(m, "id", &write) && ens_hear_answer(m->room, write, true);
}

static bool on_request(const message *m) {
    ens_room *room = m->room;
    uint64_t ticket;
    ens_player_id from;
    const char *id = ens_get_string(m->root, "entity", NULL);
    if (!read_serial(m, "ticket", &ticket) || !read_id(m, m->root, "from", &from)) return false;
    if (!id) return lacks(m, "entity");
    if (!room->is_host) return true;

    room->ticket = ticket;
    const ens_member *member = ens_find_member(room, from.text);
    if (!is_us(room, from) && (!member || member->trail.count == 0)) return true;
    ens_report found = {.alloc = room->alloc};
    ens_entity target = ens_find_entity(room->world, id);
    bool is_used =
        ens_sim_use_for(room->sim, member ? member->visitor : room->player, target, &found);
    return ens_room_pass_on(room, &found) &&
           (!is_used || ens_add_room_event(room, ENS_ROOM_USED, member, target));
}

static bool on_done(const message *m) {
    uint64_t request;
    if (!read_serial(m, "id", &request)) return false;
    ens_forget_request(m->room, request);
    return true;
}

static bool on_refused(const message *m) {
    static const char *const final_codes[] = {
        "protocol-mismatch", "bad-token",         "content-mismatch", "catalog-mismatch",
        "bad-message",       "message-too-large", "replaced"};
    ens_room *room = m->room;
    const char *code = ens_get_string(m->root, "code", "");
    const char *words = ens_get_string(m->root, "message", code);
    if (!code[0]) return lacks(m, "code");
    if (ens_get_bool(m->root, "closes", true) || room->link.phase != ENS_UPLINK_JOINED) {
        bool is_final = ens_is_among(code, final_codes, ENS_COUNT(final_codes));
        ens_uplink_drop(room, is_final, code, "%s", words);
        return true;
    }
    /* That one is the ordinary end of a host's time. */
    if (!ens_same(code, "stale-epoch")) {
        char shown[sizeof room->link.reason];
        ens_copy_printable(shown, sizeof shown, words);
        ens_report_warning(room->report, "refused", NULL, "the relay refused a change: %s", shown);
    }
    ens_forget_request(room, ens_as_serial(ens_json_get(m->root, "request")));
    return ens_hear_answer(room, ens_as_serial(ens_json_get(m->root, "write")), false);
}

/* ---- Any message ---- */

static bool handle(const message *m) {
    static const struct {
        const char *type;
        bool (*handler)(const message *m);
    } handlers[] = {{"changes", on_changes}, {"ack", on_ack},        {"request", on_request},
                    {"done", on_done},       {"host", on_host},      {"joined", on_joined},
                    {"left", on_left},       {"welcome", on_welcome}};
    const char *type = ens_get_string(m->root, "type", NULL);
    if (!type) return lacks(m, "type");
    if (ens_same(type, "refused")) return on_refused(m);
    for (size_t i = 0; i < ENS_COUNT(handlers); i++) {
        if (!ens_same(type, handlers[i].type)) continue;
        bool is_first = handlers[i].handler == on_welcome;
        if (m->room->link.phase != (is_first ? ENS_UPLINK_GREETING : ENS_UPLINK_JOINED)) {
            return ens_source_refuse(&m->source, m->root, "\"%s\" came out of turn", type);
        }
        return handlers[i].handler(m);
    }
    return true;
}

bool ens_room_receive(ens_room *room, const char *text, size_t size) {
    if (size > ENS_MAX_RELAY_MESSAGE) {
        ens_uplink_drop(room, false, "bad-relay", "the relay sent a message of more than 8 MiB");
        return true;
    }
    ens_report found = {.alloc = room->alloc};
    message m = {room, {.report = &found, .code = "bad-message"}, NULL};
    bool is_handled = ens_source_parse(&m.source, &room->alloc, text, size);
    if (is_handled) {
        m.root = &m.source.doc->root;
        is_handled = handle(&m);
    }
    bool is_refused = !is_handled && found.count > 0 && !found.out_of_memory;
    if (is_refused) {
        ens_uplink_drop(room, false, "bad-relay", "the relay sent a bad message: %s",
                        found.problems[0].message);
    }
    ens_json_free(m.source.doc);
    ens_report_free(&found);
    return is_handled || is_refused;
}
