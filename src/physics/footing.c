#include "physics/footing.h"

static bool sample_ground(void *user, double x, double z, double *y) {
    const ens_footing *footing = user;
    return footing->own.ground(footing->own.user, x, z, y);
}

static bool sample_water(void *user, double x, double z, double *y) {
    const ens_footing *footing = user;
    return footing->own.water(footing->own.user, x, z, y);
}

static bool sample_solid(void *user, ens_vec3 from, double *y) {
    ens_footing *footing = user;
    if (!footing->has_made_solids) {
        ens_solids_desc desc = {footing->alloc};
        footing->solids = ens_solids_make(footing->scene, &desc, footing->report);
        footing->has_made_solids = true;
    }
    return ens_solid_below(footing->solids, from, y);
}

ens_samplers ens_footing_samplers(ens_footing *footing) {
    footing->own = ens_scene_samplers(footing->scene);
    return (ens_samplers){.ground = footing->own.ground ? sample_ground : NULL,
                          .water = footing->own.water ? sample_water : NULL,
                          .solid = sample_solid,
                          .user = footing};
}

void ens_footing_free(ens_footing *footing) {
    ens_solids_free(footing->solids);
    footing->solids = NULL;
    footing->has_made_solids = false;
}
