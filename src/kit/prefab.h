/* The glTF nodes that stand under each piece of one mesh. glTF shares meshes but not nodes, so they
 * are planned once and written for every piece. */
#ifndef ENS_KIT_PREFAB_H
#define ENS_KIT_PREFAB_H

#include "kit/glb.h"
#include "kit/model.h"

typedef struct ens_prefab_node {
    int32_t source; /* the model's node; -1 for one that only holds the others in place */
    bool draws;
    uint32_t first_child, next_sibling; /* ENS_NONE ends each */
} ens_prefab_node;

typedef struct ens_prefab {
    const ens_model *model;
    uint32_t own_mesh;      /* where one plain mesh is all there is, the piece's node takes it */
    ens_prefab_node *nodes; /* in the model's order */
    uint32_t node_count, first_root;
    ens_pose holder;
    ens_model_span span;
    bool is_animated;
    /* Some clip is longer than its keys for these nodes. One more node, after them, gets a last
     * key, so that the clip loops when it did before. */
    bool needs_clock;
} ens_prefab;

/* With a NULL model, it is a box of the mesh's bounds. It lies in the GLB's arena. */
ens_prefab ens_prefab_plan(ens_glb *glb, const ens_mesh *mesh, const ens_model *model);

/* For a GLB of these nodes alone, which must be some. */
ens_prefab ens_prefab_plan_alone(ens_glb *glb, const ens_model *model, ens_model_span span);

/* Adds one copy of the nodes after those that the GLB has, with their skins and clips. With a NULL
 * `piece_id`, the clips and the mesh's own nodes keep their names, and other nodes get none. */
void ens_prefab_write(ens_glb *glb, const ens_prefab *prefab, const char *piece_id);

#endif
