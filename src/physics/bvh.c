/* Built from the top down, by the surface area heuristic over bins. A shape's tree decides the
 * order of its triangles, and so which of two equal contacts wins: a change to the tree changes
 * replays. */
#include "physics/bvh.h"

#include "base/math.h"

#include <float.h>

enum { BINS = ENS_BVH_BINS };

#define EMPTY_BOX ((ens_bvh_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* A ray's way out of a box is taken to be this much farther, so that rounding loses no box. */
#define LENIENCE (1 + 8 * DBL_EPSILON)

static void grow(ens_bvh_box *box, const float min[3], const float max[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        box->min[axis] = min[axis] < box->min[axis] ? min[axis] : box->min[axis];
        box->max[axis] = max[axis] > box->max[axis] ? max[axis] : box->max[axis];
    }
}

/* Twice its centre, which serves as well. */
static float centre_of(const ens_bvh_item *item, size_t axis) {
    return item->box.min[axis] + item->box.max[axis];
}

typedef struct bin {
    ens_bvh_box box;
    uint32_t count;
} bin;

static void merge(bin *into, const bin *other) {
    grow(&into->box, other->box.min, other->box.max);
    into->count += other->count;
}

/* In proportion to the work of the rays that reach its items. It must have some. */
static double cost_of(const bin *items) {
    double x = (double)items->box.max[0] - items->box.min[0];
    double y = (double)items->box.max[1] - items->box.min[1];
    double z = (double)items->box.max[2] - items->box.min[2];
    return (x * y + y * z + z * x) * items->count;
}

/* The items in the bins before `first_right` go to the left. */
typedef struct split {
    size_t axis;
    double start, bins_per_unit;
    size_t first_right;
    double cost;
} split;

static size_t bin_of(const split *cut, const ens_bvh_item *item) {
    int index = (int)((centre_of(item, cut->axis) - cut->start) * cut->bins_per_unit);
    return index < BINS ? (size_t)index : BINS - 1;
}

static split best_split_along(size_t axis, const ens_bvh_box *centres, const ens_bvh_item *items,
                              size_t count) {
    split cut = {.axis = axis, .start = centres->min[axis], .cost = INFINITY};
    double extent = centres->max[axis] - cut.start;
    if (extent == 0) return cut;
    cut.bins_per_unit = BINS / extent;

    bin bins[BINS], left = {EMPTY_BOX, 0}, right = left;
    for (size_t i = 0; i < BINS; i++) bins[i] = left;
    for (size_t i = 0; i < count; i++) {
        merge(&bins[bin_of(&cut, &items[i])], &(bin){items[i].box, 1});
    }
    /* The first and last bins hold the extreme centres, so neither side is ever empty. */
    double left_costs[BINS];
    for (size_t i = 0; i < BINS; i++) {
        merge(&left, &bins[i]);
        left_costs[i] = cost_of(&left);
    }
    for (size_t i = BINS - 1; i > 0; i--) {
        if (bins[i].count == 0) continue;
        merge(&right, &bins[i]);
        double cost = left_costs[i - 1] + cost_of(&right);
        if (cost >= cut.cost) continue;
        cut.cost = cost;
        cut.first_right = i;
    }
    return cut;
}

/* Puts the items of the left child first, and returns how many they are. */
static size_t divide(ens_bvh_item *items, size_t count, const ens_bvh_box *centres) {
    split best = best_split_along(0, centres, items, count);
    for (size_t axis = 1; axis < 3; axis++) {
        split cut = best_split_along(axis, centres, items, count);
        if (cut.cost < best.cost) best = cut;
    }
    if (best.first_right == 0) return count / 2; /* they share one centre */
    size_t left_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (bin_of(&best, &items[i]) >= best.first_right) continue;
        ens_bvh_item moved = items[i];
        items[i] = items[left_count];
        items[left_count++] = moved;
    }
    return left_count;
}

typedef struct builder {
    ens_bvh *bvh;
    ens_bvh_item *items;
    size_t leaf_size;
} builder;

static void build_node(builder *build, size_t index, size_t first, size_t count, int depth) {
    ens_bvh_item *items = build->items + first;
    ens_bvh_box box = EMPTY_BOX, centres = EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        const ens_bvh_item *item = &items[i];
        const float centre[3] = {centre_of(item, 0), centre_of(item, 1), centre_of(item, 2)};
        grow(&box, item->box.min, item->box.max);
        grow(&centres, centre, centre);
    }
    if (count <= build->leaf_size) {
        build->bvh->nodes[index] = (ens_bvh_node){box, (uint32_t)first, (uint32_t)count};
        return;
    }
    size_t left_count =
        depth <= ENS_BVH_DEEPEST_CHOICE ? divide(items, count, &centres) : count / 2;
    size_t left = build->bvh->node_count;
    build->bvh->node_count += 2;
    build->bvh->nodes[index] = (ens_bvh_node){box, (uint32_t)left, 0};
    build_node(build, left, first, left_count, depth + 1);
    build_node(build, left + 1, first + left_count, count - left_count, depth + 1);
}

void ens_bvh_fill(ens_bvh *bvh, ens_bvh_item *items, size_t count, size_t leaf_size) {
    bvh->node_count = 1;
    build_node(&(builder){bvh, items, leaf_size}, 0, 0, count, 1);
}

bool ens_bvh_build(const ens_allocator *alloc, ens_bvh_item *items, size_t count, size_t leaf_size,
                   ens_bvh *bvh) {
    *bvh = (ens_bvh){0};
    if (count == 0) return true;
    bvh->nodes = ens_alloc(alloc, 2 * count - 1, sizeof *bvh->nodes);
    if (!bvh->nodes) return false;
#ifdef ENS_HAS_AVX2
    (ens_can_run_avx2() ? ens_bvh_fill_avx2 : ens_bvh_fill)(bvh, items, count, leaf_size);
#else
    ens_bvh_fill(bvh, items, count, leaf_size);
#endif
    ens_bvh_node *fitted = ens_resize(alloc, bvh->nodes, bvh->node_count, sizeof *fitted);
    if (!fitted) ens_bvh_free(alloc, bvh);
    bvh->nodes = fitted;
    return fitted != NULL;
}

void ens_bvh_free(const ens_allocator *alloc, ens_bvh *bvh) {
    ens_free(alloc, bvh->nodes);
    *bvh = (ens_bvh){0};
}

ens_bounds ens_bvh_bounds(const ens_bvh *bvh) {
    if (bvh->node_count == 0) return ENS_BOUNDS_EMPTY;
    const float *min = bvh->nodes[0].box.min, *max = bvh->nodes[0].box.max;
    return (ens_bounds){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

typedef struct span {
    double enters, leaves;
} span;

/* A ray that lies in a face of the box gives NaN, which both comparisons pass over. */
static inline span clip(span way, const ens_bvh_walk *walk, const ens_bvh_box *box, size_t axis) {
    /* With no branch, which scattered rays would mispredict. */
    const double faces[2] = {box->min[axis], box->max[axis]};
    size_t is_falling = walk->is_falling[axis];
    double in = (faces[is_falling] - walk->leading[axis]) * walk->reciprocal[axis];
    double out = (faces[is_falling ^ 1] - walk->trailing[axis]) * walk->reciprocal[axis];
    return (span){in > way.enters ? in : way.enters, out < way.leaves ? out : way.leaves};
}

/* Where the ray enters the node, or INFINITY. */
static inline struct ens_bvh_visit visit_of(const ens_bvh_walk *walk, uint32_t node, double reach) {
    const ens_bvh_box *box = &walk->nodes[node].box;
    span way = clip(clip(clip((span){0, reach}, walk, box, 0), walk, box, 1), walk, box, 2);
    return (struct ens_bvh_visit){node,
                                  way.enters <= way.leaves * LENIENCE ? way.enters : INFINITY};
}

static void keep_for_later(ens_bvh_walk *walk, struct ens_bvh_visit visit) {
    if (visit.distance < INFINITY) walk->waiting[walk->waiting_count++] = visit;
}

static inline void aim(ens_bvh_walk *walk, size_t axis, double start, double half, double step) {
    double ahead = half * copysign(1, step);
    walk->reciprocal[axis] = 1 / step;
    walk->is_falling[axis] = signbit(step) != 0;
    walk->leading[axis] = start + ahead;
    walk->trailing[axis] = start - ahead;
}

void ens_bvh_begin(ens_bvh_walk *walk, const ens_bvh *bvh, ens_vec3 from, ens_vec3 direction) {
    ens_bvh_begin_box(walk, bvh, &from, &(ens_vec3){0}, &direction);
}

void ens_bvh_begin_box(ens_bvh_walk *walk, const ens_bvh *bvh, const ens_vec3 *from,
                       const ens_vec3 *half, const ens_vec3 *direction) {
    aim(walk, 0, from->x, half->x, direction->x);
    aim(walk, 1, from->y, half->y, direction->y);
    aim(walk, 2, from->z, half->z, direction->z);
    walk->nodes = bvh->nodes;
    walk->waiting_count = 0;
    if (bvh->node_count > 0) keep_for_later(walk, visit_of(walk, 0, INFINITY));
}

const ens_bvh_node *ens_bvh_next(ens_bvh_walk *walk, double reach) {
    while (walk->waiting_count > 0) {
        struct ens_bvh_visit visit = walk->waiting[--walk->waiting_count];
        if (visit.distance > reach * LENIENCE) continue;
        while (visit.distance < INFINITY) {
            const ens_bvh_node *node = &walk->nodes[visit.node];
            if (node->count > 0) return node;
            struct ens_bvh_visit left = visit_of(walk, node->first, reach);
            struct ens_bvh_visit right = visit_of(walk, node->first + 1, reach);
            bool left_is_nearer = left.distance <= right.distance;
            keep_for_later(walk, left_is_nearer ? right : left);
            visit = left_is_nearer ? left : right;
        }
    }
    return NULL;
}
