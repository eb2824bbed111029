/* A crowded view leaves out what is hidden or too small to see, and draws the rest only as finely
 * as its pixels need. Any other view is drawn whole, and pays for none of this. */
#include "render/thinning.h"

#include <string.h>

enum { CROWD_TRIANGLES = 100000 };

/* In pixels: how far a level may stray from its geometry, and the size of the smallest draw. */
#define TOLERANCE 0.5

/* A point takes its shadow from up to this many texels aside; and where its face slopes steeply
 * away from the sun, from this many beyond it. */
#define FILTER_REACH 6.0
#define FILTER_DEPTH 21.0

bool ens_keep_vertices(ens_renderer *renderer, ens_gpu_geometry *geometry,
                       const ens_model_primitive *primitive) {
    size_t count = primitive->vertex_count;
    geometry->kept_vertices = ens_alloc(&renderer->alloc, count, sizeof(ens_kept_vertex));
    for (size_t i = 0; geometry->kept_vertices && i < count; i++) {
        ens_kept_vertex *vertex = &geometry->kept_vertices[i];
        for (size_t axis = 0; axis < 3; axis++) {
            vertex->position[axis] = primitive->positions[3 * i + axis] + 0.0F; /* not -0 */
            vertex->normal[axis] = primitive->normals[3 * i + axis];
        }
        float paint[8] = {0};
        for (size_t set = 0; set < 2; set++) {
            const float *uvs = primitive->uvs[set];
            if (uvs) memcpy(&paint[2 * set], &uvs[2 * i], 2 * sizeof(float));
        }
        if (primitive->colors) memcpy(&paint[4], &primitive->colors[4 * i], 4 * sizeof(float));
        vertex->paint = (uint32_t)ens_hash(paint, sizeof paint, 0);
    }
    return geometry->kept_vertices;
}

bool ens_survey_view(ens_painter *painter) {
    const ens_renderer *renderer = painter->renderer;
    if (painter->frame->full_detail || painter->frame->wireframe) return true;
    size_t triangles = 0;
    for (size_t i = 0; i < renderer->chosen.count && triangles < CROWD_TRIANGLES; i++) {
        const ens_gpu_draw *draw = ens_chosen_draw(renderer, i);
        if (!draw->scenery) triangles += draw->geometry->triangle_count;
    }
    painter->is_crowded = triangles >= CROWD_TRIANGLES;
    return !painter->is_crowded || painter->camera.orthographic || ens_cover_fill(painter) ||
           ens_report_out_of_memory(painter->report);
}

static bool is_hidden(const ens_painter *painter, ens_bounds box) {
    return !painter->camera.orthographic && ens_cover_hides(painter, box);
}

/* Whether the shadow of anything in the box may fall on something that the picture shows. */
static bool shadow_may_show(const ens_painter *painter, const ens_view *map, ens_bounds box) {
    bool maps_are_shared = painter->frame->shadow_camera.fov > 0;
    if (maps_are_shared || painter->sunward.y < ENS_LOWEST_RISE) return true;
    double texel = 2 * map->half_height / map->rows, pad = FILTER_REACH * texel;
    box.min = ens_vec3_sub(box.min, (ens_vec3){pad, pad, pad});
    box.max = ens_vec3_add(box.max, (ens_vec3){pad, pad, pad});
    ens_vec3 sunward = ens_vec3_scale(painter->sunward, FILTER_DEPTH * texel);
    box = ens_bounds_union(
        ens_shadow_bounds(painter, box, fmin(painter->floor_level, painter->land.min.y)),
        (ens_bounds){ens_vec3_add(box.min, sunward), ens_vec3_add(box.max, sunward)});
    if (ens_view_sees(&painter->camera, box) && !is_hidden(painter, box)) return true;
    if (!painter->sees_water) return false;
    double level = painter->water.min.y, top = 2 * level - box.min.y;
    box.min.y = 2 * level - box.max.y;
    box.max.y = top;
    ens_view endless = painter->camera;
    endless.farthest = INFINITY;
    return ens_view_sees(&endless, box);
}

bool ens_may_show(const ens_painter *painter, const ens_view *view, ens_pass pass, ens_bounds box) {
    if (!painter->is_crowded) return true;
    if (pass == ENS_PASS_CASTERS) return shadow_may_show(painter, view, box);
    return view != &painter->camera || !is_hidden(painter, box);
}

/* The coarsest level that strays no more than `error`, in the geometry's own units. */
static bool find_level(ens_painter *painter, ens_gpu_geometry *geometry, double error,
                       uint32_t *level) {
    if (error < ENS_FINEST_ERROR * ens_bounds_diagonal(geometry->bounds)) return true;
    if (!geometry->has_levels && !ens_levels_make(painter->renderer, geometry, painter->report)) {
        return false;
    }
    while (*level < geometry->level_count && geometry->levels[*level].error <= error) ++*level;
    return true;
}

bool ens_thin_chosen(ens_painter *painter, const ens_view *view, bool is_blended) {
    ens_renderer *renderer = painter->renderer;
    if (view->rows == 0 || painter->frame->full_detail || painter->frame->wireframe) return true;
    double tolerance = TOLERANCE * 2 * view->half_height / view->rows;
    size_t count = 0;
    for (size_t i = 0; i < renderer->chosen.count; i++) {
        ens_sorted_draw item = renderer->chosen.items[i];
        const ens_gpu_draw *draw = &renderer->draws.items[item.draw];
        double distance = ens_bounds_distance(draw->bounds, view->eye);
        if (!draw->scenery && (painter->is_crowded || draw->lod_bias > 0)) {
            double error = view->orthographic ? tolerance : tolerance * distance;
            double biased = draw->lod_bias == 0 ? error : error * exp2(draw->lod_bias);
            if (ens_bounds_diagonal(draw->bounds) < fmin(error, biased)) continue;
            ens_gpu_geometry *geometry = renderer->catalog.list.items[draw->geometry->rank];
            if (!draw->posed &&
                !find_level(painter, geometry, biased / ens_draw_stretch(draw), &item.level)) {
                return false;
            }
        }
        if (!is_blended) {
            /* Fine levels are near, and what is drawn first spares the shading behind it. */
            uint64_t rough_depth = painter->is_crowded ? ens_key_of_depth(distance) >> 48 : 0;
            item.key = (uint64_t)item.level << 56 | item.key << 16 | rough_depth;
        }
        renderer->chosen.items[count++] = item;
    }
    renderer->chosen.count = count;
    return true;
}
