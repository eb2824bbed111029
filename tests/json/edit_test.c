#include "texts.h"

#include "json/edit.h"
#include "json/writer.h"

#define SET(path, json)                                                                            \
    { ENS_EDIT_SET, path, json }
#define INSERT(path, json)                                                                         \
    { ENS_EDIT_INSERT, path, json }
#define REMOVE(path)                                                                               \
    { ENS_EDIT_REMOVE, path, NULL }

typedef struct edit_case {
    const char *before;
    ens_edit edits[4];
    const char *after; /* or, for a refusal, part of its message */
} edit_case;

static bool run_case(const edit_case *test, ens_buffer *text, ens_report *report) {
    ens_json_doc *doc = test_parse(test_requote(test->before).text);
    ens_edit edits[ENS_COUNT(test->edits)];
    test_path values[ENS_COUNT(edits)];
    size_t count = 0;
    for (; count < ENS_COUNT(edits) && test->edits[count].path; count++) {
        edits[count] = test->edits[count];
        if (!edits[count].json) continue;
        values[count] = test_requote(edits[count].json);
        edits[count].json = values[count].text;
    }
    bool is_done = ens_json_edit(doc, edits, count, text, report);
    ens_json_free(doc);
    return is_done;
}

static void assert_cases(const edit_case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ens_buffer text = {0};
        assert_true(run_case(&cases[i], &text, NULL));
        assert_string_equal(text.bytes, test_requote(cases[i].after).text);
        ens_buffer_free(&text);
    }
}

static void setting_changes_only_what_differs(void **state) {
    (void)state;
    static const edit_case cases[] = {
        {"{ 'a' :1.0 } // b", {{0}}, "{ 'a' :1.0 } // b"},
        {"{'a' : 1 /* c */, 'b': 1.0}", {SET("/a", " 'x' // no")}, "{'a' : 'x' /* c */, 'b': 1.0}"},
        {"[1.0,/* y */ 2e0 ,3]", {SET("", "[1, 2, 4.5]")}, "[1.0,/* y */ 2e0 ,4.5]"},
        {"[1.0, 2]", {SET("", "[1, 2, 3]")}, "[1, 2, 3]"},
        {"{\r\n\t'a': 1\r\n}", {SET("/a", "[\n\t2\n]")}, "{\r\n\t'a': [\r\n\t\t2\r\n\t]\r\n}"},
    };
    assert_cases(cases, ENS_COUNT(cases));
}

static void additions_follow_their_neighbours(void **state) {
    (void)state;
    static const edit_case cases[] = {
        {"{ 'a': 1 }", {SET("/b~1", "2"), SET("/c", "3")}, "{ 'a': 1, 'b/': 2, 'c': 3 }"},
        {"{'a':1}", {SET("/b", "2")}, "{'a':1,'b':2}"},
        {"{}", {SET("/a", "1"), SET("/b", "2")}, "{'a': 1, 'b': 2}"},
        {"[1, 2]", {INSERT("/2", "3"), INSERT("/0", "0"), INSERT("/1", "9")}, "[0, 1, 9, 2, 3]"},
        {"[1 /* a */]", {INSERT("/-", "2")}, "[1, /* a */ 2]"},
        {"[\r\n\t1 // a\r\n]", {INSERT("/-", "2")}, "[\r\n\t1, // a\r\n\t2\r\n]"},
        {"[\n  1,\n]", {INSERT("/-", "2"), INSERT("/-", "3")}, "[\n  1,\n  2,\n  3,\n]"},
        {"[\n  // a\n  1\n]", {INSERT("/0", "0")}, "[\n  0,\n  // a\n  1\n]"},
        {"{\n\t'p': []\n}", {INSERT("/p/-", "{}")}, "{\n\t'p': [\n\t\t{}\n\t]\n}"},
        {"[\n  {\n    'at': [1, 2]\n  }\n]",
         {INSERT("/-", "{'at': [3, 4], 'b': 1}")},
         "[\n  {\n    'at': [1, 2]\n  },\n  {\n    'at': [3, 4],\n    'b': 1\n  }\n]"},
    };
    assert_cases(cases, ENS_COUNT(cases));
}

static void removals_leave_commas_and_lines_tidy(void **state) {
    (void)state;
    static const edit_case cases[] = {
        {"[1, 2, 3]", {REMOVE("/0")}, "[2, 3]"},
        {"[1, 2, 3]", {REMOVE("/2"), REMOVE("/1")}, "[1]"},
        {"{ 'a': 1, 'b': 2 }", {REMOVE("/b")}, "{ 'a': 1 }"},
        {"[\n  1,\n  2\n]", {REMOVE("/0"), REMOVE("/1")}, "[]"},
        {"[\r\n  1,\r\n  2,\r\n  3\r\n]", {REMOVE("/0"), REMOVE("/2")}, "[\r\n  2\r\n]"},
        {"[\n  1,\n  2,\n]", {REMOVE("/1")}, "[\n  1,\n]"},
        {"[\n  1, // a\n  2 // b\n]", {REMOVE("/1")}, "[\n  1 // a\n  // b\n]"},
        {"[\n  1,\n  2\n]", {REMOVE("/1"), INSERT("/1", "3")}, "[\n  1,\n  3\n]"},
        {"[1, 2]", {REMOVE("/0"), INSERT("/0", "3")}, "[3, 2]"},
        {"{ 'a': 1 }", {REMOVE("/a"), SET("/b", "2")}, "{ 'b': 2 }"},
    };
    assert_cases(cases, ENS_COUNT(cases));
}

static void bad_edits_are_refused_and_nothing_is_written(void **state) {
    (void)state;
    const char *text = "{'a': [1, 2], 'n': 1}";
    const edit_case cases[] = {
        {text, {SET("/n", "2"), SET("/b/c", "1")}, "nothing there"},
        {text, {SET("/a/2", "1")}, "nothing there"},
        {text, {SET("/n/x", "1")}, "nothing there"},
        {text, {REMOVE("/b")}, "nothing there"},
        {text, {REMOVE("")}, "whole document"},
        {text, {SET("a", "1")}, "JSON Pointer"},
        {text, {INSERT("/a/3", "1")}, "no such index"},
        {text, {INSERT("/n", "1")}, "only an array"},
        {text, {INSERT("", "1")}, "only an array"},
        {text, {SET("/n", NULL)}, "no value"},
        {text, {SET("/n", "1, 'm': 2")}, "not JSON"},
        {text, {SET("/n", "{'a': 1, 'a': 2}")}, "twice"},
        {text, {SET("/n", "1"), REMOVE("/n")}, "overlaps"},
        {text, {INSERT("/a/-", "1"), SET("/a", "[]")}, "overlaps"},
        {text, {SET("/a/1", "1"), SET("", "{}")}, "overlaps"},
        {text, {SET("/b", "1"), SET("/b", "2")}, "adds it too"},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_buffer out = {0};
        ens_report report = {0};
        assert_false(run_case(&cases[i], &out, &report));
        assert_codes(&report, "bad-edit");
        assert_contains(report.problems[0].message, cases[i].after);
        assert_int_equal(out.size, 0);
        ens_report_free(&report);
    }
}

static void an_edit_cannot_nest_deeper_than_can_be_read(void **state) {
    (void)state;
    for (size_t depth = 127; depth <= 128; depth++) {
        char value[300] = {0};
        memset(value, '[', depth);
        memset(value + depth, ']', depth);
        ens_buffer text = {0};
        edit_case test = {"[]", {INSERT("/0", value)}, ""};
        assert_int_equal(run_case(&test, &text, NULL), depth == 127);
        ens_buffer_free(&text);
    }
}

/* Walks a document, choosing edits, and writes the values and comments that they should leave. */
typedef struct edit_model {
    test_random *random;
    const ens_json_doc *doc;
    ens_arena arena;
    ENS_ARRAY(ens_edit) edits;
    ens_json_writer expected;
    ens_buffer kept_marks;
    size_t marks_until;
} edit_model;

static void choose_edit(edit_model *model, ens_edit_op op, const char *path, const char *key) {
    static const char *const values[][2] = {
        {"7", "7"},
        {"\"/\"", "\"/\""},
        {"{}", "{}"},
        {"{\"k0\": [8, 9], \"z\": {\"y\": 1}}", "{\"k0\":[8,9],\"z\":{\"y\":1}}"},
        {"[true, // c\n  false] // d", "[true,false]"}};
    const char *const *value = values[test_below(model->random, ENS_COUNT(values))];
    assert_true(ens_array_push(NULL, &model->edits, (ens_edit){op, path, value[0]}));
    if (op != ENS_EDIT_REMOVE) ens_write_raw(&model->expected, key, value[1]);
}

static void keep_marks(edit_model *model, size_t until, size_t resume) {
    test_add_comment_marks(model->doc->text.bytes + model->marks_until, until - model->marks_until,
                           &model->kept_marks);
    model->marks_until = resume;
}

static void choose_edits(edit_model *model, const ens_json *value, const char *path) {
    if (value->type < ENS_JSON_ARRAY) {
        ens_write_value(&model->expected, value->key, value);
        return;
    }
    bool is_array = value->type == ENS_JSON_ARRAY;
    (is_array ? ens_write_array : ens_write_object)(&model->expected, value->key);
    for (size_t i = 0; i <= value->count; i++) {
        const char *below =
            ens_arena_format(&model->arena, "%s/%s%zu", path, is_array ? "" : "k", i);
        while (is_array && test_below(model->random, 5) == 0) {
            choose_edit(model, ENS_EDIT_INSERT, below, NULL);
        }
        if (i == value->count) break;
        const ens_json *item = &value->items[i];
        size_t choice = test_below(model->random, 8);
        if (choice > 3) {
            choose_edits(model, item, below);
            continue;
        }
        choose_edit(model, choice == 0 ? ENS_EDIT_SET : ENS_EDIT_REMOVE, below, item->key);
        keep_marks(model, choice == 0 ? item->start : ens_json_item_start(model->doc, value, i),
                   ens_json_end(model->doc, item));
    }
    for (int i = 0; !is_array && test_below(model->random, 3) == 0; i++) {
        const char *added = ens_arena_format(&model->arena, "%s/new%d", path, i);
        choose_edit(model, ENS_EDIT_SET, added, strrchr(added, '/') + 1);
    }
    (is_array ? ens_write_array_end : ens_write_object_end)(&model->expected);
}

static void random_edits_of_messy_texts_match_a_model(void **state) {
    (void)state;
    test_random random = {1};
    for (int round = 0; round < 6000; round++) {
        ens_buffer before = {0}, after = {0}, expected = {0}, actual = {0}, marks = {0};
        test_add_messy_json(&random, &before);
        ens_json_doc *doc = test_parse(before.bytes);
        edit_model model = {.random = &random, .doc = doc, .expected.out = &expected};
        choose_edits(&model, &doc->root, "");
        keep_marks(&model, before.size, before.size);

        assert_true(ens_json_edit(doc, model.edits.items, model.edits.count, &after, NULL));
        ens_json_doc *edited = ens_json_parse(NULL, "", after.bytes, after.size, NULL);
        if (edited) test_add_compact(&edited->root, &actual);
        test_add_comment_marks(after.bytes, after.size, &marks);
        if (strcmp(ens_buffer_text(&actual), expected.bytes) != 0 ||
            strcmp(ens_buffer_text(&marks), ens_buffer_text(&model.kept_marks)) != 0) {
            fail_msg("%s\nbecame\n%s\nand not %s", before.bytes, after.bytes, expected.bytes);
        }
        ens_buffer *all[] = {&before, &after, &expected, &actual, &marks, &model.kept_marks};
        for (size_t i = 0; i < ENS_COUNT(all); i++) ens_buffer_free(all[i]);
        ens_array_free(NULL, &model.edits);
        ens_arena_free(&model.arena);
        ens_json_free(doc);
        ens_json_free(edited);
    }
}

/* Sets every even member of an object on one line and removes every odd one, from the end. */
static bool edit_many(ens_allocator alloc, void *user) {
    size_t count = *(const size_t *)user;
    ens_arena arena = {0};
    ens_edit *edits = ENS_NEW(&arena, ens_edit, count);
    ens_buffer before = {0}, expected = {0}, after = {.alloc = alloc};
    assert_non_null(edits);
    for (size_t i = 0; i < count; i++) {
        ens_buffer_format(&before, "%c\"%zu\":0", i ? ',' : '{', i);
        if (i % 2 == 0) ens_buffer_format(&expected, "%c\"%zu\":1", i ? ',' : '{', i);
        edits[count - 1 - i] = (ens_edit){i % 2 ? ENS_EDIT_REMOVE : ENS_EDIT_SET,
                                          ens_arena_format(&arena, "/%zu", i), "1"};
    }
    ens_buffer_add_char(&before, '}');
    ens_buffer_add_char(&expected, '}');
    ens_report report = {0};
    ens_json_doc *doc = ens_json_parse(&alloc, "", before.bytes, before.size, &report);
    bool is_done = doc && ens_json_edit(doc, edits, count, &after, &report);
    assert_codes(&report, is_done ? "" : "out-of-memory");
    assert_true(strcmp(ens_buffer_text(&after), is_done ? expected.bytes : "") == 0);
    ens_json_free(doc);
    ens_report_free(&report);
    ens_buffer_free(&before);
    ens_buffer_free(&expected);
    ens_buffer_free(&after);
    ens_arena_free(&arena);
    return is_done;
}

static void a_hundred_thousand_edits_apply_at_once(void **state) {
    (void)state;
    assert_true(edit_many((ens_allocator){0}, &(size_t){100000}));
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    test_fail_each_allocation(edit_many, &(size_t){40});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(setting_changes_only_what_differs),
        cmocka_unit_test(additions_follow_their_neighbours),
        cmocka_unit_test(removals_leave_commas_and_lines_tidy),
        cmocka_unit_test(bad_edits_are_refused_and_nothing_is_written),
        cmocka_unit_test(an_edit_cannot_nest_deeper_than_can_be_read),
        cmocka_unit_test(random_edits_of_messy_texts_match_a_model),
        cmocka_unit_test(a_hundred_thousand_edits_apply_at_once),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
