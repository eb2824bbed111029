/* The panels in a dock, under a menu bar. */
#include "gallery.h"

#include "ui/keyboard.h"

enum { ROWS, TREE, THUMBNAIL_GRID, LAMP, LOG };

static const ens_ui_panel panels[] = {
    [ROWS] = {"Rows", ENS_ICON_LIST, build_rows, ENS_UI_DOCK_LEFT, .size = 260},
    [TREE] = {"Tree", ENS_ICON_OUTLINE, build_tree, ENS_UI_DOCK_LEFT, .is_tab = true},
    [THUMBNAIL_GRID] = {"Thumbnails", ENS_ICON_TILES, build_thumbnails, .side = ENS_UI_DOCK_LEFT},
    [LAMP] = {"Form", ENS_ICON_TUNE, build_form, ENS_UI_DOCK_RIGHT, .size = 340},
    [LOG] = {"Log", ENS_ICON_CONSOLE, build_log, ENS_UI_DOCK_BOTTOM, .size = 100},
};

void start_flat(gallery *app) {
    app->dock = ens_ui_dock_make(panels, ENS_COUNT(panels));
}

static bool item(ens_ui *ui, const char *label, ens_ui_icon icon, const char *shortcut) {
    return ens_ui_menu_item(ui, label, &(ens_ui_item_options){.icon = icon, .shortcut = shortcut});
}

static bool checked_item(ens_ui *ui, const char *label, bool is_checked) {
    return ens_ui_menu_item(ui, label, &(ens_ui_item_options){.is_checked = is_checked});
}

static void build_file_menu(gallery *app, ens_ui *ui) {
    if (!ens_ui_menu(ui, "File")) return;
    app->controls.shows_open |= item(ui, "Open…", ENS_ICON_OPEN, "Ctrl+O");
    if (ens_ui_menu(ui, "Recent")) {
        if (item(ui, "harbour.json", ENS_ICON_DOCUMENT, NULL)) say(app, "Chose harbour.json");
        if (item(ui, "dungeon.json", ENS_ICON_DOCUMENT, NULL)) say(app, "Chose dungeon.json");
        ens_ui_end(ui);
    }
    ens_ui_menu_item(ui, "Save",
                     &(ens_ui_item_options){"Ctrl+S", ENS_ICON_SAVE, .is_disabled = true});
    app->controls.shows_save |= item(ui, "Save as…", ENS_ICON_NONE, NULL);
    ens_ui_separator(ui);
    app->quits |= item(ui, "Quit", ENS_ICON_NONE, "Ctrl+Q");
    ens_ui_end(ui);
}

static void build_view_menu(gallery *app, ens_ui *ui) {
    if (!ens_ui_menu(ui, "View")) return;
    for (size_t i = 0; i < ENS_COUNT(panels); i++) {
        bool is_shown = !app->dock.places[i].is_hidden;
        if (!checked_item(ui, panels[i].title, is_shown)) continue;
        (is_shown ? ens_ui_dock_hide : ens_ui_dock_show)(&app->dock, i);
    }
    if (item(ui, "Reset layout", ENS_ICON_RESET, NULL)) ens_ui_dock_reset(&app->dock);
    ens_ui_separator(ui);
    app->shows_keyboard ^= checked_item(ui, "On-screen keyboard", app->shows_keyboard);
    app->is_on_boards |= item(ui, "On boards", ENS_ICON_CUBE, NULL);
    ens_ui_end(ui);
}

static void build(gallery *app, ens_ui *ui) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_menu_bar(ui);
    build_file_menu(app, ui);
    build_view_menu(app, ui);
    ens_ui_end(ui);

    app->dock.badges[LAMP].count = app->form.problem_count;
    ens_ui_dock_build(ui, &app->dock, build_controls, app);

    ens_ui_row(ui,
               &(ens_ui_box){"Status", .height = theme->row_height, .background = theme->window});
    ens_ui_space(ui, theme->gap);
    ens_ui_label(ui, "Tab and the arrows move the focus. F10 opens the menus.",
                 &(ens_ui_style){.size = theme->small_size, .color = theme->text_dim});
    ens_ui_end(ui);

    build_windows(app, ui);
    app->controls.shows_open |= ens_ui_shortcut(ui, 'o', ENS_CTRL);
    app->quits |= ens_ui_shortcut(ui, 'q', ENS_CTRL);
    if (app->shows_keyboard) ens_ui_keyboard_overlay(ui);
}

ens_app_wish flat_frame(gallery *app) {
    while (ens_ui_pass(app->flat, &app->screen)) build(app, app->flat);
    const ens_ui_output *output = ens_ui_output_of(app->flat);
    ens_app_wish wish = output->wish;
    wish.drew = (output->changed || app->needs_drawing) &&
                ens_ui_present(&app->presenter, app->flat, &app->screen, app->report);
    return wish;
}
