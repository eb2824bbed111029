/* What the renderer's tests share: a context, a few shapes, and ways to look at a picture. */
#ifndef TEST_STAGE_H
#define TEST_STAGE_H

#include "support/support.h"

#include "base/math.h"
#include "ensemble/render.h"

/* For cmocka_run_group_tests: they open and close `stage`. */
int stage_open(void **state);
int stage_close(void **state);

/* One renderer serves a whole program, because compiling its shaders is slow. */
extern ens_renderer *stage;

/* Another renderer in the same context, and a GL function of that context. */
ens_renderer *stage_renderer(ens_allocator alloc, ens_report *report);
void *stage_function(const char *name);

/* The buffers, textures, programs and so on that exist in that context. */
size_t stage_object_count(void);

/* Each is one unit across and centred. The square faces +Z, and has UV (0, 0) at its top left. */
ens_model_primitive stage_box(const ens_model_material *material);
ens_model_primitive stage_square(const ens_model_material *material);

ens_model_material stage_matt(float red, float green, float blue);
ens_model_material stage_unlit(float red, float green, float blue);

/* Free its `bytes`. */
ens_model_image stage_png(const uint8_t *rgba, int width, int height);

ens_draw stage_draw(uint64_t id, const char *geometry, ens_vec3 at, ens_vec3 scale);

/* Installs the catalog and a baseline on `stage`, which must take them without a word. */
#define stage_set(geometry, draws, environment)                                                    \
    stage_install((geometry), ENS_COUNT(geometry), (draws), ENS_COUNT(draws), (environment))
void stage_install(const ens_geometry *geometry, size_t geometry_count, const ens_draw *draws,
                   size_t draw_count, const ens_environment *environment);

/* Both are orthographic, and see from -4 to 4 on both axes at eight pixels a metre. */
ens_frame stage_front(void);
ens_frame stage_top(void);

/* The picture is valid until the next one. */
const ens_pixels *stage_shoot(ens_frame frame);

typedef struct stage_color {
    int red, green, blue;
} stage_color;

/* At so many metres right of the middle of the last picture, and above it. */
stage_color stage_at(double right, double up);

uint64_t stage_hash(const ens_pixels *pixels);

#define STAGE_GREY ((stage_color){149, 149, 149}) /* the background */

#define assert_color(actual, ...) stage_assert_color((actual), (__VA_ARGS__), __FILE__, __LINE__)
void stage_assert_color(stage_color actual, stage_color expected, const char *file, int line);

#endif
