/* Whatever is done to a level can be undone and redone to the byte, and is built as it would be
 * from nothing. ENSEMBLE_RUNS asks for more runs. */
#include "workbench.h"

#include "base/text.h"

enum { STEPS = 40, MOST_MADE = 4 };

typedef struct run {
    ens_workspace *workspace;
    test_random random;
    ens_arena arena;
    ens_buffer clipboard;
    int made_count;
} run;

static size_t below(run *r, size_t limit) {
    return test_below(&r->random, limit);
}

static double some_number(run *r) {
    return (double)below(r, 33) / 4 - 4;
}

static ens_vec3 some_vec3(run *r, double factor) {
    double x = some_number(r), y = some_number(r), z = some_number(r);
    return ens_vec3_scale((ens_vec3){x, y, z}, factor);
}

static ens_item some_of(run *r, ens_item_kind kind) {
    size_t count = ens_item_count(r->workspace, kind);
    return count ? ens_item_at(r->workspace, kind, below(r, count)) : (ens_item){0};
}

static ens_item some_item(run *r) {
    size_t choice = below(r, 14);
    if (choice == 13)
        return ens_item_owned(r->workspace, some_of(r, ENS_ITEM_PIECE), ENS_ITEM_POINT, 0);
    return some_of(r, choice < 8 ? ENS_ITEM_PIECE : (ens_item_kind)(ENS_ITEM_PREVIEW + choice - 8));
}

/* One with an inside, or with cells, if there is one. */
static ens_item some_special(run *r, bool has_cells) {
    ens_item piece = {0};
    for (int i = 0; i < 30; i++) {
        piece = some_of(r, ENS_ITEM_PIECE);
        if (has_cells ? ens_tile_grid_of(r->workspace, piece).feature != NULL
                      : ens_item_has_inside(r->workspace, piece))
            break;
    }
    return piece;
}

static void select_some(run *r, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ens_item item = some_item(r);
        if (item.kind != ENS_NO_ITEM)
            ens_select(r->workspace, (ens_item_list){&item, 1},
                       i ? ENS_SELECT_ADD : ENS_SELECT_ONLY);
    }
}

static void assert_built_as_fresh(void) {
    assert_lines(built_lines(9, ""), fresh_lines(9, ""));
}

/* ---- The steps ---- */

static bool insert_step(run *r) {
    ens_thing_list things = ens_list_things(r->workspace, &r->arena);
    const ens_thing *thing = &things.items[below(r, things.count)];
    ens_vec3 at = some_vec3(r, 1);
    return ens_insert_thing(r->workspace, thing, at, (ens_vec3){0, 45 * some_number(r), 0});
}

static bool drag_step(run *r) {
    ens_item item = some_item(r);
    for (int i = 0; i < 2; i++) {
        ens_vec3 at = some_vec3(r, 1), rot = some_vec3(r, 20);
        ens_mat4 matrix = ens_mat4_from_degrees(at, rot, (ens_vec3){1, 1 + (double)below(r, 2), 1});
        ens_change *change = ens_change_begin(r->workspace, "Drag");
        ens_change_set_matrix(r->workspace, change, item, &matrix);
        if (ens_change_draft(change) && i == 1) assert_built_as_fresh();
    }
    if (below(r, 4) > 0) return ens_keep_draft(r->workspace);
    ens_discard_draft(r->workspace);
    return false;
}

static bool field_step(run *r) {
    static const char *const edits[][2] = {
        {"/enabled", "false"},    {"/mesh", "\"wall\""}, {"/values/n", "3"},
        {"/role", "\"guard\""},   {"/grounded", "true"}, {"/group", "true"},
        {"/features/spin", "{}"}, {"/features", NULL},   {"/at", NULL}};
    const char *const *edit = edits[below(r, ENS_COUNT(edits))];
    ens_item piece = some_of(r, ENS_ITEM_PIECE);
    ens_change *change = ens_change_begin(r->workspace, "Edit");
    if (below(r, 5) == 0) {
        ens_change_revert(change, piece, "");
    } else if (edit[1]) {
        ens_change_set(change, piece, edit[0], edit[1]);
    } else {
        ens_change_remove(change, piece, edit[0]);
    }
    return ens_change_commit(change);
}

static bool nudge_step(run *r) {
    return ens_nudge(r->workspace, some_vec3(r, 1));
}

static bool align_step(run *r) {
    int axis = (int)below(r, 3);
    return ens_align(r->workspace, axis, (ens_side)below(r, 3));
}

static bool distribute_step(run *r) {
    select_some(r, 5);
    return ens_distribute(r->workspace, (int)below(r, 3));
}

static bool reparent_step(run *r) {
    ens_item parent = below(r, 3) ? some_of(r, ENS_ITEM_PIECE) : (ens_item){0};
    return ens_reparent(r->workspace, ens_selection(r->workspace), parent);
}

static bool settle_step(run *r) {
    select_some(r, 1);
    return ens_settle(r->workspace);
}

static bool delete_step(run *r) {
    select_some(r, 1);
    return ens_delete(r->workspace);
}

static bool duplicate_step(run *r) {
    return ens_duplicate(r->workspace);
}

static bool paste_step(run *r) {
    if (r->clipboard.size == 0 || below(r, 2)) {
        ens_buffer_truncate(&r->clipboard, 0);
        ens_copy(r->workspace, &r->clipboard);
    }
    return ens_paste(r->workspace, ens_buffer_text(&r->clipboard));
}

static bool rename_step(run *r) {
    ens_item item = some_item(r);
    return ens_rename(r->workspace, item, ens_arena_format(&r->arena, "né\"%zu", below(r, 9)));
}

static bool link_step(run *r) {
    ens_item from = some_of(r, ENS_ITEM_PIECE);
    return ens_add_link(r->workspace, from.key, some_of(r, ENS_ITEM_PIECE).key, "feeds");
}

static bool library_step(run *r) {
    if (below(r, 3) == 0)
        return ens_locate_library(r->workspace, "kit", below(r, 2) ? "kit" : "more");
    return ens_import(r->workspace, below(r, 2) ? "more" : "parts/shed.json");
}

static bool make_step(run *r) {
    const char *name = ens_arena_format(&r->arena, "made-%d", r->made_count);
    bool is_done = r->made_count < MOST_MADE && ens_make_ensemble(r->workspace, name);
    r->made_count += is_done;
    return is_done;
}

static bool unpack_step(run *r) {
    ens_item piece = some_special(r, false);
    ens_select(r->workspace, (ens_item_list){&piece, piece.kind != ENS_NO_ITEM}, ENS_SELECT_ONLY);
    return ens_unpack(r->workspace);
}

static bool paint_step(run *r) {
    ens_item piece = some_special(r, true);
    int x = (int)below(r, 4) - 1, z = (int)below(r, 3) - 1;
    ens_change *change = ens_change_begin(r->workspace, "Paint");
    ens_change_paint(r->workspace, change, piece, ens_tile_grid_of(r->workspace, piece).area,
                     (ens_cells){x, z, 2, 1}, below(r, 3) == 0);
    return ens_change_commit(change);
}

static bool side_step(run *r) {
    ens_item piece = some_special(r, true);
    return ens_cycle_side(r->workspace, piece, 0, 0, "NESW"[below(r, 4)], NULL);
}

static bool drill_step(run *r) {
    if (ens_context_count(r->workspace) > 1 && below(r, 4) > 0) {
        ens_drill_out_to(r->workspace, 0);
        return true;
    }
    return ens_drill_in(r->workspace, some_special(r, false)) &&
           ens_edit_instance(r->workspace, below(r, 2));
}

static bool history_step(run *r) {
    return below(r, 3) ? ens_undo(r->workspace) : ens_redo(r->workspace);
}

static bool (*const steps[])(run *r) = {
    insert_step,   drag_step,    field_step,  nudge_step,     align_step, distribute_step,
    reparent_step, settle_step,  delete_step, duplicate_step, paste_step, rename_step,
    link_step,     library_step, make_step,   unpack_step,    paint_step, side_step,
    drill_step,    drill_step,   history_step};

/* ---- The runs ---- */

static ens_workspace *open_start(void) {
    write_cube("more/crate.glb");
    test_write_json(
        "parts/shed.json",
        "{\r\n\t'name': 'shed', // no windows\r\n\t'libraries': "
        "[{'name':'kit','url':'../kit'}],\r\n"
        "\t'pieces': [\r\n\t\t{\r\n\t\t\t'id': 'box',\r\n\t\t\t'mesh': 'crate', // "
        "heavy\r\n\t\t},\r\n"
        "\t\t{'id':'mat','features':{'tiles':{'set':'road','area':[[0,0,1,2]]}}},\r\n\t],\r\n}");
    test_write_json("pier.json",
                    "{'name':'pier','scale':2," KIT ",'pieces':[{'id':'crane','mesh':'tree'},"
                    "{'id':'hook','mesh':'crate','parent':'crane','at':[0,1.0,0]},"
                    "{'id':'shed','ensemble':'parts/shed','at':[3,0,0]}],"
                    "'links':[{'from':'hook','to':'shed/box'}]}");
    return open_pieces(
        "{ 'id': 'gate', 'mesh': 'wall', 'at': [1e0, 0, 0], 'points': [{ 'id': 'bell', 'at': [0, "
        "1, 0] }] }, // first\n"
        "{ 'id': 'gun', 'mesh': 'crate', 'parent': 'gate', 'at': [0, 2, 0], 'rot': [0, 30, 0] },\n"
        "{ 'id': 'keg', 'mesh': 'crate', 'at': [4, 1, 4] },\n"
        "{ 'id': 'pier', 'ensemble': 'pier', 'at': [0, 0, 8], 'overrides': { 'hook': { 'scale': 2 "
        "} } },\n"
        "{ 'id': 'quay', 'ensemble': 'pier', 'group': true, 'rot': [0, 90, 0] },\n"
        "/* the hall */ { 'id': 'hall', 'features': { 'tiles': { 'set': 'kit/room', 'area': [[0, "
        "0, 2, 1]] } } },\n"
        "{ 'id': 'eye', 'role': 'guard', 'features': { 'watcher': { 'post': 'gate/bell', 'beat': "
        "'round' } } }",
        "'links': [{ 'from': 'pier/crane', 'to': 'gun' }],\n"
        "  'points': [{ 'id': 'start', 'at': [0, 0, 0] }],\n"
        "  'zones': [{ 'id': 'bay', 'at': [0, 0, 0], 'size': [1, 2, 3] }],\n"
        "  'paths': [{ 'id': 'round', 'points': [[0, 0, 0], [1, 0, 0]] }],\n"
        "  'preview': { 'pieces': [{ 'id': 'lawn', 'features': { 'ground': {} } }] }");
}

static const char *all_texts(run *r) {
    const char *text = ens_arena_format(&r->arena, "%s\n%s\n%s", text_of("level.json"),
                                        text_of("pier.json"), text_of("parts/shed.json"));
    for (int i = 0; i < 2 * MOST_MADE; i++) {
        const char *path =
            ens_arena_format(&r->arena, "%smade-%d.json", i % 2 ? "parts/" : "", i / 2);
        text = ens_arena_format(&r->arena, "%s\n%s", text, text_of(path));
    }
    return text;
}

static void run_once(uint64_t seed, int *successes) {
    run r = {open_start(), .random = {seed}};
    assert_sound();
    const char *original = all_texts(&r);
    for (int i = 0; i < STEPS; i++) {
        size_t step = below(&r, ENS_COUNT(steps));
        select_some(&r, 1 + below(&r, 3));
        successes[step] += steps[step](&r);
        assert_built_as_fresh();
    }
    while (ens_redo(r.workspace)) continue;
    const char *final = all_texts(&r);
    while (ens_undo_name(r.workspace)) assert_true(ens_undo(r.workspace));
    assert_lines(all_texts(&r), original);
    assert_false(ens_is_modified(r.workspace));
    assert_built_as_fresh();
    while (ens_redo_name(r.workspace)) assert_true(ens_redo(r.workspace));
    assert_lines(all_texts(&r), final);
    assert_built_as_fresh();
    ens_arena_free(&r.arena);
    ens_buffer_free(&r.clipboard);
}

static void any_run_is_undone_and_redone(void **state) {
    (void)state;
    const char *asked = getenv("ENSEMBLE_RUNS");
    int successes[ENS_COUNT(steps)] = {0};
    for (uint64_t seed = 1; seed <= (asked ? strtoull(asked, NULL, 10) : 6); seed++) {
        if (asked) print_message("seed %d\n", (int)seed);
        run_once(seed, successes);
    }
    for (size_t i = 0; i < ENS_COUNT(steps); i++) {
        if (successes[i] == 0 && steps[i] != settle_step)
            fail_msg("step %zu never did anything", i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {test_with_kit(any_run_is_undone_and_redone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
