#include "room/ledger.h"

#include "base/map.h"
#include "room/protocol.h"

#include <string.h>

static void empty_slot(ens_ledger *ledger, size_t slot) {
    for (ens_ledger_entry *entry; (entry = ledger->by_slot.items[slot]);) {
        ledger->by_slot.items[slot] = entry->next;
        ens_free(&ledger->alloc, entry->stored);
        ens_free(&ledger->alloc, entry);
    }
}

void ens_ledger_free(ens_ledger *ledger) {
    for (size_t slot = 0; slot < ledger->by_slot.count; slot++) empty_slot(ledger, slot);
    ens_array_free(&ledger->alloc, &ledger->by_slot);
    ens_array_free(&ledger->alloc, &ledger->value);
    ens_buffer_free(&ledger->text);
}

static ens_ledger_entry *first_of(const ens_ledger *ledger, ens_entity entity) {
    if (entity.slot >= ledger->by_slot.count) return NULL;
    ens_ledger_entry *first = ledger->by_slot.items[entity.slot];
    return first && first->cell.entity.generation == entity.generation ? first : NULL;
}

ens_ledger_entry *ens_ledger_find(const ens_ledger *ledger, ens_cell cell) {
    ens_ledger_entry *entry = first_of(ledger, cell.entity);
    while (entry && entry->cell.component != cell.component) entry = entry->next;
    return entry;
}

ens_ledger_entry *ens_ledger_claim(ens_ledger *ledger, ens_cell cell, const char *original) {
    ens_ledger_entry *entry = ens_ledger_find(ledger, cell);
    if (entry) return entry;
    size_t slot = cell.entity.slot, size = strlen(original) + 1;
    if (!ens_array_reserve(&ledger->alloc, &ledger->by_slot, slot + 1)) return NULL;
    while (ledger->by_slot.count <= slot) ledger->by_slot.items[ledger->by_slot.count++] = NULL;
    if (!first_of(ledger, cell.entity)) empty_slot(ledger, slot);

    entry = ens_alloc_zeroed(&ledger->alloc, 1, sizeof *entry + size);
    if (!entry) return NULL;
    entry->next = ledger->by_slot.items[slot];
    entry->cell = cell;
    entry->seen = ens_ledger_hash(original);
    memcpy(entry->original, original, size);
    return ledger->by_slot.items[slot] = entry;
}

void ens_ledger_forget(ens_ledger *ledger, ens_entity entity) {
    if (first_of(ledger, entity)) empty_slot(ledger, entity.slot);
}

bool ens_ledger_list(const ens_ledger *ledger, ens_cells *cells) {
    for (size_t slot = 0; slot < ledger->by_slot.count; slot++) {
        for (ens_ledger_entry *entry = ledger->by_slot.items[slot]; entry; entry = entry->next) {
            if (!ens_array_push(&ledger->alloc, cells, entry->cell)) return false;
        }
    }
    return true;
}

bool ens_ledger_store(ens_ledger *ledger, ens_ledger_entry *entry, const char *text) {
    char *copy = text ? ens_copy_string(&ledger->alloc, text) : NULL;
    if (text && !copy) return false;
    ens_free(&ledger->alloc, entry->stored);
    entry->stored = copy;
    return true;
}

const char *ens_ledger_spell(ens_ledger *ledger, ens_component component, const void *value) {
    if (!value) return "null";
    ens_buffer *text = &ledger->text;
    ens_buffer_truncate(text, 0);
    text->failed = false;
    ens_json_writer writer = {.out = text};
    ens_value_to_json(&writer, NULL, &ens_descriptor_of(ledger->world, component)->value, value);
    return text->failed ? NULL : text->bytes;
}

const char *ens_ledger_read(ens_ledger *ledger, ens_cell cell) {
    size_t size = ens_descriptor_of(ledger->world, cell.component)->value.size;
    if (!ens_array_reserve(&ledger->alloc, &ledger->value, size / sizeof(uint64_t) + 1))
        return NULL;
    void *value = ledger->value.items;
    bool is_there = ens_get_component(ledger->world, cell.entity, cell.component, value);
    return ens_ledger_spell(ledger, cell.component, is_there ? value : NULL);
}

uint64_t ens_ledger_hash(const char *text) {
    return ens_hash(text, strlen(text), 0);
}
