/* Clouds and ambient particles. Neither has any state: shaders work out both from the time. */
#include "render/renderer.h"

/* Clouds drift so many of their own widths a second, and their pattern repeats after so many. */
#define DRIFT 0.012
#define CLOUD_PERIOD 256.0

#define USUAL_RADIUS 18.0
enum { MOST_PARTICLES = 100000 };

typedef struct particle_style {
    int count;
    ens_vec3 color;
    double opacity;
    ens_vec3 velocity; /* metres a second */
    double size;       /* half of one's width */
    double sway, pace; /* how far it wanders from its course, and in radians a second how fast */
} particle_style;

// clang-format off
static const particle_style styles[] = {
    /*                       count  color               opacity velocity           size   sway  pace */
    [ENS_AMBIENT_MOTES]   = {600,   {1.00, 0.82, 0.42}, 0.95, {0.05, 0.06, 0.03},  0.100, 0.60, 0.35},
    [ENS_AMBIENT_BUBBLES] = {400,   {0.75, 0.92, 1.00}, 0.90, {0.03, 0.70, 0.00},  0.130, 0.15, 1.80},
    [ENS_AMBIENT_RAIN]    = {6000,  {0.78, 0.85, 0.95}, 0.55, {1.60, -11.0, 0.70}, 0.009, 0.00, 0.00},
    [ENS_AMBIENT_SNOW]    = {6000,  {1.00, 1.00, 1.00}, 0.95, {0.30, -0.90, 0.15}, 0.045, 0.35, 0.90},
    [ENS_AMBIENT_DUST]    = {2500,  {0.62, 0.47, 0.29}, 0.70, {1.40, 0.05, 0.50},  0.040, 0.50, 0.60},
    [ENS_AMBIENT_LEAVES]  = {500,   {0.72, 0.26, 0.04}, 1.00, {0.70, -0.75, 0.30}, 0.150, 0.70, 1.30},
};
// clang-format on

static void blend_over_scene(const ens_renderer *renderer) {
    const ens_gl *gl = &renderer->gl;
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthMask(GL_FALSE);
    gl->Enable(GL_BLEND);
    gl->Disable(GL_CULL_FACE);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->BindVertexArray(renderer->empty_layout);
}

/* A low layer has small clouds, so that from the ground every sky holds about as many. */
static double cloud_width(const ens_environment *environment) {
    double level = environment->ground.present ? environment->ground.at.y : 0;
    if (environment->water.present) level = environment->water.at.y;
    return ens_clamp(1.1 * fabs(environment->clouds.altitude - level), 40, 2000);
}

bool ens_has_clouds(const ens_painter *painter) {
    const ens_clouds *clouds = &painter->renderer->environment.clouds;
    /* They would only hide a map. */
    return clouds->present && clouds->coverage > 0 && isfinite(clouds->altitude) &&
           !painter->camera.orthographic;
}

bool ens_paint_clouds(ens_painter *painter, const ens_view *view) {
    if (!ens_has_clouds(painter)) return true;
    ens_renderer *renderer = painter->renderer;
    const ens_clouds *clouds = &renderer->environment.clouds;
    const ens_vec3 eye = painter->camera.eye;
    double width = cloud_width(&renderer->environment), drift = DRIFT * renderer->time;
    const ens_float4 settings[] = {
        ens_floats_of(clouds->color, fmin(clouds->coverage, 1)),
        ens_floats(remainder(eye.x / width - drift, CLOUD_PERIOD),
                   remainder(eye.z / width - 0.4 * drift, CLOUD_PERIOD), width,
                   clouds->altitude - eye.y),
    };
    if (!view->mirrored) ens_bind_scene_depth(renderer);
    if (!ens_program_use(renderer, ENS_SHADER_CLOUDS, view->mirrored ? ENS_WITH_CLIP : 0, settings,
                         ENS_COUNT(settings), painter->report)) {
        return false;
    }
    blend_over_scene(renderer);
    renderer->gl.DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

/* With no centre of their own they stay close enough to the eye to fill its picture. */
static ens_vec3 center_of(const ens_painter *painter, const ens_ambient *ambient, double radius) {
    const ens_view *camera = &painter->camera;
    if (ambient->has_center) return ambient->center;
    if (camera->orthographic) return painter->focus;
    double ahead = fmin(ens_view_local(camera, painter->focus).z, 0.85 * radius);
    return ens_view_place(camera, (ens_vec3){0, 0, ahead});
}

/* Water hides nothing by its depth, so what falls must end at its surface. */
static double lowest_particle(const ens_painter *painter, const ens_ambient *ambient,
                              ens_vec3 center) {
    ens_bounds water = painter->water;
    bool over_water = center.x >= water.min.x && center.x <= water.max.x &&
                      center.z >= water.min.z && center.z <= water.max.z;
    if (!over_water || ambient->preset == ENS_AMBIENT_BUBBLES) return -1e30;
    return water.min.y - painter->camera.eye.y;
}

static bool paint_ambient(ens_painter *painter, const ens_ambient *ambient, size_t index) {
    if ((size_t)ambient->preset >= ENS_COUNT(styles) || ambient->count < 0) return true;
    ens_renderer *renderer = painter->renderer;
    const particle_style *style = &styles[ambient->preset];
    double radius = ambient->radius > 0 ? ens_clamp(ambient->radius, 1e-3, 1e6) : USUAL_RADIUS;
    ens_vec3 center = center_of(painter, ambient, radius);
    /* They fill all space, in a cube that repeats, so a centre that moves does not drag them. */
    double side = 2 * radius;
    const ens_float4 settings[] = {
        ens_floats_of(ens_vec3_sub(center, painter->camera.eye), radius),
        ens_floats(fmod(center.x, side), fmod(center.y, side), fmod(center.z, side),
                   ens_shader_time(renderer)),
        ens_floats_of(ambient->has_color ? ambient->color : style->color, style->opacity),
        ens_floats_of(style->velocity, ambient->preset),
        ens_floats(style->size * sqrt(radius / USUAL_RADIUS), style->sway, style->pace, 0),
        ens_floats((double)index, lowest_particle(painter, ambient, center), 0, 0),
    };
    if (!ens_program_use(renderer, ENS_SHADER_PARTICLES, painter->lighting, settings,
                         ENS_COUNT(settings), painter->report)) {
        return false;
    }
    /* A ball takes up pi / 6 of its cube. */
    double count = ambient->count > 0 ? fmin(ambient->count, MOST_PARTICLES) : style->count;
    blend_over_scene(renderer);
    renderer->gl.DrawArrays(GL_TRIANGLES, 0, 6 * (GLsizei)ceil(count * 6 / ENS_PI));
    return true;
}

bool ens_paint_particles(ens_painter *painter) {
    const ens_environment *environment = &painter->renderer->environment;
    for (size_t i = 0; i < environment->ambient_count; i++) {
        if (!paint_ambient(painter, &environment->ambients[i], i)) return false;
    }
    return true;
}
