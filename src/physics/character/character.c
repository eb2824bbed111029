/* A tick, in order: make room, crouch or stand, walk, jump, rise or fall. */
#include "physics/character/mover.h"

enum { MOST_SLIDES = 64, MOST_CARRIES = 1024 }; /* strides in a tick */

static const double TICK = 1.0 / 60;
static const double CROUCHED_HEIGHT = 0.6, CROUCHED_SPEED = 0.5; /* of those when standing */
static const double FASTEST_RIDE = 100; /* m/s; a faster support was put there at once */

double ens_character_height(const ens_doc_player *body, bool crouched) {
    return fmax(crouched ? body->height * CROUCHED_HEIGHT : body->height, 2 * body->radius);
}

ens_capsule ens_character_capsule(const ens_doc_player *body, const ens_character *character) {
    ens_capsule capsule = {character->feet, character->feet, body->radius};
    capsule.a.y += body->radius;
    capsule.b.y += ens_character_height(body, character->crouched) - body->radius;
    return capsule;
}

static void leave_ground(ens_character *character) {
    character->grounded = false;
    character->support = (ens_entity){0};
}

/* Gathers what an ordinary tick can touch. The rare query that goes farther searches the place. */
static void look_around(ens_mover *mover, ens_vec3 feet, ens_vec3 motion) {
    double margin = ens_vec3_length(motion) + mover->stride / 8;
    double below = fmin(mover->step_height, mover->height) + mover->radius;
    ens_bounds bounds = ens_mover_bounds(mover, feet, below, mover->radius);
    bounds.min.x -= margin;
    bounds.min.z -= margin;
    bounds.max.x += margin;
    bounds.max.z += margin;
    ens_mover_keep(mover, bounds);
}

static void set_crouched(ens_mover *mover, const ens_doc_player *body, bool crouched,
                         ens_character *character) {
    character->crouched = crouched;
    mover->height = ens_character_height(body, crouched);
}

/* Only one that has just been put somewhere, at rest, can be buried without touching anything. */
static void make_room(ens_mover *mover, const ens_doc_player *body, ens_character *character) {
    bool is_new = !character->grounded && ens_vec3_equal(character->velocity, (ens_vec3){0});
    ens_planes planes;
    bool fits = ens_mover_push_out(mover, &character->feet, &planes);
    if (fits && !(is_new && ens_mover_is_buried(mover, character->feet))) return;

    bool was_crouched = character->crouched;
    set_crouched(mover, body, true, character);
    if (ens_mover_push_out(mover, &character->feet, &planes) &&
        !ens_mover_is_buried(mover, character->feet)) {
        return;
    }
    set_crouched(mover, body, was_crouched, character);
    if (ens_mover_escape(mover, !is_new, &character->feet)) {
        leave_ground(character);
        character->velocity = character->drift = (ens_vec3){0};
    }
}

static void crouch_or_stand(ens_mover *mover, const ens_doc_player *body, bool crouch,
                            ens_character *character) {
    if (crouch == character->crouched) return;
    set_crouched(mover, body, crouch, character);
    ens_contact contact;
    if (!crouch && ens_mover_deepest(mover, character->feet, &contact)) {
        set_crouched(mover, body, true, character);
    }
}

/* Whether the planes leave no way up or down (`way` is 1 or -1) that is steeper than a slope that
 * can be stood on. So a groove between steep faces is ground, and a ridge roof a ceiling. */
static bool planes_hold(const ens_mover *mover, const ens_planes *planes, double way) {
    ens_planes cone = {0};
    for (size_t i = 0; i < planes->count; i++) {
        ens_vec3 normal = planes->items[i].normal;
        if (!ens_planes_add(&cone, (ens_push_plane){normal, -way * normal.y})) return true;
    }
    ens_vec3 slide = ens_vec3_add((ens_vec3){0, way, 0}, cone.shift);
    return ens_vec3_length(slide) <= mover->slope.sin;
}

/* Goes up or down, sliding off what is steep. True if `stop` ends the move. */
static bool move_upright(const ens_mover *mover, double rise, bool from_rest, ens_vec3 *feet,
                         ens_contact *stop) {
    double way = rise < 0 ? -1 : 1, left = fabs(rise);
    for (int i = 0; i < MOST_SLIDES && left > 0; i++) {
        if (!ens_mover_sweep(mover, *feet, way * left, stop)) {
            feet->y += way * left;
            return false;
        }
        if (stop->distance > ENS_SLOP || !from_rest) feet->y += way * stop->distance;
        if (stop->normal.y == 1) feet->y = stop->point.y;
        if (ens_mover_can_stand_on(mover, ens_vec3_scale(stop->normal, -way))) return true;

        double length = fmin(fmax(left - stop->distance, 4 * ENS_SLOP), mover->stride);
        left -= stop->distance + length;
        ens_vec3 slid = {feet->x, feet->y + way * length, feet->z};
        ens_planes planes;
        if (!ens_mover_push_out(mover, &slid, &planes)) return true;
        bool is_held = planes_hold(mover, &planes, way);
        if (!is_held || !from_rest) *feet = slid;
        if (is_held) return true;
    }
    return false;
}

static void fly(const ens_mover *mover, double gravity, ens_character *character) {
    double speed = character->velocity.y;
    double rise = (speed - gravity * TICK / 2) * TICK; /* on the true parabola */
    character->velocity.y = speed - gravity * TICK;
    ens_contact stop;
    if (!move_upright(mover, rise, speed == 0, &character->feet, &stop)) return;
    character->velocity.y = 0;
    if (rise < 0) {
        character->grounded = true;
        character->support = stop.entity;
    }
}

/* Its length is at most 1. */
static ens_vec3 heading_of(const ens_character_wish *wish) {
    if (!isfinite(wish->move_x) || !isfinite(wish->move_z)) return (ens_vec3){0};
    double largest = fmax(fmax(fabs(wish->move_x), fabs(wish->move_z)), 1);
    ens_vec3 heading = {wish->move_x / largest, 0, wish->move_z / largest};
    return ens_vec3_scale(heading, 1 / fmax(ens_vec3_length(heading), 1));
}

/* The velocity of its support in this tick. */
static ens_vec3 take_ride(ens_character *character) {
    ens_vec3 ride = ens_vec3_scale(character->ridden, 1 / TICK);
    character->ridden = (ens_vec3){0};
    return ens_vec3_length(ride) <= FASTEST_RIDE ? ride : (ens_vec3){0};
}

void ens_character_step(const ens_character_setting *setting, const ens_character_wish *wish,
                        ens_character *character) {
    const ens_doc_player *body = setting->body;
    ens_vec3 motion = ens_vec3_scale(heading_of(wish), body->speed * TICK);
    ens_mover mover;
    ens_mover_begin(&mover, setting, character->crouched);
    look_around(&mover, character->feet, motion);
    make_room(&mover, body, character);
    crouch_or_stand(&mover, body, wish->crouch, character);

    ens_vec3 start = character->feet, ride = take_ride(character);
    bool jumps = wish->jump && character->grounded && body->jump_speed > 0;
    if (character->crouched) motion = ens_vec3_scale(motion, CROUCHED_SPEED);
    if (character->grounded) {
        character->velocity.y = 0;
        character->drift = (ens_vec3){ride.x, 0, ride.z};
    } else {
        motion = ens_vec3_add(motion, ens_vec3_scale(character->drift, TICK));
    }
    ens_mover_walk(&mover, motion, character);
    character->velocity.x = (character->feet.x - start.x) / TICK;
    character->velocity.z = (character->feet.z - start.z) / TICK;

    if (jumps) {
        leave_ground(character);
        character->velocity.y = body->jump_speed + fmax(ride.y, 0);
    }
    if (!character->grounded) fly(&mover, body->gravity, character);
    if (character->grounded) character->drift = (ens_vec3){0};
}

/* Stride by stride, so that a wall scrapes it off its support. That has gone the whole way already,
 * and counts only at the end. */
static bool carry(ens_mover *mover, ens_entity support, ens_vec3 carried, ens_vec3 *feet) {
    int count = (int)ens_clamp(ceil(ens_vec3_length(carried) / mover->stride), 1, MOST_CARRIES);
    ens_vec3 part = ens_vec3_scale(carried, 1.0 / count);
    ens_planes planes;
    for (int i = 1; i <= count; i++) {
        *feet = ens_vec3_add(*feet, part);
        mover->passed = i < count ? support : (ens_entity){0};
        if (!ens_mover_push_out(mover, feet, &planes)) return false;
    }
    return true;
}

bool ens_character_give_way(const ens_character_setting *setting, ens_vec3 carried,
                            ens_character *character) {
    ens_mover mover;
    ens_mover_begin(&mover, setting, character->crouched);
    ens_vec3 feet = character->feet;
    if (!carry(&mover, character->support, carried, &feet)) return false;
    if (ens_mover_is_in_solid(&mover, feet)) return false; /* it came all the way in one tick */
    character->feet = feet;
    character->ridden = ens_vec3_add(character->ridden, carried);
    return true;
}
