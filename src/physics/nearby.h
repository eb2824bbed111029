/* The triangles about a place, and a capsule against one of them: what a character is made from. */
#ifndef ENS_PHYSICS_NEARBY_H
#define ENS_PHYSICS_NEARBY_H

#include "ensemble/collision.h"

/* In its place. Its corners run anticlockwise, seen from the outside. */
typedef struct ens_placed_triangle {
    ens_vec3 corners[3];
    ens_vec3 normal;   /* outward, of unit length */
    ens_entity entity; /* no entity for the land */
} ens_placed_triangle;

typedef void ens_triangle_visitor(void *user, const ens_placed_triangle *triangle);

/* Visits every triangle that touches the finite bounds, and perhaps some that are only near them.
 * The order depends on what stands in the place now, and not on how it came to. */
void ens_visit_triangles(const ens_collision *collision, const ens_filter *filter,
                         ens_bounds bounds, ens_triangle_visitor *visit, void *user);

/* As ens_collide_sweep, along a direction of unit length. It replaces `nearest` with a contact that
 * is nearer than nearest->distance, and says whether there was one. */
bool ens_sweep_triangle(const ens_capsule *capsule, ens_vec3 direction,
                        const ens_placed_triangle *triangle, ens_contact *nearest);

/* False if they are apart. */
bool ens_overlap_triangle(const ens_capsule *capsule, const ens_placed_triangle *triangle,
                          ens_contact *contact);

#endif
