/* Watching files and folders from a thread that sleeps until something happens to them. */
#ifndef ENS_PLATFORM_WATCH_H
#define ENS_PLATFORM_WATCH_H

#include "ensemble/core.h"

typedef struct ens_watcher ens_watcher;

typedef struct ens_watcher_desc {
    /* They need not exist. A folder changes with the things directly inside it. */
    ens_string_list paths;
    void (*changed)(void *user); /* from another thread, once a burst of changes has ended */
    void *user;
    bool polls; /* twice a second, as it does anyway where there is no inotify */
    ens_allocator alloc;
} ens_watcher_desc;

/* It sees every change after it returns. NULL if there is no memory or no thread for it. */
ens_watcher *ens_watcher_start(const ens_watcher_desc *desc);

/* A change that it has not yet told of is told before this returns. */
void ens_watcher_stop(ens_watcher *watcher);

bool ens_watcher_has_paths(const ens_watcher *watcher, ens_string_list paths);

#endif
