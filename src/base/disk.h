/* What programs need of the real disk beyond the file hooks. None of it goes through an env. */
#ifndef ENS_BASE_DISK_H
#define ENS_BASE_DISK_H

#include "base/files.h"

typedef struct ens_folder_listener {
    /* Hears of each folder that was made. Returning false says that memory ran out, and ends it. */
    bool (*made)(void *user, const char *folder);
    void *user;
} ens_folder_listener;

/* Makes each folder that lies before a slash of `path`: those that a file of that path needs.
 * ENS_IO_NOT_REGULAR if a file is in the way. `listener` may be NULL. */
ens_io ens_disk_make_folders(const char *path, const ens_folder_listener *listener);

/* The first takes a file or an empty folder, and the second only an empty folder. */
ens_io ens_disk_remove(const char *path);
ens_io ens_disk_remove_folder(const char *path);

/* It replaces a file at `to`. */
ens_io ens_disk_rename(const char *from, const char *to);

/* What has the name itself: a link is ENS_FILE_SPECIAL, wherever it leads. */
ens_io ens_disk_kind(const char *path, ens_file_kind *kind);

/* A variable of the environment, in UTF-8. NULL if it is unset or empty, or the arena fails. */
const char *ens_variable(ens_arena *arena, const char *name);

/* ---- Claims: for the editor's journal, and so not on Windows ---- */

/* A claim is a lock on an open file, which ends when it is released or its process does.
 * ENS_IO_DENIED if someone else holds it, also in this process. */
ens_io ens_disk_claim(const char *path, int *file);

/* Makes and claims a file that only its owner can read. Its name, which sorts by the time and has
 * that ending, is appended to `path`. */
ens_io ens_disk_claim_new(ens_buffer *path, const char *ending, int *file);

/* To a file that was made so. The bytes survive the process, but are not synced. */
ens_io ens_disk_append(int file, const void *bytes, size_t size);
void ens_disk_release(int file);

#endif
