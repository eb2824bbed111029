#include "cli/cli.h"

#include "build/run.h"
#include "cli/c_header.h"
#include "format/schema_export.h"
#include "world/document/document.h"

static void print_c_header(cli_call *call) {
    ens_load_desc desc;
    if (cli_has(call, "--kind")) {
        cli_wrong_call(call, "--c prints the features, and takes no --kind");
    } else if (cli_load_desc(call, NULL, &desc)) {
        c_write_header(&desc, &call->out, &call->report);
    }
}

static void print_json_schema(cli_call *call) {
    enum { WORLD = ENS_SCHEMA_OF_SCENARIO + 1 };
    static const char *const kinds[] = {[ENS_SCHEMA_OF_ENSEMBLE] = "ensemble",
                                        [ENS_SCHEMA_OF_PROJECT] = "project",
                                        [ENS_SCHEMA_OF_SCENARIO] = "scenario",
                                        [WORLD] = "world"};
    size_t kind = ENS_SCHEMA_OF_ENSEMBLE;
    ens_load_desc desc;
    if (!cli_choice(call, "--kind", kinds, ENS_COUNT(kinds), &kind)) return;
    if (kind == WORLD) {
        ens_buffer_add_string(&call->out, ens_world_doc_schema());
        return;
    }
    if (!cli_load_desc(call, NULL, &desc)) return;
    ens_registry *runner = kind == ENS_SCHEMA_OF_SCENARIO ? ens_runner_registry(NULL) : NULL;
    desc.registry = runner;
    if (runner || kind != ENS_SCHEMA_OF_SCENARIO) {
        ens_export_schema(&desc, (ens_schema_of)kind, &call->out, &call->report);
    } else {
        ens_report_out_of_memory(&call->report);
    }
    ens_registry_free(runner);
}

static void run_schema(cli_call *call) {
    (cli_has(call, "--c") ? print_c_header : print_json_schema)(call);
}

const cli_command cli_schema = {
    .name = "schema",
    .operands = "",
    .summary = "Print a JSON Schema, for completion and checks in a text editor.",
    .details = "It holds the features, roles and kinds of the presets and of the nearest project\n"
               "file; for a scenario, the actions and facts. Name it in a level with\n"
               "\"$schema\": \"ensemble.schema.json\".",
    .example = "schema > ensemble.schema.json",
    .options =
        (const cli_option[]){
            {"--kind", "KIND", .help = "ensemble (the default), project, world or scenario",
             .choices = "ensemble project world scenario"},
            {"--c", .help = "print a C header, with a struct and a decoder for each feature"},
            {"--json", .help = "print problems as JSON too"},
            {0},
        },
    .shared_options = CLI_REGISTRY,
    .run = run_schema,
};
