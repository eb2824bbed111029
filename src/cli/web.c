#include "cli/web.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "play/source.h"

#include <string.h>

#define LISTING "ensemble.files.json"

enum { DEEPEST_IN_PACKAGE = 4 };

typedef struct site {
    cli_call *call;
    bool has_editor;
    cli_needs needs;
    ENS_ARRAY(cli_site_file) files;
} site;

static void add_file(site *made, cli_site_file file) {
    if (!file.name || !(file.source || file.text) || !ens_array_push(NULL, &made->files, file))
        made->call->arena.failed = true;
}

static void add_json(site *made, const char *name, ens_buffer *text) {
    ens_buffer_add_char(text, '\n');
    const char *copy = text->failed ? NULL : ens_arena_string(&made->call->arena, text->bytes);
    add_file(made, (cli_site_file){name, .text = copy});
    ens_buffer_free(text);
}

static bool is_wanted_of_package(const site *made, const char *name) {
    return name[0] != '.' && !ens_ends_with_nocase(name, ".ts") &&
           !ens_same(name, "node_modules") &&
           (made->has_editor || !ens_starts_with(name, "editor."));
}

static void add_package(site *made, const char *folder, const char *inside, int depth) {
    ens_arena *arena = &made->call->arena;
    ens_string_list names;
    ens_io status = ens_folder_list(NULL, arena, folder, &names);
    if (status != ENS_IO_OK) {
        ens_report_error(&made->call->report, "cannot-read", folder, "cannot read the folder: %s",
                         ens_io_reason(status));
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *source = ens_path_join(arena, folder, names.items[i]);
        const char *name = ens_path_join(arena, inside, names.items[i]);
        ens_file_info info;
        if (!source || !name || !is_wanted_of_package(made, names.items[i])) continue;
        if (ens_file_stat(NULL, source, &info) != ENS_IO_OK || info.kind != ENS_FILE_FOLDER) {
            add_file(made, (cli_site_file){name, .source = source});
        } else if (depth < DEEPEST_IN_PACKAGE) {
            add_package(made, source, name, depth + 1);
        }
    }
}

/* Many hosts keep back what starts with a dot, so the cache has another name. */
static const char *name_in_site(site *made, const char *path) {
    const char *cached = cli_path_below(CLI_PAGE_CACHE, path);
    return ens_arena_format(&made->call->arena, "%s%s", cached ? "fetched" : "files",
                            cached ? cached : path);
}

static void write_sizes(ens_json_writer *writer, const cli_needs *needs, const char *folder) {
    ens_write_object(writer, "files");
    for (size_t i = 0; i < needs->file_count; i++) {
        const char *below = cli_path_below(folder, needs->files[i].path);
        if (below) ens_write_number(writer, below + 1, (double)needs->files[i].size);
    }
    ens_write_object_end(writer);
}

/* With these, any other page can show the level by its address alone. */
static void add_listings(site *made) {
    ens_string_list folders = made->needs.library_folders;
    for (size_t i = 0; i < folders.count; i++) {
        if (i > 0 && ens_same(folders.items[i], folders.items[i - 1])) continue;
        ens_buffer text = {0};
        ens_json_writer writer = {.out = &text, .open_levels = 2};
        ens_write_object(&writer, NULL);
        write_sizes(&writer, &made->needs, folders.items[i]);
        ens_write_object_end(&writer);
        const char *path = cli_plain_path(&made->call->arena, folders.items[i], LISTING);
        add_json(made, name_in_site(made, path), &text);
    }
}

static void add_description(site *made) {
    ens_buffer text = {0};
    ens_json_writer writer = {.out = &text, .open_levels = 2};
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "title", made->needs.title);
    ens_write_bool(&writer, "editor", made->has_editor);
    cli_write_load_options(&writer, &made->needs.load);
    ens_write_array(&writer, "folders");
    for (size_t i = 0; i < made->needs.library_folders.count; i++) {
        ens_write_string(&writer, NULL, made->needs.library_folders.items[i]);
    }
    ens_write_array_end(&writer);
    write_sizes(&writer, &made->needs, "/");
    ens_write_object_end(&writer);
    add_json(made, "site.json", &text);
}

/* Its problems are told with the paths that the user gave. */
static bool can_show(cli_call *call, const ens_load_desc *load) {
    ens_source source = ens_source_make(load);
    cli_progress(call, "reading %s", load->path);
    bool is_fit = ens_source_read(&source, &call->report) && call->report.errors == 0;
    if (is_fit && source.is_world) {
        is_fit =
            cli_has(call, "--editor")
                ? cli_wrong_call(call, "--editor is for an ensemble, and %s is a world document",
                                 load->path)
                : cli_has_only_options_of_worlds(call, load->path);
    }
    ens_world_doc *doc = is_fit ? ens_source_world(&source, &(ens_site){0}, &call->report) : NULL;
    is_fit = doc != NULL;
    ens_world_doc_free(doc);
    ens_source_free(&source);
    return is_fit;
}

static void run_web(cli_call *call) {
    site made = {.call = call, .has_editor = cli_has(call, "--editor")};
    const char *folder = cli_value(call, "-o"), *package = NULL;
    ens_load_desc load;
    if ((!folder[0] && !cli_wrong_call(call, "-o needs a folder")) ||
        !cli_load_desc(call, call->operands[0], &load) || !can_show(call, &load) ||
        !(package = cli_find_web_package(call)) ||
        !cli_find_needs(call, &load, made.has_editor, &made.needs)) {
        return;
    }
    for (size_t i = 0; i < made.needs.file_count; i++) {
        const cli_needed_file *file = &made.needs.files[i];
        add_file(&made, (cli_site_file){name_in_site(&made, file->path), .source = file->source});
    }
    add_listings(&made);
    add_package(&made, package, "ensemble", 0);
    add_description(&made);
    add_file(&made, (cli_site_file){"index.html", .text = cli_start_page});
    if (!call->arena.failed && call->report.errors == 0 &&
        cli_write_site(call, folder, made.files.items, made.files.count) && !call->wants_json) {
        cli_say(call, "Wrote %s, with %zu file%s of the level's. Any web server can host it.",
                folder, made.needs.file_count, cli_plural(made.needs.file_count));
    }
    ens_array_free(NULL, &made.files);
}

const cli_command cli_web = {
    .name = "web",
    .operands = "FILE",
    .summary = "Write a static site that shows and walks a level or a world, or edits a level.",
    .details =
        "It holds all that the level, its scenarios and the levels behind its portals need,\n"
        "and works at any path of a host. In a DIR that exists, it replaces only what it wrote\n"
        "there before. It needs the package that \"./dev web\" builds, or ENSEMBLE_WEB.",
    .example = "web level.json -o site",
    .options =
        (const cli_option[]){
            {"-o", "DIR", "the folder to write", .is_required = true},
            {"--editor", .help = "the editor, with whole libraries, in place of the viewer"},
            {"--json", .help = "print problems as JSON"},
            {0},
        },
    .shared_options = CLI_READS,
    .run = run_web,
};
