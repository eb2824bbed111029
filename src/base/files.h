/* Reading and writing through the file hooks, within the env's root and the size limit. Every
 * function takes a NULL or zeroed env. */
#ifndef ENS_BASE_FILES_H
#define ENS_BASE_FILES_H

#include "base/arena.h"
#include "base/buffer.h"

#define ENS_MAX_FILE_SIZE ((size_t)512 << 20)
enum { ENS_MAX_PATH = 4096 };

/* The first five are those of ens_file_status. */
typedef enum ens_io {
    ENS_IO_OK = ENS_FILE_OK,
    ENS_IO_MISSING = ENS_FILE_MISSING,
    ENS_IO_DENIED = ENS_FILE_DENIED,
    ENS_IO_DISK_FULL = ENS_FILE_DISK_FULL,
    ENS_IO_FAILED = ENS_FILE_FAILED,
    ENS_IO_IS_FOLDER,
    ENS_IO_NOT_REGULAR,
    ENS_IO_TOO_LARGE,
    ENS_IO_OUTSIDE_ROOT,
    ENS_IO_OUT_OF_MEMORY,
    ENS_IO_EXISTS
} ens_io;

/* Such as "there is no such file". */
const char *ens_io_reason(ens_io status);

/* The default hooks. Their `write` goes to a temporary name, syncs, then renames. */
ens_files ens_disk_files(void);

/* The same write, to a name that nothing has: not even a link, or a file that comes meanwhile. */
ens_io ens_disk_create(const char *path, const void *bytes, size_t size);

ens_io ens_file_stat(const ens_env *env, const char *path, ens_file_info *info);

/* Appends a whole regular file to `bytes`. */
ens_io ens_file_read(const ens_env *env, const char *path, ens_buffer *bytes);

/* The names in a folder, sorted by their bytes. */
ens_io ens_folder_list(const ens_env *env, ens_arena *arena, const char *folder,
                       ens_string_list *names);

/* The absolute path with links followed; the path itself where the hooks cannot tell. */
ens_io ens_file_resolve(const ens_env *env, const char *path, char resolved[ENS_MAX_PATH]);

/* Whether a path resolves to the same as one of the others, or as the one other. */
bool ens_file_is_among(const ens_env *env, const char *path, ens_string_list others);
bool ens_is_same_file(const ens_env *env, const char *a, const char *b);

/* Finds what a document in `folder` means by a path as people write it: with backslashes, with
 * percent-escapes, or in another letter case than the one file that matches. Where nothing
 * matches, it is the path as written. NULL only if the arena fails. */
const char *ens_file_locate(const ens_env *env, ens_arena *arena, const char *folder,
                            const char *written);

/* The same with problems: "cannot-read" or "limit-exceeded", and "cannot-write". A file is
 * written whole or not at all. */
bool ens_file_load(const ens_env *env, const char *path, ens_buffer *bytes, ens_report *report);
bool ens_file_save(const ens_env *env, const char *path, const void *bytes, size_t size,
                   ens_report *report);

/* Reports "cannot-write" for any status but ENS_IO_OK, and says whether it was that. */
bool ens_check_written(ens_io status, const char *path, ens_report *report);

/* If the bytes are something that people get in place of a file (a Git LFS pointer, an HTML page,
 * a ZIP archive), a sentence that says so and what to do; else NULL. */
const char *ens_describe_impostor(const char *bytes, size_t size);

#endif
