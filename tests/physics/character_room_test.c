/* A character among things that overlap it: where it is spawned, and when they move. */
#include "yard.h"

#include "ensemble/preset_scene.h"
#include "ensemble/world_pack.h"
#include "support/levels.h"

static void shift_box(yard *y, const char *id, ens_vec3 shift) {
    ens_world *world = ens_live_world(y->live);
    ens_entity entity = ens_find_entity(world, id);
    ens_pose pose;
    assert_true(ens_get_component(world, entity, ENS_TRANSFORM, &pose));
    pose.at = ens_vec3_add(pose.at, shift);
    assert_true(ens_set_component(world, entity, ENS_TRANSFORM, &pose, NULL));
    assert_true(ens_collision_update(y->collision, "yard", NULL));
}

/* Moves a box as a platform is moved, and then lets a tick pass. False if it was blocked. */
static bool drive(yard *y, const char *id, ens_vec3 shift) {
    shift_box(y, id, shift);
    ens_character_setting setting = setting_of(y);
    ens_vec3 carried = strcmp(support_of(y), id) == 0 ? shift : V(0, 0, 0);
    ens_vec3 before = y->character.feet;
    bool has_room = ens_character_give_way(&setting, carried, &y->character);
    if (!has_room) {
        assert_true(ens_vec3_equal(y->character.feet, before));
        shift_box(y, id, ens_vec3_scale(shift, -1));
    }
    run(y, 1, STILL);
    return has_room;
}

static int drive_until_blocked(yard *y, const char *id, ens_vec3 shift) {
    int ticks = 0;
    while (ticks < 100 && drive(y, id, shift)) ticks++;
    return ticks;
}

static void it_rides_a_platform_any_way_and_at_any_speed(void **state) {
    (void)state;
    static const ens_vec3 shifts[] = {{0.02, 0, 0.01}, {0, 0.03, 0}, {0, -0.5, 0}, {1, 2, -1}};
    yard y = {.body = PERSON};
    add_box(&y, V(-1, -0.2, -1), V(1, 0, 1));
    open_yard(&y, V(0, 0, 0));
    ens_vec3 expected = land(&y);
    for (size_t i = 0; i < 3 * ENS_COUNT(shifts); i++) {
        assert_true(drive(&y, "0", shifts[i / 3]));
        expected = ens_vec3_add(expected, shifts[i / 3]);
        assert_vec3(y.character.feet, expected.x, expected.y, expected.z);
        assert_string_equal(support_of(&y), "0");
    }
    close_yard(&y);
}

static void a_wall_scrapes_it_off_a_platform(void **state) {
    (void)state;
    for (int is_fast = 0; is_fast < 2; is_fast++) {
        yard y = yard_for(PERSON);
        add_box(&y, V(-2, 0.8, -1), V(1, 1, 1));
        add_box(&y, V(0.5, 1.01, -9), V(0.51, 9, 9));
        open_yard(&y, V(0, 1, 0));
        land(&y);
        assert_int_equal(drive_until_blocked(&y, "1", V(is_fast ? 1 : 0.05, 0, 0)), 100);
        assert_near(y.character.feet.x, 0.2, 0.1);
        assert_near(y.character.feet.y, 0, 1e-9);
        close_yard(&y);
    }
}

static void a_lift_is_blocked_before_it_crushes(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_box(&y, V(-1, 0, -1), V(1, 1, 1));
    add_box(&y, V(-9, 3.005, -9), V(9, 3.2, 9));
    open_yard(&y, V(0, 1, 0));
    land(&y);
    assert_int_equal(drive_until_blocked(&y, "1", V(0, 0.02, 0)), 10);
    assert_vec3(y.character.feet, 0, 1.2, 0);
    assert_int_equal(drive_until_blocked(&y, "2", V(0, -0.002, 0)), 2);
    run(&y, 1, (ens_character_wish){.crouch = true});
    shift_box(&y, "2", V(0, -0.5, 0));
    assert_true(drive(&y, "2", V(0, -0.1, 0)));
    assert_true(y.character.crouched);
    close_yard(&y);
}

static void a_door_pushes_it_as_far_as_a_wall(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_box(&y, V(-0.6, 0, -1), V(-0.5, 3, 1));
    add_box(&y, V(1.01, 0, -9), V(1.02, 3, 9));
    open_yard(&y, V(0, 0, 0));
    land(&y);
    assert_int_equal(drive_until_blocked(&y, "1", V(0.05, 0, 0)), 18);
    assert_vec3(y.character.feet, 0.7, 0, 0);
    close_yard(&y);
}

static void nothing_is_fast_enough_to_swallow_it(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_box(&y, V(-9, -1, -3), V(-0.4, 5, 3));
    open_yard(&y, V(0, 0, 0));
    land(&y);
    assert_false(drive(&y, "1", V(0.5, 0, 0)));
    assert_false(drive(&y, "1", V(4, 0, 0)));
    close_yard(&y);
}

static void a_lift_that_comes_down_on_its_shoulder_pushes_it_aside(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    add_box(&y, V(0.2, 2, -1), V(2, 5, 1));
    open_yard(&y, V(0, 0, 0));
    land(&y);
    assert_int_equal(drive_until_blocked(&y, "1", V(0, -0.015, 0)), 100);
    assert_near(y.character.feet.x, -0.1, 1e-3);
    close_yard(&y);
}

static void it_falls_when_the_floor_is_taken_away(void **state) {
    (void)state;
    yard y = yard_for(PERSON);
    open_yard(&y, V(0, 0, 0));
    land(&y);
    shift_box(&y, "0", V(0, -9, 0));
    assert_near(run(&y, 30, STILL).y, -9.81 * 0.5 * 0.5 / 2, 1e-9);
    close_yard(&y);
}

static void it_gets_out_of_what_it_is_spawned_in(void **state) {
    (void)state;
    static const struct {
        ens_vec3 min, max; /* of a box */
        ens_vec3 feet;
        ens_vec3 expected;
        double tolerance;
    } cases[] = {
        {{9, 0, 9}, {10, 1, 10}, {0, -0.1, 0}, {0, 0, 0}, 1e-9},   /* ankle deep */
        {{-9, 4.99, -9}, {9, 5, 9}, {0, 4.3, 0}, {0, 5, 0}, 1e-9}, /* a floor through it */
        {{0.1, 0, -9}, {9, 9, 9}, {0, 0, 0}, {-0.2, 0, 0}, 1e-9},  /* a shoulder in a wall */
        {{-0.5, 0, -9}, {9, 9, 9}, {0, 0, 0}, {-0.8, 0, 0}, 0.15}, /* all of it */
        {{-30, 0, -30}, {30, 8, 30}, {0, 1, 0}, {0, 8, 0}, 1e-9},  /* touching nothing */
        {{-9, 1.2, -9}, {9, 9, 9}, {0, 0, 0}, {0, 0, 0}, 1e-9},    /* it can crouch here */
        {{-9, 0.5, -9}, {9, 1, 9}, {0, 0, 0}, {0, 1, 0}, 1e-9},    /* and here it cannot */
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        yard y = yard_for(PERSON);
        add_box(&y, cases[i].min, cases[i].max);
        open_yard(&y, cases[i].feet);
        ens_vec3 off = ens_vec3_sub(land(&y), cases[i].expected);
        assert_near(ens_vec3_length(off), 0, cases[i].tolerance);
        assert_int_equal(y.character.crouched, i == 5);
        close_yard(&y);
    }
}

/* A cube 3 m wide as a model, which has no inside of its own; and land at y = 20. */
static void it_gets_out_of_a_model_and_from_under_the_land(void **state) {
    (void)state;
    static const struct {
        float positions[8][3];
        uint8_t indices[36];
    } cube = {
        {{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {3, 3, 0}, {0, 0, 3}, {3, 0, 3}, {0, 3, 3}, {3, 3, 3}},
        {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 4, 6, 0, 6, 2,
         1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3}};
    ens_buffer glb =
        make_glb(ONE_MESH("'attributes':{'POSITION':0},'indices':1") ",'accessors':[" FLOATS(
                     VEC3, 0, 8) "," ACCESSOR(5121, SCALAR, 96, 36, "") "]",
                 &cube, sizeof cube);
    test_write_bytes("kit/cube.glb", glb.bytes, glb.size);
    ens_buffer_free(&glb);
    test_write_json("level.json", "{'name':'yard','libraries':[{'name':'k','url':'kit'}],'pieces':["
                                  "{'id':'cube','mesh':'cube'},"
                                  "{'id':'land','at':[0,20,0],'features':{'ground':{}}}]}");
    ens_report report = {0};
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(ens_add_scene_preset(registry, &report));
    ens_load_desc desc = {
        .path = "level.json", .models = ens_kit_loader(), .project = "", .registry = registry};
    ens_level *level = ens_load(&desc, &report);
    yard y = {.body = PERSON,
              .doc = ens_pack(&(ens_pack_desc){.levels = &level, .level_count = 1}, &report)};
    y.live = ens_live_open(y.doc, &(ens_live_desc){.registry = registry}, &report);
    y.collision = ens_collision_make(ens_live_world(y.live), &report);
    ens_collision_update(y.collision, "yard", &report);
    assert_codes(&report, "");

    put(&y, V(1.5, 0.5, 1.5));
    assert_vec3(land(&y), 1.5, 3, 1.5); /* where it has a floor, under the land is a cellar */
    put(&y, V(9, 1, 9));
    assert_vec3(land(&y), 9, 20, 9);
    assert_string_equal(support_of(&y), "");
    close_yard(&y);
    ens_unload(level);
    ens_registry_free(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_rides_a_platform_any_way_and_at_any_speed),
        cmocka_unit_test(a_wall_scrapes_it_off_a_platform),
        cmocka_unit_test(a_lift_is_blocked_before_it_crushes),
        cmocka_unit_test(a_door_pushes_it_as_far_as_a_wall),
        cmocka_unit_test(nothing_is_fast_enough_to_swallow_it),
        cmocka_unit_test(a_lift_that_comes_down_on_its_shoulder_pushes_it_aside),
        cmocka_unit_test(it_falls_when_the_floor_is_taken_away),
        cmocka_unit_test(it_gets_out_of_what_it_is_spawned_in),
        test_in_folder(it_gets_out_of_a_model_and_from_under_the_land),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
