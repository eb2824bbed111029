/* Puts the window together, and hands on the events that are no widget's. */
#include "editor/panels/panels.h"

#include "editor/panels/actions.h"

static const ens_ui_panel panels[ENS_PANEL_COUNT] = {
    [ENS_PANEL_PALETTE] = {"Palette", ENS_ICON_PALETTE, ens_build_palette, ENS_UI_DOCK_LEFT,
                           .share = 1.6F, .size = 284},
    [ENS_PANEL_OUTLINER] = {"Outliner", ENS_ICON_OUTLINE, ens_build_outliner,
                            .side = ENS_UI_DOCK_LEFT},
    [ENS_PANEL_INSPECTOR] = {"Inspector", ENS_ICON_TUNE, ens_build_inspector, ENS_UI_DOCK_RIGHT,
                             .size = 312},
    [ENS_PANEL_PROBLEMS] = {"Problems", ENS_ICON_SUCCESS, ens_build_problems, ENS_UI_DOCK_BOTTOM,
                            .starts_collapsed = true, .size = 124},
    [ENS_PANEL_LOG] = {"Log", ENS_ICON_CONSOLE, ens_build_log, ENS_UI_DOCK_BOTTOM, .is_tab = true},
    [ENS_PANEL_SCENARIOS] = {"Scenarios", ENS_ICON_FLAG, ens_build_scenarios, ENS_UI_DOCK_BOTTOM,
                             .is_tab = true},
    [ENS_PANEL_ANIMATION] = {"Animation", ENS_ICON_PLAY, ens_build_animation, ENS_UI_DOCK_BOTTOM,
                             .is_tab = true},
};

void ens_panels_make(ens_editor *editor) {
    editor->dock = ens_ui_dock_make(panels, ENS_PANEL_COUNT);
    editor->documents = ens_documents_make(editor->alloc);
    editor->palette = ens_palette_make(editor->alloc);
    editor->outliner = ens_outliner_make(editor->alloc);
    editor->inspector = ens_inspector_make(editor->alloc);
}

void ens_panels_free(ens_editor *editor) {
    ens_documents_free(&editor->documents);
    ens_palette_free(&editor->palette);
    ens_outliner_free(&editor->outliner);
    ens_inspector_free(&editor->inspector);
}

bool ens_is_narrow(const ens_editor *editor) {
    enum { ROOM_FOR_SIDES = 600 };
    return !editor->studio.is_open && ens_ui_screen_rect(editor->ui).width < ROOM_FOR_SIDES;
}

bool ens_is_panel_shown(const ens_editor *editor, size_t panel) {
    if (editor->studio.is_open) return !editor->studio.berths[ens_board_of(panel)].is_put_away;
    if (ens_is_narrow(editor)) return editor->drawers.open == panel + 1;
    return !editor->dock.places[panel].is_hidden;
}

void ens_toggle_panel(ens_editor *editor, size_t panel) {
    bool is_shown = ens_is_panel_shown(editor, panel);
    if (editor->studio.is_open) {
        ens_show_board(editor, ens_board_of(panel), !is_shown);
    } else if (ens_is_narrow(editor)) {
        editor->drawers.open = is_shown ? 0 : panel + 1;
    } else {
        (is_shown ? ens_ui_dock_hide : ens_ui_dock_show)(&editor->dock, panel);
    }
}

void ens_reset_layout(ens_editor *editor) {
    /* Always, since the menus' own board may be where the window does not show it. */
    ens_reset_boards(editor);
    editor->drawers = (ens_ui_drawers){0};
    if (!editor->studio.is_open && !ens_is_narrow(editor)) ens_ui_dock_reset(&editor->dock);
}

static bool has_level(const ens_editor *editor) {
    return ens_workspace_state(editor->workspace) == ENS_LEVEL_OPEN;
}

static void take_unused_event(ens_editor *editor, const ens_event *event) {
    if (!event) return;
    if (event->kind == ENS_EVENT_DROP) ens_take_dropped(editor, event->text);
    if (event->kind == ENS_EVENT_CLOSE) ens_leave_level(editor, ENS_TO_QUIT, NULL);
    editor->documents.disk_has_changed |= event->kind == ENS_EVENT_FILES_CHANGED;
}

void ens_build_page(ens_editor *editor, ens_ui *ui) {
    bool is_broken = ens_workspace_state(editor->workspace) == ENS_LEVEL_BROKEN;
    (is_broken ? ens_build_broken_page : ens_build_start_page)(editor, ui);
}

static void build_middle(void *editor, ens_ui *ui) {
    ens_build_notices(editor, ui);
    ens_build_viewport(editor, ui);
}

static void build_flat(ens_editor *editor, ens_ui *ui) {
    ens_ui_column(ui, &(ens_ui_box){.height = ENS_UI_FILL,
                                    .gap = ENS_UI_NO_GAP,
                                    .background = ens_ui_theme_of(ui)->window});
    ens_build_menu_bar(editor, ui);
    if (has_level(editor)) ens_build_toolbar(editor, ui);
    if (!has_level(editor)) {
        ens_build_page(editor, ui);
    } else if (ens_is_narrow(editor)) {
        ens_ui_drawers_build(ui, &editor->drawers, &editor->dock, build_middle, editor);
    } else {
        ens_ui_dock_build(ui, &editor->dock, build_middle, editor);
    }
    ens_build_status_line(editor, ui);
    ens_ui_end(ui);
    ens_build_dialogs(editor, ui);
}

static void build_behind_boards(ens_editor *editor, ens_ui *ui) {
    if (!has_level(editor)) {
        const ens_ui_color sky = 0x23272FFF, ground = 0x4A505CFF;
        ens_ui_gradient(ui, ens_ui_screen_rect(ui), sky, sky, ground, ground);
    } else if (editor->studio.is_worn) {
        ens_build_worn_view(editor, ui);
    } else {
        ens_build_viewport(editor, ui);
    }
}

void ens_build_window(ens_editor *editor, ens_ui *ui) {
    ens_workspace *workspace = editor->workspace;
    /* A reload would pull a drag's piece from under it, so it waits. */
    if (editor->documents.disk_has_changed && !ens_has_draft(workspace)) {
        editor->documents.disk_has_changed = false;
        ens_look_at_disk(workspace);
        ens_trial_look_at_disk(editor->trial);
    }

    if (ens_workspace_state(workspace) == ENS_LEVEL_OPEN) {
        editor->dock.badges[ENS_PANEL_PROBLEMS] = ens_problem_badge(editor, ui);
        editor->dock.badges[ENS_PANEL_SCENARIOS] = ens_scenario_badge(editor, ui);
    }
    (editor->studio.is_open ? build_behind_boards : build_flat)(editor, ui);
    if (!editor->walking.walk) ens_take_shortcuts(editor, ui);
    take_unused_event(editor, ens_ui_unused_event(ui));
}
