/* UTF-8 and small string helpers. Letter case means ASCII, whatever the locale. */
#ifndef ENS_BASE_TEXT_H
#define ENS_BASE_TEXT_H

#include "base/buffer.h"

static inline bool ens_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline char ens_lower(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character);
}

static inline bool ens_is_letter(char character) {
    return ens_lower(character) >= 'a' && ens_lower(character) <= 'z';
}

/* Whether the byte continues a character that an earlier byte began. */
static inline bool ens_utf8_continues(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

int ens_hex_digit(char character); /* -1 if it is none */

/* NULL equals only NULL. */
bool ens_same(const char *a, const char *b);
bool ens_same_nocase(const char *a, const char *b);
bool ens_starts_with(const char *text, const char *start);
bool ens_starts_with_nocase(const char *text, const char *start);
bool ens_ends_with_nocase(const char *text, const char *end);
bool ens_is_among(const char *text, const char *const *names, size_t count);

/* Whether each word of a search is in one of the texts, in any case. A text may be NULL. */
bool ens_has_words(const char *const *texts, size_t count, const char *search);

/* For ens_sort on strings, or on structs whose first member is one: by unsigned bytes. */
int ens_compare_strings(const void *a, const void *b);

/* Returns the character's length in bytes, or 0 if the bytes are not well-formed UTF-8. */
size_t ens_utf8_decode(const char *text, size_t size, uint32_t *code_point);
size_t ens_utf8_encode(uint32_t code_point, char bytes[4]);
size_t ens_utf8_length(const char *text, size_t size);

/* Appends text that cannot drive a terminal: each control character, direction override and
 * stray byte becomes U+FFFD, and each tab a space. */
void ens_buffer_add_printable(ens_buffer *buffer, const char *text, size_t size);

/* Finds the name nearest to a misspelt one. Start with {.wanted = name}, offer each candidate,
 * and read `best`, which stays NULL if none is close. The order of the offers does not matter. */
typedef struct ens_suggestion {
    const char *wanted;
    const char *best;
    size_t distance;
} ens_suggestion;

void ens_suggest(ens_suggestion *suggestion, const char *candidate);

#endif
