#include "base/files.h"

#include "base/listings.h"
#include "base/path.h"
#include "base/report.h"
#include "base/text.h"

#include <string.h>

const char *ens_io_reason(ens_io status) {
    switch (status) {
    case ENS_IO_OK: return "there is no fault";
    case ENS_IO_MISSING: return "there is no such file or folder";
    case ENS_IO_DENIED: return "permission is denied";
    case ENS_IO_DISK_FULL: return "the disk is full";
    case ENS_IO_IS_FOLDER: return "it is a folder";
    case ENS_IO_NOT_REGULAR: return "it is not a regular file";
    case ENS_IO_TOO_LARGE: return "it is larger than the limit of 512 MiB";
    case ENS_IO_OUTSIDE_ROOT: return "it lies outside the root folder";
    case ENS_IO_OUT_OF_MEMORY: return "memory ran out";
    case ENS_IO_EXISTS: return "it exists, and is left as it is";
    default: return "the system reported a fault";
    }
}

static ens_files hooks_of(const ens_env *env) {
    return env && env->files.info && env->files.read ? env->files : ens_disk_files();
}

ens_io ens_file_resolve(const ens_env *env, const char *path, char resolved[ENS_MAX_PATH]) {
    ens_files files = hooks_of(env);
    if (files.resolve) return (ens_io)files.resolve(files.user, path, resolved, ENS_MAX_PATH);
    size_t size = strlen(path) + 1;
    if (size > ENS_MAX_PATH) return ENS_IO_FAILED;
    memcpy(resolved, path, size);
    return ENS_IO_OK;
}

bool ens_file_is_among(const ens_env *env, const char *path, ens_string_list others) {
    char target[ENS_MAX_PATH], other[ENS_MAX_PATH];
    if (ens_file_resolve(env, path, target) != ENS_IO_OK) return false;
    for (size_t i = 0; i < others.count; i++) {
        if (ens_file_resolve(env, others.items[i], other) == ENS_IO_OK && ens_same(other, target))
            return true;
    }
    return false;
}

bool ens_is_same_file(const ens_env *env, const char *a, const char *b) {
    return ens_file_is_among(env, a, (ens_string_list){&b, 1});
}

/* Whether a relative path climbs above its start. Only hooks with no `resolve` leave ".." in. */
static bool climbs_out(const char *path) {
    for (ptrdiff_t depth = 0; *path;) {
        size_t step = strcspn(path, ENS_SLASHES);
        if (step == 2 && path[0] == '.' && path[1] == '.') {
            if (--depth < 0) return true;
        } else if (step > 1 || (step == 1 && path[0] != '.')) {
            depth++;
        }
        path += step + (path[step] != '\0');
    }
    return false;
}

static ens_io confine(const ens_env *env, const char *path) {
    if (!env || !env->root) return ENS_IO_OK;
    char root[ENS_MAX_PATH], file[ENS_MAX_PATH];
    if (ens_file_resolve(env, env->root, root) != ENS_IO_OK) return ENS_IO_OUTSIDE_ROOT;
#ifdef _WIN32
    /* Resolving it would be to call on its server, with the user's credentials. */
    if (ens_path_is_on_other_share(path, root) && ens_path_is_on_other_share(path, env->root)) {
        return ENS_IO_OUTSIDE_ROOT;
    }
    /* And \\?\C:\..\UNC\server leads to one. */
    if (strspn(path, ENS_SLASHES) > 1 && climbs_out(path + ens_path_root_length(path))) {
        return ENS_IO_OUTSIDE_ROOT;
    }
#endif
    ens_io status = ens_file_resolve(env, path, file);
    if (status != ENS_IO_OK) return status;
    if (ens_same(root, ".")) {
        return ens_path_is_absolute(file) || climbs_out(file) ? ENS_IO_OUTSIDE_ROOT : ENS_IO_OK;
    }
    size_t length = strlen(root);
    if (length > 0 && root[length - 1] == '/') length--;
    bool is_below = strncmp(file, root, length) == 0 && (!file[length] || file[length] == '/');
    return is_below && !climbs_out(file + length) ? ENS_IO_OK : ENS_IO_OUTSIDE_ROOT;
}

ens_io ens_file_stat(const ens_env *env, const char *path, ens_file_info *info) {
    *info = (ens_file_info){0};
    ens_io status = confine(env, path);
    if (status != ENS_IO_OK) return status;
    ens_files files = hooks_of(env);
    return (ens_io)files.info(files.user, path, info);
}

ens_io ens_file_read(const ens_env *env, const char *path, ens_buffer *bytes) {
    ens_file_info info;
    ens_io status = ens_file_stat(env, path, &info);
    if (status != ENS_IO_OK) return status;
    if (info.kind == ENS_FILE_FOLDER) return ENS_IO_IS_FOLDER;
    if (info.kind != ENS_FILE_REGULAR) return ENS_IO_NOT_REGULAR;
    if (info.size > ENS_MAX_FILE_SIZE) return ENS_IO_TOO_LARGE;
    size_t old_size = bytes->size;
    char *room = ens_buffer_extend(bytes, (size_t)info.size);
    if (!room) return ENS_IO_OUT_OF_MEMORY;
    ens_files files = hooks_of(env);
    status = (ens_io)files.read(files.user, path, room, (size_t)info.size);
    if (status != ENS_IO_OK) ens_buffer_truncate(bytes, old_size);
    return status;
}

typedef struct folder_listing {
    ens_arena *arena;
    ENS_ARRAY(const char *) names;
    bool failed;
} folder_listing;

static void add_to_listing(void *listing_pointer, const char *name) {
    folder_listing *listing = listing_pointer;
    if (ens_same(name, ".") || ens_same(name, "..")) return;
    const char *copy = ens_arena_string(listing->arena, name);
    if (!copy || !ens_array_push(&listing->arena->alloc, &listing->names, copy)) {
        listing->failed = true;
    }
}

ens_io ens_folder_list(const ens_env *env, ens_arena *arena, const char *folder,
                       ens_string_list *names) {
    *names = (ens_string_list){0};
    ens_io status = confine(env, folder);
    if (status != ENS_IO_OK) return status;
    ens_files files = hooks_of(env);
    if (!files.list) return ENS_IO_DENIED;
    folder_listing listing = {.arena = arena};
    status = (ens_io)files.list(files.user, folder, add_to_listing, &listing);
    size_t count = listing.names.count;
    ens_sort(listing.names.items, count, sizeof(char *), ens_compare_strings);
    const char **kept = ens_arena_copy(arena, listing.names.items, count, sizeof(char *));
    ens_array_free(&arena->alloc, &listing.names);
    if (listing.failed || !kept) {
        arena->failed = true;
        return ENS_IO_OUT_OF_MEMORY;
    }
    if (status == ENS_IO_OK) *names = (ens_string_list){kept, count};
    return status;
}

static bool is_missing(const ens_env *env, const char *path) {
    ens_file_info info;
    return ens_file_stat(env, path, &info) == ENS_IO_MISSING;
}

/* The entry of a name in any case. Its key is the path with the name in lower case, and after the
 * NUL of that comes the name as it was first given. */
static ens_map_entry *claim_listed(ens_listings *listings, const char *folder, const char *name) {
    char *key = ens_arena_format(&listings->arena, "%s/%s%c%s", folder, name, 0, name);
    if (!key) return NULL;
    for (char *at = key + strlen(folder); *at; at++) *at = ens_lower(*at);
    ens_map_entry *entry = ens_map_claim(&listings->names, key);
    if (!entry) listings->arena.failed = true;
    return entry;
}

/* The one name in the folder that differs from `name` only in case, if there is just one. */
static const char *match_name(const ens_env *env, ens_listings *listings, const char *folder,
                              const char *name) {
    enum { ONCE, SEVERAL_TIMES };
    /* The empty name says that its folder is listed. */
    ens_map_entry *entry = claim_listed(listings, folder, "");
    if (entry && entry->value == ENS_NONE) {
        entry->value = SEVERAL_TIMES;
        ens_string_list names;
        ens_folder_list(env, &listings->arena, folder[0] ? folder : ".", &names);
        for (size_t i = 0; i < names.count; i++) {
            entry = claim_listed(listings, folder, names.items[i]);
            if (entry) entry->value = entry->value == ENS_NONE ? ONCE : SEVERAL_TIMES;
        }
    }
    entry = claim_listed(listings, folder, name);
    return entry && entry->value == ONCE ? entry->key + strlen(entry->key) + 1 : NULL;
}

/* Follows `path` from `folder` a step at a time, in whatever case the files have. */
static const char *match_case(const ens_env *env, ens_listings *listings, const char *folder,
                              const char *path) {
    ens_arena *arena = &listings->arena;
    size_t root_length = ens_path_root_length(path);
    const char *found = root_length > 0 ? ens_arena_text(arena, path, root_length) : folder;
    path += root_length;
    while (found && *path) {
        size_t length = strcspn(path, "/");
        const char *step = ens_arena_text(arena, path, length);
        const char *next = step ? ens_path_join(arena, found, step) : NULL;
        if (next && is_missing(env, next)) {
            step = match_name(env, listings, found, step);
            next = step ? ens_path_join(arena, found, step) : NULL;
        }
        found = next;
        path += length + (path[length] == '/');
    }
    return found;
}

const char *ens_listings_locate(ens_listings *listings, const ens_env *env, ens_arena *arena,
                                const char *folder, const char *written) {
    char *slashed = ens_arena_string(arena, written);
    if (!slashed) return NULL;
    for (char *at = strchr(slashed, '\\'); at; at = strchr(at, '\\')) *at = '/';
    const char *plain = ens_path_join(arena, folder, slashed);
    if (!plain || strlen(plain) >= ENS_MAX_PATH || !is_missing(env, plain)) return plain;

    listings->arena.alloc = listings->names.alloc = arena->alloc;
    const char *unescaped = ens_path_unescape(&listings->arena, slashed);
    const char *found = match_case(env, listings, folder, slashed);
    if (!found && unescaped && !ens_same(unescaped, slashed)) {
        found = match_case(env, listings, folder, unescaped);
    }
    if (!listings->arena.failed) return found ? ens_arena_string(arena, found) : plain;
    arena->failed = true;
    return NULL;
}

void ens_listings_free(ens_listings *listings) {
    ens_map_free(&listings->names);
    ens_arena_free(&listings->arena);
}

const char *ens_file_locate(const ens_env *env, ens_arena *arena, const char *folder,
                            const char *written) {
    ens_listings listings = {0};
    const char *found = ens_listings_locate(&listings, env, arena, folder, written);
    ens_listings_free(&listings);
    return found;
}

bool ens_file_load(const ens_env *env, const char *path, ens_buffer *bytes, ens_report *report) {
    ens_io status = ens_file_read(env, path, bytes);
    if (status == ENS_IO_OK) return true;
    if (status == ENS_IO_OUT_OF_MEMORY) return ens_report_out_of_memory(report);
    return ens_report_error(report, status == ENS_IO_TOO_LARGE ? "limit-exceeded" : "cannot-read",
                            path, "cannot read the file: %s", ens_io_reason(status));
}

static ens_io write_file(const ens_env *env, const char *path, const void *bytes, size_t size) {
    ens_files files = hooks_of(env);
    ens_file_info info;
    if (files.info(files.user, path, &info) == ENS_FILE_OK && info.kind != ENS_FILE_REGULAR) {
        return info.kind == ENS_FILE_FOLDER ? ENS_IO_IS_FOLDER : ENS_IO_NOT_REGULAR;
    }
    return files.write ? (ens_io)files.write(files.user, path, bytes, size) : ENS_IO_DENIED;
}

bool ens_file_save(const ens_env *env, const char *path, const void *bytes, size_t size,
                   ens_report *report) {
    return ens_check_written(write_file(env, path, bytes, size), path, report);
}

bool ens_check_written(ens_io status, const char *path, ens_report *report) {
    if (status == ENS_IO_OK) return true;
    const char *reason =
        status == ENS_IO_MISSING ? "its folder does not exist" : ens_io_reason(status);
    return ens_report_error(report, "cannot-write", path, "cannot write the file: %s", reason);
}

const char *ens_describe_impostor(const char *bytes, size_t size) {
    char head[256] = {0};
    if (size > 0) memcpy(head, bytes, size < sizeof head ? size : sizeof head - 1);
    const char *start = head + (ens_starts_with(head, "\xEF\xBB\xBF") ? 3 : 0);
    start += strspn(start, " \t\r\n");
    if (ens_starts_with(start, "version https://git-lfs")) {
        return "this is a Git LFS pointer, not the file itself; run \"git lfs pull\"";
    }
    if (ens_starts_with_nocase(start, "<!doctype html") || ens_starts_with_nocase(start, "<html") ||
        ens_starts_with_nocase(start, "<head") || ens_starts_with_nocase(start, "<body")) {
        return "this is an HTML page, not the file itself; download the raw file";
    }
    if (ens_starts_with(head, "PK\x03\x04")) return "this is a ZIP archive; unpack it first";
    return NULL;
}
