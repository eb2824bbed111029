/* Gamepads as keys and sticks. SDL can only poll them, so the loop does that while one is plugged
 * in and the window has the focus. A change among the system's devices wakes it for a new one. */
#include "platform/window.h"

#include <math.h>

/* In seconds. */
#define REPEAT_DELAY 0.4
#define REPEAT_INTERVAL 0.08

/* The stick presses a key when it leans this far, and holds it while it leans the second. */
#define PRESSING 0.6F
#define HOLDING 0.35F

/* A worn stick rests up to this far from the middle. */
#define SLACK 0.2F

void ens_window_start_pads(ens_window *window) {
    static const char *const devices[] = {"/dev/input"};
    if (window->sdl.InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0) return;
    ens_watcher_desc desc = {{devices, 1}, ens_window_wake, window, .alloc = window->alloc};
    window->pads.devices = ens_watcher_start(&desc);
}

static void send_key(ens_window *window, int key, bool is_down) {
    ens_window_pads *pads = &window->pads;
    if (key == 0) return;
    if (is_down && key <= ENS_PAD_DOWN) {
        pads->repeating_key = key;
        pads->repeat_at = window->event_time + REPEAT_DELAY;
    } else if (key == pads->repeating_key) {
        pads->repeating_key = 0;
    }
    ens_window_send(window,
                    (ens_event){is_down ? ENS_EVENT_KEY_DOWN : ENS_EVENT_KEY_UP, .key = key});
}

static int key_of_button(Uint8 button) {
    static const int keys[] = {
        [SDL_CONTROLLER_BUTTON_A] = ENS_PAD_ACCEPT,
        [SDL_CONTROLLER_BUTTON_B] = ENS_PAD_BACK,
        [SDL_CONTROLLER_BUTTON_X] = ENS_PAD_USE,
        [SDL_CONTROLLER_BUTTON_Y] = ENS_PAD_VIEW,
        [SDL_CONTROLLER_BUTTON_START] = ENS_PAD_MENU,
        [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = ENS_PAD_PREVIOUS,
        [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = ENS_PAD_NEXT,
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = ENS_PAD_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = ENS_PAD_DOWN,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = ENS_PAD_LEFT,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = ENS_PAD_RIGHT,
    };
    return button < ENS_COUNT(keys) ? keys[button] : 0;
}

static float lean_toward(const ens_window_pads *pads, int key) {
    float lean = pads->sticks[0][key >= ENS_PAD_UP];
    return key == ENS_PAD_LEFT || key == ENS_PAD_UP ? -lean : lean;
}

static void follow_stick(ens_window *window) {
    ens_window_pads *pads = &window->pads;
    if (pads->stick_key && lean_toward(pads, pads->stick_key) > HOLDING) return;
    send_key(window, pads->stick_key, false);
    int best = ENS_PAD_LEFT;
    for (int key = ENS_PAD_RIGHT; key <= ENS_PAD_DOWN; key++) {
        if (lean_toward(pads, key) > lean_toward(pads, best)) best = key;
    }
    pads->stick_key = lean_toward(pads, best) > PRESSING ? best : 0;
    send_key(window, pads->stick_key, true);
}

static void move_stick(ens_window *window, int which, float x, float y) {
    float *stick = window->pads.sticks[which];
    bool was_resting = hypotf(stick[0], stick[1]) <= SLACK;
    stick[0] = x;
    stick[1] = y;
    float length = hypotf(x, y);
    if (length > SLACK || !was_resting) {
        float gain = length > SLACK ? (fminf(length, 1) - SLACK) / (1 - SLACK) / length : 0;
        ens_window_send(window, (ens_event){ENS_EVENT_STICK, .dx = x * gain, .dy = y * gain,
                                            .button = which ? ENS_SECONDARY : ENS_PRIMARY});
    }
    if (which == 0) follow_stick(window);
}

static void translate_axis(ens_window *window, const SDL_ControllerAxisEvent *event) {
    if (event->axis > SDL_CONTROLLER_AXIS_RIGHTY) return;
    int which = event->axis / 2;
    float lean[2] = {window->pads.sticks[which][0], window->pads.sticks[which][1]};
    lean[event->axis % 2] = (float)event->value / INT16_MAX;
    move_stick(window, which, lean[0], lean[1]);
}

static void unplug(ens_window *window, SDL_JoystickID id) {
    ens_window_pads *pads = &window->pads;
    SDL_GameController *pad = window->sdl.GameControllerFromInstanceID(id);
    if (!pad) return;
    window->sdl.GameControllerClose(pad);
    pads->count--;
    move_stick(window, 0, 0, 0);
    move_stick(window, 1, 0, 0);
    send_key(window, pads->repeating_key, false);
}

void ens_window_translate_pad(ens_window *window, const SDL_Event *event) {
    switch (event->type) {
    case SDL_CONTROLLERDEVICEADDED:
        window->pads.count += window->sdl.GameControllerOpen(event->cdevice.which) != NULL;
        break;
    case SDL_CONTROLLERDEVICEREMOVED: unplug(window, event->cdevice.which); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        send_key(window, key_of_button(event->cbutton.button), event->cbutton.state == SDL_PRESSED);
        break;
    case SDL_CONTROLLERAXISMOTION: translate_axis(window, &event->caxis); break;
    default: break;
    }
}

void ens_window_repeat_pad(ens_window *window) {
    ens_window_pads *pads = &window->pads;
    if (!pads->repeating_key || window->event_time < pads->repeat_at) return;
    pads->repeat_at = window->event_time + REPEAT_INTERVAL;
    ens_window_send(window,
                    (ens_event){ENS_EVENT_KEY_DOWN, .key = pads->repeating_key, .is_repeat = true});
}
