#include "editor/panels/actions.h"

#include "base/text.h"
#include "editor/panels/verbs.h"

/* ---- When an action applies ---- */

typedef enum need {
    LEVEL,
    NOTHING,
    ANY_FILE,
    SELECTION,
    ONE_ITEM,
    INSIDE,
    OUTSIDE,
    UNDO,
    REDO,
    HIDDEN,
    A_RUN
} need;

static bool is_met(ens_editor *editor, need wanted) {
    ens_workspace *workspace = editor->workspace;
    if (wanted == NOTHING) return true;
    if (wanted == ANY_FILE) return ens_workspace_state(workspace) != ENS_NOTHING_OPEN;
    if (ens_workspace_state(workspace) != ENS_LEVEL_OPEN) return false;
    ens_item_list selection = ens_selection(workspace);
    switch (wanted) {
    case SELECTION: return selection.count > 0;
    case ONE_ITEM: return selection.count == 1;
    case INSIDE: return selection.count == 1 && ens_item_has_inside(workspace, selection.items[0]);
    case OUTSIDE: return ens_context_count(workspace) > 1;
    case UNDO: return ens_undo_name(workspace) != NULL;
    case REDO: return ens_redo_name(workspace) != NULL;
    case HIDDEN: return editor->look.hidings > 0;
    case A_RUN: return ens_is_on_trial(editor) || ens_trial_status_of(editor->trial).line_count > 0;
    default: return true;
    }
}

/* ---- What the short ones do ---- */

static bool *switch_of(ens_editor *editor, ens_action_id id) {
    ens_tool_options *options = ens_tools_options(editor->tools);
    switch (id) {
    case ENS_DO_MOVE_HANDLES: return &options->moves;
    case ENS_DO_TURN_HANDLES: return &options->turns;
    case ENS_DO_SCALE_HANDLES: return &options->scales;
    case ENS_DO_SNAP: return &options->snaps;
    case ENS_DO_GRID: return &options->shows_grid;
    case ENS_DO_LABELS: return &options->shows_labels;
    case ENS_DO_BOXES: return &options->shows_boxes;
    case ENS_DO_ORTHOGRAPHIC: return &editor->view.is_orthographic;
    case ENS_DO_SHADOWS: return &editor->look.has_shadows;
    case ENS_DO_BOARDS: return &editor->studio.is_chosen;
    case ENS_DO_FOG: return &editor->look.has_fog;
    case ENS_DO_WIREFRAME: return &editor->look.is_wireframe;
    case ENS_DO_PLAY: return &editor->playback.is_playing;
    default: return NULL;
    }
}

static void leave(ens_editor *editor, int intent) {
    ens_leave_level(editor, (ens_intent)intent, NULL);
}

static void ask(ens_editor *editor, int dialog) {
    ens_show_dialog(editor, (ens_dialog)dialog);
}

static void save(ens_editor *editor, int overwrites) {
    ens_save_level(editor, overwrites);
}

static void turn(ens_editor *editor, int degrees) {
    ens_tools_turn(editor->tools, degrees);
}

/* Asking for the tool that is in use puts it away. */
static void use_tool(ens_editor *editor, int mode) {
    bool is_in_use = (int)ens_tools_mode(editor->tools) == mode;
    ens_tools_set_mode(editor->tools, is_in_use ? ENS_TOOL_SELECT : (ens_tool_mode)mode);
}

static void look_along(ens_editor *editor, int name) {
    ens_view_name(&editor->view, (ens_named_view)name);
}

static void use_backdrop(ens_editor *editor, int backdrop) {
    ens_set_backdrop(editor->workspace, (ens_backdrop)backdrop);
}

static void do_plainly(ens_editor *editor, ens_action_id id) {
    ens_workspace *workspace = editor->workspace;
    bool *flag = switch_of(editor, id);
    if (flag) *flag = !*flag;
    switch (id) {
    case ENS_DO_UNDO: ens_undo(workspace); break;
    case ENS_DO_REDO: ens_redo(workspace); break;
    case ENS_DO_DUPLICATE: ens_duplicate(workspace); break;
    case ENS_DO_DELETE: ens_delete(workspace); break;
    case ENS_DO_DROP: ens_tools_drop(editor->tools); break;
    case ENS_DO_SETTLE: ens_settle(workspace); break;
    case ENS_DO_UNPACK: ens_unpack(workspace); break;
    case ENS_DO_PREVIEW: ens_show_preview(workspace, !ens_shows_preview(workspace)); break;
    case ENS_DO_RESET_SITE: ens_set_site(workspace, (ens_insertion){0}); break;
    case ENS_DO_REWIND: ens_set_time(workspace, 0); break;
    case ENS_DO_RESET_RUN: ens_trial_reset(editor->trial); break;
    case ENS_DO_RESET_LAYOUT: ens_reset_layout(editor); break;
    default: break;
    }
}

/* ---- The table ---- */

typedef struct keystroke {
    int key;
    unsigned modifiers;
} keystroke;

typedef struct action {
    const char *label;
    ens_ui_icon icon;
    keystroke keys;
    need needs;
    void (*run)(ens_editor *editor, int variant); /* NULL: see do_plainly */
    int variant;
} action;

enum { CTRL = ENS_CTRL, SHIFT = ENS_SHIFT, ALT = ENS_ALT, BOTH = CTRL | SHIFT };

#define NO_ICON ENS_ICON_NONE

// clang-format off
static const action actions[ENS_ACTION_COUNT] = {
    [ENS_DO_NEW] = {"New", ENS_ICON_NEW, {'n', CTRL}, NOTHING, leave, ENS_TO_NEW},
    [ENS_DO_OPEN] = {"Open…", ENS_ICON_OPEN, {'o', CTRL}, NOTHING, ask, ENS_DIALOG_OPEN},
    [ENS_DO_SAVE] = {"Save", ENS_ICON_SAVE, {'s', CTRL}, .run = save},
    [ENS_DO_SAVE_AS] = {"Save as…", NO_ICON, {'s', BOTH}, LEVEL, ask, ENS_DIALOG_SAVE_AS},
    [ENS_DO_ADD_LIBRARY] =
        {"Add a library…", ENS_ICON_FOLDER_PLUS, {'l', CTRL}, NOTHING, ask, ENS_DIALOG_ADD_LIBRARY},
    [ENS_DO_IMPORT] = {"Import…", ENS_ICON_IMPORT, {'i', CTRL}, LEVEL, ask, ENS_DIALOG_IMPORT},
    [ENS_DO_EXPORT_GLB] = {"Export a GLB…", ENS_ICON_EXPORT, .run = ask, ENS_DIALOG_EXPORT_GLB},
    [ENS_DO_EXPORT_PICTURE] =
        {"Export a picture…", ENS_ICON_IMAGE, .run = ask, ENS_DIALOG_EXPORT_PICTURE},
    [ENS_DO_CLOSE] = {"Close", NO_ICON, {'w', CTRL}, ANY_FILE, leave, ENS_TO_CLOSE},
    [ENS_DO_QUIT] = {"Quit", NO_ICON, {'q', CTRL}, NOTHING, leave, ENS_TO_QUIT},

    [ENS_DO_UNDO] = {"Undo", ENS_ICON_UNDO, {'z', CTRL}, .needs = UNDO},
    [ENS_DO_REDO] = {"Redo", ENS_ICON_REDO, {'z', BOTH}, .needs = REDO},
    [ENS_DO_CUT] = {"Cut", ENS_ICON_CUT, {'x', CTRL}, SELECTION, ens_verb_copy, true},
    [ENS_DO_COPY] = {"Copy", ENS_ICON_COPY, {'c', CTRL}, SELECTION, ens_verb_copy, false},
    [ENS_DO_PASTE] = {"Paste", ENS_ICON_PASTE, {'v', CTRL}, .run = ens_verb_paste},
    [ENS_DO_DUPLICATE] = {"Duplicate", ENS_ICON_DUPLICATE, {'d', CTRL}, .needs = SELECTION},
    [ENS_DO_DELETE] = {"Delete", ENS_ICON_DELETE, {ENS_KEY_DELETE, 0}, .needs = SELECTION},
    [ENS_DO_RENAME] =
        {"Rename", ENS_ICON_PENCIL, {ENS_KEY_F1 + 1, 0}, ONE_ITEM, .run = ens_verb_rename},
    [ENS_DO_SELECT_ALL] = {"Select all", NO_ICON, {'a', CTRL}, .run = ens_verb_select_all},
    [ENS_DO_CANCEL] = {"Cancel or deselect", NO_ICON, {ENS_KEY_ESCAPE, 0}, .run = ens_verb_cancel},
    [ENS_DO_SEARCH] = {"Search the palette", ENS_ICON_SEARCH, {'f', CTRL}, .run = ens_verb_search},

    [ENS_DO_TURN_LEFT] = {"Turn left", ENS_ICON_TURN, {'r', 0}, LEVEL, turn, 90},
    [ENS_DO_TURN_RIGHT] = {"Turn right", NO_ICON, {'r', SHIFT}, LEVEL, turn, -90},
    [ENS_DO_DROP] = {"Drop to the surface", ENS_ICON_DROP, {ENS_KEY_END, 0}, .needs = SELECTION},
    [ENS_DO_SETTLE] = {"Settle", ENS_ICON_SETTLE, {ENS_KEY_END, SHIFT}, .needs = SELECTION},
    [ENS_DO_NUDGE_LEFT] =
        {"Nudge left", NO_ICON, {ENS_KEY_LEFT, 0}, SELECTION, ens_verb_nudge, ENS_WAY_LEFT},
    [ENS_DO_NUDGE_RIGHT] =
        {"Nudge right", NO_ICON, {ENS_KEY_RIGHT, 0}, SELECTION, ens_verb_nudge, ENS_WAY_RIGHT},
    [ENS_DO_NUDGE_AWAY] =
        {"Nudge away", NO_ICON, {ENS_KEY_UP, 0}, SELECTION, ens_verb_nudge, ENS_WAY_AWAY},
    [ENS_DO_NUDGE_NEARER] =
        {"Nudge nearer", NO_ICON, {ENS_KEY_DOWN, 0}, SELECTION, ens_verb_nudge, ENS_WAY_NEARER},
    [ENS_DO_NUDGE_UP] =
        {"Nudge up", NO_ICON, {ENS_KEY_PAGE_UP, 0}, SELECTION, ens_verb_nudge, ENS_WAY_UP},
    [ENS_DO_NUDGE_DOWN] =
        {"Nudge down", NO_ICON, {ENS_KEY_PAGE_DOWN, 0}, SELECTION, ens_verb_nudge, ENS_WAY_DOWN},
    [ENS_DO_PARENT] =
        {"Parent to the last selected", NO_ICON, {'p', CTRL}, SELECTION, ens_verb_parent, true},
    [ENS_DO_UNPARENT] = {"Clear the parent", NO_ICON, {'p', ALT}, SELECTION, ens_verb_parent, false},
    [ENS_DO_MAKE_ENSEMBLE] =
        {"Make ensemble…", ENS_ICON_PACKAGE, {'g', CTRL}, SELECTION, ask, ENS_DIALOG_MAKE_ENSEMBLE},
    [ENS_DO_UNPACK] = {"Unpack", ENS_ICON_UNPACK, {'g', BOTH}, .needs = INSIDE},
    [ENS_DO_MAKE_TILE_SET] =
        {"Make a tile set", ENS_ICON_TILES, {'t', CTRL}, .run = ens_verb_make_tile_set},
    [ENS_DO_DRILL_IN] = {"Drill in", ENS_ICON_ENTER, {ENS_KEY_ENTER, 0}, INSIDE, ens_verb_drill, true},
    [ENS_DO_DRILL_OUT] =
        {"Drill out", NO_ICON, {ENS_KEY_BACKSPACE, 0}, OUTSIDE, ens_verb_drill, false},

    [ENS_DO_SELECT_TOOL] = {"Select", ENS_ICON_SELECT, {'q', 0}, LEVEL, use_tool, ENS_TOOL_SELECT},
    [ENS_DO_TILE_TOOL] = {"Paint tiles", ENS_ICON_TILES, {'t', 0}, LEVEL, use_tool, ENS_TOOL_TILES},
    [ENS_DO_LINK_TOOL] = {"Link pieces", ENS_ICON_LINK, {'l', 0}, LEVEL, use_tool, ENS_TOOL_LINK},
    [ENS_DO_PATH_TOOL] = {"Extend a path", ENS_ICON_PATH, {'p', 0}, LEVEL, use_tool, ENS_TOOL_PATH},
    [ENS_DO_SITE_TOOL] = {"Try another site", ENS_ICON_EARTH, .run = use_tool, ENS_TOOL_SITE},
    [ENS_DO_MOVE_HANDLES] = {"Move handles", ENS_ICON_MOVE, .keys = {'1', CTRL}},
    [ENS_DO_TURN_HANDLES] = {"Turn handles", ENS_ICON_TURN, .keys = {'2', CTRL}},
    [ENS_DO_SCALE_HANDLES] = {"Scale handles", ENS_ICON_SCALE, .keys = {'3', CTRL}},
    [ENS_DO_SNAP] = {"Snap", ENS_ICON_MAGNET, .keys = {'m', 0}},

    [ENS_DO_FRAME_SELECTION] =
        {"Frame the selection", ENS_ICON_FRAME, {'f', 0}, LEVEL, ens_verb_frame, true},
    [ENS_DO_FRAME_ALL] =
        {"Frame everything", ENS_ICON_HOME, {ENS_KEY_HOME, 0}, LEVEL, ens_verb_frame, false},
    [ENS_DO_VIEW_ISO] = {"Iso", NO_ICON, {'9', 0}, LEVEL, look_along, ENS_VIEW_ISO},
    [ENS_DO_VIEW_TOP] = {"Top", NO_ICON, {'7', 0}, LEVEL, look_along, ENS_VIEW_TOP},
    [ENS_DO_VIEW_FRONT] = {"Front", NO_ICON, {'1', 0}, LEVEL, look_along, ENS_VIEW_FRONT},
    [ENS_DO_VIEW_SIDE] = {"Side", NO_ICON, {'3', 0}, LEVEL, look_along, ENS_VIEW_SIDE},
    [ENS_DO_VIEW_OWN] =
        {"The level's camera", ENS_ICON_CAMERA, {'0', 0}, .run = ens_verb_look_as_level},
    [ENS_DO_ORTHOGRAPHIC] = {"Orthographic", .keys = {'5', 0}},
    [ENS_DO_GRID] = {"Grid", ENS_ICON_GRID, .keys = {'g', 0}},
    [ENS_DO_LABELS] = {"Labels", .icon = ENS_ICON_TAG},
    [ENS_DO_BOXES] = {"Bounding boxes", ENS_ICON_BOUNDS, .keys = {'b', 0}},
    [ENS_DO_SHADOWS] = {"Shadows", .icon = ENS_ICON_SHADOW},
    [ENS_DO_FOG] = {"Fog", .icon = ENS_ICON_FOG},
    [ENS_DO_WIREFRAME] = {"Wireframe", ENS_ICON_WIREFRAME, .keys = {'z', 0}},
    [ENS_DO_PREVIEW] = {.label = "Preview pieces"},
    [ENS_DO_INTO_PREVIEW] = {"Move into the preview", .needs = SELECTION, ens_verb_preview, true},
    [ENS_DO_OUT_OF_PREVIEW] =
        {"Move out of the preview", .needs = SELECTION, ens_verb_preview, false},
    [ENS_DO_NO_BACKDROP] = {"None", .run = use_backdrop, ENS_BACKDROP_NONE},
    [ENS_DO_LAND_BACKDROP] = {"Land", .run = use_backdrop, ENS_BACKDROP_LAND},
    [ENS_DO_AQUATIC_BACKDROP] = {"Aquatic", .run = use_backdrop, ENS_BACKDROP_AQUATIC},
    [ENS_DO_RESET_SITE] = {"Back to the origin", .icon = ENS_ICON_RESET},
    [ENS_DO_HIDE] = {"Hide", ENS_ICON_EYE_OFF, {'h', 0}, SELECTION, ens_verb_hide, true},
    [ENS_DO_SHOW_ALL] = {"Show all", ENS_ICON_EYE, {'h', ALT}, HIDDEN, ens_verb_hide, false},
    [ENS_DO_PLAY] = {"Play", ENS_ICON_PLAY, .keys = {' ', 0}},
    [ENS_DO_REWIND] = {"Rewind", ENS_ICON_REWIND, .keys = {' ', SHIFT}},
    [ENS_DO_WALK] = {"Walk", ENS_ICON_WALK, {'f', SHIFT}, .run = ens_verb_walk},

    [ENS_DO_RUN] = {"Run the scenario", ENS_ICON_PLAY, {ENS_KEY_F1 + 4, 0}, .run = ens_verb_run},
    [ENS_DO_STEP] = {"Step one tick", ENS_ICON_STEP, {ENS_KEY_F1 + 5, 0}, LEVEL, ens_verb_run, true},
    [ENS_DO_RESET_RUN] = {"Reset the run", ENS_ICON_STOP, {ENS_KEY_F1 + 4, SHIFT}, .needs = A_RUN},

    [ENS_DO_BOARDS] = {"Panels in the scene", NO_ICON, {'b', CTRL}, .needs = NOTHING},
    [ENS_DO_RESET_LAYOUT] = {"Reset the layout", .icon = ENS_ICON_RESET},
    [ENS_DO_SHORTCUTS] =
        {"Shortcuts", ENS_ICON_KEYBOARD, {ENS_KEY_F1, 0}, NOTHING, ask, ENS_DIALOG_SHORTCUTS},
};
// clang-format on

/* There is one clock, and while a run is shown it is the run's. */
static ens_action_id meaning_of(ens_editor *editor, ens_action_id id) {
    bool may_differ = id == ENS_DO_PLAY || id == ENS_DO_REWIND || id == ENS_DO_CANCEL;
    if (!may_differ || !ens_is_on_trial(editor)) return id;
    return id == ENS_DO_PLAY ? ENS_DO_RUN : ENS_DO_RESET_RUN;
}

void ens_do(ens_editor *editor, ens_action_id id) {
    id = meaning_of(editor, id);
    const action *chosen = &actions[id];
    if (!is_met(editor, chosen->needs)) return;
    if (chosen->run) {
        chosen->run(editor, chosen->variant);
    } else {
        do_plainly(editor, id);
    }
}

static bool is_on(ens_editor *editor, ens_action_id id) {
    const action *shown = &actions[id];
    if (meaning_of(editor, id) == ENS_DO_RUN)
        return ens_trial_status_of(editor->trial).state == ENS_TRIAL_RUNNING;
    const bool *flag = switch_of(editor, id);
    if (flag) return *flag;
    if (shown->run == use_tool) return (int)ens_tools_mode(editor->tools) == shown->variant;
    if (shown->run == use_backdrop) {
        return (int)ens_workspace_backdrop(editor->workspace) == shown->variant;
    }
    if (id == ENS_DO_WALK) return editor->walking.walk || editor->walking.is_aiming;
    return id == ENS_DO_PREVIEW && ens_shows_preview(editor->workspace);
}

/* ---- Showing them ---- */

static const char *key_name(ens_ui *ui, int key) {
    static const char *const names[] = {"Esc",  "Enter",   "Tab",      "Backspace", "Delete",
                                        "Left", "Right",   "Up",       "Down",      "Home",
                                        "End",  "Page Up", "Page Down"};
    if (key >= ENS_KEY_F1) return ens_pass_text(ui, "F%d", key - ENS_KEY_F1 + 1);
    if (key >= ENS_KEY_ESCAPE) return names[key - ENS_KEY_ESCAPE];
    if (key == ' ') return "Space";
    return ens_pass_text(ui, "%c", ens_is_letter((char)key) ? key - 'a' + 'A' : key);
}

static const char *keys_text(ens_ui *ui, keystroke keys) {
    if (!keys.key) return NULL;
    return ens_pass_text(ui, "%s%s%s%s", keys.modifiers & ENS_CTRL ? "Ctrl+" : "",
                         keys.modifiers & ENS_ALT ? "Alt+" : "",
                         keys.modifiers & ENS_SHIFT ? "Shift+" : "", key_name(ui, keys.key));
}

void ens_action_item(ens_editor *editor, ens_ui *ui, ens_action_id id) {
    const action *shown = &actions[id];
    bool applies = is_met(editor, shown->needs);
    const char *label = shown->label;
    if (applies && (id == ENS_DO_UNDO || id == ENS_DO_REDO)) {
        const char *step = (id == ENS_DO_UNDO ? ens_undo_name : ens_redo_name)(editor->workspace);
        label = ens_pass_text(ui, "%s: %s", label, step);
    }
    /* A switch has its check mark where another has its icon. */
    ens_ui_item_options options = {.shortcut = keys_text(ui, shown->keys),
                                   .icon = switch_of(editor, id) ? NO_ICON : shown->icon,
                                   .is_checked = is_on(editor, id),
                                   .is_disabled = !applies};
    if (ens_ui_menu_item(ui, label, &options)) ens_do(editor, id);
}

void ens_action_button(ens_editor *editor, ens_ui *ui, ens_action_id id) {
    const action *shown = &actions[id];
    ens_ui_button_options options = {.icon = shown->icon,
                                     .is_on = is_on(editor, id),
                                     .icon_only = true,
                                     .shortcut = keys_text(ui, shown->keys)};
    if (options.icon == ENS_ICON_PLAY && options.is_on) options.icon = ENS_ICON_PAUSE;
    ens_ui_next_disabled(ui, !is_met(editor, shown->needs));
    if (ens_ui_button(ui, shown->label, &options)) ens_do(editor, id);
}

bool ens_action_offer(ens_editor *editor, ens_ui *ui, ens_action_id id) {
    const action *shown = &actions[id];
    ens_ui_button_options options = {.icon = shown->icon, .is_on = is_on(editor, id)};
    ens_ui_next_size(ui, ENS_UI_FILL, 0);
    bool is_pressed = ens_ui_button(ui, shown->label, &options);
    ens_ui_tooltip(ui, shown->label, keys_text(ui, shown->keys));
    return is_pressed;
}

void ens_take_shortcuts(ens_editor *editor, ens_ui *ui) {
    if (ens_ui_shortcut(ui, 'y', ENS_CTRL)) ens_do(editor, ENS_DO_REDO);
    for (int id = ENS_NO_ACTION + 1; id < ENS_ACTION_COUNT; id++) {
        keystroke keys = actions[id].keys;
        if (keys.key && ens_ui_shortcut(ui, keys.key, keys.modifiers)) {
            ens_do(editor, (ens_action_id)id);
        }
    }
}

static void list_shortcut(ens_ui *ui, const char *what, const char *how) {
    enum { WHAT_WIDTH = 166 };
    bool fits = WHAT_WIDTH + 8 + ens_ui_text_width(ui, how, NULL) <= ens_ui_width_ahead(ui);
    ens_ui_row(ui, &(ens_ui_box){.name = what, .height = fits ? 18 : 0});
    ens_ui_next_size(ui, WHAT_WIDTH, 0);
    ens_ui_label(ui, what, &(ens_ui_style){.color = ens_ui_theme_of(ui)->text_dim});
    (fits ? ens_ui_label : ens_ui_paragraph)(ui, how, NULL);
    ens_ui_end(ui);
}

static void list_gestures(ens_ui *ui) {
    static const char *const gestures[][2] = {
        {"Orbit", "Middle button, or Alt+left"},
        {"Pan", "The same with Shift"},
        {"Zoom to the pointer", "Wheel"},
        {"Fly", "Right button with W A S D Q E"},
        {"Change the speed of flight", "Wheel, while flying"},
        {"Look along an axis", "Click the compass"},
        {"Add to the selection", "Shift+click, or Shift and drag a box"},
        {"Place a row", "Drag while placing"},
        {"Snap to a vertex", "Hold V and drag"},
        {"Snap, or do not, for now", "Hold Ctrl"},
        {"Scale the other two axes", "Right button on a scale cube"},
        {"Drill into an ensemble", "Double click"},
    };
    ens_ui_heading(ui, "Mouse");
    for (size_t i = 0; i < ENS_COUNT(gestures); i++) {
        list_shortcut(ui, gestures[i][0], gestures[i][1]);
    }
}

static void list_keys(ens_ui *ui, const char *heading, ens_action_id first, ens_action_id end) {
    ens_ui_heading(ui, heading);
    for (size_t id = first; id < end; id++) {
        const char *keys = keys_text(ui, actions[id].keys);
        if (keys) list_shortcut(ui, actions[id].label, keys);
    }
}

void ens_list_shortcuts(ens_ui *ui, float width) {
    enum { THREE_COLUMNS = 960, COLUMN_HEIGHT = 570 };
    bool is_wide = width >= THREE_COLUMNS;
    (is_wide ? ens_ui_row : ens_ui_column)(ui,
                                           &(ens_ui_box){.height = is_wide ? COLUMN_HEIGHT : 0});
    ens_ui_box column = {
        .width = is_wide ? ENS_UI_FLEX(1.6F) : 0, .height = is_wide ? ENS_UI_FILL : 0, .gap = 1};
    ens_ui_column(ui, &column);
    list_gestures(ui);
    list_keys(ui, "Tools", ENS_DO_SELECT_TOOL, ENS_DO_FRAME_SELECTION);
    list_keys(ui, "Files", ENS_DO_NEW, ENS_DO_UNDO);
    ens_ui_end(ui);
    column.width = ENS_UI_FILL;
    ens_ui_column(ui, &column);
    list_keys(ui, "Editing", ENS_DO_UNDO, ENS_DO_TURN_LEFT);
    list_keys(ui, "Arranging", ENS_DO_TURN_LEFT, ENS_DO_SELECT_TOOL);
    ens_ui_end(ui);
    ens_ui_column(ui, &column);
    list_keys(ui, "Viewing", ENS_DO_FRAME_SELECTION, ENS_ACTION_COUNT);
    ens_ui_end(ui);
    ens_ui_end(ui);
}
