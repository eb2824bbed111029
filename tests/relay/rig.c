#include "rig.h"

#include "base/text.h"

ens_live *rig_world(void) {
    ens_world_doc_desc file = {.path = TEST_SOURCE "/tests/stored/room-store.1/world.json"};
    ens_world_doc *doc = ens_world_doc_load(&file, NULL);
    ens_live *live = ens_live_open(doc, NULL, NULL);
    ens_world_doc_free(doc);
    assert_non_null(live);
    return live;
}

void rig_register(ens_live *live, const char *name, const char *authority, const char *visibility,
                  const char *persistence) {
    char json[512];
    snprintf(json, sizeof json,
             "{\"name\":\"%s\",\"version\":1,\"authority\":\"%s\",\"visibility\":\"%s\","
             "\"persistence\":\"%s\",\"prediction\":\"held\","
             "\"fields\":[{\"name\":\"n\",\"type\":\"number\",\"min\":0,\"max\":100}]}",
             name, authority, visibility, persistence);
    ens_component_desc desc = {.json = json};
    assert_true(ens_register_component(ens_live_world(live), &desc, NULL) != ENS_NO_COMPONENT);
}

void rig_start(rig *r, ens_relay_desc desc) {
    if (!r->live) r->live = rig_world();
    ens_report report = {0};
    desc.store = "rooms";
    ens_hub_open(&r->hub, r->live, &desc, &report);
    assert_codes(&report, "");
}

void rig_stop(rig *r) {
    ens_hub_close(&r->hub);
    for (size_t i = 0; i < ENS_COUNT(r->peers); i++) r->peers[i] = NULL;
}

void rig_free(rig *r) {
    rig_stop(r);
    ens_live_close(r->live);
    ens_buffer_free(&r->heard);
}

ens_hub_peer *rig_peer(const rig *r, char who) {
    assert_non_null(r->peers[who - 'a']);
    return r->peers[who - 'a'];
}

void rig_connect(rig *r, char who, const char *room) {
    ens_hub_peer *peer = r->peers[who - 'a'] = ens_hub_connect(&r->hub, r->now);
    if (peer) snprintf(peer->room_name, sizeof peer->room_name, "%s", room);
}

void rig_disconnect(rig *r, char who) {
    if (r->peers[who - 'a']) ens_hub_disconnect(&r->hub, r->peers[who - 'a']);
    r->peers[who - 'a'] = NULL;
}

static test_path secret_of(char who) {
    test_path secret;
    snprintf(secret.text, sizeof secret.text, "%032x", (unsigned)who);
    return secret;
}

static ens_player_id id_of(char who) {
    test_path secret = secret_of(who);
    return ens_player_id_of(secret.text);
}

void rig_say(rig *r, char who, const char *format, ...) {
    ens_buffer short_form = {0}, text = {0};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&short_form, format, arguments);
    va_end(arguments);
    for (const char *at = ens_buffer_text(&short_form); *at;) {
        size_t plain = strcspn(at, "@'");
        ens_buffer_add(&text, at, plain);
        at += plain;
        if (*at == '@') {
            ens_player_id id = id_of(at[1]);
            ens_buffer_add_string(&text, id.text);
            at += 2;
        } else if (*at) {
            ens_buffer_add_char(&text, '"');
            at++;
        }
    }
    ens_message_part whole = {ens_buffer_text(&text), text.size, .is_last = true};
    if (r->peers[who - 'a']) ens_hub_receive(&r->hub, r->peers[who - 'a'], whole, r->now);
    ens_buffer_free(&short_form);
    ens_buffer_free(&text);
}

void rig_hello(rig *r, char who, const char *room) {
    test_path secret = secret_of(who);
    rig_connect(r, who, room);
    rig_say(r, who, "{'type':'hello','protocol':1,'fingerprint':'%s','catalog':'%s','secret':'%s'}",
            r->hub.fingerprint.hex, r->hub.catalog.hex, secret.text);
}

void rig_join(rig *r, const char *players) {
    for (; *players; players++) {
        rig_hello(r, *players, "one");
        assert_int_equal(rig_peer(r, *players)->stage, ENS_PEER_PLAYING);
    }
    for (size_t i = 0; i < r->hub.peers.count; i++) ens_hub_sent(r->hub.peers.items[i], 0);
}

void rig_write(rig *r, char who, int id, const char *changes) {
    const ens_hub_peer *peer = r->peers[who - 'a'];
    rig_say(r, who, "{'type':'write','id':%d,'epoch':'%d','changes':{%s}}", id,
            peer && peer->room ? (int)peer->room->epoch : 1, changes);
}

void rig_pass(rig *r, double seconds) {
    r->now += seconds;
    ens_hub_end_round(&r->hub, r->now);
}

static void add_short_form(ens_buffer *out, const char *text, size_t size) {
    for (size_t at = 0; at < size; at++) {
        int who = text[at] == 'p' && text[at + 1] == '-' ? 'a' : '~';
        for (; who <= 'z'; who++) {
            ens_player_id id = id_of((char)who);
            if (ens_starts_with(text + at, id.text)) break;
        }
        if (who <= 'z') {
            ens_buffer_format(out, "@%c", who);
            at += ENS_PLAYER_ID_LENGTH - 1;
        } else {
            ens_buffer_add_char(out, (char)(text[at] == '"' ? '\'' : text[at]));
        }
    }
}

static void add_message(ens_buffer *out, const char *text, size_t size) {
    ens_json_doc *doc = ens_json_parse(NULL, "", text, size, NULL);
    assert_non_null(doc);
    const ens_json *json = &doc->root;
    if (out->size > 0) ens_buffer_add_char(out, '\n');
    if (ens_same(ens_get_string(json, "type", ""), "refused")) {
        assert_true(ens_get_string(json, "message", "")[0]);
        ens_buffer_add_string(out, ens_get_string(json, "code", ""));
        ENS_JSON_EACH (member, json) {
            if (ens_json_is(member, ENS_JSON_NUMBER))
                ens_buffer_format(out, " %s %d", member->key, (int)member->number);
        }
        if (ens_get_bool(json, "closes", false)) ens_buffer_add_string(out, " and");
    } else {
        add_short_form(out, text, size);
    }
    ens_json_free(doc);
}

const char *rig_hear(rig *r, char who) {
    ens_hub_peer *peer = rig_peer(r, who);
    const unsigned char *bytes = (const unsigned char *)ens_buffer_text(&peer->outbox);
    ens_buffer_truncate(&r->heard, 0);
    for (size_t at = 0; at < peer->outbox.size;) {
        unsigned char kind = bytes[at];
        size_t size = bytes[at + 1], size_bytes = size == 127 ? 8 : size == 126 ? 2 : 0;
        if (size_bytes) size = 0;
        for (at += 2; size_bytes > 0; size_bytes--) size = size << 8 | bytes[at++];
        assert_true(at + size <= peer->outbox.size && (kind == 0x81 || kind == 0x88));
        if (kind == 0x88) ens_buffer_add_string(&r->heard, " closed");
        if (kind == 0x81) add_message(&r->heard, peer->outbox.bytes + at, size);
        at += size;
    }
    ens_hub_sent(peer, 0);
    return ens_buffer_text(&r->heard);
}
