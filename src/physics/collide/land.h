/* The land of a place as triangles, which are made when a query asks for them. They lie on the
 * finest grid that is drawn, and are cut the same way. */
#ifndef ENS_PHYSICS_COLLIDE_LAND_H
#define ENS_PHYSICS_COLLIDE_LAND_H

#include "physics/collide/passage.h"
#include "physics/nearby.h"
#include "world/land.h"

typedef struct ens_solid_land {
    ens_land heights;
    ens_ground plane;       /* a ground that nothing carves */
    double cell;            /* the side of the grid's squares, a power of two */
    double fine_cell;       /* that of the grid within each square that a province touches */
    ens_bounds carved;      /* around all provinces */
    double lowest, highest; /* no height is outside these */
    double reach;           /* how far a query is followed over endless terrain */
    uint64_t scenery_serial, carve_revision; /* the world's, when this was made */
    size_t scenery_count;
} ens_solid_land;

/* `place` must outlive it. */
ens_solid_land ens_solid_land_of(const ens_world *world, const char *place);

/* False once it may point at a terrain or a province that is gone. */
bool ens_solid_land_is_safe(const ens_solid_land *land);

static inline bool ens_solid_land_exists(const ens_solid_land *land) {
    return ens_land_exists(&land->heights) || land->plane.present;
}

/* Visits each triangle in the passage, and some that are only near it. */
void ens_visit_land(const ens_solid_land *land, const ens_passage *passage,
                    ens_triangle_visitor *visit, void *user);

#endif
