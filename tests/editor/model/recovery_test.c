#include "editor/model/desk.h"

#include "base/files.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define TWO_CRATES                                                                                 \
    "'pieces': [{ 'id': 'a', 'mesh': 'crate', 'at': [0, 0, 0] }, { 'id': 'b', 'mesh': 'crate' }]"

static ens_recovery only_recovery(ens_workspace *workspace) {
    ens_recovery_list found = ens_find_recoveries(workspace);
    assert_int_equal(found.count, 1);
    return found.items[0];
}

static size_t journal_count(void) {
    ens_arena arena = {0};
    ens_string_list names;
    ens_folder_list(NULL, &arena, "state/unsaved", &names);
    ens_arena_free(&arena);
    return names.count;
}

static void every_finished_edit_survives_a_kill(void **state) {
    (void)state;
    ens_workspace_free(desk_level(TWO_CRATES));
    pid_t editor = fork();
    if (editor == 0) {
        ens_workspace *workspace = desk_open("level.json");
        desk_move(workspace, "a", 1, 0, 0);
        desk_move(workspace, "b", 2, 0, 0);
        desk_move(workspace, "a", 30, 0, 0);
        ens_undo(workspace);
        ens_change *change = ens_change_begin(workspace, "Unfinished");
        ens_change_set(change, desk_piece(workspace, "b"), "/at", "[9, 9, 9]");
        ens_change_draft(change);
        raise(SIGKILL);
    }
    int status;
    assert_int_equal(waitpid(editor, &status, 0), editor);
    assert_true(WIFSIGNALED(status));

    ens_workspace *workspace = desk_make();
    ens_recovery recovery = only_recovery(workspace);
    assert_contains(recovery.path, "/level.json");
    assert_int_equal(recovery.edit_count, 4);
    assert_true(ens_recover(workspace, &recovery));
    assert_piece_at(workspace, "a", 1, 0, 0);
    assert_piece_at(workspace, "b", 2, 0, 0);
    assert_true(ens_is_modified(workspace));
    assert_null(ens_disk_conflict(workspace));
    assert_int_equal(journal_count(), 1);
    assert_int_equal(ens_save(workspace, false), ENS_SAVED);
    assert_int_equal(journal_count(), 0);
    ens_workspace_free(workspace);
}

static void only_edits_that_were_left_behind_are_offered(void **state) {
    (void)state;
    ens_workspace *running = desk_level(TWO_CRATES), *other = desk_make();
    desk_move(running, "a", 1, 0, 0);
    assert_int_equal(journal_count(), 1);
    assert_int_equal(ens_find_recoveries(other).count + ens_find_recoveries(running).count, 0);
    ens_close_level(running);
    assert_int_equal(journal_count(), 0);

    assert_true(ens_open_level(running, "level.json"));
    desk_move(running, "a", 1, 0, 0);
    assert_true(ens_undo(running));
    ens_workspace_free(running);
    assert_int_equal(journal_count(), 0);

    running = desk_open("level.json");
    desk_move(running, "a", 1, 0, 0);
    ens_workspace_free(running);
    ens_recovery recovery = only_recovery(other);
    ens_discard_recovery(other, &recovery);
    assert_int_equal(journal_count(), 0);
    ens_workspace_free(other);
}

static void an_untitled_level_comes_back_with_what_it_nests_and_made(void **state) {
    (void)state;
    desk_write_kit("kit");
    test_write_json("hut.json", "{ 'name': 'hut', " DESK_KIT ", " TWO_CRATES " }");
    ens_workspace *workspace = desk_make();
    assert_true(ens_new_level(workspace, NULL));
    ens_change *change = ens_change_begin(workspace, "Make");
    ens_change_create_file(
        change, "pier.json",
        desk_json("{ 'name': 'pier', 'pieces': [{ 'id': 'hut', 'ensemble': 'hut' }] }").text);
    ens_change_add(change, ENS_ITEM_PIECE, (ens_item){0},
                   desk_json("{ 'id': 'pier', 'ensemble': 'pier' }").text);
    assert_true(ens_change_commit(change));
    assert_true(ens_drill_in(workspace, desk_piece(workspace, "pier")));
    desk_move(workspace, "hut", 10, 0, 0);
    assert_true(ens_drill_in(workspace, desk_piece(workspace, "hut")));
    desk_move(workspace, "a", 0, 1, 0);
    desk_move(workspace, "a", 0, 2, 0);
    ens_workspace_free(workspace);

    workspace = desk_make();
    ens_recovery recovery = only_recovery(workspace);
    assert_null(recovery.path);
    assert_true(ens_recover(workspace, &recovery));
    assert_null(ens_workspace_path(workspace));
    assert_piece_at(workspace, "pier/hut/a", 10, 2, 0);
    assert_int_equal(ens_save_as(workspace, "level.json"), ENS_SAVED);
    assert_true(ens_open_level(workspace, "level.json"));
    assert_piece_at(workspace, "pier/hut/a", 10, 2, 0);
    assert_int_equal(journal_count(), 0);
    ens_workspace_free(workspace);
}

static void edits_come_back_when_the_file_has_changed_or_gone(void **state) {
    (void)state;
    for (int is_gone = 0; is_gone < 2; is_gone++) {
        ens_workspace *workspace = desk_level(TWO_CRATES);
        desk_move(workspace, "a", 1, 0, 0);
        ens_workspace_free(workspace);
        test_write_json("level.json", "{ 'name': 'someone else', 'pieces': [] }");
        if (is_gone) assert_int_equal(remove("level.json"), 0);
        workspace = desk_make();
        ens_recovery recovery = only_recovery(workspace);
        assert_true(ens_recover(workspace, &recovery));
        assert_piece_at(workspace, "a", 1, 0, 0);
        assert_int_equal(ens_disk_conflict(workspace) == NULL, is_gone);
        assert_int_equal(ens_save(workspace, false),
                         is_gone ? ENS_SAVED : ENS_SAVE_WOULD_OVERWRITE);
        ens_close_level(workspace);
        ens_workspace_free(workspace);
    }
}

static void a_torn_or_spoilt_record_ends_the_journal(void **state) {
    (void)state;
    ens_workspace *workspace = desk_level(TWO_CRATES);
    for (int i = 1; i <= 3; i++) desk_move(workspace, "a", i, 0, 0);
    ens_workspace_free(workspace);
    workspace = desk_make();
    test_path path;
    snprintf(path.text, sizeof path.text, "%s", only_recovery(workspace).journal);
    size_t size, edits = 0;
    char *bytes = test_read(path.text, &size);
    for (size_t length = 0; length <= size; length++) {
        test_write_bytes(path.text, bytes, length);
        ens_recovery_list found = ens_find_recoveries(workspace);
        size_t count = found.count ? found.items[0].edit_count : 0;
        assert_in_range(count, edits, edits + 1);
        assert_int_equal(count == 3, length == size);
        edits = count;
    }
    bytes[size - 2] ^= 1;
    test_write_bytes(path.text, bytes, size);
    ens_recovery recovery = only_recovery(workspace);
    assert_true(ens_recover(workspace, &recovery));
    assert_piece_at(workspace, "a", 2, 0, 0);
    free(bytes);
    ens_workspace_free(workspace);
}

static void editing_goes_on_where_no_journal_can_be_kept(void **state) {
    (void)state;
    test_write("state", "a file in the way");
    ens_workspace *workspace = desk_level(TWO_CRATES);
    desk_move(workspace, "a", 1, 0, 0);
    desk_move(workspace, "a", 2, 0, 0);
    assert_int_equal(ens_log_count(workspace), 1);
    assert_contains(desk_last_log(workspace), "against a crash");
    assert_int_equal(remove("state"), 0);
    desk_move(workspace, "b", 3, 0, 0);
    ens_workspace_free(workspace);
    workspace = desk_make();
    ens_recovery recovery = only_recovery(workspace);
    assert_true(ens_recover(workspace, &recovery));
    assert_piece_at(workspace, "a", 2, 0, 0);
    ens_workspace_free(workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(every_finished_edit_survives_a_kill),
        test_in_folder(only_edits_that_were_left_behind_are_offered),
        test_in_folder(an_untitled_level_comes_back_with_what_it_nests_and_made),
        test_in_folder(edits_come_back_when_the_file_has_changed_or_gone),
        test_in_folder(a_torn_or_spoilt_record_ends_the_journal),
        test_in_folder(editing_goes_on_where_no_journal_can_be_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
