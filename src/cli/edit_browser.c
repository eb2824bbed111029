/* Serves the editor against a project's folder. The page knows files by their paths on the disk:
 * GET files/PATH reads a file or lists a folder, POST files/PATH saves, and GET stamps/PATH gives
 * only the ETag. PATH is within the folder. */
#include "cli/web.h"

#include "base/disk.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/system.h"
#include "format/level.h"
#include "platform/local_server.h"
#include "platform/signals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A browser keeps unsaved work by the port, so it is the same each time if that is free. */
enum { USUAL_PORT = 7421 };

typedef struct served {
    const char *root; /* the project's folder, with links followed */
    const char *package;
    ens_buffer description;
    ens_arena arena; /* of one request */
} served;

/* ---- Answers ---- */

static void say(ens_local_response *response, int status, const char *text) {
    ens_buffer_truncate(&response->body, 0);
    ens_buffer_add_string(&response->body, text);
    response->status = status;
    response->type = NULL;
    response->tag = 0;
}

static bool check_io(ens_local_response *response, ens_io status) {
    int code = status == ENS_IO_MISSING ? 404 : 500;
    if (status == ENS_IO_DENIED || status == ENS_IO_NOT_REGULAR) code = 403;
    if (status != ENS_IO_OK) say(response, code, ens_io_reason(status));
    return status == ENS_IO_OK;
}

/* Why a path is not served, or NULL. One that is not there yet goes by the folder above it. */
static const char *refusal_of(served *project, const char *path) {
    char real[ENS_MAX_PATH];
    const char *rest = cli_path_below(project->root, path), *existing = path;
    if (rest && cli_has_hidden_step(rest))
        return "it is hidden, or leads out of the project's folder";
    while (existing[1] && ens_file_resolve(NULL, existing, real) == ENS_IO_MISSING) {
        existing = cli_plain_path(&project->arena, existing, "..");
    }
    bool is_known = rest && ens_file_resolve(NULL, existing, real) == ENS_IO_OK;
    rest = is_known ? cli_path_below(project->root, real) : NULL;
    if (!rest) return "it lies outside the project's folder";
    return cli_has_hidden_step(rest) ? "it is a link to what is hidden" : NULL;
}

/* Each name has its size, or null for a folder. */
static void list_folder(served *project, const char *folder, ens_local_response *response) {
    ens_string_list names;
    if (!check_io(response, ens_folder_list(NULL, &project->arena, folder, &names))) return;
    response->type = "application/json";
    ens_json_writer writer = {.out = &response->body};
    ens_write_object(&writer, NULL);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = ens_path_join(&project->arena, folder, names.items[i]);
        ens_file_info info;
        if (!path || refusal_of(project, path) || ens_file_stat(NULL, path, &info) != ENS_IO_OK)
            continue;
        if (info.kind == ENS_FILE_FOLDER) ens_write_null(&writer, names.items[i]);
        if (info.kind == ENS_FILE_REGULAR)
            ens_write_number(&writer, names.items[i], (double)info.size);
    }
    ens_write_object_end(&writer);
}

/* A folder's changes with its files too, since the page keeps the sizes that it was listed. */
static uint64_t tag_of(served *project, const char *path, ens_file_info info) {
    ens_string_list names = {0};
    if (info.kind == ENS_FILE_FOLDER) ens_folder_list(NULL, &project->arena, path, &names);
    uint64_t tag = info.version;
    for (size_t i = 0; i < names.count; i++) {
        const char *inside = ens_path_join(&project->arena, path, names.items[i]);
        if (inside && names.items[i][0] != '.' && ens_file_stat(NULL, inside, &info) == ENS_IO_OK)
            tag = ens_hash(&info.size, sizeof info.size, tag);
    }
    return tag | 1;
}

static void save_file(const char *path, const ens_buffer *bytes, ens_local_response *response) {
    ens_report report = {0};
    if (!ens_check_written(ens_disk_make_folders(path, NULL), path, &report) ||
        !ens_file_save(NULL, path, ens_buffer_text(bytes), bytes->size, &report)) {
        say(response, 500, report.count > 0 ? report.problems[0].message : "memory ran out");
    }
    ens_report_free(&report);
}

static void answer_for_file(served *project, const char *name, const ens_local_request *request,
                            ens_local_response *response) {
    const char *path = ens_path_join(&project->arena, project->root, name + strspn(name, "/"));
    const char *refusal = path ? refusal_of(project, path) : "memory ran out";
    ens_file_info info;
    if (refusal) {
        say(response, 403, refusal);
    } else if (request->posted) {
        save_file(path, request->posted, response);
    } else if (check_io(response, ens_file_stat(NULL, path, &info))) {
        response->tag = tag_of(project, path, info);
        /* Never by its name: a page among a project's files would run with the token. */
        response->type = "application/octet-stream";
        if (ens_starts_with(request->path, "stamps/")) return;
        if (info.kind == ENS_FILE_FOLDER) {
            list_folder(project, path, response);
        } else {
            check_io(response, ens_file_read(NULL, path, &response->body));
        }
    }
}

static void answer_for_package(served *project, const char *name, ens_local_response *response) {
    static const struct {
        const char *ending, *type;
    } types[] = {{".js", "text/javascript"},
                 {".mjs", "text/javascript"},
                 {".wasm", "application/wasm"},
                 {".css", "text/css"},
                 {".html", "text/html; charset=utf-8"}};
    for (size_t i = 0; i < ENS_COUNT(types); i++) {
        if (ens_ends_with_nocase(name, types[i].ending)) response->type = types[i].type;
    }
    const char *path = ens_arena_format(&project->arena, "%s/%s", project->package, name);
    bool is_in_package = path && !cli_has_hidden_step(name);
    check_io(response, is_in_package ? ens_file_read(NULL, path, &response->body) : ENS_IO_MISSING);
}

static void answer(void *user, const ens_local_request *request, ens_local_response *response) {
    served *project = user;
    const char *path = request->path, *slash = strchr(path, '/');
    if (ens_starts_with(path, "files/") || (ens_starts_with(path, "stamps/") && !request->posted)) {
        answer_for_file(project, slash + 1, request, response);
    } else if (request->posted) {
        say(response, 405, "only a project's file can be saved");
    } else if (ens_starts_with(path, "ensemble/")) {
        answer_for_package(project, slash + 1, response);
    } else if (ens_same(path, "site.json")) {
        response->type = "application/json";
        ens_buffer_add_string(&response->body, ens_buffer_text(&project->description));
    } else if (!path[0]) {
        response->type = "text/html; charset=utf-8";
        ens_buffer_add_string(&response->body, cli_start_page);
    } else {
        check_io(response, ENS_IO_MISSING);
    }
    if (project->arena.failed) say(response, 500, "memory ran out");
    ens_arena_free(&project->arena);
    project->arena.failed = false;
}

/* ---- The project ---- */

/* With the links of its folder followed. NULL after a problem. */
static const char *real_path(cli_call *call, const char *path) {
    if (!path || !path[0] || ens_url_scheme_length(path) > 0) return path;
    char real[ENS_MAX_PATH];
    const char *folder = ens_path_folder(&call->arena, path);
    ens_io status = folder ? ens_file_resolve(NULL, folder[0] ? folder : ".", real) : ENS_IO_FAILED;
    if (status == ENS_IO_OK) return cli_plain_path(&call->arena, real, ens_path_name(path));
    ens_report_error(&call->report, "cannot-read", path, "cannot find its folder: %s",
                     ens_io_reason(status));
    return NULL;
}

static bool use_real_paths(cli_call *call, ens_load_desc *load) {
    ens_library_desc *libraries = ENS_NEW(&call->arena, ens_library_desc, load->library_count);
    for (size_t i = 0; libraries && i < load->library_count; i++) {
        libraries[i] = load->libraries[i];
        libraries[i].url = real_path(call, libraries[i].url);
    }
    load->libraries = libraries;
    load->path = real_path(call, load->path);
    load->project = real_path(call, load->project);
    return !call->arena.failed && call->report.errors == 0;
}

/* The project file's folder, or else the level's; and no more than --root. NULL after a problem. */
static const char *find_root(cli_call *call, ens_load_desc load) {
    ens_shelf shelf = ens_shelf_make(&load.env, load.models);
    ens_project project;
    ens_report problems = {0};
    ens_project_open(&project, &load, &shelf, &problems);
    const char *file = project.doc ? project.doc->file : load.path;
    const char *root = cli_plain_path(&call->arena, file, "..");
    ens_project_free(&project);
    ens_shelf_free(&shelf);
    ens_report_free(&problems);

    char limit[ENS_MAX_PATH];
    bool is_within = !load.env.root || (ens_file_resolve(NULL, load.env.root, limit) == ENS_IO_OK &&
                                        cli_path_below(limit, root));
    if (!is_within) cli_wrong_call(call, "the project's folder, %s, lies outside --root", root);
    return is_within && !call->arena.failed ? root : NULL;
}

/* The page shows these too. They are the first of what the level needs and will not get. */
static void warn_of_what_is_outside(cli_call *call, served *project, const ens_load_desc *load) {
    enum { MOST_WARNINGS = 8 };
    ens_level *level = ens_load(load, NULL);
    ens_string_list files = ens_level_files(level);
    const char *cache = ens_library_cache_path(NULL, &call->arena, "library"), *told = NULL;
    if (cache) cache = cli_plain_path(&call->arena, cache, "../..");
    for (size_t i = 0; i < files.count && call->report.count < MOST_WARNINGS; i++) {
        const char *path = cli_plain_path(&call->arena, "/", files.items[i]);
        const char *refusal = refusal_of(project, path);
        if (!refusal || (told && cli_path_below(told, path)) ||
            (cache && cli_path_below(cache, path)))
            continue;
        told = path;
        ens_report_warning(&call->report, "outside-project", path,
                           "the level needs this, and the browser will not get it: %s. Copy it "
                           "into %s, or keep the project file in a folder that holds both",
                           refusal, project->root);
    }
    ens_unload(level);
}

static bool describe(cli_call *call, served *project, const ens_load_desc *load) {
    const char *refusal = refusal_of(project, load->path);
    if (refusal) {
        return ens_report_error(&call->report, "outside-project", load->path,
                                "the browser cannot open this: %s, %s", refusal, project->root);
    }
    warn_of_what_is_outside(call, project, load);
    ens_json_writer writer = {.out = &project->description};
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "title", ens_path_name(load->path));
    ens_write_bool(&writer, "editor", true);
    ens_write_string(&writer, "panels", cli_value(call, "--panels"));
    ens_write_string(&writer, "root", project->root);
    cli_write_load_options(&writer, load);
    cli_write_problems(&writer, &call->report);
    ens_write_object_end(&writer);
    return !project->description.failed || ens_report_out_of_memory(&call->report);
}

/* ---- Serving ---- */

static ens_local_server *open_server(cli_call *call, served *project, double port) {
    ens_local_server_desc desc = {(uint16_t)port, .answer = answer, .user = project};
    if (cli_has(call, "--port")) return ens_local_server_open(&desc, &call->report);
    ens_local_server *server = ens_local_server_open(&desc, NULL);
    desc.port = 0;
    return server ? server : ens_local_server_open(&desc, &call->report);
}

static void stop(void *server) {
    ens_local_server_stop(server);
}

static void serve(cli_call *call, ens_local_server *server) {
    ens_signals *signals = ens_signals_catch(&call->arena.alloc, stop, server);
    cli_flush_problems(call);
    printf("editing at %s\n", ens_local_server_address(server));
    fflush(stdout);
    cli_open_in_browser(ens_local_server_address(server));
    ens_local_server_run(server);
    ens_signals_release(signals);
}

void cli_edit_in_browser(cli_call *call, ens_load_desc load) {
    double port = USUAL_PORT;
    if (!cli_number(call, "--port", &port)) return;
    if (port < 0 || port > UINT16_MAX || port != floor(port)) {
        cli_wrong_call(call, "--port needs a whole number from 0 to %d", UINT16_MAX);
        return;
    }
    /* A page has no working folder, so the start page would not know where to save. */
    if (!load.path || !load.path[0]) load.path = "level.json";
    if (!use_real_paths(call, &load)) return;
    served project = {.root = find_root(call, load)};
    if (project.root) project.package = cli_find_web_package(call);
    bool is_ready = project.package && describe(call, &project, &load);
    ens_local_server *server = is_ready ? open_server(call, &project, port) : NULL;
    if (server) serve(call, server);
    ens_local_server_close(server);
    ens_buffer_free(&project.description);
    ens_arena_free(&project.arena);
}
