/* The components that every world has, and their values. The bounds are in components.c. */
#ifndef ENS_WORLD_COMPONENTS_H
#define ENS_WORLD_COMPONENTS_H

#include "world/descriptor.h"

#define ENS_MAX_POSITION 1e6
#define ENS_MIN_SCALE 1e-4
#define ENS_MAX_SCALE 1e4

enum {
    ENS_TRANSFORM,        /* ens_pose */
    ENS_PLACE_MEMBERSHIP, /* ens_place_membership */
    ENS_PARENT,           /* ens_parent; an entity without it is a root */
    ENS_RENDER_MESH,      /* ens_render_mesh */
    ENS_MATERIAL_REF,     /* ens_material_ref */
    ENS_ANIMATION_STATE,  /* ens_animation_state */
    ENS_LIGHT,            /* ens_light_source */
    ENS_COMPONENT_COUNT
};

typedef struct ens_place_membership {
    const char *place_id;
} ens_place_membership;

typedef struct ens_parent {
    const char *parent_id;
} ens_parent;

typedef struct ens_render_mesh {
    const char *asset_id;
    bool visible, cast_shadow, receive_shadow;
    double lod_bias;
} ens_render_mesh;

typedef struct ens_material_slot {
    const char *name;     /* of one of the model's materials; "" is all the others */
    const char *material; /* the id of the one that replaces it */
} ens_material_slot;

typedef struct ens_material_ref {
    ens_list slots; /* of ens_material_slot */
} ens_material_ref;

typedef struct ens_animation_state {
    const char *clip;
    double time; /* seconds into the clip */
    double speed;
    bool loop;
} ens_animation_state;

enum { ENS_SOURCE_DIRECTIONAL, ENS_SOURCE_POINT, ENS_SOURCE_SPOT };

/* It shines along its entity's -Z. */
typedef struct ens_light_source {
    uint32_t kind;
    ens_vec3 color; /* linear */
    double intensity;
    double range;                  /* metres; 0 is no limit */
    double inner_cone, outer_cone; /* radians from the axis */
    bool cast_shadow;
} ens_light_source;

/* ENS_COMPONENT_COUNT of them, in the order above. */
const ens_descriptor *ens_component_descriptors(void);

#endif
