#include "editor/panels/panels.h"

#include "base/files.h"
#include "base/path.h"
#include "base/report.h"
#include "base/text.h"
#include "editor/model/merging.h"
#include "format/level.h"
#include "format/splice.h"
#include "kit/png.h"

#include <string.h>

ens_documents ens_documents_make(ens_allocator alloc) {
    return (ens_documents){
        .dialog_text.alloc = alloc, .intent_path.alloc = alloc, .kit_folder.alloc = alloc};
}

void ens_documents_free(ens_documents *documents) {
    ens_buffer_free(&documents->dialog_text);
    ens_buffer_free(&documents->intent_path);
    ens_buffer_free(&documents->kit_folder);
}

const char *ens_level_file_name(const ens_editor *editor) {
    const char *path = ens_workspace_path(editor->workspace);
    return path ? ens_path_name(path) : "Untitled";
}

size_t ens_stem_length(const char *name) {
    return strlen(name) - (ens_ends_with_nocase(name, ".json") ? strlen(".json") : 0);
}

void ens_show_dialog(ens_editor *editor, ens_dialog dialog) {
    if (dialog == ENS_DIALOG_MAKE_ENSEMBLE && !ens_workspace_path(editor->workspace)) {
        editor->documents.intent = ENS_TO_MAKE_ENSEMBLE;
        dialog = ENS_DIALOG_SAVE_AS;
    }
    editor->documents.dialog = dialog;
    editor->documents.is_dialog_new = true;
    ens_set_text(&editor->documents.dialog_text, NULL);
}

void ens_show_failure(ens_editor *editor) {
    size_t count = ens_log_count(editor->workspace);
    editor->documents.intent = ENS_TO_STAY;
    ens_show_dialog(editor, ENS_DIALOG_FAILURE);
    /* Other lines may have followed the cause, such as one for a file that was saved. */
    while (count > 0 && ens_log_at(editor->workspace, count - 1).level != ENS_LOG_ERROR) count--;
    if (count == 0) return;
    ens_set_text(&editor->documents.dialog_text, ens_log_at(editor->workspace, count - 1).text);
}

static void note_as_recent(ens_editor *editor) {
    const char *path = ens_workspace_path(editor->workspace);
    char resolved[ENS_MAX_PATH];
    if (path && ens_file_resolve(&editor->desc.load.env, path, resolved) == ENS_IO_OK) {
        ens_note_recent(editor, resolved);
    }
}

/* After any attempt to put another level in the workspace. */
static void arrive(ens_editor *editor, bool has_arrived) {
    editor->documents.recoveries = ens_find_recoveries(editor->workspace);
    if (!has_arrived) {
        ens_show_failure(editor);
        return;
    }
    ens_tools_set_mode(editor->tools, ENS_TOOL_SELECT);
    editor->viewport.wants_first_view = true;
    editor->playback.is_playing = false;
    editor->look.hidings = 0;
    editor->chosen_problem = 0;
    ens_set_text(&editor->outliner.filter, NULL);
    editor->outliner.wants_top = true;
    ens_show_library(&editor->palette, NULL);
    ens_fit_problems_panel(editor);
    note_as_recent(editor);
    if (ens_workspace_state(editor->workspace) == ENS_LEVEL_BROKEN &&
        ens_file_with_markers(editor->workspace)) {
        ens_start_merge(editor);
    }
}

void ens_open_first(ens_editor *editor, const char *path) {
    ens_file_info info;
    if (!path) {
        editor->documents.recoveries = ens_find_recoveries(editor->workspace);
    } else if (ens_file_stat(&editor->desc.load.env, path, &info) == ENS_IO_MISSING) {
        arrive(editor, ens_new_level(editor->workspace, path));
    } else {
        arrive(editor, ens_open_level(editor->workspace, path));
    }
}

static bool recover(ens_editor *editor, const char *journal) {
    ens_recovery_list recoveries = editor->documents.recoveries;
    for (size_t i = 0; i < recoveries.count; i++) {
        if (ens_same(recoveries.items[i].journal, journal)) {
            return ens_recover(editor->workspace, &recoveries.items[i]);
        }
    }
    ens_log(editor->workspace, ENS_LOG_ERROR, "Those edits are no longer there.");
    return false;
}

void ens_follow_intent(ens_editor *editor) {
    ens_documents *documents = &editor->documents;
    const char *path = ens_buffer_text(&documents->intent_path);
    ens_intent intent = documents->intent;
    documents->intent = ENS_TO_STAY;
    switch (intent) {
    case ENS_TO_STAY: break;
    case ENS_TO_NEW: arrive(editor, ens_new_level(editor->workspace, NULL)); break;
    case ENS_TO_OPEN: arrive(editor, ens_open_level(editor->workspace, path)); break;
    case ENS_TO_RECOVER: arrive(editor, recover(editor, path)); break;
    case ENS_TO_MAKE_ENSEMBLE: ens_show_dialog(editor, ENS_DIALOG_MAKE_ENSEMBLE); break;
    case ENS_TO_CLOSE:
    case ENS_TO_QUIT:
        ens_close_level(editor->workspace);
        arrive(editor, true);
        editor->quits = intent == ENS_TO_QUIT;
        break;
    }
}

void ens_leave_level(ens_editor *editor, ens_intent intent, const char *path) {
    ens_tools_cancel(editor->tools);
    editor->documents.intent = intent;
    ens_set_text(&editor->documents.intent_path, path);
    if (ens_is_modified(editor->workspace)) {
        ens_show_dialog(editor, ENS_DIALOG_UNSAVED);
    } else {
        ens_follow_intent(editor);
    }
}

static void after_saving(ens_editor *editor, ens_save_result result) {
    switch (result) {
    case ENS_SAVED:
        note_as_recent(editor);
        ens_follow_intent(editor);
        break;
    case ENS_SAVE_FAILED: ens_show_failure(editor); break;
    case ENS_SAVE_NEEDS_PATH: ens_show_dialog(editor, ENS_DIALOG_SAVE_AS); break;
    case ENS_SAVE_WOULD_OVERWRITE: ens_show_dialog(editor, ENS_DIALOG_OVERWRITE); break;
    }
}

void ens_save_level(ens_editor *editor, bool overwrites) {
    after_saving(editor, ens_save(editor->workspace, overwrites));
}

/* A level that nobody has named takes the name of its first file. */
static void name_after_file(ens_workspace *workspace, const char *path) {
    const char *name = ens_get_string(ens_item_json(workspace, ENS_DOCUMENT_ITEM), "name", NULL);
    if (ens_workspace_path(workspace) || ens_context_count(workspace) != 1 ||
        !ens_same(name, "untitled"))
        return;
    ens_change *change = ens_change_begin(workspace, "Name");
    if (!change) return;
    name = ens_path_name(path);
    name = ens_arena_format(ens_change_arena(change), "%.*s", (int)ens_stem_length(name), name);
    if (name && name[0]) ens_change_set_string(change, ENS_DOCUMENT_ITEM, "/name", name);
    ens_change_commit(change);
}

void ens_save_level_as(ens_editor *editor, const char *path) {
    name_after_file(editor->workspace, path);
    after_saving(editor, ens_save_as(editor->workspace, path));
}

static void follow_merge(ens_editor *editor, ens_merge_progress (*step)(ens_workspace *)) {
    bool was_open = ens_workspace_state(editor->workspace) == ENS_LEVEL_OPEN;
    ens_tools_cancel(editor->tools);
    ens_merge_progress progress = step(editor->workspace);
    editor->documents.intent = ENS_TO_STAY;
    editor->documents.chosen_conflict = 0;
    editor->documents.dialog = ENS_NO_DIALOG;
    if (progress == ENS_MERGE_ASKS) ens_show_dialog(editor, ENS_DIALOG_CONFLICTS);
    if (progress == ENS_MERGE_FAILED) ens_show_failure(editor);
    if (progress == ENS_MERGE_DONE && !was_open) arrive(editor, true);
}

/* One whose choices gave no JSON is taken up where it was. */
void ens_start_merge(ens_editor *editor) {
    if (ens_open_questions(editor->workspace).count > 0) {
        ens_show_dialog(editor, ENS_DIALOG_CONFLICTS);
    } else {
        follow_merge(editor, ens_begin_merge);
    }
}

void ens_finish_merge(ens_editor *editor) {
    follow_merge(editor, ens_answer_merge);
}

void ens_take_dropped(ens_editor *editor, const char *path) {
    if (editor->documents.dialog != ENS_NO_DIALOG) return;
    if (ens_ends_with_nocase(path, ".json")) {
        ens_leave_level(editor, ENS_TO_OPEN, path);
        return;
    }
    if (ens_workspace_state(editor->workspace) != ENS_LEVEL_OPEN) {
        ens_leave_level(editor, ENS_TO_NEW, NULL);
    }
    if (!ens_add_library(editor->workspace, path)) {
        ens_show_failure(editor);
        return;
    }
    editor->palette.shows_newest_library = true;
    ens_ui_dock_show(&editor->dock, ENS_PANEL_PALETTE);
}

static void after_exporting(ens_editor *editor, const char *path, bool is_written,
                            ens_report *report) {
    if (is_written) {
        ens_log(editor->workspace, ENS_LOG_NOTE, "Wrote %s.", path);
    } else {
        ens_log_report(editor->workspace, report);
        ens_show_failure(editor);
    }
    ens_report_free(report);
}

/* From a load of its own, as a game's would be: with no preview, backdrop or site. */
void ens_export_model(ens_editor *editor, const char *path) {
    ens_report report = {.alloc = editor->alloc};
    ens_level *edited = ens_workspace_level(editor->workspace);
    ens_load_desc desc = edited->desc;
    desc.preview = false;
    desc.text = ens_level_text(edited, &desc.text_size);
    if (!desc.text) ens_report_out_of_memory(&report);
    ens_level *level = desc.text ? ens_load(&desc, &report) : NULL;
    ens_scene *scene = ens_build(level, NULL, &report);
    bool is_written =
        level && scene && ens_export_glb(scene, &editor->desc.load.env, path, &report);
    ens_dispose(scene);
    ens_unload(level);
    after_exporting(editor, path, is_written, &report);
}

void ens_export_picture(ens_editor *editor, const char *path) {
    ens_report report = {.alloc = editor->alloc};
    ens_pixels pixels = ens_paint_still(editor->painter, &editor->view, &report);
    bool is_written = pixels.rgba && ens_save_png(&editor->desc.load.env, path, &pixels, &report);
    ens_pixels_free(&pixels);
    after_exporting(editor, path, is_written, &report);
}
