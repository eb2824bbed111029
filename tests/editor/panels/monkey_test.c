/* Random input over the whole editor: wide, on boards and narrow. For a longer hunt, give it the
 * first seed and a count. */
#include "editor/panels/seat.h"

#include "base/text.h"
#include "editor/studio/inside.h"

enum { ACTS = 120 };

static unsigned long first_seed = 1, seed_count = 5;

static const char stall[] = "{'name': 'stall', " DESK_KIT ", 'pieces': [\n"
                            "{'id': 'counter', 'mesh': 'crate'},\n"
                            "{'id': 'stock', 'mesh': 'pump', 'at': [2, 0, 0]}]}\n";

static const char tile_sets[] =
    "{'tilesets': {'room': {'grid': 1, 'tiles': [{'mesh': 'crate', 'connects': '*'}],"
    " 'edges': [{'mesh': 'pump', 'side': 'N'}]}}}";

static const char members[] =
    "'pieces': [ // a comment\n"
    "{'id': 'a', 'mesh': 'crate', 'rot': [0, 30, 0], 'points': [{'id': 'p', 'at': [0, 2, 0]}]},\n"
    "{'id': 'b', 'mesh': 'Pump', 'at': [2, '1', 0], 'parent': 'a', 'features': {'odd': [1]}},\n"
    "{'mesh': 'crate', 'at': [-3, 0, 0], 'features': {'platform': {'route': 'walk'}}},\n"
    "{'id': 'stall', 'ensemble': 'stall', 'at': [0, 0, 4], 'overrides': {'stock': {'scale': 2}}},\n"
    "{'id': 'hall', 'at': [3, 0, -3],\n"
    " 'features': {'tiles': {'set': 'kit/room', 'area': [[0, 0, 2, 1]]}}},\n"
    "{'id': 'hill', 'features': {'province': {'footprint': [[4, 4], [-4, 4], [0, -4]]}}}],\n"
    "'links': [{'from': 'a', 'to': 'stall/stock'}, {'from': 'b', 'to': 'nobody'}],\n"
    "'zones': [{'id': 'pool', 'at': [-3, 0, 3], 'radius': 1}],\n"
    "'paths': [{'id': 'walk', 'points': [[-3, 0, -3], [0, 0, -3]]}],\n"
    "'preview': {'pieces': [{'id': 'prop', 'mesh': 'pump', 'at': [5, 0, 5]}]}";

#define ANY(random, array) ((array)[test_below((random), ENS_COUNT(array))])

/* Or NULL, for the window. */
static const ens_board *any_board(seat *at, test_random *random) {
    const ens_boards *boards = &at->editor->studio.boards;
    for (size_t tries = 0; tries < boards->count / 3; tries++) {
        const ens_board *board = &boards->items[test_below(random, boards->count)];
        if (!board->is_hidden && !board->is_dimmed) return board;
    }
    return NULL;
}

/* Mostly where the edits are made. */
static ens_ui_point any_place(seat *at, test_random *random) {
    static const char *const areas[] = {
        "Viewport", "Viewport", "Inspector", "Inspector", "Outliner/Items", "Palette/Things", ""};
    const ens_board *board = any_board(at, random);
    const ens_ui *ui = board ? board->ui : at->editor->ui;
    const char *area = board || at->editor->documents.dialog ? "" : ANY(random, areas);
    ens_ui_rect rect = {0};
    for (size_t i = 0, seen = 0; i < ens_ui_entry_count(ui); i++) {
        ens_ui_entry entry = ens_ui_entry_at(ui, i);
        if (ens_ui_is_empty(entry.rect) || !ens_starts_with(entry.path, area)) continue;
        if (test_below(random, ++seen) == 0) rect = entry.rect;
    }
    rect.x += rect.width * (float)test_between(random, 0.2, 0.8);
    rect.y += rect.height * (float)test_between(random, 0.2, 0.8);
    if (!board) return (ens_ui_point){rect.x, rect.y};
    rect = test_below(random, 30) ? ens_board_points(board, rect) : ens_board_bar(board);
    ens_ui_point pixel = {0};
    ens_project_to_window(&at->screen,
                          ens_board_place(board, (ens_ui_point){rect.x + 1, rect.y + 1}), &pixel);
    return pixel;
}

static void press_any_key(seat *at, test_random *random) {
    static const int letters[] = {'r', 't', 'l', 'p', 'h', 'f', '5', '7'};
    static const int named[] = {ENS_KEY_ENTER, ENS_KEY_BACKSPACE, ENS_KEY_TAB,  ENS_KEY_ESCAPE,
                                ENS_KEY_END,   ENS_KEY_DELETE,    ENS_KEY_LEFT, ENS_KEY_DOWN,
                                ENS_KEY_HOME,  ENS_KEY_F1 + 1};
    static const int with_ctrl[] = {'z', 'z', 'y', 'x', 'c', 'v', 'd', 'a', 'g', 's', 'i', 'l'};
    if (at->panels_in_scene && test_below(random, 3) == 0) {
        seat_key(at, ENS_PAD_LEFT + (int)test_below(random, 9), 0);
    } else if (test_below(random, 3) > 0) {
        int key = test_below(random, 2) ? ANY(random, letters) : ANY(random, named);
        seat_key(at, key, test_below(random, 8) ? 0 : ENS_SHIFT);
    } else {
        int key = ANY(random, with_ctrl);
        seat_key(at, key, key == 'g' && test_below(random, 2) ? ENS_CTRL | ENS_SHIFT : ENS_CTRL);
    }
}

static void type_anything(seat *at, test_random *random) {
    static const char *const texts[] = {"2",   "-0,5",  "0",     "1e308",    "a",  "stall",
                                        "kit", "level", "crate", "{\"x\":[", "[]", "é/~\"\\"};
    seat_send(at, (ens_event){.kind = ENS_EVENT_TEXT, .text = ANY(random, texts)});
    seat_key(at, ENS_KEY_ENTER, 0);
}

static void click(seat *at, ens_button button) {
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS, .button = button});
    seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE, .button = button});
}

static void drag(seat *at, test_random *random, ens_button button) {
    seat_send(at, (ens_event){.kind = ENS_EVENT_PRESS, .button = button});
    ens_ui_point to = at->pointer;
    to.x += (float)test_between(random, -60, 60);
    to.y += (float)test_between(random, -60, 60);
    seat_point(at, to);
    if (test_below(random, 3) == 0) press_any_key(at, random);
    if (test_below(random, 3) == 0) seat_point(at, any_place(at, random));
    seat_send(at, (ens_event){.kind = ENS_EVENT_RELEASE, .button = button});
}

static void act(seat *at, test_random *random) {
    static const unsigned modifiers[] = {0, 0, 0, 0, 0, 0, ENS_SHIFT, ENS_CTRL};
    static const ens_event_kind news[] = {ENS_EVENT_BLUR, ENS_EVENT_LEAVE, ENS_EVENT_FILES_CHANGED,
                                          ENS_EVENT_WHEEL};
    size_t choice = test_below(random, 20);
    ens_button button = test_below(random, 8) ? ENS_PRIMARY : ENS_SECONDARY;
    at->screen.time += 1;
    if (choice < 4) {
        press_any_key(at, random);
        return;
    }
    at->modifiers = ANY(random, modifiers);
    seat_point(at, any_place(at, random));
    if (choice < 14) click(at, button);
    if (choice == 13) click(at, button);
    if (choice >= 14 && choice < 19) drag(at, random, button);
    if (choice == 19) seat_send(at, (ens_event){.kind = ANY(random, news), .dy = -2});
    at->modifiers = 0;
    seat_frame(at);
    if (at->wish.is_typing && test_below(random, 4)) type_anything(at, random);
    if (at->editor->documents.dialog && test_below(random, 3) == 0) seat_key(at, ENS_KEY_ESCAPE, 0);
}

/* The steps that there were to undo; none if the monkey left the level. */
static size_t play(uint64_t seed) {
    test_random random = {seed};
    seat *at = seat_make(members);
    seat_write(at, "/stall.json", stall);
    seat_write(at, "/kit/ensemble.kit.json", tile_sets);
    at->screen = (ens_screen){.width = 1000, .height = 760};
    at->panels_in_scene = seed % 5 == 4;
    if (seed % 5 == 0) at->screen.width = 380;
    char *original = strdup(seat_read(at, "/level.json"));
    assert_true(seat_start(at));

    const int acts = at->panels_in_scene ? ACTS / 2 : ACTS; /* there each event runs every board */
    bool has_stayed = true;
    for (int i = 0; i < acts && has_stayed; i++) {
        act(at, &random);
        has_stayed = ens_same(ens_workspace_path(at->workspace), "/level.json");
        assert_false(ens_has_draft(at->workspace) && !ens_ui_is_busy(at->editor->ui) &&
                     !at->wish.is_typing);
    }
    size_t steps = 0;
    if (has_stayed) {
        while (ens_undo(at->workspace)) steps++;
        seat_frame(at);
        assert_int_equal(ens_save(at->workspace, false), ENS_SAVED);
        assert_string_equal(seat_read(at, "/level.json"), original);
        assert_string_equal(seat_read(at, "/stall.json"), desk_json(stall).text);
    }
    free(original);
    seat_free(at);
    return steps;
}

static void whatever_is_done_can_be_undone(void **state) {
    (void)state;
    size_t steps = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        print_message("seed %llu\n", (unsigned long long)seed);
        steps += play(seed);
    }
    print_message("%zu steps were undone\n", steps);
    assert_true(steps >= 3 * seed_count);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = strtoul(argv[1], NULL, 10);
        seed_count = strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {test_in_folder(whatever_is_done_can_be_undone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
