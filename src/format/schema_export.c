/* Puts the registry into a frame. A piece gives only part of a feature's settings, so each feature
 * is written as "settings.NAME", which requires no key. If it has a $ref, it is also written as
 * "whole.NAME", for the values further down, which are never filled in. */
#include "format/schema_export.h"

#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "format/project.h"
#include "json/layout.h"
#include "json/writer.h"

#include <string.h>

typedef struct schema_exporter {
    ens_json_writer writer;
    ens_arena arena;
    const char *feature; /* the one being written */
    bool has_ref;        /* whether it has one so far */
} schema_exporter;

static const char *definition_name(schema_exporter *exporter, bool is_partial) {
    const char *name = ens_arena_format(&exporter->arena, "%s.%s",
                                        is_partial ? "settings" : "whole", exporter->feature);
    return name ? name : "";
}

/* Writes a $ref to a pointer within the feature's definition. */
static void write_ref(schema_exporter *exporter, const char *pointer, bool is_partial) {
    ens_buffer plain = {.alloc = exporter->arena.alloc}, url = {.alloc = exporter->arena.alloc};
    ens_pointer_add_key(&plain, definition_name(exporter, is_partial));
    ens_buffer_add_string(&plain, pointer ? pointer : "");
    ens_buffer_add_string(&url, "#/$defs");
    for (const char *at = ens_buffer_text(&plain); *at; at++) {
        bool is_safe = ens_is_letter(*at) || ens_is_digit(*at) || strchr("/$~._-", *at);
        if (is_safe) {
            ens_buffer_add_char(&url, *at);
        } else {
            ens_buffer_format(&url, "%%%02X", (unsigned char)*at);
        }
    }
    ens_write_string(&exporter->writer, "$ref", ens_buffer_text(&url));
    exporter->arena.failed |= plain.failed || url.failed;
    ens_buffer_free(&plain);
    ens_buffer_free(&url);
}

/* Strict validators refuse x- keywords, so what those say is put in standard ones. */
static void write_annotations(schema_exporter *exporter, const ens_json *schema) {
    const char *description = ens_get_string(schema, "description", NULL);
    const char *unit = ens_get_string(schema, "x-unit", NULL);
    if (unit) {
        description =
            ens_arena_format(&exporter->arena, "%s%sUnit: %s", description ? description : "",
                             description ? " " : "", unit);
    }
    if (description) ens_write_string(&exporter->writer, "description", description);
    bool is_color = ens_same(ens_get_string(schema, "x-widget", NULL), "color");
    if (is_color && !ens_json_get(schema, "pattern")) {
        ens_write_string(&exporter->writer, "pattern", "^#([0-9a-fA-F]{3}){1,2}$");
    }
}

static void write_schema(schema_exporter *exporter, const char *key, const ens_json *schema,
                         bool is_partial);

static void write_schemas(schema_exporter *exporter, const char *key, const ens_json *container,
                          bool is_partial) {
    bool is_list = container->type == ENS_JSON_ARRAY;
    (is_list ? ens_write_array : ens_write_object)(&exporter->writer, key);
    ENS_JSON_EACH (item, container) write_schema(exporter, item->key, item, is_partial);
    (is_list ? ens_write_array_end : ens_write_object_end)(&exporter->writer);
}

static void write_keyword(schema_exporter *exporter, const ens_json *schema, const ens_json *member,
                          bool is_partial) {
    static const char *const left_out[] = {"$schema", "$id", "markdownDescription", "format",
                                           "description"};
    static const char *const same_value[] = {"allOf", "anyOf", "$defs", "definitions"};
    const char *key = member->key;
    if (ens_is_among(key, left_out, ENS_COUNT(left_out)) || ens_starts_with(key, "x-")) return;
    if (is_partial && ens_same(key, "required")) return;
    if (ens_same(key, "$ref")) {
        exporter->has_ref = true;
        const char *pointer = ens_path_unescape(&exporter->arena, member->string + 1);
        write_ref(exporter, pointer, is_partial && pointer && !strstr(pointer, "/oneOf/"));
    } else if (ens_same(key, "oneOf")) {
        /* Part of the settings may fit several branches. */
        if (is_partial && ens_json_get(schema, "anyOf")) return;
        write_schemas(exporter, is_partial ? "anyOf" : key, member, is_partial);
    } else if (ens_is_among(key, same_value, ENS_COUNT(same_value))) {
        write_schemas(exporter, key, member, is_partial);
    } else if (ens_same(key, "properties") || ens_same(key, "prefixItems")) {
        write_schemas(exporter, key, member, false);
    } else if (ens_same(key, "items") || ens_same(key, "additionalProperties")) {
        write_schema(exporter, key, member, false);
    } else if (ens_same(key, "enum") && member->count == 0) {
        ens_write_raw(&exporter->writer, "not", "{}"); /* the same, and every tool takes it */
    } else {
        ens_write_value(&exporter->writer, key, member);
    }
}

static void write_schema(schema_exporter *exporter, const char *key, const ens_json *schema,
                         bool is_partial) {
    if (!ens_json_is(schema, ENS_JSON_OBJECT)) {
        ens_write_bool(&exporter->writer, key, ens_as_bool(schema, true));
        return;
    }
    ens_write_object(&exporter->writer, key);
    write_annotations(exporter, schema);
    ENS_JSON_EACH (member, schema) write_keyword(exporter, schema, member, is_partial);
    ens_write_object_end(&exporter->writer);
}

static void write_features(schema_exporter *exporter, const ens_table *features) {
    ens_json_writer *writer = &exporter->writer;
    ens_write_object(writer, "features");
    ens_write_string(writer, "type", "object");
    ens_write_string(writer, "description",
                     "What it does: settings by the name of a feature. false switches one off.");
    ens_write_object(writer, "properties");
    for (size_t i = 0; i < features->entries.count; i++) {
        const ens_entry *entry = &features->entries.items[i];
        const char *description = ens_get_string(entry->json, "description", NULL);
        exporter->feature = entry->name;
        ens_write_object(writer, entry->name);
        if (description) ens_write_string(writer, "description", description);
        ens_write_array(writer, "anyOf");
        ens_write_object(writer, NULL);
        write_ref(exporter, "", true);
        ens_write_object_end(writer);
        ens_write_raw(writer, NULL, "{\"type\":\"boolean\"}");
        ens_write_array_end(writer);
        ens_write_object_end(writer);
    }
    ens_write_object_end(writer);
    ens_write_object_end(writer);

    for (size_t i = 0; i < features->entries.count; i++) {
        const ens_entry *entry = &features->entries.items[i];
        exporter->feature = entry->name;
        exporter->has_ref = false;
        write_schema(exporter, definition_name(exporter, true), entry->json, true);
        if (exporter->has_ref) {
            write_schema(exporter, definition_name(exporter, false), entry->json, false);
        }
    }
}

/* Any string, with the registered names for an editor to offer. */
static void write_names(ens_json_writer *writer, const char *key, const char *description,
                        const ens_table *table) {
    ens_write_object(writer, key);
    ens_write_string(writer, "description", description);
    ens_write_array(writer, "anyOf");
    for (size_t i = 0; i < table->entries.count; i++) {
        const ens_entry *entry = &table->entries.items[i];
        const char *label = ens_get_string(entry->json, "label", NULL);
        const char *about = ens_get_string(entry->json, "description", label);
        ens_write_object(writer, NULL);
        ens_write_string(writer, "const", entry->name);
        if (about) ens_write_string(writer, "description", about);
        ens_write_object_end(writer);
    }
    ens_write_raw(writer, NULL, "{\"type\":\"string\"}");
    ens_write_array_end(writer);
    ens_write_object_end(writer);
}

static void write_presets(ens_json_writer *writer, const ens_load_desc *desc) {
    ens_write_object(writer, "preset");
    ens_write_string(writer, "type", "string");
    if (desc->preset_count > 0) {
        ens_write_array(writer, "enum");
        for (size_t i = 0; i < desc->preset_count; i++) {
            ens_write_string(writer, NULL, desc->presets[i].name);
        }
        ens_write_array_end(writer);
    }
    ens_write_object_end(writer);
}

/* A step has "at" and "do" among its action's settings, and no member that those do not list. */
static void write_step_of(schema_exporter *exporter, const ens_entry *action) {
    static const char *const may_list_more[] = {"additionalProperties", "allOf", "anyOf", "oneOf",
                                                "$ref"};
    ens_json_writer *writer = &exporter->writer;
    const ens_json *properties = ens_json_get(action->json, "properties");
    bool is_closed = properties != NULL;
    ens_write_object(writer, "then");
    ens_write_string(writer, "type", "object");
    write_annotations(exporter, action->json);
    ENS_JSON_EACH (member, action->json) {
        is_closed &= !ens_is_among(member->key, may_list_more, ENS_COUNT(may_list_more));
        if (member != properties && !ens_same(member->key, "type"))
            write_keyword(exporter, action->json, member, false);
    }
    ens_write_object(writer, "properties");
    ens_write_bool(writer, "at", true);
    ens_write_bool(writer, "do", true);
    ENS_JSON_EACH (member, properties) {
        if (!ens_same(member->key, "at") && !ens_same(member->key, "do"))
            write_schema(exporter, member->key, member, false);
    }
    ens_write_object_end(writer);
    if (is_closed) ens_write_bool(writer, "additionalProperties", false);
    ens_write_object_end(writer);
}

static void write_actions(schema_exporter *exporter, const ens_table *actions) {
    ens_json_writer *writer = &exporter->writer;
    ens_write_object(writer, "action");
    ens_write_array(writer, "enum");
    for (size_t i = 0; i < actions->entries.count; i++)
        ens_write_string(writer, NULL, actions->entries.items[i].name);
    ens_write_array_end(writer);
    ens_write_object_end(writer);

    ens_write_object(writer, "settings");
    ens_write_array(writer, "allOf");
    for (size_t i = 0; i < actions->entries.count; i++) {
        const ens_entry *action = &actions->entries.items[i];
        exporter->feature = action->name;
        ens_write_object(writer, NULL);
        ens_write_object(writer, "if");
        ens_write_string(writer, "type", "object");
        ens_write_raw(writer, "required", "[\"do\"]");
        ens_write_object(writer, "properties");
        ens_write_object(writer, "do");
        ens_write_string(writer, "const", action->name);
        ens_write_object_end(writer);
        ens_write_object_end(writer);
        ens_write_object_end(writer);
        write_step_of(exporter, action);
        ens_write_object_end(writer);
    }
    ens_write_array_end(writer);
    ens_write_object_end(writer);

    for (size_t i = 0; exporter->has_ref && i < actions->entries.count; i++) {
        const ens_entry *action = &actions->entries.items[i];
        exporter->feature = action->name;
        write_schema(exporter, definition_name(exporter, false), action->json, false);
    }
}

static void write_expectation(ens_json_writer *writer, const ens_json *definitions,
                              const ens_table *facts) {
    const ens_json *subjects = ens_json_get(ens_json_get(definitions, "subject"), "properties");
    ens_write_object(writer, "expectation");
    ens_write_string(writer, "type", "object");
    ens_write_object(writer, "properties");
    ENS_JSON_EACH (member, subjects) ens_write_value(writer, member->key, member);
    for (size_t i = 0; i < facts->entries.count; i++) {
        const ens_fact_desc *fact = &facts->entries.items[i].fact;
        ens_write_object(writer, facts->entries.items[i].name);
        if (fact->description) ens_write_string(writer, "description", fact->description);
        ens_write_string(writer, "$ref",
                         fact->type == ENS_JSON_NUMBER ? "#/$defs/number"
                         : fact->type == ENS_JSON_BOOL ? "#/$defs/boolean"
                                                       : "#/$defs/string");
        ens_write_object_end(writer);
    }
    ens_write_object_end(writer);
    ens_write_bool(writer, "additionalProperties", false);
    ens_write_object_end(writer);
}

static void write_document(schema_exporter *exporter, const ens_json *frame,
                           const ens_load_desc *desc, ens_schema_of of, const ens_table *tables) {
    ens_json_writer *writer = &exporter->writer;
    const ens_json *definitions = ens_json_get(frame, "$defs");
    ens_write_object(writer, NULL);
    ens_write_string(writer, "$schema", "https://json-schema.org/draft/2020-12/schema");
    ENS_JSON_EACH (member, frame) {
        if (member != definitions) ens_write_value(writer, member->key, member);
    }
    ens_write_object(writer, "$defs");
    ENS_JSON_EACH (member, definitions) ens_write_value(writer, member->key, member);
    if (of == ENS_SCHEMA_OF_SCENARIO) {
        write_actions(exporter, &tables[ENS_ACTIONS]);
        write_expectation(writer, definitions, &tables[ENS_FACTS]);
    } else if (of == ENS_SCHEMA_OF_PROJECT) {
        write_presets(writer, desc);
    } else {
        const char *kind = "Any word; a game finds these by it.";
        write_names(writer, "role", "A preset of features.", &tables[ENS_ROLES]);
        write_names(writer, "pointKind", kind, &tables[ENS_POINT_KINDS]);
        write_names(writer, "zoneKind", kind, &tables[ENS_ZONE_KINDS]);
        write_names(writer, "linkKind", kind, &tables[ENS_LINK_KINDS]);
    }
    if (of != ENS_SCHEMA_OF_SCENARIO) write_features(exporter, &tables[ENS_FEATURES]);
    ens_write_object_end(writer);
    ens_write_object_end(writer);
}

static bool export_registry(const ens_load_desc *desc, const ens_project *project, void *kind,
                            ens_buffer *text, ens_report *report) {
    ens_schema_of of = *(ens_schema_of *)kind;
    const ens_allocator *alloc = &desc->env.alloc;
    const char *frame_text = ens_schema_frame(of);
    ens_json_doc *frame = ens_json_parse(alloc, "", frame_text, strlen(frame_text), report);
    if (!frame) return false;
    ens_buffer compact = {.alloc = *alloc};
    schema_exporter exporter = {.writer.out = &compact, .arena.alloc = *alloc};
    write_document(&exporter, &frame->root, desc, of, project->registry->tables);
    compact.failed |= exporter.arena.failed;
    ens_arena_free(&exporter.arena);
    ens_json_free(frame);

    ens_json_doc *written = ens_json_adopt("", &compact, report);
    if (!written) return false;
    ens_json_lay_out(written, text);
    ens_json_free(written);
    return !text->failed || ens_report_out_of_memory(report);
}

bool ens_export_project(const ens_load_desc *desc, ens_project_exporter *exporter, void *user,
                        ens_buffer *text, ens_report *report) {
    ens_report found = {.alloc = desc->env.alloc};
    ens_shelf shelf = ens_shelf_make(&desc->env, (ens_model_loader){0});
    ens_project project;
    bool is_sound = ens_project_open(&project, desc, &shelf, &found) && found.errors == 0;
    if (shelf.arena.failed) is_sound = ens_report_out_of_memory(&found);
    is_sound = is_sound && exporter(desc, &project, user, text, &found);
    ens_project_free(&project);
    ens_shelf_free(&shelf);
    ens_report_append(report, &found);
    ens_report_free(&found);
    return is_sound;
}

bool ens_export_schema(const ens_load_desc *desc, ens_schema_of of, ens_buffer *text,
                       ens_report *report) {
    return ens_export_project(desc, export_registry, &of, text, report);
}
