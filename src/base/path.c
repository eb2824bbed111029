#include "base/path.h"

#include "base/text.h"

#include <string.h>

bool ens_path_is_absolute(const char *path) {
    return path[0] == '/' || (ens_is_letter(path[0]) && path[1] == ':' && path[2] == '/');
}

const char *ens_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *ens_path_folder(ens_arena *arena, const char *path) {
    size_t length = (size_t)(ens_path_name(path) - path);
    return ens_arena_text(arena, path, length > 1 ? length - 1 : length);
}

static size_t add_steps(char *joined, size_t length, const char *path) {
    while (*path) {
        size_t step = strcspn(path, "/");
        if (step > 0 && !(step == 1 && path[0] == '.')) {
            if (length > 0 && joined[length - 1] != '/') joined[length++] = '/';
            memcpy(joined + length, path, step);
            length += step;
        }
        path += step + (path[step] == '/');
    }
    return length;
}

char *ens_path_join(ens_arena *arena, const char *folder, const char *path) {
    if (ens_path_is_absolute(path)) folder = "";
    char *joined = ens_arena_alloc(arena, strlen(folder) + strlen(path) + 2, 1);
    if (!joined) return NULL;
    size_t length = 0;
    if ((folder[0] ? folder : path)[0] == '/') joined[length++] = '/';
    length = add_steps(joined, add_steps(joined, length, folder), path);
    if (length == 0) joined[length++] = '.';
    joined[length] = '\0';
    return joined;
}

char *ens_path_between(ens_arena *arena, const char *from, const char *to) {
    for (;;) {
        from += strspn(from, "/");
        to += strspn(to, "/");
        size_t step = strcspn(from, "/");
        if (step == 0 || step != strcspn(to, "/") || strncmp(from, to, step) != 0) break;
        from += step;
        to += step;
    }
    const char *up = "";
    for (; up && *from; from += strspn(from, "/")) {
        from += strcspn(from, "/");
        up = ens_path_join(arena, up, "..");
    }
    return up ? ens_path_join(arena, up, to) : NULL;
}

char *ens_path_unescape(ens_arena *arena, const char *path) {
    char *plain = ens_arena_alloc(arena, strlen(path) + 1, 1);
    if (!plain) return NULL;
    char *out = plain;
    while (*path) {
        int high = *path == '%' ? ens_hex_digit(path[1]) : -1;
        int low = high >= 0 ? ens_hex_digit(path[2]) : -1;
        if (low >= 0 && high + low > 0) {
            *out++ = (char)(high * 16 + low);
            path += 3;
        } else {
            *out++ = *path++;
        }
    }
    *out = '\0';
    return plain;
}

size_t ens_url_scheme_length(const char *url) {
    if (!ens_is_letter(url[0])) return 0;
    size_t length = 1;
    while (ens_is_letter(url[length]) || ens_is_digit(url[length]) || url[length] == '+' ||
           url[length] == '-') {
        length++;
    }
    /* One letter and a colon is a Windows drive. */
    return url[length] == ':' && length > 1 ? length : 0;
}
