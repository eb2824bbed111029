/* The scene as plain arrays, a batch a mesh. */
#include "build/scene.h"

#include "base/math.h"

typedef struct ens_batch_arrays {
    size_t count;
    float *matrices, *locals;
    ens_piece *pieces, *parents;
} ens_batch_arrays;

static bool is_drawn(const ens_content_piece *piece) {
    return piece->mesh && !piece->is_flat;
}

bool ens_reserve_batches(ens_layout *layout) {
    const ens_content *content = layout->content;
    ens_arena *arena = &layout->arena;
    layout->arrays_of_mesh = ENS_NEW(arena, ens_batch_arrays, content->meshes.count);
    layout->batches = ENS_NEW(arena, ens_batch, content->meshes.count);
    /* One allocation each, whose pages cost nothing until a game asks for the batches. */
    float *matrices = ens_arena_alloc(arena, content->built_count, sizeof(float[2][16]));
    ens_piece *handles = ens_arena_alloc(arena, content->built_count, sizeof(ens_piece[2]));
    layout->place_in_batch = ens_arena_alloc(arena, content->piece_count, sizeof(uint32_t));
    if (arena->failed) return false;

    for (size_t i = 0; i < content->built_count; i++) {
        const ens_content_piece *piece = &content->pieces[content->built[i]];
        if (is_drawn(piece)) layout->arrays_of_mesh[piece->mesh_index].count++;
    }
    for (size_t i = 0; i < content->meshes.count; i++) {
        ens_batch_arrays *arrays = &layout->arrays_of_mesh[i];
        size_t count = arrays->count;
        if (count == 0) continue;
        *arrays = (ens_batch_arrays){0, matrices, matrices + 16 * count, handles, handles + count};
        layout->batches[layout->batch_count++] = (ens_batch){.mesh = content->meshes.items[i],
                                                             .count = count,
                                                             .matrices = arrays->matrices,
                                                             .locals = arrays->locals,
                                                             .pieces = arrays->pieces,
                                                             .parents = arrays->parents};
        matrices += 32 * count;
        handles += 2 * count;
    }
    return true;
}

static void store_matrix(float *out, const ens_mat4 *matrix, bool by_rows) {
    if (by_rows) {
        for (size_t i = 0; i < 16; i++) out[i] = (float)matrix->m[i % 4 * 4 + i / 4];
    } else {
        for (size_t i = 0; i < 16; i++) out[i] = (float)matrix->m[i];
    }
}

static void write_instance(const ens_scene *scene, uint32_t index) {
    const ens_landing *landing = &scene->layout.landing;
    const ens_content_piece *piece = ens_landed_piece(landing, index);
    ens_mat4 local = ens_piece_local(piece), matrix = local;
    if (piece->parent != ENS_NONE)
        matrix = ens_mat4_mul_affine(ens_landed_piece(landing, piece->parent)->frame, &local);
    matrix = ens_mat4_mul_affine(&landing->root, &matrix);
    if (piece->mesh->scale != 1) {
        for (size_t i = 0; i < 12; i++) matrix.m[i] *= piece->mesh->scale;
    }
    ens_batch_arrays *arrays = &scene->layout.arrays_of_mesh[piece->mesh_index];
    size_t at = scene->layout.place_in_batch[index];
    store_matrix(arrays->matrices + 16 * at, &matrix, scene->desc.by_rows);
    store_matrix(arrays->locals + 16 * at, &local, scene->desc.by_rows);
    arrays->pieces[at] = ens_scene_handle(scene, index);
    arrays->parents[at] = ens_scene_handle(scene, piece->parent);
}

void ens_refresh_instance(ens_scene *scene, uint32_t index) {
    if (scene->layout.batches_are_fresh && is_drawn(&scene->layout.content->pieces[index]))
        write_instance(scene, index);
}

ens_batch_list ens_batches(ens_scene *scene) {
    /* To a feature, this is a look at every piece. */
    size_t count = ens_piece_count(scene);
    if (count == 0) return (ens_batch_list){0};
    ens_layout *layout = &scene->layout;
    const ens_content *content = layout->content;
    if (!layout->batches_are_fresh) {
        for (size_t i = 0; i < content->meshes.count; i++) layout->arrays_of_mesh[i].count = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t index = content->built[i];
            const ens_content_piece *piece = &content->pieces[index];
            if (!is_drawn(piece)) continue;
            layout->place_in_batch[index] =
                (uint32_t)layout->arrays_of_mesh[piece->mesh_index].count++;
            write_instance(scene, index);
        }
        layout->batches_are_fresh = true;
    }
    return (ens_batch_list){layout->batches, layout->batch_count};
}
