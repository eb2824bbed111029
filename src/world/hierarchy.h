/* The forest of a store's entities and their world matrices, kept up to date as an invariant.
 *
 * An entity with a Transform is a node. A transaction is refused with "invalid-value" (a node with
 * no place, or a Parent with no Transform), "unknown-place", "missing-parent", "parent-cycle",
 * "cross-place-parent", "too-many-nodes", "too-deep" or "matrix-too-large". */
#ifndef ENS_WORLD_HIERARCHY_H
#define ENS_WORLD_HIERARCHY_H

#include "world/store.h"

enum { ENS_STANDARD_NODES = 65536, ENS_LARGE_NODES = 2097152, ENS_MAX_NODE_DEPTH = 128 };
#define ENS_MAX_MATRIX_ELEMENT 1e9

/* The links are slots, and 0 is none. */
typedef struct ens_hierarchy_node {
    ens_mat4 matrix;   /* in its place */
    const char *place; /* NULL in a slot that holds no node */
    uint32_t parent, first_child, next_sibling, previous_sibling;
    uint32_t sweep; /* the last one that came by */
    uint16_t depth;
    bool stale; /* its matrix is yet to be worked out */
    bool moved; /* in that sweep */
} ens_hierarchy_node;

/* Set the first three fields and zero the rest. */
typedef struct ens_hierarchy {
    ens_allocator alloc;
    size_t max_nodes;
    const ens_map *places; /* the only ones allowed; NULL: any */

    ENS_ARRAY(ens_hierarchy_node) nodes; /* by slot */
    size_t node_count;
    ENS_ARRAY(uint32_t) resolved; /* the nodes that the last transaction reached */
    uint32_t sweep;
    uint32_t culprit; /* the slot that the last refusal was about */
    bool begun;       /* the last check got the memory to start its update */
} ens_hierarchy;

/* Install it in an empty store. */
ens_invariant ens_spatial_invariant(ens_hierarchy *hierarchy);
void ens_hierarchy_free(ens_hierarchy *hierarchy);

/* Refuses an entity whose PlaceMembership is none of `places`. */
bool ens_hierarchy_check_place(ens_hierarchy *hierarchy, const ens_store *store, uint32_t slot,
                               ens_report *report);

/* Walks `top` and all below it, parents first: the node after `at`, or 0. */
uint32_t ens_hierarchy_next(const ens_hierarchy *hierarchy, uint32_t top, uint32_t at);

/* NULL if the slot holds no node. Valid until the next transaction. */
static inline const ens_hierarchy_node *ens_hierarchy_at(const ens_hierarchy *hierarchy,
                                                         uint32_t slot) {
    if (slot >= hierarchy->nodes.count || !hierarchy->nodes.items[slot].place) return NULL;
    return &hierarchy->nodes.items[slot];
}

#endif
