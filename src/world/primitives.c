#include "world/primitives.h"

#define H 0.5f

// clang-format off
static const float box_positions[] = {
     H, -H,  H,    H, -H, -H,    H,  H, -H,    H,  H,  H,
    -H, -H, -H,   -H, -H,  H,   -H,  H,  H,   -H,  H, -H,
    -H,  H,  H,    H,  H,  H,    H,  H, -H,   -H,  H, -H,
    -H, -H, -H,    H, -H, -H,    H, -H,  H,   -H, -H,  H,
    -H, -H,  H,    H, -H,  H,    H,  H,  H,   -H,  H,  H,
     H, -H, -H,   -H, -H, -H,   -H,  H, -H,    H,  H, -H,
};

static const float box_normals[] = {
     1,  0,  0,    1,  0,  0,    1,  0,  0,    1,  0,  0,
    -1,  0,  0,   -1,  0,  0,   -1,  0,  0,   -1,  0,  0,
     0,  1,  0,    0,  1,  0,    0,  1,  0,    0,  1,  0,
     0, -1,  0,    0, -1,  0,    0, -1,  0,    0, -1,  0,
     0,  0,  1,    0,  0,  1,    0,  0,  1,    0,  0,  1,
     0,  0, -1,    0,  0, -1,    0,  0, -1,    0,  0, -1,
};

static const uint32_t box_indices[] = {
     0,  1,  2,    0,  2,  3,
     4,  5,  6,    4,  6,  7,
     8,  9, 10,    8, 10, 11,
    12, 13, 14,   12, 14, 15,
    16, 17, 18,   16, 18, 19,
    20, 21, 22,   20, 22, 23,
};
// clang-format on

static const ens_model_material magenta = {
    .name = "placeholder",
    .base_color = {0.8f, 0.02f, 0.6f, 1},
    .roughness = 1,
    .emissive_strength = 1,
    .normal_scale = 1,
    .occlusion_strength = 1,
};

static const ens_model_primitive placeholder_box = {
    .vertex_count = 24,
    .positions = box_positions,
    .normals = box_normals,
    .triangle_count = 12,
    .indices = box_indices,
    .material = &magenta,
};

const ens_model_primitive *ens_placeholder_box(void) {
    return &placeholder_box;
}
