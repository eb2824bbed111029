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
    uint32_t next_resolved;
    uint16_t depth;
    bool stale; /* its matrix is yet to be worked out */
} ens_hierarchy_node;

/* Set the first three fields and zero the rest. */
typedef struct ens_hierarchy {
    ens_allocator alloc;
    size_t max_nodes;
    const ens_map *places; /* the only ones allowed; NULL: any */

    ENS_ARRAY(ens_hierarchy_node) nodes; /* by slot */
    size_t node_count;
    uint32_t first_resolved; /* a list of the nodes that the last transaction reached */
    bool begun;              /* the last check got the memory to start its update */
} ens_hierarchy;

/* Install it in an empty store that has the components of world/components.h. */
ens_invariant ens_spatial_invariant(ens_hierarchy *hierarchy);
void ens_hierarchy_free(ens_hierarchy *hierarchy);

/* NULL if the slot holds no node. Valid until the next transaction. */
static inline const ens_hierarchy_node *ens_hierarchy_at(const ens_hierarchy *hierarchy,
                                                         uint32_t slot) {
    if (slot >= hierarchy->nodes.count || !hierarchy->nodes.items[slot].place) return NULL;
    return &hierarchy->nodes.items[slot];
}

#endif
