/* Walking is done in strides, each too short to pass through anything. A stride puts the mover at
 * its target, at the height of the ground there, and shifts it back out of the walls. Nothing is
 * swept along a surface, so there is nothing for a seam to catch. */
#include "physics/character/mover.h"

enum {
    MOST_STRIDES = 1024, /* in a tick */
    MOST_SCOUTING_STRIDES = 16
};

static const double STEP_MARGIN = 1e-4; /* meshes are made of floats */

static const ens_rest NO_REST = {.y = -INFINITY};

typedef struct stance {
    ens_vec3 feet;
    bool grounded;
    ens_contact ground;
    bool keeps_level; /* over a rim, which its round foot does not touch */
} stance;

/* How far up and down a stride can go. */
typedef struct reach {
    double low_step, high_step; /* for the point that is stood on, so that round feet add nothing */
    double low_slope, high_slope; /* for the feet */
    bool grounded;
} reach;

/* What lies under one spot. */
typedef struct survey {
    const ens_mover *mover;
    const reach *reach;
    ens_vec3 feet;
    ens_rest top;  /* the highest that is not out of reach above */
    ens_rest firm; /* the highest of those that can be stood on, and is not out of reach below */
    ens_placed_triangle top_triangle;
} survey;

/* ---- The ground ----------------------------------------------------------------------------- */

static bool is_on_face(const ens_contact *contact) {
    return fabs(ens_vec3_dot(contact->normal, contact->face_normal)) > 1 - 1e-9;
}

/* Ground that can be walked onto with no step: not the rim of a level face, however low. */
static bool is_slope(const ens_mover *mover, const ens_contact *contact) {
    ens_vec3 face = {0, fabs(contact->face_normal.y), 0};
    return ens_mover_can_stand_on(mover, contact->normal) && ens_mover_can_stand_on(mover, face) &&
           (face.y < 1 - 1e-9 || is_on_face(contact));
}

static bool is_too_high(const survey *s, const ens_rest *r) {
    if (!s->reach->grounded) {
        return r->y > s->reach->high_slope || !ens_mover_can_stand_on(s->mover, r->contact.normal);
    }
    return r->contact.point.y > s->reach->high_step &&
           (r->y > s->reach->high_slope || !is_slope(s->mover, &r->contact));
}

static bool is_too_low(const survey *s, const ens_rest *r) {
    return r->contact.point.y < s->reach->low_step && r->y < s->reach->low_slope;
}

static void survey_triangle(void *user, const ens_placed_triangle *triangle) {
    survey *s = user;
    ens_rest r;
    if (!ens_mover_rest(s->mover, s->feet, triangle, s->firm.y, &r) || is_too_high(s, &r)) return;
    if (r.y > s->top.y) {
        s->top = r;
        s->top_triangle = *triangle;
    }
    if (r.y > s->firm.y && ens_mover_can_stand_on(s->mover, r.contact.normal) &&
        !is_too_low(s, &r)) {
        s->firm = r;
    }
}

static void take_survey(const ens_mover *mover, const reach *within, ens_vec3 feet, survey *s) {
    s->mover = mover;
    s->reach = within;
    s->feet = feet;
    s->top = s->firm = NO_REST;
    ens_bounds bounds = ens_mover_bounds(mover, feet, 0, 0);
    double sag = mover->radius * (1 - mover->slope.cos); /* of the feet, below what they stand on */
    bounds.min.y = fmin(within->low_step - sag, within->low_slope);
    bounds.max.y = fmax(within->high_step, within->high_slope + mover->radius);
    ens_mover_visit(mover, bounds, survey_triangle, s);
}

static reach reach_from(const ens_mover *mover, const stance *from, double length) {
    double y = from->feet.y, headroom = mover->height - mover->radius;
    double rise = fmin(length * mover->slope.sin / mover->slope.cos, headroom) + STEP_MARGIN;
    if (!from->grounded) return (reach){y, y, y, y + rise, false};
    double level = from->ground.point.y, step = mover->step_height + STEP_MARGIN;
    /* What is over its head is no step. */
    double high_step = fmin(level + step, y + 0.99 * mover->height);
    return (reach){level - step, high_step, y - rise, y + rise, true};
}

typedef struct footing_search {
    const ens_mover *mover;
    ens_vec3 feet;
    ens_contact best;
    double best_rank;
} footing_search;

static void note_footing(void *user, const ens_placed_triangle *triangle) {
    footing_search *search = user;
    double radius = search->mover->radius;
    ens_rest r;
    double lowest = search->best_rank - radius / 100;
    if (!ens_mover_rest(search->mover, search->feet, triangle, lowest, &r)) return;
    if (r.y > search->feet.y + radius / 8) return;
    /* Of two that it touches, it stands on the flatter, and only leans on the other. */
    double rank = r.y + r.contact.normal.y * radius / 100;
    if (rank > search->best_rank) {
        search->best = r.contact;
        search->best_rank = rank;
    }
}

/* What a character that was left on the ground stands on, if that is still there. */
static bool find_footing(const ens_mover *mover, stance *at) {
    footing_search search = {.mover = mover, .feet = at->feet, .best_rank = -INFINITY};
    ens_bounds bounds = ens_mover_bounds(mover, at->feet, mover->stride, 0);
    bounds.max.y = at->feet.y + mover->radius;
    ens_mover_visit(mover, bounds, note_footing, &search);
    at->ground = search.best;
    return search.best_rank > -INFINITY && at->ground.point.y > at->feet.y - mover->stride;
}

/* Whether there is something within a step below a rim, straight under the feet. */
static bool is_over_ground(const ens_mover *mover, ens_vec3 feet, const ens_contact *rim) {
    ens_ray ray = {.from = {feet.x, rim->point.y + mover->radius, feet.z},
                   .direction = {0, -1, 0},
                   .max_distance = 2 * mover->radius + mover->step_height};
    ens_contact contact;
    return ens_collide_ray(mover->collision, &mover->filter, &ray, &contact);
}

/* Where the survey leaves the mover, before any climb onto what is too steep to stand on. */
static stance settle(const survey *s) {
    stance at = {.feet = s->feet};
    if (s->firm.y == -INFINITY) return at;
    if (!s->reach->grounded) {
        at.feet.y = fmax(at.feet.y, s->firm.y);
        return at;
    }
    at.grounded = true;
    /* On the way down a step, it rolls over the edge. */
    double y = fmin(s->feet.y, s->top.y);
    if (y > s->firm.y + STEP_MARGIN) {
        at.feet.y = y;
        at.ground = s->top.contact;
        return at;
    }
    at.ground = s->firm.contact;
    at.feet.y = s->firm.y;
    /* Over a crack or a cliff it keeps its level, as a flat foot would. */
    double level = fmin(s->feet.y, at.ground.point.y);
    if (level > at.feet.y + ENS_SLOP && !is_on_face(&at.ground) &&
        !is_over_ground(s->mover, at.feet, &at.ground)) {
        at.feet.y = level;
        at.keeps_level = true;
    }
    return at;
}

/* ---- Walls ---------------------------------------------------------------------------------- */

typedef struct obstacle {
    ens_placed_triangle triangle;
    ens_contact contact;
} obstacle;

typedef struct obstacle_search {
    const survey *survey;
    ens_capsule capsule;
    obstacle wall, step; /* the deepest that is out of reach, and the deepest that is not */
} obstacle_search;

static void note_obstacle(void *user, const ens_placed_triangle *triangle) {
    obstacle_search *search = user;
    const survey *s = search->survey;
    ens_contact contact;
    if (!ens_overlap_triangle(&search->capsule, triangle, &contact)) return;
    if (contact.distance <= ENS_SLOP) return;
    ens_rest r;
    bool is_step =
        ens_mover_rest(s->mover, s->feet, triangle, -INFINITY, &r) && !is_too_high(s, &r);
    obstacle *deepest = is_step ? &search->step : &search->wall;
    if (contact.distance > deepest->contact.distance) *deepest = (obstacle){*triangle, contact};
}

/* How much the ground rises for each metre in X and Z. */
static ens_vec3 uphill_of(const ens_mover *mover, const stance *at) {
    ens_vec3 up = at->ground.normal;
    if (!at->grounded || at->keeps_level || !ens_mover_can_stand_on(mover, up))
        return (ens_vec3){0};
    return (ens_vec3){-up.x / up.y, 0, -up.z / up.y};
}

/* The upright plane that keeps the mover off an obstacle, as a shift from `feet`. It moves along
 * the ground, so a ceiling that the ground rises to is a wall too. */
static bool plane_against(const ens_mover *mover, ens_vec3 feet, ens_vec3 uphill,
                          const obstacle *met, ens_push_plane *plane) {
    ens_contact contact = met->contact;
    ens_vec3 shift = {0};
    for (int pass = 0;; pass++) {
        ens_vec3 n = contact.normal;
        ens_vec3 away = ens_vec3_add((ens_vec3){n.x, 0, n.z}, ens_vec3_scale(uphill, n.y));
        double gain = ens_vec3_length(away);
        if (gain < 1e-6) return pass > 0;
        plane->normal = ens_vec3_scale(away, 1 / gain);
        plane->depth = ens_vec3_dot(plane->normal, shift) + contact.distance / gain;
        if (pass == 2 || fabs(n.y) < 1e-9 || is_on_face(&contact)) return true;

        /* Against an edge, the round ends make that too far: measure again from there. */
        shift = ens_vec3_scale(plane->normal, plane->depth);
        shift.y = ens_vec3_dot(uphill, shift);
        ens_capsule wider = ens_mover_capsule(mover, ens_vec3_add(feet, shift));
        wider.radius *= 2;
        if (!ens_overlap_triangle(&wider, &met->triangle, &contact)) return true;
        contact.distance -= mover->radius;
    }
}

/* The same on the way from one stance to another. The ground ahead may lie buried in a steep face,
 * so such a face is measured from the ground that the mover comes by. */
static bool plane_between(const ens_mover *mover, const stance *from, const stance *to,
                          const obstacle *met, ens_push_plane *plane) {
    if (met->contact.normal.y <= 0) {
        return plane_against(mover, to->feet, uphill_of(mover, to), met, plane);
    }
    /* A rim says nothing of what lies ahead. */
    ens_vec3 uphill = is_on_face(&from->ground) ? uphill_of(mover, from) : (ens_vec3){0};
    ens_vec3 feet = to->feet;
    feet.y = from->feet.y + ens_vec3_dot(uphill, ens_vec3_sub(to->feet, from->feet));
    ens_capsule capsule = ens_mover_capsule(mover, feet);
    obstacle lower = *met;
    if (feet.y < to->feet.y && ens_overlap_triangle(&capsule, &met->triangle, &lower.contact) &&
        lower.contact.distance > met->contact.distance) {
        return plane_against(mover, feet, uphill, &lower, plane);
    }
    return plane_against(mover, to->feet, uphill, met, plane);
}

/* ---- Strides -------------------------------------------------------------------------------- */

/* Says whether a stance on something steep may be taken. */
typedef bool climb_rule(const ens_mover *mover, const reach *within, const stance *perch);

static bool climb(const survey *s, climb_rule *may_climb, stance *at) {
    stance perch = {
        .feet = {at->feet.x, s->top.y, at->feet.z}, .grounded = true, .ground = s->top.contact};
    ens_contact contact;
    if (ens_mover_deepest(s->mover, perch.feet, &contact)) return false;
    if (may_climb && !may_climb(s->mover, s->reach, &perch)) return false;
    *at = perch;
    return true;
}

/* False, with the stance as it was, if it cannot get any farther that way. */
static bool stride(const ens_mover *mover, const reach *within, ens_vec3 motion,
                   climb_rule *may_climb, stance *from) {
    ens_planes planes;
    planes.count = 0;
    planes.shift = (ens_vec3){0};
    for (;;) {
        survey s;
        take_survey(mover, within, ens_vec3_add(from->feet, ens_vec3_add(motion, planes.shift)),
                    &s);
        stance at = settle(&s);
        obstacle_search search = {.survey = &s, .capsule = ens_mover_capsule(mover, at.feet)};
        ens_bounds bounds = ens_mover_bounds(mover, at.feet, -ENS_SLOP, 0);
        ens_mover_visit(mover, bounds, note_obstacle, &search);

        obstacle *met = &search.wall;
        if (met->contact.distance == 0) {
            met = &search.step;
            if (met->contact.distance == 0 || climb(&s, may_climb, &at)) {
                *from = at;
                return true;
            }
            /* It is the highest that was refused. The others may yet be steps. */
            ens_contact contact;
            if (ens_overlap_triangle(&search.capsule, &s.top_triangle, &contact) &&
                contact.distance > ENS_SLOP) {
                *met = (obstacle){s.top_triangle, contact};
            }
        }
        ens_push_plane plane;
        if (!plane_between(mover, from, &at, met, &plane)) return false;
        plane.depth += ens_vec3_dot(plane.normal, planes.shift);
        if (!ens_planes_add(&planes, plane)) return false;

        /* It only ever gains on its goal, so it cannot shake in a corner. */
        ens_vec3 made = ens_vec3_add(motion, planes.shift);
        double wanted = ens_vec3_dot(motion, motion);
        if (ens_vec3_dot(made, motion) < 1e-6 * wanted) return false;
        /* Slipping round a small knob must not speed it up. */
        if (ens_vec3_dot(made, made) > 1.1 * wanted) {
            if (wanted < ENS_SLOP * ENS_SLOP) return false;
            motion = ens_vec3_scale(motion, 0.7);
            planes = (ens_planes){0};
        }
    }
}

/* An edge or a steep face is a step if it leads to firm ground within reach. Otherwise it is the
 * foot of a cliff, or a brick that stands out of a wall. */
static bool leads_to_firm_ground(const ens_mover *mover, const reach *within, const stance *perch) {
    stance scout = *perch;
    for (int i = 0; i < MOST_SCOUTING_STRIDES; i++) {
        ens_vec3 normal = scout.ground.normal;
        ens_vec3 onward = ens_vec3_normalize((ens_vec3){-normal.x, 0, -normal.z});
        double y = scout.feet.y;
        if (!stride(mover, within, ens_vec3_scale(onward, mover->stride), NULL, &scout)) break;
        if (!scout.grounded || scout.feet.y < y) break;
        if (ens_mover_can_stand_on(mover, scout.ground.normal)) return true;
    }
    return false;
}

void ens_mover_walk(const ens_mover *mover, ens_vec3 motion, ens_character *character) {
    stance at = {.feet = character->feet};
    at.grounded = character->grounded && find_footing(mover, &at);

    double distance = ens_vec3_length(motion);
    int count = (int)fmin(ceil(distance / mover->stride), MOST_STRIDES);
    bool has_moved = false;
    for (int i = 0; i < count; i++) {
        double length = fmin(distance / count, mover->stride);
        reach within = reach_from(mover, &at, length);
        ens_vec3 part = ens_vec3_scale(motion, length / distance);
        if (!stride(mover, &within, part, leads_to_firm_ground, &at)) break;
        has_moved = true;
    }
    /* Where it stays put, the ground may have sunk or tipped. */
    bool is_secure = at.ground.normal.y == 1 && at.feet.y == at.ground.point.y;
    if (!has_moved && at.grounded && !is_secure) {
        reach within = reach_from(mover, &at, 0);
        survey s;
        take_survey(mover, &within, at.feet, &s);
        stance settled = settle(&s);
        ens_contact contact;
        if (fabs(settled.feet.y - at.feet.y) > ENS_SLOP &&
            !ens_mover_deepest(mover, settled.feet, &contact)) {
            at.feet.y = settled.feet.y;
        }
        at.grounded = settled.grounded;
    }
    character->feet = at.feet;
    character->grounded = at.grounded;
    character->support = at.grounded ? at.ground.entity : (ens_entity){0};
}
