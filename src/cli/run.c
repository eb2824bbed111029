#include "cli/cli.h"

#include "build/scenario_list.h"
#include "cli/backdrop.h"
#include "ensemble/world.h"

#include <math.h>

/* A fresh build of the level, in a world of its own. */
typedef struct stage {
    ens_world *world;
    ens_scene *scene;
} stage;

static stage open_stage(cli_call *call, ens_level *level) {
    stage made = {.world = ens_world_make(NULL)};
    if (made.world) {
        made.scene = cli_build(call, level, ens_world_host(made.world));
    } else {
        ens_report_out_of_memory(&call->report);
    }
    return made;
}

static void close_stage(cli_call *call, stage closing) {
    ens_dispose(closing.scene);
    cli_close_backdrop(call);
    ens_world_free(closing.world);
}

static ens_scenario_list choose_scenarios(cli_call *call, const ens_level *level) {
    ens_scenario_list list = {.count = call->operand_count - 1};
    if (list.count == 0) {
        list = ens_list_scenarios(level, &call->arena, &call->report);
        if (list.count == 0) {
            cli_wrong_call(call,
                           "run needs a SCENARIO, or a project file that lists \"scenarios\"");
        }
        return list;
    }
    list.items = ENS_NEW(&call->arena, ens_scenario_desc, list.count);
    if (!list.items) return (ens_scenario_list){0};
    for (size_t i = 0; i < list.count; i++) list.items[i].path = call->operands[i + 1];
    return list;
}

/* None is run unless all can be. */
static bool check_scenarios(cli_call *call, ens_level *level, ens_scenario_list list) {
    stage trial = open_stage(call, level);
    bool can_run = trial.scene != NULL;
    for (size_t i = 0; trial.scene && i < list.count; i++) {
        ens_run *run = ens_run_start(trial.scene, &list.items[i], &call->report);
        can_run &= run != NULL;
        ens_run_free(run);
    }
    close_stage(call, trial);
    return can_run;
}

static void tell_outcome(cli_call *call, ens_json_writer *writer, const ens_run_info *info) {
    if (!call->wants_json) {
        cli_say(call, "%s", info->name);
        for (size_t i = 0; i < info->log.count; i++) cli_say(call, "  %s", info->log.items[i]);
        cli_say(call, "  %s", info->passed ? "passed" : "FAILED");
        return;
    }
    ens_write_object(writer, NULL);
    ens_write_string(writer, "name", info->name);
    ens_write_bool(writer, "passed", info->passed);
    ens_write_array(writer, "log");
    for (size_t i = 0; i < info->log.count; i++) ens_write_string(writer, NULL, info->log.items[i]);
    ens_write_array_end(writer);
    ens_write_object_end(writer);
}

static void report_failure(const ens_scenario_desc *desc, const ens_run_info *info,
                           ens_report *report) {
    if (info->out_of_memory) ens_report_out_of_memory(report);
    size_t first = 0;
    while (first < info->log.count && info->kinds[first] != ENS_LINE_FAILED) first++;
    ens_report_error(report, "scenario-failed", desc->path, "%s: %s", info->name,
                     first < info->log.count ? info->log.items[first] : "it ended early");
}

static bool run_scenario(cli_call *call, ens_level *level, const ens_scenario_desc *desc,
                         ens_json_writer *writer) {
    /* The trial has told what is wrong with a build and a scenario. */
    ens_report told = call->report;
    call->report = (ens_report){0};
    stage own = open_stage(call, level);
    ens_run *run = ens_run_start(own.scene, desc, &call->report);
    if (!run) ens_report_append(&told, &call->report);
    ens_report_free(&call->report);
    call->report = told;

    ens_run_info info = ens_run_describe(run);
    if (run) {
        cli_progress(call, "running %s", info.name);
        while (ens_run_step(run)) continue;
        info = ens_run_describe(run);
        tell_outcome(call, writer, &info);
        if (!info.passed) report_failure(desc, &info, &call->report);
    }
    ens_run_free(run);
    close_stage(call, own);
    return info.passed;
}

static void run_scenarios(cli_call *call, ens_level *level, ens_scenario_list list) {
    ens_json_writer writer = {.out = &call->out, .open_levels = 4};
    if (call->wants_json) {
        ens_write_object(&writer, NULL);
        ens_write_array(&writer, "scenarios");
    }
    size_t passed = 0;
    for (size_t i = 0; i < list.count; i++)
        passed += run_scenario(call, level, &list.items[i], &writer);
    if (call->wants_json) {
        ens_write_array_end(&writer);
        if (call->report.count > 0) cli_write_problems(&writer, &call->report);
        ens_write_object_end(&writer);
    } else {
        cli_say(call, "%zu of %zu scenario%s passed", passed, list.count, cli_plural(list.count));
    }
}

static void run_run(cli_call *call) {
    double seed = 0;
    if (!cli_number(call, "--seed", &seed)) return;
    if (seed < 0 || seed >= 0x1p53 || seed != floor(seed)) {
        cli_wrong_call(call, "--seed must be a whole number, from 0 to below 2^53");
        return;
    }
    ens_level *level = cli_load(call, call->operands[0]);
    if (!level) return;
    ens_scenario_list list = choose_scenarios(call, level);
    for (size_t i = 0; i < list.count && cli_has(call, "--seed"); i++) {
        list.items[i].has_seed = true;
        list.items[i].seed = (uint64_t)seed;
    }
    if (list.count > 0 && check_scenarios(call, level, list)) run_scenarios(call, level, list);
    ens_unload(level);
}

const cli_command cli_run = {
    .name = "run",
    .operands = "FILE [SCENARIO...]",
    .summary = "Run scenarios on a level, with no display.",
    .details = "Each runs on a fresh build. With no SCENARIO, it runs those that the project file\n"
               "lists. The status is 1 if an expectation fails.",
    .example = "run level.json scenarios/dry-day.json --seed 7",
    .options =
        (const cli_option[]){
            {"--seed", "N", .help = "in place of each scenario's own"},
            {"--json", .help = "print {\"scenarios\": [{\"name\", \"passed\", \"log\"}]}"},
            {0},
        },
    .shared_options = CLI_BUILDS,
    .run = run_run,
};
