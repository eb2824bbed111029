#include "cli/cli.h"

#include "base/files.h"
#include "base/text.h"
#include "ensemble/world_pack.h"

/* Losing a level to a slip of the hand would hurt, and -o replaces a file. */
static bool spares_the_levels(cli_call *call, ens_level *const *levels, const char *output) {
    char target[ENS_MAX_PATH], source[ENS_MAX_PATH];
    if (ens_file_resolve(NULL, output, target) != ENS_IO_OK) return true;
    for (size_t i = 0; i < call->operand_count; i++) {
        ens_string_list files = ens_level_files(levels[i]);
        for (size_t j = 0; j < files.count; j++) {
            if (ens_file_resolve(NULL, files.items[j], source) == ENS_IO_OK &&
                ens_same(source, target))
                return cli_wrong_call(call, "-o names %s, which the world is made from", output);
        }
    }
    return true;
}

static void pack_levels(cli_call *call, ens_level *const *levels) {
    const char *output = cli_value(call, "-o");
    if (!spares_the_levels(call, levels, output)) return;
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
