/* The file that ENSEMBLE_WIDGETS names, by which tests see a window and wait for it. */
#include "platform/window.h"

#include "json/writer.h"

#include <stdio.h>

/* An app that goes on asking for frames is described this often, in seconds. */
#define UNSETTLED_INTERVAL 0.25

static bool is_settled(const ens_window *window) {
    return !window->wish.redraw && !window->needs_frame;
}

static void describe(const ens_window *window, ens_buffer *text) {
    static const char *const cursors[] = {"arrow", "text",     "hand",     "cross",
                                          "move",  "resize-x", "resize-y", "locked"};
    const ens_window_probe *probe = &window->probe;
    const char *shown = window->app.describe ? window->app.describe(window->app.user) : NULL;
    ens_json_writer writer = {.out = text};
    ens_write_object(&writer, NULL);
    ens_write_number(&writer, "frames", (double)probe->frames);
    ens_write_number(&writer, "drawn", (double)probe->drawn);
    ens_write_number(&writer, "events", (double)probe->events);
    ens_write_number(&writer, "marks", (double)probe->marks);
    ens_write_bool(&writer, "settled", is_settled(window));
    ens_write_string(&writer, "cursor", cursors[window->pointer.cursor]);
    ens_write_number(&writer, "width", window->screen.width);
    ens_write_number(&writer, "height", window->screen.height);
    ens_write_float(&writer, "scale", window->screen.scale);
    ens_write_raw(&writer, "app", shown && *shown ? shown : "{}");
    ens_write_object_end(&writer);
}

/* By rename, so that a reader gets it whole. Unlike ens_file_save it does not wait for the disk,
 * which would slow every frame. */
void ens_window_write_probe(ens_window *window) {
    ens_window_probe *probe = &window->probe;
    bool is_due = window->screen.time >= probe->written_at + UNSETTLED_INTERVAL;
    if (!probe->path || (!is_settled(window) && !is_due)) return;
    probe->written_at = window->screen.time;
    /* Any question to the display waits until it has shown the frame, as a screenshot needs. */
    window->sdl.GetDisplayUsableBounds(0, &(SDL_Rect){0});
    ens_buffer text = {.alloc = window->alloc}, draft = {.alloc = window->alloc};
    describe(window, &text);
    ens_buffer_format(&draft, "%s.new", probe->path);
    FILE *file = text.failed || draft.failed ? NULL : fopen(draft.bytes, "wb");
    if (file) {
        bool is_whole = fwrite(text.bytes, 1, text.size, file) == text.size;
        if (fclose(file) != 0 || !is_whole || rename(draft.bytes, probe->path) != 0) {
            remove(draft.bytes);
        }
    }
    ens_buffer_free(&text);
    ens_buffer_free(&draft);
}
