/* Carries out a plan: unlink, unbind, move, remove, create, bind, link, ground. A first build is
 * the same, from nothing. */
#include "base/report.h"
#include "build/plan.h"

/* The stale links and those of `others`, in the order in which they run. */
static const ens_bindings *links_with(ens_plan *plan, const ens_bindings *others) {
    plan->work.count = 0;
    ens_bindings_merge(&plan->work, others);
    ens_bindings_merge(&plan->work, &plan->stale);
    return &plan->work;
}

static const ens_bindings *watchers_among(ens_plan *plan, const ens_bindings *bindings) {
    plan->work.count = 0;
    for (size_t i = 0; i < bindings->count; i++) {
        if (bindings->items[i]->is_watcher)
            plan->work.items[plan->work.count++] = bindings->items[i];
    }
    return &plan->work;
}

/* Links go first, while every handle that they hold is still good. */
static void undo_features(ens_scene *scene, ens_plan *plan) {
    const ens_bindings *leaving = &plan->leaving, *links = links_with(plan, leaving);
    for (size_t i = links->count; i-- > 0;) ens_binding_undo(links->items[i], ENS_LINK);
    for (size_t i = leaving->count; i-- > 0;) ens_binding_undo(leaving->items[i], ENS_BIND);
    ens_bindings_remove(&scene->bindings, leaving);
    ens_bindings_remove(&scene->watchers, watchers_among(plan, leaving));
    for (size_t i = 0; i < leaving->count; i++) ens_binding_free(leaving->items[i]);
}

/* A move that the host refuses becomes a new node, which it can then refuse with its reason. */
static void move_nodes(ens_scene *scene, ens_plan *plan) {
    const ens_host *host = &scene->desc.host;
    for (size_t i = 0; i < plan->pieces.count; i++) {
        uint32_t index = plan->pieces.parents_first[i];
        const ens_content_piece *piece = &plan->next.landing.pieces[index];
        uint8_t *fate = &plan->fate[index];
        if (piece->parent != ENS_NONE) *fate |= plan->fate[piece->parent] & ENS_PIECE_REMADE;
        if (!(*fate & ENS_PIECE_MOVED) || (*fate & ENS_PIECE_REMADE)) continue;
        ens_pose pose = ens_piece_pose(piece);
        ens_node node = ens_scene_node(scene, ens_old_index(plan, index));
        if (!host->move || host->move(host->user, node, &pose)) *fate |= ENS_PIECE_REMADE;
    }
}

static void remove_nodes(ens_scene *scene, const ens_plan *plan) {
    const ens_host *host = &scene->desc.host;
    for (size_t i = plan->old_pieces.count; i-- > 0;) {
        uint32_t was = plan->old_pieces.parents_first[i], index = ens_new_index(plan, was);
        if (index != ENS_NONE && !(plan->fate[index] & ENS_PIECE_REMADE)) continue;
        ens_slot *slot = ens_scene_slot(scene, was);
        if (slot->has_node && host->make_node && host->remove)
            host->remove(host->user, ens_scene_node(scene, was));
        slot->has_node = false;
        if (index != ENS_NONE) continue;
        *slot = (ens_slot){.generation = (slot->generation + 1U) & 0x3FFFFFFF,
                           .index = scene->first_free_slot};
        scene->first_free_slot = scene->layout.slot_of[was];
    }
}

static uint32_t take_slot(ens_scene *scene) {
    uint32_t slot = scene->first_free_slot;
    if (slot != ENS_NONE) {
        scene->first_free_slot = scene->slots.items[slot].index;
        return slot;
    }
    scene->slots.items[scene->slots.count] = (ens_slot){.generation = 1};
    return (uint32_t)scene->slots.count++;
}

/* Leaves the old layout in the plan, which frees it once no node needs its models. */
static void swap_layouts(ens_scene *scene, ens_plan *plan) {
    ens_layout next = plan->next;
    for (size_t i = 0; i < next.content->built_count; i++) {
        uint32_t index = next.content->built[i], was = plan->old_index[index];
        uint32_t slot = was == ENS_NONE ? take_slot(scene) : scene->layout.slot_of[was];
        next.slot_of[index] = slot;
        scene->slots.items[slot].index = index;
        scene->slots.items[slot].is_used = true;
    }
    plan->next = scene->layout;
    scene->layout = next;
}

static void catch_up_layout(ens_scene *scene, const ens_plan *plan) {
    scene->layout.landing = plan->next.landing;
    scene->layout.amendment_count = plan->next.amendment_count;
    for (size_t i = 0; i < plan->pieces.count; i++)
        ens_refresh_instance(scene, plan->pieces.in_file[i]);
    if (plan->moves_markers) ens_refresh_markers_of(scene, plan->fate);
}

static void take_layout(ens_scene *scene, ens_plan *plan, bool keeps_holds) {
    if (plan->is_partial) {
        catch_up_layout(scene, plan);
        ens_holds_clear(&scene->holds);
        return;
    }
    swap_layouts(scene, plan);
    const ens_scene *below = ens_sampled_scene(&scene->desc.samplers);
    scene->version_below = below ? below->ground_version : 0;
    scene->ground_version++;
    if (keeps_holds) {
        ens_holds_follow(&scene->holds, &scene->layout.landing);
    } else {
        ens_holds_free(&scene->holds);
    }
}

static void make_nodes(ens_scene *scene, const ens_plan *plan) {
    const ens_host *host = &scene->desc.host;
    const ens_content *content = scene->layout.content;
    for (size_t i = 0; i < plan->pieces.count; i++) {
        uint32_t index = plan->pieces.parents_first[i];
        if (!(plan->fate[index] & ENS_PIECE_REMADE)) continue;
        ens_slot *slot = ens_scene_slot(scene, index);
        if (!host->make_node) {
            slot->has_node = true;
            continue;
        }
        const ens_content_piece *piece = &content->pieces[index];
        const ens_slot *parent =
            piece->parent == ENS_NONE ? NULL : ens_scene_slot(scene, piece->parent);
        if (parent && !parent->has_node) continue;
        ens_piece_info info = ens_scene_describe(scene, index);
        ens_node node = {0};
        const char *refusal = host->make_node(
            host->user, parent ? ens_scene_node(scene, piece->parent) : scene->root, &info, &node);
        slot->has_node = !refusal;
        if (refusal) {
            ens_json_fault fault = {.code = "host-refused", .value = piece->source};
            ens_scene_blame(scene, piece);
            ens_instance_report(piece->instance, scene->report, fault, "\"%s\" cannot be built: %s",
                                piece->id, refusal);
        } else {
            scene->nodes.items[scene->layout.slot_of[index]] = node;
        }
    }
}

static void bind_and_link(ens_scene *scene, ens_plan *plan) {
    ens_bindings *fresh = &plan->fresh;
    size_t kept = 0;
    for (size_t i = 0; i < fresh->count; i++) {
        ens_binding *binding = fresh->items[i];
        uint32_t index = ens_content_find(scene->layout.content, binding->context.id);
        const ens_slot *slot = ens_scene_slot(scene, index);
        if (slot->has_node) {
            binding->context.piece = ens_scene_handle(scene, index);
            binding->context.node = ens_scene_node(scene, index);
            fresh->items[kept++] = binding;
        } else {
            ens_binding_free(binding);
        }
    }
    fresh->count = kept;
    ens_bindings_merge(&scene->bindings, fresh);

    for (size_t i = 0; i < fresh->count; i++) ens_binding_run(fresh->items[i], ENS_BIND);
    const ens_bindings *links = links_with(plan, fresh);
    for (size_t i = 0; i < links->count; i++) {
        if (links->items[i]->is_bound) ens_binding_run(links->items[i], ENS_LINK);
    }
    for (size_t i = 0; i < fresh->count; i++)
        fresh->items[i]->is_watcher = ens_binding_watches(fresh->items[i]);
    ens_bindings_merge(&scene->watchers, watchers_among(plan, fresh));
    fresh->count = 0;
}

static void run_ground_phase(ens_scene *scene) {
    const ens_host *host = &scene->desc.host;
    const ens_landing *landing = &scene->layout.landing;
    if (landing->placement.degraded) {
        ens_json_fault fault = {ENS_WARNING, "placement-degraded", .below = "/placement"};
        ens_instance_report(landing->content->top, scene->report, fault, "%s",
                            landing->placement.note);
    }
    if (host->carve) host->carve(host->user, scene->root, landing->provinces);
    for (size_t i = 0; i < scene->watchers.count; i++) {
        ens_binding *binding = scene->watchers.items[i];
        if (binding->is_bound && binding->behaviour.ground)
            binding->behaviour.ground(&binding->context, binding->handle);
    }
}

/* False only for a first build, whose systems start once there are nodes for them to use. */
static bool carry_out(ens_scene *scene, ens_plan *plan, bool keeps_holds, ens_systems *successors) {
    bool is_first = !scene->layout.content;
    if (!is_first) undo_features(scene, plan);
    if (successors) {
        ens_systems_stop(&scene->systems);
        scene->systems = *successors;
        *successors = (ens_systems){0};
    }
    if (!is_first) {
        move_nodes(scene, plan);
        remove_nodes(scene, plan);
    }
    take_layout(scene, plan, keeps_holds);
    make_nodes(scene, plan);
    if (is_first &&
        !ens_systems_start(&scene->systems, scene, scene->layout.content, scene->report))
        return false;
    bind_and_link(scene, plan);
    run_ground_phase(scene);
    ens_systems_tell_built(&scene->systems);
    return true;
}

bool ens_scene_sync(ens_scene *scene, ens_content *content, ens_insertion insertion,
                    ens_changes *changes, ens_report *report) {
    const ens_content *old = scene->layout.content;
    scene->blames.count = 0;
    if (!ens_complete_insertion(&insertion, (content ? content : old)->doc->file, report))
        return false;
    scene->is_busy = true;
    ens_plan plan;
    bool is_going = ens_plan_make(&plan, scene, content, &insertion, changes != NULL) ||
                    ens_report_out_of_memory(report);
    /* A project file may have changed its presets. The plan then binds every feature anew. */
    ens_systems successors = {0};
    bool changes_systems =
        old && content && !ens_systems_match(&scene->systems, content->project.registry);
    if (is_going && changes_systems)
        is_going = ens_systems_start(&successors, scene, content, report);
    if (is_going && plan.moves_root)
        is_going = ens_host_place_root(scene, &plan.next.landing, report);
    if (is_going) {
        scene->desc.insertion = insertion;
        scene->report = report;
        is_going = carry_out(scene, &plan, !content, changes_systems ? &successors : NULL);
        scene->report = NULL;
        ens_arena older_lists = scene->change_lists;
        scene->change_lists = plan.change_lists;
        plan.change_lists = older_lists;
        if (changes) *changes = plan.changes;
    }
    ens_systems_stop(&successors);
    scene->is_busy = false;
    ens_plan_free(&plan);
    return is_going;
}

static bool can_rebuild(const ens_scene *scene, ens_changes *changes, ens_report *report) {
    if (changes) *changes = (ens_changes){0};
    if (!scene) return false;
    return (scene->level && !scene->is_busy) ||
           ens_report_error(report, "scene-busy", scene->layout.content->doc->file,
                            "a scene cannot be rebuilt from inside one of its own callbacks");
}

bool ens_rebuild(ens_scene *scene, ens_changes *changes, ens_report *report) {
    if (!can_rebuild(scene, changes, report)) return false;
    ens_content *content = scene->level->content;
    bool is_current = content == scene->layout.content &&
                      content->amendment_count == scene->layout.amendment_count;
    return is_current || ens_scene_sync(scene, content, scene->desc.insertion, changes, report);
}

bool ens_relocate(ens_scene *scene, const ens_insertion *insertion, ens_report *report) {
    return can_rebuild(scene, NULL, report) &&
           ens_scene_sync(scene, NULL, insertion ? *insertion : (ens_insertion){0}, NULL, report);
}

bool ens_reload(ens_scene *scene, ens_changes *changes, ens_report *report) {
    return can_rebuild(scene, changes, report) && ens_level_reload(scene->level, report) &&
           ens_rebuild(scene, changes, report);
}
