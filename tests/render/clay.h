/* The grey box that the tests of light set their scenes with. */
#ifndef TEST_CLAY_H
#define TEST_CLAY_H

#include "stage.h"

#define BLACK ((stage_color){0, 0, 0})
#define ONE ((ens_vec3){1, 1, 1})

static ens_model_material clay;
static ens_model_primitive box;
static const ens_geometry boxes[] = {{"box", &box}};

static inline int set_up(void **state) {
    clay = stage_matt(0.5F, 0.5F, 0.5F);
    box = stage_box(&clay);
    return stage_open(state);
}

#endif
