#include "format/file_settings.h"

#include "base/path.h"

typedef struct file_search {
    ens_arena *arena;
    const ens_env *env;
    const char *folder;
    const ens_json *copy;
    ens_file_renamer *rename;
    void *user;
} file_search;

static void rename_file(void *user, const ens_finding *finding) {
    const file_search *search = user;

    const char *path =
        ens_file_locate(search->env, search->arena, search->folder, finding->value->string);
    ens_file_info info;
    /* Such a setting may also be a word, as "checker" is for a texture. */
    if (!path || ens_file_stat(search->env, path, &info) != ENS_IO_OK ||
        info.kind != ENS_FILE_REGULAR) {
        return;
    }
    const char *name = search->rename(search->user, path);
    ens_json *value = (ens_json *)ens_json_find(search->copy, finding->pointer);
    if (name && value) value->string = name;
}

const ens_json *ens_rename_files(ens_arena *arena, const ens_content *content,
                                 const ens_content_piece *piece, const ens_json *settings,
                                 ens_file_renamer *rename, void *user) {
    const ens_entry *entry =
        ens_registry_find(content->project.registry, ENS_FEATURES, settings->key);
    if (!entry || !entry->schema || !ens_schema_names_files(entry->schema)) return settings;
    file_search search = {.arena = arena,
                          .env = &content->shelf.env,
                          .folder = ens_path_folder(arena, piece->instance->doc->file),
                          .copy = ens_json_copy(arena, settings),
                          .rename = rename,
                          .user = user};
    if (arena->failed) return settings;
    ens_schema_visitor visitor = {rename_file, &search, arena->alloc};
    if (!ens_schema_find_files(entry->schema, settings, &visitor)) arena->failed = true;
    return arena->failed ? settings : search.copy;
}
