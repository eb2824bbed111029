#include "physics/shape.h"

#include "physics/wide_bvh.h"

#include <string.h>

static float least_of(float a, float b, float c) {
    float least = b < a ? b : a;
    return c < least ? c : least;
}

static float greatest_of(float a, float b, float c) {
    float greatest = b > a ? b : a;
    return c > greatest ? c : greatest;
}

static bool find_box(const ens_triangle *triangle, ens_bvh_box *box) {
    ens_vec3 corners[3];
    ens_triangle_corners(triangle, corners);
    ens_vec3 normal = ens_face_normal(corners);
    const float *a = triangle->corners[0], *b = triangle->corners[1], *c = triangle->corners[2];
    ens_bounds bounds = {
        {least_of(a[0], b[0], c[0]), least_of(a[1], b[1], c[1]), least_of(a[2], b[2], c[2])},
        {greatest_of(a[0], b[0], c[0]), greatest_of(a[1], b[1], c[1]),
         greatest_of(a[2], b[2], c[2])}};
    return ens_vec3_dot(normal, normal) > 0 && ens_bvh_box_around(bounds, box);
}

bool ens_shape_make(const ens_allocator *alloc, const ens_triangle *triangles, size_t count,
                    ens_shape *shape) {
    *shape = (ens_shape){0};
    /* New memory is dear, so the block holds first the items and then, from its end, the triangles.
     */
    _Static_assert(sizeof(ens_triangle) >= sizeof(ens_bvh_item), "no unread item is overwritten");
    void *block = ens_alloc(alloc, count, sizeof *triangles);
    if (!block) return false;
    ens_bvh_item *items = block;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (find_box(&triangles[i], &items[kept].box)) items[kept++].id = (uint32_t)i;
    }
    bool is_made = ens_bvh_build(alloc, items, kept, ENS_LEAF_TRIANGLES, &shape->bvh);
    shape->triangles = block;
    shape->triangle_count = kept;
    for (size_t i = kept; i-- > 0;) {
        memcpy(&shape->triangles[i], &triangles[items[i].id], sizeof *triangles);
    }
#ifdef ENS_HAS_AVX2
    is_made = is_made && ens_wide_build(alloc, shape);
#endif
    if (!is_made) ens_shape_free(alloc, shape);
    return is_made;
}

void ens_shape_free(const ens_allocator *alloc, ens_shape *shape) {
    ens_bvh_free(alloc, &shape->bvh);
    ens_free(alloc, shape->triangles);
    ens_free(alloc, shape->wide);
    *shape = (ens_shape){0};
}

bool ens_shape_cast(const ens_shape *shape, ens_vec3 from, ens_vec3 direction, bool skip_backs,
                    ens_shape_hit *nearest) {
#ifdef ENS_HAS_AVX2
    if (shape->wide) {
        ens_wide_verdict verdict = ens_wide_cast(shape, &from, &direction, skip_backs, nearest);
        if (verdict != ENS_WIDE_DOUBT) return verdict == ENS_WIDE_HIT;
    }
#endif
    ens_ray_space space = ens_ray_space_of(from, direction);
    ens_bvh_walk walk;
    ens_bvh_begin(&walk, &shape->bvh, from, direction);
    bool has_hit = false;
    for (const ens_bvh_node *leaf; (leaf = ens_bvh_next(&walk, nearest->distance));) {
        for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
            ens_vec3 corners[3];
            ens_triangle_corners(&shape->triangles[i], corners);
            has_hit |= ens_hit_triangle(&space, corners, skip_backs, nearest);
        }
    }
    return has_hit;
}

bool ens_triangle_cast(const ens_vec3 corners[3], ens_vec3 from, ens_vec3 direction,
                       bool skip_backs, ens_shape_hit *nearest) {
    ens_ray_space space = ens_ray_space_of(from, direction);
    return ens_hit_triangle(&space, corners, skip_backs, nearest);
}
