/* Textures, overlays, outlines, and the frames that draw less than everything. */
#include "stage.h"

#include "render/gl.h"

#define ONE ((ens_vec3){1, 1, 1})
#define BLACK ((stage_color){0, 0, 0})
#define RED ((stage_color){255, 0, 0})
#define GREEN ((stage_color){0, 255, 0})
#define BLUE ((stage_color){0, 0, 255})
#define RIM ((stage_color){255, 158, 41})

typedef struct quad {
    ens_overlay_vertex vertices[6];
} quad;

/* UV (0, 0) is at (x0, y0). The colour is 0xRRGGBBAA. */
static quad quad_of(float x0, float y0, float x1, float y1, float z, uint32_t color) {
    static const int corners[6] = {0, 1, 3, 0, 3, 2};
    quad made;
    for (int i = 0; i < 6; i++) {
        bool right = corners[i] & 1, low = corners[i] & 2;
        made.vertices[i] = (ens_overlay_vertex){{right ? x1 : x0, low ? y1 : y0, z},
                                                {right, low},
                                                {color >> 24, color >> 16, color >> 8, color}};
    }
    return made;
}

static ens_overlay overlay_of(ens_overlay_space space, const quad *shape) {
    return (ens_overlay){.space = space, .vertices = shape->vertices, .vertex_count = 6};
}

static ens_frame with(ens_frame frame, const ens_overlay *overlays, size_t count) {
    frame.overlays = overlays;
    frame.overlay_count = count;
    return frame;
}

static ens_frame flat(void) {
    return (ens_frame){64, 64, .no_scene = true};
}

static void set_empty(void) {
    stage_install(NULL, 0, NULL, 0, NULL);
}

/* Draw 1 is red, two metres across, at the origin. Draw 2 is green and stands before its right
 * side, from 0.5 to 3.5 across and from 0 to 3 up. */
static void set_boxes(void) {
    static ens_model_material red, green;
    red = stage_unlit(1, 0, 0);
    green = stage_unlit(0, 1, 0);
    const ens_model_primitive red_box = stage_box(&red), green_box = stage_box(&green);
    const ens_geometry geometry[] = {{"red", &red_box}, {"green", &green_box}};
    const ens_draw draws[] = {stage_draw(1, "red", (ens_vec3){0}, (ens_vec3){2, 2, 2}),
                              stage_draw(2, "green", (ens_vec3){2, 1.5, 3}, (ens_vec3){3, 3, 1})};
    stage_set(geometry, draws, NULL);
}

static void screen_overlays_blend_in_srgb_and_are_clipped(void **state) {
    (void)state;
    set_boxes();
    const quad top = quad_of(0, 0, 64, 16, 0, 0xFF0000FF), veil = quad_of(0, 0, 64, 64, 0, 0xFF80);
    ens_overlay overlays[] = {overlay_of(ENS_ON_SCREEN, &top), overlay_of(ENS_ON_SCREEN, &veil),
                              overlay_of(ENS_IN_FRONT, &top)};
    memcpy(overlays[1].clip, (int[4]){32, 8, INT32_MAX, 16}, sizeof overlays[1].clip);
    stage_shoot(with(flat(), overlays, 3));
    assert_color(stage_at(-3, 3.5), RED);
    assert_color(stage_at(3, 3.5), RED);
    assert_color(stage_at(3, 2.5), (stage_color){127, 0, 128});
    assert_color(stage_at(3, 1.5), (stage_color){0, 0, 128});
    assert_color(stage_at(3, 0.5), BLACK);
    assert_color(stage_at(0, 0), BLACK);
}

static void a_framebuffer_gets_its_bottom_row_first(void **state) {
    (void)state;
    PFNGLREADPIXELSPROC read_pixels = (PFNGLREADPIXELSPROC)stage_function("glReadPixels");
    PFNGLGETINTEGERVPROC get_integer = (PFNGLGETINTEGERVPROC)stage_function("glGetIntegerv");
    set_boxes();
    const quad all = quad_of(0, 0, 64, 64, 0, 0xFFFF), wall = quad_of(-4, 2, 4, -2, 2, 0xFFFFFFFF);
    ens_overlay overlays[] = {overlay_of(ENS_IN_SCENE, &wall), overlay_of(ENS_ON_SCREEN, &all)};
    memcpy(overlays[1].clip, (int[4]){0, 0, 64, 8}, sizeof overlays[1].clip);
    ens_frame frame = with(stage_front(), overlays, 2);
    frame.outlined = &(uint64_t){2};
    frame.outlined_count = 1;
    const ens_pixels *upright = stage_shoot(frame);

    GLint framebuffer = 0;
    get_integer(GL_FRAMEBUFFER_BINDING, &framebuffer);
    frame.framebuffer = (uint32_t)framebuffer;
    assert_true(ens_render(stage, &frame, NULL));
    static uint8_t rows[64][64 * 4];
    read_pixels(0, 0, 64, 64, GL_RGBA, GL_UNSIGNED_BYTE, rows);
    for (size_t y = 0; y < 64; y++) {
        assert_memory_equal(rows[63 - y], upright->rgba + y * sizeof rows[0], sizeof rows[0]);
    }
}

static void textures_have_their_top_row_first(void **state) {
    (void)state;
    ens_texture texture = ens_texture_make(stage, 2, 2, NULL);
    uint8_t row[] = {0, 255, 0, 255, 100, 100, 100, 255};
    ens_pixels texels = {.rgba = row, .width = 2, .height = 1};
    assert_true(ens_texture_write(stage, texture, 0, 0, &texels));
    assert_false(ens_texture_write(stage, texture, 1, 0, &texels));
    assert_false(ens_texture_write(stage, texture, 0, INT32_MAX, &texels));
    assert_false(ens_texture_write(stage, texture, -1, 0, &texels));

    const quad under = quad_of(0, 0, 64, 64, 0, 0xFFFF), all = quad_of(0, 0, 64, 64, 0, 0x80FFFFFF);
    ens_overlay overlays[] = {overlay_of(ENS_ON_SCREEN, &under), overlay_of(ENS_ON_SCREEN, &all)};
    overlays[1].texture = texture;
    stage_shoot(with(flat(), overlays, 2));
    assert_color(stage_at(-3, 3), GREEN);
    assert_color(stage_at(3, 3), (stage_color){50, 100, 100});
    assert_color(stage_at(0, -3), BLUE);

    ens_texture_free(stage, texture);
    ens_texture next = ens_texture_make(stage, 2, 2, NULL);
    assert_false(ens_texture_write(stage, texture, 0, 0, &texels));
    ens_texture_free(stage, texture);
    assert_true(ens_texture_write(stage, next, 0, 0, &texels));
    ens_texture_free(stage, next);
}

static void a_target_shows_the_same_picture(void **state) {
    (void)state;
    set_boxes();
    uint64_t direct = stage_hash(stage_shoot(stage_front()));
    ens_frame frame = stage_front();
    frame.target = ens_texture_make(stage, 64, 64, NULL);
    assert_true(ens_render(stage, &frame, NULL));
    const quad all = quad_of(0, 0, 64, 64, 0, 0xFFFFFFFF);
    ens_overlay overlay = overlay_of(ENS_ON_SCREEN, &all);
    overlay.texture = frame.target;
    assert_true(stage_hash(stage_shoot(with(flat(), &overlay, 1))) == direct);
    ens_texture_free(stage, frame.target);
}

static void bad_frames_are_refused(void **state) {
    (void)state;
    ens_report report = {0};
    assert_int_equal(ens_texture_make(stage, 0, 1, &report).slot, 0);
    const quad all = quad_of(0, 0, 64, 64, 0, 0xFFFFFFFF);
    ens_overlay overlay = overlay_of(ENS_ON_SCREEN, &all);
    ens_frame frame = flat(), overlaid = with(flat(), &overlay, 1);
    frame.target = overlaid.target = overlay.texture = ens_texture_make(stage, 64, 32, NULL);
    assert_false(ens_render(stage, &frame, &report));
    assert_false(ens_render(stage, &overlaid, &report));
    ens_texture_free(stage, frame.target);
    assert_false(ens_render(stage, &frame, &report));
    assert_false(ens_render(stage, &overlaid, &report));
    overlay.vertex_count = 4;
    assert_false(ens_render(stage, &overlaid, &report));
    assert_codes(&report, "bad-texture bad-frame bad-frame bad-frame bad-frame bad-frame");
    assert_contains(report.problems[1].message, "does not fit");
    assert_contains(report.problems[2].message, "being drawn into");
    assert_contains(report.problems[3].message, "target has been freed");
    assert_contains(report.problems[4].message, "texture that has been freed");
    assert_contains(report.problems[5].message, "three vertices");
    ens_report_free(&report);
}

static void nearer_draws_hide_what_is_in_the_scene(void **state) {
    (void)state;
    set_boxes();
    const quad wall = quad_of(-3, -3, 3, 3, 0, 0xFFFF);
    for (int perspective = 0; perspective < 2; perspective++) {
        ens_overlay overlay = overlay_of(ENS_IN_SCENE, &wall);
        ens_frame frame = with(stage_front(), &overlay, 1);
        if (perspective) frame.camera.ortho_height = 0;
        overlay.origin.z = 1; /* on the red box's face */
        stage_shoot(frame);
        assert_color(stage_at(-0.5, -0.5), BLUE);
        assert_color(stage_at(2, 2), GREEN);
        overlay.origin.z = 0.9;
        overlay.hidden_opacity = 0.25F;
        stage_shoot(frame);
        assert_color(stage_at(-0.5, -0.5), (stage_color){191, 0, 64});
        assert_color(stage_at(-2, -2), BLUE);
        overlay.space = ENS_IN_FRONT;
        stage_shoot(frame);
        assert_color(stage_at(2, 2), BLUE);
    }
}

static void overlays_show_at_any_depth(void **state) {
    (void)state;
    set_empty();
    const double depths[] = {0.01, 7, 1e5};
    for (size_t i = 0; i < ENS_COUNT(depths); i++) {
        float half = (float)depths[i] / 4;
        const quad wall = quad_of(-half, -half, half, half, 0, 0xFFFF);
        ens_overlay overlay = overlay_of(ENS_IN_SCENE, &wall);
        ens_frame frame = {64, 64, .camera = {.eye = {1e7, 0, 0}, .target = {1e7, 0, -1}}};
        overlay.origin = (ens_vec3){1e7, 0, -depths[i]};
        stage_shoot(with(frame, &overlay, 1));
        assert_color(stage_at(2, 2), BLUE);
        assert_color(stage_at(2.5, 2), STAGE_GREY);
        overlay.origin.z = depths[i];
        stage_shoot(with(frame, &overlay, 1));
        assert_color(stage_at(0, 0), STAGE_GREY);
    }
}

static void world_overlays_have_smooth_edges(void **state) {
    (void)state;
    set_empty();
    const quad wall = quad_of(-4, -4, 1.0F / 16, 4, 0, 0xFF);
    const ens_overlay overlay = overlay_of(ENS_IN_FRONT, &wall);
    stage_shoot(with(stage_front(), &overlay, 1));
    assert_color(stage_at(0, 0), (stage_color){74, 74, 74});
}

static void outlines_are_dimmer_where_hidden(void **state) {
    (void)state;
    set_boxes();
    const uint64_t ids[] = {1, 99, 1, 1};
    ens_frame frame = stage_front();
    frame.outlined = ids;
    frame.outlined_count = ENS_COUNT(ids);
    stage_shoot(frame);
    assert_color(stage_at(-1.06, 0), RIM);
    assert_color(stage_at(-1.19, 0), RIM);
    assert_color(stage_at(-1.31, 0), (stage_color){48, 40, 34}); /* 0.8 of its edge over grey */
    assert_color(stage_at(-1.44, 0), STAGE_GREY);
    assert_color(stage_at(-0.94, 0), RED);
    assert_color(stage_at(1.06, -0.5), RIM);
    assert_color(stage_at(1.06, 0.5), (stage_color){102, 216, 16}); /* 0.4 of it over green */
    assert_color(stage_at(3.56, 2), STAGE_GREY);

    frame.same_scene = true;
    frame.outlined = &(uint64_t){2};
    frame.outlined_count = 1;
    for (int i = 0; i < 2; i++) {
        stage_shoot(frame);
        assert_color(stage_at(3.56, 2), RIM);
        assert_color(stage_at(-1.06, 0), STAGE_GREY);
    }
}

static void a_wireframe_shows_what_is_behind(void **state) {
    (void)state;
    set_boxes();
    ens_frame frame = stage_front();
    frame.camera.eye.x = frame.camera.target.x = 1.0 / 16; /* edges run through pixels' middles */
    frame.wireframe = true;
    stage_shoot(frame);
    assert_color(stage_at(-0.6, 0), STAGE_GREY);
    assert_true(stage_at(-1.06, 0).red > 240);
    assert_true(stage_at(0.94, 0.7).red > 240);
    stage_shoot(stage_front());
    assert_color(stage_at(-0.6, 0), RED);
}

static void shadows_can_be_left_out_and_follow_the_draws(void **state) {
    (void)state;
    const ens_model_primitive box = stage_box(NULL);
    const ens_geometry geometry[] = {{"box", &box}};
    ens_draw draws[] = {stage_draw(1, "box", (ens_vec3){0, 2, 0}, ONE),
                        stage_draw(2, "box", (ens_vec3){0, -0.5, 0}, (ens_vec3){8, 1, 8})};
    const ens_environment sunny = {.sun = {.present = true, .toward = {1, 1, 0}, .intensity = 0.7}};
    stage_set(geometry, draws, &sunny);
    ens_frame frame = stage_top();
    uint64_t first = stage_hash(stage_shoot(frame));
    stage_color lit = stage_at(2, 0);
    assert_true(stage_at(-2, 0).red < lit.red - 30);
    assert_true(stage_hash(stage_shoot(frame)) == first);

    draws[0].matrix.m[14] = 2;
    ens_envelope delta = {.kind = ENS_DELTA, .draws = draws, .draw_count = 1};
    assert_true(ens_renderer_apply(stage, &delta, NULL));
    stage_shoot(frame);
    assert_color(stage_at(-2, 0), lit);
    assert_true(stage_at(-2, -2).red < lit.red - 30);
    frame.no_shadows = true;
    stage_shoot(frame);
    assert_color(stage_at(-2, -2), lit);
}

/* A renderer whose draws of meshes and new framebuffers are counted. */
static PFNGLDRAWELEMENTSINSTANCEDPROC real_draw;
static PFNGLGENFRAMEBUFFERSPROC real_make;
static size_t mesh_calls, framebuffers_made;

static void count_draw(GLenum mode, GLsizei count, GLenum type, const void *at, GLsizei copies) {
    mesh_calls++;
    real_draw(mode, count, type, at, copies);
}

static void count_make(GLsizei count, GLuint *names) {
    framebuffers_made++;
    real_make(count, names);
}

static void *counting_function(void *user, const char *name) {
    (void)user;
    real_draw = (PFNGLDRAWELEMENTSINSTANCEDPROC)stage_function("glDrawElementsInstanced");
    real_make = (PFNGLGENFRAMEBUFFERSPROC)stage_function("glGenFramebuffers");
    if (strcmp(name, "glDrawElementsInstanced") == 0) return (void *)count_draw;
    return strcmp(name, "glGenFramebuffers") == 0 ? (void *)count_make : stage_function(name);
}

static void an_editor_s_frames_remake_and_redraw_nothing(void **state) {
    (void)state;
    set_boxes();
    ens_renderer *other = stage;
    uint64_t others_picture = stage_hash(stage_shoot(stage_front()));
    size_t objects_before = stage_object_count();
    stage = ens_renderer_make(&(ens_renderer_desc){.get_proc = counting_function}, NULL);
    set_boxes();
    const quad wall = quad_of(-3, -3, 3, 3, 0, 0xFFFF);
    const ens_overlay overlay = overlay_of(ENS_IN_SCENE, &wall);
    ens_frame view = with(stage_front(), &overlay, 1), widgets = {200, 100, .no_scene = true};
    uint64_t fresh = stage_hash(stage_shoot(view));
    view.target = ens_texture_make(stage, 64, 64, NULL);
    widgets.target = ens_texture_make(stage, 200, 100, NULL);
    view.same_scene = true;

    size_t objects = stage_object_count();
    mesh_calls = framebuffers_made = 0;
    for (int i = 0; i < 5; i++) {
        assert_true(ens_render(stage, &view, NULL) && ens_render(stage, &widgets, NULL));
        ens_texture_free(stage, ens_texture_make(stage, 8, 8, NULL));
        ens_frame plain = stage_front();
        ens_pixels pixels = ens_render_pixels(other, &plain, NULL);
        assert_true(stage_hash(&pixels) == others_picture);
        ens_pixels_free(&pixels);
    }
    assert_true(stage_hash(stage_shoot(view)) == fresh);
    assert_int_equal(mesh_calls, 0);
    assert_int_equal(framebuffers_made, 0);
    assert_int_equal(stage_object_count(), objects);

    view.same_scene = false; /* the two boxes are drawn again, but not their shadows */
    assert_true(stage_hash(stage_shoot(view)) == fresh);
    assert_int_equal(mesh_calls, 2);

    view.same_scene = true; /* which is not so */
    view.camera.eye.y = view.camera.target.y = 1;
    assert_true(stage_hash(stage_shoot(view)) != fresh);

    view.wireframe = true;
    view.outlined = &(uint64_t){1};
    view.outlined_count = 1;
    stage_shoot(view);
    ens_renderer_free(stage);
    stage = other;
    assert_int_equal(stage_object_count(), objects_before);
}

static bool draw_everything(ens_allocator alloc, void *user) {
    (void)user;
    const ens_model_primitive box = stage_box(NULL);
    const ens_draw draw = stage_draw(1, "box", (ens_vec3){0}, ONE);
    const ens_geometry_catalog catalog = {&(ens_geometry){"box", &box}, 1};
    const quad wall = quad_of(-3, -3, 3, 3, 0, 0xFFFF);
    const ens_overlay overlay = overlay_of(ENS_IN_SCENE, &wall);
    ens_renderer *renderer = stage_renderer(alloc, NULL);
    ens_frame frame = with(stage_front(), &overlay, 1);
    frame.target = ens_texture_make(renderer, 64, 64, NULL);
    frame.wireframe = true;
    frame.outlined = &draw.id;
    frame.outlined_count = 1;
    ens_envelope baseline = {.draws = &draw, .draw_count = 1};
    bool drawn = frame.target.slot && ens_renderer_install(renderer, &catalog, &baseline, NULL) &&
                 ens_render(renderer, &frame, NULL);
    ens_renderer_free(renderer);
    return drawn;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    size_t objects = stage_object_count();
    test_fail_each_allocation(draw_everything, NULL);
    assert_int_equal(stage_object_count(), objects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(screen_overlays_blend_in_srgb_and_are_clipped),
        cmocka_unit_test(a_framebuffer_gets_its_bottom_row_first),
        cmocka_unit_test(textures_have_their_top_row_first),
        cmocka_unit_test(a_target_shows_the_same_picture),
        cmocka_unit_test(bad_frames_are_refused),
        cmocka_unit_test(nearer_draws_hide_what_is_in_the_scene),
        cmocka_unit_test(overlays_show_at_any_depth),
        cmocka_unit_test(world_overlays_have_smooth_edges),
        cmocka_unit_test(outlines_are_dimmer_where_hidden),
        cmocka_unit_test(a_wireframe_shows_what_is_behind),
        cmocka_unit_test(shadows_can_be_left_out_and_follow_the_draws),
        cmocka_unit_test(an_editor_s_frames_remake_and_redraw_nothing),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
