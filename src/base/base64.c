#include "base/base64.h"

#include <string.h>

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void ens_base64_encode(ens_buffer *out, const void *bytes, size_t size) {
    const unsigned char *in = bytes;
    char *text = ens_buffer_extend(out, (size + 2) / 3 * 4);
    for (size_t at = 0; text && at < size; at += 3, text += 4) {
        size_t left = size - at;
        uint32_t bits = (uint32_t)in[at] << 16;
        if (left > 1) bits |= (uint32_t)in[at + 1] << 8;
        if (left > 2) bits |= in[at + 2];
        for (size_t i = 0; i < 4; i++) {
            text[i] = (char)(i > left ? '=' : base64_digits[bits >> (18 - 6 * i) & 63]);
        }
    }
}

bool ens_base64_decode(ens_buffer *out, const char *text) {
    enum { NO_DIGIT = 64 };
    unsigned char values[256];
    memset(values, NO_DIGIT, sizeof values);
    for (unsigned char i = 0; i < 64; i++) values[(unsigned char)base64_digits[i]] = i;

    size_t length = strlen(text);
    if (length % 4 != 0) return false;
    for (int i = 0; i < 2 && length > 0 && text[length - 1] == '='; i++) length--;
    unsigned char *bytes = (unsigned char *)ens_buffer_extend(out, length - (length + 3) / 4);
    if (!bytes) return true;

    uint32_t bits = 0, bit_count = 0;
    for (size_t at = 0; at < length; at++) {
        uint32_t value = values[(unsigned char)text[at]];
        if (value == NO_DIGIT) return false;
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *bytes++ = (unsigned char)(bits >> bit_count);
    }
    return (bits & ((1u << bit_count) - 1)) == 0;
}
