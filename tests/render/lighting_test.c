/* The sun and its shadows, lamps, emission, sky and fog. */
#include "clay.h"

/* Its top is at y = 0. */
static ens_draw slab(double side) {
    return stage_draw(100, "box", (ens_vec3){0, -0.5, 0}, (ens_vec3){side, 1, side});
}

static ens_environment sun_toward(ens_vec3 toward) {
    return (ens_environment){.sun = {.present = true, .toward = toward, .intensity = 1},
                             .only_these_lights = true};
}

static void a_shadow_falls_away_from_the_sun(void **state) {
    (void)state;
    ens_environment environment = sun_toward((ens_vec3){1, 1, 0});
    ens_draw draws[] = {slab(8), stage_draw(1, "box", (ens_vec3){0, 2, 0}, ONE),
                        stage_draw(2, "box", (ens_vec3){12, 10, -2}, ONE)};
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    stage_color sunlit = stage_at(2, -2);
    int shaded = stage_at(-2, 0).red;
    assert_true(shaded < sunlit.red / 3);
    assert_color(stage_at(-3.4, 0), sunlit);
    assert_color(stage_at(-2, 0.8), sunlit);
    assert_int_equal(ens_renderer_stats(stage).visible, 2);
    assert_int_equal(stage_at(2, 2).red, shaded); /* from the box that the camera cannot see */

    environment.sun.shadow_darkness = 0.6;
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    assert_in_range(stage_at(-2, 0).red, shaded + 20, sunlit.red - 20);

    for (int flag = 0; flag < 2; flag++) {
        draws[0].no_receive_shadow = flag == 0;
        draws[1].no_cast_shadow = flag == 1;
        stage_set(boxes, draws, &environment);
        stage_shoot(stage_top());
        assert_color(stage_at(-2, 0), sunlit);
    }
}

static void no_surface_shadows_itself(void **state) {
    (void)state;
    const double heights[] = {0.08, 0.3, 1, 5};
    ens_frame frame = {96, 64, .camera = {.eye = {3, 2, 9}}};
    for (size_t i = 0; i < ENS_COUNT(heights); i++) {
        ens_environment environment = sun_toward((ens_vec3){1, heights[i], 0.4});
        environment.sun.shadow_size = 256;
        ens_draw draws[] = {slab(200)};
        stage_set(boxes, draws, &environment);
        uint64_t with_shadows = stage_hash(stage_shoot(frame));
        draws[0].no_receive_shadow = true;
        stage_set(boxes, draws, &environment);
        assert_true(stage_hash(stage_shoot(frame)) == with_shadows);
    }
}

/* Seen from straight above at 90 degrees, a thing half as far away looks twice as large. */
static void every_cascade_holds_its_shadows(void **state) {
    (void)state;
    ens_environment environment = sun_toward((ens_vec3){0, 1, -1});
    ens_draw draws[6];
    for (size_t i = 0; i < 3; i++) {
        double depth = pow(6, (double)i), x = ((double)i - 1) * 0.6 * depth;
        draws[2 * i] = stage_draw(2 * i, "box", (ens_vec3){x, -depth, 0},
                                  (ens_vec3){0.5 * depth, 0.01 * depth, depth});
        draws[2 * i + 1] = stage_draw(2 * i + 1, "box", (ens_vec3){x, -0.75 * depth, -0.25 * depth},
                                      (ens_vec3){0.2 * depth, 0.01 * depth, 0.2 * depth});
    }
    ens_frame frame = {64, 64, .camera = {.target = {0, -1, 0}, .fov = 90}};
    stage_set(boxes, draws, &environment);
    stage_shoot(frame);
    for (int i = -1; i <= 1; i++) {
        assert_true(stage_at(i * 2.4, 0).red < stage_at(i * 2.4, -1.2).red / 3);
    }
    environment.sun.active_distance = 12;
    stage_set(boxes, draws, &environment);
    stage_shoot(frame);
    assert_true(stage_at(0, 0).red < stage_at(0, -1.2).red / 3);
    assert_color(stage_at(2.4, 0), stage_at(2.4, -1.2));
}

static void lamps_light_their_range_and_their_cone(void **state) {
    (void)state;
    ens_light lights[40];
    for (size_t i = 0; i < ENS_COUNT(lights); i++) {
        lights[i] = (ens_light){.at = {100, 0, 0}, .color = ONE, .intensity = 1, .range = 3};
    }
    lights[38] = (ens_light){.at = {-2, 0.5, 0}, .color = {1, 0, 0}, .intensity = 1, .range = 2};
    lights[39] = (ens_light){.kind = ENS_LIGHT_SPOT,
                             .at = {2, 1, 0},
                             .direction = {0, -1, 0},
                             .color = {0, 1, 0},
                             .intensity = 1,
                             .inner_cone = ENS_PI / 6,
                             .outer_cone = ENS_PI / 4};
    ens_environment environment = {.lights = lights, .light_count = 40, .only_these_lights = true};
    const ens_draw draws[] = {slab(8)};
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    assert_true(stage_at(-2, 0).red > 120 && stage_at(-2, 0).green == 0);
    assert_in_range(stage_at(-2, 1).red, 10, stage_at(-2, 0).red - 30);
    assert_color(stage_at(-2, 2.2), BLACK);
    assert_true(stage_at(2, 0.4).green > 150 && stage_at(2, 0.4).red == 0);
    assert_color(stage_at(2, 1.2), BLACK);
}

static void emission_shines_in_the_dark_and_never_clips(void **state) {
    (void)state;
    ens_model_material ember = stage_matt(0, 0, 0.5F);
    ember.emissive[0] = 0.125F;
    ember.emissive_strength = 2;
    ens_model_primitive ember_box = stage_box(&ember);
    const ens_geometry geometry[] = {{"ember", &ember_box}};
    ens_draw draws[4];
    for (int i = 0; i < 4; i++) {
        draws[i] = stage_draw((uint64_t)i, "ember", (ens_vec3){2 * i - 3, 0, 0}, ONE);
    }
    draws[1].surface.emission = 1;
    draws[2].surface.emissive[1] = 0.5F;
    draws[3].surface.emissive[0] = 1.75F;
    stage_set(geometry, draws, &(ens_environment){.only_these_lights = true});
    stage_shoot(stage_front());
    assert_color(stage_at(-3, 0), (stage_color){137, 0, 0});
    assert_color(stage_at(-1, 0), (stage_color){137, 0, 188});
    assert_color(stage_at(1, 0), (stage_color){137, 188, 0});
    /* Khronos PBR Neutral takes (2, 0, 0) to (0.961, 0.130, 0.130). */
    assert_color(stage_at(3, 0), (stage_color){251, 101, 101});
}

static void fog_follows_its_mode(void **state) {
    (void)state;
    ens_model_material black = stage_unlit(0, 0, 0);
    ens_model_primitive square = stage_square(&black);
    const ens_geometry geometry[] = {{"square", &square}};
    const ens_draw draws[] = {stage_draw(1, "square", (ens_vec3){0}, ONE)};
    /* Ten metres away, they let in 1 - exp(-0.25), 1 - exp(-0.5) and a quarter of the white. */
    const int expected[] = {[ENS_FOG_EXP2] = 129, [ENS_FOG_EXP] = 168, [ENS_FOG_LINEAR] = 137};
    for (int mode = 0; mode < 3; mode++) {
        ens_environment environment = {.fog = {true, (ens_fog_mode)mode, ONE, 0.05, 5, 25, true}};
        stage_set(geometry, draws, &environment);
        stage_shoot(stage_front());
        assert_color(stage_at(0, 0), (stage_color){expected[mode], expected[mode], expected[mode]});
    }
}

static stage_color sky_at(double hour, double up) {
    ens_environment environment = {.skybox = {true, hour, 40, 10, 1}};
    stage_install(NULL, 0, NULL, 0, &environment);
    stage_shoot((ens_frame){64, 64, .camera = {.target = {-1, 0, 0}}});
    return stage_at(0, up);
}

static void the_sky_follows_the_hour(void **state) {
    (void)state;
    stage_color noon = sky_at(12, 3.5), sunset = sky_at(18.6, 0.1), night = sky_at(0, 3.5);
    assert_true(noon.blue > 200 && noon.blue > noon.red + 60);
    assert_true(sunset.red > 200 && sunset.red > sunset.blue + 60);
    assert_true(night.blue < 70 && night.blue > night.red);
    assert_color(sky_at(36, 3.5), noon);
}

/* At 90 degrees from `height` above, the picture is two tiles across. */
static void a_vast_ground_keeps_its_pattern_close_up(void **state) {
    (void)state;
    const double heights[] = {1, 0.002};
    for (size_t i = 0; i < ENS_COUNT(heights); i++) {
        double side = 1e6 * heights[i];
        ens_environment environment = {
            .ground = {true, {0}, side, side, {0.5, 0.5, 0.5}, ENS_PATTERN_CHECKER, .tiles = 1e6}};
        stage_install(NULL, 0, NULL, 0, &environment);
        stage_shoot((ens_frame){64, 64, .camera = {.eye = {0, heights[i], 0}, .fov = 90}});
        stage_color light = stage_at(1, -1), dark = stage_at(3, -1);
        assert_true(light.red > dark.red + 15);
        for (int pixel = 1; pixel < 15; pixel++) {
            assert_color(stage_at(pixel / 8.0, -1), light);
            assert_color(stage_at(2 + pixel / 8.0, -1), dark);
        }
    }
}

static void ambient_occlusion_shades_only_creases(void **state) {
    (void)state;
    ens_environment environment = {.fill = {true, ONE, 1}};
    const ens_draw draws[] = {slab(8),
                              stage_draw(1, "box", (ens_vec3){-2, 0, 0}, (ens_vec3){4, 0.6, 8})};
    stage_set(boxes, draws, &environment);
    ens_frame frame = stage_top();
    stage_shoot(frame);
    stage_color open = stage_at(0.05, 0);
    frame.ambient_occlusion = true;
    stage_shoot(frame);
    assert_true(stage_at(0.05, 0).red < open.red - 10);
    assert_color(stage_at(2, 0), open);
    assert_color(stage_at(-0.4, 0), open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shadow_falls_away_from_the_sun),
        cmocka_unit_test(no_surface_shadows_itself),
        cmocka_unit_test(every_cascade_holds_its_shadows),
        cmocka_unit_test(lamps_light_their_range_and_their_cone),
        cmocka_unit_test(emission_shines_in_the_dark_and_never_clips),
        cmocka_unit_test(fog_follows_its_mode),
        cmocka_unit_test(the_sky_follows_the_hour),
        cmocka_unit_test(a_vast_ground_keeps_its_pattern_close_up),
        cmocka_unit_test(ambient_occlusion_shades_only_creases),
    };
    return cmocka_run_group_tests(tests, set_up, stage_close);
}
