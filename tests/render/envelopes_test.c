/* Catalogs, envelopes, cameras, and what a renderer owns. */
#include "stage.h"

#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl3.h>

#define RED ((stage_color){255, 0, 0})
#define GREEN ((stage_color){0, 255, 0})
#define ONE ((ens_vec3){1, 1, 1})

static ens_model_material red, green;
static ens_model_primitive red_box, green_box;
static const ens_geometry boxes[] = {{"red", &red_box}, {"green", &green_box}, {"red", &red_box}};

static int set_up(void **state) {
    red = stage_unlit(1, 0, 0);
    green = stage_unlit(0, 1, 0);
    red_box = stage_box(&red);
    green_box = stage_box(&green);
    return stage_open(state);
}

static void set_pair(void) {
    const ens_draw pair[] = {stage_draw(7, "red", (ens_vec3){2, 2, 0}, ONE),
                             stage_draw(3, "green", (ens_vec3){-2, 0, 0}, ONE)};
    stage_set(boxes, pair, NULL);
}

static void draws_share_calls_and_unseen_ones_are_culled(void **state) {
    (void)state;
    ens_draw draws[100];
    for (int i = 0; i < 100; i++) {
        ens_vec3 at = {i % 50 * 2 - 51, i < 50 ? 1 : -1, 0};
        draws[i] = stage_draw((uint64_t)i, i % 2 ? "red" : "green", at, ONE);
        draws[i].surface = (ens_surface){.has_tint = true, .tint = {1, 1, (float)i / 100}};
    }
    stage_set(boxes, draws, NULL);
    stage_shoot(stage_front());
    ens_render_stats stats = ens_renderer_stats(stage);
    assert_int_equal(stats.draws, 100);
    assert_int_equal(stats.visible, 8); /* x is -3, -1, 1 or 3, in two rows */
    assert_int_equal(stats.batches, 2);
    assert_int_equal(stats.triangles, 8 * 12);
    assert_color(stage_at(-3, 1), GREEN);
    assert_color(stage_at(3, -1), RED);
    assert_color(stage_at(0, 0), STAGE_GREY);
}

static void perspective_culling_keeps_what_only_reaches_in(void **state) {
    (void)state;
    /* At 90 degrees, the picture's edge at a depth of 4 is 4 from its middle. */
    const ens_draw draws[] = {stage_draw(1, "red", (ens_vec3){5, 0, -4}, (ens_vec3){4, 2, 0.1}),
                              stage_draw(2, "red", (ens_vec3){0, 5.5, -4}, ONE),
                              stage_draw(3, "red", (ens_vec3){-5.5, 0, -4}, ONE),
                              stage_draw(4, "red", (ens_vec3){0, 0, 3}, ONE)};
    stage_set(boxes, draws, NULL);
    stage_shoot((ens_frame){64, 64, .camera = {.target = {0, 0, -1}, .fov = 90}});
    assert_int_equal(ens_renderer_stats(stage).visible, 1);
    assert_color(stage_at(3.5, 0), RED);
    assert_color(stage_at(2.5, 0), STAGE_GREY);
}

static void a_place_far_from_its_origin_looks_the_same(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        double far = i * 999999.0;
        ens_draw draws[] = {stage_draw(1, "red", (ens_vec3){far + 0.03, 0, -far}, ONE)};
        stage_set(boxes, draws, NULL);
        ens_camera camera = {.eye = {far + 1, 1, 2 - far}, .target = {far, 0, -far}};
        hashes[i] = stage_hash(stage_shoot((ens_frame){64, 64, .camera = camera}));
        assert_color(stage_at(0, 0), RED);
    }
    assert_true(hashes[0] == hashes[1]);
}

static void a_fitted_camera_shows_everything_and_little_else(void **state) {
    (void)state;
    set_pair();
    for (int ortho = 0; ortho < 2; ortho++) {
        ens_camera camera = {.eye = {1, 2, 3}, .ortho_height = ortho};
        const ens_pixels *picture =
            stage_shoot((ens_frame){64, 64, .camera = ens_renderer_fit(stage, camera, 1)});
        int margin = 64;
        for (int i = 0; i < 64 * 64; i++) {
            if (picture->rgba[4 * i + 2] > 100) continue;
            int x = i % 64, y = i / 64;
            margin = (int)fmin(margin, fmin(fmin(x, 63 - x), fmin(y, 63 - y)));
        }
        assert_in_range(margin, 1, 4);
        assert_int_equal(ens_renderer_stats(stage).visible, 2);
    }
}

/* A cell of a 6 by 6 board holds nothing, a red box or a green one, and the cell is the id. */
static void random_deltas_match_a_plain_model(void **state) {
    (void)state;
    enum { CELLS = 36 };
    const char *const kinds[] = {NULL, "red", "green"};
    const stage_color colors[] = {STAGE_GREY, RED, GREEN};
    size_t board[CELLS] = {0};
    test_random random = {11};
    stage_install(boxes, ENS_COUNT(boxes), NULL, 0, NULL);
    for (int round = 0; round < 25; round++) {
        ens_draw draws[CELLS];
        uint64_t removed[CELLS];
        ens_envelope delta = {.kind = ENS_DELTA, .draws = draws, .removed = removed};
        for (int step = 0; step < CELLS; step++) {
            int cell = step * 17 % CELLS, row = cell / 6;
            if (test_below(&random, 4) == 0) {
                removed[delta.removed_count++] = (uint64_t)cell;
                board[cell] = 0;
            }
            if (test_below(&random, 5) != 0) continue;
            board[cell] = 1 + test_below(&random, 2);
            ens_vec3 at = {cell % 6 - 2.5, row - 2.5, 0};
            draws[delta.draw_count++] = stage_draw((uint64_t)cell, kinds[board[cell]], at, ONE);
        }
        assert_true(ens_renderer_apply(stage, &delta, NULL));
        stage_shoot(stage_front());
        for (int cell = 0; cell < CELLS; cell++) {
            int row = cell / 6;
            assert_color(stage_at(cell % 6 - 2.5, row - 2.5), colors[board[cell]]);
        }
    }
}

static void a_delta_keeps_the_environment_and_a_baseline_does_not(void **state) {
    (void)state;
    ens_environment fog = {.fog = {.present = true, .color = {0, 0, 1}}};
    stage_install(NULL, 0, NULL, 0, &fog);
    assert_true(ens_renderer_apply(stage, &(ens_envelope){.kind = ENS_DELTA}, NULL));
    stage_shoot(stage_front());
    assert_color(stage_at(0, 0), (stage_color){0, 0, 255});
    assert_true(ens_renderer_apply(stage, &(ens_envelope){.kind = ENS_BASELINE}, NULL));
    stage_shoot(stage_front());
    assert_color(stage_at(0, 0), STAGE_GREY);
}

static void assert_refused(const ens_geometry_catalog *catalog, const ens_envelope *envelope,
                           const char *code) {
    uint64_t before = stage_hash(stage_shoot(stage_front()));
    ens_report report = {0};
    assert_false(catalog ? ens_renderer_install(stage, catalog, envelope, &report)
                         : ens_renderer_apply(stage, envelope, &report));
    assert_codes(&report, code);
    ens_report_free(&report);
    assert_true(stage_hash(stage_shoot(stage_front())) == before);
}

static void a_bad_envelope_changes_nothing(void **state) {
    (void)state;
    set_pair();
    const ens_draw good = stage_draw(1, "red", (ens_vec3){0}, ONE);
    ens_draw draws[] = {good, stage_draw(2, "blue", (ens_vec3){0}, ONE)};
    ens_envelope envelope = {.format = 2, .draws = draws, .draw_count = 2};
    assert_refused(NULL, &envelope, "missing-geometry");
    envelope.kind = ENS_DELTA;
    envelope.removed = (const uint64_t[]){7};
    envelope.removed_count = 1;
    assert_refused(NULL, &envelope, "missing-geometry");

    draws[1] = good;
    assert_refused(NULL, &envelope, "bad-envelope");
    draws[1].id = 2;
    draws[1].model = "a model";
    assert_refused(NULL, &envelope, "bad-envelope");
    draws[1].model = NULL;
    draws[1].surface.emissive[1] = 1;
    assert_refused(NULL, &envelope, "bad-envelope");
    envelope.format = 4;
    assert_refused(NULL, &envelope, "bad-envelope");
    envelope.format = 3;
    draws[0].matrix.m[13] = NAN;
    assert_refused(NULL, &envelope, "bad-envelope");
    draws[0] = good;
    assert_true(ens_renderer_apply(stage, &envelope, NULL));
}

static void a_catalog_cannot_drop_what_is_in_use(void **state) {
    (void)state;
    set_pair();
    ens_geometry_catalog only_red = {boxes, 1};
    assert_refused(&only_red, NULL, "geometry-in-use");

    ens_model_primitive broken = red_box;
    broken.vertex_count = 23;
    const ens_geometry with_broken[] = {boxes[0], boxes[1], {"broken", &broken}};
    assert_refused(&(ens_geometry_catalog){with_broken, 3}, NULL, "bad-geometry");

    ens_envelope delta = {.kind = ENS_DELTA, .removed = (const uint64_t[]){3}, .removed_count = 1};
    assert_true(ens_renderer_install(stage, &only_red, &delta, NULL));
    stage_shoot(stage_front());
    assert_color(stage_at(2, 2), RED);
    assert_color(stage_at(-2, 0), STAGE_GREY);
}

static void *find_function(void *user, const char *name) {
    (void)user;
    return stage_function(name);
}

/* A box has 24 vertices of six floats, and 36 indices. */
enum { BOX_BYTES = 24 * 6 * 4 + 36 * 4 };

static void old_and_new_geometry_share_one_budget(void **state) {
    (void)state;
    ens_model_primitive plain = red_box;
    plain.uvs[0] = NULL;
    const ens_geometry items[] = {{"a", &plain}, {"b", &plain}, {"c", &plain}};
    for (size_t short_by = 0; short_by < 2; short_by++) {
        ens_renderer_desc desc = {find_function,
                                  .max_geometry_bytes = (size_t)3 * BOX_BYTES - short_by};
        ens_renderer *renderer = ens_renderer_make(&desc, NULL);
        assert_true(ens_renderer_install(renderer, &(ens_geometry_catalog){items, 2}, NULL, NULL));
        ens_report report = {0};
        ens_renderer_install(renderer, &(ens_geometry_catalog){items + 1, 2}, NULL, &report);
        assert_codes(&report, short_by ? "limit-exceeded" : "");
        ens_report_free(&report);

        ens_draw draw = stage_draw(1, short_by ? "a" : "c", (ens_vec3){0}, ONE);
        ens_envelope baseline = {.draws = &draw, .draw_count = 1};
        assert_true(ens_renderer_apply(renderer, &baseline, NULL));
        ens_renderer_free(renderer);
    }
}

static void the_standard_budget_is_32_mebibytes(void **state) {
    (void)state;
    /* With UVs a vertex is 32 bytes, and eight triangles are as much as three vertices. */
    const size_t vertices = ((size_t)1 << 20) - 3;
    float *zeros = calloc(vertices, 3 * sizeof(float));
    const uint32_t indices[3 * 9] = {0};
    ens_model_primitive big = {vertices, zeros, zeros, {zeros}, .indices = indices};
    ens_renderer_desc desc = {find_function, .max_geometry_bytes = ENS_STANDARD_GEOMETRY_BYTES};
    ens_renderer *renderer = ens_renderer_make(&desc, NULL);
    for (big.triangle_count = 9; big.triangle_count >= 8; big.triangle_count--) {
        ens_geometry_catalog catalog = {&(ens_geometry){"big", &big}, 1};
        assert_int_equal(ens_renderer_install(renderer, &catalog, NULL, NULL),
                         big.triangle_count == 8);
    }
    ens_renderer_free(renderer);
    free(zeros);
}

typedef struct slow_clock {
    double now, step;
} slow_clock;

static double read_clock(void *user) {
    slow_clock *clock = user;
    return clock->now += clock->step;
}

/* Half of it is installed and half is the candidate. */
static void the_large_budget_is_2_gibibytes(void **state) {
    (void)state;
    enum { COUNT = 64 };
    const size_t vertices = ((size_t)1 << 20) - 3;
    float *zeros = calloc(vertices, 3 * sizeof(float));
    const uint32_t indices[3 * 9] = {0};
    ens_model_primitive big = {vertices, zeros, zeros, {zeros}, .indices = indices};
    big.triangle_count = 8;
    ens_model_primitive last = big;
    char keys[COUNT][12];
    ens_geometry items[COUNT];
    for (int i = 0; i < COUNT; i++) {
        snprintf(keys[i], sizeof keys[i], "%d", i);
        items[i] = (ens_geometry){keys[i], i + 1 < COUNT ? &big : &last};
    }
    slow_clock clock = {0};
    ens_renderer_desc desc = {find_function, &clock, .max_geometry_bytes = ENS_LARGE_GEOMETRY_BYTES,
                              .seconds = read_clock};
    ens_renderer *renderer = ens_renderer_make(&desc, NULL);
    assert_true(
        ens_renderer_install(renderer, &(ens_geometry_catalog){items, COUNT / 2}, NULL, NULL));
    for (last.triangle_count = 9; last.triangle_count >= 8; last.triangle_count--) {
        ens_report report = {0};
        ens_renderer_install(renderer, &(ens_geometry_catalog){items + COUNT / 2, COUNT / 2}, NULL,
                             &report);
        assert_codes(&report, last.triangle_count == 8 ? "" : "limit-exceeded");
        ens_report_free(&report);
    }
    ens_renderer_free(renderer);
    free(zeros);
}

static void a_replacement_has_twenty_seconds(void **state) {
    (void)state;
    slow_clock clock = {.step = 100};
    ens_renderer_desc desc = {find_function, &clock, .seconds = read_clock};
    ens_renderer *renderer = ens_renderer_make(&desc, NULL);
    assert_true(ens_renderer_install(renderer, &(ens_geometry_catalog){boxes, 1}, NULL, NULL));
    size_t objects = stage_object_count();
    ens_draw draw = stage_draw(1, "green", (ens_vec3){0}, ONE);
    ens_envelope baseline = {.draws = &draw, .draw_count = 1};
    ens_geometry_catalog both = {boxes, 2};

    ens_report report = {0};
    clock.step = 20.5;
    assert_false(ens_renderer_install(renderer, &both, &baseline, &report));
    assert_false(ens_renderer_apply(renderer, &baseline, &report));
    assert_codes(&report, "deadline-passed missing-geometry");
    assert_int_equal(stage_object_count(), objects);
    ens_report_free(&report);
    clock.step = 20;
    assert_true(ens_renderer_install(renderer, &both, &baseline, NULL));
    ens_renderer_free(renderer);
}

static void bad_frames_and_drivers_are_refused(void **state) {
    (void)state;
    ens_report report = {0};
    const ens_frame frames[] = {{.width = 0, .height = 8},
                                {.width = 8, .height = ENS_MAX_FRAME_SIDE + 1},
                                {8, 8, .camera = {.fov = 180}},
                                {8, 8, .camera = {.eye = {INFINITY, 0, 0}}}};
    for (size_t i = 0; i < ENS_COUNT(frames); i++) {
        assert_null(ens_render_pixels(stage, &frames[i], &report).rgba);
        assert_codes(&report, "bad-frame");
        ens_report_free(&report);
    }
    assert_null(ens_renderer_make(NULL, &report));
    assert_false(ens_render(NULL, &frames[0], &report));
    assert_codes(&report, "no-graphics");
    ens_report_free(&report);
}

#define GL(name, upper) ((PFNGL##upper##PROC)stage_function("gl" #name))

static void a_frame_goes_into_the_callers_framebuffer(void **state) {
    (void)state;
    set_pair();
    ens_frame frame = stage_front();
    GLuint color = 0;
    GL(GenRenderbuffers, GENRENDERBUFFERS)(1, &color);
    GL(BindRenderbuffer, BINDRENDERBUFFER)(GL_RENDERBUFFER, color);
    GL(RenderbufferStorage, RENDERBUFFERSTORAGE)(GL_RENDERBUFFER, GL_RGBA8, 64, 64);
    GL(GenFramebuffers, GENFRAMEBUFFERS)(1, &frame.framebuffer);
    GL(BindFramebuffer, BINDFRAMEBUFFER)(GL_FRAMEBUFFER, frame.framebuffer);
    PFNGLFRAMEBUFFERRENDERBUFFERPROC attach = GL(FramebufferRenderbuffer, FRAMEBUFFERRENDERBUFFER);
    attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    GL(Scissor, SCISSOR)(0, 0, 1, 1);
    GL(Enable, ENABLE)(GL_SCISSOR_TEST);

    assert_true(ens_render(stage, &frame, NULL));
    uint8_t pixel[4] = {0};
    GL(ReadPixels, READPIXELS)(48, 48, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    assert_memory_equal(pixel, "\xFF\x00\x00\xFF", 4);
    GL(DeleteFramebuffers, DELETEFRAMEBUFFERS)(1, &frame.framebuffer);
    GL(DeleteRenderbuffers, DELETERENDERBUFFERS)(1, &color);
}

static bool live_a_whole_life(ens_allocator alloc, void *image) {
    ens_model_material painted = red;
    painted.textures[ENS_TEXTURE_BASE_COLOR].image = image;
    ens_model_primitive painted_box = stage_box(&painted);
    const ens_geometry geometry[] = {{"red", &painted_box}, {"green", &green_box}};
    const ens_draw draws[] = {stage_draw(1, "red", (ens_vec3){0}, ONE),
                              stage_draw(2, "green", (ens_vec3){2, 0, 0}, ONE)};
    ens_environment environment = {.lights = &(ens_light){0},
                                   .light_count = 1,
                                   .ambients = &(ens_ambient){.count = -1},
                                   .ambient_count = 1,
                                   .only_these_lights = true,
                                   .ground = {.present = true, .image = image}};
    ens_envelope baseline = {.draws = draws, .draw_count = 1, .environment = &environment};
    ens_envelope delta = {.kind = ENS_DELTA,
                          .removed = &draws[0].id,
                          .removed_count = 1,
                          .draws = &draws[1],
                          .draw_count = 1};
    ens_frame frame = stage_front();
    ens_report report = {0};
    ens_pixels pixels = {0};
    ens_renderer *renderer = stage_renderer(alloc, &report);
    if (ens_renderer_install(renderer, &(ens_geometry_catalog){geometry, 2}, &baseline, &report) &&
        ens_renderer_apply(renderer, &delta, &report)) {
        pixels = ens_render_pixels(renderer, &frame, &report);
    }
    bool drawn = pixels.rgba;
    assert_true(drawn != report.out_of_memory);
    ens_pixels_free(&pixels);
    ens_renderer_free(renderer);
    ens_report_free(&report);
    return drawn;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    size_t before = stage_object_count();
    ens_model_image image = stage_png((const uint8_t[]){1, 2, 3, 255}, 1, 1);
    test_fail_each_allocation(live_a_whole_life, &image);
    free((void *)image.bytes);
    assert_int_equal(stage_object_count(), before);
}

static void disposal_leaves_nothing_and_a_new_context_draws_the_same(void **state) {
    ens_environment sea = {.water = {true, {0, -1, 0}, 50, 0.3, 6, {0, 0.05, 0.1}}};
    sea.lights = &(ens_light){.cast_shadow = true, .at = {0, 2, 0}, .color = ONE, .intensity = 1};
    sea.ambients = &(ens_ambient){.preset = ENS_AMBIENT_SNOW};
    sea.light_count = sea.ambient_count = 1;
    sea.clouds = (ens_clouds){true, 0.5, 300, ONE};
    ens_draw draws[] = {stage_draw(1, "red", (ens_vec3){0}, ONE),
                        stage_draw(2, "red", (ens_vec3){1, -1, 0}, ONE)};
    draws[1].scenery = true;
    ens_frame frame = {48, 32, .camera = {.eye = {2, 2, 4}}, .ambient_occlusion = true};
    stage_set(boxes, draws, &sea);
    uint64_t first = stage_hash(stage_shoot(frame));
    assert_true(stage_object_count() > 20);
    ens_renderer_free(stage);
    stage = NULL;
    assert_int_equal(stage_object_count(), 0);

    stage_close(state);
    assert_int_equal(stage_open(state), 0);
    stage_set(boxes, draws, &sea);
    assert_true(stage_hash(stage_shoot(frame)) == first);
}

int main(int count, char **arguments) {
    const struct CMUnitTest large[] = {cmocka_unit_test(the_large_budget_is_2_gibibytes)};
    if (count > 1 && strcmp(arguments[1], "large") == 0)
        return cmocka_run_group_tests(large, set_up, stage_close);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_share_calls_and_unseen_ones_are_culled),
        cmocka_unit_test(perspective_culling_keeps_what_only_reaches_in),
        cmocka_unit_test(a_place_far_from_its_origin_looks_the_same),
        cmocka_unit_test(a_fitted_camera_shows_everything_and_little_else),
        cmocka_unit_test(random_deltas_match_a_plain_model),
        cmocka_unit_test(a_delta_keeps_the_environment_and_a_baseline_does_not),
        cmocka_unit_test(a_bad_envelope_changes_nothing),
        cmocka_unit_test(a_catalog_cannot_drop_what_is_in_use),
        cmocka_unit_test(old_and_new_geometry_share_one_budget),
        cmocka_unit_test(the_standard_budget_is_32_mebibytes),
        cmocka_unit_test(a_replacement_has_twenty_seconds),
        cmocka_unit_test(bad_frames_and_drivers_are_refused),
        cmocka_unit_test(a_frame_goes_into_the_callers_framebuffer),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(disposal_leaves_nothing_and_a_new_context_draws_the_same),
    };
    return cmocka_run_group_tests(tests, set_up, stage_close);
}
