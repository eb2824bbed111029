#include "room/trail.h"

#include "base/math.h"
#include "base/text.h"

#include <string.h>

#define MARGIN 0.03       /* seconds behind what the latest pose so far would have needed */
#define MOST_DELAY 0.5    /* behind the promptest one */
#define MOST_WARP 0.2     /* how much faster or slower it plays, to get to that delay */
#define CATCH_UP_AFTER 1. /* seconds of backlog, which are skipped */

void ens_trail_add(ens_trail *trail, ens_sighting seen, double now) {
    if (trail->count > 0) {
        ens_sighting *newest = &trail->steps[trail->count - 1].seen;
        if (seen.stamp == newest->stamp) {
            *newest = seen;
            return;
        }
        if (seen.stamp < newest->stamp) trail->count = 0;
    }
    if (trail->count == 0) {
        trail->playhead = seen.stamp;
        trail->played_at = now;
    }
    if (trail->count == ENS_TRAIL_LENGTH) {
        memmove(trail->steps, trail->steps + 1, --trail->count * sizeof trail->steps[0]);
    }
    trail->steps[trail->count++] = (struct ens_trail_step){seen, now};
}

ens_sighting ens_sighting_placed(const ens_world *world, ens_sighting seen) {
    ens_mat4 matrix;
    if (ens_entity_matrix(world, seen.frame, &matrix)) {
        seen.position = ens_mat4_point(&matrix, seen.position);
    }
    seen.frame = (ens_entity){0};
    return seen;
}

/* How far our clock should be ahead of the playhead. A pose is needed as soon as the playhead
 * passes the one before it. */
static double wanted_lag(const ens_trail *trail) {
    double promptest = INFINITY, neediest = -INFINITY;
    for (size_t i = 0; i < trail->count; i++) {
        const struct ens_trail_step *step = &trail->steps[i];
        promptest = fmin(promptest, step->arrival - step->seen.stamp);
        neediest = fmax(neediest, step->arrival - trail->steps[i ? i - 1 : 0].seen.stamp);
    }
    return fmin(neediest + MARGIN, promptest + MOST_DELAY);
}

static void move_playhead(ens_trail *trail, double now) {
    double passed = now - trail->played_at, wanted = now - wanted_lag(trail);
    double backlog = wanted - (trail->playhead + passed);
    double rate = 1 + ens_clamp(2 * backlog, -MOST_WARP, MOST_WARP);
    double playhead = backlog > CATCH_UP_AFTER ? wanted : trail->playhead + passed * rate;
    /* It never guesses ahead, which would take a player through a wall. */
    trail->playhead =
        ens_clamp(playhead, trail->steps[0].seen.stamp, trail->steps[trail->count - 1].seen.stamp);
    trail->played_at = now;
}

/* Whether the player could have got from one to the other on foot, and not only by a portal. */
static bool is_continuous(const ens_sighting *from, const ens_sighting *to) {
    const double stride = 1, spare_speed = 10;
    double speed =
        2 * fmax(ens_vec3_length(from->velocity), ens_vec3_length(to->velocity)) + spare_speed;
    double distance = ens_vec3_length(ens_vec3_sub(to->position, from->position));
    return ens_same(from->place, to->place) &&
           distance <= stride + speed * (to->stamp - from->stamp);
}

ens_sighting ens_trail_play(ens_trail *trail, const ens_world *world, double now) {
    move_playhead(trail, now);
    size_t at = trail->count - 1;
    while (at > 0 && trail->steps[at].seen.stamp > trail->playhead) at--;
    ens_sighting from = ens_sighting_placed(world, trail->steps[at].seen);
    if (at == trail->count - 1) return from;
    ens_sighting to = ens_sighting_placed(world, trail->steps[at + 1].seen);
    if (!is_continuous(&from, &to)) return from;

    double part = (trail->playhead - from.stamp) / (to.stamp - from.stamp);
    ens_vec3 way = ens_vec3_sub(to.position, from.position);
    from.position = ens_vec3_add(from.position, ens_vec3_scale(way, part));
    ens_vec3 gain = ens_vec3_sub(to.velocity, from.velocity);
    from.velocity = ens_vec3_add(from.velocity, ens_vec3_scale(gain, part));
    from.yaw += remainder(to.yaw - from.yaw, 2 * ENS_PI) * part;
    return from;
}
