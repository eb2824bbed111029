#include "ui/sampler.h"

static void replace(test_ui *t, const char *query, const char *text) {
    test_ui_click(t, query);
    test_ui_key(t, 'a', ENS_CTRL);
    test_ui_type(t, text);
}

static void a_click_elsewhere_commits_before_it_acts(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    t->batches = true;
    replace(t, "Name", "to");
    test_ui_type(t, "wer");
    test_ui_click(t, "Play");
    test_ui_click(t, "X");
    test_ui_type(t, "7");
    test_ui_click(t, "Name");
    test_ui_key(t, ENS_KEY_BACKSPACE, 0);
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    test_ui_frame(t);
    assert_log(s, "Name finished tower;Play;X finished 7;Name cancelled tower;");
}

static void typing_keeps_plain_keys_and_commits_for_commands(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    replace(t, "Name", "pier");
    test_ui_key(t, 'f', 0);
    assert_true(ens_ui_output_of(t->ui)->wish.is_typing);
    test_ui_key(t, 's', ENS_CTRL);
    test_ui_key(t, 'f', 0);
    assert_log(s, "Name finished pier;Ctrl+S pier;F;");
}

static void words_selection_clipboard_and_undo(void **state) {
    test_ui *t = *state;
    replace(t, "Name", "old stone pier");
    test_ui_key(t, ENS_KEY_LEFT, ENS_CTRL | ENS_SHIFT);
    test_ui_key(t, 'x', ENS_CTRL);
    assert_string_equal(t->clipboard, "pier");
    test_ui_key(t, ENS_KEY_HOME, 0);
    test_ui_key(t, 'v', ENS_CTRL);
    test_ui_key(t, ENS_KEY_DELETE, ENS_CTRL);
    assert_string_equal(test_ui_value(t, "Name"), "pier stone ");
    for (int i = 0; i < 4; i++) test_ui_key(t, 'z', ENS_CTRL);
    assert_string_equal(test_ui_value(t, "Name"), "lighthouse");
    test_ui_key(t, 'y', ENS_CTRL);
    assert_string_equal(test_ui_value(t, "Name"), "old stone pier");

    ens_ui_rect rect = test_ui_get(t, "Name").rect;
    test_ui_click_at(t, (ens_ui_point){rect.x + 45, rect.y + 10});
    test_ui_press(t, ENS_PRIMARY);
    test_ui_release(t, ENS_PRIMARY);
    test_ui_type(t, "\u00E9\u6F22\U0001F600");
    test_ui_key(t, ENS_KEY_BACKSPACE, 0);
    assert_string_equal(test_ui_value(t, "Name"), "old \u00E9\u6F22 pier");
    test_ui_drag(t, "Name", -400, 0);
    test_ui_key(t, 'c', ENS_CTRL);
    assert_string_equal(t->clipboard, "old \u00E9\u6F22 pier");
}

static void several_lines_wrap_and_keep_their_column(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    replace(t, "Notes", "1111");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    test_ui_type(t, "1\n1111");
    test_ui_key(t, ENS_KEY_LEFT, 0);
    test_ui_key(t, ENS_KEY_UP, 0);
    test_ui_key(t, ENS_KEY_UP, 0);
    test_ui_type(t, "x");
    test_ui_key(t, ENS_KEY_ENTER, ENS_CTRL);
    assert_string_equal(s->notes, "111x1\n1\n1111");
    replace(t, "Notes", "mmmmmmmmmm mmmmmmmmmm");
    test_ui_key(t, ENS_KEY_UP, 0);
    test_ui_type(t, "!");
    assert_string_equal(test_ui_value(t, "Notes"), "mmmmmmmmmm! mmmmmmmmmm");
}

static void a_composition_is_not_text_until_it_ends(void **state) {
    test_ui *t = *state;
    replace(t, "Name", "a");
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_COMPOSE, .text = "kan"});
    test_ui_key(t, ENS_KEY_BACKSPACE, 0);
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_string_equal(test_ui_value(t, "Name"), "a");
    test_ui_type(t, "\u6F22");
    assert_string_equal(test_ui_value(t, "Name"), "a\u6F22");
}

static void the_clear_button_empties_a_field(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_fill_in(t, "Search", "crate");
    test_ui_click(t, "Clear");
    assert_log(s, "Search finished crate;Search finished;");
}

static void a_field_survives_300_rebuilds_of_its_form(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    replace(t, "Name", "ab");
    test_ui_key(t, ENS_KEY_LEFT, 0);
    for (int i = 0; i < 300; i++) {
        snprintf(s->name, sizeof s->name, "other %d", i);
        s->floats = s->is_locked = i % 2;
        s->side = (float)(250 + i % 40);
        test_ui_frame(t);
    }
    test_ui_type(t, "-");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_log(s, "Name finished a-b;");
}

static void broken_utf8_is_replaced_only_by_an_edit(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_ui_set_clipboard(t, "a\xFF\xE2\x82z\r\nb\x01\n");
    replace(t, "Name", ">");
    test_ui_key(t, 'v', ENS_CTRL);
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_log(s, "Name finished >a\uFFFD\uFFFD\uFFFDz b;");
    snprintf(s->name, sizeof s->name, "\xC3");
    test_ui_click(t, "Name");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    assert_log(s, "");
}

static char *words(size_t size) {
    char *text = calloc(size + 1, 1);
    assert_non_null(text);
    for (size_t i = 0; i < size; i++) text[i] = "words and "[i % 10];
    return text;
}

static void paste_over_all(test_ui *t, const char *text) {
    test_ui_set_clipboard(t, text);
    test_ui_key(t, 'a', ENS_CTRL);
    test_ui_key(t, 'v', ENS_CTRL);
}

static void pasting_a_megabyte_draws_only_what_shows(void **state) {
    test_ui *t = *state;
    char *text = words(1 << 20);
    static const char *const fields[] = {"Name", "Notes"};
    for (size_t i = 0; i < ENS_COUNT(fields); i++) {
        test_ui_click(t, fields[i]);
        paste_over_all(t, text);
        assert_true(ens_ui_stats_of(t->ui).vertices < 10000);
        test_ui_set_clipboard(t, "");
        test_ui_key(t, 'a', ENS_CTRL);
        test_ui_key(t, 'c', ENS_CTRL);
        assert_true(strcmp(t->clipboard, text) == 0);
        test_ui_key(t, 'z', ENS_CTRL);
        assert_true(strlen(test_ui_value(t, fields[i])) < 60);
    }
    free(text);
}

#define TOO_LONG "A field holds 4,194,304 characters at most."

static size_t length_typed(test_ui *t) {
    test_ui_key(t, 'a', ENS_CTRL);
    test_ui_key(t, 'c', ENS_CTRL);
    test_ui_key(t, ENS_KEY_END, ENS_CTRL);
    return strlen(t->clipboard);
}

static void a_full_field_takes_no_more_and_says_so(void **state) {
    test_ui *t = *state;
    char *text = words(4194305);
    test_ui_click(t, "Notes");
    paste_over_all(t, text);
    assert_true(test_ui_shows(t, TOO_LONG));
    assert_contains(test_ui_value(t, "Notes"), "Seen from the harbour");
    test_ui_picture(t, "too-long");

    paste_over_all(t, text + 1);
    assert_false(test_ui_shows(t, TOO_LONG));
    assert_int_equal(length_typed(t), 4194304);
    test_ui_type(t, "!");
    assert_true(test_ui_shows(t, TOO_LONG));
    assert_int_equal(length_typed(t), 4194304);
    test_ui_key(t, ENS_KEY_ESCAPE, 0);
    assert_false(test_ui_shows(t, TOO_LONG));
    free(text);
}

static void one_field(ens_ui *ui, void *text) {
    assert_int_equal(ens_ui_text_field(ui, "Long", text, NULL).change, ENS_UI_UNCHANGED);
}

static void a_value_that_is_too_long_is_left_alone(void **state) {
    (void)state;
    char *text = words(4194305);
    test_ui *t = test_ui_make(&(test_ui_desc){.build = one_field, .user = text});
    test_ui_click(t, "Long");
    assert_true(test_ui_shows(t, TOO_LONG));
    test_ui_type(t, "!");
    test_ui_key(t, ENS_KEY_ENTER, 0);
    test_ui_free(t);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sampler_test(a_click_elsewhere_commits_before_it_acts),
        sampler_test(typing_keeps_plain_keys_and_commits_for_commands),
        sampler_test(words_selection_clipboard_and_undo),
        sampler_test(several_lines_wrap_and_keep_their_column),
        sampler_test(a_composition_is_not_text_until_it_ends),
        sampler_test(the_clear_button_empties_a_field),
        sampler_test(a_field_survives_300_rebuilds_of_its_form),
        sampler_test(broken_utf8_is_replaced_only_by_an_edit),
        sampler_test(pasting_a_megabyte_draws_only_what_shows),
        sampler_test(a_full_field_takes_no_more_and_says_so),
        cmocka_unit_test(a_value_that_is_too_long_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
