/* ensemble::kit reads glTF 2.0 models into plain arrays, animates them, and writes scenes as GLB.
 *
 *     ens_load_desc desc = {.path = "level.json", .models = ens_kit_loader()};
 *     ens_scene *scene = ens_build(ens_load(&desc, &report), NULL, &report);
 *
 *     ens_batch_list batches = ens_batches(scene);
 *     for (size_t i = 0; i < batches.count; i++) {
 *         const ens_mesh *mesh = batches.items[i].mesh;
 *         size_t count = ens_model_draws(mesh->model, mesh->node, NULL, NULL, 0);
 *         ens_model_draw *draws = malloc(count * sizeof *draws);
 *         ens_model_draws(mesh->model, mesh->node, NULL, draws, count);
 *         // Draw each draws[j].primitive at each of the batch's matrices * draws[j].matrix.
 *         free(draws);
 *     }
 *
 * The rules of <ensemble/core.h> hold here too. A model never changes once it is loaded, so any
 * number of threads may read it; retain and release it from one at a time. Every number in it is
 * finite, every index is in range, and every name is there, if only as "". Only this library makes
 * these structs, and it may add fields at their ends.
 */
#ifndef ENSEMBLE_KIT_H
#define ENSEMBLE_KIT_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Images --------------------------------------------------------------------------------- */

#define ENS_MAX_IMAGE_SIDE 16384

typedef enum ens_image_format { ENS_IMAGE_PNG, ENS_IMAGE_JPEG, ENS_IMAGE_WEBP } ens_image_format;

/* Still encoded: loading has checked no more than its header. */
typedef struct ens_model_image {
    const char *name; /* its file, or else its name in the model */
    const void *bytes;
    size_t size;
    ens_image_format format;
    int width, height;
    uint64_t hash; /* of the bytes: key your textures on it, and a kit's models share one */
} ens_model_image;

/* Four bytes a pixel, with straight alpha and no padding. The first row is the top one, v = 0. */
typedef struct ens_pixels {
    uint8_t *rgba; /* NULL after a failure */
    int width, height;
    ens_allocator alloc;
} ens_pixels;

/* Decodes a PNG, JPEG or WebP file's bytes, such as an ens_model_image's. `name` is the file in
 * problems: the warning "missing-texture", or the errors "limit-exceeded" and "out-of-memory". */
ens_pixels ens_pixels_decode(const ens_allocator *alloc, const char *name, const void *bytes,
                             size_t size, ens_report *report);
void ens_pixels_free(ens_pixels *pixels);

/* ---- Materials ------------------------------------------------------------------------------ */

/* These numbers are glTF's, and so OpenGL's. A filter of 0 is the renderer's choice. */
enum {
    ENS_FILTER_NEAREST = 9728,
    ENS_FILTER_LINEAR = 9729,
    ENS_FILTER_NEAREST_MIPMAP_NEAREST = 9984,
    ENS_FILTER_LINEAR_MIPMAP_NEAREST = 9985,
    ENS_FILTER_NEAREST_MIPMAP_LINEAR = 9986,
    ENS_FILTER_LINEAR_MIPMAP_LINEAR = 9987,
    ENS_WRAP_REPEAT = 10497,
    ENS_WRAP_CLAMP = 33071,
    ENS_WRAP_MIRROR = 33648
};

typedef struct ens_model_texture {
    const ens_model_image *image; /* NULL: the material has no such texture, or it is missing */
    int uv_set;                   /* 0 or 1 */
    int mag_filter, min_filter, wrap_s, wrap_t;
    float offset[2], rotation, scale[2]; /* KHR_texture_transform, in radians */
    float transform[9];                  /* the same as a 3 x 3 matrix, to multiply (u, v, 1) */
} ens_model_texture;

typedef enum ens_texture_slot {
    ENS_TEXTURE_BASE_COLOR,         /* sRGB */
    ENS_TEXTURE_METALLIC_ROUGHNESS, /* roughness in green, metal in blue */
    ENS_TEXTURE_NORMAL,
    ENS_TEXTURE_OCCLUSION, /* in red */
    ENS_TEXTURE_EMISSIVE,  /* sRGB */
    ENS_TEXTURE_SLOTS
} ens_texture_slot;

typedef enum ens_alpha_mode { ENS_ALPHA_OPAQUE, ENS_ALPHA_MASK, ENS_ALPHA_BLEND } ens_alpha_mode;

/* glTF's metallic-roughness material. Colours are linear. */
typedef struct ens_model_material {
    const char *name;
    float base_color[4];
    float metallic, roughness;
    float emissive[3], emissive_strength; /* multiply the two */
    float normal_scale, occlusion_strength;
    ens_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided, unlit;
    ens_model_texture textures[ENS_TEXTURE_SLOTS];
} ens_model_material;

/* ---- Geometry ------------------------------------------------------------------------------- */

/* What a weight of 1 adds to each vertex: three floats each, or NULL for nothing. */
typedef struct ens_model_morph {
    const float *positions, *normals;
} ens_model_morph;

/* Triangles with one material. It has at least one, and they use every vertex. */
typedef struct ens_model_primitive {
    size_t vertex_count;
    const float *positions; /* 3 a vertex */
    const float *normals;   /* 3 a vertex, of unit length; never NULL */
    const float *uvs[2];    /* 2 a vertex, or NULL */
    const float *colors;    /* 4 a vertex, linear, or NULL */
    const uint16_t *joints; /* 4 a vertex, into the joints of the node's skin; or NULL */
    const float *weights;   /* 4 a vertex, which sum to 1; NULL along with `joints` */
    size_t triangle_count;
    const uint32_t *indices;            /* 3 a triangle, anticlockwise from the front */
    const ens_model_morph *morphs;      /* the mesh's morph_count */
    const ens_model_material *material; /* never NULL */
    bool flat; /* the file had no normals, so each triangle has its own vertices and its normal */
} ens_model_primitive;

typedef struct ens_model_mesh {
    const char *name;
    const ens_model_primitive *primitives;
    size_t primitive_count; /* points and lines are left out, so it can be 0 */
    size_t morph_count;
} ens_model_mesh;

typedef struct ens_model_skin {
    const char *name;
    size_t joint_count;
    const int32_t *joints;         /* nodes */
    const ens_mat4 *inverse_binds; /* one a joint */
} ens_model_skin;

typedef struct ens_model_node {
    const char *name; /* as in the file */
    int32_t parent;   /* an earlier node, or -1 */
    int32_t end;      /* all that lies below it is the nodes after it and before this one */
    ens_pose pose;    /* in its parent, at rest */
    ens_mat4 local;   /* the same as a matrix; the file's own, where it gives one */
    ens_mat4 matrix;  /* in the model's space, at rest */
    const ens_model_mesh *mesh; /* or NULL */
    const ens_model_skin *skin; /* or NULL */
    const float *weights;       /* the mesh's morph_count default weights; or NULL */
    const ens_pose *instances;  /* EXT_mesh_gpu_instancing: the mesh stands at each, in the node */
    size_t instance_count;      /* 0: it stands once, at the node */
    ens_bounds bounds;          /* of it and all below it, in the model's space, at rest */
    size_t triangle_count;      /* drawn by it and all below it */
} ens_model_node;

/* ---- Clips ---------------------------------------------------------------------------------- */

typedef enum ens_channel_target {
    ENS_CHANNEL_TRANSLATION,
    ENS_CHANNEL_ROTATION,
    ENS_CHANNEL_SCALE,
    ENS_CHANNEL_WEIGHTS
} ens_channel_target;

typedef enum ens_interpolation {
    ENS_INTERPOLATE_LINEAR,
    ENS_INTERPOLATE_STEP,
    ENS_INTERPOLATE_CUBIC
} ens_interpolation;

typedef struct ens_model_channel {
    int32_t node;
    ens_channel_target target;
    ens_interpolation interpolation;
    size_t key_count;    /* 1 or more */
    const float *times;  /* in seconds, never falling */
    size_t width;        /* floats a value: 3, 4, or the mesh's morph_count */
    const float *values; /* a value a key; if cubic, three: tangent in, value, tangent out */
} ens_model_channel;

typedef struct ens_model_clip {
    const char *name;
    double seconds; /* the time of its last key */
    const ens_model_channel *channels;
    size_t channel_count;
} ens_model_clip;

/* ---- Models --------------------------------------------------------------------------------- */

/* A file's default scene, and what that uses. */
typedef struct ens_model {
    const char *path;
    uint64_t hash; /* of every byte that it was made from */
    /* Depth first, with the indices of the ens_outline. After the scene's come any joints that lie
     * outside it, which draw nothing and which the outline leaves out. */
    const ens_model_node *nodes;
    size_t node_count;
    const ens_model_mesh *meshes;
    size_t mesh_count;
    const ens_model_material *materials;
    size_t material_count;
    const ens_model_image *images;
    size_t image_count;
    const ens_model_skin *skins;
    size_t skin_count;
    const ens_model_clip *clips; /* in the order of the file */
    size_t clip_count;
    ens_bounds bounds; /* of the drawn vertices, at rest */
    size_t triangle_count;
    const ens_json *extras; /* the scene's, or NULL */
} ens_model;

typedef struct ens_model_desc {
    const char *path;  /* a .glb or .gltf file; its uris are relative to it */
    const void *bytes; /* its content, in place of reading `path`; copied */
    size_t size;
    ens_env env;
} ens_model_desc;

/* A model with one reference; or NULL after "bad-model", "limit-exceeded", "cannot-read" or
 * "out-of-memory". An image that cannot be used is the warning "missing-texture". */
ens_model *ens_model_load(const ens_model_desc *desc, ens_report *report);

/* The last release frees it. Both take NULL, and ens_model_retain returns what it is given. */
const ens_model *ens_model_retain(const ens_model *model);
void ens_model_release(const ens_model *model);

/* For ens_load_desc. With it, each ens_mesh's `model` is an ens_model (NULL for a placeholder).
 * Retain one to keep it for longer than its level does. */
ens_model_loader ens_kit_loader(void);

/* The index of the first clip of that name, or -1. */
int32_t ens_model_find_clip(const ens_model *model, const char *name);

/* ---- Postures: a model in motion ------------------------------------------------------------ */

/* Each array has an item a node. */
typedef struct ens_posture {
    const ens_model *model;   /* retained */
    ens_pose *poses;          /* each in its parent */
    float *const *weights;    /* morph weights; NULL for a node that has none */
    const ens_mat4 *matrices; /* in the model's space */
} ens_posture;

/* At rest. NULL for NULL, or if the model's allocator fails. */
ens_posture *ens_posture_make(const ens_model *model);
void ens_posture_free(ens_posture *posture);

/* Goes back to rest, then to the clip at that time; no such clip (-1) is rest. Before its first key
 * and after its last a channel holds still, so to loop, pass fmod(time, clip->seconds). */
void ens_posture_sample(ens_posture *posture, int32_t clip, double seconds);

/* Works `matrices` out again after you have changed `poses` yourself. */
void ens_posture_update(ens_posture *posture);

/* ---- Drawing -------------------------------------------------------------------------------- */

typedef struct ens_model_draw {
    const ens_model_primitive *primitive;
    int32_t node; /* the one that holds it */
    /* Skinned, or morphed by some weight: draw the vertices that ens_model_deform gives, also at
     * rest. Otherwise the primitive's own are right. */
    bool deforms;
    /* From those vertices to the mesh's space. The library's scale (ens_mesh.scale) is NOT in it,
     * so a vertex stands at  piece's matrix * Scale(mesh->scale) * this * vertex.  The matrices of
     * an ens_batch hold the first two. Where the product mirrors, turn the winding round. */
    ens_mat4 matrix;
} ens_model_draw;

/* What to draw for an ens_mesh: pass its `model` and `node`. That is ENS_WHOLE_SCENE as it stands,
 * or one node and all below it, moved so that the node rests at the origin. GPU instances are a
 * draw each. A NULL posture is rest. Returns how many there are, and writes the first `capacity`;
 * their number and order are the same in every posture. A NULL model has none. */
size_t ens_model_draws(const ens_model *model, int32_t node, const ens_posture *posture,
                       ens_model_draw *draws, size_t capacity);

/* Morphs and skins a draw's vertices, into three floats a vertex each. `normals` may be NULL. Pass
 * the posture that the draw came from. False only if the model's allocator fails. */
bool ens_model_deform(const ens_model *model, const ens_posture *posture,
                      const ens_model_draw *draw, float *positions, float *normals);

/* ---- Artifacts: models as a world document holds them --------------------------------------- */

typedef struct ens_artifact_desc {
    const ens_model *model;
    bool has_node; /* false: the model's whole scene */
    int32_t node;  /* it and all below it, placed as ens_model_draws places them */
    bool at_rest;  /* drops the clips, and keeps skins and morphs only as the shape they rest in */
} ens_artifact_desc;

/* One normalised GLB with its textures inside. It keeps the names of its nodes, and the same source
 * gives the same bytes on every machine. */
typedef struct ens_artifact {
    const char *format; /* "glb-animated.1" if it has a skin or a clip, else "glb-static.1" */
    const char *sha256; /* of the GLB, in hexadecimal */
    const void *glb;
    size_t size;
    const char *json; /* all of that as text: a member of a world's `models` */
} ens_artifact;

/* It uses the model's allocator, and outlives the model. NULL after "limit-exceeded" or
 * "out-of-memory", and for a NULL model. */
ens_artifact *ens_artifact_make(const ens_artifact_desc *desc, ens_report *report);
void ens_artifact_free(ens_artifact *artifact);

/* ---- Export --------------------------------------------------------------------------------- */

/* Writes a scene as one GLB, whole or not at all: a node a piece, named by its id, with meshes,
 * materials and images shared, and all that glTF has no word for in `extras`. A mesh that did not
 * come from ens_kit_loader() is a box of its bounds. `env` may be NULL. False after "cannot-write",
 * "limit-exceeded" or "out-of-memory". */
bool ens_export_glb(ens_scene *scene, const ens_env *env, const char *path, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
