/* The fields of the selection, or of the document, as forms made from schemas. */
#ifndef ENS_EDITOR_PANELS_INSPECTOR_H
#define ENS_EDITOR_PANELS_INSPECTOR_H

#include "editor/model/workspace.h"
#include "json/document.h"
#include "ui/ui.h"

/* One of the level's problems that sits on the item that is shown. */
typedef struct ens_field_problem {
    size_t index;
    const char *field;
} ens_field_problem;

typedef struct ens_inspector {
    ens_allocator alloc;
    ens_json_doc *fields; /* the schemas of the format's own fields; read when first needed */
    bool wants_id_focus;
    bool has_draft;
    ens_buffer picking; /* the field that a click in the viewport will fill */

    ens_arena problem_arena;
    ENS_ARRAY(ens_field_problem) problems;
    uint64_t problem_revision;
} ens_inspector;

ens_inspector ens_inspector_make(ens_allocator alloc);
void ens_inspector_free(ens_inspector *inspector);
void ens_build_inspector(void *user, ens_ui *ui);

#endif
