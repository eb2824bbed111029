/* Drag and drop, and the canvas. */
#include "base/text.h"
#include "ui/context.h"

#define NOTE_OFFSET 12.0F

void ens_ui_start_drag(ens_ui *ui, const char *type, const void *bytes, size_t size,
                       const char *label) {
    if (ui->drag.is_on || !ui->captured) return;
    ens_arena *arena = &ui->drag.arena;
    ens_arena_free(arena);
    ui->drag.type = ens_arena_string(arena, type ? type : "");
    ui->drag.label = ens_arena_string(arena, label ? label : "");
    ui->drag.bytes = ens_arena_text(arena, size ? bytes : "", size);
    ui->drag.size = size;
    ui->drag.is_on = ui->drag.type && ui->drag.label && ui->drag.bytes;
    if (!ui->drag.is_on) ui->out_of_memory = true;
}

bool ens_ui_drag_source(ens_ui *ui, const char *type, const void *bytes, size_t size,
                        const char *label) {
    if (ui->drag.is_on || !ui->has_dragged || !ui->captured || ui->captured != ui->last_id)
        return false;
    ens_ui_start_drag(ui, type, bytes, size, label);
    return ui->drag.is_on;
}

static bool is_dragging(const ens_ui *ui, const char *type) {
    return ui->drag.is_on && (!type || ens_same(type, ui->drag.type));
}

const void *ens_ui_dragged(const ens_ui *ui, const char *type) {
    return is_dragging(ui, type) ? ui->drag.bytes : NULL;
}

ens_ui_drop ens_ui_drop_in(ens_ui *ui, ens_ui_rect rect, const char *type) {
    if (!is_dragging(ui, type) || !ens_ui_pointer_in(ui, rect) || ens_ui_is_disabled(ui)) {
        return (ens_ui_drop){0};
    }
    if (ui->acts.drops) ui->drag.is_on = false; /* only one target gets it */
    return (ens_ui_drop){true, ui->acts.drops, ui->drag.bytes, ui->drag.size};
}

ens_ui_drop ens_ui_drop_target(ens_ui *ui, const char *type) {
    ens_ui_drop drop = ens_ui_drop_in(ui, ui->last_rect, type);
    if (drop.is_over) ens_ui_focus_ring(ui, ui->last_rect);
    return drop;
}

void ens_ui_finish_drag(ens_ui *ui) {
    if (ui->acts.drops) ui->drag.is_on = false;
    if (!ui->drag.is_on) return;
    ens_ui_set_cursor(ui, ENS_CURSOR_MOVE);
    ens_ui_rect anchor = {ui->pointer.x + NOTE_OFFSET, ui->pointer.y, 0, NOTE_OFFSET};
    if (*ui->drag.label) ens_ui_draw_note(ui, "drag", anchor, ui->drag.label, NULL);
}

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
        input.clicks = ui->event.kind == ENS_EVENT_PRESS ? ui->clicks : 0;
        state->has_pointer = true;
    } else if (state->has_pointer && !touch.held && ui->hot != id) {
        input.event = made_event(ui, state, ENS_EVENT_LEAVE);
        state->has_pointer = false;
        ens_ui_again(ui);
    }
    return input;
}
