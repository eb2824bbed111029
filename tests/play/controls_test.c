/* Keys, mouse, gamepad and the clock. The player walks at 4 m/s, so 30 ticks are 2 m. */
#include "play/couch.h"

static void each_key_walks_its_way_as_seen_from_the_camera(void **state) {
    (void)state;
    static const struct {
        int key;
        double yaw, x, z;
    } walks[] = {{'w', 0, 0, -2},
                 {'s', 0, 0, 2},
                 {'a', 0, -2, 0},
                 {'d', 0, 2, 0},
                 {ENS_KEY_UP, ENS_PI / 2, -2, 0},
                 {ENS_KEY_DOWN, ENS_PI / 2, 2, 0},
                 {'d', ENS_PI / 2, 0, -2},
                 {ENS_PAD_LEFT, ENS_PI, 2, 0}};
    couch at;
    couch_open(&at, FLOOR);
    for (size_t i = 0; i < ENS_COUNT(walks); i++) {
        couch_tap(&at, 'r');
        couch_look(&at, walks[i].yaw, 1);
        couch_hold(&at, walks[i].key, 30);
        couch_run(&at, 10);
        assert_point(couch_player(&at).position, walks[i].x, 0, walks[i].z, 0.1);
    }
    couch_close(&at);
}

static void the_mouse_turns_the_view_only_while_it_is_locked(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR);
    const ens_controls *controls = &couch_walk(&at)->controls;
    const ens_event right_and_up = {ENS_EVENT_MOVE, .dx = 100, .dy = -50};
    couch_send(&at, right_and_up);
    assert_true(controls->yaw == 0 && at.wish.cursor == ENS_CURSOR_ARROW);
    assert_contains(couch_shown(&at, "Hint"), "Click");
    assert_true(ens_ui_find(at.play->ui, "Help", NULL));

    couch_send(&at, (ens_event){.kind = ENS_EVENT_PRESS});
    couch_send(&at, right_and_up);
    couch_run(&at, 1);
    assert_int_equal(at.wish.cursor, ENS_CURSOR_LOCKED);
    assert_false(ens_ui_find(at.play->ui, "Help", NULL));
    ens_camera camera = couch_walk(&at)->eye.camera;
    assert_true(camera.target.x > camera.eye.x + 1 && camera.target.y > camera.eye.y + 0.5);

    couch_send(&at, (ens_event){ENS_EVENT_MOVE, .dx = NAN});
    couch_send(&at, (ens_event){ENS_EVENT_MOVE, .dy = 1e6F});
    assert_true(controls->pitch > -ENS_PI / 2 && controls->pitch < -1.5);
    double yaw = controls->yaw;
    couch_tap(&at, ENS_KEY_ESCAPE);
    couch_send(&at, right_and_up);
    assert_true(controls->yaw == yaw && at.wish.cursor == ENS_CURSOR_ARROW && !at.wish.quit);

    couch_hold(&at, ENS_KEY_LEFT, 30);
    assert_true(controls->yaw > yaw + 1);
    couch_tap(&at, ENS_KEY_F1);
    assert_true(ens_ui_find(at.play->ui, "Help", NULL));
    couch_send(&at, (ens_event){.kind = ENS_EVENT_CLOSE});
    couch_run(&at, 1);
    assert_true(at.wish.quit);
    couch_close(&at);
}

static void a_stick_walks_as_fast_as_it_leans(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR);
    couch_send(&at, (ens_event){ENS_EVENT_STICK, .dy = -0.5F});
    /* The platform also sends the stick as a key. */
    couch_hold(&at, ENS_PAD_UP, 60);
    couch_send(&at, (ens_event){.kind = ENS_EVENT_STICK});
    couch_run(&at, 10);
    assert_point(couch_player(&at).position, 0, 0, -2, 0.1);

    couch_send(&at, (ens_event){ENS_EVENT_STICK, .dx = 1, .button = ENS_SECONDARY});
    couch_run(&at, 20);
    assert_true(couch_walk(&at)->controls.yaw < -0.5);
    couch_hold(&at, ENS_PAD_BACK, 2);
    assert_true(couch_player(&at).crouched);
    couch_tap(&at, ENS_PAD_VIEW);
    assert_true(couch_walk(&at)->eye.is_third_person);
    couch_tap(&at, ENS_PAD_ACCEPT);
    assert_false(couch_player(&at).grounded);
    couch_close(&at);
}

static void losing_the_focus_lets_go_of_everything(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR);
    couch_send(&at, (ens_event){.kind = ENS_EVENT_PRESS});
    couch_send(&at, (ens_event){ENS_EVENT_KEY_DOWN, .key = 'w'});
    couch_send(&at, (ens_event){ENS_EVENT_STICK, .dx = 1});
    couch_send(&at, (ens_event){.kind = ENS_EVENT_BLUR});
    couch_run(&at, 10);
    assert_point(couch_player(&at).position, 0, 0, 0, 0.05);
    assert_int_equal(at.wish.cursor, ENS_CURSOR_ARROW);
    couch_close(&at);
}

static void every_tap_is_an_edge_however_brief(void **state) {
    (void)state;
    ens_controls controls = {0};
    const ens_event down = {ENS_EVENT_KEY_DOWN, .key = 'e'}, up = {ENS_EVENT_KEY_UP, .key = 'e'};
    char heard[8] = "";
    for (size_t tick = 0; tick < 7; tick++) {
        if (tick < 2 || tick == 4) ens_controls_take(&controls, &down, 1);
        if (tick < 2 || tick == 6) ens_controls_take(&controls, &up, 1);
        heard[tick] = ens_controls_input(&controls).use ? '#' : '.';
    }
    assert_string_equal(heard, "#.#.##.");
}

static void ticks_follow_the_clock_but_not_a_stall(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR);
    ens_sim *sim = ens_play_sim(at.play);
    uint64_t before = ens_sim_ticks(sim);
    for (int i = 0; i < 144; i++) couch_frame(&at, 1.0 / 144);
    assert_int_equal(ens_sim_ticks(sim) - before, 60);
    couch_frame(&at, 3600);
    assert_int_equal(ens_sim_ticks(sim) - before, 60 + 15);
    couch_frame(&at, -5);
    couch_frame(&at, 1.0 / 60);
    assert_int_equal(ens_sim_ticks(sim) - before, 60 + 15 + 1);
    couch_close(&at);
}

static void prompts_items_and_notices_are_shown(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR ",{'id':'gate','mesh':'crate','at':[0,0,-1.2],'scale':[1,2,0.2],"
                          "'features':{'door':{},'lockable':{'key':'brass <key>'}}},"
                          "{'id':'key','mesh':'crate','at':[0,0,6],'scale':[0.3,0.3,0.3],"
                          "'features':{'pickup':{'item':'brass <key>'}}}");
    assert_contains(couch_shown(&at, "Prompt"), "brass <key>");
    couch_tap(&at, 'e');
    assert_string_equal(couch_shown(&at, "Notice"), "It is locked, and needs brass <key>");
    couch_look(&at, ENS_PI, 0);
    couch_hold(&at, 'w', 40);
    assert_string_equal(couch_shown(&at, "Prompt"), "");
    couch_hold(&at, 'w', 35);
    couch_tap(&at, ENS_PAD_USE);
    assert_string_equal(couch_shown(&at, "Item"), "brass <key>");
    assert_string_equal(couch_shown(&at, "Notice"), "Took brass <key>");
    assert_contains(at.app.describe(at.app.user), "\"items\":[\"brass <key>\"]");
    /* A stall does not swallow it. */
    couch_frame(&at, 10);
    assert_string_equal(couch_shown(&at, "Notice"), "Took brass <key>");
    for (int i = 0; i < 24; i++) couch_frame(&at, 0.25);
    assert_string_equal(couch_shown(&at, "Notice"), "");
    couch_close(&at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(each_key_walks_its_way_as_seen_from_the_camera),
        test_in_folder(the_mouse_turns_the_view_only_while_it_is_locked),
        test_in_folder(a_stick_walks_as_fast_as_it_leans),
        test_in_folder(losing_the_focus_lets_go_of_everything),
        cmocka_unit_test(every_tap_is_an_edge_however_brief),
        test_in_folder(ticks_follow_the_clock_but_not_a_stall),
        test_in_folder(prompts_items_and_notices_are_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
