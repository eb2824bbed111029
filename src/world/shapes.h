/* The five plain shapes: centred, one unit across, matt white, with UVs from 0 to 1 on each face.
 */
#ifndef ENS_WORLD_SHAPES_H
#define ENS_WORLD_SHAPES_H

#include "base/memory.h"
#include "ensemble/store.h"

/* One block, for ens_free. It has the same bits on every machine, and no triangle without an area.
 * NULL if memory runs out. */
ens_model_primitive *ens_solid_shape_make(const ens_allocator *alloc, ens_solid_shape shape);

/* "box", "sphere", "cylinder", "cone" or "plane". */
const char *ens_solid_shape_name(ens_solid_shape shape);

#endif
