#include "cli/cli.h"

#include "base/files.h"
#include "base/path.h"
#include "format/flatten.h"
#include "format/level.h"
#include "json/layout.h"

/* An encounter can ask for what no plain ensemble may hold, such as a setting past its bounds. */
static bool loads_cleanly(cli_call *call, const ens_level *level, const char *path,
                          const ens_buffer *text) {
    const ens_json_doc *project = level->content->project.doc;
    ens_load_desc desc = level->desc;
    desc.path = path;
    desc.project = project ? project->file : "";
    desc.text = text->bytes;
    desc.text_size = text->size;
    desc.library_count = 0;
    ens_report found = {0};
    ens_unload(ens_load(&desc, &found));
    for (size_t i = 0; i < found.count; i++) {
        if (found.problems[i].severity != ENS_ERROR) continue;
        ens_report_error(&call->report, "cannot-flatten", level->desc.path,
                         "as one plain ensemble it would be wrong at %s: %s",
                         found.problems[i].path, found.problems[i].message);
    }
    bool is_clean = found.errors == 0;
    ens_report_free(&found);
    return is_clean;
}

static void flatten_level(cli_call *call, const ens_level *level) {
    const char *output = cli_value(call, "-o");
    bool is_in_place = output && ens_is_same_file(NULL, output, level->desc.path);
    if (!is_in_place && !cli_spares(call, "-o", ens_level_files(level))) return;
    /* Printed text is most often sent to a file in the working folder. */
    const char *folder = output ? ens_path_folder(&call->arena, output) : "";
    ens_buffer text = {0};
    cli_progress(call, "flattening");
    ens_flatten(level->content, folder ? folder : "", &text);
    ens_json_doc *flat = ens_json_adopt(output, &text, &call->report);
    if (!flat || !loads_cleanly(call, level, output ? output : "flat.json", &flat->text)) {
        ens_json_free(flat);
        return;
    }
    if (ens_level_objectives(level).count > 0) {
        ens_report_warning(&call->report, "objectives-dropped", level->desc.path,
                           "only an encounter has objectives, so the flat ensemble has none");
    }
    ens_json_lay_out(flat, output ? &text : &call->out);
    if (text.failed) {
        ens_report_out_of_memory(&call->report);
    } else if (output) {
        ens_file_save(NULL, output, text.bytes, text.size, &call->report);
    }
    ens_buffer_free(&text);
    ens_json_free(flat);
}

static void run_flatten(cli_call *call) {
    ens_level *level = cli_load(call, call->operands[0]);
    /* What is wrong is left out of a build, so flattening would lose it. */
    if (level && call->report.errors == 0) flatten_level(call, level);
    ens_unload(level);
}

const cli_command cli_flatten = {
    .name = "flatten",
    .operands = "FILE",
    .summary = "Write a level as one ensemble, with no nesting or generators.",
    .details =
        "It builds the same pieces. Its paths are right for the output's folder, or with no\n"
        "-o, for the working folder. A level with errors is refused.",
    .example = "flatten village.json -o village-flat.json",
    .options =
        (const cli_option[]){
            {"-o", "OUT", .help = "the file to write; standard output by default"},
            {"--json", .help = "print problems as JSON"},
            {0},
        },
    .shared_options = CLI_READS,
    .run = run_flatten,
};
