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

typedef struct ens_plan {
    ens_arena scratch;
    ens_layout next;
    bool moves_root;
    uint8_t *fate;       /* by new index */
    uint32_t *old_index; /* by new index; ENS_NONE for an added piece */
    uint32_t *new_index; /* by old index; ENS_NONE for a removed piece */
    ens_bindings fresh;  /* for every piece with a fate */
    bool *is_stale;      /* by the scene's bindings: an answer to its link has changed */
    ens_changes changes; /* in next.arena */
} ens_plan;

/* False if memory runs out. Free the plan either way. */
bool ens_plan_make(ens_plan *plan, ens_scene *scene, ens_content *content,
                   const ens_insertion *insertion, bool lists_changes);
void ens_plan_free(ens_plan *plan);

/* Whether a piece of the old content is removed or has a fate. */
bool ens_plan_touches(const ens_plan *plan, uint32_t old_index);

#endif
