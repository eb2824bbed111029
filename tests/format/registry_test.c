#include "support/levels.h"

#include "json/writer.h"

#include <unistd.h>

#define DEFAULTING_TO(value) "{\"properties\": {\"from\": {\"default\": \"" value "\"}}}"

/* The resolved features of the piece "a", as JSON with ' for ". */
static test_path features_of_a(const ens_load_desc *desc, const char *codes) {
    ens_report report = {0};
    ens_level *level = ens_load(desc, &report);
    ens_scene *scene = ens_build(level, NULL, &report);
    assert_codes(&report, codes);
    ens_buffer text = {0};
    ens_write_value(&(ens_json_writer){.out = &text}, NULL,
                    ens_describe(scene, ens_find_piece(scene, "a")).features);
    test_path result;
    snprintf(result.text, sizeof result.text, "%s", text.bytes);
    for (char *quote = strchr(result.text, '"'); quote; quote = strchr(quote, '"')) *quote = '\'';
    ens_buffer_free(&text);
    ens_dispose(scene);
    ens_unload(level);
    ens_report_free(&report);
    return result;
}

static void settings_are_defaults_then_role_then_piece(void **state) {
    (void)state;
    test_write_json("ensemble.project.json",
                    "{'features': {'bell': {}, 'hose': {'properties': {'a': {'default': 1},"
                    " 'b': {'default': 1}, 'c': {'default': 1},"
                    " 'deep': {'properties': {'x': {'default': 1}, 'y': {}}}}}},"
                    " 'roles': {'lawn': {'features': {'bell': true,"
                    " 'hose': {'b': 2, 'c': 2, 'deep': {'x': 2}}}}}}");
    const char *cases[][2] = {
        {"'features': {'hose': true}", "{'hose':{'a':1,'b':1,'c':1}}"},
        {"'role': 'lawn'", "{'bell':{},'hose':{'a':1,'b':2,'c':2,'deep':{'x':2}}}"},
        {"'role': 'lawn', 'features': {'bell': false, 'hose': {'c': null, 'deep': {'y': 3}}}",
         "{'hose':{'a':1,'b':2,'c':null,'deep':{'y':3}}}"},
        {"'role': 'lawn', 'features': {'hose': false, 'bell': false}", "null"},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        test_write_level("'pieces': [{'id': 'first', 'role': 'lawn'}, {'id': 'a', %s}]",
                         cases[i][0]);
        assert_string_equal(features_of_a(&(ens_load_desc){.path = "level.json"}, "").text,
                            cases[i][1]);
    }
}

static bool add_toys(ens_registry *registry, ens_report *report) {
    ens_feature_desc kite = {.name = "kite", .schema = DEFAULTING_TO("preset")};
    return ens_register_feature(registry, &kite, report);
}

static void the_game_comes_before_the_project_and_that_before_presets(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'features': {'kite': {}}}]");
    ens_preset preset = {"toys", add_toys, ENS_PRESET_DEFAULT};
    ens_load_desc desc = {.path = "level.json", .presets = &preset, .preset_count = 1};
    assert_string_equal(features_of_a(&desc, "").text, "{'kite':{'from':'preset'}}");

    test_write("ensemble.project.json", "{\"features\": {\"kite\": " DEFAULTING_TO("project") "}}");
    assert_string_equal(features_of_a(&desc, "").text, "{'kite':{'from':'project'}}");

    ens_registry *registry = ens_registry_make(NULL);
    desc.registry = registry;
    assert_true(ens_register_feature(registry, &(ens_feature_desc){.name = "kite"}, NULL));
    assert_string_equal(features_of_a(&desc, "").text, "{'kite':{'from':'project'}}");
    ens_feature_desc own = {.name = "kite", .schema = DEFAULTING_TO("game")};
    assert_true(ens_register_feature(registry, &own, NULL));
    assert_string_equal(features_of_a(&desc, "").text, "{'kite':{'from':'game'}}");
    ens_registry_free(registry);
}

static void the_project_chooses_the_presets(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'features': {'kite': {}}}]");
    const struct {
        ens_preset_use use;
        const char *project, *codes;
    } cases[] = {{ENS_PRESET_DEFAULT, "{}", ""},
                 {ENS_PRESET_DEFAULT, "{'presets': []}", "unknown-feature"},
                 {ENS_PRESET_OPTIONAL, "{}", "unknown-feature"},
                 {ENS_PRESET_OPTIONAL, "{'presets': ['toys']}", ""},
                 {ENS_PRESET_ALWAYS, "{'presets': ['tosy']}", "bad-field"}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        test_write_json("ensemble.project.json", "%s", cases[i].project);
        ens_preset preset = {"toys", add_toys, cases[i].use};
        ens_load_desc desc = {.path = "level.json", .presets = &preset, .preset_count = 1};
        assert_contains(features_of_a(&desc, cases[i].codes).text, "kite");
    }
}

static void the_nearest_project_file_is_used(void **state) {
    (void)state;
    test_write("ensemble.project.json", "{\"features\": {\"kite\": " DEFAULTING_TO("far") "}}");
    test_write("a/ensemble.project.json", "{\"features\": {\"kite\": " DEFAULTING_TO("near") "}}");
    test_write_json("a/b/c/level.json",
                    "{'name': 'a', 'pieces': [{'id': 'a', 'features': {'kite': {}}}]}");
    assert_contains(features_of_a(&(ens_load_desc){.path = "a/b/c/level.json"}, "").text, "near");
    assert_int_equal(chdir("a/b/c"), 0);
    ens_load_desc desc = {.path = "level.json"};
    assert_contains(features_of_a(&desc, "").text, "near");
    desc.project = "../../../ensemble.project.json";
    assert_contains(features_of_a(&desc, "").text, "far");
    desc.project = "";
    features_of_a(&desc, "unknown-feature");
    desc.project = "gone.json";
    assert_string_equal(features_of_a(&desc, "cannot-read").text, "null");
}

static void a_refused_entry_leaves_the_old_one(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'features': {'kite': {}}}]");
    ens_registry *registry = ens_registry_make(NULL);
    ens_report report = {0};
    assert_true(add_toys(registry, &report));
    const char *schemas[] = {"{\"not\": {}}", "{", "{\"type\": \"object\", \"type\": \"object\"}"};
    for (size_t i = 0; i < ENS_COUNT(schemas); i++) {
        ens_feature_desc wrong = {.name = "kite", .schema = schemas[i]};
        assert_false(ens_register_feature(registry, &wrong, &report));
    }
    assert_false(ens_register_role(registry, "flier", "{\"features\": []}", &report));
    assert_false(ens_register_kind(registry, ENS_ZONE_KIND, "", NULL, &report));
    assert_codes(&report, "bad-schema syntax duplicate-key bad-field bad-field");
    assert_string_equal(report.problems[0].file, "feature \"kite\"");
    ens_load_desc desc = {.path = "level.json", .registry = registry};
    assert_string_equal(features_of_a(&desc, "").text, "{'kite':{'from':'preset'}}");
    ens_report_free(&report);
    ens_registry_free(registry);
}

static void forbid_floating(ens_scene *scene, ens_report *report, void *ceiling) {
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_piece_info piece = ens_describe(scene, ens_piece_at(scene, i));
        if (piece.matrix.m[13] <= *(double *)ceiling) continue;
        ens_report_piece(scene, piece.piece, "/at", ENS_ERROR, "floats", "100%s too high", report);
    }
}

static void a_domains_check_reports_like_ours(void **state) {
    (void)state;
    test_write_level("'scale': 2, 'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [0, 1, 0]},\n"
                     "{'id': 'b', 'mesh': 'crate', 'at': [0, 2, 0]}]");
    ens_registry *registry = ens_registry_make(NULL);
    double ceiling = 3;
    assert_true(ens_register_check(registry, "floats", forbid_floating, &ceiling, NULL));
    ens_report report = {0};
    ens_unload(test_load(registry, &report));
    assert_codes(&report, "floats");
    assert_string_equal(report.problems[0].summary,
                        "level.json:3:36: error: 100%s too high [floats]");
    assert_string_equal(report.problems[0].path, "/pieces/1/at");
    ens_report_free(&report);
    ens_registry_free(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(settings_are_defaults_then_role_then_piece),
        test_in_folder(the_game_comes_before_the_project_and_that_before_presets),
        test_in_folder(the_project_chooses_the_presets),
        test_in_folder(the_nearest_project_file_is_used),
        test_in_folder(a_refused_entry_leaves_the_old_one),
        test_in_folder(a_domains_check_reports_like_ours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
