/* The models and files that go into a world. */
#include "world/pack/packer.h"

#include "base/base64.h"
#include "base/path.h"
#include "base/report.h"
#include "base/sha256.h"
#include "ensemble/kit.h"

#include <string.h>

/* It leaves room for a number within an alias's 256 characters. */
enum { LONGEST_NAME = 200 };

const char *ens_free_name(ens_arena *arena, const ens_map *taken, const char *wanted) {
    const char *name = wanted;
    for (size_t number = 2; name && ens_map_get(taken, name) != ENS_NONE; number++) {
        name = ens_arena_format(arena, "%s-%zu", wanted, number);
    }
    return name;
}

/* Returns its index, or ENS_NONE. Equal content keeps the name that it came under first. */
static uint32_t stow(ens_arena *arena, ens_cargo *cargo, const char *name, const char *hash,
                     const char *json) {
    uint32_t index = ens_map_get(&cargo->by_hash, hash);
    if (index != ENS_NONE) return index;
    if (strlen(name) > LONGEST_NAME) name = hash;
    if (ens_map_get(&cargo->by_name, name) != ENS_NONE)
        name = ens_arena_format(arena, "%.8s-%s", hash, name);
    ens_cargo_item item = {ens_free_name(arena, &cargo->by_name, ens_arena_string(arena, name)),
                           ens_arena_string(arena, json)};
    hash = ens_arena_string(arena, hash);
    index = (uint32_t)cargo->items.count;
    if (!arena->failed && ens_array_push(&arena->alloc, &cargo->items, item) &&
        ens_map_put(&cargo->by_name, item.name, index) &&
        ens_map_put(&cargo->by_hash, hash, index)) {
        return index;
    }
    arena->failed = true;
    return ENS_NONE;
}

const char *ens_pack_model(ens_packed_place *place, uint32_t mesh_index) {
    ens_packer *packer = place->packer;
    if (place->aliases[mesh_index] || packer->problems.errors > 0)
        return place->aliases[mesh_index];
    const ens_mesh *mesh = place->content->meshes.items[mesh_index];
    if (!mesh->model) {
        ens_report_error(&packer->problems, "cannot-pack", place->content->doc->file,
                         "the mesh \"%s\" is missing; if its library is not downloaded yet, run "
                         "\"ensemble fetch\"",
                         mesh->name);
        return NULL;
    }
    ens_artifact_desc desc = {mesh->model, mesh->node != ENS_WHOLE_SCENE, .node = mesh->node};
    ens_artifact *artifact = ens_artifact_make(&desc, &packer->problems);
    if (!artifact) return NULL;
    uint32_t index =
        stow(&packer->arena, &packer->models, mesh->name, artifact->sha256, artifact->json);
    ens_artifact_free(artifact);
    if (index != ENS_NONE) place->aliases[mesh_index] = packer->models.items.items[index].name;
    return place->aliases[mesh_index];
}

static uint32_t stow_file(ens_packer *packer, const ens_env *env, const char *path) {
    ens_buffer bytes = {.alloc = packer->arena.alloc}, json = {.alloc = packer->arena.alloc};
    uint32_t index = ENS_NONE;
    if (ens_file_load(env, path, &bytes, &packer->problems)) {
        ens_buffer_add_char(&json, '"');
        ens_base64_encode(&json, ens_buffer_text(&bytes), bytes.size);
        ens_buffer_add_char(&json, '"');
        packer->arena.failed |= json.failed;
        ens_digest digest = ens_sha256_of(ens_buffer_text(&bytes), bytes.size);
        index = stow(&packer->arena, &packer->files, ens_path_name(path), digest.hex,
                     ens_buffer_text(&json));
    }
    ens_buffer_free(&json);
    ens_buffer_free(&bytes);
    return index;
}

const char *ens_pack_file(void *packed_place, const char *path) {
    ens_packed_place *place = packed_place;
    ens_packer *packer = place->packer;
    uint32_t index = ens_map_get(&place->file_by_path, path);
    if (index != ENS_NONE) return packer->files.items.items[index].name;
    path = ens_arena_string(&packer->arena, path);
    if (path) index = stow_file(packer, &place->content->shelf.env, path);
    if (index == ENS_NONE) return NULL;
    if (!ens_map_put(&place->file_by_path, path, index)) packer->arena.failed = true;
    return packer->files.items.items[index].name;
}

void ens_cargo_write(const ens_cargo *cargo, ens_json_writer *writer, const char *key) {
    ens_write_object(writer, key);
    for (size_t i = 0; i < cargo->items.count; i++) {
        ens_write_raw(writer, cargo->items.items[i].name, cargo->items.items[i].json);
    }
    ens_write_object_end(writer);
}

void ens_cargo_free(ens_cargo *cargo) {
    ens_array_free(&cargo->by_name.alloc, &cargo->items);
    ens_map_free(&cargo->by_name);
    ens_map_free(&cargo->by_hash);
}
