#include "format/shelf.h"

#include "base/report.h"

ens_stamp ens_stamp_of(const ens_env *env, const char *path) {
    ens_stamp stamp = {.path = path};
    stamp.status = ens_file_stat(env, path, &stamp.info);
    return stamp;
}

bool ens_stamp_is_stale(const ens_env *env, const ens_stamp *stamp) {
    ens_stamp now = ens_stamp_of(env, stamp->path);
    return now.status != stamp->status || now.info.size != stamp->info.size ||
           now.info.version != stamp->info.version;
}

ens_stamp_set ens_stamp_set_make(ens_allocator alloc) {
    return (ens_stamp_set){.arena.alloc = alloc, .by_path.alloc = alloc};
}

bool ens_stamp_set_add(ens_stamp_set *set, ens_stamp stamp) {
    if (ens_map_get(&set->by_path, stamp.path) != ENS_NONE) return true;
    const ens_allocator *alloc = &set->arena.alloc;
    stamp.path = ens_arena_string(&set->arena, stamp.path);
    return stamp.path && ens_array_push(alloc, &set->stamps, stamp) &&
           (stamp.status != ENS_IO_OK || ens_array_push(alloc, &set->present, stamp.path)) &&
           ens_map_put(&set->by_path, stamp.path, (uint32_t)set->stamps.count - 1);
}

void ens_stamp_set_renew(ens_stamp_set *set, ens_stamp stamp) {
    uint32_t index = ens_map_get(&set->by_path, stamp.path);
    if (index == ENS_NONE) return;
    set->stamps.items[index].status = stamp.status;
    set->stamps.items[index].info = stamp.info;
}

bool ens_stamp_set_is_stale(const ens_stamp_set *set, const ens_env *env) {
    for (size_t i = 0; i < set->stamps.count; i++) {
        if (ens_stamp_is_stale(env, &set->stamps.items[i])) return true;
    }
    return false;
}

void ens_stamp_set_free(ens_stamp_set *set) {
    ens_array_free(&set->arena.alloc, &set->stamps);
    ens_array_free(&set->arena.alloc, &set->present);
    ens_map_free(&set->by_path);
    ens_arena_free(&set->arena);
}

ens_shelf ens_shelf_make(const ens_env *env, ens_model_loader loader) {
    ens_env own = env ? *env : (ens_env){0};
    return (ens_shelf){.env = own,
                       .loader = loader,
                       .arena.alloc = own.alloc,
                       .files = ens_stamp_set_make(own.alloc),
                       .model_by_path.alloc = own.alloc};
}

void ens_shelf_release(const ens_shelf *shelf, ens_model_file *model) {
    if (--model->references > 0) return;
    if (model->is_open && shelf->loader.close) {
        shelf->loader.close(shelf->loader.user, model->outline.model);
    }
    ens_report_free(&model->problems);
    ens_stamp_set_free(&model->files);
    ens_free(&shelf->env.alloc, model);
}

void ens_shelf_free(ens_shelf *shelf) {
    for (size_t i = 0; i < shelf->models.count; i++)
        ens_shelf_release(shelf, shelf->models.items[i]);
    ens_array_free(&shelf->env.alloc, &shelf->models);
    ens_map_free(&shelf->model_by_path);
    ens_stamp_set_free(&shelf->files);
    ens_arena_free(&shelf->arena);
}

ens_stamp ens_shelf_look(ens_shelf *shelf, const char *path) {
    ens_stamp stamp = ens_stamp_of(&shelf->env, path);
    if (!ens_stamp_set_add(&shelf->files, stamp)) shelf->arena.failed = true;
    return stamp;
}

static bool outline_is_ordered(const ens_outline *outline) {
    for (size_t i = 0; i < outline->node_count; i++) {
        const ens_outline_node *node = &outline->nodes[i];
        if (!node->name || node->parent < -1 || (int64_t)node->parent >= (int64_t)i) return false;
    }
    return true;
}

static bool read_model(ens_shelf *shelf, ens_model_file *model, const char *path) {
    model->path = ens_arena_string(&model->files.arena, path);
    if (!model->path || !ens_stamp_set_add(&model->files, ens_stamp_of(&shelf->env, path)))
        return false;
    const ens_model_loader *loader = &shelf->loader;
    if (!loader->open) return true;
    model->is_open =
        loader->open(loader->user, &shelf->env, model->path, &model->outline, &model->problems);
    if (!model->is_open) model->outline = (ens_outline){0};
    if (!model->is_open && model->problems.errors == 0) {
        ens_report_error(&model->problems, "bad-model", path, "the loader cannot use this file");
    }
    if (!outline_is_ordered(&model->outline)) {
        model->outline.node_count = 0;
        ens_report_error(&model->problems, "bad-model", path,
                         "the loader's nodes must have names and follow their parents");
    }
    for (size_t i = 0; i < model->outline.file_count; i++) {
        ens_stamp stamp = ens_stamp_of(&shelf->env, model->outline.files[i]);
        if (!ens_stamp_set_add(&model->files, stamp)) return false;
    }
    return !model->problems.out_of_memory;
}

static ens_model_file *find_model(const ens_shelf *shelf, const char *path) {
    uint32_t index = shelf ? ens_map_get(&shelf->model_by_path, path) : ENS_NONE;
    return shelf && index < shelf->models.count ? shelf->models.items[index] : NULL;
}

static ens_model_file *take_or_read_model(ens_shelf *shelf, const char *path) {
    /* A bad model is tried again: the fault may lie in a file beside it that it never named. */
    ens_model_file *model = find_model(shelf->previous, path);
    if (model && model->problems.errors == 0 &&
        !ens_stamp_set_is_stale(&model->files, &shelf->env)) {
        model->references++;
        return model;
    }
    model = ens_alloc(&shelf->env.alloc, 1, sizeof *model);
    if (!model) return NULL;
    *model = (ens_model_file){.references = 1,
                              .problems.alloc = shelf->env.alloc,
                              .files = ens_stamp_set_make(shelf->env.alloc)};
    if (read_model(shelf, model, path)) return model;
    ens_shelf_release(shelf, model);
    return NULL;
}

const ens_model_file *ens_shelf_model(ens_shelf *shelf, const char *path, bool *is_new) {
    ens_model_file *model = find_model(shelf, path);
    if (is_new) *is_new = !model;
    if (model) return model;
    uint32_t index = (uint32_t)shelf->models.count;
    if (ens_array_reserve(&shelf->env.alloc, &shelf->models, shelf->models.count + 1)) {
        model = take_or_read_model(shelf, path);
    }
    if (model) shelf->models.items[shelf->models.count++] = model;
    bool has_memory = model && ens_map_put(&shelf->model_by_path, model->path, index);
    for (size_t i = 0; has_memory && i < model->files.stamps.count; i++) {
        has_memory = ens_stamp_set_add(&shelf->files, model->files.stamps.items[i]);
    }
    if (!has_memory) shelf->arena.failed = true;
    return has_memory ? model : NULL;
}
