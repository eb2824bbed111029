/* The client against a scripted relay: refusals, silence, nonsense, and a game's own components. */
#include "script.h"

#include "base/text.h"

#include <math.h>

static script ana;
static client *const me = &ana.client;

static int open_world(void **state) {
    (void)state;
    script_open(&ana, (ens_allocator){0});
    return 0;
}

static int close_world(void **state) {
    (void)state;
    script_close(&ana);
    return 0;
}

static void join(const char *host) {
    assert_true(script_join(&ana));
    welcome(&ana, host, "{}");
}

static void use(void) {
    me->input.use = true;
    run(&ana, 2 * TICK);
}

static void lose_connection(void) {
    ana.news = ENS_TRANSPORT_CLOSED;
    run(&ana, TICK);
    assert_false(client_is_joined(me));
}

static bool is_painted(void) {
    return client_material(me, "statue")[0] != '\0';
}

/* The id of the last write that has this text. */
static int write_with(const char *text) {
    int id = 0;
    const char *all = ens_buffer_text(&ana.sent), *start = "{\"type\":\"write\",\"id\":";
    test_path wanted = spelt(text);
    for (const char *line = all; *line; line = strchr(line, '\n') + 1) {
        const char *found = strstr(line, wanted.text);
        if (ens_starts_with(line, start) && found && found < strchr(line, '\n')) {
            id = (int)strtol(line + strlen(start), NULL, 10);
        }
    }
    assert_true(id > 0);
    return id;
}

static void refuse(int write) {
    say(&ana, "{'type':'refused','code':'store-failed','message':'full','closes':false,'write':%d}",
        write);
}

#define BENS_POSE                                                                                  \
    "{'type':'changes','changes':{'@B':{'PlaceMembership':{'placeId':'hall'},"                     \
    "'Transform':{'position':[0,0,0],'rotation':[0,0,0,1],'scale':[1,1,1]}}}}"
#define BENS_REQUEST "{'type':'request','ticket':5,'from':'@B','entity':'switch'}"

/* ---- Connecting ---- */

static void joining_checks_what_it_is_given(void **state) {
    (void)state;
    assert_null(ens_room_join(me->sim, NULL, &me->report));
    run(&ana, TICK);
    assert_false(script_join(&ana));
    assert_codes(&me->report, "bad-room bad-room");
    assert_contains(me->report.problems[1].message, "has not yet run");
    assert_int_equal(ens_room_describe(NULL).state, ENS_ROOM_ENDED);
    assert_int_equal(ens_room_peers(NULL).count + ens_room_events(NULL).count, 0);
}

static void it_tries_again_ever_more_slowly_up_to_a_limit(void **state) {
    (void)state;
    assert_true(script_join(&ana));
    ana.on_open = ENS_TRANSPORT_CLOSED;
    double now = 0;
    assert_true(ens_room_update(me->room, now, NULL));
    static const double waits[] = {0.25, 0.5, 1, 2, 4, 8, 8, 8};
    for (size_t i = 0; i < ENS_COUNT(waits); i++) {
        double since = now;
        while (ana.opens == i + 1 && now < 99) ens_room_update(me->room, now += 0.01, NULL);
        assert_near(now - since, waits[i], waits[i] / 4 + 0.011);
    }
    assert_string_equal(ens_room_describe(me->room).code, "disconnected");
    assert_string_equal(ens_room_describe(me->room).reason, "the script says so");

    ana.on_open = ENS_TRANSPORT_FAILED;
    for (int i = 0; i < 5; i++) ens_room_update(me->room, now += 60, NULL);
    assert_int_equal(ana.opens, ENS_COUNT(waits) + 2);
    assert_int_equal(ens_room_describe(me->room).state, ENS_ROOM_ENDED);
}

static void a_full_room_is_tried_again_and_other_content_is_not(void **state) {
    (void)state;
    assert_true(script_join(&ana));
    run(&ana, TICK);
    say(&ana, "{'type':'refused','code':'room-full','message':'Full\\n\\u001b[2J','closes':true}");
    run(&ana, TICK);
    assert_string_equal(ens_room_describe(me->room).reason, "Full\uFFFD\uFFFD[2J");
    run(&ana, 0.5);
    say(&ana, "{'type':'refused','code':'content-mismatch','message':'No','closes':true}");
    run(&ana, 2);
    assert_int_equal(ana.opens, 2);
    assert_int_equal(ens_room_describe(me->room).state, ENS_ROOM_ENDED);
    assert_string_equal(ens_room_describe(me->room).code, "content-mismatch");
}

static void pause_for(double seconds) {
    for (int i = 0; i < seconds * 10; i++)
        assert_true(ens_room_update(me->room, me->now += 0.1, NULL));
}

static void a_dead_relay_is_noticed_and_a_hang_of_our_own_is_not_taken_for_one(void **state) {
    (void)state;
    join("@B");
    me->now += 50;
    pause_for(1);
    assert_int_equal(sent(&ana, "'ping'"), 1);
    say(&ana, "{'type':'pong'}");
    pause_for(7.5);
    assert_true(client_is_joined(me));
    assert_in_range(sent(&ana, "'ping'"), 6, 9);
    pause_for(1);
    assert_false(client_is_joined(me));
    assert_string_equal(ens_room_describe(me->room).code, "timed-out");

    /* And so is one that takes the connection and never answers. */
    pause_for(32);
    assert_int_equal(ana.opens, 3);
    assert_int_equal(sent(&ana, "'secret':'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'"), 2);
}

static void requests_are_sent_again_unless_the_relay_has_them(void **state) {
    (void)state;
    join("@B");
    for (int i = 0; i < 3; i++) use();
    assert_int_equal(sent(&ana, "'entity':'switch'"), 3);
    assert_false(is_painted());
    lose_connection();
    use();
    run(&ana, 0.5);
    forget_sent(&ana);
    say(&ana, "{'type':'welcome','playerId':'@A','secret':'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',"
              "'host':'@A','epoch':'9','heartbeatMs':2500,'lastRequest':2,'state':{},"
              "'players':[{'playerId':'@A','name':'Ana'}]}");
    run(&ana, TICK);
    assert_int_equal(sent(&ana, "'request'"), 2);
    assert_int_equal(sent(&ana, "'request','id':3,") + sent(&ana, "'request','id':4,"), 2);

    /* Now that it is the host, it hears them like any other's. */
    say(&ana, "{'type':'request','ticket':1,'from':'@A','entity':'switch'}");
    run(&ana, TICK);
    assert_true(is_painted());
    assert_int_equal(write_with("'settles':1"), write_with("'MaterialRef'"));
}

/* ---- Being the host ---- */

static void a_refused_write_is_taken_back_and_its_request_still_settled(void **state) {
    (void)state;
    join("@A");
    say(&ana, BENS_POSE);
    say(&ana, BENS_REQUEST);
    run(&ana, TICK);
    assert_true(is_painted());
    assert_string_equal(me->events, "used:Ben ");
    int write = write_with("'MaterialRef'");
    assert_int_equal(write_with("'settles':5"), write);
    refuse(write);
    run(&ana, TICK);
    assert_false(is_painted());
    assert_codes(&me->report, "refused");
    assert_true(write_with("'settles':5") > write);
    assert_int_equal(sent(&ana, "'MaterialRef'"), 1);
}

static void a_request_from_afar_or_from_nobody_comes_to_nothing(void **state) {
    (void)state;
    join("@A");
    say(&ana, BENS_REQUEST);
    say(&ana, BENS_POSE);
    say(&ana, "{'type':'request','ticket':6,'from':'@B','entity':'key'}");
    say(&ana, "{'type':'request','ticket':7,'from':'@C','entity':'switch'}");
    say(&ana, "{'type':'request','ticket':8,'from':'@B','entity':'nothing'}");
    run(&ana, 2 * TICK);
    assert_true(!is_painted() && client_shows(me, "key"));
    assert_int_equal(sent(&ana, "'settles':8"), 1);
}

static void a_welcome_takes_back_all_that_it_leaves_out(void **state) {
    (void)state;
    join("@A");
    use();
    say(&ana, "{'type':'ack','id':%d}", write_with("'MaterialRef'"));
    client_put(me, (ens_vec3){-9, 0, 0});
    use();
    assert_true(is_painted() && client_has(me, "key"));
    lose_connection();
    welcome(&ana, "@A", "{}");
    run(&ana, 1);
    assert_true(!is_painted() && !client_has(me, "key") && client_shows(me, "key"));
    assert_int_equal(sent(&ana, "'MaterialRef'") + sent(&ana, "'Tags'"), 0);
    assert_in_range(sent(&ana, "'PlatformRoute'"), 2, 3);
}

static void a_lift_that_is_held_up_is_still_told_of(void **state) {
    (void)state;
    join("@A");
    say(&ana, BENS_POSE);
    run(&ana, 3);
    client_put(me, (ens_vec3){9, 0, 9});
    say(&ana, "{'type':'pong'}");
    run(&ana, 4.5);
    double height = client_position_of(me, "lift").y;
    forget_sent(&ana);
    run(&ana, 1);
    assert_near(client_position_of(me, "lift").y, height, 0);
    assert_int_equal(sent(&ana, "'PlatformRoute'"), 2);
}

/* ---- A game's own components ---- */

static ens_component add_component(const char *name, const char *visibility, const char *authority,
                                   const char *prediction) {
    char text[512];
    snprintf(text, sizeof text,
             "{'name':'%s','version':1,'persistence':'durable','visibility':'%s','authority':'%s',"
             "'prediction':'%s','fields':[{'name':'n','type':'number','min':0,'max':1000}]}",
             name, visibility, authority, prediction);
    test_path json = spelt(text);
    ens_component_desc desc = {.json = json.text, .size = sizeof(double)};
    ens_component component = ens_register_component(me->world, &desc, &me->report);
    assert_codes(&me->report, "");
    return component;
}

static ens_entity statue(void) {
    return ens_find_entity(me->world, "statue");
}

static void set(ens_entity entity, ens_component component, double value) {
    assert_true(ens_set_component(me->world, entity, component, &value, NULL));
}

static double get(ens_entity entity, ens_component component) {
    double value = -1;
    ens_get_component(me->world, entity, component, &value);
    return value;
}

static void a_host_sends_each_component_as_often_as_its_metadata_says(void **state) {
    (void)state;
    const ens_component all[] = {add_component("Held", "all", "host", "held"),
                                 add_component("Glides", "all", "owner", "interpolated"),
                                 add_component("Runs", "owner", "host", "predicted"),
                                 add_component("Private", "local", "host", "held"),
                                 add_component("Servers", "all", "server", "held")};
    join("@A");
    assert_true(ens_transact(me->world, &(ens_op){ENS_OP_CREATE, .id = "mine"}, 1, NULL));
    for (int tick = 0; tick < 60; tick++) {
        set(ens_find_entity(me->world, "mine"), all[0], tick);
        /* Each on an entity of its own, since all that one entity has due goes together. */
        const char *const ids[] = {"statue", "switch", "key", "floor", "floor"};
        for (size_t i = 0; i < ENS_COUNT(all); i++) {
            set(ens_find_entity(me->world, ids[i]), all[i], tick);
        }
        run(&ana, TICK);
    }
    assert_int_equal(sent(&ana, "'Held'"), 60);
    assert_in_range(sent(&ana, "'Glides'"), 19, 21);
    assert_in_range(sent(&ana, "'Runs'"), 2, 3);
    assert_int_equal(sent(&ana, "'Private'") + sent(&ana, "'Servers'") + sent(&ana, "'mine'"), 0);
    assert_true(ens_remove_component(me->world, statue(), all[0], NULL));
    run(&ana, TICK);
    assert_int_equal(sent(&ana, "'statue':{'Held':null}"), 1);
}

static void a_guest_follows_the_host_and_writes_only_its_own(void **state) {
    (void)state;
    ens_component held = add_component("Held", "all", "host", "held");
    ens_component glides = add_component("Glides", "all", "host", "interpolated");
    ens_component mood = add_component("Mood", "all", "owner", "held");
    ens_entity player = ens_sim_player(me->sim).entity;
    set(statue(), held, 1);
    set(statue(), glides, 0);
    set(player, mood, 2);
    join("@B");
    assert_int_equal(sent(&ana, "{'type':'write','changes':{'@A':{'Mood':{'n':2}}}}"), 1);

    ens_entity ben = client_peer(me, "Ben")->entity;
    set(statue(), held, 5);
    set(ben, mood, 5);
    run(&ana, TICK);
    assert_true(get(statue(), held) == 1 && get(ben, mood) == -1);

    say(&ana, "{'type':'changes','changes':{'statue':{'Held':{'n':7},'Glides':{'n':60}},"
              "'@A':{'Held':{'n':8}},'@B':{'Mood':{'n':9}}}}");
    for (int tick = 1; tick <= 8; tick++) {
        run(&ana, TICK);
        assert_near(get(statue(), glides), fmin(10 * tick, 60), 1e-6);
    }
    assert_true(get(statue(), held) == 7 && get(player, held) == 8 && get(ben, mood) == 9);
    assert_int_equal(sent(&ana, "'Held'") + sent(&ana, "'Glides'") + sent(&ana, "'@B'"), 0);

    lose_connection();
    welcome(&ana, "@B", "{}");
    run(&ana, TICK);
    assert_int_equal(sent(&ana, "'Mood':{'n':2}"), 1);
    assert_true(get(statue(), held) == 1 && get(statue(), glides) == 0);
}

static void the_world_ends_as_stored_in_whatever_order_the_answers_come(void **state) {
    (void)state;
    ens_component held = add_component("Held", "all", "host", "held");
    join("@A");
    int writes[4];
    for (int i = 0; i < 4; i++) {
        set(statue(), held, i);
        run(&ana, TICK);
        writes[i] = write_with("'Held'");
    }
    refuse(writes[1]);
    run(&ana, TICK);
    assert_true(get(statue(), held) == 3);
    refuse(writes[3]);
    say(&ana, "{'type':'ack','id':%d}", writes[0]);
    say(&ana, "{'type':'ack','id':%d}", writes[2]);
    run(&ana, TICK);
    assert_true(get(statue(), held) == 2);

    set(statue(), held, 9);
    run(&ana, TICK);
    say(&ana, "{'type':'host','playerId':'@B','epoch':'2'}");
    run(&ana, TICK);
    assert_true(get(statue(), held) == 2 && !client_is_host(me));
}

static ens_component add_page(void) {
    test_path json = spelt("{'name':'Page','version':1,'persistence':'durable','visibility':'all',"
                           "'authority':'host','prediction':'held','fields':[{'name':'text',"
                           "'type':'string','minLength':0,'maxLength':65536}]}");
    ens_component_desc desc = {.json = json.text, .size = sizeof(char *)};
    return ens_register_component(me->world, &desc, &me->report);
}

static void a_busy_host_keeps_within_the_relays_limits(void **state) {
    (void)state;
    ens_component page = add_page();
    join("@A");
    static char words[65537];
    const char *text = words, *const ids[] = {"statue", "switch", "key"};
    memset(words, 'a', 25000);
    for (int tick = 0; tick < 30; tick++) {
        words[0] = (char)('A' + tick % 26);
        for (size_t i = 0; i < ENS_COUNT(ids); i++) {
            assert_true(ens_set_component(me->world, ens_find_entity(me->world, ids[i]), page,
                                          &text, NULL));
        }
        me->now += 0.1;
        run(&ana, TICK);
    }
    assert_in_range(ana.sent.size, 256 << 10, (size_t)(3.5 * (256 << 10)));
    assert_int_equal(sent(&ana, "'statue':{'Page'"), sent(&ana, "'key':{'Page'"));
}

static void a_value_of_60_kib_is_shared_and_a_larger_one_taken_back(void **state) {
    (void)state;
    ens_component page = add_page();
    join("@A");
    static char words[60 << 10];
    memset(words, 'a', sizeof words - strlen("{'text':''}") + 1);
    const char *largest = words + 1, *too_large = words;
    assert_true(ens_set_component(me->world, statue(), page, &largest, NULL));
    run(&ana, TICK);
    assert_codes(&me->report, "");
    assert_int_equal(sent(&ana, "'statue':{'Page'"), 1);
    assert_in_range(ana.sent.size, 60 << 10, 64 << 10);

    ens_entity floor = ens_find_entity(me->world, "floor");
    assert_true(ens_set_component(me->world, floor, page, &too_large, NULL));
    run(&ana, TICK);
    assert_codes(&me->report, "refused");
    assert_contains(me->report.problems[0].message, "60 KiB");
    assert_false(ens_get_component(me->world, floor, page, NULL));
}

/* ---- Nonsense ---- */

static void a_message_that_breaks_the_protocol_only_ends_the_connection(void **state) {
    (void)state;
    static const char *const faults[] = {
        "",
        "[1,2",
        "7",
        "{'type':7}",
        "{'type':'pong','type':'pong'}",
        "{'type':'welcome'}",
        "{'type':'changes'}",
        "{'type':'changes','changes':{'statue':7}}",
        "{'type':'changes','changes':{'statue':{'Nothing':{}}}}",
        "{'type':'changes','changes':{'statue':{'Tags':{'tags':[]}},'lift':{'Tags':{'tags':7}}}}",
        "{'type':'changes','changes':{'lift':{'PlatformRoute':{'time':1e999}}}}",
        "{'type':'changes','changes':{'@B':{'Transform':null}}}",
        "{'type':'changes','changes':{'@B':{'PlaceMembership':{'placeId':'moon'}}}}",
        "{'type':'joined','playerId':'floor','name':'x'}",
        "{'type':'joined','playerId':'@A','name':'x'}",
        "{'type':'joined','playerId':'@B','name':'x'}",
        "{'type':'joined','playerId':'@C'}",
        "{'type':'left'}",
        "{'type':'host','playerId':'@C','epoch':'2'}",
        "{'type':'host','playerId':'@A','epoch':'1'}",
        "{'type':'host','playerId':'@A','epoch':2}",
        "{'type':'ack','id':0.5}",
        "{'type':'done','id':1e300}",
        "{'type':'request','ticket':1,'from':'@B'}",
        "{'type':'refused'}",
    };
    join("@B");
    for (size_t i = 0; i < ENS_COUNT(faults); i++) {
        say(&ana, "%s", faults[i]);
        run(&ana, TICK);
        if (!ens_same(ens_room_describe(me->room).code, "bad-relay")) fail_msg("%s", faults[i]);
        assert_false(ens_get_component(me->world, statue(), ENS_TAGS, NULL));
        me->now += 60;
        welcome(&ana, "@B", "{}");
    }
    assert_codes(&me->report, "");
}

/* A message that holds `changes`, and then as many values as fit, in a member that means nothing.
 */
static void say_padded(const char *changes, size_t size) {
    ens_buffer text = {0};
    ens_buffer_format(&text, "{\"type\":\"changes\",\"changes\":%s,\"more\":[0",
                      spelt(changes).text);
    while (text.size + strlen(",0]}") <= size) ens_buffer_add_string(&text, ",0");
    ens_buffer_add_string(&text, "]}");
    ens_buffer_repeat(&text, ' ', size - text.size);
    say_bytes(&ana, text.bytes, text.size);
    ens_buffer_free(&text);
    run(&ana, TICK);
}

static void a_message_of_8_mib_is_heard_and_a_larger_one_ends_the_connection(void **state) {
    (void)state;
    ens_component held = add_component("Held", "all", "host", "held");
    join("@B");
    say_padded("{'statue':{'Held':{'n':1}}}", 8 << 20);
    assert_true(client_is_joined(me) && get(statue(), held) == 1);
    say_padded("{'statue':{'Held':{'n':2}}}", (8 << 20) + 1);
    assert_string_equal(ens_room_describe(me->room).code, "bad-relay");
    assert_true(get(statue(), held) == 1);
}

static void no_host_can_store_what_breaks_the_world(void **state) {
    (void)state;
    char stored[512];
    snprintf(stored, sizeof stored,
             "{'floor':{'Collider':null},'key':{'Parent':{'parentId':'%s'}},"
             "'statue':{'Parent':{'parentId':'switch'}},'switch':{'Parent':{'parentId':'statue'},"
             "'Transform':{'position':[50,0,0],'rotation':[0,0,0,1],'scale':[1,1,1]}},"
             "'lift':{'PlatformRoute':{'time':2}}}",
             ens_entity_id(me->world, ens_sim_player(me->sim).entity));
    double lowest = client_position_of(me, "lift").y;
    assert_true(script_join(&ana));
    welcome(&ana, "@A", stored);
    run(&ana, TICK);
    assert_near(client_position_of(me, "lift").y, lowest + 2, 0.1);
    say(&ana, "{'type':'changes','changes':%s}", stored);
    run(&ana, 0.5);
    assert_codes(&me->report, "");
    assert_true(ens_sim_player(me->sim).grounded);
    assert_false(ens_get_component(me->world, ens_find_entity(me->world, "key"), ENS_PARENT, NULL));
    use();
    assert_true(is_painted());
}

static const char *keeps_key_free(const ens_world *world, ens_entity entity, void *held) {
    bool is_held = ens_get_component(world, entity, *(ens_component *)held, NULL);
    return is_held && ens_same(ens_entity_id(world, entity), "key") ? "it is free" : NULL;
}

static void a_change_that_the_world_refuses_is_a_warning_and_the_rest_holds(void **state) {
    (void)state;
    ens_component held = add_component("Held", "all", "host", "held");
    assert_true(ens_add_invariant(me->world, "no-holding", keeps_key_free, &held, NULL));
    join("@B");
    say(&ana, "{'type':'changes','changes':{'key':{'Held':{'n':1}},'statue':{'Held':{'n':2}}}}");
    run(&ana, 2 * TICK);
    assert_codes(&me->report, "no-holding");
    assert_int_equal(me->report.errors, 0);
    assert_true(get(ens_find_entity(me->world, "key"), held) == -1 && get(statue(), held) == 2);
}

static void what_is_unknown_or_out_of_reach_is_passed_over(void **state) {
    (void)state;
    join("@B");
    say(&ana, "{'type':'weather','rain':true}");
    say(&ana, "{'type':'ack','id':99,'more':1}");
    say(&ana, "{'type':'left','playerId':'@C'}");
    say(&ana, BENS_REQUEST);
    say(&ana, "{'type':'joined','playerId':'@C','name':'<b>%%s\\u202e\\u0000\\n%0100d'}", 0);
    const char *pose = "{'Transform':{'position':[5,5,5],'rotation':[0,0,0,1],'scale':[1,1,1]}}";
    say(&ana, "{'type':'changes','changes':{'nothing':%s,'@A':%s,'%s':%s}}", pose, pose,
        ens_entity_id(me->world, ens_sim_player(me->sim).entity), pose);
    run(&ana, 2 * TICK);
    assert_true(client_is_joined(me) && !is_painted());
    assert_near(ens_sim_player(me->sim).position.x, 0, 0);
    assert_codes(&me->report, "");
    const char *name = ens_room_peers(me->room).items[1].name;
    assert_true(ens_starts_with(name, "<b>%s\uFFFD\uFFFD\uFFFD\uFFFD000") && strlen(name) == 64);
}

/* A visit with every kind of message, as a host and then as a guest. */
static const char *const story[] = {
    BENS_POSE,
    BENS_REQUEST,
    "{'type':'joined','playerId':'@C','name':'Cy','changes':{}}",
    "{'type':'ack','id':1}",
    "{'type':'refused','code':'state-full','message':'full','closes':false,'write':2}",
    "{'type':'host','playerId':'@B','epoch':'2'}",
    "{'type':'changes','changes':{'lift':{'PlatformRoute':{'time':0.5}},'statue':{'Glides':"
    "{'n':9}},'@C':{'CharacterMotor':{'velocity':[0,0,1],'grounded':true,'crouched':false,"
    "'supportId':'lift'},'PlaceMembership':{'placeId':'hall'},'Glides':{'n':1},"
    "'Transform':{'position':[0,0.5,0],'rotation':[0,0,0,1],'scale':[1,1,1]}}}}",
    "{'type':'done','id':1}",
    "{'type':'left','playerId':'@C','name':'Cy'}",
};

static void altered_messages_never_harm_it(void **state) {
    (void)state;
    test_random random = {11};
    set(statue(), add_component("Glides", "all", "host", "interpolated"), 0);
    join("@A");
    for (int round = 0; round < 60; round++) {
        for (size_t i = 0; i < ENS_COUNT(story) && ana.is_open; i++) {
            test_path text = spelt(story[i]);
            size_t size = strlen(text.text), at = test_below(&random, size);
            bool is_digit = ens_is_digit(text.text[at]);
            if (is_digit || test_below(&random, 4) == 0) {
                text.text[at] =
                    "0123456789-e\"{}[]:,\\\xff"[test_below(&random, is_digit ? 10 : 21)];
            }
            say_bytes(&ana, text.text, size);
            run(&ana, TICK);
        }
        if (ana.is_open) lose_connection();
        me->now += 60;
        welcome(&ana, "@A", "{}");
        assert_false(is_painted());
        assert_int_equal(ens_room_peers(me->room).count, 1);
    }
    assert_int_equal(me->report.errors, 0);
}

/* ---- Running out of memory ---- */

static bool update(void) {
    return ens_room_update(me->room, me->now += 0.05, &me->report);
}

static bool live_the_story(void) {
    if (!script_join(&ana) || !update()) return false;
    say_welcome(&ana, "@A", "{'statue':{'Glides':{'n':1}}}");
    for (size_t i = 0; i < ENS_COUNT(story); i++) {
        say(&ana, "%s", story[i]);
        if (!update()) return false;
    }
    return true;
}

static void it_survives_each_failed_allocation_and_comes_back(void **state) {
    (void)state;
    for (size_t failing = 1;; failing++) {
        test_heap heap = {0};
        script_open(&ana, test_allocator(&heap));
        ens_component glides = add_component("Glides", "all", "host", "interpolated");
        set(statue(), glides, 0);
        heap.fail_at = heap.calls + failing;
        bool is_whole = live_the_story(), has_failed = heap.calls >= heap.fail_at;
        heap.fail_at = 0;
        assert_int_equal(is_whole, !has_failed);
        assert_int_equal(me->report.out_of_memory, has_failed);
        if (has_failed && me->room) {
            me->now += 60;
            assert_true(update());
            say_welcome(&ana, "@B", "{'statue':{'Glides':{'n':4}}}");
            assert_true(update() && client_is_joined(me));
            assert_true(get(statue(), glides) == 4 && !is_painted());
        }
        script_close(&ana);
        assert_int_equal(heap.live_blocks, 0);
        if (!has_failed) break;
    }
}

#define scripted(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        scripted(joining_checks_what_it_is_given),
        scripted(it_tries_again_ever_more_slowly_up_to_a_limit),
        scripted(a_full_room_is_tried_again_and_other_content_is_not),
        scripted(a_dead_relay_is_noticed_and_a_hang_of_our_own_is_not_taken_for_one),
        scripted(requests_are_sent_again_unless_the_relay_has_them),
        scripted(a_refused_write_is_taken_back_and_its_request_still_settled),
        scripted(a_request_from_afar_or_from_nobody_comes_to_nothing),
        scripted(a_welcome_takes_back_all_that_it_leaves_out),
        scripted(a_lift_that_is_held_up_is_still_told_of),
        scripted(a_host_sends_each_component_as_often_as_its_metadata_says),
        scripted(a_guest_follows_the_host_and_writes_only_its_own),
        scripted(the_world_ends_as_stored_in_whatever_order_the_answers_come),
        scripted(a_busy_host_keeps_within_the_relays_limits),
        scripted(a_value_of_60_kib_is_shared_and_a_larger_one_taken_back),
        scripted(a_message_that_breaks_the_protocol_only_ends_the_connection),
        scripted(a_message_of_8_mib_is_heard_and_a_larger_one_ends_the_connection),
        scripted(no_host_can_store_what_breaks_the_world),
        scripted(a_change_that_the_world_refuses_is_a_warning_and_the_rest_holds),
        scripted(what_is_unknown_or_out_of_reach_is_passed_over),
        scripted(altered_messages_never_harm_it),
        cmocka_unit_test(it_survives_each_failed_allocation_and_comes_back),
    };
    return cmocka_run_group_tests(tests, script_load_world, script_free_world);
}
