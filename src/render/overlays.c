/* Overlays go on the encoded picture. They use no depth buffer: their shader compares metres with
 * the scene's depth, so they are not bound by its near and far planes. */
#include "render/renderer.h"

/* The `settings` of both shaders: a matrix, the plane of the eye, and the rest. */
enum { OVERLAY_SETTINGS = 7, MOST_VERTICES = 1 << 26 };

#define NEAREST 1e-3

bool ens_check_overlays(const ens_renderer *renderer, const ens_frame *frame, ens_report *report) {
    if ((frame->overlay_count && !frame->overlays) || (frame->outlined_count && !frame->outlined)) {
        return ens_report_error(report, "bad-frame", NULL, "a list has a count and no items");
    }
    size_t room = MOST_VERTICES;
    for (size_t i = 0; i < frame->overlay_count; i++) {
        const ens_overlay *overlay = &frame->overlays[i];
        const ens_texture texture = overlay->texture;
        const char *fault = NULL;
        if (overlay->vertex_count % 3 != 0 || (overlay->vertex_count && !overlay->vertices)) {
            fault = "needs three vertices a triangle";
        } else if (overlay->vertex_count > room) {
            fault = "has too many vertices";
        } else if (texture.slot && !ens_overlay_texture_find(renderer, texture)) {
            fault = "has a texture that has been freed";
        } else if (texture.slot && texture.slot == frame->target.slot) {
            fault = "shows the texture that is being drawn into";
        }
        if (fault) return ens_report_error(report, "bad-frame", NULL, "overlay %zu %s", i, fault);
        room -= overlay->vertex_count;
    }
    return true;
}

static void upload_vertices(const ens_renderer *renderer, const ens_frame *frame) {
    const ens_gl *gl = &renderer->gl;
    const GLsizei stride = sizeof(ens_overlay_vertex);
    GLsizeiptr total = 0, offset = 0;
    for (size_t i = 0; i < frame->overlay_count; i++) {
        total += (GLsizeiptr)frame->overlays[i].vertex_count * stride;
    }
    gl->BindVertexArray(renderer->overlay_layout);
    gl->BindBuffer(GL_ARRAY_BUFFER, renderer->overlay_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, total, NULL, GL_STREAM_DRAW);
    for (size_t i = 0; i < frame->overlay_count; i++) {
        GLsizeiptr size = (GLsizeiptr)frame->overlays[i].vertex_count * stride;
        if (size > 0) gl->BufferSubData(GL_ARRAY_BUFFER, offset, size, frame->overlays[i].vertices);
        offset += size;
    }
    for (GLuint i = 0; i < 3; i++) gl->EnableVertexAttribArray(i);
    gl->VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride,
                            (const void *)offsetof(ens_overlay_vertex, at));
    gl->VertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride,
                            (const void *)offsetof(ens_overlay_vertex, uv));
    gl->VertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                            (const void *)offsetof(ens_overlay_vertex, color));
}

static void project(const ens_painter *painter, const ens_overlay *overlay,
                    ens_float4 settings[OVERLAY_SETTINGS]) {
    const ens_view *camera = &painter->camera;
    double width = painter->frame->width, height = painter->frame->height;
    float flip = painter->top_row_first ? -1 : 1;
    if (overlay->space == ENS_ON_SCREEN) {
        settings[0] = ens_floats(2 / width, 0, 0, 0);
        settings[1] = ens_floats(0, -2 / height, 0, 0);
        settings[3] = ens_floats(-1, 1, 0, 1);
    } else {
        ens_view_matrix(camera, overlay->origin, settings);
        /* Only what is at the eye or behind it is cut away, and in an orthographic view nothing. */
        for (int i = 0; i < 4; i++) settings[i].z = 0;
        settings[4] = ens_floats_of(camera->forward, ens_view_local(camera, overlay->origin).z);
        if (!camera->orthographic) settings[5].w = (float)NEAREST;
    }
    for (int i = 0; i < 4; i++) settings[i].y *= flip;
    settings[5].x = (float)(1 / width);
    settings[5].y = (float)(flip / height);
    settings[5].z = (float)ens_clamp(overlay->hidden_opacity, 0, 1);
    settings[6] = ens_floats(painter->corner.x, painter->corner.y, 0, 0);
}

static bool is_shown(const ens_frame *frame, const ens_overlay *overlay) {
    return overlay->vertex_count > 0 && (overlay->space == ENS_ON_SCREEN || !frame->no_scene);
}

static bool paint_overlay(ens_painter *painter, const ens_overlay *overlay, size_t first_vertex) {
    ens_renderer *renderer = painter->renderer;
    ens_overlay_texture *texture = ens_overlay_texture_find(renderer, overlay->texture);
    unsigned features = overlay->space == ENS_IN_SCENE ? ENS_WITH_SCENE_DEPTH : 0;
    if (texture) {
        ens_overlay_texture_bind(&renderer->gl, texture, overlay->space != ENS_ON_SCREEN);
        features |= 1U << ENS_TEXTURE_BASE_COLOR;
    }
    ens_float4 settings[OVERLAY_SETTINGS] = {{0}};
    project(painter, overlay, settings);
    if (!ens_program_use(renderer, ENS_SHADER_OVERLAY, features, settings, OVERLAY_SETTINGS,
                         painter->report)) {
        return false;
    }
    const int *clip = overlay->clip;
    if (clip[0] || clip[1] || clip[2] || clip[3]) {
        ens_paint_within(painter, clip[0], clip[1], (double)clip[0] + clip[2],
                         (double)clip[1] + clip[3]);
    }
    renderer->gl.DrawArrays(GL_TRIANGLES, (GLint)first_vertex, (GLsizei)overlay->vertex_count);
    renderer->gl.Disable(GL_SCISSOR_TEST);
    return true;
}

static bool paint_range(ens_painter *painter, size_t first, size_t end) {
    const ens_gl *gl = &painter->renderer->gl;
    gl->BindVertexArray(painter->renderer->overlay_layout);
    gl->Enable(GL_BLEND);
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_CULL_FACE);
    size_t vertex = 0;
    for (size_t i = 0; i < end; i++) {
        const ens_overlay *overlay = &painter->frame->overlays[i];
        bool is_due = i >= first && is_shown(painter->frame, overlay);
        if (is_due && !paint_overlay(painter, overlay, vertex)) return false;
        vertex += overlay->vertex_count;
    }
    return true;
}

/* Draws them into a transparent, multisampled layer, and lays that over the picture. */
static bool paint_range_smoothly(ens_painter *painter, size_t first, size_t end) {
    ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    const ens_target *resolved = &renderer->targets[ENS_TARGET_LAYER_RESOLVED];
    int width = painter->frame->width, height = painter->frame->height;
    ens_target_desc plain = {width, height, .color = GL_RGBA8}, multisampled = plain;
    multisampled.samples = renderer->samples;
    if (!ens_target_use(renderer, ENS_TARGET_LAYER_RESOLVED, plain, painter->report) ||
        !ens_target_use(renderer, ENS_TARGET_LAYER, multisampled, painter->report)) {
        return false;
    }
    ens_target_clear(gl);
    ens_corner corner = painter->corner;
    painter->corner = (ens_corner){0};
    if (!paint_range(painter, first, end)) return false;
    painter->corner = corner;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved->framebuffer);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return ens_paint_layer(painter, resolved);
}

bool ens_paint_overlays(ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    const ens_frame *frame = painter->frame;
    size_t count = frame->overlay_count, first_in_world = count, end_in_world = 0;
    if (count == 0) return true;
    bool needs_depth = false;
    for (size_t i = 0; i < count; i++) {
        const ens_overlay *overlay = &frame->overlays[i];
        if (overlay->space == ENS_ON_SCREEN || !is_shown(frame, overlay)) continue;
        if (first_in_world == count) first_in_world = i;
        end_in_world = i + 1;
        needs_depth |= overlay->space == ENS_IN_SCENE;
    }
    if (end_in_world > 0) ens_paint_from(painter, &painter->camera);
    if (needs_depth) ens_bind_kept_depth(renderer);
    upload_vertices(renderer, frame);
    ens_paint_output(painter);
    if (end_in_world == 0 || renderer->samples <= 1) return paint_range(painter, 0, count);
    return paint_range(painter, 0, first_in_world) &&
           paint_range_smoothly(painter, first_in_world, end_in_world) &&
           paint_range(painter, end_in_world, count);
}
