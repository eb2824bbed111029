/* The reader's quick ways through what a large file is nearly all made of. Each either gives just
 * what the ordinary way would, or declines. They read up to ENS_JSON_PADDING bytes ahead. */
#ifndef ENS_JSON_SHORTCUTS_H
#define ENS_JSON_SHORTCUTS_H

#include "base/text.h"
#include "base/word.h"

#include <string.h>

/* A build for size, as the browser's is, leaves them out. */
#ifdef __OPTIMIZE_SIZE__
#define ENS_JSON_HAS_SHORTCUTS false
#else
#define ENS_JSON_HAS_SHORTCUTS true
#endif

enum { ENS_LONGEST_GAP = 32, ENS_JSON_PADDING = ENS_LONGEST_GAP + 8 };

/* `count` bytes of ones, of at most ENS_LONGEST_GAP, and then zeros. */
static inline const char *ens_mask_of_first(size_t count) {
    static const uint64_t ones[ENS_LONGEST_GAP / 4] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                       UINT64_MAX};
    return (const char *)ones + ENS_LONGEST_GAP - count;
}

/* ---- Gaps ----
 *
 * A gap is all the text from an opening bracket or a value to the next value, or through the
 * closing bracket: the comma, the indent, the key and the colon. A file has few different ones, and
 * they come in few orders. So the reader keeps a tree of those that it has read, and passes one
 * that comes again with a single comparison. */

typedef struct ens_json_gap {
    uint64_t text[ENS_LONGEST_GAP / 8], mask[ENS_LONGEST_GAP / 8];
    size_t size;
    const char *key;
    bool closes;
    struct ens_json_gap *inner; /* the first gaps that the value after it has had */
    struct ens_json_gap *next;  /* those that have followed that value */
    struct ens_json_gap *other; /* the rest of whichever of those lists this one is in */
} ens_json_gap;

static ENS_ALWAYS_INLINE bool ens_gap_is_at(const ens_json_gap *gap, const char *at) {
    static const bool starts_value[256] = {
        ['"'] = 1, ['{'] = 1, ['['] = 1, ['-'] = 1, ['0'] = 1, ['1'] = 1,
        ['2'] = 1, ['3'] = 1, ['4'] = 1, ['5'] = 1, ['6'] = 1, ['7'] = 1,
        ['8'] = 1, ['9'] = 1, ['t'] = 1, ['f'] = 1, ['n'] = 1};
    uint64_t differences = 0;
    for (size_t i = 0; i < ENS_LONGEST_GAP / 8; i++) {
        uint64_t word;
        memcpy(&word, at + 8 * i, sizeof word);
        differences |= (word ^ gap->text[i]) & gap->mask[i];
    }
    /* Unless a value follows, this one is longer. */
    return differences == 0 && (gap->closes || starts_value[(unsigned char)at[gap->size]]);
}

static ENS_ALWAYS_INLINE ens_json_gap *ens_find_gap(ens_json_gap *list, const char *at) {
    while (list && !ens_gap_is_at(list, at)) list = list->other;
    return list;
}

/* ---- Numbers ---- */

/* Of a word whose bytes have had '0' taken out of them; at most seven. */
static inline size_t ens_count_digits(uint64_t word) {
    uint64_t others = ((word + ENS_EACH_BYTE(0x80 - 10)) | word) & ENS_EACH_BYTE(0x80);
    return ens_leading_zero_bytes(others | UINT64_C(1) << 63);
}

/* Eight digits, the first lowest, are joined into pairs, then fours, then all. */
static inline uint64_t ens_join_digits(uint64_t digits) {
    digits = (digits * (1 + (10 << 8)) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    return digits * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* A number of at most eight digits, with no exponent; NULL for all else. How many digits come
 * next is what a processor cannot guess, so nothing here branches on that. */
static ENS_ALWAYS_INLINE const char *ens_read_short_number(const char *at, double *number) {
    static const double divisors[2][8] = {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
                                          {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}};
    static const bool ends_number[256] = {
        [','] = 1, [']'] = 1, ['}'] = 1, [' '] = 1, ['\n'] = 1, ['\r'] = 1};
    size_t is_negative = *at == '-';
    at += is_negative;
    uint64_t whole = ens_word_at(at) ^ ENS_EACH_BYTE('0');
    size_t whole_count = ens_count_digits(whole);
    size_t has_point = at[whole_count] == '.';
    uint64_t fraction = ens_word_at(at + whole_count + 1) ^ ENS_EACH_BYTE('0');
    size_t fraction_count = ens_count_digits(fraction) & (0 - has_point);
    size_t count = whole_count + fraction_count;
    const char *end = at + count + has_point;

    size_t most_whole = *at == '0' ? 1 : 7;
    if (whole_count - 1 >= most_whole || fraction_count < has_point || count > 8) return NULL;
    if (!ends_number[(unsigned char)*end]) return NULL;
    uint64_t digits = ens_first_bytes(whole, whole_count) | fraction << 8 * whole_count;
    /* Both are exact, so one division rounds correctly. */
    *number = (double)(int64_t)ens_join_digits(digits << 8 * (8 - count)) /
              divisors[is_negative][fraction_count];
    return end;
}

#endif
