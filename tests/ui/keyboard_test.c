#include "ui/driver.h"

#include "ui/keyboard.h"

typedef struct typed_name {
    char text[32];
    bool has_overlay;
} typed_name;

static void build_field(ens_ui *ui, void *user) {
    typed_name *name = user;
    ens_ui_text_result typed = ens_ui_text_field(ui, "Name", name->text, NULL);
    if (typed.change == ENS_UI_FINISHED) snprintf(name->text, sizeof name->text, "%s", typed.text);
    if (name->has_overlay) ens_ui_keyboard_overlay(ui);
}

static void build_board(ens_ui *ui, void *target) {
    ens_ui_keyboard(ui, target);
}

static void the_pointer_types_without_taking_the_focus(void **state) {
    (void)state;
    typed_name name = {.has_overlay = true};
    test_ui *t = test_ui_make(&(test_ui_desc){build_field, &name, 600, .height = 420});
    assert_false(test_ui_shows(t, "Keyboard/a"));
    test_ui_click(t, "Name");
    test_ui_picture(t, "keyboard");
    static const char *const keys[] = {"Shift",   "a", "b",    "c", "Backspace", "Space",
                                       "Symbols", "{", "Left", "7", "Enter"};
    for (size_t i = 0; i < ENS_COUNT(keys); i++) test_ui_click(t, i == 1 ? "A" : keys[i]);
    assert_string_equal(name.text, "Ab 7{");
    assert_false(test_ui_shows(t, "Keyboard/Enter"));
    test_ui_free(t);
}

static void a_gamepad_types(void **state) {
    (void)state;
    typed_name name = {.has_overlay = true};
    test_ui *t = test_ui_make(&(test_ui_desc){build_field, .user = &name});
    const int pad[] = {ENS_PAD_DOWN,     ENS_PAD_ACCEPT, ENS_PAD_ACCEPT, ENS_PAD_DOWN,
                       ENS_PAD_RIGHT,    ENS_PAD_ACCEPT, ENS_PAD_NEXT,   ENS_PAD_ACCEPT,
                       ENS_PAD_PREVIOUS, ENS_PAD_MENU};
    for (size_t i = 0; i < ENS_COUNT(pad); i++) test_ui_key(t, pad[i], 0);
    assert_string_equal(name.text, "1w ");
    test_ui_free(t);
}

static void it_types_into_another_board(void **state) {
    (void)state;
    typed_name name = {.text = "old"};
    test_ui *field = test_ui_make(&(test_ui_desc){build_field, .user = &name});
    test_ui *board = test_ui_make(&(test_ui_desc){build_board, field->ui, 560, .height = 200});
    test_ui_click(field, "Name");
    test_ui_hover(board, "Backspace");
    test_ui_press(board, ENS_PRIMARY);
    test_ui_wait(board, 0.5);
    test_ui_release(board, ENS_PRIMARY);
    test_ui_click(board, "k");
    test_ui_key(board, ENS_PAD_MENU, 0);
    test_ui_frame(field);
    assert_string_equal(name.text, "ok");
    test_ui_free(board);
    test_ui_free(field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pointer_types_without_taking_the_focus),
        cmocka_unit_test(a_gamepad_types),
        cmocka_unit_test(it_types_into_another_board),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
