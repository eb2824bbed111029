#include "cli/cli.h"

#include "base/files.h"
#include "format/merge.h"

static void report_conflicts(cli_call *call, const char *name, const ens_buffer *merged) {
    ens_conflicts conflicts;
    ens_merge_input input = {name, merged->bytes, merged->size};
    if (!ens_conflicts_read(&conflicts, NULL, input, &call->report)) return;
    for (size_t i = 0; i < conflicts.count; i++) {
        const ens_conflict *conflict = &conflicts.items[i];
        const char *message =
            ens_arena_format(&call->arena, "both sides changed this (%s)", conflict->label);
        ens_report_add(&call->report, &(ens_problem){.code = "merge-conflict",
                                                     .message = message,
                                                     .file = name,
                                                     .line = conflict->line,
                                                     .column = 1});
    }
    /* A stray marker in one side can hide ours, and git must not take the merge for clean. */
    if (conflicts.count == 0) {
        ens_report_error(&call->report, "merge-conflict", name, "both sides changed this file");
    }
    ens_conflicts_free(&conflicts);
}

static void run_merge(cli_call *call) {
    static const char *const roles[] = {"base", "ours", "theirs"};
    const char *name = cli_value(call, "--name"), *ours = call->operands[1];
    ens_buffer files[3] = {0}, merged = {0};
    ens_merge_input inputs[3];
    bool are_read = true;
    for (size_t i = 0; i < 3; i++) {
        const char *file = call->operands[i];
        are_read &= ens_file_load(NULL, file, &files[i], &call->report);
        if (name) file = ens_arena_format(&call->arena, "%s (%s)", name, roles[i]);
        inputs[i] = (ens_merge_input){file, files[i].bytes, files[i].size};
    }
    ens_merge_desc desc = {.base = inputs[0], .ours = inputs[1], .theirs = inputs[2]};
    size_t conflict_count = 0;
    cli_progress(call, "merging %s", name ? name : ours);
    if (are_read && ens_merge(&desc, &merged, &conflict_count, &call->report) &&
        ens_file_save(NULL, ours, ens_buffer_text(&merged), merged.size, &call->report) &&
        conflict_count > 0) {
        report_conflicts(call, name ? name : ours, &merged);
    }
    ens_buffer_free(&merged);
    for (size_t i = 0; i < 3; i++) ens_buffer_free(&files[i]);
}

const cli_command cli_merge = {
    .name = "merge",
    .operands = "BASE OURS THEIRS",
    .summary = "Merge two people's changes by id and field, as git's merge driver.",
    .details = "The result replaces OURS, and keeps the comments and layout of both. A conflict\n"
               "stands between git's markers, ours first, and gives status 1. Content is not\n"
               "checked. To have git use it, put \"" CLI_MERGE_ATTRIBUTE "\" in .gitattributes,\n"
               "and run this once in each clone:\n"
               "  " CLI_MERGE_SWITCH,
    .example = "merge base.json level.json theirs.json",
    .options =
        (const cli_option[]){
            {"--name", .value = "PATH", .help = "what to call the file in messages: git's %P"},
            {"--json", .help = "print {\"problems\": [...]}"},
            {0},
        },
    .run = run_merge,
};
