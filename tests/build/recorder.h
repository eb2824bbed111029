/* A host and a feature that record all that is done to them, and fail the test when a rule of the
 * instantiator is broken: a node under a removed parent, a handle held after its disposal. */
#ifndef TEST_RECORDER_H
#define TEST_RECORDER_H

#include "support/levels.h"

#include "base/buffer.h"

typedef struct recorded_node {
    char id[32];
    struct recorded_node *parent;
    ens_pose pose;
    int child_count, probe_count;
} recorded_node;

/* The handle of the feature "probe". Its link takes hold of the probes on the pieces that its
 * settings find: `id`, `role` and `near`. It also reads `point`, `links` and `asset`, and
 * `fail` ("bind" or "link") or `early` make it fail. */
typedef struct probe {
    struct recorder *recorder;
    recorded_node *node;
    char name[64];
    double number;  /* a setting, as bind saw it */
    char seen[256]; /* what link saw */
    struct probe *held[64];
    size_t held_count;
    int holder_count, tick_count;
} probe;

typedef struct recorder {
    ens_buffer log;
    int node_count, probe_count, link_count;
    ens_registry *registry;
    ens_level *level;
    ens_scene *scene;
    ens_report report;
} recorder;

/* The host refuses any pose with x = 666. */
ens_host recorder_host(recorder *recorder);
bool recorder_register(recorder *recorder, ens_registry *registry);

/* Loads and builds level.json; and disposes of it, checking that nothing is left. */
void recorder_start(recorder *recorder);
void recorder_stop(recorder *recorder);

/* The log since it was last checked must be exactly this. */
#define assert_log(recorder, expected)                                                             \
    (assert_string_equal(ens_buffer_text(&(recorder)->log), (expected)),                           \
     ens_buffer_truncate(&(recorder)->log, 0))

probe *recorder_probe(recorder *recorder, const char *id);

#endif
