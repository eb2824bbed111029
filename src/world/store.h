/* Entities and their components. Every write is a transaction: all of it happens, or none.
 *
 * An entity lives in a numbered slot, which is used again after it. Systems keep what they derive
 * in arrays by slot. Slot 0 is never used, so 0 can mean none. */
#ifndef ENS_WORLD_STORE_H
#define ENS_WORLD_STORE_H

#include "ensemble/store.h"
#include "world/names.h"
#include "world/table.h"

enum { ENS_MAX_COMPONENTS = 1024 };

typedef enum ens_step_kind {
    ENS_STEP_CREATED,
    ENS_STEP_DESTROYED, /* after each of its components was removed */
    ENS_STEP_ADDED,
    ENS_STEP_REPLACED,
    ENS_STEP_REMOVED
} ens_step_kind;

/* One thing that a transaction did, with what it takes to undo it. */
typedef struct ens_step {
    ens_step_kind kind;
    uint32_t slot;
    uint32_t component; /* ENS_NO_COMPONENT where an entity was created or destroyed */
    uint32_t row;
    size_t old_value; /* an index into the store's `old_values` */
} ens_step;

typedef struct ens_store ens_store;

/* A rule that holds after every transaction. Each callback reads the store's `steps`. */
typedef struct ens_invariant {
    /* Sees the store as it would be. False, with an error in `report`, refuses the transaction. */
    bool (*check)(void *user, const ens_store *store, ens_report *report);
    /* After `check`, one of these follows if it is not NULL: `revert` with the store as it was
     * before, or `publish`. Neither can fail. */
    void (*revert)(void *user, const ens_store *store);
    void (*publish)(void *user, ens_store *store);
    void *user;
} ens_invariant;

typedef struct ens_entity_slot {
    const char *id;
    bool alive;
    uint32_t generation;
    uint32_t next_free;
    uint32_t older, newer; /* a ring through slot 0, in the order of `revision` */
    uint64_t revision;     /* of its last change; 0 if it had none */
} ens_entity_slot;

struct ens_store {
    ens_allocator alloc;
    ens_names names;                   /* an id maps to its entity's slot */
    ENS_ARRAY(ens_dense_table) tables; /* by ens_component */
    ens_map components;                /* by name */
    ENS_ARRAY(ens_entity_slot) slots;
    ENS_ARRAY(ens_invariant) invariants;
    uint32_t first_free;
    size_t entity_count;
    uint64_t revision;

    bool in_transaction;
    ens_entity last_made;
    size_t invariants_asked;
    ENS_ARRAY(ens_step) steps;
    ENS_ARRAY(uint64_t) old_values;
    ENS_ARRAY(uint64_t) spare_value; /* room for a value of any component */
};

/* With the components of world/components.h. Free the store also when this fails. */
bool ens_store_init(ens_store *store, ens_allocator alloc);
void ens_store_free(ens_store *store);

/* The descriptor has a new name, and outlives the store. ENS_NO_COMPONENT if memory runs out. */
ens_component ens_store_add_component(ens_store *store, const ens_descriptor *descriptor);
ens_component ens_store_find_component(const ens_store *store, const char *name);

/* The rule is checked from the next transaction on. */
bool ens_store_install(ens_store *store, ens_invariant invariant);

/* Applies the operations in order, and has the invariants check the result. A refusal is one error:
 * "invalid-value", "duplicate-id", "unknown-entity", "stale-handle", "out-of-memory", or an
 * invariant's. So that undoing always works, one operation that destroys an entity, removes a
 * component or replaces a value's numbers needs no memory. */
bool ens_store_apply(ens_store *store, const ens_op *ops, size_t count, ens_report *report);

/* The same in steps, for operations that are made as they are needed. If `begin` works, `end` must
 * follow. Stop at the first refusal, and publish only what `check` has accepted. */
bool ens_store_begin(ens_store *store, ens_report *report);
bool ens_store_run(ens_store *store, const ens_op *op, ens_report *report);
bool ens_store_check(ens_store *store, ens_report *report);
void ens_store_end(ens_store *store, bool publishes);

/* False, with "in-transaction", for a call from an invariant or a migration. */
bool ens_store_is_idle(const ens_store *store, ens_report *report);

/* Transactions of one operation. */
bool ens_store_set(ens_store *store, ens_entity entity, uint32_t component, const void *value,
                   ens_report *report);
bool ens_store_remove(ens_store *store, ens_entity entity, uint32_t component, ens_report *report);
bool ens_store_destroy(ens_store *store, ens_entity entity, ens_report *report);

/* Each gives no entity, or false, where there is none. */
ens_entity ens_store_find(const ens_store *store, const char *id);
ens_entity ens_store_at(const ens_store *store, uint32_t slot);
bool ens_store_holds(const ens_store *store, ens_entity entity);

/* False if the entity lacks the component. `value` may be NULL; its strings and lists are valid
 * until the next transaction. */
bool ens_store_get(const ens_store *store, ens_entity entity, uint32_t component, void *value);

/* A cursor is the `revision` that its reader last saw; 0 has seen nothing. Each slot whose entity
 * was created, written or destroyed since then comes once, the latest first, and then 0:
 *
 *     for (uint32_t slot = 0; (slot = ens_store_next_change(store, cursor, slot));) ...
 *     cursor = store->revision;
 */
uint32_t ens_store_next_change(const ens_store *store, uint64_t cursor, uint32_t previous);

/* Tells readers that something derived for this slot has changed. */
static inline void ens_store_touch(ens_store *store, uint32_t slot) {
    ens_entity_slot *slots = store->slots.items, *touched = &slots[slot];
    if (touched->revision != 0) {
        slots[touched->older].newer = touched->newer;
        slots[touched->newer].older = touched->older;
    }
    touched->revision = ++store->revision;
    touched->older = slots[0].older;
    touched->newer = 0;
    slots[touched->older].newer = slot;
    slots[0].older = slot;
}

#endif
