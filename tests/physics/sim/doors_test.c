#include "course.h"

/* A leaf from x = -1 to 1 between two walls, and a key at (5, 1, 5). */
static void open_doorway(course *c, bool as_feature, const char *hinge, const char *features) {
    char text[1024];
    if (as_feature) {
        snprintf(
            text, sizeof text,
            CUBE("west", "-5,1.5,0", "8,3,0.4") "}," CUBE("east", "5,1.5,0", "8,3,0.4") "}," CUBE(
                "key", "5,1,5", "0.2,0.2,0.2") ",'features':{'pickup':{'item':'brass'}}}"
                                               "," CUBE("door", "0,1.5,0",
                                                        "2,3,0.2") ",'features':{%s}}",
            features);
        open_level(c, text, "'points':[{'id':'s','kind':'spawn','at':[0,0.1,10]}]");
    } else {
        snprintf(
            text, sizeof text,
            BOX("west", "-5,1.5,0", "8,3,0.4") "}," BOX("east", "5,1.5,0", "8,3,0.4") "}," BOX(
                "key", "5,1,5",
                "0.2,0.2,0.2") ",'hideWithItem':'brass','interaction':{'action':'take-item','item':"
                               "'brass'}}," BOX("door", "0,1.5,0",
                                                "2,3,0.2") ",'hinge':{'pivot':[-0.5,0,0],%s}}",
            hinge);
        open_hall(c, text);
    }
}

static bool gets_through(course *c) {
    stand(c, 0, 0, 1);
    run(c, 45, (ens_input){.move_z = -1});
    return feet(c).z < -1.5;
}

static void a_door_swings_from_its_edge_when_used(void **state) {
    (void)state;
    for (int as_feature = 0; as_feature < 2; as_feature++) {
        course c = {0};
        open_doorway(&c, as_feature, "'seconds':0.5", "'door':{'seconds':0.5}");
        assert_prompt(&c, "");
        assert_false(gets_through(&c));
        assert_prompt(&c, "Open");
        run(&c, 16, (ens_input){.use = true});
        assert_events(&c, "used door toggle-hinge;");
        assert_about(point_of(&c, "door", 0.5, 0, 0), sqrt(2) - 1, 1.5, -sqrt(2), 1e-6);
        rest(&c, 20);
        assert_about(point_of(&c, "door", 0.5, 0, 0), -1, 1.5, -2, 1e-6);
        assert_about(point_of(&c, "door", -0.5, 0, 0), -1, 1.5, 0, 1e-6);
        assert_true(gets_through(&c));

        stand(&c, 0, 0, 1);
        assert_prompt(&c, "Close");
        use(&c);
        rest(&c, 31);
        assert_about(point_of(&c, "door", 0.5, 0, 0), 1, 1.5, 0, 0);
        close_course(&c);
    }
}

static void a_door_slides_at_an_approach(void **state) {
    (void)state;
    for (int as_feature = 0; as_feature < 2; as_feature++) {
        course c = {0};
        open_doorway(
            &c, as_feature, "'motion':'slide','distance':-6,'openOn':'approach','seconds':0.2",
            "'door':{'motion':'slide','slideDistance':-6,'openOn':'approach','seconds':0.2}");
        stand(&c, 0, 0, 2.3);
        rest(&c, 3);
        assert_about(origin_of(&c, "door"), 0, 1.5, 0, 0);
        stand(&c, 0, 0, 2);
        assert_prompt(&c, "");
        rest(&c, 30);
        assert_about(origin_of(&c, "door"), -6, 1.5, 0, 1e-9);
        assert_true(gets_through(&c));
        run(&c, 30, (ens_input){.move_z = -1});
        assert_about(origin_of(&c, "door"), 0, 1.5, 0, 0);
        close_course(&c);
    }
}

static void a_lock_wants_its_key(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        course c = {0};
        bool by_approach = i / 2;
        open_doorway(&c, i % 2,
                     by_approach ? "'seconds':0.1,'key':'brass','openOn':'approach'"
                                 : "'seconds':0.1,'key':'brass'",
                     by_approach
                         ? "'door':{'seconds':0.1,'openOn':'approach'},'lockable':{'key':'brass'}"
                         : "'door':{'seconds':0.1},'lockable':{'key':'brass'}");
        stand(&c, 0, 0, 1);
        assert_prompt(&c, "Locked: needs brass");
        use(&c);
        assert_events(&c, "used door toggle-hinge;locked door brass;");
        assert_false(gets_through(&c));

        stand(&c, 5, 0, 6);
        assert_prompt(&c, "Take brass");
        use(&c);
        assert_events(&c, "used key take-item;took key brass;");
        stand(&c, 0, 0, 1);
        assert_prompt(&c, by_approach ? "" : "Open");
        use(&c);
        assert_true(gets_through(&c));
        assert_items(&c, "brass");
        assert_null(
            strstr(ens_component_json(c.world, entity(&c, ENS_HELPER_PREFIX "door:door"), ENS_TAGS),
                   "locked"));
        close_course(&c);
    }
}

static void a_lock_may_start_open_or_have_no_key_or_lie_above(void **state) {
    (void)state;
    course c = {0};
    open_level(&c,
               CUBE("a", "0,1,0",
                    "1,2,0.2") ",'features':{'door':{},'lockable':{'key':'k','locked':false}}}"
                               "," CUBE("b", "9,1,0",
                                        "1,2,0.2") ",'features':{'door':{},'lockable':{}}},"
                                                   "{'id':'gate','features':{'lockable':{'key':'"
                                                   "iron'}}}," CUBE(
                                                       "c", "-9,1,0",
                                                       "1,2,0.2") ",'parent':'gate','features':{'"
                                                                  "door':{}}}",
               "");
    stand(&c, 0, 0, 1);
    assert_prompt(&c, "Open");
    stand(&c, 9, 0, 1);
    assert_prompt(&c, "Locked");
    stand(&c, -9, 0, 1);
    assert_prompt(&c, "Locked: needs iron");
    close_course(&c);
}

static void it_never_crushes_or_passes_through_the_player(void **state) {
    (void)state;
    static const char *const hinges[] = {
        "'motion':'slide','distance':2,'open':true,'seconds':0.3",
        "'motion':'slide','distance':2,'open':true,'seconds':0",
    };
    for (size_t i = 0; i < ENS_COUNT(hinges); i++) {
        /* The player stands in the doorway, and the leaf would pin it to the wall. */
        course c = {0};
        open_doorway(&c, false, hinges[i], NULL);
        stand(&c, 0, 0, 0);
        use(&c);
        for (int tick = 0; tick < 30; tick++) {
            rest(&c, 1);
            assert_true(depth_in_things(&c) < 0.005);
            assert_about(feet(&c), -0.35, 0, 0, 0.37);
        }
        assert_true(point_of(&c, "door", -0.5, 0, 0).x > -0.41);
        stand(&c, 0, 0, 3);
        rest(&c, 20);
        assert_about(origin_of(&c, "door"), 0, 1.5, 0, 0);
        close_course(&c);
    }

    /* One that swings a quarter turn in a tick sweeps the player along or waits. */
    course c = {0};
    open_doorway(&c, false, "'seconds':0", NULL);
    stand(&c, 0, 0, -0.8);
    use(&c);
    rest(&c, 2);
    ens_vec3 hinge = {-1, 1.5, 0}, leaf = ens_vec3_sub(point_of(&c, "door", 0.5, 0, 0), hinge);
    bool is_ahead = ens_vec3_cross(leaf, ens_vec3_sub(feet(&c), hinge)).y > 0;
    assert_true(is_ahead || feet(&c).z < -1.9);
    assert_true(depth_in_things(&c) < 0.005);
    close_course(&c);
}

static void a_mirrored_door_opens_as_its_mirror_image(void **state) {
    (void)state;
    course c = {0};
    open_level(&c,
               CUBE("left", "-1,1.5,0",
                    "2,3,0.2") ",'features':{'door':{'openOn':'approach','seconds':0.1}}}"
                               "," CUBE("right", "1,1.5,0",
                                        "-2,3,0.2") ",'features':{'door':{'openOn':'approach',"
                                                    "'seconds':0.1}}},"
                                                    "{'id':'wing','at':[20,0,0],'rot':[0,90,0]"
                                                    ",'scale':[-1,1,1]},"
                                                    "{'id':'hinge','parent':'wing','at':[-1,0,"
                                                    "0],'features':{'door':{'seconds':0.1}}}"
                                                    "," CUBE("leaf", "1,1.5,0",
                                                             "2,3,0.2") ",'parent':'hinge'}",
               "");
    stand(&c, 0, 0, 1.5);
    rest(&c, 8);
    assert_about(origin_of(&c, "left"), -2, 1.5, -1, 1e-6);
    assert_about(origin_of(&c, "right"), 2, 1.5, -1, 1e-6);

    /* In the wing, the leaf goes from (0, 1.5, 0) to (-1, 1.5, -1). Its far end can be used. */
    stand(&c, 21.5, 0, 1.5);
    use(&c);
    rest(&c, 8);
    assert_about(origin_of(&c, "leaf"), 19, 1.5, -1, 1e-6);
    close_course(&c);
}

static void a_switch_works_a_door_that_is_elsewhere(void **state) {
    (void)state;
    course c = {0};
    open_hall(&c, BOX("gate", "0,1,0", "2,2,0.2") ",'hinge':{'motion':'slide','seconds':0.1}}," BOX(
                      "lever", "9,1,0", "0.2,0.2,0.2") ",'interaction':{'action':'toggle-hinge','"
                                                       "target':'gate','label':'Pull'}}");
    stand(&c, 0, 0, 1);
    assert_prompt(&c, "");
    stand(&c, 9, 0, 1);
    assert_prompt(&c, "Pull");
    use(&c);
    rest(&c, 8);
    assert_about(origin_of(&c, "gate"), 1, 1, 0, 1e-9);
    close_course(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_door_swings_from_its_edge_when_used),
        test_in_folder(a_door_slides_at_an_approach),
        test_in_folder(a_lock_wants_its_key),
        test_in_folder(a_lock_may_start_open_or_have_no_key_or_lie_above),
        test_in_folder(it_never_crushes_or_passes_through_the_player),
        test_in_folder(a_mirrored_door_opens_as_its_mirror_image),
        test_in_folder(a_switch_works_a_door_that_is_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
