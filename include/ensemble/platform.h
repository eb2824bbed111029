/* ensemble::platform runs an app, such as the editor, in a desktop window. It loads SDL2 when the
 * window opens, so a program that links it still starts where there is none.
 *
 *     bool ran = ens_run_window(ens_editor_app(editor), NULL, &report);
 *
 * The rules of <ensemble/core.h> hold here too, but for what SDL2 itself keeps: a process has one
 * window at a time, on its main thread.
 */
#ifndef ENSEMBLE_PLATFORM_H
#define ENSEMBLE_PLATFORM_H

#include "ensemble/ui.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ens_window_desc {
    int width, height; /* in points; 0: what suits the display */
    float scale;       /* pixels to a point; 0: ENSEMBLE_SCALE, or else the display's */
    ens_allocator alloc;
} ens_window_desc;

/* Returns once the app quits. False after "no-display", "no-graphics", "bad-app" or a start that
 * failed. SIGINT and SIGTERM, unless you handle them, come as ENS_EVENT_CLOSE; if the app does not
 * quit then, they end the process as usual. */
bool ens_run_window(ens_app app, const ens_window_desc *desc, ens_report *report);

#ifdef __cplusplus
}
#endif

#endif
