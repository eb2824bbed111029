#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

char *ens_buffer_extend(ens_buffer *buffer, size_t size) {
    if (size > SIZE_MAX / 2 - buffer->size) buffer->failed = true;
    if (buffer->failed) return NULL;
    size_t wanted = buffer->size + size + 1;
    if (wanted > buffer->capacity &&
        !ens_array_grow(&buffer->alloc, &buffer->bytes, &buffer->capacity, wanted + 64, 1)) {
        buffer->failed = true;
        return NULL;
    }
    char *start = buffer->bytes + buffer->size;
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
    return start;
}

void ens_buffer_add(ens_buffer *buffer, const void *bytes, size_t size) {
    char *room = ens_buffer_extend(buffer, size);
    if (room && size > 0) memcpy(room, bytes, size);
}

void ens_buffer_add_string(ens_buffer *buffer, const char *text) {
    ens_buffer_add(buffer, text, strlen(text));
}

void ens_buffer_add_char(ens_buffer *buffer, char character) {
    ens_buffer_add(buffer, &character, 1);
}

void ens_buffer_repeat(ens_buffer *buffer, char character, size_t count) {
    char *room = ens_buffer_extend(buffer, count);
    if (room) memset(room, character, count);
}

void ens_buffer_vformat(ens_buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *room = ens_buffer_extend(buffer, length < 0 ? SIZE_MAX : (size_t)length);
    if (room) vsnprintf(room, (size_t)length + 1, format, arguments);
}

void ens_buffer_format(ens_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void ens_buffer_truncate(ens_buffer *buffer, size_t size) {
    if (size >= buffer->size) return;
    buffer->size = size;
    buffer->bytes[size] = '\0';
}

const char *ens_buffer_text(const ens_buffer *buffer) {
    return buffer->bytes ? buffer->bytes : "";
}

void ens_buffer_free(ens_buffer *buffer) {
    ens_free(&buffer->alloc, buffer->bytes);
    *buffer = (ens_buffer){.alloc = buffer->alloc};
}
