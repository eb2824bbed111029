/* A workspace's life, its listeners and its log. */
#include "base/text.h"
#include "editor/model/state.h"

#include <string.h>

ens_workspace *ens_workspace_make(const ens_workspace_desc *desc) {
    ens_workspace_desc given = desc ? *desc : (ens_workspace_desc){0};
    ens_allocator alloc = given.load.env.alloc;
    ens_workspace *workspace = ens_alloc_zeroed(&alloc, 1, sizeof *workspace);
    if (!workspace) return NULL;
    workspace->desc = given;
    workspace->host = workspace->env = given.load.env;
    if (!workspace->host.files.info || !workspace->host.files.read)
        workspace->host.files = ens_disk_files();
    workspace->env.files = ens_overlay_files(workspace);
    workspace->revisions = (ens_revisions){1, 1, 1, 1, 1};
    workspace->lasting.alloc = workspace->recoveries.alloc = alloc;
    workspace->interned.alloc = workspace->flat_id.alloc = alloc;
    workspace->faults.alloc = workspace->problems.alloc = alloc;
    for (size_t kind = 0; kind < ENS_ITEM_KINDS; kind++) {
        workspace->items[kind].by_key.alloc = alloc;
        workspace->selected[kind].alloc = workspace->flags[kind].alloc = alloc;
    }
    workspace->world = ens_world_make(&(ens_world_desc){.alloc = alloc});
    if (workspace->world) return workspace;
    ens_free(&alloc, workspace);
    return NULL;
}

/* The one line that is no copy. */
static const char memory_ran_out[] = "out of memory";

static void free_log_line(ens_workspace *workspace, const ens_log_line *line) {
    if (line->text != memory_ran_out) ens_free(&workspace->env.alloc, (void *)line->text);
}

void ens_workspace_free(ens_workspace *workspace) {
    if (!workspace) return;
    ens_allocator alloc = workspace->env.alloc;
    ens_end_journal(workspace, ens_is_modified(workspace));
    ens_drop_level(workspace);
    ens_free_backdrop(&workspace->around);
    ens_world_free(workspace->world);
    for (size_t i = 0; i < ENS_LOG_LINES_KEPT; i++) free_log_line(workspace, &workspace->log[i]);
    ens_array_free(&alloc, &workspace->listeners);
    ens_array_free(&alloc, &workspace->models);
    ens_array_free(&alloc, &workspace->watched);
    ens_array_free(&alloc, &workspace->contexts);
    ens_buffer_free(&workspace->flat_id);
    ens_map_free(&workspace->interned);
    ens_arena_free(&workspace->lasting);
    ens_arena_free(&workspace->recoveries);
    ens_free(&alloc, workspace);
}

const char *ens_intern(ens_workspace *workspace, const char *text) {
    ens_map_entry *entry = text ? ens_map_claim(&workspace->interned, text) : NULL;
    if (!entry) return NULL;
    if (entry->value != ENS_NONE) return entry->key;
    const char *copy = ens_arena_string(&workspace->lasting, text);
    if (copy) {
        entry->key = copy;
        entry->value = 0;
    } else {
        ens_map_remove(&workspace->interned, text);
    }
    return copy;
}

const ens_env *ens_workspace_env(const ens_workspace *workspace) {
    return &workspace->env;
}

ens_world *ens_workspace_world(ens_workspace *workspace) {
    return workspace->world;
}

ens_level *ens_workspace_level(ens_workspace *workspace) {
    return workspace->level;
}

ens_scene *ens_workspace_scene(ens_workspace *workspace) {
    return workspace->scene;
}

const ens_registry *ens_workspace_registry(ens_workspace *workspace) {
    return workspace->level ? workspace->level->content->project.registry : NULL;
}

ens_revisions ens_workspace_revisions(const ens_workspace *workspace) {
    return workspace->revisions;
}

/* ---- Listeners ---- */

bool ens_workspace_listen(ens_workspace *workspace, ens_scene_listener *listener, void *user) {
    return ens_array_push(&workspace->env.alloc, &workspace->listeners,
                          (ens_listener){listener, user});
}

void ens_workspace_unlisten(ens_workspace *workspace, ens_scene_listener *listener, void *user) {
    size_t kept = 0;
    for (size_t i = 0; i < workspace->listeners.count; i++) {
        ens_listener other = workspace->listeners.items[i];
        if (other.hear != listener || other.user != user)
            workspace->listeners.items[kept++] = other;
    }
    workspace->listeners.count = kept;
}

void ens_tell_listeners(ens_workspace *workspace, const ens_changes *changes) {
    workspace->revisions.scene++;
    workspace->revisions.any++;
    for (size_t i = 0; i < workspace->listeners.count; i++) {
        workspace->listeners.items[i].hear(workspace->listeners.items[i].user, changes);
    }
}

/* ---- The log ---- */

static void add_log_line(ens_workspace *workspace, ens_log_level level, const char *text) {
    ens_log_line *line = &workspace->log[workspace->log_total++ % ENS_LOG_LINES_KEPT];
    free_log_line(workspace, line);
    *line =
        (ens_log_line){workspace->log_total, text == memory_ran_out ? ENS_LOG_ERROR : level, text};
    workspace->revisions.any++;
}

void ens_note_out_of_memory(ens_workspace *workspace) {
    add_log_line(workspace, ENS_LOG_ERROR, memory_ran_out);
}

void ens_log(ens_workspace *workspace, ens_log_level level, const char *format, ...) {
    ens_buffer text = {.alloc = workspace->env.alloc};
    va_list arguments;
    va_start(arguments, format);
    ens_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    const char *copy = text.failed ? NULL : ens_copy_string(&text.alloc, ens_buffer_text(&text));
    add_log_line(workspace, level, copy ? copy : memory_ran_out);
    ens_buffer_free(&text);
}

static void log_problem(ens_workspace *workspace, const ens_problem *problem) {
    ens_log_level level = problem->severity == ENS_ERROR ? ENS_LOG_ERROR : ENS_LOG_WARNING;
    if (problem->line > 0) {
        ens_log(workspace, level, "%s:%d:%d: %s", problem->file, problem->line, problem->column,
                problem->message);
    } else if (!ens_same(problem->code, "out-of-memory")) {
        ens_log(workspace, level, "%s%s%s", problem->file, problem->file[0] ? ": " : "",
                problem->message);
    }
}

void ens_log_report(ens_workspace *workspace, const ens_report *report) {
    for (size_t i = 0; report && i < report->count; i++)
        log_problem(workspace, &report->problems[i]);
    if (report && report->out_of_memory) ens_log_out_of_memory(workspace);
}

bool ens_log_outcome(ens_workspace *workspace, bool has_succeeded, ens_report *report) {
    for (size_t i = 0; !has_succeeded && i < report->count; i++) {
        if (report->problems[i].severity == ENS_ERROR) log_problem(workspace, &report->problems[i]);
    }
    if (report->out_of_memory) ens_log_out_of_memory(workspace);
    ens_report_free(report);
    return has_succeeded;
}

size_t ens_log_count(const ens_workspace *workspace) {
    return workspace->log_total < ENS_LOG_LINES_KEPT ? (size_t)workspace->log_total
                                                     : ENS_LOG_LINES_KEPT;
}

ens_log_line ens_log_at(const ens_workspace *workspace, size_t index) {
    size_t count = ens_log_count(workspace);
    if (index >= count) return (ens_log_line){.text = ""};
    return workspace->log[(workspace->log_total - count + index) % ENS_LOG_LINES_KEPT];
}
