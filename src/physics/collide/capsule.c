/* A capsule against one triangle. Both questions come down to the gap between its axis and that. */
#include "physics/nearby.h"

#include "base/math.h"

/* In metres. A sweep must get this deep to count, so a capsule that rests on a floor passes over
 * the edges of its tiles. It is well above the rounding of a coordinate of 1,000,000. */
#define SLOP 1e-8

/* An axis that is nearer than this has no direction from the triangle but the face's own. */
#define THINNEST (4 * SLOP)

/* A motion that closes the gap by less than this part of its length runs alongside. */
#define ALONGSIDE 1e-9

/* Each step at least halves the way that is left. Most sweeps take two to five. */
enum { MOST_STEPS = 64 };

/* Measured from the capsule's `a`, so that no digits are lost far from the origin. */
typedef struct pairing {
    ens_vec3 corners[3], normal;
    ens_vec3 axis; /* from `a` to `b` */
} pairing;

typedef struct gap {
    double width;    /* below zero, how far the axis sticks through */
    ens_vec3 point;  /* on the triangle */
    ens_vec3 normal; /* the way to move the axis that widens it fastest */
} gap;

static ens_vec3 along(ens_vec3 from, ens_vec3 direction, double distance) {
    return ens_vec3_add(from, ens_vec3_scale(direction, distance));
}

static double share_of(double part, double whole) {
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

static pairing pair_up(const ens_capsule *capsule, const ens_placed_triangle *triangle) {
    pairing pair = {.normal = triangle->normal, .axis = ens_vec3_sub(capsule->b, capsule->a)};
    for (size_t i = 0; i < 3; i++) pair.corners[i] = ens_vec3_sub(triangle->corners[i], capsule->a);
    return pair;
}

static bool is_over_face(const pairing *pair, ens_vec3 point) {
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 edge = ens_vec3_sub(pair->corners[(i + 1) % 3], pair->corners[i]);
        ens_vec3 turn = ens_vec3_cross(edge, ens_vec3_sub(point, pair->corners[i]));
        if (ens_vec3_dot(turn, pair->normal) < 0) return false;
    }
    return true;
}

/* From the nearest point of an edge, which is put in `on_edge`, to that of the axis. */
static ens_vec3 span_from_edge(const pairing *pair, ens_vec3 a, size_t index, ens_vec3 *on_edge) {
    ens_vec3 corner = pair->corners[index], axis = pair->axis;
    ens_vec3 edge = ens_vec3_sub(pair->corners[(index + 1) % 3], corner);
    ens_vec3 offset = ens_vec3_sub(corner, a), across = ens_vec3_cross(axis, edge);
    /* The nearest point of the axis to the edge's line, of the edge to that, and of the axis. */
    double up =
        share_of(ens_vec3_dot(ens_vec3_cross(offset, edge), across), ens_vec3_dot(across, across));
    double over = share_of(ens_vec3_dot(ens_vec3_sub(ens_vec3_scale(axis, up), offset), edge),
                           ens_vec3_dot(edge, edge));
    *on_edge = along(corner, edge, over);
    offset = ens_vec3_sub(*on_edge, a);
    up = share_of(ens_vec3_dot(offset, axis), ens_vec3_dot(axis, axis));
    return ens_vec3_sub(ens_vec3_scale(axis, up), offset);
}

/* With the axis starting at `a`. */
static gap gap_at(const pairing *pair, ens_vec3 a) {
    double height_a = ens_vec3_dot(ens_vec3_sub(a, pair->corners[0]), pair->normal);
    double height_b = height_a + ens_vec3_dot(pair->axis, pair->normal);
    /* Heights count toward the side that most of the axis is on. */
    double side = height_a + height_b < 0 ? -1 : 1;
    bool a_is_lower = side * height_a <= side * height_b;
    gap face = {side * (a_is_lower ? height_a : height_b),
                .normal = ens_vec3_scale(pair->normal, side)};
    if (face.width < 0) {
        face.point = along(a, pair->axis, height_a / (height_a - height_b));
    } else {
        face.point = along(a_is_lower ? a : ens_vec3_add(a, pair->axis), face.normal, -face.width);
    }
    if (is_over_face(pair, face.point)) return face;

    gap edge = {.width = INFINITY};
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 point, span = span_from_edge(pair, a, i, &point);
        double square = ens_vec3_dot(span, span);
        if (square < edge.width) edge = (gap){square, point, span};
    }
    edge.width = sqrt(edge.width);
    edge.normal = edge.width > SLOP ? ens_vec3_scale(edge.normal, 1 / edge.width) : face.normal;
    return edge;
}

/* Whether it keeps a distance from the triangle's whole plane, which spares most of the work. */
static bool stays_clear(const pairing *pair, double distance, ens_vec3 direction, double length) {
    double height_a = -ens_vec3_dot(pair->corners[0], pair->normal);
    double height_b = height_a + ens_vec3_dot(pair->axis, pair->normal);
    double side = height_a < 0 ? -1 : 1, rise = side * ens_vec3_dot(direction, pair->normal);
    double drop = rise < 0 ? -rise * length : 0;
    return side * height_a - drop > distance && side * height_b - drop > distance;
}

static ens_contact contact_of(const ens_capsule *capsule, const ens_placed_triangle *triangle,
                              const gap *found, double distance) {
    return (ens_contact){triangle->entity, distance, ens_vec3_add(capsule->a, found->point),
                         found->normal, triangle->normal};
}

bool ens_overlap_triangle(const ens_capsule *capsule, const ens_placed_triangle *triangle,
                          ens_contact *contact) {
    pairing pair = pair_up(capsule, triangle);
    if (stays_clear(&pair, capsule->radius, (ens_vec3){0}, 0)) return false;
    gap found = gap_at(&pair, (ens_vec3){0});
    if (!(found.width <= capsule->radius)) return false;
    *contact = contact_of(capsule, triangle, &found, capsule->radius - found.width);
    return true;
}

/* Newton's method on the width of the gap. Between two convex things that is a convex function of
 * the distance gone, so it lies above each of its tangents: no step can pass through the triangle,
 * and once the gap stops closing it never closes again. */
bool ens_sweep_triangle(const ens_capsule *capsule, ens_vec3 direction,
                        const ens_placed_triangle *triangle, ens_contact *nearest) {
    pairing pair = pair_up(capsule, triangle);
    double radius = capsule->radius > THINNEST ? capsule->radius : THINNEST;
    if (stays_clear(&pair, radius + SLOP, direction, nearest->distance)) return false;

    gap now = gap_at(&pair, (ens_vec3){0});
    double gone = 0, free_way = 0;
    double counts_at = (now.width < radius ? now.width : radius) - SLOP;
    bool is_pierced = now.width < THINNEST - SLOP;
    for (int step = 0; step < MOST_STEPS; step++) {
        double closing = -ens_vec3_dot(direction, now.normal);
        bool is_deep_enough = now.width <= counts_at;
        if (closing > ALONGSIDE) {
            double touches_at = gone + (now.width - radius) / closing;
            if (touches_at > free_way) free_way = touches_at;
        } else if (!is_deep_enough) {
            return false;
        }
        if (!(free_way < nearest->distance)) return false;
        if (is_deep_enough || is_pierced) break;
        gone += (now.width - (counts_at - SLOP)) / closing;
        now = gap_at(&pair, ens_vec3_scale(direction, gone));
    }
    now = gap_at(&pair, ens_vec3_scale(direction, free_way));
    *nearest = contact_of(capsule, triangle, &now, free_way);
    return true;
}
