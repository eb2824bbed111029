#include "recorder.h"

static void assert_changes(ens_changes changes, const char *added, const char *removed,
                           const char *moved, const char *changed) {
    assert_string_equal(test_joined(changes.added).text, added);
    assert_string_equal(test_joined(changes.removed).text, removed);
    assert_string_equal(test_joined(changes.moved).text, moved);
    assert_string_equal(test_joined(changes.changed).text, changed);
}

static ens_changes reload(recorder *r) {
    ens_changes changes;
    ens_buffer_truncate(&r->log, 0);
    assert_true(ens_level_is_stale(r->level));
    assert_true(ens_reload(r->scene, &changes, &r->report));
    assert_false(ens_level_is_stale(r->level));
    return changes;
}

static void only_what_differs_is_touched(void **state) {
    (void)state;
    test_write_level(
        "'pieces': [{'id': 'same', 'role': 'blue', 'mesh': 'crate', 'at': [1, 0, 0]},"
        "{'id': 'moved', 'mesh': 'crate'}, {'id': 'rider', 'mesh': 'crate', 'parent': 'moved'},"
        "{'id': 'changed', 'mesh': 'crate'}, {'id': 'gone', 'mesh': 'crate'}]");
    recorder r;
    recorder_start(&r);
    ens_piece gone = ens_find_piece(r.scene, "gone"), changed = ens_find_piece(r.scene, "changed");
    test_write_level("'pieces': [{'id': 'new', 'mesh': 'crate'}, {'id': 'changed', 'mesh': 'pump'},"
                     "{'id': 'moved', 'mesh': 'crate', 'rot': [0, 5, 0]},"
                     "{'id': 'rider', 'mesh': 'crate', 'parent': 'moved'},"
                     "/* spelt otherwise */ {'at': [1.0, 0, 0], 'id': 'same', 'mesh': 'crate', "
                     "'role': 'blue'}]");
    assert_changes(reload(&r), "new", "gone", "moved", "changed");
    assert_log(&r, "move moved, remove gone, remove changed, make new, make changed");
    assert_null(ens_describe(r.scene, gone).id);
    assert_string_equal(ens_describe(r.scene, changed).mesh->name, "pump");
    recorder_stop(&r);
}

#define WATCHERS                                                                                   \
    "{'id': 'by-id', 'features': {'probe': {'id': 'x'}}, 'at': [-50, 0, 0]},"                      \
    "{'id': 'by-near', 'features': {'probe': {'near': 3}}, 'at': [50, 0, 0]},"                     \
    "{'id': 'by-point', 'features': {'probe': {'point': 'p'}}, 'at': [-50, 0, 0]},"                \
    "{'id': 'by-role', 'features': {'probe': {'role': 'red'}}, 'at': [-50, 0, 0]}"

static void a_link_runs_again_only_when_its_answer_changes(void **state) {
    (void)state;
    const char *steps[][2] = {
        {"{'id': 'x', 'role': 'blue'}]", "unlink by-id, make x, bind x, link by-id, link x"},
        {"{'id': 'x', 'role': 'blue'}, {'id': 'y', 'role': 'red'}]",
         "unlink by-role, make y, link by-role"},
        {"{'id': 'x', 'role': 'blue'}, {'id': 'y', 'role': 'red', 'at': [49, 0, 0]}]",
         "unlink by-role, unlink by-near, move y, link by-near, link by-role"},
        {"{'id': 'y', 'role': 'red', 'at': [49, 0, 0]}]",
         "unlink x, unlink by-id, unbind x, remove x, link by-id"},
        {"{'id': 'y', 'role': 'red', 'at': [49, 0, 0]}], 'points': [{'id': 'q', 'at': [1, 0, 0]}]",
         ""},
        {"{'id': 'y', 'role': 'red', 'at': [49, 0, 0]}], 'points': [{'id': 'p', 'at': [1, 0, 0]}]",
         "unlink by-point, link by-point"},
    };
    test_write_level("'pieces': [" WATCHERS "]");
    recorder r;
    recorder_start(&r);
    for (size_t i = 0; i < ENS_COUNT(steps); i++) {
        test_write_level("'pieces': [" WATCHERS ", %s", steps[i][0]);
        reload(&r);
        assert_log(&r, steps[i][1]);
    }
    assert_string_equal(recorder_probe(&r, "by-near")->seen, "y");
    recorder_stop(&r);
}

static void a_failed_reload_keeps_the_last_good_build(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'crate', 'role': 'blue'}]");
    recorder r;
    recorder_start(&r);
    ens_buffer_truncate(&r.log, 0);
    test_write("level.json", "{\"name\": \"half writ");
    assert_false(ens_reload(r.scene, NULL, &r.report));
    assert_false(ens_level_is_stale(r.level));
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'tower', 'role': 'blue'}]");
    assert_true(ens_level_is_stale(r.level));
    assert_false(ens_reload(r.scene, NULL, &r.report));
    test_write("kit/tower.glb", "half a model");
    assert_true(ens_level_is_stale(r.level));
    assert_false(ens_reload(r.scene, NULL, &r.report));
    assert_codes(&r.report, "syntax unknown-mesh bad-model");
    assert_log(&r, "");
    assert_string_equal(ens_batches(r.scene).items[0].mesh->name, "crate");

    test_write("kit/tower.glb", "+tower");
    assert_changes(reload(&r), "", "", "", "a");
    recorder_stop(&r);
}

static void a_changed_model_asset_or_project_reaches_its_pieces(void **state) {
    (void)state;
    test_write("paint.txt", "1");
    test_write_level("'pieces': [{'id': 'c', 'mesh': 'crate'}, {'id': 'p', 'mesh': 'pump'},"
                     "{'id': 'painted', 'features': {'probe': {'asset': 'paint.txt'}}},"
                     "{'id': 'g', 'role': 'green'}]");
    recorder r;
    recorder_start(&r);
    test_write("kit/pump.glb", "+pump");
    assert_changes(reload(&r), "", "", "", "p");
    test_write("paint.txt", "123");
    assert_changes(reload(&r), "", "", "", "painted");
    assert_near(recorder_probe(&r, "painted")->number, 3, 0);
    test_write_json("ensemble.project.json",
                    "{'roles': {'green': {'features': {'probe': {'number': 8}}}}}");
    assert_changes(reload(&r), "", "", "", "g");
    assert_near(recorder_probe(&r, "g")->number, 8, 0);
    recorder_stop(&r);
}

/* ---- Any run of rebuilds equals a fresh build ---- */

enum { PIECE_COUNT = 14 };

static void invent_piece(test_random *random, size_t index, char *text, size_t capacity) {
    static const char *const roles[] = {"'role': 'red',", "'role': 'blue',", "",
                                        "'enabled': false,"};
    static const int places[] = {0, 1, 2, 3, 5, 8, 13, 666};
    static const char *const scales[] = {"1", "1", "2", "[-1, 1, 1]", "0"};
    char parent[32] = "", probe[128] = "";
    int other = (int)test_below(random, PIECE_COUNT);
    if (test_below(random, 3) == 0) snprintf(parent, sizeof parent, "'parent': 'p%d',", other);
    const char *const asks[] = {"'role': 'red'", "'role': 'blue'", "'near': 3", "'links': true",
                                "'fail': 'bind'"};
    if (test_below(random, 3) > 0) {
        snprintf(
            probe, sizeof probe, "'features': {'probe': {'id': 'p%d', 'point': 'p%d/tip', %s}},",
            (int)test_below(random, PIECE_COUNT), other, asks[test_below(random, ENS_COUNT(asks))]);
    }
    const char *role = roles[test_below(random, ENS_COUNT(roles))];
    const char *mesh = test_below(random, 2) ? "crate" : "pump";
    int x = places[test_below(random, ENS_COUNT(places))];
    snprintf(text, capacity,
             "{'id': 'p%zu', 'mesh': '%s', %s%s%s 'points': [{'id': 'tip', 'at': [1, 0, 0]}],"
             " 'scale': %s, 'at': [%3d, 0, 0]},",
             index, mesh, role, parent, probe, scales[test_below(random, ENS_COUNT(scales))], x);
}

static void assert_same_build(recorder *a, recorder *b) {
    assert_int_equal(ens_piece_count(a->scene), ens_piece_count(b->scene));
    assert_true(a->node_count == b->node_count && a->probe_count == b->probe_count);
    assert_int_equal(a->link_count, b->link_count);
    for (size_t i = 0; i < ens_piece_count(a->scene); i++) {
        ens_piece_info left = ens_describe(a->scene, ens_piece_at(a->scene, i));
        ens_piece_info right = ens_describe(b->scene, ens_piece_at(b->scene, i));
        assert_string_equal(left.id, right.id);
        assert_memory_equal(&left.matrix, &right.matrix, sizeof left.matrix);
        const recorded_node *mine = left.node.pointer, *theirs = right.node.pointer;
        for (; mine && theirs; mine = mine->parent, theirs = theirs->parent) {
            assert_string_equal(mine->id, theirs->id);
            assert_memory_equal(&mine->pose, &theirs->pose, sizeof mine->pose);
        }
        assert_true(!mine && !theirs);
        const probe *one = ens_find_handle(a->scene, left.piece, NULL, "probe");
        const probe *other = ens_find_handle(b->scene, right.piece, NULL, "probe");
        assert_true(!one == !other);
        if (!one || !other) continue;
        assert_string_equal(one->seen, other->seen);
        assert_true(one->held_count == other->held_count &&
                    one->holder_count == other->holder_count);
    }
}

static void any_run_of_rebuilds_equals_a_fresh_build(void **state) {
    (void)state;
    test_random random = {11};
    char pieces[PIECE_COUNT][320] = {""};
    /* The unknown mesh keeps an error in every level, so that no reload is refused. */
    const char *broken = "{'id': 'broken', 'mesh': 'none'}";
    test_write_level("'pieces': [%s]", broken);
    recorder kept, fresh;
    recorder_start(&kept);
    for (int step = 0; step < 1500; step++) {
        size_t index = test_below(&random, PIECE_COUNT), action = test_below(&random, 8);
        char *at = strstr(pieces[index], ", 'at': [  ");
        if (action == 0) {
            pieces[index][0] = '\0';
        } else if (action < 4 && at) {
            int x = action == 1 ? 666 : (int)test_below(&random, 10);
            snprintf(at, strlen(at) + 1, ", 'at': [%3d, 0, 0]},", x % 1000);
        } else {
            invent_piece(&random, index, pieces[index], sizeof pieces[index]);
        }
        ens_buffer text = {0};
        for (size_t i = 0; i < PIECE_COUNT; i++) {
            ens_buffer_add_string(&text, pieces[(i + (size_t)step / 7) % PIECE_COUNT]);
        }
        test_write_level("'scale': %d, 'links': [{'from': 'p0', 'to': 'p%d'}], 'pieces': [%s %s]",
                         1 + step / 100 % 2, step / 10 % PIECE_COUNT, ens_buffer_text(&text),
                         broken);
        ens_buffer_free(&text);
        assert_true(ens_reload(kept.scene, NULL, NULL));
        recorder_start(&fresh);
        assert_same_build(&kept, &fresh);
        recorder_stop(&fresh);
    }
    recorder_stop(&kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(only_what_differs_is_touched),
        test_in_folder(a_link_runs_again_only_when_its_answer_changes),
        test_in_folder(a_failed_reload_keeps_the_last_good_build),
        test_in_folder(a_changed_model_asset_or_project_reaches_its_pieces),
        test_in_folder(any_run_of_rebuilds_equals_a_fresh_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
