#include "world/entities.h"

static const ens_entity nobody = {0};

static ens_mat4 matrix_of(const ens_world *world, ens_entity entity) {
    ens_mat4 matrix;
    assert_true(ens_entity_matrix(world, entity, &matrix));
    return matrix;
}

static ens_pose random_pose(test_random *random, bool is_uniform) {
    double v[9];
    for (size_t i = 0; i < ENS_COUNT(v); i++) v[i] = test_between(random, 0.2, 3);
    return (ens_pose){{v[0] * 9, -v[1], v[2]},
                      ens_quat_from_degrees((ens_vec3){v[3] * 200, v[4] * 200, v[5] * 200}),
                      {v[6], is_uniform ? v[6] : v[7], is_uniform ? v[6] : v[8]}};
}

static void the_local_pose_can_stay(void **state) {
    ens_world *world = *state;
    ens_pose pose = {{1, 0, 0}, {0, 0, 0, -1.0000005}, {1, 1, 1}}, stored;
    ens_entity table =
        add_node(world, "table", NULL, (ens_pose){{5, 0, 0}, {0, 0, 0, 1}, {2, 2, 2}});
    ens_entity cup = add_node(world, "cup", NULL, pose);
    assert_true(ens_set_parent(world, cup, table, ENS_KEEP_LOCAL_POSE, NULL));
    assert_near(matrix_of(world, cup).m[12], 7, 0);
    assert_true(ens_set_parent(world, cup, table, ENS_KEEP_WORLD_POSE, NULL));
    assert_true(ens_set_parent(world, cup, nobody, ENS_KEEP_LOCAL_POSE, NULL));
    assert_near(matrix_of(world, cup).m[12], 1, 0);
    assert_true(ens_get_component(world, cup, ENS_TRANSFORM, &stored));
    assert_memory_equal(&stored, &pose, sizeof pose);
}

static void the_world_pose_can_stay(void **state) {
    ens_world *world = *state;
    test_random random = {5};
    ens_entity parents[] = {nobody, add_node(world, "a", NULL, AT_REST),
                            add_node(world, "b", "a", AT_REST)};
    ens_entity cup = add_node(world, "cup", NULL, AT_REST);
    ens_entity spoon = add_node(world, "spoon", "cup", random_pose(&random, false));
    for (int round = 0; round < 300; round++) {
        ens_pose poses[] = {random_pose(&random, false), random_pose(&random, true),
                            random_pose(&random, true)};
        for (size_t i = 0; i < 3; i++) {
            assert_true(
                ens_set_component(world, i ? parents[i] : cup, ENS_TRANSFORM, &poses[i], NULL));
        }
        ens_mat4 before = matrix_of(world, spoon);
        ens_entity parent = parents[test_below(&random, 3)];
        assert_true(ens_set_parent(world, cup, parent, ENS_KEEP_WORLD_POSE, NULL));
        ens_mat4 after = matrix_of(world, spoon);
        for (size_t i = 0; i < 16; i++) assert_near(after.m[i], before.m[i], 1e-10);
        assert_int_equal(ens_get_component(world, cup, ENS_PARENT, NULL), parent.slot != 0);
    }
}

static void a_pose_at_its_bounds_can_stay(void **state) {
    ens_world *world = *state;
    test_random random = {9};
    ens_entity a = add_node(world, "a", NULL, AT_REST), b = add_node(world, "b", NULL, AT_REST);
    for (int round = 0; round < 50; round++) {
        ens_pose edge = {{1e6, 0, -1e6}, random_pose(&random, true).rotation, {1e-4, 1, 1e4}};
        assert_true(ens_set_component(world, b, ENS_TRANSFORM, &edge, NULL));
        assert_true(ens_set_parent(world, b, round % 2 ? nobody : a, ENS_KEEP_WORLD_POSE, NULL));
    }
}

static void what_cannot_stay_is_refused(void **state) {
    ens_world *world = *state;
    const ens_kept_pose kept = ENS_KEEP_WORLD_POSE;
    ens_pose turned = AT_REST, long_one = AT_REST, tiny = AT_REST, far = AT_REST;
    turned.rotation = ens_quat_about((ens_vec3){0, 1, 0}, 30);
    long_one.scale.x = 2;
    tiny.scale = (ens_vec3){1e-3, 1e-3, 1e-3};
    far.at.x = 1001;
    ens_entity plank = add_node(world, "plank", NULL, long_one);
    ens_entity sheared = add_node(world, "sheared", "plank", turned);
    ens_entity loose = add_node(world, "loose", NULL, turned);
    ens_entity speck = add_node(world, "speck", NULL, tiny),
               tree = add_node(world, "tree", NULL, far);
    ens_entity bare = add_bare(world, "bare"), gone = add_bare(world, "gone");
    assert_true(ens_destroy_entity(world, gone, NULL));
    char *before = copy_snapshot(world);

    assert_refused(ens_set_parent(world, sheared, nobody, kept, &report), "needs-shear");
    assert_refused(ens_set_parent(world, loose, plank, kept, &report), "needs-shear");
    assert_refused(ens_set_parent(world, plank, sheared, kept, &report), "parent-cycle");
    assert_refused(ens_set_parent(world, tree, speck, kept, &report), "invalid-value");
    assert_refused(ens_set_parent(world, tree, bare, kept, &report), "missing-parent");
    assert_refused(ens_set_parent(world, bare, tree, kept, &report), "invalid-value");
    assert_refused(ens_set_parent(world, tree, gone, kept, &report), "stale-handle");
    assert_refused(ens_set_parent(world, gone, tree, kept, &report), "stale-handle");
    assert_string_equal(ens_snapshot(world), before);
    free(before);
}

static void a_tree_travels_whole(void **state) {
    ens_world *world = *state;
    const char *const places[] = {"scene", "yard", "scene"};
    ens_entity cart = add_node(world, "cart", NULL, AT_REST);
    ens_entity box = add_node(world, "box", "cart", AT_REST);
    add_node(world, "apple", "box", AT_REST);
    add_node(world, "horse", "cart", AT_REST);
    add_node(world, "post", NULL, AT_REST);
    assert_refused(ens_declare_places(world, places, 3, &report), "duplicate-id");
    assert_refused(ens_declare_places(world, &places[1], 1, &report), "unknown-place");
    assert_true(ens_declare_places(world, places, 2, NULL));
    assert_refused(ens_set_place(world, cart, "attic", &report), "unknown-place");
    assert_refused(ens_set_place(world, box, "yard", &report), "cross-place-parent");
    assert_refused(ens_set_place(world, nobody, "yard", &report), "stale-handle");
    assert_true(ens_set_place(world, cart, "yard", NULL));
    assert_int_equal(ens_find_entities(world, &(ens_entity_query){.place = "yard"}, NULL, 0), 4);
    assert_true(ens_declare_places(world, NULL, 0, NULL));
    assert_true(ens_set_place(world, cart, "attic", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_a_world(the_local_pose_can_stay),       in_a_world(the_world_pose_can_stay),
        in_a_world(a_pose_at_its_bounds_can_stay), in_a_world(what_cannot_stay_is_refused),
        in_a_world(a_tree_travels_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
