/* The bar that is dragged to share out a row or a column. */
#include "ui/context.h"

#define SPLITTER_MARGIN 48.0F

bool ens_ui_splitter(ens_ui *ui, const char *label, float *size,
                     const ens_ui_splitter_options *options) {
    ens_ui_splitter_options chosen = options ? *options : (ens_ui_splitter_options){0};
    const ens_ui_nest *box = &ui->nests[ui->top->box];
    bool in_row = box->axis == ENS_UI_X;
    float thickness = ui->theme.splitter, old = *size;
    if (chosen.max == 0)
        chosen.max = (in_row ? box->inner.width : box->inner.height) - SPLITTER_MARGIN;

    ens_ui_id id = ens_ui_new_id(ui, label);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){thickness, thickness, !in_row, in_row});
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE | ENS_UI_KEEPS_FOCUS);
    float *start = ENS_UI_STATE(ui, id, float), sign = chosen.sizes_next ? -1.0F : 1.0F;
    if (touch.pressed) *start = *size;
    if (touch.cancelled) *size = *start;
    float wanted = NAN;
    if (touch.moved) {
        wanted = *start + sign * (in_row ? touch.pointer.x - touch.origin.x
                                         : touch.pointer.y - touch.origin.y);
    }
    /* With the gamepad, the four ways must be able to get past it. */
    bool has_arrows = ui->has_event && ui->event.key < ENS_PAD_LEFT;
    int back = in_row ? ENS_KEY_LEFT : ENS_KEY_UP, forth = in_row ? ENS_KEY_RIGHT : ENS_KEY_DOWN;
    float step = sign * ui->theme.control_height;
    if (ens_ui_take_key(ui, id, has_arrows ? back : ENS_PAD_PREVIOUS, 0)) wanted = *size - step;
    if (ens_ui_take_key(ui, id, has_arrows ? forth : ENS_PAD_NEXT, 0)) wanted = *size + step;
    if (!isnan(wanted)) *size = ens_ui_clamp(wanted, fmaxf(chosen.min, 1), chosen.max);

    bool is_lit = touch.hovered || touch.held;
    if (is_lit) ens_ui_set_cursor(ui, in_row ? ENS_CURSOR_RESIZE_X : ENS_CURSOR_RESIZE_Y);
    ens_ui_fill(ui, rect, 0, is_lit || touch.shows_focus ? ui->theme.accent : ui->theme.window);
    ens_ui_record_number(ui, "splitter", label, rect, *size);
    return *size != old;
}
