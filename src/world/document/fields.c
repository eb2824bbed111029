#include "base/report.h"
#include "base/text.h"
#include "json/schema.h"
#include "world/components.h"
#include "world/document/compiler.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "world_schema.inc"

enum { MOST_PROBLEMS = 100 };

const char *ens_world_doc_schema(void) {
    return world_schema_json;
}

ens_doc_compiler ens_doc_compiler_make(ens_json_doc *json, ens_report *report) {
    ens_allocator alloc = json->arena.alloc;
    return (ens_doc_compiler){.json = json,
                              .report = report,
                              .scratch.alloc = alloc,
                              .material_by_values.alloc = alloc,
                              .light_by_id.alloc = alloc};
}

bool ens_doc_has_failed(const ens_doc_compiler *compiler) {
    return compiler->errors > 0 || compiler->scratch.failed;
}

bool ens_doc_compiler_end(ens_doc_compiler *compiler) {
    bool has_failed = ens_doc_has_failed(compiler);
    if (compiler->scratch.failed) ens_report_out_of_memory(compiler->report);
    ens_map_free(&compiler->material_by_values);
    ens_map_free(&compiler->light_by_id);
    ens_json_free(compiler->schema);
    ens_arena_free(&compiler->scratch);
    return !has_failed;
}

/* ---- Problems ---- */

bool ens_doc_out_of_memory(ens_doc_compiler *compiler) {
    compiler->scratch.failed = true;
    return false;
}

/* Counts a problem, and says whether to tell it. Once memory has run out, it may be no true one. */
static bool is_worth_telling(ens_doc_compiler *compiler) {
    return ++compiler->errors <= MOST_PROBLEMS && !compiler->scratch.failed;
}

bool ens_doc_refuse(ens_doc_compiler *compiler, const char *code, const ens_json *at,
                    const char *format, ...) {
    if (!is_worth_telling(compiler)) return false;
    va_list arguments;
    va_start(arguments, format);
    ens_json_fault fault = {.code = code, .value = at};
    ens_json_vreport(compiler->json, compiler->report, fault, format, arguments);
    va_end(arguments);
    return false;
}

static const char *hint_of(ens_doc_compiler *compiler, const ens_suggestion *nearest) {
    if (!nearest->best) return "";
    const char *hint =
        ens_arena_format(&compiler->scratch, "; did you mean \"%s\"?", nearest->best);
    return hint ? hint : "";
}

bool ens_doc_refuse_name(ens_doc_compiler *compiler, const char *code, const ens_json *name,
                         const char *what, const ens_map *known) {
    ens_suggestion nearest = {.wanted = name->string};
    for (size_t i = 0; i < known->capacity && compiler->errors < MOST_PROBLEMS; i++) {
        if (known->entries[i].key) ens_suggest(&nearest, known->entries[i].key);
    }
    return ens_doc_refuse(compiler, code, name, "there is no %s \"%s\"%s", what, name->string,
                          hint_of(compiler, &nearest));
}

static uint64_t budget_at(const ens_doc_budget *budget, size_t offset) {
    return *(const uint64_t *)((const char *)budget + offset);
}

bool ens_doc_use(ens_doc_compiler *compiler, const ens_json *at, const char *what, uint64_t amount,
                 size_t budget_offset) {
    uint64_t *used = (uint64_t *)((char *)&compiler->doc->used + budget_offset);
    if (amount > *used) *used = amount;
    uint64_t limit = budget_at(compiler->limits, budget_offset);
    if (amount <= limit) return true;
    bool fits_large = compiler->doc->info.limits == ENS_STANDARD_LIMITS &&
                      amount <= budget_at(ens_doc_limits(ENS_LARGE_LIMITS), budget_offset);
    return ens_doc_refuse(compiler, "limit-exceeded", at,
                          "%" PRIu64 " %s are more than the limit of %" PRIu64 "%s", amount, what,
                          limit, fits_large ? "; \"limits\": \"large\" allows more" : "");
}

void *ens_doc_keep(ens_doc_compiler *compiler, size_t count, size_t size) {
    void *items = ens_arena_zeroed(&compiler->json->arena, count, size);
    if (!items) ens_doc_out_of_memory(compiler);
    return items;
}

/* ---- Shapes ---- */

static const ens_json *schema_root(ens_doc_compiler *compiler) {
    if (!compiler->schema) {
        compiler->schema = ens_json_parse(&compiler->scratch.alloc, "", world_schema_json,
                                          sizeof world_schema_json - 1, NULL);
    }
    if (!compiler->schema) ens_doc_out_of_memory(compiler);
    return compiler->schema ? &compiler->schema->root : NULL;
}

static void tell_finding(void *user, const ens_finding *finding) {
    ens_doc_compiler *compiler = user;
    if (finding->kind == ENS_FOUND_UNKNOWN_KEY || !is_worth_telling(compiler)) return;
    const char *name = strrchr(finding->pointer, '/');
    const ens_json *value = finding->value;
    ens_suggestion nearest = {.wanted = finding->on_key ? value->key : ens_as_string(value, NULL)};
    ENS_JSON_EACH (choice, nearest.wanted ? finding->choices : NULL) {
        const char *candidate = choice->key ? choice->key : ens_as_string(choice, NULL);
        if (candidate) ens_suggest(&nearest, candidate);
    }
    bool is_artifact = ens_starts_with(finding->pointer, "/models/");
    ens_json_fault fault = {.code = is_artifact ? "invalid-artifact" : "invalid-value",
                            .below = finding->pointer,
                            .on_key = finding->on_key};
    const char *hint = hint_of(compiler, &nearest);
    if (!name || (value && !value->key)) {
        ens_json_report(compiler->json, compiler->report, fault, "this %s%s", finding->message,
                        hint);
    } else {
        ens_json_report(compiler->json, compiler->report, fault, "\"%.256s\" %s%s",
                        value ? value->key : name + 1, finding->message, hint);
    }
}

bool ens_doc_check_shape(ens_doc_compiler *compiler, const char *def, const ens_json *value) {
    const ens_json *root = schema_root(compiler);
    if (!root) return false;
    const ens_json *defs = ens_json_get(root, "$defs");
    ens_json members[] = {{.key = "$ref", .type = ENS_JSON_STRING}, *defs};
    ens_json part = ens_json_container(ENS_JSON_OBJECT, members, ENS_COUNT(members));
    if (def) members[0].string = ens_arena_format(&compiler->scratch, "#/$defs/%s", def);
    if (compiler->scratch.failed) return false;

    ens_env env = {.alloc = compiler->scratch.alloc};
    ens_schema *schema = ens_schema_compile(&env, compiler->schema, def ? &part : root, NULL);
    ens_schema_visitor visitor = {.found = tell_finding, .user = compiler, .alloc = env.alloc};
    if (!schema || ens_schema_validate(schema, value, &visitor) == ENS_VALIDITY_OUT_OF_MEMORY) {
        ens_doc_out_of_memory(compiler);
    }
    ens_schema_free(schema);
    return !ens_doc_has_failed(compiler);
}

bool ens_doc_check_finite(ens_doc_compiler *compiler, const ens_json *value) {
    if (!isfinite(ens_as_number(value, 0))) {
        return ens_doc_refuse(compiler, "invalid-value", value, "this is too large a number");
    }
    ENS_JSON_EACH (item, value) {
        if (!ens_doc_check_finite(compiler, item)) return false;
    }
    return true;
}

static bool pass_on(ens_doc_compiler *compiler, const ens_json *at, ens_report *found) {
    if (found->out_of_memory) ens_doc_out_of_memory(compiler);
    for (size_t i = 0; i < found->count; i++) {
        ens_doc_refuse(compiler, found->problems[i].code, at, "%s", found->problems[i].message);
    }
    ens_report_free(found);
    return false;
}

const char *ens_doc_id(ens_doc_compiler *compiler, const ens_json *at) {
    ens_report found = {.alloc = compiler->scratch.alloc};
    if (at && !ens_check_id(at->string, &found)) pass_on(compiler, at, &found);
    return ens_as_string(at, NULL);
}

bool ens_doc_check_component(ens_doc_compiler *compiler, const ens_json *at,
                             ens_component component, const void *value) {
    ens_report found = {.alloc = compiler->scratch.alloc};
    return ens_check_value(&ens_component_descriptors()[component], value, &found) ||
           pass_on(compiler, at, &found);
}

/* ---- Defaults ---- */

static const ens_json *fields_of(ens_doc_compiler *compiler, const char *def) {
    const ens_json *defs = ens_json_get(schema_root(compiler), "$defs");
    return ens_json_get(ens_json_get(defs, def), "properties");
}

bool ens_doc_has_field(ens_doc_compiler *compiler, const char *def, const char *key) {
    return ens_json_get(fields_of(compiler, def), key) != NULL;
}

const ens_json *ens_doc_filled(ens_doc_compiler *compiler, const char *def,
                               const ens_json *object) {
    const ens_json *properties = fields_of(compiler, def);
    ens_json *filled = ENS_NEW(&compiler->scratch, ens_json, 1 + ens_json_count(properties));
    if (!filled) return object;
    size_t count = 0;
    ENS_JSON_EACH (property, properties) {
        const ens_json *value = ens_json_get(object, property->key);
        if (!value) value = ens_json_get(property, "default");
        if (!value) continue;
        filled[++count] = *value;
        filled[count].key = property->key;
    }
    *filled = ens_json_container(ENS_JSON_OBJECT, filled + 1, count);
    return filled;
}

uint32_t ens_doc_choice(const ens_json *object, const char *key, const char *const *names) {
    const char *name = ens_get_string(object, key, NULL);
    for (uint32_t i = 0; names[i]; i++) {
        if (ens_same(name, names[i])) return i;
    }
    return 0;
}
