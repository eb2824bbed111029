#include "texts.h"

#include "base/files.h"
#include "base/text.h"

static const char sample[] =
    "// caf\xC3\xA9\r\n{\"a\": [1.5e1, true, null, {}], /* b */\r\n"
    " \"b/~\": \"\\u00e9\\n\\ud83d\\ude00\xF0\x9F\x98\x80\", \"c\": -0.25,}";

static void every_must_accept_file_of_jsontestsuite_is_read(void **state) {
    (void)state;
    test_path folder = test_data("json");
    ens_arena arena = {0};
    ens_string_list names;
    assert_int_equal(ens_folder_list(NULL, &arena, folder.text, &names), ENS_IO_OK);
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        if (!ens_starts_with(names.items[i], "y_")) continue;
        ens_report report = {0};
        const char *path = ens_arena_format(&arena, "%s/%s", folder.text, names.items[i]);
        ens_json_doc *doc = ens_json_load(NULL, path, &report);
        assert_codes(&report, strstr(path, "duplicated_key") ? "duplicate-key" : "");
        assert_non_null(doc);
        ens_buffer written = {0};
        test_add_compact(&doc->root, &written);
        ens_json_doc *again = ens_json_adopt("", &written, NULL);
        assert_true(again && ens_json_equal(&doc->root, &again->root));
        ens_json_free(again);
        ens_json_free(doc);
        ens_report_free(&report);
        count++;
    }
    assert_true(count >= 90);
    ens_arena_free(&arena);
}

static void assert_sample(const ens_json_doc *doc) {
    assert_non_null(doc);
    assert_near(ens_as_number(ens_json_find(&doc->root, "/a/0"), 0), 15, 0);
    assert_string_equal(ens_as_string(ens_json_find(&doc->root, "/b~1~0"), ""),
                        "é\n\U0001F600\U0001F600");
    assert_near(ens_get_number(&doc->root, "c", 0), -0.25, 0);
}

static void pointers_lead_to_values_and_back(void **state) {
    (void)state;
    ens_json_doc *doc = test_parse(sample);
    assert_sample(doc);
    static const char *const present[] = {"", "/a", "/a/0", "/a/3", "/b~1~0", "/c"};
    for (size_t i = 0; i < ENS_COUNT(present); i++) {
        ens_buffer pointer = {0};
        ens_json_pointer_to(doc, ens_json_find(&doc->root, present[i]), &pointer);
        assert_string_equal(ens_buffer_text(&pointer), present[i]);
        ens_buffer_free(&pointer);
    }
    static const char *const absent[] = {"a", "/", "/a/4", "/a/01", "/a/-", "/c/0", "/b/~"};
    for (size_t i = 0; i < ENS_COUNT(absent); i++)
        assert_null(ens_json_find(&doc->root, absent[i]));
    ens_json_free(doc);
}

static void each_syntax_error_has_its_cause_and_place(void **state) {
    (void)state;
    static const struct {
        const char *text, *cause;
        int line, column;
    } cases[] = {
        {"{\n  \u201Cname\u201D: 1}", "smart quote", 2, 3},
        {"{\"name\u201D: \"a\"}", "smart quote", 1, 7},
        {"{\"a\": \"b\u201D,\n\"c\": 1}", "smart quote", 1, 9},
        {"{\"城\": 'b'}", "single quote", 1, 7},
        {"{\r\n\tname: 1}", "bare key: write \"name\"", 2, 2},
        {"{\"a\":\r\"caf\xE9\"}", "Windows-1252", 2, 5},
        {"{\"a\": 1,\n<<<<<<< HEAD\n}", "merge conflict", 2, 1},
        {"[1\n=======\n2]", "merge conflict", 2, 1},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS", 1, 1},
        {"\n<!DOCTYPE html><html>", "HTML page", 2, 1},
        {"", "empty", 1, 1},
        {"{\"a\": [1,\n2", "[ of line 1, column 7", 2, 2},
        {"{\"a\": 1\n \"b\": 2}", "comma", 2, 2},
        {"[1,,2]", "expected a value", 1, 4},
        {"[,]", "expected a value", 1, 2},
        {"[True]", "as true", 1, 2},
        {"[.5]", "not a JSON number", 1, 2},
        {"[01]", "not a JSON number", 1, 2},
        {"[\"kits\\town\\a\"]", "backslash", 1, 12},
        {"[1] /* open", "never closed", 1, 5},
        {"{} {}", "end of the file", 1, 4},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_report report = {0};
        assert_null(ens_json_parse(NULL, "a.json", cases[i].text, strlen(cases[i].text), &report));
        assert_codes(&report, "syntax");
        char place[40];
        snprintf(place, sizeof place, "a.json:%d:%d:", cases[i].line, cases[i].column);
        assert_contains(report.problems[0].summary, cases[i].cause);
        assert_contains(report.problems[0].summary, place);
        ens_report_free(&report);
    }
}

static void the_later_duplicate_is_blamed_and_wins(void **state) {
    (void)state;
    for (int others = 0; others <= 100; others += 100) {
        ens_buffer text = {0};
        ens_buffer_add_string(&text, "[{\"a\": 1,");
        for (int i = 0; i < others; i++) ens_buffer_format(&text, "\"k%d\": 0,", i);
        ens_buffer_add_string(&text, "\n \"\\u0061\": 2}]");
        ens_report report = {0};
        ens_json_doc *doc = ens_json_adopt("a.json", &text, &report);
        assert_codes(&report, "duplicate-key");
        assert_contains(report.problems[0].summary, "a.json:2:2:");
        assert_string_equal(report.problems[0].path, "/0/a");
        assert_near(ens_as_number(ens_json_find(&doc->root, "/0/a"), 0), 2, 0);
        ens_json_free(doc);
        ens_report_free(&report);
    }
}

static const ens_encoding encodings[] = {{ENS_UTF8, false},     {ENS_UTF8, true},
                                         {ENS_UTF16_LE, true},  {ENS_UTF16_BE, true},
                                         {ENS_UTF16_LE, false}, {ENS_UTF16_BE, false}};

static void each_encoding_is_read_and_written_back(void **state) {
    (void)state;
    ens_buffer bytes = {0};
    ens_encode_text((ens_encoding){ENS_UTF16_BE, true}, "é\U0001F600", 6, &bytes);
    assert_int_equal(bytes.size, 8);
    assert_memory_equal(bytes.bytes, "\xFE\xFF\x00\xE9\xD8\x3D\xDE\x00", 8);
    ens_buffer_free(&bytes);
    for (size_t i = 0; i < ENS_COUNT(encodings); i++) {
        ens_encode_text(encodings[i], sample, strlen(sample), &bytes);
        ens_json_doc *doc = ens_json_adopt("a.json", &bytes, NULL);
        assert_sample(doc);
        assert_string_equal(doc->text.bytes, sample);
        assert_int_equal(doc->encoding.form, encodings[i].form);
        assert_int_equal(doc->encoding.has_mark, encodings[i].has_mark);
        ens_json_free(doc);
    }
}

static void a_text_cut_at_any_length_is_refused(void **state) {
    (void)state;
    for (size_t i = 0; i < ENS_COUNT(encodings); i++) {
        ens_buffer bytes = {0};
        ens_encode_text(encodings[i], sample, strlen(sample), &bytes);
        for (size_t size = 0; size < bytes.size; size++) {
            ens_report report = {0};
            assert_null(ens_json_parse(NULL, "a.json", bytes.bytes, size, &report));
            assert_codes(&report, "syntax");
            ens_report_free(&report);
        }
        ens_buffer_free(&bytes);
    }
}

static void an_altered_byte_gives_a_document_or_a_problem(void **state) {
    (void)state;
    static const char others[] = "\0\"\\/*,:[]{}-.0eu \n\x80\xC2\xFF";
    for (size_t at = 0; at < strlen(sample); at++) {
        for (size_t i = 0; i + 1 < sizeof others; i++) {
            char text[sizeof sample];
            memcpy(text, sample, sizeof sample);
            text[at] = others[i];
            ens_report report = {0};
            ens_json_doc *doc = ens_json_parse(NULL, "a.json", text, strlen(sample), &report);
            assert_codes(&report, doc ? "" : "syntax");
            if (doc) assert_int_equal(ens_json_end(doc, &doc->root), doc->text.size);
            ens_json_free(doc);
            ens_report_free(&report);
        }
    }
}

static void values_nest_128_deep_and_no_deeper(void **state) {
    (void)state;
    for (size_t depth = 128; depth <= 129; depth++) {
        ens_buffer text = {0};
        ens_buffer_repeat(&text, '[', depth);
        ens_buffer_repeat(&text, ']', depth);
        ens_report report = {0};
        ens_json_doc *doc = ens_json_adopt("a.json", &text, &report);
        assert_int_equal(doc != NULL, depth == 128);
        assert_codes(&report, depth == 128 ? "" : "limit-exceeded");
        ens_json_free(doc);
        ens_report_free(&report);
    }
}

static void a_problem_on_a_long_line_has_a_short_excerpt(void **state) {
    (void)state;
    ens_buffer text = {0};
    ens_buffer_add_string(&text, "[\n");
    for (int i = 0; i < 1000; i++) ens_buffer_add_string(&text, "\"é\",");
    ens_buffer_add_string(&text, "?]");
    ens_report report = {0};
    assert_null(ens_json_adopt("a.json", &text, &report));
    const ens_problem *problem = &report.problems[0];
    assert_contains(problem->summary, "a.json:2:4001:");
    assert_in_range(strlen(problem->excerpt), 20, 200);
    size_t before = strcspn(problem->excerpt, "?");
    assert_int_equal(problem->caret, ens_utf8_length(problem->excerpt, before));
    ens_report_free(&report);
}

static bool parse_utf16(ens_allocator alloc, void *bytes) {
    const ens_buffer *text = bytes;
    ens_report report = {0};
    ens_json_doc *doc = ens_json_parse(&alloc, "a.json", text->bytes, text->size, &report);
    bool has_memory = !report.out_of_memory;
    if (has_memory) assert_codes(&report, "duplicate-key");
    ens_json_free(doc);
    ens_report_free(&report);
    return has_memory;
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    ens_buffer text = {0}, bytes = {0};
    ens_buffer_add_char(&text, '{');
    for (int i = 0; i <= 80; i++) ens_buffer_format(&text, "\"k%d\": [\"\\n\"],", i % 80);
    ens_buffer_add_char(&text, '}');
    ens_encode_text((ens_encoding){ENS_UTF16_LE, true}, text.bytes, text.size, &bytes);
    test_fail_each_allocation(parse_utf16, &bytes);
    ens_buffer_free(&text);
    ens_buffer_free(&bytes);
}

/* strtod is the judge, of what JSON's grammar allows. */
static void short_and_long_numbers_have_the_right_bits(void **state) {
    (void)state;
    static const char *const endings[] = {"]", ",]", " ]", "\n]", "\t]", "/**/]", "e1]", "E-2]"};
    test_random random = {5};
    for (size_t i = 0; i < 4000; i++) {
        ens_buffer text = {0};
        ens_buffer_add_string(&text, test_below(&random, 2) ? "[-" : "[");
        size_t whole = test_below(&random, 10), fraction = test_below(&random, 10);
        bool has_point = test_below(&random, 4) > 0;
        for (size_t j = 0; j < whole + (has_point ? 1 + fraction : 0); j++)
            ens_buffer_add_char(&text, (char)(j == whole ? '.' : '0' + test_below(&random, 10)));
        ens_buffer_add_string(&text, endings[test_below(&random, ENS_COUNT(endings))]);
        const char *digits = text.bytes + strspn(text.bytes, "[-");
        bool is_valid = whole > 0 && (whole == 1 || *digits != '0') && (fraction > 0 || !has_point);
        ens_json_doc *doc = ens_json_parse(NULL, "", text.bytes, text.size, NULL);
        assert_int_equal(doc && doc->root.count == 1, is_valid);
        double expected = strtod(text.bytes + 1, NULL);
        if (is_valid) assert_memory_equal(&doc->root.items[0].number, &expected, sizeof expected);
        ens_json_free(doc);
        ens_buffer_free(&text);
    }
}

/* Nearly always with the usual gaps, and now and then with others, right or wrong. */
static void add_habitual_value(test_random *random, ens_buffer *text, int depth) {
    static const char *const scalars[] = {"1", "-2.5", "\"x\"", "\"a longer name than most\"",
                                          "null"};
    static const char *const rare[] = {
        " ",        "  ", ",", "/* ] */", "\r\n",
        "\xC2\xA0", "]",  "}", ":",       "// a comment too long to be remembered\n"};
    size_t kind = depth == 0 ? 0 : test_below(random, depth < 3 ? 4 : 2) + (depth < 3 ? 0 : 2);
    if (kind >= 2) {
        ens_buffer_add_string(text, scalars[test_below(random, ENS_COUNT(scalars))]);
        return;
    }
    ens_buffer_add_char(text, kind ? '[' : '{');
    for (size_t i = 0, count = test_below(random, 4); i <= count; i++) {
        if (i > 0 && i < count) ens_buffer_add_string(text, ", ");
        if (i < count && !kind)
            ens_buffer_format(text, "\"k%zu\": ", test_below(random, 12) ? i : 0);
        if (test_below(random, 12) == 0)
            ens_buffer_add_string(text, rare[test_below(random, ENS_COUNT(rare))]);
        if (i < count) add_habitual_value(random, text, depth + 1);
    }
    ens_buffer_add_char(text, kind ? ']' : '}');
}

/* Alone, most of its gaps are new to the reader; after the others, most are known. */
static void a_value_reads_the_same_after_others_like_it(void **state) {
    (void)state;
    test_random random = {6};
    ens_buffer others = {0};
    size_t refused = 0, repeating = 0;
    for (size_t i = 0; i < 3000; i++) {
        if (i % 100 == 0) ens_buffer_truncate(&others, 0);
        ens_buffer value = {0}, lone = {0}, all = {0};
        add_habitual_value(&random, &value, 0);
        ens_buffer_format(&lone, "[\n%s]", value.bytes);
        ens_buffer_format(&all, "[%s\n%s]", ens_buffer_text(&others), value.bytes);
        ens_report alone = {0}, after = {0};
        ens_json_doc *expected = ens_json_adopt("", &lone, &alone),
                     *doc = ens_json_adopt("", &all, &after);
        assert_int_equal(doc != NULL, expected != NULL);
        assert_int_equal(after.count, alone.count);
        for (size_t j = 0; j < after.count; j++) {
            assert_string_equal(after.problems[j].code, alone.problems[j].code);
            assert_int_equal(after.problems[j].column, alone.problems[j].column);
        }
        if (doc && expected) {
            const ens_json *last = &doc->root.items[doc->root.count - 1];
            assert_true(ens_json_equal(last, &expected->root.items[expected->root.count - 1]));
        }
        if (alone.count == 0 && !strstr(value.bytes, "\n"))
            ens_buffer_format(&others, "%s,", value.bytes);
        refused += !doc;
        repeating += doc && after.count > 0;
        ens_json_free(doc);
        ens_json_free(expected);
        ens_report_free(&alone);
        ens_report_free(&after);
        ens_buffer_free(&value);
    }
    assert_true(refused > 100 && repeating > 50);
    ens_buffer_free(&others);
}

static bool parse_vectors(ens_allocator alloc, void *text) {
    ens_json_doc *doc = ens_json_parse(&alloc, "", text, strlen(text), NULL);
    for (size_t i = 0; doc && i < doc->root.count; i++) {
        const ens_json *vector = &doc->root.items[i];
        assert_int_equal(vector->count, i % 7);
        for (size_t j = 0; j < vector->count; j++) {
            assert_near(ens_as_number(&vector->items[j], 0), (double)j - 0.5, 0);
            assert_near(strtod((char *)text + vector->items[j].start, NULL), (double)j - 0.5, 0);
        }
    }
    ens_json_free(doc);
    return doc != NULL;
}

static void arrays_of_numbers_keep_their_values_and_places(void **state) {
    (void)state;
    ens_buffer text = {0};
    for (int i = 0; i < 100; i++) {
        ens_buffer_add_string(&text, i ? ", [" : "[[");
        for (int j = 0; j < i % 7; j++) ens_buffer_format(&text, "%s%g", j ? ", " : "", j - 0.5);
        ens_buffer_add_string(&text, i < 99 ? "]" : "]]");
    }
    test_fail_each_allocation(parse_vectors, text.bytes);
    ens_buffer_free(&text);
}

static void a_duplicate_is_blamed_each_time_that_it_comes(void **state) {
    (void)state;
    static const char text[] = "[{\"a\": 1}, {\"a\": 1, \"a\": 2}, {\"a\": 1, \"a\": 2}]";
    ens_report report = {0};
    ens_json_free(ens_json_parse(NULL, "", text, sizeof text - 1, &report));
    assert_codes(&report, "duplicate-key duplicate-key");
    ens_report_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_must_accept_file_of_jsontestsuite_is_read),
        cmocka_unit_test(pointers_lead_to_values_and_back),
        cmocka_unit_test(each_syntax_error_has_its_cause_and_place),
        cmocka_unit_test(the_later_duplicate_is_blamed_and_wins),
        cmocka_unit_test(each_encoding_is_read_and_written_back),
        cmocka_unit_test(a_text_cut_at_any_length_is_refused),
        cmocka_unit_test(an_altered_byte_gives_a_document_or_a_problem),
        cmocka_unit_test(values_nest_128_deep_and_no_deeper),
        cmocka_unit_test(a_problem_on_a_long_line_has_a_short_excerpt),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(short_and_long_numbers_have_the_right_bits),
        cmocka_unit_test(a_value_reads_the_same_after_others_like_it),
        cmocka_unit_test(arrays_of_numbers_keep_their_values_and_places),
        cmocka_unit_test(a_duplicate_is_blamed_each_time_that_it_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
