/* Meshes: whatever a primitive is made of, it comes out as floats and a list of triangles. */
#include "base/math.h"
#include "kit/draco/draco.h"
#include "kit/gltf.h"
#include "kit/page/decoders.h"

#include <string.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };
enum { POSITION, NORMAL, TEXCOORD_0, TEXCOORD_1, COLOR_0, JOINTS_0, WEIGHTS_0, ATTRIBUTES };

static const char *const attribute_names[ATTRIBUTES] = {
    "POSITION", "NORMAL", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0", "JOINTS_0", "WEIGHTS_0"};
static const size_t attribute_widths[ATTRIBUTES] = {3, 3, 2, 2, 0, 4, 4};

/* One primitive as the file has it. An accessor with no `bytes` is absent. */
typedef struct primitive_source {
    const ens_json *json;
    size_t mode;
    ens_gltf_accessor attributes[ATTRIBUTES], indices;
    const uint32_t *picks; /* the file's vertex for each of ours; NULL where they are the same */
} primitive_source;

#ifdef ENS_HAVE_DRACO
static void take_from_draco(ens_gltf *gltf, const ens_json *json, const ens_draco_mesh *mesh,
                            ens_draco_size size, primitive_source *from) {
    const ens_json *ids = ens_gltf_need(gltf, json, "attributes", ENS_JSON_OBJECT);
    for (size_t i = 0; i < ATTRIBUTES; i++) {
        ens_gltf_accessor *attribute = &from->attributes[i];
        size_t id = ens_gltf_size(gltf, ids, attribute_names[i], ENS_NONE);
        if (!attribute->bytes || id == ENS_NONE) continue;
        attribute->count = size.vertex_count;
        attribute->stride = attribute->width * ens_gltf_component_size(attribute->component);
        void *values = ens_gltf_borrow(gltf, attribute->count, attribute->stride);
        attribute->bytes = values;
        if (values && !ens_draco_attribute(mesh, (uint32_t)id, attribute->component,
                                           attribute->width, values)) {
            ens_gltf_fail(gltf, ids, "the Draco data has no usable %s", attribute_names[i]);
        }
    }
    uint32_t *indices = ens_gltf_borrow(gltf, size.triangle_count, 3 * sizeof *indices);
    if (!indices) return;
    ens_draco_indices(mesh, indices);
    from->mode = MODE_TRIANGLES;
    from->indices = (ens_gltf_accessor){.json = json,
                                        .bytes = (const uint8_t *)indices,
                                        .count = 3 * size.triangle_count,
                                        .stride = sizeof *indices,
                                        .width = 1,
                                        .component = ENS_GLTF_UINT32};
}

static void decompress(ens_gltf *gltf, primitive_source *from) {
    enum { WORKING_BYTES_AN_ITEM = 64 };
    const ens_json *json = ens_gltf_extension(gltf, from->json, "KHR_draco_mesh_compression");
    if (!json) return;
    const ens_gltf_bytes *view =
        ens_gltf_view(gltf, ens_gltf_need(gltf, json, "bufferView", ENS_JSON_NUMBER));
    if (!view || !ens_gltf_spend_work(gltf, view->size)) return;
#ifdef ENS_PAGE_DECODES
    if (!ens_js_has_decoder("draco")) {
        ens_gltf_fail(gltf, json, "the page has not got the Draco decoder");
        return;
    }
#endif
    ens_draco_size size = {0};
    ens_draco_mesh *mesh = NULL;
    bool out_of_memory = false;
    if (ens_draco_peek(view->at, view->size, &size) &&
        ens_gltf_spend_memory(gltf, (uint64_t)size.vertex_count + size.triangle_count,
                              WORKING_BYTES_AN_ITEM)) {
        mesh = ens_draco_decode(view->at, view->size, &size, &out_of_memory);
    }
    if (mesh) {
        take_from_draco(gltf, json, mesh, size, from);
    } else if (out_of_memory) {
        ens_gltf_out_of_memory(gltf);
    } else {
        ens_gltf_fail(gltf, json, "the Draco data is broken");
    }
    ens_draco_free(mesh);
}
#endif

/* False also for a primitive that has no triangles to draw. */
static bool find_source(ens_gltf *gltf, const ens_json *json, primitive_source *from) {
    *from =
        (primitive_source){.json = json, .mode = ens_gltf_size(gltf, json, "mode", MODE_TRIANGLES)};
    const ens_json *attributes = ens_gltf_need(gltf, json, "attributes", ENS_JSON_OBJECT);
    if (from->mode > MODE_FAN) {
        return ens_gltf_fail(gltf, json, "%zu is no mode that glTF knows", from->mode);
    }
    if (from->mode < MODE_TRIANGLES) return false;
    for (size_t i = 0; i < ATTRIBUTES; i++) {
        const ens_json *index = ens_json_get(attributes, attribute_names[i]);
        const ens_gltf_accessor *accessor = ens_gltf_accessor_at(gltf, index, attribute_widths[i]);
        if (accessor) from->attributes[i] = *accessor;
    }
    const ens_gltf_accessor *indices = ens_gltf_accessor_at(gltf, ens_json_get(json, "indices"), 1);
    if (indices) from->indices = *indices;
#ifdef ENS_HAVE_DRACO
    decompress(gltf, from);
#endif
    if (gltf->failed || !from->attributes[POSITION].bytes) return false;
    if (from->indices.bytes && !ens_gltf_is_unsigned(&from->indices)) {
        return ens_gltf_fail(gltf, from->indices.json, "indices must be unsigned integers");
    }
    return (from->indices.bytes ? from->indices.count : from->attributes[POSITION].count) >= 3;
}

/* Where a triangle's corner stands in the file's sequence of indices. */
static size_t place_of_corner(size_t mode, size_t triangle, size_t corner) {
    if (mode == MODE_FAN) return corner == 2 ? 0 : triangle + corner + 1;
    if (mode == MODE_STRIP) return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    return 3 * triangle + corner;
}

static uint32_t *list_triangles(ens_gltf *gltf, const primitive_source *from,
                                size_t *triangle_count) {
    size_t vertex_count = from->attributes[POSITION].count;
    size_t length = from->indices.bytes ? from->indices.count : vertex_count;
    *triangle_count = from->mode == MODE_TRIANGLES ? length / 3 : length - 2;
    uint32_t *indices = ens_gltf_keep_room(gltf, *triangle_count, 3 * sizeof *indices);
    if (!indices) return NULL;
    size_t count = 3 * *triangle_count;
    if (from->mode == MODE_TRIANGLES && from->indices.bytes) {
        ens_gltf_decode_unsigned(&from->indices, count, indices);
    } else {
        for (size_t i = 0; i < count; i++) {
            size_t place = place_of_corner(from->mode, i / 3, i % 3);
            indices[i] =
                from->indices.bytes ? ens_gltf_unsigned(&from->indices, place) : (uint32_t)place;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (indices[i] < vertex_count) continue;
        ens_gltf_fail(gltf, from->json, "the index %zu is past the %zu vertices",
                      (size_t)indices[i], vertex_count);
        return NULL;
    }
    return indices;
}

/* Flat shading needs a vertex for each corner. Returns how many that makes. */
static size_t unshare_vertices(ens_gltf *gltf, primitive_source *from, uint32_t *indices,
                               size_t count) {
    uint32_t *picks = ens_gltf_borrow(gltf, count, sizeof *picks);
    for (size_t i = 0; picks && i < count; i++) {
        picks[i] = indices[i];
        indices[i] = (uint32_t)i;
    }
    from->picks = picks;
    return count;
}

/* Nearly every primitive does, and this is quicker than numbering them anew. */
static bool uses_every_vertex(ens_gltf *gltf, const uint32_t *indices, size_t count,
                              size_t available) {
    uint8_t *is_used = available <= count ? ens_gltf_borrow(gltf, available, 1) : NULL;
    if (!is_used) return false;
    for (size_t i = 0; i < count; i++) is_used[indices[i]] = 1;
    return !memchr(is_used, 0, available);
}

/* Primitives often share one large array of vertices, and each keeps only those that it uses. The
 * table outlives the call, so that this costs the primitive's size and not the array's. */
static size_t drop_unused_vertices(ens_gltf *gltf, primitive_source *from, uint32_t *indices,
                                   size_t count) {
    size_t available = from->attributes[POSITION].count, known = gltf->renumbering.count;
    if (uses_every_vertex(gltf, indices, count, available)) return available;
    if (available > known) {
        if (!ens_gltf_spend_memory(gltf, available - known, sizeof(uint32_t))) return 0;
        if (!ens_array_reserve(&gltf->env->alloc, &gltf->renumbering, available)) {
            ens_gltf_out_of_memory(gltf);
            return 0;
        }
        for (size_t i = known; i < available; i++) gltf->renumbering.items[i] = ENS_NONE;
        gltf->renumbering.count = available;
    }
    uint32_t *numbers = gltf->renumbering.items, used = 0;
    uint32_t *picks = ens_gltf_borrow(gltf, count < available ? count : available, sizeof *picks);
    if (!picks) return 0;
    for (size_t i = 0; i < count; i++) {
        if (numbers[indices[i]] != ENS_NONE) continue;
        numbers[indices[i]] = used;
        picks[used++] = indices[i];
    }
    if (used < available) {
        for (size_t i = 0; i < count; i++) indices[i] = numbers[indices[i]];
        from->picks = picks;
    }
    for (size_t i = 0; i < used; i++) numbers[picks[i]] = ENS_NONE;
    return used;
}

/* A bad normal or texture coordinate is common and harmless, so only positions are strict. */
static float *gather(ens_gltf *gltf, const primitive_source *from,
                     const ens_gltf_accessor *accessor, size_t count, size_t width) {
    if (!accessor || !accessor->bytes) return NULL;
    if (accessor->count < from->attributes[POSITION].count) {
        ens_gltf_fail(gltf, accessor->json, "it has %zu elements for %zu vertices", accessor->count,
                      from->attributes[POSITION].count);
    }
    float *values = ens_gltf_keep_room(gltf, count, width * sizeof *values);
    if (values && !ens_gltf_decode(accessor, from->picks, count, width, values) &&
        accessor == &from->attributes[POSITION]) {
        ens_gltf_fail(gltf, accessor->json, "a vertex has a position that is not finite");
    }
    return values;
}

static const float *read_normals(ens_gltf *gltf, const primitive_source *from,
                                 const ens_model_primitive *primitive) {
    size_t count = primitive->vertex_count;
    float *normals;
    if (primitive->flat) {
        normals = ens_gltf_keep(gltf, count, 3 * sizeof *normals);
        if (normals) ens_flat_normals(primitive->positions, primitive->triangle_count, normals);
        return normals;
    }
    normals = gather(gltf, from, &from->attributes[NORMAL], count, 3);
    for (size_t i = 0; normals && i < count; i++) {
        ens_store_normal(&normals[3 * i], ens_load_vec3(&normals[3 * i]));
    }
    return normals;
}

static const float *read_colors(ens_gltf *gltf, const primitive_source *from, size_t count) {
    const ens_gltf_accessor *accessor = &from->attributes[COLOR_0];
    if (accessor->bytes && accessor->width != 3 && accessor->width != 4) {
        ens_gltf_fail(gltf, accessor->json, "a colour must be 3 or 4 numbers");
    }
    float *colors = gather(gltf, from, accessor, count, 4);
    for (size_t i = 0; colors && i < 4 * count; i++) colors[i] = (float)ens_clamp(colors[i], 0, 1);
    return colors;
}

/* Leaves weights that sum to 1, with each joint named once and joint 0 in the unused places. */
static void tidy_influences(uint16_t joints[4], float weights[4]) {
    double merged[4] = {0}, sum = 0;
    for (size_t i = 0; i < 4; i++) {
        size_t first = 0;
        while (joints[first] != joints[i]) first++;
        merged[first] += fmax(weights[i], 0);
        sum += fmax(weights[i], 0);
    }
    for (size_t i = 0; i < 4; i++) {
        weights[i] = (float)(sum > 0 ? merged[i] / sum : i == 0);
        if (weights[i] == 0) joints[i] = 0;
    }
}

/* Returns how many joints a skin must have for it, or 0 if it has no influences. */
static size_t read_influences(ens_gltf *gltf, const primitive_source *from,
                              ens_model_primitive *primitive) {
    ens_gltf_accessor accessor = from->attributes[JOINTS_0];
    if (!accessor.bytes || !from->attributes[WEIGHTS_0].bytes) return 0;
    if (accessor.component != ENS_GLTF_UINT8 && accessor.component != ENS_GLTF_UINT16) {
        ens_gltf_fail(gltf, accessor.json, "joints must be unsigned bytes or shorts");
    } else if (accessor.count < from->attributes[POSITION].count) {
        ens_gltf_fail(gltf, accessor.json, "it has fewer elements than there are vertices");
    }
    accessor.normalized = false;
    size_t count = primitive->vertex_count, highest = 0;
    float *weights = gather(gltf, from, &from->attributes[WEIGHTS_0], count, 4);
    uint16_t *joints = ens_gltf_keep(gltf, count, 4 * sizeof *joints);
    if (!weights || !joints) return 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = from->picks ? from->picks[i] : (uint32_t)i;
        float numbers[4];
        ens_gltf_decode(&accessor, &vertex, 1, 4, numbers);
        for (size_t j = 0; j < 4; j++) joints[4 * i + j] = (uint16_t)numbers[j];
        tidy_influences(&joints[4 * i], &weights[4 * i]);
    }
    for (size_t i = 0; i < 4 * count; i++) highest = joints[i] > highest ? joints[i] : highest;
    primitive->joints = joints;
    primitive->weights = weights;
    return highest + 1;
}

static const ens_model_morph *read_morphs(ens_gltf *gltf, const primitive_source *from,
                                          const ens_model_primitive *primitive, size_t count) {
    const ens_json *targets = ens_gltf_get(gltf, from->json, "targets", ENS_JSON_ARRAY);
    ens_model_morph *morphs = count > 0 ? ens_gltf_keep(gltf, count, sizeof *morphs) : NULL;
    for (size_t i = 0; morphs && i < ens_json_count(targets); i++) {
        const ens_json *target = ens_json_at(targets, i);
        const ens_gltf_accessor *positions =
            ens_gltf_accessor_at(gltf, ens_json_get(target, "POSITION"), 3);
        morphs[i].positions = gather(gltf, from, positions, primitive->vertex_count, 3);
        if (primitive->flat) continue;
        const ens_gltf_accessor *normals =
            ens_gltf_accessor_at(gltf, ens_json_get(target, "NORMAL"), 3);
        morphs[i].normals = gather(gltf, from, normals, primitive->vertex_count, 3);
    }
    return morphs;
}

static bool read_geometry(ens_gltf *gltf, primitive_source *from, ens_model_primitive *primitive) {
    uint32_t *indices = list_triangles(gltf, from, &primitive->triangle_count);
    if (!indices) return false;
    size_t corner_count = 3 * primitive->triangle_count;
    primitive->indices = indices;
    primitive->flat = !from->attributes[NORMAL].bytes;
    size_t count = primitive->flat ? unshare_vertices(gltf, from, indices, corner_count)
                                   : drop_unused_vertices(gltf, from, indices, corner_count);
    primitive->vertex_count = count;
    primitive->positions = gather(gltf, from, &from->attributes[POSITION], count, 3);
    primitive->normals = read_normals(gltf, from, primitive);
    primitive->uvs[0] = gather(gltf, from, &from->attributes[TEXCOORD_0], count, 2);
    primitive->uvs[1] = gather(gltf, from, &from->attributes[TEXCOORD_1], count, 2);
    primitive->colors = read_colors(gltf, from, count);
    return !gltf->failed;
}

const ens_model_mesh *ens_gltf_mesh(ens_gltf *gltf, const ens_json *json) {
    void **made = ens_gltf_made(gltf, ENS_GLTF_MESHES, json);
    if (*made) return *made;
    const ens_json *list = ens_gltf_need(gltf, json, "primitives", ENS_JSON_ARRAY);
    ens_model_primitive *primitives = ens_gltf_keep(gltf, ens_json_count(list), sizeof *primitives);
    if (!primitives) return NULL;
    size_t index = gltf->owned->model.mesh_count++;
    ens_model_mesh *mesh = *made = &gltf->meshes[index];
    *mesh = (ens_model_mesh){.name = ens_gltf_name(gltf, json), .primitives = primitives};
    ENS_JSON_EACH (item, list) {
        size_t count = ens_json_count(ens_gltf_get(gltf, item, "targets", ENS_JSON_ARRAY));
        if (count > mesh->morph_count) mesh->morph_count = count;
    }
    bool all_have_joints = true;
    ENS_JSON_EACH (item, list) {
        primitive_source from;
        ens_model_primitive *primitive = &primitives[mesh->primitive_count];
        if (!find_source(gltf, item, &from) || !read_geometry(gltf, &from, primitive)) continue;
        size_t joints_needed = read_influences(gltf, &from, primitive);
        if (joints_needed > gltf->joints_needed[index]) gltf->joints_needed[index] = joints_needed;
        all_have_joints = all_have_joints && joints_needed > 0;
        primitive->morphs = read_morphs(gltf, &from, primitive, mesh->morph_count);
        primitive->material = ens_gltf_material(gltf, ens_json_get(item, "material"));
        mesh->primitive_count++;
    }
    if (!all_have_joints) gltf->joints_needed[index] = 0;
    return gltf->failed ? NULL : mesh;
}
