#include "physics/shape.h"

#include "base/math.h"

enum { LEAF_SIZE = 4 };

/* A ray hits a triangle that it misses by this part of its size. Within a mesh nothing needs it;
 * it closes the seams between pieces, whose matrices round differently. */
#define SEAM 1e-9

static ens_vec3 edge_of(const ens_vec3 corners[3], size_t corner) {
    return ens_vec3_sub(corners[corner], corners[0]);
}

static ens_vec3 normal_of(const ens_vec3 corners[3]) {
    return ens_vec3_cross(edge_of(corners, 1), edge_of(corners, 2));
}

static bool find_box(const ens_triangle *triangle, ens_bvh_box *box) {
    ens_vec3 corners[3];
    ens_triangle_corners(triangle, corners);
    ens_vec3 normal = normal_of(corners);
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < 3; i++) ens_bounds_add(&bounds, corners[i]);
    return ens_vec3_dot(normal, normal) > 0 && ens_bvh_box_around(bounds, box);
}

bool ens_shape_make(const ens_allocator *alloc, const ens_triangle *triangles, size_t count,
                    ens_shape *shape) {
    *shape = (ens_shape){0};
    ens_bvh_item *items = ens_alloc(alloc, count, sizeof *items);
    if (!items) return false;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (find_box(&triangles[i], &items[kept].box)) items[kept++].id = (uint32_t)i;
    }
    if (ens_bvh_build(alloc, items, kept, LEAF_SIZE, &shape->bvh)) {
        shape->triangles = ens_alloc(alloc, kept, sizeof *triangles);
    }
    for (size_t i = 0; shape->triangles && i < kept; i++) {
        shape->triangles[shape->triangle_count++] = triangles[items[i].id];
    }
    ens_free(alloc, items);
    if (!shape->triangles) ens_bvh_free(alloc, &shape->bvh);
    return shape->triangles != NULL;
}

void ens_shape_free(const ens_allocator *alloc, ens_shape *shape) {
    ens_bvh_free(alloc, &shape->bvh);
    ens_free(alloc, shape->triangles);
    *shape = (ens_shape){0};
}

/* The watertight test of Woop, Benthin and Wald. Space is moved and sheared so that the ray is the
 * Z axis. Two triangles then get the very same number, but for its sign, for the side of their
 * shared edge that the ray is on. */
typedef struct ray_space {
    double from[3];
    size_t x, y, z; /* which axis plays each part */
    double shear_x, shear_y, scale_z;
} ray_space;

static ray_space space_of(ens_vec3 from, ens_vec3 direction) {
    const double step[3] = {direction.x, direction.y, direction.z};
    size_t z = fabs(step[1]) > fabs(step[0]) ? 1 : 0;
    if (fabs(step[2]) > fabs(step[z])) z = 2;
    /* In this order, a triangle that faces the ray is anticlockwise. */
    size_t x = (z + (step[z] < 0 ? 1 : 2)) % 3, y = 3 - x - z;
    return (ray_space){{from.x, from.y, from.z}, x,          y, z, step[x] / step[z],
                       step[y] / step[z],        1 / step[z]};
}

static ens_vec3 into_space(const ray_space *space, ens_vec3 point) {
    const double corner[3] = {point.x, point.y, point.z};
    double depth = corner[space->z] - space->from[space->z];
    return (ens_vec3){corner[space->x] - space->from[space->x] - space->shear_x * depth,
                      corner[space->y] - space->from[space->y] - space->shear_y * depth,
                      space->scale_z * depth};
}

static ENS_ALWAYS_INLINE bool hit_triangle(const ray_space *space, const ens_vec3 corners[3],
                                           bool skip_backs, ens_shape_hit *nearest) {
    ens_vec3 a = into_space(space, corners[0]);
    ens_vec3 b = into_space(space, corners[1]);
    ens_vec3 c = into_space(space, corners[2]);
    /* Each corner's weight is the area that the ray makes with the edge across from it. */
    double u = b.x * c.y - b.y * c.x, v = c.x * a.y - c.y * a.x, w = a.x * b.y - a.y * b.x;
    double area = u + v + w, least = -SEAM * area;
    bool hits_front = area > 0 && u >= least && v >= least && w >= least;
    bool hits_back = area < 0 && u <= least && v <= least && w <= least;
    if (!hits_front && (skip_backs || !hits_back)) return false;

    v /= area;
    w /= area;
    double distance = a.z + v * (b.z - a.z) + w * (c.z - a.z);
    if (!(distance >= 0 && distance <= nearest->distance)) return false;
    /* From the corners and not along the ray, so that a level floor gives just its own height. */
    ens_vec3 across = ens_vec3_add(ens_vec3_scale(edge_of(corners, 1), v),
                                   ens_vec3_scale(edge_of(corners, 2), w));
    *nearest = (ens_shape_hit){distance, ens_vec3_add(corners[0], across), normal_of(corners)};
    return true;
}

bool ens_shape_cast(const ens_shape *shape, ens_vec3 from, ens_vec3 direction, bool skip_backs,
                    ens_shape_hit *nearest) {
    ray_space space = space_of(from, direction);
    ens_bvh_walk walk;
    ens_bvh_begin(&walk, &shape->bvh, from, direction);
    bool has_hit = false;
    for (const ens_bvh_node *leaf; (leaf = ens_bvh_next(&walk, nearest->distance));) {
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
            ens_vec3 corners[3];
            ens_triangle_corners(&shape->triangles[i], corners);
            has_hit |= hit_triangle(&space, corners, skip_backs, nearest);
        }
    }
    return has_hit;
}

bool ens_triangle_cast(const ens_vec3 corners[3], ens_vec3 from, ens_vec3 direction,
                       bool skip_backs, ens_shape_hit *nearest) {
    ray_space space = space_of(from, direction);
    return hit_triangle(&space, corners, skip_backs, nearest);
}

bool ens_vec3_is_finite(ens_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

ens_vec3 ens_unit_of(ens_vec3 v) {
    double largest = fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
    return ens_vec3_normalize((ens_vec3){v.x / largest, v.y / largest, v.z / largest});
}

/* By the inverse's transpose. */
ens_vec3 ens_placed_normal(const ens_mat4 *inverse, ens_vec3 normal) {
    return ens_unit_of((ens_vec3){ens_vec3_dot(ens_mat4_column(inverse, 0), normal),
                                  ens_vec3_dot(ens_mat4_column(inverse, 1), normal),
                                  ens_vec3_dot(ens_mat4_column(inverse, 2), normal)});
}
