/* Accessors: typed elements in a buffer view. */
#include "base/math.h"
#include "kit/gltf.h"

#include <string.h>

static size_t element_size(const ens_gltf_accessor *accessor) {
    return accessor->width * ens_gltf_component_size(accessor->component);
}

static bool read_component(ens_gltf *gltf, const ens_json *json, ens_gltf_accessor *accessor) {
    size_t component = ens_gltf_need_size(gltf, json, "componentType");
    if (ens_gltf_component_size(component) == 0) {
        return ens_gltf_fail(gltf, json, "%zu is no componentType that glTF knows", component);
    }
    accessor->component = (ens_gltf_component)component;
    return !gltf->failed;
}

/* Points the accessor into the view that `json` names, once it is sure that every element fits. */
static bool place_in_view(ens_gltf *gltf, const ens_json *json, ens_gltf_accessor *accessor) {
    size_t offset = ens_gltf_size(gltf, json, "byteOffset", 0);
    const ens_gltf_bytes *view =
        ens_gltf_view(gltf, ens_gltf_need(gltf, json, "bufferView", ENS_JSON_NUMBER));
    if (!view) return false;
    size_t size = element_size(accessor);
    accessor->stride = view->stride ? view->stride : size;
    if (accessor->stride < size) {
        return ens_gltf_fail(gltf, json, "elements of %zu bytes overlap at a stride of %zu", size,
                             accessor->stride);
    }
    uint64_t last = accessor->count > 0 ? (uint64_t)(accessor->count - 1) * accessor->stride : 0;
    if (last + offset + (accessor->count > 0 ? size : 0) > view->size) {
        return ens_gltf_fail(gltf, json, "%zu elements from byte %zu on do not fit in %zu bytes",
                             accessor->count, offset, view->size);
    }
    accessor->bytes = view->at + offset;
    return true;
}

static bool apply_sparse(ens_gltf *gltf, const ens_json *sparse, ens_gltf_accessor *accessor) {
    const ens_json *indices_json = ens_gltf_need(gltf, sparse, "indices", ENS_JSON_OBJECT);
    const ens_json *values_json = ens_gltf_need(gltf, sparse, "values", ENS_JSON_OBJECT);
    ens_gltf_accessor indices = *accessor, values = *accessor;
    indices.width = 1;
    indices.count = values.count = ens_gltf_need_size(gltf, sparse, "count");
    if (!read_component(gltf, indices_json, &indices) ||
        !place_in_view(gltf, indices_json, &indices) ||
        !place_in_view(gltf, values_json, &values) || !ens_gltf_spend_work(gltf, indices.count)) {
        return false;
    }
    if (!ens_gltf_is_unsigned(&indices)) {
        return ens_gltf_fail(gltf, indices_json, "indices must be unsigned integers");
    }
    size_t size = element_size(accessor);
    uint8_t *dense = ens_gltf_borrow(gltf, accessor->count, size);
    if (!dense) return false;
    for (size_t i = 0; i < accessor->count; i++) {
        memcpy(dense + i * size, accessor->bytes + i * accessor->stride, size);
    }
    for (size_t i = 0; i < indices.count; i++) {
        size_t index = ens_gltf_unsigned(&indices, i);
        if (index >= accessor->count) {
            return ens_gltf_fail(gltf, indices_json, "the index %zu is past the %zu elements",
                                 index, accessor->count);
        }
        memcpy(dense + index * size, values.bytes + i * values.stride, size);
    }
    accessor->bytes = dense;
    accessor->stride = size;
    return true;
}

static ens_gltf_accessor *read_accessor(ens_gltf *gltf, const ens_json *json) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    static const size_t widths[] = {1, 2, 3, 4, 16};
    static const uint8_t zeros[16 * sizeof(float)] = {0};
    ens_gltf_accessor *accessor = ens_gltf_borrow(gltf, 1, sizeof *accessor);
    if (!accessor || !ens_gltf_need(gltf, json, "type", ENS_JSON_STRING)) return NULL;
    accessor->json = json;
    accessor->bytes = zeros;
    accessor->count = ens_gltf_need_size(gltf, json, "count");
    accessor->width = widths[ens_gltf_choice(gltf, json, "type", types, ENS_COUNT(types), 0)];
    accessor->normalized = ens_get_bool(json, "normalized", false);
    if (!read_component(gltf, json, accessor)) return NULL;
    if (ens_gltf_get(gltf, json, "bufferView", ENS_JSON_NUMBER)) {
        place_in_view(gltf, json, accessor);
    }
    const ens_json *sparse = ens_gltf_get(gltf, json, "sparse", ENS_JSON_OBJECT);
    if (sparse) apply_sparse(gltf, sparse, accessor);
    return gltf->failed ? NULL : accessor;
}

ens_gltf_accessor *ens_gltf_accessor_at(ens_gltf *gltf, const ens_json *index, size_t width) {
    const ens_json *json = ens_gltf_follow(gltf, ENS_GLTF_ACCESSORS, index);
    if (!json) return NULL;
    void **made = ens_gltf_made(gltf, ENS_GLTF_ACCESSORS, json);
    if (!*made) *made = read_accessor(gltf, json);
    ens_gltf_accessor *accessor = *made;
    if (!accessor || width == 0 || accessor->width == width) return accessor;
    ens_gltf_fail(gltf, index, "this needs an accessor with %zu numbers an element, not %zu", width,
                  accessor->width);
    return NULL;
}

static float component_value(const ens_gltf_accessor *accessor, const uint8_t *element,
                             size_t index) {
    float value, largest;
    switch (accessor->component) {
    case ENS_GLTF_INT8:
        value = (int8_t)element[index];
        largest = INT8_MAX;
        break;
    case ENS_GLTF_UINT8:
        value = element[index];
        largest = UINT8_MAX;
        break;
    case ENS_GLTF_INT16:
        value = (int16_t)ens_little_16(element + 2 * index);
        largest = INT16_MAX;
        break;
    case ENS_GLTF_UINT16:
        value = (float)ens_little_16(element + 2 * index);
        largest = UINT16_MAX;
        break;
    case ENS_GLTF_UINT32: return (float)ens_little_32(element + 4 * index);
    default: {
        uint32_t bits = ens_little_32(element + 4 * index);
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    }
    if (!accessor->normalized) return value;
    return value < -largest ? -1 : value / largest;
}

static bool is_little_endian(void) {
    const union {
        uint16_t number;
        uint8_t first_byte;
    } probe = {1};
    return probe.first_byte == 1;
}

/* Adding one to an exponent of all ones carries into the sign. Blocks of a fixed size are what
 * compilers turn into vector instructions. */
static bool are_finite(const float *values, size_t count) {
    enum { BLOCK = 16, EXPONENT = 0x7F800000, EXPONENT_ONE = 0x00800000 };
    uint32_t carries[BLOCK] = {0}, bits[BLOCK];
    for (; count >= BLOCK; count -= BLOCK, values += BLOCK) {
        memcpy(bits, values, sizeof bits);
        for (size_t i = 0; i < BLOCK; i++) carries[i] |= (bits[i] & EXPONENT) + EXPONENT_ONE;
    }
    for (size_t i = 0; i < BLOCK; i++) {
        if (carries[i] >> 31 || (i < count && !isfinite(values[i]))) return false;
    }
    return true;
}

bool ens_gltf_decode(const ens_gltf_accessor *accessor, const uint32_t *picks, size_t count,
                     size_t width, float *values) {
    bool is_packed = accessor->component == ENS_GLTF_FLOAT && accessor->width == width &&
                     accessor->stride == width * sizeof(float);
    if (is_packed && !picks && is_little_endian()) {
        memcpy(values, accessor->bytes, count * accessor->stride);
        if (are_finite(values, count * width)) return true;
    }
    bool all_finite = true;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *element = accessor->bytes + (picks ? picks[i] : i) * accessor->stride;
        for (size_t j = 0; j < width; j++) {
            float value = j < accessor->width ? component_value(accessor, element, j) : 1;
            if (!isfinite(value)) {
                value = 0;
                all_finite = false;
            }
            *values++ = value;
        }
    }
    return all_finite;
}

float *ens_gltf_keep_all(ens_gltf *gltf, const ens_gltf_accessor *accessor) {
    float *values = ens_gltf_keep(gltf, accessor->count, accessor->width * sizeof(float));
    if (!values || ens_gltf_decode(accessor, NULL, accessor->count, accessor->width, values)) {
        return values;
    }
    ens_gltf_fail(gltf, accessor->json, "it holds a number that is not finite");
    return NULL;
}

bool ens_gltf_is_unsigned(const ens_gltf_accessor *accessor) {
    return accessor->component == ENS_GLTF_UINT8 || accessor->component == ENS_GLTF_UINT16 ||
           accessor->component == ENS_GLTF_UINT32;
}

uint32_t ens_gltf_unsigned(const ens_gltf_accessor *accessor, size_t element) {
    const uint8_t *at = accessor->bytes + element * accessor->stride;
    if (accessor->component == ENS_GLTF_UINT8) return *at;
    return accessor->component == ENS_GLTF_UINT16 ? ens_little_16(at) : ens_little_32(at);
}

void ens_gltf_decode_unsigned(const ens_gltf_accessor *accessor, size_t count, uint32_t *values) {
    const uint8_t *bytes = accessor->bytes;
    size_t stride = accessor->stride;
    if (accessor->component == ENS_GLTF_UINT8) {
        for (size_t i = 0; i < count; i++) values[i] = bytes[i * stride];
    } else if (accessor->component == ENS_GLTF_UINT16) {
        for (size_t i = 0; i < count; i++) values[i] = ens_little_16(bytes + i * stride);
    } else {
        for (size_t i = 0; i < count; i++) values[i] = ens_little_32(bytes + i * stride);
    }
}
