#include "editor/panels/seat.h"

#define TWO_CRATES                                                                                 \
    "'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [1, 0, 0]},"                                    \
    " {'id': 'b', 'mesh': 'crate', 'at': [4, 0, 0]}]"

static void drag_by(seat *at, const char *query, float pixels) {
    at->screen.time += 1;
    seat_point(at, seat_middle(at, query));
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS});
    for (int i = 0; i < 3; i++) {
        seat_point(at, (ens_ui_point){at->pointer.x + pixels / 3, at->pointer.y});
        seat_frame(at);
    }
}

static void release(seat *at) {
    seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE});
    seat_frame(at);
}

static void a_dragged_number_is_live_and_is_one_step(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES);
    seat_select(at, "a");
    drag_by(at, "Position/Y", 60);
    double shown = strtod(seat_value(at, "Position/Y"), NULL);
    assert_true(shown > 0);
    assert_piece_at(at->workspace, "a", 1, shown, 0);
    seat_key(at, ENS_KEY_ESCAPE, 0);
    release(at);
    assert_piece_at(at->workspace, "a", 1, 0, 0);
    assert_null(ens_undo_name(at->workspace));

    drag_by(at, "Position/Y", 60);
    release(at);
    assert_piece_at(at->workspace, "a", 1, shown, 0);
    seat_key(at, 'z', ENS_CTRL);
    assert_false(ens_is_modified(at->workspace));
    seat_free(at);
}

static void shortcuts_wait_while_a_number_is_dragged(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES);
    desk_move(at->workspace, "b", 9, 0, 0);
    seat_select(at, "a");
    drag_by(at, "Position/Y", 60);
    seat_key(at, 'z', ENS_CTRL);
    seat_key(at, ENS_KEY_DELETE, 0);
    seat_point(at, (ens_ui_point){at->pointer.x + 20, at->pointer.y});
    release(at);
    assert_field(at, "/pieces/0/id", "'a'");
    assert_field(at, "/pieces/1/at", "[9,0,0]");
    seat_free(at);
}

static void typing_goes_to_the_piece_that_it_began_on(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES);
    seat_select(at, "a");
    seat_click(at, "Position/Z");
    seat_type(at, "7");
    seat_select(at, "b");
    assert_field(at, "/pieces/0/at", "[1,0,7]");
    assert_field(at, "/pieces/1/at", "[4,0,0]");

    seat_click(at, "Inspector/Id");
    seat_type(at, "bin");
    seat_click(at, "Viewport");
    assert_field(at, "/pieces/1/id", "'bin'");
    seat_free(at);
}

static void a_save_takes_what_is_being_typed(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES);
    seat_select(at, "a");
    seat_click(at, "Position/Z");
    seat_type(at, "7");
    seat_key(at, 's', ENS_CTRL);
    assert_contains(seat_read(at, "/level.json"), "[1, 0, 7]");
    seat_free(at);
}

static void keys_in_a_field_are_not_shortcuts(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES);
    seat_select(at, "a");
    seat_click(at, "Inspector/Id");
    const int keys[] = {ENS_KEY_END, ENS_KEY_DELETE, ENS_KEY_LEFT, 'r', 'h', ENS_KEY_PAGE_UP};
    for (size_t i = 0; i < ENS_COUNT(keys); i++) seat_key(at, keys[i], 0);
    seat_key(at, ENS_KEY_ESCAPE, 0);
    assert_null(ens_undo_name(at->workspace));
    assert_int_equal(ens_selection(at->workspace).count, 1);
    seat_free(at);
}

static void an_id_that_is_taken_is_refused(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES);
    seat_select(at, "a");
    seat_fill(at, "Inspector/Id", "b");
    assert_false(ens_is_modified(at->workspace));
    assert_string_equal(seat_value(at, "Inspector/Id"), "a");
    assert_contains(seat_value(at, "Toast"), "\"b\"");
    seat_free(at);
}

static void many_pieces_show_only_the_features_that_they_share(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': [{'id': 'a', 'mesh': 'crate', 'features': {'spin': "
                         "{'degreesPerSecond': 5}}}, {'id': 'b', 'mesh': 'crate'}]");
    seat_select(at, "a b");
    assert_false(seat_shows(at, "Sections/Spin"));
    seat_click(at, "Add feature");
    seat_type(at, "spin");
    seat_key(at, ENS_KEY_ENTER, 0);
    assert_field(at, "/pieces/0/features", "{'spin':{'degreesPerSecond':5}}");
    assert_field(at, "/pieces/1/features", "{'spin':{}}");
    seat_click(at, "Spin/Remove");
    assert_field(at, "/pieces/0/features", "");
    assert_field(at, "/pieces/1/features", "");
    seat_free(at);
}

static void a_feature_from_a_role_is_switched_off_and_on(void **state) {
    (void)state;
    seat *at = seat_make("'pieces': [{'id': 'a', 'mesh': 'crate', 'role': 'top'}]");
    seat_write(at, "/ensemble.project.json", "{'roles': {'top': {'features': {'spin': {}}}}}");
    assert_true(seat_start(at));
    seat_select(at, "a");
    seat_click(at, "Spin/Remove");
    assert_field(at, "/pieces/0/features", "{'spin':false}");
    seat_click(at, "Spin/Restore");
    assert_field(at, "/pieces/0/features", "");
    seat_free(at);
}

static void a_subsystem_shows_what_it_hits(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': [{'id': 'a', 'mesh': 'crate'}]");
    seat_select(at, "a");
    seat_click(at, "Subsystems");
    seat_click(at, "Add subsystem");
    seat_fill(at, "Subsystem 1/Match", "^lid$");
    assert_field(at, "/pieces/0/subsystems", "[{'match':'^lid$','label':'part1'}]");
    assert_true(seat_shows(at, "Subsystem 1/nothing"));
    assert_codes(ens_workspace_problems(at->workspace), "unmatched-subsystem");
    seat_click(at, "Subsystem 1/Remove");
    assert_field(at, "/pieces/0/subsystems", "");
    seat_free(at);
}

static void a_piece_gets_a_zone_of_any_kind_and_shape(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES);
    seat_select(at, "a");
    seat_click(at, "Points and zones");
    seat_click(at, "Add zone");
    seat_click(at, "Zone/Shape");
    seat_click(at, "Options/box");
    seat_fill(at, "Zone/Kind/Kind", "nap");
    assert_field(at, "/pieces/0/zones/0/size", "[4,4,4]");
    assert_field(at, "/pieces/0/zones/0/radius", "");
    assert_field(at, "/pieces/0/zones/0/kind", "'nap'");
    seat_free(at);
}

static void a_link_and_its_values_are_edited(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES ", 'links': [{'from': 'a', 'to': 'b'}]");
    seat_select(at, "a");
    seat_click(at, "Sections/Links");
    ens_item link = ens_item_at(at->workspace, ENS_ITEM_LINK, 0);
    test_path button;
    snprintf(button.text, sizeof button.text, "Sections/%s", ens_item_label(at->workspace, link));
    seat_click(at, button.text);
    seat_fill(at, "Link/Kind/Kind", "feeds");
    seat_click(at, "Sections/Values");
    seat_fill(at, "Add a key", "delay");
    seat_fill(at, "Values/delay/delay", "2.5");
    assert_field(at, "/links/0", "{'from':'a','to':'b','kind':'feeds','values':{'delay':2.5}}");
    seat_free(at);
}

static void a_piece_of_the_preview_is_edited_there(void **state) {
    (void)state;
    seat *at = seat_open(TWO_CRATES ", 'preview': {'pieces': [{'id': 'prop', 'mesh': 'pump'}]}");
    seat_select(at, "prop");
    assert_true(seat_shows(at, "Part of the preview: it is shown here, and no game builds it."));
    seat_fill(at, "Position/X", "3");
    assert_field(at, "/preview/pieces/0/at", "[3,0,0]");
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_dragged_number_is_live_and_is_one_step),
        test_in_folder(shortcuts_wait_while_a_number_is_dragged),
        test_in_folder(typing_goes_to_the_piece_that_it_began_on),
        test_in_folder(a_save_takes_what_is_being_typed),
        test_in_folder(keys_in_a_field_are_not_shortcuts),
        test_in_folder(an_id_that_is_taken_is_refused),
        test_in_folder(many_pieces_show_only_the_features_that_they_share),
        test_in_folder(a_feature_from_a_role_is_switched_off_and_on),
        test_in_folder(a_subsystem_shows_what_it_hits),
        test_in_folder(a_piece_gets_a_zone_of_any_kind_and_shape),
        test_in_folder(a_link_and_its_values_are_edited),
        test_in_folder(a_piece_of_the_preview_is_edited_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
