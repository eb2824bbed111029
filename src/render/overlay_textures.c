/* Textures that the caller fills or draws into. They hold encoded colour that is never decoded, as
 * overlays blend in sRGB. */
#include "render/renderer.h"

ens_overlay_texture *ens_overlay_texture_find(const ens_renderer *renderer, ens_texture texture) {
    if (!renderer || texture.slot == 0 || texture.slot > renderer->overlay_textures.count) {
        return NULL;
    }
    ens_overlay_texture *found = &renderer->overlay_textures.items[texture.slot - 1];
    return found->name && found->generation == texture.generation ? found : NULL;
}

void ens_overlay_texture_attach(const ens_renderer *renderer, ens_overlay_texture *texture) {
    const ens_gl *gl = &renderer->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, renderer->texture_framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             texture ? texture->name : 0, 0);
    if (texture) texture->has_mipmaps = false;
}

void ens_overlay_texture_bind(const ens_gl *gl, ens_overlay_texture *texture, bool may_shrink) {
    ens_gl_bind_texture(gl, ENS_TEXTURE_BASE_COLOR, GL_TEXTURE_2D, texture->name);
    if (may_shrink && !texture->has_mipmaps) {
        gl->GenerateMipmap(GL_TEXTURE_2D);
        texture->has_mipmaps = true;
    }
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                      may_shrink ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
}

static void make_transparent(const ens_renderer *renderer, ens_overlay_texture *texture) {
    const ens_gl *gl = &renderer->gl;
    gl->GenTextures(1, &texture->name);
    ens_overlay_texture_bind(gl, texture, false);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture->width, texture->height, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, NULL);
    ens_overlay_texture_attach(renderer, texture);
    ens_target_clear(gl);
    ens_overlay_texture_attach(renderer, NULL);
}

ens_texture ens_texture_make(ens_renderer *renderer, int width, int height, ens_report *report) {
    const ens_texture none = {0};
    if (!renderer) return none;
    int most = renderer->largest_frame;
    if (width < 1 || height < 1 || width > most || height > most) {
        ens_report_error(report, "bad-texture", NULL,
                         "a texture is from 1 to %d texels a side, not %d by %d", most, width,
                         height);
        return none;
    }
    size_t index = 0, count = renderer->overlay_textures.count;
    while (index < count && renderer->overlay_textures.items[index].name) index++;
    if (index == count &&
        !ens_array_push(&renderer->alloc, &renderer->overlay_textures, (ens_overlay_texture){0})) {
        ens_report_out_of_memory(report);
        return none;
    }
    ens_overlay_texture *made = &renderer->overlay_textures.items[index];
    *made =
        (ens_overlay_texture){.generation = made->generation + 1, .width = width, .height = height};
    ens_texture texture = {(uint32_t)index + 1, made->generation};
    ens_gl_begin(&renderer->gl);
    make_transparent(renderer, made);
    if (ens_gl_check(&renderer->gl, "making a texture", report)) return texture;
    ens_texture_free(renderer, texture);
    return none;
}

void ens_texture_free(ens_renderer *renderer, ens_texture texture) {
    ens_overlay_texture *found = ens_overlay_texture_find(renderer, texture);
    if (!found) return;
    renderer->gl.DeleteTextures(1, &found->name);
    found->name = 0;
}

bool ens_texture_write(ens_renderer *renderer, ens_texture texture, int x, int y,
                       const ens_pixels *pixels) {
    ens_overlay_texture *found = ens_overlay_texture_find(renderer, texture);
    if (!found || !pixels || !pixels->rgba || x < 0 || y < 0 || pixels->width < 0 ||
        pixels->height < 0 || pixels->width > found->width - x ||
        pixels->height > found->height - y) {
        return false;
    }
    const ens_gl *gl = &renderer->gl;
    ens_gl_begin(gl);
    ens_overlay_texture_bind(gl, found, false);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, x, y, pixels->width, pixels->height, GL_RGBA,
                      GL_UNSIGNED_BYTE, pixels->rgba);
    found->has_mipmaps = false;
    return ens_gl_check(gl, "writing a texture", NULL);
}

void ens_overlay_textures_free(ens_renderer *renderer) {
    for (size_t i = 0; i < renderer->overlay_textures.count; i++) {
        renderer->gl.DeleteTextures(1, &renderer->overlay_textures.items[i].name);
    }
    ens_array_free(&renderer->alloc, &renderer->overlay_textures);
}
