#include "stage.h"

#include "base/map.h"
#include "platform/headless.h"
#include "render/gl.h"

#define STBI_WRITE_NO_STDIO
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb/stb_image_write.h>

enum { SIDE = 64, PIXELS_A_METRE = 8 };

ens_renderer *stage;
static ens_headless *context;
static ens_pixels picture;

int stage_open(void **state) {
    (void)state;
    ens_report report = {0};
    context = ens_headless_open(NULL, &report);
    if (context) stage = stage_renderer((ens_allocator){0}, &report);
    for (size_t i = 0; i < report.count; i++) print_error("%s\n", report.problems[i].summary);
    ens_report_free(&report);
    return stage ? 0 : -1;
}

int stage_close(void **state) {
    (void)state;
    ens_pixels_free(&picture);
    ens_renderer_free(stage);
    ens_headless_close(context);
    stage = NULL;
    context = NULL;
    return 0;
}

ens_renderer *stage_renderer(ens_allocator alloc, ens_report *report) {
    ens_renderer_desc desc = {.get_proc = ens_headless_get_proc, .user = context, .alloc = alloc};
    return ens_renderer_make(&desc, report);
}

void *stage_function(const char *name) {
    return ens_headless_get_proc(context, name);
}

/* Drivers count names up from 1. */
size_t stage_object_count(void) {
    static const char *const tests[] = {"glIsBuffer",       "glIsTexture",     "glIsFramebuffer",
                                        "glIsRenderbuffer", "glIsVertexArray", "glIsProgram",
                                        "glIsShader"};
    size_t count = 0;
    for (size_t i = 0; i < ENS_COUNT(tests); i++) {
        PFNGLISBUFFERPROC exists = (PFNGLISBUFFERPROC)stage_function(tests[i]);
        for (GLuint name = 1; name < 4096; name++) count += exists(name);
    }
    return count;
}

/* The first face is the one toward +Z. */
static ens_model_primitive faces(size_t count, float distance, float positions[][3],
                                 const ens_model_material *material) {
    static const float corners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    static const uint32_t order[6] = {0, 1, 2, 0, 2, 3};
    static float normals[24][3], uvs[24][2];
    static uint32_t indices[36];
    for (size_t vertex = 0; vertex < 4 * count; vertex++) {
        size_t axis = (2 + vertex / 4) % 3;
        float side = vertex < 12 ? 1 : -1;
        const float *corner = corners[vertex % 4];
        positions[vertex][axis] = side * distance;
        positions[vertex][(axis + 1) % 3] = side * corner[0] / 2;
        positions[vertex][(axis + 2) % 3] = corner[1] / 2;
        normals[vertex][axis] = side;
        uvs[vertex][0] = (1 + corner[0]) / 2;
        uvs[vertex][1] = (1 - corner[1]) / 2;
    }
    for (uint32_t i = 0; i < 6 * count; i++) indices[i] = i / 6 * 4 + order[i % 6];
    return (ens_model_primitive){.vertex_count = 4 * count,
                                 .positions = positions[0],
                                 .normals = normals[0],
                                 .uvs = {uvs[0]},
                                 .triangle_count = 2 * count,
                                 .indices = indices,
                                 .material = material};
}

ens_model_primitive stage_box(const ens_model_material *material) {
    static float positions[24][3];
    return faces(6, 0.5F, positions, material);
}

ens_model_primitive stage_square(const ens_model_material *material) {
    static float positions[4][3];
    return faces(1, 0, positions, material);
}

ens_model_material stage_matt(float red, float green, float blue) {
    return (ens_model_material){.base_color = {red, green, blue, 1}, .roughness = 1};
}

ens_model_material stage_unlit(float red, float green, float blue) {
    return (ens_model_material){.base_color = {red, green, blue, 1}, .unlit = true};
}

static void keep_bytes(void *user, void *bytes, int size) {
    ens_model_image *image = user;
    void *copy = malloc((size_t)size);
    assert_non_null(copy);
    image->bytes = memcpy(copy, bytes, (size_t)size);
    image->size = (size_t)size;
}

ens_model_image stage_png(const uint8_t *rgba, int width, int height) {
    ens_model_image image = {.name = "test.png"};
    assert_true(stbi_write_png_to_func(keep_bytes, &image, width, height, 4, rgba, 0));
    return image;
}

ens_draw stage_draw(uint64_t id, const char *geometry, ens_vec3 at, ens_vec3 scale) {
    return (ens_draw){
        .id = id, .geometry = geometry, .matrix = ens_mat4_from_degrees(at, (ens_vec3){0}, scale)};
}

void stage_install(const ens_geometry *geometry, size_t geometry_count, const ens_draw *draws,
                   size_t draw_count, const ens_environment *environment) {
    ens_report report = {0};
    ens_geometry_catalog catalog = {geometry, geometry_count};
    ens_envelope baseline = {.draws = draws, .draw_count = draw_count, .environment = environment};
    /* Tests give one key different meanings, so the old catalog must go first. */
    assert_true(ens_renderer_install(stage, NULL, &(ens_envelope){0}, &report));
    bool installed = ens_renderer_install(stage, &catalog, &baseline, &report);
    assert_codes(&report, "");
    assert_true(installed);
}

ens_frame stage_front(void) {
    return (ens_frame){SIDE, SIDE, .camera = {.eye = {0, 0, 10}, .ortho_height = 8}};
}

ens_frame stage_top(void) {
    return (ens_frame){SIDE, SIDE, .camera = {.eye = {0, 10, 0}, .ortho_height = 8}};
}

const ens_pixels *stage_shoot(ens_frame frame) {
    ens_report report = {0};
    ens_pixels_free(&picture);
    picture = ens_render_pixels(stage, &frame, &report);
    assert_codes(&report, "");
    assert_non_null(picture.rgba);
    return &picture;
}

stage_color stage_at(double right, double up) {
    size_t x = (size_t)(picture.width / 2.0 + right * PIXELS_A_METRE);
    size_t y = (size_t)(picture.height / 2.0 - up * PIXELS_A_METRE);
    const uint8_t *pixel = &picture.rgba[4 * (y * (size_t)picture.width + x)];
    return (stage_color){pixel[0], pixel[1], pixel[2]};
}

uint64_t stage_hash(const ens_pixels *pixels) {
    return ens_hash(pixels->rgba, 4 * (size_t)pixels->width * (size_t)pixels->height, 0);
}

void stage_assert_color(stage_color actual, stage_color expected, const char *file, int line) {
    const double tolerance = 2;
    test_assert_near(actual.red, expected.red, tolerance, "red", file, line);
    test_assert_near(actual.green, expected.green, tolerance, "green", file, line);
    test_assert_near(actual.blue, expected.blue, tolerance, "blue", file, line);
}
