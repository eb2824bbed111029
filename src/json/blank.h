/* The white space and comments between the tokens of a text that has been read. */
#ifndef ENS_JSON_BLANK_H
#define ENS_JSON_BLANK_H

#include "json/graft.h"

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

/* The end of the string whose opening quote is at `at`. No comment starts inside one. */
static inline size_t ens_string_end(const char *text, size_t at) {
    for (at++; text[at] != '"'; at++) at += text[at] == '\\';
    return at + 1;
}

/* The text's first line end, which is the one that new lines get. */
static inline const char *ens_json_line_end(const ens_json_doc *doc) {
    enum { STEP = 1024 };
    for (size_t at = 0, size = ens_json_text_size(doc); at < size; at += STEP) {
        char part[STEP + 2] = {0};
        ens_json_copy_text(doc, at, size - at > STEP ? STEP + 1 : size - at, part);
        size_t first = strcspn(part, "\r\n");
        if (first >= STEP) continue;
        if (part[first] != '\r') break;
        return part[first + 1] == '\n' ? "\r\n" : "\r";
    }
    return "\n";
}

#endif
