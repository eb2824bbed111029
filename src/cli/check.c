#include "cli/cli.h"

#include "base/path.h"
#include "base/text.h"
#include "format/library.h"
#include "format/project.h"

/* A fix can bring the next to light, such as a point that only now has an owner's id. */
enum { MOST_ROUNDS_OF_FIXES = 4 };

static size_t count_fixes(const ens_report *report, const char *file, ens_edit *edits) {
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) {
        const ens_problem *problem = &report->problems[i];
        if (!problem->fix || !ens_same(problem->file, file)) continue;
        if (edits) edits[count] = (ens_edit){ENS_EDIT_SET, problem->path, problem->fix};
        count++;
    }
    return count;
}

/* Leaves in `found` the problems of the file as it then is on the disk. */
static size_t mend(cli_call *call, const char *file, ens_level *level, ens_report *found) {
    ens_report remaining = {0};
    const ens_report *latest = found;
    size_t fixed = 0;
    for (int round = 0; round < MOST_ROUNDS_OF_FIXES; round++) {
        ens_edit *edits = ENS_NEW(&call->arena, ens_edit, latest->count);
        size_t count = edits ? count_fixes(latest, file, edits) : 0;
        ens_report next = {0};
        bool is_edited = count > 0 && ens_level_edit(level, edits, count, &next);
        if (!is_edited) {
            ens_report_append(&call->report, &next);
            ens_report_free(&next);
            break;
        }
        ens_report_free(&remaining);
        remaining = next;
        latest = &remaining;
        fixed += count;
    }
    if (fixed > 0 && ens_level_save(level, &call->report)) {
        ens_report_free(found);
        *found = remaining;
        return fixed;
    }
    ens_report_free(&remaining);
    return 0;
}

static void sum_up(cli_call *call, const char *file, const ens_report *found, size_t fixed) {
    ens_buffer line = {0};
    size_t errors = found->errors, warnings = found->count > errors ? found->count - errors : 0;
    if (fixed > 0) ens_buffer_format(&line, "%zu fixed, ", fixed);
    if (errors + warnings == 0) {
        ens_buffer_add_string(&line, fixed > 0 ? "no problems left" : "no problems");
    } else {
        ens_buffer_format(&line, "%zu error%s, %zu warning%s", errors, cli_plural(errors), warnings,
                          cli_plural(warnings));
    }
    size_t fixable = cli_has(call, "--fix") ? 0 : count_fixes(found, file, NULL);
    if (fixable > 0) ens_buffer_format(&line, "; --fix can mend %zu", fixable);
    cli_say(call, "%s: %s", file, ens_buffer_text(&line));
    ens_buffer_free(&line);
}

/* Such as ensemble.project.json, which "*.json" finds beside the levels. */
static bool is_tools_file(const char *path) {
    static const char *const names[] = {ENS_PROJECT_FILE, ENS_KIT_FILE, CLI_SCHEMA_FILE};
    return ens_is_among(ens_path_name(path), names, ENS_COUNT(names));
}

static void run_check(cli_call *call) {
    ens_load_desc desc;
    if (!cli_load_desc(call, NULL, &desc)) return;
    for (size_t i = 0; i < call->operand_count; i++) {
        desc.path = call->operands[i];
        if (call->operand_count > 1 && is_tools_file(desc.path)) {
            if (!call->wants_json) cli_say(call, "%s: passed over, as it is no level", desc.path);
            continue;
        }
        cli_progress(call, "checking %s", desc.path);
        ens_report found = {0};
        ens_level *level = ens_load(&desc, &found);
        size_t fixed = level && cli_has(call, "--fix") ? mend(call, desc.path, level, &found) : 0;
        if (level && !call->wants_json) sum_up(call, desc.path, &found, fixed);
        ens_report_append(&call->report, &found);
        ens_report_free(&found);
        ens_unload(level);
    }
}

const cli_command cli_check = {
    .name = "check",
    .operands = "FILE...",
    .summary = "Say what is wrong with levels.",
    .example = "check level.json --fix",
    .options =
        (const cli_option[]){
            {"--json", .help = "print {\"problems\": [...]}"},
            {"--strict", .help = "fail on warnings too"},
            {"--fix", .help = "mend what has one right answer, and change nothing else"},
            {0},
        },
    .shared_options = CLI_READS,
    .run = run_check,
};
