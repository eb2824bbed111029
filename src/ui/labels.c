/* Widgets that only show something, and property rows. */
#include "ui/context.h"

#include <string.h>

#define NATURAL_PARAGRAPH 360.0F
#define NARROWEST_LABEL 48.0F
#define WIDEST_LABEL 180.0F

static void one_line(ens_ui *ui, const char *kind, const char *text, const ens_ui_style *given) {
    ens_ui_style style = ens_ui_full_style(ui, given);
    ens_ui_want want = {ens_ui_text_width(ui, text, &style), ens_ui_line_height(ui, &style),
                        .fills_width = style.align != ENS_UI_LEFT};
    ens_ui_rect rect = ens_ui_place(ui, want);
    /* In a row that is too narrow, it ends where the row does. */
    const ens_ui_nest *box = &ui->nests[ui->top->box];
    float room = box->inner.x + box->inner.width - rect.x;
    if (box->axis == ENS_UI_X && room > 0 && room < rect.width) rect.width = room;
    if (ens_ui_draw_text(ui, rect, text, &style)) ens_ui_tooltip(ui, text, NULL);
    ens_ui_record(ui, kind, text, rect, NULL);
}

void ens_ui_label(ens_ui *ui, const char *text, const ens_ui_style *style) {
    one_line(ui, "label", text, style);
}

void ens_ui_heading(ens_ui *ui, const char *text) {
    one_line(ui, "heading", text,
             &(ens_ui_style){.font = ENS_UI_STRONG, .size = ui->theme.heading_size});
}

void ens_ui_paragraph(ens_ui *ui, const char *text, const ens_ui_style *style) {
    float natural = fminf(ens_ui_text_width(ui, text, style), NATURAL_PARAGRAPH);
    float ahead = ens_ui_width_ahead(ui);
    float height = ens_ui_wrapped_height(ui, ahead > 0 ? ahead : natural, text, style);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){natural, height, .fills_width = true});
    ens_ui_draw_wrapped(ui, rect, text, style);
    ens_ui_record(ui, "label", text, rect, NULL);
}

void ens_ui_separator(ens_ui *ui) {
    const ens_ui_theme *theme = &ui->theme;
    float room = 2 * theme->gap + 1;
    bool in_row = ui->nests[ui->top->box].axis == ENS_UI_X;
    ens_ui_rect rect =
        ens_ui_place(ui, (ens_ui_want){room, in_row ? 0 : room, .fills_width = !in_row});
    rect = in_row ? ens_ui_centered(rect, 1, rect.height - 2 * theme->gap)
                  : ens_ui_centered(rect, rect.width, 1);
    ens_ui_fill(ui, rect, 0, theme->border);
}

void ens_ui_progress(ens_ui *ui, const char *label, double fraction) {
    const ens_ui_theme *theme = &ui->theme;
    fraction = fmin(fmax(fraction, 0), 1);
    ens_ui_style style = {.size = theme->small_size, .align = ENS_UI_CENTER};
    ens_ui_want want = {ens_ui_text_width(ui, label, &style) + 2 * theme->padding,
                        theme->row_height - theme->gap, .fills_width = true};
    ens_ui_rect rect = ens_ui_place(ui, want), done = rect;
    done.width *= (float)fraction;
    ens_ui_fill(ui, rect, theme->radius, theme->field);
    ens_ui_clip(ui, done);
    ens_ui_fill(ui, rect, theme->radius, theme->accent);
    ens_ui_end(ui);
    ens_ui_draw_text(ui, ens_ui_inset(rect, theme->padding, 0), label, &style);
    ens_ui_record_number(ui, "progress", label, rect, fraction);
}

void ens_ui_image(ens_ui *ui, const char *label, ens_texture texture, float width, float height) {
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.width = width, .height = height});
    ens_ui_draw_image(ui, rect, texture, 0);
    ens_ui_record(ui, "image", label, rect, NULL);
}

void ens_ui_property(ens_ui *ui, const char *label, const ens_ui_property_options *options) {
    ens_ui_property_options chosen = options ? *options : (ens_ui_property_options){0};
    ens_ui_id id = ens_ui_new_id(ui, label);
    ens_ui_claim claim = ens_ui_take_claim(ui, ENS_UI_FILL, ENS_UI_FIT);
    ens_ui_nest *nest = ens_ui_open_box(ui, id, ENS_UI_X, claim, &(ens_ui_box){0});

    /* Measured on the outermost column that it lines up with, so indented rows line up too. */
    ens_ui_rect row = nest->inner, whole = row;
    for (const ens_ui_nest *around = nest - 1; around > ui->nests; around--) {
        if (!around->before) continue;
        float right = around->inner.x + around->inner.width;
        if (around->axis != ENS_UI_Y || right - (row.x + row.width) > 2 * ui->theme.padding) break;
        whole = around->inner;
        if (around->scroller || around->claim.is_placed) break;
    }
    float column = ens_ui_clamp(whole.width * ui->theme.label_share, NARROWEST_LABEL, WIDEST_LABEL);
    ens_ui_next_size(ui, fmaxf(column - (row.x - whole.x), NARROWEST_LABEL / 2), 0);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){0});
    rect.y = row.y; /* beside the first line of a tall row */
    ui->last_rect = rect;

    ens_ui_cut_left(&rect, chosen.indent);
    ens_ui_style style = {.color = chosen.color ? chosen.color : ui->theme.text_dim};
    bool is_cut = ens_ui_draw_text(ui, rect, label, &style);
    if (chosen.tooltip && *chosen.tooltip) {
        ens_ui_tooltip(ui, chosen.tooltip, is_cut ? label : NULL);
    } else if (is_cut) {
        ens_ui_tooltip(ui, label, NULL);
    }
    ens_ui_record(ui, "property", label, rect, NULL);
    ens_ui_name_nest(ui, label);
}
