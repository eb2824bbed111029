/* Opening and saving, changes on disk, and getting edits back after a crash. None of these asks
 * before dropping edits: that is the panels' job. Each that fails leaves all as it was. */
#ifndef ENS_EDITOR_MODEL_FILES_H
#define ENS_EDITOR_MODEL_FILES_H

#include "editor/model/workspace.h"

typedef enum ens_file_state {
    ENS_NOTHING_OPEN,
    ENS_LEVEL_OPEN,
    ENS_LEVEL_BROKEN /* it does not parse: it has problems, no scene, and cannot be saved */
} ens_file_state;

ens_file_state ens_workspace_state(const ens_workspace *workspace);
const char *ens_workspace_path(const ens_workspace *workspace); /* NULL while it is untitled */
bool ens_is_modified(const ens_workspace *workspace);           /* any of its documents */

/* The text of the innermost context's document, as edited. */
const char *ens_workspace_text(ens_workspace *workspace, size_t *size);

/* An empty level. With a `path`, that is where it will be saved. */
bool ens_new_level(ens_workspace *workspace, const char *path);
bool ens_open_level(ens_workspace *workspace, const char *path); /* true for a broken one too */
void ens_close_level(ens_workspace *workspace);

typedef enum ens_save_result {
    ENS_SAVED,
    ENS_SAVE_FAILED,
    ENS_SAVE_NEEDS_PATH,
    ENS_SAVE_WOULD_OVERWRITE /* a change on disk: ask, then save again with `overwrites` */
} ens_save_result;

/* Every modified document. */
ens_save_result ens_save(ens_workspace *workspace, bool overwrites);

/* After ENS_SAVE_WOULD_OVERWRITE, the files that it would; NULL past the last. */
const char *ens_file_in_the_way(const ens_workspace *workspace, size_t index);

/* Rewrites the level's relative paths for the new folder. It replaces a file that is there. */
ens_save_result ens_save_as(ens_workspace *workspace, const char *path);

/* ---- Changes on disk ---- */

/* All that should be watched, present or not. Valid until the `libraries` revision changes. */
ens_string_list ens_watched_paths(ens_workspace *workspace);

/* Reloads whatever changed on disk, but for a document with unsaved edits, which becomes a
 * conflict. A half-written model or document keeps the last good build until it is whole. */
void ens_look_at_disk(ens_workspace *workspace);

/* The path of a document that awaits the user's choice, or NULL. Taking the disk's text is an undo
 * step, so the edits are not lost. A third way is in merging.h. */
const char *ens_disk_conflict(const ens_workspace *workspace);
bool ens_settle_conflict(ens_workspace *workspace, bool takes_disk);

/* ---- Recovery ---- */

typedef struct ens_recovery {
    const char *journal; /* the file in the state folder */
    const char *path;    /* of its level; NULL for an untitled one */
    size_t edit_count;
} ens_recovery;

typedef struct ens_recovery_list {
    const ens_recovery *items;
    size_t count;
} ens_recovery_list;

/* Unsaved edits that editors which no longer run have left. Valid until it is next called. */
ens_recovery_list ens_find_recoveries(ens_workspace *workspace);

/* Opens that level with its edits, unsaved; also if its file has since changed or gone. */
bool ens_recover(ens_workspace *workspace, const ens_recovery *recovery);
void ens_discard_recovery(ens_workspace *workspace, const ens_recovery *recovery);

#endif
