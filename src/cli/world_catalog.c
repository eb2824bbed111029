#include "cli/cli.h"

#include "world/catalog.h"

static void run_catalog(cli_call *call) {
    ens_world *world = ens_world_make(NULL);
    const char *fingerprint = ens_catalog_fingerprint(world);
    if (fingerprint) {
        ens_json_writer writer = cli_json(call);
        writer.open_levels = 4;
        ens_write_object(&writer, NULL);
        ens_write_string(&writer, "fingerprint", fingerprint);
        ens_write_catalog(&writer, world);
        ens_write_object_end(&writer);
    } else {
        ens_report_out_of_memory(&call->report);
    }
    ens_world_free(world);
}

const cli_command cli_world_catalog = {
    .name = "world catalog",
    .operands = "",
    .summary = "Print the descriptor of every component, and their fingerprint.",
    .details = "The fingerprint is the SHA-256 of the rest, as canonical JSON (RFC 8785).",
    .example = "world catalog",
    .run = run_catalog,
};
