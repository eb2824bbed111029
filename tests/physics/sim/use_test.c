/* What can be used, items and materials; and the warnings about features that cannot work. */
#include "course.h"

#include "ensemble/preset_interactive.h"

#define COIN(id, at)                                                                               \
    BOX(id, at, "0.2,0.2,0.2") ",'interaction':{'action':'take-item','item':'" id "'}}"

static void the_nearest_that_is_faced_and_seen_is_chosen(void **state) {
    (void)state;
    course c = {0};
    open_hall(
        &c,
        COIN("north", "0,1,-1.5") "," COIN("far-north", "0.5,1,-1.9") "," COIN(
            "south",
            "0,1,1") "," COIN("walled",
                              "10,1,-0.8") "," BOX("wall", "10,1.5,-0.5",
                                                   "4,3,0.02") "}," BOX("bell", "-20,1,0",
                                                                        "1,1,1") ",'interaction':{'"
                                                                                 "action':'take-"
                                                                                 "item','item':'b',"
                                                                                 "'radius':5}}");
    stand(&c, 0, 0, 0);
    assert_prompt(&c, "Take north");
    face(&c, 180);
    assert_prompt(&c, "Take south");
    assert_near(fabs(ens_sim_player(c.sim).yaw), ENS_PI, 1e-12);
    run(&c, 1, (ens_input){.move_z = -0.1});
    assert_prompt(&c, "Take north");
    run(&c, 1, (ens_input){.move_x = 0.1});
    assert_near(ens_sim_player(c.sim).yaw, -ENS_PI / 2, 1e-12);

    /* The input that uses may also turn. */
    run(&c, 1, (ens_input){.use = true, .has_yaw = true, .yaw = ENS_PI});
    assert_items(&c, "south");

    stand(&c, 10, 0, 0);
    assert_prompt(&c, "");
    assert_int_equal(ens_sim_player(c.sim).usable.slot, 0);
    stand(&c, 10, 0, -2);
    assert_prompt(&c, "Take walled");
    stand(&c, -14.4, 0, 0);
    assert_prompt(&c, "");
    stand(&c, -14.6, 0, 0);
    assert_prompt(&c, "Take b");
    close_course(&c);
}

static void a_held_key_uses_once(void **state) {
    (void)state;
    course c = {0};
    open_hall(&c, COIN("b", "0,1,-1") "," COIN("a", "0.5,1,-1.5"));
    stand(&c, 0, 0, 0);
    run(&c, 10, (ens_input){.use = true});
    assert_items(&c, "b");
    rest(&c, 1);
    use(&c);
    use(&c);
    assert_items(&c, "a b");
    assert_events(&c, "used b take-item;took b b;used a take-item;took a a;");
    assert_true(is_drawn(&c, "a"));
    close_course(&c);
}

static void an_item_hides_objects_everywhere(void **state) {
    (void)state;
    course c = {0};
    open_places(
        &c,
        "{'id':'hall','objects':[" FLOOR("floor") "," COIN("gem", "0,1,1") "," BOX(
            "bars", "0,1,-1",
            "4,2,0.2") ",'hideWithItem':'gem'}," BOX("rivet", "0,0,1",
                                                     "0.1,0.1,1") ",'parent':'bars'}]},"
                                                                  "{'id':'annex','objects':[" BOX(
                                                                      "ghost", "0,1,0",
                                                                      "1,1,1") ",'hideWithItem':'"
                                                                               "gem'}]}");
    run(&c, 60, (ens_input){.move_z = -1});
    assert_true(feet(&c).z > -1);
    stand(&c, 0, 0, 0);
    use(&c);
    assert_false(is_drawn(&c, "bars") || is_drawn(&c, "rivet") || is_drawn(&c, "ghost"));
    run(&c, 45, (ens_input){.move_z = -1});
    assert_near(feet(&c).z, -3, 0.1);
    close_course(&c);
}

static size_t count_with(const course *c, ens_component component) {
    return ens_find_entities(c->world, &(ens_entity_query){.with = {component}}, NULL, 0);
}

static void each_pickup_vanishes_with_all_below_it(void **state) {
    (void)state;
    course c = {0};
    open_level(
        &c,
        CUBE("a", "0,1,-1",
             "0.2,0.2,0.2") ",'features':{'pickup':{'item':'coin'},'spin':{}}}"
                            "," CUBE("b", "5,1,-1",
                                     "0.2,0.2,0.2") ",'features':{'pickup':{'item':'coin'"
                                                    "}}},"
                                                    "{'id':'torch','at':[10,0,-1],'"
                                                    "features':{'pickup':{},'lamp':{'"
                                                    "brightnessCurve':[[0,0],[1,1]]}}}"
                                                    "," CUBE("stick", "0,1,0",
                                                             "0.2,2,0.2") ",'parent':'torch'}",
        "");
    stand(&c, 0, 0, 0);
    use(&c);
    assert_true(!is_drawn(&c, "a") && is_drawn(&c, "b"));
    assert_prompt(&c, "");
    stand(&c, 5, 0, 0);
    use(&c);
    stand(&c, 10, 0, 0);
    assert_int_equal(count_with(&c, ENS_LIGHT), 1);
    use(&c);
    assert_items(&c, "coin coin torch");
    assert_false(is_drawn(&c, "stick"));
    run(&c, 30, (ens_input){.move_z = -1});
    assert_about(feet(&c), 10, 0, -2, 0.1);
    assert_int_equal(count_with(&c, ENS_LIGHT), 0);
    close_course(&c);
}

static float red_of(const course *c, const char *id) {
    ens_feed *feed = ens_feed_make(c->world, "hall");
    ens_feed_update update;
    assert_true(ens_feed_next(feed, &update, NULL));
    float red = -1;
    for (size_t i = 0; i < update.envelope.draw_count; i++) {
        const ens_draw *draw = &update.envelope.draws[i];
        if (draw->id >> 32 == entity(c, id).slot)
            red = draw->surface.has_tint ? draw->surface.tint[0] : 1;
    }
    ens_feed_free(feed);
    return red;
}

static void a_material_changes_on_its_target_alone(void **state) {
    (void)state;
    course c = {0};
    open_hall(&c,
              BOX("urn", "9,1,0", "1,1,1") ",'material':{'color':[0.25,0,0]}}," BOX(
                  "twin", "12,1,0",
                  "1,1,1") ",'material':{'color':[0.25,0,0]}}," BOX("paint", "0,1,-1",
                                                                    "1,1,1") ",'interaction':{'"
                                                                             "action':'set-"
                                                                             "material','target':'"
                                                                             "urn','material':{'"
                                                                             "color':[0.5,0,0]}}}"
                                                                             "," BOX("wash",
                                                                                     "-9,1,-1",
                                                                                     "1,1,1") ",'"
                                                                                              "inte"
                                                                                              "ract"
                                                                                              "ion'"
                                                                                              ":{'"
                                                                                              "acti"
                                                                                              "on':"
                                                                                              "'set"
                                                                                              "-mat"
                                                                                              "eria"
                                                                                              "l','"
                                                                                              "targ"
                                                                                              "et':"
                                                                                              "'urn"
                                                                                              "','"
                                                                                              "mate"
                                                                                              "rial"
                                                                                              "':{}"
                                                                                              "}}");
    stand(&c, 0, 0, 0);
    assert_prompt(&c, "Use");
    use(&c);
    assert_true(red_of(&c, "urn") == 0.5f && red_of(&c, "twin") == 0.25f &&
                red_of(&c, "paint") == 1);
    stand(&c, -9, 0, 0);
    use(&c);
    assert_true(red_of(&c, "urn") == 1);
    close_course(&c);
}

static void a_game_adds_interactions_of_its_own(void **state) {
    (void)state;
    course c = {0};
    open_hall(&c, BOX("well", "0,1,-2", "1,1,1") "}");
    ens_interaction wish = {"wish", "Make a wish", true, 2};
    assert_true(ens_set_component(c.world, entity(&c, "well"), ENS_INTERACTION, &wish, NULL));
    stand(&c, 0, 0, 0);
    assert_prompt(&c, "Make a wish");
    use(&c);
    wish.enabled = false;
    assert_true(ens_set_component(c.world, entity(&c, "well"), ENS_INTERACTION, &wish, NULL));
    use(&c);
    assert_events(&c, "used well wish;");
    close_course(&c);
}

static void *bind_own_door(ens_context *context) {
    return context->user;
}

static void a_games_own_door_is_left_alone(void **state) {
    (void)state;
    course c = {.registry = ens_registry_make(NULL)};
    ens_feature_desc own = {"door", .behaviour.bind = bind_own_door};
    assert_true(ens_add_interactive_preset(c.registry, NULL) &&
                ens_register_feature(c.registry, &own, NULL));
    open_level(&c, CUBE("door", "0,1,-1", "1,2,0.2") ",'features':{'door':{}}}", "");
    stand(&c, 0, 0, 0);
    assert_prompt(&c, "");
    close_course(&c);
}

static void features_do_nothing_without_a_simulation(void **state) {
    (void)state;
    course c = {0};
    open_level(
        &c,
        CUBE("lift", "0,5,0",
             "1,1,1") ",'features':{'platform':{'route':'up'},'door':{'openOn':'approach'}}}",
        "'paths':[{'id':'up','points':[[0,0,0],[0,9,0]]}]");
    size_t count = ens_entity_count(c.world);
    assert_null(ens_sim_make(c.live, NULL, &c.report));
    assert_codes(&c.report, "invalid-value");
    ens_sim_free(c.sim);
    ens_live_advance(c.live, 1);
    assert_about(origin_of(&c, "lift"), 0, 5, 0, 0);
    c.sim = ens_sim_make(c.live, NULL, NULL);
    assert_int_equal(ens_entity_count(c.world), count);
    close_course(&c);
}

static void what_cannot_work_gets_a_warning(void **state) {
    (void)state;
    static const struct {
        const char *pieces, *code, *path;
    } cases[] = {
        {"{'id':'a','mesh':'crate','features':{'lockable':{'key':'k'}}}", "lock-without-door",
         "/features/lockable"},
        {"{'id':'a','mesh':'crate','features':{'door':{},'lockable':{}}}", "lock-without-key",
         "/features/lockable/key"},
        {"{'id':'a','mesh':'crate','features':{'door':{},'lockable':{'key':'brass-kye'}}},"
         "{'id':'b','mesh':'crate','features':{'pickup':{'item':'brass-key'}}}",
         "unknown-item", "/features/lockable/key"},
        {"{'id':'a','mesh':'crate','features':{'platform':{}}}", "no-route",
         "/features/platform/route"},
        {"{'id':'a','mesh':'crate','features':{'platform':{'route':'dot'}}}", "no-route",
         "/features/platform/route"},
        {"{'id':'a','features':{'door':{}}}", "nothing-to-move", "/features/door"},
        {"{'id':'a','features':{'portal':{}}}", "no-destination", "/features/portal"},
        {"{'id':'a','features':{'portal':{'point':'gone'}}}", "no-destination",
         "/features/portal/point"},
        {"{'id':'a','features':{'lockable':{'key':'of-another-level'},'portal':{'place':'b','point'"
         ":'c'}}},"
         "{'id':'b','parent':'a','mesh':'crate','features':{'door':{}}}",
         "", NULL},
    };
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(ens_add_interactive_preset(registry, NULL));
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_report report = {0};
        test_write_level("'pieces':[%s],'paths':[{'id':'dot','points':[[1,1,1],[1,1,1]]}]",
                         cases[i].pieces);
        ens_unload(test_load(registry, &report));
        assert_codes(&report, cases[i].code);
        assert_int_equal(report.errors, 0);
        if (cases[i].path)
            assert_string_equal(report.problems[0].path + strlen("/pieces/0"), cases[i].path);
        ens_report_free(&report);
    }
    ens_registry_free(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(the_nearest_that_is_faced_and_seen_is_chosen),
        test_in_folder(a_held_key_uses_once),
        test_in_folder(an_item_hides_objects_everywhere),
        test_in_folder(each_pickup_vanishes_with_all_below_it),
        test_in_folder(a_material_changes_on_its_target_alone),
        test_in_folder(a_game_adds_interactions_of_its_own),
        test_in_folder(a_games_own_door_is_left_alone),
        test_in_folder(features_do_nothing_without_a_simulation),
        test_in_folder(what_cannot_work_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
