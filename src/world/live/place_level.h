/* A place's `ensemble` as an ordinary level. Its pieces take their poses, parents and models from
 * the objects that they stand for, so that those are written only once. */
#ifndef ENS_WORLD_LIVE_PLACE_LEVEL_H
#define ENS_WORLD_LIVE_PLACE_LEVEL_H

#include "ensemble/world_live.h"
#include "format/bundle.h"
#include "world/document/document.h"

/* Of its mesh at rest, with `model_scale` in it; empty where it has none. */
ens_bounds ens_object_bounds(const ens_world_doc *doc, const ens_doc_object *object);

/* Start with zero. It must stay where it is. */
typedef struct ens_place_level {
    ens_arena arena;
    const ens_world_doc *doc;
    const ens_doc_place *place;
    ens_level *level;
    ens_map object_by_piece;
    ens_bundle bundle;
    ens_buffer project;
} ens_place_level;

/* False after an error. Free it either way, and after its scenes. */
bool ens_place_level_load(ens_place_level *packed, const ens_world_doc *doc,
                          const ens_doc_place *place, const ens_live_desc *desc,
                          ens_report *report);
void ens_place_level_free(ens_place_level *packed);

/* Adds the problems of the level, or of a build of it, at their places in the world document. False
 * if memory ran out, then or now. */
bool ens_place_level_report(const ens_place_level *packed, const ens_report *found,
                            ens_report *report);

#endif
