/* An app that describes the events it has had, for window.test.mjs. It watches its arguments, locks
 * the pointer while the secondary button is down, and does not close once "!" has been typed. */
#include "ensemble/platform.h"
#include "json/writer.h"

#include <stdio.h>
#include <string.h>

typedef struct event_log {
    ens_string_list paths;
    const ens_services *services;
    ens_buffer events, description;
    ens_json_writer writer;
    ens_app_wish wish;
    bool is_stubborn;
} event_log;

static bool start(void *user, const ens_services *services, ens_report *report) {
    (void)report;
    event_log *log = user;
    log->services = services;
    log->writer.out = &log->events;
    ens_write_array(&log->writer, NULL);
    services->watch(services->user, log->paths);
    return true;
}

static void record(void *user, const ens_event *event) {
    static const char *const kinds[] = {"move", "press", "release", "wheel",   "leave",
                                        "down", "up",    "text",    "compose", "blur",
                                        "drop", "files", "expose",  "close",   "stick"};
    event_log *log = user;
    ens_json_writer *writer = &log->writer;
    ens_write_object(writer, NULL);
    ens_write_string(writer, "kind", kinds[event->kind]);
    ens_write_numbers(writer, "at", (double[]){event->x, event->y}, 2);
    ens_write_numbers(writer, "by", (double[]){event->dx, event->dy}, 2);
    ens_write_number(writer, "button", event->button);
    ens_write_number(writer, "key", event->key);
    ens_write_number(writer, "modifiers", event->modifiers);
    ens_write_string(writer, "text", event->text);
    ens_write_object_end(writer);

    if (event->button == ENS_SECONDARY) {
        log->wish.cursor = event->kind == ENS_EVENT_PRESS ? ENS_CURSOR_LOCKED : ENS_CURSOR_HAND;
    }
    if (event->kind == ENS_EVENT_TEXT && strcmp(event->text, "!") == 0) log->is_stubborn = true;
    if (event->kind == ENS_EVENT_CLOSE) log->wish.quit = !log->is_stubborn;
}

static ens_app_wish frame(void *user, const ens_screen *screen) {
    (void)screen;
    return ((event_log *)user)->wish;
}

static const char *describe(void *user) {
    event_log *log = user;
    ens_buffer_truncate(&log->description, 0);
    ens_buffer_format(&log->description, "{\"log\": %s]}", ens_buffer_text(&log->events));
    return ens_buffer_text(&log->description);
}

static void stop(void *user) {
    event_log *log = user;
    ens_buffer_free(&log->events);
    ens_buffer_free(&log->description);
    puts("stopped");
}

int main(int count, char **arguments) {
    event_log log = {.paths = {(const char *const *)arguments + 1, (size_t)count - 1},
                     .wish.title = "Événements"};
    ens_report report = {0};
    bool ran = ens_run_window((ens_app){start, record, frame, stop, describe, &log},
                              &(ens_window_desc){.width = 400, .height = 300}, &report);
    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);
    ens_report_free(&report);
    return ran ? 0 : 1;
}
