/* The behaviours of the scene preset. */
#ifndef ENS_PRESETS_SCENE_FEATURES_H
#define ENS_PRESETS_SCENE_FEATURES_H

#include "ensemble/core.h"

void *ens_bind_sun(ens_context *context);
void *ens_bind_light(ens_context *context);
void *ens_bind_camera(ens_context *context);
void *ens_bind_skybox(ens_context *context);
void *ens_bind_ground(ens_context *context);
void *ens_bind_water(ens_context *context);
void ens_update_water(ens_context *context, void *handle);
void *ens_bind_fog(ens_context *context);
void *ens_bind_lamp(ens_context *context);

#endif
