/* Quick saves: one checkpoint for each fingerprint, in a folder for each world's id. */
#include "play/walk.h"

#include "base/disk.h"
#include "base/map.h"
#include "base/report.h"

#include <inttypes.h>
#include <string.h>

/* An id may be any text, so the folder is named by its hash. */
static const char *folder_of(const ens_walk *walk, ens_arena *arena) {
    const char *id = ens_world_doc_describe(walk->doc).id;
    return ens_arena_format(arena, "%s/saves/%016" PRIx64, walk->state_folder,
                            ens_hash(id, strlen(id), 0));
}

static const char *path_of(const ens_walk *walk, ens_arena *arena) {
    const char *folder = folder_of(walk, arena);
    const char *fingerprint = ens_world_doc_describe(walk->doc).fingerprint;
    return folder ? ens_arena_format(arena, "%s/%s.json", folder, fingerprint) : NULL;
}

static bool has_folder(ens_walk *walk) {
    if (!walk->state_folder) ens_walk_notice(walk, ENS_BAD, "There is no folder for quick saves");
    return walk->state_folder != NULL;
}

bool ens_quick_save(ens_walk *walk) {
    if (!has_folder(walk)) return false;
    ens_arena arena = {.alloc = walk->alloc};
    ens_report report = {.alloc = walk->alloc};
    const char *path = path_of(walk, &arena);
    bool is_saved = path && ens_check_written(ens_disk_make_folders(path, NULL), path, &report) &&
                    ens_sim_save(walk->sim, &(ens_env){.alloc = walk->alloc}, path, &report);
    if (is_saved) {
        ens_walk_notice(walk, ENS_GOOD, "Saved");
    } else {
        ens_walk_notice_error(walk, "Not saved", &report);
    }
    ens_report_free(&report);
    ens_arena_free(&arena);
    return is_saved;
}

static bool is_missing(const char *path) {
    ens_file_info info;
    return path && ens_file_stat(NULL, path, &info) == ENS_IO_MISSING;
}

bool ens_quick_load(ens_walk *walk) {
    if (walk->has_company) {
        ens_walk_notice(walk, ENS_BAD, "A quick save cannot be loaded in a room");
        return false;
    }
    if (!has_folder(walk)) return false;
    ens_arena arena = {.alloc = walk->alloc};
    ens_report report = {.alloc = walk->alloc};
    const char *path = path_of(walk, &arena);
    bool is_loaded = false;
    if (is_missing(folder_of(walk, &arena))) {
        ens_walk_notice(walk, ENS_BAD, "There is no quick save yet: F5 makes one");
    } else if (is_missing(path)) {
        ens_walk_notice(walk, ENS_BAD,
                        "Not loaded: the quick save is of other content, and the level has changed "
                        "since");
    } else if (path && ens_sim_load(walk->sim, &(ens_env){.alloc = walk->alloc}, path, &report)) {
        is_loaded = true;
        ens_walk_settle(walk);
        ens_walk_drop_tapes(walk);
        ens_walk_notice(walk, ENS_GOOD, "Loaded");
    } else {
        ens_walk_notice_error(walk, "Not loaded", &report);
    }
    ens_report_free(&report);
    ens_arena_free(&arena);
    return is_loaded;
}
