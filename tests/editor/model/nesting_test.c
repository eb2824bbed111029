#include "editor/model/desk.h"

#include "base/files.h"

#define HUT                                                                                        \
    "{ 'name': 'hut', " DESK_KIT ", 'pieces': [{ 'id': 'door', 'mesh': 'crate', 'at': [0, 0, 1],"  \
    " 'values': { 'a': 1, 'b': 2 }, 'points': [{ 'id': 'knob', 'at': [0, 1, 0] }] }] }"

static ens_workspace *open_harbour(void) {
    test_write_json("hut.json", HUT);
    test_write_json("pier.json", "{ 'name': 'pier', 'scale': 2, 'pieces': [{ 'id': 'hut', "
                                 "'ensemble': 'hut', 'at': [1, 0, 0] }] }");
    return desk_level("'pieces': [{ 'id': 'east', 'ensemble': 'pier', 'at': [100, 0, 0] },"
                      " { 'id': 'west', 'ensemble': './pier.json', 'at': [-100, 0, 0] }]");
}

static void drill(ens_workspace *workspace, const char *id, bool edits_instance) {
    assert_true(ens_drill_in(workspace, desk_piece(workspace, id)));
    assert_true(ens_edit_instance(workspace, edits_instance));
}

static void assert_file_has(const char *path, const char *part) {
    char *text = test_read(path, NULL);
    assert_contains(text, desk_json(part).text);
    free(text);
}

static void a_definition_is_edited_for_every_instance(void **state) {
    (void)state;
    ens_workspace *workspace = open_harbour();
    ens_scene *scene = ens_workspace_scene(workspace);
    assert_string_equal(ens_item_of_piece(workspace, ens_find_piece(scene, "east/hut/door")).key,
                        "east");
    drill(workspace, "east", false);
    drill(workspace, "hut", false);
    assert_string_equal(ens_context_at(workspace, 2).prefix, "east/hut/");
    assert_string_equal(ens_context_at(workspace, 2).path, "hut.json");
    assert_int_equal(ens_item_of_piece(workspace, ens_find_piece(scene, "west/hut/door")).kind,
                     ENS_NO_ITEM);
    assert_near(ens_context_matrix(workspace).m[12], 102, 1e-9);
    assert_near(ens_context_matrix(workspace).m[0], 2, 1e-9);
    desk_move(workspace, "door", 0, 3, 1);
    assert_near(ens_item_matrix(workspace, desk_piece(workspace, "door")).m[13], 6, 1e-9);
    assert_piece_at(workspace, "east/hut/door", 102, 6, 2);
    assert_piece_at(workspace, "west/hut/door", -98, 6, 2);
    assert_file_has("hut.json", "[0, 0, 1]");

    ens_drill_out_to(workspace, 0);
    assert_true(ens_is_selected(workspace, desk_piece(workspace, "east")));
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_has("hut.json", "[0, 3, 1]");
    assert_true(ens_undo(workspace));
    assert_int_equal(ens_context_count(workspace), 3);
    assert_piece_at(workspace, "west/hut/door", -98, 0, 2);
    assert_true(ens_is_modified(workspace));
    ens_workspace_free(workspace);
}

static void overrides_go_to_the_outermost_instance(void **state) {
    (void)state;
    ens_workspace *workspace = open_harbour();
    drill(workspace, "east", true);
    drill(workspace, "hut", true);
    desk_move(workspace, "door", 0, 3, 1);
    assert_piece_at(workspace, "east/hut/door", 102, 6, 2);
    assert_piece_at(workspace, "west/hut/door", -98, 0, 2);
    assert_non_null(
        ens_json_get(ens_item_override(workspace, desk_piece(workspace, "door")), "at"));
    ens_drill_out_to(workspace, 0);
    assert_text_has(workspace, "[100, 0, 0], 'overrides': { 'hut/door': { 'at': [0, 3, 1] } } }");

    drill(workspace, "west", false);
    drill(workspace, "hut", true);
    desk_move(workspace, "door", 0, 1, 1);
    ens_drill_out_to(workspace, 1);
    assert_text_has(workspace, "'overrides': { 'door': { 'at': [0, 1, 1] } }");
    assert_piece_at(workspace, "west/hut/door", -98, 2, 2);
    assert_piece_at(workspace, "east/hut/door", 102, 6, 2);
    ens_workspace_free(workspace);
}

static void revert(ens_workspace *workspace, ens_item item, const char *field) {
    ens_change *change = ens_change_begin(workspace, "Revert");
    ens_change_revert(change, item, field);
    assert_true(ens_change_commit(change));
}

static void assert_override(ens_workspace *workspace, const char *part) {
    assert_true(ens_edit_instance(workspace, false));
    ens_drill_out_to(workspace, 1);
    assert_text_has(workspace, part);
    drill(workspace, "hut", true);
}

static void an_instance_says_what_a_merge_patch_can(void **state) {
    (void)state;
    ens_workspace *workspace = open_harbour();
    drill(workspace, "east", false);
    drill(workspace, "hut", true);
    ens_item door = desk_piece(workspace, "door");
    desk_set(workspace, door, "/values/a", NULL);
    desk_set(workspace, ens_item_find(workspace, ENS_ITEM_POINT, "door/knob"), "/at/1", "5");
    assert_override(workspace,
                    "{ 'values': { 'a': null }, 'points': [{ 'id': 'knob', 'at': [0, 5, 0] }] }");
    revert(workspace, ens_item_find(workspace, ENS_ITEM_POINT, "door/knob"), "/at");
    assert_override(workspace, "{ 'door': { 'values': { 'a': null } } }");
    desk_set(workspace, door, "/values/a", "1");
    assert_override(workspace, "'at': [1, 0, 0] }] }");
    desk_set(workspace, door, "", NULL);
    assert_override(workspace, "{ 'door': { 'enabled': false } }");
    revert(workspace, door, "");
    assert_override(workspace, "'at': [1, 0, 0] }] }");

    for (int i = 0; i < 4; i++) {
        ens_change *change = ens_change_begin(workspace, "Too much");
        if (i == 0) ens_change_set_string(change, door, "/id", "gate");
        if (i == 1) ens_change_set(change, door, "/values/a", "null");
        if (i == 2) ens_change_add(change, ENS_ITEM_PIECE, (ens_item){0}, "{}");
        if (i == 3) ens_change_set(change, ENS_DOCUMENT_ITEM, "/scale", "3");
        assert_false(ens_change_commit(change));
        assert_contains(desk_last_log(workspace), "override");
    }
    ens_workspace_free(workspace);
}

static void count_piece(void *count, ens_piece piece) {
    *(int *)count += piece.slot != 0;
}

static void a_generators_pieces_are_edited_as_an_instance(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(
        "'pieces': [{ 'id': 'wood', 'at': [10, 0, 0], 'features': { 'scatter': {"
        " 'meshes': ['crate'], 'count': 4, 'footprint': [[-9, -9], [9, -9], [9, 9], [-9, 9]] } } },"
        " { 'id': 'woodshed', 'mesh': 'pump' }]");
    int count = 0;
    ens_item_each_piece(workspace, desk_piece(workspace, "wood"), count_piece, &count);
    assert_int_equal(count, 4);
    assert_false(ens_drill_in(workspace, desk_piece(workspace, "woodshed")));
    drill(workspace, "wood", true);
    assert_false(ens_edit_instance(workspace, false));
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PIECE), 4);
    desk_move(workspace, "0", 1, 0, 2);
    assert_piece_at(workspace, "wood/0", 11, 0, 2);
    assert_text_has(workspace, "'overrides': { '0': { 'at': [1, 0, 2] } }");
    desk_set(workspace, desk_piece(workspace, "1"), "", NULL);
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PIECE), 4);
    assert_int_equal(ens_piece_count(ens_workspace_scene(workspace)), 4);
    ens_workspace_free(workspace);
}

static void an_encounter_overrides_its_ensemble_or_edits_it(void **state) {
    (void)state;
    ens_workspace_free(open_harbour());
    test_write_json("raid.json", "{ 'name': 'raid', 'encounter': 'hut', 'at': [0, 10, 0] }");
    ens_workspace *workspace = desk_open("raid.json");
    assert_true(ens_context_at(workspace, 0).edits_instance);
    assert_near(ens_context_matrix(workspace).m[13], 10, 1e-9);
    desk_set(workspace, ENS_DOCUMENT_ITEM, "/values/tide", "'low'");
    desk_move(workspace, "door", 4, 0, 1);
    assert_piece_at(workspace, "door", 4, 10, 1);
    assert_text_has(workspace,
                    "'values': { 'tide': 'low' }, 'overrides': { 'door': { 'at': [4, 0, 1] } }");

    assert_true(ens_edit_instance(workspace, false));
    desk_set(workspace, desk_piece(workspace, "door"), "/mesh", "'pump'");
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_has("hut.json", "'mesh': 'pump', 'at': [0, 0, 1]");
    assert_int_equal(ens_save_as(workspace, "kit/raid.json"), ENS_SAVED);
    assert_file_has("kit/raid.json", "'encounter': '../hut'");
    while (ens_undo_name(workspace)) assert_true(ens_undo(workspace));
    assert_string_equal(
        ens_workspace_text(workspace, NULL),
        desk_json("{ 'name': 'raid', 'encounter': '../hut', 'at': [0, 10, 0] }").text);
    ens_workspace_free(workspace);
}

static void a_made_file_is_seen_at_once_and_written_on_saving(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level("'pieces': []");
    ens_change *change = ens_change_begin(workspace, "Make");
    ens_change_create_file(change, "./shed.json", desk_json(HUT).text);
    ens_change_add(change, ENS_ITEM_PIECE, (ens_item){0},
                   desk_json("{ 'id': 'shed', 'ensemble': 'shed' }").text);
    assert_true(ens_change_commit(change));
    assert_piece_at(workspace, "shed/door", 0, 0, 1);
    ens_arena arena = {0};
    ens_string_list names;
    ens_folder_list(ens_workspace_env(workspace), &arena, ".", &names);
    assert_string_equal(test_joined(names).text, "kit level.json shed.json state");
    ens_arena_free(&arena);
    ens_file_info info;
    assert_int_equal(ens_file_stat(NULL, "shed.json", &info), ENS_IO_MISSING);

    assert_true(ens_undo(workspace));
    assert_false(ens_is_modified(workspace));
    assert_int_equal(ens_file_stat(ens_workspace_env(workspace), "shed.json", &info),
                     ENS_IO_MISSING);
    assert_true(ens_redo(workspace));
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_has("shed.json", "'door'");
    change = ens_change_begin(workspace, "Again");
    ens_change_create_file(change, "shed.json", "{}");
    assert_false(ens_change_commit(change));
    ens_workspace_free(workspace);
}

static void a_context_whose_piece_is_gone_is_left(void **state) {
    (void)state;
    ens_workspace *workspace = open_harbour();
    drill(workspace, "east", false);
    drill(workspace, "hut", false);
    test_write_json("pier.json", "{ 'name': 'pier', 'pieces': [] }");
    ens_look_at_disk(workspace);
    assert_int_equal(ens_context_count(workspace), 2);
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PIECE), 0);
    ens_workspace_free(workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_definition_is_edited_for_every_instance),
        test_in_folder(overrides_go_to_the_outermost_instance),
        test_in_folder(an_instance_says_what_a_merge_patch_can),
        test_in_folder(a_generators_pieces_are_edited_as_an_instance),
        test_in_folder(an_encounter_overrides_its_ensemble_or_edits_it),
        test_in_folder(a_made_file_is_seen_at_once_and_written_on_saving),
        test_in_folder(a_context_whose_piece_is_gone_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
