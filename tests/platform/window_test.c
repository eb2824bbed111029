/* What xdotool cannot do to a window: gamepads, input methods and drops. It is one that SDL keeps
 * off any screen. */
#include "support/support.h"

#include "base/buffer.h"
#include "ensemble/platform.h"

#include <math.h>

#define SDL_MAIN_HANDLED
#include <SDL2/SDL.h>

/* Each step is taken in a frame, once the app has heard all that the step before should cause. */
typedef struct step {
    void (*act)(void);
    const char *heard;
} step;

static const step *next_step;
static const ens_services *services;
static ens_buffer heard;
static bool has_acted, hears_sticks;
static SDL_Joystick *pad;

static bool start(void *user, const ens_services *given, ens_report *report) {
    (void)report;
    services = given;
    return user == NULL;
}

static void hear(void *user, const ens_event *event) {
    static const char *const keys[] = {"left", "right",    "up",   "down", "accept", "back",
                                       "menu", "previous", "next", "use",  "view"};
    (void)user;
    if (event->text) ens_buffer_format(&heard, "%d:%s ", event->kind, event->text);
    if (event->kind == ENS_EVENT_STICK && hears_sticks) {
        ens_buffer_format(&heard, "%s(%ld,%ld) ", event->button == ENS_PRIMARY ? "left" : "right",
                          lroundf(100 * event->dx), lroundf(100 * event->dy));
    }
    if (event->key < ENS_PAD_LEFT) return;
    const char *how = event->kind == ENS_EVENT_KEY_UP ? "-" : event->is_repeat ? "*" : "+";
    const char *key = keys[event->key - ENS_PAD_LEFT];
    /* How many repeats come before the next step depends on the machine. */
    if (!event->is_repeat || (strchr(next_step->heard, '*') && !strchr(heard.bytes, '*'))) {
        ens_buffer_format(&heard, "%s%s ", how, key);
    }
}

static ens_app_wish frame(void *user, const ens_screen *screen) {
    static double deadline;
    (void)user;
    if (has_acted && strcmp(ens_buffer_text(&heard), next_step->heard) == 0) {
        next_step++;
        has_acted = false;
    }
    if (!has_acted && next_step->act) {
        ens_buffer_truncate(&heard, 0);
        next_step->act();
        has_acted = true;
        deadline = screen->time + 20;
    }
    return (ens_app_wish){.quit = !has_acted || screen->time > deadline, .wake_in = 0.01};
}

static void stop(void *user) {
    (void)user;
    services = NULL;
}

static void run(const step *steps) {
    ens_report report = {0};
    next_step = steps;
    has_acted = false;
    test_heap heap = {0};
    bool ran = ens_run_window(
        (ens_app){start, hear, frame, stop, NULL, NULL},
        &(ens_window_desc){.width = 64, .height = 64, .alloc = test_allocator(&heap)}, &report);
    assert_codes(&report, "");
    assert_true(ran && !services);
    assert_int_equal(heap.live_blocks, 0);
    if (next_step->act) assert_string_equal(ens_buffer_text(&heard), next_step->heard);
    assert_null(next_step->act);
    ens_buffer_free(&heard);
}

static void plug_in(void) {
    pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
}

static void press(void) {
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
}

static void release(void) {
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 0);
}

static void lean_up(void) {
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 9000);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -30000);
}

static void lean_right(void) {
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 30000);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, 0);
}

static void unplug(void) {
    SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
    SDL_JoystickClose(pad);
}

static void a_gamepad_is_keys_and_its_stick_repeats(void **state) {
    (void)state;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    run((step[]){{plug_in, ""},
                 {press, "+accept "},
                 {release, "-accept "},
                 {lean_up, "+up *up "},
                 {lean_right, "-up +right "},
                 {unplug, "-right "},
                 {0}});
}

static void nudge_and_use(void) {
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, INT16_MAX / 10);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, INT16_MAX);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_X, 1);
}

static void lean_gently(void) {
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, INT16_MAX * 2 / 5);
}

static void look_up(void) {
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTY, INT16_MIN);
}

static void let_go(void) {
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 0);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_X, 0);
}

/* A fifth of the way is slack, so two fifths are a quarter of the rest. */
static void sticks_are_analogue_and_rest_at_zero(void **state) {
    (void)state;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    hears_sticks = true;
    run((step[]){{plug_in, ""},
                 {nudge_and_use, "+use "},
                 {lean_gently, "left(25,0) "},
                 {look_up, "right(0,-100) "},
                 {let_go, "left(0,0) -use "},
                 {unplug, "right(0,0) "},
                 {0}});
    hears_sticks = false;
}

static void compose(void) {
    SDL_PushEvent(&(SDL_Event){.edit = {SDL_TEXTEDITING, .text = "にほ"}});
    SDL_PushEvent(&(SDL_Event){.text = {SDL_TEXTINPUT, .text = "日本"}});
}

static void drop(void) {
    static SDL_Event text, file;
    text.drop = (SDL_DropEvent){SDL_DROPTEXT, .file = SDL_strdup("no path")};
    file.drop = (SDL_DropEvent){SDL_DROPFILE, .file = SDL_strdup("/kits/old town")};
    SDL_PushEvent(&text);
    SDL_PushEvent(&file);
}

static void copy_and_paste(void) {
    services->watch(services->user, (ens_string_list){(const char *[]){"absent"}, 1});
    services->set_clipboard(services->user, "größer");
    services->get_clipboard(services->user);
    ens_buffer_add_string(&heard, services->get_clipboard(services->user));
}

static void text_arrives_whole(void **state) {
    (void)state;
    _Static_assert(ENS_EVENT_TEXT == 7 && ENS_EVENT_COMPOSE == 8 && ENS_EVENT_DROP == 10, "below");
    run((step[]){{compose, "8:にほ 7:日本 "},
                 {drop, "10:/kits/old town "},
                 {copy_and_paste, "größer"},
                 {0}});
}

static void an_app_that_does_not_start_is_not_stopped(void **state) {
    ens_report report = {0};
    assert_false(ens_run_window((ens_app){start, hear, frame, stop, NULL, state}, NULL, &report));
    assert_non_null(services);
    services = NULL;
    assert_false(ens_run_window((ens_app){0}, NULL, &report));
    assert_codes(&report, "bad-app");
    ens_report_free(&report);
}

/* SDL unloads Mesa with its memory still allocated, so our own is counted above. */
int __lsan_is_turned_off(void) {
    return 1;
}

int main(void) {
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gamepad_is_keys_and_its_stick_repeats),
        cmocka_unit_test(sticks_are_analogue_and_rest_at_zero),
        cmocka_unit_test(text_arrives_whole),
        cmocka_unit_test(an_app_that_does_not_start_is_not_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
