/* A world document, compiled: checked whole, with every default filled in, and frozen.
 *
 * world.schema.json, beside this file, gives each field's shape, bounds and default. The file
 * format is stored by users: it may gain optional fields, and nothing in it may change. */
#ifndef ENS_WORLD_DOCUMENT_DOCUMENT_H
#define ENS_WORLD_DOCUMENT_DOCUMENT_H

#include "base/map.h"
#include "base/sha256.h"
#include "ensemble/store.h"
#include "ensemble/world_document.h"
#include "json/document.h"

/* ---- Limits ---- */

/* Either a set of limits, or what a document uses of them. */
typedef struct ens_doc_budget {
    uint64_t aliases;
    uint64_t document_bytes; /* the longer of its text and its canonical form */
    uint64_t geometry_bytes; /* of both windings of each primitive of each distinct artifact */
    uint64_t draws;          /* in one place; whoever lets something travel there adds its own */
    uint64_t triangles;      /* of models, in one place */
    uint64_t nodes;          /* objects, lights, and pieces that have no object */
    uint64_t gpu_bytes;      /* a renderer's to hold to; a document uses none */
} ens_doc_budget;

const ens_doc_budget *ens_doc_limits(ens_world_limits limits);

/* ---- The frozen tables ---- */

/* One distinct artifact. What is drawn of it, and what collides, is its whole scene. */
typedef struct ens_doc_model {
    const char *key; /* its SHA-256 */
    const ens_model *model;
    bool is_animated;
    size_t draw_count;
    uint64_t geometry_bytes;
    const ens_json *source; /* the artifact, under its first alias */
} ens_doc_model;

/* One distinct material. */
typedef struct ens_doc_material {
    const char *key;     /* "material:" and a hash of its values; NULL if it changes nothing */
    ens_surface surface; /* a white colour is no tint */
} ens_doc_material;

/* A file that a feature names, such as the texture of a ground. */
typedef struct ens_doc_file {
    const char *name;
    const void *bytes;
    size_t size;
} ens_doc_file;

/* ---- Objects ---- */

/* The first five are those of ens_solid_shape. */
typedef enum ens_doc_mesh {
    ENS_DOC_BOX = ENS_SOLID_BOX,
    ENS_DOC_SPHERE = ENS_SOLID_SPHERE,
    ENS_DOC_CYLINDER = ENS_SOLID_CYLINDER,
    ENS_DOC_CONE = ENS_SOLID_CONE,
    ENS_DOC_PLANE = ENS_SOLID_PLANE,
    ENS_DOC_MODEL,
    ENS_DOC_NO_MESH
} ens_doc_mesh;

typedef enum ens_doc_collider {
    ENS_DOC_NO_COLLIDER,
    ENS_DOC_COLLIDES_AS_MESH, /* a model that does so never moves or vanishes */
    ENS_DOC_COLLIDES_AS_BOX   /* of its mesh's bounds at rest; kinematic */
} ens_doc_collider;

typedef enum ens_route_mode {
    ENS_ROUTE_LOOP,
    ENS_ROUTE_PING_PONG,
    ENS_ROUTE_ONE_WAY
} ens_route_mode;

typedef struct ens_doc_motion {
    const ens_vec3 *route; /* each is added to the object's position */
    size_t route_count;    /* 2 or more */
    ens_route_mode mode;
    double speed;
} ens_doc_motion;

typedef struct ens_doc_hinge {
    bool slides;    /* along its own X by `distance`; else it swings about its own Y by `angle` */
    ens_vec3 pivot; /* in the object's own space, before its scale */
    double angle, distance, seconds;
    bool opens_on_approach, starts_open;
    const char *key; /* the item that it wants; or NULL */
} ens_doc_hinge;

typedef enum ens_doc_action {
    ENS_DOC_TAKE_ITEM,
    ENS_DOC_TOGGLE_HINGE,
    ENS_DOC_SET_MATERIAL,
    ENS_DOC_TRAVEL
} ens_doc_action;

typedef struct ens_doc_interaction {
    ens_doc_action action;
    const char *action_name; /* as in the file, for an Interaction component */
    const char *label;
    double radius;
    const char *item;  /* take-item */
    uint32_t target;   /* toggle-hinge and set-material: an object, by default its own */
    uint32_t material; /* set-material */
    uint32_t place;    /* travel */
    ens_vec3 arrival;  /* travel: the feet, by default at the place's spawn */
} ens_doc_interaction;

/* Indices are into the document's arrays, and ENS_NONE is none. */
typedef struct ens_doc_object {
    const char *id;
    const ens_json *source;
    uint32_t place, parent;
    ens_doc_mesh mesh;
    uint32_t model, material;
    ens_doc_collider collider;
    /* As written. A negative scale mirrors, and a zero one is not drawn, nor is anything below. */
    ens_pose pose;
    ens_mat4 matrix;    /* in its place: it may shear, mirror and flatten */
    double model_scale; /* multiplies its own mesh, and not its children: a library's scale */
    bool visible, cast_shadow, receive_shadow;
    bool is_flat; /* it, or an object above it, has a scale of zero */
    /* Each of these may be NULL. */
    const ens_tags *tags;
    const ens_animation_state *animation;
    const ens_doc_motion *motion;
    const ens_doc_hinge *hinge;
    const ens_doc_interaction *interaction;
    const char *hide_with_item;
} ens_doc_object;

/* ---- Places ---- */

typedef struct ens_doc_light {
    const char *id;
    uint32_t parent; /* an object, which `at` and `direction` are then local to */
    ens_light light; /* its direction has unit length */
} ens_doc_light;

typedef struct ens_doc_place {
    const char *id;
    const ens_json *source;
    ens_vec3 spawn;
    uint32_t first_object, object_count;
    const uint32_t *parents_first; /* its objects */
    const ens_doc_light *lights;
    size_t light_count;
    ens_environment environment; /* without those lights */
    /* Or NULL. Its frame is checked here, and what is inside by the registry that binds it. Each of
     * its `pieces` with a "mesh" or an "entityId" stands for the object "entityId", or "id". */
    const ens_json *ensemble;
    uint64_t draws, triangles;
    ens_bounds bounds; /* of its meshes at rest */
} ens_doc_place;

typedef struct ens_doc_player {
    double height, radius, speed, jump_speed, gravity, step_height;
    double max_slope; /* radians */
} ens_doc_player;

struct ens_world_doc {
    ens_json_doc *json; /* its arena holds all that has no owner below */
    size_t references;
    ens_world_doc_info info;
    ens_doc_budget used;
    ens_doc_player player;
    bool takes_faults; /* a place's `ensemble` opens without the parts that are wrong */

    ens_doc_model *models; /* in the order of their keys */
    size_t model_count;
    ENS_ARRAY(ens_doc_material) materials; /* the first changes nothing */
    ens_doc_file *files;
    size_t file_count;
    ens_doc_place *places; /* these two in the order of the file */
    ens_doc_object *objects;
    size_t place_count, object_count;
    uint32_t start;
    ens_map model_by_alias, file_by_name, place_by_id, object_by_id;
};

/* It lives until ens_world_doc_free has been called once more. */
ens_world_doc *ens_world_doc_retain(ens_world_doc *doc);

/* Appends its RFC 8785 form, whose SHA-256 is its hash. */
void ens_world_doc_canonical(const ens_world_doc *doc, ens_buffer *text);

/* Appends an object with that id and its defaults filled in, if it breaks no rule by itself. */
bool ens_doc_prepare_object(const ens_world_doc_desc *desc, const char *entity_id, ens_buffer *text,
                            ens_report *report);

/* The format as JSON Schema 2020-12. */
const char *ens_world_doc_schema(void);

#endif
