/* Travel, zones and sensors, falling, and the size of a place. */
#include "course.h"

#include <time.h>

static void an_object_takes_the_player_to_another_place(void **state) {
    (void)state;
    course c = {0};
    open_places(
        &c, "{'id':'hall','objects':[" FLOOR("floor") "," BOX(
                "out", "0,1,-1",
                "1,2,0.1") ",'interaction':{'action':'travel','place':'annex'}}]},"
                           "{'id':'annex','spawn':[0,5.01,0],'objects':[" BOX(
                               "shelf", "0,4.5,0",
                               "9,1,9") "}," BOX("back", "0,6,-1",
                                                 "1,2,0.1") ",'interaction':{'action':'travel','"
                                                            "place':'hall','position':[7,0,7]}}]}");
    ens_pose held = {{0, 1, 0}, ENS_QUAT_IDENTITY, {1, 1, 1}};
    ens_parent parent = {ens_entity_id(c.world, ens_sim_player(c.sim).entity)};
    ens_place_membership member = {"hall"};
    const ens_op ops[] = {{ENS_OP_CREATE, .id = "hat"},
                          {ENS_OP_SET, ENS_TRANSFORM, .value = &held},
                          {ENS_OP_SET, ENS_PARENT, .value = &parent},
                          {ENS_OP_SET, ENS_PLACE_MEMBERSHIP, .value = &member}};
    assert_true(ens_transact(c.world, ops, ENS_COUNT(ops), NULL));
    stand(&c, 0, 0, 0);
    assert_prompt(&c, "Go to annex");
    run(&c, 1, (ens_input){.use = true});
    assert_events(&c, "used out travel;travelled out annex;");
    assert_true(ens_get_component(c.world, entity(&c, "hat"), ENS_PLACE_MEMBERSHIP, &member));
    assert_string_equal(member.place_id, "annex");
    assert_about(feet(&c), 0, 5.01, 0, 0);
    run(&c, 10, (ens_input){.use = true});
    assert_string_equal(ens_sim_player(c.sim).support_id, "shelf");
    rest(&c, 1);
    use(&c);
    assert_string_equal(ens_sim_player(c.sim).place, "hall");
    assert_about(feet(&c), 7, 0, 7, 0.02);

    assert_false(ens_sim_travel(c.sim, "anex", NULL, &c.report));
    assert_false(ens_sim_travel(c.sim, "annex", &(ens_vec3){NAN, 0, 0}, &c.report));
    assert_codes(&c.report, "unknown-place invalid-value");
    assert_contains(c.report.problems[0].message, "did you mean \"annex\"");
    assert_string_equal(ens_sim_player(c.sim).place, "hall");
    close_course(&c);
}

static void a_portal_leads_to_a_point_and_gives_its_yaw(void **state) {
    (void)state;
    write_course_kit();
#define PORTAL(id, x, settings)                                                                    \
    "{'id':'" id "','at':[" x ",1,-1],'features':{'portal':{" settings "}}},"
    test_write_json("hall.json",
                    "{'name':'hall','libraries':[{'name':'kit','url':'kit'}],'pieces':[" PORTAL(
                        "a", "0", "'place':'crypt','point':'niche'")
                        PORTAL("b", "5", "'place':'crypt'") PORTAL("c", "10", "'place':'attic'")
                            PORTAL("d", "15", "'place':'crypt','point':'gone'")
                                PORTAL("e", "20", "'point':'start'") GROUND
                    "],"
                    "'points':[{'id':'start','kind':'spawn','at':[0,0,0],'facing':[0,30,0]}]}");
    test_write_json(
        "crypt.json",
        "{'name':'crypt','libraries':[{'name':'kit','url':'kit'}],'pieces':[" CUBE(
            "slabs", "0,-0.5,0",
            "60,1,60") "}],'points':[{'id':'niche','at':[3,0,4],'facing':[0,-90,0]},"
                       "{'id':'start','kind':'spawn','at':[-8,0,0],'facing':[0,120,0]}]}");
    pack_levels((const char *[]){"hall.json", "crypt.json"}, 2);
    course c = {0};
    assert_true(open_file(&c, "world.json"));
    assert_near(ens_sim_player(c.sim).yaw, ENS_PI / 6, 1e-9);
    static const struct {
        const char *events, *place;
        double x, z, degrees;
    } portals[] = {
        {"used a travel;travelled a crypt;", "crypt", 3, 4, -90},
        {"used b travel;travelled b crypt;", "crypt", -8, 0, 120},
        {"used c travel;no-way c attic;", "hall", 10, 0, 120},
        {"used d travel;no-way d gone;", "hall", 15, 0, 120},
        {"used e travel;travelled e hall;", "hall", 0, 0, 30},
    };
    for (size_t i = 0; i < ENS_COUNT(portals); i++) {
        assert_true(ens_sim_travel(c.sim, "hall", &(ens_vec3){5 * (double)i, 0, 0}, NULL));
        use(&c);
        assert_events(&c, portals[i].events);
        assert_string_equal(ens_sim_player(c.sim).place, portals[i].place);
        assert_about(feet(&c), portals[i].x, 0, portals[i].z, 0.02);
        assert_near(ens_sim_player(c.sim).yaw, portals[i].degrees * ENS_PI / 180, 1e-9);
    }
    close_course(&c);
}

static void zones_and_sensors_tell_who_comes_and_goes(void **state) {
    (void)state;
    course c = {0};
    open_level(&c,
               CUBE("beam", "7,1,0",
                    "0.1,2,9") "},"
                               "{'id':'frame','scale':[-1,1,1]}," CUBE(
                                   "cart", "0,9,20",
                                   "1,1,1") ",'parent':'frame','features':{'platform':{'route':'"
                                            "way','speed':6}},"
                                            "'zones':[{'id':'shade','at':[2,-8,0],'radius':1}]}",
               "'points':[{'id':'s','kind':'spawn','at':[0,0,0]}],'paths':[{'id':'way','points':[["
               "0,0,0],[50,0,0]]}],"
               "'zones':[{'id':'porch','at':[0,0,0],'radius':1},{'id':'yard','at':[3,1,0],'size':["
               "1,2,5],'rot':[0,90,0]}]");
    ens_collider sensor = {"", true, true, .groups = 1, .mask = 1};
    assert_true(ens_set_component(c.world, entity(&c, "beam"), ENS_COLLIDER, &sensor, NULL));
    run(&c, 120, (ens_input){.move_x = 1});
    assert_events(&c, "entered porch;entered yard;left porch;left yard;entered beam;left beam;");

    /* The cart has come 12 m, and its zone is 2 m behind it. */
    stand(&c, 12, 0, 20);
    assert_events(&c, "");
    rest(&c, 15);
    assert_events(&c, "entered cart/shade;");
    rest(&c, 20);
    assert_events(&c, "left cart/shade;");
    close_course(&c);
}

static void one_who_falls_out_comes_back(void **state) {
    (void)state;
    course c = {0};
    open_hall(
        &c, BOX("lift", "90,0,0", "9,1,9") ",'motion':{'route':[[0,-70,0],[0,-80,0]],'speed':0}}");
    assert_true(ens_sim_travel(c.sim, "hall", &(ens_vec3){40, -48, 0}, NULL));
    rest(&c, 40);
    assert_events(&c, "");
    rest(&c, 30);
    assert_events(&c, "fell ;");
    assert_about(feet(&c), 0, 0, 10, 0.02);

    /* Not while there is something below. */
    stand(&c, 90, -68, 0);
    assert_events(&c, "");
    assert_near(feet(&c).y, -69.5, 0.02);

    /* Nor does anything come of inputs that are no numbers, or of the world's edge. */
    run(&c, 1, (ens_input){NAN, 1e308, .has_yaw = true, .yaw = INFINITY});
    assert_about(feet(&c), 90, -69.5, 4.0 / 60, 0.07);
    assert_true(ens_sim_travel(c.sim, "hall", &(ens_vec3){1e6, 0, 0}, NULL));
    run(&c, 2, (ens_input){.move_x = 1});
    assert_events(&c, "fell ;");
    close_course(&c);
}

/* The hall has a way to the place "town", which has a floor and so many more boxes. */
static void open_town(course *c, int count, const char *limits) {
    ens_buffer boxes = {0};
    for (int i = 0; i < count; i++) {
        ens_buffer_format(&boxes,
                          ",{'entityId':'%d','mesh':'box','collider':true,'position':[%d,0,%d]}", i,
                          5 + i % 300 * 2, 5 + i / 300 * 2);
    }
    test_write_json(
        "world.json",
        "{'format':2,'id':'w','revision':0,'limits':'%s','start':'hall','places':[{'id':'hall','"
        "objects':[" BOX("out", "0,1,-1",
                         "1,2,0.1") ",'interaction':{'action':'travel','place':'town'}}]},"
                                    "{'id':'town','objects':[" BOX(
                                        "lift", "3,0,-3",
                                        "1,1,1") ",'motion':{'route':[[0,0,0],[0,2,0]"
                                                 "]}}," FLOOR("floor") "%s]}]}",
        limits, ens_buffer_text(&boxes));
    ens_buffer_free(&boxes);
    assert_true(open_file(c, "world.json"));
}

static void travellers_count_in_the_limit_of_a_place(void **state) {
    (void)state;
    course c = {0};
    open_town(&c, 4096 - 3, "standard");
    ens_entity visitor = ens_sim_add_visitor(c.sim, "ana", NULL);
    assert_true(ens_set_place(c.world, visitor, "town", NULL));
    use(&c);
    assert_events(&c, "used out travel;no-way out town;");
    assert_false(ens_sim_travel(c.sim, "town", NULL, &c.report));
    assert_codes(&c.report, "limit-exceeded");
    ens_report_free(&c.report);
    ens_sim_remove_visitor(c.sim, visitor);
    use(&c);
    assert_string_equal(ens_sim_player(c.sim).place, "town");

    /* A tick touches the player and the lift, and a checkpoint holds no more than those. */
    uint64_t revision = c.world->store.revision;
    rest(&c, 1);
    size_t touched = 0;
    for (uint32_t slot = 0; (slot = ens_store_next_change(&c.world->store, revision, slot));)
        touched++;
    assert_int_equal(touched, 2);
    assert_in_range(strlen(ens_sim_checkpoint(c.sim)), 1, 2048);
    close_course(&c);
}

/* Earlier versions packed such a place with the standard limits. */
static void a_full_place_can_be_started_in(void **state) {
    (void)state;
    course c = {0};
    open_town(&c, 4096 - 2, "standard");
    ens_sim_free(c.sim);
    c.sim = ens_sim_make(c.live, &(ens_sim_desc){.place = "town"}, &c.report);
    assert_codes(&c.report, "");
    stand(&c, 0, 0, 0);
    close_course(&c);
}

static int many_pieces;

static double seconds_a_tick(int count) {
    enum { TICKS = 100000 };
    course c = {0};
    open_town(&c, count, "large");
    assert_true(ens_sim_travel(c.sim, "town", NULL, NULL));
    clock_t start = clock();
    for (int i = 0; i < TICKS / 100; i++) run(&c, 100, (ens_input){.move_x = i % 2 ? 1 : -1});
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC / TICKS;
    print_message("%d pieces: %.2f us a tick, and a checkpoint of %zu bytes\n", count,
                  seconds * 1e6, strlen(ens_sim_checkpoint(c.sim)));
    close_course(&c);
    return seconds;
}

static void static_pieces_cost_a_tick_little(void **state) {
    (void)state;
    double among_few = seconds_a_tick(100);
    assert_true(seconds_a_tick(many_pieces) < 2 * among_few);
}

/* With a count of pieces, it times ticks among so many. */
int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        test_in_folder(an_object_takes_the_player_to_another_place),
        test_in_folder(a_portal_leads_to_a_point_and_gives_its_yaw),
        test_in_folder(zones_and_sensors_tell_who_comes_and_goes),
        test_in_folder(one_who_falls_out_comes_back),
        test_in_folder(travellers_count_in_the_limit_of_a_place),
        test_in_folder(a_full_place_can_be_started_in),
    };
    const struct CMUnitTest timed[] = {test_in_folder(static_pieces_cost_a_tick_little)};
    if (count < 2) return cmocka_run_group_tests(tests, NULL, NULL);
    many_pieces = (int)strtol(words[1], NULL, 10);
    return cmocka_run_group_tests(timed, NULL, NULL);
}
