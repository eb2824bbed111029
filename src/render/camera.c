/* From a camera to a view, and cameras that frame everything. */
#include "render/renderer.h"

#define FIT_MARGIN 1.08

/* The near plane comes this close, or closer for a close target; the far one is at most so many
 * times as far, which is as much as a float can tell from infinity. */
#define NEAREST 0.05
#define DEEPEST 1e6

/* The box of scenery often holds the eye, though the land itself is far from it. It is taken to be
 * no nearer than this part of the way to the target, which leaves depth for the horizon. */
#define NEAREST_SCENERY 0.004

/* With only scenery to show, a fitted camera takes in this part of its width. */
#define FITTED_SCENERY 0.15

static bool is_finite(ens_vec3 v) {
    return isfinite(ens_vec3_dot(v, v));
}

bool ens_camera_is_valid(const ens_camera *camera) {
    return is_finite(camera->eye) && is_finite(camera->target) && is_finite(camera->up) &&
           camera->fov >= 0 && camera->fov < 180 && camera->ortho_height >= 0 &&
           isfinite(camera->ortho_height);
}

static ens_view lens_of(const ens_camera *camera, double aspect) {
    ens_vec3 forward = ens_vec3_sub(camera->target, camera->eye);
    if (ens_vec3_length(forward) == 0) forward = (ens_vec3){0, 0, -1};
    ens_view view = ens_view_along(forward, camera->up);
    ens_sin_cos half_angle = ens_sin_cos_degrees((camera->fov > 0 ? camera->fov : 50) / 2);
    view.eye = camera->eye;
    view.orthographic = camera->ortho_height > 0;
    view.half_height =
        view.orthographic ? camera->ortho_height / 2 : half_angle.sin / half_angle.cos;
    view.half_width = view.half_height * aspect;
    return view;
}

static bool is_in_view(const void *view, ens_bounds box) {
    return ens_view_sees(view, box);
}

static bool has_frustum(const ens_frame *frame) {
    const double *edges = frame->frustum;
    return edges[0] != 0 || edges[1] != 0 || edges[2] != 0 || edges[3] != 0;
}

bool ens_frustum_is_valid(const ens_frame *frame) {
    double width = frame->frustum[1] - frame->frustum[0];
    double height = frame->frustum[3] - frame->frustum[2];
    return !has_frustum(frame) ||
           (width > 0 && height > 0 && isfinite(width + height) && frame->camera.ortho_height == 0);
}

ens_view ens_camera_view(ens_renderer *renderer, const ens_frame *frame) {
    const ens_camera *camera = &frame->camera;
    ens_view view = lens_of(camera, (double)frame->width / frame->height);
    if (has_frustum(frame)) {
        const double *edges = frame->frustum;
        view.half_width = (edges[1] - edges[0]) / 2;
        view.half_height = (edges[3] - edges[2]) / 2;
        view.shift_x = (edges[1] + edges[0]) / 2;
        view.shift_y = (edges[3] + edges[2]) / 2;
    }
    view.nearest = view.orthographic ? -INFINITY : 0;
    view.farthest = INFINITY;
    double nearest = INFINITY, farthest = -INFINITY;
    double focus = ens_vec3_length(ens_vec3_sub(camera->target, camera->eye));
    /* The depth of a point in the picture's corner, over its distance. */
    double slant = 1 / ens_vec3_length((ens_vec3){view.half_width + fabs(view.shift_x),
                                                  view.half_height + fabs(view.shift_y), 1});
    const ens_bounds planes[] = {
        ens_ground_bounds(&renderer->environment.ground),
        ens_sea_bounds(&renderer->environment.water, ens_tree_bounds(renderer, true))};
    ens_trees_search(renderer, is_in_view, &view);
    size_t count = renderer->chosen.count;
    for (size_t i = 0; i < count + ENS_COUNT(planes); i++) {
        const ens_gpu_draw *draw = i < count ? ens_chosen_draw(renderer, i) : NULL;
        ens_bounds box = draw ? draw->bounds : planes[i - count];
        if (!draw && !ens_view_sees(&view, box)) continue;
        ens_bounds local = ens_view_local_bounds(&view, box);
        double depth = local.min.z;
        if (!view.orthographic) depth = fmax(depth, ens_bounds_distance(box, view.eye) * slant);
        if (!view.orthographic && draw && draw->scenery) {
            depth = fmax(depth, fmin(focus * NEAREST_SCENERY, 1));
        }
        nearest = fmin(nearest, depth);
        farthest = fmax(farthest, local.max.z);
    }
    if (nearest > farthest) nearest = farthest = 1;
    if (view.orthographic) {
        double slack = 0.01 * (farthest - nearest + view.half_height);
        view.nearest = nearest - slack;
        view.farthest = farthest + slack;
    } else {
        view.nearest = fmax(nearest * 0.9, ens_clamp(focus / 20, 1e-6, NEAREST));
        view.farthest = ens_clamp(farthest * 1.01, view.nearest * 1.01, view.nearest * DEEPEST);
    }
    return view;
}

/* All that must fit, measured along the view's axes and against its four sides. */
typedef struct fitting {
    ens_view view;
    ens_bounds local;
    double right, left, top, bottom;
} fitting;

static void fit_point(fitting *fit, ens_vec3 point) {
    ens_vec3 local = ens_view_local(&fit->view, point);
    ens_bounds_add(&fit->local, local);
    fit->right = fmax(fit->right, local.x - local.z * fit->view.half_width);
    fit->left = fmin(fit->left, local.x + local.z * fit->view.half_width);
    fit->top = fmax(fit->top, local.y - local.z * fit->view.half_height);
    fit->bottom = fmin(fit->bottom, local.y + local.z * fit->view.half_height);
}

static void fit_box(fitting *fit, ens_bounds box) {
    if (ens_bounds_is_empty(box)) return;
    for (int corner = 0; corner < 8; corner++) fit_point(fit, ens_bounds_corner(box, corner));
}

/* The geometry's own box, turned, is tighter than the draw's box along the axes. */
static void fit_draw(fitting *fit, const ens_gpu_draw *draw) {
    if (draw->posed || ens_bounds_is_empty(draw->bounds)) {
        fit_box(fit, draw->bounds);
        return;
    }
    for (int corner = 0; corner < 8; corner++) {
        ens_vec3 v = ens_bounds_corner(draw->geometry->bounds, corner);
        fit_point(fit, ens_vec3_add(draw->at, ens_draw_turn(draw, v)));
    }
}

static ens_bounds heart_of(ens_bounds land) {
    if (ens_bounds_is_empty(land)) return land;
    ens_vec3 middle = ens_bounds_middle(land), half = ens_vec3_sub(land.max, middle);
    half.x *= FITTED_SCENERY;
    half.z *= FITTED_SCENERY;
    return (ens_bounds){ens_vec3_sub(middle, half), ens_vec3_add(middle, half)};
}

ens_camera ens_renderer_fit(const ens_renderer *renderer, ens_camera camera, double aspect) {
    if (!renderer || !ens_camera_is_valid(&camera) || !(aspect > 0)) return camera;
    fitting fit = {
        lens_of(&camera, aspect), ENS_BOUNDS_EMPTY, -INFINITY, INFINITY, -INFINITY, INFINITY};
    fit.view.half_width /= FIT_MARGIN;
    fit.view.half_height /= FIT_MARGIN;
    for (size_t i = 0; i < renderer->draws.count; i++) {
        if (!renderer->draws.items[i].scenery) fit_draw(&fit, &renderer->draws.items[i]);
    }
    if (ens_bounds_is_empty(fit.local)) fit_box(&fit, heart_of(ens_draws_bounds(renderer, true)));
    if (ens_bounds_is_empty(fit.local)) {
        fit_box(&fit, ens_ground_bounds(&renderer->environment.ground));
        fit_box(&fit, ens_water_bounds(&renderer->environment.water));
    }
    if (ens_bounds_is_empty(fit.local)) fit_box(&fit, (ens_bounds){{-1, -1, -1}, {1, 1, 1}});

    ens_vec3 size = ens_vec3_sub(fit.local.max, fit.local.min);
    ens_vec3 eye = ens_bounds_middle(fit.local);
    double middle_depth = eye.z, clearance = fmax(ens_vec3_length(size) / 10, 1e-6);
    eye.z = fit.local.min.z - clearance;
    if (fit.view.orthographic) {
        camera.ortho_height = fmax(fmax(size.y, size.x / aspect) * FIT_MARGIN, clearance);
    } else {
        eye.x = (fit.left + fit.right) / 2;
        eye.y = (fit.bottom + fit.top) / 2;
        eye.z = fmin(eye.z, (fit.left - fit.right) / (2 * fit.view.half_width));
        eye.z = fmin(eye.z, (fit.bottom - fit.top) / (2 * fit.view.half_height));
    }
    camera.eye = ens_view_place(&fit.view, eye);
    camera.target = ens_view_place(&fit.view, (ens_vec3){eye.x, eye.y, middle_depth});
    camera.up = fit.view.up;
    return camera;
}
