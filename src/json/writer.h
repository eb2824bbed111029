/* Writing new JSON. To change a text that someone wrote, see json/edit.h. */
#ifndef ENS_JSON_WRITER_H
#define ENS_JSON_WRITER_H

#include "base/buffer.h"
#include "json/value.h"

/* Start with {.out = &buffer}; ask buffer.failed at the end. In every call, `key` is the member's
 * name inside an object, and NULL elsewhere. */
typedef struct ens_json_writer {
    ens_buffer *out;
    /* So many levels get a line an item, and deeper ones are spaced on one line. With 0, there is
     * no white space at all. */
    int open_levels;
    bool canonical; /* ens_write_value sorts keys as RFC 8785 does */
    int depth;
    bool has_items;
} ens_json_writer;

void ens_write_object(ens_json_writer *writer, const char *key);
void ens_write_object_end(ens_json_writer *writer);
void ens_write_array(ens_json_writer *writer, const char *key);
void ens_write_array_end(ens_json_writer *writer);

void ens_write_null(ens_json_writer *writer, const char *key);
void ens_write_bool(ens_json_writer *writer, const char *key, bool value);
void ens_write_number(ens_json_writer *writer, const char *key, double value);
void ens_write_float(ens_json_writer *writer, const char *key, float value);
void ens_write_string(ens_json_writer *writer, const char *key, const char *value); /* NULL: null */
void ens_write_numbers(ens_json_writer *writer, const char *key, const double *values,
                       size_t count);
void ens_write_vec3(ens_json_writer *writer, const char *key, ens_vec3 value);
void ens_write_value(ens_json_writer *writer, const char *key, const ens_json *value);

/* Text that is JSON already. */
void ens_write_raw(ens_json_writer *writer, const char *key, const char *json);

/* Appends a string in quotes. Bytes that are not UTF-8 become U+FFFD. */
void ens_buffer_add_quoted(ens_buffer *out, const char *text);

#endif
