/* What to draw, and where the vertices go under morphs and skins. */
#include "base/math.h"
#include "kit/model.h"

#include <string.h>

void ens_flat_normals(const float *positions, size_t triangle_count, float *normals) {
    for (size_t i = 0; i < triangle_count; i++, positions += 9, normals += 9) {
        ens_vec3 first = ens_load_vec3(positions);
        ens_store_normal(normals,
                         ens_vec3_cross(ens_vec3_sub(ens_load_vec3(positions + 3), first),
                                        ens_vec3_sub(ens_load_vec3(positions + 6), first)));
        for (size_t j = 3; j < 9; j++) normals[j] = normals[j - 3];
    }
}

static const ens_mat4 *matrix_of(const ens_model *model, const ens_posture *posture, int32_t node) {
    return posture ? &posture->matrices[node] : &model->nodes[node].matrix;
}

static const float *weights_of(const ens_model *model, const ens_posture *posture, int32_t node) {
    return posture ? posture->weights[node] : model->nodes[node].weights;
}

size_t ens_node_draw_count(const ens_model_node *node) {
    if (!node->mesh) return 0;
    return node->mesh->primitive_count * (node->instance_count > 0 ? node->instance_count : 1);
}

ens_model_draw ens_node_draw(const ens_model *model, const ens_posture *posture, int32_t node,
                             size_t index) {
    const ens_model_node *holder = &model->nodes[node];
    const ens_model_mesh *mesh = holder->mesh;
    /* Joints take a skin's vertices all the way to the model's space, whatever its node does. */
    ens_model_draw draw = {
        .primitive = &mesh->primitives[index % mesh->primitive_count],
        .node = node,
        .deforms = holder->skin != NULL,
        .matrix = holder->skin ? ENS_MAT4_IDENTITY : *matrix_of(model, posture, node),
    };
    const float *weights = weights_of(model, posture, node);
    for (size_t i = 0; i < mesh->morph_count && !draw.deforms; i++) draw.deforms = weights[i] != 0;
    if (holder->instance_count > 0) {
        ens_mat4 instance = ens_mat4_from_pose(&holder->instances[index / mesh->primitive_count]);
        draw.matrix = ens_mat4_mul_affine(&draw.matrix, &instance);
    }
    return draw;
}

size_t ens_model_draws(const ens_model *model, int32_t node, const ens_posture *posture,
                       ens_model_draw *draws, size_t capacity) {
    ens_model_span span = ens_model_span_of(model, node);
    size_t total = 0;
    for (int32_t at = span.first; at < span.end; at++) {
        size_t count = ens_node_draw_count(&model->nodes[at]);
        for (size_t i = 0; i < count && total + i < capacity; i++) {
            ens_model_draw *draw = &draws[total + i];
            *draw = ens_node_draw(model, posture, at, i);
            draw->matrix.m[12] += span.offset.x;
            draw->matrix.m[13] += span.offset.y;
            draw->matrix.m[14] += span.offset.z;
        }
        total += count;
    }
    return total;
}

static void add_morph(float *values, const float *offsets, float weight, size_t count) {
    if (!values || !offsets || weight == 0) return;
    for (size_t i = 0; i < count; i++) values[i] += weight * offsets[i];
}

/* By the cofactors, which keep a normal at right angles to its surface under any stretch. */
static ens_vec3 turn_normal(const ens_mat4 *matrix, ens_vec3 normal) {
    ens_vec3 x = ens_mat4_column(matrix, 0), y = ens_mat4_column(matrix, 1);
    ens_vec3 z = ens_mat4_column(matrix, 2);
    ens_vec3 turned = ens_vec3_scale(ens_vec3_cross(y, z), normal.x);
    turned = ens_vec3_add(turned, ens_vec3_scale(ens_vec3_cross(z, x), normal.y));
    turned = ens_vec3_add(turned, ens_vec3_scale(ens_vec3_cross(x, y), normal.z));
    return ens_mat4_determinant(matrix) < 0 ? ens_vec3_scale(turned, -1) : turned;
}

static void skin_vertices(const ens_model_primitive *primitive, const ens_mat4 *palette,
                          float *positions, float *normals) {
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        ens_mat4 blend = {0};
        for (size_t influence = 4 * i; influence < 4 * i + 4; influence++) {
            double weight = primitive->weights[influence];
            const ens_mat4 *joint = &palette[primitive->joints[influence]];
            for (size_t j = 0; weight != 0 && j < 16; j++) blend.m[j] += weight * joint->m[j];
        }
        ens_store_vec3(&positions[3 * i], ens_mat4_point(&blend, ens_load_vec3(&positions[3 * i])));
        if (!normals) continue;
        ens_store_normal(&normals[3 * i], turn_normal(&blend, ens_load_vec3(&normals[3 * i])));
    }
}

bool ens_model_deform(const ens_model *model, const ens_posture *posture,
                      const ens_model_draw *draw, float *positions, float *normals) {
    const ens_model_node *node = &model->nodes[draw->node];
    const ens_model_primitive *primitive = draw->primitive;
    size_t count = 3 * primitive->vertex_count;
    float *smooth = primitive->flat ? NULL : normals;
    memcpy(positions, primitive->positions, count * sizeof(float));
    if (smooth) memcpy(smooth, primitive->normals, count * sizeof(float));
    const float *weights = weights_of(model, posture, draw->node);
    for (size_t i = 0; i < node->mesh->morph_count; i++) {
        add_morph(positions, primitive->morphs[i].positions, weights[i], count);
        add_morph(smooth, primitive->morphs[i].normals, weights[i], count);
    }
    if (node->skin) {
        const ens_model_skin *skin = node->skin;
        ens_mat4 *palette =
            ens_alloc(ens_model_allocator(model), skin->joint_count, sizeof *palette);
        if (!palette) return false;
        for (size_t i = 0; i < skin->joint_count; i++) {
            palette[i] = ens_mat4_mul_affine(matrix_of(model, posture, skin->joints[i]),
                                             &skin->inverse_binds[i]);
        }
        skin_vertices(primitive, palette, positions, smooth);
        ens_free(ens_model_allocator(model), palette);
    } else if (smooth) {
        for (size_t i = 0; i < count; i += 3)
            ens_store_normal(&smooth[i], ens_load_vec3(&smooth[i]));
    }
    if (normals && primitive->flat) ens_flat_normals(positions, primitive->triangle_count, normals);
    return true;
}
