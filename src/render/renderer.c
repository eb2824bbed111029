/* A renderer's life: making it, feeding it and freeing it. */
#include "render/renderer.h"

#include <time.h>

static double system_seconds(void *user) {
    (void)user;
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int limit_of(const ens_gl *gl, GLenum name) {
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

ens_renderer *ens_renderer_make(const ens_renderer_desc *desc, ens_report *report) {
    static const ens_renderer_desc defaults = {0};
    if (!desc) desc = &defaults;
    ens_gl gl = {0};
    if (!ens_gl_load(&gl, desc, report)) return NULL;
    if (limit_of(&gl, GL_MAJOR_VERSION) < 3) {
        ens_report_error(report, "no-graphics", NULL, "no OpenGL ES 3.0 context is current");
        return NULL;
    }
    ens_renderer *renderer = ens_alloc(&desc->alloc, 1, sizeof *renderer);
    if (!renderer) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *renderer = (ens_renderer){
        .alloc = desc->alloc,
        .gl = gl,
        .samples = least(desc->samples > 0 ? desc->samples : 4, limit_of(&gl, GL_MAX_SAMPLES)),
        .largest_texture = limit_of(&gl, GL_MAX_TEXTURE_SIZE),
        .largest_frame = least(ENS_MAX_FRAME_SIDE, least(limit_of(&gl, GL_MAX_TEXTURE_SIZE),
                                                         limit_of(&gl, GL_MAX_RENDERBUFFER_SIZE))),
        .texture_by_key = {.alloc = desc->alloc},
        .max_geometry_bytes = desc->max_geometry_bytes ? desc->max_geometry_bytes : SIZE_MAX,
        .seconds = desc->seconds ? desc->seconds : system_seconds,
        .user = desc->user,
    };
    gl.GenVertexArrays(1, &renderer->mesh_layout);
    gl.GenVertexArrays(1, &renderer->empty_layout);
    gl.GenBuffers(1, &renderer->instance_buffer);
    gl.GenBuffers(1, &renderer->uniform_buffer);
    gl.GenVertexArrays(1, &renderer->overlay_layout);
    gl.GenBuffers(1, &renderer->overlay_buffer);
    gl.GenFramebuffers(1, &renderer->texture_framebuffer);
    return renderer;
}

void ens_renderer_free(ens_renderer *renderer) {
    if (!renderer) return;
    const ens_allocator alloc = renderer->alloc;
    const ens_gl *gl = &renderer->gl;
    ens_draws_free(renderer);
    ens_gpu_catalog_free(renderer, &renderer->catalog);
    ens_programs_free(renderer);
    ens_targets_free(renderer);
    ens_overlay_textures_free(renderer);
    gl->DeleteFramebuffers(1, &renderer->texture_framebuffer);
    gl->DeleteVertexArrays(1, &renderer->overlay_layout);
    gl->DeleteBuffers(1, &renderer->overlay_buffer);
    gl->DeleteVertexArrays(1, &renderer->mesh_layout);
    gl->DeleteVertexArrays(1, &renderer->empty_layout);
    gl->DeleteBuffers(1, &renderer->instance_buffer);
    gl->DeleteBuffers(1, &renderer->uniform_buffer);
    gl->DeleteTextures(1, &renderer->lamp_texture);
    ens_map_free(&renderer->texture_by_key);
    ens_array_free(&alloc, &renderer->textures);
    ens_trees_free(renderer);
    ens_free(&alloc, renderer->cover);
    ens_array_free(&alloc, &renderer->spare);
    ens_array_free(&alloc, &renderer->chosen);
    ens_array_free(&alloc, &renderer->instances);
    ens_free(&alloc, renderer);
}

void ens_renderer_abandon(ens_renderer *renderer) {
    if (renderer) ens_gl_abandon(&renderer->gl);
    ens_renderer_free(renderer);
}

bool ens_renderer_install(ens_renderer *renderer, const ens_geometry_catalog *catalog,
                          const ens_envelope *envelope, ens_report *report) {
    if (!renderer) return false;
    const ens_envelope no_change = {.kind = ENS_DELTA, .time = renderer->time};
    ens_gl_begin(&renderer->gl);
    ens_gpu_catalog candidate;
    if (!ens_gpu_catalog_prepare(renderer, catalog, &candidate, report) ||
        !ens_draws_apply(renderer, &candidate, envelope ? envelope : &no_change, report)) {
        ens_gpu_catalog_free(renderer, &candidate);
        return false;
    }
    ens_gpu_catalog_free(renderer, &renderer->catalog);
    renderer->catalog = candidate;
    ens_gpu_catalog_rank(&renderer->catalog);
    return true;
}

bool ens_renderer_apply(ens_renderer *renderer, const ens_envelope *envelope, ens_report *report) {
    if (!renderer) return false;
    if (!envelope) return ens_report_error(report, "bad-envelope", NULL, "there is no envelope");
    ens_gl_begin(&renderer->gl);
    return ens_draws_apply(renderer, &renderer->catalog, envelope, report);
}

ens_render_stats ens_renderer_stats(const ens_renderer *renderer) {
    return renderer ? renderer->stats : (ens_render_stats){0};
}
