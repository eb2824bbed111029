/* Finding the project's other files that name something of the edited document. */
#include "base/text.h"
#include "editor/model/commands/neighbours.h"
#include "editor/model/commands/references.h"

#include <string.h>

enum { DEEPEST_NESTING = 32 };

typedef struct mention_search {
    ens_job *job;
    const ens_renaming *renaming;
    const char *own_path;
    ens_map nester_by_key; /* "file\nid", into `nested` */
    ens_map indexed_files;
    ens_paths nested;
} mention_search;

static const char *key_of(ens_job *job, const char *path, const char *id, size_t length) {
    return ens_job_text(job, "%s\n%.*s", path, (int)length, id);
}

static const char *nested_path(ens_job *job, const char *path, const char *name) {
    return ens_job_real_path(job, ens_job_locate_ensemble(job, ens_job_folder_of(job, path), name));
}

static void index_file(mention_search *search, const char *path, const ens_json *root) {
    ens_job *job = search->job;
    if (ens_map_get(&search->indexed_files, path) != ENS_NONE) return;
    ens_map_put(&search->indexed_files, path, 0);
    const ens_json *lists[] = {ens_json_get(root, "pieces"),
                               ens_json_get(ens_json_get(root, "preview"), "pieces")};
    for (size_t i = 0; i < ENS_COUNT(lists); i++) {
        ENS_JSON_EACH (piece, lists[i]) {
            const char *name = ens_get_string(piece, "ensemble", NULL);
            const char *id = ens_get_string(piece, "id", "");
            uint32_t index = (uint32_t)search->nested.count;
            if (name && ens_array_push(&job->scratch, &search->nested, name))
                ens_map_put(&search->nester_by_key, key_of(job, path, id, strlen(id)), index);
        }
    }
}

/* Follows an id of the file at `path` down through what that nests, to the edited document. */
static bool is_concerned(mention_search *search, const char *path, ens_item_kind target,
                         const char *id, int depth) {
    ens_job *job = search->job;
    if (ens_same(path, search->own_path))
        return ens_renamed(job, search->renaming, ENS_ITEM_PIECE, target, id) != NULL;
    const ens_json_doc *doc = depth < DEEPEST_NESTING ? ens_job_load(job, path) : NULL;
    if (!doc) return false;
    const char *adapted = ens_get_string(&doc->root, "encounter", NULL);
    if (adapted)
        return is_concerned(search, nested_path(job, path, adapted), target, id, depth + 1);
    index_file(search, path, &doc->root);
    for (const char *slash = strchr(id, '/'); slash; slash = strchr(slash + 1, '/')) {
        uint32_t index =
            ens_map_get(&search->nester_by_key, key_of(job, path, id, (size_t)(slash - id)));
        if (index >= search->nested.count) continue;
        return is_concerned(search, nested_path(job, path, search->nested.items[index]), target,
                            slash + 1, depth + 1);
    }
    return false;
}

static bool entry_mentions(mention_search *search, const char *path, ens_item_kind kind,
                           const ens_json *entry) {
    ens_references found = ens_references_of(search->job, kind, entry);
    for (size_t i = 0; i < found.count; i++) {
        const ens_reference *reference = &found.items[i];
        if (reference->names <= ENS_NAMES_INNER_ITEM &&
            is_concerned(search, path, reference->target, reference->text, 0))
            return true;
    }
    return false;
}

static bool list_mentions(mention_search *search, const char *path, ens_item_kind kind,
                          const ens_json *owner) {
    const ens_json *entries = ens_json_get(owner, ens_list_name(kind));
    ENS_JSON_EACH (entry, entries) {
        if (entry_mentions(search, path, kind, entry)) return true;
    }
    return false;
}

/* A scenario does not say which level it is for, so any "piece" in its steps counts. */
static bool step_mentions(mention_search *search, const ens_json *value) {
    if (ens_same(ens_json_key(value), "piece") && value->type == ENS_JSON_STRING)
        return is_concerned(search, search->own_path, ENS_ITEM_PIECE, value->string, 0);
    ENS_JSON_EACH (item, value) {
        if (step_mentions(search, item)) return true;
    }
    return false;
}

static bool file_mentions(mention_search *search, const char *path) {
    const ens_json_doc *doc = ens_job_load(search->job, path);
    const ens_json *root = doc ? &doc->root : NULL;
    path = ens_job_real_path(search->job, path);
    return entry_mentions(search, path, ENS_ITEM_DOCUMENT, root) ||
           list_mentions(search, path, ENS_ITEM_PIECE, root) ||
           list_mentions(search, path, ENS_ITEM_LINK, root) ||
           list_mentions(search, path, ENS_ITEM_PREVIEW, ens_json_get(root, "preview")) ||
           step_mentions(search, ens_json_get(root, "steps"));
}

void ens_log_mentions(ens_job *job, const ens_renaming *renaming) {
    if (job->is_refused) return;
    mention_search search = {job, renaming, ens_job_real_path(job, job->path),
                             .nester_by_key.alloc = job->scratch,
                             .indexed_files.alloc = job->scratch};
    const char *level = ens_context_at(job->workspace, 0).path;
    const char *anchor = job->project->doc ? job->project->doc->file : level ? level : job->path;
    const char *folder = ens_job_folder_of(job, anchor), *names = "";
    ens_paths paths = ens_json_files_in(job, folder);
    for (size_t i = 0; i < paths.count; i++) {
        if (!file_mentions(&search, paths.items[i])) continue;
        names = ens_job_text(job, "%s%s%s", names, names[0] ? ", " : "",
                             ens_job_way_to(job, folder, paths.items[i]));
    }
    if (names[0])
        ens_log(job->workspace, ENS_LOG_WARNING, "Other files use the old id: %s.", names);
}
