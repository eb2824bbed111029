#include "workbench.h"

static ens_workspace *open_port(void) {
    test_write_json("pier.json",
                    "{'name': 'pier', " KIT ", 'pieces': [{'id': 'crane', 'mesh': 'tree'},"
                    "{'id': 'ship', 'mesh': 'crate'}]}");
    return open_pieces(
        "{ 'id': 'ship', 'mesh': 'crate', 'at': [4, 0, 0], 'points': [{ 'id': 'helm', 'at': [0, 1, "
        "0] }] },\n"
        "{ 'id': 'gun', 'mesh': 'crate', /* port side */ 'parent': 'ship', 'at': [1, 0, 0] },\n"
        "{ 'id': 'pier', 'ensemble': 'pier', 'overrides': { 'crane': { 'features': { 'watcher': { "
        "'target': 'ship' } } } } },\n"
        "{ 'id': 'eye', 'features': { 'watcher': { 'target': 'ship', 'post': 'ship/helm', 'note': "
        "'ship', "
        "'beat': 'round', 'shifts': [{ 'zone': 'bay' }] } } },\n"
        "{ 'id': 'mast', 'mesh': 'tree', 'subsystems': [{ 'match': 'x', 'label': 'x', 'features': "
        "{ "
        "'watcher': { 'target': 'pier/crane' } } }] }",
        "'links': [{ 'from': 'gun', 'to': 'ship' }, { 'from': 'pier/crane', 'to': 'gun', 'kind': "
        "'loads' }],\n"
        "  'zones': [{ 'id': 'bay', 'at': [0, 0, 0], 'radius': 3 }],\n"
        "  'paths': [{ 'id': 'round', 'points': [[0, 0, 0], [1, 0, 0]] }]");
}

static void renaming_rewrites_every_reference(void **state) {
    (void)state;
    ens_workspace *workspace = open_port();
    assert_true(ens_rename(workspace, piece_of("ship"), "sloop"));
    assert_true(ens_rename(workspace, piece_of("pier"), "quay"));
    assert_true(
        ens_rename(workspace, ens_item_find(workspace, ENS_ITEM_POINT, "sloop/helm"), "wheel"));
    assert_true(ens_rename(workspace, ens_item_find(workspace, ENS_ITEM_ZONE, "bay"), "cove"));
    assert_true(ens_rename(workspace, ens_item_find(workspace, ENS_ITEM_PATH, "round"), "tour"));
    assert_string_equal(selected_ids(), "tour");
    assert_shows("'parent': 'sloop'");
    assert_shows("{ 'target': 'sloop', 'post': 'sloop/wheel', 'note': 'ship', 'beat': 'tour', "
                 "'shifts': [{ 'zone': 'cove' }] }");
    assert_shows("{ 'target': 'quay/crane' }");
    assert_shows("[{ 'from': 'gun', 'to': 'sloop' }, { 'from': 'quay/crane', 'to': 'gun', 'kind': "
                 "'loads' }]");
    /* That is the pier's own ship. */
    assert_shows("'overrides': { 'crane': { 'features': { 'watcher': { 'target': 'ship' } } } }");
    assert_sound();
    assert_false(ens_rename(workspace, piece_of("gun"), "sloop"));
    assert_string_equal(last_log(), "The id 'sloop' is taken.");
    assert_false(ens_rename(workspace, piece_of("gun"), ""));
    assert_false(ens_rename(workspace, piece_of("gun"), "quay/crane"));
}

static void renaming_reaches_roles_and_joins_but_not_flat_namesakes(void **state) {
    (void)state;
    ens_workspace *workspace =
        open_pieces("{ 'id': 'gate', 'features': { 'tiles': { 'set': 'room', 'area': [[0, 0, 1, "
                    "1]] } }, 'group': true },\n"
                    "{ 'id': 'gate/bell', 'mesh': 'crate' },\n"
                    "{ 'id': 'sentry', 'role': 'guard', 'parent': 'gate/bell' },\n"
                    "{ 'id': 'yard', 'features': { 'tiles': { 'set': 'room', 'area': [[1, 0, 1, "
                    "1]], 'joins': ['gate'] } } }",
                    "");
    assert_true(ens_rename(workspace, piece_of("gate"), "door"));
    assert_shows("'parent': 'gate/bell', 'features': { 'watcher': { 'target': 'door' } } }");
    assert_shows("'joins': ['door']");
    assert_sound();
}

static void renaming_tells_of_other_files(void **state) {
    (void)state;
    test_write_json("raids/night.json",
                    "{'name': 'n', 'encounter': '../level', 'objectives': ['gun']}");
    test_write_json("raids/day.json",
                    "{'name': 'd', 'encounter': '../level', 'objectives': ['eye']}");
    test_write_json("world.json", "{'name': 'w', 'pieces': [{'id': 'port', 'ensemble': 'level',"
                                  "'overrides': {'gun': null}}]}");
    test_write_json("apart.json",
                    "{'name': 'a', 'pieces': [], 'links': [{'from': 'gun', 'to': 'gun'}]}");
    test_write_json("drill.json", "{'name': 's', 'steps': [{'expect': {'piece': 'gun'}}]}");
    ens_workspace *workspace = open_port();
    assert_true(ens_rename(workspace, piece_of("gun"), "cannon"));
    assert_string_equal(last_log(),
                        "Other files use the old id: drill.json, world.json, raids/night.json.");
    assert_true(ens_drill_in(workspace, piece_of("pier")));
    assert_true(ens_rename(workspace, piece_of("crane"), "hoist"));
    assert_string_equal(last_log(), "Other files use the old id: level.json.");
}

static void deleting_takes_children_and_links(void **state) {
    (void)state;
    ens_workspace *workspace = open_port();
    select_ids("ship");
    assert_true(ens_delete(workspace));
    assert_lacks("'gun'");
    assert_shows("'links': []");
    assert_contains(last_log(), "gun → ship");
    assert_contains(last_log(), "pier/crane → gun");
    assert_false(ens_delete(workspace));
    assert_true(ens_undo(workspace));
    select_ids("pier point:ship/helm");
    assert_true(ens_delete(workspace));
    assert_shows("'links': [{ 'from': 'gun', 'to': 'ship' }]");
    assert_lacks("'id': 'helm'");
}

static void pieces_move_into_the_preview_and_back(void **state) {
    (void)state;
    ens_workspace *workspace =
        open_pieces("{ 'id': 'ship', /* for scale */ 'mesh': 'crate', 'at': [4, 0, 0] },\n"
                    "{ 'id': 'gun', 'mesh': 'crate', 'parent': 'ship' },\n"
                    "{ 'id': 'a', 'mesh': 'wall' },\n{ 'id': 'b', 'mesh': 'wall' }",
                    "'links': [{ 'from': 'a', 'to': 'b' }]");
    static const char *const refused[][2] = {{"gun", "its parent"}, {"a", "no links"}};
    for (size_t i = 0; i < ENS_COUNT(refused); i++) {
        select_ids(refused[i][0]);
        assert_false(ens_move_to_preview(workspace, true));
        assert_contains(last_log(), refused[i][1]);
    }
    select_ids("ship");
    assert_false(ens_move_to_preview(workspace, false));
    assert_true(ens_move_to_preview(workspace, true));
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PIECE), 2);
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PREVIEW), 2);
    assert_shows("/* for scale */");
    assert_sound();
    assert_true(ens_move_to_preview(workspace, false));
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PIECE), 4);
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PREVIEW), 0);
    assert_sound();
}

static void duplicates_name_each_other(void **state) {
    (void)state;
    ens_workspace *workspace = open_port();
    select_ids("ship eye zone:bay");
    assert_true(ens_duplicate(workspace));
    assert_string_equal(selected_ids(), "ship-2 eye-2 bay-2");
    assert_shows("{ 'id': 'gun-2', 'mesh': 'crate', /* port side */ 'parent': 'ship-2', 'at': [1, "
                 "0, 0] },\n");
    assert_shows(
        "{ 'id': 'eye-2', 'features': { 'watcher': { 'target': 'ship-2', 'post': 'ship-2/helm', "
        "'note': 'ship', 'beat': 'round', 'shifts': [{ 'zone': 'bay-2' }] } } }");
    assert_shows("'kind': 'loads' }, { 'from': 'gun-2', 'to': 'ship-2' }]");
    assert_true(ens_duplicate(workspace));
    assert_string_equal(selected_ids(), "ship-3 eye-3 bay-3");
    select_ids("gun point:ship/helm");
    assert_true(ens_duplicate(workspace));
    assert_shows("'id': 'gun-4', 'mesh': 'crate', /* port side */ 'parent': 'ship',");
    assert_shows("{ 'id': 'helm-2', 'at': [0, 1, 0] }");
    assert_sound();
}

static void a_copy_brings_its_libraries_to_another_level(void **state) {
    (void)state;
    write_cube("far/kit/crate.glb");
    test_write_json("far/away.json", "{\n  'name': 'away',\n  " KIT ",\n  'pieces': [\n"
                                     "    { 'id': 'gun', 'mesh': 'crate' }\n  ]\n}\n");
    ens_workspace *workspace = open_port();
    assert_true(
        ens_paste(workspace, with_double_quotes("{ 'id': 'hall', 'features': { 'tiles': { 'set': "
                                                "'kit/room', 'area': [[0, 0, 1, 1]] } } },")));
    select_ids("gun pier hall");
    ens_buffer text = {0};
    assert_true(ens_copy(workspace, &text));
    workspace = open_file("far/away.json");
    assert_true(ens_paste(workspace, text.bytes));
    ens_buffer_free(&text);
    assert_shows("[{ 'name': 'kit', 'url': 'kit' }, { 'name': 'kit-2', 'url': '../kit' }]");
    assert_shows("/* port side */");
    assert_shows("{ 'id': 'gun', 'mesh': 'crate', 'library': 'kit' }");
    assert_shows("'library': 'kit-2'");
    assert_shows("'at': [5, 0, 0]");
    assert_lacks("'parent'");
    assert_shows("{ 'id': 'pier', 'ensemble': '../pier', ");
    assert_shows("'set': 'kit-2/room'");
    assert_shows("{ 'from': 'pier/crane', 'to': 'gun-2', 'kind': 'loads' }");
    assert_codes(ens_workspace_problems(workspace), "");
}

static void pasting_at_home_adds_only_the_pieces(void **state) {
    (void)state;
    ens_workspace *workspace = open_port();
    select_ids("mast pier");
    ens_buffer text = {0};
    assert_true(ens_copy(workspace, &text));
    assert_true(ens_paste(workspace, text.bytes));
    assert_shows(KIT);
    assert_shows("{ 'id': 'pier-2', 'ensemble': 'pier', ");
    assert_shows("'target': 'pier-2/crane'");
    assert_true(ens_drill_in(workspace, piece_of("pier")));
    assert_false(ens_paste(workspace, text.bytes));
    assert_contains(last_log(), "cannot hold itself");
    ens_buffer_free(&text);
}

static void pasting_takes_bare_pieces_and_nothing_else(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces("", "");
    assert_true(ens_paste(
        workspace, with_double_quotes("[{'mesh': 'tree'}, {'id': 'tree', 'mesh': 'wall'}]")));
    assert_true(
        ens_paste(workspace, with_double_quotes("{'mesh': 'tree'},\n{'mesh': 'crate'},\n")));
    assert_string_equal(selected_ids(), "tree-3 crate");
    assert_shows("{ 'id': 'tree-2', 'mesh': 'wall' }");
    static const char *const junk[] = {"", "hello", "[1, 2]", "{}", "{\"pieces\": 3}", "null"};
    for (size_t i = 0; i < ENS_COUNT(junk); i++) {
        assert_false(ens_paste(workspace, junk[i]));
        assert_string_equal(last_log(), "The clipboard holds no pieces.");
    }
}

static void importing_keeps_sizes(void **state) {
    (void)state;
    write_cube("in/boats/raft.glb");
    test_write_json("in/cove.json",
                    "{'name': 'c', 'scale': 2, 'libraries': [{'name': 'b', 'url': 'boats'}],"
                    "'pieces': [{'id': 'raft', 'mesh': 'raft', 'at': [1, 0, 0]}]}");
    ens_workspace *workspace = open_pieces("", "");
    assert_true(ens_import(workspace, "in/cove.json"));
    assert_shows("{ 'name': 'b', 'url': 'in/boats' }");
    assert_shows("{ 'id': 'raft', 'mesh': 'raft', 'at': [2, 0, 0], 'scale': 2 }");
    assert_false(ens_import(workspace, "ensemble.project.json"));
}

static void links_join_pieces_that_are_there(void **state) {
    (void)state;
    ens_workspace *workspace = open_port();
    assert_true(ens_add_link(workspace, "eye", "pier", "sees"));
    assert_shows("{ 'from': 'eye', 'to': 'pier', 'kind': 'sees' }");
    assert_sound();
    assert_false(ens_add_link(workspace, "eye", "pier", "sees"));
    assert_false(ens_add_link(workspace, "eye", "eye", NULL));
    assert_false(ens_add_link(workspace, "eye", "ship/helm", NULL));
}

static void an_untitled_level_takes_commands_and_no_level_none(void **state) {
    (void)state;
    ens_workspace *workspace = open_port();
    ens_close_level(workspace);
    ens_arena arena = {0};
    assert_int_equal(ens_list_things(workspace, &arena).count, 0);
    assert_null(ens_lost_library(workspace));
    assert_false(ens_duplicate(workspace));
    assert_string_equal(last_log(), "Duplicate: no level is open.");

    assert_true(ens_new_level(workspace, NULL));
    assert_true(ens_add_library(workspace, "kit"));
    assert_true(ens_paste(workspace, with_double_quotes("{ 'mesh': 'tree' }")));
    assert_true(ens_duplicate(workspace));
    assert_sound();
    assert_contains(built_lines(0, ""), "piece tree-2 ");
    ens_arena_free(&arena);
}

static void an_instance_is_edited_through_its_overrides(void **state) {
    (void)state;
    ens_workspace *workspace = open_port();
    const char *definition = text_of("pier.json");
    assert_true(ens_drill_in(workspace, piece_of("pier")) && ens_edit_instance(workspace, true));
    select_ids("crane");
    assert_true(ens_nudge(workspace, (ens_vec3){0, 2, 0}));
    assert_false(ens_duplicate(workspace));
    assert_false(ens_rename(workspace, piece_of("crane"), "hoist"));
    assert_false(ens_make_ensemble(workspace, "part"));
    select_ids("ship");
    assert_true(ens_delete(workspace));
    assert_contains(text_of("level.json"), "'at': [0, 2, 0] }, 'ship': { 'enabled': false } }");
    assert_string_equal(text_of("pier.json"), definition);
}

typedef bool command(ens_workspace *workspace);

static bool rename_ship(ens_workspace *workspace) {
    return ens_rename(workspace, ens_item_find(workspace, ENS_ITEM_PIECE, "ship"), "sloop");
}

static bool make_fleet(ens_workspace *workspace) {
    return ens_make_ensemble(workspace, "fleet");
}

/* Whichever allocation fails, the command either does its whole work or none of it. */
static void running_out_of_memory_leaves_the_level_whole(void **state) {
    (void)state;
    command *const commands[] = {ens_duplicate, rename_ship, make_fleet, ens_unpack, ens_delete};
    open_port();
    test_heap heap = {0};
    ens_workspace_desc desc = {0};
    desc.load.env.alloc = test_allocator(&heap);
    desc.load.project = "";
    ens_workspace *workspace = ens_workspace_make(&desc);
    assert_true(ens_open_level(workspace, "level.json"));
    const ens_item items[] = {ens_item_find(workspace, ENS_ITEM_PIECE, "ship"),
                              ens_item_find(workspace, ENS_ITEM_PIECE, "pier")};
    ens_select(workspace, (ens_item_list){items, 2}, ENS_SELECT_ONLY);
    size_t size = 0;
    char *before = strdup(ens_workspace_text(workspace, &size));
    for (size_t i = 0; i < ENS_COUNT(commands); i++) {
        assert_true(commands[i](workspace));
        char *after = strdup(ens_workspace_text(workspace, &size));
        assert_true(ens_undo(workspace));
        for (size_t n = 1, has_failed = true; has_failed; n += 1 + n / 40) {
            heap.fail_at = heap.calls + n;
            bool is_done = commands[i](workspace);
            has_failed = heap.calls >= heap.fail_at;
            heap.fail_at = 0;
            assert_string_equal(ens_workspace_text(workspace, &size), is_done ? after : before);
            if (is_done) assert_true(ens_undo(workspace));
        }
        free(after);
    }
    free(before);
    ens_workspace_free(workspace);
    assert_int_equal(heap.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_kit(renaming_rewrites_every_reference),
        test_with_kit(renaming_reaches_roles_and_joins_but_not_flat_namesakes),
        test_with_kit(renaming_tells_of_other_files),
        test_with_kit(deleting_takes_children_and_links),
        test_with_kit(pieces_move_into_the_preview_and_back),
        test_with_kit(duplicates_name_each_other),
        test_with_kit(a_copy_brings_its_libraries_to_another_level),
        test_with_kit(pasting_at_home_adds_only_the_pieces),
        test_with_kit(pasting_takes_bare_pieces_and_nothing_else),
        test_with_kit(importing_keeps_sizes),
        test_with_kit(links_join_pieces_that_are_there),
        test_with_kit(an_untitled_level_takes_commands_and_no_level_none),
        test_with_kit(an_instance_is_edited_through_its_overrides),
        test_with_kit(running_out_of_memory_leaves_the_level_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
