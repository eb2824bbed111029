#include "cli/web.h"

#include "base/path.h"

#include <string.h>

const char *cli_plain_path(ens_arena *arena, const char *folder, const char *path) {
    const char *whole = ens_path_join(arena, folder, path);
    char *plain = whole ? ens_arena_alloc(arena, strlen(whole) + 2, 1) : NULL;
    if (!plain) return "/";
    size_t size = 0;
    for (const char *step = whole; *step; step += *step == '/') {
        size_t length = strcspn(step, "/");
        if (length == 2 && step[0] == '.' && step[1] == '.') {
            while (size > 0 && plain[--size] != '/') continue;
        } else if (length > 1 || (length == 1 && step[0] != '.')) {
            plain[size++] = '/';
            memcpy(plain + size, step, length);
            size += length;
        }
        step += length;
    }
    plain[size] = '\0';
    return size > 0 ? plain : "/";
}

const char *cli_path_below(const char *folder, const char *path) {
    size_t length = folder[1] ? strlen(folder) : 0;
    bool is_below = strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
    return is_below ? path + length : NULL;
}

bool cli_has_hidden_step(const char *path) {
    return path[0] == '.' || strstr(path, "/.") != NULL;
}
