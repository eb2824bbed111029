/* A model's life, and the loader that the core calls. */
#include "base/files.h"
#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "json/writer.h"
#include "kit/gltf.h"

/* What even the smallest file may use: see ens_gltf_count_input. */
enum { FREE_MEMORY = 64 << 20, FREE_WORK = 16 << 20 };

static bool make_room(ens_gltf *gltf) {
    size_t counts[ENS_GLTF_LISTS];
    for (size_t i = 0; i < ENS_GLTF_LISTS; i++) counts[i] = ens_json_count(gltf->lists[i]);
    ens_model *model = &gltf->owned->model;
    model->path = ens_gltf_keep_string(gltf, gltf->path);
    model->nodes = gltf->nodes = ens_gltf_keep(gltf, counts[ENS_GLTF_NODES], sizeof *gltf->nodes);
    model->meshes = gltf->meshes =
        ens_gltf_keep(gltf, counts[ENS_GLTF_MESHES], sizeof *gltf->meshes);
    model->materials = gltf->materials =
        ens_gltf_keep(gltf, counts[ENS_GLTF_MATERIALS] + 1, sizeof *gltf->materials);
    model->images = gltf->images =
        ens_gltf_keep(gltf, counts[ENS_GLTF_IMAGES], sizeof *gltf->images);
    model->skins = gltf->skins = ens_gltf_keep(gltf, counts[ENS_GLTF_SKINS], sizeof *gltf->skins);
    gltf->joints_needed = ens_gltf_borrow(gltf, counts[ENS_GLTF_MESHES], sizeof(size_t));
    return !gltf->failed;
}

static bool list_files(ens_gltf *gltf) {
    ens_outline *outline = &gltf->owned->outline;
    outline->model = gltf->owned;
    outline->file_count = gltf->file_paths.count;
    outline->files = ens_arena_copy(&gltf->owned->arena, gltf->file_paths.items,
                                    outline->file_count, sizeof(char *));
    return outline->files || ens_gltf_out_of_memory(gltf);
}

static bool write_extras(ens_gltf *gltf) {
    ens_owned_model *owned = gltf->owned;
    if (!owned->model.extras) return true;
    ens_buffer text = {.alloc = gltf->env->alloc};
    ens_write_value(&(ens_json_writer){.out = &text}, NULL, owned->model.extras);
    if (!text.failed) owned->outline.extras = ens_arena_text(&owned->arena, text.bytes, text.size);
    ens_buffer_free(&text);
    return owned->outline.extras || ens_gltf_out_of_memory(gltf);
}

static void close_reader(ens_gltf *gltf) {
    const ens_allocator *alloc = &gltf->env->alloc;
    for (size_t i = 0; i < gltf->file_contents.count; i++) {
        ens_buffer_free(&gltf->file_contents.items[i]);
    }
    ens_array_free(alloc, &gltf->file_contents);
    ens_array_free(alloc, &gltf->file_paths);
    ens_array_free(alloc, &gltf->renumbering);
    ens_map_free(&gltf->file_indices);
    ens_json_free(gltf->doc);
    ens_arena_free(&gltf->scratch);
}

ens_model *ens_gltf_read_model(const ens_model_desc *desc, bool (*admits)(ens_gltf *gltf),
                               ens_report *report) {
    ens_arena arena = {.alloc = desc->env.alloc};
    ens_owned_model *owned = ENS_NEW(&arena, ens_owned_model, 1);
    if (!owned) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    owned->arena = arena;
    owned->references = 1;
    ens_gltf gltf = {.env = &desc->env,
                     .report = report,
                     .path = desc->path,
                     .owned = owned,
                     .scratch = {.alloc = desc->env.alloc},
                     .file_indices = {.alloc = desc->env.alloc},
                     .memory_left = FREE_MEMORY,
                     .work_left = FREE_WORK};
    bool is_read = ens_gltf_open(&gltf, desc->bytes, desc->size) && (!admits || admits(&gltf)) &&
                   make_room(&gltf) && ens_gltf_read_scene(&gltf) && ens_gltf_read_clips(&gltf) &&
                   ens_gltf_measure(&gltf) && list_files(&gltf) && write_extras(&gltf);
    close_reader(&gltf);
    if (is_read) return &owned->model;
    ens_arena_free(&owned->arena);
    return NULL;
}

ens_model *ens_model_load(const ens_model_desc *desc, ens_report *report) {
    ens_model_desc whole = desc ? *desc : (ens_model_desc){0};
    if (!whole.path) whole.path = "";
    if (whole.bytes) return ens_gltf_read_model(&whole, NULL, report);
    ens_buffer content = {.alloc = whole.env.alloc};
    ens_model *model = NULL;
    if (ens_file_load(&whole.env, whole.path, &content, report)) {
        whole.bytes = ens_buffer_text(&content);
        whole.size = content.size;
        model = ens_gltf_read_model(&whole, NULL, report);
    }
    ens_buffer_free(&content);
    return model;
}

const ens_model *ens_model_retain(const ens_model *model) {
    if (model) ((ens_owned_model *)model)->references++;
    return model;
}

void ens_model_release(const ens_model *model) {
    ens_owned_model *owned = (ens_owned_model *)model;
    if (owned && --owned->references == 0) ens_arena_free(&owned->arena);
}

int32_t ens_model_find_clip(const ens_model *model, const char *name) {
    for (size_t i = 0; model && i < model->clip_count; i++) {
        if (ens_same(model->clips[i].name, name)) return (int32_t)i;
    }
    return -1;
}

ens_model_span ens_model_span_of(const ens_model *model, int32_t node) {
    if (!model) return (ens_model_span){0};
    size_t count = ((const ens_owned_model *)model)->outline.node_count;
    if (node == ENS_WHOLE_SCENE) return (ens_model_span){.end = (int32_t)count};
    if (node < 0 || (size_t)node >= count) return (ens_model_span){0};
    ens_vec3 at = ens_mat4_column(&model->nodes[node].matrix, 3);
    return (ens_model_span){node, model->nodes[node].end, ens_vec3_sub((ens_vec3){0, 0, 0}, at)};
}

bool ens_span_has_outside_joints(const ens_model *model, ens_model_span span) {
    for (int32_t i = span.first; i < span.end; i++) {
        const ens_model_skin *skin = model->nodes[i].skin;
        for (size_t j = 0; skin && j < skin->joint_count; j++) {
            if (skin->joints[j] < span.first || skin->joints[j] >= span.end) return true;
        }
    }
    return false;
}

bool ens_clip_moves(const ens_model *model, const ens_model_clip *clip, ens_model_span span) {
    for (size_t i = 0; i < clip->channel_count; i++) {
        int32_t node = clip->channels[i].node;
        if (node < span.end && model->nodes[node].end > span.first) return true;
    }
    return ens_span_has_outside_joints(model, span);
}

static bool open_model(void *user, const ens_env *env, const char *path, ens_outline *outline,
                       ens_report *report) {
    (void)user;
    ens_model_desc desc = {.path = path};
    if (env) desc.env = *env;
    const ens_owned_model *owned = (const ens_owned_model *)ens_model_load(&desc, report);
    if (owned) *outline = owned->outline;
    return owned != NULL;
}

static ens_bounds measure_model(void *user, void *opened, int32_t node) {
    (void)user;
    const ens_model *model = opened;
    ens_model_span span = ens_model_span_of(model, node);
    if (span.first == span.end) return ENS_BOUNDS_EMPTY;
    ens_bounds bounds = node == ENS_WHOLE_SCENE ? model->bounds : model->nodes[node].bounds;
    return (ens_bounds){ens_vec3_add(bounds.min, span.offset),
                        ens_vec3_add(bounds.max, span.offset)};
}

static void close_model(void *user, void *model) {
    (void)user;
    ens_model_release(model);
}

ens_model_loader ens_kit_loader(void) {
    return (ens_model_loader){.open = open_model, .measure = measure_model, .close = close_model};
}
