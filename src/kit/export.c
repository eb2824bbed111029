/* A built scene as one GLB. */
#include "base/files.h"
#include "base/report.h"
#include "build/scene.h"
#include "kit/extras.h"
#include "kit/prefab.h"

/* A piece, or the root. Indices are into the exporter's arrays, and ENS_NONE is none. */
typedef struct exported_node {
    ens_piece piece;
    uint32_t prefab;
    uint32_t first_inner; /* the glTF node where its copy of the prefab starts */
    uint32_t first_child, next_sibling;
} exported_node;

typedef struct exporter {
    ens_scene *scene;
    ens_glb glb;
    ENS_ARRAY(ens_prefab) prefabs;
    exported_node *nodes; /* the root, then the pieces */
    uint32_t node_count;
    uint32_t inner_count; /* the glTF has all the prefabs' nodes first, and then these */
} exporter;

static uint32_t prefab_of(exporter *out, const ens_mesh *mesh) {
    uint32_t index = ens_glb_recall(&out->glb, "prefab", (uintptr_t)mesh);
    if (index != ENS_NONE) return index;
    /* Another loader's models mean nothing to us. */
    bool is_ours = out->scene->layout.content->shelf.loader.open == ens_kit_loader().open;
    ens_prefab prefab = ens_prefab_plan(&out->glb, mesh, is_ours ? mesh->model : NULL);
    if (!ens_array_push(&out->glb.arena.alloc, &out->prefabs, prefab)) {
        out->glb.arena.failed = true;
        return ENS_NONE;
    }
    return ens_glb_note(&out->glb, "prefab", (uintptr_t)mesh, (uint32_t)out->prefabs.count - 1);
}

static bool link_pieces(exporter *out) {
    out->node_count = (uint32_t)ens_piece_count(out->scene) + 1;
    out->nodes = ENS_NEW(&out->glb.arena, exported_node, out->node_count);
    /* No piece has slot 0, so a missing parent comes out as node 0, the root. */
    uint32_t *node_of_slot = ENS_NEW(&out->glb.arena, uint32_t, out->scene->slots.count + 1);
    if (!out->nodes || !node_of_slot) return false;
    for (uint32_t i = 0; i < out->node_count; i++) {
        ens_piece piece = i > 0 ? ens_piece_at(out->scene, i - 1) : (ens_piece){0};
        out->nodes[i] = (exported_node){piece, ENS_NONE, 0, ENS_NONE, ENS_NONE};
        node_of_slot[piece.slot] = i;
    }
    for (uint32_t i = out->node_count; i-- > 1;) {
        ens_piece parent = ens_describe(out->scene, out->nodes[i].piece).parent;
        exported_node *above = &out->nodes[node_of_slot[parent.slot]];
        out->nodes[i].next_sibling = above->first_child;
        above->first_child = i;
    }
    return true;
}

static void add_inner_nodes(exporter *out) {
    for (uint32_t i = 1; i < out->node_count && !ens_glb_has_failed(&out->glb); i++) {
        exported_node *node = &out->nodes[i];
        ens_piece_info piece = ens_describe(out->scene, node->piece);
        if (piece.mesh) node->prefab = prefab_of(out, piece.mesh);
        if (node->prefab == ENS_NONE) continue;
        node->first_inner = out->glb.lists[ENS_GLTF_NODES].count;
        ens_prefab_write(&out->glb, &out->prefabs.items[node->prefab], piece.id);
    }
    out->inner_count = out->glb.lists[ENS_GLTF_NODES].count;
}

static void write_contents(const exporter *out, ens_json_writer *writer,
                           const exported_node *node) {
    const ens_prefab none = {.own_mesh = ENS_NONE, .first_root = ENS_NONE};
    const ens_prefab *prefab = node->prefab == ENS_NONE ? &none : &out->prefabs.items[node->prefab];
    if (prefab->own_mesh != ENS_NONE) ens_write_number(writer, "mesh", prefab->own_mesh);
    if (prefab->first_root == ENS_NONE && node->first_child == ENS_NONE) return;
    ens_write_array(writer, "children");
    for (uint32_t at = prefab->first_root; at != ENS_NONE; at = prefab->nodes[at].next_sibling) {
        ens_write_number(writer, NULL, node->first_inner + at);
    }
    for (uint32_t at = node->first_child; at != ENS_NONE; at = out->nodes[at].next_sibling) {
        ens_write_number(writer, NULL, out->inner_count + at);
    }
    ens_write_array_end(writer);
}

static void add_root_and_scene(exporter *out) {
    const ens_json *document = ens_level_document(out->scene->level);
    ens_pose pose = ens_landing_root_pose(&out->scene->layout.landing);
    const char *name = ens_get_string(document, "name", "");
    ens_json_writer root = ens_glb_begin(&out->glb, ENS_GLTF_NODES);
    /* A level is often named after its main piece, and the name must lead to the piece. */
    if (ens_find_piece(out->scene, name).slot == 0) ens_write_string(&root, "name", name);
    ens_glb_write_pose(&root, &pose);
    write_contents(out, &root, &out->nodes[0]);
    uint32_t index = ens_glb_end(&out->glb, ENS_GLTF_NODES, &root);

    ens_json_writer scene = ens_glb_begin(&out->glb, ENS_GLTF_SCENES);
    ens_write_string(&scene, "name", name);
    ens_write_numbers(&scene, "nodes", &(double){index}, 1);
    ens_write_scene_extras(&scene, out->scene, out->scene->level);
    ens_glb_end(&out->glb, ENS_GLTF_SCENES, &scene);
}

static void add_pieces(exporter *out) {
    for (uint32_t i = 1; i < out->node_count && !ens_glb_has_failed(&out->glb); i++) {
        ens_piece_info piece = ens_describe(out->scene, out->nodes[i].piece);
        ens_json_writer node = ens_glb_begin(&out->glb, ENS_GLTF_NODES);
        ens_write_string(&node, "name", piece.id);
        ens_glb_write_pose(&node, &piece.pose);
        write_contents(out, &node, &out->nodes[i]);
        ens_write_piece_extras(&node, &piece);
        ens_glb_end(&out->glb, ENS_GLTF_NODES, &node);
    }
}

bool ens_export_glb(ens_scene *scene, const ens_env *env, const char *path, ens_report *report) {
    if (!scene || !path) {
        return ens_report_error(report, "cannot-write", path, "there is no %s to export",
                                scene ? "path" : "scene");
    }
    ens_allocator alloc = env ? env->alloc : (ens_allocator){0};
    exporter out = {.scene = scene, .glb = ens_glb_make(&alloc)};
    if (link_pieces(&out)) {
        add_inner_nodes(&out);
        add_root_and_scene(&out);
        add_pieces(&out);
    }
    ens_buffer bytes = {.alloc = alloc};
    bool is_written = ens_glb_finish(&out.glb, path, &bytes, report) &&
                      ens_file_save(env, path, bytes.bytes, bytes.size, report);
    ens_buffer_free(&bytes);
    ens_array_free(&alloc, &out.prefabs);
    ens_glb_free(&out.glb);
    return is_written;
}
