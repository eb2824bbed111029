/* Broken models, greedy ones, and memory that runs out. */
#include "kit/fixture.h"

typedef struct fault {
    const char *members;
    const char *message; /* a part of it */
} fault;

/* Bytes 36 to 47 are also the times 2, 1 and NaN, and bytes 48 on the indices 0, 1, 3, 0. */
static const struct {
    float numbers[12];
    uint8_t indices[12];
} data = {{TRIANGLE, 2, 1, NAN}, {0, 1, 3, 0}};

#define DRAWN "'nodes':[{'mesh':0}]," TRIANGLE_MESH
#define POSITIONS(accessor) DRAWN ",'accessors':[" accessor "]"
#define WITH_SECOND(primitive, accessor)                                                           \
    ONE_MESH(primitive) ",'accessors':[" FLOATS(VEC3, 0, 3) "," accessor "]"
#define CLIP(input, output)                                                                        \
    "'nodes':[{}],'accessors':[" input "," output "],'animations':[{'samplers':[{'input':0,"       \
    "'output':1}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]"
#define BYTES(type, offset, count) ACCESSOR(5121, type, offset, count, "")
#define SKIN_ACCESSORS FLOATS(VEC3, 0, 3) "," BYTES(VEC4, 48, 3) "," BYTES(MAT4, 0, 1)
#define SKINNED(skin)                                                                              \
    "'nodes':[{'mesh':0,'skin':0}],'skins':[" skin "],'meshes':[{'primitives':[{'attributes':"     \
    "{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':1}}]}],'accessors':[" SKIN_ACCESSORS "]"
#define ZEROS(count) "{'componentType':5126,'type':'VEC3','count':" #count "}"

static const fault faults[] = {
    {"'asset':{'version':'1.0'}", "glTF 1.0"},
    {"'extensionsRequired':['KHR_materials_unlit','KHR_texture_basisu']", "requires KHR_texture_b"},
    {"'nodes':{}", "must be an array"},
    {"'nodes':[", "JSON chunk is broken"},
    {"'scene':1,'scenes':[{}]", "no item 1 in \"scenes\""},
    {"'nodes':[{'children':[0]}]", "own ancestor"},
    {"'nodes':[{},{'children':[2]},{'children':[1]}],'scenes':[{'nodes':[0]}]", "own ancestor"},
    {"'nodes':[{'children':[1,1]},{}]", "two parents"},
    {"'nodes':[{'children':[1]},{}],'scenes':[{'nodes':[1]}]", "cannot be a root"},
    {"'nodes':[{'children':[null]}]", "index of a node"},
    {"'nodes':[{'mesh':-1}]", "whole number"},
    {"'nodes':[{'mesh':0.5}]", "whole number"},
    {"'nodes':[{'mesh':0}]", "no item 0 in \"meshes\", which has 0 (at /nodes/0/mesh)"},
    {"'nodes':[{'scale':[1,1]}]", "3 numbers"},
    {"'nodes':[{'scale':[1e30,1,1],'children':[1]},{'scale':[1e30,1,1]}]", "than a float"},
    {POSITIONS(FLOATS(VEC3, 28, 3)), "do not fit in 60 bytes"},
    {POSITIONS(FLOATS(VEC3, 4294967294, 4294967294)), "do not fit"},
    {POSITIONS(FLOATS(VEC2, 0, 3)), "3 numbers an element"},
    {POSITIONS(FLOATS(VEC3, 12, 3)), "not finite"},
    {POSITIONS(ACCESSOR(5124, VEC3, 0, 3, "")), "5124 is no componentType"},
    {POSITIONS(ACCESSOR(5126, VEC3, 0, 3,
                        ",'sparse':{'count':1,'values':{'bufferView':0},'indices':"
                        "{'bufferView':0,'byteOffset':50,'componentType':5121}}")),
     "index 3 is past the 3 elements"},
    {DRAWN ",'bufferViews':[{'buffer':0,'byteOffset':30,'byteLength':36}]", "buffer of 60"},
    {DRAWN ",'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':8}]", "overlap"},
    {DRAWN ",'bufferViews':[{'extensions':{'EXT_meshopt_compression':"
           "{'buffer':0,'byteLength':36,'count':3,'byteStride':13}}}]",
     "do not go together"},
    {DRAWN ",'buffers':[{'byteLength':61}]", "cut off"},
    {DRAWN ",'buffers':[{'byteLength':60,'uri':'no-such.bin'}]", "\"no-such.bin\": there is no"},
    {DRAWN ",'buffers':[{'byteLength':60,'uri':'https://example.invalid/a.bin'}]", "no address"},
    {DRAWN ",'buffers':[{'byteLength':60,'uri':'data:;base64,AA*A'}]", "base64 is broken"},
    {WITH_SECOND("'indices':1,'attributes':{'POSITION':0}", ACCESSOR(5121, SCALAR, 48, 3, "")),
     "index 3 is past the 3 vertices"},
    {WITH_SECOND("'indices':1,'attributes':{'POSITION':0}", FLOATS(SCALAR, 0, 3)), "unsigned"},
    {WITH_SECOND("'attributes':{'POSITION':0,'NORMAL':1}", FLOATS(VEC3, 0, 2)), "2 elements for 3"},
    {WITH_SECOND("'attributes':{'POSITION':0},'targets':[{'POSITION':1}]", FLOATS(VEC3, 0, 2)),
     "2 elements for 3"},
    {WITH_SECOND("'attributes':{'POSITION':0},'material':0", "{}"), "\"materials\""},
    {WITH_SECOND("'attributes':{'POSITION':0},'extensions':{'KHR_draco_mesh_compression':"
                 "{'bufferView':0,'attributes':{'POSITION':0}}}",
                 "{}"),
     "Draco data is broken"},
    {SKINNED("{'joints':[0]}"), "uses joint 3, and its skin has 1"},
    {SKINNED("{'joints':[0,0,0,7]}"), "no item 7"},
    {SKINNED("{'joints':[0,0,0,0],'inverseBindMatrices':2}"), "4 joints but 1"},
    {CLIP(FLOATS(SCALAR, 36, 2), FLOATS(VEC3, 0, 2)), "earlier than"},
    {CLIP(FLOATS(SCALAR, 0, 3), FLOATS(VEC3, 0, 2)), "too few values"},
    {CLIP(FLOATS(SCALAR, 0, 0), FLOATS(VEC3, 0, 2)), "at least one key"},
};

static void assert_refused(const char *path, const void *bytes, size_t size, const char *code,
                           const char *message) {
    test_heap heap = {0};
    ens_report report = {0};
    ens_model_desc desc = {.path = path, .bytes = bytes, .size = size};
    desc.env.alloc = test_allocator(&heap);
    assert_null(ens_model_load(&desc, &report));
    assert_true(report.count > 0);
    assert_contains(report.problems[0].message, message);
    assert_string_equal(report.problems[0].file, path);
    assert_codes(&report, code);
    assert_int_equal(heap.live_blocks, 0);
    assert_true(heap.peak_bytes < 16 << 20);
    ens_report_free(&report);
}

static void assert_glb_refused(const char *members, const char *code, const char *message) {
    ens_buffer glb = make_glb(members, &data, sizeof data);
    assert_refused("a.glb", glb.bytes, glb.size, code, message);
    ens_buffer_free(&glb);
}

static void each_fault_is_named(void **state) {
    (void)state;
    for (size_t i = 0; i < ENS_COUNT(faults); i++) {
        assert_glb_refused(faults[i].members, "bad-model", faults[i].message);
    }
}

static void a_position_that_is_not_finite_is_found_wherever_it_lies(void **state) {
    (void)state;
    enum { COUNT = 3 * 15 };
    const float wrong[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT; i++) {
        float positions[COUNT] = {0};
        positions[i] = wrong[i % ENS_COUNT(wrong)];
        ens_buffer glb =
            make_glb(ONE_MESH("'attributes':{'POSITION':0,'NORMAL':0}") ",'accessors':[" FLOATS(
                         VEC3, 0, 15) "]",
                     positions, sizeof positions);
        assert_refused("a.glb", glb.bytes, glb.size, "bad-model", "not finite");
        ens_buffer_free(&glb);
    }
}

static void what_is_no_model_is_named(void **state) {
    (void)state;
    static const fault files[] = {
        {"", "empty"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"},
        {"<!DOCTYPE html><html></html>", "HTML page"},
        {"Kaydara FBX Binary", "no glTF model"},
        {"{\"pieces\": []}", "no glTF model"},
        {"glTF\1\1\1\1\1\1\1\1", "export it as glTF 2.0"},
    };
    for (size_t i = 0; i < ENS_COUNT(files); i++) {
        assert_refused("a.glb", files[i].members, strlen(files[i].members), "bad-model",
                       files[i].message);
    }
}

static void a_fault_in_a_text_has_its_line(void **state) {
    (void)state;
    const char text[] = "{\"asset\": {\"version\": \"2.0\"},\n \"nodes\": [{\"mesh\": 4}]}";
    ens_report report = {0};
    ens_model_desc desc = {.path = "a.gltf", .bytes = text, .size = sizeof text - 1};
    assert_null(ens_model_load(&desc, &report));
    desc.size -= 2;
    assert_null(ens_model_load(&desc, &report));
    assert_codes(&report, "bad-model bad-model");
    assert_string_equal(report.problems[0].path, "/nodes/0/mesh");
    assert_int_equal(report.problems[0].line, 2);
    assert_int_equal(report.problems[0].column, 21);
    assert_int_equal(report.problems[1].line, 2);
    ens_report_free(&report);
}

static void a_small_file_cannot_ask_for_much(void **state) {
    (void)state;
    assert_glb_refused(POSITIONS(ZEROS(4000000000)), "limit-exceeded", "unpack");
    assert_glb_refused(DRAWN ",'bufferViews':[{'extensions':{'EXT_meshopt_compression':"
                             "{'buffer':0,'byteLength':36,'count':4e9,'byteStride':256}}}]",
                       "limit-exceeded", "unpack");
    assert_glb_refused(POSITIONS(ZEROS(30000) "," ZEROS(30000)) //
                       ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                       "{'attributes':{'SCALE':1}}}}]",
                       "limit-exceeded", "repeats");
    /* Draco's header alone, which claims 2^28 - 1 triangles. */
    assert_glb_refused(WITH_SECOND("'attributes':{'POSITION':0},'extensions':"
                                   "{'KHR_draco_mesh_compression':{'bufferView':1}}",
                                   "{}") //
                       ",'buffers':[{'byteLength':60},{'byteLength':16,'uri':"
                       "'data:;base64,RFJBQ08CAgEAAAD///9/Aw=='}],'bufferViews':"
                       "[{'buffer':0,'byteLength':60},{'buffer':1,'byteLength':16}]",
                       "limit-exceeded", "unpack");
    /* A PNG's header alone, 16,385 pixels by 1. */
    assert_glb_refused(WITH_SECOND("'attributes':{'POSITION':0},'material':0", "{}") //
                       ",'materials':[{'emissiveTexture':{'index':0}}],'textures':[{'source':0}],"
                       "'images':[{'uri':'data:;base64,iVBORw0KGgoAAAANSUhEUgAAQAEAAAAB'}]",
                       "limit-exceeded", "16385 by 1");
}

static void a_very_deep_tree_needs_no_stack(void **state) {
    (void)state;
    ens_buffer json = {0};
    ens_buffer_add_string(&json, TRIANGLE_MESH ",'nodes':[");
    for (int i = 1; i < 50000; i++) ens_buffer_format(&json, "{'mesh':0,'children':[%d]},", i);
    ens_buffer_add_string(&json, "{'mesh':0}]");
    ens_model *model = load_glb(json.bytes, &data, sizeof data);
    assert_int_equal(model->triangle_count, 50000);
    ens_model_release(model);
    ens_buffer_free(&json);
}

static const char *const samples[] = {
    "gltf/AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
    "gltf/BoxInterleaved/glTF-Binary/BoxInterleaved.glb",
    "gltf/Meshopt/ship-pirate-large-meshopt.glb",
    "gltf/RiggedSimple/glTF-Draco/RiggedSimple.gltf",
    "gltf/SimpleInstancing/glTF-Binary/SimpleInstancing.glb",
    "gltf/SimpleSkin/glTF-Embedded/SimpleSkin.gltf",
    "gltf/SimpleSparseAccessor/glTF/SimpleSparseAccessor.gltf",
    "gltf/TextureTransformTest/glTF/TextureTransformTest.gltf",
};

static bool deform_first_draw(const ens_model *model, const ens_posture *posture) {
    ens_model_draw draw;
    if (ens_model_draws(model, ENS_WHOLE_SCENE, posture, &draw, 1) == 0) return true;
    size_t count = draw.primitive->vertex_count;
    for (size_t i = 0; i < 3 * draw.primitive->triangle_count; i++) {
        assert_true(draw.primitive->indices[i] < count);
    }
    float *values = calloc(count + 1, 6 * sizeof *values);
    assert_non_null(values);
    bool is_done = ens_model_deform(model, posture, &draw, values, values + 3 * count);
    free(values);
    return is_done;
}

/* Loads and plays a model; one that does not load must say why. */
static bool exercise(const ens_model_desc *desc) {
    ens_report report = {0};
    ens_model *model = ens_model_load(desc, &report);
    assert_int_equal(report.errors, model ? 0 : 1);
    ens_posture *posture = ens_posture_make(model);
    ens_posture_sample(posture, 0, 0.4);
    bool is_done = posture && deform_first_draw(model, posture);
    ens_posture_free(posture);
    ens_model_release(model);
    ens_report_free(&report);
    return is_done;
}

static bool try_sample(ens_allocator alloc, void *path) {
    return exercise(&(ens_model_desc){.path = path, .env.alloc = alloc});
}

static void loading_survives_each_failed_allocation(void **state) {
    (void)state;
    for (size_t i = 0; i < ENS_COUNT(samples); i++) {
        test_path path = test_data(samples[i]);
        test_fail_each_allocation(try_sample, path.text);
    }
}

static void a_model_cut_anywhere_is_refused(void **state) {
    (void)state;
    test_path path = test_data(samples[1]);
    size_t size;
    char *bytes = test_read(path.text, &size);
    for (size_t length = 4; length < size; length++) {
        assert_refused("a.glb", bytes, length, "bad-model", "cut off");
    }
    free(bytes);
}

/* Half of the changes go from digit to digit, which the JSON survives. */
static void alter(test_random *random, char *bytes, size_t size, bool keeps_syntax) {
    size_t at = test_below(random, size);
    while (keeps_syntax && (bytes[at] < '0' || bytes[at] > '9')) at = test_below(random, size);
    bytes[at] = (char)(keeps_syntax ? '0' + test_below(random, 10) : test_bits(random));
}

static void altered_models_load_or_say_why(void **state) {
    (void)state;
    test_random random = {11};
    for (size_t i = 0; i < ENS_COUNT(samples); i++) {
        test_path path = test_data(samples[i]);
        size_t size, loaded = 0, rounds = 300;
        char *original = test_read(path.text, &size), *bytes = malloc(size);
        assert_non_null(bytes);
        for (size_t round = 0; round < rounds; round++) {
            memcpy(bytes, original, size);
            for (size_t j = 0; j <= round % 3; j++) alter(&random, bytes, size, round % 2);
            loaded += exercise(&(ens_model_desc){.path = path.text, .bytes = bytes, .size = size});
        }
        assert_in_range(loaded, 1, rounds - 1);
        free(bytes);
        free(original);
    }
}

static void altered_draco_data_loads_or_says_why(void **state) {
    (void)state;
    test_path model = test_data("gltf/Box/glTF-Draco/Box.gltf");
    test_path buffer = test_data("gltf/Box/glTF-Draco/Box.bin");
    size_t size, loaded = 0;
    char *text = test_read(model.text, NULL), *bytes = test_read(buffer.text, &size);
    for (size_t i = 0; i < 8 * size; i++) {
        bytes[i / 8] = (char)(bytes[i / 8] ^ 1 << i % 8);
        test_write_bytes("Box.bin", bytes, size);
        loaded +=
            exercise(&(ens_model_desc){.path = "a.gltf", .bytes = text, .size = strlen(text)});
        bytes[i / 8] = (char)(bytes[i / 8] ^ 1 << i % 8);
    }
    assert_in_range(loaded, 1, 8 * size - 1);
    free(text);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(a_position_that_is_not_finite_is_found_wherever_it_lies),
        cmocka_unit_test(what_is_no_model_is_named),
        cmocka_unit_test(a_fault_in_a_text_has_its_line),
        cmocka_unit_test(a_small_file_cannot_ask_for_much),
        cmocka_unit_test(a_very_deep_tree_needs_no_stack),
        cmocka_unit_test(loading_survives_each_failed_allocation),
        cmocka_unit_test(a_model_cut_anywhere_is_refused),
        cmocka_unit_test(altered_models_load_or_say_why),
        test_in_folder(altered_draco_data_loads_or_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
