#include "ui/color.h"

#include "base/math.h"
#include "base/text.h"
#include "ui/widget.h"

#include <stdio.h>
#include <string.h>

/* Each from 0 to 1. */
typedef struct color_hsv {
    double hue, saturation, value;
} color_hsv;

/* It keeps its own hue and saturation, which a grey or black would lose. */
typedef struct picker_state {
    color_hsv now, before;
    ens_ui_color seen;
    bool is_dragging, has_arrows;
} picker_state;

ens_ui_hex ens_ui_hex_of(ens_ui_color color) {
    ens_ui_hex hex;
    snprintf(hex.text, sizeof hex.text, "#%06x", (unsigned)(color >> 8));
    return hex;
}

bool ens_ui_read_hex(const char *text, ens_ui_color *color) {
    text += text[0] == '#';
    size_t length = strlen(text);
    if (length != 3 && length != 6) return false;
    ens_ui_color rgb = 0;
    for (size_t i = 0; i < 6; i++) {
        int digit = ens_hex_digit(text[length == 3 ? i / 2 : i]);
        if (digit < 0) return false;
        rgb = rgb << 4 | (ens_ui_color)digit;
    }
    *color = rgb << 8 | 0xFF;
    return true;
}

static ens_ui_color color_of_hsv(color_hsv hsv) {
    ens_ui_color color = 0;
    for (int sixths = 5; sixths > 0; sixths -= 2) {
        double turn = fmod(sixths + hsv.hue * 6, 6);
        double level = hsv.value * (1 - hsv.saturation * ens_clamp(fmin(turn, 4 - turn), 0, 1));
        color = color << 8 | (ens_ui_color)lround(level * 255);
    }
    return color << 8 | 0xFF;
}

static color_hsv hsv_of_color(ens_ui_color color, color_hsv hsv) {
    double red = color >> 24, green = color >> 16 & 0xFF, blue = color >> 8 & 0xFF;
    double most = fmax(red, fmax(green, blue)), spread = most - fmin(red, fmin(green, blue));
    hsv.value = most / 255;
    if (most > 0) hsv.saturation = spread / most;
    if (spread == 0) return hsv;
    double sixths = 4 + (red - green) / spread;
    if (most == green) sixths = 2 + (blue - red) / spread;
    if (most == red) sixths = 6 + (green - blue) / spread;
    hsv.hue = fmod(sixths, 6) / 6;
    return hsv;
}

static ens_ui_color pure_hue(double hue) {
    return color_of_hsv((color_hsv){hue, 1, 1});
}

/* Gives the phase of a drag, in which the caller then follows the pointer unless it is CANCELLED.
 */
static ens_ui_change drag_in_picker(picker_state *state, const ens_ui_touch *touch) {
    if (touch->pressed) state->before = state->now;
    if (touch->held) state->is_dragging = true;
    if (touch->cancelled) state->now = state->before;
    if (touch->cancelled) return ENS_UI_CANCELLED;
    if (touch->released) return ENS_UI_FINISHED;
    return touch->pressed || touch->moved ? ENS_UI_CHANGING : ENS_UI_UNCHANGED;
}

static bool nudge_part(ens_ui *ui, ens_ui_id id, int less, int more, double step, double *part) {
    int way = ens_ui_take_key(ui, id, more, 0) - ens_ui_take_key(ui, id, less, 0);
    *part = ens_clamp(*part + way * step, 0, 1);
    return way != 0;
}

static void draw_picker_knob(ens_ui *ui, ens_ui_point at, float radius, ens_ui_color color) {
    ens_ui_circle(ui, at, radius + 1, 0x00000090);
    ens_ui_circle(ui, at, radius, 0xFFFFFFFF);
    ens_ui_circle(ui, at, radius - 2, color);
}

static ens_ui_change build_square(ens_ui *ui, picker_state *state) {
    ens_ui_id id = ens_ui_new_id(ui, "Shade");
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.height = 140, .fills_width = true});
    color_hsv *hsv = &state->now;
    if (state->has_arrows && ens_ui_take_key(ui, id, ENS_KEY_ESCAPE, 0)) state->has_arrows = false;
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    state->has_arrows = touch.focused && state->has_arrows != touch.activated;
    ens_ui_change change = drag_in_picker(state, &touch);
    if (change && change != ENS_UI_CANCELLED && !ens_ui_is_empty(rect)) {
        hsv->saturation = ens_clamp((touch.pointer.x - rect.x) / rect.width, 0, 1);
        hsv->value = 1 - ens_clamp((touch.pointer.y - rect.y) / rect.height, 0, 1);
    }
    if (state->has_arrows && !touch.held &&
        (nudge_part(ui, id, ENS_KEY_LEFT, ENS_KEY_RIGHT, 0.05, &hsv->saturation) ||
         nudge_part(ui, id, ENS_KEY_DOWN, ENS_KEY_UP, 0.05, &hsv->value))) {
        change = ENS_UI_FINISHED;
    }
    ens_ui_color hue = pure_hue(hsv->hue);
    ens_ui_gradient(ui, rect, 0xFFFFFFFF, hue, 0xFFFFFFFF, hue);
    ens_ui_gradient(ui, rect, 0x00000000, 0x00000000, 0x000000FF, 0x000000FF);
    if (touch.shows_focus) ens_ui_focus_ring(ui, rect);
    ens_ui_point at = {rect.x + rect.width * (float)hsv->saturation,
                       rect.y + rect.height * (float)(1 - hsv->value)};
    draw_picker_knob(ui, at, state->has_arrows || touch.held ? 7 : 6, color_of_hsv(*hsv));
    ens_ui_record(ui, "picker", "Shade", rect, ens_ui_hex_of(color_of_hsv(*hsv)).text);
    return change;
}

static ens_ui_change build_hues(ens_ui *ui, picker_state *state) {
    ens_ui_id id = ens_ui_new_id(ui, "Hue");
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.height = 20, .fills_width = true});
    double *hue = &state->now.hue;
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    ens_ui_change change = drag_in_picker(state, &touch);
    if (change && change != ENS_UI_CANCELLED && rect.width > 0) {
        *hue = ens_clamp((touch.pointer.x - rect.x) / rect.width, 0, 1);
    }
    if (!touch.held && nudge_part(ui, id, ENS_KEY_LEFT, ENS_KEY_RIGHT, 1.0 / 36, hue)) {
        change = ENS_UI_FINISHED;
    }
    ens_ui_rect bar = ens_ui_inset(rect, 0, 4), rest = bar;
    for (int i = 0; i < 6; i++) {
        ens_ui_color from = pure_hue(i / 6.0), to = pure_hue((i + 1) / 6.0);
        float width = ens_ui_snap(ui, rest.width / (float)(6 - i));
        ens_ui_gradient(ui, ens_ui_cut_left(&rest, width), from, to, from, to);
    }
    if (touch.shows_focus) ens_ui_focus_ring(ui, bar);
    ens_ui_point at = {rect.x + rect.width * (float)*hue, rect.y + rect.height / 2};
    draw_picker_knob(ui, at, 7, pure_hue(*hue));
    ens_ui_record_number(ui, "picker", "Hue", rect, round(*hue * 360));
    return change;
}

static ens_ui_change build_picker(ens_ui *ui, ens_ui_color *color) {
    picker_state *state = ENS_UI_STATE(ui, ens_ui_id_of(ui, "picker"), picker_state);
    if (!state->is_dragging && *color != state->seen && *color != color_of_hsv(state->now)) {
        state->now = hsv_of_color(*color, state->now);
    }
    state->seen = *color;
    state->is_dragging = false;
    ens_ui_change change = build_square(ui, state), hue_change = build_hues(ui, state);
    if (hue_change) change = hue_change;

    ens_ui_hex hex = ens_ui_hex_of(color_of_hsv(state->now));
    ens_ui_text_result typed = ens_ui_text_field(ui, "Hex", hex.text, NULL);
    ens_ui_color read;
    if ((typed.change == ENS_UI_FINISHED || typed.entered) && typed.text &&
        ens_ui_read_hex(typed.text, &read)) {
        state->now = hsv_of_color(read, state->now);
        change = ENS_UI_FINISHED;
    }
    if (change) *color = color_of_hsv(state->now);
    return change;
}

ens_ui_change ens_ui_color_field(ens_ui *ui, const char *label, ens_ui_color *color,
                                 const ens_ui_color_options *options) {
    const ens_ui_theme *theme = ens_ui_theme_of(ui);
    ens_ui_color_options given = options ? *options : (ens_ui_color_options){0};
    ens_ui_id id = ens_ui_new_id(ui, label);
    ens_ui_rect rect = ens_ui_place(ui, (ens_ui_want){.width = 120, .fills_width = true});
    ens_ui_touch touch = ens_ui_interact(ui, id, rect, ENS_UI_FOCUSABLE);
    ens_ui_draw_field(ui, rect, &touch, given.outline);

    ens_ui_hex hex = ens_ui_hex_of(*color);
    ens_ui_rect rest = ens_ui_inset(rect, 4, 4);
    ens_ui_rect swatch = ens_ui_cut_left(&rest, fminf(2 * rest.height, rest.width));
    ens_ui_cut_left(&rest, theme->padding);
    if (given.is_mixed || given.is_empty) {
        ens_ui_draw_text(ui, rest, given.is_mixed ? "\xE2\x80\x94" : "None",
                         &(ens_ui_style){.color = theme->text_faint});
        ens_ui_record(ui, "color", label, rect, given.is_mixed ? "mixed" : "");
    } else {
        ens_ui_fill(ui, swatch, theme->radius - 2, *color | 0xFF);
        ens_ui_draw_text(ui, rest, hex.text,
                         &(ens_ui_style){.color = given.is_dim ? theme->text_dim : theme->text});
        ens_ui_record(ui, "color", label, rect, hex.text);
    }
    ens_ui_outline(ui, swatch, theme->radius - 2, 1, 0xFFFFFF24);

    ens_ui_change change = ENS_UI_UNCHANGED;
    ens_ui_scope_number(ui, id);
    if (touch.clicked) ens_ui_open_popup(ui, label);
    if (ens_ui_popup(ui, label,
                     &(ens_ui_popup_options){.anchor = rect, .width = 220, .padding = 10})) {
        if (touch.activated) ens_ui_focus(ui, ens_ui_id_of(ui, "Shade"));
        change = build_picker(ui, color);
        ens_ui_end(ui);
    }
    ens_ui_end(ui);
    return change;
}
