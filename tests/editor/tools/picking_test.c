#include "editor/tools/hand.h"

#define assert_selection(labels) assert_string_equal(hand_selection().text, (labels))

static void open_yard(void) {
    test_write_json("hut.json", "{'name': 'hut', 'libraries': [{'name': 'kit', 'url': 'kit'}],\n"
                                "'pieces': [{'id': 'bed', 'mesh': 'crate', 'at': [1, 0, 0]}],\n"
                                "'points': [{'id': 'door', 'at': [0, 3, 0]}]}");
    hand_open("'pieces': [{'id': 'crane', 'mesh': 'crane', 'at': [-6, 0, 0]},\n"
              "{'id': 'a', 'mesh': 'crate'},\n"
              "{'id': 'b', 'mesh': 'crate', 'at': [0, 0, -4]},\n"
              "{'id': 'lost', 'mesh': 'nothing', 'at': [0, 0, 5]},\n"
              "{'id': 'hut', 'ensemble': 'hut', 'at': [5, 0, 0]}],\n"
              "'points': [{'id': 'p', 'at': [3, 0, -4]}]");
    *ens_tools_options(tools) = (ens_tool_options){.shows_labels = true};
}

static void a_click_takes_the_owner_of_a_triangle(void **state) {
    (void)state;
    open_yard();
    hand_click(V(-4, 3, 0));
    assert_selection("crane");
    hand_click(V(6, 1, 0));
    assert_selection("hut");
    pointer.modifiers = ENS_SHIFT;
    hand_click(V(0, 1, 5));
    assert_selection("hut lost");
    hand_click(V(6, 1, 0));
    assert_selection("lost");
    hand_click(V(10, 0, 10));
    assert_selection("lost");

    /* Under the arm: inside the crane's box, but on none of its triangles. */
    pointer.modifiers = 0;
    ens_view_name(&view, ENS_VIEW_FRONT);
    hand_click(V(-4, 1, 0));
    assert_selection("");
    hand_click(V(5, 3, 0));
    assert_selection("hut");
    assert_null(ens_undo_name(workspace));
}

static void a_click_goes_through_the_manipulator(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'a', 'mesh': 'crate'},\n"
              "{'id': 'deck', 'mesh': 'crate', 'at': [0, -1, 0], 'scale': [40, 1, 40]}]");
    const ens_item a = hand_piece("a");
    const unsigned modifiers[] = {0, ENS_SHIFT, ENS_CTRL};
    for (size_t i = 0; i < ENS_COUNT(modifiers); i++) {
        ens_select(workspace, (ens_item_list){&a, 1}, ENS_SELECT_ONLY);
        pointer.modifiers = modifiers[i];
        pointer.time += 1;
        hand_aim_label("move x");
        hand_press(ENS_PRIMARY);
        hand_release();
        assert_selection(i == 0 ? "deck" : "a deck");
    }

    /* With nothing behind the handle, the selection stays. */
    ens_set_item_flag(workspace, hand_piece("deck"), ENS_HIDDEN, true);
    ens_select(workspace, (ens_item_list){&a, 1}, ENS_SELECT_ONLY);
    pointer.modifiers = 0;
    hand_aim_label("move z");
    hand_press(ENS_PRIMARY);
    hand_release();
    assert_selection("a");
}

static void labels_keep_off_the_manipulator(void **state) {
    (void)state;
    hand_open("'pieces': [], 'points': [{'id': 'rendezvous', 'at': [0, 0, 0]},\n"
              "{'id': 'far', 'at': [-8, 0, 4]}]");
    assert_false(hand_label("rendezvous").is_handle);
    hand_select(ENS_ITEM_POINT, "rendezvous");
    assert_true(hand_label("rendezvous").is_handle);
    assert_false(hand_label("far").is_handle);
}

static void hidden_and_locked_pieces_are_passed_through(void **state) {
    (void)state;
    open_yard();
    ens_view_name(&view, ENS_VIEW_FRONT);
    view.is_orthographic = true;
    hand_click(V(0, 0.5, 0));
    assert_selection("lost");
    ens_set_item_flag(workspace, hand_piece("lost"), ENS_HIDDEN, true);
    ens_set_item_flag(workspace, hand_piece("a"), ENS_LOCKED, true);
    hand_click(V(0, 0.5, 0));
    assert_selection("b");

    ens_vec3 surface;
    assert_true(ens_tools_surface(tools, V(0, 0.5, 9), V(0, 0, -3), &surface));
    assert_near(surface.z, 0.5, 1e-12);
    assert_false(ens_tools_surface(tools, V(20, 1, 0), ENS_UP, &surface));
    ens_bounds bounds = ens_tools_bounds(tools, false);
    assert_true(ens_vec3_equal(bounds.min, V(-6.5, 0, -4.5)));
    assert_true(ens_vec3_equal(bounds.max, V(6.5, 3, 0.5)));
}

static void a_box_takes_what_has_its_middle_inside(void **state) {
    (void)state;
    open_yard();
    ens_view_name(&view, ENS_VIEW_TOP);
    view.is_orthographic = true;
    hand_drag(V(-2, 0, -6), V(5.7, 0, 2));
    assert_selection("a b p");
    pointer.modifiers = ENS_SHIFT;
    hand_drag(V(8, 0, -1), V(5.7, 0, 2));
    assert_selection("a b p hut");

    pointer.modifiers = 0;
    hand_aim(V(-6, 1, 0));
    hand_press(ENS_PRIMARY);
    hand_aim(V(9, 0, 9));
    assert_true(ens_tools_cancel(tools));
    hand_release();
    assert_selection("a b p hut");
    assert_null(ens_undo_name(workspace));
}

static void picks_and_links_name_parts(void **state) {
    (void)state;
    open_yard();
    hand_select(ENS_ITEM_PIECE, "a");
    ens_tools_pick(tools, ENS_ITEM_PIECE);
    hand_click(V(3, 0, -4));
    assert_null(ens_tools_take_pick(tools));
    hand_click(V(6, 1, 0));
    assert_string_equal(ens_tools_take_pick(tools), "hut/bed");
    assert_null(ens_tools_take_pick(tools));
    ens_tools_pick(tools, ENS_ITEM_POINT);
    hand_click(V(5, 3, 0));
    assert_string_equal(ens_tools_take_pick(tools), "hut/door");
    assert_int_equal(ens_tools_mode(tools), ENS_TOOL_SELECT);
    assert_selection("a");

    assert_true(ens_tools_set_mode(tools, ENS_TOOL_LINK));
    hand_click(V(0, 1, 0));
    hand_click(V(6, 1, 0));
    assert_text("'from': 'a', 'to': 'hut/bed'");
    hand_drag(V(0, 1, -4), V(-4, 3, 0));
    assert_text("'from': 'b', 'to': 'crane'");
    assert_true(ens_tools_cancel(tools));

    /* The arch rises a quarter of its span. */
    hand_click(V(3, 2, 0));
    assert_selection("a → hut/bed");
}

static void land_and_water_are_surfaces(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'hills', 'features': {'terrain': {'center': true}}},\n"
              "{'id': 'sea', 'at': [0, -3, 0], 'features': {'water': {'waterSize': 100000}}}]");
    ens_samplers samplers = ens_scene_samplers(ens_workspace_scene(workspace));
    test_random random = {3};
    int wet = 0;
    for (int i = 0; i < 60; i++) {
        ens_vec3 from = {test_between(&random, -2000, 2000), 400,
                         test_between(&random, -2000, 2000)};
        ens_vec3 way = ens_vec3_normalize(V(test_between(&random, -1, 1), -1, 0.5)), at;
        double height = 0;
        assert_true(ens_tools_surface(tools, from, way, &at));
        assert_true(samplers.ground(samplers.user, at.x, at.z, &height));
        assert_near(at.y, fmax(height, -3), 1e-6);
        assert_near(ens_line_distance((ens_line){from, way}, at), 0, 1e-6);
        wet += height < -3;
    }
    assert_in_range(wet, 1, 59);
}

/* ---- Against trying every piece ---- */

/* Every piece is a crate, so this needs no triangles. */
static double brute_force(ens_line ray) {
    ens_scene *scene = ens_workspace_scene(workspace);
    double nearest = INFINITY;
    for (size_t i = 0; i < ens_piece_count(scene); i++) {
        ens_mat4 matrix = ens_describe(scene, ens_piece_at(scene, i)).matrix;
        ens_mat4 inverse = ens_inverse(&matrix);
        ens_vec3 from = ens_vec3_sub(ens_mat4_point(&inverse, ray.from), V(0, 0.5, 0));
        ens_vec3 way = ens_mat4_direction(&inverse, ray.direction);
        double enters = 0, leaves = INFINITY;
        for (size_t axis = 0; axis < 3; axis++) {
            double low = (-0.5 - ens_part_of(from, axis)) / ens_part_of(way, axis);
            double high = (0.5 - ens_part_of(from, axis)) / ens_part_of(way, axis);
            enters = fmax(enters, fmin(low, high));
            leaves = fmin(leaves, fmax(low, high));
        }
        if (enters <= leaves) nearest = fmin(nearest, enters);
    }
    return nearest;
}

static ens_vec3 anywhere(test_random *random) {
    return V((double)test_below(random, 21) - 10, (double)test_below(random, 4),
             (double)test_below(random, 21) - 10);
}

static void edit_at_random(test_random *random) {
    size_t count = ens_item_count(workspace, ENS_ITEM_PIECE);
    ens_item item = ens_item_at(workspace, ENS_ITEM_PIECE, test_below(random, count));
    ens_item other = ens_item_at(workspace, ENS_ITEM_PIECE, test_below(random, count / 8));
    ens_select(workspace, (ens_item_list){&item, 1}, ENS_SELECT_ONLY);
    switch (test_below(random, 8)) {
    case 0: ens_delete(workspace); break;
    case 1: ens_duplicate(workspace); break;
    case 2: ens_reparent(workspace, (ens_item_list){&item, 1}, other); break;
    case 3: ens_undo(workspace); break;
    case 4: ens_set_site(workspace, (ens_insertion){.at = anywhere(random)}); break;
    default:
        ens_select(workspace, (ens_item_list){&other, 1}, ENS_SELECT_ADD);
        ens_nudge(workspace, ens_vec3_scale(anywhere(random), 0.25));
    }
}

static void picks_follow_edits(void **state) {
    (void)state;
    test_random random = {11};
    ens_buffer pieces = {0};
    for (int i = 0; i < 80; i++) {
        ens_vec3 at = anywhere(&random);
        ens_buffer_format(&pieces,
                          "%s{'id': 'p%d', 'mesh': 'crate', 'at': [%d, %d, %d], "
                          "'rot': [%d, %d, 0]",
                          i ? ",\n" : "", i, (int)at.x, (int)at.y, (int)at.z, i * 7, i * 31);
        if (i % 3 == 2) ens_buffer_format(&pieces, ", 'parent': 'p%d'", i / 8);
        ens_buffer_add_char(&pieces, '}');
    }
    hand_open("'pieces': [%s]", ens_buffer_text(&pieces));
    ens_buffer_free(&pieces);
    int hits = 0;
    for (int round = 0; round < 80; round++) {
        edit_at_random(&random);
        ens_scene *scene = ens_workspace_scene(workspace);
        for (int i = 0; round % 4 != 1 && i < 30; i++) {
            ens_piece piece = ens_piece_at(scene, test_below(&random, ens_piece_count(scene)));
            ens_mat4 matrix = ens_describe(scene, piece).matrix;
            ens_vec3 from = {test_between(&random, -90, 90), 200, test_between(&random, -90, 90)};
            ens_vec3 at = ens_mat4_point(&matrix, V(test_between(&random, -1, 1), 0.5, 0.1));
            ens_line ray = {from, ens_vec3_normalize(ens_vec3_sub(at, from))};
            double expected = brute_force(ray);
            assert_true(ens_tools_surface(tools, ray.from, ray.direction, &at));
            if (isfinite(expected)) {
                assert_near(ens_distance(from, at), expected, 1e-6);
            } else {
                assert_near(at.y, ens_workspace_site(workspace).at.y, 1e-9);
            }
            hits += isfinite(expected);
        }
    }
    assert_in_range(hits, 900, 1700);
}

/* A new tree would take memory, so the heap shows whether a pick has made one. */
static void a_pick_after_a_move_makes_no_new_tree(void **state) {
    (void)state;
    hand_open("'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [0, 5, 0]},\n"
              "{'id': 'hall', 'features': {'tiles': {'set': 'room', 'area': [[0, 0, 25, 25]]}}}]");
    static test_heap heap;
    hand_reopen(test_allocator(&heap));
    hand_select(ENS_ITEM_PIECE, "a");
    ens_vec3 at;
    for (int i = 1; i <= 4; i++) {
        assert_true(ens_nudge(workspace, V(4, 0, 0)));
        size_t calls = heap.calls;
        assert_true(ens_tools_surface(tools, V(4.0 * i, 20, 0), V(0, -1, 0), &at));
        assert_near(at.y, 6, 1e-12);
        if (i > 2) assert_int_equal(heap.calls, calls);
    }
    hand_select(ENS_ITEM_PIECE, "hall");
    assert_true(ens_nudge(workspace, V(0, 2, 0)));
    assert_true(ens_tools_surface(tools, V(30, 20, 30), V(0, -1, 0), &at));
    assert_near(at.y, 2, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        hand_test(a_click_takes_the_owner_of_a_triangle),
        hand_test(a_click_goes_through_the_manipulator),
        hand_test(labels_keep_off_the_manipulator),
        hand_test(hidden_and_locked_pieces_are_passed_through),
        hand_test(a_box_takes_what_has_its_middle_inside),
        hand_test(picks_and_links_name_parts),
        hand_test(land_and_water_are_surfaces),
        hand_test(picks_follow_edits),
        hand_test(a_pick_after_a_move_makes_no_new_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
