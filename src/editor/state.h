/* All that an editor holds. The panels read and change it; only the painter and the thumbnails,
 * which are absent until the app starts, touch GL. */
#ifndef ENS_EDITOR_STATE_H
#define ENS_EDITOR_STATE_H

#include "editor/headset/headset.h"
#include "editor/model/files.h"
#include "editor/model/trial.h"
#include "editor/painter.h"
#include "editor/panels/documents.h"
#include "editor/panels/inspector.h"
#include "editor/panels/outliner.h"
#include "editor/panels/palette.h"
#include "editor/panels/viewport.h"
#include "editor/panels/walking.h"
#include "editor/preferences.h"
#include "editor/studio/studio.h"
#include "editor/thumbnails.h"
#include "editor/tools/tools.h"
#include "ensemble/editor.h"
#include "ui/drawers.h"
#include "ui/present.h"

typedef struct ens_playback {
    bool is_playing;
    double speed; /* of a scenario's run too */
} ens_playback;

struct ens_editor {
    ens_editor_desc desc;
    ens_workspace_desc workspace_desc;
    ens_allocator alloc;
    ens_workspace *workspace;
    ens_tools *tools;
    ens_trial *trial;

    ens_view view;
    ens_look look;
    ens_playback playback;
    ens_preferences preferences;
    ens_ui_dock dock;
    ens_ui_drawers drawers; /* in place of the dock, in a narrow window */
    ens_studio studio;
    ens_wearer wearer;

    ens_documents documents;
    ens_viewport viewport;
    ens_walking walking;
    ens_palette palette;
    ens_outliner outliner;
    ens_inspector inspector;
    size_t chosen_problem; /* its row, plus one */
    size_t chosen_failure; /* likewise, in the log of a run */

    /* While the app runs. */
    const ens_services *services;
    ens_ui_atlas *atlas;
    ens_ui *ui;
    ens_ui_presenter presenter;
    ens_painter *painter;
    ens_thumbnails *thumbnails;
    uint64_t watched_revision;
    double frame_time;
    bool is_moving; /* the last frame asked for another at once, so time runs on from it */
    bool is_exposed, quits;
    ens_buffer title, description;
};

/* The part of starting that needs no GL. With just this, the app takes events and builds frames but
 * draws nothing, which suits tests and benchmarks. False if memory runs out; stop it either way. */
bool ens_editor_make_widgets(ens_editor *editor, const ens_services *services);

#endif
