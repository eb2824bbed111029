#include "cli/overlay.h"

#include "base/math.h"
#include "cli/label.h"
#include "world/primitives.h"

#include <string.h>

/* In pixels of a picture that is no taller than SMALL_PICTURE. */
enum { SMALL_PICTURE = 720, LINE_WIDTH = 2, TAG_HEIGHT = 16, TAG_LIFT = 9, WIDEST_TAG = 240 };

enum { MOST_HALVINGS = 8, TAG_ROWS = 3 };

#define NEAREST 1e-3 /* metres before the eye */
#define TRACE_OPACITY 0.5
#define RIM_OFFSET 0.9
#define LETTER_WIDTH 0.55 /* of a tag's height, about */

void cli_overlay_aim(cli_overlay *overlay, const cli_shot *shot) {
    const ens_camera *camera = &shot->camera;
    ens_vec3 forward = ens_vec3_normalize(ens_vec3_sub(camera->target, camera->eye));
    if (ens_vec3_length(forward) == 0) forward = (ens_vec3){0, 0, -1};
    /* Where one up is of no use, the next takes its place, as in the renderer. */
    const ens_vec3 ups[] = {camera->up, {0, 1, 0}, {0, 0, -1}};
    ens_vec3 right = {0};
    for (size_t i = 0; i < ENS_COUNT(ups) && ens_vec3_length(right) < 1e-9; i++) {
        right = ens_vec3_cross(forward, ups[i]);
    }
    ens_sin_cos half_angle = ens_sin_cos_degrees((camera->fov > 0 ? camera->fov : 50) / 2);
    overlay->is_orthographic = camera->ortho_height > 0;
    double height =
        overlay->is_orthographic ? camera->ortho_height : 2 * half_angle.sin / half_angle.cos;
    overlay->eye = camera->eye;
    overlay->forward = forward;
    overlay->right = ens_vec3_normalize(right);
    overlay->up = ens_vec3_cross(overlay->right, forward);
    overlay->pixel = height / shot->height;
    overlay->zoom = fmax(fmin(shot->width, shot->height) / SMALL_PICTURE, 1);
    overlay->strokes.count = overlay->tags.count = 0;
}

void cli_overlay_free(cli_overlay *overlay) {
    ens_array_free(NULL, &overlay->strokes);
    ens_array_free(NULL, &overlay->tags);
}

/* Not above zero for a place behind the eye. */
static double pixel_at(const cli_overlay *overlay, ens_vec3 at) {
    if (overlay->is_orthographic) return overlay->pixel;
    double depth = ens_vec3_dot(ens_vec3_sub(at, overlay->eye), overlay->forward);
    return depth > NEAREST ? overlay->pixel * depth : 0;
}

double cli_overlay_unit(const cli_overlay *overlay, ens_vec3 at) {
    return pixel_at(overlay, at) * overlay->zoom;
}

static ens_vec3 middle_of(const cli_stroke *stroke) {
    return ens_vec3_scale(ens_vec3_add(stroke->from, stroke->to), 0.5);
}

/* A rod has one thickness, so a stroke that runs into the distance is cut into several. */
static void add_stroke(cli_overlay *overlay, cli_stroke stroke, int halvings) {
    double from = pixel_at(overlay, stroke.from), to = pixel_at(overlay, stroke.to);
    if (fmax(from, to) > 1.3 * fmin(from, to) && halvings < MOST_HALVINGS) {
        cli_stroke first = stroke, second = stroke;
        first.to = second.from = middle_of(&stroke);
        add_stroke(overlay, first, halvings + 1);
        add_stroke(overlay, second, halvings + 1);
        return;
    }
    if (overlay->pixel > 0 && fmin(from, to) == 0) return;
    if (!ens_array_push(NULL, &overlay->strokes, stroke)) {
        ens_report_out_of_memory(&overlay->call->report);
    }
}

/* Far enough for any world, and near enough for a renderer's floats. */
static bool is_within_reach(ens_vec3 at) {
    return ens_vec3_length(at) < 1e9;
}

void cli_overlay_stroke(cli_overlay *overlay, cli_stroke stroke) {
    if (is_within_reach(stroke.from) && is_within_reach(stroke.to)) add_stroke(overlay, stroke, 0);
}

void cli_overlay_tag(cli_overlay *overlay, cli_tag tag) {
    if (tag.text[0] && !ens_array_push(NULL, &overlay->tags, tag)) {
        ens_report_out_of_memory(&overlay->call->report);
    }
}

/* Takes the unit cube onto the stroke, with half its width to spare at each end. */
static ens_mat4 rod_matrix(const cli_overlay *overlay, const cli_stroke *stroke) {
    ens_vec3 at = middle_of(stroke), span = ens_vec3_sub(stroke->to, stroke->from);
    double width = LINE_WIDTH * stroke->weight * cli_overlay_unit(overlay, at);
    double length = ens_vec3_length(span);
    ens_vec3 along = length > 0 ? ens_vec3_normalize(span) : overlay->right;
    ens_vec3 across = ens_vec3_cross(along, overlay->forward);
    across = ens_vec3_length(across) > 1e-6 ? ens_vec3_normalize(across) : overlay->right;
    ens_vec3 x = ens_vec3_scale(along, length + width), y = ens_vec3_scale(across, width);
    ens_vec3 z = ens_vec3_cross(along, y);
    return (ens_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, at.x, at.y, at.z, 1}};
}

static ens_surface surface_of(cli_color color) {
    ens_surface surface = {.has_tint = true};
    for (size_t i = 0; i < 3; i++) surface.tint[i] = powf((float)color.rgb[i] / 255, 2.2F);
    return surface;
}

bool cli_overlay_stage(const cli_overlay *overlay, cli_shot *shot) {
    static const ens_model_material ink = {
        .name = "overlay", .base_color = {1, 1, 1, 1}, .roughness = 1, .unlit = true};
    ens_arena *arena = &overlay->call->arena;
    size_t kinds = shot->catalog.count, count = shot->baseline.draw_count;
    ens_model_primitive *rod = ens_arena_copy(arena, ens_placeholder_box(), 1, sizeof *rod);
    ens_geometry *catalog = ENS_NEW(arena, ens_geometry, kinds + 1);
    ens_draw *draws = ENS_NEW(arena, ens_draw, count + overlay->strokes.count);
    if (arena->failed) return false;
    rod->material = &ink;
    for (size_t i = 0; i < kinds; i++) catalog[i] = shot->catalog.items[i];
    catalog[kinds] = (ens_geometry){"overlay/rod", rod};
    /* No id is kept from one picture to the next, so all are given anew. */
    for (size_t i = 0; i < count; i++) {
        draws[i] = shot->baseline.draws[i];
        draws[i].id = i;
    }
    for (size_t i = 0; i < overlay->strokes.count; i++, count++) {
        const cli_stroke *stroke = &overlay->strokes.items[i];
        draws[count] = (ens_draw){.id = count,
                                  .geometry = catalog[kinds].key,
                                  .matrix = rod_matrix(overlay, stroke),
                                  .surface = surface_of(stroke->color),
                                  .no_cast_shadow = true,
                                  .no_receive_shadow = true};
    }
    shot->catalog = (ens_geometry_catalog){catalog, kinds + 1};
    shot->baseline.draws = draws;
    shot->baseline.draw_count = count;
    return true;
}

/* To pixels from the top left corner. False for a place behind the eye. */
static bool project(const cli_overlay *overlay, const ens_pixels *picture, ens_vec3 at,
                    double spot[2]) {
    double pixel = pixel_at(overlay, at);
    if (!(pixel > 0)) return false;
    ens_vec3 offset = ens_vec3_sub(at, overlay->eye);
    spot[0] = picture->width / 2.0 + ens_vec3_dot(offset, overlay->right) / pixel;
    spot[1] = picture->height / 2.0 - ens_vec3_dot(offset, overlay->up) / pixel;
    return isfinite(spot[0] + spot[1]);
}

static void blend(ens_pixels *picture, int x, int y, cli_color color, double opacity) {
    if (x < 0 || y < 0 || x >= picture->width || y >= picture->height) return;
    uint8_t *pixel = &picture->rgba[4 * ((size_t)y * (size_t)picture->width + (size_t)x)];
    for (size_t i = 0; i < 3; i++) {
        pixel[i] = (uint8_t)lround(pixel[i] + (color.rgb[i] - pixel[i]) * opacity);
    }
}

/* Shades a band as wide as a plain line, `offset` widths to one side of the stroke. It steps along
 * the axis that the stroke runs farther on. */
static void trace(const cli_overlay *overlay, const cli_stroke *stroke, double offset,
                  cli_color color, ens_pixels *picture) {
    double a[2], b[2];
    if (!project(overlay, picture, stroke->from, a) || !project(overlay, picture, stroke->to, b)) {
        return;
    }
    const int sides[2] = {picture->width, picture->height};
    size_t along = fabs(b[1] - a[1]) > fabs(b[0] - a[0]), across = 1 - along;
    int first = (int)ens_clamp(round(fmin(a[along], b[along])), 0, sides[along]);
    int end = (int)ens_clamp(round(fmax(a[along], b[along])), 0, sides[along]);
    if (first == end) return;
    double slope = (b[across] - a[across]) / (b[along] - a[along]);
    double half_width = LINE_WIDTH * overlay->zoom * sqrt(1 + slope * slope) / 2;
    for (int step = first; step < end; step++) {
        double middle = a[across] + slope * (step + 0.5 - a[along]) + 2 * offset * half_width;
        double low = ens_clamp(middle - half_width, 0, sides[across]);
        double high = ens_clamp(middle + half_width, 0, sides[across]);
        for (int at = (int)low; at < high; at++) {
            double covered = fmin(at + 1, high) - fmax(at, low);
            blend(picture, along ? at : step, along ? step : at, color, TRACE_OPACITY * covered);
        }
    }
}

typedef ENS_ARRAY(cli_label) label_list;

static bool is_free(const label_list *written, const cli_label *box) {
    for (size_t i = 0; i < written->count; i++) {
        const cli_label *other = &written->items[i];
        if (box->left < other->left + other->width && other->left < box->left + box->width &&
            box->top < other->top + other->height && other->top < box->top + box->height) {
            return false;
        }
    }
    return true;
}

/* Just above its place, or a row or two higher where that is taken. */
static bool find_room(const cli_overlay *overlay, const ens_pixels *picture, const cli_tag *tag,
                      const label_list *written, cli_label *box) {
    double spot[2];
    if (!project(overlay, picture, tag->at, spot) || spot[0] < 0 || spot[0] > picture->width ||
        spot[1] < 0 || spot[1] > picture->height) {
        return false;
    }
    double height = TAG_HEIGHT * overlay->zoom;
    double width = fmin(((double)strlen(tag->text) + 1) * LETTER_WIDTH * height,
                        fmin(WIDEST_TAG * overlay->zoom, picture->width));
    int left = (int)ens_clamp(spot[0] - width / 2, 0, picture->width - width);
    for (int row = 1; row <= TAG_ROWS; row++) {
        int top = (int)fmax(spot[1] - TAG_LIFT * overlay->zoom - row * ceil(height), 0);
        *box = (cli_label){tag->text, left, top, (int)width, (int)height, {0}};
        if (is_free(written, box)) return true;
    }
    return false;
}

/* With a dark rim, so that it can be read on anything. */
static bool write_tag(const cli_overlay *overlay, ens_pixels *picture, const cli_tag *tag,
                      cli_label label) {
    /* A label's letters are half as tall as its box. */
    label.top -= label.height * 2 / 5;
    label.height = label.height * 9 / 5;
    int rim = (int)overlay->zoom;
    for (int i = 0; i < 9; i++) {
        cli_label shadow = label;
        shadow.left += (i % 3 - 1) * rim;
        shadow.top += (i / 3 - 1) * rim;
        if (!cli_draw_label(overlay->call, picture, &shadow)) return false;
    }
    memcpy(label.color, tag->color.rgb, sizeof label.color);
    /* Twice, for its thin strokes to stand out from the rim. */
    bool is_drawn = true;
    for (int i = 0; is_drawn && i < 2; i++)
        is_drawn = cli_draw_label(overlay->call, picture, &label);
    return is_drawn;
}

void cli_overlay_paint(const cli_overlay *overlay, ens_pixels *picture) {
    const cli_stroke *strokes = overlay->strokes.items;
    for (size_t i = 0; i < overlay->strokes.count; i++) {
        trace(overlay, &strokes[i], -RIM_OFFSET, (cli_color){{0}}, picture);
        trace(overlay, &strokes[i], RIM_OFFSET, (cli_color){{0}}, picture);
    }
    for (size_t i = 0; i < overlay->strokes.count; i++) {
        trace(overlay, &strokes[i], 0, strokes[i].color, picture);
    }
    label_list written = {0};
    bool is_right = true;
    for (size_t i = 0; is_right && i < overlay->tags.count; i++) {
        const cli_tag *tag = &overlay->tags.items[i];
        cli_label box;
        if (!find_room(overlay, picture, tag, &written, &box)) continue;
        is_right = ens_array_push(NULL, &written, box)
                       ? write_tag(overlay, picture, tag, box)
                       : ens_report_out_of_memory(&overlay->call->report);
    }
    ens_array_free(NULL, &written);
}
