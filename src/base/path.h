/* Paths as text. Nothing here touches a file; results lie in the arena, or are NULL if it fails.
 * On Windows a backslash counts as a slash, and what is joined has only slashes. */
#ifndef ENS_BASE_PATH_H
#define ENS_BASE_PATH_H

#include "base/arena.h"

/* The second is for testing Windows's rules elsewhere. */
#if defined(_WIN32) || defined(ENS_WINDOWS_PATHS)
#define ENS_SLASHES "/\\"
#else
#define ENS_SLASHES "/"
#endif

/* It starts with a slash, or with a drive letter. */
bool ens_path_is_absolute(const char *path);

/* The length of the start that cannot be climbed out of: "/", and on Windows also "C:/", "C:" or
 * "//server/share/". 0 for a relative path. */
size_t ens_path_root_length(const char *path);

/* Whether it names a share on a network, and `other` does not lie on the same. Only on Windows. */
bool ens_path_is_on_other_share(const char *path, const char *other);

/* What follows the last slash, and what comes before it ("" for a bare name). */
const char *ens_path_name(const char *path);
char *ens_path_folder(ens_arena *arena, const char *path);

/* `path` as seen from `folder`, without "." steps or doubled slashes. ".." steps stay, because
 * only the file system knows where they lead after a symbolic link. Nothing at all gives ".". */
char *ens_path_join(ens_arena *arena, const char *folder, const char *path);

/* The relative way from one folder to another. Both are absolute, with no "." or ".." steps. There
 * is none to another drive, which gives `to` itself. */
char *ens_path_between(ens_arena *arena, const char *from, const char *to);

/* Turns %20 and its like into bytes. A percent sign that starts no escape, and %00, stay. */
char *ens_path_unescape(ens_arena *arena, const char *path);

/* The length of the "https" in "https://host", or 0 for a plain path. */
size_t ens_url_scheme_length(const char *url);

#endif
