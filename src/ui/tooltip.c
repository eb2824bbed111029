/* Tooltips. Of those that a pass asks for, the last is shown. */
#include "ui/context.h"

#include <string.h>

#define WIDEST 320.0F
#define POINTER_HEIGHT 16.0F

static void want(ens_ui *ui, ens_ui_id id, ens_ui_rect anchor, const char *text,
                 const char *shortcut) {
    if (!text || !*text || ui->captured || ui->drag.is_on) return;
    ui->tip.wanted = id;
    ui->tip.wanted_anchor = anchor;
    ui->tip.text = ens_arena_string(&ui->scratch, text);
    ui->tip.shortcut = ens_arena_string(&ui->scratch, shortcut);
}

void ens_ui_tooltip_for(ens_ui *ui, ens_ui_id id, bool hovered, const char *text,
                        const char *shortcut) {
    if (hovered)
        want(ui, id, (ens_ui_rect){ui->pointer.x, ui->pointer.y, 0, POINTER_HEIGHT}, text,
             shortcut);
}

void ens_ui_tooltip(ens_ui *ui, const char *text, const char *shortcut) {
    ens_ui_id id = ui->last_id;
    bool is_hovered = ens_ui_pointer_in(ui, ui->last_rect) && (!id || id == ui->hot);
    bool is_focused =
        id && id == ui->focus && ui->shows_focus && id != ui->typing && !ui->tip.wanted;
    if (!is_hovered && !is_focused) return;
    if (!id) id = ens_ui_part_id(ens_hash(&ui->last_rect, sizeof ui->last_rect, 0), 0);
    if (is_focused || ui->last_rect.height <= 2 * ui->theme.control_height) {
        ens_ui_rect anchor = ui->last_rect;
        if (!is_focused && anchor.width > WIDEST / 2) anchor.x = ui->pointer.x;
        want(ui, id, anchor, text, shortcut);
    } else {
        ens_ui_tooltip_for(ui, id, true, text, shortcut);
    }
}

void ens_ui_draw_note(ens_ui *ui, const char *kind, ens_ui_rect anchor, const char *text,
                      const char *shortcut) {
    const ens_ui_theme *theme = &ui->theme;
    float keys =
        shortcut && *shortcut ? ens_ui_text_width(ui, shortcut, NULL) + 1.5F * theme->padding : 0;
    float most = fminf(WIDEST, ui->screen.width - keys - 3 * theme->padding);
    float width = ceilf(fminf(ens_ui_text_width(ui, text, NULL), most));
    ens_ui_rect rect = {0, anchor.y + anchor.height + theme->gap, width + keys + 2 * theme->padding,
                        ens_ui_wrapped_height(ui, width, text, NULL) + 2 * theme->gap};
    if (rect.y + rect.height > ui->screen.height)
        rect.y = fmaxf(anchor.y - theme->gap - rect.height, 0);
    rect.x = ens_ui_snap(ui, ens_ui_clamp(anchor.x, 0, ui->screen.width - rect.width - theme->gap));
    rect.y = ens_ui_snap(ui, rect.y);

    ens_ui_layer(ui, NULL, ENS_UI_LEVEL_TOOLTIP, rect);
    ens_ui_draw_window(ui, rect, theme->window);
    ens_ui_record(ui, kind, text, rect, shortcut);
    ens_ui_rect inside = ens_ui_inset(rect, theme->padding, theme->gap);
    ens_ui_style dim =
        ens_ui_full_style(ui, &(ens_ui_style){.color = theme->text_dim, .align = ENS_UI_RIGHT});
    ens_ui_rect end = ens_ui_cut_right(&inside, keys);
    ens_ui_draw_text(ui, ens_ui_cut_top(&end, ens_ui_line_height(ui, &dim)), shortcut, &dim);
    ens_ui_draw_wrapped(ui, inside, text, NULL);
    ens_ui_end(ui);
}

void ens_ui_finish_tooltip(ens_ui *ui) {
    ens_ui_id wanted = ui->tip.wanted;
    ui->tip.wanted = 0;
    if (!ui->draws) return;
    if (ui->tip.was_shown) ui->tip.last_shown = ui->time;
    if (wanted != ui->tip.id) {
        /* Going straight from one to the next, there is no wait. */
        bool is_warm = ui->tip.last_shown > 0 &&
                       ui->time - ui->tip.last_shown < ui->theme.tooltip_delay / 2 &&
                       !ui->tip.is_dismissed;
        ui->tip.id = wanted;
        ui->tip.since = ui->time - (is_warm ? ui->theme.tooltip_delay : 0);
        ui->tip.is_dismissed = ui->tip.was_shown = false;
    }
    if (!ui->tip.was_shown) ui->tip.anchor = ui->tip.wanted_anchor;
    ui->tip.was_shown = false;
    if (!wanted || ui->tip.is_dismissed || !ui->tip.text) return;
    double wait = ui->tip.since + ui->theme.tooltip_delay - ui->time;
    if (wait > 1e-3) {
        ens_ui_wake_in(ui, wait);
        return;
    }
    ui->tip.was_shown = true;
    ens_ui_draw_note(ui, "tooltip", ui->tip.anchor, ui->tip.text, ui->tip.shortcut);
}
