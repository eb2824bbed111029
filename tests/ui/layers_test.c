#include "ui/sampler.h"

static void assert_on_screen(test_ui *t, const char *query, float least_width) {
    ens_ui_rect rect = test_ui_get(t, query).rect;
    assert_true(rect.width >= least_width);
    assert_true(rect.x > 0 && rect.x + rect.width < (float)t->screen.width);
    assert_true(rect.y > 0 && rect.y + rect.height < (float)t->screen.height);
}

static void menus_follow_the_pointer(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_click(t, "File");
    test_ui_click(t, "Revert");
    test_ui_hover(t, "Recent");
    test_ui_click(t, "keep.json");
    assert_log(s, "keep.json;");
    assert_false(ens_ui_is_modal(t->ui));

    test_ui_hover(t, "File");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_hover(t, "View");
    test_ui_hover(t, "Grid");
    test_ui_release(t, ENS_PRIMARY);
    assert_true(s->shows_grid);

    test_ui_click(t, "File");
    test_ui_click(t, "Play");
    assert_log(s, "");
    assert_false(test_ui_shows(t, "New"));
}

static void menus_follow_keys_and_the_gamepad(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_key(t, ENS_KEY_F1 + 9, 0);
    assert_string_equal(test_ui_focused(t), "New");
    test_ui_key(t, ENS_KEY_DOWN, 0);
    test_ui_key(t, ENS_KEY_RIGHT, 0);
    assert_string_equal(test_ui_focused(t), "cove.json");
    test_ui_key(t, ENS_KEY_LEFT, 0);
    assert_string_equal(test_ui_focused(t), "Recent");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    test_ui_key(t, ENS_KEY_UP, 0);
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_log(s, "keep.json;");

    test_ui_key(t, ENS_PAD_MENU, 0);
    test_ui_key(t, ENS_PAD_RIGHT, 0);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_true(s->shows_grid);
    test_ui_key(t, ENS_PAD_MENU, 0);
    test_ui_key(t, ENS_PAD_BACK, 0);
    assert_false(ens_ui_is_modal(t->ui));
}

static void a_context_menu_at_the_edge_stays_on_the_screen(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_right_click(t, "Play");
    assert_on_screen(t, "Walk", 150);
    test_ui_click(t, "Walk");
    assert_log(s, "Walk;");
    test_ui_key(t, ENS_PAD_MENU, 0);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_log(s, "Walk;");
    assert_string_equal(test_ui_focused(t), "Play");
}

static void a_popup_leaves_its_scrolled_panel(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_hover(t, "Name");
    test_ui_wheel(t, -20);
    test_ui_click(t, "More");
    assert_on_screen(t, "What lies in a popup is never clipped by the panel around it", s->side);
    assert_true(test_ui_get(t, "Inside").rect.y < test_ui_get(t, "Form/More").rect.y);
    test_ui_click(t, "Inside");
    test_ui_key(t, 'f', 0);
    assert_log(s, "Inside;");
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    assert_false(test_ui_shows(t, "Inside"));
}

static void a_dialog_over_a_popup_takes_all_input(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_click(t, "File");
    s->asks = true;
    test_ui_frame(t);
    assert_false(test_ui_shows(t, "New"));
    test_ui_click(t, "Play");
    test_ui_click(t, "Viewport");
    test_ui_key(t, 's', ENS_CTRL);
    assert_log(s, "");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_log(s, "Keep;");
    for (int i = 0; i < 3; i++) test_ui_key(t, ENS_KEY_TAB, 0);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_log(s, "Discard;");
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    assert_false(s->asks);
}

static void a_dialog_ends_a_drag_and_a_typing_field(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_hover(t, "Y");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_move_by(t, 6, 0);
    s->asks = true;
    test_ui_frame(t);
    test_ui_release(t, ENS_PRIMARY);
    assert_log(s, "Y changing 0.3;Y cancelled 0;");
    test_ui_click(t, "Close");
    test_ui_click(t, "Name");
    test_ui_type(t, "s");
    s->asks = true;
    test_ui_frame(t);
    assert_log(s, "Name finished lighthouses;");
}

static void a_floating_panel_moves_resizes_and_closes(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    s->floats = true;
    test_ui_frame(t);
    test_ui_drag(t, "Log", 50, -20);
    test_ui_move(t, (ens_ui_point){280, 380});
    test_ui_press(t, ENS_PRIMARY);
    test_ui_move_by(t, 30, 10);
    test_ui_release(t, ENS_PRIMARY);
    const ens_ui_rect expected = {80, 230, 230, 160};
    assert_memory_equal(&s->panel, &expected, sizeof expected);
    test_ui_click(t, "Empty");
    assert_log(s, "Empty;");
    test_ui_drag(t, "Log", 5000, 5000);
    assert_true(test_ui_shows(t, "Log"));
    test_ui_drag(t, "Log", -300, -300);
    test_ui_click(t, "Log/Close");
    assert_false(s->floats);
}

static void a_tooltip_wakes_the_app_once(void **state) {
    test_ui *t = *state;
    test_ui_hover(t, "Save");
    double delay = ens_ui_output_of(t->ui)->wish.wake_in;
    assert_near(delay, ens_ui_dark_theme.tooltip_delay, 1e-6);
    test_ui_wait(t, delay);
    ens_ui_entry last = ens_ui_entry_at(t->ui, ens_ui_entry_count(t->ui) - 1);
    assert_string_equal(last.kind, "tooltip");
    assert_string_equal(last.value, "Ctrl+S");
    const ens_ui_output *output = test_ui_frame(t);
    assert_false(output->changed || output->wish.redraw || output->wish.wake_in > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sampler_test(menus_follow_the_pointer),
        sampler_test(menus_follow_keys_and_the_gamepad),
        sampler_test(a_context_menu_at_the_edge_stays_on_the_screen),
        sampler_test(a_popup_leaves_its_scrolled_panel),
        sampler_test(a_dialog_over_a_popup_takes_all_input),
        sampler_test(a_dialog_ends_a_drag_and_a_typing_field),
        sampler_test(a_floating_panel_moves_resizes_and_closes),
        sampler_test(a_tooltip_wakes_the_app_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
