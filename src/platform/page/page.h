/* A web page as a platform. It calls the functions of `web/wasm/imports.js`, and the page's scripts
 * call those that are marked ENS_EXPORTED. It includes nothing of Emscripten's, so every compiler
 * and linter can read it. */
#ifndef ENS_PLATFORM_PAGE_PAGE_H
#define ENS_PLATFORM_PAGE_PAGE_H

#include "ensemble/ui.h"

#define ENS_EXPORTED __attribute__((used, visibility("default")))

/* The page's files, and the browser's regular expressions. */
ens_env ens_page_env(void);

/* An app on a canvas. NULL if memory runs out. */
typedef struct ens_page ens_page;
ens_page *ens_page_make(ens_app app);
void ens_page_free(ens_page *page);

/* NULL while it is stopped. */
const ens_app *ens_page_app(const ens_page *page);

/* For each WebGL context, the first and every one that replaces a lost one. A start that fails
 * tells the page why. */
ENS_EXPORTED bool ens_page_start(ens_page *page);
ENS_EXPORTED void ens_page_stop(ens_page *page);

/* The fields of an ens_event, and of an ens_screen. The app's wish goes to ens_js_grant. */
ENS_EXPORTED void ens_page_event(ens_page *page, ens_event_kind kind, double time, float x, float y,
                                 float dx, float dy, ens_button button, int key, bool is_repeat,
                                 unsigned modifiers, const char *text);
ENS_EXPORTED void ens_page_frame(ens_page *page, int width, int height, float scale, double time);
ENS_EXPORTED const char *ens_page_describe(ens_page *page);

/* Hands the problems to the page, as a JSON array, and empties the report. */
void ens_page_tell(ens_report *report);

#endif
