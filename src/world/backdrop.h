/* A level that stands behind another in one world. */
#ifndef ENS_WORLD_BACKDROP_H
#define ENS_WORLD_BACKDROP_H

#include "ensemble/core.h"

/* To load the backdrop with. A world has one camera, one sun and so on. The backdrop's camera looks
 * at the backdrop, so it is never wanted; the rest give way where `level` has its own. NULL after a
 * problem. */
ens_registry *ens_backdrop_registry(ens_level *level, const ens_env *env, ens_report *report);

/* Adds only its errors: its warnings are its own business, and would pass for the level's. */
void ens_report_backdrop(ens_report *report, const ens_report *problems);

#endif
