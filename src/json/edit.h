/* Changing a JSON text in place. */
#ifndef ENS_JSON_EDIT_H
#define ENS_JSON_EDIT_H

#include "json/document.h"

/* Appends to `text` the document's text with all of the edits made, in one pass. Every other byte
 * stays: comments, key order, spellings and line ends. What is added follows the layout of its
 * neighbours. False after "bad-edit": a path that leads nowhere, a value that is not JSON, or two
 * edits that overlap. */
bool ens_json_edit(ens_json_doc *doc, const ens_edit *edits, size_t count, ens_buffer *text,
                   ens_report *report);

/* Replaces `removed` bytes at an offset of a UTF-8 text. In a list, they are in order, do not
 * overlap, and their offsets are those from before all of them. */
typedef struct ens_splice {
    size_t at, removed;
    const char *text;
    size_t size;
} ens_splice;

typedef struct ens_splice_list {
    const ens_splice *items;
    size_t count;
} ens_splice_list;

/* What ens_json_edit would do, in the arena, at a cost that follows the edits and not the text. */
bool ens_json_splices(ens_json_doc *doc, const ens_edit *edits, size_t count, ens_arena *arena,
                      ens_splice_list *splices, ens_report *report);

/* Whether they are in order, apart, and inside a text of that size. */
bool ens_splices_fit(ens_splice_list splices, size_t text_size);

/* Each appends a text between two offsets, with the splices made. They all lie there. */
void ens_add_spliced(ens_buffer *out, const char *text, size_t from, size_t to,
                     ens_splice_list splices);
void ens_json_add_spliced(ens_buffer *out, const ens_json_doc *doc, size_t from, size_t to,
                          ens_splice_list splices);

#endif
