/* A random hand, which must crash nothing and must leave nothing that undo cannot take back. */
#include "editor/tools/hand.h"

static void open_level(void) {
    test_write_json("hut.json", "{'name': 'hut', 'libraries': [{'name': 'kit', 'url': 'kit'}],\n"
                                "'pieces': [{'id': 'bed', 'mesh': 'crate', 'scale': 2}]}");
    hand_open(
        "'pieces': [ // as written\n"
        "{'id': 'ship', 'mesh': 'crane', 'at': [1.50, 0, 0], 'scale': [2, 1, -1]},\n"
        "{'id': 'gun', 'mesh': 'wedge', 'parent': 'ship', 'at': [0, 1, 0], 'rot': [10, 20, 30],"
        " 'zones': [{'id': 'arc', 'at': [0, 1, 0], 'size': [1, 2, 3]}]},\n"
        "{'id': 'flat', 'mesh': 'crate', 'scale': [1, 0, 1]},\n"
        "{'id': 'hut', 'ensemble': 'hut', 'at': [-5, 0, -3]},\n"
        "{'id': 'sun', 'at': [1, 1, 0], 'features': {'sun': {}}},\n"
        "{'id': 'land', 'features': {'ground': {}}},\n"
        "{'id': 'hill', 'at': [-3, 0, 5], 'features': {'province': {'amplitude': 2,"
        " 'shape': [[0, 1], [1, 1]], 'footprint': [[3, 0], [-3, 3], [-3, -3]]}}},\n"
        "{'id': 'hall', 'at': [5, 0, -5], 'features': {'tiles': {'set': 'kit/room',"
        " 'grid': 6, 'area': [[0, 0, 1, 1]]}}}],\n"
        "'points': [{'id': 'p', 'at': [4, 0, 4]}],\n"
        "'zones': [{'id': 'z', 'at': [0, 0, -6], 'radius': 2}],\n"
        "'paths': [{'id': 'road', 'points': [[-8, 0, 0], [0, 0, 7], [7, 0, 1]]}],\n"
        "'links': [{'from': 'ship', 'to': 'hut/bed'}]");
    ens_tools_options(tools)->shows_grid = false;
}

static uint64_t hash_picture(void) {
    ens_tool_picture picture = ens_tools_draw(tools, &view);
    uint64_t hash = picture.label_count;
    for (size_t i = 0; i < picture.overlay_count; i++) {
        const ens_overlay *overlay = &picture.overlays[i];
        assert_int_equal(overlay->vertex_count % 3, 0);
        hash = ens_hash(overlay->vertices, overlay->vertex_count * sizeof *overlay->vertices, hash);
    }
    return hash;
}

static void press_a_key(test_random *random) {
    static const ens_thing things[] = {{ENS_THING_MESH, "kit", "", "crate", NULL},
                                       {ENS_THING_ZONE, "utilities", "", "zone", NULL},
                                       {ENS_THING_PATH, "utilities", "", "path", NULL}};
    switch (test_below(random, 12)) {
    case 0: ens_tools_turn(tools, 90); break;
    case 1: ens_tools_drop(tools); break;
    case 2: ens_undo(workspace); break;
    case 3: ens_delete(workspace); break;
    case 4: ens_tools_place(tools, &things[test_below(random, ENS_COUNT(things))]); break;
    case 5: ens_tools_set_mode(tools, (ens_tool_mode)test_below(random, ENS_TOOL_PICK + 1)); break;
    case 6:
        ens_view_orbit(&view, (float)test_between(random, -200, 200), 0);
        view.elevation = test_between(random, 25, 90);
        view.is_orthographic = test_below(random, 3) == 0;
        break;
    default: ens_tools_cancel(tools);
    }
}

static void make_a_gesture(test_random *random) {
    ens_tool_picture picture = ens_tools_draw(tools, &view);
    float x = (float)test_between(random, 400, 880), y = (float)test_between(random, 220, 500);
    if (picture.label_count > 0 && test_below(random, 4) > 0) {
        const ens_tool_label *label = &picture.labels[test_below(random, picture.label_count)];
        x = label->x;
        y = label->y;
    }
    pointer.modifiers = test_below(random, 4) == 0 ? (unsigned)test_below(random, 4) : 0;
    pointer.snaps_to_vertex = test_below(random, 10) == 0;
    hand_aim_pixel(x, y);
    hand_press(test_below(random, 8) == 0 ? ENS_SECONDARY : ENS_PRIMARY);
    for (size_t moves = test_below(random, 3); moves > 0; moves--) {
        hand_aim_pixel(x + (float)test_between(random, -70, 70),
                       y + (float)test_between(random, -70, 70));
        if (test_below(random, 8) == 0) press_a_key(random);
    }
    if (test_below(random, 6) == 0) assert_int_equal(hash_picture(), hash_picture());
    hand_release();
    if (test_below(random, 8) == 0) {
        hand_press(ENS_PRIMARY);
        hand_release();
    }
    if (test_below(random, 3) == 0) press_a_key(random);
}

static void undo_takes_back_all_that_a_monkey_does(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        open_level();
        test_random random = {seed};
        for (int i = 0; i < 70; i++) {
            make_a_gesture(&random);
            assert_false(ens_tools_is_dragging(tools) || ens_has_draft(workspace));
            assert_true(ens_tools_hint(tools)[0]);
        }
        int steps = 0;
        while (ens_undo(workspace)) steps++;
        assert_true(steps >= 5);
        ens_drill_out_to(workspace, 0);
        char *original = test_read("level.json", NULL);
        assert_string_equal(hand_text(), original);
        free(original);
        assert_false(ens_is_modified(workspace));
    }
}

/* A tool that memory runs out for shows less or does nothing, and leaks nothing. */
static void memory_may_run_out_at_any_time(void **state) {
    (void)state;
    open_level();
    test_heap heap = {0};
    hand_reopen(test_allocator(&heap));
    test_random random = {5};
    ens_tools_options(tools)->shows_boxes = true;
    for (int i = 0; i < 60; i++) {
        heap.fail_at = heap.calls + 1 + test_below(&random, i % 2 ? 20 : 200);
        ens_tools_draw(tools, &view);
        hand_click(V(test_between(&random, -6, 6), 1, test_between(&random, -6, 6)));
        hand_press(ENS_PRIMARY);
        hand_aim(V(test_between(&random, -6, 6), 1, test_between(&random, -6, 6)));
        hand_release();
        assert_non_null(ens_tools_hint(tools));
        ens_tools_free(tools);
        while (!(tools = ens_tools_make(workspace))) assert_true(heap.calls >= heap.fail_at);
    }
    hand_reopen((ens_allocator){0});
    assert_int_equal(heap.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        hand_test(undo_takes_back_all_that_a_monkey_does),
        hand_test(memory_may_run_out_at_any_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
