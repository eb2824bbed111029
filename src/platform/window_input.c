/* From SDL's events to ours, and the pointer's shape and lock. */
#include "platform/window.h"

#include <stdlib.h>

void ens_window_send(ens_window *window, ens_event event) {
    unsigned held = window->held_modifiers;
    event.time = window->event_time;
    event.x = (float)window->pointer.at.x * window->density;
    event.y = (float)window->pointer.at.y * window->density;
    event.modifiers = (held & KMOD_SHIFT ? ENS_SHIFT : 0U) | (held & KMOD_CTRL ? ENS_CTRL : 0U) |
                      (held & KMOD_ALT ? ENS_ALT : 0U);
    window->needs_frame = true;
    window->probe.events += event.kind != ENS_EVENT_EXPOSE && event.kind != ENS_EVENT_FILES_CHANGED;
    window->app.event(window->app.user, &event);
}

/* ---- Keys and text ---- */

/* What a US keyboard has in this place, or 0. */
static int character_at(SDL_Scancode place) {
    if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_0) {
        return "abcdefghijklmnopqrstuvwxyz1234567890"[place - SDL_SCANCODE_A];
    }
    if (place >= SDL_SCANCODE_MINUS && place <= SDL_SCANCODE_SLASH) {
        return "-=[]\\\\;'`,./"[place - SDL_SCANCODE_MINUS];
    }
    return 0;
}

static int key_of(SDL_Keysym key) {
    enum { FIRST_NON_LATIN = 0x370 };
    static const int named[][2] = {
        {SDLK_ESCAPE, ENS_KEY_ESCAPE},
        {SDLK_RETURN, ENS_KEY_ENTER},
        {SDLK_KP_ENTER, ENS_KEY_ENTER},
        {SDLK_TAB, ENS_KEY_TAB},
        {SDLK_BACKSPACE, ENS_KEY_BACKSPACE},
        {SDLK_DELETE, ENS_KEY_DELETE},
        {SDLK_LEFT, ENS_KEY_LEFT},
        {SDLK_RIGHT, ENS_KEY_RIGHT},
        {SDLK_UP, ENS_KEY_UP},
        {SDLK_DOWN, ENS_KEY_DOWN},
        {SDLK_HOME, ENS_KEY_HOME},
        {SDLK_END, ENS_KEY_END},
        {SDLK_PAGEUP, ENS_KEY_PAGE_UP},
        {SDLK_PAGEDOWN, ENS_KEY_PAGE_DOWN},
        {SDLK_KP_DIVIDE, '/'},
        {SDLK_KP_MULTIPLY, '*'},
        {SDLK_KP_MINUS, '-'},
        {SDLK_KP_PLUS, '+'},
        {SDLK_KP_PERIOD, '.'},
        {SDLK_KP_COMMA, ','},
        {SDLK_KP_EQUALS, '='},
        {SDLK_KP_0, '0'},
    };
    SDL_Keycode code = key.sym;
    for (size_t i = 0; i < ENS_COUNT(named); i++) {
        if (named[i][0] == code) return named[i][1];
    }
    if (code >= SDLK_KP_1 && code <= SDLK_KP_9) return '1' + (code - SDLK_KP_1);
    if (code >= SDLK_F1 && code <= SDLK_F12) return ENS_KEY_F1 + (code - SDLK_F1);
    if (code >= SDLK_LCTRL && code <= SDLK_RALT && code != SDLK_LGUI) return ENS_KEY_MODIFIER;
    if (code >= 'A' && code <= 'Z') return code - 'A' + 'a';
    if (code >= ' ' && code <= '~') return code;
    /* Ctrl+Z must undo on a Russian keyboard too, and digits must be there on a Czech one. */
    bool is_digit = key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0;
    return code == 0 || code >= FIRST_NON_LATIN || is_digit ? character_at(key.scancode) : 0;
}

static void translate_key(ens_window *window, const SDL_KeyboardEvent *event) {
    bool is_down = event->state == SDL_PRESSED;
    window->held_modifiers = event->keysym.mod;
    if (is_down && event->keysym.scancode == SDL_SCANCODE_PAUSE && window->probe.path) {
        window->probe.marks++;
        window->needs_frame = true;
    }
    int key = key_of(event->keysym);
    if (key == 0) return;
    ens_window_send(window, (ens_event){is_down ? ENS_EVENT_KEY_DOWN : ENS_EVENT_KEY_UP, .key = key,
                                        .is_repeat = event->repeat});
}

/* X11 gives text for Ctrl+1 and Alt+F too. The right Alt may be AltGr, which does type. */
static void translate_text(ens_window *window, const char *text) {
    Uint16 held = window->held_modifiers;
    if (window->is_x11 && (held & (KMOD_CTRL | KMOD_LALT))) return;
    window->held_modifiers &= KMOD_SHIFT;
    ens_window_send(window, (ens_event){ENS_EVENT_TEXT, .text = text});
    window->held_modifiers = held;
}

/* ---- The pointer ---- */

static int steps_between(SDL_Point a, SDL_Point b) {
    return abs(a.x - b.x) + abs(a.y - b.y);
}

/* SDL's own lock hears only a mouse's raw motion on X11, so it is deaf to tablets, remote desktops
 * and virtual machines. There we let the hidden pointer roam, and fetch it back from the edges. */
static SDL_Point roam(ens_window *window, SDL_Point to) {
    ens_window_pointer *pointer = &window->pointer;
    SDL_Point size = {0}, from = pointer->hidden;
    window->sdl.GetWindowSize(window->handle, &size.x, &size.y);
    const SDL_Point middle = {size.x / 2, size.y / 2};
    if (pointer->is_warping && steps_between(to, middle) < steps_between(to, from)) {
        pointer->is_warping = false;
        from = middle;
    }
    pointer->hidden = to;
    bool is_at_edge =
        abs(to.x - middle.x) > size.x * 2 / 5 || abs(to.y - middle.y) > size.y * 2 / 5;
    if (is_at_edge && !pointer->is_warping) {
        pointer->is_warping = true;
        window->sdl.WarpMouseInWindow(window->handle, middle.x, middle.y);
    }
    return (SDL_Point){to.x - from.x, to.y - from.y};
}

static void translate_motion(ens_window *window, SDL_Point to, SDL_Point step) {
    ens_window_pointer *pointer = &window->pointer;
    bool was_known = pointer->is_known;
    pointer->is_known = true;
    if (pointer->cursor != ENS_CURSOR_LOCKED) {
        step = was_known ? (SDL_Point){to.x - pointer->at.x, to.y - pointer->at.y} : (SDL_Point){0};
        pointer->at = to;
    } else if (window->is_x11) {
        step = roam(window, to);
    }
    if (was_known && step.x == 0 && step.y == 0) return;
    ens_window_send(window, (ens_event){ENS_EVENT_MOVE, .dx = (float)step.x * window->density,
                                        .dy = (float)step.y * window->density});
}

static void translate_button(ens_window *window, const SDL_MouseButtonEvent *event) {
    static const ens_button buttons[] = {[SDL_BUTTON_LEFT] = ENS_PRIMARY,
                                         [SDL_BUTTON_MIDDLE] = ENS_MIDDLE,
                                         [SDL_BUTTON_RIGHT] = ENS_SECONDARY};
    if (event->button >= ENS_COUNT(buttons)) return;
    if (window->pointer.cursor != ENS_CURSOR_LOCKED) {
        translate_motion(window, (SDL_Point){event->x, event->y}, (SDL_Point){0});
    }
    ens_event_kind kind = event->state == SDL_PRESSED ? ENS_EVENT_PRESS : ENS_EVENT_RELEASE;
    ens_window_send(window, (ens_event){kind, .button = buttons[event->button]});
}

static void translate_wheel(ens_window *window, const SDL_MouseWheelEvent *event) {
    ens_event wheel = {ENS_EVENT_WHEEL, .dx = (float)event->x, .dy = (float)event->y};
#if SDL_VERSION_ATLEAST(2, 0, 18)
    if (event->preciseX != 0) wheel.dx = event->preciseX;
    if (event->preciseY != 0) wheel.dy = event->preciseY;
#endif
    ens_window_send(window, wheel);
}

static void set_lock(ens_window *window, bool locked) {
    const ens_sdl *sdl = &window->sdl;
    ens_window_pointer *pointer = &window->pointer;
    if (window->is_x11) {
        sdl->SetWindowGrab(window->handle, locked ? SDL_TRUE : SDL_FALSE);
    } else {
        sdl->SetRelativeMouseMode(locked ? SDL_TRUE : SDL_FALSE);
    }
    pointer->hidden = pointer->at;
    pointer->is_warping = false;
    if (!locked) sdl->WarpMouseInWindow(window->handle, pointer->at.x, pointer->at.y);
    sdl->ShowCursor(locked ? SDL_DISABLE : SDL_ENABLE);
}

void ens_window_set_cursor(ens_window *window, ens_cursor cursor) {
    static const SDL_SystemCursor shapes[ENS_CURSOR_LOCKED] = {
        [ENS_CURSOR_ARROW] = SDL_SYSTEM_CURSOR_ARROW,
        [ENS_CURSOR_TEXT] = SDL_SYSTEM_CURSOR_IBEAM,
        [ENS_CURSOR_HAND] = SDL_SYSTEM_CURSOR_HAND,
        [ENS_CURSOR_CROSS] = SDL_SYSTEM_CURSOR_CROSSHAIR,
        [ENS_CURSOR_MOVE] = SDL_SYSTEM_CURSOR_SIZEALL,
        [ENS_CURSOR_RESIZE_X] = SDL_SYSTEM_CURSOR_SIZEWE,
        [ENS_CURSOR_RESIZE_Y] = SDL_SYSTEM_CURSOR_SIZENS,
    };
    ens_window_pointer *pointer = &window->pointer;
    if ((unsigned)cursor > ENS_CURSOR_LOCKED) cursor = ENS_CURSOR_ARROW;
    if (cursor == pointer->cursor) return;
    bool locks = cursor == ENS_CURSOR_LOCKED;
    if (locks || pointer->cursor == ENS_CURSOR_LOCKED) set_lock(window, locks);
    pointer->cursor = cursor;
    if (locks) return;
    SDL_Cursor **shape = &pointer->shapes[cursor];
    if (!*shape) *shape = window->sdl.CreateSystemCursor(shapes[cursor]);
    window->sdl.SetCursor(*shape);
}

/* ---- The rest ---- */

static void translate_window(ens_window *window, const SDL_WindowEvent *event) {
    switch (event->event) {
    case SDL_WINDOWEVENT_EXPOSED:
    case SDL_WINDOWEVENT_SIZE_CHANGED:
        ens_window_measure(window);
        ens_window_send(window, (ens_event){.kind = ENS_EVENT_EXPOSE});
        break;
    case SDL_WINDOWEVENT_MOVED: window->needs_frame = true; break; /* perhaps to another scale */
    case SDL_WINDOWEVENT_LEAVE:
        window->pointer.is_known = false;
        ens_window_send(window, (ens_event){.kind = ENS_EVENT_LEAVE});
        break;
    case SDL_WINDOWEVENT_FOCUS_GAINED: window->has_focus = true; break;
    case SDL_WINDOWEVENT_FOCUS_LOST:
        window->has_focus = false;
        window->held_modifiers = 0;
        window->pads.repeating_key = window->pads.stick_key = 0;
        ens_window_send(window, (ens_event){.kind = ENS_EVENT_BLUR});
        break;
    default: break;
    }
}

/* For text that SDL leaves to us to free. */
static void send_owned_text(ens_window *window, ens_event_kind kind, char *text) {
    if (text) ens_window_send(window, (ens_event){kind, .text = text});
    window->sdl.free(text);
}

void ens_window_translate(ens_window *window, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: ens_window_send(window, (ens_event){.kind = ENS_EVENT_CLOSE}); break;
    case SDL_WINDOWEVENT: translate_window(window, &event->window); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: translate_key(window, &event->key); break;
    case SDL_TEXTINPUT: translate_text(window, event->text.text); break;
    case SDL_TEXTEDITING:
        ens_window_send(window, (ens_event){ENS_EVENT_COMPOSE, .text = event->edit.text});
        break;
#if SDL_VERSION_ATLEAST(2, 0, 22)
    case SDL_TEXTEDITING_EXT:
        send_owned_text(window, ENS_EVENT_COMPOSE, event->editExt.text);
        break;
#endif
    case SDL_MOUSEMOTION:
        translate_motion(window, (SDL_Point){event->motion.x, event->motion.y},
                         (SDL_Point){event->motion.xrel, event->motion.yrel});
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: translate_button(window, &event->button); break;
    case SDL_MOUSEWHEEL: translate_wheel(window, &event->wheel); break;
    case SDL_DROPFILE: send_owned_text(window, ENS_EVENT_DROP, event->drop.file); break;
    case SDL_DROPTEXT: window->sdl.free(event->drop.file); break;
    default: ens_window_translate_pad(window, event); break;
    }
}
