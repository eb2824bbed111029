#include "ui/sampler.h"

static void pictures_at_each_scale(void **state) {
    (void)state;
    static const int percents[] = {100, 150, 200};
    for (size_t i = 0; i < ENS_COUNT(percents); i++) {
        sampler s = sampler_start();
        s.floats = true;
        s.asks = percents[i] == 150;
        float scale = (float)percents[i] / 100;
        test_ui *t =
            test_ui_make(&(test_ui_desc){.build = sampler_build, .user = &s, .scale = scale});
        assert_near(test_ui_get(t, "Name").rect.height, 24 * scale, 0);
        assert_near(test_ui_get(t, "Inspector").rect.x, 350 * scale, 0);
        assert_near(test_ui_get(t, "Name").rect.x, test_ui_get(t, "X").rect.x, 0);
        if (percents[i] == 100) {
            test_ui_click(t, "File");
            test_ui_hover(t, "Recent");
            test_ui_hover(t, "cove.json");
        } else {
            test_ui_double_click(t, "Name");
            test_ui_hover(t, "Save");
            test_ui_wait(t, 1);
        }
        char name[32];
        snprintf(name, sizeof name, "sampler-%d", percents[i]);
        test_ui_picture(t, name);
        test_ui_free(t);
    }
}

static void build_boxes(ens_ui *ui, void *user) {
    (void)user;
    ens_ui_row(ui, &(ens_ui_box){.name = "Row", .padding = 10, .gap = 5});
    const float widths[] = {100, ENS_UI_FLEX(1), ENS_UI_FLEX(2), ENS_UI_FIT};
    for (size_t i = 0; i < ENS_COUNT(widths); i++) {
        ens_ui_column(ui, &(ens_ui_box){.name = (char[]){(char)('a' + i), 0}, .width = widths[i]});
        ens_ui_image(ui, "Image", (ens_texture){0}, 25, 10 * (float)(i + 1));
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
    for (int i = 0; i < 500; i++) ens_ui_column(ui, NULL);
    for (int i = 0; i < 600; i++) ens_ui_end(ui);
    ens_ui_column(ui, &(ens_ui_box){.name = "Rest", .height = ENS_UI_FILL});
}

static void the_first_frame_shares_out_the_room(void **state) {
    (void)state;
    test_ui *t = test_ui_make(&(test_ui_desc){.build = build_boxes});
    static const char *const names[] = {"a", "b", "c", "d", "Rest"};
    const ens_ui_rect expected[] = {{10, 25, 100, 10},
                                    {115, 20, 160, 20},
                                    {280, 15, 320, 30},
                                    {605, 10, 25, 40},
                                    {0, 60, 640, 420}};
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        ens_ui_rect rect = test_ui_get(t, names[i]).rect;
        assert_memory_equal(&rect, &expected[i], sizeof rect);
    }
    test_ui_free(t);
}

static void an_idle_frame_is_one_pass_and_changes_nothing(void **state) {
    test_ui *t = *state;
    test_ui_click(t, "Name");
    const ens_ui_output *output = test_ui_frame(t);
    assert_false(output->changed || output->wish.redraw || ens_ui_needs_frame(t->ui));
    assert_int_equal(ens_ui_stats_of(t->ui).passes, 1);
    test_ui_hover(t, "Play");
    assert_true(output->changed);
    test_ui_move_by(t, 1, 0);
    assert_false(output->changed);
}

static void text_is_kerned(void **state) {
    test_ui *t = *state;
    float apart = ens_ui_text_width(t->ui, "A", NULL) + ens_ui_text_width(t->ui, "V", NULL);
    assert_true(ens_ui_text_width(t->ui, "AV", NULL) < apart - 0.5F);
}

static const void *find_icon_font(void *user, uint32_t character, size_t *size) {
    static char *bytes;
    if (!bytes) bytes = test_read(TEST_ICON_FONT, size);
    ++*(int *)user;
    return character == ENS_ICON_WALK ? bytes : NULL;
}

static void a_missing_glyph_is_asked_for_once(void **state) {
    test_ui *t = *state;
    int asked = 0;
    t->services = (ens_services){.find_font = find_icon_font, .user = &asked};
    const ens_ui_style style = {.size = 100};
    assert_near(ens_ui_text_width(t->ui, "\u6F22\u6F22", &style), 140, 0.01);
    assert_near(ens_ui_text_width(t->ui, "\uF583", &style), 100, 0.01);
    assert_int_equal(asked, 2);
}

static void build_letters(ens_ui *ui, void *user) {
    ens_ui_label(ui, "Sphinx of black quartz", &(ens_ui_style){.size = *(float *)user});
}

static void a_full_atlas_starts_afresh_and_tells_the_others(void **state) {
    (void)state;
    float size = 20;
    test_ui_desc desc = {
        .build = build_letters, .user = &size, .width = 240, .height = 40, .atlas_side = 128};
    test_ui *t = test_ui_make(&desc);
    uint8_t *first = test_ui_pixels(t);
    ens_ui *other = ens_ui_make(&(ens_ui_desc){.atlas = t->atlas});
    while (ens_ui_pass(other, &t->screen)) build_letters(other, &size);
    assert_false(ens_ui_needs_frame(other));
    for (int i = 8; i <= 20; i++) {
        size = (float)i;
        test_ui_frame(t);
    }
    assert_true(ens_ui_needs_frame(other));
    uint8_t *last = test_ui_pixels(t);
    assert_memory_equal(first, last, (size_t)240 * 40 * 3);
    size = 60;
    test_ui_frame(t);
    assert_false(ens_ui_needs_frame(t->ui));
    free(first);
    free(last);
    ens_ui_free(other);
    test_ui_free(t);
}

static void build_numbered(ens_ui *ui, void *user) {
    ens_ui_scope_number(ui, ++*(uint64_t *)user / 4);
    if (ens_ui_section(ui, "Section", NULL)) ens_ui_end(ui);
    ens_ui_end(ui);
}

static void the_state_of_what_is_gone_is_collected(void **state) {
    (void)state;
    uint64_t number = 0;
    test_ui *t = test_ui_make(&(test_ui_desc){.build = build_numbered, .user = &number});
    for (int i = 0; i < 2500; i++) {
        number += 4;
        test_ui_frame(t);
    }
    assert_true(ens_ui_stats_of(t->ui).states < 2100);
    test_ui_free(t);
}

static void the_description_is_json(void **state) {
    test_ui *t = *state;
    ens_buffer text = {0};
    ens_json_writer writer = {.out = &text};
    ens_write_array(&writer, NULL);
    ens_ui_describe(t->ui, &writer);
    ens_write_array_end(&writer);
    assert_contains(text.bytes, "{\"label\":\"Save\",\"path\":\"Tools\",\"kind\":\"button\","
                                "\"value\":false,\"rect\":[4,32,24,24]}");
    assert_contains(text.bytes,
                    "\"path\":\"Inspector/Form/Transform/Position\",\"kind\":\"number\"");
    assert_null(strstr(text.bytes, "More"));
    ens_buffer_free(&text);
}

static void do_anything(test_ui *t, test_random *random) {
    static const int keys[] = {ENS_KEY_ESCAPE,
                               ENS_KEY_ENTER,
                               ENS_KEY_TAB,
                               ENS_KEY_BACKSPACE,
                               ENS_KEY_DELETE,
                               ENS_KEY_LEFT,
                               ENS_KEY_RIGHT,
                               ENS_KEY_UP,
                               ENS_KEY_DOWN,
                               ENS_KEY_HOME,
                               ENS_KEY_END,
                               ENS_KEY_F1 + 9,
                               ENS_PAD_DOWN,
                               ENS_PAD_RIGHT,
                               ENS_PAD_ACCEPT,
                               ENS_PAD_BACK,
                               ENS_PAD_MENU,
                               'a',
                               'v',
                               'x',
                               'y',
                               'z'};
    ens_ui_rect rect = ens_ui_entry_at(t->ui, test_below(random, ens_ui_entry_count(t->ui))).rect;
    ens_ui_point middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    switch (test_below(random, 10)) {
    case 0:
    case 1: test_ui_click_at(t, middle); break;
    case 2: test_ui_move(t, middle); break;
    case 3: test_ui_press(t, (ens_button)test_below(random, 3)); break;
    case 4: test_ui_release(t, (ens_button)test_below(random, 3)); break;
    case 5: test_ui_type(t, test_below(random, 2) ? "1" : " \xFF\n\u00E9"); break;
    case 6: test_ui_wheel(t, (float)test_between(random, -3, 3)); break;
    default: {
        int key = keys[test_below(random, ENS_COUNT(keys))];
        test_ui_key(t, key, key < ENS_KEY_ESCAPE ? ENS_CTRL : 0);
    }
    }
}

static void random_input_leaves_nothing_held_or_restless(void **state) {
    test_ui *t = *state;
    sampler *s = t->desc.user;
    test_random random = {7};
    t->batches = true;
    for (int round = 0; round < 80; round++) {
        s->floats = test_below(&random, 4) == 0;
        for (int i = 0; i < 8; i++) do_anything(t, &random);
        assert_false(test_ui_frame(t)->wish.redraw);
        assert_false(test_ui_frame(t)->changed);
    }
    for (int button = 0; button < 3; button++) test_ui_release(t, (ens_button)button);
    for (int i = 0; i < 4; i++) test_ui_key(t, ENS_KEY_ESCAPE, 0);
    test_ui_frame(t);
    assert_false(ens_ui_is_busy(t->ui) || ens_ui_is_modal(t->ui));
}

static void build_small(ens_ui *ui, void *user) {
    ens_ui_scroll(ui, "s", NULL);
    ens_ui_text_field(ui, "t", "i", NULL);
    if (ens_ui_dialog(ui, "i", user, NULL)) ens_ui_end(ui);
    ens_ui_end(ui);
}

static bool type_a_little(ens_allocator alloc, void *user) {
    (void)user;
    bool asks = false;
    test_ui *t = test_ui_make(
        &(test_ui_desc){.build = build_small, .user = &asks, .atlas_side = 128, .alloc = alloc});
    if (!t) return false;
    test_ui_click_at(t, (ens_ui_point){50, 10});
    test_ui_type(t, "ii");
    test_ui_key(t, 'a', ENS_CTRL);
    test_ui_key(t, 'x', ENS_CTRL);
    asks = true;
    test_ui_frame(t);
    bool is_whole = !t->ran_out;
    if (is_whole) assert_string_equal(t->clipboard, "iii");
    test_ui_free(t);
    return is_whole;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    test_fail_each_allocation(type_a_little, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_at_each_scale),
        cmocka_unit_test(the_first_frame_shares_out_the_room),
        sampler_test(an_idle_frame_is_one_pass_and_changes_nothing),
        sampler_test(text_is_kerned),
        sampler_test(a_missing_glyph_is_asked_for_once),
        cmocka_unit_test(a_full_atlas_starts_afresh_and_tells_the_others),
        cmocka_unit_test(the_state_of_what_is_gone_is_collected),
        sampler_test(the_description_is_json),
        sampler_test(random_input_leaves_nothing_held_or_restless),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
