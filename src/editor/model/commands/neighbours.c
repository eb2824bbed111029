#include "editor/model/commands/neighbours.h"

#include "base/path.h"
#include "base/text.h"

enum { DEEPEST_FOLDER = 4, MOST_ENTRIES = 4096, MOST_BYTES = 16 << 20, DEEPEST_NESTING = 32 };

typedef struct file_search {
    ens_job *job;
    const char *own_path;
    ens_paths found, folders;
    size_t entries;
    uint64_t bytes;
} file_search;

static void search_folder(file_search *search, const char *folder) {
    ens_job *job = search->job;
    ens_string_list names = {0};
    if (ens_folder_list(job->env, &job->arena, folder[0] ? folder : ".", &names) != ENS_IO_OK)
        return;
    for (size_t i = 0; i < names.count && search->entries < MOST_ENTRIES; i++) {
        const char *name = names.items[i];
        if (name[0] == '.' || ens_same(name, "node_modules") ||
            ens_ends_with_nocase(name, ".glb") || ens_ends_with_nocase(name, ".png"))
            continue;
        search->entries++;
        const char *path = ens_path_join(&job->arena, folder, name);
        ens_file_info info;
        if (!path || ens_file_stat(job->env, path, &info) != ENS_IO_OK) continue;
        if (info.kind == ENS_FILE_FOLDER) ens_job_push(job, &search->folders, path);
        if (info.kind != ENS_FILE_REGULAR || !ens_ends_with_nocase(name, ".json") ||
            info.size > MOST_BYTES - search->bytes ||
            ens_same(ens_job_real_path(job, path), search->own_path))
            continue;
        search->bytes += info.size;
        ens_job_push(job, &search->found, path);
    }
}

ens_paths ens_json_files_in(ens_job *job, const char *folder) {
    file_search search = {job, .own_path = ens_job_real_path(job, job->path)};
    ens_job_push(job, &search.folders, folder);
    size_t next = 0;
    for (int depth = 0; depth <= DEEPEST_FOLDER; depth++) {
        for (size_t end = search.folders.count; next < end && search.entries < MOST_ENTRIES; next++)
            search_folder(&search, search.folders.items[next]);
    }
    return search.found;
}

static bool leads_back(ens_job *job, const char *path, ens_map *seen, int depth) {
    const char *real = ens_job_real_path(job, path);
    uint32_t known = ens_map_get(seen, real);
    if (known != ENS_NONE) return known;
    if (depth > DEEPEST_NESTING || !ens_map_put(seen, real, true)) return true;

    const ens_json_doc *doc = ens_job_load(job, path);
    const ens_json *pieces = doc ? ens_json_get(&doc->root, "pieces") : NULL;
    const char *folder = ens_job_folder_of(job, real);
    ens_map names = {.alloc = job->scratch};
    ENS_JSON_EACH (piece, pieces) {
        const char *name = ens_get_string(piece, "ensemble", NULL);
        if (!name || ens_map_get(&names, name) != ENS_NONE) continue;
        ens_map_put(&names, name, 0);
        if (leads_back(job, ens_job_locate_ensemble(job, folder, name), seen, depth + 1))
            return true;
    }
    ens_map_put(seen, real, false);
    return false;
}

bool ens_would_hold_itself(ens_job *job, const char *path, ens_map *seen) {
    /* Whatever holds an outer context holds this one too. */
    if (seen->count == 0) ens_map_put(seen, ens_job_real_path(job, job->path), true);
    return leads_back(job, path, seen, 0);
}
