/* What takes several panels at once, and is cheaper here than with a display. */
#include "editor/panels/seat.h"

#include <math.h>

static ens_ui_point pixel_of(seat *at, ens_vec3 place) {
    ens_ui_entry viewport;
    ens_ui_point pixel;
    assert_true(ens_ui_find(at->editor->ui, "Viewport/Lens", &viewport));
    assert_true(ens_view_project(&at->editor->view, place, &pixel.x, &pixel.y));
    return (ens_ui_point){viewport.rect.x + pixel.x, viewport.rect.y + pixel.y};
}

/* The button is left down. */
static void pull(seat *at, ens_ui_point from, ens_ui_point to) {
    at->screen.time += 1;
    seat_point(at, from);
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS});
    seat_point(at, to);
    seat_frame(at);
}

static void tell(seat *at, ens_event_kind kind) {
    seat_send(at, (ens_event){.kind = kind});
    seat_frame(at);
}

static double height_of(seat *at, const char *id) {
    ens_scene *scene = ens_workspace_scene(at->workspace);
    return ens_describe(scene, ens_find_piece(scene, id)).matrix.m[13];
}

static void at_200_percent_a_drag_lands_where_it_points(void **state) {
    (void)state;
    seat *at = seat_make("'pieces': [{'id': 'a', 'mesh': 'crate'}],"
                         " 'points': [{'id': 'p', 'at': [3, 0, 0]}]");
    at->screen = (ens_screen){.width = 2560, .height = 1440, .scale = 2};
    assert_true(seat_start(at));
    pull(at, seat_middle(at, "Viewport/p"), pixel_of(at, (ens_vec3){2, 0, -1.5}));
    tell(at, ENS_EVENT_RELEASE);
    assert_field(at, "/points/0/at", "[2,0,-1.5]");
    seat_free(at);
}

static void end_drops_what_was_clicked_in_the_outliner(void **state) {
    (void)state;
    seat *at =
        seat_open("'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [0, 5, 0]},"
                  " {'id': 'b', 'mesh': 'crate'}, {'id': 'c', 'mesh': 'crate', 'at': [4, 0, 0]}]");
    seat_click(at, "Items/a");
    seat_key(at, ENS_KEY_END, 0);
    assert_field(at, "/pieces/0/at", "[0,1,0]");
    seat_key(at, ENS_KEY_DOWN, 0);
    seat_key(at, ENS_KEY_END, 0);
    assert_string_equal(seat_value(at, "Inspector/Id"), "c");
    seat_free(at);
}

static void pieces_are_distributed_and_duplicated(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': [{'id': 'a', 'mesh': 'crate'}, {'id': 'b', 'mesh': 'crate',"
                         " 'at': [1, 0, 2]}, {'id': 'c', 'mesh': 'crate', 'at': [6, 0, 0]}],"
                         " 'links': [{'from': 'a', 'to': 'b'}]");
    seat_key(at, 'a', ENS_CTRL);
    seat_click(at, "Menu/Arrange");
    seat_click(at, "Distribute");
    seat_click(at, "Along X");
    assert_field(at, "/pieces/1/at", "[3,0,2]");
    seat_key(at, 'd', ENS_CTRL);
    assert_field(at, "/links/1", "{'from':'a-2','to':'b-2'}");
    seat_free(at);
}

static void another_ensemble_is_placed_and_renaming_names_its_users(void **state) {
    (void)state;
    seat *at = seat_make("'pieces': [{'id': 'a', 'mesh': 'crate'}]");
    seat_write(at, "/stall.json",
               "{'name': 'stall', " DESK_KIT ", 'pieces': [{'id': 'c', 'mesh': 'crate'}]}");
    seat_write(at, "/raid.json", "{'name': 'raid', 'encounter': 'level', 'objectives': ['a']}");
    assert_true(seat_start(at));
    seat_fill(at, "Palette/Search", "stall");
    seat_click(at, "Viewport");
    assert_field(at, "/pieces/1/ensemble", "'stall'");
    seat_key(at, ENS_KEY_ESCAPE, 0);
    seat_select(at, "a");
    seat_fill(at, "Inspector/Id", "b");
    assert_contains(seat_value(at, "Toast"), "raid.json");
    seat_free(at);
}

static void scatter_is_drawn_and_one_of_its_pieces_is_overridden(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': [{'id': 'wood', 'features': {'scatter': {'meshes': ['crate'],"
                         " 'count': 3, 'footprint': [[4, 4], [-4, 4], [-4, -4], [4, -4]]}}}]");
    seat_select(at, "wood");
    seat_click(at, "Footprint/Presets");
    seat_click(at, "Hexagon");
    assert_string_not_equal(seat_field(at, "/pieces/0/features/scatter/footprint/5").text, "");

    seat_click(at, "Menu/Arrange");
    seat_click(at, "Drill in");
    assert_false(seat_shows(at, "Breadcrumb/Definition"));
    seat_select(at, "1");
    seat_key(at, ENS_KEY_DELETE, 0);
    seat_click(at, "Breadcrumb/level");
    assert_field(at, "/pieces/0/overrides", "{'1':{'enabled':false}}");
    assert_int_equal(ens_piece_count(ens_workspace_scene(at->workspace)), 2);
    seat_free(at);
}

/* The sea is at 0, so a level that rests on the surface is its offset above that. */
static void a_level_lands_on_its_backdrop_while_it_is_dragged(void **state) {
    (void)state;
    seat *at = seat_open("'placement': {'mode': 'surface', 'offset': 0.5},"
                         " 'pieces': [{'id': 'a', 'mesh': 'crate', 'scale': 20}]");
    seat_click(at, "Toolbar/Backdrop");
    seat_click(at, "Aquatic");
    assert_near(height_of(at, "a"), 0.5, 1e-6);
    seat_click(at, "Toolbar/Backdrop");
    seat_click(at, "Land");
    seat_click(at, "Toolbar/Try another site");
    double before = height_of(at, "a");
    ens_ui_point middle = seat_middle(at, "Viewport");
    pull(at, middle, (ens_ui_point){middle.x + 100, middle.y - 300});
    assert_true(fabs(height_of(at, "a") - before) > 0.01);
    tell(at, ENS_EVENT_RELEASE);
    assert_false(ens_is_modified(at->workspace));
    seat_free(at);
}

/* The province lifts the ground by half of its amplitude, with a falloff that is flat inside. */
static void a_province_reshapes_the_land_while_it_is_dragged(void **state) {
    (void)state;
    seat *at = seat_open(
        "'pieces': [{'id': 'a', 'mesh': 'crate', 'grounded': true},"
        " {'id': 'land', 'features': {'terrain': {'grossAmplitude': 0, 'detailAmplitude': 0}}},"
        " {'id': 'hill', 'at': [8, 0, 0], 'features': {'province': {'amplitude': 2,"
        " 'shape': [[0, 1], [1, 1]], 'falloff': [[0, 1], [0.9, 1], [1, 0]],"
        " 'footprint': [[3, 3], [-3, 3], [-3, -3], [3, -3]]}}}]");
    double before = height_of(at, "a");
    pull(at, seat_middle(at, "Viewport/hill"), pixel_of(at, (ens_vec3){0, before, 0}));
    assert_near(height_of(at, "a"), before + 1, 1e-6);
    seat_key(at, ENS_KEY_ESCAPE, 0);
    assert_near(height_of(at, "a"), before, 1e-6);
    seat_free(at);
}

static void the_speed_scales_the_clock(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': [{'id': 'a', 'mesh': 'crate', 'features': {'spin': {}}}]");
    seat_click(at, "Animation");
    seat_fill(at, "Animation/Speed", "3");
    seat_click(at, "Animation/Play");
    at->screen.time += 0.125;
    seat_frame(at);
    assert_near(ens_workspace_time(at->workspace), 0.375, 1e-9);
    assert_true(at->wish.redraw);
    assert_false(ens_is_modified(at->workspace));
    seat_free(at);
}

static void a_change_on_disk_waits_for_the_end_of_a_drag(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': [{'id': 'a', 'mesh': 'crate'}]");
    seat_select(at, "a");
    ens_ui_point grip = seat_middle(at, "move y");
    pull(at, grip, (ens_ui_point){grip.x, grip.y - 200});
    seat_write(at, "/level.json", "{'name': 'theirs', 'pieces': []}");
    tell(at, ENS_EVENT_FILES_CHANGED);
    tell(at, ENS_EVENT_RELEASE);
    assert_true(height_of(at, "a") > 0);
    seat_click(at, "Keep mine");
    seat_key(at, 's', ENS_CTRL);
    assert_contains(seat_read(at, "/level.json"), "crate");
    seat_free(at);
}

/* In the dialog, each key's row has its action's label and then the keys. */
static void the_manual_lists_every_key(void **state) {
    (void)state;
    size_t size, listed = 0;
    char *manual = test_read(TEST_SOURCE "/docs/shortcuts.md", &size), row[200];
    seat *at = seat_make("'pieces': []");
    at->screen = (ens_screen){.width = 1280, .height = 900};
    assert_true(seat_start(at));
    seat_key(at, ENS_KEY_F1, 0);
    bool is_past_gestures = false;
    for (size_t i = 1; i < ens_ui_entry_count(at->editor->ui); i++) {
        ens_ui_entry what = ens_ui_entry_at(at->editor->ui, i - 1);
        ens_ui_entry how = ens_ui_entry_at(at->editor->ui, i);
        if (strncmp(how.path, "Shortcuts/", strlen("Shortcuts/")) != 0) continue;
        is_past_gestures |= strcmp(how.label, "Tools") == 0;
        if (!is_past_gestures || strcmp(what.kind, "label") != 0 ||
            strcmp(what.path, how.path) != 0)
            continue;
        snprintf(row, sizeof row, "| %s | %s ", what.label, how.label);
        assert_contains(manual, row);
        listed++;
    }
    assert_true(listed > 50);
    free(manual);
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(at_200_percent_a_drag_lands_where_it_points),
        test_in_folder(end_drops_what_was_clicked_in_the_outliner),
        test_in_folder(pieces_are_distributed_and_duplicated),
        test_in_folder(another_ensemble_is_placed_and_renaming_names_its_users),
        test_in_folder(scatter_is_drawn_and_one_of_its_pieces_is_overridden),
        test_in_folder(a_level_lands_on_its_backdrop_while_it_is_dragged),
        test_in_folder(a_province_reshapes_the_land_while_it_is_dragged),
        test_in_folder(the_speed_scales_the_clock),
        test_in_folder(the_manual_lists_every_key),
        test_in_folder(a_change_on_disk_waits_for_the_end_of_a_drag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
