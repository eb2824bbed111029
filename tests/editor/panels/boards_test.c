/* The panels on boards: real jobs by the mouse's ray, a controller's, the keyboard and a gamepad.
 */
#include "editor/panels/seat.h"

#include "base/math.h"
#include "base/text.h"
#include "editor/panels/actions.h"
#include "json/document.h"

static const char members[] = "'pieces': [{'id': 'a', 'mesh': 'crate'},"
                              " {'id': 'b', 'mesh': 'pump', 'at': [3, 0, 0]}]";

static seat *sit_down(const char *state_folder) {
    seat *at = seat_make(members);
    at->screen = (ens_screen){.width = 1280, .height = 720};
    at->panels_in_scene = true;
    at->state_folder = state_folder;
    assert_true(seat_start(at));
    at->editor->view.target = (ens_vec3){0};
    at->editor->view.distance = 20;
    seat_frame(at);
    return at;
}

static ens_board *board_of(seat *at, size_t panel) {
    return &at->editor->studio.items[ens_board_of(panel)];
}

static const char *focused_board(seat *at) {
    const ens_studio *studio = &at->editor->studio;
    const ens_board *board = studio->boards.focused;
    return board ? ens_board_title(at->editor, (size_t)(board - studio->items)) : "";
}

static ens_ui_point pixel_of(seat *at, ens_vec3 place) {
    ens_ui_point pixel;
    assert_true(ens_view_project(&at->editor->view, place, &pixel.x, &pixel.y));
    return pixel;
}

/* With no frame, so that what follows arrives together with it. */
static void send_click(seat *at, ens_ui_point where, ens_button button) {
    at->screen.time += 1;
    seat_point(at, where);
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS, .button = button});
    seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE, .button = button});
}

static void click_scene(seat *at, ens_vec3 place, ens_button button) {
    send_click(at, pixel_of(at, place), button);
    seat_frame(at);
}

static void drag(seat *at, ens_ui_point from, ens_ui_point to) {
    at->screen.time += 1;
    seat_point(at, from);
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS});
    seat_point(at, (ens_ui_point){(from.x + to.x) / 2, (from.y + to.y) / 2});
    seat_frame(at);
    seat_point(at, to);
    seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE});
    seat_frame(at);
}

static void assert_saved(seat *at, const char *path, const char *pointer, const char *json) {
    assert_field(at, pointer, json);
    assert_non_null(seat_read(at, path));
    assert_string_equal(seat_read(at, path), ens_workspace_text(at->workspace, NULL));
}

static void a_level_is_built_with_the_mouse_and_the_keyboard_board(void **state) {
    (void)state;
    seat *at = sit_down(NULL);
    seat_click(at, "Palette/pump");
    click_scene(at, (ens_vec3){-2, 0, 2}, ENS_PRIMARY);
    assert_field(at, "/pieces/2/at", "[-2,0,2]");
    seat_key(at, ENS_KEY_ESCAPE, 0);

    drag(at, seat_middle(at, "Palette/crate"), seat_middle(at, "Inspector/Put away"));
    assert_field(at, "/pieces/3", "");
    drag(at, seat_middle(at, "Palette/crate"), pixel_of(at, (ens_vec3){1, 0, 4}));
    assert_field(at, "/pieces/3/at", "[1,0,4]");
    assert_int_equal(ens_tools_mode(at->editor->tools), ENS_TOOL_SELECT);

    seat_select(at, "b");
    assert_false(seat_shows(at, "Keyboard/Enter"));
    seat_click(at, "Inspector/Position/Y");
    static const char *const keys[] = {"Keyboard/1", "Keyboard/.", "Keyboard/5", "Keyboard/Enter"};
    for (size_t i = 0; i < ENS_COUNT(keys); i++) seat_click(at, keys[i]);
    assert_false(seat_shows(at, "Keyboard/Enter"));

    seat_click(at, "Inspector/Parent/Pick");
    click_scene(at, (ens_vec3){0, 0.4, 0}, ENS_PRIMARY);
    assert_field(at, "/pieces/1/parent", "'a'");
    seat_key(at, 'z', ENS_CTRL);
    assert_field(at, "/pieces/1/parent", "");

    seat_click(at, "Menu/File");
    seat_click(at, "File/Save");
    assert_saved(at, "/level.json", "/pieces/1/at", "[3,1.5,0]");
    seat_free(at);
}

static void events_of_one_frame_act_in_their_order_across_boards(void **state) {
    (void)state;
    seat *at = sit_down(NULL);
    seat_select(at, "b");
    ens_ui_point field = seat_middle(at, "Inspector/Position/X");
    ens_ui_point save = seat_middle(at, "Toolbar/Save");
    send_click(at, field, ENS_PRIMARY);
    seat_send(at, (ens_event){.kind = ENS_EVENT_TEXT, .text = "7"});
    send_click(at, save, ENS_PRIMARY);
    seat_send(at, (ens_event){.kind = ENS_EVENT_KEY_DOWN, .key = 'f', .modifiers = ENS_CTRL});
    seat_send(at, (ens_event){.kind = ENS_EVENT_TEXT, .text = "cra"});
    seat_frame(at);
    assert_saved(at, "/level.json", "/pieces/1/at", "[7,0,0]");
    assert_string_equal(seat_value(at, "Palette/Search"), "cra");
    assert_string_equal(focused_board(at), "Palette");
    assert_true(at->wish.is_typing);
    seat_free(at);
}

static void a_board_takes_the_ray_and_the_scene_has_the_rest(void **state) {
    (void)state;
    seat *at = sit_down(NULL);
    seat_point(at, seat_middle(at, "Outliner/Items"));
    seat_send(at, (ens_event){.kind = ENS_EVENT_WHEEL, .dy = 3});
    seat_frame(at);
    assert_near(at->editor->view.distance, 20, 0);

    /* The click that shuts a menu does nothing else. */
    seat_click(at, "Menu/File");
    click_scene(at, (ens_vec3){3, 0.4, 0}, ENS_PRIMARY);
    assert_false(seat_shows(at, "File/Save"));
    assert_int_equal(ens_selection(at->workspace).count, 0);

    click_scene(at, (ens_vec3){3, 0.4, 0}, ENS_SECONDARY);
    seat_click(at, "Selection/Delete");
    assert_field(at, "/pieces/1", "");
    assert_false(seat_shows(at, "Selection/Delete"));

    /* The camera keeps a drag that crosses a board, and the boards go along. */
    ens_ui_point undo = seat_middle(at, "Toolbar/Undo");
    double heading = at->editor->view.heading;
    at->modifiers = ENS_ALT;
    drag(at, (ens_ui_point){900, 300}, (ens_ui_point){1000, 300});
    at->modifiers = 0;
    assert_near(fabs(at->editor->view.heading - heading), 35, 1e-6);
    seat_point(at, undo);
    seat_frame(at);
    assert_true(at->wish.wake_in > 0);
    at->screen.time += 1;
    seat_frame(at);
    assert_string_equal(seat_value(at, "Undo"), "false");
    ens_ui_rect parts[ENS_MOST_BOARD_PARTS];
    assert_int_equal(ens_board_parts(&at->editor->studio.items[ENS_BOARD_MENUS], parts), 2);
    seat_free(at);
}

static void dialogs_and_pages_have_boards(void **state) {
    (void)state;
    seat *at = sit_down(NULL);
    seat_select(at, "a");
    seat_key(at, ENS_KEY_DELETE, 0);
    seat_key(at, 'w', ENS_CTRL);
    assert_true(seat_shows(at, "Unsaved edits/Discard"));
    seat_click(at, "Outliner/Items/b");
    click_scene(at, (ens_vec3){3, 0.4, 0}, ENS_PRIMARY);
    seat_key(at, 'z', ENS_CTRL);
    assert_int_equal(ens_selection(at->workspace).count, 0);
    seat_click(at, "Unsaved edits/Cancel");

    seat_key(at, 's', ENS_CTRL | ENS_SHIFT);
    seat_key(at, 'a', ENS_CTRL);
    seat_click(at, "Keyboard/z");
    seat_click(at, "Save the level/Save");
    assert_saved(at, "/z.json", "/pieces/0/id", "'b'");

    seat_key(at, 'w', ENS_CTRL);
    assert_false(seat_shows(at, "Palette/Search"));
    seat_click(at, "Recent/level.json");
    assert_field(at, "/pieces/0/id", "'a'");

    seat_select(at, "a");
    seat_key(at, ENS_KEY_DELETE, 0);
    seat_write(at, "/level.json", "{'name': 'other', " DESK_KIT ", 'pieces': [{'mesh': 'pmp'}]}");
    seat_send(at, (ens_event){.kind = ENS_EVENT_FILES_CHANGED});
    seat_frame(at);
    seat_click(at, "Notice/Load from disk");
    assert_field(at, "/name", "'other'");
    assert_true(at->editor->studio.items[ENS_BOARD_NOTICES].is_hidden);
    seat_free(at);
}

static void the_lower_panels_take_turns(void **state) {
    (void)state;
    seat *at = sit_down(NULL);
    static const char *const panels[][2] = {{"Boards/Problems", "Problems/List"},
                                            {"Boards/Log", "Log/Put away"},
                                            {"Boards/Animation", "Animation/Time"},
                                            {"Boards/Scenarios", "Scenarios/Seed"}};
    for (size_t i = 0; i < ENS_COUNT(panels); i++) {
        seat_click(at, panels[i][0]);
        for (size_t k = 0; k < ENS_COUNT(panels); k++) {
            assert_int_equal(seat_shows(at, panels[k][1]), k == i);
        }
    }
    seat_click(at, "Scenarios/Seed");
    assert_true(seat_middle(at, "Keyboard/Space").y < seat_middle(at, "Scenarios/Put away").y);
    seat_click(at, "Keyboard/9");
    seat_click(at, "Keyboard/Enter");
    assert_string_equal(seat_value(at, "Scenarios/Seed"), "9");
    seat_click(at, "Scenarios/Step one tick");
    assert_true(ens_is_on_trial(at->editor));
    seat_free(at);
}

static void boards_are_moved_put_away_and_remembered(void **state) {
    (void)state;
    seat *at = sit_down("state");
    ens_board *palette = board_of(at, ENS_PANEL_PALETTE);
    ens_vec3 first = palette->at;
    ens_ui_point face = seat_middle(at, "Palette/Things"), bar = {face.x, 450};
    drag(at, bar, (ens_ui_point){bar.x + 400, bar.y + 20});
    ens_ui_point moved = seat_middle(at, "Palette/Things");
    assert_near(moved.x, face.x + 400, 10);
    drag(at, (ens_ui_point){1100, 700}, (ens_ui_point){3000, 700});
    assert_true(seat_middle(at, "Inspector/Put away").x > 1280);
    drag(at, (ens_ui_point){1275, 700}, (ens_ui_point){1100, 700});
    assert_true(seat_middle(at, "Inspector/Put away").x < 1280);
    seat_click(at, "Outliner/Put away");
    seat_stop(at);

    assert_true(seat_start(at));
    assert_near(seat_middle(at, "Palette/Things").x, moved.x, 0.01);
    assert_near(seat_middle(at, "Palette/Things").y, moved.y, 0.01);
    assert_false(seat_shows(at, "Outliner/Items"));

    /* The window's own layout is another. */
    seat_click(at, "Menu/View");
    seat_click(at, "View/Panels in the scene");
    assert_false(at->editor->studio.is_open);
    assert_true(seat_shows(at, "Outliner/Items"));
    seat_key(at, 'b', ENS_CTRL);
    seat_click(at, "Menu/Window");
    seat_click(at, "Window/Reset the layout");
    assert_true(seat_shows(at, "Outliner/Items"));
    assert_true(ens_vec3_equal(board_of(at, ENS_PANEL_PALETTE)->at, first));
    seat_stop(at);

    const char *wrong = "{\"boards\": {\"Palette\": {\"at\": [1e300, 0, 0], \"turn\": 0},"
                        " \"Inspector\": {\"at\": [0, \"x\"]}, \"Notices\": {\"hidden\": true}}}";
    test_write("state/editor.json", wrong);
    assert_true(seat_start(at));
    assert_true(ens_vec3_equal(board_of(at, ENS_PANEL_PALETTE)->at, first));
    assert_true(at->editor->studio.berths[ENS_BOARD_NOTICES].is_wanted);
    seat_free(at);
}

/* l, r, u and d are the four ways; A accepts, B goes back, M is the menu, and < and > shoulders. */
static void pad(seat *at, const char *presses) {
    static const char letters[] = "lrudABM<>";
    static const int keys[] = {ENS_PAD_LEFT, ENS_PAD_RIGHT,    ENS_PAD_UP,
                               ENS_PAD_DOWN, ENS_PAD_ACCEPT,   ENS_PAD_BACK,
                               ENS_PAD_MENU, ENS_PAD_PREVIOUS, ENS_PAD_NEXT};
    for (; *presses; presses++) seat_key(at, keys[strchr(letters, *presses) - letters], 0);
}

static void pad_to(seat *at, const char *press, const char *query) {
    for (int i = 0; i < 12; i++) {
        ens_ui_entry entry;
        const ens_board *board = at->editor->studio.boards.focused;
        if (board && ens_ui_find(board->ui, query, &entry) && entry.is_focused) return;
        pad(at, press);
    }
    fail_msg("the gamepad does not reach \"%s\"", query);
}

static void a_gamepad_selects_types_and_saves(void **state) {
    (void)state;
    seat *at = sit_down(NULL);
    pad(at, "d");
    assert_string_equal(focused_board(at), "Palette");
    pad(at, "d");
    assert_string_equal(focused_board(at), "Outliner");
    pad(at, "Ad"); /* into the filter, and down to the list */
    pad(at, "ddd");
    assert_string_equal(seat_value(at, "Outliner/Items/b"), "selected");

    pad(at, "B>");
    assert_string_equal(focused_board(at), "Inspector");
    pad(at, "A");
    pad_to(at, "d", "Position/Z");
    pad_to(at, "l", "Position/X");
    pad(at, "A");
    assert_true(seat_shows(at, "Keyboard/Enter"));
    pad(at, "rrrAllAM"); /* from 1 to 4, to 2, and Enter */
    assert_false(seat_shows(at, "Keyboard/Enter"));

    pad(at, "BM");
    pad_to(at, "d", "File/Save");
    pad(at, "A");
    assert_saved(at, "/level.json", "/pieces/1/at", "[42,0,0]");
    seat_free(at);
}

/* ---- With a controller ---- */

static const ens_vec3 hand = {0.2, 1.2, -0.2};

static bool aim(seat *at, ens_vec3 in_room, bool is_pressed) {
    ens_board_ray ray = {hand, ens_vec3_sub(in_room, hand), is_pressed ? 1U << ENS_PRIMARY : 0,
                         .time = at->screen.time};
    bool is_taken = ens_studio_point(at->editor, &ray);
    seat_frame(at);
    return is_taken;
}

static bool pull_trigger(seat *at, ens_vec3 in_room) {
    at->screen.time += 1;
    aim(at, in_room, false);
    aim(at, in_room, true);
    return aim(at, in_room, false);
}

static ens_vec3 described_place(seat *at, const char *board, const char *label) {
    const char *text = at->app.describe(at->app.user);
    ens_json_doc *doc = ens_json_parse(&(ens_allocator){0}, "", text, strlen(text), NULL);
    assert_non_null(doc);
    const ens_json *widgets = ens_json_get(&doc->root, "widgets"), *place = NULL;
    for (size_t i = 0; i < ens_json_count(widgets); i++) {
        const ens_json *widget = ens_json_at(widgets, i);
        if (ens_same(ens_get_string(widget, "board", ""), board) &&
            ens_same(ens_get_string(widget, "label", ""), label)) {
            place = ens_json_get(widget, "at");
        }
    }
    assert_non_null(place);
    ens_vec3 found = {ens_as_number(ens_json_at(place, 0), 0),
                      ens_as_number(ens_json_at(place, 1), 0),
                      ens_as_number(ens_json_at(place, 2), 0)};
    ens_json_free(doc);
    return found;
}

static void a_controller_works_a_pinned_palette_and_the_tools(void **state) {
    (void)state;
    seat *at = sit_down(NULL);
    ens_editor *editor = at->editor;
    const ens_view on_desk = editor->view;
    const ens_vec3 first = board_of(at, ENS_PANEL_PALETTE)->at;
    assert_true(ens_wear_studio(editor, true));

    /* The room's -Z is the world's -X, and its metre is four of the world's. */
    editor->studio.room =
        (ens_pose){{10, 0, 0}, ens_quat_about((ens_vec3){0, 1, 0}, 90), {4, 4, 4}};
    ens_studio_look(editor, (ens_station){.at = {0, 1.5, 0}});
    ens_gather_boards(editor, (ens_station){.at = {0, 1.5, 0}});
    ens_pin_board(editor, ens_board_of(ENS_PANEL_PALETTE), &(ens_station){.at = {-0.2, 1.2, -0.5}},
                  0.0007);
    seat_frame(at);
    assert_false(at->wish.drew);
    ens_vec3 crate = described_place(at, "Palette", "crate");
    assert_near(crate.z, -0.5, 1e-9);
    assert_near(crate.x, -0.2, 0.1);
    assert_true(pull_trigger(at, crate));
    assert_false(pull_trigger(at, (ens_vec3){0.5, 0, -1}));
    assert_field(at, "/pieces/2/at", "[6,0,-2]");
    assert_true(pull_trigger(at, described_place(at, "Menus", "Save")));
    assert_saved(at, "/level.json", "/pieces/2/mesh", "'crate'");

    assert_true(ens_wear_studio(editor, false));
    seat_frame(at);
    assert_true(ens_view_equal(&editor->view, &on_desk));
    assert_true(ens_vec3_equal(board_of(at, ENS_PANEL_PALETTE)->at, first));
    seat_free(at);
}

static void only_a_board_that_changes_is_drawn(void **state) {
    (void)state;
    seat *at = sit_down(NULL);
    const ens_board_berth *berths = at->editor->studio.berths;
    ens_board_berth before[ENS_MOST_BOARDS];
    seat_frame(at);
    assert_false(at->wish.drew || at->wish.redraw);
    memcpy(before, berths, sizeof before);
    at->editor->view.heading += 10;
    seat_frame(at);
    seat_point(at, seat_middle(at, "Outliner/Items/b"));
    seat_frame(at);
    assert_true(at->wish.drew);
    for (size_t i = 0; i < ENS_MOST_BOARDS; i++) {
        assert_int_equal(berths[i].drawings - before[i].drawings,
                         i == ens_board_of(ENS_PANEL_OUTLINER));
    }
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_level_is_built_with_the_mouse_and_the_keyboard_board),
        test_in_folder(events_of_one_frame_act_in_their_order_across_boards),
        test_in_folder(a_board_takes_the_ray_and_the_scene_has_the_rest),
        test_in_folder(dialogs_and_pages_have_boards),
        test_in_folder(the_lower_panels_take_turns),
        test_in_folder(boards_are_moved_put_away_and_remembered),
        test_in_folder(a_gamepad_selects_types_and_saves),
        test_in_folder(a_controller_works_a_pinned_palette_and_the_tools),
        test_in_folder(only_a_board_that_changes_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
