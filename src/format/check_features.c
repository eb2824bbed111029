/* Features: their settings (the defaults, the role's, then the owner's) and what those refer to. */
#include "format/check.h"

#include <string.h>

/* One feature while it is validated. */
typedef struct feature_check {
    ens_level_check *check;
    const ens_json *owner;
    const char *name;
    const ens_json *own; /* what the owner wrote, if anything */
    const char *role;    /* if the role gives the feature */
} feature_check;

enum { MOST_MEMBERS_SCANNED = 16 };

/* Members by key, where a later one takes the place of an earlier one. */
typedef struct member_merge {
    ens_json *items;
    size_t count;
    ens_map by_key; /* only used for many */
    bool is_large;
} member_merge;

static bool begin_merge(ens_level_check *check, member_merge *merge, size_t most) {
    *merge = (member_merge){.items = ens_arena_alloc(check->arena, most, sizeof(ens_json)),
                            .by_key.alloc = check->arena->alloc,
                            .is_large = most > MOST_MEMBERS_SCANNED};
    return ens_allocated(&check->checker, merge->items && (!merge->is_large ||
                                                           ens_map_reserve(&merge->by_key, most)));
}

static size_t place_in_merge(member_merge *merge, const char *key) {
    size_t at = 0;
    if (merge->is_large) {
        ens_map_entry *entry = ens_map_claim(&merge->by_key, key);
        if (entry->value == ENS_NONE) entry->value = (uint32_t)merge->count;
        at = entry->value;
    } else {
        while (at < merge->count && strcmp(merge->items[at].key, key) != 0) at++;
    }
    if (at == merge->count) merge->items[merge->count++] = (ens_json){.key = key};
    return at;
}

ens_json ens_merge_objects(ens_level_check *check, const ens_json *const *layers, size_t count) {
    ens_json merged = ens_json_container(ENS_JSON_OBJECT, NULL, 0);
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        if (!ens_json_is(layers[i], ENS_JSON_OBJECT) || layers[i]->count == 0) continue;
        most += layers[i]->count;
        merged = *layers[i];
    }
    member_merge merge;
    if (most == merged.count || !begin_merge(check, &merge, most)) return merged;
    for (size_t i = 0; i < count; i++) {
        if (!ens_json_is(layers[i], ENS_JSON_OBJECT)) continue;
        ENS_JSON_EACH (member, layers[i])
            merge.items[place_in_merge(&merge, member->key)] = *member;
    }
    ens_map_free(&merge.by_key);
    return ens_json_container(ENS_JSON_OBJECT, merge.items, merge.count);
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

static void check_reference(const feature_check *feature, const ens_finding *finding) {
    static const char *const marker_widgets[ENS_LINKS] = {"point", "zone", "path"};
    ens_level_check *check = feature->check;
    const char *widget = ens_get_string(finding->schema, "x-widget", "");
    const char *name = ens_as_string(finding->value, "");
    if (!name[0]) return;
    ens_json_fault fault = place_of_setting(feature, finding->pointer);
    fault.code = "unknown-ref";
    if (ens_same(widget, "ref")) {
        ens_check_piece_id(check, name, fault);
    } else if (ens_same(widget, "mesh") && ens_json_find(feature->own, finding->pointer)) {
        const char *library = ens_get_string(finding->schema, "x-library", NULL);
        if (library && ens_map_get(&check->library_by_name, library) == ENS_NONE) library = NULL;
        ens_check_mesh(check, name, library, fault, &name);
    }
    for (size_t list = 0; list < ENS_LINKS; list++) {
        const ens_map *ids = &check->marker_ids[list];
        if (!ens_same(widget, marker_widgets[list]) || ens_map_get(ids, name) != ENS_NONE) continue;
        const char *own = ens_arena_format(&check->checker.scratch, "%s/%s",
                                           ens_get_string(feature->owner, "id", ""), name);
        const char *hint = own && ens_map_get(ids, own) != ENS_NONE
                               ? ens_did_you_mean(&check->checker, own)
                               : ens_hint(&check->checker, widget, name, ens_offer_keys, ids);
        ens_fault(&check->checker, fault, "no %s has the id \"%s\"%s", widget, name, hint);
    }
}

static void report_finding(void *user, const ens_finding *finding) {
    const feature_check *feature = user;
    ens_checker *checker = &feature->check->checker;
    if (finding->kind == ENS_FOUND_WIDGET) {
        check_reference(feature, finding);
        return;
    }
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
    const char *origin = !is_written && feature->role && finding->value ? " (from the role)" : "";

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
    } else if (!checker->only_warns && ens_get_bool(entry->json, "x-editor-only", false)) {
        fault.code = "editor-only-feature";
        ens_fault(checker, fault, "\"%s\" is for the editor only; a game may ignore it",
                  feature->name);
    }
}

/* False if the feature is switched off or is wrong. `true` is a feature with no settings given. */
static bool resolve_feature(feature_check *feature, const ens_json *given, ens_json *settings) {
    ens_level_check *check = feature->check;
    const ens_json *last = feature->own ? feature->own : given;
    if (!last || !ens_as_bool(last, true)) return false;
    const ens_entry *entry =
        ens_registry_find(check->content->project.registry, ENS_FEATURES, feature->name);
    const ens_schema *schema = entry ? entry->schema : NULL;
    warn_of_feature(feature, entry);

    const ens_json *layers[] = {schema ? ens_schema_defaults(schema) : NULL, given, feature->own};
    bool has_keys = last->type == ENS_JSON_OBJECT || last->type == ENS_JSON_BOOL;
    *settings = has_keys ? ens_merge_objects(check, layers, ENS_COUNT(layers)) : *last;
    settings->key = feature->name;
    if (!schema) return true;
    ens_schema_visitor visitor = {report_finding, feature, check->arena->alloc};
    ens_validity validity = ens_schema_validate(schema, settings, &visitor);
    ens_allocated(&check->checker, validity != ENS_VALIDITY_OUT_OF_MEMORY);
    return validity == ENS_VALID;
}

static const ens_json *resolve_features(ens_level_check *check, const ens_json *owner,
                                        const ens_json *own, const ens_entry *role) {
    const ens_json *given = role ? ens_json_get(role->json, "features") : NULL;
    size_t most = ens_json_count(given) + ens_json_count(own);
    member_merge merge;
    if (most == 0 || !begin_merge(check, &merge, most)) return NULL;
    /* The role's names come first, so those below `given_count` are the role's. */
    ENS_JSON_EACH (member, given) place_in_merge(&merge, member->key);
    size_t given_count = merge.count, kept = 0;
    ENS_JSON_EACH (member, own) merge.items[place_in_merge(&merge, member->key)] = *member;
    ens_map_free(&merge.by_key);

    for (size_t i = 0; i < merge.count; i++) {
        ens_json written = merge.items[i];
        feature_check feature = {.check = check,
                                 .owner = owner,
                                 .name = written.key,
                                 .own = written.type == ENS_JSON_ABSENT ? NULL : &written,
                                 .role = role && i < given_count ? role->name : NULL};
        const ens_json *from_role = feature.role ? ens_json_get(given, written.key) : NULL;
        kept += resolve_feature(&feature, from_role, &merge.items[kept]);
    }
    ens_json features = ens_json_container(ENS_JSON_OBJECT, merge.items, kept);
    return kept > 0 ? ens_arena_copy(check->arena, &features, 1, sizeof features) : NULL;
}

const ens_json *ens_check_features(ens_level_check *check, const ens_json *owner,
                                   const ens_json *own, const char *role) {
    ens_checker *checker = &check->checker;
    const ens_table *roles = &check->content->project.registry->tables[ENS_ROLES];
    uint32_t index = role ? ens_map_get(&roles->by_name, role) : ENS_NONE;
    if (role && index == ENS_NONE) {
        ens_fault(checker, (ens_json_fault){ENS_WARNING, "unknown-role", owner, .below = "/role"},
                  "no role \"%s\" is registered%s", role,
                  ens_hint(checker, "role", role, ens_offer_keys, &roles->by_name));
    }
    const ens_entry *entry = index == ENS_NONE ? NULL : &roles->entries.items[index];
    if (!entry || ens_json_count(own) > 0) return resolve_features(check, owner, own, entry);

    /* Pieces that only name a role share its features. */
    if (check->role_features[index]) return check->role_features[index];
    size_t faults_before = checker->fault_count;
    const ens_json *features = resolve_features(check, owner, NULL, entry);
    if (checker->fault_count == faults_before) check->role_features[index] = features;
    return features;
}
