/* ensemble::preset_combat makes a world's pieces fight, on the scene's clock: turrets, launchers,
 * radars, launch pads, shields, power links and escort zones. It also gives scenarios their actions
 * and facts of combat. docs/combat.md has the rules.
 *
 * It is written against the public headers alone, so its source is also an example of a game's own
 * features. All of a fight is in the world's components: a snapshot resumes it bit for bit.
 */
#ifndef ENSEMBLE_PRESET_COMBAT_H
#define ENSEMBLE_PRESET_COMBAT_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds the combat vocabulary, and its behaviour. Under a host that is no world, or under none, the
 * features are checked and do nothing. False if memory runs out. */
bool ens_add_combat_preset(ens_registry *registry, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
