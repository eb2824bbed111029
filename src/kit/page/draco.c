/* Draco, on the page's decoder. */
#include "kit/page/decoders.h"

#include <string.h>

static bool read_varint(const uint8_t *bytes, size_t size, size_t *at, size_t *value) {
    *value = 0;
    for (int shift = 0; shift < 32 && *at < size; shift += 7) {
        uint8_t byte = bytes[(*at)++];
        *value |= (size_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

/* Counts that lie behind metadata are left at zero: that decoder has a memory of its own. */
bool ens_draco_peek(const uint8_t *bytes, size_t size, ens_draco_size *claimed) {
    enum { METHOD = 8, FLAGS = 10, HEADER_SIZE = 11, EDGEBREAKER = 1, HAS_METADATA = 0x80 };
    *claimed = (ens_draco_size){0};
    /* A triangle mesh of version 2.2, as glTF demands. */
    if (size < HEADER_SIZE || memcmp(bytes, "DRACO\2\2\1", METHOD) != 0) return false;
    if (bytes[FLAGS] & HAS_METADATA) return true;
    size_t *vertices = &claimed->vertex_count, *triangles = &claimed->triangle_count;
    bool is_edgebreaker = bytes[METHOD] == EDGEBREAKER;
    size_t at = HEADER_SIZE + (size_t)is_edgebreaker;
    return read_varint(bytes, size, &at, is_edgebreaker ? vertices : triangles) &&
           read_varint(bytes, size, &at, is_edgebreaker ? triangles : vertices);
}

ens_draco_mesh *ens_draco_decode(const uint8_t *bytes, size_t size, ens_draco_size *decoded,
                                 bool *out_of_memory) {
    *out_of_memory = false;
    return ens_js_draco_decode(bytes, size, decoded);
}

void ens_draco_free(ens_draco_mesh *mesh) {
    if (mesh) ens_js_draco_free(mesh);
}

void ens_draco_indices(const ens_draco_mesh *mesh, uint32_t *indices) {
    ens_js_draco_indices(mesh, indices);
}

bool ens_draco_attribute(const ens_draco_mesh *mesh, uint32_t id, ens_gltf_component component,
                         size_t width, void *values) {
    return ens_js_draco_attribute(mesh, id, component, width, values);
}
