/* ensemble::vocab_combat has the schemas of destroyable, turret, launcher, radar, launchpad,
 * protector and blip, with their roles, the link kind power, the zone kind escort and the checks
 * unreachable-shield and combat-values. What they do is up to your engine. docs/presets.md lists
 * the settings. */
#ifndef ENSEMBLE_VOCAB_COMBAT_H
#define ENSEMBLE_VOCAB_COMBAT_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces entries of the same names. False, with the cause in `report`, if memory runs out; the
 * entries that were added by then stay. */
bool ens_add_combat_vocab(ens_registry *registry, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
