/* Writing one GLB: its lists of JSON objects, its binary chunk, and the parts of models. */
#ifndef ENS_KIT_GLB_H
#define ENS_KIT_GLB_H

#include "base/map.h"
#include "ensemble/kit.h"
#include "json/writer.h"
#include "kit/format.h"

typedef enum ens_glb_extension {
    ENS_GLB_TEXTURE_TRANSFORM,
    ENS_GLB_UNLIT,
    ENS_GLB_EMISSIVE_STRENGTH,
    ENS_GLB_INSTANCING,
    ENS_GLB_WEBP,
    ENS_GLB_EXTENSIONS
} ens_glb_extension;

typedef struct ens_glb_list {
    ens_buffer text;   /* its items, parted by commas */
    size_t open_start; /* where the item that is being written begins, or its comma does */
    uint32_t count;
} ens_glb_list;

/* After memory runs out, every call carries on harmlessly and ens_glb_finish says so. */
typedef struct ens_glb {
    ens_arena arena;
    ens_glb_list lists[ENS_GLTF_LISTS];
    ens_buffer binary;
    ens_map known;
    bool uses[ENS_GLB_EXTENSIONS];
} ens_glb;

ens_glb ens_glb_make(const ens_allocator *alloc);
void ens_glb_free(ens_glb *glb);

/* Whether it has run out of memory or grown past the limit, so that more work would be wasted. */
bool ens_glb_has_failed(const ens_glb *glb);

/* Appends the whole file, whose default scene is the first. False after "limit-exceeded" or
 * "out-of-memory"; `path` is for those problems. */
bool ens_glb_finish(ens_glb *glb, const char *path, ens_buffer *out, ens_report *report);

/* One item of each list can be open at a time. Ending it gives its index; with
 * ens_glb_end_shared, that of an earlier item if one has the very same text. */
ens_json_writer ens_glb_begin(ens_glb *glb, ens_gltf_list list);
uint32_t ens_glb_end(ens_glb *glb, ens_gltf_list list, ens_json_writer *item);
uint32_t ens_glb_end_shared(ens_glb *glb, ens_gltf_list list, ens_json_writer *item);

/* An index that was noted for a thing, by its address or its hash; else ENS_NONE. */
uint32_t ens_glb_recall(const ens_glb *glb, const char *kind, uint64_t identity);
uint32_t ens_glb_note(ens_glb *glb, const char *kind, uint64_t identity, uint32_t index);

/* Opens the object of an extension, inside an "extensions" object that is already open. */
void ens_glb_open_extension(ens_glb *glb, ens_json_writer *item, ens_glb_extension extension);

typedef enum ens_glb_use {
    ENS_GLB_DATA = 0,
    ENS_GLB_VERTICES = 34962,
    ENS_GLB_INDICES = 34963
} ens_glb_use;

uint32_t ens_glb_view(ens_glb *glb, const void *bytes, size_t size, ens_glb_use use);

typedef struct ens_glb_array {
    const void *values; /* NULL: zeros */
    size_t count, width;
    ens_gltf_component component; /* 0: floats */
    ens_glb_use use;
    bool with_range; /* glTF asks for the least and greatest of positions and times */
} ens_glb_array;

uint32_t ens_glb_accessor(ens_glb *glb, ens_glb_array array);

/* ---- glb_model.c: each writes a thing once, however often it is asked for ---- */

uint32_t ens_glb_mesh(ens_glb *glb, const ens_model_mesh *source);
uint32_t ens_glb_inverse_binds(ens_glb *glb, const ens_model_skin *skin);

/* These add to an item that is open: a node's members, and an animation's sampler. */
void ens_glb_write_pose(ens_json_writer *node, const ens_pose *pose);
void ens_glb_write_mesh_use(ens_glb *glb, ens_json_writer *node, const ens_model_node *source);
void ens_glb_write_sampler(ens_glb *glb, ens_json_writer *samplers,
                           const ens_model_channel *channel);

#endif
