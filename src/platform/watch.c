/* inotify only wakes the thread. Whether anything changed is always decided by looking at the
 * files, so their neighbours cause no false alarm, and polling needs no code of its own. */
#define _XOPEN_SOURCE 700

#include "platform/watch.h"

#include "base/files.h"
#include "base/map.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MS = 500, QUIET_MS = 60, MOST_QUIET_WAITS = 10 };

struct ens_watcher {
    ens_watcher_desc desc; /* its paths lie in the arena */
    ens_arena arena;
    pthread_t thread;
    int stop_pipe[2];
    int notices; /* inotify's; or -1, and then it polls */
    uint64_t fingerprint;
};

/* ---- Looking ---- */

static uint64_t hash_status(const char *name, const struct stat *status) {
    int64_t facts[] = {(int64_t)status->st_ino, status->st_mode, 0, 0, 0};
    if (!S_ISDIR(status->st_mode)) {
        facts[2] = status->st_size;
#ifdef __linux__
        facts[3] = status->st_ctim.tv_sec;
        facts[4] = status->st_ctim.tv_nsec;
#else
        facts[3] = status->st_ctime;
#endif
    }
    return ens_hash(facts, sizeof facts, ens_hash(name, strlen(name), 0));
}

static uint64_t hash_path(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return 0;
    uint64_t sum = hash_status(path, &status);
    DIR *folder = S_ISDIR(status.st_mode) ? opendir(path) : NULL;
    if (!folder) return sum;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) != 0) continue;
        sum += hash_status(entry->d_name, &status);
    }
    closedir(folder);
    return sum;
}

/* Whether anything differs from the last look. */
static bool look(ens_watcher *watcher) {
    uint64_t sum = 0, before = watcher->fingerprint;
    for (size_t i = 0; i < watcher->desc.paths.count; i++) {
        sum += hash_path(watcher->desc.paths.items[i]);
    }
    watcher->fingerprint = sum;
    return sum != before;
}

/* ---- Being woken ---- */

#ifdef __linux__
#include <sys/inotify.h>

enum {
    ITSELF = IN_MOVE_SELF | IN_DELETE_SELF,
    NAMES = ITSELF | IN_CREATE | IN_DELETE | IN_MOVE,
    CONTENTS = NAMES | IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE
};

static int open_notices(void) {
    return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

static bool listen_to(ens_watcher *watcher, const char *path, uint32_t kinds) {
    if (watcher->notices < 0) return false;
    if (inotify_add_watch(watcher->notices, path, kinds | IN_MASK_ADD) >= 0) return true;
    if (errno == ENOSPC || errno == ENOMEM) {
        close(watcher->notices);
        watcher->notices = -1;
    }
    return false;
}

/* The nearest folder that exists tells of names that come and go, and those above it only of their
 * own moves. A link's folder is where it would be replaced. It cuts `path` short. */
static void listen_above(ens_watcher *watcher, char *path) {
    for (uint32_t kinds = NAMES;;) {
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)) kinds = NAMES;
        char *slash = strrchr(path, '/');
        if (!slash || slash == path) {
            listen_to(watcher, slash ? "/" : ".", kinds);
            return;
        }
        *slash = '\0';
        if (listen_to(watcher, path, kinds)) kinds = ITSELF;
    }
}

/* Saving by rename and moving a folder leave new things at the paths, so this is done anew. */
static void listen_to_all(ens_watcher *watcher) {
    for (size_t i = 0; i < watcher->desc.paths.count && watcher->notices >= 0; i++) {
        const char *path = watcher->desc.paths.items[i];
        char copy[ENS_MAX_PATH];
        struct stat status;
        snprintf(copy, sizeof copy, "%s", path);
        listen_above(watcher, copy);
        listen_to(watcher, path, CONTENTS);
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && realpath(path, copy)) {
            listen_above(watcher, copy);
        }
    }
}
#else
static int open_notices(void) {
    return -1;
}

static void listen_to_all(ens_watcher *watcher) {
    (void)watcher;
}
#endif

static bool drain_notices(const ens_watcher *watcher) {
    char notices[4096];
    bool any = false;
    while (watcher->notices >= 0 && read(watcher->notices, notices, sizeof notices) > 0) any = true;
    return any;
}

/* False once it is to stop. */
static bool sleep_for(const ens_watcher *watcher, int notices, int milliseconds) {
    struct pollfd sources[] = {{watcher->stop_pipe[0], POLLIN, 0}, {notices, POLLIN, 0}};
    poll(sources, ENS_COUNT(sources), milliseconds);
    return sources[0].revents == 0;
}

static void *keep_watch(void *user) {
    ens_watcher *watcher = user;
    for (bool goes_on = true; goes_on;) {
        goes_on = sleep_for(watcher, watcher->notices, watcher->notices < 0 ? POLL_MS : -1);
        for (int i = 0; goes_on && i < MOST_QUIET_WAITS && drain_notices(watcher); i++) {
            goes_on = sleep_for(watcher, -1, QUIET_MS);
        }
        if (goes_on) listen_to_all(watcher);
        if (look(watcher)) watcher->desc.changed(watcher->desc.user);
    }
    return NULL;
}

/* ---- Its life ---- */

static void free_watcher(ens_watcher *watcher) {
    const int files[] = {watcher->stop_pipe[0], watcher->stop_pipe[1], watcher->notices};
    for (size_t i = 0; i < ENS_COUNT(files); i++) {
        if (files[i] >= 0) close(files[i]);
    }
    const ens_allocator alloc = watcher->desc.alloc;
    ens_arena_free(&watcher->arena);
    ens_free(&alloc, watcher);
}

ens_watcher *ens_watcher_start(const ens_watcher_desc *desc) {
    ens_watcher *watcher = ens_alloc(&desc->alloc, 1, sizeof *watcher);
    if (!watcher) return NULL;
    *watcher = (ens_watcher){*desc, {.alloc = desc->alloc}, .stop_pipe = {-1, -1}, .notices = -1};
    const char **paths = ENS_NEW(&watcher->arena, const char *, desc->paths.count);
    for (size_t i = 0; paths && i < desc->paths.count; i++) {
        paths[i] = ens_arena_string(&watcher->arena, desc->paths.items[i]);
    }
    watcher->desc.paths.items = paths;
    if (!watcher->arena.failed && pipe(watcher->stop_pipe) == 0) {
        for (int i = 0; i < 2; i++) fcntl(watcher->stop_pipe[i], F_SETFD, FD_CLOEXEC);
        if (!desc->polls) watcher->notices = open_notices();
        listen_to_all(watcher);
        look(watcher);
        if (pthread_create(&watcher->thread, NULL, keep_watch, watcher) == 0) return watcher;
    }
    free_watcher(watcher);
    return NULL;
}

void ens_watcher_stop(ens_watcher *watcher) {
    if (!watcher) return;
    while (write(watcher->stop_pipe[1], "", 1) < 0 && errno == EINTR) continue;
    pthread_join(watcher->thread, NULL);
    free_watcher(watcher);
}

bool ens_watcher_has_paths(const ens_watcher *watcher, ens_string_list paths) {
    if (paths.count != (watcher ? watcher->desc.paths.count : 0)) return false;
    for (size_t i = 0; watcher && i < paths.count; i++) {
        if (strcmp(paths.items[i], watcher->desc.paths.items[i]) != 0) return false;
    }
    return true;
}
