/* The menu bar, the toolbar and the status line. */
#include "editor/panels/actions.h"

#include "base/path.h"

#define SEPARATOR ENS_NO_ACTION

static void add_items(ens_editor *editor, ens_ui *ui, const ens_action_id *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (ids[i] == SEPARATOR) {
            ens_ui_separator(ui);
        } else {
            ens_action_item(editor, ui, ids[i]);
        }
    }
}

static void add_buttons(ens_editor *editor, ens_ui *ui, const ens_action_id *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (ids[i] == SEPARATOR) {
            ens_ui_separator(ui);
        } else {
            ens_action_button(editor, ui, ids[i]);
        }
    }
}

#define LIST(...) (const ens_action_id[]){__VA_ARGS__}, ENS_COUNT(((ens_action_id[]){__VA_ARGS__}))

static void recent_menu(ens_editor *editor, ens_ui *ui) {
    const ens_preferences *preferences = &editor->preferences;
    ens_ui_next_disabled(ui, preferences->recent_count == 0);
    if (!ens_ui_menu(ui, "Open recent")) return;
    for (size_t i = 0; i < preferences->recent_count; i++) {
        const char *path = preferences->recent[i];
        const char *folder = ens_path_folder(ens_ui_scratch(ui), path);
        ens_ui_item_options options = {.shortcut = folder ? ens_path_name(folder) : NULL};
        if (ens_ui_menu_item(ui, ens_path_name(path), &options)) {
            ens_leave_level(editor, ENS_TO_OPEN, path);
        }
    }
    ens_ui_end(ui);
}

static void alignment_menus(ens_editor *editor, ens_ui *ui) {
    static const char *const axes[] = {"X", "Y", "Z"};
    static const char *const sides[3][3] = {{"West sides", "Middles along X", "East sides"},
                                            {"Bottoms", "Middles along Y", "Tops"},
                                            {"North sides", "Middles along Z", "South sides"}};
    size_t count = ens_selection(editor->workspace).count;
    ens_ui_next_disabled(ui, count < 2);
    if (ens_ui_menu(ui, "Align")) {
        for (int axis = 0; axis < 3; axis++) {
            if (axis > 0) ens_ui_separator(ui);
            for (int side = 0; side < 3; side++) {
                if (!ens_ui_menu_item(ui, sides[axis][side], NULL)) continue;
                ens_align(editor->workspace, axis, (ens_side)side);
            }
        }
        ens_ui_end(ui);
    }
    ens_ui_next_disabled(ui, count < 3);
    if (ens_ui_menu(ui, "Distribute")) {
        for (int axis = 0; axis < 3; axis++) {
            if (!ens_ui_menu_item(ui, ens_pass_text(ui, "Along %s", axes[axis]), NULL)) continue;
            ens_distribute(editor->workspace, axis);
        }
        ens_ui_end(ui);
    }
}

static void backdrop_items(ens_editor *editor, ens_ui *ui) {
    add_items(editor, ui,
              LIST(ENS_DO_NO_BACKDROP, ENS_DO_LAND_BACKDROP, ENS_DO_AQUATIC_BACKDROP, SEPARATOR,
                   ENS_DO_PREVIEW, ENS_DO_INTO_PREVIEW, ENS_DO_OUT_OF_PREVIEW, SEPARATOR,
                   ENS_DO_SITE_TOOL, ENS_DO_RESET_SITE));
}

static void camera_items(ens_editor *editor, ens_ui *ui) {
    add_items(editor, ui,
              LIST(ENS_DO_VIEW_ISO, ENS_DO_VIEW_TOP, ENS_DO_VIEW_FRONT, ENS_DO_VIEW_SIDE,
                   ENS_DO_VIEW_OWN, SEPARATOR, ENS_DO_ORTHOGRAPHIC));
}

static void view_menu(ens_editor *editor, ens_ui *ui) {
    add_items(editor, ui, LIST(ENS_DO_FRAME_SELECTION, ENS_DO_FRAME_ALL));
    if (ens_ui_menu(ui, "Camera")) {
        camera_items(editor, ui);
        ens_ui_end(ui);
    }
    if (ens_ui_menu(ui, "Backdrop")) {
        backdrop_items(editor, ui);
        ens_ui_end(ui);
    }
    ens_action_item(editor, ui, ENS_DO_BOARDS);
    add_items(editor, ui,
              LIST(SEPARATOR, ENS_DO_GRID, ENS_DO_LABELS, ENS_DO_BOXES, ENS_DO_SHADOWS, ENS_DO_FOG,
                   ENS_DO_WIREFRAME, SEPARATOR, ENS_DO_HIDE, ENS_DO_SHOW_ALL, SEPARATOR, ENS_DO_RUN,
                   ENS_DO_STEP, ENS_DO_RESET_RUN, SEPARATOR, ENS_DO_PLAY, ENS_DO_REWIND,
                   ENS_DO_WALK));
}

static void window_menu(ens_editor *editor, ens_ui *ui) {
    ens_ui_dock *dock = &editor->dock;
    for (size_t i = 0; i < dock->count; i++) {
        ens_ui_item_options options = {.is_checked = ens_is_panel_shown(editor, i)};
        if (ens_ui_menu_item(ui, dock->panels[i].title, &options)) ens_toggle_panel(editor, i);
    }
    add_items(editor, ui, LIST(SEPARATOR, ENS_DO_RESET_LAYOUT));
}

void ens_build_menu_bar(ens_editor *editor, ens_ui *ui) {
    ens_ui_menu_bar(ui);
    if (ens_ui_menu(ui, "File")) {
        add_items(editor, ui, LIST(ENS_DO_NEW, ENS_DO_OPEN));
        recent_menu(editor, ui);
        add_items(editor, ui,
                  LIST(SEPARATOR, ENS_DO_SAVE, ENS_DO_SAVE_AS, SEPARATOR, ENS_DO_ADD_LIBRARY,
                       ENS_DO_IMPORT, ENS_DO_EXPORT_GLB, ENS_DO_EXPORT_PICTURE, SEPARATOR,
                       ENS_DO_CLOSE, ENS_DO_QUIT));
        ens_ui_end(ui);
    }
    if (ens_ui_menu(ui, "Edit")) {
        add_items(editor, ui,
                  LIST(ENS_DO_UNDO, ENS_DO_REDO, SEPARATOR, ENS_DO_CUT, ENS_DO_COPY, ENS_DO_PASTE,
                       ENS_DO_DUPLICATE, ENS_DO_DELETE, ENS_DO_RENAME, SEPARATOR, ENS_DO_SELECT_ALL,
                       ENS_DO_SEARCH));
        ens_ui_end(ui);
    }
    if (ens_ui_menu(ui, "Insert")) {
        ens_build_utility_menus(editor, ui);
        add_items(editor, ui, LIST(ENS_DO_SEARCH, ENS_DO_ADD_LIBRARY));
        ens_ui_end(ui);
    }
    if (ens_ui_menu(ui, "Arrange")) {
        add_items(editor, ui,
                  LIST(ENS_DO_TURN_LEFT, ENS_DO_TURN_RIGHT, ENS_DO_DROP, ENS_DO_SETTLE, SEPARATOR));
        alignment_menus(editor, ui);
        add_items(editor, ui,
                  LIST(SEPARATOR, ENS_DO_PARENT, ENS_DO_UNPARENT, SEPARATOR, ENS_DO_MAKE_ENSEMBLE,
                       ENS_DO_UNPACK, ENS_DO_DRILL_IN, ENS_DO_DRILL_OUT, SEPARATOR,
                       ENS_DO_MAKE_TILE_SET));
        ens_ui_end(ui);
    }
    if (ens_ui_menu(ui, "View")) {
        view_menu(editor, ui);
        ens_ui_end(ui);
    }
    if (ens_ui_menu(ui, "Window")) {
        window_menu(editor, ui);
        ens_ui_end(ui);
    }
    if (ens_ui_menu(ui, "Help")) {
        ens_action_item(editor, ui, ENS_DO_SHORTCUTS);
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
}

void ens_build_selection_menu(ens_editor *editor, ens_ui *ui) {
    add_items(editor, ui,
              LIST(ENS_DO_FRAME_SELECTION, ENS_DO_RENAME, SEPARATOR, ENS_DO_CUT, ENS_DO_COPY,
                   ENS_DO_PASTE, ENS_DO_DUPLICATE, ENS_DO_DELETE, SEPARATOR, ENS_DO_DROP,
                   ENS_DO_SETTLE));
    alignment_menus(editor, ui);
    add_items(editor, ui,
              LIST(SEPARATOR, ENS_DO_PARENT, ENS_DO_UNPARENT, SEPARATOR, ENS_DO_MAKE_ENSEMBLE,
                   ENS_DO_UNPACK, ENS_DO_DRILL_IN, ENS_DO_MAKE_TILE_SET, SEPARATOR, ENS_DO_HIDE));
}

static void step_field(ens_ui *ui, const char *label, double *step, ens_ui_number_options options) {
    ens_ui_next_size(ui, 62, 0);
    ens_ui_number(ui, label, step, &options);
    ens_ui_tooltip(ui, label, NULL);
}

static void drop_down(ens_editor *editor, ens_ui *ui, const char *label, ens_ui_icon icon,
                      void (*items)(ens_editor *editor, ens_ui *ui)) {
    enum { ROOM_FOR_LABELS = 940 };
    ens_ui_button_options options = {
        .icon = icon, .is_flat = true, .icon_only = ens_ui_clip_rect(ui).width < ROOM_FOR_LABELS};
    if (ens_ui_button(ui, label, &options)) ens_ui_open_popup(ui, label);
    if (ens_ui_popup(ui, label, &(ens_ui_popup_options){.is_menu = true})) {
        items(editor, ui);
        ens_ui_end(ui);
    }
}

void ens_build_toolbar(ens_editor *editor, ens_ui *ui) {
    ens_tool_options *options = ens_tools_options(editor->tools);
    ens_ui_row(ui, &(ens_ui_box){.name = "Toolbar", .padding = 4, .gap = 3, .clips = true});
    add_buttons(editor, ui,
                LIST(ENS_DO_SAVE, ENS_DO_UNDO, ENS_DO_REDO, SEPARATOR, ENS_DO_SELECT_TOOL,
                     ENS_DO_TILE_TOOL, ENS_DO_LINK_TOOL, ENS_DO_PATH_TOOL, ENS_DO_SITE_TOOL,
                     SEPARATOR, ENS_DO_MOVE_HANDLES, ENS_DO_TURN_HANDLES, ENS_DO_SCALE_HANDLES,
                     SEPARATOR, ENS_DO_SNAP));
    step_field(ui, "Grid step", &options->grid_step,
               (ens_ui_number_options){.min = 0.001, .max = 1000, .step = 0.05, .unit = "m"});
    step_field(ui, "Angle step", &options->angle_step,
               (ens_ui_number_options){.min = 0.1, .max = 180, .step = 1, .unit = "°"});
    step_field(ui, "Scale step", &options->scale_step,
               (ens_ui_number_options){.min = 0.001, .max = 10, .step = 0.05, .unit = "×"});
    add_buttons(editor, ui, LIST(SEPARATOR, ENS_DO_DROP, ENS_DO_SETTLE));
    ens_ui_space(ui, ENS_UI_FILL);
    drop_down(editor, ui, "Camera", ENS_ICON_CAMERA, camera_items);
    drop_down(editor, ui, "Backdrop", ENS_ICON_TERRAIN, backdrop_items);
    add_buttons(editor, ui,
                LIST(SEPARATOR, ENS_DO_GRID, ENS_DO_LABELS, ENS_DO_SHADOWS, SEPARATOR, ENS_DO_PLAY,
                     ENS_DO_WALK));
    ens_ui_end(ui);
}

static const char *tally(ens_editor *editor, ens_ui *ui) {
    size_t count = ens_piece_count(ens_workspace_scene(editor->workspace));
    size_t selected = ens_selection(editor->workspace).count;
    const char *pieces = ens_pass_text(ui, "%zu piece%s", count, count == 1 ? "" : "s");
    return selected > 0 ? ens_pass_text(ui, "%zu selected · %s", selected, pieces) : pieces;
}

static bool is_waiting_for_first_piece(ens_editor *editor) {
    return ens_piece_count(ens_workspace_scene(editor->workspace)) == 0 &&
           ens_selection(editor->workspace).count == 0 &&
           ens_tools_mode(editor->tools) == ENS_TOOL_SELECT;
}

void ens_build_status_line(ens_editor *editor, ens_ui *ui) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_style style = {.size = theme->small_size, .color = theme->text_dim};
    bool has_level = ens_workspace_state(editor->workspace) == ENS_LEVEL_OPEN;
    const char *hint = "Drop a level, a kit's folder or a model on this window.";
    if (has_level) hint = ens_viewport_hint(editor);
    if (has_level && is_waiting_for_first_piece(editor)) {
        hint = "Click something in the palette, and then in the view. The middle button orbits.";
    }
    ens_ui_row(ui, &(ens_ui_box){.name = "Status", .height = 24, .gap = 8});
    ens_ui_space(ui, 1);
    ens_ui_next_size(ui, ENS_UI_FILL, 0);
    ens_ui_label(ui, hint, &style);
    if (has_level) ens_ui_label(ui, tally(editor, ui), &style);
    ens_ui_space(ui, 1);
    ens_ui_end(ui);
}
