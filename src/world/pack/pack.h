/* Packing for whoever is about to walk through a level that may be half done. */
#ifndef ENS_WORLD_PACK_PACK_H
#define ENS_WORLD_PACK_PACK_H

#include "ensemble/world_pack.h"
#include "format/content.h"

/* With no `site`, the same as ens_pack wherever that succeeds. Beyond it, a level with errors is
 * taken as it builds, a missing mesh is a box, and only the text and the count of nodes are
 * limited.
 *
 * With one, the first level stands where `site` would build it, with its preview if it was loaded
 * with that. What it lands on is not packed. */
ens_world_doc *ens_pack_at(const ens_pack_desc *desc, const ens_build_desc *site,
                           ens_report *report);

/* The nearest piece that says anything, from this one up, decides. */
bool ens_piece_collides(const ens_content *content, const ens_content_piece *piece);

#endif
