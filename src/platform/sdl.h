/* The functions of SDL2 that a window calls, found at run time. */
#ifndef ENS_PLATFORM_SDL_H
#define ENS_PLATFORM_SDL_H

#include <stdbool.h>

#define SDL_MAIN_HANDLED
#include <SDL2/SDL.h>

#define ENS_SDL_FUNCTIONS(X)                                                                       \
    X(CreateSystemCursor)                                                                          \
    X(CreateWindow)                                                                                \
    X(DestroyWindow)                                                                               \
    X(FreeCursor)                                                                                  \
    X(GL_CreateContext)                                                                            \
    X(GL_DeleteContext)                                                                            \
    X(GL_GetDrawableSize)                                                                          \
    X(GL_GetProcAddress)                                                                           \
    X(GL_SetAttribute)                                                                             \
    X(GL_SetSwapInterval)                                                                          \
    X(GL_SwapWindow)                                                                               \
    X(GameControllerClose)                                                                         \
    X(GameControllerFromInstanceID)                                                                \
    X(GameControllerOpen)                                                                          \
    X(GameControllerUpdate)                                                                        \
    X(GetClipboardText)                                                                            \
    X(GetCurrentVideoDriver)                                                                       \
    X(GetDisplayDPI)                                                                               \
    X(GetDisplayUsableBounds)                                                                      \
    X(GetError)                                                                                    \
    X(GetPerformanceCounter)                                                                       \
    X(GetPerformanceFrequency)                                                                     \
    X(GetWindowDisplayIndex)                                                                       \
    X(GetWindowSize)                                                                               \
    X(InitSubSystem)                                                                               \
    X(PollEvent)                                                                                   \
    X(PushEvent)                                                                                   \
    X(Quit)                                                                                        \
    X(SetClipboardText)                                                                            \
    X(SetCursor)                                                                                   \
    X(SetHint)                                                                                     \
    X(SetRelativeMouseMode)                                                                        \
    X(SetTextInputRect)                                                                            \
    X(SetWindowGrab)                                                                               \
    X(SetWindowMinimumSize)                                                                        \
    X(SetWindowSize)                                                                               \
    X(SetWindowTitle)                                                                              \
    X(ShowCursor)                                                                                  \
    X(ShowWindow)                                                                                  \
    X(WaitEventTimeout)                                                                            \
    X(WarpMouseInWindow)                                                                           \
    X(free)

typedef struct ens_sdl {
#define ENS_SDL_MEMBER(name) __typeof__(SDL_##name) *name;
    ENS_SDL_FUNCTIONS(ENS_SDL_MEMBER)
#undef ENS_SDL_MEMBER
} ens_sdl;

bool ens_sdl_load(ens_sdl *sdl);

#endif
