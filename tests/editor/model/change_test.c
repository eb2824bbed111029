#include "editor/model/desk.h"

#define TWO_CRATES                                                                                 \
    "'pieces': [\n"                                                                                \
    "    { 'id': 'a', 'mesh': 'crate', 'at': [1.50, 0.0, 2e0], 'role': 'none' }, // first\n"       \
    "    { 'id': 'b', 'mesh': 'pump', 'scale': [1.0, 1.0, 1.0] }\n"                                \
    "  ]"

static void assert_text_is_file(ens_workspace *workspace) {
    char *file = test_read("level.json", NULL);
    assert_string_equal(ens_workspace_text(workspace, NULL), file);
    free(file);
}

static void draft_vector(ens_workspace *workspace, const char *id, const char *field, ens_vec3 v) {
    ens_change *change = ens_change_begin(workspace, "Drag");
    ens_change_set_vec3(change, desk_piece(workspace, id), field, v);
    assert_true(ens_change_draft(change));
}

static void draft_json(ens_workspace *workspace, const char *id, const char *field,
                       const char *json) {
    ens_change *change = ens_change_begin(workspace, "Drag");
    ens_change_set(change, desk_piece(workspace, id), field, json);
    assert_true(ens_change_draft(change));
}

static void a_move_changes_one_number_and_is_undone_exactly(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(TWO_CRATES);
    ens_revisions before = ens_workspace_revisions(workspace);
    desk_move(workspace, "a", 1.5, 3.0000001, 2);
    assert_text_has(workspace, "'at': [1.50, 3, 2e0], 'role': 'none' }, // first\n");
    assert_piece_at(workspace, "a", 1.5, 3, 2);
    assert_true(ens_is_modified(workspace));
    assert_string_equal(ens_undo_name(workspace), "Move");

    assert_true(ens_undo(workspace));
    assert_text_is_file(workspace);
    assert_piece_at(workspace, "a", 1.5, 0, 2);
    assert_false(ens_is_modified(workspace));
    assert_false(ens_undo(workspace));
    assert_true(ens_redo(workspace));
    assert_piece_at(workspace, "a", 1.5, 3, 2);
    assert_null(ens_redo_name(workspace));

    ens_revisions after = ens_workspace_revisions(workspace);
    assert_true(after.scene > before.scene);
    assert_int_equal(after.structure, before.structure);
    assert_int_equal(after.libraries, before.libraries);
    assert_int_equal(after.selection, before.selection);
    ens_workspace_free(workspace);
}

static void edits_of_one_change_build_on_each_other(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(TWO_CRATES);
    ens_item b = desk_piece(workspace, "b");
    ens_change *change = ens_change_begin(workspace, "Many");
    ens_change_set(change, b, "/values/x/y", "1");
    ens_change_set(change, b, "/values/x/y", "2");
    ens_change_set(change, b, "/values/list", "[1, 3]");
    ens_change_insert(change, b, "/values/list/1", "2");
    ens_change_set_string(change, b, "/values/a~1b", "say \"hi\"");
    ens_change_remove(change, b, "/nothing/there");
    ens_change_add(change, ENS_ITEM_POINT, b, desk_json("{ 'id': 'p', 'at': [0, 1, 0] }").text);
    ens_change_add(change, ENS_ITEM_POINT, b, desk_json("{ 'id': 'q', 'at': [0, 2, 0] }").text);
    ens_change_select(change, ENS_ITEM_POINT, "b/q");
    assert_true(ens_change_commit(change));
    assert_text_has(workspace,
                    "'values': { 'x': { 'y': 2 }, 'list': [1, 2, 3], 'a/b': 'say \\'hi\\'' }");
    assert_text_has(workspace, "'points': [{ 'id': 'p', 'at': [0, 1, 0] }, { 'id': 'q',");
    assert_true(ens_is_selected(workspace, ens_item_owned(workspace, b, ENS_ITEM_POINT, 1)));
    assert_null(strstr(ens_workspace_text(workspace, NULL), "nothing"));
    assert_true(ens_undo(workspace));
    assert_text_is_file(workspace);
    ens_workspace_free(workspace);
}

static void a_change_that_alters_nothing_is_no_step(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(TWO_CRATES);
    desk_move(workspace, "a", 1.5, -0.0, 2);
    desk_set(workspace, desk_piece(workspace, "b"), "/scale", "[1, 1, 1]");
    desk_set(workspace, desk_piece(workspace, "b"), "/rot", NULL);
    assert_null(ens_undo_name(workspace));
    assert_false(ens_is_modified(workspace));
    assert_text_is_file(workspace);
    ens_workspace_free(workspace);
}

static void a_change_that_fails_leaves_all_as_it_was(void **state) {
    (void)state;
    static const char *const faults[][3] = {
        {"/at", "[1, 2", "not JSON"}, {"/at/7", "1", "no such index"}, {"at", "1", "JSON Pointer"}};
    ens_workspace *workspace = desk_level(TWO_CRATES);
    for (size_t i = 0; i < ENS_COUNT(faults); i++) {
        ens_change *change = ens_change_begin(workspace, "Bad");
        ens_change_set(change, desk_piece(workspace, "b"), "/at", "[5, 5, 5]");
        ens_change_set(change, desk_piece(workspace, "a"), faults[i][0], faults[i][1]);
        assert_false(ens_change_commit(change));
        assert_contains(desk_last_log(workspace), faults[i][2]);
    }
    ens_change *change = ens_change_begin(workspace, "Bad");
    ens_change_set(change, desk_piece(workspace, "b"), "/at", "[5, 5, 5]");
    ens_change_refuse(change, "Not %s.", "today");
    assert_false(ens_change_commit(change));
    assert_string_equal(desk_last_log(workspace), "Not today.");
    assert_text_is_file(workspace);
    assert_null(ens_undo_name(workspace));
    assert_false(ens_has_draft(workspace));
    ens_workspace_free(workspace);
}

static void a_drag_is_one_step_with_the_smallest_edit(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(TWO_CRATES);
    draft_vector(workspace, "a", "/at", (ens_vec3){7, 8, 9});
    assert_piece_at(workspace, "a", 7, 8, 9);
    assert_false(ens_is_modified(workspace));
    draft_json(workspace, "b", "/scale", "2");
    draft_vector(workspace, "a", "/at", (ens_vec3){1.5, 4, 2});
    draft_vector(workspace, "b", "/scale", (ens_vec3){1, 3, 1});
    assert_true(ens_keep_draft(workspace));
    assert_text_has(workspace, "[1.50, 4, 2e0]");
    assert_text_has(workspace, "[1.0, 3, 1.0]");
    assert_string_equal(ens_undo_name(workspace), "Drag");
    assert_true(ens_undo(workspace));
    assert_text_is_file(workspace);
    assert_null(ens_undo_name(workspace));

    draft_vector(workspace, "a", "/at", (ens_vec3){7, 8, 9});
    draft_vector(workspace, "a", "/at", (ens_vec3){1.5, 0, 2});
    assert_true(ens_keep_draft(workspace));
    assert_text_is_file(workspace);
    assert_null(ens_undo_name(workspace));
    assert_string_equal(ens_redo_name(workspace), "Drag");
    ens_workspace_free(workspace);
}

static void drafts_that_add_are_kept_or_discarded_whole(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(TWO_CRATES);
    for (int is_kept = 0; is_kept < 2; is_kept++) {
        desk_select(workspace, desk_piece(workspace, "a"));
        ens_change *change = ens_change_begin(workspace, "Place");
        ens_change_add(change, ENS_ITEM_PIECE, (ens_item){0},
                       desk_json("{ 'id': 'c', 'mesh': 'crate' }").text);
        ens_change_select(change, ENS_ITEM_PIECE, "c");
        assert_true(ens_change_draft(change));
        for (int i = 1; i <= 12; i++) draft_vector(workspace, "c", "/at", (ens_vec3){i, 0, 0});
        if (is_kept) {
            desk_move(workspace, "b", 0, 1, 0);
            assert_text_has(workspace,
                            " },\n    { 'id': 'c', 'mesh': 'crate', 'at': [12, 0, 0] }\n");
            assert_true(ens_undo(workspace));
        } else {
            ens_discard_draft(workspace);
        }
        assert_text_is_file(workspace);
        assert_null(ens_undo_name(workspace));
        assert_true(ens_is_selected(workspace, desk_piece(workspace, "a")));
    }
    assert_true(ens_redo(workspace));
    assert_true(ens_is_selected(workspace, desk_piece(workspace, "c")));
    ens_workspace_free(workspace);
}

static void a_new_level_gives_each_piece_a_line(void **state) {
    (void)state;
    ens_workspace *workspace = desk_make();
    assert_true(ens_new_level(workspace, "quay.json"));
    for (int i = 0; i < 2; i++) {
        ens_change *change = ens_change_begin(workspace, "Add");
        ens_change_add(change, ENS_ITEM_PIECE, (ens_item){0},
                       i ? "{ \"id\": \"b\" }" : "{ \"id\": \"a\" }");
        assert_true(ens_change_commit(change));
    }
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    char *file = test_read("quay.json", NULL);
    assert_string_equal(file, desk_json("{\n  'name': 'quay',\n  'pieces': [\n    { 'id': 'a' },\n"
                                        "    { 'id': 'b' }\n  ]\n}\n")
                                  .text);
    free(file);
    ens_workspace_free(workspace);
}

static void new_fields_go_where_people_put_them(void **state) {
    (void)state;
    ens_workspace *workspace =
        desk_level("'pieces': [\n{ 'id': 'a', 'mesh': 'crate', 'at': [1, 2, 3], 'values': {} },\n"
                   "{'id':'b','mesh':'crate','scale':2,'values':{}},\n"
                   "{\n 'id': 'c',\n 'mesh': 'crate',\n 'values': {}\n}]");
    ens_change *change = ens_change_begin(workspace, "Turn");
    for (size_t i = 0; i < 3; i++) {
        ens_item piece = ens_item_at(workspace, ENS_ITEM_PIECE, i);
        ens_change_set(change, piece, "/rot", "[0, 90, 0]");
        ens_change_set(change, piece, "/at", "[4, 2, 3]");
        ens_change_remove(change, piece, "/scale");
    }
    ens_change_set(change, ENS_DOCUMENT_ITEM, "/scale", "2");
    assert_true(ens_change_commit(change));
    assert_text_has(workspace, "'at': [4, 2, 3], 'rot': [0, 90, 0], 'values': {} },\n");
    assert_text_has(workspace, "'mesh':'crate','at':[4, 2, 3],'rot':[0, 90, 0],'values':{}},\n");
    assert_text_has(workspace, "'crate',\n 'at': [4, 2, 3],\n 'rot': [0, 90, 0],\n 'values'");
    assert_text_has(workspace, "'name': 'level',\n  'scale': 2,\n  'libraries'");
    assert_true(ens_undo(workspace));
    assert_text_is_file(workspace);
    ens_workspace_free(workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_move_changes_one_number_and_is_undone_exactly),
        test_in_folder(edits_of_one_change_build_on_each_other),
        test_in_folder(a_change_that_alters_nothing_is_no_step),
        test_in_folder(a_change_that_fails_leaves_all_as_it_was),
        test_in_folder(a_drag_is_one_step_with_the_smallest_edit),
        test_in_folder(drafts_that_add_are_kept_or_discarded_whole),
        test_in_folder(a_new_level_gives_each_piece_a_line),
        test_in_folder(new_fields_go_where_people_put_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
