/* Who may write what, who is told, what is kept, and how a room changes hands. */
#include "rig.h"

#include "base/text.h"

#define OPEN "'door':{'Tags':{'tags':['open']}}"
#define ACK(id) "{'type':'ack','id':" #id "}"
#define FROM(who, changes) "{'type':'changes','from':'@" #who "','changes':{" changes "}}"
#define LEFT(who) "{'type':'left','playerId':'@" #who "','name':''}"
#define HOST(who, epoch) "{'type':'host','playerId':'@" #who "','epoch':'" #epoch "'}"
#define ASKS(ticket, who)                                                                          \
    "{'type':'request','ticket':" #ticket ",'from':'@" #who "','entity':'door'}"

static void start_game(rig *r) {
    r->live = rig_world();
    rig_register(r->live, "Score", "server", "all", "durable");
    rig_register(r->live, "Hand", "host", "owner", "durable");
    rig_register(r->live, "Note", "owner", "owner", "durable");
    rig_register(r->live, "Cursor", "owner", "local", "transient");
    rig_register(r->live, "Spark", "host", "all", "transient");
    rig_register(r->live, "Mood", "owner", "all", "durable");
    rig_start(r, (ens_relay_desc){0});
}

/* What a newcomer is told of the state, from its first entity on. The newcomer leaves again. */
static const char *state_for(rig *r, char who) {
    rig_hello(r, who, "one");
    const char *state = strstr(rig_hear(r, who), "'state':{");
    assert_non_null(state);
    rig_disconnect(r, who);
    return state + strlen("'state':{");
}

static void a_bad_hello_is_refused(void **state) {
    (void)state;
    static const struct {
        const char *members, *code;
    } hellos[] = {
        {"'protocol':2,'newer':true", "protocol-mismatch"},
        {"'protocol':'1'", "protocol-mismatch"},
        {"'protocol':1", "bad-token"},
        {"'protocol':1,'token':'T'", "bad-token"},
        {"'protocol':1,'token':'t\\u0000'", "bad-token"},
        {"'protocol':1,'token':1", "bad-message"},
        {"'protocol':1,'token':'t','token':'t'", "bad-message"},
        {"'protocol':1,'token':'t','world':'other.json'", "bad-message"},
        {"'protocol':1,'token':'t','secret':'@a'", "bad-message"},
        {"'protocol':1,'token':'t','name':'\\u001b[2J'", "bad-message"},
        {"'protocol':1,'token':'t','name':'a\\u0000'", "bad-message"},
        {"'protocol':1,'token':'t','name':'@a@a@a'", "bad-message"},
    };
    rig r = {0};
    rig_start(&r, (ens_relay_desc){.token = "t"});
    for (size_t i = 0; i < ENS_COUNT(hellos); i++) {
        rig_connect(&r, 'a', "one");
        rig_say(&r, 'a', "{'type':'hello','fingerprint':'%s','catalog':'%s',%s}",
                r.hub.fingerprint.hex, r.hub.catalog.hex, hellos[i].members);
        char wanted[64];
        snprintf(wanted, sizeof wanted, "%s and closed", hellos[i].code);
        assert_hears(&r, 'a', wanted);
        rig_say(&r, 'a', "{'type':'ping'}");
        assert_hears(&r, 'a', "");
    }
    rig_connect(&r, 'a', "one");
    rig_say(&r, 'a', "{'type':'ping'}");
    assert_hears(&r, 'a', "bad-message and closed");
    assert_int_equal(r.hub.rooms.count, 0);
    rig_free(&r);
}

static void a_malformed_message_ends_the_visit(void **state) {
    (void)state;
    static const char *const messages[] = {
        "{'type':'hello'}",
        "{'type':'ping','at':1}",
        "{'type':'write'}",
        "{'type':'write','changes':[]}",
        "{'type':'write','changes':{'door':null}}",
        "{'type':'write','changes':{'door':{'Tags':null}}}",
        "{'type':'write','id':1,'changes':{'door':{'Tags':null}}}",
        "{'type':'write','id':0,'changes':{}}",
        "{'type':'write','id':1.5,'changes':{}}",
        "{'type':'write','id':9007199254740992,'changes':{}}",
        "{'type':'write','id':1,'epoch':1,'changes':{}}",
        "{'type':'write','changes':{'@a':{},'@a':{}}}",
        "{'type':'request','id':1}",
        "{'type':'request','id':-1,'entity':'door'}",
    };
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    for (size_t i = 0; i < ENS_COUNT(messages); i++) {
        rig_join(&r, "a");
        rig_say(&r, 'a', "%s", messages[i]);
        assert_hears(&r, 'a', "bad-message and closed");
    }
    assert_true(ens_starts_with(state_for(&r, 'z'), "'@z'"));
    rig_free(&r);
}

static void the_catalog_says_who_writes(void **state) {
    (void)state;
    static const struct {
        const char *change;
        bool by_host, by_guest;
    } cases[] = {
        {"'door':{'Spark':{'n':1}}", true, false},
        {"'door':{'Mood':{'n':1}}", true, false},
        {"'door':{" POSE "}", true, false},
        {"'door':{'Collider':null}", true, false},
        {"'door':{'Score':{'n':1}}", false, false},
        {"'door':{'AuthorityDomain':null}", false, false},
        {"'@b':{'Mood':{'n':1}}", false, true},
        {"'@b':{" POSE "}", false, true},
        {"'@b':{'Spark':{'n':1}}", true, false},
        {"'@b':{'Cursor':{'n':1}}", false, false},
        {"'@b':{'InputOwner':{'playerId':'@a'}}", false, false},
        {"'@a':{" POSE "}", true, false},
    };
    rig r = {0};
    start_game(&r);
    for (size_t i = 0; i < ENS_COUNT(cases) * 2; i++) {
        char who = i % 2 ? 'b' : 'a';
        rig_join(&r, i ? "" : "abc");
        rig_write(&r, who, 1, cases[i / 2].change);
        rig_pass(&r, 0.01);
        bool is_allowed = i % 2 ? cases[i / 2].by_guest : cases[i / 2].by_host;
        assert_hears(&r, who, is_allowed ? ACK(1) : "not-allowed write 1");
        assert_int_equal(strstr(rig_hear(&r, 'c'), cases[i / 2].change) != NULL, is_allowed);
    }
    rig_free(&r);
}

static void a_write_is_all_or_nothing(void **state) {
    (void)state;
    static const struct {
        const char *changes, *answer;
    } cases[] = {
        {OPEN ",'ghost':{'Spark':{'n':1}}", "unknown-entity write 1"},
        {OPEN ",'@z':{'Spark':{'n':1}}", "unknown-entity write 1"},
        {OPEN ",'lamp':{'Sparc':{'n':1}}", "unknown-component write 1"},
        {OPEN ",'lamp':{'Spark':{'n':101}}", "invalid-value write 1"},
        {OPEN ",'lamp':{'Spark':{'n':1e999}}", "invalid-value write 1"},
        {OPEN ",'lamp':{'Spark':{'n':1,'m':1}}", "invalid-value write 1"},
        {OPEN ",'lamp':{'Transform':null}", "invalid-value write 1"},
        {OPEN ",'lamp':{'PlaceMembership':{'placeId':'moon'}}", "invalid-value write 1"},
        {OPEN ",'lamp':{'Score':{'n':1}}", "not-allowed write 1"},
    };
    rig r = {0};
    start_game(&r);
    rig_join(&r, "ab");
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        rig_write(&r, 'a', 1, cases[i].changes);
        rig_pass(&r, 0);
        assert_hears(&r, 'a', cases[i].answer);
    }
    assert_hears(&r, 'b', "");
    assert_true(ens_starts_with(state_for(&r, 'z'), "'@a'"));
    rig_free(&r);
}

static void poses_go_at_once_and_the_rest_when_stored(void **state) {
    (void)state;
    rig r = {0};
    start_game(&r);
    rig_join(&r, "ab");
    rig_write(&r, 'a', 1, OPEN);
    rig_say(&r, 'a', "{'type':'write','changes':{'@a':{'Mood':{ 'n' /* ! */ : -0/**/, }}}}");
    assert_hears(&r, 'a', "");
    assert_hears(&r, 'b', FROM(a, "'@a':{'Mood':{'n':-0}}"));
    rig_pass(&r, 0);
    assert_hears(&r, 'a', ACK(1));
    assert_hears(&r, 'b', FROM(a, OPEN));

    rig_write(&r, 'a', 2, "'@a':{'Mood':{'n':1}}");
    rig_say(&r, 'a', "{'type':'write','changes':{'@a':{'Mood':{'n':2}}}}");
    rig_pass(&r, 0);
    assert_hears(&r, 'b', FROM(a, "'@a':{'Mood':{'n':1}}") "\n" FROM(a, "'@a':{'Mood':{'n':2}}"));
    rig_free(&r);
}

/* Our reader passes over these. A browser's would throw, at every player who ever joins. */
static void odd_spaces_are_neither_passed_on_nor_stored(void **state) {
    (void)state;
#define CLIP(_) "{'clip':''" _ ",'time':1e0" _ ",'speed':-1" _ ",'loop':false" _ "}"
#define SPACED(_) "'door':{'AnimationState':" CLIP(_) _ ",'Tags':null" _ "}"
    static const char *const changes[] = {SPACED("\u00A0"), SPACED("\uFEFF"), SPACED("/**/")};
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    for (size_t i = 0; i < ENS_COUNT(changes); i++) {
        rig_join(&r, "ab");
        rig_write(&r, 'a', 1, changes[i]);
        rig_pass(&r, 0);
        assert_hears(&r, 'b', FROM(a, SPACED("")));
        rig_disconnect(&r, 'a');
        rig_disconnect(&r, 'b');
        assert_true(ens_starts_with(state_for(&r, 'z'), SPACED("")));
    }
    rig_free(&r);
}

static void only_the_owner_is_told_of_private_values(void **state) {
    (void)state;
    rig r = {0};
    start_game(&r);
    rig_join(&r, "abcd");
    rig_write(&r, 'a', 1, "'@c':{'Hand':{'n':3},'Spark':{'n':1}},'door':{'Hand':{'n':9}}");
    rig_write(&r, 'a', 2, "'@b':{'Hand':{'n':2}}");
    rig_say(&r, 'd', "{'type':'write','changes':{'@d':{'Note':{'n':4}}}}");
    rig_pass(&r, 0);
    assert_hears(&r, 'a', ACK(1) "\n" ACK(2));
    assert_hears(&r, 'b', FROM(a, "'@c':{'Spark':{'n':1}}") "\n" FROM(a, "'@b':{'Hand':{'n':2}}"));
    assert_hears(&r, 'c', FROM(a, "'@c':{'Hand':{'n':3},'Spark':{'n':1}}"));
    assert_hears(&r, 'd', FROM(a, "'@c':{'Spark':{'n':1}}"));
    const char *seen = state_for(&r, 'z');
    assert_true(strstr(seen, "Spark") && !strstr(seen, "Hand") && !strstr(seen, "Note"));

    rig_join(&r, "");
    rig_disconnect(&r, 'a');
    assert_hears(&r, 'b',
                 LEFT(a) "\n{'type':'changes','changes':{'door':{'Hand':{'n':9}}}}\n" HOST(b, 2));
    assert_hears(&r, 'c', LEFT(a) "\n" HOST(b, 2));
    rig_stop(&r);
    rig_start(&r, (ens_relay_desc){0});
    assert_true(ens_starts_with(state_for(&r, 'z'), "'door':{'Hand':{'n':9}},'@z'"));
    rig_free(&r);
}

static void only_durable_values_outlast_the_players(void **state) {
    (void)state;
    rig r = {0};
    start_game(&r);
    rig_join(&r, "ab");
    rig_write(&r, 'a', 1, OPEN ",'lamp':{'Spark':{'n':1}},'@a':{'Mood':{'n':1}}");
    rig_disconnect(&r, 'a');
    assert_true(ens_starts_with(state_for(&r, 'z'), OPEN ",'lamp':{'Spark':{'n':1}},'@b'"));
    rig_disconnect(&r, 'b');
    assert_string_equal(state_for(&r, 'a'), OPEN ",'@a':{'InputOwner':{'playerId':'@a'}}}}");
    rig_free(&r);
}

static void the_epoch_only_rises(void **state) {
    (void)state;
    rig r = {0};
    uint64_t last = 0;
    for (int run = 0; run < 3; run++) {
        rig_start(&r, (ens_relay_desc){0});
        /* The second run has so many hosts that it must reserve more epochs. */
        if (run == 1) r.hub.spent_epochs += 999997;
        for (int visit = 0; visit < 3; visit++) {
            rig_join(&r, "ab");
            const ens_hub_room *room = rig_peer(&r, 'b')->room;
            assert_true(room->epoch > last);
            last = room->epoch;
            rig_disconnect(&r, 'a');
            assert_int_equal(room->epoch, ++last);
            rig_disconnect(&r, 'b');
        }
        rig_stop(&r);
    }
    rig_free(&r);
}

static void a_silent_host_is_followed_after_ten_seconds(void **state) {
    (void)state;
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    rig_join(&r, "abcd");
    rig_pass(&r, 5);
    rig_say(&r, 'c', "{'type':'ping'}");
    rig_pass(&r, 1);
    rig_say(&r, 'd', "{'type':'ping'}");
    rig_pass(&r, 3.75);
    assert_hears(&r, 'c', "{'type':'pong'}");
    rig_pass(&r, 0.25);
    assert_hears(&r, 'a', HOST(c, 2));
    rig_say(&r, 'a', "{'type':'write','id':1,'epoch':'1','changes':{" OPEN "}}");
    rig_say(&r, 'a', "{'type':'write','changes':{'@a':{" POSE "}}}");
    assert_hears(&r, 'a', "stale-epoch write 1");
    assert_hears(&r, 'b', HOST(c, 2) "\n" FROM(a, "'@a':{" POSE "}"));

    /* With everyone silent, the role goes to the last heard, and stays there. */
    rig_pass(&r, 30);
    rig_pass(&r, 15);
    assert_hears(&r, 'b', HOST(a, 3));
    rig_pass(&r, 5);
    assert_hears(&r, 'b', "timed-out and closed");
    assert_hears(&r, 'a', HOST(a, 3) "\n" LEFT(b));
    rig_free(&r);
}

static void ask(rig *r, char who, int id) {
    rig_say(r, who, "{'type':'request','id':%d,'entity':'door'}", id);
}

static void settle(rig *r, char who, int epoch, int ticket) {
    rig_say(r, who, "{'type':'write','id':1,'epoch':'%d','settles':%d,'changes':{" OPEN "}}", epoch,
            ticket);
}

static void a_handoff_neither_loses_nor_repeats_a_request(void **state) {
    (void)state;
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    rig_join(&r, "abc");
    ask(&r, 'c', 5);
    ask(&r, 'c', 5);
    ask(&r, 'b', 1);
    ask(&r, 'c', 6);
    settle(&r, 'a', 1, 4);
    settle(&r, 'b', 1, 1);
    rig_say(&r, 'b', "{'type':'request','id':2,'entity':'ghost'}");
    assert_hears(&r, 'a', ASKS(1, c) "\n" ASKS(2, b) "\n" ASKS(3, c) "\nnot-allowed write 1");
    assert_hears(&r, 'b', "not-allowed write 1\nunknown-entity request 2");

    /* The host's last write is not even stored yet when it goes. */
    settle(&r, 'a', 1, 1);
    rig_disconnect(&r, 'a');
    assert_hears(&r, 'b',
                 FROM(a, OPEN) "\n" LEFT(a) "\n" HOST(b, 2) "\n" ASKS(2, b) "\n" ASKS(3, c));
    assert_hears(&r, 'c', FROM(a, OPEN) "\n{'type':'done','id':5}\n" LEFT(a) "\n" HOST(b, 2));
    settle(&r, 'b', 2, 3);
    rig_pass(&r, 0);
    assert_hears(&r, 'b', ACK(1) "\n{'type':'done','id':1}");
    assert_hears(&r, 'c', FROM(b, OPEN) "\n{'type':'done','id':6}");
    rig_disconnect(&r, 'b');
    assert_hears(&r, 'c', LEFT(b) "\n" HOST(c, 3));
    rig_free(&r);
}

/* Everyone keeps up the heartbeat meanwhile, and nobody has anything left to hear before it. */
static void pass_with_pings(rig *r, const char *players, double seconds) {
    r->now += seconds;
    for (; *players; players++) rig_say(r, *players, "{'type':'ping'}");
    rig_join(r, "");
    rig_pass(r, 0);
}

static void a_host_that_settles_nothing_is_followed_by_each_in_turn(void **state) {
    (void)state;
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    rig_join(&r, "abcd");
    pass_with_pings(&r, "abcd", 30);
    ask(&r, 'd', 1);
    pass_with_pings(&r, "abcd", 9.75);
    assert_hears(&r, 'b', "");
    pass_with_pings(&r, "abcd", 0.25);
    assert_hears(&r, 'b', HOST(b, 2) "\n" ASKS(1, d));
    settle(&r, 'a', 1, 1);
    assert_hears(&r, 'a', HOST(b, 2) "\nstale-epoch write 1");

    pass_with_pings(&r, "abd", 9.75);
    assert_hears(&r, 'd', "");
    pass_with_pings(&r, "abd", 0.25);
    assert_hears(&r, 'd', HOST(d, 3) "\n" ASKS(1, d));
    settle(&r, 'd', 3, 1);
    pass_with_pings(&r, "abcd", 30);
    assert_hears(&r, 'd', ACK(1) "\n{'type':'done','id':1}");
    rig_free(&r);
}

static void assert_last_request(rig *r, char who, const char *member) {
    rig_hello(r, who, "one");
    assert_contains(rig_hear(r, who), member);
}

static void a_player_who_returns_learns_what_to_ask_again(void **state) {
    (void)state;
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    rig_join(&r, "abc");
    ask(&r, 'c', 1);
    ask(&r, 'c', 2);
    settle(&r, 'a', 1, 1);
    rig_disconnect(&r, 'c');
    assert_last_request(&r, 'c', "'lastRequest':2,");

    rig_disconnect(&r, 'c');
    rig_join(&r, "");
    rig_disconnect(&r, 'a');
    assert_hears(&r, 'b', LEFT(a) "\n" HOST(b, 2));
    assert_last_request(&r, 'c', "'lastRequest':1,");
    ask(&r, 'c', 2);
    assert_contains(rig_hear(&r, 'b'), ASKS(3, c));

    rig_stop(&r);
    rig_start(&r, (ens_relay_desc){0});
    assert_last_request(&r, 'c', "'lastRequest':1,");
    assert_last_request(&r, 'b', "'lastRequest':0,");
    rig_free(&r);
}

static void a_secret_takes_over_from_a_dead_connection(void **state) {
    (void)state;
    rig r = {0};
    rig_start(&r, (ens_relay_desc){.max_players = 2});
    rig_join(&r, "ab");
    r.peers['z' - 'a'] = rig_peer(&r, 'a');
    rig_hello(&r, 'a', "one");
    assert_hears(&r, 'z', "replaced and closed");
    assert_contains(rig_hear(&r, 'b'),
                    LEFT(a) "\n" HOST(b, 2) "\n{'type':'joined','playerId':'@a'");
    rig_disconnect(&r, 'z');
    assert_hears(&r, 'b', "");
    assert_contains(rig_hear(&r, 'a'), "'playerId':'@a','secret'");
    rig_free(&r);
}

static bool double_it(void *user, uint32_t version, const ens_json *old, void *value) {
    (void)user;
    *(double *)value = 2 * ens_get_number(old, "n", 0);
    return version == 1;
}

static ens_live *next_release(bool migrates) {
    ens_live *live = rig_world();
    ens_component_desc desc = {
        "{\"name\":\"Mood\",\"version\":2,\"authority\":\"owner\",\"visibility\":\"all\","
        "\"persistence\":\"durable\",\"prediction\":\"held\","
        "\"fields\":[{\"name\":\"twice\",\"type\":\"number\",\"min\":0,\"max\":200}]}",
        .size = sizeof(double), .migrate = migrates ? double_it : NULL};
    assert_true(ens_register_component(ens_live_world(live), &desc, NULL) != ENS_NO_COMPONENT);
    return live;
}

static void a_store_goes_with_any_catalog_that_can_read_it(void **state) {
    (void)state;
    rig r = {0};
    start_game(&r);
    rig_join(&r, "a");
    rig_write(&r, 'a', 1, "'door':{'Mood':{'n':21}}");
    rig_stop(&r);
    for (int i = 0; i < 2; i++) {
        ens_report report = {0};
        ens_live_close(r.live);
        r.live = i ? next_release(false) : rig_world();
        assert_false(ens_hub_open(&r.hub, r.live, &(ens_relay_desc){.store = "rooms"}, &report));
        assert_codes(&report, "catalog-mismatch");
        ens_report_free(&report);
        rig_stop(&r);
    }
    ens_live_close(r.live);
    r.live = next_release(true);
    rig_start(&r, (ens_relay_desc){0});
    assert_true(ens_starts_with(state_for(&r, 'z'), "'door':{'Mood':{'twice':42}}"));
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_bad_hello_is_refused),
        test_in_folder(a_malformed_message_ends_the_visit),
        test_in_folder(the_catalog_says_who_writes),
        test_in_folder(a_write_is_all_or_nothing),
        test_in_folder(poses_go_at_once_and_the_rest_when_stored),
        test_in_folder(odd_spaces_are_neither_passed_on_nor_stored),
        test_in_folder(only_the_owner_is_told_of_private_values),
        test_in_folder(only_durable_values_outlast_the_players),
        test_in_folder(the_epoch_only_rises),
        test_in_folder(a_silent_host_is_followed_after_ten_seconds),
        test_in_folder(a_handoff_neither_loses_nor_repeats_a_request),
        test_in_folder(a_host_that_settles_nothing_is_followed_by_each_in_turn),
        test_in_folder(a_player_who_returns_learns_what_to_ask_again),
        test_in_folder(a_secret_takes_over_from_a_dead_connection),
        test_in_folder(a_store_goes_with_any_catalog_that_can_read_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
