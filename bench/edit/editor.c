/* What a designer's actions cost beside opening the level. Each goes in as input events, and is
 * timed until every panel has its triangles and the world's envelope is made: all but the GL. The
 * journal is written, and the level is checked, as always. */
#define _POSIX_C_SOURCE 200809L

#include "../stopwatch.h"
#include "base/math.h"
#include "editor/state.h"
#include "ensemble/preset_interactive.h"
#include "ensemble/preset_scene.h"

#include <stdio.h>

enum { ROUNDS = 51, TARGET_PERCENT = 2 };

typedef struct desk {
    ens_editor *editor;
    ens_app app;
    ens_screen screen;
    ens_feed *feed;
    ens_ui_point mouse;
    ens_item aim;
    size_t changed_draws; /* in the last frame's envelope */
} desk;

static void frame(desk *at) {
    ens_feed_update update = {0};
    at->app.frame(at->app.user, &at->screen);
    ens_feed_next(at->feed, &update, NULL);
    at->changed_draws = update.envelope.draw_count;
}

static void send(desk *at, ens_event event) {
    event.time = at->screen.time += 1; /* so that no two clicks are a double one */
    event.x = at->mouse.x;
    event.y = at->mouse.y;
    at->app.event(at->app.user, &event);
}

static bool point_at(desk *at, const char *widget) {
    ens_ui_entry entry;
    if (!ens_ui_find(at->editor->ui, widget, &entry)) return false;
    at->mouse.x = entry.rect.x + entry.rect.width / 2;
    at->mouse.y = entry.rect.y + entry.rect.height / 2;
    send(at, (ens_event){.kind = ENS_EVENT_MOVE});
    return true;
}

/* Another piece each round, from all over the file, with nothing selected. */
static void look_at_a_piece(desk *at, size_t round) {
    ens_workspace *workspace = at->editor->workspace;
    size_t index = round * 7919 % ens_item_count(workspace, ENS_ITEM_PIECE);
    ens_select(workspace, (ens_item_list){0}, ENS_SELECT_ONLY);
    at->aim = ens_item_at(workspace, ENS_ITEM_PIECE, index);
    ens_view_frame(&at->editor->view, ens_item_bounds(workspace, at->aim));
    frame(at);
}

/* Each is false if it did not have its effect. */

static bool pick(desk *at) {
    point_at(at, "Viewport");
    send(at, (ens_event){.kind = ENS_EVENT_PRESS});
    send(at, (ens_event){.kind = ENS_EVENT_RELEASE});
    frame(at);
    ens_item_list selection = ens_selection(at->editor->workspace);
    ens_ui_entry handle;
    return selection.count == 1 && ens_item_equal(selection.items[0], at->aim) &&
           ens_ui_find(at->editor->ui, "move y", &handle);
}

static bool move(desk *at) {
    point_at(at, "move y");
    send(at, (ens_event){.kind = ENS_EVENT_PRESS});
    at->mouse.y -= 200;
    send(at, (ens_event){.kind = ENS_EVENT_MOVE, .dy = -200});
    send(at, (ens_event){.kind = ENS_EVENT_RELEASE});
    frame(at);
    return ens_is_modified(at->editor->workspace) && at->changed_draws > 0;
}

static bool undo(desk *at) {
    send(at, (ens_event){.kind = ENS_EVENT_KEY_DOWN, .key = 'z', .modifiers = ENS_CTRL});
    send(at, (ens_event){.kind = ENS_EVENT_KEY_UP, .key = 'z'});
    frame(at);
    return !ens_is_modified(at->editor->workspace) && at->changed_draws > 0;
}

static bool scroll(desk *at) {
    ens_item selected = ens_selection(at->editor->workspace).items[0];
    bool is_near_top = ens_item_index(at->editor->workspace, selected) < 100;
    point_at(at, "Outliner/Items");
    send(at, (ens_event){.kind = ENS_EVENT_WHEEL, .dy = is_near_top ? -20 : 20});
    frame(at);
    char row[300];
    snprintf(row, sizeof row, "Items/%s", selected.key);
    ens_ui_entry entry;
    return !ens_ui_find(at->editor->ui, row, &entry);
}

static const struct {
    const char *name;
    bool (*act)(desk *at);
} actions[] = {{"pick", pick}, {"move", move}, {"undo", undo}, {"scroll", scroll}};

static bool time_actions(desk *at, double load) {
    double times[ENS_COUNT(actions)][ROUNDS];
    size_t done = 0;
    for (size_t round = 0; done < ROUNDS && round < 4 * (size_t)ROUNDS; round++) {
        look_at_a_piece(at, round);
        size_t step = 0;
        for (bool has_worked = true; has_worked && step < ENS_COUNT(actions); step += has_worked) {
            double start = milliseconds();
            has_worked = actions[step].act(at);
            times[step][done] = milliseconds() - start;
        }
        /* A pick may miss, or leave the handle covered. Nothing else may fail. */
        if (step > 0 && step < ENS_COUNT(actions)) {
            fprintf(stderr, "the %s had no effect\n", actions[step].name);
            return false;
        }
        done += step > 0;
    }
    for (size_t i = 0; done == ROUNDS && i < ENS_COUNT(actions); i++) {
        double first = times[i][0], middle = median(times[i], ROUNDS), share = 100 * middle / load;
        printf("%-22s %8.3f ms, %.3f%% of the load: %s; the first time %.3f ms\n", actions[i].name,
               middle, share, share < TARGET_PERCENT ? "met" : "MISSED", first);
    }
    return done == ROUNDS;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: bench_editor LEVEL STATE_FOLDER\n", stderr);
        return 2;
    }
    const ens_preset presets[] = {{.name = "scene", .add = ens_add_scene_preset},
                                  {.name = "interactive", .add = ens_add_interactive_preset}};
    ens_editor_desc desc = {
        .load = {.path = argv[1], .presets = presets, .preset_count = ENS_COUNT(presets)},
        .state_folder = argv[2]};
    double start = milliseconds();
    ens_editor *editor = ens_editor_make(&desc, NULL);
    double load = milliseconds() - start;
    if (!editor) return 1;

    const ens_services services = {0};
    desk at = {editor, ens_editor_app(editor), .screen = {.width = 1920, .height = 1080},
               .feed = ens_feed_make(ens_workspace_world(editor->workspace), NULL)};
    bool is_done = ens_editor_make_widgets(editor, &services) &&
                   ens_item_count(editor->workspace, ENS_ITEM_PIECE) >= 200;
    if (is_done) {
        frame(&at);
        printf("load and build         %8.3f ms, and %.3f ms more to the first frame\n", load,
               milliseconds() - start - load);
        is_done = time_actions(&at, load);
    }
    if (!is_done) fputs("the level needs 200 or more pieces that can be picked\n", stderr);
    ens_feed_free(at.feed);
    at.app.stop(editor);
    ens_editor_free(editor);
    return !is_done;
}
