/* The components of one world: those that every world has, and a game's own. */
#ifndef ENS_WORLD_CATALOG_H
#define ENS_WORLD_CATALOG_H

#include "json/writer.h"
#include "world/state.h"

/* All of a store's components in the order of their names. */
typedef struct ens_catalog_order {
    struct ens_named_component {
        const char *name;
        ens_component component;
    } * items;
    size_t count;
} ens_catalog_order;

/* `items` is NULL if the arena fails. */
ens_catalog_order ens_order_catalog(const ens_store *store, ens_arena *arena);

/* Writes the members of the manifest, `format` and `components`, into an open object. */
void ens_write_catalog(ens_json_writer *writer, const ens_world *world);

/* Empties the world's text, and gives a writer on it. */
ens_json_writer ens_world_begin_text(ens_world *world, int open_levels);
const char *ens_world_end_text(const ens_world *world); /* NULL if memory ran out */

#endif
