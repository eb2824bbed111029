/* Ambient occlusion: a map of how open to the sky each pixel of the opaque scene is. */
#include "render/renderer.h"

/* How far a crease darkens, as a part of the picture's height at the camera's focus. It follows the
 * picture because models come in any size. */
#define REACH 0.055

bool ens_paint_occlusion(ens_painter *painter, int width, int height) {
    ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    const ens_view *camera = &painter->camera;
    const ens_target *targets = renderer->targets;
    ens_target_desc depth = {width, height, .depth = true}, map = {width, height, .color = GL_R8};
    if (!ens_target_use(renderer, ENS_TARGET_DEPTH, depth, painter->report)) return false;
    ens_target_clear(gl);
    ens_paint_from(painter, camera);
    if (!ens_paint_draws(painter, camera, ENS_PASS_OCCLUDERS) || !ens_paint_ground(painter, true) ||
        !ens_target_use(renderer, ENS_TARGET_GRAINY, map, painter->report)) {
        return false;
    }

    double distance = camera->orthographic ? 1 : ens_view_local(camera, painter->focus).z;
    ens_float4 reach = ens_floats(REACH * 2 * camera->half_height * fmax(distance, 1e-6), 0, 0, 0);
    ens_gl_bind_texture(gl, ENS_UNIT_DEPTH, GL_TEXTURE_2D, targets[ENS_TARGET_DEPTH].depth);
    if (!ens_paint_screen(painter, ENS_SHADER_OCCLUSION, &reach, 1) ||
        !ens_target_use(renderer, ENS_TARGET_OPENNESS, map, painter->report)) {
        return false;
    }
    ens_gl_bind_texture(gl, ENS_UNIT_COLOR, GL_TEXTURE_2D, targets[ENS_TARGET_GRAINY].color);
    painter->has_openness = ens_paint_screen(painter, ENS_SHADER_BLUR, &reach, 1);
    ens_gl_bind_texture(gl, ENS_UNIT_OPENNESS, GL_TEXTURE_2D, targets[ENS_TARGET_OPENNESS].color);
    return painter->has_openness;
}
