#include "workbench.h"

static const ens_vec3 zeros = {0, 0, 0}, ones = {1, 1, 1};

static void set_matrix(ens_workspace *workspace, ens_item item, ens_mat4 matrix) {
    ens_change *change = ens_change_begin(workspace, "Pose");
    ens_change_set_matrix(workspace, change, item, &matrix);
    assert_true(ens_change_commit(change));
}

/* In the item's own frame. */
static void apply(ens_workspace *workspace, ens_item item, ens_vec3 rot, ens_vec3 scale) {
    ens_mat4 matrix = ens_item_matrix(workspace, item),
             more = ens_mat4_from_degrees(zeros, rot, scale);
    set_matrix(workspace, item, ens_mat4_mul_affine(&matrix, &more));
}

static void assert_matrix(ens_mat4 actual, ens_mat4 expected) {
    for (size_t i = 0; i < 16; i++) assert_near(actual.m[i], expected.m[i], 1e-3);
}

static void angles_come_out_plain(void **state) {
    (void)state;
    static const struct {
        ens_vec3 rot;
        const char *text;
    } cases[] = {{{0, 135, 0}, "[0, 135, 0]"},  {{180, -45, 180}, "[0, 135, 0]"},
                 {{135, 0, 0}, "[135, 0, 0]"},  {{0, -180, 0}, "[0, 180, 0]"},
                 {{0, 270, 0}, "[0, -90, 0]"},  {{180, 0, 0}, "[180, 0, 0]"},
                 {{0, 0, 180}, "[0, 0, 180]"},  {{90, 50, 20}, "[90, 30, 0]"},
                 {{10, 20, 30}, "[10, 20, 30]"}};
    ens_workspace *workspace = open_pieces("{ 'id': 'a', 'mesh': 'crate' }", "");
    for (size_t i = 0; i < ENS_COUNT(cases); i++) {
        char line[100];
        apply(workspace, piece_of("a"), cases[i].rot, ones);
        snprintf(line, sizeof line, "{ 'id': 'a', 'mesh': 'crate', 'rot': %s }", cases[i].text);
        assert_shows(line);
        assert_true(ens_undo(workspace));
    }
}

static void turning_composes_rotations(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces("{ 'id': 'a', 'mesh': 'crate', 'rot': [0, 0, 90] }", "");
    /* Its own X points up, so a turn about that is a yaw. */
    apply(workspace, piece_of("a"), (ens_vec3){30, 0, 0}, ones);
    assert_shows("'rot': [0, 30, 90] }");
    set_matrix(workspace, piece_of("a"), ENS_MAT4_IDENTITY);
    assert_shows("{ 'id': 'a', 'mesh': 'crate' }");
}

static void what_stays_is_left_alone(void **state) {
    (void)state;
    ens_workspace *workspace =
        open_pieces("{ 'id': 'a', 'mesh': 'crate', 'at': [1.0, 0.123456789, 0], 'rot': [0, 450, "
                    "0], 'scale': [2, -1, 0.5] },\n"
                    "{ 'id': 'flat', 'mesh': 'crate', 'rot': [0, 30, 0], 'scale': [1, 0, 1] }",
                    "'scale': 2");
    select_ids("a flat");
    assert_true(ens_nudge(workspace, (ens_vec3){0, 0, 0.1 + 0.2}));
    assert_shows("'at': [1.0, 0.123456789, 0.3], 'rot': [0, 450, 0], 'scale': [2, -1, 0.5] }");
    assert_shows("'rot': [0, 30, 0], 'scale': [1, 0, 1]");
}

static void scales_keep_their_kind(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces("{ 'id': 'a', 'mesh': 'crate', 'scale': 2 }", "");
    apply(workspace, piece_of("a"), (ens_vec3){0, 40, 0}, (ens_vec3){1.5, 1.5, 1.5});
    assert_shows("'scale': 3");
    apply(workspace, piece_of("a"), zeros, (ens_vec3){1, 2, 1});
    assert_shows("'scale': [3, 6, 3]");
    apply(workspace, piece_of("a"), zeros, (ens_vec3){-1, 1, 1});
    assert_shows("'scale': [-3, 6, 3]");
    assert_shows("'rot': [0, 40, 0]");
}

static void any_pose_gives_its_matrix_back(void **state) {
    (void)state;
    test_random random = {5};
    ens_workspace *workspace = open_pieces(
        "{ 'id': 'top', 'mesh': 'crate', 'at': [1, 2, 3], 'rot': [10, 20, 30], 'scale': 2 },\n"
        "{ 'id': 'a', 'mesh': 'crate', 'parent': 'top' }",
        "");
    for (int i = 0; i < 60; i++) {
        double n[9];
        for (size_t j = 0; j < 9; j++)
            n[j] = test_between(&random, 0.3, 3) * (test_below(&random, 3) ? 1 : -1);
        ens_mat4 wanted = ens_mat4_from_degrees((ens_vec3){n[0], n[1], n[2]},
                                                (ens_vec3){60 * n[3], 60 * n[4], 60 * n[5]},
                                                (ens_vec3){n[6], n[7], n[8]});
        set_matrix(workspace, piece_of("a"), wanted);
        ens_scene *scene = ens_workspace_scene(workspace);
        assert_matrix(ens_describe(scene, ens_find_piece(scene, "a")).matrix, wanted);
    }
}

static void markers_have_their_own_fields(void **state) {
    (void)state;
    ens_workspace *workspace =
        open_pieces("", "'points': [{ 'id': 'p', 'at': [0, 0, 0] }],\n"
                        "'zones': [{ 'id': 'ball', 'at': [0, 0, 0], 'radius': 2 },"
                        " { 'id': 'box', 'at': [0, 0, 0], 'size': [1, 2, 3] }],\n"
                        "'paths': [{ 'id': 'way', 'points': [[0, 0, 0], [4, 0, 0]] }]");
    ens_vec3 quarter = {0, 90, 0};
    apply(workspace, ens_item_find(workspace, ENS_ITEM_POINT, "p"), quarter, (ens_vec3){2, 2, 2});
    apply(workspace, ens_item_find(workspace, ENS_ITEM_ZONE, "ball"), quarter,
          (ens_vec3){1, 0.5, 1});
    apply(workspace, ens_item_find(workspace, ENS_ITEM_ZONE, "box"), quarter, (ens_vec3){2, 1, 1});
    apply(workspace, ens_item_find(workspace, ENS_ITEM_PATH, "way"), quarter, ones);
    select_ids("path:way");
    assert_true(ens_nudge(workspace, (ens_vec3){1, 0, 0}));
    assert_shows("{ 'id': 'p', 'at': [0, 0, 0], 'facing': [0, 90, 0] }");
    assert_shows("{ 'id': 'ball', 'at': [0, 0, 0], 'radius': 1 }");
    assert_shows("'size': [2, 2, 3]");
    assert_shows("'points': [[1, 0, 0], [1, 0, -4]]");
}

static void children_and_locked_pieces_do_not_move_themselves(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces("{ 'id': 'a', 'mesh': 'crate', 'at': [0, 0, 0] },\n"
                                           "{ 'id': 'b', 'mesh': 'crate', 'parent': 'a' },\n"
                                           "{ 'id': 'c', 'mesh': 'crate' }",
                                           "");
    select_ids("b a c");
    ens_set_item_flag(workspace, piece_of("c"), ENS_LOCKED, true);
    assert_true(ens_nudge(workspace, ones));
    assert_shows("'at': [1, 1, 1] },\n    { 'id': 'b', 'mesh': 'crate', 'parent': 'a' },\n"
                 "    { 'id': 'c', 'mesh': 'crate' }");
    assert_false(ens_nudge(workspace, (ens_vec3){NAN, 0, 0}));
}

static void aligning_and_distributing(void **state) {
    (void)state;
    ens_workspace *workspace =
        open_pieces("{ 'id': 'a', 'mesh': 'crate', 'at': [0, 0, 0] },\n"
                    "{ 'id': 'b', 'mesh': 'crate', 'at': [9, 0, 5], 'scale': 3 },\n"
                    "{ 'id': 'c', 'mesh': 'crate', 'at': [1, 0, 0] }",
                    "'scale': 2");
    select_ids("a c b");
    assert_true(ens_align(workspace, 2, ENS_SIDE_HIGH));
    assert_true(ens_distribute(workspace, 0));
    assert_shows("{ 'id': 'a', 'mesh': 'crate', 'at': [0, 0, 6] }");
    assert_shows("'at': [9, 0, 5]");
    assert_shows("{ 'id': 'c', 'mesh': 'crate', 'at': [4.5, 0, 6] }");
    select_ids("a");
    assert_false(ens_align(workspace, 0, ENS_SIDE_LOW));
    assert_false(ens_distribute(workspace, 0));
}

static void a_new_parent_leaves_a_piece_where_it_stands(void **state) {
    (void)state;
    ens_workspace *workspace = open_pieces(
        "{ 'id': 'ship', 'mesh': 'crate', 'at': [10, 0, 0], 'rot': [0, 90, 0], 'scale': 2 },\n"
        "{ 'id': 'gun', 'mesh': 'crate', 'at': [10, 0, -4] }",
        "");
    ens_item gun = piece_of("gun"), ship = piece_of("ship");
    assert_true(ens_reparent(workspace, (ens_item_list){&gun, 1}, ship));
    assert_shows("'at': [2, 0, 0]");
    assert_shows("'rot': [0, -90, 0]");
    assert_shows("'scale': 0.5");
    assert_false(ens_reparent(workspace, (ens_item_list){&ship, 1}, gun));
    assert_true(ens_reparent(workspace, (ens_item_list){&gun, 1}, (ens_item){0}));
    assert_shows("{ 'id': 'gun', 'mesh': 'crate', 'at': [10, 0, -4] }");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_kit(angles_come_out_plain),
        test_with_kit(turning_composes_rotations),
        test_with_kit(what_stays_is_left_alone),
        test_with_kit(scales_keep_their_kind),
        test_with_kit(any_pose_gives_its_matrix_back),
        test_with_kit(markers_have_their_own_fields),
        test_with_kit(children_and_locked_pieces_do_not_move_themselves),
        test_with_kit(aligning_and_distributing),
        test_with_kit(a_new_parent_leaves_a_piece_where_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
