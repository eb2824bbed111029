/* A desktop window's state, and what its files ask of each other. */
#ifndef ENS_PLATFORM_WINDOW_H
#define ENS_PLATFORM_WINDOW_H

#include "base/buffer.h"
#include "ensemble/platform.h"
#include "platform/fonts.h"
#include "platform/sdl.h"
#include "platform/signals.h"
#include "platform/watch.h"

#include <stdatomic.h>

typedef struct ens_window_pointer {
    SDL_Point at;     /* in the window's units; while it is locked, where that began */
    SDL_Point hidden; /* where it really is then */
    bool is_known;    /* it has moved since it came in */
    bool is_warping;  /* back from the edge, and no event has shown that yet */
    ens_cursor cursor;
    SDL_Cursor *shapes[ENS_CURSOR_LOCKED];
} ens_window_pointer;

typedef struct ens_window_pads {
    int count;
    float sticks[2][2]; /* left and right */
    int stick_key;      /* that the left one holds down, or 0 */
    int repeating_key;
    double repeat_at;
    ens_watcher *devices;
} ens_window_pads;

/* What ENSEMBLE_WIDGETS asks for. */
typedef struct ens_window_probe {
    const char *path; /* NULL: nothing */
    size_t frames, drawn, events, marks;
    double written_at;
} ens_window_probe;

typedef struct ens_window {
    ens_allocator alloc;
    ens_app app;
    ens_services services;
    ens_sdl sdl;
    SDL_Window *handle;
    SDL_GLContext context;
    bool is_x11, has_focus;

    float fixed_scale; /* 0: the display's */
    float density;     /* pixels to one of the window's units */
    ens_screen screen;
    ens_app_wish wish;
    bool needs_frame;
    SDL_Point swapped_size;
    ens_buffer title;
    SDL_Rect caret;

    double event_time;
    Uint16 held_modifiers; /* SDL's */
    ens_window_pointer pointer;
    ens_window_pads pads;

    char *clipboard; /* SDL's */
    ens_system_fonts fonts;
    ens_watcher *files;
    ens_signals *signals;
    atomic_bool files_changed, was_signalled;
    ens_window_probe probe;
} ens_window;

/* ---- window.c ---- */

/* Ends the loop's sleep, from any thread. */
void ens_window_wake(void *window);

/* ---- window_open.c ---- */

/* Close it also after a failure. */
bool ens_window_open(ens_window *window, const ens_window_desc *desc, ens_report *report);
void ens_window_close(ens_window *window);

/* Brings `screen` and `density` up to date. */
void ens_window_measure(ens_window *window);

/* ---- window_input.c ---- */

/* Adds the time, the pointer and the modifiers, and gives it to the app. */
void ens_window_send(ens_window *window, ens_event event);
void ens_window_translate(ens_window *window, const SDL_Event *event);
void ens_window_set_cursor(ens_window *window, ens_cursor cursor);

/* ---- window_pads.c ---- */

void ens_window_start_pads(ens_window *window);
void ens_window_translate_pad(ens_window *window, const SDL_Event *event);

void ens_window_repeat_pad(ens_window *window); /* if that is due */

/* ---- window_probe.c ---- */

void ens_window_write_probe(ens_window *window);

#endif
