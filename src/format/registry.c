#include "format/registry.h"

#include "base/report.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

static const char *const table_nouns[ENS_TABLE_COUNT] = {
    "point kind", "zone kind", "link kind",       "feature", "role",
    "check",      "system",    "scenario action", "fact",    "scenario"};

ens_registry *ens_registry_make(const ens_env *env) {
    ens_registry made = {0};
    if (env) made.env = (ens_env){.alloc = env->alloc, .regex = env->regex};
    made.names.alloc = made.env.alloc;
    for (size_t i = 0; i < ENS_TABLE_COUNT; i++) made.tables[i].by_name.alloc = made.env.alloc;
    ens_registry *registry = ens_alloc(&made.env.alloc, 1, sizeof made);
    if (registry) *registry = made;
    return registry;
}

static void release_definition(ens_entry *entry) {
    if (entry->schema && !entry->borrows_schema) ens_schema_free(entry->schema);
    ens_json_free(entry->own_text);
}

void ens_registry_free(ens_registry *registry) {
    if (!registry) return;
    ens_allocator alloc = registry->env.alloc;
    for (size_t i = 0; i < ENS_TABLE_COUNT; i++) {
        ens_table *table = &registry->tables[i];
        for (size_t j = 0; j < table->entries.count; j++) {
            release_definition(&table->entries.items[j]);
        }
        ens_array_free(&alloc, &table->entries);
        ens_map_free(&table->by_name);
    }
    ens_arena_free(&registry->names);
    ens_free(&alloc, registry);
}

const ens_entry *ens_registry_find(const ens_registry *registry, ens_table_id table,
                                   const char *name) {
    uint32_t index = ens_map_get(&registry->tables[table].by_name, name);
    return index == ENS_NONE ? NULL : &registry->tables[table].entries.items[index];
}

bool ens_behaviour_is_set(const ens_behaviour *behaviour) {
    return behaviour->bind || behaviour->link || behaviour->update || behaviour->ground;
}

static ens_entry *claim_entry(ens_registry *registry, ens_table *table, const char *name) {
    uint32_t index = ens_map_get(&table->by_name, name);
    if (index != ENS_NONE) return &table->entries.items[index];
    size_t count = table->entries.count;
    name = ens_arena_string(&registry->names, name);
    if (!name || !ens_array_reserve(&registry->env.alloc, &table->entries, count + 1) ||
        !ens_map_put(&table->by_name, name, (uint32_t)count)) {
        return NULL;
    }
    table->entries.items[table->entries.count++] = (ens_entry){.name = name};
    return &table->entries.items[count];
}

static unsigned traits_of_entry(const ens_entry *entry) {
    unsigned traits = 0;
    if (ens_get_bool(entry->json, "x-direction", false)) traits |= ENS_TRAIT_DIRECTION;
    if (ens_get_bool(entry->json, "x-world-wide", false)) traits |= ENS_TRAIT_WORLD_WIDE;
    if (ens_get_bool(entry->json, "x-province", false)) traits |= ENS_TRAIT_PROVINCE;
    if (entry->generator.expand) traits |= ENS_TRAIT_GENERATOR;
    if (entry->height.at) traits |= ENS_TRAIT_SURFACE;
    return traits;
}

/* Takes `entry` over. A feature's definition and its code may arrive apart, in any order. */
static ens_entry *put_entry(ens_registry *registry, ens_table_id table, ens_entry entry,
                            bool keeps_code) {
    ens_entry *stored = claim_entry(registry, &registry->tables[table], entry.name);
    if (!stored) {
        release_definition(&entry);
        return NULL;
    }
    if (keeps_code && !ens_behaviour_is_set(&entry.behaviour)) entry.behaviour = stored->behaviour;
    if (keeps_code && !entry.generator.expand) entry.generator = stored->generator;
    if (keeps_code && !entry.height.at) entry.height = stored->height;
    if (table == ENS_FEATURES && !entry.json) {
        entry.json = stored->json;
        entry.schema = stored->schema;
        entry.own_text = stored->own_text;
        entry.borrows_schema = stored->borrows_schema;
    } else {
        release_definition(stored);
    }
    entry.name = stored->name;
    entry.traits = traits_of_entry(&entry);
    *stored = entry;
    registry->version++;
    return stored;
}

static bool expect_definition_type(ens_json_doc *doc, const ens_json *value, ens_json_type type,
                                   const char *what, ens_report *report) {
    if (!value || value->type == type) return true;
    ens_json_report(doc, report, (ens_json_fault){.code = "bad-field", .value = value},
                    "%s must be %s, not %s", what,
                    ens_json_type_name(&(ens_json){.type = type & 7}), ens_json_type_name(value));
    return false;
}

static bool check_role(ens_json_doc *doc, const ens_json *role, ens_report *report) {
    const ens_json *features = ens_json_get(role, "features");
    if (!expect_definition_type(doc, role, ENS_JSON_OBJECT, "a role", report) ||
        !expect_definition_type(doc, features, ENS_JSON_OBJECT, "a role's \"features\"", report)) {
        return false;
    }
    return expect_definition_type(doc, ens_json_get(role, "label"), ENS_JSON_STRING,
                                  "a role's \"label\"", report);
}

static bool check_definition(ens_registry *registry, ens_table_id table, ens_json_doc *doc,
                             ens_entry *entry, ens_report *report) {
    if (table == ENS_ROLES) return check_role(doc, entry->json, report);
    if (table != ENS_FEATURES && table != ENS_ACTIONS) {
        return expect_definition_type(doc, entry->json, ENS_JSON_OBJECT, "a kind", report);
    }
    entry->schema = ens_schema_compile(&registry->env, doc, entry->json, report);
    return entry->schema != NULL;
}

bool ens_registry_add_member(ens_registry *registry, ens_table_id table, ens_json_doc *doc,
                             const ens_json *member, ens_report *report) {
    ens_entry entry = {.name = member->key, .json = member};
    if (!check_definition(registry, table, doc, &entry, report)) return false;
    /* A project that gives a preset's word another meaning does not want its code. */
    return put_entry(registry, table, entry, false) || ens_report_out_of_memory(report);
}

bool ens_registry_borrow(ens_registry *registry, const ens_registry *from) {
    for (ens_table_id table = 0; table < ENS_TABLE_COUNT; table++) {
        for (size_t i = 0; i < from->tables[table].entries.count; i++) {
            ens_entry entry = from->tables[table].entries.items[i];
            entry.own_text = NULL;
            entry.borrows_schema = true;
            if (!put_entry(registry, table, entry, true)) return false;
        }
    }
    return true;
}

static bool register_text(ens_registry *registry, ens_table_id table, ens_entry entry,
                          const char *json, ens_report *report) {
    if (!registry) return ens_report_out_of_memory(report);
    if (!entry.name || !entry.name[0]) {
        return ens_report_error(report, "bad-field", NULL, "a %s needs a name", table_nouns[table]);
    }
    if (json) {
        char place[128];
        snprintf(place, sizeof place, "%s \"%.100s\"", table_nouns[table], entry.name);
        /* A report of its own shows a duplicate key even where the caller gave none. */
        ens_report reading = {.alloc = registry->env.alloc};
        entry.own_text = ens_json_parse(&registry->env.alloc, place, json, strlen(json), &reading);
        bool is_read = entry.own_text && reading.errors == 0;
        ens_report_append(report, &reading);
        ens_report_free(&reading);
        if (is_read) entry.json = &entry.own_text->root;
        if (!is_read || !check_definition(registry, table, entry.own_text, &entry, report)) {
            release_definition(&entry);
            return false;
        }
    }
    return put_entry(registry, table, entry, true) || ens_report_out_of_memory(report);
}

bool ens_register_feature(ens_registry *registry, const ens_feature_desc *desc,
                          ens_report *report) {
    ens_feature_desc feature = desc ? *desc : (ens_feature_desc){0};
    ens_entry entry = {.name = feature.name,
                       .behaviour = feature.behaviour,
                       .generator = feature.generator,
                       .height = feature.height};
    return register_text(registry, ENS_FEATURES, entry, feature.schema, report);
}

bool ens_register_role(ens_registry *registry, const char *name, const char *json,
                       ens_report *report) {
    return register_text(registry, ENS_ROLES, (ens_entry){.name = name}, json ? json : "{}",
                         report);
}

bool ens_register_kind(ens_registry *registry, ens_kind_of of, const char *name, const char *json,
                       ens_report *report) {
    if ((unsigned)of > ENS_LINK_KIND) {
        return ens_report_error(report, "bad-field", NULL, "a kind is of points, zones or links");
    }
    return register_text(registry, (ens_table_id)of, (ens_entry){.name = name}, json ? json : "{}",
                         report);
}

bool ens_register_check(ens_registry *registry, const char *name, ens_check *check, void *user,
                        ens_report *report) {
    ens_entry entry = {.name = name, .check = check, .check_user = user};
    return register_text(registry, ENS_CHECKS, entry, NULL, report);
}

bool ens_register_content_check(ens_registry *registry, const char *name, ens_content_check *check,
                                ens_report *report) {
    ens_entry entry = {.name = name, .content_check = check};
    return register_text(registry, ENS_CHECKS, entry, NULL, report);
}

bool ens_register_system(ens_registry *registry, const ens_system_desc *desc, ens_report *report) {
    ens_entry entry = {.system = desc ? *desc : (ens_system_desc){0}};
    entry.name = entry.system.name;
    return register_text(registry, ENS_SYSTEMS, entry, NULL, report);
}

bool ens_registry_declare_action(ens_registry *registry, const char *name, const char *schema) {
    return register_text(registry, ENS_ACTIONS, (ens_entry){.name = name}, schema, NULL);
}

bool ens_register_action(ens_registry *registry, const ens_action_desc *desc, ens_report *report) {
    static const char *const taken[] = {"spawn", "flyby", "log"};
    ens_entry entry = {.action = desc ? *desc : (ens_action_desc){0}};
    entry.name = entry.action.name;
    if (ens_is_among(entry.name, taken, ENS_COUNT(taken))) {
        return ens_report_error(report, "bad-field", NULL, "the action \"%s\" is the runner's own",
                                entry.name);
    }
    if (!entry.action.act)
        return ens_report_error(report, "bad-field", NULL, "an action needs its `act`");
    const char *schema = entry.action.schema ? entry.action.schema : "{}";
    entry.action.schema = NULL;
    return register_text(registry, ENS_ACTIONS, entry, schema, report);
}

bool ens_register_fact(ens_registry *registry, const ens_fact_desc *desc, ens_report *report) {
    static const char *const taken[] = {"piece", "subsystem", "actor", "zone", "to"};
    ens_entry entry = {.fact = desc ? *desc : (ens_fact_desc){0}};
    ens_fact_desc *fact = &entry.fact;
    entry.name = fact->name;
    if (ens_is_among(entry.name, taken, ENS_COUNT(taken))) {
        return ens_report_error(report, "bad-field", NULL,
                                "\"%s\" says what an expectation is about, and cannot be a fact",
                                entry.name);
    }
    bool is_plain = fact->type == ENS_JSON_BOOL || fact->type == ENS_JSON_NUMBER ||
                    fact->type == ENS_JSON_STRING;
    if (!fact->find || !is_plain) {
        return ens_report_error(report, "bad-field", NULL,
                                "a fact needs its `find`, and a boolean, number or string type");
    }
    if (!fact->about) fact->about = ENS_ABOUT_PIECE;
    if (registry && fact->description) {
        fact->description = ens_arena_string(&registry->names, fact->description);
        if (!fact->description) return ens_report_out_of_memory(report);
    }
    return register_text(registry, ENS_FACTS, entry, NULL, report);
}

bool ens_register_scenario(ens_registry *registry, const ens_scenario_desc *desc,
                           ens_report *report) {
    if (!registry) return ens_report_out_of_memory(report);
    if (!desc || (!desc->path && !desc->text && !desc->tick)) {
        return ens_report_error(report, "bad-field", NULL,
                                "a scenario needs a path, a text or a callback");
    }
    ens_arena *arena = &registry->names;
    ens_entry entry = {.name = desc->name ? desc->name : desc->path, .scenario = *desc};
    ens_scenario_desc *copy = &entry.scenario;
    copy->name = ens_arena_string(arena, desc->name);
    copy->path = ens_arena_string(arena, desc->path);
    if (desc->text) copy->text = ens_arena_text(arena, desc->text, desc->text_size);
    if (!copy->name != !desc->name || !copy->path != !desc->path || !copy->text != !desc->text)
        return ens_report_out_of_memory(report);
    return register_text(registry, ENS_SCENARIOS, entry, NULL, report);
}
