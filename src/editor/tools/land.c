/* Rays against the world's ground, terrain and water. */
#include "editor/tools/picker.h"

#include "world/land.h"

enum { MOST_STEPS = 600, HALVINGS = 40 };

/* In metres. */
#define FARTHEST 50000.0
#define SHORTEST_STEP 0.05
#define FLUSH 1e-4 /* land must be this much nearer than a piece that lies in it */

static ens_environment environment_of(ens_workspace *workspace) {
    ens_environment environment = {0};
    ens_gather_scenery(ens_workspace_world(workspace), ENS_SCENE_PLACE, &environment);
    return environment;
}

static bool pick_rectangle(ens_line ray, ens_vec3 middle, double width, double depth,
                           ens_spot *nearest) {
    ens_vec3 point;
    if (ray.direction.y >= 0 || !ens_meet_plane(ray, middle, ENS_UP, &point)) return false;
    double distance = ens_distance(ray.from, point);
    if (fabs(point.x - middle.x) > width / 2 || fabs(point.z - middle.z) > depth / 2 ||
        distance + FLUSH >= nearest->distance) {
        return false;
    }
    *nearest = (ens_spot){.distance = distance, .point = point, .normal = ENS_UP};
    return true;
}

bool ens_pick_water(ens_workspace *workspace, ens_line ray, ens_spot *nearest) {
    ens_water water = environment_of(workspace).water;
    return water.present && pick_rectangle(ray, water.at, water.size, water.size, nearest);
}

static double height_above(const ens_land *land, ens_line ray, double distance) {
    ens_vec3 at = ens_along(ray.from, ray.direction, distance);
    return at.y - ens_land_height(land, at.x, at.z);
}

/* Where the ray first goes from above the land to below it, or INFINITY. */
static double march(const ens_land *land, ens_line ray, double reach) {
    double above = 0, gap = height_above(land, ray, 0);
    for (int step = 0; step < MOST_STEPS && above < reach; step++) {
        double below = above + fmax(fabs(gap) / 2, fmax(above / 64, SHORTEST_STEP));
        double next_gap = height_above(land, ray, below);
        if (gap >= 0 && next_gap < 0) {
            for (int i = 0; i < HALVINGS; i++) {
                double middle = (above + below) / 2;
                *(height_above(land, ray, middle) >= 0 ? &above : &below) = middle;
            }
            return above;
        }
        above = below;
        gap = next_gap;
    }
    return INFINITY;
}

bool ens_pick_land(ens_workspace *workspace, ens_line ray, ens_spot *nearest) {
    ens_environment environment = environment_of(workspace);
    const ens_ground *ground = &environment.ground;
    ens_land land = ens_land_of(ens_workspace_world(workspace), ENS_SCENE_PLACE, &environment);
    bool has_found = ground->present && !land.ground.present &&
                     pick_rectangle(ray, ground->at, ground->width, ground->depth, nearest);
    if (!ens_land_exists(&land)) return has_found;

    double distance = march(&land, ray, fmin(nearest->distance, FARTHEST));
    if (!(distance + FLUSH < nearest->distance)) return has_found;
    ens_vec3 point = ens_along(ray.from, ray.direction, distance);
    if (!ens_areas_overlap(land.extent, (ens_area){point.x, point.z, point.x, point.z})) {
        return has_found;
    }
    const double aside = 0.1;
    point.y = ens_land_height(&land, point.x, point.z);
    ens_vec3 normal = {point.y - ens_land_height(&land, point.x + aside, point.z), aside,
                       point.y - ens_land_height(&land, point.x, point.z + aside)};
    *nearest =
        (ens_spot){.distance = distance, .point = point, .normal = ens_vec3_normalize(normal)};
    return true;
}
