/* Three versions of a tile area, compared cell by cell. Only the lines that a rectangle has an edge
 * on are kept, so the cost does not depend on how large the rectangles are. */
#ifndef ENS_FORMAT_CELLS_H
#define ENS_FORMAT_CELLS_H

#include "json/value.h"

typedef struct ens_cell_grid {
    double *edges[2]; /* along x and z, rising */
    size_t edge_counts[2];
    unsigned char *blocks; /* between the edges, a row after a row */
    size_t next;
} ens_cell_grid;

/* `versions` are ours, theirs and the base, each NULL or an array. False if the arena fails, if an
 * item is no rectangle of whole cells, or if there are more than about 16 million blocks. */
bool ens_cell_grid_begin(ens_cell_grid *grid, ens_arena *arena, const ens_json *const versions[3]);

/* How many cells ours has that the base lacks, and the reverse. */
void ens_cell_grid_count(const ens_cell_grid *grid, double *added, double *removed);

/* If every cell of a version's rectangle is in the merged area, takes them and is true. */
bool ens_cell_grid_take(ens_cell_grid *grid, const ens_json *rectangle);

/* Takes a rectangle of merged cells that were not taken yet. False once there are none. */
bool ens_cell_grid_take_rest(ens_cell_grid *grid, double rectangle[4]);

#endif
