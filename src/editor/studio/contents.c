/* What is on each board: the window's own parts, with a little around them. */
#include "editor/studio/inside.h"

#include "editor/panels/captions.h"
#include "ui/keyboard.h"

enum { MENU_BAR_WIDTH = 384 };

static bool has_level(const ens_editor *editor) {
    return ens_workspace_state(editor->workspace) == ENS_LEVEL_OPEN;
}

bool ens_is_board_wanted(const ens_editor *editor, size_t board) {
    const ens_studio *studio = &editor->studio;
    if (editor->walking.walk) return false;
    /* What is on a hand would hide the arc that it throws. */
    const ens_wearer *wearer = &editor->wearer;
    if (studio->berths[board].is_pinned && wearer->arc.hand == &wearer->hands[ENS_OFF_HAND])
        return false;
    switch (board) {
    case ENS_BOARD_MENUS:
    case ENS_BOARD_STATUS: return true;
    case ENS_BOARD_PAGE: return !has_level(editor);
    case ENS_BOARD_DIALOG: return editor->documents.dialog != ENS_NO_DIALOG;
    case ENS_BOARD_KEYBOARD: return ens_typing_ui(studio) != NULL;
    case ENS_BOARD_WRIST: return wearer->is_on;
    case ENS_BOARD_CONTROLS: return wearer->is_on && wearer->shows_controls;
    default: return has_level(editor) && !studio->berths[board].is_put_away;
    }
}

static void begin_face(ens_ui *ui, const ens_board *board, ens_ui_color color) {
    ens_ui_next_rect(ui, board->face);
    ens_ui_column(ui, &(ens_ui_box){.gap = ENS_UI_NO_GAP, .background = color, .clips = true});
}

/* A gamepad that goes from board to board shows where it is by the rim. */
static void end_face(const ens_studio *studio, ens_ui *ui, const ens_board *board) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    bool is_lit = studio->uses_pad && studio->boards.focused == board && !ens_ui_focused(ui);
    ens_ui_outline(ui, board->face, 0, is_lit ? 3 : 1, is_lit ? theme->focus : theme->border);
    ens_ui_end(ui);
}

static void build_menus(ens_editor *editor, ens_ui *ui) {
    ens_ui_row(ui, &(ens_ui_box){.height = ENS_UI_FILL, .gap = ENS_UI_NO_GAP});
    ens_ui_next_size(ui, MENU_BAR_WIDTH, 0);
    ens_build_menu_bar(editor, ui);
    if (has_level(editor)) ens_build_toolbar(editor, ui);
    ens_ui_end(ui);
}

static void build_status(ens_editor *editor, ens_ui *ui) {
    ens_ui_row(ui, &(ens_ui_box){.height = ENS_UI_FILL, .padding = 3, .gap = 1});
    ens_build_status_line(editor, ui);
    ens_ui_scope_named(ui, "Boards");
    for (size_t i = 0; has_level(editor) && i < editor->dock.count; i++) {
        const ens_ui_panel *panel = &editor->dock.panels[i];
        ens_ui_badge badge = editor->dock.badges[i];
        ens_ui_button_options options = {.icon = badge.icon ? badge.icon : panel->icon,
                                         .color = badge.color,
                                         .icon_only = true,
                                         .is_on = ens_is_panel_shown(editor, i)};
        if (ens_ui_button(ui, panel->title, &options)) ens_toggle_panel(editor, i);
    }
    ens_ui_end(ui);
    ens_ui_end(ui);
}

static void build_panel(ens_editor *editor, size_t index, ens_ui *ui) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    const ens_ui_panel *panel = &editor->dock.panels[index];
    ens_ui_badge badge = editor->dock.badges[index];
    ens_ui_scope_named(ui, panel->title);
    ens_ui_rect body = editor->studio.items[ens_board_of(index)].face;
    ens_ui_rect title = ens_ui_cut_top(&body, theme->bar_height);
    ens_ui_next_rect(ui, body);
    ens_ui_column(ui, &(ens_ui_box){.gap = ENS_UI_NO_GAP, .clips = true});
    panel->build(editor, ui);
    ens_ui_end(ui);

    /* The title comes last, so that a gamepad does not enter at its button. */
    ens_ui_next_rect(ui, title);
    ens_ui_row(ui, &(ens_ui_box){.padding = 2, .background = theme->window});
    ens_ui_space(ui, 2);
    ens_ui_label(
        ui, badge.count ? ens_pass_text(ui, "%s (%zu)", panel->title, badge.count) : panel->title,
        &(ens_ui_style){.font = ENS_UI_STRONG,
                        .color = badge.color,
                        .icon = badge.icon ? badge.icon : panel->icon});
    ens_ui_space(ui, ENS_UI_FILL);
    if (ens_ui_icon_button(ui, "Put away", ENS_ICON_CLOSE, NULL)) ens_toggle_panel(editor, index);
    ens_ui_end(ui);
    ens_ui_end(ui);
}

static void build_context_menu(ens_editor *editor, ens_ui *ui) {
    if (editor->studio.opens_context_menu) ens_ui_open_popup(ui, "Selection");
    editor->studio.opens_context_menu = false;
    if (ens_ui_popup(ui, "Selection",
                     &(ens_ui_popup_options){.anchor = {0, 0, 1, 0}, .is_menu = true})) {
        ens_build_selection_menu(editor, ui);
        ens_ui_end(ui);
    }
}

static void build_framed(ens_editor *editor, size_t index, ens_ui *ui) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    const ens_board *board = &editor->studio.items[index];
    begin_face(ui, board, index < ENS_FIRST_PANEL_BOARD ? theme->window : theme->panel);
    switch (index) {
    case ENS_BOARD_MENUS: build_menus(editor, ui); break;
    case ENS_BOARD_STATUS: build_status(editor, ui); break;
    case ENS_BOARD_PAGE: ens_build_page(editor, ui); break;
    case ENS_BOARD_KEYBOARD: ens_ui_keyboard(ui, ens_typing_ui(&editor->studio)); break;
    case ENS_BOARD_WRIST: ens_build_wrist(editor, ui); break;
    case ENS_BOARD_CONTROLS: ens_build_controls(editor, ui); break;
    default: build_panel(editor, index - ENS_FIRST_PANEL_BOARD, ui);
    }
    end_face(&editor->studio, ui, board);
    if (index == ENS_BOARD_STATUS && has_level(editor)) {
        ens_draw_toast(editor, ui, (ens_ui_rect){0, 0, board->width, board->face.y});
    }
}

void ens_build_board(ens_editor *editor, size_t board, ens_ui *ui) {
    switch (board) {
    case ENS_BOARD_CONTEXT: build_context_menu(editor, ui); break;
    case ENS_BOARD_DIALOG: ens_build_dialogs(editor, ui); break;
    case ENS_BOARD_NOTICES:
        ens_ui_column(ui, &(ens_ui_box){.name = "Notices"});
        ens_build_notices(editor, ui);
        ens_ui_end(ui);
        break;
    default: build_framed(editor, board, ui);
    }
}
