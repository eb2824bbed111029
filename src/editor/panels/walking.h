/* Walk: the level as it is edited, played in the viewport. It runs in a world of its own and takes
 * all input, so nothing that happens in it reaches the document, the view or the selection. */
#ifndef ENS_EDITOR_PANELS_WALKING_H
#define ENS_EDITOR_PANELS_WALKING_H

#include "ensemble/editor.h"
#include "play/walk.h"

typedef struct ens_walking {
    ens_walk *walk; /* or NULL */
    bool is_aiming; /* the next click in the viewport says where it starts */
    bool was_third_person;
    bool drops_repeats; /* of keys that went down during the walk */
    uint64_t scene_revision;
} ens_walking;

/* Starts at the pointer if that is over the viewport, and otherwise asks where. */
void ens_verb_walk(ens_editor *editor, int unused);
void ens_stop_walking(ens_editor *editor);

/* True if the event is the walk's, and so no widget's. */
bool ens_walk_takes_event(ens_editor *editor, const ens_event *event);

/* Before the widgets' passes, and after them. */
void ens_walk_on(ens_editor *editor, const ens_screen *screen);
void ens_follow_edits(ens_editor *editor);

/* In place of the viewport's own input, while it is aiming. */
void ens_take_aim(ens_editor *editor, ens_ui *ui, const ens_ui_canvas_input *input);

/* For the status line; NULL while it is neither aiming nor walking. */
const char *ens_walking_hint(const ens_editor *editor);

#endif
