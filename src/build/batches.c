/* The scene as plain arrays, a batch a mesh. */
#include "build/scene.h"

#include "base/math.h"

typedef struct ens_batch_arrays {
    ens_batch *batch;
    size_t count;
    float *matrices, *locals;
    ens_piece *pieces, *parents; /* `parents` is NULL if none has one */
} ens_batch_arrays;

bool ens_reserve_batches(ens_layout *layout) {
    const ens_content *content = layout->content;
    size_t total = 0, with_parents = 0, most_without = 0;
    for (size_t i = 0; i < content->meshes.count; i++) {
        ens_mesh_users users = content->mesh_users[i];
        total += users.count;
        if (users.have_parents) with_parents += users.count;
        if (!users.have_parents && users.count > most_without) most_without = users.count;
    }
    ens_arena *arena = &layout->arena;
    layout->arrays_of_mesh = ENS_NEW(arena, ens_batch_arrays, content->meshes.count);
    layout->batches = ENS_NEW(arena, ens_batch, content->meshes.count);
    const ens_piece *no_parents = ENS_NEW(arena, ens_piece, most_without);
    /* One allocation each, whose pages cost nothing until a game asks for the batches. */
    float *matrices = ens_arena_alloc(arena, total, sizeof(float[16]));
    float *locals = layout->locals = ens_alloc(&arena->alloc, total, sizeof(float[16]));
    ens_piece *handles = ens_arena_alloc(arena, total + with_parents, sizeof(ens_piece));
    layout->place_in_batch = ens_arena_alloc(arena, content->piece_count, sizeof(uint32_t));
    if (arena->failed || !locals) return false;

    for (size_t i = 0; i < content->meshes.count; i++) {
        size_t count = content->mesh_users[i].count;
        if (count == 0) continue;
        ens_piece *parents = content->mesh_users[i].have_parents ? handles + count : NULL;
        ens_batch *batch = &layout->batches[layout->batch_count++];
        *batch = (ens_batch){content->meshes.items[i],      count, matrices, locals, handles,
                             parents ? parents : no_parents};
        layout->arrays_of_mesh[i] =
            (ens_batch_arrays){batch, 0, matrices, locals, handles, parents};
        matrices += 16 * count;
        locals += 16 * count;
        handles += parents ? 2 * count : count;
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

/* Pieces go through each step a handful at a time. The steps of one piece wait for each other, but
 * a processor can work on several pieces at once. */
enum { HANDFUL = 32 };

typedef struct instance_handful {
    size_t count;
    uint32_t indices[HANDFUL];
    const ens_content_piece *pieces[HANDFUL];
} instance_handful;

static void add_instance(const ens_layout *layout, instance_handful *handful, uint32_t index) {
    handful->indices[handful->count] = index;
    handful->pieces[handful->count++] = ens_landed_piece(&layout->landing, index);
}

/* Most angles are zero, but not in any order that a processor could guess. */
static void find_sines(const instance_handful *handful, ens_sin_cos *sines) {
    double angles[3 * HANDFUL];
    uint8_t places[3 * HANDFUL];
    size_t count = 0;
    for (size_t i = 0; i < handful->count; i++) {
        ens_vec3 rot = handful->pieces[i]->rot;
        const double three[] = {rot.x, rot.y, rot.z};
        for (size_t axis = 0; axis < 3; axis++) {
            sines[3 * i + axis] = (ens_sin_cos){0, 1};
            angles[count] = three[axis];
            places[count] = (uint8_t)(3 * i + axis);
            count += three[axis] != 0;
        }
    }
    for (size_t i = 0; i < count; i++) sines[places[i]] = ens_sin_cos_degrees(angles[i]);
}

static void find_matrices(const ens_landing *landing, const instance_handful *handful,
                          ens_mat4 *locals, ens_mat4 *matrices) {
    ens_sin_cos sines[3 * HANDFUL];
    find_sines(handful, sines);
    for (size_t i = 0; i < handful->count; i++) {
        const ens_content_piece *piece = handful->pieces[i];
        ens_mat4_set_pose(&locals[i], &piece->at, &sines[3 * i], &piece->scale);
    }
    for (size_t i = 0; i < handful->count; i++) {
        uint32_t parent = handful->pieces[i]->parent;
        ens_mat4 *matrix = &matrices[i];
        if (parent != ENS_NONE)
            ens_mat4_set_product(matrix, ens_landed_piece(landing, parent)->frame, &locals[i]);
        ens_mat4_set_product(matrix, &landing->root, parent == ENS_NONE ? &locals[i] : matrix);
    }
}

static void write_instances(const ens_scene *scene, instance_handful *handful) {
    ens_mat4 locals[HANDFUL], matrices[HANDFUL];
    find_matrices(&scene->layout.landing, handful, locals, matrices);
    for (size_t i = 0; i < handful->count; i++) {
        const ens_content_piece *piece = handful->pieces[i];
        ens_mat4 *matrix = &matrices[i];
        if (piece->mesh->scale != 1) {
            for (size_t j = 0; j < 12; j++) matrix->m[j] *= piece->mesh->scale;
        }
        ens_batch_arrays *arrays = &scene->layout.arrays_of_mesh[piece->mesh_index];
        size_t at = scene->layout.place_in_batch[handful->indices[i]];
        store_matrix(arrays->matrices + 16 * at, matrix, scene->desc.by_rows);
        if (arrays->batch->locals == arrays->locals)
            store_matrix(arrays->locals + 16 * at, &locals[i], scene->desc.by_rows);
        arrays->pieces[at] = ens_scene_handle(scene, handful->indices[i]);
        if (arrays->parents) arrays->parents[at] = ens_scene_handle(scene, piece->parent);
    }
    handful->count = 0;
}

void ens_refresh_instance(ens_scene *scene, uint32_t index) {
    const ens_layout *layout = &scene->layout;
    if (!layout->batches_are_fresh || !ens_piece_is_drawn(&layout->content->pieces[index])) return;
    instance_handful one;
    one.count = 0;
    add_instance(layout, &one, index);
    write_instances(scene, &one);
}

/* Where no root, parent or kit's scale comes into the matrices, they serve as the locals too. */
static void empty_batches(ens_layout *layout) {
    bool is_at_origin = true;
    for (size_t i = 0; i < 16; i++) is_at_origin &= layout->landing.root.m[i] == (i % 5 == 0);
    for (size_t i = 0; i < layout->content->meshes.count; i++) {
        ens_batch_arrays *arrays = &layout->arrays_of_mesh[i];
        if (!arrays->batch) continue;
        bool are_same = is_at_origin && !arrays->parents && arrays->batch->mesh->scale == 1;
        arrays->batch->locals = are_same ? arrays->matrices : arrays->locals;
        arrays->count = 0;
    }
}

ens_batch_list ens_batches(ens_scene *scene) {
    /* To a feature, this is a look at every piece. */
    size_t count = ens_piece_count(scene);
    if (count == 0) return (ens_batch_list){0};
    ens_layout *layout = &scene->layout;
    const ens_content *content = layout->content;
    if (!layout->batches_are_fresh) {
        empty_batches(layout);
        instance_handful handful;
        handful.count = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t index = content->built[i];
            const ens_content_piece *piece = &content->pieces[index];
            if (!ens_piece_is_drawn(piece)) continue;
            layout->place_in_batch[index] =
                (uint32_t)layout->arrays_of_mesh[piece->mesh_index].count++;
            add_instance(layout, &handful, index);
            if (handful.count == HANDFUL) write_instances(scene, &handful);
        }
        write_instances(scene, &handful);
        layout->batches_are_fresh = true;
    }
    return (ens_batch_list){layout->batches, layout->batch_count};
}
