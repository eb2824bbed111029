/* Rays, capsule sweeps and overlaps against a world: its entities that have a Collider, and its
 * land. A model collides as its real triangles, which are kept once however often it is placed.
 *
 *     ens_collision *collision = ens_collision_make(world, &report);
 *     ens_collision_update(collision, "hall", &report); // after the world changes
 *     ens_contact contact;
 *     ens_ray ray = {.from = eye, .direction = forward};
 *     if (ens_collide_ray(collision, &(ens_filter){.place = "hall"}, &ray, &contact)) {
 *         printf("%g m away\n", contact.distance);
 *     }
 *     ens_collision_free(collision);
 *
 * A simulation has one of its own: see <ensemble/simulation.h>. The rules of <ensemble/world.h>
 * hold here too, and a NULL collision is empty. A query allocates nothing, and gives the same bits
 * on every machine, whatever was built or asked before it.
 */
#ifndef ENSEMBLE_COLLISION_H
#define ENSEMBLE_COLLISION_H

#include "ensemble/physics.h"
#include "ensemble/store.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_collision ens_collision;

/* A world has one at a time, and must outlive it. While it lives, a model that collides as its
 * triangles stays as it is: a write that would move it, or change its parent or mesh, is refused
 * with "moving-collider". */
ens_collision *ens_collision_make(ens_world *world, ens_report *report);
void ens_collision_free(ens_collision *collision);

/* Builds a place the first time, and from then on costs in proportion to what has changed. Queries
 * see its entities as they were at its last update. NULL is the one that scenes are built in. */
bool ens_collision_update(ens_collision *collision, const char *place, ens_report *report);

/* What a query meets: each enabled Collider that is in one of `mask` and meets one of `groups`. The
 * land is in group 1 and meets all. */
typedef struct ens_filter {
    const char *place;
    uint32_t groups, mask; /* 0: all */
    ens_entity ignored;
    bool sensors; /* it meets sensors, and nothing else */
} ens_filter;

typedef struct ens_contact {
    ens_entity entity; /* no entity for the land */
    double distance;   /* how far the ray or the capsule came; for an overlap, how deep it is */
    ens_vec3 point;    /* on what was met */
    /* For a ray, the triangle's outward normal. For a capsule, from `point` toward its axis; or,
     * where the axis goes through the triangle, its normal on the side where most of the axis is.
     */
    ens_vec3 normal;
    ens_vec3 face_normal; /* the triangle's outward normal, never turned */
} ens_contact;

/* All within `radius` of the line from `a` to `b`. Where those are equal, it is a sphere. */
typedef struct ens_capsule {
    ens_vec3 a, b;
    double radius;
} ens_capsule;

/* The nearest contact. False, with `contact` untouched, for none. */
bool ens_collide_ray(const ens_collision *collision, const ens_filter *filter, const ens_ray *ray,
                     ens_contact *contact);

/* The first contact on the way, however long that is. A triangle that the capsule touches already
 * counts, at distance 0, only if the motion takes it deeper. Both sides of a triangle are solid. */
bool ens_collide_sweep(const ens_collision *collision, const ens_filter *filter,
                       const ens_capsule *capsule, ens_vec3 motion, ens_contact *contact);

/* Returns how many entities it overlaps, and writes the deepest contact with each of the first
 * `capacity`, in the order of their ids. The land counts as one, and comes last. A primitive or a
 * box also overlaps all that is inside it. */
size_t ens_collide_overlap(const ens_collision *collision, const ens_filter *filter,
                           const ens_capsule *capsule, ens_contact *found, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
