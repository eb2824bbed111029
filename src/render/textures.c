#include "render/renderer.h"

#include <inttypes.h>
#include <stdio.h>

static bool upload(ens_renderer *renderer, const ens_model_image *image, bool srgb, GLuint *name,
                   ens_report *report) {
    const ens_gl *gl = &renderer->gl;
    ens_report decoding = {.alloc = renderer->alloc};
    ens_pixels pixels =
        ens_pixels_decode(&renderer->alloc, image->name, image->bytes, image->size, &decoding);
    ens_report_append(report, &decoding);
    bool fine = decoding.errors == 0;
    ens_report_free(&decoding);
    if (!pixels.rgba) return fine;

    if (pixels.width > renderer->largest_texture || pixels.height > renderer->largest_texture) {
        ens_report_warning(report, "missing-texture", image->name,
                           "the image is %d by %d, and the graphics driver stops at %d a side",
                           pixels.width, pixels.height, renderer->largest_texture);
    } else {
        gl->GenTextures(1, name);
        ens_gl_bind_texture(gl, 0, GL_TEXTURE_2D, *name);
        gl->TexImage2D(GL_TEXTURE_2D, 0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, pixels.width,
                       pixels.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.rgba);
        gl->GenerateMipmap(GL_TEXTURE_2D);
    }
    ens_pixels_free(&pixels);
    return fine && ens_gl_check(gl, "uploading an image", report);
}

bool ens_texture_acquire(ens_renderer *renderer, const ens_model_image *image, bool srgb,
                         ens_gpu_texture **texture, ens_report *report) {
    *texture = NULL;
    if (!image) return true;
    ens_gpu_texture wanted = {.references = 1};
    uint64_t hash = image->hash ? image->hash : ens_hash(image->bytes, image->size, 0);
    snprintf(wanted.key, sizeof wanted.key, "%016" PRIx64 "%s", hash, srgb ? "s" : "");
    uint32_t index = ens_map_get(&renderer->texture_by_key, wanted.key);
    if (index != ENS_NONE) {
        *texture = renderer->textures.items[index];
        (*texture)->references++;
        return true;
    }

    size_t count = renderer->textures.count;
    if (!ens_array_reserve(&renderer->alloc, &renderer->textures, count + 1) ||
        !ens_map_reserve(&renderer->texture_by_key, count + 1)) {
        return ens_report_out_of_memory(report);
    }
    ens_gpu_texture *made = ens_alloc(&renderer->alloc, 1, sizeof *made);
    if (!made) return ens_report_out_of_memory(report);
    *made = wanted;
    renderer->textures.items[renderer->textures.count++] = made;
    ens_map_put(&renderer->texture_by_key, made->key, (uint32_t)count);
    if (!upload(renderer, image, srgb, &made->name, report)) {
        ens_texture_release(renderer, made);
        return false;
    }
    *texture = made;
    return true;
}

void ens_texture_release(ens_renderer *renderer, ens_gpu_texture *texture) {
    if (!texture || --texture->references > 0) return;
    uint32_t index = ens_map_get(&renderer->texture_by_key, texture->key);
    ens_map_remove(&renderer->texture_by_key, texture->key);
    ens_gpu_texture *last = renderer->textures.items[--renderer->textures.count];
    if (last != texture) {
        renderer->textures.items[index] = last;
        ens_map_put(&renderer->texture_by_key, last->key, index);
    }
    renderer->gl.DeleteTextures(1, &texture->name);
    ens_free(&renderer->alloc, texture);
}

void ens_texture_bind(const ens_gl *gl, int unit, const ens_gpu_texture *texture,
                      const ens_model_texture *sampler) {
    ens_gl_bind_texture(gl, unit, GL_TEXTURE_2D, texture->name);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                      sampler->mag_filter ? sampler->mag_filter : GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                      sampler->min_filter ? sampler->min_filter : GL_LINEAR_MIPMAP_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S,
                      sampler->wrap_s ? sampler->wrap_s : GL_REPEAT);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T,
                      sampler->wrap_t ? sampler->wrap_t : GL_REPEAT);
}
