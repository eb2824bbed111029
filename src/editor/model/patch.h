/* Splices that own their texts, for history: applying one needs no more than the text itself. */
#ifndef ENS_EDITOR_MODEL_PATCH_H
#define ENS_EDITOR_MODEL_PATCH_H

#include "json/edit.h"

/* One block, for ens_free. A NULL patch changes nothing. */
typedef struct ens_patch {
    size_t count;
    ens_splice splices[];
} ens_patch;

/* A text that is read a range at a time: a level's own, or else plain bytes. */
typedef struct ens_text_view {
    const ens_level *level;
    const char *bytes;
} ens_text_view;

ens_splice_list ens_patch_splices(const ens_patch *patch);

void ens_add_range(ens_buffer *out, ens_text_view text, size_t from, size_t to);

/* The patch that takes back both `next`, which is about to be made in the text, and what `earlier`
 * takes back. Where `next` itself restores the old text, nothing is left of either. NULL if memory
 * runs out. */
ens_patch *ens_patch_undoing(const ens_allocator *alloc, ens_text_view text, ens_splice_list next,
                             const ens_patch *earlier);

/* The one splice that makes `to` of `from`. Its text lies in `to`. */
ens_splice ens_splice_between(const char *from, size_t from_size, const char *to, size_t to_size);

#endif
