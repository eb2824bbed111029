/* A ball lowered onto a triangle. Straight down has a closed form, which a sweep in general lacks.
 */
#include "physics/character/mover.h"

typedef struct ball {
    double x, z, radius;
} ball;

/* Above zero if (x, z) is to one side of the edge from `a` to `b`, and below zero for the other. */
static double side_of(ens_vec3 a, ens_vec3 b, double x, double z) {
    return (b.z - a.z) * (x - a.x) - (b.x - a.x) * (z - a.z);
}

static bool rest_on_face(ball foot, const ens_placed_triangle *triangle, ens_contact *contact) {
    double way = triangle->normal.y < 0 ? -1 : 1;
    ens_vec3 up = ens_vec3_scale(triangle->normal, way);
    if (up.y < 1e-6) return false;
    double x = foot.x - foot.radius * up.x, z = foot.z - foot.radius * up.z;
    const ens_vec3 *corners = triangle->corners;
    for (size_t i = 0; i < 3; i++) {
        if (way * side_of(corners[i], corners[(i + 1) % 3], x, z) < 0) return false;
    }
    double y = corners[0].y - (up.x * (x - corners[0].x) + up.z * (z - corners[0].z)) / up.y;
    contact->point = (ens_vec3){x, y, z};
    contact->normal = up;
    return true;
}

/* Gives the point that is touched, and how far above it the ball's centre is. */
static bool rest_on_edge(ball foot, ens_vec3 a, ens_vec3 b, ens_vec3 *point, double *height) {
    ens_vec3 edge = ens_vec3_sub(b, a);
    double run_squared = edge.x * edge.x + edge.z * edge.z;
    double across = side_of(a, b, foot.x, foot.z);
    /* The upright plane of the edge cuts a circle from the ball. This is its radius times the run,
     * squared. */
    double cut = foot.radius * foot.radius * run_squared - across * across;
    if (cut <= 0) return false;
    double along = edge.x * (foot.x - a.x) + edge.z * (foot.z - a.z);
    along += edge.y * sqrt(cut / ens_vec3_dot(edge, edge));
    *point = along <= 0             ? a
             : along >= run_squared ? b
                                    : ens_vec3_add(a, ens_vec3_scale(edge, along / run_squared));
    double dx = foot.x - point->x, dz = foot.z - point->z;
    double height_squared = foot.radius * foot.radius - dx * dx - dz * dz;
    if (height_squared <= 0) return false;
    *height = sqrt(height_squared);
    return true;
}

static bool rest_on_rim(ball foot, const ens_placed_triangle *triangle, ens_contact *contact) {
    double highest = -INFINITY;
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 a = triangle->corners[i], b = triangle->corners[(i + 1) % 3], point;
        double height;
        if (!rest_on_edge(foot, a, b, &point, &height) || point.y + height <= highest) continue;
        highest = point.y + height;
        contact->point = point;
        contact->normal = (ens_vec3){(foot.x - point.x) / foot.radius, height / foot.radius,
                                     (foot.z - point.z) / foot.radius};
    }
    return highest > -INFINITY;
}

static double distance_outside(double value, double min, double max) {
    return value < min ? min - value : value > max ? value - max : 0;
}

/* On a fine mesh, this spares nearly all the work. */
static bool can_rest_above(ball foot, ens_bounds box, double lowest) {
    double dx = distance_outside(foot.x, box.min.x, box.max.x);
    double dz = distance_outside(foot.z, box.min.z, box.max.z);
    double needed = lowest + foot.radius - box.max.y; /* of the centre, over the top of the box */
    if (needed < 0) needed = 0;
    return dx * dx + dz * dz + needed * needed < foot.radius * foot.radius;
}

bool ens_mover_rest(const ens_mover *mover, ens_vec3 feet, const ens_placed_triangle *triangle,
                    double lowest, ens_rest *rest) {
    ball foot = {feet.x, feet.z, mover->radius - 2 * ENS_SLOP};
    if (!can_rest_above(foot, ens_triangle_bounds(triangle), lowest - ENS_SLOP)) return false;
    ens_contact *contact = &rest->contact;
    if (!rest_on_face(foot, triangle, contact) && !rest_on_rim(foot, triangle, contact)) {
        return false;
    }
    contact->entity = triangle->entity;
    contact->distance = 0;
    contact->face_normal = triangle->normal;
    /* Written so that on level ground the feet have its height to the last bit. */
    double sag = foot.radius * (1 - contact->normal.y);
    rest->y = contact->point.y - sag + (ens_mover_lead(contact->normal) - 2 * ENS_SLOP);
    return true;
}
