/* ensemble::vocab_scene has the schemas of the features that set a scene: sun, light, lamp, camera,
 * skybox, ground, water and fog. They check settings and give defaults; what they do is up to your
 * engine. docs/presets.md lists the settings. */
#ifndef ENSEMBLE_VOCAB_SCENE_H
#define ENSEMBLE_VOCAB_SCENE_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces entries of the same names. False, with the cause in `report`, if memory runs out; the
 * entries that were added by then stay. */
bool ens_add_scene_vocab(ens_registry *registry, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
