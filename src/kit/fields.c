/* The reader's problems, its allowance of memory and time, and fields with their types checked. */
#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "kit/gltf.h"

#include <float.h>
#include <string.h>

enum { MEMORY_PER_INPUT_BYTE = 128, WORK_PER_INPUT_BYTE = 256 };

static ENS_PRINTF(3, 0) void report_fault(ens_gltf *gltf, ens_json_fault fault, const char *format,
                                          va_list arguments) {
    if (gltf->failed) return;
    if (fault.value && !gltf->is_binary) {
        ens_json_vreport(gltf->doc, gltf->report, fault, format, arguments);
    } else {
        /* Nobody opens a GLB in a text editor, so there the pointer stands in for a line. */
        ens_buffer message = {.alloc = gltf->env->alloc}, pointer = {.alloc = gltf->env->alloc};
        ens_buffer_vformat(&message, format, arguments);
        if (fault.value) ens_json_pointer_to(gltf->doc, fault.value, &pointer);
        if (pointer.size > 0) ens_buffer_format(&message, " (at %s)", pointer.bytes);
        if (message.failed || pointer.failed) {
            ens_gltf_out_of_memory(gltf);
        } else {
            ens_report_add(gltf->report, &(ens_problem){.severity = fault.severity,
                                                        .code = fault.code,
                                                        .message = message.bytes,
                                                        .file = gltf->path,
                                                        .path = pointer.bytes});
        }
        ens_buffer_free(&message);
        ens_buffer_free(&pointer);
    }
    if (fault.severity == ENS_ERROR) gltf->failed = true;
}

bool ens_gltf_fail(ens_gltf *gltf, const ens_json *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_fault(gltf, (ens_json_fault){.code = "bad-model", .value = at}, format, arguments);
    va_end(arguments);
    return false;
}

bool ens_gltf_refuse(ens_gltf *gltf, const ens_json *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_fault(gltf, (ens_json_fault){.code = "limit-exceeded", .value = at}, format, arguments);
    va_end(arguments);
    return false;
}

void ens_gltf_miss_texture(ens_gltf *gltf, const ens_json *at, const char *format, ...) {
    ens_json_fault fault = {.severity = ENS_WARNING, .code = "missing-texture", .value = at};
    va_list arguments;
    va_start(arguments, format);
    report_fault(gltf, fault, format, arguments);
    va_end(arguments);
}

bool ens_gltf_out_of_memory(ens_gltf *gltf) {
    gltf->failed = true;
    return ens_report_out_of_memory(gltf->report);
}

void ens_gltf_count_input(ens_gltf *gltf, const void *bytes, size_t size) {
    gltf->memory_left += (uint64_t)size * MEMORY_PER_INPUT_BYTE;
    gltf->work_left += (uint64_t)size * WORK_PER_INPUT_BYTE;
    gltf->owned->model.hash = ens_hash(bytes, size, gltf->owned->model.hash);
}

bool ens_gltf_spend_work(ens_gltf *gltf, uint64_t steps) {
    if (steps > gltf->work_left) {
        return ens_gltf_refuse(gltf, NULL,
                               "the model repeats its parts far more often than a file of its "
                               "size can need; use fewer copies of its meshes");
    }
    gltf->work_left -= steps;
    return !gltf->failed;
}

bool ens_gltf_spend_memory(ens_gltf *gltf, uint64_t count, size_t size) {
    if (count > gltf->memory_left / size || count > SIZE_MAX / size) {
        return ens_gltf_refuse(gltf, NULL,
                               "the model would unpack to more than %d times the size of its files",
                               MEMORY_PER_INPUT_BYTE);
    }
    gltf->memory_left -= count * size;
    return !gltf->failed;
}

static void *allocate(ens_gltf *gltf, ens_arena *arena, uint64_t count, size_t size) {
    if (!ens_gltf_spend_memory(gltf, count, size)) return NULL;
    void *items = ens_arena_alloc(arena, (size_t)count, size);
    if (!items) ens_gltf_out_of_memory(gltf);
    return items;
}

static void *zeroed(void *items, uint64_t count, size_t size) {
    return items ? memset(items, 0, (size_t)count * size) : NULL;
}

void *ens_gltf_keep_room(ens_gltf *gltf, uint64_t count, size_t size) {
    return allocate(gltf, &gltf->owned->arena, count, size);
}

void *ens_gltf_keep(ens_gltf *gltf, uint64_t count, size_t size) {
    return zeroed(ens_gltf_keep_room(gltf, count, size), count, size);
}

void *ens_gltf_borrow(ens_gltf *gltf, uint64_t count, size_t size) {
    return zeroed(allocate(gltf, &gltf->scratch, count, size), count, size);
}

const char *ens_gltf_keep_string(ens_gltf *gltf, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = ens_gltf_keep(gltf, size, 1);
    return copy ? memcpy(copy, text, size) : "";
}

const char *ens_gltf_name(ens_gltf *gltf, const ens_json *object) {
    return ens_gltf_keep_string(gltf, ens_get_string(object, "name", ""));
}

const ens_json *ens_gltf_get(ens_gltf *gltf, const ens_json *object, const char *key,
                             ens_json_type type) {
    const ens_json *member = gltf->failed ? NULL : ens_json_get(object, key);
    if (!member || member->type == ENS_JSON_NULL) return NULL;
    if (member->type == type) return member;
    ens_json wanted = {.type = type & 7u};
    ens_gltf_fail(gltf, member, "\"%s\" must be %s, not %s", key, ens_json_type_name(&wanted),
                  ens_json_type_name(member));
    return NULL;
}

const ens_json *ens_gltf_need(ens_gltf *gltf, const ens_json *object, const char *key,
                              ens_json_type type) {
    const ens_json *member = ens_gltf_get(gltf, object, key, type);
    if (!member) ens_gltf_fail(gltf, object, "\"%s\" is missing", key);
    return member;
}

const ens_json *ens_gltf_extension(ens_gltf *gltf, const ens_json *object, const char *name) {
    const ens_json *extensions = ens_gltf_get(gltf, object, "extensions", ENS_JSON_OBJECT);
    if (!ens_gltf_spend_work(gltf, ens_json_count(extensions))) return NULL;
    return ens_gltf_get(gltf, extensions, name, ENS_JSON_OBJECT);
}

static size_t as_size(ens_gltf *gltf, const ens_json *value, size_t fallback) {
    if (!value) return fallback;
    double number = ens_as_number(value, -1);
    if (number >= 0 && number < UINT32_MAX && number == floor(number)) return (size_t)number;
    ens_gltf_fail(gltf, value, "this must be a whole number from 0 to %u", UINT32_MAX - 1u);
    return fallback;
}

size_t ens_gltf_size(ens_gltf *gltf, const ens_json *object, const char *key, size_t fallback) {
    return as_size(gltf, ens_gltf_get(gltf, object, key, ENS_JSON_NUMBER), fallback);
}

size_t ens_gltf_need_size(ens_gltf *gltf, const ens_json *object, const char *key) {
    return as_size(gltf, ens_gltf_need(gltf, object, key, ENS_JSON_NUMBER), 0);
}

static bool fits_float(const ens_json *value) {
    return fabs(ens_as_number(value, INFINITY)) <= FLT_MAX;
}

float ens_gltf_float(ens_gltf *gltf, const ens_json *object, const char *key, float fallback) {
    const ens_json *value = ens_gltf_get(gltf, object, key, ENS_JSON_NUMBER);
    if (value && fits_float(value)) return (float)value->number;
    if (value) ens_gltf_fail(gltf, value, "\"%s\" is too large", key);
    return fallback;
}

static const ens_json *number_array(ens_gltf *gltf, const ens_json *object, const char *key,
                                    size_t count) {
    const ens_json *array = ens_gltf_get(gltf, object, key, ENS_JSON_ARRAY);
    if (!array) return NULL;
    bool is_right = array->count == count;
    ENS_JSON_EACH (item, array) is_right = is_right && fits_float(item);
    if (is_right) return array;
    ens_gltf_fail(gltf, array, "\"%s\" must be %zu numbers that fit a float", key, count);
    return NULL;
}

void ens_gltf_floats(ens_gltf *gltf, const ens_json *object, const char *key, float *values,
                     size_t count) {
    const ens_json *array = number_array(gltf, object, key, count);
    for (size_t i = 0; array && i < count; i++) values[i] = (float)array->items[i].number;
}

bool ens_gltf_doubles(ens_gltf *gltf, const ens_json *object, const char *key, double *values,
                      size_t count) {
    const ens_json *array = number_array(gltf, object, key, count);
    return array && ens_json_numbers(array, values, count);
}

size_t ens_gltf_choice(ens_gltf *gltf, const ens_json *object, const char *key,
                       const char *const *names, size_t count, size_t fallback) {
    const ens_json *value = ens_gltf_get(gltf, object, key, ENS_JSON_STRING);
    if (!value) return fallback;
    for (size_t i = 0; i < count; i++) {
        if (ens_same(value->string, names[i])) return i;
    }
    ens_gltf_fail(gltf, value, "\"%.64s\" is no %s that glTF knows", value->string, key);
    return fallback;
}

const ens_json *ens_gltf_follow_in(ens_gltf *gltf, const ens_json *array, const char *array_name,
                                   const ens_json *index) {
    if (!index || index->type == ENS_JSON_NULL) return NULL;
    size_t at = as_size(gltf, index, 0);
    const ens_json *item = ens_json_at(array, at);
    if (!item) {
        ens_gltf_fail(gltf, index, "there is no item %zu in \"%s\", which has %zu", at, array_name,
                      ens_json_count(array));
    } else if (item->type != ENS_JSON_OBJECT) {
        ens_gltf_fail(gltf, item, "each item of \"%s\" must be an object", array_name);
    }
    /* Looking a field up takes as long as the object is. */
    return ens_gltf_spend_work(gltf, 8 * (uint64_t)ens_json_count(item)) ? item : NULL;
}

const ens_json *ens_gltf_follow(ens_gltf *gltf, ens_gltf_list list, const ens_json *index) {
    return ens_gltf_follow_in(gltf, gltf->lists[list], ens_gltf_list_names[list], index);
}

bool ens_gltf_find_lists(ens_gltf *gltf) {
    for (size_t i = 0; i < ENS_GLTF_LISTS; i++) {
        gltf->lists[i] =
            ens_gltf_get(gltf, &gltf->doc->root, ens_gltf_list_names[i], ENS_JSON_ARRAY);
        gltf->made[i] = ens_gltf_borrow(gltf, ens_json_count(gltf->lists[i]), sizeof(void *));
    }
    return !gltf->failed;
}
