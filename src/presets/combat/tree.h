/* A tree of boxes, so that a search costs about the logarithm of what there is. It is filled anew
 * each tick, and put in order only if something searches it. */
#ifndef ENS_COMBAT_TREE_H
#define ENS_COMBAT_TREE_H

#include "list.h"

/* Stands for a faction. 0 is none, or more than one. */
typedef uint64_t side;

typedef struct leaf {
    void *item;
    ens_vec3 at; /* inside its box */
    ens_bounds box;
    side side;
    size_t rank; /* the order of adding, which settles ties */
} leaf;

typedef struct branch {
    ens_bounds box;
    side side;
    size_t first, count; /* of its leaves */
    size_t children;     /* the first of two branches, or 0 */
} branch;

typedef struct tree {
    LIST(leaf) leaves;
    LIST(branch) branches;
    side side;
} tree;

void ens_combat_empty_tree(tree *self);
void ens_combat_free_tree(heap *memory, tree *self);
void ens_combat_add_leaf(heap *memory, tree *self, leaf added);

typedef struct search {
    ens_vec3 from;
    side shunned; /* leaves of this side are passed over */
    const void *user;
} search;

/* The item whose `at` is nearest, within `reach`, of those that `suits`; or NULL. */
void *ens_combat_nearest(tree *self, search wanted, double reach,
                         bool (*suits)(const void *item, const void *user));

/* The item that a motion meets first, or NULL. `meet` gives the share of the motion that comes
 * before one, as `share` does for the result. `margin` widens every box. */
void *ens_combat_first_met(tree *self, search wanted, ens_vec3 motion, double margin,
                           double (*meet)(const void *item, const void *user), double *share);

#endif
