/* The text of an array or object, cut into its items and comments with no byte left over. */
#ifndef ENS_JSON_ENTRIES_H
#define ENS_JSON_ENTRIES_H

#include "json/document.h"

typedef struct ens_slice {
    const char *at;
    size_t size;
} ens_slice;

/* An item, or a comment that is not at the end of an item's line. Its parts are in this order. */
typedef struct ens_json_entry {
    const ens_json *value; /* NULL for a comment */
    ens_slice lead;        /* white space */
    ens_slice name;        /* a member's key, and all up to its value */
    ens_slice body;
    ens_slice gap;   /* up to its comma */
    ens_slice trail; /* the comments that end its line */
} ens_json_entry;

typedef struct ens_json_entries {
    ens_slice head; /* the comments that end the line of the opening bracket */
    ens_json_entry *items;
    size_t count, capacity;
    ens_slice tail; /* white space before the closing bracket */
    bool ends_in_comma;
} ens_json_entries;

/* For a NULL container, the entries of the whole text: its root and the comments around that. The
 * document has no grafts. False if memory runs out; free with ens_array_free either way. */
bool ens_json_cut(const ens_allocator *alloc, const ens_json_doc *doc, const ens_json *container,
                  ens_json_entries *entries);

bool ens_slices_equal(ens_slice a, ens_slice b);
bool ens_has_line_end(ens_slice text);

/* These take whole tokens of a text that has been read. */
bool ens_has_comment(ens_slice text);
bool ens_ends_in_line_comment(ens_slice text);
bool ens_same_comments(ens_slice a, ens_slice b); /* whatever their white space */

/* Whole numbers that are too long for a double, such as 64-bit ids, may be equal as values and
 * still differ. This finds the first such pair in the texts of two equal values. */
bool ens_long_numbers_differ(ens_slice a, ens_slice b, ens_slice pair[2]);

/* Whether they differ in no more than layout and spelling: in their bodies, or anywhere. */
bool ens_same_body(const ens_json_entry *a, const ens_json_entry *b);
bool ens_same_entry(const ens_json_entry *a, const ens_json_entry *b);

#endif
