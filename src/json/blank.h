/* The white space and comments between the tokens of a text that has been read. */
#ifndef ENS_JSON_BLANK_H
#define ENS_JSON_BLANK_H

#include "json/document.h"

#include <string.h>

static inline bool ens_is_line_end(char character) {
    return character == '\n' || character == '\r';
}

static inline bool ens_is_indent(char character) {
    return character == ' ' || character == '\t';
}

/* The bytes of the line end at `at`: 0, 1 or 2. */
static inline size_t ens_line_end_size(const char *at) {
    return at[0] == '\r' && at[1] == '\n' ? 2 : ens_is_line_end(at[0]);
}

/* The end of the comment that starts at `at`, which leaves out a line end; `at` if none does. */
static inline size_t ens_comment_end(const char *text, size_t at) {
    if (text[at] != '/') return at;
    if (text[at + 1] == '/') return at + strcspn(text + at, "\r\n");
    for (at += 2; text[at] != '*' || text[at + 1] != '/';) at++;
    return at + 2;
}

/* The text's first line end, which is the one that new lines get. */
static inline const char *ens_json_line_end(const ens_json_doc *doc) {
    const char *first = doc->text.bytes + strcspn(doc->text.bytes, "\r\n");
    if (*first != '\r') return "\n";
    return first[1] == '\n' ? "\r\n" : "\r";
}

#endif
