#include "recorder.h"

static void all_bind_then_all_link_and_disposal_is_the_reverse(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'b', 'parent': 'c', 'features': {'probe': {'id': 'a'}}},"
                     "{'id': 'a', 'features': {'probe': {'id': 'b'}}}, {'id': 'c'}]");
    recorder r;
    recorder_start(&r);
    assert_codes(&r.report, "");
    assert_log(&r, "make root, make c, make b, make a, bind a, bind b, link a, link b");
    assert_ptr_equal(recorder_probe(&r, "a")->held[0], recorder_probe(&r, "b"));
    assert_string_equal(recorder_probe(&r, "b")->node->parent->id, "c");
    ens_dispose(r.scene);
    r.scene = NULL;
    assert_log(&r,
               "unlink b, unlink a, unbind b, unbind a, remove a, remove b, remove c, remove root");
    recorder_stop(&r);
}

static void asking_for_a_handle_during_bind_is_an_error(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'features': {'probe': {'id': 'b'}}},"
                     "{'id': 'b', 'features': {'probe': {'early': true}}}]");
    recorder r;
    recorder_start(&r);
    assert_codes(&r.report, "bind-failed");
    assert_contains(r.report.problems[0].message, "during bind");
    assert_string_equal(r.report.problems[0].path, "/pieces/1/features/probe");
    assert_log(&r, "make root, make a, make b, bind a, bind b, unbind b, link a");
    assert_int_equal(recorder_probe(&r, "a")->held_count, 0);
    recorder_stop(&r);
}

static void a_failure_is_undone_and_the_rest_builds(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'features': {'probe': {'fail': 'bind'}}},"
                     "{'id': 'b', 'features': {'probe': {'fail': 'link'}}},"
                     "{'id': 'c', 'role': 'blue', 'at': [666, 0, 0]},"
                     "{'id': 'd', 'role': 'blue', 'parent': 'c'}, {'id': 'e', 'role': 'blue'}]");
    recorder r;
    recorder_start(&r);
    assert_codes(&r.report, "host-refused bind-failed link-failed");
    assert_log(&r, "make root, make a, make b, make e, bind a, unbind a, bind b, bind e, link b, "
                   "unlink b, link e");
    recorder_stop(&r);
}

static void a_subsystem_binds_to_each_node_that_it_matches(void **state) {
    (void)state;
    test_write_level(
        "'pieces': [{'id': 'p', 'mesh': 'pump', 'subsystems': ["
        "{'match': 'Valve$', 'label': 'valves', 'features': {'probe': {'number': 2}}}]}]");
    recorder r;
    recorder_start(&r);
    assert_log(&r, "make root, make p, bind p.MainValve, bind p.SpareValve, link p.MainValve, "
                   "link p.SpareValve");
    ens_piece piece = ens_find_piece(r.scene, "p");
    const probe *spare = ens_find_handle(r.scene, piece, "SpareValve", "probe");
    assert_non_null(spare);
    assert_near(spare->number, 2, 0);
    assert_null(ens_find_handle(r.scene, piece, NULL, "probe"));
    assert_int_equal(ens_describe(r.scene, piece).subsystems[0].parts[0].flags,
                     ENS_NAME_COLLIDE_BOX);
    recorder_stop(&r);
}

static void update_runs_once_a_tick_however_time_is_cut(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'role': 'blue'}]");
    recorder r;
    recorder_start(&r);
    for (int i = 0; i < 144; i++) ens_advance(r.scene, 1.0 / 144);
    assert_int_equal(recorder_probe(&r, "a")->tick_count, 60);
    ens_advance(r.scene, 0.1);
    ens_advance(r.scene, -5);
    assert_int_equal(recorder_probe(&r, "a")->tick_count, 66);
    recorder_stop(&r);
}

static void shuffling_pieces_changes_no_behaviour(void **state) {
    (void)state;
    enum { COUNT = 12 };
    test_random random = {7};
    char pieces[COUNT][200], *first = NULL;
    for (int i = 0; i < COUNT; i++) {
        snprintf(pieces[i], sizeof pieces[i],
                 "{'id': 'p%d', 'role': '%s', 'at': [%d, 0, 0], 'features': {'probe': "
                 "{'id': 'p%d', 'role': 'red', 'near': 2, 'logs': true}}}",
                 i, i % 3 ? "blue" : "red", i, (i + 5) % COUNT);
    }
    size_t order[COUNT] = {0};
    for (int round = 0; round < 20; round++) {
        ens_buffer text = {0};
        for (size_t i = 0; i < COUNT; i++) {
            size_t other = test_below(&random, i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        for (size_t i = 0; i < COUNT; i++) ens_buffer_format(&text, "%s,", pieces[order[i]]);
        test_write_level("'pieces': [%s]", text.bytes);
        ens_buffer_free(&text);

        recorder r;
        recorder_start(&r);
        ens_advance(r.scene, 2.0 / 60);
        assert_string_equal(recorder_probe(&r, "p9")->seen, "p2 p0 p3 p6 p9 p10 p11 p7 p8");
        const char *behaviour = strstr(ens_buffer_text(&r.log), "bind");
        assert_non_null(behaviour);
        if (!first) first = strdup(behaviour);
        assert_string_equal(behaviour, first);
        recorder_stop(&r);
    }
    free(first);
}

static void a_thousand_cycles_leave_every_count_as_it_began(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'pump', 'role': 'blue', 'subsystems': "
                     "[{'node': 'SpareValve', 'label': 'v', 'features': {'probe': {'near': 5}}}]},"
                     "{'id': 'b', 'parent': 'a', 'features': {'probe': {'role': 'blue',"
                     "'asset': 'kit/crate.glb'}}, 'points': [{'id': 'p', 'at': [0, 0, 0]}]}]");
    recorder r = {.registry = ens_registry_make(NULL)};
    assert_true(recorder_register(&r, r.registry));
    test_heap heap = {0};
    r.level = ens_load(&(ens_load_desc){.path = "level.json",
                                        .registry = r.registry,
                                        .models = test_loader(NULL),
                                        .env.alloc = test_allocator(&heap)},
                       &r.report);
    test_heap after_first = {0};
    for (int cycle = 0; cycle <= 1000; cycle++) {
        ens_scene *scene =
            ens_build(r.level, &(ens_build_desc){.host = recorder_host(&r)}, &r.report);
        assert_true(r.node_count == 3 && r.probe_count == 3 && r.link_count == 3);
        ens_dispose(scene);
        assert_true(r.node_count == 0 && r.probe_count == 0 && r.link_count == 0);
        /* The first build adds its asset to the level's files. */
        if (cycle == 0) after_first = heap;
        assert_int_equal(heap.live_bytes, after_first.live_bytes);
        assert_int_equal(heap.live_blocks, after_first.live_blocks);
    }
    assert_codes(&r.report, "");
    recorder_stop(&r);
    assert_int_equal(heap.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(all_bind_then_all_link_and_disposal_is_the_reverse),
        test_in_folder(asking_for_a_handle_during_bind_is_an_error),
        test_in_folder(a_failure_is_undone_and_the_rest_builds),
        test_in_folder(a_subsystem_binds_to_each_node_that_it_matches),
        test_in_folder(update_runs_once_a_tick_however_time_is_cut),
        test_in_folder(shuffling_pieces_changes_no_behaviour),
        test_in_folder(a_thousand_cycles_leave_every_count_as_it_began),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
