/* The triangles of one mesh in its own space, under a hierarchy. */
#ifndef ENS_PHYSICS_SHAPE_H
#define ENS_PHYSICS_SHAPE_H

#include "physics/bvh.h"

/* Its corners run anticlockwise, seen from the outside. */
typedef struct ens_triangle {
    float corners[3][3];
} ens_triangle;

/* {0} is empty. */
typedef struct ens_shape {
    ens_bvh bvh;
    ens_triangle *triangles; /* in the order of the leaves */
    size_t triangle_count;
} ens_shape;

/* Copies up to ENS_BVH_MOST_ITEMS triangles, but for those with no area. False if memory runs out.
 */
bool ens_shape_make(const ens_allocator *alloc, const ens_triangle *triangles, size_t count,
                    ens_shape *shape);

/* At rest, and without its library's scale. A placeholder's is empty. False after a problem. */
bool ens_shape_of_mesh(const ens_allocator *alloc, const ens_mesh *mesh, ens_shape *shape,
                       ens_report *report);
void ens_shape_free(const ens_allocator *alloc, ens_shape *shape);

typedef struct ens_shape_hit {
    double distance; /* in lengths of the ray's direction */
    ens_vec3 point;
    ens_vec3 normal; /* outward, of any length */
} ens_shape_hit;

/* Replaces `nearest` with a hit that is no farther than it is, and says whether there was one. */
bool ens_shape_cast(const ens_shape *shape, ens_vec3 from, ens_vec3 direction, bool skip_backs,
                    ens_shape_hit *nearest);

#endif
