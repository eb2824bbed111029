/* ensemble::physics casts rays at the real triangles of a built scene.
 *
 *     ens_solids *solids = ens_solids_make(scene, NULL, &report);
 *     ens_hit hit;
 *     if (ens_cast_ray(solids, &(ens_ray){.from = eye, .direction = forward}, &hit)) {
 *         printf("%s, %g m away\n", ens_describe(scene, hit.piece).id, hit.distance);
 *     }
 *     ens_solids_free(solids);
 *
 * The rules of <ensemble/core.h> hold here too, and NULL solids are empty. Solids never change once
 * they are made, so any number of threads may query them. A query allocates nothing, and gives the
 * same bits on every machine.
 */
#ifndef ENSEMBLE_PHYSICS_H
#define ENSEMBLE_PHYSICS_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_solids ens_solids;

typedef struct ens_solids_desc {
    ens_allocator alloc; /* zeroed: realloc and free */
} ens_solids_desc;

/* A copy of the scene's meshes, at rest, where they stand now: it may outlive the scene, and does
 * not follow a rebuild. Each mesh is kept once, however often it is placed. The level must have
 * been loaded with ens_kit_loader(), or with no loader; a placeholder has no triangles. NULL after
 * "out-of-memory", or "limit-exceeded" for a mesh of more than 2^28 triangles. */
ens_solids *ens_solids_make(ens_scene *scene, const ens_solids_desc *desc, ens_report *report);
void ens_solids_free(ens_solids *solids);

typedef struct ens_ray {
    ens_vec3 from;
    ens_vec3 direction;  /* of any length but zero */
    double max_distance; /* 0: no limit */
    bool skip_backs;     /* it passes through a triangle that faces away from it */
} ens_ray;

typedef struct ens_hit {
    double distance; /* in metres */
    ens_vec3 point;
    ens_vec3 normal; /* the triangle's outward one, of unit length; never turned toward the ray */
    ens_piece piece;
} ens_hit;

/* The nearest hit. False, with `hit` untouched, for none, and for a ray that is not finite. No ray
 * slips between triangles that share an edge or a corner, even if they belong to two pieces. */
bool ens_cast_ray(const ens_solids *solids, const ens_ray *ray, ens_hit *hit);

/* What ens_samplers.solid asks for: the height of the nearest surface that faces upward, at or
 * below `from`. from.y may be INFINITY. */
bool ens_solid_below(const ens_solids *solids, ens_vec3 from, double *y);

#ifdef __cplusplus
}
#endif

#endif
