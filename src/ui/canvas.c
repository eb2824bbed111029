/* An area whose events go to the app as they are. */
#include "ui/context.h"

typedef struct canvas_state {
    bool has_pointer;
    ens_event made;
} canvas_state;

static const ens_event *made_event(const ens_ui *ui, canvas_state *state, ens_event_kind kind) {
    state->made = (ens_event){.kind = kind,
                              .time = ui->time,
                              .x = ui->pointer.x * ui->scale,
                              .y = ui->pointer.y * ui->scale,
                              .modifiers = ui->modifiers};
    return &state->made;
}

ens_ui_canvas_input ens_ui_canvas(ens_ui *ui, const char *label) {
    ens_ui_id id = ens_ui_new_id(ui, label);
    canvas_state *state = ENS_UI_STATE(ui, id, canvas_state);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.fills_width = true, .fills_height = true});
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_RAW | ENS_UI_WHEEL);
    ens_ui_record(ui, "canvas", label, rect, NULL);
    float scale = ui->scale;
    ens_ui_canvas_input input = {.rect = rect,
                                 .pixels = {roundf(rect.x * scale), roundf(rect.y * scale),
                                            roundf(rect.width * scale),
                                            roundf(rect.height * scale)},
                                 .is_hovered = touch.hovered,
                                 .buttons = touch.held ? ui->raw_buttons : 0};
    if (touch.cancelled) {
        input.event = made_event(ui, state, ENS_EVENT_BLUR);
    } else if (ui->acts.raw == id && !touch.disabled) {
        input.event = &ui->event;
        state->has_pointer = true;
    } else if (state->has_pointer && !touch.held && ui->hot != id) {
        input.event = made_event(ui, state, ENS_EVENT_LEAVE);
        state->has_pointer = false;
        ens_ui_again(ui);
    }
    return input;
}
