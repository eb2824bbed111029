/* Applying envelopes. All that can fail is done beside the renderer's state, in a `change`. */
#include "render/renderer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct change {
    ENS_ARRAY(ens_gpu_draw) draws; /* in the order of their ids */
    ENS_ARRAY(uint64_t) removed;   /* likewise */
    ens_light *lights;
    ens_ambient *ambients;
    ens_gpu_texture *ground_texture;
} change;

/* A draw starts with its id, so this orders both. */
static int compare_ids(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void *find_id(uint64_t id, const void *items, size_t count, size_t size) {
    return count ? bsearch(&id, items, count, size, compare_ids) : NULL;
}

ens_gpu_draw *ens_draws_find(const ens_renderer *renderer, uint64_t id) {
    return find_id(id, renderer->draws.items, renderer->draws.count, sizeof(ens_gpu_draw));
}

static void release_pose(const ens_renderer *renderer, const ens_gpu_draw *draw) {
    if (draw->posed) renderer->gl.DeleteBuffers(1, &draw->posed);
}

static const char *fault_of(const ens_draw *draw, const ens_gpu_geometry *geometry, int format) {
    const float *emissive = draw->surface.emissive;
    bool emits = emissive[0] != 0 || emissive[1] != 0 || emissive[2] != 0;
    if (format == 2 && (draw->model || draw->pose || emits)) {
        return "has a model, a pose or RGB emission, which need format 3";
    }
    for (int i = 0; i < 16; i++) {
        if (!(fabs(draw->matrix.m[i]) < 1e30)) return "has a matrix that is not finite";
    }
    if (!isfinite(draw->lod_bias)) return "has a lod_bias that is not finite";
    const ens_draw_pose *pose = draw->pose;
    if (pose && (!pose->model || !pose->part.primitive ||
                 pose->part.primitive->vertex_count != geometry->vertex_count)) {
        return "has a pose that is not of its geometry";
    }
    return NULL;
}

static ens_instance instance_of(const ens_draw *draw, const ens_model_material *material) {
    const ens_surface *surface = &draw->surface;
    const float white[3] = {1, 1, 1}, *tint = surface->has_tint ? surface->tint : white;
    ens_instance instance = {
        .tint = {tint[0], tint[1], tint[2], surface->emission},
        .emissive = {surface->emissive[0], surface->emissive[1], surface->emissive[2],
                     draw->no_receive_shadow ? 0 : 1},
        .finish = {surface->has_roughness ? surface->roughness : material->roughness,
                   surface->has_metalness ? surface->metalness : material->metallic,
                   (float)surface->pattern,
                   surface->pattern_tiles > 0 ? surface->pattern_tiles : 1},
    };
    const double *m = draw->matrix.m;
    for (int i = 0; i < 3; i++) instance.rows[i] = ens_floats(m[i], m[4 + i], m[8 + i], 0);
    return instance;
}

static bool take_pose(ens_renderer *renderer, const ens_draw *source, ens_gpu_draw *draw,
                      ens_report *report) {
    const ens_gl *gl = &renderer->gl;
    const ens_draw_pose *pose = source->pose;
    size_t count = draw->geometry->vertex_count;
    float *vertices = ens_alloc(&renderer->alloc, count, 6 * sizeof(float));
    if (!vertices || !ens_model_deform(pose->model, pose->posture, &pose->part, vertices,
                                       vertices + 3 * count)) {
        ens_free(&renderer->alloc, vertices);
        return ens_report_out_of_memory(report);
    }
    draw->bounds = ens_bounds_transform(&source->matrix, ens_vertex_bounds(vertices, count));
    gl->GenBuffers(1, &draw->posed);
    gl->BindBuffer(GL_ARRAY_BUFFER, draw->posed);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * 6 * sizeof(float)), vertices,
                   GL_STREAM_DRAW);
    ens_free(&renderer->alloc, vertices);
    return true;
}

static bool prepare_draws(ens_renderer *renderer, const ens_gpu_catalog *catalog,
                          const ens_envelope *envelope, change *next, ens_report *report) {
    if (!ens_array_reserve(&renderer->alloc, &next->draws, envelope->draw_count)) {
        return ens_report_out_of_memory(report);
    }
    for (size_t i = 0; i < envelope->draw_count; i++) {
        const ens_draw *source = &envelope->draws[i];
        const ens_gpu_geometry *geometry = ens_gpu_catalog_find(catalog, source->geometry);
        if (!geometry) {
            return ens_report_error(report, "missing-geometry", NULL,
                                    "draw %" PRIu64 " needs \"%s\", which is not in the catalog",
                                    source->id, source->geometry ? source->geometry : "");
        }
        const char *fault = fault_of(source, geometry, envelope->format);
        if (fault) {
            return ens_report_error(report, "bad-envelope", NULL, "draw %" PRIu64 " %s", source->id,
                                    fault);
        }
        ens_gpu_draw *draw = &next->draws.items[next->draws.count++];
        *draw = (ens_gpu_draw){
            .id = source->id,
            .geometry = geometry,
            .at = ens_mat4_column(&source->matrix, 3),
            .bounds = ens_bounds_transform(&source->matrix, geometry->bounds),
            .instance = instance_of(source, &geometry->material),
            .lod_bias = source->lod_bias,
            .mirrored = ens_mat4_determinant(&source->matrix) < 0,
            .patterned = source->surface.pattern != ENS_PATTERN_NONE,
            .casts_shadow = !source->no_cast_shadow,
            .scenery = source->scenery,
        };
        if (source->pose && !take_pose(renderer, source, draw, report)) return false;
    }
    ens_sort(next->draws.items, next->draws.count, sizeof(ens_gpu_draw), compare_ids);
    for (size_t i = 1; i < next->draws.count; i++) {
        if (next->draws.items[i].id != next->draws.items[i - 1].id) continue;
        return ens_report_error(report, "bad-envelope", NULL, "two draws have the id %" PRIu64,
                                next->draws.items[i].id);
    }
    return ens_gl_check(&renderer->gl, "uploading poses", report);
}

static bool prepare_delta(ens_renderer *renderer, const ens_envelope *envelope, change *next,
                          ens_report *report) {
    size_t most = renderer->draws.count;
    for (size_t i = 0; i < next->draws.count; i++) {
        most += !ens_draws_find(renderer, next->draws.items[i].id);
    }
    if (!ens_array_reserve(&renderer->alloc, &renderer->draws, most) ||
        !ens_array_reserve(&renderer->alloc, &next->removed, envelope->removed_count)) {
        return ens_report_out_of_memory(report);
    }
    for (size_t i = 0; i < envelope->removed_count; i++) {
        next->removed.items[next->removed.count++] = envelope->removed[i];
    }
    ens_sort(next->removed.items, next->removed.count, sizeof(uint64_t), compare_ids);
    return true;
}

static bool is_removed(const change *next, uint64_t id) {
    return find_id(id, next->removed.items, next->removed.count, sizeof id);
}

static bool keeps_geometry(const ens_renderer *renderer, const ens_gpu_catalog *catalog,
                           const change *next, ens_report *report) {
    if (catalog == &renderer->catalog) return true;
    for (size_t i = 0; i < renderer->draws.count; i++) {
        const ens_gpu_draw *draw = &renderer->draws.items[i];
        bool in_both_catalogs = draw->geometry->references > 1;
        if (in_both_catalogs || is_removed(next, draw->id) ||
            find_id(draw->id, next->draws.items, next->draws.count, sizeof *draw)) {
            continue;
        }
        return ens_report_error(report, "geometry-in-use", NULL,
                                "the new catalog drops \"%s\", which draw %" PRIu64 " uses",
                                draw->geometry->key, draw->id);
    }
    return true;
}

static bool prepare_environment(ens_renderer *renderer, const ens_environment *environment,
                                change *next, ens_report *report) {
    if (!environment) return true;
    if (environment->light_count > 0) {
        next->lights = ens_alloc(&renderer->alloc, environment->light_count, sizeof(ens_light));
        if (!next->lights) return ens_report_out_of_memory(report);
        memcpy(next->lights, environment->lights, environment->light_count * sizeof(ens_light));
    }
    if (environment->ambient_count > 0) {
        size_t count = environment->ambient_count;
        next->ambients = ens_alloc(&renderer->alloc, count, sizeof(ens_ambient));
        if (!next->ambients) return ens_report_out_of_memory(report);
        memcpy(next->ambients, environment->ambients, count * sizeof(ens_ambient));
    }
    const ens_model_image *image = environment->ground.present ? environment->ground.image : NULL;
    return ens_texture_acquire(renderer, image, true, &next->ground_texture, report);
}

static void commit_environment(ens_renderer *renderer, const ens_environment *environment,
                               change *next) {
    ens_free(&renderer->alloc, (void *)renderer->environment.lights);
    ens_free(&renderer->alloc, (void *)renderer->environment.ambients);
    ens_texture_release(renderer, renderer->ground_texture);
    renderer->environment = environment ? *environment : (ens_environment){0};
    renderer->environment.lights = next->lights;
    renderer->environment.ambients = next->ambients;
    renderer->environment.ground.image = NULL;
    renderer->ground_texture = next->ground_texture;
    next->lights = NULL;
    next->ambients = NULL;
    next->ground_texture = NULL;
}

static void drop_draws(ens_renderer *renderer) {
    for (size_t i = 0; i < renderer->draws.count; i++) {
        release_pose(renderer, &renderer->draws.items[i]);
    }
    ens_array_free(&renderer->alloc, &renderer->draws);
    renderer->moves_left = 0;
}

static void commit_baseline(ens_renderer *renderer, change *next) {
    drop_draws(renderer);
    renderer->draws.items = next->draws.items;
    renderer->draws.count = next->draws.count;
    renderer->draws.capacity = next->draws.capacity;
    memset(&next->draws, 0, sizeof next->draws);
}

static void commit_removals(ens_renderer *renderer, const change *next) {
    size_t kept = 0;
    for (size_t i = 0; i < renderer->draws.count; i++) {
        const ens_gpu_draw *draw = &renderer->draws.items[i];
        if (is_removed(next, draw->id)) {
            release_pose(renderer, draw);
        } else {
            renderer->draws.items[kept++] = *draw;
        }
    }
    renderer->draws.count = kept;
    renderer->moves_left = 0;
}

static void commit_delta(ens_renderer *renderer, change *next) {
    if (next->removed.count > 0) commit_removals(renderer, next);
    size_t added = 0;
    for (size_t i = 0; i < next->draws.count; i++) {
        ens_gpu_draw *draw = &next->draws.items[i];
        ens_gpu_draw *old = ens_draws_find(renderer, draw->id);
        if (!old || old->scenery != draw->scenery) renderer->moves_left = 0;
        if (old) {
            release_pose(renderer, old);
            draw->leaf = old->leaf;
            *old = *draw;
            ens_trees_refit(renderer, old);
        } else {
            next->draws.items[added++] = *draw;
        }
    }
    /* Merging from the end needs no second array. */
    ens_gpu_draw *draws = renderer->draws.items;
    size_t old_count = renderer->draws.count;
    renderer->draws.count += added;
    while (added > 0) {
        size_t to = old_count + added - 1;
        bool old_is_later = old_count && draws[old_count - 1].id > next->draws.items[added - 1].id;
        draws[to] = old_is_later ? draws[--old_count] : next->draws.items[--added];
    }
    next->draws.count = 0;
}

static void free_change(ens_renderer *renderer, change *next) {
    for (size_t i = 0; i < next->draws.count; i++) release_pose(renderer, &next->draws.items[i]);
    ens_array_free(&renderer->alloc, &next->draws);
    ens_array_free(&renderer->alloc, &next->removed);
    ens_free(&renderer->alloc, next->lights);
    ens_free(&renderer->alloc, next->ambients);
    ens_texture_release(renderer, next->ground_texture);
}

bool ens_draws_apply(ens_renderer *renderer, const ens_gpu_catalog *catalog,
                     const ens_envelope *envelope, ens_report *report) {
    if (envelope->format != 0 && envelope->format != 2 && envelope->format != 3) {
        return ens_report_error(report, "bad-envelope", NULL,
                                "an envelope's format is 2 or 3, not %d", envelope->format);
    }
    if (!isfinite(envelope->time)) {
        return ens_report_error(report, "bad-envelope", NULL, "the envelope's time is not finite");
    }
    change next = {0};
    bool is_delta = envelope->kind == ENS_DELTA;
    bool ready = prepare_draws(renderer, catalog, envelope, &next, report) &&
                 (!is_delta || (prepare_delta(renderer, envelope, &next, report) &&
                                keeps_geometry(renderer, catalog, &next, report))) &&
                 prepare_environment(renderer, envelope->environment, &next, report);
    if (ready) {
        (is_delta ? commit_delta : commit_baseline)(renderer, &next);
        if (!is_delta || envelope->environment) {
            commit_environment(renderer, envelope->environment, &next);
        }
        if (!is_delta || envelope->environment || envelope->draw_count || envelope->removed_count) {
            renderer->kept.is_current = false;
        }
        renderer->time = envelope->time;
    }
    free_change(renderer, &next);
    return ready;
}

ens_bounds ens_draws_bounds(const ens_renderer *renderer, bool scenery) {
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < renderer->draws.count; i++) {
        const ens_gpu_draw *draw = &renderer->draws.items[i];
        if (draw->scenery == scenery) bounds = ens_bounds_union(bounds, draw->bounds);
    }
    return bounds;
}

void ens_draws_free(ens_renderer *renderer) {
    drop_draws(renderer);
    commit_environment(renderer, NULL, &(change){0});
}
