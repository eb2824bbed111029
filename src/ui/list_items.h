/* What lists and grids share: a cursor, and what the pointer does to items that come and go. */
#ifndef ENS_UI_LIST_ITEMS_H
#define ENS_UI_LIST_ITEMS_H

#include "ui/list.h"
#include "ui/widget.h"

typedef struct ens_ui_items_state {
    bool has_cursor, is_pressed;
    size_t cursor, anchor;
    size_t cursor_part; /* 0: the item itself */
    ens_ui_dragged_row pressed, clicked;
    size_t pressed_part;
} ens_ui_items_state;

typedef struct ens_ui_item_name {
    const char *label;
    uint64_t key;
} ens_ui_item_name;

/* One pass over a list or a grid. */
typedef struct ens_ui_items {
    ens_ui *ui;
    ens_ui_id id;
    ens_ui_items_state *state;
    size_t count;
    const void *desc;
    ens_ui_item_name (*name)(const void *desc, size_t index);
    const char *drag_type;
    ens_ui_touch touch;
    size_t hovered, hovered_part; /* the item is ENS_UI_NO_ROW where there is none */
    bool follows_cursor;          /* it moved, and must be scrolled into view */
    ens_ui_list_result result;
} ens_ui_items;

/* Inside the scroll area. Fills in `id` and `state`, and keeps the cursor within the count. */
void ens_ui_items_begin(ens_ui_items *items, bool reveals, size_t reveal);

void ens_ui_items_act(ens_ui_items *items, ens_ui_list_action action, size_t index);

/* Whether the item is still where it was. */
bool ens_ui_items_hold(const ens_ui_items *items, ens_ui_dragged_row item);

/* Takes the key if it leads somewhere new, and moves the cursor there. So a key that leads past
 * the first or last item is left to move the focus. With no cursor, it leads to `start`. */
void ens_ui_items_move(ens_ui_items *items, int key, size_t to, size_t start);

/* Enter and Space, before the region is declared; then clicks, drags and the context, once `touch`
 * and `hovered` are known. Choosing a part gives ENS_UI_LIST_TOGGLE, with that part in `toggle`. */
void ens_ui_items_choose(ens_ui_items *items);
void ens_ui_items_use(ens_ui_items *items);

void ens_ui_items_say_empty(ens_ui *ui, ens_ui_rect view, const char *text);

#endif
