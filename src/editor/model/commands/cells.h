/* An area as a short list of rectangles of cells. Nothing here costs more for a larger rectangle.
 */
#ifndef ENS_EDITOR_MODEL_COMMANDS_CELLS_H
#define ENS_EDITOR_MODEL_COMMANDS_CELLS_H

#include "base/memory.h"
#include "vocab/scene/area.h"

bool ens_area_has(const ens_rects *area, int64_t x, int64_t z);

/* Each leaves the rectangles that it need not touch as they are, and in their order. False if
 * memory runs out. */
bool ens_area_add(const ens_allocator *alloc, ens_rects *area, ens_rect cells);
bool ens_area_erase(const ens_allocator *alloc, ens_rects *area, ens_rect cells);

#endif
