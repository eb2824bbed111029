/* The scene's generators, and what they share. */
#ifndef ENS_VOCAB_GENERATORS_H
#define ENS_VOCAB_GENERATORS_H

#include "base/buffer.h"

void ens_expand_tiles(ens_expansion *expansion, const ens_json *settings, void *user);
double ens_count_tiles(const ens_json *settings, void *user);

void ens_expand_scatter(ens_expansion *expansion, const ens_json *settings, void *user);
double ens_count_scatter(const ens_json *settings, void *user);

/* ens_expansion_alloc as an allocator, for arrays and buffers that grow. Nothing needs freeing. */
ens_allocator ens_scratch(ens_expansion *expansion);

/* Text that lasts as long as the expansion. It is cut short if memory runs out. */
const char *ens_scratch_text(ens_expansion *expansion, const char *format, ...) ENS_PRINTF(2, 3);

#endif
