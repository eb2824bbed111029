#include "platform/page/page.h"

#include "base/text.h"
#include "json/problems.h"
#include "platform/page/imports.h"
#include "render/gl.h"

#include <stdlib.h>

/* Emscripten supplies each function that is named, so only the renderer's are. */
#define DECLARE(name, upper) extern __typeof__(*(PFNGL##upper##PROC)NULL) gl##name;
ENS_GL_FUNCTIONS(DECLARE)

struct ens_page {
    ens_app app;
    ens_services services;
    bool is_started;
    char *clipboard;
};

/* ---- Services ---- */

static void *get_proc(void *user, const char *name) {
    (void)user;
#define ENTRY(name, upper) {"gl" #name, {(void (*)(void))gl##name}},
    static const struct {
        const char *name;
        union {
            void (*function)(void);
            void *address;
        };
    } functions[] = {ENS_GL_FUNCTIONS(ENTRY)};
    for (size_t i = 0; i < ENS_COUNT(functions); i++) {
        if (ens_same(functions[i].name, name)) return functions[i].address;
    }
    return NULL;
}

static const char *get_clipboard(void *user) {
    ens_page *page = user;
    free(page->clipboard);
    page->clipboard = ens_js_get_clipboard();
    return page->clipboard ? page->clipboard : "";
}

static void set_clipboard(void *user, const char *text) {
    (void)user;
    ens_js_set_clipboard(text);
}

static void watch(void *user, ens_string_list paths) {
    (void)user;
    ens_buffer text = {0};
    ens_json_writer writer = {.out = &text};
    ens_write_array(&writer, NULL);
    for (size_t i = 0; i < paths.count; i++) ens_write_string(&writer, NULL, paths.items[i]);
    ens_write_array_end(&writer);
    if (!text.failed) ens_js_watch(text.bytes);
    ens_buffer_free(&text);
}

void ens_page_tell(ens_report *report) {
    ens_buffer text = {0};
    ens_write_problems(&(ens_json_writer){.out = &text}, NULL, report);
    ens_js_tell(text.failed ? "[]" : text.bytes);
    ens_buffer_free(&text);
    ens_report_free(report);
}

/* ---- The app ---- */

ens_page *ens_page_make(ens_app app) {
    ens_page *page = calloc(1, sizeof *page);
    if (!page) return NULL;
    page->app = app;
    page->services = (ens_services){.get_proc = get_proc,
                                    .get_clipboard = get_clipboard,
                                    .set_clipboard = set_clipboard,
                                    .watch = watch,
                                    .user = page};
    return page;
}

void ens_page_free(ens_page *page) {
    if (!page) return;
    ens_page_stop(page);
    free(page->clipboard);
    free(page);
}

const ens_app *ens_page_app(const ens_page *page) {
    return page && page->is_started ? &page->app : NULL;
}

bool ens_page_start(ens_page *page) {
    ens_page_stop(page);
    ens_report report = {0};
    page->is_started = page->app.start(page->app.user, &page->services, &report);
    if (report.count > 0) ens_page_tell(&report);
    return page->is_started;
}

void ens_page_stop(ens_page *page) {
    if (page->is_started) page->app.stop(page->app.user);
    page->is_started = false;
}

void ens_page_event(ens_page *page, ens_event_kind kind, double time, float x, float y, float dx,
                    float dy, ens_button button, int key, bool is_repeat, unsigned modifiers,
                    const char *text) {
    ens_event event = {kind, time, x, y, dx, dy, button, key, is_repeat, modifiers, .text = text};
    if (page->is_started) page->app.event(page->app.user, &event);
}

void ens_page_frame(ens_page *page, int width, int height, float scale, double time) {
    if (!page->is_started) return;
    ens_screen screen = {.width = width, .height = height, .scale = scale, .time = time};
    ens_app_wish wish = page->app.frame(page->app.user, &screen);
    ens_js_grant(wish.drew, wish.redraw, wish.quit, wish.wake_in, wish.title, wish.cursor,
                 wish.is_typing, wish.caret_x, wish.caret_y);
}

const char *ens_page_describe(ens_page *page) {
    return page->is_started && page->app.describe ? page->app.describe(page->app.user) : "{}";
}
