#include "ui/driver.h"

#include "ui/list.h"

typedef struct rows {
    size_t count, first; /* row i is called "row <first + i>" */
    size_t asked, selected, actions;
    bool is_grid, is_tree, is_open, reveals;
    size_t reveal;
    ens_ui_list_result last;
    char label[32];
} rows;

static const char *label_of(rows *r, size_t index) {
    assert_true(index < r->count);
    r->asked++;
    snprintf(r->label, sizeof r->label, "row %zu", r->first + index);
    return r->label;
}

/* In the tree, row 0 is the parent of rows 1 and 2 while it is open. */
static void get_row(void *user, size_t index, ens_ui_list_row *row) {
    rows *r = user;
    row->label = label_of(r, index);
    row->is_selected = index == r->selected;
    if (!r->is_tree) return;
    row->icon = ENS_ICON_CUBE;
    row->has_children = index == 0;
    row->is_open = r->is_open;
    row->depth = r->is_open && (index == 1 || index == 2);
    row->toggles[0] = (ens_ui_row_toggle){"Hide", ENS_ICON_EYE, false};
    row->toggles[1] = (ens_ui_row_toggle){"Lock", ENS_ICON_LOCK, index == 1};
}

static void get_cell(void *user, size_t index, ens_ui_grid_cell *cell) {
    cell->label = label_of(user, index);
}

static void build(ens_ui *ui, void *user) {
    rows *r = user;
    ens_ui_grid_group groups[] = {{"Few", 5}, {"Empty", 0}, {"Many", r->count - 5}};
    ens_ui_grid_desc grid = {groups, 3, get_cell, r, .reveals = r->reveals, .reveal = r->reveal};
    ens_ui_list_desc list = {r->count,
                             get_row,
                             r,
                             r->is_tree,
                             .empty = "No rows",
                             .drag_type = "row",
                             .reveals = r->reveals,
                             .reveal = r->reveal};
    ens_ui_list_result result =
        r->is_grid ? ens_ui_grid(ui, "Cells", &grid) : ens_ui_list(ui, "Rows", &list);
    r->reveals = false;
    ens_ui_button(ui, "After", NULL);
    if (!result.action) return;
    r->last = result;
    r->actions++;
    if (result.action == ENS_UI_LIST_SELECT) r->selected = result.index;
    if (result.action == ENS_UI_LIST_OPEN) r->is_open = true;
    if (result.action == ENS_UI_LIST_CLOSE) r->is_open = false;
}

/* A grid has three columns at this width. */
static test_ui *start(rows *r, ens_allocator alloc) {
    r->selected = ENS_UI_NO_ROW;
    return test_ui_make(&(test_ui_desc){build, r, .width = 260, .height = 320, .alloc = alloc});
}

#define assert_did(r, what, where)                                                                 \
    (assert_int_equal((r).last.action, (what)), assert_int_equal((r).last.index, (where)))

static void the_pointer_selects_and_activates(void **state) {
    (void)state;
    rows r = {.count = 6};
    test_ui *t = start(&r, (ens_allocator){0});
    test_ui_click(t, "row 1");
    assert_did(r, ENS_UI_LIST_SELECT, 1);
    assert_string_equal(test_ui_value(t, "Rows/row 1"), "selected");
    t->modifiers = ENS_SHIFT;
    test_ui_click(t, "row 4");
    assert_int_equal(r.last.anchor, 1);
    assert_int_equal(r.last.modifiers, ENS_SHIFT);
    t->modifiers = 0;
    test_ui_double_click(t, "row 2");
    assert_did(r, ENS_UI_LIST_ACTIVATE, 2);
    test_ui_right_click(t, "row 3");
    assert_did(r, ENS_UI_LIST_CONTEXT, 3);
    test_ui_click_at(t, (ens_ui_point){100, 250});
    assert_did(r, ENS_UI_LIST_DESELECT, ENS_UI_NO_ROW);
    test_ui_drag_onto(t, "row 5", "row 2");
    assert_did(r, ENS_UI_LIST_DROP, 2);
    assert_int_equal(r.last.dragged, 5);
    r.count = 0;
    test_ui_frame(t);
    assert_true(test_ui_shows(t, "No rows"));
    test_ui_free(t);
}

static void keys_and_gamepad_walk_a_tree(void **state) {
    (void)state;
    rows r = {.count = 100000, .is_tree = true};
    test_ui *t = start(&r, (ens_allocator){0});
    test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_DOWN, 0);
    assert_did(r, ENS_UI_LIST_SELECT, 0);
    test_ui_key(t, ENS_PAD_RIGHT, 0);
    assert_did(r, ENS_UI_LIST_OPEN, 0);
    test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_RIGHT, 0);
    test_ui_key(t, ENS_PAD_RIGHT, 0);
    test_ui_picture(t, "tree");
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_did(r, ENS_UI_LIST_TOGGLE, 2);
    assert_int_equal(r.last.toggle, 1);
    for (int i = 0; i < 3; i++) test_ui_key(t, ENS_KEY_LEFT, 0);
    assert_did(r, ENS_UI_LIST_SELECT, 0);
    test_ui_key(t, ENS_KEY_LEFT, 0);
    assert_did(r, ENS_UI_LIST_CLOSE, 0);
    test_ui_key(t, ENS_KEY_END, 0);
    assert_true(test_ui_shows(t, "row 99999"));
    test_ui_key(t, ENS_PAD_MENU, 0);
    assert_did(r, ENS_UI_LIST_CONTEXT, 99999);
    test_ui_key(t, ENS_PAD_DOWN, 0);
    assert_string_equal(test_ui_focused(t), "After");

    test_ui_click(t, "row 99998/Hide");
    assert_did(r, ENS_UI_LIST_TOGGLE, 99998);
    assert_int_equal(r.last.toggle, 0);
    r.reveals = true;
    test_ui_frame(t);
    test_ui_click(t, "row 0/Expand");
    assert_did(r, ENS_UI_LIST_OPEN, 0);
    test_ui_free(t);
}

static void a_row_removed_while_pressed_does_nothing(void **state) {
    (void)state;
    for (size_t left = 0; left <= 5; left += 5) {
        rows r = {.count = 6};
        test_ui *t = start(&r, (ens_allocator){0});
        test_ui_hover(t, "row 0");
        test_ui_press(t, ENS_PRIMARY);
        r.count = left;
        r.first = 1;
        test_ui_frame(t);
        test_ui_release(t, ENS_PRIMARY);
        assert_int_equal(r.actions, 0);
        assert_int_equal(ens_ui_stats_of(t->ui).captured, 0);
        test_ui_free(t);
    }
}

static void a_grid_moves_by_columns_across_groups(void **state) {
    (void)state;
    rows r = {.count = 100000, .is_grid = true};
    test_ui *t = start(&r, (ens_allocator){0});
    assert_true(test_ui_shows(t, "Few") && test_ui_shows(t, "Many") && !test_ui_shows(t, "Empty"));
    test_ui_click(t, "row 2");
    test_ui_picture(t, "grid");
    test_ui_key(t, ENS_KEY_DOWN, 0);
    assert_did(r, ENS_UI_LIST_SELECT, 4);
    test_ui_key(t, ENS_PAD_DOWN, 0);
    assert_did(r, ENS_UI_LIST_SELECT, 6);
    test_ui_key(t, ENS_PAD_LEFT, 0);
    test_ui_key(t, ENS_PAD_UP, 0);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_did(r, ENS_UI_LIST_ACTIVATE, 3);
    r.reveals = true;
    r.reveal = 77777;
    test_ui_frame(t);
    test_ui_click(t, "row 77777");
    assert_did(r, ENS_UI_LIST_SELECT, 77777);
    test_ui_free(t);
}

typedef struct work {
    size_t asked, vertices, allocations, passes;
} work;

static work work_of_scrolling(rows r) {
    test_heap heap = {0};
    test_ui *t = start(&r, test_allocator(&heap));
    test_ui_move(t, (ens_ui_point){100, 100});
    size_t calls = heap.calls;
    r.asked = 0;
    test_ui_wheel(t, -3);
    test_ui_frame(t);
    ens_ui_stats stats = ens_ui_stats_of(t->ui);
    work done = {r.asked, stats.vertices, heap.calls - calls, stats.passes};
    test_ui_free(t);
    return done;
}

static void a_frame_costs_the_same_for_100_and_100000(void **state) {
    (void)state;
    const rows kinds[] = {{0}, {.is_tree = true}, {.is_grid = true}};
    for (size_t i = 0; i < ENS_COUNT(kinds); i++) {
        rows few = kinds[i], many = kinds[i];
        few.count = 100;
        many.count = 100000;
        work small = work_of_scrolling(few), large = work_of_scrolling(many);
        assert_true(small.asked > 10 && small.vertices > 100);
        assert_memory_equal(&small, &large, sizeof small);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pointer_selects_and_activates),
        cmocka_unit_test(keys_and_gamepad_walk_a_tree),
        cmocka_unit_test(a_row_removed_while_pressed_does_nothing),
        cmocka_unit_test(a_grid_moves_by_columns_across_groups),
        cmocka_unit_test(a_frame_costs_the_same_for_100_and_100000),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
