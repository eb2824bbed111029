/* A transaction writes in place and keeps a journal of its steps. Each step gets all its memory
 * before it changes anything, and nothing is freed until the end, so reverting cannot fail. */
#include "base/report.h"
#include "base/text.h"
#include "world/store.h"
#include "world/value_json.h"

#include <string.h>

static bool reserve_step(ens_store *store, size_t words) {
    return ens_array_reserve(&store->alloc, &store->steps, store->steps.count + 1) &&
           ens_array_reserve(&store->alloc, &store->old_values, store->old_values.count + words);
}

static void record(ens_store *store, ens_step step) {
    if (step.kind == ENS_STEP_REPLACED || step.kind == ENS_STEP_REMOVED) {
        const ens_dense_table *table = &store->tables.items[step.component];
        step.old_value = store->old_values.count;
        ens_table_read(table, step.row, &store->old_values.items[step.old_value]);
        store->old_values.count += ens_table_words(table);
    }
    store->steps.items[store->steps.count++] = step;
}

static void set_alive(ens_store *store, uint32_t slot, bool alive) {
    store->slots.items[slot].alive = alive;
    ens_map_put(&store->names.map, store->slots.items[slot].id, alive ? slot : ENS_NONE);
    store->entity_count = alive ? store->entity_count + 1 : store->entity_count - 1;
}

static void free_slot(ens_store *store, uint32_t slot) {
    ens_entity_slot *freed = &store->slots.items[slot];
    ens_name_release(&store->names, freed->id);
    freed->id = NULL;
    /* A slot that has run out of generations retires, so that no old handle comes back to life. */
    if (freed->generation == UINT32_MAX) return;
    freed->next_free = store->first_free;
    store->first_free = slot;
}

static bool create(ens_store *store, const char *id, ens_report *report) {
    if (!ens_check_id(id, report)) return false;
    if (ens_store_find(store, id).slot) {
        return ens_report_error(report, "duplicate-id", NULL, "there is already an entity \"%s\"",
                                id);
    }
    if (!store->first_free) {
        if (!ens_array_push(&store->alloc, &store->slots, (ens_entity_slot){.generation = 1})) {
            return ens_report_out_of_memory(report);
        }
        store->first_free = (uint32_t)store->slots.count - 1;
    }
    const char *name = reserve_step(store, 0) ? ens_name_hold(&store->names, id) : NULL;
    if (!name) return ens_report_out_of_memory(report);

    uint32_t slot = store->first_free;
    store->first_free = store->slots.items[slot].next_free;
    store->slots.items[slot].id = name;
    set_alive(store, slot, true);
    record(store,
           (ens_step){.kind = ENS_STEP_CREATED, .slot = slot, .component = ENS_NO_COMPONENT});
    store->last_made = ens_store_at(store, slot);
    return true;
}

/* What a descriptor cannot say: two components name something in the store. */
static bool check_names(const ens_store *store, uint32_t slot, ens_component component,
                        const void *value, ens_report *report) {
    if (component == ENS_PERSISTENT_IDENTITY) {
        const char *id = ((const ens_persistent_identity *)value)->id;
        return ens_same(id, store->slots.items[slot].id) ||
               ens_report_error(report, "invalid-value", NULL,
                                "the PersistentIdentity of \"%s\" must be its id, and is \"%s\"",
                                store->slots.items[slot].id, id);
    }
    if (component == ENS_BEHAVIOR_STATE) {
        const char *name = ((const ens_behavior_state *)value)->state_component;
        return ens_store_find_component(store, name) ||
               ens_report_error(report, "invalid-value", NULL,
                                "BehaviorState.stateComponent names \"%s\", which is no component",
                                name);
    }
    return true;
}

static bool set(ens_store *store, uint32_t slot, ens_component component, const void *given,
                ens_report *report) {
    ens_dense_table *table = &store->tables.items[component];
    const ens_record *fields = &table->descriptor->value;
    if (!ens_check_value(table->descriptor, given, report) ||
        !check_names(store, slot, component, given, report)) {
        return false;
    }

    uint32_t row = ens_table_row(table, slot);
    void *value = store->spare_value.items;
    if (given) memcpy(value, given, fields->size);
    if (!reserve_step(store, ens_table_words(table)) ||
        (row == ENS_NONE && !ens_table_reserve(table, &store->alloc, slot)) ||
        !ens_value_hold(&store->names, fields, value)) {
        return ens_report_out_of_memory(report);
    }
    if (row == ENS_NONE) {
        row = (uint32_t)table->slots.count;
        record(store, (ens_step){ENS_STEP_ADDED, slot, component, row, 0});
        ens_table_insert(table, row, slot, value);
    } else {
        record(store, (ens_step){ENS_STEP_REPLACED, slot, component, row, 0});
        ens_table_write(table, row, value);
    }
    return true;
}

static bool set_from_json(ens_store *store, uint32_t slot, const ens_op *op, ens_report *report) {
    const ens_descriptor *descriptor = store->tables.items[op->component].descriptor;
    ens_json_source source = {.report = report, .code = "invalid-value"};
    bool is_set = ens_source_parse(&source, &store->alloc, op->json, strlen(op->json));
    if (is_set) {
        void *value = ens_arena_zeroed(&source.doc->arena, 1, descriptor->value.size);
        is_set = value ? ens_value_from_json(&source, descriptor, &source.doc->root, value) &&
                             set(store, slot, op->component, value, report)
                       : ens_report_out_of_memory(report);
    }
    ens_json_free(source.doc);
    return is_set;
}

static bool remove_component(ens_store *store, uint32_t slot, uint32_t component,
                             ens_report *report) {
    ens_dense_table *table = &store->tables.items[component];
    uint32_t row = ens_table_row(table, slot);
    if (row == ENS_NONE) return true;
    if (!reserve_step(store, ens_table_words(table))) return ens_report_out_of_memory(report);
    record(store, (ens_step){ENS_STEP_REMOVED, slot, component, row, 0});
    ens_table_remove(table, row);
    return true;
}

static bool destroy(ens_store *store, uint32_t slot, ens_report *report) {
    for (uint32_t component = 0; component < store->tables.count; component++) {
        if (!remove_component(store, slot, component, report)) return false;
    }
    if (!reserve_step(store, 0)) return ens_report_out_of_memory(report);
    record(store,
           (ens_step){.kind = ENS_STEP_DESTROYED, .slot = slot, .component = ENS_NO_COMPONENT});
    set_alive(store, slot, false);
    return true;
}

bool ens_store_run(ens_store *store, const ens_op *op, ens_report *report) {
    if (op->kind == ENS_OP_CREATE) return create(store, op->id, report);

    ens_entity entity = op->entity.slot ? op->entity : store->last_made;
    if (op->id) entity = ens_store_find(store, op->id);
    if (op->id && !entity.slot) {
        return ens_report_error(report, "unknown-entity", NULL, "there is no entity \"%s\"",
                                op->id);
    }
    if (!ens_store_holds(store, entity)) {
        return ens_report_error(report, "stale-handle", NULL, "the handle's entity is gone");
    }
    if (op->kind == ENS_OP_DESTROY) return destroy(store, entity.slot, report);
    if (op->component == ENS_NO_COMPONENT || op->component >= store->tables.count) {
        return ens_report_error(report, "invalid-value", NULL, "there is no component %lu",
                                (unsigned long)op->component);
    }
    if (op->kind == ENS_OP_REMOVE)
        return remove_component(store, entity.slot, op->component, report);
    if (op->kind != ENS_OP_SET) {
        return ens_report_error(report, "invalid-value", NULL, "there is no such operation");
    }
    if (op->json) return set_from_json(store, entity.slot, op, report);
    return set(store, entity.slot, op->component, op->value, report);
}

static void revert(ens_store *store, const ens_step *step) {
    if (step->component == ENS_NO_COMPONENT) {
        set_alive(store, step->slot, step->kind == ENS_STEP_DESTROYED);
        if (step->kind == ENS_STEP_CREATED) free_slot(store, step->slot);
        return;
    }
    ens_dense_table *table = &store->tables.items[step->component];
    const void *old_value = &store->old_values.items[step->old_value];
    if (step->kind == ENS_STEP_REMOVED) {
        ens_table_insert(table, step->row, step->slot, old_value);
        return;
    }
    ens_table_read(table, step->row, store->spare_value.items);
    ens_value_release(&store->names, &table->descriptor->value, store->spare_value.items);
    if (step->kind == ENS_STEP_REPLACED) {
        ens_table_write(table, step->row, old_value);
    } else {
        ens_table_remove(table, step->row);
    }
}

static void publish(ens_store *store, const ens_step *step) {
    ens_store_touch(store, step->slot);
    if (step->component != ENS_NO_COMPONENT) {
        store->tables.items[step->component].revisions.items[step->slot] = store->revision;
    }
    if (step->kind == ENS_STEP_DESTROYED) {
        store->slots.items[step->slot].generation++;
        free_slot(store, step->slot);
    } else if (step->kind == ENS_STEP_REPLACED || step->kind == ENS_STEP_REMOVED) {
        ens_value_release(&store->names, &store->tables.items[step->component].descriptor->value,
                          &store->old_values.items[step->old_value]);
    }
}

bool ens_store_is_idle(const ens_store *store, ens_report *report) {
    return !store->in_transaction ||
           ens_report_error(report, "in-transaction", NULL,
                            "an invariant or a migration cannot change the world");
}

bool ens_store_begin(ens_store *store, ens_report *report) {
    if (!ens_store_is_idle(store, report)) return false;
    store->in_transaction = true;
    store->steps.count = store->old_values.count = store->invariants_asked = 0;
    store->last_made = (ens_entity){0};
    return true;
}

bool ens_store_check(ens_store *store, ens_report *report) {
    while (store->invariants_asked < store->invariants.count) {
        const ens_invariant *invariant = &store->invariants.items[store->invariants_asked++];
        if (!invariant->check(invariant->user, store, report)) return false;
    }
    return true;
}

void ens_store_end(ens_store *store, bool publishes) {
    if (publishes) {
        for (size_t i = 0; i < store->steps.count; i++) publish(store, &store->steps.items[i]);
    } else {
        for (size_t i = store->steps.count; i-- > 0;) revert(store, &store->steps.items[i]);
    }
    for (size_t i = 0; i < store->invariants_asked; i++) {
        const ens_invariant *invariant = &store->invariants.items[i];
        if (publishes && invariant->publish) invariant->publish(invariant->user, store);
        if (!publishes && invariant->revert) invariant->revert(invariant->user, store);
    }
    store->in_transaction = false;
}

bool ens_store_apply(ens_store *store, const ens_op *ops, size_t count, ens_report *report) {
    if (!ens_store_begin(store, report)) return false;
    bool accepted = true;
    for (size_t i = 0; accepted && i < count; i++) accepted = ens_store_run(store, &ops[i], report);
    accepted = accepted && ens_store_check(store, report);
    ens_store_end(store, accepted);
    return accepted;
}

bool ens_store_set(ens_store *store, ens_entity entity, uint32_t component, const void *value,
                   ens_report *report) {
    ens_op op = {ENS_OP_SET, .entity = entity, .component = component, .value = value};
    return ens_store_apply(store, &op, 1, report);
}

bool ens_store_remove(ens_store *store, ens_entity entity, uint32_t component, ens_report *report) {
    ens_op op = {ENS_OP_REMOVE, .entity = entity, .component = component};
    return ens_store_apply(store, &op, 1, report);
}

bool ens_store_destroy(ens_store *store, ens_entity entity, ens_report *report) {
    return ens_store_apply(store, &(ens_op){ENS_OP_DESTROY, .entity = entity}, 1, report);
}
