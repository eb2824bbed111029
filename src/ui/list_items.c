#include "ui/list_items.h"

#include "base/map.h"

#include <string.h>

static ens_ui_dragged_row item_at(const ens_ui_items *items, size_t index) {
    if (index >= items->count) return (ens_ui_dragged_row){ENS_UI_NO_ROW, 0};
    ens_ui_item_name name = items->name(items->desc, index);
    uint64_t key = name.key ? name.key : ens_hash(name.label, strlen(name.label), 0);
    return (ens_ui_dragged_row){index, key};
}

bool ens_ui_items_hold(const ens_ui_items *items, ens_ui_dragged_row item) {
    return item.index < items->count && item_at(items, item.index).key == item.key;
}

static void put_cursor(ens_ui_items *items, size_t index, bool keeps_anchor) {
    ens_ui_items_state *state = items->state;
    if (!keeps_anchor || !state->has_cursor) state->anchor = index;
    state->has_cursor = true;
    state->cursor = index;
}

void ens_ui_items_begin(ens_ui_items *items, bool reveals, size_t reveal) {
    items->id = ens_ui_new_id(items->ui, "items");
    items->hovered = ENS_UI_NO_ROW;
    ens_ui_items_state *state = ENS_UI_STATE(items->ui, items->id, ens_ui_items_state);
    items->state = state;
    if (reveals && reveal < items->count) {
        put_cursor(items, reveal, state->has_cursor && state->cursor == reveal);
        items->follows_cursor = true;
    }
    size_t last = items->count ? items->count - 1 : 0;
    if (items->count == 0) state->has_cursor = false;
    if (state->cursor > last) state->cursor = last;
    if (state->anchor > last) state->anchor = last;
}

void ens_ui_items_act(ens_ui_items *items, ens_ui_list_action action, size_t index) {
    items->result = (ens_ui_list_result){.action = action,
                                         .index = index,
                                         .anchor = items->state->anchor,
                                         .modifiers = ens_ui_modifiers(items->ui)};
}

void ens_ui_items_move(ens_ui_items *items, int key, size_t to, size_t start) {
    ens_ui_items_state *state = items->state;
    if (!state->has_cursor && key != ENS_KEY_HOME && key != ENS_KEY_END) to = start;
    if (to >= items->count || (state->has_cursor && to == state->cursor)) return;
    unsigned modifiers = ens_ui_modifiers(items->ui) & (ENS_SHIFT | ENS_CTRL);
    if (!ens_ui_take_key(items->ui, items->id, key, modifiers)) return;
    put_cursor(items, to, (modifiers & ENS_SHIFT) != 0);
    items->follows_cursor = true;
    ens_ui_show_focus(items->ui);
    if (modifiers != ENS_CTRL) ens_ui_items_act(items, ENS_UI_LIST_SELECT, to);
}

static void click_item(ens_ui_items *items) {
    ens_ui_items_state *state = items->state;
    ens_ui_dragged_row pressed = state->pressed;
    if (pressed.index == ENS_UI_NO_ROW) {
        ens_ui_items_act(items, ENS_UI_LIST_DESELECT, ENS_UI_NO_ROW);
        return;
    }
    if (!ens_ui_items_hold(items, pressed)) return;
    if (state->pressed_part) {
        ens_ui_items_act(items, ENS_UI_LIST_TOGGLE, pressed.index);
        items->result.toggle = state->pressed_part;
        return;
    }
    unsigned modifiers = ens_ui_modifiers(items->ui);
    bool is_double = items->touch.clicks == 2 && !modifiers && state->clicked.key == pressed.key;
    state->clicked = pressed;
    state->cursor_part = 0;
    put_cursor(items, pressed.index, (modifiers & ENS_SHIFT) != 0);
    ens_ui_items_act(items, is_double ? ENS_UI_LIST_ACTIVATE : ENS_UI_LIST_SELECT, pressed.index);
}

static void use_pointer(ens_ui_items *items) {
    ens_ui_items_state *state = items->state;
    const ens_ui_touch *touch = &items->touch;
    if (touch->pressed) {
        state->is_pressed = true;
        state->pressed = item_at(items, items->hovered);
        state->pressed_part = items->hovered_part;
    }
    if (!state->is_pressed) return;
    if (touch->held && touch->dragging && items->drag_type && !state->pressed_part) {
        state->is_pressed = false;
        if (!ens_ui_items_hold(items, state->pressed)) return;
        ens_ui_start_drag(items->ui, items->drag_type, &state->pressed, sizeof state->pressed,
                          items->name(items->desc, state->pressed.index).label);
    } else if (!touch->held) {
        state->is_pressed = false;
        bool is_same =
            items->hovered == state->pressed.index && items->hovered_part == state->pressed_part;
        if (touch->released && touch->clicked && is_same) click_item(items);
    }
}

static void use_context(ens_ui_items *items) {
    ens_ui_items_state *state = items->state;
    size_t index = items->hovered;
    if (items->touch.shows_focus) index = state->has_cursor ? state->cursor : ENS_UI_NO_ROW;
    if (index != ENS_UI_NO_ROW) put_cursor(items, index, false);
    ens_ui_items_act(items, ENS_UI_LIST_CONTEXT, index);
}

void ens_ui_items_use(ens_ui_items *items) {
    use_pointer(items);
    if (items->touch.context) use_context(items);
}

void ens_ui_items_choose(ens_ui_items *items) {
    ens_ui_items_state *state = items->state;
    if (!state->has_cursor) {
        ens_ui_items_move(items, ENS_KEY_ENTER, 0, 0);
    } else if (ens_ui_take_key(items->ui, items->id, ENS_KEY_ENTER, 0)) {
        ens_ui_items_act(items, state->cursor_part ? ENS_UI_LIST_TOGGLE : ENS_UI_LIST_ACTIVATE,
                         state->cursor);
        items->result.toggle = state->cursor_part;
    } else if (ens_ui_take_key(items->ui, items->id, ' ', 0)) {
        ens_ui_items_act(items, ENS_UI_LIST_SELECT, state->cursor);
        items->result.modifiers = ENS_CTRL;
    }
}

void ens_ui_items_say_empty(ens_ui *ui, ens_ui_rect view, const char *text) {
    if (!text) return;
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_style style = {.color = theme->text_faint, .align = ENS_UI_CENTER};
    view = ens_ui_inset(view, theme->padding, 0);
    float height = ens_ui_wrapped_height(ui, view.width, text, &style);
    float room = height + 4 * theme->padding;
    ens_ui_rect rect = ens_ui_cut_top(&view, room < view.height ? room : view.height);
    rect = ens_ui_centered(rect, rect.width, height);
    ens_ui_draw_wrapped(ui, rect, text, &style);
    ens_ui_record(ui, "label", text, rect, NULL);
}
