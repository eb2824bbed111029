/* The menu bar, menus and their items. */
#include "ui/context.h"

#define SHORTCUT_GAP 28.0F

void ens_ui_menu_bar(ens_ui *ui) {
    ens_ui_row(ui, &(ens_ui_box){.name = "Menu",
                                 .height = ui->theme.bar_height,
                                 .padding = 2,
                                 .gap = ENS_UI_NO_GAP,
                                 .background = ui->theme.window});
    ens_ui_space(ui, 2);
    ui->top->in_bar = true;
    ui->bar_menus = 0;
}

static bool has_moved(const ens_ui *ui) {
    return ui->has_event && ui->event.kind == ENS_EVENT_MOVE;
}

/* The way to a submenu may cross other items, which must not close it. */
static bool heads_for_submenu(const ens_ui *ui) {
    float dx = ui->event.dx / ui->scale, dy = fabsf(ui->event.dy) / ui->scale;
    return ui->popup_count > ui->top->popups && dx > 0 && dy < 2 * dx && dx < SHORTCUT_GAP;
}

static ens_ui_touch item(ens_ui *ui, const char *label, const ens_ui_item_options *options,
                         bool is_submenu, bool is_open) {
    const ens_ui_theme *theme = &ui->theme;
    float side = theme->control_height, shortcut = ens_ui_text_width(ui, options->shortcut, NULL);
    float width = side + theme->gap + ens_ui_text_width(ui, label, NULL) + SHORTCUT_GAP + shortcut +
                  theme->padding;
    ens_ui_id id = ens_ui_new_id(ui, label);
    if (options->is_disabled) ens_ui_next_disabled(ui, true);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){width, .fills_width = true}), rest = rect;
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    touch.clicked |= !touch.disabled && ui->acts.released_over == id;
    if (touch.hovered && has_moved(ui) && ui->top->in_menu && !heads_for_submenu(ui)) {
        if (!is_open) ens_ui_close_popups(ui, ui->top->popups);
        if (is_submenu) ens_ui_open_popup(ui, label);
        ui->focus = id;
        ui->shows_focus = false;
    }

    bool is_lit = is_open || (ui->shows_focus ? touch.focused : touch.hovered);
    ens_ui_color quiet = is_lit ? theme->text_on_accent : theme->text_dim;
    if (is_lit)
        ens_ui_fill(ui, rect, theme->radius,
                    is_open && !touch.hovered ? theme->button : theme->accent);
    ens_ui_draw_icon(ui, ens_ui_cut_left(&rest, side + theme->gap),
                     options->is_checked ? ENS_ICON_CHECK : options->icon, 0, quiet);
    if (is_submenu)
        ens_ui_draw_icon(ui, ens_ui_cut_right(&rest, side - theme->gap), ENS_ICON_CHEVRON_RIGHT, 0,
                         quiet);
    ens_ui_cut_right(&rest, theme->padding);
    ens_ui_draw_text(ui, ens_ui_cut_right(&rest, shortcut), options->shortcut,
                     &(ens_ui_style){.color = quiet});
    ens_ui_draw_text(ui, rest, label, &(ens_ui_style){.color = is_lit ? theme->text_on_accent : 0});
    ens_ui_record_bool(ui, is_submenu ? "menu" : "item", label, rect,
                       is_submenu ? is_open : options->is_checked);
    return touch;
}

bool ens_ui_menu_item(ens_ui *ui, const char *label, const ens_ui_item_options *options) {
    ens_ui_item_options chosen = options ? *options : (ens_ui_item_options){0};
    if (!item(ui, label, &chosen, false, false).clicked) return false;
    if (!ui->top->popups) return true;
    size_t kept = ui->top->popups - 1;
    while (kept && ui->popups[kept - 1].is_menu) kept--;
    ens_ui_close_popups(ui, kept);
    return true;
}

static bool submenu(ens_ui *ui, const char *label) {
    ens_ui_touch touch =
        item(ui, label, &(ens_ui_item_options){0}, true, ens_ui_popup_is_open(ui, label));
    bool by_key = ens_ui_take_key(ui, ui->last_id, ENS_KEY_RIGHT, 0);
    if (by_key) ens_ui_show_focus(ui);
    if (by_key || touch.pressed || touch.activated) ens_ui_open_popup(ui, label);
    ens_ui_rect anchor = ens_ui_inset(ui->last_rect, -2, -ui->theme.gap);
    return ens_ui_popup(
        ui, label, &(ens_ui_popup_options){.anchor = anchor, .is_beside = true, .is_menu = true});
}

bool ens_ui_menu(ens_ui *ui, const char *label) {
    if (ui->top->in_menu) return submenu(ui, label);
    const ens_ui_theme *theme = &ui->theme;
    bool in_bar = ui->top->in_bar;
    size_t number = in_bar ? ++ui->bar_menus : 0;
    ens_ui_id id = ens_ui_new_id(ui, label);
    ens_ui_rect rect = ens_ui_place(
        ui, (ens_ui_want){.width = ens_ui_text_width(ui, label, NULL) + 2 * theme->padding});
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, in_bar ? ENS_UI_IN_BAR : ENS_UI_FOCUSABLE);

    bool bar_is_open = ui->popup_count && ui->popups[0].bar_menu;
    bool is_asked =
        in_bar && ((bar_is_open && touch.hovered && has_moved(ui)) || ui->requests.menu == number);
    if (!touch.disabled && (touch.pressed || touch.activated || is_asked)) {
        ens_ui_open_popup(ui, label);
        if (touch.pressed) ui->captured = 0; /* the button may come up on an item */
        if (in_bar && ui->popup_count) ui->popups[0].bar_menu = number;
    }
    bool is_open = ens_ui_popup_is_open(ui, label);
    if (is_open || touch.hovered)
        ens_ui_fill(ui, rect, theme->radius, is_open ? theme->button : theme->hover);
    if (touch.shows_focus) ens_ui_focus_ring(ui, rect);
    ens_ui_draw_text(ui, rect, label, &(ens_ui_style){.align = ENS_UI_CENTER});
    ens_ui_record_bool(ui, "menu", label, rect, is_open);
    return ens_ui_popup(ui, label, &(ens_ui_popup_options){.anchor = rect, .is_menu = true});
}

bool ens_ui_context_menu(ens_ui *ui, const char *name) {
    ens_ui_rect rect = ui->last_rect;
    if (ui->acts.opens_context && ens_ui_pointer_in(ui, rect) && !ens_ui_is_disabled(ui)) {
        ui->acts.opens_context = false;
        ens_ui_open_popup(ui, name);
    } else if (ui->focus && ui->focus == ui->last_id && ens_ui_is_menu_key(ui)) {
        ens_ui_take(ui);
        ens_ui_show_focus(ui);
        ens_ui_open_popup_at(
            ui, name, (ens_ui_point){rect.x, rect.y + fminf(rect.height, ui->theme.bar_height)});
    }
    return ens_ui_popup(ui, name, &(ens_ui_popup_options){.at_pointer = true, .is_menu = true});
}
