/* One text, which is searched for conflicts, written, laid out and edited; or three, which are
 * merged as the base, ours and theirs. */
#include "fuzz.h"

#include "format/merge.h"
#include "json/edit.h"
#include "json/layout.h"

#include <string.h>

static ens_json_doc *read_back(const ens_buffer *text) {
    ens_json_doc *doc = fuzz_parse((fuzz_input){ens_buffer_text(text), text->size});
    FUZZ_CHECK(doc);
    return doc;
}

static bool is_same_text(const ens_buffer *a, const ens_buffer *b) {
    return a->size == b->size && memcmp(ens_buffer_text(a), ens_buffer_text(b), a->size) == 0;
}

static void check_encoding(const ens_json_doc *doc, fuzz_input input) {
    ens_buffer bytes = {0};
    ens_encode_text(doc->encoding, doc->text.bytes, doc->text.size, &bytes);
    FUZZ_CHECK(bytes.size == input.size && memcmp(bytes.bytes, input.bytes, input.size) == 0);
    ens_buffer_free(&bytes);
}

static void check_writing(const ens_json_doc *doc) {
    ens_buffer text = {0}, again = {0};
    ens_write_value(&(ens_json_writer){.out = &text, .canonical = true}, NULL, &doc->root);
    ens_json_doc *read = read_back(&text);
    ens_write_value(&(ens_json_writer){.out = &again}, NULL, &read->root);
    FUZZ_CHECK(is_same_text(&text, &again));
    ens_json_free(read);
    ens_buffer_free(&again);
    ens_buffer_free(&text);
}

static void check_layout(const ens_json_doc *doc) {
    ens_buffer text = {0}, again = {0};
    ens_json_lay_out(doc, &text);
    ens_json_doc *read = read_back(&text);
    FUZZ_CHECK(ens_json_equal(&doc->root, &read->root));
    FUZZ_CHECK(ens_json_hash(&doc->root) == ens_json_hash(&read->root));
    ens_json_lay_out(read, &again);
    FUZZ_CHECK(is_same_text(&text, &again));
    ens_json_free(read);
    ens_buffer_free(&again);
    ens_buffer_free(&text);
}

/* The text's size picks a value, which is replaced, removed, and given a neighbour. */
static void check_edits(ens_json_doc *doc) {
    const ens_json *container = NULL, *value = &doc->root;
    for (size_t choice = doc->text.size; ens_json_count(value) > 0; choice /= 2) {
        container = value;
        value = ens_json_at(container, choice % container->count);
        if (choice % 5 == 0) break;
    }
    if (!container) return;
    ens_buffer pointer = {0};
    ens_json_pointer_to(doc, value, &pointer);
    FUZZ_CHECK(ens_json_find(&doc->root, pointer.bytes) == value);
    for (ens_edit_op op = ENS_EDIT_SET; op <= ENS_EDIT_REMOVE; op++) {
        if (op == ENS_EDIT_INSERT && container->type != ENS_JSON_ARRAY) continue;
        ens_buffer text = {0};
        FUZZ_CHECK(ens_json_edit(doc, &(ens_edit){op, pointer.bytes, "77"}, 1, &text, NULL));
        ens_json_doc *edited = read_back(&text);
        const ens_json *now = ens_json_find(&edited->root, pointer.bytes);
        const ens_json *next = value->key ? NULL : value + 1;
        if (next == container->items + container->count) next = NULL;
        if (op == ENS_EDIT_REMOVE) {
            FUZZ_CHECK(next ? ens_json_equal(now, next) : !now);
        } else {
            FUZZ_CHECK(ens_as_number(now, 0) == 77);
        }
        ens_json_free(edited);
        ens_buffer_free(&text);
    }
    ens_buffer_free(&pointer);
}

/* ---- Merges ---- */

static ens_merge_input as_file(fuzz_input text) {
    return (ens_merge_input){"input", text.bytes, text.size};
}

static ens_json_doc *read_clean(fuzz_input text) {
    ens_report report = {0};
    ens_json_doc *doc = ens_json_parse(NULL, "input", text.bytes, text.size, &report);
    bool is_clean = report.errors == 0;
    ens_report_free(&report);
    if (is_clean) return doc;
    ens_json_free(doc);
    return NULL;
}

/* Returns how many conflicts there are. Undecided, they all stay as they were. */
static size_t check_conflicts(fuzz_input text, bool must_give_json) {
    ens_report report = {0};
    ens_conflicts found;
    bool is_read = ens_conflicts_read(&found, &(ens_allocator){0}, as_file(text), &report);
    if (!fuzz_check_outcome(is_read, &report)) return 0;
    size_t count = found.count;
    ens_conflict_choice *choices = ENS_NEW(&found.doc->arena, ens_conflict_choice, count + 1);
    for (size_t round = 0; round < (count ? 4 : 0); round++) {
        for (size_t i = 0; round > 0 && i < count; i++) {
            bool is_mine = round == 3 ? i % 2 == 0 : round == 1;
            choices[i] = is_mine ? ENS_TAKE_MINE : ENS_TAKE_THEIRS;
        }
        ens_buffer bytes = {0};
        ens_conflicts_resolve(&found, choices, &bytes);
        if (round == 0) {
            FUZZ_CHECK(bytes.size == text.size && memcmp(bytes.bytes, text.bytes, text.size) == 0);
        } else if (must_give_json) {
            ens_json_free(read_back(&bytes));
        }
        ens_buffer_free(&bytes);
    }
    ens_conflicts_free(&found);
    return count;
}

/* A comment may hold what looks like a marker. */
static bool has_markers(const ens_json_doc *doc) {
    static const char *const markers[] = {"<<<<<<<", "|||||||", "=======", ">>>>>>>"};
    for (size_t i = 0; i < ENS_COUNT(markers); i++) {
        if (strstr(doc->text.bytes, markers[i])) return true;
    }
    return false;
}

static void check_merge(fuzz_input input) {
    fuzz_input texts[3];
    ens_json_doc *docs[3];
    bool are_plain = true;
    for (size_t i = 0; i < 3; i++) {
        texts[i] = fuzz_next_part(&input);
        docs[i] = read_clean(texts[i]);
        are_plain &= docs[i] && !has_markers(docs[i]);
    }
    ens_merge_desc desc = {as_file(texts[0]), as_file(texts[1]), as_file(texts[2])};
    ens_buffer merged = {0};
    ens_report report = {0};
    size_t count = 0;
    bool is_merged = fuzz_check_outcome(ens_merge(&desc, &merged, &count, &report), &report);
    size_t found = check_conflicts((fuzz_input){ens_buffer_text(&merged), merged.size}, are_plain);
    FUZZ_CHECK(!are_plain || (is_merged && found == count));
    if (are_plain && count == 0) {
        ens_json_doc *result = read_back(&merged);
        bool theirs_is_unchanged = ens_json_equal(&docs[0]->root, &docs[2]->root);
        FUZZ_CHECK(!theirs_is_unchanged || ens_json_equal(&result->root, &docs[1]->root));
        ens_json_free(result);
    }
    for (size_t i = 0; i < 3; i++) ens_json_free(docs[i]);
    ens_buffer_free(&merged);
}

void fuzz_json(fuzz_input input) {
    if (memchr(input.bytes, '\f', input.size)) {
        check_merge(input);
        return;
    }
    check_conflicts(input, false);
    ens_report report = {0};
    ens_json_doc *doc = ens_json_parse(NULL, "input", input.bytes, input.size, &report);
    bool is_clean = report.errors == 0;
    if (fuzz_check_outcome(doc != NULL, &report) && is_clean) {
        check_encoding(doc, input);
        check_writing(doc);
        check_layout(doc);
        check_edits(doc);
    }
    ens_json_free(doc);
}
