#include "physics/character/planes.h"

static const double ROUNDING = 1e-9;

static bool meets_all(const ens_planes *planes, ens_vec3 shift) {
    for (size_t i = 0; i < planes->count; i++) {
        const ens_push_plane *plane = &planes->items[i];
        if (ens_vec3_dot(plane->normal, shift) < plane->depth - ROUNDING) return false;
    }
    return true;
}

/* The point nearest the origin on the line where two planes meet. */
static bool meet_two(ens_push_plane a, ens_push_plane b, ens_vec3 *point) {
    double cosine = ens_vec3_dot(a.normal, b.normal), sine_squared = 1 - cosine * cosine;
    if (sine_squared < ROUNDING) return false;
    *point = ens_vec3_add(ens_vec3_scale(a.normal, (a.depth - cosine * b.depth) / sine_squared),
                          ens_vec3_scale(b.normal, (b.depth - cosine * a.depth) / sine_squared));
    return true;
}

static bool meet_three(ens_push_plane a, ens_push_plane b, ens_push_plane c, ens_vec3 *point) {
    ens_vec3 along = ens_vec3_cross(a.normal, b.normal);
    double approach = ens_vec3_dot(along, c.normal);
    if (fabs(approach) < ROUNDING || !meet_two(a, b, point)) return false;
    double left = c.depth - ens_vec3_dot(c.normal, *point);
    *point = ens_vec3_add(*point, ens_vec3_scale(along, left / approach));
    return true;
}

static void consider(const ens_planes *planes, ens_vec3 shift, ens_vec3 *best) {
    if (ens_vec3_dot(shift, shift) < ens_vec3_dot(*best, *best) && meets_all(planes, shift)) {
        *best = shift;
    }
}

bool ens_planes_add(ens_planes *planes, ens_push_plane plane) {
    if (planes->count == ENS_MOST_PLANES) return false;
    size_t earlier = planes->count++;
    planes->items[earlier] = plane;
    if (ens_vec3_dot(plane.normal, planes->shift) >= plane.depth) return true;

    /* The old shift fails the new plane, so the new one lies on it, and on up to two others. */
    ens_vec3 best = {INFINITY, 0, 0}, point;
    consider(planes, ens_vec3_scale(plane.normal, plane.depth), &best);
    for (size_t i = 0; i < earlier; i++) {
        if (meet_two(plane, planes->items[i], &point)) consider(planes, point, &best);
        for (size_t j = 0; j < i; j++) {
            if (meet_three(plane, planes->items[i], planes->items[j], &point)) {
                consider(planes, point, &best);
            }
        }
    }
    if (best.x == INFINITY) return false;
    planes->shift = best;
    return true;
}
