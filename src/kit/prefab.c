#include "kit/prefab.h"

#include "base/math.h"

static uint32_t add_box(ens_glb *glb, ens_bounds bounds) {
    /* Bits 0, 1 and 2 of a corner choose the greater x, y and z. */
    static const uint8_t corners[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                        2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    static const ens_model_material pink = {.name = "placeholder",
                                            .base_color = {1, 0.1f, 0.6f, 1},
                                            .roughness = 1,
                                            .emissive_strength = 1};
    if (ens_bounds_is_empty(bounds)) return ENS_NONE;
    uint64_t hash = ens_hash(&bounds, sizeof bounds, 0);
    uint32_t known = ens_glb_recall(glb, "box", hash);
    if (known != ENS_NONE) return known;
    float positions[3 * ENS_COUNT(corners)];
    for (size_t i = 0; i < ENS_COUNT(corners); i++) {
        ens_store_vec3(&positions[3 * i], (ens_vec3){corners[i] & 1 ? bounds.max.x : bounds.min.x,
                                                     corners[i] & 2 ? bounds.max.y : bounds.min.y,
                                                     corners[i] & 4 ? bounds.max.z : bounds.min.z});
    }
    ens_model_primitive primitive = {.vertex_count = ENS_COUNT(corners),
                                     .positions = positions,
                                     .material = &pink,
                                     .flat = true};
    /* Meshes are known by their address, so each box needs one of its own. */
    ens_model_mesh *mesh = ENS_NEW(&glb->arena, ens_model_mesh, 1);
    if (!mesh) return ENS_NONE;
    *mesh = (ens_model_mesh){.name = "placeholder", .primitives = &primitive, .primitive_count = 1};
    return ens_glb_note(glb, "box", hash, ens_glb_mesh(glb, mesh));
}

static bool is_identity(const ens_mat4 *matrix) {
    for (size_t i = 0; i < 16; i++) {
        if (matrix->m[i] != (i % 5 == 0)) return false;
    }
    return true;
}

/* The place of a model's node in the prefab, or ENS_NONE. */
static uint32_t find_node(const ens_prefab *prefab, int32_t source) {
    uint32_t low = 0, high = prefab->node_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (prefab->nodes[middle].source == source) return middle;
        if (prefab->nodes[middle].source < source) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return ENS_NONE;
}

/* The mesh's own nodes, and above them their ancestors, which turn and scale them. */
static void choose_nodes(ens_glb *glb, ens_prefab *prefab, ens_model_span span, bool has_holder) {
    const ens_model *model = prefab->model;
    bool needs_all = ens_span_has_outside_joints(model, span);
    int32_t first = needs_all ? 0 : span.first;
    int32_t end = needs_all ? (int32_t)model->node_count : span.end;
    uint32_t count = (uint32_t)(end - first) + has_holder;
    for (int32_t at = model->nodes[first].parent; at >= 0; at = model->nodes[at].parent) count++;
    prefab->nodes = ENS_NEW(&glb->arena, ens_prefab_node, count);
    if (!prefab->nodes) return;
    prefab->node_count = count;
    for (int32_t at = end - 1; count > 0;) {
        bool draws =
            at >= span.first && at < span.end && ens_node_draw_count(&model->nodes[at]) > 0;
        prefab->nodes[--count] = (ens_prefab_node){at, draws, ENS_NONE, ENS_NONE};
        if (at >= 0) at = at > first ? at - 1 : model->nodes[at].parent;
    }
}

static void link_prefab_nodes(ens_prefab *prefab) {
    for (uint32_t i = prefab->node_count; i-- > 0;) {
        ens_prefab_node *node = &prefab->nodes[i];
        uint32_t parent = ENS_NONE;
        if (node->source >= 0)
            parent = find_node(prefab, prefab->model->nodes[node->source].parent);
        uint32_t *first =
            parent == ENS_NONE ? &prefab->first_root : &prefab->nodes[parent].first_child;
        node->next_sibling = *first;
        *first = i;
    }
}

/* The prefab's node that a channel moves, or ENS_NONE. */
static uint32_t find_channel_node(const ens_prefab *prefab, const ens_model_channel *channel) {
    uint32_t at = find_node(prefab, channel->node);
    bool lacks_mesh = at != ENS_NONE && !prefab->nodes[at].draws;
    return channel->target == ENS_CHANNEL_WEIGHTS && lacks_mesh ? ENS_NONE : at;
}

static bool moves_in(const ens_prefab *prefab, const ens_model_clip *clip) {
    for (size_t i = 0; i < clip->channel_count; i++) {
        if (find_channel_node(prefab, &clip->channels[i]) != ENS_NONE) return true;
    }
    return false;
}

static bool ends_early(const ens_prefab *prefab, const ens_model_clip *clip) {
    for (size_t i = 0; i < clip->channel_count; i++) {
        const ens_model_channel *channel = &clip->channels[i];
        bool is_last = channel->times[channel->key_count - 1] >= clip->seconds;
        if (is_last && find_channel_node(prefab, channel) != ENS_NONE) return false;
    }
    return moves_in(prefab, clip);
}

ens_prefab ens_prefab_plan_alone(ens_glb *glb, const ens_model *model, ens_model_span span) {
    ens_prefab prefab = {.model = model,
                         .own_mesh = ENS_NONE,
                         .first_root = ENS_NONE,
                         .holder = {span.offset, ENS_QUAT_IDENTITY, {1, 1, 1}},
                         .span = span};
    /* glTF wants the joints of a skin under one root. */
    bool has_holder = !ens_vec3_equal(span.offset, (ens_vec3){0, 0, 0}) ||
                      ens_span_has_outside_joints(model, span);
    choose_nodes(glb, &prefab, span, has_holder);
    link_prefab_nodes(&prefab);
    for (size_t i = 0; i < model->clip_count; i++) {
        prefab.is_animated |= moves_in(&prefab, &model->clips[i]);
        prefab.needs_clock |= ends_early(&prefab, &model->clips[i]);
    }
    return prefab;
}

ens_prefab ens_prefab_plan(ens_glb *glb, const ens_mesh *mesh, const ens_model *model) {
    ens_prefab prefab = {.model = model, .own_mesh = ENS_NONE, .first_root = ENS_NONE};
    if (!model) prefab.own_mesh = add_box(glb, mesh->bounds);
    ens_model_span span = ens_model_span_of(model, mesh->node);
    if (!model || span.first == span.end) return prefab;

    double scale = mesh->scale;
    prefab.holder =
        (ens_pose){ens_vec3_scale(span.offset, scale), ENS_QUAT_IDENTITY, {scale, scale, scale}};
    ens_mat4 holder = ens_mat4_from_pose(&prefab.holder);
    choose_nodes(glb, &prefab, span, !is_identity(&holder));
    link_prefab_nodes(&prefab);
    for (size_t i = 0; i < model->clip_count && !prefab.is_animated; i++) {
        prefab.is_animated = moves_in(&prefab, &model->clips[i]);
    }

    const ens_model_node *top = &model->nodes[span.first];
    ens_mat4 placed = ens_mat4_mul_affine(&holder, &top->matrix);
    bool is_plain = !prefab.is_animated && !top->skin && !top->weights && !top->instance_count;
    if (span.end - span.first == 1 && is_plain && is_identity(&placed)) {
        if (ens_node_draw_count(top) > 0) prefab.own_mesh = ens_glb_mesh(glb, top->mesh);
        prefab.node_count = 0;
        prefab.first_root = ENS_NONE;
    }
    return prefab;
}

/* With the piece's id in front, no inner name can be taken for a piece's. */
static void write_inner_name(ens_glb *glb, ens_json_writer *item, const char *piece_id,
                             const char *name) {
    if (piece_id) name = ens_arena_format(&glb->arena, "%s:%s", piece_id, name);
    ens_write_string(item, "name", name);
}

static uint32_t add_skin(ens_glb *glb, const ens_prefab *prefab, const ens_model_skin *source,
                         uint32_t base) {
    ens_json_writer skin = ens_glb_begin(glb, ENS_GLTF_SKINS);
    ens_write_number(&skin, "inverseBindMatrices", ens_glb_inverse_binds(glb, source));
    ens_write_array(&skin, "joints");
    for (size_t i = 0; i < source->joint_count; i++) {
        ens_write_number(&skin, NULL, base + find_node(prefab, source->joints[i]));
    }
    ens_write_array_end(&skin);
    return ens_glb_end_shared(glb, ENS_GLTF_SKINS, &skin);
}

static void add_node(ens_glb *glb, const ens_prefab *prefab, const ens_prefab_node *planned,
                     const char *piece_id, uint32_t base) {
    const ens_model_node *source =
        planned->source < 0 ? NULL : &prefab->model->nodes[planned->source];
    ens_json_writer node = ens_glb_begin(glb, ENS_GLTF_NODES);
    bool is_own = planned->source >= prefab->span.first && planned->source < prefab->span.end;
    if (source && source->name[0] && (piece_id || is_own)) {
        write_inner_name(glb, &node, piece_id, source->name);
    }
    ens_glb_write_pose(&node, source ? &source->pose : &prefab->holder);
    if (source && planned->draws) {
        ens_glb_write_mesh_use(glb, &node, source);
        if (source->skin)
            ens_write_number(&node, "skin", add_skin(glb, prefab, source->skin, base));
    }
    if (planned->first_child != ENS_NONE) {
        ens_write_array(&node, "children");
        for (uint32_t at = planned->first_child; at != ENS_NONE;) {
            ens_write_number(&node, NULL, base + at);
            at = prefab->nodes[at].next_sibling;
        }
        ens_write_array_end(&node);
    }
    ens_glb_end(glb, ENS_GLTF_NODES, &node);
}

static void write_clock_sampler(ens_glb *glb, ens_json_writer *samplers, double seconds) {
    float time = (float)seconds;
    ens_glb_array times = {.values = &time, .count = 1, .width = 1, .with_range = true};
    ens_write_object(samplers, NULL);
    ens_write_number(samplers, "input", ens_glb_accessor(glb, times));
    ens_write_number(samplers, "output",
                     ens_glb_accessor(glb, (ens_glb_array){.count = 1, .width = 3}));
    ens_write_object_end(samplers);
}

static void write_channel(ens_json_writer *channels, size_t sampler, uint32_t node,
                          ens_channel_target target) {
    ens_write_object(channels, NULL);
    ens_write_number(channels, "sampler", (double)sampler);
    ens_write_object(channels, "target");
    ens_write_number(channels, "node", node);
    ens_write_string(channels, "path", ens_gltf_channel_targets[target]);
    ens_write_object_end(channels);
    ens_write_object_end(channels);
}

static void add_animation(ens_glb *glb, const ens_prefab *prefab, const ens_model_clip *clip,
                          const char *piece_id, uint32_t base) {
    ens_json_writer animation = ens_glb_begin(glb, ENS_GLTF_ANIMATIONS);
    write_inner_name(glb, &animation, piece_id, clip->name);
    ens_write_array(&animation, "samplers");
    for (size_t i = 0; i < clip->channel_count; i++) {
        if (find_channel_node(prefab, &clip->channels[i]) == ENS_NONE) continue;
        ens_glb_write_sampler(glb, &animation, &clip->channels[i]);
    }
    bool has_clock = prefab->needs_clock && ends_early(prefab, clip);
    if (has_clock) write_clock_sampler(glb, &animation, clip->seconds);
    ens_write_array_end(&animation);
    ens_write_array(&animation, "channels");
    size_t sampler = 0;
    for (size_t i = 0; i < clip->channel_count; i++) {
        uint32_t target = find_channel_node(prefab, &clip->channels[i]);
        if (target == ENS_NONE) continue;
        write_channel(&animation, sampler++, base + target, clip->channels[i].target);
    }
    if (has_clock) {
        write_channel(&animation, sampler, base + prefab->node_count, ENS_CHANNEL_TRANSLATION);
    }
    ens_write_array_end(&animation);
    ens_glb_end(glb, ENS_GLTF_ANIMATIONS, &animation);
}

void ens_prefab_write(ens_glb *glb, const ens_prefab *prefab, const char *piece_id) {
    uint32_t base = glb->lists[ENS_GLTF_NODES].count;
    for (uint32_t i = 0; i < prefab->node_count; i++) {
        add_node(glb, prefab, &prefab->nodes[i], piece_id, base);
    }
    if (prefab->needs_clock) {
        ens_json_writer clock = ens_glb_begin(glb, ENS_GLTF_NODES);
        ens_glb_end(glb, ENS_GLTF_NODES, &clock);
    }
    for (size_t i = 0; prefab->is_animated && i < prefab->model->clip_count; i++) {
        const ens_model_clip *clip = &prefab->model->clips[i];
        if (moves_in(prefab, clip)) add_animation(glb, prefab, clip, piece_id, base);
    }
}
