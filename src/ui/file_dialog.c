#include "ui/file_dialog.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "ui/list.h"
#include "ui/widget.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct folder_entry {
    const char *name;
    bool is_folder;
    uint64_t size;
} folder_entry;

/* It lasts while the dialog is open. */
typedef struct browser_state {
    bool has_started, lists_dots, asks_to_replace, is_new_folder, wants_name_focus;
    char folder[ENS_MAX_PATH], name[ENS_MAX_PATH], replaced[ENS_MAX_PATH];
    char message[256];
    ens_arena listing;
    folder_entry *entries;
    size_t count;
    ens_io status; /* of the listing */
    char note[32]; /* of the row that was last asked for */
} browser_state;

typedef struct browser_pass {
    ens_ui *ui;
    const ens_ui_file_desc *desc;
    browser_state *state;
    const char *chosen;
} browser_pass;

static void release_browser(void *state) {
    ens_arena_free(&((browser_state *)state)->listing);
}

static bool keep_path(browser_state *state, char kept[ENS_MAX_PATH], const char *path) {
    size_t size = path ? strlen(path) + 1 : SIZE_MAX;
    if (size <= ENS_MAX_PATH) memmove(kept, path, size);
    if (size > ENS_MAX_PATH)
        snprintf(state->message, sizeof state->message, "That path is too long.");
    return size <= ENS_MAX_PATH;
}

static void refuse_path(browser_state *state, const char *what, ens_io status) {
    snprintf(state->message, sizeof state->message, "%s: %s.", what, ens_io_reason(status));
}

/* ---- Folders ---- */

static bool has_wanted_ending(const ens_ui_file_desc *desc, const char *name) {
    for (size_t i = 0; i < desc->endings.count; i++) {
        if (ens_ends_with_nocase(name, desc->endings.items[i])) return true;
    }
    return desc->endings.count == 0;
}

static int compare_folder_entries(const void *first, const void *second) {
    const folder_entry *a = first, *b = second;
    if (a->is_folder != b->is_folder) return b->is_folder - a->is_folder;
    size_t at = 0;
    while (a->name[at] && ens_lower(a->name[at]) == ens_lower(b->name[at])) at++;
    int order = (unsigned char)ens_lower(a->name[at]) - (unsigned char)ens_lower(b->name[at]);
    return order ? order : strcmp(a->name, b->name);
}

static void list_folder(browser_pass *pass) {
    browser_state *state = pass->state;
    const ens_ui_file_desc *desc = pass->desc;
    ens_arena_free(&state->listing);
    state->listing = (ens_arena){.alloc = *ens_ui_allocator(pass->ui)};
    state->count = 0;
    state->is_new_folder = true;
    ens_string_list names;
    state->status = ens_folder_list(desc->env, &state->listing, state->folder, &names);
    state->entries = ENS_NEW(&state->listing, folder_entry, names.count);
    for (size_t i = 0; state->entries && i < names.count; i++) {
        const char *name = names.items[i];
        if (name[0] == '.' && !state->lists_dots) continue;
        const char *path = ens_path_join(&state->listing, state->folder, name);
        ens_file_info info;
        if (!path || ens_file_stat(desc->env, path, &info) != ENS_IO_OK) continue;
        bool is_wanted = info.kind == ENS_FILE_REGULAR && desc->mode != ENS_UI_CHOOSE_FOLDER &&
                         has_wanted_ending(desc, name);
        if (info.kind != ENS_FILE_FOLDER && !is_wanted) continue;
        state->entries[state->count++] = (folder_entry){name, !is_wanted, info.size};
    }
    ens_sort(state->entries, state->count, sizeof *state->entries, compare_folder_entries);
    if (!state->listing.failed) return;
    ens_ui_out_of_memory(pass->ui);
    state->status = ENS_IO_OUT_OF_MEMORY;
    state->count = 0;
}

static void go_to_folder(browser_pass *pass, const char *path) {
    browser_state *state = pass->state;
    char resolved[ENS_MAX_PATH];
    if (!path) return;
    if (!path[0]) path = ".";
    if (ens_file_resolve(pass->desc->env, path, resolved) == ENS_IO_OK) path = resolved;
    if (!keep_path(state, state->folder, path)) return;
    state->message[0] = '\0';
    state->asks_to_replace = false;
    if (pass->desc->mode != ENS_UI_SAVE_FILE) state->name[0] = '\0';
    list_folder(pass);
    ens_ui_again(pass->ui);
}

static const char *path_in_folder(const browser_pass *pass, const char *name) {
    if (pass->desc->home && (ens_same(name, "~") || ens_starts_with(name, "~/"))) {
        return ens_arena_format(ens_ui_scratch(pass->ui), "%s%s", pass->desc->home, name + 1);
    }
    return ens_path_join(ens_ui_scratch(pass->ui), pass->state->folder, name);
}

/* ---- Accepting ---- */

static void accept_to_save(browser_pass *pass, const char *path) {
    browser_state *state = pass->state;
    const ens_ui_file_desc *desc = pass->desc;
    ens_arena *scratch = ens_ui_scratch(pass->ui);
    if (!has_wanted_ending(desc, path)) {
        path = ens_arena_format(scratch, "%s%s", path, desc->endings.items[0]);
    }
    const char *folder = path ? ens_path_folder(scratch, path) : NULL;
    if (!folder) return;
    ens_file_info info;
    ens_io status = ens_file_stat(desc->env, path, &info);
    if (status == ENS_IO_OK && info.kind != ENS_FILE_REGULAR) {
        status = info.kind == ENS_FILE_FOLDER ? ENS_IO_IS_FOLDER : ENS_IO_NOT_REGULAR;
    }
    if (status == ENS_IO_OK) {
        state->asks_to_replace = keep_path(state, state->replaced, path);
    } else if (status != ENS_IO_MISSING) {
        refuse_path(state, "Cannot save there", status);
    } else if (ens_file_stat(desc->env, folder[0] ? folder : ".", &info) != ENS_IO_OK ||
               info.kind != ENS_FILE_FOLDER) {
        snprintf(state->message, sizeof state->message, "Cannot save there: no such folder.");
    } else {
        pass->chosen = path;
    }
}

/* With `enters`, a folder is opened even where folders can be chosen. */
static void accept_name(browser_pass *pass, bool enters) {
    browser_state *state = pass->state;
    ens_ui_file_mode mode = pass->desc->mode;
    bool takes_folders = mode == ENS_UI_CHOOSE_FOLDER || mode == ENS_UI_CHOOSE_FOLDER_OR_FILE;
    const char *path = path_in_folder(pass, state->name);
    if (!path || (!state->name[0] && !takes_folders)) return;
    ens_file_info info;
    ens_io status = ens_file_stat(pass->desc->env, path, &info);
    if (status == ENS_IO_OK && info.kind == ENS_FILE_FOLDER) {
        state->name[0] = '\0';
        if (takes_folders && !enters) {
            pass->chosen = path;
        } else {
            go_to_folder(pass, path);
        }
    } else if (mode == ENS_UI_SAVE_FILE) {
        accept_to_save(pass, path);
    } else if (status != ENS_IO_OK || info.kind != ENS_FILE_REGULAR) {
        refuse_path(state, "Cannot open that", status == ENS_IO_OK ? ENS_IO_NOT_REGULAR : status);
    } else if (mode == ENS_UI_CHOOSE_FOLDER) {
        snprintf(state->message, sizeof state->message, "That is a file, not a folder.");
    } else {
        pass->chosen = path;
    }
}

static void set_name(browser_pass *pass, const char *name) {
    browser_state *state = pass->state;
    state->message[0] = '\0';
    state->asks_to_replace = false;
    if (!keep_path(state, state->name, name)) state->name[0] = '\0';
}

/* ---- Widgets ---- */

static void get_place_row(void *user, size_t index, ens_ui_list_row *row) {
    const browser_pass *pass = user;
    const ens_ui_file_place *place = &pass->desc->places[index];
    row->label = place->label;
    row->tooltip = place->path;
    row->icon = place->icon ? place->icon : ENS_ICON_FOLDER;
    row->is_selected = ens_same(place->path, pass->state->folder);
}

static void write_file_size(char text[32], uint64_t size) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB"};
    size_t unit = 0;
    for (; size >= 1000 && unit + 1 < ENS_COUNT(units); unit++)
        size = size / 1000 + (size % 1000 >= 500);
    snprintf(text, 32, "%llu %s", (unsigned long long)size, units[unit]);
}

static void get_file_row(void *user, size_t index, ens_ui_list_row *row) {
    const browser_pass *pass = user;
    const folder_entry *entry = &pass->state->entries[index];
    row->label = entry->name;
    row->icon = entry->is_folder ? ENS_ICON_FOLDER : ENS_ICON_FILE;
    row->icon_color = entry->is_folder ? ens_ui_theme_of(pass->ui)->focus : 0;
    row->is_selected = ens_same(entry->name, pass->state->name);
    if (entry->is_folder) return;
    write_file_size(pass->state->note, entry->size);
    row->note = pass->state->note;
}

static void build_folder_maker(browser_pass *pass) {
    ens_ui *ui = pass->ui;
    bool is_pressed = ens_ui_icon_button(ui, "New folder", ENS_ICON_FOLDER_PLUS, NULL);
    if (is_pressed) ens_ui_open_popup(ui, "New folder");
    if (!ens_ui_popup(ui, "New folder", &(ens_ui_popup_options){.width = 220})) return;
    if (is_pressed) ens_ui_next_focus(ui);
    ens_ui_text_options options = {.placeholder = "The new folder's name"};
    ens_ui_text_result typed = ens_ui_text_field(ui, "Folder name", "", &options);
    const char *path = typed.entered && typed.text[0] ? path_in_folder(pass, typed.text) : NULL;
    if (typed.entered) ens_ui_close_popup(ui);
    ens_ui_end(ui);
    if (!path) return;
    if (pass->desc->make_folder(pass->desc->user, path)) {
        go_to_folder(pass, path);
        pass->state->wants_name_focus = true;
    } else {
        snprintf(pass->state->message, sizeof pass->state->message, "Cannot make that folder.");
    }
}

static void build_folder_row(browser_pass *pass) {
    ens_ui *ui = pass->ui;
    browser_state *state = pass->state;
    ens_ui_row(ui, NULL);
    const char *parent = ens_path_folder(ens_ui_scratch(ui), state->folder);
    ens_ui_next_disabled(ui, ens_same(parent, state->folder) || ens_same(state->folder, "."));
    if (ens_ui_icon_button(ui, "Up", ENS_ICON_ARROW_UP, NULL)) go_to_folder(pass, parent);
    ens_ui_text_result typed = ens_ui_text_field(ui, "Folder", state->folder, NULL);
    if (typed.change == ENS_UI_FINISHED && typed.text) {
        go_to_folder(pass, path_in_folder(pass, typed.text));
    }
    if (ens_ui_icon_button(ui, "Refresh", ENS_ICON_REFRESH, NULL)) list_folder(pass);
    if (pass->desc->make_folder && pass->desc->mode == ENS_UI_SAVE_FILE) build_folder_maker(pass);
    ens_ui_end(ui);
}

static void build_files(browser_pass *pass) {
    ens_ui *ui = pass->ui;
    browser_state *state = pass->state;
    const char *empty = "Nothing to show here";
    if (state->status != ENS_IO_OK) {
        empty = ens_arena_format(ens_ui_scratch(ui), "Cannot read this folder: %s.",
                                 state->status == ENS_IO_MISSING ? "there is no such folder"
                                                                 : ens_io_reason(state->status));
    }
    ens_ui_list_result result =
        ens_ui_list(ui, "Files",
                    &(ens_ui_list_desc){.count = state->count,
                                        .row = get_file_row,
                                        .user = pass,
                                        .background = ens_ui_theme_of(ui)->field,
                                        .empty = empty,
                                        .reveals = state->is_new_folder});
    state->is_new_folder = false;
    if (result.action != ENS_UI_LIST_SELECT && result.action != ENS_UI_LIST_ACTIVATE) return;
    const folder_entry *entry = &state->entries[result.index];
    bool activates = result.action == ENS_UI_LIST_ACTIVATE;
    if (entry->is_folder && activates) {
        go_to_folder(pass, path_in_folder(pass, entry->name));
    } else if (!entry->is_folder || pass->desc->mode != ENS_UI_SAVE_FILE) {
        set_name(pass, entry->name);
        if (activates) accept_name(pass, true);
    }
}

static void build_browser_lists(browser_pass *pass) {
    ens_ui *ui = pass->ui;
    const ens_ui_file_desc *desc = pass->desc;
    enum { ROOM_FOR_PLACES = 420, PLACES_WIDTH = 150, PLACES_HEIGHT = 72 };
    bool is_wide = ens_ui_width_ahead(ui) >= ROOM_FOR_PLACES;
    (is_wide ? ens_ui_row : ens_ui_column)(
        ui, &(ens_ui_box){.height = ENS_UI_FILL, .gap = ens_ui_theme_of(ui)->padding});
    if (desc->place_count > 0) {
        ens_ui_list_result result =
            ens_ui_list(ui, "Places",
                        &(ens_ui_list_desc){.count = desc->place_count,
                                            .row = get_place_row,
                                            .user = pass,
                                            .width = is_wide ? PLACES_WIDTH : 0,
                                            .height = is_wide ? 0 : PLACES_HEIGHT});
        if (result.action == ENS_UI_LIST_SELECT || result.action == ENS_UI_LIST_ACTIVATE) {
            go_to_folder(pass, desc->places[result.index].path);
        }
    }
    build_files(pass);
    ens_ui_end(ui);
}

static void build_name_row(browser_pass *pass) {
    ens_ui *ui = pass->ui;
    browser_state *state = pass->state;
    ens_ui_row(ui, NULL);
    ens_ui_next_size(ui, ENS_UI_FIT, 0);
    ens_ui_label(ui, "Name", &(ens_ui_style){.color = ens_ui_theme_of(ui)->text_dim});
    if (state->wants_name_focus) ens_ui_next_focus(ui);
    state->wants_name_focus = false;
    ens_ui_text_result typed = ens_ui_text_field(ui, "Name", state->name, NULL);
    if (typed.text && !ens_same(typed.text, state->name)) {
        set_name(pass, typed.text);
        if (state->lists_dots != (typed.text[0] == '.')) {
            state->lists_dots = !state->lists_dots;
            list_folder(pass);
        }
    }
    if (typed.entered && !state->message[0]) accept_name(pass, false);
    ens_ui_end(ui);
}

/* False if it was cancelled. */
static bool build_browser_buttons(browser_pass *pass) {
    static const char *const verbs[] = {"Open", "Save", "Choose", "Choose"};
    ens_ui *ui = pass->ui;
    browser_state *state = pass->state;
    const ens_ui_file_desc *desc = pass->desc;
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    const char *message = state->message;
    if (state->asks_to_replace) {
        message = ens_arena_format(ens_ui_scratch(ui), "%s is there already. Replace it?",
                                   ens_path_name(state->replaced));
    }
    ens_ui_row(ui, NULL);
    if (message && message[0]) {
        ens_ui_next_size(ui, ENS_UI_FILL, 0);
        ens_ui_label(
            ui, message,
            &(ens_ui_style){.color = state->asks_to_replace ? theme->warning : theme->error,
                            .icon = ENS_ICON_WARNING});
    } else {
        ens_ui_space(ui, ENS_UI_FILL);
    }
    bool goes_on = true;
    ens_ui_button_options primary = {.is_primary = true};
    if (state->asks_to_replace) {
        /* Keep lies where Save was, so that a double click replaces nothing. */
        if (ens_ui_button(ui, "Replace", &primary)) pass->chosen = state->replaced;
        if (ens_ui_button(ui, "Keep", NULL)) state->asks_to_replace = false;
    } else {
        goes_on = !ens_ui_button(ui, "Cancel", NULL);
        ens_ui_next_disabled(ui, !state->name[0] && desc->mode <= ENS_UI_SAVE_FILE);
        if (ens_ui_button(ui, desc->accept ? desc->accept : verbs[desc->mode], &primary)) {
            accept_name(pass, false);
        }
    }
    ens_ui_end(ui);
    return goes_on;
}

/* One Esc closes it, though a field is typing. The gamepad's back only leaves the field. */
static bool takes_escape(ens_ui *ui) {
    const ens_event *event = ens_ui_pending(ui);
    return event && event->key == ENS_KEY_ESCAPE && ens_ui_take_key(ui, 0, ENS_KEY_ESCAPE, 0);
}

const char *ens_ui_file_dialog(ens_ui *ui, const char *title, bool *open,
                               const ens_ui_file_desc *desc) {
    if (!*open) return NULL;
    browser_pass pass = {.ui = ui, .desc = desc};
    browser_state *state = pass.state =
        ens_ui_owning_state(ui, ens_ui_id_of(ui, title), sizeof *state, release_browser);
    if (!state) return NULL;
    ens_ui_rect screen = ens_ui_inset(ens_ui_screen_rect(ui), 16, 16);
    ens_ui_dialog_options options = {.width = fmaxf(1, fminf(680, screen.width)),
                                     .height = fmaxf(1, fminf(460, screen.height))};
    if (ens_ui_dialog(ui, title, open, &options)) {
        if (!state->has_started) {
            state->has_started = state->wants_name_focus = true;
            state->lists_dots = false;
            go_to_folder(&pass, desc->folder ? desc->folder : ".");
            set_name(&pass, desc->name ? desc->name : "");
        }
        if (takes_escape(ui)) *open = false;
        build_folder_row(&pass);
        build_browser_lists(&pass);
        build_name_row(&pass);
        if (!build_browser_buttons(&pass) || pass.chosen) *open = false;
        ens_ui_end(ui);
    }
    if (!*open) state->has_started = false;
    return ens_arena_string(ens_ui_scratch(ui), pass.chosen);
}
