#include "ui/sampler.h"

static void a_button_acts_on_a_release_over_it(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_click(t, "Play");
    assert_log(s, "Play;");
    test_ui_drag(t, "Play", -100, 0);
    test_ui_click(t, "Undo");
    assert_log(s, "");
    assert_true(test_ui_get(t, "Undo").is_disabled);
    assert_int_equal(ens_ui_stats_of(t->ui).captured, 0);
}

static void toggles_tabs_and_sections_follow_the_pointer(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_click(t, "Snap");
    test_ui_click(t, "Casts shadows");
    test_ui_click(t, "Pages/Links");
    assert_false(s->snaps || s->shadows);
    assert_int_equal(s->tab, 2);
    test_ui_click(t, "Transform");
    assert_false(test_ui_shows(t, "X"));
    test_ui_click(t, "Transform");
    assert_string_equal(test_ui_value(t, "Inspector/Position/Z"), "-12.25");
}

static void tab_goes_round_in_order_and_skips_what_is_disabled(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    static const char *const order[] = {
        "Save", "Snap", "Crate", "Search", "Play",    "Side",          "Piece", "Name", "Transform",
        "X",    "Y",    "Z",     "Count",  "Opacity", "Casts shadows", "Notes", "More", "Save"};
    for (size_t i = 0; i < ENS_COUNT(order); i++) {
        test_ui_key(t, ENS_KEY_TAB, 0);
        assert_string_equal(test_ui_focused(t), order[i]);
        assert_true(test_ui_shows(t, order[i]));
    }
    test_ui_key(t, ' ', 0);
    test_ui_key(t, ENS_KEY_TAB, ENS_SHIFT);
    assert_string_equal(test_ui_focused(t), "More");
    assert_log(s, "Save;");
}

static void the_gamepad_reaches_and_works_the_controls(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_RIGHT, 0);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_false(s->snaps);
    for (int i = 0; i < 3; i++) test_ui_key(t, ENS_PAD_RIGHT, 0);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_log(s, "Play;");
    test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_RIGHT, 0);
    assert_int_equal(s->tab, 1);
    for (int i = 0; i < 3; i++) test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_RIGHT, 0);
    test_ui_key(t, ENS_PAD_NEXT, 0);
    assert_log(s, "Y finished 0.1;");
    for (int i = 0; i < 2; i++) test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_LEFT, 0);
    assert_log(s, "Opacity finished 0.59;");
    test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_false(s->shadows);
    test_ui_key(t, ENS_PAD_DOWN, 0);
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    test_ui_type(t, "A. ");
    test_ui_key(t, ENS_PAD_ACCEPT, 0);
    assert_contains(s->notes, "A. Seen");
}

static void a_dragged_number_changes_and_then_finishes_outside_its_panel(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_drag(t, "X", -400, 0);
    assert_log(s, "X changing -8.5;X changing -18.5;X finished -18.5;");
    test_ui_drag(t, "Count", 200, 0);
    assert_log(s, "Count changing 9;Count finished 9;");
}

static void escape_or_a_lost_window_cancels_a_drag(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_hover(t, "Y");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_move_by(t, 6, 0);
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    test_ui_release(t, ENS_PRIMARY);
    assert_log(s, "Y changing 0.3;Y cancelled 0;");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_move_by(t, -6, 0);
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_BLUR});
    assert_log(s, "Y changing -0.3;Y cancelled 0;");
    assert_false(ens_ui_is_busy(t->ui));
}

static void numbers_take_commas_units_and_bounds(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_fill_in(t, "X", "2,75");
    test_ui_fill_in(t, "Count", "40 lamps");
    test_ui_fill_in(t, "Y", "tall");
    test_ui_fill_in(t, "Y", "1e999");
    assert_log(s, "X finished 2.75;Count finished 9;");
    test_ui_click(t, "Z");
    test_ui_key(t, ENS_KEY_UP, 0);
    test_ui_key(t, ENS_KEY_TAB, 0);
    test_ui_type(t, "4");
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    assert_log(s, "Z finished -12.15;");
}

static void a_slider_follows_the_pointer_and_takes_typing(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_drag(t, "Opacity", 600, 0);
    assert_log(s, "Opacity changing 0.5;Opacity changing 1;Opacity finished 1;");
    test_ui_double_click(t, "Opacity");
    test_ui_type(t, "0,125");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_near(s->opacity, 0.125, 0);
}

static void a_widget_that_goes_while_pressed_lets_go(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_hover(t, "Y");
    test_ui_press(t, ENS_PRIMARY);
    s->is_locked = true;
    test_ui_frame(t);
    assert_false(ens_ui_is_busy(t->ui));
    s->is_locked = false;
    test_ui_frame(t);
    test_ui_move_by(t, 20, 0);
    test_ui_release(t, ENS_PRIMARY);
    assert_log(s, "");

    s->floats = true;
    test_ui_frame(t);
    test_ui_hover(t, "Empty");
    test_ui_press(t, ENS_PRIMARY);
    s->floats = false;
    test_ui_frame(t);
    test_ui_release(t, ENS_PRIMARY);
    assert_log(s, "");
    assert_int_equal(ens_ui_stats_of(t->ui).captured, 0);
}

static void a_splitter_and_a_scroll_area_move(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_drag(t, "Side", 40, 0);
    assert_near(test_ui_get(t, "Inspector").rect.width, 250, 0);
    test_ui_drag(t, "Side", 400, 0);
    assert_near(s->side, 120, 0);
    test_ui_hover(t, "Name");
    test_ui_wheel(t, -1);
    assert_string_equal(test_ui_value(t, "Form"), "66");
    test_ui_drag(t, "Form/Scroll bar", 0, 900);
    assert_true(test_ui_shows(t, "More"));
    assert_false(test_ui_shows(t, "Name"));
}

static void the_canvas_keeps_the_pointer_and_the_keys_while_a_button_is_down(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    t->batches = true;
    test_ui_hover(t, "Viewport");
    test_ui_press(t, ENS_SECONDARY);
    test_ui_press(t, ENS_MIDDLE);
    test_ui_hover(t, "Play");
    test_ui_key(t, 'f', 0);
    test_ui_wheel(t, 1);
    test_ui_release(t, ENS_SECONDARY);
    test_ui_release(t, ENS_MIDDLE);
    test_ui_key(t, 'f', 0);
    test_ui_frame(t);
    assert_log(s,
               "move 0;press 2;press 6;move 6;down 6;up 6;wheel 6;release 4;release 0;leave 0;F;");
    t->batches = false;
    test_ui_hover(t, "Viewport");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_KEY_DOWN, .key = 'w'});
    assert_true(ens_ui_key_held(t->ui, 'w'));
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_BLUR});
    assert_false(ens_ui_key_held(t->ui, 'w'));
    assert_log(s, "move 0;press 1;down 1;blur 0;");
}

static void a_drag_drops_only_on_a_target(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_drag_onto(t, "Crate", "Viewport");
    assert_log(s, "dropped crate;");
    test_ui_drag_onto(t, "Crate", "Play");
    test_ui_hover(t, "Crate");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_hover(t, "Viewport");
    assert_true(test_ui_shows(t, "A crate"));
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    test_ui_release(t, ENS_PRIMARY);
    assert_log(s, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sampler_test(a_button_acts_on_a_release_over_it),
        sampler_test(toggles_tabs_and_sections_follow_the_pointer),
        sampler_test(tab_goes_round_in_order_and_skips_what_is_disabled),
        sampler_test(the_gamepad_reaches_and_works_the_controls),
        sampler_test(a_dragged_number_changes_and_then_finishes_outside_its_panel),
        sampler_test(escape_or_a_lost_window_cancels_a_drag),
        sampler_test(numbers_take_commas_units_and_bounds),
        sampler_test(a_slider_follows_the_pointer_and_takes_typing),
        sampler_test(a_widget_that_goes_while_pressed_lets_go),
        sampler_test(a_splitter_and_a_scroll_area_move),
        sampler_test(the_canvas_keeps_the_pointer_and_the_keys_while_a_button_is_down),
        sampler_test(a_drag_drops_only_on_a_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
