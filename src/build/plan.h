/* What a rebuild will do. Planning allocates all that is needed and changes nothing, so a rebuild
 * either fails before it begins or runs to its end. */
#ifndef ENS_BUILD_PLAN_H
#define ENS_BUILD_PLAN_H

#include "build/scene.h"

/* Bits for a piece of the new content. A piece with any of them has its features bound anew. */
enum {
    ENS_PIECE_ADDED = 1 << 0,
    ENS_PIECE_MOVED = 1 << 1,   /* its own pose differs */
    ENS_PIECE_CHANGED = 1 << 2, /* anything else of its own differs */
    ENS_PIECE_REMADE = 1 << 3,  /* it needs a new node */
    ENS_PIECE_CARRIED = 1 << 4  /* only what it stands on, or the registry, differs */
};

/* Indices of built pieces, in two orders. */
typedef struct ens_piece_order {
    const uint32_t *in_file, *parents_first;
    size_t count;
} ens_piece_order;

typedef struct ens_plan {
    ens_arena scratch;
    /* It only catches up with amendments. Then it looks at no other pieces than the held ones, they
     * keep their indices, and all that `next` has is its content and landing. */
    bool is_partial;
    ens_layout next;
    ens_piece_order old_pieces, pieces; /* that it looks at */
    bool moves_root, moves_markers;
    uint8_t *fate;       /* by new index */
    uint32_t *old_index; /* by new index; ENS_NONE for an added piece */
    uint32_t *new_index; /* by old index; ENS_NONE for a removed piece */

    /* Each is in the order in which they run. */
    ens_bindings leaving; /* of every piece that is removed or has a fate */
    ens_bindings stale;   /* the others that have had an answer to their link changed */
    ens_bindings fresh;   /* for every piece with a fate */
    ens_bindings work;    /* has room for the stale ones and either of the others */

    ens_arena change_lists;
    ens_changes changes;
} ens_plan;

static inline uint32_t ens_old_index(const ens_plan *plan, uint32_t index) {
    return plan->is_partial ? index : plan->old_index[index];
}

static inline uint32_t ens_new_index(const ens_plan *plan, uint32_t old_index) {
    return plan->is_partial ? old_index : plan->new_index[old_index];
}

/* With no content, for the scene's pieces as it has them. False if memory runs out. Free the plan
 * either way. */
bool ens_plan_make(ens_plan *plan, ens_scene *scene, ens_content *content,
                   const ens_insertion *insertion, bool lists_changes);
void ens_plan_free(ens_plan *plan);

#endif
