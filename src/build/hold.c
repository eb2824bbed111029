#include "build/hold.h"

#include "json/graft.h"

static void keep_piece(ens_hold *hold, ens_kept_piece *kept, const ens_content_piece *piece) {
    kept->piece = *piece;
    kept->piece.source = &hold->source;
    if (!piece->frame) return;
    kept->frame = *piece->frame;
    kept->piece.frame = &kept->frame;
}

bool ens_hold_piece(ens_holds *holds, ens_landing *landing, uint32_t index) {
    const ens_content *content = landing->content;
    const ens_content_piece *piece = &content->pieces[index];
    const ens_allocator *alloc = &holds->arena.alloc;
    if (!holds->by_piece)
        holds->by_piece = ens_alloc_zeroed(alloc, content->piece_count, sizeof piece);
    if (!holds->by_piece) return false;
    if (!piece->is_built || holds->by_piece[index]) return true;
    ens_hold *hold = ENS_NEW(&holds->arena, ens_hold, 1);
    if (!hold || !ens_array_push(alloc, &holds->list, hold)) return false;

    const ens_json_graft *graft = ens_json_graft_of(content->doc, piece->source);
    hold->index = index;
    hold->rank = ens_kin_of(content, index).rank;
    hold->source = *piece->source;
    hold->graft = graft ? ens_json_share(graft->doc) : NULL;
    keep_piece(hold, &hold->written, piece);
    keep_piece(hold, &hold->landed, &landing->pieces[index]);
    holds->by_piece[index] = &hold->landed.piece;
    landing->held = holds->by_piece;
    return true;
}

const ens_content_piece *ens_held_pieces(const ens_holds *holds, const ens_content *content,
                                         ens_arena *arena) {
    if (holds->list.count == 0) return content->pieces;
    ens_content_piece *pieces =
        ens_arena_copy(arena, content->pieces, content->piece_count, sizeof *pieces);
    for (size_t i = 0; pieces && i < holds->list.count; i++)
        pieces[holds->list.items[i]->index] = holds->list.items[i]->written.piece;
    return pieces;
}

void ens_holds_follow(ens_holds *holds, ens_landing *landing) {
    for (size_t i = 0; i < holds->list.count; i++) {
        ens_hold *hold = holds->list.items[i];
        keep_piece(hold, &hold->landed, &landing->pieces[hold->index]);
        landing->held = holds->by_piece;
    }
}

void ens_holds_clear(ens_holds *holds) {
    for (size_t i = 0; i < holds->list.count; i++) {
        holds->by_piece[holds->list.items[i]->index] = NULL;
        ens_json_free(holds->list.items[i]->graft);
    }
    ens_array_free(&holds->arena.alloc, &holds->list);
    ens_arena_free(&holds->arena);
}

void ens_holds_free(ens_holds *holds) {
    ens_holds_clear(holds);
    ens_free(&holds->arena.alloc, (void *)holds->by_piece);
    holds->by_piece = NULL;
}
