#include "base/text.h"

#include <string.h>

int ens_hex_digit(char character) {
    if (ens_is_digit(character)) return character - '0';
    char lower = ens_lower(character);
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool ens_same(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool ens_same_nocase(const char *a, const char *b) {
    return a == b || (a && b && ens_starts_with_nocase(a, b) && a[strlen(b)] == '\0');
}

bool ens_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool ens_starts_with_nocase(const char *text, const char *start) {
    for (; *start; text++, start++) {
        if (ens_lower(*text) != ens_lower(*start)) return false;
    }
    return true;
}

bool ens_ends_with_nocase(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && ens_starts_with_nocase(text + length - end_length, end);
}

bool ens_is_among(const char *text, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (ens_same(text, names[i])) return true;
    }
    return false;
}

static bool holds_word(const char *text, const char *word, size_t length) {
    for (; text && *text; text++) {
        size_t same = 0;
        while (same < length && ens_lower(text[same]) == ens_lower(word[same])) same++;
        if (same == length) return true;
    }
    return false;
}

bool ens_has_words(const char *const *texts, size_t count, const char *search) {
    for (search += strspn(search, " "); *search; search += strspn(search, " ")) {
        size_t length = strcspn(search, " "), at = 0;
        while (at < count && !holds_word(texts[at], search, length)) at++;
        if (at == count) return false;
        search += length;
    }
    return true;
}

int ens_compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

size_t ens_utf8_decode(const char *text, size_t size, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (size == 0) return 0;
    uint32_t lead = (unsigned char)text[0];
    if (lead < 0x80) {
        *code_point = lead;
        return 1;
    }
    if (lead < 0xC0 || lead > 0xF4) return 0;
    size_t length = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (length > size) return 0;
    uint32_t value = lead & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if (!ens_utf8_continues(text[i])) return 0;
        value = value << 6 | ((unsigned char)text[i] & 0x3Fu);
    }
    bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    if (value < smallest[length] || value > 0x10FFFF || is_surrogate) return 0;
    *code_point = value;
    return length;
}

size_t ens_utf8_encode(uint32_t code_point, char bytes[4]) {
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = 1 + (size_t)(code_point >= 0x80) + (size_t)(code_point >= 0x800) +
                    (size_t)(code_point >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6) {
        bytes[i] = (char)(0x80 | (code_point & 0x3F));
    }
    bytes[0] = (char)(lead[length] | code_point);
    return length;
}

size_t ens_utf8_length(const char *text, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < size; i++) length += !ens_utf8_continues(text[i]);
    return length;
}

static bool is_printable(uint32_t code_point) {
    bool is_control = code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0);
    bool sets_direction = (code_point >= 0x202A && code_point <= 0x202E) ||
                          (code_point >= 0x2066 && code_point <= 0x2069);
    return !is_control && !sets_direction;
}

void ens_buffer_add_printable(ens_buffer *buffer, const char *text, size_t size) {
    size_t copied = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code_point = 0;
        size_t length = ens_utf8_decode(text + at, size - at, &code_point);
        size_t next = at + (length ? length : 1);
        if (!is_printable(code_point)) {
            ens_buffer_add(buffer, text + copied, at - copied);
            ens_buffer_add_string(buffer, code_point == '\t' ? " " : "\xEF\xBF\xBD");
            copied = next;
        }
        at = next;
    }
    ens_buffer_add(buffer, text + copied, size - copied);
}

enum { LONGEST_SUGGESTED = 64 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. Any result above
 * `limit` only says that it is above it. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                            size_t limit) {
    size_t rows[3][LONGEST_SUGGESTED + 1];
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3], *twice_above = rows[(i + 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = above[j - 1] + (ens_lower(a[i - 1]) != ens_lower(b[j - 1]));
            row[j] = smaller(replaced, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = smaller(row[j], twice_above[j - 2] + 1);
            }
            least = smaller(least, row[j]);
        }
        if (least > limit) return least;
    }
    return rows[a_length % 3][b_length];
}

void ens_suggest(ens_suggestion *suggestion, const char *candidate) {
    size_t wanted_length = strlen(suggestion->wanted), length = strlen(candidate);
    if (wanted_length > LONGEST_SUGGESTED || length > LONGEST_SUGGESTED) return;
    size_t limit = suggestion->best ? suggestion->distance : smaller(3, 1 + wanted_length / 4);
    if (length + limit < wanted_length || wanted_length + limit < length) return;
    size_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length, limit);
    if (distance > limit) return;
    if (suggestion->best && distance == limit && strcmp(candidate, suggestion->best) >= 0) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}
