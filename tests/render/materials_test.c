/* Materials and poses, mostly unlit, so that the sRGB curve alone gives each expected colour:
 * 0.25 is 137, 0.5 is 188 and 0.75 is 225. */
#include "stage.h"

#define RED ((stage_color){255, 0, 0})
#define GREEN ((stage_color){0, 255, 0})
#define BLUE ((stage_color){0, 0, 255})
#define ORIGIN ((ens_vec3){0, 0, 0})
#define FOUR ((ens_vec3){4, 4, 4})

static void shoot_square(const ens_model_material *material) {
    ens_model_primitive square = stage_square(material);
    const ens_geometry geometry[] = {{"square", &square}};
    const ens_draw draws[] = {stage_draw(1, "square", ORIGIN, FOUR)};
    stage_set(geometry, draws, NULL);
    stage_shoot(stage_front());
}

static void colours_multiply_in_linear_light(void **state) {
    (void)state;
    ens_model_image image = stage_png((const uint8_t[]){188, 255, 255, 255}, 1, 1);
    ens_model_material material = stage_unlit(0.5F, 1, 1);
    material.textures[ENS_TEXTURE_BASE_COLOR].image = &image;
    ens_model_primitive square = stage_square(&material);
    square.colors = (const float[]){1, 0.5F, 1, 1, 1, 0.5F, 1, 1, 1, 0.5F, 1, 1, 1, 0.5F, 1, 1};
    const ens_geometry geometry[] = {{"square", &square}};
    ens_draw draws[] = {stage_draw(1, "square", (ens_vec3){-2, 0, 0}, FOUR),
                        stage_draw(2, "square", (ens_vec3){2, 0, 0}, FOUR)};
    draws[1].surface = (ens_surface){.has_tint = true, .tint = {1, 0.5F, 0.75F}};
    stage_set(geometry, draws, NULL);
    free((void *)image.bytes);
    stage_shoot(stage_front());
    assert_color(stage_at(-2, 0), (stage_color){137, 188, 255});
    assert_color(stage_at(2, 0), (stage_color){137, 137, 225});
}

static void a_plain_mesh_among_textured_ones_keeps_its_colour(void **state) {
    (void)state;
    ens_model_image image = stage_png((const uint8_t[]){255, 0, 0, 0}, 1, 1);
    ens_model_material textured = stage_unlit(1, 1, 1), plain = stage_unlit(0.25F, 0.5F, 0.75F);
    textured.textures[ENS_TEXTURE_BASE_COLOR].image = &image;
    ens_model_primitive squares[] = {stage_square(&textured), stage_square(&plain)};
    squares[1].uvs[0] = NULL;
    const ens_geometry geometry[] = {{"a", squares}, {"b", squares}, {"plain", &squares[1]}};
    const ens_draw draws[] = {stage_draw(1, "a", (ens_vec3){-2, 0, 0}, FOUR),
                              stage_draw(2, "plain", (ens_vec3){2, 0, 0}, FOUR)};
    stage_set(geometry, draws, NULL);
    free((void *)image.bytes);
    stage_shoot(stage_front());
    assert_color(stage_at(-2, 0), RED);
    assert_color(stage_at(2, 0), (stage_color){137, 188, 225});
}

static void textures_follow_their_transforms_and_samplers(void **state) {
    (void)state;
    /* Red and green above, blue and black below. */
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255};
    ens_model_image image = stage_png(texels, 2, 2);
    ens_model_material material = stage_unlit(1, 1, 1);
    ens_model_texture *texture = &material.textures[ENS_TEXTURE_BASE_COLOR];
    *texture = (ens_model_texture){.image = &image, .mag_filter = ENS_FILTER_NEAREST};
    shoot_square(&material);
    assert_color(stage_at(-0.2, 0.2), RED);
    assert_color(stage_at(0.2, 0.2), GREEN);
    assert_color(stage_at(-0.2, -0.2), BLUE);

    /* U runs from 1 to 2. */
    memcpy(texture->transform, (const float[]){1, 0, 0, 0, 1, 0, 1, 0, 1}, 9 * sizeof(float));
    const struct {
        int wrap;
        stage_color left, right;
    } cases[] = {{ENS_WRAP_REPEAT, RED, GREEN},
                 {ENS_WRAP_CLAMP, GREEN, GREEN},
                 {ENS_WRAP_MIRROR, GREEN, RED}};
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        texture->wrap_s = cases[i].wrap;
        shoot_square(&material);
        assert_color(stage_at(-1, 1), cases[i].left);
        assert_color(stage_at(1, 1), cases[i].right);
    }
    free((void *)image.bytes);
}

static void a_broken_image_warns_and_leaves_the_material_plain(void **state) {
    (void)state;
    ens_model_image image = {.name = "torn.png", .bytes = "\x89PNG", .size = 4};
    ens_model_material material = stage_unlit(1, 0, 0);
    material.textures[ENS_TEXTURE_BASE_COLOR].image = &image;
    ens_model_primitive square = stage_square(&material);
    ens_geometry geometry = {"torn", &square};
    ens_draw draw = stage_draw(1, "torn", ORIGIN, FOUR);
    ens_report report = {0};
    assert_true(ens_renderer_install(stage, &(ens_geometry_catalog){&geometry, 1},
                                     &(ens_envelope){.draws = &draw, .draw_count = 1}, &report));
    assert_codes(&report, "missing-texture");
    ens_report_free(&report);
    stage_shoot(stage_front());
    assert_color(stage_at(0, 0), RED);
}

static void opaque_ignores_alpha_and_a_mask_cuts_at_its_cutoff(void **state) {
    (void)state;
    ens_model_material material = stage_unlit(1, 0, 0);
    material.base_color[3] = 0.4F;
    material.alpha_cutoff = 0.5F;
    shoot_square(&material);
    assert_color(stage_at(0, 0), RED);
    material.alpha_mode = ENS_ALPHA_MASK;
    shoot_square(&material);
    assert_color(stage_at(0, 0), STAGE_GREY);
    material.alpha_cutoff = 0.3F;
    shoot_square(&material);
    assert_color(stage_at(0, 0), RED);
}

static void blended_draws_go_from_back_to_front(void **state) {
    (void)state;
    ens_model_material blue = stage_unlit(0, 0, 1), red = stage_unlit(1, 0, 0),
                       green = stage_unlit(0, 1, 0);
    red.alpha_mode = green.alpha_mode = ENS_ALPHA_BLEND;
    red.base_color[3] = green.base_color[3] = 0.5F;
    ens_model_primitive squares[] = {stage_square(&blue), stage_square(&red), stage_square(&green)};
    const ens_geometry geometry[] = {{"b", &squares[0]}, {"r", &squares[1]}, {"g", &squares[2]}};
    const ens_draw draws[] = {stage_draw(1, "r", (ens_vec3){-2, 0, 2}, FOUR),
                              stage_draw(2, "g", (ens_vec3){-2, 0, 1}, FOUR),
                              stage_draw(3, "r", (ens_vec3){2, 0, 1}, FOUR),
                              stage_draw(4, "g", (ens_vec3){2, 0, 2}, FOUR),
                              stage_draw(5, "b", ORIGIN, (ens_vec3){8, 8, 1}),
                              stage_draw(6, "r", (ens_vec3){0, 0, -1}, (ens_vec3){8, 8, 1})};
    stage_set(geometry, draws, NULL);
    stage_shoot(stage_front());
    assert_color(stage_at(-2, 0), (stage_color){188, 137, 137});
    assert_color(stage_at(2, 0), (stage_color){137, 188, 137});
    assert_color(stage_at(0, 3), BLUE);
}

static void mirrored_and_two_sided_faces_are_lit_as_plain_ones(void **state) {
    (void)state;
    ens_model_material one = stage_matt(0.5F, 0.1F, 0.1F), two = one;
    two.double_sided = true;
    ens_model_primitive squares[] = {stage_square(&one), stage_square(&two)};
    const ens_geometry geometry[] = {{"one", &squares[0]}, {"two", &squares[1]}};
    const ens_draw draws[] = {stage_draw(1, "one", (ens_vec3){-3, 2, 0}, (ens_vec3){1, 1, 1}),
                              stage_draw(2, "one", (ens_vec3){-1, 2, 0}, (ens_vec3){-1, 1, 1}),
                              stage_draw(3, "one", (ens_vec3){1, 2, 0}, (ens_vec3){1, 1, -1}),
                              stage_draw(4, "one", (ens_vec3){3, 2, 0}, (ens_vec3){-1, 1, -1}),
                              stage_draw(5, "two", (ens_vec3){1, 0, 0}, (ens_vec3){1, 1, -1}),
                              stage_draw(6, "two", (ens_vec3){3, 0, 0}, (ens_vec3){-1, 1, -1})};
    stage_set(geometry, draws, NULL);
    stage_shoot(stage_front());
    stage_color plain = stage_at(-3, 2);
    assert_true(plain.red > 160 && plain.green < 100);
    assert_color(stage_at(-1, 2), plain);
    assert_color(stage_at(1, 2), STAGE_GREY);
    assert_color(stage_at(3, 2), STAGE_GREY);
    assert_color(stage_at(1, 0), plain);
    assert_color(stage_at(3, 0), plain);
}

static void a_normal_map_leans_up_with_green_and_right_with_red(void **state) {
    (void)state;
    const uint8_t texels[] = {128, 218, 218, 255, 128, 37,  218, 255,
                              218, 128, 218, 255, 37,  128, 218, 255};
    ens_model_image image = stage_png(texels, 2, 2);
    ens_model_material material = stage_matt(0.5F, 0.5F, 0.5F);
    material.normal_scale = 1;
    material.textures[ENS_TEXTURE_NORMAL] =
        (ens_model_texture){.image = &image, .mag_filter = ENS_FILTER_NEAREST};
    shoot_square(&material);
    free((void *)image.bytes);
    /* The default light comes from above and from the left. */
    assert_true(stage_at(-1, 1).red > stage_at(1, 1).red + 30);
    assert_true(stage_at(1, -1).red > stage_at(-1, -1).red + 20);
}

static void edges_are_antialiased(void **state) {
    (void)state;
    ens_model_material black = stage_unlit(0, 0, 0);
    ens_model_primitive square = stage_square(&black);
    const ens_geometry geometry[] = {{"square", &square}};
    const ens_draw draws[] = {stage_draw(1, "square", (ens_vec3){1.0 / 16, 0, 0}, FOUR)};
    stage_set(geometry, draws, NULL);
    ens_frame frame = stage_front();
    for (int twice = 0; twice < 2; twice++) {
        frame.supersample = twice;
        stage_shoot(frame);
        assert_color(stage_at(2.01, 0), (stage_color){108, 108, 108}); /* half of 0.3 */
    }
}

/* The sample's triangle has its tip at (0.5, 0.5); its clip takes that to (1.5, 1.5) at one second
 * and to (-0.5, 1.5) at three. */
static void a_pose_moves_the_vertices_of_one_draw(void **state) {
    (void)state;
    test_path path = test_data("gltf/SimpleMorph/glTF-Embedded/SimpleMorph.gltf");
    ens_model *model = ens_model_load(&(ens_model_desc){.path = path.text}, NULL);
    ens_posture *posture = ens_posture_make(model);
    assert_non_null(posture);
    ens_draw_pose pose = {.model = model, .posture = posture};
    assert_int_equal(ens_model_draws(model, ENS_WHOLE_SCENE, posture, &pose.part, 1), 1);
    ens_model_material red = stage_unlit(1, 0, 0);
    ens_model_primitive triangle = *pose.part.primitive;
    triangle.material = &red;
    const ens_geometry geometry[] = {{"triangle", &triangle}};
    ens_draw draws[] = {stage_draw(1, "triangle", (ens_vec3){0, -4, 0}, (ens_vec3){2, 2, 2}),
                        stage_draw(2, "triangle", ORIGIN, (ens_vec3){2, 2, 2})};
    stage_set(geometry, draws, NULL);
    draws[1].pose = &pose;
    for (int second = 1; second <= 3; second += 2) {
        ens_posture_sample(posture, 0, second);
        ens_envelope delta = {.kind = ENS_DELTA, .draws = &draws[1], .draw_count = 1};
        assert_true(ens_renderer_apply(stage, &delta, NULL));
        stage_shoot(stage_front());
        assert_color(stage_at(2, 1.5), second == 1 ? RED : STAGE_GREY);
        assert_color(stage_at(0, 1.5), second == 3 ? RED : STAGE_GREY);
        assert_color(stage_at(1, -3.5), RED);
        assert_color(stage_at(2, -2.5), STAGE_GREY);
    }
    ens_posture_free(posture);
    ens_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_multiply_in_linear_light),
        cmocka_unit_test(a_plain_mesh_among_textured_ones_keeps_its_colour),
        cmocka_unit_test(textures_follow_their_transforms_and_samplers),
        cmocka_unit_test(a_broken_image_warns_and_leaves_the_material_plain),
        cmocka_unit_test(opaque_ignores_alpha_and_a_mask_cuts_at_its_cutoff),
        cmocka_unit_test(blended_draws_go_from_back_to_front),
        cmocka_unit_test(mirrored_and_two_sided_faces_are_lit_as_plain_ones),
        cmocka_unit_test(a_normal_map_leans_up_with_green_and_right_with_red),
        cmocka_unit_test(edges_are_antialiased),
        cmocka_unit_test(a_pose_moves_the_vertices_of_one_draw),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
