/* Finding a content's pieces by role and by nearness, without looking at them all. */
#ifndef ENS_BUILD_INDEX_H
#define ENS_BUILD_INDEX_H

#include "format/placement.h"

typedef struct ens_indexed_piece {
    const char *id, *role;
    double at[3]; /* under the root */
    uint32_t index;
    uint32_t axis; /* that it splits in the tree */
} ens_indexed_piece;

enum { ENS_MOST_STRAYS = 1024 };

/* Start with {0}. Each half is made when it is first needed. */
typedef struct ens_piece_index {
    ens_indexed_piece *by_role;
    size_t role_count;
    ens_indexed_piece *by_place; /* a k-d tree, with each median in the middle of its range */
    ens_indexed_piece *answer;
    /* The pieces that may have left their places in the tree, as a list and by piece. */
    uint32_t *strays;
    size_t stray_count;
    bool *is_stray;
} ens_piece_index;

/* In id order, valid until the next question. `items` is NULL if memory ran out. */
typedef struct ens_found_pieces {
    const ens_indexed_piece *items;
    size_t count;
} ens_found_pieces;

ens_found_pieces ens_index_by_role(ens_piece_index *index, const ens_landing *landing,
                                   ens_arena *arena, const char *role);

/* The others within `radius`, measured under the root, of the piece `centre`. */
ens_found_pieces ens_index_near(ens_piece_index *index, const ens_landing *landing,
                                ens_arena *arena, uint32_t centre, double radius);

/* Says that up to ENS_MOST_STRAYS pieces will move from where the landing has them. The index then
 * answers for either landing. */
void ens_index_let_stray(ens_piece_index *index, const ens_landing *landing, const uint32_t *pieces,
                         size_t count);

#endif
