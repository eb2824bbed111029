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
#ifndef ENS_PAGE_DECODES
#define STBI_ONLY_JPEG
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb/stb_image.h>

static bool huffman_tables_fit(const uint8_t *at, size_t size) {
    enum { HEAD_SIZE = 17, MOST_CODES = 256 };
    while (size >= HEAD_SIZE) {
        size_t codes = 0;
        for (size_t i = 1; i < HEAD_SIZE; i++) codes += at[i];
        if (codes > MOST_CODES || codes > size - HEAD_SIZE) return false;
        at += HEAD_SIZE + codes;
        size -= HEAD_SIZE + codes;
    }
    return size == 0;
}

/* Before 2.28, stb_image writes past the end of a Huffman table that has too many codes. And each
 * scan goes over the whole image, however few bytes it has. */
static bool is_safe_jpeg(const uint8_t *bytes, size_t size) {
    enum { HUFFMAN = 0xC4, FIRST_RESTART = 0xD0, END = 0xD9, SCAN = 0xDA, MOST_SCANS = 256 };
    size_t scans = 0;
    for (size_t at = 2; at + 4 <= size;) {
        uint8_t marker = bytes[at] == 0xFF ? bytes[at + 1] : 0;
        if (marker == END) break;
        if (marker == 0 || marker == 0xFF || (marker >= FIRST_RESTART && marker < END)) {
            at++; /* no segment starts here */
            continue;
        }
        size_t length = (size_t)bytes[at + 2] << 8 | bytes[at + 3];
        if (length < 2 || length > size - at - 2) return false;
        if (marker == HUFFMAN && !huffman_tables_fit(bytes + at + 4, length - 2)) return false;
        if (marker == SCAN && ++scans > MOST_SCANS) return false;
        at += 2 + length;
    }
    return true;
}

uint8_t *ens_stb_decode(const ens_allocator *alloc, const ens_model_image *image,
                        bool *out_of_memory) {
    if (image->format == ENS_IMAGE_JPEG && !is_safe_jpeg(image->bytes, image->size)) return NULL;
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
