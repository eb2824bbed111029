/* Text to values, in one pass. The zeros after the text stop every scan, so none checks a length,
 * and they make it safe to read a word at a time. Nothing is allocated for a token: values and
 * strings go to the document's arena, and a short string that was seen lately is shared. */
#include "json/reader.h"

#include "base/map.h"
#include "base/number.h"
#include "base/report.h"
#include "base/text.h"
#include "base/word.h"

#include <string.h>

enum { RECENT_BITS = 9, MOST_KEYS_COMPARED = 16 };

/* One of fewer than 16 bytes, which two words hold. */
typedef struct recent_string {
    uint64_t words[2];
    const char *text;
} recent_string;

typedef struct json_reader {
    ens_json_doc *doc;
    ens_report *report;
    const char *text, *end;
    ENS_ARRAY(ens_json) open;       /* the items of every container that is still open */
    ENS_ARRAY(ens_json) duplicates; /* reported at the end, when their pointers are known */
    recent_string recent[1 << RECENT_BITS];
} json_reader;

static const char *stop_reading(json_reader *reader, ens_json_wanted wanted, const char *at,
                                const char *opened) {
    ens_json_report_syntax(reader->doc, reader->report, wanted, (size_t)(at - reader->text),
                           (size_t)(opened - reader->text));
    return NULL;
}

static const char *stop_for_memory(json_reader *reader) {
    ens_report_out_of_memory(reader->report);
    return NULL;
}

/* Comments, and the spaces that come along when text is pasted from a page. */
static const char *skip_rare_blank(const char *at) {
    if (at[0] == '/' && at[1] == '/') return at + strcspn(at, "\r\n");
    if (at[0] == '/' && at[1] == '*') {
        for (const char *star = at + 2; *star; star++) {
            if (star[0] == '*' && star[1] == '/') return star + 2;
        }
    }
    if (ens_starts_with(at, "\xC2\xA0")) return at + 2;
    if (ens_starts_with(at, "\xE2\x80\x8B") || ens_starts_with(at, "\xEF\xBB\xBF")) return at + 3;
    return at;
}

static const char *skip_any_blank(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *next = *at == '/' || (unsigned char)*at >= 0x80 ? skip_rare_blank(at) : at;
        if (next == at) return at;
        at = next;
    }
}

static inline bool starts_token(char character) {
    unsigned char byte = (unsigned char)character;
    return byte > ' ' && byte < 0x80 && byte != '/';
}

/* Half of a pretty-printed file is a line end and an indent, so those are quick. */
static ENS_ALWAYS_INLINE const char *skip_blank(const char *at) {
    if (starts_token(*at)) return at;
    at += *at == '\r';
    at += *at == '\n';
    uint64_t indent = ENS_EACH_BYTE(*at == '\t' ? '\t' : ' '), others;
    while ((others = ens_word_at(at) ^ indent) == 0) at += 8;
    at += ens_leading_zero_bytes(others);
    return starts_token(*at) ? at : skip_any_blank(at);
}

size_t ens_json_skip_blank(const ens_json_doc *doc, size_t at) {
    const char *text = ens_buffer_text(&doc->text);
    return (size_t)(skip_blank(text + at) - text);
}

static bool read_hex4(const char *at, uint32_t *unit) {
    *unit = 0;
    for (size_t i = 0; i < 4; i++) {
        int digit = ens_hex_digit(at[i]);
        if (digit < 0) return false;
        *unit = *unit * 16 + (uint32_t)digit;
    }
    return true;
}

/* From its backslash; NULL if it is no escape. Half a surrogate pair becomes U+FFFD. */
static const char *read_escape(const char *at, uint32_t *code_point) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
    if (letter) {
        *code_point = (uint32_t)meanings[letter - letters];
        return at + 2;
    }
    if (at[1] != 'u' || !read_hex4(at + 2, code_point)) return NULL;
    at += 6;
    if (*code_point < 0xD800 || *code_point > 0xDFFF) return at;
    uint32_t low;
    if (*code_point < 0xDC00 && at[0] == '\\' && at[1] == 'u' && read_hex4(at + 2, &low) &&
        low >= 0xDC00 && low <= 0xDFFF) {
        *code_point = 0x10000 + ((*code_point - 0xD800) << 10) + (low - 0xDC00);
        return at + 6;
    }
    *code_point = 0xFFFD;
    return at;
}

/* Finds the closing quote, checking all that comes before it. */
static const char *check_string(json_reader *reader, const char *quote) {
    const char *at = quote + 1;
    while (*at != '"') {
        uint32_t code_point = 0;
        if (*at == '\\') {
            const char *next = read_escape(at, &code_point);
            if (!next) return stop_reading(reader, ENS_WANTED_ESCAPE, at, quote);
            at = next;
            continue;
        }
        size_t length = ens_utf8_decode(at, (size_t)(reader->end - at), &code_point);
        if (code_point < 0x20) return stop_reading(reader, ENS_WANTED_STRING_CHARACTER, at, quote);
        at += length;
    }
    return at;
}

static const char *read_escaped_string(json_reader *reader, const char *quote,
                                       const char **decoded) {
    const char *close = check_string(reader, quote);
    if (!close) return NULL;
    char *string = ens_arena_alloc(&reader->doc->arena, (size_t)(close - quote), 1);
    if (!string) return stop_for_memory(reader);
    char *out = string;
    for (const char *at = quote + 1; at && at < close;) {
        if (*at != '\\') {
            *out++ = *at++;
            continue;
        }
        uint32_t code_point = 0;
        at = read_escape(at, &code_point);
        if (code_point == 0) {
            *out++ = '\xC0';
            *out++ = '\x80';
        } else {
            out += ens_utf8_encode(code_point, out);
        }
    }
    *out = '\0';
    *decoded = string;
    return close + 1;
}

/* How many bytes come before a quote, a backslash, or anything but printable ASCII. */
static inline size_t count_plain(const char *start) {
    for (size_t count = 0;; count += 8) {
        uint64_t word = ens_word_at(start + count);
        uint64_t others = ens_bytes_equal(word, '"') | ens_bytes_equal(word, '\\') |
                          ens_bytes_below(word, ' ') | (word & ENS_EACH_BYTE(0x80));
        if (others) return count + ens_leading_zero_bytes(others);
    }
}

static ENS_ALWAYS_INLINE const char *share_string(json_reader *reader, const char *start,
                                                  size_t length) {
    if (length >= 16) return ens_arena_text(&reader->doc->arena, start, length);
    uint64_t first = ens_word_at(start), second = 0;
    if (length < 8) {
        first = ens_first_bytes(first, length);
    } else {
        second = ens_first_bytes(ens_word_at(start + 8), length - 8);
    }
    uint64_t hash = (first + 31 * second) * UINT64_C(0x9e3779b97f4a7c15);
    recent_string *recent = &reader->recent[hash >> (64 - RECENT_BITS)];
    if (!recent->text || recent->words[0] != first || recent->words[1] != second) {
        *recent =
            (recent_string){{first, second}, ens_arena_text(&reader->doc->arena, start, length)};
    }
    return recent->text;
}

static ENS_ALWAYS_INLINE const char *read_string(json_reader *reader, const char *quote,
                                                 const char **string) {
    size_t length = count_plain(quote + 1);
    if (quote[1 + length] != '"') return read_escaped_string(reader, quote, string);
    *string = share_string(reader, quote + 1, length);
    return *string ? quote + length + 2 : stop_for_memory(reader);
}

static bool note_duplicate(json_reader *reader, const ens_json *member) {
    return ens_array_push(&reader->doc->arena.alloc, &reader->duplicates, *member);
}

static bool find_duplicates(json_reader *reader, const ens_json *members, size_t count) {
    if (count <= MOST_KEYS_COMPARED) {
        /* A bit for how each key starts spares nearly every comparison. */
        uint64_t starts = 0;
        for (size_t i = 0; i < count; i++) {
            const char *key = members[i].key;
            uint64_t start = UINT64_C(1) << ((unsigned char)key[0] & 63);
            bool may_repeat = (starts & start) != 0;
            starts |= start;
            if (!may_repeat) continue;
            size_t j = 0;
            while (j < i && (members[j].key[0] != key[0] || strcmp(members[j].key, key) != 0)) j++;
            if (j < i && !note_duplicate(reader, &members[i])) return false;
        }
        return true;
    }
    ens_map seen = {.alloc = reader->doc->arena.alloc};
    bool has_memory = ens_map_reserve(&seen, count);
    for (size_t i = 0; has_memory && i < count; i++) {
        size_t before = seen.count;
        ens_map_claim(&seen, members[i].key);
        if (seen.count == before) has_memory = note_duplicate(reader, &members[i]);
    }
    ens_map_free(&seen);
    return has_memory;
}

/* Moves the items from `first` on to the arena, and gives them to the value just before them. */
static bool close_container(json_reader *reader, size_t first) {
    size_t count = reader->open.count - first;
    if (count == 0) return true;
    ens_json *container = &reader->open.items[first - 1];
    container->count = count & 0x1FFFFFFF;
    container->items = ens_arena_copy(&reader->doc->arena, container + 1, count, sizeof(ens_json));
    reader->open.count = first;
    if (!container->items) return false;
    return container->type == ENS_JSON_ARRAY || find_duplicates(reader, container + 1, count);
}

static const char *read_word(const char *at, ens_json *value) {
    value->type = *at == 'n' ? ENS_JSON_NULL : ENS_JSON_BOOL;
    value->boolean = *at == 't';
    const char *word = value->boolean ? "true" : "false";
    if (value->type == ENS_JSON_NULL) word = "null";
    return ens_starts_with(at, word) ? at + strlen(word) : NULL;
}

static const char *read_items(json_reader *reader, const char *opened, int depth);

/* Adds the value to the open items. */
static ENS_ALWAYS_INLINE const char *read_value(json_reader *reader, const char *key,
                                                const char *at, const char *opened, int depth) {
    if (!ens_array_reserve(&reader->doc->arena.alloc, &reader->open, reader->open.count + 1)) {
        return stop_for_memory(reader);
    }
    ens_json *value = &reader->open.items[reader->open.count++];
    uint32_t start = (uint32_t)(at - reader->text);
    if (*at == '"') {
        *value = (ens_json){.key = key, .start = start, .type = ENS_JSON_STRING};
        return read_string(reader, at, &value->string);
    }
    if (*at == '{' || *at == '[') {
        *value = (ens_json){
            .key = key, .start = start, .type = *at == '{' ? ENS_JSON_OBJECT : ENS_JSON_ARRAY};
        return read_items(reader, at, depth + 1);
    }
    *value = (ens_json){.key = key, .start = start, .type = ENS_JSON_NUMBER};
    const char *end = *at >= 'a' ? read_word(at, value) : ens_read_number(at, &value->number);
    bool is_whole = end && !ens_is_letter(*end) && *end != '.';
    return is_whole ? end : stop_reading(reader, ENS_WANTED_VALUE, at, opened);
}

/* Returns the start of the member's value. */
static ENS_ALWAYS_INLINE const char *read_key(json_reader *reader, const char *at,
                                              const char *opened, const char **key) {
    if (*at != '"') return stop_reading(reader, ENS_WANTED_KEY, at, opened);
    at = read_string(reader, at, key);
    if (!at) return NULL;
    if (*at != ':') at = skip_any_blank(at);
    if (*at != ':') return stop_reading(reader, ENS_WANTED_COLON, at, opened);
    return skip_blank(at[1] == ' ' ? at + 2 : at + 1);
}

static const char *read_items(json_reader *reader, const char *opened, int depth) {
    if (depth > ENS_JSON_MAX_DEPTH) {
        ens_json_report_at(reader->doc, reader->report, (size_t)(opened - reader->text),
                           (ens_problem){.code = "limit-exceeded",
                                         .message = "arrays and objects nest more than 128 deep"});
        return NULL;
    }
    bool is_object = *opened == '{';
    char closer = is_object ? '}' : ']';
    size_t first = reader->open.count;
    const char *at = skip_blank(opened + 1);
    while (*at != closer) {
        const char *key = NULL;
        if (is_object) at = read_key(reader, at, opened, &key);
        if (at) at = read_value(reader, key, at, opened, depth);
        if (!at) return NULL;
        if (*at != ',') at = skip_blank(at);
        if (*at == ',') {
            at = skip_blank(at + 1);
        } else if (*at != closer) {
            ens_json_wanted wanted = is_object ? ENS_WANTED_OBJECT_COMMA : ENS_WANTED_ARRAY_COMMA;
            return stop_reading(reader, wanted, at, opened);
        }
    }
    return close_container(reader, first) ? at + 1 : stop_for_memory(reader);
}

static bool pad_text(ens_buffer *text) {
    size_t size = text->size;
    ens_buffer_repeat(text, '\0', sizeof(uint64_t));
    ens_buffer_truncate(text, size);
    return !text->failed;
}

bool ens_json_read_text(ens_json_doc *doc, size_t from, int depth, ens_report *report) {
    if (!pad_text(&doc->text)) return ens_report_out_of_memory(report);
    const char *text = doc->text.bytes;
    json_reader reader = {.doc = doc, .report = report, .text = text, .end = text + doc->text.size};
    const char *at = read_value(&reader, NULL, skip_any_blank(text + from), text, depth);
    if (at) {
        doc->root = reader.open.items[0];
        at = skip_any_blank(at);
    }
    if (at && at != reader.end) at = stop_reading(&reader, ENS_WANTED_END, at, text);
    for (size_t i = 0; at && i < reader.duplicates.count; i++) {
        const ens_json *member = &reader.duplicates.items[i];
        ens_json_fault fault = {.code = "duplicate-key", .value = member, .on_key = true};
        ens_json_report(doc, report, fault, "the key \"%s\" is in this object twice", member->key);
    }
    ens_array_free(&doc->arena.alloc, &reader.open);
    ens_array_free(&doc->arena.alloc, &reader.duplicates);
    return at != NULL;
}
