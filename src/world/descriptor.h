/* Components as data. One descriptor both checks a value and lays out its storage. */
#ifndef ENS_WORLD_DESCRIPTOR_H
#define ENS_WORLD_DESCRIPTOR_H

#include "base/memory.h"

enum { ENS_MAX_ID_LENGTH = 256 };

typedef enum ens_field_type {
    ENS_FIELD_BOOL,   /* bool */
    ENS_FIELD_NUMBER, /* double, from `min` to `max` */
    ENS_FIELD_VEC3,   /* ens_vec3, each part from `min` to `max` */
    ENS_FIELD_QUAT,   /* ens_quat, whose norm is within 1e-6 of one */
    ENS_FIELD_CHOICE, /* uint32_t: an index into `choices` */
    ENS_FIELD_STRING, /* const char *, of `min` to `max` UTF-16 code units */
    ENS_FIELD_LIST    /* ens_list, of at most `max` records */
} ens_field_type;

typedef struct ens_list {
    const void *items;
    size_t count;
} ens_list;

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
    ens_record item; /* of a list; it holds no list itself */
} ens_field;

/* Whether a saved world keeps it. */
typedef enum ens_persistence { ENS_DURABLE, ENS_TRANSIENT } ens_persistence;

/* Who in a room is told of it. */
typedef enum ens_visibility { ENS_SEEN_BY_ALL, ENS_SEEN_BY_OWNER, ENS_SEEN_LOCALLY } ens_visibility;

/* Who in a room may write it. */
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
} ens_descriptor;

/* Each refuses with "invalid-value". */
bool ens_check_id(const char *id, ens_report *report);
bool ens_check_value(const ens_descriptor *descriptor, const void *value, ens_report *report);

#endif
