#include "format/shapes.h"

#include "base/math.h"

typedef struct shape_point {
    double x, y;
} shape_point;

static shape_point point_of(const ens_json *shape, size_t index) {
    double pair[2] = {0, 0};
    ens_json_numbers(&shape->items[index], pair, 2);
    return (shape_point){pair[0], pair[1]};
}

static bool is_list_of_pairs(const ens_json *shape, size_t least) {
    if (!ens_json_is(shape, ENS_JSON_ARRAY) || shape->count < least) return false;
    for (size_t i = 0; i < shape->count; i++) {
        double pair[2];
        if (!ens_json_numbers(&shape->items[i], pair, 2)) return false;
    }
    return true;
}

const char *ens_curve_fault(const ens_json *curve) {
    if (!is_list_of_pairs(curve, 2)) return "must be two or more points: [[0, y], ..., [1, y]]";
    if (curve->count > ENS_MOST_SHAPE_POINTS) return "has more than 1,024 points";
    for (size_t i = 0; i < curve->count; i++) {
        shape_point point = point_of(curve, i);
        if (point.x < 0 || point.x > 1 || point.y < 0 || point.y > 1) {
            return "must keep every x and y from 0 to 1";
        }
        if (i > 0 && point.x <= point_of(curve, i - 1).x)
            return "must have x rise from each point to the next";
    }
    bool spans = point_of(curve, 0).x == 0 && point_of(curve, curve->count - 1u).x == 1;
    return spans ? NULL : "must start at x = 0 and end at x = 1";
}

double ens_curve_at(const ens_json *curve, double x, double fallback) {
    if (!ens_json_is(curve, ENS_JSON_ARRAY) || curve->count == 0) return fallback;
    size_t low = 0, high = curve->count - 1u;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (point_of(curve, middle).x <= x) {
            low = middle;
        } else {
            high = middle;
        }
    }
    shape_point from = point_of(curve, low), to = point_of(curve, high);
    if (!(x > from.x)) return from.y;
    if (x >= to.x) return to.y;
    return from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x));
}

static double turn_between(shape_point a, shape_point b) {
    return a.x * b.y - a.y * b.x;
}

/* Some writers close a polygon by repeating its first corner. */
static size_t count_corners(const ens_json *footprint) {
    shape_point first = point_of(footprint, 0), last = point_of(footprint, footprint->count - 1u);
    return footprint->count - (size_t)(first.x == last.x && first.y == last.y);
}

const char *ens_footprint_fault(const ens_json *footprint) {
    if (!is_list_of_pairs(footprint, 3)) return "must be three or more corners: [[x, z], ...]";
    if (footprint->count > ENS_MOST_SHAPE_POINTS) return "has more than 1,024 corners";
    /* Star-shaped: every edge turns the same way about the origin, and together they go round once.
     */
    size_t count = count_corners(footprint), leftward = 0, rightward = 0, rounds = 0;
    for (size_t i = 0; i < count; i++) {
        shape_point from = point_of(footprint, i), to = point_of(footprint, (i + 1) % count);
        double turn = turn_between(from, to);
        leftward += isfinite(turn) && turn > 0;
        rightward += isfinite(turn) && turn < 0;
        rounds += from.y < 0 && to.y >= 0;
    }
    if ((leftward == count || rightward == count) && rounds == 1) return NULL;
    return "must go once around its origin, [0, 0], with every corner in sight of it";
}

double ens_footprint_reach(const ens_json *footprint, double x, double z) {
    if (!ens_json_is(footprint, ENS_JSON_ARRAY) || footprint->count < 3) return INFINITY;
    shape_point point = {x, z}, from = point_of(footprint, footprint->count - 1u);
    for (size_t i = 0; i < footprint->count; i++) {
        /* The point as a * from + b * to: it is in this edge's wedge if neither is negative. */
        shape_point to = point_of(footprint, i);
        double whole = turn_between(from, to);
        if (whole != 0) {
            double a = turn_between(point, to) / whole, b = turn_between(from, point) / whole;
            if (a >= 0 && b >= 0) return a + b;
        }
        from = to;
    }
    return INFINITY;
}

ens_bounds ens_footprint_bounds(const ens_json *footprint, const ens_mat4 *matrix) {
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < footprint->count; i++) {
        shape_point corner = point_of(footprint, i);
        ens_bounds_add(&bounds, ens_mat4_point(matrix, (ens_vec3){corner.x, 0, corner.y}));
    }
    return bounds;
}
