/* Buttons, toggles, tabs and sections. */
#include "ui/context.h"

#define CHECK_SIDE 16.0F
#define NARROWEST_DIALOG_BUTTON 76.0F

static ens_ui_color button_color(const ens_ui_theme *theme, const ens_ui_button_options *options,
                                 const ens_ui_touch *touch) {
    bool is_down = touch->held && touch->hovered;
    if (options->is_primary || options->is_on) {
        if (is_down) return theme->selection;
        return touch->hovered ? theme->accent_hover : theme->accent;
    }
    if (options->is_flat || options->icon_only) {
        if (is_down) return theme->field;
        return touch->hovered ? theme->hover : 0;
    }
    if (is_down) return theme->button_pressed;
    return touch->hovered ? theme->button_hover : theme->button;
}

bool ens_ui_button(ens_ui *ui, const char *label, const ens_ui_button_options *options) {
    const ens_ui_theme *theme = &ui->theme;
    ens_ui_button_options chosen = options ? *options : (ens_ui_button_options){0};
    ens_ui_style style = {.color = chosen.color, .align = ENS_UI_CENTER, .icon = chosen.icon};
    if (chosen.is_primary || chosen.is_on) style.color = theme->text_on_accent;
    float margin = chosen.is_flat ? theme->padding - 2 : theme->padding + 2;
    float width = chosen.icon_only ? theme->control_height
                                   : ens_ui_text_width(ui, label, &style) + 2 * margin;
    if (ens_ui_level_of(ui->top->depth) == ENS_UI_LEVEL_DIALOG && !chosen.icon_only &&
        !chosen.is_flat) {
        width = fmaxf(width, NARROWEST_DIALOG_BUTTON);
    }

    ens_ui_id id = ens_ui_new_id(ui, label);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.width = width});
    ens_ui_touch touch =
        ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE | (chosen.is_default ? ENS_UI_DEFAULT : 0));
    if (chosen.is_default && !touch.disabled && ui->requests.defaulted &&
        ui->requests.defaulted == ui->top->layer) {
        ui->requests.defaulted = 0;
        touch.clicked = true;
        ens_ui_again(ui);
    }

    ens_ui_fill(ui, rect, theme->radius, button_color(theme, &chosen, &touch));
    if (touch.shows_focus) ens_ui_focus_ring(ui, rect);
    bool is_cut = false;
    if (chosen.icon_only) {
        ens_ui_color quiet =
            touch.hovered ? theme->text : ens_ui_mix(theme->text, theme->text_dim, 0.5F);
        ens_ui_draw_icon(ui, rect, chosen.icon, 0, style.color ? style.color : quiet);
    } else {
        ens_ui_rect inside = ens_ui_inset(rect, theme->gap, 0);
        is_cut = ens_ui_draw_text(ui, inside, label, &style);
    }
    if (chosen.icon_only || chosen.shortcut || is_cut) ens_ui_tooltip(ui, label, chosen.shortcut);
    ens_ui_record_bool(ui, "button", label, rect, chosen.is_on);
    return touch.clicked;
}

bool ens_ui_icon_button(ens_ui *ui, const char *label, ens_ui_icon icon, const char *shortcut) {
    return ens_ui_button(
        ui, label, &(ens_ui_button_options){.icon = icon, .icon_only = true, .shortcut = shortcut});
}

bool ens_ui_icon_toggle(ens_ui *ui, const char *label, ens_ui_icon icon, const char *shortcut,
                        bool *value) {
    ens_ui_button_options options = {
        .icon = icon, .is_on = *value, .icon_only = true, .shortcut = shortcut};
    bool clicked = ens_ui_button(ui, label, &options);
    if (clicked) *value = !*value;
    return clicked;
}

bool ens_ui_toggle(ens_ui *ui, const char *label, bool *value,
                   const ens_ui_toggle_options *options) {
    const ens_ui_theme *theme = &ui->theme;
    ens_ui_toggle_options chosen = options ? *options : (ens_ui_toggle_options){0};
    float width =
        CHECK_SIDE + (chosen.hides_label ? 0 : theme->padding + ens_ui_text_width(ui, label, NULL));
    ens_ui_id id = ens_ui_new_id(ui, label);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.width = width}), rest = rect;
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    if (touch.clicked) *value = chosen.is_mixed || !*value;

    ens_ui_rect check = ens_ui_centered(ens_ui_cut_left(&rest, CHECK_SIDE), CHECK_SIDE, CHECK_SIDE);
    float radius = theme->radius - 1;
    if (*value || chosen.is_mixed) {
        ens_ui_fill(ui, check, radius, touch.hovered ? theme->accent_hover : theme->accent);
        ens_ui_draw_icon(ui, check, chosen.is_mixed ? ENS_ICON_MINUS : ENS_ICON_CHECK,
                         CHECK_SIDE - 2, theme->text_on_accent);
    } else {
        ens_ui_fill(ui, check, radius, touch.hovered ? theme->field_hover : theme->field);
        ens_ui_outline(ui, check, radius, 1,
                       touch.hovered ? theme->text_faint : theme->button_hover);
    }
    if (touch.shows_focus) ens_ui_focus_ring(ui, ens_ui_inset(check, -2, -2));
    ens_ui_cut_left(&rest, theme->padding);
    if (!chosen.hides_label && ens_ui_draw_text(ui, rest, label, NULL))
        ens_ui_tooltip(ui, label, NULL);
    if (chosen.is_mixed) {
        ens_ui_record(ui, "toggle", label, rect, "mixed");
    } else {
        ens_ui_record_bool(ui, "toggle", label, rect, *value);
    }
    return touch.clicked;
}

static void draw_tab(ens_ui *ui, ens_ui_rect rect, const char *label, bool is_current,
                     bool is_hovered) {
    const ens_ui_theme *theme = &ui->theme;
    if (is_hovered && !is_current)
        ens_ui_fill(ui, ens_ui_inset(rect, 0, 2), theme->radius, theme->hover);
    ens_ui_style style = {.color = is_current || is_hovered ? theme->text : theme->text_dim,
                          .align = ENS_UI_CENTER};
    if (ens_ui_draw_text(ui, ens_ui_inset(rect, theme->gap, 0), label, &style))
        ens_ui_tooltip(ui, label, NULL);
    ens_ui_record_bool(ui, "tab", label, rect, is_current);
    if (is_current) ens_ui_fill(ui, ens_ui_cut_bottom(&rect, 2), 0, theme->accent_hover);
}

bool ens_ui_tabs(ens_ui *ui, const char *name, const char *const *labels, size_t count,
                 size_t *current) {
    const ens_ui_theme *theme = &ui->theme;
    float margins = 3 * theme->padding, total = 0;
    for (size_t i = 0; i < count; i++) total += ens_ui_text_width(ui, labels[i], NULL) + margins;
    ens_ui_id id = ens_ui_new_id(ui, name);
    ens_ui_rect whole =
        ens_ui_place(ui, (ens_ui_want){total, theme->bar_height, .fills_width = true});
    ens_ui_touch bar = ens_ui_interact(ui, id, whole, ENS_UI_FOCUSABLE | ENS_UI_NO_PRESS);
    size_t old = *current;
    if (*current > 0 && ens_ui_take_key(ui, id, ENS_KEY_LEFT, 0)) --*current;
    if (*current + 1 < count && ens_ui_take_key(ui, id, ENS_KEY_RIGHT, 0)) ++*current;

    ens_ui_rect rest = whole, line = whole;
    ens_ui_fill(ui, ens_ui_cut_bottom(&line, 1), 0, theme->border);
    ens_ui_scope_named(ui, name);
    for (size_t i = 0; i < count; i++) {
        float width =
            (ens_ui_text_width(ui, labels[i], NULL) + margins) * fminf(whole.width / total, 1);
        ens_ui_rect rect = ens_ui_cut_left(&rest, width);
        ens_ui_touch touch = ens_ui_interact(ui, ens_ui_part_id(id, i), rect, 0);
        if (touch.pressed) *current = i;
        if (i == *current && bar.shows_focus) ui->last_id = id;
        draw_tab(ui, rect, labels[i], i == *current, touch.hovered);
        if (i == *current && bar.shows_focus) ens_ui_focus_ring(ui, rect);
    }
    ens_ui_end(ui);
    ui->last_rect = whole;
    ui->last_id = 0;
    return *current != old;
}

static void draw_header(ens_ui *ui, ens_ui_rect rect, const char *label, bool is_open,
                        const ens_ui_section_options *options) {
    const ens_ui_theme *theme = &ui->theme;
    ens_ui_draw_icon(ui, ens_ui_cut_left(&rect, theme->row_height),
                     is_open ? ENS_ICON_CHEVRON_DOWN : ENS_ICON_CHEVRON_RIGHT, 0, theme->text_dim);
    ens_ui_cut_right(&rect, options->action ? theme->control_height + 2 : theme->padding);
    ens_ui_style title = {.font = ENS_UI_STRONG, .icon = options->icon};
    ens_ui_draw_text(ui, rect, label, &title);
    if (!options->note) return;
    ens_ui_cut_left(&rect, ens_ui_text_width(ui, label, &title) + theme->padding);
    ens_ui_style note = {.size = theme->small_size,
                         .align = ENS_UI_RIGHT,
                         .color = options->note_color ? options->note_color : theme->text_dim};
    ens_ui_draw_text(ui, rect, options->note, &note);
}

bool ens_ui_section(ens_ui *ui, const char *label, const ens_ui_section_options *options) {
    const ens_ui_theme *theme = &ui->theme;
    ens_ui_section_options chosen = options ? *options : (ens_ui_section_options){0};
    ens_ui_id id = ens_ui_new_id(ui, label);
    enum { UNTOUCHED, OPENED, CLOSED } *choice = ens_ui_lasting_state(ui, id, sizeof *choice);
    bool is_open = *choice == UNTOUCHED ? !chosen.starts_closed : *choice == OPENED;

    float width = ens_ui_text_width(ui, label, NULL) + 3 * theme->control_height;
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){width, .fills_width = true});
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    if (touch.clicked) {
        is_open = !is_open;
        *choice = is_open ? OPENED : CLOSED;
    }
    ens_ui_fill(ui, rect, theme->radius, touch.hovered ? theme->button : theme->header);
    if (touch.shows_focus) ens_ui_focus_ring(ui, rect);
    draw_header(ui, rect, label, is_open, &chosen);
    ens_ui_record_bool(ui, "section", label, rect, is_open);

    if (chosen.action) {
        ens_ui_rect rest = rect;
        ens_ui_scope_named(ui, label);
        ens_ui_next_rect(ui, ens_ui_cut_right(&rest, theme->control_height));
        ens_ui_next_disabled(ui, touch.disabled);
        bool acted = ens_ui_icon_button(ui, chosen.action, chosen.action_icon, NULL);
        if (chosen.acted) *chosen.acted = acted;
        ens_ui_end(ui);
    }
    if (is_open) {
        ens_ui_next_disabled(ui, touch.disabled);
        ens_ui_claim claim = ens_ui_take_claim(ui, ENS_UI_FILL, ENS_UI_FIT);
        ens_ui_nest *nest = ens_ui_open_box(ui, id, ENS_UI_Y, claim, &(ens_ui_box){0});
        ens_ui_cut_left(&nest->inner, ens_ui_snap(ui, theme->padding));
        ens_ui_name_nest(ui, label);
    }
    ui->last_rect = rect;
    ui->last_id = id;
    return is_open;
}
