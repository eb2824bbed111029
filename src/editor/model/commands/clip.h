/* Entries that go together from one place to another, with the libraries that they need. */
#ifndef ENS_EDITOR_MODEL_COMMANDS_CLIP_H
#define ENS_EDITOR_MODEL_COMMANDS_CLIP_H

#include "editor/model/commands/libraries.h"
#include "editor/model/commands/references.h"
#include "editor/model/commands/snippet.h"

/* ---- Gathering (gather.c) ---- */

/* The selection with its descendants, and the links among those; in the order of the file. */
typedef struct ens_gathering {
    ENS_ARRAY(ens_item) items;
    bool *has[ENS_ITEM_LINK + 1]; /* by kind and index; not a piece's own points and zones */
} ens_gathering;

/* With `takes_loose_ends`, one end of a link among them is enough. */
ens_gathering ens_gather(ens_job *job, bool takes_loose_ends);
bool ens_is_gathered(ens_job *job, const ens_gathering *gathering, ens_item item);

/* The item of the document that a piece hangs from, or that holds what it hangs from. */
ens_item ens_parent_holder(ens_job *job, ens_item piece);

/* From the coordinates that an item is written in to the ensemble's, with no lifting. */
ens_mat4 ens_written_frame(ens_job *job, ens_item item);

/* Whether it is only by a province that the piece, or any of its inside, stands on the ground. */
bool ens_is_grounded_by_province(ens_job *job, ens_item piece);

/* ---- Clips (clip.c) ---- */

typedef struct ens_clip {
    ENS_ARRAY(ens_snippet) snippets;
    ens_home home;
} ens_clip;

ens_clip ens_clip_of_items(ens_job *job, ens_item_list items);

/* Appends the entries of one of the lists of `owner`. `doc` may be NULL. */
void ens_clip_add_list(ens_job *job, ens_clip *clip, ens_item_kind kind, const ens_json_doc *doc,
                       const ens_json *owner);

/* Makes its paths and library names right in `home`, which gets the libraries that it lacks. */
void ens_clip_carry(ens_job *job, ens_clip *clip, ens_home *home);

/* Gives each an id that is free in the document, beginning with `prefix`, and rewrites their
 * references to each other. */
void ens_clip_refresh_ids(ens_job *job, ens_clip *clip, const char *prefix);

/* Adds them in the job's change, and selects those that hang from none of the others. */
void ens_clip_insert(ens_job *job, const ens_clip *clip);

/* As an ensemble of that home, in the house layout. */
void ens_clip_write(ens_job *job, const ens_clip *clip, const ens_home *home, const char *name,
                    ens_buffer *text);

#endif
