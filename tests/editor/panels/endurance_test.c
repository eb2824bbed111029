#include "editor/panels/seat.h"

#include "ensemble/world.h"
#include "render/stage.h"

/* A round has seven edits, their undoing, and six changes of the selection. */
enum { CHANGES = 1000, EDITS_A_ROUND = 7, CHANGES_A_ROUND = 2 * EDITS_A_ROUND + 6 };

typedef struct tally {
    size_t bytes, blocks, entities, objects;
} tally;

static void *get_proc(void *user, const char *name) {
    (void)user;
    return stage_function(name);
}

static void press(seat *at, int key, unsigned modifiers) {
    seat_send(at, (ens_event){.kind = ENS_EVENT_KEY_DOWN, .key = key, .modifiers = modifiers});
}

/* It ends with its edits undone, since the history rightly grows with those that are kept. */
static void do_round(seat *at) {
    static const char *const ids[] = {"a", "b", "stall"};
    for (size_t i = 0; i < ENS_COUNT(ids); i++) {
        desk_select(at->workspace, desk_piece(at->workspace, ids[i]));
        press(at, 'd', ENS_CTRL);
        press(at, ENS_KEY_PAGE_UP, 0);
        if (i == 2) press(at, ENS_KEY_DELETE, 0);
        seat_frame(at);
        assert_true(at->wish.drew);
    }
    assert_int_equal(ens_item_count(at->workspace, ENS_ITEM_PIECE), 5);
    for (int i = 0; i < EDITS_A_ROUND; i++) assert_true(ens_undo(at->workspace));
    for (size_t i = 0; i < ENS_COUNT(ids); i++) {
        desk_select(at->workspace, desk_piece(at->workspace, ids[i]));
    }
    seat_frame(at);
}

static tally tally_of(seat *at, const test_heap *heap) {
    return (tally){heap->live_bytes, heap->live_blocks,
                   ens_entity_count(ens_workspace_world(at->workspace)), stage_object_count()};
}

static void edits_and_selections_leave_nothing_behind(void **state) {
    (void)state;
    test_heap heap = {0};
    size_t objects_before = stage_object_count();
    seat *at = seat_make("'pieces': [{'id': 'a', 'mesh': 'crate', 'features': {'spin': {}}},"
                         " {'id': 'b', 'mesh': 'pump', 'at': [2, 0, 0]},"
                         " {'id': 'stall', 'ensemble': 'stall', 'at': [0, 0, 2]}]");
    seat_write(at, "/stall.json",
               "{'name': 'stall', " DESK_KIT ", 'pieces': [{'id': 'c', 'mesh': 'crate'}]}");
    at->alloc = test_allocator(&heap);
    at->services.get_proc = get_proc;
    at->screen = (ens_screen){.width = 200, .height = 120, .scale = 0.25F};
    assert_true(seat_start(at));
    at->editor->look.has_shadows = false;

    for (int i = 0; i < 2; i++) do_round(at);
    tally warm = tally_of(at, &heap);
    for (int i = 0; i < CHANGES / CHANGES_A_ROUND; i++) do_round(at);
    tally worn = tally_of(at, &heap);
    assert_true(warm.objects > objects_before);
    assert_int_equal(worn.objects, warm.objects);
    assert_int_equal(worn.entities, warm.entities);
    assert_int_equal(worn.blocks, warm.blocks);
    assert_int_equal(worn.bytes, warm.bytes);

    seat_free(at);
    assert_int_equal(heap.live_blocks, 0);
    assert_int_equal(stage_object_count(), objects_before);
}

static void switching_to_boards_and_back_leaves_nothing_behind(void **state) {
    (void)state;
    test_heap heap = {0};
    size_t objects_before = stage_object_count();
    seat *at = seat_make("'pieces': [{'id': 'a', 'mesh': 'crate'}]");
    at->alloc = test_allocator(&heap);
    at->services.get_proc = get_proc;
    at->screen = (ens_screen){.width = 200, .height = 120, .scale = 0.25F};
    assert_true(seat_start(at));
    at->editor->look.has_shadows = false;

    tally flat[4];
    for (size_t i = 0; i < ENS_COUNT(flat); i++) {
        seat_key(at, 'b', ENS_CTRL);
        size_t with_boards = stage_object_count();
        seat_key(at, 'b', ENS_CTRL);
        flat[i] = tally_of(at, &heap);
        assert_int_equal(with_boards, flat[i].objects + 5); /* a texture for each that shows */
    }
    assert_int_equal(flat[3].objects, flat[1].objects);
    assert_int_equal(flat[3].bytes, flat[1].bytes);

    seat_key(at, 'b', ENS_CTRL); /* stopping with the boards in use frees them too */
    seat_free(at);
    assert_int_equal(heap.live_blocks, 0);
    assert_int_equal(stage_object_count(), objects_before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(edits_and_selections_leave_nothing_behind),
        test_in_folder(switching_to_boards_and_back_leaves_nothing_behind)};
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
