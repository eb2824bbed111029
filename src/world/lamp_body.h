/* The small body of a lamp that has no mesh: a globe, or a spot's hood, which opens toward -Z. */
#ifndef ENS_WORLD_LAMP_BODY_H
#define ENS_WORLD_LAMP_BODY_H

#include "base/memory.h"
#include "ensemble/kit.h"

typedef enum ens_lamp_part { ENS_LAMP_GLASS, ENS_LAMP_HOUSING, ENS_LAMP_PARTS } ens_lamp_part;

/* An array of ENS_LAMP_PARTS, in one block with all that it points to. NULL if memory runs out. */
ens_model_primitive *ens_lamp_body_make(const ens_allocator *alloc, bool is_spot);

#endif
