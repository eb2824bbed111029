/* A hash table from ids, which are numbers, to indices. */
#ifndef ENS_UI_IDS_H
#define ENS_UI_IDS_H

#include "base/map.h"

/* {0} is empty. */
typedef struct ens_ui_ids {
    struct ens_ui_id_slot *slots;
    size_t count, capacity;
} ens_ui_ids;

uint32_t ens_ui_ids_get(const ens_ui_ids *ids, uint64_t id); /* ENS_NONE if it is absent */

/* Adds or replaces. False if memory runs out, which it cannot below a count that it once had. */
bool ens_ui_ids_put(const ens_allocator *alloc, ens_ui_ids *ids, uint64_t id, uint32_t index);
void ens_ui_ids_clear(ens_ui_ids *ids);
void ens_ui_ids_free(const ens_allocator *alloc, ens_ui_ids *ids);

#endif
