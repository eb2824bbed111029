/* A frame, pass by pass. */
#include "render/renderer.h"

void ens_paint_from(ens_painter *painter, const ens_view *view) {
    const ens_gl *gl = &painter->renderer->gl;
    ens_uniforms *uniforms = &painter->uniforms;
    ens_view_matrix(view, painter->camera.eye, uniforms->clip_from_place);
    uniforms->eye = ens_floats_of(ens_vec3_sub(view->eye, painter->camera.eye), view->orthographic);
    uniforms->forward = ens_floats_of(view->forward, 0);
    uniforms->right = ens_floats_of(view->right, view->half_width);
    uniforms->up = ens_floats_of(view->up, view->half_height);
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
    gl->Disable(GL_BLEND);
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
    bool has_water = ens_view_sees(camera, painter->water);
    if (!ens_paint_shadows(painter) || !ens_paint_land_shadows(painter) ||
        !ens_prepare_lamps(painter) || (has_water && !ens_prepare_water(painter)) ||
        (frame->ambient_occlusion && !ens_paint_occlusion(painter, frame->width, frame->height)) ||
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

static bool present(ens_painter *painter, const ens_frame *frame, bool top_row_first) {
    const ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    ens_target_resolve(renderer, GL_COLOR_BUFFER_BIT);
    gl->BindFramebuffer(GL_FRAMEBUFFER, frame->framebuffer);
    gl->Viewport(0, 0, frame->width, frame->height);
    ens_gl_bind_texture(gl, ENS_UNIT_COLOR, GL_TEXTURE_2D,
                        renderer->targets[ENS_TARGET_RESOLVED].color);
    ens_float4 settings = ens_floats(top_row_first ? -1 : 1, 0, 0, 0);
    return ens_paint_screen(painter, ENS_SHADER_PRESENT, &settings, 1);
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
    return ens_camera_is_valid(&frame->camera) ||
           ens_report_error(report, "bad-frame", NULL,
                            "a camera needs finite numbers, a field of view from 0 to under 180 "
                            "degrees and a height that is not negative");
}

static bool paint(ens_renderer *renderer, const ens_frame *frame, bool top_row_first,
                  ens_report *report) {
    int half = renderer->largest_frame / 2;
    int scale = frame->supersample && frame->width <= half && frame->height <= half ? 2 : 1;
    ens_painter painter = {
        .renderer = renderer,
        .report = report,
        .width = frame->width * scale,
        .height = frame->height * scale,
        .camera = ens_camera_view(renderer, &frame->camera, (double)frame->width / frame->height),
        .focus = frame->camera.target,
        .extent = ens_draws_bounds(renderer, false),
        .land = ens_draws_bounds(renderer, true),
    };
    painter.water = ens_sea_bounds(&renderer->environment.water, painter.land);
    renderer->stats = (ens_render_stats){.draws = renderer->draws.count};
    ens_light_frame(&painter);
    ens_haze_frame(&painter);
    bool painted = ens_batches_prepare(renderer, report) && paint_scene(&painter, frame) &&
                   present(&painter, frame, top_row_first);
    renderer->gl.BindVertexArray(0);
    return painted && ens_gl_check(&renderer->gl, "drawing", report);
}

bool ens_render(ens_renderer *renderer, const ens_frame *frame, ens_report *report) {
    if (!renderer || !check_frame(renderer, frame, report)) return false;
    ens_gl_begin(&renderer->gl);
    return paint(renderer, frame, false, report);
}

ens_pixels ens_render_pixels(ens_renderer *renderer, const ens_frame *frame, ens_report *report) {
    ens_pixels none = {0};
    if (!renderer || !check_frame(renderer, frame, report)) return none;
    const ens_gl *gl = &renderer->gl;
    ens_gl_begin(gl);
    ens_target_desc target = {frame->width, frame->height, .color = GL_RGBA8};
    if (!ens_target_use(renderer, ENS_TARGET_PIXELS, target, report)) return none;
    ens_frame offscreen = *frame;
    offscreen.framebuffer = renderer->targets[ENS_TARGET_PIXELS].framebuffer;
    if (!paint(renderer, &offscreen, true, report)) return none;

    uint8_t *rgba = ens_alloc(&renderer->alloc, (size_t)frame->width * (size_t)frame->height, 4);
    if (!rgba) {
        ens_report_out_of_memory(report);
        return none;
    }
    gl->ReadPixels(0, 0, frame->width, frame->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    if (!ens_gl_check(gl, "reading the picture back", report)) {
        ens_free(&renderer->alloc, rgba);
        return none;
    }
    return (ens_pixels){rgba, frame->width, frame->height, renderer->alloc};
}
