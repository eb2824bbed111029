#include "json/entries.h"

#include "json/blank.h"

#include <string.h>

static ens_slice slice_between(const char *text, size_t from, size_t to) {
    return (ens_slice){text + from, to - from};
}

/* The end of the comments from `at` on, if no item follows them on their line; else `at`. */
static size_t end_of_trail(const char *text, size_t at) {
    for (size_t end = at;;) {
        size_t next = end + strspn(text + end, " \t");
        if (text[next] != '/') return strchr("\r\n]}", text[next]) ? end : at;
        end = ens_comment_end(text, next);
    }
}

/* Adds the comments before the next token, and leaves `*at` after the last of them. */
static bool add_comment_entries(const ens_allocator *alloc, const char *text, size_t *at,
                                size_t token, ens_json_entries *entries) {
    for (const char *slash; (slash = memchr(text + *at, '/', token - *at));) {
        size_t start = (size_t)(slash - text), end = ens_comment_end(text, start);
        ens_json_entry comment = {.lead = slice_between(text, *at, start),
                                  .name = {slash, 0},
                                  .body = slice_between(text, start, end),
                                  .gap = {text + end, 0},
                                  .trail = {text + end, 0}};
        if (!ens_array_push(alloc, entries, comment)) return false;
        *at = end;
    }
    return true;
}

bool ens_json_cut(const ens_allocator *alloc, const ens_json_doc *doc, const ens_json *container,
                  ens_json_entries *entries) {
    const char *text = doc->text.bytes;
    size_t count = container ? container->count : 1;
    size_t opened = container ? (size_t)container->start + 1 : 0;
    size_t at = container ? end_of_trail(text, opened) : 0;
    *entries = (ens_json_entries){.head = slice_between(text, opened, at)};
    if (!ens_array_reserve(alloc, entries, count)) return false;
    for (size_t i = 0;; i++) {
        size_t start = ens_json_skip_blank(doc, at);
        if (!add_comment_entries(alloc, text, &at, start, entries)) return false;
        if (i == count) {
            entries->tail = slice_between(text, at, start);
            return true;
        }
        const ens_json *value = container ? &container->items[i] : &doc->root;
        size_t end = ens_json_end(doc, value), next = ens_json_skip_blank(doc, end);
        entries->ends_in_comma = text[next] == ',';
        size_t trail = entries->ends_in_comma ? next + 1 : end;
        ens_json_entry item = {.value = value,
                               .lead = slice_between(text, at, start),
                               .name = slice_between(text, start, value->start),
                               .body = slice_between(text, value->start, end),
                               .gap = slice_between(text, end, entries->ends_in_comma ? next : end),
                               .trail = slice_between(text, trail, end_of_trail(text, trail))};
        if (!ens_array_push(alloc, entries, item)) return false;
        at = trail + item.trail.size;
    }
}

bool ens_slices_equal(ens_slice a, ens_slice b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.at, b.at, a.size) == 0);
}

bool ens_has_line_end(ens_slice text) {
    return text.size > 0 && (memchr(text.at, '\n', text.size) || memchr(text.at, '\r', text.size));
}

/* Takes the next comment off the text; it is empty once there is none. */
static ens_slice take_comment(ens_slice *text) {
    bool in_string = false;
    for (size_t at = 0; at < text->size; at++) {
        char character = text->at[at];
        if (character == '"') in_string = !in_string;
        if (character == '\\') at++;
        if (character != '/' || in_string) continue;
        size_t end = ens_comment_end(text->at, at);
        ens_slice comment = slice_between(text->at, at, end);
        *text = slice_between(text->at, end, text->size);
        return comment;
    }
    return (ens_slice){0};
}

bool ens_has_comment(ens_slice text) {
    return take_comment(&text).size > 0;
}

bool ens_ends_in_line_comment(ens_slice text) {
    for (ens_slice comment; (comment = take_comment(&text)).size > 0;) {
        if (text.size == 0) return comment.at[1] == '/';
    }
    return false;
}

static size_t past_white_space(ens_slice text, size_t at) {
    while (at < text.size && (ens_is_indent(text.at[at]) || ens_is_line_end(text.at[at]))) at++;
    return at;
}

static bool same_but_for_white_space(ens_slice a, ens_slice b) {
    for (size_t i = 0, j = 0;; i++, j++) {
        i = past_white_space(a, i);
        j = past_white_space(b, j);
        if (i == a.size || j == b.size) return i == a.size && j == b.size;
        if (a.at[i] != b.at[j]) return false;
    }
}

bool ens_same_comments(ens_slice a, ens_slice b) {
    for (;;) {
        ens_slice first = take_comment(&a), second = take_comment(&b);
        if (!same_but_for_white_space(first, second)) return false;
        if (first.size == 0) return true;
    }
}

/* Takes the next one off the text; it is empty once there is none. */
static ens_slice take_long_number(ens_slice *text) {
    enum { DIGITS_OF_A_DOUBLE = 15 };
    const char *bytes = text->at;
    for (size_t at = 0, end; at < text->size; at = end) {
        end = bytes[at] == '"' ? ens_string_end(bytes, at) : ens_comment_end(bytes, at);
        if (end > at) continue;
        size_t sign = bytes[at] == '-', length = strspn(bytes + at, "0123456789+-.eE");
        size_t digits = strspn(bytes + at + sign, "0123456789");
        end = at + (length > 0 ? length : 1);
        if (digits <= DIGITS_OF_A_DOUBLE || sign + digits < length) continue;
        *text = slice_between(bytes, end, text->size);
        return slice_between(bytes, at, end);
    }
    return (ens_slice){0};
}

bool ens_long_numbers_differ(ens_slice a, ens_slice b, ens_slice pair[2]) {
    do {
        pair[0] = take_long_number(&a);
        pair[1] = take_long_number(&b);
        if (!ens_slices_equal(pair[0], pair[1])) return true;
    } while (pair[0].size > 0);
    return false;
}

/* Both ways, because a key that one object has twice could hide a key of the other. */
static bool same_entry_value(const ens_json_entry *a, const ens_json_entry *b) {
    ens_slice pair[2];
    return ens_json_equal(a->value, b->value) && ens_json_equal(b->value, a->value) &&
           !ens_long_numbers_differ(a->body, b->body, pair);
}

bool ens_same_body(const ens_json_entry *a, const ens_json_entry *b) {
    return ens_slices_equal(a->body, b->body) ||
           (same_entry_value(a, b) && ens_same_comments(a->body, b->body));
}

static ens_slice whole_entry(const ens_json_entry *entry) {
    return (ens_slice){entry->name.at,
                       (size_t)(entry->trail.at - entry->name.at) + entry->trail.size};
}

bool ens_same_entry(const ens_json_entry *a, const ens_json_entry *b) {
    return same_entry_value(a, b) && ens_same_comments(whole_entry(a), whole_entry(b));
}
