#include "workbench.h"

static void an_ensemble_is_made_and_unpacked(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces(
        "{ 'id': 'hut', 'mesh': 'wall', 'at': [10, 1, 4.25], 'rot': [0, 30, 0], 'points': [{ 'id': "
        "'step', 'at': [0, 0, 1] }] },\n"
        "{ 'id': 'pot', 'mesh': 'crate', /* for soup */ 'parent': 'hut', 'at': [0, 1, 0] },\n"
        "{ 'id': 'oak', 'mesh': 'tree', 'at': [14, 2, 8], 'features': { 'watcher': { 'post': "
        "'hut/step' } } },\n"
        "{ 'id': 'sun', 'at': [1, 1, 0], 'features': { 'sun': {} } },\n"
        "{ 'id': 'eye', 'features': { 'watcher': { 'target': 'pot', 'post': 'hut/step', 'beat': "
        "'lane' } } }",
        "'scale': 2,\n  'links': [{ 'from': 'pot', 'to': 'oak' }, { 'from': 'eye', 'to': 'hut' "
        "}],\n"
        "  'paths': [{ 'id': 'lane', 'points': [[10, 1, 6], [12, 1, 6]] }]");
    const char *before = fresh_lines(5, "");
    select_ids("hut oak sun path:lane");
    assert_true(ens_make_ensemble(workspace, "yard.json"));
    assert_string_equal(selected_ids(), "yard");
    assert_shows("{ 'target': 'yard/pot', 'post': 'yard/hut/step', 'beat': 'yard/lane' } } },\n"
                 "    { 'id': 'yard', 'ensemble': 'yard', 'at': [12, 1, 6] }\n");
    assert_shows("'links': [{ 'from': 'eye', 'to': 'yard/hut' }]");
    const char *made = text_of("yard.json");
    assert_contains(made, "{\n  'name': 'yard',\n  'libraries': [");
    assert_contains(made, "'at': [-2, 0, -1.75],");
    assert_contains(made, "/* for soup */");
    assert_contains(made, "{ 'id': 'sun', 'at': [1, 1, 0], ");
    assert_contains(made, "{ 'from': 'pot', 'to': 'oak' }");
    assert_sound();
    assert_lines(fresh_lines(5, "yard/"), before);

    assert_true(ens_unpack(workspace));
    assert_lines(fresh_lines(5, ""), before);
    assert_shows("/* for soup */");
    assert_shows(KIT);
    assert_lacks("yard");
    assert_true(ens_undo(workspace) && ens_undo(workspace));
    assert_string_equal(text_of("yard.json"), "no file");
}

static void an_ensemble_is_made_beside_a_level_that_has_a_place(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces("", "");
    assert_true(ens_new_level(workspace, NULL));
    assert_true(ens_paste(workspace, "{\"id\": \"sun\", \"features\": {\"sun\": {}}}"));
    assert_false(ens_make_ensemble(workspace, "sky"));
    assert_string_equal(last_log(), "Save the level first: the new file goes beside it.");
    test_write("game/keep", "");
    assert_int_equal(ens_save_as(workspace, "game/town.json"), ENS_SAVED);
    assert_true(ens_make_ensemble(workspace, "sky"));
    assert_contains(text_of("game/sky.json"), "'id': 'sun'");
}

static void what_an_ensemble_could_not_say_is_refused(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces(
        "{ 'id': 'ship', 'mesh': 'crate', 'at': [3, 0, 0], 'rot': [0, 90, 0] },\n"
        "{ 'id': 'gun', 'mesh': 'crate', 'parent': 'ship', 'at': [1, 0, 0] },\n"
        "{ 'id': 'eye', 'features': { 'watcher': { 'target': 'ship' } } },\n"
        "{ 'id': 'a', 'features': { 'tiles': { 'set': 'room', 'area': [[0, 0, 1, 1]] } } },\n"
        "{ 'id': 'b', 'features': { 'tiles': { 'set': 'room', 'area': [[1, 0, 1, 1]], 'joins': "
        "['a'] } } }",
        "");
    assert_false(ens_make_ensemble(workspace, "nothing"));
    select_ids("eye");
    assert_false(ens_make_ensemble(workspace, "part"));
    assert_string_equal(last_log(), "'eye' names 'ship': select that too.");
    select_ids("a");
    assert_false(ens_make_ensemble(workspace, "part"));
    assert_false(ens_unpack(workspace));
    select_ids("gun a b");
    assert_false(ens_make_ensemble(workspace, "part"));
    select_ids("gun");
    assert_false(ens_make_ensemble(workspace, "level"));
    assert_false(ens_make_ensemble(workspace, "../out"));
    assert_false(ens_unpack(workspace));
    assert_false(ens_is_modified(workspace));

    const char *before = fresh_lines(5, "");
    assert_true(ens_make_ensemble(workspace, "part"));
    assert_shows("{ 'id': 'part', 'ensemble': 'part', 'parent': 'ship', 'at': [1, 0, 0] }");
    assert_lines(fresh_lines(5, "part/"), before);
}

static void write_pier(void) {
    write_cube("parts/kit/crate.glb");
    test_write_json("parts/shed.json",
                    "{'name': 'shed', " KIT ", 'pieces': [{'id': 'box', 'mesh': 'crate'},"
                    "{'id': 'lid', 'mesh': 'crate', 'at': [0, 1, 0]}]}");
    test_write_json("parts/pier.json",
                    "{'name': 'pier', 'scale': 0.5, 'libraries': [{'name': 'kit', 'url': 'kit', "
                    "'scale': 3}], 'pieces': ["
                    "{'id': 'crane', 'mesh': 'crate', 'at': [1, 0, 2], 'rot': [10, 20, 30], "
                    "'scale': [1, 2, -1]},"
                    "{'id': 'hook', 'mesh': 'crate', 'parent': 'crane', 'at': [0, 3, 0]},"
                    "{'id': 'gone', 'mesh': 'crate'},"
                    "{'id': 'sun', 'at': [1, 2, 3], 'features': {'sun': {}}},"
                    "{'id': 'shed', 'ensemble': 'shed', 'at': [4, 0, 0], 'overrides': {'box': "
                    "{'scale': 2, 'at': [1, 0, 0]}}}],"
                    "'links': [{'from': 'hook', 'to': 'shed/box'}],"
                    "'points': [{'id': 'end', 'at': [0, 0, 9], 'facing': [0, 45, 0]}],"
                    "'zones': [{'id': 'ball', 'at': [1, 1, 1], 'radius': 2}, {'id': 'room', 'at': "
                    "[1, 1, 1], 'size': [1, 2, 3]}],"
                    "'paths': [{'id': 'rail', 'points': [[0, 0, 0], [0, 0, 9]]}]}");
}

static void unpacking_builds_the_same(void **state) {
    (void)state;
    static const char *const poses[] = {
        "'at': [5, 0, 1], 'rot': [0, 90, 0]", "'rot': [15, 40, -5], 'scale': 3",
        "'parent': 'base', 'at': [1, 0, 0], 'rot': [0, 0, 25]", "'scale': [-2, 2, 2]",
        "'grounded': true, 'at': [30, 0, 9]"};
    write_pier();
    for (size_t i = 0; i < ENS_COUNT(poses); i++) {
        char pieces[1200];
        snprintf(
            pieces, sizeof pieces,
            "{ 'id': 'base', 'mesh': 'wall', 'at': [0, 2, 0], 'rot': [0, 20, 0], 'scale': 2 },\n"
            "{ 'id': 'land', 'features': { 'terrain': {} } },\n"
            "{ 'id': 'pier', 'ensemble': 'parts/pier', %s, 'points': [{ 'id': 'own', 'at': [1, 0, "
            "0] }], "
            "'overrides': { 'gone': null, 'hook': { 'at': null, 'features': { 'watcher': { "
            "'target': 'crane' } } }, "
            "'shed/box': { 'at': null }, 'shed/lid': null } },\n"
            "{ 'id': 'eye', 'parent': 'pier/hook', 'features': { 'watcher': { 'post': 'pier/own', "
            "'beat': 'pier/rail' } } }",
            poses[i]);
        ens_workspace *workspace =
            open_pieces(pieces, "'links': [{ 'from': 'eye', 'to': 'pier/shed/box' }]");
        assert_sound();
        const char *before = fresh_lines(2, "pier/");
        select_ids("pier");
        assert_true(ens_unpack(workspace));
        assert_sound();
        assert_lines(fresh_lines(2, ""), before);
        assert_shows("{ 'name': 'kit-2', 'url': 'parts/kit', 'scale': 3 }");
        assert_shows("'ensemble': 'parts/shed'");
    }
}

static void a_group_stays_and_clashing_ids_give_way(void **state) {
    (void)state;
    write_pier();
    ens_workspace *workspace = open_pieces(
        "{ 'id': 'box', 'mesh': 'wall' },\n"
        "{ 'id': 'shed', 'ensemble': 'parts/shed', 'group': true, 'at': [1, 2, 3] }",
        "'links': [{ 'from': 'box', 'to': 'shed/box' }, { 'from': 'box', 'to': 'shed' }]");
    select_ids("shed");
    assert_true(ens_unpack(workspace));
    assert_shows("{ 'id': 'shed', 'at': [1, 2, 3] },\n"
                 "    { 'id': 'box-2', 'mesh': 'crate', 'library': 'kit-2', 'parent': 'shed' },\n");
    assert_shows("[{ 'from': 'box', 'to': 'box-2' }, { 'from': 'box', 'to': 'shed' }]");
    assert_sound();
}

static void generators_are_unpacked(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces("{ 'id': 'land', 'features': { 'terrain': {} } },\n"
                                           "{ 'id': 'gen', 'at': [3, 0, 0], 'rot': [0, 90, 0], "
                                           "'features': { 'scatter': { 'meshes': ['tree'], "
                                           "'count': 4, 'footprint': [[5, 5], [-5, 5], [0, -5]] }, "
                                           "'tiles': { 'set': 'room', 'area': [[0, 0, 2, 1]] } }, "
                                           "'overrides': { '1_0': { 'mesh': 'crate' } } }",
                                           "'links': [{ 'from': 'gen/0_0', 'to': 'gen/2' }]");
    const char *before = fresh_lines(2, "gen/");
    select_ids("gen");
    assert_true(ens_unpack(workspace));
    assert_shows("{ 'id': 'gen-1_0', 'mesh': 'crate', 'at': [3, 0, -1], 'rot': [0, 90, 0] }");
    assert_lines(fresh_lines(2, "gen-"), before);
    assert_sound();
}

static void pieces_keep_their_height_as_a_province_goes_and_comes(void **state) {
    (void)state;
    ens_workspace *workspace =
        open_pieces("{ 'id': 'land', 'at': [0, 7, 0], 'features': { 'terrain': {} } },\n"
                    "{ 'id': 'green', 'features': { 'province': { 'footprint': [[9, 9], [-9, 9], "
                    "[0, -9]] } } },\n"
                    "{ 'id': 'a', 'mesh': 'crate', 'at': [1, 0, 1] },\n{ 'id': 'b', 'mesh': "
                    "'crate', 'at': [2, 0, 1] }",
                    "");
    const char *before = fresh_lines(5, "");
    select_ids("green a");
    assert_true(ens_make_ensemble(workspace, "part"));
    assert_lines(fresh_lines(5, "part/"), before);

    assert_true(ens_paste(workspace, with_double_quotes("{ 'id': 'kite', 'mesh': 'crate' }")));
    before = fresh_lines(5, "part/");
    select_ids("part");
    assert_true(ens_unpack(workspace));
    assert_lines(fresh_lines(5, ""), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_kit(an_ensemble_is_made_and_unpacked),
        test_with_kit(an_ensemble_is_made_beside_a_level_that_has_a_place),
        test_with_kit(what_an_ensemble_could_not_say_is_refused),
        test_with_kit(unpacking_builds_the_same),
        test_with_kit(a_group_stays_and_clashing_ids_give_way),
        test_with_kit(generators_are_unpacked),
        test_with_kit(pieces_keep_their_height_as_a_province_goes_and_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
