#include "recorder.h"

#include "base/math.h"
#include "base/text.h"
#include "ensemble/scenario.h"

/* A tank that `fill` fills. */
typedef struct bench {
    recorder recorder;
    ens_run *run;
    double litres;
} bench;

static void fill(ens_run *run, const ens_json *step, void *user) {
    (void)run;
    ((bench *)user)->litres += ens_get_number(step, "litres", 0);
}

static void recurse(ens_run *run, const ens_json *step, void *user) {
    (void)step;
    (void)user;
    ens_run_do(run, "{\"do\": \"recurse\"}");
}

static ens_fact find_litres(ens_run *run, const ens_subject *subject, void *user) {
    (void)run;
    if (!ens_same(subject->id, "tank")) return (ens_fact){0};
    return (ens_fact){ENS_JSON_NUMBER, .number = ((bench *)user)->litres};
}

static ens_fact find_label(ens_run *run, const ens_subject *subject, void *user) {
    (void)run;
    (void)user;
    return (ens_fact){ENS_JSON_STRING, .string = subject->subsystem};
}

static void leak(ens_context *context, void *handle) {
    (void)handle;
    ens_run *run = ens_scene_run(context->scene);
    if (ens_run_random(run) < 0.05) ens_run_log(run, context->id);
}

static bool register_plumbing(ens_registry *registry, bench *b) {
    ens_action_desc action = {"fill",
                              "{\"properties\": {\"piece\": {\"x-widget\": \"ref\"},"
                              "\"subsystem\": {\"x-widget\": \"subsystem\"},"
                              "\"role\": {\"x-widget\": \"role\"},"
                              "\"litres\": {\"type\": \"number\", \"default\": 2}}}",
                              fill, b};
    ens_fact_desc litres = {"litres", "How full.", ENS_JSON_NUMBER, .find = find_litres, .user = b};
    ens_fact_desc label = {"label", .type = ENS_JSON_STRING, .find = find_label};
    return ens_register_action(registry, &action, NULL) &&
           ens_register_action(registry, &(ens_action_desc){"recurse", .act = recurse}, NULL) &&
           ens_register_fact(registry, &litres, NULL) &&
           ens_register_fact(registry, &label, NULL) &&
           ens_register_feature(registry, &(ens_feature_desc){"leak", .behaviour.update = leak},
                                NULL);
}

static void write_yard(void) {
    test_write_level(
        "'pieces': [{'id': 'tank', 'mesh': 'pump', 'at': [10, 0, 0], 'subsystems': "
        "[{'match': '.', 'label': 'valve'}]}, {'id': 'post', 'mesh': 'crate', 'at': [10, 3, 4]}],"
        "'zones': [{'id': 'yard', 'at': [10, 0, 0], 'radius': 4}],"
        "'points': [{'id': 'gate', 'at': [0, 0, -7]}]");
}

static void set_up(bench *b, ens_insertion insertion) {
    *b = (bench){0};
    recorder *r = &b->recorder;
    r->registry = ens_registry_make(NULL);
    assert_true(register_plumbing(r->registry, b));
    r->level = test_load(r->registry, &r->report);
    r->scene =
        ens_build(r->level, &(ens_build_desc){insertion, .host = recorder_host(r)}, &r->report);
    assert_int_equal(r->report.errors, 0);
    ens_report_free(&r->report);
    ens_buffer_truncate(&r->log, 0);
}

static void tear_down(bench *b) {
    ens_run_free(b->run);
    recorder_stop(&b->recorder);
}

static ens_run *start(bench *b, const char *json) {
    test_write_json("s.json", "%s", json);
    ens_run_free(b->run);
    ens_report_free(&b->recorder.report);
    b->run = ens_run_start(b->recorder.scene, &(ens_scenario_desc){.path = "s.json"},
                           &b->recorder.report);
    return b->run;
}

/* To be freed. */
static char *finish(ens_run *run) {
    assert_non_null(run);
    while (ens_run_step(run)) continue;
    ens_buffer text = {0};
    ens_string_list log = ens_run_describe(run).log;
    for (size_t i = 0; i < log.count; i++) ens_buffer_format(&text, "%s\n", log.items[i]);
    return text.bytes;
}

static void assert_run(ens_run *run, bool passes, const char *expected) {
    char *log = finish(run);
    assert_string_equal(log, expected);
    assert_int_equal(ens_run_describe(run).passed, passes);
    free(log);
}

static void steps_are_done_on_time_and_in_order(void **state) {
    (void)state;
    write_yard();
    bench b;
    set_up(&b, (ens_insertion){0});
    ens_run *run =
        start(&b, "{'name': 'fill up', 'seconds': 2, 'steps': ["
                  "{'at': 2, 'expect': {'piece': 'tank', 'litres': {'min': 1, 'max': 4}}},"
                  "{'at': 1.1, 'do': 'fill'},"
                  "{'at': 1.1, 'expect': {'piece': 'tank', 'litres': 2}},"
                  "{'at': 1.101, 'do': 'fill', 'litres': 0.5},"
                  "{'do': 'log', 'text': '100% dry'},"
                  "{'expect': {'piece': 'post', 'litres': null}},"
                  "{'expect': {'piece': 'tank', 'subsystem': 'valve', 'label': 'valve'}}]}");
    assert_codes(&b.recorder.report, "");
    int steps = 1;
    while (ens_run_step(run)) steps++;
    assert_int_equal(steps, 120);
    assert_run(run, true,
               "0.00 s  100% dry\n"
               "0.00 s  ok: litres of \"post\" is none\n"
               "0.00 s  ok: label of \"valve\" of \"tank\" is \"valve\"\n"
               "1.10 s  fill\n"
               "1.10 s  ok: litres of \"tank\" is 2\n"
               "1.12 s  fill litres 0.5\n"
               "2.00 s  ok: litres of \"tank\" is 2.5\n");
    ens_run_info info = ens_run_describe(run);
    assert_string_equal(info.name, "fill up");
    assert_true(info.is_over && info.time == 2 && info.seconds == 2);
    assert_true(info.kinds[0] == ENS_LINE_NOTE && info.kinds[1] == ENS_LINE_PASSED);
    tear_down(&b);
}

static void a_failure_says_when_what_was_expected_and_what_was_found(void **state) {
    (void)state;
    write_yard();
    bench b;
    set_up(&b, (ens_insertion){0});
    assert_run(start(&b, "{'steps': [{'do': 'fill', 'litres': 4.00001},"
                         "{'at': 0.5, 'expect': {'piece': 'tank', 'litres': {'max': 4}, 'x': 3}},"
                         "{'at': 1, 'expect': {'piece': 'post', 'litres': {'min': 1, 'max': 2}}},"
                         "{'at': 1, 'expect': {'piece': 'tank', 'litres': null}},"
                         "{'at': 1, 'expect': {'pieces': 2}}]}"),
               false,
               "0.00 s  fill litres 4.00001\n"
               "0.50 s  FAILED: expected litres of \"tank\" to be at most 4, found 4.00001\n"
               "0.50 s  FAILED: expected x of \"tank\" to be 3, found 10\n"
               "1.00 s  FAILED: expected litres of \"post\" to be from 1 to 2, found none\n"
               "1.00 s  FAILED: expected litres of \"tank\" to be none, found 4\n"
               "1.00 s  ok: pieces is 2\n");
    assert_string_equal(ens_run_describe(b.run).name, "s.json");
    tear_down(&b);
}

static void all_that_is_wrong_is_found_before_the_start(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"{'do': 'flil'}", "unknown-action", "no action \"flil\"; did you mean \"fill\"?"},
        {"{'do': 'spwan'}", "unknown-action", "did you mean \"spawn\"?"},
        {"{'do': 'fill', 'piece': 'tnak'}", "unknown-piece", "did you mean \"tank\"?"},
        {"{'do': 'fill', 'litre': 1}", "unknown-field", "did you mean \"litres\"?"},
        {"{'do': 'fill', 'litres': 'x'}", "bad-field", "fill.litres must be a number"},
        {"{'do': 'fill', 'role': 'x'}", "unknown-role", "no role \"x\""},
        {"{'do': 'fill', 'piece': 'tank', 'subsystem': 'vale'}", "unknown-ref", "\"valve\"?"},
        {"{'do': 'spawn', 'mesh': 'crat'}", "unknown-mesh", "did you mean \"crate\"?"},
        {"{'do': 'spawn', 'center': 'gat'}", "unknown-ref", "did you mean \"gate\"?"},
        {"{'do': 'spawn', 'id': 'tank'}", "duplicate-actor-id", "a piece already"},
        {"{'do': 'spawn', 'ids': ['a', 'a']}", "duplicate-actor-id", "an actor already"},
        {"{'do': 'spawn', 'ids': ['a'], 'count': 2}", "bad-field", "lists 1"},
        {"{'do': 'spawn', 'count': 10001}", "bad-field", "at most 10000"},
        {"{'do': 'spawn', 'count': 10000}, {'do': 'flyby'}", "limit-exceeded", "10000 actors"},
        {"{'do': 'flyby', 'id': 'bird'}, {'expect': {'actor': 'brid', 'gone': true}}",
         "unknown-actor", "did you mean \"bird\"?"},
        {"{'expect': {'actor': 'a', 'gone': true}}, {'at': 1, 'do': 'spawn', 'id': 'a'}",
         "unknown-actor", "a later step, at 1.00 s"},
        {"{'expect': {'piece': 'tank', 'liters': 1}}", "unknown-fact", "mean \"litres\"?"},
        {"{'expect': {'zone': 'yard', 'litres': 1}}", "unknown-fact", "a piece, and not of a zone"},
        {"{'expect': {'zone': 'yadr', 'actors': 1}}", "unknown-ref", "mean \"yard\"?"},
        {"{'expect': {'piece': 'tank'}}", "bad-field", "needs a fact"},
        {"{'expect': {'piece': 'tank', 'zone': 'yard', 'x': 1}}", "bad-field", "one thing"},
        {"{'expect': {'piece': 'tank', 'litres': true}}", "bad-field", "must be a number"},
        {"{'expect': {'pieces': {'min': 2, 'max': 1}}}", "bad-field", "above"},
        {"{'expect': {'pieces': {'least': 2}}}", "unknown-field", "\"least\""},
        {"{'expect': {'pieces': 2}, 'do': 'fill'}", "unknown-field", "no \"do\""},
        {"{'at': 6, 'do': 'fill'}", "bad-field", "ends at 5.00 s"},
        {"{'at': -1, 'do': 'fill'}", "bad-field", "from 0"},
        {"{'at': 1e300, 'do': 'fill'}", "limit-exceeded", "3600"},
        {"{'at': 1}", "bad-field", "needs \"do\""},
        {"3", "not-an-object", "a step"}};
    write_yard();
    bench b;
    set_up(&b, (ens_insertion){0});
    const ens_report *report = &b.recorder.report;
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        char json[512];
        snprintf(json, sizeof json, "{'seconds': 5, 'steps': [{'do': 'fill'},\n%s]}", cases[i][0]);
        assert_null(start(&b, json));
        assert_codes(report, cases[i][1]);
        assert_contains(report->problems[0].message, cases[i][2]);
        assert_int_equal(report->problems[0].line, 2);
    }
    assert_null(start(&b, "{'steps': [{'expect': {'piece': 'tnak', 'x': 1}}]}"));
    assert_int_equal(report->problems[0].column, 33);
    assert_string_equal(report->problems[0].path, "/steps/0/expect/piece");
    assert_null(start(&b, "{'setps': []}"));
    assert_null(start(&b, "{'seed': 0.5, 'steps': []}"));
    assert_true(b.litres == 0);
    assert_log(&b.recorder, "");
    tear_down(&b);
}

static void assert_at(ens_vec3 at, double x, double y, double z) {
    assert_near(ens_vec3_length(ens_vec3_sub(at, (ens_vec3){x, y, z})), 0, 1e-9);
}

static void a_flyby_passes_at_its_offset_and_leaves(void **state) {
    (void)state;
    write_yard();
    bench b;
    /* Turned so that the level's north is the world's west. */
    set_up(&b, (ens_insertion){.at = {0, 0, 1000}, .rot = {0, 90, 0}, .scale = 2});
    ens_run *run =
        start(&b, "{'steps': [{'do': 'flyby', 'id': 'bird', 'mesh': 'crate', 'speed': 50,"
                  "'offset': 200, 'height': 0, 'distance': 100, 'values': {'v': 1}},"
                  "{'at': 2, 'expect': {'actor': 'bird', 'distance': 200, 'speed': 50}},"
                  "{'at': 4, 'expect': {'actors': 1}},"
                  "{'at': 4.1, 'expect': {'actor': 'bird', 'gone': true}}]}");
    assert_null(ens_find_actor(run, "bird"));
    for (int i = 0; i < 120; i++) ens_run_step(run);
    const ens_actor *bird = ens_find_actor(run, "bird");
    assert_true(bird && bird == ens_actor_at(run, 0) && bird->is_passing);
    assert_string_equal(bird->mesh->library, "kit");
    assert_true(ens_get_number(bird->values, "v", 0) == 1);
    assert_at(bird->at, 0, 0, 800);
    assert_at(bird->velocity, -50, 0, 0);
    const recorded_node *node = bird->node.pointer;
    assert_at(node->pose.at, 100, 0, 0);
    assert_near(fabs(node->pose.rotation.w), 1, 1e-12);
    char *log = finish(run);
    assert_contains(log, "4.02 s  bird has flown past");
    assert_true(ens_run_describe(run).passed);
    assert_null(bird->node.pointer);
    free(log);
    tear_down(&b);
}

static void a_spawn_makes_a_ring_that_the_seed_turns(void **state) {
    (void)state;
    write_yard();
    bench b;
    set_up(&b, (ens_insertion){0});
    int nodes = b.recorder.node_count;
    const char *json = "{'seed': 7, 'steps': [{'do': 'spawn', 'count': 4, 'radius': 3, 'id': 'hen',"
                       "'center': 'yard'}, {'do': 'spawn', 'center': [0, 1, 2], 'height': 5},"
                       "{'expect': {'zone': 'yard', 'actors': 4, 'pieces': 1}},"
                       "{'expect': {'actor': 'hen-1', 'to': 'hen-3', 'distance': 6}},"
                       "{'expect': {'actor': 'hen-2', 'to': 'tank', 'distance': 3, 'speed': 0}},"
                       "{'expect': {'actor': 'actor-5', 'x': 0, 'y': 6, 'z': 2}},"
                       "{'expect': {'piece': 'post', 'to': 'tank', 'distance': 5}}]}";
    free(finish(start(&b, json)));
    assert_true(ens_run_describe(b.run).passed);
    assert_int_equal(b.recorder.node_count, nodes + 5);
    ens_vec3 first = ens_actor_at(b.run, 0)->at;
    free(finish(start(&b, json)));
    assert_true(ens_vec3_equal(ens_actor_at(b.run, 0)->at, first));

    ens_scenario_desc desc = {.path = "s.json", .has_seed = true};
    assert_null(ens_run_start(b.recorder.scene, &desc, NULL));
    ens_run_free(b.run);
    assert_int_equal(b.recorder.node_count, nodes);
    b.run = ens_run_start(b.recorder.scene, &desc, NULL);
    free(finish(b.run));
    assert_false(ens_vec3_equal(ens_actor_at(b.run, 0)->at, first));
    tear_down(&b);
}

static void chance_is_splitmix64(void **state) {
    (void)state;
    write_yard();
    bench b;
    set_up(&b, (ens_insertion){0});
    start(&b, "{'seed': 1234567, 'steps': []}");
    /* The generator's published first outputs for that seed. */
    assert_true(ens_run_random(b.run) == (double)(6457827717110365317u >> 11) * 0x1p-53);
    assert_true(ens_run_random(b.run) == (double)(3203168211198807973u >> 11) * 0x1p-53);
    tear_down(&b);
}

static char *log_of_leaks(const char *order, int seed) {
    char json[64];
    test_write_level("'pieces': [{'id': '%c', 'features': {'leak': {}}}, {'id': '%c', 'features':"
                     "{'leak': {}}}, {'id': '%c', 'features': {'leak': {}}}]",
                     order[0], order[1], order[2]);
    snprintf(json, sizeof json, "{'seed': %d, 'seconds': 3, 'steps': []}", seed);
    bench b;
    set_up(&b, (ens_insertion){0});
    char *log = finish(start(&b, json));
    tear_down(&b);
    return log;
}

static void a_seed_gives_one_log_in_any_order_of_pieces(void **state) {
    (void)state;
    char *logs[] = {log_of_leaks("abc", 1), log_of_leaks("cab", 1), log_of_leaks("abc", 2)};
    assert_contains(logs[0], " s  b\n");
    assert_string_equal(logs[0], logs[1]);
    assert_string_not_equal(logs[0], logs[2]);
    for (size_t i = 0; i < ENS_COUNT(logs); i++) free(logs[i]);
}

static void direct(ens_run *run, void *user) {
    int tick = (*(int *)user)++;
    assert_false(ens_run_step(run));
    if (tick == 0) {
        assert_false(ens_run_do(run, "{\"do\": \"spawn\", \"id\": \"a\", \"mesh\": \"zzz\"}"));
        assert_true(ens_run_do(run, "{\"do\": \"spawn\", \"id\": \"a\"}"));
        ens_find_actor(run, "a")->velocity.x = 6;
    }
    if (tick == 30) assert_true(ens_run_do(run, "{\"expect\": {\"actor\": \"a\", \"x\": 3}}"));
}

static void a_callback_is_a_scenario_too(void **state) {
    (void)state;
    write_yard();
    bench b;
    set_up(&b, (ens_insertion){0});
    int calls = 0;
    ens_scenario_desc desc = {.tick = direct, .user = &calls, .name = "by hand", .seconds = 0.5};
    b.run = ens_run_start(b.recorder.scene, &desc, NULL);
    assert_run(b.run, false,
               "0.00 s  FAILED: there is no mesh \"zzz\"\n"
               "0.00 s  spawn id \"a\"\n"
               "0.50 s  ok: x of \"a\" is 3\n");
    assert_int_equal(calls, 31);

    char *log = finish(start(&b, "{'steps': [{'do': 'recurse'}]}"));
    assert_contains(log, "FAILED: steps call each other");
    free(log);
    tear_down(&b);
}

static void a_run_outlives_a_rebuild(void **state) {
    (void)state;
    write_yard();
    bench b;
    set_up(&b, (ens_insertion){0});
    start(&b, "{'steps': [{'do': 'spawn', 'mesh': 'crate'}, {'at': 1, 'do': 'fill'},"
              "{'at': 1, 'expect': {'piece': 'post', 'x': 10}}]}");
    ens_run_step(b.run);
    test_write_level("'pieces': [{'id': 'tank', 'mesh': 'crate'}]");
    assert_true(ens_reload(b.recorder.scene, NULL, NULL));
    char *log = finish(b.run);
    assert_contains(log, "expected x of \"post\" to be 10, found none");
    assert_string_equal(ens_actor_at(b.run, 0)->mesh->name, "crate");
    free(log);
    tear_down(&b);
}

static void the_registry_refuses_what_cannot_work(void **state) {
    (void)state;
    ens_registry *registry = ens_registry_make(NULL);
    ens_report report = {0};
    ens_register_action(registry, &(ens_action_desc){"spawn", .act = fill}, &report);
    ens_register_action(registry, &(ens_action_desc){.name = "idle"}, &report);
    ens_register_action(registry, &(ens_action_desc){"odd", "{\"not\": {}}", .act = fill}, &report);
    ens_register_fact(registry, &(ens_fact_desc){"zone", .type = ENS_JSON_BOOL, .find = find_label},
                      &report);
    ens_register_fact(registry, &(ens_fact_desc){"untyped", .find = find_label}, &report);
    ens_register_scenario(registry, &(ens_scenario_desc){.name = "empty"}, &report);
    assert_codes(&report, "bad-field bad-field bad-schema bad-field bad-field bad-field");
    ens_report_free(&report);
    ens_registry_free(registry);
}

static bool run_with(ens_allocator alloc, void *user) {
    bench b = {0};
    ens_report report = {0};
    ens_load_desc load = {"level.json", .env.alloc = alloc, .registry = user};
    ens_level *level = ens_load(&load, &report);
    ens_scene *scene = ens_build(level, NULL, &report);
    b.run = ens_run_start(scene, &(ens_scenario_desc){.path = "s.json"}, &report);
    bool is_whole = ens_run_do(b.run, "{\"do\": \"flyby\"}");
    while (ens_run_step(b.run)) continue;
    is_whole = is_whole && ens_run_describe(b.run).passed && report.errors == 0;
    ens_run_free(b.run);
    ens_dispose(scene);
    ens_unload(level);
    ens_report_free(&report);
    return is_whole;
}

static void an_actor_is_no_box_without_a_word(void **state) {
    (void)state;
    bench b;
    write_yard();
    test_write_json("kit/wreck.glb", "%s", "!");
    set_up(&b, (ens_insertion){0});
    for (int i = 0; i < 2; i++) {
        assert_null(start(&b, "{'steps': [{'do': 'spawn', 'mesh': 'wreck'}]}"));
        assert_codes(&b.recorder.report, "bad-model");
        assert_string_equal(b.recorder.report.problems[0].path, "/steps/0/mesh");
    }
    tear_down(&b);

    test_write_json("level.json", "%s",
                    "{'name': 'n', 'pieces': [],"
                    " 'libraries': [{'name': 'far', 'url': 'https://example.com/far.glb'}]}");
    set_up(&b, (ens_insertion){0});
    assert_non_null(start(&b, "{'seconds': 1, 'steps': [{'do': 'spawn', 'mesh': 'jet'}]}"));
    assert_codes(&b.recorder.report, "meshes-unchecked");
    assert_true(ens_run_do(b.run, "{\"do\": \"spawn\", \"mesh\": \"jet\"}"));
    assert_true(ens_run_describe(b.run).passed);
    tear_down(&b);
}

static void a_subsystem_is_not_given_the_place_of_its_piece(void **state) {
    (void)state;
    bench b;
    write_yard();
    set_up(&b, (ens_insertion){0});
    assert_null(
        start(&b, "{'steps': [{'expect': {'piece': 'tank', 'subsystem': 'valve', 'x': 10}}]}"));
    assert_codes(&b.recorder.report, "unknown-fact");
    tear_down(&b);
}

static void a_run_survives_any_failed_allocation(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'tank', 'mesh': 'crate'}]");
    test_write_json("s.json",
                    "{'steps': [{'do': 'spawn', 'mesh': 'crate', 'count': 2, 'values': {}},"
                    "{'do': 'fill', 'piece': 'tank'}, {'expect': {'actors': 3}}]}");
    bench b = {0};
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(register_plumbing(registry, &b));
    test_fail_each_allocation(run_with, registry);
    ens_registry_free(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(steps_are_done_on_time_and_in_order),
        test_in_folder(a_failure_says_when_what_was_expected_and_what_was_found),
        test_in_folder(all_that_is_wrong_is_found_before_the_start),
        test_in_folder(a_flyby_passes_at_its_offset_and_leaves),
        test_in_folder(a_spawn_makes_a_ring_that_the_seed_turns),
        test_in_folder(chance_is_splitmix64),
        test_in_folder(a_seed_gives_one_log_in_any_order_of_pieces),
        test_in_folder(a_callback_is_a_scenario_too),
        test_in_folder(an_actor_is_no_box_without_a_word),
        test_in_folder(a_subsystem_is_not_given_the_place_of_its_piece),
        test_in_folder(a_run_outlives_a_rebuild),
        cmocka_unit_test(the_registry_refuses_what_cannot_work),
        test_in_folder(a_run_survives_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
