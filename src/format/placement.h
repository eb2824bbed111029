/* Where a level lands: its root, and the pieces that stand on the ground. */
#ifndef ENS_FORMAT_PLACEMENT_H
#define ENS_FORMAT_PLACEMENT_H

#include "format/content.h"

/* As a document writes it. */
const char *ens_placement_mode_name(ens_placement_mode mode);

/* A content at one place in the world. */
typedef struct ens_landing {
    const ens_content *content;
    ens_placement placement;
    ens_insertion insertion;         /* at the height that it was placed at */
    ens_mat4 root;                   /* the insertion and the document's scale */
    const ens_content_piece *pieces; /* the content's own, or a copy with those lifted */
    /* NULL, or by piece: what to read in place of one that has been amended since. */
    const ens_content_piece *const *held;
    const ens_provinces *provinces;
    /* How far provinces lift each point, then each zone, then each path's points, under the root.
     * NULL where there are no provinces. */
    const ens_vec3 *rises;
} ens_landing;

static inline const ens_content_piece *ens_landed_piece(const ens_landing *landing,
                                                        uint32_t index) {
    return landing->held && landing->held[index] ? landing->held[index] : &landing->pieces[index];
}

/* The content is left as it is, so landing it again never adds an offset to an offset. The arena's
 * `failed` says that memory ran out. `insertion` has its scale filled in. `written` is the
 * content's pieces, or a copy of them from before an amendment, which need not outlive the call. */
ens_landing ens_land(ens_arena *arena, const ens_content *content, const ens_content_piece *written,
                     const ens_insertion *insertion, const ens_samplers *samplers);

/* Whether landing its content there again, on the same ground, is sure to move nothing but the
 * amended pieces. If so, ens_land_piece does that for each of them, parents first. */
bool ens_landing_stands(const ens_landing *landing, const ens_insertion *insertion,
                        const ens_samplers *samplers);
void ens_land_piece(const ens_landing *landing, const ens_samplers *samplers, uint32_t index);

ens_pose ens_landing_root_pose(const ens_landing *landing);

/* Carries it somewhere else as it is. */
void ens_landing_move(ens_landing *landing, const ens_insertion *insertion);

/* The highest of the level's own water, or of its own ground before any carving. */
bool ens_landing_height(const ens_landing *landing, bool of_water, double x, double z, double *y);

#endif
