#include "course.h"

/* A slab, 2 by 2, whose top is at (0, 0.2, 0); as an object, or as a piece on a path elsewhere. */
static void open_slab(course *c, bool as_feature, const char *route, const char *mode, int speed) {
    char text[512], paths[256];
    if (!as_feature) {
        snprintf(text, sizeof text,
                 BOX("slab", "0,0.1,0",
                     "2,0.2,2") ",'motion':{'route':[[0,0,0],%s],'mode':'%s','speed':%d}}",
                 route, mode, speed);
        open_hall(c, text);
        return;
    }
    snprintf(text, sizeof text,
             CUBE("slab", "0,0.1,0",
                  "2,0.2,2") ",'features':{'platform':{'route':'way','mode':'%s','speed':%d}}}",
             mode, speed);
    snprintf(paths, sizeof paths,
             "'points':[{'id':'s','kind':'spawn','at':[0,0.1,10]}],'paths':[{'id':'way','points':[["
             "0,0,0],%s]}]",
             route);
    open_level(c, text, paths);
}

static void each_mode_follows_its_route(void **state) {
    (void)state;
    /* The sides of a triangle, 3, 4 and 5 long, at 12 m/s: where it is after so many metres. */
    static const struct {
        const char *mode;
        double x[5], y[5]; /* after 2, 5, 9, 13 and 16 */
    } modes[] = {
        {"loop", {2, 3, 1.8, 1, 3}, {0, 2, 2.4, 0, 1}},
        {"ping-pong", {2, 3, 3, 1, 2}, {0, 2, 2, 0, 0}},
        {"one-way", {2, 3, 3, 3, 3}, {0, 2, 4, 4, 4}},
    };
    static const int ticks[] = {10, 15, 20, 20, 15};
    for (size_t i = 0; i < 2 * ENS_COUNT(modes); i++) {
        course c = {0};
        open_slab(&c, i % 2, "[3,0,0],[3,0,0],[3,4,0]", modes[i / 2].mode, 12);
        for (size_t j = 0; j < ENS_COUNT(ticks); j++) {
            rest(&c, ticks[j]);
            assert_about(origin_of(&c, "slab"), modes[i / 2].x[j], 0.1 + modes[i / 2].y[j], 0,
                         1e-9);
        }
        close_course(&c);
    }
}

static void it_carries_the_player_every_way(void **state) {
    (void)state;
    for (int as_feature = 0; as_feature < 2; as_feature++) {
        course c = {0};
        open_slab(&c, as_feature, "[0,3,0],[4,3,3],[4,0,3]", "one-way", 6);
        stand(&c, 0.5, 0.31, 0.25);
        for (int tick = 0; tick < 120; tick++) {
            rest(&c, 1);
            ens_vec3 slab = origin_of(&c, "slab");
            assert_about(feet(&c), slab.x + 0.5, slab.y + 0.1, slab.z + 0.25, 0.02);
            assert_string_equal(ens_sim_player(c.sim).support_id, "slab");
            assert_false(is_blocked(&c, "slab"));
        }
        assert_about(feet(&c), 4.5, 0.2, 3.25, 0.02);
        close_course(&c);
    }
}

static void a_turning_floor_carries_the_player_round(void **state) {
    (void)state;
    course c = {0};
    open_level(
        &c, CUBE("disc", "0,0.1,0", "6,0.2,6") ",'features':{'spin':{'degreesPerSecond':90}}}", "");
    stand(&c, 2, 0.21, 0);
    rest(&c, 60);
    assert_about(feet(&c), 0, 0.2, -2, 0.02);
    close_course(&c);
}

static void a_jump_keeps_the_speed_of_the_platform(void **state) {
    (void)state;
    course c = {0}, resumed = {0};
    open_slab(&c, false, "[30,9,0]", "one-way", 6);
    stand(&c, 0.5, 0.31, 0.25);
    double ahead = feet(&c).x - origin_of(&c, "slab").x;
    run(&c, 20, (ens_input){.jump = true});
    assert_true(open_file(&resumed, "world.json"));
    const char *saved = ens_sim_checkpoint(c.sim);
    assert_true(ens_sim_restore(resumed.sim, saved, strlen(saved), NULL));

    /* Seen from the slab it is a jump on the spot, 1.27 m high. */
    rest(&c, 10);
    assert_near(feet(&c).y - point_of(&c, "slab", 0, 0.5, 0).y, 1.27, 0.04);
    rest(&c, 35);
    assert_string_equal(ens_sim_player(c.sim).support_id, "slab");
    assert_near(feet(&c).x - origin_of(&c, "slab").x, ahead, 0.11);
    rest(&resumed, 45);
    assert_string_equal(ens_sim_checkpoint(resumed.sim), ens_sim_checkpoint(c.sim));

    /* Travel leaves it behind. */
    run(&c, 5, (ens_input){.jump = true});
    stand(&c, -9, 1, 0);
    assert_about(feet(&c), -9, 0, 0, 1e-9);
    close_course(&resumed);
    close_course(&c);
}

static void shift(const course *c, ens_entity entity, double x) {
    ens_pose pose;
    assert_true(ens_get_component(c->world, entity, ENS_TRANSFORM, &pose));
    pose.at.x += x;
    assert_true(ens_set_component(c->world, entity, ENS_TRANSFORM, &pose, NULL));
}

static void what_a_game_moves_carries_the_player(void **state) {
    (void)state;
    course c = {0}, resumed = {0};
    open_hall(&c, BOX("raft", "0,0.1,0", "2,0.2,2") "}");
    stand(&c, 0.5, 0.21, 0);
    for (int tick = 0; tick < 20; tick++) {
        rest(&c, 1);
        shift(&c, entity(&c, "raft"), 0.1);
    }
    /* The last shift has not been felt yet. */
    assert_true(open_file(&resumed, "world.json"));
    const char *saved = ens_sim_checkpoint(c.sim);
    assert_true(ens_sim_restore(resumed.sim, saved, strlen(saved), NULL));
    rest(&c, 2);
    rest(&resumed, 2);
    assert_about(feet(&c), 2.5, 0.2, 0, 1e-9);
    assert_string_equal(ens_sim_checkpoint(resumed.sim), ens_sim_checkpoint(c.sim));

    /* One that the game has moved as well is not moved twice. */
    shift(&c, entity(&c, "raft"), 0.5);
    shift(&c, ens_sim_player(c.sim).entity, 0.5);
    rest(&c, 1);
    assert_about(feet(&c), 3, 0.2, 0, 1e-9);
    close_course(&resumed);
    close_course(&c);
}

static void a_fast_blade_pushes_and_never_passes_through(void **state) {
    (void)state;
    course c = {0};
    open_level(&c,
               CUBE("blade", "0,1,0", "12,1,0.05") ",'features':{'spin':{'degreesPerSecond':900}}}",
               "");
    stand(&c, 3, 0, -3);
    rest(&c, 4); /* the blade goes from 15 degrees to 75, at over a metre a tick */
    ens_vec3 at = feet(&c);
    assert_true(ens_atan2_degrees(-at.z, at.x) > 75);
    assert_true(depth_in_things(&c) < 0.005);
    close_course(&c);
}

static void what_cannot_be_stopped_presses_nobody_through_a_wall(void **state) {
    (void)state;
    course c = {0};
    open_hall(&c, BOX("wall", "0.31,5,0", "0.02,10,9") "}," BOX("ram", "-4,5,0", "6,10,4") "}");
    stand(&c, 0, 0, 0);
    for (int tick = 0; tick < 12; tick++) {
        shift(&c, entity(&c, "ram"), 0.1);
        rest(&c, 1);
        assert_true(feet(&c).x < 0.01);
    }
    assert_true(depth_in_things(&c) < 0.005);
    close_course(&c);
}

static void a_press_waits_and_keeps_its_phase(void **state) {
    (void)state;
    course c = {0};
    open_hall(
        &c, BOX("press", "0,3,0", "2,0.2,2") ",'motion':{'route':[[0,0,0],[0,-2.8,0]],'speed':2}}");
    stand(&c, 0, 0, 0);
    rest(&c, 60);
    assert_true(is_blocked(&c, "press"));
    double phase = phase_of(&c, "press");
    assert_near(phase, (2.9 - 1.8) / 2, 0.03);
    rest(&c, 30);
    assert_true(phase == phase_of(&c, "press"));
    assert_about(feet(&c), 0, 0, 0, 0.02);
    assert_true(depth_in_things(&c) < 0.005);

    stand(&c, 5, 0, 0);
    rest(&c, 10);
    assert_false(is_blocked(&c, "press"));
    assert_near(phase_of(&c, "press"), phase + 11.0 / 60, 0.05);
    close_course(&c);
}

static void a_lift_stops_under_a_ceiling(void **state) {
    (void)state;
    course c = {0};
    open_level(
        &c,
        CUBE("lift", "0,0.1,0",
             "2,0.2,2") ",'features':{'platform':{'route':'up','speed':3}}}," CUBE("roof",
                                                                                   "0,3.5,0",
                                                                                   "9,1,9") "}",
        "'paths':[{'id':'up','points':[[7,7,7],[7,12,7]]}]");
    stand(&c, 0, 0.26, 0);
    rest(&c, 60);
    assert_true(is_blocked(&c, "lift"));
    assert_near(feet(&c).y, 1.2, 0.07);
    assert_true(depth_in_things(&c) < 0.005);
    close_course(&c);
}

static void a_fast_ram_pushes_and_never_passes_through(void **state) {
    (void)state;
    course c = {0};
    open_hall(
        &c,
        BOX("ram", "-25,1,0",
            "0.05,2,6") ",'motion':{'route':[[0,0,0],[50,0,0]],'speed':120}}," BOX("wall", "9,1,0",
                                                                                   "0.05,2,6") "}");
    stand(&c, 0, 0, 0);
    for (int tick = 0; tick < 30; tick++) {
        rest(&c, 1);
        assert_true(origin_of(&c, "ram").x < feet(&c).x - 0.3 && feet(&c).x < 8.7);
    }
    assert_true(feet(&c).x > 6);
    assert_true(is_blocked(&c, "ram"));
    close_course(&c);
}

static void it_waits_in_a_place_where_nobody_is(void **state) {
    (void)state;
    course c = {0};
    open_places(&c, "{'id':'hall','objects':[" FLOOR("floor") "]},{'id':'annex','objects':[" FLOOR(
                        "tiles") "," BOX("slab", "9,1,0",
                                         "1,1,1") ",'motion':{'route':[[0,0,0],[5,0,0]]}}]}");
    rest(&c, 10);
    assert_true(is_blocked(&c, "slab"));
    assert_true(ens_sim_travel(c.sim, "annex", NULL, NULL));
    rest(&c, 30);
    assert_false(is_blocked(&c, "slab"));
    assert_true(ens_sim_travel(c.sim, "hall", NULL, NULL));
    rest(&c, 10);
    assert_true(is_blocked(&c, "slab"));
    assert_near(phase_of(&c, "slab"), 0.5, 1e-9);
    assert_about(origin_of(&c, "slab"), 9.5, 1, 0, 1e-9);
    close_course(&c);
}

static void motion_adds_to_the_pose_under_parents_and_mirrors(void **state) {
    (void)state;
    /* The parent takes its X to the place's +Z, twice as long. An object's route is in that. */
    course c = {0};
    open_hall(&c, "{'entityId':'frame','mesh':'none','position':[10,0,0],'rotation':[0,1."
                  "5707963267948966,0],'scale':[-2,1,1]}," BOX(
                      "slab", "1,5,0",
                      "1,1,1") ",'parent':'frame','motion':{'route':[[0,1,0],[3,1,0]],'speed':2}}");
    assert_about(origin_of(&c, "slab"), 10, 6, 2, 1e-9);
    rest(&c, 30);
    assert_about(origin_of(&c, "slab"), 10, 6, 4, 1e-9);
    close_course(&c);

    /* A path is in the place. A group takes its pieces along, and spins as it goes. */
    open_level(
        &c,
        "{'id':'frame','at':[10,0,0],'rot':[0,90,0],'scale':[-2,2,2]},"
        "{'id':'ship','parent':'frame','at':[1,2,0],'features':{'spin':{'degreesPerSecond':360},"
        "'platform':{'route':'way','speed':2}}}," CUBE("mast", "1,0,0",
                                                       "1,1,1") ",'parent':'ship'}",
        "'paths':[{'id':'way','points':[[1,1,1],[9,1,1]]}]");
    assert_about(origin_of(&c, "mast"), 10, 4, 4, 1e-9);
    rest(&c, 30);
    assert_about(origin_of(&c, "ship"), 11, 4, 2, 1e-9);
    assert_about(origin_of(&c, "mast"), 11, 4, 0, 1e-9);
    close_course(&c);
}

static void one_with_no_way_to_go_stands_still(void **state) {
    (void)state;
    course c = {0};
    open_hall(&c,
              BOX("a", "5,1,0", "1,1,1") ",'motion':{'route':[[0,0,0],[1,0,0]],'speed':0}}," BOX(
                  "b", "9,1,0", "1,1,1") ",'motion':{'route':[[0,1,0],[0,1,0]],'mode':'loop'}}");
    rest(&c, 5);
    assert_about(origin_of(&c, "a"), 5, 1, 0, 0);
    assert_about(origin_of(&c, "b"), 9, 2, 0, 0);
    assert_true(ens_destroy_entity(c.world, entity(&c, "a"), NULL));
    rest(&c, 2);
    close_course(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(each_mode_follows_its_route),
        test_in_folder(it_carries_the_player_every_way),
        test_in_folder(a_turning_floor_carries_the_player_round),
        test_in_folder(a_jump_keeps_the_speed_of_the_platform),
        test_in_folder(what_a_game_moves_carries_the_player),
        test_in_folder(a_fast_blade_pushes_and_never_passes_through),
        test_in_folder(what_cannot_be_stopped_presses_nobody_through_a_wall),
        test_in_folder(a_press_waits_and_keeps_its_phase),
        test_in_folder(a_lift_stops_under_a_ceiling),
        test_in_folder(a_fast_ram_pushes_and_never_passes_through),
        test_in_folder(it_waits_in_a_place_where_nobody_is),
        test_in_folder(motion_adds_to_the_pose_under_parents_and_mirrors),
        test_in_folder(one_with_no_way_to_go_stands_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
