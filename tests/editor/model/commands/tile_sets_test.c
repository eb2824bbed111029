#include "workbench.h"

#include "editor/model/desk.h"

static ens_workspace *workspace;

static void write_meshes(void) {
    desk_write_box("kit/slab.glb", 2, 0.1F, 2);
    desk_write_box("kit/slab-cracked.glb", 2, 0.05F, 2);
    desk_write_box("kit/bend.glb", 2, 0.1F, 2);
    desk_write_box("kit/panel.glb", 2, 3, 0.2F);
    desk_write_box("kit/panel-door.glb", 2, 3, 0.2F);
    desk_write_box("kit/post.glb", 0.4F, 3, 0.4F);
    desk_write_box("kit/block.glb", 2, 2, 2);
}

static void open_sample(const char *pieces) {
    write_meshes();
    workspace = open_pieces(pieces, "");
}

static void make_set(const char *ids, const char *expected_name) {
    select_ids(ids);
    ens_buffer name = {0};
    assert_true(ens_make_tile_set(workspace, &name));
    assert_string_equal(ens_buffer_text(&name), expected_name);
    ens_buffer_free(&name);
}

static void lay(const char *set, const char *area) {
    ens_buffer text = {0};
    ens_buffer_format(&text, "{'id': 't', 'features': {'tiles': {'set': '%s', 'area': %s}}}", set,
                      area);
    ens_change *change = ens_change_begin(workspace, "Lay");
    ens_change_add(change, ENS_ITEM_PIECE, (ens_item){0}, with_double_quotes(text.bytes));
    assert_true(ens_change_commit(change));
    ens_buffer_free(&text);
    assert_sound();
}

/* `x` and `z` are its place, and `east` is where its own +X points. */
static void assert_tile(const char *id, const char *mesh, double x, double z, ens_vec3 east) {
    ens_scene *scene = ens_workspace_scene(workspace);
    ens_piece_info info = ens_describe(scene, ens_find_piece(scene, id));
    assert_non_null(info.mesh);
    assert_string_equal(info.mesh->name, mesh);
    assert_near(ens_mat4_column(&info.matrix, 3).x, x, 1e-9);
    assert_near(ens_mat4_column(&info.matrix, 3).z, z, 1e-9);
    assert_near(ens_vec3_dot(ens_vec3_normalize(ens_mat4_column(&info.matrix, 0)), east), 1, 1e-9);
}

static const ens_vec3 EAST = {1, 0, 0}, NORTH = {0, 0, -1}, WEST = {-1, 0, 0}, SOUTH = {0, 0, 1};

static void a_room_is_laid_as_its_sample_stood(void **state) {
    (void)state;
    open_sample("{'id': 'w', 'mesh': 'panel', 'at': [10, 0, 4]},\n"
                "{'id': 'c', 'mesh': 'slab-cracked', 'at': [20, 0, 20]},\n"
                "{'id': 'f', 'mesh': 'slab', 'at': [10, 0, 5]},\n"
                "{'id': 'd', 'mesh': 'panel-door', 'at': [9, 0, 5], 'rot': [0, 90, 0]},\n"
                "{'id': 'p', 'mesh': 'post', 'at': [11, 0, 4]}");
    const char *before = shown_text();
    make_set("w c f d p", "kit/room-2");
    assert_shows("'mesh': 'slab-cracked', 'connects': '*', 'weight': 0.2");
    assert_true(ens_undo(workspace));
    assert_string_equal(shown_text(), before);
    assert_true(ens_redo(workspace));

    lay("kit/room-2", "[[0, 0, 2, 1], [0, 1, 1, 1]]");
    assert_tile("t/0_0_N", "panel", 0, -1, EAST);
    assert_tile("t/1_0_S", "panel", 2, 1, WEST);
    assert_tile("t/0_1_W", "panel", -1, 2, NORTH);
    assert_tile("t/1_0_NE", "post", 3, -1, EAST);
    assert_tile("t/0_0_SE", "post", 1, 1, SOUTH);
    assert_true(ens_cycle_side(workspace, piece_of("t"), 0, 0, 'N', NULL));
    assert_tile("t/0_0_N", "panel-door", 0, -1, EAST);
}

static void a_block_fills_the_corners_of_a_scaled_and_turned_sample(void **state) {
    (void)state;
    write_meshes();
    test_write_json("big.json",
                    "{'name': 'big', 'libraries': [{'name': 'kit', 'url': 'kit', 'scale': 3}],"
                    "'pieces': [{'id': 'f', 'mesh': 'slab', 'rot': [0, 90, 0]},"
                    "{'id': 'w', 'mesh': 'block', 'at': [-6, 0, 0], 'rot': [0, 90, 0]}]}");
    workspace = open_file("big.json");
    make_set("f w", "kit/room-2");
    lay("kit/room-2", "[[0, 0, 2, 1]]");
    assert_tile("t/1_0", "slab", 6, 0, EAST);
    assert_tile("t/0_0_N", "block", 0, -6, EAST);
    assert_tile("t/1_0_NE", "block", 12, -6, EAST);
    assert_tile("t/0_0_SW", "block", -6, 6, WEST);
}

static void a_road_connects_as_it_lay(void **state) {
    (void)state;
    open_sample("{'id': 'a', 'mesh': 'slab'},\n"
                "{'id': 'b', 'mesh': 'slab', 'at': [2, 0, 0]},\n"
                "{'id': 'c', 'mesh': 'bend', 'at': [4, 0, 0]},\n"
                "{'id': 'd', 'mesh': 'slab', 'at': [4, 0, 2], 'rot': [0, 90, 0]}");
    make_set("a b c d", "kit/road-2");
    lay("kit/road-2", "[[0, 0, 1, 3], [1, 2, 2, 1]]");
    assert_tile("t/0_1", "slab", 0, 2, NORTH);
    assert_tile("t/0_2", "bend", 0, 4, WEST);
    assert_tile("t/1_2", "slab", 2, 4, EAST);
}

static void a_library_of_the_project_gets_an_entry(void **state) {
    (void)state;
    write_meshes();
    test_write_json("ensemble.project.json", "{'libraries': {'kit': 'kit'}}");
    test_write_json("bare.json", "{'name': 'bare', 'pieces': [{'id': 'f', 'mesh': 'slab'}]}");
    workspace = open_file("bare.json");
    make_set("f", "kit/floor");
    lay("kit/floor", "[[3, 0, 1, 1]]");
    assert_tile("t/3_0", "slab", 6, 0, EAST);
}

static void what_is_no_sample_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"", "Select a floor"},
                                           {"f far", "Move 'far' to a side"},
                                           {"f big", "no scale"},
                                           {"f empty", "shows none"}};
    open_sample("{'id': 'f', 'mesh': 'slab'},\n"
                "{'id': 'far', 'mesh': 'panel', 'at': [9, 0, 0]},\n"
                "{'id': 'big', 'mesh': 'panel', 'scale': 2},\n"
                "{'id': 'empty', 'features': {'lamp': {}}}");
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        ens_buffer name = {0};
        select_ids(cases[i][0]);
        assert_false(ens_make_tile_set(workspace, &name));
        assert_contains(last_log(), cases[i][1]);
        assert_null(ens_undo_name(workspace));
        ens_buffer_free(&name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_kit(a_room_is_laid_as_its_sample_stood),
        test_with_kit(a_block_fills_the_corners_of_a_scaled_and_turned_sample),
        test_with_kit(a_road_connects_as_it_lay),
        test_with_kit(a_library_of_the_project_gets_an_entry),
        test_with_kit(what_is_no_sample_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
