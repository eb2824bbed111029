/* The default scene: its nodes in depth-first order, with their meshes, skins and instances. */
#include "base/math.h"
#include "kit/gltf.h"

#include <float.h>

/* Arrays by the file's node index, but for `sources`, which is by ours. */
typedef struct hierarchy {
    size_t count;
    uint32_t *parents;
    uint32_t *stack;
    const ens_json **sources;
} hierarchy;

static const ens_json *children_of(ens_gltf *gltf, const ens_json *node) {
    return ens_gltf_get(gltf, node, "children", ENS_JSON_ARRAY);
}

/* ENS_NONE after a fault. */
static uint32_t node_index(ens_gltf *gltf, const ens_json *index) {
    const ens_json *node = ens_gltf_follow(gltf, ENS_GLTF_NODES, index);
    if (node) return (uint32_t)ens_gltf_index(gltf, ENS_GLTF_NODES, node);
    ens_gltf_fail(gltf, index, "this must be the index of a node");
    return ENS_NONE;
}

static bool find_parents(ens_gltf *gltf, hierarchy *tree) {
    for (size_t i = 0; i < tree->count; i++) tree->parents[i] = ENS_NONE;
    for (uint32_t i = 0; i < tree->count; i++) {
        const ens_json *children = children_of(gltf, ens_json_at(gltf->lists[ENS_GLTF_NODES], i));
        ENS_JSON_EACH (item, children) {
            uint32_t child = node_index(gltf, item);
            if (child == ENS_NONE) return false;
            if (tree->parents[child] != ENS_NONE) {
                return ens_gltf_fail(gltf, item, "node %u has two parents", (unsigned)child);
            }
            tree->parents[child] = i;
        }
    }
    return !gltf->failed;
}

/* Each climb marks its way, and stops at the way of an earlier one. Meeting its own is a loop. */
static bool check_for_loops(ens_gltf *gltf, const hierarchy *tree) {
    uint32_t *marks = tree->stack;
    for (uint32_t start = 0; start < tree->count; start++) {
        uint32_t at = start;
        for (; at != ENS_NONE && marks[at] == 0; at = tree->parents[at]) marks[at] = start + 1;
        if (at != ENS_NONE && marks[at] == start + 1) {
            return ens_gltf_fail(gltf, ens_json_at(gltf->lists[ENS_GLTF_NODES], at),
                                 "node %u is its own ancestor", (unsigned)at);
        }
    }
    return true;
}

static ens_pose pose_of_matrix(const ens_mat4 *matrix) {
    ens_vec3 axes[3];
    double scale[3];
    for (size_t i = 0; i < 3; i++) {
        scale[i] = ens_vec3_length(ens_mat4_column(matrix, i));
        axes[i] = ens_vec3_normalize(ens_mat4_column(matrix, i));
    }
    if (ens_mat4_determinant(matrix) < 0) {
        scale[0] = -scale[0];
        axes[0] = ens_vec3_scale(axes[0], -1);
    }
    for (size_t i = 0; i < 3; i++) {
        if (scale[i] == 0) axes[i] = ens_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    }
    return (ens_pose){ens_mat4_column(matrix, 3),
                      ens_quat_from_axes(axes[0], axes[1], axes[2]),
                      {scale[0], scale[1], scale[2]}};
}

static void make_affine(ens_mat4 *matrix) {
    matrix->m[3] = matrix->m[7] = matrix->m[11] = 0;
    matrix->m[15] = 1;
}

static void read_transform(ens_gltf *gltf, const ens_json *json, ens_model_node *node) {
    if (ens_gltf_doubles(gltf, json, "matrix", node->local.m, 16)) {
        make_affine(&node->local);
        node->pose = pose_of_matrix(&node->local);
    } else {
        double at[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
        ens_gltf_doubles(gltf, json, "translation", at, 3);
        ens_gltf_doubles(gltf, json, "rotation", turn, 4);
        ens_gltf_doubles(gltf, json, "scale", scale, 3);
        node->pose = (ens_pose){{at[0], at[1], at[2]},
                                ens_quat_normalize((ens_quat){turn[0], turn[1], turn[2], turn[3]}),
                                {scale[0], scale[1], scale[2]}};
        node->local = ens_mat4_from_pose(&node->pose);
    }
    node->matrix = node->parent < 0
                       ? node->local
                       : ens_mat4_mul_affine(&gltf->nodes[node->parent].matrix, &node->local);
    for (size_t i = 0; i < 16; i++) {
        if (fabs(node->matrix.m[i]) > FLT_MAX) {
            ens_gltf_fail(gltf, json, "the node is scaled or moved further than a float can hold");
        }
    }
}

/* Adds a node that has no parent, and all below it. A stack, since the tree can be of any depth. */
static void add_tree(ens_gltf *gltf, hierarchy *tree, uint32_t root) {
    void **made = gltf->made[ENS_GLTF_NODES];
    size_t depth = 0;
    if (!made[root]) tree->stack[depth++] = root;
    while (depth > 0 && !gltf->failed) {
        uint32_t at = tree->stack[--depth], parent = tree->parents[at];
        const ens_json *json = ens_json_at(gltf->lists[ENS_GLTF_NODES], at);
        size_t index = gltf->owned->model.node_count++;
        ens_model_node *node = made[at] = &gltf->nodes[index];
        tree->sources[index] = json;
        node->name = ens_gltf_name(gltf, json);
        node->parent =
            parent == ENS_NONE ? -1 : (int32_t)((ens_model_node *)made[parent] - gltf->nodes);
        node->end = (int32_t)index + 1;
        read_transform(gltf, json, node);
        const ens_json *children = children_of(gltf, json);
        for (size_t i = ens_json_count(children); i-- > 0;) {
            tree->stack[depth++] = (uint32_t)children->items[i].number;
        }
    }
}

static bool add_scene_nodes(ens_gltf *gltf, hierarchy *tree) {
    const ens_json *scene =
        ens_gltf_follow(gltf, ENS_GLTF_SCENES, ens_json_get(&gltf->doc->root, "scene"));
    if (!scene) scene = ens_json_at(gltf->lists[ENS_GLTF_SCENES], 0);
    /* A file with no scene is a bare set of nodes, and what its author wants is all of them. */
    for (uint32_t i = 0; !scene && i < tree->count; i++) {
        if (tree->parents[i] == ENS_NONE) add_tree(gltf, tree, i);
    }
    const ens_json *roots = ens_gltf_get(gltf, scene, "nodes", ENS_JSON_ARRAY);
    ENS_JSON_EACH (item, roots) {
        uint32_t root = node_index(gltf, item);
        if (root == ENS_NONE) return false;
        if (tree->parents[root] != ENS_NONE) {
            return ens_gltf_fail(gltf, item, "node %u has a parent, and so cannot be a root",
                                 (unsigned)root);
        }
        add_tree(gltf, tree, root);
    }
    const ens_json *extras = ens_json_get(scene, "extras");
    gltf->owned->model.extras = ens_json_copy(&gltf->owned->arena, extras);
    if (gltf->owned->arena.failed) ens_gltf_out_of_memory(gltf);
    return !gltf->failed;
}

static int32_t find_joint(ens_gltf *gltf, hierarchy *tree, const ens_json *index) {
    void **made = gltf->made[ENS_GLTF_NODES];
    uint32_t joint = node_index(gltf, index);
    if (joint == ENS_NONE) return 0;
    if (!made[joint]) {
        uint32_t root = joint;
        while (tree->parents[root] != ENS_NONE) root = tree->parents[root];
        add_tree(gltf, tree, root);
    }
    return gltf->failed ? 0 : (int32_t)((ens_model_node *)made[joint] - gltf->nodes);
}

static const ens_model_skin *read_skin(ens_gltf *gltf, hierarchy *tree, const ens_json *json) {
    void **made = ens_gltf_made(gltf, ENS_GLTF_SKINS, json);
    if (*made) return *made;
    const ens_json *list = ens_gltf_need(gltf, json, "joints", ENS_JSON_ARRAY);
    size_t count = ens_json_count(list);
    const ens_gltf_accessor *binds =
        ens_gltf_accessor_at(gltf, ens_json_get(json, "inverseBindMatrices"), 16);
    if (binds && binds->count < count) {
        ens_gltf_fail(gltf, json, "the skin has %zu joints but %zu inverse bind matrices", count,
                      binds->count);
    }
    int32_t *joints = ens_gltf_keep(gltf, count, sizeof *joints);
    ens_mat4 *matrices = ens_gltf_keep(gltf, count, sizeof *matrices);
    if (!joints || !matrices) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        joints[i] = find_joint(gltf, tree, ens_json_at(list, i));
        matrices[i] = ENS_MAT4_IDENTITY;
        if (!binds) continue;
        float values[16];
        if (!ens_gltf_decode(binds, &i, 1, 16, values)) {
            ens_gltf_fail(gltf, binds->json, "it holds a number that is not finite");
        }
        for (size_t j = 0; j < 16; j++) matrices[i].m[j] = values[j];
        make_affine(&matrices[i]);
    }
    ens_model_skin *skin = *made = &gltf->skins[gltf->owned->model.skin_count++];
    *skin = (ens_model_skin){ens_gltf_name(gltf, json), count, joints, matrices};
    return skin;
}

static void read_instances(ens_gltf *gltf, const ens_json *json, ens_model_node *node) {
    static const char *const names[3] = {"TRANSLATION", "ROTATION", "SCALE"};
    const ens_json *instancing = ens_gltf_extension(gltf, json, "EXT_mesh_gpu_instancing");
    const ens_json *attributes = ens_gltf_get(gltf, instancing, "attributes", ENS_JSON_OBJECT);
    const ens_gltf_accessor *parts[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        parts[i] = ens_gltf_accessor_at(gltf, ens_json_get(attributes, names[i]), i == 1 ? 4 : 3);
        if (parts[i] && parts[i]->count > count) count = parts[i]->count;
    }
    for (size_t i = 0; i < 3; i++) {
        if (parts[i] && parts[i]->count != count) {
            ens_gltf_fail(gltf, attributes, "the instances' attributes differ in length");
        }
    }
    ens_pose *poses = count > 0 ? ens_gltf_keep(gltf, count, sizeof *poses) : NULL;
    if (!poses) return;
    for (uint32_t i = 0; i < count; i++) {
        float values[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (size_t j = 0; j < 3; j++) {
            if (parts[j] && !ens_gltf_decode(parts[j], &i, 1, parts[j]->width, values[j])) {
                ens_gltf_fail(gltf, parts[j]->json, "it holds a number that is not finite");
            }
        }
        ens_quat turn = {values[1][0], values[1][1], values[1][2], values[1][3]};
        poses[i] = (ens_pose){ens_load_vec3(values[0]), ens_quat_normalize(turn),
                              ens_load_vec3(values[2])};
    }
    node->instances = poses;
    node->instance_count = count;
}

static void attach_mesh(ens_gltf *gltf, hierarchy *tree, const ens_json *json,
                        ens_model_node *node) {
    const ens_json *mesh_json = ens_gltf_follow(gltf, ENS_GLTF_MESHES, ens_json_get(json, "mesh"));
    const ens_json *skin_json = ens_gltf_follow(gltf, ENS_GLTF_SKINS, ens_json_get(json, "skin"));
    node->mesh = mesh_json ? ens_gltf_mesh(gltf, mesh_json) : NULL;
    if (!node->mesh) return;
    size_t morph_count = node->mesh->morph_count;
    float *weights = morph_count > 0 ? ens_gltf_keep(gltf, morph_count, sizeof *weights) : NULL;
    if (weights) {
        ens_gltf_floats(gltf, mesh_json, "weights", weights, morph_count);
        ens_gltf_floats(gltf, json, "weights", weights, morph_count);
        node->weights = weights;
    }
    size_t joints_needed = gltf->joints_needed[node->mesh - gltf->meshes];
    if (!skin_json || joints_needed == 0) {
        read_instances(gltf, json, node);
        return;
    }
    node->skin = read_skin(gltf, tree, skin_json);
    if (node->skin && node->skin->joint_count < joints_needed) {
        ens_gltf_fail(gltf, json, "its mesh uses joint %zu, and its skin has %zu",
                      joints_needed - 1, node->skin->joint_count);
    }
}

static bool write_outline(ens_gltf *gltf, const hierarchy *tree, size_t count) {
    ens_outline_node *nodes = ens_gltf_keep(gltf, count, sizeof *nodes);
    for (size_t i = 0; nodes && i < count; i++) {
        const ens_model_node *node = &gltf->nodes[i];
        const char *category =
            ens_get_string(ens_json_get(tree->sources[i], "extras"), "category", NULL);
        nodes[i] = (ens_outline_node){
            .name = node->name,
            .parent = node->parent,
            .has_mesh = node->mesh != NULL,
            .category = category ? ens_gltf_keep_string(gltf, category) : NULL,
        };
    }
    gltf->owned->outline.nodes = nodes;
    gltf->owned->outline.node_count = count;
    return !gltf->failed;
}

bool ens_gltf_read_scene(ens_gltf *gltf) {
    hierarchy tree = {.count = ens_json_count(gltf->lists[ENS_GLTF_NODES])};
    tree.parents = ens_gltf_borrow(gltf, tree.count, sizeof *tree.parents);
    tree.stack = ens_gltf_borrow(gltf, tree.count, sizeof *tree.stack);
    tree.sources = ens_gltf_borrow(gltf, tree.count, sizeof *tree.sources);
    if (!tree.parents || !tree.stack || !tree.sources || !find_parents(gltf, &tree) ||
        !check_for_loops(gltf, &tree) || !add_scene_nodes(gltf, &tree)) {
        return false;
    }
    const ens_model *model = &gltf->owned->model;
    size_t scene_count = model->node_count;
    for (size_t i = 0; i < scene_count; i++) {
        attach_mesh(gltf, &tree, tree.sources[i], &gltf->nodes[i]);
    }
    for (size_t i = model->node_count; i-- > 0;) {
        const ens_model_node *node = &gltf->nodes[i];
        if (node->parent >= 0 && node->end > gltf->nodes[node->parent].end) {
            gltf->nodes[node->parent].end = node->end;
        }
    }
    return write_outline(gltf, &tree, scene_count);
}
