/* An amendment changes a content in place, while a scene must stay as it is until it is rebuilt. So
 * the scene first takes a copy of each piece that is about to change. Those pieces are also all
 * that its next rebuild has to look at. */
#ifndef ENS_BUILD_HOLD_H
#define ENS_BUILD_HOLD_H

#include "format/placement.h"

typedef struct ens_kept_piece {
    ens_content_piece piece;
    ens_mat4 frame;
} ens_kept_piece;

typedef struct ens_hold {
    uint32_t index, rank;
    ens_kept_piece written, landed;
    ens_json source;
    ens_json_doc *graft; /* that those point into, or NULL */
} ens_hold;

/* Start with {.arena.alloc = allocator}. */
typedef struct ens_holds {
    ens_arena arena;
    ENS_ARRAY(ens_hold *) list;
    const ens_content_piece **by_piece; /* for ens_landing's `held` */
} ens_holds;

/* False if memory runs out. Holding a piece that then stays as it is does no harm. */
bool ens_hold_piece(ens_holds *holds, ens_landing *landing, uint32_t index);

/* The content's pieces as they were before the amendments; NULL if the arena fails. */
const ens_content_piece *ens_held_pieces(const ens_holds *holds, const ens_content *content,
                                         ens_arena *arena);

/* Carries the holds over to a landing of those. */
void ens_holds_follow(ens_holds *holds, ens_landing *landing);

/* After the first, the holds can be used for the same content again; after the second, for any. */
void ens_holds_clear(ens_holds *holds);
void ens_holds_free(ens_holds *holds);

#endif
