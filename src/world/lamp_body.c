#include "world/lamp_body.h"

#include "base/math.h"

enum { AROUND = 12, RINGS = 6 };

/* An outline to turn about an axis, from its low end to its high one. In metres. */
typedef struct ring {
    double radius, along;
} ring;

// clang-format off
static const ring outlines[2][ENS_LAMP_PARTS][RINGS] = {
    {{{0, -0.11}, {0.065, -0.089}, {0.105, -0.034}, {0.105, 0.034}, {0.065, 0.089}, {0, 0.11}},
     {{0, 0.075}, {0.095, 0.075}, {0.1, 0.09}, {0.045, 0.125}, {0.02, 0.16}, {0, 0.165}}},
    {{{0, -0.09}, {0.045, -0.082}, {0.08, -0.06}, {0.1, -0.03}, {0.1, 0}, {0, 0}},
     {{0, -0.02}, {0.12, -0.02}, {0.12, 0.01}, {0.075, 0.13}, {0.05, 0.18}, {0, 0.19}}},
};

static const ens_model_material materials[ENS_LAMP_PARTS] = {
    {"glass", {0.9f, 0.9f, 0.9f, 1}, .roughness = 0.4f, .normal_scale = 1, .occlusion_strength = 1},
    {"housing", {0.04f, 0.05f, 0.07f, 1}, .roughness = 0.6f, .normal_scale = 1,
     .occlusion_strength = 1},
};
// clang-format on

typedef struct turned {
    float positions[3 * RINGS * AROUND], normals[3 * RINGS * AROUND];
    uint32_t indices[6 * (RINGS - 1) * AROUND];
} turned;

typedef struct body {
    ens_model_primitive primitives[ENS_LAMP_PARTS];
    turned shapes[ENS_LAMP_PARTS];
} body;

/* A globe's axis is Y, and a hood's is Z. */
static void store(float *floats, ens_vec3 v, bool is_spot) {
    floats[0] = (float)v.x;
    floats[1] = (float)(is_spot ? -v.z : v.y);
    floats[2] = (float)(is_spot ? v.y : v.z);
}

static ens_model_primitive turn(const ring outline[RINGS], bool is_spot, turned *shape) {
    uint32_t *index = shape->indices;
    for (uint32_t i = 0; i < RINGS; i++) {
        ring below = outline[i > 0 ? i - 1 : i], above = outline[i + 1 < RINGS ? i + 1 : i];
        double outward = above.along - below.along, upward = below.radius - above.radius;
        for (uint32_t j = 0; j < AROUND; j++) {
            ens_sin_cos angle = ens_sin_cos_degrees(360.0 * j / AROUND);
            ens_vec3 at = {outline[i].radius * angle.sin, outline[i].along,
                           outline[i].radius * angle.cos};
            ens_vec3 normal = {outward * angle.sin, upward, outward * angle.cos};
            uint32_t here = i * AROUND + j, next = i * AROUND + (j + 1) % AROUND;
            store(&shape->positions[(size_t)3 * here], at, is_spot);
            store(&shape->normals[(size_t)3 * here], ens_vec3_normalize(normal), is_spot);
            const uint32_t quad[] = {here, next, next + AROUND, here, next + AROUND, here + AROUND};
            for (size_t k = 0; i + 1 < RINGS && k < ENS_COUNT(quad); k++) *index++ = quad[k];
        }
    }
    return (ens_model_primitive){.vertex_count = ENS_COUNT(shape->positions) / 3,
                                 .positions = shape->positions,
                                 .normals = shape->normals,
                                 .triangle_count = ENS_COUNT(shape->indices) / 3,
                                 .indices = shape->indices};
}

ens_model_primitive *ens_lamp_body_make(const ens_allocator *alloc, bool is_spot) {
    body *made = ens_alloc(alloc, 1, sizeof *made);
    if (!made) return NULL;
    for (size_t i = 0; i < ENS_LAMP_PARTS; i++) {
        made->primitives[i] = turn(outlines[is_spot][i], is_spot, &made->shapes[i]);
        made->primitives[i].material = &materials[i];
    }
    return made->primitives;
}
