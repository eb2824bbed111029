/* Playing clips. Like base/math.h, this gives the same bits on every machine. */
#include "base/math.h"
#include "kit/model.h"

#include <string.h>

typedef struct owned_posture {
    ens_posture posture; /* first, so that a pointer to one is a pointer to the other */
    ens_arena arena;     /* holds this too */
    ens_mat4 *matrices;
} owned_posture;

/* A moment between two keys, which are one and the same outside the channel's time. */
typedef struct interval {
    size_t key, next;
    double fraction, seconds;
} interval;

static interval find_interval(const ens_model_channel *channel, double seconds) {
    size_t key = 0, next = channel->key_count - 1;
    if (seconds >= channel->times[next]) return (interval){.key = next, .next = next};
    if (!(seconds >= channel->times[0])) return (interval){0};
    while (next - key > 1) {
        size_t middle = key + (next - key) / 2;
        *(channel->times[middle] <= seconds ? &key : &next) = middle;
    }
    double length = (double)channel->times[next] - channel->times[key];
    return (interval){key, next, (seconds - channel->times[key]) / length, length};
}

static double sample_number(const ens_model_channel *channel, interval now, size_t index) {
    size_t width = channel->width;
    double t = now.fraction;
    if (channel->interpolation != ENS_INTERPOLATE_CUBIC) {
        double from = channel->values[now.key * width + index];
        double to = channel->values[now.next * width + index];
        return channel->interpolation == ENS_INTERPOLATE_STEP ? from : from + t * (to - from);
    }
    const float *before = &channel->values[3 * now.key * width + index];
    const float *after = &channel->values[3 * now.next * width + index];
    double from = before[width], leaving = before[2 * width] * now.seconds;
    double to = after[width], arriving = after[0] * now.seconds;
    double eased = t * t * (3 - 2 * t);
    return from + eased * (to - from) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

static ens_vec3 sample_vec3(const ens_model_channel *channel, interval now) {
    return (ens_vec3){sample_number(channel, now, 0), sample_number(channel, now, 1),
                      sample_number(channel, now, 2)};
}

/* The angle, up to a right one, that has this cosine. */
static double arc_cosine(double cosine) {
    double sine = sqrt(1 - cosine * cosine), angle = 2 * sine / (1 + cosine);
    /* Each step adds the sine of what is still lacking, which cubes the error. */
    for (int step = 0; step < 4; step++) {
        ens_sin_cos guess = ens_sin_cos_radians(angle);
        angle += sine * guess.cos - cosine * guess.sin;
    }
    return angle;
}

/* At an even speed, the short way round. */
static ens_quat slerp(const float *from, const float *to, double t) {
    double cosine = 0, blend[4];
    for (size_t i = 0; i < 4; i++) cosine += (double)from[i] * to[i];
    double from_weight = 1 - t, to_weight = t;
    if (fabs(cosine) < 1 - 1e-6) {
        double angle = arc_cosine(fabs(cosine));
        from_weight = ens_sin_cos_radians((1 - t) * angle).sin;
        to_weight = ens_sin_cos_radians(t * angle).sin;
    }
    if (cosine < 0) to_weight = -to_weight;
    for (size_t i = 0; i < 4; i++) blend[i] = from_weight * from[i] + to_weight * to[i];
    return ens_quat_normalize((ens_quat){blend[0], blend[1], blend[2], blend[3]});
}

static ens_quat sample_rotation(const ens_model_channel *channel, interval now) {
    if (channel->interpolation == ENS_INTERPOLATE_LINEAR) {
        return slerp(&channel->values[4 * now.key], &channel->values[4 * now.next], now.fraction);
    }
    ens_vec3 axis = sample_vec3(channel, now);
    return ens_quat_normalize((ens_quat){axis.x, axis.y, axis.z, sample_number(channel, now, 3)});
}

static void apply_channel(ens_posture *posture, const ens_model_channel *channel, double seconds) {
    interval now = find_interval(channel, seconds);
    ens_pose *pose = &posture->poses[channel->node];
    switch (channel->target) {
    case ENS_CHANNEL_TRANSLATION: pose->at = sample_vec3(channel, now); break;
    case ENS_CHANNEL_ROTATION: pose->rotation = sample_rotation(channel, now); break;
    case ENS_CHANNEL_SCALE: pose->scale = sample_vec3(channel, now); break;
    case ENS_CHANNEL_WEIGHTS:
        for (size_t i = 0; i < channel->width; i++) {
            posture->weights[channel->node][i] = (float)sample_number(channel, now, i);
        }
        break;
    }
}

static bool same_pose(const ens_pose *a, const ens_pose *b) {
    ens_quat p = a->rotation, q = b->rotation;
    return ens_vec3_equal(a->at, b->at) && ens_vec3_equal(a->scale, b->scale) && p.x == q.x &&
           p.y == q.y && p.z == q.z && p.w == q.w;
}

void ens_posture_update(ens_posture *posture) {
    if (!posture) return;
    ens_mat4 *matrices = ((owned_posture *)posture)->matrices;
    for (size_t i = 0; i < posture->model->node_count; i++) {
        const ens_model_node *node = &posture->model->nodes[i];
        const ens_pose *pose = &posture->poses[i];
        /* At rest the file's own matrix counts, which a pose may only come close to. */
        ens_mat4 local = same_pose(pose, &node->pose) ? node->local : ens_mat4_from_pose(pose);
        matrices[i] =
            node->parent < 0 ? local : ens_mat4_mul_affine(&matrices[node->parent], &local);
    }
}

void ens_posture_sample(ens_posture *posture, int32_t clip, double seconds) {
    if (!posture) return;
    const ens_model *model = posture->model;
    for (size_t i = 0; i < model->node_count; i++) {
        const ens_model_node *node = &model->nodes[i];
        posture->poses[i] = node->pose;
        if (!node->weights) continue;
        memcpy(posture->weights[i], node->weights, node->mesh->morph_count * sizeof(float));
    }
    if (clip >= 0 && (size_t)clip < model->clip_count) {
        for (size_t i = 0; i < model->clips[clip].channel_count; i++) {
            apply_channel(posture, &model->clips[clip].channels[i], seconds);
        }
    }
    ens_posture_update(posture);
}

ens_posture *ens_posture_make(const ens_model *model) {
    if (!model) return NULL;
    ens_arena arena = {.alloc = *ens_model_allocator(model)};
    owned_posture *owned = ENS_NEW(&arena, owned_posture, 1);
    ens_pose *poses = ENS_NEW(&arena, ens_pose, model->node_count);
    ens_mat4 *matrices = ENS_NEW(&arena, ens_mat4, model->node_count);
    float **weights = ENS_NEW(&arena, float *, model->node_count);
    for (size_t i = 0; weights && i < model->node_count; i++) {
        const ens_model_node *node = &model->nodes[i];
        if (node->weights) weights[i] = ENS_NEW(&arena, float, node->mesh->morph_count);
    }
    if (arena.failed || !owned || !poses || !matrices || !weights) {
        ens_arena_free(&arena);
        return NULL;
    }
    *owned = (owned_posture){{ens_model_retain(model), poses, weights, matrices}, arena, matrices};
    ens_posture_sample(&owned->posture, -1, 0);
    return &owned->posture;
}

void ens_posture_free(ens_posture *posture) {
    if (!posture) return;
    const ens_model *model = posture->model;
    ens_arena_free(&((owned_posture *)posture)->arena);
    ens_model_release(model);
}
