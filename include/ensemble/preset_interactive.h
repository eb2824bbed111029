/* ensemble::preset_interactive sets a world's pieces in motion, with `animation` and `spin`. Both
 * run on the scene's clock: see ens_advance. Its doors, locks, platforms, pickups and portals act
 * in <ensemble/simulation.h>, and do nothing elsewhere. */
#ifndef ENSEMBLE_PRESET_INTERACTIVE_H
#define ENSEMBLE_PRESET_INTERACTIVE_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds the interactive vocabulary, and its behaviour. Under a host that is no world, or under none,
 * the features are checked and do nothing. False if memory runs out. */
bool ens_add_interactive_preset(ens_registry *registry, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
