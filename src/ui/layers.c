/* What lies over the panels: layers, popups, floating panels and dialogs. */
#include "ui/context.h"

#define MARGIN 4.0F /* that a popup keeps from the screen's edges */
#define NARROWEST_MENU 160.0F
#define DIALOG_WIDTH 420.0F
#define SMALLEST_PANEL 96.0F
#define EDGE 5.0F

typedef struct layer_state {
    uint64_t order, pass;
} layer_state;

static ens_ui_depth depth_for(ens_ui *ui, ens_ui_id id, ens_ui_level level) {
    layer_state *state = ENS_UI_STATE(ui, id, layer_state);
    bool is_new = !state->order || state->pass + 1 < ui->pass;
    bool is_raised = level == ENS_UI_LEVEL_FLOATING && ui->acts.pressed_layer == id;
    if (is_new || (is_raised && state->order != ui->stamp)) state->order = ++ui->stamp;
    state->pass = ui->pass;
    return (uint64_t)level << 56 | state->order;
}

static ens_ui_nest *open_layer(ens_ui *ui, ens_ui_id id, const char *name, ens_ui_level level,
                               ens_ui_rect rect) {
    ens_ui_depth depth = depth_for(ui, id, level);
    ui->last_disabled = false;
    ens_ui_nest *nest =
        ens_ui_open_box(ui, id, ENS_UI_Y, (ens_ui_claim){.is_placed = true, .rect = rect},
                        &(ens_ui_box){.gap = ENS_UI_NO_GAP});
    nest->scope = nest->layer = nest->area = id;
    nest->depth = depth;
    nest->clip = ui->screen;
    nest->path = ens_ui_extend_path(ui, 0, name);
    nest->is_disabled = nest->in_menu = nest->in_bar = false;
    if (level != ENS_UI_LEVEL_POPUP) nest->popups = 0;
    ens_ui_block(ui, rect, ENS_UI_LAYER);
    return nest;
}

void ens_ui_layer(ens_ui *ui, const char *name, ens_ui_level level, ens_ui_rect rect) {
    open_layer(ui, ens_ui_part_id(ens_ui_new_id(ui, name), level), name, level, rect);
}

void ens_ui_draw_window(ens_ui *ui, ens_ui_rect rect, ens_ui_color color) {
    ens_ui_shadow(ui, rect);
    ens_ui_fill(ui, rect, ui->theme.window_radius, color);
    ens_ui_outline(ui, rect, ui->theme.window_radius, 1, ui->theme.border);
}

void ens_ui_settle_layers(ens_ui *ui) {
    ens_ui_depth before = ui->dialog_depth;
    ui->dialog = ui->dialog_depth = ui->dialogs = 0;
    for (size_t i = 0; i < ui->old_regions.count; i++) {
        const ens_ui_region *region = &ui->old_regions.items[i];
        if (ens_ui_level_of(region->depth) != ENS_UI_LEVEL_DIALOG) continue;
        if (region->senses & ENS_UI_LAYER) ui->dialogs++;
        if (region->depth <= ui->dialog_depth) continue;
        ui->dialog = region->layer;
        ui->dialog_depth = region->depth;
    }
    if (ui->dialog_depth > before) {
        ens_ui_close_popups(ui, 0);
        ui->drag.is_on = false;
    }
    if (ui->dialog_depth != before) ens_ui_again(ui);
    for (size_t i = 0; i < ui->popup_count; i++) {
        if (ui->popups[i].pass != ui->pass) ens_ui_close_popups(ui, i);
    }
}

/* ---- Popups --------------------------------------------------------------------------------- */

/* Not the id of the widget that opens it, which may have the same name. */
static ens_ui_id popup_id(const ens_ui *ui, const char *name) {
    return ens_ui_part_id(ens_ui_id_of(ui, name), UINT32_MAX);
}

void ens_ui_close_popups(ens_ui *ui, size_t kept) {
    if (kept >= ui->popup_count) return;
    ui->popup_count = kept;
    ens_ui_again(ui);
}

void ens_ui_open_popup_at(ens_ui *ui, const char *name, ens_ui_point origin) {
    ens_ui_id id = popup_id(ui, name);
    size_t level = ui->top->popups;
    if (level > ui->popup_count || level == ENS_UI_MOST_POPUPS || ens_ui_popup_is_open(ui, name))
        return;
    ui->popups[level] = (ens_ui_open){.id = id, .origin = origin, .pass = ui->pass};
    ui->popup_count = level + 1;
    ens_ui_again(ui);
}

void ens_ui_open_popup(ens_ui *ui, const char *name) {
    ens_ui_open_popup_at(ui, name, ui->pointer);
}

bool ens_ui_popup_is_open(const ens_ui *ui, const char *name) {
    size_t level = ui->top->popups;
    return level < ui->popup_count && ui->popups[level].id == popup_id(ui, name);
}

void ens_ui_close_popup(ens_ui *ui) {
    if (ui->top->popups) ens_ui_close_popups(ui, ui->top->popups - 1);
}

/* After the anchor along one axis, or before it where there is more room. It may shrink `*size`. */
static float beyond(float start, float length, float screen, float *size, bool may_shrink) {
    float after = screen - MARGIN - (start + length), before = start - MARGIN;
    bool goes_before = *size > after && before > after;
    float room = goes_before ? before : after;
    if (may_shrink && room > SMALLEST_PANEL) *size = fminf(*size, room);
    return goes_before ? start - *size : start + length;
}

static ens_ui_rect popup_rect(ens_ui *ui, const ens_ui_open *popup,
                              const ens_ui_popup_options *options) {
    const float *natural = ens_ui_measure_of(ui, popup->id)->natural;
    ens_ui_rect anchor = options->anchor, screen = ui->screen;
    if (anchor.x == 0 && anchor.y == 0 && anchor.width == 0) anchor = ui->last_rect;
    if (options->at_pointer) anchor = (ens_ui_rect){popup->origin.x, popup->origin.y, 1, 1};
    float width = options->width > 0
                      ? options->width
                      : fmaxf(natural[ENS_UI_X], options->is_menu ? NARROWEST_MENU : 1);
    float height = options->height > 0 ? options->height : fmaxf(natural[ENS_UI_Y], 1);
    ens_ui_rect rect = {anchor.x, anchor.y, fminf(width, screen.width - 2 * MARGIN),
                        fminf(height, screen.height - 2 * MARGIN)};
    if (options->is_beside || options->at_pointer) {
        rect.x = beyond(anchor.x, anchor.width, screen.width, &rect.width, false);
    }
    /* With no room beside its item, a submenu must not lie under the press that opens it. */
    bool is_outside = rect.x < -MARGIN || rect.x + rect.width > screen.width + MARGIN;
    if (!options->is_beside || is_outside) {
        rect.y = beyond(anchor.y - 2, anchor.height + 4, screen.height, &rect.height,
                        !options->at_pointer);
    }
    rect.x = ens_ui_snap(ui, ens_ui_clamp(rect.x, MARGIN, screen.width - MARGIN - rect.width));
    rect.y = ens_ui_snap(ui, ens_ui_clamp(rect.y, MARGIN, screen.height - MARGIN - rect.height));
    return rect;
}

/* Records the layer itself, outside its own path. */
static void record_layer(ens_ui *ui, const char *kind, const char *name, ens_ui_rect rect) {
    uint32_t path = ui->top->path;
    ui->top->path = 0;
    ens_ui_record(ui, kind, name, rect, NULL);
    ui->top->path = path;
}

/* Opens the scroll area that fills a window, so that one ens_ui_end closes both. */
static void open_body(ens_ui *ui, float padding, float gap) {
    ens_ui_scroll(ui, "", &(ens_ui_scroll_options){.padding = padding, .gap = gap});
    ens_ui_join_parent(ui);
}

bool ens_ui_popup(ens_ui *ui, const char *name, const ens_ui_popup_options *options) {
    if (!ens_ui_popup_is_open(ui, name)) return false;
    ens_ui_popup_options chosen = options ? *options : (ens_ui_popup_options){0};
    ens_ui_open *popup = &ui->popups[ui->top->popups];
    ens_ui_rect rect = popup_rect(ui, popup, &chosen);
    ens_ui_nest *nest = open_layer(ui, popup->id, name, ENS_UI_LEVEL_POPUP, rect);
    nest->is_watched = true;
    nest->in_menu = popup->is_menu = chosen.is_menu;
    nest->popups++;
    popup->pass = ui->pass;
    ens_ui_draw_window(ui, rect, ui->theme.popup);
    record_layer(ui, "popup", name, rect);
    float padding = chosen.is_menu ? ui->theme.gap : ui->theme.padding;
    open_body(ui, chosen.padding != 0 ? chosen.padding : padding,
              chosen.is_menu ? ENS_UI_NO_GAP : 0);
    return true;
}

/* ---- Floating panels and dialogs ------------------------------------------------------------ */

/* Whether its close button was pressed. */
static bool title_bar(ens_ui *ui, ens_ui_rect bar, const char *title, bool closes, float margin) {
    bool closed = false;
    if (closes) {
        ens_ui_rect end = ens_ui_cut_right(&bar, bar.height);
        ens_ui_rect rect = ens_ui_centered(end, ui->theme.row_height, ui->theme.row_height);
        bool is_stop = ens_ui_level_of(ui->top->depth) == ENS_UI_LEVEL_FLOATING;
        ens_ui_touch touch =
            ens_ui_interact(ui, ens_ui_new_id(ui, "Close"), rect, is_stop ? ENS_UI_FOCUSABLE : 0);
        if (touch.hovered) ens_ui_fill(ui, rect, ui->theme.radius, ui->theme.hover);
        if (touch.shows_focus) ens_ui_focus_ring(ui, rect);
        ens_ui_draw_icon(ui, rect, ENS_ICON_CLOSE, 0,
                         touch.hovered ? ui->theme.text : ui->theme.text_dim);
        ens_ui_record(ui, "button", "Close", rect, NULL);
        closed = touch.clicked;
    }
    ens_ui_cut_left(&bar, margin);
    ens_ui_draw_text(ui, bar, title, &(ens_ui_style){.font = ENS_UI_STRONG});
    return closed;
}

enum { LEFT = 1, RIGHT = 2, TOP = 4, BOTTOM = 8, ALL_SIDES = 15 };

static ens_ui_rect with_sides_moved(ens_ui_rect rect, unsigned sides, float dx, float dy) {
    if (sides == ALL_SIDES) return (ens_ui_rect){rect.x + dx, rect.y + dy, rect.width, rect.height};
    float right = rect.x + rect.width, bottom = rect.y + rect.height;
    if (sides & LEFT) rect.x = fminf(rect.x + dx, right - SMALLEST_PANEL);
    if (sides & TOP) rect.y = fminf(rect.y + dy, bottom - SMALLEST_PANEL);
    if (sides & RIGHT) right = fmaxf(right + dx, rect.x + SMALLEST_PANEL);
    if (sides & BOTTOM) bottom = fmaxf(bottom + dy, rect.y + SMALLEST_PANEL);
    return (ens_ui_rect){rect.x, rect.y, right - rect.x, bottom - rect.y};
}

static void grip(ens_ui *ui, ens_ui_rect handle, unsigned sides, ens_ui_rect shown,
                 ens_ui_rect *rect) {
    ens_ui_rect *start = ENS_UI_STATE(ui, ens_ui_part_id(ui->top->layer, 0), ens_ui_rect);
    ens_ui_touch touch =
        ens_ui_interact(ui, ens_ui_part_id(ui->top->layer, sides), handle, ENS_UI_KEEPS_FOCUS);
    if (touch.pressed) *start = shown;
    if (touch.cancelled) *rect = *start;
    if (touch.moved) {
        *rect = with_sides_moved(*start, sides, touch.pointer.x - touch.origin.x,
                                 touch.pointer.y - touch.origin.y);
    }
    if (sides == ALL_SIDES ? !touch.dragging : !touch.hovered && !touch.held) return;
    bool across = sides & (LEFT | RIGHT), down = sides & (TOP | BOTTOM);
    ens_ui_set_cursor(ui, across && down ? ENS_CURSOR_MOVE
                          : across       ? ENS_CURSOR_RESIZE_X
                                         : ENS_CURSOR_RESIZE_Y);
}

static void resize_grips(ens_ui *ui, ens_ui_rect shown, ens_ui_rect *rect) {
    static const unsigned all[] = {LEFT,       RIGHT,       TOP,           BOTTOM,
                                   LEFT | TOP, RIGHT | TOP, LEFT | BOTTOM, RIGHT | BOTTOM};
    for (size_t i = 0; i < ENS_COUNT(all); i++) {
        ens_ui_rect handle = ens_ui_inset(shown, 1 - EDGE, 1 - EDGE);
        float size = i < 4 ? EDGE : 3 * EDGE;
        if (all[i] & LEFT) handle = ens_ui_cut_left(&handle, size);
        if (all[i] & RIGHT) handle = ens_ui_cut_right(&handle, size);
        if (all[i] & TOP) handle = ens_ui_cut_top(&handle, size);
        if (all[i] & BOTTOM) handle = ens_ui_cut_bottom(&handle, size);
        grip(ui, handle, all[i], shown, rect);
    }
}

bool ens_ui_floating(ens_ui *ui, const char *title, ens_ui_rect *rect, bool *open) {
    if (open && !*open) return false;
    const ens_ui_theme *theme = &ui->theme;
    /* Enough of its title stays on the screen to bring it back by. */
    ens_ui_rect shown = {0, 0, ens_ui_clamp(rect->width, SMALLEST_PANEL, ui->screen.width),
                         ens_ui_clamp(rect->height, SMALLEST_PANEL, ui->screen.height)};
    shown.x =
        ens_ui_clamp(rect->x, SMALLEST_PANEL - shown.width, ui->screen.width - SMALLEST_PANEL);
    shown.y = ens_ui_clamp(rect->y, 0, ui->screen.height - theme->bar_height);

    ens_ui_layer(ui, title, ENS_UI_LEVEL_FLOATING, shown);
    shown = ui->top->claim.rect;
    ens_ui_rect body = shown, bar = ens_ui_cut_top(&body, theme->bar_height);
    ens_ui_draw_window(ui, shown, theme->panel);
    ens_ui_fill(ui, (ens_ui_rect){body.x, body.y - 1, body.width, 1}, 0, theme->border);
    grip(ui, bar, ALL_SIDES, shown, rect);
    record_layer(ui, "panel", title, bar);
    resize_grips(ui, shown, rect);
    if (title_bar(ui, bar, title, open != NULL, theme->padding) && open) *open = false;

    ens_ui_next_rect(ui, ens_ui_inset(body, 1, 1));
    ens_ui_column(ui, &(ens_ui_box){.clips = true});
    ens_ui_join_parent(ui);
    return true;
}

bool ens_ui_dialog(ens_ui *ui, const char *title, bool *open,
                   const ens_ui_dialog_options *options) {
    const ens_ui_theme *theme = &ui->theme;
    ens_ui_dialog_options chosen = options ? *options : (ens_ui_dialog_options){0};
    ens_ui_id id = ens_ui_part_id(ens_ui_id_of(ui, title), ENS_UI_LEVEL_DIALOG);
    if (open && *open && ui->requests.dismissed == id) {
        *open = false;
        ens_ui_again(ui);
    }
    if (open && !*open) return false;

    ens_ui_rect room = ens_ui_inset(ui->screen, theme->padding, theme->padding);
    float height = chosen.height > 0 ? chosen.height : ens_ui_measure_of(ui, id)->natural[ENS_UI_Y];
    ens_ui_rect rect =
        ens_ui_centered(room, fminf(chosen.width > 0 ? chosen.width : DIALOG_WIDTH, room.width),
                        fminf(height, room.height));
    rect.y = ens_ui_snap(ui, rect.y);
    open_layer(ui, id, title, ENS_UI_LEVEL_DIALOG, rect)->is_watched = true;
    ens_ui_fill(ui, ui->screen, 0, theme->backdrop);
    ens_ui_draw_window(ui, rect, theme->panel);
    record_layer(ui, "dialog", title, rect);

    float padding = 1.5F * theme->padding;
    ens_ui_want want = {.height = theme->bar_height + theme->padding, .fills_width = true};
    ens_ui_rect bar = ens_ui_place(ui, want);
    if (title_bar(ui, bar, title, open != NULL, padding) && open) *open = false;
    ens_ui_fill(ui, ens_ui_cut_bottom(&bar, 1), 0, theme->border);
    open_body(ui, padding, theme->padding);
    return true;
}
