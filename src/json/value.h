/* JSON values in memory. The getters are public: see <ensemble/core.h>. */
#ifndef ENS_JSON_VALUE_H
#define ENS_JSON_VALUE_H

#include "base/arena.h"

enum { ENS_JSON_MAX_DEPTH = 128 };

/* The items of an array or object lie side by side, so a new value is just an array of these. */
struct ens_json {
    const char *key; /* of an object's member; else NULL */
    union {
        bool boolean;
        double number;
        const char *string;
        const ens_json *items;
    };
    uint32_t start;      /* where the value begins in its document's text */
    uint32_t count : 29; /* of items */
    uint32_t type : 3;   /* ens_json_type */
};

static inline bool ens_json_is(const ens_json *value, ens_json_type type) {
    return value && value->type == type;
}

static inline const ens_json *ens_json_first(const ens_json *container) {
    return container && container->type >= ENS_JSON_ARRAY && container->count ? container->items
                                                                              : NULL;
}

/* Says that a small object will soon be read. What it holds lies just before its members. */
static inline void ens_json_prefetch(const ens_json *object) {
    ens_prefetch(ens_json_first(object), -320, 192);
}

/* Runs over the items of an array or the members of an object; over nothing for anything else. */
#define ENS_JSON_EACH(item, container)                                                             \
    for (const ens_json *item = ens_json_first(container),                                         \
                        *item##_end = item ? item + ens_json_count(container) : NULL;              \
         item != item##_end; item++)

/* An array or object of the given items, which it borrows. */
ens_json ens_json_container(ens_json_type type, const ens_json *items, size_t count);

/* "a number", "an object": for messages. */
const char *ens_json_type_name(const ens_json *value);

/* Reads an array of exactly `count` finite numbers. False leaves `numbers` alone. */
bool ens_json_numbers(const ens_json *array, double *numbers, size_t count);

/* Whether one of its items is that string. */
bool ens_json_lists(const ens_json *names, const char *name);

/* "#rgb" or "#rrggbb", as linear RGB. */
bool ens_parse_color(const char *text, ens_vec3 *color);

/* Numbers compare by value and objects in any order. Equal values have equal hashes. */
bool ens_json_equal(const ens_json *a, const ens_json *b);
uint64_t ens_json_hash(const ens_json *value);

/* A deep copy. NULL for NULL, and if the arena fails. */
const ens_json *ens_json_copy(ens_arena *arena, const ens_json *value);

#endif
