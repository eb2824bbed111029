/* The C types that the features' schemas stand for, with their names. */
#ifndef ENS_CLI_C_TYPES_H
#define ENS_CLI_C_TYPES_H

#include "cli/c_text.h"
#include "format/registry.h"

enum { C_MOST_MEMBERS = 100000 }; /* of all structs and enums together */

typedef enum c_kind {
    C_JSON, /* what has no C shape */
    C_BOOL,
    C_INTEGER,
    C_NUMBER,
    C_STRING,
    C_VECTOR,
    C_COLOR,
    C_ENUM, /* this and the rest are declared by the header */
    C_STRUCT,
    C_LIST
} c_kind;

typedef struct c_type c_type;

/* Of a struct; or of an enum, where only the key, the name and the comment are set. */
typedef struct c_member {
    const char *key; /* NULL for an item of a tuple, and for settings that are no object */
    size_t index;    /* of that item; SIZE_MAX for those settings */
    const char *name, *comment;
    const char *flag; /* the name of its has_ member, or NULL */
    const c_type *type;
    const ens_json *fallback; /* its default, or NULL */
    bool is_required, is_nullable;
    const char *initializer; /* of its default, once the header has written that */
    bool is_being_written;
} c_member;

struct c_type {
    c_kind kind;
    const char *name, *comment;
    c_member *members;
    size_t member_count;
    const c_type *item; /* of a list */
    size_t weight;      /* how many values it holds in place; 0 until it is complete */
};

typedef struct c_feature {
    const char *name;
    const ens_schema *schema; /* may be NULL */
    c_type *type;
    size_t first_type, type_count; /* those that it added to the model; its own is the last */
} c_feature;

/* Start with {.arena.alloc = allocator}. */
typedef struct c_model {
    ens_arena arena;
    ens_map names;       /* at file scope */
    c_feature *features; /* by name */
    size_t feature_count;
    ENS_ARRAY(c_type *) types; /* each after those that it holds in place */
    size_t member_count;       /* past C_MOST_MEMBERS, the model is cut short */
} c_model;

/* If memory runs out, the model's arena has failed. Free it either way. */
void c_model_features(c_model *model, const ens_table *features);
void c_model_free(c_model *model);

#endif
