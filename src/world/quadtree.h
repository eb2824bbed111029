/* Chooses the squares that land is drawn in: small ones near the eye and wherever the level needs
 * them, and large ones far off. They are fixed to the world, so most stay when the eye moves. Two
 * that share a side differ in size by a factor of two at most. */
#ifndef ENS_WORLD_QUADTREE_H
#define ENS_WORLD_QUADTREE_H

#include "world/land.h"

enum { ENS_MAX_SQUARES = 488, ENS_MAX_QUADTREE_NODES = 2048 };

typedef struct ens_square {
    double x, z, size; /* its lowest corner and its side, which is a power of two */
    /* By [row][column] around it: how many times larger the square there is, and at least 1. */
    uint8_t around[3][3];
} ens_square;

static inline ens_area ens_square_area(const ens_square *square) {
    return (ens_area){square->x, square->z, square->x + square->size, square->z + square->size};
}

/* An area that wants squares no larger than `size`. */
typedef struct ens_interest {
    ens_area area;
    double size;
    bool comes_first; /* it gives up less when there are too many squares */
} ens_interest;

typedef struct ens_quadtree_desc {
    ens_area region;         /* what must be covered */
    ens_interest *interests; /* their order is changed */
    size_t interest_count;
    ens_vec3 eye;    /* its Y is the height above the land */
    ens_vec3 facing; /* level and of unit length, or zero to favour no side */
    double finest;   /* the eye asks for no square smaller than this */
} ens_quadtree_desc;

typedef struct ens_quadtree_node {
    float x, z, size;
    uint32_t children; /* the first of four; 0 in a leaf */
} ens_quadtree_node;

/* It needs no setting up, and allocates nothing. */
typedef struct ens_quadtree {
    ens_quadtree_node nodes[ENS_MAX_QUADTREE_NODES];
    ens_square squares[ENS_MAX_SQUARES];
    size_t node_count, square_count;
} ens_quadtree;

void ens_quadtree_plan(ens_quadtree *tree, const ens_quadtree_desc *desc);

#endif
