/* ensemble::vocab_interactive has the schemas of collidable, animation, spin, door, lockable,
 * platform, pickup and portal, and the point kind spawn. They check settings and give defaults;
 * what they do is up to your engine. docs/presets.md lists the settings. */
#ifndef ENSEMBLE_VOCAB_INTERACTIVE_H
#define ENSEMBLE_VOCAB_INTERACTIVE_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces entries of the same names. False, with the cause in `report`, if memory runs out; the
 * entries that were added by then stay. */
bool ens_add_interactive_vocab(ens_registry *registry, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
