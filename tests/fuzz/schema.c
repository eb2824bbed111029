/* A schema, and then values to validate with it. */
#include "fuzz.h"

#include "json/schema.h"

typedef struct findings {
    const ens_json *value;
    size_t refusals;
} findings;

static void note(void *user, const ens_finding *finding) {
    findings *found = user;
    bool refuses = finding->kind == ENS_FOUND_INVALID || finding->kind == ENS_FOUND_LIMIT;
    found->refusals += refuses;
    FUZZ_CHECK(!refuses || finding->message[0]);
    FUZZ_CHECK(finding->pointer[0] == '/' || finding->pointer[0] == '\0');
}

static void validate(const ens_schema *schema, const ens_json *value) {
    findings found = {.value = value};
    ens_schema_visitor visitor = {.found = note, .user = &found};
    ens_validity validity = ens_schema_validate(schema, value, &visitor);
    FUZZ_CHECK((validity == ENS_VALID) == (found.refusals == 0));
    FUZZ_CHECK(ens_schema_validate(schema, value, &(ens_schema_visitor){0}) == validity);
    FUZZ_CHECK(ens_schema_find_files(schema, value, &visitor));
}

void fuzz_schema(fuzz_input input) {
    ens_json_doc *doc = fuzz_parse(fuzz_next_part(&input));
    if (!doc) return;
    ens_report report = {0};
    ens_schema *schema = ens_schema_compile(&(ens_env){0}, doc, &doc->root, &report);
    if (fuzz_check_outcome(schema != NULL, &report)) {
        validate(schema, ens_schema_defaults(schema));
        while (input.bytes) {
            ens_json_doc *value = fuzz_parse(fuzz_next_part(&input));
            if (value) validate(schema, &value->root);
            ens_json_free(value);
        }
    }
    ens_schema_free(schema);
    ens_json_free(doc);
}
