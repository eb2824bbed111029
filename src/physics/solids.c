/* A shape for each mesh of a scene, and a hierarchy over the places where they stand. */
#include "ensemble/physics.h"

#include "base/math.h"
#include "base/report.h"
#include "physics/shape.h"

/* In metres: a surface this little above a point is at it. */
#define TOUCHING 1e-6

typedef struct placed_shape {
    ens_mat4 matrix, inverse;
    const ens_shape *shape;
    ens_piece piece;
} placed_shape;

struct ens_solids {
    ens_allocator alloc;
    ens_shape *shapes;
    size_t shape_count;
    placed_shape *placed;
    ens_bvh_item *items; /* in the order of the leaves; each id is an index into `placed` */
    size_t placed_count;
    ens_bvh bvh;
};

/* A batch's own matrices are floats, which would be centimetres out in a large world. */
static void place_shape(ens_solids *solids, const ens_shape *shape, const ens_piece_info *piece) {
    placed_shape *placed = &solids->placed[solids->placed_count];
    ens_bvh_item *item = &solids->items[solids->placed_count];
    *placed = (placed_shape){piece->matrix, .shape = shape, .piece = piece->piece};
    for (size_t i = 0; i < 12; i++) placed->matrix.m[i] *= piece->mesh->scale;
    ens_bounds bounds = ens_bounds_transform(&placed->matrix, ens_bvh_bounds(&shape->bvh));
    if (ens_mat4_invert_affine(&placed->matrix, &placed->inverse) &&
        ens_bvh_box_around(bounds, &item->box)) {
        item->id = (uint32_t)solids->placed_count++;
    }
}

static bool add_scene(ens_solids *solids, ens_scene *scene, ens_report *report) {
    const ens_allocator *alloc = &solids->alloc;
    ens_batch_list batches = ens_batches(scene);
    size_t most_placed = 0;
    for (size_t i = 0; i < batches.count; i++) most_placed += batches.items[i].count;
    solids->shapes = ens_alloc_zeroed(alloc, batches.count, sizeof *solids->shapes);
    solids->placed = ens_alloc(alloc, most_placed, sizeof *solids->placed);
    solids->items = ens_alloc(alloc, most_placed, sizeof *solids->items);
    if (!solids->shapes || !solids->placed || !solids->items) {
        return ens_report_out_of_memory(report);
    }
    for (size_t i = 0; i < batches.count; i++) {
        const ens_batch *batch = &batches.items[i];
        ens_shape *shape = &solids->shapes[solids->shape_count++];
        if (!ens_shape_of_mesh(alloc, batch->mesh, shape, report)) return false;
        for (size_t j = 0; shape->bvh.node_count > 0 && j < batch->count; j++) {
            ens_piece_info piece = ens_describe(scene, batch->pieces[j]);
            if (piece.mesh) place_shape(solids, shape, &piece);
        }
    }
    return ens_bvh_build(alloc, solids->items, solids->placed_count, 1, &solids->bvh) ||
           ens_report_out_of_memory(report);
}

ens_solids *ens_solids_make(ens_scene *scene, const ens_solids_desc *desc, ens_report *report) {
    ens_allocator alloc = desc ? desc->alloc : (ens_allocator){0};
    ens_solids *solids = ens_alloc(&alloc, 1, sizeof *solids);
    if (!solids) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *solids = (ens_solids){.alloc = alloc};
    if (add_scene(solids, scene, report)) return solids;
    ens_solids_free(solids);
    return NULL;
}

void ens_solids_free(ens_solids *solids) {
    if (!solids) return;
    ens_allocator alloc = solids->alloc;
    for (size_t i = 0; i < solids->shape_count; i++) ens_shape_free(&alloc, &solids->shapes[i]);
    ens_bvh_free(&alloc, &solids->bvh);
    ens_free(&alloc, solids->items);
    ens_free(&alloc, solids->placed);
    ens_free(&alloc, solids->shapes);
    ens_free(&alloc, solids);
}

bool ens_cast_ray(const ens_solids *solids, const ens_ray *ray, ens_hit *hit) {
    if (!solids || !ray || !ens_vec3_is_finite(ray->from) || !ens_vec3_is_finite(ray->direction) ||
        ens_vec3_equal(ray->direction, (ens_vec3){0}) || !(ray->max_distance >= 0)) {
        return false;
    }
    ens_vec3 direction = ens_unit_of(ray->direction);
    ens_shape_hit nearest = {.distance = ray->max_distance > 0 ? ray->max_distance : INFINITY};
    const placed_shape *struck = NULL;
    ens_bvh_walk walk;
    ens_bvh_begin(&walk, &solids->bvh, ray->from, direction);
    for (const ens_bvh_node *leaf; (leaf = ens_bvh_next(&walk, nearest.distance));) {
        const placed_shape *placed = &solids->placed[solids->items[leaf->first].id];
        /* The direction keeps its stretch, so that distances along it stay the world's. */
        ens_vec3 offset = ens_vec3_sub(ray->from, ens_mat4_column(&placed->matrix, 3));
        if (ens_shape_cast(placed->shape, ens_mat4_direction(&placed->inverse, offset),
                           ens_mat4_direction(&placed->inverse, direction), ray->skip_backs,
                           &nearest)) {
            struck = placed;
        }
    }
    if (struck && hit) {
        *hit = (ens_hit){nearest.distance, ens_mat4_point(&struck->matrix, nearest.point),
                         ens_placed_normal(&struck->inverse, nearest.normal), struck->piece};
    }
    return struck != NULL;
}

bool ens_solid_below(const ens_solids *solids, ens_vec3 from, double *y) {
    if (!solids || isnan(from.y)) return false;
    from.y = fmin(from.y, ens_bvh_bounds(&solids->bvh).max.y) + TOUCHING;
    ens_hit hit;
    ens_ray ray = {from, .direction = {0, -1, 0}, .skip_backs = true};
    if (!ens_cast_ray(solids, &ray, &hit)) return false;
    *y = hit.point.y;
    return true;
}
