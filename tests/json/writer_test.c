#include "texts.h"

#include "json/writer.h"

static void assert_written(const char *text, ens_json_writer writer, const char *expected) {
    ens_json_doc *doc = test_parse(test_requote(text).text);
    ens_buffer out = {0};
    writer.out = &out;
    ens_write_value(&writer, NULL, &doc->root);
    assert_string_equal(out.bytes, test_requote(expected).text);
    ens_buffer_free(&out);
    ens_json_free(doc);
}

static void so_many_levels_get_a_line_an_item(void **state) {
    (void)state;
    const char *text = "{'a': [1.50, {'b': null}], 'c': {}}";
    assert_written(text, (ens_json_writer){0}, "{'a':[1.5,{'b':null}],'c':{}}");
    assert_written(text, (ens_json_writer){.open_levels = 1},
                   "{\n  'a': [1.5, {'b': null}],\n  'c': {}\n}");
}

/* RFC 8785 orders by UTF-16 units, so the emoji comes before U+FB33. */
static void canonical_keys_are_in_utf16_order(void **state) {
    (void)state;
    assert_written("{'\\ufb33': 1, '\\ud83d\\ude00': 2, 'b': 3, '\\u0000': 4, '': 5, '\\r': 6}",
                   (ens_json_writer){.canonical = true},
                   "{'':5,'\\u0000':4,'\\r':6,'b':3,'\U0001F600':2,'\uFB33':1}");
}

static void any_bytes_become_a_valid_string(void **state) {
    (void)state;
    ens_buffer out = {0};
    ens_buffer_add_quoted(&out, "\"\\\n\x1F\xFFé");
    assert_string_equal(out.bytes, "\"\\\"\\\\\\n\\u001f\uFFFDé\"");
    ens_buffer_free(&out);
}

static void equal_values_have_equal_hashes_and_copies(void **state) {
    (void)state;
    ens_json_doc *doc = test_parse(
        test_requote("[{'a': 0, 'b': ['x']}, {'b': ['x'], 'a': -0.0}, {'a': false, 'b': ['x']}]")
            .text);
    const ens_json *items = doc->root.items;
    assert_true(ens_json_equal(&items[0], &items[1]));
    assert_int_equal(ens_json_hash(&items[0]), ens_json_hash(&items[1]));
    assert_false(ens_json_equal(&items[0], &items[2]));
    ens_arena arena = {0};
    const ens_json *copy = ens_json_copy(&arena, &items[0]);
    ens_json_free(doc);
    assert_string_equal(ens_as_string(ens_json_find(copy, "/b/0"), ""), "x");
    ens_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(so_many_levels_get_a_line_an_item),
        cmocka_unit_test(canonical_keys_are_in_utf16_order),
        cmocka_unit_test(any_bytes_become_a_valid_string),
        cmocka_unit_test(equal_values_have_equal_hashes_and_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
