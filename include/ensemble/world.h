/* ensemble::world is the reference host: it keeps built scenes as entities, and feeds a renderer.
 *
 *     ens_level *level = ens_load(&(ens_load_desc){.path = "level.json",
 *                                                  .models = ens_kit_loader()}, &report);
 *     ens_world *world = ens_world_make(NULL);
 *     ens_scene *scene = ens_build(level, &(ens_build_desc){.host = ens_world_host(world)},
 *                                  &report);
 *     ens_feed *feed = ens_feed_make(world, NULL);
 *
 *     // Each frame:
 *     ens_advance(scene, seconds);
 *     ens_feed_update update;
 *     if (ens_feed_next(feed, &update, &report)) {
 *         // Give the renderer update.catalog if update.catalog_changed, then update.envelope.
 *     }
 *
 *     ens_feed_free(feed);
 *     ens_dispose(scene);
 *     ens_world_free(world);
 *     ens_unload(level);
 *
 * For sun, sky, terrain and water, register <ensemble/preset_scene.h>; for clips and spinning,
 * <ensemble/preset_interactive.h>. To make entities of your own, see <ensemble/store.h>.
 *
 * The rules of <ensemble/core.h> hold here too, and a NULL world or feed is one that memory ran out
 * for. A world and its feeds belong to one thread at a time.
 */
#ifndef ENSEMBLE_WORLD_H
#define ENSEMBLE_WORLD_H

#include "ensemble/envelope.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Worlds --------------------------------------------------------------------------------- */

typedef struct ens_world ens_world;

/* How many entities may have a Transform: 2,097,152, or 65,536. */
typedef enum ens_world_limits { ENS_LARGE_LIMITS, ENS_STANDARD_LIMITS } ens_world_limits;

typedef struct ens_world_desc {
    ens_allocator alloc; /* zeroed: realloc and free */
    ens_world_limits limits;
    /* It checks each value and nothing more: parents and places are just words, no entity has a
     * matrix, and nothing is drawn. */
    bool no_hierarchy;
} ens_world_desc;

/* An empty world, or NULL if memory runs out. */
ens_world *ens_world_make(const ens_world_desc *desc);

/* Dispose of its scenes and free its feeds first. */
void ens_world_free(ens_world *world);

/* For ens_build_desc. The level must have been loaded with ens_kit_loader(), or with no loader, in
 * which case every mesh is a box. Each scene gets a root entity, and each piece an entity with the
 * piece's id; where another scene in the world has taken that id, it gets one made up for it.
 *
 * A piece is refused, with a problem, if its id is longer than 256 UTF-16 code units, a part of its
 * position passes 1,000,000, or a part of its scale is outside 0.0001 to 10,000 in size and is not
 * zero. So is one with more than 127 pieces above it. */
ens_host ens_world_host(ens_world *world);

/* For a feature's behaviour: the world behind its context's host; NULL for any other host. */
ens_world *ens_world_of(const ens_host *host);

/* The height of the terrain or the ground at (x, z), as the provinces of every scene in the world
 * carve it. False where there is neither. */
bool ens_world_ground_height(const ens_world *world, double x, double z, double *y);

/* The same in any place. NULL is the one that scenes are built in. */
bool ens_place_ground_height(const ens_world *world, const char *place, double x, double z,
                             double *y);

/* ---- Entities ------------------------------------------------------------------------------- */

/* It is refused once its entity is gone. All zero is no entity. */
typedef struct ens_entity {
    uint32_t slot, generation;
} ens_entity;

size_t ens_entity_count(const ens_world *world);

/* By id, or no entity; and by a node that this host made. */
ens_entity ens_find_entity(const ens_world *world, const char *id);
ens_entity ens_node_entity(ens_node node);

/* Valid for as long as the entity lives; NULL for a stale handle. */
const char *ens_entity_id(const ens_world *world, ens_entity entity);

/* Where it stands now. The matrix may shear, but never mirrors or flattens: a piece's reflection
 * belongs to its mesh, and a scale of zero counts as 1. False for a stale handle. */
bool ens_entity_matrix(const ens_world *world, ens_entity entity, ens_mat4 *matrix);

/* ---- Feeds: what a renderer is told --------------------------------------------------------- */

typedef struct ens_feed ens_feed;

/* A feed for one renderer. A NULL `place` is the one that scenes are built in. */
ens_feed *ens_feed_make(ens_world *world, const char *place);
void ens_feed_free(ens_feed *feed);

/* Terrain is finest near the eye, and on the side toward the target if that is another point. Until
 * you say where yours are, they are those of the level's camera, or else above the pieces. Call it
 * as often as you like: the next update brings only the chunks that change. */
void ens_feed_focus(ens_feed *feed, ens_vec3 eye, ens_vec3 target);

/* Makes the next update a baseline: for a new renderer, or one that refused an update. */
void ens_feed_restart(ens_feed *feed);

/* All of it is valid until the world changes or the feed is used again. */
typedef struct ens_feed_update {
    /* What the draws need, both before this envelope and after it: so install it first. */
    ens_geometry_catalog catalog;
    bool catalog_changed; /* since the last update; always, with a baseline */
    ens_envelope envelope;
} ens_feed_update;

/* First a baseline, and from then on deltas, which cost in proportion to what has changed. It is
 * false only if memory runs out, and the next update is then a baseline again. */
bool ens_feed_next(ens_feed *feed, ens_feed_update *update, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
