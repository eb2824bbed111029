/* A world document as one GLB. */
#include "world/pack/export_glb.h"

#include "base/files.h"
#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "kit/model.h"
#include "kit/prefab.h"
#include "world/document/document.h"
#include "world/shapes.h"

/* Indices are into the exporter's arrays, and ENS_NONE is none. */
typedef struct exported {
    uint32_t prefab;
    uint32_t first_inner; /* the glTF node where its copy of the prefab starts */
    uint32_t first_child, next_sibling;
} exported;

typedef struct world_exporter {
    const ens_world_doc *doc;
    ens_glb glb;
    ENS_ARRAY(ens_prefab) prefabs;
    ens_model_primitive *shapes[ENS_DOC_MODEL];
    exported *objects;
    uint32_t inner_count; /* the glTF has all the prefabs' nodes first, and then the objects */
} world_exporter;

/* ---- An object's material, on copies of its meshes ---- */

static ens_model_material finished(ens_model_material material, const ens_surface *surface) {
    for (size_t i = 0; surface->has_tint && i < 3; i++) material.base_color[i] *= surface->tint[i];
    if (surface->has_roughness) material.roughness = surface->roughness;
    if (surface->has_metalness) material.metallic = surface->metalness;
    if (surface->emission == 0) return material;

    /* glTF has one emissive map, which the colour's can be only if the model gives no light. */
    float light[3], brightest = 1, own = 0;
    for (size_t i = 0; i < 3; i++) {
        own += material.emissive[i];
        light[i] = material.emissive[i] * material.emissive_strength +
                   material.base_color[i] * surface->emission;
        brightest = fmaxf(brightest, light[i]);
    }
    if (own == 0)
        material.textures[ENS_TEXTURE_EMISSIVE] = material.textures[ENS_TEXTURE_BASE_COLOR];
    for (size_t i = 0; i < 3; i++) material.emissive[i] = light[i] / brightest;
    material.emissive_strength = brightest;
    return material;
}

static bool finish_mesh(ens_arena *arena, ens_model_mesh *mesh, const ens_surface *surface) {
    size_t count = mesh->primitive_count;
    ens_model_primitive *primitives =
        ens_arena_copy(arena, mesh->primitives, count, sizeof *primitives);
    ens_model_material *materials = ENS_NEW(arena, ens_model_material, count);
    if (!primitives || !materials) return false;
    for (size_t i = 0; i < count; i++) {
        materials[i] = finished(*primitives[i].material, surface);
        primitives[i].material = &materials[i];
    }
    mesh->primitives = primitives;
    return true;
}

static const ens_model *finish_model(ens_arena *arena, const ens_model *source,
                                     const ens_surface *surface) {
    ens_model *model = ens_arena_copy(arena, source, 1, sizeof(ens_owned_model));
    ens_model_mesh *meshes =
        ens_arena_copy(arena, source->meshes, source->mesh_count, sizeof *meshes);
    ens_model_node *nodes = ens_arena_copy(arena, source->nodes, source->node_count, sizeof *nodes);
    if (!model || !meshes || !nodes) return source;
    for (size_t i = 0; i < source->mesh_count; i++) {
        if (!finish_mesh(arena, &meshes[i], surface)) return source;
    }
    for (size_t i = 0; i < source->node_count; i++) {
        if (nodes[i].mesh) nodes[i].mesh = &meshes[nodes[i].mesh - source->meshes];
    }
    model->meshes = meshes;
    model->nodes = nodes;
    return model;
}

/* A model of one node. NULL if memory runs out. */
static const ens_model *model_of_shape(world_exporter *out, ens_solid_shape shape) {
    ens_arena *arena = &out->glb.arena;
    if (!out->shapes[shape]) out->shapes[shape] = ens_solid_shape_make(&arena->alloc, shape);
    ens_model_mesh *mesh = ENS_NEW(arena, ens_model_mesh, 1);
    ens_model_node *node = ENS_NEW(arena, ens_model_node, 1);
    ens_owned_model *owned = ENS_NEW(arena, ens_owned_model, 1);
    if (!out->shapes[shape] || !mesh || !node || !owned) return NULL;
    *mesh = (ens_model_mesh){ens_solid_shape_name(shape), out->shapes[shape], 1, 0};
    *node = (ens_model_node){.name = "",
                             .parent = -1,
                             .end = 1,
                             .pose = {.rotation = ENS_QUAT_IDENTITY, .scale = {1, 1, 1}},
                             .local = ENS_MAT4_IDENTITY,
                             .matrix = ENS_MAT4_IDENTITY,
                             .mesh = mesh};
    owned->model = (ens_model){.nodes = node, .node_count = 1, .meshes = mesh, .mesh_count = 1};
    owned->outline.node_count = 1;
    return &owned->model;
}

static uint32_t prefab_of_object(world_exporter *out, const ens_doc_object *object) {
    const double look[] = {object->mesh, object->model, object->material, object->model_scale};
    uint64_t identity = ens_hash(look, sizeof look, 0);
    uint32_t index = ens_glb_recall(&out->glb, "prefab", identity);
    if (index != ENS_NONE) return index;

    const ens_model *model = object->mesh == ENS_DOC_MODEL
                                 ? out->doc->models[object->model].model
                                 : model_of_shape(out, (ens_solid_shape)object->mesh);
    const ens_doc_material *material = &out->doc->materials.items[object->material];
    if (model && material->key) model = finish_model(&out->glb.arena, model, &material->surface);
    ens_mesh mesh = {.node = ENS_WHOLE_SCENE, .scale = object->model_scale};
    if (!model || !ens_array_push(&out->glb.arena.alloc, &out->prefabs,
                                  ens_prefab_plan(&out->glb, &mesh, model))) {
        out->glb.arena.failed = true;
        return ENS_NONE;
    }
    return ens_glb_note(&out->glb, "prefab", identity, (uint32_t)out->prefabs.count - 1);
}

/* ---- Nodes and scenes ---- */

static void add_meshes(world_exporter *out) {
    const ens_world_doc *doc = out->doc;
    for (size_t i = 0; i < doc->object_count; i++)
        out->objects[i] = (exported){ENS_NONE, 0, ENS_NONE, ENS_NONE};
    for (uint32_t i = (uint32_t)doc->object_count; i-- > 0;) {
        if (doc->objects[i].parent == ENS_NONE) continue;
        exported *above = &out->objects[doc->objects[i].parent];
        out->objects[i].next_sibling = above->first_child;
        above->first_child = i;
    }
    for (size_t i = 0; i < doc->object_count && !ens_glb_has_failed(&out->glb); i++) {
        const ens_doc_object *object = &doc->objects[i];
        exported *node = &out->objects[i];
        if (object->mesh != ENS_DOC_NO_MESH && object->visible)
            node->prefab = prefab_of_object(out, object);
        if (node->prefab == ENS_NONE) continue;
        node->first_inner = out->glb.lists[ENS_GLTF_NODES].count;
        ens_prefab_write(&out->glb, &out->prefabs.items[node->prefab], object->id);
    }
    out->inner_count = out->glb.lists[ENS_GLTF_NODES].count;
}

/* Importers shorten and change names, so the id is here too. */
static void write_extras(ens_json_writer *writer, const char *id, const ens_json *source,
                         const char *const *names, size_t count) {
    ens_write_object(writer, "extras");
    ens_write_string(writer, "id", id);
    ENS_JSON_EACH (member, source) {
        if (!ens_is_among(member->key, names, count)) ens_write_value(writer, member->key, member);
    }
    ens_write_object_end(writer);
}

static void add_object(world_exporter *out, const ens_doc_object *object, const exported *node) {
    static const char *const in_the_node[] = {"entityId", "parent", "position",
                                              "rotation", "scale",  "modelScale"};
    const ens_prefab none = {.own_mesh = ENS_NONE, .first_root = ENS_NONE};
    const ens_prefab *prefab = node->prefab == ENS_NONE ? &none : &out->prefabs.items[node->prefab];
    ens_json_writer item = ens_glb_begin(&out->glb, ENS_GLTF_NODES);
    ens_write_string(&item, "name", object->id);
    ens_glb_write_pose(&item, &object->pose);
    if (prefab->own_mesh != ENS_NONE) ens_write_number(&item, "mesh", prefab->own_mesh);
    if (prefab->first_root != ENS_NONE || node->first_child != ENS_NONE) {
        ens_write_array(&item, "children");
        for (uint32_t at = prefab->first_root; at != ENS_NONE;
             at = prefab->nodes[at].next_sibling) {
            ens_write_number(&item, NULL, node->first_inner + at);
        }
        for (uint32_t at = node->first_child; at != ENS_NONE; at = out->objects[at].next_sibling) {
            ens_write_number(&item, NULL, out->inner_count + at);
        }
        ens_write_array_end(&item);
    }
    write_extras(&item, object->id, object->source, in_the_node, ENS_COUNT(in_the_node));
    ens_glb_end(&out->glb, ENS_GLTF_NODES, &item);
}

static void add_place(world_exporter *out, const ens_doc_place *place) {
    static const char *const in_the_scene[] = {"id", "objects"};
    ens_json_writer item = ens_glb_begin(&out->glb, ENS_GLTF_SCENES);
    ens_write_string(&item, "name", place->id);
    if (place->object_count > 0) {
        ens_write_array(&item, "nodes");
        for (uint32_t i = place->first_object; i < place->first_object + place->object_count; i++) {
            if (out->doc->objects[i].parent == ENS_NONE)
                ens_write_number(&item, NULL, out->inner_count + i);
        }
        ens_write_array_end(&item);
    }
    write_extras(&item, place->id, place->source, in_the_scene, ENS_COUNT(in_the_scene));
    ens_glb_end(&out->glb, ENS_GLTF_SCENES, &item);
}

static void add_world(world_exporter *out) {
    const ens_world_doc *doc = out->doc;
    add_meshes(out);
    for (size_t i = 0; i < doc->object_count && !ens_glb_has_failed(&out->glb); i++) {
        add_object(out, &doc->objects[i], &out->objects[i]);
    }
    add_place(out, &doc->places[doc->start]);
    for (size_t i = 0; i < doc->place_count; i++) {
        if (i != doc->start) add_place(out, &doc->places[i]);
    }
}

bool ens_world_doc_glb(const ens_world_doc *doc, const char *path, ens_buffer *bytes,
                       ens_report *report) {
    world_exporter out = {.doc = doc, .glb = ens_glb_make(&bytes->alloc)};
    out.objects = ENS_NEW(&out.glb.arena, exported, doc->object_count);
    if (out.objects) add_world(&out);
    bool is_whole = ens_glb_finish(&out.glb, path, bytes, report);
    for (size_t i = 0; i < ENS_COUNT(out.shapes); i++) ens_free(&bytes->alloc, out.shapes[i]);
    ens_array_free(&bytes->alloc, &out.prefabs);
    ens_glb_free(&out.glb);
    return is_whole;
}

bool ens_world_doc_export_glb(const ens_world_doc *doc, const ens_env *env, const char *path,
                              ens_report *report) {
    if (!doc || !path) {
        return ens_report_error(report, "cannot-write", path, "there is no %s to export",
                                doc ? "path" : "world");
    }
    ens_buffer bytes = {.alloc = env ? env->alloc : (ens_allocator){0}};
    bool is_written = ens_world_doc_glb(doc, path, &bytes, report) &&
                      ens_file_save(env, path, bytes.bytes, bytes.size, report);
    ens_buffer_free(&bytes);
    return is_written;
}
