/* What a query looks through: the space that a box passes on its way. */
#ifndef ENS_PHYSICS_COLLIDE_PASSAGE_H
#define ENS_PHYSICS_COLLIDE_PASSAGE_H

#include "ensemble/core.h"

typedef struct ens_passage {
    ens_vec3 from, half;  /* the box's middle, and its reach to each side: none for a ray */
    ens_vec3 direction;   /* of unit length, or zero for a box that stays */
    const double *length; /* which a visitor may shorten */
} ens_passage;

#endif
