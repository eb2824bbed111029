/* Geometry that comes from no file. */
#ifndef ENS_WORLD_PRIMITIVES_H
#define ENS_WORLD_PRIMITIVES_H

#include "ensemble/kit.h"

/* A centred cube one unit across, in a colour that cannot be overlooked. */
const ens_model_primitive *ens_placeholder_box(void);

#endif
