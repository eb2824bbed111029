/* Starting SDL, and making a window of the right size with a context. */
#include "platform/window.h"

#include "base/math.h"
#include "base/number.h"
#include "base/report.h"
#include "base/text.h"

#include <stdlib.h>

/* In points. */
enum { USUAL_WIDTH = 1600, USUAL_HEIGHT = 900, LEAST_WIDTH = 320, LEAST_HEIGHT = 200 };

#define USUAL_DPI 96.0
#define LEAST_SCALE 0.5
#define LARGEST_SCALE 8.0

static bool start_video(ens_window *window, ens_report *report) {
    /* By their names, which an older SDL2 just ignores. */
    static const char *const hints[][2] = {
        {"SDL_NO_SIGNAL_HANDLERS", "1"},
        {"SDL_VIDEO_ALLOW_SCREENSAVER", "1"},
        {"SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0"},
        {"SDL_MOUSE_FOCUS_CLICKTHROUGH", "1"},
        {"SDL_IME_SUPPORT_EXTENDED_TEXT", "1"},
        {"SDL_AUTO_UPDATE_JOYSTICKS", "0"}, /* or it would never sleep for long */
    };
    const ens_sdl *sdl = &window->sdl;
    for (size_t i = 0; i < ENS_COUNT(hints); i++) sdl->SetHint(hints[i][0], hints[i][1]);
    if (sdl->InitSubSystem(SDL_INIT_VIDEO) != 0) {
        return ens_report_error(report, "no-display", NULL, "there is no display for a window: %s",
                                sdl->GetError());
    }
    /* With no display, SDL falls back on windows that nobody can see. */
    const char *driver = sdl->GetCurrentVideoDriver();
    bool is_unseen = ens_same(driver, "offscreen") || ens_same(driver, "dummy");
    if (is_unseen && !ens_same(driver, getenv("SDL_VIDEODRIVER"))) {
        return ens_report_error(
            report, "no-display", NULL,
            "there is no display for a window; is DISPLAY or WAYLAND_DISPLAY set?");
    }
    window->is_x11 = ens_same(driver, "x11");
    return true;
}

static bool make_context(ens_window *window, SDL_Point size, bool through_egl) {
    const ens_sdl *sdl = &window->sdl;
    sdl->SetHint("SDL_OPENGL_ES_DRIVER", through_egl ? "1" : "0");
    sdl->GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    sdl->GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    sdl->GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    sdl->GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    sdl->GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    sdl->GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    sdl->GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window->handle = sdl->CreateWindow(
        "", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x, size.y,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (!window->handle) return false;
    window->context = sdl->GL_CreateContext(window->handle);
    if (window->context) return true;
    sdl->DestroyWindow(window->handle);
    window->handle = NULL;
    return false;
}

static float scale_asked_for(const ens_window_desc *desc) {
    double scale = desc->scale;
    const char *text = getenv("ENSEMBLE_SCALE");
    if (!(scale > 0) && (!text || !ens_parse_number(text, &scale) || scale <= 0)) return 0;
    return (float)ens_clamp(scale, LEAST_SCALE, LARGEST_SCALE);
}

/* X11 counts in pixels, and leaves it to programs to grow with a dense display. */
static float scale_on(const ens_window *window, int display) {
    float dpi = 0;
    if (window->fixed_scale > 0) return window->fixed_scale;
    if (!window->is_x11) return window->density;
    window->sdl.GetDisplayDPI(display, NULL, &dpi, NULL);
    return (float)ens_clamp(floor(4 * dpi / USUAL_DPI + 0.1) / 4, 1, 3);
}

void ens_window_measure(ens_window *window) {
    int width = 0, height = 0;
    ens_screen *screen = &window->screen;
    window->sdl.GetWindowSize(window->handle, &width, &height);
    window->sdl.GL_GetDrawableSize(window->handle, &screen->width, &screen->height);
    window->density = width > 0 && screen->width > 0 ? (float)screen->width / (float)width : 1;
    screen->scale = scale_on(window, window->sdl.GetWindowDisplayIndex(window->handle));
}

/* From points to the window's units, within the first display. */
static SDL_Point fitted(const ens_window *window, int width, int height) {
    SDL_Rect room = {0, 0, INT16_MAX, INT16_MAX};
    window->sdl.GetDisplayUsableBounds(0, &room);
    double units = scale_on(window, 0) / window->density;
    return (SDL_Point){(int)fmin(round(units * width), room.w),
                       (int)fmin(round(units * height), room.h)};
}

bool ens_window_open(ens_window *window, const ens_window_desc *desc, ens_report *report) {
    if (!start_video(window, report)) return false;
    const ens_sdl *sdl = &window->sdl;
    int width = desc->width > 0 ? desc->width : USUAL_WIDTH;
    int height = desc->height > 0 ? desc->height : USUAL_HEIGHT;
    window->fixed_scale = scale_asked_for(desc);
    window->density = 1; /* until there is a window to ask */
    SDL_Point size = window->swapped_size = fitted(window, width, height);
    if (!make_context(window, size, true) && !make_context(window, size, false)) {
        return ens_report_error(report, "no-graphics", NULL,
                                "there is no OpenGL ES 3 for a window (%s); on Debian or Ubuntu, "
                                "install libgles2, libegl-mesa0 and libgl1-mesa-dri",
                                sdl->GetError());
    }
    sdl->GL_SetSwapInterval(1);
    ens_window_measure(window);
    size = fitted(window, width, height);
    SDL_Point least = fitted(window, LEAST_WIDTH, LEAST_HEIGHT);
    if (window->density != 1) sdl->SetWindowSize(window->handle, size.x, size.y);
    if (least.x < size.x && least.y < size.y) {
        sdl->SetWindowMinimumSize(window->handle, least.x, least.y);
    }
    sdl->ShowWindow(window->handle);
    return true;
}

void ens_window_close(ens_window *window) {
    const ens_sdl *sdl = &window->sdl;
    for (size_t i = 0; i < ENS_COUNT(window->pointer.shapes); i++) {
        if (window->pointer.shapes[i]) sdl->FreeCursor(window->pointer.shapes[i]);
    }
    sdl->free(window->clipboard);
    if (window->context) sdl->GL_DeleteContext(window->context);
    if (window->handle) sdl->DestroyWindow(window->handle);
    sdl->Quit();
}
