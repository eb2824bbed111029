/* A level built into a world, and a stand-in for a renderer that watches its feed.
 *
 * Every mesh of the kit is made of the triangle (1,0,0) (0,2,0) (0,0,3):
 *   wedge  one node
 *   mill   Tower; below it Sails at (0,5,0), and Flag_nocast with Cloth_noshadow below that.
 *          Its clip "turn" takes Sails from 0 to 90 degrees about Z in 2 seconds.
 *   blob   one node, whose clip "swell" morphs it to twice its size in 1 second
 */
#ifndef TEST_WORLD_STAGE_H
#define TEST_WORLD_STAGE_H

#include "support/support.h"

#include "base/math.h"
#include "world/state.h"

typedef struct seen_draw {
    ens_draw draw; /* without its pointers */
    char geometry[64];
    ens_vec3 corner; /* where its first vertex stands, after any pose */
} seen_draw;

/* It fails the test if an update names missing geometry, or drops some that is in use. */
typedef struct watcher {
    ens_feed *feed;
    ens_feed_update last;
    seen_draw draws[512];
    size_t count;
    ens_environment environment; /* its pointers are to the three below */
    ens_light lights[16];
    ens_ambient ambients[4];
    ens_model_image ground_image;
} watcher;

typedef struct stage {
    ens_allocator alloc;
    bool (*presets[2])(ens_registry *registry, ens_report *report);
    ens_insertion insertion;
    const char *place; /* that is watched; NULL: that of the scene */

    ens_report report;
    ens_registry *registry;
    ens_level *level;
    ens_world *world;
    ens_scene *scene;
    watcher seen;
} stage;

/* Into the working folder: kit/ and red.png; and level.json. In `pieces`, ' stands for ". */
void write_kit(void);
void write_level(double library_scale, const char *pieces);

/* Loads level.json, builds it and watches the baseline. Whether there was no error. */
bool open_stage(stage *s);
void close_stage(stage *s);

/* Writes the kit and the level, and opens the stage, whose problems must be `codes`. */
void show(stage *s, const char *pieces, const char *codes);

/* Replaces the level's pieces, rebuilds and watches. */
void reshow(stage *s, const char *pieces);

bool watch(watcher *seen, ens_report *report);

/* NULL if the catalog lacks the key. */
const ens_model_primitive *primitive_of(ens_geometry_catalog catalog, const char *key);

/* NULL if the piece has no such draw. */
const seen_draw *draw_of(const stage *s, const char *id, size_t part);

/* What the deltas have added up to must be what a new feed starts with. */
void assert_like_a_baseline(const stage *s);

#define assert_at(actual, wanted_x, wanted_y, wanted_z)                                            \
    assert_near(ens_vec3_length(ens_vec3_sub((actual), (ens_vec3){wanted_x, wanted_y, wanted_z})), \
                0, 1e-5)

#endif
