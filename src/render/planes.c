/* The ground and the water. Each is one flat rectangle, whose detail is all in its shader. */
#include "render/renderer.h"

/* The `settings` of both shaders, of which plane.vert.glsl reads the first two. */
enum { PLANE_SETTINGS = 5, PLANE_VERTICES = 8 * 8 * 6 };

/* Water at least this wide is a sea, and no lake. */
#define SEA_SIDE 1000.0

/* The shore map holds what lies between these heights over the water, and spreads it so far. */
#define SHORE_TOP 0.35
#define SHORE_BOTTOM (-1.5)
#define SHORE_REACH 3.0
#define SHORE_LARGEST_SIDE 160.0
enum { SHORE_SIZE = 512 };

static ens_bounds plane_bounds(bool present, ens_vec3 at, double width, double depth) {
    if (!present || !(width > 0) || !(depth > 0)) return ENS_BOUNDS_EMPTY;
    ens_vec3 half = {fmin(width, 1e9) / 2, 0, fmin(depth, 1e9) / 2};
    return (ens_bounds){ens_vec3_sub(at, half), ens_vec3_add(at, half)};
}

ens_bounds ens_ground_bounds(const ens_ground *ground) {
    return plane_bounds(ground->present, ground->at, ground->width, ground->depth);
}

ens_bounds ens_water_bounds(const ens_water *water) {
    return plane_bounds(water->present, water->at, water->size, water->size);
}

ens_bounds ens_sea_bounds(const ens_water *water, ens_bounds land) {
    ens_bounds sea = ens_water_bounds(water);
    if (!water->present || !(water->size >= SEA_SIDE) || ens_bounds_is_empty(land)) return sea;
    land.min.y = land.max.y = water->at.y;
    return ens_bounds_union(sea, land);
}

static bool paint_plane(ens_painter *painter, ens_shader shader, unsigned features,
                        ens_bounds bounds, ens_float4 settings[PLANE_SETTINGS]) {
    ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    ens_vec3 middle = ens_bounds_middle(bounds), half = ens_vec3_sub(bounds.max, middle);
    bool melts = 2 * fmin(half.x, half.z) >= ENS_ENDLESS_SIDE &&
                 !(painter->lighting & ENS_WITH_HAZE) && !painter->camera.orthographic &&
                 (renderer->environment.skybox.present || renderer->environment.fog.present);
    settings[0] = ens_floats_of(ens_vec3_sub(middle, painter->camera.eye), melts);
    double eye_height = fmax(fabs(middle.y - painter->camera.eye.y), painter->camera.nearest);
    settings[1] = ens_floats_of(half, ens_clamp(8 * eye_height, 1e-3, 1e9));
    if (!ens_program_use(renderer, shader, features, settings, PLANE_SETTINGS, painter->report)) {
        return false;
    }
    bool is_water = shader == ENS_SHADER_WATER;
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthMask(!is_water);
    ens_gl_switch(gl, GL_BLEND, is_water);
    ens_gl_switch(gl, GL_CULL_FACE, !is_water);
    gl->FrontFace(GL_CCW);
    /* What lies level with a plane wins over it, and water wins over ground. */
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(is_water ? 0.1F : 0.3F, is_water ? 8 : 24);
    gl->BindVertexArray(renderer->empty_layout);
    gl->DrawArrays(GL_TRIANGLES, 0, PLANE_VERTICES);
    return true;
}

bool ens_paint_ground(ens_painter *painter, bool depth_only) {
    const ens_renderer *renderer = painter->renderer;
    const ens_ground *ground = &renderer->environment.ground;
    ens_bounds bounds = ens_ground_bounds(ground);
    if (!ens_view_sees(&painter->camera, bounds)) return true;
    if (depth_only) {
        return paint_plane(painter, ENS_SHADER_GROUND_DEPTH, 0, bounds,
                           (ens_float4[PLANE_SETTINGS]){{0}});
    }
    unsigned features = painter->lighting | (painter->has_openness ? ENS_WITH_OPENNESS : 0);
    if (renderer->ground_texture && renderer->ground_texture->name) {
        features |= 1U << ENS_TEXTURE_BASE_COLOR;
        ens_texture_bind(&renderer->gl, ENS_TEXTURE_BASE_COLOR, renderer->ground_texture,
                         &(ens_model_texture){0});
    }
    ens_float4 settings[PLANE_SETTINGS] = {
        [2] = ens_floats_of(ground->color, 0),
        [3] = ens_floats(ground->pattern, ground->tiles > 0 ? ground->tiles : 1, 0, 0),
    };
    return paint_plane(painter, ENS_SHADER_GROUND, features, bounds, settings);
}

static bool paint_mirror(ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    ens_target_desc desc = {(painter->width + 1) / 2, (painter->height + 1) / 2, GL_SRGB8_ALPHA8,
                            .depth = true};
    if (!ens_target_use(renderer, ENS_TARGET_MIRROR, desc, painter->report)) return false;
    ens_target_clear(&renderer->gl);
    double level = renderer->environment.water.at.y;
    ens_bounds all = ens_bounds_union(painter->extent, painter->land);
    if (all.max.y <= level && !ens_has_clouds(painter)) return true;

    ens_view view = painter->camera;
    view.mirrored = true;
    view.rows = desc.height;
    view.eye.y = 2 * level - view.eye.y;
    view.right.y = -view.right.y;
    view.up.y = -view.up.y;
    view.forward.y = -view.forward.y;
    view.farthest = fmax(view.farthest, ens_view_local_bounds(&view, all).max.z);
    ens_paint_from(painter, &view);
    return ens_paint_draws(painter, &view, ENS_PASS_OPAQUE) && ens_paint_clouds(painter, &view) &&
           ens_paint_draws(painter, &view, ENS_PASS_BLENDED);
}

/* Looks down on the draws; in a place too large for one map, on those around the camera's focus. */
static ens_view shore_view(const ens_painter *painter) {
    ens_bounds land = painter->extent;
    if (ens_bounds_is_empty(land)) land = (ens_bounds){painter->focus, painter->focus};
    ens_vec3 size = ens_vec3_sub(land.max, land.min), middle = ens_bounds_middle(land);
    double whole = fmax(size.x, size.z) / 2 + 2 * SHORE_REACH;
    double half = fmin(whole, SHORE_LARGEST_SIDE / 2), slack = whole - half;
    ens_view view = ens_view_along((ens_vec3){0, -1, 0}, (ens_vec3){0, 0, -1});
    view.eye = (ens_vec3){ens_clamp(painter->focus.x, middle.x - slack, middle.x + slack),
                          painter->renderer->environment.water.at.y,
                          ens_clamp(painter->focus.z, middle.z - slack, middle.z + slack)};
    ens_view_enclose(&view, (ens_bounds){{-half, -half, -SHORE_TOP}, {half, half, -SHORE_BOTTOM}});
    return view;
}

static bool paint_shore(ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    ens_target_desc shallows = {SHORE_SIZE, SHORE_SIZE, .depth = true};
    ens_target_desc shore = {SHORE_SIZE, SHORE_SIZE, .color = GL_RG8};
    painter->shore = shore_view(painter);
    if (!ens_target_use(renderer, ENS_TARGET_SHALLOWS, shallows, painter->report)) return false;
    ens_target_clear(&renderer->gl);
    ens_paint_from(painter, &painter->shore);
    if (!ens_paint_draws(painter, &painter->shore, ENS_PASS_SHALLOWS) ||
        !ens_target_use(renderer, ENS_TARGET_SHORE, shore, painter->report)) {
        return false;
    }
    ens_gl_bind_texture(&renderer->gl, ENS_UNIT_DEPTH, GL_TEXTURE_2D,
                        renderer->targets[ENS_TARGET_SHALLOWS].depth);
    ens_float4 settings =
        ens_floats(SHORE_TOP, SHORE_BOTTOM, SHORE_REACH, 0.5 / painter->shore.half_width);
    return ens_paint_screen(painter, ENS_SHADER_SHORE, &settings, 1);
}

bool ens_prepare_water(ens_painter *painter) {
    return paint_mirror(painter) && paint_shore(painter);
}

bool ens_paint_water(ens_painter *painter) {
    const ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    const ens_water *water = &renderer->environment.water;
    const ens_target *targets = renderer->targets;
    ens_bind_scene_depth(renderer);
    ens_gl_bind_texture(gl, ENS_UNIT_COLOR, GL_TEXTURE_2D, targets[ENS_TARGET_MIRROR].color);
    ens_gl_bind_texture(gl, ENS_UNIT_SHORE, GL_TEXTURE_2D, targets[ENS_TARGET_SHORE].color);

    double wind = ens_clamp(fabs(water->wind_force), 0, 40);
    double wavelength = 2.5 + 0.7 * wind;
    double steepness = fmin(0.55 * sqrt(fmax(water->wave_height, 0) / wavelength), 0.25);
    ens_vec3 shore = ens_vec3_sub(painter->shore.eye, painter->camera.eye);
    ens_float4 settings[PLANE_SETTINGS] = {
        [2] = ens_floats_of(water->color, 0),
        [3] = ens_floats(wavelength, steepness, ens_shader_time(renderer), 0),
        [4] = ens_floats(shore.x, shore.z, 0.5 / painter->shore.half_width, 0),
    };
    unsigned features =
        painter->lighting | (ens_bounds_is_empty(painter->land) ? 0 : ENS_WITH_COAST);
    return paint_plane(painter, ENS_SHADER_WATER, features, painter->water, settings);
}
