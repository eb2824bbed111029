/* The meshes and materials of shots, smoke, shields and conduits. */
#include "combat.h"

#include <stdio.h>

// clang-format off
#define GLOWING(r, g, b, strength)                                                                 \
    {.has_tint = true, .tint = {0.1f * (r), 0.1f * (g), 0.1f * (b)},                               \
     .emissive = {(strength) * (r), (strength) * (g), (strength) * (b)}}
#define BURNING(r, g, b, glow)                                                                     \
    {.has_tint = true, .tint = {0.7f * (r), 0.7f * (g), 0.7f * (b)}, .emission = (glow) / 0.7f}
#define MATT(r, g, b) {.has_tint = true, .tint = {r, g, b}, .has_roughness = true, .roughness = 1}

static const struct {
    const char *id;
    ens_surface surface;
} materials[] = {
    {"combat/live", GLOWING(0.05f, 0.8f, 1.0f, 1.3f)},
    {"combat/dark", MATT(0.03f, 0.03f, 0.035f)},
    {"combat/home-shot", GLOWING(1.0f, 0.55f, 0.0f, 2.0f)},
    {"combat/other-shot", GLOWING(1.0f, 0.02f, 0.03f, 1.3f)},
    {"combat/missile", GLOWING(1.0f, 0.75f, 0.5f, 1.6f)},
    {"combat/flash", BURNING(1.0f, 0.66f, 0.08f, 1.0f)},
    {"combat/flame", BURNING(1.0f, 0.26f, 0.005f, 0.65f)},
    {"combat/ember", BURNING(0.7f, 0.06f, 0.005f, 0.45f)},
    {"combat/soot", MATT(0.035f, 0.03f, 0.03f)},
    {"combat/smoke", MATT(0.13f, 0.125f, 0.125f)},
    {"combat/steam", {.emission = 0.35f}},
    {"combat/shield", GLOWING(0.15f, 0.7f, 1.0f, 1.6f)},
};

/* One with an opacity is a faceted ball of our own, with 8 * 4 ^ `splits` faces. */
typedef struct mesh_look {
    const char *name;
    const char *opacity;
    int splits;
    ens_solid_shape shape;
} mesh_look;

static const mesh_look meshes[] = {
    {"rod", .shape = ENS_SOLID_CYLINDER},
    {"cone", .shape = ENS_SOLID_CONE},
    {"chunk", .shape = ENS_SOLID_BOX},
    {"ball", .opacity = "1", .splits = 1},
    {"puff", .opacity = "0.75", .splits = 1},
    {"bubble", .opacity = "0.16", .splits = 3},
};

static const char ball_gltf[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],"
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"
    "\"materials\": [{\"alphaMode\": \"%s\", \"pbrMetallicRoughness\":"
    "  {\"baseColorFactor\": [1, 1, 1, %s], \"metallicFactor\": 0}}],"
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": %d, \"type\": \"VEC3\","
    "  \"min\": [-0.5, -0.5, -0.5], \"max\": [0.5, 0.5, 0.5]}],"
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": %d}], \"buffers\": [{\"byteLength\": %d}]}";
// clang-format on

enum { MOST_CORNERS = 8 * 3 * 64, JSON_BYTES = 640, HEADER_BYTES = 28 };

static uint8_t *put_word(uint8_t *at, uint32_t word) {
    for (int i = 0; i < 4; i++) *at++ = (uint8_t)(word >> 8 * i);
    return at;
}

/* A face of an octahedron, quartered again and again and pushed out onto the ball. */
static uint8_t *put_face(uint8_t *at, ens_vec3 a, ens_vec3 b, ens_vec3 c, int splits) {
    if (splits > 0) {
        ens_vec3 ab = direction_or(plus(a, b), a), bc = direction_or(plus(b, c), b);
        ens_vec3 ca = direction_or(plus(c, a), c);
        at = put_face(at, a, ab, ca, splits - 1);
        at = put_face(at, ab, b, bc, splits - 1);
        at = put_face(at, ca, bc, c, splits - 1);
        return put_face(at, ab, bc, ca, splits - 1);
    }
    const ens_vec3 corners[] = {a, b, c};
    for (int i = 0; i < 9; i++) {
        float number = (float)(axis_of(corners[i / 3], i % 3) / 2);
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        at = put_word(at, bits);
    }
    return at;
}

/* A surface has no opacity, but a model's material has: so this is a GLB, made on the spot. */
static ens_model *make_ball(arena *self, const mesh_look *look, ens_report *report) {
    uint8_t glb[HEADER_BYTES + JSON_BYTES + 12 * MOST_CORNERS];
    int splits = look->splits, corners = 8 * 3 << 2 * splits, bytes = 12 * corners;
    uint32_t total = HEADER_BYTES + JSON_BYTES + (uint32_t)bytes;
    uint8_t *at = put_word(put_word(put_word(glb, 0x46546C67), 2), total);
    at = put_word(put_word(at, JSON_BYTES), 0x4E4F534A);
    const char *mode = strcmp(look->opacity, "1") == 0 ? "OPAQUE" : "BLEND";
    size_t size = (size_t)snprintf((char *)at, JSON_BYTES, ball_gltf, mode, look->opacity, corners,
                                   bytes, bytes);
    memset(at + size, ' ', JSON_BYTES - size);
    at = put_word(put_word(at + JSON_BYTES, (uint32_t)bytes), 0x004E4942);
    for (int i = 0; i < 8; i++) {
        ens_vec3 x = {i & 1 ? 1 : -1, 0, 0}, y = {0, i & 2 ? 1 : -1, 0}, z = {0, 0, i & 4 ? 1 : -1};
        at = x.x * y.y * z.z > 0 ? put_face(at, x, y, z, splits) : put_face(at, x, z, y, splits);
    }
    ens_model_desc desc = {"ball.glb", glb, total, {.alloc = self->memory.alloc}};
    return ens_model_load(&desc, report);
}

/* Each arena has meshes of its own, so that it can take them away when it ends. */
label ens_combat_mesh_id(const arena *self, const char *name) {
    return ens_combat_join(self->prefix.text, "/", name);
}

bool ens_combat_define_looks(arena *self) {
    ens_report report = ens_combat_report(self);
    for (size_t i = 0; i < COUNT(materials) && report.errors == 0; i++)
        ens_define_material(self->world, materials[i].id, &materials[i].surface, &report);
    for (size_t i = 0; i < COUNT(meshes) && report.errors == 0; i++) {
        ens_model *model = meshes[i].opacity ? make_ball(self, &meshes[i], &report) : NULL;
        ens_mesh_desc desc = {.model = model, .shape = meshes[i].shape};
        label id = ens_combat_mesh_id(self, meshes[i].name);
        ens_define_mesh(self->world, id.text, &desc, &report);
        ens_model_release(model);
    }
    return ens_combat_settle(self, &report, report.errors == 0);
}

label ens_combat_craft_look(arena *self, const ens_mesh *mesh) {
    if (!mesh || !mesh->model) return ens_combat_label("chunk");
    uint64_t hash = ens_combat_hash(ens_combat_hash(0, mesh->library), mesh->name);
    label name;
    snprintf(name.text, sizeof name.text, "craft-%016llx", (unsigned long long)hash);

    craft_model *known = NULL;
    for (size_t i = 0; !known && i < self->craft_models.count; i++) {
        if (strcmp(self->craft_models.items[i].id.text, name.text) == 0)
            known = &self->craft_models.items[i];
    }
    if (!known && (known = APPEND(&self->memory, &self->craft_models))) known->id = name;
    if (!known || (known->model == mesh->model && known->scale == mesh->scale)) return name;

    ens_report report = ens_combat_report(self);
    ens_mesh_desc desc = {mesh->model, .has_node = mesh->node != ENS_WHOLE_SCENE,
                          .node = mesh->node, .scale = mesh->scale};
    label id = ens_combat_mesh_id(self, name.text);
    if (ens_combat_settle(self, &report, ens_define_mesh(self->world, id.text, &desc, &report)))
        *known = (craft_model){name, mesh->model, mesh->scale};
    return name;
}

static void forget_mesh(arena *self, const char *name) {
    label id = ens_combat_mesh_id(self, name);
    ens_define_mesh(self->world, id.text, NULL, NULL);
}

void ens_combat_forget_looks(arena *self) {
    if (!self->prefix.text[0]) return;
    for (size_t i = 0; i < COUNT(meshes); i++) forget_mesh(self, meshes[i].name);
    for (size_t i = 0; i < self->craft_models.count; i++)
        forget_mesh(self, self->craft_models.items[i].id.text);
}
