#include "ui/form_schema.h"

#include "base/math.h"
#include "base/text.h"
#include "format/shapes.h"
#include "json/document.h"
#include "ui/color.h"

#include <string.h>

/* ---- Layers ---- */

static const ens_json *referred_schema(const ens_json *root, const ens_json *layer) {
    const char *ref = ens_get_string(layer, "$ref", "");
    return ref[0] == '#' ? ens_json_find(root, ref + 1) : NULL;
}

void ens_form_add_layer(ens_form_schema *schema, const ens_json *layer) {
    if (!ens_json_is(layer, ENS_JSON_OBJECT) || schema->count == ENS_FORM_MOST_LAYERS) return;
    for (size_t i = 0; i < schema->count; i++) {
        if (schema->layers[i] == layer) return;
    }
    schema->layers[schema->count++] = layer;
    ens_form_add_layer(schema, referred_schema(schema->root, layer));
    ENS_JSON_EACH (part, ens_json_get(layer, "allOf")) ens_form_add_layer(schema, part);
}

ens_form_schema ens_form_member_schema(const ens_form_schema *object, const char *key) {
    ens_form_schema member = {.root = object->root};
    for (size_t i = 0; i < object->count; i++) {
        const ens_json *own = ens_json_get(ens_json_get(object->layers[i], "properties"), key);
        if (!own) own = ens_json_get(object->layers[i], "additionalProperties");
        ens_form_add_layer(&member, own);
    }
    return member;
}

ens_form_schema ens_form_item_schema(const ens_form_schema *array, size_t index) {
    ens_form_schema item = {.root = array->root};
    for (size_t i = 0; i < array->count; i++) {
        const ens_json *own = ens_json_at(ens_json_get(array->layers[i], "prefixItems"), index);
        ens_form_add_layer(&item, own ? own : ens_json_get(array->layers[i], "items"));
    }
    return item;
}

const ens_json *ens_form_layer_with(const ens_form_schema *schema, const char *keyword) {
    for (size_t i = 0; i < schema->count; i++) {
        if (ens_json_get(schema->layers[i], keyword)) return schema->layers[i];
    }
    return NULL;
}

const ens_json *ens_form_keyword(const ens_form_schema *schema, const char *keyword) {
    for (size_t i = 0; i < schema->count; i++) {
        const ens_json *value = ens_json_get(schema->layers[i], keyword);
        if (value) return value;
    }
    return NULL;
}

bool ens_form_requires(const ens_form_schema *object, const char *key) {
    for (size_t i = 0; i < object->count; i++) {
        if (ens_json_lists(ens_json_get(object->layers[i], "required"), key)) return true;
    }
    return false;
}

size_t ens_form_declarer(const ens_form_schema *object, const char *key) {
    size_t i = 0;
    while (i < object->count && !ens_json_get(ens_json_get(object->layers[i], "properties"), key)) {
        i++;
    }
    return i;
}

bool ens_form_is_map(const ens_form_schema *object) {
    const ens_json *others = ens_form_keyword(object, "additionalProperties");
    return others ? ens_as_bool(others, true) : !ens_form_keyword(object, "properties");
}

/* ---- Alternatives ---- */

static const ens_json *branches_of(const ens_json *layer) {
    const ens_json *branches = ens_json_get(layer, "anyOf");
    if (!branches) branches = ens_json_get(layer, "oneOf");
    return ens_json_is(branches, ENS_JSON_ARRAY) && branches->count ? branches : NULL;
}

static bool each_has(const ens_json *branches, const char *keyword) {
    ENS_JSON_EACH (branch, branches) {
        if (!ens_json_get(branch, keyword)) return false;
    }
    return branches != NULL;
}

static const ens_json *constant_branches(const ens_form_schema *schema) {
    for (size_t i = 0; i < schema->count; i++) {
        const ens_json *branches = branches_of(schema->layers[i]);
        if (each_has(branches, "const")) return branches;
    }
    return NULL;
}

/* Branches that only say what is required, or only bound a number, show the same field. */
static bool changes_the_field(const ens_json *branches) {
    static const char *const keywords[] = {"type",  "enum",  "const", "properties", "$ref",
                                           "allOf", "anyOf", "oneOf", "x-widget"};
    if (each_has(branches, "const")) return false;
    ENS_JSON_EACH (branch, branches) {
        for (size_t i = 0; i < ENS_COUNT(keywords); i++) {
            if (ens_json_get(branch, keywords[i])) return true;
        }
    }
    return false;
}

static size_t add_variants(const ens_form_schema *schema, ens_form_schema *variants, size_t count) {
    for (size_t i = 0; i < schema->count; i++) {
        const ens_json *branches = branches_of(schema->layers[i]);
        if (!branches || schema->branched >> i & 1 || !changes_the_field(branches)) continue;
        for (size_t b = 0; b < branches->count && count < ENS_FORM_MOST_VARIANTS; b++) {
            ens_form_schema taken = *schema;
            taken.branched |= UINT32_C(1) << i;
            ens_form_add_layer(&taken, &branches->items[b]);
            count = add_variants(&taken, variants, count);
        }
        return count;
    }
    const ens_json *types = ens_form_keyword(schema, "type");
    if (ens_json_count(types) == 0 || ens_form_keyword(schema, "enum")) {
        variants[count] = *schema;
        return count + 1;
    }
    for (size_t i = 0; i < types->count && count < ENS_FORM_MOST_VARIANTS; i++) {
        variants[count] = *schema;
        variants[count++].type = ens_as_string(&types->items[i], "");
    }
    return count;
}

size_t ens_form_variants(const ens_form_schema *schema,
                         ens_form_schema variants[ENS_FORM_MOST_VARIANTS]) {
    return add_variants(schema, variants, 0);
}

size_t ens_form_option_count(const ens_form_schema *schema) {
    if (ens_form_keyword(schema, "const")) return 1;
    const ens_json *listed = ens_form_keyword(schema, "enum");
    return ens_json_count(listed ? listed : constant_branches(schema));
}

const ens_json *ens_form_option_at(const ens_form_schema *schema, size_t index,
                                   const char **title) {
    *title = NULL;
    const ens_json *only = ens_form_keyword(schema, "const");
    if (only) return only;
    const ens_json *listed = ens_form_keyword(schema, "enum");
    if (listed) return ens_json_at(listed, index);
    const ens_json *branch = ens_json_at(constant_branches(schema), index);
    *title = ens_get_string(branch, "title", NULL);
    return ens_json_get(branch, "const");
}

/* ---- Kinds ---- */

static const char *type_named_by(const ens_form_schema *schema) {
    return schema->type ? schema->type : ens_as_string(ens_form_keyword(schema, "type"), "");
}

static bool names_a_number(const ens_form_schema *schema) {
    const char *type = type_named_by(schema);
    return ens_same(type, "number") || ens_same(type, "integer");
}

size_t ens_form_component_count(const ens_form_schema *numbers) {
    double least = ens_as_number(ens_form_keyword(numbers, "minItems"), 0);
    if (least < 2 || least > ENS_FORM_MOST_COMPONENTS ||
        least != ens_as_number(ens_form_keyword(numbers, "maxItems"), 0)) {
        return ens_same(ens_as_string(ens_form_keyword(numbers, "x-widget"), ""), "vec3") ? 3 : 0;
    }
    for (size_t i = 0; i < (size_t)least; i++) {
        ens_form_schema item = ens_form_item_schema(numbers, i);
        if (item.count > 0 && !names_a_number(&item)) return 0;
    }
    return (size_t)least;
}

ens_form_kind ens_form_kind_of(const ens_form_schema *schema) {
    if (ens_form_option_count(schema) > 0) return ENS_FORM_ENUM;
    const char *type = type_named_by(schema);
    if (names_a_number(schema)) return ENS_FORM_NUMBER;
    if (ens_same(type, "boolean")) return ENS_FORM_BOOL;
    const char *widget = ens_as_string(ens_form_keyword(schema, "x-widget"), "");
    if (ens_same(type, "array") || !type[0]) {
        if (ens_same(widget, "curve")) return ENS_FORM_CURVE;
        if (ens_same(widget, "footprint")) return ENS_FORM_FOOTPRINT;
        if (ens_form_component_count(schema) > 0) return ENS_FORM_NUMBERS;
        if (type[0] || ens_form_keyword(schema, "items")) return ENS_FORM_ARRAY;
    }
    if (ens_same(type, "string") || !type[0]) {
        if (ens_same(widget, "color")) return ENS_FORM_COLOR;
        if (widget[0] || ens_form_keyword(schema, "x-suggest")) return ENS_FORM_NAME;
        if (type[0]) return ens_form_keyword(schema, "examples") ? ENS_FORM_NAME : ENS_FORM_STRING;
    }
    if (ens_same(type, "object") || (!type[0] && ens_form_keyword(schema, "properties"))) {
        return ENS_FORM_OBJECT;
    }
    return ENS_FORM_JSON;
}

ens_ui_number_options ens_form_number_options(const ens_form_schema *number) {
    bool is_integer = false;
    for (size_t i = 0; i < number->count; i++) {
        is_integer |= ens_same(ens_get_string(number->layers[i], "type", number->type), "integer");
    }
    double least = -INFINITY, most = INFINITY, margin = is_integer ? 1 : 1e-6;
    for (size_t i = 0; i < number->count; i++) {
        const ens_json *layer = number->layers[i];
        least = fmax(least, ens_get_number(layer, "minimum", -INFINITY));
        least = fmax(least, ens_get_number(layer, "exclusiveMinimum", -INFINITY) + margin);
        most = fmin(most, ens_get_number(layer, "maximum", INFINITY));
        most = fmin(most, ens_get_number(layer, "exclusiveMaximum", INFINITY) - margin);
    }
    double step = ens_as_number(ens_form_keyword(number, "multipleOf"), is_integer ? 1 : 0);
    step = ens_as_number(ens_form_keyword(number, "x-step"), step);
    return (ens_ui_number_options){.has_min = isfinite(least),
                                   .has_max = isfinite(most),
                                   .min = isfinite(least) ? least : 0,
                                   .max = isfinite(most) ? most : 0,
                                   .step = step > 0 && isfinite(step) ? step : 0,
                                   .is_integer = is_integer};
}

/* ---- Values ---- */

static bool is_an_option(const ens_form_schema *schema, const ens_json *value) {
    const char *title;
    for (size_t i = 0, count = ens_form_option_count(schema); i < count; i++) {
        if (ens_json_equal(ens_form_option_at(schema, i, &title), value)) return true;
    }
    return false;
}

/* Objects are told apart by their constants, and then by the keys that they declare. */
static int fit_of_object(const ens_form_schema *schema, const ens_json *value) {
    int fit = 2;
    for (size_t i = 0; i < schema->count; i++) {
        ENS_JSON_EACH (property, ens_json_get(schema->layers[i], "properties")) {
            const ens_json *member = property->key ? ens_json_get(value, property->key) : NULL;
            const ens_json *constant = member ? ens_json_get(property, "const") : NULL;
            if (constant && !ens_json_equal(constant, member)) return 1;
            fit += member != NULL;
        }
    }
    return fit;
}

int ens_form_fit(const ens_form_schema *schema, const ens_json *value) {
    double numbers[ENS_FORM_MOST_COMPONENTS];
    ens_ui_color color;
    const char *string = ens_as_string(value, NULL);
    switch (ens_form_kind_of(schema)) {
    case ENS_FORM_JSON: return 1;
    case ENS_FORM_NUMBER: return isfinite(ens_as_number(value, NAN)) ? 2 : 0;
    case ENS_FORM_BOOL: return ens_json_is(value, ENS_JSON_BOOL) ? 2 : 0;
    case ENS_FORM_STRING:
    case ENS_FORM_NAME: return string ? 2 : 0;
    case ENS_FORM_COLOR:
        return string && string[0] == '#' && ens_ui_read_hex(string, &color) ? 3 : 0;
    case ENS_FORM_ENUM: return is_an_option(schema, value) ? 4 : string != NULL;
    case ENS_FORM_NUMBERS:
        return ens_json_numbers(value, numbers, ens_form_component_count(schema)) ? 3 : 0;
    case ENS_FORM_CURVE: return value && !ens_curve_fault(value) ? 3 : 0;
    case ENS_FORM_FOOTPRINT: return value && !ens_footprint_fault(value) ? 3 : 0;
    case ENS_FORM_ARRAY: return ens_json_is(value, ENS_JSON_ARRAY) ? 2 : 0;
    case ENS_FORM_OBJECT:
        return ens_json_is(value, ENS_JSON_OBJECT) ? fit_of_object(schema, value) : 0;
    }
    return 0;
}

/* A schema can require itself, so the values that are made are counted. */
typedef struct value_maker {
    ens_arena *arena;
    size_t budget;
} value_maker;

static ens_json make_value(value_maker *maker, const ens_form_schema *schema);

static ens_json *make_items(value_maker *maker, size_t *count) {
    ens_json *items = *count <= maker->budget ? ENS_NEW(maker->arena, ens_json, *count) : NULL;
    if (!items) *count = 0;
    maker->budget -= *count;
    return items;
}

static ens_json make_array(value_maker *maker, const ens_form_schema *schema, size_t count,
                           bool of_numbers) {
    ens_json *items = make_items(maker, &count);
    for (size_t i = 0; i < count; i++) {
        ens_form_schema item = ens_form_item_schema(schema, i);
        if (of_numbers) item.type = "number";
        items[i] = make_value(maker, &item);
        items[i].key = NULL;
    }
    return ens_json_container(ENS_JSON_ARRAY, items, count);
}

static ens_json make_object(value_maker *maker, const ens_form_schema *schema) {
    size_t room = 0, count = 0;
    for (size_t i = 0; i < schema->count; i++) {
        room += ens_json_count(ens_json_get(schema->layers[i], "properties"));
    }
    ens_json *members = ENS_NEW(maker->arena, ens_json, room);
    for (size_t i = 0; members && i < schema->count; i++) {
        ENS_JSON_EACH (property, ens_json_get(schema->layers[i], "properties")) {
            const char *key = property->key;
            if (!key || maker->budget == 0 || ens_form_declarer(schema, key) != i) continue;
            if (!ens_form_requires(schema, key) && !ens_json_get(property, "const")) continue;
            maker->budget--;
            ens_form_schema member = ens_form_member_schema(schema, key);
            members[count] = make_value(maker, &member);
            members[count++].key = key;
        }
    }
    return ens_json_container(ENS_JSON_OBJECT, members, count);
}

static double first_number(const ens_form_schema *schema) {
    ens_ui_number_options options = ens_form_number_options(schema);
    double number = options.has_min && options.min > 0 ? ceil(options.min) : 0;
    return options.has_max ? fmin(number, options.max) : number;
}

#define FORM_NUMBER(value)                                                                         \
    { .number = (value), .type = ENS_JSON_NUMBER }
#define FORM_ARRAY(first, length)                                                                  \
    { .items = (first), .count = (length), .type = ENS_JSON_ARRAY }

static ens_json first_shape(ens_form_kind kind) {
    static const ens_json numbers[] = {FORM_NUMBER(0), FORM_NUMBER(0),  FORM_NUMBER(1),
                                       FORM_NUMBER(1), FORM_NUMBER(-5), FORM_NUMBER(-5),
                                       FORM_NUMBER(5), FORM_NUMBER(-5), FORM_NUMBER(5),
                                       FORM_NUMBER(5), FORM_NUMBER(-5), FORM_NUMBER(5)};
    static const ens_json pairs[] = {FORM_ARRAY(numbers, 2),     FORM_ARRAY(numbers + 2, 2),
                                     FORM_ARRAY(numbers + 4, 2), FORM_ARRAY(numbers + 6, 2),
                                     FORM_ARRAY(numbers + 8, 2), FORM_ARRAY(numbers + 10, 2)};
    return kind == ENS_FORM_CURVE ? ens_json_container(ENS_JSON_ARRAY, pairs, 2)
                                  : ens_json_container(ENS_JSON_ARRAY, pairs + 2, 4);
}

static ens_json make_value(value_maker *maker, const ens_form_schema *schema) {
    ens_form_schema variants[ENS_FORM_MOST_VARIANTS];
    size_t count = ens_form_variants(schema, variants);
    if (schema->type) variants[0].type = schema->type;
    const ens_json *fallback = ens_form_keyword(schema, "default");
    for (size_t i = 0; fallback && i < (schema->type ? 1 : count); i++) {
        if (ens_form_fit(&variants[i], fallback) > 0) return *fallback;
    }
    schema = &variants[0];
    ens_form_kind kind = ens_form_kind_of(schema);
    const char *title;
    double least = ens_clamp(ens_as_number(ens_form_keyword(schema, "minItems"), 0), 0, 64);
    switch (kind) {
    case ENS_FORM_NUMBER: return (ens_json)FORM_NUMBER(first_number(schema));
    case ENS_FORM_BOOL: return (ens_json){.boolean = false, .type = ENS_JSON_BOOL};
    case ENS_FORM_COLOR: return (ens_json){.string = "#ffffff", .type = ENS_JSON_STRING};
    case ENS_FORM_ENUM: return *ens_form_option_at(schema, 0, &title);
    case ENS_FORM_NUMBERS: return make_array(maker, schema, ens_form_component_count(schema), true);
    case ENS_FORM_CURVE:
    case ENS_FORM_FOOTPRINT: return first_shape(kind);
    case ENS_FORM_ARRAY: return make_array(maker, schema, (size_t)least, false);
    case ENS_FORM_OBJECT: return make_object(maker, schema);
    default: break;
    }
    if (ens_same(type_named_by(schema), "null")) return (ens_json){.type = ENS_JSON_NULL};
    return (ens_json){.string = "", .type = ENS_JSON_STRING};
}

ens_json ens_form_first_value(const ens_form_schema *schema, ens_arena *arena) {
    return make_value(&(value_maker){.arena = arena, .budget = 64}, schema);
}
