#include "recorder.h"

#include "json/document.h"

#include <locale.h>

static void an_edit_changes_only_its_own_bytes(void **state) {
    (void)state;
    const char *before = "{ \"name\": \"é\", // mine\r\n \"odd\": 1.50e-3,\r\n \"pieces\": [\r\n"
                         "  {\"id\": \"a\", \"role\": \"x\", \"at\": [1.0, 0, 0]},\r\n ] }";
    const char *after = "{ \"name\": \"é\", // mine\r\n \"odd\": 1.50e-3,\r\n \"pieces\": [\r\n"
                        "  {\"id\": \"a\", \"role\": \"x\", \"at\": [1.0, 2.5, 0]},\r\n ] }";
    const ens_encoding encodings[] = {{ENS_UTF8, false}, {ENS_UTF8, true}, {ENS_UTF16_LE, true}};
    for (size_t i = 0; i < ENS_COUNT(encodings); i++) {
        ens_buffer old = {0}, expected = {0};
        ens_encode_text(encodings[i], before, strlen(before), &old);
        ens_encode_text(encodings[i], after, strlen(after), &expected);
        test_write_bytes("level.json", old.bytes, old.size);
        ens_level *level = test_load(NULL, NULL);
        ens_scene *scene = ens_build(level, NULL, NULL);

        ens_edit edits[] = {{ENS_EDIT_SET, "/pieces/0/at/1", "2.5"},
                            {ENS_EDIT_REMOVE, "/no", NULL}};
        const ens_buffer *results[] = {&old, &expected};
        for (size_t is_right = 0; is_right < 2; is_right++) {
            assert_int_equal(ens_level_edit(level, edits, is_right ? 1 : 2, NULL), is_right);
            assert_true(ens_level_save(level, NULL));
            assert_false(ens_level_is_stale(level));
            size_t size;
            char *saved = test_read("level.json", &size);
            assert_int_equal(size, results[is_right]->size);
            assert_memory_equal(saved, results[is_right]->bytes, size);
            free(saved);
        }
        ens_changes changes;
        assert_true(ens_rebuild(scene, &changes, NULL));
        assert_string_equal(test_joined(changes.moved).text, "a");
        ens_dispose(scene);
        ens_unload(level);
        ens_buffer_free(&old);
        ens_buffer_free(&expected);
    }
}

static void a_failed_load_needs_no_special_path(void **state) {
    (void)state;
    ens_report report = {0};
    ens_level *level = test_load(NULL, &report);
    ens_scene *scene = ens_build(level, NULL, &report);
    assert_codes(&report, "cannot-read");
    assert_null(scene);
    assert_int_equal(ens_batches(scene).count + ens_piece_count(scene) + ens_zone_count(scene), 0);
    assert_null(ens_describe(scene, ens_find_piece(scene, "a")).id);
    assert_null(ens_find_point(scene, "a"));
    assert_false(ens_reload(scene, NULL, &report) || ens_level_is_stale(level));
    ens_advance(scene, 1);
    ens_dispose(scene);
    ens_unload(level);
    ens_report_free(&report);
}

static void write_level_of_everything(void) {
    test_write("fleet.glb", "+ship.model\n +mast");
    test_write_json(
        "ensemble.project.json",
        "{'features': {'hose': {'properties': {'reach': {'maximum': 30, 'default': 6.5},"
        "'tap': {'x-widget': 'ref'}}}}, 'roles': {'lawn': {'features': {'hose': {}}}}}");
    test_write("kit/crate.glb", "+crate");
    test_write("kit/sub/pump.glb", "+pump");
    test_write_json(
        "level.json",
        "{'name': 'all', 'scale': 1.5, 'placement': {'mode': 'ground'}, 'libraries': ["
        "{'name': 'kit', 'url': 'KIT'}, {'name': 'fleet', 'url': 'fleet.glb'}], 'pieces': ["
        "{'id': 'a', 'mesh': 'crate', 'at': [0.25, -1.2345678901234567, 1e-3], 'role': 'lawn',"
        " 'features': {'hose': {'tap': 'b', 'reech': 1}, 'probe': {'near': 9, 'role': 'blue'}}},"
        "{'id': 'b', 'mesh': 'ship', 'parent': 'a', 'role': 'blue', 'subsystems': [{'node': 'mast',"
        " 'label': 'm', 'features': {'probe': {'asset': 'fleet.glb', 'point': 'b/p'}}}],"
        " 'points': [{'id': 'p', 'at': [0, 0, 0]}]}, {'mesh': 'Pump', 'at': ['1.5', 0, 0]},"
        "{'id': 'c', 'mesh': 'crat', 'features': {'hose': {'reach': 30.5}}}],"
        "'links': [{'from': 'a', 'to': 'b', 'x': 1, 'values': {'y': 2}}],"
        "'zones': [{'id': 'z', 'at': [0, 0, 0], 'radius': 1}],"
        "'paths': [{'id': 'r', 'points': [[0, 0, 0], [1, 1, 1]]}],"
        "'preview': {'pieces': [{'id': 'v', 'mesh': 'crate', 'parent': 'a'}]}}");
}

static void count_pieces(ens_scene *scene, ens_report *report, void *count) {
    (void)report;
    *(size_t *)count = ens_piece_count(scene);
}

static bool live_a_whole_life(ens_allocator alloc, void *user) {
    (void)user;
    int open_count = 0;
    size_t checked = 0;
    ens_env env = {.alloc = alloc};
    recorder r = {.registry = ens_registry_make(&env), .report.alloc = alloc};
    if (recorder_register(&r, r.registry) &&
        ens_register_check(r.registry, "count", count_pieces, &checked, &r.report)) {
        ens_load_desc desc = {.path = "level.json",
                              .registry = r.registry,
                              .models = test_loader(&open_count),
                              .env = env};
        r.level = ens_load(&desc, &r.report);
    }
    r.scene = ens_build(r.level, &(ens_build_desc){.host = recorder_host(&r)}, &r.report);
    ens_edit edits[] = {{ENS_EDIT_SET, "/pieces/1/at", "[1, 0, 0]"},
                        {ENS_EDIT_REMOVE, "/pieces/3", NULL}};
    ens_changes changes = {0};
    if (r.scene && !r.report.out_of_memory && ens_level_edit(r.level, edits, 2, &r.report)) {
        bool is_rebuilt = ens_rebuild(r.scene, &changes, &r.report);
        assert_int_equal(ens_piece_count(r.scene), is_rebuilt ? 2 : 3);
        if (is_rebuilt && !r.report.out_of_memory) ens_reload(r.scene, &changes, &r.report);
    }
    ens_batches(r.scene);
    bool had_memory = !r.report.out_of_memory;
    if (had_memory) {
        assert_string_equal(test_joined(changes.added).text, "c");
        assert_int_equal(checked, 3);
    }
    recorder_stop(&r);
    assert_int_equal(open_count, 0);
    return had_memory;
}

static void failing_each_allocation_in_turn_leaks_nothing(void **state) {
    (void)state;
    write_level_of_everything();
    test_fail_each_allocation(live_a_whole_life, NULL);
}

static void a_level_cut_at_any_length_is_a_syntax_error(void **state) {
    (void)state;
    write_level_of_everything();
    size_t size;
    char *text = test_read("level.json", &size);
    for (size_t length = 0; length < size; length++) {
        ens_report report = {0};
        assert_null(ens_load(&(ens_load_desc){.text = text, .text_size = length}, &report));
        assert_codes(&report, "syntax");
        ens_report_free(&report);
    }
    free(text);
}

/* The problems and matrices of the level, as bytes. */
static ens_buffer take_snapshot(void) {
    recorder r;
    recorder_start(&r);
    ens_buffer snapshot = {0};
    for (size_t i = 0; i < r.report.count; i++) {
        const ens_problem *problem = &r.report.problems[i];
        ens_buffer_format(&snapshot, "%s %s\n", problem->summary, problem->fix ? problem->fix : "");
    }
    for (size_t i = 0; i < ens_piece_count(r.scene); i++) {
        ens_piece_info piece = ens_describe(r.scene, ens_piece_at(r.scene, i));
        ens_buffer_add(&snapshot, &piece.matrix, sizeof piece.matrix);
    }
    recorder_stop(&r);
    return snapshot;
}

static void a_comma_locale_changes_nothing(void **state) {
    (void)state;
    write_level_of_everything();
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        if (getenv("ENSEMBLE_REQUIRE_DATA")) fail_msg("there is no de_DE.UTF-8 locale");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    ens_buffer with_comma = take_snapshot();
    setlocale(LC_ALL, "C");
    ens_buffer with_point = take_snapshot();
    assert_contains(with_comma.bytes, "1.85 m below");
    assert_contains(with_comma.bytes, "30.5");
    assert_int_equal(with_comma.size, with_point.size);
    assert_memory_equal(with_comma.bytes, with_point.bytes, with_point.size);
    ens_buffer_free(&with_comma);
    ens_buffer_free(&with_point);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(an_edit_changes_only_its_own_bytes),
        test_in_folder(a_failed_load_needs_no_special_path),
        test_in_folder(failing_each_allocation_in_turn_leaks_nothing),
        test_in_folder(a_level_cut_at_any_length_is_a_syntax_error),
        test_in_folder(a_comma_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
