/* The editor's life, and its frame. */
#include "editor/state.h"

#include "base/math.h"
#include "base/report.h"
#include "editor/panels/panels.h"

#include <time.h>

/* After a stall, the camera and the clock move on by no more than this. */
static const double LONGEST_FRAME = 0.25;

/* Two people do not start in the same instant, and most systems place memory by chance. */
static uint64_t seed_of(const ens_editor *editor) {
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    const uint64_t marks[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, (uintptr_t)editor};
    return ens_hash(marks, sizeof marks, 0) | 1;
}

ens_editor *ens_editor_make(const ens_editor_desc *desc, ens_report *report) {
    ens_editor_desc given = desc ? *desc : (ens_editor_desc){0};
    ens_editor *editor = ens_alloc_zeroed(&given.load.env.alloc, 1, sizeof *editor);
    if (!editor) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    editor->desc = given;
    editor->alloc = given.load.env.alloc;
    editor->workspace_desc =
        (ens_workspace_desc){.load = given.load, .state_folder = given.state_folder};
    editor->workspace = ens_workspace_make(&editor->workspace_desc);
    if (editor->workspace) ens_seed_ids(editor->workspace, seed_of(editor));
    editor->tools = editor->workspace ? ens_tools_make(editor->workspace) : NULL;
    editor->trial =
        editor->tools ? ens_trial_make(editor->workspace, ens_show_trial, editor) : NULL;
    if (!editor->trial) {
        ens_editor_free(editor);
        ens_report_out_of_memory(report);
        return NULL;
    }
    editor->view = ens_view_make();
    editor->look = (ens_look){.has_shadows = true, .has_fog = true};
    editor->playback.speed = 1;
    editor->title.alloc = editor->description.alloc = editor->alloc;
    ens_panels_make(editor);
    ens_reset_boards(editor);
    editor->studio.is_chosen = given.panels_in_scene;
    ens_read_preferences(editor);
    ens_open_first(editor, given.load.path);
    return editor;
}

void ens_editor_free(ens_editor *editor) {
    if (!editor) return;
    ens_allocator alloc = editor->alloc;
    ens_stop_walking(editor);
    ens_trial_free(editor->trial);
    ens_panels_free(editor);
    ens_free_preferences(editor);
    ens_buffer_free(&editor->title);
    ens_buffer_free(&editor->description);
    ens_tools_free(editor->tools);
    ens_workspace_free(editor->workspace);
    ens_free(&alloc, editor);
}

static void stop(void *user) {
    ens_editor *editor = user;
    ens_stop_walking(editor);
    ens_trial_reset(editor->trial);
    ens_take_off_headset(editor);
    ens_store_preferences(editor);
    ens_close_studio(editor);
    ens_ui_presenter_stop(&editor->presenter);
    ens_ui_free(editor->ui);
    ens_ui_atlas_free(editor->atlas);
    ens_thumbnails_free(editor->thumbnails);
    ens_painter_free(editor->painter);
    editor->ui = NULL;
    editor->atlas = NULL;
    editor->thumbnails = NULL;
    editor->painter = NULL;
    editor->services = NULL;
}

bool ens_editor_make_widgets(ens_editor *editor, const ens_services *services) {
    editor->services = services;
    editor->watched_revision = UINT64_MAX;
    editor->quits = false;
    editor->atlas = ens_ui_atlas_make(&(ens_ui_atlas_desc){services, .alloc = editor->alloc});
    if (!editor->atlas) return false;
    editor->ui = ens_ui_make(&(ens_ui_desc){editor->atlas, services, .alloc = editor->alloc});
    return editor->ui != NULL;
}

static bool start(void *user, const ens_services *services, ens_report *report) {
    ens_editor *editor = user;
    if (!editor) return false;
    editor->painter = ens_painter_make(editor->workspace, services, report);
    if (!editor->painter) return false;
    ens_renderer *renderer = ens_painter_renderer(editor->painter);
    editor->thumbnails = ens_thumbnails_make(editor->workspace, services, renderer);
    bool has_memory = (editor->thumbnails && ens_editor_make_widgets(editor, services)) ||
                      ens_report_out_of_memory(report);
    if (has_memory && ens_ui_presenter_start(&editor->presenter, renderer, editor->atlas, report)) {
        return true;
    }
    stop(editor);
    return false;
}

static void take_event(void *user, const ens_event *event) {
    ens_editor *editor = user;
    editor->is_exposed |= event->kind == ENS_EVENT_EXPOSE;
    if (ens_walk_takes_event(editor, event)) return;
    if (editor->studio.is_open) {
        ens_studio_event(editor, event);
    } else {
        ens_ui_event(editor->ui, event);
    }
}

/* True while something moves by itself. */
static bool let_time_pass(ens_editor *editor, double now) {
    double seconds = editor->is_moving ? ens_clamp(now - editor->frame_time, 0, LONGEST_FRAME) : 0;
    editor->frame_time = now;
    if (editor->walking.walk) ens_trial_pause(editor->trial);
    bool is_running = ens_trial_advance(editor->trial, seconds * editor->playback.speed);
    if (ens_workspace_state(editor->workspace) != ENS_LEVEL_OPEN) return false;
    if (editor->playback.is_playing) {
        double time = ens_workspace_time(editor->workspace);
        ens_set_time(editor->workspace, time + seconds * editor->playback.speed);
    }
    return ens_fly(editor, seconds) || editor->playback.is_playing || is_running;
}

static void watch_files(ens_editor *editor) {
    uint64_t revision = ens_workspace_revisions(editor->workspace).libraries;
    if (revision == editor->watched_revision || !editor->services->watch) return;
    editor->watched_revision = revision;
    editor->services->watch(editor->services->user, ens_watched_paths(editor->workspace));
}

static const char *title_of(ens_editor *editor) {
    ens_buffer_truncate(&editor->title, 0);
    if (ens_workspace_state(editor->workspace) != ENS_NOTHING_OPEN) {
        ens_buffer_format(&editor->title, "%s%s - ", ens_level_file_name(editor),
                          ens_is_modified(editor->workspace) ? "*" : "");
    }
    ens_buffer_add_string(&editor->title, "Ensemble");
    return ens_buffer_text(&editor->title);
}

static bool paint(ens_editor *editor) {
    if (editor->studio.is_worn) return false;
    if (ens_workspace_state(editor->workspace) != ENS_LEVEL_OPEN) return false;
    ens_walk *walk = editor->walking.walk;
    if (walk) return ens_paint_walk(editor->painter, walk, &editor->look);
    ens_camera camera = ens_view_camera(&editor->view);
    return ens_paint(editor->painter, &camera, &editor->look, &editor->viewport.picture);
}

static void run_widgets(ens_editor *editor, const ens_screen *screen) {
    ens_follow_headset(editor, screen);
    ens_follow_choice_of_studio(editor, screen);
    if (editor->studio.is_open) {
        ens_run_studio(editor);
    } else {
        while (ens_ui_pass(editor->ui, screen)) ens_build_window(editor, editor->ui);
    }
}

/* True if the window was drawn. */
static bool present(ens_editor *editor, const ens_screen *screen, bool must) {
    if (editor->studio.is_open) return ens_present_studio(editor, must);
    if (!must && !ens_ui_output_of(editor->ui)->changed) return false;
    if (editor->painter) ens_ui_present(&editor->presenter, editor->ui, screen, NULL);
    return true;
}

static ens_app_wish frame(void *user, const ens_screen *screen) {
    ens_editor *editor = user;
    bool drew_thumbnails =
        ens_draw_thumbnails(editor->thumbnails, screen->scale > 0 ? screen->scale : 1);
    let_time_pass(editor, screen->time);
    ens_walk_on(editor, screen);
    run_widgets(editor, screen);
    editor->studio.berths[ens_board_of(ENS_PANEL_PALETTE)].is_stale |= drew_thumbnails;
    ens_follow_edits(editor);
    editor->is_moving = let_time_pass(editor, screen->time);

    uint64_t revision = ens_workspace_revisions(editor->workspace).any;
    bool has_painted = paint(editor);
    ens_app_wish wish = ens_ui_output_of(editor->ui)->wish;
    wish.drew = present(editor, screen, has_painted || editor->is_exposed);
    if (editor->wearer.is_on) wish.drew = ens_draw_eyes(editor, screen);
    wish.leave_headset = editor->wearer.wants_off;
    ens_add_boards_wishes(editor, &wish);
    editor->is_exposed = false;

    watch_files(editor);
    if (!ens_ui_is_busy(editor->ui) && !editor->studio.ray.buttons && !editor->wearer.is_on)
        ens_store_preferences(editor);
    wish.redraw |= editor->is_moving || drew_thumbnails ||
                   ens_wants_thumbnails(editor->thumbnails) ||
                   revision != ens_workspace_revisions(editor->workspace).any;
    if (editor->walking.walk) ens_walk_wish(editor->walking.walk, &wish);
    wish.quit = editor->quits;
    wish.title = title_of(editor);
    return wish;
}

static const char *describe(void *user) {
    ens_editor *editor = user;
    ens_json_writer writer = {.out = &editor->description};
    ens_buffer_truncate(&editor->description, 0);
    ens_write_object(&writer, NULL);
    ens_write_array(&writer, "widgets");
    ens_ui_describe(editor->ui, &writer);
    ens_describe_board_widgets(editor, &writer);
    ens_write_array_end(&writer);
    ens_describe_studio(editor, &writer);
    if (editor->walking.walk) ens_walk_describe(editor->walking.walk, &writer);
    ens_write_object_end(&writer);
    return ens_buffer_text(&editor->description);
}

ens_app ens_editor_app(ens_editor *editor) {
    return (ens_app){start, take_event, frame, stop, describe, editor};
}
