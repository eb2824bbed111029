/* Between the files that deal with images. */
#ifndef ENS_KIT_IMAGE_H
#define ENS_KIT_IMAGE_H

#include "ensemble/kit.h"

/* Sets the format, width and height and gives NULL; or says why this is no usable image. */
const char *ens_image_read_header(const uint8_t *bytes, size_t size, ens_model_image *image);

static inline bool ens_image_is_too_large(const ens_model_image *image) {
    return image->width > ENS_MAX_IMAGE_SIDE || image->height > ENS_MAX_IMAGE_SIDE;
}

/* Whether this build has the library for it. */
bool ens_image_can_decode(ens_image_format format);

/* A PNG or JPEG as RGBA from `alloc`. NULL for a broken one, or with `*out_of_memory` set. */
uint8_t *ens_stb_decode(const ens_allocator *alloc, const ens_model_image *image,
                        bool *out_of_memory);

#endif
