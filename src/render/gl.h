/* The functions of OpenGL ES 3.0 that the renderer calls, found at run time. */
#ifndef ENS_RENDER_GL_H
#define ENS_RENDER_GL_H

#include "ensemble/render.h"

#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl3.h>

#define ENS_GL_FUNCTIONS(X)                                                                        \
    X(ActiveTexture, ACTIVETEXTURE)                                                                \
    X(AttachShader, ATTACHSHADER)                                                                  \
    X(BindBuffer, BINDBUFFER)                                                                      \
    X(BindBufferBase, BINDBUFFERBASE)                                                              \
    X(BindFramebuffer, BINDFRAMEBUFFER)                                                            \
    X(BindRenderbuffer, BINDRENDERBUFFER)                                                          \
    X(BindSampler, BINDSAMPLER)                                                                    \
    X(BindTexture, BINDTEXTURE)                                                                    \
    X(BindVertexArray, BINDVERTEXARRAY)                                                            \
    X(BlendEquation, BLENDEQUATION)                                                                \
    X(BlendFunc, BLENDFUNC)                                                                        \
    X(BlitFramebuffer, BLITFRAMEBUFFER)                                                            \
    X(BufferData, BUFFERDATA)                                                                      \
    X(BufferSubData, BUFFERSUBDATA)                                                                \
    X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS)                                              \
    X(Clear, CLEAR)                                                                                \
    X(ClearColor, CLEARCOLOR)                                                                      \
    X(ClearDepthf, CLEARDEPTHF)                                                                    \
    X(ColorMask, COLORMASK)                                                                        \
    X(CompileShader, COMPILESHADER)                                                                \
    X(CreateProgram, CREATEPROGRAM)                                                                \
    X(CreateShader, CREATESHADER)                                                                  \
    X(CullFace, CULLFACE)                                                                          \
    X(DeleteBuffers, DELETEBUFFERS)                                                                \
    X(DeleteFramebuffers, DELETEFRAMEBUFFERS)                                                      \
    X(DeleteProgram, DELETEPROGRAM)                                                                \
    X(DeleteRenderbuffers, DELETERENDERBUFFERS)                                                    \
    X(DeleteShader, DELETESHADER)                                                                  \
    X(DeleteTextures, DELETETEXTURES)                                                              \
    X(DeleteVertexArrays, DELETEVERTEXARRAYS)                                                      \
    X(DepthFunc, DEPTHFUNC)                                                                        \
    X(DepthMask, DEPTHMASK)                                                                        \
    X(Disable, DISABLE)                                                                            \
    X(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY)                                          \
    X(DrawArrays, DRAWARRAYS)                                                                      \
    X(DrawElementsInstanced, DRAWELEMENTSINSTANCED)                                                \
    X(Enable, ENABLE)                                                                              \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY)                                            \
    X(Flush, FLUSH)                                                                                \
    X(FramebufferRenderbuffer, FRAMEBUFFERRENDERBUFFER)                                            \
    X(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D)                                                  \
    X(FramebufferTextureLayer, FRAMEBUFFERTEXTURELAYER)                                            \
    X(FrontFace, FRONTFACE)                                                                        \
    X(GenBuffers, GENBUFFERS)                                                                      \
    X(GenFramebuffers, GENFRAMEBUFFERS)                                                            \
    X(GenRenderbuffers, GENRENDERBUFFERS)                                                          \
    X(GenTextures, GENTEXTURES)                                                                    \
    X(GenVertexArrays, GENVERTEXARRAYS)                                                            \
    X(GenerateMipmap, GENERATEMIPMAP)                                                              \
    X(GetError, GETERROR)                                                                          \
    X(GetIntegerv, GETINTEGERV)                                                                    \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG)                                                        \
    X(GetProgramiv, GETPROGRAMIV)                                                                  \
    X(GetShaderInfoLog, GETSHADERINFOLOG)                                                          \
    X(GetUniformBlockIndex, GETUNIFORMBLOCKINDEX)                                                  \
    X(GetUniformLocation, GETUNIFORMLOCATION)                                                      \
    X(LinkProgram, LINKPROGRAM)                                                                    \
    X(PixelStorei, PIXELSTOREI)                                                                    \
    X(PolygonOffset, POLYGONOFFSET)                                                                \
    X(ReadPixels, READPIXELS)                                                                      \
    X(RenderbufferStorageMultisample, RENDERBUFFERSTORAGEMULTISAMPLE)                              \
    X(Scissor, SCISSOR)                                                                            \
    X(ShaderSource, SHADERSOURCE)                                                                  \
    X(TexImage2D, TEXIMAGE2D)                                                                      \
    X(TexParameteri, TEXPARAMETERI)                                                                \
    X(TexStorage2D, TEXSTORAGE2D)                                                                  \
    X(TexStorage3D, TEXSTORAGE3D)                                                                  \
    X(TexSubImage2D, TEXSUBIMAGE2D)                                                                \
    X(Uniform1i, UNIFORM1I)                                                                        \
    X(Uniform4fv, UNIFORM4FV)                                                                      \
    X(UniformBlockBinding, UNIFORMBLOCKBINDING)                                                    \
    X(UseProgram, USEPROGRAM)                                                                      \
    X(VertexAttrib4f, VERTEXATTRIB4F)                                                              \
    X(VertexAttribDivisor, VERTEXATTRIBDIVISOR)                                                    \
    X(VertexAttribPointer, VERTEXATTRIBPOINTER)                                                    \
    X(Viewport, VIEWPORT)

typedef struct ens_gl {
#define ENS_GL_MEMBER(name, upper) PFNGL##upper##PROC name;
    ENS_GL_FUNCTIONS(ENS_GL_MEMBER)
#undef ENS_GL_MEMBER
} ens_gl;

bool ens_gl_load(ens_gl *gl, const ens_renderer_desc *desc, ens_report *report);

/* From now on, what freeing a renderer calls does nothing. */
void ens_gl_abandon(ens_gl *gl);

/* Takes the errors that GL holds, and returns whether there was none. */
bool ens_gl_check(const ens_gl *gl, const char *doing, ens_report *report);

/* Forgets the errors of the context's owner, and resets the state that no pass sets itself. */
void ens_gl_begin(const ens_gl *gl);

void ens_gl_switch(const ens_gl *gl, GLenum capability, bool on);
void ens_gl_bind_texture(const ens_gl *gl, int unit, GLenum target, GLuint texture);

#endif
