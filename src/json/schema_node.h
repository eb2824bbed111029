/* A compiled schema: between the compiler, the validator and its messages. */
#ifndef ENS_JSON_SCHEMA_NODE_H
#define ENS_JSON_SCHEMA_NODE_H

#include "json/schema.h"

/* A set of types has the bit 1 << type for each, except that numbers with a fraction have a bit of
 * their own, so that "integer" is a set like any other. */
enum {
    ENS_TYPE_INTEGER = 1 << ENS_JSON_NUMBER,
    ENS_TYPE_FRACTION = 1 << ENS_JSON_ABSENT,
    ENS_TYPE_NUMBER = ENS_TYPE_INTEGER | ENS_TYPE_FRACTION,
    ENS_TYPE_ANY = (2 << ENS_JSON_OBJECT) - 1
};

unsigned ens_schema_type_bit(const ens_json *value);

typedef struct ens_schema_node ens_schema_node;

typedef struct ens_schema_list {
    ens_schema_node **items;
    size_t count;
} ens_schema_list;

typedef struct ens_schema_property {
    const char *key;
    const ens_schema_node *node;
} ens_schema_property;

typedef struct ens_hashed_value {
    uint64_t hash;
    const ens_json *value;
} ens_hashed_value;

/* For ens_sort: by hash, then in the order of their array. */
int ens_compare_hashed_values(const void *a, const void *b);

/* One schema object. A bound that is not given is infinite, or zero for a least size. */
struct ens_schema_node {
    const ens_json *source;
    unsigned types;          /* of `type`; none for the schema `false` */
    unsigned possible_types; /* those that const, enum and the subschemas also leave */
    bool has_widget, is_color, is_file, unique_items;
    bool is_shared; /* some $ref leads here */
    enum { ENS_NODE_NEW, ENS_NODE_OPEN, ENS_NODE_DONE } state;
    int height; /* of the subschemas that apply to the same value */

    const ens_json *constant, *choices;
    const ens_hashed_value *sorted_choices;
    const ens_json *fallback; /* `default`, its own or else that of its $ref or allOf */

    double minimum, maximum, exclusive_minimum, exclusive_maximum, multiple_of;
    double min_length, max_length, min_items, max_items;
    void *pattern;

    ens_schema_list prefix_items;
    const ens_schema_node *items;

    const ens_json *properties, *required;
    const ens_schema_property *sorted_properties;
    const ens_schema_node *additional;

    ens_schema_node *ref;
    ens_schema_list all_of, any_of, one_of;
};

struct ens_schema {
    ens_arena arena;
    ens_regex regex;
    ENS_ARRAY(ens_schema_node *) nodes; /* in the order of the text, so the root is the first */
    ens_json defaults;
    bool names_files;
};

/* The node for a key in `properties`, or NULL. */
const ens_schema_node *ens_schema_property_of(const ens_schema_node *node, const char *key);

/* What a value can break. */
typedef enum ens_schema_rule {
    ENS_RULE_NONE,
    ENS_RULE_TYPE,
    ENS_RULE_CONST,
    ENS_RULE_ENUM,
    ENS_RULE_FINITE,
    ENS_RULE_MINIMUM,
    ENS_RULE_MAXIMUM,
    ENS_RULE_EXCLUSIVE_MINIMUM,
    ENS_RULE_EXCLUSIVE_MAXIMUM,
    ENS_RULE_MULTIPLE_OF,
    ENS_RULE_LENGTH,
    ENS_RULE_COLOR,
    ENS_RULE_PATTERN,
    ENS_RULE_ITEM_COUNT,
    ENS_RULE_UNIQUE,
    ENS_RULE_NO_BRANCH,
    ENS_RULE_SEVERAL_BRANCHES
} ens_schema_rule;

/* Appends what is wrong with the value, as words that follow its name. */
void ens_schema_explain(const ens_schema_node *node, ens_schema_rule rule, const ens_json *value,
                        ens_buffer *message);

#endif
