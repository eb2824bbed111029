/* The window on a phone, or in a side pane. */
#include "editor/panels/seat.h"

#include "base/text.h"

static const char members[] =
    "'pieces': [{'id': 'a', 'mesh': 'crate'},"
    " {'id': 'a-stall-with-a-long-name', 'ensemble': 'stall', 'at': [3, 0, 0]}]";

static seat *sit_down(int width, int height) {
    seat *at = seat_make(members);
    seat_write(at, "/stall.json",
               "{'name': 'stall', " DESK_KIT ", 'pieces': [{'id': 'c', 'mesh': 'crate'}]}");
    at->screen = (ens_screen){.width = width, .height = height};
    at->state_folder = "state";
    assert_true(seat_start(at));
    return at;
}

static ens_ui_rect rect_of(seat *at, const char *query) {
    ens_ui_entry entry = {0};
    if (!ens_ui_find(at->editor->ui, query, &entry)) fail_msg("there is no \"%s\"", query);
    return entry.rect;
}

/* Rectangles are clipped, so a control that is cut off is too small, or ends at the window's edge.
 */
static void assert_whole(seat *at, const char *path) {
    size_t count = 0;
    for (size_t i = 0; i < ens_ui_entry_count(at->editor->ui); i++) {
        ens_ui_entry entry = ens_ui_entry_at(at->editor->ui, i);
        bool is_control = ens_same(entry.kind, "button") || ens_same(entry.kind, "menu") ||
                          ens_same(entry.kind, "number") || ens_same(entry.kind, "item");
        if (!is_control || !ens_starts_with(entry.path, path)) continue;
        count++;
        if (entry.rect.width < 20 || entry.rect.x + entry.rect.width >= (float)at->screen.width) {
            fail_msg("%s/%s is cut off at a width of %d", entry.path, entry.label,
                     at->screen.width);
        }
    }
    if (count == 0) fail_msg("there is no \"%s\"", path);
}

static void a_piece_is_placed_edited_and_saved(void **state) {
    (void)state;
    seat *at = sit_down(380, 640);
    assert_near(rect_of(at, "Viewport").width, 380, 0);
    assert_true(rect_of(at, "Viewport").height > 480);
    seat_click(at, "Drawers/Palette");
    seat_click(at, "Palette/pump");
    seat_click(at, "Viewport");
    assert_field(at, "/pieces/2/mesh", "'pump'");
    seat_key(at, ENS_KEY_ESCAPE, 0);

    seat_click(at, "Drawers/Outliner");
    assert_false(seat_shows(at, "Palette/pump"));
    seat_select(at, "a");
    seat_key(at, ENS_KEY_F1 + 1, 0); /* renaming opens the inspector */
    seat_type(at, "box");
    seat_fill(at, "Inspector/Position/Y", "2");
    seat_click(at, "Toolbar/Save");
    assert_field(at, "/pieces/0", "{'id':'box','mesh':'crate','at':[0,2,0]}");
    assert_string_equal(seat_read(at, "/level.json"), ens_workspace_text(at->workspace, NULL));
    seat_click(at, "Drawers/Inspector");
    assert_true(rect_of(at, "Viewport").height > 480);
    seat_free(at);
}

static void the_bars_fold_what_does_not_fit(void **state) {
    (void)state;
    static const char *const tools[] = {"Undo",   "Select",   "Turn handles", "Snap", "Scale step",
                                        "Settle", "Backdrop", "Shadows",      "Walk"};
    static const char *const menus[] = {"File", "Edit",   "Insert", "Arrange",
                                        "View", "Window", "Help"};
    seat *at = sit_down(380, 640);
    for (; at->screen.width < 1040; at->screen.width += 59) {
        seat_frame(at);
        assert_whole(at, "Toolbar");
        assert_whole(at, "Menu");
        bool is_folded = seat_shows(at, "Menu/More");
        ens_ui_rect last = rect_of(at, is_folded ? "Menu/More" : "Menu/Help");
        assert_true(last.x + last.width <= (float)at->screen.width - 200);
        if (is_folded) seat_click(at, "Menu/More");
        for (size_t i = 0; i < ENS_COUNT(menus); i++) rect_of(at, menus[i]);
        seat_key(at, ENS_KEY_ESCAPE, 0);
        if (seat_shows(at, "More tools")) seat_click(at, "More tools");
        for (size_t i = 0; i < ENS_COUNT(tools); i++) rect_of(at, tools[i]);
        seat_key(at, ENS_KEY_ESCAPE, 0);
    }
    assert_false(seat_shows(at, "More tools") || seat_shows(at, "Menu/More"));

    at->screen.width = 380;
    seat_frame(at);
    seat_click(at, "More tools");
    seat_fill(at, "Tools/Grid step", "2");
    assert_near(ens_tools_options(at->editor->tools)->grid_step, 2, 0);
    seat_key(at, ENS_KEY_ESCAPE, 0);
    seat_click(at, "Menu/More");
    seat_click(at, "More/View");
    assert_whole(at, "View");
    seat_click(at, "View/Backdrop");
    seat_click(at, "Backdrop/Land");
    assert_int_equal(ens_workspace_backdrop(at->workspace), ENS_BACKDROP_LAND);
    seat_free(at);
}

static void notices_dialogs_and_pages_fit(void **state) {
    (void)state;
    seat *at = sit_down(380, 640);
    desk_move(at->workspace, "a", 1, 0, 0);
    seat_write(at, "/level.json", "{'name': 'other'}");
    seat_send(at, (ens_event){.kind = ENS_EVENT_FILES_CHANGED});
    desk_select(at->workspace, desk_piece(at->workspace, "a-stall-with-a-long-name"));
    seat_key(at, ENS_KEY_ENTER, 0);
    assert_whole(at, "Notice");
    assert_whole(at, "Breadcrumb");

    seat_key(at, 'o', ENS_CTRL);
    assert_whole(at, "Open a level");
    assert_true(rect_of(at, "Open a level/level.json").width > 280);
    seat_key(at, ENS_KEY_ESCAPE, 0);
    seat_key(at, 'w', ENS_CTRL);
    assert_whole(at, "Unsaved edits");
    seat_click(at, "Unsaved edits/Discard");
    assert_whole(at, "Start");
    assert_true(rect_of(at, "Start/New level from a kit…").width > 280);
    seat_free(at);
}

static void the_wide_layout_survives_a_narrow_spell(void **state) {
    (void)state;
    seat *at = sit_down(1000, 700);
    seat_click(at, "Outliner/Float");
    const ens_ui_rect viewport = rect_of(at, "Viewport"), outliner = rect_of(at, "Outliner/Items");
    size_t size;
    char *stored = test_read("state/editor.json", &size);

    at->screen = (ens_screen){.width = 380, .height = 640};
    seat_frame(at);
    seat_click(at, "Drawers/Log");
    seat_click(at, "Drawers/Outliner");
    seat_stop(at);
    char *after = test_read("state/editor.json", &size);
    assert_string_equal(after, stored);

    at->screen = (ens_screen){.width = 1000, .height = 700};
    assert_true(seat_start(at));
    assert_near(rect_of(at, "Viewport").width, viewport.width, 0);
    assert_near(rect_of(at, "Outliner/Items").x, outliner.x, 0);
    free(stored);
    free(after);
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_piece_is_placed_edited_and_saved),
        test_in_folder(the_bars_fold_what_does_not_fit),
        test_in_folder(notices_dialogs_and_pages_fit),
        test_in_folder(the_wide_layout_survives_a_narrow_spell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
