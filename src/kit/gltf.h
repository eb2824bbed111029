/* Between the files of the glTF reader.
 *
 * The first fault is reported and sets `failed`. From then on every function here does nothing and
 * gives NULL, zero or its fallback, so a caller can read several fields and ask once. Only what the
 * default scene uses is read, each thing once. */
#ifndef ENS_KIT_GLTF_H
#define ENS_KIT_GLTF_H

#include "base/map.h"
#include "json/document.h"
#include "kit/format.h"
#include "kit/model.h"

typedef struct ens_gltf_bytes {
    const uint8_t *at;
    size_t size;
    size_t stride; /* of a buffer view that gives one */
} ens_gltf_bytes;

typedef struct ens_gltf_accessor {
    const ens_json *json;
    const uint8_t *bytes; /* sparse values are already in place */
    size_t count, stride;
    size_t width; /* components an element */
    ens_gltf_component component;
    bool normalized;
    const float *times; /* once it has been read as a clip's keys */
} ens_gltf_accessor;

typedef struct ens_gltf {
    const ens_env *env;
    ens_report *report;
    const char *path;
    bool failed;

    ens_owned_model *owned;
    ens_arena scratch;
    uint64_t memory_left, work_left;

    ens_json_doc *doc;
    bool is_binary;
    ens_gltf_bytes binary_chunk;
    const ens_json *lists[ENS_GLTF_LISTS];
    void **made[ENS_GLTF_LISTS]; /* what each item of a list has been read into */

    ens_map file_indices; /* by resolved path */
    bool first_file_lacks_key;
    ENS_ARRAY(ens_buffer) file_contents;
    ENS_ARRAY(const char *) file_paths;

    /* The model's arrays, with room for all that the file has. */
    ens_model_node *nodes;
    ens_model_mesh *meshes;
    ens_model_material *materials;
    ens_model_image *images;
    ens_model_skin *skins;
    const ens_model_material *default_material;
    size_t *joints_needed; /* by each of the model's meshes; 0 where it cannot be skinned */

    ENS_ARRAY(uint32_t) renumbering; /* all ENS_NONE between primitives */
} ens_gltf;

/* Reads desc->bytes. `admits` may be NULL; it sees the JSON before anything is decoded. */
ens_model *ens_gltf_read_model(const ens_model_desc *desc, bool (*admits)(ens_gltf *gltf),
                               ens_report *report);

/* ---- fields.c: problems, the allowance, and checked fields ---- */

/* "bad-model" at a value of the JSON, or for the whole file with NULL. Returns false. */
bool ens_gltf_fail(ens_gltf *gltf, const ens_json *at, const char *format, ...) ENS_PRINTF(3, 4);
bool ens_gltf_refuse(ens_gltf *gltf, const ens_json *at, const char *format, ...) ENS_PRINTF(3, 4);
void ens_gltf_miss_texture(ens_gltf *gltf, const ens_json *at, const char *format, ...)
    ENS_PRINTF(3, 4);
bool ens_gltf_out_of_memory(ens_gltf *gltf);

/* Sharing, compression and instancing let a few bytes ask for any amount of memory or time. So
 * both come out of an allowance, which grows with each file that is read. */
void ens_gltf_count_input(ens_gltf *gltf, const void *bytes, size_t size);
bool ens_gltf_spend_work(ens_gltf *gltf, uint64_t steps);
bool ens_gltf_spend_memory(ens_gltf *gltf, uint64_t count, size_t size);

/* Zeroed memory that lasts as long as the model, or until loading ends. */
void *ens_gltf_keep(ens_gltf *gltf, uint64_t count, size_t size);
void *ens_gltf_borrow(ens_gltf *gltf, uint64_t count, size_t size);
void *ens_gltf_keep_room(ens_gltf *gltf, uint64_t count, size_t size); /* not zeroed */
const char *ens_gltf_keep_string(ens_gltf *gltf, const char *text);
const char *ens_gltf_name(ens_gltf *gltf, const ens_json *object);

/* A member of the given type; NULL if it is absent. ens_gltf_need makes that a fault. */
const ens_json *ens_gltf_get(ens_gltf *gltf, const ens_json *object, const char *key,
                             ens_json_type type);
const ens_json *ens_gltf_need(ens_gltf *gltf, const ens_json *object, const char *key,
                              ens_json_type type);
const ens_json *ens_gltf_extension(ens_gltf *gltf, const ens_json *object, const char *name);

/* A whole number of 32 bits. */
size_t ens_gltf_size(ens_gltf *gltf, const ens_json *object, const char *key, size_t fallback);
size_t ens_gltf_need_size(ens_gltf *gltf, const ens_json *object, const char *key);

/* Numbers that fit a float. Where the member is absent, `values` stay as they are. */
float ens_gltf_float(ens_gltf *gltf, const ens_json *object, const char *key, float fallback);
void ens_gltf_floats(ens_gltf *gltf, const ens_json *object, const char *key, float *values,
                     size_t count);
bool ens_gltf_doubles(ens_gltf *gltf, const ens_json *object, const char *key, double *values,
                      size_t count);

/* Which of `names` a string is; `fallback` if it is absent. */
size_t ens_gltf_choice(ens_gltf *gltf, const ens_json *object, const char *key,
                       const char *const *names, size_t count, size_t fallback);

/* The object that an index names; NULL for an absent index. */
const ens_json *ens_gltf_follow(ens_gltf *gltf, ens_gltf_list list, const ens_json *index);
const ens_json *ens_gltf_follow_in(ens_gltf *gltf, const ens_json *array, const char *array_name,
                                   const ens_json *index);

static inline size_t ens_gltf_index(const ens_gltf *gltf, ens_gltf_list list,
                                    const ens_json *item) {
    return (size_t)(item - gltf->lists[list]->items);
}

static inline void **ens_gltf_made(ens_gltf *gltf, ens_gltf_list list, const ens_json *item) {
    return &gltf->made[list][ens_gltf_index(gltf, list, item)];
}

/* Fills in `lists` and `made`. */
bool ens_gltf_find_lists(ens_gltf *gltf);

/* ---- container.c and buffers.c: from files to bytes ---- */

/* Reads the JSON, and checks its version and what it requires. `bytes` must outlive the reader. */
bool ens_gltf_open(ens_gltf *gltf, const uint8_t *bytes, size_t size);

/* Gives NULL with the bytes that a uri names, or else why there are none. `name` is the file, or
 * NULL for a data uri. */
const char *ens_gltf_fetch(ens_gltf *gltf, const char *uri, ens_gltf_bytes *bytes,
                           const char **name);

const ens_gltf_bytes *ens_gltf_view(ens_gltf *gltf, const ens_json *index);

/* ---- accessor.c ---- */

/* NULL for an absent index. It must have `width` components, or any number with 0. */
ens_gltf_accessor *ens_gltf_accessor_at(ens_gltf *gltf, const ens_json *index, size_t width);

/* Writes `width` floats for each of `count` elements: those in `picks`, or the first with NULL.
 * Components that the accessor lacks are 1. A number that is not finite becomes 0, and makes the
 * result false. */
bool ens_gltf_decode(const ens_gltf_accessor *accessor, const uint32_t *picks, size_t count,
                     size_t width, float *values);

/* Every element, kept in the model; a number that is not finite is a fault. */
float *ens_gltf_keep_all(ens_gltf *gltf, const ens_gltf_accessor *accessor);

bool ens_gltf_is_unsigned(const ens_gltf_accessor *accessor);
uint32_t ens_gltf_unsigned(const ens_gltf_accessor *accessor, size_t element);
void ens_gltf_decode_unsigned(const ens_gltf_accessor *accessor, size_t count, uint32_t *values);

/* ---- The parts of a model ---- */

const ens_model_material *ens_gltf_material(ens_gltf *gltf, const ens_json *index);
const ens_model_mesh *ens_gltf_mesh(ens_gltf *gltf, const ens_json *json);
bool ens_gltf_read_scene(ens_gltf *gltf);
bool ens_gltf_read_clips(ens_gltf *gltf);

/* Gives each node, and the model, its bounds and its triangle count. */
bool ens_gltf_measure(ens_gltf *gltf);

#endif
