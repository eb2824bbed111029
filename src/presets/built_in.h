/* The presets that the command and the browser offer, so that a level means the same in both. */
#ifndef ENS_PRESETS_BUILT_IN_H
#define ENS_PRESETS_BUILT_IN_H

#include "ensemble/preset_combat.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"

static const ens_preset ens_built_in_presets[] = {
    {"scene", ens_add_scene_preset, ENS_PRESET_DEFAULT},
    {"interactive", ens_add_interactive_preset, ENS_PRESET_DEFAULT},
    {"combat", ens_add_combat_preset, ENS_PRESET_OPTIONAL},
};

#endif
