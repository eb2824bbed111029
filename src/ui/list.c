#include "ui/list.h"

#include "base/math.h"
#include "ui/list_items.h"

#include <string.h>

/* The parts of a row, after the row itself. */
enum { FIRST_TOGGLE_PART = 1, ARROW_PART = FIRST_TOGGLE_PART + ENS_UI_MOST_TOGGLES };

typedef struct list_pass {
    ens_ui_items items;
    const ens_ui_list_desc *desc;
    const ens_ui_theme *theme;
    ens_ui_scrolled scrolled;
    float row_height;
    size_t drop_row;
} list_pass;

typedef struct row_layout {
    ens_ui_rect whole, arrow, text;
    ens_ui_rect toggles[ENS_UI_MOST_TOGGLES];
} row_layout;

static ens_ui_list_row fetch_row(const ens_ui_list_desc *desc, size_t index) {
    ens_ui_list_row row = {0};
    desc->row(desc->user, index, &row);
    if (!row.label) row.label = "";
    return row;
}

static ens_ui_item_name name_row(const void *desc, size_t index) {
    ens_ui_list_row row = fetch_row(desc, index);
    return (ens_ui_item_name){row.label, row.key};
}

static size_t row_at_height(const list_pass *list, float y) {
    double along = list->scrolled.offset + (y - list->scrolled.view.y);
    return along > 0 ? (size_t)(along / list->row_height) : 0;
}

static row_layout lay_out_row(const list_pass *list, size_t index, const ens_ui_list_row *row) {
    ens_ui_rect view = list->scrolled.view;
    float y = view.y + (float)((double)index * list->row_height - list->scrolled.offset);
    row_layout layout = {
        .whole = {view.x, ens_ui_snap(list->items.ui, y), view.width, list->row_height}};
    ens_ui_rect rest = ens_ui_inset(layout.whole, list->theme->gap, 0);
    for (size_t i = ENS_UI_MOST_TOGGLES; i-- > 0;) {
        if (row->toggles[i].label) layout.toggles[i] = ens_ui_cut_right(&rest, list->row_height);
    }
    if (list->desc->is_tree) {
        ens_ui_cut_left(&rest, fminf((float)row->depth * list->theme->indent, rest.width / 2));
        layout.arrow = ens_ui_cut_left(&rest, list->theme->icon_size + 2);
    } else {
        rest = ens_ui_inset(rest, list->theme->gap, 0);
    }
    layout.text = rest;
    return layout;
}

static void find_hovered(list_pass *list) {
    ens_ui_items *items = &list->items;
    if (!ens_ui_pointer_in(items->ui, list->scrolled.view)) return;
    ens_ui_point pointer = ens_ui_pointer(items->ui);
    size_t index = row_at_height(list, pointer.y);
    if (index >= items->count) return;
    items->hovered = index;
    ens_ui_list_row row = fetch_row(list->desc, index);
    row_layout layout = lay_out_row(list, index, &row);
    if (row.has_children && ens_ui_contains(layout.arrow, pointer))
        items->hovered_part = ARROW_PART;
    for (size_t i = 0; i < ENS_UI_MOST_TOGGLES; i++) {
        if (ens_ui_contains(layout.toggles[i], pointer))
            items->hovered_part = FIRST_TOGGLE_PART + i;
    }
}

/* ---- Keys ---- */

static size_t parent_row(const ens_ui_list_desc *desc, size_t index, size_t depth) {
    while (index-- > 0) {
        if (fetch_row(desc, index).depth < depth) return index;
    }
    return ENS_UI_NO_ROW;
}

static bool is_left_pending(const ens_ui *ui) {
    const ens_event *event = ens_ui_pending(ui);
    return event && event->kind == ENS_EVENT_KEY_DOWN &&
           (event->key == ENS_KEY_LEFT || event->key == ENS_PAD_LEFT);
}

static void move_sideways(list_pass *list) {
    ens_ui_items *items = &list->items;
    ens_ui_items_state *state = items->state;
    ens_ui_list_row row = fetch_row(list->desc, state->cursor);
    size_t toggle_count = 0;
    while (toggle_count < ENS_UI_MOST_TOGGLES && row.toggles[toggle_count].label) toggle_count++;
    if (state->cursor_part > toggle_count) state->cursor_part = toggle_count;

    bool can_open = row.has_children && !row.is_open && !state->cursor_part;
    if ((can_open || state->cursor_part < toggle_count) &&
        ens_ui_take_key(items->ui, items->id, ENS_KEY_RIGHT, 0)) {
        if (can_open) ens_ui_items_act(items, ENS_UI_LIST_OPEN, state->cursor);
        state->cursor_part += !can_open;
        ens_ui_show_focus(items->ui);
    } else if (state->cursor_part) {
        state->cursor_part -= ens_ui_take_key(items->ui, items->id, ENS_KEY_LEFT, 0);
    } else if (row.has_children && row.is_open) {
        if (ens_ui_take_key(items->ui, items->id, ENS_KEY_LEFT, 0)) {
            ens_ui_items_act(items, ENS_UI_LIST_CLOSE, state->cursor);
        }
    } else if (row.depth > 0 && is_left_pending(items->ui)) {
        ens_ui_items_move(items, ENS_KEY_LEFT, parent_row(list->desc, state->cursor, row.depth), 0);
    }
}

static void use_list_keys(list_pass *list) {
    ens_ui_items *items = &list->items;
    if (ens_ui_focused(items->ui) != items->id || items->count == 0) return;
    ens_ui_rect view = list->scrolled.view;
    size_t at = items->state->cursor, last = items->count - 1;
    size_t top = row_at_height(list, view.y + list->row_height / 2);
    size_t page = (size_t)fmaxf(1, view.height / list->row_height - 1);
    ens_ui_items_move(items, ENS_KEY_UP, at ? at - 1 : 0, top);
    ens_ui_items_move(items, ENS_KEY_DOWN, at + 1, top);
    ens_ui_items_move(items, ENS_KEY_PAGE_UP, at > page ? at - page : 0, top);
    ens_ui_items_move(items, ENS_KEY_PAGE_DOWN, last - at > page ? at + page : last, top);
    if (!list->desc->leaves_ends || ens_ui_focus_shows(items->ui)) {
        ens_ui_items_move(items, ENS_KEY_HOME, 0, top);
        ens_ui_items_move(items, ENS_KEY_END, last, top);
    }
    if (items->state->has_cursor) move_sideways(list);
    ens_ui_items_choose(items);
}

/* ---- Dropping ---- */

static void scroll_near_edges(list_pass *list) {
    ens_ui *ui = list->items.ui;
    ens_ui_rect view = list->scrolled.view;
    double *last_time = ENS_UI_STATE(ui, ens_ui_part_id(list->items.id, 0), double);
    double seconds = ens_clamp(ens_ui_time(ui) - *last_time, 0, 0.05);
    *last_time = ens_ui_time(ui);
    float y = ens_ui_pointer(ui).y, edge = list->row_height * 0.6F;
    double most = (double)list->items.count * list->row_height - view.height;
    int way = 0;
    if (y < view.y + edge && list->scrolled.offset > 0) way = -1;
    if (y > view.y + view.height - edge && list->scrolled.offset < most - 1) way = 1;
    if (way == 0) return;
    if (seconds > 0) ens_ui_scroll_to(ui, list->scrolled.offset + way * seconds * 400);
    ens_ui_wake_in(ui, 0);
}

static void take_drop(list_pass *list) {
    ens_ui_items *items = &list->items;
    ens_ui_drop drop = ens_ui_drop_in(items->ui, list->scrolled.view, items->drag_type);
    ens_ui_dragged_row dragged;
    if (!(drop.is_over || drop.dropped) || drop.size != sizeof dragged) return;
    memcpy(&dragged, drop.bytes, sizeof dragged);
    if (!drop.dropped) scroll_near_edges(list);
    if (dragged.index == items->hovered || !ens_ui_items_hold(items, dragged)) return;
    list->drop_row = items->hovered;
    if (!drop.dropped) return;
    ens_ui_items_act(items, ENS_UI_LIST_DROP, items->hovered);
    items->result.dragged = dragged.index;
}

/* ---- Drawing ---- */

static void show_toggles(const list_pass *list, size_t index, const ens_ui_list_row *row,
                         const row_layout *layout) {
    const ens_ui_items *items = &list->items;
    ens_ui *ui = items->ui;
    bool is_hovered = items->touch.hovered && items->hovered == index;
    bool has_cursor = items->touch.shows_focus && items->state->cursor == index;
    ens_ui_scope_named(ui, row->label);
    for (size_t i = 0; i < ENS_UI_MOST_TOGGLES; i++) {
        const ens_ui_row_toggle *toggle = &row->toggles[i];
        if (!toggle->label) continue;
        size_t part = FIRST_TOGGLE_PART + i;
        bool is_hot = is_hovered && items->hovered_part == part;
        ens_ui_rect rect = layout->toggles[i];
        if (toggle->is_on || is_hovered || has_cursor) {
            ens_ui_color color = toggle->is_on ? list->theme->text_dim : list->theme->text_faint;
            ens_ui_draw_icon(ui, rect, toggle->icon, list->theme->icon_size - 2,
                             is_hot ? list->theme->text : color);
        }
        if (has_cursor && items->state->cursor_part == part) {
            ens_ui_focus_ring(ui, ens_ui_inset(rect, 2, 2));
        }
        if (is_hot) {
            ens_ui_id id = ens_ui_part_id(ens_ui_part_id(items->id, index), part);
            ens_ui_tooltip_for(ui, id, true, toggle->label, NULL);
        }
        ens_ui_record_bool(ui, "toggle", toggle->label, rect, toggle->is_on);
    }
    if (row->has_children && list->desc->is_tree) {
        bool is_hot = is_hovered && items->hovered_part == ARROW_PART;
        ens_ui_draw_icon(ui, layout->arrow,
                         row->is_open ? ENS_ICON_CHEVRON_DOWN : ENS_ICON_CHEVRON_RIGHT, 0,
                         is_hot ? list->theme->text : list->theme->text_faint);
        ens_ui_record_bool(ui, "toggle", "Expand", layout->arrow, row->is_open);
    }
    ens_ui_end(ui);
}

/* True if any of it was cut short. */
static bool show_row_text(const list_pass *list, const ens_ui_list_row *row, ens_ui_rect rect) {
    ens_ui *ui = list->items.ui;
    const ens_ui_theme *theme = list->theme;
    if (row->icon) {
        ens_ui_color color = row->icon_color ? row->icon_color : theme->text_dim;
        ens_ui_draw_icon(ui, ens_ui_cut_left(&rect, theme->icon_size), row->icon, 0,
                         row->is_dim ? ens_ui_faded(color, 0.5F) : color);
        ens_ui_cut_left(&rect, theme->gap + 2);
    }
    ens_ui_style style = {.color = row->is_dim ? theme->text_faint : theme->text};
    if (ens_ui_draw_text(ui, rect, row->label, &style)) return true;
    if (!row->note || !row->note[0]) return false;
    float used = ens_ui_text_width(ui, row->label, &style) + theme->padding;
    if (rect.width - used < 3 * theme->padding) return true;
    ens_ui_cut_left(&rect, used);
    style = (ens_ui_style){.size = theme->small_size,
                           .color = row->is_selected ? theme->text_dim : theme->text_faint};
    return ens_ui_draw_text(ui, rect, row->note, &style);
}

static void show_row(const list_pass *list, size_t index) {
    const ens_ui_items *items = &list->items;
    ens_ui *ui = items->ui;
    const ens_ui_theme *theme = list->theme;
    ens_ui_list_row row = fetch_row(list->desc, index);
    row_layout layout = lay_out_row(list, index, &row);
    ens_ui_rect back = ens_ui_inset(layout.whole, 2, 0);
    bool is_hovered = items->touch.hovered && items->hovered == index;
    if (row.is_selected) ens_ui_fill(ui, back, theme->radius - 1, theme->selection);
    if (is_hovered) ens_ui_fill(ui, back, theme->radius - 1, theme->hover);
    bool is_cut = show_row_text(list, &row, layout.text);
    bool has_cursor = items->touch.shows_focus && items->state->has_cursor &&
                      items->state->cursor == index && !items->state->cursor_part;
    if (has_cursor || list->drop_row == index) {
        ens_ui_outline(ui, back, theme->radius - 1, 1, theme->focus);
    }
    /* The middle of the entry is then never on an arrow or a toggle. */
    ens_ui_record(ui, "row", row.label, layout.text, row.is_selected ? "selected" : "");
    if (row.has_children || row.toggles[0].label) show_toggles(list, index, &row, &layout);

    if (!is_hovered || items->hovered_part || !(row.tooltip || is_cut)) return;
    const char *tooltip = row.tooltip ? row.tooltip : row.label;
    if (!row.tooltip && row.note) {
        tooltip = ens_arena_format(ens_ui_scratch(ui), "%s\n%s", row.label, row.note);
    }
    if (tooltip) ens_ui_tooltip_for(ui, ens_ui_part_id(items->id, index), true, tooltip, NULL);
}

static void show_rows(const list_pass *list) {
    ens_ui *ui = list->items.ui;
    ens_ui_rect view = list->scrolled.view;
    ens_ui_rect seen = ens_ui_intersect(view, ens_ui_clip_rect(ui));
    if (ens_ui_is_empty(seen)) return;
    size_t last = row_at_height(list, seen.y + seen.height - 0.01F);
    for (size_t i = row_at_height(list, seen.y); i <= last && i < list->items.count; i++) {
        show_row(list, i);
    }
    if (list->items.count == 0) ens_ui_items_say_empty(ui, view, list->desc->empty);
    if (list->items.touch.shows_focus && !list->items.state->has_cursor) {
        ens_ui_outline(ui, view, list->theme->radius, 1, list->theme->focus);
    }
}

static ens_ui_list_result name_the_part(const list_pass *list) {
    ens_ui_list_result result = list->items.result;
    if (result.action != ENS_UI_LIST_TOGGLE) return result;
    if (result.toggle == ARROW_PART) {
        bool is_open = fetch_row(list->desc, result.index).is_open;
        result.action = is_open ? ENS_UI_LIST_CLOSE : ENS_UI_LIST_OPEN;
        result.toggle = 0;
    } else {
        result.toggle -= FIRST_TOGGLE_PART;
    }
    return result;
}

ens_ui_list_result ens_ui_list(ens_ui *ui, const char *name, const ens_ui_list_desc *desc) {
    list_pass list = {.items = {.ui = ui,
                                .count = desc->count,
                                .desc = desc,
                                .name = name_row,
                                .drag_type = desc->drag_type},
                      .desc = desc,
                      .theme = ens_ui_theme_of(ui),
                      .drop_row = ENS_UI_NO_ROW};
    ens_ui_items *items = &list.items;
    list.row_height = fmaxf(1, ens_ui_snap(ui, list.theme->row_height));
    list.scrolled = ens_ui_scroll(
        ui, name,
        &(ens_ui_scroll_options){.width = desc->width,
                                 .height = desc->height,
                                 .background = desc->background,
                                 .content_height = fmax(1, (double)desc->count * list.row_height),
                                 .follows_end = desc->follows_end});
    ens_ui_items_begin(items, desc->reveals, desc->reveal);
    use_list_keys(&list);
    items->touch = ens_ui_interact(ui, items->id, list.scrolled.view,
                                   desc->keeps_focus ? ENS_UI_KEEPS_FOCUS : ENS_UI_FOCUSABLE);
    find_hovered(&list);
    ens_ui_items_use(items);
    if (desc->drag_type) take_drop(&list);
    if (items->follows_cursor) {
        double top = (double)items->state->cursor * list.row_height;
        ens_ui_scroll_show(ui, top, top + list.row_height);
    }
    show_rows(&list);
    ens_ui_end(ui);
    return name_the_part(&list);
}
