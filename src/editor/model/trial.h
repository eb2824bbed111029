/* Trying scenarios out on the open level. A run has a build and a world of its own, so it can never
 * change the document, its history or the workspace's scene. It ends when the level is edited. */
#ifndef ENS_EDITOR_MODEL_TRIAL_H
#define ENS_EDITOR_MODEL_TRIAL_H

#include "editor/model/workspace.h"
#include "ensemble/scenario.h"

typedef struct ens_trial ens_trial;

/* Is told of a run's world, and of NULL before that is freed. False keeps the run from starting. */
typedef bool ens_trial_viewer(void *user, ens_world *world);

/* NULL if memory runs out. Free it before its workspace. */
ens_trial *ens_trial_make(ens_workspace *workspace, ens_trial_viewer *viewer, void *user);
void ens_trial_free(ens_trial *trial);

/* ---- What can be run: the project's scenarios, the registry's, and last a free run ---- */

typedef struct ens_trial_choice {
    const char *key; /* tells it from the others, also after they are read again */
    const char *name, *description;
    const char *path; /* NULL if it has no file */
    double seed;      /* its own */
} ens_trial_choice;

/* Each is valid until the trial is next changed. There are none while no level is open. */
size_t ens_trial_choice_count(ens_trial *trial);
ens_trial_choice ens_trial_choice_at(ens_trial *trial, size_t index);
ens_trial_choice ens_trial_chosen(ens_trial *trial);

/* Both reset the run. Without a seed, the scenario has its own. */
void ens_trial_choose(ens_trial *trial, const char *key);
void ens_trial_set_seed(ens_trial *trial, bool has_seed, uint64_t seed);

/* Reads the scenarios again. If the file of a run has changed, that starts over. */
void ens_trial_look_at_disk(ens_trial *trial);

/* What is wrong with the chosen one, for the level as it is now. */
const ens_report *ens_trial_problems(ens_trial *trial);

/* ---- Running ---- */

typedef enum ens_trial_state {
    ENS_TRIAL_IDLE, /* there is no run, though the log of one that an edit ended may be left */
    ENS_TRIAL_RUNNING,
    ENS_TRIAL_PAUSED,
    ENS_TRIAL_OVER /* its world still stands */
} ens_trial_state;

typedef struct ens_trial_status {
    ens_trial_state state;
    double time, seconds; /* a free run has 0 seconds */
    bool has_seed;
    uint64_t seed;
    size_t line_count, failure_count;
} ens_trial_status;

ens_trial_status ens_trial_status_of(ens_trial *trial);

/* Where there is no run, or it is over, the first two start one. */
void ens_trial_play(ens_trial *trial);
void ens_trial_step(ens_trial *trial); /* one tick, and then it is paused */
void ens_trial_pause(ens_trial *trial);
void ens_trial_reset(ens_trial *trial);

/* Lets a run that is not paused have as many whole ticks as are due. True while it is running. */
bool ens_trial_advance(ens_trial *trial, double seconds);

typedef struct ens_trial_line {
    const char *text;
    ens_line_kind kind;
} ens_trial_line;

ens_trial_line ens_trial_line_at(const ens_trial *trial, size_t index);

#endif
