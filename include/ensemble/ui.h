/* Between a program with a user interface, such as the editor, and whatever gives it a window.
 *
 * The program is an ens_app. <ensemble/platform.h> runs one in a desktop window. To run it in a
 * window of your own, with an OpenGL ES 3 context current around every call:
 *
 *     if (!app.start(app.user, &services, &report)) return;
 *     for (ens_app_wish wish = {.redraw = true}; !wish.quit;) {
 *         // Sleep until there is input, unless wish.redraw is set or wish.wake_in has passed.
 *         while (next_event(&event)) app.event(app.user, &event);
 *         wish = app.frame(app.user, &screen);
 *         if (wish.drew) swap_buffers();
 *     }
 *     app.stop(app.user);
 *
 * The rules of <ensemble/core.h> hold here too.
 */
#ifndef ENSEMBLE_UI_H
#define ENSEMBLE_UI_H

#include "ensemble/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Events --------------------------------------------------------------------------------- */

typedef enum ens_button { ENS_PRIMARY, ENS_SECONDARY, ENS_MIDDLE } ens_button;

typedef enum ens_modifier { ENS_SHIFT = 1 << 0, ENS_CTRL = 1 << 1, ENS_ALT = 1 << 2 } ens_modifier;

/* A key that types an ASCII character is that character, in lower case: 'z', '1', ' '. */
typedef enum ens_key {
    ENS_KEY_NONE,
    ENS_KEY_ESCAPE = 128,
    ENS_KEY_ENTER,
    ENS_KEY_TAB,
    ENS_KEY_BACKSPACE,
    ENS_KEY_DELETE,
    ENS_KEY_LEFT,
    ENS_KEY_RIGHT,
    ENS_KEY_UP,
    ENS_KEY_DOWN,
    ENS_KEY_HOME,
    ENS_KEY_END,
    ENS_KEY_PAGE_UP,
    ENS_KEY_PAGE_DOWN,
    ENS_KEY_MODIFIER, /* Shift, Ctrl or Alt: see `modifiers` */
    ENS_KEY_F1 = 160, /* and so on, up to ENS_KEY_F1 + 11 */
    /* A gamepad's buttons are keys. The platform also turns its left stick into the four ways. */
    ENS_PAD_LEFT = 192,
    ENS_PAD_RIGHT,
    ENS_PAD_UP,
    ENS_PAD_DOWN,
    ENS_PAD_ACCEPT,
    ENS_PAD_BACK,
    ENS_PAD_MENU,
    ENS_PAD_PREVIOUS,
    ENS_PAD_NEXT,
    ENS_PAD_USE, /* the left one of the four on its face */
    ENS_PAD_VIEW /* the top one */
} ens_key;

typedef enum ens_event_kind {
    ENS_EVENT_MOVE,
    ENS_EVENT_PRESS,
    ENS_EVENT_RELEASE,
    ENS_EVENT_WHEEL,
    ENS_EVENT_LEAVE, /* the pointer is elsewhere */
    ENS_EVENT_KEY_DOWN,
    ENS_EVENT_KEY_UP,
    ENS_EVENT_TEXT,          /* typed, or composed to its end */
    ENS_EVENT_COMPOSE,       /* text that an input method is still working on; "" ends that */
    ENS_EVENT_BLUR,          /* the window lost the focus: nothing is held down any more */
    ENS_EVENT_DROP,          /* `text` is the path of a file or a folder */
    ENS_EVENT_FILES_CHANGED, /* one that is watched may have */
    ENS_EVENT_EXPOSE,        /* what was drawn is lost */
    ENS_EVENT_CLOSE,         /* the user asks to; the app decides */
    /* A gamepad's left stick (ENS_PRIMARY) or right one (ENS_SECONDARY) now leans by `dx` and `dy`:
     * each from -1 to 1, rightward and toward the user, and both 0 near its rest. */
    ENS_EVENT_STICK
} ens_event_kind;

typedef struct ens_event {
    ens_event_kind kind;
    double time;        /* in seconds, from any start */
    float x, y;         /* of the pointer, in pixels from the top left corner */
    float dx, dy;       /* a move's pixels, also while the pointer is locked; the wheel's notches,
                           positive to the right and away from the user */
    ens_button button;  /* of a press or a release */
    int key;            /* a character or an ens_key */
    bool is_repeat;     /* of a key that is held */
    unsigned modifiers; /* ens_modifier, after this event */
    const char *text;   /* valid during the call */
} ens_event;

/* ---- What a platform does for an app -------------------------------------------------------- */

typedef enum ens_cursor {
    ENS_CURSOR_ARROW,
    ENS_CURSOR_TEXT,
    ENS_CURSOR_HAND,
    ENS_CURSOR_CROSS,
    ENS_CURSOR_MOVE,
    ENS_CURSOR_RESIZE_X,
    ENS_CURSOR_RESIZE_Y,
    ENS_CURSOR_LOCKED /* hidden and held in place, for looking around */
} ens_cursor;

/* Only `get_proc` is required. What one returns stays valid until it is next called. */
typedef struct ens_services {
    void *(*get_proc)(void *user, const char *name); /* a GL function */
    const char *(*get_clipboard)(void *user);
    void (*set_clipboard)(void *user, const char *text);
    /* The bytes of a font that has this character, valid until the app stops; or NULL. */
    const void *(*find_font)(void *user, uint32_t character, size_t *size);
    /* Replaces the files and folders, present or not, that send ENS_EVENT_FILES_CHANGED. */
    void (*watch)(void *user, ens_string_list paths);
    void *user;
} ens_services;

/* ---- Headsets ------------------------------------------------------------------------------- */

/* Poses are in the user's room: in metres, with Y up and the floor at 0. What has one looks along
 * its own -Z. Their scale is unused. */

typedef struct ens_headset_eye {
    ens_pose pose;
    double frustum[4];       /* the left, right, bottom and top edges of its view, a metre ahead */
    int x, y, width, height; /* its part of the framebuffer, from the lower left; empty: unused */
} ens_headset_eye;

typedef enum ens_controller_button {
    ENS_CONTROLLER_TRIGGER = 1 << 0,
    ENS_CONTROLLER_GRIP = 1 << 1,
    ENS_CONTROLLER_STICK = 1 << 2, /* pressed in */
    ENS_CONTROLLER_LOWER = 1 << 3, /* A or X */
    ENS_CONTROLLER_UPPER = 1 << 4  /* B or Y */
} ens_controller_button;

typedef struct ens_controller {
    bool is_tracked;
    ens_pose ray, grip;      /* where it points from, and the middle of the fist */
    unsigned buttons;        /* ens_controller_button */
    double stick_x, stick_y; /* from -1 to 1, rightward and toward the user */
} ens_controller;

typedef struct ens_headset {
    ens_pose head;
    ens_headset_eye eyes[2];
    ens_controller main_hand, off_hand;
} ens_headset;

/* ---- Apps ----------------------------------------------------------------------------------- */

typedef struct ens_screen {
    int width, height;    /* in pixels */
    float scale;          /* pixels to a point; 0: 1 */
    double time;          /* as in events */
    uint32_t framebuffer; /* 0: the window's */
    /* While one is worn: call for a frame whenever it wants one. An app that knows of headsets then
     * draws each eye, in place of a window. */
    const ens_headset *headset;
} ens_screen;

/* `title` is valid until the app is next called. */
typedef struct ens_app_wish {
    bool drew;   /* if not, the framebuffer was left alone */
    bool redraw; /* it wants another frame at once */
    bool quit;
    double wake_in; /* it wants one after so many seconds; 0: only after an event */
    const char *title;
    ens_cursor cursor;
    bool is_typing; /* a text field has the focus, with its caret here, in pixels: */
    float caret_x, caret_y;
    bool leave_headset; /* the user asks to go back to the window */
} ens_app_wish;

typedef struct ens_app {
    /* `services` stays valid until `stop`, which is called only after a start that succeeded. */
    bool (*start)(void *user, const ens_services *services, ens_report *report);
    void (*event)(void *user, const ens_event *event);
    ens_app_wish (*frame)(void *user, const ens_screen *screen);
    void (*stop)(void *user);
    /* For tests; may be NULL. JSON for what the last frame showed, valid until the next call:
     * {"widgets": [{"label", "path", "kind", "rect": [x, y, width, height], "value"}]}. */
    const char *(*describe)(void *user);
    void *user;
} ens_app;

#ifdef __cplusplus
}
#endif

#endif
