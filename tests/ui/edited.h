/* A JSON value that a form edits, as an inspector would hold it. */
#ifndef TEST_UI_EDITED_H
#define TEST_UI_EDITED_H

#include "json/edit.h"
#include "support/support.h"
#include "ui/form.h"

/* In `text`, ' stands for ". */
static inline ens_json_doc *test_json(const char *text) {
    char *plain = strdup(text);
    for (char *at = plain; (at = strchr(at, '\''));) *at = '"';
    ens_json_doc *doc = ens_json_parse(NULL, "test.json", plain, strlen(plain), NULL);
    free(plain);
    assert_non_null(doc);
    return doc;
}

/* Fails the test if the edit cannot be applied. Gives the new document, and leaves the old one. */
static inline ens_json_doc *test_apply_edit(ens_json_doc *doc, const ens_ui_form_edit *edit) {
    ens_arena arena = {0};
    ens_buffer text = {0};
    ens_edit plain;
    ens_json_doc *edited = NULL;
    if (ens_ui_form_resolve(edit, &doc->root, &arena, &plain)) {
        assert_true(ens_json_edit(doc, &plain, 1, &text, NULL));
        edited = ens_json_adopt("test.json", &text, NULL);
        assert_non_null(edited);
    }
    ens_arena_free(&arena);
    return edited;
}

#endif
