/* The one way to alter a document: collect edits in a change, then commit it as one undo step. */
#ifndef ENS_EDITOR_MODEL_CHANGE_H
#define ENS_EDITOR_MODEL_CHANGE_H

#include "editor/model/item.h"

typedef struct ens_change ens_change;

/* `name` is what the Edit menu says after "Undo". NULL if memory runs out, which every function
 * here takes. One change is open at a time. */
ens_change *ens_change_begin(ens_workspace *workspace, const char *name);

/* Lasts until the change ends. If it fails, so does the change. */
ens_arena *ens_change_arena(ens_change *change);

/* `field` is a JSON Pointer from the item, into the document as it is shown now; "" is the item.
 * Strings are copied. The objects and arrays that lead to a field are made where they are missing,
 * setting what is there already does nothing, and of two sets of one field the later wins. When an
 * instance is edited, all of these write its `overrides`, or refuse what those cannot say. */
void ens_change_set(ens_change *change, ens_item item, const char *field, const char *json);
void ens_change_insert(ens_change *change, ens_item item, const char *field, const char *json);
void ens_change_remove(ens_change *change, ens_item item, const char *field);

void ens_change_set_string(ens_change *change, ens_item item, const char *field, const char *text);

/* Numbers are written short, and those of the three that stay keep their spelling. */
void ens_change_set_vec3(ens_change *change, ens_item item, const char *field, ens_vec3 value);

/* Rounds away what arithmetic leaves behind: 1.5000001 becomes 1.5, and -0 becomes 0. */
double ens_tidy_number(double value);

/* Appends to the document's list of that kind, or to `owner`'s points or zones. */
void ens_change_add(ens_change *change, ens_item_kind kind, ens_item owner, const char *json);

/* Takes back an instance's override of one field, or with "" of the whole piece. */
void ens_change_revert(ens_change *change, ens_item item, const char *field);

/* Makes a new file, which the level sees at once and which is written when it is saved. */
void ens_change_create_file(ens_change *change, const char *path, const char *text);

/* The selection afterwards, by id. With no such call it stays, less what is gone. Undo and redo
 * bring back the selection too. */
void ens_change_select(ens_change *change, ens_item_kind kind, const char *id);

/* Makes the change fail, with a sentence for the user. */
void ens_change_refuse(ens_change *change, const char *format, ...) ENS_PRINTF(2, 3);

/* Each ends the change. False leaves everything as it was, with the cause in the log. A change that
 * alters nothing is no undo step. */
bool ens_change_commit(ens_change *change);
void ens_change_drop(ens_change *change);

/* For a drag. A draft is built, checked and read like any other change, but it is in no history
 * and no file. Drafts add up until they are kept, as one undo step with the smallest edit of the
 * text that a commit of the last values would make, or discarded. A commit keeps them as part of
 * its own step; undo, redo, saving and a change of context discard them first. */
bool ens_change_draft(ens_change *change);
bool ens_has_draft(const ens_workspace *workspace);
bool ens_keep_draft(ens_workspace *workspace);
void ens_discard_draft(ens_workspace *workspace);

/* ---- History: one for all the documents of a workspace, with no limit ---- */

/* Each goes back to the context of its step. False if there is none, or after a problem. */
bool ens_undo(ens_workspace *workspace);
bool ens_redo(ens_workspace *workspace);

/* The name of the step that they would take, or NULL. */
const char *ens_undo_name(const ens_workspace *workspace);
const char *ens_redo_name(const ens_workspace *workspace);

#endif
