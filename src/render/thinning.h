/* What the files that thin a crowded view ask of each other. The browser has none of them. */
#ifndef ENS_RENDER_THINNING_H
#define ENS_RENDER_THINNING_H

#include "render/renderer.h"

/* ---- cover.c. Both need a camera with perspective. ---- */

/* False when memory runs out. */
bool ens_cover_fill(const ens_painter *painter);
bool ens_cover_hides(const ens_painter *painter, ens_bounds box);

/* ---- levels.c ---- */

/* Gives the geometry its coarser levels, of which it may have none. */
bool ens_levels_make(ens_renderer *renderer, ens_gpu_geometry *geometry, ens_report *report);

/* No level is made for less than this part of a geometry's diagonal. */
#define ENS_FINEST_ERROR (1.0 / 2048)

static inline ens_vec3 ens_vec3_of_floats(const float floats[3]) {
    return (ens_vec3){floats[0], floats[1], floats[2]};
}

static inline void ens_triangle_corners(const ens_gpu_geometry *geometry, const uint32_t indices[3],
                                        ens_vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = ens_vec3_of_floats(geometry->kept_vertices[indices[i]].position);
    }
}

/* Its length is twice the triangle's area. */
static inline ens_vec3 ens_triangle_normal(const ens_vec3 corners[3]) {
    return ens_vec3_cross(ens_vec3_sub(corners[1], corners[0]),
                          ens_vec3_sub(corners[2], corners[0]));
}

static inline double ens_bounds_diagonal(ens_bounds box) {
    return ens_vec3_length(ens_vec3_sub(box.max, box.min));
}

/* The largest of its scales. */
static inline double ens_draw_stretch(const ens_gpu_draw *draw) {
    static const ens_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double most = 0;
    for (int i = 0; i < 3; i++) {
        ens_vec3 axis = ens_draw_turn(draw, axes[i]);
        if (ens_vec3_dot(axis, axis) > most) most = ens_vec3_dot(axis, axis);
    }
    return sqrt(most);
}

#endif
