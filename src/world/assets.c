#include "world/assets.h"

#include "base/math.h"
#include "base/number.h"
#include "world/lamp_body.h"
#include "world/primitives.h"
#include "world/shapes.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const flips[] = {"", "-x", "-y", "-xy", "-z", "-xz", "-yz", "-xyz"};

/* Such as "9f3c...:12*0.5-xz": the content, the node, the library's scale and the reflection. */
static void write_id(char *id, size_t capacity, const ens_mesh *mesh, unsigned flip) {
    const ens_model *model = mesh->model;
    if (!model) {
        snprintf(id, capacity, "placeholder:%" PRIx64 "%s",
                 ens_hash(&mesh->bounds, sizeof mesh->bounds, 0), flips[flip]);
        return;
    }
    ens_number_text scale = mesh->scale == 1 ? (ens_number_text){"1"} : ens_number(mesh->scale);
    snprintf(id, capacity, "%" PRIx64 ":%" PRId32 "*%s%s", model->hash, mesh->node, scale.text,
             flips[flip]);
}

static ens_mat4 scale_and_move(ens_vec3 scale, ens_vec3 at) {
    return ens_mat4_from_pose(&(ens_pose){at, ENS_QUAT_IDENTITY, scale});
}

static void describe_placeholder(ens_mesh_asset *asset, ens_bounds bounds, unsigned flip) {
    if (ens_bounds_is_empty(bounds)) bounds = (ens_bounds){{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
    ens_vec3 centre = ens_vec3_scale(ens_vec3_add(bounds.min, bounds.max), 0.5);
    asset->matrix = scale_and_move(ens_flip_vec3(flip, (ens_vec3){1, 1, 1}), (ens_vec3){0});
    asset->parts[0] = (ens_asset_part){
        .geometry = "placeholder",
        .at_rest = {.primitive = ens_placeholder_box(),
                    .matrix = scale_and_move(ens_vec3_sub(bounds.max, bounds.min), centre)},
    };
}

static bool describe_model(ens_mesh_asset *asset, const ens_allocator *alloc, const ens_mesh *mesh,
                           unsigned flip) {
    const ens_model *model = mesh->model;
    ens_model_draw *draws = ens_alloc(alloc, asset->part_count, sizeof *draws);
    uint32_t *flags = draws ? ens_alloc(alloc, model->node_count, sizeof *flags) : NULL;
    if (!flags) {
        ens_free(alloc, draws);
        return false;
    }
    int32_t first = mesh->node == ENS_WHOLE_SCENE ? 0 : mesh->node;
    int32_t end =
        mesh->node == ENS_WHOLE_SCENE ? (int32_t)model->node_count : model->nodes[first].end;
    for (int32_t i = first; i < end; i++) {
        const ens_model_node *node = &model->nodes[i];
        flags[i] = ens_public_name(node->name, NULL);
        if (node->parent >= first) flags[i] |= flags[node->parent];
    }

    ens_model_draws(model, mesh->node, NULL, draws, asset->part_count);
    snprintf(asset->model_key, sizeof asset->model_key, "%" PRIx64, model->hash);
    for (size_t i = 0; i < asset->part_count; i++) {
        const ens_model_mesh *owner = model->nodes[draws[i].node].mesh;
        ens_asset_part *part = &asset->parts[i];
        *part = (ens_asset_part){.at_rest = draws[i], .flags = flags[draws[i].node]};
        snprintf(part->geometry, sizeof part->geometry, "%" PRIx64 "/%td/%td", model->hash,
                 owner - model->meshes, draws[i].primitive - owner->primitives);
    }
    ens_free(alloc, flags);
    ens_free(alloc, draws);

    ens_vec3 scale = {mesh->scale, mesh->scale, mesh->scale};
    asset->matrix = scale_and_move(ens_flip_vec3(flip, scale), (ens_vec3){0});
    asset->model = ens_model_retain(model);
    return true;
}

static ens_mesh_asset *make_asset(const ens_allocator *alloc, const ens_mesh *mesh, unsigned flip) {
    size_t count = mesh->model ? ens_model_draws(mesh->model, mesh->node, NULL, NULL, 0) : 1;
    if (count > SIZE_MAX / 2 / sizeof(ens_asset_part)) return NULL;
    ens_mesh_asset *asset =
        ens_alloc(alloc, 1, sizeof(ens_mesh_asset) + count * sizeof(ens_asset_part));
    if (!asset) return NULL;
    *asset = (ens_mesh_asset){.node = mesh->node, .holders = 1, .part_count = count};
    if (!mesh->model) {
        describe_placeholder(asset, mesh->bounds, flip);
    } else if (!describe_model(asset, alloc, mesh, flip)) {
        ens_free(alloc, asset);
        return NULL;
    }
    return asset;
}

ens_mesh_asset *ens_asset_find(const ens_assets *assets, const char *id) {
    uint32_t index = ens_map_get(&assets->by_id, id);
    return index == ENS_NONE ? NULL : assets->all.items[index];
}

static void free_asset(const ens_assets *assets, ens_mesh_asset *asset) {
    ens_model_release(asset->model);
    ens_free(&assets->by_id.alloc, asset->id);
    ens_free(&assets->by_id.alloc, asset->own_primitives);
    ens_free(&assets->by_id.alloc, asset);
}

static ens_mesh_asset *hold_again(const ens_assets *assets, const char *id) {
    ens_mesh_asset *asset = ens_asset_find(assets, id);
    if (asset) asset->holders++;
    return asset;
}

/* Takes the asset, which may be NULL, and frees it if memory runs out. */
static ens_mesh_asset *add_asset(ens_assets *assets, const char *id, ens_mesh_asset *asset) {
    if (!asset) return NULL;
    asset->id = ens_copy_string(&assets->by_id.alloc, id);
    if (!asset->id ||
        !ens_array_reserve(&assets->by_id.alloc, &assets->all, assets->all.count + 1) ||
        !ens_map_reserve(&assets->by_id, assets->all.count + 1)) {
        free_asset(assets, asset);
        return NULL;
    }
    asset->index = (uint32_t)assets->all.count;
    ens_map_put(&assets->by_id, asset->id, asset->index);
    assets->all.items[assets->all.count++] = asset;
    assets->revision++;
    return asset;
}

ens_mesh_asset *ens_asset_hold(ens_assets *assets, const ens_mesh *mesh, unsigned flip) {
    char id[96];
    write_id(id, sizeof id, mesh, flip);
    ens_mesh_asset *asset = hold_again(assets, id);
    return asset ? asset : add_asset(assets, id, make_asset(&assets->by_id.alloc, mesh, flip));
}

ens_mesh_asset *ens_asset_hold_cut(ens_assets *assets, const ens_mesh_asset *whole,
                                   bool (*is_kept)(const void *user, int32_t node),
                                   const void *user) {
    uint64_t hash = 0;
    for (size_t i = 0; i < whole->part_count; i++) {
        bool kept = is_kept(user, whole->parts[i].at_rest.node);
        hash = ens_hash(kept ? "1" : "0", 1, hash);
    }
    char id[128];
    snprintf(id, sizeof id, "%s/cut:%" PRIx64, whole->id, hash);
    ens_mesh_asset *asset = hold_again(assets, id);
    if (asset) return asset;
    asset = ens_alloc(&assets->by_id.alloc, 1,
                      sizeof *asset + whole->part_count * sizeof(ens_asset_part));
    if (!asset) return NULL;
    *asset = (ens_mesh_asset){.model = ens_model_retain(whole->model),
                              .node = whole->node,
                              .matrix = whole->matrix,
                              .holders = 1,
                              .is_cut = true};
    for (size_t i = 0; i < whole->part_count; i++) {
        if (is_kept(user, whole->parts[i].at_rest.node))
            asset->parts[asset->part_count++] = whole->parts[i];
    }
    return add_asset(assets, id, asset);
}

static ens_mesh_asset *make_lamp(const ens_allocator *alloc, bool is_spot, unsigned flip) {
    ens_model_primitive *primitives = ens_lamp_body_make(alloc, is_spot);
    size_t size = sizeof(ens_mesh_asset) + ENS_LAMP_PARTS * sizeof(ens_asset_part);
    ens_mesh_asset *asset = primitives ? ens_alloc(alloc, 1, size) : NULL;
    if (!asset) {
        ens_free(alloc, primitives);
        return NULL;
    }
    *asset = (ens_mesh_asset){
        .own_primitives = primitives,
        .matrix = scale_and_move(ens_flip_vec3(flip, (ens_vec3){1, 1, 1}), (ens_vec3){0}),
        .holders = 1,
        .part_count = ENS_LAMP_PARTS,
    };
    for (size_t i = 0; i < ENS_LAMP_PARTS; i++) {
        ens_asset_part *part = &asset->parts[i];
        /* The light is inside it, so it must cast no shadow. */
        *part = (ens_asset_part){
            .at_rest = {.primitive = &primitives[i], .matrix = ENS_MAT4_IDENTITY},
            .flags = ENS_NAME_NO_CAST,
            .glows = i == ENS_LAMP_GLASS,
        };
        snprintf(part->geometry, sizeof part->geometry, "lamp:%s/%s", is_spot ? "spot" : "point",
                 primitives[i].material->name);
    }
    return asset;
}

ens_mesh_asset *ens_asset_hold_lamp(ens_assets *assets, bool is_spot, unsigned flip) {
    char id[32];
    snprintf(id, sizeof id, "lamp:%s%s", is_spot ? "spot" : "point", flips[flip]);
    ens_mesh_asset *asset = hold_again(assets, id);
    return asset ? asset : add_asset(assets, id, make_lamp(&assets->by_id.alloc, is_spot, flip));
}

static ens_mesh_asset *make_shape(const ens_allocator *alloc, ens_solid_shape shape, double scale,
                                  unsigned flip) {
    ens_model_primitive *primitive = ens_solid_shape_make(alloc, shape);
    size_t size = sizeof(ens_mesh_asset) + sizeof(ens_asset_part);
    ens_mesh_asset *asset = primitive ? ens_alloc(alloc, 1, size) : NULL;
    if (!asset) {
        ens_free(alloc, primitive);
        return NULL;
    }
    *asset = (ens_mesh_asset){
        .own_primitives = primitive,
        .matrix =
            scale_and_move(ens_flip_vec3(flip, (ens_vec3){scale, scale, scale}), (ens_vec3){0}),
        .holders = 1,
        .part_count = 1,
    };
    ens_asset_part *part = asset->parts;
    *part = (ens_asset_part){.at_rest = {.primitive = primitive, .matrix = ENS_MAT4_IDENTITY}};
    snprintf(part->geometry, sizeof part->geometry, "shape:%s", ens_solid_shape_name(shape));
    return asset;
}

ens_mesh_asset *ens_asset_hold_shape(ens_assets *assets, ens_solid_shape shape, double scale,
                                     unsigned flip) {
    char id[64];
    snprintf(id, sizeof id, "shape:%s*%s%s", ens_solid_shape_name(shape), ens_number(scale).text,
             flips[flip]);
    ens_mesh_asset *asset = hold_again(assets, id);
    return asset ? asset
                 : add_asset(assets, id, make_shape(&assets->by_id.alloc, shape, scale, flip));
}

static ens_mesh_asset *make_described(const ens_allocator *alloc, const ens_mesh_desc *desc) {
    unsigned flip = (desc->mirror_x ? ENS_FLIP_X : 0u) | (desc->mirror_y ? ENS_FLIP_Y : 0u) |
                    (desc->mirror_z ? ENS_FLIP_Z : 0u);
    ens_mesh mesh = {.model = (void *)desc->model,
                     .node = desc->has_node ? desc->node : ENS_WHOLE_SCENE,
                     .scale = desc->scale == 0 ? 1 : desc->scale};
    if (!desc->model) return make_shape(alloc, desc->shape, mesh.scale, flip);
    return make_asset(alloc, &mesh, flip);
}

bool ens_asset_define(ens_assets *assets, const char *id, const ens_mesh_desc *desc) {
    ens_mesh_asset *old = ens_asset_find(assets, id);
    if (desc) {
        ens_mesh_asset *asset = add_asset(assets, id, make_described(&assets->by_id.alloc, desc));
        if (!asset) return false;
        asset->is_defined = true;
    } else {
        ens_map_remove(&assets->by_id, id);
    }
    ens_asset_release(assets, old);
    return true;
}

void ens_asset_release(ens_assets *assets, ens_mesh_asset *asset) {
    if (!asset || --asset->holders > 0) return;
    if (ens_asset_find(assets, asset->id) == asset) ens_map_remove(&assets->by_id, asset->id);
    ens_mesh_asset *last = assets->all.items[assets->all.count - 1];
    if (ens_asset_find(assets, last->id) == last)
        ens_map_put(&assets->by_id, last->id, asset->index);
    last->index = asset->index;
    assets->all.items[last->index] = last;
    assets->all.count--;
    free_asset(assets, asset);
    assets->revision++;
}

void ens_assets_free(ens_assets *assets) {
    for (size_t i = 0; i < assets->all.count; i++) free_asset(assets, assets->all.items[i]);
    ens_array_free(&assets->by_id.alloc, &assets->all);
    ens_map_free(&assets->by_id);
}
