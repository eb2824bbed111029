#include "editor/tools/view.h"

#include "base/math.h"

#define FIELD_OF_VIEW 50.0
#define DEGREES_A_POINT 0.35
#define ZOOM_A_NOTCH 0.85
#define FRAME_MARGIN 1.15
#define NEAREST_TARGET 0.02
#define FARTHEST_TARGET 1e6

/* An orthographic camera also sees what is behind its eye, so its rays start this far back. */
#define LEAST_SETBACK 1000.0

static double fov_of(const ens_view *view) {
    return view->fov > 0 ? view->fov : FIELD_OF_VIEW;
}

static double half_height_at_one_metre(double fov) {
    ens_sin_cos half = ens_sin_cos_degrees(fov / 2);
    return half.sin / half.cos;
}

static double scale_of(const ens_view *view) {
    return view->scale > 0 ? view->scale : 1;
}

static ens_vec3 toward_eye(const ens_view *view) {
    ens_sin_cos heading = ens_sin_cos_degrees(view->heading);
    ens_sin_cos elevation = ens_sin_cos_degrees(view->elevation);
    return (ens_vec3){heading.cos * elevation.cos, elevation.sin, heading.sin * elevation.cos};
}

ens_view ens_view_make(void) {
    return (ens_view){
        .distance = 20, .heading = 60, .elevation = 30, .width = 1280, .height = 720, .scale = 1};
}

ens_lens ens_view_lens(const ens_view *view) {
    ens_sin_cos heading = ens_sin_cos_degrees(view->heading);
    ens_vec3 back = toward_eye(view), right = {heading.sin, 0, -heading.cos};
    double height = fmax(view->height, 1),
           pixel = 2 * half_height_at_one_metre(fov_of(view)) / height;
    return (ens_lens){
        .eye = ens_vec3_add(view->target, ens_vec3_scale(back, view->distance)),
        .right = right,
        .up = ens_vec3_cross(back, right),
        .forward = ens_vec3_scale(back, -1),
        .is_orthographic = view->is_orthographic,
        .pixel = view->is_orthographic ? pixel * view->distance : pixel,
        .scale = scale_of(view),
        .width = fmax(view->width, 1),
        .height = height,
        .nearest = view->is_orthographic ? -fmax(LEAST_SETBACK, 10 * view->distance)
                                         : view->distance / 200,
    };
}

double ens_lens_depth(const ens_lens *lens, ens_vec3 at) {
    return ens_vec3_dot(ens_vec3_sub(at, lens->eye), lens->forward);
}

ens_vec3 ens_lens_sight(const ens_lens *lens, ens_vec3 at) {
    return lens->is_orthographic ? lens->forward : ens_vec3_normalize(ens_vec3_sub(at, lens->eye));
}

static double pixel_at(const ens_lens *lens, double depth) {
    return lens->is_orthographic ? lens->pixel : lens->pixel * depth;
}

double ens_lens_point_size(const ens_lens *lens, ens_vec3 at) {
    return pixel_at(lens, fmax(ens_lens_depth(lens, at), lens->nearest)) * lens->scale;
}

bool ens_lens_project(const ens_lens *lens, ens_vec3 at, float *x, float *y) {
    const double far_outside = 1e9;
    double pixel = pixel_at(lens, ens_lens_depth(lens, at));
    if (!(pixel > 0)) return false;
    ens_vec3 offset = ens_vec3_sub(at, lens->eye);
    double right = ens_vec3_dot(offset, lens->right) / pixel;
    double up = ens_vec3_dot(offset, lens->up) / pixel;
    *x = (float)ens_clamp(lens->width / 2 + right, -far_outside, far_outside);
    *y = (float)ens_clamp(lens->height / 2 - up, -far_outside, far_outside);
    return true;
}

static ens_vec3 across_screen(const ens_lens *lens, double right, double up) {
    return ens_vec3_add(ens_vec3_scale(lens->right, right), ens_vec3_scale(lens->up, up));
}

ens_vec3 ens_lens_unproject(const ens_lens *lens, double x, double y, double depth) {
    double pixel = pixel_at(lens, depth);
    ens_vec3 middle = ens_vec3_add(lens->eye, ens_vec3_scale(lens->forward, depth));
    return ens_vec3_add(
        middle, across_screen(lens, (x - lens->width / 2) * pixel, (lens->height / 2 - y) * pixel));
}

bool ens_view_equal(const ens_view *a, const ens_view *b) {
    return ens_vec3_equal(a->target, b->target) && a->distance == b->distance &&
           a->heading == b->heading && a->elevation == b->elevation &&
           a->is_orthographic == b->is_orthographic && a->width == b->width &&
           a->height == b->height && a->scale == b->scale && a->fov == b->fov;
}

ens_camera ens_view_camera(const ens_view *view) {
    ens_lens lens = ens_view_lens(view);
    return (ens_camera){.eye = lens.eye,
                        .target = view->target,
                        .up = lens.up,
                        .fov = fov_of(view),
                        .ortho_height = view->is_orthographic ? lens.pixel * lens.height : 0};
}

void ens_view_ray(const ens_view *view, float x, float y, ens_vec3 *from, ens_vec3 *direction) {
    ens_lens lens = ens_view_lens(view);
    *from = lens.is_orthographic ? ens_lens_unproject(&lens, x, y, lens.nearest) : lens.eye;
    *direction = ens_lens_sight(&lens, ens_lens_unproject(&lens, x, y, view->distance));
}

bool ens_view_project(const ens_view *view, ens_vec3 at, float *x, float *y) {
    ens_lens lens = ens_view_lens(view);
    return ens_lens_project(&lens, at, x, y);
}

double ens_view_point_size(const ens_view *view, ens_vec3 at) {
    ens_lens lens = ens_view_lens(view);
    return ens_lens_point_size(&lens, at);
}

/* ---- Moving it ---- */

void ens_view_orbit(ens_view *view, float dx, float dy) {
    double degrees = DEGREES_A_POINT / scale_of(view);
    view->heading = remainder(view->heading + dx * degrees, 360);
    view->elevation = ens_clamp(view->elevation + dy * degrees, -90, 90);
}

void ens_view_look(ens_view *view, float dx, float dy) {
    ens_vec3 eye = ens_view_lens(view).eye;
    ens_view_orbit(view, dx / 2, dy / 2);
    view->target = ens_vec3_sub(eye, ens_vec3_scale(toward_eye(view), view->distance));
}

void ens_view_pan(ens_view *view, float dx, float dy) {
    ens_lens lens = ens_view_lens(view);
    double pixel = pixel_at(&lens, view->distance);
    view->target = ens_vec3_add(view->target, across_screen(&lens, -dx * pixel, dy * pixel));
}

static void set_distance(ens_view *view, double distance) {
    view->distance = ens_clamp(distance, NEAREST_TARGET, FARTHEST_TARGET);
}

void ens_view_zoom(ens_view *view, ens_vec3 toward, double notches) {
    ens_lens lens = ens_view_lens(view);
    double depth = ens_lens_depth(&lens, toward);
    /* The target first goes to that depth, which changes no pixel. Orbiting and panning then suit
     * what was zoomed to, and the zoom never stalls short of it. */
    if (!view->is_orthographic && depth > 0) {
        set_distance(view, depth);
        view->target = ens_vec3_add(lens.eye, ens_vec3_scale(lens.forward, view->distance));
    }
    double before = view->distance;
    set_distance(view, before * pow(ZOOM_A_NOTCH, notches));
    ens_vec3 offset = ens_vec3_sub(view->target, toward);
    view->target = ens_vec3_add(toward, ens_vec3_scale(offset, view->distance / before));
}

void ens_view_fly(ens_view *view, ens_vec3 way, double seconds) {
    ens_lens lens = ens_view_lens(view);
    ens_vec3 step = across_screen(&lens, way.x, 0);
    step.y += way.y;
    if (view->is_orthographic) {
        step = across_screen(&lens, way.x, way.y);
        set_distance(view, view->distance * exp(-way.z * seconds));
    } else {
        step = ens_vec3_add(step, ens_vec3_scale(lens.forward, way.z));
    }
    double metres = fmax(view->distance, 2) * seconds / fmax(ens_vec3_length(step), 1);
    view->target = ens_vec3_add(view->target, ens_vec3_scale(step, metres));
}

void ens_view_frame(ens_view *view, ens_bounds bounds) {
    const double around_a_point = 8;
    ens_vec3 half = ens_vec3_scale(ens_vec3_sub(bounds.max, bounds.min), 0.5);
    if (ens_bounds_is_empty(bounds) || !isfinite(ens_vec3_length(half))) return;
    view->target = ens_vec3_add(bounds.min, half);

    ens_lens lens = ens_view_lens(view);
    double tall = half_height_at_one_metre(FIELD_OF_VIEW) / FRAME_MARGIN,
           wide = tall * lens.width / lens.height;
    double distance = 0;
    for (int i = 0; i < 8; i++) {
        ens_vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                           i & 4 ? half.z : -half.z};
        double fits = fmax(fabs(ens_vec3_dot(corner, lens.right)) / wide,
                           fabs(ens_vec3_dot(corner, lens.up)) / tall);
        if (!view->is_orthographic) fits -= ens_vec3_dot(corner, lens.forward);
        distance = fmax(distance, fits);
    }
    set_distance(view, distance > 0 ? distance : around_a_point);
}

void ens_view_name(ens_view *view, ens_named_view name) {
    static const struct {
        double heading, elevation;
    } angles[] = {[ENS_VIEW_ISO] = {45, 35.264389682754654},
                  [ENS_VIEW_TOP] = {90, 90},
                  [ENS_VIEW_FRONT] = {90, 0},
                  [ENS_VIEW_SIDE] = {0, 0}};
    view->heading = angles[name].heading;
    view->elevation = angles[name].elevation;
}

void ens_view_look_from(ens_view *view, ens_vec3 eye, ens_vec3 target) {
    ens_vec3 back = ens_vec3_sub(eye, target);
    double level = sqrt(back.x * back.x + back.z * back.z);
    view->target = target;
    view->heading = level > 0 ? ens_atan2_degrees(back.z, back.x) : 90;
    view->elevation = ens_atan2_degrees(back.y, level);
    set_distance(view, ens_vec3_length(back));
}
