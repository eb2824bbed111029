/* Real clients, each with its own simulation of the museum, over real sockets to the real relay. */
#include "wire.h"

#include "base/math.h"
#include "base/text.h"

#include <unistd.h>

enum { ANA, BEN, CY, PLAYERS };
static const char *const names[PLAYERS] = {"Ana", "Ben", "Cy"};

static const ens_vec3 by_the_switch = {2.6, 0, 3.4}, by_the_key = {-6.6, 2.2, -2.7},
                      by_the_door = {4.8, 0, -5}, by_the_portal = {4.8, 0, -8.2},
                      shut_door = {4.8, 1.3, -6.2};

static ens_world_doc *museum;
static ens_live *relays_world;

static struct party {
    relay_process relay;
    pid_t stranger;
    client clients[PLAYERS];
    wire wires[PLAYERS];
    bool is_hung[PLAYERS];
    size_t steps;
} party;

static client *const ana = &party.clients[ANA], *const ben = &party.clients[BEN],
                     *const cy = &party.clients[CY];

static void add_components(ens_world *world);

static void step(void) {
    for (size_t i = 0; i < PLAYERS; i++) {
        client *c = &party.clients[i];
        if (!c->room || party.is_hung[i]) continue;
        assert_true(client_step(c));
        assert_codes(&c->report, "");
        if (party.steps % 4 == 0) wire_catch_up(&party.wires[i]);
        if (!client_is_joined(c)) nap();
    }
    party.steps++;
}

static void run(double seconds) {
    for (int i = 0; i < seconds * 60; i++) step();
}

#define until(condition)                                                                           \
    for (double deadline = real_time() + 60; !(condition); step()) {                               \
        if (real_time() > deadline) fail_msg("waited in vain for %s", #condition);                 \
    }

static void knock(client *c, ens_world_doc *doc, ens_room_desc desc) {
    size_t index = (size_t)(c - party.clients);
    client_open(c, doc, (ens_allocator){0});
    add_components(c->world);
    desc.url = party.relay.url;
    desc.name = names[index];
    desc.transport = wire_make(&party.wires[index]);
    c->room = ens_room_join(c->sim, &desc, &c->report);
    assert_non_null(c->room);
}

static void join(client *c) {
    knock(c, museum, (ens_room_desc){0});
    until(client_is_joined(c));
}

static void leave(client *c) {
    client_close(c);
    wire_free(&party.wires[c - party.clients]);
}

static void meet(ens_relay_desc desc) {
    /* So long that no stall of the machine passes for a silence. */
    if (desc.handoff_seconds == 0) desc.handoff_seconds = 120;
    relay_start(&party.relay, relays_world, desc);
    join(ana);
    join(ben);
    until(client_peer(ana, "Ben") && client_peer(ana, "Ben")->place[0]);
}

static int end_party(void **state) {
    for (size_t i = 0; i < PLAYERS; i++) leave(&party.clients[i]);
    kill_process(&party.stranger);
    kill_process(&party.relay.id);
    party = (struct party){0};
    return test_leave_folder(state);
}

/* ---- The museum ---- */

static double distance(ens_vec3 a, ens_vec3 b) {
    return ens_vec3_length(ens_vec3_sub(a, b));
}

static void stand_before(client *c, ens_vec3 feet, const char *id) {
    client_put(c, feet);
    c->input = (ens_input){.has_yaw = true};
    step();
    assert_string_equal(ens_entity_id(c->world, ens_sim_player(c->sim).usable), id);
}

static void use(client *c, ens_vec3 feet, const char *id) {
    stand_before(c, feet, id);
    c->input.use = true;
    step();
}

static bool sees_gold(const client *c) {
    return client_material(c, "flagship")[0] != '\0';
}

/* It swings a quarter turn about an edge 0.8 from its middle. */
static bool sees_door_open(const client *c) {
    return fabs(distance(client_position_of(c, "door"), shut_door) - 0.8 * sqrt(2)) < 1e-6;
}

static double lift_top(const client *c) {
    return client_position_of(c, "lift").y + 0.1;
}

static void assert_sees_it_all(const client *c) {
    assert_true(sees_gold(c));
    assert_false(client_shows(c, "key"));
    assert_true(sees_door_open(c));
}

static void do_it_all(client *actor, client *watcher) {
    assert_false(sees_gold(watcher));
    use(actor, by_the_switch, "switch");
    until(sees_gold(actor) && sees_gold(watcher));
    assert_string_equal(client_material(watcher, "flagship"), client_material(actor, "flagship"));

    assert_true(client_shows(watcher, "key"));
    use(actor, by_the_key, "key");
    until(client_has(actor, "key") && !client_shows(watcher, "key"));
    assert_false(client_has(watcher, "key"));

    assert_near(distance(client_position_of(watcher, "door"), shut_door), 0, 1e-9);
    use(actor, by_the_door, "door");
    until(sees_door_open(actor) && sees_door_open(watcher));
}

static void ride_the_lift(client *actor, client *watcher, const char *name) {
    client_put(actor, (ens_vec3){-6.8, lift_top(actor) + 0.1, 1.1});
    until(ens_same(ens_sim_player(actor->sim).support_id, "lift"));
    run(1);
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < 6 * 60; i++) {
        double before = ens_sim_player(actor->sim).position.y;
        step();
        ens_player rider = ens_sim_player(actor->sim);
        const ens_peer *seen = client_peer(watcher, name);
        assert_string_equal(rider.support_id, "lift");
        assert_near(rider.position.y, before, 1.25 * 0.7 * TICK);
        assert_near(seen->position.y, lift_top(watcher), 0.01);
        assert_near(lift_top(watcher), lift_top(actor), 0.2);
        lowest = fmin(lowest, seen->position.y);
        highest = fmax(highest, seen->position.y);
    }
    assert_near(lowest, 0.2, 0.02);
    assert_near(highest, 2.2, 0.02);
}

static void travel(client *actor, client *watcher, const char *name) {
    stand_before(actor, by_the_portal, "to-annex");
    until(distance(client_peer(watcher, name)->position, by_the_portal) < 0.02);
    actor->input.use = true;
    while (ens_same(client_peer(watcher, name)->place, "gallery")) {
        assert_near(distance(client_peer(watcher, name)->position, by_the_portal), 0, 0.02);
        assert_true(party.steps < 3600);
        step();
    }
    assert_string_equal(client_peer(watcher, name)->place, "annex");
    assert_near(distance(client_peer(watcher, name)->position, (ens_vec3){0, 0, -2}), 0, 0.05);
    assert_string_equal(ens_sim_player(watcher->sim).place, "gallery");
}

static void visit(client *actor, client *watcher) {
    const char *name = names[actor - party.clients];
    meet((ens_relay_desc){0});
    assert_true(client_is_host(ana) && !client_is_host(ben));
    do_it_all(actor, watcher);
    ride_the_lift(actor, watcher, name);
    travel(actor, watcher, name);

    join(cy);
    step();
    assert_sees_it_all(cy);
    assert_false(client_has(cy, "key"));
    assert_int_equal(ens_room_peers(cy->room).count, 2);
    assert_string_equal(client_peer(cy, name)->place, "annex");
    assert_true(client_peer(cy, "Ana")->is_host && !client_peer(cy, "Ben")->is_host);
    run(3);
    assert_near(lift_top(cy), lift_top(ana), 0.2);

    leave(cy);
    until(!client_peer(ana, "Cy") && !client_peer(ben, "Cy"));
    assert_string_equal(ana->events, actor == ana ? "+Ben +Cy -Cy "
                                                  : "+Ben used:Ben used:Ben used:Ben +Cy -Cy ");
    assert_string_equal(ben->events, "+Cy -Cy ");
}

static void a_guest_and_a_late_joiner_see_all_that_the_host_does(void **state) {
    (void)state;
    visit(ana, ben);
}

static void the_host_and_a_late_joiner_see_all_that_a_guest_does(void **state) {
    (void)state;
    visit(ben, ana);
}

static void grab_together(client *first, client *second) {
    meet((ens_relay_desc){0});
    join(cy);
    stand_before(first, by_the_key, "key");
    stand_before(second, by_the_key, "key");
    first->input.use = second->input.use = true;
    for (int i = 0; i < 60; i++) {
        step();
        assert_true(client_has(ana, "key") + client_has(ben, "key") + client_has(cy, "key") <= 1);
    }
    until(strstr(ens_buffer_text(&party.wires[BEN].heard), "\"done\""));
    until(!client_shows(ana, "key") && !client_shows(ben, "key") && !client_shows(cy, "key"));
    assert_int_equal(client_has(first, "key") + client_has(second, "key"), 1);
}

static void a_host_and_a_guest_who_grab_one_item_end_with_one_owner(void **state) {
    (void)state;
    grab_together(ana, ben);
}

static void two_guests_who_grab_one_item_end_with_one_owner(void **state) {
    (void)state;
    grab_together(cy, ben);
}

/* ---- A game's own components ---- */

static ens_component health, mood, secret;

static ens_component add_number(ens_world *world, const char *name, const char *visibility,
                                const char *authority) {
    char json[512];
    snprintf(json, sizeof json,
             "{\"name\":\"%s\",\"version\":1,\"persistence\":\"durable\",\"visibility\":\"%s\","
             "\"authority\":\"%s\",\"prediction\":\"held\","
             "\"fields\":[{\"name\":\"n\",\"type\":\"number\",\"min\":0,\"max\":9}]}",
             name, visibility, authority);
    ens_component_desc desc = {.json = json, .size = sizeof(double)};
    return ens_register_component(world, &desc, NULL);
}

/* Every world here has these. */
static void add_components(ens_world *world) {
    health = add_number(world, "Health", "all", "host");
    mood = add_number(world, "Mood", "all", "owner");
    secret = add_number(world, "Secret", "owner", "host");
}

/* `who` is a player's name or an entity's id. */
static ens_entity entity_of(const client *c, const char *who) {
    if (ens_same(who, names[c - party.clients])) return ens_sim_player(c->sim).entity;
    return client_peer(c, who) ? client_peer(c, who)->entity : ens_find_entity(c->world, who);
}

static void set(client *c, const char *who, ens_component component, double value) {
    assert_true(ens_set_component(c->world, entity_of(c, who), component, &value, NULL));
}

static double get(const client *c, const char *who, ens_component component) {
    double value = -1;
    ens_get_component(c->world, entity_of(c, who), component, &value);
    return value;
}

static void a_games_own_components_reach_those_whom_their_metadata_names(void **state) {
    (void)state;
    meet((ens_relay_desc){0});
    set(ana, "flagship", health, 1);
    set(ana, "flagship", secret, 2);
    set(ana, "Ben", health, 3);
    set(ana, "Ben", secret, 4);
    set(ben, "Ben", mood, 5);
    until(get(ben, "flagship", health) == 1 && get(ben, "Ben", secret) == 4 &&
          get(ana, "Ben", mood) == 5);
    join(cy);
    assert_true(get(cy, "flagship", health) == 1 && get(cy, "Ben", health) == 3);
    assert_true(get(cy, "Ben", mood) == 5 && get(cy, "Ben", secret) == -1);
    assert_true(get(ben, "flagship", secret) == -1);

    leave(ana);
    until(client_is_host(ben) && !client_peer(cy, "Ana"));
    assert_true(get(ben, "flagship", secret) == 2 && get(cy, "flagship", secret) == -1);
}

/* ---- Handoffs ---- */

static void the_other_takes_over_from_a_host_that_is_killed(void **state) {
    (void)state;
    relay_start(&party.relay, relays_world, (ens_relay_desc){.handoff_seconds = 120});
    int ends[2];
    char byte = 0;
    pid_t parent = getpid();
    assert_int_equal(pipe(ends), 0);
    party.stranger = fork_alone(ends[1]);
    if (party.stranger == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        join(ana);
        use(ana, by_the_key, "key");
        use(ana, by_the_door, "door");
        run(2);
        /* From here on it hangs, so what is asked of it stays open. */
        if (write(ends[1], &byte, 1) < 0) _exit(1);
        while (getppid() == parent) sleep(1);
        _exit(0);
    }
    close(ends[1]);
    assert_int_equal(read(ends[0], &byte, 1), 1);
    close(ends[0]);

    join(ben);
    join(cy);
    until(sees_door_open(ben) && sees_door_open(cy));
    use(cy, by_the_switch, "switch");
    run(0.5);
    assert_false(client_is_host(ben) || sees_gold(cy));

    kill_process(&party.stranger);
    until(client_is_host(ben) && sees_gold(ben) && sees_gold(cy));
    assert_sees_it_all(ben);
    assert_sees_it_all(cy);
    assert_string_equal(cy->events, "-Ana host:Ben ");
    join(ana);
    until(sees_door_open(ana));
    assert_sees_it_all(ana);
}

static void the_other_takes_over_from_a_silent_host_whose_late_writes_are_refused(void **state) {
    (void)state;
    meet((ens_relay_desc){.handoff_seconds = 3});
    use(ben, by_the_switch, "switch");
    until(sees_gold(ana) && sees_gold(ben) && client_is_host(ana) != client_is_host(ben));
    /* It is Ana, unless the machine has stalled for seconds. */
    client *old = client_is_host(ana) ? ana : ben, *heir = old == ana ? ben : ana;
    size_t index = (size_t)(old - party.clients);
    wire *cut = &party.wires[index];

    cut->holds_in = cut->holds_out = true;
    use(old, by_the_key, "key");
    use(old, by_the_door, "door");
    run(0.3);
    assert_true(client_has(old, "key") && distance(client_position_of(old, "door"), shut_door) > 0);
    party.is_hung[index] = true;

    /* This request goes to the old host, and must not be lost with it. */
    use(heir, by_the_key, "key");
    for (double deadline = real_time() + 60; !client_has(heir, "key"); step()) {
        assert_true(real_time() < deadline);
        for (int i = 0; i < 10; i++) nap();
    }
    assert_true(client_is_host(heir) && sees_gold(heir));

    cut->holds_out = false;
    wire_catch_up(cut);
    assert_contains(ens_buffer_text(&cut->heard), "stale-epoch");
    cut->holds_in = party.is_hung[index] = false;
    until(!client_is_host(old) && !client_has(old, "key") && !client_shows(old, "key"));
    join(cy);
    run(2);
    for (client *c = ana; c <= cy; c++) {
        assert_true(sees_gold(c));
        assert_int_equal(client_has(c, "key"), c == heir);
        assert_near(distance(client_position_of(c, "door"), shut_door), 0, 1e-9);
    }
}

/* ---- Lost connections ---- */

static void a_client_that_loses_its_connection_rejoins_with_its_id_and_items(void **state) {
    (void)state;
    meet((ens_relay_desc){0});
    use(ben, by_the_key, "key");
    until(client_has(ben, "key"));
    char id[64];
    snprintf(id, sizeof id, "%s", ens_room_describe(ben->room).player_id);

    party.wires[BEN].is_severed = true;
    until(!client_peer(ana, "Ben"));
    assert_int_equal(ens_room_describe(ben->room).state, ENS_ROOM_JOINING);
    assert_int_equal(ens_room_peers(ben->room).count, 0);
    use(ana, by_the_switch, "switch");
    use(ben, by_the_door, "door");
    run(1);
    assert_false(sees_gold(ben));

    party.wires[BEN].is_severed = false;
    until(sees_door_open(ana) && sees_door_open(ben));
    assert_sees_it_all(ben);
    assert_true(client_has(ben, "key"));
    assert_string_equal(client_peer(ana, "Ben")->id, id);
    assert_string_equal(ana->events, "+Ben used:Ben -Ben +Ben used:Ben ");
}

static void a_relay_that_was_killed_is_rejoined_with_nothing_lost(void **state) {
    (void)state;
    meet((ens_relay_desc){0});
    do_it_all(ben, ana);
    kill_process(&party.relay.id);
    until(!client_is_joined(ana) && !client_is_joined(ben));
    relay_start(&party.relay, relays_world, (ens_relay_desc){.handoff_seconds = 120});
    until(client_peer(ana, "Ben") && client_peer(ben, "Ana"));
    until(sees_door_open(ana) && sees_door_open(ben));
    assert_int_equal(client_is_host(ana) + client_is_host(ben), 1);
    assert_true(client_has(ben, "key") && !client_has(ana, "key"));
    join(cy);
    until(sees_door_open(cy));
    for (client *c = ana; c <= cy; c++) assert_sees_it_all(c);
}

static void assert_ends(client *c, const char *code) {
    until(ens_room_describe(c->room).state == ENS_ROOM_ENDED);
    assert_string_equal(ens_room_describe(c->room).code, code);
    size_t opens = party.wires[c - party.clients].opens;
    c->now += 3600;
    run(0.1);
    assert_int_equal(party.wires[c - party.clients].opens, opens);
}

static void a_final_refusal_is_not_retried_and_leaves_the_player_alone(void **state) {
    (void)state;
    relay_start(&party.relay, relays_world, (ens_relay_desc){.token = "sesame"});
    knock(ana, museum, (ens_room_desc){.token = "open"});
    assert_ends(ana, "bad-token");
    use(ana, by_the_key, "key");
    assert_true(client_has(ana, "key"));

    knock(ben, museum, (ens_room_desc){.token = "sesame"});
    until(client_is_joined(ben));
    use(ben, by_the_key, "key");
    run(0.2);
    const char *secret = ens_room_describe(ben->room).secret;
    knock(cy, museum, (ens_room_desc){.token = "sesame", .secret = secret});
    assert_ends(ben, "replaced");
    until(client_has(cy, "key"));
}

static int open_museum(void **state) {
    (void)state;
    museum = load_museum();
    relays_world = ens_live_open(museum, NULL, NULL);
    add_components(ens_live_world(relays_world));
    return relays_world ? 0 : 1;
}

static int close_museum(void **state) {
    (void)state;
    ens_live_close(relays_world);
    ens_world_doc_free(museum);
    return 0;
}

#define party_test(test) cmocka_unit_test_setup_teardown(test, test_enter_folder, end_party)

int main(void) {
    const struct CMUnitTest tests[] = {
        party_test(a_guest_and_a_late_joiner_see_all_that_the_host_does),
        party_test(the_host_and_a_late_joiner_see_all_that_a_guest_does),
        party_test(a_host_and_a_guest_who_grab_one_item_end_with_one_owner),
        party_test(two_guests_who_grab_one_item_end_with_one_owner),
        party_test(a_games_own_components_reach_those_whom_their_metadata_names),
        party_test(the_other_takes_over_from_a_host_that_is_killed),
        party_test(the_other_takes_over_from_a_silent_host_whose_late_writes_are_refused),
        party_test(a_client_that_loses_its_connection_rejoins_with_its_id_and_items),
        party_test(a_relay_that_was_killed_is_rejoined_with_nothing_lost),
        party_test(a_final_refusal_is_not_retried_and_leaves_the_player_alone),
    };
    return cmocka_run_group_tests(tests, open_museum, close_museum);
}
