/* From a kit's mesh to a shape. */
#include "physics/shape.h"

#include "base/affine.h"
#include "base/report.h"
#include "kit/model.h"

#include <inttypes.h>

static void copy_triangles(const ens_model_draw *draw, const float *positions, ens_triangle *out) {
    const ens_model_primitive *primitive = draw->primitive;
    bool mirrors = ens_mat4_determinant(&draw->matrix) < 0;
    for (size_t i = 0; i < primitive->triangle_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t vertex = primitive->indices[3 * i + (mirrors ? 2 - corner : corner)];
            ens_vec3 at = ens_carry_point(&draw->matrix, ens_load_vec3(&positions[3 * vertex]));
            ens_store_vec3(out[i].corners[corner], at);
        }
    }
}

static bool copy_draw(const ens_allocator *alloc, const ens_model *model,
                      const ens_model_draw *draw, ens_triangle *out) {
    if (!draw->deforms) {
        copy_triangles(draw, draw->primitive->positions, out);
        return true;
    }
    float *positions = ens_alloc(alloc, draw->primitive->vertex_count, sizeof(float[3]));
    bool is_deformed = positions && ens_model_deform(model, NULL, draw, positions, NULL);
    if (is_deformed) copy_triangles(draw, positions, out);
    ens_free(alloc, positions);
    return is_deformed;
}

ens_triangle *ens_triangles_of_draws(const ens_allocator *alloc, const ens_model *model,
                                     const ens_model_draw *draws, size_t draw_count, size_t *count,
                                     ens_report *report) {
    uint64_t total = 0;
    for (size_t i = 0; i < draw_count; i++) total += draws[i].primitive->triangle_count;
    if (total > ENS_BVH_MOST_ITEMS) {
        ens_report_error(report, "limit-exceeded", NULL,
                         "a mesh has %" PRIu64 " triangles, and a solid may have %d", total,
                         ENS_BVH_MOST_ITEMS);
        return NULL;
    }
    ens_triangle *triangles = ens_alloc(alloc, (size_t)total, sizeof *triangles);
    bool is_whole = triangles != NULL;
    *count = 0;
    for (size_t i = 0; is_whole && i < draw_count; i++) {
        is_whole = copy_draw(alloc, model, &draws[i], &triangles[*count]);
        *count += draws[i].primitive->triangle_count;
    }
    if (is_whole) return triangles;
    ens_free(alloc, triangles);
    ens_report_out_of_memory(report);
    return NULL;
}

static size_t count_triangles(const ens_mesh *mesh) {
    const ens_model *model = mesh->model;
    if (!model) return 0;
    return mesh->node == ENS_WHOLE_SCENE ? model->triangle_count
                                         : model->nodes[mesh->node].triangle_count;
}

bool ens_shape_of_mesh(const ens_allocator *alloc, const ens_mesh *mesh, ens_shape *shape,
                       ens_report *report) {
    *shape = (ens_shape){0};
    size_t count = count_triangles(mesh);
    if (count == 0) return true;
    if (count > ENS_BVH_MOST_ITEMS) {
        return ens_report_error(report, "limit-exceeded", mesh->path,
                                "mesh \"%s\" has %zu triangles, and a solid may have %d",
                                mesh->name, count, ENS_BVH_MOST_ITEMS);
    }
    size_t draw_count = ens_model_draws(mesh->model, mesh->node, NULL, NULL, 0);
    ens_model_draw *draws = ens_alloc(alloc, draw_count, sizeof *draws);
    if (!draws) return ens_report_out_of_memory(report);
    ens_model_draws(mesh->model, mesh->node, NULL, draws, draw_count);
    ens_triangle *triangles =
        ens_triangles_of_draws(alloc, mesh->model, draws, draw_count, &count, report);
    ens_free(alloc, draws);
    if (!triangles) return false;
    bool is_made = ens_shape_make(alloc, triangles, count, shape);
    ens_free(alloc, triangles);
    return is_made || ens_report_out_of_memory(report);
}
