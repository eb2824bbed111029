/* Packing for whoever is about to walk through a level that may be half done. */
#ifndef ENS_WORLD_PACK_PACK_H
#define ENS_WORLD_PACK_PACK_H

#include "ensemble/world_pack.h"

/* The same as ens_pack wherever that succeeds. Beyond it, a level with errors is taken as it
 * builds, a missing mesh is a box, and only the text and the count of nodes are limited. */
ens_world_doc *ens_pack_as_built(const ens_pack_desc *desc, ens_report *report);

#endif
