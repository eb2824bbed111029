/* A text, which is written, laid out and edited. */
#include "fuzz.h"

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

void fuzz_json(fuzz_input input) {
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
