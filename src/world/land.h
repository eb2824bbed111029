/* The land of a place as one height function: its terrains and its ground, as the provinces of
 * every scene in that place carve them. */
#ifndef ENS_WORLD_LAND_H
#define ENS_WORLD_LAND_H

#include "world/environment.h"

/* Of more terrains than this in one place, those with the lowest ids count. */
enum { ENS_MAX_RELIEFS = 8 };

/* A rectangle on the map. */
typedef struct ens_area {
    double min_x, min_z, max_x, max_z;
} ens_area;

static inline bool ens_areas_overlap(ens_area a, ens_area b) {
    return a.min_x < b.max_x && b.min_x < a.max_x && a.min_z < b.max_z && b.min_z < a.max_z;
}

static inline ens_area ens_area_widened(ens_area area, double by) {
    return (ens_area){area.min_x - by, area.min_z - by, area.max_x + by, area.max_z + by};
}

static inline ens_area ens_area_under(ens_bounds bounds) {
    return (ens_area){bounds.min.x, bounds.min.z, bounds.max.x, bounds.max.z};
}

typedef struct ens_land_layer {
    const ens_scenery *scenery;
    ens_vec3 origin;
} ens_land_layer;

/* Valid until the world changes. */
typedef struct ens_land {
    const ens_world *world;
    const char *place;
    ens_land_layer reliefs[ENS_MAX_RELIEFS];
    size_t relief_count;
    ens_ground ground; /* present only if a province lies on it; else it stays a renderer's plane */
    ens_area extent;   /* infinite, unless the ground is all that there is */
    double sea_level;  /* -INFINITY with no water */
} ens_land;

/* `environment` is that of the same place. */
ens_land ens_land_of(const ens_world *world, const char *place, const ens_environment *environment);

/* Those of one of the world's carvers; NULL if it has none, or stands in another place. */
const ens_provinces *ens_provinces_in(const ens_world *world, size_t index, const char *place);

static inline bool ens_land_exists(const ens_land *land) {
    return land->relief_count > 0 || land->ground.present;
}

/* Both need land that exists. The colour is linear. */
double ens_land_height(const ens_land *land, double x, double z);
ens_vec3 ens_land_color(const ens_land *land, const ens_land_spot *spot);

/* While these stay the same, so do the land's heights and colours: apart from its provinces, and
 * inside an area. */
uint64_t ens_land_version(const ens_land *land);
uint64_t ens_carving_version(const ens_world *world, const char *place, ens_area area);

#endif
