/* Every file is first written to a hidden folder inside the site. Only then are they renamed into
 * place, and a failure there renames them back. */
#define _XOPEN_SOURCE 700

#include "cli/web.h"

#include "base/disk.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "json/document.h"
#include "platform/signals.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define RECORD "ensemble.written.json"

typedef struct renaming {
    const char *from, *to;
} renaming;

typedef struct job {
    cli_call *call;
    const char *folder, *stage;
    ens_json_doc *record; /* of the last time; or NULL */
    ens_map earlier;      /* its names that are fit to be ours */
    ENS_ARRAY(const char *) made_folders;
    ENS_ARRAY(const char *) staged;
    ENS_ARRAY(renaming) renamings;
    atomic_bool is_interrupted;
} job;

static const char *in_site(job *work, const char *name) {
    const char *path = ens_path_join(&work->call->arena, work->folder, name);
    return path ? path : "";
}

static bool fail(job *work, const char *path, const char *reason) {
    return ens_report_error(&work->call->report, "cannot-write", path, "%s", reason);
}

/* ---- What is ours ---- */

/* The record may have been edited, and must not lead out of the site, by ".." or by a link. */
static bool lies_in_site(job *work, const char *name) {
    ens_arena *arena = &work->call->arena;
    if (ens_path_is_absolute(name) || !ens_same(cli_plain_path(arena, "/", name) + 1, name))
        return false;
    for (name = ens_path_folder(arena, name); name && name[0];
         name = ens_path_folder(arena, name)) {
        ens_file_kind kind;
        if (ens_disk_kind(in_site(work, name), &kind) == ENS_IO_OK && kind != ENS_FILE_FOLDER)
            return false;
    }
    return name != NULL;
}

static bool read_record(job *work) {
    work->record = ens_json_load(&(ens_env){0}, in_site(work, RECORD), NULL);
    const ens_json *names = work->record ? ens_json_get(&work->record->root, "written") : NULL;
    ENS_JSON_EACH (item, names) {
        const char *name = ens_as_string(item, "");
        ens_file_kind kind;
        if (lies_in_site(work, name) && ens_disk_kind(in_site(work, name), &kind) == ENS_IO_OK &&
            kind == ENS_FILE_REGULAR && !ens_map_put(&work->earlier, name, 0)) {
            return ens_report_out_of_memory(&work->call->report);
        }
    }
    return true;
}

static bool is_free(job *work, const char *name) {
    const char *path = in_site(work, name);
    ens_file_kind kind;
    if (!lies_in_site(work, name)) return fail(work, path, "a file or a link is in its way");
    return ens_disk_kind(path, &kind) != ENS_IO_OK ||
           ens_map_get(&work->earlier, name) != ENS_NONE ||
           fail(work, path, "it is not from \"ensemble web\", and is left as it is");
}

/* ---- Steps that can be undone ---- */

static bool note_folder(void *user, const char *folder) {
    job *work = user;
    const char *copy = ens_arena_string(&work->call->arena, folder);
    return copy && ens_array_push(NULL, &work->made_folders, copy);
}

static bool make_folders(job *work, const char *path) {
    ens_io status = ens_disk_make_folders(path, &(ens_folder_listener){note_folder, work});
    return ens_check_written(status, path, &work->call->report);
}

static const char *new_staged_path(job *work) {
    const char *path =
        ens_arena_format(&work->call->arena, "%s/%zu", work->stage, work->staged.count);
    if (path && ens_array_push(NULL, &work->staged, path)) return path;
    ens_report_out_of_memory(&work->call->report);
    return NULL;
}

static bool stage_file(job *work, const cli_site_file *file) {
    ens_report *report = &work->call->report;
    if (work->is_interrupted) return fail(work, work->folder, "it was interrupted");
    cli_progress(work->call, "copying %s", file->name);
    const char *path = new_staged_path(work);
    ens_buffer bytes = {0};
    if (!file->source) ens_buffer_add_string(&bytes, file->text);
    bool is_staged = path && (!bytes.failed || ens_report_out_of_memory(report)) &&
                     (!file->source || ens_file_load(NULL, file->source, &bytes, report)) &&
                     ens_check_written(ens_disk_create(path, bytes.bytes, bytes.size),
                                       in_site(work, file->name), report);
    ens_buffer_free(&bytes);
    return is_staged;
}

static bool move(job *work, const char *from, const char *to) {
    if (!to) return false;
    if (!ens_array_push(NULL, &work->renamings, (renaming){from, to}))
        return ens_report_out_of_memory(&work->call->report);
    if (ens_disk_rename(from, to) == ENS_IO_OK) return true;
    work->renamings.count--;
    return fail(work, ens_starts_with(to, work->stage) ? from : to, "it cannot be put in place");
}

static bool swap_in(job *work, const cli_site_file *files, size_t count) {
    for (size_t i = 0; i < work->earlier.capacity; i++) {
        const char *name = work->earlier.entries[i].key;
        if (name && !move(work, in_site(work, name), new_staged_path(work))) return false;
    }
    for (size_t i = 0; i < count; i++) {
        const char *path = in_site(work, files[i].name);
        if (!make_folders(work, path) || !move(work, work->staged.items[i], path)) return false;
    }
    return true;
}

/* A folder that has something in it stays. */
static void clear_up(job *work, bool is_done) {
    ens_arena *arena = &work->call->arena;
    for (size_t i = work->renamings.count; !is_done && i-- > 0;) {
        ens_disk_rename(work->renamings.items[i].to, work->renamings.items[i].from);
    }
    for (size_t i = 0; i < work->staged.count; i++) ens_disk_remove(work->staged.items[i]);
    for (size_t i = work->made_folders.count; i-- > 0;)
        ens_disk_remove_folder(work->made_folders.items[i]);
    for (size_t i = 0; is_done && i < work->earlier.capacity; i++) {
        const char *name = work->earlier.entries[i].key;
        while (name && (name = ens_path_folder(arena, name)) && name[0])
            ens_disk_remove_folder(in_site(work, name));
    }
}

/* ---- The whole ---- */

static void interrupt(void *user) {
    job *work = user;
    work->is_interrupted = true;
}

/* The files, and last the record of them. */
static cli_site_file *with_record(ens_arena *arena, const cli_site_file *files, size_t count) {
    ens_buffer text = {0};
    ens_json_writer writer = {.out = &text, .open_levels = 2};
    ens_write_object(&writer, NULL);
    ens_write_array(&writer, "written");
    for (size_t i = 0; i < count; i++) ens_write_string(&writer, NULL, files[i].name);
    ens_write_string(&writer, NULL, RECORD);
    ens_write_array_end(&writer);
    ens_write_object_end(&writer);
    cli_site_file *all = ENS_NEW(arena, cli_site_file, count + 1);
    if (all) {
        memcpy(all, files, count * sizeof *all);
        all[count] = (cli_site_file){RECORD, .text = ens_arena_string(arena, text.bytes)};
    }
    arena->failed |= text.failed;
    ens_buffer_free(&text);
    return arena->failed ? NULL : all;
}

bool cli_write_site(cli_call *call, const char *folder, const cli_site_file *files, size_t count) {
    job work = {.call = call, .folder = folder};
    work.stage = ens_arena_format(&call->arena, "%s/.ensemble-%ld", folder, (long)getpid());
    const char *first = ens_arena_format(&call->arena, "%s/0", work.stage ? work.stage : "");
    const cli_site_file *all = with_record(&call->arena, files, count++);
    if (!all) return false;

    ens_signals *signals = ens_signals_catch(&call->arena.alloc, interrupt, &work);
    bool is_done = read_record(&work);
    for (size_t i = 0; is_done && i < count; i++) is_done = is_free(&work, all[i].name);
    is_done = is_done && make_folders(&work, first);
    for (size_t i = 0; is_done && i < count; i++) is_done = stage_file(&work, &all[i]);
    is_done = is_done && swap_in(&work, all, count);
    clear_up(&work, is_done);
    ens_signals_give_way(signals);
    ens_signals_release(signals);

    ens_map_free(&work.earlier);
    ens_json_free(work.record);
    ens_array_free(NULL, &work.made_folders);
    ens_array_free(NULL, &work.staged);
    ens_array_free(NULL, &work.renamings);
    return is_done;
}
