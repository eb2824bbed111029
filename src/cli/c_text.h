/* Users' text as C source: identifiers, literals and comments. Results lie in the arena, and are ""
 * once it has failed. */
#ifndef ENS_CLI_C_TEXT_H
#define ENS_CLI_C_TEXT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/map.h"

const char *c_format(ens_arena *arena, const char *format, ...) ENS_PRINTF(2, 3);

/* Frees the buffer, and gives its text. */
const char *c_keep(ens_arena *arena, ens_buffer *buffer);

/* Lower-case ASCII words joined by single underscores: "maxSpeed" gives "max_speed". */
const char *c_words(ens_arena *arena, const char *text);

/* Whether a name spells the text, but for case and what parts its words. */
bool c_name_spells(const char *name, const char *text);

typedef enum c_name_kind {
    C_NAME_OF_TYPE, /* it also takes NAME_read */
    C_NAME_OF_LIST, /* and this NAME_at too */
    C_NAME_OF_CONSTANT,
    C_NAME_OF_ENUMERATOR, /* in upper case */
    C_NAME_OF_MEMBER      /* kept clear of keywords, macros and the names of types */
} c_name_kind;

/* Takes a name in the scope: `words`, or if that is taken, the first free of words_2, words_3... */
const char *c_claim_name(ens_arena *arena, ens_map *scope, c_name_kind kind, const char *words);

/* Literals. A string's is plain ASCII. */
const char *c_string(ens_arena *arena, const char *text);
const char *c_double(ens_arena *arena, double number);
const char *c_integer(ens_arena *arena, double number);

/* Adds a line of code with a comment: beside it if that fits, and else wrapped above it. Either may
 * be "". */
void c_add_line(ens_buffer *out, size_t indent, const char *code, const char *comment);

#endif
