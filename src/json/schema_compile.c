/* Turns a schema's keywords into nodes, so that validation looks nothing up by name. */
#include "base/map.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/report.h"
#include "base/text.h"
#include "json/index.h"
#include "json/schema_node.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

enum { MOST_LEVELS_IN_PLACE = 64 };

typedef struct schema_compiler {
    ens_schema *schema;
    ens_arena *arena;
    ens_json_doc *doc;
    const ens_json *root;
    ens_report *report;
    bool refused;
    ens_json_index definitions; /* the largest object that a $ref has led into */
} schema_compiler;

typedef enum keyword_form {
    FORM_ANYTHING,
    FORM_TEXT,
    FORM_FLAG,
    FORM_LIST,
    FORM_NAMES,
    FORM_NUMBER,
    FORM_POSITIVE,
    FORM_SIZE,
    FORM_SCHEMA,
    FORM_SCHEMA_LIST,
    FORM_SCHEMA_MAP,
    FORM_UNSUPPORTED
} keyword_form;

typedef struct schema_keyword {
    const char *name;
    keyword_form form;
    size_t field; /* where a node keeps it, as the type that suits its form; or 0 */
    void (*compile)(schema_compiler *compiler, ens_schema_node *node, const ens_json *value);
} schema_keyword;

static void refuse(schema_compiler *compiler, const ens_json *value, bool on_key,
                   const char *format, ...) ENS_PRINTF(4, 5);

static void refuse(schema_compiler *compiler, const ens_json *value, bool on_key,
                   const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ens_json_fault fault = {.code = "bad-schema", .value = value, .on_key = on_key};
    ens_json_vreport(compiler->doc, compiler->report, fault, format, arguments);
    va_end(arguments);
    compiler->refused = true;
}

/* The index of a string among `names`; `count`, after a refusal, if it is none of them. */
static size_t choose_name(schema_compiler *compiler, const ens_json *value, const char *what,
                          const char *const *names, size_t count) {
    ens_suggestion nearest = {.wanted = ens_as_string(value, "")};
    for (size_t i = 0; i < count; i++) {
        if (ens_same(nearest.wanted, names[i])) return i;
    }
    for (size_t i = 0; i < count; i++) ens_suggest(&nearest, names[i]);
    if (nearest.best && value->type == ENS_JSON_STRING) {
        refuse(compiler, value, false, "no %s \"%s\"; did you mean \"%s\"?", what, nearest.wanted,
               nearest.best);
        return count;
    }
    ens_buffer list = {.alloc = compiler->arena->alloc};
    for (size_t i = 0; i < count; i++)
        ens_buffer_format(&list, "%s\"%s\"", i ? ", " : "", names[i]);
    compiler->arena->failed |= list.failed;
    refuse(compiler, value, false, "a %s must be one of %s", what, ens_buffer_text(&list));
    ens_buffer_free(&list);
    return count;
}

static unsigned read_type(schema_compiler *compiler, const ens_json *value) {
    static const char *const names[] = {"null",   "boolean", "integer", "number",
                                        "string", "array",   "object"};
    static const unsigned sets[] = {
        1 << ENS_JSON_NULL,   1 << ENS_JSON_BOOL,  ENS_TYPE_INTEGER,     ENS_TYPE_NUMBER,
        1 << ENS_JSON_STRING, 1 << ENS_JSON_ARRAY, 1 << ENS_JSON_OBJECT, 0};
    return sets[choose_name(compiler, value, "type", names, ENS_COUNT(names))];
}

static void compile_type(schema_compiler *compiler, ens_schema_node *node, const ens_json *value) {
    if (value->type != ENS_JSON_ARRAY || value->count == 0) {
        node->types = read_type(compiler, value);
        return;
    }
    node->types = 0;
    ENS_JSON_EACH (item, value) node->types |= read_type(compiler, item);
}

static void compile_widget(schema_compiler *compiler, ens_schema_node *node,
                           const ens_json *value) {
    /* The last four are for the actions of scenarios. */
    static const char *const names[] = {"mesh", "ref",       "point", "zone",      "path",
                                        "vec3", "color",     "curve", "footprint", "actor",
                                        "role", "subsystem", "place"};
    choose_name(compiler, value, "widget", names, ENS_COUNT(names));
    node->has_widget = true;
    node->is_color = ens_same(ens_as_string(value, NULL), "color");
}

static void compile_file(schema_compiler *compiler, ens_schema_node *node, const ens_json *value) {
    node->is_file = ens_as_bool(value, false);
    compiler->schema->names_files |= node->is_file;
}

int ens_compare_hashed_values(const void *a, const void *b) {
    const ens_hashed_value *left = a, *right = b;
    if (left->hash != right->hash) return left->hash < right->hash ? -1 : 1;
    return (left->value > right->value) - (left->value < right->value);
}

static void compile_enum(schema_compiler *compiler, ens_schema_node *node, const ens_json *value) {
    ens_hashed_value *sorted = ENS_NEW(compiler->arena, ens_hashed_value, value->count);
    if (!sorted) return;
    for (size_t i = 0; i < value->count; i++) {
        sorted[i] = (ens_hashed_value){ens_json_hash(&value->items[i]), &value->items[i]};
    }
    ens_sort(sorted, value->count, sizeof *sorted, ens_compare_hashed_values);
    node->choices = value;
    node->sorted_choices = sorted;
}

static void compile_pattern(schema_compiler *compiler, ens_schema_node *node,
                            const ens_json *value) {
    const ens_regex *regex = &compiler->schema->regex;
    char why[256] = "";
    if (node->pattern) regex->release(regex->user, node->pattern); /* the key is there twice */
    node->pattern =
        regex->compile(regex->user, &compiler->arena->alloc, value->string, why, sizeof why);
    if (node->pattern) return;
    if (why[0]) {
        refuse(compiler, value, false, "the pattern cannot be used: %s", why);
    } else {
        compiler->arena->failed = true;
    }
}

static void compile_id(schema_compiler *compiler, ens_schema_node *node, const ens_json *value) {
    if (node->source == compiler->root) return;
    refuse(compiler, value, true, "\"$id\" is supported only at the top of a schema");
}

static ens_schema_node *compile_node(schema_compiler *compiler, const ens_json *source);

static void compile_properties(schema_compiler *compiler, ens_schema_node *node,
                               const ens_json *value) {
    ens_schema_property *sorted = ENS_NEW(compiler->arena, ens_schema_property, value->count);
    if (!sorted) return;
    for (size_t i = 0; i < value->count; i++) {
        const ens_json *member = &value->items[i];
        sorted[i] = (ens_schema_property){member->key, compile_node(compiler, member)};
    }
    ens_sort(sorted, value->count, sizeof *sorted, ens_compare_strings);
    node->properties = value;
    node->sorted_properties = sorted;
}

static void compile_definitions(schema_compiler *compiler, ens_schema_node *node,
                                const ens_json *value) {
    (void)node;
    ENS_JSON_EACH (member, value) compile_node(compiler, member);
}

#define KEPT_IN(member) .field = offsetof(ens_schema_node, member)

static const schema_keyword keywords[] = {
    {"type", .compile = compile_type},
    {"const", KEPT_IN(constant)},
    {"enum", FORM_LIST, .compile = compile_enum},
    {"default", KEPT_IN(fallback)},
    {"minimum", FORM_NUMBER, KEPT_IN(minimum)},
    {"maximum", FORM_NUMBER, KEPT_IN(maximum)},
    {"exclusiveMinimum", FORM_NUMBER, KEPT_IN(exclusive_minimum)},
    {"exclusiveMaximum", FORM_NUMBER, KEPT_IN(exclusive_maximum)},
    {"multipleOf", FORM_POSITIVE, KEPT_IN(multiple_of)},
    {"minLength", FORM_SIZE, KEPT_IN(min_length)},
    {"maxLength", FORM_SIZE, KEPT_IN(max_length)},
    {"pattern", FORM_TEXT, .compile = compile_pattern},
    {"minItems", FORM_SIZE, KEPT_IN(min_items)},
    {"maxItems", FORM_SIZE, KEPT_IN(max_items)},
    {"uniqueItems", FORM_FLAG, KEPT_IN(unique_items)},
    {"prefixItems", FORM_SCHEMA_LIST, KEPT_IN(prefix_items)},
    {"items", FORM_SCHEMA, KEPT_IN(items)},
    {"properties", FORM_SCHEMA_MAP, .compile = compile_properties},
    {"required", FORM_NAMES, KEPT_IN(required)},
    {"additionalProperties", FORM_SCHEMA, KEPT_IN(additional)},
    {"allOf", FORM_SCHEMA_LIST, KEPT_IN(all_of)},
    {"anyOf", FORM_SCHEMA_LIST, KEPT_IN(any_of)},
    {"oneOf", FORM_SCHEMA_LIST, KEPT_IN(one_of)},
    {"$defs", FORM_SCHEMA_MAP, .compile = compile_definitions},
    {"definitions", FORM_SCHEMA_MAP, .compile = compile_definitions},
    {"$id", FORM_TEXT, .compile = compile_id},
    {"$ref", .form = FORM_TEXT},

    {"$schema", .form = FORM_TEXT},
    {"$comment", .form = FORM_TEXT},
    {"title", .form = FORM_TEXT},
    {"description", .form = FORM_TEXT},
    {"markdownDescription", .form = FORM_TEXT},
    {"format", .form = FORM_TEXT},
    {"contentEncoding", .form = FORM_TEXT},
    {"contentMediaType", .form = FORM_TEXT},
    {"examples", .form = FORM_LIST},
    {"deprecated", .form = FORM_FLAG},
    {"readOnly", .form = FORM_FLAG},
    {"writeOnly", .form = FORM_FLAG},
    {"x-widget", .compile = compile_widget},
    {"x-file", .compile = compile_file},
    {"x-unit", .form = FORM_TEXT},
    {"x-step", .form = FORM_POSITIVE},
    {"x-editor-only", .form = FORM_FLAG},
    {"x-library", .form = FORM_TEXT},
    {"x-roles", .form = FORM_NAMES},
    {"x-features", .form = FORM_NAMES},
    {"x-kinds", .form = FORM_NAMES},

    {"not", .form = FORM_UNSUPPORTED},
    {"if", .form = FORM_UNSUPPORTED},
    {"then", .form = FORM_UNSUPPORTED},
    {"else", .form = FORM_UNSUPPORTED},
    {"contains", .form = FORM_UNSUPPORTED},
    {"minContains", .form = FORM_UNSUPPORTED},
    {"maxContains", .form = FORM_UNSUPPORTED},
    {"minProperties", .form = FORM_UNSUPPORTED},
    {"maxProperties", .form = FORM_UNSUPPORTED},
    {"patternProperties", .form = FORM_UNSUPPORTED},
    {"propertyNames", .form = FORM_UNSUPPORTED},
    {"dependencies", .form = FORM_UNSUPPORTED},
    {"dependentRequired", .form = FORM_UNSUPPORTED},
    {"dependentSchemas", .form = FORM_UNSUPPORTED},
    {"additionalItems", .form = FORM_UNSUPPORTED},
    {"unevaluatedItems", .form = FORM_UNSUPPORTED},
    {"unevaluatedProperties", .form = FORM_UNSUPPORTED},
    {"$anchor", .form = FORM_UNSUPPORTED},
    {"$dynamicAnchor", .form = FORM_UNSUPPORTED},
    {"$dynamicRef", .form = FORM_UNSUPPORTED},
};

static bool is_list_of_names(const ens_json *value) {
    ENS_JSON_EACH (item, value) {
        if (item->type != ENS_JSON_STRING) return false;
    }
    return value->type == ENS_JSON_ARRAY;
}

/* NULL if the value has the form; else the form in words. */
static const char *missed_form(keyword_form form, const ens_json *value) {
    double number = ens_as_number(value, NAN);
    bool is_list = value->type == ENS_JSON_ARRAY;
    switch (form) {
    case FORM_TEXT: return value->type == ENS_JSON_STRING ? NULL : "a string";
    case FORM_FLAG: return value->type == ENS_JSON_BOOL ? NULL : "true or false";
    case FORM_LIST: return is_list ? NULL : "an array";
    case FORM_NAMES: return is_list_of_names(value) ? NULL : "an array of names";
    case FORM_NUMBER: return isfinite(number) ? NULL : "a number";
    case FORM_POSITIVE: return isfinite(number) && number > 0 ? NULL : "a number above 0";
    case FORM_SIZE:
        return isfinite(number) && number >= 0 && floor(number) == number
                   ? NULL
                   : "a whole number, 0 or more";
    case FORM_SCHEMA_LIST: return is_list && value->count ? NULL : "an array of one schema or more";
    case FORM_SCHEMA_MAP: return value->type == ENS_JSON_OBJECT ? NULL : "an object of schemas";
    default: return NULL;
    }
}

static ens_schema_list compile_list(schema_compiler *compiler, const ens_json *array) {
    ens_schema_node **items = ENS_NEW(compiler->arena, ens_schema_node *, array->count);
    if (!items) return (ens_schema_list){0};
    for (size_t i = 0; i < array->count; i++) items[i] = compile_node(compiler, &array->items[i]);
    return (ens_schema_list){items, array->count};
}

static void keep_in_field(schema_compiler *compiler, void *field, keyword_form form,
                          const ens_json *value) {
    switch (form) {
    case FORM_FLAG: *(bool *)field = value->boolean; break;
    case FORM_NUMBER:
    case FORM_POSITIVE:
    case FORM_SIZE: *(double *)field = value->number; break;
    case FORM_SCHEMA: *(const ens_schema_node **)field = compile_node(compiler, value); break;
    case FORM_SCHEMA_LIST: *(ens_schema_list *)field = compile_list(compiler, value); break;
    default: *(const ens_json **)field = value; break;
    }
}

static void refuse_unknown_keyword(schema_compiler *compiler, const ens_json *member) {
    ens_suggestion nearest = {.wanted = member->key};
    for (size_t i = 0; i < ENS_COUNT(keywords); i++) {
        if (keywords[i].form != FORM_UNSUPPORTED) ens_suggest(&nearest, keywords[i].name);
    }
    if (ens_same(member->key, "min")) nearest.best = "minimum";
    if (ens_same(member->key, "max")) nearest.best = "maximum";
    if (nearest.best) {
        refuse(compiler, member, true, "no schema keyword \"%s\"; did you mean \"%s\"?",
               member->key, nearest.best);
    } else {
        refuse(compiler, member, true,
               "no schema keyword \"%s\"; settings go in \"properties\", and notes of your own "
               "start with \"x-\"",
               member->key);
    }
}

static void compile_keyword(schema_compiler *compiler, ens_schema_node *node,
                            const ens_json *member) {
    const schema_keyword *keyword = NULL;
    for (size_t i = 0; i < ENS_COUNT(keywords) && !keyword; i++) {
        if (ens_same(keywords[i].name, member->key)) keyword = &keywords[i];
    }
    if (!keyword) {
        if (!ens_starts_with(member->key, "x-")) refuse_unknown_keyword(compiler, member);
        return;
    }
    const char *missed = missed_form(keyword->form, member);
    if (keyword->form == FORM_UNSUPPORTED) {
        refuse(compiler, member, true, "the keyword \"%s\" is not supported in a feature's schema",
               member->key);
    } else if (missed) {
        refuse(compiler, member, false, "\"%s\" must be %s", member->key, missed);
    } else if (ens_same(member->key, "items") && member->type == ENS_JSON_ARRAY) {
        refuse(compiler, member, true,
               "\"items\" takes one schema; for a schema a position, write \"prefixItems\"");
    } else if (keyword->compile) {
        keyword->compile(compiler, node, member);
    } else if (keyword->field) {
        keep_in_field(compiler, (char *)node + keyword->field, keyword->form, member);
    }
}

/* NULL only if memory runs out. */
static ens_schema_node *compile_node(schema_compiler *compiler, const ens_json *source) {
    ens_schema_node *node = ENS_NEW(compiler->arena, ens_schema_node, 1);
    if (!node || !ens_array_push(&compiler->arena->alloc, &compiler->schema->nodes, node)) {
        compiler->arena->failed = true;
        return NULL;
    }
    node->source = source;
    node->types = ens_as_bool(source, true) ? ENS_TYPE_ANY : 0;
    node->minimum = node->exclusive_minimum = -INFINITY;
    node->maximum = node->exclusive_maximum = node->max_length = node->max_items = INFINITY;
    if (ens_json_is(source, ENS_JSON_OBJECT)) {
        ENS_JSON_EACH (member, source) compile_keyword(compiler, node, member);
    } else if (!ens_json_is(source, ENS_JSON_BOOL)) {
        refuse(compiler, source, false,
               "a schema must be an object such as {\"type\": \"number\"}, not %s",
               ens_json_type_name(source));
    }
    return node;
}

static ens_schema_node *node_of(const ens_schema *schema, const ens_json *source) {
    size_t low = 0, high = source ? schema->nodes.count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        ens_schema_node *node = schema->nodes.items[middle];
        if (node->source == source) return node;
        if (node->source->start < source->start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

static const ens_json *find_target(schema_compiler *compiler, const char *pointer) {
    const ens_json *at = compiler->root;
    while (at && *pointer && strpbrk(pointer + 1, "/~")) at = ens_json_step(at, &pointer);
    if (!ens_json_is(at, ENS_JSON_OBJECT) || !*pointer) return ens_json_find(at, pointer);
    ens_json_index *index = &compiler->definitions;
    if (at->count > ens_json_count(index->object)) {
        ens_json_index_free(index);
        *index = ens_json_index_of(&compiler->arena->alloc, at);
    }
    return at == index->object ? ens_json_index_get(index, pointer + 1)
                               : ens_json_get(at, pointer + 1);
}

static void resolve_ref(schema_compiler *compiler, ens_schema_node *node) {
    const ens_json *ref = ens_json_get(node->source, "$ref");
    if (!ens_json_is(ref, ENS_JSON_STRING)) return;
    if (!ens_same(ref->string, "#") && !ens_starts_with(ref->string, "#/")) {
        refuse(compiler, ref, false,
               "a $ref must point into the same schema, like \"#/$defs/name\"");
        return;
    }
    const char *pointer = ens_path_unescape(compiler->arena, ref->string + 1);
    if (!pointer) return;
    node->ref = node_of(compiler->schema, find_target(compiler, pointer));
    if (node->ref) {
        node->ref->is_shared = true;
    } else {
        refuse(compiler, ref, false, "there is no schema at \"%s\"", ref->string);
    }
}

static unsigned types_of_items(const ens_json *array) {
    unsigned types = 0;
    ENS_JSON_EACH (item, array) types |= ens_schema_type_bit(item);
    return types;
}

static bool settle_node(schema_compiler *compiler, ens_schema_node *node, int depth);

static bool settle_parts(schema_compiler *compiler, ens_schema_node *node, ens_schema_list parts,
                         bool all_apply, int depth) {
    unsigned some_types = 0;
    for (size_t i = 0; i < parts.count; i++) {
        ens_schema_node *part = parts.items[i];
        if (!settle_node(compiler, part, depth + 1)) return false;
        if (part->height >= node->height) node->height = part->height + 1;
        some_types |= part->possible_types;
        if (all_apply) node->possible_types &= part->possible_types;
        if (all_apply && !node->fallback) node->fallback = part->fallback;
    }
    if (parts.count) node->possible_types &= some_types;
    return true;
}

/* Gathers what the subschemas that apply to the same value have to say, and finds their loops. */
static bool settle_node(schema_compiler *compiler, ens_schema_node *node, int depth) {
    if (node->state == ENS_NODE_OPEN) {
        const ens_json *ref = ens_json_get(node->source, "$ref");
        refuse(compiler, ref ? ref : node->source, false,
               "a $ref leads from this schema back to itself, so checking would never end");
        return false;
    }
    if (depth + node->height > MOST_LEVELS_IN_PLACE) {
        refuse(compiler, node->source, false, "$ref, allOf, anyOf and oneOf nest more than %d deep",
               MOST_LEVELS_IN_PLACE);
        return false;
    }
    if (node->state == ENS_NODE_DONE) return true;
    node->state = ENS_NODE_OPEN;
    node->possible_types = node->types;
    if (node->constant) node->possible_types &= ens_schema_type_bit(node->constant);
    if (node->choices) node->possible_types &= types_of_items(node->choices);
    ens_schema_list ref = {&node->ref, node->ref != NULL};
    bool is_sound = settle_parts(compiler, node, ref, true, depth) &&
                    settle_parts(compiler, node, node->all_of, true, depth) &&
                    settle_parts(compiler, node, node->any_of, false, depth) &&
                    settle_parts(compiler, node, node->one_of, false, depth);
    node->state = ENS_NODE_DONE;
    return is_sound;
}

const ens_schema_node *ens_schema_property_of(const ens_schema_node *node, const char *key) {
    size_t low = 0, high = node->properties ? node->properties->count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const ens_schema_property *property = &node->sorted_properties[middle];
        int order = (unsigned char)property->key[0] - (unsigned char)key[0];
        if (order == 0) order = strcmp(property->key, key);
        if (order == 0) return property->node;
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

typedef struct default_list {
    ENS_ARRAY(ens_json) members;
    ens_map keys;
} default_list;

/* The first default of a name wins, so a schema's own comes before those that it refers to. */
static bool gather_defaults(ens_schema_node *node, default_list *found) {
    if (!node || node->state == ENS_NODE_NEW) return true;
    node->state = ENS_NODE_NEW; /* so that a shared node is visited once */
    ENS_JSON_EACH (property, node->properties) {
        const ens_schema_node *part = ens_schema_property_of(node, property->key);
        if (!part || !part->fallback) continue;
        if (ens_map_get(&found->keys, property->key) != ENS_NONE) continue;
        ens_json member = *part->fallback;
        member.key = property->key;
        if (!ens_map_put(&found->keys, member.key, 0)) return false;
        if (!ens_array_push(&found->keys.alloc, &found->members, member)) return false;
    }
    bool has_memory = gather_defaults(node->ref, found);
    for (size_t i = 0; has_memory && i < node->all_of.count; i++) {
        has_memory = gather_defaults(node->all_of.items[i], found);
    }
    return has_memory;
}

static void keep_defaults(ens_schema *schema) {
    default_list found = {.keys.alloc = schema->arena.alloc};
    if (!gather_defaults(schema->nodes.items[0], &found)) schema->arena.failed = true;
    size_t count = found.members.count;
    const ens_json *members =
        count ? ens_arena_copy(&schema->arena, found.members.items, count, sizeof *members) : NULL;
    schema->defaults = ens_json_container(ENS_JSON_OBJECT, members, count);
    ens_array_free(&found.keys.alloc, &found.members);
    ens_map_free(&found.keys);
}

ens_schema *ens_schema_compile(const ens_env *env, ens_json_doc *doc, const ens_json *schema,
                               ens_report *report) {
    ens_allocator alloc = env ? env->alloc : (ens_allocator){0};
    ens_schema *compiled = ens_alloc_zeroed(&alloc, 1, sizeof *compiled);
    if (!compiled) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    compiled->arena.alloc = alloc;
    compiled->regex = ens_regex_of(env);
    schema_compiler compiler = {compiled, &compiled->arena, doc, schema, report, .refused = false};
    compile_node(&compiler, schema);
    for (size_t i = 0; !compiled->arena.failed && i < compiled->nodes.count; i++) {
        resolve_ref(&compiler, compiled->nodes.items[i]);
    }
    ens_json_index_free(&compiler.definitions);
    bool is_sound = !compiled->arena.failed && !compiler.refused;
    for (size_t i = 0; is_sound && i < compiled->nodes.count; i++) {
        is_sound = settle_node(&compiler, compiled->nodes.items[i], 0);
    }
    if (is_sound) keep_defaults(compiled);
    if (compiled->arena.failed) is_sound = ens_report_out_of_memory(report);
    if (is_sound) return compiled;
    ens_schema_free(compiled);
    return NULL;
}

void ens_schema_free(ens_schema *schema) {
    if (!schema) return;
    for (size_t i = 0; i < schema->nodes.count; i++) {
        void *pattern = schema->nodes.items[i]->pattern;
        if (pattern) schema->regex.release(schema->regex.user, pattern);
    }
    ens_allocator alloc = schema->arena.alloc;
    ens_array_free(&alloc, &schema->nodes);
    ens_arena_free(&schema->arena);
    ens_free(&alloc, schema);
}

const ens_json *ens_schema_source(const ens_schema *schema) {
    return schema->nodes.items[0]->source;
}

bool ens_schema_names_files(const ens_schema *schema) {
    return schema->names_files;
}

const ens_json *ens_schema_defaults(const ens_schema *schema) {
    return &schema->defaults;
}
