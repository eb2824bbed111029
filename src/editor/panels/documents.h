/* The way from one level to the next, with the questions on it, so that no edit is dropped and no
 * change on disk is overwritten unasked. */
#ifndef ENS_EDITOR_PANELS_DOCUMENTS_H
#define ENS_EDITOR_PANELS_DOCUMENTS_H

#include "base/buffer.h"
#include "editor/model/files.h"
#include "ensemble/editor.h"

typedef enum ens_dialog {
    ENS_NO_DIALOG,
    ENS_DIALOG_OPEN,
    ENS_DIALOG_SAVE_AS,
    ENS_DIALOG_IMPORT,
    ENS_DIALOG_ADD_LIBRARY,
    ENS_DIALOG_LOCATE,
    ENS_DIALOG_EXPORT_GLB,
    ENS_DIALOG_EXPORT_PICTURE,
    ENS_DIALOG_UNSAVED,
    ENS_DIALOG_OVERWRITE,
    ENS_DIALOG_CONFLICTS,
    ENS_DIALOG_FAILURE,
    ENS_DIALOG_MAKE_ENSEMBLE,
    ENS_DIALOG_SHORTCUTS
} ens_dialog;

/* Where the user is going, once the edits are safe. */
typedef enum ens_intent {
    ENS_TO_STAY,
    ENS_TO_NEW,
    ENS_TO_OPEN,          /* a path */
    ENS_TO_RECOVER,       /* a journal */
    ENS_TO_MAKE_ENSEMBLE, /* which needs the level to have a folder */
    ENS_TO_CLOSE,
    ENS_TO_QUIT
} ens_intent;

typedef struct ens_documents {
    ens_dialog dialog;
    bool is_dialog_new;
    ens_buffer dialog_text; /* a name that is being typed, or the cause of a failure */
    ens_intent intent;
    ens_buffer intent_path;
    ens_buffer kit_folder; /* where the last library came from */
    ens_recovery_list recoveries;
    bool disk_has_changed;
    size_t chosen_conflict;
    bool reveals_conflict;
} ens_documents;

ens_documents ens_documents_make(ens_allocator alloc);
void ens_documents_free(ens_documents *documents);

void ens_show_dialog(ens_editor *editor, ens_dialog dialog);

/* Shows the last line of the log in a dialog, and gives up the intent. */
void ens_show_failure(ens_editor *editor);

/* `path` may be NULL, or a file that does not exist yet. */
void ens_open_first(ens_editor *editor, const char *path);

/* Asks about unsaved edits, and then follows the intent. */
void ens_leave_level(ens_editor *editor, ens_intent intent, const char *path);
void ens_follow_intent(ens_editor *editor);

/* Each asks what it must, and follows the intent once all is saved. */
void ens_save_level(ens_editor *editor, bool overwrites);
void ens_save_level_as(ens_editor *editor, const char *path);

/* Each shows what comes of it: the conflicts, a failure, or the merged level. */
void ens_start_merge(ens_editor *editor);
void ens_finish_merge(ens_editor *editor);

/* A level is opened; anything else becomes a library, of a new level if none is open. */
void ens_take_dropped(ens_editor *editor, const char *path);

void ens_export_model(ens_editor *editor, const char *path);
void ens_export_picture(ens_editor *editor, const char *path);

const char *ens_level_file_name(const ens_editor *editor);
size_t ens_stem_length(const char *name); /* without its ".json" */

#endif
