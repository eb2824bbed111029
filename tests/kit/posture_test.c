/* Clips, morphs and skins, against values worked out on paper. */
#include "kit/fixture.h"

#define ANIMATE(node, path, interpolation, input, output)                                          \
    "{'name':'" #interpolation "','channels':[{'sampler':0,'target':{'node':" #node                \
    ",'path':'" #path "'}}],'samplers':[{'input':" #input ",'output':" #output                     \
    ",'interpolation':'" #interpolation "'}]}"

static const float half_root = 0.70710678f;

static ens_posture *pose_glb(const char *members, const void *data, size_t size) {
    ens_model *model = load_glb(members, data, size);
    ens_posture *posture = ens_posture_make(model);
    assert_non_null(posture);
    ens_model_release(model);
    return posture;
}

static ens_vec3 place_at(ens_posture *posture, const char *clip, double seconds) {
    ens_posture_sample(posture, ens_model_find_clip(posture->model, clip), seconds);
    return ens_mat4_column(&posture->matrices[1], 3);
}

static void steps_hold_and_lines_blend(void **state) {
    (void)state;
    const float data[] = {1, 3, 4, /**/ 0, 0, 0, 8, 0, 0, 8, 4, 0};
    // clang-format off
    ens_posture *posture = pose_glb(
        "'nodes':[{'translation':[5,5,5],'children':[1]},{'translation':[0,0,1]}],"
        "'accessors':[" FLOATS(SCALAR, 0, 3) "," FLOATS(VEC3, 12, 3) "],"
        "'animations':[" ANIMATE(0, translation, LINEAR, 0, 1) ","
        ANIMATE(0, translation, STEP, 0, 1) "]",
        data, sizeof data);
    // clang-format on
    assert_vec3(place_at(posture, "LINEAR", -1), 0, 0, 1);
    assert_vec3(place_at(posture, "LINEAR", 1.5), 2, 0, 1);
    assert_vec3(place_at(posture, "LINEAR", 3.5), 8, 2, 1);
    assert_vec3(place_at(posture, "LINEAR", 9), 8, 4, 1);
    assert_vec3(place_at(posture, "LINEAR", NAN), 0, 0, 1);
    assert_vec3(place_at(posture, "STEP", 2.999), 0, 0, 1);
    assert_vec3(place_at(posture, "STEP", 3), 8, 0, 1);
    assert_vec3(place_at(posture, "no such clip", 3), 5, 5, 6);
    posture->poses[0].scale.z = 3;
    ens_posture_update(posture);
    assert_vec3(ens_mat4_column(&posture->matrices[1], 3), 5, 5, 8);
    ens_posture_free(posture);
}

static void cubic_tangents_are_scaled_by_the_time_between_keys(void **state) {
    (void)state;
    const float data[] = {0, 2, /**/ 9, 9, 9, 1, 0, 0, 3, 4, 0, /**/ -1, 0, 4, 5, 0, 0, 9, 9, 9};
    // clang-format off
    ens_posture *posture = pose_glb(
        "'nodes':[{'children':[1]},{}],"
        "'accessors':[" FLOATS(SCALAR, 0, 2) "," FLOATS(VEC3, 8, 6) "],"
        "'animations':[" ANIMATE(1, translation, CUBICSPLINE, 0, 1) "]",
        data, sizeof data);
    // clang-format on
    /* A quarter of the way, Hermite's weights are 27/32, 9/64, 5/32 and -3/64. */
    double x = 27 / 32.0 * 1 + 9 / 64.0 * 2 * 3 + 5 / 32.0 * 5 - 3 / 64.0 * 2 * -1;
    assert_vec3(place_at(posture, "CUBICSPLINE", 0.5), x, 9 / 64.0 * 2 * 4, -3 / 64.0 * 2 * 4);
    assert_vec3(place_at(posture, "CUBICSPLINE", 7), 5, 0, 0);
    ens_posture_free(posture);
}

static void rotations_turn_evenly_the_short_way(void **state) {
    (void)state;
    /* About Z: none, 90 degrees written with the opposite sign, then 180 further. */
    const float data[] = {0,          3,      9,      /**/ 0,     0,
                          0,          1,      /**/ 0, 0,          -half_root,
                          -half_root, /**/ 0, 0,      -half_root, half_root - 1e-7f};
    // clang-format off
    ens_posture *posture = pose_glb(
        "'nodes':[{'children':[1]},{'translation':[1,0,0]}],"
        "'accessors':[" FLOATS(SCALAR, 0, 3) "," FLOATS(VEC4, 12, 3) "],"
        "'animations':[" ANIMATE(0, rotation, LINEAR, 0, 1) "]",
        data, sizeof data);
    // clang-format on
    for (int degrees = 0; degrees <= 270; degrees += 15) {
        double angle = degrees * ENS_PI / 180;
        assert_vec3(place_at(posture, "LINEAR", degrees / 30.0), cos(angle), sin(angle), 0);
    }
    ens_posture_free(posture);
}

typedef struct deformed {
    float positions[9], normals[9];
} deformed;

static deformed deform(const ens_posture *posture) {
    deformed result;
    ens_model_draw draw;
    assert_int_equal(ens_model_draws(posture->model, ENS_WHOLE_SCENE, posture, &draw, 1), 1);
    assert_true(draw.deforms);
    assert_true(ens_model_deform(posture->model, posture, &draw, result.positions, result.normals));
    return result;
}

static void morphs_follow_the_nodes_weights_then_the_clips(void **state) {
    (void)state;
    const float data[] = {TRIANGLE, /**/ 0, 0, 0, 0, 0, 0, 0, 0, 2, /**/ 0, 1, /**/ 0, 0, 1, 2};
    // clang-format off
    ens_posture *posture = pose_glb(
        "'nodes':[{'mesh':0,'weights':[0.25,0]}],'meshes':[{'weights':[1,1],'primitives':[{"
        "'attributes':{'POSITION':0},'targets':[{'POSITION':1},{'POSITION':0}]}]}],"
        "'accessors':[" FLOATS(VEC3, 0, 3) "," FLOATS(VEC3, 36, 3) "," FLOATS(SCALAR, 72, 2) ","
        FLOATS(SCALAR, 80, 4) "],"
        "'animations':[" ANIMATE(0, weights, LINEAR, 2, 3) "]",
        data, sizeof data);
    // clang-format on
    assert_vec3(posture->model->bounds.max, 1, 1, 0.5);
    ens_posture_sample(posture, 0, 0.5); /* weights 0.5 and 1 */
    deformed result = deform(posture);
    assert_vec3(vertex_of(result.positions, 1), 2, 0, 0);
    assert_vec3(vertex_of(result.positions, 2), 0, 2, 1);
    assert_vec3(vertex_of(result.normals, 0), 0, -1 / sqrt(5), 2 / sqrt(5));
    ens_posture_free(posture);
}

static void skins_follow_their_joints_and_not_their_node(void **state) {
    (void)state;
    const struct {
        float positions[9], normals[9], weights[12], binds[32], time, turn[4];
        uint8_t joints[12];
    } data = {{TRIANGLE},
              {1, 0, 0, 1, 0, 0, 1, 0, 0},
              {1, 0, 0, 0, /**/ 2, 1, 1, 0, /**/ 0, 1, 0, 0},
              {[0] = 1,
               [5] = 1,
               [10] = 1,
               [15] = 1, /* the second undoes a step up */
               [16] = 1,
               [21] = 1,
               [26] = 1,
               [29] = -1,
               [31] = 1},
              0,
              {0, 0, half_root, half_root},
              {0, 200, 0, 0, /**/ 0, 1, 1, 0, /**/ 0, 1, 0, 0}};
    // clang-format off
    ens_posture *posture = pose_glb(
        "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'skin':0,'translation':[70,0,0]},"
        "{'children':[2],'translation':[0,0,3]},{'translation':[0,1,0]}],"
        "'skins':[{'joints':[1,2],'inverseBindMatrices':3}],'meshes':[{'primitives':[{"
        "'attributes':{'POSITION':0,'NORMAL':1,'WEIGHTS_0':2,'JOINTS_0':6}}]}],"
        "'accessors':[" FLOATS(VEC3, 0, 3) "," FLOATS(VEC3, 36, 3) "," FLOATS(VEC4, 72, 3) ","
        FLOATS(MAT4, 120, 2) "," FLOATS(SCALAR, 248, 1) "," FLOATS(VEC4, 252, 1) ","
        ACCESSOR(5121, VEC4, 268, 3, "") "],"
        "'animations':[" ANIMATE(2, rotation, LINEAR, 4, 5) "]",
        &data, sizeof data);
    // clang-format on
    assert_vec3(posture->model->bounds.max, 1, 1, 3);
    ens_posture_sample(posture, 0, 0);
    /* The second joint turns a quarter about (0,1), which takes (1,0) to (1,2). */
    deformed result = deform(posture);
    assert_vec3(vertex_of(result.positions, 0), 0, 0, 3);
    assert_vec3(vertex_of(result.positions, 1), 1, 1, 3);
    assert_vec3(vertex_of(result.positions, 2), 0, 1, 3);
    assert_vec3(vertex_of(result.normals, 1), half_root, half_root, 0);
    assert_vec3(vertex_of(result.normals, 2), 0, 1, 0);
    ens_posture_free(posture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_hold_and_lines_blend),
        cmocka_unit_test(cubic_tangents_are_scaled_by_the_time_between_keys),
        cmocka_unit_test(rotations_turn_evenly_the_short_way),
        cmocka_unit_test(morphs_follow_the_nodes_weights_then_the_clips),
        cmocka_unit_test(skins_follow_their_joints_and_not_their_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
