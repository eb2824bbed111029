#include "editor/model/desk.h"

#include "base/buffer.h"
#include "base/text.h"

static void write_rows(size_t count) {
    ens_buffer text = {0};
    ens_buffer_add_string(&text, desk_json("{ 'name': 'rows', " DESK_KIT ", 'pieces': [").text);
    for (size_t i = 0; i < count; i++) {
        ens_buffer_format(&text,
                          "%s\n{ \"id\": \"p%zu\", \"mesh\": \"crate\", \"at\": [%zu, 0, 0] }",
                          i ? "," : "", i, i);
    }
    ens_buffer_add_string(&text, "\n] }\n");
    desk_write_kit("kit");
    test_write("level.json", text.bytes);
    ens_buffer_free(&text);
}

static ens_workspace *open_on(ens_allocator alloc) {
    ens_workspace_desc desc = {.load.env.alloc = alloc, .state_folder = "state"};
    ens_workspace *workspace = ens_workspace_make(&desc);
    if (workspace) ens_open_level(workspace, "level.json");
    return workspace;
}

static void select_and_move(ens_workspace *workspace, test_random *random, int count) {
    for (int i = 0; i < count; i++) {
        ens_item piece = ens_item_at(workspace, ENS_ITEM_PIECE, test_below(random, 8));
        desk_select(workspace, piece);
        desk_move(workspace, piece.key, test_between(random, -9, 9), 1, 0);
    }
}

static void a_thousand_edits_leave_only_their_history(void **state) {
    (void)state;
    write_rows(8);
    test_heap heap = {0};
    test_random random = {5};
    ens_workspace *workspace = open_on(test_allocator(&heap));
    select_and_move(workspace, &random, 100);
    size_t entities = ens_entity_count(ens_workspace_world(workspace)), before = heap.live_bytes;
    select_and_move(workspace, &random, 1000);
    assert_int_equal(ens_entity_count(ens_workspace_world(workspace)), entities);
    assert_in_range(heap.live_bytes - before, 0, 1000 * 450);

    /* With each edit undone, history does not grow either. */
    size_t flat = 0;
    for (int i = 0; i < 1100; i++) {
        select_and_move(workspace, &random, 1);
        assert_true(ens_undo(workspace));
        if (i == 100) flat = heap.live_bytes;
    }
    assert_in_range(heap.live_bytes, 0, flat + 8192);
    ens_workspace_free(workspace);
    assert_int_equal(heap.live_bytes, 0);
}

/* Whatever passed over the pieces or copied the text would need room for that. */
static void a_move_needs_no_more_memory_in_a_large_level(void **state) {
    (void)state;
    write_rows(3000);
    test_heap heap = {0};
    test_random random = {7};
    ens_workspace *workspace = open_on(test_allocator(&heap));
    select_and_move(workspace, &random, 30);
    size_t before = heap.peak_bytes = heap.live_bytes;
    select_and_move(workspace, &random, 1);
    desk_set(workspace, desk_piece(workspace, "p1"), "/rot", "[0, 90, 0]");
    assert_true(ens_undo(workspace) && ens_undo(workspace));
    assert_in_range(heap.peak_bytes - before, 0, 60000);
    ens_workspace_free(workspace);
}

static bool ran_out(const ens_workspace *workspace) {
    for (size_t i = 0; i < ens_log_count(workspace); i++) {
        if (ens_log_at(workspace, i).level != ENS_LOG_NOTE) return true;
    }
    return false;
}

static bool try_move(ens_workspace *workspace, const char *id, double x, bool is_draft) {
    ens_change *change = ens_change_begin(workspace, "Move");
    ens_change_set_vec3(change, ens_item_find(workspace, ENS_ITEM_PIECE, id), "/at",
                        (ens_vec3){x, 0, 0});
    return is_draft ? ens_change_draft(change) : ens_change_commit(change);
}

#define SMALL_LEVEL                                                                                \
    "{ 'name': 'x', 'pieces': [{ 'id': 'a', 'role': 'r' }, { 'id': 'hut', 'ensemble': 'hut' }] }"

static bool edit_a_little(ens_workspace *workspace) {
    ens_item hut = ens_item_find(workspace, ENS_ITEM_PIECE, "hut");
    desk_select(workspace, hut);
    return try_move(workspace, "a", 1, true) && try_move(workspace, "a", 2, false) &&
           ens_drill_in(workspace, hut) && try_move(workspace, "b", 3, false) &&
           ens_edit_instance(workspace, true) && try_move(workspace, "b", 4, false);
}

static bool save_and_recover(ens_workspace *workspace) {
    ens_recovery_list found = ens_find_recoveries(workspace);
    if (found.count == 0 || !ens_recover(workspace, found.items) ||
        !try_move(workspace, "a", 1, false) ||
        ens_save_as(workspace, "other/level.json") != ENS_SAVED || !ens_undo(workspace))
        return false;
    test_write_json("other/level.json", "{ 'name': 'y', 'pieces': [] }");
    ens_look_at_disk(workspace);
    return ens_watched_paths(workspace).count > 0 && ens_settle_conflict(workspace, true);
}

static void write_small_level(void) {
    test_write_json("level.json", SMALL_LEVEL);
    test_write_json("hut.json", "{ 'name': 'hut', 'pieces': [{ 'id': 'b', 'role': 'r' }] }");
}

/* Whatever failed, history still leads back to the text that was opened. */
static bool attempt_editing(ens_allocator alloc, void *user) {
    (void)user;
    ens_workspace *workspace = open_on(alloc);
    if (!workspace) return false;
    bool is_done = ens_workspace_level(workspace) && edit_a_little(workspace);
    for (int i = 0; i < 6; i++) ens_undo(workspace);
    ens_drill_out_to(workspace, 0);
    const char *text = ens_workspace_text(workspace, NULL);
    if (text[0]) assert_string_equal(text, desk_json(SMALL_LEVEL).text);
    assert_false(ens_is_modified(workspace));
    is_done = is_done && !ran_out(workspace);
    ens_workspace_free(workspace);
    return is_done;
}

static void editing_survives_running_out_of_memory(void **state) {
    (void)state;
    write_small_level();
    test_fail_each_allocation(attempt_editing, NULL);
}

typedef struct left_journal {
    test_path path;
    char *bytes;
    size_t size;
} left_journal;

static bool attempt_files(ens_allocator alloc, void *user) {
    const left_journal *journal = user;
    test_write_bytes(journal->path.text, journal->bytes, journal->size);
    ens_workspace_desc desc = {.load.env.alloc = alloc, .state_folder = "state"};
    ens_workspace *workspace = ens_workspace_make(&desc);
    if (!workspace) return false;
    bool is_done = save_and_recover(workspace) && !ran_out(workspace);
    ens_close_level(workspace);
    ens_workspace_free(workspace);
    return is_done;
}

static void files_survive_running_out_of_memory(void **state) {
    (void)state;
    write_small_level();
    test_write("other/keep", "");
    ens_workspace *workspace = open_on((ens_allocator){0});
    assert_true(try_move(workspace, "a", 5, false) && try_move(workspace, "a", 6, false));
    ens_workspace_free(workspace);
    workspace = desk_make();
    left_journal journal;
    snprintf(journal.path.text, sizeof journal.path.text, "%s",
             ens_find_recoveries(workspace).items->journal);
    ens_workspace_free(workspace);
    journal.bytes = test_read(journal.path.text, &journal.size);
    test_fail_each_allocation(attempt_files, &journal);
    free(journal.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_thousand_edits_leave_only_their_history),
        test_in_folder(a_move_needs_no_more_memory_in_a_large_level),
        test_in_folder(editing_survives_running_out_of_memory),
        test_in_folder(files_survive_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
