/* Small models written in place. In their JSON, single quotes stand for double ones. */
#ifndef TEST_KIT_FIXTURE_H
#define TEST_KIT_FIXTURE_H

#include "support/support.h"

#include "base/buffer.h"
#include "base/math.h"
#include "ensemble/kit.h"

/* Accessors into buffer view 0, which is the whole of the data. */
#define ACCESSOR(component, type, offset, count, more)                                             \
    "{'bufferView':0,'componentType':" #component ",'type':'" #type "','byteOffset':" #offset      \
    ",'count':" #count more "}"
#define FLOATS(type, offset, count) ACCESSOR(5126, type, offset, count, "")

#define ONE_MESH(primitive) "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{" primitive "}]}]"
#define TRIANGLE_MESH                                                                              \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'accessors':[" FLOATS(VEC3, 0, 3) "]"

/* (0,0,0), (1,0,0), (0,1,0): it faces +Z. */
#define TRIANGLE 0, 0, 0, 1, 0, 0, 0, 1, 0

#define assert_vec3(actual, want_x, want_y, want_z)                                                \
    do {                                                                                           \
        ens_vec3 got = (actual);                                                                   \
        assert_near(got.x, (want_x), 1e-5);                                                        \
        assert_near(got.y, (want_y), 1e-5);                                                        \
        assert_near(got.z, (want_z), 1e-5);                                                        \
    } while (0)

static inline ens_vec3 vertex_of(const float *values, size_t index) {
    return (ens_vec3){values[3 * index], values[3 * index + 1], values[3 * index + 2]};
}

static inline void add_json(ens_buffer *out, const char *text) {
    for (; *text; text++) ens_buffer_add_char(out, (char)(*text == '\'' ? '"' : *text));
}

/* `members` come last in the root object, so they can replace the buffer and its view. */
static inline ens_buffer make_glb(const char *members, const void *data, size_t size) {
    ens_buffer json = {0}, glb = {0};
    ens_buffer_format(&json,
                      "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"byteLength\":%zu}],"
                      "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],",
                      size, size);
    add_json(&json, members);
    ens_buffer_add_char(&json, '}');
    const uint32_t head[] = {0x46546C67, 2, (uint32_t)(28 + json.size + size), (uint32_t)json.size,
                             0x4E4F534A};
    const uint32_t chunk[] = {(uint32_t)size, 0x004E4942};
    ens_buffer_add(&glb, head, sizeof head);
    ens_buffer_add(&glb, json.bytes, json.size);
    ens_buffer_add(&glb, chunk, sizeof chunk);
    ens_buffer_add(&glb, data, size);
    ens_buffer_free(&json);
    return glb;
}

static inline ens_model *try_glb(const char *members, const void *data, size_t size,
                                 ens_report *report) {
    ens_buffer glb = make_glb(members, data, size);
    ens_model_desc desc = {.path = "test.glb", .bytes = glb.bytes, .size = glb.size};
    ens_model *model = ens_model_load(&desc, report);
    ens_buffer_free(&glb);
    return model;
}

static inline ens_model *load_glb(const char *members, const void *data, size_t size) {
    ens_report report = {0};
    ens_model *model = try_glb(members, data, size, &report);
    assert_codes(&report, "");
    assert_non_null(model);
    return model;
}

#endif
