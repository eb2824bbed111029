/* A level of the starter kit, built into a world with every preset. In JSON, ' stands for ". */
#ifndef TEST_PRESETS_FIGHT_H
#define TEST_PRESETS_FIGHT_H

#include "support/support.h"

#include "base/buffer.h"
#include "ensemble/scenario.h"
#include "ensemble/store.h"

typedef struct fight {
    ens_allocator alloc;
    ens_insertion insertion;
    ens_report report;
    ens_level *level;
    ens_world *world;
    ens_scene *scene;
    ens_run *run;
} fight;

/* For cmocka: the registry that every fight uses. */
int make_registry(void **state);
int free_registry(void **state);
const ens_registry *fight_registry(void);

ens_level *load_text(const char *json, ens_report *report);
ens_level *load_rig(ens_report *report);

/* Each must go without a problem. */
void build_fight(fight *f);
void open_fight(fight *f, const char *level);
void start_run(fight *f, const char *scenario);
void edit_fight(fight *f, ens_edit_op op, const char *path, const char *json);

/* Runs it to its end. Whether it passed. */
bool finish_run(fight *f);

/* The lines of the run's log, to be freed. */
ens_buffer log_of(const fight *f);

/* Frees the run and the scene, after which the world must be empty. */
void dispose_fight(fight *f);
void close_fight(fight *f);

/* How many entities have this component. */
size_t count_with(const ens_world *world, const char *component);

#endif
