/* The document as a tree. Its rows are worked out only when the structure changes. */
#ifndef ENS_EDITOR_PANELS_OUTLINER_H
#define ENS_EDITOR_PANELS_OUTLINER_H

#include "editor/model/workspace.h"
#include "ui/ui.h"

/* An item; or, with no key, the heading of that kind's list, or the document. */
typedef struct ens_outline_row {
    ens_item item;
    uint32_t depth;
    bool has_children, is_open;
} ens_outline_row;

typedef struct ens_outliner {
    ens_buffer filter;
    ENS_ARRAY(ens_outline_row) rows;
    ens_map open_pieces;   /* by key */
    unsigned closed_lists; /* a bit for each kind of item */
    ens_map faulty;        /* the worst ens_log_level of each piece that has problems, by key */
    uint64_t faulty_revision;
    size_t context_count;
    bool is_stale, wants_top;
    ens_revisions seen;
} ens_outliner;

/* outline.c */
ens_outliner ens_outliner_make(ens_allocator alloc);
void ens_outliner_free(ens_outliner *outliner);
void ens_outline_update(ens_outliner *outliner, ens_workspace *workspace);
void ens_outline_open(ens_outliner *outliner, ens_item item, bool opens);

/* Opens what the item lies in, and gives its row, or SIZE_MAX. */
size_t ens_outline_reveal(ens_outliner *outliner, ens_workspace *workspace, ens_item item);

/* outliner.c */
void ens_build_outliner(void *user, ens_ui *ui);

#endif
