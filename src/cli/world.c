/* The group `ensemble world`. Each of its commands is a file world_NAME.c. */
#include "cli/cli.h"

const cli_command cli_world = {
    .name = "world",
    .summary = "Work with worlds: their components, snapshots and documents.",
    .example = "world transforms snapshot.json",
    .subcommands =
        (const cli_command *const[]){
            &cli_world_catalog,
            &cli_world_transforms,
            &cli_world_import_model,
            &cli_world_attach_model,
            &cli_world_prepare,
            &cli_world_apply,
            &cli_world_compile,
            &cli_world_export,
            &cli_world_raycast,
            &cli_world_simulate,
            NULL,
        },
};
