#include "cli/examples.h"

#include "base/disk.h"
#include "base/text.h"
#include "cli/starter_files.h"

#define HARBOUR "harbour.json"

static const char *const levels[] = {HARBOUR,
                                     "village/village.json",
                                     "dungeon/dungeon.json",
                                     "botanic-garden/garden.json",
                                     "fortress/fortress.json",
                                     "ocean-rig/ocean-rig.json"};

static bool exists(const char *path) {
    ens_file_info info;
    return path && ens_file_stat(NULL, path, &info) == ENS_IO_OK;
}

/* An example that cannot be written is just not offered. */
static void unpack(cli_call *call, const char *folder, const ens_starter_file *files) {
    for (const ens_starter_file *file = files; file->path; file++) {
        const char *name = ens_same(file->path, "level.json") ? HARBOUR : file->path;
        const char *path = ens_arena_format(&call->arena, "%s/examples/%s", folder, name);
        if (!path || exists(path) || ens_disk_make_folders(path, NULL) != ENS_IO_OK) continue;
        ens_file_save(NULL, path, file->bytes, file->size, NULL);
    }
}

ens_string_list cli_examples(cli_call *call, const char *folder, bool unpacks) {
    const char **paths = ENS_NEW(&call->arena, const char *, ENS_COUNT(levels));
    if (!folder || !paths) return (ens_string_list){0};
    if (unpacks) {
        unpack(call, folder, ens_starter_files);
        unpack(call, folder, ens_example_files);
    }
    size_t count = 0;
    for (size_t i = 0; i < ENS_COUNT(levels); i++) {
        paths[count] = ens_arena_format(&call->arena, "%s/examples/%s", folder, levels[i]);
        count += exists(paths[count]);
    }
    return (ens_string_list){paths, count};
}
