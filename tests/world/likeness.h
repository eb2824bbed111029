/* Whether a game could tell a level from the world that it was packed into. */
#ifndef TEST_WORLD_LIKENESS_H
#define TEST_WORLD_LIKENESS_H

#include "support/support.h"

#include "ensemble/world_live.h"
#include "ensemble/world_pack.h"

/* With the kit's loader and every preset, of which combat is on only where a project asks. */
ens_load_desc packable(const char *path);
ens_live_desc openable(void);

/* Fails the test unless both have the same pieces, markers, values, draws, environment and land,
 * once a second has passed. */
void assert_place_is_like(ens_live *live, ens_level *level);

/* The same for pieces and markers alone. */
void assert_scenes_are_alike(ens_scene *packed, ens_scene *built);

/* Loads the level, packs it, opens that, and holds it to the above. Returns how many draws it had.
 */
size_t assert_packs_whole(ens_load_desc desc);

#endif
