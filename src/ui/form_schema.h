/* What a JSON Schema asks of a form: which kind of field, within which bounds, starting from what.
 * It takes any JSON as a schema, with circles of $ref too. */
#ifndef ENS_UI_FORM_SCHEMA_H
#define ENS_UI_FORM_SCHEMA_H

#include "ui/ui.h"

enum { ENS_FORM_MOST_LAYERS = 16, ENS_FORM_MOST_VARIANTS = 8, ENS_FORM_MOST_COMPONENTS = 4 };

/* The schema objects that apply to one value, nearest first: its own, those of $ref and allOf,
 * and those of the branches that were taken. With none, any value will do. */
typedef struct ens_form_schema {
    const ens_json *root;
    const ens_json *layers[ENS_FORM_MOST_LAYERS];
    size_t count;
    uint32_t branched; /* a bit for each layer whose anyOf or oneOf is settled */
    const char *type;  /* the one taken from a list of types */
} ens_form_schema;

typedef enum ens_form_kind {
    ENS_FORM_JSON,
    ENS_FORM_NUMBER,
    ENS_FORM_BOOL,
    ENS_FORM_STRING,
    ENS_FORM_NAME, /* a string with choices or suggestions */
    ENS_FORM_COLOR,
    ENS_FORM_ENUM,
    ENS_FORM_NUMBERS, /* a few, on one row */
    ENS_FORM_CURVE,
    ENS_FORM_FOOTPRINT,
    ENS_FORM_ARRAY,
    ENS_FORM_OBJECT
} ens_form_kind;

void ens_form_add_layer(ens_form_schema *schema, const ens_json *layer);
ens_form_schema ens_form_member_schema(const ens_form_schema *object, const char *key);
ens_form_schema ens_form_item_schema(const ens_form_schema *array, size_t index);

/* Of the nearest layer that has it; or NULL. */
const ens_json *ens_form_layer_with(const ens_form_schema *schema, const char *keyword);
const ens_json *ens_form_keyword(const ens_form_schema *schema, const char *keyword);

bool ens_form_requires(const ens_form_schema *object, const char *key);

/* The first layer with `key` among its properties; the count if there is none. */
size_t ens_form_declarer(const ens_form_schema *object, const char *key);

/* Whether keys of the user's own are what the object is for. */
bool ens_form_is_map(const ens_form_schema *object);

/* The alternatives that anyOf, oneOf and lists of types leave: one at least. */
size_t ens_form_variants(const ens_form_schema *schema,
                         ens_form_schema variants[ENS_FORM_MOST_VARIANTS]);

/* These take a variant. */
ens_form_kind ens_form_kind_of(const ens_form_schema *schema);
size_t ens_form_component_count(const ens_form_schema *numbers);
ens_ui_number_options ens_form_number_options(const ens_form_schema *number);

/* 0 if the field cannot show the value; else more, the better the value suits it. */
int ens_form_fit(const ens_form_schema *schema, const ens_json *value);

/* The alternatives of an ENS_FORM_ENUM. `*title` is NULL for one that has none. */
size_t ens_form_option_count(const ens_form_schema *schema);
const ens_json *ens_form_option_at(const ens_form_schema *schema, size_t index, const char **title);

/* A value to start from: the default if it fits, or else the plainest that does. */
ens_json ens_form_first_value(const ens_form_schema *schema, ens_arena *arena);

#endif
