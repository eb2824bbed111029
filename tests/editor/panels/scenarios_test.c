/* The Scenarios panel, and the ranges of what is selected. */
#include "editor/panels/seat.h"

#include "ensemble/store.h"
#include "json/document.h"

#include <math.h>

static const char members[] =
    "'pieces': [{'id': 'a', 'mesh': 'crate', 'features': {'spin': {}}},"
    " {'id': 'b', 'mesh': 'pump', 'at': [3, 0, 0], 'role': 'tap'},"
    " {'id': 'c', 'mesh': 'reel', 'at': [1, 0, 0], 'subsystems': [{'match': '.', 'features': "
    "{'hose': {'reach': 2.5}}}]},"
    " {'id': 'lamp', 'at': [0, 2, 0], 'features': {'lamp': {'settings': {'hue': 3}}}}]";

static const char visit[] = "{'name': 'a visit', 'seconds': 1, 'seed': 4, 'steps': ["
                            "{'do': 'spawn', 'id': 'guest', 'mesh': 'crate', 'radius': 5},"
                            "{'at': 0.3, 'do': 'flyby', 'distance': 10, 'height': 1},"
                            "{'at': 0.5, 'expect': {'actor': 'guest', 'x': {'min': -5}}},"
                            "{'at': 1, 'expect': {'piece': 'a', 'y': 0}}]}";

static seat *sit_down(void) {
    seat *at = seat_make(members);
    seat_write(at, "/ensemble.project.json",
               "{'scenarios': ['visit.json', 'other.json'], 'roles': {'tap': {'features': {'hose':"
               " {}}}}, 'features': {'hose': {'properties': {'length': {'default': 9},"
               " 'reach': {'default': 4, 'x-range': true}}}}}");
    seat_write(at, "/kit/reel.gltf",
               "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}],"
               " 'nodes': [{'name': 'Nozzle', 'translation': [0, 0, -1]}]}");
    seat_write(at, "/visit.json", visit);
    seat_write(at, "/other.json", "{'steps': [\n{'expect': {'piece': 'lamb', 'y': 2}}]}");
    assert_true(seat_start(at));
    seat_click(at, "Scenarios");
    return at;
}

static ens_trial_status status_of(seat *at) {
    return ens_trial_status_of(at->editor->trial);
}

static void wait_for(seat *at, double seconds) {
    at->screen.time += seconds;
    at->wish = at->app.frame(at->app.user, &at->screen);
}

static test_path log_of(seat *at) {
    test_path log = {""};
    for (size_t i = 0; i < status_of(at).line_count; i++) {
        size_t length = strlen(log.text);
        snprintf(log.text + length, sizeof log.text - length, "%s\n",
                 ens_trial_line_at(at->editor->trial, i).text);
    }
    return log;
}

static test_path finish(seat *at) {
    for (int frame = 0; frame < 100 && status_of(at).state == ENS_TRIAL_RUNNING; frame++)
        wait_for(at, 0.21);
    assert_int_equal(status_of(at).state, ENS_TRIAL_OVER);
    return log_of(at);
}

static void choose(seat *at, const char *name) {
    seat_click(at, "Scenarios/Scenario");
    seat_click(at, name);
}

static void a_seed_gives_one_log_at_every_speed(void **state) {
    (void)state;
    seat *at = sit_down();
    assert_string_equal(seat_value(at, "Scenarios/Seed"), "4");
    seat_click(at, "Scenarios/Run the scenario");
    assert_true(at->editor->viewport.shows_other_world);
    test_path log = finish(at);
    assert_contains(log.text, "0.65 s  actor-2 has flown past\n1.00 s  ok: y of \"a\" is 0\n");
    assert_true(seat_shows(at, "Scenarios/Passed") && seat_shows(at, "1.00 of 1 s"));

    static const char *const speeds[] = {"0.3", "10"};
    for (size_t i = 0; i < ENS_COUNT(speeds); i++) {
        seat_fill(at, "Scenarios/Speed", speeds[i]);
        seat_key(at, ENS_KEY_F1 + 4, 0);
        assert_string_equal(finish(at).text, log.text);
    }
    seat_fill(at, "Scenarios/Seed", "5");
    seat_key(at, ENS_KEY_F1 + 4, 0);
    assert_string_not_equal(finish(at).text, log.text);
    seat_click(at, "Its own seed");
    seat_key(at, ENS_KEY_F1 + 4, 0);
    assert_string_equal(finish(at).text, log.text);

    seat_click(at, "Scenarios/Reset the run");
    assert_false(at->editor->viewport.shows_other_world);
    assert_int_equal(status_of(at).line_count, 0);
    assert_null(ens_undo_name(at->workspace));
    assert_false(ens_is_modified(at->workspace));
    seat_free(at);
}

static void the_clock_is_scaled_paused_and_stepped(void **state) {
    (void)state;
    seat *at = sit_down();
    choose(at, "Free run");
    seat_fill(at, "Scenarios/Speed", "2");
    seat_key(at, ENS_KEY_F1 + 4, 0);
    double before = status_of(at).time;
    wait_for(at, 0.2);
    assert_near(status_of(at).time - before, 0.4, 0.017);

    seat_key(at, ' ', 0);
    before = status_of(at).time;
    wait_for(at, 0.2);
    assert_int_equal(status_of(at).state, ENS_TRIAL_PAUSED);
    assert_true(status_of(at).time == before && !at->wish.redraw);
    seat_click(at, "Scenarios/Step one tick");
    assert_near(status_of(at).time - before, 1.0 / 60, 1e-9);
    assert_true(ens_workspace_time(at->workspace) == 0);
    seat_key(at, ENS_KEY_ESCAPE, 0);
    assert_int_equal(status_of(at).state, ENS_TRIAL_IDLE);
    seat_free(at);
}

static void note_world(ens_context *context, void *handle) {
    (void)handle;
    *(ens_world **)context->user = ens_world_of(context->host);
}

/* The time of the clip, which must also be the time that particles are drawn at. */
static double shown_time(ens_world *world) {
    ens_animation_state clip;
    assert_true(ens_get_component(world, ens_find_entity(world, "a"), ENS_ANIMATION_STATE, &clip));
    ens_feed *feed = ens_feed_make(world, NULL);
    ens_feed_update update;
    assert_true(ens_feed_next(feed, &update, NULL));
    assert_near(update.envelope.time, clip.time, 1e-9);
    ens_feed_free(feed);
    return clip.time;
}

static void clips_and_particles_keep_to_the_same_clock(void **state) {
    (void)state;
    ens_world *world = NULL;
    ens_registry *registry = ens_registry_make(NULL);
    ens_feature_desc spy = {"spy", .behaviour = {.update = note_world, .user = (void *)&world}};
    assert_true(ens_register_feature(registry, &spy, NULL));
    seat *at = seat_make("'pieces': [{'id': 'a', 'mesh': 'lift', 'features': {'animation': {},"
                         " 'spy': {}}}, {'id': 'air', 'features': {'ambient': {}}}]");
    /* Its clip lasts 8 seconds: the floats are 0, 8, and two positions at the origin. */
    seat_write(at, "/kit/lift.gltf",
               "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{}],"
               " 'buffers': [{'byteLength': 32, 'uri': 'data:application/octet-stream;base64,"
               "AAAAAAAAAEEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA='}],"
               " 'bufferViews': [{'buffer': 0, 'byteLength': 32}], 'accessors': ["
               " {'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
               " {'bufferView': 0, 'byteOffset': 8, 'componentType': 5126, 'count': 2,"
               " 'type': 'VEC3'}], 'animations': [{'name': 'rise',"
               " 'samplers': [{'input': 0, 'output': 1}],"
               " 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}");
    at->registry = registry;
    assert_true(seat_start(at));
    seat_click(at, "Scenarios");
    seat_fill(at, "Scenarios/Speed", "3");
    seat_key(at, ENS_KEY_F1 + 4, 0);
    wait_for(at, 0.1);
    double before = shown_time(world);
    wait_for(at, 0.1);
    assert_near(shown_time(world) - before, 0.3, 0.017);

    seat_key(at, ' ', 0);
    before = shown_time(world);
    wait_for(at, 0.2);
    assert_true(shown_time(world) == before);
    seat_click(at, "Scenarios/Step one tick");
    assert_near(shown_time(world) - before, 1.0 / 60, 1e-9);
    seat_free(at);
    ens_registry_free(registry);
}

static void tell_of_files(seat *at) {
    seat_send(at, (ens_event){.kind = ENS_EVENT_FILES_CHANGED});
    seat_frame(at);
}

static void a_wrong_scenario_shows_why_and_is_read_again(void **state) {
    (void)state;
    seat *at = sit_down();
    assert_contains(test_joined(ens_watched_paths(at->workspace)).text, "/other.json");
    choose(at, "other.json");
    assert_true(seat_shows(at, "there is no piece \"lamb\"; did you mean \"lamp\"?"));
    seat_key(at, ENS_KEY_F1 + 4, 0);
    assert_int_equal(status_of(at).state, ENS_TRIAL_IDLE);

    seat_write(at, "/other.json", "{'steps': [{'expect': {'piece': 'lamp', 'y': 1}}]}");
    tell_of_files(at);
    assert_false(
        seat_shows(at, "Scenarios/Problems/there is no piece \"lamb\"; did you mean \"lamp\"?"));
    seat_key(at, ENS_KEY_F1 + 4, 0);
    finish(at);
    assert_true(seat_shows(at, "0.00 s  FAILED: expected y of \"lamp\" to be 1, found 2"));
    assert_true(seat_shows(at, "Scenarios/Failed"));

    seat_write(at, "/other.json", "{'steps': [{'expect': {'piece': 'lamp', 'y': 2}}]}");
    tell_of_files(at);
    assert_string_equal(finish(at).text, "0.00 s  ok: y of \"lamp\" is 2\n");
    seat_free(at);
}

static void a_failure_is_found_in_a_long_log(void **state) {
    (void)state;
    const char *failure = "0.00 s  FAILED: expected pieces to be 0, found 4";
    seat *at = sit_down();
    seat_write(at, "/visit.json",
               "{'steps': [{'expect': {'pieces': 0}}, {'do': 'flyby', 'count': 30, 'distance': 0,"
               " 'spacing': 0}], 'seconds': 0.1}");
    seat_key(at, ENS_KEY_F1 + 4, 0);
    finish(at);
    assert_false(seat_shows(at, failure));
    seat_click(at, "Scenarios/Failed");
    assert_true(seat_shows(at, failure));
    seat_free(at);
}

static void an_edit_ends_the_run_and_keeps_its_log(void **state) {
    (void)state;
    seat *at = sit_down();
    seat_key(at, ENS_KEY_F1 + 5, 0);
    seat_select(at, "a");
    assert_int_equal(status_of(at).state, ENS_TRIAL_PAUSED);
    seat_key(at, 'd', ENS_CTRL);
    assert_false(at->editor->viewport.shows_other_world);
    assert_contains(log_of(at).text, "radius 5\nThe level has changed");
    assert_int_equal(ens_item_count(at->workspace, ENS_ITEM_PIECE), 5);

    seat_key(at, ENS_KEY_F1 + 5, 0);
    ens_close_level(at->workspace);
    seat_frame(at);
    assert_false(at->editor->viewport.shows_other_world);
    seat_free(at);
}

static void say_hello(ens_run *run, void *user) {
    (void)user;
    if (ens_run_describe(run).time == 0) ens_run_log(run, "hello");
}

static bool view_nothing(void *user, ens_world *world) {
    (void)user;
    (void)world;
    return true;
}

static void a_host_offers_scenarios_through_its_registry(void **state) {
    (void)state;
    ens_registry *registry = ens_registry_make(NULL);
    ens_scenario_desc greeting = {.tick = say_hello, .name = "greeting", .seconds = 1};
    assert_true(ens_register_scenario(registry, &greeting, NULL));
    ens_workspace_desc desc = {.load = {.registry = registry, .project = ""}};
    ens_workspace *workspace = ens_workspace_make(&desc);
    assert_true(ens_new_level(workspace, NULL));
    ens_trial *trial = ens_trial_make(workspace, view_nothing, NULL);
    assert_int_equal(ens_trial_choice_count(trial), 2);
    assert_string_equal(ens_trial_chosen(trial).name, "greeting");
    ens_trial_step(trial);
    assert_string_equal(ens_trial_line_at(trial, 0).text, "0.00 s  hello");
    ens_trial_free(trial);
    ens_workspace_free(workspace);
    ens_registry_free(registry);
}

static ens_ui_point pixel_of(seat *at, ens_vec3 place) {
    ens_ui_entry viewport;
    ens_ui_point pixel;
    assert_true(ens_ui_find(at->editor->ui, "Viewport/Lens", &viewport));
    assert_true(ens_view_project(&at->editor->view, place, &pixel.x, &pixel.y));
    return (ens_ui_point){viewport.rect.x + pixel.x, viewport.rect.y + pixel.y};
}

static void the_range_of_a_subsystem_lies_around_its_part(void **state) {
    (void)state;
    seat *at = sit_down();
    seat_select(at, "c");
    seat_key(at, '7', 0);
    at->editor->view.target = (ens_vec3){0};
    at->editor->view.distance = 15;
    seat_frame(at);
    ens_ui_point label = seat_middle(at, "hose reach 2.5 m");
    ens_ui_point nozzle = pixel_of(at, (ens_vec3){1, 0, -1});
    float radius = pixel_of(at, (ens_vec3){3.5, 0, -1}).x - nozzle.x;
    assert_near(hypotf(label.x - nozzle.x, label.y - nozzle.y), radius, 2);
    seat_free(at);
}

static void a_selected_piece_shows_its_ranges_also_in_a_run(void **state) {
    (void)state;
    seat *at = sit_down();
    assert_false(seat_shows(at, "hose reach 4 m"));
    seat_select(at, "b");
    assert_true(seat_shows(at, "hose reach 4 m"));
    assert_false(seat_shows(at, "hose length 9 m"));

    seat_key(at, ENS_KEY_F1 + 5, 0);
    seat_select(at, "lamp");
    assert_true(seat_shows(at, "lamp range 15 m"));
    assert_false(seat_shows(at, "hose reach 4 m"));

    seat_point(at, pixel_of(at, (ens_vec3){3, 0.5, 0}));
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS, .button = ENS_PRIMARY});
    seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE, .button = ENS_PRIMARY});
    seat_frame(at);
    assert_true(seat_shows(at, "hose reach 4 m"));
    assert_int_equal(status_of(at).state, ENS_TRIAL_PAUSED);
    seat_free(at);
}

static void an_older_layout_gains_the_panel(void **state) {
    (void)state;
    static const char text[] = "{\"panels\": {\"Problems\": {\"side\": \"right\", \"group\": 1},"
                               "\"Log\": {\"side\": \"right\", \"group\": 1, \"current\": false}}}";
    seat *at = seat_open(members);
    ens_json_doc *layout = ens_json_parse(NULL, "", text, strlen(text), NULL);
    ens_ui_dock_read(&at->editor->dock, &layout->root);
    ens_json_free(layout);
    seat_frame(at);
    assert_near(seat_middle(at, "Scenarios").y, seat_middle(at, "Log").y, 0.5);
    seat_click(at, "Scenarios");
    assert_true(seat_middle(at, "Scenarios/Step one tick").x > at->screen.width / 2.0);
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_seed_gives_one_log_at_every_speed),
        test_in_folder(the_clock_is_scaled_paused_and_stepped),
        test_in_folder(clips_and_particles_keep_to_the_same_clock),
        test_in_folder(a_wrong_scenario_shows_why_and_is_read_again),
        test_in_folder(a_failure_is_found_in_a_long_log),
        test_in_folder(an_edit_ends_the_run_and_keeps_its_log),
        test_in_folder(a_host_offers_scenarios_through_its_registry),
        test_in_folder(a_selected_piece_shows_its_ranges_also_in_a_run),
        test_in_folder(the_range_of_a_subsystem_lies_around_its_part),
        test_in_folder(an_older_layout_gains_the_panel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
