#include "world/snapshot.h"

#include "base/report.h"
#include "base/text.h"
#include "world/catalog.h"
#include "world/places.h"
#include "world/value_json.h"

#include <inttypes.h>
#include <string.h>

#define FORMAT "snapshot.1"
#define KEYS(array) ((ens_string_list){(array), ENS_COUNT(array)})

/* ---- Writing ---- */

static void write_value(ens_json_writer *writer, const char *key, const ens_store *store,
                        const ens_dense_table *table, uint32_t row) {
    ens_table_read(table, row, store->spare_value.items);
    ens_value_to_json(writer, key, &table->descriptor->value, store->spare_value.items);
}

static void write_entity(ens_json_writer *writer, const ens_store *store, ens_catalog_order order,
                         uint32_t slot) {
    ens_write_object(writer, NULL);
    ens_write_string(writer, "id", store->slots.items[slot].id);
    ens_write_object(writer, "components");
    for (size_t i = 0; i < order.count; i++) {
        const ens_dense_table *table = &store->tables.items[order.items[i].component];
        uint32_t row = ens_table_row(table, slot);
        if (row == ENS_NONE) continue;
        ens_write_object(writer, table->descriptor->name);
        ens_write_number(writer, "version", table->descriptor->version);
        write_value(writer, "value", store, table, row);
        ens_write_object_end(writer);
    }
    ens_write_object_end(writer);
    ens_write_object_end(writer);
}

void ens_write_snapshot(ens_json_writer *writer, const char *key, const ens_world *world) {
    const ens_store *store = &world->store;
    ens_arena scratch = {.alloc = world->alloc};
    ens_catalog_order order = ens_order_catalog(store, &scratch);
    ens_entity *entities = ENS_NEW(&scratch, ens_entity, store->entity_count);
    size_t count =
        scratch.failed ? 0 : ens_find_entities(world, NULL, entities, store->entity_count);

    ens_write_object(writer, key);
    ens_write_string(writer, "format", FORMAT);
    if (world->places.are_declared) {
        ens_write_array(writer, "places");
        for (size_t i = 0; i < world->places.ids.count; i++) {
            ens_write_string(writer, NULL, world->places.ids.items[i]);
        }
        ens_write_array_end(writer);
    }
    ens_write_array(writer, "entities");
    for (size_t i = 0; i < count; i++) write_entity(writer, store, order, entities[i].slot);
    ens_write_array_end(writer);
    ens_write_object_end(writer);
    writer->out->failed |= scratch.failed;
    ens_arena_free(&scratch);
}

const char *ens_snapshot(ens_world *world) {
    if (!world) return NULL;
    ens_json_writer writer = ens_world_begin_text(world, 2);
    ens_write_snapshot(&writer, NULL, world);
    ens_buffer_add_char(writer.out, '\n');
    return ens_world_end_text(world);
}

const char *ens_component_json(ens_world *world, ens_entity entity, ens_component component) {
    if (!ens_get_component(world, entity, component, NULL)) return NULL;
    const ens_dense_table *table = &world->store.tables.items[component];
    ens_json_writer writer = ens_world_begin_text(world, 0);
    write_value(&writer, NULL, &world->store, table, ens_table_row(table, entity.slot));
    return ens_world_end_text(world);
}

/* ---- Restoring ---- */

typedef struct restorer {
    ens_store *store;
    ens_json_source source;
    ens_report found; /* the store's refusal, which is yet to be given a place */
    ens_map listed;   /* the index of each entity of the snapshot, by id */
    void *value;      /* room for a value of any component */
} restorer;

static bool run(restorer *r, const ens_json *at, ens_op op) {
    return ens_store_run(r->store, &op, &r->found) || ens_source_blame(&r->source, at, &r->found);
}

static bool refuse_version(const ens_json_source *from, const ens_json *at,
                           const ens_descriptor *descriptor, uint32_t version) {
    ens_json_source source = *from;
    source.code = "unsupported-version";
    return ens_source_refuse(&source, at,
                             "%s is at version %" PRIu32 " here, and cannot be read from %" PRIu32,
                             descriptor->name, descriptor->version, version);
}

static bool refuse_name(const ens_json_source *source, const ens_store *store,
                        const ens_json *entry) {
    ens_suggestion nearest = {.wanted = entry->key};
    for (size_t i = 1; i < store->tables.count; i++) {
        ens_suggest(&nearest, store->tables.items[i].descriptor->name);
    }
    if (!nearest.best) {
        return ens_source_refuse(source, entry, "there is no component \"%s\"", entry->key);
    }
    return ens_source_refuse(source, entry, "there is no component \"%s\"; did you mean \"%s\"?",
                             entry->key, nearest.best);
}

bool ens_read_component(const ens_json_source *source, const ens_store *store,
                        const ens_json *entry, void *value) {
    static const char *const keys[] = {"version", "value"};
    ens_component component = ens_store_find_component(store, entry->key);
    if (!component) return refuse_name(source, store, entry);
    const ens_descriptor *descriptor = store->tables.items[component].descriptor;
    const ens_json *stated = ens_json_get(entry, "version"), *json = ens_json_get(entry, "value");
    uint32_t version;
    if (!ens_source_has_keys(source, entry, entry->key, KEYS(keys), 2) ||
        !ens_source_whole_number(source, stated, "version", 1, UINT32_MAX, &version)) {
        return false;
    }
    memset(value, 0, descriptor->value.size);
    if (version == descriptor->version) {
        if (!ens_value_from_json(source, descriptor, json, value)) return false;
    } else if (version > descriptor->version || !descriptor->migrate) {
        return refuse_version(source, stated, descriptor, version);
    } else if (!descriptor->migrate(descriptor->user, version, json, value)) {
        return ens_source_refuse(source, json, "this is no value of %s %" PRIu32, descriptor->name,
                                 version);
    }
    return true;
}

static bool restore_component(restorer *r, ens_entity entity, const ens_json *entry) {
    ens_op op = {ENS_OP_SET, ens_store_find_component(r->store, entry->key), .entity = entity,
                 .value = r->value};
    return ens_read_component(&r->source, r->store, entry, r->value) &&
           run(r, ens_json_get(entry, "value"), op);
}

static bool restore_entity(restorer *r, const ens_json *json) {
    const ens_json *id = ens_json_get(json, "id"), *components = ens_json_get(json, "components");
    ens_entity entity = ens_store_find(r->store, id->string);
    for (ens_component i = 1; entity.slot && i < r->store->tables.count; i++) {
        const ens_dense_table *table = &r->store->tables.items[i];
        bool is_dropped = ens_table_row(table, entity.slot) != ENS_NONE &&
                          !ens_json_get(components, table->descriptor->name);
        if (is_dropped && !run(r, json, (ens_op){ENS_OP_REMOVE, i, .entity = entity})) return false;
    }
    if (!entity.slot) {
        if (!run(r, id, (ens_op){ENS_OP_CREATE, .id = id->string})) return false;
        entity = r->store->last_made;
    }
    ENS_JSON_EACH (entry, components) {
        if (!restore_component(r, entity, entry)) return false;
    }
    return true;
}

static bool list_entities(restorer *r, const ens_json *entities) {
    static const char *const keys[] = {"id", "components"};
    if (!ens_json_is(entities, ENS_JSON_ARRAY)) {
        return ens_source_refuse(&r->source, entities, "entities must be an array");
    }
    if (!ens_map_reserve(&r->listed, entities->count)) {
        return ens_report_out_of_memory(r->source.report);
    }
    ENS_JSON_EACH (json, entities) {
        if (!ens_source_has_keys(&r->source, json, "an entity", KEYS(keys), 2)) return false;
        const ens_json *id = ens_json_get(json, "id");
        if (!ens_json_is(id, ENS_JSON_STRING)) {
            return ens_source_refuse(&r->source, id, "an id must be a string");
        }
        if (!ens_json_is(ens_json_get(json, "components"), ENS_JSON_OBJECT)) {
            return ens_source_refuse(&r->source, json, "an entity's components must be an object");
        }
        if (ens_map_get(&r->listed, id->string) != ENS_NONE) {
            ens_report_error(&r->found, "duplicate-id", NULL, "there is already an entity \"%s\"",
                             id->string);
            return ens_source_blame(&r->source, id, &r->found);
        }
        ens_map_put(&r->listed, id->string, (uint32_t)(json - entities->items));
    }
    return true;
}

static bool read_places(restorer *r, const ens_json *json, ens_places *places) {
    if (!json) return true;
    if (!ens_json_is(json, ENS_JSON_ARRAY)) {
        return ens_source_refuse(&r->source, json, "places must be an array");
    }
    const char **ids = ENS_NEW(&r->source.doc->arena, const char *, json->count);
    if (!ids) return ens_report_out_of_memory(r->source.report);
    for (size_t i = 0; i < json->count; i++) {
        ids[i] = ens_as_string(&json->items[i], NULL);
        if (!ids[i])
            return ens_source_refuse(&r->source, &json->items[i], "an id must be a string");
    }
    return ens_places_make(places, r->store->alloc, ids, json->count, &r->found) ||
           ens_source_blame(&r->source, json, &r->found);
}

/* The inside of the transaction. */
static bool restore_entities(restorer *r, ens_hierarchy *hierarchy, const ens_json *entities) {
    ens_store *store = r->store;
    for (uint32_t slot = 1; slot < store->slots.count; slot++) {
        ens_entity entity = ens_store_at(store, slot);
        if (!entity.slot || ens_map_get(&r->listed, store->slots.items[slot].id) != ENS_NONE)
            continue;
        if (!run(r, entities, (ens_op){ENS_OP_DESTROY, .entity = entity})) return false;
    }
    ENS_JSON_EACH (json, entities) {
        if (!restore_entity(r, json)) return false;
    }
    hierarchy->culprit = 0;
    if (ens_store_check(store, &r->found)) return true;
    const char *culprit = store->slots.items[hierarchy->culprit].id;
    uint32_t index = culprit ? ens_map_get(&r->listed, culprit) : ENS_NONE;
    const ens_json *at = index == ENS_NONE ? entities : ens_json_at(entities, index);
    return ens_source_blame(&r->source, at, &r->found);
}

static bool check_format(restorer *r, const ens_json *snapshot) {
    static const char *const keys[] = {"format", "entities", "places"};
    const ens_json *format = ens_json_get(snapshot, "format");
    if (format && !ens_same(ens_as_string(format, NULL), FORMAT)) {
        ens_report_error(&r->found, "unsupported-version", NULL, "the format must be \"%s\"",
                         FORMAT);
        return ens_source_blame(&r->source, format, &r->found);
    }
    return ens_source_has_keys(&r->source, snapshot, "a snapshot", KEYS(keys), 2);
}

bool ens_restore_value(ens_world *world, ens_json_doc *doc, const ens_json *snapshot,
                       ens_report *report) {
    ens_store *store = &world->store;
    restorer r = {.store = store,
                  .source = {doc, report, "invalid-value"},
                  .found.alloc = world->alloc,
                  .listed.alloc = world->alloc,
                  .value = ENS_NEW(&doc->arena, uint64_t, store->spare_value.capacity)};
    if (!r.value) return ens_report_out_of_memory(report);
    const ens_json *entities = ens_json_get(snapshot, "entities");
    ens_places places = {0};
    bool accepted = check_format(&r, snapshot) &&
                    read_places(&r, ens_json_get(snapshot, "places"), &places) &&
                    list_entities(&r, entities) && ens_store_begin(store, report);
    if (accepted) {
        ens_world_swap_places(world, &places);
        accepted = restore_entities(&r, &world->hierarchy, entities);
        if (!accepted) ens_world_swap_places(world, &places);
        ens_store_end(store, accepted);
    }
    ens_places_free(&places);
    ens_map_free(&r.listed);
    return accepted;
}

bool ens_restore(ens_world *world, const char *text, size_t size, ens_report *report) {
    if (!world) return ens_report_out_of_memory(report);
    ens_json_source source = {.report = report};
    bool accepted = ens_source_parse(&source, &world->alloc, text, size) &&
                    ens_restore_value(world, source.doc, &source.doc->root, report);
    ens_json_free(source.doc);
    return accepted;
}
