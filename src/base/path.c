#include "base/path.h"

#include "base/text.h"

#include <string.h>

/* Drives and shares come with the backslash. */
enum { HAS_DRIVES = sizeof ENS_SLASHES - 1 == 2 };

static bool is_slash(char character) {
    return character == '/' || (HAS_DRIVES && character == '\\');
}

static bool starts_with_drive(const char *path) {
    return ens_is_letter(path[0]) && path[1] == ':';
}

static bool starts_with_share(const char *path) {
    return HAS_DRIVES && is_slash(path[0]) && is_slash(path[1]) && path[2] && !is_slash(path[2]);
}

bool ens_path_is_absolute(const char *path) {
    return is_slash(path[0]) || (starts_with_drive(path) && (HAS_DRIVES || path[2] == '/'));
}

size_t ens_path_root_length(const char *path) {
    size_t length = HAS_DRIVES && starts_with_drive(path) ? 2 : 0;
    if (starts_with_share(path)) {
        /* Windows writes a long path on a share as \\?\UNC\server\share\... */
        bool is_long = path[2] == '?' && is_slash(path[3]) &&
                       ens_starts_with_nocase(path + 4, "UNC") && is_slash(path[7]);
        length = is_long ? 8 : 2;
        length += strcspn(path + length, ENS_SLASHES);
        if (path[length]) length += 1 + strcspn(path + length + 1, ENS_SLASHES);
    }
    return length + is_slash(path[length]);
}

/* In any case, and with or without its last slash. */
static bool have_same_root(const char *a, const char *b) {
    size_t length = ens_path_root_length(a), other = ens_path_root_length(b);
    length -= length > 0 && is_slash(a[length - 1]);
    other -= other > 0 && is_slash(b[other - 1]);
    for (size_t i = 0; length == other && i < length; i++) {
        if (ens_lower(a[i]) != ens_lower(b[i]) && !(is_slash(a[i]) && is_slash(b[i]))) return false;
    }
    return length == other;
}

bool ens_path_is_on_other_share(const char *path, const char *other) {
    /* Windows writes a long path on a drive as \\?\C:\... */
    return starts_with_share(path) && !have_same_root(path, other) &&
           !(path[2] == '?' && is_slash(path[3]) && starts_with_drive(path + 4));
}

const char *ens_path_name(const char *path) {
    const char *name = path + (HAS_DRIVES ? ens_path_root_length(path) : 0);
    const char *slash = strrchr(name, '/');
    if (slash) name = slash + 1;
    slash = HAS_DRIVES ? strrchr(name, '\\') : NULL;
    return slash ? slash + 1 : name;
}

char *ens_path_folder(ens_arena *arena, const char *path) {
    size_t length = (size_t)(ens_path_name(path) - path);
    return ens_arena_text(arena, path, length > ens_path_root_length(path) ? length - 1 : length);
}

static size_t add_root(char *joined, const char *path) {
    size_t length = ens_path_root_length(path);
    for (size_t i = 0; i < length; i++) joined[i] = (char)(is_slash(path[i]) ? '/' : path[i]);
    if (starts_with_share(path) && joined[length - 1] != '/') joined[length++] = '/';
    return length;
}

static size_t add_steps(char *joined, size_t root_length, size_t length, const char *path) {
    path += ens_path_root_length(path);
    while (*path) {
        size_t step = strcspn(path, ENS_SLASHES);
        if (step > 0 && !(step == 1 && path[0] == '.')) {
            if (length > root_length) joined[length++] = '/';
            memcpy(joined + length, path, step);
            length += step;
        }
        path += step + (path[step] != '\0');
    }
    return length;
}

char *ens_path_join(ens_arena *arena, const char *folder, const char *path) {
    if (ens_path_is_absolute(path)) folder = "";
    char *joined = ens_arena_alloc(arena, strlen(folder) + strlen(path) + 2, 1);
    if (!joined) return NULL;
    size_t root = add_root(joined, folder[0] ? folder : path);
    size_t length = add_steps(joined, root, add_steps(joined, root, root, folder), path);
    if (length == 0) joined[length++] = '.';
    joined[length] = '\0';
    return joined;
}

char *ens_path_between(ens_arena *arena, const char *from, const char *to) {
    if (HAS_DRIVES) {
        if (!have_same_root(from, to)) return ens_path_join(arena, "", to);
        from += ens_path_root_length(from);
        to += ens_path_root_length(to);
    }
    for (;;) {
        from += strspn(from, ENS_SLASHES);
        to += strspn(to, ENS_SLASHES);
        size_t step = strcspn(from, ENS_SLASHES);
        if (step == 0 || step != strcspn(to, ENS_SLASHES) || strncmp(from, to, step) != 0) break;
        from += step;
        to += step;
    }
    const char *up = "";
    for (; up && *from; from += strspn(from, ENS_SLASHES)) {
        from += strcspn(from, ENS_SLASHES);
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
