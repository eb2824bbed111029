#include "world/entities.h"

#define POSE                                                                                       \
    "'Transform': {'version': 2, 'value': {'position': [-0, 0.1, 3], 'rotation': [0, 0, 0, "       \
    "-1.0000005], 'scale': [1, 1, 1]}}"
#define HALL "'PlaceMembership': {'version': 1, 'value': {'placeId': 'hall'}}"
#define SNAPSHOT(entities)                                                                         \
    "{'format': 'snapshot.1', 'places': ['hall'], 'entities': [" entities "]}"
#define ONE(components) SNAPSHOT("{'id': 'x', 'components': {" components "}}")

static const char written[] =
    "{\n"
    "  'format': 'snapshot.1',\n"
    "  'places': [\n    'hall',\n    'yard'\n  ],\n"
    "  'entities': [\n"
    "    {'id': 'cup', 'components': {'Parent': {'version': 1, 'value': {'parentId': "
    "'table'}}, " HALL ", 'Tags': {'version': 1, 'value': {'tags': ['a\\u0000b', '\\'']}}, " POSE
    "}},\n"
    "    {'id': 'table', 'components': {" HALL ", " POSE "}}\n"
    "  ]\n"
    "}\n";

static bool restore(ens_world *world, const char *json, ens_report *report) {
    quoted_text text = quoted(json);
    return ens_restore(world, text.text, strlen(text.text), report);
}

static void a_snapshot_comes_back_byte_for_byte(void **state) {
    ens_world *world = *state;
    ens_entity table = add_node(world, "table", NULL, AT_REST);
    ens_entity chair = add_node(world, "chair", "table", AT_REST);
    expect_json(world, "table", ENS_PLATFORM_ROUTE, "{'time': 2}", "");
    ens_change_cursor cursor = {0};
    drain(world, &cursor);

    assert_true(restore(world, written, NULL));
    quoted_text wanted = quoted(written);
    assert_string_equal(ens_snapshot(world), wanted.text);
    assert_string_equal(ens_entity_id(world, table), "table");
    assert_null(ens_entity_id(world, chair));
    assert_int_equal(drain(world, &cursor), 3);
    ens_pose pose;
    assert_true(ens_get_component(world, table, ENS_TRANSFORM, &pose));
    assert_true(signbit(pose.at.x) && pose.rotation.w == -1.0000005);
}

static void transform_1_migrates(void **state) {
    ens_world *world = *state;
    assert_true(
        restore(world, ONE(HALL ", 'Transform': {'version': 1, 'value': [1, 2, 3]}"), NULL));
    assert_string_equal(ens_component_json(world, ens_find_entity(world, "x"), ENS_TRANSFORM),
                        "{\"position\":[1,2,3],\"rotation\":[0,0,0,1],\"scale\":[1,1,1]}");
}

static void a_bad_snapshot_changes_nothing(void **state) {
    static const struct {
        const char *json, *code, *path;
    } cases[] = {
        {"", "syntax", ""},
        {"[]", "invalid-value", ""},
        {"{'format': 'snapshot.1'}", "invalid-value", ""},
        {"{'format': 'snapshot.2', 'more': 1}", "unsupported-version", "/format"},
        {"{'format': 'snapshot.1', 'entities': {}}", "invalid-value", "/entities"},
        {"{'format': 'snapshot.1', 'entities': [], 'plaecs': []}", "invalid-value", "/plaecs"},
        {"{'format': 'snapshot.1', 'entities': [], 'places': [1]}", "invalid-value", "/places/0"},
        {"{'format': 'snapshot.1', 'entities': [], 'places': ['']}", "invalid-value", "/places"},
        {"{'format': 'snapshot.1', 'entities': [], 'entities': []}", "duplicate-key", "/entities"},
        {"{'format': 'snapshot.1', 'places': [], 'entities': [{'id': 'x', 'components': {" HALL
         "}}]}",
         "unknown-place", "/entities/0"},
        {SNAPSHOT("{'id': 7, 'components': {}}"), "invalid-value", "/entities/0/id"},
        {SNAPSHOT("{'id': '', 'components': {}}"), "invalid-value", "/entities/0/id"},
        {SNAPSHOT("{'id': 'x', 'components': []}"), "invalid-value", "/entities/0"},
        {SNAPSHOT("{'id': 'cup', 'components': {}}, {'id': 'cup', 'components': {}}"),
         "duplicate-id", "/entities/1/id"},
        {ONE("'Tag': {}"), "invalid-value", "/entities/0/components/Tag"},
        {ONE("'Tags': {'version': 1}"), "invalid-value", "/entities/0/components/Tags"},
        {ONE("'Tags': {'version': 2, 'value': {}}"), "unsupported-version",
         "/entities/0/components/Tags/version"},
        {ONE("'Tags': {'version': 0.5, 'value': {}}"), "invalid-value",
         "/entities/0/components/Tags/version"},
        {ONE("'Tags': {'version': 1, 'value': {'tags': [3]}}"), "invalid-value",
         "/entities/0/components/Tags/value/tags/0"},
        {ONE("'PlatformRoute': {'version': 1, 'value': {'time': -1}}"), "invalid-value",
         "/entities/0/components/PlatformRoute/value/time"},
        {ONE(HALL ", 'Transform': {'version': 1, 'value': [1, 2]}"), "invalid-value",
         "/entities/0/components/Transform/value"},
        {ONE(HALL ", 'Transform': {'version': 1, 'value': [1, 2, 1000001]}"), "invalid-value",
         "/entities/0/components/Transform/value"},
        /* A migration invents no place. */
        {ONE("'Transform': {'version': 1, 'value': [1, 2, 3]}"), "invalid-value", "/entities/0"},
    };
    ens_world *world = *state;
    assert_true(restore(world, written, NULL));
    ens_entity cup = ens_find_entity(world, "cup");
    ens_change_cursor cursor = {0};
    drain(world, &cursor);
    quoted_text wanted = quoted(written);
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_report report = {0};
        assert_false(restore(world, cases[i].json, &report));
        assert_codes(&report, cases[i].code);
        assert_string_equal(report.problems[0].path, cases[i].path);
        ens_report_free(&report);
        assert_string_equal(ens_snapshot(world), wanted.text);
        assert_string_equal(ens_entity_id(world, cup), "cup");
        assert_int_equal(drain(world, &cursor), 0);
        ens_mat4 matrix;
        assert_true(ens_entity_matrix(world, cup, &matrix) && matrix.m[14] == 6);
    }
}

static void a_cut_or_altered_snapshot_is_taken_whole_or_not_at_all(void **state) {
    ens_world *world = *state;
    quoted_text whole = quoted(written);
    size_t size = strlen(whole.text), refused = 0;
    assert_true(restore(world, written, NULL));
    for (size_t at = 0; at + 1 < size; at++) {
        assert_false(ens_restore(world, whole.text, at, NULL));
        quoted_text altered = whole;
        altered.text[at] = "7x[\"{"[at % 5];
        if (ens_restore(world, altered.text, size, NULL)) {
            assert_true(restore(world, written, NULL));
        } else {
            refused++;
        }
        assert_string_equal(ens_snapshot(world), whole.text);
    }
    assert_true(refused > size / 2);
}

static bool restore_twice(ens_allocator alloc, void *user) {
    (void)user;
    ens_report report = {0};
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = alloc});
    bool works = restore(world, ONE(HALL "," POSE), &report);
    if (works && !restore(world, written, &report)) {
        works = false;
        assert_int_equal(ens_entity_count(world), 1);
        assert_true(ens_entity_matrix(world, ens_find_entity(world, "x"), &(ens_mat4){0}));
    }
    assert_codes(&report, works ? "" : "out-of-memory");
    works = works && ens_snapshot(world);
    ens_report_free(&report);
    ens_world_free(world);
    return works;
}

static void memory_can_run_out_anywhere(void **state) {
    (void)state;
    test_fail_each_allocation(restore_twice, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_a_world(a_snapshot_comes_back_byte_for_byte),
        in_a_world(transform_1_migrates),
        in_a_world(a_bad_snapshot_changes_nothing),
        in_a_world(a_cut_or_altered_snapshot_is_taken_whole_or_not_at_all),
        cmocka_unit_test(memory_can_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
