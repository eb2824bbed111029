/* Clouds, stars and ambient particles. */
#include "stage.h"

#define RED ((ens_vec3){1, 0, 0})

static const ens_pixels *shoot_at(double time, const ens_environment *environment,
                                  ens_frame frame) {
    ens_envelope baseline = {.time = time, .environment = environment};
    assert_true(ens_renderer_apply(stage, &baseline, NULL));
    return stage_shoot(frame);
}

/* The pixels that are redder than they are green: their part of the picture, and their middle. */
typedef struct redness {
    double share, x, y;
} redness;

static redness redness_of(const ens_pixels *picture) {
    redness sum = {0};
    const uint8_t *pixel = picture->rgba;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++, pixel += 4) {
            if (pixel[0] > pixel[1] + 4) sum = (redness){sum.share + 1, sum.x + x, sum.y + y};
        }
    }
    double count = fmax(sum.share, 1);
    return (redness){sum.share / picture->width / picture->height, sum.x / count, sum.y / count};
}

static const ens_frame looking_up = {96, 96, .camera = {.target = {0, 1, 0}, .fov = 150}};

static void clouds_cover_about_their_part_of_the_sky(void **state) {
    (void)state;
    const double coverages[] = {0, 0.2, 0.5, 0.8, 1};
    for (size_t i = 0; i < ENS_COUNT(coverages); i++) {
        ens_environment environment = {.clouds = {true, coverages[i], 300, RED}};
        double share = 0;
        for (int sky = 0; sky < 4; sky++) {
            share += redness_of(shoot_at(1000 * sky, &environment, looking_up)).share / 4;
        }
        assert_near(share, coverages[i], 0.1);
    }
}

static void clouds_drift_and_lie_at_their_altitude(void **state) {
    (void)state;
    ens_environment environment = {.clouds = {true, 0.5, 300, RED}};
    uint64_t first = stage_hash(shoot_at(0, &environment, looking_up));
    assert_true(stage_hash(shoot_at(10, &environment, looking_up)) != first);
    assert_true(stage_hash(shoot_at(0, &environment, looking_up)) == first);

    environment.clouds.coverage = 1;
    ens_frame above = {32, 32, .camera = {.eye = {0, 500, 0}, .target = {0, 501, 0}}};
    assert_true(redness_of(shoot_at(0, &environment, above)).share == 0);
    above.camera.target.y = 0;
    assert_true(redness_of(shoot_at(0, &environment, above)).share == 1);
}

static void a_roof_hides_clouds_and_water_reflects_them(void **state) {
    (void)state;
    ens_environment environment = {.clouds = {true, 1, 300, RED},
                                   .water = {true, {0, -5, 0}, 100, 0, 0, {0, 0, 0}}};
    const ens_frame down = {32, 32, .camera = {.target = {0, -1, 0}}};
    assert_true(redness_of(shoot_at(0, &environment, down)).share > 0.9);

    ens_model_material green = stage_unlit(0, 1, 0);
    ens_model_primitive box = stage_box(&green);
    const ens_geometry geometry[] = {{"box", &box}};
    const ens_draw draws[] = {stage_draw(1, "box", (ens_vec3){50, 5, 0}, (ens_vec3){100, 1, 100})};
    stage_set(geometry, draws, &environment);
    assert_near(redness_of(stage_shoot(looking_up)).share, 0.5, 0.03);
}

/* Pixels that are much brighter than the one to their left. */
static int points_of_light(const ens_pixels *picture) {
    int count = 0;
    for (size_t i = 1; i < (size_t)picture->width * (size_t)picture->height; i++) {
        bool starts_row = i % (size_t)picture->width == 0;
        count += !starts_row && picture->rgba[4 * i] > picture->rgba[4 * i - 4] + 30;
    }
    return count;
}

static void stars_come_out_at_night(void **state) {
    (void)state;
    const ens_frame north = {128, 128, .camera = {.target = {0, 1, -1}, .fov = 20}};
    ens_environment environment = {.skybox = {true, 0, 40, 10, 1}};
    assert_true(points_of_light(shoot_at(0, &environment, north)) > 20);
    environment.skybox.time_of_day = 12;
    assert_int_equal(points_of_light(shoot_at(0, &environment, north)), 0);
}

/* It sees from -4 to 4 at 32 pixels a metre. */
static const ens_frame close_up = {256, 256, .camera = {.eye = {0, 0, 10}, .ortho_height = 8}};

static void particles_fill_their_ball_and_follow_the_time_alone(void **state) {
    (void)state;
    for (int preset = ENS_AMBIENT_MOTES; preset <= ENS_AMBIENT_LEAVES; preset++) {
        ens_ambient ambient = {(ens_ambient_preset)preset, 300, 1.5, true, true, RED, {2, 2, 0}};
        ens_environment environment = {.ambients = &ambient, .ambient_count = 1};
        const ens_pixels *picture = shoot_at(5, &environment, close_up);
        uint64_t first = stage_hash(picture);
        redness many = redness_of(picture);
        assert_near(many.x, 192, 8);
        assert_near(many.y, 64, 8);
        assert_true(many.share > 0.003 && many.share < ENS_PI * 1.5 * 1.5 / 64);
        assert_true(stage_hash(shoot_at(5.1, &environment, close_up)) != first);
        assert_true(stage_hash(shoot_at(5, &environment, close_up)) == first);
        ambient.count = 30;
        assert_true(redness_of(shoot_at(5, &environment, close_up)).share < many.share / 2);
    }
}

static void particles_with_no_centre_go_with_the_camera(void **state) {
    (void)state;
    ens_ambient ambient = {ENS_AMBIENT_SNOW, .has_color = true, .color = RED};
    ens_environment environment = {.ambients = &ambient, .ambient_count = 1};
    ens_frame far = {128, 128, .camera = {.eye = {1e6, 0, 200}, .target = {1e6, 0, 0}}};
    assert_true(redness_of(shoot_at(0, &environment, far)).share > 0.01);
    ambient.has_center = true;
    assert_true(redness_of(shoot_at(0, &environment, far)).share == 0);
}

/* With so few, most moments see none leave the ball or enter it. */
static void bubbles_rise_and_snow_and_leaves_fall(void **state) {
    (void)state;
    const ens_ambient_preset presets[] = {ENS_AMBIENT_BUBBLES, ENS_AMBIENT_SNOW,
                                          ENS_AMBIENT_LEAVES};
    for (size_t i = 0; i < ENS_COUNT(presets); i++) {
        ens_ambient ambient = {presets[i], 2, 4, true, true, RED, {0, 0, 0}};
        ens_environment environment = {.ambients = &ambient, .ambient_count = 1};
        int rises = 0;
        double before = redness_of(shoot_at(0, &environment, close_up)).y;
        for (int step = 1; step <= 15; step++) {
            double now = redness_of(shoot_at(0.2 * step, &environment, close_up)).y;
            rises += (now < before) - (now > before);
            before = now;
        }
        assert_true(presets[i] == ENS_AMBIENT_BUBBLES ? rises > 3 : rises < -3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clouds_cover_about_their_part_of_the_sky),
        cmocka_unit_test(clouds_drift_and_lie_at_their_altitude),
        cmocka_unit_test(a_roof_hides_clouds_and_water_reflects_them),
        cmocka_unit_test(stars_come_out_at_night),
        cmocka_unit_test(particles_fill_their_ball_and_follow_the_time_alone),
        cmocka_unit_test(particles_with_no_centre_go_with_the_camera),
        cmocka_unit_test(bubbles_rise_and_snow_and_leaves_fall),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
