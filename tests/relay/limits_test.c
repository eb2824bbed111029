/* Each of docs/limits.md for rooms at its edge, and a relay that runs out of disk or memory. */
#include "rig.h"

#include "base/text.h"

/* A number of that many digits makes a value of any size. */
static void write_long(rig *r, char who, int id, const char *entity, const char *component,
                       int digits) {
    ens_buffer changes = {0};
    ens_buffer_format(&changes, "'%s':{'%s':{'n':1.%0*d}}", entity, component, digits, 0);
    rig_write(r, who, id, changes.bytes);
    ens_buffer_free(&changes);
}

static void start_with_parts(rig *r, int count, const char *persistence, ens_relay_desc desc) {
    r->live = rig_world();
    for (int i = 0; i < count; i++) {
        char name[16];
        snprintf(name, sizeof name, "Part%d", i);
        rig_register(r->live, name, "owner", "all", persistence);
    }
    rig_start(r, desc);
}

static void a_client_may_burst_but_not_flood(void **state) {
    (void)state;
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    rig_join(&r, "ab");
    rig_pass(&r, 1);
    for (int i = 0; i < 1000; i++) rig_say(&r, 'a', "{'type':'write','changes':{}}");
    rig_pass(&r, 1);
    for (int i = 0; i < 200; i++) rig_say(&r, 'a', "{'type':'write','changes':{}}");
    assert_hears(&r, 'a', "");
    rig_say(&r, 'a', "{'type':'ping'}");
    assert_hears(&r, 'a', "rate-limited and closed");

    for (int i = 0; i < 20; i++) rig_say(&r, 'b', "%-65536s", "{\"type\":\"ping\"}");
    assert_null(strstr(rig_hear(&r, 'b'), "closed"));
    rig_say(&r, 'b', "{'type':'ping'}");
    assert_hears(&r, 'b', "rate-limited and closed");
    rig_free(&r);
}

static void a_message_in_parts_is_joined_within_the_limit(void **state) {
    (void)state;
    test_heap heap = {0};
    rig r = {0};
    rig_start(&r, (ens_relay_desc){.alloc = test_allocator(&heap)});
    rig_join(&r, "a");
    ens_hub_peer *peer = rig_peer(&r, 'a');
    for (const char *at = "{\"type\":\"ping\"}"; *at; at++) {
        ens_hub_receive(&r.hub, peer, (ens_message_part){at, 1, .is_last = !at[1]}, 0);
    }
    assert_hears(&r, 'a', "{'type':'pong'}");

    static const char blank[4096] = {0};
    for (int i = 0; i < 10000; i++) {
        ens_hub_receive(&r.hub, peer, (ens_message_part){.bytes = blank, .size = sizeof blank}, 0);
    }
    assert_hears(&r, 'a', "message-too-large and closed");
    assert_true(heap.peak_bytes < 256 << 10);
    rig_free(&r);
}

static void outsiders_are_few_and_brief(void **state) {
    (void)state;
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    rig_join(&r, "p");
    rig_connect(&r, 'a', "one");
    for (int i = 0; i < 511; i++) rig_connect(&r, 'b', "one");
    assert_int_equal(rig_peer(&r, 'a')->stage, ENS_PEER_ARRIVING);
    rig_connect(&r, 'b', "one");
    assert_int_equal(rig_peer(&r, 'a')->stage, ENS_PEER_CUT);

    rig_pass(&r, 9.75);
    assert_hears(&r, 'b', "");
    rig_pass(&r, 0.25);
    assert_hears(&r, 'b', "timed-out and closed");
    rig_pass(&r, 5);
    assert_int_equal(rig_peer(&r, 'b')->stage, ENS_PEER_CUT);
    assert_int_equal(rig_peer(&r, 'p')->stage, ENS_PEER_PLAYING);
    rig_free(&r);
}

/* Says hello with no secret, as someone new. */
static bool admits_to(rig *r, const char *room) {
    rig_connect(r, 'z', room);
    rig_say(r, 'z', "{'type':'hello','protocol':1,'fingerprint':'%s','catalog':'%s'}",
            r->hub.fingerprint.hex, r->hub.catalog.hex);
    return rig_peer(r, 'z')->stage == ENS_PEER_PLAYING;
}

static bool admits(rig *r, int room_number) {
    char room[16];
    snprintf(room, sizeof room, "r%d", room_number);
    return admits_to(r, room);
}

static void rooms_and_players_are_counted_and_leave_nothing(void **state) {
    (void)state;
    test_heap heap = {0};
    rig r = {0};
    rig_start(&r, (ens_relay_desc){.alloc = test_allocator(&heap)});
    for (int i = 0; i < 64; i++) assert_true(admits(&r, 0));
    assert_false(admits(&r, 0));
    assert_hears(&r, 'z', "room-full and closed");
    for (int i = 1; i < 256; i++) assert_true(admits(&r, i));
    assert_false(admits(&r, 256));
    assert_hears(&r, 'z', "relay-full and closed");

    for (int i = 64 + 255; i < 4096; i++) assert_true(admits(&r, 1 + i % 255));
    assert_false(admits(&r, 1));
    assert_hears(&r, 'z', "relay-full and closed");

    while (r.hub.peers.count > 0) ens_hub_disconnect(&r.hub, r.hub.peers.items[0]);
    assert_true(heap.live_bytes - r.hub.peers.capacity * sizeof(void *) < 64 << 10);
    rig_free(&r);
}

static void state_has_a_size_and_does_not_count_as_a_queue(void **state) {
    (void)state;
    rig r = {0};
    start_with_parts(&r, 65, "transient", (ens_relay_desc){0});
    rig_join(&r, "a");
    for (int i = 0; i < 65; i++) {
        char name[16];
        snprintf(name, sizeof name, "Part%d", i);
        write_long(&r, 'a', 1, "door", name, 65400);
        rig_pass(&r, 0.25);
        assert_hears(&r, 'a', i < 64 ? "{'type':'ack','id':1}" : "state-full write 1");
    }
    rig_hello(&r, 'b', "one");
    write_long(&r, 'a', 2, "door", "Part0", 1);
    rig_pass(&r, 0);
    assert_true(rig_peer(&r, 'b')->outbox.size > (size_t)64 * 65400);

    rig_join(&r, "");
    write_long(&r, 'b', 3, "@b", "Part0", 8000);
    write_long(&r, 'b', 4, "@b", "Part1", 200);
    rig_pass(&r, 0);
    assert_hears(&r, 'b', "state-full write 4\n{'type':'ack','id':3}");
    rig_free(&r);
}

static void a_client_that_does_not_read_is_cut(void **state) {
    (void)state;
    test_heap heap = {0};
    rig r = {0};
    start_with_parts(&r, 1, "transient", (ens_relay_desc){.alloc = test_allocator(&heap)});
    rig_join(&r, "abc");
    for (int i = 1; i <= 60; i++) {
        write_long(&r, 'a', i, "door", "Part0", 50000);
        rig_pass(&r, 0.25);
        assert_true(rig_peer(&r, 'b')->outbox.size > 50000);
        ens_hub_sent(rig_peer(&r, 'b'), 0);
        /* What the driver holds for it counts too. */
        if (i == 10) ens_hub_sent(rig_peer(&r, 'c'), rig_peer(&r, 'c')->outbox.size);
        assert_int_equal(rig_peer(&r, 'c')->stage, i <= 20 ? ENS_PEER_PLAYING : ENS_PEER_CUT);
    }
    assert_contains(rig_hear(&r, 'a'), "{'type':'left','playerId':'@c'");
    assert_true(heap.peak_bytes < 2 << 20);
    rig_free(&r);
}

static size_t queued_in_all(const rig *r) {
    size_t total = 0;
    for (size_t i = 0; i < r->hub.peers.count; i++) {
        const ens_hub_peer *peer = r->hub.peers.items[i];
        if (peer->stage == ENS_PEER_PLAYING) total += peer->outbox.size;
    }
    return total;
}

/* Five full rooms, in which nobody reads, and nobody reaches the limit for one client. */
static void all_queues_together_have_a_limit(void **state) {
    (void)state;
    enum { ROOMS = 5, PLAYERS = 64 * ROOMS, VALUE = 50000 };
    rig r = {0};
    start_with_parts(&r, 1, "transient", (ens_relay_desc){0});
    for (int i = 0; i < PLAYERS; i++) {
        assert_true(admits(&r, i % ROOMS));
        if (i < ROOMS) r.peers[i] = rig_peer(&r, 'z');
    }
    for (size_t i = 0; i < PLAYERS; i++) ens_hub_sent(r.hub.peers.items[i], 0);
    for (int round = 1; round <= 19; round++) {
        for (int i = 0; i < ROOMS; i++)
            write_long(&r, (char)('a' + i), round, "door", "Part0", VALUE);
        rig_pass(&r, 0.25);
        bool fits = round * VALUE * (PLAYERS - ROOMS) < 256 << 20;
        assert_int_equal(r.hub.player_count == PLAYERS, fits);
        if (!fits) assert_in_range(queued_in_all(&r), 254 << 20, 256 << 20);
    }
    for (int i = 0; i < ROOMS; i++) assert_int_equal(r.peers[i]->stage, ENS_PEER_PLAYING);
    rig_free(&r);
}

static void requests_wait_only_so_many(void **state) {
    (void)state;
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    rig_join(&r, "ab");
    for (int id = 1; id <= 33; id++)
        rig_say(&r, 'b', "{'type':'request','id':%d,'entity':'door'}", id);
    assert_hears(&r, 'b', "too-many-requests request 33");

    /* Those of players who have left still wait. */
    for (int i = 32; i < 2048; i++) {
        if (i % 6 == 2) assert_true(admits_to(&r, "one"));
        rig_say(&r, 'z', "{'type':'request','id':%d,'entity':'door'}", i);
        if (i % 6 == 1) rig_disconnect(&r, 'z');
    }
    rig_join(&r, "c");
    rig_say(&r, 'c', "{'type':'request','id':1,'entity':'door'}");
    assert_hears(&r, 'c', "too-many-requests request 1");

    rig_say(&r, 'a', "{'type':'write','id':1,'epoch':'1','settles':2048,'changes':{}}");
    rig_pass(&r, 0);
    rig_say(&r, 'c', "{'type':'request','id':2,'entity':'door'}");
    assert_contains(rig_hear(&r, 'a'), "'ticket':2049,'from':'@c'");
    rig_hello(&r, 'b', "one");
    assert_contains(rig_hear(&r, 'b'), "'lastRequest':0,"); /* 336 others have asked since */
    rig_free(&r);
}

static void a_full_store_takes_the_whole_round_back(void **state) {
    (void)state;
    rig r = {0};
    start_with_parts(&r, 2, "durable", (ens_relay_desc){.max_store_bytes = 40000});
    rig_join(&r, "ab");
    rig_write(&r, 'a', 1, "'door':{'Part0':{'n':1}}");
    rig_pass(&r, 0);
    rig_say(&r, 'b', "{'type':'request','id':1,'entity':'door'}");
    rig_join(&r, "");

    rig_say(&r, 'a',
            "{'type':'write','id':2,'epoch':'1','settles':1,'changes':{'door':{'Part0':{'n':2}}}}");
    write_long(&r, 'a', 3, "door", "Part0", 60000);
    rig_write(&r, 'a', 4, "'lamp':{'Part1':{'n':4}}");
    rig_pass(&r, 0);
    assert_hears(&r, 'a', "store-failed write 2\nstore-failed write 3\nstore-failed write 4");
    assert_hears(&r, 'b', "");
    assert_codes(&r.hub.warnings, "store-failed");

    rig_disconnect(&r, 'a');
    assert_contains(rig_hear(&r, 'b'), "'ticket':1,");
    for (int run = 0; run < 2; run++) {
        rig_hello(&r, 'c', "one");
        assert_contains(rig_hear(&r, 'c'), "'state':{'door':{'Part0':{'n':1}},'@");
        rig_stop(&r);
        rig_start(&r, (ens_relay_desc){0});
    }
    rig_free(&r);
}

static bool plays(rig *r, char who) {
    return r->peers[who - 'a'] && r->peers[who - 'a']->stage == ENS_PEER_PLAYING;
}

static bool play_a_visit(ens_allocator alloc, void *live) {
    rig r = {.live = live};
    ens_report report = {0};
    bool is_whole = ens_hub_open(&r.hub, live, &(ens_relay_desc){"rooms", .alloc = alloc}, &report);
    assert_codes(&report, is_whole ? "" : "out-of-memory");
    if (is_whole) {
        rig_hello(&r, 'a', "one");
        rig_hello(&r, 'b', "one");
        rig_say(&r, 'b', "{'type':'write','changes':{'@b':{" POSE "}}}");
        rig_say(&r, 'b', "{'type':'request','id':1,'entity':'door'}");
        rig_write(&r, 'b', 1, "'door':{'Tags':null}");
        rig_write(&r, 'a', 1, "'door':{'Tags':{'tags':['x']}},'lamp':{" POSE "}");
        rig_pass(&r, 0);
        is_whole = plays(&r, 'a');
        rig_disconnect(&r, 'a');
        is_whole = is_whole && plays(&r, 'b');
    }
    rig_stop(&r);
    ens_report_free(&report);
    return is_whole;
}

static void no_memory_costs_a_connection_and_no_more(void **state) {
    (void)state;
    ens_live *live = rig_world();
    assert_true(play_a_visit((ens_allocator){0}, live));
    test_fail_each_allocation(play_a_visit, live);
    ens_live_close(live);
}

static void altered_messages_never_reach_the_others_broken(void **state) {
    (void)state;
    static const char pieces[] = "{}[]',:\\/*-.0e9nu \xff\xc3";
    test_random random = {7};
    rig r = {0};
    rig_start(&r, (ens_relay_desc){0});
    rig_join(&r, "a");
    int passed_on = 0;
    for (int i = 0; i < 600; i++) {
        char changes[] = POSE ",'CharacterMotor':{'velocity':[-0.25,1e2,30],'grounded':true,"
                              "'crouched':false,'supportId':'a long \\u00e9 name'}";
        changes[test_below(&random, sizeof changes - 1)] =
            pieces[test_below(&random, sizeof pieces - 1)];
        if (!plays(&r, 'b')) rig_disconnect(&r, 'b');
        rig_join(&r, plays(&r, 'b') ? "" : "b");
        rig_say(&r, 'b', "{'type':'write','changes':{'@b':{%s}}}", changes);
        bool is_refused = rig_hear(&r, 'b')[0] != '\0';
        assert_int_equal(strstr(rig_hear(&r, 'a'), "'supportId'") == NULL, is_refused);
        passed_on += !is_refused;
        rig_pass(&r, 0.01);
    }
    assert_in_range(passed_on, 20, 300);
    rig_free(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_client_may_burst_but_not_flood),
        test_in_folder(a_message_in_parts_is_joined_within_the_limit),
        test_in_folder(outsiders_are_few_and_brief),
        test_in_folder(rooms_and_players_are_counted_and_leave_nothing),
        test_in_folder(state_has_a_size_and_does_not_count_as_a_queue),
        test_in_folder(a_client_that_does_not_read_is_cut),
        test_in_folder(all_queues_together_have_a_limit),
        test_in_folder(requests_wait_only_so_many),
        test_in_folder(a_full_store_takes_the_whole_round_back),
        test_in_folder(no_memory_costs_a_connection_and_no_more),
        test_in_folder(altered_messages_never_reach_the_others_broken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
