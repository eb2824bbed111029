/* Bytes or text that grow at the end. */
#ifndef ENS_BASE_BUFFER_H
#define ENS_BASE_BUFFER_H

#include "base/memory.h"

#include <stdarg.h>

/* Start with {.alloc = allocator}. Once memory has run out, appending does nothing and `failed`
 * stays set, so ask once, at the end. */
typedef struct ens_buffer {
    ens_allocator alloc;
    char *bytes; /* followed by a NUL; NULL while nothing was ever added */
    size_t size, capacity;
    bool failed;
} ens_buffer;

/* Adds `size` bytes for the caller to fill. */
char *ens_buffer_extend(ens_buffer *buffer, size_t size);
void ens_buffer_add(ens_buffer *buffer, const void *bytes, size_t size);
void ens_buffer_add_string(ens_buffer *buffer, const char *text);
void ens_buffer_add_char(ens_buffer *buffer, char character);
void ens_buffer_repeat(ens_buffer *buffer, char character, size_t count);

/* Never for floating-point numbers, which printf writes by the locale: see base/number.h. */
void ens_buffer_format(ens_buffer *buffer, const char *format, ...) ENS_PRINTF(2, 3);
void ens_buffer_vformat(ens_buffer *buffer, const char *format, va_list arguments) ENS_PRINTF(2, 0);

void ens_buffer_truncate(ens_buffer *buffer, size_t size);
const char *ens_buffer_text(const ens_buffer *buffer); /* never NULL */
void ens_buffer_free(ens_buffer *buffer);

#endif
