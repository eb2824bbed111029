/* ensemble::play lets someone walk through a level or a world, in first or third person, with
 * mouse, keys or a gamepad. It is what `ensemble play` runs, and holds nothing of the editor.
 *
 *     ens_play_desc desc = {.load = {.path = "level.json", .registry = registry}};
 *     ens_play *play = ens_play_make(&desc, &report);
 *     if (play) ens_run_window(ens_play_app(play), NULL, &report); // from <ensemble/platform.h>
 *     ens_play_free(play);
 *
 * Doors, platforms, pickups and portals need <ensemble/preset_interactive.h> in the registry. When
 * the app is sent ENS_EVENT_FILES_CHANGED, it reloads and keeps the player where they stand. The
 * rules of <ensemble/core.h> hold here too.
 */
#ifndef ENSEMBLE_PLAY_H
#define ENSEMBLE_PLAY_H

#include "ensemble/simulation.h"
#include "ensemble/ui.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_play ens_play;

/* All that it points to must outlive the play. */
typedef struct ens_play_desc {
    /* `path` is an ensemble, an encounter or a world document. A portal to the place "cellar"
     * brings in cellar.json from beside its level. `models` is always the kit's loader. */
    ens_load_desc load;
    const char *place; /* where the player starts; NULL: the start */
    /* A folder on disk for quick saves. It is made if need be. NULL: there are none. */
    const char *state_folder;
    bool third_person; /* at first */
} ens_play_desc;

/* NULL, with the causes in `report`, if there is nothing to walk through; or after "no-play" in a
 * build that lacks the renderer or the fonts. A level with errors is played as it builds. */
ens_play *ens_play_make(const ens_play_desc *desc, ens_report *report);

/* Stop its app first. */
void ens_play_free(ens_play *play);

/* With a NULL play, the app fails to start and adds no problem. */
ens_app ens_play_app(ens_play *play);

/* Its own, and valid until the app's next frame, which may reload. NULL for a NULL play. */
ens_sim *ens_play_sim(ens_play *play);

/* Those of its files as they were last read, and valid as long. NULL for a NULL play. */
const ens_report *ens_play_problems(const ens_play *play);

#ifdef __cplusplus
}
#endif

#endif
