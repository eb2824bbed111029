/* One piece's tiles: its cells, their neighbours, and what stands on its sides and corners. */
#ifndef ENS_VOCAB_TILING_H
#define ENS_VOCAB_TILING_H

#include "vocab/scene/area.h"
#include "vocab/scene/tile_set.h"

typedef struct ens_cell {
    int64_t x, z;
    int sides, corners; /* the masks of its neighbours, and of those across its corners */
    bool is_hole;
} ens_cell;

/* Where several come to one spot, the earliest of these kinds is made. */
typedef enum ens_border_kind {
    ENS_BORDER_NAMED, /* by `sides` */
    ENS_BORDER_EDGE,
    ENS_BORDER_CORNER
} ens_border_kind;

/* What stands on a side or a corner. */
typedef struct ens_border {
    int64_t x, z;
    int side;
    ens_border_kind kind;
    const ens_tile *tile; /* gives the pose */
    const char *mesh;     /* NULL for a side that is to be open */
} ens_border;

typedef struct ens_tiling {
    ens_expansion *expansion;
    ens_allocator scratch;
    const ens_json *settings;
    bool reports; /* false for a joined piece, which reports its own problems */
    ens_tile_set set;
    double grid; /* in metres */
    uint32_t seed;
    ens_mat4 frame; /* from its frame to that of the piece being expanded */
    ENS_ARRAY(ens_border) borders;
} ens_tiling;

/* Each is false if there is nothing to be made. Neither reads the set's entries. */
bool ens_tiling_start(ens_tiling *tiling, ens_expansion *expansion, const ens_json *settings);
bool ens_tiling_start_peer(ens_tiling *peer, ens_expansion *expansion, const char *id);

/* Adds the parts of the rectangles in the setting `key` that lie in `window`. */
bool ens_tiling_rects(const ens_tiling *tiling, const char *key, ens_rect window, ens_rects *rects);

/* The matrix from one's cells to another's. False if they are not square with each other. */
bool ens_tiling_map(const ens_tiling *from, const ens_tiling *to, ens_mat4 *map);

/* The cells whose centres lie in the mapped rectangle. */
ens_rect ens_rect_map(ens_rect rect, const ens_mat4 *map);

typedef bool ens_cell_visitor(void *user, const ens_cell *cell);

/* Visits each cell of `area`, which is the tiling's own, and lists their borders.
 * False if the area is too large, memory runs out or the visitor, which may be NULL, says so. */
bool ens_tiling_walk(ens_tiling *tiling, const ens_rects *area, ens_cell_visitor *visit,
                     void *user);

/* The random bits of a cell's tile (0), its sides (1 to 4) and its corners (5 to 8). */
uint64_t ens_tiling_bits(const ens_tiling *tiling, const ens_cell *cell, int place);

/* The mesh and pose of a tile on a cell, turned by so many quarters. */
ens_emitted ens_tiling_place(const ens_tiling *tiling, int64_t x, int64_t z, const ens_tile *tile,
                             int turns);
ens_emitted ens_tiling_place_border(const ens_tiling *tiling, const ens_border *border);

#endif
