/* A level, and then the files around it, each under its path as a label. It is checked, built into
 * a world, run, edited, flattened and packed. Three labels are special:
 *
 *   #models    a list of paths, at each of which lies a small model
 *   #scenario  is run for its first ticks
 *   #edits     a list of [op, path, value], which are made one at a time
 */
#include "fuzz.h"

#include "base/base64.h"
#include "base/text.h"
#include "ensemble/kit.h"
#include "ensemble/scenario.h"
#include "ensemble/world_pack.h"
#include "format/flatten.h"
#include "format/level.h"

#include <stdio.h>
#include <string.h>

/* ---- A folder in memory, which is "/" ---- */

typedef struct file {
    fuzz_label path;
    fuzz_input content;
} file;

typedef struct folder {
    file files[48];
    size_t count;
} folder;

/* The stored world's: a cube with a clip, and a house with named nodes. */
static fuzz_input stock_model(bool is_house) {
    static ens_buffer models[2];
    ens_buffer *model = &models[is_house];
    if (model->size == 0) {
        fuzz_input text;
        text.bytes = ens_world_doc_text(fuzz_stored_world(), &text.size);
        ens_json_doc *doc = fuzz_parse(text);
        const char *pointer = is_house ? "/models/house/glb" : "/models/cube/glb";
        FUZZ_CHECK(ens_base64_decode(model, ens_json_find(&doc->root, pointer)->string));
        ens_json_free(doc);
    }
    return (fuzz_input){model->bytes, model->size};
}

static void add_file(folder *top, const char *path, fuzz_input content) {
    if (top->count == ENS_COUNT(top->files)) return;
    file *added = &top->files[top->count++];
    snprintf(added->path.text, sizeof added->path.text, "%s", path);
    added->content = content;
}

static void fill_folder(folder *top, fuzz_input input) {
    add_file(top, "level.json", fuzz_next_part(&input));
    while (input.bytes) {
        fuzz_input part = fuzz_next_part(&input);
        fuzz_label label = fuzz_take_label(&part);
        add_file(top, label.text, part);
        ens_json_doc *paths = ens_same(label.text, "models") ? fuzz_parse(part) : NULL;
        if (!paths) continue;
        ENS_JSON_EACH (item, &paths->root) {
            const char *path = ens_as_string(item, "");
            add_file(top, path, stock_model(strstr(path, "house") != NULL));
        }
        ens_json_free(paths);
    }
}

static const fuzz_input *find_file(const folder *top, const char *path) {
    for (size_t i = 0; i < top->count && path[0]; i++) {
        if (ens_same(top->files[i].path.text, path)) return &top->files[i].content;
    }
    return NULL;
}

/* The rest of a file's path, if it lies below the folder. */
static const char *path_below(const file *one, const char *path) {
    size_t length = strlen(path);
    if (length == 0) return one->path.text;
    bool is_below = ens_starts_with(one->path.text, path) && one->path.text[length] == '/';
    return is_below ? one->path.text + length + 1 : NULL;
}

static ens_file_status describe(void *user, const char *path, ens_file_info *info) {
    const folder *top = user;
    if (*path++ != '/') return ENS_FILE_MISSING;
    const fuzz_input *content = find_file(top, path);
    *info =
        content ? (ens_file_info){.size = content->size} : (ens_file_info){.kind = ENS_FILE_FOLDER};
    for (size_t i = 0; i < top->count; i++) {
        if (content || path_below(&top->files[i], path)) return ENS_FILE_OK;
    }
    return ENS_FILE_MISSING;
}

static ens_file_status read_file(void *user, const char *path, void *bytes, size_t size) {
    if (size > 0) memcpy(bytes, find_file(user, path + 1)->bytes, size);
    return ENS_FILE_OK;
}

static ens_file_status list(void *user, const char *path, void (*each)(void *, const char *),
                            void *listing) {
    const folder *top = user;
    if (*path++ != '/') return ENS_FILE_MISSING;
    fuzz_label names[ENS_COUNT(top->files)] = {0};
    for (size_t i = 0; i < top->count; i++) {
        const char *rest = path_below(&top->files[i], path);
        if (!rest || rest[0] == '.') continue;
        memcpy(names[i].text, rest, strcspn(rest, "/"));
        size_t first = 0;
        while (!ens_same(names[first].text, names[i].text)) first++;
        if (first == i && names[i].text[0]) each(listing, names[i].text);
    }
    return ENS_FILE_OK;
}

/* ---- Using the level ---- */

static ens_level *load(const ens_env *env, const ens_buffer *text, ens_report *report) {
    ens_load_desc desc = {"/level.json",
                          text ? text->bytes : NULL,
                          text ? text->size : 0,
                          .registry = fuzz_live_desc().registry,
                          .models = ens_kit_loader(),
                          .env = *env};
    return ens_load(&desc, report);
}

static void run_scenario(ens_scene *scene, const fuzz_input *text) {
    ens_report report = {0};
    ens_scenario_desc desc = {.text = text->bytes, .text_size = text->size};
    ens_run *run = ens_run_start(scene, &desc, &report);
    if (!fuzz_check_outcome(run != NULL, &report)) return;
    for (int i = 0; i < 20 && ens_run_step(run); i++) continue;
    ens_run_free(run);
}

static void make_edits(ens_level *level, ens_scene *scene, const fuzz_input *text) {
    ens_json_doc *edits = fuzz_parse(*text);
    for (size_t i = 0; edits && i < ens_json_count(&edits->root) && i < 4; i++) {
        const ens_json *item = ens_json_at(&edits->root, i);
        const char *name = ens_as_string(ens_json_at(item, 0), "");
        ens_buffer value = {0};
        if (ens_json_at(item, 2))
            ens_write_value(&(ens_json_writer){.out = &value}, NULL, ens_json_at(item, 2));
        ens_edit edit = {ENS_EDIT_SET, ens_as_string(ens_json_at(item, 1), ""),
                         ens_buffer_text(&value)};
        if (ens_same(name, "insert")) edit.op = ENS_EDIT_INSERT;
        if (ens_same(name, "remove")) edit.op = ENS_EDIT_REMOVE;
        ens_report report = {0};
        if (fuzz_check_outcome(ens_level_edit(level, &edit, 1, &report), &report))
            fuzz_check_outcome(ens_rebuild(scene, NULL, &report), &report);
        ens_buffer_free(&value);
    }
    ens_json_free(edits);
}

static void play(ens_level *level, const ens_env *env) {
    ens_report report = {0};
    ens_world *world = ens_world_make(&(ens_world_desc){.alloc = env->alloc});
    if (!world) return;
    ens_scene *scene = ens_build(level, &(ens_build_desc){.host = ens_world_host(world)}, &report);
    if (fuzz_check_outcome(scene != NULL, &report)) {
        ens_batches(scene);
        ens_level_footprint(level);
        ens_advance(scene, 0.04);
        const fuzz_input *scenario = find_file(env->files.user, "scenario");
        const fuzz_input *edits = find_file(env->files.user, "edits");
        if (scenario) run_scenario(scene, scenario);
        if (edits) make_edits(level, scene, edits);
        double height;
        ens_world_ground_height(world, 1, 2, &height);
    }
    ens_dispose(scene);
    ens_world_free(world);
}

static void flatten(const ens_level *level, const ens_env *env) {
    ens_buffer text = {.alloc = env->alloc};
    ens_flatten(level->content, "/", &text);
    ens_report report = {0};
    ens_level *flat = text.failed ? NULL : load(env, &text, &report);
    FUZZ_CHECK(flat || text.failed || report.out_of_memory);
    ens_report_free(&report);
    ens_unload(flat);
    ens_buffer_free(&text);
}

static void pack(ens_level *level, const ens_env *env) {
    ens_report report = {0};
    ens_world_doc *doc = ens_pack(&(ens_pack_desc){&level, 1, .alloc = env->alloc}, &report);
    fuzz_check_outcome(doc != NULL, &report);
    ens_world_doc_free(doc);
}

void fuzz_ensemble(fuzz_input input) {
    folder top = {0};
    fill_folder(&top, input);
    fuzz_heap heap = {8 << 20};
    ens_env env = {.alloc = fuzz_allocator(&heap),
                   .files = {describe, read_file, list, .user = &top},
                   .cache = "/cache"};
    ens_report report = {0};
    ens_level *level = load(&env, NULL, &report);
    bool is_clean = report.errors == 0;
    if (!fuzz_check_outcome(level != NULL, &report)) return;
    if (is_clean) {
        flatten(level, &env);
        pack(level, &env);
    }
    play(level, &env);
    ens_unload(level);
}
