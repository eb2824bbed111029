#include "editor/model/commands/cells.h"

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static ens_rect overlap_of(ens_rect a, ens_rect b) {
    return (ens_rect){most(a.west, b.west), most(a.north, b.north), least(a.east, b.east),
                      least(a.south, b.south)};
}

static ens_rect box_around(ens_rect a, ens_rect b) {
    return (ens_rect){least(a.west, b.west), least(a.north, b.north), most(a.east, b.east),
                      most(a.south, b.south)};
}

static bool holds(ens_rect outer, ens_rect inner) {
    return outer.west <= inner.west && outer.north <= inner.north && outer.east >= inner.east &&
           outer.south >= inner.south;
}

/* Whether the two together are just one rectangle. */
static bool make_one(ens_rect a, ens_rect b) {
    ens_rect shared = overlap_of(a, b);
    bool are_in_row = a.north == b.north && a.south == b.south && shared.west <= shared.east;
    bool are_in_column = a.west == b.west && a.east == b.east && shared.north <= shared.south;
    return are_in_row || are_in_column || holds(a, b) || holds(b, a);
}

bool ens_area_has(const ens_rects *area, int64_t x, int64_t z) {
    for (size_t i = 0; i < area->count; i++) {
        if (holds(area->items[i], (ens_rect){x, z, x + 1, z + 1})) return true;
    }
    return false;
}

/* Appends what is left of `whole` without `cut`: at most four rectangles. */
static bool add_remains(const ens_allocator *alloc, ens_rects *out, ens_rect whole, ens_rect cut) {
    cut = overlap_of(whole, cut);
    if (ens_rect_is_empty(cut)) return ens_array_push(alloc, out, whole);
    const ens_rect parts[] = {{whole.west, whole.north, whole.east, cut.north},
                              {whole.west, cut.north, cut.west, cut.south},
                              {cut.east, cut.north, whole.east, cut.south},
                              {whole.west, cut.south, whole.east, whole.south}};
    for (size_t i = 0; i < ENS_COUNT(parts); i++) {
        if (!ens_rect_is_empty(parts[i]) && !ens_array_push(alloc, out, parts[i])) return false;
    }
    return true;
}

/* The box around those of the cells that the area lacks; empty if it has them all. */
static bool find_missing(const ens_allocator *alloc, const ens_rects *area, ens_rect cells,
                         ens_rect *missing) {
    ens_rects left = {0}, next = {0};
    bool has_memory = ens_array_push(alloc, &left, cells);
    for (size_t i = 0; has_memory && i < area->count; i++) {
        if (ens_rect_is_empty(overlap_of(cells, area->items[i]))) continue;
        next.count = 0;
        for (size_t j = 0; has_memory && j < left.count; j++)
            has_memory = add_remains(alloc, &next, left.items[j], area->items[i]);
        ens_rects spare = left;
        left = next;
        next = spare;
    }
    *missing = left.count > 0 ? left.items[0] : (ens_rect){0};
    for (size_t i = 1; i < left.count; i++) *missing = box_around(*missing, left.items[i]);
    ens_array_free(alloc, &left);
    ens_array_free(alloc, &next);
    return has_memory;
}

/* Joins one rectangle with every other that it makes one with, in the place of the earliest. Those
 * that are used up are left empty. Says whether there was any. */
static bool join_with_others(ens_rects *area, size_t index) {
    bool has_joined = false;
    for (size_t i = 0; i < area->count;) {
        if (i == index || ens_rect_is_empty(area->items[i]) ||
            !make_one(area->items[i], area->items[index])) {
            i++;
            continue;
        }
        size_t kept = i < index ? i : index, used = i < index ? index : i;
        area->items[kept] = box_around(area->items[i], area->items[index]);
        area->items[used] = (ens_rect){0};
        index = kept;
        has_joined = true;
        i = 0;
    }
    return has_joined;
}

static void drop_empty(ens_rects *area) {
    size_t kept = 0;
    for (size_t i = 0; i < area->count; i++) {
        if (!ens_rect_is_empty(area->items[i])) area->items[kept++] = area->items[i];
    }
    area->count = kept;
}

bool ens_area_add(const ens_allocator *alloc, ens_rects *area, ens_rect cells) {
    ens_rect missing;
    if (ens_rect_is_empty(cells)) return true;
    if (!find_missing(alloc, area, cells, &missing)) return false;
    if (ens_rect_is_empty(missing)) return true;
    size_t last = area->count;
    if (!ens_array_push(alloc, area, cells)) return false;
    if (!join_with_others(area, last)) {
        area->items[last] = missing;
        if (!join_with_others(area, last)) area->items[last] = cells;
    }
    drop_empty(area);
    return true;
}

bool ens_area_erase(const ens_allocator *alloc, ens_rects *area, ens_rect cells) {
    ens_rects left = {0};
    ENS_ARRAY(size_t) fresh = {0};
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < area->count; i++) {
        size_t first = left.count;
        has_memory = add_remains(alloc, &left, area->items[i], cells);
        if (ens_rect_is_empty(overlap_of(area->items[i], cells))) continue;
        for (; has_memory && first < left.count; first++)
            has_memory = ens_array_push(alloc, &fresh, first);
    }
    for (size_t i = 0; has_memory && i < fresh.count; i++) {
        if (!ens_rect_is_empty(left.items[fresh.items[i]])) join_with_others(&left, fresh.items[i]);
    }
    drop_empty(&left);
    ens_array_free(alloc, &fresh);
    ens_array_free(alloc, has_memory ? area : &left);
    if (has_memory) *area = left;
    return has_memory;
}
