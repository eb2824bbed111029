/* Just enough of a rasteriser to look at a frame. */
#include "ui/driver.h"

#include <math.h>

#ifdef ENS_HAVE_TEST_PNG
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb/stb_image_write.h>
#endif

typedef struct canvas {
    uint8_t *rgb;
    int width;
    ens_ui_texels atlas;
} canvas;

static double edge(const float *a, const float *b, double x, double y) {
    return ((double)b[0] - a[0]) * (y - a[1]) - ((double)b[1] - a[1]) * (x - a[0]);
}

static void shade(const canvas *out, const ens_overlay *overlay, const ens_overlay_vertex *v,
                  const double *weights, uint8_t *pixel) {
    double uv[2] = {0}, color[4] = {0}, grey = 0.5, alpha = 1;
    for (int i = 0; i < 3; i++) {
        for (int c = 0; c < 2; c++) uv[c] += weights[i] * v[i].uv[c];
        for (int c = 0; c < 4; c++) color[c] += weights[i] * v[i].color[c];
    }
    if (overlay->texture.slot == UINT32_MAX) {
        int side = out->atlas.width;
        grey = 1;
        alpha = out->atlas.rgba[4 * ((int)(uv[1] * side) * side + (int)(uv[0] * side)) + 3] / 255.0;
    }
    alpha *= color[3] / 255;
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint8_t)lround(pixel[c] + (color[c] * grey - pixel[c]) * alpha);
}

static void triangle(const canvas *out, const ens_overlay *overlay, const ens_overlay_vertex *v) {
    double area = edge(v[0].at, v[1].at, v[2].at[0], v[2].at[1]);
    if (area == 0) return;
    int low[2], high[2];
    for (int c = 0; c < 2; c++) {
        low[c] =
            (int)fmaxf(fminf(fminf(v[0].at[c], v[1].at[c]), v[2].at[c]), (float)overlay->clip[c]);
        high[c] = (int)ceilf(fminf(fmaxf(fmaxf(v[0].at[c], v[1].at[c]), v[2].at[c]),
                                   (float)(overlay->clip[c] + overlay->clip[c + 2])));
    }
    for (int y = low[1]; y < high[1]; y++) {
        for (int x = low[0]; x < high[0]; x++) {
            /* Just off the middle, so that no pixel lies on an edge that two triangles share. */
            double px = x + 0.50013, py = y + 0.50007;
            double weights[3] = {edge(v[1].at, v[2].at, px, py) / area,
                                 edge(v[2].at, v[0].at, px, py) / area,
                                 edge(v[0].at, v[1].at, px, py) / area};
            if (weights[0] < 0 || weights[1] < 0 || weights[2] < 0) continue;
            shade(out, overlay, v, weights, &out->rgb[3 * ((size_t)y * out->width + x)]);
        }
    }
}

uint8_t *test_ui_pixels(const test_ui *t) {
    canvas out = {calloc((size_t)t->screen.width * t->screen.height, 3), t->screen.width,
                  ens_ui_atlas_texels(t->atlas)};
    assert_non_null(out.rgb);
    const ens_ui_output *output = ens_ui_output_of(t->ui);
    for (size_t i = 0; i < output->overlay_count; i++) {
        const ens_overlay *overlay = &output->overlays[i];
        for (size_t v = 0; v < overlay->vertex_count; v += 3)
            triangle(&out, overlay, &overlay->vertices[v]);
    }
    return out.rgb;
}

void test_ui_picture(const test_ui *t, const char *name) {
    const char *folder = getenv("ENSEMBLE_UI_PICTURES");
    if (!folder) return;
#ifdef ENS_HAVE_TEST_PNG
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    uint8_t *rgb = test_ui_pixels(t);
    assert_true(stbi_write_png(path, t->screen.width, t->screen.height, 3, rgb, 0));
    free(rgb);
#else
    (void)t;
    fail_msg("%s cannot be written without stb_image_write", name);
#endif
}
