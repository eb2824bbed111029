#include "cli/cli.h"

#include "base/text.h"
#include "ensemble/world_pack.h"

static void pack_levels(cli_call *call, ens_level *const *levels) {
    const char *output = cli_value(call, "-o");
    for (size_t i = 0; i < call->operand_count; i++) {
        if (!cli_spares(call, "-o", ens_level_files(levels[i]))) return;
    }
    cli_progress(call, "packing");
    ens_pack_desc desc = {levels, call->operand_count, .id = cli_value(call, "--id")};
    ens_world_doc *doc = ens_pack(&desc, &call->report);
    if (doc && ens_world_doc_save(doc, NULL, output, &call->report) && !call->wants_json) {
        ens_world_doc_info info = ens_world_doc_describe(doc);
        cli_say(call, "Wrote %s, with %zu place%s and %zu model%s.", output, info.places.count,
                cli_plural(info.places.count), info.assets.count, cli_plural(info.assets.count));
        if (info.limits == ENS_LARGE_LIMITS) {
            cli_say(call, "It is past the standard limits, so it asks for the \"large\" ones.");
        }
    }
    ens_world_doc_free(doc);
}

static void run_pack(cli_call *call) {
    if (ens_ends_with_nocase(cli_value(call, "-o"), ".glb")) {
        cli_wrong_call(call, "a world is JSON; for a GLB, use \"export\" or \"world export\"");
        return;
    }
    ens_level **levels = ENS_NEW(&call->arena, ens_level *, call->operand_count);
    if (!levels) return;
    for (size_t i = 0; i < call->operand_count; i++) levels[i] = cli_load(call, call->operands[i]);
    if (call->report.errors == 0) pack_levels(call, levels);
    for (size_t i = 0; i < call->operand_count; i++) ens_unload(levels[i]);
}

const cli_command cli_pack = {
    .name = "pack",
    .operands = "FILE...",
    .summary = "Write levels as one world document, which needs no other file.",
    .details = "Each level becomes a place of its name, and players start in the first. The same\n"
               "levels always give the same bytes. A level with errors is refused.",
    .example = "pack village.json dungeon.json -o world.json",
    .options =
        (const cli_option[]){
            {"-o", "OUT", "the file to write", .is_required = true},
            {"--id", "NAME", .help = "of the world; the first level's name by default"},
            {"--json", .help = "print problems as JSON"},
            {0},
        },
    .shared_options = CLI_READS,
    .run = run_pack,
};
