#include "cli/c_text.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { COLUMNS = 100, LONGEST_WORDS = 48 };

const char *c_format(ens_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = ens_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

const char *c_keep(ens_arena *arena, ens_buffer *buffer) {
    const char *text = ens_arena_string(arena, ens_buffer_text(buffer));
    arena->failed |= buffer->failed;
    ens_buffer_free(buffer);
    return text ? text : "";
}

/* ---- Names ---- */

static bool is_upper(char character) {
    return character != ens_lower(character);
}

static bool is_lower(char character) {
    return ens_is_letter(character) && !is_upper(character);
}

/* "maxSpeed", "HTTPPort" and "layer2Name" each have two words. */
static bool starts_a_word(const char *text, const char *at) {
    if (at == text || !is_upper(*at)) return false;
    return is_lower(at[-1]) || is_lower(at[1]);
}

/* The ASCII letter or digit that stands for a character, or a space. */
static char plain_letter(uint32_t code) {
    static const char latin[] = "aaaaaaaceeeeiiiidnooooo ouuuuytsaaaaaaaceeeeiiiidnooooo ouuuuyty";
    if (code >= 0xC0 && code <= 0xFF) return latin[code - 0xC0];
    if (code < 0x80 && (ens_is_letter((char)code) || ens_is_digit((char)code)))
        return ens_lower((char)code);
    return ' ';
}

const char *c_words(ens_arena *arena, const char *text) {
    ens_buffer words = {.alloc = arena->alloc};
    if (*text == '-' || *text == '+')
        ens_buffer_add_string(&words, *text == '-' ? "minus" : "plus");
    bool is_parted = false;
    const char *end = text + strlen(text);
    for (const char *at = text; at < end && words.size < LONGEST_WORDS;) {
        uint32_t code = 0;
        size_t size = ens_utf8_decode(at, (size_t)(end - at), &code);
        char letter = plain_letter(size ? code : 0);
        bool is_foreign = size && code > 0xFF;
        if (letter != ' ' || is_foreign) {
            if (words.size && (is_parted || is_foreign || starts_a_word(text, at)))
                ens_buffer_add_char(&words, '_');
            if (is_foreign) {
                ens_buffer_format(&words, "u%04x", (unsigned)code);
            } else {
                ens_buffer_add_char(&words, letter);
            }
        }
        is_parted = letter == ' ';
        at += size ? size : 1;
    }
    if (words.size == 0) ens_buffer_add_string(&words, "unnamed");
    return c_keep(arena, &words);
}

bool c_name_spells(const char *name, const char *text) {
    for (;; name++, text++) {
        name += strspn(name, "_");
        text += strspn(text, "_- ");
        if (ens_lower(*name) != ens_lower(*text)) return false;
        if (!*name) return true;
    }
}

/* Keywords of C and C++, and the lower-case macros of compilers, libc, Windows and Qt. */
static const char reserved_words[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " restrict return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned"
    " using virtual void volatile while xor xor_eq"
    " cdecl complex emit environ errno far foreach forever h_addr h_errno hyper i386 imaginary"
    " interface linux math_errhandling mips near noreturn pascal s_addr sa_handler sa_sigaction"
    " signals slots small sparc st_atime st_ctime st_mtime stderr stdin stdout sun unix ";

/* In C++, a member may not be named as a type that its struct uses. */
static bool is_reserved(ens_arena *arena, const char *name) {
    return ens_starts_with(name, "ens_") || ens_starts_with(name, "feature_") ||
           ens_ends_with_nocase(name, "_t") ||
           strstr(reserved_words, c_format(arena, " %s ", name));
}

static const char *spell_name(ens_arena *arena, c_name_kind kind, const char *name) {
    if (kind == C_NAME_OF_MEMBER) {
        return c_format(arena, "%s%s%s", ens_is_digit(*name) ? "n" : "", name,
                        is_reserved(arena, name) ? "_" : "");
    }
    char *upper = kind == C_NAME_OF_ENUMERATOR ? ens_arena_string(arena, name) : NULL;
    for (char *at = upper; at && *at; at++) {
        if (is_lower(*at)) *at = (char)(*at - 'a' + 'A');
    }
    return upper ? upper : name;
}

/* The scope maps each name to the last number that was tried after it. */
const char *c_claim_name(ens_arena *arena, ens_map *scope, c_name_kind kind, const char *words) {
    const char *first = spell_name(arena, kind, words), *name = first;
    uint32_t number = ens_map_get(scope, first);
    if (number == ENS_NONE) number = 1;
    while (!arena->failed) {
        const char *reader = kind <= C_NAME_OF_LIST ? c_format(arena, "%s_read", name) : name;
        const char *getter = kind == C_NAME_OF_LIST ? c_format(arena, "%s_at", name) : name;
        if (ens_map_get(scope, name) == ENS_NONE && ens_map_get(scope, reader) == ENS_NONE &&
            ens_map_get(scope, getter) == ENS_NONE) {
            arena->failed |= !ens_map_put(scope, name, 1) || !ens_map_put(scope, reader, 1) ||
                             !ens_map_put(scope, getter, 1) || !ens_map_put(scope, first, number);
            return name;
        }
        name = spell_name(arena, kind, c_format(arena, "%s_%u", words, (unsigned)++number));
    }
    return "";
}

/* ---- Literals ---- */

const char *c_string(ens_arena *arena, const char *text) {
    ens_buffer literal = {.alloc = arena->alloc};
    ens_buffer_add_char(&literal, '"');
    for (const char *at = text; *at; at++) {
        bool may_start_trigraph = *at == '?' && at > text && at[-1] == '?';
        if (*at == '"' || *at == '\\' || may_start_trigraph) {
            ens_buffer_format(&literal, "\\%c", *at);
        } else if (*at == '\n') {
            ens_buffer_add_string(&literal, "\\n");
        } else if (*at >= ' ' && *at <= '~') {
            ens_buffer_add_char(&literal, *at);
        } else {
            /* An octal escape ends after three digits; a hexadecimal one would run on. */
            ens_buffer_format(&literal, "\\%03o", (unsigned char)*at);
        }
    }
    ens_buffer_add_char(&literal, '"');
    return c_keep(arena, &literal);
}

const char *c_double(ens_arena *arena, double number) {
    ens_number_text digits = ens_number(isfinite(number) ? number : 0);
    return c_format(arena, "%s%s", digits.text, strpbrk(digits.text, ".e") ? "" : ".0");
}

const char *c_integer(ens_arena *arena, double number) {
    if (number >= 0x1p63) return "INT64_MAX";
    if (number <= -0x1p63) return "INT64_MIN";
    return c_format(arena, "%lld", (long long)number);
}

/* ---- Comments ---- */

/* Whether these two characters could end a comment, open another, or start a trigraph. */
static bool must_be_parted(const char *pair) {
    return ens_starts_with(pair, "*/") || ens_starts_with(pair, "/*") ||
           ens_starts_with(pair, "??");
}

/* As one line, with single spaces between its words. */
static void add_harmless(ens_buffer *out, const char *text) {
    static const char blanks[] = " \t\r\n";
    for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
        if (out->size) ens_buffer_add_char(out, ' ');
        size_t size = 1;
        while (text[size] && !strchr(blanks, text[size]) && !must_be_parted(text + size - 1))
            size++;
        ens_buffer_add_printable(out, text, size);
        text += size;
    }
}

static void add_wrapped(ens_buffer *out, size_t indent, const char *text) {
    size_t room = COLUMNS - indent - strlen("/*  */"), used = 0;
    ens_buffer_repeat(out, ' ', indent);
    ens_buffer_add_string(out, "/*");
    for (; *text; text += strspn(text, " ")) {
        size_t size = strcspn(text, " "), width = ens_utf8_length(text, size);
        if (used > 0 && used + width > room) {
            ens_buffer_add_char(out, '\n');
            ens_buffer_repeat(out, ' ', indent);
            ens_buffer_add_string(out, " *");
            used = 0;
        }
        ens_buffer_add_char(out, ' ');
        ens_buffer_add(out, text, size);
        used += width + 1;
        text += size;
    }
    ens_buffer_add_string(out, " */\n");
}

void c_add_line(ens_buffer *out, size_t indent, const char *code, const char *comment) {
    ens_buffer note = {.alloc = out->alloc};
    add_harmless(&note, comment);
    bool is_beside = *code && indent + strlen(code) + strlen(" /*  */") + note.size <= COLUMNS;
    if (note.size && !is_beside) add_wrapped(out, indent, note.bytes);
    if (*code) {
        ens_buffer_repeat(out, ' ', indent);
        ens_buffer_add_string(out, code);
        if (note.size && is_beside) ens_buffer_format(out, " /* %s */", note.bytes);
        ens_buffer_add_char(out, '\n');
    }
    out->failed |= note.failed;
    ens_buffer_free(&note);
}
