/* The thumbnail grid of ui/list.h. */
#include "ui/list.h"

#include "ui/list_items.h"

#include <math.h>
#include <string.h>

typedef struct grid_pass {
    ens_ui_items items;
    const ens_ui_grid_desc *desc;
    const ens_ui_theme *theme;
    ens_ui_scrolled scrolled;
    size_t columns;
    float cell_width, cell_height, picture, caption;
} grid_pass;

/* Where a group lies. Start with {0} and step with next_block. */
typedef struct grid_block {
    size_t next_group;
    const char *heading;
    size_t first, count;
    double top, cells_top, bottom;
} grid_block;

static bool next_block(const grid_pass *grid, grid_block *block) {
    while (block->next_group < grid->desc->group_count) {
        const ens_ui_grid_group *group = &grid->desc->groups[block->next_group++];
        if (group->count == 0) continue;
        size_t lines = (group->count + grid->columns - 1) / grid->columns;
        block->heading = group->heading;
        block->first += block->count;
        block->count = group->count;
        block->top = block->bottom;
        block->cells_top =
            block->top + (group->heading ? grid->theme->control_height : grid->theme->gap);
        block->bottom = block->cells_top + (double)lines * grid->cell_height;
        return true;
    }
    return false;
}

static grid_block block_of(const grid_pass *grid, size_t index) {
    grid_block block = {0};
    while (next_block(grid, &block) && index >= block.first + block.count) continue;
    return block;
}

static ens_ui_grid_cell fetch_cell(const ens_ui_grid_desc *desc, size_t index) {
    ens_ui_grid_cell cell = {0};
    desc->cell(desc->user, index, &cell);
    if (!cell.label) cell.label = "";
    return cell;
}

static ens_ui_item_name name_cell(const void *desc, size_t index) {
    ens_ui_grid_cell cell = fetch_cell(desc, index);
    return (ens_ui_item_name){cell.label, cell.key};
}

static float height_on_screen(const grid_pass *grid, double y) {
    return ens_ui_snap(grid->items.ui, grid->scrolled.view.y + (float)(y - grid->scrolled.offset));
}

static double top_of_cell(const grid_pass *grid, const grid_block *block, size_t index) {
    size_t line = (index - block->first) / grid->columns;
    return block->cells_top + (double)line * grid->cell_height;
}

static ens_ui_rect cell_rect(const grid_pass *grid, const grid_block *block, size_t index) {
    size_t column = (index - block->first) % grid->columns;
    float x = grid->scrolled.view.x + grid->theme->gap + (float)column * grid->cell_width;
    return (ens_ui_rect){ens_ui_snap(grid->items.ui, x),
                         height_on_screen(grid, top_of_cell(grid, block, index)), grid->cell_width,
                         grid->cell_height};
}

static size_t cell_under_pointer(const grid_pass *grid) {
    ens_ui_rect view = grid->scrolled.view;
    if (!ens_ui_pointer_in(grid->items.ui, view)) return ENS_UI_NO_ROW;
    ens_ui_point pointer = ens_ui_pointer(grid->items.ui);
    double y = grid->scrolled.offset + (pointer.y - view.y);
    float column = (pointer.x - view.x - grid->theme->gap) / grid->cell_width;
    if (column < 0 || column >= (float)grid->columns) return ENS_UI_NO_ROW;
    for (grid_block block = {0}; next_block(grid, &block);) {
        if (y < block.cells_top || y >= block.bottom) continue;
        size_t line = (size_t)((y - block.cells_top) / grid->cell_height);
        size_t at = line * grid->columns + (size_t)column;
        return at < block.count ? block.first + at : ENS_UI_NO_ROW;
    }
    return ENS_UI_NO_ROW;
}

/* The cell in the same column of the next line, or of the line before; itself if there is none. */
static size_t step_a_line(const grid_pass *grid, size_t index, bool is_down) {
    grid_block block = block_of(grid, index);
    size_t column = (index - block.first) % grid->columns, line_start = index - column;
    size_t end = block.first + block.count;
    size_t neighbour = line_start - 1;
    if (is_down) neighbour = line_start + grid->columns < end ? line_start + grid->columns : end;
    if (neighbour >= grid->items.count) return index;
    block = block_of(grid, neighbour);
    size_t to = neighbour - (neighbour - block.first) % grid->columns + column;
    return to < block.first + block.count ? to : block.first + block.count - 1;
}

static void use_grid_keys(grid_pass *grid) {
    ens_ui_items *items = &grid->items;
    if (ens_ui_focused(items->ui) != items->id || items->count == 0) return;
    size_t at = items->state->cursor, above = at, below = at;
    grid_block block = block_of(grid, at);
    size_t column = (at - block.first) % grid->columns;
    if (column > 0) ens_ui_items_move(items, ENS_KEY_LEFT, at - 1, 0);
    if (column + 1 < grid->columns && at + 1 < block.first + block.count) {
        ens_ui_items_move(items, ENS_KEY_RIGHT, at + 1, 0);
    }
    ens_ui_items_move(items, ENS_KEY_UP, step_a_line(grid, at, false), 0);
    ens_ui_items_move(items, ENS_KEY_DOWN, step_a_line(grid, at, true), 0);
    for (int lines = (int)fmaxf(1, grid->scrolled.view.height / grid->cell_height); lines--;) {
        above = step_a_line(grid, above, false);
        below = step_a_line(grid, below, true);
    }
    ens_ui_items_move(items, ENS_KEY_PAGE_UP, above, 0);
    ens_ui_items_move(items, ENS_KEY_PAGE_DOWN, below, 0);
    ens_ui_items_move(items, ENS_KEY_HOME, 0, 0);
    ens_ui_items_move(items, ENS_KEY_END, items->count - 1, 0);
    ens_ui_items_choose(items);
}

/* The length of the first line: up to the last hyphen, slash or space that fits, if any does. */
static size_t first_line_of(ens_ui *ui, const char *text, float width, const ens_ui_style *style) {
    size_t length = strlen(text), fitting = length;
    if (ens_ui_text_width(ui, text, style) <= width) return length;
    for (size_t end = strcspn(text, "-_/ ") + 1; end < length;
         end += strcspn(text + end, "-_/ ") + 1) {
        const char *line = ens_arena_format(ens_ui_scratch(ui), "%.*s", (int)end, text);
        if (!line || (fitting < length && ens_ui_text_width(ui, line, style) > width)) break;
        fitting = end;
    }
    return fitting;
}

/* True if it is cut short. */
static bool draw_caption(const grid_pass *grid, ens_ui_rect rect, const char *text,
                         const ens_ui_style *style) {
    ens_ui *ui = grid->items.ui;
    if (!grid->desc->has_two_lines) return ens_ui_draw_text(ui, rect, text, style);
    size_t length = first_line_of(ui, text, rect.width, style);
    const char *first = ens_arena_format(ens_ui_scratch(ui), "%.*s", (int)length, text);
    bool is_cut = ens_ui_draw_text(ui, ens_ui_cut_top(&rect, rect.height / 2), first, style);
    return ens_ui_draw_text(ui, rect, text + length, style) || is_cut;
}

static void show_cell(const grid_pass *grid, size_t index, ens_ui_rect rect) {
    const ens_ui_items *items = &grid->items;
    ens_ui *ui = items->ui;
    const ens_ui_theme *theme = grid->theme;
    ens_ui_grid_cell cell = fetch_cell(grid->desc, index);
    bool is_hovered = items->touch.hovered && items->hovered == index;
    rect = ens_ui_inset(rect, 1, 1);
    if (cell.is_selected) ens_ui_fill(ui, rect, theme->radius, theme->selection);
    if (is_hovered) ens_ui_fill(ui, rect, theme->radius, theme->hover);
    if (items->touch.shows_focus && items->state->has_cursor && items->state->cursor == index) {
        ens_ui_outline(ui, rect, theme->radius, 1, theme->focus);
    }
    ens_ui_record(ui, "cell", cell.label, rect, cell.is_selected ? "selected" : "");

    rect = ens_ui_inset(rect, 2, 2);
    ens_ui_rect caption = ens_ui_cut_bottom(&rect, grid->caption);
    ens_ui_rect picture = ens_ui_centered(rect, grid->picture, grid->picture);
    ens_ui_fill(ui, picture, theme->radius, ens_ui_faded(theme->field, 0.7F));
    if (cell.has_texture) {
        ens_ui_draw_image(ui, picture, cell.texture, 0xFFFFFFFF);
    } else {
        ens_ui_draw_icon(ui, picture, cell.icon ? cell.icon : ENS_ICON_CUBE,
                         1.75F * theme->icon_size,
                         cell.icon_color ? cell.icon_color : theme->text_dim);
    }
    ens_ui_style style = {.size = theme->small_size,
                          .color = cell.is_selected || is_hovered ? theme->text : theme->text_dim,
                          .align = ENS_UI_CENTER};
    caption = ens_ui_inset(caption, -2, 0);
    bool is_cut = draw_caption(grid, caption, cell.caption ? cell.caption : cell.label, &style);
    if (is_hovered && (cell.tooltip || cell.caption || is_cut)) {
        ens_ui_tooltip_for(ui, ens_ui_part_id(items->id, index), true,
                           cell.tooltip ? cell.tooltip : cell.label, NULL);
    }
}

static void show_block(const grid_pass *grid, const grid_block *block, double from, double to) {
    const ens_ui_theme *theme = grid->theme;
    ens_ui_rect view = grid->scrolled.view;
    if (block->heading && block->cells_top > from) {
        ens_ui_rect rect = {view.x, height_on_screen(grid, block->top) + 2, view.width,
                            theme->control_height - 2};
        rect = ens_ui_inset(rect, theme->padding, 0);
        ens_ui_style style = {
            .font = ENS_UI_STRONG, .size = theme->small_size, .color = theme->text_dim};
        ens_ui_draw_text(grid->items.ui, rect, block->heading, &style);
        ens_ui_record(grid->items.ui, "label", block->heading, rect, NULL);
    }
    size_t line = (size_t)fmax(0, (from - block->cells_top) / grid->cell_height);
    for (size_t i = block->first + line * grid->columns; i < block->first + block->count; i++) {
        if (top_of_cell(grid, block, i) >= to) break;
        show_cell(grid, i, cell_rect(grid, block, i));
    }
}

static void show_blocks(const grid_pass *grid) {
    ens_ui *ui = grid->items.ui;
    ens_ui_rect view = grid->scrolled.view, seen = ens_ui_intersect(view, ens_ui_clip_rect(ui));
    if (ens_ui_is_empty(seen)) return;
    double from = grid->scrolled.offset + (seen.y - view.y), to = from + seen.height;
    for (grid_block block = {0}; next_block(grid, &block) && block.top < to;) {
        if (block.bottom > from) show_block(grid, &block, from, to);
    }
    if (grid->items.count == 0) ens_ui_items_say_empty(ui, view, grid->desc->empty);
    if (grid->items.touch.shows_focus && !grid->items.state->has_cursor) {
        ens_ui_outline(ui, view, grid->theme->radius, 1, grid->theme->focus);
    }
}

/* Room for a scroll bar is always left, so that the cells' size does not depend on their height. */
static void size_cells(grid_pass *grid) {
    ens_ui *ui = grid->items.ui;
    const ens_ui_theme *theme = grid->theme;
    float least = grid->desc->cell_width > 0 ? fmaxf(grid->desc->cell_width, 16) : 72;
    float width = grid->desc->width > 0 ? grid->desc->width : ens_ui_width_ahead(ui);
    width = fmaxf(width - theme->gap - theme->scroll_bar, least);
    grid->columns = (size_t)(width / least);
    grid->cell_width = width / (float)grid->columns;
    grid->caption = grid->desc->has_two_lines
                        ? 2 * ens_ui_snap(ui, theme->small_size + 2)
                        : ens_ui_snap(ui, theme->small_size * theme->line_spacing + 2);
    grid->picture = ens_ui_snap(ui, grid->cell_width - 8);
    grid->cell_height = ens_ui_snap(ui, grid->picture + grid->caption + 8);
}

ens_ui_list_result ens_ui_grid(ens_ui *ui, const char *name, const ens_ui_grid_desc *desc) {
    grid_pass grid = {
        .items = {.ui = ui, .desc = desc, .name = name_cell, .drag_type = desc->drag_type},
        .desc = desc,
        .theme = ens_ui_theme_of(ui)};
    ens_ui_items *items = &grid.items;
    size_cells(&grid);
    grid_block last = block_of(&grid, SIZE_MAX);
    items->count = last.first + last.count;
    grid.scrolled =
        ens_ui_scroll(ui, name,
                      &(ens_ui_scroll_options){.width = desc->width,
                                               .height = desc->height,
                                               .background = desc->background,
                                               .content_height = last.bottom + grid.theme->gap});
    ens_ui_items_begin(items, desc->reveals, desc->reveal);
    use_grid_keys(&grid);
    items->touch = ens_ui_interact(ui, items->id, grid.scrolled.view, ENS_UI_FOCUSABLE);
    items->hovered = cell_under_pointer(&grid);
    ens_ui_items_use(items);
    if (items->follows_cursor) {
        size_t cursor = items->state->cursor;
        grid_block block = block_of(&grid, cursor);
        double top = top_of_cell(&grid, &block, cursor);
        ens_ui_scroll_show(ui, cursor - block.first < grid.columns ? block.top : top,
                           top + grid.cell_height);
    }
    show_blocks(&grid);
    ens_ui_end(ui);
    return items->result.index == ENS_UI_NO_ROW ? (ens_ui_list_result){0} : items->result;
}
