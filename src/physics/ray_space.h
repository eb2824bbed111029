/* A ray against one triangle. */
#ifndef ENS_PHYSICS_RAY_SPACE_H
#define ENS_PHYSICS_RAY_SPACE_H

#include "base/math.h"
#include "physics/shape.h"

/* A ray hits a triangle that it misses by this part of its size. Within a mesh nothing needs it;
 * it closes the seams between pieces, whose matrices round differently. */
#define ENS_SEAM 1e-9

static inline ens_vec3 ens_face_edge(const ens_vec3 corners[3], size_t corner) {
    return ens_vec3_sub(corners[corner], corners[0]);
}

static inline ens_vec3 ens_face_normal(const ens_vec3 corners[3]) {
    return ens_vec3_cross(ens_face_edge(corners, 1), ens_face_edge(corners, 2));
}

/* The watertight test of Woop, Benthin and Wald. Space is moved and sheared so that the ray is the
 * Z axis. Two triangles then get the very same number, but for its sign, for the side of their
 * shared edge that the ray is on. */
typedef struct ens_ray_space {
    double from[3];
    size_t x, y, z; /* which axis plays each part */
    double shear_x, shear_y, scale_z;
} ens_ray_space;

static inline ens_ray_space ens_ray_space_of(ens_vec3 from, ens_vec3 direction) {
    const double step[3] = {direction.x, direction.y, direction.z};
    /* With no branches, which scattered rays would mispredict. */
    size_t z = fabs(step[1]) > fabs(step[0]);
    z += (2 - z) * (fabs(step[2]) > fabs(step[z]));
    /* In this order, a triangle that faces the ray is anticlockwise. */
    size_t x = (z + 2 - (step[z] < 0)) % 3, y = 3 - x - z;
    return (ens_ray_space){{from.x, from.y, from.z}, x,          y, z, step[x] / step[z],
                           step[y] / step[z],        1 / step[z]};
}

static ENS_ALWAYS_INLINE ens_vec3 ens_into_ray_space(const ens_ray_space *space, ens_vec3 point) {
    const double corner[3] = {point.x, point.y, point.z};
    double depth = corner[space->z] - space->from[space->z];
    return (ens_vec3){corner[space->x] - space->from[space->x] - space->shear_x * depth,
                      corner[space->y] - space->from[space->y] - space->shear_y * depth,
                      space->scale_z * depth};
}

/* From the corners and not along the ray, so that a level floor gives just its own height. */
static inline ens_shape_hit ens_hit_at(const ens_vec3 corners[3], double distance, double v,
                                       double w) {
    ens_vec3 across = ens_vec3_add(ens_vec3_scale(ens_face_edge(corners, 1), v),
                                   ens_vec3_scale(ens_face_edge(corners, 2), w));
    return (ens_shape_hit){distance, ens_vec3_add(corners[0], across), ens_face_normal(corners)};
}

static ENS_ALWAYS_INLINE bool ens_hit_triangle(const ens_ray_space *space,
                                               const ens_vec3 corners[3], bool skip_backs,
                                               ens_shape_hit *nearest) {
    ens_vec3 a = ens_into_ray_space(space, corners[0]);
    ens_vec3 b = ens_into_ray_space(space, corners[1]);
    ens_vec3 c = ens_into_ray_space(space, corners[2]);
    /* Each corner's weight is the area that the ray makes with the edge across from it. */
    double u = b.x * c.y - b.y * c.x, v = c.x * a.y - c.y * a.x, w = a.x * b.y - a.y * b.x;
    double area = u + v + w, least = -ENS_SEAM * area;
    bool hits_front = area > 0 && u >= least && v >= least && w >= least;
    bool hits_back = area < 0 && u <= least && v <= least && w <= least;
    if (!hits_front && (skip_backs || !hits_back)) return false;

    v /= area;
    w /= area;
    double distance = a.z + v * (b.z - a.z) + w * (c.z - a.z);
    if (!(distance >= 0 && distance <= nearest->distance)) return false;
    *nearest = ens_hit_at(corners, distance, v, w);
    return true;
}

#endif
