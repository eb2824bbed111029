/* Text to values, in one pass. The NUL that ends the text stops every scan, so none checks a
 * length. Nothing is allocated for a token: values and strings go to the document's arena, and a
 * key that was seen lately is shared. */
#include "json/reader.h"

#include "base/map.h"
#include "base/number.h"
#include "base/report.h"
#include "base/text.h"

#include <string.h>

enum { RECENT_STRINGS = 256, LONGEST_SHARED = 32, MOST_KEYS_COMPARED = 16 };

typedef struct recent_string {
    const char *text;
    size_t length;
} recent_string;

typedef struct json_reader {
    ens_json_doc *doc;
    ens_report *report;
    const char *text, *end;
    ENS_ARRAY(ens_json) open;       /* the items of every container that is still open */
    ENS_ARRAY(ens_json) duplicates; /* reported at the end, when their pointers are known */
    recent_string recent[RECENT_STRINGS];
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

static inline const char *skip_blank(const char *at) {
    for (;;) {
        while (*at == ' ') at++;
        unsigned char byte = (unsigned char)*at;
        if (byte > '/' && byte < 0x80) return at;
        if (byte == '\n' || byte == '\r' || byte == '\t') {
            at++;
            continue;
        }
        const char *next = byte == '/' || byte >= 0x80 ? skip_rare_blank(at) : at;
        if (next == at) return at;
        at = next;
    }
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

static const char *read_escaped_string(json_reader *reader, const char *quote, ens_json *value) {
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
    value->string = string;
    value->count = (size_t)(out - string) & 0x1FFFFFFF;
    return close + 1;
}

static inline bool is_plain(char character) {
    unsigned char byte = (unsigned char)character;
    return byte >= 0x20 && byte < 0x80 && byte != '"' && byte != '\\';
}

static inline const char *read_string(json_reader *reader, const char *quote, ens_json *value) {
    const char *start = quote + 1, *at = start;
    size_t hash = 0;
    for (; is_plain(*at); at++) hash = hash * 33 + (unsigned char)*at;
    if (*at != '"') return read_escaped_string(reader, quote, value);

    size_t length = (size_t)(at - start);
    recent_string *recent = &reader->recent[hash % RECENT_STRINGS];
    if (recent->text && recent->length == length && memcmp(recent->text, start, length) == 0) {
        value->string = recent->text;
    } else {
        value->string = ens_arena_text(&reader->doc->arena, start, length);
        if (!value->string) return stop_for_memory(reader);
        if (length <= LONGEST_SHARED) *recent = (recent_string){value->string, length};
    }
    value->count = length & 0x1FFFFFFF;
    return at + 1;
}

static bool note_duplicate(json_reader *reader, const ens_json *member) {
    return ens_array_push(&reader->doc->arena.alloc, &reader->duplicates, *member);
}

static bool find_duplicates(json_reader *reader, const ens_json *members, size_t count) {
    if (count <= MOST_KEYS_COMPARED) {
        for (size_t i = 1; i < count; i++) {
            const char *key = members[i].key;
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

static bool close_items(json_reader *reader, size_t first, ens_json *container) {
    size_t count = reader->open.count - first;
    container->count = count & 0x1FFFFFFF;
    if (count == 0) return true;
    container->items =
        ens_arena_copy(&reader->doc->arena, reader->open.items + first, count, sizeof(ens_json));
    reader->open.count = first;
    if (!container->items) return false;
    return container->type == ENS_JSON_ARRAY || find_duplicates(reader, container->items, count);
}

static inline const char *read_value(json_reader *reader, const char *at, const char *opened,
                                     int depth, ens_json *value);

static const char *read_key(json_reader *reader, const char *at, const char *opened,
                            ens_json *member) {
    if (*at != '"') return stop_reading(reader, ENS_WANTED_KEY, at, opened);
    ens_json key = {0};
    at = read_string(reader, at, &key);
    if (!at) return NULL;
    member->key = key.string;
    if (*at != ':') at = skip_blank(at);
    if (*at != ':') return stop_reading(reader, ENS_WANTED_COLON, at, opened);
    return skip_blank(at + 1);
}

static const char *read_container(json_reader *reader, const char *opened, int depth,
                                  ens_json *container) {
    if (depth > ENS_JSON_MAX_DEPTH) {
        ens_json_report_at(reader->doc, reader->report, container->start,
                           (ens_problem){.code = "limit-exceeded",
                                         .message = "arrays and objects nest more than 128 deep"});
        return NULL;
    }
    bool is_object = *opened == '{';
    char closer = is_object ? '}' : ']';
    container->type = is_object ? ENS_JSON_OBJECT : ENS_JSON_ARRAY;
    size_t first = reader->open.count;
    const char *at = skip_blank(opened + 1);
    while (*at != closer) {
        ens_json item = {0};
        if (is_object) at = read_key(reader, at, opened, &item);
        if (at) at = read_value(reader, at, opened, depth, &item);
        if (!at) return NULL;
        if (!ens_array_push(&reader->doc->arena.alloc, &reader->open, item)) {
            return stop_for_memory(reader);
        }
        if (*at != ',') at = skip_blank(at);
        if (*at == ',') {
            at = skip_blank(at + 1);
        } else if (*at != closer) {
            ens_json_wanted wanted = is_object ? ENS_WANTED_OBJECT_COMMA : ENS_WANTED_ARRAY_COMMA;
            return stop_reading(reader, wanted, at, opened);
        }
    }
    return close_items(reader, first, container) ? at + 1 : stop_for_memory(reader);
}

static const char *read_word(const char *at, ens_json *value) {
    value->type = *at == 'n' ? ENS_JSON_NULL : ENS_JSON_BOOL;
    value->boolean = *at == 't';
    const char *word = value->boolean ? "true" : "false";
    if (value->type == ENS_JSON_NULL) word = "null";
    return ens_starts_with(at, word) ? at + strlen(word) : NULL;
}

static inline const char *read_value(json_reader *reader, const char *at, const char *opened,
                                     int depth, ens_json *value) {
    value->start = (uint32_t)(at - reader->text);
    const char *end;
    switch (*at) {
    case '{':
    case '[': return read_container(reader, at, depth + 1, value);
    case '"': value->type = ENS_JSON_STRING; return read_string(reader, at, value);
    case 't':
    case 'f':
    case 'n': end = read_word(at, value); break;
    default:
        value->type = ENS_JSON_NUMBER;
        end = ens_read_number(at, &value->number);
        break;
    }
    bool is_whole = end && !ens_is_letter(*end) && *end != '.';
    return is_whole ? end : stop_reading(reader, ENS_WANTED_VALUE, at, opened);
}

bool ens_json_read_text(ens_json_doc *doc, ens_report *report) {
    const char *text = ens_buffer_text(&doc->text);
    json_reader reader = {.doc = doc, .report = report, .text = text, .end = text + doc->text.size};
    const char *at = read_value(&reader, skip_blank(text), text, 0, &doc->root);
    if (at) at = skip_blank(at);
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
