/* The hooks of an env, on the page's files and the browser's regular expressions. */
#include "platform/page/page.h"

#include "platform/page/imports.h"

#include <stdlib.h>
#include <string.h>

/* ---- Files ---- */

static ens_file_status describe_file(void *user, const char *path, ens_file_info *info) {
    (void)user;
    double facts[3] = {0};
    ens_file_status status = ens_js_file_info(path, facts);
    *info = (ens_file_info){(ens_file_kind)facts[0], (uint64_t)facts[1], (uint64_t)facts[2]};
    return status;
}

static ens_file_status read_file(void *user, const char *path, void *bytes, size_t size) {
    (void)user;
    return ens_js_file_read(path, bytes, size);
}

static ens_file_status list_folder(void *user, const char *folder,
                                   void (*each)(void *listing, const char *name), void *listing) {
    (void)user;
    char *names = NULL;
    ens_file_status status = ens_js_file_list(folder, &names);
    for (char *name = names, *end; name && (end = strchr(name, '/')); name = end + 1) {
        *end = '\0';
        each(listing, name);
    }
    free(names);
    return status;
}

static ens_file_status write_file(void *user, const char *path, const void *bytes, size_t size) {
    (void)user;
    return ens_js_file_write(path, bytes, size);
}

/* There are no links, and the working folder is the root. */
static ens_file_status resolve_path(void *user, const char *path, char *resolved, size_t capacity) {
    ens_file_info info;
    ens_file_status status = describe_file(user, path, &info);
    return status == ENS_FILE_OK ? ens_js_file_resolve(path, resolved, capacity) : status;
}

/* ---- Regular expressions ---- */

static void *compile_pattern(void *user, const ens_allocator *alloc, const char *source, char *why,
                             size_t why_capacity) {
    (void)user;
    (void)alloc;
    why[0] = '\0';
    int *pattern = malloc(sizeof *pattern);
    if (pattern) *pattern = ens_js_regex_compile(source, why, why_capacity);
    if (pattern && *pattern) return pattern;
    free(pattern);
    return NULL;
}

static ens_match match_pattern(void *user, const void *pattern, const char *text) {
    (void)user;
    return ens_js_regex_match(*(const int *)pattern, text) ? ENS_MATCH : ENS_NO_MATCH;
}

static void release_pattern(void *user, void *pattern) {
    (void)user;
    ens_js_regex_release(*(int *)pattern);
    free(pattern);
}

ens_env ens_page_env(void) {
    return (ens_env){
        .files = {describe_file, read_file, list_folder, write_file, resolve_path, NULL},
        .regex = {compile_pattern, match_pattern, release_pattern, NULL},
        .cache = "/.cache",
    };
}
