/* One component's values, in dense columns: a column a field, or a part of a vector. */
#ifndef ENS_WORLD_TABLE_H
#define ENS_WORLD_TABLE_H

#include "base/map.h"
#include "world/descriptor.h"

typedef struct ens_column {
    size_t offset, size; /* of a cell, in the component's struct */
    char *cells;
} ens_column;

typedef struct ens_dense_table {
    const ens_descriptor *descriptor;
    ENS_ARRAY(ens_column) columns;
    ENS_ARRAY(uint32_t) slots;     /* each row's entity */
    ENS_ARRAY(uint32_t) rows;      /* each entity's row, or ENS_NONE; it may end early */
    ENS_ARRAY(uint64_t) revisions; /* like `rows`: when it was last set or removed there */
    size_t capacity;               /* of the columns */
} ens_dense_table;

/* Free it also when this fails. */
bool ens_table_init(ens_dense_table *table, const ens_allocator *alloc,
                    const ens_descriptor *descriptor);
void ens_table_free(ens_dense_table *table, const ens_allocator *alloc);

static inline uint32_t ens_table_row(const ens_dense_table *table, uint32_t slot) {
    return slot < table->rows.count ? table->rows.items[slot] : ENS_NONE;
}

/* How many uint64_t hold one value. */
static inline size_t ens_table_words(const ens_dense_table *table) {
    return (table->descriptor->value.size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

void ens_table_read(const ens_dense_table *table, uint32_t row, void *value);
void ens_table_write(ens_dense_table *table, uint32_t row, const void *value);

/* Makes room for one more row, for the entity in `slot`. */
bool ens_table_reserve(ens_dense_table *table, const ens_allocator *alloc, uint32_t slot);

/* Inserting moves the row that was there to the end, and removing moves the last row into the gap,
 * so each exactly undoes the other. */
void ens_table_insert(ens_dense_table *table, uint32_t row, uint32_t slot, const void *value);
void ens_table_remove(ens_dense_table *table, uint32_t row);

#endif
