/* The components that every world has, as C structs. <ensemble/store.h> reads and writes them, and
 * docs/components.md lists each field's bounds.
 *
 * Forward is -Z, angles are radians, and colours are linear RGB. Zero is no default here: a value
 * is stored as it is given. A NULL string is the empty one.
 */
#ifndef ENSEMBLE_COMPONENTS_H
#define ENSEMBLE_COMPONENTS_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One of the constants below, or what ens_register_component gave. Files hold names, not these. */
typedef uint32_t ens_component;

enum {
    ENS_NO_COMPONENT,
    ENS_TRANSFORM,           /* ens_pose, local to its parent or else to its place */
    ENS_PLACE_MEMBERSHIP,    /* ens_place_membership */
    ENS_PARENT,              /* ens_parent; an entity without it is a root */
    ENS_RENDER_MESH,         /* ens_render_mesh */
    ENS_MATERIAL_REF,        /* ens_material_ref */
    ENS_COLLIDER,            /* ens_collider */
    ENS_RIGID_BODY,          /* ens_rigid_body */
    ENS_CHARACTER_MOTOR,     /* ens_character_motor */
    ENS_ANIMATION_STATE,     /* ens_animation_state */
    ENS_INPUT_OWNER,         /* ens_input_owner */
    ENS_AUTHORITY_DOMAIN,    /* ens_authority_domain */
    ENS_INTERACTION,         /* ens_interaction */
    ENS_BEHAVIOR_STATE,      /* ens_behavior_state */
    ENS_PERSISTENT_IDENTITY, /* ens_persistent_identity */
    ENS_AUDIO_EMITTER,       /* ens_audio_emitter */
    ENS_LIGHT,               /* ens_light_source */
    ENS_TAGS,                /* ens_tags */
    ENS_KINEMATIC_PLATFORM,  /* ens_kinematic_platform */
    ENS_PLATFORM_ROUTE       /* ens_platform_route */
};

typedef struct ens_list {
    const void *items;
    size_t count;
} ens_list;

/* ---- Where things are ----------------------------------------------------------------------- */

typedef struct ens_place_membership {
    const char *place_id;
} ens_place_membership;

typedef struct ens_parent {
    const char *parent_id;
} ens_parent;

/* ---- What is seen and heard ----------------------------------------------------------------- */

typedef struct ens_render_mesh {
    const char *asset_id; /* see ens_define_mesh; one that is not defined draws nothing */
    bool visible, cast_shadow, receive_shadow;
    double lod_bias;
} ens_render_mesh;

typedef struct ens_material_slot {
    const char *name;     /* of one of the model's materials; "" is all the others */
    const char *material; /* see ens_define_material; one that is not defined changes nothing */
} ens_material_slot;

typedef struct ens_material_ref {
    ens_list slots; /* of ens_material_slot */
} ens_material_ref;

/* A feed shows the clip at `time`, which whoever plays the clip moves on. */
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
    ens_vec3 color;
    double intensity;
    double range;                  /* 0 is no limit */
    double inner_cone, outer_cone; /* from the axis */
    bool cast_shadow;
} ens_light_source;

typedef struct ens_audio_emitter {
    const char *asset_id;
    double gain;
    bool loop, playing, spatial;
    double range; /* 0 is no limit */
} ens_audio_emitter;

/* ---- What moves and collides ---------------------------------------------------------------- */

typedef struct ens_collider {
    const char *proxy_asset_id; /* the shape that stands in for its mesh; "" is the mesh itself */
    bool enabled, sensor;
    double friction, restitution;
    uint32_t groups, mask; /* bits: the groups that it is in, and those that it meets */
} ens_collider;

enum { ENS_BODY_STATIC, ENS_BODY_KINEMATIC, ENS_BODY_DYNAMIC };

typedef struct ens_rigid_body {
    uint32_t kind;
    ens_vec3 linear_velocity, angular_velocity;
    double mass; /* kilograms */
    double gravity_scale;
    bool sleeping;
} ens_rigid_body;

typedef struct ens_character_motor {
    ens_vec3 velocity;
    bool grounded, crouched;
    const char *support_id; /* the entity that it stands on, or "" */
} ens_character_motor;

typedef struct ens_kinematic_platform {
    ens_vec3 target_position;
    double target_yaw;
    bool blocked;
} ens_kinematic_platform;

typedef struct ens_platform_route {
    double time; /* seconds along the route */
} ens_platform_route;

/* ---- Who decides ---------------------------------------------------------------------------- */

typedef struct ens_input_owner {
    const char *player_id;
} ens_input_owner;

enum { ENS_PROFILE_HOST, ENS_PROFILE_OWNER, ENS_PROFILE_SERVER };

typedef struct ens_authority_domain {
    const char *domain;
    const char *owner; /* a player's id, or "" */
    uint64_t epoch;
    uint32_t profile;
} ens_authority_domain;

/* ---- What things are and do ----------------------------------------------------------------- */

typedef struct ens_interaction {
    const char *action;
    const char *label; /* for the prompt */
    bool enabled;
    double radius;
} ens_interaction;

typedef struct ens_behavior_state {
    const char *module;
    bool enabled;
    const char *state_component; /* the name of a component of this world */
} ens_behavior_state;

typedef struct ens_persistent_identity {
    const char *id; /* its entity's own */
} ens_persistent_identity;

typedef struct ens_tags {
    ens_list tags; /* of const char * */
} ens_tags;

#ifdef __cplusplus
}
#endif

#endif
