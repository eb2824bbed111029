/* Reading animations. To play them, see posture.c. */
#include "base/math.h"
#include "base/text.h"
#include "kit/gltf.h"

static const float *read_times(ens_gltf *gltf, ens_gltf_accessor *input) {
    if (input->times) return input->times;
    if (input->count == 0) ens_gltf_fail(gltf, input->json, "an animation needs at least one key");
    const float *times = ens_gltf_keep_all(gltf, input);
    for (size_t i = 1; times && i < input->count; i++) {
        if (times[i] < times[i - 1]) {
            ens_gltf_fail(gltf, input->json, "key %zu of an animation is earlier than key %zu", i,
                          i - 1);
            return NULL;
        }
    }
    input->times = times;
    return times;
}

static void normalize_rotation(float *at) {
    ens_quat unit = ens_quat_normalize((ens_quat){at[0], at[1], at[2], at[3]});
    ens_store_vec3(at, (ens_vec3){unit.x, unit.y, unit.z});
    at[3] = (float)unit.w;
}

static bool read_values(ens_gltf *gltf, const ens_json *sampler, ens_model_channel *channel) {
    channel->interpolation =
        (ens_interpolation)ens_gltf_choice(gltf, sampler, "interpolation", ens_gltf_interpolations,
                                           ENS_COUNT(ens_gltf_interpolations), 0);
    bool is_cubic = channel->interpolation == ENS_INTERPOLATE_CUBIC;
    const ens_gltf_accessor *output =
        ens_gltf_accessor_at(gltf, ens_gltf_need(gltf, sampler, "output", ENS_JSON_NUMBER),
                             channel->target == ENS_CHANNEL_WEIGHTS ? 1 : channel->width);
    if (!output) return false;
    size_t key_width = channel->width * (is_cubic ? 3 : 1);
    if ((uint64_t)output->count * output->width < (uint64_t)channel->key_count * key_width) {
        return ens_gltf_fail(gltf, sampler, "it has too few values for its %zu keys",
                             channel->key_count);
    }
    float *values = ens_gltf_keep_all(gltf, output);
    if (!values) return false;
    float *first_value = values + (is_cubic ? channel->width : 0);
    for (size_t i = 0; channel->target == ENS_CHANNEL_ROTATION && i < channel->key_count; i++) {
        normalize_rotation(first_value + i * key_width);
    }
    channel->values = values;
    if (is_cubic && channel->key_count == 1) {
        channel->interpolation = ENS_INTERPOLATE_STEP;
        channel->values = first_value;
    }
    return true;
}

/* False for a channel that moves nothing in this scene, or something that we do not animate. */
static bool read_target(ens_gltf *gltf, const ens_json *json, ens_model_channel *channel) {
    const ens_json *target = ens_gltf_need(gltf, json, "target", ENS_JSON_OBJECT);
    const ens_json *node_json = ens_gltf_follow(gltf, ENS_GLTF_NODES, ens_json_get(target, "node"));
    const ens_model_node *node = node_json ? *ens_gltf_made(gltf, ENS_GLTF_NODES, node_json) : NULL;
    if (!node) return false;
    const size_t widths[] = {3, 4, 3, node->mesh ? node->mesh->morph_count : 0};
    for (size_t i = 0; i < ENS_COUNT(widths); i++) {
        if (!ens_same(ens_get_string(target, "path", ""), ens_gltf_channel_targets[i])) continue;
        channel->node = (int32_t)(node - gltf->nodes);
        channel->target = (ens_channel_target)i;
        channel->width = widths[i];
        return channel->width > 0;
    }
    return false;
}

/* `movers` has the last clip to move each part of each node, which may be moved only once. */
static void read_clip(ens_gltf *gltf, const ens_json *json, ens_model_clip *clip,
                      const ens_model_clip *(*movers)[4]) {
    const ens_json *samplers = ens_gltf_need(gltf, json, "samplers", ENS_JSON_ARRAY);
    const ens_json *list = ens_gltf_need(gltf, json, "channels", ENS_JSON_ARRAY);
    ens_model_channel *channels = ens_gltf_keep(gltf, ens_json_count(list), sizeof *channels);
    if (!channels) return;
    *clip = (ens_model_clip){.name = ens_gltf_name(gltf, json), .channels = channels};
    ENS_JSON_EACH (item, list) {
        const ens_json *sampler = ens_gltf_follow_in(
            gltf, samplers, "samplers", ens_gltf_need(gltf, item, "sampler", ENS_JSON_NUMBER));
        ens_gltf_accessor *input =
            ens_gltf_accessor_at(gltf, ens_gltf_need(gltf, sampler, "input", ENS_JSON_NUMBER), 1);
        if (!input || !read_times(gltf, input)) return;
        ens_model_channel channel = {.key_count = input->count, .times = input->times};
        clip->seconds = fmax(clip->seconds, channel.times[channel.key_count - 1]);
        if (!read_target(gltf, item, &channel)) continue;
        if (movers[channel.node][channel.target] == clip) continue;
        movers[channel.node][channel.target] = clip;
        if (read_values(gltf, sampler, &channel)) channels[clip->channel_count++] = channel;
    }
}

bool ens_gltf_read_clips(ens_gltf *gltf) {
    ens_model *model = &gltf->owned->model;
    const ens_json *list = gltf->lists[ENS_GLTF_ANIMATIONS];
    if (ens_json_count(list) == 0) return true;
    ens_model_clip *clips = ens_gltf_keep(gltf, list->count, sizeof *clips);
    const ens_model_clip *(*movers)[4] = ens_gltf_borrow(gltf, model->node_count, sizeof *movers);
    if (!clips || !movers) return false;
    for (size_t i = 0; i < list->count; i++) read_clip(gltf, &list->items[i], &clips[i], movers);
    model->clips = clips;
    model->clip_count = list->count;
    return !gltf->failed;
}
