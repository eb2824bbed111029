/* Real models, against what an independent reader (glTF-Transform) found in them. */
#include "support/support.h"

#include "base/math.h"
#include "ensemble/kit.h"
#include "json/document.h"

static ens_model *load_sample(const char *name) {
    test_path path = test_data(name);
    ens_report report = {0};
    ens_model *model = ens_model_load(&(ens_model_desc){.path = path.text}, &report);
    assert_codes(&report, "");
    assert_non_null(model);
    return model;
}

static void assert_vec3_near(ens_vec3 actual, ens_vec3 expected, double tolerance) {
    assert_near(ens_vec3_length(ens_vec3_sub(actual, expected)), 0, tolerance);
}

static void check_names(const ens_model *model, const ens_json *expected) {
    const ens_json *roots = ens_json_get(expected, "topLevelNodes");
    const ens_json *holders = ens_json_get(expected, "meshNodes");
    size_t root_count = 0, holder_count = 0;
    for (size_t i = 0; i < model->node_count; i++) {
        const ens_model_node *node = &model->nodes[i];
        if (node->parent < 0) {
            assert_string_equal(node->name, ens_as_string(ens_json_at(roots, root_count++), "?"));
        }
        if (!node->mesh) continue;
        assert_string_equal(node->name, ens_as_string(ens_json_at(holders, holder_count++), "?"));
    }
    assert_int_equal(root_count, ens_json_count(roots));
    assert_int_equal(holder_count, ens_json_count(holders));
}

static void check_sample(const ens_json *expected) {
    ens_model *model = load_sample(expected->key);
    const ens_json *box = ens_json_get(expected, "boundsTrianglesOnly");
    if (!box) box = ens_json_get(expected, "bounds");
    ens_vec3 min = ens_get_vec3(box, "min", (ens_vec3){0}), max = ens_get_vec3(box, "max", min);
    double tolerance = 1e-4 * ens_vec3_length(ens_vec3_sub(max, min));
    assert_vec3_near(model->bounds.min, min, tolerance);
    assert_vec3_near(model->bounds.max, max, tolerance);
    assert_int_equal(model->triangle_count, ens_get_number(expected, "triangles", -1));
    assert_int_equal(model->skin_count, ens_get_number(expected, "skinCount", -1));
    check_names(model, expected);

    const ens_json *clips = ens_json_get(expected, "animations");
    assert_int_equal(model->clip_count, ens_json_count(clips));
    for (size_t i = 0; i < model->clip_count; i++) {
        const ens_json *clip = ens_json_at(clips, i);
        assert_string_equal(model->clips[i].name, ens_get_string(clip, "name", "?"));
        assert_near(model->clips[i].seconds, ens_get_number(clip, "duration", -1), 1e-5);
    }
    ens_model_release(model);
}

static void every_model_agrees_with_another_reader(void **state) {
    (void)state;
    test_path path = test_data("expected.json");
    ens_json_doc *doc = ens_json_load(NULL, path.text, NULL);
    assert_non_null(doc);
    const ens_json *files = ens_json_get(&doc->root, "files");
    assert_true(ens_json_count(files) > 200);
    ENS_JSON_EACH (expected, files) check_sample(expected);
    ens_json_free(doc);
}

static void a_kits_models_share_one_image(void **state) {
    (void)state;
    ens_model *barrel = load_sample("kits/kenney-pirate/barrel.glb");
    ens_model *chest = load_sample("kits/kenney-pirate/chest.glb");
    ens_model *other = load_sample("kits/kenney-mini-dungeon/barrel.glb");
    assert_int_equal(barrel->images[0].hash, chest->images[0].hash);
    assert_int_not_equal(barrel->images[0].hash, other->images[0].hash);
    assert_int_not_equal(barrel->hash, chest->hash);
    ens_model_release(barrel);
    ens_model_release(chest);
    ens_model_release(other);
}

static void png_and_jpeg_textures_decode(void **state) {
    (void)state;
    ens_model *model = load_sample("gltf/AlphaBlendModeTest/glTF-Binary/AlphaBlendModeTest.glb");
    bool seen[2] = {false, false};
    for (size_t i = 0; i < model->image_count; i++) {
        const ens_model_image *image = &model->images[i];
        if (seen[image->format]) continue;
        seen[image->format] = true;
        ens_pixels pixels = ens_pixels_decode(NULL, image->name, image->bytes, image->size, NULL);
        assert_non_null(pixels.rgba);
        assert_int_equal(pixels.width, image->width);
        ens_pixels_free(&pixels);
    }
    assert_true(seen[ENS_IMAGE_PNG] && seen[ENS_IMAGE_JPEG]);
    ens_model_release(model);
}

static ens_bounds posed_bounds(const ens_model *model, int32_t clip, double seconds) {
    ens_posture *posture = ens_posture_make(model);
    ens_posture_sample(posture, clip, seconds);
    ens_model_draw draw;
    assert_int_equal(ens_model_draws(model, ENS_WHOLE_SCENE, posture, &draw, 1), 1);
    float *positions = calloc(draw.primitive->vertex_count, 3 * sizeof(float));
    assert_non_null(positions);
    assert_true(ens_model_deform(model, posture, &draw, positions, NULL));
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < 3 * draw.primitive->vertex_count; i += 3) {
        ens_vec3 vertex = {positions[i], positions[i + 1], positions[i + 2]};
        ens_bounds_add(&bounds, ens_mat4_point(&draw.matrix, vertex));
    }
    free(positions);
    ens_posture_free(posture);
    return bounds;
}

static void assert_twins_move_alike(const char *plain_name, const char *packed_name) {
    ens_model *plain = load_sample(plain_name), *packed = load_sample(packed_name);
    int32_t clip = (int32_t)plain->clip_count - 1;
    ens_bounds expected = posed_bounds(plain, clip, 0.6), actual = posed_bounds(packed, clip, 0.6);
    double tolerance = 2e-3 * ens_vec3_length(ens_vec3_sub(expected.max, expected.min));
    double moved = ens_vec3_length(ens_vec3_sub(expected.min, plain->bounds.min)) +
                   ens_vec3_length(ens_vec3_sub(expected.max, plain->bounds.max));
    assert_true(moved > 10 * tolerance);
    assert_vec3_near(actual.min, expected.min, tolerance);
    assert_vec3_near(actual.max, expected.max, tolerance);
    ens_model_release(plain);
    ens_model_release(packed);
}

static void compressed_models_move_as_their_originals_do(void **state) {
    (void)state;
    assert_twins_move_alike("gltf/Fox/glTF-Binary/Fox.glb", "gltf/Meshopt/Fox-meshopt.glb");
    assert_twins_move_alike("gltf/RiggedSimple/glTF-Binary/RiggedSimple.glb",
                            "gltf/RiggedSimple/glTF-Draco/RiggedSimple.gltf");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_agrees_with_another_reader),
        cmocka_unit_test(a_kits_models_share_one_image),
        cmocka_unit_test(png_and_jpeg_textures_decode),
        cmocka_unit_test(compressed_models_move_as_their_originals_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
