#include "cli/world_files.h"

#include "base/text.h"
#include "world/pack/export_glb.h"

static void run_world_export(cli_call *call) {
    if (!cli_output_is_new(call)) return;
    ens_world_doc *doc = cli_read_world(call, call->operands[0]);
    if (!doc) return;
    ens_buffer bytes = {0};
    const char *path = call->operands[1];
    if (ens_ends_with_nocase(path, ".glb")) {
        ens_world_doc_glb(doc, path, &bytes, &call->report);
    } else {
        ens_world_doc_canonical(doc, &bytes);
    }
    if (bytes.failed) {
        ens_report_out_of_memory(&call->report);
    } else if (call->report.errors == 0 && cli_write_new(call, bytes.bytes, bytes.size)) {
        cli_describe_world(call, doc);
    }
    ens_buffer_free(&bytes);
    ens_world_doc_free(doc);
}

const cli_command cli_world_export = {
    .name = "world export",
    .operands = "WORLD OUT",
    .summary = "Write a world document in its canonical form, or as one GLB.",
    .details = "The canonical form is RFC 8785's, and its SHA-256 is the document's hash. An OUT\n"
               "that ends in .glb gets a GLB. OUT must not exist.",
    .example = "world export museum.json release.json",
    .run = run_world_export,
};
