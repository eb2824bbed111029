#include "cli/world_files.h"

static void run_compile(cli_call *call) {
    ens_world_doc *doc = cli_read_world(call, call->operands[0]);
    if (doc) cli_describe_world(call, doc);
    ens_world_doc_free(doc);
}

const cli_command cli_world_compile = {
    .name = "world compile",
    .operands = "WORLD",
    .summary = "Check a world document, and print its hashes and what it holds.",
    .details = "Two files with one fingerprint are the same world. The hash also counts the\n"
               "revision, and is what a transaction names as its baseHash.",
    .example = "world compile museum.json",
    .run = run_compile,
};
