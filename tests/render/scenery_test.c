/* Land out to the horizon: framing, shadows, haze, grain and the shore. */
#include "clay.h"

static ens_draw land(uint64_t id, ens_vec3 at, ens_vec3 scale) {
    ens_draw draw = stage_draw(id, "box", at, scale);
    draw.scenery = true;
    return draw;
}

/* Its top is at y = 0. */
static ens_draw plain(void) {
    return land(100, (ens_vec3){0, -0.5, 0}, (ens_vec3){8000, 1, 8000});
}

static ens_environment sun_toward(ens_vec3 toward) {
    return (ens_environment){.sun = {.present = true, .toward = toward, .intensity = 1},
                             .only_these_lights = true};
}

static void framing_leaves_scenery_out(void **state) {
    (void)state;
    const ens_draw draws[] = {stage_draw(1, "box", (ens_vec3){5, 1, 0}, ONE), plain()};
    const ens_camera wanted = {.eye = {1, 1, 1}};
    stage_install(boxes, 1, draws, 1, NULL);
    ens_camera alone = ens_renderer_fit(stage, wanted, 1);
    stage_set(boxes, draws, NULL);
    ens_camera on_land = ens_renderer_fit(stage, wanted, 1);
    assert_true(ens_vec3_length(ens_vec3_sub(on_land.eye, alone.eye)) == 0);

    stage_install(boxes, 1, &draws[1], 1, NULL);
    assert_in_range((int)ens_renderer_fit(stage, wanted, 1).eye.y, 100, 4000);
}

static void a_small_shadow_stays_sharp_on_vast_land(void **state) {
    (void)state;
    ens_environment environment = sun_toward((ens_vec3){1, 1, 0});
    const ens_draw draws[] = {plain(), stage_draw(1, "box", (ens_vec3){0, 2, 0}, ONE)};
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    assert_true(stage_at(-2, 0.3).red < stage_at(-2, 0.7).red / 3);
}

static void a_far_hill_shades_land_and_what_stands_on_it(void **state) {
    (void)state;
    ens_environment environment = sun_toward((ens_vec3){5, 1, 0});
    ens_draw draws[] = {plain(), stage_draw(1, "box", (ens_vec3){0}, ONE),
                        land(2, (ens_vec3){1000, 0, 0}, (ens_vec3){100, 600, 600})};
    const ens_frame frame = {64, 64, .camera = {.eye = {0, 6, 6}}};
    stage_set(boxes, draws, &environment);
    stage_shoot(frame);
    stage_color prop = stage_at(0, 0.5), ground = stage_at(3, 0);
    draws[2].no_cast_shadow = true;
    stage_set(boxes, draws, &environment);
    stage_shoot(frame);
    assert_true(prop.red < stage_at(0, 0.5).red * 2 / 3);
    assert_true(ground.red < stage_at(3, 0).red * 2 / 3);
}

static void no_slope_shadows_itself(void **state) {
    (void)state;
    const double heights[] = {0.1, 0.4, 3}, tilts[] = {0, 35};
    const ens_frame frame = {96, 64, .camera = {.eye = {-30, 20, 90}}};
    for (size_t i = 0; i < ENS_COUNT(heights) * ENS_COUNT(tilts); i++) {
        ens_environment environment = sun_toward((ens_vec3){-1, heights[i / 2], 0.4});
        ens_draw draws[] = {plain()};
        draws[0].matrix = ens_mat4_from_degrees((ens_vec3){0}, (ens_vec3){0, 0, tilts[i % 2]},
                                                (ens_vec3){8000, 1, 8000});
        stage_set(boxes, draws, &environment);
        uint64_t with_shadows = stage_hash(stage_shoot(frame));
        draws[0].no_receive_shadow = true;
        stage_set(boxes, draws, &environment);
        assert_true(stage_hash(stage_shoot(frame)) == with_shadows);
    }
}

/* From 400 m up, through this lens, the land's edge is 1.6 below the middle of the picture. */
static void haze_hides_the_edge_of_the_land(void **state) {
    (void)state;
    ens_environment environment = {.skybox = {true, 12, 40, 10, 1}};
    const ens_frame frame = {64, 64, .camera = {{0, 400, 0}, {0, 400, -100}, .fov = 28}};
    stage_install(NULL, 0, NULL, 0, &environment);
    stage_shoot(frame);
    stage_color sky = stage_at(0, -1.65);
    ens_draw draws[] = {plain()};
    draws[0].surface = (ens_surface){.has_tint = true};
    stage_set(boxes, draws, &environment);
    stage_shoot(frame);
    assert_color(stage_at(0, -1.65), sky);
    assert_in_range(stage_at(0, -3.9).blue, 60, sky.blue - 50);
}

static void near_land_has_a_grain_that_stays_in_place(void **state) {
    (void)state;
    const ens_draw draws[] = {plain()};
    ens_environment environment = sun_toward((ens_vec3){0, 1, 0});
    stage_set(boxes, draws, &environment);
    ens_frame frame = stage_top();
    stage_shoot(frame);
    stage_color row[32];
    int darkest = 255, lightest = 0;
    for (int i = 0; i < 32; i++) {
        row[i] = stage_at(i / 8.0, 0);
        darkest = row[i].red < darkest ? row[i].red : darkest;
        lightest = row[i].red > lightest ? row[i].red : lightest;
    }
    assert_in_range(lightest - darkest, 8, 60);
    frame.camera.eye.x = frame.camera.target.x = 2;
    stage_shoot(frame);
    for (int i = 0; i < 32; i++) assert_color(stage_at(i / 8.0 - 2, 0), row[i]);
}

/* The nearer wall comes first, so the other would win if depth could not tell them apart. */
static void depth_serves_a_near_prop_and_far_land_at_once(void **state) {
    (void)state;
    ens_draw draws[] = {land(1, (ens_vec3){0, 0, -4000}, (ens_vec3){140, 140, 1}),
                        land(2, (ens_vec3){0, 0, -4008}, (ens_vec3){140, 140, 1}),
                        land(3, (ens_vec3){0, -2, 0}, (ens_vec3){10, 1, 10}),
                        stage_draw(4, "box", (ens_vec3){0.3, 0, -1}, (ens_vec3){0.2, 0.2, 0.2})};
    draws[0].surface.emissive[1] = draws[1].surface.emissive[0] = draws[3].surface.emissive[2] = 1;
    stage_set(boxes, draws, &(ens_environment){.only_these_lights = true});
    stage_shoot((ens_frame){64, 64, .camera = {.target = {0, 0, -100}}});
    assert_true(stage_at(0, 0).green > stage_at(0, 0).red + 30);
    assert_true(stage_at(2.6, 0).blue > 200);
}

static void the_sea_pales_over_shallow_land(void **state) {
    (void)state;
    ens_environment environment = {.water = {true, {0}, 8000, 0, 6, {0, 0.05, 0.1}}};
    const double depths[] = {0.03, 3, 40};
    ens_draw draws[3];
    for (int i = 0; i < 3; i++) {
        draws[i] =
            land((uint64_t)i, (ens_vec3){2 * i - 2, -depths[i] - 0.5, 0}, (ens_vec3){2, 1, 8});
        draws[i].surface.has_tint = draws[i].no_cast_shadow = true;
    }
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    stage_color foam = stage_at(-2, 0), shallow = stage_at(0, 0), deep = stage_at(2, 0);
    assert_true(foam.red > shallow.red + 60);
    assert_true(shallow.green > deep.green + 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_leaves_scenery_out),
        cmocka_unit_test(a_small_shadow_stays_sharp_on_vast_land),
        cmocka_unit_test(a_far_hill_shades_land_and_what_stands_on_it),
        cmocka_unit_test(no_slope_shadows_itself),
        cmocka_unit_test(haze_hides_the_edge_of_the_land),
        cmocka_unit_test(near_land_has_a_grain_that_stays_in_place),
        cmocka_unit_test(depth_serves_a_near_prop_and_far_land_at_once),
        cmocka_unit_test(the_sea_pales_over_shallow_land),
    };
    return cmocka_run_group_tests(tests, set_up, stage_close);
}
