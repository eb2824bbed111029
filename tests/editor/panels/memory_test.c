/* A whole sitting is too dear to repeat for each of its allocations, so some are chosen to fail,
 * spread evenly. Give it a count to fail more. */
#include "editor/panels/seat.h"

static size_t failure_count = 40;

static const char members[] =
    "'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [1, 0, 0], 'features': {'spin': {}}},"
    " {'id': 'b', 'mesh': 'Pump'}], 'zones': [{'id': 'z', 'at': [0, 0, 3], 'radius': 1}]";

static void sit(seat *at, test_heap *heap) {
    at->alloc = test_allocator(heap);
    if (!seat_start(at)) return;
    seat_key(at, 'a', ENS_CTRL);
    seat_key(at, ENS_KEY_PAGE_UP, 0);
    seat_key(at, 'o', ENS_CTRL);
    seat_key(at, ENS_KEY_ESCAPE, 0);
    seat_key(at, 'b', ENS_CTRL);

    /* With memory again it is whole, and the edit is either made or not. */
    heap->fail_at = 0;
    seat_frame(at);
    assert_true(seat_shows(at, "Menu/File"));
    if (ens_workspace_state(at->workspace) == ENS_LEVEL_OPEN) {
        assert_field(at, "/pieces/0/at", ens_is_modified(at->workspace) ? "[1,0.5,0]" : "[1,0,0]");
        ens_undo(at->workspace);
        assert_string_equal(ens_workspace_text(at->workspace, NULL), seat_read(at, "/level.json"));
    }
    seat_stop(at);
}

static void it_survives_a_failed_allocation(void **state) {
    (void)state;
    seat *at = seat_make(members);
    at->screen = (ens_screen){.width = 800, .height = 400};
    test_heap whole = {0};
    sit(at, &whole);
    print_message("%zu allocations\n", whole.calls);
    size_t stride = whole.calls / failure_count + 1;
    for (size_t fail_at = 1; fail_at <= whole.calls; fail_at += stride) {
        test_heap heap = {.fail_at = fail_at};
        sit(at, &heap);
        if (heap.live_blocks > 0) fail_msg("a failure of allocation %zu leaks", fail_at);
    }
    seat_free(at);
}

int main(int argc, char **argv) {
    if (argc == 2) failure_count = strtoul(argv[1], NULL, 10) + 1;
    const struct CMUnitTest tests[] = {test_in_folder(it_survives_a_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
