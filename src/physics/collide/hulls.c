#include "physics/collide/hulls.h"

#include "base/math.h"
#include "base/report.h"
#include "kit/model.h"

#include <inttypes.h>
#include <stdio.h>

enum { BOX_TRIANGLES = 12 };

static ens_bounds bounds_of(const ens_triangle *triangles, size_t count) {
    ens_bounds bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++) {
        ens_vec3 corners[3];
        ens_triangle_corners(&triangles[i], corners);
        for (size_t j = 0; j < 3; j++) ens_bounds_add(&bounds, corners[j]);
    }
    return bounds;
}

static void write_box(ens_bounds bounds, ens_triangle *triangles) {
    /* The bits of a corner's number say whether its X, Y and Z are the high ones. */
    static const uint8_t corners[BOX_TRIANGLES][3] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5},
                                                      {0, 1, 5}, {0, 5, 4}, {2, 6, 7}, {2, 7, 3},
                                                      {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    for (size_t i = 0; i < BOX_TRIANGLES; i++) {
        for (size_t j = 0; j < 3; j++) {
            unsigned bits = corners[i][j];
            ens_store_vec3(triangles[i].corners[j],
                           (ens_vec3){bits & 1 ? bounds.max.x : bounds.min.x,
                                      bits & 2 ? bounds.max.y : bounds.min.y,
                                      bits & 4 ? bounds.max.z : bounds.min.z});
        }
    }
}

static bool make_shape(const ens_allocator *alloc, const ens_mesh_asset *asset, bool as_box,
                       ens_hull *hull, ens_report *report) {
    ens_model_draw *draws = ens_alloc(alloc, asset->part_count, sizeof *draws);
    if (!draws) return ens_report_out_of_memory(report);
    for (size_t i = 0; i < asset->part_count; i++) draws[i] = asset->parts[i].at_rest;
    size_t count;
    ens_triangle *triangles =
        ens_triangles_of_draws(alloc, asset->model, draws, asset->part_count, &count, report);
    ens_free(alloc, draws);
    if (!triangles) return false;

    bool is_primitive = !asset->model && asset->part_count == 1; /* a lamp's body has more */
    ens_bounds bounds = as_box || is_primitive ? bounds_of(triangles, count) : (ens_bounds){0};
    hull->is_filled =
        bounds.min.x < bounds.max.x && bounds.min.y < bounds.max.y && bounds.min.z < bounds.max.z;
    ens_triangle box[BOX_TRIANGLES];
    write_box(bounds, box);
    bool is_made = as_box && count > 0 ? ens_shape_make(alloc, box, BOX_TRIANGLES, &hull->shape)
                                       : ens_shape_make(alloc, triangles, count, &hull->shape);
    ens_free(alloc, triangles);
    return is_made || ens_report_out_of_memory(report);
}

ens_hull *ens_hull_hold(ens_hulls *hulls, const ens_mesh_asset *asset, bool as_box,
                        ens_report *report) {
    /* The first part's geometry names the model or the shape; its matrix sizes a placeholder. */
    const ens_asset_part *first = asset->parts;
    uint64_t variant = ens_hash(&first->at_rest.matrix, sizeof first->at_rest.matrix, as_box);
    for (size_t i = 0; asset->is_cut && i < asset->part_count; i++)
        variant = ens_hash(&asset->parts[i].at_rest.node, sizeof first->at_rest.node, variant);
    ens_hull wanted = {.holders = 1, .index = (uint32_t)hulls->all.count};
    snprintf(wanted.key, sizeof wanted.key, "%s:%" PRId32 ":%" PRIx64, first->geometry, asset->node,
             variant);
    uint32_t index = ens_map_get(&hulls->by_key, wanted.key);
    if (index != ENS_NONE) {
        hulls->all.items[index]->holders++;
        return hulls->all.items[index];
    }

    const ens_allocator *alloc = &hulls->by_key.alloc;
    if (!make_shape(alloc, asset, as_box, &wanted, report)) return NULL;
    bool has_room = ens_array_reserve(alloc, &hulls->all, hulls->all.count + 1) &&
                    ens_map_reserve(&hulls->by_key, hulls->all.count + 1);
    ens_hull *hull = has_room ? ens_alloc(alloc, 1, sizeof *hull) : NULL;
    if (!hull) {
        ens_shape_free(alloc, &wanted.shape);
        ens_report_out_of_memory(report);
        return NULL;
    }
    *hull = wanted;
    hulls->all.items[hulls->all.count++] = hull;
    ens_map_put(&hulls->by_key, hull->key, hull->index);
    return hull;
}

void ens_hull_release(ens_hulls *hulls, ens_hull *hull) {
    if (--hull->holders > 0) return;
    ens_hull *last = hulls->all.items[--hulls->all.count];
    last->index = hull->index;
    hulls->all.items[last->index] = last;
    ens_map_remove(&hulls->by_key, hull->key);
    if (last != hull) ens_map_put(&hulls->by_key, last->key, last->index);
    ens_shape_free(&hulls->by_key.alloc, &hull->shape);
    ens_free(&hulls->by_key.alloc, hull);
}

void ens_hulls_free(ens_hulls *hulls) {
    ens_array_free(&hulls->by_key.alloc, &hulls->all);
    ens_map_free(&hulls->by_key);
}
