#include "render/renderer.h"

/* The `settings` of material.glsl: three items, then two a texture. */
enum { MATERIAL_SETTINGS = 3 + 2 * ENS_TEXTURE_SLOTS };

enum { INSTANCE_ATTRIBUTES = sizeof(ens_instance) / sizeof(ens_float4) };

#define WIDEST_LAMP_BODY 1.5

/* Draws with one key can share a call, unless they are posed. */
static uint64_t batch_key(const ens_gpu_draw *draw) {
    return (uint64_t)draw->geometry->rank << 4 | (draw->scenery ? 8U : 0U) |
           (draw->posed ? 4U : 0U) | (draw->patterned ? 2U : 0U) | (draw->mirrored ? 1U : 0U);
}

bool ens_batches_prepare(ens_renderer *renderer, const ens_frame *frame, ens_report *report) {
    size_t count = renderer->draws.count;
    size_t most = count > frame->outlined_count ? count : frame->outlined_count;
    if (!ens_array_reserve(&renderer->alloc, &renderer->chosen, most) ||
        !ens_array_reserve(&renderer->alloc, &renderer->spare, most) ||
        !ens_array_reserve(&renderer->alloc, &renderer->instances, most) ||
        !ens_trees_prepare(renderer)) {
        return ens_report_out_of_memory(report);
    }
    return !frame->wireframe || ens_gpu_catalog_add_edges(renderer, report);
}

static bool is_shadow_map(ens_pass pass) {
    return pass == ENS_PASS_CASTERS || pass == ENS_PASS_LAND_CASTERS ||
           pass == ENS_PASS_LAMP_CASTERS;
}

static bool is_depth_only(ens_pass pass) {
    return is_shadow_map(pass) || pass == ENS_PASS_SHALLOWS || pass == ENS_PASS_OCCLUDERS ||
           pass == ENS_PASS_OUTLINED;
}

static bool is_blended(ens_pass pass) {
    return pass == ENS_PASS_BLENDED || pass == ENS_PASS_BLENDED_BELOW;
}

/* A lantern or a post around a lamp would keep all its light in. */
static bool houses_lamp(const ens_gpu_draw *draw, ens_vec3 lamp) {
    ens_vec3 size = ens_vec3_sub(draw->bounds.max, draw->bounds.min);
    return fmax(size.x, size.z) < WIDEST_LAMP_BODY &&
           ens_bounds_distance(draw->bounds, lamp) < 1e-3;
}

static bool belongs(const ens_painter *painter, const ens_gpu_draw *draw, const ens_view *view,
                    ens_pass pass) {
    if (pass == ENS_PASS_SHALLOWS) return !draw->scenery;
    if (pass == ENS_PASS_CASTERS) return draw->casts_shadow && !draw->scenery;
    if (pass == ENS_PASS_LAND_CASTERS) return draw->casts_shadow && draw->scenery;
    if (pass == ENS_PASS_LAMP_CASTERS) return draw->casts_shadow && !houses_lamp(draw, view->eye);
    if (draw->geometry->material.alpha_mode != ENS_ALPHA_BLEND) return !is_blended(pass);
    const ens_water *water = &painter->renderer->environment.water;
    bool below = water->present && draw->bounds.max.y < water->at.y;
    return pass == (below ? ENS_PASS_BLENDED_BELOW : ENS_PASS_BLENDED);
}

typedef struct viewing {
    const ens_painter *painter;
    const ens_view *view;
    ens_pass pass;
} viewing;

static bool may_show(const void *user, ens_bounds box) {
    const viewing *at = user;
    return ens_view_sees(at->view, box) && ens_may_show(at->painter, at->view, at->pass, box);
}

static bool choose(ens_painter *painter, const ens_view *view, ens_pass pass) {
    ens_renderer *renderer = painter->renderer;
    ens_trees_search(renderer, may_show, &(viewing){painter, view, pass});
    size_t count = 0;
    for (size_t i = 0; i < renderer->chosen.count; i++) {
        const ens_gpu_draw *draw = ens_chosen_draw(renderer, i);
        if (!belongs(painter, draw, view, pass)) continue;
        ens_sorted_draw *item = &renderer->chosen.items[count++];
        item->draw = renderer->chosen.items[i].draw;
        item->key = is_blended(pass)
                        ? ens_key_of_depth(-ens_view_local(view, ens_bounds_middle(draw->bounds)).z)
                        : batch_key(draw);
    }
    renderer->chosen.count = count;
    return ens_thin_chosen(painter, view, is_blended(pass));
}

static void choose_outlined(const ens_painter *painter) {
    ens_renderer *renderer = painter->renderer;
    size_t count = 0;
    for (size_t i = 0; i < painter->frame->outlined_count; i++) {
        const ens_gpu_draw *draw = ens_draws_find(renderer, painter->frame->outlined[i]);
        if (!draw || !ens_view_sees(&painter->camera, draw->bounds)) continue;
        uint32_t index = (uint32_t)(draw - renderer->draws.items);
        renderer->chosen.items[count++] = (ens_sorted_draw){.key = batch_key(draw), .draw = index};
    }
    renderer->chosen.count = count;
}

static void upload_instances(const ens_painter *painter) {
    const ens_renderer *renderer = painter->renderer;
    for (size_t i = 0; i < renderer->chosen.count; i++) {
        const ens_gpu_draw *draw = ens_chosen_draw(renderer, i);
        ens_vec3 at = ens_vec3_sub(draw->at, painter->camera.eye);
        ens_instance *instance = &renderer->instances.items[i];
        *instance = draw->instance;
        instance->rows[0].w = (float)at.x;
        instance->rows[1].w = (float)at.y;
        instance->rows[2].w = (float)at.z;
    }
    renderer->gl.BindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    renderer->gl.BufferData(GL_ARRAY_BUFFER,
                            (GLsizeiptr)(renderer->chosen.count * sizeof(ens_instance)),
                            renderer->instances.items, GL_STREAM_DRAW);
}

static void point_at(const ens_gl *gl, GLuint attribute, GLint width, GLsizei stride,
                     size_t offset) {
    gl->EnableVertexAttribArray(attribute);
    gl->VertexAttribPointer(attribute, width, GL_FLOAT, GL_FALSE, stride, (const void *)offset);
}

static void bind_vertices(const ens_renderer *renderer, const ens_gpu_draw *draw, size_t first) {
    const ens_gl *gl = &renderer->gl;
    const ens_gpu_geometry *geometry = draw->geometry;
    for (GLuint i = 0; i < ENS_ATTRIBUTES; i++) {
        if (geometry->widths[i] == 0) {
            float absent = i == ENS_COLOR ? 1 : 0;
            gl->DisableVertexAttribArray(i);
            gl->VertexAttrib4f(i, absent, absent, absent, 1);
            continue;
        }
        /* A pose holds positions and normals at the offsets that the geometry has them at. */
        bool posed = draw->posed && i <= ENS_NORMAL;
        gl->BindBuffer(GL_ARRAY_BUFFER, posed ? draw->posed : geometry->vertices);
        point_at(gl, i, geometry->widths[i], 0, geometry->offsets[i]);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    for (GLuint i = 0; i < INSTANCE_ATTRIBUTES; i++) {
        point_at(gl, ENS_ATTRIBUTES + i, 4, sizeof(ens_instance),
                 first * sizeof(ens_instance) + i * sizeof(ens_float4));
        gl->VertexAttribDivisor(ENS_ATTRIBUTES + i, 1);
    }
}

static unsigned features_of(const ens_painter *painter, const ens_gpu_draw *draw,
                            const ens_view *view, ens_pass pass) {
    const ens_gpu_geometry *geometry = draw->geometry;
    ens_alpha_mode alpha = geometry->material.alpha_mode;
    unsigned maps = ens_maps_of(geometry);
    if (pass == ENS_PASS_OUTLINED && alpha == ENS_ALPHA_BLEND) return 0;
    if (is_depth_only(pass)) {
        return alpha == ENS_ALPHA_OPAQUE ? 0
                                         : ENS_WITH_MASK | (maps & 1U << ENS_TEXTURE_BASE_COLOR);
    }
    if (!maps && !draw->scenery && painter->renderer->catalog.lender) {
        maps = 1U << ENS_TEXTURE_BASE_COLOR;
    }
    unsigned features = maps | painter->lighting;
    if (draw->scenery) features |= ENS_WITH_SCENERY;
    if (alpha == ENS_ALPHA_MASK) features |= ENS_WITH_MASK;
    if (alpha == ENS_ALPHA_BLEND) features |= ENS_WITH_BLEND;
    if (geometry->material.unlit) features |= ENS_WITH_UNLIT;
    if (painter->frame->wireframe) features |= ENS_WITH_UNLIT | ENS_WITH_WIRE;
    if (draw->patterned) features |= ENS_WITH_PATTERN;
    if (view->mirrored) features |= ENS_WITH_CLIP;
    if (painter->has_openness && pass == ENS_PASS_OPAQUE) features |= ENS_WITH_OPENNESS;
    return features;
}

static bool use_material(const ens_painter *painter, const ens_gpu_geometry *geometry,
                         ens_shader shader, unsigned features) {
    ens_renderer *renderer = painter->renderer;
    const ens_model_material *material = &geometry->material;
    const float *base = material->base_color, *emissive = material->emissive;
    float strength = material->emissive_strength;
    /* What is blended casts a shadow where it is more there than not. */
    float cutoff = material->alpha_mode == ENS_ALPHA_MASK ? material->alpha_cutoff : 0.5F;
    bool borrows = (features >> ENS_TEXTURE_BASE_COLOR & 1) && !ens_maps_of(geometry);
    const ens_gpu_geometry *mapped = borrows ? renderer->catalog.lender : geometry;
    ens_float4 settings[MATERIAL_SETTINGS] = {
        {base[0], base[1], base[2], base[3]},
        {emissive[0] * strength, emissive[1] * strength, emissive[2] * strength, cutoff},
        ens_floats(material->normal_scale, material->occlusion_strength,
                   renderer->environment.water.at.y - painter->camera.eye.y, borrows),
    };
    for (int slot = 0; slot < ENS_TEXTURE_SLOTS; slot++) {
        if (!(features >> slot & 1)) continue;
        const ens_model_texture *texture = &mapped->material.textures[slot];
        static const float identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
        const float *m = texture->transform[8] == 0 ? identity : texture->transform;
        settings[3 + 2 * slot] = (ens_float4){m[0], m[3], m[6], (float)texture->uv_set};
        settings[4 + 2 * slot] = (ens_float4){m[1], m[4], m[7], 0};
        ens_texture_bind(&renderer->gl, slot, mapped->textures[slot], texture);
    }
    return ens_program_use(renderer, shader, features, settings, MATERIAL_SETTINGS,
                           painter->report);
}

static bool paint_batch(ens_painter *painter, const ens_view *view, ens_pass pass, size_t first,
                        size_t count) {
    ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    const ens_gpu_draw *draw = ens_chosen_draw(renderer, first);
    const ens_gpu_geometry *geometry = draw->geometry;
    ens_shader shader = is_depth_only(pass) ? ENS_SHADER_DEPTH : ENS_SHADER_SURFACE;
    if (!use_material(painter, geometry, shader, features_of(painter, draw, view, pass)))
        return false;
    bind_vertices(renderer, draw, first);

    ens_level_of_detail detail = {.triangle_count = geometry->triangle_count};
    uint32_t level = renderer->chosen.items[first].level;
    if (level > 0) detail = geometry->levels[level - 1];
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                   level > 0 ? geometry->level_indices : geometry->indices);
    const void *start = (const void *)(3 * detail.first_triangle * sizeof(uint32_t));
    GLsizei indices = (GLsizei)(3 * detail.triangle_count);
    bool two_sides = geometry->material.double_sided || is_shadow_map(pass) ||
                     pass == ENS_PASS_SHALLOWS || pass == ENS_PASS_OUTLINED;
    bool backs_first = two_sides && is_blended(pass);
    gl->FrontFace(draw->mirrored != view->mirrored ? GL_CW : GL_CCW);
    ens_gl_switch(gl, GL_CULL_FACE, !two_sides || backs_first);
    GLenum shape = GL_TRIANGLES;
    if (painter->frame->wireframe && !is_depth_only(pass)) {
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->edges);
        shape = GL_LINES;
        indices *= 2;
    } else if (backs_first) {
        gl->CullFace(GL_FRONT);
        gl->DrawElementsInstanced(shape, indices, GL_UNSIGNED_INT, start, (GLsizei)count);
        gl->CullFace(GL_BACK);
    }
    gl->DrawElementsInstanced(shape, indices, GL_UNSIGNED_INT, start, (GLsizei)count);
    if (view == &painter->camera && !is_depth_only(pass)) {
        renderer->stats.visible += count;
        renderer->stats.batches++;
        renderer->stats.triangles += count * detail.triangle_count;
    }
    return true;
}

/* How many of the chosen draws, from `first` on, one call can draw. */
static size_t batch_length(const ens_renderer *renderer, ens_pass pass, size_t first) {
    const ens_gpu_draw *draw = ens_chosen_draw(renderer, first);
    if (draw->posed || (is_blended(pass) && draw->geometry->material.double_sided)) return 1;
    size_t end = first + 1;
    const ens_sorted_draw *items = renderer->chosen.items;
    while (end < renderer->chosen.count && items[end].level == items[first].level &&
           batch_key(ens_chosen_draw(renderer, end)) == batch_key(draw)) {
        end++;
    }
    return end - first;
}

bool ens_paint_draws(ens_painter *painter, const ens_view *view, ens_pass pass) {
    const ens_renderer *renderer = painter->renderer;
    const ens_gl *gl = &renderer->gl;
    if (pass == ENS_PASS_OUTLINED) {
        choose_outlined(painter);
    } else if (!choose(painter, view, pass)) {
        return false;
    }
    if (renderer->chosen.count == 0) return true;
    ens_sort_draws(renderer->chosen.items, renderer->spare.items, renderer->chosen.count);
    upload_instances(painter);
    gl->BindVertexArray(renderer->mesh_layout);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthMask(!is_blended(pass));
    ens_gl_switch(gl, GL_BLEND, is_blended(pass));
    ens_gl_switch(gl, GL_POLYGON_OFFSET_FILL, is_shadow_map(pass));
    gl->PolygonOffset(1.5F, 4);
    for (size_t first = 0; first < renderer->chosen.count;) {
        size_t count = batch_length(renderer, pass, first);
        if (!paint_batch(painter, view, pass, first, count)) return false;
        first += count;
    }
    return true;
}
