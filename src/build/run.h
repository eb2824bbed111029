/* A run of a scenario, and what its files share. */
#ifndef ENS_BUILD_RUN_H
#define ENS_BUILD_RUN_H

#include "build/scene.h"
#include "ensemble/scenario.h"
#include "format/checker.h"

enum {
    ENS_RUN_MOST_SECONDS = 3600,
    ENS_RUN_MOST_STEPS = 100000,
    ENS_RUN_MOST_ACTORS = 10000,
    ENS_RUN_MOST_LINES = 1000000
};

typedef enum ens_step_kind {
    ENS_STEP_SPAWN,
    ENS_STEP_FLYBY,
    ENS_STEP_LOG,
    ENS_STEP_ACTION, /* one of the registry's; those before it are the runner's own */
    ENS_STEP_EXPECT
} ens_step_kind;

/* A step that passed its checks. */
typedef struct ens_step {
    uint64_t tick;
    size_t index; /* in the file, which orders the steps of one tick */
    ens_step_kind kind;
    const ens_json *source;
    ens_json settings;       /* an action's, with its defaults; or the expectation */
    const ens_entry *action; /* of the registry */
    size_t first_actor, actor_count;
} ens_step;

typedef struct ens_run_actor {
    ens_actor actor;
    uint64_t tick; /* at which it comes */
    bool is_due;   /* it has come, or will have by the step that is being checked */
    bool has_node;
    double scale;
    ens_vec3 facing;
    ens_vec3 exit, course; /* one that passes is gone beyond the plane of these */
} ens_run_actor;

struct ens_run {
    ens_arena arena; /* `failed` stands for the whole run */
    ens_scene *scene;
    ens_content *content; /* kept for its registry and meshes, should the scene be rebuilt */
    ens_scenario_desc desc;
    ens_json_doc *doc;
    ens_registry *own; /* the runner's actions and facts */

    uint64_t tick, last_tick;
    uint64_t draws;
    ENS_ARRAY(ens_step) steps; /* in the order in which they are done */
    size_t next_step;
    const ens_json *expectation; /* the one being judged */
    int depth;                   /* of calls into the run from its own callbacks */
    bool is_over, has_failed;

    ENS_ARRAY(ens_run_actor *) cast; /* all that the steps name */
    ens_map cast_by_id;
    ENS_ARRAY(ens_run_actor *) actors; /* those that have come */
    ENS_ARRAY(const char *) log;
    ENS_ARRAY(ens_line_kind) kinds;
};

/* Notes the outcome of something that allocates, and passes it on. */
static inline bool ens_run_allocated(ens_run *run, bool succeeded) {
    if (!succeeded) run->arena.failed = true;
    return succeeded;
}

void ens_run_note(ens_run *run, ens_line_kind kind, const char *format, ...) ENS_PRINTF(3, 4);

/* The first tick that is not before a time. */
uint64_t ens_run_tick_at(const ens_run *run, double seconds);

/* A tick as seconds, with two decimals. */
typedef struct ens_time_text {
    char text[32];
} ens_time_text;
ens_time_text ens_run_time_text(const ens_run *run, uint64_t tick);

/* ---- Reading (run_steps.c) ---- */

/* A registry of the runner's own actions and facts; NULL if memory runs out. The actions have only
 * their schemas, and are in the order of ens_step_kind. */
ens_registry *ens_runner_registry(const ens_env *env);

/* Reads run->doc. False after any error. */
bool ens_run_read(ens_run *run, ens_report *report);

/* The same for one step that is to be done now. */
bool ens_run_read_step(ens_run *run, ens_json_doc *doc, ens_step *step, ens_report *report);

/* Each is false after an error on `name`. */
bool ens_check_name(ens_run *run, ens_checker *checker, const char *widget, const ens_json *name);
bool ens_check_subsystem(ens_run *run, ens_checker *checker, const ens_json *piece,
                         const ens_json *label);

/* ---- Actors (run_actors.c) ---- */

/* Gives each actor of the step its id, and a place in the cast. */
void ens_cast_actors(ens_run *run, ens_checker *checker, ens_step *step);
void ens_uncast_actors(ens_run *run, size_t first);
void ens_bring_actors(ens_run *run, const ens_step *step);
void ens_fly_actors(ens_run *run);
void ens_show_actors(ens_run *run); /* brings their nodes up to date */

const ens_mesh *ens_run_mesh(ens_run *run, const char *name, bool *is_known);

/* ---- Where things are now (run_places.c) ---- */

ens_vec3 ens_run_piece_at(ens_run *run, ens_piece piece);
ens_zone ens_run_zone(ens_run *run, const ens_zone *placed);

/* Where the piece, actor, point or zone of that id is. False if there is none yet. */
bool ens_run_locate(ens_run *run, const char *id, ens_vec3 *at);

/* ---- Expectations (run_facts.c) ---- */

bool ens_add_runner_facts(ens_registry *registry);
void ens_check_expectation(ens_run *run, ens_checker *checker, const ens_json *expectation);
bool ens_judge(ens_run *run, const ens_json *expectation);

#endif
