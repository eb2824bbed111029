/* The camera that follows the player: from its head or from behind, and never inside a wall. */
#ifndef ENS_PLAY_EYE_H
#define ENS_PLAY_EYE_H

#include "ensemble/render.h"
#include "ensemble/simulation.h"
#include "play/figure.h"

/* The player after one tick, as it is shown. */
typedef struct ens_stance {
    ens_vec3 feet;
    double lag; /* how far the head has yet to follow the feet up or down a step */
    double height, speed;
    double heading; /* of the body, which turns the way that it walks */
} ens_stance;

/* Start with zero, and then ens_eye_reset. */
typedef struct ens_eye {
    bool is_third_person;
    ens_stance before, after;
    bool was_grounded;
    double distance; /* behind the head */

    /* Of the last frame. */
    ens_camera camera;
    ens_figure body;
    bool shows_body;
} ens_eye;

/* After the player has been put somewhere, and after each tick. */
void ens_eye_reset(ens_eye *eye, const ens_player *player);
void ens_eye_follow(ens_eye *eye, const ens_player *player);

typedef struct ens_eye_frame {
    double yaw, pitch;
    double between; /* the last two ticks, from 0 to 1 */
    double seconds; /* since the frame before */
} ens_eye_frame;

void ens_eye_aim(ens_eye *eye, const ens_sim *sim, const ens_eye_frame *frame);

/* Where a point is in a picture of this shape, from (0, 0) at its top left to (1, 1). False behind
 * the eye. */
bool ens_eye_project(const ens_eye *eye, ens_vec3 point, double aspect, double *x, double *y);

#endif
