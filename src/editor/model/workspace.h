/* The editor's model: one open level with the documents that it nests, built into a World. It has
 * no window and no GL. Nothing here reports: what goes wrong is a line of the log.
 *
 * The whole level is always built, from the texts as they are edited, so drilling into a nested
 * ensemble changes only what items mean and where changes are written. */
#ifndef ENS_EDITOR_MODEL_WORKSPACE_H
#define ENS_EDITOR_MODEL_WORKSPACE_H

#include "editor/model/item.h"
#include "ensemble/world.h"

typedef struct ens_workspace_desc {
    /* The host's registry, presets, libraries, project and env; not its path, text or loader. */
    ens_load_desc load;
    const char *state_folder; /* where unsaved edits are kept against a crash; NULL: nowhere */
} ens_workspace_desc;

/* With nothing open. The description must outlive it. NULL if memory runs out. */
ens_workspace *ens_workspace_make(const ens_workspace_desc *desc);
void ens_workspace_free(ens_workspace *workspace);

const ens_env *ens_workspace_env(const ens_workspace *workspace); /* it sees unsaved texts */

/* Ids that are made from now on end in a tag that follows from the seed, such as "crate-k7mq", so
 * that two people do not both add a "crate-2". With 0, as at first, they are only numbered. */
void ens_seed_ids(ens_workspace *workspace, uint64_t seed);
const char *ens_id_tag(const ens_workspace *workspace);       /* "-k7mq", or "" */
size_t ens_length_without_tag(const char *id, size_t length); /* whoever's tag it is */

/* ---- What is built ---- */

/* The world lasts as long as the workspace. The others are NULL while no level is open. */
ens_world *ens_workspace_world(ens_workspace *workspace);
ens_level *ens_workspace_level(ens_workspace *workspace);
ens_scene *ens_workspace_scene(ens_workspace *workspace);

/* The host's entries with the project's and the presets': see format/registry.h. */
const ens_registry *ens_workspace_registry(ens_workspace *workspace);

/* Counters that only rise, so that a view knows when to look again. */
typedef struct ens_revisions {
    uint64_t any;       /* of anything below, the texts, the problems or the log */
    uint64_t scene;     /* what is built, or where */
    uint64_t structure; /* which items there are, their order, ids or parents; the context */
    uint64_t libraries; /* the libraries, their models or the files that the level read */
    uint64_t selection; /* also what is hidden or locked */
} ens_revisions;

ens_revisions ens_workspace_revisions(const ens_workspace *workspace);

/* Hears of each rebuild. NULL changes mean that anything may differ, the scene itself too. */
typedef void ens_scene_listener(void *user, const ens_changes *changes);
bool ens_workspace_listen(ens_workspace *workspace, ens_scene_listener *listener, void *user);
void ens_workspace_unlisten(ens_workspace *workspace, ens_scene_listener *listener, void *user);

/* ---- Problems and the log ---- */

/* All of the level's, from checking and from building, as of now. */
const ens_report *ens_workspace_problems(ens_workspace *workspace);

/* The item that a problem sits on, or that holds it; `field` gets the pointer from there. */
ens_item ens_problem_item(ens_workspace *workspace, const ens_problem *problem, const char **field);

/* Applies a problem's `fix`, in whichever document it is, as one undo step. */
bool ens_fix_problem(ens_workspace *workspace, const ens_problem *problem);

typedef enum ens_log_level { ENS_LOG_NOTE, ENS_LOG_WARNING, ENS_LOG_ERROR } ens_log_level;

typedef struct ens_log_line {
    uint64_t number; /* from 1 */
    ens_log_level level;
    const char *text;
} ens_log_line;

/* Only the latest lines are kept; index 0 is the oldest of them. */
void ens_log(ens_workspace *workspace, ens_log_level level, const char *format, ...)
    ENS_PRINTF(3, 4);
void ens_log_report(ens_workspace *workspace, const ens_report *report);
size_t ens_log_count(const ens_workspace *workspace);
ens_log_line ens_log_at(const ens_workspace *workspace, size_t index);

/* ---- Selection ---- */

typedef enum ens_select_mode { ENS_SELECT_ONLY, ENS_SELECT_ADD, ENS_SELECT_TOGGLE } ens_select_mode;

ens_item_list ens_selection(const ens_workspace *workspace); /* the latest last */
bool ens_is_selected(const ens_workspace *workspace, ens_item item);
void ens_select(ens_workspace *workspace, ens_item_list items, ens_select_mode mode);

/* Neither is saved or undone. A hidden piece is not drawn or picked, nor are its children; a locked
 * one is not picked or dragged. */
typedef enum ens_item_flag { ENS_HIDDEN = 1 << 0, ENS_LOCKED = 1 << 1 } ens_item_flag;

unsigned ens_item_flags(ens_workspace *workspace, ens_item item);    /* its own */
unsigned ens_piece_flags(ens_workspace *workspace, ens_piece piece); /* with what it inherits */
void ens_set_item_flag(ens_workspace *workspace, ens_item item, ens_item_flag flag, bool is_on);
void ens_clear_item_flags(ens_workspace *workspace, ens_item_flag flag);

/* ---- Contexts ---- */

typedef struct ens_edit_context {
    const char *label;  /* the level's name, or the id of the piece that was drilled into */
    const char *prefix; /* of its ids in the flat level: "" or such as "pier/" */
    const char *path;   /* of its document; for a generator, of the one that holds it */
    bool is_generator;  /* its pieces have no definition to edit */
    bool edits_instance;
} ens_edit_context;

/* Context 0 is the level; there is none while nothing is open. */
size_t ens_context_count(const ens_workspace *workspace);
ens_edit_context ens_context_at(const ens_workspace *workspace, size_t index);

/* An id of the flat level as the innermost context writes it; NULL if that cannot reach it. */
const char *ens_local_id(const ens_workspace *workspace, const char *flat_id);
bool ens_drill_in(ens_workspace *workspace, ens_item piece);
void ens_drill_out_to(ens_workspace *workspace, size_t index); /* selects what it came out of */
bool ens_edit_instance(ens_workspace *workspace, bool edits_instance);

/* ---- Surroundings, which are never saved ---- */

typedef enum ens_backdrop {
    ENS_BACKDROP_NONE,
    ENS_BACKDROP_LAND,
    ENS_BACKDROP_AQUATIC
} ens_backdrop;

ens_backdrop ens_workspace_backdrop(const ens_workspace *workspace);
bool ens_set_backdrop(ens_workspace *workspace, ens_backdrop backdrop);

/* NULL for none. It lasts until the backdrop is set, or time goes back. */
ens_level *ens_workspace_backdrop_level(ens_workspace *workspace);

bool ens_shows_preview(const ens_workspace *workspace); /* at first it does */
bool ens_show_preview(ens_workspace *workspace, bool is_shown);

/* Where the level stands on the backdrop. Its placement decides the height. */
ens_insertion ens_workspace_site(const ens_workspace *workspace);
bool ens_set_site(ens_workspace *workspace, ens_insertion site);

/* Animation. Going back builds the scene anew. */
double ens_workspace_time(const ens_workspace *workspace);
void ens_set_time(ens_workspace *workspace, double seconds);

#endif
