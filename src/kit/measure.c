/* Bounds and triangle counts, from the very draws that a renderer gets. */
#include "base/math.h"
#include "kit/gltf.h"

#include <float.h>

/* In steps of one vertex. */
enum { WORK_OF_A_DRAW = 64, WORK_OF_A_JOINT = 8, WORK_OF_SKINNING = 4 };

typedef ENS_ARRAY(float) float_array;

static bool pay_for_node(ens_gltf *gltf, const ens_model_node *node) {
    uint64_t passes = node->skin ? 1 + WORK_OF_SKINNING : 1;
    for (size_t i = 0; i < node->mesh->morph_count; i++) passes += node->weights[i] != 0;
    uint64_t overhead = WORK_OF_A_DRAW + node->mesh->morph_count;
    if (node->skin) overhead += WORK_OF_A_JOINT * (uint64_t)node->skin->joint_count;
    for (size_t i = 0, count = ens_node_draw_count(node); i < count; i++) {
        const ens_model_primitive *primitive =
            &node->mesh->primitives[i % node->mesh->primitive_count];
        uint64_t steps = overhead + passes * primitive->vertex_count + primitive->triangle_count;
        if (!ens_gltf_spend_work(gltf, steps)) return false;
    }
    return true;
}

/* Where the matrix only moves a mesh, its box is that of the vertices, moved. Rounding never swaps
 * two numbers, so this gives the same bits as moving each vertex. */
static bool only_moves(const ens_mat4 *matrix) {
    for (size_t i = 0; i < 12; i++) {
        if (matrix->m[i] != (i % 5 == 0)) return false;
    }
    return true;
}

static void find_extremes(const float *positions, size_t count, float extremes[6]) {
    for (size_t axis = 0; axis < 3; axis++) {
        float low = positions[axis], high = low;
        for (size_t i = 1; i < count; i++) {
            float value = positions[3 * i + axis];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        extremes[axis] = low;
        extremes[3 + axis] = high;
    }
}

static bool add_draw(ens_gltf *gltf, const ens_model_draw *draw, float_array *deformed) {
    const ens_model_primitive *primitive = draw->primitive;
    const float *positions = primitive->positions;
    if (draw->deforms) {
        if (!ens_array_reserve(&gltf->env->alloc, deformed, 3 * primitive->vertex_count) ||
            !deformed->items ||
            !ens_model_deform(&gltf->owned->model, NULL, draw, deformed->items, NULL)) {
            return ens_gltf_out_of_memory(gltf);
        }
        positions = deformed->items;
    }
    size_t count = primitive->vertex_count;
    float extremes[6];
    if (!draw->deforms && only_moves(&draw->matrix)) {
        find_extremes(positions, count, extremes);
        positions = extremes;
        count = 2;
    }
    ens_model_node *node = &gltf->nodes[draw->node];
    for (size_t i = 0; i < count; i++) {
        ens_vec3 point = ens_mat4_point(&draw->matrix, ens_load_vec3(&positions[3 * i]));
        if (!(fabs(point.x) + fabs(point.y) + fabs(point.z) <= FLT_MAX)) {
            return ens_gltf_fail(gltf, NULL, "\"%.64s\" reaches further than a float can hold",
                                 node->name);
        }
        ens_bounds_add(&node->bounds, point);
    }
    node->triangle_count += primitive->triangle_count;
    return true;
}

bool ens_gltf_measure(ens_gltf *gltf) {
    ens_model *model = &gltf->owned->model;
    /* All of it is paid for first, so that a refusal is quick. */
    for (size_t i = 0; i < model->node_count; i++) {
        gltf->nodes[i].bounds = ENS_BOUNDS_EMPTY;
        if (gltf->nodes[i].mesh && !pay_for_node(gltf, &gltf->nodes[i])) return false;
    }
    float_array deformed = {0};
    model->bounds = ENS_BOUNDS_EMPTY;
    for (size_t i = model->node_count; i-- > 0;) {
        const ens_model_node *node = &gltf->nodes[i];
        for (size_t j = 0; j < ens_node_draw_count(node) && !gltf->failed; j++) {
            ens_model_draw draw = ens_node_draw(model, NULL, (int32_t)i, j);
            add_draw(gltf, &draw, &deformed);
        }
        ens_model_node *parent = node->parent < 0 ? NULL : &gltf->nodes[node->parent];
        ens_bounds *bounds = parent ? &parent->bounds : &model->bounds;
        *bounds = ens_bounds_union(*bounds, node->bounds);
        *(parent ? &parent->triangle_count : &model->triangle_count) += node->triangle_count;
    }
    ens_array_free(&gltf->env->alloc, &deformed);
    return !gltf->failed;
}
