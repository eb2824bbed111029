/* Finding room for a mover that overlaps something. */
#include "physics/character/mover.h"

#include "base/memory.h"

enum { MOST_RINGS = 64 };

bool ens_mover_push_out(const ens_mover *mover, ens_vec3 *feet, ens_planes *planes) {
    planes->count = 0;
    planes->shift = (ens_vec3){0};
    ens_contact contact;
    while (ens_mover_deepest(mover, ens_vec3_add(*feet, planes->shift), &contact)) {
        /* What reaches the axis has no side that the mover is on. */
        if (contact.distance > mover->radius - ENS_SLOP) return false;
        double depth = contact.distance + ens_vec3_dot(contact.normal, planes->shift);
        if (!ens_planes_add(planes, (ens_push_plane){contact.normal, depth})) return false;
        if (ens_vec3_length(planes->shift) > mover->radius) return false;
    }
    *feet = ens_vec3_add(*feet, planes->shift);
    return true;
}

static bool cast(const ens_mover *mover, ens_vec3 from, ens_vec3 direction, double max_distance,
                 ens_contact *contact) {
    ens_ray ray = {.from = from, .direction = direction, .max_distance = max_distance};
    return ens_collide_ray(mover->collision, &mover->filter, &ray, contact);
}

/* A model is only a skin, so its inside is told by the backs of its faces, above and all round. One
 * that is far larger than the mover may be a room. */
static bool is_in_model(const ens_mover *mover, ens_vec3 middle) {
    static const ens_vec3 directions[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < ENS_COUNT(directions); i++) {
        ens_ray ray = {
            .from = middle, .direction = directions[i], .max_distance = 2 * mover->height};
        ens_contact any, front;
        if (!ens_collide_ray(mover->collision, &mover->filter, &ray, &any)) return false;
        ray.skip_backs = true;
        ray.max_distance = any.distance + ENS_SLOP;
        if (ens_collide_ray(mover->collision, &mover->filter, &ray, &front)) return false;
    }
    return true;
}

/* A cellar is under the land too, but has a floor. */
static bool is_under_land(const ens_mover *mover, ens_vec3 middle) {
    ens_contact contact;
    return !cast(mover, middle, (ens_vec3){0, -1, 0}, 0, &contact) &&
           cast(mover, middle, (ens_vec3){0, 1, 0}, 0, &contact) && contact.entity.generation == 0;
}

bool ens_mover_is_in_solid(const ens_mover *mover, ens_vec3 feet) {
    ens_vec3 middle = {feet.x, feet.y + mover->height / 2, feet.z};
    ens_capsule core = {middle, middle, mover->radius / 2};
    ens_contact contact;
    return ens_collide_overlap(mover->collision, &mover->filter, &core, &contact, 1) > 0;
}

bool ens_mover_is_buried(const ens_mover *mover, ens_vec3 feet) {
    ens_vec3 middle = {feet.x, feet.y + mover->height / 2, feet.z};
    return ens_mover_is_in_solid(mover, feet) || is_in_model(mover, middle) ||
           is_under_land(mover, middle);
}

/* The way out of a thing is through its back, so only fronts count. */
static bool is_behind_wall(const ens_mover *mover, ens_vec3 feet, ens_vec3 spot) {
    ens_vec3 way = ens_vec3_sub(spot, feet);
    ens_ray ray = {.from = {feet.x, feet.y + mover->height / 2, feet.z},
                   .direction = way,
                   .max_distance = ens_vec3_length(way),
                   .skip_backs = true};
    ens_contact contact;
    return ens_collide_ray(mover->collision, &mover->filter, &ray, &contact);
}

bool ens_mover_escape(const ens_mover *mover, bool heeds_walls, ens_vec3 *feet) {
    /* Up comes first, and down never: below a floor there is often nothing. */
    static const ens_vec3 directions[] = {
        {0, 1, 0},     {1, 0, 0},      {-1, 0, 0},      {0, 0, 1},      {0, 0, -1},
        {0.7, 0, 0.7}, {-0.7, 0, 0.7}, {-0.7, 0, -0.7}, {0.7, 0, -0.7},
    };
    double distance = 0;
    for (int ring = 0; ring < MOST_RINGS; ring++) {
        distance += fmax(mover->radius / 2, distance / 8);
        for (size_t i = 0; i < ENS_COUNT(directions); i++) {
            ens_vec3 spot = ens_vec3_add(*feet, ens_vec3_scale(directions[i], distance));
            ens_planes planes;
            if (ens_mover_push_out(mover, &spot, &planes) && !ens_mover_is_buried(mover, spot) &&
                !(heeds_walls && is_behind_wall(mover, *feet, spot))) {
                *feet = spot;
                return true;
            }
        }
    }
    return heeds_walls && ens_mover_escape(mover, false, feet);
}
