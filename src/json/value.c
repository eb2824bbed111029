#include "json/value.h"

#include "base/map.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

ens_json_type ens_json_type_of(const ens_json *value) {
    return value ? (ens_json_type)value->type : ENS_JSON_ABSENT;
}

size_t ens_json_count(const ens_json *array_or_object) {
    return ens_json_type_of(array_or_object) >= ENS_JSON_ARRAY ? array_or_object->count : 0;
}

const ens_json *ens_json_at(const ens_json *array_or_object, size_t index) {
    return index < ens_json_count(array_or_object) ? &array_or_object->items[index] : NULL;
}

const char *ens_json_key(const ens_json *member) {
    return member ? member->key : NULL;
}

const ens_json *ens_json_get(const ens_json *object, const char *key) {
    if (!ens_json_is(object, ENS_JSON_OBJECT) || !key) return NULL;
    /* From the end, so that the later of two duplicates wins, as it does in JavaScript. */
    for (size_t i = object->count; i-- > 0;) {
        const ens_json *member = &object->items[i];
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0) return member;
    }
    return NULL;
}

double ens_as_number(const ens_json *value, double fallback) {
    return ens_json_is(value, ENS_JSON_NUMBER) ? value->number : fallback;
}

bool ens_as_bool(const ens_json *value, bool fallback) {
    return ens_json_is(value, ENS_JSON_BOOL) ? value->boolean : fallback;
}

const char *ens_as_string(const ens_json *value, const char *fallback) {
    return ens_json_is(value, ENS_JSON_STRING) ? value->string : fallback;
}

bool ens_json_numbers(const ens_json *array, double *numbers, size_t count) {
    if (!ens_json_is(array, ENS_JSON_ARRAY) || array->count != count) return false;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(ens_as_number(&array->items[i], NAN))) return false;
    }
    for (size_t i = 0; i < count; i++) numbers[i] = array->items[i].number;
    return true;
}

ens_vec3 ens_as_vec3(const ens_json *value, ens_vec3 fallback) {
    double v[3];
    return ens_json_numbers(value, v, 3) ? (ens_vec3){v[0], v[1], v[2]} : fallback;
}

double ens_get_number(const ens_json *object, const char *key, double fallback) {
    return ens_as_number(ens_json_get(object, key), fallback);
}

bool ens_get_bool(const ens_json *object, const char *key, bool fallback) {
    return ens_as_bool(ens_json_get(object, key), fallback);
}

const char *ens_get_string(const ens_json *object, const char *key, const char *fallback) {
    return ens_as_string(ens_json_get(object, key), fallback);
}

ens_vec3 ens_get_vec3(const ens_json *object, const char *key, ens_vec3 fallback) {
    return ens_as_vec3(ens_json_get(object, key), fallback);
}

bool ens_json_lists(const ens_json *names, const char *name) {
    ENS_JSON_EACH (each, names) {
        if (ens_same(ens_as_string(each, NULL), name)) return true;
    }
    return false;
}

/* For 0.09 to 1: the square, times its fifth root by Newton's method. A lamp's colour is part of a
 * simulation's state, and the C library's pow is not the same everywhere. */
static double to_the_power_2_4(double x) {
    double square = x * x, root = 1;
    for (int i = 0; i < 12; i++) {
        double fourth = root * root * root * root;
        root -= (root - square / fourth) / 5;
    }
    return square * root;
}

bool ens_parse_color(const char *text, ens_vec3 *color) {
    size_t length = strlen(text);
    if (text[0] != '#' || (length != 4 && length != 7)) return false;
    size_t width = length / 3;
    double linear[3];
    for (size_t i = 0; i < 3; i++) {
        int high = ens_hex_digit(text[1 + i * width]), low = ens_hex_digit(text[(i + 1) * width]);
        if (high < 0 || low < 0) return false;
        double srgb = (high * 16 + low) / 255.0;
        linear[i] = srgb <= 0.04045 ? srgb / 12.92 : to_the_power_2_4((srgb + 0.055) / 1.055);
    }
    *color = (ens_vec3){linear[0], linear[1], linear[2]};
    return true;
}

ens_vec3 ens_get_color(const ens_json *object, const char *key, ens_vec3 fallback) {
    ens_parse_color(ens_get_string(object, key, ""), &fallback);
    return fallback;
}

ens_json ens_json_container(ens_json_type type, const ens_json *items, size_t count) {
    return (ens_json){.items = items, .count = count & 0x1FFFFFFF, .type = type & 7};
}

const char *ens_json_type_name(const ens_json *value) {
    static const char *const names[] = {"nothing",  "null",     "a boolean", "a number",
                                        "a string", "an array", "an object"};
    return names[ens_json_type_of(value)];
}

enum { MOST_MEMBERS_SEARCHED = 64 };

static bool members_equal(const ens_json *a, const ens_json *b) {
    size_t i = 0;
    for (; i < a->count && ens_same(a->items[i].key, b->items[i].key); i++) {
        if (!ens_json_equal(&a->items[i], &b->items[i])) return false;
    }
    /* Searching a large object for each key would take quadratic time; its hash stands in. */
    if (a->count - i > MOST_MEMBERS_SEARCHED) return ens_json_hash(a) == ens_json_hash(b);
    for (; i < a->count; i++) {
        if (!ens_json_equal(&a->items[i], ens_json_get(b, a->items[i].key))) return false;
    }
    return true;
}

bool ens_json_equal(const ens_json *a, const ens_json *b) {
    if (a == b) return true;
    if (!a || !b || a->type != b->type) return false;
    switch (ens_json_type_of(a)) {
    case ENS_JSON_BOOL: return a->boolean == b->boolean;
    case ENS_JSON_NUMBER: return a->number == b->number;
    case ENS_JSON_STRING: return ens_same(a->string, b->string);
    case ENS_JSON_OBJECT: return a->count == b->count && members_equal(a, b);
    case ENS_JSON_ARRAY:
        if (a->count != b->count) return false;
        for (size_t i = 0; i < a->count; i++) {
            if (!ens_json_equal(&a->items[i], &b->items[i])) return false;
        }
        return true;
    default: return true;
    }
}

uint64_t ens_json_hash(const ens_json *value) {
    ens_json_type type = ens_json_type_of(value);
    uint64_t hash = type;
    if (type == ENS_JSON_STRING) return ens_hash(value->string, strlen(value->string), hash);
    if (type == ENS_JSON_BOOL || type == ENS_JSON_NUMBER) {
        /* Adding zero makes -0 into 0. */
        double number = type == ENS_JSON_BOOL ? (double)value->boolean : value->number + 0.0;
        return ens_hash(&number, sizeof number, hash);
    }
    ENS_JSON_EACH (item, value) {
        uint64_t own = ens_json_hash(item);
        hash = type == ENS_JSON_OBJECT ? hash + ens_hash(item->key, strlen(item->key), own)
                                       : ens_hash(&own, sizeof own, hash);
    }
    return hash;
}

/* Makes a shallow copy own all that it points to. */
static bool detach(ens_arena *arena, ens_json *value) {
    if (value->key) {
        value->key = ens_arena_string(arena, value->key);
        if (!value->key) return false;
    }
    if (value->type == ENS_JSON_STRING) {
        value->string = ens_arena_string(arena, value->string);
        return value->string != NULL;
    }
    if (value->type < ENS_JSON_ARRAY) return true;
    ens_json *items = ens_arena_copy(arena, value->items, value->count, sizeof(ens_json));
    value->items = items;
    for (size_t i = 0; items && i < value->count; i++) {
        if (!detach(arena, &items[i])) return false;
    }
    return items != NULL;
}

const ens_json *ens_json_copy(ens_arena *arena, const ens_json *value) {
    ens_json *copy = value ? ens_arena_copy(arena, value, 1, sizeof *value) : NULL;
    return copy && detach(arena, copy) ? copy : NULL;
}
