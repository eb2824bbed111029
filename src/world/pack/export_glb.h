#ifndef ENS_WORLD_PACK_EXPORT_GLB_H
#define ENS_WORLD_PACK_EXPORT_GLB_H

#include "base/buffer.h"
#include "ensemble/world_pack.h"

/* Appends what ens_world_doc_export_glb writes. `path` is for problems. */
bool ens_world_doc_glb(const ens_world_doc *doc, const char *path, ens_buffer *bytes,
                       ens_report *report);

#endif
