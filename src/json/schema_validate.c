/* Each value is checked once, against the whole set of nodes that apply to it. That is what tells
 * an unknown key from one that another branch of an allOf declares. */
#include "base/number.h"
#include "base/text.h"
#include "json/index.h"
#include "json/schema_node.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    STEPS_A_NODE_AND_VALUE = 128,
    COMPARISONS_A_STEP = 16,
    MOST_NESTED_CALLS = 4 * ENS_JSON_MAX_DEPTH,
    MOST_ITEMS_COMPARED = 16
};

/* An allocator for one growing block, which stays on the stack while it is small. */
typedef struct small_block {
    const ens_allocator *heap;
    void *room[128];
} small_block;

static void *resize_small_block(void *user, void *block, size_t size) {
    small_block *small = user;
    if (block && block != small->room) {
        if (size) return ens_resize(small->heap, block, size, 1);
        ens_free(small->heap, block);
        return NULL;
    }
    if (size <= sizeof small->room) return size ? small->room : NULL;
    void *grown = ens_alloc(small->heap, size, 1);
    if (grown && block) memcpy(grown, block, sizeof small->room);
    return grown;
}

typedef struct schema_validator {
    const ens_schema *schema;
    const ens_schema_visitor *visitor;
    const ens_json *root;
    ENS_ARRAY(const ens_schema_node *) nodes; /* a stack of sets */
    ens_allocator nodes_alloc;
    ens_buffer pointer;
    uint64_t steps, most_steps;
    int calls;
    bool has_counted_values;
    bool seeks_files;
    bool stopped, out_of_memory;
    bool is_quiet; /* only deciding, so the first fault ends it */
} schema_validator;

/* A value, and its set: the nodes on the stack from `first` on. */
typedef struct value_site {
    const struct value_site *parent;
    const ens_json *value;
    size_t first;
} value_site;

static bool check_value(schema_validator *validator, const value_site *site);

unsigned ens_schema_type_bit(const ens_json *value) {
    bool has_fraction = value->type == ENS_JSON_NUMBER && floor(value->number) != value->number;
    return has_fraction ? ENS_TYPE_FRACTION : 1U << value->type;
}

static bool run_out_of_memory(schema_validator *validator) {
    validator->stopped = validator->out_of_memory = true;
    return false;
}

static void add_pointer(const value_site *site, ens_buffer *pointer) {
    if (!site->parent) return;
    add_pointer(site->parent, pointer);
    const ens_json *container = site->parent->value;
    if (container->type == ENS_JSON_OBJECT) {
        ens_pointer_add_key(pointer, site->value->key);
    } else {
        ens_pointer_add_index(pointer, (size_t)(site->value - container->items));
    }
}

/* With a `missing_key`, the finding is about that member of the site's object. */
static void tell(schema_validator *validator, const value_site *site, const char *missing_key,
                 ens_finding finding) {
    if (validator->stopped || !validator->visitor->found) return;
    if (validator->seeks_files != (finding.kind == ENS_FOUND_FILE)) return;
    ens_buffer_truncate(&validator->pointer, 0);
    add_pointer(site, &validator->pointer);
    if (missing_key) ens_pointer_add_key(&validator->pointer, missing_key);
    if (validator->pointer.failed) {
        run_out_of_memory(validator);
        return;
    }
    finding.pointer = ens_buffer_text(&validator->pointer);
    finding.value = missing_key ? NULL : site->value;
    validator->visitor->found(validator->visitor->user, &finding);
}

static void give_up(schema_validator *validator, const value_site *site, const char *message) {
    ens_finding finding = {.kind = ENS_FOUND_LIMIT,
                           .schema = ens_schema_source(validator->schema),
                           .message = message};
    tell(validator, site, NULL, finding);
    validator->stopped = true;
}

static uint64_t count_values(const ens_json *value) {
    uint64_t count = 1;
    ENS_JSON_EACH (item, value) count += count_values(item);
    return count;
}

/* The allowance grows with the schema and the value, so only runaway branching uses it up. */
static bool take_steps(schema_validator *validator, const value_site *site, size_t steps) {
    validator->steps += steps;
    if (validator->steps > validator->most_steps && !validator->has_counted_values) {
        validator->has_counted_values = true;
        validator->most_steps *= count_values(validator->root);
    }
    if (validator->steps > validator->most_steps || validator->calls > MOST_NESTED_CALLS) {
        give_up(validator, site, "takes too many steps to check: its schema branches too much");
    }
    return !validator->stopped;
}

static void add_to_set(schema_validator *validator, size_t first, const ens_schema_node *node) {
    if (!node) return;
    if (node->is_shared) {
        validator->steps += (validator->nodes.count - first) / COMPARISONS_A_STEP;
        for (size_t i = first; i < validator->nodes.count; i++) {
            if (validator->nodes.items[i] == node) return;
        }
    }
    if (!ens_array_push(&validator->nodes_alloc, &validator->nodes, node)) {
        run_out_of_memory(validator);
    }
}

/* Decides, with no findings, whether the site's value satisfies one node. */
static bool satisfies(schema_validator *validator, const value_site *site,
                      const ens_schema_node *node) {
    value_site trial = {site->parent, site->value, validator->nodes.count};
    bool was_quiet = validator->is_quiet;
    validator->is_quiet = true;
    add_to_set(validator, trial.first, node);
    bool is_valid = check_value(validator, &trial);
    validator->is_quiet = was_quiet;
    return is_valid;
}

/* Whether the value is a string that holds a number which its whole set would accept. */
static bool is_quoted_number(schema_validator *validator, const value_site *site, double *number) {
    if (!ens_parse_number(ens_as_string(site->value, ""), number)) return false;
    ens_json value = {.number = *number, .type = ENS_JSON_NUMBER};
    value_site trial = {.value = &value};
    for (size_t i = site->first; i < validator->nodes.count; i++) {
        if (!satisfies(validator, &trial, validator->nodes.items[i])) return false;
    }
    return true;
}

static void tell_broken_rule(schema_validator *validator, const value_site *site,
                             const ens_schema_node *node, ens_schema_rule rule) {
    if (validator->is_quiet || validator->stopped) return;
    ens_buffer message = {.alloc = validator->visitor->alloc};
    ens_schema_explain(node, rule, site->value, &message);
    if (message.failed) run_out_of_memory(validator);
    ens_finding finding = {.schema = node->source, .message = message.bytes};
    if (rule == ENS_RULE_ENUM && site->value->type == ENS_JSON_STRING) {
        finding.choices = node->choices;
    }
    finding.on_key =
        node->types == 0 && site->parent && site->parent->value->type == ENS_JSON_OBJECT;
    double number = 0;
    bool can_fix = rule != ENS_RULE_UNIQUE && is_quoted_number(validator, site, &number);
    ens_number_text fix = ens_number(number);
    if (can_fix) finding.fix = fix.text;
    tell(validator, site, NULL, finding);
    ens_buffer_free(&message);
}

static bool is_choice(const ens_schema_node *node, const ens_json *value) {
    uint64_t hash = ens_json_hash(value);
    size_t count = node->choices->count, low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (node->sorted_choices[middle].hash < hash) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < count && node->sorted_choices[low].hash == hash; low++) {
        if (ens_json_equal(node->sorted_choices[low].value, value)) return true;
    }
    return false;
}

/* 0.3 is a multiple of 0.1 to whoever wrote them, although neither double is exact. */
static bool is_multiple(double number, double step) {
    if (floor(step) == step) return fmod(number, step) == 0;
    double quotient = number / step;
    return fabs(quotient - round(quotient)) <= 4 * DBL_EPSILON * fabs(quotient);
}

static ens_schema_rule check_number(const ens_schema_node *node, double number) {
    if (!isfinite(number)) return ENS_RULE_FINITE;
    if (number < node->minimum) return ENS_RULE_MINIMUM;
    if (number > node->maximum) return ENS_RULE_MAXIMUM;
    if (number <= node->exclusive_minimum) return ENS_RULE_EXCLUSIVE_MINIMUM;
    if (number >= node->exclusive_maximum) return ENS_RULE_EXCLUSIVE_MAXIMUM;
    if (node->multiple_of > 0 && !is_multiple(number, node->multiple_of)) {
        return ENS_RULE_MULTIPLE_OF;
    }
    return ENS_RULE_NONE;
}

/* A pattern could say this, but a build with no regex engine would then refuse the schema. */
static bool is_color(const char *text) {
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    return (digits == 3 || digits == 6) && text[1 + digits] == '\0';
}

static ens_schema_rule check_string_rules(schema_validator *validator, const value_site *site,
                                          const ens_schema_node *node) {
    const char *text = site->value->string;
    if (node->min_length > 0 || isfinite(node->max_length)) {
        double length = (double)ens_utf8_length(text, strlen(text));
        if (length < node->min_length || length > node->max_length) return ENS_RULE_LENGTH;
    }
    if (node->is_color && !is_color(text)) return ENS_RULE_COLOR;
    if (!node->pattern) return ENS_RULE_NONE;
    const ens_regex *regex = &validator->schema->regex;
    ens_match match = regex->match(regex->user, node->pattern, text);
    if (match == ENS_MATCH_GAVE_UP) {
        give_up(validator, site, "takes too many steps to match against its pattern");
    }
    return match == ENS_MATCH ? ENS_RULE_NONE : ENS_RULE_PATTERN;
}

/* The first item that equals an earlier one, or NULL. */
static const ens_json *find_repeat(schema_validator *validator, const ens_json *array) {
    size_t count = array->count;
    if (count <= MOST_ITEMS_COMPARED) {
        for (size_t i = 1; i < count; i++) {
            for (size_t j = 0; j < i; j++) {
                if (ens_json_equal(&array->items[i], &array->items[j])) return &array->items[i];
            }
        }
        return NULL;
    }
    ens_hashed_value *sorted = ens_alloc(&validator->visitor->alloc, count, sizeof *sorted);
    if (!sorted) {
        run_out_of_memory(validator);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = (ens_hashed_value){ens_json_hash(&array->items[i]), &array->items[i]};
    }
    ens_sort(sorted, count, sizeof *sorted, ens_compare_hashed_values);
    const ens_json *repeat = NULL;
    for (size_t i = 1; i < count; i++) {
        const ens_json *item = sorted[i].value;
        for (size_t j = i; j-- > 0 && sorted[j].hash == sorted[i].hash;) {
            if (repeat && repeat <= item) break;
            if (ens_json_equal(item, sorted[j].value)) repeat = item;
        }
    }
    ens_free(&validator->visitor->alloc, sorted);
    return repeat;
}

/* The rules that need no look inside an array or object. */
static ens_schema_rule check_own_rules(schema_validator *validator, const value_site *site,
                                       const ens_schema_node *node) {
    const ens_json *value = site->value;
    if (!(node->types & ens_schema_type_bit(value))) return ENS_RULE_TYPE;
    if (node->constant && !ens_json_equal(node->constant, value)) return ENS_RULE_CONST;
    if (node->choices && !is_choice(node, value)) return ENS_RULE_ENUM;
    if (value->type == ENS_JSON_NUMBER) return check_number(node, value->number);
    if (value->type == ENS_JSON_STRING) return check_string_rules(validator, site, node);
    double count = value->count;
    if (value->type == ENS_JSON_ARRAY && (count < node->min_items || count > node->max_items)) {
        return ENS_RULE_ITEM_COUNT;
    }
    return ENS_RULE_NONE;
}

/* Branches that match join the set, for their keys and widgets. Where none does and only one takes
 * this type of value, that one joins instead, and says exactly what is wrong. */
static ens_schema_rule check_branches(schema_validator *validator, const value_site *site,
                                      ens_schema_list branches, bool only_one) {
    if (branches.count == 0) return ENS_RULE_NONE;
    const ens_schema_node *candidate = NULL;
    size_t candidates = 0, matches = 0;
    unsigned type = ens_schema_type_bit(site->value);
    for (size_t i = 0; i < branches.count && !validator->stopped; i++) {
        const ens_schema_node *branch = branches.items[i];
        if (!(branch->possible_types & type)) continue;
        candidate = branch;
        candidates++;
        if (!satisfies(validator, site, branch)) continue;
        if (++matches > 1 && only_one) return ENS_RULE_SEVERAL_BRANCHES;
        if (validator->is_quiet && !only_one) break;
        if (!validator->is_quiet) add_to_set(validator, site->first, branch);
    }
    if (matches > 0) return ENS_RULE_NONE;
    if (candidates != 1 || validator->is_quiet) return ENS_RULE_NO_BRANCH;
    add_to_set(validator, site->first, candidate);
    return ENS_RULE_NONE;
}

/* Grows the set by all that its nodes bring in, checking each. A value gets one message at most. */
static bool check_set(schema_validator *validator, const value_site *site) {
    for (size_t i = site->first; i < validator->nodes.count; i++) {
        if (!take_steps(validator, site, 1)) return false;
        const ens_schema_node *node = validator->nodes.items[i];
        add_to_set(validator, site->first, node->ref);
        for (size_t j = 0; j < node->all_of.count; j++) {
            add_to_set(validator, site->first, node->all_of.items[j]);
        }
        ens_schema_rule rule = check_own_rules(validator, site, node);
        if (!rule) rule = check_branches(validator, site, node->any_of, false);
        if (!rule) rule = check_branches(validator, site, node->one_of, true);
        if (rule) {
            tell_broken_rule(validator, site, node, rule);
            return false;
        }
    }
    return true;
}

static bool goes_on(const schema_validator *validator, bool is_valid) {
    return !validator->stopped && (is_valid || !validator->is_quiet);
}

static bool check_items(schema_validator *validator, const value_site *site) {
    size_t end = validator->nodes.count;
    bool is_valid = true;
    for (size_t i = site->first; i < end; i++) {
        const ens_schema_node *node = validator->nodes.items[i];
        if (!node->unique_items) continue;
        const ens_json *repeat = find_repeat(validator, site->value);
        is_valid = !repeat;
        if (repeat)
            tell_broken_rule(validator, &(value_site){site, repeat, end}, node, ENS_RULE_UNIQUE);
        break;
    }
    ENS_JSON_EACH (item, site->value) {
        if (!goes_on(validator, is_valid)) break;
        size_t at = (size_t)(item - site->value->items);
        for (size_t i = site->first; i < end; i++) {
            const ens_schema_node *node = validator->nodes.items[i];
            bool in_prefix = at < node->prefix_items.count;
            add_to_set(validator, end, in_prefix ? node->prefix_items.items[at] : node->items);
        }
        if (validator->nodes.count == end) break;
        is_valid &= check_value(validator, &(value_site){site, item, end});
    }
    return is_valid;
}

static bool check_required(schema_validator *validator, const value_site *site) {
    bool is_valid = true;
    ens_json_index members = {0};
    for (size_t i = site->first; i < validator->nodes.count; i++) {
        const ens_schema_node *node = validator->nodes.items[i];
        if (!node->required) continue;
        if (!take_steps(validator, site, node->required->count / COMPARISONS_A_STEP)) {
            is_valid = false;
            break;
        }
        if (!members.object) members = ens_json_index_of(&validator->visitor->alloc, site->value);
        ENS_JSON_EACH (name, node->required) {
            if (ens_json_index_get(&members, name->string)) continue;
            is_valid = false;
            if (validator->is_quiet) break;
            tell(validator, site, name->string,
                 (ens_finding){.schema = node->source, .message = "is required"});
        }
    }
    ens_json_index_free(&members);
    return is_valid;
}

/* Of the object's nodes that list properties, the one with the name nearest to the key. */
static const ens_schema_node *nearest_lister(const schema_validator *validator,
                                             const value_site *member) {
    const ens_schema_node *best = NULL;
    size_t listers = 0;
    for (size_t i = member->first; i-- > member->parent->first;) {
        if (!validator->nodes.items[i]->properties) continue;
        best = validator->nodes.items[i];
        listers++;
    }
    ens_suggestion nearest = {.wanted = member->value->key};
    for (size_t i = member->parent->first; listers > 1 && i < member->first; i++) {
        const char *before = nearest.best;
        const ens_schema_node *node = validator->nodes.items[i];
        ENS_JSON_EACH (property, node->properties) ens_suggest(&nearest, property->key);
        if (nearest.best != before) best = node;
    }
    return best;
}

static void tell_of_key(schema_validator *validator, const value_site *member,
                        ens_finding_kind kind, const ens_schema_node *node) {
    if (validator->is_quiet || !node) return;
    const char *message = kind == ENS_FOUND_INVALID ? "is not allowed here" : "is not a known key";
    tell(validator, member, NULL,
         (ens_finding){.kind = kind,
                       .schema = node->source,
                       .message = message,
                       .choices = node->properties,
                       .on_key = true});
}

static bool check_member(schema_validator *validator, const value_site *member) {
    for (size_t i = member->parent->first; i < member->first; i++) {
        const ens_schema_node *node = validator->nodes.items[i];
        const ens_schema_node *property = ens_schema_property_of(node, member->value->key);
        if (!property && node->additional && node->additional->types == 0) {
            validator->nodes.count = member->first;
            tell_of_key(validator, member, ENS_FOUND_INVALID, node);
            return false;
        }
        add_to_set(validator, member->first, property ? property : node->additional);
    }
    if (validator->nodes.count > member->first) return check_value(validator, member);
    if (!validator->is_quiet) {
        tell_of_key(validator, member, ENS_FOUND_UNKNOWN_KEY, nearest_lister(validator, member));
    }
    return true;
}

static bool check_members(schema_validator *validator, const value_site *site) {
    bool is_valid = check_required(validator, site);
    for (size_t at = 0; at < site->value->count && goes_on(validator, is_valid); at++) {
        value_site member = {site, &site->value->items[at], validator->nodes.count};
        is_valid &= check_member(validator, &member);
    }
    return is_valid;
}

static void tell_of_annotations(schema_validator *validator, const value_site *site) {
    const ens_schema_node *widget = NULL, *file = NULL;
    for (size_t i = validator->nodes.count; i-- > site->first;) {
        const ens_schema_node *node = validator->nodes.items[i];
        if (node->has_widget) widget = node;
        if (node->is_file) file = node;
    }
    if (widget) {
        tell(validator, site, NULL,
             (ens_finding){.kind = ENS_FOUND_WIDGET, .schema = widget->source, .message = ""});
    }
    if (file && site->value->type == ENS_JSON_STRING) {
        tell(validator, site, NULL,
             (ens_finding){.kind = ENS_FOUND_FILE, .schema = file->source, .message = ""});
    }
}

/* Takes the site's set off the stack when it is done. */
static bool check_value(schema_validator *validator, const value_site *site) {
    validator->calls++;
    bool is_valid = check_set(validator, site);
    if (is_valid && site->value->type == ENS_JSON_ARRAY) is_valid = check_items(validator, site);
    if (is_valid && site->value->type == ENS_JSON_OBJECT) is_valid = check_members(validator, site);
    if (is_valid && !validator->is_quiet) tell_of_annotations(validator, site);
    validator->calls--;
    validator->nodes.count = site->first;
    return is_valid && !validator->stopped;
}

static ens_validity validate(const ens_schema *schema, const ens_json *value,
                             const ens_schema_visitor *visitor, bool seeks_files) {
    static const ens_schema_visitor silent = {0};
    if (!visitor) visitor = &silent;
    if (!value) return ENS_INVALID;
    small_block nodes_block, pointer_block;
    nodes_block.heap = pointer_block.heap = &visitor->alloc;
    schema_validator validator = {.schema = schema,
                                  .visitor = visitor,
                                  .root = value,
                                  .seeks_files = seeks_files,
                                  .nodes_alloc = {resize_small_block, &nodes_block},
                                  .pointer.alloc = {resize_small_block, &pointer_block},
                                  .most_steps =
                                      (uint64_t)schema->nodes.count * STEPS_A_NODE_AND_VALUE,
                                  .is_quiet = !visitor->found};
    add_to_set(&validator, 0, schema->nodes.items[0]);
    bool is_valid = check_value(&validator, &(value_site){.value = value});
    ens_array_free(&validator.nodes_alloc, &validator.nodes);
    ens_buffer_free(&validator.pointer);
    if (validator.out_of_memory) return ENS_VALIDITY_OUT_OF_MEMORY;
    return is_valid ? ENS_VALID : ENS_INVALID;
}

ens_validity ens_schema_validate(const ens_schema *schema, const ens_json *value,
                                 const ens_schema_visitor *visitor) {
    return validate(schema, value, visitor, false);
}

bool ens_schema_find_files(const ens_schema *schema, const ens_json *value,
                           const ens_schema_visitor *visitor) {
    return !schema->names_files ||
           validate(schema, value, visitor, true) != ENS_VALIDITY_OUT_OF_MEMORY;
}
