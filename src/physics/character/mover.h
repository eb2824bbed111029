/* A character for the length of one call: its measures, the triangles about it, and the ways in
 * which it moves among them. A position is that of the feet, the capsule's lowest point. */
#ifndef ENS_PHYSICS_CHARACTER_MOVER_H
#define ENS_PHYSICS_CHARACTER_MOVER_H

#include "physics/character.h"
#include "physics/character/planes.h"
#include "physics/nearby.h"

/* An overlap of up to this many metres is a touch. It hides rounding, and cracks between tiles. */
#define ENS_SLOP 1e-5

enum { ENS_MOST_KEPT_TRIANGLES = 256 };

typedef struct ens_mover {
    const ens_collision *collision;
    ens_filter filter;
    ens_entity passed; /* if it is an entity, its overlaps do not count */
    double radius, height, step_height;
    ens_sin_cos slope; /* the steepest that it stands on */
    double stride;     /* the farthest that it goes without looking: well within its radius */

    /* All that touches `kept_bounds`, unless there is more than fits. */
    ens_bounds kept_bounds;
    size_t kept_count;
    struct ens_kept_triangle {
        ens_placed_triangle triangle;
        ens_bounds bounds;
    } kept[ENS_MOST_KEPT_TRIANGLES];
} ens_mover;

static inline ens_bounds ens_triangle_bounds(const ens_placed_triangle *triangle) {
    ens_vec3 min = triangle->corners[0], max = min;
    for (size_t i = 1; i < 3; i++) {
        ens_vec3 p = triangle->corners[i]; /* with no call to fmin or fmax, which is slow */
        min = (ens_vec3){p.x < min.x ? p.x : min.x, p.y < min.y ? p.y : min.y,
                         p.z < min.z ? p.z : min.z};
        max = (ens_vec3){p.x > max.x ? p.x : max.x, p.y > max.y ? p.y : max.y,
                         p.z > max.z ? p.z : max.z};
    }
    return (ens_bounds){min, max};
}

/* ---- mover.c: what is there ----------------------------------------------------------------- */

void ens_mover_begin(ens_mover *mover, const ens_character_setting *setting, bool crouched);

/* Saves later queries within these bounds a search of the place. */
void ens_mover_keep(ens_mover *mover, ens_bounds bounds);
void ens_mover_visit(const ens_mover *mover, ens_bounds bounds, ens_triangle_visitor *visit,
                     void *user);

/* What the capsule covers, and `below` and `above` that. */
ens_bounds ens_mover_bounds(const ens_mover *mover, ens_vec3 feet, double below, double above);
ens_capsule ens_mover_capsule(const ens_mover *mover, ens_vec3 feet);

/* False where it fits. */
bool ens_mover_deepest(const ens_mover *mover, ens_vec3 feet, ens_contact *contact);

/* The first contact on the way straight up, or down if `rise` is negative. Its distance is how far
 * the mover comes before it touches. */
bool ens_mover_sweep(const ens_mover *mover, ens_vec3 feet, double rise, ens_contact *contact);

/* Sweeps use a slightly thinner capsule, which passes along the walls that the mover touches. This
 * is how much earlier than that one the mover meets a surface with this normal, going up or down.
 */
static inline double ens_mover_lead(ens_vec3 normal) {
    double upright = fabs(normal.y);
    return 2 * ENS_SLOP / (upright > 0.01 ? upright : 0.01);
}

static inline bool ens_mover_can_stand_on(const ens_mover *mover, ens_vec3 normal) {
    return normal.y >= mover->slope.cos - 1e-5; /* meshes are made of floats */
}

/* ---- rest.c: what is underfoot -------------------------------------------------------------- */

typedef struct ens_rest {
    double y; /* of the feet */
    ens_contact contact;
} ens_rest;

/* Where it would lie on one triangle, lowered from far above `feet`. False if it would pass, and
 * perhaps if it would lie below `lowest`. */
bool ens_mover_rest(const ens_mover *mover, ens_vec3 feet, const ens_placed_triangle *triangle,
                    double lowest, ens_rest *rest);

/* ---- stride.c: across ----------------------------------------------------------------------- */

/* Walks by a level `motion`, along whatever is in the way. On the ground it follows slopes and
 * steps, and may come off it. It changes feet, grounded and support. */
void ens_mover_walk(const ens_mover *mover, ens_vec3 motion, ens_character *character);

/* ---- room.c: out of things ------------------------------------------------------------------ */

/* Shifts the feet by the least that makes it fit, and gives the planes that pushed. False, with the
 * feet as they were, if that would take more than its radius. */
bool ens_mover_push_out(const ens_mover *mover, ens_vec3 *feet, ens_planes *planes);

/* Whether a primitive or a box is all round it, which need not touch it. */
bool ens_mover_is_in_solid(const ens_mover *mover, ens_vec3 feet);

/* The same, or a model is, or it is under the land. */
bool ens_mover_is_buried(const ens_mover *mover, ens_vec3 feet);

/* Finds a spot nearby where it fits and is not buried, through whatever lies between. With
 * `heeds_walls`, one that lies behind a wall is the last resort. */
bool ens_mover_escape(const ens_mover *mover, bool heeds_walls, ens_vec3 *feet);

#endif
