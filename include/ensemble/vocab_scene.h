/* ensemble::vocab_scene has the features that set a scene: sun, light, lamp, camera, skybox, fog,
 * clouds, ambient, ground, terrain, water and province. Their schemas check settings and give
 * defaults, and ground, terrain and water say how high they are; drawing them is up to your engine.
 * It also has the generators tiles and scatter, which need nothing of your engine. docs/presets.md
 * and docs/tiles.md list the settings. */
#ifndef ENSEMBLE_VOCAB_SCENE_H
#define ENSEMBLE_VOCAB_SCENE_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces entries of the same names. False, with the cause in `report`, if memory runs out; the
 * entries that were added by then stay. */
bool ens_add_scene_vocab(ens_registry *registry, ens_report *report);

/* Endless hills. Heights run from origin.y up by the sum of the amplitudes, and `origin` itself
 * lies on a valley floor. */
typedef struct ens_terrain {
    ens_vec3 origin;
    uint32_t seed;
    double gross_frequency, gross_amplitude;   /* of the hills: grossScale / horizScale; metres */
    double detail_frequency, detail_amplitude; /* of the roughness on them */
} ens_terrain;

/* The terrain of a piece at `origin` in the world. Missing settings take their defaults. With
 * `center`, the result's origin is lower by half of the amplitudes. */
ens_terrain ens_terrain_of(const ens_json *settings, ens_vec3 origin);

/* The world height at (x, z), before any province. It has the same bits on every machine. */
double ens_terrain_height(const ens_terrain *terrain, double x, double z);

#ifdef __cplusplus
}
#endif

#endif
