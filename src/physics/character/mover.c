#include "physics/character/mover.h"

void ens_mover_begin(ens_mover *mover, const ens_character_setting *setting, bool crouched) {
    const ens_doc_player *body = setting->body;
    mover->collision = setting->collision;
    mover->filter = setting->filter;
    mover->passed = (ens_entity){0};
    mover->radius = body->radius;
    mover->height = ens_character_height(body, crouched);
    mover->step_height = body->step_height;
    mover->slope = ens_sin_cos_radians(fmin(body->max_slope, 1.55)); /* a wall is never a floor */
    mover->stride = body->radius / 4;
    mover->kept_bounds = ENS_BOUNDS_EMPTY;
    mover->kept_count = 0;
}

static bool bounds_touch(const ens_bounds *a, const ens_bounds *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.z <= b->max.z &&
           b->min.z <= a->max.z && a->min.y <= b->max.y && b->min.y <= a->max.y;
}

static bool bounds_hold(const ens_bounds *outer, const ens_bounds *inner) {
    return outer->min.x <= inner->min.x && inner->max.x <= outer->max.x &&
           outer->min.y <= inner->min.y && inner->max.y <= outer->max.y &&
           outer->min.z <= inner->min.z && inner->max.z <= outer->max.z;
}

static void keep_triangle(void *user, const ens_placed_triangle *triangle) {
    ens_mover *mover = user;
    ens_bounds bounds = ens_triangle_bounds(triangle);
    if (!bounds_touch(&bounds, &mover->kept_bounds)) return;
    if (mover->kept_count == ENS_MOST_KEPT_TRIANGLES) {
        mover->kept_bounds = ENS_BOUNDS_EMPTY;
        return;
    }
    mover->kept[mover->kept_count++] = (struct ens_kept_triangle){*triangle, bounds};
}

void ens_mover_keep(ens_mover *mover, ens_bounds bounds) {
    mover->kept_bounds = bounds;
    mover->kept_count = 0;
    ens_visit_triangles(mover->collision, &mover->filter, bounds, keep_triangle, mover);
}

void ens_mover_visit(const ens_mover *mover, ens_bounds bounds, ens_triangle_visitor *visit,
                     void *user) {
    if (!bounds_hold(&mover->kept_bounds, &bounds)) {
        ens_visit_triangles(mover->collision, &mover->filter, bounds, visit, user);
        return;
    }
    for (size_t i = 0; i < mover->kept_count; i++) {
        if (bounds_touch(&mover->kept[i].bounds, &bounds)) visit(user, &mover->kept[i].triangle);
    }
}

ens_bounds ens_mover_bounds(const ens_mover *mover, ens_vec3 feet, double below, double above) {
    double radius = mover->radius;
    return (ens_bounds){{feet.x - radius, feet.y - below, feet.z - radius},
                        {feet.x + radius, feet.y + mover->height + above, feet.z + radius}};
}

ens_capsule ens_mover_capsule(const ens_mover *mover, ens_vec3 feet) {
    return (ens_capsule){.a = {feet.x, feet.y + mover->radius, feet.z},
                         .b = {feet.x, feet.y + mover->height - mover->radius, feet.z},
                         .radius = mover->radius};
}

typedef struct contact_search {
    ens_capsule capsule;
    ens_vec3 direction;
    ens_entity passed;
    ens_contact best;
    bool found;
} contact_search;

static void note_overlap(void *user, const ens_placed_triangle *triangle) {
    contact_search *search = user;
    if (search->passed.generation != 0 && search->passed.slot == triangle->entity.slot &&
        search->passed.generation == triangle->entity.generation) {
        return;
    }
    ens_contact contact;
    if (ens_overlap_triangle(&search->capsule, triangle, &contact) &&
        contact.distance > search->best.distance) {
        search->best = contact;
        search->found = true;
    }
}

bool ens_mover_deepest(const ens_mover *mover, ens_vec3 feet, ens_contact *contact) {
    contact_search search = {.capsule = ens_mover_capsule(mover, feet),
                             .passed = mover->passed,
                             .best.distance = ENS_SLOP};
    ens_mover_visit(mover, ens_mover_bounds(mover, feet, -ENS_SLOP, 0), note_overlap, &search);
    *contact = search.best;
    return search.found;
}

static void note_hit(void *user, const ens_placed_triangle *triangle) {
    contact_search *search = user;
    if (ens_sweep_triangle(&search->capsule, search->direction, triangle, &search->best)) {
        search->found = true;
    }
}

bool ens_mover_sweep(const ens_mover *mover, ens_vec3 feet, double rise, ens_contact *contact) {
    double length = fabs(rise) + 3 * ENS_SLOP;
    contact_search search = {.capsule = ens_mover_capsule(mover, feet),
                             .direction.y = rise < 0 ? -1 : 1,
                             .best.distance = length};
    search.capsule.radius -= 2 * ENS_SLOP;
    /* Only the leading end can meet anything. */
    double behind = mover->radius - mover->height;
    ens_bounds bounds = rise < 0 ? ens_mover_bounds(mover, feet, length, behind)
                                 : ens_mover_bounds(mover, feet, behind, length);
    ens_mover_visit(mover, bounds, note_hit, &search);
    *contact = search.best;
    contact->distance = fmax(contact->distance - ens_mover_lead(contact->normal), 0);
    return search.found;
}
