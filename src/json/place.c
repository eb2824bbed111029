/* Places in a document's text. A value stores only where it starts; ends, keys, lines and columns
 * are worked out here, when an edit or a problem needs them. */
#include "json/reader.h"

#include "base/report.h"
#include "base/text.h"

#include <string.h>

enum { BYTES_A_PLACE = 256, EXCERPT_REACH = 100 };

/* Kept at regular offsets, so that a problem costs the same however long its line is. */
typedef struct ens_text_place {
    int line, column;
} ens_text_place;

/* Skips to the next item of a container, or to its closing bracket. */
static size_t skip_separator(const ens_json_doc *doc, size_t at) {
    at = ens_json_skip_blank(doc, at);
    return doc->text.bytes[at] == ',' ? ens_json_skip_blank(doc, at + 1) : at;
}

size_t ens_json_item_start(const ens_json_doc *doc, const ens_json *container, size_t index) {
    if (index == 0) return ens_json_skip_blank(doc, (size_t)container->start + 1);
    return skip_separator(doc, ens_json_end(doc, &container->items[index - 1]));
}

size_t ens_json_end(const ens_json_doc *doc, const ens_json *value) {
    if (value->type >= ENS_JSON_ARRAY) return ens_json_item_start(doc, value, value->count) + 1;
    const char *text = doc->text.bytes;
    size_t at = value->start;
    if (value->type == ENS_JSON_STRING) {
        for (at++; text[at] != '"'; at++) at += text[at] == '\\';
        return at + 1;
    }
    return at + strspn(text + at, "0123456789+-.eEtrufalsn");
}

static ens_text_place advance_place(ens_text_place place, const char *at, const char *end) {
    for (; at < end; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            place = (ens_text_place){place.line + 1, 1};
        } else {
            place.column += !ens_utf8_continues(*at);
        }
    }
    return place;
}

bool ens_json_line_and_column(ens_json_doc *doc, size_t offset, int *line, int *column) {
    const char *text = ens_buffer_text(&doc->text);
    if (!doc->places) {
        size_t count = doc->text.size / BYTES_A_PLACE + 1;
        doc->places = ens_arena_alloc(&doc->arena, count, sizeof(ens_text_place));
        if (!doc->places) return false;
        doc->places[0] = (ens_text_place){1, 1};
        for (size_t i = 1; i < count; i++) {
            const char *end = text + i * BYTES_A_PLACE;
            doc->places[i] = advance_place(doc->places[i - 1], end - BYTES_A_PLACE, end);
        }
    }
    size_t known = offset / BYTES_A_PLACE;
    ens_text_place place =
        advance_place(doc->places[known], text + known * BYTES_A_PLACE, text + offset);
    *line = place.line;
    *column = place.column;
    return true;
}

static bool ends_line(char character) {
    return character == '\n' || character == '\r' || character == '\0';
}

void ens_json_report_at(ens_json_doc *doc, ens_report *report, size_t offset, ens_problem problem) {
    if (!report) return;
    if (!ens_json_line_and_column(doc, offset, &problem.line, &problem.column)) {
        ens_report_out_of_memory(report);
        return;
    }
    const char *text = ens_buffer_text(&doc->text);
    size_t first = offset, last = offset;
    while (first > 0 && offset - first < EXCERPT_REACH && !ends_line(text[first - 1])) first--;
    while (first < offset && ens_utf8_continues(text[first])) first++;
    while (last - offset < EXCERPT_REACH && !ends_line(text[last])) last++;
    while (last > offset && ens_utf8_continues(text[last])) last--;
    char excerpt[2 * EXCERPT_REACH + 1] = {0};
    memcpy(excerpt, text + first, last - first);
    problem.file = doc->file;
    problem.excerpt = excerpt;
    problem.caret = (int)ens_utf8_length(excerpt, offset - first);
    ens_report_add(report, &problem);
}

static size_t key_start(const ens_json_doc *doc, const ens_json *member) {
    const ens_json *object = &doc->root, *item = ens_json_toward(object, member);
    while (item && item->start != member->start) {
        object = item;
        item = ens_json_toward(object, member);
    }
    return item ? ens_json_item_start(doc, object, (size_t)(item - object->items)) : member->start;
}

void ens_json_vreport(ens_json_doc *doc, ens_report *report, ens_json_fault fault,
                      const char *format, va_list arguments) {
    if (!report) return;
    const ens_json *nearest = fault.value ? fault.value : &doc->root;
    const char *rest = fault.below ? fault.below : "";
    ens_buffer path = {.alloc = doc->arena.alloc}, message = {.alloc = doc->arena.alloc};
    ens_json_pointer_to(doc, nearest, &path);
    ens_buffer_add_string(&path, rest);
    ens_buffer_vformat(&message, format, arguments);
    for (const ens_json *next; (next = ens_json_step(nearest, &rest));) nearest = next;
    if (path.failed || message.failed) {
        ens_report_out_of_memory(report);
    } else {
        ens_json_report_at(doc, report, fault.on_key ? key_start(doc, nearest) : nearest->start,
                           (ens_problem){.severity = fault.severity,
                                         .code = fault.code,
                                         .message = message.bytes,
                                         .path = path.bytes,
                                         .fix = fault.fix});
    }
    ens_buffer_free(&path);
    ens_buffer_free(&message);
}

void ens_json_report(ens_json_doc *doc, ens_report *report, ens_json_fault fault,
                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ens_json_vreport(doc, report, fault, format, arguments);
    va_end(arguments);
}
