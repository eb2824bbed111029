/* The sun's shadow maps. The camera's depth is cut into cascades, and each map covers only the part
 * of its cascade in which something casts a shadow. */
#include "render/renderer.h"

enum { USUAL_SIZE = 2048, SMALLEST_SIZE = 256, LARGEST_SIZE = 4096 };

/* Of the filter in light.glsl: its taps, and the texels around a map's box that they may reach. */
enum { TAPS = 12, BORDER = 8 };

/* Each cascade ends about this many times as far away as it starts. */
#define CASCADE_RATIO 3.0

typedef struct plan {
    ens_view sun;
    ens_bounds casters;       /* along the sun's axes */
    double nearest, farthest; /* the camera's depths between which shadows fall */
    int size, cascades;
} plan;

static double lowest_level(const ens_painter *painter) {
    const ens_environment *environment = &painter->renderer->environment;
    double level = painter->extent.min.y;
    if (environment->ground.present) level = fmin(level, environment->ground.at.y);
    if (environment->water.present) level = fmin(level, environment->water.at.y);
    return level;
}

ens_bounds ens_shadow_bounds(const ens_painter *painter, ens_bounds box, double floor_level) {
    double rise = painter->sunward.y > ENS_LOWEST_RISE ? painter->sunward.y : ENS_LOWEST_RISE;
    ens_vec3 fall = ens_vec3_scale(painter->sunward, (floor_level - box.max.y) / rise);
    ens_bounds shaded = box;
    ens_bounds_add(&shaded, ens_vec3_add(box.max, fall));
    ens_bounds_add(&shaded, ens_vec3_add((ens_vec3){box.min.x, box.max.y, box.min.z}, fall));
    return shaded;
}

static bool shades_view(const void *user, ens_bounds box) {
    const ens_painter *painter = user;
    return ens_view_sees(&painter->shaded, ens_shadow_bounds(painter, box, painter->floor_level));
}

static void measure(ens_painter *painter, plan *shadows) {
    ens_renderer *renderer = painter->renderer;
    painter->floor_level = lowest_level(painter);
    ens_trees_search(renderer, shades_view, painter);
    ens_bounds seen = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < renderer->chosen.count; i++) {
        const ens_gpu_draw *draw = ens_chosen_draw(renderer, i);
        if (!draw->casts_shadow || draw->scenery) continue;
        ens_bounds shaded = ens_shadow_bounds(painter, draw->bounds, painter->floor_level);
        seen = ens_bounds_union(seen, ens_view_local_bounds(&painter->shaded, shaded));
        shadows->casters =
            ens_bounds_union(shadows->casters, ens_view_local_bounds(&shadows->sun, draw->bounds));
    }
    shadows->nearest = fmax(seen.min.z, painter->shaded.nearest);
    shadows->farthest = fmin(seen.max.z, painter->shaded.farthest);
}

/* Cascades are spaced as if nothing were nearer than this, or the first would be tiny. */
static double first_depth(const plan *shadows) {
    return fmax(shadows->nearest, shadows->farthest / 100);
}

bool ens_sun_casts_shadows(const ens_painter *painter) {
    const ens_float4 light = painter->uniforms.sun_color;
    return ens_frame_has_shadows(painter->frame) && light.x + light.y + light.z > 0 &&
           painter->uniforms.sunward.w < 1;
}

static plan plan_shadows(ens_painter *painter) {
    const ens_sun *sun = &painter->renderer->environment.sun;
    plan shadows = {
        .sun = ens_view_along(ens_vec3_scale(painter->sunward, -1), painter->shaded.forward),
        .casters = ENS_BOUNDS_EMPTY,
        .size = 1,
    };
    if (!ens_sun_casts_shadows(painter)) return shadows;
    shadows.sun.eye = painter->shaded.eye;
    measure(painter, &shadows);
    if (ens_bounds_is_empty(shadows.casters) || shadows.nearest > shadows.farthest) return shadows;

    if (sun->present && sun->active_distance > 0 && !painter->shaded.orthographic &&
        shadows.nearest + sun->active_distance < shadows.farthest) {
        shadows.farthest = shadows.nearest + sun->active_distance;
        painter->uniforms.shadow.z = (float)(1 / shadows.farthest);
    }
    int size = painter->height > USUAL_SIZE / 4 ? USUAL_SIZE : USUAL_SIZE / 2;
    if (sun->present && sun->shadow_size > 0) size = sun->shadow_size;
    shadows.size =
        (int)fmin(ens_clamp(size, SMALLEST_SIZE, LARGEST_SIZE), painter->renderer->largest_texture);
    double cascades = 1;
    if (!painter->shaded.orthographic) {
        cascades = ceil(log(shadows.farthest / first_depth(&shadows)) / log(CASCADE_RATIO));
        if (sun->present && sun->cascades > 0) cascades = sun->cascades;
    }
    shadows.cascades = (int)ens_clamp(cascades, 1, ENS_MAX_CASCADES);
    return shadows;
}

static double split_depth(const plan *shadows, int split) {
    if (split == 0) return shadows->nearest;
    if (split == shadows->cascades) return shadows->farthest;
    double first = first_depth(shadows);
    return first * pow(shadows->farthest / first, (double)split / shadows->cascades);
}

static ens_view cascade_view(const ens_view *camera, const plan *shadows, int cascade) {
    ens_bounds slice = ENS_BOUNDS_EMPTY, casters = shadows->casters;
    for (int corner = 0; corner < 8; corner++) {
        double depth = split_depth(shadows, cascade + corner / 4);
        ens_bounds_add(&slice,
                       ens_view_local(&shadows->sun, ens_view_corner(camera, corner % 4, depth)));
    }
    ens_bounds box = casters;
    box.min.x = ens_clamp(slice.min.x, casters.min.x, casters.max.x);
    box.max.x = ens_clamp(slice.max.x, casters.min.x, casters.max.x);
    box.min.y = ens_clamp(slice.min.y, casters.min.y, casters.max.y);
    box.max.y = ens_clamp(slice.max.y, casters.min.y, casters.max.y);

    /* Square, so that shadows are equally soft in every direction. */
    ens_vec3 middle = ens_bounds_middle(box), size = ens_vec3_sub(box.max, box.min);
    double side = fmax(fmax(size.x, size.y), 1e-6) * shadows->size / (shadows->size - 2 * BORDER);
    ens_vec3 half = {side / 2, side / 2, size.z * 0.51 + side / 100};
    ens_view view = shadows->sun;
    view.rows = shadows->size;
    ens_view_enclose(&view, (ens_bounds){ens_vec3_sub(middle, half), ens_vec3_add(middle, half)});
    return view;
}

static void describe_cascade(ens_painter *painter, const ens_view *view, int cascade) {
    ens_view axes = {.right = view->right,
                     .up = view->up,
                     .forward = view->forward,
                     .orthographic = true,
                     .half_width = 1,
                     .half_height = 1,
                     .nearest = -1,
                     .farthest = 1};
    ens_view_matrix(&axes, (ens_vec3){0}, painter->uniforms.sun_from_place);
    ens_vec3 middle = ens_view_local(&axes, ens_vec3_sub(view->eye, painter->camera.eye));
    middle.z += view->farthest / 2;
    painter->uniforms.cascades[cascade].middle = ens_floats_of(middle, 0);
    painter->uniforms.cascades[cascade].scale =
        ens_floats(1 / view->half_width, 2 / view->farthest, 0, 0);
}

bool ens_paint_shadow_map(ens_painter *painter, const ens_view *view, ens_pass pass) {
    if (pass == ENS_PASS_LAMP_CASTERS ? painter->has_lamp_maps : painter->has_sun_maps) return true;
    ens_target_clear(&painter->renderer->gl);
    ens_paint_from(painter, view);
    return ens_paint_draws(painter, view, pass);
}

bool ens_paint_shadows(ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    const ens_target *target = &renderer->targets[ENS_TARGET_SHADOWS];
    plan shadows = plan_shadows(painter);
    /* Shaders need a map even when they read none. One with layers to spare is kept. */
    ens_target_desc desc = {shadows.size, shadows.size, .depth = true,
                            .layers = (int)fmax(fmax(shadows.cascades, target->desc.layers), 1)};
    if (shadows.cascades == 0 && target->framebuffer) desc = target->desc;
    if (!ens_target_use(renderer, ENS_TARGET_SHADOWS, desc, painter->report)) return false;

    for (int cascade = 0; cascade < shadows.cascades; cascade++) {
        ens_view view = cascade_view(&painter->shaded, &shadows, cascade);
        describe_cascade(painter, &view, cascade);
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, target->depth, 0, cascade);
        if (!ens_paint_shadow_map(painter, &view, ENS_PASS_CASTERS)) return false;
    }
    painter->uniforms.shadow.x = (float)shadows.cascades;
    painter->uniforms.shadow.y = 1 / (float)shadows.size;
    painter->uniforms.shadow.w = TAPS;
    ens_gl_bind_texture(gl, ENS_UNIT_SHADOWS, GL_TEXTURE_2D_ARRAY, target->depth);
    return true;
}
