/* From levels to a world document, and from that to a GLB.
 *
 *     ens_level *level = ens_load(&(ens_load_desc){.path = "level.json",
 *                                                  .models = ens_kit_loader()}, &report);
 *     ens_world_doc *doc = ens_pack(&(ens_pack_desc){&level, 1}, &report);
 *     if (doc) ens_world_doc_save(doc, NULL, "world.json", &report);
 *
 * The rules of <ensemble/world_document.h> hold here too.
 */
#ifndef ENSEMBLE_WORLD_PACK_H
#define ENSEMBLE_WORLD_PACK_H

#include "ensemble/world_document.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_pack_desc {
    /* Loaded with ens_kit_loader(). Each becomes a place of its name; the first is the start. */
    ens_level *const *levels;
    size_t level_count;
    const char *id; /* of the world; NULL: the first level's name */
    ens_allocator alloc;
} ens_pack_desc;

/* The same levels give the same bytes, wherever their files lie. Its limits are the standard ones
 * if it fits those. A piece's object has the piece's id; or, with the warning "shared-id",
 * "place/id" where an earlier level has taken that. NULL after "cannot-pack", "limit-exceeded" or
 * "out-of-memory": a level with errors, or with a mesh that is missing, is refused. */
ens_world_doc *ens_pack(const ens_pack_desc *desc, ens_report *report);

/* Writes one GLB, whole or not at all: a scene a place, of which the start is the first, and a node
 * an object, named by its id. All that glTF has no word for is in `extras`. `env` may be NULL.
 * False after "cannot-write", "limit-exceeded" or "out-of-memory". */
bool ens_world_doc_export_glb(const ens_world_doc *doc, const ens_env *env, const char *path,
                              ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
