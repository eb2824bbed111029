/* What a pass sees: the camera, its image in the water, the sun, or a map from above. */
#ifndef ENS_RENDER_VIEW_H
#define ENS_RENDER_VIEW_H

#include "base/math.h"
#include "render/uniforms.h"

typedef struct ens_view {
    ens_vec3 eye, right, up, forward;
    bool orthographic;
    bool mirrored;                  /* it shows only what is above the water, wound the other way */
    double half_width, half_height; /* in metres; in perspective, at one metre from the eye */
    double shift_x, shift_y;        /* of the picture's middle there; only in perspective */
    double nearest, farthest;
    int rows; /* of the pixels that it is drawn into; 0: it gets every detail */
} ens_view;

/* Only its axes. Where `up` is of no use, +Y or north takes its place. */
ens_view ens_view_along(ens_vec3 forward, ens_vec3 up);

/* Between the place and the view's own axes: right, up and forward from its eye. */
ens_vec3 ens_view_local(const ens_view *view, ens_vec3 point);
ens_vec3 ens_view_place(const ens_view *view, ens_vec3 local);
ens_bounds ens_view_local_bounds(const ens_view *view, ens_bounds bounds);

/* One of the four corners of what it sees at this depth, in the place. */
ens_vec3 ens_view_corner(const ens_view *view, int corner, double depth);

/* Makes the view orthographic, seeing just this box of its own axes. */
void ens_view_enclose(ens_view *view, ens_bounds local);

bool ens_view_sees(const ens_view *view, ens_bounds bounds);

/* The columns of the matrix from positions relative to `origin` to clip space. */
void ens_view_matrix(const ens_view *view, ens_vec3 origin, ens_float4 columns[4]);

static inline ens_vec3 ens_bounds_middle(ens_bounds bounds) {
    return ens_vec3_scale(ens_vec3_add(bounds.min, bounds.max), 0.5);
}

/* Its corners are numbered 0 to 7. */
static inline ens_vec3 ens_bounds_corner(ens_bounds bounds, int corner) {
    return (ens_vec3){corner & 1 ? bounds.max.x : bounds.min.x,
                      corner & 2 ? bounds.max.y : bounds.min.y,
                      corner & 4 ? bounds.max.z : bounds.min.z};
}

/* Zero from inside it. */
double ens_bounds_distance(ens_bounds bounds, ens_vec3 point);

#endif
