/* Stand-ins, and the handles of zones, paths, footprints and directions. */
#include "editor/tools/hand.h"

static const ens_vec3 origin = {0, 0, 0};

static void right_click(const char *label) {
    hand_aim_label(label);
    assert_true(ens_tools_wants_secondary(tools));
    hand_press(ENS_SECONDARY);
    hand_release();
}

static void every_stand_in_is_taken_by_its_label(void **state) {
    (void)state;
    hand_open(
        "'pieces': [{'id': 'wall', 'mesh': 'crate', 'at': [0, -9, 6], 'scale': [40, 20, 1],"
        " 'points': [{'id': 'hook', 'at': [0.1, 0.5, -4]}]},\n"
        "{'id': 'sun', 'at': [-1, 1, 0], 'features': {'sun': {}}},\n"
        "{'id': 'sky', 'features': {'skybox': {}}}, {'id': 'fog', 'features': {'fog': {}}},\n"
        "{'id': 'lamp', 'at': [-5, 0, 0], 'features': {'lamp': {}}},\n"
        "{'id': 'off', 'mesh': 'crate', 'at': [5, 0, -3], 'enabled': false},\n"
        "{'id': 'bare', 'at': [0, 5, -3], 'features': {'tiles': {'set': 'room', 'area': []}}}],\n"
        "'zones': [{'id': 'pool', 'at': [-8, 0, -8], 'radius': 2}],\n"
        "'paths': [{'id': 'road', 'points': [[4, 0, -9], [9, 0, -9]]}]");
    *ens_tools_options(tools) = (ens_tool_options){.shows_labels = true};
    const char *names[] = {"wall/hook", "sun", "sky", "fog", "lamp", "off", "bare", "pool", "road"};
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        ens_tool_label label = hand_label(names[i]);
        assert_false(label.is_handle);
        hand_aim_label(names[i]);
        hand_press(ENS_PRIMARY);
        hand_release();
        assert_int_equal(ens_selection(workspace).count, 1);
        assert_true(ens_is_selected(workspace, label.item));
    }
    assert_false(hand_has_label("wall"));

    ens_change *change = ens_change_begin(workspace, "Switch");
    ens_change_set(change, hand_piece("wall"), "/enabled", "false");
    ens_change_remove(change, hand_piece("off"), "/enabled");
    assert_true(ens_change_commit(change));
    view.distance = 100;
    assert_true(hand_has_label("wall"));
    assert_false(hand_has_label("off"));
    ens_set_item_flag(workspace, hand_piece("lamp"), ENS_HIDDEN, true);
    assert_false(hand_has_label("lamp"));
}

static void labels_do_not_pile_up(void **state) {
    (void)state;
    hand_open("'pieces': [], 'points': [{'id': 'first', 'at': [0, 0, 0]},"
              " {'id': 'second', 'at': [0.1, 0, 0]}]");
    assert_false(hand_label("first").is_handle);
    assert_true(hand_label("second").is_handle);
    hand_select(ENS_ITEM_POINT, "second");
    *ens_tools_options(tools) = (ens_tool_options){.shows_labels = true}; /* no manipulator */
    assert_true(hand_label("first").is_handle);
    assert_false(hand_label("second").is_handle);
}

static void a_glyph_is_dragged_at_once(void **state) {
    (void)state;
    hand_open("'pieces': [], 'points': [{'id': 'p', 'at': [1, 2, 3]}]");
    hand_drag(V(1, 2, 3), V(-2, 2, 1));
    assert_text("'at': [-2, 2, 1]");
    assert_false(hand_has_label("scale x"));
}

static void zones_resize(void **state) {
    (void)state;
    hand_open("'pieces': [], 'scale': 2, 'zones': [{'id': 'ball', 'at': [0, 0, 0], 'radius': 2},\n"
              "{'id': 'box', 'at': [0, 0, 0], 'size': [2, 2, 4], 'rot': [0, 90, 0]}]");
    hand_select(ENS_ITEM_ZONE, "ball");
    assert_false(hand_has_label("turn y"));
    ens_vec3 grip = hand_grab("radius", ENS_PRIMARY, origin, ens_view_lens(&view).forward);
    hand_aim(ens_vec3_scale(grip, 1.75));
    hand_release();
    assert_text("'radius': 3.5}");

    /* The box's -X is the world's +Z. Only that face moves. */
    ens_select(workspace, (ens_item_list){0}, ENS_SELECT_ONLY);
    hand_select(ENS_ITEM_ZONE, "box");
    hand_pull("size -x", origin, ENS_UP, V(0, 0, 2));
    assert_text("'at': [0, 0, 0.5], 'size': [3, 2, 4], 'rot': [0, 90, 0]");
}

static void a_path_moves_whole_and_by_its_vertices(void **state) {
    (void)state;
    hand_open(
        "'pieces': [], 'paths': [{'id': 'road', 'points': [[-6, 0, 0], [2, 0, -6], [6, 0, 0]]}]");
    hand_select(ENS_ITEM_PATH, "road");
    hand_pull("move z", origin, ENS_UP, V(0, 0, 1));
    assert_text("[[-6, 0, 1], [2, 0, -5], [6, 0, 1]]");
    hand_pull("vertex 0", origin, ENS_UP, V(1, 0, 2));
    assert_text("[[-5, 0, 3], [2, 0, -5], [6, 0, 1]]");
    pointer.modifiers = ENS_SHIFT;
    hand_pull("vertex 0", V(0, 0, 3), V(0, 0, 1), V(0, 2, 0));
    assert_text("[[-5, 2, 3], [2, 0, -5], [6, 0, 1]]");
    pointer.modifiers = 0;
    hand_pull("add vertex 1", origin, ENS_UP, V(2, 0, -1));
    assert_text("[[-5, 2, 3], [2, 0, -5], [6, 0, -3], [6, 0, 1]]");
    assert_false(hand_has_label("add vertex 3"));
    right_click("vertex 1");
    right_click("vertex 0");
    right_click("vertex 0");
    assert_text("[[6, 0, -3], [6, 0, 1]]");
    assert_contains(hand_last_log(), "at least 2");
    ens_tools_turn(tools, 90);
    assert_text("[[4, 0, -1], [8, 0, -1]]");
}

static void footprints_stay_star_shaped(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'land', 'at': [0, -1, 0], 'features': {'ground': {}}},\n"
              "{'id': 'wood', 'rot': [0, 90, 0], 'features': {'scatter': {'meshes': ['crate'],"
              " 'count': 3, 'footprint': [[5, 5], [-5, 5], [-5, -5], [5, -5]]}}}]");
    hand_select(ENS_ITEM_PIECE, "wood");
    /* It lies on the ground, and its X is the world's -Z. */
    ens_vec3 grip = hand_grab("vertex 0", ENS_PRIMARY, V(0, -1, 0), ENS_UP);
    assert_near(ens_distance(grip, V(5, -1, -5)), 0, 1e-4);
    hand_aim(V(3, -1, -6));
    hand_aim(V(-4, -1, 3));
    hand_release();
    assert_text("[[6, 3], [-5, 5], [-5, -5], [5, -5]]");
    hand_pull("add vertex 2", V(0, -1, 0), ENS_UP, V(-2, 0, 0));
    assert_text("[[6, 3], [-5, 5], [-5, -5], [0, -7], [5, -5]]");
    right_click("vertex 1");
    assert_contains(hand_last_log(), "around its origin");
    right_click("vertex 4");
    assert_text("[[6, 3], [-5, 5], [-5, -5], [0, -7]]");
    assert_int_equal(ens_workspace_problems(workspace)->errors, 0);
}

static void the_documents_footprint_shows_with_nothing_selected(void **state) {
    (void)state;
    hand_open("'pieces': [], 'footprint': [[4, 0], [-4, 4], [-4, -4], [4, 0]]");
    hand_pull("vertex 0", origin, ENS_UP, V(1, 0, 1));
    assert_text("'footprint': [[5, 1], [-4, 4], [-4, -4]]");
}

static void a_sun_is_aimed_and_never_moved(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'sun', 'at': [0, 2, 0], 'features': {'sun': {}}}]");
    ens_view_name(&view, ENS_VIEW_FRONT);
    view.is_orthographic = true;
    hand_grab("sun", ENS_PRIMARY, origin, V(0, 0, 1));
    hand_aim(V(6, 8, 0));
    hand_release();
    assert_text("'at': [1.2, 1.6, 0]");
    assert_false(hand_has_label("move x"));
    ens_tools_turn(tools, 90);
    assert_text("'at': [0, 1.6, -1.2]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        hand_test(every_stand_in_is_taken_by_its_label),
        hand_test(labels_do_not_pile_up),
        hand_test(a_glyph_is_dragged_at_once),
        hand_test(zones_resize),
        hand_test(a_path_moves_whole_and_by_its_vertices),
        hand_test(footprints_stay_star_shaped),
        hand_test(the_documents_footprint_shows_with_nothing_selected),
        hand_test(a_sun_is_aimed_and_never_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
