#include "world/stage.h"

#include "base/buffer.h"

static ens_vec3 corner(const stage *s, const char *id, size_t part) {
    const seen_draw *draw = draw_of(s, id, part);
    assert_non_null(draw);
    return draw->corner;
}

static void a_piece_is_an_entity_with_its_id(void **state) {
    (void)state;
    stage s = {0};
    show(&s,
         "{'id':'root','mesh':'wedge','at':[1,2,3],'rot':[10,20,30]},"
         "{'id':'1','mesh':'mill','at':[0,0,4]}",
         "");
    assert_int_equal(ens_entity_count(s.world), 3);
    ens_entity entity = ens_node_entity(ens_describe(s.scene, ens_find_piece(s.scene, "1")).node);
    assert_string_equal(ens_entity_id(s.world, entity), "1");
    assert_near(corner(&s, "root", 0).x, 1.8435, 1e-4);
    assert_near(corner(&s, "root", 0).y, 2.4924, 1e-4);
    assert_near(corner(&s, "root", 0).z, 2.7854, 1e-4);
    assert_at(corner(&s, "1", 1), 1, 5, 4);

    /* A second scene finds the ids taken, and is built all the same. */
    ens_scene *twin = ens_build(s.level, &(ens_build_desc){.host = ens_world_host(s.world)}, NULL);
    assert_true(watch(&s.seen, NULL));
    assert_int_equal(s.seen.count, 8);
    ens_dispose(twin);
    assert_int_equal(ens_find_entity(s.world, "1").slot, entity.slot);

    reshow(&s, "{'id':'root','mesh':'wedge'},{'id':'2','mesh':'mill'}");
    assert_null(ens_entity_id(s.world, entity));
    assert_false(ens_entity_matrix(s.world, entity, &(ens_mat4){0}));
    close_stage(&s);
}

static void a_rebuilt_piece_keeps_its_id(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'wedge'},{'id':'b','mesh':'wedge','parent':'a','at':[2,0,0]}", "");
    reshow(&s, "{'id':'a','mesh':'mill','scale':[-1,1,1]},"
               "{'id':'b','mesh':'wedge','parent':'a','at':[2,0,0]}");
    assert_at(corner(&s, "a", 1), -1, 5, 0);
    assert_at(corner(&s, "b", 0), -3, 0, 0);
    close_stage(&s);
}

/* The instantiator composes signed scales with no knowledge of reflections: the two must agree. */
static void mirrored_parents_mirror_their_children(void **state) {
    (void)state;
    test_random random = {5};
    ens_buffer pieces = {0};
    for (size_t i = 0; i < 200; i++) {
        ens_buffer_format(&pieces, "%s{'id':'p%zu','mesh':'wedge'", i ? "," : "", i);
        if (i > 3) ens_buffer_format(&pieces, ",'parent':'p%zu'", test_below(&random, i));
        int n[9];
        for (size_t j = 0; j < 6; j++) n[j] = (int)test_below(&random, 360) - 180;
        for (size_t j = 6; j < 9; j++) n[j] = (int)test_below(&random, 4) * 10 - 15;
        ens_buffer_format(&pieces, ",'at':[%d,%d,%d],'rot':[%d,%d,%d],'scale':[%de-1,%de-1,%de-1]}",
                          n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8]);
    }
    stage s = {.insertion = {{5, 6, 7}, {10, 20, 30}, 2}};
    write_kit();
    write_level(1, ens_buffer_text(&pieces));
    assert_true(open_stage(&s));
    assert_int_equal(s.seen.count, 200);
    assert_int_equal(s.world->assets.all.count, 8);
    for (size_t i = 0; i < 200; i++) {
        ens_piece_info piece = ens_describe(s.scene, ens_piece_at(s.scene, i));
        const seen_draw *draw = draw_of(&s, piece.id, 0);
        assert_non_null(draw);
        for (size_t j = 0; j < 16; j++)
            assert_near(draw->draw.matrix.m[j], piece.matrix.m[j], 1e-8);
        ens_mat4 stored;
        assert_true(ens_entity_matrix(s.world, ens_node_entity(piece.node), &stored));
        assert_true(ens_mat4_determinant(&stored) > 0);
    }
    ens_buffer_free(&pieces);
    close_stage(&s);
}

static void a_scale_of_zero_is_not_drawn(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'wedge','scale':[1,0,1]},{'id':'b','mesh':'wedge','parent':'a'}",
         "non-positive-scale");
    assert_int_equal(ens_entity_count(s.world), 3);
    assert_int_equal(s.seen.count, 0);
    reshow(&s, "{'id':'a','mesh':'wedge'},{'id':'b','mesh':'wedge','parent':'a'}");
    assert_int_equal(s.seen.count, 2);
    close_stage(&s);
}

static void a_piece_out_of_bounds_is_its_own_problem(void **state) {
    (void)state;
    write_kit();
    write_level(1, "{'id':'far','mesh':'mill','at':[1000001,0,0]},{'id':'fine','mesh':'wedge'},"
                   "{'id':'tiny','mesh':'blob','scale':0.00009}");
    stage s = {0};
    assert_false(open_stage(&s));
    assert_int_equal(s.report.count, 2);
    assert_contains(s.report.problems[0].path, "/pieces/0");
    assert_contains(s.report.problems[0].message, "position must be from -1000000 to 1000000");
    assert_contains(s.report.problems[1].path, "/pieces/2");
    assert_int_equal(s.seen.count, 1);
    assert_int_equal(s.seen.last.catalog.count, 1);
    close_stage(&s);
}

static void a_piece_may_have_127_above_it(void **state) {
    (void)state;
    ens_buffer pieces = {0};
    ens_buffer_add_string(&pieces, "{'id':'p0','mesh':'wedge'}");
    for (int i = 1; i <= 129; i++) {
        ens_buffer_format(&pieces, ",{'id':'p%d','mesh':'wedge','parent':'p%d'}", i, i - 1);
    }
    stage s = {0};
    show(&s, ens_buffer_text(&pieces), "host-refused");
    assert_string_equal(s.report.problems[0].path, "/pieces/128");
    assert_int_equal(s.seen.count, 128);
    ens_buffer_free(&pieces);
    close_stage(&s);
}

static void a_missing_mesh_is_a_box(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'nothing','at':[10,0,0]}", "unknown-mesh");
    assert_int_equal(s.seen.count, 1);
    assert_int_equal(s.seen.last.envelope.format, 2);

    ens_bounds wanted = ens_describe(s.scene, ens_piece_at(s.scene, 0)).mesh->bounds;
    assert_at(corner(&s, "a", 0), 10 + wanted.max.x, wanted.min.y, wanted.max.z);
    const ens_model_primitive *box = s.seen.last.catalog.items[0].primitive;
    for (size_t i = 0; i < box->triangle_count; i++) {
        ens_vec3 p[3];
        for (size_t j = 0; j < 3; j++) {
            const float *at = &box->positions[3 * (size_t)box->indices[3 * i + j]];
            p[j] = (ens_vec3){at[0], at[1], at[2]};
        }
        const float *normal = &box->normals[3 * (size_t)box->indices[3 * i]];
        ens_vec3 facing = ens_vec3_cross(ens_vec3_sub(p[1], p[0]), ens_vec3_sub(p[2], p[0]));
        assert_at(facing, normal[0], normal[1], normal[2]);
        assert_near(ens_vec3_dot(facing, p[0]), 0.5, 0);
    }
    close_stage(&s);
}

static void a_library_scales_its_models_and_no_child(void **state) {
    (void)state;
    write_kit();
    write_level(3, "{'id':'a','mesh':'mill'},{'id':'b','mesh':'wedge','parent':'a','at':[0,1,0]}");
    stage s = {0};
    assert_true(open_stage(&s));
    assert_at(corner(&s, "a", 1), 3, 15, 0);
    assert_at(corner(&s, "b", 0), 3, 1, 0);
    close_stage(&s);
}

static void node_names_switch_shadows_off(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'mill'}", "");
    for (size_t part = 0; part < 3; part++) {
        const seen_draw *draw = draw_of(&s, "a", part);
        assert_non_null(draw);
        assert_int_equal(draw->draw.no_cast_shadow, part == 2);
        assert_int_equal(draw->draw.no_receive_shadow, part == 2);
    }
    close_stage(&s);
}

static void moving_the_root_moves_everything(void **state) {
    (void)state;
    stage s = {0};
    show(&s, "{'id':'a','mesh':'wedge'},{'id':'b','mesh':'mill','parent':'a','at':[4,0,0]}", "");
    assert_true(ens_move_root(s.scene, &(ens_insertion){{0, 7, 0}, {0, 90, 0}, 2}, &s.report));
    assert_true(watch(&s.seen, NULL));
    assert_at(corner(&s, "a", 0), 0, 7, -2);
    assert_at(corner(&s, "b", 1), 0, 17, -10);

    assert_false(ens_move_root(s.scene, &(ens_insertion){.at = {2e6, 0, 0}}, &s.report));
    assert_true(watch(&s.seen, NULL));
    assert_int_equal(s.seen.last.envelope.draw_count, 0);
    close_stage(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_piece_is_an_entity_with_its_id),
        test_in_folder(a_rebuilt_piece_keeps_its_id),
        test_in_folder(mirrored_parents_mirror_their_children),
        test_in_folder(a_scale_of_zero_is_not_drawn),
        test_in_folder(a_piece_out_of_bounds_is_its_own_problem),
        test_in_folder(a_piece_may_have_127_above_it),
        test_in_folder(a_missing_mesh_is_a_box),
        test_in_folder(a_library_scales_its_models_and_no_child),
        test_in_folder(node_names_switch_shadows_off),
        test_in_folder(moving_the_root_moves_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
