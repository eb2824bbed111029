/* Finds a level's files by loading it through hooks that note what is read.
 *
 * The loader is given paths from the top of the disk, less their first slash. So a path that has
 * that slash was written so in a document, and stays as it is in the site. Of the others, the site
 * keeps only what lies below the one folder that holds them all. */
#include "cli/web.h"

#include "base/path.h"
#include "base/text.h"
#include "build/scenario_list.h"
#include "ensemble/world.h"
#include "format/level.h"
#include "play/source.h"

#include <string.h>

typedef struct path_set {
    ENS_ARRAY(const char *) paths;
    ens_map known;
} path_set;

typedef struct search {
    ens_arena *arena;
    ens_files disk;
    const char *drive; /* the top of the level's disk: "/", or on Windows such as "C:/" */
    const char *cache; /* the real one; may be NULL */
    path_set files, libraries;
    const char *top;
} search;

static void add_path(search *found, path_set *set, const char *path) {
    if (!path || ens_map_get(&set->known, path) != ENS_NONE) return;
    const char *copy = ens_arena_string(found->arena, path);
    if (!copy || !ens_map_put(&set->known, copy, 0) || !ens_array_push(NULL, &set->paths, copy))
        found->arena->failed = true;
}

static void free_paths(path_set *set) {
    ens_array_free(NULL, &set->paths);
    ens_map_free(&set->known);
}

/* ---- The hooks ---- */

static const char *on_disk(const search *found, const char *path) {
    const char *cached = found->cache ? cli_path_below(CLI_PAGE_CACHE, path) : NULL;
    const char *real = cached ? ens_arena_format(found->arena, "%s%s", found->cache, cached)
                              : ens_path_join(found->arena, found->drive, path);
    return real ? real : "";
}

static ens_file_status describe_file(void *user, const char *path, ens_file_info *info) {
    const search *found = user;
    return found->disk.info(NULL, on_disk(found, path), info);
}

static ens_file_status read_file(void *user, const char *path, void *bytes, size_t size) {
    search *found = user;
    add_path(found, &found->files, path);
    return found->disk.read(NULL, on_disk(found, path), bytes, size);
}

static ens_file_status list_folder(void *user, const char *folder,
                                   void (*each)(void *listing, const char *name), void *listing) {
    const search *found = user;
    return found->disk.list(NULL, on_disk(found, folder), each, listing);
}

static ens_file_status resolve_path(void *user, const char *path, char *resolved, size_t capacity) {
    const search *found = user;
    return found->disk.resolve(NULL, on_disk(found, path), resolved, capacity);
}

/* ---- Beyond what loading reads ---- */

static void open_mesh(ens_content *content, ens_library *library, ens_library_entry *entry) {
    const ens_model_file *model;
    if (entry) ens_library_mesh(&content->shelf, library, entry, &model);
}

/* A scenario spawns meshes, and tiles and scatter check names that they may not use. So any string
 * that names a mesh counts. */
static void open_named_meshes(ens_content *content, const ens_json *value) {
    const char *name = ens_as_string(value, NULL);
    for (size_t i = 0; name && i < content->libraries.count; i++) {
        ens_library *library = &content->libraries.items[i];
        open_mesh(content, library, ens_library_find(library, name));
    }
    ENS_JSON_EACH (item, value) open_named_meshes(content, item);
}

static void read_scenarios(search *found, const ens_level *level, ens_report *report) {
    ens_scenario_list scenarios = ens_list_scenarios(level, found->arena, NULL);
    for (size_t i = 0; i < scenarios.count; i++) {
        const char *path = scenarios.items[i].path;
        ens_json_doc *doc = path ? ens_json_load(&level->desc.env, path, NULL) : NULL;
        if (doc) {
            open_named_meshes(level->content, &doc->root);
        } else if (path) {
            ens_report_warning(report, "cannot-read", on_disk(found, path),
                               "this scenario cannot be read, so it will not run in the site");
        }
        ens_json_free(doc);
    }
}

/* A kit's notes, and its licence, which may ask to go wherever its models do. */
static void add_papers(search *found, const ens_env *env, const char *folder) {
    ens_string_list names;
    if (ens_folder_list(env, found->arena, folder, &names) != ENS_IO_OK) return;
    add_path(found, &found->libraries, folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (ens_same(name, ENS_KIT_FILE) || ens_starts_with_nocase(name, "licen"))
            add_path(found, &found->files, ens_path_join(found->arena, folder, name));
    }
}

static void search_level(search *found, ens_level *level, bool is_whole, ens_report *report) {
    /* A feature reads its files when it binds. */
    ens_world *world = ens_world_make(NULL);
    ens_dispose(ens_build(level, &(ens_build_desc){.host = ens_world_host(world)}, NULL));
    ens_world_free(world);

    ens_content *content = level->content;
    read_scenarios(found, level, report);
    open_named_meshes(content, &content->doc->root);
    if (content->project.doc) open_named_meshes(content, &content->project.doc->root);
    for (size_t i = 0; i < content->other_docs.count; i++) {
        const ens_json_doc *doc = content->other_docs.items[i];
        if (!ens_same(ens_path_name(doc->file), ENS_KIT_FILE))
            open_named_meshes(content, &doc->root);
    }
    for (size_t i = 0; i < content->libraries.count; i++) {
        ens_library *library = &content->libraries.items[i];
        open_named_meshes(content, library->tilesets);
        for (size_t j = 0; is_whole && j < library->entries.count; j++) {
            open_mesh(content, library, &library->entries.items[j]);
        }
        if (library->path) add_papers(found, &level->desc.env, library->path);
    }
    ens_string_list files = ens_level_files(level);
    for (size_t i = 0; i < files.count; i++) add_path(found, &found->files, files.items[i]);
    if (!world || content->shelf.arena.failed) found->arena->failed = true;
}

/* ---- The page's paths ---- */

static void raise_top(search *found, const char *folder) {
    if (!found->top) found->top = folder;
    while (!cli_path_below(found->top, folder)) {
        found->top = cli_plain_path(found->arena, found->top, "..");
    }
}

/* The top must also hold each folder that the path climbs through. */
static void hold_path(search *found, const char *path, bool is_folder) {
    if (path[0] == '/') return;
    for (const char *up = path; (up = strstr(up, "/..")); up++) {
        if (up[3] != '/' && up[3] != '\0') continue;
        const char *climbed = ens_arena_text(found->arena, path, (size_t)(up + 3 - path));
        if (climbed) raise_top(found, cli_plain_path(found->arena, "/", climbed));
    }
    const char *plain = cli_plain_path(found->arena, "/", path);
    raise_top(found, is_folder ? plain : cli_plain_path(found->arena, plain, ".."));
}

static const char *in_page(const search *found, const char *path) {
    if (!path || ens_url_scheme_length(path) > 0) return path;
    const char *plain = cli_plain_path(found->arena, "/", path);
    const char *below = path[0] == '/' || !found->top ? NULL : cli_path_below(found->top, plain);
    return below ? cli_plain_path(found->arena, "/", below) : plain;
}

static bool drop_repeats(cli_needs *needs, ens_report *report) {
    size_t kept = 0;
    for (size_t i = 0; i < needs->file_count; i++) {
        const cli_needed_file *file = &needs->files[i],
                              *last = kept ? &needs->files[kept - 1] : NULL;
        if (!last || !ens_same(last->path, file->path)) {
            needs->files[kept++] = *file;
        } else if (!ens_is_same_file(NULL, last->source, file->source)) {
            return ens_report_error(report, "path-clash", file->source,
                                    "in a site, this would have the same path as %s", last->source);
        }
    }
    needs->file_count = kept;
    return true;
}

static bool list_needs(search *found, const ens_env *env, cli_needs *needs, ens_report *report) {
    size_t folder_count = found->libraries.paths.count;
    const char **folders = ENS_NEW(found->arena, const char *, folder_count);
    needs->files = ENS_NEW(found->arena, cli_needed_file, found->files.paths.count);
    if (!folders || !needs->files) return false;
    for (size_t i = 0; i < found->files.paths.count; i++) {
        const char *path = found->files.paths.items[i];
        ens_file_info info;
        if (ens_file_stat(env, path, &info) != ENS_IO_OK || info.kind != ENS_FILE_REGULAR) continue;
        if (ens_path_root_length(path) > 1) {
            return ens_report_error(report, "cannot-write", path,
                                    "a site cannot hold a path with a drive or a share in it; put "
                                    "this beside the level, and name it by a relative path");
        }
        hold_path(found, path, false);
        needs->files[needs->file_count++] =
            (cli_needed_file){path, on_disk(found, path), info.size};
    }
    for (size_t i = 0; i < folder_count; i++)
        hold_path(found, found->libraries.paths.items[i], true);

    for (size_t i = 0; i < folder_count; i++)
        folders[i] = in_page(found, found->libraries.paths.items[i]);
    ens_sort(folders, folder_count, sizeof *folders, ens_compare_strings);
    needs->library_folders = (ens_string_list){folders, folder_count};
    for (size_t i = 0; i < needs->file_count; i++)
        needs->files[i].path = in_page(found, needs->files[i].path);
    ens_sort(needs->files, needs->file_count, sizeof *needs->files, ens_compare_strings);
    return drop_repeats(needs, report);
}

static const char *from_top_of_disk(ens_arena *arena, const char *path) {
    char here[ENS_MAX_PATH];
    const char *folder = ens_file_resolve(NULL, ".", here) == ENS_IO_OK ? here : "/";
    /* The user's own climb out of the working folder is no part of the level. */
    for (path = ens_path_join(arena, "", path); folder && path && ens_starts_with(path, "../");) {
        folder = ens_path_folder(arena, folder);
        path += strlen("../");
    }
    const char *whole = folder && path ? ens_path_join(arena, folder, path) : NULL;
    return whole ? whole : "/";
}

static const char *for_loader(const search *found, const char *path) {
    if (!path || !path[0] || ens_url_scheme_length(path) > 0) return path;
    const char *whole = from_top_of_disk(found->arena, path);
    if (ens_starts_with_nocase(whole, found->drive)) whole += strlen(found->drive);
    return whole[0] ? whole : ".";
}

static ens_load_desc with_paths(const search *found, ens_load_desc load,
                                const char *(*change)(const search *, const char *)) {
    ens_library_desc *libraries = ENS_NEW(found->arena, ens_library_desc, load.library_count);
    if (!libraries) load.library_count = 0;
    for (size_t i = 0; i < load.library_count; i++) {
        libraries[i] = load.libraries[i];
        libraries[i].url = change(found, libraries[i].url);
    }
    load.libraries = libraries;
    load.path = change(found, load.path);
    if (load.project && load.project[0]) load.project = change(found, load.project);
    return load;
}

static const char *find_cache(const search *found) {
    const char *library = ens_library_cache_path(NULL, found->arena, "library");
    const char *folder =
        library ? ens_path_folder(found->arena, from_top_of_disk(found->arena, library)) : NULL;
    return folder ? ens_path_folder(found->arena, folder) : NULL;
}

bool cli_find_needs(cli_call *call, const ens_load_desc *load, bool wants_whole_libraries,
                    cli_needs *needs) {
    search found = {.arena = &call->arena, .disk = ens_disk_files()};
    const char *level = from_top_of_disk(found.arena, load->path);
    found.drive = ens_arena_text(found.arena, level, ens_path_root_length(level));
    if (!found.drive) return false;
    found.cache = find_cache(&found);
    ens_load_desc noted = with_paths(&found, *load, for_loader);
    noted.env = (ens_env){
        .files = {describe_file, read_file, list_folder, NULL, resolve_path, &found},
        .root = for_loader(&found, load->env.root),
        .cache = CLI_PAGE_CACHE,
    };
    *needs = (cli_needs){.title = ens_path_name(load->path)};

    ens_source source = ens_source_make(&noted);
    ens_report problems = {0};
    ens_world_doc *doc = ens_source_read(&source, &problems)
                             ? ens_source_world(&source, &(ens_site){0}, &problems)
                             : NULL;
    if (doc) {
        needs->title = ens_arena_string(&call->arena, ens_world_doc_describe(doc).start);
    } else {
        ens_report_append(&call->report, &problems);
    }
    for (size_t i = 0; doc && i < source.levels.count; i++) {
        search_level(&found, source.levels.items[i], wants_whole_libraries, &call->report);
    }
    bool is_found = doc && list_needs(&found, &noted.env, needs, &call->report);
    needs->load = with_paths(&found, noted, in_page);
    needs->load.env = (ens_env){0};
    ens_world_doc_free(doc);
    ens_report_free(&problems);
    ens_source_free(&source);
    free_paths(&found.files);
    free_paths(&found.libraries);
    return is_found && !call->arena.failed;
}
