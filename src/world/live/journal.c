#include "world/live/journal.h"

#include "base/report.h"
#include "world/value_json.h"

const ens_journal_entry *ens_journal_find(const ens_journal *journal, const char *id) {
    uint32_t index = ens_map_get(&journal->entry_by_id, id);
    return index == ENS_NONE ? NULL : &journal->entries.items[index];
}

const ens_first_value *ens_journal_value(const ens_journal_entry *entry, ens_component component) {
    const ens_first_value *value = entry ? entry->values : NULL;
    while (value && value->component != component) value = value->next;
    return value;
}

bool ens_journal_is_original(const ens_journal *journal, ens_entity entity) {
    return entity.slot && entity.slot < journal->slots.count &&
           journal->slots.items[entity.slot].generation == entity.generation;
}

const char *ens_journal_spell(ens_journal *journal, ens_component component, const void *value) {
    if (journal->text.failed) ens_buffer_free(&journal->text);
    ens_buffer_truncate(&journal->text, 0);
    ens_value_to_json(&(ens_json_writer){.out = &journal->text}, NULL,
                      &journal->world->store.tables.items[component].descriptor->value, value);
    return journal->text.failed ? NULL : journal->text.bytes;
}

static ens_journal_entry *claim_entry(ens_journal *journal, uint32_t slot) {
    uint32_t *index = &journal->slots.items[slot].entry;
    if (*index != ENS_NONE) return &journal->entries.items[*index];
    const ens_world *world = journal->world;
    ens_journal_entry entry = {
        .id = ens_arena_string(&journal->arena, world->store.slots.items[slot].id),
        .hosted = ens_hosted_at(world, slot)};
    uint32_t count = (uint32_t)journal->entries.count;
    if (!entry.id || !ens_array_reserve(&world->alloc, &journal->entries, (size_t)count + 1) ||
        !ens_map_put(&journal->entry_by_id, entry.id, count)) {
        return NULL;
    }
    entry.hosted.turns = NULL;
    if (entry.hosted.asset) entry.hosted.asset->holders++;
    journal->entries.items[journal->entries.count++] = entry;
    *index = count;
    return &journal->entries.items[count];
}

static bool note_step(ens_journal *journal, const ens_store *store, const ens_step *step) {
    ens_entity entity = {step->slot, store->slots.items[step->slot].generation};
    if (!ens_journal_is_original(journal, entity)) return true;
    ens_journal_entry *entry = claim_entry(journal, step->slot);
    if (!entry) return false;
    if (step->component == ENS_NO_COMPONENT || ens_journal_value(entry, step->component))
        return true;
    ens_first_value *value = ENS_NEW(&journal->arena, ens_first_value, 1);
    if (!value) return false;
    *value = (ens_first_value){entry->values, step->component, NULL};
    if (step->kind != ENS_STEP_ADDED) {
        const void *old = &store->old_values.items[step->old_value];
        value->json =
            ens_arena_string(&journal->arena, ens_journal_spell(journal, step->component, old));
        if (!value->json) return false;
    }
    entry->values = value;
    return true;
}

/* What it notes is true also if the transaction is then refused. */
static bool note_transaction(void *user, const ens_store *store, ens_report *report) {
    ens_journal *journal = user;
    for (size_t i = 0; i < store->steps.count; i++) {
        if (!note_step(journal, store, &store->steps.items[i]))
            return ens_report_out_of_memory(report);
    }
    return true;
}

bool ens_journal_start(ens_journal *journal, ens_world *world) {
    ens_store *store = &world->store;
    *journal = (ens_journal){.world = world,
                             .arena.alloc = world->alloc,
                             .text.alloc = world->alloc,
                             .revision = store->revision,
                             .entry_by_id.alloc = world->alloc};
    if (!ens_array_reserve(&world->alloc, &journal->slots, store->slots.count)) return false;
    for (uint32_t slot = 0; slot < store->slots.count; slot++) {
        journal->slots.items[journal->slots.count++] =
            (ens_journal_slot){ens_store_at(store, slot).generation, ENS_NONE};
    }
    return ens_store_install(store, (ens_invariant){.check = note_transaction, .user = journal});
}

void ens_journal_stop(ens_journal *journal) {
    ens_world *world = journal->world;
    if (!world) return;
    for (size_t i = 0; i < journal->entries.count; i++)
        ens_asset_release(&world->assets, journal->entries.items[i].hosted.asset);
    ens_array_free(&world->alloc, &journal->slots);
    ens_array_free(&world->alloc, &journal->entries);
    ens_map_free(&journal->entry_by_id);
    ens_buffer_free(&journal->text);
    ens_arena_free(&journal->arena);
}
