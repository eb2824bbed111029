/* ensemble::editor is the level editor, as a component. You give it your features and your files;
 * it builds through the same loader and registry as your game.
 *
 *     ens_editor_desc desc = {.load = {.path = "level.json", .registry = registry}};
 *     ens_editor *editor = ens_editor_make(&desc, &report);
 *     ens_run_window(ens_editor_app(editor), NULL, &report); // from <ensemble/platform.h>
 *     ens_editor_free(editor);
 *
 * Every level, kit and picture goes through the hooks of `load.env.files`, so those are the load
 * and save handlers: give your own to keep levels in memory, an archive or a database. To say that
 * one of your files changed, send the app ENS_EVENT_FILES_CHANGED. The rules of <ensemble/core.h>
 * hold here too. examples/editor_host.c is a whole host.
 */
#ifndef ENSEMBLE_EDITOR_H
#define ENSEMBLE_EDITOR_H

#include "ensemble/ui.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_editor ens_editor;

/* All that it points to must outlive the editor. */
typedef struct ens_editor_desc {
    /* How every level is loaded. `path` is the first, which need not exist yet; with none, the
     * editor opens on its start page. `text`, `models` and `preview` are the editor's own. */
    ens_load_desc load;
    /* A folder on disk for the layout, the recent files, and unsaved edits, which are offered back
     * after a crash. It is made if need be. NULL: none of those is kept. */
    const char *state_folder;
    /* Levels that the start page offers. */
    ens_string_list examples;
    /* May be NULL. Downloads the https libraries of a level, as `ensemble fetch` does. */
    bool (*fetch)(void *user, const ens_level *level, ens_report *report);
    void *user;
    /* The panels start on boards in the scene, and not around it. The View menu switches. */
    bool panels_in_scene;
} ens_editor_desc;

/* NULL after "out-of-memory", or "no-editor" in a build that lacks its fonts. A level that cannot
 * be opened is no failure: the editor shows why. */
ens_editor *ens_editor_make(const ens_editor_desc *desc, ens_report *report);

/* Stop its app first. Unsaved edits stay in the state folder, unless the user gave them up. */
void ens_editor_free(ens_editor *editor);

/* With a NULL editor, the app fails to start and adds no problem. */
ens_app ens_editor_app(ens_editor *editor);

#ifdef __cplusplus
}
#endif

#endif
