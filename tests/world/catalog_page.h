#ifndef TEST_WORLD_CATALOG_PAGE_H
#define TEST_WORLD_CATALOG_PAGE_H

#include "base/buffer.h"
#include "ensemble/store.h"

/* Appends docs/components.md, made from the table of components. */
void write_catalog_page(ens_world *world, ens_buffer *page);

#endif
