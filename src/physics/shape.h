/* The triangles of one mesh in its own space, under a hierarchy. */
#ifndef ENS_PHYSICS_SHAPE_H
#define ENS_PHYSICS_SHAPE_H

#include "base/math.h"
#include "ensemble/kit.h"
#include "physics/bvh.h"

/* Its corners run anticlockwise, seen from the outside. */
typedef struct ens_triangle {
    float corners[3][3];
} ens_triangle;

static inline void ens_triangle_corners(const ens_triangle *triangle, ens_vec3 corners[3]) {
    const float *a = triangle->corners[0], *b = triangle->corners[1], *c = triangle->corners[2];
    corners[0] = (ens_vec3){a[0], a[1], a[2]};
    corners[1] = (ens_vec3){b[0], b[1], b[2]};
    corners[2] = (ens_vec3){c[0], c[1], c[2]};
}

enum { ENS_LEAF_TRIANGLES = 4 }; /* at most */

/* {0} is empty. */
typedef struct ens_shape {
    ens_bvh bvh;
    ens_triangle *triangles; /* in the order of the leaves */
    size_t triangle_count;
    struct ens_wide_node *wide; /* or NULL; it makes rays faster, and changes no answer */
    uint32_t *wide_firsts;      /* in the same block: where each node's triangles begin */
} ens_shape;

/* Copies up to ENS_BVH_MOST_ITEMS triangles, but for those with no area. False if memory runs out.
 */
bool ens_shape_make(const ens_allocator *alloc, const ens_triangle *triangles, size_t count,
                    ens_shape *shape);

/* The triangles of a model's draws at rest, for ens_free. NULL after a problem. `model` may be NULL
 * if no draw deforms. */
ens_triangle *ens_triangles_of_draws(const ens_allocator *alloc, const ens_model *model,
                                     const ens_model_draw *draws, size_t draw_count, size_t *count,
                                     ens_report *report);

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

/* The same for one triangle. */
bool ens_triangle_cast(const ens_vec3 corners[3], ens_vec3 from, ens_vec3 direction,
                       bool skip_backs, ens_shape_hit *nearest);

/* ---- For those who place shapes ---- */

static inline bool ens_vec3_is_finite(ens_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* As ens_vec3_normalize, for any length but zero, however large or small. */
static inline ens_vec3 ens_unit_of(ens_vec3 v) {
    double largest = ens_larger(fabs(v.x), ens_larger(fabs(v.y), fabs(v.z)));
    v = (ens_vec3){v.x / largest, v.y / largest, v.z / largest};
    double length = ens_vec3_length(v);
    return (ens_vec3){v.x / length, v.y / length, v.z / length};
}

/* Of unit length, and still outward under a shear or a mirror: by the inverse's transpose. */
static inline ens_vec3 ens_placed_normal(const ens_mat4 *inverse, ens_vec3 normal) {
    return ens_unit_of((ens_vec3){ens_vec3_dot(ens_mat4_column(inverse, 0), normal),
                                  ens_vec3_dot(ens_mat4_column(inverse, 1), normal),
                                  ens_vec3_dot(ens_mat4_column(inverse, 2), normal)});
}

#endif
