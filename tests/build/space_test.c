#include "recorder.h"

#include "base/buffer.h"
#include "base/math.h"

#define assert_at(vector, x_, y_, z_)                                                              \
    (assert_near((vector).x, x_, 1e-4), assert_near((vector).y, y_, 1e-4),                         \
     assert_near((vector).z, z_, 1e-4))

static ens_vec3 sent_by(ens_scene *scene, const char *id, ens_vec3 point) {
    ens_piece_info piece = ens_describe(scene, ens_find_piece(scene, id));
    return ens_mat4_point(&piece.matrix, point);
}

/* Where a host that composes the poses that it was given would put a point of a piece. */
static ens_vec3 sent_by_host(ens_scene *scene, const char *id, ens_vec3 point) {
    const recorded_node *node = ens_describe(scene, ens_find_piece(scene, id)).node.pointer;
    for (; node; node = node->parent) {
        ens_mat4 matrix = ens_mat4_from_pose(&node->pose);
        point = ens_mat4_point(&matrix, point);
    }
    return point;
}

static void rotation_is_yaw_then_pitch_then_roll(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'crate', 'rot': [0, 90, 0]},"
                     "{'id': 'b', 'mesh': 'crate', 'at': [1, 2, 3], 'rot': [10, 20, 30]}]");
    recorder r;
    recorder_start(&r);
    ens_vec3 east = {1, 0, 0};
    assert_true(ens_vec3_equal(sent_by(r.scene, "a", east), (ens_vec3){0, 0, -1}));
    assert_at(sent_by(r.scene, "b", east), 1.8435, 2.4924, 2.7854);
    assert_at(sent_by_host(r.scene, "b", east), 1.8435, 2.4924, 2.7854);
    recorder_stop(&r);
}

static void write_ship(void) {
    test_write_level(
        "'scale': 2, 'pieces': ["
        "{'id': 'gun', 'mesh': 'pump', 'parent': 'ship', 'at': [1, 0, 0],"
        " 'points': [{'id': 'tip', 'at': [0, 1, 0], 'facing': [0, 90, 0]}]},"
        "{'id': 'ship', 'mesh': 'crate', 'at': [10, 0, 0], 'rot': [0, 90, 0], 'scale': [3, 1, 1],"
        " 'zones': [{'id': 'wake', 'at': [0, 0, 0], 'radius': 1}]}],"
        "'zones': [{'id': 'dock', 'at': [0, 0, 0], 'size': [8, 1, 1], 'rot': [0, 45, 0]}],"
        "'paths': [{'id': 'lane', 'points': [[0, 0, 0], [1, 0, 0]], 'closed': true}]");
}

static void moving_the_root_moves_everything_with_no_rebuild(void **state) {
    (void)state;
    write_ship();
    recorder r;
    recorder_start(&r);
    assert_log(&r, "make root, make ship, make gun");
    ens_vec3 origin = {0};
    assert_at(sent_by(r.scene, "gun", origin), 20, 0, -6);
    assert_at(ens_find_point(r.scene, "gun/tip")->at, 20, 2, -6);
    assert_at(ens_find_point(r.scene, "gun/tip")->forward, 0, 0, 1);
    assert_near(ens_find_zone(r.scene, "ship/wake")->radius, 6, 1e-9);
    assert_near(ens_batches(r.scene).items[0].matrices[12], 20, 1e-5);

    ens_insertion moved = {.at = {0, 100, 0}, .rot = {0, 180, 0}, .scale = 0.5};
    assert_true(ens_move_root(r.scene, &moved, &r.report));
    assert_log(&r, "move root");
    assert_at(sent_by(r.scene, "gun", origin), -10, 100, 3);
    assert_at(sent_by_host(r.scene, "gun", origin), -10, 100, 3);
    assert_at(ens_find_point(r.scene, "gun/tip")->at, -10, 101, 3);
    assert_at(ens_find_point(r.scene, "gun/tip")->forward, 0, 0, -1);
    assert_at(ens_find_zone(r.scene, "ship/wake")->at, -10, 100, 0);
    assert_near(ens_find_zone(r.scene, "ship/wake")->radius, 3, 1e-9);
    assert_at(ens_find_path(r.scene, "lane")->points[1], -1, 100, 0);
    assert_near(ens_batches(r.scene).items[0].matrices[12], -10, 1e-5);

    assert_false(ens_move_root(r.scene, &(ens_insertion){.at.x = 666}, &r.report));
    assert_false(ens_move_root(r.scene, &(ens_insertion){.scale = -1}, &r.report));
    assert_false(ens_move_root(r.scene, &(ens_insertion){.at.y = NAN}, &r.report));
    assert_codes(&r.report, "host-refused bad-scale bad-position");
    assert_at(sent_by(r.scene, "gun", origin), -10, 100, 3);
    recorder_stop(&r);
}

static void zones_hold_positions(void **state) {
    (void)state;
    write_ship();
    recorder r;
    recorder_start(&r);
    const ens_zone *found[2];
    assert_int_equal(ens_zones_holding(r.scene, (ens_vec3){5, 0, -5}, found, 2), 1);
    assert_string_equal(found[0]->id, "dock");
    assert_at(found[0]->size, 16, 2, 2);
    assert_int_equal(ens_zones_holding(r.scene, (ens_vec3){5, 0, 5}, found, 2), 0);
    assert_int_equal(ens_zones_holding(r.scene, (ens_vec3){20, 6, 0}, NULL, 0), 1);
    assert_int_equal(ens_zones_holding(r.scene, (ens_vec3){20, 6.01, 0}, NULL, 0), 0);
    recorder_stop(&r);
}

static void batches_hold_matrices_locals_and_parents(void **state) {
    (void)state;
    test_write_level("'pieces': [{'id': 'a', 'mesh': 'crate', 'at': [1, 2, 3]},"
                     "{'id': 'lost', 'mesh': 'tower'}, {'id': 'flat', 'mesh': 'pump', 'scale': 0},"
                     "{'id': 'on-flat', 'mesh': 'crate', 'parent': 'flat'},"
                     "{'id': 'off', 'mesh': 'crate', 'enabled': false},"
                     "{'id': 'on-off', 'mesh': 'crate', 'parent': 'off'},"
                     "{'id': 'b', 'mesh': 'crate', 'parent': 'a', 'at': [10, 0, 0]}],"
                     "'links': [{'from': 'a', 'to': 'off'}, {'from': 'a', 'to': 'b', 'delay': 2,"
                     "'beam': 1, 'values': {'beam': 3}}]");
    ens_level *level = test_load(NULL, NULL);
    ens_scene *scene = ens_build(level, &(ens_build_desc){.by_rows = true}, NULL);
    assert_int_equal(ens_piece_count(scene), 5);
    ens_batch_list batches = ens_batches(scene);
    assert_int_equal(batches.count, 2);
    const ens_batch *crates = &batches.items[0];
    assert_int_equal(crates->count, 2);
    assert_string_equal(crates->mesh->path, "kit/crate.glb");
    const float matrix[16] = {1, 0, 0, 11, 0, 1, 0, 2, 0, 0, 1, 3, 0, 0, 0, 1};
    for (size_t i = 0; i < 16; i++) assert_near(crates->matrices[16 + i], matrix[i], 0);
    assert_near(crates->locals[16 + 3], 10, 0);
    assert_string_equal(ens_describe(scene, crates->pieces[1]).id, "b");
    assert_string_equal(ens_describe(scene, crates->parents[1]).id, "a");
    assert_int_equal(crates->parents[0].slot, 0);
    assert_null(batches.items[1].mesh->path);
    assert_string_equal(batches.items[1].mesh->name, "tower");

    assert_int_equal(ens_link_count(scene), 1);
    assert_near(ens_get_number(ens_link_at(scene, 0)->values, "delay", 0), 2, 0);
    assert_near(ens_get_number(ens_link_at(scene, 0)->values, "beam", 0), 3, 0);
    ens_dispose(scene);
    ens_unload(level);
}

static void assert_batches_match_pieces(ens_scene *scene, size_t count) {
    ens_batch_list batches = ens_batches(scene);
    for (const ens_batch *batch = batches.items; batch < batches.items + batches.count; batch++) {
        for (size_t i = 0; i < batch->count; i++, count--) {
            ens_piece_info piece = ens_describe(scene, batch->pieces[i]);
            ens_mat4 local = ens_mat4_from_pose(&piece.pose);
            assert_ptr_equal(piece.mesh, batch->mesh);
            assert_int_equal(batch->parents[i].slot, piece.parent.slot);
            for (size_t j = 0; j < 16; j++) {
                assert_near(batch->matrices[16 * i + j], (float)piece.matrix.m[j], 0);
                assert_near(batch->locals[16 * i + j], local.m[j], 1e-5);
            }
        }
    }
    assert_int_equal(count, 0);
}

/* Only the pumps have parents, so the crates' locals are their matrices until the root moves. */
static void many_batched_pieces_keep_their_locals_wherever_the_root_is(void **state) {
    (void)state;
    enum { COUNT = 75 };
    ens_buffer pieces = {0};
    for (int i = 0; i < COUNT; i++) {
        ens_buffer_format(&pieces, "{'id': 'p%d', 'at': [%d, 1, 2], 'rot': [%d, %d, %d], %s},", i,
                          i, i % 3 * 10, i * 35, i % 2 * -7,
                          i % 4 == 3 ? "'mesh': 'pump', 'parent': 'p1'" : "'mesh': 'crate'");
    }
    test_write_level("'pieces': [%s]", pieces.bytes);
    ens_buffer_free(&pieces);
    ens_level *level = test_load(NULL, NULL);
    ens_scene *scene = ens_build(level, NULL, NULL);
    assert_batches_match_pieces(scene, COUNT);
    assert_true(ens_move_root(scene, &(ens_insertion){.at = {5, 0, 0}, .rot = {0, 30, 0}}, NULL));
    assert_batches_match_pieces(scene, COUNT);
    assert_true(ens_move_root(scene, NULL, NULL));
    assert_batches_match_pieces(scene, COUNT);
    ens_dispose(scene);
    ens_unload(level);
}

static void nearness_agrees_with_measuring_every_pair(void **state) {
    (void)state;
    enum { COUNT = 400 };
    test_random random = {3};
    int at[COUNT][2];
    ens_buffer text = {0};
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 2; axis++) at[i][axis] = (int)test_below(&random, 40);
        ens_buffer_format(&text, "{'id': '%03d', 'mesh': 'crate', 'at': [%d, 0, %d]},", i, at[i][0],
                          at[i][1]);
    }
    test_write_level("'scale': 2, 'pieces': [%s]", text.bytes);
    ens_buffer_free(&text);
    recorder r;
    recorder_start(&r);
    for (size_t i = 0; i < COUNT; i++) {
        ens_piece found[COUNT];
        size_t count = ens_pieces_near(r.scene, ens_piece_at(r.scene, i), 10, found, COUNT),
               next = 0;
        for (size_t j = 0; j < COUNT; j++) {
            int x = at[i][0] - at[j][0], z = at[i][1] - at[j][1];
            if (i == j || x * x + z * z > 25) continue;
            assert_true(next < count);
            assert_int_equal(found[next++].slot, ens_piece_at(r.scene, j).slot);
        }
        assert_int_equal(count, next);
    }
    recorder_stop(&r);
}

static void a_long_chain_of_parents_needs_no_deep_stack(void **state) {
    (void)state;
    enum { COUNT = 50000 };
    ens_buffer text = {0};
    for (int i = COUNT; i > 0; i--) {
        ens_buffer_format(&text, "{'id': '%d', 'mesh': 'crate', 'parent': '%d', 'at': [1,0,0]},", i,
                          i - 1);
    }
    test_write_level("'pieces': [%s {'id': '0'}]", text.bytes);
    ens_buffer_free(&text);
    recorder r;
    recorder_start(&r);
    assert_codes(&r.report, "");
    assert_at(sent_by(r.scene, "50000", (ens_vec3){0}), COUNT, 0, 0);
    recorder_stop(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(rotation_is_yaw_then_pitch_then_roll),
        test_in_folder(moving_the_root_moves_everything_with_no_rebuild),
        test_in_folder(zones_hold_positions),
        test_in_folder(batches_hold_matrices_locals_and_parents),
        test_in_folder(many_batched_pieces_keep_their_locals_wherever_the_root_is),
        test_in_folder(nearness_agrees_with_measuring_every_pair),
        test_in_folder(a_long_chain_of_parents_needs_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
