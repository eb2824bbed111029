/* Many lamps at once, and the shadows of some. */
#include "clay.h"

static ens_draw slab(void) {
    return stage_draw(100, "box", (ens_vec3){0, -0.5, 0}, (ens_vec3){8, 1, 8});
}

static ens_environment lit_by(const ens_light *lights, size_t count) {
    return (ens_environment){.lights = lights, .light_count = count, .only_these_lights = true};
}

/* Eleven to a row, with dark between their pools, and red, green and blue in turn. */
static void each_of_121_lamps_lights_its_own_spot(void **state) {
    (void)state;
    ens_light lights[121];
    for (int i = 0; i < 121; i++) {
        int column = i % 11 - 5, row = i / 11 - 5;
        lights[i] = (ens_light){.at = {0.75 * column + 0.0625, 0.1, 0.75 * row + 0.0625},
                                .color = {i % 3 == 0, i % 3 == 1, i % 3 == 2},
                                .intensity = 1,
                                .range = 0.35};
    }
    ens_environment environment = lit_by(lights, ENS_COUNT(lights));
    const ens_draw draws[] = {slab()};
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    for (int i = 0; i < 121; i++) {
        /* 0.5 * 0.95 * (1 - 0.1 / 0.35)^2 is 0.24, which is 135 in sRGB. */
        stage_color spot = stage_at(lights[i].at.x, -lights[i].at.z);
        const int channels[] = {spot.red, spot.green, spot.blue};
        assert_in_range(channels[i % 3], 128, 142);
        assert_int_equal(channels[(i + 1) % 3] + channels[(i + 2) % 3], 0);
        if (i % 11 < 10) assert_color(stage_at(lights[i].at.x + 0.375, -lights[i].at.z), BLACK);
    }
}

static void lamps_out_of_view_take_no_place_from_one_in_it(void **state) {
    (void)state;
    ens_light lights[300];
    for (size_t i = 0; i < ENS_COUNT(lights); i++) {
        lights[i] = (ens_light){.at = {30, 1, 0}, .color = ONE, .intensity = 1, .range = 25};
    }
    lights[299] = (ens_light){.at = {3, 0.2, 3}, .color = ONE, .intensity = 1, .range = 1};
    ens_environment environment = lit_by(lights, ENS_COUNT(lights));
    const ens_draw draws[] = {slab()};
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    assert_true(stage_at(3, -3).red > 120);
}

/* Four posts 0.5 high stand 1.5 from a lamp 1 high, so their shadows end beyond 3. */
static void a_point_lamp_casts_shadows_all_around(void **state) {
    (void)state;
    const ens_vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    ens_light lamp = {.at = {0, 1, 0}, .color = ONE, .intensity = 2, .range = 20};
    ens_environment environment = lit_by(&lamp, 1);
    /* The second is the lamp's own lantern, which must not keep the light in. */
    ens_draw draws[6] = {slab(), stage_draw(9, "box", lamp.at, (ens_vec3){0.3, 0.3, 0.3})};
    for (size_t i = 0; i < 4; i++) {
        draws[2 + i] = stage_draw(i, "box", ens_vec3_scale(ways[i], 1.5), (ens_vec3){0.5, 1, 0.5});
    }
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    stage_color between = stage_at(2, 2), near = stage_at(0.6, 0.6);
    assert_true(between.red > 80 && stage_at(2.5, 0).red > 80);

    lamp.cast_shadow = true;
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    for (size_t i = 0; i < 4; i++) assert_color(stage_at(2.5 * ways[i].x, 2.5 * ways[i].z), BLACK);
    assert_color(stage_at(2, 2), between);
    assert_color(stage_at(0.6, 0.6), near);

    draws[0].no_receive_shadow = true;
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    assert_true(stage_at(2.5, 0).red > 80);
}

/* The plate is halfway down, so its shadow is twice as far out and as wide: from 1 to 2. */
static void a_spot_casts_a_shadow_in_its_own_light_only(void **state) {
    (void)state;
    const ens_light lamps[] = {
        {.at = {0, 4, 0}, .color = {0, 1, 0}, .intensity = 1, .range = 20},
        {ENS_LIGHT_SPOT, true, {0, 4, 0}, {0, -1, 0}, {1, 0, 0}, 1, 20, 0.7, 0.8},
    };
    ens_environment environment = lit_by(lamps, 2);
    const ens_draw draws[] = {
        slab(), stage_draw(1, "box", (ens_vec3){0.75, 2, 0}, (ens_vec3){0.5, 0.02, 1})};
    stage_set(boxes, draws, &environment);
    stage_shoot(stage_top());
    assert_true(stage_at(1.5, 0).red == 0 && stage_at(1.5, 0).green > 100);
    assert_true(stage_at(-1.5, 0).red > 100 && stage_at(2.3, 0).red > 100);
}

static void no_surface_shadows_itself_from_a_lamp(void **state) {
    (void)state;
    const double heights[] = {0.15, 1, 6};
    const ens_draw draws[] = {slab()};
    for (size_t i = 0; i < ENS_COUNT(heights); i++) {
        ens_light lamp = {.at = {1, heights[i], 0}, .color = ONE, .intensity = 3, .range = 30};
        ens_environment environment = lit_by(&lamp, 1);
        stage_set(boxes, draws, &environment);
        uint64_t without = stage_hash(stage_shoot(stage_top()));
        lamp.cast_shadow = true;
        stage_set(boxes, draws, &environment);
        assert_true(stage_hash(stage_shoot(stage_top())) == without);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_121_lamps_lights_its_own_spot),
        cmocka_unit_test(lamps_out_of_view_take_no_place_from_one_in_it),
        cmocka_unit_test(a_point_lamp_casts_shadows_all_around),
        cmocka_unit_test(a_spot_casts_a_shadow_in_its_own_light_only),
        cmocka_unit_test(no_surface_shadows_itself_from_a_lamp),
    };
    return cmocka_run_group_tests(tests, set_up, stage_close);
}
