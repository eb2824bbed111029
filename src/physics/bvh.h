/* A bounding volume hierarchy over boxes. It knows nothing of what is in them. */
#ifndef ENS_PHYSICS_BVH_H
#define ENS_PHYSICS_BVH_H

#include "base/memory.h"
#include "physics/avx2.h"

#include <float.h>

enum {
    ENS_BVH_MOST_ITEMS = 1 << 28,
    ENS_BVH_DEEPEST = 64, /* nodes from the root to a leaf, whatever the input */
    /* Below this the items are just halved, which ends within 28 more levels. */
    ENS_BVH_DEEPEST_CHOICE = ENS_BVH_DEEPEST - 30,
    ENS_BVH_BINS = 16
};

typedef struct ens_bvh_box {
    float min[3], max[3];
} ens_bvh_box;

typedef struct ens_bvh_item {
    ens_bvh_box box;
    uint32_t id;
    uint32_t spare; /* it fills a vector; building may change it */
} ens_bvh_item;

typedef struct ens_bvh_node {
    ens_bvh_box box;
    uint32_t first; /* a leaf's first item; otherwise the first of two children, side by side */
    uint32_t count; /* a leaf's items; otherwise 0 */
} ens_bvh_node;

/* {0} is empty. The root is the first node. */
typedef struct ens_bvh {
    ens_bvh_node *nodes;
    size_t node_count;
} ens_bvh;

static inline bool ens_bvh_fits(double min, double max) {
    return -1e37 < min && min <= max && max < 1e37;
}

/* With no call to fmax, which is slow. */
static inline double ens_larger(double a, double b) {
    return a > b ? a : b;
}

/* Adds to the bounds a margin that covers rounding. False if they are empty or too large for
 * floats: such an item must be left out. */
static inline bool ens_bvh_box_around(ens_bounds bounds, ens_bvh_box *box) {
    ens_vec3 min = bounds.min, max = bounds.max;
    if (!ens_bvh_fits(min.x, max.x) || !ens_bvh_fits(min.y, max.y) || !ens_bvh_fits(min.z, max.z)) {
        return false;
    }
    double largest = ens_larger(ens_larger(-min.x, max.x), ens_larger(-min.y, max.y));
    double margin =
        ens_larger(ens_larger(largest, FLT_MIN), ens_larger(-min.z, max.z)) * (2 * FLT_EPSILON);
    *box =
        (ens_bvh_box){{(float)(min.x - margin), (float)(min.y - margin), (float)(min.z - margin)},
                      {(float)(max.x + margin), (float)(max.y + margin), (float)(max.z + margin)}};
    return true;
}

/* Reorders the items, so that each leaf holds a run of up to `leaf_size` of them. False if memory
 * runs out. */
bool ens_bvh_build(const ens_allocator *alloc, ens_bvh_item *items, size_t count, size_t leaf_size,
                   ens_bvh *bvh);
void ens_bvh_free(const ens_allocator *alloc, ens_bvh *bvh);
ens_bounds ens_bvh_bounds(const ens_bvh *bvh);

/* The two builders that ens_bvh_build chooses from. There is at least one item, and bvh->nodes has
 * room for 2 * count - 1. */
void ens_bvh_fill(ens_bvh *bvh, ens_bvh_item *items, size_t count, size_t leaf_size);
#ifdef ENS_HAS_AVX2
ENS_AVX2 void ens_bvh_fill_avx2(ens_bvh *bvh, ens_bvh_item *items, size_t count, size_t leaf_size);
#endif

/* The leaves along a ray, roughly from near to far. Distances are in lengths of its direction. */
typedef struct ens_bvh_walk {
    const ens_bvh_node *nodes;
    double leading[3], trailing[3], reciprocal[3]; /* of a ray, the first two are its start */
    bool is_falling[3];
    size_t waiting_count;
    struct ens_bvh_visit {
        uint32_t node;
        double distance;
    } waiting[ENS_BVH_DEEPEST];
} ens_bvh_walk;

void ens_bvh_begin(ens_bvh_walk *walk, const ens_bvh *bvh, ens_vec3 from, ens_vec3 direction);

/* The same for a box that moves, and reaches `half` to each side of `from`. With no direction, it
 * finds the leaves that the box touches. */
void ens_bvh_begin_box(ens_bvh_walk *walk, const ens_bvh *bvh, const ens_vec3 *from,
                       const ens_vec3 *half, const ens_vec3 *direction);

/* The next leaf that the ray enters within `reach`, which may only shrink; NULL after the last. */
const ens_bvh_node *ens_bvh_next(ens_bvh_walk *walk, double reach);

#endif
