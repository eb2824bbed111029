/* A kit's tile set, found by name, checked, and sorted for choosing from. */
#ifndef ENS_VOCAB_TILE_SET_H
#define ENS_VOCAB_TILE_SET_H

#include "base/map.h"

/* Sides are numbered N, W, S, E, so that a yaw of 90 degrees takes each to the next. A corner has
 * the number of the first of its two sides. A mask has a bit for each side. */
extern const char *const ens_side_names[4];
extern const char *const ens_corner_names[4];

#define ENS_MASK_COUNT 16

typedef struct ens_tile {
    const char *mesh;
    ens_vec3 at, rot;
    int side;      /* of an edge or a corner, as it is modelled */
    int turns;     /* of a tile: the fewest quarter turns that fit it to its list's mask */
    double weight; /* its own, and that of all before it in its list */
} ens_tile;

typedef ENS_ARRAY(ens_tile) ens_tile_list;

typedef struct ens_tile_set {
    const char *library;
    const ens_json *json;
    double grid;  /* in the units of its models */
    double scale; /* its library's */

    /* ens_tile_set_read fills in the rest. */
    ens_tile_list fitting[ENS_MASK_COUNT], anywhere, edges, corners, inner_corners;
    ens_map edge_by_mesh;
    double reach; /* the farthest that an `at` goes along X or Z, in cells */
} ens_tile_set;

/* Each is false if the set cannot be used. With `reports`, it says why on the feature's `set`. */
bool ens_tile_set_find(ens_tile_set *set, ens_expansion *expansion, const char *name, bool reports);
bool ens_tile_set_read(ens_tile_set *set, ens_expansion *expansion, bool reports);

/* One of the list, by weight, for these random bits. NULL if nothing in it has any weight. */
const ens_tile *ens_tile_choose(const ens_tile_list *list, uint64_t bits);

#endif
