/* A modal dialog that chooses a path through the file hooks. It never reads or writes a file.
 *
 *     if (ens_ui_button(ui, "Open", NULL)) is_open = true;
 *     const char *path = ens_ui_file_dialog(ui, "Open level", &is_open, &(ens_ui_file_desc){
 *         .folder = recent_folder, .endings = {(const char *[]){".json"}, 1}});
 *     if (path) open_level(path);
 *
 * Its widgets are "Up", "Folder", the lists "Places" and "Files", "Name", "Cancel" and the button
 * that accepts; before replacing a file it shows "Replace" and "Keep". "Name" takes a whole path
 * too. Names that start with a dot are listed while a dot is typed there.
 */
#ifndef ENS_UI_FILE_DIALOG_H
#define ENS_UI_FILE_DIALOG_H

#include "ui/ui.h"

typedef enum ens_ui_file_mode {
    ENS_UI_OPEN_FILE,
    ENS_UI_SAVE_FILE,
    ENS_UI_CHOOSE_FOLDER,
    ENS_UI_CHOOSE_FOLDER_OR_FILE
} ens_ui_file_mode;

typedef struct ens_ui_file_place {
    const char *label, *path;
    ens_ui_icon icon; /* 0: a folder */
} ens_ui_file_place;

typedef struct ens_ui_file_desc {
    ens_ui_file_mode mode;
    const ens_env *env;
    const char *folder, *name; /* at first; NULL: the working folder, and no name */
    const char *accept;        /* the button's label; NULL: "Open", "Save" or "Choose" */
    /* Such as ".json", in any letter case; none: every file. A name to save under that has none
     * of them gets the first. */
    ens_string_list endings;
    const ens_ui_file_place *places;
    size_t place_count;
    const char *home; /* what a typed "~" stands for; may be NULL */
    /* With one, saving offers "New folder". False if it could not be made. */
    bool (*make_folder)(void *user, const char *path);
    void *user;
} ens_ui_file_desc;

/* Call it in every pass. It clears `*open` when it ends, and gives the chosen path, valid until the
 * pass ends; else NULL. The path is absolute where the hooks can resolve one. */
const char *ens_ui_file_dialog(ens_ui *ui, const char *title, bool *open,
                               const ens_ui_file_desc *desc);

#endif
