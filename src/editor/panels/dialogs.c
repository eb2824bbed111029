#include "editor/panels/panels.h"

#include "base/disk.h"
#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "editor/panels/actions.h"
#include "ui/file_dialog.h"

#include <math.h>
#include <stdlib.h>

/* ---- Choosing a path ---- */

static void open_level(ens_editor *editor, const char *path) {
    ens_leave_level(editor, ENS_TO_OPEN, path);
}

static void import_file(ens_editor *editor, const char *path) {
    if (!ens_import(editor->workspace, path)) ens_show_failure(editor);
}

static void locate_library(ens_editor *editor, const char *path) {
    const char *name = ens_lost_library(editor->workspace);
    if (name && !ens_locate_library(editor->workspace, name, path)) ens_show_failure(editor);
}

typedef struct path_question {
    const char *title, *accept;
    ens_ui_file_mode mode;
    const char *endings[3];
    void (*answer)(ens_editor *editor, const char *path);
} path_question;

static const path_question path_questions[] = {
    [ENS_DIALOG_OPEN] = {"Open a level", "Open", ENS_UI_OPEN_FILE, {".json"}, open_level},
    [ENS_DIALOG_SAVE_AS] =
        {"Save the level", "Save", ENS_UI_SAVE_FILE, {".json"}, ens_save_level_as},
    [ENS_DIALOG_IMPORT] = {"Import a model or an ensemble",
                           "Import",
                           ENS_UI_OPEN_FILE,
                           {".json", ".glb", ".gltf"},
                           import_file},
    [ENS_DIALOG_ADD_LIBRARY] =
        {"Add a library", "Add", ENS_UI_CHOOSE_FOLDER_OR_FILE, {".glb", ".gltf"}, ens_take_dropped},
    [ENS_DIALOG_LOCATE] = {"Locate the library",
                           "Choose",
                           ENS_UI_CHOOSE_FOLDER_OR_FILE,
                           {".glb", ".gltf"},
                           locate_library},
    [ENS_DIALOG_EXPORT_GLB] =
        {"Export a GLB", "Export", ENS_UI_SAVE_FILE, {".glb"}, ens_export_model},
    [ENS_DIALOG_EXPORT_PICTURE] =
        {"Export a picture", "Export", ENS_UI_SAVE_FILE, {".png"}, ens_export_picture},
};

static const char *suggested_name(ens_editor *editor, ens_ui *ui, const char *ending) {
    const char *path = ens_workspace_path(editor->workspace);
    const char *name = path ? ens_path_name(path) : "level";
    return ens_pass_text(ui, "%.*s%s", (int)ens_stem_length(name), name, ending);
}

/* A host's own files have no home folder, and no way to make a folder. */
static bool is_on_disk(const ens_editor *editor) {
    return !editor->desc.load.env.files.info;
}

static bool make_folder(void *user, const char *path) {
    return ens_disk_make_folders(ens_pass_text(user, "%s/", path), NULL) == ENS_IO_OK;
}

/* The home and working folders, and those of the recent levels. */
static size_t list_places(ens_editor *editor, ens_ui *ui, const char *home,
                          ens_ui_file_place *places) {
    size_t count = 0;
    char working[ENS_MAX_PATH];
    bool is_resolved = ens_file_resolve(&editor->desc.load.env, ".", working) == ENS_IO_OK;
    if (home) places[count++] = (ens_ui_file_place){"Home", home, ENS_ICON_HOME};
    places[count++] = (ens_ui_file_place){
        "Working folder", is_resolved ? ens_pass_text(ui, "%s", working) : ".", ENS_ICON_CONSOLE};
    for (size_t i = 0; i < editor->preferences.recent_count; i++) {
        const char *folder = ens_path_folder(ens_ui_scratch(ui), editor->preferences.recent[i]);
        bool is_new = folder && folder[0];
        for (size_t k = 0; k < count; k++) is_new &= !ens_same(places[k].path, folder);
        if (is_new)
            places[count++] = (ens_ui_file_place){ens_path_name(folder), folder, ENS_ICON_HISTORY};
    }
    return count;
}

static void ask_for_path(ens_editor *editor, ens_ui *ui, const path_question *question) {
    ens_documents *documents = &editor->documents;
    ens_ui_file_place places[2 + ENS_MOST_RECENT];
    const char *home = is_on_disk(editor) ? getenv("HOME") : NULL;
    if (home && !home[0]) home = NULL;
    const char *level = ens_workspace_path(editor->workspace);
    ens_ui_file_desc desc = {.mode = question->mode,
                             .env = &editor->desc.load.env,
                             .folder = level ? ens_path_folder(ens_ui_scratch(ui), level) : NULL,
                             .accept = question->accept,
                             .endings.items = question->endings,
                             .places = places,
                             .place_count = list_places(editor, ui, home, places),
                             .home = home,
                             .make_folder = is_on_disk(editor) ? make_folder : NULL,
                             .user = ui};
    while (desc.endings.count < ENS_COUNT(question->endings) &&
           question->endings[desc.endings.count]) {
        desc.endings.count++;
    }
    bool is_for_kit = question->mode == ENS_UI_CHOOSE_FOLDER_OR_FILE;
    if (is_for_kit && documents->kit_folder.size > 0) desc.folder = documents->kit_folder.bytes;
    if (desc.folder && !desc.folder[0]) desc.folder = NULL;
    if (question->mode == ENS_UI_SAVE_FILE) {
        desc.name = suggested_name(editor, ui, question->endings[0]);
    }

    bool is_open = true;
    const char *title = documents->intent == ENS_TO_MAKE_ENSEMBLE
                            ? "First save the level: the ensemble goes beside it"
                            : question->title;
    const char *path = ens_ui_file_dialog(ui, title, &is_open, &desc);
    if (is_open) return;
    documents->dialog = ENS_NO_DIALOG;
    if (!path) {
        documents->intent = ENS_TO_STAY;
        return;
    }
    if (is_for_kit) ens_set_text(&documents->kit_folder, ens_path_folder(ens_ui_scratch(ui), path));
    question->answer(editor, path);
}

/* ---- Questions ---- */

enum { CLOSED = -1, WAITING = -2 };

/* A row of buttons at the right, of which the last is the one that Enter presses. */
static int offer(ens_ui *ui, const char *const *answers, int count) {
    int answer = WAITING;
    ens_ui_space(ui, 4);
    ens_ui_row(ui, NULL);
    ens_ui_space(ui, ENS_UI_FILL);
    for (int i = 0; i < count; i++) {
        ens_ui_button_options options = {.is_primary = i == count - 1,
                                         .is_default = i == count - 1};
        if (ens_ui_button(ui, answers[i], &options)) answer = i;
    }
    ens_ui_end(ui);
    return answer;
}

/* The index of the answer. Any outcome but WAITING ends the dialog. */
static int ask(ens_editor *editor, ens_ui *ui, const char *title, const char *text,
               const char *const *answers, int count) {
    bool is_open = true;
    int answer = WAITING;
    if (ens_ui_dialog(ui, title, &is_open, NULL)) {
        ens_ui_paragraph(ui, text, NULL);
        answer = offer(ui, answers, count);
        ens_ui_end(ui);
    }
    if (!is_open) answer = CLOSED;
    if (answer != WAITING) editor->documents.dialog = ENS_NO_DIALOG;
    return answer;
}

static void ask_about_edits(ens_editor *editor, ens_ui *ui) {
    enum { DISCARD, CANCEL, SAVE };
    static const char *const answers[] = {"Discard", "Cancel", "Save"};
    const char *text = ens_pass_text(ui, "%s has edits that are not saved. Save them first?",
                                     ens_level_file_name(editor));
    switch (ask(editor, ui, "Unsaved edits", text, answers, ENS_COUNT(answers))) {
    case WAITING: break;
    case DISCARD: ens_follow_intent(editor); break;
    case SAVE: ens_save_level(editor, false); break;
    default: editor->documents.intent = ENS_TO_STAY;
    }
}

static void ask_about_overwriting(ens_editor *editor, ens_ui *ui) {
    enum { OVERWRITE, SAVE_AS, MERGE, CANCEL };
    static const char *const answers[] = {"Overwrite", "Save as…", "Merge", "Cancel"};
    const char *names = "", *path;
    for (size_t i = 0; (path = ens_file_in_the_way(editor->workspace, i)); i++)
        names = ens_pass_text(ui, "%s%s%s", names, i ? " and " : "", ens_path_name(path));
    const char *text = ens_pass_text(
        ui, "Something else has changed %s. Saving would replace that change.", names);
    switch (ask(editor, ui, "Changed on disk", text, answers, ENS_COUNT(answers))) {
    case WAITING: break;
    case OVERWRITE: ens_save_level(editor, true); break;
    case SAVE_AS: ens_show_dialog(editor, ENS_DIALOG_SAVE_AS); break;
    case MERGE: ens_start_merge(editor); break;
    default: editor->documents.intent = ENS_TO_STAY;
    }
}

static void ask_for_ensemble_name(ens_editor *editor, ens_ui *ui, bool is_new) {
    enum { CANCEL, MAKE };
    static const char *const answers[] = {"Cancel", "Make"};
    ens_buffer *name = &editor->documents.dialog_text;
    bool is_open = true;
    int answer = WAITING;
    if (ens_ui_dialog(ui, "Make an ensemble", &is_open, NULL)) {
        ens_ui_paragraph(ui,
                         "The selection moves to a file of its own, beside this one, and one piece "
                         "takes its place. You can then place it again from the palette.",
                         NULL);
        if (is_new) ens_ui_next_focus(ui);
        ens_ui_text_options options = {.placeholder = "A name, such as market-stall"};
        ens_ui_text_result typed = ens_ui_text_field(ui, "Name", ens_buffer_text(name), &options);
        if (typed.text) ens_set_text(name, typed.text);
        answer = offer(ui, answers, ENS_COUNT(answers));
        if (typed.entered) answer = MAKE;
        ens_ui_end(ui);
    }
    if (!is_open || answer != WAITING) editor->documents.dialog = ENS_NO_DIALOG;
    if (answer != MAKE) return;
    if (ens_make_ensemble(editor->workspace, ens_buffer_text(name))) {
        ens_show_library(&editor->palette, "ensembles");
    } else {
        ens_show_failure(editor);
    }
}

static void show_shortcuts(ens_editor *editor, ens_ui *ui) {
    bool is_open = true;
    ens_ui_rect screen = ens_ui_inset(ens_ui_screen_rect(ui), 16, 16);
    ens_ui_dialog_options options = {fmaxf(1, fminf(1040, screen.width)),
                                     fmaxf(1, fminf(640, screen.height))};
    if (ens_ui_dialog(ui, "Shortcuts", &is_open, &options)) {
        ens_ui_scroll(ui, "List", NULL);
        ens_list_shortcuts(ui, options.width);
        ens_ui_end(ui);
        ens_ui_end(ui);
    }
    if (!is_open) editor->documents.dialog = ENS_NO_DIALOG;
}

void ens_build_dialogs(ens_editor *editor, ens_ui *ui) {
    ens_documents *documents = &editor->documents;
    bool is_new = documents->is_dialog_new;
    documents->is_dialog_new = false;
    switch (documents->dialog) {
    case ENS_NO_DIALOG: break;
    case ENS_DIALOG_UNSAVED: ask_about_edits(editor, ui); break;
    case ENS_DIALOG_OVERWRITE: ask_about_overwriting(editor, ui); break;
    case ENS_DIALOG_CONFLICTS: ens_ask_about_conflicts(editor, ui); break;
    case ENS_DIALOG_MAKE_ENSEMBLE: ask_for_ensemble_name(editor, ui, is_new); break;
    case ENS_DIALOG_SHORTCUTS: show_shortcuts(editor, ui); break;
    case ENS_DIALOG_FAILURE:
        ask(editor, ui, "That did not work", ens_buffer_text(&documents->dialog_text),
            (const char *const[]){"OK"}, 1);
        break;
    default: ask_for_path(editor, ui, &path_questions[documents->dialog]);
    }
}
