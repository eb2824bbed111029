/* Features: their settings (the defaults, the role's, then the owner's) and what those refer to. */
#include "format/check.h"

#include "format/shapes.h"
#include "json/index.h"
#include "json/merge.h"

#include <string.h>

enum { FEW_FEATURES = 8 };

/* Generators are resolved in the first pass, and for counting; the rest in the second. */
typedef enum feature_pass { OTHER_FEATURES, GENERATORS, GENERATORS_QUIETLY } feature_pass;

/* One feature while it is validated. */
typedef struct feature_check {
    ens_level_check *check;
    feature_pass pass;
    const ens_json *owner;
    const char *name;
    const ens_json *own;   /* what the owner wrote, if anything */
    const char *role;      /* if the role gives the feature */
    const ens_json *given; /* and what that gives */
    const ens_json *settings;
    const ens_json *changed; /* a deep copy of them, once something is rewritten */
    bool has_bad_shape;
} feature_check;

static const ens_entry *find_registered(const ens_level_check *check, ens_table_id id,
                                        const char *name) {
    const ens_table *table = &check->content->project.registry->tables[id];
    uint32_t index = name ? ens_look_up(check, &table->by_name, name) : ENS_NONE;
    return index == ENS_NONE ? NULL : &table->entries.items[index];
}

/* A setting that may be written to; NULL if it is absent. */
static ens_json *rewritable(feature_check *feature, const char *pointer) {
    if (!feature->changed)
        feature->changed = ens_json_copy(feature->check->arena, feature->settings);
    return (ens_json *)ens_json_find(feature->changed, pointer);
}

/* What comes from the role alone has no text of its own, so the caret goes on "role". */
static ens_json_fault place_of_setting(const feature_check *feature, const char *pointer) {
    if (feature->own) return (ens_json_fault){.value = feature->own, .below = pointer};
    return (ens_json_fault){.value = feature->owner, .below = "/role"};
}

static void offer_choices(const void *choices, ens_suggestion *suggestion) {
    ENS_JSON_EACH (choice, (const ens_json *)choices) {
        const char *name = choice->key ? choice->key : ens_as_string(choice, NULL);
        if (name) ens_suggest(suggestion, name);
    }
}

static void check_marker_reference(feature_check *feature, ens_marker_list list, const char *widget,
                                   const char *name, ens_json_fault fault) {
    ens_level_check *check = feature->check;
    ens_checker *checker = &check->checker;
    const ens_map *ids = &check->marker_ids[list];
    const char *id = ens_full_id(check, &checker->scratch, name);
    if (!id || ens_map_get(ids, id) != ENS_NONE) return;
    const char *own = ens_arena_format(&checker->scratch, "%s/%s",
                                       ens_get_string(feature->owner, "id", ""), name);
    id = own ? ens_full_id(check, &checker->scratch, own) : NULL;
    const char *hint = id && ens_map_get(ids, id) != ENS_NONE
                           ? ens_did_you_mean(checker, own)
                           : ens_hint_at_id(checker, widget, name, ids, checker->instance->prefix);
    ens_fault(checker, fault, "no %s has the id \"%s\"%s", widget, name, hint);
}

/* An id in a nested document gets its prefix, so that it never lands on a namesake outside. */
static void check_reference(feature_check *feature, const char *widget,
                            const ens_finding *finding) {
    static const char *const marker_widgets[ENS_LINKS] = {"point", "zone", "path"};
    ens_level_check *check = feature->check;
    const char *name = ens_as_string(finding->value, "");
    ens_marker_list list = 0;
    while (list < ENS_LINKS && !ens_same(widget, marker_widgets[list])) list++;
    if (!name[0] || feature->pass != OTHER_FEATURES ||
        (list == ENS_LINKS && !ens_same(widget, "ref")))
        return;

    ens_json_fault fault = place_of_setting(feature, finding->pointer);
    fault.code = "unknown-ref";
    check->reference_count++;
    if (list == ENS_LINKS) {
        ens_check_piece_id(check, name, fault);
    } else {
        check_marker_reference(feature, list, widget, name, fault);
    }
    const char *id = ens_full_id(check, check->arena, name);
    ens_json *setting = id && id != name ? rewritable(feature, finding->pointer) : NULL;
    if (setting) setting->string = id;
}

static void check_shape(feature_check *feature, const char *pointer, const char *code,
                        const char *what, const char *fault) {
    if (!fault) return;
    feature->has_bad_shape = true;
    ens_json_fault place = place_of_setting(feature, pointer);
    place.code = code;
    if (feature->pass != GENERATORS_QUIETLY)
        ens_fault(&feature->check->checker, place, "%s %s", what, fault);
}

static void check_widget(feature_check *feature, const ens_finding *finding) {
    ens_level_check *check = feature->check;
    const char *widget = ens_get_string(finding->schema, "x-widget", "");
    const char *name = ens_as_string(finding->value, "");
    if (ens_same(widget, "curve")) {
        check_shape(feature, finding->pointer, "bad-curve", "a curve",
                    ens_curve_fault(finding->value));
    } else if (ens_same(widget, "footprint")) {
        check_shape(feature, finding->pointer, "bad-footprint", "a footprint",
                    ens_footprint_fault(finding->value));
    } else if (!ens_same(widget, "mesh")) {
        check_reference(feature, widget, finding);
    } else if (ens_json_get(finding->schema, "x-library-setting")) {
        return; /* the pieces that get this mesh are checked instead */
    } else if (name[0] && check->is_amending) {
        check->checker.fault_count++; /* the content's meshes and files would change */
    } else if (name[0] && feature->pass != GENERATORS_QUIETLY &&
               ens_json_find(feature->own, finding->pointer)) {
        const char *library = ens_get_string(finding->schema, "x-library", NULL);
        const ens_map *declared = &ens_current_source(check)->library_by_name;
        if (library && ens_map_get(declared, library) == ENS_NONE) library = NULL;
        ens_check_mesh(check, name, library, place_of_setting(feature, finding->pointer), &name);
    }
}

/* Of a setting that the owner did not write. */
static const char *origin_of(const feature_check *feature, const char *pointer) {
    if (ens_json_find(feature->given, pointer)) return " (from the role)";
    return pointer[0] ? " (its schema's default)" : "";
}

static void report_finding(void *user, const ens_finding *finding) {
    feature_check *feature = user;
    ens_checker *checker = &feature->check->checker;
    if (finding->kind == ENS_FOUND_WIDGET) {
        check_widget(feature, finding);
        return;
    }
    if (feature->pass == GENERATORS_QUIETLY) return;
    char *subject = ens_arena_format(&checker->scratch, "%s%s", feature->name, finding->pointer);
    if (!subject) return;
    for (char *slash = strchr(subject, '/'); slash; slash = strchr(slash, '/')) *slash = '.';
    bool is_key = finding->on_key || finding->kind == ENS_FOUND_UNKNOWN_KEY;
    const char *wanted =
        is_key ? ens_json_key(finding->value) : ens_as_string(finding->value, NULL);
    const char *hint = finding->choices && wanted
                           ? ens_hint(checker, subject, wanted, offer_choices, finding->choices)
                           : "";
    bool is_written = ens_json_find(feature->own, finding->pointer) != NULL;
    const char *origin = !is_written && finding->value ? origin_of(feature, finding->pointer) : "";

    ens_json_fault fault = place_of_setting(feature, finding->pointer);
    fault.on_key = is_key && is_written;
    if (finding->kind == ENS_FOUND_UNKNOWN_KEY) {
        fault.severity = ENS_WARNING;
        fault.code = "unknown-feature-key";
        ens_fault(checker, fault, "%s%s is no known setting%s", subject, origin, hint);
    } else {
        fault.code = finding->kind == ENS_FOUND_LIMIT ? "limit-exceeded" : "bad-feature-value";
        if (is_written) fault.fix = finding->fix;
        ens_fault(checker, fault, "%s%s %s%s", subject, origin, finding->message, hint);
    }
}

static void warn_of_feature(const feature_check *feature, const ens_entry *entry) {
    ens_checker *checker = &feature->check->checker;
    ens_json_fault fault = place_of_setting(feature, NULL);
    fault.severity = ENS_WARNING;
    fault.on_key = feature->own != NULL;
    if (!entry) {
        const ens_table *known = &feature->check->content->project.registry->tables[ENS_FEATURES];
        fault.code = "unknown-feature";
        ens_fault(checker, fault, "no feature \"%s\" is registered%s", feature->name,
                  ens_hint(checker, "feature", feature->name, ens_offer_keys, &known->by_name));
    } else if (!checker->is_in_preview && ens_get_bool(entry->json, "x-editor-only", false)) {
        fault.code = "editor-only-feature";
        ens_fault(checker, fault, "\"%s\" is for the editor only; a game may ignore it",
                  feature->name);
    }
}

/* An encounter's {"feature.setting": factor}. */
static void multiply_settings(feature_check *feature) {
    ens_level_check *check = feature->check;
    size_t length = strlen(feature->name);
    ENS_JSON_EACH (factor, check->multiply) {
        if (strncmp(factor->key, feature->name, length) != 0 || factor->key[length] != '.')
            continue;
        char *pointer = ens_arena_string(&check->checker.scratch, factor->key + length);
        if (!pointer) return;
        for (char *dot = pointer; dot; dot = strchr(dot, '.')) *dot = '/';
        ens_json *setting = rewritable(feature, pointer);
        if (!setting || setting->type != ENS_JSON_NUMBER) continue;
        setting->number *= ens_as_number(factor, 1);
        check->multiplied[factor - check->multiply->items] = true;
    }
}

static bool validate_feature(feature_check *feature, const ens_entry *entry) {
    if (!entry || !entry->schema) return true;
    ens_schema_visitor visitor = {report_finding, feature, feature->check->arena->alloc};
    ens_validity validity = ens_schema_validate(entry->schema, feature->settings, &visitor);
    ens_allocated(&feature->check->checker, validity != ENS_VALIDITY_OUT_OF_MEMORY);
    if ((entry->traits & ENS_TRAIT_PROVINCE) && !feature->has_bad_shape &&
        ens_curve_at(ens_json_get(feature->settings, "falloff"), 1, 0) != 0) {
        check_shape(feature, "/falloff", "bad-curve", "a falloff",
                    "must end at [1, 0], or the province would end in a cliff");
    }
    return validity == ENS_VALID && !feature->has_bad_shape;
}

/* ENS_JSON_ABSENT if the feature is switched off, is wrong, or belongs to another pass. `true` is
 * a feature with no settings given. */
static ens_json resolve_feature(feature_check *feature) {
    ens_level_check *check = feature->check;
    const ens_json *last = feature->own ? feature->own : feature->given;
    const ens_entry *entry = find_registered(check, ENS_FEATURES, feature->name);
    bool generates = entry && entry->generator.expand;
    if (!last || !ens_as_bool(last, true) || generates == (feature->pass == OTHER_FEATURES))
        return (ens_json){0};
    if (feature->pass != GENERATORS_QUIETLY) warn_of_feature(feature, entry);

    const ens_json *layers[] = {entry && entry->schema ? ens_schema_defaults(entry->schema) : NULL,
                                feature->given, feature->own};
    bool has_keys = last->type == ENS_JSON_OBJECT || last->type == ENS_JSON_BOOL;
    ens_json settings =
        has_keys ? ens_json_overlay(check->arena, layers, ENS_COUNT(layers)) : *last;
    settings.key = feature->name;
    feature->settings = &settings;
    bool is_right = validate_feature(feature, entry);
    if (is_right && !generates) multiply_settings(feature);
    feature->settings = NULL;
    if (!is_right) return (ens_json){0};
    return feature->changed ? *feature->changed : settings;
}

/* Whether resolving them added nothing and changed nothing. */
static bool is_as_written(const ens_json *features, const ens_json *own) {
    if (!own || features->count != own->count) return false;
    for (size_t i = 0; i < features->count; i++) {
        const ens_json *resolved = &features->items[i], *written = &own->items[i];
        if (resolved->key != written->key || resolved->type != ENS_JSON_OBJECT ||
            written->type != ENS_JSON_OBJECT || resolved->items != written->items)
            return false;
    }
    return true;
}

static const ens_json *resolve_features(ens_level_check *check, feature_pass pass,
                                        const ens_json *owner, const ens_json *own,
                                        const ens_entry *role) {
    const ens_json *given = role ? ens_json_get(role->json, "features") : NULL;
    size_t most = ens_json_count(given) + ens_json_count(own);
    ens_json few[FEW_FEATURES];
    ens_members members = {.items = few};
    if (most > FEW_FEATURES && !ens_members_begin(&members, &check->checker.scratch, most))
        return NULL;
    /* The role's names come first, so those below `given_count` are the role's. */
    ENS_JSON_EACH (member, given) ens_members_claim(&members, member->key);
    ens_json_index of_role = ens_json_index_of(&check->arena->alloc, given);
    size_t given_count = members.count;
    ENS_JSON_EACH (member, own) *ens_members_claim(&members, member->key) = *member;

    for (size_t i = 0; i < members.count; i++) {
        ens_json written = members.items[i];
        feature_check feature = {.check = check,
                                 .pass = pass,
                                 .owner = owner,
                                 .name = written.key,
                                 .own = written.type == ENS_JSON_ABSENT ? NULL : &written,
                                 .role = role && i < given_count ? role->name : NULL,
                                 .given = ens_json_index_get(&of_role, written.key)};
        members.items[i] = resolve_feature(&feature);
    }
    ens_json_index_free(&of_role);
    ens_json features = ens_members_end(&members);
    if (features.count == 0) return NULL;
    if (is_as_written(&features, own)) return own;
    features.items = ens_arena_copy(check->arena, features.items, features.count, sizeof features);
    return features.items ? ens_arena_copy(check->arena, &features, 1, sizeof features) : NULL;
}

unsigned ens_traits_of(const ens_level_check *check, const ens_json *own, const char *role) {
    const ens_entry *preset = find_registered(check, ENS_ROLES, role);
    const ens_json *layers[] = {own, preset ? ens_json_get(preset->json, "features") : NULL};
    unsigned traits = 0;
    for (size_t i = 0; i < ENS_COUNT(layers); i++) {
        ENS_JSON_EACH (feature, layers[i]) {
            const ens_entry *entry = find_registered(check, ENS_FEATURES, feature->key);
            if (!entry || !entry->traits) continue;
            const ens_json *last = ens_json_get(own, feature->key);
            if (ens_as_bool(last ? last : feature, true)) traits |= entry->traits;
        }
    }
    return traits;
}

const ens_json *ens_check_generators(ens_level_check *check, const ens_json *piece, bool is_quiet) {
    const ens_json *own = ens_json_get(piece, "features");
    const char *role = ens_get_string(piece, "role", NULL);
    if (!ens_json_is(own, ENS_JSON_OBJECT)) own = NULL;
    if (!(ens_traits_of(check, own, role) & ENS_TRAIT_GENERATOR)) return NULL;
    return resolve_features(check, is_quiet ? GENERATORS_QUIETLY : GENERATORS, piece, own,
                            find_registered(check, ENS_ROLES, role));
}

const ens_json *ens_check_features(ens_level_check *check, const ens_json *owner,
                                   const ens_json *own, const char *role) {
    ens_checker *checker = &check->checker;
    const ens_table *roles = &check->content->project.registry->tables[ENS_ROLES];
    const ens_entry *entry = find_registered(check, ENS_ROLES, role);
    if (role && !entry) {
        ens_fault(checker, (ens_json_fault){ENS_WARNING, "unknown-role", owner, .below = "/role"},
                  "no role \"%s\" is registered%s", role,
                  ens_hint(checker, "role", role, ens_offer_keys, &roles->by_name));
    }
    if (!entry || ens_json_count(own) > 0)
        return resolve_features(check, OTHER_FEATURES, owner, own, entry);

    /* Pieces that only name a role share its features, unless those have problems or ids in them.
     */
    const ens_json **shared = &check->role_features[entry - roles->entries.items];
    if (*shared) return *shared;
    size_t marks = checker->fault_count + check->reference_count;
    const ens_json *features = resolve_features(check, OTHER_FEATURES, owner, NULL, entry);
    if (checker->fault_count + check->reference_count == marks) *shared = features;
    return features;
}
