#include "render/view.h"

#include "base/memory.h"

ens_view ens_view_along(ens_vec3 forward, ens_vec3 up) {
    ens_view view = {.forward = ens_vec3_normalize(forward)};
    const ens_vec3 ups[] = {ens_vec3_normalize(up), {0, 1, 0}, {0, 0, -1}};
    for (size_t i = 0; i < ENS_COUNT(ups) && ens_vec3_length(view.right) < 1e-9; i++) {
        view.right = ens_vec3_cross(view.forward, ups[i]);
    }
    view.right = ens_vec3_normalize(view.right);
    view.up = ens_vec3_cross(view.right, view.forward);
    return view;
}

ens_vec3 ens_view_local(const ens_view *view, ens_vec3 point) {
    ens_vec3 offset = ens_vec3_sub(point, view->eye);
    return (ens_vec3){ens_vec3_dot(offset, view->right), ens_vec3_dot(offset, view->up),
                      ens_vec3_dot(offset, view->forward)};
}

ens_vec3 ens_view_place(const ens_view *view, ens_vec3 local) {
    ens_vec3 point = ens_vec3_add(view->eye, ens_vec3_scale(view->right, local.x));
    point = ens_vec3_add(point, ens_vec3_scale(view->up, local.y));
    return ens_vec3_add(point, ens_vec3_scale(view->forward, local.z));
}

ens_vec3 ens_view_corner(const ens_view *view, int corner, double depth) {
    double spread = view->orthographic ? 1 : depth;
    double x = view->shift_x + (corner & 1 ? view->half_width : -view->half_width);
    double y = view->shift_y + (corner & 2 ? view->half_height : -view->half_height);
    return ens_view_place(view, (ens_vec3){x * spread, y * spread, depth});
}

/* How far a box reaches from its middle along an axis. */
static double reach(ens_bounds bounds, ens_vec3 axis) {
    ens_vec3 size = ens_vec3_sub(bounds.max, bounds.min);
    return (fabs(axis.x) * size.x + fabs(axis.y) * size.y + fabs(axis.z) * size.z) / 2;
}

ens_bounds ens_view_local_bounds(const ens_view *view, ens_bounds bounds) {
    if (ens_bounds_is_empty(bounds)) return bounds;
    ens_vec3 middle = ens_view_local(view, ens_bounds_middle(bounds));
    ens_vec3 half = {reach(bounds, view->right), reach(bounds, view->up),
                     reach(bounds, view->forward)};
    return (ens_bounds){ens_vec3_sub(middle, half), ens_vec3_add(middle, half)};
}

void ens_view_enclose(ens_view *view, ens_bounds local) {
    ens_vec3 middle = ens_bounds_middle(local);
    view->eye = ens_view_place(view, (ens_vec3){middle.x, middle.y, local.min.z});
    view->orthographic = true;
    view->half_width = local.max.x - middle.x;
    view->half_height = local.max.y - middle.y;
    view->nearest = 0;
    view->farthest = local.max.z - local.min.z;
}

/* Whether any of the box lies between the two planes that bound the view along `axis`. */
static bool within_sides(const ens_view *view, ens_bounds bounds, ens_vec3 axis, double half,
                         double shift) {
    ens_vec3 offset = ens_vec3_sub(ens_bounds_middle(bounds), view->eye);
    if (view->orthographic) return fabs(ens_vec3_dot(offset, axis)) - reach(bounds, axis) <= half;
    for (int side = -1; side <= 1; side += 2) {
        ens_vec3 out = ens_vec3_sub(ens_vec3_scale(axis, side),
                                    ens_vec3_scale(view->forward, half + side * shift));
        if (ens_vec3_dot(offset, out) > reach(bounds, out)) return false;
    }
    return true;
}

bool ens_view_sees(const ens_view *view, ens_bounds bounds) {
    if (ens_bounds_is_empty(bounds)) return false;
    double depth = ens_vec3_dot(ens_vec3_sub(ens_bounds_middle(bounds), view->eye), view->forward);
    double half_depth = reach(bounds, view->forward);
    return depth + half_depth >= view->nearest && depth - half_depth <= view->farthest &&
           within_sides(view, bounds, view->right, view->half_width, view->shift_x) &&
           within_sides(view, bounds, view->up, view->half_height, view->shift_y);
}

void ens_view_matrix(const ens_view *view, ens_vec3 origin, ens_float4 columns[4]) {
    double depth = view->farthest - view->nearest, sum = view->farthest + view->nearest;
    const ens_vec3 r = view->right, u = view->up, f = view->forward;
    const ens_vec3 local[4] = {
        {r.x, u.x, f.x}, {r.y, u.y, f.y}, {r.z, u.z, f.z}, ens_view_local(view, origin)};
    for (int i = 0; i < 4; i++) {
        double z = local[i].z, w = i == 3;
        double x = (local[i].x - view->shift_x * z) / view->half_width;
        double y = (local[i].y - view->shift_y * z) / view->half_height;
        if (view->orthographic) {
            columns[i] = ens_floats(x, y, (2 * z - sum * w) / depth, w);
        } else {
            double product = view->farthest * view->nearest;
            columns[i] = ens_floats(x, y, (sum * z - 2 * product * w) / depth, z);
        }
    }
}

static double gap(double at, double low, double high) {
    return at < low ? low - at : at > high ? at - high : 0;
}

double ens_bounds_distance(ens_bounds bounds, ens_vec3 point) {
    return ens_vec3_length((ens_vec3){gap(point.x, bounds.min.x, bounds.max.x),
                                      gap(point.y, bounds.min.y, bounds.max.y),
                                      gap(point.z, bounds.min.z, bounds.max.z)});
}
