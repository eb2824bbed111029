#include "editor/tools/hand.h"

static const ens_vec3 origin = {0, 0, 0}, east = {1, 0, 0}, south = {0, 0, 1};

static void open_crate(const char *fields) {
    hand_open("'pieces': [{'id': 'a', 'mesh': 'crate', %s}]", fields);
    hand_select(ENS_ITEM_PIECE, "a");
}

/* Anticlockwise, seen from the tip of the axis. */
static void turn(const char *handle, ens_vec3 pivot, ens_vec3 axis, double degrees) {
    ens_vec3 spoke = ens_vec3_sub(hand_grab(handle, ENS_PRIMARY, pivot, axis), pivot);
    for (int i = 1; i <= 4; i++) {
        double angle = degrees * ENS_PI / 180 * i / 4;
        hand_aim(ens_along(ens_along(pivot, spoke, cos(angle)), ens_vec3_cross(axis, spoke),
                           sin(angle)));
    }
    hand_release();
}

static void stretch(const char *handle, ens_button button, ens_vec3 pivot, ens_vec3 normal,
                    double factor) {
    hand_aim(ens_between(pivot, hand_grab(handle, button, pivot, normal), factor));
    hand_release();
}

static void shafts_and_pads_move_on_their_axes(void **state) {
    (void)state;
    open_crate("'at': [1.0, 0, 0]");
    hand_pull("move x", origin, ENS_UP, V(2.1, 0, 0));
    assert_text("'at': [3, 0, 0]");
    hand_pull("move y", origin, south, V(0, 1.4, 0));
    assert_text("'at': [3, 1.5, 0]");
    hand_pull("move z", V(0, 1.5, 0), ENS_UP, V(0, 0, -2));
    assert_text("'at': [3, 1.5, -2]");
    hand_pull("move xz", V(0, 1.5, 0), ENS_UP, V(-4, 0, 3));
    assert_text("'at': [-1, 1.5, 1]");
    hand_pull("move xy", V(0, 0, 1), south, V(2, -1, 0));
    assert_text("'at': [1, 0.5, 1]");
    hand_pull("move yz", V(1, 0, 0), east, V(0, 1, -3));
    assert_text("'at': [1, 1.5, -2]");
    for (int i = 0; i < 6; i++) assert_true(ens_undo(workspace));
    assert_null(ens_undo_name(workspace));
    assert_text("'at': [1.0, 0, 0]");
}

static void snapping_lands_on_steps_and_ctrl_does_the_opposite(void **state) {
    (void)state;
    open_crate("'at': [0.123, 0, 0.456]");
    ens_tools_options(tools)->grid_step = 2;
    hand_pull("move x", origin, ENS_UP, V(3.2, 0, 0));
    assert_text("'at': [4, 0, 0.456]");
    pointer.modifiers = ENS_CTRL;
    hand_pull("move x", origin, ENS_UP, V(-1.2341, 0, 0));
    assert_text("'at': [2.77, 0, 0.456]");
    turn("turn y", V(2.77, 0, 0.456), ENS_UP, 37.33);
    assert_text("'rot': [0, 37.3, 0]");
    ens_tools_options(tools)->snaps = false;
    turn("turn y", V(2.77, 0, 0.456), ENS_UP, 28);
    assert_text("'rot': [0, 67.3, 0]");
}

static void a_drag_is_live_and_leaves_nothing_unless_it_is_kept(void **state) {
    (void)state;
    open_crate("'role': 'none'");
    ens_vec3 grip = hand_grab("move x", ENS_PRIMARY, origin, ENS_UP);
    hand_aim(ens_along(grip, east, 3));
    ens_scene *scene = ens_workspace_scene(workspace);
    assert_near(ens_describe(scene, ens_find_piece(scene, "a")).matrix.m[12], 3, 1e-12);
    assert_contains(ens_tools_hint(tools), "Move by 3, 0, 0.");
    assert_true(ens_tools_cancel(tools));
    hand_aim(ens_along(grip, east, 4));
    hand_release();
    assert_false(ens_tools_cancel(tools));

    hand_grab("turn y", ENS_PRIMARY, origin, ENS_UP);
    hand_release();

    grip = hand_grab("move x", ENS_PRIMARY, origin, ENS_UP);
    hand_aim(ens_along(grip, east, 3));
    hand_aim(grip);
    hand_release();

    assert_text("{'id': 'a', 'mesh': 'crate', 'role': 'none'}");
    assert_null(ens_undo_name(workspace));
    assert_string_equal(hand_selection().text, "a");
}

static void a_turned_piece_turns_about_its_own_axes(void **state) {
    (void)state;
    open_crate("'rot': [0, 90, 0]");
    /* Its X is the world's -Z. */
    turn("turn x", origin, V(0, 0, -1), 30);
    assert_text("'rot': [30, 90, 0]");

    /* Rx(90) * Ry(90) takes X to Y, Y to Z and Z to X, and so does Ry(90) * Rz(90). */
    open_crate("'rot': [90, 0, 0]");
    turn("turn y", origin, south, 90);
    assert_text("'rot': [0, 90, 90]");

    open_crate("'rot': [0, 10, 0]");
    turn("turn y", origin, ENS_UP, -135);
    assert_text("'rot': [0, -125, 0]");
    ens_tools_turn(tools, 90);
    assert_text("'rot': [0, -35, 0]");
}

static void cubes_scale_in_the_pieces_frame(void **state) {
    (void)state;
    open_crate("'rot': [0, 90, 0], 'scale': [1, 2, 3]");
    stretch("scale x", ENS_PRIMARY, origin, ENS_UP, 1.52);
    assert_text("'scale': [1.5, 2, 3]");
    hand_aim_label("move x");
    assert_false(ens_tools_wants_secondary(tools));
    hand_aim_label("scale y");
    assert_true(ens_tools_wants_secondary(tools));
    stretch("scale y", ENS_SECONDARY, origin, south, 2);
    assert_text("'scale': [3, 2, 6]");
    stretch("scale y", ENS_PRIMARY, origin, south, -1);
    assert_text("'scale': [3, 0.1, 6]");

    open_crate("'scale': 1.5");
    ens_tool_label all = hand_label("scale all");
    hand_aim_pixel(all.x, all.y);
    hand_press(ENS_PRIMARY);
    hand_aim_pixel(all.x + 100, all.y);
    hand_release();
    assert_text("'scale': 3}");
}

static void a_child_is_written_in_its_parents_frame(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'ship', 'mesh': 'crate', 'rot': [0, 90, 0], 'scale': [4, 1, 2]},\n"
              "{'id': 'gun', 'mesh': 'crate', 'parent': 'ship', 'at': [0, 1, 1]}]");
    hand_select(ENS_ITEM_PIECE, "gun");
    /* The gun is at (2, 1, 0). The world's X is the ship's Z, doubled. */
    hand_pull("move xz", V(0, 1, 0), ENS_UP, V(1, 0, -2));
    assert_text("'at': [0.5, 1, 1.5]}");
    turn("turn y", V(3, 1, -2), ENS_UP, 45);
    assert_text("'at': [0.5, 1, 1.5], 'rot': [0, 45, 0]}");

    hand_select(ENS_ITEM_PIECE, "ship");
    hand_pull("move y", origin, south, V(0, 2, 0));
    assert_text("'at': [0, 2, 0]");
    assert_text("'at': [0.5, 1, 1.5]");
}

static void steps_are_in_the_ensembles_own_units(void **state) {
    (void)state;
    test_write_json("hut.json", "{'name': 'hut', 'libraries': [{'name': 'kit', 'url': 'kit'}],\n"
                                "'pieces': [{'id': 'bed', 'mesh': 'crate', 'at': [1, 0, 0]}]}");
    hand_open("'scale': 2, 'pieces': [{'id': 'hut', 'ensemble': 'hut', 'at': [0, 0, 0], "
              "'rot': [0, 90, 0]}]");
    hand_select(ENS_ITEM_PIECE, "hut");
    hand_pull("move x", origin, ENS_UP, V(3.2, 0, 0));
    assert_text("'at': [1.5, 0, 0]");

    /* The bed is at (3, 0, -2), and the hut's X is the world's -Z. */
    hand_double_click(V(3.2, 2, -2.2));
    assert_int_equal(ens_context_count(workspace), 2);
    hand_click(V(3.2, 2, -2.2));
    assert_string_equal(hand_selection().text, "bed");
    hand_pull("move x", origin, ENS_UP, V(0, 0, 4));
    assert_text("'at': [-1, 0, 0]");
    hand_double_click(V(-8, 0, 0));
    assert_int_equal(ens_context_count(workspace), 1);
}

static void in_an_instance_a_drag_writes_overrides_or_ends(void **state) {
    (void)state;
    test_write_json("hut.json", "{'name': 'hut', 'libraries': [{'name': 'kit', 'url': 'kit'}],\n"
                                "'pieces': [{'id': 'bed', 'mesh': 'crate'}],\n"
                                "'points': [{'id': 'door', 'at': [-5, 0, 0]}]}");
    hand_open("'pieces': [{'id': 'hut', 'ensemble': 'hut'}]");
    assert_true(ens_drill_in(workspace, hand_piece("hut")) && ens_edit_instance(workspace, true));
    hand_select(ENS_ITEM_PIECE, "bed");
    hand_pull("move x", origin, ENS_UP, V(3, 0, 0));
    size_t lines = ens_log_count(workspace);
    hand_drag(V(-5, 0, 0), V(-5, 0, 4));
    assert_int_equal(ens_log_count(workspace), lines + 1);
    ens_drill_out_to(workspace, 0);
    assert_text("'at': [3, 0, 0]");
    assert_text("'overrides'");
}

static void many_go_about_their_middle(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [-1, 0, 0]},\n"
              "{'id': 'b', 'mesh': 'crate', 'at': [3, 0, 0]}],\n"
              "'points': [{'id': 'p', 'at': [2, 0, 0]}]");
    hand_select(ENS_ITEM_POINT, "p");
    hand_select(ENS_ITEM_PIECE, "a");
    hand_select(ENS_ITEM_PIECE, "b");
    turn("turn y", V(1, 0, 0), ENS_UP, 90);
    assert_text("'at': [1, 0, 2], 'rot': [0, 90, 0]");
    assert_text("'at': [1, 0, -2], 'rot': [0, 90, 0]");
    assert_text("'at': [1, 0, -1], 'facing': [0, 90, 0]");
    stretch("scale x", ENS_PRIMARY, V(1, 0, 0), ENS_UP, 2);
    assert_text("'at': [1, 0, 4], 'rot': [0, 90, 0], 'scale': [2, 1, 1]");
    assert_text("'at': [1, 0, -2], 'facing'");
    assert_true(ens_undo(workspace) && ens_undo(workspace));
    assert_null(ens_undo_name(workspace));
}

static void a_body_slides_and_a_vertex_goes_onto_another(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [0, 0, 0]},\n"
              "{'id': 'b', 'mesh': 'crate', 'at': [4.13, 0.27, -1.31]}]");
    hand_select(ENS_ITEM_PIECE, "a");
    *ens_tools_options(tools) = (ens_tool_options){.snaps = true, .grid_step = 0.5};
    hand_drag(V(0.2, 1, 0.2), V(-1.9, 1, 1.3));
    assert_text("'at': [-2, 0, 1]");

    /* From the corner (-1.5, 0, 1.5) to the corner (3.63, 1.27, -0.81). */
    pointer.snaps_to_vertex = true;
    hand_drag(V(-1.55, 0.05, 1.5), V(3.7, 1.27, -0.9));
    assert_text("'at': [3.13, 1.27, -1.31]");
}

static void dropping_rests_each_on_what_is_below(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'table', 'mesh': 'crate', 'scale': [4, 1.25, 4]},\n"
              "{'id': 'land', 'at': [0, -2, 0], 'features': {'ground': {}}},\n"
              "{'id': 'a', 'mesh': 'crate', 'at': [2.2, 7, 0]},\n"
              "{'id': 'sunk', 'mesh': 'crate', 'at': [0, 1, 0]},\n"
              "{'id': 'far', 'mesh': 'floor', 'at': [9, 3, 0]}]");
    assert_false(ens_tools_drop(tools));
    hand_select(ENS_ITEM_PIECE, "a");
    hand_select(ENS_ITEM_PIECE, "sunk");
    hand_select(ENS_ITEM_PIECE, "far");
    assert_true(ens_tools_drop(tools));
    assert_text("[2.2, 1.25, 0]");
    assert_text("[0, 1.25, 0]");
    assert_text("[9, -1.75, 0]");
}

static void a_preview_piece_moves_like_any(void **state) {
    (void)state;
    hand_open(
        "'pieces': [], 'preview': {'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [0, 0, 0]}]}");
    hand_click(V(0, 1, 0));
    assert_int_equal(ens_selection(workspace).items[0].kind, ENS_ITEM_PREVIEW);
    hand_pull("move z", origin, ENS_UP, V(0, 0, 2));
    assert_text("'at': [0, 0, 2]");
}

static void every_label_grabs_its_handle_from_any_side(void **state) {
    (void)state;
    static const char *const handles[][2] = {
        {"move x", "along X."},         {"move y", "along Y."},
        {"move z", "along Z."},         {"move xy", "along X and Y."},
        {"move xz", "along X and Z."},  {"move yz", "along Y and Z."},
        {"turn x", "about its own X"},  {"turn y", "about its own Y"},
        {"turn z", "about its own Z"},  {"scale x", "scale its own X"},
        {"scale y", "scale its own Y"}, {"scale z", "scale its own Z"},
        {"scale all", "enlarge"}};
    open_crate("'rot': [0, 0, 0]");
    ens_tools_options(tools)->shows_grid = false;
    for (size_t i = 0; i < ENS_COUNT(handles); i++) assert_true(hand_has_label(handles[i][0]));
    test_random random = {7};
    for (int round = 0; round < 12; round++) {
        view.heading = test_between(&random, -180, 180);
        view.elevation = test_between(&random, -90, 90);
        view.distance = test_between(&random, 2, 500);
        view.is_orthographic = round % 3 == 0;
        view.scale = round % 2 ? 2 : 1;
        for (size_t i = 0; i < ENS_COUNT(handles); i++) {
            if (!hand_has_label(handles[i][0])) continue;
            hand_aim_label(handles[i][0]);
            assert_contains(ens_tools_hint(tools), handles[i][1]);
        }
    }
}

static void handles_keep_their_size_and_go_when_of_no_use(void **state) {
    (void)state;
    open_crate("'rot': [0, 0, 0]");
    ens_view_name(&view, ENS_VIEW_TOP);
    float reach = hand_label("scale x").x - 640;
    view.distance = 3000;
    view.scale = 2;
    assert_near(hand_label("scale x").x - 640, 2 * reach, 0.01);
    assert_true(hand_has_label("move xz") && hand_has_label("turn y"));
    assert_false(hand_has_label("move y") || hand_has_label("move xy") || hand_has_label("turn x"));
    ens_tools_options(tools)->moves = false;
    assert_false(hand_has_label("move x"));
    ens_set_item_flag(workspace, hand_piece("a"), ENS_LOCKED, true);
    assert_false(hand_has_label("turn y"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        hand_test(shafts_and_pads_move_on_their_axes),
        hand_test(snapping_lands_on_steps_and_ctrl_does_the_opposite),
        hand_test(a_drag_is_live_and_leaves_nothing_unless_it_is_kept),
        hand_test(a_turned_piece_turns_about_its_own_axes),
        hand_test(cubes_scale_in_the_pieces_frame),
        hand_test(a_child_is_written_in_its_parents_frame),
        hand_test(steps_are_in_the_ensembles_own_units),
        hand_test(in_an_instance_a_drag_writes_overrides_or_ends),
        hand_test(many_go_about_their_middle),
        hand_test(a_body_slides_and_a_vertex_goes_onto_another),
        hand_test(dropping_rests_each_on_what_is_below),
        hand_test(a_preview_piece_moves_like_any),
        hand_test(every_label_grabs_its_handle_from_any_side),
        hand_test(handles_keep_their_size_and_go_when_of_no_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
