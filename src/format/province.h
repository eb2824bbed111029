/* Provinces, and the pieces that stand on the ground. Carving is public: see <ensemble/core.h>. */
#ifndef ENS_FORMAT_PROVINCE_H
#define ENS_FORMAT_PROVINCE_H

#include "format/content.h"

/* A content's provinces in the world, over `ground`, which may have no sampler. NULL if it has none
 * there, and if the arena fails. */
const ens_provinces *ens_provinces_make(ens_arena *arena, const ens_content *content,
                                        const ens_mat4 *root, const ens_samplers *ground);

bool ens_provinces_hold(const ens_provinces *provinces, double x, double z);

/* Sets `is_grounded` on the pieces that stand inside a province of their own document, or of one
 * that they are nested in. */
void ens_find_grounded_pieces(ens_content *content);

/* The same again for one built piece, after its parent. */
void ens_ground_piece(ens_content *content, ens_content_piece *piece);

#endif
