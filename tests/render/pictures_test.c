/* Whole pictures, against those in pictures/. After a change that is meant, run this with
 * ENSEMBLE_UPDATE_PICTURES=1 and look at the new files. */
#include "stage.h"

enum { WIDTH = 192, HEIGHT = 128 };

/* Drivers differ a little everywhere, and more along edges and in glints. */
enum { FAR_OFF = 24 };
#define MOST_MEAN_DIFFERENCE 1.5
#define MOST_FAR_OFF 0.01

static void assert_picture(const char *name, const ens_pixels *actual) {
    char path[1024];
    snprintf(path, sizeof path, "%s/tests/render/pictures/%s.png", TEST_SOURCE, name);
    if (getenv("ENSEMBLE_UPDATE_PICTURES")) {
        ens_model_image png = stage_png(actual->rgba, WIDTH, HEIGHT);
        test_write_bytes(path, png.bytes, png.size);
        free((void *)png.bytes);
    }
    size_t size = 0, count = (size_t)WIDTH * HEIGHT * 4;
    char *bytes = test_read(path, &size);
    ens_pixels expected = ens_pixels_decode(NULL, path, bytes, size, NULL);
    free(bytes);
    assert_true(expected.width == WIDTH && expected.height == HEIGHT);
    double sum = 0, far_off = 0;
    for (size_t i = 0; i < count; i++) {
        int difference = abs(actual->rgba[i] - expected.rgba[i]);
        sum += difference;
        far_off += difference > FAR_OFF;
    }
    ens_pixels_free(&expected);
    assert_near(sum / (double)count, 0, MOST_MEAN_DIFFERENCE);
    assert_near(far_off / (double)count, 0, MOST_FAR_OFF);
}

static ens_draw block(uint64_t id, ens_vec3 at, ens_vec3 size, double yaw, ens_vec3 color) {
    return (ens_draw){
        .id = id,
        .geometry = "box",
        .matrix = ens_mat4_from_degrees(at, (ens_vec3){0, yaw, 0}, size),
        .surface = {.has_tint = true, .tint = {(float)color.x, (float)color.y, (float)color.z}}};
}

/* A gate and a metal block on a terrace, beside steps that go down below it. */
static const ens_pixels *shoot_gate(const ens_environment *environment) {
    ens_model_primitive box = stage_box(NULL);
    const ens_geometry geometry[] = {{"box", &box}};
    const ens_vec3 sand = {0.8, 0.6, 0.35}, brick = {0.6, 0.12, 0.06};
    ens_draw draws[] = {
        block(1, (ens_vec3){0, -0.3, 0}, (ens_vec3){6, 1.2, 4}, 0, sand),
        block(2, (ens_vec3){0, -0.8, 2.6}, (ens_vec3){3, 1, 1.2}, 0, sand),
        block(3, (ens_vec3){-2, 1.5, 0}, (ens_vec3){0.6, 2.4, 0.6}, 0, brick),
        block(4, (ens_vec3){0, 1.5, 0}, (ens_vec3){-0.6, 2.4, 0.6}, 0, brick),
        block(5, (ens_vec3){-1, 2.9, 0}, (ens_vec3){3.2, 0.4, 0.9}, 0, (ens_vec3){0.1, 0.2, 0.6}),
        block(6, (ens_vec3){1.8, 0.8, 0.6}, (ens_vec3){1, 1, 1}, 30, (ens_vec3){1, 0.75, 0.3}),
    };
    draws[0].surface.pattern = ENS_PATTERN_GRID;
    draws[0].surface.pattern_tiles = 4;
    draws[5].surface.has_metalness = draws[5].surface.has_roughness = true;
    draws[5].surface.metalness = 1;
    draws[5].surface.roughness = 0.4F;
    stage_set(geometry, draws, environment);
    ens_camera camera = {.eye = {4, 3.4, 8}, .target = {0, 0.7, 0}};
    return stage_shoot((ens_frame){WIDTH, HEIGHT, camera, .ambient_occlusion = true});
}

static void with_no_lights_of_its_own(void **state) {
    (void)state;
    assert_picture("studio", shoot_gate(NULL));
}

static void on_water_whose_waves_move_with_time(void **state) {
    (void)state;
    ens_environment environment = {.skybox = {true, 15, 40, 6, 1},
                                   .water = {true, {0}, 2000, 0.3, 6, {0.003, 0.047, 0.107}}};
    const ens_pixels *picture = shoot_gate(&environment);
    assert_picture("sea", picture);

    ens_frame frame = {64, 64, .camera = {.eye = {20, 3, 8}, .target = {20, 0, 0}}};
    uint64_t hashes[3];
    for (int i = 0; i < 3; i++) {
        ens_envelope tick = {.kind = ENS_DELTA, .time = i % 2};
        assert_true(ens_renderer_apply(stage, &tick, NULL));
        hashes[i] = stage_hash(stage_shoot(frame));
    }
    assert_true(hashes[0] != hashes[1] && hashes[0] == hashes[2]);
}

static void on_foggy_ground_at_dusk(void **state) {
    (void)state;
    ens_light lamp = {.at = {-1, 2, 1}, .color = {1, 0.6, 0.2}, .intensity = 2, .range = 6};
    ens_environment environment = {
        .skybox = {true, 18.3, 40, 10, 1},
        .ground = {true, {0}, 400, 400, {0.2, 0.3, 0.15}, ENS_PATTERN_CHECKER, .tiles = 80},
        .fog = {.present = true, .density = 0.02, .sync_skybox = true},
        .lights = &lamp,
        .light_count = 1};
    assert_picture("dusk", shoot_gate(&environment));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_lights_of_its_own),
        cmocka_unit_test(on_water_whose_waves_move_with_time),
        cmocka_unit_test(on_foggy_ground_at_dusk),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
