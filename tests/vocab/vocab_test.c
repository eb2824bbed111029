#include "support/levels.h"

#include "ensemble/vocab_combat.h"
#include "ensemble/vocab_interactive.h"
#include "ensemble/vocab_scene.h"
#include "format/level.h"
#include "format/registry.h"

static bool (*const presets[])(ens_registry *, ens_report *) = {
    ens_add_scene_vocab, ens_add_interactive_vocab, ens_add_combat_vocab};

static ens_registry *all_presets(void) {
    ens_registry *registry = ens_registry_make(NULL);
    ens_report report = {0};
    for (size_t i = 0; i < ENS_COUNT(presets); i++) presets[i](registry, &report);
    assert_codes(&report, "");
    return registry;
}

static void assert_described(const ens_json *schema) {
    if (!ens_json_get(schema, "title") || !ens_json_get(schema, "description")) {
        fail_msg("%s lacks a title or a description", schema->key ? schema->key : "a feature");
    }
    assert_true(ens_get_bool(schema, "additionalProperties", true));
    ENS_JSON_EACH (property, ens_json_get(schema, "properties")) assert_described(property);
}

static void every_setting_is_described_and_every_default_valid(void **state) {
    (void)state;
    ens_registry *registry = all_presets();
    const ens_table *features = &registry->tables[ENS_FEATURES];
    assert_int_equal(features->entries.count, 15 + 8 + 7);
    for (size_t i = 0; i < features->entries.count; i++) {
        const ens_entry *entry = &features->entries.items[i];
        assert_described(entry->json);
        if (ens_json_get(entry->json, "required")) continue; /* its defaults alone are too few */
        const ens_json *defaults = ens_schema_defaults(entry->schema);
        assert_int_equal(ens_schema_validate(entry->schema, defaults, NULL), ENS_VALID);
    }
    ens_registry_free(registry);
}

static void real_documents_have_no_error_in_their_features(void **state) {
    (void)state;
    static const char *const names[] = {"city-block",  "land-and-sky",   "ocean-rig",
                                        "pirate-cove", "standard-scene", "terrain-test"};
    test_path folder = test_data("ensembles");
    ens_registry *registry = all_presets();
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        char path[1100];
        snprintf(path, sizeof path, "%s/%s.json", folder.text, names[i]);
        ens_report report = {0};
        ens_level *level =
            ens_load(&(ens_load_desc){.path = path, .registry = registry, .project = ""}, &report);
        assert_non_null(level);
        for (size_t j = 0; j < report.count; j++) {
            const ens_problem *problem = &report.problems[j];
            /* Their libraries are not beside them. */
            if (problem->severity == ENS_ERROR) assert_contains(problem->path, "/libraries/");
            assert_string_not_equal(problem->code, "unknown-role");
        }
        ens_unload(level);
        ens_report_free(&report);
    }
    ens_registry_free(registry);
}

static void roles_give_their_features(void **state) {
    (void)state;
    static const struct {
        const char *role, *other_feature;
        double hp, armor;
    } roles[] = {{"target", "blip", 12, 0},
                 {"power", "blip", 16, 0},
                 {"generator", "blip", 14, 0},
                 {"critical", "blip", 20, 0},
                 {"shield", "protector", 120, 25}};
    ens_registry *registry = all_presets();
    for (size_t i = 0; i < ENS_COUNT(roles); i++) {
        test_write_level("'pieces': [{'id': 'a', 'role': '%s'}, {'id': 'b', 'role': 'structure'}],"
                         "'links': [{'from': 'b', 'to': 'a', 'kind': 'power'}]",
                         roles[i].role);
        ens_report report = {0};
        ens_level *level = test_load(registry, &report);
        ens_scene *scene = ens_build(level, NULL, &report);
        assert_codes(&report, "");
        const ens_json *features = ens_describe(scene, ens_find_piece(scene, "a")).features;
        const ens_json *destroyable = ens_json_get(features, "destroyable");
        assert_near(ens_get_number(destroyable, "hp", -1), roles[i].hp, 0);
        assert_near(ens_get_number(destroyable, "armor", -1), roles[i].armor, 0);
        assert_non_null(ens_json_get(features, roles[i].other_feature));
        assert_int_equal(ens_json_count(features), 2);
        assert_int_equal(ens_json_count(ens_describe(scene, ens_find_piece(scene, "b")).features),
                         0);
        ens_dispose(scene);
        ens_unload(level);
    }
    ens_registry_free(registry);
}

static bool load_shields(ens_allocator alloc, void *registry) {
    ens_report report = {.alloc = alloc};
    ens_unload(test_load(registry, &report));
    bool has_memory = !report.out_of_memory;
    assert_true(report.errors > 0);
    if (has_memory) {
        assert_codes(&report, "unreachable-shield");
        assert_string_equal(report.problems[0].path, "/pieces/2/role");
    }
    ens_report_free(&report);
    return has_memory;
}

static void a_shield_needs_an_incoming_link(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'z', 'role': 'shield'}, {'id': 'core', 'role': 'power'},"
                     " {'id': 'lone', 'role': 'shield'}, {'id': 'a', 'role': 'shield'},"
                     " {'id': 'off', 'role': 'shield', 'enabled': false}],"
                     "'links': [{'from': 'core', 'to': 'z'}, {'from': 'lone', 'to': 'a'}]");
    ens_registry *registry = all_presets();
    test_fail_each_allocation(load_shields, registry);
    ens_registry_free(registry);
}

static void a_value_that_combat_would_ignore_is_a_warning(void **state) {
    (void)state;
    test_write_level(
        "'pieces': [{'id': 'a', 'role': 'power'}, {'id': 'b', 'role': 'target', 'zones': ["
        " {'id': 'z', 'at': [0, 0, 0], 'radius': 1, 'kind': 'escort', 'values': {'capacity': "
        "'3'}}]}],"
        "'links': [{'from': 'b', 'to': 'a', 'kind': 'power', 'delay': '0.3'},"
        " {'from': 'a', 'to': 'b', 'kind': 'power', 'values': {'delay': -1, 'beam': 'yes'}},"
        " {'from': 'a', 'to': 'b', 'kind': 'power', 'delay': 'x', 'values': {'delay': 2}},"
        " {'from': 'a', 'to': 'b', 'delay': 'of another kind'}]");
    ens_registry *registry = all_presets();
    ens_report report = {0};
    ens_unload(test_load(registry, &report));
    assert_codes(&report, "ignored-value ignored-value ignored-value ignored-value");
    assert_int_equal(report.errors, 0);
    static const char *const paths[] = {"/pieces/1/zones/0/values/capacity", "/links/0/delay",
                                        "/links/1/values/delay", "/links/1/values/beam"};
    for (size_t i = 0; i < ENS_COUNT(paths); i++) {
        bool is_found = false;
        for (size_t j = 0; j < report.count; j++)
            is_found |= strcmp(report.problems[j].path, paths[i]) == 0;
        assert_true(is_found);
    }
    ens_report_free(&report);
    ens_registry_free(registry);
}

static bool register_presets(ens_allocator alloc, void *user) {
    (void)user;
    ens_registry *registry = ens_registry_make(&(ens_env){.alloc = alloc});
    if (!registry) return false;
    ens_report report = {0};
    bool is_added = true;
    for (size_t i = 0; is_added && i < ENS_COUNT(presets); i++)
        is_added = presets[i](registry, &report);
    assert_codes(&report, is_added ? "" : "out-of-memory");
    ens_report_free(&report);
    ens_registry_free(registry);
    return is_added;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    test_fail_each_allocation(register_presets, NULL);
}

static void a_warning_follows_edits_in_place(void **state) {
    (void)state;
    static const struct {
        const char *pointer, *value, *codes;
    } steps[] = {{"/pieces/0/at", "[1, 0, 0]", ""},
                 {"/pieces/0/features", "{\"platform\": {}}", "no-route"},
                 {"/pieces/0/at", "[2, 0, 0]", "no-route"},
                 {"/pieces/0/features", "{}", ""},
                 {"/pieces/0/at", "[3, 0, 0]", ""}};
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'crate'}]");
    ens_registry *registry = all_presets();
    ens_level *level = test_load(registry, NULL);
    for (size_t i = 0; i < ENS_COUNT(steps); i++) {
        ens_report report = {0};
        ens_edit edit = {ENS_EDIT_SET, steps[i].pointer, steps[i].value};
        assert_true(ens_level_edit(level, &edit, 1, &report));
        assert_codes(&report, steps[i].codes);
        assert_int_equal(level->content->amendment_count, i + 1);
        ens_report_free(&report);
    }
    ens_unload(level);
    ens_registry_free(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_is_described_and_every_default_valid),
        cmocka_unit_test(real_documents_have_no_error_in_their_features),
        test_in_folder(roles_give_their_features),
        test_in_folder(a_shield_needs_an_incoming_link),
        test_in_folder(a_value_that_combat_would_ignore_is_a_warning),
        test_in_folder(a_warning_follows_edits_in_place),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
