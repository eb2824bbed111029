#include "ui/driver.h"

static const char *get_clipboard(void *user) {
    return ((test_ui *)user)->clipboard;
}

static void set_clipboard(void *user, const char *text) {
    test_ui_set_clipboard(user, text);
}

void test_ui_set_clipboard(test_ui *t, const char *text) {
    free(t->clipboard);
    t->clipboard = strdup(text);
}

test_ui *test_ui_make(const test_ui_desc *desc) {
    if (!ens_ui_has_fonts()) skip();
    test_ui *t = calloc(1, sizeof *t);
    assert_non_null(t);
    float scale = desc->scale > 0 ? desc->scale : 1;
    t->desc = *desc;
    t->services =
        (ens_services){.get_clipboard = get_clipboard, .set_clipboard = set_clipboard, .user = t};
    t->screen = (ens_screen){.width = (int)((float)(desc->width ? desc->width : 640) * scale),
                             .height = (int)((float)(desc->height ? desc->height : 480) * scale),
                             .scale = scale,
                             .time = 1};
    t->atlas = ens_ui_atlas_make(&(ens_ui_atlas_desc){&t->services, desc->atlas_side, desc->alloc});
    t->ui = ens_ui_make(
        &(ens_ui_desc){.atlas = t->atlas, .services = &t->services, .alloc = desc->alloc});
    if (!t->ui) {
        test_ui_free(t);
        return NULL;
    }
    ens_ui_atlas_set_texture(t->atlas, (ens_texture){UINT32_MAX, 1});
    test_ui_frame(t);
    return t;
}

void test_ui_free(test_ui *t) {
    if (!t) return;
    ens_ui_free(t->ui);
    ens_ui_atlas_free(t->atlas);
    free(t->clipboard);
    free(t);
}

const ens_ui_output *test_ui_frame(test_ui *t) {
    while (ens_ui_pass(t->ui, &t->screen)) t->desc.build(t->ui, t->desc.user);
    t->ran_out |= ens_ui_output_of(t->ui)->out_of_memory;
    return ens_ui_output_of(t->ui);
}

void test_ui_wait(test_ui *t, double seconds) {
    t->screen.time += seconds;
    test_ui_frame(t);
}

void test_ui_send(test_ui *t, ens_event event) {
    event.time = t->screen.time += 0.001;
    if (event.kind <= ENS_EVENT_WHEEL) {
        event.x = t->pointer.x;
        event.y = t->pointer.y;
        event.modifiers |= t->modifiers;
    }
    ens_ui_event(t->ui, &event);
    if (!t->batches) test_ui_frame(t);
}

ens_ui_entry test_ui_get(test_ui *t, const char *query) {
    ens_ui_entry entry = {0};
    if (ens_ui_find(t->ui, query, &entry)) return entry;
    for (size_t i = 0; i < ens_ui_entry_count(t->ui); i++) {
        entry = ens_ui_entry_at(t->ui, i);
        print_error("  %s %s/%s\n", entry.kind, entry.path, entry.label);
    }
    fail_msg("no widget is \"%s\"", query);
    return entry;
}

const char *test_ui_value(test_ui *t, const char *query) {
    return test_ui_get(t, query).value;
}

ens_ui_point test_ui_middle(test_ui *t, const char *query) {
    ens_ui_rect rect = test_ui_get(t, query).rect;
    if (ens_ui_is_empty(rect)) fail_msg("\"%s\" is out of view", query);
    return (ens_ui_point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

bool test_ui_shows(test_ui *t, const char *query) {
    ens_ui_entry entry;
    return ens_ui_find(t->ui, query, &entry) && !ens_ui_is_empty(entry.rect);
}

const char *test_ui_focused(test_ui *t) {
    for (size_t i = 0; i < ens_ui_entry_count(t->ui); i++) {
        ens_ui_entry entry = ens_ui_entry_at(t->ui, i);
        if (entry.is_focused) return entry.label;
    }
    return "";
}

void test_ui_move(test_ui *t, ens_ui_point to) {
    ens_event move = {.kind = ENS_EVENT_MOVE, .dx = to.x - t->pointer.x, .dy = to.y - t->pointer.y};
    t->pointer = to;
    test_ui_send(t, move);
}

void test_ui_move_by(test_ui *t, float dx, float dy) {
    test_ui_move(t, (ens_ui_point){t->pointer.x + dx, t->pointer.y + dy});
}

void test_ui_hover(test_ui *t, const char *query) {
    test_ui_move(t, test_ui_middle(t, query));
}

void test_ui_press(test_ui *t, ens_button button) {
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_PRESS, .button = button});
}

void test_ui_release(test_ui *t, ens_button button) {
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_RELEASE, .button = button});
}

void test_ui_wheel(test_ui *t, float notches) {
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_WHEEL, .dy = notches});
}

static void press_at(test_ui *t, ens_ui_point at, ens_button button) {
    t->screen.time += 1;
    test_ui_move(t, at);
    test_ui_press(t, button);
}

void test_ui_click_at(test_ui *t, ens_ui_point at) {
    press_at(t, at, ENS_PRIMARY);
    test_ui_release(t, ENS_PRIMARY);
}

void test_ui_click(test_ui *t, const char *query) {
    test_ui_click_at(t, test_ui_middle(t, query));
}

void test_ui_double_click(test_ui *t, const char *query) {
    test_ui_click(t, query);
    test_ui_press(t, ENS_PRIMARY);
    test_ui_release(t, ENS_PRIMARY);
}

void test_ui_right_click(test_ui *t, const char *query) {
    press_at(t, test_ui_middle(t, query), ENS_SECONDARY);
    test_ui_release(t, ENS_SECONDARY);
}

void test_ui_drag(test_ui *t, const char *query, float dx, float dy) {
    press_at(t, test_ui_middle(t, query), ENS_PRIMARY);
    test_ui_move_by(t, dx / 2, dy / 2);
    test_ui_move_by(t, dx / 2, dy / 2);
    test_ui_release(t, ENS_PRIMARY);
}

void test_ui_drag_onto(test_ui *t, const char *query, const char *target) {
    ens_ui_point from = test_ui_middle(t, query), to = test_ui_middle(t, target);
    test_ui_drag(t, query, to.x - from.x, to.y - from.y);
}

void test_ui_key(test_ui *t, int key, unsigned modifiers) {
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_KEY_DOWN, .key = key, .modifiers = modifiers});
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_KEY_UP, .key = key});
}

void test_ui_type(test_ui *t, const char *text) {
    test_ui_send(t, (ens_event){.kind = ENS_EVENT_TEXT, .text = text});
}

void test_ui_fill_in(test_ui *t, const char *query, const char *text) {
    test_ui_click(t, query);
    test_ui_key(t, 'a', ENS_CTRL);
    if (*text) test_ui_type(t, text);
    if (!*text) test_ui_key(t, ENS_KEY_DELETE, 0);
    test_ui_key(t, ENS_KEY_ENTER, 0);
}
