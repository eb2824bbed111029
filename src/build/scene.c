/* A scene's life, its root and its clock. */
#include "build/scene.h"

#include "base/math.h"
#include "base/report.h"

enum { TICKS_A_SECOND = 60 };

ens_piece ens_scene_handle(const ens_scene *scene, uint32_t index) {
    if (index == ENS_NONE) return (ens_piece){0};
    uint32_t slot = scene->layout.slot_of[index];
    return (ens_piece){slot + 1, scene->slots.items[slot].generation};
}

uint32_t ens_scene_index(const ens_scene *scene, ens_piece piece) {
    if (!scene || piece.slot == 0 || piece.slot > scene->slots.count) return ENS_NONE;
    const ens_slot *slot = &scene->slots.items[piece.slot - 1];
    return slot->is_used && slot->generation == piece.generation ? slot->index : ENS_NONE;
}

ens_slot *ens_scene_slot(const ens_scene *scene, uint32_t index) {
    return &scene->slots.items[scene->layout.slot_of[index]];
}

ens_node ens_scene_node(const ens_scene *scene, uint32_t index) {
    bool is_made = scene->desc.host.make_node && ens_scene_slot(scene, index)->has_node;
    return is_made ? scene->nodes.items[scene->layout.slot_of[index]] : (ens_node){0};
}

ens_pose ens_piece_pose(const ens_content_piece *piece) {
    return (ens_pose){piece->at, ens_quat_from_degrees(piece->rot), piece->scale};
}

ens_mat4 ens_scene_matrix(const ens_scene *scene, uint32_t index) {
    const ens_landing *landing = &scene->layout.landing;
    if (index == ENS_NONE) return landing->root;
    const ens_content_piece *piece = ens_landed_piece(landing, index);
    ens_mat4 under_root = ens_piece_local(piece);
    if (piece->parent != ENS_NONE)
        under_root =
            ens_mat4_mul_affine(ens_landed_piece(landing, piece->parent)->frame, &under_root);
    return ens_mat4_mul_affine(&landing->root, &under_root);
}

ens_piece_info ens_scene_describe(const ens_scene *scene, uint32_t index) {
    const ens_content_piece *piece = ens_landed_piece(&scene->layout.landing, index);
    return (ens_piece_info){.piece = ens_scene_handle(scene, index),
                            .parent = ens_scene_handle(scene, piece->parent),
                            .id = piece->id,
                            .role = piece->role,
                            .mesh = piece->mesh,
                            .pose = ens_piece_pose(piece),
                            .matrix = ens_scene_matrix(scene, index),
                            .node = ens_scene_node(scene, index),
                            .features = piece->features,
                            .values = ens_written_values(piece),
                            .subsystems = piece->subsystems,
                            .subsystem_count = piece->subsystem_count};
}

void ens_report_piece(const ens_scene *scene, ens_piece piece, const char *field,
                      ens_severity severity, const char *code, const char *message,
                      ens_report *report) {
    if (!scene) return;
    ens_content *content = scene->layout.content;
    uint32_t index = ens_scene_index(scene, piece);
    ens_json_fault fault = {.severity = severity, .code = code, .below = field};
    if (index != ENS_NONE) fault.value = content->pieces[index].source;
    ens_instance_report(index != ENS_NONE ? content->pieces[index].instance : content->top, report,
                        fault, "%s", message ? message : "");
}

void ens_scene_blame(ens_scene *scene, const ens_content_piece *piece) {
    if (!scene->report) return;
    ens_blame blame = {scene->report->count, piece->id};
    if (!ens_array_push(&scene->alloc, &scene->blames, blame))
        ens_report_out_of_memory(scene->report);
}

/* ---- The root ---- */

static bool is_finite_vector(ens_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

bool ens_complete_insertion(ens_insertion *insertion, const char *file, ens_report *report) {
    if (insertion->scale == 0) insertion->scale = 1;
    if (!is_finite_vector(insertion->at)) {
        return ens_report_error(report, "bad-position", file, "the insertion is not finite");
    }
    if (!is_finite_vector(insertion->rot)) {
        return ens_report_error(report, "bad-rotation", file, "the insertion is not finite");
    }
    if (isfinite(insertion->scale) && insertion->scale > 0) return true;
    return ens_report_error(report, "bad-scale", file, "the insertion's scale must be above 0");
}

const ens_level *ens_scene_level(const ens_scene *scene) {
    return scene ? scene->level : NULL;
}

ens_node ens_root(const ens_scene *scene) {
    return scene ? scene->root : (ens_node){0};
}

bool ens_host_place_root(ens_scene *scene, const ens_landing *landing, ens_report *report) {
    const ens_host *host = &scene->desc.host;
    ens_pose pose = ens_landing_root_pose(landing);
    const char *refusal = NULL;
    if (scene->has_root && host->move) refusal = host->move(host->user, scene->root, &pose);
    if (!scene->has_root && host->make_root)
        refusal = host->make_root(host->user, &pose, &scene->root);
    if (refusal) {
        return ens_report_error(report, "host-refused", landing->content->doc->file,
                                "the level cannot stand there: %s", refusal);
    }
    scene->has_root = true;
    return true;
}

bool ens_move_root(ens_scene *scene, const ens_insertion *insertion, ens_report *report) {
    if (!scene) return false;
    ens_layout *layout = &scene->layout;
    ens_insertion moved = insertion ? *insertion : (ens_insertion){0};
    if (!ens_complete_insertion(&moved, layout->content->doc->file, report)) return false;
    ens_landing landing = layout->landing;
    ens_landing_move(&landing, &moved);
    if (!ens_host_place_root(scene, &landing, report)) return false;
    scene->desc.insertion = moved;
    layout->landing = landing;
    layout->was_carried = true;
    scene->ground_version++;
    layout->batches_are_fresh = layout->markers_are_fresh = false;
    return true;
}

ens_placement ens_scene_placement(const ens_scene *scene) {
    return scene ? scene->layout.landing.placement : (ens_placement){.note = ""};
}

static bool sample_own_ground(void *scene, double x, double z, double *y) {
    const ens_landing *landing = &((const ens_scene *)scene)->layout.landing;
    if (!ens_landing_height(landing, false, x, z, y)) return false;
    *y = ens_carve(landing->provinces, x, z, *y);
    return true;
}

static bool sample_own_water(void *scene, double x, double z, double *y) {
    return ens_landing_height(&((const ens_scene *)scene)->layout.landing, true, x, z, y);
}

ens_samplers ens_scene_samplers(ens_scene *scene) {
    if (!scene) return (ens_samplers){0};
    return (ens_samplers){.ground = sample_own_ground, .water = sample_own_water, .user = scene};
}

const ens_scene *ens_sampled_scene(const ens_samplers *samplers) {
    return samplers->ground == sample_own_ground ? samplers->user : NULL;
}

/* ---- Life ---- */

static void join_level(ens_scene *scene, ens_level *level) {
    scene->next = level->scenes;
    if (scene->next) scene->next->link = &scene->next;
    scene->link = &level->scenes;
    level->scenes = scene;
}

static void leave_level(ens_scene *scene) {
    if (!scene->link) return;
    *scene->link = scene->next;
    if (scene->next) scene->next->link = scene->link;
}

static ens_scene *make_scene(ens_level *level, ens_content *content, ens_build_desc desc,
                             ens_report *report) {
    ens_allocator alloc = content->shelf.env.alloc;
    ens_scene *scene = ens_alloc(&alloc, 1, sizeof *scene);
    if (!scene) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *scene = (ens_scene){.alloc = alloc,
                         .level = level,
                         .desc = desc,
                         .holds.arena.alloc = alloc,
                         .change_lists.alloc = alloc,
                         .first_free_slot = ENS_NONE,
                         .clock.step = 1.0 / TICKS_A_SECOND};
    if (level) join_level(scene, level);
    if (ens_scene_sync(scene, content, desc.insertion, NULL, report)) return scene;
    ens_dispose(scene);
    return NULL;
}

ens_scene *ens_build(ens_level *level, const ens_build_desc *desc, ens_report *report) {
    if (!level) return NULL;
    return make_scene(level, level->content, desc ? *desc : (ens_build_desc){0}, report);
}

ens_scene *ens_scene_for_checks(ens_content *content, ens_report *report) {
    return make_scene(NULL, content, (ens_build_desc){0}, report);
}

ens_scene *ens_scene_landed(ens_content *content, const ens_build_desc *desc, ens_report *report) {
    ens_build_desc hostless = {desc->insertion, .samplers = desc->samplers};
    return make_scene(NULL, content, hostless, report);
}

void ens_layout_free(ens_layout *layout) {
    ens_free(&layout->arena.alloc, layout->locals);
    ens_arena_free(&layout->arena);
    ens_content_release(layout->content);
    *layout = (ens_layout){0};
}

void ens_dispose(ens_scene *scene) {
    if (!scene) return;
    scene->is_busy = true;
    const ens_host *host = &scene->desc.host;
    if (scene->has_root && host->carve) host->carve(host->user, scene->root, NULL);
    ens_binding **bindings = scene->bindings.items;
    for (size_t i = scene->bindings.count; i-- > 0;) ens_binding_undo(bindings[i], ENS_LINK);
    for (size_t i = scene->bindings.count; i-- > 0;) ens_binding_undo(bindings[i], ENS_BIND);
    for (size_t i = 0; i < scene->bindings.count; i++) ens_binding_free(bindings[i]);
    scene->bindings.count = 0;
    ens_systems_stop(&scene->systems);

    const ens_content *content = scene->layout.content;
    for (size_t i = content && host->remove ? content->built_count : 0; i-- > 0;) {
        uint32_t index = content->parents_first[i];
        if (ens_scene_slot(scene, index)->has_node && host->make_node)
            host->remove(host->user, ens_scene_node(scene, index));
    }
    if (scene->has_root && host->make_root && host->remove) host->remove(host->user, scene->root);

    ens_allocator alloc = scene->alloc;
    leave_level(scene);
    ens_holds_free(&scene->holds);
    ens_layout_free(&scene->layout);
    ens_arena_free(&scene->change_lists);
    ens_array_free(&alloc, &scene->blames);
    ens_array_free(&alloc, &scene->watchers);
    ens_array_free(&alloc, &scene->bindings);
    ens_array_free(&alloc, &scene->slots);
    ens_array_free(&alloc, &scene->nodes);
    ens_free(&alloc, scene);
}

/* ---- Time ---- */

static size_t update_features(ens_scene *scene) {
    size_t updated = 0;
    for (size_t i = 0; i < scene->bindings.count; i++) {
        ens_binding *binding = scene->bindings.items[i];
        if (!binding->is_bound || !binding->behaviour.update) continue;
        binding->behaviour.update(&binding->context, binding->handle);
        updated++;
    }
    return updated;
}

void ens_scene_set_tick(ens_scene *scene, uint64_t tick) {
    scene->clock.tick = tick;
    scene->clock.time = (double)tick / TICKS_A_SECOND;
    scene->owed_ticks = 0;
}

void ens_advance(ens_scene *scene, double seconds) {
    if (!scene || scene->is_busy || !(seconds > 0 && seconds < 1e15)) return;
    scene->owed_ticks += seconds * TICKS_A_SECOND;
    /* Sixty steps of 1.0 / 60 must make sixty ticks, however each was rounded. */
    double whole = floor(scene->owed_ticks + 1e-6);
    scene->owed_ticks -= whole;
    ens_clock *clock = &scene->clock;
    scene->is_busy = true;
    bool has_updates = true;
    for (uint64_t last = clock->tick + (uint64_t)whole; clock->tick < last;) {
        clock->tick = has_updates ? clock->tick + 1 : last;
        clock->time = (double)clock->tick / TICKS_A_SECOND;
        has_updates = update_features(scene) > 0;
        has_updates |= ens_systems_update(&scene->systems);
    }
    scene->is_busy = false;
}
