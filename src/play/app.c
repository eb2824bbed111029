/* A play in a window: its renderer, its reloads and its frame. */
#include "play/state.h"

#include "base/report.h"
#include "base/text.h"
#include "ui/widget.h"

/* ---- The renderer, and reloads ---- */

/* Shows a venue, with a new renderer if it has another budget. A failure leaves the old picture. */
static bool show_venue(ens_play *play, const ens_venue *venue, ens_report *report) {
    if (play->renderer && venue->geometry_budget == play->venue.geometry_budget) {
        return ens_walk_feed(venue->walk, play->renderer, report);
    }
    ens_renderer_desc desc = {play->services->get_proc, play->services->user, .alloc = play->alloc,
                              .max_geometry_bytes = venue->geometry_budget};
    ens_renderer *renderer = ens_renderer_make(&desc, report);
    ens_ui_presenter presenter;
    ens_stage_restart(&venue->walk->stage);
    if (!renderer || !ens_walk_feed(venue->walk, renderer, report) ||
        !ens_ui_presenter_start(&presenter, renderer, play->atlas, report)) {
        ens_renderer_free(renderer);
        return false;
    }
    ens_ui_presenter_stop(&play->presenter);
    ens_renderer_free(play->renderer);
    play->renderer = renderer;
    play->presenter = presenter;
    return true;
}

static void watch_files(ens_play *play) {
    const ens_services *services = play->services;
    if (services->watch) services->watch(services->user, ens_source_paths(&play->source));
    /* What changed before the watch began would go unseen. */
    play->files_changed = true;
}

static bool is_same_venue(const ens_venue *a, const ens_venue *b) {
    return !a->backdrop && a->geometry_budget == b->geometry_budget &&
           ens_same(ens_world_doc_describe(a->walk->doc).fingerprint,
                    ens_world_doc_describe(b->walk->doc).fingerprint);
}

static void reload(ens_play *play) {
    ens_report_free(&play->problems);
    ens_venue next = {0};
    bool is_open = ens_open_venue(play, &next, &play->problems);
    if (is_open && !is_same_venue(&next, &play->venue)) {
        is_open = !play->renderer || show_venue(play, &next, &play->problems);
        ens_venue former = play->venue;
        if (is_open) {
            play->venue = next;
            next = former;
        } else {
            ens_stage_restart(&former.walk->stage);
        }
    }
    ens_close_venue(&next);
    if (is_open) ens_walk_notice(play->venue.walk, ENS_GOOD, "Reloaded");
    ens_play_show_problem(play, is_open ? "" : "Not reloaded. ");
    play->is_exposed = true;
    watch_files(play);
}

static void look_at_files(ens_play *play) {
    play->files_changed = false;
    if (!ens_source_is_stale(&play->source)) return;
    if (play->venue.walk->has_company) {
        ens_walk_notice(play->venue.walk, ENS_BAD,
                        "The files have changed, but a room keeps the world that it began with");
    } else {
        reload(play);
    }
}

/* ---- The app ---- */

static void stop(void *user) {
    ens_play *play = user;
    if (play->record.inputs.count > 0) {
        ens_env env = {play->alloc, .files = play->desc.load.env.files};
        ens_recording_save(&play->record, &env, play->extras.record, &play->problems);
    }
    ens_ui_presenter_stop(&play->presenter);
    ens_renderer_free(play->renderer);
    ens_ui_free(play->ui);
    ens_ui_atlas_free(play->atlas);
    play->renderer = NULL;
    play->ui = NULL;
    play->atlas = NULL;
    play->services = NULL;
}

bool ens_play_make_widgets(ens_play *play, const ens_services *services) {
    play->services = services;
    play->quits = false;
    play->is_exposed = true;
    watch_files(play);
    play->atlas = ens_ui_atlas_make(&(ens_ui_atlas_desc){services, .alloc = play->alloc});
    if (!play->atlas) return false;
    play->ui = ens_ui_make(&(ens_ui_desc){play->atlas, services, .alloc = play->alloc});
    return play->ui != NULL;
}

static bool start(void *user, const ens_services *services, ens_report *report) {
    ens_play *play = user;
    if (!play) return false;
    bool has_widgets = ens_play_make_widgets(play, services) || ens_report_out_of_memory(report);
    if (has_widgets && show_venue(play, &play->venue, report)) return true;
    stop(play);
    return false;
}

static void take_event(void *user, const ens_event *event) {
    ens_play *play = user;
    play->is_exposed |= event->kind == ENS_EVENT_EXPOSE;
    play->files_changed |= event->kind == ENS_EVENT_FILES_CHANGED;
    play->quits |=
        event->kind == ENS_EVENT_CLOSE ||
        (event->kind == ENS_EVENT_KEY_DOWN && event->key == 'q' && event->modifiers == ENS_CTRL);
    ens_walk_event(play->venue.walk, event);
}

/* False if the picture is still the same. */
static bool draw(ens_play *play, const ens_screen *screen) {
    ens_walk *walk = play->venue.walk;
    const ens_ui_output *output = ens_ui_output_of(play->ui);
    ens_report report = {.alloc = play->alloc};
    bool is_fed = ens_walk_feed(walk, play->renderer, &report);
    bool is_new_scene = walk->differs || play->is_exposed || screen->width != play->width ||
                        screen->height != play->height;
    bool draws = is_new_scene || output->changed;
    ens_frame frame = {.width = screen->width,
                       .height = screen->height,
                       .camera = walk->eye.camera,
                       .framebuffer = screen->framebuffer,
                       .overlays = output->overlays,
                       .overlay_count = output->overlay_count,
                       .same_scene = !is_new_scene};
    bool is_drawn = draws && ens_ui_upload(&play->presenter, &report) &&
                    ens_render(play->renderer, &frame, &report);
    if (!is_fed || draws != is_drawn) ens_walk_notice_error(walk, "Cannot draw", &report);
    ens_report_free(&report);
    play->width = screen->width;
    play->height = screen->height;
    play->is_exposed = draws && !is_drawn;
    return is_drawn;
}

static const char *title_of(ens_play *play) {
    ens_buffer_truncate(&play->title, 0);
    const char *place = ens_sim_player(play->venue.walk->sim).place;
    ens_buffer_format(&play->title, "%s - Ensemble", place);
    return ens_buffer_text(&play->title);
}

static ens_app_wish frame(void *user, const ens_screen *screen) {
    ens_play *play = user;
    if (play->files_changed) look_at_files(play);
    ens_walk *walk = play->venue.walk;
    walk->scale = screen->scale;
    ens_walk_advance(walk, screen->time);
    while (ens_ui_pass(play->ui, screen))
        ens_walk_hud(walk, play->ui, ens_ui_screen_rect(play->ui));

    ens_app_wish wish = {.quit = play->quits, .title = title_of(play)};
    wish.drew = play->renderer && screen->width > 0 && screen->height > 0 && draw(play, screen);
    ens_walk_wish(walk, &wish);
    return wish;
}

static const char *describe(void *user) {
    ens_play *play = user;
    ens_json_writer writer = {.out = &play->description};
    ens_buffer_truncate(&play->description, 0);
    ens_write_object(&writer, NULL);
    ens_write_array(&writer, "widgets");
    ens_ui_describe(play->ui, &writer);
    ens_write_array_end(&writer);
    ens_walk_describe(play->venue.walk, &writer);
    ens_write_object_end(&writer);
    return ens_buffer_text(&play->description);
}

ens_app ens_play_app(ens_play *play) {
    return (ens_app){start, take_event, frame, stop, describe, play};
}
