#include "build/plan.h"

#include "base/math.h"
#include "base/text.h"

#include <string.h>

/* ---- Comparing pieces ---- */

static bool same_matrix(const ens_mat4 *a, const ens_mat4 *b) {
    for (size_t i = 0; i < ENS_COUNT(a->m); i++) {
        if (a->m[i] != b->m[i]) return false;
    }
    return true;
}

static bool same_mesh(const ens_content *old, const ens_mesh *a, const ens_content *content,
                      const ens_mesh *b) {
    if (!a || !b) return a == b;
    return ens_same(a->name, b->name) && ens_same(a->library, b->library) && a->node == b->node &&
           a->scale == b->scale &&
           ens_mesh_file(&old->shelf, a) == ens_mesh_file(&content->shelf, b);
}

static bool same_subsystems(const ens_content_piece *a, const ens_content_piece *b) {
    if (a->subsystem_count != b->subsystem_count) return false;
    for (size_t i = 0; i < a->subsystem_count; i++) {
        if (!ens_json_equal(a->subsystems[i].features, b->subsystems[i].features)) return false;
    }
    return true;
}

static bool same_field(const ens_content_piece *a, const ens_content_piece *b, const char *key) {
    return ens_json_equal(ens_json_get(a->source, key), ens_json_get(b->source, key));
}

static bool same_signs(ens_vec3 a, ens_vec3 b) {
    return (a.x > 0) == (b.x > 0) && (a.y > 0) == (b.y > 0) && (a.z > 0) == (b.z > 0) &&
           (a.x < 0) == (b.x < 0) && (a.y < 0) == (b.y < 0) && (a.z < 0) == (b.z < 0);
}

/* The host sees a piece's role, features and values only when it makes the node, so any change
 * but a move gives it a new one. */
static uint8_t compare_pieces(const ens_plan *plan, const ens_landing *before, uint32_t index) {
    const ens_content *old = before->content, *content = plan->next.content;
    const ens_content_piece *a = &before->pieces[plan->old_index[index]];
    const ens_content_piece *b = &plan->next.landing.pieces[index];
    uint8_t fate = 0;
    if (!ens_vec3_equal(a->at, b->at) || !ens_vec3_equal(a->rot, b->rot) ||
        !ens_vec3_equal(a->scale, b->scale)) {
        fate |= ENS_PIECE_MOVED;
    }
    if (!same_signs(a->scale, b->scale)) fate |= ENS_PIECE_REMADE;
    bool same_parent = a->parent == ENS_NONE
                           ? b->parent == ENS_NONE
                           : b->parent != ENS_NONE && plan->new_index[a->parent] == b->parent;
    bool is_same = same_parent && same_mesh(old, a->mesh, content, b->mesh) &&
                   ens_same(a->role, b->role) && ens_json_equal(a->features, b->features) &&
                   ens_json_equal(a->values, b->values) && same_subsystems(a, b) &&
                   same_field(a, b, "subsystems") && same_field(a, b, "points") &&
                   same_field(a, b, "zones");
    return is_same ? fate : fate | ENS_PIECE_CHANGED | ENS_PIECE_REMADE;
}

static bool has_behaviours_of(const ens_registry *registry, const ens_registry *other) {
    const ens_table *features = &other->tables[ENS_FEATURES];
    for (size_t i = 0; i < features->entries.count; i++) {
        const ens_entry *wanted = &features->entries.items[i];
        const ens_entry *entry = ens_registry_find(registry, ENS_FEATURES, wanted->name);
        ens_behaviour a = wanted->behaviour, b = entry ? entry->behaviour : (ens_behaviour){0};
        if (a.bind != b.bind || a.link != b.link || a.update != b.update || a.ground != b.ground ||
            a.user != b.user) {
            return false;
        }
    }
    return true;
}

/* A feature whose asset has changed is bound anew; the others' assets stay watched. */
static bool follow_assets(ens_plan *plan, const ens_scene *scene) {
    ens_shelf *shelf = &plan->next.content->shelf;
    for (size_t i = 0; i < scene->bindings.count; i++) {
        const ens_binding *binding = scene->bindings.items[i];
        uint32_t index = plan->new_index[ens_scene_index(scene, binding->context.piece)];
        if (index == ENS_NONE) continue;
        for (const ens_asset *asset = binding->assets; asset; asset = asset->earlier) {
            if (ens_stamp_is_stale(&shelf->env, &asset->stamp)) {
                plan->fate[index] |= ENS_PIECE_CHANGED;
            } else if (!plan->fate[index] && !ens_stamp_set_add(&shelf->files, asset->stamp)) {
                return false;
            }
        }
    }
    return true;
}

static bool decide_fates(ens_plan *plan, const ens_scene *scene) {
    const ens_content *old = scene->layout.content, *content = plan->next.content;
    for (size_t i = 0; i < old->built_count; i++) {
        uint32_t was = old->built[i], index = ens_content_find(content, old->pieces[was].id);
        plan->new_index[was] = index;
        if (index != ENS_NONE) plan->old_index[index] = was;
    }
    for (size_t i = 0; i < content->built_count; i++) {
        uint32_t index = content->built[i];
        if (plan->old_index[index] != ENS_NONE)
            plan->fate[index] = compare_pieces(plan, &scene->layout.landing, index);
    }
    if (!follow_assets(plan, scene)) return false;

    const ens_registry *before = old->project.registry, *now = content->project.registry;
    bool carries_all =
        plan->moves_root || !has_behaviours_of(before, now) || !has_behaviours_of(now, before);
    for (size_t i = 0; i < content->built_count; i++) {
        uint32_t index = content->parents_first[i], parent = content->pieces[index].parent;
        uint8_t above = parent == ENS_NONE ? 0 : plan->fate[parent];
        if (carries_all || above) plan->fate[index] |= ENS_PIECE_CARRIED;
        plan->fate[index] |= above & ENS_PIECE_REMADE;
        /* The host is asked again for a piece that it refused, once anything about it differs. */
        uint32_t was = plan->old_index[index];
        if (plan->fate[index] && was != ENS_NONE && !ens_scene_slot(scene, was)->has_node) {
            plan->fate[index] |= ENS_PIECE_REMADE;
        }
    }
    return true;
}

bool ens_plan_touches(const ens_plan *plan, uint32_t old_index) {
    uint32_t index = plan->new_index[old_index];
    return index == ENS_NONE || plan->fate[index] != 0;
}

/* ---- Which links have had an answer changed ---- */

typedef struct answer_check {
    ens_plan *plan;
    ens_scene *scene;
    unsigned changed_lists;
    ens_map changed_roles;
} answer_check;

static bool same_marker(const answer_check *check, const ens_marker *a, const ens_marker *b) {
    if (!a || !b) return a == b;
    bool may_rise = check->scene->layout.landing.rises || check->plan->next.landing.rises;
    bool is_carried = check->plan->moves_root || (may_rise && !a->to[0]) ||
                      (a->piece != ENS_NONE && ens_plan_touches(check->plan, a->piece)) ||
                      (b->piece != ENS_NONE && check->plan->fate[b->piece]);
    bool same_frame = a->frame && b->frame ? same_matrix(&a->frame->matrix, &b->frame->matrix)
                                           : a->frame == b->frame;
    return !is_carried && same_frame && ens_same(a->id, b->id) && ens_same(a->to, b->to) &&
           ens_json_equal(a->source, b->source);
}

static bool note_changed_piece(answer_check *check, const ens_content_piece *piece) {
    check->changed_lists |= ENS_ASKED_ALL_PIECES;
    return !piece->role || ens_map_put(&check->changed_roles, piece->role, 0);
}

static bool survey_changes(answer_check *check) {
    const ens_content *old = check->scene->layout.content, *content = check->plan->next.content;
    for (size_t i = 0; i < old->built_count; i++) {
        uint32_t index = old->built[i];
        if (!ens_plan_touches(check->plan, index)) continue;
        if (!note_changed_piece(check, &old->pieces[index])) return false;
    }
    for (size_t i = 0; i < content->built_count; i++) {
        uint32_t index = content->built[i];
        if (!check->plan->fate[index]) continue;
        if (!note_changed_piece(check, &content->pieces[index])) return false;
    }
    for (unsigned list = 0; list < ENS_MARKER_LIST_COUNT; list++) {
        const ens_markers *a = &old->markers[list], *b = &content->markers[list];
        bool is_same = a->count == b->count;
        for (size_t i = 0; is_same && i < a->count; i++) {
            is_same = same_marker(check, &a->items[i], &b->items[i]);
        }
        if (!is_same) check->changed_lists |= 1u << list;
    }
    return true;
}

static bool piece_has_changed(const answer_check *check, const char *id) {
    uint32_t was = ens_content_find(check->scene->layout.content, id);
    if (was != ENS_NONE) return ens_plan_touches(check->plan, was);
    return ens_content_find(check->plan->next.content, id) != ENS_NONE;
}

/* A piece with no fate has not moved, so only one with a fate can have come or gone. */
static bool neighbours_have_changed(answer_check *check, ens_layout *layout,
                                    const ens_question *question) {
    uint32_t centre = ens_content_find(layout->content, question->name);
    if (centre == ENS_NONE) return true;
    ens_found_pieces near =
        ens_index_near(&layout->index, &layout->landing, &layout->arena, centre, question->radius);
    if (!near.items) check->plan->scratch.failed = true;
    for (size_t i = 0; near.items && i < near.count; i++) {
        if (piece_has_changed(check, near.items[i].id)) return true;
    }
    return false;
}

static bool answer_has_changed(answer_check *check, const ens_question *question) {
    ens_layout *old = &check->scene->layout, *next = &check->plan->next;
    switch (question->kind) {
    case ENS_ASKED_PIECE: return piece_has_changed(check, question->name);
    case ENS_ASKED_ROLE: return ens_map_get(&check->changed_roles, question->name) != ENS_NONE;
    case ENS_ASKED_NEAR:
        return piece_has_changed(check, question->name) ||
               neighbours_have_changed(check, old, question) ||
               neighbours_have_changed(check, next, question);
    default:
        return !same_marker(check,
                            ens_content_find_marker(old->content, question->list, question->name),
                            ens_content_find_marker(next->content, question->list, question->name));
    }
}

static bool find_stale_links(ens_plan *plan, ens_scene *scene) {
    if (scene->bindings.count == 0) return true;
    answer_check check = {.plan = plan, .scene = scene, .changed_roles.alloc = scene->alloc};
    bool has_memory = survey_changes(&check);
    for (size_t i = 0; has_memory && check.changed_lists && i < scene->bindings.count; i++) {
        const ens_binding *binding = scene->bindings.items[i];
        bool is_stale = (binding->whole_lists & check.changed_lists) != 0;
        for (const ens_question *asked = binding->questions; asked && !is_stale;
             asked = asked->earlier) {
            is_stale = answer_has_changed(&check, asked);
        }
        plan->is_stale[i] = is_stale;
    }
    ens_map_free(&check.changed_roles);
    return has_memory;
}

/* ---- The lists of ids ---- */

/* The pieces that have the bit `wanted` and none of `unwanted`. */
static ens_string_list list_fate(ens_plan *plan, uint8_t wanted, uint8_t unwanted) {
    const ens_content *content = plan->next.content;
    const char **ids = ens_arena_alloc(&plan->next.arena, content->built_count, sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; ids && i < content->built_count; i++) {
        uint8_t fate = plan->fate[content->built[i]];
        if ((fate & wanted) && !(fate & unwanted)) {
            ids[count++] = content->pieces[content->built[i]].id;
        }
    }
    return (ens_string_list){ids, count};
}

static void list_changes(ens_plan *plan, const ens_content *old) {
    ens_arena *arena = &plan->next.arena;
    const char **removed = ens_arena_alloc(arena, old->built_count, sizeof *removed);
    size_t count = 0;
    for (size_t i = 0; removed && i < old->built_count; i++) {
        if (plan->new_index[old->built[i]] != ENS_NONE) continue;
        removed[count++] = ens_arena_string(arena, old->pieces[old->built[i]].id);
    }
    plan->changes = (ens_changes){.added = list_fate(plan, ENS_PIECE_ADDED, 0),
                                  .removed = {removed, count},
                                  .moved = list_fate(plan, ENS_PIECE_MOVED, ENS_PIECE_CHANGED),
                                  .changed = list_fate(plan, ENS_PIECE_CHANGED, 0)};
}

/* ---- The whole plan ---- */

static bool plan_bindings(ens_plan *plan, ens_scene *scene) {
    const ens_content *content = plan->next.content;
    const ens_registry nothing = {0};
    if (!scene->level || has_behaviours_of(&nothing, content->project.registry)) return true;
    for (size_t i = 0; i < content->built_count; i++) {
        uint32_t index = content->built[i];
        if (plan->fate[index] && !ens_bindings_add(&plan->fresh, scene, content, index)) {
            return false;
        }
    }
    return ens_array_reserve(&scene->alloc, &scene->bindings,
                             scene->bindings.count + plan->fresh.count);
}

bool ens_plan_make(ens_plan *plan, ens_scene *scene, ens_content *content,
                   const ens_insertion *insertion, bool lists_changes) {
    const ens_content *old = scene->layout.content;
    size_t count = content->piece_count;
    content->references++;
    *plan = (ens_plan){.scratch.alloc = scene->alloc,
                       .next = {.content = content, .arena.alloc = scene->alloc}};
    plan->next.landing = ens_land(&plan->next.arena, content, insertion, &scene->desc.samplers);
    plan->moves_root = !old || !same_matrix(&scene->layout.landing.root, &plan->next.landing.root);
    plan->next.slot_of = ens_arena_alloc(&plan->next.arena, count, sizeof(uint32_t));
    plan->fate = ens_arena_alloc(&plan->scratch, count, 1);
    plan->old_index = ens_arena_alloc(&plan->scratch, count, sizeof(uint32_t));
    plan->new_index = ENS_NEW(&plan->scratch, uint32_t, old ? old->piece_count : 0);
    plan->is_stale = ENS_NEW(&plan->scratch, bool, scene->bindings.count);
    if (plan->scratch.failed || plan->next.arena.failed) return false;
    memset(plan->fate, ENS_PIECE_ADDED | ENS_PIECE_REMADE, count);
    memset(plan->old_index, 0xFF, count * sizeof(uint32_t));

    if (old && !(decide_fates(plan, scene) && find_stale_links(plan, scene))) return false;
    if (old && lists_changes) list_changes(plan, old);
    /* Removed pieces free their slots before added ones take any. */
    return ens_array_reserve(&scene->alloc, &scene->slots, content->built_count) &&
           plan_bindings(plan, scene) && ens_reserve_batches(&plan->next) &&
           ens_reserve_markers(&plan->next) && !plan->scratch.failed && !plan->next.arena.failed;
}

void ens_plan_free(ens_plan *plan) {
    for (size_t i = 0; i < plan->fresh.count; i++) ens_binding_free(plan->fresh.items[i]);
    ens_array_free(&plan->scratch.alloc, &plan->fresh);
    ens_layout_free(&plan->next);
    ens_arena_free(&plan->scratch);
}
