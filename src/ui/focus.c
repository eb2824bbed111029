/* The focus, and the keys that move it. */
#include "ui/context.h"

/* 0 with no dialog or popup. */
static ens_ui_id key_layer(const ens_ui *ui) {
    return ui->popup_count ? ui->popups[ui->popup_count - 1].id : ui->dialog;
}

int ens_ui_plain_key(int key) {
    switch (key) {
    case ENS_PAD_LEFT: return ENS_KEY_LEFT;
    case ENS_PAD_RIGHT: return ENS_KEY_RIGHT;
    case ENS_PAD_UP: return ENS_KEY_UP;
    case ENS_PAD_DOWN: return ENS_KEY_DOWN;
    case ENS_PAD_ACCEPT: return ENS_KEY_ENTER;
    case ENS_PAD_BACK: return ENS_KEY_ESCAPE;
    default: return key;
    }
}

void ens_ui_focus(ens_ui *ui, ens_ui_id id) {
    ui->starts_typing = id == ui->typing ? 0 : id;
    ui->focus_pass = ui->pass;
    if (ui->focus != id || !ui->in_frame) ens_ui_again(ui);
    ui->reveals_focus |= ui->focus != id;
    ui->focus = id;
}

void ens_ui_next_focus(ens_ui *ui) {
    ui->next_focus = true;
}

ens_ui_id ens_ui_focused(const ens_ui *ui) {
    return ui->focus;
}

bool ens_ui_focus_shows(const ens_ui *ui) {
    return ui->shows_focus;
}

void ens_ui_show_focus(ens_ui *ui) {
    ui->shows_focus = true;
}

bool ens_ui_take_key(ens_ui *ui, ens_ui_id id, int key, unsigned modifiers) {
    const ens_event *event = ens_ui_pending(ui);
    if (!event || event->kind != ENS_EVENT_KEY_DOWN || event->modifiers != modifiers) return false;
    if (event->key != key && ens_ui_plain_key(event->key) != key) return false;
    ens_ui_id layer = key_layer(ui) ? key_layer(ui) : ui->focus_layer;
    if (id ? id != ui->focus : layer != ui->top->layer) return false;
    if (event->key >= ENS_PAD_LEFT) ui->shows_focus = true;
    ui->is_taken = true;
    return true;
}

/* ---- Traversal ------------------------------------------------------------------------------ */

static bool is_stop(const ens_ui *ui, const ens_ui_region *region) {
    ens_ui_id layer = key_layer(ui);
    return (region->senses & (ENS_UI_FOCUSABLE | ENS_UI_NO_TAB)) == ENS_UI_FOCUSABLE &&
           (!layer || region->layer == layer) && !ens_ui_is_empty(region->rect);
}

static const ens_ui_region *next_in_order(const ens_ui *ui, bool backwards) {
    const ens_ui_region *regions = ui->old_regions.items, *from = ens_ui_region_of(ui, ui->focus);
    size_t count = ui->old_regions.count;
    size_t at = from ? (size_t)(from - regions) : backwards ? 0 : count - 1;
    for (size_t i = 0; i < count; i++) {
        at = (at + (backwards ? count - 1 : 1)) % count;
        if (is_stop(ui, &regions[at])) return &regions[at];
    }
    return NULL;
}

/* Turned, so that the way to go is to the right. */
static ens_ui_rect facing(ens_ui_rect rect, int key) {
    if (key == ENS_KEY_UP || key == ENS_KEY_DOWN)
        rect = (ens_ui_rect){rect.y, rect.x, rect.height, rect.width};
    if (key == ENS_KEY_LEFT || key == ENS_KEY_UP) rect.x = -rect.x - rect.width;
    return rect;
}

static const ens_ui_region *next_towards(const ens_ui *ui, int key) {
    const ens_ui_region *from = ens_ui_region_of(ui, ui->focus), *best = NULL;
    if (!from) return next_in_order(ui, key == ENS_KEY_UP || key == ENS_KEY_LEFT);
    ens_ui_rect start = facing(from->rect, key);
    float least = INFINITY;
    for (size_t i = 0; i < ui->old_regions.count; i++) {
        const ens_ui_region *region = &ui->old_regions.items[i];
        /* What is scrolled out of view is reached only from its own area. */
        if (!is_stop(ui, region) ||
            (ens_ui_is_empty(region->visible) && region->area != from->area))
            continue;
        ens_ui_rect rect = facing(region->rect, key);
        float ahead = rect.x - (start.x + start.width);
        if (region == from || ahead < -2) continue;
        float aside =
            fmaxf(fmaxf(rect.y - (start.y + start.height), start.y - (rect.y + rect.height)), -1) +
            1;
        bool is_sideways = key == ENS_KEY_LEFT || key == ENS_KEY_RIGHT;
        float cost = ahead + aside * (is_sideways ? 8 : 0.1F) + fabsf(rect.y - start.y) / 100;
        if (is_sideways && aside > 0) cost += 1000; /* its own row comes first */
        if (region->area != from->area) cost += is_sideways ? 100 : 1000;
        if (!is_sideways && region->area != from->area) cost += 4 * aside;
        if (cost < least) {
            least = cost;
            best = region;
        }
    }
    return best;
}

static bool move_focus(ens_ui *ui, const ens_ui_region *to, bool starts_typing) {
    if (to) {
        ens_ui_focus(ui, to->id);
        ui->reveals_focus = true;
        if (!starts_typing) ui->starts_typing = 0;
    }
    ui->shows_focus = ui->focus != 0;
    return ui->focus != 0;
}

static bool use_arrow(ens_ui *ui, int key) {
    const ens_ui_open *popup = ui->popup_count ? &ui->popups[ui->popup_count - 1] : NULL;
    if (!popup || !popup->is_menu) return move_focus(ui, next_towards(ui, key), false);
    if (key == ENS_KEY_UP || key == ENS_KEY_DOWN) {
        return move_focus(ui, next_in_order(ui, key == ENS_KEY_UP), false);
    }
    ui->shows_focus = true;
    size_t menu = ui->popups[0].bar_menu, count = ui->bar_menus;
    if (key == ENS_KEY_LEFT && ui->popup_count > 1 && popup[-1].is_menu) {
        ens_ui_close_popups(ui, ui->popup_count - 1);
    } else if (menu && count) {
        ui->next_requests.menu = (menu + (key == ENS_KEY_LEFT ? count - 2 : 0)) % count + 1;
    }
    return true;
}

static bool is_function_key(int key) {
    return key >= ENS_KEY_F1 && key < ENS_KEY_F1 + 12;
}

static bool use_while_typing(ens_ui *ui) {
    int key = ui->event.key;
    if (key == ENS_PAD_ACCEPT) ui->ending = ENS_UI_ENTERS;
    if (key == ENS_PAD_BACK) ui->ending = ENS_UI_CANCELS;
    /* Ctrl with Alt is how some keyboards type their third characters. */
    bool is_command = (ui->modifiers & (ENS_CTRL | ENS_ALT)) == ENS_CTRL && key != ENS_KEY_MODIFIER;
    if (ens_ui_is_modal(ui) || !(is_command || is_function_key(key))) return true;
    ui->ending = ENS_UI_COMMITS;
    return false;
}

bool ens_ui_use_spare_key(ens_ui *ui) {
    int key = ens_ui_plain_key(ui->event.key);
    unsigned modifiers = ui->event.modifiers;
    bool is_pad = ui->event.key >= ENS_PAD_LEFT, is_modal = ens_ui_is_modal(ui);
    if (ui->captured || ui->drag.is_on) return true;

    if ((key == ENS_KEY_TAB && !(modifiers & ~(unsigned)ENS_SHIFT)) || key == ENS_PAD_NEXT ||
        key == ENS_PAD_PREVIOUS) {
        bool backwards = modifiers || key == ENS_PAD_PREVIOUS;
        if (ui->typing) ui->ending = ENS_UI_COMMITS;
        if (move_focus(ui, next_in_order(ui, backwards), !is_pad)) return true;
    }
    bool is_arrow = key >= ENS_KEY_LEFT && key <= ENS_KEY_DOWN && !modifiers;
    if (is_arrow && (is_pad || (!ui->typing && (is_modal || (ui->focus && ui->shows_focus))))) {
        if (use_arrow(ui, key)) return true;
    }
    if (ui->typing) return use_while_typing(ui);

    if (key == ENS_KEY_ESCAPE && ui->popup_count) {
        ens_ui_close_popups(ui, ui->popup_count - 1);
        return true;
    }
    if (key == ENS_KEY_ESCAPE) {
        ui->next_requests.dismissed = ui->dialog;
        if (!is_modal) ens_ui_focus(ui, 0);
    }
    if (key == ENS_KEY_ENTER && !ui->popup_count && !ui->event.is_repeat)
        ui->next_requests.defaulted = ui->dialog;
    if ((key == ENS_PAD_MENU || (key == ENS_KEY_F1 + 9 && !modifiers)) && !is_modal &&
        ui->bar_menus) {
        ui->next_requests.menu = 1;
        ui->shows_focus = true;
        return true;
    }
    return is_modal;
}

/* ---- Dialogs and popups take the focus, and give it back ------------------------------------ */

static bool is_open(const ens_ui *ui, ens_ui_id layer) {
    for (size_t i = 0; i < ui->old_regions.count; i++) {
        if (ui->old_regions.items[i].layer == layer) return true;
    }
    return false;
}

static const ens_ui_region *first_stop(const ens_ui *ui, unsigned senses) {
    for (size_t i = 0; i < ui->old_regions.count; i++) {
        const ens_ui_region *region = &ui->old_regions.items[i];
        if (region->layer == key_layer(ui) && (region->senses & senses) &&
            !(region->senses & ENS_UI_NO_TAB))
            return region;
    }
    return NULL;
}

static void enter_layer(ens_ui *ui, ens_ui_id layer) {
    const ens_ui_region *focused = ens_ui_region_of(ui, ui->focus), *first = NULL;
    if (focused && focused->layer == layer) return;
    if (!focused && ui->focus && ui->focus_pass == ui->pass) return;
    if (ui->popup_count) {
        /* A popup of suggestions leaves its field typing. */
        if (ui->typing && !ui->popups[ui->popup_count - 1].is_menu) return;
    } else {
        first = first_stop(ui, ENS_UI_TYPES);
        if (!first) first = first_stop(ui, ENS_UI_DEFAULT);
    }
    if (!first && ui->shows_focus) first = first_stop(ui, ENS_UI_FOCUSABLE);
    ens_ui_focus(ui, first ? first->id : 0);
    ui->reveals_focus = false; /* it has not been laid out yet */
}

void ens_ui_settle_focus(ens_ui *ui) {
    if (ui->typing && !ens_ui_region_of(ui, ui->typing)) ui->typing = 0;
    if (ui->focus && ui->focus_pass != ui->pass && !ens_ui_region_of(ui, ui->focus)) ui->focus = 0;
    if (ui->focus_pass != ui->pass && !ui->typing && ui->focus_pass + 2 < ui->pass)
        ui->starts_typing = 0;

    ens_ui_id before = ui->old_focus, layer = key_layer(ui);
    while (ui->hold_count && !is_open(ui, ui->holds[ui->hold_count - 1].layer)) {
        before = ui->holds[--ui->hold_count].focus;
        if (!ui->focus && ens_ui_region_of(ui, before)) {
            ui->focus = before;
            ens_ui_again(ui);
        }
    }
    bool is_held = false;
    for (size_t i = 0; i < ui->hold_count; i++) is_held |= ui->holds[i].layer == layer;
    if (layer && !is_held && is_open(ui, layer) && ui->hold_count < ENS_UI_MOST_HOLDS) {
        ui->holds[ui->hold_count++] = (ens_ui_hold){layer, before};
        enter_layer(ui, layer);
    }

    const ens_ui_region *focused = ens_ui_region_of(ui, ui->focus);
    if (focused && focused->depth < ui->dialog_depth) ens_ui_focus(ui, 0);
    ui->focus_layer = focused ? focused->layer : 0;
    if (ui->typing && (ui->typing != ui->focus || ui->ending)) ens_ui_again(ui);
}
