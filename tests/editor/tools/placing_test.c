/* The modes that add to a level, and the one that moves all of it. */
#include "editor/tools/hand.h"

static void place(ens_thing_kind kind, const char *name) {
    ens_thing thing = {kind, kind == ENS_THING_MESH ? "kit" : "utilities", "", name, NULL};
    assert_true(ens_tools_place(tools, &thing));
}

static size_t count_entities(void) {
    return ens_entity_count(ens_workspace_world(workspace));
}

static void the_ghost_is_in_the_world_and_not_in_the_level(void **state) {
    (void)state;
    hand_open("'pieces': []");
    size_t entities = count_entities();
    uint64_t revision = ens_workspace_revisions(workspace).any;
    place(ENS_THING_MESH, "crate");
    hand_aim(V(2.1, 0, 0.9));
    hand_aim(V(3.1, 0, 0.9));
    assert_int_equal(count_entities(), entities + 2);
    assert_int_equal(ens_workspace_revisions(workspace).any, revision);
    assert_contains(ens_tools_hint(tools), "crate at 3, 0, 1.");

    assert_true(ens_tools_place(tools, ens_tools_placing(tools)));
    pointer.is_present = false;
    ens_tools_point(tools, &view, &pointer);
    assert_int_equal(count_entities(), entities);
    hand_aim(V(0, 0, 0));
    assert_true(ens_tools_cancel(tools));
    assert_null(ens_tools_placing(tools));
    assert_int_equal(count_entities(), entities);
}

static void things_land_flush_and_on_the_grid(void **state) {
    (void)state;
    hand_open("'scale': 2, 'pieces': [{'id': 'ramp', 'mesh': 'wedge', 'at': [-3, 0, 0], "
              "'scale': [2, 0.6, 2]}]");
    place(ENS_THING_MESH, "crate");
    hand_click(V(2.2, 0, 3.9));
    assert_text("'at': [1, 0, 2]");
    ens_tools_turn(tools, 90);
    hand_click(V(2.3, 2, 4.1));
    assert_text("'at': [1, 1, 2], 'rot': [0, 90, 0]");
    /* Against the first one's east side. */
    hand_click(V(3, 0.7, 4.2));
    assert_text("'at': [2, 0, 2]");
    /* The ramp rises 0.3 a unit from x = -4. */
    hand_click(V(-4.8, 0.96, 0));
    assert_text("'at': [-2.5, 0.45, 0]");
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PIECE), 5);
    assert_int_equal(ens_tools_mode(tools), ENS_TOOL_PLACE);
}

static void a_drag_lays_a_row_as_one_step(void **state) {
    (void)state;
    hand_open("'pieces': []");
    place(ENS_THING_MESH, "crane"); /* 3 long and 1 deep */
    hand_drag(V(-3.1, 0, 1), V(3.4, 0, 2));
    assert_string_equal(hand_selection().text, "crane crane-2 crane-3");
    assert_text("'id': 'crane', 'mesh': 'crane', 'at': [-3, 0, 1]");
    assert_text("'id': 'crane-3', 'mesh': 'crane', 'at': [3, 0, 1]");
    assert_true(ens_undo(workspace));
    assert_null(ens_undo_name(workspace));

    ens_tools_turn(tools, 90);
    hand_drag(V(0, 0, 0), V(-1.2, 0, 0.3));
    assert_text("'id': 'crane-2', 'mesh': 'crane', 'at': [-1, 0, 0], 'rot': [0, 90, 0]");

    hand_aim(V(5, 0, 5));
    hand_press(ENS_PRIMARY);
    hand_aim(V(0, 0, 5));
    assert_true(ens_tools_cancel(tools));
    hand_release();
    assert_int_equal(ens_item_count(workspace, ENS_ITEM_PIECE), 2);
}

static void a_lamp_goes_over_a_floor_but_onto_a_wall(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'wall', 'mesh': 'crate', 'scale': [1, 4, 4]}]");
    place(ENS_THING_FEATURE, "lamp");
    hand_click(V(4, 0, 4));
    assert_text("'at': [4, 2, 4]");
    hand_aim(V(0.5, 1.5, 1));
    assert_contains(ens_tools_hint(tools), "at 0.7, 1.5, 1.");
    hand_click(V(0.5, 1.5, 1));
    assert_text("'at': [0.7, 1.5, 1]");
}

static void in_a_province_heights_are_from_the_ground(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'land', 'features': {'ground': {}}},\n"
              "{'id': 'hill', 'features': {'province': {'amplitude': 4, 'shape': [[0, 1], [1, 1]],"
              " 'footprint': [[9, 9], [-9, 9], [-9, -9], [9, -9]]}}}]");
    place(ENS_THING_MESH, "crate");
    hand_click(V(3, 2, 1));
    assert_text("'at': [3, 0, 1]");
    assert_true(ens_tools_cancel(tools));
    hand_pull("move x", V(0, 2, 0), ENS_UP, V(5, 0, 0));
    assert_text("'at': [8, 0, 1]");

    place(ENS_THING_PATH, "path");
    hand_click(V(-2, 2, 1));
    hand_click(V(-2, 2, -3));
    assert_text("[[-2, 0, 1], [-2, 0, -3]]");
}

static void what_is_placed_once_goes_on_to_its_mode(void **state) {
    (void)state;
    hand_open("'pieces': []");
    assert_false(ens_tools_set_mode(tools, ENS_TOOL_PATH));
    assert_contains(hand_last_log(), "Select a path");
    place(ENS_THING_FEATURE, "sun");
    hand_click(V(0, 0, 0));
    assert_int_equal(ens_tools_mode(tools), ENS_TOOL_SELECT);
    assert_text("'sun': {");

    place(ENS_THING_PATH, "path");
    hand_click(V(-4, 0, 0));
    assert_int_equal(ens_tools_mode(tools), ENS_TOOL_PATH);
    hand_click(V(0, 0, -3));
    hand_click(V(3, 0, 2));
    assert_text("[[-4, 0, 0], [0, 0, -3], [3, 0, 2]]");
    hand_click(V(-4, 0, 0));
    assert_text("'closed': true");

    place(ENS_THING_TILE_SET, "kit/room");
    hand_click(V(0, 0, 0));
    assert_int_equal(ens_tools_mode(tools), ENS_TOOL_TILES);
    assert_true(ens_undo(workspace));
    ens_tools_hint(tools);
    assert_int_equal(ens_tools_mode(tools), ENS_TOOL_SELECT);
}

static bool is_built(const char *id) {
    return ens_find_piece(ens_workspace_scene(workspace), id).slot != 0;
}

static void cells_are_painted_live(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'hall', 'at': [-4, 0, 0], 'features': {'tiles': "
              "{'set': 'kit/room', 'area': [[0, 0, 1, 1]]}}}]");
    hand_double_click(V(-4.5, 0, -0.5));
    assert_int_equal(ens_tools_mode(tools), ENS_TOOL_TILES);
    hand_aim(V(-2, 0, 0));
    hand_press(ENS_PRIMARY);
    hand_aim(V(4, 0, 4));
    assert_true(is_built("hall/4_2"));
    assert_contains(ens_tools_hint(tools), "Add 4 × 3 cells.");
    hand_aim(V(2.9, 0, 0.9));
    hand_release();
    assert_false(is_built("hall/4_2"));
    assert_true(is_built("hall/3_0"));
    assert_int_equal(ens_piece_count(ens_workspace_scene(workspace)), 4 + 10);

    pointer.modifiers = ENS_CTRL;
    hand_drag(V(0, 0, 2), V(6, 0, -2));
    assert_true(is_built("hall/1_0") && !is_built("hall/2_0"));
    assert_true(ens_undo(workspace) && ens_undo(workspace));
    assert_text("'area': [[0, 0, 1, 1]]");

    pointer.modifiers = 0;
    hand_click(V(-4, 0, 1.2));
    assert_text("'0_0_S': 'doorway'");
    hand_click(V(-4, 0.8, 1.0625));
    assert_text("'0_0_S': false");
    hand_click(V(0, 0, 4));
    assert_true(is_built("hall/2_2"));
}

static void the_site_is_dragged_and_never_saved(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'a', 'mesh': 'crate'}]");
    assert_true(ens_tools_set_mode(tools, ENS_TOOL_SITE));
    assert_contains(hand_last_log(), "no placement");
    hand_drag(V(0, 1, 0), V(3.1, 1, -2));
    assert_true(ens_vec3_equal(ens_workspace_site(workspace).at, V(3, 0, -2)));
    hand_press(ENS_PRIMARY);
    hand_aim(V(9, 1, 0));
    assert_true(ens_tools_cancel(tools));
    assert_true(ens_vec3_equal(ens_workspace_site(workspace).at, V(3, 0, -2)));
    assert_false(ens_is_modified(workspace));

    hand_open("'placement': {'mode': 'ground'}, 'pieces': [{'id': 'a', 'mesh': 'crate'}]");
    size_t lines = ens_log_count(workspace);
    assert_true(ens_tools_set_mode(tools, ENS_TOOL_SITE));
    assert_int_equal(ens_log_count(workspace), lines);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        hand_test(the_ghost_is_in_the_world_and_not_in_the_level),
        hand_test(things_land_flush_and_on_the_grid),
        hand_test(a_drag_lays_a_row_as_one_step),
        hand_test(a_lamp_goes_over_a_floor_but_onto_a_wall),
        hand_test(in_a_province_heights_are_from_the_ground),
        hand_test(what_is_placed_once_goes_on_to_its_mode),
        hand_test(cells_are_painted_live),
        hand_test(the_site_is_dragged_and_never_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
