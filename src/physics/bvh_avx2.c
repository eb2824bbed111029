/* The builder of bvh.c in vectors. It does the same sums, and so makes the very same tree. */
#include "physics/bvh.h"

#ifdef ENS_HAS_AVX2

#include <immintrin.h>
#include <math.h>

enum { BINS = ENS_BVH_BINS, LARGE_NODE = 96 };

/* While it builds, a box is one vector: the least corner in the low half, and the greatest,
 * negated, in the high half. So one minimum grows it. An item has its id after the least corner. */
typedef __m256 packed_box;

#define EMPTY_BOX _mm256_set1_ps(INFINITY)
#define HIGH_SIGNS _mm256_setr_ps(0, 0, 0, 0, -0.0F, -0.0F, -0.0F, 0)

_Static_assert(sizeof(ens_bvh_item) == sizeof(packed_box), "items are packed where they lie");

static ENS_AVX2_INLINE packed_box load(const ens_bvh_item *item) {
    return _mm256_loadu_ps((const float *)item);
}

static ENS_AVX2_INLINE void store(ens_bvh_item *item, packed_box box) {
    _mm256_storeu_ps((float *)item, box);
}

static ENS_AVX2_INLINE packed_box pack(__m256 item) {
    __m256 moved = _mm256_permutevar8x32_ps(item, _mm256_setr_epi32(0, 1, 2, 6, 3, 4, 5, 0));
    return _mm256_xor_ps(moved, HIGH_SIGNS);
}

static ENS_AVX2_INLINE __m256 unpack(packed_box box) {
    return _mm256_permutevar8x32_ps(_mm256_xor_ps(box, HIGH_SIGNS),
                                    _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
}

/* Twice its centre. */
static ENS_AVX2_INLINE __m128 centre_of(const ens_bvh_item *item) {
    return _mm_loadu_ps((const float *)item) - _mm_loadu_ps((const float *)item + 4);
}

static ENS_AVX2_INLINE double cost_of(packed_box box, uint32_t count) {
    __m256d sides = _mm256_cvtps_pd(_mm256_castps256_ps128(box)) +
                    _mm256_cvtps_pd(_mm256_extractf128_ps(box, 1)); /* all three are negated */
    __m256d faces = sides * _mm256_permute4x64_pd(sides, _MM_SHUFFLE(3, 0, 2, 1));
    return (faces[0] + faces[1] + faces[2]) * count;
}

/* Along one axis. They are empty between one node and the next. */
typedef struct bins {
    packed_box boxes[BINS];
    uint32_t counts[BINS];
} bins;

static ENS_AVX2_INLINE void empty(bins *row) {
    for (size_t bin = 0; bin < BINS; bin++) {
        row->boxes[bin] = EMPTY_BOX;
        row->counts[bin] = 0;
    }
}

typedef struct builder {
    bins rows[3], spare_rows[3];
    ens_bvh *bvh;
    ens_bvh_item *items;
    size_t leaf_size;
} builder;

typedef struct bin_scale {
    __m256d start, per_unit;
} bin_scale;

/* A bin goes by four times its index, from which one instruction reaches its box or its count. */
static ENS_AVX2_INLINE void add_to_bin(bins *row, size_t place, packed_box box) {
    packed_box *grown = (packed_box *)((char *)row->boxes + 8 * place);
    *grown = _mm256_min_ps(box, *grown);
    ++*(uint32_t *)((char *)row->counts + place);
}

/* Into its spare bytes. The fourth keeps them from reading as a denormal float, which is slow. */
static ENS_AVX2_INLINE void find_bins(ens_bvh_item *item, const bin_scale *scale) {
    __m256d position = (_mm256_cvtps_pd(centre_of(item)) - scale->start) * scale->per_unit;
    __m128i indices = _mm_min_epi32(_mm256_cvttpd_epi32(position), _mm_set1_epi32(BINS - 1));
    __m128i low_bytes = _mm_setr_epi8(0, 4, 8, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    __m128i bytes = _mm_shuffle_epi8(_mm_slli_epi32(indices, 2), low_bytes);
    uint32_t places = (uint32_t)_mm_cvtsi128_si32(bytes);
    item->spare = places | 0x3f000000;
}

static ENS_AVX2_INLINE void add_to_bins(bins rows[3], const ens_bvh_item *item) {
    const uint8_t *places = (const uint8_t *)&item->spare;
    packed_box box = load(item);
    add_to_bin(&rows[0], places[0], box);
    add_to_bin(&rows[1], places[1], box);
    add_to_bin(&rows[2], places[2], box);
}

/* Neighbours tend to share a bin, and each would wait for the one before. So in a large node every
 * second item goes to a spare bin. */
static ENS_AVX2_INLINE void fill_bins(builder *build, ens_bvh_item *items, size_t count) {
    size_t i = 0;
    if (count >= LARGE_NODE) {
        for (; i + 1 < count; i += 2) {
            add_to_bins(build->rows, &items[i]);
            add_to_bins(build->spare_rows, &items[i + 1]);
        }
        for (size_t axis = 0; axis < 3; axis++) {
            bins *row = &build->rows[axis], *spare = &build->spare_rows[axis];
            for (size_t bin = 0; bin < BINS; bin++) {
                row->boxes[bin] = _mm256_min_ps(row->boxes[bin], spare->boxes[bin]);
                row->counts[bin] += spare->counts[bin];
            }
            empty(spare);
        }
    }
    for (; i < count; i++) add_to_bins(build->rows, &items[i]);
}

/* A bit for each that has an item. */
static ENS_AVX2_INLINE unsigned used_bins(const bins *row) {
    unsigned used = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < BINS; i += 8) {
        __m256i counts = _mm256_loadu_si256((const __m256i *)&row->counts[i]);
        __m256i is_used = _mm256_cmpgt_epi32(counts, _mm256_setzero_si256());
        used |= (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(is_used)) << i;
    }
    return used;
}

/* The items in the bins before `first_right` go to the left. */
typedef struct split {
    size_t axis, first_right;
    double cost;
} split;

/* It passes over the empty bins, which most are, and empties the rest. */
static ENS_AVX2_INLINE void improve_split(split *best, size_t axis, bins *row) {
    double left_costs[BINS];
    size_t cuts[BINS], cut_count = 0;
    packed_box left = row->boxes[0], right = EMPTY_BOX;
    uint32_t left_count = row->counts[0], right_count = 0;
    for (unsigned used = used_bins(row) & ~1U; used; used &= used - 1) {
        size_t bin = (size_t)__builtin_ctz(used);
        left_costs[cut_count] = cost_of(left, left_count);
        cuts[cut_count++] = bin;
        left = _mm256_min_ps(left, row->boxes[bin]);
        left_count += row->counts[bin];
    }
    while (cut_count-- > 0) {
        size_t bin = cuts[cut_count];
        right = _mm256_min_ps(right, row->boxes[bin]);
        right_count += row->counts[bin];
        double cost = left_costs[cut_count] + cost_of(right, right_count);
        if (cost < best->cost) *best = (split){axis, bin, cost};
        row->boxes[bin] = EMPTY_BOX;
        row->counts[bin] = 0;
    }
    row->boxes[0] = EMPTY_BOX;
    row->counts[0] = 0;
}

/* Around some items, and around their centres. */
typedef struct extent {
    packed_box box;
    __m128 least, greatest;
} extent;

#define NO_EXTENT ((extent){EMPTY_BOX, _mm_set1_ps(INFINITY), _mm_set1_ps(-INFINITY)})

static ENS_AVX2_INLINE void extend(extent *all, const ens_bvh_item *item) {
    all->box = _mm256_min_ps(all->box, load(item));
    all->least = _mm_min_ps(all->least, centre_of(item));
    all->greatest = _mm_max_ps(all->greatest, centre_of(item));
}

static ENS_AVX2_INLINE extent extent_of(const ens_bvh_item *items, size_t count) {
    extent all = NO_EXTENT;
    for (size_t i = 0; i < count; i++) extend(&all, &items[i]);
    return all;
}

static ENS_AVX2_INLINE split best_split(builder *build, ens_bvh_item *items, size_t count,
                                        const extent *all) {
    __m256d start = _mm256_cvtps_pd(all->least), length = _mm256_cvtps_pd(all->greatest) - start;
    __m256d has_length = _mm256_cmp_pd(length, _mm256_setzero_pd(), _CMP_GT_OQ);
    bin_scale scale = {start, _mm256_and_pd(has_length, (double)BINS / length)};
    for (size_t i = 0; i < count; i++) find_bins(&items[i], &scale);
    fill_bins(build, items, count);
    split best = {.cost = INFINITY};
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) improve_split(&best, axis, &build->rows[axis]);
    return best;
}

/* Puts the items of the left child first, and returns how many they are. */
static ENS_AVX2_INLINE size_t divide(ens_bvh_item *items, size_t count, split cut,
                                     extent sides[2]) {
    if (cut.first_right == 0) { /* they share one centre, or lie too deep */
        sides[0] = extent_of(items, count / 2);
        sides[1] = extent_of(items + count / 2, count - count / 2);
        return count / 2;
    }
    extent left = NO_EXTENT, right = NO_EXTENT;
    ens_bvh_item *next_left = items;
    for (ens_bvh_item *item = items; item < items + count; item++) {
        if (((const uint8_t *)&item->spare)[cut.axis] >= 4 * cut.first_right) {
            extend(&right, item);
            continue;
        }
        extend(&left, item);
        packed_box moved = load(item);
        store(item, load(next_left));
        store(next_left++, moved);
    }
    sides[0] = left;
    sides[1] = right;
    return (size_t)(next_left - items);
}

static ENS_AVX2_INLINE void set_node(ens_bvh_node *node, packed_box box, size_t first,
                                     size_t count) {
    _mm256_storeu_ps((float *)node, unpack(box));
    node->first = (uint32_t)first;
    node->count = (uint32_t)count;
}

/* Gives a leaf that is too large two children. */
static ENS_AVX2 void branch_out(builder *build, ens_bvh_node *node, const extent *all, int depth) {
    size_t first = node->first, count = node->count;
    ens_bvh_item *items = build->items + first;
    split cut = depth <= ENS_BVH_DEEPEST_CHOICE ? best_split(build, items, count, all) : (split){0};
    extent sides[2];
    size_t left_count = divide(items, count, cut, sides);

    ens_bvh_node *children = &build->bvh->nodes[build->bvh->node_count];
    node->first = (uint32_t)build->bvh->node_count;
    node->count = 0;
    build->bvh->node_count += 2;
    set_node(&children[0], sides[0].box, first, left_count);
    set_node(&children[1], sides[1].box, first + left_count, count - left_count);
    if (left_count > build->leaf_size) branch_out(build, &children[0], &sides[0], depth + 1);
    if (count - left_count > build->leaf_size)
        branch_out(build, &children[1], &sides[1], depth + 1);
}

ENS_AVX2 void ens_bvh_fill_avx2(ens_bvh *bvh, ens_bvh_item *items, size_t count, size_t leaf_size) {
    builder build = {.bvh = bvh, .items = items, .leaf_size = leaf_size};
    for (size_t axis = 0; axis < 3; axis++) {
        empty(&build.rows[axis]);
        empty(&build.spare_rows[axis]);
    }
    for (size_t i = 0; i < count; i++) store(&items[i], pack(load(&items[i])));
    bvh->node_count = 1;
    extent all = extent_of(items, count);
    set_node(bvh->nodes, all.box, 0, count);
    if (count > leaf_size) branch_out(&build, bvh->nodes, &all, 1);
    for (size_t i = 0; i < count; i++) store(&items[i], unpack(load(&items[i])));
}

#endif
