#include "kit/fixture.h"

#include "kit/artifact.h"

static const float data[] = {TRIANGLE, 0, 1, 2, 0, 0, 0, 0, 3, 0};

/* Two meshes under a turned, scaled shelf. One clip moves each: the first for 1 s, the other 2. */
static const char library[] =
    "'nodes':[{'name':'shelf','children':[1,3],'translation':[5,0,0],'scale':[2,1,1],"
    "'rotation':[0,0.6,0,0.8]},"
    "{'name':'lamp.model','mesh':0,'translation':[1,2,3],'children':[2]},"
    "{'name':'bulb_nocast','mesh':0,'translation':[0,1,0],'scale':[-1,1,1]},"
    "{'name':'fan','mesh':0}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
    "'materials':[{'emissiveFactor':[1,0.5,0],"
    "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}}}],"
    "'accessors':[" FLOATS(VEC3, 0, 3) "," FLOATS(SCALAR, 36, 2) "," FLOATS(
        SCALAR, 40,
        2) "," FLOATS(VEC3, 48,
                      2) "],"
                         "'animations':[{'name':'run','samplers':[{'input':1,'output':3},{'input':"
                         "2,'output':3}],"
                         "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}},"
                         "{'sampler':1,'target':{'node':3,'path':'translation'}}]}]";

static ens_model *through_artifact(ens_artifact_desc desc, const char *format) {
    ens_report report = {0};
    ens_artifact *artifact = ens_artifact_make(&desc, &report);
    assert_non_null(artifact);
    if (format) assert_string_equal(artifact->format, format);
    bool is_animated = strcmp(artifact->format, ENS_ANIMATED_ARTIFACT) == 0;
    ens_model *model =
        ens_artifact_read(&(ens_allocator){0}, artifact->glb, artifact->size, is_animated, &report);
    assert_codes(&report, "");
    assert_non_null(model);
    ens_artifact_free(artifact);
    return model;
}

/* Of every drawn corner, in no order: where they are on average, and how far they spread. */
typedef struct corner_sums {
    ens_vec3 mean;
    double spread;
    size_t count;
} corner_sums;

static corner_sums sum_corners(const ens_model *model, int32_t node, int32_t clip, double time) {
    ens_posture *posture = ens_posture_make(model);
    ens_posture_sample(posture, clip, time);
    ens_model_draw draws[256];
    size_t count = ens_model_draws(model, node, posture, draws, ENS_COUNT(draws));
    assert_true(count <= ENS_COUNT(draws));
    corner_sums sums = {0};
    for (size_t i = 0; i < count; i++) {
        const ens_model_primitive *primitive = draws[i].primitive;
        float *positions = calloc(3 * primitive->vertex_count, sizeof *positions);
        assert_true(ens_model_deform(model, posture, &draws[i], positions, NULL));
        for (size_t j = 0; j < 3 * primitive->triangle_count; j++, sums.count++) {
            ens_vec3 at =
                ens_mat4_point(&draws[i].matrix, vertex_of(positions, primitive->indices[j]));
            sums.mean = ens_vec3_add(sums.mean, at);
            sums.spread += ens_vec3_length(at);
        }
        free(positions);
    }
    ens_posture_free(posture);
    return sums;
}

static void assert_same_corners(corner_sums actual, corner_sums expected) {
    assert_int_equal(actual.count, expected.count);
    assert_near(actual.spread, expected.spread, 1e-5 * expected.spread);
    assert_near(ens_vec3_length(ens_vec3_sub(actual.mean, expected.mean)), 0,
                1e-5 * expected.spread);
}

static void assert_names(const ens_model *model, const char *expected) {
    ens_buffer names = {0};
    for (size_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].name[0]) ens_buffer_format(&names, "%s ", model->nodes[i].name);
    }
    assert_string_equal(ens_buffer_text(&names), expected);
    ens_buffer_free(&names);
}

static void one_mesh_keeps_its_own_names_its_glow_and_its_turn(void **state) {
    (void)state;
    ens_model *source = load_glb(library, data, sizeof data);
    ens_model *lamp = through_artifact((ens_artifact_desc){source, true, 1, true}, "glb-static.1");
    assert_names(lamp, "lamp.model bulb_nocast ");
    assert_int_equal(lamp->mesh_count, 1);
    assert_near(lamp->materials[0].emissive[1], 0.5, 0);
    assert_near(lamp->materials[0].emissive_strength, 4, 0);
    /* (1,0,0) is stretched to 2, and turned by an angle whose cosine is 0.28 and sine 0.96. */
    assert_vec3(lamp->bounds.max, 0.56, 2, 1.92);
    assert_vec3(lamp->bounds.min, -0.56, 0, -1.92);
    ens_model_release(lamp);
    ens_model_release(source);
}

static void a_clip_keeps_its_name_its_motion_and_its_whole_length(void **state) {
    (void)state;
    ens_model *source = load_glb(library, data, sizeof data);
    ens_model *lamp =
        through_artifact((ens_artifact_desc){source, true, 1, false}, "glb-animated.1");
    assert_names(lamp, "lamp.model bulb_nocast ");
    assert_string_equal(lamp->clips[0].name, "run");
    assert_near(lamp->clips[0].seconds, 2, 0);
    assert_same_corners(sum_corners(lamp, ENS_WHOLE_SCENE, 0, 0.7), sum_corners(source, 1, 0, 0.7));
    ens_model_release(lamp);
    ens_model_release(source);
}

static void where_a_mesh_lies_in_its_library_changes_no_byte(void **state) {
    (void)state;
    ens_model *here = load_glb("'nodes':[{'name':'a','mesh':0}]," TRIANGLE_MESH, data, sizeof data);
    ens_model *there = load_glb("'nodes':[{'name':'all','children':[1],'translation':[0,0.1,0]},"
                                "{'name':'a','mesh':0,'translation':[7,0,0]}]," TRIANGLE_MESH,
                                data, sizeof data);
    ens_artifact *first = ens_artifact_make(&(ens_artifact_desc){.model = here}, NULL);
    ens_artifact *second = ens_artifact_make(&(ens_artifact_desc){there, true, 1, false}, NULL);
    ens_model_release(here);
    ens_model_release(there);
    assert_non_null(first);
    assert_non_null(second);
    assert_string_equal(first->json, second->json);
    ens_artifact_free(first);
    ens_artifact_free(second);
}

static void every_node_of_real_models_is_drawn_as_before(void **state) {
    (void)state;
    static const char *const names[] = {"gltf/Fox/glTF-Binary/Fox.glb",
                                        "gltf/RiggedSimple/glTF-Binary/RiggedSimple.glb",
                                        "gltf/SimpleSkin/glTF-Embedded/SimpleSkin.gltf",
                                        "gltf/SimpleMorph/glTF-Embedded/SimpleMorph.gltf",
                                        "gltf/BoxAnimated/glTF-Binary/BoxAnimated.glb",
                                        "gltf/SimpleInstancing/glTF-Binary/SimpleInstancing.glb"};
    for (size_t i = 0; i < ENS_COUNT(names); i++) {
        test_path path = test_data(names[i]);
        ens_model *source = ens_model_load(&(ens_model_desc){.path = path.text}, NULL);
        assert_non_null(source);
        for (int32_t node = ENS_WHOLE_SCENE; node < (int32_t)source->node_count; node++) {
            if (node >= 0 && source->nodes[node].triangle_count == 0) continue;
            ens_artifact_desc desc = {source, node >= 0, node, true};
            ens_model *still = through_artifact(desc, "glb-static.1");
            desc.at_rest = false;
            ens_model *moving = through_artifact(desc, NULL);
            assert_same_corners(sum_corners(still, ENS_WHOLE_SCENE, -1, 0),
                                sum_corners(source, node, -1, 0));
            assert_same_corners(sum_corners(moving, ENS_WHOLE_SCENE, 0, 1.3),
                                sum_corners(source, node, 0, 1.3));
            ens_model_release(still);
            ens_model_release(moving);
        }
        ens_model_release(source);
    }
}

static void what_no_artifact_has_is_refused_even_if_unused(void **state) {
    (void)state;
    static const struct {
        const char *members, *message;
        bool is_animated;
    } cases[] = {
        {"'images':[{'uri':'beside.png'}]", "uri", true},
        {"'buffers':[{'byteLength':1,'uri':'data:;base64,AA=='}]", "uri", true},
        {"'skins':[{'joints':[0]}]", "skin", false},
        {"'animations':[{}]", "clip", false},
        {"'bufferViews':[{'extensions':{'EXT_meshopt_compression':{}}}]", "compressed", false},
        {"'meshes':[{'primitives':[{'extensions':{'KHR_draco_mesh_compression':{}}}]}]",
         "compressed", true},
    };
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_report report = {0};
        ens_buffer glb = make_glb(cases[i].members, data, sizeof data);
        assert_null(
            ens_artifact_read(&report.alloc, glb.bytes, glb.size, cases[i].is_animated, &report));
        assert_codes(&report, "bad-model");
        assert_contains(report.problems[0].message, cases[i].message);
        ens_report_free(&report);
        ens_buffer_free(&glb);
    }
    const char *text = "{\"asset\": {\"version\": \"2.0\"}}";
    assert_null(ens_artifact_read(&(ens_allocator){0}, text, strlen(text), true, NULL));
}

static bool make_both_kinds(ens_allocator alloc, void *user) {
    const ens_buffer *glb = user;
    ens_model_desc desc = {.bytes = glb->bytes, .size = glb->size, .env.alloc = alloc};
    ens_model *model = ens_model_load(&desc, NULL);
    ens_artifact *still = ens_artifact_make(&(ens_artifact_desc){model, true, 1, true}, NULL);
    ens_artifact *moving = ens_artifact_make(&(ens_artifact_desc){model, true, 1, false}, NULL);
    bool is_whole = still && moving;
    ens_artifact_free(still);
    ens_artifact_free(moving);
    ens_model_release(model);
    return is_whole;
}

static void it_survives_each_failed_allocation(void **state) {
    (void)state;
    ens_buffer glb = make_glb(library, data, sizeof data);
    test_fail_each_allocation(make_both_kinds, &glb);
    ens_buffer_free(&glb);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_mesh_keeps_its_own_names_its_glow_and_its_turn),
        cmocka_unit_test(a_clip_keeps_its_name_its_motion_and_its_whole_length),
        cmocka_unit_test(where_a_mesh_lies_in_its_library_changes_no_byte),
        cmocka_unit_test(every_node_of_real_models_is_drawn_as_before),
        cmocka_unit_test(what_no_artifact_has_is_refused_even_if_unused),
        cmocka_unit_test(it_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
