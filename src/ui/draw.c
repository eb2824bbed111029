/* Shapes as triangles. Inside this file, rectangles named `box` are in pixels. */
#include "ui/context.h"

#include <string.h>

enum { LARGEST_RADIUS = 48, CIRCLE_SIDES = 32 };

#define SHADOW_BLUR 16.0F
#define TURN 6.2831853F

static float to_pixel(const ens_ui *ui, float points) {
    return floorf(ens_ui_clamp(points * ui->scale, -1e7F, 1e7F) + 0.51F);
}

static ens_ui_rect to_pixels(const ens_ui *ui, ens_ui_rect rect) {
    float x = to_pixel(ui, rect.x), y = to_pixel(ui, rect.y);
    return (ens_ui_rect){x, y, to_pixel(ui, rect.x + rect.width) - x,
                         to_pixel(ui, rect.y + rect.height) - y};
}

bool ens_ui_shows(const ens_ui *ui, ens_ui_rect rect) {
    return ui->draws && !ens_ui_is_empty(ens_ui_intersect(rect, ui->top->clip));
}

static bool can_join(ens_ui_batch a, const ens_ui_batch *b) {
    return a.depth == b->depth && a.texture.slot == b->texture.slot &&
           a.texture.generation == b->texture.generation &&
           memcmp(a.clip, b->clip, sizeof a.clip) == 0;
}

/* Room for so many vertices, in a batch with this texture and the open clip; or NULL. */
static ens_overlay_vertex *add_vertices(ens_ui *ui, ens_texture texture, size_t count) {
    ens_ui_picture *picture = &ui->picture;
    ens_ui_rect clip = to_pixels(ui, ui->top->clip);
    if (ens_ui_is_empty(clip)) return NULL;
    ens_ui_batch batch = {ui->top->depth,
                          picture->vertices.count,
                          0,
                          texture,
                          {(int)clip.x, (int)clip.y, (int)clip.width, (int)clip.height}};
    size_t batches = picture->batches.count;
    bool goes_on = batches && can_join(picture->batches.items[batches - 1], &batch);
    if (!ens_array_reserve(&ui->alloc, &picture->vertices, batch.first + count)) {
        ui->out_of_memory = true;
        return NULL;
    }
    if (!goes_on && !ENS_UI_PUSH(ui, &picture->batches, batch)) return NULL;
    picture->batches.items[picture->batches.count - 1].count += count;
    picture->vertices.count += count;
    return &picture->vertices.items[batch.first];
}

static ens_overlay_vertex vertex(const ens_ui *ui, float x, float y, ens_ui_color color) {
    float white = ENS_UI_WHITE_TEXEL / (float)ui->atlas->side, alpha = (float)(color & 0xFF);
    if (ens_ui_is_disabled(ui)) alpha *= ui->theme.disabled_opacity;
    return (ens_overlay_vertex){
        {x, y, 0},
        {white, white},
        {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)alpha}};
}

/* The corners go around it. */
static void add_quad(ens_ui *ui, ens_texture texture, const ens_overlay_vertex corners[4]) {
    ens_overlay_vertex *out = add_vertices(ui, texture, 6);
    if (!out) return;
    memcpy(out, corners, 3 * sizeof *out);
    out[3] = corners[0];
    memcpy(out + 4, corners + 2, 2 * sizeof *out);
}

static void add_box(ens_ui *ui, ens_texture texture, ens_ui_rect box, ens_ui_rect uv,
                    ens_ui_color color) {
    if (ens_ui_is_empty(box)) return;
    ens_overlay_vertex first = vertex(ui, box.x, box.y, color), corners[4];
    first.uv[0] = uv.x;
    first.uv[1] = uv.y;
    corners[0] = corners[1] = first;
    corners[1].at[0] += box.width;
    corners[1].uv[0] += uv.width;
    corners[2] = corners[1];
    corners[2].at[1] += box.height;
    corners[2].uv[1] += uv.height;
    corners[3] = corners[2];
    corners[3].at[0] = box.x;
    corners[3].uv[0] = uv.x;
    add_quad(ui, texture, corners);
}

static void add_texels(ens_ui *ui, ens_ui_rect box, ens_ui_rect texels, ens_ui_color color) {
    float side = (float)ui->atlas->side;
    ens_ui_rect uv = {texels.x / side, texels.y / side, texels.width / side, texels.height / side};
    add_box(ui, ui->atlas->texture, box, uv, color);
}

void ens_ui_draw_sprite(ens_ui *ui, ens_ui_sprite sprite, float x, float y, ens_ui_color color) {
    float width = (float)sprite.width, height = (float)sprite.height;
    add_texels(ui, (ens_ui_rect){x + (float)sprite.left, y + (float)sprite.top, width, height},
               (ens_ui_rect){(float)sprite.x, (float)sprite.y, width, height}, color);
}

/* The corners of a shape as they are, and its middle stretched between them. */
static void add_stretched(ens_ui *ui, ens_ui_rect box, ens_ui_sprite sprite, bool has_middle,
                          ens_ui_color color) {
    if (!sprite.width) return;
    float corner = (float)(sprite.width - 2) / 2;
    const float offsets[3] = {0, corner + 1, corner + 2}, spans[3] = {corner, 0, corner};
    const float xs[4] = {0, corner, box.width - corner, box.width};
    const float ys[4] = {0, corner, box.height - corner, box.height};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            if (row == 1 && column == 1 && !has_middle) continue;
            ens_ui_rect part = {box.x + xs[column], box.y + ys[row], xs[column + 1] - xs[column],
                                ys[row + 1] - ys[row]};
            ens_ui_rect texels = {(float)sprite.x + offsets[column], (float)sprite.y + offsets[row],
                                  spans[column], spans[row]};
            add_texels(ui, part, texels, color);
        }
    }
}

static int fitting(const ens_ui *ui, ens_ui_rect box, float points) {
    float most = fminf(fminf(box.width, box.height) / 2, LARGEST_RADIUS);
    return (int)ens_ui_clamp(to_pixel(ui, points), 0, most);
}

void ens_ui_fill(ens_ui *ui, ens_ui_rect rect, float radius, ens_ui_color color) {
    if (!(color & 0xFF) || !ens_ui_shows(ui, rect)) return;
    ens_ui_rect box = to_pixels(ui, rect);
    /* A hairline is as thick wherever it falls. */
    if (rect.width < 2) box.width = fmaxf(floorf(rect.width * ui->scale + 0.25F), 1);
    if (rect.height < 2) box.height = fmaxf(floorf(rect.height * ui->scale + 0.25F), 1);
    int corner = fitting(ui, box, radius);
    if (corner) {
        add_stretched(ui, box, ens_ui_shape_sprite(ui->atlas, corner, 0, 0), true, color);
    } else {
        add_texels(ui, box, (ens_ui_rect){ENS_UI_WHITE_TEXEL, ENS_UI_WHITE_TEXEL, 0, 0}, color);
    }
}

void ens_ui_outline(ens_ui *ui, ens_ui_rect rect, float radius, float width, ens_ui_color color) {
    if (!(color & 0xFF) || !ens_ui_shows(ui, rect)) return;
    ens_ui_rect box = to_pixels(ui, rect);
    int thickness = fitting(ui, box, width - 0.25F / ui->scale);
    ens_ui_sprite sprite =
        ens_ui_shape_sprite(ui->atlas, fitting(ui, box, radius), thickness ? thickness : 1, 0);
    add_stretched(ui, box, sprite, false, color);
}

void ens_ui_shadow(ens_ui *ui, ens_ui_rect rect) {
    if (!ens_ui_shows(ui, rect)) return;
    float blur = fminf(to_pixel(ui, SHADOW_BLUR), LARGEST_RADIUS);
    rect.y += 2;
    ens_ui_rect box = to_pixels(ui, rect);
    ens_ui_sprite sprite =
        ens_ui_shape_sprite(ui->atlas, fitting(ui, box, ui->theme.window_radius), 0, (int)blur);
    add_stretched(ui, ens_ui_inset(box, -blur, -blur), sprite, false, ui->theme.shadow);
}

void ens_ui_focus_ring(ens_ui *ui, ens_ui_rect rect) {
    ens_ui_outline(ui, rect, ui->theme.radius, 2, ui->theme.focus);
}

void ens_ui_draw_field(ens_ui *ui, ens_ui_rect rect, const ens_ui_touch *touch,
                       ens_ui_color outline) {
    const ens_ui_theme *theme = &ui->theme;
    bool is_lit = touch->hovered || touch->held;
    ens_ui_fill(ui, rect, theme->radius, is_lit ? theme->field_hover : theme->field);
    if (touch->shows_focus && !outline) {
        ens_ui_focus_ring(ui, rect);
    } else {
        ens_ui_color usual = is_lit ? theme->button_hover : theme->header;
        ens_ui_outline(ui, rect, theme->radius, touch->shows_focus ? 2 : 1,
                       outline ? outline : usual);
    }
}

void ens_ui_circle(ens_ui *ui, ens_ui_point center, float radius, ens_ui_color color) {
    ens_ui_rect around = {center.x - radius, center.y - radius, 2 * radius, 2 * radius};
    if (!ens_ui_shows(ui, around)) return;
    float x = center.x * ui->scale, y = center.y * ui->scale;
    float inner = fmaxf(radius * ui->scale - 0.5F, 0), outer = inner + 1;
    ens_ui_color clear = color & 0xFFFFFF00;
    for (int i = 0; i < CIRCLE_SIDES; i++) {
        float from = TURN * (float)i / CIRCLE_SIDES, to = TURN * (float)(i + 1) / CIRCLE_SIDES;
        ens_overlay_vertex rim[4] = {
            vertex(ui, x + inner * cosf(from), y + inner * sinf(from), color),
            vertex(ui, x + inner * cosf(to), y + inner * sinf(to), color),
            vertex(ui, x + outer * cosf(to), y + outer * sinf(to), clear),
            vertex(ui, x + outer * cosf(from), y + outer * sinf(from), clear)};
        add_quad(ui, ui->atlas->texture, rim);
        ens_overlay_vertex *slice = add_vertices(ui, ui->atlas->texture, 3);
        if (!slice) return;
        slice[0] = vertex(ui, x, y, color);
        slice[1] = rim[0];
        slice[2] = rim[1];
    }
}

/* A solid strip between two that fade out over a pixel. */
void ens_ui_line(ens_ui *ui, ens_ui_point from, ens_ui_point to, float width, ens_ui_color color) {
    float length = hypotf(to.x - from.x, to.y - from.y);
    ens_ui_rect around = {fminf(from.x, to.x), fminf(from.y, to.y), fabsf(to.x - from.x),
                          fabsf(to.y - from.y)};
    if (!(length > 0) || !ens_ui_shows(ui, ens_ui_inset(around, -width, -width))) return;
    float nx = (from.y - to.y) / length, ny = (to.x - from.x) / length, scale = ui->scale;
    float half = fmaxf(width * scale - 1, 0) / 2;
    const float sides[4] = {-half - 1, -half, half, half + 1};
    const ens_ui_color colors[4] = {color & 0xFFFFFF00, color, color, color & 0xFFFFFF00};
    for (int i = 0; i < 3; i++) {
        float a = sides[i], b = sides[i + 1];
        if (a == b) continue;
        ens_overlay_vertex strip[4] = {
            vertex(ui, from.x * scale + nx * a, from.y * scale + ny * a, colors[i]),
            vertex(ui, to.x * scale + nx * a, to.y * scale + ny * a, colors[i]),
            vertex(ui, to.x * scale + nx * b, to.y * scale + ny * b, colors[i + 1]),
            vertex(ui, from.x * scale + nx * b, from.y * scale + ny * b, colors[i + 1])};
        add_quad(ui, ui->atlas->texture, strip);
    }
}

void ens_ui_triangle(ens_ui *ui, ens_ui_point a, ens_ui_point b, ens_ui_point c,
                     ens_ui_color color) {
    ens_overlay_vertex *out = ui->draws ? add_vertices(ui, ui->atlas->texture, 3) : NULL;
    if (!out) return;
    out[0] = vertex(ui, a.x * ui->scale, a.y * ui->scale, color);
    out[1] = vertex(ui, b.x * ui->scale, b.y * ui->scale, color);
    out[2] = vertex(ui, c.x * ui->scale, c.y * ui->scale, color);
}

void ens_ui_gradient(ens_ui *ui, ens_ui_rect rect, ens_ui_color top_left, ens_ui_color top_right,
                     ens_ui_color bottom_left, ens_ui_color bottom_right) {
    if (!ens_ui_shows(ui, rect)) return;
    ens_ui_rect box = to_pixels(ui, rect);
    float right = box.x + box.width, bottom = box.y + box.height;
    ens_overlay_vertex corners[4] = {
        vertex(ui, box.x, box.y, top_left), vertex(ui, right, box.y, top_right),
        vertex(ui, right, bottom, bottom_right), vertex(ui, box.x, bottom, bottom_left)};
    add_quad(ui, ui->atlas->texture, corners);
}

void ens_ui_draw_image(ens_ui *ui, ens_ui_rect rect, ens_texture texture, ens_ui_color tint) {
    if (!ens_ui_shows(ui, rect)) return;
    add_box(ui, texture, to_pixels(ui, rect), (ens_ui_rect){0, 0, 1, 1}, tint ? tint : 0xFFFFFFFF);
}

/* ---- The finished picture ------------------------------------------------------------------- */

static int back_to_front(const void *a, const void *b) {
    const ens_ui_batch *first = a, *second = b;
    if (first->depth != second->depth) return first->depth < second->depth ? -1 : 1;
    return (first->first > second->first) - (first->first < second->first);
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

static bool same_picture(const ens_ui_picture *a, const ens_ui_picture *b) {
    return a->vertices.count == b->vertices.count && a->batches.count == b->batches.count &&
           same_bytes(a->batches.items, b->batches.items,
                      a->batches.count * sizeof(ens_ui_batch)) &&
           same_bytes(a->vertices.items, b->vertices.items,
                      a->vertices.count * sizeof(ens_overlay_vertex));
}

void ens_ui_finish_picture(ens_ui *ui) {
    ens_ui_picture *picture = &ui->picture;
    ens_sort(picture->batches.items, picture->batches.count, sizeof(ens_ui_batch), back_to_front);
    ui->overlays.count = 0;
    for (size_t i = 0; i < picture->batches.count; i++) {
        const ens_ui_batch *batch = &picture->batches.items[i];
        ens_overlay overlay = {.space = ENS_ON_SCREEN,
                               .vertices = picture->vertices.items + batch->first,
                               .vertex_count = batch->count,
                               .texture = batch->texture};
        memcpy(overlay.clip, batch->clip, sizeof overlay.clip);
        if (!ENS_UI_PUSH(ui, &ui->overlays, overlay)) break;
    }
    ui->output.overlays = ui->overlays.items;
    ui->output.overlay_count = ui->overlays.count;
    ui->output.changed = ui->atlas_generation != ui->atlas->generation ||
                         ui->output.out_of_memory || !same_picture(picture, &ui->old_picture);
    ui->atlas_generation = ui->atlas->generation;
}

void ens_ui_free_pictures(ens_ui *ui) {
    ens_array_free(&ui->alloc, &ui->picture.vertices);
    ens_array_free(&ui->alloc, &ui->picture.batches);
    ens_array_free(&ui->alloc, &ui->old_picture.vertices);
    ens_array_free(&ui->alloc, &ui->old_picture.batches);
    ens_array_free(&ui->alloc, &ui->overlays);
}
