/* Keeps a framing camera out of the hills. */
#ifndef ENS_PLAY_OUTLOOK_H
#define ENS_PLAY_OUTLOOK_H

#include "ensemble/render.h"
#include "ensemble/world.h"

/* The direction of the iso view's eye, and the field of view of every framed picture. */
#define ENS_ISO_EYE ((ens_vec3){1, 1, 1})
#define ENS_FRAMING_FOV 28

typedef struct ens_landscape {
    const ens_world *world;
    const char *place; /* NULL: the one that scenes are built in */
} ens_landscape;

/* How many of the draws are land. */
size_t ens_count_scenery(const ens_envelope *envelope);

/* A direction and a lens that look past the fitted target over the lowest land; fit it anew. */
ens_camera ens_face_the_open(ens_landscape land, ens_camera fitted);

/* The camera, drawn back and tilted up so that the horizon shows above what it frames. */
ens_camera ens_show_the_horizon(ens_camera fitted);

/* The fitted camera, raised until no land hides its target. If the target is buried or there are
 * no meshes, it shows the landscape there instead. */
ens_camera ens_outlook(ens_landscape land, ens_camera fitted, bool has_meshes);

#endif
