#include "editor/model/trial.h"

#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "build/run.h"
#include "build/scenario_list.h"
#include "editor/model/state.h"

#include <math.h>

typedef struct listed_scenario {
    ens_trial_choice choice;
    ens_scenario_desc desc; /* a file's has its text, since the level's hooks would keep that */
    ens_io status;          /* of reading the file */
    ens_fingerprint fingerprint;
} listed_scenario;

struct ens_trial {
    ens_workspace *workspace;
    ens_trial_viewer *viewer;
    void *user;

    ens_arena listing;
    listed_scenario *listed;
    size_t listed_count;
    bool is_listed, is_checked;
    ens_revisions revisions; /* that the list, the problems and the run are of */
    const char *level_path;  /* interned */
    ens_report problems;
    const char *chosen; /* a key, interned; NULL is the first */
    bool has_seed;
    uint64_t seed;

    ens_trial_state state;
    ens_world *world;
    ens_scene *backdrop, *scene;
    ens_run *run;
    ens_fingerprint fingerprint; /* of the run's file */
    double owed_ticks, time, seconds;
    ens_arena texts; /* the log outlives its run */
    ENS_ARRAY(ens_trial_line) lines;
    size_t copied_count, failure_count;
};

#define FREE_RUN "(free)"

/* ---- The log ---- */

static void add_line(ens_trial *trial, const char *text, ens_line_kind kind) {
    ens_trial_line line = {ens_arena_string(&trial->texts, text), kind};
    trial->failure_count += kind == ENS_LINE_FAILED;
    if (!line.text || !ens_array_push(&trial->texts.alloc, &trial->lines, line))
        ens_note_out_of_memory(trial->workspace);
}

static void follow_run(ens_trial *trial) {
    ens_run_info info = ens_run_describe(trial->run);
    for (; trial->copied_count < info.log.count; trial->copied_count++)
        add_line(trial, info.log.items[trial->copied_count], info.kinds[trial->copied_count]);
    if (info.out_of_memory) add_line(trial, "Memory ran out.", ENS_LINE_FAILED);
    trial->time = info.time;
    if (info.is_over) trial->state = ENS_TRIAL_OVER;
}

ens_trial_line ens_trial_line_at(const ens_trial *trial, size_t index) {
    return index < trial->lines.count ? trial->lines.items[index] : (ens_trial_line){.text = ""};
}

/* ---- Ending ---- */

static void end_run(ens_trial *trial) {
    if (trial->state != ENS_TRIAL_IDLE) trial->viewer(trial->user, NULL);
    ens_run_free(trial->run);
    ens_dispose(trial->scene);
    ens_dispose(trial->backdrop);
    ens_world_free(trial->world);
    trial->run = NULL;
    trial->scene = trial->backdrop = NULL;
    trial->world = NULL;
    trial->state = ENS_TRIAL_IDLE;
}

void ens_trial_reset(ens_trial *trial) {
    end_run(trial);
    ens_array_free(&trial->texts.alloc, &trial->lines);
    ens_arena_free(&trial->texts);
    trial->copied_count = trial->failure_count = 0;
    trial->owed_ticks = trial->time = trial->seconds = 0;
}

static void catch_up(ens_trial *trial) {
    ens_revisions now = ens_workspace_revisions(trial->workspace), then = trial->revisions;
    trial->revisions = now;
    if (now.libraries != then.libraries) trial->is_listed = false;
    if (now.scene == then.scene && now.libraries == then.libraries) return;
    trial->is_checked = false;
    const ens_level *level = trial->workspace->level;
    if (!level || !ens_same(level->desc.path, trial->level_path)) {
        trial->level_path = level ? ens_intern(trial->workspace, level->desc.path) : NULL;
        ens_trial_reset(trial);
    } else if (now.scene != then.scene && trial->state != ENS_TRIAL_IDLE) {
        if (trial->state != ENS_TRIAL_OVER)
            add_line(trial, "The level has changed, which ends the run.", ENS_LINE_NOTE);
        end_run(trial);
    }
}

/* ---- The list ---- */

static void read_file(ens_trial *trial, listed_scenario *entry) {
    ens_buffer bytes = {.alloc = trial->listing.alloc};
    entry->status =
        ens_read_from_disk(trial->workspace, entry->desc.path, &bytes, &entry->fingerprint);
    entry->desc.text = ens_arena_text(&trial->listing, ens_buffer_text(&bytes), bytes.size);
    entry->desc.text_size = bytes.size;
    ens_buffer_free(&bytes);
}

static listed_scenario read_scenario(ens_trial *trial, ens_scenario_desc desc) {
    listed_scenario entry = {.desc = desc};
    if (desc.path && !desc.text) read_file(trial, &entry);
    ens_arena *arena = &trial->listing;
    ens_json_doc *doc = entry.desc.text ? ens_json_parse(&arena->alloc, "", entry.desc.text,
                                                         entry.desc.text_size, NULL)
                                        : NULL;
    const ens_json *root = doc ? &doc->root : NULL;
    const char *name = ens_get_string(root, "name", "");
    if (!name[0]) name = desc.name ? desc.name : ens_path_name(desc.path);
    entry.choice = (ens_trial_choice){
        .key = desc.name ? desc.name : desc.path,
        .name = ens_arena_string(arena, name),
        .description = ens_arena_string(arena, ens_get_string(root, "description", NULL)),
        .path = desc.path,
        .seed = desc.has_seed ? (double)desc.seed : ens_get_number(root, "seed", 0)};
    ens_json_free(doc);
    return entry;
}

static void list_scenarios(ens_trial *trial) {
    catch_up(trial);
    if (trial->is_listed) return;
    ens_arena_free(&trial->listing);
    trial->listed_count = 0;
    trial->is_listed = true;
    trial->is_checked = false;
    if (!trial->workspace->level) return;
    ens_scenario_list list = ens_list_scenarios(trial->workspace->level, &trial->listing, NULL);
    trial->listed = ENS_NEW(&trial->listing, listed_scenario, list.count + 1);
    for (size_t i = 0; trial->listed && i < list.count; i++)
        trial->listed[i] = read_scenario(trial, list.items[i]);
    if (!trial->listed || trial->listing.failed) {
        ens_note_out_of_memory(trial->workspace);
        return;
    }
    trial->listed[list.count] = (listed_scenario){
        .choice = {FREE_RUN, "Free run", .description = "The level by itself, with no steps."},
        .desc = {.name = "Free run", .seconds = ENS_RUN_MOST_SECONDS}};
    trial->listed_count = list.count + 1;
}

static const listed_scenario *find_chosen(ens_trial *trial) {
    list_scenarios(trial);
    for (size_t i = 0; i < trial->listed_count; i++) {
        if (ens_same(trial->listed[i].choice.key, trial->chosen)) return &trial->listed[i];
    }
    return trial->listed_count > 0 ? &trial->listed[0] : NULL;
}

size_t ens_trial_choice_count(ens_trial *trial) {
    list_scenarios(trial);
    return trial->listed_count;
}

ens_trial_choice ens_trial_choice_at(ens_trial *trial, size_t index) {
    return index < ens_trial_choice_count(trial) ? trial->listed[index].choice
                                                 : (ens_trial_choice){0};
}

ens_trial_choice ens_trial_chosen(ens_trial *trial) {
    const listed_scenario *chosen = find_chosen(trial);
    return chosen ? chosen->choice : (ens_trial_choice){0};
}

void ens_trial_choose(ens_trial *trial, const char *key) {
    trial->chosen = ens_intern(trial->workspace, key);
    trial->is_checked = false;
    ens_trial_reset(trial);
}

void ens_trial_set_seed(ens_trial *trial, bool has_seed, uint64_t seed) {
    trial->has_seed = has_seed;
    trial->seed = seed;
    ens_trial_reset(trial);
}

/* ---- Starting ---- */

static ens_run *start_on(const ens_trial *trial, const listed_scenario *chosen, ens_scene *scene,
                         ens_report *report) {
    if (chosen->status != ENS_IO_OK) {
        ens_report_error(report, "cannot-read", chosen->desc.path, "cannot read it: %s",
                         ens_io_reason(chosen->status));
        return NULL;
    }
    ens_scenario_desc desc = chosen->desc;
    if (trial->has_seed) {
        desc.has_seed = true;
        desc.seed = trial->seed;
    }
    return ens_run_start(scene, &desc, report);
}

const ens_report *ens_trial_problems(ens_trial *trial) {
    const listed_scenario *chosen = find_chosen(trial);
    if (trial->is_checked) return &trial->problems;
    trial->is_checked = true;
    ens_report_free(&trial->problems);
    /* A run that takes no step leaves its scene as it was. */
    if (chosen) ens_run_free(start_on(trial, chosen, trial->workspace->scene, &trial->problems));
    return &trial->problems;
}

static bool build_stage(ens_trial *trial, ens_report *report) {
    const ens_surroundings *around = &trial->workspace->around;
    trial->world = ens_world_make(&(ens_world_desc){.alloc = trial->texts.alloc});
    if (!trial->world) return ens_report_out_of_memory(report);
    ens_build_desc desc = {.host = ens_world_host(trial->world)};
    trial->backdrop = ens_build(around->level, &desc, report);
    desc.insertion = around->site;
    desc.samplers = ens_scene_samplers(trial->backdrop);
    trial->scene = ens_build(trial->workspace->level, &desc, report);
    return trial->scene && !report->out_of_memory;
}

static bool start_run(ens_trial *trial) {
    const listed_scenario *chosen = find_chosen(trial);
    ens_trial_reset(trial);
    if (!chosen || ens_trial_problems(trial)->errors > 0) return false;
    /* The Problems panel has all that a build can say, but that memory ran out. */
    ens_report found = {.alloc = trial->texts.alloc};
    if (build_stage(trial, &found)) trial->run = start_on(trial, chosen, trial->scene, &found);
    if (found.out_of_memory) ens_note_out_of_memory(trial->workspace);
    ens_report_free(&found);
    if (!trial->run || !trial->viewer(trial->user, trial->world)) {
        end_run(trial);
        return false;
    }
    trial->state = ENS_TRIAL_PAUSED;
    trial->fingerprint = chosen->fingerprint;
    if (!ens_same(chosen->choice.key, FREE_RUN))
        trial->seconds = ens_run_describe(trial->run).seconds;
    return true;
}

void ens_trial_look_at_disk(ens_trial *trial) {
    trial->is_listed = false;
    catch_up(trial);
    if (trial->state == ENS_TRIAL_IDLE) return;
    const listed_scenario *chosen = find_chosen(trial);
    if (chosen && chosen->fingerprint == trial->fingerprint) return;
    bool was_paused = trial->state == ENS_TRIAL_PAUSED;
    if (start_run(trial) && !was_paused) trial->state = ENS_TRIAL_RUNNING;
}

/* ---- Running ---- */

static bool have_run(ens_trial *trial) {
    catch_up(trial);
    if (trial->state == ENS_TRIAL_RUNNING || trial->state == ENS_TRIAL_PAUSED) return true;
    trial->is_listed = false; /* a host need not watch its files */
    return start_run(trial);
}

static void tick(ens_trial *trial) {
    ens_advance(trial->backdrop, trial->scene->clock.step);
    ens_run_step(trial->run);
    follow_run(trial);
}

void ens_trial_play(ens_trial *trial) {
    if (have_run(trial)) trial->state = ENS_TRIAL_RUNNING;
}

void ens_trial_pause(ens_trial *trial) {
    if (trial->state == ENS_TRIAL_RUNNING) trial->state = ENS_TRIAL_PAUSED;
}

void ens_trial_step(ens_trial *trial) {
    if (!have_run(trial)) return;
    trial->state = ENS_TRIAL_PAUSED;
    tick(trial);
}

bool ens_trial_advance(ens_trial *trial, double seconds) {
    catch_up(trial);
    if (trial->state != ENS_TRIAL_RUNNING) return false;
    trial->owed_ticks += fmax(seconds, 0) / trial->scene->clock.step;
    while (trial->owed_ticks >= 1 - 1e-6 && trial->state == ENS_TRIAL_RUNNING) {
        trial->owed_ticks--;
        tick(trial);
    }
    return trial->state == ENS_TRIAL_RUNNING;
}

ens_trial_status ens_trial_status_of(ens_trial *trial) {
    catch_up(trial);
    return (ens_trial_status){.state = trial->state,
                              .time = trial->time,
                              .seconds = trial->seconds,
                              .has_seed = trial->has_seed,
                              .seed = trial->seed,
                              .line_count = trial->lines.count,
                              .failure_count = trial->failure_count};
}

/* ---- Life ---- */

ens_trial *ens_trial_make(ens_workspace *workspace, ens_trial_viewer *viewer, void *user) {
    ens_allocator alloc = workspace->env.alloc;
    ens_trial *trial = ens_alloc(&alloc, 1, sizeof *trial);
    if (!trial) return NULL;
    *trial = (ens_trial){.workspace = workspace,
                         .viewer = viewer,
                         .user = user,
                         .listing.alloc = alloc,
                         .problems.alloc = alloc,
                         .texts.alloc = alloc};
    return trial;
}

void ens_trial_free(ens_trial *trial) {
    if (!trial) return;
    ens_allocator alloc = trial->texts.alloc;
    ens_trial_reset(trial);
    ens_report_free(&trial->problems);
    ens_arena_free(&trial->listing);
    ens_free(&alloc, trial);
}
