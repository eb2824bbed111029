#include "world/entities.h"

#include "base/math.h"
#include "world/state.h"

static const ens_pose rest = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

typedef struct name {
    char text[16];
} name;

static name named(int number) {
    name result;
    snprintf(result.text, sizeof result.text, "n%d", number);
    return result;
}

static void expect(ens_world *world, const ens_op *ops, size_t count, const char *codes) {
    ens_report report = {0};
    uint64_t revision = world->store.revision;
    size_t nodes = world->hierarchy.node_count;
    bool accepted = ens_store_apply(&world->store, ops, count, &report);
    assert_codes(&report, codes);
    assert_int_equal(accepted, *codes == '\0');
    if (!accepted) {
        assert_int_equal(world->store.revision, revision);
        assert_int_equal(world->hierarchy.node_count, nodes);
    }
    ens_report_free(&report);
}

static ens_op set(const char *id, uint32_t component, const void *value) {
    return (ens_op){ENS_OP_SET, .id = id, .component = component, .value = value};
}

static void add(ens_world *world, const char *id, const char *parent, const char *place,
                ens_pose pose, const char *codes) {
    ens_op ops[] = {{ENS_OP_CREATE, .id = id},
                    set(id, ENS_TRANSFORM, &pose),
                    set(id, ENS_PLACE_MEMBERSHIP, &(ens_place_membership){place}),
                    set(id, ENS_PARENT, &(ens_parent){parent})};
    expect(world, ops, parent ? 4 : 3, codes);
}

static void expect_one(ens_world *world, ens_op op, const char *codes) {
    expect(world, &op, 1, codes);
}

static void parents_must_exist_and_stay(void **state) {
    ens_world *world = *state;
    add(world, "cup", "table", "hall", rest, "missing-parent");
    add(world, "table", NULL, "hall", rest, "");
    add(world, "table", NULL, "hall", rest, "duplicate-id");
    add(world, "cup", "table", "hall", rest, "");

    ens_op destroy = {ENS_OP_DESTROY, .id = "table"};
    expect_one(world, destroy, "missing-parent");
    expect_one(world, (ens_op){ENS_OP_REMOVE, .id = "table", .component = ENS_TRANSFORM},
               "missing-parent");
    expect_one(world, (ens_op){ENS_OP_REMOVE, .id = "cup", .component = ENS_TRANSFORM},
               "invalid-value");
    expect_one(world, (ens_op){ENS_OP_REMOVE, .id = "cup", .component = ENS_PLACE_MEMBERSHIP},
               "invalid-value");
    expect(world, (ens_op[]){destroy, {ENS_OP_REMOVE, .id = "cup", .component = ENS_PARENT}}, 2,
           "");
    assert_int_equal(ens_entity_count(world), 1);
}

static void a_subtree_changes_place_whole(void **state) {
    ens_world *world = *state;
    ens_map places = {0};
    assert_true(ens_map_put(&places, "hall", 0) && ens_map_put(&places, "yard", 1));
    world->hierarchy.places = &places;
    add(world, "table", NULL, "attic", rest, "unknown-place");
    add(world, "table", NULL, "hall", rest, "");
    add(world, "cup", "table", "yard", rest, "cross-place-parent");
    add(world, "cup", "table", "hall", rest, "");

    ens_place_membership yard = {"yard"};
    ens_op moves[] = {set("table", ENS_PLACE_MEMBERSHIP, &yard),
                      set("cup", ENS_PLACE_MEMBERSHIP, &yard)};
    expect_one(world, moves[0], "cross-place-parent");
    expect_one(world, moves[1], "cross-place-parent");
    expect(world, moves, 2, "");
    ens_map_free(&places);
}

static void depth_ends_at_128(void **state) {
    ens_world *world = *state;
    add(world, "n0", NULL, "hall", rest, "");
    for (int i = 1; i <= 128; i++) add(world, named(i).text, named(i - 1).text, "hall", rest, "");
    add(world, "n129", "n128", "hall", rest, "too-deep");
    add(world, "above", NULL, "hall", rest, "");
    expect_one(world, set("n0", ENS_PARENT, &(ens_parent){"above"}), "too-deep");

    /* A loop is a loop also when it is longer than the limit. */
    expect_one(world, set("n0", ENS_PARENT, &(ens_parent){"n128"}), "parent-cycle");
    expect_one(world, set("n5", ENS_PARENT, &(ens_parent){"n5"}), "parent-cycle");
}

static void nodes_and_matrices_have_limits(void **state) {
    ens_world *world = *state;
    ens_pose huge = {rest.at, rest.rotation, {1e4, 1, 1}}, last = huge;
    add(world, "a", NULL, "hall", huge, "");
    add(world, "b", "a", "hall", huge, "");
    last.scale.x = 10.001;
    add(world, "c", "b", "hall", last, "matrix-too-large");
    last.scale.x = 10;
    add(world, "c", "b", "hall", last, "");

    assert_int_equal(world->hierarchy.max_nodes, 2097152);
    world->hierarchy.max_nodes = 4;
    add(world, "d", NULL, "hall", rest, "");
    add(world, "e", NULL, "hall", rest, "too-many-nodes");
}

static void a_spot_fades_outward(void **state) {
    ens_world *world = *state;
    add(world, "a", NULL, "hall", rest, "");
    ens_light_source light = {.inner_cone = 0.5, .outer_cone = 0.5};
    expect_one(world, set("a", ENS_LIGHT, &light), "");
    light.inner_cone = 0.51;
    expect_one(world, set("a", ENS_LIGHT, &light), "invalid-value");
}

static void only_what_is_below_a_change_is_touched(void **state) {
    ens_world *world = *state;
    add(world, "n0", NULL, "hall", rest, "");
    for (int i = 1; i < 1023; i++) {
        add(world, named(i).text, named((i - 1) / 2).text, "hall", rest, "");
    }
    const int moved[] = {1022, 510, 1, 0}, below[] = {1, 3, 511, 1023};
    for (size_t i = 0; i < ENS_COUNT(moved); i++) {
        uint64_t cursor = world->store.revision;
        expect_one(world, set(named(moved[i]).text, ENS_TRANSFORM, &rest), "");
        int count = 0;
        for (uint32_t at = 0; (at = ens_store_next_change(&world->store, cursor, at));) count++;
        assert_int_equal(count, below[i]);
    }
}

enum { NODES = 40 };

typedef struct plain_node {
    int parent; /* or -1 */
    ens_vec3 at, axis, scale;
    double angle;
} plain_node;

typedef struct plain_forest {
    plain_node nodes[NODES];
} plain_forest;

static ens_vec3 random_vec3(test_random *random, double low, double high) {
    double x = test_between(random, low, high), y = test_between(random, low, high);
    return (ens_vec3){x, y, test_between(random, low, high)};
}

static ens_pose shake(test_random *random, plain_node *node) {
    node->at = random_vec3(random, -9, 9);
    node->axis = ens_vec3_normalize(random_vec3(random, -1, 1));
    node->scale = random_vec3(random, 0.5, 1.5);
    node->angle = test_between(random, -7, 7);
    double norm = test_between(random, 1 - 9e-7, 1 + 9e-7);
    ens_vec3 v = ens_vec3_scale(node->axis, norm * sin(node->angle / 2));
    return (ens_pose){node->at, {v.x, v.y, v.z, norm * cos(node->angle / 2)}, node->scale};
}

/* By Rodrigues' formula, with neither a matrix nor a quaternion. */
static ens_vec3 carry(const plain_forest *forest, int index, ens_vec3 p) {
    for (; index >= 0; index = forest->nodes[index].parent) {
        const plain_node *node = &forest->nodes[index];
        p = (ens_vec3){p.x * node->scale.x, p.y * node->scale.y, p.z * node->scale.z};
        double c = cos(node->angle), s = sin(node->angle);
        ens_vec3 across = ens_vec3_scale(ens_vec3_cross(node->axis, p), s);
        ens_vec3 along = ens_vec3_scale(node->axis, ens_vec3_dot(node->axis, p) * (1 - c));
        p = ens_vec3_add(ens_vec3_add(ens_vec3_scale(p, c), across), ens_vec3_add(along, node->at));
    }
    return p;
}

static bool has_loop(const plain_forest *forest) {
    for (int i = 0; i < NODES; i++) {
        int above = i;
        for (int step = 0; above >= 0 && step < NODES; step++) above = forest->nodes[above].parent;
        if (above >= 0) return true;
    }
    return false;
}

static void random_forests_keep_their_shear(void **state) {
    ens_world *world = *state;
    test_random random = {11};
    plain_forest forest;
    name names[NODES];
    for (int i = 0; i < NODES; i++) {
        names[i] = named(i);
        forest.nodes[i].parent = -1;
        add(world, names[i].text, NULL, "hall", shake(&random, &forest.nodes[i]), "");
    }
    int loops = 0;
    for (int round = 0; round < 1500; round++) {
        plain_forest next = forest;
        ens_op ops[6];
        ens_pose poses[3];
        ens_parent parents[3];
        for (size_t i = 0; i < 3; i++) {
            size_t moved = test_below(&random, NODES), adopted = test_below(&random, NODES);
            int parent = (int)test_below(&random, NODES + 1) - 1;
            poses[i] = shake(&random, &next.nodes[moved]);
            parents[i].parent_id = parent < 0 ? NULL : names[parent].text;
            next.nodes[adopted].parent = parent;
            ops[2 * i] = set(names[moved].text, ENS_TRANSFORM, &poses[i]);
            ops[2 * i + 1] = set(names[adopted].text, ENS_PARENT, &parents[i]);
            if (parent < 0) ops[2 * i + 1].kind = ENS_OP_REMOVE;
        }
        bool looped = has_loop(&next);
        expect(world, ops, ENS_COUNT(ops), looped ? "parent-cycle" : "");
        loops += looped;
        if (!looped) forest = next;

        for (int i = 0; i < NODES; i++) {
            ens_mat4 matrix;
            assert_true(ens_entity_matrix(world, ens_find_entity(world, names[i].text), &matrix));
            ens_vec3 probe = random_vec3(&random, -1, 1);
            ens_vec3 error = ens_vec3_sub(ens_mat4_point(&matrix, probe), carry(&forest, i, probe));
            assert_near(ens_vec3_length(error), 0, 1e-9);
        }
    }
    assert_in_range(loops, 200, 1300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_a_world(parents_must_exist_and_stay),
        in_a_world(a_subtree_changes_place_whole),
        in_a_world(depth_ends_at_128),
        in_a_world(nodes_and_matrices_have_limits),
        in_a_world(a_spot_fades_outward),
        in_a_world(only_what_is_below_a_change_is_touched),
        in_a_world(random_forests_keep_their_shear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
