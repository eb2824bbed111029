#include "texts.h"

#include "base/files.h"
#include "base/regex.h"
#include "base/text.h"
#include "json/schema.h"

static bool has_regex_engine(void) {
    return ens_regex_of(NULL).match != ens_plain_regex().match;
}

/* A line a finding: its kind, its pointer and what it says. */
static void note_finding(void *user, const ens_finding *finding) {
    static const char *const kinds[] = {"invalid", "unknown", "widget", "file", "limit"};
    ens_buffer *notes = user;
    ens_buffer_format(notes, "%s%s %s", notes->size ? "\n" : "", kinds[finding->kind],
                      finding->pointer);
    if (finding->kind == ENS_FOUND_INVALID) ens_buffer_format(notes, " %s", finding->message);
    if (finding->fix) ens_buffer_format(notes, " [fix %s]", finding->fix);
    if (finding->on_key) ens_buffer_add_string(notes, " [key]");
    const ens_json *choice = ens_json_at(finding->choices, 0);
    if (choice)
        ens_buffer_format(notes, " [%s...]", choice->key ? choice->key : ens_as_string(choice, ""));
}

static void assert_findings(const char *schema_text, const char *value_text, const char *expected) {
    ens_json_doc *doc = test_parse(schema_text), *value = test_parse(value_text);
    ens_report report = {0};
    ens_schema *schema = ens_schema_compile(NULL, doc, &doc->root, &report);
    assert_codes(&report, "");
    ens_buffer notes = {0};
    ens_schema_visitor visitor = {.found = note_finding, .user = &notes};
    ens_validity validity = ens_schema_validate(schema, &value->root, &visitor);
    assert_string_equal(ens_buffer_text(&notes), expected);
    bool is_wrong = strstr(expected, "invalid") || strstr(expected, "limit");
    assert_int_equal(validity, is_wrong ? ENS_INVALID : ENS_VALID);
    assert_int_equal(ens_schema_validate(schema, &value->root, NULL), validity);
    ens_buffer_free(&notes);
    ens_schema_free(schema);
    ens_json_free(doc);
    ens_json_free(value);
}

static void assert_cases(const char *const (*cases)[3], size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_findings(test_requote(cases[i][0]).text, test_requote(cases[i][1]).text,
                        test_requote(cases[i][2]).text);
    }
}

/* Returns how many tests ran. A group may be refused only for a keyword that we lack. */
static size_t run_group(ens_json_doc *doc, const ens_json *group) {
    ens_report report = {0};
    ens_schema *schema = ens_schema_compile(NULL, doc, ens_json_get(group, "schema"), &report);
    for (size_t i = 0; i < report.count; i++) {
        const char *message = report.problems[i].message;
        bool is_excused =
            strstr(message, "unknown property") || strstr(message, "needs a regex engine");
        if (!is_excused) assert_contains(message, "is not supported");
    }
    ens_report_free(&report);
    if (!schema) return 0;
    const ens_json *tests = ens_json_get(group, "tests");
    ENS_JSON_EACH (test, tests) {
        ens_buffer notes = {0};
        ens_schema_visitor visitor = {.found = note_finding, .user = &notes};
        const ens_json *data = ens_json_get(test, "data");
        bool is_valid = ens_get_bool(test, "valid", false);
        if ((ens_schema_validate(schema, data, &visitor) == ENS_VALID) != is_valid ||
            (ens_schema_validate(schema, data, NULL) == ENS_VALID) != is_valid ||
            (strstr(ens_buffer_text(&notes), "invalid ") == NULL) != is_valid) {
            fail_msg("%s: %s", ens_get_string(group, "description", ""),
                     ens_get_string(test, "description", ""));
        }
        ens_buffer_free(&notes);
    }
    ens_schema_free(schema);
    return ens_json_count(tests);
}

static void the_json_schema_test_suite_passes(void **state) {
    (void)state;
    test_path folder = test_data("json-schema");
    ens_arena arena = {0};
    ens_string_list names;
    assert_int_equal(ens_folder_list(NULL, &arena, folder.text, &names), ENS_IO_OK);
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        if (!ens_ends_with_nocase(names.items[i], ".json")) continue;
        const char *path = ens_arena_format(&arena, "%s/%s", folder.text, names.items[i]);
        ens_json_doc *doc = ens_json_load(NULL, path, NULL);
        assert_non_null(doc);
        ENS_JSON_EACH (group, &doc->root) count += run_group(doc, group);
        ens_json_free(doc);
    }
    print_message("%zu cases\n", count);
    assert_true(count >= 450);
    ens_arena_free(&arena);
}

static void messages_say_what_was_wanted_and_what_was_given(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"{'maximum': 30}", "31", "invalid  must be at most 30, not 31"},
        {"{'exclusiveMinimum': 0}", "0", "invalid  must be above 0, not 0"},
        {"{'type': 'integer', 'maximum': 1}", "1.5", "invalid  must be a whole number, not 1.5"},
        {"{'type': 'number'}", "1e999", "invalid  is too large a number"},
        {"{'multipleOf': 0.1}", "0.3", ""},
        {"{'multipleOf': 0.1}", "0.35", "invalid  must be a multiple of 0.1, not 0.35"},
        {"{'type': 'boolean'}", "'yes'", "invalid  must be true or false, not the string 'yes'"},
        {"{'enum': ['a', 'b', 'c']}", "'d'", "invalid  must be 'a', 'b' or 'c', not 'd' [a...]"},
        {"{'minItems': 3, 'maxItems': 3}", "[1]", "invalid  must have 3 items, not 1"},
        {"{'minLength': 1}", "''", "invalid  must not be empty"},
        {"{'pattern': '^a'}", "'b'", "invalid  must match /^a/, not 'b'"},
        {"{'uniqueItems': true}", "[1, 2, 1.0]", "invalid /2 repeats an earlier item"},
        {"{'required': ['a/b', 'c']}", "{}", "invalid /a~1b is required\ninvalid /c is required"},
        {"{'properties': {'a': {}}, 'additionalProperties': false}", "{'b': 1}",
         "invalid /b is not allowed here [key] [a...]"},
        {"{'anyOf': [{'type': 'number'}, {'type': 'array'}]}", "{}",
         "invalid  must be a number or an array, not an object"},
        {"{'oneOf': [{'type': 'number'}, {'type': 'array', 'items': {'minimum': 0}}]}", "[0, -1]",
         "invalid /1 must be at least 0, not -1"},
        {"{'x-widget': 'color'}", "'#0aF'", "widget "},
        {"{'x-widget': 'color'}", "'red'",
         "invalid  must be a colour such as '#ff8800' or '#f80', not 'red'"},
    };
    assert_cases(cases, ENS_COUNT(cases));
}

static void a_quoted_number_is_fixed_only_if_it_would_be_valid(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"{'type': 'number'}", "' 2.50'",
         "invalid  must be a number, not the string ' 2.50' [fix 2.5]"},
        {"{'type': 'number', 'allOf': [{'maximum': 1}]}", "'2'",
         "invalid  must be a number, not the string '2'"},
        {"{'type': 'boolean'}", "'1'", "invalid  must be true or false, not the string '1'"},
    };
    assert_cases(cases, ENS_COUNT(cases));
}

static void keys_and_widgets_come_from_every_schema_that_applies(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"{'type': 'object'}", "{'a': 1}", ""},
        {"{'properties': {}, 'additionalProperties': true}", "{'a': 1}", ""},
        {"{'allOf': [{'properties': {'o': {'properties': {'hue': {}}}}},"
         " {'properties': {'o': {'properties': {'range': {}}}}}]}",
         "{'o': {'hue': 1, 'range': 2, 'rang': 3}}", "unknown /o/rang [key] [range...]"},
        {"{'anyOf': [{'required': ['x'], 'properties': {'a': {'x-widget': 'ref'}}},"
         " {'properties': {'b': {'x-widget': 'ref'}}}]}",
         "{'a': 'p', 'b': 'q'}", "unknown /a [key] [b...]\nwidget /b"},
        {"{'items': {'$ref': '#/$defs/r', 'x-widget': 'ref'},"
         " '$defs': {'r': {'type': 'string', 'x-widget': 'ref'}}}",
         "['a', null]", "widget /0\ninvalid /1 must be a string, not null"},
    };
    assert_cases(cases, ENS_COUNT(cases));
}

static void wrong_schemas_are_refused_on_their_keyword(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"7", "", "must be an object"},
        {"{'not': {}}", "/not", "not supported"},
        {"{'$defs': {'a': {'minProperties': 1}}}", "/$defs/a/minProperties", "not supported"},
        {"{'properties': {'a': {'maximun': 1}}}", "/properties/a/maximun", "mean 'maximum'?"},
        {"{'reach': {'type': 'number'}}", "/reach", "go in 'properties'"},
        {"{'type': ['null', 'numbr']}", "/type/1", "mean 'number'?"},
        {"{'type': []}", "/type", "one of"},
        {"{'x-widget': 'colour'}", "/x-widget", "mean 'color'?"},
        {"{'x-roles': 'source'}", "/x-roles", "array of names"},
        {"{'minimum': '1'}", "/minimum", "a number"},
        {"{'multipleOf': 0}", "/multipleOf", "above 0"},
        {"{'minItems': -1}", "/minItems", "whole number"},
        {"{'anyOf': []}", "/anyOf", "one schema or more"},
        {"{'items': [{}]}", "/items", "prefixItems"},
        {"{'items': {'$id': 'a'}}", "/items/$id", "only at the top"},
        {"{'pattern': '('}", "/pattern", "cannot be used"},
        {"{'$ref': 'other.json#/a'}", "/$ref", "same schema"},
        {"{'$ref': '#/$defs/a'}", "/$ref", "no schema at"},
        {"{'$ref': '#/default', 'default': {}}", "/$ref", "no schema at"},
        {"{'$ref': '#'}", "/$ref", "back to itself"},
        {"{'$defs': {'a': {'anyOf': [{'$ref': '#/$defs/a'}]}}}", "/$defs/a", "back to itself"},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_json_doc *doc = test_parse(test_requote(cases[i][0]).text);
        ens_report report = {0};
        assert_null(ens_schema_compile(NULL, doc, &doc->root, &report));
        assert_codes(&report, "bad-schema");
        assert_string_equal(report.problems[0].path, cases[i][1]);
        assert_contains(report.problems[0].message, test_requote(cases[i][2]).text);
        ens_report_free(&report);
        ens_json_free(doc);
    }
}

static const char sprinkler[] =
    "{'$schema': 'a', '$comment': 'b', 'x-mine': {'not': 1}, '$ref': '#/$defs/base', 'properties': "
    "{"
    "  'reach': {'type': 'number', 'maximum': 30, 'default': 6, 'format': 'c', 'examples': [1]},"
    "  'mode': {'$ref': '#/$defs/mode'}, 'tap': {'type': 'string', 'x-widget': 'ref'},"
    "  'hours': {'uniqueItems': true}, 'more': {'properties': {'deep': {'default': 1}}}},"
    " 'allOf': [{'properties': {'note': {'default': null}}}],"
    " 'anyOf': [{'properties': {'maybe': {'default': 1}}}],"
    " '$defs': {'base': {'properties': {'reach': {'default': 1}, 'on': {'default': true}}},"
    "  'mode': {'enum': ['mist', 'jet'], 'default': 'jet'}}}";

static void defaults_are_the_top_level_ones_that_always_apply(void **state) {
    (void)state;
    ens_json_doc *doc = test_parse(test_requote(sprinkler).text);
    ens_schema *schema = ens_schema_compile(NULL, doc, &doc->root, NULL);
    ens_buffer text = {0};
    test_add_compact(ens_schema_defaults(schema), &text);
    assert_string_equal(text.bytes,
                        test_requote("{'reach':6,'mode':'jet','on':true,'note':null}").text);
    ens_buffer_free(&text);
    ens_schema_free(schema);
    ens_json_free(doc);
}

static void a_valid_value_needs_no_memory(void **state) {
    (void)state;
    ens_json_doc *doc = test_parse(test_requote(sprinkler).text);
    ens_json_doc *value =
        test_parse(test_requote("{'reach': 3, 'mode': 'mist', 'tap': 'a', 'hours': [6, 18]}").text);
    test_heap heap = {0};
    ens_env env = {.alloc = test_allocator(&heap)};
    ens_schema *schema = ens_schema_compile(&env, doc, &doc->root, NULL);
    size_t calls = heap.calls;
    ens_buffer notes = {0};
    ens_schema_visitor visitor = {note_finding, &notes, env.alloc};
    assert_int_equal(ens_schema_validate(schema, &value->root, &visitor), ENS_VALID);
    assert_string_equal(notes.bytes, "widget /tap");
    assert_int_equal(heap.calls, calls);
    ens_buffer_free(&notes);
    ens_schema_free(schema);
    ens_json_free(value);
    ens_json_free(doc);
}

/* Each level refers twice to the next, so there are 2^30 ways down to the last. */
static ens_buffer doubling_schema(const char *keyword) {
    ens_buffer text = {0};
    ens_buffer_add_string(&text, "{\"$ref\": \"#/$defs/0\", \"$defs\": {\"30\": {\"maximum\": 0}");
    for (int i = 0; i < 30; i++) {
        ens_buffer_format(
            &text, ", \"%d\": {\"%s\": [{\"$ref\": \"#/$defs/%d\"}, {\"$ref\": \"#/$defs/%d\"}]}",
            i, keyword, i + 1, i + 1);
    }
    ens_buffer_add_string(&text, "}}");
    return text;
}

static void runaway_schemas_end(void **state) {
    (void)state;
    ens_buffer all = doubling_schema("allOf"), any = doubling_schema("anyOf");
    assert_findings(all.bytes, "0", "");
    assert_findings(any.bytes, "1", "limit ");
    ens_buffer_free(&all);
    ens_buffer_free(&any);
    if (!has_regex_engine()) return;
    assert_findings("{\"pattern\": \"^(a+)+$\"}", "\"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\"",
                    "limit ");
}

static void large_and_deep_values_are_within_the_limit(void **state) {
    (void)state;
    const char *tree = "{\"anyOf\": [{\"type\": \"number\"}, {\"type\": \"array\", "
                       "\"uniqueItems\": true, \"items\": {\"$ref\": \"#\"}}]}";
    ens_buffer text = {0};
    ens_buffer_repeat(&text, '[', ENS_JSON_MAX_DEPTH);
    ens_buffer_repeat(&text, ']', ENS_JSON_MAX_DEPTH);
    assert_findings(tree, text.bytes, "");
    ens_buffer_truncate(&text, 1);
    for (int i = 0; i < 100000; i++) ens_buffer_format(&text, "%d,", i);
    ens_buffer_add_string(&text, "7, 3]");
    assert_findings(tree, text.bytes, "invalid /100000 repeats an earlier item");
    ens_buffer_free(&text);
}

static bool compile_and_validate(ens_allocator alloc, void *user) {
    ens_json_doc *doc = user;
    ens_report report = {0};
    ens_schema *schema =
        ens_schema_compile(&(ens_env){.alloc = alloc}, doc, &doc->root.items[0], &report);
    assert_codes(&report, schema ? "" : "out-of-memory");
    ens_report_free(&report);
    if (!schema) return false;
    ens_buffer notes = {0};
    ens_schema_visitor visitor = {note_finding, &notes, alloc};
    ens_validity validity = ens_schema_validate(schema, &doc->root.items[1], &visitor);
    assert_int_not_equal(validity, ENS_VALID);
    ens_buffer_free(&notes);
    ens_schema_free(schema);
    return validity == ENS_INVALID;
}

static void many_definitions_and_required_keys_are_each_found(void **state) {
    (void)state;
    enum { COUNT = 200 };
    ens_buffer defs = {0}, properties = {0}, required = {0}, schema = {0}, value = {0};
    ens_buffer_add_char(&value, '{');
    for (int i = 0; i < COUNT; i++) {
        ens_buffer_format(&defs, "\"d%d\": {\"const\": %d},", i, i);
        ens_buffer_format(&properties, "\"k%d\": {\"$ref\": \"#/$defs/d%d\"},", i, i);
        ens_buffer_format(&required, "\"k%d\",", i);
        if (i != 77) ens_buffer_format(&value, "\"k%d\": %d,", i, i);
    }
    ens_buffer_format(&schema, "{\"$defs\": {%s}, \"properties\": {%s}, \"required\": [%s]}",
                      defs.bytes, properties.bytes, required.bytes);
    ens_buffer_add_char(&value, '}');
    assert_findings(schema.bytes, value.bytes, "invalid /k77 is required");
    ens_buffer *all[] = {&defs, &properties, &required, &schema, &value};
    for (size_t i = 0; i < ENS_COUNT(all); i++) ens_buffer_free(all[i]);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    /* A set of nodes, a pointer and an array that are each too large for the stack. */
    ens_buffer text = {0};
    ens_buffer_format(
        &text, "[{\"properties\": {\"p\": {\"pattern\": \"a\", \"default\": 1}}, \"allOf\": [");
    for (int i = 0; i < 200; i++) ens_buffer_add_string(&text, "true,");
    ens_buffer_format(&text,
                      "], \"additionalProperties\": {\"uniqueItems\": true}}, {\"%02000d\": [", 0);
    for (int i = 0; i < 40; i++) ens_buffer_format(&text, "%d,", i % 39);
    ens_buffer_add_string(&text, "]}]");
    ens_json_doc *doc = ens_json_adopt("", &text, NULL);
    test_fail_each_allocation(compile_and_validate, doc);
    ens_json_free(doc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_json_schema_test_suite_passes),
        cmocka_unit_test(messages_say_what_was_wanted_and_what_was_given),
        cmocka_unit_test(a_quoted_number_is_fixed_only_if_it_would_be_valid),
        cmocka_unit_test(keys_and_widgets_come_from_every_schema_that_applies),
        cmocka_unit_test(wrong_schemas_are_refused_on_their_keyword),
        cmocka_unit_test(defaults_are_the_top_level_ones_that_always_apply),
        cmocka_unit_test(a_valid_value_needs_no_memory),
        cmocka_unit_test(runaway_schemas_end),
        cmocka_unit_test(large_and_deep_values_are_within_the_limit),
        cmocka_unit_test(many_definitions_and_required_keys_are_each_found),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
