/* What actions do, where that is more than a call to the model. `variant` is from their table. */
#ifndef ENS_EDITOR_PANELS_VERBS_H
#define ENS_EDITOR_PANELS_VERBS_H

#include "editor/state.h"

typedef enum ens_way {
    ENS_WAY_LEFT,
    ENS_WAY_RIGHT,
    ENS_WAY_AWAY,
    ENS_WAY_NEARER,
    ENS_WAY_UP,
    ENS_WAY_DOWN
} ens_way;

void ens_verb_copy(ens_editor *editor, int also_deletes);
void ens_verb_paste(ens_editor *editor, int variant);
void ens_verb_select_all(ens_editor *editor, int variant);
void ens_verb_cancel(ens_editor *editor, int variant);
void ens_verb_rename(ens_editor *editor, int variant);
void ens_verb_search(ens_editor *editor, int variant);
void ens_verb_nudge(ens_editor *editor, int way);
void ens_verb_make_tile_set(ens_editor *editor, int variant);
void ens_verb_parent(ens_editor *editor, int attaches);
void ens_verb_preview(ens_editor *editor, int goes_in);
void ens_verb_drill(ens_editor *editor, int goes_in);
void ens_verb_frame(ens_editor *editor, int only_selection);
void ens_verb_look_as_level(ens_editor *editor, int variant);
void ens_verb_hide(ens_editor *editor, int hides);

#endif
