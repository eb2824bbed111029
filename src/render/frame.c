/* A frame, pass by pass. */
#include "render/renderer.h"

enum { FARTHEST_CORNER = 1 << 20 };

void ens_paint_from(ens_painter *painter, const ens_view *view) {
    const ens_gl *gl = &painter->renderer->gl;
    ens_uniforms *uniforms = &painter->uniforms;
    ens_view_matrix(view, painter->camera.eye, uniforms->clip_from_place);
    uniforms->eye = ens_floats_of(ens_vec3_sub(view->eye, painter->camera.eye), view->orthographic);
    uniforms->forward = ens_floats_of(view->forward, 0);
    uniforms->right = ens_floats_of(view->right, view->half_width);
    uniforms->up = ens_floats_of(view->up, view->half_height);
    uniforms->shift = ens_floats(view->shift_x, view->shift_y, 0, 0);
    uniforms->screen =
        ens_floats(1.0 / painter->width, 1.0 / painter->height, view->nearest, view->farthest);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, painter->renderer->uniform_buffer);
    gl->BufferData(GL_UNIFORM_BUFFER, sizeof *uniforms, uniforms, GL_STREAM_DRAW);
}

bool ens_paint_screen(ens_painter *painter, ens_shader shader, const ens_float4 *settings,
                      size_t count) {
    const ens_gl *gl = &painter->renderer->gl;
    bool starry = shader == ENS_SHADER_SKY && painter->uniforms.horizon.w > 0;
    if (!ens_program_use(painter->renderer, shader, starry ? ENS_WITH_NIGHT : 0, settings, count,
                         painter->report)) {
        return false;
    }
    /* The triangle lies on the far plane, so the sky fills only what is still empty. */
    ens_gl_switch(gl, GL_DEPTH_TEST, shader == ENS_SHADER_SKY);
    gl->DepthMask(GL_FALSE);
    ens_gl_switch(gl, GL_BLEND, shader == ENS_SHADER_OUTLINE || shader == ENS_SHADER_LAYER);
    gl->Disable(GL_CULL_FACE);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->BindVertexArray(painter->renderer->empty_layout);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

/* The targets are sRGB, so that blending and antialiasing happen in linear light. */
static bool paint_scene(ens_painter *painter, const ens_frame *frame) {
    ens_renderer *renderer = painter->renderer;
    const ens_view *camera = &painter->camera;
    ens_target_desc resolved = {painter->width, painter->height, GL_SRGB8_ALPHA8, .depth = true};
    ens_target_desc scene = resolved;
    scene.samples = renderer->samples;
    bool has_water = painter->sees_water;
    bool has_occlusion = frame->ambient_occlusion && !frame->wireframe;
    if (!ens_paint_shadows(painter) || !ens_paint_land_shadows(painter) ||
        !ens_prepare_lamps(painter) || (has_water && !ens_prepare_water(painter)) ||
        (has_occlusion && !ens_paint_occlusion(painter, frame->width, frame->height)) ||
        !ens_target_use(renderer, ENS_TARGET_RESOLVED, resolved, painter->report) ||
        !ens_target_use(renderer, ENS_TARGET_SCENE, scene, painter->report)) {
        return false;
    }
    ens_target_clear(&renderer->gl);
    ens_paint_from(painter, camera);
    return ens_paint_draws(painter, camera, ENS_PASS_OPAQUE) && ens_paint_ground(painter, false) &&
           ens_paint_screen(painter, ENS_SHADER_SKY, NULL, 0) &&
           ens_paint_draws(painter, camera, ENS_PASS_BLENDED_BELOW) &&
           (!has_water || ens_paint_water(painter)) && ens_paint_clouds(painter, camera) &&
           ens_paint_draws(painter, camera, ENS_PASS_BLENDED) && ens_paint_particles(painter);
}

void ens_paint_output(const ens_painter *painter) {
    const ens_gl *gl = &painter->renderer->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, painter->framebuffer);
    gl->Viewport(painter->corner.x, painter->corner.y, painter->frame->width,
                 painter->frame->height);
}

void ens_paint_within(const ens_painter *painter, double left, double top, double right,
                      double bottom) {
    const ens_gl *gl = &painter->renderer->gl;
    int width = painter->frame->width, height = painter->frame->height;
    int x = (int)ens_clamp(left, 0, width), end_x = (int)ens_clamp(right, x, width);
    int y = (int)ens_clamp(top, 0, height), end_y = (int)ens_clamp(bottom, y, height);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(painter->corner.x + x,
                painter->corner.y + (painter->top_row_first ? y : height - end_y), end_x - x,
                end_y - y);
}

void ens_bind_kept_depth(ens_renderer *renderer) {
    if (!renderer->kept.has_depth) ens_target_resolve(renderer, GL_DEPTH_BUFFER_BIT);
    renderer->kept.has_depth = true;
    ens_gl_bind_texture(&renderer->gl, ENS_UNIT_DEPTH, GL_TEXTURE_2D,
                        renderer->targets[ENS_TARGET_RESOLVED].depth);
}

bool ens_paint_layer(ens_painter *painter, const ens_target *layer) {
    ens_paint_output(painter);
    ens_gl_bind_texture(&painter->renderer->gl, ENS_UNIT_COLOR, GL_TEXTURE_2D, layer->color);
    ens_float4 corner = ens_floats(painter->corner.x, painter->corner.y, 0, 0);
    return ens_paint_screen(painter, ENS_SHADER_LAYER, &corner, 1);
}

static bool present(ens_painter *painter) {
    const ens_renderer *renderer = painter->renderer;
    ens_paint_output(painter);
    ens_gl_bind_texture(&renderer->gl, ENS_UNIT_COLOR, GL_TEXTURE_2D,
                        renderer->targets[ENS_TARGET_RESOLVED].color);
    ens_float4 settings = ens_floats(painter->top_row_first ? -1 : 1, 0, 0, 0);
    return ens_paint_screen(painter, ENS_SHADER_PRESENT, &settings, 1);
}

/* A rim costs more than the rest of a frame whose scene is kept, so it is kept too. */
static bool present_with_rim(ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    const ens_frame *frame = painter->frame;
    const ens_target *rimmed = &renderer->targets[ENS_TARGET_RIMMED];
    size_t size = frame->outlined_count * sizeof *frame->outlined;
    uint64_t hash = ens_hash(frame->outlined, size, painter->top_row_first) | 1;
    if (renderer->kept.rim_hash != hash) {
        ens_target_desc desc = {frame->width, frame->height, .color = GL_RGBA8};
        if (!ens_target_use(renderer, ENS_TARGET_RIMMED, desc, painter->report)) return false;
        GLuint output = painter->framebuffer;
        ens_corner corner = painter->corner;
        painter->framebuffer = rimmed->framebuffer;
        painter->corner = (ens_corner){0};
        if (!present(painter) || !ens_paint_outline(painter)) return false;
        painter->framebuffer = output;
        painter->corner = corner;
        renderer->kept.rim_hash = hash;
    }
    return ens_paint_layer(painter, rimmed);
}

static bool check_frame(const ens_renderer *renderer, const ens_frame *frame, ens_report *report) {
    int width = frame ? frame->width : 0, height = frame ? frame->height : 0;
    int most = renderer->largest_frame;
    if (width < 1 || height < 1 || width > most || height > most) {
        ens_report_error(report, "bad-frame", NULL,
                         "a picture is from 1 to %d pixels a side, not %d by %d", most, width,
                         height);
        return false;
    }
    if (frame->x < 0 || frame->y < 0 || frame->x > FARTHEST_CORNER || frame->y > FARTHEST_CORNER) {
        return ens_report_error(report, "bad-frame", NULL, "no framebuffer has a pixel at %d, %d",
                                frame->x, frame->y);
    }
    if (!frame->no_scene && !ens_frustum_is_valid(frame)) {
        return ens_report_error(report, "bad-frame", NULL,
                                "a frustum needs a perspective camera, and finite edges from left "
                                "to right and from bottom to top");
    }
    if (!frame->no_scene &&
        !(ens_camera_is_valid(&frame->camera) && ens_camera_is_valid(&frame->shadow_camera))) {
        return ens_report_error(
            report, "bad-frame", NULL,
            "a camera needs finite numbers, a field of view from 0 to under 180 "
            "degrees and a height that is not negative");
    }
    return ens_check_overlays(renderer, frame, report);
}

static bool same_camera(const ens_camera *a, const ens_camera *b) {
    return ens_vec3_equal(a->eye, b->eye) && ens_vec3_equal(a->target, b->target) &&
           ens_vec3_equal(a->up, b->up) && a->fov == b->fov && a->ortho_height == b->ortho_height;
}

static bool same_lens(const ens_frame *a, const ens_frame *b) {
    bool is_same = same_camera(&a->camera, &b->camera);
    for (size_t i = 0; i < ENS_COUNT(a->frustum); i++) is_same &= a->frustum[i] == b->frustum[i];
    return is_same;
}

/* Whether only the camera and the time can make this frame's scene differ from the last one. */
static bool is_alike(const ens_kept_scene *kept, const ens_frame *frame) {
    const ens_frame *last = &kept->frame;
    return kept->is_current && last->width == frame->width && last->height == frame->height &&
           same_camera(&last->shadow_camera, &frame->shadow_camera) &&
           last->supersample == frame->supersample &&
           last->ambient_occlusion == frame->ambient_occlusion &&
           last->no_shadows == frame->no_shadows && last->wireframe == frame->wireframe &&
           last->full_detail == frame->full_detail;
}

/* Leaves the scene in the resolved target. */
static bool keep_scene(ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    const ens_frame *frame = painter->frame;
    bool has_shadow_camera = frame->shadow_camera.fov > 0;
    bool is_like_last = is_alike(&renderer->kept, frame);
    bool is_kept = is_like_last && same_lens(&renderer->kept.frame, frame);
    painter->has_lamp_maps = is_kept;
    painter->has_sun_maps = has_shadow_camera ? is_like_last : is_kept;
    if (is_kept && frame->same_scene) {
        painter->camera = renderer->kept.camera;
        return true;
    }
    renderer->kept = (ens_kept_scene){0};
    renderer->stats = (ens_render_stats){.draws = renderer->draws.count};
    painter->camera = painter->shaded = ens_camera_view(renderer, frame);
    painter->camera.rows = painter->height;
    if (!ens_survey_view(painter)) return false;
    if (has_shadow_camera) {
        painter->shaded =
            ens_camera_view(renderer, &(ens_frame){1, 1, .camera = frame->shadow_camera});
    }
    painter->focus = frame->camera.target;
    painter->extent = ens_tree_bounds(renderer, false);
    painter->land = ens_tree_bounds(renderer, true);
    painter->water = ens_sea_bounds(&renderer->environment.water, painter->land);
    painter->sees_water = ens_view_sees(&painter->camera, painter->water);
    ens_light_frame(painter);
    ens_haze_frame(painter);
    if (!paint_scene(painter, frame)) return false;
    ens_target_resolve(renderer, GL_COLOR_BUFFER_BIT);
    renderer->kept =
        (ens_kept_scene){.is_current = true, .frame = *frame, .camera = painter->camera};
    return true;
}

static bool paint_background(ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    if (!painter->frame->no_scene) {
        return ens_batches_prepare(renderer, painter->frame, painter->report) &&
               keep_scene(painter) &&
               (painter->frame->outlined_count ? present_with_rim : present)(painter);
    }
    /* No shader reads the camera here, but WebGL wants every block of uniforms filled. */
    painter->camera = (ens_view){.half_width = 1, .half_height = 1, .farthest = 1};
    ens_paint_from(painter, &painter->camera);
    ens_paint_output(painter);
    ens_paint_within(painter, 0, 0, INFINITY, INFINITY);
    gl->ClearColor(0, 0, 0, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    gl->Disable(GL_SCISSOR_TEST);
    return true;
}

static bool paint(ens_renderer *renderer, const ens_frame *frame, GLuint framebuffer,
                  bool top_row_first, ens_report *report) {
    int half = renderer->largest_frame / 2;
    int scale = frame->supersample && frame->width <= half && frame->height <= half ? 2 : 1;
    ens_painter painter = {
        .renderer = renderer,
        .report = report,
        .frame = frame,
        .framebuffer = framebuffer,
        .top_row_first = top_row_first,
        .corner = top_row_first ? (ens_corner){0} : (ens_corner){frame->x, frame->y},
        .width = frame->width * scale,
        .height = frame->height * scale,
    };
    bool painted = paint_background(&painter) && ens_paint_overlays(&painter);
    renderer->gl.Disable(GL_SCISSOR_TEST);
    renderer->gl.BindVertexArray(0);
    painted = painted && ens_gl_check(&renderer->gl, "drawing", report);
    if (!painted) renderer->kept.is_current = false;
    return painted;
}

static bool paint_texture(ens_renderer *renderer, const ens_frame *frame, ens_report *report) {
    ens_overlay_texture *target = ens_overlay_texture_find(renderer, frame->target);
    if (!target) return ens_report_error(report, "bad-frame", NULL, "the target has been freed");
    if (frame->width > target->width || frame->height > target->height) {
        return ens_report_error(report, "bad-frame", NULL,
                                "a picture of %d by %d does not fit a target of %d by %d",
                                frame->width, frame->height, target->width, target->height);
    }
    ens_overlay_texture_attach(renderer, target);
    bool painted = paint(renderer, frame, renderer->texture_framebuffer, true, report);
    ens_overlay_texture_attach(renderer, NULL);
    return painted;
}

bool ens_render(ens_renderer *renderer, const ens_frame *frame, ens_report *report) {
    if (!renderer || !check_frame(renderer, frame, report)) return false;
    ens_gl_begin(&renderer->gl);
    if (frame->target.slot != 0) return paint_texture(renderer, frame, report);
    return paint(renderer, frame, frame->framebuffer, false, report);
}

ens_pixels ens_render_pixels(ens_renderer *renderer, const ens_frame *frame, ens_report *report) {
    ens_pixels none = {0};
    if (!renderer || !check_frame(renderer, frame, report)) return none;
    const ens_gl *gl = &renderer->gl;
    ens_gl_begin(gl);
    ens_target_desc target = {frame->width, frame->height, .color = GL_RGBA8};
    if (!ens_target_use(renderer, ENS_TARGET_PIXELS, target, report)) return none;
    GLuint framebuffer = renderer->targets[ENS_TARGET_PIXELS].framebuffer;
    if (!paint(renderer, frame, framebuffer, true, report)) return none;

    uint8_t *rgba = ens_alloc(&renderer->alloc, (size_t)frame->width * (size_t)frame->height, 4);
    if (!rgba) {
        ens_report_out_of_memory(report);
        return none;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->ReadPixels(0, 0, frame->width, frame->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    if (!ens_gl_check(gl, "reading the picture back", report)) {
        ens_free(&renderer->alloc, rgba);
        return none;
    }
    return (ens_pixels){rgba, frame->width, frame->height, renderer->alloc};
}
