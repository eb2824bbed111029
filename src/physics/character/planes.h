/* The shortest shift that takes a point to the free side of each of a few planes. */
#ifndef ENS_PHYSICS_CHARACTER_PLANES_H
#define ENS_PHYSICS_CHARACTER_PLANES_H

#include "base/math.h"

enum { ENS_MOST_PLANES = 12 };

/* It asks for a shift of at least `depth` along `normal`, which is of unit length. */
typedef struct ens_push_plane {
    ens_vec3 normal;
    double depth;
} ens_push_plane;

/* Only `count` and `shift` need to start at zero. */
typedef struct ens_planes {
    size_t count;
    ens_vec3 shift;
    ens_push_plane items[ENS_MOST_PLANES];
} ens_planes;

/* Updates the shift. False if there is none that meets them all, or no room for the plane. */
bool ens_planes_add(ens_planes *planes, ens_push_plane plane);

#endif
