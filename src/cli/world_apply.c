#include "cli/world_files.h"
#include "world/live/place_level.h"

static bool ensemble_loads(const ens_world_doc *doc, size_t place, const ens_live_desc *desc,
                           ens_report *found) {
    ens_place_level packed;
    bool loads = ens_place_level_load(&packed, doc, &doc->places[place], desc, found);
    ens_place_level_free(&packed);
    return loads;
}

/* Only a registry knows which settings name pieces, so compiling cannot tell that one dangles. A
 * place that did not load before either may need a game's own registry, and is let be. */
static bool check_ensembles(cli_call *call, const ens_world_doc *doc, const ens_world_doc *next) {
    ens_load_desc load;
    if (!cli_load_desc(call, call->operands[0], &load)) return false;
    ens_live_desc desc = {.presets = load.presets, .preset_count = load.preset_count};
    for (size_t place = 0; place < next->place_count; place++) {
        ens_report found = {0};
        bool is_broken = next->places[place].ensemble &&
                         !ensemble_loads(next, place, &desc, &found) &&
                         ensemble_loads(doc, place, &desc, NULL);
        if (found.out_of_memory) ens_report_out_of_memory(&call->report);
        for (size_t i = 0; is_broken && i < found.count; i++) {
            const ens_problem *problem = &found.problems[i];
            if (problem->severity != ENS_ERROR) continue;
            ens_report_error(&call->report, problem->code, call->operands[1],
                             "in the result, at %s: %s", problem->path, problem->message);
        }
        ens_report_free(&found);
    }
    return call->report.errors == 0;
}

static void run_apply(cli_call *call) {
    if (!cli_output_is_new(call)) return;
    ens_world_doc *doc = cli_read_world(call, call->operands[0]);
    ens_world_doc_desc transaction = {.path = call->operands[1]};
    ens_world_doc *next = ens_world_doc_apply(doc, &transaction, &call->report);
    if (next && check_ensembles(call, doc, next)) cli_write_revision(call, next);
    ens_world_doc_free(next);
    ens_world_doc_free(doc);
}

const cli_command cli_world_apply = {
    .name = "world apply",
    .operands = "WORLD TRANSACTION OUT",
    .summary = "Apply a transaction to a world document, and write the next revision.",
    .details =
        "A transaction is {\"baseRevision\", \"baseHash\", \"operations\"}, and its operations\n"
        "are put-model, remove-model, create, set and remove. All of them apply, or none.\n"
        "OUT must not exist.",
    .example = "world apply museum.json add-urn.json museum-2.json",
    .run = run_apply,
};
