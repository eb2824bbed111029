/* Components as data. One descriptor checks a value, lays out its storage and gives its JSON. */
#ifndef ENS_WORLD_DESCRIPTOR_H
#define ENS_WORLD_DESCRIPTOR_H

#include "base/memory.h"
#include "ensemble/components.h"

enum { ENS_MAX_ID_LENGTH = 256, ENS_MAX_FIELDS = 64 };

typedef enum ens_field_type {
    ENS_FIELD_BOOL,   /* bool */
    ENS_FIELD_NUMBER, /* double, from `min` to `max` */
    ENS_FIELD_UINT32, /* uint32_t, from `min` to `max` */
    ENS_FIELD_UINT64, /* uint64_t; in JSON, a string of digits */
    ENS_FIELD_VEC3,   /* ens_vec3, each part from `min` to `max` */
    ENS_FIELD_QUAT,   /* ens_quat, whose norm is within 1e-6 of one */
    ENS_FIELD_CHOICE, /* uint32_t: an index into `choices` */
    ENS_FIELD_STRING, /* const char *, of `min` to `max` UTF-16 code units */
    ENS_FIELD_LIST,   /* ens_list, of at most `max` items */
    ENS_FIELD_TYPES
} ens_field_type;

/* How a field lies in a C struct: as so many cells, each of which gets a column. */
typedef struct ens_field_layout {
    size_t cells, cell_size, alignment;
} ens_field_layout;

ens_field_layout ens_layout_of_field(ens_field_type type);

/* The fields of a C struct. */
typedef struct ens_record {
    const struct ens_field *fields;
    size_t field_count;
    size_t size;
} ens_record;

typedef struct ens_field {
    const char *name;
    ens_field_type type;
    size_t offset;
    double min, max;
    ens_string_list choices;
    ens_record item;   /* of a list; it holds no list itself */
    const char *about; /* for the manual; no part of the fingerprint */
} ens_field;

/* The item of a list of plain values is a record of one field with no name. */
static inline bool ens_record_is_bare(const ens_record *record) {
    return record->field_count == 1 && !record->fields[0].name;
}

/* Whether a room keeps it when its players have left. */
typedef enum ens_persistence { ENS_DURABLE, ENS_TRANSIENT } ens_persistence;

/* Who in a room is told of it. */
typedef enum ens_visibility { ENS_SEEN_BY_ALL, ENS_SEEN_BY_OWNER, ENS_SEEN_LOCALLY } ens_visibility;

/* Who in a room may write it. The host stands in for the owner of an entity that has none. */
typedef enum ens_authority { ENS_SET_BY_HOST, ENS_SET_BY_OWNER, ENS_SET_BY_SERVER } ens_authority;

/* What the others do between two updates. */
typedef enum ens_prediction { ENS_HELD, ENS_INTERPOLATED, ENS_PREDICTED } ens_prediction;

typedef struct ens_descriptor {
    const char *name;
    uint32_t version;
    ens_record value;
    ens_persistence persistence;
    ens_visibility visibility;
    ens_authority authority;
    ens_prediction prediction;
    const char *about;
    /* As in ens_component_desc; NULL if there is no older version. */
    bool (*migrate)(void *user, uint32_t version, const ens_json *old, void *value);
    void *user;
} ens_descriptor;

/* Each refuses with "invalid-value". `value` of a field is that field, not its struct. */
bool ens_check_id(const char *id, ens_report *report);
bool ens_check_field(const char *component, const ens_field *field, const void *value,
                     ens_report *report);
bool ens_check_value(const ens_descriptor *descriptor, const void *value, ens_report *report);

/* Like strcmp, by the bytes of true UTF-8, in which U+0000 comes first. */
int ens_compare_ids(const char *a, const char *b);

#endif
