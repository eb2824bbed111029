#include "editor/panels/seat.h"

#define CRATE "'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [1, 0, 0]}]"

static seat *open_edited(void) {
    seat *at = seat_open(CRATE);
    desk_move(at->workspace, "a", 2, 0, 0);
    seat_frame(at);
    return at;
}

static void tell(seat *at, ens_event_kind kind, const char *text) {
    seat_send(at, (ens_event){.kind = kind, .text = text});
    seat_frame(at);
}

static void answer(seat *at, const char *text) {
    seat_type(at, text);
    seat_key(at, ENS_KEY_ENTER, 0);
}

static void closing_the_window_waits_for_a_save_that_works(void **state) {
    (void)state;
    seat *at = open_edited();
    at->is_disk_full = true;
    tell(at, ENS_EVENT_CLOSE, NULL);
    seat_click(at, "Unsaved edits/Save");
    seat_click(at, "That did not work/OK");
    assert_false(at->wish.quit);
    assert_string_equal(at->wish.title, "level.json* - Ensemble");

    /* The wish to leave went with the failure. */
    at->is_disk_full = false;
    seat_key(at, 's', ENS_CTRL);
    assert_false(at->wish.quit);
    assert_contains(seat_read(at, "/level.json"), "[2, 0, 0]");
    tell(at, ENS_EVENT_CLOSE, NULL);
    assert_true(at->wish.quit);
    seat_free(at);
}

static void closing_the_window_keeps_what_is_being_typed(void **state) {
    (void)state;
    seat *at = seat_open(CRATE);
    seat_select(at, "a");
    seat_click(at, "Position/Z");
    seat_type(at, "7");
    tell(at, ENS_EVENT_CLOSE, NULL);
    assert_false(at->wish.quit);
    seat_click(at, "Unsaved edits/Save");
    assert_true(at->wish.quit);
    assert_contains(seat_read(at, "/level.json"), "[1, 0, 7]");
    seat_free(at);
}

static void a_dialog_holds_the_keys_and_esc_is_cancel(void **state) {
    (void)state;
    seat *at = open_edited();
    seat_select(at, "a");
    seat_key(at, 'n', ENS_CTRL);
    seat_key(at, ENS_KEY_DELETE, 0);
    seat_key(at, 'z', ENS_CTRL);
    seat_key(at, ENS_KEY_ESCAPE, 0);
    assert_false(seat_shows(at, "Unsaved edits"));
    assert_field(at, "/pieces/0/at", "[2,0,0]");
    assert_int_equal(ens_selection(at->workspace).count, 1);
    seat_key(at, 's', ENS_CTRL);
    assert_string_equal(at->wish.title, "level.json - Ensemble");
    seat_free(at);
}

static void saving_over_another_file_asks(void **state) {
    (void)state;
    seat *at = open_edited();
    seat_write(at, "/other.json", "precious");
    seat_key(at, 's', ENS_CTRL | ENS_SHIFT);
    answer(at, "other");
    seat_key(at, ENS_KEY_ENTER, 0);
    assert_string_equal(seat_read(at, "/other.json"), "precious");
    seat_click(at, "Replace");
    assert_contains(seat_read(at, "/other.json"), "[2, 0, 0]");
    assert_contains(seat_read(at, "/level.json"), "[1, 0, 0]");
    seat_free(at);
}

static void a_change_on_disk_that_nobody_told_of_is_not_overwritten(void **state) {
    (void)state;
    seat *at = open_edited();
    seat_write(at, "/level.json", "{'name': 'theirs', 'pieces': []}");
    seat_key(at, 's', ENS_CTRL);
    seat_key(at, ENS_KEY_ENTER, 0);
    assert_contains(seat_read(at, "/level.json"), "theirs");
    seat_key(at, 's', ENS_CTRL);
    seat_click(at, "Overwrite");
    assert_contains(seat_read(at, "/level.json"), "[2, 0, 0]");
    assert_false(seat_shows(at, "Notice"));
    seat_free(at);
}

static void each_conflict_is_offered_as_mine_or_theirs(void **state) {
    (void)state;
    seat *at = seat_make(CRATE);
    seat_write(at, "/level.json",
               "{\n<<<<<<< HEAD\n'name': 'mine',\n=======\n'name': 'theirs',\n>>>>>>> b\n"
               "'pieces': [],\n<<<<<<< HEAD\n'kind': 'hut'\n=======\n'kind': 'barn'\n>>>>>>> b\n}");
    assert_true(seat_start(at));
    seat_click(at, "Merge/Cancel");
    seat_click(at, "Resolve…");
    assert_true(seat_shows(at, "\"name\": \"theirs\","));
    seat_click(at, "Take mine");
    seat_key(at, ENS_KEY_ESCAPE, 0);
    seat_click(at, "Resolve…");
    seat_click(at, "Take theirs");
    seat_click(at, "Finish");
    assert_int_equal(ens_workspace_state(at->workspace), ENS_LEVEL_BROKEN);
    seat_click(at, "Mine for the rest");
    seat_click(at, "Finish");
    seat_key(at, 's', ENS_CTRL);
    assert_string_equal(seat_read(at, "/level.json"),
                        desk_json("{\n'name': 'theirs',\n'pieces': [],\n'kind': 'hut'\n}").text);
    seat_free(at);
}

static void a_change_on_disk_can_be_merged_from_the_notice_or_from_a_save(void **state) {
    (void)state;
    seat *at = open_edited();
    seat_write(at, "/level.json", "{'name': 'one', " DESK_KIT ", " CRATE "}");
    tell(at, ENS_EVENT_FILES_CHANGED, NULL);
    seat_click(at, "Notice/Merge");
    assert_field(at, "/name", "'one'");
    seat_write(at, "/level.json", "{'name': 'second', " DESK_KIT ", " CRATE "}");
    seat_key(at, 's', ENS_CTRL);
    seat_click(at, "Changed on disk/Merge");
    assert_field(at, "/name", "'second'");
    assert_field(at, "/pieces/0/at", "[2,0,0]");
    assert_false(seat_shows(at, "Notice"));
    seat_free(at);
}

static void each_editor_has_a_tag_for_its_ids(void **state) {
    (void)state;
    seat *at = seat_make("'pieces': []");
    at->tags_ids = true;
    test_path ids[3];
    for (size_t i = 0; i < ENS_COUNT(ids); i++) {
        assert_true(seat_start(at));
        seat_click(at, "Palette/pump");
        seat_click(at, "Viewport");
        ids[i] = seat_field(at, "/pieces/0/id");
        assert_contains(ids[i].text, "\"pump-");
        seat_stop(at);
    }
    /* By chance, all three are alike once in four thousand million times. */
    assert_true(strcmp(ids[0].text, ids[1].text) != 0 || strcmp(ids[0].text, ids[2].text) != 0);
    seat_free(at);
}

static void the_question_names_every_file_that_would_be_overwritten(void **state) {
    (void)state;
    seat *at = seat_make("'pieces': [{'id': 'a', 'ensemble': 'hut'}]");
    seat_write(at, "/hut.json", "{'name': 'hut'}");
    assert_true(seat_start(at));
    desk_move(at->workspace, "a", 2, 0, 0);
    assert_true(ens_drill_in(at->workspace, desk_piece(at->workspace, "a")));
    desk_set(at->workspace, ENS_DOCUMENT_ITEM, "/kind", "'shed'");
    seat_write(at, "/hut.json", "half of a merge");
    seat_key(at, 's', ENS_CTRL);
    assert_true(
        seat_shows(at, "Something else has changed hut.json. Saving would replace that change."));
    seat_click(at, "Changed on disk/Cancel");
    seat_write(at, "/level.json", "{'name': 'theirs'}");
    seat_key(at, 's', ENS_CTRL);
    assert_true(seat_shows(at, "Something else has changed level.json and hut.json. Saving would "
                               "replace that change."));
    seat_free(at);
}

static void a_level_that_cannot_be_opened_leaves_the_edits(void **state) {
    (void)state;
    seat *at = open_edited();
    tell(at, ENS_EVENT_DROP, "/nowhere.json");
    seat_click(at, "Unsaved edits/Discard");
    seat_click(at, "That did not work/OK");
    assert_field(at, "/pieces/0/at", "[2,0,0]");
    seat_free(at);
}

static void a_kit_dropped_on_the_start_page_begins_a_level(void **state) {
    (void)state;
    seat *at = seat_open(CRATE);
    seat_key(at, 'w', ENS_CTRL);
    assert_string_equal(at->wish.title, "Ensemble");
    tell(at, ENS_EVENT_DROP, "/kit");
    seat_click(at, "Palette/pump");
    seat_click(at, "Viewport");

    /* It has no name yet, so saving on the way out asks for one. */
    seat_key(at, 'q', ENS_CTRL);
    seat_click(at, "Unsaved edits/Save");
    answer(at, "/town");
    assert_true(at->wish.quit);
    assert_contains(seat_read(at, "/town.json"), "\"url\": \"kit\"");
    assert_contains(seat_read(at, "/town.json"), "\"mesh\": \"pump\"");
    seat_free(at);
}

static void an_ensemble_is_not_made_over_another_file(void **state) {
    (void)state;
    seat *at = seat_open(CRATE);
    seat_write(at, "/stall.json", "precious");
    seat_select(at, "a");
    seat_key(at, 'g', ENS_CTRL);
    answer(at, "stall");
    assert_true(seat_shows(at, "That did not work"));
    assert_string_equal(seat_read(at, "/stall.json"), "precious");
    assert_false(ens_is_modified(at->workspace));
    seat_free(at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(closing_the_window_waits_for_a_save_that_works),
        test_in_folder(closing_the_window_keeps_what_is_being_typed),
        test_in_folder(a_dialog_holds_the_keys_and_esc_is_cancel),
        test_in_folder(saving_over_another_file_asks),
        test_in_folder(a_change_on_disk_that_nobody_told_of_is_not_overwritten),
        test_in_folder(each_conflict_is_offered_as_mine_or_theirs),
        test_in_folder(a_change_on_disk_can_be_merged_from_the_notice_or_from_a_save),
        test_in_folder(each_editor_has_a_tag_for_its_ids),
        test_in_folder(the_question_names_every_file_that_would_be_overwritten),
        test_in_folder(a_level_that_cannot_be_opened_leaves_the_edits),
        test_in_folder(a_kit_dropped_on_the_start_page_begins_a_level),
        test_in_folder(an_ensemble_is_not_made_over_another_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
