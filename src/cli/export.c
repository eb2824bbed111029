#include "cli/cli.h"

#include "base/text.h"
#include "ensemble/kit.h"

static void run_export(cli_call *call) {
    const char *path = cli_value(call, "-o");
    if (!ens_ends_with_nocase(path, ".glb")) {
        cli_wrong_call(call, "-o takes a name that ends in .glb, not \"%s\"", path);
        return;
    }
    ens_level *level = cli_load(call, call->operands[0]);
    ens_scene *scene = cli_build(call, level, (ens_host){0});
    cli_progress(call, "Writing %s", path);
    if (scene && ens_export_glb(scene, NULL, path, &call->report)) {
        size_t count = ens_piece_count(scene);
        cli_say(call, "Wrote %s, with %zu piece%s.", path, count, cli_plural(count));
    }
    ens_dispose(scene);
    ens_unload(level);
}

const cli_command cli_export = {
    .name = "export",
    .operands = "FILE",
    .summary = "Write a level as one GLB, for any tool that reads glTF.",
    .details = "Each piece is a node named by its id. Meshes and textures are shared, and roles,\n"
               "features, points, zones, paths and links go in extras. A level with errors is\n"
               "still written, with a box for each missing mesh, and the exit status is 1.",
    .example = "export level.json -o level.glb",
    .options =
        (const cli_option[]){
            {"-o", "OUT.glb", "the file to write", .is_required = true},
            {0},
        },
    .shared_options = CLI_BUILDS,
    .run = run_export,
};
