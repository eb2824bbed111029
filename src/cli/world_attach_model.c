#include "cli/world_files.h"

#include "base/text.h"

static void write_transaction(ens_buffer *text, const ens_world_doc *doc, const char *alias,
                              const ens_json *artifact) {
    ens_json_writer writer = {.out = text};
    ens_write_object(&writer, NULL);
    ens_write_number(&writer, "baseRevision", (double)doc->info.revision);
    ens_write_string(&writer, "baseHash", doc->info.hash);
    ens_write_array(&writer, "operations");
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "op", "put-model");
    ens_write_string(&writer, "alias", alias);
    ens_write_value(&writer, "artifact", artifact);
    ens_write_object_end(&writer);
    ens_write_array_end(&writer);
    ens_write_object_end(&writer);
}

static void attach(cli_call *call, const ens_world_doc *doc, const ens_json_doc *artifact) {
    ens_buffer text = {0};
    write_transaction(&text, doc, call->operands[1], &artifact->root);
    ens_report found = {0};
    ens_world_doc_desc transaction = {.text = text.bytes, .text_size = text.size};
    ens_world_doc *next = text.failed ? NULL : ens_world_doc_apply(doc, &transaction, &found);
    if (text.failed || found.out_of_memory) ens_report_out_of_memory(&call->report);
    /* The transaction is ours, so a place in it would tell the user nothing. */
    for (size_t i = 0; i < found.count && !found.out_of_memory; i++) {
        const ens_problem *problem = &found.problems[i];
        const char *file = ens_same(problem->code, "invalid-artifact") ? artifact->file : NULL;
        ens_report_error(&call->report, problem->code, file, "%s", problem->message);
    }
    if (next) cli_write_revision(call, next);
    ens_world_doc_free(next);
    ens_report_free(&found);
    ens_buffer_free(&text);
}

static void run_attach_model(cli_call *call) {
    if (!cli_output_is_new(call)) return;
    ens_world_doc *doc = cli_read_world(call, call->operands[0]);
    ens_json_doc *artifact =
        doc ? ens_json_load(&(ens_env){0}, call->operands[2], &call->report) : NULL;
    if (artifact && call->report.errors == 0) attach(call, doc, artifact);
    ens_json_free(artifact);
    ens_world_doc_free(doc);
}

const cli_command cli_world_attach_model = {
    .name = "world attach-model",
    .operands = "WORLD ALIAS ARTIFACT OUT",
    .summary = "Add an artifact to a world document, or replace the one of that alias.",
    .details = "ARTIFACT is a file from `world import-model`. This is a put-model transaction: it\n"
               "makes format 2 into format 3, and places nothing. OUT must not exist.",
    .example = "world attach-model museum.json urn urn.model.json museum-2.json",
    .run = run_attach_model,
};
