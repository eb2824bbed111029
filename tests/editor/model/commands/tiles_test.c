#include "workbench.h"

#include "editor/model/commands/cells.h"

#define HALL(area)                                                                                 \
    "{ 'id': 'hall', 'features': { 'tiles': { 'set': 'kit/room', 'area': " area " } } }"

static void paint(ens_workspace *workspace, ens_cells cells, bool erases) {
    ens_change *change = ens_change_begin(workspace, "Paint");
    ens_item hall = piece_of("hall");
    ens_change_paint(workspace, change, hall, ens_tile_grid_of(workspace, hall).area, cells,
                     erases);
    assert_true(ens_change_draft(change) && ens_keep_painting(workspace, hall, cells));
}

static void an_area_has_the_cells_that_a_bitmap_has(void **state) {
    (void)state;
    enum { SIDE = 12 };
    test_random random = {3};
    bool cells[SIDE][SIDE] = {{false}};
    ens_rects area = {0};
    for (int stroke = 0; stroke < 2000; stroke++) {
        int64_t x = (int64_t)test_below(&random, SIDE), z = (int64_t)test_below(&random, SIDE);
        ens_rect rect = {x, z, x + 1 + (int64_t)test_below(&random, SIDE - (size_t)x),
                         z + 1 + (int64_t)test_below(&random, SIDE - (size_t)z)};
        bool adds = test_below(&random, 2);
        assert_true((adds ? ens_area_add : ens_area_erase)(NULL, &area, rect));
        for (x = 0; x < SIDE; x++) {
            for (z = 0; z < SIDE; z++) {
                if (x >= rect.west && x < rect.east && z >= rect.north && z < rect.south)
                    cells[x][z] = adds;
                assert_int_equal(ens_area_has(&area, x, z), cells[x][z]);
            }
        }
        assert_true(area.count < 40);
    }
    ens_array_free(NULL, &area);
}

static bool paint_huge(ens_allocator alloc, void *user) {
    (void)user;
    ens_rects area = {0};
    bool is_done =
        ens_area_add(&alloc, &area, (ens_rect){-1000000000, -1000000000, 1000000000, 1000000000}) &&
        ens_area_erase(&alloc, &area, (ens_rect){0, 0, 1, 1});
    if (is_done) assert_int_equal(area.count, 4);
    is_done = is_done && ens_area_add(&alloc, &area, (ens_rect){0, 0, 1, 1});
    if (is_done) assert_int_equal(area.count, 1);
    ens_array_free(&alloc, &area);
    return is_done;
}

static void a_hole_in_a_huge_area_is_cut_and_mended(void **state) {
    (void)state;
    test_fail_each_allocation(paint_huge, NULL);
}

static void painting_touches_only_the_rectangles_that_it_must(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces(HALL("[[0,0,2,2] /* porch */, [5, 0, 3, 1]]"), "");
    paint(workspace, (ens_cells){8, 0, 2, 1}, false);
    assert_shows("[[0,0,2,2] /* porch */, [5, 0, 5, 1]]");
    paint(workspace, (ens_cells){7, 0, 1, 1}, true);
    assert_shows("[[0,0,2,2] /* porch */, [5, 0, 2, 1], [8, 0, 2, 1]]");
    paint(workspace, (ens_cells){0, 0, 1, 1}, false);
    paint(workspace, (ens_cells){6, 0, 3, 1}, false);
    assert_shows("[[0,0,2,2] /* porch */, [5, 0, 5, 1]]");
    paint(workspace, (ens_cells){-9, -9, 99, 99}, true);
    assert_int_equal(ens_piece_count(ens_workspace_scene(workspace)), 0);
    assert_sound();
}

static void a_stroke_is_one_step_however_it_grew(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces(HALL("[[0, 0, 3, 3]]"), "");
    const char *before = shown_text();
    ens_arena arena = {0};
    const ens_json *area =
        ens_json_copy(&arena, ens_tile_grid_of(workspace, piece_of("hall")).area);
    static const ens_cells strokes[] = {{1, 1, 1, 1}, {1, 1, 2, 2}, {0, 0, 3, 3}, {2, 0, 1, 3}};
    for (size_t i = 0; i < ENS_COUNT(strokes); i++) {
        ens_change *change = ens_change_begin(workspace, "Paint");
        ens_change_paint(workspace, change, piece_of("hall"), area, strokes[i], true);
        assert_true(ens_change_draft(change));
    }
    ens_arena_free(&arena);
    assert_true(ens_keep_draft(workspace));
    assert_shows(HALL("[[0, 0, 2, 3]]"));
    assert_true(ens_undo(workspace));
    assert_string_equal(shown_text(), before);
}

static void what_belonged_to_erased_cells_goes_with_them(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces(
        "{ 'id': 'hall', 'features': { 'tiles': { 'set': 'kit/room', 'area': [[0, 0, 4, 1]],"
        " 'sides': { '3_0_N': false, '2_0_N': 'wall-door' } } }, 'overrides': { '3_0': null,"
        " '2_0': { 'enabled': false }, '0_0_W': { 'mesh': 'tree' } } }",
        "");
    assert_codes(ens_workspace_problems(workspace), "");
    const char *before = shown_text();
    paint(workspace, (ens_cells){3, 0, 1, 1}, true);
    assert_shows(
        "'sides': { '2_0_N': 'wall-door' } } }, 'overrides': { '2_0': { 'enabled': false },"
        " '0_0_W': { 'mesh': 'tree' } } }");
    assert_codes(ens_workspace_problems(workspace), "");

    /* A cell that is added takes away the wall beside it. */
    paint(workspace, (ens_cells){-1, 0, 1, 1}, false);
    assert_lacks("0_0_W");
    paint(workspace, (ens_cells){2, 0, 1, 1}, true);
    assert_shows(HALL("[[-1, 0, 3, 1]]"));
    assert_true(ens_undo(workspace) && ens_undo(workspace) && ens_undo(workspace));
    assert_string_equal(shown_text(), before);
}

static void a_stroke_spares_overrides_that_it_did_not_orphan(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces(
        "{ 'id': 'hall', 'features': { 'tiles': { 'set': 'kit/room', 'area': [[0, 0, 4, 1]] } },"
        " 'overrides': { '9_9': null, '2_0': null } }",
        "");
    paint(workspace, (ens_cells){3, 0, 1, 1}, true);
    assert_shows("{ '9_9': null, '2_0': null }");

    /* With its kit gone it makes no pieces at all. */
    assert_int_equal(rename("kit", "moved"), 0);
    ens_look_at_disk(workspace);
    paint(workspace, (ens_cells){3, 0, 1, 1}, false);
    assert_shows("{ '9_9': null, '2_0': null }");
}

static void the_grid_leads_to_the_tiles(void **state) {
    (void)state;
    test_write_json(
        "level.json",
        "{'name': 'a', 'libraries': [{'name': 'kit', 'url': 'kit', 'scale': 3}], 'pieces': ["
        "{'id': 'a', 'mesh': 'crate'}, {'id': 'road', 'at': [1, 0, 0], 'rot': [0, 90, 0],"
        "'features': {'tiles': {'set': 'road', 'area': [[2, 1, 1, 1]]}}}]}");
    ens_workspace *workspace = open_file("level.json");
    assert_null(ens_tile_grid_of(workspace, piece_of("a")).feature);
    ens_tile_grid grid = ens_tile_grid_of(workspace, piece_of("road"));
    assert_string_equal(grid.feature, "tiles");
    ens_vec3 centre = ens_mat4_point(&grid.matrix, (ens_vec3){2, 0, 1});
    assert_near(centre.x, 7, 1e-9);
    assert_near(centre.z, -12, 1e-9);
}

static void sides_go_round(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces(HALL("[[0, 0, 2, 1]]"), "");
    const char *before = shown_text();
    ens_item hall = piece_of("hall");
    assert_true(ens_cycle_side(workspace, hall, 0, 0, 'N', NULL));
    assert_shows("'sides': { '0_0_N': 'wall-door' }");
    assert_true(ens_cycle_side(workspace, hall, 0, -1, 'S', NULL));
    assert_shows("'sides': { '0_0_N': false }");
    assert_true(ens_cycle_side(workspace, hall, 0, 0, 'N', NULL));
    assert_string_equal(shown_text(), before);

    assert_true(ens_cycle_side(workspace, hall, 0, 0, 'E', NULL));
    assert_shows("'sides': { '0_0_E': true }");
    assert_true(ens_cycle_side(workspace, hall, 1, 0, 'W', "tree"));
    assert_shows("'sides': { '0_0_E': 'tree' }");
    assert_sound();
    assert_true(ens_cycle_side(workspace, hall, 0, 0, 'E', NULL));
    assert_string_equal(shown_text(), before);
    assert_false(ens_cycle_side(workspace, hall, 7, 7, 'E', NULL));
    assert_false(ens_cycle_side(workspace, hall, 0, 0, 'X', NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_area_has_the_cells_that_a_bitmap_has),
        cmocka_unit_test(a_hole_in_a_huge_area_is_cut_and_mended),
        test_with_kit(painting_touches_only_the_rectangles_that_it_must),
        test_with_kit(a_stroke_is_one_step_however_it_grew),
        test_with_kit(what_belonged_to_erased_cells_goes_with_them),
        test_with_kit(a_stroke_spares_overrides_that_it_did_not_orphan),
        test_with_kit(the_grid_leads_to_the_tiles),
        test_with_kit(sides_go_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
