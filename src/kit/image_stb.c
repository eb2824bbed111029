/* Our own copy of stb_image. All of it is static, so a game can have another. */
#include "base/memory.h"
#include "kit/image.h"

#include <string.h>

typedef struct stb_heap {
    const ens_allocator *alloc;
    size_t largest; /* no image of the size in the header needs a larger block */
    bool failed;
} stb_heap;

/* stb_image passes no context to its allocator. This is set only during a call. */
static _Thread_local stb_heap *heap;

static void *stb_resize(void *block, size_t size) {
    if (size > heap->largest) return NULL;
    void *resized = ens_resize(heap->alloc, block, size, 1);
    if (!resized) heap->failed = true;
    return resized;
}

/* Zeroed, because a JPEG that lacks a scan would otherwise show what the memory held before. */
static void *stb_allocate(size_t size) {
    void *block = stb_resize(NULL, size);
    return block ? memset(block, 0, size) : NULL;
}

#define STBI_MALLOC(size) stb_allocate(size)
#define STBI_REALLOC(block, size) stb_resize((block), (size))
#define STBI_FREE(block) ens_free(heap->alloc, (block))
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MAX_DIMENSIONS ENS_MAX_IMAGE_SIDE
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb/stb_image.h>

uint8_t *ens_stb_decode(const ens_allocator *alloc, const ens_model_image *image,
                        bool *out_of_memory) {
    /* 16 bits a channel, whole JPEG blocks, and buffers that grow by doubling. */
    uint64_t padded_pixels = (uint64_t)(image->width + 32) * (uint64_t)(image->height + 32);
    uint64_t largest = 16 * padded_pixels + 2 * (uint64_t)image->size + (1 << 20);
    stb_heap current = {.alloc = alloc, .largest = largest < SIZE_MAX ? (size_t)largest : SIZE_MAX};
    int width = 0, height = 0, channels = 0;
    heap = &current;
    uint8_t *rgba =
        stbi_load_from_memory(image->bytes, (int)image->size, &width, &height, &channels, 4);
    heap = NULL;
    *out_of_memory = current.failed;
    if (!current.failed && width == image->width && height == image->height) return rgba;
    ens_free(alloc, rgba);
    return NULL;
}
