#include "physics/wide_bvh.h"

#ifdef ENS_HAS_AVX2

#include <float.h>
#include <immintrin.h>
#include <string.h>

/* A child is a node's index; or this bit, its first triangle and its count less one. */
#define LEAF_BIT 0x80000000U

/* In wide_firsts, for a node that has more than leaves below it. */
#define NOT_LOWEST UINT32_MAX

/* Eight times what a float rounds by, which covers all the roundings of one distance. */
#define ROUNDING 0x1p-21

enum { LANES = 8, OCTANTS = 8 };

typedef struct ens_wide_node {
    float sides[6][LANES]; /* the least X, Y and Z of each child, then the greatest */
    uint32_t children[LANES];
    uint32_t
        orders[OCTANTS]; /* for a ray that way, the lanes from near to far, in four bits each */
} wide_node;

/* ---- Folding ---- */

typedef struct folder {
    const ens_bvh_node *narrow;
    ens_shape *shape;
    uint32_t count;
} folder;

/* A node of the narrow tree. All those below it lie together, from its first child on. */
typedef struct branch {
    const ens_bvh_node *top;
    uint32_t leaf_count;
    uint32_t size; /* it grows with the area of its box; 0 for a leaf */
} branch;

static branch branch_of(const ens_bvh_node *top, uint32_t leaf_count) {
    const float *min = top->box.min, *max = top->box.max;
    float x = max[0] - min[0], y = max[1] - min[1], z = max[2] - min[2];
    float area = x * y + y * z + z * x;
    uint32_t bits;
    memcpy(&bits, &area, sizeof bits);
    return (branch){top, leaf_count, (bits | 1) * (leaf_count > 1)};
}

/* Puts its two children in the place of the largest branch, again and again, and returns how many
 * there are then. One that would fit a node is opened only if all its leaves fit this one: the
 * lowest nodes are the most, and seldom in a cache, so they should be full. */
static size_t open_branches(const ens_bvh_node *narrow, branch taken[LANES]) {
    size_t count = 1;
    for (; count < LANES; count++) {
        uint64_t highest = 0;
        for (size_t i = 0; i < count; i++) {
            bool is_kept =
                (taken[i].leaf_count <= LANES) & (taken[i].leaf_count + count > LANES + 1);
            uint64_t bid = (uint64_t)(is_kept ? 0 : taken[i].size) * LANES + i;
            highest = bid > highest ? bid : highest;
        }
        if (highest < LANES) break;
        branch *best = &taken[highest % LANES];
        const ens_bvh_node *left = &narrow[best->top->first], *right = left + 1;
        uint32_t on_left = left->count    ? 1
                           : right->count ? best->leaf_count - 1
                                          : (right->first - left->first) / 2 + 1;
        taken[count] = branch_of(right, best->leaf_count - on_left);
        *best = branch_of(left, on_left);
    }
    return count;
}

/* Ranks the children by their centres, along all eight diagonals at once. The bits of an octant's
 * number say whether X, Y and Z fall. An empty lane's centre is NaN, which ranks last. */
static ENS_AVX2 void put_in_order(wide_node *node) {
    static const __m256 ways[3] = {
        {1, -1, 1, -1, 1, -1, 1, -1}, {1, 1, -1, -1, 1, 1, -1, -1}, {1, 1, 1, 1, -1, -1, -1, -1}};
    __m256 along[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        along[lane] = _mm256_setzero_ps();
        for (size_t axis = 0; axis < 3; axis++) {
            along[lane] += ways[axis] * (node->sides[axis][lane] + node->sides[axis + 3][lane]);
        }
    }
    typedef int32_t eight_ints __attribute__((vector_size(32)));
    eight_ints orders = {0};
    for (int lane = 0; lane < LANES; lane++) {
        eight_ints rank = {0}; /* a comparison gives -1 where it holds */
        for (int other = 0; other < lane; other++) rank += 1 + (along[lane] < along[other]);
        for (int other = lane + 1; other < LANES; other++) rank -= along[other] < along[lane];
        orders |= lane << 4 * rank;
    }
    _mm256_storeu_si256((__m256i *)node->orders, (__m256i)orders);
}

static uint32_t fold(folder *self, branch whole) {
    static const ens_bvh_node nothing = {
        {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}, .count = 1};
    branch taken[LANES];
    taken[0] = whole;
    size_t count = open_branches(self->narrow, taken);
    uint32_t index = self->count++;
    wide_node *node = &self->shape->wide[index];
    uint32_t first = NOT_LOWEST;
    for (size_t lane = 0; lane < LANES; lane++) {
        const ens_bvh_node *child = lane < count ? taken[lane].top : &nothing;
        for (size_t axis = 0; axis < 3; axis++) {
            node->sides[axis][lane] = child->box.min[axis];
            node->sides[axis + 3][lane] = child->box.max[axis];
        }
        if (whole.leaf_count <= LANES && lane < count && child->first < first) first = child->first;
        node->children[lane] =
            child->count > 0 ? LEAF_BIT | (child->first * ENS_LEAF_TRIANGLES + child->count - 1)
                             : fold(self, taken[lane]);
    }
    put_in_order(node);
    self->shape->wide_firsts[index] = first;
    return index;
}

static size_t count_nodes(const ens_bvh_node *narrow, branch whole) {
    if (whole.leaf_count <= LANES) return whole.leaf_count > 1;
    branch taken[LANES];
    taken[0] = whole;
    size_t total = 1;
    for (size_t i = open_branches(narrow, taken); i-- > 0;) total += count_nodes(narrow, taken[i]);
    return total;
}

bool ens_wide_build(const ens_allocator *alloc, ens_shape *shape) {
    const ens_bvh *bvh = &shape->bvh;
    if (bvh->node_count < 2 || !ens_can_run_avx2()) return true;
    branch root = branch_of(bvh->nodes, (uint32_t)bvh->node_count / 2 + 1);
    size_t count = count_nodes(bvh->nodes, root);
    shape->wide = ens_alloc(alloc, count, sizeof(wide_node) + sizeof(uint32_t));
    if (!shape->wide) return false;
    shape->wide_firsts = (uint32_t *)(shape->wide + count);
    fold(&(folder){bvh->nodes, shape, 0}, root);
    return true;
}

/* ---- Casting ---- */

/* A ray along one axis, in floats that are rounded so that it enters early and leaves late. */
typedef struct slab {
    __m256 leading, trailing; /* its start */
    __m256 slow, fast;        /* the reciprocal of its step */
    size_t axis, near_side, far_side;
} slab;

typedef struct wide_ray {
    __m256d from, reciprocal;
    size_t octant;
    slab slabs[3]; /* the first is of the main axis, which it most follows */
    __m256 reach;  /* of the nearest hit so far */
} wide_ray;

static ENS_AVX2_INLINE __m256d is_below(__m256d values, double limit) {
    return _mm256_cmp_pd(values, _mm256_set1_pd(limit), _CMP_LT_OQ);
}

static ENS_AVX2_INLINE __m256 spread(__m128 parts, size_t axis) {
    return _mm256_permutevar_ps(_mm256_set_m128(parts, parts), _mm256_set1_epi32((int)axis));
}

/* False if floats cannot follow it. */
static ENS_AVX2_INLINE bool aim(wide_ray *ray, __m256d from, __m256d step, size_t main_axis) {
    __m256d signs = _mm256_set1_pd(-0.0), reciprocal = 1 / step;
    __m256d remoteness = _mm256_andnot_pd(signs, from), speed = _mm256_andnot_pd(signs, step);
    __m256d creeps = _mm256_andnot_pd(is_below(speed, DBL_TRUE_MIN), is_below(speed, 1e-30));
    __m256d is_in_range = _mm256_and_pd(is_below(remoteness, 1e30), is_below(speed, 1e9));
    if (_mm256_movemask_pd(_mm256_andnot_pd(creeps, is_in_range)) != 15) return false;

    __m256d ahead = _mm256_or_pd(remoteness * ROUNDING + 1e-20, _mm256_and_pd(signs, step));
    __m128 leading = _mm256_cvtpd_ps(from + ahead), trailing = _mm256_cvtpd_ps(from - ahead);
    __m128 slow = _mm256_cvtpd_ps(reciprocal * (1 - ROUNDING));
    __m128 fast = _mm256_cvtpd_ps(reciprocal * (1 + ROUNDING));
    ray->from = from;
    ray->reciprocal = reciprocal;
    ray->octant = (size_t)_mm256_movemask_pd(step);
    const size_t axes[3] = {main_axis, main_axis == 0, 2 - (size_t)(main_axis == 2)};
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        size_t axis = axes[i];
        size_t flip = 3 * (ray->octant >> axis & 1);
        ray->slabs[i] = (slab){spread(leading, axis),
                               spread(trailing, axis),
                               spread(slow, axis),
                               spread(fast, axis),
                               axis,
                               axis + flip,
                               axis + 3 - flip};
    }
    return true;
}

static ENS_AVX2_INLINE __m256 entries_of(const wide_node *node, const slab *ray) {
    return (_mm256_loadu_ps(node->sides[ray->near_side]) - ray->leading) * ray->slow;
}

static ENS_AVX2_INLINE __m256 exits_of(const wide_node *node, const slab *ray) {
    return (_mm256_loadu_ps(node->sides[ray->far_side]) - ray->trailing) * ray->fast;
}

/* A bit for each lane that holds, from near to far. */
static ENS_AVX2_INLINE unsigned in_order(const wide_node *node, const wide_ray *ray, __m256 holds) {
    __m256i lanes = _mm256_srlv_epi32(_mm256_set1_epi32((int)node->orders[ray->octant]),
                                      _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    return (unsigned)_mm256_movemask_ps(_mm256_permutevar8x32_ps(holds, lanes));
}

static ENS_AVX2_INLINE size_t first_lane(const wide_node *node, const wide_ray *ray, unsigned met) {
    return node->orders[ray->octant] >> 4 * __builtin_ctz(met) & 7;
}

static ENS_AVX2_INLINE __m256 are_in_reach(const wide_node *node, const wide_ray *ray) {
    return _mm256_cmp_ps(entries_of(node, &ray->slabs[0]), ray->reach, _CMP_LE_OQ);
}

/* A ray that lies in a side of a box gives NaN there, and max and min then take their second
 * operand. */
static ENS_AVX2_INLINE unsigned meet_children(const wide_node *node, const wide_ray *ray) {
    const slab *slabs = ray->slabs;
    __m256 enters = _mm256_max_ps(entries_of(node, &slabs[0]), _mm256_setzero_ps());
    __m256 leaves = exits_of(node, &slabs[0]);
#pragma GCC unroll 2
    for (size_t i = 1; i < 3; i++) {
        enters = _mm256_max_ps(entries_of(node, &slabs[i]), enters);
        leaves = _mm256_min_ps(exits_of(node, &slabs[i]), leaves);
    }
    __m256 are_met = _mm256_cmp_ps(enters, leaves, _CMP_LE_OQ);
    return in_order(node, ray, _mm256_and_ps(are_met, are_in_reach(node, ray)));
}

/* Whether the narrow walk comes to this child while it has that much reach. These are its sums,
 * less its lenience; what holds for a box holds for all the boxes around that. */
static ENS_AVX2_INLINE bool narrow_walk_enters(const wide_node *node, size_t lane,
                                               const wide_ray *ray, double reach) {
    double enters = 0, leaves = reach;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        const slab *along = &ray->slabs[i];
        double from = ray->from[along->axis], reciprocal = ray->reciprocal[along->axis];
        double in = (node->sides[along->near_side][lane] - from) * reciprocal;
        double out = (node->sides[along->far_side][lane] - from) * reciprocal;
        enters = in > enters ? in : enters;
        leaves = out < leaves ? out : leaves;
    }
    return enters <= leaves && enters < INFINITY;
}

static ENS_AVX2_INLINE __m256d offsets_of(const ens_triangle *const four[4], size_t corner,
                                          const ens_ray_space *space, size_t axis) {
    __m128 parts = {four[0]->corners[corner][axis], four[1]->corners[corner][axis],
                    four[2]->corners[corner][axis], four[3]->corners[corner][axis]};
    return _mm256_cvtps_pd(parts) - space->from[axis];
}

typedef struct nearest_hit {
    const ens_triangle *triangle; /* or NULL */
    double distance, v, w;
    const wide_node *node; /* with `lane`, its leaf */
    size_t lane;
    bool is_tied;
} nearest_hit;

/* The sums of ens_hit_triangle, on a leaf's triangles at once. */
static ENS_AVX2_INLINE bool hit_leaf(const ens_triangle *first, uint32_t last,
                                     const ens_ray_space *space, bool skip_backs,
                                     nearest_hit *hit) {
    const ens_triangle *const four[4] = {first, first + (last > 0), first + (last & 2),
                                         first + last};
    __m256d x[3], y[3], z[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        __m256d depth = offsets_of(four, i, space, space->z);
        x[i] = offsets_of(four, i, space, space->x) - space->shear_x * depth;
        y[i] = offsets_of(four, i, space, space->y) - space->shear_y * depth;
        z[i] = space->scale_z * depth;
    }
    __m256d u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0];
    __m256d w = x[0] * y[1] - y[0] * x[1], area = u + v + w, least = -ENS_SEAM * area;
    int fronts =
        _mm256_movemask_pd((__m256d)((area > 0) & (u >= least) & (v >= least) & (w >= least)));
    int backs =
        _mm256_movemask_pd((__m256d)((area < 0) & (u <= least) & (v <= least) & (w <= least)));
    unsigned met = (unsigned)(skip_backs ? fronts : fronts | backs) & ((2U << last) - 1);
    if (!met) return false;

    v /= area;
    w /= area;
    __m256d distances = z[0] + v * (z[1] - z[0]) + w * (z[2] - z[0]);
    bool has_hit = false;
    for (; met; met &= met - 1) {
        int i = __builtin_ctz(met);
        if (!(distances[i] >= 0 && distances[i] <= hit->distance)) continue;
        hit->is_tied = hit->triangle && distances[i] == hit->distance;
        hit->triangle = first + i;
        hit->distance = distances[i];
        hit->v = v[i];
        hit->w = w[i];
        has_hit = true;
    }
    return has_hit;
}

static ENS_AVX2_INLINE void prefetch(const ens_shape *shape, uint32_t child) {
    size_t is_leaf = child / LEAF_BIT;
    const uintptr_t either[2] = {(uintptr_t)shape->wide + child * sizeof(wide_node),
                                 (uintptr_t)shape->triangles + (child - LEAF_BIT) /
                                                                   ENS_LEAF_TRIANGLES *
                                                                   sizeof(ens_triangle)};
    __builtin_prefetch((const void *)either[is_leaf]);
    __builtin_prefetch((const void *)(either[is_leaf] + 64));
    __builtin_prefetch((const void *)(either[is_leaf] + 128));
    __builtin_prefetch((const void *)(either[is_leaf] + 192 - 64 * is_leaf));
}

/* One of the lowest nodes and about all its triangles, so that the ray waits once and not twice. */
static ENS_AVX2_INLINE void prefetch_lowest(const ens_shape *shape, uint32_t index) {
    prefetch(shape, index);
    uintptr_t first = (uintptr_t)&shape->triangles[shape->wide_firsts[index]];
#pragma GCC unroll 14
    for (size_t line = 0; line < 14; line++) __builtin_prefetch((const void *)(first + 64 * line));
}

static ENS_AVX2_INLINE void set_reach(wide_ray *ray, double reach) {
    ray->reach = _mm256_set1_ps(reach < 1e38 ? (float)reach : INFINITY);
}

static ENS_AVX2_INLINE void walk(const ens_shape *shape, const ens_ray_space *space, wide_ray *ray,
                                 bool skip_backs, nearest_hit *hit) {
    const wide_node *waiting[ENS_BVH_DEEPEST], *node = shape->wide;
    unsigned waiting_met[ENS_BVH_DEEPEST];
    size_t count = 0;
    set_reach(ray, hit->distance);
    for (unsigned met = meet_children(node, ray); met || count > 0;) {
        if (!met) {
            node = waiting[--count];
            met = waiting_met[count];
            if (hit->triangle) met &= in_order(node, ray, are_in_reach(node, ray));
            if (!met) continue;
        }
        size_t lane = first_lane(node, ray, met);
        uint32_t child = node->children[lane];
        met &= met - 1;
        /* The one after it, or else the root. */
        prefetch(shape, node->children[first_lane(node, ray, met | 0x80)] * (met != 0));
        if (!(child & LEAF_BIT)) {
            waiting[count] = node;
            waiting_met[count] = met;
            count += met != 0;
            node = &shape->wide[child];
            if (shape->wide_firsts[child] != NOT_LOWEST) prefetch_lowest(shape, child);
            met = meet_children(node, ray);
        } else if (hit_leaf(&shape->triangles[(child - LEAF_BIT) / ENS_LEAF_TRIANGLES],
                            child % ENS_LEAF_TRIANGLES, space, skip_backs, hit)) {
            hit->node = node;
            hit->lane = lane;
            set_reach(ray, hit->distance);
            met &= in_order(node, ray, are_in_reach(node, ray));
        }
    }
}

/* However ill a hit is rounded, its distance is a blend of its corners' depths along the main axis.
 * So a walk that gives up only what lies beyond the nearest hit along that axis meets every hit
 * that the narrow walk could end with. That leaves a doubt only where the narrow walk's order
 * decides: at a tie, and at a hit that rounding has put outside its own leaf. */
ENS_AVX2 ens_wide_verdict ens_wide_cast(const ens_shape *shape, const ens_vec3 *from,
                                        const ens_vec3 *direction, bool skip_backs,
                                        ens_shape_hit *nearest) {
    ens_ray_space space = ens_ray_space_of(*from, *direction);
    wide_ray ray;
    if (!aim(&ray, (__m256d){from->x, from->y, from->z, 0},
             (__m256d){direction->x, direction->y, direction->z, 1}, space.z)) {
        return ENS_WIDE_DOUBT;
    }
    nearest_hit hit = {.distance = nearest->distance};
    walk(shape, &space, &ray, skip_backs, &hit);
    if (!hit.triangle) return ENS_WIDE_MISS;
    if (hit.is_tied || !narrow_walk_enters(hit.node, hit.lane, &ray, hit.distance)) {
        return ENS_WIDE_DOUBT;
    }
    ens_vec3 corners[3];
    ens_triangle_corners(hit.triangle, corners);
    *nearest = ens_hit_at(corners, hit.distance, hit.v, hit.w);
    return ENS_WIDE_HIT;
}

#endif
