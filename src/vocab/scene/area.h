/* A union of rectangles of cells, read a row at a time from north to south. Each step costs the
 * logarithm of the number of rectangles, however large they are and however they overlap. */
#ifndef ENS_VOCAB_AREA_H
#define ENS_VOCAB_AREA_H

#include "base/memory.h"

#define ENS_NO_CELL INT64_MAX

/* It holds its west and north cells, and stops short of `east` and `south`. */
typedef struct ens_rect {
    int64_t west, north, east, south;
} ens_rect;

typedef ENS_ARRAY(ens_rect) ens_rects;

static inline bool ens_rect_is_empty(ens_rect rect) {
    return rect.west >= rect.east || rect.north >= rect.south;
}

ens_rect ens_rect_overlap(ens_rect a, ens_rect b);
ens_rect ens_rect_grow(ens_rect rect, int64_t cells);
ens_rect ens_rects_bounds(const ens_rects *rects);

/* From a valid [x, z, width, depth]. */
ens_rect ens_rect_of(const ens_json *value);

typedef struct ens_sweep {
    struct sweep_event *events; /* where rectangles begin and end, from the north */
    size_t event_count, next_event;
    int64_t *columns; /* their west and east sides, in order, which part a row into stretches */
    size_t column_count;
    struct sweep_node *nodes; /* a binary tree over the stretches, with its root at 1 */
    size_t first_leaf;
} ens_sweep;

/* No rectangle may be empty. False if memory runs out. The sweep is never freed: see ens_scratch.
 */
bool ens_sweep_start(ens_sweep *sweep, const ens_rects *rects, const ens_allocator *scratch);

/* How many cells a fresh sweep has. It is fresh again afterwards. */
double ens_sweep_count(ens_sweep *sweep);

/* Moves south to the row `z`; it cannot go back. */
void ens_sweep_to(ens_sweep *sweep, int64_t z);

/* Moves to the first row from `z` on that has a cell, and returns it or ENS_NO_CELL. */
int64_t ens_sweep_next_row(ens_sweep *sweep, int64_t z);

/* The first cell of the current row from `x` on, or ENS_NO_CELL. */
int64_t ens_sweep_next_cell(const ens_sweep *sweep, int64_t x);

static inline bool ens_sweep_has(const ens_sweep *sweep, int64_t x) {
    return ens_sweep_next_cell(sweep, x) == x;
}

#endif
