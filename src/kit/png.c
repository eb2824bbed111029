#include "kit/png.h"

#include "base/files.h"
#include "base/report.h"

#ifdef ENS_HAVE_STB_IMAGE_WRITE

#define STBI_WRITE_NO_STDIO
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC /* so that a game can have its own copy */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb/stb_image_write.h>

static void add_bytes(void *buffer, void *bytes, int size) {
    ens_buffer_add(buffer, bytes, (size_t)size);
}

bool ens_save_png(const ens_env *env, const char *path, const ens_pixels *pixels,
                  ens_report *report) {
    size_t count = (size_t)pixels->width * (size_t)pixels->height;
    uint8_t *rgb = ens_alloc(&pixels->alloc, count, 3);
    if (!rgb) return ens_report_out_of_memory(report);
    for (size_t i = 0; i < 3 * count; i++) rgb[i] = pixels->rgba[i / 3 * 4 + i % 3];
    ens_buffer png = {.alloc = pixels->alloc};
    bool encoded =
        stbi_write_png_to_func(add_bytes, &png, pixels->width, pixels->height, 3, rgb, 0) &&
        !png.failed;
    bool saved = encoded ? ens_file_save(env, path, png.bytes, png.size, report)
                         : ens_report_out_of_memory(report);
    ens_buffer_free(&png);
    ens_free(&pixels->alloc, rgb);
    return saved;
}

#else

bool ens_save_png(const ens_env *env, const char *path, const ens_pixels *pixels,
                  ens_report *report) {
    (void)env;
    (void)pixels;
    return ens_report_error(report, "cannot-write", path,
                            "this build writes no PNG: it needs stb_image_write");
}

#endif
