#include "render/renderer.h"

#include <string.h>

enum { DEADLINE_SECONDS = 20 };

ens_bounds ens_vertex_bounds(const float *positions, size_t count) {
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (const float *at = positions; at < positions + 3 * count; at += 3) {
        ens_bounds_add(&bounds, (ens_vec3){at[0], at[1], at[2]});
    }
    return bounds;
}

static const char *fault_of(const ens_model_primitive *primitive) {
    if (!primitive || !primitive->positions || !primitive->normals || !primitive->indices) {
        return "lacks positions, normals or indices";
    }
    if (primitive->triangle_count == 0) return "has no triangles";
    if (primitive->triangle_count > INT32_MAX / 6) return "has too many triangles";
    for (size_t i = 0; i < 3 * primitive->triangle_count; i++) {
        if (primitive->indices[i] >= primitive->vertex_count) return "has an index out of range";
    }
    for (size_t i = 0; i < 3 * primitive->vertex_count; i++) {
        if (!isfinite(primitive->positions[i])) return "has a position that is not finite";
    }
    return NULL;
}

static size_t bytes_of(const ens_model_primitive *primitive) {
    size_t floats = 6u + (primitive->uvs[0] ? 2u : 0u) + (primitive->uvs[1] ? 2u : 0u) +
                    (primitive->colors ? 4u : 0u);
    return primitive->vertex_count * floats * sizeof(float) +
           3 * primitive->triangle_count * sizeof(uint32_t);
}

static void upload_vertices(const ens_renderer *renderer, ens_gpu_geometry *geometry,
                            const ens_model_primitive *primitive) {
    static const GLint widths[ENS_ATTRIBUTES] = {3, 3, 2, 2, 4};
    const float *arrays[ENS_ATTRIBUTES] = {primitive->positions, primitive->normals,
                                           primitive->uvs[0], primitive->uvs[1], primitive->colors};
    const ens_gl *gl = &renderer->gl;
    size_t column = primitive->vertex_count * sizeof(float), size = 0;
    for (int i = 0; i < ENS_ATTRIBUTES; i++) {
        geometry->widths[i] = arrays[i] ? widths[i] : 0;
        geometry->offsets[i] = size;
        size += column * (size_t)geometry->widths[i];
    }
    gl->GenBuffers(1, &geometry->vertices);
    gl->BindBuffer(GL_ARRAY_BUFFER, geometry->vertices);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
    for (int i = 0; i < ENS_ATTRIBUTES; i++) {
        if (!arrays[i]) continue;
        gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)geometry->offsets[i],
                          (GLsizeiptr)column * widths[i], arrays[i]);
    }
    gl->BindVertexArray(renderer->mesh_layout);
    gl->GenBuffers(1, &geometry->indices);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER,
                   (GLsizeiptr)(3 * primitive->triangle_count * sizeof(uint32_t)),
                   primitive->indices, GL_STATIC_DRAW);
    gl->BindVertexArray(0);
}

static bool keep_copy(ens_renderer *renderer, ens_gpu_geometry *geometry,
                      const ens_model_primitive *primitive, ens_report *report) {
    size_t count = 3 * primitive->triangle_count;
    geometry->triangles = ens_alloc(&renderer->alloc, count, sizeof(uint32_t));
    if (!geometry->triangles || !ens_keep_vertices(renderer, geometry, primitive)) {
        return ens_report_out_of_memory(report);
    }
    memcpy(geometry->triangles, primitive->indices, count * sizeof(uint32_t));
    return true;
}

static bool take_material(ens_renderer *renderer, ens_gpu_geometry *geometry,
                          const ens_model_material *material, ens_report *report) {
    static const ens_model_material matt_white = {.base_color = {1, 1, 1, 1}, .roughness = 1};
    geometry->material = material ? *material : matt_white;
    geometry->material.name = NULL;
    for (int slot = 0; slot < ENS_TEXTURE_SLOTS; slot++) {
        const ens_model_image *image = geometry->material.textures[slot].image;
        geometry->material.textures[slot].image = NULL;
        bool srgb = slot == ENS_TEXTURE_BASE_COLOR || slot == ENS_TEXTURE_EMISSIVE;
        if (!ens_texture_acquire(renderer, image, srgb, &geometry->textures[slot], report)) {
            return false;
        }
    }
    return true;
}

static void release(ens_renderer *renderer, ens_gpu_geometry *geometry) {
    if (--geometry->references > 0) return;
    for (int slot = 0; slot < ENS_TEXTURE_SLOTS; slot++) {
        ens_texture_release(renderer, geometry->textures[slot]);
    }
    renderer->gl.DeleteBuffers(1, &geometry->vertices);
    renderer->gl.DeleteBuffers(1, &geometry->indices);
    renderer->gl.DeleteBuffers(1, &geometry->edges);
    renderer->gl.DeleteBuffers(1, &geometry->level_indices);
    ens_array_free(&renderer->alloc, &geometry->walls);
    ens_free(&renderer->alloc, geometry->kept_vertices);
    ens_free(&renderer->alloc, geometry->triangles);
    ens_free(&renderer->alloc, geometry->key);
    ens_free(&renderer->alloc, geometry);
}

static ens_gpu_geometry *acquire(ens_renderer *renderer, const ens_geometry *source, size_t *room,
                                 ens_report *report) {
    ens_gpu_geometry *geometry = ens_gpu_catalog_find(&renderer->catalog, source->key);
    if (geometry) {
        geometry->references++;
        return geometry;
    }
    const ens_model_primitive *primitive = source->primitive;
    const char *fault = source->key ? fault_of(primitive) : "has no key";
    if (fault) {
        ens_report_error(report, "bad-geometry", NULL, "the geometry \"%s\" %s",
                         source->key ? source->key : "", fault);
        return NULL;
    }
    size_t bytes = bytes_of(primitive);
    if (bytes > *room) {
        ens_report_error(report, "limit-exceeded", NULL,
                         "with \"%s\", the old and the new geometry together pass %zu bytes",
                         source->key, renderer->max_geometry_bytes);
        return NULL;
    }
    *room -= bytes;
    char *key = ens_copy_string(&renderer->alloc, source->key);
    geometry = key ? ens_alloc(&renderer->alloc, 1, sizeof *geometry) : NULL;
    if (!geometry) {
        ens_free(&renderer->alloc, key);
        ens_report_out_of_memory(report);
        return NULL;
    }
    *geometry = (ens_gpu_geometry){
        .key = key,
        .references = 1,
        .vertex_count = primitive->vertex_count,
        .triangle_count = primitive->triangle_count,
        .bytes = bytes,
        .bounds = ens_vertex_bounds(primitive->positions, primitive->vertex_count),
    };
    upload_vertices(renderer, geometry, primitive);
    if (!ens_gl_check(&renderer->gl, "uploading geometry", report) ||
        !keep_copy(renderer, geometry, primitive, report) ||
        !take_material(renderer, geometry, primitive->material, report)) {
        release(renderer, geometry);
        return NULL;
    }
    return geometry;
}

bool ens_gpu_catalog_prepare(ens_renderer *renderer, const ens_geometry_catalog *source,
                             ens_gpu_catalog *candidate, ens_report *report) {
    *candidate = (ens_gpu_catalog){.by_key = {.alloc = renderer->alloc}};
    size_t count = source ? source->count : 0;
    if (!ens_array_reserve(&renderer->alloc, &candidate->list, count) ||
        !ens_map_reserve(&candidate->by_key, count)) {
        return ens_report_out_of_memory(report);
    }
    size_t room = renderer->max_geometry_bytes - renderer->catalog.bytes;
    /* With no catalog yet, giving up would leave no picture to fall back on. */
    bool replaces = renderer->catalog.list.count > 0;
    double start = renderer->seconds(renderer->user);
    for (size_t i = 0; i < count; i++) {
        if (ens_gpu_catalog_find(candidate, source->items[i].key)) continue;
        ens_gpu_geometry *geometry = acquire(renderer, &source->items[i], &room, report);
        if (!geometry) return false;
        ens_map_put(&candidate->by_key, geometry->key, (uint32_t)candidate->list.count);
        candidate->list.items[candidate->list.count++] = geometry;
        candidate->bytes += geometry->bytes;
        bool is_new = geometry->references == 1;
        if (replaces && is_new && renderer->seconds(renderer->user) - start > DEADLINE_SECONDS) {
            return ens_report_error(report, "deadline-passed", NULL,
                                    "the new geometry was not ready within %d seconds",
                                    DEADLINE_SECONDS);
        }
    }
    return true;
}

bool ens_gpu_catalog_add_edges(ens_renderer *renderer, ens_report *report) {
    const ens_gl *gl = &renderer->gl;
    gl->BindVertexArray(renderer->mesh_layout);
    for (size_t i = 0; i < renderer->catalog.list.count; i++) {
        ens_gpu_geometry *geometry = renderer->catalog.list.items[i];
        if (geometry->edges) continue;
        size_t count = 3 * geometry->triangle_count;
        uint32_t(*edges)[2] = ens_alloc(&renderer->alloc, count, sizeof *edges);
        if (!edges) return ens_report_out_of_memory(report);
        for (size_t corner = 0; corner < count; corner++) {
            edges[corner][0] = geometry->triangles[corner];
            edges[corner][1] = geometry->triangles[corner % 3 == 2 ? corner - 2 : corner + 1];
        }
        gl->GenBuffers(1, &geometry->edges);
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->edges);
        gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *edges), edges,
                       GL_STATIC_DRAW);
        ens_free(&renderer->alloc, edges);
    }
    return true;
}

unsigned ens_maps_of(const ens_gpu_geometry *geometry) {
    unsigned maps = 0;
    for (int slot = 0; slot < ENS_TEXTURE_SLOTS; slot++) {
        if (geometry->textures[slot] && geometry->textures[slot]->name) maps |= 1U << slot;
    }
    return maps;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(ens_gpu_geometry *const *)a)->key, (*(ens_gpu_geometry *const *)b)->key);
}

void ens_gpu_catalog_rank(ens_gpu_catalog *catalog) {
    ens_sort(catalog->list.items, catalog->list.count, sizeof *catalog->list.items, compare_keys);
    size_t mapped = 0;
    for (uint32_t i = 0; i < catalog->list.count; i++) {
        ens_gpu_geometry *geometry = catalog->list.items[i];
        geometry->rank = i;
        ens_map_put(&catalog->by_key, geometry->key, i);
        if (ens_maps_of(geometry) == 1U << ENS_TEXTURE_BASE_COLOR) {
            catalog->lender = geometry;
            mapped++;
        }
    }
    if (2 * mapped <= catalog->list.count) catalog->lender = NULL;
}

void ens_gpu_catalog_free(ens_renderer *renderer, ens_gpu_catalog *catalog) {
    ens_map_free(&catalog->by_key);
    for (size_t i = 0; i < catalog->list.count; i++) release(renderer, catalog->list.items[i]);
    ens_array_free(&renderer->alloc, &catalog->list);
}

ens_gpu_geometry *ens_gpu_catalog_find(const ens_gpu_catalog *catalog, const char *key) {
    if (!key || catalog->list.count == 0) return NULL;
    uint32_t index = ens_map_get(&catalog->by_key, key);
    return index == ENS_NONE ? NULL : catalog->list.items[index];
}
