#include "play/figure.h"

#include "base/math.h"
#include "base/memory.h"

#define STRIDES_A_SECOND 1.7
#define BRISK_SPEED 4.0

typedef enum paint { COAT, DARK, SKIN } paint;

/* In metres, for a player of 1.8 by 0.3. A part hangs `drop` below its joint, and swings so many
 * degrees about that at a brisk walk. */
typedef struct part {
    ens_solid_shape shape;
    paint color;
    ens_vec3 joint, size;
    double drop, swing;
} part;

static const part parts[ENS_FIGURE_PARTS] = {
    {ENS_SOLID_CYLINDER, DARK, {-0.1, 0.8, 0}, {0.17, 0.8, 0.17}, 0.4, 32},
    {ENS_SOLID_CYLINDER, DARK, {0.1, 0.8, 0}, {0.17, 0.8, 0.17}, 0.4, -32},
    {ENS_SOLID_CYLINDER, COAT, {0, 1.05, 0}, {0.44, 0.6, 0.3}, 0, 0},
    {ENS_SOLID_SPHERE, COAT, {0, 1.35, 0}, {0.56, 0.26, 0.31}, 0, 0},
    {ENS_SOLID_CYLINDER, COAT, {-0.26, 1.36, 0}, {0.11, 0.58, 0.11}, 0.29, -28},
    {ENS_SOLID_CYLINDER, COAT, {0.26, 1.36, 0}, {0.11, 0.58, 0.11}, 0.29, 28},
    {ENS_SOLID_SPHERE, SKIN, {0, 1.63, 0}, {0.32, 0.34, 0.32}, 0, 0},
    {ENS_SOLID_BOX, DARK, {0, 1.66, -0.115}, {0.22, 0.07, 0.1}, 0, 0},
};

static const float *tint_of(paint color, uint32_t choice) {
    static const float dark[] = {0.04F, 0.05F, 0.08F}, skin[] = {0.8F, 0.78F, 0.72F};
    static const float own[] = {0.9F, 0.3F, 0.04F};
    static const float others[][3] = {{0.05F, 0.3F, 0.85F},  {0.08F, 0.55F, 0.12F},
                                      {0.55F, 0.1F, 0.7F},   {0.85F, 0.65F, 0.05F},
                                      {0.03F, 0.55F, 0.55F}, {0.8F, 0.08F, 0.2F}};
    if (color != COAT) return color == DARK ? dark : skin;
    return choice == 0 ? own : others[choice % ENS_COUNT(others)];
}

const char *ens_figure_key(ens_solid_shape shape) {
    static const char *const keys[ENS_FIGURE_SHAPES] = {[ENS_SOLID_BOX] = "figure:box",
                                                        [ENS_SOLID_SPHERE] = "figure:sphere",
                                                        [ENS_SOLID_CYLINDER] = "figure:cylinder"};
    return keys[shape];
}

void ens_figure_draws(const ens_figure *figure, double time, uint64_t first_id,
                      ens_draw draws[ENS_FIGURE_PARTS]) {
    double width = figure->radius / 0.3;
    ens_mat4 whole =
        ens_mat4_from_degrees(figure->feet, (ens_vec3){0, figure->yaw * (180 / ENS_PI), 0},
                              (ens_vec3){width, figure->height / 1.8, width});
    double stride = ens_sin_cos_degrees(360 * STRIDES_A_SECOND * time).sin *
                    ens_clamp(figure->speed / BRISK_SPEED, 0, 1);
    for (size_t i = 0; i < ENS_FIGURE_PARTS; i++) {
        const part *limb = &parts[i];
        ens_mat4 joint = ens_mat4_from_degrees(limb->joint, (ens_vec3){limb->swing * stride, 0, 0},
                                               (ens_vec3){1, 1, 1});
        ens_mat4 own =
            ens_mat4_from_degrees((ens_vec3){0, -limb->drop, 0}, (ens_vec3){0}, limb->size);
        joint = ens_mat4_mul_affine(&whole, &joint);
        const float *tint = tint_of(limb->color, figure->color);
        draws[i] = (ens_draw){
            .id = first_id + i,
            .geometry = ens_figure_key(limb->shape),
            .matrix = ens_mat4_mul_affine(&joint, &own),
            /* A little glow keeps it in sight in a dark room. */
            .surface = {.has_tint = true, .tint = {tint[0], tint[1], tint[2]}, .emission = 0.08F},
        };
    }
}
