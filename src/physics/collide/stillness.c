#include "physics/collide/stillness.h"

#include "base/report.h"

#include <string.h>

static uint64_t hash_text(const char *text, uint64_t seed) {
    return text ? ens_hash(text, strlen(text) + 1, seed) : seed;
}

/* What is left of a model whose parts have come loose is still its triangles. */
static bool is_own_mesh(const ens_world *world, const char *proxy) {
    const ens_mesh_asset *asset = *proxy ? ens_asset_find(&world->assets, proxy) : NULL;
    return !*proxy || (asset && asset->is_cut);
}

static ens_stance stance_of(const ens_world *world, uint32_t slot) {
    const ens_store *store = &world->store;
    ens_entity entity = ens_store_at(store, slot);
    ens_collider collider;
    if (!ens_store_get(store, entity, ENS_COLLIDER, &collider) || !collider.enabled ||
        !is_own_mesh(world, collider.proxy_asset_id)) {
        return (ens_stance){0};
    }
    ens_render_mesh mesh = {0};
    ens_parent parent = {0};
    ens_store_get(store, entity, ENS_RENDER_MESH, &mesh);
    ens_store_get(store, entity, ENS_PARENT, &parent);
    const ens_mesh_asset *asset =
        mesh.asset_id ? ens_asset_find(&world->assets, mesh.asset_id) : NULL;
    const ens_hierarchy_node *node = ens_hierarchy_at(&world->hierarchy, slot);
    if (!node) return (ens_stance){.mesh = hash_text(mesh.asset_id, 0), .is_solid = true};

    /* A snapshot does not keep the sign of a zero. */
    ens_mat4 matrix = node->matrix;
    for (size_t i = 0; i < ENS_COUNT(matrix.m); i++) matrix.m[i] += 0.0;
    uint64_t position = ens_hash(&matrix, sizeof matrix, hash_text(node->place, 0));
    return (ens_stance){hash_text(parent.parent_id, position), hash_text(mesh.asset_id, 0), true,
                        asset && asset->model};
}

static bool is_written(const ens_step *step) {
    return step->component == ENS_COLLIDER || step->component == ENS_RENDER_MESH ||
           step->component == ENS_TRANSFORM;
}

static bool check_slot(const ens_stillness *stillness, uint32_t slot, ens_report *report) {
    if (slot >= stillness->stances.count || !stillness->stances.items[slot].is_solid) return true;
    ens_stance was = stillness->stances.items[slot], now = stance_of(stillness->world, slot);
    bool has_same_mesh = was.mesh == now.mesh;
    if (!now.is_solid || (has_same_mesh && was.position == now.position)) return true;
    /* Its mesh's id may have been given a new meaning since, which takes no transaction. */
    bool is_model = has_same_mesh && now.position ? now.is_model : was.is_model;
    if (!is_model || !was.position) return true;
    return ens_report_error(report, "moving-collider", NULL,
                            "\"%s\" collides as its triangles, so it cannot %s in play; give its "
                            "Collider the proxy \"bounds\"",
                            stillness->world->store.slots.items[slot].id,
                            has_same_mesh ? "move or change its parent" : "change its mesh");
}

static bool cover_colliders(ens_stillness *stillness) {
    const ens_store *store = &stillness->world->store;
    size_t count = store->tables.items[ENS_COLLIDER].rows.count;
    if (!ens_array_reserve(&store->alloc, &stillness->stances, count)) return false;
    while (stillness->stances.count < count) {
        stillness->stances.items[stillness->stances.count++] = (ens_stance){0};
    }
    return true;
}

static bool check_stillness(void *user, const ens_store *store, ens_report *report) {
    ens_stillness *stillness = user;
    const ens_world *world = stillness->world;
    for (size_t i = 0; i < store->steps.count; i++) {
        const ens_step *step = &store->steps.items[i];
        bool is_new = step->kind == ENS_STEP_ADDED && step->component == ENS_COLLIDER;
        if (is_new && !cover_colliders(stillness)) return ens_report_out_of_memory(report);
    }
    /* What a scene does to its own pieces is authoring. */
    if (world->host_is_moving || world->host_is_removing) return true;
    for (size_t i = 0; i < store->steps.count; i++) {
        const ens_step *step = &store->steps.items[i];
        if (is_written(step) && !check_slot(stillness, step->slot, report)) return false;
    }
    for (size_t i = 0; i < world->hierarchy.resolved.count; i++) {
        if (!check_slot(stillness, world->hierarchy.resolved.items[i], report)) return false;
    }
    return true;
}

static void note_slot(ens_stillness *stillness, uint32_t slot) {
    if (slot < stillness->stances.count) {
        stillness->stances.items[slot] = stance_of(stillness->world, slot);
    }
}

static void note_changes(void *user, ens_store *store) {
    ens_stillness *stillness = user;
    const ens_hierarchy *hierarchy = &stillness->world->hierarchy;
    for (size_t i = 0; i < store->steps.count; i++) {
        if (is_written(&store->steps.items[i])) note_slot(stillness, store->steps.items[i].slot);
    }
    for (size_t i = 0; i < hierarchy->resolved.count; i++) {
        note_slot(stillness, hierarchy->resolved.items[i]);
    }
}

/* The count of the store's invariants, where it is not among them. */
static size_t find_installed(const ens_store *store) {
    size_t i = 0;
    while (i < store->invariants.count && store->invariants.items[i].check != check_stillness) i++;
    return i;
}

bool ens_stillness_install(ens_stillness *stillness, ens_world *world, ens_report *report) {
    ens_store *store = &world->store;
    if (!ens_store_is_idle(store, report)) return false;
    if (find_installed(store) < store->invariants.count) {
        return ens_report_error(report, "invalid-value", NULL, "the world has a collision already");
    }
    *stillness = (ens_stillness){.world = world};
    ens_invariant rule = {.check = check_stillness, .publish = note_changes, .user = stillness};
    if (!cover_colliders(stillness) || !ens_store_install(store, rule)) {
        ens_array_free(&world->alloc, &stillness->stances);
        return ens_report_out_of_memory(report);
    }
    for (uint32_t slot = 1; slot < stillness->stances.count; slot++) note_slot(stillness, slot);
    return true;
}

void ens_stillness_remove(ens_stillness *stillness) {
    ens_store *store = &stillness->world->store;
    size_t index = find_installed(store);
    ens_invariant *rule = &store->invariants.items[index];
    memmove(rule, rule + 1, (--store->invariants.count - index) * sizeof *rule);
    ens_array_free(&store->alloc, &stillness->stances);
}
