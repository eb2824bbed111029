/* What moves, vanishes or can be used in a live world. An object's fields and a piece's features
 * both come down to this, once, when the world is opened. It holds no state: that is in components,
 * and a simulation runs it. */
#ifndef ENS_WORLD_LIVE_MECHANISMS_H
#define ENS_WORLD_LIVE_MECHANISMS_H

#include "build/binding.h"
#include "world/document/document.h"
#include "world/live/simulated.h"

/* U+10FFFF, which is meant for no text and sorts last. */
#define ENS_HELPER_PREFIX "\xF4\x8F\xBF\xBF"

/* The tags of a door's state. */
#define ENS_TAG_OPEN "open"
#define ENS_TAG_LOCKED "locked"
#define ENS_TAG_APPROACHED "approached"

/* The entity is found again by its id after a restore. */
typedef struct ens_named_entity {
    const char *id;
    ens_entity entity;
} ens_named_entity;

typedef struct ens_route_stop {
    ens_vec3 offset; /* added to the position in its Transform */
    double distance; /* from the first */
} ens_route_stop;

/* Its phase is the PlatformRoute of its own entity. */
typedef struct ens_route {
    const ens_route_stop *stops; /* a loop ends with its first again */
    size_t stop_count;
    ens_route_mode mode;
    double speed;
    double stretch; /* the most that the offset changes in a metre of the way */
} ens_route;

typedef struct ens_door {
    ens_doc_hinge hinge;    /* with its pivot in metres: scaled, and not yet mirrored */
    ens_named_entity state; /* has Tags, and a PlatformRoute that counts seconds of opening */
    bool is_locked;         /* at the start */
    bool has_switch;        /* some interaction toggles it */
} ens_door;

typedef struct ens_item_source {
    const char *item;
    ens_named_entity state; /* has Tags: none, or who took it */
    bool vanishes;          /* whatever `hideWithItem` says */
} ens_item_source;

typedef struct ens_destination {
    const char *place;
    const char *point; /* "": `at`, or else the spawn */
    const ens_vec3 *at;
} ens_destination;

/* A node of a piece's model, which a child entity of the piece stands for. */
typedef struct ens_loose_part {
    ens_entity piece;
    ens_part_turn turn;
    ens_mat4 to_node; /* from the frame of that entity's parent to that of the node's */
} ens_loose_part;

typedef struct ens_mechanism {
    ens_named_entity self;
    uint32_t place;
    ens_pose rest;       /* its Transform as authored */
    ens_bounds bounds;   /* of it and all below it, in its own frame */
    uint8_t flip;        /* ens_flip: what its own space has beyond its Transform */
    uint8_t parent_flip; /* likewise, of the space that it stands in */

    /* Each of these may be NULL. */
    ens_loose_part *part;
    ens_spin *spin;
    ens_route *route;
    ens_door *door;
    const char *hide_with_item;

    /* What using it does. */
    struct ens_mechanism *toggled;
    ens_item_source *source;
    struct ens_mechanism *painted;
    const char *material; /* NULL: the model's own */
    ens_destination *destination;

    bool is_painted;
} ens_mechanism;

/* An entity that vanishes, or lies below one that does; with what it is like until then. */
typedef struct ens_vanishing {
    ens_named_entity self;
    uint32_t above;                 /* an earlier one, or ENS_NONE */
    const ens_mechanism *mechanism; /* or NULL */
    bool is_drawn, collides, is_usable, shines;
    ens_light_source light;
} ens_vanishing;

/* The box of a node that a feature may hide, with ens_hide_part. */
typedef struct ens_node_box {
    const char *id;
    ens_entity piece;
    int32_t node;
} ens_node_box;

typedef ENS_ARRAY(ens_mechanism *) ens_mechanism_list;

typedef struct ens_mechanisms {
    ens_mechanism_list all, movers, sources, spinning;
    ens_map by_id; /* into `all`: by the id of its entity, and by those of its states */
    ENS_ARRAY(ens_vanishing) vanishing;
    ens_map vanishing_by_id;
    ENS_ARRAY(ens_node_box) node_boxes;
} ens_mechanisms;

struct ens_live;

/* ---- mechanisms.c ---- */

/* After every scene is built. False after a problem. */
bool ens_live_add_mechanisms(struct ens_live *live, ens_report *report);
void ens_mechanisms_free(ens_mechanisms *mechanisms, const ens_allocator *alloc);
void ens_mechanisms_find_entities(ens_mechanisms *mechanisms, const ens_world *world);

/* NULL where the entity is neither a mechanism's own nor one of its states. */
ens_mechanism *ens_find_mechanism(const ens_mechanisms *mechanisms, const char *id);

/* Of an entity's own mesh at rest, in its frame. Empty where it has none. */
ens_bounds ens_entity_mesh_bounds(const ens_world *world, ens_entity entity);
void ens_bounds_add_draw(ens_bounds *bounds, const ens_mat4 *frame, const ens_model_draw *draw);

/* The id of a helper entity, the same wherever the world is opened. NULL if the arena fails. */
const char *ens_derive_id(const ens_world *world, ens_arena *arena, const char *role,
                          const char *base);

/* ---- For the files that gather them. After memory runs out, the live's arena has failed. ---- */

/* Made if it is new. NULL if memory runs out. */
ens_mechanism *ens_mechanism_of(struct ens_live *live, uint32_t place, ens_entity entity);

/* The route is measured in a space that `to_parent` takes to that of the Transform. */
void ens_mechanism_add_route(struct ens_live *live, ens_mechanism *mechanism,
                             const ens_doc_motion *motion, bool is_closed,
                             const ens_mat4 *to_parent);

/* features.c */
bool ens_gather_features(struct ens_live *live, uint32_t place, ens_report *report);

/* ---- parts.c ---- */

/* Makes its Collider, if it has one, a kinematic box. */
bool ens_collide_as_box(ens_world *world, ens_entity entity, ens_report *report);

/* Gives each node that one of a piece's bindings is on an entity of its own. `made` gets
 * the mechanism for each binding that has a part. */
bool ens_loosen_parts(struct ens_live *live, uint32_t place, ens_binding *const *bindings,
                      size_t count, ens_mechanism **made, ens_report *report);

#endif
