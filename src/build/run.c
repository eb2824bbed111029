/* A run's life, its clock, its seed and its log. */
#include "build/run.h"

#include "base/number.h"
#include "base/path.h"
#include "base/report.h"
#include "json/writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_CALL = 16 };

/* ---- Time and chance ---- */

uint64_t ens_run_tick_at(const ens_run *run, double seconds) {
    return (uint64_t)fmax(0, ceil(seconds / run->scene->clock.step - 1e-6));
}

ens_time_text ens_run_time_text(const ens_run *run, uint64_t tick) {
    uint64_t hundredths = (uint64_t)((double)tick * run->scene->clock.step * 100 + 0.5);
    ens_time_text time;
    snprintf(time.text, sizeof time.text, "%" PRIu64 ".%02u", hundredths / 100,
             (unsigned)(hundredths % 100));
    return time;
}

double ens_run_random(ens_run *run) {
    if (!run) return 0;
    /* SplitMix64 */
    uint64_t bits = run->desc.seed + ++run->draws * 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

/* ---- The log ---- */

void ens_run_note(ens_run *run, ens_line_kind kind, const char *format, ...) {
    if (kind == ENS_LINE_FAILED) run->has_failed = true;
    if (run->log.count > ENS_RUN_MOST_LINES) return;
    const ens_allocator *alloc = &run->arena.alloc;
    ens_buffer line = {.alloc = *alloc};
    ens_buffer_format(&line, "%s s  ", ens_run_time_text(run, run->tick).text);
    if (run->log.count == ENS_RUN_MOST_LINES) {
        kind = ENS_LINE_FAILED;
        run->has_failed = run->is_over = true;
        ens_buffer_format(&line, "FAILED: a log holds %d lines at most", ENS_RUN_MOST_LINES);
    } else {
        if (kind != ENS_LINE_NOTE)
            ens_buffer_add_string(&line, kind == ENS_LINE_FAILED ? "FAILED: " : "ok: ");
        va_list arguments;
        va_start(arguments, format);
        ens_buffer_vformat(&line, format, arguments);
        va_end(arguments);
    }
    const char *kept = line.failed ? NULL : ens_arena_string(&run->arena, line.bytes);
    ens_run_allocated(run, kept && ens_array_reserve(alloc, &run->kinds, run->log.count + 1) &&
                               ens_array_push(alloc, &run->log, kept) &&
                               ens_array_push(alloc, &run->kinds, kind));
    ens_buffer_free(&line);
}

void ens_run_log(ens_run *run, const char *line) {
    if (run && line) ens_run_note(run, ENS_LINE_NOTE, "%s", line);
}

void ens_run_fail(ens_run *run, const char *line) {
    if (run) ens_run_note(run, ENS_LINE_FAILED, "%s", line ? line : "no reason was given");
}

/* ---- Steps ---- */

/* As it was written, such as: water piece "bed", litres 2 */
static void log_action(ens_run *run, const ens_json *source) {
    ens_buffer line = {.alloc = run->arena.alloc};
    ens_buffer_add_string(&line, ens_get_string(source, "do", ""));
    const char *separator = " ";
    ENS_JSON_EACH (member, source) {
        if (ens_same(member->key, "at") || ens_same(member->key, "do")) continue;
        ens_buffer_format(&line, "%s%s ", separator, member->key);
        ens_write_value(&(ens_json_writer){.out = &line}, NULL, member);
        separator = ", ";
    }
    if (ens_run_allocated(run, !line.failed)) ens_run_log(run, line.bytes);
    ens_buffer_free(&line);
}

static bool do_step(ens_run *run, const ens_step *step) {
    if (step->kind == ENS_STEP_EXPECT) return ens_judge(run, &step->settings);
    if (step->kind == ENS_STEP_LOG) {
        ens_run_log(run, ens_get_string(&step->settings, "text", ""));
        return true;
    }
    log_action(run, step->source);
    if (step->kind == ENS_STEP_ACTION) {
        step->action->action.act(run, &step->settings, step->action->action.user);
    } else {
        ens_bring_actors(run, step);
    }
    return true;
}

bool ens_run_do(ens_run *run, const char *json) {
    if (!run || run->is_over) return false;
    if (run->depth > DEEPEST_CALL) {
        ens_run_note(run, ENS_LINE_FAILED, "steps call each other more than %d deep", DEEPEST_CALL);
        return false;
    }
    ens_report found = {.alloc = run->arena.alloc};
    if (!json) json = "";
    ens_json_doc *doc = ens_json_parse(&found.alloc, "", json, strlen(json), &found);
    ens_step step;
    bool is_done = doc && ens_run_read_step(run, doc, &step, &found);
    for (size_t i = 0; i < found.count; i++) {
        bool is_error = found.problems[i].severity == ENS_ERROR;
        ens_run_note(run, is_error ? ENS_LINE_FAILED : ENS_LINE_NOTE, "%s",
                     found.problems[i].message);
    }
    ens_run_allocated(run, !found.out_of_memory);
    run->depth++;
    is_done = is_done && do_step(run, &step);
    run->depth--;
    ens_json_free(doc);
    ens_report_free(&found);
    return is_done && !run->arena.failed;
}

static void do_due_steps(ens_run *run) {
    while (run->next_step < run->steps.count && !run->arena.failed &&
           run->steps.items[run->next_step].tick <= run->tick) {
        do_step(run, &run->steps.items[run->next_step++]);
    }
    if (run->desc.tick) run->desc.tick(run, run->desc.user);
}

bool ens_run_step(ens_run *run) {
    if (!run || run->is_over || run->depth > 0 || run->scene->is_busy) return false;
    run->depth++;
    if (run->tick < run->last_tick) {
        do_due_steps(run);
        run->tick++;
        ens_fly_actors(run);
        ens_advance(run->scene, run->scene->clock.step);
    }
    if (run->tick == run->last_tick) do_due_steps(run);
    ens_show_actors(run);
    run->depth--;
    if (run->tick == run->last_tick || run->arena.failed) run->is_over = true;
    return !run->is_over;
}

/* ---- Life ---- */

static bool take_callback(ens_run *run, ens_report *report) {
    double seconds = run->desc.seconds;
    if (!(seconds >= 0 && seconds <= ENS_RUN_MOST_SECONDS)) {
        return ens_report_error(report, "limit-exceeded", run->desc.name,
                                "a scenario lasts from 0 to %d seconds", ENS_RUN_MOST_SECONDS);
    }
    run->last_tick = ens_run_tick_at(run, seconds);
    return true;
}

static bool take_data(ens_run *run, const ens_scenario_desc *desc, ens_report *report) {
    ens_report found = {.alloc = run->arena.alloc};
    run->doc = desc->text ? ens_json_parse(&found.alloc, desc->path ? desc->path : run->desc.name,
                                           desc->text, desc->text_size, &found)
                          : ens_json_load(&run->content->shelf.env, desc->path, &found);
    bool is_read = run->doc && ens_run_read(run, &found);
    ens_sort(found.problems, found.count, sizeof(ens_problem), ens_compare_places);
    ens_report_append(report, &found);
    ens_report_free(&found);
    return is_read;
}

static bool prepare(ens_run *run, const ens_scenario_desc *desc, ens_report *report) {
    const char *name = desc->path ? ens_path_name(desc->path) : "scenario";
    run->desc =
        (ens_scenario_desc){.name = ens_arena_string(&run->arena, desc->name ? desc->name : name),
                            .tick = desc->tick,
                            .user = desc->user,
                            .seconds = desc->seconds,
                            .has_seed = desc->has_seed,
                            .seed = desc->has_seed ? desc->seed : 0};
    run->own = ens_runner_registry(&run->content->shelf.env);
    if (!run->own || !run->desc.name) return ens_report_out_of_memory(report);
    return desc->path || desc->text ? take_data(run, desc, report) : take_callback(run, report);
}

ens_run *ens_run_start(ens_scene *scene, const ens_scenario_desc *desc, ens_report *report) {
    if (!scene) return NULL;
    ens_content *content = scene->layout.content;
    if (scene->run || scene->is_busy || !scene->level) {
        ens_report_error(report, "scene-busy", content->doc->file,
                         "a scene takes one run at a time, and none from its own callbacks");
        return NULL;
    }
    ens_run *run = ens_alloc(&scene->alloc, 1, sizeof *run);
    if (!run) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *run = (ens_run){.arena.alloc = scene->alloc,
                     .scene = scene,
                     .content = content,
                     .cast_by_id.alloc = scene->alloc};
    content->references++;
    scene->run = run;
    if (prepare(run, desc ? desc : &(ens_scenario_desc){0}, report)) return run;
    ens_run_free(run);
    return NULL;
}

void ens_run_free(ens_run *run) {
    if (!run) return;
    ens_allocator alloc = run->arena.alloc;
    for (size_t i = 0; i < run->actors.count; i++) run->actors.items[i]->actor.is_gone = true;
    ens_show_actors(run);
    run->scene->run = NULL;
    ens_array_free(&alloc, &run->steps);
    ens_array_free(&alloc, &run->cast);
    ens_array_free(&alloc, &run->actors);
    ens_array_free(&alloc, &run->log);
    ens_array_free(&alloc, &run->kinds);
    ens_map_free(&run->cast_by_id);
    ens_registry_free(run->own);
    ens_json_free(run->doc);
    ens_content_release(run->content);
    ens_arena_free(&run->arena);
    ens_free(&alloc, run);
}

ens_run_info ens_run_describe(const ens_run *run) {
    if (!run) return (ens_run_info){.name = "", .is_over = true};
    double ticks_a_second = round(1 / run->scene->clock.step);
    return (ens_run_info){.name = run->desc.name,
                          .time = (double)run->tick / ticks_a_second,
                          .seconds = (double)run->last_tick / ticks_a_second,
                          .is_over = run->is_over,
                          .passed = !run->has_failed && !run->arena.failed,
                          .log = {run->log.items, run->log.count},
                          .kinds = run->kinds.items,
                          .seed = run->desc.seed,
                          .out_of_memory = run->arena.failed};
}

ens_scene *ens_run_scene(const ens_run *run) {
    return run ? run->scene : NULL;
}

ens_run *ens_scene_run(const ens_scene *scene) {
    return scene ? scene->run : NULL;
}
