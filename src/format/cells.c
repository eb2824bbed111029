#include "format/cells.h"

#include "json/proposal.h"

#include <math.h>

/* A block has the bit of each version that covers it, and this one. */
enum { BLOCK_IS_TAKEN = 1 << 3 };
enum { MOST_CELL_BLOCKS = 1 << 24, MOST_BLOCKS_PAINTED = 1 << 26 };

typedef struct block_range {
    size_t from[2], to[2];
} block_range;

static bool read_cell_rectangle(const ens_json *value, double rectangle[4]) {
    if (!ens_json_numbers(value, rectangle, 4)) return false;
    for (size_t i = 0; i < 4; i++) {
        if (rectangle[i] != floor(rectangle[i]) || fabs(rectangle[i]) > 1e12) return false;
    }
    return rectangle[2] > 0 && rectangle[3] > 0;
}

static int compare_cell_edges(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static bool list_cell_edges(ens_cell_grid *grid, ens_arena *arena,
                            const ens_json *const versions[3], size_t axis) {
    size_t most = 0, count = 0, distinct = 0;
    for (size_t i = 0; i < 3; i++) most += 2 * ens_json_count(versions[i]);
    double *edges = ENS_NEW(arena, double, most), rectangle[4];
    if (!edges) return false;
    for (size_t i = 0; i < 3; i++) {
        ENS_JSON_EACH (item, versions[i]) {
            if (!read_cell_rectangle(item, rectangle)) return false;
            edges[count++] = rectangle[axis];
            edges[count++] = rectangle[axis] + rectangle[2 + axis];
        }
    }
    ens_sort(edges, count, sizeof *edges, compare_cell_edges);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || edges[i] != edges[distinct - 1]) edges[distinct++] = edges[i];
    }
    grid->edges[axis] = edges;
    grid->edge_counts[axis] = distinct;
    return true;
}

static size_t find_cell_edge(const ens_cell_grid *grid, size_t axis, double edge) {
    size_t low = 0;
    for (size_t high = grid->edge_counts[axis]; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(grid->edges[axis][middle] <= edge ? &low : &high) = middle;
    }
    return low;
}

static block_range blocks_under(const ens_cell_grid *grid, const ens_json *value) {
    double rectangle[4] = {0};
    ens_json_numbers(value, rectangle, 4);
    block_range range;
    for (size_t axis = 0; axis < 2; axis++) {
        range.from[axis] = find_cell_edge(grid, axis, rectangle[axis]);
        range.to[axis] = find_cell_edge(grid, axis, rectangle[axis] + rectangle[2 + axis]);
    }
    return range;
}

static unsigned char *block_at(const ens_cell_grid *grid, size_t x, size_t z) {
    return &grid->blocks[z * grid->edge_counts[0] + x];
}

static void paint_blocks(ens_cell_grid *grid, block_range range, unsigned bit) {
    for (size_t z = range.from[1]; z < range.to[1]; z++) {
        for (size_t x = range.from[0]; x < range.to[0]; x++) {
            *block_at(grid, x, z) |= (unsigned char)bit;
        }
    }
}

bool ens_cell_grid_begin(ens_cell_grid *grid, ens_arena *arena, const ens_json *const versions[3]) {
    *grid = (ens_cell_grid){0};
    if (!list_cell_edges(grid, arena, versions, 0) || !list_cell_edges(grid, arena, versions, 1)) {
        return false;
    }
    if ((uint64_t)grid->edge_counts[0] * grid->edge_counts[1] > MOST_CELL_BLOCKS) return false;
    grid->blocks = ENS_NEW(arena, unsigned char, grid->edge_counts[0] * grid->edge_counts[1]);
    if (!grid->blocks) return false;
    size_t painted = 0;
    for (size_t i = 0; i < 3; i++) {
        ENS_JSON_EACH (item, versions[i]) {
            block_range range = blocks_under(grid, item);
            painted += (range.to[0] - range.from[0]) * (range.to[1] - range.from[1]);
            if (painted > MOST_BLOCKS_PAINTED) return false;
            paint_blocks(grid, range, 1u << i);
        }
    }
    return true;
}

void ens_cell_grid_count(const ens_cell_grid *grid, double *added, double *removed) {
    const double *xs = grid->edges[0], *zs = grid->edges[1];
    *added = *removed = 0;
    for (size_t z = 0; z + 1 < grid->edge_counts[1]; z++) {
        for (size_t x = 0; x + 1 < grid->edge_counts[0]; x++) {
            unsigned block = *block_at(grid, x, z);
            bool is_now = block & 1 << ENS_OURS, was = block & 1 << ENS_BASE;
            double cells = (xs[x + 1] - xs[x]) * (zs[z + 1] - zs[z]);
            if (is_now && !was) *added += cells;
            if (was && !is_now) *removed += cells;
        }
    }
}

/* An old cell stays if both sides kept it, and a new one comes if either added it. */
static bool block_is_merged(unsigned block) {
    unsigned sides = block & ENS_BOTH_SIDES;
    return block & 1 << ENS_BASE ? sides == ENS_BOTH_SIDES : sides != 0;
}

static bool block_is_left(unsigned block) {
    return block_is_merged(block) && !(block & BLOCK_IS_TAKEN);
}

static bool whole_row_is(bool (*test)(unsigned), const ens_cell_grid *grid, block_range range,
                         size_t z) {
    for (size_t x = range.from[0]; x < range.to[0]; x++) {
        if (!test(*block_at(grid, x, z))) return false;
    }
    return true;
}

bool ens_cell_grid_take(ens_cell_grid *grid, const ens_json *rectangle) {
    block_range range = blocks_under(grid, rectangle);
    for (size_t z = range.from[1]; z < range.to[1]; z++) {
        if (!whole_row_is(block_is_merged, grid, range, z)) return false;
    }
    paint_blocks(grid, range, BLOCK_IS_TAKEN);
    return true;
}

bool ens_cell_grid_take_rest(ens_cell_grid *grid, double rectangle[4]) {
    size_t count = grid->edge_counts[0] * grid->edge_counts[1];
    while (grid->next < count && !block_is_left(grid->blocks[grid->next])) grid->next++;
    if (grid->next == count) return false;
    size_t x = grid->next % grid->edge_counts[0], z = grid->next / grid->edge_counts[0];
    /* The last column and row lie beyond every rectangle, so they end both loops. */
    block_range range = {{x, z}, {x + 1, z + 1}};
    while (block_is_left(*block_at(grid, range.to[0], z))) range.to[0]++;
    while (whole_row_is(block_is_left, grid, range, range.to[1])) range.to[1]++;
    paint_blocks(grid, range, BLOCK_IS_TAKEN);
    for (size_t axis = 0; axis < 2; axis++) {
        rectangle[axis] = grid->edges[axis][range.from[axis]];
        rectangle[2 + axis] = grid->edges[axis][range.to[axis]] - rectangle[axis];
    }
    return true;
}
