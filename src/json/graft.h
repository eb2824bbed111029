/* Changing the objects of one long array without moving the text or the values after them.
 *
 * The document keeps its text as it was read. An object that changes is read anew into a small
 * document, its graft, whose members then stand in that object's place among the values. So in a
 * document with grafts, the values are always current, but `text` and `start` are not: a value
 * inside a graft counts from the graft's own text, and any other from the text as it was read.
 * Only the second kind can be given a pointer or a problem; a path from there can lead anywhere.
 * Problems, splices and all that is declared here use the offsets of the text as it is now. */
#ifndef ENS_JSON_GRAFT_H
#define ENS_JSON_GRAFT_H

#include "json/edit.h"

struct ens_json_graft {
    const ens_json *value; /* the object, in its array */
    ens_json as_read;      /* what it was; its members last as long as the document */
    ens_json_doc *doc;
    size_t start, end; /* of the object, as it was read */
    size_t at;         /* where it starts now */

    /* Filled when a line is first asked for. */
    ens_text_place read_from, read_to, extent, from;
};

/* ---- The text as it is now ---- */

size_t ens_json_text_size(const ens_json_doc *doc);
void ens_json_copy_text(const ens_json_doc *doc, size_t at, size_t size, char *out);
void ens_json_add_text(const ens_json_doc *doc, size_t at, size_t size, ens_buffer *out);

/* NULL unless the value is a grafted object itself. */
const ens_json_graft *ens_json_graft_of(const ens_json_doc *doc, const ens_json *value);

/* The value with the members that it was read with. */
const ens_json *ens_json_as_read(const ens_json_doc *doc, const ens_json *value);

/* Whether a value that was read with the document has since been replaced by a graft's. */
bool ens_json_is_replaced(const ens_json_doc *doc, const ens_json *value);

/* The last graft that starts at or before an offset; NULL if none does. */
const ens_json_graft *ens_json_graft_before(const ens_json_doc *doc, size_t at);

/* Between the two kinds of offset. Those that go in are not inside a graft. */
size_t ens_json_offset_now(const ens_json_doc *doc, size_t as_read);
size_t ens_json_offset_as_read(const ens_json_doc *doc, size_t now);

/* ---- Grafting ---- */

typedef struct ens_json_change {
    ens_json *value;
    ens_json other; /* what a swap puts in its place */
    ens_json_doc *before, *after;
    size_t at; /* of the object, before any of the changes */
    bool was_grafted;
} ens_json_change;

typedef struct ens_grafting {
    ens_json_doc *doc;
    ENS_ARRAY(ens_json_change) changes; /* in the order of the text */
    ens_json_grafts other;
    bool is_made, out_of_memory;
} ens_grafting;

/* Reads the objects of `array`, a member of the root, as the splices would leave them. False if a
 * splice is elsewhere, or if one of them is not an object free of faults both before and after.
 * It changes nothing. End the grafting either way. */
bool ens_grafting_begin(ens_grafting *grafting, ens_json_doc *doc, const ens_json *array,
                        ens_splice_list splices);

/* Makes the changes, or takes them back. It cannot fail. */
void ens_grafting_swap(ens_grafting *grafting);
void ens_grafting_end(ens_grafting *grafting);

/* ens_json_splices for a document with grafts. */
bool ens_grafted_splices(ens_json_doc *doc, const ens_edit *edits, size_t count, ens_arena *arena,
                         ens_splice_list *splices, ens_report *report);

#endif
