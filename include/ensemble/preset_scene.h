/* ensemble::preset_scene gives a world its sun, light, lamps, camera, skybox, ground, terrain,
 * water, fog, clouds and ambient particles. They reach a renderer in the world's envelopes: see
 * <ensemble/world.h>. */
#ifndef ENSEMBLE_PRESET_SCENE_H
#define ENSEMBLE_PRESET_SCENE_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds the scene vocabulary, and its behaviour. Under a host that is no world, or under none, the
 * features are checked and do nothing. False if memory runs out. */
bool ens_add_scene_preset(ens_registry *registry, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
