/* Places in a document's text. A value stores only where it starts; ends, keys, lines and columns
 * are worked out here, when an edit or a problem needs them. */
#include "json/blank.h"

#include "base/report.h"
#include "base/text.h"

#include <string.h>

/* A place is kept at regular offsets, so that a problem costs the same however long its line is. */
enum { BYTES_A_PLACE = 256, EXCERPT_REACH = 100 };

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
    if (value->type >= ENS_JSON_ARRAY) {
        const ens_json_graft *graft = doc->grafts.count ? ens_json_graft_of(doc, value) : NULL;
        return graft ? graft->end : ens_json_item_start(doc, value, value->count) + 1;
    }
    const char *text = doc->text.bytes;
    size_t at = value->start;
    if (value->type == ENS_JSON_STRING) return ens_string_end(text, at);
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

static bool make_places(ens_json_doc *doc) {
    const char *text = ens_buffer_text(&doc->text);
    size_t count = doc->text.size / BYTES_A_PLACE + 1;
    doc->places = ens_arena_alloc(&doc->arena, count, sizeof(ens_text_place));
    if (!doc->places) return false;
    doc->places[0] = (ens_text_place){1, 1};
    for (size_t i = 1; i < count; i++) {
        const char *end = text + i * BYTES_A_PLACE;
        doc->places[i] = advance_place(doc->places[i - 1], end - BYTES_A_PLACE, end);
    }
    return true;
}

static ens_text_place place_as_read(const ens_json_doc *doc, size_t offset) {
    const char *text = ens_buffer_text(&doc->text);
    size_t known = offset / BYTES_A_PLACE;
    return advance_place(doc->places[known], text + known * BYTES_A_PLACE, text + offset);
}

/* Where a place ends up when the text from `from` to it is moved to start at `to`. */
static ens_text_place move_place(ens_text_place place, ens_text_place from, ens_text_place to) {
    if (place.line == from.line) place.column += to.column - from.column;
    place.line += to.line - from.line;
    return place;
}

/* For a place as it was read, between this graft and the next. */
static ens_text_place place_after(const ens_json_graft *graft, ens_text_place place) {
    ens_text_place end = move_place(graft->extent, (ens_text_place){1, 1}, graft->from);
    return move_place(place, graft->read_to, end);
}

static void place_grafts(ens_json_doc *doc) {
    for (size_t i = 0; i < doc->grafts.count; i++) {
        ens_json_graft *graft = &doc->grafts.items[i];
        if (graft->extent.line == 0) {
            const ens_buffer *text = &graft->doc->text;
            graft->extent =
                advance_place((ens_text_place){1, 1}, text->bytes, text->bytes + text->size);
            graft->read_from = place_as_read(doc, graft->start);
            graft->read_to = place_as_read(doc, graft->end);
        }
        graft->from = i > 0 ? place_after(graft - 1, graft->read_from) : graft->read_from;
    }
    doc->grafts_have_places = true;
}

bool ens_json_line_and_column(ens_json_doc *doc, size_t offset, int *line, int *column) {
    if (!doc->places && !make_places(doc)) return false;
    if (!doc->grafts_have_places) place_grafts(doc);
    const ens_json_graft *graft = ens_json_graft_before(doc, offset);
    ens_text_place place;
    if (graft && offset - graft->at < graft->doc->text.size) {
        const char *text = graft->doc->text.bytes;
        place = advance_place(graft->from, text, text + (offset - graft->at));
    } else {
        place = place_as_read(doc, ens_json_offset_as_read(doc, offset));
        if (graft) place = place_after(graft, place);
    }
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
    char text[2 * EXCERPT_REACH + 2] = {0};
    size_t from = offset > EXCERPT_REACH ? offset - EXCERPT_REACH : 0;
    size_t size = ens_json_text_size(doc) - from;
    ens_json_copy_text(doc, from, size < sizeof text ? size : sizeof text - 1, text);
    offset -= from;
    size_t first = offset, last = offset;
    while (first > 0 && !ends_line(text[first - 1])) first--;
    while (first < offset && ens_utf8_continues(text[first])) first++;
    while (last - offset < EXCERPT_REACH && !ends_line(text[last])) last++;
    while (last > offset && ens_utf8_continues(text[last])) last--;
    text[last] = '\0';
    problem.file = doc->file;
    problem.excerpt = text + first;
    problem.caret = (int)ens_utf8_length(text + first, offset - first);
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

size_t ens_json_fault_offset(const ens_json_doc *doc, ens_json_fault fault) {
    const ens_json *nearest = fault.value ? fault.value : &doc->root;
    const char *rest = fault.below ? fault.below : "";
    const ens_json_graft *around = NULL;
    for (const ens_json *next; (next = ens_json_step(nearest, &rest)); nearest = next) {
        if (!around) around = ens_json_graft_of(doc, nearest);
    }
    size_t offset = fault.on_key ? key_start(around ? around->doc : doc, nearest) : nearest->start;
    return around ? around->at + offset : ens_json_offset_now(doc, offset);
}

void ens_json_vreport(ens_json_doc *doc, ens_report *report, ens_json_fault fault,
                      const char *format, va_list arguments) {
    if (!report) return;
    ens_buffer path = {.alloc = doc->arena.alloc}, message = {.alloc = doc->arena.alloc};
    ens_json_pointer_to(doc, fault.value ? fault.value : &doc->root, &path);
    ens_buffer_add_string(&path, fault.below ? fault.below : "");
    ens_buffer_vformat(&message, format, arguments);
    if (path.failed || message.failed) {
        ens_report_out_of_memory(report);
    } else {
        if (fault.value && ens_json_is_replaced(doc, fault.value)) {
            fault.value = NULL;
            fault.below = path.bytes;
        }
        ens_json_report_at(doc, report, ens_json_fault_offset(doc, fault),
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
