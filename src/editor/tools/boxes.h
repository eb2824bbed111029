/* Where a workspace's built pieces are. It follows rebuilds at a cost in proportion to them: a
 * piece that moves leaves the tree for a short list, until that list is worth a new tree. */
#ifndef ENS_EDITOR_TOOLS_BOXES_H
#define ENS_EDITOR_TOOLS_BOXES_H

#include "editor/model/workspace.h"
#include "editor/tools/geometry.h"
#include "physics/bvh.h"

/* The links are slots, and 0 is none. */
typedef struct ens_box_entry {
    uint32_t generation;
    uint32_t parent, first_child, next_sibling, previous_sibling;
    uint32_t loose; /* its place in that list, from 1; or 0 */
    bool is_in_tree, is_waiting;
} ens_box_entry;

typedef ENS_ARRAY(ens_bvh_item) ens_bvh_items;

/* Start with the first two fields. */
typedef struct ens_piece_boxes {
    ens_workspace *workspace;
    ens_allocator alloc;
    bool is_built;
    ens_mat4 root;
    ENS_ARRAY(ens_box_entry) entries; /* by slot */
    ENS_ARRAY(ens_piece) waiting;     /* whose boxes, and whose children's, are out of date */
    ens_bvh tree;
    ens_bvh_items planted, loose; /* each id is a slot */
} ens_piece_boxes;

void ens_boxes_free(ens_piece_boxes *boxes);
void ens_boxes_hear(ens_piece_boxes *boxes, const ens_changes *changes);

/* Each calls `each` with the pieces that have a mesh whose box it meets, and with some that are
 * gone. A ray's `each` returns how far to look from then on; a box's, whether to go on. */
void ens_boxes_along(ens_piece_boxes *boxes, ens_line ray, double reach,
                     double (*each)(void *user, ens_piece piece), void *user);
void ens_boxes_within(ens_piece_boxes *boxes, ens_bounds bounds,
                      bool (*each)(void *user, ens_piece piece), void *user);

#endif
