/* A tree of boxes over the draws, so that a pass looks only at those near what it sees. The draws
 * are put in order along a curve that fills space, and each leaf is a run of that order. */
#include "render/renderer.h"

#include <string.h>

/* The bytes of the draw's index, and then those of the key, from the least significant on. */
static unsigned digit_of(const ens_sorted_draw *item, unsigned place) {
    return (place < 4 ? item->draw >> 8 * place : (unsigned)(item->key >> 8 * (place - 4))) & 255;
}

void ens_sort_draws(ens_sorted_draw *items, ens_sorted_draw *spare, size_t count) {
    ens_sorted_draw *from = items, *to = spare, differing = {0};
    for (size_t i = 1; i < count; i++) {
        differing.key |= items[i].key ^ items[0].key;
        differing.draw |= items[i].draw ^ items[0].draw;
    }
    for (unsigned place = 0; place < 12; place++) {
        if (digit_of(&differing, place) == 0) continue;
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) starts[digit_of(&from[i], place) + 1]++;
        for (size_t digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++) to[starts[digit_of(&from[i], place)]++] = from[i];
        ens_sorted_draw *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) memcpy(items, from, count * sizeof *items);
}

#ifdef __EMSCRIPTEN__

/* The browser's viewer has no room for trees, and tests every draw. */
void ens_trees_search(ens_renderer *renderer, ens_box_test *test, const void *user) {
    renderer->chosen.count = 0;
    for (uint32_t i = 0; i < renderer->draws.count; i++) {
        if (test(user, renderer->draws.items[i].bounds)) {
            renderer->chosen.items[renderer->chosen.count++] = (ens_sorted_draw){.draw = i};
        }
    }
}

#else

enum { LEAF_DRAWS = 16, CURVE_STEPS = (1 << 21) - 1 };

/* Rounding could make a test refuse a wider box than this, and yet pass a draw in it. */
#define WIDEST_TESTED 1e9

/* Puts two zeros between the bits of a step along one axis. */
static uint64_t spread_bits(double share) {
    uint64_t bits = (uint64_t)(ens_clamp(share, 0, 1) * CURVE_STEPS);
    bits = (bits | bits << 32) & 0x001F00000000FFFF;
    bits = (bits | bits << 16) & 0x001F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
}

static double longest_side(ens_bounds box) {
    ens_vec3 size = ens_vec3_sub(box.max, box.min);
    return fmax(size.x, fmax(size.y, size.z));
}

static const ens_sorted_draw *leaf_start(const ens_draw_tree *tree, size_t node) {
    size_t first = (node - tree->leaves) * LEAF_DRAWS;
    return tree->order.items + (first < tree->order.count ? first : tree->order.count);
}

static void fit_node(const ens_renderer *renderer, const ens_draw_tree *tree, size_t node) {
    ens_bounds *boxes = tree->boxes.items, box = ENS_BOUNDS_EMPTY;
    if (node < tree->leaves) {
        box = ens_bounds_union(boxes[2 * node], boxes[2 * node + 1]);
    } else {
        const ens_sorted_draw *end = leaf_start(tree, node + 1);
        for (const ens_sorted_draw *item = leaf_start(tree, node); item < end; item++) {
            box = ens_bounds_union(box, renderer->draws.items[item->draw].bounds);
        }
    }
    boxes[node] = box;
}

static bool plant(ens_renderer *renderer, bool scenery) {
    ens_draw_tree *tree = &renderer->trees[scenery];
    ens_bounds all = ens_draws_bounds(renderer, scenery);
    double scale = 1 / longest_side(all);
    size_t count = 0;
    for (uint32_t i = 0; i < renderer->draws.count; i++) {
        const ens_gpu_draw *draw = &renderer->draws.items[i];
        if (draw->scenery != scenery) continue;
        ens_vec3 at = ens_vec3_scale(ens_vec3_sub(ens_bounds_middle(draw->bounds), all.min), scale);
        uint64_t key = spread_bits(at.x) | spread_bits(at.y) << 1 | spread_bits(at.z) << 2;
        renderer->chosen.items[count++] = (ens_sorted_draw){.key = key, .draw = i};
    }
    for (tree->leaves = 1; tree->leaves * LEAF_DRAWS < count;) tree->leaves *= 2;
    if (!ens_array_reserve(&renderer->alloc, &tree->order, count + 1) ||
        !ens_array_reserve(&renderer->alloc, &tree->boxes, 2 * tree->leaves)) {
        return false;
    }
    ens_sort_draws(renderer->chosen.items, tree->order.items, count);
    tree->order.count = count;
    for (size_t i = 0; i < count; i++) {
        tree->order.items[i] = renderer->chosen.items[i];
        renderer->draws.items[tree->order.items[i].draw].leaf = (uint32_t)(i / LEAF_DRAWS);
    }
    for (size_t node = 2 * tree->leaves - 1; node > 0; node--) fit_node(renderer, tree, node);
    return true;
}

bool ens_trees_prepare(ens_renderer *renderer) {
    if (renderer->moves_left > 0) return true;
    if (!plant(renderer, false) || !plant(renderer, true)) return false;
    renderer->moves_left = 1 + renderer->draws.count / 4;
    return true;
}

void ens_trees_refit(ens_renderer *renderer, const ens_gpu_draw *draw) {
    if (renderer->moves_left == 0) return;
    renderer->moves_left--;
    const ens_draw_tree *tree = &renderer->trees[draw->scenery];
    for (size_t node = tree->leaves + draw->leaf; node > 0; node /= 2) {
        fit_node(renderer, tree, node);
    }
}

static void search(ens_renderer *renderer, const ens_draw_tree *tree, size_t node,
                   ens_box_test *test, const void *user) {
    ens_bounds box = tree->boxes.items[node];
    if (ens_bounds_is_empty(box) || (longest_side(box) < WIDEST_TESTED && !test(user, box))) return;
    if (node < tree->leaves) {
        search(renderer, tree, 2 * node, test, user);
        search(renderer, tree, 2 * node + 1, test, user);
        return;
    }
    const ens_sorted_draw *end = leaf_start(tree, node + 1);
    for (const ens_sorted_draw *item = leaf_start(tree, node); item < end; item++) {
        if (test(user, renderer->draws.items[item->draw].bounds)) {
            renderer->chosen.items[renderer->chosen.count++] = *item;
        }
    }
}

void ens_trees_search(ens_renderer *renderer, ens_box_test *test, const void *user) {
    renderer->chosen.count = 0;
    for (size_t i = 0; i < ENS_COUNT(renderer->trees); i++) {
        search(renderer, &renderer->trees[i], 1, test, user);
    }
}

ens_bounds ens_tree_bounds(const ens_renderer *renderer, bool scenery) {
    return renderer->trees[scenery].boxes.items[1];
}

void ens_trees_free(ens_renderer *renderer) {
    for (size_t i = 0; i < ENS_COUNT(renderer->trees); i++) {
        ens_array_free(&renderer->alloc, &renderer->trees[i].order);
        ens_array_free(&renderer->alloc, &renderer->trees[i].boxes);
    }
}

#endif
