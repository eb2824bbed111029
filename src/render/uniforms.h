/* What shaders read, laid out as they read it. */
#ifndef ENS_RENDER_UNIFORMS_H
#define ENS_RENDER_UNIFORMS_H

#include "ensemble/core.h"

enum { ENS_MAX_CASCADES = 4, ENS_MAX_LIGHTS = 128, ENS_MAX_SHADOWED_LIGHTS = 4 };

typedef struct ens_float4 {
    float x, y, z, w;
} ens_float4;

static inline ens_float4 ens_floats(double x, double y, double z, double w) {
    return (ens_float4){(float)x, (float)y, (float)z, (float)w};
}

static inline ens_float4 ens_floats_of(ens_vec3 v, double w) {
    return ens_floats(v.x, v.y, v.z, w);
}

/* The attributes of mesh.vert.glsl that change with each instance. */
typedef struct ens_instance {
    ens_float4 rows[3];
    ens_float4 tint;     /* and emission */
    ens_float4 emissive; /* and 1 if it receives shadows */
    ens_float4 finish;   /* roughness, metalness, pattern, its tiles */
} ens_instance;

/* The block in frame.glsl, which says what each field holds. */
typedef struct ens_uniforms {
    ens_float4 clip_from_place[4];
    ens_float4 eye, forward, right, up, shift, screen;
    ens_float4 sunward, sun_color, fill_above, fill_below;
    ens_float4 zenith, horizon, glow;
    ens_float4 cloud_light, cloud_shade;
    ens_float4 fog_color, fog, haze, origin;
    ens_float4 shadow;
    ens_float4 sun_from_place[4];
    struct {
        ens_float4 middle, scale;
    } cascades[ENS_MAX_CASCADES];
    ens_float4 land_shadow, land_from_place[4];
    ens_float4 lamp_grid, lamp_shadows[ENS_MAX_SHADOWED_LIGHTS];
    ens_float4 lamp_from_place[6 * ENS_MAX_SHADOWED_LIGHTS][4];
} ens_uniforms;

#endif
