/* The ensemble that --on names. */
#ifndef ENS_CLI_BACKDROP_H
#define ENS_CLI_BACKDROP_H

#include "cli/cli.h"

/* Builds it at the origin, in the host of `build`, and gives `build` its samplers. With no --on it
 * does nothing. False after a problem. */
bool cli_open_backdrop(cli_call *call, ens_level *level, ens_build_desc *build);

/* NULL with no --on. */
ens_scene *cli_backdrop_scene(const cli_call *call);

/* The frame calls this last of all. A command whose host ends sooner calls it before that. */
void cli_close_backdrop(cli_call *call);

#endif
