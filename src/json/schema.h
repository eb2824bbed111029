/* JSON Schema 2020-12, as far as features need it. A keyword that would assert something and is not
 * supported is refused when the schema is compiled, never ignored. One annotation asserts: a
 * string whose x-widget is "color" must be one that ens_get_color can read. */
#ifndef ENS_JSON_SCHEMA_H
#define ENS_JSON_SCHEMA_H

#include "json/document.h"

typedef struct ens_schema ens_schema;

/* Compiles `schema`, a value of `doc`; "#" in a $ref is that value. The document must outlive the
 * result. NULL after a "bad-schema" error on each keyword that is wrong, or if memory runs out. */
ens_schema *ens_schema_compile(const ens_env *env, ens_json_doc *doc, const ens_json *schema,
                               ens_report *report);
void ens_schema_free(ens_schema *schema);

/* The value that it was compiled from. */
const ens_json *ens_schema_source(const ens_schema *schema);

/* An object of the top-level properties that have a default, with that default, in the schema's
 * order, looking through $ref and allOf. Never NULL. */
const ens_json *ens_schema_defaults(const ens_schema *schema);

/* Whether x-file is anywhere in it. */
bool ens_schema_names_files(const ens_schema *schema);

typedef enum ens_finding_kind {
    ENS_FOUND_INVALID,     /* `message` says how: "must be at most 30, not 31" */
    ENS_FOUND_UNKNOWN_KEY, /* allowed, but no schema that applies to its object declares it */
    ENS_FOUND_WIDGET,      /* a valid value whose schema has an x-widget */
    ENS_FOUND_FILE,        /* from ens_schema_find_files */
    ENS_FOUND_LIMIT        /* a regex, or the validation itself, took too many steps */
} ens_finding_kind;

/* Valid during the callback only. */
typedef struct ens_finding {
    ens_finding_kind kind;
    const char *pointer;    /* from the value that is validated; to a missing key, if required */
    const ens_json *value;  /* there; NULL for a missing key */
    const ens_json *schema; /* the schema object that applies there */
    const char *message;
    /* The names that a misspelt key or string may have meant, as the keys of an object or the
     * strings in an array: for an unknown key, additionalProperties, and enum. Else NULL. */
    const ens_json *choices;
    bool on_key;     /* the key is wrong, not its value */
    const char *fix; /* for a string that holds a number where only that number is valid */
} ens_finding;

typedef struct ens_schema_visitor {
    void (*found)(void *user, const ens_finding *finding);
    void *user;
    ens_allocator alloc;
} ens_schema_visitor;

typedef enum ens_validity { ENS_VALID, ENS_INVALID, ENS_VALIDITY_OUT_OF_MEMORY } ens_validity;

/* Tells the visitor of every finding; with no `found`, it only decides. A message follows the name
 * of its value, and a value gets one at most. Branches of anyOf and oneOf that do not match yield
 * no findings, unless none matches and just one takes that type of value. A key is unknown only in
 * an object whose schemas list `properties` and say nothing of additionalProperties. A limit ends
 * the validation, as invalid. A compiled schema is never changed here, so threads can share it. */
ens_validity ens_schema_validate(const ens_schema *schema, const ens_json *value,
                                 const ens_schema_visitor *visitor);

/* Tells the visitor of each string whose schema has x-file, and of nothing else. False if memory
 * runs out. */
bool ens_schema_find_files(const ens_schema *schema, const ens_json *value,
                           const ens_schema_visitor *visitor);

#endif
