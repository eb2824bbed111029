#include "cli/c_types.h"

#include "base/text.h"
#include "json/schema_node.h"
#include "json/writer.h"

#include <string.h>

/* Past these, a value stays JSON. The weight keeps structs that hold each other twice over from
 * doubling at each level. */
enum { MOST_FACETS = 32, MOST_DEPTH = 32, MOST_WEIGHT = 256, LONGEST_QUOTE = 72 };

enum {
    NULL_BIT = 1 << ENS_JSON_NULL,
    BOOL_BIT = 1 << ENS_JSON_BOOL,
    STRING_BIT = 1 << ENS_JSON_STRING,
    ARRAY_BIT = 1 << ENS_JSON_ARRAY,
    OBJECT_BIT = 1 << ENS_JSON_OBJECT
};

static const c_type plain_types[] = {
    {C_JSON, "const ens_json *", .weight = 1}, {C_BOOL, "bool", .weight = 1},
    {C_INTEGER, "int64_t", .weight = 1},       {C_NUMBER, "double", .weight = 1},
    {C_STRING, "const char *", .weight = 1},   {C_VECTOR, "ens_vec3", .weight = 1},
    {C_COLOR, "ens_vec3", .weight = 1},
};

typedef struct modeller {
    c_model *model;
    ens_arena *arena;
    const c_feature *feature;
    ENS_ARRAY(c_type *) begun;
    ens_map by_identity; /* into `begun` */
    int depth;
} modeller;

/* ---- Shapes: all the schemas that apply to one value ---- */

typedef struct shape {
    const ens_schema_node *facets[MOST_FACETS];
    size_t count;
    bool is_cut;
} shape;

static void add_facet(shape *value, const ens_schema_node *node);

/* "This or null" is this. */
static void add_only_branch(shape *value, ens_schema_list branches) {
    const ens_schema_node *only = NULL;
    for (size_t i = 0; i < branches.count; i++) {
        if (!(branches.items[i]->possible_types & ~(unsigned)NULL_BIT)) continue;
        if (only) return;
        only = branches.items[i];
    }
    add_facet(value, only);
}

static void add_facet(shape *value, const ens_schema_node *node) {
    if (!node) return;
    for (size_t i = 0; i < value->count; i++) {
        if (value->facets[i] == node) return;
    }
    value->is_cut |= value->count == MOST_FACETS;
    if (value->is_cut) return;
    value->facets[value->count++] = node;
    add_facet(value, node->ref);
    for (size_t i = 0; i < node->all_of.count; i++) add_facet(value, node->all_of.items[i]);
    add_only_branch(value, node->any_of);
    add_only_branch(value, node->one_of);
}

static shape shape_of_property(const shape *object, const char *key) {
    shape value = {0};
    for (size_t i = 0; i < object->count; i++)
        add_facet(&value, ens_schema_property_of(object->facets[i], key));
    return value;
}

static shape shape_of_item(const shape *array, size_t index) {
    shape value = {0};
    for (size_t i = 0; i < array->count; i++) {
        const ens_schema_node *node = array->facets[i];
        add_facet(&value,
                  index < node->prefix_items.count ? node->prefix_items.items[index] : node->items);
    }
    return value;
}

static const ens_json *keyword(const shape *value, const char *name) {
    const ens_json *found = NULL;
    for (size_t i = 0; !found && i < value->count; i++)
        found = ens_json_get(value->facets[i]->source, name);
    return found;
}

static const char *keyword_text(const shape *value, const char *name) {
    return ens_as_string(keyword(value, name), NULL);
}

/* A schema that names no type is taken to mean the one that its keywords are about. */
static unsigned implied_types(const shape *value) {
    static const char *const texts[] = {"color", "mesh", "ref", "point", "zone", "path"};
    const char *widget = keyword_text(value, "x-widget");
    if (keyword(value, "properties")) return OBJECT_BIT;
    if (keyword(value, "items") || keyword(value, "prefixItems") || ens_same(widget, "vec3"))
        return ARRAY_BIT;
    return widget && ens_is_among(widget, texts, ENS_COUNT(texts)) ? STRING_BIT : ENS_TYPE_ANY;
}

static unsigned types_of(const shape *value) {
    unsigned types = ENS_TYPE_ANY;
    for (size_t i = 0; i < value->count; i++) types &= value->facets[i]->possible_types;
    return types == ENS_TYPE_ANY ? implied_types(value) : types;
}

/* The schemas of a choice such as {"oneOf": [{"const": "a"}, {"const": "b"}]}, or none. */
static ens_schema_list constant_branches(const ens_schema_node *node) {
    ens_schema_list branches = node->one_of.count ? node->one_of : node->any_of;
    for (size_t i = 0; i < branches.count; i++) {
        const ens_schema_node *branch = branches.items[i];
        if (!branch->constant && branch->possible_types != NULL_BIT) return (ens_schema_list){0};
    }
    return branches;
}

static const ens_schema_node *chooser_of(const shape *value) {
    for (size_t i = 0; i < value->count; i++) {
        const ens_schema_node *node = value->facets[i];
        if (node->choices || constant_branches(node).count) return node;
    }
    return NULL;
}

/* SIZE_MAX unless it can have only one length. */
static size_t fixed_length(const shape *array) {
    double least = ens_as_number(keyword(array, "minItems"), 0);
    bool is_fixed = least == ens_as_number(keyword(array, "maxItems"), -1);
    return is_fixed && least <= MOST_WEIGHT ? (size_t)least : SIZE_MAX;
}

/* How many items of an array become members of a struct: its labelled ones, or its prefixItems. */
static size_t tuple_length(const shape *array) {
    size_t labels = ens_json_count(keyword(array, "x-labels"));
    return labels == fixed_length(array) ? labels : ens_json_count(keyword(array, "prefixItems"));
}

static c_kind kind_of_array(const shape *array) {
    const char *widget = keyword_text(array, "x-widget");
    if (ens_same(widget, "curve") || ens_same(widget, "footprint")) return C_JSON;
    if (ens_same(widget, "vec3")) return C_VECTOR;
    if (tuple_length(array) > 0) return C_STRUCT;
    shape item = shape_of_item(array, 0);
    return fixed_length(array) == 3 && types_of(&item) == ENS_TYPE_NUMBER ? C_VECTOR : C_LIST;
}

static c_kind kind_of(const shape *value) {
    if (value->is_cut) return C_JSON;
    switch (types_of(value) & ~(unsigned)NULL_BIT) {
    case BOOL_BIT: return C_BOOL;
    case ENS_TYPE_INTEGER: return C_INTEGER;
    case ENS_TYPE_FRACTION:
    case ENS_TYPE_NUMBER: return C_NUMBER;
    case STRING_BIT:
        if (ens_same(keyword_text(value, "x-widget"), "color")) return C_COLOR;
        return chooser_of(value) ? C_ENUM : C_STRING;
    case ARRAY_BIT: return kind_of_array(value);
    case OBJECT_BIT: return keyword(value, "properties") ? C_STRUCT : C_JSON;
    default: return C_JSON;
    }
}

/* Whether it adds to a type, where another facet may only describe or bound it. */
static bool gives_shape(const ens_schema_node *node) {
    return node->properties || node->required || node->items || node->prefix_items.count ||
           node->choices || constant_branches(node).count || ens_json_get(node->source, "x-labels");
}

/* Values of one identity share a type. It is only ever looked up, so no output depends on it. */
static const char *identity_of(ens_arena *arena, const shape *value, c_kind kind) {
    const char *identity = c_format(arena, "%d", (int)kind);
    if (kind == C_STRUCT) { /* a tuple's length says which items are required */
        identity = c_format(arena, "%s %g %zu", identity,
                            ens_as_number(keyword(value, "minItems"), 0), tuple_length(value));
    }
    bool has_shape = false;
    for (size_t i = 0; i < value->count; i++) {
        if (!gives_shape(value->facets[i])) continue;
        identity = c_format(arena, "%s %p", identity, (const void *)value->facets[i]);
        has_shape = true;
    }
    if (has_shape || value->count == 0) return identity;
    return c_format(arena, "%s %p", identity, (const void *)value->facets[0]);
}

/* ---- Comments ---- */

static const char *joined(ens_arena *arena, const char *first, const char *between,
                          const char *second) {
    return c_format(arena, "%s%s%s", first, *first && *second ? between : "", second);
}

static const char *quoted(ens_arena *arena, const char *before, const ens_json *value) {
    if (!value) return "";
    ens_buffer text = {.alloc = arena->alloc};
    ens_write_value(&(ens_json_writer){.out = &text}, NULL, value);
    const char *json = c_keep(arena, &text);
    return strlen(json) > LONGEST_QUOTE ? "" : c_format(arena, "%s%s", before, json);
}

static const char *range_of(ens_arena *arena, const shape *value) {
    const char *above = quoted(arena, "above ", keyword(value, "exclusiveMinimum"));
    const char *below = quoted(arena, "below ", keyword(value, "exclusiveMaximum"));
    const ens_json *least = keyword(value, "minimum"), *most = keyword(value, "maximum");
    if (least && most)
        return c_format(arena, "%s%s", quoted(arena, "", least), quoted(arena, " to ", most));
    return joined(arena, least ? quoted(arena, "at least ", least) : above, ", ",
                  most ? quoted(arena, "at most ", most) : below);
}

static const char *meaning_of(const shape *value) {
    static const char *const widgets[][2] = {
        {"color", "linear RGB"},       {"mesh", "a mesh's name"},
        {"ref", "a piece's id"},       {"point", "a point's id"},
        {"zone", "a zone's id"},       {"path", "a path's id"},
        {"curve", "for ens_curve_at"}, {"footprint", "for ens_footprint_reach"}};
    for (size_t i = 0; i < ENS_COUNT(widgets); i++) {
        if (ens_same(keyword_text(value, "x-widget"), widgets[i][0])) return widgets[i][1];
    }
    return ens_as_string(keyword(value, "x-unit"), "");
}

static const char *description_of(const shape *value) {
    const char *description = keyword_text(value, "description");
    return description ? description : ens_as_string(keyword(value, "title"), "");
}

/* "How far it throws. (m; 1 to 30; default 6)" */
static const char *comment_on(ens_arena *arena, const shape *value, const c_member *member,
                              const char *last) {
    bool is_enum = member->type->kind == C_ENUM;
    const char *facts[] = {
        meaning_of(value),
        range_of(arena, value),
        is_enum ? "" : quoted(arena, "one of ", keyword(value, "enum")),
        quoted(arena, "default ", member->fallback),
        ens_as_bool(keyword(value, "deprecated"), false) ? "deprecated" : "",
        last,
    };
    const char *list = "", *description = description_of(value);
    for (size_t i = 0; i < ENS_COUNT(facts); i++) list = joined(arena, list, "; ", facts[i]);
    if (!*description || !*list) return *list ? list : description;
    return c_format(arena, "%s (%s)", description, list);
}

/* ---- Members ---- */

static const c_type *type_of(modeller *maker, const shape *value, const char *words);

static bool make_members(modeller *maker, c_type *type, size_t most) {
    maker->model->member_count += most;
    if (maker->model->member_count > C_MOST_MEMBERS) return false;
    type->members = ENS_NEW(maker->arena, c_member, most + 1);
    return type->members != NULL;
}

/* Each member's name holds its text so far. Those that are fit to be names as they stand choose
 * first, so that adding "max-speed" never renames "max_speed". */
static void name_members(modeller *maker, c_type *type, ens_map *scope) {
    ens_arena *arena = maker->arena;
    const char **texts = ENS_NEW(arena, const char *, type->member_count + 1);
    if (!texts) return;
    for (size_t i = 0; i < type->member_count; i++) texts[i] = type->members[i].name;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < type->member_count; i++) {
            const char *words = c_words(arena, texts[i]);
            if (ens_same(words, texts[i]) != (pass == 0)) continue;
            type->members[i].name = type->kind == C_ENUM
                                        ? c_claim_name(arena, scope, C_NAME_OF_ENUMERATOR,
                                                       c_format(arena, "%s_%s", type->name, words))
                                        : c_claim_name(arena, scope, C_NAME_OF_MEMBER, words);
        }
    }
}

/* Where a name does not show its key, the comment does. */
static void quote_key(ens_arena *arena, c_member *member, const char *name) {
    if (!member->key || c_name_spells(name, member->key)) return;
    const ens_json key = {.string = member->key, .type = ENS_JSON_STRING};
    member->comment = joined(arena, quoted(arena, "", &key), ": ", member->comment);
}

static bool is_new_key(modeller *maker, ens_map *keys, const char *key) {
    if (!key || ens_map_get(keys, key) != ENS_NONE) return false;
    maker->arena->failed |= !ens_map_put(keys, key, 0);
    return true;
}

static void fill_enum(modeller *maker, c_type *type, const shape *value) {
    const ens_schema_node *chooser = chooser_of(value);
    ens_schema_list branches = constant_branches(chooser);
    size_t count = chooser->choices ? chooser->choices->count : branches.count;
    if (!make_members(maker, type, count)) return;
    ens_map keys = {.alloc = maker->arena->alloc};
    for (size_t i = 0; i < count; i++) {
        shape branch = {0};
        if (!chooser->choices) add_facet(&branch, branches.items[i]);
        const char *key = ens_as_string(
            chooser->choices ? ens_json_at(chooser->choices, i) : keyword(&branch, "const"), NULL);
        if (!is_new_key(maker, &keys, key)) continue;
        type->members[type->member_count++] =
            (c_member){.key = key, .name = key, .comment = description_of(&branch)};
    }
    ens_map_free(&keys);
    name_members(maker, type, &maker->model->names);
    for (size_t i = 0; i < type->member_count && !maker->arena->failed; i++)
        quote_key(maker->arena, &type->members[i], type->members[i].name + strlen(type->name));
}

static void list_properties(modeller *maker, c_type *type, const shape *object) {
    size_t most = 0;
    for (size_t i = 0; i < object->count; i++)
        most += ens_json_count(object->facets[i]->properties);
    if (!make_members(maker, type, most)) return;
    ens_map keys = {.alloc = maker->arena->alloc}, required = keys;
    for (size_t i = 0; i < object->count; i++) {
        ENS_JSON_EACH (key, object->facets[i]->required) is_new_key(maker, &required, key->string);
    }
    for (size_t i = 0; i < object->count; i++) {
        ENS_JSON_EACH (property, object->facets[i]->properties) {
            if (!is_new_key(maker, &keys, property->key)) continue;
            type->members[type->member_count++] =
                (c_member){.key = property->key,
                           .name = property->key,
                           .is_required = ens_map_get(&required, property->key) != ENS_NONE};
        }
    }
    ens_map_free(&keys);
    ens_map_free(&required);
}

static void list_items(modeller *maker, c_type *type, const shape *array) {
    size_t count = tuple_length(array);
    if (!make_members(maker, type, count)) return;
    for (size_t i = 0; i < count; i++) {
        shape item = shape_of_item(array, i);
        const char *label =
            ens_as_string(ens_json_at(keyword(array, "x-labels"), i), keyword_text(&item, "title"));
        type->members[type->member_count++] =
            (c_member){.index = i,
                       .name = label ? label : c_format(maker->arena, "item%d", (int)i),
                       .is_required = (double)i < ens_as_number(keyword(array, "minItems"), 0)};
    }
}

static bool needs_flag(const c_member *member) {
    c_kind kind = member->type->kind;
    if (kind == C_JSON) return false;
    if (member->fallback && member->fallback->type != ENS_JSON_NULL) return member->is_nullable;
    bool shows_absence = kind == C_STRING || kind == C_LIST;
    return !shows_absence && (member->is_nullable || !member->is_required);
}

static void fill_member(modeller *maker, c_type *type, c_member *member, const shape *value) {
    ens_arena *arena = maker->arena;
    const char *words = c_format(arena, "%s_%s", type->name, c_words(arena, member->name));
    const char *how = "";
    member->type = type_of(maker, value, words);
    if (member->type->weight == 0 || member->type->weight > MOST_WEIGHT) {
        how = c_format(arena, "for %s_read", member->type->name);
        member->type = &plain_types[C_JSON];
    }
    member->fallback = keyword(value, "default");
    member->is_nullable = types_of(value) & NULL_BIT;
    member->comment = comment_on(arena, value, member, how);
    quote_key(arena, member, member->name);
}

static void fill_struct(modeller *maker, c_type *type, const shape *whole, bool is_wrapper) {
    if (is_wrapper) {
        if (!make_members(maker, type, 1)) return;
        type->members[type->member_count++] =
            (c_member){.index = SIZE_MAX, .name = "value", .is_required = true};
    } else if (types_of(whole) & OBJECT_BIT) {
        list_properties(maker, type, whole);
    } else {
        list_items(maker, type, whole);
    }
    ens_map scope = {.alloc = maker->arena->alloc};
    c_claim_name(maker->arena, &scope, C_NAME_OF_MEMBER, "json");
    name_members(maker, type, &scope);
    for (size_t i = 0; i < type->member_count; i++) {
        c_member *member = &type->members[i];
        shape value = is_wrapper    ? *whole
                      : member->key ? shape_of_property(whole, member->key)
                                    : shape_of_item(whole, member->index);
        fill_member(maker, type, member, &value);
        if (!needs_flag(member)) continue;
        const char *flag = c_format(maker->arena, "has_%s", c_words(maker->arena, member->name));
        member->flag = c_claim_name(maker->arena, &scope, C_NAME_OF_MEMBER, flag);
    }
    ens_map_free(&scope);
}

static void fill_list(modeller *maker, c_type *type, const shape *array) {
    shape item = shape_of_item(array, 0);
    type->item = types_of(&item) & NULL_BIT
                     ? &plain_types[C_JSON]
                     : type_of(maker, &item, c_format(maker->arena, "%s_item", type->name));
    type->comment = comment_on(maker->arena, &item, &(c_member){.type = type->item}, "");
}

/* ---- Types ---- */

static void begin_type(modeller *maker, c_type *type, const char *identity) {
    maker->arena->failed |=
        !ens_array_push(&maker->arena->alloc, &maker->begun, type) ||
        !ens_map_put(&maker->by_identity, identity, (uint32_t)maker->begun.count - 1);
}

static void complete_type(modeller *maker, c_type *type) {
    type->weight = 1;
    for (size_t i = 0; type->kind == C_STRUCT && i < type->member_count; i++)
        type->weight += type->members[i].type->weight;
    maker->arena->failed |= !ens_array_push(&maker->arena->alloc, &maker->model->types, type);
}

/* The definition that a value takes its shape from, if it has that by a $ref. */
static const ens_schema_node *definition_of(const shape *value) {
    for (size_t i = 0; i < value->count; i++) {
        const ens_schema_node *node = value->facets[i];
        if (gives_shape(node)) return node->is_shared && node->source->key ? node : NULL;
    }
    return NULL;
}

static const c_type *type_of(modeller *maker, const shape *value, const char *words) {
    ens_arena *arena = maker->arena;
    c_kind kind = kind_of(value);
    if (kind < C_ENUM) return &plain_types[kind];
    const char *identity = identity_of(arena, value, kind);
    uint32_t known = ens_map_get(&maker->by_identity, identity);
    if (known != ENS_NONE) return maker->begun.items[known];
    bool has_room = maker->depth < MOST_DEPTH && maker->model->member_count <= C_MOST_MEMBERS;
    c_type *type = has_room && !arena->failed ? ENS_NEW(arena, c_type, 1) : NULL;
    if (!type) return &plain_types[C_JSON];

    const ens_schema_node *definition = definition_of(value);
    *type = (c_type){.kind = kind, .comment = ""};
    if (definition) {
        words = c_format(arena, "%s_%s", maker->feature->type->name,
                         c_words(arena, definition->source->key));
        type->comment = ens_get_string(definition->source, "description", "");
    }
    type->name = c_claim_name(arena, &maker->model->names,
                              kind == C_LIST ? C_NAME_OF_LIST : C_NAME_OF_TYPE, words);
    begin_type(maker, type, identity);
    maker->depth++;
    if (kind == C_ENUM) fill_enum(maker, type, value);
    if (kind == C_STRUCT) fill_struct(maker, type, value, false);
    if (kind == C_LIST) fill_list(maker, type, value);
    maker->depth--;
    complete_type(maker, type);
    return type;
}

/* A feature is always a struct. Settings that are no object are its one member. */
static void fill_feature(modeller *maker, c_feature *feature) {
    shape settings = {0};
    if (feature->schema) add_facet(&settings, feature->schema->nodes.items[0]);
    bool is_wrapper = !(types_of(&settings) & OBJECT_BIT);
    maker->feature = feature;
    feature->first_type = maker->model->types.count;
    feature->type->comment = description_of(&settings);
    if (!is_wrapper)
        begin_type(maker, feature->type, identity_of(maker->arena, &settings, C_STRUCT));
    fill_struct(maker, feature->type, &settings, is_wrapper);
    complete_type(maker, feature->type);
    feature->type_count = maker->model->types.count - feature->first_type;
}

/* Features choose before all other types, and as members do among themselves. */
static void name_features(c_model *model) {
    ens_arena *arena = &model->arena;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < model->feature_count; i++) {
            const c_feature *feature = &model->features[i];
            const char *words = c_words(arena, feature->name);
            if (ens_same(words, feature->name) != (pass == 0)) continue;
            feature->type->kind = C_STRUCT;
            feature->type->name = c_claim_name(arena, &model->names, C_NAME_OF_TYPE,
                                               c_format(arena, "feature_%s", words));
        }
    }
}

void c_model_features(c_model *model, const ens_table *features) {
    size_t count = features->entries.count;
    model->names.alloc = model->arena.alloc;
    model->features = ENS_NEW(&model->arena, c_feature, count + 1);
    c_type *types = ENS_NEW(&model->arena, c_type, count + 1);
    if (!model->features || !types) return;
    model->feature_count = count;
    for (size_t i = 0; i < count; i++) {
        const ens_entry *entry = &features->entries.items[i];
        model->features[i] = (c_feature){entry->name, entry->schema, .type = &types[i]};
    }
    ens_sort(model->features, count, sizeof *model->features, ens_compare_strings);
    name_features(model);

    modeller maker = {model, &model->arena, .by_identity.alloc = model->arena.alloc};
    for (size_t i = 0; i < count; i++) fill_feature(&maker, &model->features[i]);
    ens_array_free(&model->arena.alloc, &maker.begun);
    ens_map_free(&maker.by_identity);
}

void c_model_free(c_model *model) {
    ens_array_free(&model->arena.alloc, &model->types);
    ens_map_free(&model->names);
    ens_arena_free(&model->arena);
}
