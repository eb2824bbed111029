#include "cli/cli.h"

#include "base/disk.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/starter_files.h"
#include "cli/system.h"
#include "format/project.h"
#include "format/schema_export.h"

#include <string.h>

#define LEVEL_FILE "level.json"
#define ATTRIBUTES_FILE ".gitattributes"

static const char project_text[] = "{\n"
                                   "  \"presets\": [\"scene\", \"interactive\"],\n"
                                   "  \"libraries\": { \"starter\": \"kits/starter\" }\n"
                                   "}\n";

typedef struct new_project {
    cli_call *call;
    const char *folder;
    ens_buffer schema;
    const char *old_attributes;        /* the path of a .gitattributes that was there already */
    ENS_ARRAY(ens_starter_file) files; /* each with its whole path */
    ENS_ARRAY(const char *) made;      /* the files and folders that a failure must take away */
} new_project;

static bool plan_file(new_project *project, const char *name, const char *bytes, size_t size) {
    const char *path = ens_path_join(&project->call->arena, project->folder, name);
    return (path && ens_array_push(NULL, &project->files, (ens_starter_file){path, size, bytes})) ||
           ens_report_out_of_memory(&project->call->report);
}

/* The harbour, with "$schema" as its first field. */
static bool plan_level(new_project *project, const ens_starter_file *harbour) {
    const char *text = ens_arena_format(&project->call->arena, "{\n  \"$schema\": \"./%s\",%s",
                                        CLI_SCHEMA_FILE, strchr(harbour->bytes, '{') + 1);
    return text && plan_file(project, LEVEL_FILE, text, strlen(text));
}

/* File hooks that hold the project file alone, which is not on the disk yet. */
static ens_file_status project_info(void *user, const char *path, ens_file_info *info) {
    (void)user;
    if (!ens_same(path, ENS_PROJECT_FILE)) return ENS_FILE_MISSING;
    *info = (ens_file_info){.kind = ENS_FILE_REGULAR, .size = strlen(project_text)};
    return ENS_FILE_OK;
}

static ens_file_status project_read(void *user, const char *path, void *bytes, size_t size) {
    (void)user;
    (void)path;
    memcpy(bytes, project_text, size);
    return ENS_FILE_OK;
}

static bool plan_schema(new_project *project) {
    ens_load_desc desc;
    if (!cli_load_desc(project->call, NULL, &desc)) return false;
    desc.project = ENS_PROJECT_FILE;
    desc.env.files = (ens_files){.info = project_info, .read = project_read};
    ens_buffer *text = &project->schema;
    return ens_export_schema(&desc, ENS_SCHEMA_OF_ENSEMBLE, text, &project->call->report) &&
           plan_file(project, CLI_SCHEMA_FILE, text->bytes, text->size);
}

static bool plan_attributes(new_project *project) {
    static const char text[] = CLI_MERGE_ATTRIBUTE "\n";
    const char *path = ens_path_join(&project->call->arena, project->folder, ATTRIBUTES_FILE);
    ens_file_kind kind;
    if (!path || ens_disk_kind(path, &kind) != ENS_IO_OK) {
        return plan_file(project, ATTRIBUTES_FILE, text, strlen(text));
    }
    project->old_attributes = path;
    return true;
}

static bool plan(new_project *project) {
    for (const ens_starter_file *file = ens_starter_files; file->path; file++) {
        bool planned = ens_same(file->path, LEVEL_FILE)
                           ? plan_level(project, file)
                           : plan_file(project, file->path, file->bytes, file->size);
        if (!planned) return false;
    }
    return plan_file(project, ENS_PROJECT_FILE, project_text, strlen(project_text)) &&
           plan_schema(project) && plan_attributes(project);
}

/* From the end, so that a clash is reported on the project's own files before any model's. */
static bool check_room(new_project *project) {
    for (size_t i = project->files.count; i-- > 0;) {
        const char *path = project->files.items[i].path;
        ens_file_kind kind;
        if (ens_disk_kind(path, &kind) != ENS_IO_OK) continue;
        return ens_report_error(&project->call->report, "cannot-write", path,
                                "this is already there, so nothing was written; choose another "
                                "folder");
    }
    return true;
}

static bool note_made(new_project *project, const char *path) {
    if (ens_array_push(NULL, &project->made, path)) return true;
    ens_disk_remove(path);
    return ens_report_out_of_memory(&project->call->report);
}

static bool note_folder(void *project, const char *folder) {
    const char *kept = ens_arena_string(&((new_project *)project)->call->arena, folder);
    if (!kept) ens_disk_remove(folder);
    return kept && note_made(project, kept);
}

static bool make_folders_above(new_project *project, const char *file) {
    ens_io status = ens_disk_make_folders(file, &(ens_folder_listener){note_folder, project});
    if (status == ENS_IO_OK || status == ENS_IO_OUT_OF_MEMORY) return status == ENS_IO_OK;
    return ens_report_error(
        &project->call->report, "cannot-write", file, "cannot make its folder: %s",
        status == ENS_IO_NOT_REGULAR ? "a file is in the way" : ens_io_reason(status));
}

static bool make_file(new_project *project, const ens_starter_file *file) {
    if (!make_folders_above(project, file->path)) return false;
    /* This spares a file that has appeared since check_room looked. */
    ens_io status = ens_disk_create(file->path, file->bytes, file->size);
    return ens_check_written(status, file->path, &project->call->report) &&
           note_made(project, file->path);
}

/* All of it or none of it. */
static bool make_files(void *user) {
    new_project *project = user;
    bool done = true;
    for (size_t i = 0; done && i < project->files.count; i++)
        done = make_file(project, &project->files.items[i]);
    while (!done && project->made.count > 0)
        ens_disk_remove(project->made.items[--project->made.count]);
    return done;
}

/* The line goes first, so that the owner's own rules still win. It need not succeed. */
static void extend_attributes(cli_call *call, const char *path) {
    ens_buffer old = {0}, text = {0};
    ens_file_kind kind;
    bool is_done = ens_disk_kind(path, &kind) == ENS_IO_OK && kind == ENS_FILE_REGULAR &&
                   ens_file_load(NULL, path, &old, NULL) &&
                   strlen(ens_buffer_text(&old)) == old.size;
    const char *rules = ens_buffer_text(&old);
    if (is_done && !strstr(rules, CLI_MERGE_ATTRIBUTE)) {
        size_t mark = ens_starts_with(rules, "\xEF\xBB\xBF") ? 3 : 0;
        ens_buffer_format(&text, "%.*s%s%s%s", (int)mark, rules, CLI_MERGE_ATTRIBUTE,
                          strstr(rules, "\r\n") ? "\r\n" : "\n", rules + mark);
        is_done = !text.failed && ens_file_save(NULL, path, text.bytes, text.size, NULL);
    }
    if (!is_done) {
        ens_report_warning(&call->report, "cannot-write", path,
                           "this was left as it is; add the line \"%s\" to it",
                           CLI_MERGE_ATTRIBUTE);
    }
    ens_buffer_free(&old);
    ens_buffer_free(&text);
}

static void say_what_next(cli_call *call, const char *folder) {
    ens_buffer word = {0};
    bool can_be_typed = cli_add_shell_word(&word, folder);
    cli_say(call, "Made a project in %s:", folder);
    ens_buffer_add_string(&call->out,
                          "  " LEVEL_FILE "             a harbour, for you to change\n"
                          "  kits/starter/          its models; put other kits beside them\n"
                          "  " ENS_PROJECT_FILE "  presets, libraries and features of your own\n"
                          "  " CLI_SCHEMA_FILE "   completion and checking in a text editor\n"
                          "  " ATTRIBUTES_FILE "         has git merge levels by id, not by line\n"
                          "\n");
    cli_say(call, "Next%s:", can_be_typed ? "" : ", in that folder");
    if (can_be_typed && !ens_same(folder, ".")) cli_say(call, "  cd %s", ens_buffer_text(&word));
    if (cli_system_has(NULL, &cli_edit)) {
        cli_say(call, "  ensemble edit level.json");
        cli_say(call, "  ensemble render level.json -o level.png");
    } else {
        cli_say(call, "  ensemble web --editor level.json -o site");
    }
    cli_say(call, "  ensemble kit kits/starter");
    cli_say(call, "  ensemble check level.json");
    ens_buffer_add_string(&call->out, "\nTo switch those merges on, run this once in each clone:\n"
                                      "  " CLI_MERGE_SWITCH "\n");
    ens_buffer_free(&word);
}

static void run_new(cli_call *call) {
    new_project project = {.call = call, .folder = call->operands[0]};
    if (!project.folder[0]) {
        cli_wrong_call(call, "the folder needs a name; \".\" is this one");
    } else if (plan(&project) && check_room(&project) &&
               cli_without_interruption(make_files, &project)) {
        if (project.old_attributes) extend_attributes(call, project.old_attributes);
        say_what_next(call, project.folder);
    }
    ens_buffer_free(&project.schema);
    ens_array_free(NULL, &project.files);
    ens_array_free(NULL, &project.made);
}

const cli_command cli_new = {
    .name = "new",
    .operands = "DIR",
    .summary = "Start a project, with a kit of models and a level.",
    .details =
        "DIR is made if need be. It may hold other files, but none of them is ever replaced.\n"
        "A .gitattributes that is there gains one line.",
    .example = "new my-game",
    .options = (const cli_option[]){{0}},
    .run = run_new,
};
