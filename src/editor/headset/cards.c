/* The buttons under the palette, and the card that shows the controls. */
#include "editor/headset/inside.h"

#include "base/number.h"

static bool offer(ens_ui *ui, const char *label, ens_ui_icon icon, bool is_on) {
    ens_ui_next_size(ui, ENS_UI_FILL, 0);
    return ens_ui_button(ui, label, &(ens_ui_button_options){.icon = icon, .is_on = is_on});
}

static void show_scale(ens_editor *editor, ens_ui *ui) {
    double scale = editor->studio.room.scale.x;
    ens_number_text ratio = ens_number(round(10 * fmax(scale, 1 / scale)) / 10);
    if (scale >= 10) ratio = ens_number(round(scale));
    ens_ui_next_size(ui, ENS_UI_FILL, 0);
    ens_ui_label(
        ui,
        ens_pass_text(ui, "%s : %s", scale < 1 ? ratio.text : "1", scale < 1 ? "1" : ratio.text),
        &(ens_ui_style){.color = ens_ui_theme_of(ui)->text_dim, .icon = ENS_ICON_RULER});
}

void ens_build_wrist(ens_editor *editor, ens_ui *ui) {
    ens_wearer *wearer = &editor->wearer;
    ens_ui_column(ui, &(ens_ui_box){.name = "Wrist", .padding = 5, .gap = 4});
    ens_ui_row(ui, NULL);
    ens_action_button(editor, ui, ENS_DO_SAVE);
    ens_action_button(editor, ui, ENS_DO_DUPLICATE);
    ens_action_button(editor, ui, ENS_DO_DELETE);
    ens_action_button(editor, ui, ENS_DO_SNAP);
    show_scale(editor, ui);
    if (ens_ui_icon_button(ui, "Swap hands", ENS_ICON_REFRESH, NULL)) wearer->wants_swap = true;
    if (ens_ui_icon_button(ui, "Controls", ENS_ICON_HELP, NULL)) {
        wearer->shows_controls = !wearer->shows_controls;
    }
    ens_ui_end(ui);

    ens_ui_row(ui, NULL);
    if (offer(ui, "Tabletop", ENS_ICON_TERRAIN, false)) ens_go_to_table(editor);
    if (offer(ui, "Life size", ENS_ICON_WALK, ens_is_life_size(editor))) ens_go_life_size(editor);
    ens_ui_end(ui);
    ens_ui_row(ui, NULL);
    if (offer(ui, "Boards here", ENS_ICON_DOCK, false))
        ens_gather_boards(editor, editor->studio.head);
    if (offer(ui, "Leave VR", ENS_ICON_CLOSE, false)) wearer->wants_off = true;
    ens_ui_end(ui);
    ens_ui_end(ui);
}

static void list_controls(ens_ui *ui, const char *heading, const char *const (*rows)[2],
                          size_t count) {
    enum { CONTROL_WIDTH = 104, ROW_HEIGHT = 18 };
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_label(ui, heading, &(ens_ui_style){.font = ENS_UI_STRONG, .color = theme->accent_hover});
    for (size_t i = 0; i < count; i++) {
        ens_ui_row(ui, &(ens_ui_box){.height = ROW_HEIGHT});
        ens_ui_next_size(ui, CONTROL_WIDTH, 0);
        ens_ui_label(ui, rows[i][0], &(ens_ui_style){.color = theme->text_dim});
        ens_ui_label(ui, rows[i][1], NULL);
        ens_ui_end(ui);
    }
}

void ens_build_controls(ens_editor *editor, ens_ui *ui) {
    static const char *const pointing[][2] = {{"Trigger", "Click and drag"},
                                              {"Grip", "Grab a piece; twist to turn it"},
                                              {"Stick", "Scroll; push or turn what you hold"},
                                              {"Press the stick", "Tabletop or life size"},
                                              {"Lower, upper", "Menu, cancel"}};
    static const char *const other[][2] = {{"Trigger", "Hold to add to the selection"},
                                           {"Grip", "Drag the world"},
                                           {"Press the stick", "Bring the boards here"},
                                           {"Lower, upper", "Undo, redo"}};
    static const char *const both[][2] = {{"Stick forward", "Aim, and let go to teleport"},
                                          {"Stick sideways", "Turn around"},
                                          {"Both grips", "Scale and turn the world"}};
    ens_ui_column(ui, &(ens_ui_box){.name = "Controls", .padding = 10, .gap = 1});
    ens_ui_row(ui, NULL);
    ens_ui_label(ui, "Controls", &(ens_ui_style){.font = ENS_UI_STRONG, .icon = ENS_ICON_GAMEPAD});
    ens_ui_space(ui, ENS_UI_FILL);
    if (ens_ui_icon_button(ui, "Put away", ENS_ICON_CLOSE, NULL))
        editor->wearer.shows_controls = false;
    ens_ui_end(ui);
    list_controls(ui, "Pointing hand", pointing, ENS_COUNT(pointing));
    list_controls(ui, "Palette hand", other, ENS_COUNT(other));
    list_controls(ui, "Either hand", both, ENS_COUNT(both));
    ens_ui_end(ui);
}
