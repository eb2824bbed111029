/* The choice, the colour picker, the curve and the footprint. */
#include "ui/driver.h"

#include "format/shapes.h"
#include "ui/choice.h"
#include "ui/color.h"
#include "ui/edited.h"
#include "ui/shape.h"

typedef struct picks {
    size_t option_count;
    bool allows_any;
    char chosen[32];
    ens_ui_color color;
    ens_json_doc *curve, *footprint;
    ens_ui_change change;
} picks;

static void list_meshes(void *user, ens_ui_choices *choices) {
    for (size_t i = 0; i < ((picks *)user)->option_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s-%zu", i % 2 ? "Barrel" : "Crate", i);
        ens_ui_add_choice(choices, &(ens_ui_option){name, .note = "kit", .icon = ENS_ICON_CUBE});
    }
}

static void keep_shape(picks *p, ens_json_doc **doc, ens_ui_shape_result result) {
    if (!result.change) return;
    p->change = result.change;
    ens_json_free(*doc);
    *doc = test_json(result.json);
    assert_null(ens_curve_fault(&p->curve->root));
    assert_null(ens_footprint_fault(&p->footprint->root));
}

static void build(ens_ui *ui, void *user) {
    picks *p = user;
    ens_ui_scroll(ui, "Panel",
                  &(ens_ui_scroll_options){.padding = 8, .background = ens_ui_theme_of(ui)->panel});
    ens_ui_choice_desc desc = {list_meshes, p, .allows_any = p->allows_any};
    const char *chosen = ens_ui_choice(ui, "Mesh", p->chosen, &desc);
    if (chosen) snprintf(p->chosen, sizeof p->chosen, "%s", chosen);
    ens_ui_change change = ens_ui_color_field(ui, "Tint", &p->color, NULL);
    if (change) p->change = change;
    keep_shape(p, &p->curve, ens_ui_curve(ui, "Falloff", &p->curve->root, NULL));
    keep_shape(p, &p->footprint, ens_ui_footprint(ui, "Outline", &p->footprint->root, NULL));
    ens_ui_space(ui, 400);
    chosen = ens_ui_choice(ui, "Last", p->chosen, &desc);
    if (chosen) snprintf(p->chosen, sizeof p->chosen, "%s", chosen);
    ens_ui_end(ui);
}

static test_ui *start(picks *p) {
    p->color = 0xFF0000FF;
    p->curve = test_json("[[0, 0], [0.5, 0.5], [1, 1]]");
    p->footprint = test_json("[[-5, -5], [5, -5], [5, 5], [-5, 5], [-5, -5]]");
    return test_ui_make(&(test_ui_desc){build, p, .width = 300, .height = 400});
}

static void finish(picks *p, test_ui *t) {
    test_ui_free(t);
    ens_json_free(p->curve);
    ens_json_free(p->footprint);
}

static void press_keys(test_ui *t, const int *keys) {
    for (; *keys; keys++) test_ui_key(t, *keys, 0);
}

static void a_long_choice_is_searched(void **state) {
    (void)state;
    picks p = {.option_count = 20000, .chosen = "Crate-15000"};
    test_ui *t = start(&p);
    test_ui_click(t, "Mesh");
    assert_string_equal(test_ui_value(t, "Options/Crate-15000"), "selected");
    assert_in_range(ens_ui_entry_count(t->ui), 1, 60);
    test_ui_type(t, "1999 barr");
    test_ui_picture(t, "choice");
    press_keys(t, (int[]){ENS_KEY_DOWN, ENS_KEY_ENTER, 0});
    assert_string_equal(p.chosen, "Barrel-11999");
    test_ui_click(t, "Mesh");
    test_ui_type(t, "nothing");
    press_keys(t, (int[]){ENS_KEY_ENTER, ENS_KEY_ESCAPE, 0});
    assert_string_equal(p.chosen, "Barrel-11999");
    assert_false(ens_ui_is_modal(t->ui));
    p.allows_any = true;
    test_ui_click(t, "Mesh");
    test_ui_type(t, "Crate");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_string_equal(p.chosen, "Crate");
    finish(&p, t);
}

static void a_gamepad_chooses(void **state) {
    (void)state;
    for (size_t count = 3; count <= 30; count *= 10) {
        picks p = {.option_count = count};
        test_ui *t = start(&p);
        press_keys(t, (int[]){ENS_PAD_DOWN, ENS_PAD_ACCEPT, ENS_PAD_DOWN, ENS_PAD_ACCEPT, 0});
        assert_string_equal(p.chosen, "Barrel-1");
        assert_string_equal(test_ui_focused(t), "Mesh");
        finish(&p, t);
    }
}

static void a_popup_escapes_its_scrolled_panel(void **state) {
    (void)state;
    picks p = {.option_count = 8};
    test_ui *t = start(&p);
    test_ui_hover(t, "Tint");
    test_ui_wheel(t, -30);
    test_ui_click(t, "Last");
    ens_ui_rect first = test_ui_get(t, "Crate-0").rect, last = test_ui_get(t, "Barrel-7").rect;
    assert_true(first.height == last.height && last.y < test_ui_get(t, "Panel/Last").rect.y);
    test_ui_click(t, "Barrel-7");
    assert_string_equal(p.chosen, "Barrel-7");
    finish(&p, t);
}

static void a_colour_is_picked(void **state) {
    (void)state;
    picks p = {0};
    test_ui *t = start(&p);
    test_ui_click(t, "Tint");
    test_ui_picture(t, "color");
    test_ui_click(t, "Hue");
    assert_int_equal(p.color, 0x00FFFFFF);
    test_ui_drag(t, "Shade", 0, 300);
    assert_int_equal(p.color, 0x000000FF);
    test_ui_drag(t, "Shade", 300, -300);
    assert_int_equal(p.color, 0x00FFFFFF); /* black did not lose the hue */
    test_ui_hover(t, "Shade");
    test_ui_press(t, ENS_PRIMARY);
    assert_int_equal(p.color, 0x408080FF);
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    test_ui_release(t, ENS_PRIMARY);
    assert_int_equal(p.change, ENS_UI_CANCELLED);
    assert_int_equal(p.color, 0x00FFFFFF);
    press_keys(t, (int[]){ENS_PAD_ACCEPT, ENS_PAD_DOWN, ENS_PAD_ACCEPT, 0});
    assert_int_equal(p.color, 0x00F2F2FF);
    test_ui_fill_in(t, "Hex", "not hex");
    assert_int_equal(p.color, 0x00F2F2FF);
    test_ui_fill_in(t, "Hex", "3B74d1");
    assert_string_equal(test_ui_value(t, "Panel/Tint"), "#3b74d1");
    finish(&p, t);
}

static void a_curve_stays_in_its_square(void **state) {
    (void)state;
    picks p = {0};
    test_ui *t = start(&p);
    test_ui_drag(t, "Falloff/Point 2", 500, -500);
    test_ui_drag(t, "Falloff/Point 1", 60, -20);
    assert_string_equal(p.curve->text.bytes, "[[0, 0.25], [0.99, 1], [1, 1]]");
    test_ui_click(t, "Falloff/Falloff");
    assert_string_equal(p.curve->text.bytes, "[[0, 0.25], [0.5, 0.5], [0.99, 1], [1, 1]]");
    test_ui_right_click(t, "Falloff/Point 3");
    test_ui_right_click(t, "Falloff/Point 1");
    test_ui_double_click(t, "Falloff/Point 2");
    assert_string_equal(p.curve->text.bytes, "[[0, 0.25], [1, 1]]");
    press_keys(t, (int[]){ENS_PAD_RIGHT, ENS_PAD_ACCEPT, ENS_PAD_DOWN, ENS_PAD_BACK, 0});
    test_ui_click(t, "Falloff/Add point");
    assert_string_equal(p.curve->text.bytes, "[[0, 0.25], [0.5, 0.6], [1, 0.95]]");
    static const char *const presets[] = {"Flatten", "Plateau", "Ramp", "Crater"};
    for (size_t i = 0; i < ENS_COUNT(presets); i++) {
        p.change = ENS_UI_UNCHANGED;
        test_ui_click(t, "Falloff/Presets");
        test_ui_click(t, presets[i]);
        assert_int_equal(p.change, ENS_UI_FINISHED);
    }
    test_ui_picture(t, "shapes");
    finish(&p, t);
}

static void a_footprint_stays_star_shaped(void **state) {
    (void)state;
    picks p = {0};
    test_ui *t = start(&p);
    test_ui_drag(t, "Outline/Point 3", 12, -24);
    assert_string_equal(p.footprint->text.bytes, "[[-5, -5], [5, -5], [6, 3], [-5, 5]]");
    test_ui_hover(t, "Outline/Point 1");
    test_ui_press(t, ENS_PRIMARY);
    test_ui_move_by(t, 150, 150);
    assert_int_equal(p.change, ENS_UI_CHANGING);
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    test_ui_release(t, ENS_PRIMARY);
    assert_string_equal(p.footprint->text.bytes, "[[-5, -5], [5, -5], [6, 3], [-5, 5]]");
    test_random random = {5};
    ens_ui_rect plot = test_ui_get(t, "Outline/Outline").rect;
    for (int i = 0; i < 30; i++) {
        test_ui_move(t, (ens_ui_point){plot.x + (float)test_between(&random, 1, plot.width - 1),
                                       plot.y + (float)test_between(&random, 1, plot.height - 1)});
        test_ui_press(t, ENS_PRIMARY);
        test_ui_move_by(t, (float)test_between(&random, -90, 90),
                        (float)test_between(&random, -90, 90));
        test_ui_release(t, ENS_PRIMARY);
    }
    assert_true(p.footprint->root.count > 15);
    finish(&p, t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_choice_is_searched),
        cmocka_unit_test(a_gamepad_chooses),
        cmocka_unit_test(a_popup_escapes_its_scrolled_panel),
        cmocka_unit_test(a_colour_is_picked),
        cmocka_unit_test(a_curve_stays_in_its_square),
        cmocka_unit_test(a_footprint_stays_star_shaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
