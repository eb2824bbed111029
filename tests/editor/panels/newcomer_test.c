/* What someone meets on the way to a first level. */
#include "seat.h"

#include <string.h>

#define ONE_CRATE "'pieces': [{'id': 'a', 'mesh': 'crate'}]"

static void open_level(seat *at, const char *path) {
    seat_key(at, 'o', ENS_CTRL);
    seat_fill(at, "Open a level/Name", path);
}

static void problems_show_only_for_a_level_that_has_some(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': []");
    seat_write(at, "/odd.json", "{'name': 'odd', 'pieces': [{'id': 'a', 'parent': 'b'}]}");
    assert_true(seat_shows(at, "Problems/Restore"));
    open_level(at, "/odd.json");
    assert_true(seat_shows(at, "Problems/Collapse"));
    open_level(at, "/level.json");
    seat_click(at, "Problems/Restore");
    assert_true(seat_shows(at, "No problems."));
    open_level(at, "/odd.json");
    open_level(at, "/level.json");
    assert_true(seat_shows(at, "Problems/Collapse"));
    seat_free(at);
}

static void utilities_come_from_a_menu_or_a_search(void **state) {
    (void)state;
    seat *at = seat_open(ONE_CRATE);
    seat_click(at, "Insert");
    seat_click(at, "Points");
    seat_click(at, "Points/Point");
    assert_string_equal(ens_tools_placing(at->editor->tools)->name, "point");
    seat_fill(at, "Palette/Search", "p");
    assert_string_equal(ens_tools_placing(at->editor->tools)->name, "pump");
    seat_fill(at, "Palette/Search", "pa");
    assert_string_equal(ens_tools_placing(at->editor->tools)->name, "path");
    seat_free(at);
}

static void a_new_level_is_named_after_its_first_file(void **state) {
    (void)state;
    seat *at = seat_open(ONE_CRATE);
    seat_key(at, 'n', ENS_CTRL);
    seat_key(at, 's', ENS_CTRL);
    seat_fill(at, "Save the level/Name", "/town");
    assert_non_null(strstr(seat_read(at, "/town.json"), "\"name\": \"town\""));
    seat_key(at, 's', ENS_CTRL | ENS_SHIFT);
    seat_fill(at, "Save the level/Name", "/copy");
    assert_non_null(strstr(seat_read(at, "/copy.json"), "\"name\": \"town\""));
    seat_free(at);
}

static void a_field_takes_a_sum(void **state) {
    (void)state;
    seat *at = seat_open(ONE_CRATE);
    seat_select(at, "a");
    seat_fill(at, "Position/X", "0.1 + 0,2");
    assert_field(at, "/pieces/0/at", "[0.3,0,0]");
    seat_free(at);
}

static void libraries_are_edited_in_the_inspector(void **state) {
    (void)state;
    seat *at = seat_open(ONE_CRATE);
    seat_fill(at, "Libraries/Scale", "8");
    assert_field(at, "/libraries/0/scale", "8");
    seat_key(at, 'z', ENS_CTRL);
    seat_key(at, 'n', ENS_CTRL);
    seat_click(at, "Libraries/Add");
    assert_field(at, "/libraries", "[{'name':'','url':''}]");
    seat_free(at);
}

static void the_inspector_leads_into_an_ensemble(void **state) {
    (void)state;
    seat *at = seat_open("'pieces': [{'id': 'a', 'mesh': 'crate'}, {'id': 'b', 'mesh': 'pump'}]");
    seat_select(at, "a b");
    seat_click(at, "Inspector/Make ensemble…");
    seat_fill(at, "Make an ensemble/Name", "yard");
    assert_true(seat_shows(at, "Things/yard"));
    seat_fill(at, "Outliner/Filter", "yard");
    seat_click(at, "Inspector/Drill in");
    assert_true(seat_shows(at, "Items/a") && seat_shows(at, "Items/b"));
    seat_free(at);
}

static void an_untitled_level_is_saved_before_it_gets_an_ensemble(void **state) {
    (void)state;
    seat *at = seat_open(ONE_CRATE);
    seat_write(at, "/town/notes.txt", "");
    seat_select(at, "a");
    seat_key(at, 'c', ENS_CTRL);
    seat_key(at, 'n', ENS_CTRL);
    seat_key(at, 'v', ENS_CTRL);
    seat_key(at, 'g', ENS_CTRL);
    seat_fill(at, "Name", "/town/main");
    seat_fill(at, "Make an ensemble/Name", "yard");
    seat_key(at, 's', ENS_CTRL);
    assert_non_null(seat_read(at, "/town/yard.json"));
    assert_field(at, "/pieces/0/ensemble", "'yard'");
    seat_free(at);
}

static void a_mixed_selection_says_what_is_edited(void **state) {
    (void)state;
    seat *at = seat_open(ONE_CRATE ", 'points': [{'id': 'p', 'at': [1, 0, 0]}]");
    seat_key(at, 'a', ENS_CTRL);
    assert_true(seat_shows(at, "Of the 2 selected, these fields edit only the pieces."));
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(problems_show_only_for_a_level_that_has_some),
        test_in_folder(utilities_come_from_a_menu_or_a_search),
        test_in_folder(a_new_level_is_named_after_its_first_file),
        test_in_folder(a_field_takes_a_sum),
        test_in_folder(a_mixed_selection_says_what_is_edited),
        test_in_folder(an_untitled_level_is_saved_before_it_gets_an_ensemble),
        test_in_folder(the_inspector_leads_into_an_ensemble),
        test_in_folder(libraries_are_edited_in_the_inspector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
