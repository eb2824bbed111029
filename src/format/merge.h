/* Three-way merges of JSON texts, and the conflicts that a merge leaves in a text. */
#ifndef ENS_FORMAT_MERGE_H
#define ENS_FORMAT_MERGE_H

#include "json/entries.h"

/* ---- Merging (merge.c) ---- */

/* The bytes of a file, in any encoding that the reader takes. `file` names it in problems. */
typedef struct ens_merge_input {
    const char *file;
    const void *bytes;
    size_t size;
} ens_merge_input;

typedef struct ens_merge_desc {
    ens_merge_input base; /* empty where both sides made the file */
    ens_merge_input ours, theirs;
} ens_merge_desc;

/* Appends the bytes of the merged file, in the encoding and with the line ends of ours, and uses
 * the allocator of `merged`. Each conflict stands between git's markers, ours first; any mix of
 * choices gives JSON with every clean change. Where a side is not JSON, that is a warning, and all
 * that the sides differ in is one conflict; such a base counts as lost, unless it is only git's
 * markers that spoil it. False, with nothing appended, if a text cannot even be decoded, if the
 * result would pass the limit of a file, or if memory runs out. */
bool ens_merge(const ens_merge_desc *desc, ens_buffer *merged, size_t *conflict_count,
               ens_report *report);

/* The same, where the text that both came from is lost. Nothing then tells what one side added from
 * what the other removed, so each item or member that they differ in is a conflict. */
bool ens_merge_without_base(ens_merge_input ours, ens_merge_input theirs, ens_buffer *merged,
                            size_t *conflict_count, ens_report *report);

/* ---- Conflicts (conflicts.c) ---- */

typedef struct ens_conflict {
    const char *label;      /* "crane: at", or "line 12" where nothing better is known */
    ens_slice mine, theirs; /* whole lines of UTF-8, perhaps none; with no NUL after them */
    size_t from, to;        /* in the text, markers and all */
    int line;               /* of the first marker */
} ens_conflict;

typedef struct ens_conflicts {
    ens_conflict *items;
    size_t count;
    ens_json_doc *doc; /* owns all this. It has a text and an encoding, but no values. */
} ens_conflicts;

/* Finds the conflicts in the bytes of a file, whether ens_merge left them or git did, in any of its
 * styles. There may be none; a conflict that lacks a marker is not one. False if the text cannot be
 * decoded or memory runs out, and then there is nothing to free. */
bool ens_conflicts_read(ens_conflicts *conflicts, const ens_allocator *alloc, ens_merge_input input,
                        ens_report *report);
void ens_conflicts_free(ens_conflicts *conflicts);

/* Appends the UTF-8 text with all of mine chosen to sides[0], and with all of theirs to sides[1].
 * False if it has no conflicts, cannot be decoded, or memory runs out. */
bool ens_conflicts_split(ens_merge_input input, ens_buffer sides[2], ens_report *report);

typedef enum ens_conflict_choice {
    ENS_UNDECIDED, /* it stays, with its markers */
    ENS_TAKE_MINE,
    ENS_TAKE_THEIRS
} ens_conflict_choice;

/* Appends the bytes of the file, in its encoding, with one choice for each conflict. Ask
 * bytes->failed. After git's own merge by lines they may not be JSON, and a side may itself hold
 * conflicts, so read them again. */
void ens_conflicts_resolve(const ens_conflicts *conflicts, const ens_conflict_choice *choices,
                           ens_buffer *bytes);

#endif
