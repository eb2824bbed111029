#include "editor/model/desk.h"

#include "base/math.h"

#define YARD                                                                                       \
    "'scale': 2, 'pieces': ["                                                                      \
    "{ 'id': 'cart', 'mesh': 'crate', 'at': [1, 0, 0], 'rot': [0, 90, 0],"                         \
    "  'points': [{ 'id': 'hook', 'at': [1, 0, 0] }], 'zones': [{ 'at': [0, 0, 0] }] },"           \
    "{ 'id': 'load', 'mesh': 'crate', 'parent': 'cart', 'at': [0, 1, 3] },"                        \
    "{ 'id': 'off', 'mesh': 'crate', 'enabled': false }, { 'id': 'cart', 'mesh': 'pump' }, 7],"    \
    "'zones': [{ 'id': 'yard', 'at': [0, 0, 5], 'radius': 3 }],"                                   \
    "'links': [{ 'from': 'load', 'to': 'cart' }, { 'from': 'cart', 'to': 'load' }],"               \
    "'preview': { 'pieces': [{ 'id': 'extra', 'mesh': 'crate' }] }"

static void assert_place(ens_mat4 matrix, double x, double y, double z) {
    assert_near(matrix.m[12], x, 1e-9);
    assert_near(matrix.m[13], y, 1e-9);
    assert_near(matrix.m[14], z, 1e-9);
}

static ens_piece built(ens_workspace *workspace, const char *id) {
    return ens_find_piece(ens_workspace_scene(workspace), id);
}

static void faulty_and_disabled_entries_are_items_too(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(YARD);
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PIECE), 5);
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(ens_item_index(workspace, ens_item_at(workspace, ENS_ITEM_PIECE, i)), i);
    ens_item twin = ens_item_at(workspace, ENS_ITEM_PIECE, 3), cart = desk_piece(workspace, "cart");
    assert_string_equal(ens_item_label(workspace, twin), "cart");
    assert_string_equal(ens_get_string(ens_item_json(workspace, twin), "mesh", ""), "pump");
    assert_true(ens_item_equal(ens_item_parent(workspace, desk_piece(workspace, "load")), cart));
    assert_string_equal(ens_item_label(workspace, ens_item_at(workspace, ENS_ITEM_LINK, 0)),
                        "load → cart");
    assert_int_equal(ens_item_of_piece(workspace, built(workspace, "extra")).kind,
                     ENS_ITEM_PREVIEW);

    ens_item hook = ens_item_of_id(workspace, ENS_ITEM_POINT, "cart/hook");
    assert_true(ens_item_equal(hook, ens_item_owned(workspace, cart, ENS_ITEM_POINT, 0)));
    ens_item nameless = ens_item_owned(workspace, cart, ENS_ITEM_ZONE, 0);
    desk_select(workspace, nameless);
    desk_set(workspace, nameless, "/id", "'named'");
    assert_true(ens_is_selected(workspace, ens_item_find(workspace, ENS_ITEM_ZONE, "cart/named")));
    assert_null(ens_item_json(workspace, nameless));
    assert_null(ens_item_json(workspace, (ens_item){0}));
    ens_workspace_free(workspace);
}

static void items_stand_where_the_format_says(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(YARD);
    /* A quarter turn sends +X to -Z and +Z to +X, and the document doubles it all. */
    assert_place(ens_item_matrix(workspace, desk_piece(workspace, "load")), 8, 2, 0);
    assert_place(ens_item_frame(workspace, desk_piece(workspace, "load")), 2, 0, 0);
    assert_place(ens_item_matrix(workspace, ens_item_find(workspace, ENS_ITEM_POINT, "cart/hook")),
                 2, 0, -2);
    ens_bounds load = ens_item_bounds(workspace, desk_piece(workspace, "load"));
    assert_near(load.min.x, 7, 1e-9);
    assert_near(load.max.y, 4, 1e-9);
    ens_bounds yard = ens_item_bounds(workspace, ens_item_find(workspace, ENS_ITEM_ZONE, "yard"));
    assert_near(yard.min.z, 4, 1e-9);
    assert_near(yard.max.z, 16, 1e-9);
    ens_workspace_free(workspace);
}

static void the_selection_follows_edits_and_history(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(YARD);
    ens_item link = ens_item_at(workspace, ENS_ITEM_LINK, 1), off = desk_piece(workspace, "off");
    const ens_item three[] = {off, link, desk_piece(workspace, "load")};
    ens_select(workspace, (ens_item_list){three, 3}, ENS_SELECT_ONLY);
    ens_select(workspace, (ens_item_list){three, 1}, ENS_SELECT_ADD);
    ens_select(workspace, (ens_item_list){three + 2, 1}, ENS_SELECT_TOGGLE);
    assert_int_equal(ens_selection(workspace).count, 2);
    assert_true(ens_item_equal(ens_selection(workspace).items[1], off));

    desk_set(workspace, ens_item_at(workspace, ENS_ITEM_LINK, 0), "", NULL);
    assert_int_equal(ens_item_index(workspace, link), 0);
    desk_set(workspace, off, "", NULL);
    assert_false(ens_is_selected(workspace, off));
    assert_true(ens_is_selected(workspace, link));
    ens_select(workspace, (ens_item_list){0}, ENS_SELECT_ONLY);
    assert_true(ens_undo(workspace));
    assert_true(ens_is_selected(workspace, off) && ens_is_selected(workspace, link));
    ens_select(workspace, (ens_item_list){ens_selection(workspace).items + 1, 1}, ENS_SELECT_ONLY);
    assert_true(ens_is_selected(workspace, off) && !ens_is_selected(workspace, link));
    ens_workspace_free(workspace);
}

static void flags_reach_children_and_what_is_nested(void **state) {
    (void)state;
    test_write_json("hut.json", "{ 'name': 'hut', " DESK_KIT
                                ", 'pieces': [{ 'id': 'door', 'mesh': 'crate' }] }");
    ens_workspace *workspace =
        desk_level("'pieces': [{ 'id': 'a', 'mesh': 'crate' }, { 'id': 'b', 'mesh': 'crate' },"
                   "{ 'id': 'hut', 'ensemble': 'hut', 'parent': 'a' }]");
    ens_set_item_flag(workspace, desk_piece(workspace, "a"), ENS_HIDDEN, true);
    ens_set_item_flag(workspace, desk_piece(workspace, "hut"), ENS_LOCKED, true);
    assert_int_equal(ens_piece_flags(workspace, built(workspace, "hut/door")),
                     ENS_HIDDEN | ENS_LOCKED);
    assert_int_equal(ens_piece_flags(workspace, built(workspace, "b")), 0);
    assert_int_equal(ens_item_flags(workspace, desk_piece(workspace, "hut")), ENS_LOCKED);
    ens_clear_item_flags(workspace, ENS_HIDDEN);
    assert_int_equal(ens_piece_flags(workspace, built(workspace, "hut/door")), ENS_LOCKED);
    assert_false(ens_is_modified(workspace));
    ens_workspace_free(workspace);
}

static void a_problem_sits_on_its_field_and_can_be_fixed(void **state) {
    (void)state;
    test_write_json("hut.json", "{ 'name': 'hut', " DESK_KIT
                                ", 'pieces': [{ 'id': 'door', 'mesh': 'Crate' }] }");
    ens_workspace *workspace =
        desk_level("'pieces': [{ 'id': 'hut', 'ensemble': 'hut' },"
                   "{ 'id': 'a', 'mesh': 'crate', 'points': [{ 'id': 'p', 'at': ['1', 0, 0] }] }]");
    const ens_report *problems = ens_workspace_problems(workspace);
    assert_codes(problems, "unknown-mesh bad-position");
    const char *field;
    assert_string_equal(ens_problem_item(workspace, &problems->problems[0], &field).key, "hut");
    assert_string_equal(field, "");
    assert_string_equal(ens_problem_item(workspace, &problems->problems[1], &field).owner, "a");
    assert_string_equal(field, "/at");
    assert_true(ens_fix_problem(workspace, ens_workspace_problems(workspace)->problems));
    assert_true(ens_fix_problem(workspace, ens_workspace_problems(workspace)->problems));
    assert_codes(ens_workspace_problems(workspace), "");
    assert_true(ens_undo(workspace) && ens_undo(workspace));
    assert_codes(ens_workspace_problems(workspace), "unknown-mesh bad-position");
    ens_workspace_free(workspace);
}

static void problems_from_building_stay_for_as_long_as_they_hold(void **state) {
    (void)state;
    ens_workspace *workspace =
        desk_level("'pieces': [\n{ 'id': 'a', 'mesh': 'crate' },\n{ 'id': 'b', 'mesh': 'crate' },\n"
                   "{ 'id': 'far', 'mesh': 'crate', 'at': [5e6, 0, 0] },\n"
                   "{ 'id': 'floor', 'features': { 'ground': { 'texture': 'no.png' } } }]");
    assert_codes(ens_workspace_problems(workspace), "host-refused missing-texture");
    desk_move(workspace, "a", 1, 0, 0);
    desk_set(workspace, desk_piece(workspace, "b"), "", NULL);
    const ens_report *problems = ens_workspace_problems(workspace);
    assert_codes(problems, "host-refused missing-texture");
    assert_string_equal(problems->problems[0].path, "/pieces/1");
    assert_int_equal(problems->problems[0].line, 6);
    assert_string_equal(problems->problems[1].path, "/pieces/2/features/ground/texture");

    desk_move(workspace, "far", 6e6, 0, 0);
    assert_int_equal(ens_workspace_problems(workspace)->count, 2);
    desk_move(workspace, "far", 6, 0, 0);
    assert_codes(ens_workspace_problems(workspace), "missing-texture");
    desk_set(workspace, desk_piece(workspace, "floor"), "/features/ground/texture", "'checker'");
    assert_codes(ens_workspace_problems(workspace), "");
    ens_workspace_free(workspace);
}

static void a_problem_from_building_finds_its_piece_whatever_its_id(void **state) {
    (void)state;
    ens_workspace *workspace =
        desk_level("'pieces': [{ 'id': '12', 'mesh': 'crate' },"
                   "{ 'id': '12\\' pipe', 'mesh': 'crate', 'at': [5e6, 0, 0] },"
                   "{ 'id': 'tab\\t', 'mesh': 'crate', 'at': [5e6, 0, 0] }]");
    for (int x = 1; x <= 2; x++) {
        const ens_report *problems = ens_workspace_problems(workspace);
        assert_codes(problems, "host-refused host-refused");
        assert_string_equal(problems->problems[0].path, "/pieces/1");
        assert_string_equal(problems->problems[1].path, "/pieces/2");
        desk_move(workspace, "12", x, 0, 0);
    }
    ens_workspace_free(workspace);
}

static void link_to_tap(ens_context *context, void *handle) {
    (void)handle;
    if (!ens_find_piece(context->scene, "tap").slot) ens_fail(context, "there is no tap");
}

static void a_failed_link_is_listed_until_another_piece_mends_it(void **state) {
    (void)state;
    ens_registry *registry = ens_registry_make(NULL);
    assert_true(ens_register_feature(
        registry, &(ens_feature_desc){"hose", .behaviour.link = link_to_tap}, NULL));
    ens_workspace_desc desc = {.load.registry = registry};
    ens_workspace *workspace = ens_workspace_make(&desc);
    test_write_json("level.json",
                    "{ 'name': 'x', 'pieces': [{ 'id': 'a', 'features': { 'hose': {} } },"
                    "{ 'id': 'b', 'features': { 'hose': false } }] }");
    assert_true(ens_open_level(workspace, "level.json"));
    desk_move(workspace, "b", 1, 0, 0);
    assert_codes(ens_workspace_problems(workspace), "link-failed");
    desk_set(workspace, desk_piece(workspace, "b"), "/id", "'tap'");
    assert_codes(ens_workspace_problems(workspace), "");
    ens_workspace_free(workspace);
    ens_registry_free(registry);
}

static void note_moved(void *user, const ens_changes *changes) {
    *(test_path *)user = changes ? test_joined(changes->moved) : (test_path){"anything"};
}

static void listeners_hear_of_rebuilds_and_the_log_keeps_its_latest(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(YARD);
    test_path heard = {""};
    assert_true(ens_workspace_listen(workspace, note_moved, &heard));
    desk_move(workspace, "load", 1, 1, 1);
    assert_string_equal(heard.text, "load");
    ens_close_level(workspace);
    assert_string_equal(heard.text, "anything");
    assert_int_equal(ens_entity_count(ens_workspace_world(workspace)), 0);
    assert_int_equal(ens_context_count(workspace) + ens_item_count(workspace, ENS_ITEM_PIECE), 0);

    for (int i = 1; i <= 2000; i++) ens_log(workspace, ENS_LOG_NOTE, "line %d", i);
    assert_string_equal(desk_last_log(workspace), "line 2000");
    assert_int_equal(ens_log_at(workspace, 0).number, 2001 - ens_log_count(workspace));
    ens_workspace_free(workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(faulty_and_disabled_entries_are_items_too),
        test_in_folder(items_stand_where_the_format_says),
        test_in_folder(the_selection_follows_edits_and_history),
        test_in_folder(flags_reach_children_and_what_is_nested),
        test_in_folder(a_problem_sits_on_its_field_and_can_be_fixed),
        test_in_folder(problems_from_building_stay_for_as_long_as_they_hold),
        test_in_folder(a_problem_from_building_finds_its_piece_whatever_its_id),
        test_in_folder(a_failed_link_is_listed_until_another_piece_mends_it),
        test_in_folder(listeners_hear_of_rebuilds_and_the_log_keeps_its_latest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
