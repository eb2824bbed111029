/* Reading the fields of a JSON document, with a problem for each one that is wrong. */
#ifndef ENS_FORMAT_CHECKER_H
#define ENS_FORMAT_CHECKER_H

#include "base/map.h"
#include "base/text.h"
#include "format/instance.h"

typedef struct ens_checker {
    const ens_instance *instance; /* whose values are being read */
    ens_report *report;
    bool is_in_preview;
    bool is_repeating; /* a text may be read many times, so each problem is told only once */
    ens_map told;
    size_t fault_count;
    ens_arena scratch; /* `failed` says that memory ran out anywhere in the check */
    ens_map suggested;
    ENS_ARRAY(const char *) suggestions;
} ens_checker;

ens_checker ens_checker_make(const ens_instance *instance, ens_report *report);

/* Frees the checker. False, with the problem, if memory ran out. */
bool ens_checker_finish(ens_checker *checker);

/* Notes the outcome of something that allocates, and passes it on. */
static inline bool ens_allocated(ens_checker *checker, bool succeeded) {
    if (!succeeded) checker->scratch.failed = true;
    return succeeded;
}

void ens_fault(ens_checker *checker, ens_json_fault fault, const char *format, ...)
    ENS_PRINTF(3, 4);

/* Sorts an object's members into `fields` by name, and warns of the others. */
void ens_read_fields(ens_checker *checker, const ens_json *object, const char *const *names,
                     const ens_json **fields, size_t count);

/* "bad-field", for a value that does not have the type. */
void ens_refuse_type(ens_checker *checker, const ens_json *value, ens_json_type type);

/* The value if it has the type. Otherwise NULL, with "bad-field" unless it is absent. */
static inline const ens_json *ens_expect(ens_checker *checker, const ens_json *value,
                                         ens_json_type type) {
    if (!value || value->type == type) return value;
    ens_refuse_type(checker, value, type);
    return NULL;
}

static inline const char *ens_expect_string(ens_checker *checker, const ens_json *value) {
    return ens_expect(checker, value, ENS_JSON_STRING) ? value->string : NULL;
}

/* False after "not-an-object". `what` is such as "a piece". */
bool ens_expect_object(ens_checker *checker, const ens_json *value, const char *what);

/* The text of a member that must be a non-empty string; else NULL, after `code`. */
const char *ens_require_text(ens_checker *checker, const ens_json *object, const char *key,
                             const char *code, const char *what);

/* Each leaves its result alone and returns false for an absent value, and after `code` for a wrong
 * one. A number typed as a string comes with its fix. */
bool ens_read_finite(ens_checker *checker, const ens_json *value, const char *code, double *number);
bool ens_read_vec3(ens_checker *checker, const ens_json *value, const char *code, ens_vec3 *vector);

/* A string as JSON, for a fix. */
const char *ens_quote(ens_checker *checker, const char *text);

/* `; did you mean "name"?`, or "" for NULL. */
const char *ens_did_you_mean(ens_checker *checker, const char *name);

/* The same for the nearest of the names that `offer` passes to ens_suggest. It is asked once for
 * each `family` and name, and only for the first hundred, so that checking stays linear. */
typedef void ens_offer_names(const void *names, ens_suggestion *suggestion);
const char *ens_hint(ens_checker *checker, const char *family, const char *wanted,
                     ens_offer_names *offer, const void *names);

/* The same among the keys of `ids` that start with `prefix`, less that. */
const char *ens_hint_at_id(ens_checker *checker, const char *family, const char *wanted,
                           const ens_map *ids, const char *prefix);

/* Offers the keys of an ens_map. */
void ens_offer_keys(const void *map, ens_suggestion *suggestion);

#endif
