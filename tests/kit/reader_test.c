/* What the reader makes of each way of writing a model. */
#include "kit/fixture.h"

#include "base/number.h"

static const ens_model_primitive *first_primitive(const ens_model *model) {
    return &model->meshes[0].primitives[0];
}

static void assert_indices(const ens_model *model, const uint32_t *expected, size_t count) {
    assert_int_equal(3 * first_primitive(model)->triangle_count, count);
    assert_memory_equal(first_primitive(model)->indices, expected, count * sizeof *expected);
}

#define FIVE_VERTICES(mode)                                                                        \
    ONE_MESH("'mode':" #mode ",'attributes':{'POSITION':0,'NORMAL':0}")                            \
    ",'accessors':[" FLOATS(VEC3, 0, 5) "]"

static void strips_and_fans_become_triangles_and_lines_nothing(void **state) {
    (void)state;
    const float data[15] = {0};
    ens_model *strip = load_glb(FIVE_VERTICES(5), data, sizeof data);
    ens_model *fan = load_glb(FIVE_VERTICES(6), data, sizeof data);
    ens_model *lines = load_glb(FIVE_VERTICES(1), data, sizeof data);
    assert_indices(strip, (const uint32_t[]){0, 1, 2, 1, 3, 2, 2, 3, 4}, 9);
    assert_indices(fan, (const uint32_t[]){1, 2, 0, 2, 3, 0, 3, 4, 0}, 9);
    assert_int_equal(ens_model_draws(lines, ENS_WHOLE_SCENE, NULL, NULL, 0), 0);
    assert_true(ens_bounds_is_empty(lines->bounds));
    ens_model_release(strip);
    ens_model_release(fan);
    ens_model_release(lines);
}

static void missing_normals_are_flat_and_unused_vertices_go(void **state) {
    (void)state;
    const struct {
        float positions[15];
        uint8_t indices[8];
    } data = {{99, 99, 99, TRIANGLE, 0, 0, 1}, {1, 2, 3, 1, 3, 4}};
#define ARRAYS ",'accessors':[" FLOATS(VEC3, 0, 5) "," ACCESSOR(5121, SCALAR, 60, 6, "") "]"
    ens_model *flat =
        load_glb(ONE_MESH("'indices':1,'attributes':{'POSITION':0}") ARRAYS, &data, sizeof data);
    assert_true(first_primitive(flat)->flat);
    assert_int_equal(first_primitive(flat)->vertex_count, 6);
    assert_vec3(vertex_of(first_primitive(flat)->normals, 2), 0, 0, 1);
    assert_vec3(vertex_of(first_primitive(flat)->normals, 3), 1, 0, 0);
    ens_model *smooth = load_glb(
        ONE_MESH("'indices':1,'attributes':{'POSITION':0,'NORMAL':0}") ARRAYS, &data, sizeof data);
    assert_int_equal(first_primitive(smooth)->vertex_count, 4);
    assert_indices(smooth, (const uint32_t[]){0, 1, 2, 0, 2, 3}, 6);
    assert_vec3(smooth->bounds.max, 1, 1, 1);
    ens_model_release(flat);
    ens_model_release(smooth);
}

static void integers_are_read_as_their_accessors_say(void **state) {
    (void)state;
    const struct {
        int16_t positions[10];
        int8_t normals[12];
        uint8_t colors[12];
        uint16_t uvs[6];
    } data = {
        {-7, 0, 0, 300, 0, 0, 0, 5, 0}, {-128, 0, 0, 0, 127, 0}, {255, 51, 0}, {65535, 13107}};
#define UNIT ",'normalized':true"
    // clang-format off
    ens_model *model = load_glb(
        ONE_MESH("'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2,'TEXCOORD_1':3}")
        ",'accessors':[" ACCESSOR(5122, VEC3, 0, 3, "") "," ACCESSOR(5120, VEC3, 20, 3, UNIT) ","
        ACCESSOR(5121, VEC3, 32, 3, UNIT) "," ACCESSOR(5123, VEC2, 44, 3, UNIT) "]",
        &data, sizeof data);
    // clang-format on
    const ens_model_primitive *primitive = first_primitive(model);
    assert_vec3(model->bounds.min, -7, 0, 0);
    assert_vec3(model->bounds.max, 300, 5, 0);
    assert_vec3(vertex_of(primitive->normals, 0), -1, 0, 0);
    assert_vec3(vertex_of(primitive->normals, 2), 0, 1, 0); /* zero has no direction */
    assert_vec3(vertex_of(primitive->colors, 0), 1, 0.2, 0);
    assert_near(primitive->colors[3], 1, 0);
    assert_null(primitive->uvs[0]);
    assert_vec3(vertex_of(primitive->uvs[1], 0), 1, 0.2, 0);
    ens_model_release(model);
}

static const float triangle[] = {TRIANGLE};

static void a_node_keeps_its_turn_and_size_and_loses_its_place(void **state) {
    (void)state;
    ens_model *model = load_glb(
        "'scenes':[{'nodes':[0]},{'nodes':[3],'extras':{'grid':4}}],'scene':1,'nodes':[{'mesh':0},"
        "{'name':'mast','mesh':0,'translation':[50,0,0],'scale':[2,2,2],'extras':{'category':'c'}},"
        "{'name':'last'},{'name':'root','children':[1,2],"
        "'matrix':[1,0,0,0, 0,0,-1,0, 0,1,0,0, 0,7,0,1]}]," TRIANGLE_MESH,
        triangle, sizeof triangle);
    assert_int_equal(model->node_count, 3);
    assert_string_equal(model->nodes[1].name, "mast");
    assert_int_equal(model->nodes[0].end, 3);
    assert_int_equal(model->nodes[1].end, 2);
    assert_near(model->nodes[0].pose.rotation.x / model->nodes[0].pose.rotation.w, -1, 1e-12);
    assert_near(ens_get_number(model->extras, "grid", 0), 4, 0);
    assert_vec3(model->bounds.min, 50, 7, -2);

    ens_model_loader loader = ens_kit_loader();
    assert_vec3(loader.measure(NULL, model, 1).min, 0, 0, -2);
    assert_vec3(loader.measure(NULL, model, 1).max, 2, 0, 0);
    assert_true(ens_bounds_is_empty(loader.measure(NULL, model, 2)));
    ens_model_draw draw;
    assert_int_equal(ens_model_draws(model, 1, NULL, &draw, 1), 1);
    assert_vec3(ens_mat4_point(&draw.matrix, (ens_vec3){1, 1, 0}), 2, 0, -2);
    assert_int_equal(ens_model_draws(model, 3, NULL, NULL, 0), 0);
    assert_int_equal(ens_model_draws(NULL, ENS_WHOLE_SCENE, NULL, NULL, 0), 0);
    ens_model_release(model);
}

static void any_matrix_comes_apart_into_the_same_pose(void **state) {
    (void)state;
    test_random random = {7};
    for (int i = 0; i < 200; i++) {
        ens_vec3 rot, scale;
        rot.x = (double)test_below(&random, 8) * 45;
        rot.y = test_between(&random, -180, 180);
        rot.z = (double)test_below(&random, 4) * 90;
        scale.x = test_between(&random, -3, 3);
        scale.y = i % 5 ? test_between(&random, -3, 3) : 0;
        scale.z = 2;
        ens_mat4 matrix = ens_mat4_from_degrees((ens_vec3){1, 2, 3}, rot, scale);
        ens_buffer json = {0};
        ens_buffer_add_string(&json, "'nodes':[{'matrix':[");
        for (size_t j = 0; j < 16; j++) {
            ens_buffer_format(&json, "%s%s", ens_number(matrix.m[j]).text, j < 15 ? "," : "]}]");
        }
        ens_model *model = load_glb(json.bytes, "", 0);
        ens_mat4 again = ens_mat4_from_pose(&model->nodes[0].pose);
        for (size_t j = 0; j < 16; j++) assert_near(again.m[j], matrix.m[j], 1e-9);
        ens_model_release(model);
        ens_buffer_free(&json);
    }
}

static void instances_are_a_draw_each(void **state) {
    (void)state;
    const float data[] = {TRIANGLE, 10, 0, 0, 20, 0, 0};
    // clang-format off
    ens_model *model = load_glb(
        "'nodes':[{'mesh':0,'scale':[2,2,2],"
        "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}}],"
        TRIANGLE_MESH
        ",'accessors':[" FLOATS(VEC3, 0, 3) "," FLOATS(VEC3, 36, 2) "]",
        data, sizeof data);
    // clang-format on
    ens_model_draw draws[2];
    assert_int_equal(ens_model_draws(model, 0, NULL, draws, 1), 2);
    assert_int_equal(ens_model_draws(model, 0, NULL, draws, 2), 2);
    assert_vec3(ens_mat4_column(&draws[1].matrix, 3), 40, 0, 0);
    assert_int_equal(model->triangle_count, 2);
    ens_model_release(model);
}

#define WITH_MATERIAL(material)                                                                    \
    ONE_MESH("'material':0,'attributes':{'POSITION':0}")                                           \
    ",'accessors':[" FLOATS(VEC3, 0, 3) "],'materials':[{" material "}]"
#define IMAGES TEST_SOURCE "/tests/kit/images/"

static void materials_keep_every_setting(void **state) {
    (void)state;
    ens_model *model = load_glb(
        WITH_MATERIAL(
            "'alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true,'emissiveFactor':[1,0.5,0],"
            "'extensions':{'KHR_materials_unlit':{},"
            "'KHR_materials_emissive_strength':{'emissiveStrength':8}},"
            "'normalTexture':{'index':1,'scale':2},'pbrMetallicRoughness':{'metallicFactor':0.5,"
            "'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':"
            "{'offset':[0,1],'rotation':1.57079632679,'scale':[0.5,0.25],'texCoord':1}}}}") //
        ",'samplers':[{'magFilter':9728,'wrapT':33071}],'textures':[{'source':0,'sampler':0},"
        "{'source':0,'extensions':{'EXT_texture_webp':{'source':1}}}],"
        "'images':[{'uri':'" IMAGES "six.png'},{'uri':'" IMAGES "blue.webp'}]",
        triangle, sizeof triangle);
    const ens_model_material *material = first_primitive(model)->material;
    assert_int_equal(material->alpha_mode, ENS_ALPHA_MASK);
    assert_true(material->double_sided && material->unlit);
    assert_vec3(((ens_vec3){material->metallic, material->roughness, material->alpha_cutoff}), 0.5,
                1, 0.25);
    assert_vec3(vertex_of(material->emissive, 0), 1, 0.5, 0);
    assert_near(material->emissive_strength, 8, 0);
    assert_near(material->normal_scale, 2, 0);
    assert_int_equal(material->textures[ENS_TEXTURE_NORMAL].image->format, ENS_IMAGE_WEBP);
    assert_null(material->textures[ENS_TEXTURE_EMISSIVE].image);

    const ens_model_texture *color = &material->textures[ENS_TEXTURE_BASE_COLOR];
    assert_int_equal(color->image->width, 3);
    assert_int_equal(color->uv_set, 1);
    assert_int_equal(color->mag_filter, ENS_FILTER_NEAREST);
    assert_int_equal(color->wrap_s, ENS_WRAP_REPEAT);
    assert_int_equal(color->wrap_t, ENS_WRAP_CLAMP);
    /* With v pointing down, a quarter turn anticlockwise sends u up the image. */
    assert_vec3(vertex_of(color->transform, 0), 0, -0.5, 0);
    assert_vec3(vertex_of(color->transform, 1), 0.25, 0, 0);
    assert_vec3(vertex_of(color->transform, 2), 0, 1, 1);
    ens_model_release(model);
}

static void write_glb(const char *path, const char *members) {
    ens_buffer glb = make_glb(members, triangle, sizeof triangle);
    test_write_bytes(path, glb.bytes, glb.size);
    ens_buffer_free(&glb);
}

static void files_beside_a_model_are_found_or_missed_and_listed(void **state) {
    (void)state;
    test_write_bytes("kit/data/the mesh.bin", triangle, sizeof triangle);
    test_write("kit/pointer.png", "version https://git-lfs.github.com/spec/v1\n");
    write_glb("kit/a.glb",
              WITH_MATERIAL("'emissiveTexture':{'index':0},'normalTexture':{'index':0},"
                            "'occlusionTexture':{'index':1}") //
              ",'textures':[{'source':0},{'source':1}],"
              "'images':[{'uri':'gone.png'},{'uri':'pointer.png'}],"
              "'buffers':[{'byteLength':36,'uri':'Data\\\\The%20Mesh.bin'}]");
    ens_report report = {0};
    ens_outline outline;
    ens_model_loader loader = ens_kit_loader();
    assert_true(loader.open(NULL, NULL, "kit/a.glb", &outline, &report));
    assert_codes(&report, "missing-texture missing-texture");
    assert_int_equal(report.errors, 0);
    assert_contains(report.problems[0].message, "kit/gone.png");
    assert_contains(report.problems[1].message, "Git LFS");
    assert_null(outline.extras);
    assert_int_equal(outline.file_count, 3);
    assert_string_equal(outline.files[0], "kit/data/the mesh.bin");
    assert_string_equal(outline.files[1], "kit/gone.png");

    const ens_model *model = ens_model_retain(outline.model);
    loader.close(NULL, outline.model);
    assert_null(model->materials[0].textures[ENS_TEXTURE_NORMAL].image);
    assert_int_equal(model->image_count, 0);
    ens_model_release(model);
    ens_report_free(&report);
}

static void a_uri_cannot_leave_the_root(void **state) {
    (void)state;
    test_write_bytes("outside.bin", triangle, sizeof triangle);
    write_glb("kit/a.glb", "'nodes':[{'mesh':0}]," TRIANGLE_MESH
                           ",'buffers':[{'byteLength':36,'uri':'../outside.bin'}]");
    ens_report report = {0};
    assert_null(ens_model_load(&(ens_model_desc){.path = "kit/a.glb", .env.root = "kit"}, &report));
    assert_codes(&report, "bad-model");
    assert_contains(report.problems[0].message, "outside the root");
    ens_report_free(&report);
}

static void the_outline_has_the_default_scenes_extras(void **state) {
    (void)state;
    write_glb("a.glb",
              "'scenes':[{'extras':1},{'extras':{'sets': {'road': [0.5, 'EW']}}}],'scene':1");
    ens_outline outline;
    ens_model_loader loader = ens_kit_loader();
    assert_true(loader.open(NULL, NULL, "a.glb", &outline, NULL));
    assert_string_equal(outline.extras, "{\"sets\":{\"road\":[0.5,\"EW\"]}}");
    loader.close(NULL, outline.model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strips_and_fans_become_triangles_and_lines_nothing),
        cmocka_unit_test(missing_normals_are_flat_and_unused_vertices_go),
        cmocka_unit_test(integers_are_read_as_their_accessors_say),
        cmocka_unit_test(a_node_keeps_its_turn_and_size_and_loses_its_place),
        cmocka_unit_test(any_matrix_comes_apart_into_the_same_pose),
        cmocka_unit_test(instances_are_a_draw_each),
        cmocka_unit_test(materials_keep_every_setting),
        test_in_folder(files_beside_a_model_are_found_or_missed_and_listed),
        test_in_folder(a_uri_cannot_leave_the_root),
        test_in_folder(the_outline_has_the_default_scenes_extras),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
