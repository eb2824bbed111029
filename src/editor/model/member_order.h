/* The JSON editor appends a new member. People put `rot` after `at`, and `libraries` above the
 * pieces. */
#ifndef ENS_EDITOR_MODEL_MEMBER_ORDER_H
#define ENS_EDITOR_MODEL_MEMBER_ORDER_H

#include "editor/model/documents.h"
#include "editor/model/edit_tree.h"

/* ens_document_splices, with the format's own fields added in their usual places. The edits are
 * those of ens_list_edits. The arena's `failed` says that memory ran out. */
bool ens_splice_in_order(ens_workspace *workspace, ens_document *document, const ens_edits *edits,
                         ens_arena *arena, ens_splice_list *splices, ens_report *report);

#endif
