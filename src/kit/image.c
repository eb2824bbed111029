/* Image headers, which need no library, and decoding, which does. */
#include "kit/image.h"

#include "base/files.h"
#include "base/report.h"
#include "kit/format.h"

#include <limits.h>
#include <string.h>

#ifdef ENS_PAGE_DECODES
#include "kit/page/decoders.h"
#elif defined(ENS_HAVE_WEBP)
#include <webp/decode.h>
#endif

/* More than either format can pack, so a header that claims more has lost its data. */
enum { MOST_PNG_PIXELS_A_BYTE = 8300, MOST_JPEG_PIXELS_A_BYTE = 1024 };

typedef struct extent {
    uint32_t width, height;
} extent;

static uint32_t big_16(const uint8_t *at) {
    return (uint32_t)at[0] << 8 | at[1];
}

static uint32_t big_32(const uint8_t *at) {
    return big_16(at) << 16 | big_16(at + 2);
}

static extent png_extent(const uint8_t *bytes, size_t size) {
    if (size < 24 || memcmp(bytes + 12, "IHDR", 4) != 0) return (extent){0};
    return (extent){big_32(bytes + 16), big_32(bytes + 20)};
}

static extent jpeg_extent(const uint8_t *bytes, size_t size) {
    for (size_t at = 2; at + 9 <= size;) {
        uint8_t marker = bytes[at + 1];
        bool is_frame = marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
        if (bytes[at] != 0xFF || marker == 0xFF) {
            at++; /* padding */
        } else if (is_frame) {
            return (extent){big_16(bytes + at + 7), big_16(bytes + at + 5)};
        } else {
            at += 2 + big_16(bytes + at + 2);
        }
    }
    return (extent){0};
}

static extent webp_extent(const uint8_t *bytes, size_t size) {
    if (size >= 25 && memcmp(bytes + 12, "VP8L", 4) == 0) {
        uint32_t bits = ens_little_32(bytes + 21);
        return (extent){(bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1};
    }
    if (size >= 30 && memcmp(bytes + 12, "VP8 ", 4) == 0) {
        return (extent){ens_little_16(bytes + 26) & 0x3FFF, ens_little_16(bytes + 28) & 0x3FFF};
    }
    if (size >= 30 && memcmp(bytes + 12, "VP8X", 4) == 0) {
        return (extent){(ens_little_32(bytes + 23) >> 8) + 1, (ens_little_32(bytes + 26) >> 8) + 1};
    }
    return (extent){0};
}

const char *ens_image_read_header(const uint8_t *bytes, size_t size, ens_model_image *image) {
    extent found;
    uint64_t most_pixels = UINT64_MAX;
    if (size >= 8 && memcmp(bytes, "\x89PNG\r\n\x1A\n", 8) == 0) {
        image->format = ENS_IMAGE_PNG;
        found = png_extent(bytes, size);
        most_pixels = (uint64_t)size * MOST_PNG_PIXELS_A_BYTE;
    } else if (size >= 3 && memcmp(bytes, "\xFF\xD8\xFF", 3) == 0) {
        image->format = ENS_IMAGE_JPEG;
        found = jpeg_extent(bytes, size);
        most_pixels = (uint64_t)size * MOST_JPEG_PIXELS_A_BYTE;
    } else if (size >= 12 && memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WEBP", 4) == 0) {
        image->format = ENS_IMAGE_WEBP;
        found = webp_extent(bytes, size);
    } else {
        const char *impostor = ens_describe_impostor((const char *)bytes, size);
        return impostor ? impostor : "it is no PNG, JPEG or WebP image";
    }
    if (found.width == 0 || found.height == 0) return "its header is broken";
    image->width = found.width < INT_MAX ? (int)found.width : INT_MAX;
    image->height = found.height < INT_MAX ? (int)found.height : INT_MAX;
#ifdef ENS_PAGE_DECODES
    if (image->format != ENS_IMAGE_PNG && !ens_image_is_too_large(image) &&
        !ens_js_has_image(bytes, size)) {
        return "the browser is still decoding it";
    }
#endif
    bool is_cut_off = (uint64_t)found.width * found.height > most_pixels;
    return is_cut_off && !ens_image_is_too_large(image) ? "it is cut off" : NULL;
}

bool ens_image_can_decode(ens_image_format format) {
#ifdef ENS_HAVE_WEBP
    if (format == ENS_IMAGE_WEBP) return true;
#endif
#ifdef ENS_HAVE_STB_IMAGE
    if (format != ENS_IMAGE_WEBP) return true;
#endif
    (void)format;
    return false;
}

#ifdef ENS_PAGE_DECODES
static uint8_t *decode_in_page(const ens_allocator *alloc, const ens_model_image *image,
                               bool *out_of_memory) {
    uint8_t *rgba = ens_alloc(alloc, (size_t)image->width * (size_t)image->height, 4);
    *out_of_memory = !rgba;
    if (rgba && ens_js_image(image->bytes, image->size, image->width, image->height, rgba)) {
        return rgba;
    }
    ens_free(alloc, rgba);
    return NULL;
}
#elif defined(ENS_HAVE_WEBP)
static uint8_t *decode_webp(const ens_allocator *alloc, const ens_model_image *image,
                            bool *out_of_memory) {
    int width = 0, height = 0;
    if (!WebPGetInfo(image->bytes, image->size, &width, &height)) return NULL;
    if (width != image->width || height != image->height) return NULL;
    size_t size = (size_t)width * (size_t)height * 4;
    uint8_t *rgba = ens_alloc(alloc, size, 1);
    *out_of_memory = !rgba;
    if (rgba && WebPDecodeRGBAInto(image->bytes, image->size, rgba, size, width * 4)) return rgba;
    ens_free(alloc, rgba);
    return NULL;
}
#endif

static uint8_t *decode(const ens_allocator *alloc, const ens_model_image *image,
                       bool *out_of_memory) {
#ifdef ENS_PAGE_DECODES
    if (image->format != ENS_IMAGE_PNG) return decode_in_page(alloc, image, out_of_memory);
#elif defined(ENS_HAVE_WEBP)
    if (image->format == ENS_IMAGE_WEBP) return decode_webp(alloc, image, out_of_memory);
#endif
#ifdef ENS_HAVE_STB_IMAGE
    if (image->format != ENS_IMAGE_WEBP) return ens_stb_decode(alloc, image, out_of_memory);
#endif
    (void)alloc;
    (void)image;
    (void)out_of_memory;
    return NULL;
}

ens_pixels ens_pixels_decode(const ens_allocator *alloc, const char *name, const void *bytes,
                             size_t size, ens_report *report) {
    ens_pixels pixels = {0};
    if (alloc) pixels.alloc = *alloc;
    if (size > ENS_MAX_FILE_SIZE) {
        ens_report_error(report, "limit-exceeded", name, "cannot use the texture: %s",
                         ens_io_reason(ENS_IO_TOO_LARGE));
        return pixels;
    }
    ens_model_image image = {.bytes = bytes, .size = size};
    const char *reason = ens_image_read_header(bytes, size, &image);
    if (!reason && ens_image_is_too_large(&image)) {
        ens_report_error(report, "limit-exceeded", name,
                         "the texture is %d by %d pixels, and the limit is %d a side", image.width,
                         image.height, ENS_MAX_IMAGE_SIDE);
        return pixels;
    }
    if (!reason && !ens_image_can_decode(image.format)) {
        reason = image.format == ENS_IMAGE_WEBP ? "this build has no libwebp"
                                                : "this build has no stb_image";
    }
    bool out_of_memory = false;
    if (!reason) pixels.rgba = decode(&pixels.alloc, &image, &out_of_memory);
    if (pixels.rgba) {
        pixels.width = image.width;
        pixels.height = image.height;
    } else if (out_of_memory) {
        ens_report_out_of_memory(report);
    } else {
        ens_report_warning(report, "missing-texture", name, "cannot use the texture: %s",
                           reason ? reason : "its data is broken or cut off");
    }
    return pixels;
}

void ens_pixels_free(ens_pixels *pixels) {
    if (!pixels) return;
    ens_free(&pixels->alloc, pixels->rgba);
    *pixels = (ens_pixels){.alloc = pixels->alloc};
}
