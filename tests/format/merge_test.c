#include "merging.h"

#include "format/diff.h"

/* In these texts ' stands for ", and a line of one marker character for git's whole marker. */
static test_path spelt_out(const char *text) {
    static const char *const markers[][2] = {
        {"<\n", "<<<<<<< ours\n"}, {"=\n", "=======\n"}, {">\n", ">>>>>>> theirs\n"}};
    test_path out = {{0}};
    size_t size = 0;
    for (const char *at = text; *at; at++) {
        assert_true(size + 20 < sizeof out.text);
        out.text[size++] = (char)(*at == '\'' ? '"' : *at);
        for (size_t i = 0; i < ENS_COUNT(markers) && (at == text || at[-1] == '\n'); i++) {
            if (strncmp(at, markers[i][0], 2) != 0) continue;
            memcpy(out.text + size - 1, markers[i][1], strlen(markers[i][1]));
            size += strlen(markers[i][1]) - 2;
        }
    }
    return out;
}

typedef struct example {
    const char *base, *ours, *theirs, *merged;
    const char *labels; /* each followed by a semicolon */
} example;

static void assert_labels(const ens_conflicts *conflicts, const char *expected) {
    ens_buffer labels = {0};
    for (size_t i = 0; i < conflicts->count; i++) {
        ens_buffer_format(&labels, "%s;", conflicts->items[i].label);
    }
    assert_string_equal(ens_buffer_text(&labels), expected ? expected : "");
    ens_buffer_free(&labels);
}

static void check_examples(const example *examples, size_t count) {
    for (const example *each = examples; each < examples + count; each++) {
        test_merge merge = merge_texts(spelt_out(each->base).text, spelt_out(each->ours).text,
                                       spelt_out(each->theirs).text);
        assert_string_equal(ens_buffer_text(&merge.text), spelt_out(each->merged).text);
        assert_labels(&merge.conflicts, each->labels);
        end_merge(&merge);
    }
}

#define PIECES(lines) "{'pieces': [\n" lines "\n]}"

static const example lists[] = {
    {"{'links': [{'from': 'a', 'to': 'b'}, {'from': 'a', 'to': 'b', 'kind': 'k'}]}",
     "{'links': [{'from': 'a', 'to': 'b', 'kind': 'k', 'x': 1}]}",
     "{'links': [{'from': 'a', 'to': 'b'}, {'from': 'a', 'to': 'b', 'kind': 'k', 'y': 2}]}",
     "{'links': [{'from': 'a', 'to': 'b', 'kind': 'k', 'x': 1, 'y': 2}]}", NULL},
    {"{}", "{'libraries': [{'name': 'a'}]}", "{'libraries': [{'name': 'b'}]}",
     "{'libraries': [{'name': 'a'}, {'name': 'b'}]}", NULL},
    {"{'zones': [{'id': 'a'}], 'n': 1}", "{'n': 1}",
     "{'zones': [{'id': 'a'}, {'id': 'b'}], 'n': 1}", "{'zones': [{'id': 'b'}], 'n': 1}", NULL},
    {PIECES("{'id': 'a', 'subsystems': [{'label': 'jib'}], 'overrides': {'x/y': {}}}"),
     PIECES(
         "{'id': 'a', 'subsystems': [{'label': 'jib', 'a': 1}], 'overrides': {'x/y': {'a': 1}}}"),
     PIECES(
         "{'id': 'a', 'subsystems': [{'label': 'jib', 'b': 2}], 'overrides': {'x/y': {'b': 2}}}"),
     PIECES("{'id': 'a', 'subsystems': [{'label': 'jib', 'a': 1, 'b': 2}], "
            "'overrides': {'x/y': {'a': 1, 'b': 2}}}"),
     NULL},
    {"{'places': [{'id': 'p', 'objects': []}]}",
     "{'places': [{'id': 'p', 'objects': [{'entityId': 'a'}]}]}",
     "{'places': [{'id': 'p', 'objects': [{'entityId': 'b'}]}]}",
     "{'places': [{'id': 'p', 'objects': [{'entityId': 'a'}, {'entityId': 'b'}]}]}", NULL},
    {"[{'id': 'a'}]", "[{'id': 'b'}, {'id': 'a'}]", "[{'id': 'a', 'n': 1}]",
     "[{'id': 'b'}, {'id': 'a', 'n': 1}]", NULL},
    {"{'paths': [{'id': 'p', 'points': [[0], [1]]}]}",
     "{'paths': [{'id': 'p', 'points': [[2], [1]]}]}",
     "{'paths': [{'id': 'p', 'points': [[0], [3]]}]}",
     "<\n{'paths': [{'id': 'p', 'points': [[2], [1]]}]}\n"
     "=\n{'paths': [{'id': 'p', 'points': [[0], [3]]}]}\n>\n",
     "path p: points;"},
    {"{'steps': [\n{'at': 1},\n{'at': 2}\n]}", "{'steps': [\n{'at': 1},\n{'at': 3}\n]}",
     "{'steps': [\n{'at': 1},\n{'at': 4}\n]}",
     "{'steps': [\n{'at': 1},\n<\n{'at': 3}\n=\n{'at': 4}\n>\n]}", "steps;"},
    {"{'tiles': {'holes': [\n[0, 0, 3, 1]\n]}}", "{'tiles': {'holes': [\n[0, 0, 2, 1]\n]}}",
     "{'tiles': {'holes': [\n[0, 0, 4, 1] // stairs\n]}}",
     "{'tiles': {'holes': [\n[0, 0, 2, 1],\n// stairs\n[3, 0, 1, 1]\n]}}", NULL},
    {"{'tiles': {'area': [[0, 0, 1, 1]]}}", "{'tiles': {'area': [[0, 0, 1000000000, 1000000000]]}}",
     "{'tiles': {'area': []}}",
     "{'tiles': {'area': [[1, 0, 999999999, 1000000000], [0, 1, 1, 999999999]]}}", NULL},
    {"{'tiles': {'area': []}}", "{'tiles': {'area': [[0.5]]}}",
     "{'tiles': {'area': [[0, 0, 1, 1]]}}",
     "<\n{'tiles': {'area': [[0.5]]}}\n=\n{'tiles': {'area': [[0, 0, 1, 1]]}}\n>\n", "tiles.area;"},
    {"{'preview': {'pieces': [{'id': 'a'}]}, 'multiply': {'x': 2}}", "{}",
     "{'preview': {'pieces': [{'id': 'a'}, {'id': 'b'}]}, 'multiply': {'x': 2, 'y': 3}}",
     "{'preview': {'pieces': [{'id': 'b'}]}, 'multiply': {'y': 3}}", NULL},
    /* An override replaces an array that the merge cannot see, so absent is not empty there. */
    {"{}", "{'overrides': {'tiles': {'area': [[0, 0, 2, 1]]}}}",
     "{'overrides': {'tiles': {'area': [[0, 0, 6, 1]]}}}",
     "<\n{'overrides': {'tiles': {'area': [[0, 0, 2, 1]]}}}\n"
     "=\n{'overrides': {'tiles': {'area': [[0, 0, 6, 1]]}}}\n>\n",
     "overrides.tiles.area;"},
    {"{'overrides': {'x': {'zones': [{'id': 'a'}]}}}", "{'overrides': {'x': {}}}",
     "{'overrides': {'x': {'zones': [{'id': 'a'}, {'id': 'b'}]}}}",
     "<\n{'overrides': {'x': {}}}\n=\n{'overrides': {'x': {'zones': [{'id': 'a'}, {'id': "
     "'b'}]}}}\n>\n",
     "overrides.x.zones a: only in theirs, overrides.x.zones b: only in theirs;"},
};

static void each_list_merges_by_what_names_its_items(void **state) {
    (void)state;
    check_examples(lists, ENS_COUNT(lists));
}

static const example comments[] = {
    {PIECES("// quay\n{'id': 'a'}"), PIECES("// quay\n{'id': 'b'},\n{'id': 'a'}"),
     PIECES("// the quay\n{'id': 'a'},\n{'id': 'c'}"),
     PIECES("// the quay\n{'id': 'b'},\n{'id': 'a'},\n{'id': 'c'}"), NULL},
    {PIECES("{'id': 'a'},\n{'id': 'b'},\n{'id': 'c'}"),
     PIECES("{'id': 'c'},\n{'id': 'a'},\n{'id': 'b'}"),
     PIECES("{'id': 'a'},\n{'id': 'b'},\n// of c\n{'id': 'c'} // too"),
     PIECES("// of c\n{'id': 'c'}, // too\n{'id': 'a'},\n{'id': 'b'}"), NULL},
    {PIECES("// do\n{'id': 'a'},\n// do\n{'id': 'b'}"), PIECES("{'id': 'a'},\n// do\n{'id': 'b'}"),
     PIECES("// do\n{'id': 'a'},\n{'id': 'b'}"), PIECES("{'id': 'a'},\n{'id': 'b'}"), NULL},
    {"{'a':1.0,'b':2}", "{'a':1.0,'b':3}", "// top\n{\n\t'a': 1,\n\t'b': 2.0\n}\n",
     "// top\n{\n\t'a': 1,\n\t'b': 3\n}\n", NULL},
    {"[76561198000000001, 0.10000000000000000555]", "[ 76561198000000001, 0.1 ]",
     "[76561198000000002, 0.10000000000000000555]", "[76561198000000002, 0.10000000000000000555]",
     NULL},
    {"// a\n{}", "// b\n{}", "// c\n{}", "<\n// b\n=\n// c\n>\n{}", "line 1: comments or layout;"},
    {PIECES("{'id': 'a'},\n{'id': 'b'}"), PIECES("{'id': 'b'}"),
     PIECES("{'id': 'a'}, // keep\n{'id': 'b'}"),
     PIECES("<\n=\n{'id': 'a'}, // keep\n>\n{'id': 'b'}"), "a: only in theirs;"},
    /* A comment never comes to stand above another item than the one it was written for. */
    {PIECES("{'id': 'a'},\n{'id': 'b'}"), PIECES("{'id': 'b'}"),
     PIECES("// keep\n{'id': 'a'},\n{'id': 'b'}"),
     PIECES("<\n=\n// keep\n{'id': 'a'},\n>\n{'id': 'b'}"), "a: only in theirs;"},
    {PIECES("// of a\n{'id': 'a'},\n{'id': 'b'}"), PIECES("// keep\n{'id': 'a'},\n{'id': 'b'}"),
     PIECES("{'id': 'b'}"), PIECES("<\n// keep\n{'id': 'a'},\n=\n>\n{'id': 'b'}"),
     "a: only in mine;"},
    {PIECES("{'id': 'a', 'n': 1},\n{'id': 'b'}"), PIECES("{'id': 'x', 'n': 1},\n{'id': 'b'}"),
     PIECES("// one\n{'id': 'a', 'n': 1},\n{'id': 'b'}"),
     PIECES("// one\n{'id': 'x', 'n': 1},\n{'id': 'b'}"), NULL},
    {"{\n'values': {'a': 1},\n'n': 1}", "{\n'n': 1}", "{\n'values': {'a': 1}, // keep\n'n': 1}",
     "{\n<\n=\n'values': {'a': 1}, // keep\n>\n'n': 1}", "values.a;"},
    /* A heading that both keep is about more than its first item. */
    {PIECES("// all\n{'id': 'a'},\n{'id': 'b'}"), PIECES("// all\n{'id': 'b'}"),
     PIECES("// props\n{'id': 'a'},\n{'id': 'b'}"), PIECES("// props\n{'id': 'b'}"), NULL},
    {PIECES("// do\n{'id': 'a'},\n{'id': 'b'}"), PIECES("{'id': 'a'},\n{'id': 'b'}"),
     PIECES("{'id': 'a'},\n// do\n{'id': 'b'}"),
     PIECES("{'id': 'a'},\n<\n=\n// do\n>\n{'id': 'b'}"), "line 3: comments or layout;"},
};

static void comments_and_layout_come_from_both_sides(void **state) {
    (void)state;
    check_examples(comments, ENS_COUNT(comments));
}

static const example clashes[] = {
    {PIECES("{'id': 'a', 'at': 0, 'rot': 0},\n{'id': 'b', 'at': 0}"),
     PIECES("{'id': 'a', 'at': 1, 'rot': 1},\n{'id': 'b', 'at': 1}"),
     PIECES("{'id': 'a', 'at': 2, 'rot': 2, 'n': 5},\n{'id': 'b', 'at': 2}"),
     "{'pieces': [\n<\n{'id': 'a', 'at': 1, 'rot': 1, 'n': 5},\n"
     "=\n{'id': 'a', 'at': 2, 'rot': 2, 'n': 5},\n>\n"
     "<\n{'id': 'b', 'at': 1}\n=\n{'id': 'b', 'at': 2}\n>\n]}",
     "a: at, rot;b: at;"},
    /* As doubles, these three numbers are one. */
    {"{\n'owner': 76561198000000001\n}", "{\n'owner': 76561198000000002\n}",
     "{\n'owner': 76561198000000003\n}",
     "{\n<\n'owner': 76561198000000002\n=\n'owner': 76561198000000003\n>\n}", "owner;"},
    {PIECES("{'id': 'a', 'n': [-76561198000000001]},\n{'id': 'b'}"), PIECES("{'id': 'b'}"),
     PIECES("{'id': 'a', 'n': [-76561198000000002]},\n{'id': 'b'}"),
     PIECES("<\n=\n{'id': 'a', 'n': [-76561198000000002]},\n>\n{'id': 'b'}"), "a: only in theirs;"},
    /* Both add one id. */
    {"", PIECES("{'id': 'a', 'at': 1},\n{'id': 'b'}"),
     PIECES("{'id': 'a', 'rot': 2},\n{'id': 'b'}"),
     PIECES("<\n{'id': 'a', 'at': 1},\n=\n{'id': 'a', 'rot': 2},\n>\n{'id': 'b'}"), "a: at, rot;"},
    /* Removed against edited, with the comment that went with it. */
    {PIECES("{'id': 'a'},\n// of b\n{'id': 'b'}"),
     PIECES("{'id': 'a'},\n// of b\n{'id': 'b', 'n': 1}"), PIECES("{'id': 'a'}"),
     "{'pieces': [\n<\n{'id': 'a'},\n// of b\n{'id': 'b', 'n': 1}\n=\n{'id': 'a'}\n>\n]}",
     "b: only in mine;"},
    /* What is renamed keeps its comment, its neighbours, and the place that it was moved to. */
    {PIECES("{'id': 'a'},\n// of b\n{'id': 'b', 'at': 0}"),
     PIECES("{'id': 'a'},\n// of b\n{'id': 'b', 'at': 0},\n{'id': 'n'}"),
     PIECES("{'id': 'a'},\n// of b\n{'id': 'bb', 'at': 0}"),
     PIECES("{'id': 'a'},\n// of b\n{'id': 'bb', 'at': 0},\n{'id': 'n'}"), NULL},
    {PIECES("{'id': 'a', 'at': 0},\n{'id': 'b', 'at': 1}"),
     PIECES("{'id': 'a', 'at': 0},\n{'id': 'bb', 'at': 1}"),
     PIECES("{'id': 'aa', 'at': 0},\n{'id': 'b', 'at': 1}"),
     PIECES("{'id': 'aa', 'at': 0},\n{'id': 'bb', 'at': 1}"), NULL},
    {PIECES("{'id': 'a', 'at': 0},\n{'id': 'b'},\n{'id': 'c'}"),
     PIECES("{'id': 'aa', 'at': 0},\n{'id': 'b'},\n{'id': 'c'}"),
     PIECES("{'id': 'b'},\n{'id': 'c'},\n{'id': 'a', 'at': 0}"),
     PIECES("{'id': 'b'},\n{'id': 'c'},\n{'id': 'aa', 'at': 0}"), NULL},
    /* Renamed against edited, renamed and removed. */
    {PIECES("{'id': 'a', 'at': 0}"), PIECES("{'id': 'b', 'at': 0}"), PIECES("{'id': 'a', 'at': 1}"),
     "{'pieces': [\n<\n{'id': 'b', 'at': 1}\n=\n{'id': 'a', 'at': 1}\n>\n]}", "b: id;"},
    {PIECES("{'id': 'a', 'at': 0}"), PIECES("{'id': 'b', 'at': 0}"), PIECES("{'id': 'c', 'at': 0}"),
     "{'pieces': [\n<\n{'id': 'b', 'at': 0}\n=\n{'id': 'c', 'at': 0}\n>\n]}", "b: id;"},
    {PIECES("{'id': 'a', 'at': 0}"), PIECES("{'id': 'b', 'at': 0}"), "{'pieces': []}",
     "{'pieces': [\n<\n{'id': 'b', 'at': 0}\n=\n>\n]}", "b: only in mine;"},
    /* Ids that repeat, or are missing. */
    {PIECES("{'id': 'a', 'n': 1},\n{'id': 'a', 'n': 2}"),
     PIECES("{'id': 'a', 'n': 3},\n{'id': 'a', 'n': 2}"),
     PIECES("{'id': 'a', 'n': 1},\n{'id': 'a', 'n': 4}"),
     PIECES("{'id': 'a', 'n': 3},\n{'id': 'a', 'n': 4}"), NULL},
    {PIECES("{'n': 1}"), PIECES("{'n': 2},\n{'n': 4}"), PIECES("{'n': 3},\n{'n': 5}"),
     PIECES("<\n{'n': 2},\n=\n{'n': 3},\n>\n{'n': 4},\n{'n': 5}"), "#1: n;"},
    {PIECES("{'n': 1}"), PIECES("{'id': 'a', 'n': 1}"), PIECES("{'n': 2}"),
     "{'pieces': [\n<\n{'id': 'a', 'n': 1}\n=\n{'n': 2}\n>\n]}",
     "a: only in mine, #1: only in theirs;"},
    /* Each side mends a repetition by removing what the other keeps. */
    {PIECES("{'id': 'a', 'n': 1},\n{'id': 'a', 'n': 2}"), PIECES("{'id': 'a', 'n': 1}"),
     PIECES("{'id': 'a', 'n': 2}"), PIECES("<\n{'id': 'a', 'n': 1}\n=\n{'id': 'a', 'n': 2}\n>"),
     "a: n;"},
    {"{'a': 1, 'a': 2}", "{'a': 2}", "{'a': 1}", "<\n{'a': 2}\n=\n{'a': 1}\n>\n", "a;"},
    /* No JSON. */
    {"a\nb\nc\n", "a\nB\nc\n", "a\nx\nc\n", "a\n<\nB\n=\nx\n>\nc\n", "line 2;"},
    {"[", "[1]", "[2]", "<\n[1]\n=\n[2]\n>\n", "the whole file;"},
    {"[1]", "", "[2]", "<\n=\n[2]\n>\n", "line 1;"},
    {"[1]", "<\n[2]\n=\n[3]\n>\n", "[4]\n",
     "<<<<<<<<< ours\n<\n[2]\n=\n[3]\n>\n=========\n[4]\n>>>>>>>>> theirs\n", "line 1;"},
};

static void a_true_conflict_keeps_both_sides(void **state) {
    (void)state;
    check_examples(clashes, ENS_COUNT(clashes));
}

#define TANGLED(mine, theirs) "{'pieces': [\n<\n" mine "=\n" theirs ">\n{'id': 'z'}\n]}"

static const example tangles[] = {
    /* Both settled the old conflict alike, and went on. */
    {TANGLED("{'id': 'a', 'at': 1, 'n': 0},\n", "{'id': 'a', 'at': 2, 'n': 0},\n"),
     PIECES("{'id': 'a', 'at': 1, 'n': 5},\n{'id': 'z'}"), PIECES("{'id': 'a', 'at': 1, 'n': 0}"),
     PIECES("{'id': 'a', 'at': 1, 'n': 5}"), NULL},
    /* Each kept its own: a value, an item, a comment. */
    {TANGLED("{'id': 'a', 'at': 1, 'n': 0},\n", "{'id': 'a', 'at': 2, 'n': 0},\n"),
     PIECES("{'id': 'a', 'at': 1, 'n': 5},\n{'id': 'z'}"), PIECES("{'id': 'a', 'at': 2, 'n': 0}"),
     PIECES("<\n{'id': 'a', 'at': 1, 'n': 5}\n=\n{'id': 'a', 'at': 2, 'n': 5}\n>"), "a: at;"},
    {TANGLED("{'id': 'a'},\n", ""), PIECES("{'id': 'a'},\n{'id': 'z'}"),
     PIECES("{'id': 'z', 'n': 1}"), PIECES("<\n{'id': 'a'},\n=\n>\n{'id': 'z', 'n': 1}"),
     "a: only in mine;"},
    {TANGLED("{'id': 'a'},\n", ""), PIECES("{'id': 'a', 'n': 1},\n{'id': 'z'}"),
     PIECES("{'id': 'a'}"), PIECES("{'id': 'a', 'n': 1}"), NULL},
    {TANGLED("// one\n", "// two\n"), PIECES("// one\n{'id': 'z'}"), PIECES("// two\n{'id': 'z'}"),
     PIECES("// one\n// two\n{'id': 'z'}"), NULL},
    /* A base that is beyond repair is lost. */
    {TANGLED("{'id'\n", ""), PIECES("{'id': 'a', 'n': 1},\n{'id': 'b'},\n{'id': 'c', 'n': 1}"),
     PIECES("{'id': 'a'},\n{'id': 'b'},\n{'id': 'c'}"),
     PIECES("<\n{'id': 'a', 'n': 1},\n=\n{'id': 'a'},\n>\n{'id': 'b'},\n<\n{'id': 'c', 'n': "
            "1}\n=\n{'id': 'c'}\n>"),
     "a: n;c: n;"},
};

static void a_base_that_holds_conflicts_still_serves(void **state) {
    (void)state;
    check_examples(tangles, ENS_COUNT(tangles));
}

static void a_long_line_is_broken_at_the_conflict(void **state) {
    (void)state;
    char texts[3][700];
    for (int i = 0; i < 3; i++) {
        snprintf(texts[i], sizeof texts[i], "{\"a\":\"%300s\",\"b\":%d,\"c\":\"%300s\"}", "", i,
                 "");
    }
    test_merge merge = merge_texts(texts[0], texts[1], texts[2]);
    assert_contains(merge.text.bytes, spelt_out("'b':\n<\n1\n=\n2\n>\n,'c'").text);
    end_merge(&merge);
}

static ens_buffer encoded(ens_encoding encoding, const char *text) {
    ens_buffer bytes = {0};
    ens_encode_text(encoding, text, strlen(text), &bytes);
    return bytes;
}

static void with_the_base_lost_either_side_can_be_had_back(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"{\"a\": 1, \"b\": 2}", "{\"b\": 2, \"c\": 3}"},
        {"{\"a\": {}}", "{\"a\": {\"b\": 1, \"c\": 2}}"},
        {"{\"pieces\": [{\"id\": \"a\"}]}", "{\"pieces\": [{\"id\": \"b\"}]}"},
        {"{\"pieces\": [{\"id\": \"a\"}]}", "{\"pieces\": []}"},
        {"{\"tiles\": {\"area\": [[0, 0, 2, 2]]}}", "{\"tiles\": {\"area\": [[0, 0, 1, 2]]}}"}};
    for (size_t i = 0; i < 2 * ENS_COUNT(pairs); i++) {
        const char *const *sides = pairs[i / 2];
        test_merge merge = {0};
        size_t count;
        assert_true(ens_merge_without_base(input_of(sides[0]), input_of(sides[1]), &merge.text,
                                           &count, NULL));
        assert_true(ens_conflicts_read(&merge.conflicts, NULL, input_of(merge.text.bytes), NULL));
        ens_buffer chosen = choose(&merge.conflicts, i % 2 ? UINT64_MAX : 0);
        const ens_allocator alloc = {0};
        ens_json_doc *got = ens_json_parse(&alloc, "got", chosen.bytes, chosen.size, NULL);
        ens_json_doc *wanted =
            ens_json_parse(&alloc, "wanted", sides[i % 2], strlen(sides[i % 2]), NULL);
        assert_true(got && wanted && ens_json_equal(&got->root, &wanted->root));
        ens_json_free(got);
        ens_json_free(wanted);
        ens_buffer_free(&chosen);
        end_merge(&merge);
    }
}

static void ours_keeps_its_encoding_and_line_ends(void **state) {
    (void)state;
    const ens_encoding encodings[] = {
        {ENS_UTF8, true}, {ENS_UTF16_LE, true}, {ENS_UTF16_BE, false}};
    for (size_t i = 0; i < ENS_COUNT(encodings); i++) {
        ens_buffer ours = encoded(encodings[i], "{\r\n\"a\": 1,\r\n\"b\": 0\r\n}");
        ens_buffer theirs = encoded(encodings[(i + 1) % 3], "{\n\"a\": 2,\n/*\né*/\n\"b\": 0\n}");
        ens_merge_desc desc = {input_of("{\r\"a\": 0,\r\"b\": 0\r}"),
                               {"ours", ours.bytes, ours.size},
                               {"theirs", theirs.bytes, theirs.size}};
        test_merge merge = {0};
        size_t count = 0;
        assert_true(ens_merge(&desc, &merge.text, &count, NULL));
        ens_merge_input merged = {"merged", merge.text.bytes, merge.text.size};
        assert_true(ens_conflicts_read(&merge.conflicts, NULL, merged, NULL));
        assert_contains(merge.conflicts.doc->text.bytes, "\r\n=======\r\n");
        ens_buffer chosen = choose(&merge.conflicts, 1);
        ens_buffer wanted = encoded(encodings[i], "{\r\n\"a\": 2,\r\n/*\r\né*/\r\n\"b\": 0\r\n}");
        assert_int_equal(chosen.size, wanted.size);
        assert_memory_equal(chosen.bytes, wanted.bytes, wanted.size);
        ens_buffer *buffers[] = {&ours, &theirs, &chosen, &wanted};
        for (size_t j = 0; j < ENS_COUNT(buffers); j++) ens_buffer_free(buffers[j]);
        end_merge(&merge);
    }
}

static void what_cannot_be_decoded_or_encoded_is_refused(void **state) {
    (void)state;
    ens_merge_input wide = {"wide", "\xFF\xFE[\0]\0", 6}, cut = {"cut", "\xFF\xFE[\0]", 5};
    const ens_merge_desc descs[] = {{wide, wide, cut}, {wide, wide, input_of("[] // caf\xE9")}};
    for (size_t i = 0; i < ENS_COUNT(descs); i++) {
        ens_buffer merged = {0};
        ens_report report = {0};
        size_t count;
        assert_false(ens_merge(&descs[i], &merged, &count, &report));
        assert_codes(&report, "syntax");
        assert_int_equal(merged.size, 0);
        ens_report_free(&report);
    }
}

static void markers_are_read_in_each_of_gits_styles(void **state) {
    (void)state;
    test_path text = spelt_out(PIECES(
        "{'id': 'a', 'at': [\n<<<<<<< HEAD\n1\n||||||| 1a2b3c\n0\n=======\n2\n>>>>>>> b\n]},\n"
        "/*\n=\n*/\n<\n{'id': 'b', 'a': 1, 'b': 1, 'c': 1, 'd': 1, 'e': 1}\n=\n{'id': 'b'}\n>"));
    ens_conflicts conflicts;
    assert_true(ens_conflicts_read(&conflicts, NULL, input_of(text.text), NULL));
    assert_labels(&conflicts, "a: at;b: a, b, c, and more;");
    assert_int_equal(conflicts.items[1].line, 14);
    assert_true(ens_slices_equal(conflicts.items[0].mine, (ens_slice){"1\n", 2}));
    ens_buffer chosen = {0};
    ens_conflicts_resolve(&conflicts, (ens_conflict_choice[]){ENS_TAKE_THEIRS, ENS_UNDECIDED},
                          &chosen);
    assert_contains(chosen.bytes, spelt_out("'at': [\n2\n]},\n/*\n=\n*/\n<\n{'id': 'b'").text);
    ens_buffer_free(&chosen);
    ens_conflicts_free(&conflicts);

    const char *others[][2] = {{"<\na\n=\nb\n", ""},
                               {"<\na\n>\n=\n>\n", ""},
                               {"<\n<\na\n=\nb\n>\n=\nc\n>\n<\n=\n>>>>>>>", "line 1;line 10;"}};
    for (size_t i = 0; i < ENS_COUNT(others); i++) {
        text = spelt_out(others[i][0]);
        assert_true(ens_conflicts_read(&conflicts, NULL, input_of(text.text), NULL));
        assert_labels(&conflicts, others[i][1]);
        ens_conflicts_free(&conflicts);
    }
}

static void a_side_that_is_cut_short_is_never_taken_for_clean(void **state) {
    (void)state;
    const example *whole = &clashes[0];
    test_path texts[] = {spelt_out(whole->theirs), spelt_out(whole->merged)};
    for (size_t i = 0; i < ENS_COUNT(texts); i++) {
        for (size_t size = 0; size < strlen(texts[i].text); size++) {
            test_path base = spelt_out(whole->base), ours = spelt_out(whole->ours), cut = texts[i];
            cut.text[size] = '\0';
            test_merge merge = merge_texts(base.text, ours.text, cut.text);
            assert_int_equal(merge.conflicts.count, 1);
            ens_buffer mine = choose(&merge.conflicts, 0), theirs = choose(&merge.conflicts, 1);
            assert_contains(mine.bytes, ours.text);
            assert_contains(ens_buffer_text(&theirs), cut.text);
            ens_buffer_free(&mine);
            ens_buffer_free(&theirs);
            end_merge(&merge);
        }
    }
}

static void describe(void *sentences, const ens_difference *difference) {
    ens_describe_difference(difference, sentences);
}

static bool merge_choose_and_compare(ens_allocator alloc, void *user) {
    const example *each = user;
    test_path base = spelt_out(each->base), ours = spelt_out(each->ours);
    test_path theirs = spelt_out(each->theirs);
    ens_merge_desc desc = {input_of(base.text), input_of(ours.text), input_of(theirs.text)};
    test_merge merge = {.text = {.alloc = alloc}};
    ens_buffer chosen = {.alloc = alloc}, sentences = {.alloc = alloc};
    size_t count;
    bool is_done = ens_merge(&desc, &merge.text, &count, NULL) &&
                   ens_conflicts_read(&merge.conflicts, &alloc, input_of(merge.text.bytes), NULL);
    if (is_done) {
        ens_conflict_choice choices[] = {ENS_TAKE_MINE, ENS_TAKE_THEIRS};
        ens_conflicts_resolve(&merge.conflicts, choices, &chosen);
    }
    ens_json_doc *before = ens_json_parse(NULL, "", base.text, strlen(base.text), NULL);
    ens_json_doc *after = ens_json_parse(NULL, "", ours.text, strlen(ours.text), NULL);
    if (before && after) {
        is_done &= ens_diff(before, after, &(ens_diff_visitor){describe, &sentences, alloc});
    }
    is_done &= !chosen.failed && !sentences.failed;
    ens_json_free(before);
    ens_json_free(after);
    ens_buffer_free(&chosen);
    ens_buffer_free(&sentences);
    end_merge(&merge);
    return is_done;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    example examples[] = {lists[8],
                          tangles[1],
                          comments[0],
                          clashes[0],
                          clashes[3],
                          clashes[9],
                          {"[\r\n]", "[1\n]", "[2\r\n]", NULL, NULL}};
    for (size_t i = 0; i < ENS_COUNT(examples); i++) {
        test_fail_each_allocation(merge_choose_and_compare, &examples[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_list_merges_by_what_names_its_items),
        cmocka_unit_test(comments_and_layout_come_from_both_sides),
        cmocka_unit_test(a_true_conflict_keeps_both_sides),
        cmocka_unit_test(a_base_that_holds_conflicts_still_serves),
        cmocka_unit_test(a_long_line_is_broken_at_the_conflict),
        cmocka_unit_test(with_the_base_lost_either_side_can_be_had_back),
        cmocka_unit_test(ours_keeps_its_encoding_and_line_ends),
        cmocka_unit_test(what_cannot_be_decoded_or_encoded_is_refused),
        cmocka_unit_test(markers_are_read_in_each_of_gits_styles),
        cmocka_unit_test(a_side_that_is_cut_short_is_never_taken_for_clean),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
