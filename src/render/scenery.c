/* Land out to the horizon: the haze over it, and the shadows that it casts. Those have a coarse map
 * of their own, so that the cascades stay as sharp on a hillside as on a plain. */
#include "render/renderer.h"

enum { SHADOW_SIZE = 2048 };

/* Its shadows reach so many times as far as the camera's target is, and at least so many metres. */
#define SHADOW_REACH 12.0
#define LEAST_SHADOW_REACH 700.0

/* Clear air hides all but 1/e of what is this many metres away. */
#define VISIBILITY 5000.0

/* Its grain is fixed to the place, and jumps when the camera has gone this far. */
#define GRAIN_PERIOD 16384.0

void ens_haze_frame(ens_painter *painter) {
    const ens_vec3 eye = painter->camera.eye;
    painter->uniforms.origin =
        ens_floats(remainder(eye.x, GRAIN_PERIOD), remainder(eye.y, GRAIN_PERIOD),
                   remainder(eye.z, GRAIN_PERIOD), 0);
    if (ens_bounds_is_empty(painter->land) || painter->camera.orthographic) return;
    ens_vec3 size = ens_vec3_sub(painter->land.max, painter->land.min);
    double side = fmin(size.x, size.z);
    if (side < ENS_ENDLESS_SIDE) return;
    ens_vec3 middle = ens_vec3_sub(ens_bounds_middle(painter->land), eye);
    painter->uniforms.haze = ens_floats(middle.x, middle.z, 2 / side, 1 / VISIBILITY);
    painter->lighting |= ENS_WITH_HAZE;
}

/* Along the sun's axes: all that the camera sees down to `reach`, and the land that shades it. */
static ens_bounds shadow_box(const ens_painter *painter, const ens_view *sun, double reach) {
    ens_bounds seen = ENS_BOUNDS_EMPTY;
    for (int corner = 0; corner < 8; corner++) {
        double depth = corner < 4 ? painter->shaded.nearest : reach;
        ens_bounds_add(&seen, ens_view_corner(&painter->shaded, corner % 4, depth));
    }
    /* Nothing above the land's top is in its shadow. */
    seen.min.y = fmax(seen.min.y, painter->land.min.y);
    seen.max.y = fmax(fmin(seen.max.y, painter->land.max.y), seen.min.y);
    seen = ens_view_local_bounds(sun, seen);
    ens_bounds box = ens_view_local_bounds(sun, painter->land);
    box.min = (ens_vec3){fmax(box.min.x, seen.min.x), fmax(box.min.y, seen.min.y), box.min.z - 1};
    box.max = (ens_vec3){fmin(box.max.x, seen.max.x), fmin(box.max.y, seen.max.y), box.max.z + 1};
    return box;
}

bool ens_paint_land_shadows(ens_painter *painter) {
    if (ens_bounds_is_empty(painter->land) || !ens_sun_casts_shadows(painter)) return true;
    ens_renderer *renderer = painter->renderer;
    const ens_view *camera = &painter->shaded;
    double reach = camera->farthest;
    if (!camera->orthographic) {
        const ens_camera *own = &painter->frame->shadow_camera;
        double focus = ens_view_local(camera, own->fov > 0 ? own->target : painter->focus).z;
        reach = fmin(reach, fmax(SHADOW_REACH * focus, LEAST_SHADOW_REACH));
    }
    ens_view view = ens_view_along(ens_vec3_scale(painter->sunward, -1), (ens_vec3){0, 1, 0});
    view.eye = camera->eye;
    ens_bounds box = shadow_box(painter, &view, reach);
    if (!(box.min.x < box.max.x && box.min.y < box.max.y)) return true;
    ens_view_enclose(&view, box);

    int size = painter->height > SHADOW_SIZE / 4 ? SHADOW_SIZE : SHADOW_SIZE / 2;
    ens_target_desc desc = {size, size, .depth = true, .layers = 1};
    if (!ens_target_use(renderer, ENS_TARGET_LAND_SHADOWS, desc, painter->report)) return false;
    if (!ens_paint_shadow_map(painter, &view, ENS_PASS_LAND_CASTERS)) return false;

    ens_view_matrix(&view, painter->camera.eye, painter->uniforms.land_from_place);
    painter->uniforms.land_shadow =
        ens_floats(2 * fmax(view.half_width, view.half_height) / size, 1.0 / size,
                   reach < camera->farthest ? 1 / reach : 0, 0);
    ens_gl_bind_texture(&renderer->gl, ENS_UNIT_LAND_SHADOWS, GL_TEXTURE_2D_ARRAY,
                        renderer->targets[ENS_TARGET_LAND_SHADOWS].depth);
    painter->lighting |= ENS_WITH_LAND_SHADOWS;
    return true;
}
