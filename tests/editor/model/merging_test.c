#include "editor/model/desk.h"

#include "editor/model/commands.h"
#include "editor/model/merging.h"

#define HEAD "{\n 'name': 'yard',\n " DESK_KIT ",\n 'pieces': [\n"
#define CRATE(id, at) "  { 'id': '" id "', 'mesh': 'crate', 'at': [" at "] }"
#define TAIL "\n ]\n}\n"
#define LEVEL(a, b) HEAD CRATE("a", a) ",\n" CRATE("b", b) TAIL
#define MARKED(mine, theirs)                                                                       \
    HEAD "<<<<<<< HEAD\n" CRATE("a", mine) ",\n=======\n" CRATE(                                   \
        "a", theirs) ",\n>>>>>>> other\n" CRATE("b", "0, 0, 0") TAIL

static void write_level(const char *text) {
    test_write("level.json", desk_json(text).text);
}

static ens_workspace *open_level(const char *text) {
    desk_write_kit("kit");
    write_level(text);
    return desk_open("level.json");
}

static void change_on_disk(ens_workspace *workspace, const char *text) {
    write_level(text);
    ens_look_at_disk(workspace);
}

static ens_merge_progress answer_one(ens_workspace *workspace, ens_conflict_choice choice) {
    ens_merge_questions questions = ens_open_questions(workspace);
    assert_int_equal(questions.count, 1);
    questions.choices[0] = choice;
    return ens_answer_merge(workspace);
}

static void assert_file_is(const char *expected) {
    char *text = test_read("level.json", NULL);
    assert_string_equal(text, desk_json(expected).text);
    free(text);
}

static void edits_and_a_change_on_disk_are_both_kept(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("0, 0, 0", "0, 0, 0"));
    desk_move(workspace, "a", 1, 0, 0);
    change_on_disk(workspace, LEVEL("0, 0, 0", "22, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_DONE);
    assert_null(ens_disk_conflict(workspace));
    assert_piece_at(workspace, "a", 1, 0, 0);
    assert_piece_at(workspace, "b", 22, 0, 0);
    assert_file_is(LEVEL("0, 0, 0", "22, 0, 0"));

    assert_true(ens_undo(workspace));
    assert_piece_at(workspace, "b", 0, 0, 0);
    assert_true(ens_redo(workspace));

    /* What was merged is the base of the next merge, so they can take it back. */
    change_on_disk(workspace, LEVEL("0, 0, 0", "0, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_DONE);
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_is(LEVEL("1, 0, 0", "0, 0, 0"));
    ens_workspace_free(workspace);
}

static void what_was_saved_is_the_base(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("0, 0, 0", "0, 0, 0"));
    desk_move(workspace, "a", 1, 0, 0);
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    desk_move(workspace, "b", 2, 0, 0);
    write_level(LEVEL("33, 0, 0", "0, 0, 0"));
    assert_int_equal(ens_save(workspace, false), ENS_SAVE_WOULD_OVERWRITE);
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_DONE);
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_is(LEVEL("33, 0, 0", "2, 0, 0"));
    ens_workspace_free(workspace);
}

static void a_conflict_waits_for_a_choice(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("0, 0, 0", "0, 0, 0"));
    desk_move(workspace, "a", 1, 0, 0);
    change_on_disk(workspace, LEVEL("22, 0, 0", "33, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    assert_int_equal(answer_one(workspace, ENS_UNDECIDED), ENS_MERGE_ASKS);
    ens_cancel_merge(workspace);
    assert_non_null(ens_disk_conflict(workspace));
    assert_piece_at(workspace, "b", 0, 0, 0);

    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    assert_true(ens_open_questions(workspace).is_about_edits);
    assert_int_equal(answer_one(workspace, ENS_TAKE_MINE), ENS_MERGE_DONE);
    assert_piece_at(workspace, "a", 1, 0, 0);
    assert_piece_at(workspace, "b", 33, 0, 0);
    ens_workspace_free(workspace);
}

static void nothing_that_comes_while_one_chooses_is_lost(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("0, 0, 0", "0, 0, 0"));
    desk_move(workspace, "a", 1, 0, 0);
    change_on_disk(workspace, LEVEL("22, 0, 0", "0, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    desk_set(workspace, desk_piece(workspace, "b"), "/scale", "3");
    assert_int_equal(answer_one(workspace, ENS_TAKE_THEIRS), ENS_MERGE_ASKS);
    change_on_disk(workspace, LEVEL("22, 0, 0", "444, 0, 0"));
    assert_int_equal(answer_one(workspace, ENS_TAKE_THEIRS), ENS_MERGE_DONE);
    assert_int_equal(ens_save(workspace, false), ENS_SAVE_WOULD_OVERWRITE);
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_DONE);
    assert_piece_at(workspace, "b", 444, 0, 0);
    assert_text_has(workspace, "'scale': 3");
    ens_workspace_free(workspace);
}

static void a_level_with_markers_opens_once_they_are_answered(void **state) {
    (void)state;
    desk_write_kit("kit");
    write_level(MARKED("1, 0, 0", "2, 0, 0"));
    ens_workspace *workspace = desk_make();
    assert_true(ens_open_level(workspace, "level.json"));
    assert_string_equal(ens_file_with_markers(workspace), "level.json");
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    assert_false(ens_open_questions(workspace).is_about_edits);
    ens_look_at_disk(workspace);
    assert_int_equal(answer_one(workspace, ENS_TAKE_THEIRS), ENS_MERGE_DONE);
    assert_null(ens_file_with_markers(workspace));
    assert_true(ens_is_modified(workspace));
    assert_file_is(MARKED("1, 0, 0", "2, 0, 0"));
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_is(LEVEL("2, 0, 0", "0, 0, 0"));
    ens_workspace_free(workspace);
}

static void markers_under_unsaved_edits_take_two_rounds(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("1, 0, 0", "0, 0, 0"));
    desk_move(workspace, "a", 5, 0, 0);
    desk_move(workspace, "b", 6, 0, 0);
    change_on_disk(workspace, MARKED("1, 0, 0", "2, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    assert_int_equal(answer_one(workspace, ENS_TAKE_THEIRS), ENS_MERGE_ASKS);
    assert_true(ens_open_questions(workspace).is_about_edits);
    assert_int_equal(answer_one(workspace, ENS_TAKE_THEIRS), ENS_MERGE_DONE);
    assert_piece_at(workspace, "a", 2, 0, 0);
    assert_piece_at(workspace, "b", 6, 0, 0);
    assert_null(ens_file_with_markers(workspace));
    ens_workspace_free(workspace);
}

static void markers_that_are_mended_elsewhere_end_the_merge(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("1, 0, 0", "0, 0, 0"));
    change_on_disk(workspace, MARKED("1, 0, 0", "2, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    change_on_disk(workspace, LEVEL("33, 0, 0", "0, 0, 0"));
    assert_int_equal(ens_open_questions(workspace).count, 0);
    assert_null(ens_file_with_markers(workspace));
    assert_piece_at(workspace, "a", 33, 0, 0);
    ens_workspace_free(workspace);
}

static void a_choice_that_is_no_json_changes_nothing(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("1, 0, 0", "0, 0, 0"));
    change_on_disk(workspace, MARKED("3, 0, 0", "2 0 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    assert_int_equal(answer_one(workspace, ENS_TAKE_THEIRS), ENS_MERGE_FAILED);
    assert_contains(desk_last_log(workspace), "would not be JSON");
    assert_piece_at(workspace, "a", 1, 0, 0);
    assert_int_equal(answer_one(workspace, ENS_TAKE_MINE), ENS_MERGE_DONE);
    assert_piece_at(workspace, "a", 3, 0, 0);
    ens_workspace_free(workspace);
}

static void recovered_edits_find_their_base(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("0, 0, 0", "0, 0, 0"));
    desk_move(workspace, "a", 1, 0, 0);
    ens_workspace_free(workspace);
    workspace = desk_make();
    assert_true(ens_recover(workspace, ens_find_recoveries(workspace).items));
    change_on_disk(workspace, LEVEL("0, 0, 0", "22, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_DONE);
    assert_piece_at(workspace, "a", 1, 0, 0);
    assert_piece_at(workspace, "b", 22, 0, 0);
    ens_workspace_free(workspace);
}

/* The file changes while no editor runs, so the text that the edits began from is lost. */
static ens_workspace *recover_over(const char *on_disk) {
    ens_workspace *workspace = open_level(
        HEAD CRATE("a", "0, 0, 0") ",\n" CRATE("b", "0, 0, 0") ",\n" CRATE("c", "0, 0, 0") TAIL);
    desk_select(workspace, desk_piece(workspace, "a"));
    assert_true(ens_delete(workspace));
    ens_workspace_free(workspace);
    write_level(on_disk);
    workspace = desk_make();
    assert_true(ens_recover(workspace, ens_find_recoveries(workspace).items));
    return workspace;
}

static void with_no_base_a_removed_piece_does_not_come_back_unasked(void **state) {
    (void)state;
    ens_workspace *workspace = recover_over(LEVEL("0, 0, 0", "0, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    ens_merge_questions questions = ens_open_questions(workspace);
    assert_int_equal(questions.count, 2);
    for (size_t i = 0; i < questions.count; i++) {
        const ens_conflict *conflict = &questions.conflicts[i];
        questions.choices[i] =
            conflict->mine.size < conflict->theirs.size ? ENS_TAKE_MINE : ENS_TAKE_THEIRS;
    }
    assert_int_equal(ens_answer_merge(workspace), ENS_MERGE_DONE);
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_file_is(HEAD CRATE("b", "0, 0, 0") TAIL);
    ens_workspace_free(workspace);
}

static void saving_over_a_file_ends_the_questions_about_it(void **state) {
    (void)state;
    ens_workspace *workspace = open_level(LEVEL("0, 0, 0", "0, 0, 0"));
    desk_move(workspace, "a", 1, 0, 0);
    change_on_disk(workspace, LEVEL("22, 0, 0", "0, 0, 0"));
    assert_int_equal(ens_begin_merge(workspace), ENS_MERGE_ASKS);
    assert_int_equal(ens_save(workspace, true), ENS_SAVED);
    assert_int_equal(ens_open_questions(workspace).count, 0);
    ens_workspace_free(workspace);
}

/* Wherever memory runs out, the edit stays. */
static void a_merge_survives_running_out_of_memory(void **state) {
    (void)state;
    desk_write_kit("kit");
    for (size_t allocation = 1;; allocation++) {
        write_level(LEVEL("1, 0, 0", "0, 0, 0"));
        test_heap heap = {0};
        ens_workspace_desc desc = {.load.env.alloc = test_allocator(&heap)};
        ens_workspace *workspace = ens_workspace_make(&desc);
        assert_true(ens_open_level(workspace, "level.json"));
        desk_move(workspace, "b", 6, 0, 0);
        change_on_disk(workspace, MARKED("1, 0, 0", "2, 0, 0"));
        heap.fail_at = heap.calls + allocation;
        if (ens_begin_merge(workspace) == ENS_MERGE_ASKS) answer_one(workspace, ENS_TAKE_THEIRS);
        bool has_failed = heap.calls >= heap.fail_at;
        heap.fail_at = 0;
        assert_text_has(workspace, "[6, 0, 0]");
        if (!has_failed) assert_piece_at(workspace, "a", 2, 0, 0);
        ens_workspace_free(workspace);
        assert_int_equal(heap.live_blocks, 0);
        if (!has_failed) break;
    }
}

static ens_workspace *add_and_duplicate(uint64_t seed) {
    ens_workspace *workspace = open_level(HEAD CRATE("a-b2cd-3", "0, 0, 0") TAIL);
    ens_seed_ids(workspace, seed);
    desk_select(workspace, desk_piece(workspace, "a-b2cd-3"));
    assert_true(ens_duplicate(workspace));
    const ens_thing crate = {ENS_THING_MESH, "kit", "", "crate", NULL};
    assert_true(ens_insert_row(workspace, &crate, (ens_vec3){0}, (ens_vec3){0}, (ens_vec3){0}, 2));
    return workspace;
}

static void two_people_who_add_the_same_get_ids_of_their_own(void **state) {
    (void)state;
    ens_workspace *mine = add_and_duplicate(1), *theirs = add_and_duplicate(2);
    static const char *const ids[] = {"a%s", "crate%s", "crate%s-2"};
    assert_int_equal(ens_save(theirs, false), ENS_SAVED);
    ens_look_at_disk(mine);
    assert_int_equal(ens_begin_merge(mine), ENS_MERGE_DONE);
    assert_int_equal(ens_json_count(ens_json_get(ens_item_json(mine, ENS_DOCUMENT_ITEM), "pieces")),
                     7);
    for (size_t i = 0; i < 2 * ENS_COUNT(ids); i++) {
        char id[32];
        snprintf(id, sizeof id, ids[i / 2], ens_id_tag(i % 2 ? mine : theirs));
        desk_piece(mine, id);
    }
    ens_workspace_free(mine);
    ens_workspace_free(theirs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(edits_and_a_change_on_disk_are_both_kept),
        test_in_folder(what_was_saved_is_the_base),
        test_in_folder(a_conflict_waits_for_a_choice),
        test_in_folder(nothing_that_comes_while_one_chooses_is_lost),
        test_in_folder(a_level_with_markers_opens_once_they_are_answered),
        test_in_folder(markers_under_unsaved_edits_take_two_rounds),
        test_in_folder(markers_that_are_mended_elsewhere_end_the_merge),
        test_in_folder(a_choice_that_is_no_json_changes_nothing),
        test_in_folder(recovered_edits_find_their_base),
        test_in_folder(with_no_base_a_removed_piece_does_not_come_back_unasked),
        test_in_folder(saving_over_a_file_ends_the_questions_about_it),
        test_in_folder(a_merge_survives_running_out_of_memory),
        test_in_folder(two_people_who_add_the_same_get_ids_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
