/* The loop: sleep until there is something to do, tell the app, and grant its wishes. */
#include "platform/window.h"

#include "base/math.h"
#include "base/report.h"
#include "base/text.h"

#include <stdlib.h>

/* In seconds. The first paces an app that animates where the display does not. */
#define SHORTEST_FRAME 0.007
#define PAD_INTERVAL 0.016
#define TIME_TO_CLOSE 1.0

/* ---- Services ---- */

void ens_window_wake(void *window) {
    ((ens_window *)window)->sdl.PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

static void note_change(void *user) {
    ens_window *window = user;
    window->files_changed = true;
    ens_window_wake(window);
}

static void note_signal(void *user) {
    ens_window *window = user;
    window->was_signalled = true;
    ens_window_wake(window);
}

static void *get_proc(void *user, const char *name) {
    return ((ens_window *)user)->sdl.GL_GetProcAddress(name);
}

static const char *get_clipboard(void *user) {
    ens_window *window = user;
    window->sdl.free(window->clipboard);
    window->clipboard = window->sdl.GetClipboardText();
    return window->clipboard ? window->clipboard : "";
}

static void set_clipboard(void *user, const char *text) {
    ((ens_window *)user)->sdl.SetClipboardText(text);
}

static const void *find_font(void *user, uint32_t character, size_t *size) {
    return ens_system_font_find(&((ens_window *)user)->fonts, character, size);
}

/* The old watcher goes only once the new one is there, so that no change falls between them. */
static void watch(void *user, ens_string_list paths) {
    ens_window *window = user;
    if (ens_watcher_has_paths(window->files, paths)) return;
    ens_watcher_desc desc = {paths, note_change, window, .alloc = window->alloc};
    ens_watcher *next = paths.count > 0 ? ens_watcher_start(&desc) : NULL;
    if (paths.count > 0 && !next) return;
    ens_watcher_stop(window->files);
    window->files = next;
}

/* ---- Frames ---- */

static double now(const ens_window *window) {
    const ens_sdl *sdl = &window->sdl;
    return (double)sdl->GetPerformanceCounter() / (double)sdl->GetPerformanceFrequency();
}

static void grant_wish(ens_window *window) {
    const ens_app_wish *wish = &window->wish;
    if (wish->title && !ens_same(wish->title, ens_buffer_text(&window->title))) {
        ens_buffer_free(&window->title);
        ens_buffer_add_string(&window->title, wish->title);
        window->sdl.SetWindowTitle(window->handle, wish->title);
    }
    ens_window_set_cursor(window, wish->cursor);
    if (!wish->is_typing) return;
    SDL_Rect caret = {(int)ens_clamp(wish->caret_x / window->density, 0, INT16_MAX),
                      (int)ens_clamp(wish->caret_y / window->density, 0, INT16_MAX), 1, 1};
    if (caret.x != window->caret.x || caret.y != window->caret.y) {
        window->caret = caret;
        window->sdl.SetTextInputRect(&window->caret);
    }
}

/* A driver may learn of a new size only from a swap, and spoil the frame before it. */
static void swap(ens_window *window) {
    SDL_Point last = window->swapped_size;
    window->sdl.GL_SwapWindow(window->handle);
    window->swapped_size = (SDL_Point){window->screen.width, window->screen.height};
    if (last.x != window->screen.width || last.y != window->screen.height) {
        ens_window_send(window, (ens_event){.kind = ENS_EVENT_EXPOSE});
    }
}

static void run_frame(ens_window *window) {
    ens_window_measure(window);
    window->screen.time = now(window);
    window->needs_frame = false;
    window->wish = window->app.frame(window->app.user, &window->screen);
    grant_wish(window);
    if (window->wish.drew) swap(window);
    window->probe.frames++;
    window->probe.drawn += window->wish.drew;
    ens_window_write_probe(window);
}

static double frame_is_due_at(const ens_window *window) {
    if (window->wish.redraw) return window->screen.time + SHORTEST_FRAME;
    return window->wish.wake_in > 0 ? window->screen.time + window->wish.wake_in : INFINITY;
}

static void take_events(ens_window *window) {
    window->sdl.GameControllerUpdate();
    for (SDL_Event event; window->sdl.PollEvent(&event);) ens_window_translate(window, &event);
    ens_window_repeat_pad(window);
    if (atomic_exchange(&window->files_changed, false)) {
        ens_window_send(window, (ens_event){.kind = ENS_EVENT_FILES_CHANGED});
    }
}

static void sleep_until_needed(ens_window *window) {
    /* SDL does not say when an event came. Those that came during a frame count as early, or a
     * slow frame would split a double click. */
    window->event_time = window->screen.time;
    take_events(window);
    while (!window->needs_frame && !window->was_signalled) {
        double seconds = frame_is_due_at(window) - now(window);
        if (seconds <= 0) return;
        if (window->pads.count > 0 && window->has_focus) seconds = fmin(seconds, PAD_INTERVAL);
        window->sdl.WaitEventTimeout(NULL, seconds < 1e6 ? (int)ceil(1000 * seconds) : -1);
        window->event_time = now(window);
        take_events(window);
    }
}

/* An app that would rather ask its user first is not waited for. */
static void close_for_signal(ens_window *window) {
    double deadline = now(window) + TIME_TO_CLOSE;
    ens_window_send(window, (ens_event){.kind = ENS_EVENT_CLOSE});
    do {
        run_frame(window);
    } while (!window->wish.quit && window->wish.redraw && now(window) < deadline);
    if (!window->wish.quit) ens_signals_give_way(window->signals);
    window->was_signalled = false;
}

static void run_app(ens_window *window) {
    for (run_frame(window); !window->wish.quit;) {
        sleep_until_needed(window);
        (window->was_signalled ? close_for_signal : run_frame)(window);
    }
    window->app.stop(window->app.user);
}

bool ens_run_window(ens_app app, const ens_window_desc *desc, ens_report *report) {
    static const ens_window_desc defaults = {0};
    if (!desc) desc = &defaults;
    if (!app.start || !app.event || !app.frame || !app.stop) {
        return ens_report_error(report, "bad-app", NULL,
                                "an app needs start, event, frame and stop");
    }
    const char *probe_path = getenv("ENSEMBLE_WIDGETS");
    ens_window window = {
        .alloc = desc->alloc,
        .app = app,
        .services = {get_proc, get_clipboard, set_clipboard, find_font, watch, &window},
        .title.alloc = desc->alloc,
        .fonts.alloc = desc->alloc,
        .probe.path = probe_path && *probe_path ? probe_path : NULL,
    };
    if (!ens_sdl_load(&window.sdl)) {
        return ens_report_error(report, "no-display", NULL,
                                "a window needs SDL2; on Debian or Ubuntu, install libsdl2-2.0-0");
    }
    window.signals = ens_signals_catch(&window.alloc, note_signal, &window);
    bool started = ens_window_open(&window, desc, report);
    if (started) {
        ens_window_start_pads(&window);
        started = app.start(app.user, &window.services, report);
    }
    if (started) run_app(&window);

    ens_watcher_stop(window.files);
    ens_watcher_stop(window.pads.devices);
    ens_signals_release(window.signals);
    ens_system_fonts_free(&window.fonts);
    ens_buffer_free(&window.title);
    ens_window_close(&window);
    return started;
}
