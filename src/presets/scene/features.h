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
void *ens_bind_fog(ens_context *context);
void *ens_bind_clouds(ens_context *context);
void *ens_bind_ambient(ens_context *context);
void *ens_bind_terrain(ens_context *context);
void *ens_bind_lamp(ens_context *context);
void ens_update_lamp(ens_context *context, void *handle);

/* For scenery that moves: keeps the world's time at the scene's. */
void ens_update_time(ens_context *context, void *handle);

#endif
