#include "world/catalog.h"

#include "base/report.h"
#include "base/sha256.h"
#include "base/text.h"
#include "world/descriptor_json.h"

#include <string.h>

ens_json_writer ens_world_begin_text(ens_world *world, int open_levels) {
    if (world->text.failed) ens_buffer_free(&world->text);
    ens_buffer_truncate(&world->text, 0);
    return (ens_json_writer){.out = &world->text, .open_levels = open_levels};
}

const char *ens_world_end_text(const ens_world *world) {
    return world->text.failed ? NULL : ens_buffer_text(&world->text);
}

static int compare_names(const void *a, const void *b) {
    const struct ens_named_component *left = a, *right = b;
    return ens_compare_ids(left->name, right->name);
}

ens_catalog_order ens_order_catalog(const ens_store *store, ens_arena *arena) {
    ens_catalog_order order = {ENS_NEW(arena, struct ens_named_component, store->tables.count), 0};
    for (ens_component i = 1; order.items && i < store->tables.count; i++) {
        const char *name = store->tables.items[i].descriptor->name;
        order.items[order.count++] = (struct ens_named_component){name, i};
    }
    ens_sort(order.items, order.count, sizeof *order.items, compare_names);
    return order;
}

void ens_write_catalog(ens_json_writer *writer, const ens_world *world) {
    ens_arena scratch = {.alloc = world->alloc};
    ens_catalog_order order = ens_order_catalog(&world->store, &scratch);
    ens_write_string(writer, "format", "catalog.1");
    ens_write_array(writer, "components");
    for (size_t i = 0; i < order.count; i++) {
        const ens_dense_table *table = &world->store.tables.items[order.items[i].component];
        ens_descriptor_to_json(writer, table->descriptor);
    }
    ens_write_array_end(writer);
    writer->out->failed |= scratch.failed;
    ens_arena_free(&scratch);
}

const char *ens_catalog_manifest(ens_world *world) {
    if (!world) return NULL;
    ens_json_writer writer = ens_world_begin_text(world, 0);
    ens_write_object(&writer, NULL);
    ens_write_catalog(&writer, world);
    ens_write_object_end(&writer);
    if (world->text.failed) return NULL;

    ens_json_doc *doc =
        ens_json_parse(&world->alloc, "", world->text.bytes, world->text.size, NULL);
    if (!doc) return NULL;
    writer = ens_world_begin_text(world, 0);
    writer.canonical = true;
    ens_write_value(&writer, NULL, &doc->root);
    ens_json_free(doc);
    return ens_world_end_text(world);
}

const char *ens_catalog_fingerprint(ens_world *world) {
    const char *manifest = ens_catalog_manifest(world);
    if (!manifest) return NULL;
    ens_digest digest = ens_sha256_of(manifest, strlen(manifest));
    ens_buffer_add_string(ens_world_begin_text(world, 0).out, digest.hex);
    return ens_world_end_text(world);
}

ens_component ens_find_component(const ens_world *world, const char *name) {
    return world ? ens_store_find_component(&world->store, name) : ENS_NO_COMPONENT;
}

static bool check_is_same(const ens_json_source *source, const ens_descriptor *a,
                          const ens_descriptor *b) {
    ens_buffer texts[2] = {{.alloc = source->doc->arena.alloc},
                           {.alloc = source->doc->arena.alloc}};
    ens_descriptor_to_json(&(ens_json_writer){.out = &texts[0]}, a);
    ens_descriptor_to_json(&(ens_json_writer){.out = &texts[1]}, b);
    bool is_same = false;
    if (texts[0].failed || texts[1].failed) {
        ens_report_out_of_memory(source->report);
    } else {
        is_same = ens_same(texts[0].bytes, texts[1].bytes) ||
                  ens_report_error(source->report, "duplicate-component", NULL,
                                   "there is already another component called \"%s\"", a->name);
    }
    ens_buffer_free(&texts[0]);
    ens_buffer_free(&texts[1]);
    return is_same;
}

/* NULL after an error. */
static const ens_descriptor *read_desc(const ens_json_source *source,
                                       const ens_component_desc *desc) {
    ens_descriptor *descriptor = ENS_NEW(&source->doc->arena, ens_descriptor, 1);
    if (!descriptor) {
        ens_report_out_of_memory(source->report);
        return NULL;
    }
    if (!ens_descriptor_from_json(source, &source->doc->root, descriptor)) return NULL;
    descriptor->migrate = desc->migrate;
    descriptor->user = desc->user;
    if (desc->size == 0 || desc->size == descriptor->value.size) return descriptor;
    ens_source_refuse(source, NULL, "the fields of %s take %zu bytes, and its struct has %zu",
                      descriptor->name, descriptor->value.size, desc->size);
    return NULL;
}

/* It takes the document if it needs it. */
static ens_component add(ens_world *world, ens_json_source *source,
                         const ens_descriptor *descriptor) {
    ens_store *store = &world->store;
    ens_component component = ens_store_find_component(store, descriptor->name);
    if (component) {
        const ens_descriptor *known = store->tables.items[component].descriptor;
        return check_is_same(source, known, descriptor) ? component : ENS_NO_COMPONENT;
    }
    if (store->tables.count > ENS_MAX_COMPONENTS) {
        ens_report_error(source->report, "limit-exceeded", NULL,
                         "a world has at most %d components", ENS_MAX_COMPONENTS);
        return ENS_NO_COMPONENT;
    }
    size_t count = world->own_descriptors.count;
    if (ens_array_reserve(&world->alloc, &world->own_descriptors, count + 1)) {
        component = ens_store_add_component(store, descriptor);
    }
    if (!component) {
        ens_report_out_of_memory(source->report);
        return ENS_NO_COMPONENT;
    }
    world->own_descriptors.items[world->own_descriptors.count++] = source->doc;
    source->doc = NULL;
    return component;
}

ens_component ens_register_component(ens_world *world, const ens_component_desc *desc,
                                     ens_report *report) {
    if (!world) ens_report_out_of_memory(report);
    if (!world || !ens_store_is_idle(&world->store, report)) return ENS_NO_COMPONENT;
    const char *json = desc && desc->json ? desc->json : "";
    ens_json_source source = {.report = report, .code = "invalid-descriptor"};
    ens_component component = ENS_NO_COMPONENT;
    if (ens_source_parse(&source, &world->alloc, json, strlen(json)) && desc) {
        const ens_descriptor *descriptor = read_desc(&source, desc);
        if (descriptor) component = add(world, &source, descriptor);
    }
    ens_json_free(source.doc);
    return component;
}
