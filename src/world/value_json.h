/* The values of components as JSON. */
#ifndef ENS_WORLD_VALUE_JSON_H
#define ENS_WORLD_VALUE_JSON_H

#include "json/document.h"
#include "json/writer.h"
#include "world/descriptor.h"

/* A document that is being read, and where its problems go. Lists are made in its arena. */
typedef struct ens_json_source {
    ens_json_doc *doc;
    ens_report *report;
    const char *code; /* of what is wrong with it */
} ens_json_source;

/* Parses a text, and takes a repeated key for a failure too. Free `source->doc` either way. */
bool ens_source_parse(ens_json_source *source, const ens_allocator *alloc, const char *text,
                      size_t size);

/* Adds an error at a value. Returns false. */
bool ens_source_refuse(const ens_json_source *source, const ens_json *at, const char *format, ...)
    ENS_PRINTF(3, 4);

/* Passes on the errors of `found` as errors at a value, and empties it. Returns false. */
bool ens_source_blame(const ens_json_source *source, const ens_json *at, ens_report *found);

/* Whether it is an object with the first `required` of these keys, and with no others. */
bool ens_source_has_keys(const ens_json_source *source, const ens_json *object, const char *what,
                         ens_string_list keys, size_t required);

bool ens_source_choice(const ens_json_source *source, const ens_json *json, const char *what,
                       ens_string_list choices, uint32_t *chosen);
bool ens_source_whole_number(const ens_json_source *source, const ens_json *json, const char *what,
                             uint32_t min, uint32_t max, uint32_t *number);

/* From canonical decimal digits. False for anything else, and for NULL. */
bool ens_read_uint64(const char *text, uint64_t *value);

/* Fills in and checks the component's struct, which then points into the document. */
bool ens_value_from_json(const ens_json_source *source, const ens_descriptor *descriptor,
                         const ens_json *json, void *value);

/* It reads back with the same bits, a negative zero too. */
void ens_value_to_json(ens_json_writer *writer, const char *key, const ens_record *record,
                       const void *value);

#endif
