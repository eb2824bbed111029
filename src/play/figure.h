/* A player's body. It is only for show: it is in no world, and so in no checkpoint. */
#ifndef ENS_PLAY_FIGURE_H
#define ENS_PLAY_FIGURE_H

#include "ensemble/store.h"

typedef struct ens_figure {
    const char *name; /* written above it; may be NULL */
    ens_vec3 feet;
    double yaw;
    double height, radius; /* as it is now */
    double speed;          /* over the ground, in metres a second: it swings its limbs */
    uint32_t color;        /* any number, such as a hash of its id; 0 is the player's own */
} ens_figure;

enum { ENS_FIGURE_PARTS = 8, ENS_FIGURE_SHAPES = 3 };

/* Of the geometry that its draws name, for each ens_solid_shape below ENS_FIGURE_SHAPES. */
const char *ens_figure_key(ens_solid_shape shape);

/* Their ids run from `first_id` on. */
void ens_figure_draws(const ens_figure *figure, double time, uint64_t first_id,
                      ens_draw draws[ENS_FIGURE_PARTS]);

#endif
