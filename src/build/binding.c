#include "build/binding.h"

#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "build/scene.h"

#include <string.h>

/* ---- Making and ordering ---- */

static ens_binding *make_binding(ens_scene *scene, const ens_content_piece *piece,
                                 const ens_json *settings, const ens_behaviour *behaviour,
                                 uint32_t subsystem, const ens_part *part) {
    ens_arena arena = {.alloc = scene->alloc};
    ens_binding *binding = ENS_NEW(&arena, ens_binding, 1);
    ens_context context = {.scene = scene,
                           .id = ens_arena_string(&arena, piece->id),
                           .settings = ens_json_copy(&arena, settings),
                           .host = &scene->desc.host,
                           .clock = &scene->clock,
                           .user = behaviour->user};
    if (part) {
        ens_part own = {ens_arena_string(&arena, part->name), part->node, part->flags};
        context.part = ens_arena_copy(&arena, &own, 1, sizeof own);
        context.subsystem = ens_arena_string(&arena, piece->subsystems[subsystem].label);
    }
    if (!binding || arena.failed) {
        ens_arena_free(&arena);
        return NULL;
    }
    *binding = (ens_binding){.context = context,
                             .arena = arena,
                             .feature = ens_json_key(context.settings),
                             .subsystem = subsystem,
                             .behaviour = *behaviour,
                             .phase_arena.alloc = scene->alloc,
                             .link_arena.alloc = scene->alloc};
    return binding;
}

static bool add_features(ens_bindings *bindings, ens_scene *scene, const ens_content *content,
                         const ens_content_piece *piece, uint32_t subsystem, const ens_part *part) {
    const ens_json *features = part ? piece->subsystems[subsystem].features : piece->features;
    ENS_JSON_EACH (settings, features) {
        const ens_entry *entry =
            ens_registry_find(content->project.registry, ENS_FEATURES, settings->key);
        if (!entry || !ens_behaviour_is_set(&entry->behaviour)) continue;
        if (!ens_array_reserve(&scene->alloc, bindings, bindings->count + 1)) return false;
        ens_binding *binding =
            make_binding(scene, piece, settings, &entry->behaviour, subsystem, part);
        if (!binding) return false;
        bindings->items[bindings->count++] = binding;
    }
    return true;
}

bool ens_bindings_add(ens_bindings *bindings, ens_scene *scene, const ens_content *content,
                      const ens_content_piece *piece) {
    if (!add_features(bindings, scene, content, piece, 0, NULL)) return false;
    for (uint32_t i = 0; i < piece->subsystem_count; i++) {
        for (size_t j = 0; j < piece->subsystems[i].part_count; j++) {
            const ens_part *part = &piece->subsystems[i].parts[j];
            if (!add_features(bindings, scene, content, piece, i, part)) return false;
        }
    }
    return true;
}

bool ens_binding_watches(const ens_binding *binding) {
    return binding->questions || binding->whole_lists || binding->assets || binding->meshes ||
           binding->behaviour.ground;
}

static const char *part_name(const ens_binding *binding) {
    return binding->context.part ? binding->context.part->name : "";
}

static int compare_to_names(const ens_binding *binding, const char *id, const char *part,
                            const char *feature) {
    int order = strcmp(binding->context.id, id);
    if (order == 0) order = strcmp(part_name(binding), part);
    return order != 0 ? order : strcmp(binding->feature, feature);
}

static int compare_bindings(const void *a, const void *b) {
    const ens_binding *left = *(ens_binding *const *)a, *right = *(ens_binding *const *)b;
    int order = compare_to_names(left, right->context.id, part_name(right), right->feature);
    if (order != 0 || !left->context.part) return order;
    if (left->subsystem != right->subsystem) return left->subsystem < right->subsystem ? -1 : 1;
    int32_t left_node = left->context.part->node, right_node = right->context.part->node;
    return (left_node > right_node) - (left_node < right_node);
}

void ens_bindings_sort(ens_bindings *bindings) {
    ens_sort(bindings->items, bindings->count, sizeof(ens_binding *), compare_bindings);
}

static size_t first_from(const ens_bindings *bindings, const char *id, const char *part,
                         const char *feature) {
    size_t low = 0, high = bindings->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_to_names(bindings->items[middle], id, part, feature) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const ens_binding *ens_bindings_find(const ens_bindings *bindings, const char *id, const char *part,
                                     const char *feature) {
    size_t at = first_from(bindings, id, part, feature);
    bool is_found =
        at < bindings->count && compare_to_names(bindings->items[at], id, part, feature) == 0;
    return is_found ? bindings->items[at] : NULL;
}

size_t ens_bindings_from(const ens_bindings *bindings, const char *id) {
    return first_from(bindings, id, "", "");
}

void ens_bindings_merge(ens_bindings *bindings, const ens_bindings *more) {
    ens_binding **items = bindings->items;
    size_t unplaced = bindings->count;
    for (size_t i = more->count; i-- > 0;) {
        size_t low = 0, high = unplaced;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            if (compare_bindings(&items[middle], &more->items[i]) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        memmove(items + low + i + 1, items + low, (unplaced - low) * sizeof(ens_binding *));
        items[low + i] = more->items[i];
        unplaced = low;
    }
    bindings->count += more->count;
}

void ens_bindings_remove(ens_bindings *bindings, const ens_bindings *gone) {
    if (gone->count == 0) return;
    size_t kept = ens_bindings_from(bindings, gone->items[0]->context.id), removed = 0;
    for (size_t i = kept; i < bindings->count; i++) {
        if (removed < gone->count && bindings->items[i] == gone->items[removed]) {
            removed++;
        } else {
            bindings->items[kept++] = bindings->items[i];
        }
    }
    bindings->count = kept;
}

/* ---- Running and undoing ---- */

void ens_binding_undo(ens_binding *binding, ens_phase phase) {
    while (binding->undos[phase].count > 0) {
        ens_cleanup undo = binding->undos[phase].items[--binding->undos[phase].count];
        undo.run(undo.data);
    }
    if (phase == ENS_BIND) {
        binding->is_bound = false;
        binding->handle = NULL;
    }
}

void ens_binding_run(ens_binding *binding, ens_phase phase) {
    ens_context *context = &binding->context;
    binding->phase = phase;
    binding->has_failed = false;
    context->scene->running = binding;
    if (phase == ENS_BIND) {
        if (binding->behaviour.bind) binding->handle = binding->behaviour.bind(context);
        binding->is_bound = true;
    } else if (binding->behaviour.link) {
        /* The questions of a link that fails are kept: another answer may mend it. */
        ens_arena_free(&binding->link_arena);
        binding->questions = NULL;
        binding->whole_lists = 0;
        binding->behaviour.link(context, binding->handle);
    }
    context->scene->running = NULL;
    binding->phase = ENS_BIND;
    ens_arena_free(&binding->phase_arena);
    if (binding->has_failed) ens_binding_undo(binding, phase);
}

void ens_binding_free(ens_binding *binding) {
    for (const ens_held_mesh *held = binding->meshes; held; held = held->earlier) {
        if (held->file)
            ens_shelf_release(&binding->context.scene->layout.content->shelf, held->file);
    }
    for (size_t i = 0; i < ENS_PHASE_COUNT; i++) {
        ens_array_free(&binding->arena.alloc, &binding->undos[i]);
    }
    ens_arena_free(&binding->link_arena);
    ens_arena_free(&binding->arena);
}

/* ---- What a feature can do with its context ---- */

static ens_binding *binding_of(ens_context *context) {
    return (ens_binding *)context;
}

static const ens_content_piece *piece_of(const ens_binding *binding) {
    const ens_scene *scene = binding->context.scene;
    return &scene->layout.content->pieces[ens_scene_index(scene, binding->context.piece)];
}

void ens_binding_fail_for_memory(ens_binding *binding) {
    binding->has_failed = true;
    ens_report_out_of_memory(binding->context.scene->report);
}

bool ens_on_dispose(ens_context *context, void (*undo)(void *data), void *data) {
    ens_binding *binding = binding_of(context);
    if (!undo) return true;
    if (ens_array_push(&binding->arena.alloc, &binding->undos[binding->phase],
                       (ens_cleanup){undo, data})) {
        return true;
    }
    undo(data);
    ens_binding_fail_for_memory(binding);
    return false;
}

static void report_feature(ens_binding *binding, const char *key, ens_json_fault fault,
                           const char *lead, const char *message) {
    ens_scene *scene = binding->context.scene;
    const ens_content_piece *piece = piece_of(binding);
    ens_buffer below = {.alloc = scene->alloc};
    if (binding->context.part) {
        ens_pointer_add_key(&below, "subsystems");
        ens_pointer_add_index(&below, binding->subsystem);
    }
    ens_pointer_add_key(&below, "features");
    ens_pointer_add_key(&below, binding->feature);
    if (key) ens_pointer_add_key(&below, key);
    fault.value = piece->source;
    fault.below = below.bytes;
    if (below.failed) {
        ens_report_out_of_memory(scene->report);
    } else {
        ens_scene_blame(scene, piece);
        ens_instance_report(piece->instance, scene->report, fault, "%s of \"%s\"%s: %s",
                            binding->feature, binding->context.id, lead,
                            message ? message : "no reason was given");
    }
    ens_buffer_free(&below);
}

void ens_fail(ens_context *context, const char *reason) {
    ens_binding *binding = binding_of(context);
    if (context->scene->running != binding || binding->has_failed) return;
    binding->has_failed = true;
    bool is_bind = binding->phase == ENS_BIND;
    report_feature(binding, NULL, (ens_json_fault){.code = is_bind ? "bind-failed" : "link-failed"},
                   is_bind ? " could not be bound" : " could not be linked", reason);
}

void ens_warn(ens_context *context, const char *key, const char *code, const char *message) {
    if (context->scene->running != binding_of(context)) return;
    report_feature(binding_of(context), key,
                   (ens_json_fault){.severity = ENS_WARNING, .code = code}, "", message);
}

static const char *watch_asset(ens_binding *binding, ens_content *content, const char *written) {
    ens_shelf *shelf = &content->shelf;
    const char *folder =
        ens_path_folder(&binding->phase_arena, piece_of(binding)->instance->doc->file);
    const char *path =
        folder ? ens_file_locate(&shelf->env, &binding->arena, folder, written) : NULL;
    ens_asset *asset = ENS_NEW(&binding->arena, ens_asset, 1);
    if (!path || !asset) return NULL;
    *asset = (ens_asset){binding->assets, ens_stamp_of(&shelf->env, path)};
    binding->assets = asset;
    return ens_stamp_set_add(&shelf->files, asset->stamp) ? path : NULL;
}

const void *ens_read_asset(ens_context *context, const char *path, size_t *size) {
    ens_binding *binding = binding_of(context);
    ens_content *content = context->scene->layout.content;
    *size = 0;
    if (context->scene->running != binding || !path || ens_url_scheme_length(path) > 0) return NULL;
    path = watch_asset(binding, content, path);
    ens_buffer bytes = {.alloc = context->scene->alloc};
    ens_io status = path ? ens_file_read(&content->shelf.env, path, &bytes) : ENS_IO_OUT_OF_MEMORY;
    const char *kept = NULL;
    if (status == ENS_IO_OK) {
        kept = ens_arena_text(&binding->phase_arena, bytes.bytes, bytes.size);
        if (!kept) status = ENS_IO_OUT_OF_MEMORY;
    }
    if (kept) *size = bytes.size;
    if (status == ENS_IO_OUT_OF_MEMORY) ens_binding_fail_for_memory(binding);
    ens_buffer_free(&bytes);
    return kept;
}

static ens_mesh copy_mesh(ens_arena *arena, const ens_mesh *mesh) {
    ens_mesh copy = *mesh;
    copy.name = ens_arena_string(arena, mesh->name);
    copy.library = ens_arena_string(arena, mesh->library);
    copy.path = ens_arena_string(arena, mesh->path);
    copy.node_name = ens_arena_string(arena, mesh->node_name);
    ens_part *parts = ens_arena_copy(arena, mesh->parts, mesh->part_count, sizeof *parts);
    for (size_t i = 0; parts && i < mesh->part_count; i++)
        parts[i].name = ens_arena_string(arena, parts[i].name);
    copy.parts = parts;
    return copy;
}

static const ens_mesh *hold_mesh(ens_binding *binding, const ens_json *setting) {
    ens_content *content = binding->context.scene->layout.content;
    const ens_entry *entry =
        ens_registry_find(content->project.registry, ENS_FEATURES, binding->feature);
    const ens_json *schema = ens_json_get(ens_json_get(entry->json, "properties"), setting->key);
    const char *library = ens_get_string(schema, "x-library", NULL);
    bool is_known;
    const ens_mesh *mesh = ens_content_mesh(content, piece_of(binding)->instance->doc, library,
                                            setting->string, &is_known);
    ens_held_mesh *held = mesh ? ENS_NEW(&binding->arena, ens_held_mesh, 1) : NULL;
    if (!held) return NULL;
    *held = (ens_held_mesh){.earlier = binding->meshes,
                            .key = setting->key,
                            .name = setting->string,
                            .library = ens_arena_string(&binding->arena, library),
                            .mesh = copy_mesh(&binding->arena, mesh),
                            .file = (ens_model_file *)ens_mesh_file(&content->shelf, mesh)};
    if (binding->arena.failed) return NULL;
    if (held->file) held->file->references++;
    binding->meshes = held;
    return &held->mesh;
}

const ens_mesh *ens_setting_mesh(ens_context *context, const char *key) {
    ens_binding *binding = binding_of(context);
    const ens_json *setting = ens_json_get(context->settings, key);
    if (!ens_as_string(setting, "")[0]) return NULL;
    for (const ens_held_mesh *held = binding->meshes; held; held = held->earlier) {
        if (ens_same(held->key, key)) return &held->mesh;
    }
    if (context->scene->running != binding) return NULL;
    const ens_mesh *mesh = hold_mesh(binding, setting);
    if (!mesh) ens_binding_fail_for_memory(binding);
    return mesh;
}
