#include "render/gl.h"

#include "base/report.h"

#include <string.h>

enum { MOST_ERRORS = 16, TEXTURE_UNITS = 16 };

bool ens_gl_load(ens_gl *gl, const ens_renderer_desc *desc, ens_report *report) {
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define ENTRY(name, upper) {"gl" #name, offsetof(ens_gl, name)},
        ENS_GL_FUNCTIONS(ENTRY)
#undef ENTRY
    };
    if (!desc->get_proc) {
        return ens_report_error(report, "no-graphics", NULL, "a renderer needs a get_proc");
    }
    for (size_t i = 0; i < ENS_COUNT(functions); i++) {
        void *function = desc->get_proc(desc->user, functions[i].name);
        if (!function) {
            return ens_report_error(report, "no-graphics", NULL,
                                    "the graphics driver has no %s; OpenGL ES 3.0 is needed",
                                    functions[i].name);
        }
        memcpy((char *)gl + functions[i].offset, &function, sizeof function);
    }
    return true;
}

static void GL_APIENTRY keep_objects(GLsizei count, const GLuint *names) {
    (void)count;
    (void)names;
}

static void GL_APIENTRY keep_object(GLuint name) {
    (void)name;
}

void ens_gl_abandon(ens_gl *gl) {
    gl->DeleteBuffers = gl->DeleteFramebuffers = gl->DeleteRenderbuffers = keep_objects;
    gl->DeleteTextures = gl->DeleteVertexArrays = keep_objects;
    gl->DeleteProgram = gl->DeleteShader = gl->UseProgram = keep_object;
}

bool ens_gl_check(const ens_gl *gl, const char *doing, ens_report *report) {
    GLenum first = gl->GetError();
    if (first == GL_NO_ERROR) return true;
    /* A lost context may report errors without end. */
    for (int i = 0; i < MOST_ERRORS && gl->GetError() != GL_NO_ERROR; i++) continue;
    if (first == GL_OUT_OF_MEMORY) {
        return ens_report_error(report, "graphics-failed", NULL, "graphics memory ran out while %s",
                                doing);
    }
    return ens_report_error(report, "graphics-failed", NULL, "OpenGL error 0x%04X while %s", first,
                            doing);
}

void ens_gl_begin(const ens_gl *gl) {
    static const GLenum off[] = {GL_SCISSOR_TEST,    GL_STENCIL_TEST,
                                 GL_DITHER,          GL_RASTERIZER_DISCARD,
                                 GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE};
    static const GLenum unpadded[] = {GL_PACK_ROW_LENGTH,  GL_PACK_SKIP_ROWS,
                                      GL_PACK_SKIP_PIXELS, GL_UNPACK_ROW_LENGTH,
                                      GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};
    ens_gl_check(gl, "", NULL);
    for (size_t i = 0; i < ENS_COUNT(off); i++) gl->Disable(off[i]);
    for (size_t i = 0; i < ENS_COUNT(unpadded); i++) gl->PixelStorei(unpadded[i], 0);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) gl->BindSampler(unit, 0);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 4);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 4);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->ClearDepthf(1);
    gl->DepthFunc(GL_LEQUAL);
    gl->CullFace(GL_BACK);
    gl->BlendEquation(GL_FUNC_ADD);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void ens_gl_switch(const ens_gl *gl, GLenum capability, bool on) {
    (on ? gl->Enable : gl->Disable)(capability);
}

void ens_gl_bind_texture(const ens_gl *gl, int unit, GLenum target, GLuint texture) {
    gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl->BindTexture(target, texture);
}
