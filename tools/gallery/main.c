#include "gallery.h"

#include "base/report.h"
#include "base/text.h"
#include "ensemble/platform.h"

#include <stdio.h>

static void stop(void *user) {
    gallery *app = user;
    ens_ui_free(app->flat);
    for (size_t i = 0; i < BOARDS; i++) ens_ui_free(app->board_items[i].ui);
    ens_ui_presenter_stop(&app->presenter);
    ens_ui_atlas_free(app->atlas);
    ens_renderer_free(app->renderer);
    stop_controls(&app->controls);
    stop_form(&app->form);
    ens_buffer_free(&app->description);
}

static bool make_widgets(gallery *app, const ens_services *services) {
    if (!ens_ui_has_fonts()) {
        return ens_report_error(app->report, "no-graphics", NULL,
                                "this build lacks stb_truetype or a font, so it has no widgets");
    }
    app->atlas = ens_ui_atlas_make(&(ens_ui_atlas_desc){.services = services});
    if (!ens_ui_presenter_start(&app->presenter, app->renderer, app->atlas, app->report)) {
        return false;
    }
    const ens_ui_desc desc = {.atlas = app->atlas, .services = services};
    bool has_all = (app->flat = ens_ui_make(&desc)) != NULL;
    for (size_t i = 0; i < BOARDS; i++) {
        has_all &= (app->board_items[i].ui = ens_ui_make(&desc)) != NULL;
    }
    return has_all || ens_report_out_of_memory(app->report);
}

static bool start(void *user, const ens_services *services, ens_report *report) {
    gallery *app = user;
    app->report = report;
    app->renderer =
        ens_renderer_make(&(ens_renderer_desc){services->get_proc, .user = services->user}, report);
    if (!app->renderer || !make_widgets(app, services) || !start_form(&app->form, report) ||
        !start_scene(app)) {
        stop(app);
        return false;
    }
    start_controls(&app->controls);
    start_flat(app);
    start_boards(app);
    say(app, "Ready");
    return true;
}

static void event(void *user, const ens_event *event) {
    gallery *app = user;
    if (event->kind == ENS_EVENT_CLOSE) app->quits = true;
    if (event->kind == ENS_EVENT_EXPOSE) app->needs_drawing = true;
    if (event->kind == ENS_EVENT_DROP) say(app, "Dropped %s", event->text);
    if (app->is_on_boards) {
        boards_event(app, event);
    } else {
        ens_ui_event(app->flat, event);
    }
}

static ens_app_wish frame(void *user, const ens_screen *screen) {
    gallery *app = user;
    bool was_on_boards = app->is_on_boards;
    app->needs_drawing |=
        screen->width != app->screen.width || screen->height != app->screen.height;
    app->screen = *screen;
    ens_app_wish wish = was_on_boards ? boards_frame(app) : flat_frame(app);
    app->needs_drawing = app->is_on_boards != was_on_boards;
    wish.redraw |= app->needs_drawing;
    wish.quit = app->quits || app->report->errors > 0;
    wish.title = "Ensemble widgets";
    return wish;
}

static const char *describe(void *user) {
    gallery *app = user;
    ens_json_writer writer = {.out = &app->description};
    ens_buffer_truncate(&app->description, 0);
    ens_write_object(&writer, NULL);
    ens_write_string(&writer, "said", last_said(app));
    ens_write_value(&writer, "lamp", &app->form.value->root);
    ens_write_array(&writer, "widgets");
    if (app->is_on_boards) {
        describe_boards(app, &writer);
    } else {
        ens_ui_describe(app->flat, &writer);
    }
    ens_write_array_end(&writer);
    ens_write_object_end(&writer);
    return app->description.failed ? NULL : app->description.bytes;
}

int main(int count, char **arguments) {
    static gallery app;
    app.is_on_boards = count == 2 && ens_same(arguments[1], "--boards");
    if (count > 1 && !app.is_on_boards) {
        bool asks = ens_same(arguments[1], "--help");
        fputs("usage: ensemble-gallery [--boards]\n\n"
              "Shows every widget, flat or on boards in a scene. ENSEMBLE_SCALE=2 doubles them.\n",
              asks ? stdout : stderr);
        return asks ? 0 : 2;
    }
    ens_report report = {0};
    ens_run_window((ens_app){start, event, frame, stop, describe, &app}, NULL, &report);
    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);
    int status = report.errors > 0;
    ens_report_free(&report);
    return status;
}
