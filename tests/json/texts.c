#include "texts.h"

#include "json/writer.h"

test_path test_requote(const char *text) {
    test_path result;
    assert_true(strlen(text) < sizeof result.text);
    snprintf(result.text, sizeof result.text, "%s", text);
    for (char *at = strchr(result.text, '\''); at; at = strchr(at, '\'')) *at = '"';
    return result;
}

ens_json_doc *test_parse(const char *text) {
    ens_report report = {0};
    ens_json_doc *doc = ens_json_parse(NULL, "a.json", text, strlen(text), &report);
    if (report.count > 0) fail_msg("%s in:\n%s", report.problems[0].summary, text);
    assert_non_null(doc);
    return doc;
}

typedef struct messy_writer {
    test_random *random;
    ens_buffer *text;
    const char *line_end;
    size_t calm; /* the higher, the more gaps are empty */
    unsigned comments;
} messy_writer;

static void add_gap(messy_writer *writer) {
    ens_buffer *text = writer->text;
    while (test_below(writer->random, writer->calm) < 2) {
        switch (test_below(writer->random, 12)) {
        case 0:
            ens_buffer_format(text, "// #%u#, \"]%s", ++writer->comments, writer->line_end);
            break;
        case 1: ens_buffer_format(text, "/* #%u#, } */", ++writer->comments); break;
        case 2:
            ens_buffer_format(text, "/*/ #%u#%s é */", ++writer->comments, writer->line_end);
            break;
        case 3: ens_buffer_add_string(text, "\xC2\xA0"); break;
        case 4: ens_buffer_add_char(text, '\t'); break;
        case 5:
        case 6:
        case 7: ens_buffer_add_char(text, ' '); break;
        default: ens_buffer_add_string(text, writer->line_end); break;
        }
    }
}

static void add_messy_value(messy_writer *writer, size_t depth) {
    static const char *const scalars[] = {
        "1",
        "-2.50",
        "1e3",
        "true",
        "null",
        "\"\"",
        "\"a, // \\\"b\\\" ]\"",
        "\"a long string, which makes for lines that do not fit\""};
    add_gap(writer);
    if (test_below(writer->random, 4) < depth) {
        ens_buffer_add_string(writer->text,
                              scalars[test_below(writer->random, ENS_COUNT(scalars))]);
        add_gap(writer);
        return;
    }
    bool is_object = test_below(writer->random, 2);
    size_t count = test_below(writer->random, 5);
    ens_buffer_add_char(writer->text, is_object ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        if (is_object) {
            add_gap(writer);
            ens_buffer_format(writer->text, "\"k%zu\"", i);
            add_gap(writer);
            ens_buffer_add_char(writer->text, ':');
        }
        add_messy_value(writer, depth + 1);
        if (i + 1 < count || test_below(writer->random, 4) == 0)
            ens_buffer_add_char(writer->text, ',');
    }
    add_gap(writer);
    ens_buffer_add_char(writer->text, is_object ? '}' : ']');
    add_gap(writer);
}

void test_add_messy_json(test_random *random, ens_buffer *text) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static const size_t calms[] = {3, 5, 40};
    messy_writer writer = {.random = random, .text = text};
    writer.line_end = line_ends[test_below(random, 3)];
    writer.calm = calms[test_below(random, 3)];
    add_messy_value(&writer, 0);
}

void test_add_compact(const ens_json *value, ens_buffer *text) {
    ens_write_value(&(ens_json_writer){.out = text}, NULL, value);
}

void test_add_comment_marks(const char *text, size_t size, ens_buffer *marks) {
    bool is_inside = false;
    for (size_t i = 0; i < size; i++) {
        is_inside ^= text[i] == '#';
        if (is_inside) ens_buffer_add_char(marks, text[i]);
    }
}
