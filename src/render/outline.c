/* The rim around chosen draws: their depth alone, and then the pixels that lie just outside it. */
#include "render/renderer.h"

/* The rim is two pixels wide in a picture of this height, and wider in a much larger one. */
#define USUAL_HEIGHT 800.0

/* The part of the picture, from -1 to 1, in which the draws of the last pass lie. */
static ens_bounds covered_part(const ens_painter *painter) {
    const ens_renderer *renderer = painter->renderer;
    const ens_view *camera = &painter->camera;
    ens_bounds all = ENS_BOUNDS_EMPTY, part = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < renderer->chosen.count; i++) {
        all = ens_bounds_union(all, ens_chosen_draw(renderer, i)->bounds);
    }
    for (int corner = 0; corner < 8; corner++) {
        ens_vec3 local = ens_view_local(camera, ens_bounds_corner(all, corner));
        double spread = camera->orthographic ? 1 : local.z;
        if (!(spread > 0)) return (ens_bounds){{-1, -1, 0}, {1, 1, 0}};
        ens_bounds_add(&part,
                       (ens_vec3){(local.x / spread - camera->shift_x) / camera->half_width,
                                  (local.y / spread - camera->shift_y) / camera->half_height, 0});
    }
    return part;
}

bool ens_paint_outline(ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    const ens_frame *frame = painter->frame;
    ens_target_desc desc = {frame->width, frame->height, .depth = true};
    if (!ens_target_use(renderer, ENS_TARGET_OUTLINED, desc, painter->report)) return false;
    ens_target_clear(gl);
    ens_paint_from(painter, &painter->camera);
    if (!ens_paint_draws(painter, &painter->camera, ENS_PASS_OUTLINED)) return false;
    if (renderer->chosen.count == 0) return true;

    ens_bind_kept_depth(renderer);
    ens_gl_bind_texture(gl, ENS_UNIT_COLOR, GL_TEXTURE_2D,
                        renderer->targets[ENS_TARGET_OUTLINED].depth);
    ens_paint_output(painter);
    double width = frame->width, height = frame->height;
    double rim = ens_clamp(round(2 * height / USUAL_HEIGHT), 2, 4), margin = 1.5 * rim + 2;
    ens_bounds part = covered_part(painter);
    ens_paint_within(painter, (1 + part.min.x) * width / 2 - margin,
                     (1 - part.max.y) * height / 2 - margin, (1 + part.max.x) * width / 2 + margin,
                     (1 - part.min.y) * height / 2 + margin);
    ens_float4 settings = ens_floats(1 / width, 1 / height, rim, painter->top_row_first ? -1 : 1);
    bool painted = ens_paint_screen(painter, ENS_SHADER_OUTLINE, &settings, 1);
    gl->Disable(GL_SCISSOR_TEST);
    return painted;
}
