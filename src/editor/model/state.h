/* The inside of a workspace, and what passes between the files that implement it. A function that
 * returns false or NULL has logged why, unless it says that memory ran out. */
#ifndef ENS_EDITOR_MODEL_STATE_H
#define ENS_EDITOR_MODEL_STATE_H

#include "build/scene.h"
#include "editor/model/change.h"
#include "editor/model/documents.h"
#include "editor/model/files.h"
#include "editor/model/merging.h"

enum { ENS_ITEM_KINDS = ENS_ITEM_LINK + 1, ENS_LOG_LINES_KEPT = 500 };

/* How far an edit may reach. Each includes those before it. */
typedef enum ens_reach { ENS_REACH_POSES, ENS_REACH_FIELDS, ENS_REACH_STRUCTURE } ens_reach;

typedef struct ens_context_state {
    ens_edit_context shown;
    const char *id; /* in the flat level, of the piece that was drilled into; NULL for the level */
    ens_item entry; /* that piece, in the context before */
    size_t entry_index;
    ens_document *document;
} ens_context_state;

typedef struct ens_item_table {
    ENS_ARRAY(const char *) keys;
    ens_map by_key;
} ens_item_table;

/* The selection and the contexts at one time. Steps share one for as long as neither changes. */
typedef struct ens_standpoint ens_standpoint;

/* A folder that a text's relative paths start from, with the project that is found from there. */
typedef struct ens_origin {
    const char *folder, *project; /* real folders; `project` may be NULL */
    const ens_json *libraries;    /* the project's */
    const struct ens_origin *earlier;
} ens_origin;

/* What a step holds for one document. Taking it, either way, turns it into its own opposite. */
typedef struct ens_swap {
    ens_document *document;
    ens_patch *patch;
    uint64_t state;
    bool exists, makes_file;
} ens_swap;

typedef struct ens_history_step {
    const char *name;
    ens_standpoint *before, *after;
    ENS_ARRAY(ens_swap) swaps;
    ens_reach reach;
    /* The first step after a move to another folder also rewrites the level's paths. */
    ens_patch *move;
    const ens_origin *other_origin;
} ens_history_step;

typedef struct ens_history {
    ENS_ARRAY(ens_history_step) steps;
    size_t done;
    ens_history_step draft; /* it has a name while there is one */
    /* The steps' texts are those of `origin`. If the level has since been saved elsewhere, its
     * paths are rewritten on top of them, and `unmove` takes that back. */
    const ens_origin *origin;
    ens_patch *unmove;
} ens_history;

typedef struct ens_listener {
    ens_scene_listener *hear;
    void *user;
} ens_listener;

typedef struct ens_kept_model {
    const char *path;
    ens_outline outline;
    size_t references;
} ens_kept_model;

typedef struct ens_surroundings {
    ens_backdrop backdrop;
    ens_registry *registry;
    ens_level *level;
    ens_scene *scene;
    unsigned left_out; /* a bit for each of its pieces that has given way */
    ens_insertion site;
    bool hides_preview;
    double time;
} ens_surroundings;

typedef struct ens_journal {
    char *path; /* NULL while there is none */
    size_t edit_count;
    int file;
    bool has_failed;
} ens_journal;

typedef struct ens_merging {
    const char *path;
    ens_document *document; /* NULL for a level that its markers keep from opening */
    uint64_t state;         /* of the document, when the merge began */
    ens_fingerprint fingerprint;
    ens_buffer disk_bytes;
    ens_conflicts conflicts;
    ens_conflict_choice *choices;
    bool has_edits; /* the unsaved ones are in the text that has these conflicts */
} ens_merging;

struct ens_workspace {
    ens_workspace_desc desc;
    ens_env host, env; /* the files as they are, and as they are edited */
    ens_world *world;
    ens_revisions revisions;
    uint64_t serial;
    char id_tag[sizeof "-k7mq"];
    ens_arena lasting;
    ens_map interned;
    ens_buffer flat_id;
    ENS_ARRAY(ens_listener) listeners;
    ENS_ARRAY(ens_kept_model) models;
    ens_log_line log[ENS_LOG_LINES_KEPT];
    uint64_t log_total;

    ens_file_state state;
    bool is_untitled, is_broken_by_markers;
    const char *broken_path;
    ens_merging merging;
    const ens_origin *origin, *origins; /* the level's, and the latest of all that are known */
    ens_documents documents;
    ens_level *level;
    ens_scene *scene;
    ens_surroundings around;
    uint64_t files_read; /* a hash of the level's libraries and files */
    ENS_ARRAY(const char *) watched;
    uint64_t watched_revision;

    ens_report faults;                /* from building; of a broken level, from reading */
    ENS_ARRAY(const char *) culprits; /* for each fault from building, a piece's id or NULL */
    ens_report problems;              /* with those from checking, when they are asked for */
    bool problems_are_fresh;

    ENS_ARRAY(ens_context_state) contexts;
    ens_item_table items[ENS_ITEM_KINDS];
    bool items_are_fresh;
    ENS_ARRAY(ens_item) selection;
    ens_map selected[ENS_ITEM_KINDS];
    ens_standpoint *standpoint;    /* the present one, once a step has needed it */
    ens_map flags[ENS_ITEM_KINDS]; /* by id in the flat level */

    ens_history history;
    ens_change *drafted; /* the fields that the drafts have set, if that is all that they did */
    bool wants_replay;   /* there was more than one */
    ens_journal journal;
    ens_arena recoveries;
};

/* ---- workspace.c ---- */

/* The one copy of a string, which lasts as long as the workspace. NULL: memory ran out. */
const char *ens_intern(ens_workspace *workspace, const char *text);
void ens_note_out_of_memory(ens_workspace *workspace);

/* Returns false, so that it can end a function that fails. */
static inline bool ens_log_out_of_memory(ens_workspace *workspace) {
    ens_note_out_of_memory(workspace);
    return false;
}

/* Logs the errors of a call that failed, frees the report, and passes the outcome on. */
bool ens_log_outcome(ens_workspace *workspace, bool has_succeeded, ens_report *report);

/* ---- models.c ---- */

/* The kit's loader, but a model that has gone bad stays as it last was. */
ens_model_loader ens_patient_loader(ens_workspace *workspace);

/* ---- building.c ---- */

typedef struct ens_revision {
    ens_document *document;
    ens_splice_list splices;
    bool exists;
} ens_revision;

/* Changes all of the texts or none, and brings everything up to them. ens_reread also reads all
 * other files again, so it may be given no revision. */
bool ens_revise(ens_workspace *workspace, const ens_revision *revisions, size_t count,
                ens_reach reach);
bool ens_reread(ens_workspace *workspace, const ens_revision *revisions, size_t count);

/* Throws the scene away and builds another. */
bool ens_build_anew(ens_workspace *workspace);
void ens_tell_listeners(ens_workspace *workspace, const ens_changes *changes);

/* ---- problems.c ---- */

/* Takes over what a rebuild reported, and forgets what it may have mended. */
void ens_keep_faults(ens_workspace *workspace, ens_report *found, const ens_changes *changes);

/* ---- backdrop.c ---- */

/* Lets the backdrop's parts give way to the level's, or come back. True if any did. */
bool ens_fit_backdrop(ens_workspace *workspace);
void ens_free_backdrop(ens_surroundings *around);

/* ---- contexts.c ---- */

ens_context_state *ens_innermost(const ens_workspace *workspace); /* NULL with no level */
bool ens_is_encounter(const ens_workspace *workspace);

/* Back to the level alone; and out of those contexts whose pieces are gone. */
void ens_reset_contexts(ens_workspace *workspace);
void ens_renew_contexts(ens_workspace *workspace);
void ens_return_to_contexts(ens_workspace *workspace, const ens_context_state *contexts,
                            size_t count);

/* ---- items.c ---- */

/* The id in the flat level, valid until this is next called. "" if memory runs out. */
const char *ens_flat_id(ens_workspace *workspace, ens_item item);

/* Of any piece with that id, also one that is not built, or of the preview; or ENS_NONE. */
uint32_t ens_content_index(const ens_content *content, ens_item_kind kind, const char *flat_id);

bool ens_piece_expands(const ens_content_piece *piece); /* it nests or generates */

/* Where the pieces end that piece `index` expands into. They follow it. */
size_t ens_end_of_inside(const ens_content *content, size_t index);

const char *ens_list_pointer(ens_item_kind kind); /* such as "/preview/pieces" */
void ens_free_items(ens_workspace *workspace);

/* ---- selection.c ---- */

void ens_prune_selection(ens_workspace *workspace);
void ens_free_selection(ens_workspace *workspace);
void ens_leave_standpoint(ens_workspace *workspace);
ens_standpoint *ens_hold_standpoint(ens_workspace *workspace); /* NULL: memory ran out */
void ens_release_standpoint(ens_workspace *workspace, ens_standpoint *standpoint);
void ens_return_to(ens_workspace *workspace, ens_standpoint *standpoint);

/* ---- history.c ---- */

/* Makes the revisions part of the draft, which ens_finish_draft turns into a step. */
bool ens_draft_revisions(ens_workspace *workspace, const char *name, const ens_revision *revisions,
                         size_t count, ens_reach reach);
void ens_finish_draft(ens_workspace *workspace);
bool ens_take_back_draft(ens_workspace *workspace);
void ens_free_history(ens_workspace *workspace);

/* ---- change.c ---- */

/* For a document that need not be the context's. */
void ens_change_set_in(ens_change *change, ens_document *document, const char *pointer,
                       const char *json);

/* ---- open.c ---- */

/* A document that is to stand in for its file. */
typedef struct ens_opening {
    const char *path;
    const char *text;
    size_t size;
    ens_encoding encoding;
    ens_fingerprint base;
    const ens_stamp *seen; /* NULL if the file is yet to be looked at */
    bool is_modified;
} ens_opening;

/* Opens the level that the first of them is. */
bool ens_open_texts(ens_workspace *workspace, const ens_opening *texts, size_t count,
                    bool is_untitled);

/* Frees all that belongs to the open level, but for its journal. */
void ens_drop_level(ens_workspace *workspace);
void ens_retry_broken_level(ens_workspace *workspace);

/* ---- watch.c ---- */

/* Reads a document's file as the host has it. Its fingerprint is 0 if it cannot be read. */
ens_io ens_read_from_disk(ens_workspace *workspace, const char *path, ens_buffer *bytes,
                          ens_fingerprint *fingerprint);

/* Gives a document another text, as an undo step with that name; with none, outside the history. */
bool ens_replace_text(ens_workspace *workspace, ens_document *document, const ens_json_doc *doc,
                      const char *step_name);

/* ---- merging.c ---- */

bool ens_has_markers(ens_workspace *workspace, const char *path, const ens_buffer *bytes);

/* ---- relocation.c ---- */

/* Of a level at that path. NULL if memory runs out. */
const ens_origin *ens_origin_of(ens_workspace *workspace, const char *path);

/* Appends the level's text with its paths meaning from `to` what they meant from `from`, and gives
 * the patch that takes that back. */
ens_patch *ens_relocate_text(ens_workspace *workspace, const ens_buffer *text,
                             const ens_origin *from, const ens_origin *to, ens_buffer *moved);

/* Gives the folder a copy of the level's project file, if it finds none and the level needs more of
 * it than it can declare for itself. */
bool ens_carry_project(ens_workspace *workspace, const ens_origin *to);

/* ---- journal.c ---- */

/* Records an edit that has been made. */
void ens_journal_edit(ens_workspace *workspace, const ens_revision *revisions, size_t count);
void ens_journal_step(ens_workspace *workspace, const ens_history_step *step);

/* Starts over with the texts that are modified, or with no journal if none is. */
void ens_renew_journal(ens_workspace *workspace);
void ens_end_journal(ens_workspace *workspace, bool is_kept);

#endif
