/* Keeps a framing camera out of the hills. */
#ifndef ENS_CLI_OUTLOOK_H
#define ENS_CLI_OUTLOOK_H

#include "ensemble/render.h"
#include "ensemble/world.h"

typedef struct cli_land {
    const ens_world *world;
    const char *place; /* NULL: the one that scenes are built in */
} cli_land;

/* How many of the draws are land. */
size_t cli_count_scenery(const ens_envelope *envelope);

/* A direction and a lens that look past the fitted target over the lowest land; fit it anew. */
ens_camera cli_face_the_open(cli_land land, ens_camera fitted);

/* The camera, drawn back and tilted up so that the horizon shows above what it frames. */
ens_camera cli_show_the_horizon(ens_camera fitted);

/* The fitted camera, raised until no land hides its target. If the target is buried or there are
 * no meshes, it shows the landscape there instead. */
ens_camera cli_outlook(cli_land land, ens_camera fitted, bool has_meshes);

#endif
