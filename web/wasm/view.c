/* The viewer: an orbit or a walk, with no widgets. */
#include "base/math.h"
#include "base/report.h"
#include "base/text.h"
#include "loading.h"
#include "orbit.h"
#include "play/source.h"
#include "play/visit.h"
#include "socket.h"
#include "view_hud.h"

#include <stdlib.h>

/* In seconds: how long an orbit rests before it is drawn finely, and how often it then looks
 * whether anything has begun to move. */
#define REST 0.2

enum { MOST_SUPERSAMPLED = 1920 * 1200 };

typedef struct web_view {
    web_loading loading;
    ens_source source;
    size_t geometry_budget;
    bool is_still;
    web_orbit orbit; /* if there is no walk */
    ens_walk *walk;
    ens_visit visit;
    ens_page *page;

    ens_renderer *renderer;
    ens_frame drawn;
    size_t draw_count;
    double changed_at;
    bool is_exposed, has_failed;
    ens_buffer text;
} web_view;

/* The options are those of loading.h, and "mode", "place", "room", "name", "token", "secret", and
 * "still" for an orbit in which no time passes. It tells the page of its problems, and is NULL if
 * there is nothing to show. A room is not joined before the first tick. */
ENS_EXPORTED web_view *web_view_make(const char *options);
ENS_EXPORTED ens_page *web_view_page(const web_view *view);
ENS_EXPORTED void web_view_free(web_view *view);

/* In place of a frame, to keep up with a room while nothing can be drawn. */
ENS_EXPORTED void web_view_tick(web_view *view, double time);

/* ---- Opening the files ---- */

static const char *option(const web_view *view, const char *name) {
    return ens_get_string(&view->loading.options->root, name, NULL);
}

static bool lacks_place(const web_view *view, ens_report *report) {
    return ens_report_error(report, "unknown-place", view->source.load.path,
                            "there is no place \"%s\"", option(view, "place"));
}

static bool open_level(web_view *view, ens_report *report) {
    const char *place = option(view, "place");
    for (size_t i = 0; i < view->source.levels.count; i++) {
        ens_level *level = view->source.levels.items[i];
        if (!place || ens_same(place, ens_get_string(ens_level_document(level), "name", ""))) {
            return web_orbit_open_level(&view->orbit, level, report);
        }
    }
    return lacks_place(view, report);
}

static bool open_world(web_view *view, ens_world_doc *doc, bool walks, ens_report *report) {
    const ens_load_desc *load = &view->source.load;
    const char *place = option(view, "place");
    ens_string_list places = ens_world_doc_describe(doc).places;
    if (place && !ens_is_among(place, places.items, places.count)) return lacks_place(view, report);
    view->geometry_budget = ens_source_geometry_budget(&view->source, doc);
    ens_walk_desc desc = {.doc = doc,
                          .live = {load->registry, load->presets, load->preset_count, load->env},
                          .start.place = place};
    if (!walks) return web_orbit_open_world(&view->orbit, doc, &desc.live, place, report);

    view->visit.desc =
        (ens_room_desc){option(view, "room"), option(view, "name"), option(view, "token"),
                        option(view, "secret"), web_socket_transport()};
    if (view->visit.desc.url) desc.company = ens_visit_company(&view->visit);
    view->walk = ens_walk_make(&desc, report);
    if (view->walk) view->walk->shows_help = true;
    return view->walk != NULL;
}

static bool open_files(web_view *view, ens_report *report) {
    ens_source *source = &view->source;
    *source = ens_source_make(&view->loading.desc);
    view->is_still = ens_get_bool(&view->loading.options->root, "still", false);
    bool walks = ens_same(ens_get_string(&view->loading.options->root, "mode", ""), "walk");
    bool is_read = ens_source_read(source, report);
    for (size_t i = 0; i < source->levels.count; i++)
        web_ask_for_libraries(source->levels.items[i]);
    /* An orbit does not need the levels behind the portals. */
    if (!walks && source->levels.count > 0) return open_level(view, report);
    ens_world_doc *doc = is_read ? ens_source_world(source, &(ens_site){0}, report) : NULL;
    bool is_open = doc && open_world(view, doc, walks, report);
    ens_world_doc_free(doc);
    return is_open;
}

/* ---- The app ---- */

static void stop(void *user) {
    web_view *view = user;
    ens_renderer_free(view->renderer);
    view->renderer = NULL;
}

static bool start(void *user, const ens_services *services, ens_report *report) {
    web_view *view = user;
    ens_renderer_desc desc = {services->get_proc, services->user,
                              .max_geometry_bytes = view->geometry_budget};
    view->renderer = ens_renderer_make(&desc, report);
    if (!view->renderer) return false;
    if (view->walk) ens_stage_restart(&view->walk->stage);
    bool is_started = view->walk ? ens_walk_feed(view->walk, view->renderer, report)
                                 : web_orbit_start(&view->orbit, view->renderer, report);
    if (!is_started) stop(view);
    return is_started;
}

static void take_event(void *user, const ens_event *event) {
    web_view *view = user;
    view->is_exposed |= event->kind == ENS_EVENT_EXPOSE;
    if (view->walk) {
        ens_walk_event(view->walk, event);
    } else {
        web_orbit_event(&view->orbit, event);
    }
}

static ens_json_writer begin_text(web_view *view) {
    ens_buffer_truncate(&view->text, 0);
    return (ens_json_writer){.out = &view->text};
}

void web_view_tick(web_view *view, double time) {
    if (!view->walk) return;
    ens_walk_advance(view->walk, time);
    ens_json_writer writer = begin_text(view);
    double aspect = view->drawn.height > 0 ? (double)view->drawn.width / view->drawn.height : 1;
    web_write_hud(&writer, view->walk, view->visit.room, aspect);
    if (!view->text.failed) ens_js_hud(view->text.bytes);
}

static bool is_same_shot(const ens_frame *a, const ens_frame *b) {
    return a->width == b->width && a->height == b->height &&
           ens_vec3_equal(a->camera.eye, b->camera.eye) &&
           ens_vec3_equal(a->camera.target, b->camera.target);
}

static ens_app_wish frame(void *user, const ens_screen *screen) {
    web_view *view = user;
    ens_walk *walk = view->walk;
    ens_report report = {0};
    bool differs = view->is_exposed, is_fed;
    if (walk) {
        walk->scale = screen->scale;
        web_view_tick(view, screen->time);
        is_fed = ens_walk_feed(walk, view->renderer, &report);
        differs |= walk->differs;
    } else {
        is_fed =
            web_orbit_feed(&view->orbit, view->renderer, screen, view->is_still, &differs, &report);
    }
    ens_frame shot = {screen->width, screen->height, walk ? walk->eye.camera : view->orbit.camera,
                      screen->framebuffer, .ambient_occlusion = !walk};
    differs |= !is_same_shot(&shot, &view->drawn);
    if (differs) view->changed_at = screen->time;
    shot.supersample = !walk && !view->drawn.supersample &&
                       screen->time - view->changed_at >= REST &&
                       shot.width * shot.height <= MOST_SUPERSAMPLED;

    ens_app_wish wish = {.drew = differs || shot.supersample, .wake_in = REST};
    bool is_fine = (!wish.drew || ens_render(view->renderer, &shot, &report)) && is_fed;
    if (wish.drew) view->drawn = shot;
    view->draw_count += wish.drew;
    view->is_exposed = false;
    /* A fault that lasts is told once, and only a picture that is drawn ends it. */
    if (!is_fine && !view->has_failed) ens_page_tell(&report);
    if (wish.drew || !is_fine) view->has_failed = !is_fine;
    ens_report_free(&report);

    wish.redraw = differs;
    if (walk) ens_walk_wish(walk, &wish);
    return wish;
}

static const char *describe(void *user) {
    web_view *view = user;
    ens_json_writer writer = begin_text(view);
    ens_write_object(&writer, NULL);
    ens_write_number(&writer, "draws", (double)view->draw_count);
    ens_write_bool(&writer, "isFine", view->drawn.supersample);
    ens_write_vec3(&writer, "eye", view->drawn.camera.eye);
    ens_write_vec3(&writer, "target", view->drawn.camera.target);
    if (view->walk) ens_walk_describe(view->walk, &writer);
    ens_write_object_end(&writer);
    return ens_buffer_text(&view->text);
}

/* ---- Its life ---- */

web_view *web_view_make(const char *options) {
    ens_report report = {0};
    web_view *view = calloc(1, sizeof *view);
    if (view && web_read_options(options, &view->loading, &report) && open_files(view, &report)) {
        view->page = ens_page_make((ens_app){start, take_event, frame, stop, describe, view});
    }
    ens_page_tell(&report);
    if (view && view->page) return view;
    web_view_free(view);
    return NULL;
}

ens_page *web_view_page(const web_view *view) {
    return view->page;
}

void web_view_free(web_view *view) {
    if (!view) return;
    ens_page_free(view->page);
    ens_walk_free(view->walk);
    web_orbit_close(&view->orbit);
    ens_source_free(&view->source);
    ens_json_free(view->loading.options);
    ens_buffer_free(&view->text);
    free(view);
}
