/* Views with many draws: what is found, what is hidden, and levels of detail. */
#include "stage.h"

#include "render/renderer.h"

enum { MOST_DRAWS = 1000, BALLAST_TRIANGLES = 2000, BALLAST_DRAWS = 50, RINGS = 24 };

#define ONE ((ens_vec3){1, 1, 1})

#ifdef ENS_HAVE_MESHOPT
#define HAS_LEVELS true
#else
#define HAS_LEVELS false
#endif

typedef struct mesh {
    float positions[12 * RINGS * RINGS][3], normals[12 * RINGS * RINGS][3];
    float colors[12 * RINGS * RINGS][4];
    uint32_t indices[12 * RINGS * RINGS];
    size_t count;
} mesh;

static ens_draw draws[MOST_DRAWS];
static size_t draw_count, drawn_triangles;
static PFNGLDRAWELEMENTSINSTANCEDPROC draw_elements;

static ens_model_material red, green, white, two_sided, glass, holed;
static ens_model_primitive red_box, green_box, wall, two_sided_wall, glass_wall, holed_wall;
static ens_model_primitive ballast, ball, house, fence;
static const ens_geometry geometry[] = {
    {"red", &red_box},      {"green", &green_box},  {"wall", &wall}, {"two-sided", &two_sided_wall},
    {"glass", &glass_wall}, {"holed", &holed_wall}, {"ball", &ball}, {"ballast", &ballast},
    {"house", &house},      {"fence", &fence},
};

static void add_corner(mesh *shape, ens_vec3 at, ens_vec3 normal, const float color[4]) {
    size_t i = shape->count++;
    memcpy(shape->positions[i], (float[]){(float)at.x, (float)at.y, (float)at.z}, sizeof(float[3]));
    memcpy(shape->normals[i], (float[]){(float)normal.x, (float)normal.y, (float)normal.z},
           sizeof(float[3]));
    memcpy(shape->colors[i], color, sizeof(float[4]));
    shape->indices[i] = (uint32_t)i;
}

static ens_model_primitive primitive_of(const mesh *shape) {
    return (ens_model_primitive){.vertex_count = shape->count,
                                 .positions = shape->positions[0],
                                 .normals = shape->normals[0],
                                 .colors = shape->colors[0],
                                 .triangle_count = shape->count / 3,
                                 .indices = shape->indices,
                                 .material = &white};
}

static ens_vec3 on_ball(int ring, int segment) {
    ens_sin_cos down = ens_sin_cos_degrees(180.0 * ring / RINGS);
    ens_sin_cos around = ens_sin_cos_degrees(180.0 * (segment % (2 * RINGS)) / RINGS);
    return (ens_vec3){down.sin * around.sin, down.cos, down.sin * around.cos};
}

/* Of radius 1 and flat-shaded, so that no two triangles share a vertex. */
static ens_model_primitive make_ball(void) {
    static mesh shape;
    for (int i = 0; i < 4 * RINGS * RINGS; i++) {
        int half = i % 2, ring = i / 2 % RINGS, segment = i / 2 / RINGS;
        if (ring == (half ? 0 : RINGS - 1)) continue;
        const ens_vec3 corners[3] = {on_ball(ring, segment), on_ball(ring + 1, segment + half),
                                     on_ball(ring + !half, segment + 1)};
        ens_vec3 normal = ens_vec3_normalize(ens_vec3_cross(ens_vec3_sub(corners[1], corners[0]),
                                                            ens_vec3_sub(corners[2], corners[0])));
        for (int k = 0; k < 3; k++) add_corner(&shape, corners[k], normal, red.base_color);
    }
    return primitive_of(&shape);
}

static void add_box(mesh *shape, ens_vec3 at, ens_vec3 size, const ens_model_material *paint) {
    for (size_t i = 0; i < 3 * red_box.triangle_count; i++) {
        const float *corner = &red_box.positions[3 * (size_t)red_box.indices[i]];
        const float *normal = &red_box.normals[3 * (size_t)red_box.indices[i]];
        ens_vec3 offset = {corner[0] * size.x, corner[1] * size.y, corner[2] * size.z};
        add_corner(shape, ens_vec3_add(at, offset), (ens_vec3){normal[0], normal[1], normal[2]},
                   paint->base_color);
    }
}

/* A red block with four green windows, which stand out by far less than a pixel, and some nails. */
static ens_model_primitive make_house(void) {
    static mesh shape;
    add_box(&shape, (ens_vec3){0, 0, -3}, (ens_vec3){6, 6, 6}, &red);
    for (int i = 0; i < 4; i++) {
        ens_vec3 at = {i % 2 ? 1.5 : -1.5, i < 2 ? 1.5 : -1.5, 0};
        add_box(&shape, at, (ens_vec3){1, 1, 0.02}, &green);
    }
    for (int i = 0; i < 20; i++) {
        add_box(&shape, (ens_vec3){0.2 * i - 2, 0, 0}, (ens_vec3){0.01, 0.01, 0.01}, &green);
    }
    return primitive_of(&shape);
}

/* It has nothing but laths that are far narrower than a pixel. */
static ens_model_primitive make_fence(void) {
    static mesh shape;
    for (int i = 0; i < 160; i++) {
        add_box(&shape, (ens_vec3){0.02 * i - 1.6, 0, 0}, (ens_vec3){0.019, 3, 0.002}, &green);
    }
    return primitive_of(&shape);
}

static void GL_APIENTRY count_triangles(GLenum shape, GLsizei count, GLenum type, const void *start,
                                        GLsizei instances) {
    drawn_triangles += (size_t)count / 3 * (size_t)instances;
    draw_elements(shape, count, type, start, instances);
}

static int set_up(void **state) {
    static const uint32_t zeros[3 * BALLAST_TRIANGLES];
    static const float origin[3];
    red = stage_matt(0.8F, 0, 0);
    green = two_sided = stage_matt(0, 0.8F, 0);
    glass = holed = stage_unlit(0, 0.8F, 0);
    white = stage_matt(1, 1, 1);
    two_sided.double_sided = true;
    glass.alpha_mode = ENS_ALPHA_BLEND;
    holed.alpha_mode = ENS_ALPHA_MASK;
    holed.alpha_cutoff = 0.75F;
    glass.base_color[3] = holed.base_color[3] = 0.25F;
    red_box = stage_box(&red);
    green_box = stage_box(&green);
    wall = stage_square(&green);
    two_sided_wall = stage_square(&two_sided);
    glass_wall = stage_square(&glass);
    holed_wall = stage_square(&holed);
    ballast = (ens_model_primitive){.vertex_count = 1,
                                    .positions = origin,
                                    .normals = red_box.normals,
                                    .triangle_count = BALLAST_TRIANGLES,
                                    .indices = zeros};
    ball = make_ball();
    house = make_house();
    fence = make_fence();
    if (stage_open(state) != 0) return -1;
    draw_elements = stage->gl.DrawElementsInstanced;
    stage->gl.DrawElementsInstanced = count_triangles;
    return 0;
}

static ens_draw *put(const char *key, ens_vec3 at, ens_vec3 scale) {
    assert_true(draw_count < MOST_DRAWS);
    draws[draw_count] = stage_draw(draw_count, key, at, scale);
    return &draws[draw_count++];
}

/* Starts a scene that is crowded wherever this point is in view, by triangles with no size. */
static void start_crowd(ens_vec3 at) {
    draw_count = 0;
    while (draw_count < BALLAST_DRAWS) put("ballast", at, ONE)->no_cast_shadow = true;
}

static void show(const ens_environment *environment) {
    stage_install(geometry, ENS_COUNT(geometry), draws, draw_count, environment);
}

static ens_render_stats stats_of(ens_frame frame) {
    drawn_triangles = 0;
    stage_shoot(frame);
    return ens_renderer_stats(stage);
}

/* The pixels of which a channel is more than `tolerance` from the same frame's in full detail. */
static size_t count_changes(ens_frame frame, int tolerance) {
    frame.full_detail = true;
    ens_pixels whole = ens_render_pixels(stage, &frame, NULL);
    frame.full_detail = false;
    drawn_triangles = 0;
    const uint8_t *thinned = stage_shoot(frame)->rgba;
    size_t changes = 0;
    for (size_t i = 0; i < 4 * (size_t)frame.width * (size_t)frame.height; i += 4) {
        bool differs = false;
        for (size_t k = i; k < i + 3; k++) differs |= abs(whole.rgba[k] - thinned[k]) > tolerance;
        changes += differs;
    }
    ens_pixels_free(&whole);
    return changes;
}

/* From the origin along -Z. */
static ens_frame ahead(void) {
    return (ens_frame){64, 64, .camera = {.target = {0, 0, -10}}, .no_shadows = true};
}

static void the_tree_follows_moves_additions_and_removals(void **state) {
    (void)state;
    test_random random = {11};
    bool is_there[MOST_DRAWS] = {false};
    draw_count = 0;
    show(NULL);
    ens_frame frame = {8, 8, .camera = {.eye = {0, 90, 0}, .ortho_height = 40}, .no_shadows = true};
    for (int round = 0; round < 60; round++) {
        ens_draw changed[MOST_DRAWS];
        uint64_t removed = test_below(&random, MOST_DRAWS);
        ens_envelope delta = {.kind = ENS_DELTA, .draws = changed, .removed = &removed};
        delta.removed_count = round % 20 == 10;
        if (delta.removed_count > 0) is_there[removed] = false;
        for (size_t id = 0; id < MOST_DRAWS; id++) {
            bool adds = round % 20 == 0;
            if (test_below(&random, adds ? 2 : 30) != 0 || !(adds || is_there[id])) continue;
            ens_vec3 at = {test_between(&random, -60, 60), 0, test_between(&random, -60, 60)};
            draws[id] = stage_draw(id, id % 2 ? "red" : "green", at, ONE);
            draws[id].scenery = id % 7 == (round == 35 ? 1 : 0);
            changed[delta.draw_count++] = draws[id];
            is_there[id] = true;
        }
        assert_true(ens_renderer_apply(stage, &delta, NULL));
        size_t expected = 0;
        for (size_t id = 0; id < MOST_DRAWS; id++) {
            const double *m = draws[id].matrix.m;
            expected += is_there[id] && fmax(fabs(m[12]), fabs(m[14])) <= 20.5;
        }
        ens_render_stats stats = stats_of(frame);
        assert_int_equal(stats.visible, expected);
        assert_in_range(stats.batches, 2, 4);
    }
}

static void a_vast_draw_does_not_take_its_neighbours_out_of_view(void **state) {
    (void)state;
    draw_count = 0;
    put("red", (ens_vec3){0, 0, -5}, ONE);
    put("green", (ens_vec3){3e25, 7e24, 9e25}, (ens_vec3){1e20, 1e20, 1e20});
    put("green", (ens_vec3){-1e25, 1e23, 1e25}, ONE);
    show(NULL);
    assert_int_equal(stats_of(ahead()).visible, 1);
}

/* How many are drawn of 100 boxes that stand behind one wall. */
static size_t boxes_behind(const char *key, ens_vec3 at, ens_vec3 scale, ens_frame frame) {
    start_crowd((ens_vec3){0, 0, -30});
    for (int i = 0; i < 100; i++) put("red", (ens_vec3){i % 10 - 5, 0.05 * i + 2, -30}, ONE);
    put(key, at, scale);
    show(NULL);
    assert_int_equal(count_changes(frame, 0), 0);
    return ens_renderer_stats(stage).visible - 1;
}

static void only_what_is_opaque_and_shows_hides_things(void **state) {
    (void)state;
    /* The boxes are all behind one of its two triangles. */
    const ens_vec3 at = {10, -10, -10}, size = {60, 60, 1}, away = {60, 60, -1};
    const ens_vec3 mirrored = {-60, 60, 1}, mirrored_at = {-10, -10, -10};
    assert_int_equal(boxes_behind("wall", at, size, ahead()), 0);
    assert_int_equal(boxes_behind("wall", mirrored_at, mirrored, ahead()), 0);
    assert_int_equal(boxes_behind("two-sided", at, away, ahead()), 0);
    assert_int_equal(boxes_behind("wall", at, away, ahead()), 100);
    assert_int_equal(boxes_behind("glass", at, size, ahead()), 100);
    assert_int_equal(boxes_behind("holed", at, size, ahead()), 100);
    /* The near plane cuts this one away. */
    assert_in_range(boxes_behind("wall", (ens_vec3){10, -10, -0.01}, size, ahead()), 99, 100);

    ens_frame wires = ahead();
    wires.wireframe = true;
    assert_int_equal(boxes_behind("wall", at, size, wires), 100 + BALLAST_DRAWS);
}

static void the_narrowest_gap_shows_what_is_behind_it(void **state) {
    (void)state;
    ens_frame frame = ahead();
    frame.width = 4096;
    frame.height = 2;
    memcpy(frame.frustum, (double[]){-0.4, 0.6, -0.01, 0.01}, sizeof frame.frustum);
    for (int step = 0; step < 8; step++) {
        double x = 0.002 * step, gap = 0.003; /* a pixel, and a fifth of a cell */
        start_crowd((ens_vec3){0, 0, -30});
        put("red", (ens_vec3){0, 0, -30}, ONE);
        put("red", (ens_vec3){5, 0, -30}, ONE);
        put("wall", (ens_vec3){x - 10, 0, -10}, (ens_vec3){20, 20, 1});
        put("wall", (ens_vec3){x + gap + 10, 0, -10}, (ens_vec3){20, 20, 1});
        show(NULL);
        assert_int_equal(count_changes(frame, 0), 0);
        assert_int_equal(ens_renderer_stats(stage).visible, 3);
    }
}

static void streets_look_the_same_with_most_of_them_left_out(void **state) {
    (void)state;
    test_random random = {5};
    size_t seen[2] = {0}, casters[2] = {0}; /* thinned, and in full detail */
    for (int round = 0; round < 5; round++) {
        ens_sin_cos turn = ens_sin_cos_degrees(test_between(&random, 0, 360));
        ens_frame frame = {96, 64, .camera = {{0, 1.7, 0}, {9 * turn.cos, 1, 9 * turn.sin}}};
        start_crowd(frame.camera.target);
        while (draw_count < 400) {
            ens_vec3 at = {test_between(&random, -70, 70), 0, test_between(&random, -70, 70)};
            ens_vec3 size = {test_between(&random, 2, 6), test_between(&random, 2, 20), -4};
            if (draw_count % 2) size.z = 5;
            if (ens_vec3_length(at) < 5) continue;
            ens_vec3 rot = {0, test_between(&random, 0, 360), test_between(&random, -9, 9)};
            ens_draw *draw = put(draw_count % 3 ? "red" : "green", at, ONE);
            draw->matrix = ens_mat4_from_degrees(at, rot, size);
            draw->lod_bias = -16;
        }
        ens_vec3 sunward = {test_between(&random, -2, 2), 1, test_between(&random, -2, 2)};
        ens_environment environment = {.sun = {true, sunward, 1, .shadow_size = 512}};
        environment.ground = (ens_ground){true, .width = 200, .depth = 200, .color = ONE};
        show(&environment);
        assert_int_equal(count_changes(frame, 8), 0);
        size_t visible = ens_renderer_stats(stage).visible;
        seen[0] += visible;
        casters[0] += drawn_triangles / 12 - visible;
        frame.full_detail = true;
        ens_render_stats whole = stats_of(frame);
        seen[1] += whole.visible - BALLAST_DRAWS;
        casters[1] += (drawn_triangles - whole.triangles) / 12;
    }
    assert_in_range(seen[0], 8, seen[1] * 2 / 3);
    assert_in_range(casters[0], 8, casters[1] * 2 / 3);
}

static void a_shadow_that_only_the_water_shows_is_kept(void **state) {
    (void)state;
    ens_frame frame = {48, 48, .camera = {{0, 4, 0}, {0, 4, -9}, .fov = 70}};
    start_crowd(frame.camera.target);
    /* A roof shades a block. A wall hides both, but their images show under it. */
    put("red", (ens_vec3){0, 7, -25}, (ens_vec3){8, 6, 1});
    put("green", (ens_vec3){0, 11, -23}, (ens_vec3){4, 0.2, 4});
    put("wall", (ens_vec3){30, 31.5, -10}, (ens_vec3){100, 60, 1})->no_cast_shadow = true;
    ens_environment sea = {.sun = {true, {0, 1, 0.5}, 2, .shadow_size = 512, .cascades = 1},
                           .water = {true, {0}, 100, 0, 0, {0, 0.05, 0.1}}};
    show(&sea);
    assert_int_equal(count_changes(frame, 0), 0);
    assert_int_equal(ens_renderer_stats(stage).visible, 1);
}

static ens_render_stats ball_at(double distance, float bias, bool is_crowded) {
    start_crowd((ens_vec3){0, 0, -distance});
    if (!is_crowded) draw_count = 0;
    put("ball", (ens_vec3){0, 0, -distance}, ONE)->lod_bias = bias;
    show(NULL);
    return stats_of(ahead());
}

static void a_far_draw_has_fewer_triangles_and_the_same_look(void **state) {
    (void)state;
    size_t last = ball.triangle_count;
    for (int distance = 5; distance <= 45; distance *= 3) {
        size_t triangles = ball_at(distance, 0, true).triangles;
        assert_true(HAS_LEVELS ? triangles < last : triangles == last);
        assert_int_equal(count_changes(ahead(), 128), 0); /* none changes sides */
        double pixels_across = 2 * 64 / (0.93 * distance);
        assert_true((double)count_changes(ahead(), 16) < 4 * pixels_across);
        last = triangles;
    }
    assert_true(!HAS_LEVELS || last < ball.triangle_count / 10);
    assert_int_equal(ball_at(1.01, 0, true).triangles, ball.triangle_count);
    assert_int_equal(ball_at(45, 0, false).triangles, ball.triangle_count);
    assert_int_equal(stage->catalog.list.items[0]->has_levels, false);
}

static void a_bias_of_one_is_twice_the_distance(void **state) {
    (void)state;
    /* Distances count from its box, which is a metre nearer. */
    size_t usual = ball_at(9, 0, true).triangles, coarser = ball_at(9, 2, true).triangles;
    assert_true(HAS_LEVELS ? coarser < usual : coarser == usual);
    assert_int_equal(ball_at(33, 0, true).triangles, coarser);
    assert_int_equal(ball_at(33, -2, true).triangles, usual);
    assert_int_equal(ball_at(9, 2, false).triangles, coarser);
    assert_int_equal(ball_at(9, -16, true).triangles, ball.triangle_count);
    assert_int_equal(ball_at(9, 1e30F, true).visible, 1);

    ens_report report = {0};
    draws[0].lod_bias = NAN;
    ens_envelope delta = {.kind = ENS_DELTA, .draws = draws, .draw_count = 1};
    assert_false(ens_renderer_apply(stage, &delta, &report));
    assert_codes(&report, "bad-envelope");
    ens_report_free(&report);
}

static void windows_stay_on_their_wall_and_a_fence_stays_up(void **state) {
    (void)state;
    start_crowd((ens_vec3){0});
    put("house", (ens_vec3){0}, ONE);
    show(NULL);
    size_t triangles = stats_of(stage_front()).triangles;
    assert_true(HAS_LEVELS ? triangles <= (size_t)5 * 12 : triangles == house.triangle_count);
    assert_int_equal(count_changes(stage_front(), 2), 0);

    start_crowd((ens_vec3){0});
    put("fence", (ens_vec3){0}, ONE);
    show(NULL);
    const ens_pixels *picture = stage_shoot(stage_front());
    size_t greens = 0;
    for (size_t i = 0; i < (size_t)64 * 64; i++) {
        greens += picture->rgba[4 * i + 1] > picture->rgba[4 * i] + 10;
    }
    assert_true((double)greens > 0.6 * (3.2 * 8) * (3 * 8));
}

static void calls_follow_meshes_and_levels_and_specks_are_dropped(void **state) {
    (void)state;
    draw_count = 0;
    for (int row = 0; row < 25; row++) {
        for (int column = -10; column < 10; column++) {
            put("ball", (ens_vec3){0.9 * column, -9, -30 - 3 * row}, (ens_vec3){0.5, 0.5, 0.5});
        }
    }
    /* Here a pixel is 0.73 m. */
    put("red", (ens_vec3){0, 5, -50}, (ens_vec3){0.25, 0.25, 0.25});
    put("red", (ens_vec3){5, 5, -50}, (ens_vec3){0.15, 0.15, 0.15});
    show(NULL);
    ens_render_stats stats = stats_of(ahead());
    assert_in_range(stats.visible, 400, 501);
    assert_in_range(stats.batches, 2, 4);
    assert_true(!HAS_LEVELS || stats.triangles < 500 * ball.triangle_count / 20);

    start_crowd((ens_vec3){0, 0, -50});
    put("red", (ens_vec3){0, 5, -50}, (ens_vec3){0.25, 0.25, 0.25});
    put("red", (ens_vec3){5, 5, -50}, (ens_vec3){0.15, 0.15, 0.15});
    show(NULL);
    assert_int_equal(stats_of(ahead()).visible, 1);
}

static bool draw_a_crowd(ens_allocator alloc, void *user) {
    (void)user;
    ens_report report = {0};
    ens_renderer *renderer = stage_renderer(alloc, &report);
    const ens_geometry few[] = {{"ballast", &ballast}, {"house", &house}};
    ens_envelope baseline = {.draws = draws, .draw_count = draw_count};
    ens_frame frame = ahead();
    ens_pixels pixels = {0};
    if (ens_renderer_install(renderer, &(ens_geometry_catalog){few, 2}, &baseline, &report)) {
        pixels = ens_render_pixels(renderer, &frame, &report);
    }
    bool is_drawn = pixels.rgba;
    assert_true(is_drawn != report.out_of_memory);
    ens_pixels_free(&pixels);
    ens_renderer_free(renderer);
    ens_report_free(&report);
    return is_drawn;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    start_crowd((ens_vec3){0, 0, -20});
    put("house", (ens_vec3){0, 0, -20}, ONE);
    size_t before = stage_object_count();
    test_fail_each_allocation(draw_a_crowd, NULL);
    assert_int_equal(stage_object_count(), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_follows_moves_additions_and_removals),
        cmocka_unit_test(a_vast_draw_does_not_take_its_neighbours_out_of_view),
        cmocka_unit_test(only_what_is_opaque_and_shows_hides_things),
        cmocka_unit_test(the_narrowest_gap_shows_what_is_behind_it),
        cmocka_unit_test(streets_look_the_same_with_most_of_them_left_out),
        cmocka_unit_test(a_shadow_that_only_the_water_shows_is_kept),
        cmocka_unit_test(a_far_draw_has_fewer_triangles_and_the_same_look),
        cmocka_unit_test(a_bias_of_one_is_twice_the_distance),
        cmocka_unit_test(windows_stay_on_their_wall_and_a_fence_stays_up),
        cmocka_unit_test(calls_follow_meshes_and_levels_and_specks_are_dropped),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, set_up, stage_close);
}
