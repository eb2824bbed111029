#include "play/couch.h"

static ens_vec3 eye_of(const couch *at) {
    return couch_walk(at)->eye.camera.eye;
}

static void it_moves_evenly_between_ticks(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR);
    assert_point(eye_of(&at), 0, 1.62, 0, 0.05);
    couch_send(&at, (ens_event){ENS_EVENT_KEY_DOWN, .key = 'w'});
    couch_run(&at, 20);
    for (int i = 0; i < 30; i++) {
        double before = eye_of(&at).z;
        couch_frame(&at, 1.0 / 144);
        assert_near(before - eye_of(&at).z, 4.0 / 144, 1e-6);
    }
    couch_close(&at);
}

static void it_glides_up_a_step_and_down_into_a_crouch(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR ",{'id':'step','mesh':'crate','at':[0,0,-6],'scale':[10,0.3,10]}");
    double start = eye_of(&at).y, most = 0;
    couch_send(&at, (ens_event){ENS_EVENT_KEY_DOWN, .key = 'w'});
    for (int i = 0; i < 70; i++) {
        double before = eye_of(&at).y;
        couch_run(&at, 1);
        most = fmax(most, fabs(eye_of(&at).y - before));
    }
    assert_near(eye_of(&at).y - start, 0.3, 0.01);
    assert_true(most < 0.07);

    couch_send(&at, (ens_event){ENS_EVENT_KEY_DOWN, .key = 'c'});
    couch_run(&at, 2);
    assert_near(eye_of(&at).y - start, 0.3 - 0.1, 0.1);
    couch_run(&at, 40);
    assert_true(eye_of(&at).y < couch_player(&at).position.y + couch_player(&at).height);
    couch_close(&at);
}

/* The room is 3 m square and 2.2 m high, with walls a centimetre thick. */
static void from_behind_it_never_leaves_the_room(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR ",{'id':'n','mesh':'crate','at':[0,0,-1.505],'scale':[4,3,0.01]},"
                          "{'id':'s','mesh':'crate','at':[0,0,1.505],'scale':[4,3,0.01]},"
                          "{'id':'w','mesh':'crate','at':[-1.505,0,0],'scale':[0.01,3,4]},"
                          "{'id':'e','mesh':'crate','at':[1.505,0,0],'scale':[0.01,3,4]},"
                          "{'id':'roof','mesh':'crate','at':[0,2.2,0],'scale':[4,0.01,4]}");
    couch_tap(&at, 'v');
    couch_send(&at, (ens_event){ENS_EVENT_KEY_DOWN, .key = 's'});
    test_random random = {7};
    size_t with_body = 0, without = 0;
    for (int i = 0; i < 300; i++) {
        if (i % 15 == 0) {
            couch_look(&at, test_between(&random, -3, 3), test_between(&random, -1.5, 1.5));
            couch_hold(&at, ' ', 0);
        }
        couch_frame(&at, test_between(&random, 0.005, 0.04));
        ens_vec3 eye = eye_of(&at);
        assert_true(fabs(eye.x) < 1.4 && fabs(eye.z) < 1.4 && eye.y > 0.1 && eye.y < 2.1);
        *(couch_walk(&at)->figures.count > 0 ? &with_body : &without) += 1;
    }
    assert_true(with_body > 10 && without > 10);
    couch_close(&at);
}

static void in_the_open_it_trails_a_body_that_faces_the_way_it_walks(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR);
    assert_int_equal(couch_walk(&at)->figures.count, 0);
    couch_tap(&at, 'v');
    couch_hold(&at, 'd', 90);
    const ens_figure *body = couch_walk(&at)->figures.items;
    assert_int_equal(couch_walk(&at)->figures.count, 1);
    assert_near(body->yaw, -ENS_PI / 2, 0.01);
    assert_near(body->feet.x, 6, 0.2);
    assert_point(ens_vec3_sub(eye_of(&at), body->feet), 0.6, 1.9, 3.6, 0.1);
    couch_close(&at);
}

static ens_figure_list three_others(void *user, ens_walk *walk, double between) {
    static const ens_figure others[] = {{"Ahead", {2, 0, -5}, .height = 1.8, .radius = 0.3},
                                        {"Behind", {0, 0, 5}, .height = 1.8, .radius = 0.3},
                                        {"Hidden", {-2, 0, -5}, .height = 1.8, .radius = 0.3}};
    (void)user, (void)walk, (void)between;
    return (ens_figure_list){others, ENS_COUNT(others)};
}

static void names_stand_over_those_who_are_in_sight(void **state) {
    (void)state;
    couch at;
    couch_make(&at, FLOOR ",{'id':'wall','mesh':'crate','at':[-2,0,-3],'scale':[3,3,0.2]}");
    at.extras.company.figures = three_others;
    assert_true(couch_start(&at));
    size_t names = 0;
    for (size_t i = 0; i < ens_ui_entry_count(at.play->ui); i++) {
        ens_ui_entry entry = ens_ui_entry_at(at.play->ui, i);
        if (strcmp(entry.kind, "name") != 0) continue;
        names++;
        assert_string_equal(entry.value, "Ahead");
        double pixels_a_metre = 240 / (5 * tan(33 * ENS_PI / 180));
        assert_near(entry.rect.x + entry.rect.width / 2, 320 + 2 * pixels_a_metre, 2);
        assert_near(entry.rect.y + entry.rect.height, 240 - (1.89 - 1.62) * pixels_a_metre, 3);
    }
    assert_int_equal(names, 1);
    couch_close(&at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(it_moves_evenly_between_ticks),
        test_in_folder(it_glides_up_a_step_and_down_into_a_crouch),
        test_in_folder(from_behind_it_never_leaves_the_room),
        test_in_folder(in_the_open_it_trails_a_body_that_faces_the_way_it_walks),
        test_in_folder(names_stand_over_those_who_are_in_sight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
