/* Models that collide as their triangles. The wedge is the triangle (1,0,0) (0,2,0) (0,0,3). */
#include "world/stage.h"

#include "colliders.h"

#define PIECES(x)                                                                                  \
    "{'id':'base','mesh':'blob','at':[0,10,0]},{'id':'other','mesh':'mill','at':[50,0,0]},"        \
    "{'id':'rock','mesh':'wedge','parent':'base','at':[" x ",0,0]}"

static ens_collision *open_solid(stage *s) {
    show(s, PIECES("0"), "");
    set_collider(s->world, "rock", collider_with(""));
    ens_collision *collision = ens_collision_make(s->world, NULL);
    assert_near(drop_on(collision, 0.25, 0.75).point.y, 11, 1e-12);
    return collision;
}

static void close_solid(stage *s, ens_collision *collision) {
    ens_collision_free(collision);
    close_stage(s);
}

static void expect_refusal(ens_world *world, ens_op op) {
    char *before = copy_snapshot(world);
    expect_ops(world, &op, 1, "moving-collider");
    assert_string_equal(ens_snapshot(world), before);
    free(before);
}

static void a_runtime_move_or_a_change_of_mesh_is_refused(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_solid(&s);
    ens_pose aside = pose_at(1e-9, 0, 0);
    ens_render_mesh other;
    ens_get_component(s.world, ens_find_entity(s.world, "other"), ENS_RENDER_MESH, &other);
    add_node(s.world, "twin", NULL, pose_at(0, 10, 0));
    const ens_op ops[] = {
        {ENS_OP_SET, ENS_TRANSFORM, "rock", .value = &aside},
        {ENS_OP_SET, ENS_TRANSFORM, "base", .value = &aside},
        {ENS_OP_SET, ENS_PARENT, "rock", .value = &(ens_parent){"twin"}},
        {ENS_OP_REMOVE, ENS_PARENT, .id = "rock"},
        {ENS_OP_SET, ENS_RENDER_MESH, "rock", .value = &other},
        {ENS_OP_REMOVE, ENS_RENDER_MESH, .id = "rock"},
    };
    for (size_t i = 0; i < ENS_COUNT(ops); i++) expect_refusal(s.world, ops[i]);
    assert_refused(ens_set_place(s.world, ens_node_entity(ens_root(s.scene)), "cellar", &report),
                   "moving-collider");
    assert_near(drop_on(collision, 0.25, 0.75).point.y, 11, 1e-12);

    ens_collision_free(collision);
    set_pose(s.world, "rock", aside, "");
    expect_ops(s.world, &(ens_op){ENS_OP_DESTROY, .id = "twin"}, 1, "");
    close_stage(&s);
}

static void its_looks_change_freely_and_a_box_may_move(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_solid(&s);
    ens_entity rock = ens_find_entity(s.world, "rock");
    ens_render_mesh mesh;
    ens_get_component(s.world, rock, ENS_RENDER_MESH, &mesh);
    mesh.visible = false;
    assert_true(ens_set_component(s.world, rock, ENS_RENDER_MESH, &mesh, NULL));
    expect_json(s.world, "rock", ENS_MATERIAL_REF, "{'slots':[{'name':'','material':'red'}]}", "");
    set_pose(s.world, "rock", pose_at(-0.0, 0, 0), "");
    set_pose(s.world, "other", pose_at(60, 0, 0), "");
    assert_near(drop_on(collision, 0.25, 0.75).point.y, 11, 1e-12);

    set_collider(s.world, "rock", collider_with("bounds"));
    set_pose(s.world, "base", pose_at(0, 20, 0), "");
    assert_near(drop_on(collision, 0.99, 2.99).point.y, 22, 1e-12);
    assert_true(isnan(drop_on(collision, 1.01, 2.99).point.y));
    set_collider(s.world, "rock", collider_with(""));
    set_pose(s.world, "base", pose_at(0, 10, 0), "moving-collider");
    close_solid(&s, collision);
}

static void a_restore_must_leave_it_where_it_is(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_solid(&s);
    char *here = copy_snapshot(s.world);
    set_pose(s.world, "other", pose_at(60, 0, 0), "");
    assert_true(ens_restore(s.world, here, strlen(here), NULL));
    reshow(&s, PIECES("5"));
    assert_refused(ens_restore(s.world, here, strlen(here), &report), "moving-collider");
    free(here);
    close_solid(&s, collision);
}

static void a_games_own_model_may_come_and_go_but_not_move(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_solid(&s);
    add_node(s.world, "own", NULL, pose_at(0, 0, 0));
    ens_render_mesh mesh = {.asset_id = "thing"};
    expect_ops(s.world, &(ens_op){ENS_OP_SET, ENS_RENDER_MESH, "own", .value = &mesh}, 1, "");
    set_collider(s.world, "own", collider_with(""));
    assert_true(ens_define_mesh(s.world, "thing", &(ens_mesh_desc){0}, NULL));
    set_pose(s.world, "own", pose_at(20, 0, 0), "");

    ens_model *model = ens_model_load(&(ens_model_desc){.path = "kit/blob.gltf"}, NULL);
    assert_true(ens_define_mesh(s.world, "thing", &(ens_mesh_desc){.model = model}, NULL));
    ens_model_release(model);
    set_pose(s.world, "own", pose_at(30, 0, 0), "moving-collider");
    assert_near(drop_on(collision, 20.25, 0.75).point.y, 1, 1e-12);
    expect_ops(s.world, &(ens_op){ENS_OP_DESTROY, .id = "own"}, 1, "");
    assert_true(isnan(drop_on(collision, 20.25, 0.75).point.y));
    close_solid(&s, collision);
}

static void assert_seen_and_hit_at(stage *s, ens_collision *collision, double x, double y) {
    assert_true(watch(&s->seen, NULL));
    const seen_draw *seen = draw_of(s, "rock", 0);
    assert_non_null(seen);
    assert_at(seen->corner, x + 1, y, 0);
    assert_near(drop_on(collision, x + 0.25, 0.75).point.y, y + 1, 1e-12);
    assert_true(isnan(drop_on(collision, 0.25, 0.75).point.y));
}

static void a_scenes_own_edit_moves_picture_and_collider_together(void **state) {
    (void)state;
    stage s = {0};
    ens_collision *collision = open_solid(&s);
    reshow(&s, PIECES("5"));
    assert_seen_and_hit_at(&s, collision, 5, 10);
    assert_true(ens_move_root(s.scene, &(ens_insertion){.at = {3, -4, 0}}, NULL));
    assert_seen_and_hit_at(&s, collision, 8, 6);
    set_pose(s.world, "rock", pose_at(0, 0, 0), "moving-collider");

    reshow(&s, "{'id':'base','mesh':'blob'}");
    assert_true(isnan(drop_on(collision, 8.25, 0.75).point.y));
    close_solid(&s, collision);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_runtime_move_or_a_change_of_mesh_is_refused),
        test_in_folder(its_looks_change_freely_and_a_box_may_move),
        test_in_folder(a_restore_must_leave_it_where_it_is),
        test_in_folder(a_games_own_model_may_come_and_go_but_not_move),
        test_in_folder(a_scenes_own_edit_moves_picture_and_collider_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
