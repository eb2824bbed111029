/* Eight bytes at a time, with the first byte lowest on every machine. */
#ifndef ENS_BASE_WORD_H
#define ENS_BASE_WORD_H

#include <stddef.h>
#include <stdint.h>

#define ENS_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Compilers make one load of each of these. */
static inline uint64_t ens_half_word_at(const void *bytes) {
    const unsigned char *at = bytes;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t ens_word_at(const void *bytes) {
    return ens_half_word_at(bytes) | ens_half_word_at((const char *)bytes + 4) << 32;
}

/* How many zero bytes the word begins with. It must not be all zero. */
static inline size_t ens_leading_zero_bytes(uint64_t word) {
#ifdef __GNUC__
    return (size_t)__builtin_ctzll(word) / 8;
#else
    size_t count = 0;
    for (; (word & 0xFF) == 0; word >>= 8) count++;
    return count;
#endif
}

/* A word whose first non-zero byte is at the first byte of `word` that is below `limit`, which is
 * at most 128. Its later bytes mean nothing. */
static inline uint64_t ens_bytes_below(uint64_t word, unsigned limit) {
    return (word - ENS_EACH_BYTE(limit)) & ~word & ENS_EACH_BYTE(0x80);
}

static inline uint64_t ens_bytes_equal(uint64_t word, unsigned char byte) {
    return ens_bytes_below(word ^ ENS_EACH_BYTE(byte), 1);
}

/* Keeps the first `count` bytes, of at most seven. */
static inline uint64_t ens_first_bytes(uint64_t word, size_t count) {
    return word & ((UINT64_C(1) << 8 * count) - 1);
}

#endif
