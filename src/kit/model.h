/* What a model holds beyond its public fields. */
#ifndef ENS_KIT_MODEL_H
#define ENS_KIT_MODEL_H

#include "base/arena.h"
#include "base/math.h"
#include "ensemble/kit.h"

typedef struct ens_owned_model {
    ens_model model; /* first, so that a pointer to one is a pointer to the other */
    ens_arena arena; /* holds this too */
    size_t references;
    ens_outline outline;
} ens_owned_model;

static inline const ens_allocator *ens_model_allocator(const ens_model *model) {
    return &((const ens_owned_model *)model)->arena.alloc;
}

/* The nodes from `first` up to `end` are what an ens_mesh draws, moved by `offset`. */
typedef struct ens_model_span {
    int32_t first, end;
    ens_vec3 offset;
} ens_model_span;

/* Empty for a NULL model, and for a node that it lacks. */
ens_model_span ens_model_span_of(const ens_model *model, int32_t node);

bool ens_span_has_outside_joints(const ens_model *model, ens_model_span span);

/* Whether a clip can move those nodes: itself, through an ancestor, or through their joints. */
bool ens_clip_moves(const ens_model *model, const ens_model_clip *clip, ens_model_span span);

/* A node's own draws, in the model's space: each primitive, at each instance. */
size_t ens_node_draw_count(const ens_model_node *node);
ens_model_draw ens_node_draw(const ens_model *model, const ens_posture *posture, int32_t node,
                             size_t index);

/* Gives the three vertices of each triangle its normal. */
void ens_flat_normals(const float *positions, size_t triangle_count, float *normals);

static inline ens_vec3 ens_load_vec3(const float *at) {
    return (ens_vec3){at[0], at[1], at[2]};
}

static inline void ens_store_vec3(float *at, ens_vec3 v) {
    at[0] = (float)v.x;
    at[1] = (float)v.y;
    at[2] = (float)v.z;
}

/* Stores a direction with unit length; up, where it has none. */
static inline void ens_store_normal(float *at, ens_vec3 direction) {
    double length = ens_vec3_length(direction);
    bool has_one = length > 0 && isfinite(length);
    ens_store_vec3(at, has_one ? ens_vec3_scale(direction, 1 / length) : (ens_vec3){0, 1, 0});
}

#endif
