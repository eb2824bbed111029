/* The default file hooks and base/disk.h on POSIX. With disk_windows.c, it is the only code in the
 * core that needs more than C11. */
#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64

#include "base/disk.h"

#ifndef _WIN32

#include "base/map.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

static ens_file_status status_of_errno(void) {
    if (errno == ENOENT || errno == ENOTDIR) return ENS_FILE_MISSING;
    if (errno == EACCES || errno == EPERM || errno == EROFS) return ENS_FILE_DENIED;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) return ENS_FILE_DISK_FULL;
    return ENS_FILE_FAILED;
}

static ens_file_kind kind_of_mode(mode_t mode) {
    if (S_ISDIR(mode)) return ENS_FILE_FOLDER;
    return S_ISREG(mode) ? ENS_FILE_REGULAR : ENS_FILE_SPECIAL;
}

static ens_file_status disk_info(void *user, const char *path, ens_file_info *info) {
    (void)user;
    struct stat file;
    if (stat(path, &file) != 0) return status_of_errno();
    info->kind = kind_of_mode(file.st_mode);
    info->size = (uint64_t)file.st_size;
    const int64_t marks[] = {file.st_mtim.tv_sec, file.st_mtim.tv_nsec, file.st_ctim.tv_sec,
                             file.st_ctim.tv_nsec, (int64_t)file.st_ino};
    info->version = ens_hash(marks, sizeof marks, info->size);
    return ENS_FILE_OK;
}

static ens_file_status disk_read(void *user, const char *path, void *bytes, size_t size) {
    (void)user;
    /* Without blocking, in case the file has become a pipe since it was looked at. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return status_of_errno();
    size_t done = 0;
    while (done < size) {
        ssize_t count = read(file, (char *)bytes + done, size - done);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) break;
        done += (size_t)count;
    }
    close(file);
    return done == size ? ENS_FILE_OK : ENS_FILE_FAILED;
}

static ens_file_status disk_list(void *user, const char *folder,
                                 void (*each)(void *listing, const char *name), void *listing) {
    (void)user;
    DIR *entries = opendir(folder);
    if (!entries) return status_of_errno();
    for (struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        each(listing, entry->d_name);
    }
    closedir(entries);
    return ENS_FILE_OK;
}

static ens_file_status disk_resolve(void *user, const char *path, char *resolved, size_t capacity) {
    (void)user;
    char real[PATH_MAX];
    if (!realpath(path, real)) return status_of_errno();
    size_t size = strlen(real) + 1;
    if (size > capacity) return ENS_FILE_FAILED;
    memcpy(resolved, real, size);
    return ENS_FILE_OK;
}

static int create_temporary(const char *beside, char *name, size_t capacity) {
    int folder_length = (int)(ens_path_name(beside) - beside);
    for (int attempt = 0; attempt < 1000; attempt++) {
        snprintf(name, capacity, "%.*s.ensemble-%ld-%d.tmp", folder_length, beside, (long)getpid(),
                 attempt);
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST) return file;
    }
    return -1;
}

static bool write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t count = write(file, bytes, size);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return false;
        bytes += count;
        size -= (size_t)count;
    }
    return true;
}

/* Makes the rename itself durable. Not every file system can, and the data is safe either way. */
static void sync_folder_of(char *path) {
    path[ens_path_name(path) - path] = '\0';
    int folder = open(path[0] ? path : ".", O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

static ens_file_status fill_and_close(int file, const void *bytes, size_t size) {
    ens_file_status status = ENS_FILE_OK;
    if (!write_all(file, bytes, size) || fsync(file) != 0) status = status_of_errno();
    if (close(file) != 0 && status == ENS_FILE_OK) status = status_of_errno();
    return status;
}

static ens_file_status disk_write(void *user, const char *path, const void *bytes, size_t size) {
    (void)user;
    if (strlen(path) >= PATH_MAX) return ENS_FILE_FAILED;
    /* Saving through a symbolic link replaces its target, and keeps the link. */
    char target[PATH_MAX], temporary[PATH_MAX + 64];
    if (realpath(path, target)) path = target;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && access(path, W_OK) != 0) return status_of_errno();

    int file = create_temporary(path, temporary, sizeof temporary);
    if (file < 0) return status_of_errno();
    if (exists) fchmod(file, old.st_mode & 07777);
    ens_file_status status = fill_and_close(file, bytes, size);
    if (status == ENS_FILE_OK && rename(temporary, path) != 0) status = status_of_errno();
    if (status == ENS_FILE_OK) {
        sync_folder_of(temporary);
    } else {
        unlink(temporary);
    }
    return status;
}

/* A hard link takes the name in one step, or fails. On a file system with none, such as FAT, the
 * name is taken by an empty file first. */
static ens_io take_new_name(const char *temporary, const char *path) {
    if (link(temporary, path) == 0) return ENS_IO_OK;
    int claim = errno == EEXIST ? -1 : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0) return errno == EEXIST ? ENS_IO_EXISTS : (ens_io)status_of_errno();
    close(claim);
    if (rename(temporary, path) == 0) return ENS_IO_OK;
    ens_io status = (ens_io)status_of_errno();
    unlink(path);
    return status;
}

ens_io ens_disk_create(const char *path, const void *bytes, size_t size) {
    if (strlen(path) >= PATH_MAX) return ENS_IO_FAILED;
    char temporary[PATH_MAX + 64];
    int file = create_temporary(path, temporary, sizeof temporary);
    if (file < 0) return (ens_io)status_of_errno();
    ens_io status = (ens_io)fill_and_close(file, bytes, size);
    if (status == ENS_IO_OK) status = take_new_name(temporary, path);
    unlink(temporary);
    if (status == ENS_IO_OK) sync_folder_of(temporary);
    return status;
}

ens_files ens_disk_files(void) {
    return (ens_files){.info = disk_info,
                       .read = disk_read,
                       .list = disk_list,
                       .write = disk_write,
                       .resolve = disk_resolve};
}

/* ---- Beyond the hooks ---- */

ens_io ens_disk_make_folders(const char *path, const ens_folder_listener *listener) {
    char folder[PATH_MAX];
    if (strlen(path) >= sizeof folder) return ENS_IO_FAILED;
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        memcpy(folder, path, (size_t)(slash - path));
        folder[slash - path] = '\0';
        if (mkdir(folder, 0777) == 0) {
            if (listener && !listener->made(listener->user, folder)) return ENS_IO_OUT_OF_MEMORY;
            continue;
        }
        ens_file_status status = status_of_errno();
        struct stat found;
        if (stat(folder, &found) != 0) return (ens_io)status;
        if (!S_ISDIR(found.st_mode)) return ENS_IO_NOT_REGULAR;
    }
    return ENS_IO_OK;
}

ens_io ens_disk_remove(const char *path) {
    return remove(path) == 0 ? ENS_IO_OK : (ens_io)status_of_errno();
}

ens_io ens_disk_remove_folder(const char *path) {
    return rmdir(path) == 0 ? ENS_IO_OK : (ens_io)status_of_errno();
}

ens_io ens_disk_rename(const char *from, const char *to) {
    return rename(from, to) == 0 ? ENS_IO_OK : (ens_io)status_of_errno();
}

ens_io ens_disk_kind(const char *path, ens_file_kind *kind) {
    struct stat file;
    if (lstat(path, &file) != 0) return (ens_io)status_of_errno();
    *kind = kind_of_mode(file.st_mode);
    return ENS_IO_OK;
}

const char *ens_variable(ens_arena *arena, const char *name) {
    (void)arena;
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

/* On a file system with no locks, it goes without one. */
static ens_io lock_file(int file) {
    if (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return ENS_IO_OK;
    close(file);
    return ENS_IO_DENIED;
}

ens_io ens_disk_claim(const char *path, int *file) {
    *file = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    return *file < 0 ? (ens_io)status_of_errno() : lock_file(*file);
}

ens_io ens_disk_claim_new(ens_buffer *path, const char *ending, int *file) {
    size_t length = path->size;
    for (int attempt = 0; attempt < 1000; attempt++) {
        ens_buffer_truncate(path, length);
        ens_buffer_format(path, "%012lld-%ld-%03d%s", (long long)time(NULL), (long)getpid(),
                          attempt, ending);
        if (path->failed) return ENS_IO_OUT_OF_MEMORY;
        *file = open(path->bytes, O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (*file < 0 && errno != EEXIST) return (ens_io)status_of_errno();
        if (*file < 0) continue;
        /* Someone who is looking through the folder may have got to it first. */
        if (lock_file(*file) == ENS_IO_OK) return ENS_IO_OK;
        unlink(path->bytes);
    }
    return ENS_IO_FAILED;
}

ens_io ens_disk_append(int file, const void *bytes, size_t size) {
    return write_all(file, bytes, size) ? ENS_IO_OK : (ens_io)status_of_errno();
}

void ens_disk_release(int file) {
    close(file);
}

#endif
