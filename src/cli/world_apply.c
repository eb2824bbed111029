#include "cli/world_files.h"

static void run_apply(cli_call *call) {
    if (!cli_output_is_new(call)) return;
    ens_world_doc *doc = cli_read_world(call, call->operands[0]);
    ens_world_doc_desc transaction = {.path = call->operands[1]};
    ens_world_doc *next = ens_world_doc_apply(doc, &transaction, &call->report);
    if (next) cli_write_revision(call, next);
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
