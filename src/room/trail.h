/* Another player's poses, played back a little late so that they flow however they arrive. */
#ifndef ENS_ROOM_TRAIL_H
#define ENS_ROOM_TRAIL_H

#include "ensemble/world.h"

enum { ENS_TRAIL_LENGTH = 64 };

typedef struct ens_sighting {
    double stamp;      /* on its player's clock */
    const char *place; /* outlives the trail */
    ens_entity frame;  /* what `position` is local to, such as a lift; or no entity */
    ens_vec3 position;
    ens_vec3 velocity;
    double yaw;
    bool crouched;
} ens_sighting;

/* Start with zero. */
typedef struct ens_trail {
    struct ens_trail_step {
        ens_sighting seen;
        double arrival;        /* on our clock */
    } steps[ENS_TRAIL_LENGTH]; /* the oldest first */
    size_t count;
    double playhead; /* the stamp that is shown */
    double played_at;
} ens_trail;

void ens_trail_add(ens_trail *trail, ens_sighting seen, double now);

/* The same with no frame: where it is in its place, by where the frame stands now. */
ens_sighting ens_sighting_placed(const ens_world *world, ens_sighting seen);

/* What to show now, with no frame. The trail must not be empty. */
ens_sighting ens_trail_play(ens_trail *trail, const ens_world *world, double now);

#endif
