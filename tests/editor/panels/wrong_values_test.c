/* Levels with wrong values strewn through them. For a longer hunt, give it the first seed and a
 * count. */
#include "editor/panels/seat.h"

#include "editor/model/commands.h"
#include "editor/panels/actions.h"
#include "json/document.h"

static unsigned long first_seed = 1, seed_count = 3;

static const char stall[] = "{'name': 'stall', " DESK_KIT ", 'pieces': [\n"
                            "{'id': 'counter', 'mesh': 'crate', 'features': {'spin': {}}},\n"
                            "{'id': 'stock', 'mesh': 'pump', 'at': [2, 0, 0]}]}\n";

static const char tile_sets[] =
    "{'tilesets': {'room': {'grid': 1, 'tiles': [{'mesh': 'crate', 'connects': '*'}],"
    " 'edges': [{'mesh': 'pump', 'side': 'N'}]}}}";

static const char members[] =
    "'scale': 1, 'placement': {'mode': 'surface'}, 'values': {'k': 1}, 'pieces': [\n"
    "{'id': 'a', 'mesh': 'crate', 'library': 'kit', 'rot': [0, 30, 0], 'scale': [1, 2, 1],\n"
    " 'role': 'top', 'points': [{'id': 'p', 'at': [0, 2, 0], 'facing': [0, 0, 1]}],\n"
    " 'zones': [{'id': 'z', 'size': [1, 1, 1]}],\n"
    " 'subsystems': [{'match': '.', 'label': 'lid', 'features': {'spin': {}}}]},\n"
    "{'id': 'b', 'mesh': 'pump', 'parent': 'a', 'features': {'platform': {'route': 'walk'},\n"
    " 'lamp': {'settings': {'intensity': 3}}}},\n"
    "{'id': 'stall', 'ensemble': 'stall', 'at': [0, 0, 4], 'overrides': {'stock': {'scale': 2}}},\n"
    "{'id': 'hall', 'overrides': {'0_0': {'at': [0, 1, 0]}}, 'features': {'tiles':\n"
    " {'set': 'kit/room', 'area': [[0, 0, 2, 1]], 'sides': {'0_0_N': false}, 'grid': 1}}},\n"
    "{'id': 'hill', 'features': {'province': {'footprint': [[4, 4], [-4, 4], [0, -4]]}}}],\n"
    "'links': [{'from': 'a', 'to': 'stall/stock', 'values': {}}],\n"
    "'zones': [{'id': 'pool', 'at': [-3, 0, 3], 'radius': 1}],\n"
    "'paths': [{'id': 'walk', 'closed': true, 'points': [[-3, 0, -3], [0, 0, -3]]}],\n"
    "'preview': {'pieces': [{'id': 'prop', 'mesh': 'pump'}]}";

static void add_spoiled(ens_buffer *out, const ens_json *value, test_random *random) {
    static const char *const wrong[] = {"null",  "true",         "0",           "-1e300",   "\"\"",
                                        "\"a\"", "\"%s/\\\"~\"", "[]",          "[null]",   "{}",
                                        "[{}]",  "[[\"a\"]]",    "{\"\": [1]}", "[0, 0, 0]"};
    bool is_object = value->type == ENS_JSON_OBJECT;
    if (out->size > 0 && test_below(random, 12) == 0) {
        ens_buffer_add_string(out, wrong[test_below(random, ENS_COUNT(wrong))]);
    } else if (is_object || value->type == ENS_JSON_ARRAY) {
        ens_buffer_add_char(out, is_object ? '{' : '[');
        for (size_t i = 0; i < ens_json_count(value); i++) {
            const ens_json *member = ens_json_at(value, i);
            if (i > 0) ens_buffer_add_string(out, ", ");
            if (is_object) ens_buffer_format(out, "\"%s\": ", member->key);
            add_spoiled(out, member, random);
        }
        ens_buffer_add_char(out, is_object ? '}' : ']');
    } else {
        ens_write_value(&(ens_json_writer){.out = out}, NULL, value);
    }
}

static void spoil(seat *at, const char *path, test_random *random) {
    const char *text = seat_read(at, path);
    ens_json_doc *doc = ens_json_parse(&(ens_allocator){0}, "", text, strlen(text), NULL);
    ens_buffer spoiled = {0};
    add_spoiled(&spoiled, &doc->root, random);
    seat_write(at, path, spoiled.bytes);
    ens_buffer_free(&spoiled);
    ens_json_free(doc);
}

static void paint(ens_workspace *workspace, ens_item item, bool erases) {
    ens_change *change = ens_change_begin(workspace, "Paint");
    ens_change_paint(workspace, change, item, ens_tile_grid_of(workspace, item).area,
                     (ens_cells){0, 0, 1, 2}, erases);
    if (ens_change_draft(change)) ens_keep_painting(workspace, item, (ens_cells){0, 0, 1, 2});
}

static void edit(seat *at, ens_item item, test_random *random) {
    static const ens_action_id actions[] = {
        ENS_DO_DUPLICATE, ENS_DO_DELETE,   ENS_DO_CUT,    ENS_DO_PASTE,          ENS_DO_TURN_LEFT,
        ENS_DO_DROP,      ENS_DO_NUDGE_UP, ENS_DO_UNPACK, ENS_DO_FRAME_SELECTION};
    size_t choice = test_below(random, ENS_COUNT(actions) + 4);
    if (choice < ENS_COUNT(actions)) ens_do(at->editor, actions[choice]);
    choice -= ENS_COUNT(actions);
    if (choice == 0) ens_rename(at->workspace, item, "other");
    if (choice == 1) ens_make_ensemble(at->workspace, "made");
    if (choice == 2) paint(at->workspace, item, test_below(random, 2));
    if (choice == 3) ens_cycle_side(at->workspace, item, 0, 0, 'W', NULL);
}

/* Returns how many steps it took back. */
static size_t visit_items(seat *at, test_random *random) {
    ens_workspace *workspace = at->workspace;
    size_t steps = 0;
    for (ens_item_kind kind = ENS_ITEM_PIECE; kind <= ENS_ITEM_LINK; kind++) {
        for (size_t i = 0; i < ens_item_count(workspace, kind); i++) {
            ens_item item = ens_item_at(workspace, kind, i);
            desk_select(workspace, item);
            at->app.frame(at->app.user, &at->screen);
            if (test_below(random, 4) == 0) ens_do(at->editor, ENS_DO_SELECT_ALL);
            for (int k = 0; k < 3; k++) edit(at, item, random);
            while (ens_undo(workspace)) steps++;
            size_t depth = ens_context_count(workspace);
            if (!ens_item_has_inside(workspace, item) || !ens_drill_in(workspace, item)) continue;
            ens_edit_instance(workspace, test_below(random, 2));
            steps += visit_items(at, random);
            ens_drill_out_to(workspace, depth - 1);
        }
    }
    return steps;
}

static size_t play(uint64_t seed) {
    test_random random = {seed};
    seat *at = seat_make(members);
    seat_write(at, "/stall.json", stall);
    seat_write(at, "/kit/ensemble.kit.json", tile_sets);
    spoil(at, "/level.json", &random);
    spoil(at, "/stall.json", &random);
    if (seed % 4 == 0) spoil(at, "/kit/ensemble.kit.json", &random);
    assert_true(seat_start(at));
    assert_int_equal(ens_workspace_state(at->workspace), ENS_LEVEL_OPEN);
    size_t steps = visit_items(at, &random);
    assert_false(ens_is_modified(at->workspace));
    assert_int_equal(ens_save_as(at->workspace, "/kit/copy.json"), ENS_SAVED);
    assert_int_equal(ens_save_as(at->workspace, "/copy.json"), ENS_SAVED);
    assert_string_equal(seat_read(at, "/copy.json"), seat_read(at, "/level.json"));
    seat_free(at);
    return steps;
}

static void a_level_full_of_mistakes_is_edited_and_kept(void **state) {
    (void)state;
    size_t steps = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        print_message("seed %llu\n", (unsigned long long)seed);
        steps += play(seed);
    }
    assert_true(steps >= 3 * seed_count);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        first_seed = strtoul(argv[1], NULL, 10);
        seed_count = strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {test_in_folder(a_level_full_of_mistakes_is_edited_and_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
