/* What a play reads and writes: levels, portals, worlds, reloads, quick saves and recordings. */
#include "play/couch.h"

#include "base/files.h"

#define WALL "{'id':'wall','mesh':'crate','at':[0,0,-4],'scale':[8,3,1]}"
#define KEY                                                                                        \
    "{'id':'key','mesh':'crate','at':[0,0,-1],'scale':[0.2,0.2,0.2],"                              \
    "'features':{'pickup':{'item':'key'}}}"
#define PORTAL(place)                                                                              \
    "{'id':'to-" place "','mesh':'crate','at':[0,0,-1.2],'scale':[1,2,0.1],"                       \
    "'features':{'portal':{'place':'" place "'}}}"

static void write_world(const char *limits, int floor_top) {
    test_write_json("level.json",
                    "{'format':3,'id':'w','revision':0,'limits':'%s','start':'hall','places':["
                    "{'id':'hall','spawn':[0,0,0],'objects':[]},"
                    "{'id':'yard','spawn':[3,1,0],'objects':[{'entityId':'floor','mesh':'box',"
                    "'position':[0,%d,0],'scale':[20,2,20],'collider':true}]}]}",
                    limits, floor_top - 1);
}

static void a_reload_keeps_the_player_where_they_stand(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR);
    assert_contains(at.watched, "level.json ");
    assert_contains(at.watched, "crate.glb ");
    couch_hold(&at, 'd', 30);
    couch_tap(&at, 'v');
    couch_look(&at, 0.1, 0.2);
    couch_run(&at, 10);
    ens_vec3 stood = couch_player(&at).position;

    couch_reload(&at);
    assert_string_equal(couch_shown(&at, "Notice"), "");
    couch_write("level", FLOOR "," WALL);
    couch_reload(&at);
    assert_string_equal(couch_shown(&at, "Notice"), "Reloaded");
    couch_run(&at, 5);
    assert_point(couch_player(&at).position, stood.x, stood.y, stood.z, 0.02);
    const ens_walk *walk = couch_walk(&at);
    assert_true(walk->controls.yaw == 0.1 && walk->controls.pitch == 0.2);
    assert_true(walk->eye.is_third_person);
    couch_hold(&at, 'w', 90);
    assert_near(couch_player(&at).position.z, -3.2, 0.05);

    /* A model is one of its files too. This one lowers the floor by half a metre. */
    desk_write_box("kit/crate.glb", 1, 0.5F, 1);
    couch_reload(&at);
    couch_run(&at, 40);
    assert_near(couch_player(&at).position.y, -0.5, 0.05);
    couch_close(&at);
}

static void a_reload_that_changes_nothing_loses_nothing(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR "," KEY);
    couch_tap(&at, 'e');
    test_path digest;
    snprintf(digest.text, sizeof digest.text, "%s", ens_sim_digest(ens_play_sim(at.play)));
    couch_write("level", FLOOR ", /* a comment */ " KEY);
    couch_reload(&at);
    assert_string_equal(couch_shown(&at, "Notice"), "Reloaded");
    assert_string_equal(ens_sim_digest(ens_play_sim(at.play)), digest.text);
    couch_close(&at);
}

static void a_reload_that_fails_keeps_the_last_good_world(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR);
    const ens_sim *sim = ens_play_sim(at.play);
    test_write("level.json", "{\n\"name\": ");
    couch_reload(&at);
    assert_contains(couch_shown(&at, "Problem"), "Not reloaded. level.json:2: ");
    assert_codes(ens_play_problems(at.play), "syntax");

    couch_write("level", FLOOR ",{'id':'shed','ensemble':'shed'}");
    couch_reload(&at);
    assert_contains(couch_shown(&at, "Problem"), "shed");
    assert_int_equal(remove("level.json"), 0);
    couch_reload(&at);
    assert_codes(ens_play_problems(at.play), "cannot-read");
    couch_hold(&at, 'w', 30);
    assert_ptr_equal(ens_play_sim(at.play), sim);
    assert_point(couch_player(&at).position, 0, 0, -2, 0.15);

    /* It is mended by a file that was missing. */
    couch_write("level", FLOOR ",{'id':'post','mesh':'post','at':[5,0,5]}");
    couch_reload(&at);
    assert_contains(couch_shown(&at, "Problem"), "post");
    desk_write_cube("kit/post.glb", 1);
    couch_reload(&at);
    assert_string_equal(couch_shown(&at, "Problem"), "");
    assert_codes(ens_play_problems(at.play), "");
    assert_true(ens_find_entity(ens_live_world(couch_walk(&at)->live), "post").slot != 0);
    couch_close(&at);
}

static void a_level_given_as_text_still_follows_its_kit(void **state) {
    (void)state;
    couch at;
    couch_make(&at, FLOOR);
    char *text = test_read("level.json", &at.desc.load.text_size);
    at.desc.load.text = text;
    at.desc.load.path = NULL;
    assert_true(couch_start(&at));
    desk_write_box("kit/crate.glb", 1, 0.5F, 1);
    couch_reload(&at);
    couch_run(&at, 40);
    assert_near(couch_player(&at).position.y, -0.5, 0.05);
    couch_close(&at);
    free(text);
}

static void a_level_with_errors_is_played_as_it_builds(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR ",{'id':'odd','mesh':'crat','at':[5,0,0]}");
    assert_contains(couch_shown(&at, "Problem"), "did you mean \"crate\"");
    assert_true(couch_player(&at).grounded);
    couch_close(&at);

    test_write("level.json", "[]");
    assert_false(couch_start(&at));
    assert_codes(&at.report, "not-an-object");
    couch_close(&at);
}

static void portals_bring_in_the_levels_beside_it(void **state) {
    (void)state;
    couch at;
    couch_open(&at, FLOOR "," PORTAL("cellar"));
    assert_codes(ens_play_problems(at.play), "missing-place");
    assert_contains(at.watched, "cellar.json ");
    couch_tap(&at, 'e');
    assert_contains(couch_shown(&at, "Notice"), "cellar, which is missing");

    couch_write("cellar", FLOOR "," PORTAL("vault"));
    couch_write("vault", FLOOR "," PORTAL("level"));
    couch_reload(&at);
    const char *const round_trip[] = {"cellar", "vault", "level", "cellar"};
    for (size_t i = 0; i < ENS_COUNT(round_trip); i++) {
        couch_run(&at, 2);
        couch_tap(&at, 'e');
        assert_string_equal(couch_player(&at).place, round_trip[i]);
        assert_contains(at.wish.title, round_trip[i]);
    }
    couch_write("cellar", FLOOR "," WALL);
    couch_reload(&at);
    assert_string_equal(couch_player(&at).place, "cellar");
    assert_null(strstr(at.watched, "vault"));
    couch_write("level", FLOOR);
    couch_reload(&at);
    assert_string_equal(couch_player(&at).place, "level");
    couch_close(&at);

    couch_write("level", FLOOR "," PORTAL("cellar"));
    at.desc.place = "celar";
    assert_false(couch_start(&at));
    assert_contains(ens_first_error(&at.report), "did you mean \"cellar\"?");
    couch_close(&at);
    at.desc.place = "cellar";
    assert_true(couch_start(&at));
    assert_string_equal(couch_player(&at).place, "cellar");
    couch_close(&at);
}

static void a_world_document_is_played_within_its_budget(void **state) {
    (void)state;
    couch at;
    couch_make(&at, "");
    write_world("standard", 0);
    at.desc.place = "yard";
    assert_true(couch_start(&at));
    assert_int_equal(at.play->venue.geometry_budget, 32 << 20);
    couch_run(&at, 40);
    assert_point(couch_player(&at).position, 3, 0, 0, 0.05);
    write_world("large", -1);
    couch_reload(&at);
    assert_int_equal(at.play->venue.geometry_budget, (size_t)2 << 30);
    couch_run(&at, 40);
    assert_point(couch_player(&at).position, 3, -1, 0, 0.05);
    write_world("huge", 0);
    couch_reload(&at);
    assert_contains(couch_shown(&at, "Problem"), "Not reloaded.");
    couch_close(&at);
}

static void a_level_lands_on_its_backdrop_and_the_player_stands_on_both(void **state) {
    (void)state;
    couch at;
    couch_make(&at, "");
    /* The mist and the reeds lie across the way, and stop nobody. */
    couch_write("quay",
                "{'id':'deck','mesh':'crate','at':[10,2,0],'scale':[12,1,12]},"
                "{'id':'mist','mesh':'crate','at':[8.5,3,0],'features':{'collidable':false}},"
                "{'id':'reeds','mesh':'crate','parent':'mist','at':[-1,0,0]}");
    test_write_json("level.json", "{'name':'level'," DESK_KIT ",'placement':{'mode':'solid'},"
                                  "'pieces':[{'id':'dais','mesh':'crate','scale':[1,0.1,1]}],"
                                  "'preview':{'pieces':[" WALL "]},"
                                  "'points':[{'id':'start','kind':'spawn','at':[0,0.1,0]}]}");
    at.extras.backdrop = "quay.json";
    at.extras.insertion = (ens_insertion){{10, 50, 0}, {0, 90, 0}, 1};
    at.desc.load.preview = true;
    assert_true(couch_start(&at));
    assert_contains(at.watched, "quay.json ");
    couch_run(&at, 5);
    assert_point(couch_player(&at).position, 10, 3.1, 0, 0.03);
    couch_hold(&at, 'w', 90);
    assert_point(couch_player(&at).position, 10 - 3.2, 3, 0, 0.05);
    couch_tap(&at, ENS_KEY_F1 + 4);
    couch_tap(&at, ENS_KEY_F1 + 8);
    assert_string_equal(couch_shown(&at, "Notice"), "Loaded");
    couch_close(&at);
}

static void a_quick_save_comes_back_only_for_the_same_content(void **state) {
    (void)state;
    enum { F5 = ENS_KEY_F1 + 4, F9 = ENS_KEY_F1 + 8 };
    couch at;
    couch_open(&at, FLOOR "," KEY);
    couch_tap(&at, F9);
    assert_contains(couch_shown(&at, "Notice"), "no quick save yet");
    couch_tap(&at, 'e');
    couch_look(&at, 1, 0);
    couch_hold(&at, 'w', 20);
    couch_tap(&at, ' ');
    couch_hold(&at, F5, 0);
    test_path digest;
    snprintf(digest.text, sizeof digest.text, "%s", ens_sim_digest(ens_play_sim(at.play)));
    couch_close(&at);

    assert_true(couch_start(&at));
    couch_hold(&at, F9, 0);
    assert_string_equal(ens_sim_digest(ens_play_sim(at.play)), digest.text);
    assert_near(couch_walk(&at)->controls.yaw, 1, 1e-9);
    couch_frame(&at, 0);
    assert_string_equal(couch_shown(&at, "Item"), "key");
    assert_near(couch_walk(&at)->eye.camera.eye.x, couch_player(&at).position.x, 1e-9);

    couch_write("level", FLOOR "," KEY "," WALL);
    couch_reload(&at);
    couch_tap(&at, F9);
    assert_contains(couch_shown(&at, "Notice"), "other content");
    couch_write("level", FLOOR "," KEY);
    couch_reload(&at);
    couch_tap(&at, F9);
    assert_string_equal(couch_shown(&at, "Notice"), "Loaded");
    couch_close(&at);

    test_write("taken", "");
    at.desc.state_folder = "taken";
    assert_true(couch_start(&at));
    couch_tap(&at, F5);
    assert_contains(couch_shown(&at, "Notice"), "Not saved: ");
    couch_close(&at);
}

static void a_recording_replays_bit_for_bit(void **state) {
    (void)state;
    couch at;
    couch_make(&at, FLOOR "," KEY "," WALL);
    at.extras.record = "./level.json";
    assert_false(couch_start(&at));
    assert_codes(&at.report, "cannot-write");
    couch_close(&at);

    at.extras.record = "run.json";
    assert_true(couch_start(&at));
    couch_tap(&at, 'e');
    couch_send(&at, (ens_event){ENS_EVENT_STICK, .dx = 0.3F, .button = ENS_SECONDARY});
    couch_hold(&at, 'w', 50);
    couch_tap(&at, ' ');
    couch_hold(&at, 'c', 9);
    test_path digest;
    snprintf(digest.text, sizeof digest.text, "%s", ens_sim_digest(ens_play_sim(at.play)));
    couch_tap(&at, 'r');
    couch_hold(&at, 'a', 9);
    couch_close(&at);

    at.extras = (ens_play_extras){.inputs = "run.json", .speed = 3};
    assert_true(couch_start(&at));
    couch_run(&at, 20);
    assert_string_equal(couch_walk(&at)->replayed_digest, "");
    couch_run(&at, 1);
    assert_int_equal(ens_sim_ticks(ens_play_sim(at.play)), 1 + 50 + 1 + 9);
    assert_string_equal(couch_walk(&at)->replayed_digest, digest.text);
    couch_close(&at);

    assert_true(couch_start(&at));
    couch_hold(&at, 's', 30);
    assert_point(couch_player(&at).position, 0, 0, 2, 0.15);
    couch_close(&at);

    test_write_json("run.json", "[{'tick':4},{'tick':2}]");
    assert_false(couch_start(&at));
    assert_codes(&at.report, "invalid-value");
    couch_close(&at);
}

/* With no app, whose widgets are slow to make and have such a test of their own. */
static bool open_and_walk(ens_allocator alloc, void *user) {
    (void)user;
    test_heap *heap = alloc.user;
    ens_play_desc desc = {.load = {"level.json", .project = "", .env.alloc = alloc}};
    ens_play_extras extras = {.inputs = "run.json", .record = "out.json"};
    ens_report report = {0};
    ens_play *play = ens_play_make_with(&desc, &extras, &report);
    assert_true(play || report.errors > 0);
    if (play) {
        ens_walk *walk = play->venue.walk;
        ens_walk_event(walk, &(ens_event){ENS_EVENT_KEY_DOWN, .key = 'v'});
        for (int i = 0; i < 4; i++) ens_walk_advance(walk, i / 60.0);
        assert_string_equal(ens_sim_player(walk->sim).place, "level");
    }
    ens_play_free(play);
    ens_report_free(&report);
    /* What fails while it runs is only shown. */
    return heap->calls < heap->fail_at;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    test_write_json("level.json", "{'name':'level','pieces':[{'id':'a','features':{'portal':"
                                  "{'place':'cellar'}}}]}");
    test_write_json("cellar.json", "{'name':'cellar','pieces':[]}");
    test_write_json("run.json", "[{'tick':0,'move':[1,0]},{'tick':2}]");
    test_fail_each_allocation(open_and_walk, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_reload_keeps_the_player_where_they_stand),
        test_in_folder(a_reload_that_changes_nothing_loses_nothing),
        test_in_folder(a_reload_that_fails_keeps_the_last_good_world),
        test_in_folder(a_level_given_as_text_still_follows_its_kit),
        test_in_folder(a_level_with_errors_is_played_as_it_builds),
        test_in_folder(portals_bring_in_the_levels_beside_it),
        test_in_folder(a_world_document_is_played_within_its_budget),
        test_in_folder(a_level_lands_on_its_backdrop_and_the_player_stands_on_both),
        test_in_folder(a_quick_save_comes_back_only_for_the_same_content),
        test_in_folder(a_recording_replays_bit_for_bit),
        test_in_folder(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
