#include "json/writer.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

static void add_escaped(ens_buffer *out, uint32_t code_point) {
    static const char plain[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *found = code_point ? strchr(plain, (int)code_point) : NULL;
    if (found) {
        ens_buffer_format(out, "\\%c", letters[found - plain]);
    } else {
        ens_buffer_format(out, "\\u%04x", (unsigned)code_point);
    }
}

void ens_buffer_add_quoted(ens_buffer *out, const char *text) {
    ens_buffer_add_char(out, '"');
    size_t size = strlen(text), copied = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code_point = 0;
        size_t length = ens_utf8_decode(text + at, size - at, &code_point);
        if (code_point >= 0x20 && code_point != '"' && code_point != '\\') {
            at += length;
            continue;
        }
        ens_buffer_add(out, text + copied, at - copied);
        if (length == 0 && ens_starts_with(text + at, "\xC0\x80")) length = 2;
        if (length > 0) {
            add_escaped(out, code_point);
        } else {
            ens_buffer_add_string(out, "\xEF\xBF\xBD");
        }
        at += length ? length : 1;
        copied = at;
    }
    ens_buffer_add(out, text + copied, size - copied);
    ens_buffer_add_char(out, '"');
}

static void start_line(ens_json_writer *writer, int depth) {
    ens_buffer_add_char(writer->out, '\n');
    ens_buffer_repeat(writer->out, ' ', 2 * (size_t)depth);
}

static void start_item(ens_json_writer *writer, const char *key) {
    bool is_spaced = writer->open_levels > 0;
    if (writer->has_items) ens_buffer_add_char(writer->out, ',');
    if (writer->depth > 0 && writer->depth <= writer->open_levels) {
        start_line(writer, writer->depth);
    } else if (writer->has_items && is_spaced) {
        ens_buffer_add_char(writer->out, ' ');
    }
    if (key) {
        ens_buffer_add_quoted(writer->out, key);
        ens_buffer_add_string(writer->out, is_spaced ? ": " : ":");
    }
    writer->has_items = true;
}

static void write_opening(ens_json_writer *writer, const char *key, const char *bracket) {
    ens_write_raw(writer, key, bracket);
    writer->depth++;
    writer->has_items = false;
}

static void write_closing(ens_json_writer *writer, char bracket) {
    if (writer->has_items && writer->depth <= writer->open_levels) {
        start_line(writer, writer->depth - 1);
    }
    ens_buffer_add_char(writer->out, bracket);
    writer->depth--;
    writer->has_items = true;
}

void ens_write_raw(ens_json_writer *writer, const char *key, const char *json) {
    start_item(writer, key);
    ens_buffer_add_string(writer->out, json);
}

void ens_write_object(ens_json_writer *writer, const char *key) {
    write_opening(writer, key, "{");
}

void ens_write_object_end(ens_json_writer *writer) {
    write_closing(writer, '}');
}

void ens_write_array(ens_json_writer *writer, const char *key) {
    write_opening(writer, key, "[");
}

void ens_write_array_end(ens_json_writer *writer) {
    write_closing(writer, ']');
}

void ens_write_null(ens_json_writer *writer, const char *key) {
    ens_write_raw(writer, key, "null");
}

void ens_write_bool(ens_json_writer *writer, const char *key, bool value) {
    ens_write_raw(writer, key, value ? "true" : "false");
}

void ens_write_number(ens_json_writer *writer, const char *key, double value) {
    ens_write_raw(writer, key, ens_number(value).text);
}

void ens_write_float(ens_json_writer *writer, const char *key, float value) {
    ens_write_raw(writer, key, ens_number_float(value).text);
}

void ens_write_string(ens_json_writer *writer, const char *key, const char *value) {
    if (!value) {
        ens_write_null(writer, key);
        return;
    }
    start_item(writer, key);
    ens_buffer_add_quoted(writer->out, value);
}

void ens_write_numbers(ens_json_writer *writer, const char *key, const double *values,
                       size_t count) {
    ens_write_raw(writer, key, "[");
    for (size_t i = 0; i < count; i++) {
        if (i > 0) ens_buffer_add_string(writer->out, writer->open_levels > 0 ? ", " : ",");
        ens_buffer_add_string(writer->out, ens_number(values[i]).text);
    }
    ens_buffer_add_char(writer->out, ']');
}

void ens_write_vec3(ens_json_writer *writer, const char *key, ens_vec3 value) {
    ens_write_numbers(writer, key, (const double[]){value.x, value.y, value.z}, 3);
}

/* The rank of a UTF-8 byte in UTF-16 order, where U+E000 to U+FFFF come after the other planes. */
static int utf16_rank(char byte) {
    int value = (unsigned char)byte;
    if (value == 0xC0) return 1; /* begins U+0000 */
    if (value == 0xEE || value == 0xEF) return value + 0x100;
    return value == 0 ? 0 : value + 1;
}

static int compare_canonical_keys(const void *a, const void *b) {
    const char *left = ((const ens_json *)a)->key, *right = ((const ens_json *)b)->key;
    for (; *left && *left == *right; left++) right++;
    return utf16_rank(*left) - utf16_rank(*right);
}

static void write_members(ens_json_writer *writer, const ens_json *object) {
    if (!writer->canonical || object->count < 2) {
        ENS_JSON_EACH (member, object) ens_write_value(writer, member->key, member);
        return;
    }
    ens_json *sorted = ens_alloc(&writer->out->alloc, object->count, sizeof *sorted);
    if (!sorted) {
        writer->out->failed = true;
        return;
    }
    memcpy(sorted, object->items, object->count * sizeof *sorted);
    ens_sort(sorted, object->count, sizeof *sorted, compare_canonical_keys);
    for (size_t i = 0; i < object->count; i++) ens_write_value(writer, sorted[i].key, &sorted[i]);
    ens_free(&writer->out->alloc, sorted);
}

void ens_write_value(ens_json_writer *writer, const char *key, const ens_json *value) {
    switch (ens_json_type_of(value)) {
    case ENS_JSON_BOOL: ens_write_bool(writer, key, value->boolean); break;
    case ENS_JSON_NUMBER: ens_write_number(writer, key, value->number); break;
    case ENS_JSON_STRING: ens_write_string(writer, key, value->string); break;
    case ENS_JSON_ARRAY:
        ens_write_array(writer, key);
        ENS_JSON_EACH (item, value) ens_write_value(writer, NULL, item);
        ens_write_array_end(writer);
        break;
    case ENS_JSON_OBJECT:
        ens_write_object(writer, key);
        write_members(writer, value);
        ens_write_object_end(writer);
        break;
    default: ens_write_null(writer, key); break;
    }
}
