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

static void file_menu(ens_editor *editor, ens_ui *ui) {
    add_items(editor, ui, LIST(ENS_DO_NEW, ENS_DO_OPEN));
    recent_menu(editor, ui);
    add_items(editor, ui,
              LIST(SEPARATOR, ENS_DO_SAVE, ENS_DO_SAVE_AS, SEPARATOR, ENS_DO_ADD_LIBRARY,
                   ENS_DO_IMPORT, ENS_DO_EXPORT_GLB, ENS_DO_EXPORT_PICTURE, SEPARATOR, ENS_DO_CLOSE,
                   ENS_DO_QUIT));
}

static void edit_menu(ens_editor *editor, ens_ui *ui) {
    add_items(editor, ui,
              LIST(ENS_DO_UNDO, ENS_DO_REDO, SEPARATOR, ENS_DO_CUT, ENS_DO_COPY, ENS_DO_PASTE,
                   ENS_DO_DUPLICATE, ENS_DO_DELETE, ENS_DO_RENAME, SEPARATOR, ENS_DO_SELECT_ALL,
                   ENS_DO_SEARCH));
}

static void insert_menu(ens_editor *editor, ens_ui *ui) {
    ens_build_utility_menus(editor, ui);
    add_items(editor, ui, LIST(ENS_DO_SEARCH, ENS_DO_ADD_LIBRARY));
}

static void arrange_menu(ens_editor *editor, ens_ui *ui) {
    add_items(editor, ui,
              LIST(ENS_DO_TURN_LEFT, ENS_DO_TURN_RIGHT, ENS_DO_DROP, ENS_DO_SETTLE, SEPARATOR));
    alignment_menus(editor, ui);
    add_items(editor, ui,
              LIST(SEPARATOR, ENS_DO_PARENT, ENS_DO_UNPARENT, SEPARATOR, ENS_DO_MAKE_ENSEMBLE,
                   ENS_DO_UNPACK, ENS_DO_DRILL_IN, ENS_DO_DRILL_OUT, SEPARATOR,
                   ENS_DO_MAKE_TILE_SET));
}

static void help_menu(ens_editor *editor, ens_ui *ui) {
    ens_action_item(editor, ui, ENS_DO_SHORTCUTS);
}

static const struct {
    const char *title;
    void (*items)(ens_editor *editor, ens_ui *ui);
} bar_menus[] = {{"File", file_menu},       {"Edit", edit_menu}, {"Insert", insert_menu},
                 {"Arrange", arrange_menu}, {"View", view_menu}, {"Window", window_menu},
                 {"Help", help_menu}};

static void add_menus(ens_editor *editor, ens_ui *ui, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (!ens_ui_menu(ui, bar_menus[i].title)) continue;
        bar_menus[i].items(editor, ui);
        ens_ui_end(ui);
    }
}

static float title_width(ens_ui *ui, const char *title) {
    return ens_ui_text_width(ui, title, NULL) + 2 * ens_ui_theme_of(ui)->padding + 1;
}

static size_t count_fitting_menus(ens_ui *ui, float room) {
    size_t beside_more = 0;
    for (size_t i = 0; i < ENS_COUNT(bar_menus); i++) {
        room -= title_width(ui, bar_menus[i].title);
        beside_more += room >= title_width(ui, "More");
    }
    return room >= 0 ? ENS_COUNT(bar_menus) : beside_more;
}

void ens_build_menu_bar(ens_editor *editor, ens_ui *ui) {
    const float left_for_host = 200; /* a page puts its own buttons at the right */
    float room = ens_ui_width_ahead(ui) - (editor->studio.is_open ? 0 : left_for_host);
    size_t shown = count_fitting_menus(ui, room - ens_ui_theme_of(ui)->padding);
    ens_ui_menu_bar(ui);
    add_menus(editor, ui, 0, shown);
    if (shown < ENS_COUNT(bar_menus) && ens_ui_menu(ui, "More")) {
        add_menus(editor, ui, shown, ENS_COUNT(bar_menus));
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

/* ---- The toolbar. What does not fit is folded into a menu, a group at a time. ---- */

enum { TOOL_GAP = 3, TOOLBAR_PADDING = 4, STEP_WIDTH = 62, MOST_IN_GROUP = 5 };

static void step_field(ens_ui *ui, bool is_folded, const char *label, double *step,
                       ens_ui_number_options options) {
    if (is_folded) {
        ens_ui_row(ui, &(ens_ui_box){.padding = 1});
        ens_ui_space(ui, ens_ui_theme_of(ui)->control_height - 1);
        ens_ui_label(ui, label, NULL);
        ens_ui_space(ui, ENS_UI_FILL);
    }
    ens_ui_next_size(ui, STEP_WIDTH, 0);
    ens_ui_number(ui, label, step, &options);
    if (is_folded) {
        ens_ui_end(ui);
    } else {
        ens_ui_tooltip(ui, label, NULL);
    }
}

static void step_fields(ens_editor *editor, ens_ui *ui, bool is_folded) {
    ens_tool_options *options = ens_tools_options(editor->tools);
    step_field(ui, is_folded, "Grid step", &options->grid_step,
               (ens_ui_number_options){.min = 0.001, .max = 1000, .step = 0.05, .unit = "m"});
    step_field(ui, is_folded, "Angle step", &options->angle_step,
               (ens_ui_number_options){.min = 0.1, .max = 180, .step = 1, .unit = "°"});
    step_field(ui, is_folded, "Scale step", &options->scale_step,
               (ens_ui_number_options){.min = 0.001, .max = 10, .step = 0.05, .unit = "×"});
}

static void drop_down(ens_editor *editor, ens_ui *ui, bool is_folded, const char *label,
                      ens_ui_icon icon, void (*items)(ens_editor *editor, ens_ui *ui)) {
    enum { ROOM_FOR_LABELS = 980 };
    ens_ui_button_options options = {
        .icon = icon, .is_flat = true, .icon_only = ens_ui_clip_rect(ui).width < ROOM_FOR_LABELS};
    if (!is_folded && ens_ui_button(ui, label, &options)) ens_ui_open_popup(ui, label);
    if (is_folded ? ens_ui_menu(ui, label)
                  : ens_ui_popup(ui, label, &(ens_ui_popup_options){.is_menu = true})) {
        items(editor, ui);
        ens_ui_end(ui);
    }
}

static void drop_downs(ens_editor *editor, ens_ui *ui, bool is_folded) {
    drop_down(editor, ui, is_folded, "Camera", ENS_ICON_CAMERA, camera_items);
    drop_down(editor, ui, is_folded, "Backdrop", ENS_ICON_TERRAIN, backdrop_items);
}

typedef struct tool_group {
    int rank; /* the highest is folded first */
    ens_action_id ids[MOST_IN_GROUP];
    void (*build)(ens_editor *editor, ens_ui *ui, bool is_folded); /* in place of those */
    float width;                                                   /* of what that builds */
} tool_group;

enum { FIRST_AT_RIGHT = 6 };

static const tool_group tool_groups[] = {
    {0, .ids = {ENS_DO_SAVE, ENS_DO_UNDO, ENS_DO_REDO}},
    {1, .ids = {ENS_DO_SELECT_TOOL, ENS_DO_TILE_TOOL, ENS_DO_LINK_TOOL, ENS_DO_PATH_TOOL,
                ENS_DO_SITE_TOOL}},
    {4, .ids = {ENS_DO_MOVE_HANDLES, ENS_DO_TURN_HANDLES, ENS_DO_SCALE_HANDLES}},
    {3, .ids = {ENS_DO_SNAP}},
    {8, .build = step_fields, .width = 3 * (STEP_WIDTH + TOOL_GAP)},
    {6, .ids = {ENS_DO_DROP, ENS_DO_SETTLE}},
    [FIRST_AT_RIGHT] = {5, .build = drop_downs, .width = 57},
    {7, .ids = {ENS_DO_GRID, ENS_DO_LABELS, ENS_DO_SHADOWS}},
    {2, .ids = {ENS_DO_PLAY, ENS_DO_WALK}},
};

static bool has_separator(const tool_group *group) {
    return group != tool_groups && !group->build;
}

static float toolbar_width(const ens_ui_theme *theme, int ranks) {
    float button = theme->control_height + TOOL_GAP, width = 2 * TOOLBAR_PADDING;
    for (const tool_group *group = tool_groups; group < tool_groups + ENS_COUNT(tool_groups);
         group++) {
        if (group->rank >= ranks) continue;
        width += group->width + (has_separator(group) ? 2 * theme->gap + 1 + TOOL_GAP : 0);
        for (size_t i = 0; i < MOST_IN_GROUP && group->ids[i]; i++) width += button;
    }
    return ranks < (int)ENS_COUNT(tool_groups) ? width + button : width;
}

static void add_group(ens_editor *editor, ens_ui *ui, const tool_group *group, bool is_folded) {
    if (group->build) group->build(editor, ui, is_folded);
    for (size_t i = 0; i < MOST_IN_GROUP && group->ids[i]; i++) {
        (is_folded ? ens_action_item : ens_action_button)(editor, ui, group->ids[i]);
    }
}

static void add_folded_groups(ens_editor *editor, ens_ui *ui, int ranks) {
    if (ens_ui_icon_button(ui, "More tools", ENS_ICON_DOTS, NULL)) ens_ui_open_popup(ui, "Tools");
    if (!ens_ui_popup(ui, "Tools", &(ens_ui_popup_options){.is_menu = true})) return;
    size_t added = 0;
    for (size_t i = 0; i < ENS_COUNT(tool_groups); i++) {
        if (tool_groups[i].rank < ranks) continue;
        if (added++ > 0) ens_ui_separator(ui);
        add_group(editor, ui, &tool_groups[i], true);
    }
    ens_ui_end(ui);
}

void ens_build_toolbar(ens_editor *editor, ens_ui *ui) {
    ens_ui_box box = {
        .name = "Toolbar", .padding = TOOLBAR_PADDING, .gap = TOOL_GAP, .clips = true};
    float room = ens_ui_row(ui, &box).width;
    int ranks = ENS_COUNT(tool_groups);
    while (ranks > 0 && toolbar_width(ens_ui_theme_of(ui), ranks) > room) ranks--;
    for (size_t i = 0; i < ENS_COUNT(tool_groups); i++) {
        if (i == FIRST_AT_RIGHT) ens_ui_space(ui, ENS_UI_FILL);
        if (tool_groups[i].rank >= ranks) continue;
        if (has_separator(&tool_groups[i])) ens_ui_separator(ui);
        add_group(editor, ui, &tool_groups[i], false);
    }
    if (ranks < (int)ENS_COUNT(tool_groups)) add_folded_groups(editor, ui, ranks);
    ens_ui_end(ui);
}

/* ---- The status line ---- */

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
