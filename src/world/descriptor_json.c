#include "world/descriptor_json.h"

#include "base/report.h"
#include "base/text.h"

#include <math.h>

#define LIST(array) ((ens_string_list){(array), ENS_COUNT(array)})

static const char *const type_names[ENS_FIELD_TYPES] = {
    [ENS_FIELD_BOOL] = "bool",     [ENS_FIELD_NUMBER] = "number", [ENS_FIELD_UINT32] = "uint32",
    [ENS_FIELD_UINT64] = "uint64", [ENS_FIELD_VEC3] = "vec3",     [ENS_FIELD_QUAT] = "quat",
    [ENS_FIELD_CHOICE] = "choice", [ENS_FIELD_STRING] = "string", [ENS_FIELD_LIST] = "list",
};

/* What each type must say about itself, beside its name and type. */
static const char *const bound_keys[ENS_FIELD_TYPES][2] = {
    [ENS_FIELD_NUMBER] = {"min", "max"},
    [ENS_FIELD_UINT32] = {"min", "max"},
    [ENS_FIELD_VEC3] = {"min", "max"},
    [ENS_FIELD_CHOICE] = {"choices"},
    [ENS_FIELD_STRING] = {"minLength", "maxLength"},
    [ENS_FIELD_LIST] = {"maxItems", "items"},
};

static const char *const persistences[] = {"durable", "transient"};
static const char *const visibilities[] = {"all", "owner", "local"};
static const char *const authorities[] = {"host", "owner", "server"};
static const char *const predictions[] = {"held", "interpolated", "predicted"};

/* ---- Reading ---- */

static bool read_name(const ens_json_source *source, const ens_json *json, const char **name) {
    *name = ens_as_string(json, "");
    return ens_check_id(*name, NULL) ||
           ens_source_refuse(source, json, "a name must be a string of 1 to %d UTF-16 code units",
                             ENS_MAX_ID_LENGTH);
}

static bool read_bound(const ens_json_source *source, const ens_json *json, ens_field_type type,
                       double *bound) {
    *bound = ens_as_number(json, NAN);
    if (type == ENS_FIELD_NUMBER || type == ENS_FIELD_VEC3) {
        return isfinite(*bound) ||
               ens_source_refuse(source, json, "%s must be a number", json->key);
    }
    uint32_t most = UINT32_MAX, whole;
    if (type == ENS_FIELD_STRING) most = ENS_MAX_STRING_LENGTH;
    if (type == ENS_FIELD_LIST) most = ENS_MAX_LIST_ITEMS;
    return ens_source_whole_number(source, json, json->key, 0, most, &whole);
}

static bool read_range(const ens_json_source *source, const ens_json *json, ens_field *field) {
    const char *const *keys = bound_keys[field->type];
    if (!read_bound(source, ens_json_get(json, keys[0]), field->type, &field->min) ||
        !read_bound(source, ens_json_get(json, keys[1]), field->type, &field->max)) {
        return false;
    }
    return field->min <= field->max ||
           ens_source_refuse(source, json, "%s must not be above %s", keys[0], keys[1]);
}

static bool read_choices(const ens_json_source *source, const ens_json *json, ens_field *field) {
    size_t count = ens_json_count(json);
    if (!ens_json_is(json, ENS_JSON_ARRAY) || count < 1 || count > ENS_MAX_CHOICES) {
        return ens_source_refuse(source, json, "choices must be an array of 1 to %d names",
                                 ENS_MAX_CHOICES);
    }
    const char **names = ENS_NEW(&source->doc->arena, const char *, count);
    if (!names) return ens_report_out_of_memory(source->report);
    field->choices = (ens_string_list){names, count};
    for (size_t i = 0; i < count; i++) {
        if (!read_name(source, ens_json_at(json, i), &names[i])) return false;
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (!ens_same(names[earlier], names[i])) continue;
            return ens_source_refuse(source, ens_json_at(json, i), "\"%s\" is there twice",
                                     names[i]);
        }
    }
    return true;
}

typedef enum field_place { IN_COMPONENT, IN_ITEM, AS_ITEM } field_place;

static bool read_field(const ens_json_source *source, const ens_json *json, field_place place,
                       ens_field *field);

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static bool read_fields(const ens_json_source *source, const ens_json *first, size_t count,
                        field_place place, ens_record *record) {
    ens_field *fields = ENS_NEW(&source->doc->arena, ens_field, count);
    if (!fields) return ens_report_out_of_memory(source->report);
    size_t size = 0, alignment = 1;
    for (size_t i = 0; i < count; i++) {
        if (!read_field(source, &first[i], place, &fields[i])) return false;
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (!ens_same(fields[earlier].name, fields[i].name)) continue;
            return ens_source_refuse(source, &first[i], "there are two fields called \"%s\"",
                                     fields[i].name);
        }
        ens_field_layout layout = ens_layout_of_field(fields[i].type);
        fields[i].offset = round_up(size, layout.alignment);
        size = fields[i].offset + layout.cells * layout.cell_size;
        if (layout.alignment > alignment) alignment = layout.alignment;
    }
    *record = (ens_record){fields, count, round_up(size, alignment)};
    return true;
}

static bool read_record(const ens_json_source *source, const ens_json *owner, field_place place,
                        ens_record *record) {
    const ens_json *json = ens_json_get(owner, "fields");
    size_t count = ens_json_count(json), least = place == IN_ITEM ? 1 : 0;
    if (!ens_json_is(json, ENS_JSON_ARRAY) || count < least || count > ENS_MAX_FIELDS) {
        return ens_source_refuse(source, json, "fields must be an array of %zu to %d fields", least,
                                 ENS_MAX_FIELDS);
    }
    return read_fields(source, ens_json_first(json), count, place, record);
}

static bool read_items(const ens_json_source *source, const ens_json *json, ens_record *item) {
    static const char *const keys[] = {"fields"};
    if (!ens_json_get(json, "fields")) return read_fields(source, json, 1, AS_ITEM, item);
    return ens_source_has_keys(source, json, "a list's item", LIST(keys), 1) &&
           read_record(source, json, IN_ITEM, item);
}

static bool read_field(const ens_json_source *source, const ens_json *json, field_place place,
                       ens_field *field) {
    const ens_json *type_json = ens_json_get(json, "type");
    if (!type_json) return ens_source_refuse(source, json, "a field is an object with a \"type\"");
    uint32_t type;
    if (!ens_source_choice(source, type_json, "type", LIST(type_names), &type)) return false;
    field->type = (ens_field_type)type;

    const char *keys[4] = {"type"};
    size_t count = 1;
    if (place != AS_ITEM) keys[count++] = "name";
    for (size_t i = 0; i < 2 && bound_keys[type][i]; i++) keys[count++] = bound_keys[type][i];
    if (!ens_source_has_keys(source, json, "this field", (ens_string_list){keys, count}, count) ||
        (place != AS_ITEM && !read_name(source, ens_json_get(json, "name"), &field->name))) {
        return false;
    }
    if (type == ENS_FIELD_CHOICE) return read_choices(source, ens_json_get(json, "choices"), field);
    if (type != ENS_FIELD_LIST) return !bound_keys[type][0] || read_range(source, json, field);
    if (place != IN_COMPONENT) return ens_source_refuse(source, json, "a list cannot hold a list");
    return read_bound(source, ens_json_get(json, "maxItems"), field->type, &field->max) &&
           read_items(source, ens_json_get(json, "items"), &field->item);
}

static bool read_choice(const ens_json_source *source, const ens_json *json, const char *key,
                        ens_string_list choices, uint32_t *chosen) {
    return ens_source_choice(source, ens_json_get(json, key), key, choices, chosen);
}

bool ens_descriptor_from_json(const ens_json_source *source, const ens_json *json,
                              ens_descriptor *descriptor) {
    static const char *const keys[] = {"name",       "version",   "fields",    "persistence",
                                       "visibility", "authority", "prediction"};
    uint32_t persistence, visibility, authority, prediction;
    *descriptor = (ens_descriptor){0};
    if (!ens_source_has_keys(source, json, "a descriptor", LIST(keys), ENS_COUNT(keys)) ||
        !read_name(source, ens_json_get(json, "name"), &descriptor->name) ||
        !ens_source_whole_number(source, ens_json_get(json, "version"), "version", 1, UINT32_MAX,
                                 &descriptor->version) ||
        !read_record(source, json, IN_COMPONENT, &descriptor->value) ||
        !read_choice(source, json, "persistence", LIST(persistences), &persistence) ||
        !read_choice(source, json, "visibility", LIST(visibilities), &visibility) ||
        !read_choice(source, json, "authority", LIST(authorities), &authority) ||
        !read_choice(source, json, "prediction", LIST(predictions), &prediction)) {
        return false;
    }
    descriptor->persistence = (ens_persistence)persistence;
    descriptor->visibility = (ens_visibility)visibility;
    descriptor->authority = (ens_authority)authority;
    descriptor->prediction = (ens_prediction)prediction;
    return true;
}

/* ---- Writing ---- */

static void write_fields(ens_json_writer *writer, const ens_record *record);

static void write_field(ens_json_writer *writer, const char *key, const ens_field *field) {
    const char *const *bounds = bound_keys[field->type];
    ens_write_object(writer, key);
    if (field->name) ens_write_string(writer, "name", field->name);
    ens_write_string(writer, "type", type_names[field->type]);
    if (field->type == ENS_FIELD_CHOICE) {
        ens_write_array(writer, "choices");
        for (size_t i = 0; i < field->choices.count; i++) {
            ens_write_string(writer, NULL, field->choices.items[i]);
        }
        ens_write_array_end(writer);
    } else if (field->type == ENS_FIELD_LIST) {
        ens_write_number(writer, "maxItems", field->max);
        if (ens_record_is_bare(&field->item)) {
            write_field(writer, "items", field->item.fields);
        } else {
            ens_write_object(writer, "items");
            write_fields(writer, &field->item);
            ens_write_object_end(writer);
        }
    } else if (bounds[0]) {
        ens_write_number(writer, bounds[0], field->min);
        ens_write_number(writer, bounds[1], field->max);
    }
    ens_write_object_end(writer);
}

static void write_fields(ens_json_writer *writer, const ens_record *record) {
    ens_write_array(writer, "fields");
    for (size_t i = 0; i < record->field_count; i++) write_field(writer, NULL, &record->fields[i]);
    ens_write_array_end(writer);
}

void ens_descriptor_to_json(ens_json_writer *writer, const ens_descriptor *descriptor) {
    ens_write_object(writer, NULL);
    ens_write_string(writer, "name", descriptor->name);
    ens_write_number(writer, "version", descriptor->version);
    ens_write_string(writer, "persistence", persistences[descriptor->persistence]);
    ens_write_string(writer, "visibility", visibilities[descriptor->visibility]);
    ens_write_string(writer, "authority", authorities[descriptor->authority]);
    ens_write_string(writer, "prediction", predictions[descriptor->prediction]);
    write_fields(writer, &descriptor->value);
    ens_write_object_end(writer);
}
