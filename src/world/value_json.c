#include "world/value_json.h"

#include "base/number.h"
#include "base/report.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

bool ens_source_parse(ens_json_source *source, const ens_allocator *alloc, const char *text,
                      size_t size) {
    ens_report found = {.alloc = *alloc};
    source->doc = ens_json_parse(alloc, "", text ? text : "", text ? size : 0, &found);
    bool is_clean = source->doc && found.errors == 0;
    ens_report_append(source->report, &found);
    ens_report_free(&found);
    return is_clean;
}

bool ens_source_refuse(const ens_json_source *source, const ens_json *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ens_json_fault fault = {.code = source->code, .value = at};
    ens_json_vreport(source->doc, source->report, fault, format, arguments);
    va_end(arguments);
    return false;
}

bool ens_source_blame(const ens_json_source *source, const ens_json *at, ens_report *found) {
    if (found->out_of_memory) ens_report_out_of_memory(source->report);
    for (size_t i = 0; !found->out_of_memory && i < found->count; i++) {
        ens_json_fault fault = {.code = found->problems[i].code, .value = at};
        ens_json_report(source->doc, source->report, fault, "%s", found->problems[i].message);
    }
    ens_report_free(found);
    return false;
}

static bool refuse_key(const ens_json_source *source, const ens_json *member, const char *what,
                       const char *nearest) {
    ens_json_fault fault = {.code = source->code, .value = member, .on_key = true};
    if (nearest) {
        ens_json_report(source->doc, source->report, fault,
                        "%s takes no \"%s\"; did you mean \"%s\"?", what, member->key, nearest);
    } else {
        ens_json_report(source->doc, source->report, fault, "%s takes no \"%s\"", what,
                        member->key);
    }
    return false;
}

static bool refuse_type(const ens_json_source *source, const ens_json *json, const char *what,
                        const char *wanted) {
    return ens_source_refuse(source, json, "%s must be %s", what, wanted);
}

static uint32_t index_in(ens_string_list names, const char *name) {
    uint32_t index = 0;
    while (index < names.count && !ens_same(names.items[index], name)) index++;
    return index;
}

bool ens_source_has_keys(const ens_json_source *source, const ens_json *object, const char *what,
                         ens_string_list keys, size_t required) {
    if (!ens_json_is(object, ENS_JSON_OBJECT))
        return refuse_type(source, object, what, "an object");
    ENS_JSON_EACH (member, object) {
        if (index_in(keys, member->key) < keys.count) continue;
        ens_suggestion nearest = {.wanted = member->key};
        for (size_t i = 0; i < keys.count; i++) ens_suggest(&nearest, keys.items[i]);
        return refuse_key(source, member, what, nearest.best);
    }
    for (size_t i = 0; i < required; i++) {
        if (ens_json_get(object, keys.items[i])) continue;
        return ens_source_refuse(source, object, "%s needs \"%s\"", what, keys.items[i]);
    }
    return true;
}

bool ens_source_choice(const ens_json_source *source, const ens_json *json, const char *what,
                       ens_string_list choices, uint32_t *chosen) {
    *chosen = index_in(choices, ens_as_string(json, NULL));
    if (*chosen < choices.count) return true;
    ens_buffer list = {.alloc = source->doc->arena.alloc};
    for (size_t i = 0; i < choices.count; i++) {
        if (i > 0) ens_buffer_add_string(&list, i + 1 < choices.count ? ", " : " or ");
        ens_buffer_add_quoted(&list, choices.items[i]);
    }
    if (list.failed) {
        ens_report_out_of_memory(source->report);
    } else {
        refuse_type(source, json, what, ens_buffer_text(&list));
    }
    ens_buffer_free(&list);
    return false;
}

bool ens_source_whole_number(const ens_json_source *source, const ens_json *json, const char *what,
                             uint32_t min, uint32_t max, uint32_t *number) {
    double value = ens_as_number(json, -1);
    if (!(value >= min && value <= max) || value != floor(value)) {
        return ens_source_refuse(
            source, json, "%s must be a whole number from %" PRIu32 " to %" PRIu32, what, min, max);
    }
    *number = (uint32_t)value;
    return true;
}

/* ---- Reading values ---- */

bool ens_read_uint64(const char *text, uint64_t *value) {
    if (!text || !*text || (text[0] == '0' && text[1])) return false;
    for (*value = 0; *text; text++) {
        uint64_t digit = (uint64_t)(*text - '0');
        if (!ens_is_digit(*text) || *value > (UINT64_MAX - digit) / 10) return false;
        *value = *value * 10 + digit;
    }
    return true;
}

static bool read_record(const ens_json_source *source, const char *what, const ens_record *record,
                        const ens_json *json, char *value);

static bool read_list(const ens_json_source *source, const char *what, const ens_field *field,
                      const ens_json *json, ens_list *list) {
    size_t count = ens_json_count(json);
    if (!ens_json_is(json, ENS_JSON_ARRAY) || (double)count > field->max) {
        return ens_source_refuse(source, json, "%s must be an array of at most %s items", what,
                                 ens_number(field->max).text);
    }
    char *items = ens_arena_zeroed(&source->doc->arena, count, field->item.size);
    if (!items) return ens_report_out_of_memory(source->report);
    *list = (ens_list){items, count};
    for (size_t i = 0; i < count; i++) {
        char *item = items + i * field->item.size;
        if (!read_record(source, what, &field->item, ens_json_at(json, i), item)) return false;
    }
    return true;
}

static bool read_field(const ens_json_source *source, const char *what, const ens_field *field,
                       const ens_json *json, void *value) {
    double parts[4];
    size_t count = ens_layout_of_field(field->type).cells;
    switch (field->type) {
    case ENS_FIELD_BOOL:
        *(bool *)value = ens_as_bool(json, false);
        return ens_json_is(json, ENS_JSON_BOOL) || refuse_type(source, json, what, "true or false");
    case ENS_FIELD_NUMBER:
        *(double *)value = ens_as_number(json, 0);
        return ens_json_is(json, ENS_JSON_NUMBER) || refuse_type(source, json, what, "a number");
    case ENS_FIELD_UINT32:
        return ens_source_whole_number(source, json, what, (uint32_t)field->min,
                                       (uint32_t)field->max, value);
    case ENS_FIELD_UINT64:
        return ens_read_uint64(ens_as_string(json, NULL), value) ||
               refuse_type(source, json, what,
                           "a string of digits with no leading zero, from \"0\" to "
                           "\"18446744073709551615\"");
    case ENS_FIELD_VEC3:
    case ENS_FIELD_QUAT:
        if (!ens_json_numbers(json, parts, count)) {
            return ens_source_refuse(source, json, "%s must be an array of %zu numbers", what,
                                     count);
        }
        memcpy(value, parts, count * sizeof *parts);
        return true;
    case ENS_FIELD_CHOICE: return ens_source_choice(source, json, what, field->choices, value);
    case ENS_FIELD_STRING:
        *(const char **)value = ens_as_string(json, "");
        return ens_json_is(json, ENS_JSON_STRING) || refuse_type(source, json, what, "a string");
    case ENS_FIELD_LIST: return read_list(source, what, field, json, value);
    case ENS_FIELD_TYPES: break;
    }
    return false;
}

static bool read_record(const ens_json_source *source, const char *what, const ens_record *record,
                        const ens_json *json, char *value) {
    if (ens_record_is_bare(record))
        return read_field(source, "each item", record->fields, json, value);

    const char *names[ENS_MAX_FIELDS];
    for (size_t i = 0; i < record->field_count; i++) names[i] = record->fields[i].name;
    ens_string_list keys = {names, record->field_count};
    if (!ens_source_has_keys(source, json, what, keys, keys.count)) return false;

    for (size_t i = 0; i < record->field_count; i++) {
        const ens_field *field = &record->fields[i];
        const ens_json *member = ens_json_get(json, field->name);
        if (!read_field(source, field->name, field, member, value + field->offset)) return false;
        ens_report found = {.alloc = source->doc->arena.alloc};
        if (!ens_check_field(what, field, value + field->offset, &found)) {
            return ens_source_blame(source, member, &found);
        }
    }
    return true;
}

bool ens_value_from_json(const ens_json_source *source, const ens_descriptor *descriptor,
                         const ens_json *json, void *value) {
    return read_record(source, descriptor->name, &descriptor->value, json, value);
}

/* ---- Writing values ---- */

static void write_double(ens_json_writer *writer, const char *key, double number) {
    if (number == 0 && signbit(number)) {
        ens_write_raw(writer, key, "-0");
    } else {
        ens_write_number(writer, key, number);
    }
}

static void write_field(ens_json_writer *writer, const ens_field *field, const void *value) {
    const char *key = field->name;
    switch (field->type) {
    case ENS_FIELD_BOOL: ens_write_bool(writer, key, *(const bool *)value); break;
    case ENS_FIELD_NUMBER: write_double(writer, key, *(const double *)value); break;
    case ENS_FIELD_UINT32: ens_write_number(writer, key, *(const uint32_t *)value); break;
    case ENS_FIELD_UINT64: {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRIu64, *(const uint64_t *)value);
        ens_write_string(writer, key, digits);
        break;
    }
    case ENS_FIELD_VEC3:
    case ENS_FIELD_QUAT: {
        double parts[4];
        size_t count = ens_layout_of_field(field->type).cells;
        memcpy(parts, value, count * sizeof *parts);
        ens_write_array(writer, key);
        for (size_t i = 0; i < count; i++) write_double(writer, NULL, parts[i]);
        ens_write_array_end(writer);
        break;
    }
    case ENS_FIELD_CHOICE:
        ens_write_string(writer, key, field->choices.items[*(const uint32_t *)value]);
        break;
    case ENS_FIELD_STRING: ens_write_string(writer, key, *(const char *const *)value); break;
    case ENS_FIELD_LIST: {
        const ens_list *list = value;
        ens_write_array(writer, key);
        for (size_t i = 0; i < list->count; i++) {
            const char *item = (const char *)list->items + i * field->item.size;
            ens_value_to_json(writer, NULL, &field->item, item);
        }
        ens_write_array_end(writer);
        break;
    }
    case ENS_FIELD_TYPES: break;
    }
}

void ens_value_to_json(ens_json_writer *writer, const char *key, const ens_record *record,
                       const void *value) {
    if (ens_record_is_bare(record)) {
        write_field(writer, record->fields, value);
        return;
    }
    ens_write_object(writer, key);
    for (size_t i = 0; i < record->field_count; i++) {
        write_field(writer, &record->fields[i], (const char *)value + record->fields[i].offset);
    }
    ens_write_object_end(writer);
}
