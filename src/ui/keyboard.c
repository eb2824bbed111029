#include "ui/keyboard.h"

#include "base/text.h"
#include "ui/widget.h"

#include <math.h>
#include <string.h>

enum { KEYBOARD_ROWS = 5, MOST_KEYS_IN_ROW = 12 };
enum { KEY_FOR_SHIFT = -1, KEY_FOR_SYMBOLS = -2 };

typedef struct board_key {
    const char *label; /* NULL for one that is just its character */
    int key;
    ens_ui_icon icon;
    float width; /* against a character's */
} board_key;

typedef struct board_row {
    board_key keys[MOST_KEYS_IN_ROW];
    size_t count;
    float width;
} board_row;

typedef struct board_state {
    bool is_shifted, shows_symbols, shows_cursor;
    size_t row;
    float along; /* the gamepad's cursor, from 0 to 1 across its row */
    double repeat_time;
} board_state;

static const char *const board_characters[2][KEYBOARD_ROWS] = {
    {"1234567890", "qwertyuiop-", "asdfghjkl_", "zxcvbnm,./", ""},
    {"1234567890", "!@#$%^&*()+", "[]{}<>\"':;", "=\\|~`?-,./", ""},
};

static const board_key board_starts[KEYBOARD_ROWS][2] = {
    [3] = {{"Shift", KEY_FOR_SHIFT, ENS_ICON_SHIFT, 1.5F}},
    [4] = {{"Symbols", KEY_FOR_SYMBOLS, ENS_ICON_NONE, 1.5F},
           {"Cancel", ENS_PAD_BACK, ENS_ICON_CLOSE, 1}},
};

static const board_key board_ends[KEYBOARD_ROWS][5] = {
    [0] = {{"Backspace", ENS_KEY_BACKSPACE, ENS_ICON_BACKSPACE, 1.5F}},
    [2] = {{"Enter", ENS_KEY_ENTER, ENS_ICON_ENTER, 1.5F}},
    [4] = {{"Space", ' ', ENS_ICON_NONE, 5},
           {"Left", ENS_KEY_LEFT, ENS_ICON_ARROW_LEFT, 1},
           {"Up", ENS_KEY_UP, ENS_ICON_ARROW_UP, 1},
           {"Down", ENS_KEY_DOWN, ENS_ICON_ARROW_DOWN, 1},
           {"Right", ENS_KEY_RIGHT, ENS_ICON_ARROW_RIGHT, 1}},
};

static void add_board_key(board_row *row, board_key key) {
    if (!key.key) return;
    row->keys[row->count++] = key;
    row->width += key.width;
}

static board_row board_row_at(const board_state *state, size_t index) {
    board_row row = {0};
    for (size_t i = 0; i < ENS_COUNT(board_starts[0]); i++) {
        add_board_key(&row, board_starts[index][i]);
    }
    for (const char *at = board_characters[state->shows_symbols][index]; *at; at++) {
        int key = state->is_shifted && ens_is_letter(*at) ? *at - 'a' + 'A' : *at;
        add_board_key(&row, (board_key){.key = key, .width = 1});
    }
    for (size_t i = 0; i < ENS_COUNT(board_ends[0]); i++) add_board_key(&row, board_ends[index][i]);
    return row;
}

static float middle_of_key(const board_row *row, size_t index) {
    float before = 0;
    for (size_t i = 0; i < index; i++) before += row->keys[i].width;
    return (before + row->keys[index].width / 2) / row->width;
}

static size_t key_along(const board_row *row, float along) {
    size_t index = 0;
    for (float end = row->keys[0].width; index + 1 < row->count && end <= along * row->width;) {
        end += row->keys[++index].width;
    }
    return index;
}

static void send_to_target(ens_ui *ui, ens_ui *target, ens_event event) {
    event.time = ens_ui_time(ui);
    if (target == ui) {
        ens_ui_inject(ui, &event);
    } else if (target) {
        ens_ui_event(target, &event);
        ens_ui_wake_in(ui, 0); /* the target's frame may already have been */
    }
}

static void strike_key(ens_ui *ui, ens_ui *target, board_state *state, int key) {
    if (key == KEY_FOR_SHIFT) {
        state->is_shifted = !state->is_shifted;
    } else if (key == KEY_FOR_SYMBOLS) {
        state->shows_symbols = !state->shows_symbols;
    } else if (key < ENS_KEY_ESCAPE) {
        char text[2] = {(char)key};
        send_to_target(ui, target, (ens_event){.kind = ENS_EVENT_TEXT, .text = text});
        state->is_shifted = false;
    } else {
        unsigned modifiers = state->is_shifted ? ENS_SHIFT : 0;
        send_to_target(ui, target,
                       (ens_event){.kind = ENS_EVENT_KEY_DOWN, .key = key, .modifiers = modifiers});
        send_to_target(ui, target, (ens_event){.kind = ENS_EVENT_KEY_UP, .key = key});
    }
}

static void use_gamepad(ens_ui *ui, ens_ui *target, board_state *state) {
    const ens_event *event = ens_ui_pending(ui);
    if (!target || !ens_ui_is_typing(target) || !event) return;
    if (event->kind != ENS_EVENT_KEY_DOWN || event->key < ENS_PAD_LEFT) return;
    int pad = event->key;
    if (pad == ENS_PAD_BACK && target == ui) return;
    ens_ui_take(ui);
    state->shows_cursor = true;
    board_row row = board_row_at(state, state->row);
    size_t at = key_along(&row, state->along);
    switch (pad) {
    case ENS_PAD_LEFT: state->along = middle_of_key(&row, (at + row.count - 1) % row.count); break;
    case ENS_PAD_RIGHT: state->along = middle_of_key(&row, (at + 1) % row.count); break;
    case ENS_PAD_UP: state->row = (state->row + KEYBOARD_ROWS - 1) % KEYBOARD_ROWS; break;
    case ENS_PAD_DOWN: state->row = (state->row + 1) % KEYBOARD_ROWS; break;
    case ENS_PAD_ACCEPT: strike_key(ui, target, state, row.keys[at].key); break;
    case ENS_PAD_PREVIOUS: strike_key(ui, target, state, ENS_KEY_BACKSPACE); break;
    case ENS_PAD_NEXT: strike_key(ui, target, state, ' '); break;
    case ENS_PAD_MENU: strike_key(ui, target, state, ENS_KEY_ENTER); break;
    default: strike_key(ui, target, state, ENS_PAD_BACK); break;
    }
}

/* Backspace and the arrows strike at once, and again while they are held. */
static bool is_struck(ens_ui *ui, board_state *state, int key, const ens_ui_touch *touch) {
    if (key < ENS_KEY_BACKSPACE || key > ENS_KEY_DOWN) return touch->clicked;
    if (!touch->held) return false;
    double now = ens_ui_time(ui);
    bool is_due = touch->pressed || now >= state->repeat_time;
    if (is_due) state->repeat_time = now + (touch->pressed ? 0.45 : 0.06);
    ens_ui_wake_in(ui, state->repeat_time - now);
    return is_due;
}

static void draw_board_key(ens_ui *ui, const board_state *state, const board_key *key,
                           ens_ui_rect rect, const ens_ui_touch *touch) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    bool is_on = (key->key == KEY_FOR_SHIFT && state->is_shifted) || key->key == ENS_KEY_ENTER;
    ens_ui_color color = key->label && key->key != ' ' ? theme->header : theme->button;
    if (touch->hovered) color = theme->button_hover;
    if (is_on) color = touch->hovered ? theme->accent_hover : theme->accent;
    ens_ui_fill(ui, rect, theme->radius, touch->held ? theme->button_pressed : color);

    char character[2] = {(char)key->key};
    const char *face = character;
    if (key->key == KEY_FOR_SYMBOLS) face = state->shows_symbols ? "abc" : "#+=";
    if (key->icon) {
        ens_ui_draw_icon(ui, rect, key->icon, 0, theme->text);
    } else {
        ens_ui_draw_text(ui, rect, face,
                         &(ens_ui_style){.size = theme->heading_size, .align = ENS_UI_CENTER});
    }
    ens_ui_record(ui, "key", key->label ? key->label : character, rect, NULL);
}

void ens_ui_keyboard(ens_ui *ui, ens_ui *target) {
    ens_ui_id id = ens_ui_new_id(ui, "Keyboard");
    ens_ui_rect whole = ens_ui_place(ui, (ens_ui_want){.width = ENS_UI_KEYBOARD_WIDTH,
                                                       .height = ENS_UI_KEYBOARD_HEIGHT,
                                                       .fills_width = true,
                                                       .fills_height = true});
    board_state *state = ENS_UI_STATE(ui, id, board_state);
    use_gamepad(ui, target, state);
    ens_ui_scope_named(ui, "Keyboard");
    ens_ui_interact(ui, id, whole, ENS_UI_KEEPS_FOCUS); /* for presses between the keys */
    whole = ens_ui_inset(whole, 6, 6);
    for (size_t r = 0; r < KEYBOARD_ROWS; r++) {
        board_row row = board_row_at(state, r);
        ens_ui_rect line = ens_ui_cut_top(&whole, whole.height / (float)(KEYBOARD_ROWS - r));
        float unit = line.width / 11.5F;
        ens_ui_cut_left(&line, (line.width - unit * row.width) / 2);
        for (size_t i = 0; i < row.count; i++) {
            const board_key *key = &row.keys[i];
            ens_ui_rect cell = ens_ui_cut_left(&line, unit * key->width);
            ens_ui_id part = ens_ui_part_id(id, r * MOST_KEYS_IN_ROW + i);
            ens_ui_touch touch = ens_ui_interact(ui, part, cell, ENS_UI_KEEPS_FOCUS);
            cell = ens_ui_inset(cell, 2, 2);
            draw_board_key(ui, state, key, cell, &touch);
            if (touch.pressed) state->shows_cursor = false;
            if (state->shows_cursor && state->row == r && key_along(&row, state->along) == i) {
                ens_ui_focus_ring(ui, cell);
            }
            if (is_struck(ui, state, key->key, &touch)) strike_key(ui, target, state, key->key);
        }
    }
    ens_ui_end(ui);
}

void ens_ui_keyboard_overlay(ens_ui *ui) {
    if (!ens_ui_is_typing(ui)) return;
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_rect screen = ens_ui_inset(ens_ui_screen_rect(ui), theme->gap, theme->gap);
    float height = fminf(ENS_UI_KEYBOARD_HEIGHT, screen.height / 2);
    ens_ui_rect rect = ens_ui_centered(screen, fminf(ENS_UI_KEYBOARD_WIDTH, screen.width), height);
    rect.y = screen.y + screen.height - height;
    const ens_app_wish *last = &ens_ui_output_of(ui)->wish;
    if (last->is_typing && last->caret_y / ens_ui_scale(ui) > rect.y - theme->control_height) {
        rect.y = screen.y;
    }
    ens_ui_layer(ui, "On-screen", ENS_UI_LEVEL_KEYBOARD, rect);
    ens_ui_shadow(ui, rect);
    ens_ui_fill(ui, rect, theme->window_radius, theme->window);
    ens_ui_outline(ui, rect, theme->window_radius, 1, theme->border);
    ens_ui_keyboard(ui, ui);
    ens_ui_end(ui);
}
