/* Lamps. A frame takes those that matter most, and lays a grid over them from above whose cells say
 * which lamps reach there, so that a pixel pays only for the lamps around it. */
#include "render/renderer.h"

#include <string.h>

enum { SHADOW_SIZE = 512, CUBE_FACES = 6 };

/* A spot that is wider than this, from its axis, needs a whole cube of shadow maps. */
#define WIDEST_SPOT (ENS_PI / 3)

/* A map sees this much more than it must, so that the filter stays inside it. */
#define MAP_MARGIN 1.03

/* Shadows fall between these distances from a lamp; the second is for one with no range. */
#define SHADOW_NEAREST 0.05
#define SHADOW_FARTHEST 200.0

typedef struct choice {
    const ens_light *lamps[ENS_MAX_LIGHTS + 1];
    size_t count;
    size_t shadowed; /* these come first */
} choice;

static bool is_endless(const ens_light *light) {
    return light->kind == ENS_LIGHT_DIRECTIONAL || !(light->range > 0 && light->range < 1e9);
}

static bool is_narrow(const ens_light *light) {
    return light->kind == ENS_LIGHT_SPOT && light->outer_cone > 0 &&
           light->outer_cone <= WIDEST_SPOT && ens_vec3_length(light->direction) > 0;
}

static ens_bounds cube_around(ens_vec3 at, double half) {
    ens_vec3 corner = {half, half, half};
    return (ens_bounds){ens_vec3_sub(at, corner), ens_vec3_add(at, corner)};
}

/* The radius of a ball that holds all its light, and that ball's middle. */
static double lit_ball(const ens_light *light, ens_vec3 *middle) {
    *middle = light->at;
    if (!is_narrow(light)) return light->range;
    double radius = light->range / (2 * ens_sin_cos_radians(light->outer_cone).cos);
    *middle = ens_vec3_add(light->at, ens_vec3_scale(ens_vec3_normalize(light->direction), radius));
    return radius;
}

static ens_bounds lit_bounds(const ens_light *light) {
    ens_vec3 middle;
    double radius = lit_ball(light, &middle);
    return cube_around(middle, radius);
}

/* The lower, the more a light matters; infinite if it cannot be seen at all. */
static double remoteness(const ens_painter *painter, const ens_light *light) {
    if (!(light->intensity > 0)) return INFINITY;
    if (is_endless(light)) return 0;
    if (!ens_view_sees(&painter->camera, lit_bounds(light))) return INFINITY;
    return ens_vec3_length(ens_vec3_sub(light->at, painter->focus)) / light->range;
}

static void choose_lamps(const ens_painter *painter, choice *chosen) {
    const ens_environment *environment = &painter->renderer->environment;
    double values[ENS_MAX_LIGHTS + 1];
    for (size_t i = 0; i < environment->light_count; i++) {
        double value = remoteness(painter, &environment->lights[i]);
        if (!isfinite(value)) continue;
        size_t slot = chosen->count;
        for (; slot > 0 && values[slot - 1] > value; slot--) {
            values[slot] = values[slot - 1];
            chosen->lamps[slot] = chosen->lamps[slot - 1];
        }
        values[slot] = value;
        chosen->lamps[slot] = &environment->lights[i];
        if (chosen->count < ENS_MAX_LIGHTS) chosen->count++;
    }
    if (!ens_frame_has_shadows(painter->frame)) return;
    for (size_t i = 0; i < chosen->count && chosen->shadowed < ENS_MAX_SHADOWED_LIGHTS; i++) {
        const ens_light *light = chosen->lamps[i];
        if (!light->cast_shadow || light->kind == ENS_LIGHT_DIRECTIONAL) continue;
        chosen->lamps[i] = chosen->lamps[chosen->shadowed];
        chosen->lamps[chosen->shadowed++] = light;
    }
}

static void set_light(ens_painter *painter, size_t slot, const ens_light *light) {
    ens_vec3 at = ens_vec3_sub(light->at, painter->camera.eye);
    ens_vec3 direction = ens_vec3_normalize(light->direction);
    if (light->kind == ENS_LIGHT_DIRECTIONAL) at = ens_vec3_scale(direction, -1e12);
    /* How far a ray is inside the cone is its cosine to the axis * steepness + offset. */
    double steepness = 0, offset = 1;
    if (light->kind == ENS_LIGHT_SPOT) {
        double outer = ens_sin_cos_radians(light->outer_cone).cos;
        steepness = 1 / fmax(ens_sin_cos_radians(light->inner_cone).cos - outer, 1e-3);
        offset = -outer * steepness;
    }
    ens_vec3 color = ens_vec3_scale(light->color, light->intensity * ENS_LIGHT_STRENGTH);
    ens_lamp_grid *grid = &painter->renderer->lamp_grid;
    grid->lamps[slot].at = ens_floats_of(at, is_endless(light) ? 0 : 1 / light->range);
    grid->lamps[slot].direction = ens_floats_of(direction, steepness);
    grid->lamps[slot].color = ens_floats_of(color, offset);
}

/* How far a coordinate lies outside a row or column of cells; both are in cells. */
static double gap_to(double coordinate, int cell) {
    return fmax(fabs(coordinate - (cell + 0.5)) - 0.5, 0);
}

static void mark_cells(ens_lamp_grid *grid, const ens_light *light, size_t slot, ens_vec3 corner,
                       double cells_a_metre) {
    ens_vec3 middle = {0};
    double radius = INFINITY;
    if (!is_endless(light)) {
        radius = lit_ball(light, &middle) * cells_a_metre;
        middle = ens_vec3_scale(ens_vec3_sub(middle, corner), cells_a_metre);
    }
    for (int row = 0; row < ENS_LAMP_GRID_SIDE; row++) {
        double along_z = gap_to(middle.z, row);
        if (along_z > radius) continue;
        for (int column = 0; column < ENS_LAMP_GRID_SIDE; column++) {
            double along_x = gap_to(middle.x, column);
            if (along_x * along_x + along_z * along_z > radius * radius) continue;
            grid->cells[row][column][slot / 32] |= 1U << slot % 32;
        }
    }
}

static void lay_grid(ens_painter *painter, const choice *chosen) {
    ens_bounds lit = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < chosen->count; i++) {
        const ens_light *light = chosen->lamps[i];
        if (!is_endless(light)) lit = ens_bounds_union(lit, lit_bounds(light));
    }
    if (ens_bounds_is_empty(lit)) lit = cube_around(painter->focus, 1);
    double side = fmax(fmax(lit.max.x - lit.min.x, lit.max.z - lit.min.z), 1e-9);
    double cells_a_metre = ENS_LAMP_GRID_SIDE / side;

    ens_lamp_grid *grid = &painter->renderer->lamp_grid;
    memset(grid->cells, 0, sizeof grid->cells);
    for (size_t i = 0; i < chosen->count; i++) {
        mark_cells(grid, chosen->lamps[i], i, lit.min, cells_a_metre);
    }
    ens_vec3 corner = ens_vec3_sub(lit.min, painter->camera.eye);
    painter->uniforms.lamp_grid =
        ens_floats(corner.x, corner.z, cells_a_metre, (double)chosen->shadowed);

    const ens_gl *gl = &painter->renderer->gl;
    GLuint *texture = &painter->renderer->lamp_texture;
    if (!*texture) gl->GenTextures(1, texture);
    ens_gl_bind_texture(gl, ENS_UNIT_LAMP_GRID, GL_TEXTURE_2D, *texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, ENS_LAMP_GRID_SIDE,
                   sizeof *grid / sizeof grid->cells[0], 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, grid);
}

/* The faces of a cube are in the order in which lamps.glsl counts them. */
static ens_view shadow_view(const ens_light *light, int face) {
    static const ens_vec3 axes[CUBE_FACES] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                              {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    ens_sin_cos cone = ens_sin_cos_radians(is_narrow(light) ? light->outer_cone : ENS_PI / 4);
    ens_view view = ens_view_along(is_narrow(light) ? light->direction : axes[face], axes[2]);
    view.eye = light->at;
    view.rows = SHADOW_SIZE;
    view.half_width = view.half_height = MAP_MARGIN * cone.sin / cone.cos;
    view.farthest = is_endless(light) ? SHADOW_FARTHEST : light->range;
    view.nearest = fmin(SHADOW_NEAREST, view.farthest / 10);
    return view;
}

static int map_count(const ens_light *light) {
    return is_narrow(light) ? 1 : CUBE_FACES;
}

static bool paint_lamp_shadows(ens_painter *painter, const choice *chosen) {
    ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    const ens_target *target = &renderer->targets[ENS_TARGET_LAMP_SHADOWS];
    ens_target_desc desc = {SHADOW_SIZE, SHADOW_SIZE, .depth = true};
    for (size_t i = 0; i < chosen->shadowed; i++) desc.layers += map_count(chosen->lamps[i]);
    if (desc.layers < target->desc.layers) desc.layers = target->desc.layers;
    if (!ens_target_use(renderer, ENS_TARGET_LAMP_SHADOWS, desc, painter->report)) return false;

    int layer = 0;
    for (size_t i = 0; i < chosen->shadowed; i++) {
        const ens_light *light = chosen->lamps[i];
        double texel = 2 * shadow_view(light, 0).half_width / SHADOW_SIZE;
        painter->uniforms.lamp_shadows[i] =
            ens_floats(layer, !is_narrow(light), texel, 1.0 / SHADOW_SIZE);
        for (int face = 0; face < map_count(light); face++, layer++) {
            ens_view view = shadow_view(light, face);
            ens_view_matrix(&view, painter->camera.eye, painter->uniforms.lamp_from_place[layer]);
            gl->FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, target->depth, 0,
                                        layer);
            if (!ens_paint_shadow_map(painter, &view, ENS_PASS_LAMP_CASTERS)) return false;
        }
    }
    ens_gl_bind_texture(gl, ENS_UNIT_LAMP_SHADOWS, GL_TEXTURE_2D_ARRAY, target->depth);
    painter->lighting |= ENS_WITH_LAMP_SHADOWS;
    return true;
}

bool ens_prepare_lamps(ens_painter *painter) {
    choice chosen = {0};
    choose_lamps(painter, &chosen);
    if (chosen.count == 0) return true;
    for (size_t slot = 0; slot < chosen.count; slot++) set_light(painter, slot, chosen.lamps[slot]);
    lay_grid(painter, &chosen);
    painter->lighting |= ENS_WITH_LAMPS;
    return chosen.shadowed == 0 || paint_lamp_shadows(painter, &chosen);
}
