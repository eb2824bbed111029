/* Stand-ins for what a level has and a picture would not show. */
#ifndef ENS_CLI_MARKERS_H
#define ENS_CLI_MARKERS_H

#include "cli/overlay.h"

/* Points, zones, paths, links and lamps with no mesh, in a colour a kind. */
void cli_add_markers(cli_overlay *overlay, ens_scene *scene);

#endif
