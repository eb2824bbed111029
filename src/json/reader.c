/* Text to values, in one pass. The zeros after the text stop every scan, so none checks a length,
 * and they make it safe to read a word at a time. Nothing is allocated for a token: values and
 * strings go to the document's arena, and a short string that was seen lately is shared. What
 * lies between values is read once and then recognised: see json/shortcuts.h. */
#include "json/reader.h"

#include "base/map.h"
#include "base/number.h"
#include "base/report.h"
#include "base/text.h"
#include "json/shortcuts.h"

#include <string.h>

enum { RECENT_BITS = 9, MOST_KEYS_COMPARED = 16, MOST_GAPS = 192, MOST_GAPS_TRIED = 8 };

/* One of fewer than 16 bytes, which two words hold. */
typedef struct recent_string {
    uint64_t words[2];
    const char *text;
    bool came_again; /* then it outlasts one newcomer, so that ids do not push out every name */
} recent_string;

typedef struct json_reader {
    ens_json_doc *doc;
    ens_report *report;
    const char *text, *end;
    ENS_ARRAY(ens_json) open;       /* the items of every container that is still open */
    ENS_ARRAY(ens_json) duplicates; /* reported at the end, when their pointers are known */
    ens_json_gap *gaps;
    size_t gap_count;
    ens_json_gap stray; /* the last one that was not kept; none is kept as its `next` */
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
static const char *skip_blank(const char *at) {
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

/* Its first non-zero byte is at a quote, a backslash, or anything but printable ASCII. */
static inline uint64_t find_unplain(uint64_t word) {
    return ens_bytes_equal(word, '"') | ens_bytes_equal(word, '\\') | ens_bytes_below(word, ' ') |
           (word & ENS_EACH_BYTE(0x80));
}

/* Two words at a time, so that most names take no branch that depends on their length. */
static ENS_ALWAYS_INLINE size_t count_plain(const char *start) {
    for (size_t count = 0;; count += 16) {
        uint64_t first = find_unplain(ens_word_at(start + count));
        uint64_t second = find_unplain(ens_word_at(start + count + 8));
        size_t skipped = first == 0;
        if (first | second)
            return count + 8 * skipped +
                   ens_leading_zero_bytes(first | (second & (0 - (uint64_t)skipped)));
    }
}

static ENS_ALWAYS_INLINE const char *share_string(json_reader *reader, const char *start,
                                                  size_t length) {
    if (length >= 16) return ens_arena_text(&reader->doc->arena, start, length);
    const char *mask = ens_mask_of_first(length);
    uint64_t first = ens_word_at(start) & ens_word_at(mask);
    uint64_t second = ens_word_at(start + 8) & ens_word_at(mask + 8);
    uint64_t hash = (first + 31 * second) * UINT64_C(0x9e3779b97f4a7c15);
    recent_string *recent = &reader->recent[hash >> (64 - RECENT_BITS)];
    if (recent->words[0] == first && recent->words[1] == second && recent->text) {
        recent->came_again = true;
        return recent->text;
    }
    char *text = ens_arena_alloc(&reader->doc->arena, 16, 1);
    if (!text) return NULL;
    memcpy(text, start, 16);
    text[length] = '\0';
    if (!recent->came_again) *recent = (recent_string){{first, second}, text, false};
    recent->came_again = false;
    return text;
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

/* Moves the items from `first` on to the arena, and gives them to the value just before them. */
static bool close_container(json_reader *reader, size_t first) {
    size_t count = reader->open.count - first;
    if (count == 0) return true;
    ens_json *container = &reader->open.items[first - 1];
    container->count = count & 0x1FFFFFFF;
    container->items = ens_arena_copy(&reader->doc->arena, container + 1, count, sizeof(ens_json));
    reader->open.count = first;
    return !reader->doc->arena.failed;
}

static const char *read_word(const char *at, ens_json *value) {
    value->type = *at == 'n' ? ENS_JSON_NULL : ENS_JSON_BOOL;
    value->boolean = *at == 't';
    const char *word = value->boolean ? "true" : "false";
    if (value->type == ENS_JSON_NULL) word = "null";
    return ens_starts_with(at, word) ? at + strlen(word) : NULL;
}

/* Returns the start of the member's value. */
static const char *read_key(json_reader *reader, const char *at, const char *opened,
                            const char **key) {
    if (*at != '"') return stop_reading(reader, ENS_WANTED_KEY, at, opened);
    at = read_string(reader, at, key);
    if (!at) return NULL;
    at = skip_blank(at);
    if (*at != ':') return stop_reading(reader, ENS_WANTED_COLON, at, opened);
    return skip_blank(at + 1);
}

/* Adds the stray gap to a list if there is room, and returns it either way. */
static ens_json_gap *keep_gap(json_reader *reader, ens_json_gap **list, const char *text) {
    ens_json_gap *stray = &reader->stray;
    if (list == &stray->next) return stray;
    if (stray->size > ENS_LONGEST_GAP || reader->gap_count == MOST_GAPS) return stray;
    for (size_t length = 1; *list; list = &(*list)->other) {
        if (++length > MOST_GAPS_TRIED) return stray;
    }
    ens_json_gap *kept = *list = &reader->gaps[reader->gap_count++];
    *kept = (ens_json_gap){.size = stray->size, .key = stray->key, .closes = stray->closes};
    memcpy(kept->text, text, ENS_LONGEST_GAP);
    memcpy(kept->mask, ens_mask_of_first(kept->size), ENS_LONGEST_GAP);
    return kept;
}

/* Returns the start of the next value, or the closing bracket. */
static const char *skip_gap(json_reader *reader, const char *at, const char *opened,
                            const char **key) {
    bool is_object = *opened == '{';
    char closer = is_object ? '}' : ']';
    at = skip_blank(at);
    if (*at == closer) return at;
    if (at != opened && *at != ',') {
        ens_json_wanted wanted = is_object ? ENS_WANTED_OBJECT_COMMA : ENS_WANTED_ARRAY_COMMA;
        return stop_reading(reader, wanted, at, opened);
    }
    at = skip_blank(at + 1);
    return is_object && *at != closer ? read_key(reader, at, opened, key) : at;
}

/* Reads one that is not in `known`, in the container whose open items start at `first`. */
static ens_json_gap *read_gap(json_reader *reader, const char *start, const char *opened,
                              size_t first, ens_json_gap **known) {
    ens_json_gap *gap = &reader->stray;
    gap->key = NULL;
    const char *end = skip_gap(reader, start, opened, &gap->key);
    if (!end) return NULL;
    gap->closes = !gap->key && *end == (*opened == '{' ? '}' : ']');
    gap->size = (size_t)(end - start) + gap->closes;
    size_t count = reader->open.count - first, duplicate_count = reader->duplicates.count;
    if (gap->closes && *end == '}' && !find_duplicates(reader, reader->open.items + first, count)) {
        stop_for_memory(reader);
        return NULL;
    }
    /* So a way through the tree to an object's end is proof that no key came twice. */
    if (reader->duplicates.count > duplicate_count) return gap;
    bool is_in_table = gap->key && count >= MOST_KEYS_COMPARED;
    return ENS_JSON_HAS_SHORTCUTS && !is_in_table ? keep_gap(reader, known, start) : gap;
}

/* An array of a few short numbers between known gaps, such as a position, goes straight to the
 * arena. NULL for any other, and if the arena fails. */
static const char *read_vector_array(json_reader *reader, const char *at, ens_json_gap *known,
                                     ens_json *array) {
    enum { MOST = 4 };
    double numbers[MOST];
    uint32_t starts[MOST], count = 0;
    const ens_json_gap *first = ens_find_gap(known, at), *gap = first;
    for (; gap && !gap->closes; gap = ens_find_gap(first->next, at)) {
        if (count == MOST) return NULL;
        at += gap->size;
        starts[count] = (uint32_t)(at - reader->text);
        at = ens_read_short_number(at, &numbers[count++]);
        if (!at) return NULL;
    }
    ens_json *items =
        gap && count ? ens_arena_alloc(&reader->doc->arena, count, sizeof *items) : NULL;
    if (!items) return NULL;
    for (size_t i = 0; i < count; i++)
        items[i] = (ens_json){.number = numbers[i], .start = starts[i], .type = ENS_JSON_NUMBER};
    array->items = items;
    array->count = count & 7;
    return at + gap->size;
}

static const char *read_items(json_reader *reader, const char *opened, ens_json_gap **known,
                              int depth);

/* Adds the value to the open items. `known` is the list of first gaps for it. */
static ENS_ALWAYS_INLINE const char *read_value(json_reader *reader, const char *key,
                                                const char *at, const char *opened,
                                                ens_json_gap **known, int depth) {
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
        bool may_be_vector = ENS_JSON_HAS_SHORTCUTS && *at == '[' && depth < ENS_JSON_MAX_DEPTH;
        const char *end = may_be_vector ? read_vector_array(reader, at, *known, value) : NULL;
        return end ? end : read_items(reader, at, known, depth + 1);
    }
    *value = (ens_json){.key = key, .start = start, .type = ENS_JSON_NUMBER};
    const char *end = ENS_JSON_HAS_SHORTCUTS ? ens_read_short_number(at, &value->number) : NULL;
    if (end) return end;
    end = *at >= 'a' ? read_word(at, value) : ens_read_number(at, &value->number);
    bool is_whole = end && !ens_is_letter(*end) && *end != '.';
    return is_whole ? end : stop_reading(reader, ENS_WANTED_VALUE, at, opened);
}

static const char *read_items(json_reader *reader, const char *opened, ens_json_gap **known,
                              int depth) {
    if (depth > ENS_JSON_MAX_DEPTH) {
        ens_json_report_at(reader->doc, reader->report, (size_t)(opened - reader->text),
                           (ens_problem){.code = "limit-exceeded",
                                         .message = "arrays and objects nest more than 128 deep"});
        return NULL;
    }
    size_t first = reader->open.count;
    ens_json_gap **inner = NULL;
    const char *at = opened;
    do {
        ens_json_gap *gap = ENS_JSON_HAS_SHORTCUTS ? ens_find_gap(*known, at) : NULL;
        if (!gap) gap = read_gap(reader, at, opened, first, known);
        if (!gap) return NULL;
        at += gap->size;
        if (gap->closes) return close_container(reader, first) ? at : stop_for_memory(reader);
        /* All the items of an array share the lists of its first gap. */
        if (gap->key || !inner) {
            known = &gap->next;
            inner = &gap->inner;
        }
        at = read_value(reader, gap->key, at, opened, inner, depth);
    } while (at);
    return NULL;
}

static bool pad_text(ens_buffer *text) {
    size_t size = text->size;
    ens_buffer_repeat(text, '\0', ENS_JSON_PADDING);
    ens_buffer_truncate(text, size);
    return !text->failed;
}

bool ens_json_read_text(ens_json_doc *doc, size_t from, int depth, ens_report *report) {
    if (!pad_text(&doc->text)) return ens_report_out_of_memory(report);
    const char *text = doc->text.bytes;
    ens_json_gap gaps[MOST_GAPS], *known = NULL;
    json_reader reader = {
        .doc = doc, .report = report, .text = text, .end = text + doc->text.size, .gaps = gaps};
    const char *at = read_value(&reader, NULL, skip_any_blank(text + from), text, &known, depth);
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
