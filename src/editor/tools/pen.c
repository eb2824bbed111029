#include "editor/tools/pen.h"

/* In points: how near a ray must pass, in each layer. */
static const double reaches[ENS_LAYER_COUNT] = {[ENS_LAYER_WIRES] = 5,
                                                [ENS_LAYER_GLYPHS] = 5,
                                                [ENS_LAYER_MANIPULATOR] = 8,
                                                [ENS_LAYER_CORNERS] = 4};

/* In points. */
#define RIM 0.75
#define LARGEST_GLYPH 130.0
#define FILL_MISS 2.5 /* the inside of a fill loses to a line that passes nearer than this */

/* What the scene can hide is drawn this much nearer, so that it shows on a surface that it lies in.
 */
#define WIRE_PULL 4.0
#define GRID_PULL 1.5

enum { MOST_SIDES = 16 };

ens_ink ens_axis_ink(size_t axis) {
    static const ens_ink inks[] = {
        {245, 75, 90, 255}, {135, 215, 45, 255}, {60, 145, 255, 255}, {235, 235, 240, 255}};
    return inks[axis];
}

ens_ink ens_ink_faded(ens_ink ink, double opacity) {
    ink.alpha = (uint8_t)(ink.alpha * ens_clamp(opacity, 0, 1) + 0.5);
    return ink;
}

static uint8_t shade(uint8_t channel, double light) {
    return (uint8_t)(channel + (light < 0 ? channel : 255 - channel) * light);
}

ens_ink ens_ink_shaded(ens_ink ink, double light) {
    return (ens_ink){shade(ink.red, light), shade(ink.green, light), shade(ink.blue, light),
                     ink.alpha};
}

bool ens_same_target(const ens_target *a, const ens_target *b) {
    return a->kind == b->kind && ens_item_equal(a->item, b->item) && a->index == b->index &&
           a->shape == b->shape;
}

void ens_pen_take(ens_pen *pen, ens_layer layer, ens_ink ink, double width) {
    pen->layer = layer;
    pen->ink = ink;
    pen->width = width;
    pen->has_rim = true;
    pen->target = (ens_target){0};
}

ens_vec3 ens_pen_step(const ens_pen *pen, ens_vec3 at, ens_vec3 direction, double points) {
    return ens_along(at, direction, points * ens_lens_point_size(&pen->lens, at));
}

ens_vec3 ens_pen_beside(const ens_pen *pen, ens_vec3 at, double right, double up) {
    return ens_pen_step(pen, ens_pen_step(pen, at, pen->lens.right, right), pen->lens.up, up);
}

bool ens_pen_reaches(const ens_pen *pen, ens_vec3 at, double radius) {
    const ens_lens *lens = &pen->lens;
    if (!(ens_lens_depth(lens, at) + radius >= lens->nearest)) return false;
    double point = ens_lens_point_size(lens, ens_along(at, lens->forward, radius));
    double margin = radius + LARGEST_GLYPH * point, half_pixel = point / lens->scale / 2;
    if (!pen->canvas) return ens_line_distance(pen->ray, at) <= margin;
    ens_vec3 offset = ens_vec3_sub(at, lens->eye);
    return fabs(ens_vec3_dot(offset, lens->right)) <= lens->width * half_pixel + margin &&
           fabs(ens_vec3_dot(offset, lens->up)) <= lens->height * half_pixel + margin;
}

/* ---- Probing ---- */

static void offer(ens_pen *pen, ens_vec3 at, double miss) {
    if (!pen->target.kind || !(miss <= reaches[pen->layer])) return;
    bool is_better = !pen->found.kind || pen->layer > pen->found_layer ||
                     (pen->layer == pen->found_layer && miss < pen->found_miss);
    if (!is_better) return;
    pen->found = pen->target;
    pen->found.at = at;
    pen->found_layer = pen->layer;
    pen->found_miss = miss;
}

static double miss_at(const ens_pen *pen, ens_vec3 at) {
    return ens_line_distance(pen->ray, at) / ens_lens_point_size(&pen->lens, at);
}

static void probe_line(ens_pen *pen, ens_vec3 from, ens_vec3 to) {
    ens_vec3 start = ens_across(ens_vec3_sub(from, pen->ray.from), pen->ray.direction);
    ens_vec3 span = ens_across(ens_vec3_sub(to, from), pen->ray.direction);
    double part = ens_clamp(-ens_vec3_dot(start, span) / ens_vec3_dot(span, span), 0, 1);
    ens_vec3 nearest = ens_between(from, to, part);
    offer(pen, nearest, miss_at(pen, nearest));
}

static void probe_triangle(ens_pen *pen, const ens_vec3 corners[3]) {
    ens_vec3 normal = ens_vec3_normalize(
        ens_vec3_cross(ens_vec3_sub(corners[1], corners[0]), ens_vec3_sub(corners[2], corners[0])));
    ens_vec3 point;
    if (!ens_meet_plane(pen->ray, corners[0], normal, &point)) return;
    for (size_t i = 0; i < 3; i++) {
        ens_vec3 edge = ens_vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (ens_vec3_dot(ens_vec3_cross(edge, ens_vec3_sub(point, corners[i])), normal) < 0) return;
    }
    offer(pen, point, FILL_MISS);
}

/* ---- Drawing ---- */

static ens_overlay_vertex vertex_at(const ens_pen *pen, ens_vec3 at, ens_ink ink) {
    const double far_outside = 1e30;
    if (pen->layer <= ENS_LAYER_WIRES) {
        at = ens_pen_step(pen, at, ens_lens_sight(&pen->lens, at),
                          pen->layer == ENS_LAYER_GRID ? -GRID_PULL : -WIRE_PULL);
    }
    at = ens_vec3_sub(at, pen->canvas->origin);
    ens_overlay_vertex vertex = {.color = {ink.red, ink.green, ink.blue, ink.alpha}};
    for (size_t i = 0; i < 3; i++) {
        vertex.at[i] = (float)ens_clamp(ens_part_of(at, i), -far_outside, far_outside);
    }
    return vertex;
}

static void add_triangle(ens_pen *pen, ens_vertices *into, ens_overlay_vertex a,
                         ens_overlay_vertex b, ens_overlay_vertex c) {
    if (!ens_array_reserve(&pen->canvas->alloc, into, into->count + 3)) return;
    into->items[into->count++] = a;
    into->items[into->count++] = b;
    into->items[into->count++] = c;
}

/* One end of a stroke. `side` goes one pixel across it. */
typedef struct stroke_end {
    ens_vec3 at, side;
    ens_ink ink;
} stroke_end;

/* Its edges fade over one pixel, so it is smooth with no multisampling. */
static void add_stroke(ens_pen *pen, ens_vertices *into, const stroke_end ends[2], double points) {
    double pixels = points * pen->lens.scale, solid = fmax(pixels - 1, 0) / 2;
    const double offsets[] = {-solid - 1, -solid, solid, solid + 1};
    ens_overlay_vertex rails[4][2];
    for (size_t i = 0; i < 4; i++) {
        for (size_t end = 0; end < 2; end++) {
            ens_ink ink = ens_ink_faded(ends[end].ink, i == 0 || i == 3 ? 0 : pixels);
            rails[i][end] =
                vertex_at(pen, ens_along(ends[end].at, ends[end].side, offsets[i]), ink);
        }
    }
    for (size_t i = 0; i < 3; i++) {
        if (offsets[i] == offsets[i + 1]) continue;
        add_triangle(pen, into, rails[i][0], rails[i][1], rails[i + 1][1]);
        add_triangle(pen, into, rails[i][0], rails[i + 1][1], rails[i + 1][0]);
    }
}

/* Cuts off what is behind the eye, as parts of the way along. False if that is all of it. */
static bool clip(const ens_lens *lens, ens_vec3 from, ens_vec3 to, double parts[2]) {
    double start = ens_lens_depth(lens, from) - lens->nearest;
    double end = ens_lens_depth(lens, to) - lens->nearest;
    parts[0] = start < 0 ? start / (start - end) : 0;
    parts[1] = end < 0 ? start / (start - end) : 1;
    return start >= 0 || end >= 0;
}

static double pixel_at(const ens_pen *pen, ens_vec3 at) {
    return ens_lens_point_size(&pen->lens, at) / pen->lens.scale;
}

/* Across a line as it is seen, and in the plane of the screen. */
static ens_vec3 side_of(const ens_lens *lens, ens_vec3 from, ens_vec3 to) {
    ens_vec3 normal = ens_vec3_cross(ens_vec3_sub(to, from), ens_lens_sight(lens, from));
    return ens_vec3_normalize(ens_across(normal, lens->forward));
}

static ens_ink rim_under(ens_ink ink, double opacity) {
    return ens_ink_faded((ens_ink){12, 14, 20, ink.alpha}, opacity);
}

void ens_pen_line(ens_pen *pen, ens_vec3 from, ens_vec3 to) {
    double parts[2];
    if (!clip(&pen->lens, from, to, parts)) return;
    ens_vec3 start = ens_between(from, to, parts[0]), end = ens_between(from, to, parts[1]);
    if (!pen->canvas) {
        probe_line(pen, start, end);
        return;
    }
    ens_vec3 side = side_of(&pen->lens, start, end);
    stroke_end ends[2] = {{start, ens_vec3_scale(side, pixel_at(pen, start)), pen->ink},
                          {end, ens_vec3_scale(side, pixel_at(pen, end)), pen->ink}};
    add_stroke(pen, &pen->canvas->strokes[pen->layer], ends, pen->width);
    if (!pen->has_rim) return;
    ends[0].ink = ends[1].ink = rim_under(pen->ink, 0.5 * pen->ink.alpha / 255);
    add_stroke(pen, &pen->canvas->rims[pen->layer], ends, pen->width + 2 * RIM);
}

void ens_pen_flat_line(ens_pen *pen, const ens_vec3 ends[2], ens_vec3 normal,
                       const double opacities[2]) {
    const double thinnest = 0.01;
    double parts[2];
    if (!pen->canvas || !clip(&pen->lens, ends[0], ends[1], parts)) return;
    ens_vec3 span = ens_vec3_sub(ends[1], ends[0]);
    ens_vec3 side = ens_vec3_normalize(ens_vec3_cross(span, normal));
    ens_vec3 facing = ens_vec3_normalize(ens_vec3_cross(span, ens_lens_sight(&pen->lens, ends[0])));
    double foreshortening = fmax(fabs(ens_vec3_dot(side, facing)), thinnest);
    stroke_end clipped[2];
    for (size_t i = 0; i < 2; i++) {
        ens_vec3 at = ens_between(ends[0], ends[1], parts[i]);
        double opacity = opacities[0] + (opacities[1] - opacities[0]) * parts[i];
        clipped[i] = (stroke_end){at, ens_vec3_scale(side, pixel_at(pen, at) / foreshortening),
                                  ens_ink_faded(pen->ink, opacity)};
    }
    add_stroke(pen, &pen->canvas->strokes[pen->layer], clipped, pen->width);
    if (!pen->has_rim) return;
    for (size_t i = 0; i < 2; i++) {
        clipped[i].at = ens_along(clipped[i].at, clipped[i].side, pen->width * pen->lens.scale);
        clipped[i].ink = rim_under(clipped[i].ink, 0.9);
    }
    add_stroke(pen, &pen->canvas->rims[pen->layer], clipped, pen->width);
}

void ens_pen_fill(ens_pen *pen, const ens_vec3 *corners, size_t count, ens_ink ink) {
    for (size_t i = 2; i < count; i++) {
        const ens_vec3 triangle[3] = {corners[0], corners[i - 1], corners[i]};
        if (!pen->canvas) {
            probe_triangle(pen, triangle);
            continue;
        }
        add_triangle(pen, &pen->canvas->strokes[pen->layer], vertex_at(pen, triangle[0], ink),
                     vertex_at(pen, triangle[1], ink), vertex_at(pen, triangle[2], ink));
    }
}

/* ---- Figures ---- */

void ens_pen_loop(ens_pen *pen, const ens_vec3 *corners, size_t count) {
    for (size_t i = 0; i < count; i++) ens_pen_line(pen, corners[i], corners[(i + 1) % count]);
}

void ens_pen_arc(ens_pen *pen, ens_vec3 middle, ens_vec3 first, ens_vec3 second,
                 double from_degrees, double to_degrees) {
    double radius = ens_vec3_length(first) / ens_lens_point_size(&pen->lens, middle);
    double sweep = to_degrees - from_degrees;
    int steps = (int)ceil(ens_clamp(6 * sqrt(radius), 8, 72) * fmin(fabs(sweep) / 360, 1));
    ens_vec3 last = middle;
    for (int i = 0; steps > 0 && i <= steps; i++) {
        ens_sin_cos angle = ens_sin_cos_degrees(from_degrees + sweep * i / steps);
        ens_vec3 at = ens_along(ens_along(middle, first, angle.cos), second, angle.sin);
        if (i > 0) ens_pen_line(pen, last, at);
        last = at;
    }
}

void ens_pen_dot(ens_pen *pen, ens_vec3 at, double radius, size_t sides, ens_ink fill) {
    if (!(ens_lens_depth(&pen->lens, at) >= pen->lens.nearest)) return;
    if (!pen->canvas) {
        offer(pen, at, miss_at(pen, at) - radius);
        return;
    }
    ens_vec3 corners[MOST_SIDES] = {0};
    if (sides > MOST_SIDES) sides = MOST_SIDES;
    for (size_t i = 0; i < sides; i++) {
        ens_sin_cos angle = ens_sin_cos_degrees(360.0 * (double)i / (double)sides);
        corners[i] = ens_pen_beside(pen, at, radius * angle.sin, radius * angle.cos);
    }
    ens_pen_fill(pen, corners, sides, fill);
    ens_pen_loop(pen, corners, sides);
}

void ens_pen_arrowhead(ens_pen *pen, ens_vec3 tip, ens_vec3 direction, double length) {
    if (!(ens_lens_depth(&pen->lens, tip) >= pen->lens.nearest)) return;
    ens_vec3 side = side_of(&pen->lens, tip, ens_vec3_add(tip, direction));
    ens_vec3 base = ens_pen_step(pen, tip, ens_vec3_cross(side, pen->lens.forward), length);
    const ens_vec3 corners[3] = {tip, ens_pen_step(pen, base, side, length * 0.4),
                                 ens_pen_step(pen, base, side, length * -0.4)};
    double width = pen->width;
    pen->width = 1;
    ens_pen_fill(pen, corners, 3, pen->ink);
    ens_pen_loop(pen, corners, 3);
    pen->width = width;
}

void ens_pen_box(ens_pen *pen, const ens_mat4 *matrix, double part) {
    for (size_t edge = 0; edge < 12; edge++) {
        size_t axis = edge / 4;
        ens_vec3 middle = ens_along(ens_vec3_scale(ens_unit((axis + 1) % 3), edge & 1 ? 0.5 : -0.5),
                                    ens_unit((axis + 2) % 3), edge & 2 ? 0.5 : -0.5);
        ens_vec3 from = ens_mat4_point(matrix, ens_along(middle, ens_unit(axis), -0.5));
        ens_vec3 to = ens_mat4_point(matrix, ens_along(middle, ens_unit(axis), 0.5));
        if (part >= 0.5) {
            ens_pen_line(pen, from, to);
        } else {
            ens_pen_line(pen, from, ens_between(from, to, part));
            ens_pen_line(pen, to, ens_between(to, from, part));
        }
    }
}

void ens_pen_label(ens_pen *pen, ens_vec3 at, const char *text, bool is_written) {
    ens_tool_label label = {.color = {pen->ink.red, pen->ink.green, pen->ink.blue, pen->ink.alpha},
                            .is_handle = !is_written,
                            .item = pen->target.item,
                            .at = at};
    if (!pen->canvas || !ens_lens_project(&pen->lens, at, &label.x, &label.y) || label.x < 0 ||
        label.y < 0 || label.x >= pen->lens.width || label.y >= pen->lens.height) {
        return;
    }
    label.text = ens_arena_string(&pen->canvas->texts, text);
    if (label.text) (void)ens_array_push(&pen->canvas->alloc, &pen->canvas->labels, label);
}
