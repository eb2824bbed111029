/* One entry of a document, lifted out to be changed and put somewhere else. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_SNIPPET_H
#define ENS_EDITOR_MODEL_COMMANDS_SNIPPET_H

#include "editor/model/commands/job.h"
#include "format/frame.h"

typedef struct ens_snippet {
    ens_item_kind kind;
    const ens_json *json;
    const char *text; /* only if it has comments, which its values would lose */
    ens_item item;    /* that it was, if it is from the edited document */
    ens_item owner;   /* of a point or a zone that is to belong to a piece */
} ens_snippet;

/* `doc` may be NULL; if not, `json` is one of its values. */
ens_snippet ens_snippet_of(ens_job *job, ens_item_kind kind, const ens_json_doc *doc,
                           const ens_json *json);

const char *ens_snippet_text(ens_job *job, const ens_snippet *snippet);

static inline const char *ens_snippet_id(const ens_snippet *snippet) {
    return ens_get_string(snippet->json, "id", "");
}

/* Makes the objects that lead to the field; NULL removes it. A new field takes its usual place. */
void ens_snippet_set(ens_job *job, ens_snippet *snippet, const char *field, const char *json);
void ens_snippet_set_string(ens_job *job, ens_snippet *snippet, const char *field,
                            const char *text);

/* Applies a JSON Merge Patch. */
void ens_snippet_patch(ens_job *job, ens_snippet *snippet, const ens_json *patch);

/* Whether nesting would move it: it has no parent, and its place is no direction. */
bool ens_snippet_follows_frame(ens_job *job, const ens_snippet *snippet);

/* Takes its pose out of a frame, as nesting does. */
void ens_snippet_place(ens_job *job, ens_snippet *snippet, const ens_nest_frame *frame);

#endif
