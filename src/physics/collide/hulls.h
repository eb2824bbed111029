/* What colliders are made of. Each is kept once, whatever the scale, the reflection and the place
 * of those that use it. */
#ifndef ENS_PHYSICS_COLLIDE_HULLS_H
#define ENS_PHYSICS_COLLIDE_HULLS_H

#include "physics/shape.h"
#include "world/assets.h"

typedef struct ens_hull {
    ens_shape shape;
    bool is_filled; /* it is convex and closed, and its inside counts */
    size_t holders;
    uint32_t index; /* in `all` */
    char key[96];
} ens_hull;

/* Start with {.by_key.alloc = allocator}. */
typedef struct ens_hulls {
    ens_map by_key;
    ENS_ARRAY(ens_hull *) all;
} ens_hulls;

/* The triangles of an asset at rest, or the box around them, with one more holder. The asset's own
 * matrix is left out. It must have a part. NULL after a problem. */
ens_hull *ens_hull_hold(ens_hulls *hulls, const ens_mesh_asset *asset, bool as_box,
                        ens_report *report);
void ens_hull_release(ens_hulls *hulls, ens_hull *hull);

/* Release each hull first. */
void ens_hulls_free(ens_hulls *hulls);

#endif
