/* What a RenderMesh's assetId stands for: a model or a part of one, scaled, perhaps mirrored. */
#ifndef ENS_WORLD_ASSETS_H
#define ENS_WORLD_ASSETS_H

#include "base/map.h"
#include "ensemble/store.h"

/* The axes along which something is mirrored. */
typedef enum ens_flip { ENS_FLIP_X = 1, ENS_FLIP_Y = 2, ENS_FLIP_Z = 4 } ens_flip;

static inline ens_vec3 ens_flip_vec3(unsigned flip, ens_vec3 v) {
    return (ens_vec3){flip & ENS_FLIP_X ? -v.x : v.x, flip & ENS_FLIP_Y ? -v.y : v.y,
                      flip & ENS_FLIP_Z ? -v.z : v.z};
}

typedef struct ens_asset_part {
    char geometry[64]; /* its key in the catalog */
    ens_model_draw at_rest;
    uint32_t flags; /* ens_name_flag, of its node and those above it */
    bool glows;     /* with its entity's Light */
} ens_asset_part;

typedef struct ens_mesh_asset {
    char *id;
    uint32_t index;  /* in `all` */
    bool is_defined; /* by ens_asset_define, which is one of its holders */
    bool is_cut;     /* it has only some of the parts of its model and node */
    char model_key[24];
    const ens_model *model;              /* retained; NULL for a placeholder, a lamp or a shape */
    ens_model_primitive *own_primitives; /* of a lamp's body, or a shape */
    int32_t node;
    ens_mat4 matrix; /* the reflection and the library's scale: from the mesh to its entity */
    size_t holders;
    size_t part_count;
    ens_asset_part parts[];
} ens_mesh_asset;

/* Start with {.by_id.alloc = allocator}. */
typedef struct ens_assets {
    ens_map by_id; /* it lacks those whose id was given to another */
    ENS_ARRAY(ens_mesh_asset *) all;
    uint64_t revision; /* rises whenever one comes or goes */
} ens_assets;

/* The asset for a mesh, with one more holder. Its id depends on the content alone. NULL if memory
 * runs out. */
ens_mesh_asset *ens_asset_hold(ens_assets *assets, const ens_mesh *mesh, unsigned flip);
ens_mesh_asset *ens_asset_hold_lamp(ens_assets *assets, bool is_spot, unsigned flip);
ens_mesh_asset *ens_asset_hold_shape(ens_assets *assets, ens_solid_shape shape, double scale,
                                     unsigned flip);

/* A proxy for collision, which is never drawn: the parts of a model's asset whose nodes are kept.
 */
ens_mesh_asset *ens_asset_hold_cut(ens_assets *assets, const ens_mesh_asset *whole,
                                   bool (*is_kept)(const void *user, int32_t node),
                                   const void *user);

/* Gives the id, which is free or defined, a new asset; or none, for a NULL `desc`. The old one
 * lives on for its holders. False if memory runs out. */
bool ens_asset_define(ens_assets *assets, const char *id, const ens_mesh_desc *desc);

void ens_asset_release(ens_assets *assets, ens_mesh_asset *asset); /* takes NULL */

ens_mesh_asset *ens_asset_find(const ens_assets *assets, const char *id);
void ens_assets_free(ens_assets *assets);

#endif
