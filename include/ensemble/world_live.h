/* Brings a world document to life: an entity for each object and light of every place, and for each
 * place that was packed from a level, a scene whose features are bound to those entities.
 *
 *     ens_world_doc_desc file = {.path = "museum.json"};
 *     ens_world_doc *doc = ens_world_doc_load(&file, &report);
 *     ens_live *live = ens_live_open(doc, &(ens_live_desc){.registry = registry}, &report);
 *     ens_feed *feed = ens_feed_make(ens_live_world(live), ens_world_doc_describe(doc).start);
 *
 *     // Each frame: ens_live_advance(live, seconds), and then ens_feed_next.
 *
 *     ens_feed_free(feed);
 *     ens_live_close(live);
 *     ens_world_doc_free(doc);
 *
 * To go over to another revision, open it, and give the first update of its feed to
 * ens_renderer_install, which swaps the catalog and the draws in one step or not at all.
 *
 * The rules of <ensemble/world.h> hold here too, and a NULL ens_live is an empty one.
 */
#ifndef ENSEMBLE_WORLD_LIVE_H
#define ENSEMBLE_WORLD_LIVE_H

#include "ensemble/world_document.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_live ens_live;

typedef struct ens_live_desc {
    /* As in ens_load_desc. What a place kept of its project file lies between the two. */
    const ens_registry *registry;
    const ens_preset *presets;
    size_t preset_count;
    ens_env env; /* its allocator and its regular expressions; no file is read */
} ens_live_desc;

/* It keeps the document alive. One error, such as a feature that fails to bind, gives NULL. */
ens_live *ens_live_open(ens_world_doc *doc, const ens_live_desc *desc, ens_report *report);

/* Free its world's feeds first. */
void ens_live_close(ens_live *live);

/* Its own. Each entity of an object or a light has that one's `entityId`. */
ens_world *ens_live_world(const ens_live *live);

/* Its own, and only for reading. NULL for a place that has no `ensemble`. Pieces keep the ids that
 * their author gave them, and ens_node_entity gives the entity of a piece's node. */
ens_scene *ens_live_scene(const ens_live *live, const char *place);
const ens_level *ens_live_level(const ens_live *live, const char *place);

/* Lets time pass in every place, in ticks of 1/60 s: for features, clips and waves. */
void ens_live_advance(ens_live *live, double seconds);

#ifdef __cplusplus
}
#endif

#endif
