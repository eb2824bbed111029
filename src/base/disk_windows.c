/* The default file hooks and base/disk.h on Windows. */
#include "base/disk.h"

#ifdef _WIN32

#include "base/map.h"
#include "base/path.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC\\"
#define DEVICE_PREFIX L"\\\\.\\"
#define SHARED_WITH_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* UTF-16, from the top of a drive, and with the prefix that lifts the limit of 260 characters. Past
 * ENS_MAX_PATH it has room for that prefix and for a temporary name. */
typedef struct wide_path {
    wchar_t text[ENS_MAX_PATH + 64];
} wide_path;

static ens_file_status status_of_last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_DIRECTORY:
    case ERROR_NOT_READY:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_NO_UNICODE_TRANSLATION: return ENS_FILE_MISSING;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return ENS_FILE_DENIED;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENS_FILE_DISK_FULL;
    default: return ENS_FILE_FAILED;
    }
}

static bool name_was_taken(void) {
    return GetLastError() == ERROR_FILE_EXISTS || GetLastError() == ERROR_ALREADY_EXISTS;
}

static bool fail_with_error(DWORD error) {
    SetLastError(error);
    return false;
}

/* ---- Paths ---- */

static bool has_wide_prefix(const wchar_t *text, const wchar_t *prefix) {
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

/* Such as NUL, COM1 or a pipe, which are not opened: that alone can wait, or set something off. */
static bool is_device(const wide_path *path) {
    return has_wide_prefix(path->text, DEVICE_PREFIX);
}

/* False sets the last error. */
static bool widen_path(const char *path, wide_path *wide) {
    wchar_t given[ENS_MAX_PATH], full[ENS_MAX_PATH];
    if (!path[0]) return fail_with_error(ERROR_PATH_NOT_FOUND);
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, ENS_MAX_PATH)) {
        return false;
    }
    for (wchar_t *at = wcschr(given, L'/'); at; at = wcschr(at, L'/')) *at = L'\\';
    DWORD length = GetFullPathNameW(given, ENS_MAX_PATH, full, NULL);
    if (length == 0) return false;
    if (length >= ENS_MAX_PATH) return fail_with_error(ERROR_FILENAME_EXCED_RANGE);

    const wchar_t *prefix = LONG_PREFIX, *rest = full;
    if (has_wide_prefix(full, LONG_PREFIX) || has_wide_prefix(full, DEVICE_PREFIX)) {
        prefix = L"";
    } else if (has_wide_prefix(full, L"\\\\")) {
        prefix = LONG_SHARE_PREFIX;
        rest += 2;
    }
    wmemcpy(wide->text, prefix, wcslen(prefix));
    wmemcpy(wide->text + wcslen(prefix), rest, wcslen(rest) + 1);
    return true;
}

static bool narrow_text(const wchar_t *wide, char *text, size_t capacity) {
    int room = capacity < INT_MAX ? (int)capacity : INT_MAX;
    return room > 0 &&
           WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, room, NULL, NULL) > 0;
}

/* Opens a file or a folder only to ask about it, which nobody's lock forbids. */
static HANDLE open_to_ask(const wide_path *path) {
    return CreateFileW(path->text, FILE_READ_ATTRIBUTES, SHARED_WITH_ALL, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

/* Follows links and junctions, and gives each step the case that it has on the disk. */
static ens_file_status follow_links(wide_path *path) {
    if (is_device(path)) return ENS_FILE_OK;
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE) return status_of_last_error();
    wide_path real;
    DWORD length = GetFinalPathNameByHandleW(file, real.text, ENS_MAX_PATH, 0);
    /* Some RAM disks cannot tell, and have no links. Nor can Wine, past 260 characters. */
    bool cannot_tell = length == 0 && (GetLastError() == ERROR_INVALID_FUNCTION ||
                                       GetLastError() == ERROR_MORE_DATA);
    CloseHandle(file);
    if (cannot_tell) return ENS_FILE_OK;
    if (length == 0 || length >= ENS_MAX_PATH) return ENS_FILE_FAILED;
    *path = real;
    return ENS_FILE_OK;
}

/* ---- Reading ---- */

static ens_file_status describe_handle(HANDLE file, ens_file_info *info) {
    if (GetFileType(file) != FILE_TYPE_DISK) return ENS_FILE_OK;
    BY_HANDLE_FILE_INFORMATION about;
    if (!GetFileInformationByHandle(file, &about)) return status_of_last_error();
    FILE_BASIC_INFO times = {0};
    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    bool is_folder = (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    info->kind = is_folder ? ENS_FILE_FOLDER : ENS_FILE_REGULAR;
    info->size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
    const int64_t marks[] = {about.ftLastWriteTime.dwLowDateTime,
                             about.ftLastWriteTime.dwHighDateTime, times.ChangeTime.QuadPart,
                             about.nFileIndexLow, about.nFileIndexHigh};
    info->version = ens_hash(marks, sizeof marks, info->size);
    return ENS_FILE_OK;
}

static ens_file_status disk_info(void *user, const char *path, ens_file_info *info) {
    (void)user;
    wide_path wide;
    if (!widen_path(path, &wide)) return status_of_last_error();
    *info = (ens_file_info){.kind = ENS_FILE_SPECIAL};
    if (is_device(&wide)) return ENS_FILE_OK;
    HANDLE file = open_to_ask(&wide);
    if (file == INVALID_HANDLE_VALUE) return status_of_last_error();
    ens_file_status status = describe_handle(file, info);
    CloseHandle(file);
    return status;
}

/* A share refuses very large reads and writes. */
static DWORD next_portion(size_t left) {
    const DWORD most = 16 << 20;
    return left < most ? (DWORD)left : most;
}

static ens_file_status disk_read(void *user, const char *path, void *bytes, size_t size) {
    (void)user;
    wide_path wide;
    if (!widen_path(path, &wide)) return status_of_last_error();
    if (is_device(&wide)) return ENS_FILE_FAILED;
    HANDLE file = CreateFileW(wide.text, GENERIC_READ, SHARED_WITH_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_SEQUENTIAL_SCAN, NULL);
    if (file == INVALID_HANDLE_VALUE) return status_of_last_error();
    size_t done = 0;
    DWORD count = 1;
    while (done < size && count > 0 &&
           ReadFile(file, (char *)bytes + done, next_portion(size - done), &count, NULL)) {
        done += count;
    }
    CloseHandle(file);
    return done == size ? ENS_FILE_OK : ENS_FILE_FAILED;
}

static ens_file_status disk_list(void *user, const char *folder,
                                 void (*each)(void *listing, const char *name), void *listing) {
    (void)user;
    wide_path pattern;
    if (!widen_path(folder, &pattern)) return status_of_last_error();
    if (is_device(&pattern)) return ENS_FILE_MISSING;
    wchar_t *end = pattern.text + wcslen(pattern.text);
    wmemcpy(end - (end[-1] == L'\\'), L"\\*", 3);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        /* The top of an empty drive has not even "." in it. */
        return GetLastError() == ERROR_FILE_NOT_FOUND ? ENS_FILE_OK : status_of_last_error();
    }
    do {
        char name[3 * MAX_PATH];
        if (narrow_text(entry.cFileName, name, sizeof name)) each(listing, name);
    } while (FindNextFileW(search, &entry));
    bool is_whole = GetLastError() == ERROR_NO_MORE_FILES;
    FindClose(search);
    return is_whole ? ENS_FILE_OK : ENS_FILE_FAILED;
}

static ens_file_status disk_resolve(void *user, const char *path, char *resolved, size_t capacity) {
    (void)user;
    wide_path wide;
    ens_file_status status = widen_path(path, &wide) ? follow_links(&wide) : status_of_last_error();
    if (status != ENS_FILE_OK) return status;
    wchar_t *plain = wide.text;
    if (has_wide_prefix(plain, LONG_SHARE_PREFIX)) {
        plain += wcslen(LONG_SHARE_PREFIX) - 2;
        plain[0] = L'\\';
    } else if (has_wide_prefix(plain, LONG_PREFIX)) {
        plain += wcslen(LONG_PREFIX);
    }
    if (!narrow_text(plain, resolved, capacity)) return ENS_FILE_FAILED;
    for (char *at = strchr(resolved, '\\'); at; at = strchr(at, '\\')) *at = '/';
    size_t length = strlen(resolved);
    if (length > ens_path_root_length(resolved) && resolved[length - 1] == '/') {
        resolved[length - 1] = '\0';
    }
    return ENS_FILE_OK;
}

/* ---- Writing ---- */

static HANDLE create_temporary(const wide_path *beside, wide_path *temporary) {
    *temporary = *beside;
    wchar_t *name = wcsrchr(temporary->text, L'\\') + 1;
    for (int attempt = 0; attempt < 1000; attempt++) {
        char narrow[40];
        snprintf(narrow, sizeof narrow, ".ensemble-%lu-%d.tmp", GetCurrentProcessId(), attempt);
        MultiByteToWideChar(CP_UTF8, 0, narrow, -1, name, (int)sizeof narrow);
        HANDLE file = CreateFileW(temporary->text, GENERIC_WRITE, 0, NULL, CREATE_NEW,
                                  FILE_ATTRIBUTE_NORMAL, NULL);
        if (file != INVALID_HANDLE_VALUE || !name_was_taken()) return file;
    }
    return INVALID_HANDLE_VALUE;
}

static ens_file_status fill_and_close(HANDLE file, const char *bytes, size_t size) {
    DWORD count;
    while (size > 0 && WriteFile(file, bytes, next_portion(size), &count, NULL)) {
        bytes += count;
        size -= count;
    }
    bool is_stored = size == 0 && FlushFileBuffers(file);
    ens_file_status status = is_stored ? ENS_FILE_OK : status_of_last_error();
    CloseHandle(file);
    return status;
}

/* Virus scanners and indexers hold a file for a moment, so a refusal is tried for half a second. */
static ens_io move_file(const wide_path *from, const wide_path *to, DWORD flags) {
    for (DWORD pause = 1;; pause *= 2) {
        if (MoveFileExW(from->text, to->text, flags | MOVEFILE_WRITE_THROUGH)) return ENS_IO_OK;
        if (GetLastError() == ERROR_INVALID_NAME) return ENS_IO_FAILED; /* its folder is there */
        ens_io status = name_was_taken() ? ENS_IO_EXISTS : (ens_io)status_of_last_error();
        if (status != ENS_IO_DENIED || pause > 256) return status;
        Sleep(pause);
    }
}

static ens_io write_and_move(const wide_path *path, const void *bytes, size_t size, DWORD flags) {
    if (is_device(path)) return ENS_IO_DENIED;
    wide_path temporary;
    HANDLE file = create_temporary(path, &temporary);
    if (file == INVALID_HANDLE_VALUE) return (ens_io)status_of_last_error();
    ens_io status = (ens_io)fill_and_close(file, bytes, size);
    if (status == ENS_IO_OK) status = move_file(&temporary, path, flags);
    if (status != ENS_IO_OK) DeleteFileW(temporary.text);
    return status;
}

static bool has_attribute(const wide_path *path, DWORD attribute) {
    DWORD attributes = GetFileAttributesW(path->text);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute);
}

static ens_file_status disk_write(void *user, const char *path, const void *bytes, size_t size) {
    (void)user;
    wide_path target;
    if (!widen_path(path, &target)) return status_of_last_error();
    /* Saving through a symbolic link replaces its target, and keeps the link. */
    follow_links(&target);
    if (is_device(&target) || has_attribute(&target, FILE_ATTRIBUTE_READONLY)) {
        return ENS_FILE_DENIED;
    }
    ens_io status = write_and_move(&target, bytes, size, MOVEFILE_REPLACE_EXISTING);
    return status == ENS_IO_EXISTS ? ENS_FILE_FAILED : (ens_file_status)status;
}

ens_io ens_disk_create(const char *path, const void *bytes, size_t size) {
    wide_path wide;
    if (!widen_path(path, &wide)) return (ens_io)status_of_last_error();
    return write_and_move(&wide, bytes, size, 0);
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
    char folder[ENS_MAX_PATH];
    if (strlen(path) >= sizeof folder) return ENS_IO_FAILED;
    const char *slash = path + ens_path_root_length(path);
    for (; (slash = strpbrk(slash, ENS_SLASHES)) != NULL; slash++) {
        memcpy(folder, path, (size_t)(slash - path));
        folder[slash - path] = '\0';
        wide_path wide;
        if (widen_path(folder, &wide) && CreateDirectoryW(wide.text, NULL)) {
            if (listener && !listener->made(listener->user, folder)) return ENS_IO_OUT_OF_MEMORY;
            continue;
        }
        ens_file_status status = status_of_last_error();
        ens_file_info found;
        if (disk_info(NULL, folder, &found) != ENS_FILE_OK) return (ens_io)status;
        if (found.kind != ENS_FILE_FOLDER) return ENS_IO_NOT_REGULAR;
    }
    return ENS_IO_OK;
}

ens_io ens_disk_remove(const char *path) {
    wide_path wide;
    if (!widen_path(path, &wide)) return (ens_io)status_of_last_error();
    if (has_attribute(&wide, FILE_ATTRIBUTE_DIRECTORY)) return ens_disk_remove_folder(path);
    return DeleteFileW(wide.text) ? ENS_IO_OK : (ens_io)status_of_last_error();
}

ens_io ens_disk_remove_folder(const char *path) {
    wide_path wide;
    bool is_removed = widen_path(path, &wide) && RemoveDirectoryW(wide.text);
    return is_removed ? ENS_IO_OK : (ens_io)status_of_last_error();
}

ens_io ens_disk_rename(const char *from, const char *to) {
    wide_path source, target;
    if (!widen_path(from, &source) || !widen_path(to, &target)) {
        return (ens_io)status_of_last_error();
    }
    return move_file(&source, &target, MOVEFILE_REPLACE_EXISTING);
}

/* Other reparse points, such as the files of OneDrive, stand for themselves. */
static bool is_link(const wide_path *path) {
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(path->text, &entry);
    if (search == INVALID_HANDLE_VALUE) return true;
    FindClose(search);
    return IsReparseTagNameSurrogate(entry.dwReserved0) != 0;
}

ens_io ens_disk_kind(const char *path, ens_file_kind *kind) {
    wide_path wide;
    if (!widen_path(path, &wide)) return (ens_io)status_of_last_error();
    *kind = ENS_FILE_SPECIAL;
    if (is_device(&wide)) return ENS_IO_OK;
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES) return (ens_io)status_of_last_error();
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) && is_link(&wide)) return ENS_IO_OK;
    *kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? ENS_FILE_FOLDER : ENS_FILE_REGULAR;
    return ENS_IO_OK;
}

const char *ens_variable(ens_arena *arena, const char *name) {
    wchar_t wide_name[64], value[ENS_MAX_PATH];
    char text[ENS_MAX_PATH];
    if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, ENS_COUNT(wide_name))) return NULL;
    DWORD length = GetEnvironmentVariableW(wide_name, value, ENS_MAX_PATH);
    bool is_set = length > 0 && length < ENS_MAX_PATH && narrow_text(value, text, sizeof text);
    return is_set ? ens_arena_string(arena, text) : NULL;
}

#endif
