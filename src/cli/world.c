/* The group `ensemble world`. Each of its commands is a file world_NAME.c. */
#include "cli/cli.h"

const cli_command cli_world = {
    .name = "world",
    .summary = "Work with worlds: their components and snapshots.",
    .example = "world transforms snapshot.json",
    .subcommands =
        (const cli_command *const[]){
            &cli_world_catalog,
            &cli_world_transforms,
            NULL,
        },
};
