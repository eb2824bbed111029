/* The queue of events, and who gets each. */
#include "ui/context.h"

#include <string.h>

#define DRAG_DISTANCE 4.0F
#define FARTHEST 1e6F

/* ---- The queue ------------------------------------------------------------------------------ */

static float finite_or_zero(float value) {
    return isnan(value) ? 0 : ens_ui_clamp(value, -FARTHEST, FARTHEST);
}

static void enqueue(ens_ui *ui, const ens_event *event, size_t at) {
    ens_event copy = *event;
    copy.x = finite_or_zero(copy.x);
    copy.y = finite_or_zero(copy.y);
    copy.dx = finite_or_zero(copy.dx);
    copy.dy = finite_or_zero(copy.dy);
    bool has_text = copy.kind == ENS_EVENT_TEXT || copy.kind == ENS_EVENT_COMPOSE ||
                    copy.kind == ENS_EVENT_DROP;
    copy.text = has_text ? ens_copy_string(&ui->alloc, event->text ? event->text : "") : NULL;
    if ((has_text && !copy.text) ||
        !ens_array_reserve(&ui->alloc, &ui->queue, ui->queue.count + 1)) {
        ens_free(&ui->alloc, (void *)copy.text);
        ui->out_of_memory = ui->must_cancel = true; /* it may have been a release */
        return;
    }
    ens_event *slot = &ui->queue.items[at];
    memmove(slot + 1, slot, (ui->queue.count++ - at) * sizeof copy);
    *slot = copy;
}

void ens_ui_event(ens_ui *ui, const ens_event *event) {
    size_t count = ui->queue.count;
    enqueue(ui, event, count);
    if (ui->queue.count == count || count == ui->queue_head + ui->injected) return;
    ens_event *before = &ui->queue.items[count - 1], *added = before + 1;
    if (added->kind == ENS_EVENT_MOVE && before->kind == ENS_EVENT_MOVE &&
        added->modifiers == before->modifiers) {
        added->dx += before->dx;
        added->dy += before->dy;
        *before = *added;
        ui->queue.count--;
    }
}

void ens_ui_inject(ens_ui *ui, const ens_event *event) {
    size_t count = ui->queue.count;
    enqueue(ui, event, ui->queue_head + ui->injected);
    ui->injected += ui->queue.count - count;
}

bool ens_ui_has_input(const ens_ui *ui) {
    return ui->queue_head < ui->queue.count || ui->offers_next;
}

static void dequeue(ens_ui *ui) {
    ens_free(&ui->alloc, (void *)ui->event.text);
    ui->event = ui->queue.items[ui->queue_head++];
    if (ui->queue_head == ui->queue.count) ui->queue_head = ui->queue.count = 0;
}

void ens_ui_free_input(ens_ui *ui) {
    while (ui->queue.count) dequeue(ui);
    ens_free(&ui->alloc, (void *)ui->event.text);
    ens_array_free(&ui->alloc, &ui->queue);
    ens_array_free(&ui->alloc, &ui->regions);
    ens_array_free(&ui->alloc, &ui->old_regions);
}

/* ---- Regions -------------------------------------------------------------------------------- */

static void declare(ens_ui *ui, ens_ui_id id, ens_ui_rect rect, unsigned senses) {
    const ens_ui_nest *nest = ui->top;
    if (ens_ui_level_of(nest->depth) == ENS_UI_LEVEL_TOOLTIP) return;
    if (ens_ui_level_of(nest->depth) == ENS_UI_LEVEL_KEYBOARD) {
        senses = (senses & ~(unsigned)ENS_UI_FOCUSABLE) | ENS_UI_KEEPS_FOCUS;
    }
    ens_ui_region region = {
        id, nest->layer, nest->depth, rect, ens_ui_intersect(rect, nest->clip), senses, nest->area};
    (void)ENS_UI_PUSH(ui, &ui->regions, region);
}

void ens_ui_block(ens_ui *ui, ens_ui_rect rect, unsigned senses) {
    declare(ui, 0, rect, senses | ENS_UI_INERT);
}

const ens_ui_region *ens_ui_region_of(const ens_ui *ui, ens_ui_id id) {
    for (size_t i = 0; id && i < ui->old_regions.count; i++) {
        const ens_ui_region *region = &ui->old_regions.items[i];
        if (region->id == id && !(region->senses & ENS_UI_INERT)) return region;
    }
    return NULL;
}

/* Where there is none, it is a blank one. */
static ens_ui_region region_at(const ens_ui *ui, ens_ui_point point) {
    ens_ui_region found = {.senses = ENS_UI_INERT};
    for (size_t i = 0; i < ui->old_regions.count; i++) {
        const ens_ui_region *region = &ui->old_regions.items[i];
        if (region->depth >= found.depth && !(region->senses & ENS_UI_NO_PRESS) &&
            ens_ui_contains(region->visible, point)) {
            found = *region;
        }
    }
    if (found.depth >= ui->dialog_depth) return found;
    return (ens_ui_region){.layer = ui->dialog, .depth = ui->dialog_depth, .senses = ENS_UI_INERT};
}

static bool is_behind_popups(const ens_ui *ui, const ens_ui_region *region) {
    return ui->popup_count && ens_ui_level_of(region->depth) < ENS_UI_LEVEL_POPUP &&
           !(region->id && region->id == ui->typing);
}

/* Whether it changed. */
static bool find_hot(ens_ui *ui) {
    ens_ui_id hot = ui->hot, layer = ui->hot_layer;
    ens_ui_region region = region_at(ui, ui->pointer);
    bool is_out =
        !ui->has_pointer || (is_behind_popups(ui, &region) && !(region.senses & ENS_UI_IN_BAR));
    ui->hot = is_out ? 0 : region.id;
    ui->hot_layer = is_out ? UINT64_MAX : region.layer;
    return hot != ui->hot || layer != ui->hot_layer;
}

static ens_ui_id wheel_target(const ens_ui *ui) {
    ens_ui_id found = 0;
    for (size_t i = 0; i < ui->old_regions.count; i++) {
        const ens_ui_region *region = &ui->old_regions.items[i];
        if (region->layer != ui->hot_layer || !ens_ui_contains(region->visible, ui->pointer))
            continue;
        if (region->senses & ENS_UI_WHEEL) {
            found = region->id;
        } else if (!region->id && found && (ens_ui_region_of(ui, found)->senses & ENS_UI_RAW)) {
            found = 0; /* a panel that lies on a canvas */
        }
    }
    return found;
}

/* ---- Routing -------------------------------------------------------------------------------- */

static ens_ui_point point_of(const ens_ui *ui, const ens_event *event) {
    return (ens_ui_point){event->x / ui->scale, event->y / ui->scale};
}

static bool is_far(ens_ui_point a, ens_ui_point b) {
    return hypotf(a.x - b.x, a.y - b.y) > DRAG_DISTANCE;
}

static unsigned bit_of(ens_button button) {
    return 1U << ((unsigned)button & 7);
}

static void let_go(ens_ui *ui) {
    ui->captured = 0;
    ui->raw_buttons = 0;
}

static void cancel_pointer(ens_ui *ui) {
    ui->acts.cancelled = ui->captured;
    ui->drag.is_on = false;
    let_go(ui);
}

/* A press outside the frontmost popup closes it, and is then used up. */
static bool press_closes_popups(ens_ui *ui, const ens_ui_region *region) {
    bool is_typing_there = region->id && region->id == ui->typing;
    if (is_typing_there || ens_ui_level_of(region->depth) > ENS_UI_LEVEL_POPUP) return false;
    size_t kept = ui->popup_count;
    while (kept && ui->popups[kept - 1].id != region->layer) kept--;
    if (kept == ui->popup_count || (kept && ui->popups[kept - 1].is_menu)) return false;
    ens_ui_close_popups(ui, kept);
    return true;
}

/* Some events need a pass before them. True if this one does, and must wait. */
static bool prepare_for(ens_ui *ui, const ens_event *event) {
    bool commits = event->kind == ENS_EVENT_DROP || event->kind == ENS_EVENT_CLOSE;
    if (event->kind == ENS_EVENT_PRESS) {
        bool missed_release =
            ui->raw_buttons ? ui->raw_buttons & bit_of(event->button)
                            : event->button == ENS_PRIMARY && (ui->captured || ui->drag.is_on);
        if (missed_release) {
            cancel_pointer(ui);
            return true;
        }
        ens_ui_region region = region_at(ui, point_of(ui, event));
        commits = !ui->captured && region.id != ui->typing && !(region.senses & ENS_UI_KEEPS_FOCUS);
        /* The secondary button goes on to open another menu. */
        if (!(commits && ui->typing) && event->button == ENS_SECONDARY &&
            press_closes_popups(ui, &region)) {
            return true;
        }
    }
    if (!commits || !ui->typing) return false;
    ui->ending = ENS_UI_COMMITS;
    return true;
}

static void count_click(ens_ui *ui, ens_ui_id id) {
    const ens_event *event = &ui->event;
    bool repeats = id == ui->click_id && event->button == ui->click_button && !ui->has_dragged &&
                   event->time - ui->click_time <= ui->theme.double_click &&
                   !is_far(ui->pointer, ui->origin);
    ui->clicks = repeats ? ui->clicks % 3 + 1 : 1;
    ui->click_id = id;
    ui->click_button = event->button;
    ui->click_time = event->time;
    ui->origin = ui->pointer;
    ui->has_dragged = false;
}

static void route_press(ens_ui *ui) {
    ens_button button = ui->event.button;
    ui->drops_text = false;
    ui->tip.is_dismissed = true;
    if (ui->raw_buttons) {
        ui->raw_buttons |= bit_of(button);
        ui->acts.raw = ui->captured;
        ui->clicks = 1;
    }
    if (ui->captured || ui->drag.is_on) return;

    ens_ui_region region = region_at(ui, ui->pointer);
    count_click(ui, region.id);
    if (press_closes_popups(ui, &region)) {
        ui->is_taken = true;
        return;
    }
    ui->acts.pressed_layer = region.layer;
    if (!(region.senses & ENS_UI_KEEPS_FOCUS)) {
        ui->shows_focus = false;
        if (region.senses & ENS_UI_FOCUSABLE) {
            ui->focus = region.id;
        } else if (region.senses & (ENS_UI_INERT | ENS_UI_RAW)) {
            ui->focus = 0;
        }
    }
    ui->acts.opens_context = button == ENS_SECONDARY && !(region.senses & ENS_UI_RAW);
    if (region.senses & ENS_UI_INERT) return;
    if (region.senses & ENS_UI_RAW) {
        ui->acts.raw = ui->captured = region.id;
        ui->raw_buttons = bit_of(button);
    } else if (button == ENS_PRIMARY) {
        ui->acts.pressed = ui->captured = region.id;
    } else if (button == ENS_SECONDARY) {
        ui->acts.context = region.id;
    }
}

static void route_release(ens_ui *ui) {
    ens_button button = ui->event.button;
    if (ui->raw_buttons) {
        if (ui->raw_buttons & bit_of(button)) ui->acts.raw = ui->captured;
        ui->raw_buttons &= ~bit_of(button);
        if (!ui->raw_buttons) let_go(ui);
    } else if (ui->captured || ui->drag.is_on) {
        if (button != ENS_PRIMARY) return;
        ui->acts.released = ui->captured;
        ui->acts.drops = ui->drag.is_on;
        let_go(ui);
    } else if (ui->has_dragged) {
        ui->acts.released_over = ui->hot;
    }
}

static void route_key(ens_ui *ui, bool is_down) {
    int key = ui->event.key;
    if (key > 0 && key < (int)ENS_COUNT(ui->held_keys)) {
        ui->held_keys[key] = is_down && !ui->typing && !ens_ui_is_modal(ui);
    }
    /* A key that starts a field typing must not also be typed into it. */
    ui->drops_text = is_down && !ui->typing && key < ENS_KEY_ESCAPE;
    if (is_down && key != ENS_KEY_MODIFIER) ui->tip.is_dismissed = true;
    if (ui->raw_buttons) {
        ui->acts.raw = ui->captured;
        ui->is_taken = is_down;
    } else if (is_down && (ui->captured || ui->drag.is_on) &&
               ens_ui_plain_key(key) == ENS_KEY_ESCAPE) {
        cancel_pointer(ui);
        ui->is_taken = true;
    }
}

static void route(ens_ui *ui) {
    const ens_event *event = &ui->event;
    if (event->kind <= ENS_EVENT_KEY_UP && event->kind != ENS_EVENT_LEAVE)
        ui->modifiers = event->modifiers;
    if (event->kind <= ENS_EVENT_WHEEL) {
        ui->pointer = point_of(ui, event);
        ui->has_pointer = true;
        if (event->kind != ENS_EVENT_PRESS && is_far(ui->pointer, ui->origin))
            ui->has_dragged = true;
        find_hot(ui);
    }
    switch (event->kind) {
    case ENS_EVENT_MOVE: ui->acts.raw = ui->captured ? ui->captured : ui->hot; break;
    case ENS_EVENT_PRESS: route_press(ui); break;
    case ENS_EVENT_RELEASE: route_release(ui); break;
    case ENS_EVENT_WHEEL:
        ui->acts.raw = ui->acts.wheel = ui->raw_buttons ? ui->captured : wheel_target(ui);
        break;
    case ENS_EVENT_LEAVE: ui->has_pointer = false; break;
    case ENS_EVENT_KEY_DOWN: route_key(ui, true); break;
    case ENS_EVENT_KEY_UP: route_key(ui, false); break;
    case ENS_EVENT_TEXT:
        ui->is_taken = ui->drops_text && ui->typing;
        ui->drops_text = false;
        break;
    case ENS_EVENT_BLUR:
        cancel_pointer(ui);
        memset(ui->held_keys, 0, sizeof ui->held_keys);
        ui->modifiers = 0;
        break;
    default: break;
    }
}

bool ens_ui_begin_input(ens_ui *ui, bool may_route) {
    ui->acts = (ens_ui_acts){0};
    ui->has_event = ui->is_taken = ui->is_offered = false;
    ui->injected = 0;
    ui->regions.count = 0;
    bool acts = true;
    if (ui->must_cancel) {
        ui->must_cancel = false;
        cancel_pointer(ui);
    } else if (may_route && ui->offers_next) {
        ui->offers_next = false;
        ui->is_offered = true;
    } else if (may_route && ui->queue.count) {
        ui->has_event = !prepare_for(ui, &ui->queue.items[ui->queue_head]);
        if (ui->has_event) dequeue(ui);
        if (ui->has_event) route(ui);
    } else {
        acts = false;
    }
    /* The next event must find its region where this one has left it. */
    ens_event_kind kind = ui->event.kind;
    bool is_slight =
        (ui->has_event || ui->is_offered) && (kind == ENS_EVENT_MOVE || kind == ENS_EVENT_KEY_UP);
    if (acts && !is_slight) ens_ui_again(ui);
    find_hot(ui);
    ui->old_focus = ui->focus;
    return acts;
}

void ens_ui_end_input(ens_ui *ui) {
    ens_ui_regions declared = ui->regions;
    ui->regions = ui->old_regions;
    ui->old_regions = declared;
    ens_ui_settle_layers(ui);

    const ens_ui_region *holder = ens_ui_region_of(ui, ui->captured);
    if (ui->captured && !holder) let_go(ui);
    if (holder && holder->depth < ui->dialog_depth) ui->must_cancel = ui->wants_pass = true;
    ens_ui_settle_focus(ui);

    ens_event_kind kind = ui->event.kind;
    if (ens_ui_pending(ui)) {
        ui->offers_next = kind == ENS_EVENT_KEY_DOWN
                              ? !ens_ui_use_spare_key(ui)
                              : kind == ENS_EVENT_KEY_UP || kind >= ENS_EVENT_BLUR;
    }
    ui->has_event = ui->is_offered = false;
    ui->injected = 0;
    if (find_hot(ui)) ens_ui_again(ui);
}

/* ---- What widgets and the app ask ----------------------------------------------------------- */

bool ens_ui_is_menu_key(const ens_ui *ui) {
    const ens_event *event = ens_ui_pending(ui);
    return event && event->kind == ENS_EVENT_KEY_DOWN &&
           (event->key == ENS_PAD_MENU ||
            (event->key == ENS_KEY_F1 + 9 && event->modifiers == ENS_SHIFT));
}

static bool takes_activation(ens_ui *ui, ens_ui_id id) {
    if (!ui->has_event || ui->event.is_repeat || ui->typing == id) return false;
    if (!ui->shows_focus && ui->event.key != ENS_PAD_ACCEPT) return false;
    return ens_ui_take_key(ui, id, ENS_KEY_ENTER, 0) || ens_ui_take_key(ui, id, ' ', 0);
}

ens_ui_touch ens_ui_interact(ens_ui *ui, ens_ui_id id, ens_ui_rect rect, unsigned senses) {
    ens_ui_touch touch = {
        .disabled = ens_ui_is_disabled(ui), .pointer = ui->pointer, .origin = ui->origin};
    ui->last_id = id;
    ui->last_rect = rect;
    declare(ui, id, rect, touch.disabled ? (senses & ENS_UI_NO_PRESS) | ENS_UI_INERT : senses);
    if (ui->next_focus && (senses & ENS_UI_FOCUSABLE)) {
        ui->next_focus = false;
        if (!touch.disabled) ens_ui_focus(ui, id);
    }
    if (touch.disabled) return touch;

    const ens_ui_acts *acts = &ui->acts;
    touch.hovered = ui->hot == id && (!ui->captured || ui->captured == id) && !ui->drag.is_on;
    touch.pressed = acts->pressed == id;
    touch.held = ui->captured == id;
    touch.released = acts->released == id;
    touch.cancelled = acts->cancelled == id;
    touch.moved = touch.held && ui->has_event && ui->event.kind == ENS_EVENT_MOVE;
    touch.dragging = (touch.held || touch.released) && ui->has_dragged;
    touch.clicks = touch.held || touch.released ? ui->clicks : 0;
    touch.context = acts->context == id;
    if (acts->wheel == id) touch.wheel = (ens_ui_point){ui->event.dx, ui->event.dy};
    if (ui->focus == id) {
        if (ui->reveals_focus) ens_ui_reveal(ui, rect);
        ui->reveals_focus = false;
        touch.focused = true;
        touch.shows_focus = ui->shows_focus;
        touch.activated = takes_activation(ui, id);
        touch.context |= ens_ui_is_menu_key(ui);
    }
    touch.clicked = touch.activated || (touch.released && ui->hot == id && !acts->drops);
    return touch;
}

ens_ui_point ens_ui_pointer(const ens_ui *ui) {
    return ui->pointer;
}

bool ens_ui_pointer_in(const ens_ui *ui, ens_ui_rect rect) {
    return ui->hot_layer == ui->top->layer && ens_ui_contains(rect, ui->pointer) &&
           ens_ui_contains(ui->top->clip, ui->pointer);
}

const ens_event *ens_ui_pending(const ens_ui *ui) {
    return ui->has_event && !ui->is_taken ? &ui->event : NULL;
}

void ens_ui_take(ens_ui *ui) {
    ui->is_taken = true;
}

const ens_event *ens_ui_unused_event(const ens_ui *ui) {
    return ui->is_offered ? &ui->event : NULL;
}

bool ens_ui_shortcut(ens_ui *ui, int key, unsigned modifiers) {
    const ens_event *event = ens_ui_unused_event(ui);
    if (!event || event->kind != ENS_EVENT_KEY_DOWN) return false;
    if (event->key != key || event->modifiers != modifiers) return false;
    ui->is_offered = false;
    return true;
}

bool ens_ui_key_held(const ens_ui *ui, int key) {
    return key > 0 && key < (int)ENS_COUNT(ui->held_keys) && ui->held_keys[key] && !ui->typing &&
           !ui->dialog;
}

unsigned ens_ui_modifiers(const ens_ui *ui) {
    return ui->modifiers;
}

bool ens_ui_is_typing(const ens_ui *ui) {
    return ui->typing != 0;
}

bool ens_ui_is_modal(const ens_ui *ui) {
    return ui->dialog || ui->popup_count;
}

bool ens_ui_is_busy(const ens_ui *ui) {
    return ui->captured || ui->typing || ui->drag.is_on || ui->acts.released || ui->acts.cancelled;
}
