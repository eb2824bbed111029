#include "script.h"

/* The ids are those of the secrets of 32 a's, b's and c's, by sha256sum. */
static const char *const ids[] = {"p-3ba3f5f43b92602683c19aee", "p-bdb339768bc5e4fecbe55a44",
                                  "p-cd93782b7fb95559de14f738"};

static ens_world_doc *world;

static void spell(ens_buffer *out, const char *text) {
    for (; *text; text++) {
        if (text[0] == '@' && text[1] >= 'A' && text[1] <= 'C') {
            ens_buffer_add_string(out, ids[*++text - 'A']);
        } else {
            ens_buffer_add_char(out, (char)(*text == '\'' ? '"' : *text));
        }
    }
}

test_path spelt(const char *text) {
    ens_buffer out = {0};
    test_path result;
    spell(&out, text);
    assert_true(out.size < sizeof result.text);
    memcpy(result.text, ens_buffer_text(&out), out.size + 1);
    ens_buffer_free(&out);
    return result;
}

int script_load_world(void **state) {
    (void)state;
    test_path text = spelt(
        "{'format':2,'id':'small','revision':0,'start':'hall','places':["
        "{'id':'hall','spawn':[0,0,0],'objects':["
        "{'entityId':'floor','mesh':'box','position':[0,-1,0],'scale':[200,2,200],'collider':true},"
        "{'entityId':'lift','mesh':'box','position':[9,0.1,9],'scale':[2,0.2,2],'collider':true,"
        "'motion':{'route':[[0,0,0],[0,4,0]],'speed':1}},"
        "{'entityId':'statue','mesh':'cone','position':[5,1,5]},"
        "{'entityId':'switch','mesh':'box','position':[0,1,-1.5],'interaction':"
        "{'action':'set-material','target':'statue','material':{'color':[1,0,0]}}},"
        "{'entityId':'key','mesh':'box','position':[-9,1,-1.5],'hideWithItem':'key',"
        "'interaction':{'action':'take-item','item':'key'}}]},"
        "{'id':'yard','spawn':[0,0,0],'objects':[]}]}");
    ens_report report = {0};
    ens_world_doc_desc desc = {.text = text.text, .text_size = strlen(text.text)};
    world = ens_world_doc_load(&desc, &report);
    assert_codes(&report, "");
    return 0;
}

int script_free_world(void **state) {
    (void)state;
    ens_world_doc_free(world);
    return 0;
}

ens_world_doc *script_world(void) {
    return world;
}

/* ---- The transport ---- */

static void open_script(void *user, const char *url) {
    script *s = user;
    assert_string_equal(url, "script");
    assert_false(s->is_open);
    s->is_open = true;
    s->opens++;
    s->news = s->on_open;
}

static void send_to_script(void *user, const char *text, size_t size) {
    script *s = user;
    assert_true(s->is_open);
    assert_true(size <= 64 << 10);
    ens_buffer_add(&s->sent, text, size);
    ens_buffer_add_char(&s->sent, '\n');
}

static ens_transport_event poll_script(void *user) {
    script *s = user;
    assert_true(s->is_open);
    ens_transport_event event = {s->news, "the script says so", 18};
    s->news = ENS_TRANSPORT_IDLE;
    if (event.kind != ENS_TRANSPORT_IDLE || s->read == s->inbox.size) return event;
    const char *text = s->inbox.bytes + s->read;
    s->read += strlen(text) + 1;
    return (ens_transport_event){ENS_TRANSPORT_MESSAGE, text, strlen(text)};
}

static void close_script(void *user) {
    script *s = user;
    assert_true(s->is_open);
    s->is_open = false;
    s->read = 0;
    ens_buffer_truncate(&s->inbox, 0);
}

ens_transport script_transport(script *s) {
    return (ens_transport){open_script, send_to_script, poll_script, close_script, s};
}

void script_open(script *s, ens_allocator alloc) {
    *s = (script){.on_open = ENS_TRANSPORT_OPENED};
    client_open(&s->client, world, alloc);
}

bool script_join(script *s) {
    ens_room_desc desc = {.url = "script", .name = "Ana", .transport = script_transport(s)};
    s->client.room = ens_room_join(s->client.sim, &desc, &s->client.report);
    return s->client.room != NULL;
}

void script_close(script *s) {
    client_close(&s->client);
    assert_false(s->is_open);
    ens_buffer_free(&s->inbox);
    ens_buffer_free(&s->sent);
}

/* ---- Playing the relay ---- */

void say(script *s, const char *format, ...) {
    ens_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    spell(&s->inbox, ens_buffer_text(&text));
    ens_buffer_add_char(&s->inbox, '\0');
    ens_buffer_free(&text);
}

void say_bytes(script *s, const char *bytes, size_t size) {
    ens_buffer_add(&s->inbox, bytes, size);
    ens_buffer_add_char(&s->inbox, '\0');
}

void say_welcome(script *s, const char *host, const char *state) {
    say(s,
        "{'type':'welcome','playerId':'@A','secret':'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',"
        "'host':'%s','epoch':'1','heartbeatMs':2500,'lastRequest':0,'state':%s,"
        "'players':[{'playerId':'@B','name':'Ben'},{'playerId':'@A','name':'Ana'}]}",
        host, state);
}

void welcome(script *s, const char *host, const char *state) {
    for (int i = 0; i < 20 * 60 && !s->is_open; i++) assert_true(client_step(&s->client));
    assert_true(sent(s, "'hello'") > 0);
    forget_sent(s);
    say_welcome(s, host, state);
    assert_true(client_step(&s->client));
    assert_string_equal(ens_room_describe(s->client.room).reason, "");
    assert_true(client_is_joined(&s->client));
}

void run(script *s, double seconds) {
    for (int i = 0; i < (int)(seconds * 60 + 0.5); i++) assert_true(client_step(&s->client));
}

size_t sent(const script *s, const char *text) {
    test_path wanted = spelt(text);
    size_t count = 0;
    for (const char *at = ens_buffer_text(&s->sent); (at = strstr(at, wanted.text)); at++) count++;
    return count;
}

void forget_sent(script *s) {
    ens_buffer_truncate(&s->sent, 0);
}
