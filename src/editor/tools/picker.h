/* What a ray meets in a workspace: the real triangles of its pieces, its land and its water. */
#ifndef ENS_EDITOR_TOOLS_PICKER_H
#define ENS_EDITOR_TOOLS_PICKER_H

#include "editor/tools/boxes.h"
#include "physics/shape.h"

typedef struct ens_picker {
    ens_piece_boxes boxes;
    /* A shape a mesh, made when a ray first needs it, and named by its content. */
    ENS_ARRAY(ens_shape) shapes;
    ens_map shape_by_key;
    ens_arena keys;
    uint64_t libraries; /* the revision that they were made at */
} ens_picker;

ens_picker ens_picker_make(ens_workspace *workspace);
void ens_picker_free(ens_picker *picker);

/* Hidden pieces are always passed over. */
typedef enum ens_skip {
    ENS_SKIP_LOCKED = 1 << 0,
    ENS_SKIP_OUTSIDE = 1 << 1,  /* of the context */
    ENS_SKIP_SELECTED = 1 << 2, /* and their children */
    ENS_SKIP_BACKS = 1 << 3
} ens_skip;

typedef struct ens_spot {
    double distance;
    ens_vec3 point;
    ens_vec3 normal; /* of unit length, toward the ray */
    ens_piece piece; /* none on land and water */
} ens_spot;

/* Each replaces `nearest` with a spot that is nearer, and says whether there was one. */
bool ens_pick_piece(ens_picker *picker, ens_line ray, unsigned skips, ens_spot *nearest);
bool ens_pick_land(ens_workspace *workspace, ens_line ray, ens_spot *nearest);
bool ens_pick_water(ens_workspace *workspace, ens_line ray, ens_spot *nearest);
bool ens_pick_surface(ens_picker *picker, ens_line ray, unsigned skips, ens_spot *nearest);

/* Replaces `nearest`, whose distance is from the ray, with a nearer vertex of a piece. Of vertices
 * that line up, the one at the depth of `seen` wins. */
void ens_pick_vertex(ens_picker *picker, ens_piece piece, ens_line ray, ens_vec3 seen,
                     ens_spot *nearest);

bool ens_moves_with_selection(ens_workspace *workspace, ens_piece piece);

#endif
