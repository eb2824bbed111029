#include "texts.h"

#include "json/layout.h"

static ens_buffer laid_out(const char *text) {
    ens_json_doc *doc = test_parse(text);
    ens_buffer result = {0};
    ens_json_lay_out(doc, &result);
    ens_json_free(doc);
    return result;
}

static void assert_layout(const char *text, const char *expected) {
    ens_buffer result = laid_out(test_requote(text).text);
    assert_string_equal(result.bytes, test_requote(expected).text);
    ens_buffer_free(&result);
}

static void fields_and_pieces_get_a_line_each(void **state) {
    (void)state;
    assert_layout("{'name':'a','values':{\n'big':12345678901234567890,'e':{ }},"
                  "'pieces':[{'id':'a','at':[\n1.50,0,1E3,],},],'preview':{'pieces':[{}]}}",
                  "{\n"
                  "  'name': 'a',\n"
                  "  'values': { 'big': 12345678901234567890, 'e': {} },\n"
                  "  'pieces': [\n"
                  "    { 'id': 'a', 'at': [1.50, 0, 1E3] }\n"
                  "  ],\n"
                  "  'preview': {\n"
                  "    'pieces': [\n"
                  "      {}\n"
                  "    ]\n"
                  "  }\n"
                  "}\n");
    assert_layout(" [ ] ", "[]\n");
}

static void comments_and_blank_lines_stay_with_their_items(void **state) {
    (void)state;
    assert_layout("// top\r\n\r\n{\r\n\r\n'a':[1/* m */,2],/* why */'b':1, // beside\r\n\r\n\r\n"
                  "// above\r\n'c':[1 // one\r\n]\r\n\r\n} // end",
                  "// top\r\n\r\n"
                  "{\r\n"
                  "  'a': [1 /* m */, 2],\r\n"
                  "  /* why */ 'b': 1, // beside\r\n\r\n"
                  "  // above\r\n"
                  "  'c': [\r\n"
                  "    1 // one\r\n"
                  "  ]\r\n"
                  "} // end\r\n");
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

static void a_line_holds_120_characters(void **state) {
    (void)state;
    for (size_t width = 120; width <= 121; width++) {
        ens_buffer text = {0};
        ens_buffer_add_string(&text, "{\"a\":[\"");
        for (size_t i = strlen("  'a': [''],"); i < width; i++) ens_buffer_add_string(&text, "é");
        ens_buffer_add_string(&text, "\"],\"b\":0}");
        ens_buffer result = laid_out(text.bytes);
        assert_int_equal(count_lines(result.bytes), width == 120 ? 4 : 6);
        ens_buffer_free(&result);
        ens_buffer_free(&text);
    }
}

static void positions_fill_their_lines(void **state) {
    (void)state;
    ens_buffer text = {0};
    ens_buffer_add_string(&text, "{\"points\":[");
    for (int i = 0; i < 30; i++) ens_buffer_add_string(&text, "[1,2,3],");
    ens_buffer_add_string(&text, "]}");
    ens_buffer result = laid_out(text.bytes);
    assert_int_equal(count_lines(result.bytes), 4 + 3); /* ten of "[1, 2, 3], " a line */
    ens_buffer_free(&result);
    ens_buffer_free(&text);
}

/* All but white space and commas, which is all that a layout may change. */
static ens_buffer solid_part(const char *text) {
    ens_buffer solid = {0};
    for (; *text; text++) {
        if (!strchr(" \t\r\n,\xC2\xA0", *text)) ens_buffer_add_char(&solid, *text);
    }
    return solid;
}

static void any_text_keeps_its_values_and_comments_and_settles(void **state) {
    (void)state;
    test_random random = {1};
    for (int i = 0; i < 3000; i++) {
        ens_buffer text = {0};
        test_add_messy_json(&random, &text);
        ens_buffer once = laid_out(text.bytes), twice = laid_out(once.bytes);
        assert_string_equal(twice.bytes, once.bytes);
        ens_json_doc *before = test_parse(text.bytes), *after = test_parse(once.bytes);
        assert_true(ens_json_equal(&before->root, &after->root));
        ens_buffer marks_before = {0}, marks_after = {0};
        test_add_comment_marks(text.bytes, text.size, &marks_before);
        test_add_comment_marks(once.bytes, once.size, &marks_after);
        assert_string_equal(ens_buffer_text(&marks_after), ens_buffer_text(&marks_before));
        ens_buffer solid_before = solid_part(text.bytes), solid_after = solid_part(once.bytes);
        assert_int_equal(solid_after.size, solid_before.size);
        ens_buffer *all[] = {&text,        &once,         &twice,      &marks_before,
                             &marks_after, &solid_before, &solid_after};
        for (size_t j = 0; j < ENS_COUNT(all); j++) ens_buffer_free(all[j]);
        ens_json_free(before);
        ens_json_free(after);
    }
}

static bool lay_out(ens_allocator alloc, void *doc) {
    ens_buffer text = {.alloc = alloc};
    ens_json_lay_out(doc, &text);
    bool has_memory = !text.failed;
    ens_buffer_free(&text);
    return has_memory;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    ens_buffer text = {0};
    ens_buffer_add_char(&text, '[');
    for (int i = 0; i < 100; i++) ens_buffer_add_string(&text, "{\"a\":[1]},/* b */");
    ens_buffer_add_char(&text, ']');
    ens_json_doc *doc = ens_json_adopt("", &text, NULL);
    test_fail_each_allocation(lay_out, doc);
    ens_json_free(doc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_and_pieces_get_a_line_each),
        cmocka_unit_test(comments_and_blank_lines_stay_with_their_items),
        cmocka_unit_test(a_line_holds_120_characters),
        cmocka_unit_test(positions_fill_their_lines),
        cmocka_unit_test(any_text_keeps_its_values_and_comments_and_settles),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
