#include "editor/panels/panels.h"

#include "base/math.h"
#include "format/level.h"
#include "play/source.h"

/* The feet start this far in front of what was pointed at, so that a thin wall is not passed. */
#define STANDOFF 0.05

/* The level is read again from the workspace's files, which hold the unsaved edits. */
static ens_walk *make_walk(ens_editor *editor, ens_sim_desc start, const ens_walk *former) {
    ens_workspace *workspace = editor->workspace;
    ens_report report = {.alloc = editor->alloc};
    ens_source source = ens_source_make(&ens_workspace_level(workspace)->desc);
    ens_site site = {ens_workspace_site(workspace), ens_workspace_backdrop_level(workspace)};
    ens_world_doc *doc =
        ens_source_read(&source, &report) ? ens_source_world(&source, &site, &report) : NULL;
    /* The level's own problems are listed already. */
    if (doc) ens_report_free(&report);

    const ens_load_desc *load = &editor->desc.load;
    ens_walk_desc desc = {.doc = doc,
                          .live = {load->registry, load->presets, load->preset_count, load->env},
                          .backdrop = site.backdrop,
                          .start = start,
                          .former = former,
                          .state_folder = editor->desc.state_folder,
                          .way_out = "Back to editing"};
    ens_walk *walk = doc ? ens_walk_make(&desc, &report) : NULL;
    if (!walk) ens_log(workspace, ENS_LOG_ERROR, "Cannot walk: %s", ens_first_error(&report));
    editor->walking.scene_revision = ens_workspace_revisions(workspace).scene;
    ens_world_doc_free(doc);
    ens_source_free(&source);
    ens_report_free(&report);
    return walk;
}

static bool has_ground(const ens_walk *walk) {
    ens_player player = ens_sim_player(walk->sim);
    ens_ray down = {
        ens_vec3_add(player.position, (ens_vec3){0, player.height, 0}), {0, -1, 0}, 0, false};
    ens_filter filter = {.place = player.place, .ignored = player.entity};
    ens_contact contact;
    return ens_collide_ray(ens_sim_collision(walk->sim), &filter, &down, &contact);
}

static void start_walking(ens_editor *editor, bool is_at_pointer) {
    ens_walking *walking = &editor->walking;
    ens_vec3 from, direction, point = {0};
    ens_view_ray(&editor->view, editor->viewport.x, editor->viewport.y, &from, &direction);
    ens_sim_desc start = {
        .has_position = is_at_pointer && ens_tools_surface(editor->tools, from, direction, &point)};
    start.position = ens_vec3_sub(point, ens_vec3_scale(direction, STANDOFF));
    walking->is_aiming = false;
    ens_walk *walk = walking->walk = make_walk(editor, start, NULL);
    if (!walk) return;

    if (start.has_position) {
        /* From straight above, the way ahead is the top of the picture. */
        ens_vec3 right = ens_view_lens(&editor->view).right;
        ens_walk_face(walk, ens_atan2_degrees(-right.z, right.x) * (ENS_PI / 180));
    }
    walk->eye.is_third_person = walking->was_third_person;
    walk->controls.has_pointer = true;
    if (!has_ground(walk)) {
        ens_walk_notice(walk, ENS_BAD, "There is no ground here. The Land backdrop gives some.");
    }
}

/* Sliding about makes people sick in a headset, so they are only put where a walk would start. */
static void visit_spawn(ens_editor *editor) {
    ens_walk *walk = make_walk(editor, (ens_sim_desc){0}, NULL);
    if (!walk) return;
    ens_teleport(editor, ens_sim_player(walk->sim).position);
    ens_walk_free(walk);
    ens_log(editor->workspace, ENS_LOG_NOTE, "You stand where the player starts, at life size.");
}

void ens_verb_walk(ens_editor *editor, int unused) {
    (void)unused;
    if (editor->walking.walk || ens_tools_is_dragging(editor->tools)) return;
    if (editor->wearer.is_on) {
        visit_spawn(editor);
    } else if (editor->viewport.is_hovered && !ens_ui_is_modal(editor->ui)) {
        start_walking(editor, true);
    } else {
        editor->walking.is_aiming = !editor->walking.is_aiming;
    }
}

void ens_stop_walking(ens_editor *editor) {
    ens_walking *walking = &editor->walking;
    walking->is_aiming = false;
    if (!walking->walk) return;
    walking->was_third_person = walking->walk->eye.is_third_person;
    walking->drops_repeats = true;
    ens_walk_free(walking->walk);
    walking->walk = NULL;
}

void ens_take_aim(ens_editor *editor, ens_ui *ui, const ens_ui_canvas_input *input) {
    const ens_event *event = input->event;
    if (input->is_hovered) ens_ui_set_cursor(ui, ENS_CURSOR_CROSS);
    if (event && event->kind == ENS_EVENT_RELEASE && event->button == ENS_PRIMARY &&
        input->is_hovered) {
        start_walking(editor, true);
    }
}

static bool takes_key(ens_editor *editor, int key) {
    ens_walking *walking = &editor->walking;
    if (key == ENS_KEY_ESCAPE || key == (walking->walk ? ENS_PAD_MENU : ENS_PAD_BACK)) {
        ens_stop_walking(editor);
        return true;
    }
    if (!walking->is_aiming || (key != ENS_KEY_ENTER && key != ENS_PAD_ACCEPT)) return false;
    start_walking(editor, false);
    return true;
}

bool ens_walk_takes_event(ens_editor *editor, const ens_event *event) {
    ens_walking *walking = &editor->walking;
    if (event->kind == ENS_EVENT_KEY_DOWN) {
        if (event->is_repeat && walking->drops_repeats) return true;
        walking->drops_repeats = false;
        bool has_keys = walking->walk || (walking->is_aiming && !ens_ui_is_modal(editor->ui) &&
                                          !ens_ui_is_typing(editor->ui));
        if (has_keys && takes_key(editor, event->key)) return true;
    }
    if (event->kind == ENS_EVENT_CLOSE || event->kind == ENS_EVENT_DROP) ens_stop_walking(editor);
    if (!walking->walk) return false;
    ens_walk_event(walking->walk, event);
    /* The widgets must still hear that what started the walk was let go. */
    switch (event->kind) {
    case ENS_EVENT_KEY_UP:
    case ENS_EVENT_BLUR:
    case ENS_EVENT_FILES_CHANGED:
    case ENS_EVENT_EXPOSE: return false;
    default: return true;
    }
}

void ens_walk_on(ens_editor *editor, const ens_screen *screen) {
    ens_walk *walk = editor->walking.walk;
    if (!walk) return;
    walk->scale = screen->scale;
    ens_walk_advance(walk, screen->time);
}

void ens_follow_edits(ens_editor *editor) {
    ens_walking *walking = &editor->walking;
    if (ens_workspace_state(editor->workspace) != ENS_LEVEL_OPEN ||
        (walking->walk && ens_ui_is_modal(editor->ui))) {
        ens_stop_walking(editor);
    }
    if (!walking->walk ||
        walking->scene_revision == ens_workspace_revisions(editor->workspace).scene)
        return;
    ens_walk *next = make_walk(editor, (ens_sim_desc){0}, walking->walk);
    ens_stop_walking(editor);
    walking->walk = next;
    if (next) ens_walk_notice(next, ENS_GOOD, "Reloaded");
}

const char *ens_walking_hint(const ens_editor *editor) {
    if (editor->walking.walk) {
        return "W, A, S and D walk, Space jumps and E uses. F1 lists the rest. Esc goes back to "
               "editing.";
    }
    return editor->walking.is_aiming
               ? "Click where the player starts, or press Enter for the spawn. Esc cancels."
               : NULL;
}
