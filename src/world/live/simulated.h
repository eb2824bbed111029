/* Between the interactive preset and a live world. */
#ifndef ENS_WORLD_LIVE_SIMULATED_H
#define ENS_WORLD_LIVE_SIMULATED_H

#include "base/math.h"
#include "format/content.h"
#include "world/attachment.h"

/* The `user` of each behaviour of the preset. A live world reads the settings of those features,
 * and leaves alone a feature of the same name that a game has given its own behaviour. */
extern const char ens_simulated_mark;

/* Whether its schema says that it moves or hides what it is on, with all that is below that. */
bool ens_feature_moves(const ens_content *content, const char *feature);

/* The handle of `spin`. */
typedef struct ens_spin {
    ens_attachment on;
    ens_vec3 axis;
    double degrees_per_second;
    const ens_clock *clock;
    ens_pose authored;  /* of a piece */
    ens_part_turn turn; /* of a subsystem's node */
} ens_spin;

/* As it will be in `ahead` seconds. */
static inline ens_quat ens_spin_turn(const ens_spin *spin, double ahead) {
    return ens_quat_about(spin->axis, spin->degrees_per_second * (spin->clock->time + ahead));
}

#endif
