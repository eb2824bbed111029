#include "glb.h"

#include "kit/glb.h"

static const ens_model_material materials[MATERIAL_COUNT] = {
    [MATTE] = {.name = "matte",
               .base_color = {1, 1, 1, 1},
               .roughness = 0.9F,
               .emissive_strength = 1},
    [GLOWING] = {.name = "glowing",
                 .base_color = {1, 1, 1, 1},
                 .roughness = 0.9F,
                 .emissive = {1, 0.72F, 0.16F},
                 .emissive_strength = 1},
    [MISTY] = {.name = "misty",
               .base_color = {1, 1, 1, 1},
               .roughness = 1,
               .emissive = {0.9F, 0.9F, 0.92F},
               .emissive_strength = 1},
};

static void store(float *floats, ens_vec3 v) {
    floats[0] = (float)v.x;
    floats[1] = (float)v.y;
    floats[2] = (float)v.z;
}

/* It has no vertices if the arena failed. */
static ens_model_primitive primitive_of(ens_arena *arena, const part *p, material kind) {
    const surface *from = &p->surfaces[kind];
    size_t count = from->vertices.count;
    float *positions = ENS_NEW(arena, float, 10 * count);
    if (!positions) return (ens_model_primitive){.material = &materials[kind]};
    float *normals = positions + 3 * count, *colours = normals + 3 * count;
    for (size_t i = 0; i < count; i++) {
        const vertex *corner = &from->vertices.items[i];
        store(&positions[3 * i], ens_vec3_sub(corner->position, p->pivot));
        store(&normals[3 * i], corner->normal);
        store(&colours[4 * i], corner->colour);
        colours[4 * i + 3] = 1;
    }
    return (ens_model_primitive){.vertex_count = count,
                                 .positions = positions,
                                 .normals = normals,
                                 .colors = colours,
                                 .triangle_count = from->indices.count / 3,
                                 .indices = from->indices.items,
                                 .material = &materials[kind]};
}

/* The writer knows a mesh by its address, so each lives in the arena until the file is done. */
static uint32_t add_mesh(ens_glb *glb, const part *p) {
    ens_model_mesh *mesh = ENS_NEW(&glb->arena, ens_model_mesh, 1);
    ens_model_primitive *primitives = ENS_NEW(&glb->arena, ens_model_primitive, MATERIAL_COUNT);
    if (!mesh || !primitives) return 0;
    *mesh = (ens_model_mesh){.name = p->name, .primitives = primitives};
    for (material kind = MATTE; kind < MATERIAL_COUNT; kind++) {
        if (p->surfaces[kind].indices.count > 0)
            primitives[mesh->primitive_count++] = primitive_of(&glb->arena, p, kind);
    }
    return ens_glb_mesh(glb, mesh);
}

static void write_children(ens_json_writer *node, const model *m, int parent) {
    bool any = false;
    for (int i = 0; i < m->part_count; i++) {
        if (m->parts[i].parent != parent) continue;
        if (!any) ens_write_array(node, "children");
        any = true;
        ens_write_number(node, NULL, i);
    }
    if (any) ens_write_array_end(node);
}

/* A node a part, in the same order. */
static void add_nodes(ens_glb *glb, const model *m) {
    for (int i = 0; i < m->part_count; i++) {
        const part *p = &m->parts[i];
        ens_json_writer node = ens_glb_begin(glb, ENS_GLTF_NODES);
        ens_write_string(&node, "name", p->name);
        ens_write_number(&node, "mesh", add_mesh(glb, p));
        write_children(&node, m, i);
        if (p->parent >= 0) {
            ens_write_vec3(&node, "translation", ens_vec3_sub(p->pivot, m->parts[p->parent].pivot));
        } else {
            ens_write_object(&node, "extras");
            ens_write_string(&node, "category", m->category);
            ens_write_object_end(&node);
        }
        ens_glb_end(glb, ENS_GLTF_NODES, &node);
    }
}

static void write_channel(ens_json_writer *channels, int node) {
    ens_write_object(channels, NULL);
    ens_write_number(channels, "sampler", 0);
    ens_write_object(channels, "target");
    ens_write_number(channels, "node", node);
    ens_write_string(channels, "path", "rotation");
    ens_write_object_end(channels);
    ens_write_object_end(channels);
}

static void add_clip(ens_glb *glb, const spin *clip) {
    enum { KEYS = 5 }; /* a quarter turn apart, so that no player takes the short way round */
    float times[KEYS], turns[4 * KEYS];
    for (size_t i = 0; i < KEYS; i++) {
        double share = (double)i / (KEYS - 1);
        ens_quat turn = ens_quat_about(clip->axis, 360 * share);
        times[i] = (float)(clip->seconds * share);
        store(&turns[4 * i], V(turn.x, turn.y, turn.z));
        turns[4 * i + 3] = (float)turn.w;
    }
    ens_model_channel channel = {.target = ENS_CHANNEL_ROTATION,
                                 .key_count = KEYS,
                                 .times = times,
                                 .width = 4,
                                 .values = turns};
    ens_json_writer animation = ens_glb_begin(glb, ENS_GLTF_ANIMATIONS);
    ens_write_string(&animation, "name", clip->name);
    ens_write_array(&animation, "samplers");
    ens_glb_write_sampler(glb, &animation, &channel);
    ens_write_array_end(&animation);
    ens_write_array(&animation, "channels");
    write_channel(&animation, clip->part);
    ens_write_array_end(&animation);
    ens_glb_end(glb, ENS_GLTF_ANIMATIONS, &animation);
}

bool encode_glb(const model *m, ens_buffer *out, ens_report *report) {
    ens_glb glb = ens_glb_make(&out->alloc);
    add_nodes(&glb, m);
    if (m->clip.name) add_clip(&glb, &m->clip);
    ens_json_writer scene = ens_glb_begin(&glb, ENS_GLTF_SCENES);
    ens_write_raw(&scene, "nodes", "[0]");
    ens_glb_end(&glb, ENS_GLTF_SCENES, &scene);
    bool done = ens_glb_finish(&glb, m->parts[0].name, out, report);
    ens_glb_free(&glb);
    return done;
}
