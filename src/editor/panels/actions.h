/* All that a menu, a button or a key can ask for, in one table, so that they never disagree. */
#ifndef ENS_EDITOR_PANELS_ACTIONS_H
#define ENS_EDITOR_PANELS_ACTIONS_H

#include "editor/panels/panels.h"

typedef enum ens_action_id {
    ENS_NO_ACTION,

    ENS_DO_NEW,
    ENS_DO_OPEN,
    ENS_DO_SAVE,
    ENS_DO_SAVE_AS,
    ENS_DO_ADD_LIBRARY,
    ENS_DO_IMPORT,
    ENS_DO_EXPORT_GLB,
    ENS_DO_EXPORT_PICTURE,
    ENS_DO_CLOSE,
    ENS_DO_QUIT,

    ENS_DO_UNDO,
    ENS_DO_REDO,
    ENS_DO_CUT,
    ENS_DO_COPY,
    ENS_DO_PASTE,
    ENS_DO_DUPLICATE,
    ENS_DO_DELETE,
    ENS_DO_RENAME,
    ENS_DO_SELECT_ALL,
    ENS_DO_CANCEL,
    ENS_DO_SEARCH,

    ENS_DO_TURN_LEFT,
    ENS_DO_TURN_RIGHT,
    ENS_DO_DROP,
    ENS_DO_SETTLE,
    ENS_DO_NUDGE_LEFT,
    ENS_DO_NUDGE_RIGHT,
    ENS_DO_NUDGE_AWAY,
    ENS_DO_NUDGE_NEARER,
    ENS_DO_NUDGE_UP,
    ENS_DO_NUDGE_DOWN,
    ENS_DO_PARENT,
    ENS_DO_UNPARENT,
    ENS_DO_MAKE_ENSEMBLE,
    ENS_DO_UNPACK,
    ENS_DO_MAKE_TILE_SET,
    ENS_DO_DRILL_IN,
    ENS_DO_DRILL_OUT,

    ENS_DO_SELECT_TOOL,
    ENS_DO_TILE_TOOL,
    ENS_DO_LINK_TOOL,
    ENS_DO_PATH_TOOL,
    ENS_DO_SITE_TOOL,
    ENS_DO_MOVE_HANDLES,
    ENS_DO_TURN_HANDLES,
    ENS_DO_SCALE_HANDLES,
    ENS_DO_SNAP,

    ENS_DO_FRAME_SELECTION,
    ENS_DO_FRAME_ALL,
    ENS_DO_VIEW_ISO,
    ENS_DO_VIEW_TOP,
    ENS_DO_VIEW_FRONT,
    ENS_DO_VIEW_SIDE,
    ENS_DO_VIEW_OWN,
    ENS_DO_ORTHOGRAPHIC,
    ENS_DO_GRID,
    ENS_DO_LABELS,
    ENS_DO_BOXES,
    ENS_DO_SHADOWS,
    ENS_DO_FOG,
    ENS_DO_WIREFRAME,
    ENS_DO_PREVIEW,
    ENS_DO_INTO_PREVIEW,
    ENS_DO_OUT_OF_PREVIEW,
    ENS_DO_NO_BACKDROP,
    ENS_DO_LAND_BACKDROP,
    ENS_DO_AQUATIC_BACKDROP,
    ENS_DO_RESET_SITE,
    ENS_DO_HIDE,
    ENS_DO_SHOW_ALL,
    ENS_DO_PLAY,
    ENS_DO_REWIND,
    ENS_DO_WALK,

    ENS_DO_RUN,
    ENS_DO_STEP,
    ENS_DO_RESET_RUN,

    ENS_DO_BOARDS,
    ENS_DO_RESET_LAYOUT,
    ENS_DO_SHORTCUTS,
    ENS_ACTION_COUNT
} ens_action_id;

/* Does nothing where it does not apply. */
void ens_do(ens_editor *editor, ens_action_id id);

/* Each shows the action, disabled where it does not apply, and does it when it is chosen. */
void ens_action_item(ens_editor *editor, ens_ui *ui, ens_action_id id);
void ens_action_button(ens_editor *editor, ens_ui *ui, ens_action_id id);

/* A wide button with the action's name. It is for the caller to do, if this is true. */
bool ens_action_offer(ens_editor *editor, ens_ui *ui, ens_action_id id);

void ens_take_shortcuts(ens_editor *editor, ens_ui *ui);

/* A row for each gesture and each key. */
void ens_list_shortcuts(ens_ui *ui, float width);

#endif
