/* Stand-ins for what a level has and a picture would not show. */
#ifndef ENS_CLI_MARKERS_H
#define ENS_CLI_MARKERS_H

#include "cli/overlay.h"
#include "world/document/document.h"

/* Points, zones, paths, links and lamps with no mesh, in a colour a kind. A world's `place`, if
 * there is one, adds its spawn, its lights and its objects' routes. */
void cli_add_markers(cli_overlay *overlay, ens_scene *scene, const ens_world_doc *doc,
                     const ens_doc_place *place);

#endif
