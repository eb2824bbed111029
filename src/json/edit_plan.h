/* Edits, resolved to places in a document: between edit_plan.c and edit.c. */
#ifndef ENS_JSON_EDIT_PLAN_H
#define ENS_JSON_EDIT_PLAN_H

#include "json/edit.h"

typedef struct ens_planned_edit {
    const ens_edit *edit;
    const ens_json *container; /* NULL where the root is set */
    const ens_json *target;    /* what is set or removed; NULL for an addition */
    size_t index;              /* of the target, or of the item that an addition goes before */
    const char *key;           /* of an added member */
    int depth;                 /* containers around the place */
} ens_planned_edit;

/* One for each edit, in the arena: by container, then by index, then with additions first and in
 * the order given. NULL after "bad-edit", or if the arena fails. */
ens_planned_edit *ens_plan_edits(ens_json_doc *doc, const ens_edit *edits, size_t count,
                                 ens_arena *arena, ens_report *report);

/* Reports "bad-edit" as near to the edit's path as the document reaches. Returns false. */
bool ens_refuse_edit(ens_json_doc *doc, const ens_edit *edit, ens_report *report,
                     const char *reason, const char *detail);

/* A value of `whole`, read into a document of its own, or else `whole` itself. */
typedef struct ens_json_part {
    const ens_json_doc *whole;
    ens_json_doc *doc;
    int depth;
} ens_json_part;

/* Splices of the part's text, in the habits of the whole. */
bool ens_part_splices(ens_json_part part, const ens_edit *edits, size_t count, ens_arena *arena,
                      ens_splice_list *splices, ens_report *report);

#endif
