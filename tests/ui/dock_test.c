#include "ui/driver.h"

#include "ui/dock.h"
#include "ui/edited.h"

static void build_panel(void *user, ens_ui *ui) {
    (void)user;
    ens_ui_canvas(ui, "Body");
}

static void build_center(void *user, ens_ui *ui) {
    (void)user;
    ens_ui_canvas(ui, "View");
}

static const ens_ui_panel panels[] = {
    {"Palette", ENS_ICON_PALETTE, build_panel, ENS_UI_DOCK_LEFT, .size = 200},
    {"Outliner", ENS_ICON_OUTLINE, build_panel, .side = ENS_UI_DOCK_LEFT},
    {"Inspector", ENS_ICON_TUNE, build_panel, ENS_UI_DOCK_RIGHT, .size = 200},
    {"Problems", ENS_ICON_WARNING, build_panel, .side = ENS_UI_DOCK_BOTTOM},
    {"Log", ENS_ICON_CONSOLE, build_panel, ENS_UI_DOCK_BOTTOM, .is_tab = true},
};

static void build(ens_ui *ui, void *user) {
    ens_ui_dock_build(ui, user, build_center, NULL);
}

static test_ui *start(ens_ui_dock *dock) {
    *dock = ens_ui_dock_make(panels, ENS_COUNT(panels));
    return test_ui_make(&(test_ui_desc){build, dock, .width = 900, .height = 500});
}

static ens_ui_rect rect_of(test_ui *t, const char *query) {
    return test_ui_get(t, query).rect;
}

static void drag_to(test_ui *t, const char *query, float x, float y) {
    ens_ui_point from = test_ui_middle(t, query);
    test_ui_drag(t, query, x - from.x, y - from.y);
}

static void panels_resize_and_collapse(void **state) {
    (void)state;
    ens_ui_dock dock;
    test_ui *t = start(&dock);
    assert_false(test_ui_shows(t, "Log/Body"));
    test_ui_click(t, "Log");
    assert_true(test_ui_shows(t, "Log/Body") && !test_ui_shows(t, "Problems/Body"));
    test_ui_drag(t, "Right side", -50, 0);
    assert_near(rect_of(t, "Inspector/Body").width, 250, 0);
    float height = rect_of(t, "Palette/Body").height;
    test_ui_drag(t, "Palette/Divider", 0, 40);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    test_ui_key(t, ENS_PAD_UP, 0);
    assert_near(rect_of(t, "Palette/Body").height, height + 24, 0);
    test_ui_click(t, "Palette/Collapse");
    assert_true(!test_ui_shows(t, "Palette/Body") && rect_of(t, "Outliner/Body").height > 400);
    test_ui_click(t, "Outliner/Collapse");
    assert_true(rect_of(t, "View").x < 40);
    test_ui_click(t, "Outliner");
    assert_near(rect_of(t, "Outliner/Body").width, 200, 0);
    test_ui_free(t);
}

static void panels_float_and_dock_again(void **state) {
    (void)state;
    ens_ui_dock dock;
    test_ui *t = start(&dock);
    drag_to(t, "Inspector", 400, 60);
    assert_true(ens_ui_contains(rect_of(t, "Inspector"), (ens_ui_point){400, 60}));
    assert_near(rect_of(t, "View").x + rect_of(t, "View").width, 900, 0);
    dock.badges[3].count = 12;
    test_ui_frame(t);
    test_ui_picture(t, "dock");
    test_ui_click(t, "Inspector/Dock");
    assert_near(rect_of(t, "Inspector/Body").x, 700, 0);

    test_ui_hover(t, "Palette");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_move_by(t, 300, 100);
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    test_ui_release(t, ENS_PRIMARY);
    assert_near(rect_of(t, "Palette/Body").x, 0, 0);

    test_ui_click(t, "Palette/Float");
    test_ui_drag_onto(t, "Palette", "Inspector");
    assert_true(rect_of(t, "Palette/Body").x == 700 && !test_ui_shows(t, "Inspector/Body"));
    drag_to(t, "Log", 5, 100);
    assert_true(rect_of(t, "Log/Body").x == 0 && rect_of(t, "Log").y < rect_of(t, "Outliner").y);
    test_ui_free(t);
}

static void the_layout_is_saved_and_junk_is_ignored(void **state) {
    (void)state;
    ens_ui_dock dock, first = ens_ui_dock_make(panels, ENS_COUNT(panels));
    test_ui *t = start(&dock);
    drag_to(t, "Outliner", 650, 300);
    test_ui_drag(t, "Left side", 200, 0);
    ens_ui_rect floating = rect_of(t, "Outliner/Body");
    ens_buffer text = {0};
    ens_ui_dock_write(&dock, &(ens_json_writer){.out = &text}, NULL);
    ens_json_doc *saved = ens_json_adopt("layout.json", &text, NULL);
    ens_ui_dock_reset(&dock);
    test_ui_frame(t);
    assert_near(rect_of(t, "Outliner/Body").x, 0, 0);
    ens_ui_dock_read(&dock, &saved->root);
    test_ui_frame(t);
    assert_near(rect_of(t, "Outliner/Body").x, floating.x, 0);
    assert_near(rect_of(t, "Palette/Body").width, 400, 0);

    t->screen.width = 480;
    t->screen.height = 280;
    test_ui_frame(t);
    assert_true(rect_of(t, "View").width >= 150 && test_ui_shows(t, "Outliner/Dock"));
    assert_near(dock.sizes[ENS_UI_DOCK_LEFT], 400, 0);

    ens_json_doc *junk = test_json("{'left': -3, 'right': 1e99, 'panels': {'Nobody': 1, 'Log': "
                                   "{'side': 7, 'share': 0, 'group': 1e30, 'rect': 'x'}}}");
    ens_ui_dock_read(&dock, &junk->root);
    assert_memory_equal(dock.sizes, first.sizes, sizeof dock.sizes);
    assert_memory_equal(dock.places, first.places, sizeof dock.places);
    ens_json_free(junk);
    ens_json_free(saved);
    test_ui_free(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(panels_resize_and_collapse),
        cmocka_unit_test(panels_float_and_dock_again),
        cmocka_unit_test(the_layout_is_saved_and_junk_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
