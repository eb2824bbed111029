/* Scenarios run a situation on a built scene, and say whether it went as expected.
 *
 *     ens_scenario_desc desc = {.path = "dry-day.json"};
 *     ens_run *run = ens_run_start(scene, &desc, &report);
 *     while (ens_run_step(run)) continue;
 *     ens_run_info info = ens_run_describe(run);
 *     for (size_t i = 0; i < info.log.count; i++) puts(info.log.items[i]);
 *     ens_run_free(run);
 *
 * The runner owns the clock, the seed, the log, and the actors that `spawn` and `flyby` bring in.
 * All else comes from the actions and facts that you register. docs/scenarios.md gives the format.
 * It is part of ensemble::core, and the rules of <ensemble/core.h> hold here too.
 */
#ifndef ENSEMBLE_SCENARIO_H
#define ENSEMBLE_SCENARIO_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_run ens_run;

/* ---- Running -------------------------------------------------------------------------------- */

/* Data, in a file or in `text`; or else a callback. */
typedef struct ens_scenario_desc {
    const char *path;
    const void *text;
    size_t text_size;
    void (*tick)(ens_run *run, void *user); /* before each tick, and once after the last */
    void *user;
    const char *name; /* of a callback, or of data that has none */
    double seconds;   /* of a callback; an hour at most */
    bool has_seed;    /* false: the scenario's own, or 0 */
    uint64_t seed;
} ens_scenario_desc;

/* Checks all of it first: an unknown action, piece or fact is an error, and gives NULL. A run
 * changes its scene and never its level, so to run again, build again. Free it before the scene. */
ens_run *ens_run_start(ens_scene *scene, const ens_scenario_desc *desc, ens_report *report);
void ens_run_free(ens_run *run);

/* Does the steps that are due, and lets one tick pass: actors fly, features and systems update, and
 * the actors' nodes follow. After the last tick it does the last steps too, and is false. */
bool ens_run_step(ens_run *run);

typedef enum ens_line_kind { ENS_LINE_NOTE, ENS_LINE_PASSED, ENS_LINE_FAILED } ens_line_kind;

/* Valid until the next step. */
typedef struct ens_run_info {
    const char *name;
    double time, seconds;
    bool is_over;
    bool passed; /* so far */
    ens_string_list log;
    const ens_line_kind *kinds; /* one for each line of the log */
    uint64_t seed;
    bool out_of_memory; /* it ended early, and failed */
} ens_run_info;

ens_run_info ens_run_describe(const ens_run *run);

/* ---- For callbacks, actions, facts and features --------------------------------------------- */

ens_scene *ens_run_scene(const ens_run *run);

/* The run that is under way on a scene. NULL for none, which each function here takes. */
ens_run *ens_scene_run(const ens_scene *scene);

/* From 0 to just below 1. It depends only on the seed and on how many were drawn. */
double ens_run_random(ens_run *run);

/* Each adds a line with the time; the second also fails the run, which goes on. */
void ens_run_log(ens_run *run, const char *line);
void ens_run_fail(ens_run *run, const char *line);

/* Does one step now, given as in a file and without its `at`. False, with the cause in the log, if
 * it is wrong or its expectation is not met. */
bool ens_run_do(ens_run *run, const char *json);

/* Something that a scenario brought in. It has a node of the host, and flies straight on until you
 * change it: you may write `at`, `velocity` and `is_gone`. Its address lasts as long as the run. */
typedef struct ens_actor {
    const char *id;
    const ens_mesh *mesh; /* a placeholder if the step names none */
    ens_node node;
    const ens_json *values; /* those of its step */
    bool is_passing;        /* `flyby` made it, and not `spawn` */
    ens_vec3 at, velocity;  /* in the world; its -Z faces the way that it flies */
    bool is_gone;           /* its node is then removed */
} ens_actor;

/* In the order in which they came. */
size_t ens_actor_count(const ens_run *run);
ens_actor *ens_actor_at(ens_run *run, size_t index);
ens_actor *ens_find_actor(ens_run *run, const char *id); /* NULL if it has not come */

/* ---- Actions and facts of your own ---------------------------------------------------------- */

/* {"at": 1, "do": NAME, ...}. The step is valid by the schema, with its defaults filled in. */
typedef struct ens_action_desc {
    const char *name;
    /* JSON Schema text for the step's other members. Those marked "x-widget": "ref", "zone",
     * "point", "path", "mesh", "actor" or "role" must name one that exists; "place" a piece, point,
     * zone or actor; and "subsystem" one of the step's "piece". A member that the schema does not
     * list is an error. */
    const char *schema;
    void (*act)(ens_run *run, const ens_json *step, void *user);
    void *user;
} ens_action_desc;

/* What an expectation is about: its "piece", "actor" or "zone", or with none, the whole scene. */
typedef enum ens_subject_kind {
    ENS_ABOUT_SCENE = 1 << 0,
    ENS_ABOUT_PIECE = 1 << 1,
    ENS_ABOUT_ACTOR = 1 << 2,
    ENS_ABOUT_ZONE = 1 << 3
} ens_subject_kind;

typedef struct ens_subject {
    ens_subject_kind kind;
    const char *id;
    ens_piece piece;
    const char *subsystem; /* the label of one of the piece's; or NULL */
    ens_actor *actor;
    const ens_zone *zone;
} ens_subject;

/* Its `type` is ENS_JSON_ABSENT where the subject has no such fact. */
typedef struct ens_fact {
    ens_json_type type;
    bool boolean;
    double number;
    const char *string; /* copied at once */
} ens_fact;

/* {"at": 3, "expect": {"piece": "tap", NAME: 4}} */
typedef struct ens_fact_desc {
    const char *name;
    const char *description;
    ens_json_type type; /* a boolean, a number or a string */
    unsigned about;     /* ens_subject_kind bits; 0: a piece */
    ens_fact (*find)(ens_run *run, const ens_subject *subject, void *user);
    void *user;
} ens_fact_desc;

/* As ens_register_feature. A scenario that is registered is offered by the editor. */
bool ens_register_action(ens_registry *registry, const ens_action_desc *desc, ens_report *report);
bool ens_register_fact(ens_registry *registry, const ens_fact_desc *desc, ens_report *report);
bool ens_register_scenario(ens_registry *registry, const ens_scenario_desc *desc,
                           ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
