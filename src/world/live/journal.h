/* What a world was like when it was opened, kept only for what has been written since. So a
 * checkpoint can hold just what differs, and going back to one touches just that. */
#ifndef ENS_WORLD_LIVE_JOURNAL_H
#define ENS_WORLD_LIVE_JOURNAL_H

#include "world/state.h"

typedef struct ens_first_value {
    const struct ens_first_value *next;
    ens_component component;
    const char *json; /* NULL: the entity lacked it */
} ens_first_value;

/* An entity of the world as opened. One that was ever destroyed has all of its values here. */
typedef struct ens_journal_entry {
    const char *id;
    const ens_first_value *values;
    ens_hosted hosted; /* what it needs to come back; its asset is held */
} ens_journal_entry;

typedef struct ens_journal_slot {
    uint32_t generation; /* of the entity that was opened in it, or 0 */
    uint32_t entry;      /* or ENS_NONE */
} ens_journal_slot;

/* Start with zero. */
typedef struct ens_journal {
    ens_world *world;
    ens_arena arena;
    ens_buffer text;
    uint64_t revision; /* the store's, at the start */
    ENS_ARRAY(ens_journal_slot) slots;
    ENS_ARRAY(ens_journal_entry) entries;
    ens_map entry_by_id;
} ens_journal;

/* It must stay where it is. Stop it either way: it then holds nothing, and notes nothing. */
bool ens_journal_start(ens_journal *journal, ens_world *world);
void ens_journal_stop(ens_journal *journal);

/* Each is NULL for what was never written. */
const ens_journal_entry *ens_journal_find(const ens_journal *journal, const char *id);
const ens_first_value *ens_journal_value(const ens_journal_entry *entry, ens_component component);

/* Whether it is the very entity that was opened. One that a restore brought back is not. */
bool ens_journal_is_original(const ens_journal *journal, ens_entity entity);

/* A value of a component as the journal spells it. Valid until the journal is next used; NULL if
 * memory runs out. */
const char *ens_journal_spell(ens_journal *journal, ens_component component, const void *value);

#endif
