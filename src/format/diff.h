/* What changed between two versions of a JSON text, by id. */
#ifndef ENS_FORMAT_DIFF_H
#define ENS_FORMAT_DIFF_H

#include "json/entries.h"

typedef enum ens_difference_kind {
    ENS_DIFF_ADDED,
    ENS_DIFF_REMOVED,
    ENS_DIFF_CHANGED,
    ENS_DIFF_RENAMED,
    ENS_DIFF_REORDERED
} ens_difference_kind;

/* Its strings last as long as the callback does. They quote the user's text as it is. */
typedef struct ens_difference {
    ens_difference_kind kind;
    const char *list;    /* the key of the innermost list with ids around it, or "" */
    const char *id;      /* of the item there, after those of its owners: "crane/hook"; or "" */
    const char *subject; /* the same for people: "point crane/hook" */
    const char *field; /* within the item, or the text: "features.door.motion"; "" for all of it */
    const char *owner; /* the key of the object that the field is in, or NULL */
    const ens_json *before, *after; /* NULL where there is none */
    ens_slice digits[2]; /* where those are equal, the long numbers that differ; else empty */
} ens_difference;

typedef struct ens_diff_visitor {
    void (*found)(void *user, const ens_difference *difference);
    void *user;
    ens_allocator alloc;
} ens_diff_visitor;

/* Visits each list in the order of `after`, with what was removed first. Comments, layout and the
 * order of keys are no difference. False if memory runs out. */
bool ens_diff(const ens_json_doc *before, const ens_json_doc *after,
              const ens_diff_visitor *visitor);

/* Appends it as a designer would say it: "crane moved 2 m". Ask sentence->failed. */
void ens_describe_difference(const ens_difference *difference, ens_buffer *sentence);

#endif
