#include "vocab/scene/generators.h"

#include <string.h>

typedef union block_header {
    size_t size;
    double alignment;
} block_header;

static void *resize_scratch(void *expansion, void *block, size_t size) {
    if (size == 0) return NULL;
    size_t old_size = block ? ((block_header *)block - 1)->size : 0;
    if (size <= old_size) return block;
    block_header *header =
        ens_expansion_alloc(expansion, size / sizeof *header + 2, sizeof *header);
    if (!header) return NULL;
    header->size = size;
    if (block) memcpy(header + 1, block, old_size);
    return header + 1;
}

ens_allocator ens_scratch(ens_expansion *expansion) {
    return (ens_allocator){resize_scratch, expansion};
}

const char *ens_scratch_text(ens_expansion *expansion, const char *format, ...) {
    ens_buffer text = {.alloc = ens_scratch(expansion)};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    return ens_buffer_text(&text);
}
