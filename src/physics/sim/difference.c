#include "physics/sim/difference.h"

#include "base/report.h"
#include "base/text.h"
#include "world/catalog.h"
#include "world/snapshot.h"

typedef ENS_ARRAY(const char *) id_list;

static bool is_visiting(const ens_sim *sim, uint32_t slot) {
    const ens_hierarchy *hierarchy = &sim->world->hierarchy;
    for (const ens_hierarchy_node *node;
         (node = ens_hierarchy_at(hierarchy, slot)) && node->parent;)
        slot = node->parent;
    const ens_person *person = ens_sim_find_person(sim, ens_store_at(&sim->world->store, slot));
    return person && person != ens_sim_self(sim);
}

static int compare_ids(const void *a, const void *b) {
    return ens_compare_ids(*(const char *const *)a, *(const char *const *)b);
}

/* Every entity that may differ: those that were written, and those that were made. */
static bool list_candidates(const ens_sim *sim, id_list *ids) {
    const ens_journal *journal = &sim->live->journal;
    const ens_store *store = &sim->world->store;
    for (size_t i = 0; i < journal->entries.count; i++) {
        if (!ens_array_push(&sim->alloc, ids, journal->entries.items[i].id)) return false;
    }
    for (uint32_t slot = 0; (slot = ens_store_next_change(store, journal->revision, slot));) {
        ens_entity entity = ens_store_at(store, slot);
        const char *id = store->slots.items[slot].id;
        if (!entity.slot || ens_journal_is_original(journal, entity) ||
            ens_journal_find(journal, id) || is_visiting(sim, slot)) {
            continue;
        }
        if (!ens_array_push(&sim->alloc, ids, id)) return false;
    }
    ens_sort((void *)ids->items, ids->count, sizeof(const char *), compare_ids);
    return true;
}

/* `*json` is NULL where the entity lacks the component. False if memory runs out. */
static bool spell_current(ens_sim *sim, ens_entity entity, ens_component component,
                          const char **json) {
    void *value = sim->world->store.spare_value.items;
    *json = NULL;
    if (!ens_get_component(sim->world, entity, component, value)) return true;
    *json = ens_journal_spell(&sim->live->journal, component, value);
    return *json != NULL;
}

/* ---- Writing ---- */

static void begin_entity(ens_json_writer *writer, const char *id) {
    ens_write_object(writer, NULL);
    ens_write_string(writer, "id", id);
    ens_write_object(writer, "components");
}

static void write_entity(ens_json_writer *writer, ens_sim *sim, ens_catalog_order order,
                         const char *id) {
    const ens_journal *journal = &sim->live->journal;
    const ens_journal_entry *entry = ens_journal_find(journal, id);
    ens_entity entity = ens_find_entity(sim->world, id);
    if (!entity.slot) return;
    bool is_begun = !entry;
    if (is_begun) begin_entity(writer, id);
    for (size_t i = 0; i < order.count; i++) {
        ens_component component = order.items[i].component;
        const ens_first_value *first = ens_journal_value(entry, component);
        if (!first && ens_journal_is_original(journal, entity)) continue;
        const char *json;
        writer->out->failed |= !spell_current(sim, entity, component, &json);
        if (ens_same(json, first ? first->json : NULL)) continue;
        if (!is_begun) begin_entity(writer, id);
        is_begun = true;
        if (!json) {
            ens_write_null(writer, order.items[i].name);
            continue;
        }
        ens_write_object(writer, order.items[i].name);
        ens_write_number(writer, "version",
                         sim->world->store.tables.items[component].descriptor->version);
        ens_write_raw(writer, "value", json);
        ens_write_object_end(writer);
    }
    if (!is_begun) return;
    ens_write_object_end(writer);
    ens_write_object_end(writer);
}

void ens_write_difference(ens_json_writer *writer, ens_sim *sim) {
    ens_arena scratch = {.alloc = sim->alloc};
    ens_catalog_order order = ens_order_catalog(&sim->world->store, &scratch);
    id_list ids = {0};
    if (order.items && list_candidates(sim, &ids)) {
        ens_write_array(writer, "entities");
        for (size_t i = 0; i < ids.count; i++) write_entity(writer, sim, order, ids.items[i]);
        ens_write_array_end(writer);
        ens_write_array(writer, "destroyed");
        for (size_t i = 0; i < ids.count; i++) {
            if (!ens_find_entity(sim->world, ids.items[i]).slot)
                ens_write_string(writer, NULL, ids.items[i]);
        }
        ens_write_array_end(writer);
    } else {
        writer->out->failed = true;
    }
    ens_array_free(&sim->alloc, &ids);
    ens_arena_free(&scratch);
}

/* ---- Applying ---- */

typedef struct applier {
    ens_sim *sim;
    ens_store *store;
    const ens_json_source *source;
    ens_report found; /* the store's refusal, which is yet to be given a place */
    ens_map listed;   /* by id: the index in `entities`, or one past them for the destroyed */
    const ens_json *entities, *destroyed;
    void *value; /* room for a value of any component */
} applier;

static bool run(applier *a, const ens_json *at, ens_op op) {
    return ens_store_run(a->store, &op, &a->found) || ens_source_blame(a->source, at, &a->found);
}

static bool was_opened(const applier *a, const char *id) {
    const ens_journal *journal = &a->sim->live->journal;
    return ens_journal_find(journal, id) ||
           ens_journal_is_original(journal, ens_store_find(a->store, id));
}

static bool list_id(applier *a, const ens_json *id, size_t index) {
    if (!ens_json_is(id, ENS_JSON_STRING))
        return ens_source_refuse(a->source, id, "an id must be a string");
    ens_map_entry *entry = ens_map_claim(&a->listed, id->string);
    if (!entry) return ens_report_out_of_memory(a->source->report);
    if (entry->value != ENS_NONE)
        return ens_source_refuse(a->source, id, "\"%s\" is listed twice", id->string);
    entry->value = (uint32_t)index;
    return !is_visiting(a->sim, ens_store_find(a->store, id->string).slot) ||
           ens_source_refuse(a->source, id, "\"%s\" belongs to another player", id->string);
}

static bool list_ids(applier *a) {
    static const char *const keys[] = {"id", "components"};
    if (!ens_json_is(a->entities, ENS_JSON_ARRAY))
        return ens_source_refuse(a->source, a->entities, "\"entities\" must be an array");
    if (!ens_json_is(a->destroyed, ENS_JSON_ARRAY))
        return ens_source_refuse(a->source, a->destroyed, "\"destroyed\" must be an array");
    ENS_JSON_EACH (json, a->entities) {
        if (!ens_source_has_keys(a->source, json, "an entity", (ens_string_list){keys, 2}, 2) ||
            !list_id(a, ens_json_get(json, "id"), (size_t)(json - a->entities->items))) {
            return false;
        }
        if (!ens_json_is(ens_json_get(json, "components"), ENS_JSON_OBJECT))
            return ens_source_refuse(a->source, json, "an entity's components must be an object");
    }
    ENS_JSON_EACH (id, a->destroyed) {
        if (!list_id(a, id, a->entities->count)) return false;
        if (!was_opened(a, id->string))
            return ens_source_refuse(a->source, id, "this world has no \"%s\"", id->string);
    }
    return true;
}

/* What is as it should be is not written: a model that collides as its triangles would object. */
static bool put(applier *a, const ens_json *at, ens_entity entity, ens_component component,
                const char *json) {
    const char *current;
    if (!spell_current(a->sim, entity, component, &current))
        return ens_report_out_of_memory(a->source->report);
    return ens_same(current, json) || run(a, at,
                                          (ens_op){json ? ENS_OP_SET : ENS_OP_REMOVE, component,
                                                   .entity = entity, .json = json});
}

static bool put_listed(applier *a, ens_entity entity, const ens_json *member) {
    ens_component component = ens_store_find_component(a->store, member->key);
    if (component && member->type == ENS_JSON_NULL) return put(a, member, entity, component, NULL);
    if (!ens_read_component(a->source, a->store, member, a->value)) return false;
    const char *json = ens_arena_string(
        &a->source->doc->arena, ens_journal_spell(&a->sim->live->journal, component, a->value));
    return json ? put(a, member, entity, component, json)
                : ens_report_out_of_memory(a->source->report);
}

/* `listed` is its member of `entities`, or NULL where it is to be as it was opened. */
static bool restore_entity(applier *a, const char *id, const ens_json *listed) {
    const ens_journal *journal = &a->sim->live->journal;
    const ens_journal_entry *entry = ens_journal_find(journal, id);
    const ens_json *components = ens_json_get(listed, "components");
    const ens_json *at = listed ? listed : a->entities;
    ens_entity entity = ens_store_find(a->store, id);
    if (!entity.slot) {
        if (!run(a, at, (ens_op){ENS_OP_CREATE, .id = id})) return false;
        entity = a->store->last_made;
    }
    for (ens_component i = 1; i < a->store->tables.count; i++) {
        const ens_first_value *first = ens_journal_value(entry, i);
        if ((!first && ens_journal_is_original(journal, entity)) ||
            ens_json_get(components, a->store->tables.items[i].descriptor->name)) {
            continue;
        }
        if (!put(a, at, entity, i, first ? first->json : NULL)) return false;
    }
    ENS_JSON_EACH (member, components) {
        if (!put_listed(a, entity, member)) return false;
    }
    return true;
}

static bool destroy(applier *a, const ens_json *at, const char *id) {
    return !ens_store_find(a->store, id).slot || run(a, at, (ens_op){ENS_OP_DESTROY, .id = id});
}

static bool is_walker(const applier *a) {
    ens_person player = *ens_sim_self(a->sim);
    ens_pose pose;
    return ens_sim_read_person(a->sim, &player) &&
           ens_store_get(a->store, player.entity, ENS_TRANSFORM, &pose) &&
           ens_vec3_equal(pose.scale, (ens_vec3){1, 1, 1});
}

static bool has(const applier *a, const ens_named_entity *state, ens_component component) {
    return ens_store_get(a->store, ens_store_find(a->store, state->id), component, NULL) ||
           ens_source_refuse(a->source, a->entities, "\"%s\" has lost its state", state->id);
}

static bool has_every_state(const applier *a) {
    const ens_mechanism_list *all = &a->sim->live->mechanisms.all;
    for (size_t i = 0; i < all->count; i++) {
        const ens_door *door = all->items[i]->door;
        const ens_item_source *source = all->items[i]->source;
        if (door && !(has(a, &door->state, ENS_TAGS) && has(a, &door->state, ENS_PLATFORM_ROUTE)))
            return false;
        if (source && !has(a, &source->state, ENS_TAGS)) return false;
    }
    return true;
}

/* The inside of the transaction. */
static bool restore_entities(applier *a, const id_list *candidates) {
    for (size_t i = 0; i < candidates->count; i++) {
        const char *id = candidates->items[i];
        if (ens_map_get(&a->listed, id) != ENS_NONE) continue;
        if (!(was_opened(a, id) ? restore_entity(a, id, NULL) : destroy(a, a->entities, id)))
            return false;
    }
    ENS_JSON_EACH (id, a->destroyed) {
        if (!destroy(a, id, id->string)) return false;
    }
    ENS_JSON_EACH (json, a->entities) {
        if (!restore_entity(a, ens_get_string(json, "id", ""), json)) return false;
    }
    if (!is_walker(a)) {
        ens_json_source source = {a->source->doc, a->source->report, "no-player"};
        return ens_source_refuse(&source, a->entities,
                                 "it has no player: one with a Transform of scale 1, a "
                                 "CharacterMotor, a place of this world, and no Parent");
    }
    if (!has_every_state(a)) return false;
    if (!ens_world_reserve_hosted(a->sim->world))
        return ens_report_out_of_memory(a->source->report);
    return ens_store_check(a->store, &a->found) ||
           ens_source_blame(a->source, a->entities, &a->found);
}

/* An object that a game had destroyed has a new handle, and needs its mesh and mirror again. */
static void welcome_back(ens_live *live) {
    ens_world *world = live->world;
    for (size_t i = 0; i < live->journal.entries.count; i++) {
        const ens_journal_entry *entry = &live->journal.entries.items[i];
        ens_entity entity = ens_find_entity(world, entry->id);
        if (!entity.slot || ens_journal_is_original(&live->journal, entity)) continue;
        uint32_t object = ens_map_get(&live->doc->object_by_id, entry->id);
        if (object != ENS_NONE) live->entities[object] = entity;
        ens_world_clear_hosted(world, entity.slot);
        world->hosted.items[entity.slot] = entry->hosted;
        if (entry->hosted.asset) entry->hosted.asset->holders++;
    }
    ens_mechanisms_find_entities(&live->mechanisms, world);
}

bool ens_apply_difference(ens_sim *sim, const ens_json_source *source, const ens_json *object) {
    ens_store *store = &sim->world->store;
    applier a = {.sim = sim,
                 .store = store,
                 .source = source,
                 .found.alloc = sim->alloc,
                 .listed.alloc = sim->alloc,
                 .entities = ens_json_get(object, "entities"),
                 .destroyed = ens_json_get(object, "destroyed"),
                 .value = ENS_NEW(&source->doc->arena, uint64_t, store->spare_value.capacity)};
    id_list candidates = {0};
    bool is_applied =
        (a.value && list_candidates(sim, &candidates)) || ens_report_out_of_memory(source->report);
    is_applied = is_applied && list_ids(&a) && ens_store_begin(store, source->report);
    if (is_applied) {
        is_applied = restore_entities(&a, &candidates);
        ens_store_end(store, is_applied);
    }
    if (is_applied) welcome_back(sim->live);
    ens_array_free(&sim->alloc, &candidates);
    ens_map_free(&a.listed);
    return is_applied;
}
