/* Drag and drop. */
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
