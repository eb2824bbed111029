/* What the relay holds of each shared component, so that a client can always go back to that. */
#ifndef ENS_ROOM_LEDGER_H
#define ENS_ROOM_LEDGER_H

#include "base/buffer.h"
#include "ensemble/store.h"

/* One component of one entity. */
typedef struct ens_cell {
    ens_entity entity;
    ens_component component;
} ens_cell;

typedef ENS_ARRAY(ens_cell) ens_cells;

/* Values are JSON text, with "null" for a component that is absent. */
typedef struct ens_ledger_entry {
    struct ens_ledger_entry *next; /* of the same slot */
    ens_cell cell;
    char *stored;        /* NULL while the relay has none */
    uint64_t seen;       /* a hash of what the world held when it was last sent or set */
    uint64_t last_write; /* the id of our latest write that had it */
    bool is_refused;     /* that write was refused */
    bool is_due;         /* it has changed here since */
    char original[];     /* as it was before the room */
} ens_ledger_entry;

/* Start with the world, its allocator, and that also in `text`. */
typedef struct ens_ledger {
    ens_world *world;
    ens_allocator alloc;
    ENS_ARRAY(ens_ledger_entry *) by_slot;
    ENS_ARRAY(uint64_t) value;
    ens_buffer text;
} ens_ledger;

void ens_ledger_free(ens_ledger *ledger);

/* NULL if there is none. */
ens_ledger_entry *ens_ledger_find(const ens_ledger *ledger, ens_cell cell);

/* Makes one where there is none. NULL if memory runs out. */
ens_ledger_entry *ens_ledger_claim(ens_ledger *ledger, ens_cell cell, const char *original);

void ens_ledger_forget(ens_ledger *ledger, ens_entity entity);

/* Appends the cell of every entry. */
bool ens_ledger_list(const ens_ledger *ledger, ens_cells *cells);

/* A NULL `text` says that the relay has none. False if memory runs out. */
bool ens_ledger_store(ens_ledger *ledger, ens_ledger_entry *entry, const char *text);

static inline const char *ens_ledger_truth(const ens_ledger_entry *entry) {
    return entry->stored ? entry->stored : entry->original;
}

/* The text of what the world holds, and of a struct or NULL. Each is valid until one of them is
 * next asked for, and NULL if memory runs out. */
const char *ens_ledger_read(ens_ledger *ledger, ens_cell cell);
const char *ens_ledger_spell(ens_ledger *ledger, ens_component component, const void *value);

uint64_t ens_ledger_hash(const char *text);

#endif
