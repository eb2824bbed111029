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

#include "ensemble/room.h"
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

/* ---- ensemble::websocket, a library of its own ---------------------------------------------- */

/* A room's transport, for ws:// and wss://. Certificates are checked against the system's, or those
 * of SSL_CERT_FILE and SSL_CERT_DIR. It loads libwebsockets when it first connects, and that makes
 * the process ignore SIGPIPE. Without the library, connecting fails and says so. */
typedef struct ens_websocket ens_websocket;

typedef struct ens_websocket_desc {
    ens_allocator alloc;
} ens_websocket_desc;

/* NULL if memory runs out, whose transport ens_room_join refuses. Leave its room before you free
 * it. */
ens_websocket *ens_websocket_make(const ens_websocket_desc *desc);
void ens_websocket_free(ens_websocket *socket);
ens_transport ens_websocket_transport(ens_websocket *socket);

#ifdef __cplusplus
}
#endif

#endif
