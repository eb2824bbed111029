/* A model, or one mesh of it, as a GLB of its own. */
#include "kit/artifact.h"

#include "base/base64.h"
#include "base/math.h"
#include "base/report.h"
#include "base/sha256.h"
#include "kit/prefab.h"

typedef struct owned_artifact {
    ens_artifact artifact; /* first, so that a pointer to one is a pointer to the other */
    ens_buffer glb, json;
    ens_digest digest;
} owned_artifact;

typedef struct artifact_writer {
    ens_glb glb;
    const ens_model *model;
    ens_model_span span;
    ENS_ARRAY(double) roots;
} artifact_writer;

static void add_artifact_root(artifact_writer *out, uint32_t node) {
    if (!ens_array_push(&out->glb.arena.alloc, &out->roots, node)) out->glb.arena.failed = true;
}

/* ---- At rest ---- */

static bool bake_primitive(artifact_writer *out, const ens_model_draw *draw,
                           ens_model_primitive *baked) {
    *baked = *draw->primitive;
    baked->joints = NULL;
    if (!draw->deforms) return true;
    float *positions = ens_arena_alloc(&out->glb.arena, 6 * baked->vertex_count, sizeof(float));
    if (!positions) return false;
    float *normals = positions + 3 * baked->vertex_count;
    baked->positions = positions;
    baked->normals = normals;
    return ens_model_deform(out->model, NULL, draw, positions, normals);
}

/* The node's mesh with no joints or morphs, in the shape that they give it at rest. */
static const ens_model_mesh *resting_mesh(artifact_writer *out, int32_t node) {
    const ens_model_mesh *mesh = out->model->nodes[node].mesh;
    bool is_plain = mesh->morph_count == 0;
    for (size_t i = 0; i < mesh->primitive_count; i++) is_plain &= !mesh->primitives[i].joints;
    if (is_plain) return mesh;

    ens_model_mesh *baked = ENS_NEW(&out->glb.arena, ens_model_mesh, 1);
    ens_model_primitive *primitives =
        ENS_NEW(&out->glb.arena, ens_model_primitive, mesh->primitive_count);
    if (!baked || !primitives) return NULL;
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        ens_model_draw draw = ens_node_draw(out->model, NULL, node, i);
        if (!bake_primitive(out, &draw, &primitives[i])) return NULL;
    }
    *baked = (ens_model_mesh){mesh->name, primitives, mesh->primitive_count, 0};
    return baked;
}

static void write_resting_mesh(artifact_writer *out, ens_json_writer *item, int32_t node) {
    /* The GLB knows things by their addresses, so the copy must not share one with the next. */
    ens_model_node *copy =
        ens_arena_copy(&out->glb.arena, &out->model->nodes[node], 1, sizeof *copy);
    if (copy) copy->mesh = resting_mesh(out, node);
    if (!copy || !copy->mesh) {
        out->glb.arena.failed = true;
        return;
    }
    copy->weights = NULL;
    ens_glb_write_mesh_use(&out->glb, item, copy);
}

static bool draws_a_skin(const ens_model_node *node) {
    return node->skin && ens_node_draw_count(node) > 0;
}

static void add_resting_node(artifact_writer *out, int32_t index, bool is_at_origin) {
    const ens_model_node *nodes = out->model->nodes, *node = &nodes[index];
    ens_json_writer item = ens_glb_begin(&out->glb, ENS_GLTF_NODES);
    if (node->name[0] && !draws_a_skin(node)) ens_write_string(&item, "name", node->name);
    ens_pose pose = node->pose;
    if (is_at_origin) pose.at = (ens_vec3){0, 0, 0};
    ens_glb_write_pose(&item, &pose);
    if (!node->skin && ens_node_draw_count(node) > 0) write_resting_mesh(out, &item, index);
    if (node->end > index + 1) {
        ens_write_array(&item, "children");
        for (int32_t child = index + 1; child < node->end; child = nodes[child].end) {
            ens_write_number(&item, NULL, child - out->span.first);
        }
        ens_write_array_end(&item);
    }
    ens_glb_end(&out->glb, ENS_GLTF_NODES, &item);
}

/* Those above a mesh turn and scale it. They get no names, for subsystems must not match them. */
static uint32_t add_ancestors(artifact_writer *out, int32_t node, uint32_t top) {
    const ens_model_node *nodes = out->model->nodes;
    for (int32_t at = nodes[node].parent; at >= 0; at = nodes[at].parent) {
        ens_pose pose = {.rotation = nodes[at].pose.rotation, .scale = nodes[at].pose.scale};
        bool turns = pose.rotation.x != 0 || pose.rotation.y != 0 || pose.rotation.z != 0;
        if (!turns && ens_vec3_equal(pose.scale, (ens_vec3){1, 1, 1})) continue;
        ens_json_writer item = ens_glb_begin(&out->glb, ENS_GLTF_NODES);
        ens_glb_write_pose(&item, &pose);
        ens_write_numbers(&item, "children", &(double){top}, 1);
        top = ens_glb_end(&out->glb, ENS_GLTF_NODES, &item);
    }
    return top;
}

/* A skin's vertices lie in the model's space whatever its node does, so it becomes a root. */
static void add_resting_skin(artifact_writer *out, int32_t index) {
    const char *name = out->model->nodes[index].name;
    ens_json_writer item = ens_glb_begin(&out->glb, ENS_GLTF_NODES);
    if (name[0]) ens_write_string(&item, "name", name);
    ens_glb_write_pose(&item, &(ens_pose){out->span.offset, ENS_QUAT_IDENTITY, {1, 1, 1}});
    write_resting_mesh(out, &item, index);
    add_artifact_root(out, ens_glb_end(&out->glb, ENS_GLTF_NODES, &item));
}

static void add_resting_nodes(artifact_writer *out, bool is_one_mesh) {
    const ens_model_node *nodes = out->model->nodes;
    ens_model_span span = out->span;
    for (int32_t i = span.first; i < span.end && !ens_glb_has_failed(&out->glb); i++) {
        add_resting_node(out, i, is_one_mesh && i == span.first);
    }
    for (int32_t i = span.first; i < span.end; i = nodes[i].end) {
        add_artifact_root(out, add_ancestors(out, i, (uint32_t)(i - span.first)));
    }
    for (int32_t i = span.first; i < span.end && !ens_glb_has_failed(&out->glb); i++) {
        if (draws_a_skin(&nodes[i])) add_resting_skin(out, i);
    }
}

/* ---- In motion ---- */

/* False, with nothing added, where there is no skin and no clip to keep. */
static bool add_moving_nodes(artifact_writer *out) {
    ens_prefab prefab = ens_prefab_plan_alone(&out->glb, out->model, out->span);
    bool has_skin = false;
    for (int32_t i = out->span.first; i < out->span.end; i++) {
        has_skin |= draws_a_skin(&out->model->nodes[i]);
    }
    if (!has_skin && !prefab.is_animated) return false;
    ens_prefab_write(&out->glb, &prefab, NULL);
    for (uint32_t at = prefab.first_root; at != ENS_NONE; at = prefab.nodes[at].next_sibling) {
        add_artifact_root(out, at);
    }
    if (prefab.needs_clock) add_artifact_root(out, prefab.node_count);
    return true;
}

/* ---- The artifact ---- */

static bool write_artifact_glb(const ens_artifact_desc *desc, owned_artifact *owned,
                               ens_report *report) {
    const ens_allocator *alloc = ens_model_allocator(desc->model);
    artifact_writer out = {
        .glb = ens_glb_make(alloc),
        .model = desc->model,
        .span = ens_model_span_of(desc->model, desc->has_node ? desc->node : ENS_WHOLE_SCENE),
    };
    bool moves = !desc->at_rest && out.span.first < out.span.end && add_moving_nodes(&out);
    if (!moves) add_resting_nodes(&out, desc->has_node);
    owned->artifact.format = moves ? ENS_ANIMATED_ARTIFACT : ENS_STATIC_ARTIFACT;

    ens_json_writer scene = ens_glb_begin(&out.glb, ENS_GLTF_SCENES);
    if (out.roots.count > 0) ens_write_numbers(&scene, "nodes", out.roots.items, out.roots.count);
    ens_glb_end(&out.glb, ENS_GLTF_SCENES, &scene);
    bool is_written = ens_glb_finish(&out.glb, desc->model->path, &owned->glb, report);
    ens_array_free(alloc, &out.roots);
    ens_glb_free(&out.glb);
    return is_written;
}

static bool describe_artifact(owned_artifact *owned, ens_report *report) {
    ens_artifact *artifact = &owned->artifact;
    owned->digest = ens_sha256_of(owned->glb.bytes, owned->glb.size);
    ens_buffer_format(&owned->json, "{\"format\": \"%s\", \"sha256\": \"%s\", \"glb\": \"",
                      artifact->format, owned->digest.hex);
    ens_base64_encode(&owned->json, owned->glb.bytes, owned->glb.size);
    ens_buffer_add_string(&owned->json, "\"}");
    artifact->sha256 = owned->digest.hex;
    artifact->glb = owned->glb.bytes;
    artifact->size = owned->glb.size;
    artifact->json = owned->json.bytes;
    return !owned->json.failed || ens_report_out_of_memory(report);
}

ens_artifact *ens_artifact_make(const ens_artifact_desc *desc, ens_report *report) {
    if (!desc || !desc->model) return NULL;
    const ens_allocator *alloc = ens_model_allocator(desc->model);
    owned_artifact *owned = ens_alloc(alloc, 1, sizeof *owned);
    if (!owned) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *owned = (owned_artifact){.glb.alloc = *alloc, .json.alloc = *alloc};
    if (write_artifact_glb(desc, owned, report) && describe_artifact(owned, report)) {
        return &owned->artifact;
    }
    ens_artifact_free(&owned->artifact);
    return NULL;
}

void ens_artifact_free(ens_artifact *artifact) {
    owned_artifact *owned = (owned_artifact *)artifact;
    if (!owned) return;
    ens_allocator alloc = owned->glb.alloc;
    ens_buffer_free(&owned->glb);
    ens_buffer_free(&owned->json);
    ens_free(&alloc, owned);
}
