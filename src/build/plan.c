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

/* The host sees a piece's role, features and values only when it makes the node, so any change
 * but a move gives it a new one. */
static uint8_t compare_pieces(const ens_plan *plan, const ens_landing *before, uint32_t index) {
    const ens_content *old = before->content, *content = plan->next.content;
    const ens_content_piece *a = ens_landed_piece(before, ens_old_index(plan, index));
    const ens_content_piece *b = &plan->next.landing.pieces[index];
    uint8_t fate = 0;
    if (!ens_vec3_equal(a->at, b->at) || !ens_vec3_equal(a->rot, b->rot) ||
        !ens_vec3_equal(a->scale, b->scale)) {
        fate |= ENS_PIECE_MOVED;
    }
    if (!ens_same_signs(a->scale, b->scale)) fate |= ENS_PIECE_REMADE;
    bool same_parent = a->parent == ENS_NONE
                           ? b->parent == ENS_NONE
                           : b->parent != ENS_NONE && ens_new_index(plan, a->parent) == b->parent;
    bool is_same = same_parent && same_mesh(old, a->mesh, content, b->mesh) &&
                   ens_same(a->role, b->role) && ens_json_equal(a->features, b->features) &&
                   ens_json_equal(ens_written_values(a), ens_written_values(b)) &&
                   same_subsystems(a, b) && same_field(a, b, "subsystems") &&
                   same_field(a, b, "points") && same_field(a, b, "zones");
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

static bool is_still_meant(const ens_held_mesh *held, ens_content *content,
                           const ens_content_piece *piece) {
    bool is_known;
    const ens_mesh *mesh =
        ens_content_mesh(content, piece->instance->doc, held->library, held->name, &is_known);
    return mesh && mesh->node == held->mesh.node && mesh->scale == held->mesh.scale &&
           ens_same(mesh->library, held->mesh.library) &&
           ens_mesh_file(&content->shelf, mesh) == held->file;
}

/* A feature whose asset or mesh has changed is bound anew; the others' assets stay watched. */
static bool follow_assets(ens_plan *plan, const ens_scene *scene) {
    ens_shelf *shelf = &plan->next.content->shelf;
    for (size_t i = 0; i < scene->watchers.count; i++) {
        const ens_binding *binding = scene->watchers.items[i];
        uint32_t index = plan->new_index[ens_scene_index(scene, binding->context.piece)];
        if (index == ENS_NONE) continue;
        for (const ens_held_mesh *held = binding->meshes; held; held = held->earlier) {
            if (!is_still_meant(held, plan->next.content, &plan->next.content->pieces[index]))
                plan->fate[index] |= ENS_PIECE_CHANGED;
        }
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

static void match_pieces(ens_plan *plan, const ens_content *old) {
    for (size_t i = 0; i < old->built_count; i++) {
        uint32_t was = old->built[i];
        uint32_t index = ens_content_find(plan->next.content, old->pieces[was].id);
        plan->new_index[was] = index;
        if (index != ENS_NONE) plan->old_index[index] = was;
    }
}

static bool decide_fates(ens_plan *plan, const ens_scene *scene) {
    const ens_content *old = scene->layout.content, *content = plan->next.content;
    if (!plan->is_partial) match_pieces(plan, old);
    for (size_t i = 0; i < plan->pieces.count; i++) {
        uint32_t index = plan->pieces.in_file[i];
        if (ens_old_index(plan, index) != ENS_NONE)
            plan->fate[index] = compare_pieces(plan, &scene->layout.landing, index);
    }
    if (!plan->is_partial && !follow_assets(plan, scene)) return false;

    const ens_registry *before = old->project.registry, *now = content->project.registry;
    bool carries_all = plan->moves_root || !ens_systems_match(&scene->systems, now) ||
                       !has_behaviours_of(before, now) || !has_behaviours_of(now, before);
    for (size_t i = 0; i < plan->pieces.count; i++) {
        uint32_t index = plan->pieces.parents_first[i], parent = content->pieces[index].parent;
        uint8_t above = parent == ENS_NONE ? 0 : plan->fate[parent];
        if (carries_all || above) plan->fate[index] |= ENS_PIECE_CARRIED;
        plan->fate[index] |= above & ENS_PIECE_REMADE;
        /* The host is asked again for a piece that it refused, once anything about it differs. */
        uint32_t was = ens_old_index(plan, index);
        if (plan->fate[index] && was != ENS_NONE && !ens_scene_slot(scene, was)->has_node) {
            plan->fate[index] |= ENS_PIECE_REMADE;
        }
        plan->moves_markers |= plan->fate[index] && content->pieces[index].owns_markers;
    }
    return true;
}

/* Whether a piece of the old content is removed or has a fate. */
static bool plan_touches(const ens_plan *plan, uint32_t old_index) {
    uint32_t index = ens_new_index(plan, old_index);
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
    bool may_rise = check->scene->layout.landing.rises != check->plan->next.landing.rises;
    bool is_carried = check->plan->moves_root || (may_rise && !a->to[0]) ||
                      (a->piece != ENS_NONE && plan_touches(check->plan, a->piece)) ||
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
    const ens_plan *plan = check->plan;
    for (size_t i = 0; i < plan->old_pieces.count; i++) {
        uint32_t index = plan->old_pieces.in_file[i];
        if (!plan_touches(check->plan, index)) continue;
        if (!note_changed_piece(check, &old->pieces[index])) return false;
    }
    for (size_t i = 0; i < plan->pieces.count; i++) {
        uint32_t index = plan->pieces.in_file[i];
        if (!plan->fate[index]) continue;
        if (!note_changed_piece(check, &content->pieces[index])) return false;
    }
    if (plan->is_partial && !plan->moves_markers) return true;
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
    if (was != ENS_NONE) return plan_touches(check->plan, was);
    return ens_content_find(check->plan->next.content, id) != ENS_NONE;
}

/* A piece with no fate has not moved, so only one with a fate can have come or gone. */
static bool neighbours_have_changed(answer_check *check, ens_layout *layout,
                                    const ens_question *question) {
    uint32_t centre = ens_content_find(layout->content, question->name);
    if (centre == ENS_NONE) return true;
    ens_layout *indexed = check->plan->is_partial ? &check->scene->layout : layout;
    if (check->plan->is_partial && !indexed->index.by_place) return true;
    ens_found_pieces near = ens_index_near(&indexed->index, &layout->landing, &indexed->arena,
                                           centre, question->radius);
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
    if (scene->watchers.count == 0) return true;
    answer_check check = {.plan = plan, .scene = scene, .changed_roles.alloc = scene->alloc};
    bool has_memory = survey_changes(&check);
    for (size_t i = 0; has_memory && check.changed_lists && i < scene->watchers.count; i++) {
        ens_binding *binding = scene->watchers.items[i];
        if (plan_touches(plan, ens_scene_index(scene, binding->context.piece))) continue;
        bool is_stale = (binding->whole_lists & check.changed_lists) != 0;
        for (const ens_question *asked = binding->questions; asked && !is_stale;
             asked = asked->earlier) {
            is_stale = answer_has_changed(&check, asked);
        }
        if (is_stale) has_memory = ens_array_push(&scene->alloc, &plan->stale, binding);
    }
    ens_map_free(&check.changed_roles);
    return has_memory;
}

/* ---- The lists of ids ---- */

/* The pieces that have the bit `wanted` and none of `unwanted`. */
static ens_string_list list_fate(ens_plan *plan, uint8_t wanted, uint8_t unwanted) {
    const char **ids = ens_arena_alloc(&plan->change_lists, plan->pieces.count, sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; ids && i < plan->pieces.count; i++) {
        uint32_t index = plan->pieces.in_file[i];
        uint8_t fate = plan->fate[index];
        if ((fate & wanted) && !(fate & unwanted))
            ids[count++] = plan->next.content->pieces[index].id;
    }
    return (ens_string_list){ids, count};
}

static void list_changes(ens_plan *plan, const ens_content *old) {
    ens_arena *arena = &plan->change_lists;
    const char **removed = ens_arena_alloc(arena, plan->old_pieces.count, sizeof *removed);
    size_t count = 0;
    for (size_t i = 0; removed && i < plan->old_pieces.count; i++) {
        uint32_t was = plan->old_pieces.in_file[i];
        if (ens_new_index(plan, was) == ENS_NONE)
            removed[count++] = ens_arena_string(arena, old->pieces[was].id);
    }
    plan->changes = (ens_changes){.added = list_fate(plan, ENS_PIECE_ADDED, 0),
                                  .removed = {removed, count},
                                  .moved = list_fate(plan, ENS_PIECE_MOVED, ENS_PIECE_CHANGED),
                                  .changed = list_fate(plan, ENS_PIECE_CHANGED, 0)};
}

/* ---- Features ---- */

static bool find_leaving_bindings(ens_plan *plan, const ens_scene *scene) {
    const ens_bindings *bindings = &scene->bindings;
    for (size_t i = 0; bindings->count > 0 && i < plan->old_pieces.count; i++) {
        uint32_t was = plan->old_pieces.in_file[i];
        if (!plan_touches(plan, was)) continue;
        const char *id = scene->layout.content->pieces[was].id;
        for (size_t at = ens_bindings_from(bindings, id);
             at < bindings->count && ens_same(bindings->items[at]->context.id, id); at++) {
            if (!ens_array_push(&scene->alloc, &plan->leaving, bindings->items[at])) return false;
        }
    }
    ens_bindings_sort(&plan->leaving);
    return true;
}

static bool plan_bindings(ens_plan *plan, ens_scene *scene) {
    const ens_content *content = plan->next.content;
    const ens_registry nothing = {0};
    bool binds = scene->level && !has_behaviours_of(&nothing, content->project.registry);
    for (size_t i = 0; binds && i < plan->pieces.count; i++) {
        uint32_t index = plan->pieces.in_file[i];
        const ens_content_piece *piece = &plan->next.landing.pieces[index];
        if (plan->fate[index] && !ens_bindings_add(&plan->fresh, scene, content, piece))
            return false;
    }
    ens_bindings_sort(&plan->fresh);
    size_t fresh = plan->fresh.count;
    return find_leaving_bindings(plan, scene) &&
           ens_array_reserve(&scene->alloc, &scene->bindings, scene->bindings.count + fresh) &&
           ens_array_reserve(&scene->alloc, &scene->watchers, scene->watchers.count + fresh) &&
           ens_array_reserve(&scene->alloc, &plan->work,
                             plan->stale.count + plan->leaving.count + fresh);
}

/* ---- A plan for the held pieces alone ---- */

static bool has_stale_asset(const ens_scene *scene) {
    const ens_env *env = &scene->layout.content->shelf.env;
    for (size_t i = 0; i < scene->watchers.count; i++) {
        const ens_asset *asset = scene->watchers.items[i]->assets;
        for (; asset; asset = asset->earlier) {
            if (ens_stamp_is_stale(env, &asset->stamp)) return true;
        }
    }
    return false;
}

/* Of any ground but another scene's, there is no telling. */
static bool ground_may_have_moved_it(const ens_scene *scene) {
    const ens_content *content = scene->layout.content;
    if (!scene->desc.samplers.ground) return false;
    if (!content->has_grounded_pieces && content->provinces.count == 0) return false;
    const ens_scene *below = ens_sampled_scene(&scene->desc.samplers);
    return !below || below->ground_version != scene->version_below;
}

static bool can_be_partial(const ens_scene *scene, const ens_content *content,
                           const ens_insertion *insertion) {
    const ens_layout *layout = &scene->layout;
    bool outgrows_index = layout->index.by_place && scene->holds.list.count > ENS_MOST_STRAYS;
    return content && content == layout->content && !layout->was_carried && !outgrows_index &&
           !ground_may_have_moved_it(scene) &&
           ens_landing_stands(&layout->landing, insertion, &scene->desc.samplers) &&
           !has_stale_asset(scene);
}

static int compare_held_indices(const void *a, const void *b) {
    const ens_hold *left = *(ens_hold *const *)a, *right = *(ens_hold *const *)b;
    return (left->index > right->index) - (left->index < right->index);
}

static int compare_held_ranks(const void *a, const void *b) {
    const ens_hold *left = *(ens_hold *const *)a, *right = *(ens_hold *const *)b;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

static const uint32_t *order_holds(ens_plan *plan, ens_holds *holds,
                                   int (*compare)(const void *, const void *)) {
    uint32_t *indices = ens_arena_alloc(&plan->scratch, holds->list.count, sizeof *indices);
    ens_sort(holds->list.items, holds->list.count, sizeof(ens_hold *), compare);
    for (size_t i = 0; indices && i < holds->list.count; i++)
        indices[i] = holds->list.items[i]->index;
    return indices;
}

/* The scene reads the held pieces from their holds, so landing them again changes nothing yet. */
static bool begin_partial(ens_plan *plan, ens_scene *scene) {
    ens_layout *layout = &scene->layout;
    plan->pieces.in_file = order_holds(plan, &scene->holds, compare_held_indices);
    plan->pieces.parents_first = order_holds(plan, &scene->holds, compare_held_ranks);
    plan->pieces.count = scene->holds.list.count;
    plan->old_pieces = plan->pieces;
    plan->fate = ENS_NEW(&plan->scratch, uint8_t, layout->content->piece_count);
    if (plan->scratch.failed) return false;
    plan->next.landing = layout->landing;
    plan->next.landing.held = NULL;
    for (size_t i = 0; i < plan->pieces.count; i++)
        ens_land_piece(&plan->next.landing, &scene->desc.samplers, plan->pieces.parents_first[i]);
    ens_index_let_stray(&layout->index, &layout->landing, plan->pieces.in_file, plan->pieces.count);
    return true;
}

/* ---- The whole plan ---- */

static ens_piece_order order_of(const ens_content *content) {
    if (!content) return (ens_piece_order){0};
    return (ens_piece_order){content->built, content->parents_first, content->built_count};
}

static bool begin_whole(ens_plan *plan, ens_scene *scene, const ens_content_piece *written,
                        const ens_insertion *insertion) {
    const ens_content *old = scene->layout.content, *content = plan->next.content;
    ens_layout *next = &plan->next;
    size_t count = content->piece_count;
    next->landing = ens_land(&next->arena, content, written, insertion, &scene->desc.samplers);
    next->slot_of = ens_arena_alloc(&next->arena, count, sizeof(uint32_t));
    plan->moves_root = !old || !same_matrix(&scene->layout.landing.root, &next->landing.root);
    plan->old_pieces = order_of(old);
    plan->pieces = order_of(content);
    plan->fate = ens_arena_alloc(&plan->scratch, count, 1);
    plan->old_index = ens_arena_alloc(&plan->scratch, count, sizeof(uint32_t));
    plan->new_index = ENS_NEW(&plan->scratch, uint32_t, old ? old->piece_count : 0);
    if (plan->scratch.failed || next->arena.failed) return false;
    memset(plan->fate, ENS_PIECE_ADDED | ENS_PIECE_REMADE, count);
    memset(plan->old_index, 0xFF, count * sizeof(uint32_t));
    size_t node_count = scene->desc.host.make_node ? content->built_count : 0;
    /* Removed pieces free their slots before added ones take any. */
    return ens_array_reserve(&scene->alloc, &scene->slots, content->built_count) &&
           ens_array_reserve(&scene->alloc, &scene->nodes, node_count) &&
           ens_reserve_batches(next) && ens_reserve_markers(next);
}

bool ens_plan_make(ens_plan *plan, ens_scene *scene, ens_content *content,
                   const ens_insertion *insertion, bool lists_changes) {
    ens_content *old = scene->layout.content, *next = content ? content : old;
    next->references++;
    *plan = (ens_plan){.scratch.alloc = scene->alloc,
                       .is_partial = can_be_partial(scene, content, insertion),
                       .next = {.content = next,
                                .arena.alloc = scene->alloc,
                                .amendment_count = content ? content->amendment_count
                                                           : scene->layout.amendment_count},
                       .change_lists.alloc = scene->alloc};
    const ens_content_piece *written =
        content ? content->pieces : ens_held_pieces(&scene->holds, old, &plan->scratch);
    if (plan->scratch.failed) return false;
    if (!(plan->is_partial ? begin_partial(plan, scene)
                           : begin_whole(plan, scene, written, insertion)))
        return false;
    if (old && !(decide_fates(plan, scene) && find_stale_links(plan, scene))) return false;
    if (old && lists_changes) list_changes(plan, old);
    return plan_bindings(plan, scene) && !plan->scratch.failed && !plan->next.arena.failed &&
           !plan->change_lists.failed;
}

void ens_plan_free(ens_plan *plan) {
    const ens_allocator *alloc = &plan->scratch.alloc;
    for (size_t i = 0; i < plan->fresh.count; i++) ens_binding_free(plan->fresh.items[i]);
    ens_array_free(alloc, &plan->fresh);
    ens_array_free(alloc, &plan->leaving);
    ens_array_free(alloc, &plan->stale);
    ens_array_free(alloc, &plan->work);
    ens_layout_free(&plan->next);
    ens_arena_free(&plan->change_lists);
    ens_arena_free(&plan->scratch);
}
