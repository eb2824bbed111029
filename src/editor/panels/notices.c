/* The strips above the viewport, with questions that can wait. */
#include "editor/panels/actions.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/model/merging.h"
#include "format/level.h"

#include <string.h>

/* Gives the one of the `answers` that was pressed, or NULL. They end with a NULL. */
static const char *notice(ens_ui *ui, const char *text, const char *const *answers) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_color tint = ens_ui_mix(theme->panel, theme->warning, 0.16F);
    const ens_ui_style style = {.icon = ENS_ICON_WARNING};
    float wanted = ens_ui_text_width(ui, text, &style) + 2 * theme->padding;
    for (size_t i = 0; answers[i]; i++) wanted += ens_button_width(ui, answers[i]);
    bool fits = wanted <= ens_ui_width_ahead(ui);
    ens_ui_column(ui, &(ens_ui_box){.name = "Notice", .padding = 5, .background = tint});
    if (!fits) ens_ui_paragraph(ui, text, NULL);
    ens_ui_row(ui, NULL);
    if (fits) ens_ui_label(ui, text, &style);
    ens_ui_space(ui, ENS_UI_FILL);
    const char *answer = NULL;
    for (size_t i = 0; answers[i]; i++) {
        ens_ui_button_options options = {.is_primary = i == 0};
        if (ens_ui_button(ui, answers[i], &options)) answer = answers[i];
    }
    ens_ui_end(ui);
    ens_ui_end(ui);
    return answer;
}

static bool offer_one(ens_ui *ui, const char *text, const char *answer) {
    return notice(ui, text, (const char *const[]){answer, NULL}) != NULL;
}

static void offer_disk_text(ens_editor *editor, ens_ui *ui) {
    enum { MERGE, LOAD };
    static const char *const answers[] = {"Merge", "Load from disk", "Keep mine", NULL};
    const char *path = ens_disk_conflict(editor->workspace);
    if (!path) return;
    const char *text = ens_pass_text(ui, "%s has changed on disk, and you have unsaved edits.",
                                     ens_path_name(path));
    const char *answer = notice(ui, text, answers);
    if (answer == answers[MERGE]) {
        ens_start_merge(editor);
    } else if (answer) {
        ens_settle_conflict(editor->workspace, answer == answers[LOAD]);
    }
}

static void offer_resolving(ens_editor *editor, ens_ui *ui) {
    const char *path = ens_file_with_markers(editor->workspace);
    if (!path) return;
    const char *text = ens_pass_text(ui, "%s has conflicts from a merge.", ens_path_name(path));
    if (offer_one(ui, text, "Resolve…")) ens_start_merge(editor);
}

static bool awaits_download(ens_workspace *workspace) {
    const ens_content *content = ens_workspace_level(workspace)->content;
    for (size_t i = 0; i < content->libraries.count; i++) {
        const ens_library *library = &content->libraries.items[i];
        if (library->state == ENS_LIBRARY_UNAVAILABLE && library->url &&
            ens_starts_with_nocase(library->url, "https://")) {
            return true;
        }
    }
    return false;
}

static void fetch(ens_editor *editor) {
    ens_report report = {.alloc = editor->alloc};
    if (!editor->desc.fetch(editor->desc.user, ens_workspace_level(editor->workspace), &report)) {
        ens_log_report(editor->workspace, &report);
        ens_show_failure(editor);
    }
    ens_report_free(&report);
    ens_look_at_disk(editor->workspace);
}

static void offer_library(ens_editor *editor, ens_ui *ui) {
    if (editor->desc.fetch && awaits_download(editor->workspace)) {
        if (offer_one(ui, "This level uses a library from the web.", "Download")) fetch(editor);
    }
    const char *name = ens_lost_library(editor->workspace);
    if (!name) return;
    const char *text =
        ens_pass_text(ui, "The library \"%s\" cannot be found, so boxes stand in for it.", name);
    if (offer_one(ui, text, "Locate…")) ens_show_dialog(editor, ENS_DIALOG_LOCATE);
}

static bool is_of_open_level(ens_editor *editor, const char *path) {
    const ens_env *env = &editor->desc.load.env;
    const char *own = ens_workspace_path(editor->workspace);
    return own && (ens_same(own, path) || ens_is_same_file(env, own, path));
}

/* With a level open, those of other files wait until they are. */
static void offer_recoveries(ens_editor *editor, ens_ui *ui) {
    enum { RECOVER, DISCARD };
    static const char *const answers[] = {"Recover", "Discard", NULL};
    ens_documents *documents = &editor->documents;
    bool has_level = ens_workspace_state(editor->workspace) != ENS_NOTHING_OPEN;
    for (size_t i = 0; i < documents->recoveries.count; i++) {
        const ens_recovery *recovery = &documents->recoveries.items[i];
        if (has_level && recovery->path && !is_of_open_level(editor, recovery->path)) continue;
        const char *text =
            ens_pass_text(ui, "The editor last ended with %zu unsaved edit%s to %s.",
                          recovery->edit_count, recovery->edit_count == 1 ? "" : "s",
                          recovery->path ? ens_path_name(recovery->path) : "an untitled level");
        ens_ui_scope(ui, recovery->journal);
        const char *answer = notice(ui, text, answers);
        ens_ui_end(ui);
        if (answer == answers[RECOVER]) ens_leave_level(editor, ENS_TO_RECOVER, recovery->journal);
        if (answer == answers[DISCARD]) {
            ens_discard_recovery(editor->workspace, recovery);
            documents->recoveries = ens_find_recoveries(editor->workspace);
        }
        if (answer) return;
    }
}

void ens_build_notices(ens_editor *editor, ens_ui *ui) {
    ens_ui_column(ui, &(ens_ui_box){.gap = ENS_UI_NO_GAP});
    offer_recoveries(editor, ui);
    offer_resolving(editor, ui);
    if (ens_workspace_state(editor->workspace) == ENS_LEVEL_OPEN) {
        offer_disk_text(editor, ui);
        offer_library(editor, ui);
        ens_build_breadcrumb(editor, ui);
    }
    ens_ui_end(ui);
}
