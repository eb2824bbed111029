/* Merging in the editor: a file that has git's conflict markers, a file that changed under unsaved
 * edits, or both. The outcome is an unsaved edit, so nothing on disk changes before a save. */
#ifndef ENS_EDITOR_MODEL_MERGING_H
#define ENS_EDITOR_MODEL_MERGING_H

#include "editor/model/workspace.h"
#include "format/merge.h"

/* The path of a file with markers in it, be it the level or one that the level reads; or NULL. */
const char *ens_file_with_markers(const ens_workspace *workspace);

typedef enum ens_merge_progress {
    ENS_MERGE_FAILED, /* the log says why, and all is as it was */
    ENS_MERGE_ASKS,
    ENS_MERGE_DONE
} ens_merge_progress;

/* Of the first file that has markers, is an ens_disk_conflict, or is in the way of a save. */
ens_merge_progress ens_begin_merge(ens_workspace *workspace);

typedef struct ens_merge_questions {
    const char *path;
    const ens_conflict *conflicts;
    ens_conflict_choice *choices; /* yours to set */
    size_t count;                 /* 0: no merge is under way */
    bool is_about_edits;          /* "mine" is what is unsaved, and "theirs" the file */
} ens_merge_questions;

ens_merge_questions ens_open_questions(const ens_workspace *workspace);

/* Takes the choices. It asks again for those that were left, and where the markers were only the
 * first round, before the unsaved edits. After a failure the questions are still there. */
ens_merge_progress ens_answer_merge(ens_workspace *workspace);
void ens_cancel_merge(ens_workspace *workspace);

#endif
