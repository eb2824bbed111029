#include "render/renderer.h"

static bool same_desc(const ens_target_desc *a, const ens_target_desc *b) {
    return a->width == b->width && a->height == b->height && a->color == b->color &&
           a->depth == b->depth && a->samples == b->samples && a->layers == b->layers;
}

static void free_target(const ens_gl *gl, ens_target *target) {
    const GLuint images[] = {target->color, target->depth};
    gl->DeleteFramebuffers(1, &target->framebuffer);
    (target->desc.samples > 1 ? gl->DeleteRenderbuffers : gl->DeleteTextures)(2, images);
    *target = (ens_target){0};
}

static GLuint make_texture(const ens_gl *gl, GLenum kind, GLint filter) {
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    ens_gl_bind_texture(gl, 0, kind, texture);
    gl->TexParameteri(kind, GL_TEXTURE_MIN_FILTER, filter);
    gl->TexParameteri(kind, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static GLuint attach(const ens_gl *gl, const ens_target_desc *desc, GLenum point, GLenum format) {
    GLuint image = 0;
    if (desc->samples > 1) {
        gl->GenRenderbuffers(1, &image);
        gl->BindRenderbuffer(GL_RENDERBUFFER, image);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, desc->samples, format, desc->width,
                                           desc->height);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, image);
    } else if (desc->layers > 0) {
        image = make_texture(gl, GL_TEXTURE_2D_ARRAY, GL_LINEAR);
        gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        gl->TexStorage3D(GL_TEXTURE_2D_ARRAY, 1, format, desc->width, desc->height, desc->layers);
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, point, image, 0, 0);
    } else {
        image =
            make_texture(gl, GL_TEXTURE_2D, point == GL_DEPTH_ATTACHMENT ? GL_NEAREST : GL_LINEAR);
        gl->TexStorage2D(GL_TEXTURE_2D, 1, format, desc->width, desc->height);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, image, 0);
    }
    return image;
}

bool ens_target_use(ens_renderer *renderer, ens_target_name name, ens_target_desc desc,
                    ens_report *report) {
    const ens_gl *gl = &renderer->gl;
    ens_target *target = &renderer->targets[name];
    if (!same_desc(&target->desc, &desc)) {
        free_target(gl, target);
        target->desc = desc;
        gl->GenFramebuffers(1, &target->framebuffer);
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        if (desc.color) target->color = attach(gl, &desc, GL_COLOR_ATTACHMENT0, desc.color);
        if (desc.depth)
            target->depth = attach(gl, &desc, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
        if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            free_target(gl, target);
            return ens_report_error(report, "graphics-failed", NULL,
                                    "the graphics driver cannot draw a picture of %d by %d",
                                    desc.width, desc.height);
        }
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->Viewport(0, 0, target->desc.width, target->desc.height);
    return true;
}

void ens_target_clear(const ens_gl *gl) {
    gl->DepthMask(GL_TRUE);
    gl->ClearColor(0, 0, 0, 0);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void ens_target_resolve(const ens_renderer *renderer, GLbitfield buffers) {
    const ens_gl *gl = &renderer->gl;
    const ens_target *scene = &renderer->targets[ENS_TARGET_SCENE];
    int width = scene->desc.width, height = scene->desc.height;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, scene->framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, renderer->targets[ENS_TARGET_RESOLVED].framebuffer);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers, GL_NEAREST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, scene->framebuffer);
}

void ens_bind_scene_depth(const ens_renderer *renderer) {
    ens_target_resolve(renderer, GL_DEPTH_BUFFER_BIT);
    ens_gl_bind_texture(&renderer->gl, ENS_UNIT_DEPTH, GL_TEXTURE_2D,
                        renderer->targets[ENS_TARGET_RESOLVED].depth);
}

void ens_targets_free(ens_renderer *renderer) {
    for (int i = 0; i < ENS_TARGETS; i++) free_target(&renderer->gl, &renderer->targets[i]);
}
