/* What a headset needs: off-centre lenses, parts of a framebuffer, and shared shadow maps. */
#include "stage.h"

#include "render/gl.h"

enum { SIDE = 96 };

static const ens_camera camera = {.eye = {0, 2, 6}, .target = {0, 2, 0}, .fov = 90};
static const ens_overlay_vertex sheet[] = {{{-3, -1, 0}, .color = {0, 255, 0, 255}},
                                           {{3, -1, 0}, .color = {0, 255, 0, 255}},
                                           {{0, 2, 0}, .color = {0, 255, 0, 255}}};

static void set_boxes(const ens_environment *environment) {
    ens_model_primitive box = stage_box(NULL);
    const ens_geometry geometry[] = {{"box", &box}};
    const ens_draw draws[] = {stage_draw(1, "box", (ens_vec3){1, 1, 1}, (ens_vec3){2, 2, 2}),
                              stage_draw(2, "box", (ens_vec3){3, 2, 0}, (ens_vec3){1, 4, 1})};
    stage_set(geometry, draws, environment);
}

static ens_frame busy_frame(int width, int height) {
    static const ens_overlay overlay = {ENS_IN_SCENE, sheet, .vertex_count = 3};
    static const uint64_t outlined = 2;
    return (ens_frame){width,
                       height,
                       camera,
                       .overlays = &overlay,
                       .overlay_count = 1,
                       .outlined = &outlined,
                       .outlined_count = 1};
}

/* The part of the bytes that are far off, where `part` lies on `whole` from (x, y) on. */
static double far_off(const ens_pixels *whole, int x, int y, const ens_pixels *part) {
    double count = 0;
    for (int row = 0; row < part->height; row++) {
        const uint8_t *expected = &whole->rgba[4 * (size_t)((y + row) * whole->width + x)];
        const uint8_t *actual = &part->rgba[4 * (size_t)(row * part->width)];
        for (int i = 0; i < 4 * part->width; i++) count += abs(actual[i] - expected[i]) > 16;
    }
    return count / (4.0 * part->width * part->height);
}

static void an_off_centre_lens_puts_a_box_where_its_rays_meet_it(void **state) {
    (void)state;
    ens_model_material red = stage_unlit(1, 0, 0);
    ens_model_primitive square = stage_square(&red);
    const ens_geometry geometry[] = {{"square", &square}};
    /* Four metres ahead it reaches from 4 to 6 rightward and from 1 to 3 up. */
    const ens_draw draws[] = {stage_draw(1, "square", (ens_vec3){5, 4, 2}, (ens_vec3){2, 2, 1})};
    stage_set(geometry, draws, NULL);
    const ens_pixels *picture =
        stage_shoot((ens_frame){64, 64, camera, .frustum = {0.75, 1.75, -0.5, 1.5}});
    for (size_t y = 0; y < 64; y++) {
        for (size_t x = 0; x < 64; x++) {
            bool is_red = picture->rgba[4 * (64 * y + x) + 1] < 40;
            assert_int_equal(is_red, x >= 16 && x < 48 && y >= 24 && y < 40);
        }
    }
}

static void it_sees_a_part_of_a_wider_picture(void **state) {
    (void)state;
    set_boxes(&(ens_environment){.skybox = {true, 15, 40, 6, 1},
                                 .water = {true, {0}, 2000, 0.1, 2, {0.003, 0.047, 0.107}}});
    ens_frame frame = busy_frame(SIDE, SIDE);
    frame.ambient_occlusion = true;
    ens_pixels whole = ens_render_pixels(stage, &frame, NULL);
    frame.width = 64;
    frame.height = 72;
    memcpy(frame.frustum, (double[]){-1.0 / 3, 1, -1, 0.5}, sizeof frame.frustum);
    const ens_pixels *part = stage_shoot(frame);
    assert_near(far_off(&whole, 32, 24, part), 0, 0.01);
    assert_true(far_off(&whole, 16, 12, part) > 0.1);
    ens_pixels_free(&whole);
}

static void check_part_of_framebuffer(ens_renderer *renderer) {
    enum { WIDTH = 128, HEIGHT = 80, X = 50, Y = 9, PART = 64 };
    PFNGLREADPIXELSPROC read_pixels = (PFNGLREADPIXELSPROC)stage_function("glReadPixels");
    PFNGLGETINTEGERVPROC get_integer = (PFNGLGETINTEGERVPROC)stage_function("glGetIntegerv");
    ens_frame frame = busy_frame(PART, PART), black = {WIDTH, HEIGHT, .no_scene = true};
    ens_pixels alone = ens_render_pixels(renderer, &frame, NULL);
    ens_pixels blank = ens_render_pixels(renderer, &black, NULL);
    GLint framebuffer = 0;
    get_integer(GL_FRAMEBUFFER_BINDING, &framebuffer);
    frame.framebuffer = (uint32_t)framebuffer;
    frame.x = X;
    frame.y = Y;
    assert_true(ens_render(renderer, &frame, NULL));

    static uint8_t rows[HEIGHT][WIDTH][4];
    read_pixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, rows);
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            bool is_inside = x >= X && x < X + PART && y >= Y && y < Y + PART;
            const uint8_t *expected =
                is_inside ? &alone.rgba[4 * ((Y + PART - 1 - y) * PART + x - X)] : blank.rgba;
            for (size_t i = 0; i < 4; i++) assert_near(rows[y][x][i], expected[i], 1);
        }
    }
    ens_pixels_free(&alone);
    ens_pixels_free(&blank);
}

static PFNGLDRAWELEMENTSINSTANCEDPROC real_draw;
static int mesh_calls;

static void count_draw(GLenum mode, GLsizei count, GLenum type, const void *at, GLsizei copies) {
    mesh_calls++;
    real_draw(mode, count, type, at, copies);
}

static void *counting_function(void *user, const char *name) {
    (void)user;
    real_draw = (PFNGLDRAWELEMENTSINSTANCEDPROC)stage_function("glDrawElementsInstanced");
    return strcmp(name, "glDrawElementsInstanced") == 0 ? (void *)count_draw : stage_function(name);
}

static int calls_for(ens_frame frame) {
    mesh_calls = 0;
    stage_shoot(frame);
    return mesh_calls;
}

static void check_shared_shadows(void) {
    ens_frame left = {SIDE, SIDE, .camera = camera}, right = left;
    right.camera.eye.x = right.camera.target.x = 0.5;
    ens_pixels own = ens_render_pixels(stage, &right, NULL);
    ens_frame unshaded = right;
    unshaded.no_shadows = true;
    int plain_calls = calls_for(unshaded);
    assert_true(far_off(&own, 0, 0, stage_shoot(unshaded)) > 0.004);

    left.shadow_camera = (ens_camera){.eye = {0.25, 2, 7}, .target = {0.25, 2, 0}, .fov = 100};
    right.shadow_camera = left.shadow_camera;
    assert_true(calls_for(left) > plain_calls);
    assert_int_equal(calls_for(right), plain_calls);
    assert_near(far_off(&own, 0, 0, stage_shoot(right)), 0, 0.001);

    ens_envelope removal = {.kind = ENS_DELTA, .removed = &(uint64_t){2}, .removed_count = 1};
    assert_true(ens_renderer_apply(stage, &removal, NULL));
    assert_true(calls_for(left) > plain_calls);
    ens_pixels_free(&own);
}

static const ens_environment on_ground = {.sun = {true, {1, 1, -1}, .intensity = 1},
                                          .ground = {true, {0}, 40, 40, .color = {0.5, 0.5, 0.5}}};

static void a_picture_goes_into_its_part_of_a_framebuffer(void **state) {
    (void)state;
    set_boxes(&on_ground);
    check_part_of_framebuffer(stage);
}

static void with_no_antialiasing_too_and_two_eyes_share_their_shadows(void **state) {
    (void)state;
    ens_renderer *usual = stage;
    stage = ens_renderer_make(&(ens_renderer_desc){counting_function, .samples = 1}, NULL);
    set_boxes(&on_ground);
    check_part_of_framebuffer(stage);
    check_shared_shadows();
    ens_renderer_free(stage);
    stage = usual;
}

static void a_bad_lens_or_corner_is_refused(void **state) {
    (void)state;
    const ens_frame frames[] = {{8, 8, camera, .frustum = {1, -1, -1, 1}},
                                {8, 8, camera, .frustum = {-1, 1, 0, 0}},
                                {8, 8, camera, .frustum = {-1, INFINITY, -1, 1}},
                                {8, 8, camera, .frustum = {NAN, 1, -1, 1}},
                                {8, 8, {.ortho_height = 1}, .frustum = {-1, 1, -1, 1}},
                                {8, 8, camera, .x = -1},
                                {8, 8, camera, .y = INT32_MAX},
                                {8, 8, camera, .shadow_camera.fov = 180}};
    for (size_t i = 0; i < ENS_COUNT(frames); i++) {
        ens_report report = {0};
        assert_null(ens_render_pixels(stage, &frames[i], &report).rgba);
        assert_string_equal(report.problems[0].code, "bad-frame");
        ens_report_free(&report);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_off_centre_lens_puts_a_box_where_its_rays_meet_it),
        cmocka_unit_test(it_sees_a_part_of_a_wider_picture),
        cmocka_unit_test(a_picture_goes_into_its_part_of_a_framebuffer),
        cmocka_unit_test(with_no_antialiasing_too_and_two_eyes_share_their_shadows),
        cmocka_unit_test(a_bad_lens_or_corner_is_refused),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
