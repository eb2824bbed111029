#include "editor/model/commands/job.h"

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/model/edit_tree.h"
#include "ensemble/kit.h"
#include "format/level.h"
#include "json/writer.h"

#include <inttypes.h>
#include <string.h>

/* Each block has its size before it, for when it grows. */
static void *resize_in_arena(void *arena, void *block, size_t size) {
    if (size == 0 || size > SIZE_MAX / 2) return NULL;
    uint64_t *grown = ens_arena_alloc(arena, size + sizeof *grown, 1);
    if (!grown) return NULL;
    *grown = size;
    size_t before = block ? (size_t)((uint64_t *)block)[-1] : 0;
    if (block) memcpy(grown + 1, block, before < size ? before : size);
    return grown + 1;
}

bool ens_job_join(ens_job *job, ens_workspace *workspace, ens_change *change) {
    const ens_level *level = ens_workspace_level(workspace);
    size_t depth = ens_context_count(workspace);
    if (!level || depth == 0) return false;
    const ens_env *env = ens_workspace_env(workspace);
    *job = (ens_job){.workspace = workspace,
                     .change = change,
                     .env = env,
                     .registry = ens_workspace_registry(workspace),
                     .project = &level->content->project,
                     .arena.alloc = env->alloc,
                     .scratch = {resize_in_arena, &job->arena},
                     .shelf = ens_shelf_make(env, ens_kit_loader())};
    job->parsed_by_path.alloc = job->scratch;
    for (size_t i = 0; i < ENS_COUNT(job->given_ids); i++) job->given_ids[i].alloc = job->scratch;
    const char *path = ens_context_at(workspace, depth - 1).path;
    job->path = ens_job_text(job, "%s", path ? path : level->desc.path);
    job->folder = ens_job_folder_of(job, job->path);
    return true;
}

bool ens_job_begin(ens_job *job, ens_workspace *workspace, const char *name) {
    if (ens_job_join(job, workspace, NULL)) {
        job->change = ens_change_begin(workspace, name);
        if (job->change) return true;
        ens_job_end(job);
    }
    ens_log(workspace, ENS_LOG_ERROR, "%s: %s.", name,
            ens_workspace_level(workspace) ? "out of memory" : "no level is open");
    return false;
}

bool ens_job_end(ens_job *job) {
    if (job->arena.failed || job->shelf.arena.failed) ens_job_refuse(job, "Out of memory.");
    for (size_t i = 0; i < job->parsed.count; i++) ens_json_free(job->parsed.items[i]);
    ens_shelf_free(&job->shelf);
    ens_arena_free(&job->arena);
    return !job->is_refused;
}

bool ens_job_commit(ens_job *job) {
    ens_job_end(job);
    return ens_change_commit(job->change);
}

bool ens_job_refuse(ens_job *job, const char *format, ...) {
    if (job->is_refused) return false;
    job->is_refused = true;
    va_list arguments;
    va_start(arguments, format);
    const char *reason =
        job->arena.failed ? NULL : ens_arena_vformat(&job->arena, format, arguments);
    va_end(arguments);
    if (!reason) reason = "Out of memory.";
    if (job->change) {
        ens_change_refuse(job->change, "%s", reason);
    } else {
        ens_log(job->workspace, ENS_LOG_ERROR, "%s", reason);
    }
    return false;
}

/* ---- Text ---- */

static const char *or_empty(const char *text) {
    return text ? text : "";
}

const char *ens_job_text(ens_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = ens_arena_vformat(&job->arena, format, arguments);
    va_end(arguments);
    return or_empty(text);
}

const char *ens_job_quoted(ens_job *job, const char *text) {
    ens_buffer out = {.alloc = job->scratch};
    ens_buffer_add_quoted(&out, text);
    return ens_buffer_text(&out);
}

const char *ens_job_vec3(ens_job *job, ens_vec3 value) {
    return ens_job_text(job, "[%s, %s, %s]", ens_number(ens_tidy_number(value.x)).text,
                        ens_number(ens_tidy_number(value.y)).text,
                        ens_number(ens_tidy_number(value.z)).text);
}

const char *ens_job_json(ens_job *job, const ens_json *value) {
    return value ? or_empty(ens_json_line(&job->arena, value)) : "null";
}

const char *ens_job_pointer(ens_job *job, const char *pointer, const char *key) {
    ens_buffer out = {.alloc = job->scratch};
    ens_buffer_add_string(&out, pointer);
    ens_pointer_add_key(&out, key);
    return ens_buffer_text(&out);
}

static ens_json_doc *keep_document(ens_job *job, ens_json_doc *doc, ens_report *problems) {
    job->arena.failed |= problems->out_of_memory;
    if (ens_array_push(&job->scratch, &job->parsed, doc)) return doc;
    ens_json_free(doc);
    return NULL;
}

ens_json_doc *ens_job_parse(ens_job *job, const char *text, size_t size, ens_report *report) {
    ens_report own = {.alloc = job->env->alloc};
    if (!report) report = &own;
    ens_json_doc *doc =
        keep_document(job, ens_json_parse(&own.alloc, "", text, size, report), report);
    ens_report_free(&own);
    return doc;
}

ens_json_doc *ens_job_load(ens_job *job, const char *path) {
    const char *real = ens_job_real_path(job, path);
    uint32_t known = ens_map_get(&job->parsed_by_path, real);
    if (known != ENS_NONE) return job->parsed.items[known];
    ens_report problems = {.alloc = job->env->alloc};
    size_t index = job->parsed.count;
    ens_json_doc *doc = keep_document(
        job, ens_json_load(job->env, ens_job_text(job, "%s", path), &problems), &problems);
    ens_report_free(&problems);
    if (job->parsed.count > index) ens_map_put(&job->parsed_by_path, real, (uint32_t)index);
    return doc;
}

/* ---- Paths ---- */

const char *ens_job_folder_of(ens_job *job, const char *path) {
    return or_empty(ens_path_folder(&job->arena, path));
}

static bool is_step_to_folder(const char *name) {
    return ens_same(name, ".") || ens_same(name, "..") || !name[0];
}

/* What is not there yet lies in a folder that is. */
const char *ens_job_real_path(ens_job *job, const char *path) {
    char real[ENS_MAX_PATH];
    if (ens_file_resolve(job->env, path[0] ? path : ".", real) == ENS_IO_OK)
        return or_empty(ens_path_join(&job->arena, "", real));
    const char *name = ens_path_name(path);
    if (is_step_to_folder(name)) return path;
    const char *folder = ens_job_real_path(job, ens_job_folder_of(job, path));
    return or_empty(ens_path_join(&job->arena, folder, name));
}

const char *ens_job_locate(ens_job *job, const char *folder, const char *written) {
    return or_empty(ens_file_locate(job->env, &job->arena, folder, written));
}

const char *ens_job_locate_ensemble(ens_job *job, const char *folder, const char *written) {
    if (!ens_ends_with_nocase(written, ".json")) written = ens_job_text(job, "%s.json", written);
    return ens_job_locate(job, folder, written);
}

const char *ens_job_way_to(ens_job *job, const char *folder, const char *path) {
    /* The last step keeps its name, even if it is a link: a one-file library is asked for by it. */
    const char *name = ens_path_name(path), *around = ens_job_folder_of(job, path);
    if (is_step_to_folder(name)) {
        around = path;
        name = "";
    }
    const char *way = ens_job_real_path(job, around);
    const char *from = folder ? ens_job_real_path(job, folder) : NULL;
    if (from && ens_path_is_absolute(from) == ens_path_is_absolute(way)) {
        way = ens_path_between(&job->arena, ens_same(from, ".") ? "" : from,
                               ens_same(way, ".") ? "" : way);
    }
    return or_empty(ens_path_join(&job->arena, or_empty(way), name));
}

const char *ens_job_way_to_ensemble(ens_job *job, const char *folder, const char *path) {
    const char *way = ens_job_way_to(job, folder, path);
    size_t length = strlen(way), ending = strlen(".json");
    if (length <= ending || !ens_same(way + length - ending, ".json")) return way;
    const char *bare = ens_job_text(job, "%.*s", (int)(length - ending), way);
    return ens_ends_with_nocase(bare, ".json") || !ens_path_name(bare)[0] ? way : bare;
}

/* ---- Ids ---- */

enum { ID_GIVEN, ID_RELEASED };

static bool is_taken(ens_job *job, ens_item_kind kind, const char *id) {
    uint32_t state = ens_map_get(&job->given_ids[kind], id);
    if (state != ENS_NONE) return state == ID_GIVEN;
    return ens_item_find(job->workspace, kind, id).kind != ENS_NO_ITEM;
}

/* The number of "crate-12", with `length` cut to that of "crate". Without one it is 1. */
static uint64_t split_number(const char *id, size_t *length) {
    enum { MOST_DIGITS = 9 };
    size_t start = *length;
    while (start > 0 && ens_is_digit(id[start - 1])) start--;
    size_t digits = *length - start;
    if (digits == 0 || digits > MOST_DIGITS || start < 2 || id[start - 1] != '-') return 1;
    if (id[start] == '0' && digits > 1) return 1;
    uint64_t number = 0;
    for (size_t i = start; i < *length; i++) number = 10 * number + (uint64_t)(id[i] - '0');
    *length = start - 1;
    return number;
}

static const char *numbered(ens_job *job, const char *id, size_t length, uint64_t number) {
    return ens_job_text(job, "%.*s-%" PRIu64, (int)length, id, number);
}

/* Strides that double find a free number, and halving then finds one that follows a taken one. */
static const char *next_free_id(ens_job *job, ens_item_kind kind, const char *id) {
    size_t length = strlen(id);
    uint64_t taken = split_number(id, &length), stride = 1;
    while (!job->arena.failed && is_taken(job, kind, numbered(job, id, length, taken + stride))) {
        taken += stride;
        stride *= 2;
    }
    uint64_t vacant = taken + stride;
    while (vacant - taken > 1) {
        uint64_t middle = taken + (vacant - taken) / 2;
        *(is_taken(job, kind, numbered(job, id, length, middle)) ? &taken : &vacant) = middle;
    }
    return numbered(job, id, length, vacant);
}

/* With our tag in place of its number and of anyone else's tag. */
static const char *retagged(ens_job *job, const char *id) {
    const char *tag = ens_id_tag(job->workspace);
    if (!tag[0]) return id;
    size_t length = strlen(id);
    split_number(id, &length);
    return ens_job_text(job, "%.*s%s", (int)ens_length_without_tag(id, length), id, tag);
}

const char *ens_new_id(ens_job *job, ens_item_kind kind, const char *name) {
    return ens_fresh_id(job, kind, ens_job_text(job, "%s%s", name, ens_id_tag(job->workspace)));
}

const char *ens_fresh_id(ens_job *job, ens_item_kind kind, const char *wanted) {
    const char *id = ens_job_text(job, "%s", wanted);
    if (is_taken(job, kind, id)) id = retagged(job, id);
    if (is_taken(job, kind, id)) id = next_free_id(job, kind, id);
    ens_map_put(&job->given_ids[kind], id, ID_GIVEN);
    return id;
}

void ens_release_id(ens_job *job, ens_item_kind kind, const char *id) {
    ens_map_put(&job->given_ids[kind], id, ID_RELEASED);
}

bool ens_is_released(const ens_job *job, ens_item_kind kind, const char *id) {
    return ens_map_get(&job->given_ids[kind], id) == ID_RELEASED;
}

const char *ens_id_of(ens_job *job, ens_item item) {
    const char *id = ens_get_string(ens_item_json(job->workspace, item), "id", "");
    if (!item.owner || !id[0]) return id;
    return ens_job_text(job, "%s/%s", ens_id_of(job, ens_item_parent(job->workspace, item)), id);
}

const char *ens_list_name(ens_item_kind kind) {
    static const char *const names[] = {
        [ENS_ITEM_PIECE] = "pieces", [ENS_ITEM_PREVIEW] = "pieces", [ENS_ITEM_POINT] = "points",
        [ENS_ITEM_ZONE] = "zones",   [ENS_ITEM_PATH] = "paths",     [ENS_ITEM_LINK] = "links"};
    return names[kind];
}
