#include "world/table.h"

#include <string.h>

bool ens_table_init(ens_dense_table *table, const ens_allocator *alloc,
                    const ens_descriptor *descriptor) {
    *table = (ens_dense_table){.descriptor = descriptor};
    for (size_t i = 0; i < descriptor->value.field_count; i++) {
        const ens_field *field = &descriptor->value.fields[i];
        ens_field_layout layout = ens_layout_of_field(field->type);
        size_t size = layout.cell_size;
        for (size_t part = 0; part < layout.cells; part++) {
            ens_column column = {.offset = field->offset + part * size, .size = size};
            if (!ens_array_push(alloc, &table->columns, column)) return false;
        }
    }
    return true;
}

void ens_table_free(ens_dense_table *table, const ens_allocator *alloc) {
    for (size_t i = 0; i < table->columns.count; i++) {
        ens_free(alloc, table->columns.items[i].cells);
    }
    ens_array_free(alloc, &table->columns);
    ens_array_free(alloc, &table->slots);
    ens_array_free(alloc, &table->rows);
    ens_array_free(alloc, &table->revisions);
}

/* Most cells are doubles, and a copy of a constant size needs no call. */
static void copy_cell(char *to, const char *from, size_t size) {
    if (size == sizeof(double)) {
        memcpy(to, from, sizeof(double));
    } else {
        memcpy(to, from, size);
    }
}

void ens_table_read(const ens_dense_table *table, uint32_t row, void *value) {
    for (size_t i = 0; i < table->columns.count; i++) {
        const ens_column *column = &table->columns.items[i];
        copy_cell((char *)value + column->offset, column->cells + row * column->size, column->size);
    }
}

void ens_table_write(ens_dense_table *table, uint32_t row, const void *value) {
    for (size_t i = 0; i < table->columns.count; i++) {
        const ens_column *column = &table->columns.items[i];
        copy_cell(column->cells + row * column->size, (const char *)value + column->offset,
                  column->size);
    }
}

bool ens_table_reserve(ens_dense_table *table, const ens_allocator *alloc, uint32_t slot) {
    if (!ens_array_reserve(alloc, &table->rows, (size_t)slot + 1) ||
        !ens_array_reserve(alloc, &table->revisions, (size_t)slot + 1)) {
        return false;
    }
    while (table->rows.count <= slot) {
        table->rows.items[table->rows.count++] = ENS_NONE;
        table->revisions.items[table->revisions.count++] = 0;
    }

    if (table->slots.count < table->capacity) return true;
    if (!ens_array_reserve(alloc, &table->slots, table->slots.count + 1)) return false;
    for (size_t i = 0; i < table->columns.count; i++) {
        ens_column *column = &table->columns.items[i];
        char *cells = ens_resize(alloc, column->cells, table->slots.capacity, column->size);
        if (!cells) return false;
        column->cells = cells;
    }
    table->capacity = table->slots.capacity;
    return true;
}

static void move_row(ens_dense_table *table, uint32_t to, uint32_t from) {
    if (to == from) return;
    for (size_t i = 0; i < table->columns.count; i++) {
        const ens_column *column = &table->columns.items[i];
        copy_cell(column->cells + to * column->size, column->cells + from * column->size,
                  column->size);
    }
    table->slots.items[to] = table->slots.items[from];
    table->rows.items[table->slots.items[to]] = to;
}

void ens_table_insert(ens_dense_table *table, uint32_t row, uint32_t slot, const void *value) {
    move_row(table, (uint32_t)table->slots.count++, row);
    table->slots.items[row] = slot;
    table->rows.items[slot] = row;
    ens_table_write(table, row, value);
}

void ens_table_remove(ens_dense_table *table, uint32_t row) {
    table->rows.items[table->slots.items[row]] = ENS_NONE;
    move_row(table, row, (uint32_t)--table->slots.count);
}
