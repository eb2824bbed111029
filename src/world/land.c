#include "world/land.h"

#include "base/math.h"

#include <string.h>

static ens_area area_of(const ens_ground *ground) {
    return (ens_area){ground->at.x - ground->width / 2, ground->at.z - ground->depth / 2,
                      ground->at.x + ground->width / 2, ground->at.z + ground->depth / 2};
}

static bool is_on(const ens_ground *ground, double x, double z) {
    ens_area area = area_of(ground);
    return ground->present && x >= area.min_x && x <= area.max_x && z >= area.min_z &&
           z <= area.max_z;
}

static const char *id_of(const ens_world *world, const ens_scenery *scenery) {
    return world->store.slots.items[scenery->slot].id;
}

/* Keeps the reliefs in the order of their ids. */
static void add_relief(ens_land *land, ens_land_layer layer) {
    const char *id = id_of(land->world, layer.scenery);
    size_t index = land->relief_count;
    if (land->relief_count < ENS_MAX_RELIEFS) land->relief_count++;
    while (index > 0 && strcmp(id, id_of(land->world, land->reliefs[index - 1].scenery)) < 0) {
        if (index < ENS_MAX_RELIEFS) land->reliefs[index] = land->reliefs[index - 1];
        index--;
    }
    if (index < ENS_MAX_RELIEFS) land->reliefs[index] = layer;
}

ens_land ens_land_of(const ens_world *world, const char *place,
                     const ens_environment *environment) {
    ens_land land = {
        .world = world,
        .place = place,
        .extent = {-INFINITY, -INFINITY, INFINITY, INFINITY},
        .sea_level = environment->water.present ? environment->water.at.y : -INFINITY,
    };
    for (size_t i = 0; i < world->scenery.count; i++) {
        const ens_scenery *scenery = world->scenery.items[i];
        if (scenery->kind != ENS_SCENERY_RELIEF) continue;
        const ens_mat4 *matrix = ens_matrix_in(world, scenery->slot, place);
        if (matrix) add_relief(&land, (ens_land_layer){scenery, ens_mat4_column(matrix, 3)});
    }
    const ens_ground *ground = &environment->ground;
    if (ground->present && ens_carving_version(world, place, area_of(ground)) != 0) {
        land.ground = *ground;
        if (land.relief_count == 0) land.extent = area_of(ground);
    }
    return land;
}

const ens_provinces *ens_provinces_in(const ens_world *world, size_t index, const char *place) {
    const ens_carver *carver = &world->carvers.items[index];
    return carver->provinces && ens_matrix_in(world, carver->root, place) ? carver->provinces
                                                                          : NULL;
}

/* The highest layer before any carving; NULL for the ground. */
static const ens_land_layer *top_layer(const ens_land *land, double x, double z, double *height) {
    const ens_land_layer *top = NULL;
    bool on_ground = land->relief_count == 0 || is_on(&land->ground, x, z);
    *height = on_ground ? land->ground.at.y : -INFINITY;
    for (size_t i = 0; i < land->relief_count; i++) {
        const ens_relief *relief = &land->reliefs[i].scenery->relief;
        double y = relief->height(relief->user, land->reliefs[i].origin, x, z);
        if (y > *height) {
            *height = y;
            top = &land->reliefs[i];
        }
    }
    return top;
}

double ens_land_height(const ens_land *land, double x, double z) {
    double height;
    top_layer(land, x, z, &height);
    /* A scene lands on what the scenes before it have carved. */
    for (size_t i = 0; i < land->world->carvers.count; i++) {
        const ens_provinces *provinces = ens_provinces_in(land->world, i, land->place);
        if (provinces) height = ens_carve(provinces, x, z, height);
    }
    return height;
}

ens_vec3 ens_land_color(const ens_land *land, const ens_land_spot *spot) {
    if (land->relief_count == 0 && land->ground.image) return (ens_vec3){1, 1, 1};
    const ens_land_layer *top = &land->reliefs[0];
    if (land->relief_count != 1 || land->ground.present) {
        double height;
        top = top_layer(land, spot->at.x, spot->at.z, &height);
    }
    if (!top) return land->ground.color;
    return top->scenery->relief.color(top->scenery->relief.user, top->origin, spot);
}

uint64_t ens_land_version(const ens_land *land) {
    const ens_ground *ground = &land->ground;
    const double numbers[] = {land->sea_level, ground->width, ground->depth, ground->tiles,
                              ground->pattern};
    uint64_t version = ens_hash(numbers, sizeof numbers, ground->image ? ground->image->hash : 0);
    version = ens_hash(&ground->at, sizeof ground->at, version);
    version = ens_hash(&ground->color, sizeof ground->color, version);
    for (size_t i = 0; i < land->relief_count; i++) {
        const ens_land_layer *layer = &land->reliefs[i];
        version = ens_hash(&layer->scenery->serial, sizeof layer->scenery->serial, version);
        version = ens_hash(&layer->origin, sizeof layer->origin, version);
    }
    return version;
}

static bool carves_in(const ens_provinces *provinces, ens_area area) {
    size_t count = provinces ? ens_province_count(provinces) : 0;
    for (size_t i = 0; i < count; i++) {
        if (ens_areas_overlap(ens_area_under(ens_province_bounds(provinces, i)), area)) return true;
    }
    return false;
}

uint64_t ens_carving_version(const ens_world *world, const char *place, ens_area area) {
    uint64_t version = 0;
    for (size_t i = 0; i < world->carvers.count; i++) {
        const ens_carver *carver = &world->carvers.items[i];
        if (carves_in(ens_provinces_in(world, i, place), area)) {
            version = ens_hash(&carver->revision, sizeof carver->revision, version) | 1;
        }
    }
    return version;
}

bool ens_world_ground_height(const ens_world *world, double x, double z, double *y) {
    return ens_place_ground_height(world, NULL, x, z, y);
}

bool ens_place_ground_height(const ens_world *world, const char *place, double x, double z,
                             double *y) {
    if (!world) return false;
    if (!place) place = ENS_SCENE_PLACE;
    ens_environment environment = {0};
    ens_gather_scenery(world, place, &environment);
    ens_land land = ens_land_of(world, place, &environment);
    land.ground = is_on(&environment.ground, x, z) ? environment.ground : (ens_ground){0};
    if (!ens_land_exists(&land)) return false;
    *y = ens_land_height(&land, x, z);
    return true;
}
