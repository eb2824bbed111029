/* What `ensemble web` and `ensemble edit --browser` are made of. Both give a browser the same few
 * things: index.html, site.json with what to open, the package in ensemble/, and files/. The page's
 * side is web/lib/start.js. */
#ifndef ENS_CLI_WEB_H
#define ENS_CLI_WEB_H

#include "cli/cli.h"

/* ---- The package and the page (web_package.c) ---- */

/* The folder that `./dev web` builds. NULL after "missing-package". */
const char *cli_find_web_package(cli_call *call);

extern const char cli_start_page[];

/* The members of site.json that say how to load a level. Its paths are the page's. */
void cli_write_load_options(ens_json_writer *writer, const ens_load_desc *load);

/* ---- Paths as a page sees them (web_paths.c) ---- */

/* A path from the top of the disk with no "." or ".." steps, which go by the text alone, as they
 * do in a page. Running out of memory gives "/". */
const char *cli_plain_path(ens_arena *arena, const char *folder, const char *path);

/* What follows `folder` in a plain path: "" or "/more". NULL if it lies elsewhere. */
const char *cli_path_below(const char *folder, const char *path);

/* Whether a step of it starts with a dot, as ".." does too. */
bool cli_has_hidden_step(const char *path);

/* ---- What a level needs (web_needs.c) ---- */

typedef struct cli_needed_file {
    const char *path;   /* as the page knows it */
    const char *source; /* on the disk */
    uint64_t size;
} cli_needed_file;

/* Where a page looks for fetched libraries: see ens_page_env. */
#define CLI_PAGE_CACHE "/.cache"

/* All of it lies in the call's arena, with the page's paths. */
typedef struct cli_needs {
    const char *title;
    ens_load_desc load;
    cli_needed_file *files; /* sorted */
    size_t file_count;
    ens_string_list library_folders;
} cli_needs;

/* Of a level that loads, with the levels behind its portals. False after a problem. */
bool cli_find_needs(cli_call *call, const ens_load_desc *load, bool wants_whole_libraries,
                    cli_needs *needs);

/* ---- Writing a site (web_output.c) ---- */

typedef struct cli_site_file {
    const char *name;   /* within the folder */
    const char *source; /* a file to copy; or NULL */
    const char *text;
} cli_site_file;

/* All of them or none. It replaces, and removes, only what an earlier call wrote there. */
bool cli_write_site(cli_call *call, const char *folder, const cli_site_file *files, size_t count);

/* ---- Serving the editor (edit_browser.c) ---- */

/* Until it is interrupted. With no path, it is level.json. */
void cli_edit_in_browser(cli_call *call, ens_load_desc load);

#endif
